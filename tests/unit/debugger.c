/* The debugger comes to the same state however it gets there, and branches as a match would. */
#include "journal/debugger.h"
#include "support.h"

static const char *const PACKS[] = {DUEL, INNOVATION, TOWER, ARENA, SIEGE, BAZAAR};

static const char *random_journal(const char *pattern, int rounds) {
  const cantrip_pack *pack = load_pack(pattern, NULL);
  cantrip_match *match = start_recorded(new_match(pack, 11, NULL));
  uint64_t dice = 5;
  for (int i = 0; i < rounds && cantrip_match_phase(match) < CANTRIP_OVER; i++) {
    int count = 0;
    ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
    if (count) {
      make_move(match, (int)roll(&dice, (uint32_t)count));
    }
    if (pack->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING) {
      ASSERT_STATUS(cantrip_match_advance(match, 1 + (int)roll(&dice, 12)), CANTRIP_OK);
    }
  }
  return cantrip_match_journal(match);
}

/* All of the heap, so the handles and the index too, and not only what a checksum covers. */
static uint64_t digest_of(const Match *match) {
  uint64_t hash = ct_hash_next(cantrip_match_checksum(match), (uint64_t)match->core.events);
  for (uint32_t i = 0; i < match->areas[AREA_HEAP].count; i++) {
    hash = hash * 0x100000001B3U + (uint64_t)ct_heap(match)[i];
  }
  return hash;
}

enum { MOST_EVENTS = 20000 };

/* What playing straight through, under the plain pack, gives at each event and after each command. */
typedef struct {
  uint64_t at_event[MOST_EVENTS];
  Word causes[MOST_EVENTS];
  uint64_t at_command[MOST_EVENTS];
  int events;
  int commands;
} Straight;

static void note_event(Match *match, const EventType *type, const Word *fields) {
  Straight *straight = match->taps.user;
  ASSERT(match->core.events < MOST_EVENTS);
  straight->events = (int)match->core.events;
  straight->at_event[straight->events] = digest_of(match);
  straight->causes[straight->events] = match->core.context.cause;
}

static const Straight *play_straight(const char *journal) {
  Straight *straight = keep_memory(sizeof *straight);
  cantrip_replay *replay = open_replay(journal);
  Match *match = cantrip_replay_match(replay);
  match->taps = (Taps){.event = note_event, .user = straight};
  ct_update_watching(match);
  for (straight->commands = -1; cantrip_replay_step(replay) == CANTRIP_OK;) {
    straight->at_command[++straight->commands] = digest_of(match);
  }
  return straight;
}

static void assert_arrives(cantrip_debugger *debugger, const char *request, uint64_t expected) {
  int mark = mark_kept();
  ask(debugger, request);
  REQUIRE(digest_of(debugger->stop.match) == expected, "after '%s': %s", request, ask(debugger, "where"));
  release_since(mark);
}

START_TEST(seeking_from_either_side_gives_the_state_of_playing_straight) {
  const char *journal = random_journal(PACKS[_i], 60);
  const Straight *straight = play_straight(journal);
  cantrip_debugger *debugger = open_debugger(journal);
  int events = straight->events;
  uint64_t dice = 1;
  ASSERT(events > 100);
  assert_arrives(debugger, "goto event 1", straight->at_event[1]);
  for (int event = 2; event <= events; event++) {
    assert_arrives(debugger, "step", straight->at_event[event]);
  }
  for (int event = events - 1; event >= 1; event--) {
    assert_arrives(debugger, "back", straight->at_event[event]);
  }
  for (int i = 0; i < 100; i++) {
    int event = 1 + (int)roll(&dice, (uint32_t)events);
    assert_arrives(debugger, text_of("goto %d", event), straight->at_event[event]);
  }
  assert_arrives(debugger, "goto end", straight->at_command[straight->commands]);
  for (int command = straight->commands - 1; command >= 0; command--) {
    assert_arrives(debugger, "back command", straight->at_command[command]);
  }
  for (int command = 1; command <= straight->commands; command++) {
    assert_arrives(debugger, "step command", straight->at_command[command]);
  }
}

static void assert_chain(cantrip_debugger *debugger, const Straight *straight, Word event) {
  size_t index = 0;
  json_t *link = NULL;
  json_array_foreach(json_object_get(ask_json(debugger, "why"), "chain"), index, link) {
    json_t *heard = json_object_get(link, "event");
    json_t *by = json_object_get(link, "by");
    ASSERT(json_number_at(heard, "seq") == event);
    event = straight->causes[event];
    ASSERT(json_is_null(by) == (event == 0));
    if (json_object_get(by, "rule")) {
      ASSERT(json_equal(json_object_get(by, "rule"), json_object_get(heard, "rule")));
      ASSERT(json_equal(json_object_get(by, "source"), json_object_get(heard, "source")));
    }
  }
  ASSERT(event == 0);
}

/* A verdict of 'waiting' or 'fault' would be a rule that should have had its turn, and did not. */
static void assert_verdicts(cantrip_debugger *debugger, bool is_paused_at_end) {
  size_t index = 0;
  json_t *verdict = NULL;
  json_array_foreach(json_object_get(ask_json(debugger, "heard"), "verdicts"), index, verdict) {
    const char *reason = json_text_at(verdict, "reason");
    json_t *clauses = json_object_get(verdict, "clauses");
    json_t *last = json_array_get(clauses, json_array_size(clauses) - 1);
    REQUIRE(!ct_same(reason, "fault") && (is_paused_at_end || !ct_same(reason, "waiting")), "%s",
            ask(debugger, "heard"));
    ASSERT(ct_same(reason, "clause") == json_is_false(json_object_get(last, "value")));
  }
}

START_TEST(every_event_has_its_chain_and_every_rule_its_verdict) {
  const char *journal = random_journal(PACKS[_i], 60);
  const Straight *straight = play_straight(journal);
  cantrip_debugger *debugger = open_debugger(journal);
  for (int event = 1; event <= straight->events; event += 1 + straight->events / 40) {
    int mark = mark_kept();
    ask(debugger, text_of("goto %d", event));
    assert_chain(debugger, straight, event);
    assert_verdicts(debugger, debugger->end.match->core.phase == CANTRIP_ASKING);
    ask_json(debugger, "queue");
    ask_json(debugger, "events");
    ask_json(debugger, "view p1");
    release_since(mark);
  }
}

START_TEST(the_tests_that_it_writes_pass) {
  const char *journal = random_journal(PACKS[_i], 30);
  cantrip_debugger *debugger = open_debugger(journal);
  Log *tests = new_log();
  const char *text = NULL;
  int written = 0;
  for (int i = 0; i < 12; i++) {
    ask(debugger, i % 2 ? "step 2 commands" : "step 7");
    if (cantrip_debugger_ask(debugger, "test", CANTRIP_TEXT, &text) == CANTRIP_OK) {
      append_line(tests, replace_first(text, "test \"", text_of("test \"%d ", written++)));
    }
  }
  const cantrip_pack *pack = load_pack(PACKS[_i], tests->text);
  ASSERT(written > 6);
  for (int i = cantrip_pack_test_count(pack) - written; i < cantrip_pack_test_count(pack); i++) {
    cantrip_match *match = new_match(pack, 0, NULL);
    REQUIRE(cantrip_match_test(match, i) == CANTRIP_OK, "%s", cantrip_match_message(match));
  }
}

static const char *const METRONOME = "pack metronome { players 1; ticks 10 }\n"
                                     "extend game { field beats: int; field tempo: int = 1 }\n"
                                     "on tick { beats += tempo }\n"
                                     "action hurry(agent: player from players) { do game.tempo += 1 }\n";

static const char *metronome_journal(int ticks) {
  cantrip_match *match = start_recorded(new_match(load_pack(NULL, METRONOME), 0, NULL));
  ASSERT_STATUS(cantrip_match_advance(match, ticks), CANTRIP_OK);
  PLAY(match, "p1 hurry");
  PLAY(match, "host tick 10");
  return cantrip_match_journal(match);
}

START_TEST(a_long_journal_keeps_few_checkpoints) {
  cantrip_debugger *debugger = open_debugger(metronome_journal(200000));
  ASSERT(debugger->checkpoints.count >= 256 && debugger->checkpoints.count <= 512);
  ask(debugger, "goto tick 123456");
  ASSERT_SAME(ask(debugger, "print game.beats"), "123456\n");
  ASSERT_SAME(ask(debugger, "back tick"), "after tick 123455\n");
  ASSERT_HAS(ask(debugger, "back"), "event 246912: changed entity=game field=beats old=123454 new=123455");
  ASSERT_SAME(ask(debugger, "back 2 ticks"), "after tick 123453\n");
  ASSERT_HAS(ask(debugger, "account game.tempo"), "base 1, unchanged since the start");
  ask(debugger, "watch game.beats / 1000");
  ASSERT_HAS(ask(debugger, "reverse"), "went from 122 to 123\nevent 246002:");
  ASSERT_HAS(ask(debugger, "reverse"), "went from 121 to 122\nevent 244002:");
  ASSERT_HAS(ask(debugger, "continue"), "went from 122 to 123\nevent 246002:");
}

static bool always(void) {
  return true;
}

START_TEST(an_interrupted_run_stops_on_the_way_and_can_go_on) {
  cantrip_match *match = start_recorded(new_match(load_pack("tests/unit/packs/mill.rules", NULL), 0, NULL));
  ASSERT(cantrip_match_advance(match, 2000) == CANTRIP_OK);
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(match));
  debugger->is_interrupted = always;
  ask(debugger, "break if game.clock == 1000");
  ask(debugger, "goto tick 5");
  ASSERT_SAME(ask(debugger, "continue"), "Interrupted.\nafter tick 5\n");
  ask(debugger, "goto end");
  ASSERT_HAS(ask(debugger, "reverse"), "Interrupted.\n");
  int clock = json_number_at(ask_json(debugger, "where"), "clock");
  ASSERT(clock > 1000 && clock < 2000);
  debugger->is_interrupted = NULL;
  ASSERT_HAS(ask(debugger, "reverse"), "in tick 1000\n");
}

START_TEST(a_branch_can_leave_a_run_of_ticks_and_be_dropped) {
  const char *journal = metronome_journal(1000);
  cantrip_debugger *debugger = open_debugger(journal);
  ask(debugger, "goto tick 600");
  ask(debugger, "play p1 hurry");
  ask(debugger, "play host tick 5");
  ASSERT_SAME(ask(debugger, "print game.beats"), "610\n");
  ask(debugger, "goto tick 300");
  ask(debugger, "step");
  ASSERT_HAS(ask(debugger, "play p1 hurry"), "in place of tick 301\nafter command 2: p1 hurry\n");
  ask(debugger, "play host tick 700");

  cantrip_replay *replay = open_replay(ask(debugger, "journal"));
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  ASSERT_SAME(value_of(cantrip_replay_match(replay), "game.beats"), "1700");

  ASSERT_SAME(ask(debugger, "original"), "after tick 300\n");
  ask(debugger, "goto tick 900");
  ASSERT_SAME(ask(debugger, "print game.beats"), "900\n");
  ask(debugger, "goto end");
  ASSERT_SAME(ask(debugger, "journal"), journal);
}

START_TEST(the_events_of_a_fault_can_be_stepped_through) {
  cantrip_match *match = start_recorded(new_match(load_pack(FAULTS, NULL), 0, "p1 { hand [divide, plain] }"));
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 play divide", CANTRIP_FAULT);
  PLAY(match, "p1 play plain");
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(match));
  ASSERT_HAS(ask(debugger, "step"),
             "event 3: on_play_attempt agent=p1 card=divide#1\n  in command 1: p1 play divide#1, which faults");
  ASSERT_HAS(ask(debugger, "step 4"), "attached");
  ASSERT_SAME(ask(debugger, "print p1 has bruised"), "yes\n");
  ASSERT_HAS(ask(debugger, "why"), "this event was undone");
  ASSERT_HAS(ask(debugger, "step command"), "-- fault: division by zero");
  ASSERT_SAME(ask(debugger, "print p1 has bruised"), "no\n");
  ASSERT_HAS(ask(debugger, "account game.score"), "unchanged since the start");
  ASSERT_HAS(ask(debugger, "test"), "  fault p1 play divide#1 by divide.played\n");
  ASSERT_HAS(ask(debugger, "step"), "event 3: on_play_attempt agent=p1 card=plain#1");
  ASSERT_HAS(ask(debugger, "back"), "on_draw agent=p1 cards=1");
  ASSERT_HAS(ask(debugger, "goto 3"), "card=plain#1");
  ask(debugger, "watch p1 has bruised");
  ASSERT_HAS(ask(debugger, "reverse"), "went from yes to no\nafter command 1");
  ASSERT_HAS(ask(debugger, "reverse"), "went from no to yes\nevent 7");
}

START_TEST(a_refused_request_changes_nothing) {
  static const char *const refusals[][2] = {
      {"", "there is no request"},
      {"stpe", "did you mean 'step'"},
      {"step 1 2", "one number"},
      {"back -1", "from 0 up"},
      {"step 3 tocks", "did you mean 'ticks'"},
      {"goto", "say where"},
      {"goto event 0", "they run from 1 to 27"},
      {"goto command 4", "the last is 3"},
      {"goto tick 99999999999999999999", "whole number"},
      {"where now", "takes nothing"},
      {"print", "needs something"},
      {"print game.beets", "did you mean 'beats'"},
      {"print 1 / (game.tempo - 1)", "division by zero"},
      {"account 3", "name a field"},
      {"why now", "'why not RULE'"},
      {"why not game.tik", "did you mean 'game.tick'"},
      {"break tick", "'break on tick'"},
      {"break on changed(beets)", "did you mean 'beats'"},
      {"break if game.beats", "expected bool"},
      {"delete 3", "no breakpoint 3"},
      {"view p2", "from p1 to p1"},
      {"commands 9..", "within 0..3"},
      {"play p1 dawdle", "no move called 'dawdle'"},
      {"original", "this is the original"},
      {"position", "running"},
  };
  cantrip_debugger *debugger = open_debugger(metronome_journal(1));
  const char *here = ask(debugger, "step");
  for (int i = 0; i < LENGTH_OF(refusals); i++) {
    const char *answer = "";
    REQUIRE(cantrip_debugger_ask(debugger, refusals[i][0], CANTRIP_JSON, &answer) == CANTRIP_REFUSED && !answer, "%s",
            refusals[i][0]);
    ASSERT_HAS(cantrip_debugger_message(debugger), refusals[i][1]);
    ASSERT_SAME(ask(debugger, "where"), here);
  }
}

START_TEST(a_debugger_must_be_opened_once) {
  const char *answer = NULL;
  cantrip_debugger *debugger = keep_debugger(cantrip_debugger_new(NULL, NULL));
  ASSERT_STATUS(cantrip_debugger_ask(debugger, "where", CANTRIP_TEXT, &answer), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_debugger_open(debugger, "list", "milk\n", 5), CANTRIP_INVALID);
  ASSERT_HAS(cantrip_debugger_message(debugger), "list:1: this is not a journal");
  ASSERT_STATUS(cantrip_debugger_ask(debugger, "where", CANTRIP_TEXT, &answer), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_debugger_open(debugger, "list", "", 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_debugger_open(NULL, "list", "", 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_debugger_ask(NULL, "where", CANTRIP_TEXT, &answer), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_pack_impact(NULL, "list", "", 0, CANTRIP_TEXT, &answer), CANTRIP_MISUSE);
  cantrip_debugger_free(NULL);
}

void add_debugger_tests(TCase *tests) {
  tcase_add_loop_test(tests, seeking_from_either_side_gives_the_state_of_playing_straight, 0, LENGTH_OF(PACKS));
  tcase_add_loop_test(tests, every_event_has_its_chain_and_every_rule_its_verdict, 0, LENGTH_OF(PACKS));
  tcase_add_loop_test(tests, the_tests_that_it_writes_pass, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, a_long_journal_keeps_few_checkpoints);
  tcase_add_test(tests, an_interrupted_run_stops_on_the_way_and_can_go_on);
  tcase_add_test(tests, a_branch_can_leave_a_run_of_ticks_and_be_dropped);
  tcase_add_test(tests, the_events_of_a_fault_can_be_stepped_through);
  tcase_add_test(tests, a_refused_request_changes_nothing);
  tcase_add_test(tests, a_debugger_must_be_opened_once);
}
