/* Picks a move by one of the pack's policies: of the legal moves that the first applicable row likes best, any one. */
#include "match/internal.h"

/* A row's point is moved to the nearest on the grid. Without one, any point that is allowed will do. */
static bool aim(Match *match, const Rule *rule, Move *move, uint64_t *random) {
  Word point = 0;
  bool is_allowed = rule ? ct_test_event(match, rule, move->arguments, &point) && ct_aim_at(match, move, point)
                         : ct_aim(match, move, random);
  if (!is_allowed) {
    move->arguments[ct_aimed_action(match, move)->aim] = NO_POINT;
  }
  return is_allowed;
}

/* An entity or a definition goes by what it is, and not by the type of the list that it is offered from. */
static bool is_of_type(const Match *match, Type offered, Word pick, Type wanted) {
  if (offered.base == TYPE_ENTITY || offered.base == TYPE_DEFINITION) {
    offered.id = offered.base == TYPE_ENTITY && pick ? ct_record(match, pick)->kind : (uint32_t)pick;
    return pick && ct_type_fits(match->pack, offered, wanted);
  }
  return ct_type_fits(match->pack, offered, wanted);
}

static bool covers_answer(const Match *match, const Preference *preference, const Move *move) {
  const NamedValues *fields = &preference->test->event->fields;
  if (move->kind != (preference->is_done ? MOVE_DONE : MOVE_ANSWER)) {
    return false;
  }
  const Choice *choice = ct_open_choice(match, move->seat);
  const char *prompt = choice->prompt ? match->pack->messages.items[ct_items(match, choice->prompt)[0]].id : "";
  return (!preference->prompt || ct_same(preference->prompt, prompt)) &&
         (fields->count == 1 || is_of_type(match, ct_option_type(choice), move->arguments[0], fields->items[1].type));
}

/* Returns false if the row does not hold for the move. */
static bool rate(Match *match, const Preference *preference, const Move *move, Word *score) {
  const Rule *row = preference->test;
  if (row->event->action) {
    return move->kind == MOVE_ACTION && move->id == row->event->action->id &&
           ct_test_event(match, row, move->arguments, score);
  }
  Word fields[] = {ct_player(match, move->seat), move->kind == MOVE_ANSWER ? move->arguments[0] : 0};
  return covers_answer(match, preference, move) && ct_test_event(match, row, fields, score);
}

static int pick_by_row(Match *match, const Preference *preference, uint64_t *random) {
  int picked = -1;
  uint64_t ties = 0;
  Word best = 0;
  for (uint32_t i = 0; i < match->listing.legal && match->run.status == CANTRIP_OK; i++) {
    Move *move = &match->listing.moves.items[i];
    Word score = 0;
    match->run.steps_left = MAX_STEPS;
    if (!rate(match, preference, move, &score) || (ties && score < best) ||
        (move->kind == MOVE_ACTION && !aim(match, preference->aim, move, random))) {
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
  if (picked < 0 && !may_wait && match->listing.legal) {
    picked = (int)ct_random_below(random, match->listing.legal);
    ct_aim(match, &match->listing.moves.items[picked], random);
  }
  return picked;
}

cantrip_status ct_follow_policy(Match *match, int seat, const Policy *policy, uint64_t *random, int *index) {
  Bookmark bookmark;
  *index = -1;
  cantrip_status status = ct_admit(match, seat, false);
  if (status != CANTRIP_OK) {
    return status;
  }
  ct_begin_reading(match, &bookmark);
  if (seat) {
    ct_list_moves(match, seat, false);
  }
  int picked = pick(match, policy, random);
  status = ct_end_reading(match, &bookmark);
  *index = status == CANTRIP_OK ? picked : -1;
  return status;
}
