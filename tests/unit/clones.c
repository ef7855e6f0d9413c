/* A clone is the same match, and shares nothing that changes. */
#include "support.h"

START_TEST(playing_a_clone_leaves_the_original_alone) {
  cantrip_match *match = new_match(load_pack(DUEL, NULL), 4, NULL);
  Log *heard = listen_to(match, CANTRIP_HOST, CANTRIP_TEXT);
  play_randomly(start_recorded(match), 4, 10);
  const char *before = text_of("%s%s%s", state_of(match), cantrip_match_journal(match), heard->text);

  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  ASSERT_SAME(state_of(clone), state_of(match));
  ASSERT(cantrip_match_journal(clone) == NULL);
  ASSERT(play_randomly(clone, 5, 1000) > 0);
  ASSERT_SAME(text_of("%s%s%s", state_of(match), cantrip_match_journal(match), heard->text), before);
}

START_TEST(a_clone_outlives_its_original) {
  cantrip_pack *pack = load_pack(DUEL, NULL);
  int mark = mark_kept();
  cantrip_match *clone = cantrip_match_clone(start(new_match(pack, 4, NULL)));
  release_since(mark);
  cantrip_match *twin = start(new_match(pack, 4, NULL));
  play_randomly(keep_match(clone), 6, 1000);
  play_randomly(twin, 6, 1000);
  ASSERT_SAME(state_of(clone), state_of(twin));
}

START_TEST(a_paused_clone_can_answer_differently) {
  cantrip_match *match = start_at(BAZAAR, "p1 { hand [encore, haggle, penny]; deck [dice] }");
  PLAY(match, "p1 play encore");
  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  ASSERT(cantrip_match_phase(clone) == CANTRIP_ASKING);
  ASSERT_SAME(state_of(clone), state_of(match));
  PLAY(match, "p1 answer yes");
  PLAY(clone, "p1 answer no");
  ASSERT_SAME(value_of(match, "[p1.coins, count(p1.hand), count(p1.discards)]"), "[3,0,3]");
  ASSERT_SAME(value_of(clone, "[p1.coins, count(p1.hand), count(p1.discards)]"), "[1,1,3]");
}

START_TEST(a_clone_keeps_the_answers_given_so_far) {
  cantrip_match *match = start_at(BAZAAR, "p1 { hand [auction] }");
  PLAY(match, "p1 play auction");
  PLAY(match, "p2 answer 2");
  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  PLAY(clone, "p1 answer 0");
  ASSERT_SAME(value_of(clone, "p1.coins"), "2");
}

START_TEST(a_fault_in_a_fresh_clone_restores_its_pause) {
  cantrip_match *match = start_at(FAULTS, "p1 { hand [share]; deck [plain * 3] }");
  PLAY(match, "p1 play share");
  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  ASSERT_APPLY(clone, 1, "answer 0", CANTRIP_FAULT);
  ASSERT_SAME(state_of(clone), state_of(match));
}

START_TEST(a_clone_goes_on_with_the_same_event_numbers) {
  cantrip_match *match = start(new_match(load_pack(BAZAAR, NULL), 8, NULL));
  play_randomly(match, 8, 10);
  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  Log *expected = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  Log *heard = listen_to(clone, CANTRIP_HOST, CANTRIP_JSON);
  ASSERT(play_randomly(match, 9, 1000) > 0);
  play_randomly(clone, 9, 1000);
  ASSERT_SAME(heard->text, expected->text);
}

void add_clone_tests(TCase *tests) {
  tcase_add_test(tests, playing_a_clone_leaves_the_original_alone);
  tcase_add_test(tests, a_clone_outlives_its_original);
  tcase_add_test(tests, a_paused_clone_can_answer_differently);
  tcase_add_test(tests, a_clone_keeps_the_answers_given_so_far);
  tcase_add_test(tests, a_fault_in_a_fresh_clone_restores_its_pause);
  tcase_add_test(tests, a_clone_goes_on_with_the_same_event_numbers);
}
