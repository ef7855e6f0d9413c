/* Each tick is a command, and goes through journals, positions, clones and faults as the others do. */
#include "support.h"

static void advance(cantrip_match *match, int ticks) {
  REQUIRE(cantrip_match_advance(match, ticks) == CANTRIP_OK, "%s", cantrip_match_message(match));
}

static void assert_replays(cantrip_match *match) {
  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  REQUIRE(finish_replay(replay) == CANTRIP_END, "%s", cantrip_replay_message(replay));
  ASSERT_SAME(state_of(cantrip_replay_match(replay)), state_of(match));
}

START_TEST(a_run_of_ticks_is_the_same_as_each_alone) {
  cantrip_match *at_once = start_at(SIEGE, "p1 { camp [catapult] }");
  cantrip_match *in_turn = start_at(SIEGE, "p1 { camp [catapult] }");
  advance(at_once, 9);
  for (int i = 0; i < 9; i++) {
    PLAY(in_turn, "host tick");
  }
  ASSERT(cantrip_match_clock(at_once) == 9);
  ASSERT_SAME(value_of(at_once, "first(p1.camp).shots"), "3");
  ASSERT_SAME(cantrip_match_journal(at_once), cantrip_match_journal(in_turn));
  ASSERT_HAS(cantrip_match_journal(at_once), "\nhost tick 9 ; ok ");
  assert_replays(at_once);
}

START_TEST(an_edited_run_of_idle_ticks_is_caught) {
  cantrip_match *match = start_at(SIEGE, "");
  advance(match, 5);
  const char *edited = replace_first(cantrip_match_journal(match), "host tick 5", "host tick 6");
  ASSERT_STATUS(finish_replay(open_replay(edited)), CANTRIP_FAILED);
}

START_TEST(the_clock_stops_at_a_choice) {
  cantrip_match *match = start_at(SIEGE, "p1 { camp [herald] }");
  advance(match, 50);
  ASSERT(cantrip_match_clock(match) == 2 && cantrip_match_phase(match) == CANTRIP_ASKING);
  ASSERT_STATUS(cantrip_match_advance(match, 1), CANTRIP_REFUSED);
  assert_replays(match);
  PLAY(match, "p2 answer yes");
  advance(match, 1);
  assert_replays(match);
}

START_TEST(a_tick_that_faults_is_undone_and_halts_the_match) {
  const char *position = "p1 { divisor 0; camp [catapult] }";
  cantrip_match *match = start_at(SIEGE, position);
  ASSERT_STATUS(cantrip_match_advance(match, 9), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "catapult.reload");
  ASSERT_HAS(cantrip_match_message(match), "halted");
  ASSERT(cantrip_match_clock(match) == 2 && cantrip_match_phase(match) == CANTRIP_HALTED);
  ASSERT_SAME(value_of(match, "first(p1.camp).shots"), "0");
  assert_replays(match);
}

/* Returns false at the end of the match. */
static bool take_a_step(cantrip_match *match, uint64_t dice) {
  if (cantrip_match_phase(match) == CANTRIP_OVER) {
    return false;
  }
  if (cantrip_match_phase(match) == CANTRIP_ASKING || (roll(&dice, 2) && *moves_of(match, CANTRIP_HOST))) {
    make_move(match, pick_move(match, &dice));
  } else {
    advance(match, 1 + (int)roll(&dice, 3));
  }
  return true;
}

START_TEST(timers_go_on_in_a_clone_and_in_a_position) {
  cantrip_pack *pack = load_pack(SIEGE, NULL);
  for (uint64_t seed = 0; seed < 30; seed++) {
    int mark = mark_kept();
    cantrip_match *match = start_recorded(new_match(pack, seed, NULL));
    uint64_t dice = seed * 10000;
    while (dice % 10000 < seed || cantrip_match_phase(match) == CANTRIP_ASKING) {
      take_a_step(match, dice++);
    }
    cantrip_match *clone = keep_match(cantrip_match_clone(match));
    cantrip_match *loaded = start(new_match(pack, 0, position_of(match)));
    for (; take_a_step(match, dice); dice++) {
      ASSERT(take_a_step(clone, dice) && cantrip_match_checksum(clone) == cantrip_match_checksum(match));
      ASSERT(take_a_step(loaded, dice) && cantrip_match_checksum(loaded) == cantrip_match_checksum(match));
    }
    assert_replays(match);
    release_since(mark);
  }
}

START_TEST(a_policy_picks_or_waits_and_changes_nothing) {
  cantrip_match *match = start_at(SIEGE, "p2 { camp [catapult * 2] }");
  const char *before = state_of(match);
  uint64_t dice = 0;
  int index = 0;
  ASSERT_STATUS(cantrip_match_suggest(match, 1, "gunner", &dice, &index), CANTRIP_OK);
  ASSERT_SAME(cantrip_match_move_text(match, index), "build catapult");
  ASSERT_STATUS(cantrip_match_suggest(match, 2, "gunner", &dice, &index), CANTRIP_OK);
  ck_assert_int_eq(index, -1);
  ASSERT_STATUS(cantrip_match_suggest(match, 1, "guner", &dice, &index), CANTRIP_INVALID);
  ASSERT_HAS(cantrip_match_message(match), "did you mean 'gunner'?");
  ASSERT_STATUS(cantrip_match_suggest(match, CANTRIP_HOST, "gunner", &dice, &index), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_suggest(match, 1, "gunner", NULL, &index), CANTRIP_MISUSE);
  ASSERT_SAME(state_of(match), before);
}

START_TEST(only_the_host_moves_the_clock_and_only_forwards) {
  cantrip_match *match = start_at(SIEGE, "");
  ASSERT_STATUS(cantrip_match_advance(match, -1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_advance(NULL, 1), CANTRIP_MISUSE);
  ASSERT_APPLY(match, CANTRIP_HOST, "host tick -1", CANTRIP_REFUSED);
  ASSERT_APPLY(match, 1, "tick", CANTRIP_REFUSED);
  advance(match, 0);
  ASSERT(cantrip_match_clock(match) == 0);
}

void add_tick_tests(TCase *tests) {
  tcase_add_test(tests, a_run_of_ticks_is_the_same_as_each_alone);
  tcase_add_test(tests, an_edited_run_of_idle_ticks_is_caught);
  tcase_add_test(tests, the_clock_stops_at_a_choice);
  tcase_add_test(tests, a_tick_that_faults_is_undone_and_halts_the_match);
  tcase_add_test(tests, timers_go_on_in_a_clone_and_in_a_position);
  tcase_add_test(tests, a_policy_picks_or_waits_and_changes_nothing);
  tcase_add_test(tests, only_the_host_moves_the_clock_and_only_forwards);
}
