/* Explains an event, or a fault, by its chain of causes back to a command. */
#include "debug/why/why.h"

/* Of a longer chain, an answer has only the two ends: the links nearest to the event, and those nearest to the command.
 * The text has fewer than the JSON. */
enum { LINKS_NEAR = 1000, LINKS_NEAR_SAID = 16, LINKS_FAR = 4 };

typedef struct {
  Word event;
  Word cause;
  Word input;
} Cause;

/* The cause of every event since no rule was last paused. */
typedef struct {
  Watcher watcher;
  Word input;
  VECTOR(Cause) events;
} Causes;

typedef struct {
  Tracer tracer;
  Presence *presences;    /* For the emitter of each link. */
  const StopPoint *fault; /* Or NULL. It has the last link, which is no event. */
  uint32_t omitted;       /* If not 0, the traced event after the far links is only there as the cause of the next. */
} Chain;

cantrip_status ct_current_event(Debugger *debugger, Note *note) {
  *note = debugger->stop.note;
  if (note->type) {
    return CANTRIP_OK;
  }
  if (debugger->stop.ordinal == 0) {
    return ct_decline(debugger, "there has been no event yet");
  }
  StopPoint stop;
  cantrip_status status = ct_find_stop(debugger, UNIT_ORDINAL, debugger->stop.ordinal, INPUT_END, &stop);
  *note = (Note){.moment = stop.note.moment, .cause = stop.note.cause, .type = stop.note.type};
  ct_free_stop(&stop);
  return status;
}

static void record_cause(Watcher *watcher, const EventType *type, const Word *fields) {
  Causes *causes = (Causes *)watcher;
  Cause cause = {watcher->moment.event, ct_context_of(watcher->match)->cause, watcher->moment.input};
  if (!ct_is_passed_over(watcher, causes->input)) {
    (void)PUSH(&watcher->answer->arena, causes->events, cause);
  }
}

/* The numbers rise, with a gap at each undo. */
static const Cause *cause_of(const Causes *causes, Word event) {
  uint32_t low = 0;
  for (uint32_t high = causes->events.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    bool is_before = causes->events.items[middle].event < event;
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return low < causes->events.count && causes->events.items[low].event == event ? &causes->events.items[low] : NULL;
}

/* Gives the tracer an event for each link, and finds the input of the first. The moment may be the end of a fault. */
static cantrip_status choose_links(Debugger *debugger, Chain *chain, Moment moment, Word *first_input) {
  Causes causes = {.watcher = {.debugger = debugger, .event = record_cause}, .input = moment.input};
  Tracer *tracer = &chain->tracer;
  cantrip_status status = ct_find_rest(debugger, moment.input, first_input);
  status = status ? status : ct_travel(&causes.watcher, *first_input, moment.input);
  if (status != CANTRIP_OK) {
    return status;
  }
  Word last = chain->fault ? ct_failure_of(debugger->replay->match)->event : moment.event;
  uint32_t count = chain->fault != NULL;
  for (const Cause *link = cause_of(&causes, last); link; link = cause_of(&causes, link->cause)) {
    count++;
  }
  chain->omitted = count > LINKS_NEAR + LINKS_FAR + 1 ? count - LINKS_NEAR - LINKS_FAR : 0;
  count = chain->omitted ? LINKS_NEAR + 1 + LINKS_FAR : count;
  tracer->events = ct_arena_allocate(&debugger->answer.arena, count * sizeof(TracedEvent));
  chain->presences = ct_arena_allocate(&debugger->answer.arena, count * sizeof(Presence));
  if (!tracer->events || !chain->presences) {
    return CANTRIP_NO_MEMORY;
  }
  tracer->count = count;
  if (chain->fault) {
    tracer->events[--count] = (TracedEvent){.number = INPUT_END, .note = chain->fault->note};
  }
  for (uint32_t untraced = chain->omitted ? chain->omitted - 1 : 0; count; last = cause_of(&causes, last)->cause) {
    if (count == LINKS_FAR && untraced) {
      untraced--;
    } else {
      tracer->events[--count].number = last;
    }
    *first_input = cause_of(&causes, last)->input;
  }
  return CANTRIP_OK;
}

static cantrip_status gather(Debugger *debugger, Chain *chain, Moment moment) {
  Tracer *tracer = &chain->tracer;
  Origins origins = {0};
  Word first = 0;
  *tracer = (Tracer){.watcher = {.debugger = debugger,
                                 .event = ct_trace_event,
                                 .probe = ct_trace_probe,
                                 .decision = ct_trace_decision},
                     .input = moment.input};
  cantrip_status status = choose_links(debugger, chain, moment, &first);
  status = status ? status : ct_travel(&tracer->watcher, first, moment.input);
  if (status != CANTRIP_OK) {
    return status;
  }
  TracedEvent *last = &tracer->events[tracer->count - 1];
  if (chain->fault && tracer->count > 1 && (last->emitter = ct_last_turn(last - 1)) != NULL) {
    last->path = last->emitter->readings;
  }
  for (uint32_t i = 0; i < tracer->count; i++) {
    const Turn *turn = tracer->events[i].emitter;
    if (turn && turn->hook) {
      ct_seek_presence(&debugger->answer, &origins, &chain->presences[i], turn->hook, &turn->carrier, turn->moment);
    }
  }
  return ct_find_origins(debugger, &origins);
}

static bool is_outcome(const TracedEvent *link, bool is_done) {
  const EventType *type = link->note.type;
  return type && type->action && type == (is_done ? type->action->done : type->action->cancelled);
}

static void tell_alterations(Answer *answer, const TracedEvent *attempt) {
  ct_json_open(&answer->json, "altered", '[');
  for (uint32_t i = 0; i < attempt->turns.count; i++) {
    const Turn *turn = attempt->turns.items[i];
    if (turn->alteration && turn->hook) {
      ct_begin_row(answer, "after", ct_name_rule(answer, turn->hook, &turn->carrier));
      ct_say(answer, "changed %s\n", turn->alteration);
      ct_json_open(&answer->json, NULL, '{');
      ct_json_rule(&answer->json, turn->hook, &turn->carrier);
      ct_json_text(&answer->json, "text", turn->alteration);
      ct_write_char(&answer->json, '}');
    }
  }
  ct_write_char(&answer->json, ']');
}

static void tell_emitter(Debugger *debugger, const TracedEvent *link, const Presence *presence) {
  Answer *answer = &debugger->answer;
  const Turn *turn = link->emitter;
  const Hook *hook = turn->hook;
  Place place = hook ? hook->rule->place : turn->routine->place;
  const char *verb = !link->note.type                    ? "in"
                     : is_outcome(link, true)            ? "completed by"
                     : !is_outcome(link, false) || !hook ? "emitted by"
                     : hook->stage == STAGE_VETO         ? "vetoed by"
                                                         : "cancelled by";
  const char *name = hook ? ct_name_rule(answer, hook, &turn->carrier) : turn->routine->name;
  ct_say(answer, "  %s %s%s, at %s:%u\n", verb, hook ? "" : "the action ", name, place.source->name,
         (unsigned)place.line);
  ct_json_open(&answer->json, "by", '{');
  if (hook) {
    ct_json_rule(&answer->json, hook, &turn->carrier);
    ct_tell_presence(debugger, presence, hook, &turn->carrier);
    ct_tell_timing(answer, hook, turn);
    ct_tell_clauses(debugger, &link->path, false);
  } else {
    ct_json_text(&answer->json, "action", name);
    ct_json_place(&answer->json, place);
    tell_alterations(answer, link - 1);
  }
  ct_tell_path(debugger, &link->path);
  ct_write_char(&answer->json, '}');
  if (link->note.reason) {
    ct_say(answer, "    saying \"%s\"\n", link->note.reason);
  }
}

/* Why the engine emitted an event of its own accord, or NULL. */
static const char *word_engine(const EventType *type) {
  return !type                      ? NULL
         : type->id == EVENT_IDLE   ? "the queue had run empty"
         : type->id == EVENT_LOOPED ? "the chain had come back to the same state, so it would never have ended"
                                    : NULL;
}

static void say_input(Answer *answer, const TracedEvent *link, const TracedEvent *cause) {
  const char *input = ct_name_command(answer, &link->note);
  if (link->stand_in) {
    input = ct_keep_format(answer, "a move that the engine made for p%d, who had resigned, after %s",
                           (int)link->stand_in, input);
  }
  if (!cause) {
    ct_say(answer, "caused by %s\n", input);
  } else if (cause->note.moment.input != link->note.moment.input ||
             (link->stand_in && link->stand_in_moves != cause->stand_in_moves)) {
    ct_say(answer, "  once play had resumed with %s\n", input);
  }
}

static void tell_link(Debugger *debugger, const Chain *chain, uint32_t index) {
  Answer *answer = &debugger->answer;
  const TracedEvent *link = &chain->tracer.events[index];
  const Note *note = &link->note;
  if (note->type) {
    ct_say(answer, "%sevent %lld: %s\n", index + 1 < chain->tracer.count ? "caused by " : "", (long long)link->number,
           note->name);
  } else {
    ct_say(answer, "fault: %s\n", chain->fault->message);
  }
  ct_json_open(&answer->json, NULL, '{');
  ct_json_raw(&answer->json, "event", note->event.json);
  ct_json_command(&answer->json, note);
  ct_json_text(&answer->json, "engine", word_engine(note->type));
  ct_json_raw(&answer->json, "resigned", link->stand_in ? ct_keep_format(answer, "%d", (int)link->stand_in) : NULL);
  if (word_engine(note->type)) {
    ct_say(answer, "  emitted by the engine: %s\n", word_engine(note->type));
  }
  if (link->emitter) {
    tell_emitter(debugger, link, &chain->presences[index]);
  } else {
    ct_json_raw(&answer->json, "by", NULL);
  }
  ct_write_char(&answer->json, '}');
  say_input(answer, link, index ? link - 1 : NULL);
}

static void tell_chain(Debugger *debugger, const Chain *chain) {
  Answer *answer = &debugger->answer;
  uint32_t count = chain->tracer.count;
  uint32_t links = chain->omitted ? LINKS_NEAR + chain->omitted + LINKS_FAR : count;
  uint32_t unsaid = links > LINKS_NEAR_SAID + LINKS_FAR + 1 ? links - LINKS_NEAR_SAID - LINKS_FAR : 0;
  ct_json_text(&answer->json, "fault", chain->fault ? chain->fault->message : NULL);
  ct_json_integer(&answer->json, "omitted", chain->omitted);
  ct_json_open(&answer->json, "chain", '[');
  for (uint32_t index = count; index-- > 0;) {
    uint32_t length = answer->text.count;
    if (index != LINKS_FAR || !chain->omitted) {
      tell_link(debugger, chain, index);
    }
    if (unsaid && index >= LINKS_FAR && index < count - LINKS_NEAR_SAID && !answer->text.failed) {
      ct_buffer_cut(&answer->text, length);
    }
    if (unsaid && index == LINKS_FAR) {
      ct_say(answer, "... and %u more links\n", (unsigned)unsaid);
    }
  }
  ct_write_char(&answer->json, ']');
  if (!chain->fault && chain->tracer.events[count - 1].note.is_undone) {
    ct_say(answer, "That command went on to fault, so this event was undone.\n");
  }
}

cantrip_status ct_request_why(Debugger *debugger, const char *words) {
  Span rest = ct_span(words);
  if (*words) {
    return ct_span_is(ct_next_word(&rest), "not") && *ct_skip_space(rest.start)
               ? ct_explain_absence(debugger, ct_skip_space(rest.start))
               : ct_decline(debugger, "write 'why' for the event here, or 'why not RULE'");
  }
  const StopPoint *stop = &debugger->stop;
  Chain chain = {.fault = !stop->note.type && stop->outcome == CANTRIP_FAULT ? stop : NULL};
  Note note = stop->note;
  cantrip_status status = chain.fault ? CANTRIP_OK : ct_current_event(debugger, &note);
  status = status ? status : gather(debugger, &chain, note.moment);
  if (status == CANTRIP_OK) {
    ct_tell_finding(debugger);
    tell_chain(debugger, &chain);
  }
  return status;
}
