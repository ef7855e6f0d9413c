/* The bytecode interpreter. A frame holds no pointers, so a paused rule is data like the rest of the match.
 *
 *   | the interrupted context, for a rule | return address, caller's base | registers ...
 *                                                                          ^ base */
#include "base/integer.h"
#include "engine/space.h"

/* Room for any frame above the current one. */
enum { HEADROOM = 2 * MAX_REGISTERS + 2 * RULE_HEADER };

typedef enum { RUN_STOPPED, RUN_RETURNED, RUN_PASSED } RunResult;

static Word (*const NATIVE_TABLE[])(Match *, Word, Word, Word) = {
#define NATIVE_ENTRY(name) ct_native_##name,
    NATIVES(NATIVE_ENTRY)
#undef NATIVE_ENTRY
};

/* Returns the registers of a new frame, or NULL. */
static inline Word *open_frame(Match *match, uint32_t base, uint32_t address, uint32_t caller) {
  Words *stack = &match->areas[AREA_STACK];
  stack->count = base;
  if (!ct_make_room(match, AREA_STACK, HEADROOM)) {
    return NULL;
  }
  stack->items[base - 1] = (Word)address << 32 | caller;
  return stack->items + base;
}

/* Takes the event's next listener, and makes its rule the running one. */
static inline const Hook *enter_rule(Match *match, uint32_t offset, Word *registers) {
  Event *event = ct_event(match, offset);
  const Hook *hook = ct_listener_hook(match, event->next);
  uint32_t record = ct_listener_record(match, event->next);
  event->next += WORDS_OF(Pair);
  memcpy(registers - RULE_HEADER, &match->core.context, sizeof(Context));
  match->core.context = (Context){.cause = event->number,
                                  .event = offset,
                                  .hook = hook->id,
                                  .record = record,
                                  .mark = match->areas[AREA_QUEUE].count,
                                  .lists = match->areas[AREA_LISTS].count,
                                  .depth = event->depth};
  registers[REGISTER_SELF] = ct_record(match, record)->bearer;
  registers[REGISTER_THIS] = record;
  return hook;
}

/* The first event from `at` up to `end` that has a listener waiting, or `end`. */
static inline uint32_t find_waiting(const Match *match, uint32_t at, uint32_t end, bool only_immediate) {
  while (at < end) {
    const Event *event = ct_event(match, at);
    if (event->next < (only_immediate ? event->immediate_end : event->end)) {
      break;
    }
    at += event->size;
  }
  return at;
}

static void fault_in_arithmetic(Match *match, const Instruction *at, const Word *registers) {
  bool divides = at->op == OP_DIVIDE || at->op == OP_MODULO;
  ct_fault(match, divides && registers[at->c] == 0 ? "division by zero" : "a number overflowed");
}

/* The instructions that take a row of registers. They get a copy, since the stack may move under them. */
static Word run_spread(Match *match, const Instruction *at, const Word *registers) {
  const Pack *pack = match->pack;
  Word arguments[MAX_ARGUMENTS + 1];
  for (uint32_t i = 0; i < at->c; i++) {
    arguments[i] = registers[at->b + i];
  }
  switch (at->op) {
  case OP_EMIT:
    ct_emit(match, (uint32_t)at->k, arguments);
    return 0;
  case OP_ATTACH:
    return ct_attach(match, (uint32_t)registers[at->b], pack->kinds.items[at->k], arguments + 1);
  case OP_TIMER:
    return ct_count_down(match, (uint32_t)registers[at->b], pack->fields.items[at->k], registers[at->b + 1],
                         registers[at->b + 2]);
  case OP_SPATIAL:
    return ct_run_spatial(match, (Spatial)at->k, arguments);
  case OP_CAN:
    return ct_find_veto(match, pack->actions.items[at->k], arguments).hook == NO_HOOK;
  case OP_OFFER:
    ct_offer(match, (uint32_t)at->k, arguments, at->c);
    return 0;
  default:
    ct_ask(match, arguments, at->k);
    return 0;
  }
}

static Word read_any(Match *match, Word record, Word id, bool is_base) {
  const Field *field = match->pack->fields.items[id];
  if (!ct_require(match, record, "the entity whose field is read")) {
    return 0;
  }
  return is_base || !field->is_modified ? ct_base_value(match, (uint32_t)record, field)
                                        : ct_read(match, (uint32_t)record, field);
}

/* Begins or ends an attempt, whose frame keeps the context that it interrupts. */
static bool run_attempt(Match *match, const Instruction *at, uint32_t base) {
  const Action *action = match->pack->actions.items[at->k];
  Word *registers = match->areas[AREA_STACK].items + base;
  Word arguments[MAX_ARGUMENTS];
  for (uint32_t i = 0; i < action->attempt->fields.count; i++) {
    arguments[i] = registers[i];
  }
  if (at->op == OP_ATTEMPT) {
    memcpy(registers + at->a, &match->core.context, sizeof(Context));
    return ct_begin_attempt(match, action, arguments);
  }
  ct_end_attempt(match, action, arguments, at->d);
  registers = match->areas[AREA_STACK].items + base;
  memcpy(&match->core.context, registers + at->a, sizeof(Context));
  registers[at->a] = at->d;
  return true;
}

#define A registers[at->a]
#define B registers[at->b]
#define C registers[at->c]
#define JUMP_IF(condition) next += (bool)(condition) == at->d ? at->jump : 0
#define FAIL_UNLESS(condition, label)                                                                                  \
  if (UNLIKELY(!(condition)))                                                                                          \
  goto label

/* Brackets a call into the engine, which may run pure code above this frame, and may move the stack and the heap. */
#define LEAVE() (match->areas[AREA_STACK].count = base + at->frame)
#define RETURN_TO_FRAME() (registers = match->areas[AREA_STACK].items + base, heap = ct_heap(match))

#define POP_FRAME()                                                                                                    \
  next = code + (registers[-1] >> 32);                                                                                 \
  base = (uint32_t)registers[-1];                                                                                      \
  registers = match->areas[AREA_STACK].items + base

// NOLINTNEXTLINE(readability-function-size): one switch over the instruction set, kept in one function for speed.
static RunResult run(Match *match, uint32_t address, uint32_t base) {
  const Pack *pack = match->pack;
  const Instruction *code = pack->code.items;
  const Instruction *next = code + address;
  const Instruction *at = next;
  Context *context = &match->core.context;
  Word *registers = match->areas[AREA_STACK].items + base;
  const Word *heap = ct_heap(match);
  uint32_t event = 0;
  Word result = 0;
  FAIL_UNLESS(!(match->signal && address == CODE_DRAIN), signalled);
  for (;;) {
    at = next++;
    switch ((Opcode)at->op) {
    case OP_MOVE:
      A = B;
      continue;
    case OP_LOAD:
      A = at->k;
      continue;
    case OP_LOAD_WIDE:
      A = pack->pool.items[at->k];
      continue;
    case OP_ADD:
      FAIL_UNLESS(ct_add(B, C, &result), bad_arithmetic);
      A = result;
      continue;
    case OP_SUBTRACT:
      FAIL_UNLESS(ct_subtract(B, C, &result), bad_arithmetic);
      A = result;
      continue;
    case OP_MULTIPLY:
      FAIL_UNLESS(ct_multiply(B, C, &result), bad_arithmetic);
      A = result;
      continue;
    case OP_DIVIDE:
      FAIL_UNLESS(ct_divide(B, C, &A), bad_arithmetic);
      continue;
    case OP_MODULO:
      FAIL_UNLESS(ct_modulo(B, C, &A), bad_arithmetic);
      continue;
    case OP_ADD_K:
      FAIL_UNLESS(ct_add(B, at->k, &result), bad_arithmetic);
      A = result;
      continue;
    case OP_MIN:
      A = B < C ? B : C;
      continue;
    case OP_MAX:
      A = B > C ? B : C;
      continue;
    case OP_BIT:
      A = (Word)((uint64_t)1 << (B & 63));
      continue;
    case OP_UNION:
      A = B | C;
      continue;
    case OP_WITHOUT:
      A = B & ~C;
      continue;
    case OP_JUMP:
      next += at->jump;
      continue;
    case OP_IF_EQUAL:
      JUMP_IF(A == B);
      continue;
    case OP_IF_LESS:
      JUMP_IF(A < B);
      continue;
    case OP_IF_EQUAL_K:
      JUMP_IF(A == at->k);
      continue;
    case OP_IF_LESS_K:
      JUMP_IF(A < at->k);
      continue;
    case OP_IF_HAS:
      JUMP_IF((uint64_t)B >> (A & 63) & 1);
      continue;
    case OP_IF_IN:
      FAIL_UNLESS(B, through_none);
      JUMP_IF(A && ct_entity(match, A)->zone == B);
      continue;
    case OP_IF_IS:
      JUMP_IF(A && ct_kind_is(ct_kind_of(match, A), pack->kinds.items[at->k]));
      continue;
    case OP_EVENT:
      A = ct_event(match, context->event)->fields[at->k];
      continue;
    case OP_SET_EVENT:
      ct_event(match, context->event)->fields[at->k] = B;
      continue;
    case OP_GET:
      FAIL_UNLESS(B, through_none);
      A = heap[B + at->k];
      continue;
    case OP_GET_ENTITY:
      FAIL_UNLESS(B, through_none);
      A = ct_follow(match, heap[B + at->k]);
      continue;
    case OP_GET_CONST:
      FAIL_UNLESS(B, through_none);
      A = pack->pool.items[ct_record(match, B)->row + (uint32_t)at->k];
      continue;
    case OP_GET_ANY:
      LEAVE();
      result = read_any(match, B, C, at->d);
      break;
    case OP_ZONE:
      FAIL_UNLESS(B, through_none);
      A = B + at->k + (at->d ? C * WORDS_OF(Zone) : 0);
      continue;
    case OP_ZONE_OF:
      FAIL_UNLESS(B, through_none);
      A = ct_entity(match, B)->zone;
      continue;
    case OP_ZONE_COUNT:
      FAIL_UNLESS(B, through_none);
      A = ct_zone(match, B)->count;
      continue;
    case OP_ZONE_FIRST:
      FAIL_UNLESS(B, through_none);
      A = ct_zone(match, B)->first;
      continue;
    case OP_DEFINITION_OF:
      A = B && ct_record(match, B)->kind > KIND_PLAYER ? ct_record(match, B)->kind : 0;
      continue;
    case OP_LIST_COUNT:
      A = ct_list_count(B);
      continue;
    case OP_INDEX:
      FAIL_UNLESS(B >= at->k && B - at->k < at->jump, bad_index);
      A = B - at->k;
      continue;
    case OP_NEXT_IN_ZONE:
      if (!B) {
        next += at->jump;
        continue;
      }
      A = B;
      B = ct_entity(match, B)->next;
      goto spend;
    case OP_NEXT_IN_LIST:
      if (!B) {
        next += at->jump;
        continue;
      }
      A = ct_items(match, B)[0];
      B = ct_list((uint32_t)B + 1, ct_list_count(B) - 1);
      goto spend;
    case OP_NEXT_IN_RANGE:
      if (!C) {
        next += at->jump;
        continue;
      }
      A = B;
      B += --C != 0;
      goto spend;
    case OP_SPEND:
    spend:
      FAIL_UNLESS(--match->steps_left >= 0, out_of_steps);
      continue;
    case OP_NATIVE:
      LEAVE();
      result = NATIVE_TABLE[at->k](match, B, C, registers[at->d]);
      break;
    case OP_EMIT:
    case OP_ATTACH:
    case OP_TIMER:
    case OP_SPATIAL:
    case OP_CAN:
    case OP_OFFER:
    case OP_ASK:
      LEAVE();
      result = run_spread(match, at, registers);
      break;
    case OP_WAIT:
      LEAVE();
      if (ct_is_waiting(match)) {
        match->core.phase = CANTRIP_ASKING;
        match->core.paused_at = (uint32_t)(at - code);
        match->core.paused_base = base;
        return RUN_STOPPED;
      }
      result = ct_collect_picks(match);
      break;
    case OP_CALL:
      registers = open_frame(match, base + at->b, (uint32_t)(next - code), base);
      FAIL_UNLESS(registers, signalled);
      base += at->b;
      next = code + at->k;
      goto spend;
    case OP_RETURN:
      result = A;
      POP_FRAME();
      registers[next[-1].a] = result;
      continue;
    case OP_PASS:
      return RUN_PASSED;
    case OP_END_RULE:
      match->areas[AREA_LISTS].count = context->lists;
      memcpy(context, registers - RULE_HEADER, sizeof(Context));
      POP_FRAME();
      continue;
    case OP_ATTEMPT:
    case OP_END_ATTEMPT:
      LEAVE();
      next += run_attempt(match, at, base) ? 0 : at->jump;
      RETURN_TO_FRAME();
      FAIL_UNLESS(!match->signal, signalled);
      continue;
    case OP_HEAR_ATTEMPT: {
      const Event *attempt = ct_event(match, event = context->event);
      if (attempt->next < attempt->end) {
        goto call_listener;
      }
      for (uint32_t i = 0; i < attempt->size - WORDS_OF(Event); i++) {
        registers[i] = attempt->fields[i];
      }
      next += attempt->canceller == NO_HOOK ? 0 : at->jump;
      continue;
    }
    case OP_SETTLE:
      FAIL_UNLESS(!match->core.togethers, settle_in_step);
      event = context->mark = find_waiting(match, context->mark, match->areas[AREA_QUEUE].count, false);
      if (event < match->areas[AREA_QUEUE].count) {
        goto call_listener;
      }
      continue;
    case OP_IMMEDIATE:
      A = event = find_waiting(match, (uint32_t)A, (uint32_t)B, true);
      if (event < B) {
        goto call_listener;
      }
      POP_FRAME();
      continue;
    case OP_PROBE:
      if (!match->taps.probe) {
        continue;
      }
      LEAVE();
      result = A;
      match->taps.probe(match, (uint32_t)at->k, result);
      break;
    case OP_HALT:
      return RUN_RETURNED;
    }
    RETURN_TO_FRAME();
    A = result;
    if (!UNLIKELY(match->signal)) {
      continue;
    }

  signalled:
    if (match->signal & SIGNAL_STOP) {
      goto stopped;
    }
    match->signal = 0;
    registers = open_frame(match, base + at->frame + CALL_HEADER, (uint32_t)(next - code), base);
    FAIL_UNLESS(registers, stopped);
    base += at->frame + CALL_HEADER;
    registers[0] = match->immediate_start;
    registers[1] = match->areas[AREA_QUEUE].count;
    next = code + CODE_IMMEDIATE;
    continue;

  call_listener: /* The rule returns to this same instruction, which then looks for the next. */
    registers = open_frame(match, base + at->frame + RULE_HEADER, (uint32_t)(at - code), base);
    FAIL_UNLESS(registers, stopped);
    base += at->frame + RULE_HEADER;
    next = code + enter_rule(match, event, registers)->entry;
  }

bad_arithmetic:
  fault_in_arithmetic(match, at, registers);
  goto stopped;
through_none:
  ct_fault(match, "a rule read through none");
  goto stopped;
bad_index:
  ct_fault(match, "the index %lld is outside %d..%d", (long long)B, (int)at->k, (int)(at->k + at->jump - 1));
  goto stopped;
out_of_steps:
  ct_spend_all_steps(match);
  goto stopped;
settle_in_step:
  ct_fault(match, "'settle' ran inside 'together'");
stopped:
  ct_locate_fault(match, (uint32_t)(at - code));
  return RUN_STOPPED;
}

/* Puts a frame on the stack, above a caller that has one register, for the result. */
static uint32_t push_call(Match *match, uint32_t return_address, const Word *arguments, uint32_t count) {
  uint32_t caller = match->areas[AREA_STACK].count;
  Word *registers = open_frame(match, caller + 1 + CALL_HEADER, return_address, caller);
  for (uint32_t i = 0; registers && i < count; i++) {
    registers[i] = arguments[i];
  }
  return registers ? caller + 1 + CALL_HEADER : 0;
}

void ct_run(Match *match, uint32_t entry, const Word *arguments, uint32_t count) {
  uint32_t base = push_call(match, CODE_DRAIN, arguments, count);
  if (base) {
    run(match, entry, base);
  }
}

void ct_resume(Match *match) {
  match->core.phase = CANTRIP_PLAYING;
  match->core.context.depth = 0; /* A chain that a player keeps going is not endless. */
  if (match->status == CANTRIP_OK && ct_make_room(match, AREA_STACK, HEADROOM)) {
    run(match, match->core.paused_at, match->core.paused_base);
  }
}

bool ct_call(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result) {
  uint32_t caller = match->areas[AREA_STACK].count;
  /* This may be in the middle of a change whose immediate rules have yet to run. */
  uint32_t signal = match->signal;
  if (UNLIKELY(match->nesting == MAX_NESTED_READS)) {
    ct_fault(match, "modifiers or vetoes depend on one another %d deep", MAX_NESTED_READS);
  }
  if (UNLIKELY(!ct_spend(match, 1) || match->status != CANTRIP_OK)) {
    return false;
  }
  match->signal = 0;
  match->nesting++;
  uint32_t base = push_call(match, CODE_HALT, arguments, count);
  bool has_returned = base && run(match, entry, base) == RUN_RETURNED;
  match->nesting--;
  match->signal |= signal;
  match->areas[AREA_STACK].count = caller;
  *result = has_returned ? match->areas[AREA_STACK].items[caller] : 0;
  return has_returned;
}
