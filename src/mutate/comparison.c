/* Keeps two matches in step, and notes where they part. */
#include "mutate/comparison.h"

/* Reading the modifiers can take longer than a move does, and listing the moves longer than a tick. */
enum { COMMANDS_A_FULL_LOOK = 8, FACTS_A_UNIT_OF_WORK = 200 };

void ct_comparison_init(Comparison *comparison, const Pack *real, const Pack *mutated) {
  *comparison = (Comparison){.sides = {{.pack = real}, {.pack = mutated}}, .most_work = UINT64_MAX};
}

void ct_restart_comparison(Comparison *comparison) {
  for (Side *side = comparison->sides; side < comparison->sides + 2; side++) {
    cantrip_match_free(side->match);
    side->match = NULL;
    side->events.count = 0;
  }
  comparison->found = DIFFERENCE_NONE;
  comparison->length = 0;
  comparison->is_stuck = false;
}

void ct_comparison_free(Comparison *comparison) {
  ct_restart_comparison(comparison);
  for (Side *side = comparison->sides; side < comparison->sides + 2; side++) {
    ct_release(&side->pack->arena.allocator, side->events.items);
    ct_release(&side->pack->arena.allocator, side->facts.items);
  }
}

static Difference compare_facts(Comparison *comparison, Look look) {
  Side *real = &comparison->sides[REAL];
  Side *mutated = &comparison->sides[MUTATED];
  ct_gather_facts(real, look);
  ct_gather_facts(mutated, look);
  comparison->work += (real->facts.count + mutated->facts.count) / FACTS_A_UNIT_OF_WORK;
  comparison->work +=
      look >= LOOK_AT_MOVES ? ct_work_of(real->match, CANTRIP_OK) + ct_work_of(mutated->match, CANTRIP_OK) : 0;
  if (real->has_faulted) {
    comparison->is_stuck = true;
    return DIFFERENCE_NONE;
  }
  if (mutated->has_faulted || real->sums[DIFFERENCE_VISIBLE] != mutated->sums[DIFFERENCE_VISIBLE]) {
    return DIFFERENCE_VISIBLE;
  }
  return real->sums[DIFFERENCE_HIDDEN] != mutated->sums[DIFFERENCE_HIDDEN] ? DIFFERENCE_HIDDEN : DIFFERENCE_NONE;
}

/* A position that the mutant cannot read says nothing about play. */
static void judge(Comparison *comparison, const cantrip_status *outcomes, Look look) {
  for (int side = REAL; side <= MUTATED; side++) {
    comparison->work += ct_work_of(comparison->sides[side].match, outcomes[side]);
  }
  if (!ct_was_applied(outcomes[REAL]) || outcomes[MUTATED] == CANTRIP_NO_MEMORY ||
      (!comparison->length && outcomes[MUTATED] == CANTRIP_INVALID)) {
    comparison->is_stuck = true;
    return;
  }
  Difference difference = outcomes[REAL] != outcomes[MUTATED] ? DIFFERENCE_VISIBLE : compare_facts(comparison, look);
  if (difference > comparison->found) {
    comparison->found = difference;
    comparison->found_at = comparison->length;
  }
}

static void start(Comparison *comparison, const Buffer *position) {
  cantrip_status outcomes[2];
  for (int i = REAL; i <= MUTATED; i++) {
    Side *side = &comparison->sides[i];
    side->match = cantrip_match_new(side->pack);
    side->tap = (Tap){.event = ct_hear_event, .user = side};
    ct_add_tap(side->match, &side->tap);
    cantrip_match_set_position(side->match, ct_buffer_text(position), position->count);
    outcomes[i] = cantrip_match_start(side->match);
  }
  comparison->work += position->count / FACTS_A_UNIT_OF_WORK;
  judge(comparison, outcomes, LOOK_AT_MODIFIERS);
}

/* A test's `emitted` lines count the events of a whole run of ticks, so those are kept until it ends. */
static void step(Comparison *comparison, const char *command, bool goes_on) {
  cantrip_status outcomes[2];
  bool is_tick = ct_ticks_in(command) > 0;
  for (int i = REAL; i <= MUTATED; i++) {
    Side *side = &comparison->sides[i];
    side->events.count = goes_on ? side->events.count : 0;
    outcomes[i] = cantrip_match_apply(side->match, CANTRIP_HOST, is_tick ? "host tick" : command);
  }
  comparison->length++;
  bool is_full = comparison->misses_nothing || comparison->length % COMMANDS_A_FULL_LOOK == 0;
  judge(comparison, outcomes, is_full ? LOOK_AT_MODIFIERS : is_tick ? LOOK_AT_STATE : LOOK_AT_MOVES);
}

static bool must_stop(const Comparison *comparison, Difference wanted) {
  return comparison->found >= wanted || comparison->is_stuck || comparison->work >= comparison->most_work;
}

bool ct_compare_sides(Comparison *comparison, const Script *script, Difference wanted) {
  uint64_t end = 0;
  if (!comparison->sides[REAL].match) {
    start(comparison, &script->start);
  }
  EACH_TEXT(command, &script->commands) {
    uint64_t first = end;
    end += ct_ticks_in(command) ? ct_ticks_in(command) : 1;
    while (comparison->length < end && !must_stop(comparison, wanted)) {
      step(comparison, command, comparison->length > first);
    }
    if (must_stop(comparison, wanted)) {
      break;
    }
  }
  return comparison->found >= wanted;
}
