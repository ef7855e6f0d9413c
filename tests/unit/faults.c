/* A fault undoes its command, names the rules behind it, and is recorded. */
#include "support.h"

static cantrip_match *holding(const char *card) {
  return start_at(FAULTS, text_of("game { score 5 }\np1 { hand [%s, share, plain]; deck [plain * 4] }", card));
}

START_TEST(two_rules_that_trigger_each_other_are_both_named) {
  cantrip_match *match = holding("rally");
  uint64_t checksum = cantrip_match_checksum(match);
  const char *position = position_of(match);
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 play rally", CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "cycle");
  ASSERT_HAS(cantrip_match_message(match), "game.serve -> game.volley");
  ASSERT(cantrip_match_checksum(match) == checksum);
  ASSERT_SAME(position_of(match), position);
}

static const struct {
  const char *card;
  const char *cause;
  const char *rule;
} CASES[] = {
    {"rally", "cycle", "game.serve"},  {"overflow", "overflow", "overflow.played"}, {"divide", "zero", "divide.played"},
    {"grope", "none", "grope.played"}, {"spin", "loop passes", "spin.played"},      {"flood", "events", "flood.played"},
};

START_TEST(a_fault_leaves_no_trace_on_the_future) {
  cantrip_match *match = holding(CASES[_i].card);
  cantrip_match *untouched = holding(CASES[_i].card);
  ASSERT_APPLY(match, CANTRIP_HOST, text_of("p1 play %s", CASES[_i].card), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), CASES[_i].cause);
  ASSERT_HAS(cantrip_match_message(match), CASES[_i].rule);
  ASSERT_SAME(state_of(match), state_of(untouched));

  Log *heard = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  Log *expected = listen_to(untouched, CANTRIP_HOST, CANTRIP_JSON);
  const char *commands[] = {"p1 play share", "p1 answer 2", "p1 answer yes", "p1 play plain", "p1 end_turn"};
  for (int i = 0; i < LENGTH_OF(commands); i++) {
    PLAY(match, commands[i]);
    PLAY(untouched, commands[i]);
  }
  ASSERT_SAME(heard->text, expected->text);
  ASSERT_SAME(state_of(match), state_of(untouched));
}

START_TEST(a_fault_gives_its_place_in_the_rules) {
  cantrip_match *match = holding("divide");
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 play divide", CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), FAULTS ":");
  ASSERT_HAS(cantrip_match_message(match), "game.score = 1 / game.zero");
}

START_TEST(a_fault_is_recorded_and_replays) {
  cantrip_match *match = holding("rally");
  ASSERT_APPLY(match, 1, "play rally", CANTRIP_FAULT);
  PLAY(match, "p1 play plain");
  ASSERT_HAS(cantrip_match_journal(match), "\np1 play rally#1 ; fault ");

  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  ASSERT_STATUS(cantrip_replay_step(replay), CANTRIP_OK);
  ASSERT_STATUS(cantrip_replay_step(replay), CANTRIP_OK);
  ASSERT_STATUS(cantrip_replay_outcome(replay), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(cantrip_replay_match(replay)), "game.volley");
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT_SAME(state_of(cantrip_replay_match(replay)), state_of(match));
}

START_TEST(the_match_halts_when_its_only_move_faults) {
  cantrip_match *match = start_at(FAULTS, "game { stuck yes }\np1 { hand [divide] }");
  ASSERT_APPLY(match, 1, "play divide", CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "halted");
  ASSERT(cantrip_match_phase(match) == CANTRIP_HALTED);
  ASSERT_SAME(moves_of(match, CANTRIP_HOST), "");
  ASSERT_APPLY(match, 1, "play divide", CANTRIP_REFUSED);
  ASSERT(!cantrip_match_won(match, 1) && !cantrip_match_won(match, 2));

  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT(cantrip_match_phase(cantrip_replay_match(replay)) == CANTRIP_HALTED);
}

START_TEST(the_match_goes_on_while_another_move_is_legal) {
  cantrip_match *match = start_at(FAULTS, "p1 { hand [divide] }");
  ASSERT_APPLY(match, 1, "play divide", CANTRIP_FAULT);
  ASSERT(cantrip_match_phase(match) == CANTRIP_PLAYING);
  PLAY(match, "p1 end_turn");
}

START_TEST(a_fault_in_a_paused_rule_restores_the_pause) {
  cantrip_match *match = holding("plain");
  PLAY(match, "p1 play share");
  const char *paused = state_of(match);
  for (int i = 0; i < 2; i++) {
    ASSERT_APPLY(match, 1, "answer 0", CANTRIP_FAULT);
    ASSERT(cantrip_match_phase(match) == CANTRIP_ASKING);
    ASSERT_SAME(state_of(match), paused);
  }
  PLAY(match, "p1 answer 2");
  PLAY(match, "p1 answer yes");
  ASSERT_SAME(value_of(match, "game.score"), "8"); /* (12 + 5) / 2 */
  ASSERT_SAME(cards_in(match, "p1.discards"), "[\"share#1\"]");
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}

START_TEST(observers_hear_nothing_of_a_fault) {
  cantrip_match *match = holding("divide");
  Log *host = listen_to(match, CANTRIP_HOST, CANTRIP_TEXT);
  Log *seat = listen_to(match, 2, CANTRIP_JSON);
  ASSERT_APPLY(match, 1, "play divide", CANTRIP_FAULT);
  ASSERT_SAME(host->text, "");
  ASSERT_SAME(seat->text, "");
  PLAY(match, "p1 play plain");
  ASSERT_LACKS(host->text, "divide");
  ck_assert_int_eq(json_number_at(json_array_get(parse_log(seat), 0), "seq"), 1);
}

START_TEST(a_set_up_that_faults_leaves_the_match_unstarted) {
  const char *rules = "option share: int = 0\nextend game { field part: int seen by all }\n"
                      "rule deal { trigger setup; do part = 12 / share }";
  cantrip_match *match = new_match(load_pack(NULL, rules), 0, NULL);
  ASSERT_STATUS(cantrip_match_record(match), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_start(match), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "game.deal");
  ASSERT(cantrip_match_phase(match) == CANTRIP_NEW);
  ASSERT_STATUS(cantrip_match_set_option(match, "share", "4"), CANTRIP_OK);
  ASSERT_SAME(value_of(start(match), "game.part"), "3");
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}

START_TEST(rules_that_nest_for_ever_are_a_fault) {
  static const char *const rules[] = {
      "rule echo { trigger go immediate; do emit go }",
      "rule echo { trigger go; do { emit go; settle } }",
      "action nudge(agent: player)\non go { nudge(players[0]) }\n"
      "rule echo { trigger on_nudge_attempt; do nudge(event.agent) }",
  };
  for (int i = 0; i < LENGTH_OF(rules); i++) {
    cantrip_match *match = start(new_match(load_pack(NULL, text_of("event go from host\n%s", rules[i])), 0, NULL));
    const char *before = state_of(match);
    ASSERT_APPLY(match, CANTRIP_HOST, "host go", CANTRIP_FAULT);
    ASSERT_HAS(cantrip_match_message(match), "game.echo");
    ASSERT_SAME(state_of(match), before);
  }
}

START_TEST(an_expression_that_faults_changes_nothing) {
  cantrip_match *match = holding("plain");
  PLAY(match, "p1 play share");
  const char *before = state_of(match);
  const char *json = NULL;
  ASSERT_STATUS(cantrip_match_evaluate(match, "1 / game.zero", &json), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "zero");
  ASSERT_SAME(state_of(match), before);
  PLAY(match, "p1 answer 1");
}

START_TEST(a_chain_that_a_player_keeps_going_is_not_endless) {
  const char *rules = "event round\non setup { emit round }\non round { if ask players[0] \"Again?\" { emit round } }";
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, NULL));
  for (int i = 0; i < 1500; i++) {
    PLAY(match, "p1 answer yes");
  }
  ASSERT(cantrip_match_phase(match) == CANTRIP_ASKING);
}
END_TEST

START_TEST(text_within_text_is_cut_short) {
  const char *rules = "on setup { let t = \"a\"; repeat 100000 { let u = t; t = \"{t}{u}\" }; ask players[0] t }";
  ASSERT_HAS(view_of(start(new_match(load_pack(NULL, rules), 0, NULL)), 1), "...");
}
END_TEST

void add_fault_tests(TCase *tests) {
  tcase_add_test(tests, a_chain_that_a_player_keeps_going_is_not_endless);
  tcase_add_test(tests, text_within_text_is_cut_short);
  tcase_add_loop_test(tests, a_fault_leaves_no_trace_on_the_future, 0, LENGTH_OF(CASES));
  tcase_add_test(tests, two_rules_that_trigger_each_other_are_both_named);
  tcase_add_test(tests, a_fault_gives_its_place_in_the_rules);
  tcase_add_test(tests, a_fault_is_recorded_and_replays);
  tcase_add_test(tests, the_match_halts_when_its_only_move_faults);
  tcase_add_test(tests, the_match_goes_on_while_another_move_is_legal);
  tcase_add_test(tests, a_fault_in_a_paused_rule_restores_the_pause);
  tcase_add_test(tests, observers_hear_nothing_of_a_fault);
  tcase_add_test(tests, a_set_up_that_faults_leaves_the_match_unstarted);
  tcase_add_test(tests, rules_that_nest_for_ever_are_a_fault);
  tcase_add_test(tests, an_expression_that_faults_changes_nothing);
}
