/* The search that runs in slices. */
#include <limits.h>

#include "../support.h"

static const char *const PACKS[] = {DUEL,
                                    INNOVATION,
                                    BAZAAR,
                                    "examples/tricks/hearts.rules",
                                    "examples/starter/*.rules",
                                    "examples/creatures/*.rules",
                                    "examples/deckbuilder/*.rules"};

static cantrip_search *new_search(cantrip_match *match, int seat, int playouts, uint64_t seed) {
  cantrip_search *search = NULL;
  ASSERT_STATUS(cantrip_search_new(match, seat, playouts, seed, &search), CANTRIP_OK);
  return search;
}

/* Returns the number of slices. */
static int finish(cantrip_search *search, int work) {
  int slices = 1;
  cantrip_status status = CANTRIP_OK;
  while ((status = cantrip_search_run(search, work)) == CANTRIP_OK) {
    slices++;
  }
  ASSERT_STATUS(status, CANTRIP_END);
  return slices;
}

/* Runs the search to its end, and frees it. */
static const char *result_of(cantrip_search *search, int work) {
  finish(search, work);
  const char *text = text_of("best %d of %d\n", cantrip_search_best(search), cantrip_search_playouts(search));
  for (int i = 0; i < cantrip_search_move_count(search); i++) {
    text = text_of("%s%s %d %a\n", text, cantrip_search_move_text(search, i), cantrip_search_visits(search, i),
                   cantrip_search_value(search, i));
  }
  cantrip_search_free(search);
  return text;
}

static int seat_with_a_choice(cantrip_match *match, uint64_t *dice) {
  for (int count = 0;; make_move(match, pick_move(match, dice))) {
    int seat = cantrip_match_move_seat(match, pick_move(match, dice));
    ASSERT_STATUS(cantrip_match_list_moves(match, seat, &count), CANTRIP_OK);
    if (count > 1) {
      return seat;
    }
  }
}

/* One search outlives its match, and one is made from a twin with other secrets. */
START_TEST(the_result_owes_nothing_to_the_slices_or_the_secrets_and_is_the_bots) {
  uint64_t dice = 1;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 1, NULL));
  for (uint64_t seed = 0; seed < 2; seed++) {
    int seat = seat_with_a_choice(match, &dice);
    cantrip_match *other = cantrip_match_clone(match);
    cantrip_search *orphan = new_search(other, seat, 8, seed);
    cantrip_match_free(other);
    const char *whole = result_of(new_search(match, seat, 8, seed), INT_MAX);
    ASSERT_SAME(result_of(orphan, 1), whole);
    if (cantrip_match_phase(match) == CANTRIP_PLAYING) {
      ASSERT_STATUS(cantrip_match_imagine(match, seat, 5, &other), CANTRIP_OK);
      ASSERT_SAME(result_of(new_search(keep_match(other), seat, 8, seed), 37), whole);
    }
    int index = -1;
    ASSERT_STATUS(cantrip_match_suggest(match, seat, "mcts:8", &(uint64_t){seed}, &index), CANTRIP_OK);
    ASSERT_HAS(whole, text_of("best %d of", index));
    ASSERT_HAS(whole, cantrip_match_move_text(match, index));
    play_randomly(match, dice, 12);
  }
}
END_TEST

static cantrip_match *start_rules(const char *rules) {
  return start(new_match(load_pack(NULL, rules), 0, NULL));
}

/* A result after one move has 200/201 of its full margin. Nine playouts give two rounds: of 1 each, and then 3 each. */
START_TEST(each_move_has_its_visits_and_its_value) {
  cantrip_match *match = start_rules("action lose(agent: player from players[0]) { do finish(players[1]) }\n"
                                     "action tie(agent: player from players[0]) { do finish([]) }\n"
                                     "action win(agent: player from players[0]) { do finish(agent) }");
  cantrip_search *search = new_search(match, 1, 9, 0);
  ASSERT(cantrip_search_move_count(search) == 3 && cantrip_search_playouts(search) == 0);
  ASSERT(cantrip_search_best(search) >= 0 && cantrip_search_value(search, 0) == -1);
  finish(search, 1);
  ASSERT_SAME(cantrip_search_move_text(search, cantrip_search_best(search)), "win");
  for (int i = 0; i < 3; i++) {
    ck_assert_int_eq(cantrip_search_visits(search, i), i ? 4 : 1);
    ck_assert_double_eq_tol(cantrip_search_value(search, i), 0.5 + (i - 1) * 0.5 * 200 / 201, 0.0001);
  }
  ASSERT_STATUS(cantrip_search_run(search, 1), CANTRIP_END);
  ASSERT(cantrip_search_playouts(search) == 9);
  cantrip_search_free(search);
}
END_TEST

START_TEST(a_move_that_takes_a_point_has_its_best_one) {
  cantrip_match *match =
      start_rules("action drop(agent: player from players[0], at: point from grid((0, 0), (2, 2), 1))"
                  " { do finish(players[if at == (2, 1) then 0 else 1]) }");
  cantrip_search *search = new_search(match, 1, 200, 0);
  ASSERT_SAME(cantrip_match_move_text(match, 0), "drop (0,0)");
  finish(search, 50);
  ASSERT(cantrip_search_move_count(search) == 1 && cantrip_search_value(search, 0) > 0.99);
  ASSERT_APPLY(match, 1, cantrip_search_move_text(search, 0), CANTRIP_OK);
  ASSERT(cantrip_match_won(match, 1));
  cantrip_search_free(search);
}
END_TEST

/* Nobody can win, so each playout lasts for 2,000 moves. */
START_TEST(a_slice_ends_within_a_playout) {
  cantrip_search *search =
      new_search(start_rules("action wait(agent: player from players[0], n: int from 1..2) { }"), 1, 2, 0);
  while (cantrip_search_playouts(search) == 0) {
    ASSERT_STATUS(cantrip_search_run(search, 10), CANTRIP_OK);
  }
  int slices = finish(search, 10);
  ASSERT(slices >= 199 && slices <= 201);
  cantrip_search_free(search);
}
END_TEST

/* A sanitiser sees that nothing is left, at whichever stage it stops. */
START_TEST(a_search_can_be_read_and_freed_at_any_time) {
  cantrip_match *match = start(new_match(load_pack(INNOVATION, NULL), 1, NULL));
  uint64_t dice = 0;
  play_randomly(match, 1, 30);
  int seat = seat_with_a_choice(match, &dice);
  for (int work = 1; work < 10000; work *= 3) {
    cantrip_search *search = new_search(match, seat, 1000000, 0);
    ASSERT_STATUS(cantrip_search_run(search, work), CANTRIP_OK);
    ASSERT_HAS(moves_of(match, seat), cantrip_search_move_text(search, cantrip_search_best(search)));
    cantrip_search_free(search);
  }
}
END_TEST

START_TEST(with_one_move_or_none_there_is_nothing_to_search) {
  cantrip_match *match = start_rules("action wait(agent: player from players[0]) { }");
  ASSERT_SAME(result_of(new_search(match, 1, 100, 0), 1), text_of("best 0 of 0\nwait 0 %a\n", -1.0));
  ASSERT_SAME(result_of(new_search(match, 2, 100, 0), 1), "best -1 of 0\n");
}
END_TEST

static void assert_no_search(cantrip_match *match, int seat, int playouts, cantrip_status status, const char *reason) {
  cantrip_search *search = keep_memory(1);
  ASSERT_STATUS(cantrip_search_new(match, seat, playouts, 0, &search), status);
  ASSERT(search == NULL);
  ASSERT_HAS(cantrip_match_message(match), reason);
}

START_TEST(a_bad_call_is_refused_with_the_reason) {
  cantrip_match *match = new_match(load_pack(DUEL, NULL), 0, NULL);
  assert_no_search(NULL, 1, 10, CANTRIP_MISUSE, "no match");
  assert_no_search(match, 1, 10, CANTRIP_MISUSE, "has not started");
  assert_no_search(start(match), 3, 10, CANTRIP_MISUSE, "no seat 3");
  assert_no_search(match, CANTRIP_HOST, 10, CANTRIP_MISUSE, "for one seat");
  assert_no_search(match, CANTRIP_SPECTATOR, 10, CANTRIP_MISUSE, "for one seat");
  assert_no_search(match, 1, 0, CANTRIP_MISUSE, "from 1 to 1000000 playouts");
  assert_no_search(match, 1, 1000001, CANTRIP_MISUSE, "from 1 to 1000000 playouts");
  assert_no_search(start_at(SIEGE, ""), 1, 10, CANTRIP_INVALID, "real time");
  ASSERT_STATUS(cantrip_search_new(match, 1, 10, 0, NULL), CANTRIP_MISUSE);

  cantrip_search *search = new_search(match, 1, 10, 0);
  int beyond = cantrip_search_move_count(search);
  ASSERT_STATUS(cantrip_search_run(search, 0), CANTRIP_MISUSE);
  ASSERT(!cantrip_search_move_text(search, -1) && !cantrip_search_move_text(search, beyond));
  ASSERT(cantrip_search_visits(search, beyond) == 0 && cantrip_search_value(search, beyond) == -1);
  cantrip_search_free(search);

  ASSERT_STATUS(cantrip_search_run(NULL, 1), CANTRIP_MISUSE);
  ASSERT(cantrip_search_best(NULL) == -1 && !cantrip_search_move_count(NULL) && !cantrip_search_playouts(NULL));
  ASSERT(!cantrip_search_visits(NULL, 0) && cantrip_search_value(NULL, 0) == -1 && !cantrip_search_move_text(NULL, 0));
  cantrip_search_free(NULL);
}
END_TEST

void add_slice_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_result_owes_nothing_to_the_slices_or_the_secrets_and_is_the_bots, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, each_move_has_its_visits_and_its_value);
  tcase_add_test(tests, a_move_that_takes_a_point_has_its_best_one);
  tcase_add_test(tests, a_slice_ends_within_a_playout);
  tcase_add_test(tests, a_search_can_be_read_and_freed_at_any_time);
  tcase_add_test(tests, with_one_move_or_none_there_is_nothing_to_search);
  tcase_add_test(tests, a_bad_call_is_refused_with_the_reason);
}
