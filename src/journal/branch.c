/* Takes the match somewhere else from the debugger's stop: into a journal, a position or a test, or on to other moves.
 */
#include "journal/debugger.h"

/* A copy of the match between two steps, which goes on with the journal from there. */
typedef struct {
  Watcher watcher;
  Match *match;
  Word step;      /* The next one. */
  Word line_step; /* The first step of the last line, which more ticks or fewer may rewrite. */
} Fork;

static void take_fork(Watcher *watcher) {
  Fork *fork = (Fork *)watcher;
  const Replay *replay = watcher->debugger->replay;
  const Cursor *at = &replay->at;
  Span journal = {replay->source->text, at->ticks_left ? at->line.offset : at->next.offset};
  fork->line_step = at->steps - (replay->line.ticks ? replay->line.ticks - at->ticks_left : 1);
  fork->match = cantrip_match_clone(watcher->match);
  if (fork->match) {
    ct_resume_recording(fork->match, journal, at->ticks_left ? (uint32_t)(replay->line.ticks - at->ticks_left) : 0);
  }
  watcher->answer->arena.failed |= !fork->match || fork->match->journal.failed;
}

/* A command applies whole or not at all, so in the middle of one the fork comes before it. The caller frees its match.
 */
static cantrip_status fork_here(Debugger *debugger, Fork *fork) {
  const Note *note = &debugger->stop.note;
  Word last = note->moment.step - (note->type && note->moment.step > 0);
  *fork = (Fork){.watcher = {.debugger = debugger, .end = take_fork}, .step = last + 1};
  return ct_travel(&fork->watcher, last, last);
}

/* The text is the file itself, and the JSON has it under the key. */
static cantrip_status tell_file(Answer *answer, const char *key, const char *text) {
  ct_write(&answer->text, text ? text : "");
  ct_json_text(&answer->json, key, text);
  return text ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

cantrip_status ct_request_journal(Debugger *debugger, const char *words) {
  Fork fork;
  cantrip_status status = fork_here(debugger, &fork);
  status = status ? status : tell_file(&debugger->answer, "journal", cantrip_match_journal(fork.match));
  cantrip_match_free(fork.match);
  return status;
}

cantrip_status ct_request_position(Debugger *debugger, const char *words) {
  Match *match = debugger->stop.match;
  const char *text = NULL;
  if (match->is_midway || match->core.phase == CANTRIP_ASKING) {
    return ct_decline(debugger, "a position cannot hold a rule that is %s; 'test' starts from the last one that could",
                      match->is_midway ? "running" : "paused");
  }
  cantrip_status status = cantrip_match_position(match, &text);
  return status == CANTRIP_FAULT ? ct_decline(debugger, "%s", cantrip_match_message(match))
                                 : tell_file(&debugger->answer, "position", text);
}

/* The JSON has all the moves, as a view does. The text gets the blocked ones, which at a dead end are the explanation.
 */
static cantrip_status tell_offers(Answer *answer, Match *match) {
  Bookmark bookmark;
  Namer namer = ct_namer(match, &answer->json, CANTRIP_HOST, CANTRIP_JSON);
  ct_begin_reading(match, &bookmark);
  ct_write_moves(&namer);
  namer = ct_namer(match, &answer->text, CANTRIP_HOST, CANTRIP_TEXT);
  for (uint32_t i = 0; i < match->moves.count && match->status == CANTRIP_OK; i++) {
    const Move *move = &match->moves.items[i];
    if (move->blocker != NO_HOOK) {
      ct_say(answer, "  blocked by %s: ", match->pack->hooks.items[move->blocker]->name);
      ct_write_move(&namer, move, true);
      ct_say(answer, "\n");
    }
  }
  return ct_end_reading(match, &bookmark);
}

cantrip_status ct_request_moves(Debugger *debugger, const char *words) {
  Answer *answer = &debugger->answer;
  Fork fork;
  int count = 0;
  cantrip_status status = fork_here(debugger, &fork);
  status = status ? status : cantrip_match_list_moves(fork.match, CANTRIP_HOST, &count);
  if (debugger->stop.note.type && debugger->stop.note.command) {
    ct_say(answer, "before %s\n", ct_name_command(answer, &debugger->stop.note));
  }
  ct_say(answer, "%s", count ? "" : "There is no legal move.\n");
  for (int i = 0; i < count && status == CANTRIP_OK; i++) {
    const char *move = cantrip_match_move_text(fork.match, i);
    ct_say(answer, "  %s\n", move ? move : "");
    status = move ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  status = status ? status : tell_offers(answer, fork.match);
  status = status == CANTRIP_FAULT ? ct_decline(debugger, "%s", cantrip_match_message(fork.match)) : status;
  cantrip_match_free(fork.match);
  return status;
}

/* Reads the branch, or else the original, from a step that is early enough to be the same in the last journal. If
 * memory runs out on the way, the debugger is left with only a part of either, and is closed. */
static cantrip_status change_journal(Debugger *debugger, Word same_until, Word stop) {
  Source *source = debugger->replay->source;
  source->text = debugger->branch.count ? debugger->branch.items : debugger->original.text;
  source->length = debugger->branch.count ? debugger->branch.count : debugger->original.length;
  cantrip_status status = ct_survey(debugger, same_until > 0 ? same_until : 0);
  status = status ? status : ct_go_to(debugger, (Moment){stop < 0 ? debugger->end.cursor.steps - 1 : stop, STEP_END});
  debugger->is_open = status == CANTRIP_OK;
  return status;
}

cantrip_status ct_request_play(Debugger *debugger, const char *words) {
  Answer *answer = &debugger->answer;
  const Note *note = &debugger->stop.note;
  Fork fork;
  cantrip_status status = fork_here(debugger, &fork);
  status = status ? status : cantrip_match_journal(fork.match) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  uint32_t length = status ? 0 : fork.match->journal.count;
  status = status ? status : cantrip_match_apply(fork.match, CANTRIP_HOST, words);
  /* A fault in listing the moves is no command, and is not recorded. */
  if (status == CANTRIP_REFUSED || (status == CANTRIP_FAULT && fork.match->journal.count == length)) {
    status = ct_decline(debugger, "%s", cantrip_match_message(fork.match));
  } else if (status <= CANTRIP_FAULT) {
    status = cantrip_match_journal(fork.match) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  if (status == CANTRIP_OK) {
    if (note->type && note->command) {
      ct_say(answer, "in place of %s\n", ct_name_command(answer, note));
    }
    bool is_earliest = !debugger->branch.count || fork.step < debugger->branched_at;
    debugger->branched_at = is_earliest ? fork.step : debugger->branched_at;
    debugger->same_until = is_earliest ? fork.line_step : debugger->same_until;
    Buffer old = debugger->branch;
    debugger->branch = fork.match->journal;
    fork.match->journal = old;
    status = change_journal(debugger, fork.line_step, -1);
  }
  cantrip_match_free(fork.match);
  if (status == CANTRIP_OK) {
    ct_tell_where(debugger);
  }
  return status;
}

cantrip_status ct_request_original(Debugger *debugger, const char *words) {
  if (!debugger->branch.count) {
    return ct_decline(debugger, "this is the original journal; 'play' makes a branch");
  }
  ct_buffer_cut(&debugger->branch, 0);
  cantrip_status status = change_journal(debugger, debugger->same_until, debugger->branched_at - 1);
  if (status == CANTRIP_OK) {
    ct_tell_where(debugger);
  }
  return status;
}

/* Writes a test from the last position before its final step. */
typedef struct {
  Watcher watcher;
  Buffer text;
  bool has_position;
} Scenario;

static void write_given(Buffer *out, const char *position) {
  ct_write(out, "  given {\n");
  while (*position) {
    Span line = ct_next_line(&position);
    ct_write_format(out, "    %.*s\n", (int)line.length, line.start);
  }
  ct_write(out, "  }\n");
}

static void write_step(Watcher *watcher) {
  Scenario *scenario = (Scenario *)watcher;
  const Replay *replay = watcher->debugger->replay;
  Match *match = watcher->match;
  const char *position = NULL;
  if (!scenario->has_position) {
    scenario->has_position = true;
    cantrip_status status = cantrip_match_position(match, &position);
    watcher->answer->arena.failed |= status == CANTRIP_NO_MEMORY;
    write_given(&scenario->text, position ? position : "");
    return;
  }
  ct_write_format(&scenario->text, "  %s%s%s", replay->outcome ? cantrip_status_name(replay->outcome) : "",
                  replay->outcome ? " " : "", replay->line.ticks ? "host tick" : replay->command.items);
  if (replay->outcome && match->blamed != NO_HOOK) {
    ct_write_format(&scenario->text, " by %s", match->pack->hooks.items[match->blamed]->name);
  }
  ct_write_char(&scenario->text, '\n');
}

/* Finds the steps that the test runs, from just after the first to the last. */
static cantrip_status plan_test(Debugger *debugger, bool has_expectation, Word *first, Word *last) {
  const Stop *stop = &debugger->stop;
  bool is_at_rest = !stop->note.type && stop->match->core.phase != CANTRIP_ASKING && stop->outcome != CANTRIP_FAULT;
  Word step = stop->note.moment.step;
  *first = step;
  *last = step + (is_at_rest && !has_expectation && step + 1 < debugger->end.cursor.steps);
  if (is_at_rest) {
    return CANTRIP_OK;
  }
  cantrip_status status = ct_find_rest(debugger, step, first);
  if (status == CANTRIP_OK && (*first)-- == 0) {
    return ct_decline(debugger, "the set-up is still running here, so there is no position yet");
  }
  return status;
}

cantrip_status ct_request_test(Debugger *debugger, const char *words) {
  Answer *answer = &debugger->answer;
  const Note *note = &debugger->stop.note;
  Scenario scenario = {.watcher = {.debugger = debugger, .end = write_step}, .text.allocator = debugger->allocator};
  Buffer *out = &scenario.text;
  Expression *expression = NULL;
  Word first = 0;
  Word last = 0;
  cantrip_status status = *words ? ct_compile_expression(debugger, words, LONE_CONDITION, &expression) : CANTRIP_OK;
  ct_free_expression(debugger, expression);
  status = status ? status : plan_test(debugger, *words, &first, &last);
  ct_write_format(out, "test \"%s %s %lld\" {\n", note->type ? "in" : "after", note->is_tick ? "tick" : "command",
                  (long long)(note->is_tick ? note->clock : note->command));
  status = status ? status : ct_travel(&scenario.watcher, first, last);
  if (note->hook && !note->is_undone && note->type->id != EVENT_CHANGED && note->type->id != EVENT_ELAPSED) {
    ct_write_format(out, "  emitted %s by %s\n", note->type->name, note->hook->name);
  }
  if (*words || first == last) {
    ct_write_format(out, "  expect %s\n",
                    *words                                             ? words
                    : debugger->stop.match->core.phase == CANTRIP_OVER ? "game.over"
                                                                       : "not game.over");
  }
  ct_write(out, "}\n");
  status = status ? status : tell_file(answer, "test", ct_buffer_text(out));
  ct_buffer_free(out);
  return status;
}
