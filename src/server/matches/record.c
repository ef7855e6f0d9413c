/* Writes down what a turn changes, for the store. */
#include "server/matches/matches.h"

/* SNAPSHOT_WORK is the most entries and ticks that a recovery replays, or half of that with undo. MOST_UNSENT_ENTRIES
 * is how far a match may run ahead of the store by itself, and so the most that a failed commit takes back. */
enum { SNAPSHOT_WORK = 1000, MOST_UNSENT_ENTRIES = 64 };

Change *ct_change(ServedMatch *served) {
  if (!served->turn.write) {
    Write *write = served->turn.write = ct_new(sizeof *write);
    write->served = served;
    write->change.tokens = write->change.snapshot = ct_new_buffer();
    memcpy(write->change.id, served->id, sizeof served->id);
  }
  return &served->turn.write->change;
}

/* A snapshot holds no history, so it waits for a moment at which no seat would miss that. */
static bool can_any_seat_undo(const Game *game) {
  for (int seat = 1; seat <= game->players; seat++) {
    if (ct_undos_on_offer(game, seat)) {
      return true;
    }
  }
  return false;
}

void ct_record_entry(ServedMatch *served, int seat, const char *said, const char *key, cantrip_status outcome) {
  Change *change = ct_change(served);
  Game *game = served->game;
  if (!change->entries.items) {
    /* Most changes have one entry, and a vector would start with room for many. */
    change->entries.items = ct_new(sizeof(Entry));
    change->entries.capacity = 1;
  }
  APPEND(change->entries, ct_take_entry(game, seat, said, key, outcome));
  ct_record_snapshot_if_due(served);
}

void ct_record_snapshot_if_due(ServedMatch *served) {
  Change *change = ct_change(served);
  Game *game = served->game;
  bool is_due = game->work >= 2 * (int64_t)SNAPSHOT_WORK || (game->work >= SNAPSHOT_WORK && !can_any_seat_undo(game));
  if (is_due && ct_may_hold(served->server, (size_t)served->bytes)) {
    ct_write_game_image(game, &change->snapshot);
    change->snapshot_length = game->length;
    game->work = 0;
  }
}

void ct_record_ticks(ServedMatch *served) {
  if (served->game && ct_has_lines(served->game)) {
    ct_record_entry(served, 0, NULL, NULL, CANTRIP_OK);
  }
}

void ct_record_tokens(ServedMatch *served) {
  Buffer *tokens = &ct_change(served)->tokens;
  ct_buffer_cut(tokens, 0);
  for (int seat = 1; seat <= served->players; seat++) {
    ct_write_bytes(tokens, (const char *)served->seats[seat].token, DIGEST_SIZE);
  }
}

/* What clients send does not count, or one of them could keep the clock, the time limits and the bots held back. */
bool ct_is_ahead(const ServedMatch *served) {
  const Write *write = served->turn.write;
  return served->turn.unsent + (write ? write->change.entries.count - write->asked : 0) >= MOST_UNSENT_ENTRIES;
}

void ct_when_stored(Request *request, Sequel *then) {
  if (request->is_in_turn) {
    request->then = then;
  } else {
    then(request, NULL);
  }
}
