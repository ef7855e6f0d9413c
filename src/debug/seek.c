/* Moves the debugger to an event, a command or a tick, and says where it stands. */
#include "debug/debugger.h"

typedef struct {
  Watcher watcher;
  Unit unit;
  Word number;
  Word event;
  StopPoint *stop;
} Seeker;

void ct_free_stop(StopPoint *stop) {
  cantrip_match_free(stop->match);
  ct_answer_free(&stop->words);
  stop->match = NULL;
}

/* A match whose start has faulted cannot be cloned, but it can be copied. */
static Match *copy_at_rest(const Match *match) {
  if (cantrip_match_phase(match) != CANTRIP_NEW) {
    return cantrip_match_clone(match);
  }
  Match *copy = cantrip_match_new(ct_pack_of(match));
  if (copy && !ct_copy_state(copy, match)) {
    cantrip_match_free(copy);
    return NULL;
  }
  return copy;
}

static void stop_here(Seeker *seeker, const EventType *type, const Word *fields) {
  Watcher *watcher = &seeker->watcher;
  const Debugger *debugger = watcher->debugger;
  StopPoint *stop = seeker->stop;
  ct_free_stop(stop);
  ct_answer_init(&stop->words, &debugger->allocator);
  stop->note = ct_take_note(watcher, &stop->words, type, fields);
  stop->cursor = debugger->replay->at;
  stop->ordinal = ct_event_count(watcher->match) + debugger->undone;
  Word ticks = seeker->unit == UNIT_COMMAND ? debugger->replay->line.ticks : 0;
  stop->first_input = watcher->moment.input - (ticks ? ticks - 1 : 0);
  stop->outcome = debugger->replay->line.outcome;
  stop->message = type ? "" : ct_keep_format(&stop->words, "%s", cantrip_match_message(watcher->match));
  stop->match = type ? ct_clone_midway(watcher->match, type, fields) : copy_at_rest(watcher->match);
  watcher->answer->arena.failed |=
      !stop->match || ct_answer_failed(&stop->words) || ct_is_out_of_memory(watcher->match);
  /* The number of an event that is undone may be used again. */
  watcher->is_done = seeker->unit != UNIT_EVENT || !stop->note.is_undone;
}

static void seek_event(Watcher *watcher, const EventType *type, const Word *fields) {
  Seeker *seeker = (Seeker *)watcher;
  Word number = watcher->moment.event + (seeker->unit == UNIT_ORDINAL ? watcher->debugger->undone : 0);
  if (number == (seeker->unit == UNIT_INPUT ? seeker->event : seeker->number)) {
    stop_here(seeker, type, fields);
  }
}

/* How many of the unit are over at a place. The start is command 0 and input 0. */
static Word progress(Unit unit, const Cursor *cursor, const Match *match, Word undone) {
  switch (unit) {
  case UNIT_EVENT:
    return ct_event_count(match);
  case UNIT_ORDINAL:
    return ct_event_count(match) + undone;
  case UNIT_COMMAND:
    return cursor->commands - 1 - (cursor->ticks_left > 0);
  case UNIT_TICK:
    return cursor->inputs ? cantrip_match_clock(match) : -1;
  case UNIT_INPUT:
    break;
  }
  return cursor->inputs - 1;
}

static Word progress_at(Unit unit, const Checkpoint *checkpoint) {
  return progress(unit, &checkpoint->cursor, checkpoint->match, checkpoint->undone);
}

static void seek_end(Watcher *watcher) {
  Seeker *seeker = (Seeker *)watcher;
  if (progress(seeker->unit, &watcher->debugger->replay->at, watcher->match, 0) >= seeker->number) {
    stop_here(seeker, NULL, NULL);
  }
}

cantrip_status ct_find_stop(Debugger *debugger, Unit unit, Word number, Word event, StopPoint *stop) {
  bool is_event = unit == UNIT_EVENT || unit == UNIT_ORDINAL || (unit == UNIT_INPUT && event != INPUT_END);
  Seeker seeker = {{.debugger = debugger, .event = is_event ? seek_event : NULL, .end = is_event ? NULL : seek_end},
                   unit,
                   number,
                   event,
                   stop};
  *stop = (StopPoint){0};
  ct_answer_init(&stop->words, &debugger->allocator);
  Word first = 0;
  for (uint32_t i = 0; i < debugger->checkpoints.count && progress_at(unit, &debugger->checkpoints.items[i]) < number;
       i++) {
    first = debugger->checkpoints.items[i].cursor.inputs;
  }
  const Checkpoint *near = &debugger->near;
  first = near->match && progress_at(unit, near) < number && near->cursor.inputs > first ? near->cursor.inputs : first;
  /* An event that was undone may lie anywhere. */
  first = unit == UNIT_EVENT && number > progress_at(unit, &debugger->end) && debugger->end.undone ? 0 : first;
  bool is_input = unit == UNIT_INPUT;
  cantrip_status status = ct_travel(&seeker.watcher, is_input ? number : first, is_input ? number : INT64_MAX);
  if (status != CANTRIP_OK || stop->match) {
    return status;
  }
  static const char *const nouns[] = {"event", "event", "command", "tick", "input"};
  Word last = progress_at(unit, &debugger->end);
  if (unit == UNIT_EVENT && number >= 1 && number <= last) {
    return ct_decline(debugger, "event %lld was taken back by an undo", (long long)number);
  }
  return ct_decline(debugger, "there is no %s %lld; %s %lld", nouns[unit], (long long)number,
                    is_event ? "they run from 1 to" : "the last is", (long long)last);
}

static cantrip_status go(Debugger *debugger, Unit unit, Word number, Word event) {
  StopPoint stop;
  cantrip_status status = ct_find_stop(debugger, unit, number, event, &stop);
  if (status == CANTRIP_OK) {
    ct_free_stop(&debugger->stop);
    debugger->stop = stop;
  } else {
    ct_free_stop(&stop);
  }
  return status;
}

cantrip_status ct_go_to(Debugger *debugger, Moment moment) {
  return go(debugger, UNIT_INPUT, moment.input, moment.event);
}

static void tell_ending(Debugger *debugger) {
  Answer *answer = &debugger->answer;
  const Match *match = debugger->stop.match;
  ct_say(answer, "This is the end of the %s", debugger->branch.count ? "branch" : "journal");
  if (cantrip_match_phase(match) == CANTRIP_OVER) {
    ct_say(answer, ", and %s won%s", ct_phrase_seats(answer, ct_winners(match)).text, ct_ending_phrase(match));
  }
  ct_say(answer, "%s.\n", cantrip_match_phase(match) == CANTRIP_HALTED ? ", and the match has halted" : "");
}

void ct_tell_where(Debugger *debugger) {
  Answer *answer = &debugger->answer;
  const StopPoint *stop = &debugger->stop;
  const Note *note = &stop->note;
  const char *command = ct_name_command(answer, note);
  bool is_end = !note->type && note->moment.input == debugger->end.cursor.inputs - 1;
  ct_tell_finding(debugger);
  if (note->type) {
    ct_say(answer, "event %lld: %s\n  %s %s%s\n", (long long)note->moment.event, note->event.text, ct_in_or_at(note),
           command, note->is_undone ? ", which faults and is undone" : "");
  } else if (stop->outcome == CANTRIP_OK) {
    ct_say(answer, "after %s\n", command);
  } else {
    ct_say(answer, "after %s  -- %s: %s\n", command, cantrip_status_name(stop->outcome), stop->message);
  }
  if (is_end) {
    tell_ending(debugger);
  }
  ct_json_command(&answer->json, note);
  ct_json_text(&answer->json, "outcome", cantrip_status_name(stop->outcome));
  ct_json_text(&answer->json, "message", *stop->message ? stop->message : NULL);
  ct_json_integer(&answer->json, "seq", ct_event_count(stop->match));
  ct_json_raw(&answer->json, "event", note->event.json);
  ct_json_bool(&answer->json, "end", is_end);
}

static cantrip_status arrive(Debugger *debugger, cantrip_status status) {
  if (status == CANTRIP_OK) {
    ct_tell_where(debugger);
  }
  return status;
}

cantrip_status ct_request_where(Debugger *debugger, const char *words) {
  return arrive(debugger, CANTRIP_OK);
}

static cantrip_status read_unit(Debugger *debugger, Span word, Unit *unit) {
  static const struct {
    const char *name;
    Unit unit;
  } units[] = {{"event", UNIT_EVENT},  {"command", UNIT_COMMAND},  {"tick", UNIT_TICK},
               {"events", UNIT_EVENT}, {"commands", UNIT_COMMAND}, {"ticks", UNIT_TICK}};
  Suggestion suggestion = {.wanted = word};
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    ct_consider(&suggestion, units[i].name);
    if (ct_span_is(word, units[i].name)) {
      *unit = units[i].unit;
      bool is_absent = *unit == UNIT_TICK && !ct_debugged_pack(debugger)->tick_rate;
      return is_absent ? ct_decline(debugger, "this game is turn-based, and has no ticks") : CANTRIP_OK;
    }
  }
  ct_decline_unknown(debugger, "unit", &suggestion);
  ct_write(&debugger->message, suggestion.best ? "" : "; the units are event, command and tick");
  return CANTRIP_REFUSED;
}

/* Reads a number and a unit, in either order. Whichever is missing stays as it is. */
static cantrip_status read_distance(Debugger *debugger, const char *words, Unit *unit, Word *number) {
  Span rest = ct_span(words);
  cantrip_status status = CANTRIP_OK;
  int numbers = 0;
  int units = 0;
  for (Span word = ct_next_word(&rest); word.length && status == CANTRIP_OK; word = ct_next_word(&rest)) {
    bool is_number = strchr("0123456789+-", word.start[0]);
    if ((is_number ? numbers++ : units++) > 0) {
      return ct_decline(debugger, "expected one number and one unit, as in '3 commands'");
    }
    status = is_number ? ct_read_count(debugger, word, number) : read_unit(debugger, word, unit);
  }
  return status;
}

static cantrip_status go_to_end(Debugger *debugger) {
  return ct_go_to(debugger, (Moment){debugger->end.cursor.inputs - 1, INPUT_END});
}

cantrip_status ct_request_goto(Debugger *debugger, const char *words) {
  Unit unit = UNIT_EVENT;
  Word number = -1;
  if (ct_same(words, "start") || ct_same(words, "end")) {
    return arrive(debugger, ct_same(words, "end") ? go_to_end(debugger) : ct_go_to(debugger, (Moment){0, INPUT_END}));
  }
  if (ct_same(words, "finding")) {
    return ct_has_finding(debugger) ? arrive(debugger, ct_go_to(debugger, debugger->finding_at))
                                    : ct_decline(debugger, "this %s has no finding of the explorer's",
                                                 debugger->branch.count ? "branch" : "journal");
  }
  cantrip_status status = read_distance(debugger, words, &unit, &number);
  if (status == CANTRIP_OK && number < 0) {
    return ct_decline(debugger, "say where: 'event N', 'command N', 'tick N', 'start' or 'end'");
  }
  return arrive(debugger, status ? status : go(debugger, unit, number, INPUT_END));
}

/* The last whole one of the unit at or before the stop, and whether the stop is just at its end. */
static Word position_in(const StopPoint *stop, Unit unit, bool *is_exact) {
  const Note *note = &stop->note;
  if (unit == UNIT_ORDINAL) {
    *is_exact = note->type != NULL;
    return stop->ordinal;
  }
  if (unit == UNIT_COMMAND) {
    *is_exact = !note->type && !stop->cursor.ticks_left;
    return note->command - !*is_exact;
  }
  *is_exact = note->is_tick && !note->type && !note->is_undone;
  return note->clock - (note->is_tick && !*is_exact);
}

static cantrip_status move(Debugger *debugger, const char *words, bool is_back) {
  Unit unit = UNIT_EVENT;
  Word count = 1;
  cantrip_status status = read_distance(debugger, words, &unit, &count);
  if (status != CANTRIP_OK || count == 0) {
    return arrive(debugger, status);
  }
  bool is_exact = false;
  unit = unit == UNIT_EVENT ? UNIT_ORDINAL : unit;
  Word here = position_in(&debugger->stop, unit, &is_exact);
  Word last = progress_at(unit, &debugger->end);
  if (!is_back && count > last - here) {
    return arrive(debugger, go_to_end(debugger));
  }
  Word target = is_back ? here + !is_exact - count : here + count;
  Word first = unit == UNIT_ORDINAL && last > 0;
  return arrive(debugger, go(debugger, last > 0 ? unit : UNIT_INPUT, target < first ? first : target, INPUT_END));
}

cantrip_status ct_request_step(Debugger *debugger, const char *words) {
  return move(debugger, words, false);
}

cantrip_status ct_request_back(Debugger *debugger, const char *words) {
  return move(debugger, words, true);
}
