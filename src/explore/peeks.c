/* Picks the states in which a policy is tested for going by what its seat cannot see. */
#include "explore/referee.h"

/* A test costs as much as hundreds of moves, and the odds lengthen as the run goes on. */
enum { ODDS_FOR_A_MOVE = 64, ODDS_FOR_A_TICK = 1000, GAMES_A_RISE = 256 };

/* A failure ends its game, so a policy that has shown enough of them is left alone, and other bugs can be found. */
static bool is_wanted(const Referee *referee, uint32_t policy) {
  uint64_t key = ct_verdict_key(ct_properties[PROPERTY_PEEK].name, policy);
  if (referee->focus) {
    return key == referee->focus->key;
  }
  const Finding *known = ct_find_known(referee, key);
  return !known || known->games < MAX_SIGHTINGS;
}

static bool is_due(Referee *referee) {
  const Match *match = referee->match;
  if (!ct_pack_of(match)->policies.count || ct_is_skipped(referee->explorer, ct_properties[PROPERTY_PEEK].name)) {
    return false;
  }
  bool is_timed = ct_pack_of(match)->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING;
  uint64_t odds = (is_timed ? ODDS_FOR_A_TICK : ODDS_FOR_A_MOVE) * (1 + referee->explorer->games / GAMES_A_RISE);
  return referee->focus || ct_one_in(&referee->random, odds);
}

cantrip_status ct_check_peeks(Referee *referee) {
  const Pack *pack = ct_pack_of(referee->match);
  Numbers wanted = {0};
  uint32_t count = is_due(referee) ? pack->policies.count : 0;
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < count && status == CANTRIP_OK; i++) {
    status = !is_wanted(referee, i) || ct_add_number(&referee->allocator, &wanted, i) ? status : CANTRIP_NO_MEMORY;
  }
  if (!wanted.count) {
    return status;
  }
  uint32_t culprit = 0;
  int seat = 0;
  ct_buffer_cut(&referee->text, 0);
  while (status == CANTRIP_OK && ++seat <= cantrip_match_players(referee->match) && !ct_is_interrupted(referee)) {
    status = ct_find_peek(referee->match, seat, wanted.items, wanted.count, &culprit, &referee->text);
  }
  ct_release(&referee->allocator, wanted.items);
  if (status != CANTRIP_FAILED) {
    return status;
  }
  ct_write(ct_open_verdict(referee, PROPERTY_PEEK, NULL, culprit), referee->text.items);
  ct_write_format(&referee->verdict.last_line, "hidden from policy %s as p%d", pack->policies.items[culprit].name,
                  seat);
  return ct_pass_verdict(referee);
}
