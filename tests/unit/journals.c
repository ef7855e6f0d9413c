/* A journal rebuilds its match, and says where it has been damaged. */
#include "support.h"

#define TWO_PENNIES "p1 { hand [penny, penny, dice, haggle] }"

static cantrip_match *short_match(void) {
  cantrip_match *match = start_at(BAZAAR, TWO_PENNIES);
  PLAY(match, "p1 play penny#1");
  PLAY(match, "p1 play dice");
  PLAY(match, "p1 play haggle");
  PLAY(match, "p1 answer yes");
  return match;
}

/* How a message names the line that holds this text. */
static const char *place_of(const char *journal, const char *text) {
  ASSERT_HAS(journal, text);
  return text_of("saved:%d: ", 1 + count_of(journal, "\n") - count_of(strstr(journal, text), "\n"));
}

static cantrip_match *rebuild(const char *journal) {
  cantrip_replay *replay = open_replay(journal);
  ASSERT_STATUS(cantrip_match_record(cantrip_replay_match(replay)), CANTRIP_OK);
  REQUIRE(finish_replay(replay) == CANTRIP_END, "%s", cantrip_replay_message(replay));
  ASSERT_SAME(cantrip_replay_message(replay), "");
  return cantrip_replay_match(replay);
}

static void assert_round_trip(cantrip_match *match) {
  cantrip_match *copy = rebuild(cantrip_match_journal(match));
  ASSERT_SAME(state_of(copy), state_of(match));
  ASSERT_SAME(cantrip_match_journal(copy), cantrip_match_journal(match));
}

static const char *refusal_of(const char *journal, size_t length) {
  cantrip_replay *replay = keep_replay(cantrip_replay_new(NULL, NULL));
  ASSERT_STATUS(cantrip_replay_open(replay, "saved", journal, length), CANTRIP_INVALID);
  ASSERT(cantrip_replay_match(replay) == NULL);
  return cantrip_replay_message(replay);
}

static const char *failure_of(const char *journal, cantrip_status expected) {
  cantrip_replay *replay = open_replay(journal);
  ASSERT_STATUS(finish_replay(replay), expected);
  ASSERT_STATUS(cantrip_replay_step(replay), expected);
  return cantrip_replay_message(replay);
}

START_TEST(a_replay_has_the_same_events_state_and_journal) {
  cantrip_match *match = new_match(load_pack(DUEL, NULL), UINT64_MAX, NULL);
  Log *expected = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  play_randomly(start_recorded(match), 1, 1000);
  assert_round_trip(match);

  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  Log *heard = listen_to(cantrip_replay_match(replay), CANTRIP_HOST, CANTRIP_JSON);
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT_SAME(heard->text, expected->text);
}

START_TEST(each_step_gives_its_command_and_outcome) {
  cantrip_match *match = start_at(DUEL, "p1 { hand [tremor, thrust] }");
  ASSERT_APPLY(match, 1, "play thrust", CANTRIP_CANCELLED);
  ASSERT_APPLY(match, 1, "play slash", CANTRIP_REFUSED);
  PLAY(match, "host give_condition p2 blinded turns 1");
  ASSERT_APPLY(match, 2, "resign", CANTRIP_OK);

  const char *commands[] = {"start", "p1 play thrust#1", "host give_condition p2 blinded turns 1", "p2 resign"};
  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  for (int i = 0; i < LENGTH_OF(commands); i++) {
    ASSERT_STATUS(cantrip_replay_step(replay), CANTRIP_OK);
    ASSERT_SAME(cantrip_replay_command(replay), commands[i]);
    ASSERT_STATUS(cantrip_replay_outcome(replay), i == 1 ? CANTRIP_CANCELLED : CANTRIP_OK);
  }
  ASSERT_STATUS(cantrip_replay_step(replay), CANTRIP_END);
  ASSERT(cantrip_match_won(cantrip_replay_match(replay), 1));
}

START_TEST(a_journal_grows_only_at_its_end) {
  cantrip_match *match = start_recorded(new_match(load_pack(BAZAAR, NULL), 3, NULL));
  for (uint64_t move = 0; move < 20; move++) {
    const char *before = text_of("%s", cantrip_match_journal(match));
    ASSERT(play_randomly(match, move, 1) == 1);
    ASSERT(strncmp(cantrip_match_journal(match), before, strlen(before)) == 0);
    ASSERT(count_of(cantrip_match_journal(match) + strlen(before), "\n") == 1);
  }
}

START_TEST(a_match_saved_in_a_pause_resumes) {
  cantrip_match *match = start_at(BAZAAR, TWO_PENNIES);
  PLAY(match, "p1 play haggle");
  cantrip_match *resumed = rebuild(cantrip_match_journal(match));
  ASSERT(cantrip_match_phase(resumed) == CANTRIP_ASKING);
  PLAY(resumed, "p1 answer yes");
  ASSERT_SAME(value_of(resumed, "p1.coins"), "2");
  assert_round_trip(resumed);
}

START_TEST(a_journal_holds_the_players_and_the_options) {
  cantrip_match *match = new_match(load_pack(BAZAAR, NULL), 9, NULL);
  ASSERT_STATUS(cantrip_match_set_players(match, 4), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_set_option(match, "purse", "1"), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_set_option(match, "purse", "4"), CANTRIP_OK);
  ASSERT_SAME(value_of(rebuild(cantrip_match_journal(start_recorded(match))), "p4.coins"), "4");
  play_randomly(match, 9, 1000);
  assert_round_trip(match);
}

START_TEST(a_journal_holds_its_mods_and_the_standard_rules) {
  const char *mod = "replace const hand_size = 3\nremove rule tremor.block\n// start ; ok 0000000000000000\n";
  cantrip_match *match = start_recorded(new_match(load_pack(DUEL, mod), 2, NULL));
  ASSERT_HAS(cantrip_match_journal(match), "mechanic exhausts");
  ASSERT_SAME(value_of(rebuild(cantrip_match_journal(match)), "count(p1.hand)"), "3");
  play_randomly(match, 2, 1000);
  assert_round_trip(match);
}

START_TEST(a_replay_uses_the_standard_rules_in_the_journal) {
  cantrip_match *match = start_recorded(new_match(load_pack(DUEL, NULL), 2, NULL));
  const char *edited = replace_first(cantrip_match_journal(match), "repeat cards {", "repeat cards - 1 {");
  ASSERT_HAS(failure_of(edited, CANTRIP_FAILED), place_of(edited, "start ; "));
}

START_TEST(an_edited_command_is_reported_with_its_line) {
  static const struct {
    const char *old;
    const char *replacement;
    cantrip_status status;
  } edits[] = {
      {"p1 play penny#1 ; ok", "p1 play penny#2 ; ok", CANTRIP_FAILED},
      {"p1 play dice#1 ; ok", "p1 play dice#7 ; ok", CANTRIP_FAILED},
      {"p1 play dice#1 ; ok", "p2 play dice#1 ; ok", CANTRIP_FAILED},
      {"p1 answer yes ; ok", "p1 answer no ; ok", CANTRIP_FAILED},
      {"p1 answer yes ; ok", "p1 answer yes ; cancelled", CANTRIP_FAILED},
      {"p1 play dice#1 ; ok ", "p1 play dice#1 ; ok 0", CANTRIP_INVALID},
      {"p1 play dice#1 ; ok", "p1 play dice#1 ok", CANTRIP_INVALID},
  };
  const char *journal = cantrip_match_journal(short_match());
  for (int i = 0; i < LENGTH_OF(edits); i++) {
    const char *edited = replace_first(journal, edits[i].old, edits[i].replacement);
    ASSERT_HAS(failure_of(edited, edits[i].status), place_of(journal, edits[i].old));
  }
}

START_TEST(a_missing_line_is_reported) {
  const char *journal = cantrip_match_journal(short_match());
  const char *line = strstr(journal, "p1 play dice#1");
  const char *edited = text_of("%.*s%s", (int)(line - journal), journal, strchr(line, '\n') + 1);
  ASSERT_HAS(failure_of(edited, CANTRIP_FAILED), place_of(journal, "p1 play dice#1"));
}

START_TEST(edited_rules_fail_at_the_first_command_that_differs) {
  const char *journal = cantrip_match_journal(short_match());
  const char *edited = replace_first(journal, "owner.coins += 2", "owner.coins += 3");
  ASSERT_HAS(failure_of(edited, CANTRIP_FAILED), place_of(journal, "p1 answer yes ;"));
  ASSERT_HAS(failure_of(replace_first(journal, "\nseed 0", "\nseed 1"), CANTRIP_FAILED), place_of(journal, "start ;"));
}

START_TEST(a_journal_cut_in_mid_line_opens_up_to_the_command_before) {
  const char *journal = cantrip_match_journal(short_match());
  const char *last = strstr(journal, "p1 answer yes ;");
  uint64_t before = cantrip_match_checksum(rebuild(text_of("%.*s", (int)(last - journal), journal)));
  for (const char *end = last + 1; end[0] != '\n'; end++) {
    cantrip_replay *replay = open_replay(text_of("%.*s", (int)(end - journal), journal));
    ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
    ASSERT_HAS(cantrip_replay_message(replay), "cut off");
    ASSERT_HAS(cantrip_replay_message(replay), place_of(journal, last));
    ASSERT(cantrip_match_checksum(cantrip_replay_match(replay)) == before);
    PLAY(cantrip_replay_match(replay), "p1 answer no");
  }
}

START_TEST(a_journal_cut_in_its_rules_says_so) {
  const char *journal = cantrip_match_journal(short_match());
  ASSERT_HAS(refusal_of(journal, (size_t)(strstr(journal, "card haggle") - journal)), "cut off");
}

START_TEST(the_way_that_a_journal_was_saved_does_not_matter) {
  const char *journal = cantrip_match_journal(short_match());
  ASSERT_SAME(cantrip_match_journal(rebuild(with_crlf(journal))), journal);
  ASSERT_SAME(cantrip_match_journal(rebuild(text_of("\xEF\xBB\xBF%s", journal))), journal);
  ASSERT_SAME(cantrip_match_journal(rebuild(text_of("%.*s", (int)strlen(journal) - 1, journal))), journal);
  ASSERT_SAME(cantrip_match_journal(rebuild(text_of("%s\n\n", journal))), journal);
}

START_TEST(a_newer_version_is_refused_by_name) {
  const char *journal = cantrip_match_journal(short_match());
  const char *format = replace_first(journal, "cantrip journal 1", "cantrip journal 99");
  const char *language = replace_first(journal, "language 1", "language 98");
  ASSERT_HAS(refusal_of(format, strlen(format)), "saved:1: this needs version 99 of the journal format");
  ASSERT_HAS(refusal_of(language, strlen(language)), "saved:2: this needs version 98 of the rule language");
}

START_TEST(other_files_are_not_taken_for_journals) {
  ASSERT_HAS(refusal_of("", 0), "not a journal");
  ASSERT_HAS(refusal_of("use play\n", 9), "not a journal");
  ASSERT_HAS(refusal_of("\xFF\xFE\x63\0\x61\0", 6), "UTF-16");
}

START_TEST(a_file_name_cannot_break_a_journal) {
  const char *rules = "use turns\npack tiny { players 2 }";
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  ASSERT_STATUS(cantrip_pack_add(pack, "my é ; rules\nseed 5\r\n|", rules, strlen(rules)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_add(pack, "", "", 0), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  cantrip_match *match = start_recorded(new_match(pack, 0, NULL));
  PLAY(match, "p1 end_turn");
  assert_round_trip(match);
}

void add_journal_tests(TCase *tests) {
  tcase_add_test(tests, a_replay_has_the_same_events_state_and_journal);
  tcase_add_test(tests, each_step_gives_its_command_and_outcome);
  tcase_add_test(tests, a_journal_grows_only_at_its_end);
  tcase_add_test(tests, a_match_saved_in_a_pause_resumes);
  tcase_add_test(tests, a_journal_holds_the_players_and_the_options);
  tcase_add_test(tests, a_journal_holds_its_mods_and_the_standard_rules);
  tcase_add_test(tests, a_replay_uses_the_standard_rules_in_the_journal);
  tcase_add_test(tests, an_edited_command_is_reported_with_its_line);
  tcase_add_test(tests, a_missing_line_is_reported);
  tcase_add_test(tests, edited_rules_fail_at_the_first_command_that_differs);
  tcase_add_test(tests, a_journal_cut_in_mid_line_opens_up_to_the_command_before);
  tcase_add_test(tests, a_journal_cut_in_its_rules_says_so);
  tcase_add_test(tests, the_way_that_a_journal_was_saved_does_not_matter);
  tcase_add_test(tests, a_newer_version_is_refused_by_name);
  tcase_add_test(tests, other_files_are_not_taken_for_journals);
  tcase_add_test(tests, a_file_name_cannot_break_a_journal);
}
