/* Journals with undos: writing them, replaying them, and the tools that read them. */
#include "table.h"

/* p1 marches twice and takes one back, backs out of a trade, and rests. So it ends with 1 point and 6 mana. */
static cantrip_match *play_with_undos(void) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "march");
  SAY(match, 1, "march");
  UNDO(match, 1);
  SAY(match, 1, "trade");
  SAY(match, 1, "answer garnet");
  ASSERT_STATUS(cantrip_match_back_out(match, 1), CANTRIP_OK);
  SAY(match, 1, "rest");
  return match;
}

START_TEST(an_undo_is_a_line_at_the_end) {
  cantrip_match *match = start_table(NULL, "");
  cantrip_match *plain = with_history(start_table(NULL, ""), 0);
  SAY(match, 1, "march");
  SAY(plain, 1, "march");
  const char *before = text_of("%s", cantrip_match_journal(match));
  ASSERT_SAME(before, cantrip_match_journal(plain));
  UNDO(match, 1);
  const char *expected = text_of("%sundo 1 by p1 (needs Cantrip 0.2) ; ok ", before);
  ASSERT_SAME(text_of("%.*s", (int)strlen(expected), cantrip_match_journal(match)), expected);
}
END_TEST

START_TEST(a_replay_gives_the_same_journal_and_events) {
  static const char *const packs[] = {DUEL, INNOVATION, HEARTS, TOWER};
  cantrip_match *match = with_history(new_match(load_pack(packs[_i], NULL), 4, NULL), 6);
  Log *heard = listen_to(match, 1, CANTRIP_JSON);
  uint64_t dice = 3;
  start_recorded(match);
  for (int i = 0; i < 60 && move_as_seat(match, &dice, _i == 3) >= 0; i++) {
    while (roll(&dice, 4) == 0) {
      int viewer = (int)roll(&dice, (uint32_t)cantrip_match_players(match) + 1);
      (roll(&dice, 2) ? cantrip_match_undo : cantrip_match_back_out)(match, viewer);
    }
  }
  const char *journal = cantrip_match_journal(match);
  ASSERT(count_of(journal, "\nundo ") > 3);
  cantrip_replay *replay = open_replay(journal);
  cantrip_match *again = cantrip_replay_match(replay);
  Log *heard_again = listen_to(again, 1, CANTRIP_JSON);
  ASSERT_STATUS(cantrip_match_record(again), CANTRIP_OK);
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT_SAME(cantrip_match_journal(again), journal);
  ASSERT_SAME(heard_again->text, heard->text);
  ASSERT_SAME(state_of(again), state_of(match));
  ASSERT_BARRED(again, CANTRIP_HOST, "keeps no history");
  cantrip_debugger *debugger = open_debugger(journal);
  ask(debugger, "goto end");
  ASSERT_SAME(ask(debugger, "journal"), journal);
  ASSERT_SAME(ask(debugger, "view p1"), text_of("%s\n", view_of(match, 1)));
}
END_TEST

START_TEST(a_resumed_game_can_be_undone) {
  cantrip_replay *replay = open_replay(cantrip_match_journal(play_with_undos()));
  cantrip_match *match = with_history(cantrip_replay_match(replay), _i ? 1 : 10);
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  UNDO(match, 1);
  ASSERT_SAME(value_of(match, "[p1.points, p1.mana]"), "[1,5]");
  ASSERT(cantrip_match_can_undo(match, 1) == !_i);
}
END_TEST

START_TEST(a_snapshot_holds_the_undos) {
  cantrip_match *saved = play_with_undos();
  cantrip_match *match = with_history(new_match(load_pack(TABLE, NULL), 1, NULL), 10);
  const void *bytes = NULL;
  size_t size = 0;
  ASSERT_STATUS(cantrip_match_save(saved, &bytes, &size), CANTRIP_OK);
  ASSERT_STATUS((_i ? cantrip_match_restore_trusted : cantrip_match_restore)(match, bytes, size), CANTRIP_OK);
  SAY(match, 1, "march");
  UNDO(match, 1);
  ASSERT_SAME(state_of(match), state_of(saved));
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}
END_TEST

START_TEST(a_move_that_was_saved_at_its_choice_can_be_given_up) {
  cantrip_match *saved = start_table(NULL, "");
  cantrip_match *match = new_match(load_pack(TABLE, NULL), 1, NULL);
  const char *before = state_of(saved);
  const void *bytes = NULL;
  size_t size = 0;
  SAY(saved, 1, "trade");
  SAY(saved, 1, "answer garnet");
  ASSERT_STATUS(cantrip_match_save(saved, &bytes, &size), CANTRIP_OK);
  with_history(match, _i == 2 ? 0 : 10);
  ASSERT_STATUS((_i ? cantrip_match_restore_trusted : cantrip_match_restore)(match, bytes, size), CANTRIP_OK);
  if (_i == 2) {
    SAY(with_history(match, 10), 1, "answer pebble");
    ASSERT_BARRED(match, 1, "began before the history");
  } else {
    ASSERT_STATUS(cantrip_match_back_out(match, 1), CANTRIP_OK);
    ASSERT_SAME(state_of(match), before);
    ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
  }
}
END_TEST

START_TEST(a_false_undo_is_refused) {
  static const char *const edits[][2] = {{"undo 2 by p1", "checksum"},
                                         {"undo 9 by p1", "further back"},
                                         {"undo 1 by p7", "no seat 7"},
                                         {"undo 0 by p1", "refused"},
                                         {"undo 99999999999 by p1", "refused"}};
  const char *journal = replace_first(cantrip_match_journal(play_with_undos()), "undo 1 by p1", edits[_i][0]);
  cantrip_replay *replay = open_replay(journal);
  ASSERT_STATUS(finish_replay(replay), CANTRIP_FAILED);
  ASSERT_HAS(cantrip_replay_message(replay), edits[_i][1]);
  cantrip_debugger *debugger = keep_debugger(cantrip_debugger_new(NULL, NULL));
  ASSERT_STATUS(cantrip_debugger_open(debugger, "saved", journal, strlen(journal)), CANTRIP_FAILED);
}
END_TEST

START_TEST(the_debugger_passes_over_what_was_taken_back) {
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(play_with_undos()));
  const char *answer = NULL;
  ASSERT_HAS(ask(debugger, "goto end"), "command 7");
  ASSERT_HAS(ask(debugger, "account p1.points"), "command 1");
  ASSERT_LACKS(ask(debugger, "account p1.mana"), "trade");
  ASSERT_HAS(ask(debugger, "goto command 2"), "undo 1 by p1");
  /* The set-up has one event, and a march three. The undos take the numbers 8 and 11. */
  ASSERT_HAS(ask(debugger, "goto event 4"), "on_march");
  ASSERT_HAS(ask(debugger, "step"), "event 12: on_rest_attempt");
  ASSERT_HAS(ask(debugger, "back"), "event 4: on_march");
  ASSERT_STATUS(cantrip_debugger_ask(debugger, "goto event 6", CANTRIP_TEXT, &answer), CANTRIP_REFUSED);
  ASSERT_HAS(cantrip_debugger_message(debugger), "taken back");
  ask(debugger, "goto command 3");
  ask(debugger, "play p1 pray");
  ASSERT_HAS(ask(debugger, "print p1.points"), "2");
  ASSERT_STATUS(finish_replay(open_replay(ask(debugger, "journal"))), CANTRIP_END);
  ask(debugger, "original");
  ASSERT_HAS(ask(debugger, "goto end"), "p1 rest");
}
END_TEST

START_TEST(why_follows_a_cause_across_an_undo) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "trade");
  SAY(match, 1, "answer garnet");
  SAY(match, 1, "answer pebble@1");
  UNDO(match, 1);
  SAY(match, 1, "answer pebble@3");
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(match));
  ask(debugger, "goto end");
  const char *chain = ask(debugger, "why");
  ASSERT_HAS(chain, "on_discard card=pebble#2");
  ASSERT_HAS(chain, "on_trade_attempt");
  ASSERT_HAS(ask(debugger, "test"), "  p1 trade\n  p1 answer garnet#1\n  p1 answer pebble#2\n");
  ASSERT_HAS(ask(debugger, "commands"), "undo 1 by p1\n");
}
END_TEST

START_TEST(impact_ignores_what_was_taken_back) {
  static const char *const mods[] = {
      "replace action trade(agent: player from game.active) seen by all { do agent.mana -= 3 }",
      "replace action rest(agent: player from game.active) seen by all { do agent.mana += 2 }"};
  const char *journal = cantrip_match_journal(play_with_undos());
  const char *report = NULL;
  ASSERT_STATUS(
      cantrip_pack_impact(load_pack(TABLE, mods[_i]), "saved", journal, strlen(journal), CANTRIP_TEXT, &report),
      _i ? CANTRIP_FAILED : CANTRIP_OK);
  ASSERT_HAS(report, _i ? "event 13" : "");
}
END_TEST

START_TEST(a_game_migrates_from_where_its_undos_left_it) {
  cantrip_match *old = play_with_undos();
  SAY(old, 1, "trade");
  SAY(old, 1, "answer garnet");
  SAY(old, 1, "answer pebble@1");
  SAY(old, 1, "answer yes");
  SAY(old, 1, "rest");
  UNDO(old, 1);
  UNDO(old, 1);
  cantrip_replay *replay = open_replay(cantrip_match_journal(old));
  cantrip_match *match = new_match(load_pack(TABLE, NULL), 1, NULL);
  ASSERT_STATUS(cantrip_replay_migrate(replay, match), CANTRIP_OK);
  ASSERT_HAS(cantrip_replay_message(replay), "just before 'p1 trade', without the 2 commands since");
  ASSERT_SAME(value_of(start(match), "[p1.points, p1.mana]"), "[1,6]");
}
END_TEST

void add_undo_journal_tests(TCase *tests) {
  tcase_add_test(tests, an_undo_is_a_line_at_the_end);
  tcase_add_loop_test(tests, a_replay_gives_the_same_journal_and_events, 0, 4);
  tcase_add_loop_test(tests, a_resumed_game_can_be_undone, 0, 2);
  tcase_add_loop_test(tests, a_move_that_was_saved_at_its_choice_can_be_given_up, 0, 3);
  tcase_add_loop_test(tests, a_snapshot_holds_the_undos, 0, 2);
  tcase_add_loop_test(tests, a_false_undo_is_refused, 0, 5);
  tcase_add_test(tests, the_debugger_passes_over_what_was_taken_back);
  tcase_add_test(tests, why_follows_a_cause_across_an_undo);
  tcase_add_loop_test(tests, impact_ignores_what_was_taken_back, 0, 2);
  tcase_add_test(tests, a_game_migrates_from_where_its_undos_left_it);
}
