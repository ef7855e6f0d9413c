/* Saves and restores a game: the engine's snapshot of the match, and the game's counts and receipts, under one seal. */
#include "server/matches/game.h"

void ct_write_game_image(const Game *game, Buffer *out) {
  Buffer snapshot = ct_new_buffer();
  ct_write_snapshot(game->match, &snapshot);
  ct_buffer_cut(out, 0);
  ct_write_span(out, (Span){snapshot.items, snapshot.count});
  ct_write_number(out, game->length);
  ct_write_number(out, game->last_actor);
  ct_write_number(out, game->has_begun);
  ct_write_number(out, game->is_paused);
  for (int viewer = 0; viewer <= game->players; viewer++) {
    ct_write_number(out, game->spent[viewer]);
    ct_write_words(out, &game->receipts[viewer]);
  }
  ct_write_seal(out);
  ct_buffer_free(&snapshot);
}

bool ct_read_game_image(Game *game, const Buffer *image) {
  ByteReader in = {.rest = {image->items, image->count}};
  if (!ct_open_seal(&in.rest) || ct_read_snapshot(game->match, ct_read_span(&in)) != CANTRIP_OK ||
      cantrip_match_players(game->match) != game->players) {
    return false;
  }
  game->length = ct_read_number(&in, 0, INT64_MAX);
  game->last_actor = ct_read_number(&in, 0, game->players);
  game->has_begun = ct_read_number(&in, 0, 1);
  game->is_paused = ct_read_number(&in, 0, 1);
  for (int viewer = 0; viewer <= game->players; viewer++) {
    game->spent[viewer] = ct_read_number(&in, 0, INT64_MAX);
    ct_read_words(&in, &ct_sure_allocator, &game->receipts[viewer]);
  }
  ct_buffer_cut(&ct_recorder_of(game->match)->journal, 0);
  game->clock = cantrip_match_clock(game->match);
  return !in.failed && in.rest.length == 0;
}
