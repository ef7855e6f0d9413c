/* The event queue, batches of changes that count as one, and the stages of an attempt. */
#include "runtime/machine.h"

void ct_announce_fully(Match *match, uint32_t type, const Word *fields) {
  if (++match->core.events > match->run.last_event) {
    ct_overrun(match, "the command emitted more than", MAX_EVENTS, "events");
  } else if (match->is_watched) {
    ct_watch(match, match->pack->events.items[type], fields);
  }
}

ALWAYS_INLINE void give_listeners(Match *match, uint32_t topic, uint32_t offset, uint32_t start) {
  Event *event = ct_event(match, offset);
  event->next = event->immediate_end = start;
  event->end = match->areas[AREA_LISTENERS].count;
  while (FACT_OF(match, topic_has_immediate, topic) && event->immediate_end < event->end &&
         ct_listener_stage(match, event->immediate_end) == STAGE_IMMEDIATE) {
    event->immediate_end += WORDS_OF(Pair);
  }
  if (event->immediate_end > start && !(match->run.signal & SIGNAL_IMMEDIATE)) {
    match->run.signal |= SIGNAL_IMMEDIATE;
    match->run.immediate_start = offset;
  }
  if (UNLIKELY(FACT(match, has_later))) {
    ct_put_off_listeners(match, offset);
  }
}

/* Returns whether the event was queued. */
ALWAYS_INLINE bool post(Match *match, uint32_t topic, const Word *fields) {
  Word copy[MAX_ARGUMENTS];
  if (UNLIKELY(match->run.is_loading || match->run.status != CANTRIP_OK)) {
    return false;
  }
  fields = ct_steady(match, topic, fields, copy);
  uint32_t start = match->core.togethers ? 0
                   : topic == EVENT_TICK ? ct_gather_for_tick(match, fields)
                                         : ct_gather(match, topic, fields, true);
  uint32_t offset = match->areas[AREA_QUEUE].count;
  bool is_queued =
      (match->core.togethers || start < match->areas[AREA_LISTENERS].count) && ct_append_event(match, topic, fields);
  if (is_queued && !match->core.togethers) {
    give_listeners(match, topic, offset, start);
  }
  return is_queued;
}

SPECIALISE(EACH_POSTED_TOPIC, bool, ct_post, post, (const Word *fields), (fields))

void ct_begin_together(Match *match) {
  if (match->core.togethers++ == 0) {
    match->core.batch_start = match->areas[AREA_QUEUE].count;
    if (UNLIKELY(FACT(match, looks_back))) {
      ct_begin_noted_batch(match);
    }
  }
}

void ct_end_together(Match *match) {
  CT_ASSERT(match->core.togethers > 0);
  if (--match->core.togethers) {
    return;
  }
  if (UNLIKELY(FACT(match, looks_back))) {
    ct_fill_in_notes(match);
    match->run.is_in_batch = false;
  }
  if (UNLIKELY(FACT(match, remembers))) {
    ct_stop_showing_batch(match);
  }
  for (uint32_t at = match->core.batch_start; at < match->areas[AREA_QUEUE].count && match->run.status == CANTRIP_OK;) {
    Event *event = ct_event(match, at);
    const EventType *type = match->pack->events.items[event->type];
    if (!type->action || type != type->action->attempt) {
      event->batch_end = match->areas[AREA_QUEUE].count;
      uint32_t topic = event->topic;
      give_listeners(match, topic, at, ct_gather(match, topic, event->fields, true));
    }
    at += ct_event(match, at)->size;
  }
  ct_end_batch(match);
}

bool ct_test_event(Match *match, const Rule *rule, const Word *fields, Word *result) {
  Word game = FACT(match, game);
  return ct_test_event_with(match, rule, fields, &game, 1, result);
}

bool ct_test_event_with(Match *match, const Rule *rule, const Word *fields, const Word *registers, uint32_t count,
                        Word *result) {
  uint32_t offset = match->areas[AREA_QUEUE].count;
  uint32_t outer = match->core.context.event;
  if (!ct_append_sized_event(match, rule->event->topic, fields, rule->event->fields.count)) {
    return false;
  }
  match->core.context.event = offset;
  bool holds = ct_call(match, rule->routine->entry, registers, count, result);
  match->core.context.event = outer;
  match->areas[AREA_QUEUE].count = offset;
  return holds;
}

ALWAYS_INLINE bool begin_attempt(Match *match, uint32_t action, const Word *arguments) {
  Context *context = &match->core.context;
  uint32_t topic = FACT_OF(match, action_attempt_topic, action);
  uint32_t veto_topic = FACT_OF(match, action_veto_topic, action);
  uint32_t offset = match->areas[AREA_QUEUE].count;
  bool is_players = ct_is_players_attempt(match, action);
  ct_announce(match, FACT_OF(match, action_attempt, action), arguments);
  if (!ct_may_be_heard(match, topic, arguments) && !ct_needs_opening(match, action, arguments)) {
    ct_pass_over_attempt(match, action);
    return true;
  }
  if (!ct_append_event(match, topic, arguments)) {
    return false;
  }
  context->cause = match->core.events;
  context->mark = offset;
  context->event = offset;
  if (FACT_OF(match, topic_is_heard, veto_topic) && !(is_players && match->run.is_vetted)) {
    Veto veto = ct_run_vetoes(match, ct_gather(match, veto_topic, arguments, match->core.togethers));
    /* A move costs the same whether it comes from a list, where its vetoes have run already, or not. */
    match->run.steps_left = is_players ? MAX_STEPS : match->run.steps_left;
    if (veto.hook != NO_HOOK) {
      Event *event = ct_event(match, offset);
      event->canceller = veto.hook;
      event->cancelling_record = veto.record;
      event->reason = veto.reason;
      return false;
    }
  }
  if (FACT_OF(match, topic_is_heard, topic)) {
    give_listeners(match, topic, offset,
                   ct_gather(match, topic, ct_event(match, offset)->fields, match->core.togethers));
  }
  return true;
}

SPECIALISE(EACH_OPENED_ACTION, bool, ct_begin_attempt, begin_attempt, (const Word *arguments), (arguments))

PRIMITIVE(cancel, reason, unused_b, unused_c) {
  Context *context = &match->core.context;
  Event *event = ct_event(match, context->event);
  if (event->canceller == NO_HOOK) {
    event->canceller = context->hook;
    event->cancelling_record = context->record;
    event->reason = reason;
    event->next = event->end;
    context->lists = match->areas[AREA_LISTS].count;
  }
  return 0;
}

static void explain_cancellation(Match *match) {
  const Context *context = &match->core.context;
  Veto veto = {.hook = context->hook, .record = context->record, .reason = match->run.reason};
  Namer namer = ct_namer(match, &match->message, match->run.caller, CANTRIP_TEXT);
  match->run.was_cancelled = true;
  match->failure.hook = context->hook;
  ct_write_veto(&namer, veto);
  if (match->run.blocker) {
    namer = ct_namer(match, match->run.blocker, match->run.caller, CANTRIP_JSON);
    ct_write_blocker(&namer, veto);
  }
}

void ct_cancel_attempt(Match *match, uint32_t action, const Word *arguments) {
  Context *context = &match->core.context;
  const Event *event = ct_event(match, context->event);
  Context outer = *context;
  context->hook = event->canceller;
  context->record = event->cancelling_record;
  match->run.reason = event->reason;
  if (match->run.is_move && context->event == 0) {
    explain_cancellation(match);
  }
  ct_emit(match, FACT_OF(match, action_cancelled, action), arguments);
  *context = outer;
}

PRIMITIVE(begin_together, unused_a, unused_b, unused_c) {
  ct_begin_together(match);
  return 0;
}

PRIMITIVE(end_together, unused_a, unused_b, unused_c) {
  ct_end_together(match);
  return 0;
}
