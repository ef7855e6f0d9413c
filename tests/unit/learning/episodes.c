/* Games from start to end: their seeds, rewards and endings, bots, the clock, and ranges. */
#include "rig.h"

#define CONTEST                                                                                                        \
  "use turns\npack contest { players 1..3 }\n"                                                                         \
  "extend player {\n  field gold: int = 5 seen by all @score\n  field debt: int @score(-10)\n}\n"                      \
  "extend game { field frozen: bool }\n"                                                                               \
  "on setup { start_turn(players[0]) }\n"                                                                              \
  "action win(agent: player from game.active) { do finish(agent) }\n"                                                  \
  "action share(agent: player from game.active) { do finish(players) }\n"                                              \
  "action quit(agent: player from game.active) { do finish([]) }\n"                                                    \
  "action borrow(agent: player from game.active) { do { agent.gold += 3; agent.debt += 1 } }\n"                        \
  "action freeze(agent: player from game.active) { do game.active = none }\n"                                          \
  "action err(agent: player from game.active) { do fail(\"Oh dear.\") }\n"                                             \
  "action falter(agent: player from game.active) { do finish(agent) }\n"                                               \
  "rule stop { trigger on_falter_attempt; do cancel_falter }\n"

static Rig contest_of(const char *rules, int players, const char *words) {
  cantrip_match *settings = new_match(load_pack(NULL, rules), 0, NULL);
  ASSERT_STATUS(cantrip_match_set_players(settings, players), CANTRIP_OK);
  Rig rig = open_rig(settings, words, 1);
  reset_rig(&rig, 1);
  return rig;
}

START_TEST(each_ending_has_its_outcome_and_rewards) {
  static const struct {
    const char *action;
    int players;
    cantrip_outcome outcome;
    float rewards[3];
  } cases[] = {
      {"win", 3, CANTRIP_OUTCOME_FINISHED, {1, -1, -1}}, {"share", 2, CANTRIP_OUTCOME_FINISHED, {0}},
      {"quit", 2, CANTRIP_OUTCOME_FINISHED, {0}},        {"win", 1, CANTRIP_OUTCOME_FINISHED, {1}},
      {"quit", 1, CANTRIP_OUTCOME_FINISHED, {-1}},       {"freeze", 2, CANTRIP_OUTCOME_STUCK, {0}},
      {"falter", 2, CANTRIP_OUTCOME_GOES_ON, {0}},       {"err", 2, CANTRIP_OUTCOME_BROKEN, {0}},
  };
  for (int i = 0; i < LENGTH_OF(cases); i++) {
    Rig rig = contest_of(CONTEST, cases[i].players, "");
    ASSERT_STATUS(take(&rig, cases[i].action), cases[i].outcome == CANTRIP_OUTCOME_BROKEN ? CANTRIP_FAULT : CANTRIP_OK);
    ASSERT(rig.outcomes[0] == cases[i].outcome);
    for (int seat = 0; seat < rig.players; seat++) {
      ASSERT(rig.rewards[seat] == cases[i].rewards[seat]);
    }
    if (cases[i].outcome == CANTRIP_OUTCOME_BROKEN) {
      ASSERT_HAS(cantrip_environment_message(rig.environment, 0), "game 0, with the seed 1: ");
      ASSERT_HAS(cantrip_environment_message(rig.environment, 0), "Oh dear.");
    }
    ASSERT((cantrip_environment_seed(rig.environment, 0) == 1) == (cases[i].outcome == CANTRIP_OUTCOME_GOES_ON));
    ASSERT(rig.seats[0] == 1 && feature_named(&rig, "game.active:me") == 1);
    free_rig(&rig);
  }
}

START_TEST(the_limit_of_steps_is_not_an_end_by_the_rules) {
  Rig rig = contest_of(CONTEST, 2, "steps=2 restart=0");
  ASSERT(take(&rig, "borrow") == CANTRIP_OK && rig.outcomes[0] == CANTRIP_OUTCOME_GOES_ON);
  ASSERT(take(&rig, "borrow") == CANTRIP_OK && rig.outcomes[0] == CANTRIP_OUTCOME_CUT_SHORT && rig.seats[0] == 0);
  ASSERT_SAME(offered(&rig), "");
  ASSERT(take(&rig, "win") == CANTRIP_OK && rig.outcomes[0] == CANTRIP_OUTCOME_GOES_ON && rig.rewards[0] == 0);
  ASSERT_STATUS(cantrip_environment_observe(rig.environment, 0, 2, rig.observations, rig.masks), CANTRIP_OK);
  ASSERT(feature_named(&rig, "me+1.gold") == 0.875F);
  reset_rig(&rig, 1);
  ASSERT(take(&rig, "borrow") == CANTRIP_OK && take(&rig, "win") == CANTRIP_OK &&
         rig.outcomes[0] == CANTRIP_OUTCOME_FINISHED);
  free_rig(&rig);
}

START_TEST(a_score_is_paid_as_its_seat_sees_it_change) {
  Rig rig = contest_of(replace_first(CONTEST, "debt: int", "debt: int seen by owner"), 2, "score=1");
  ASSERT(take(&rig, "borrow") == CANTRIP_OK && rig.rewards[0] == -7 && rig.rewards[1] == 0);
  ASSERT(take(&rig, "win") == CANTRIP_OK && rig.rewards[0] == 0 && rig.rewards[1] == 0);
  free_rig(&rig);
  rig = contest_of(CONTEST, 2, "score=1");
  ASSERT(take(&rig, "borrow") == CANTRIP_OK && rig.rewards[0] == 3 && rig.rewards[1] == 0);
  ASSERT(take(&rig, "win") == CANTRIP_OK && rig.rewards[0] == -10 && rig.rewards[1] == 0);
  free_rig(&rig);
}

START_TEST(an_illegal_action_changes_no_game) {
  Rig rig = open_rig(new_match(load_pack(DUEL, NULL), 0, NULL), "", 2);
  reset_rig(&rig, 1);
  const char *before = state_of(keep_match(cantrip_environment_clone_match(rig.environment, 0)));
  const int32_t wrong[] = {action_named(&rig, "play card=wince"), -1, rig.action_count, INT32_MIN};
  for (int i = 0; i < LENGTH_OF(wrong); i++) {
    rig.actions[0] = action_named(&rig, "end_turn");
    rig.actions[1] = wrong[i];
    ASSERT_STATUS(step_range(&rig, 0, 2), CANTRIP_REFUSED);
    ASSERT_HAS(cantrip_environment_message(rig.environment, 0), i ? "game 1: there is no action" : "'play card=wince'");
    ASSERT_SAME(state_of(keep_match(cantrip_environment_clone_match(rig.environment, 0))), before);
  }
  free_rig(&rig);
}

START_TEST(results_do_not_depend_on_the_ranges) {
  cantrip_match *settings = new_match(load_pack(DUEL, NULL), 0, NULL);
  Rig whole = open_rig(settings, "p1=eager", 5);
  Rig parts = open_rig(settings, "p1=eager", 5);
  uint64_t dice = 1;
  int endings = 0;
  reset_rig(&whole, 9);
  ASSERT_STATUS(cantrip_environment_reset(parts.environment, 3, 2, 9, NULL, NULL, NULL), CANTRIP_OK);
  ASSERT_STATUS(cantrip_environment_reset(parts.environment, 0, 3, 9, NULL, NULL, NULL), CANTRIP_OK);
  parts.actions = whole.actions;
  for (int step = 0; step < 150; step++) {
    int split = 1 + (int)roll(&dice, 4);
    choose_at_random(&whole, &dice);
    ASSERT(!step_range(&whole, 0, 5) && !step_range(&parts, split, 5 - split) && !step_range(&parts, 0, split));
    for (int i = 0; i < 5 * whole.feature_count; i++) {
      ASSERT(whole.observations[i] == parts.observations[i]);
    }
    for (int game = 0; game < 5; game++) {
      ASSERT(whole.seats[game] == 2 && whole.outcomes[game] == parts.outcomes[game]);
      ASSERT(cantrip_environment_seed(whole.environment, game) !=
             cantrip_environment_seed(whole.environment, (game + 1) % 5));
      endings += whole.outcomes[game] == CANTRIP_OUTCOME_FINISHED;
    }
  }
  ASSERT(endings >= 10);
  free_rig(&whole);
  free_rig(&parts);
}

/* A game's match is used again and again, and must keep nothing of the last. */
START_TEST(each_game_starts_as_a_new_match_with_its_seed_would) {
  const cantrip_pack *pack = load_pack(_i ? MARSH : INNOVATION, NULL);
  const char *option[] = {_i ? "stock" : "open_piles", _i ? "rat rat ox" : "yes"};
  cantrip_match *settings = new_match(pack, 0, NULL);
  ASSERT_STATUS(cantrip_match_set_option(settings, option[0], option[1]), CANTRIP_OK);
  Rig rig = open_rig(settings, "steps=9", 1);
  uint64_t dice = 1;
  reset_rig(&rig, 4);
  for (int step = 0; step < 50; step++) {
    if (step % 9 == 0) {
      cantrip_match *fresh = new_match(pack, cantrip_environment_seed(rig.environment, 0), NULL);
      ASSERT_STATUS(cantrip_match_set_option(fresh, option[0], option[1]), CANTRIP_OK);
      ASSERT_SAME(state_of(keep_match(cantrip_environment_clone_match(rig.environment, 0))), state_of(start(fresh)));
    }
    choose_at_random(&rig, &dice);
    ASSERT_STATUS(step_range(&rig, 0, 1), CANTRIP_OK);
  }
  free_rig(&rig);
}

START_TEST(a_step_in_real_time_takes_its_ticks) {
  Rig rig = rig_for("pack race { players 2; ticks 10 }\nextend player { field strides: int seen by all }\n"
                    "action stride(agent: player from players) { do agent.strides += 1 }\n"
                    "on tick if p2().strides > 14 { fail(\"Too far.\") }\nquery p2() = players[1]\n",
                    "ticks=7 p2=eager", 1);
  ASSERT_STATUS(take(&rig, "stride"), CANTRIP_OK);
  ASSERT(feature_named(&rig, "me.strides") == 0.25F && feature_named(&rig, "me+1.strides") == 0.75F);
  ASSERT_STATUS(take(&rig, "(wait)"), CANTRIP_OK);
  ASSERT(cantrip_match_clock(keep_match(cantrip_environment_clone_match(rig.environment, 0))) == 14);
  ASSERT(feature_named(&rig, "me.strides") == 0.25F && feature_named(&rig, "clock") == 0.25F);
  ASSERT(take(&rig, "(wait)") == CANTRIP_FAULT && rig.outcomes[0] == CANTRIP_OUTCOME_BROKEN);
  ASSERT_HAS(cantrip_environment_message(rig.environment, 0), "halted");
  free_rig(&rig);
}

START_TEST(bots_cannot_keep_a_call_from_returning) {
  const char *rules = "pack p { players 2 }\naction fidget(agent: player from players[1]) { do %s }\n"
                      "extend game { field n: int }\n";
  for (int ends = 0; ends < 2; ends++) {
    const cantrip_pack *pack = load_pack(NULL, replace_first(rules, "%s", ends ? "finish(agent)" : "game.n += 1"));
    Rig rig = open_rig(new_match(pack, 0, NULL), "p2=random", 1);
    ASSERT_STATUS(cantrip_environment_reset(rig.environment, 0, 1, 1, NULL, NULL, rig.seats), CANTRIP_FAULT);
    ASSERT_HAS(cantrip_environment_message(rig.environment, 0), ends ? "1000 matches in a row" : "100000 moves");
    ASSERT(rig.seats[0] == 0);
    free_rig(&rig);
  }
}

#define RACE                                                                                                           \
  "pack race { players 2 }\nextend game { field active: player seen by all }\non setup { game.active = players[0] }\n" \
  "action walk(agent: player from game.active) {}\naction leave(agent: player from game.active) { do game.active = "   \
  "none }\n"                                                                                                           \
  "action concede(agent: player from players) { do finish(players - agent) }\n"

static void expect_offer(const Rig *rig, int seat, const char *names, const char *action) {
  ASSERT(rig->seats[0] == seat);
  ASSERT_SAME(offered(rig), names);
  ASSERT(take(rig, action) == CANTRIP_OK && rig->outcomes[0] == CANTRIP_OUTCOME_GOES_ON);
}

START_TEST(a_seat_can_wait_unless_it_is_its_turn) {
  Rig rig = rig_for(RACE, "", 1);
  for (int round = 0; round < 2; round++) {
    expect_offer(&rig, 1, "walk, leave, concede", round ? "leave" : "walk");
    expect_offer(&rig, 2, "concede, (wait)", "(wait)");
  }
  expect_offer(&rig, 1, "concede, (wait)", "(wait)");
  ASSERT(rig.seats[0] == 2);
  ASSERT_SAME(offered(&rig), "concede");
  free_rig(&rig);
}

START_TEST(if_all_wait_the_seat_with_the_most_moves_has_to_move) {
  Rig rig = rig_for(replace_first(RACE, " seen by all", ""), "", 1);
  expect_offer(&rig, 1, "walk, leave, concede, (wait)", "walk");
  for (int round = 0; round < 2; round++) {
    expect_offer(&rig, 2, "concede, (wait)", "(wait)");
    expect_offer(&rig, 1, "walk, leave, concede, (wait)", "(wait)");
    expect_offer(&rig, 1, "walk, leave, concede", "walk");
  }
  free_rig(&rig);
}

START_TEST(an_answer_costs_no_seat_its_move) {
  Rig rig = rig_for(
      "pack p { players 2 }\n"
      "action poke(agent: player from players) { do { if ask players[2 - agent.seat] \"Ouch?\" { finish(agent) } } }\n",
      "", 1);
  for (int move = 0; move < 4; move++) {
    expect_offer(&rig, 1 + move % 2, "poke, (wait)", "poke");
    expect_offer(&rig, 2 - move % 2, "answer bool=no, answer bool=yes", "answer bool=no");
  }
  free_rig(&rig);
}

void add_learning_episode_tests(TCase *tests) {
  tcase_add_test(tests, each_ending_has_its_outcome_and_rewards);
  tcase_add_test(tests, the_limit_of_steps_is_not_an_end_by_the_rules);
  tcase_add_test(tests, a_score_is_paid_as_its_seat_sees_it_change);
  tcase_add_test(tests, an_illegal_action_changes_no_game);
  tcase_add_test(tests, results_do_not_depend_on_the_ranges);
  tcase_add_loop_test(tests, each_game_starts_as_a_new_match_with_its_seed_would, 0, 2);
  tcase_add_test(tests, a_step_in_real_time_takes_its_ticks);
  tcase_add_test(tests, bots_cannot_keep_a_call_from_returning);
  tcase_add_test(tests, a_seat_can_wait_unless_it_is_its_turn);
  tcase_add_test(tests, if_all_wait_the_seat_with_the_most_moves_has_to_move);
  tcase_add_test(tests, an_answer_costs_no_seat_its_move);
}
