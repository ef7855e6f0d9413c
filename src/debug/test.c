/* Writes a scenario test that starts from the last position before the debugger's stop. */
#include "debug/debugger.h"

typedef struct {
  Watcher watcher;
  Buffer text;
  bool has_position;
  bool has_commands;
} Scenario;

static void write_given(Buffer *out, const char *position) {
  ct_write(out, "  given {\n");
  while (*position) {
    Span line = ct_next_line(&position);
    ct_write_format(out, "    %.*s\n", (int)line.length, line.start);
  }
  ct_write(out, "  }\n");
}

static void write_input(Watcher *watcher) {
  Scenario *scenario = (Scenario *)watcher;
  const Replay *replay = watcher->debugger->replay;
  Match *match = watcher->match;
  const char *position = NULL;
  if (!scenario->has_position) {
    scenario->has_position = true;
    cantrip_status status = ct_brief_position(match, &position);
    watcher->answer->arena.failed |= status == CANTRIP_NO_MEMORY;
    write_given(&scenario->text, position ? position : "");
    return;
  }
  /* It changed nothing here, and in a test it would. */
  if (replay->line.undone || (replay->outcome == CANTRIP_FAULT && ct_failure_of(match)->was_passed_over)) {
    return;
  }
  scenario->has_commands = true;
  ct_write_format(&scenario->text, "  %s%s%s", replay->outcome ? cantrip_status_name(replay->outcome) : "",
                  replay->outcome ? " " : "", replay->line.ticks ? "host tick" : replay->command.items);
  if (replay->outcome && ct_failure_of(match)->hook != NO_HOOK) {
    ct_write_format(&scenario->text, " by %s", ct_pack_of(match)->hooks.items[ct_failure_of(match)->hook]->name);
  }
  ct_write_char(&scenario->text, '\n');
}

/* Finds the inputs that the test runs, from just after the first to the last. */
static cantrip_status plan_test(Debugger *debugger, bool has_expectation, Word *first, Word *last) {
  const StopPoint *stop = &debugger->stop;
  bool is_at_rest =
      !stop->note.type && cantrip_match_phase(stop->match) != CANTRIP_ASKING && stop->outcome != CANTRIP_FAULT;
  Word input = stop->note.moment.input;
  *first = input;
  *last = input + (is_at_rest && !has_expectation && input + 1 < debugger->end.cursor.inputs);
  if (is_at_rest) {
    return CANTRIP_OK;
  }
  cantrip_status status = ct_find_rest(debugger, input, first);
  if (status == CANTRIP_OK && (*first)-- == 0) {
    return ct_decline(debugger, "the set-up is still running here, so there is no position yet");
  }
  return status;
}

static void note_truth(void *user, Match *match, Type type, Word value) {
  *(bool *)user = value;
}

/* Whether the condition holds at a stop. One that faults does not. */
static cantrip_status holds_at(Debugger *debugger, const StopPoint *stop, const char *condition, bool *holds) {
  *holds = false;
  cantrip_status status = ct_read_at(debugger, stop, condition, LONE_CONDITION, note_truth, holds);
  ct_buffer_cut(&debugger->message, 0);
  return status == CANTRIP_REFUSED ? CANTRIP_OK : status;
}

/* Whether the condition holds at the debugger's event, and no longer when that event's command has ended. */
static cantrip_status is_fleeting(Debugger *debugger, const char *condition, bool *result) {
  cantrip_status status = holds_at(debugger, &debugger->stop, condition, result);
  if (status != CANTRIP_OK || !*result) {
    return status;
  }
  StopPoint end;
  bool lasts = false;
  status = ct_find_stop(debugger, UNIT_INPUT, debugger->stop.note.moment.input, INPUT_END, &end);
  status = status ? status : holds_at(debugger, &end, condition, &lasts);
  ct_free_stop(&end);
  *result = !lasts;
  return status;
}

/* The debugger's event, as a trigger. */
static const char *name_trigger(Answer *answer, const Note *note) {
  const Field *field = note->field;
  const Kind *kind = field && field->kind->model ? field->kind->model : field ? field->kind : NULL;
  return field ? ct_keep_format(answer, "changed(%s.%.*s)", kind->name, (int)strcspn(field->name, "["), field->name)
               : note->type->name;
}

typedef struct {
  Watcher watcher;
  const Expression *listener;
  bool has_faulted;
} ListenerTrial;

static void try_listener(Watcher *watcher, const EventType *type, const Word *fields) {
  ListenerTrial *trial = (ListenerTrial *)watcher;
  const Rule *rule = trial->listener->routine->listener;
  const Hook *hook = watcher->debugger->stop.note.hook;
  Match *match = watcher->match;
  uint32_t running = ct_context_of(match)->hook;
  bool is_by_rule = !hook || (running != NO_HOOK && ct_same(ct_pack_of(match)->hooks.items[running]->name, hook->name));
  const Expression *listener = trial->listener;
  trial->has_faulted |= ct_rule_hears(rule, type, fields) && is_by_rule &&
                        ct_try_routine(match, &listener->pack, listener->routine, fields, NULL, NULL) == CANTRIP_FAULT;
}

/* An `emitted` line tries its condition on every such event of the command, and cannot see those that are undone. */
static cantrip_status check_emitted(Debugger *debugger, const char *listening) {
  const Note *note = &debugger->stop.note;
  Expression *listener = NULL;
  if (note->is_undone) {
    return ct_decline(debugger, "this holds only until the command faults and is undone, so no test can check it");
  }
  cantrip_status status = ct_compile_expression(debugger, listening, LONE_LISTENER, &listener);
  ListenerTrial trial = {{.debugger = debugger, .event = try_listener}, listener, false};
  status = status ? status : ct_travel(&trial.watcher, note->moment.input, note->moment.input);
  ct_free_expression(debugger, listener);
  if (status == CANTRIP_REFUSED || trial.has_faulted) {
    return ct_decline(debugger,
                      "this no longer holds when the command ends, and a test cannot check it at each '%s' either; "
                      "pick another event, or guard the condition with exists(...)",
                      note->type->name);
  }
  return status;
}

/* Writes the lines that follow the commands. A condition is checked at their end, unless it has ceased to hold. */
static cantrip_status write_checks(Debugger *debugger, Buffer *out, const char *condition, bool has_commands) {
  Answer *answer = &debugger->answer;
  const Note *note = &debugger->stop.note;
  const char *by = note->hook ? ct_keep_format(answer, " by %s", note->hook->name) : "";
  bool is_checked_midway = false;
  cantrip_status status = note->type && *condition ? is_fleeting(debugger, condition, &is_checked_midway) : CANTRIP_OK;
  if (status == CANTRIP_OK && is_checked_midway) {
    const char *listening = ct_keep_format(answer, "%s if (%s)", name_trigger(answer, note), condition);
    ct_write_format(out, "  emitted %s%s\n", listening, by);
    return check_emitted(debugger, listening);
  }
  if (note->type && note->hook && !note->is_undone && note->type->id != EVENT_ELAPSED) {
    ct_write_format(out, "  emitted %s%s\n", name_trigger(answer, note), by);
  }
  if (*condition || !has_commands) {
    const char *phase = cantrip_match_phase(debugger->stop.match) == CANTRIP_OVER ? "game.over" : "not game.over";
    ct_write_format(out, "  expect %s\n", *condition ? condition : phase);
  }
  return status;
}

cantrip_status ct_request_test(Debugger *debugger, const char *words) {
  const Note *note = &debugger->stop.note;
  Scenario scenario = {.watcher = {.debugger = debugger, .end = write_input}, .text.allocator = debugger->allocator};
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
  status = status ? status : write_checks(debugger, out, words, scenario.has_commands);
  ct_write(out, "}\n");
  status = status ? status : ct_tell_file(&debugger->answer, "test", ct_buffer_text(out));
  ct_buffer_free(out);
  return status;
}
