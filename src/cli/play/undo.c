/* Takes a human's moves back. Among several humans the engine's rules for a seat hold. One who plays only bots, or
 * alone, cheats nobody, and so may go back whatever has come out. */
#include "cli/play/play.h"

enum { COMMANDS_KEPT = 200 };

void play_keep_history(Game *game) {
  cantrip_match_keep_history(game->match, is_real_time(game) ? 0 : COMMANDS_KEPT);
}

bool play_means_undo(const Game *game, const char *words) {
  const Pack *pack = game->pack;
  for (uint32_t i = 0; i < pack->moves.count; i++) {
    const char *name = pack->moves.items[i]->name;
    if (ct_same(name, words) || (ct_same(words, "back out") && ct_is_one_of(ct_span(name), "back back_out"))) {
      return false;
    }
  }
  return !is_real_time(game) && (ct_same(words, "undo") || ct_same(words, "back out"));
}

/* Only the picks that others keep count as commands, as they do when the game is resumed. */
static void count_kept_picks(Game *game, size_t journal_length) {
  for (const char *at = cantrip_match_journal(game->match) + journal_length; *at;) {
    game->commands += *ct_next_line(&at).start == 'p';
  }
}

static bool go_back_once(Game *game, int seat, bool is_whole, bool *has_bent_rules) {
  cantrip_match *match = game->match;
  if ((is_whole ? cantrip_match_back_out : cantrip_match_undo)(match, seat) == CANTRIP_OK) {
    return true;
  }
  uint32_t count = play_count_humans(game) == 1 ? ct_commands_since(match, seat, is_whole) : 0;
  *has_bent_rules |= count > 0;
  return count && ct_undo_commands(match, CANTRIP_HOST, count) == CANTRIP_OK;
}

/* A pass that was made for the player would only be made again, so the undo goes on past it. */
bool play_undo(Game *game, int seat, const char *words) {
  Page *page = &game->scene.page;
  size_t length = strlen(cantrip_match_journal(game->match));
  bool is_whole = !ct_same(words, "undo");
  bool has_bent_rules = false;
  if (!go_back_once(game, seat, is_whole, &has_bent_rules)) {
    page_say(page, "You cannot go back: %s.", cantrip_match_message(game->match));
    return false;
  }
  while (play_passes_unasked(game, seat) && go_back_once(game, seat, is_whole, &has_bent_rules)) {
  }
  count_kept_picks(game, length);
  game->seats[seat].since = play_count_events(game, seat);
  page_say(page, "Taken back%s.", has_bent_rules ? ", with all that followed. Against people you could not" : "");
  play_autosave(game);
  return true;
}
