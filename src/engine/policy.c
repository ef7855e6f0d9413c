/* Picks a move by one of the pack's policies: of the legal moves that the first applicable row likes best, any one. */
#include "engine/space.h"

/* A row's point is moved to the nearest on the grid. Without one, any point that is allowed will do. */
static bool aim(Match *match, const Rule *rule, Move *move, uint64_t *random) {
  Word point = 0;
  if (!rule) {
    return ct_aim(match, move, random);
  }
  bool is_allowed = ct_test_event(match, rule, move->arguments, &point) && ct_aim_at(match, move, point);
  move->arguments[rule->event->action->aim] = is_allowed ? move->arguments[rule->event->action->aim] : NO_POINT;
  return is_allowed;
}

static int pick_by_row(Match *match, const Preference *preference, uint64_t *random) {
  const Rule *row = preference->test;
  int picked = -1;
  uint64_t ties = 0;
  Word best = 0;
  for (uint32_t i = 0; i < match->legal && match->status == CANTRIP_OK; i++) {
    Move *move = &match->moves.items[i];
    Word score = 0;
    match->steps_left = MAX_STEPS;
    if (move->kind != MOVE_ACTION || move->id != row->event->action->id ||
        !ct_test_event(match, row, move->arguments, &score) || (ties && score < best) ||
        !aim(match, preference->aim, move, random)) {
      continue;
    }
    ties = ties && score == best ? ties + 1 : 1;
    best = score;
    picked = ties == 1 || ct_random_below(random, ties) == 0 ? (int)i : picked;
  }
  return picked;
}

/* Only a running clock lets a policy wait. Otherwise, with no row that applies, any legal move will do. */
static int pick(Match *match, const Policy *policy, uint64_t *random) {
  int picked = -1;
  for (uint32_t i = 0; i < policy->rows.count && picked < 0; i++) {
    picked = pick_by_row(match, &policy->rows.items[i], random);
  }
  bool may_wait = match->pack->tick_rate && match->core.phase == CANTRIP_PLAYING;
  return picked >= 0 || may_wait || !match->legal ? picked : (int)ct_random_below(random, match->legal);
}

cantrip_status ct_follow_policy(Match *match, int seat, const Policy *policy, uint64_t *random, int *index) {
  Bookmark bookmark;
  *index = -1;
  cantrip_status status = ct_admit(match, seat, false);
  if (status != CANTRIP_OK) {
    return status;
  }
  ct_begin_reading(match, &bookmark);
  ct_list_moves(match, seat, false);
  int picked = pick(match, policy, random);
  status = ct_end_reading(match, &bookmark);
  *index = status == CANTRIP_OK ? picked : -1;
  return status;
}
