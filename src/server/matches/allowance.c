/* Ends what has gone on for too long: a seat that uses up its share of the journal, and a match that fills it. */
#include "server/matches/matches.h"

/* A seat forfeits only if it has made this many times the entries of each other seat. Otherwise the match is just long.
 */
enum { EXCESS_FACTOR = 4 };

static bool has_overspent(const ServedMatch *served, int seat) {
  const int64_t *spent = served->game->spent;
  int64_t share = served->server->limits[LIMIT_JOURNAL] / 2 / served->players;
  bool is_excessive = served->players > 1 && spent[seat] > 0 && spent[seat] >= share &&
                      !cantrip_match_resigned(served->game->match, seat);
  for (int other = 1; other <= served->players && is_excessive; other++) {
    is_excessive = other == seat || cantrip_match_resigned(served->game->match, other) ||
                   spent[seat] >= spent[other] * EXCESS_FACTOR;
  }
  return is_excessive;
}

/* If the rules fault on the resignation, 'resign match' ends the match instead. That runs no rule. */
void ct_forfeit(ServedMatch *served, int seat, const char *command) {
  if (ct_play(served, &(Command){.seat = seat, .text = command, .is_forced = true}) == CANTRIP_FAULT) {
    ct_play(served, &(Command){.seat = seat, .text = "resign match", .is_forced = true});
  }
}

void ct_enforce_allowances(ServedMatch *served) {
  const Game *game = served->game;
  for (int seat = 1; seat <= served->players; seat++) {
    if (has_overspent(served, seat) && !ct_has_ended(game->match)) {
      ct_log_in_turn(served, "forfeit match=%s seat=%d: it has used up its share of the journal", served->id, seat);
      ct_forfeit(served, seat, "resign");
    }
  }
  if (game->length >= served->server->limits[LIMIT_JOURNAL] && !ct_has_ended(game->match)) {
    ct_log_in_turn(served, "halting match=%s: its journal is full", served->id);
    ct_record_mark(served, MARK_HALT, 0);
  }
}
