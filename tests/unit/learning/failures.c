/* Environments that are misused, or that run out of memory. */
#include "rig.h"

START_TEST(every_call_takes_null) {
  const char *move = NULL;
  int32_t action = 0;
  ASSERT(!cantrip_environment_new(NULL) && !cantrip_environment_clone_match(NULL, 0));
  cantrip_environment_free(NULL);
  ASSERT_STATUS(cantrip_environment_set(NULL, "rows", 1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_set_bot(NULL, 1, "eager"), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_open(NULL, 1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_reset(NULL, 0, 1, 0, NULL, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_check(NULL, 0, 1, &action), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_step(NULL, 0, 1, &action, NULL, NULL, NULL, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_observe(NULL, 0, 1, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_pose(NULL, 0, NULL, 1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_translate(NULL, 0, 0, &move), CANTRIP_MISUSE);
  ASSERT(!cantrip_environment_players(NULL) && !cantrip_environment_seed(NULL, 0));
  ASSERT(!cantrip_environment_action_count(NULL) && !cantrip_environment_feature_count(NULL));
  ASSERT(!cantrip_environment_action_name(NULL, 0) && !cantrip_environment_feature_name(NULL, 0));
  ASSERT_SAME(cantrip_environment_message(NULL, 0), "there is no environment");
}

static void assert_refused(cantrip_environment *environment, cantrip_status status, cantrip_status expected, int game,
                           const char *words) {
  ASSERT_STATUS(status, expected);
  ASSERT_HAS(cantrip_environment_message(environment, game), words);
}

START_TEST(bad_settings_are_explained) {
  const cantrip_pack *pack = load_pack(DUEL, NULL);
  ASSERT(!cantrip_environment_new(start(new_match(pack, 0, NULL))));
  cantrip_environment *it = cantrip_environment_new(new_match(pack, 0, NULL));
  assert_refused(it, cantrip_environment_set(it, "tick", 1), CANTRIP_INVALID, -1, "did you mean 'ticks'");
  assert_refused(it, cantrip_environment_set(it, "twins", 1), CANTRIP_INVALID, -1, "runs from 2 to 1000");
  assert_refused(it, cantrip_environment_set(it, NULL, 1), CANTRIP_MISUSE, -1, "NULL");
  assert_refused(it, cantrip_environment_set_bot(it, 3, "eager"), CANTRIP_INVALID, -1, "no seat 3");
  assert_refused(it, cantrip_environment_set_bot(it, 1, "eagre"), CANTRIP_INVALID, -1, "did you mean 'eager'");
  assert_refused(it, cantrip_environment_open(it, 0), CANTRIP_INVALID, -1, "from 1 to 1000000 games");
  assert_refused(it, cantrip_environment_open(it, 1000001), CANTRIP_INVALID, -1, "from 1 to 1000000 games");
  ASSERT_STATUS(cantrip_environment_reset(it, 0, 1, 0, NULL, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_environment_set(it, "score", 1), CANTRIP_OK);
  assert_refused(it, cantrip_environment_open(it, 1), CANTRIP_INVALID, -1, "'duel' names no score");
  ASSERT(!cantrip_environment_set_bot(it, 1, "eager") && !cantrip_environment_set_bot(it, 2, "mcts:5"));
  assert_refused(it, cantrip_environment_open(it, 1), CANTRIP_INVALID, -1, "every seat has a bot");
  cantrip_environment_free(it);
  it = cantrip_environment_new(new_match(pack, 0, "p1 { nonsense 1 }"));
  assert_refused(it, cantrip_environment_open(it, 1), CANTRIP_INVALID, -1, "nonsense");
  cantrip_environment_free(it);
}

START_TEST(calls_out_of_turn_are_refused) {
  const cantrip_pack *pack = load_pack(DUEL, NULL);
  Rig rig = open_rig(new_match(pack, 0, NULL), "", 2);
  cantrip_environment *it = rig.environment;
  cantrip_match *match = start(new_match(pack, 0, NULL));
  const char *move = NULL;
  assert_refused(it, cantrip_environment_open(it, 1), CANTRIP_MISUSE, -1, "open already");
  assert_refused(it, cantrip_environment_set(it, "rows", 1), CANTRIP_MISUSE, -1, "open already");
  assert_refused(it, step_range(&rig, 0, 2), CANTRIP_MISUSE, 0, "must be reset first");
  assert_refused(it, cantrip_environment_observe(it, 0, 1, NULL, NULL), CANTRIP_MISUSE, 0, "has not started");
  ASSERT(!cantrip_environment_clone_match(it, 0));
  reset_rig(&rig, 1);
  const int ranges[][2] = {{-1, 1}, {2, 1}, {1, 2}, {0, -1}, {1, INT32_MAX}};
  for (int i = 0; i < LENGTH_OF(ranges); i++) {
    ASSERT_STATUS(step_range(&rig, ranges[i][0], ranges[i][1]), CANTRIP_MISUSE);
  }
  assert_refused(it, cantrip_environment_check(it, 0, 2, NULL), CANTRIP_MISUSE, 0, "NULL");
  assert_refused(it, cantrip_environment_observe(it, 1, 0, NULL, NULL), CANTRIP_MISUSE, 1, "no seat 0");
  assert_refused(it, cantrip_environment_translate(it, 0, 0, &move), CANTRIP_MISUSE, 0, "not been posed");
  assert_refused(it, cantrip_environment_pose(it, 0, NULL, 1), CANTRIP_MISUSE, 0, "must have started");
  assert_refused(it, cantrip_environment_pose(it, 0, start_at(DUEL, NULL), 1), CANTRIP_MISUSE, 0, "own pack");
  assert_refused(it, cantrip_environment_pose(it, 0, match, 2), CANTRIP_END, 0, "p2 has no move");
  ASSERT_STATUS(cantrip_environment_pose(it, 0, match, 1), CANTRIP_OK);
  assert_refused(it, cantrip_environment_translate(it, 0, -1, &move), CANTRIP_REFUSED, 0, "no action -1");
  assert_refused(it, step_range(&rig, 0, 2), CANTRIP_MISUSE, 0, "must be reset first");
  free_rig(&rig);
}

/* ---- Memory ---- */

typedef struct {
  long countdown; /* The allocation that takes it to 0 fails. */
  long live;
} Budget;

static void *allocate_within(void *user, void *block, size_t size) {
  Budget *budget = user;
  if (!size) {
    budget->live -= block != NULL;
    free(block);
    return NULL;
  }
  if (--budget->countdown == 0) {
    return NULL;
  }
  budget->live += !block;
  return realloc(block, size);
}

static bool went_well(const Budget *budget, cantrip_status status) {
  REQUIRE(status == CANTRIP_OK || (status == CANTRIP_NO_MEMORY && budget->countdown <= 0), "%s",
          cantrip_status_name(status));
  return status == CANTRIP_OK;
}

/* Each call that fails is made again, and then works. The arrays are those of a like environment. */
static void play_on_budget(const Budget *budget, const cantrip_match *settings, Rig rig) {
  uint64_t dice = 5;
  rig.environment = cantrip_environment_new(settings);
  rig.environment = rig.environment ? rig.environment : cantrip_environment_new(settings);
  cantrip_environment *it = rig.environment;
  ASSERT(!cantrip_environment_set(it, "steps", 12) && !cantrip_environment_set(it, "rows", 1));
  ASSERT(went_well(budget, cantrip_environment_open(it, 1)) || !cantrip_environment_open(it, 1));
  went_well(budget, cantrip_environment_reset(it, 0, 1, 2, rig.observations, rig.masks, rig.seats));
  for (int step = 0; step < 20; step++) {
    choose_at_random(&rig, &dice);
    if (went_well(budget, step_range(&rig, 0, 1))) {
      ASSERT(rig.seats[0] && rig.outcomes[0] != CANTRIP_OUTCOME_BROKEN);
    } else {
      ASSERT(!rig.seats[0] || rig.outcomes[0] == CANTRIP_OUTCOME_BROKEN);
      ASSERT_HAS(cantrip_environment_message(it, 0), "out of memory");
    }
  }
  const char *move = NULL;
  cantrip_match *match = cantrip_environment_clone_match(it, 0);
  bool is_going = match && went_well(budget, cantrip_environment_pose(it, 0, match, rig.seats[0]));
  while (is_going && !move && went_well(budget, cantrip_environment_observe(it, 0, rig.seats[0], NULL, rig.masks))) {
    choose_at_random(&rig, &dice);
    is_going = went_well(budget, cantrip_environment_translate(it, 0, rig.actions[0], &move));
  }
  cantrip_match_free(match);
  cantrip_environment_free(it);
}

START_TEST(each_allocation_may_fail) {
  static Budget budget;
  cantrip_pack *pack = keep_pack(cantrip_pack_new(allocate_within, &budget));
  budget.countdown = 0;
  ASSERT_STATUS(add_files(pack, read_files(_i ? MARSH : ODDMENTS)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  cantrip_match *settings = new_match(pack, 0, _i ? "p1 { herd [rat] }" : NULL);
  Rig model = open_rig(settings, "rows=1", 1);
  long live = budget.live;
  long failure = 0;
  do {
    budget.countdown = ++failure;
    play_on_budget(&budget, settings, model);
    REQUIRE(budget.live == live, "%ld blocks leak when allocation %ld fails", budget.live - live, failure);
  } while (budget.countdown <= 0);
  ASSERT(failure > 20);
  budget.countdown = 0;
  free_rig(&model);
}

void add_learning_failure_tests(TCase *tests) {
  tcase_add_test(tests, every_call_takes_null);
  tcase_add_test(tests, bad_settings_are_explained);
  tcase_add_test(tests, calls_out_of_turn_are_refused);
  tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2);
}
