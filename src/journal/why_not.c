/* Says of a rule, or of all that have an event's trigger, whether it fired on the event, and if not, why not. */
#include "journal/inquiry.h"

enum { MOST_VERDICTS_SAID = 12 };

static const char *name_trigger(Answer *answer, const Pack *pack, const Hook *hook, const char *field) {
  const Rule *rule = hook->rule;
  if (!field && rule->event->id == EVENT_CHANGED) {
    Span heard = ct_field_of_hook(pack, hook);
    return ct_keep_format(answer, "changed(%.*s)", (int)heard.length, heard.start);
  }
  return field ? ct_keep_format(answer, "changed(%.*s)", (int)strcspn(field, "["), field) : rule->event->name;
}

static const char *word_trigger(Debugger *debugger, const Inquiry *inquiry, const RuleVerdict *verdict) {
  Answer *answer = &debugger->answer;
  const EventType *wanted = verdict->hook->rule->event;
  const char *trigger = name_trigger(answer, ct_debugged_pack(debugger), verdict->hook, verdict->detail);
  const Note *heard = &inquiry->heard.note;
  if (inquiry->lacks_trigger) {
    return ct_keep_format(answer, "its trigger is %s, and there was no such event", trigger);
  }
  bool is_before = wanted->action && heard->type->action == wanted->action && wanted == wanted->action->attempt;
  Word other = is_before ? heard->cause : inquiry->outcome.type == wanted ? inquiry->outcome.moment.event : 0;
  return other ? ct_keep_format(answer, "its trigger is %s; ask about event %lld", trigger, (long long)other)
               : ct_keep_format(answer, "its trigger is %s", trigger);
}

static const char *word_cancellation(Answer *answer, const Inquiry *inquiry, const RuleVerdict *verdict) {
  const Turn *turn = inquiry->canceller;
  const char *reason = inquiry->outcome.reason;
  const char *canceller = ct_name_rule(answer, turn->hook, &turn->carrier);
  const char *verb = turn->hook->stage == STAGE_VETO ? "vetoed" : "cancelled";
  const EventType *wanted = verdict->hook->rule->event;
  const char *opening = wanted == inquiry->heard.note.type
                            ? "the attempt had already been"
                            : ct_keep_format(answer, "%s never came, since the attempt was", wanted->name);
  return ct_keep_format(answer, "%s %s by %s%s%s%s", opening, verb, canceller, reason ? ", saying \"" : "",
                        reason ? reason : "", reason ? "\"" : "");
}

static const char *word_absence(Answer *answer, const Hook *hook) {
  const Kind *kind = hook->carrier;
  return ct_keep_format(answer,
                        kind->sort == SORT_MECHANIC ? "nothing bore the mechanic %s" : "no %s with this rule existed",
                        kind->name);
}

static const char *word_verdict(Debugger *debugger, const Inquiry *inquiry, const RuleVerdict *verdict) {
  Answer *answer = &debugger->answer;
  const Turn *turn = verdict->turn;
  switch (verdict->reason) {
  case REASON_fired:
    return turn == inquiry->canceller ? (turn->hook->stage == STAGE_VETO ? "fired, and vetoed the attempt"
                                                                         : "fired, and cancelled the attempt")
           : turn->alteration         ? ct_keep_format(answer, "fired, and changed %s", turn->alteration)
                                      : "fired";
  case REASON_fault:
    return turn ? "it faulted before it could fire" : "the command faulted before its turn came";
  case REASON_timer:
    return turn->ticks > 0 ? ct_keep_format(answer, "its timer had %lld tick%s left, and did not run out",
                                            (long long)turn->ticks, ct_plural((uint64_t)turn->ticks))
                           : "its timer stood at 0, so it was stopped or only starting a period";
  case REASON_clause:
  case REASON_key:
    return "this clause was false";
  case REASON_waiting:
    return inquiry->heard.note.type->id == EVENT_ELAPSED ? "only observers hear this event"
                                                         : "its turn had not come when the journal ended";
  case REASON_ended:
    return ct_keep_format(answer, "the match ended at event %lld, before its turn came",
                          (long long)inquiry->ending.moment.event);
  case REASON_cancelled:
    return word_cancellation(answer, inquiry, verdict);
  case REASON_zone:
    return ct_keep_format(answer, "it was in %s, and the rule listens only in %s", verdict->detail,
                          ct_name_zones(answer, ct_debugged_pack(debugger), verdict->hook->zones));
  case REASON_gone:
    return ct_keep_format(answer, "it had been %s", verdict->detail);
  case REASON_trigger:
    return word_trigger(debugger, inquiry, verdict);
  default:
    return word_absence(answer, verdict->hook);
  }
}

static const char *name_reason(Reason reason) {
  static const char *const names[] = {
#define REASON_NAME(name) #name,
      REASONS(REASON_NAME)
#undef REASON_NAME
  };
  return names[reason == REASON_key ? REASON_clause : reason];
}

static void tell_verdict(Debugger *debugger, const Inquiry *inquiry, const RuleVerdict *verdict) {
  Answer *answer = &debugger->answer;
  const Carrier *carrier = verdict->carrier.name ? &verdict->carrier : NULL;
  const char *text = word_verdict(debugger, inquiry, verdict);
  if (!inquiry->named) {
    ct_say(answer, "  %s: ", ct_name_rule(answer, verdict->hook, &verdict->carrier));
  } else if (carrier && (carrier->mechanic || !ct_same(carrier->name, "game"))) {
    ct_say(answer, "  on %s%s%s: ", carrier->name, carrier->mechanic ? "'s " : "",
           carrier->mechanic ? carrier->mechanic : "");
  } else {
    ct_say(answer, "  ");
  }
  ct_say(answer, "%s\n", text);
  ct_json_open(&answer->json, NULL, '{');
  ct_json_rule(&answer->json, verdict->hook, carrier);
  ct_json_text(&answer->json, "reason", name_reason(verdict->reason));
  ct_json_text(&answer->json, "text", text);
  ct_json_text(&answer->json, "by", verdict->reason == REASON_cancelled ? inquiry->canceller->hook->name : NULL);
  ct_tell_clauses(debugger, &verdict->readings, !inquiry->named || verdict->reason != REASON_fired);
  ct_write_char(&answer->json, '}');
}

/* Of the clauses that the index tests, it passed one. */
static bool came_close(const RuleVerdict *verdict) {
  for (uint32_t i = 0; verdict->reason == REASON_key && i < verdict->readings.count; i++) {
    if (verdict->readings.items[i].probe->sort == PROBE_CLAUSE && verdict->readings.items[i].value) {
      return true;
    }
  }
  return false;
}

/* Where there are many, the text keeps to those that got furthest. */
static void tell_verdicts(Debugger *debugger, const Inquiry *inquiry) {
  Answer *answer = &debugger->answer;
  uint32_t count = inquiry->verdicts.count;
  uint32_t said = 0;
  ct_json_raw(&answer->json, "event", inquiry->heard.note.event.json);
  ct_json_open(&answer->json, "verdicts", '[');
  for (uint32_t i = 0; i < count; i++) {
    const RuleVerdict *verdict = &inquiry->verdicts.items[i];
    uint32_t length = answer->text.count;
    bool is_said = inquiry->named ? i < MOST_VERDICTS_SAID || verdict->reason == REASON_fired
                                  : count <= MOST_VERDICTS_SAID || verdict->reason < REASON_key || came_close(verdict);
    tell_verdict(debugger, inquiry, verdict);
    said += is_said;
    if (!is_said && !answer->text.failed) {
      ct_buffer_cut(&answer->text, length);
    }
  }
  ct_write_char(&answer->json, ']');
  if (said < count && inquiry->named) {
    ct_say(answer, "  ... and %u more, on which it did not fire\n", (unsigned)(count - said));
  } else if (said < count) {
    ct_say(answer, "  %u%s with this trigger %s in another zone, or about another entity or value\n",
           (unsigned)(count - said), said ? " more" : " rules", count - said == 1 ? "was" : "were");
  }
}

static bool has_trigger(const Pack *pack, const Inquiry *inquiry) {
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    if (ct_is_asked_about(inquiry, pack->hooks.items[i])) {
      return true;
    }
  }
  return false;
}

typedef struct {
  Watcher watcher;
  const Rule *rule;
  Moment *found;
  Word resumed; /* The first event that the rule was running on, and the first that it was waiting to hear. */
  Word awaited;
} Lookout;

static void look_for_trigger(Watcher *watcher, const EventType *type, const Word *fields) {
  const Lookout *lookout = (Lookout *)watcher;
  if (!watcher->is_done && (!lookout->rule || ct_rule_hears(lookout->rule, type, fields))) {
    *lookout->found = watcher->moment;
    watcher->is_done = true;
  }
}

static void look_in_queue(Watcher *watcher) {
  Lookout *lookout = (Lookout *)watcher;
  const Match *match = watcher->match;
  for (uint32_t at = 0; at < match->areas[AREA_QUEUE].count && !lookout->awaited; at += ct_event(match, at)->size) {
    const Event *event = ct_event(match, at);
    for (uint32_t next = event->next; next < event->end; next += WORDS_OF(Pair)) {
      lookout->awaited = ct_listener_hook(match, next)->rule == lookout->rule ? event->number : lookout->awaited;
    }
  }
}

static void look_for_turn(Watcher *watcher, const Probe *probe, Word value) {
  Lookout *lookout = (Lookout *)watcher;
  const Match *match = watcher->match;
  if (!lookout->resumed && probe->rule == lookout->rule && ct_is_of_a_turn(match, probe)) {
    lookout->resumed = ct_event(match, match->core.context.event)->number;
  }
}

/* An event that leads to a step is in that step, even one that is undone, unless a choice came between. */
static cantrip_status find_event(Debugger *debugger, Word step, Word event, Moment *moment) {
  Stop stop;
  cantrip_status status = ct_find_stop(debugger, UNIT_STEP, step, event, &stop);
  if (status == CANTRIP_REFUSED) {
    ct_free_stop(&stop);
    ct_buffer_cut(&debugger->message, 0);
    status = ct_find_stop(debugger, UNIT_EVENT, event, STEP_END, &stop);
  }
  *moment = stop.note.moment;
  ct_free_stop(&stop);
  return status;
}

/* At the end of a step, the question is about its first event that has the rule's trigger, or else about one from
 * before a choice, which the rule was hearing or had yet to hear.
 * The cancellation of an attempt stands for the attempt, to the rules that would have heard it or its success. */
static cantrip_status find_moment(Debugger *debugger, const Hook *named, Moment *moment) {
  Note note = debugger->stop.note;
  Lookout lookout = {.watcher = {.debugger = debugger,
                                 .begin = look_in_queue,
                                 .event = look_for_trigger,
                                 .probe = named ? look_for_turn : NULL},
                     .rule = named ? named->rule : NULL,
                     .found = moment};
  cantrip_status status = note.type ? CANTRIP_OK : ct_travel(&lookout.watcher, note.moment.step, note.moment.step);
  if (status != CANTRIP_OK || lookout.watcher.is_done) {
    return status;
  }
  if (lookout.resumed || lookout.awaited) {
    return find_event(debugger, note.moment.step, lookout.resumed ? lookout.resumed : lookout.awaited, moment);
  }
  status = ct_current_event(debugger, &note);
  const Action *action = status == CANTRIP_OK ? note.type->action : NULL;
  *moment = note.moment;
  if (!named || !action || note.type != action->cancelled || named->rule->event->action != action ||
      named->rule->event == note.type) {
    return status;
  }
  return find_event(debugger, note.moment.step, note.cause, moment);
}

/* For a rule that no record carried with this trigger. */
static void judge_whole_rule(Debugger *debugger, Inquiry *inquiry) {
  const Hook *named = inquiry->named;
  bool is_cut_short = inquiry->canceller && named->rule->event == inquiry->outcome.type->action->done;
  RuleVerdict verdict = {.hook = named,
                         .reason = is_cut_short                                       ? REASON_cancelled
                                   : has_trigger(ct_debugged_pack(debugger), inquiry) ? REASON_absent
                                                                                      : REASON_trigger};
  (void)PUSH(&debugger->answer.arena, inquiry->verdicts, verdict);
  inquiry->lacks_trigger =
      verdict.reason == REASON_trigger && !debugger->stop.note.type && named->rule->event != inquiry->heard.note.type;
}

cantrip_status ct_explain_absence(Debugger *debugger, const char *id) {
  Answer *answer = &debugger->answer;
  const Hook *named = ct_find_rule(debugger, id);
  if (!named || !named->rule->event) {
    return named ? ct_decline(debugger, "%s is a modifier, and hears no events; ask for the account of a field '%s'",
                              id, named->rule->field->name)
                 : CANTRIP_REFUSED;
  }
  Inquiry inquiry;
  Moment moment;
  cantrip_status status = find_moment(debugger, named, &moment);
  status = status ? status : ct_inquire(debugger, &inquiry, named, moment);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (!inquiry.verdicts.count) {
    judge_whole_rule(debugger, &inquiry);
  }
  bool has_fired = false;
  for (uint32_t i = 0; i < inquiry.verdicts.count; i++) {
    has_fired |= inquiry.verdicts.items[i].reason == REASON_fired;
  }
  const char *subject = inquiry.lacks_trigger ? ct_name_command(answer, &debugger->stop.note)
                                              : ct_keep_format(answer, "event %lld: %s", (long long)moment.event,
                                                               inquiry.heard.note.name);
  ct_say(answer, "%s\n%s, at %s:%u, %s %s it\n", subject, id, named->rule->place.source->name,
         (unsigned)named->rule->place.line, has_fired ? "did fire" : "did not fire",
         inquiry.lacks_trigger ? "in" : "on");
  ct_json_text(&answer->json, "rule", id);
  ct_json_bool(&answer->json, "fired", has_fired);
  tell_verdicts(debugger, &inquiry);
  return CANTRIP_OK;
}

cantrip_status ct_request_heard(Debugger *debugger, const char *words) {
  Inquiry inquiry;
  Moment moment;
  cantrip_status status = find_moment(debugger, NULL, &moment);
  status = status ? status : ct_inquire(debugger, &inquiry, NULL, moment);
  if (status == CANTRIP_OK) {
    ct_say(&debugger->answer, "event %lld: %s\n%s", (long long)moment.event, inquiry.heard.note.name,
           inquiry.verdicts.count ? "" : "  nothing in the match had a rule with this trigger\n");
    tell_verdicts(debugger, &inquiry);
  }
  return status;
}
