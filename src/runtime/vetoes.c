/* Asks the vetoes about an attempt, or about all the moves on offer. */
#include "runtime/code/code.h"

Veto ct_run_vetoes(Match *match, uint32_t start) {
  uint32_t end = match->areas[AREA_LISTENERS].count;
  uint32_t lists = match->areas[AREA_LISTS].count;
  uint32_t outer_hook = match->core.context.hook;
  Veto veto = {.hook = NO_HOOK};
  Derivation derivation = {.outer = match->run.working.derivation, .subject = match->core.context.event};
  match->run.working.derivation = &derivation;
  for (uint32_t at = start; at < end && match->run.status == CANTRIP_OK; at += WORDS_OF(Pair)) {
    uint32_t hook = match->core.context.hook = ct_listener_hook_id(match, at);
    derivation.source = ct_listener_record(match, at);
    Word registers[RULE_REGISTERS] = {ct_record(match, derivation.source)->bearer, derivation.source};
    if (ct_call(match, FACT_OF(match, hook_entry, hook), registers, REGISTER_SUBJECT, &veto.reason)) {
      veto.hook = hook;
      veto.record = derivation.source;
      break;
    }
    match->areas[AREA_LISTS].count = lists;
  }
  match->run.working.derivation = derivation.outer;
  match->core.context.hook = outer_hook;
  match->areas[AREA_LISTENERS].count = start;
  return veto;
}

/* Before a move has its point, the vetoes that read it are left out. */
ALWAYS_INLINE uint32_t gather_vetoes(Match *match, uint32_t action, const Word *arguments) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t aim = FACT_OF(match, action_aim, action);
  uint32_t start = ct_gather(match, FACT_OF(match, action_veto_topic, action), arguments, match->core.togethers);
  if (aim && arguments[aim] == NO_POINT) {
    uint32_t kept = start;
    for (uint32_t at = start; at < listeners->count; at += WORDS_OF(Pair)) {
      if (!(ct_listener_hook(match, at)->rule->reads >> aim & 1)) {
        memmove(listeners->items + kept, listeners->items + at, sizeof(Pair));
        kept += WORDS_OF(Pair);
      }
    }
    listeners->count = kept;
  }
  return start;
}

static Veto try_vetoes(Match *match, uint32_t action, const Word *arguments) {
  Word copy[MAX_ARGUMENTS];
  uint32_t topic = FACT_OF(match, action_veto_topic, action);
  arguments = ct_steady(match, topic, arguments, copy);
  uint32_t start = gather_vetoes(match, action, arguments);
  uint32_t offset = match->areas[AREA_QUEUE].count;
  uint32_t outer = match->core.context.event;
  if (start == match->areas[AREA_LISTENERS].count || !ct_append_event(match, topic, arguments)) {
    return (Veto){.hook = NO_HOOK};
  }
  match->core.context.event = offset;
  Veto veto = ct_run_vetoes(match, start);
  match->core.context.event = outer;
  match->areas[AREA_QUEUE].count = offset;
  return veto;
}

Veto ct_find_veto(Match *match, const Action *action, const Word *arguments) {
  for (const Derivation *outer = match->run.working.derivation; outer && !outer->field; outer = outer->outer) {
    const Event *attempt = ct_event(match, outer->subject);
    if (attempt->type == action->attempt->id &&
        memcmp(attempt->fields, arguments, action->attempt->fields.count * sizeof(Word)) == 0) {
      return (Veto){.hook = NO_HOOK};
    }
  }
  return try_vetoes(match, action->id, arguments);
}

void ct_find_blocker(Match *match, Move *move) {
  if (move->kind == MOVE_ACTION && FACT_OF(match, topic_is_heard, FACT_OF(match, action_veto_topic, move->id)) &&
      match->run.status == CANTRIP_OK) {
    Trial trial = ct_begin_trial(match);
    move->blocker = try_vetoes(match, move->id, move->arguments).hook;
    match->listing.has_faulty_move |= match->run.status == CANTRIP_FAULT;
    ct_end_trial(match, &trial);
  }
}

/* Runs a veto over the moves that those before it have let through. */
ALWAYS_INLINE void sweep_with(Match *match, Sweep *sweep, uint32_t hook, uint32_t record, Word bearer) {
  while (sweep->move < sweep->end && sweep->move->blocker != NO_HOOK) {
    sweep->move++;
  }
  if (sweep->move < sweep->end && match->run.status == CANTRIP_OK) {
    sweep->hook = hook;
    sweep->registers[REGISTER_SELF] = bearer;
    sweep->registers[REGISTER_THIS] = record;
    ct_sweep(match, sweep);
  }
}

/* Returns the number of vetoes. */
ALWAYS_INLINE uint32_t sweep_all(Match *match, uint32_t action, const Word *shared, Sweep *sweep) {
  Context *context = &match->core.context;
  uint32_t start = gather_vetoes(match, action, shared);
  uint32_t end = match->areas[AREA_LISTENERS].count;
  uint32_t outer_event = context->event;
  uint32_t outer_hook = context->hook;
  uint32_t signal = 0;
  Derivation derivation = {.outer = match->run.working.derivation, .subject = match->areas[AREA_QUEUE].count};
  if (start < end && ct_append_event(match, FACT_OF(match, action_veto_topic, action), shared) &&
      ct_begin_call(match, &signal)) {
    context->event = derivation.subject;
    match->run.working.derivation = &derivation;
    for (uint32_t at = start; at < end; at += WORDS_OF(Pair)) {
      context->hook = ct_listener_hook_id(match, at);
      derivation.source = ct_listener_record(match, at);
      sweep_with(match, sweep, context->hook, derivation.source, ct_record(match, derivation.source)->bearer);
    }
    ct_end_call(match, signal);
    match->run.working.derivation = derivation.outer;
    context->event = outer_event;
    context->hook = outer_hook;
  }
  match->areas[AREA_QUEUE].count = derivation.subject;
  return (end - start) / WORDS_OF(Pair);
}

/* Judges at once those moves that have the same vetoes. They share one budget, so if that lasts, each one's own would
 * have. After any fault, each is judged again by itself. */
ALWAYS_INLINE void judge_together(Match *match, uint32_t action, Move *moves, const Move *end) {
  uint32_t topic = FACT_OF(match, action_veto_topic, action);
  uint32_t size = FACT_OF(match, event_size, FACT_OF(match, action_attempt, action));
  uint32_t aim = FACT_OF(match, action_aim, action);
  Word shared[MAX_ARGUMENTS] = {0};
  uint32_t varying = 0;
  for (uint32_t i = 0; i < size; i++) {
    const Move *other = moves + 1;
    while (other < end && other->arguments[i] == moves->arguments[i]) {
      other++;
    }
    varying |= (uint32_t)(other < end) << i;
    shared[i] = other < end ? 0 : moves->arguments[i];
  }
  uint32_t keys = FACT_OF(match, topic_has_own_order, topic) ? UINT32_MAX : FACT_OF(match, topic_tested_slots, topic);
  bool is_sound = !(varying & (keys | (aim ? 1U << aim : 0))) && FACT(match, takes_short_cuts);
  for (Move *move = moves; varying & FACT_OF(match, topic_self_slots, topic) && move < end; move++) {
    if (ct_has_own_listeners(match, topic, varying, move->arguments)) {
      move->blocker = JUDGED_APART;
    }
  }
  if (is_sound) {
    Trial trial = ct_begin_trial(match);
    Sweep sweep;
    sweep.move = moves;
    sweep.end = end;
    sweep.varying = varying;
    sweep.lists = match->areas[AREA_LISTS].count;
    uint32_t count = sweep_all(match, action, shared, &sweep);
    is_sound = match->run.status == CANTRIP_OK && ct_spend(match, count); /* For calling each veto. */
    ct_end_trial(match, &trial);
  }
  for (Move *move = moves; !is_sound && move < end; move++) {
    move->blocker = JUDGED_APART;
  }
}

/* Judges the action's moves, which are those in the list from `first` on. */
ALWAYS_INLINE void judge_offers(Match *match, uint32_t action, uint32_t first, bool keep_blocked) {
  Move *kept = match->listing.moves.items + first;
  const Move *end = match->listing.moves.items + match->listing.moves.count;
  uint32_t size = IS_COMPILED ? FACT_OF(match, event_size, FACT_OF(match, action_attempt, action)) : MAX_ARGUMENTS;
  if (match->listing.judged == JUDGED_NONE) {
    judge_together(match, action, kept, end);
  }
  for (Move *move = kept; move < end; move++) {
    if (UNLIKELY(move->blocker == JUDGED_APART)) {
      move->blocker = NO_HOOK;
      ct_find_blocker(match, move);
    }
    if (move->blocker == NO_HOOK || keep_blocked) {
      if (kept != move) {
        memcpy(kept, move, offsetof(Move, arguments) + size * sizeof(Word));
      }
      kept++;
    }
  }
  match->listing.moves.count = (uint32_t)(kept - match->listing.moves.items);
}

SPECIALISE(EACH_VETOED_MOVE, void, ct_judge_offers, judge_offers, (uint32_t first, bool keep_blocked),
           (first, keep_blocked))

NEVER_INLINE void judge_the_rest(Match *match, uint32_t action, uint32_t first) {
  if (match->listing.moves.count > first && match->run.status == CANTRIP_OK) {
    ct_judge_offers(match, action, first, match->listing.keeps_blocked);
  }
}

void ct_offer_moves(Match *match, bool keep_blocked) {
  Word ignored = 0;
  match->listing.keeps_blocked = keep_blocked;
  match->listing.sifts = !(match->is_reordered | match->core.togethers);
  UNROLLED_IF_COMPILED
  for (uint32_t i = 0; i < FACT(match, move_count); i++) {
    uint32_t action = FACT_OF(match, move_action, i);
    uint32_t first = match->listing.moves.count;
    match->listing.judged = JUDGED_NONE;
    ct_call(match, FACT_OF(match, move_offer, i), &ignored, 0, &ignored);
    if (FACT_OF(match, topic_is_heard, FACT_OF(match, action_veto_topic, action)) &&
        match->listing.judged != JUDGED_ALL) {
      judge_the_rest(match, action, first);
    }
  }
  match->listing.sifts = false;
}
