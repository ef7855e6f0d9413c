/* A wrong call gets a status, and does no harm. */
#include <limits.h>

#include "support.h"

#define ASSERT_MISUSE(call) ASSERT_STATUS(call, CANTRIP_MISUSE)

START_TEST(statuses_and_the_version_have_names) {
#define CHECK_NAME(name, value, text) ASSERT_SAME(cantrip_status_name(name), text);
  CANTRIP_STATUSES(CHECK_NAME)
#undef CHECK_NAME
  ASSERT(cantrip_status_name((cantrip_status)99) != NULL);
  ASSERT_SAME(cantrip_version(), CANTRIP_VERSION);
}

START_TEST(no_pack) {
  cantrip_pack_free(NULL);
  ASSERT_MISUSE(cantrip_pack_add(NULL, "a", "", 0));
  ASSERT_MISUSE(cantrip_pack_load(NULL));
  ASSERT(!cantrip_pack_report(NULL, CANTRIP_TEXT) && !cantrip_pack_describe(NULL));
  ASSERT(!cantrip_pack_test_count(NULL) && !cantrip_pack_test_name(NULL, 0));
  ASSERT(!cantrip_match_new(NULL));
}

static void assert_settings_are_misuse(cantrip_match *match) {
  ASSERT_MISUSE(cantrip_match_set_players(match, 2));
  ASSERT_MISUSE(cantrip_match_set_seed(match, 1));
  ASSERT_MISUSE(cantrip_match_set_option(match, "goal", "5"));
  ASSERT_MISUSE(cantrip_match_set_position(match, "", 0));
  ASSERT_MISUSE(cantrip_match_record(match));
  ASSERT_MISUSE(cantrip_match_start(match));
  ASSERT_MISUSE(cantrip_match_test(match, 0));
}

static void assert_play_is_misuse(cantrip_match *match) {
  int count = 0;
  const char *text = NULL;
  cantrip_command *command = NULL;
  ASSERT_MISUSE(cantrip_match_list_moves(match, CANTRIP_HOST, &count));
  ASSERT_MISUSE(cantrip_match_choose(match, 0));
  ASSERT_MISUSE(cantrip_match_apply(match, CANTRIP_HOST, "p1 resign"));
  ASSERT_MISUSE(cantrip_match_prepare(match, "p1 resign", &command));
  ASSERT_MISUSE(cantrip_match_view(match, CANTRIP_HOST, &text));
  ASSERT_MISUSE(cantrip_match_evaluate(match, "1", &text));
  ASSERT_MISUSE(cantrip_match_position(match, &text));
  ASSERT_MISUSE(cantrip_match_check(match));
  ASSERT(!cantrip_match_move_seat(match, 0) && !cantrip_match_move_text(match, 0));
  ASSERT(!cantrip_match_won(match, 1) && !cantrip_match_journal(match));
  ASSERT(cantrip_match_phase(match) == CANTRIP_NEW);
  ASSERT(*cantrip_match_message(match) != '\0');
}

START_TEST(no_match) {
  cantrip_match_free(NULL);
  cantrip_command_free(NULL);
  assert_settings_are_misuse(NULL);
  assert_play_is_misuse(NULL);
  ASSERT_MISUSE(cantrip_match_run(NULL, NULL));
  ASSERT_MISUSE(cantrip_match_observe(NULL, CANTRIP_HOST, CANTRIP_TEXT, log_event, NULL));
  ASSERT(!cantrip_match_clone(NULL) && !cantrip_match_players(NULL) && !cantrip_match_checksum(NULL));
}

START_TEST(no_replay) {
  cantrip_replay_free(NULL);
  ASSERT_MISUSE(cantrip_replay_open(NULL, "a", "", 0));
  ASSERT_MISUSE(cantrip_replay_step(NULL));
  ASSERT_MISUSE(cantrip_replay_outcome(NULL));
  ASSERT(!cantrip_replay_pack(NULL) && !cantrip_replay_match(NULL));
  ASSERT(cantrip_replay_command(NULL) && cantrip_replay_message(NULL));
}

START_TEST(no_argument) {
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  ASSERT_MISUSE(cantrip_pack_add(pack, NULL, "", 0));
  ASSERT_MISUSE(cantrip_pack_add(pack, "a", NULL, 1));

  cantrip_match *match = new_match(load_pack(BAZAAR, NULL), 0, NULL);
  const char *text = NULL;
  ASSERT_MISUSE(cantrip_match_set_option(match, NULL, "1"));
  ASSERT_MISUSE(cantrip_match_set_option(match, "goal", NULL));
  ASSERT_MISUSE(cantrip_match_set_position(match, NULL, 1));
  ASSERT_MISUSE(cantrip_match_list_moves(start(match), 1, NULL));
  ASSERT_MISUSE(cantrip_match_apply(match, 1, NULL));
  ASSERT_MISUSE(cantrip_match_prepare(match, "p1 resign", NULL));
  ASSERT_MISUSE(cantrip_match_run(match, NULL));
  ASSERT_MISUSE(cantrip_match_view(match, 1, NULL));
  ASSERT_MISUSE(cantrip_match_evaluate(match, NULL, &text));
  ASSERT_MISUSE(cantrip_match_evaluate(match, "1", NULL));
  ASSERT_MISUSE(cantrip_match_position(match, NULL));
}

START_TEST(empty_text_may_be_null) {
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  ASSERT_STATUS(cantrip_pack_add(pack, "empty", NULL, 0), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  cantrip_match *match = new_match(pack, 0, NULL);
  ASSERT_STATUS(cantrip_match_set_position(match, NULL, 0), CANTRIP_OK);
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(start_recorded(match)))), CANTRIP_END);
}

START_TEST(a_pack_loads_once_and_serves_only_when_loaded) {
  cantrip_pack *broken = keep_pack(cantrip_pack_new(NULL, NULL));
  ASSERT(!cantrip_match_new(broken) && !cantrip_pack_describe(broken));
  ASSERT_STATUS(cantrip_pack_add(broken, "a", "?", 1), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(broken), CANTRIP_INVALID);
  ASSERT(!cantrip_match_new(broken) && !cantrip_pack_describe(broken));
  ASSERT_MISUSE(cantrip_pack_load(broken));

  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  ASSERT_MISUSE(cantrip_pack_add(pack, "a", "", 0));
  ASSERT_MISUSE(cantrip_pack_load(pack));
  ASSERT(!cantrip_pack_test_name(pack, -1) && !cantrip_pack_test_name(pack, cantrip_pack_test_count(pack)));
  ASSERT_MISUSE(cantrip_match_test(new_match(pack, 0, NULL), cantrip_pack_test_count(pack)));
}

START_TEST(calls_in_the_wrong_phase) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *match = new_match(pack, 0, NULL);
  assert_play_is_misuse(match);
  assert_settings_are_misuse(start(match));
  ASSERT_SAME(state_of(match), state_of(start(new_match(pack, 0, NULL))));
}

START_TEST(seats_and_moves_out_of_range) {
  static const int seats[] = {INT_MIN, -2, 3, 33, INT_MAX};
  cantrip_match *match = start_at(BAZAAR, "");
  for (int i = 0; i < LENGTH_OF(seats); i++) {
    int count = 0;
    const char *text = NULL;
    ASSERT_MISUSE(cantrip_match_list_moves(match, seats[i], &count));
    ASSERT_MISUSE(cantrip_match_view(match, seats[i], &text));
    ASSERT_MISUSE(cantrip_match_apply(match, seats[i], "resign"));
    ASSERT_MISUSE(cantrip_match_observe(match, seats[i], CANTRIP_TEXT, log_event, NULL));
    ASSERT(!cantrip_match_won(match, seats[i]));
    ASSERT_SAME(moves_of(match, 1), "end_turn\n");
    ASSERT_MISUSE(cantrip_match_choose(match, seats[i]));
    ASSERT(!cantrip_match_move_text(match, seats[i]) && !cantrip_match_move_seat(match, seats[i]));
  }
}

START_TEST(a_list_of_moves_ends_with_the_next_command) {
  cantrip_match *match = start_at(BAZAAR, "");
  ASSERT_SAME(moves_of(match, 1), "end_turn\n");
  ASSERT_STATUS(cantrip_match_choose(match, 0), CANTRIP_OK);
  ASSERT_MISUSE(cantrip_match_choose(match, 0));
  ASSERT_SAME(value_of(match, "game.active"), "\"p2\"");
}

START_TEST(a_bad_setting_says_what_is_allowed) {
  static const char *const options[][3] = {
      {"gaol", "5", "did you mean 'goal'?"}, {"purse", "6", "from 0 to 5"}, {"purse", "lots", "'lots'"}};
  cantrip_match *match = new_match(load_pack(BAZAAR, NULL), 0, NULL);
  for (int i = 0; i < LENGTH_OF(options); i++) {
    ASSERT_STATUS(cantrip_match_set_option(match, options[i][0], options[i][1]), CANTRIP_INVALID);
    ASSERT_HAS(cantrip_match_message(match), options[i][2]);
  }
  ASSERT_STATUS(cantrip_match_set_players(match, 5), CANTRIP_INVALID);
  ASSERT_HAS(cantrip_match_message(match), "2 to 4 players");
  ASSERT_STATUS(cantrip_match_set_players(match, -1), CANTRIP_INVALID);
  ASSERT_SAME(value_of(start(match), "[count(players), goal, purse]"), "[2,12,0]");
}

START_TEST(an_expression_must_be_sound_and_pure) {
  static const char *const cases[][2] = {
      {"p1.cions", "did you mean 'coins'?"},
      {"random(1..6)", "effect"},
      {"draw(p1, 1)", "effect"},
      {"1 +", "expected"},
      {"1 2", "the end"},
      {"", "expected"},
  };
  cantrip_match *match = start_at(BAZAAR, "p1 { deck [penny] }");
  const char *before = state_of(match);
  for (int i = 0; i < LENGTH_OF(cases); i++) {
    const char *json = NULL;
    ASSERT_STATUS(cantrip_match_evaluate(match, cases[i][0], &json), CANTRIP_INVALID);
    ASSERT_HAS(cantrip_match_message(match), cases[i][1]);
  }
  ASSERT_SAME(state_of(match), before);
}

START_TEST(a_replay_opens_once_and_steps_only_when_open) {
  const char *journal = cantrip_match_journal(start_at(BAZAAR, ""));
  cantrip_replay *replay = keep_replay(cantrip_replay_new(NULL, NULL));
  ASSERT_MISUSE(cantrip_replay_step(replay));
  ASSERT_MISUSE(cantrip_replay_open(replay, NULL, journal, strlen(journal)));
  ASSERT_MISUSE(cantrip_replay_open(replay, "saved", NULL, 1));
  ASSERT_STATUS(cantrip_replay_open(replay, "saved", journal, strlen(journal)), CANTRIP_OK);
  ASSERT_MISUSE(cantrip_replay_open(replay, "saved", journal, strlen(journal)));
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
}

void add_misuse_tests(TCase *tests) {
  tcase_add_test(tests, statuses_and_the_version_have_names);
  tcase_add_test(tests, no_pack);
  tcase_add_test(tests, no_match);
  tcase_add_test(tests, no_replay);
  tcase_add_test(tests, no_argument);
  tcase_add_test(tests, empty_text_may_be_null);
  tcase_add_test(tests, a_pack_loads_once_and_serves_only_when_loaded);
  tcase_add_test(tests, calls_in_the_wrong_phase);
  tcase_add_test(tests, seats_and_moves_out_of_range);
  tcase_add_test(tests, a_list_of_moves_ends_with_the_next_command);
  tcase_add_test(tests, a_bad_setting_says_what_is_allowed);
  tcase_add_test(tests, an_expression_must_be_sound_and_pure);
  tcase_add_test(tests, a_replay_opens_once_and_steps_only_when_open);
}
