/* What the two back ends share: how rules are entered, and how native code hands a paused rule to the VM.
 *
 * The VM's frames hold no pointers, so a paused rule is data like the rest of the match.
 *
 *   | the interrupted context, for a rule | return address, distance to the caller's base | registers ...
 *                                                                                          ^ base */
#ifndef CANTRIP_RUNTIME_CODE_CODE_H
#define CANTRIP_RUNTIME_CODE_CODE_H

#include "runtime/machine.h"

/* Room for any frame above the current one. */
enum { HEADROOM = 2 * UINT8_MAX + 2 * RULE_HEADER };

/* Why an instruction stops. With the first, the runtime has already given the reason. */
typedef enum {
  STOP_SIGNALLED,
  STOP_THROUGH_NONE,
  STOP_OVERFLOW,
  STOP_DIVISION_BY_ZERO,
  STOP_OUT_OF_STEPS,
  STOP_SETTLE_IN_BATCH,
  STOP_COUNT
} Stop;

void ct_stop_at(Match *match, uint32_t address, Stop cause);
void ct_locate_fault(Match *match, const CodePlaces *places, uint32_t address);
Word ct_fault_in_index(Match *match, Word index, int32_t low, int32_t count);

static inline Word ct_frame_link(uint32_t return_address, uint32_t distance) {
  return (Word)return_address << 32 | distance;
}

/* Makes the event the current one. */
static inline void ct_enter_event(Match *match, uint32_t offset) {
  Context *context = &match->core.context;
  context->cause = ct_event(match, offset)->number;
  context->event = offset;
  context->lists = match->areas[AREA_LISTS].count;
}

/* Takes the next listener of the current event, and makes its rule the running one. Returns its hook. */
static inline uint32_t ct_enter_rule(Match *match, Event *event, Word *registers) {
  Context *context = &match->core.context;
  uint32_t hook = ct_listener_hook_id(match, event->next);
  uint32_t record = ct_listener_record(match, event->next);
  event->next += WORDS_OF(Pair);
  context->hook = hook;
  context->record = record;
  context->mark = match->areas[AREA_QUEUE].count;
  registers[REGISTER_SELF] = ct_record(match, record)->bearer;
  registers[REGISTER_THIS] = record;
  return hook;
}

/* Returns the current event if its next listener is to run straight away, or else NULL. */
static inline Event *ct_end_rule(Match *match, bool only_immediate) {
  Event *event = ct_event(match, match->core.context.event);
  match->areas[AREA_LISTS].count = match->core.context.lists;
  return event->next < event->end && (!only_immediate || event->next < event->immediate_end) ? event : NULL;
}

/* The first event from `at` up to `end` that has an immediate listener waiting, or `end`. */
static inline uint32_t ct_find_immediate(const Match *match, uint32_t at, uint32_t end) {
  while (at < end && ct_event(match, at)->next >= ct_event(match, at)->immediate_end) {
    at += ct_event(match, at)->size;
  }
  return at;
}

/* Moves the context's mark on to the first event that has a listener waiting, and returns whether there is one. It
 * notes how far it has looked, or each of a long chain of rules that settle would look through all that the later ones
 * had caused. */
static inline bool ct_find_waiting(Match *match) {
  uint32_t start = match->core.context.mark;
  uint32_t end = match->areas[AREA_QUEUE].count;
  uint32_t at = start;
  while (at < end && ct_event(match, at)->next >= ct_event(match, at)->end) {
    at += ct_event(match, at)->settled;
    ct_event(match, start)->settled = at - start;
  }
  match->core.context.mark = at;
  return at < end;
}

/* These two bracket a pure routine. It may run in the middle of a change whose immediate rules have yet to run. */
static inline bool ct_begin_call(Match *match, uint32_t *signal) {
  *signal = match->run.signal;
  if (UNLIKELY(match->run.nesting == MAX_NESTED_READS)) {
    ct_fault(match, "modifiers or vetoes depend on one another more than %d deep", MAX_NESTED_READS);
  }
  if (UNLIKELY(!ct_spend(match, 1) || match->run.status != CANTRIP_OK)) {
    return false;
  }
  match->run.signal = 0;
  match->run.nesting++;
  return true;
}

static inline void ct_end_call(Match *match, uint32_t signal) {
  match->run.nesting--;
  match->run.signal |= signal;
}

/* Marks a move that has vetoes of its own, and so is judged apart from the others. */
#define JUDGED_APART (NO_HOOK - 1)

/* One veto, as it goes over the moves of one action. */
typedef struct {
  Move *move;
  const Move *end;
  Word registers[REGISTER_SUBJECT];
  uint32_t hook;
  uint32_t varying; /* A bit for each argument in which the moves differ. */
  uint32_t lists;
  uint32_t has_kept; /* A bit for each of these values, which are the same for every move. */
  Word kept[MAX_KEPT_VALUES];
} Sweep;

/* Takes the veto's verdict, and returns whether it has to run again, for another move. One that has read nothing in
 * which the moves differ would say the same of them all. */
ALWAYS_INLINE bool ct_sweep_on(Match *match, Sweep *sweep, uint32_t reads, bool applies) {
  Move *move = sweep->move;
  match->areas[AREA_LISTS].count = sweep->lists;
  if (!(reads & sweep->varying)) {
    for (; applies && move < sweep->end; move++) {
      move->blocker = move->blocker == NO_HOOK ? sweep->hook : move->blocker;
    }
    return false;
  }
  if (applies) {
    move->blocker = sweep->hook;
  }
  do {
    move++;
  } while (move < sweep->end && move->blocker != NO_HOOK);
  sweep->move = move;
  return move < sweep->end;
}

/* Puts the move's arguments in the current event, which is the last in the queue. */
ALWAYS_INLINE void ct_show_move(Match *match, const Sweep *sweep) {
  memcpy(ct_event(match, match->core.context.event)->fields, sweep->move->arguments, sizeof sweep->move->arguments);
}

/* Each back end has this, which is for use between ct_begin_call and ct_end_call. */
void ct_sweep(Match *match, const Sweep *sweep);

/* The VM's own ct_call. */
bool ct_interpret(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result);

#endif
