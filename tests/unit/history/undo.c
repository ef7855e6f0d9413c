/* Going back: what is restored, who is told, and what the history holds. */
#include "table.h"

cantrip_match *with_history(cantrip_match *match, int commands) {
  ASSERT_STATUS(cantrip_match_keep_history(match, commands), CANTRIP_OK);
  return match;
}

cantrip_match *start_table(const char *mod, const char *more) {
  const char *cards = "hand [pebble, garnet, pebble]; deck [pebble * 2]";
  const char *position = text_of("game { active p1 }; p1 { %s }; p2 { %s; %s }", cards, cards, more);
  return start_recorded(with_history(new_match(load_pack(TABLE, mod), 1, position), 20));
}

void assert_barred(const char *file, int line, cantrip_match *match, int viewer, const char *reason) {
  uint64_t checksum = cantrip_match_checksum(match);
  if (cantrip_match_can_undo(match, viewer)) {
    fail_at(file, line, "viewer %d may undo", viewer);
  }
  assert_has(file, line, cantrip_match_message(match), reason, true);
  assert_status(file, line, cantrip_match_undo(match, viewer), CANTRIP_REFUSED);
  assert_has(file, line, cantrip_match_message(match), reason, true);
  ASSERT(cantrip_match_checksum(match) == checksum);
}

int move_as_seat(cantrip_match *match, uint64_t *dice, bool has_clock) {
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
  if (has_clock && cantrip_match_phase(match) == CANTRIP_PLAYING && (!count || roll(dice, 4))) {
    ASSERT_STATUS(cantrip_match_advance(match, 1), CANTRIP_OK);
    return 0;
  }
  if (!count) {
    return -1;
  }
  int seat = cantrip_match_move_seat(match, (int)roll(dice, (uint32_t)count));
  ASSERT_STATUS(cantrip_match_list_moves(match, seat, &count), CANTRIP_OK);
  make_move(match, (int)roll(dice, (uint32_t)count));
  return seat;
}

static const char *const PACKS[] = {DUEL,      INNOVATION,   HEARTS,  CREATURES,  MEMORY,
                                    WIDE_SETS, STORED_LISTS, STREAMS, DECKBUILDER};

/* After each undo the game goes on as it does in a match that made none. */
START_TEST(the_host_goes_back_exactly) {
  enum { DEPTH = 4 };
  cantrip_pack *pack = load_pack(PACKS[_i], NULL);
  cantrip_match *match = start(with_history(new_match(pack, 3, NULL), DEPTH));
  cantrip_match *straight = start(new_match(pack, 3, NULL));
  uint64_t dice = 1;
  for (int round = 0; round < 25; round++) {
    int mark = mark_kept();
    const char *states[DEPTH];
    int made = 0;
    for (int wanted = 1 + (int)roll(&dice, DEPTH); made < wanted; made++) {
      states[made] = state_of(match);
      int index = pick_move(match, &dice);
      if (index < 0 || cantrip_match_choose(match, index) == CANTRIP_FAULT) {
        break;
      }
    }
    for (; made > 0; made--) {
      UNDO(match, CANTRIP_HOST);
      ASSERT_SAME(state_of(match), states[made - 1]);
    }
    uint64_t same_dice = dice;
    int index = pick_move(match, &dice);
    if (index >= 0) {
      ASSERT_STATUS(cantrip_match_choose(match, index),
                    cantrip_match_choose(straight, pick_move(straight, &same_dice)));
      ASSERT_SAME(state_of(match), state_of(straight));
    }
    release_since(mark);
  }
}
END_TEST

START_TEST(backing_out_returns_the_costs) {
  cantrip_match *match = start_table(NULL, "");
  const char *before = state_of(match);
  SAY(match, 1, "trade");
  SAY(match, 1, "answer garnet");
  SAY(match, 1, "answer pebble@1");
  ASSERT_SAME(value_of(match, "[p1.mana, count(p1.hand)]"), "[3,1]");
  ASSERT(cantrip_match_can_back_out(match, 1) && !cantrip_match_can_back_out(match, 2));
  ASSERT_STATUS(cantrip_match_back_out(match, 1), CANTRIP_OK);
  ASSERT_SAME(state_of(match), before);
  ASSERT_BARRED(match, 1, "nothing to take back");
}
END_TEST

START_TEST(picks_go_back_one_at_a_time) {
  static const char *const commands[] = {"trade", "answer garnet", "answer pebble@1", "answer yes"};
  cantrip_match *match = start_table(NULL, "");
  const char *states[LENGTH_OF(commands)];
  for (int i = 0; i < LENGTH_OF(commands); i++) {
    states[i] = state_of(match);
    SAY(match, 1, commands[i]);
  }
  for (int i = LENGTH_OF(commands) - 1; i >= 0; i--) {
    UNDO(match, 1);
    ASSERT_SAME(state_of(match), states[i]);
  }
}
END_TEST

START_TEST(others_keep_their_picks) {
  cantrip_match *match = start_table(NULL, "");
  cantrip_match *straight = start_table(NULL, "");
  SAY(match, 1, "purge");
  SAY(match, 1, "answer garnet");
  PLAY(match, "p2 answer pebble#5");
  PLAY(match, "p2 answer garnet#2");
  UNDO(match, 1);
  SAY(straight, 1, "purge");
  PLAY(straight, "p2 answer pebble#5");
  PLAY(straight, "p2 answer garnet#2");
  ASSERT_SAME(state_of(match), state_of(straight));
  ASSERT_BARRED(match, 1, "another seat has moved");
  UNDO(match, 2);
  ASSERT_HAS(view_of(match, 2), "\"picked\":[\"pebble@1\"]");
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}
END_TEST

/* Each seat picks three cards to pass, and nobody's move has led to that. */
START_TEST(backing_out_of_a_question_clears_the_seats_picks) {
  cantrip_match *match = start(with_history(new_match(load_pack(HEARTS, NULL), 1, NULL), 5));
  cantrip_match *straight = keep_match(cantrip_match_clone(match));
  static const int seats[] = {1, 2, 1, 0};
  for (int i = 0, count = 0; i < LENGTH_OF(seats); i++) {
    ASSERT_STATUS(cantrip_match_list_moves(seats[i] ? match : straight, seats[i] ? seats[i] : 2, &count), CANTRIP_OK);
    make_move(seats[i] ? match : straight, 0);
  }
  ASSERT_STATUS(cantrip_match_back_out(match, 1), CANTRIP_OK);
  ASSERT_SAME(state_of(match), state_of(straight));
  ASSERT_BARRED(match, 1, "nothing to take back");
}
END_TEST

/* The search replays the way to a choice, which an undo must therefore restore. */
START_TEST(a_bot_thinks_alike_after_an_undo) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "trade");
  SAY(match, 1, "answer garnet");
  SAY(match, 1, "answer pebble@1");
  SAY(match, 1, "answer no");
  SAY(match, 1, "dig");
  UNDO(match, CANTRIP_HOST);
  UNDO(match, CANTRIP_HOST);
  int index = -1;
  ASSERT_STATUS(cantrip_match_suggest(match, 1, "mcts:20", &(uint64_t){1}, &index), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_choose(match, index), CANTRIP_OK);
  ASSERT_SAME(value_of(match, "[p1.mana, count(p1.hand), count(p1.deck)]"), "[3,1,2]");
}
END_TEST

START_TEST(only_the_host_takes_back_an_end) {
  static const char *const endings[] = {"triumph", "resign"};
  cantrip_match *match = start_table(NULL, "");
  const char *before = state_of(match);
  SAY(match, 1, endings[_i]);
  ASSERT_BARRED(match, 1, "the match has ended");
  UNDO(match, CANTRIP_HOST);
  ASSERT_SAME(state_of(match), before);
}
END_TEST

START_TEST(a_seat_that_has_left_stays_out) {
  cantrip_match *match = start(with_history(new_match(load_pack(HEARTS, NULL), 1, NULL), 5));
  const char *before = state_of(match);
  SAY(match, 3, "resign");
  ASSERT_BARRED(match, 3, "resignation");
  UNDO(match, CANTRIP_HOST);
  ASSERT_SAME(state_of(match), before);
}
END_TEST

START_TEST(a_tick_bars_a_seat) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "rest");
  ASSERT_STATUS(cantrip_match_advance(match, 2), CANTRIP_OK);
  ASSERT_BARRED(match, 1, "the clock");
  UNDO(match, CANTRIP_HOST);
  ASSERT(cantrip_match_clock(match) == 1);
  cantrip_replay *replay = open_replay(cantrip_match_journal(match));
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT(cantrip_match_clock(cantrip_replay_match(replay)) == 1);
  ASSERT_HAS(ask(open_debugger(cantrip_match_journal(match)), "goto end"), "undo 1");
}
END_TEST

START_TEST(the_host_passes_over_a_fault_and_lifts_a_halt) {
  cantrip_match *match = start_table("on tick { p1_fails() }\neffect p1_fails() { fail(\"no\") }", "");
  const char *before = state_of(match);
  SAY(match, 1, "rest");
  const char *rested = state_of(match);
  ASSERT_STATUS(cantrip_match_advance(match, 1), CANTRIP_FAULT);
  ASSERT(cantrip_match_phase(match) == CANTRIP_HALTED);
  UNDO(match, CANTRIP_HOST);
  ASSERT_SAME(state_of(match), rested);
  ASSERT_APPLY(match, 1, "crash", CANTRIP_FAULT);
  UNDO(match, CANTRIP_HOST);
  ASSERT_SAME(state_of(match), before);
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}
END_TEST

START_TEST(event_numbers_only_rise) {
  cantrip_match *match = start_table(NULL, "");
  Log *logs[] = {listen_to(match, CANTRIP_HOST, CANTRIP_JSON), listen_to(match, 2, CANTRIP_JSON),
                 listen_to(match, CANTRIP_SPECTATOR, CANTRIP_JSON)};
  Log *text = listen_to(match, 1, CANTRIP_TEXT);
  SAY(match, 1, "trade");
  SAY(match, 1, "answer garnet");
  SAY(match, 1, "answer pebble@1");
  UNDO(match, 1);
  SAY(match, 1, "answer pebble@3");
  UNDO(match, CANTRIP_HOST);
  ASSERT(count_of(text->text, "taken-back agent=p1\n") == 1 && count_of(text->text, "taken-back agent=none\n") == 1);
  for (int i = 0; i < LENGTH_OF(logs); i++) {
    json_t *events = parse_log(logs[i]);
    int first = json_number_at(json_array_get(events, 0), "seq");
    for (size_t at = 0; at < json_array_size(events); at++) {
      json_t *event = json_array_get(events, at);
      ASSERT(json_number_at(event, "seq") == first + (int)at);
      ASSERT(strcmp(json_text_at(event, "type"), "on_discard_attempt") != 0 || json_number_at(event, "cause") == first);
    }
    ASSERT(count_of(logs[i]->text, "\"type\":\"taken-back\"") == 2);
  }
}
END_TEST

START_TEST(the_history_is_as_long_as_was_asked) {
  cantrip_match *match = with_history(start_table(NULL, ""), 2);
  for (int i = 0; i < 5; i++) {
    SAY(match, 1, "rest");
  }
  cantrip_match *clone = keep_match(cantrip_match_clone(match));
  UNDO(match, 1);
  UNDO(match, 1);
  ASSERT_BARRED(match, 1, "nothing to take back");
  ASSERT_BARRED(match, CANTRIP_HOST, "nothing to take back");
  ASSERT_SAME(value_of(match, "p1.mana"), "8");
  ASSERT_BARRED(clone, CANTRIP_HOST, "keeps no history");
  SAY(with_history(clone, 1), 1, "rest");
  UNDO(clone, 1);
  ASSERT_SAME(value_of(clone, "p1.mana"), "10");
  SAY(clone, 1, "rest");
  ASSERT_BARRED(with_history(clone, 0), 1, "keeps no history");
}
END_TEST

static void undo_from_inside(void *match, const cantrip_event *event) {
  ASSERT_STATUS(cantrip_match_undo(match, CANTRIP_HOST), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_keep_history(match, 0), CANTRIP_MISUSE);
}

START_TEST(misuse_is_refused) {
  cantrip_match *match = start_table(NULL, "");
  ASSERT_STATUS(cantrip_match_keep_history(NULL, 1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_undo(NULL, 1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_back_out(NULL, 1), CANTRIP_MISUSE);
  ASSERT(!cantrip_match_can_undo(NULL, 1) && !cantrip_match_can_back_out(NULL, 1));
  ASSERT_STATUS(cantrip_match_keep_history(match, -1), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_keep_history(match, 1001), CANTRIP_MISUSE);
  ASSERT_HAS(cantrip_match_message(match), "from 0 to 1000");
  ASSERT_STATUS(cantrip_match_undo(match, 3), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_observe(match, 1, CANTRIP_TEXT, undo_from_inside, match), CANTRIP_OK);
  SAY(match, 1, "rest");
  ASSERT_BARRED(match, CANTRIP_SPECTATOR, "spectator");
  UNDO(match, 1);
  ASSERT_STATUS(cantrip_match_undo(with_history(new_match(load_pack(TABLE, NULL), 1, NULL), 1), 0), CANTRIP_MISUSE);
}
END_TEST

static long allocations_left = -1;

static void *allocate_few(void *user, void *block, size_t size) {
  if (!size) {
    free(block);
    return NULL;
  }
  return allocations_left >= 0 && allocations_left-- == 0 ? NULL : realloc(block, size);
}

/* Each call is made again with each allocation failing in turn, until it gets through. */
START_TEST(want_of_memory_changes_nothing) {
  static const char *const commands[] = {"p1 rest", NULL, "p1 purge", "p1 answer garnet#1", "p2 answer garnet#2", NULL};
  cantrip_pack *pack = keep_pack(cantrip_pack_new(allocate_few, NULL));
  ASSERT_STATUS(add_files(pack, read_files(TABLE)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  const char *position = "game { active p1 }; p1 { hand [pebble * 2, garnet] }; p2 { hand [pebble * 2, garnet] }";
  cantrip_match *match = start_recorded(with_history(new_match(pack, 1, position), 9));
  long failures = 0;
  for (int i = 0; i < LENGTH_OF(commands); i++) {
    const char *before = text_of("%s%s", state_of(match), cantrip_match_journal(match));
    for (long spared = 0;; spared++, failures++) {
      allocations_left = spared;
      cantrip_status status = commands[i] ? cantrip_match_apply(match, 0, commands[i]) : cantrip_match_undo(match, 1);
      allocations_left = -1;
      if (status != CANTRIP_NO_MEMORY) {
        ASSERT_STATUS(status, CANTRIP_OK);
        break;
      }
      int mark = mark_kept();
      ASSERT_SAME(text_of("%s%s", state_of(match), cantrip_match_journal(match)), before);
      release_since(mark);
    }
  }
  ASSERT(failures > 20);
  ASSERT_HAS(view_of(match, 2), "\"picked\":[\"garnet@3\"]");
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}
END_TEST

static void keep_number(void *number, const cantrip_event *event) {
  *(int64_t *)number = cantrip_event_number(event);
}

START_TEST(a_view_numbers_events_as_an_observer_does_after_an_undo) {
  cantrip_match *match = start_table(NULL, "");
  cantrip_view *view = NULL;
  const cantrip_value *step = NULL;
  int64_t observed = 0;
  int64_t followed = 0;
  ASSERT_STATUS(cantrip_match_observe(match, 1, CANTRIP_JSON, keep_number, &observed), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_new(match, 1, &view), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_follow(view, NULL, NULL), CANTRIP_OK);
  SAY(match, 1, "rest");
  UNDO(match, 1);
  SAY(match, 1, "rest");
  while (cantrip_view_next(view, &step) == CANTRIP_OK) {
    if (cantrip_value_integer(step) == CANTRIP_STEP_EVENT) {
      followed = cantrip_value_integer(cantrip_value_at(step, 0));
    }
  }
  cantrip_view_free(view);
  ASSERT(observed > 0 && followed == observed);
}
END_TEST

void add_undo_tests(TCase *tests) {
  tcase_add_test(tests, a_view_numbers_events_as_an_observer_does_after_an_undo);
  tcase_add_loop_test(tests, the_host_goes_back_exactly, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, backing_out_returns_the_costs);
  tcase_add_test(tests, picks_go_back_one_at_a_time);
  tcase_add_test(tests, others_keep_their_picks);
  tcase_add_test(tests, backing_out_of_a_question_clears_the_seats_picks);
  tcase_add_test(tests, a_bot_thinks_alike_after_an_undo);
  tcase_add_loop_test(tests, only_the_host_takes_back_an_end, 0, 2);
  tcase_add_test(tests, a_seat_that_has_left_stays_out);
  tcase_add_test(tests, a_tick_bars_a_seat);
  tcase_add_test(tests, the_host_passes_over_a_fault_and_lifts_a_halt);
  tcase_add_test(tests, event_numbers_only_rise);
  tcase_add_test(tests, the_history_is_as_long_as_was_asked);
  tcase_add_test(tests, misuse_is_refused);
  tcase_add_test(tests, want_of_memory_changes_nothing);
}
