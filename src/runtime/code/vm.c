/* The bytecode interpreter. Where a pack has native code, this takes paused rules back to it, and runs the routines
 * that tests and tools add. */
#include "runtime/code/instructions.h"

/* Returns the registers of a new frame, or NULL. */
static inline Word *open_frame(Match *match, uint32_t base, uint32_t address, uint32_t caller) {
  Words *stack = &match->areas[AREA_STACK];
  if (UNLIKELY(base + HEADROOM > stack->capacity)) {
    stack->count = base;
    if (!ct_grow_area(match, AREA_STACK, HEADROOM)) {
      return NULL;
    }
  }
  stack->items[base - 1] = ct_frame_link(address, base - caller);
  return stack->items + base;
}

#define A registers[at->a]
#define B registers[at->b]
#define C registers[at->c]
#define IS_SIFTING false
#define READ_IN_SIEVE(a, b, k)
#define STEPS match->run.steps_left
#define READ_EVENT(index) (match->run.event_reads |= 1U << (index), EVENT_FIELD(index))
#define FAIL_UNLESS(condition, cause)                                                                                  \
  if (UNLIKELY(!(condition)))                                                                                          \
  return stop(match, ADDRESS(), cause)

NEVER_INLINE RunResult stop(Match *match, uint32_t address, Stop cause) {
  ct_stop_at(match, address, cause);
  return RUN_STOPPED;
}

/* Each instruction ends in a jump of its own to the next, which a processor predicts far better than one switch.
 * Standard C has only the switch. */
// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.
#if HAS_EXTENSIONS
#define OPCODE_LABEL(name, facts, operands) &&name,
#define DISPATCH() goto *labels[at->op]
#define FIRST_DISPATCH()                                                                                               \
  static const void *const labels[] = {OPCODES(OPCODE_LABEL)};                                                         \
  DISPATCH()
#else
#define OPCODE_CASE(name, facts, operands)                                                                             \
  case OP_##name:                                                                                                      \
    goto name;
#define DISPATCH() goto dispatch
#define FIRST_DISPATCH()                                                                                               \
  dispatch:                                                                                                            \
  switch ((Opcode)at->op) { OPCODES(OPCODE_CASE) }
#endif
// NOLINTEND(bugprone-macro-parentheses)
#define GO(distance)                                                                                                   \
  at += (distance) + 1;                                                                                                \
  DISPATCH()
#define GO_IF(condition)                                                                                               \
  if (condition) {                                                                                                     \
    GO(at->jump);                                                                                                      \
  }                                                                                                                    \
  GO(0)

/* A direct jump is cheaper still, so these first look for the instructions that most often come next. */
#define DISPATCH_OFTEN_TO(first, second)                                                                               \
  if (at->op == OP_##first) {                                                                                          \
    goto first;                                                                                                        \
  }                                                                                                                    \
  if (at->op == OP_##second) {                                                                                         \
    goto second;                                                                                                       \
  }                                                                                                                    \
  DISPATCH()
#define GO_OFTEN_TO(first, second)                                                                                     \
  at++;                                                                                                                \
  DISPATCH_OFTEN_TO(first, second)
#define JUMP_ON_TEST()                                                                                                 \
  if (result == at->d) {                                                                                               \
    at += at->jump + 1;                                                                                                \
    DISPATCH_OFTEN_TO(END_RULE, PASS);                                                                                 \
  }                                                                                                                    \
  GO(0)

#define LEAVE() (match->areas[AREA_STACK].count = base + at->frame)
#define RETURN_TO_FRAME() (registers = match->areas[AREA_STACK].items + base, heap = ct_heap(match))
#define ATTEND()                                                                                                       \
  if (UNLIKELY(match->run.signal))                                                                                     \
  goto signalled
#define ENGINE(call)                                                                                                   \
  LEAVE();                                                                                                             \
  call;                                                                                                                \
  RETURN_TO_FRAME();                                                                                                   \
  ATTEND()
#define ENGINE_GIVES(a, call)                                                                                          \
  LEAVE();                                                                                                             \
  result = (call);                                                                                                     \
  RETURN_TO_FRAME();                                                                                                   \
  (a) = result;                                                                                                        \
  ATTEND()

/* An event's fields, where they will stay. The predicates of sight may move the stack, and they are run for observers
 * and to explain a cancellation. */
#define COPY(fields) ((const Word *)memcpy(copy, fields, sizeof copy))
#define STEADY(fields) (UNLIKELY(match->is_watched) ? COPY(fields) : (fields))

#define ADDRESS() ((uint32_t)(at - pack->code.items))
/* For where a routine starts, or goes on after others have run. */
#define OFFER_TO_NATIVE()                                                                                              \
  if (UNLIKELY(pack->native) && pack->native->entrances[ADDRESS()])                                                    \
  goto in_native
#define POP_FRAME()                                                                                                    \
  at = pack->code.items + (registers[-1] >> 32);                                                                       \
  base -= (uint32_t)registers[-1];                                                                                     \
  registers = match->areas[AREA_STACK].items + base

/* Without these, gcc merges the instructions' jumps back into one, and speed varies with where the code lands. */
#if HAS_EXTENSIONS && !defined(__clang__)
#define KEEP_JUMPS_APART __attribute__((aligned(64), optimize("no-crossjumping", "no-gcse", "no-tree-slp-vectorize")))
#else
#define KEEP_JUMPS_APART
#endif

/* With a sweep, the routine is its veto, and runs for one move after another. */
// NOLINTNEXTLINE(readability-function-size): the whole instruction set is kept in one function for speed.
KEEP_JUMPS_APART static RunResult run(Match *match, uint32_t address, uint32_t base, Sweep *sweep) {
  const Pack *pack = match->pack;
  const Instruction *at = pack->code.items + address;
  Word *registers = match->areas[AREA_STACK].items + base;
  Word *heap = ct_heap(match);
  uint32_t event = 0;
  uint32_t resume = address;
  Word result = 0;
  RunOutcome outcome;
  Word copy[MAX_ARGUMENTS];
  if (UNLIKELY(match->run.signal && address == CODE_DRAIN)) {
    goto interrupted;
  }
  if (!match->run.nesting) {
    OFFER_TO_NATIVE();
  }
  FIRST_DISPATCH();

MOVE:
  DO_MOVE(A, B);
  GO_OFTEN_TO(MOVE, OFFER);
LOAD:
  DO_LOAD(A, at->k);
  GO_OFTEN_TO(PRIMITIVE, LOAD);
LOAD_WIDE:
  DO_LOAD_WIDE(A, at->k);
  GO_OFTEN_TO(OFFER, RETURN);
ADD:
  DO_ADD(A, B, C);
  GO_OFTEN_TO(AGAIN_IN_LIST, AGAIN_IN_ZONE);
SUBTRACT:
  DO_SUBTRACT(A, B, C);
  GO_OFTEN_TO(GET_CONST, SET);
MULTIPLY:
  DO_MULTIPLY(A, B, C);
  GO_OFTEN_TO(HUNDREDTHS, IF_LESS_K);
DIVIDE:
  DO_DIVIDE(A, B, C);
  GO(0);
MODULO:
  DO_MODULO(A, B, C);
  GO(0);
MIN:
  DO_MIN(A, B, C);
  GO(0);
MAX:
  DO_MAX(A, B, C);
  GO(0);
ADD_K:
  DO_ADD_K(A, B, at->k);
  GO(0);
MULTIPLY_K:
  DO_MULTIPLY_K(A, B, at->k);
  GO_OFTEN_TO(IF_LESS, HUNDREDTHS);
DIVIDE_K:
  DO_DIVIDE_K(A, B, at->k);
  GO(0);
HUNDREDTHS:
  DO_HUNDREDTHS(A, B);
  GO(0);
MIN_K:
  DO_MIN_K(A, B, at->k);
  GO(0);
MAX_K:
  DO_MAX_K(A, B, at->k);
  GO(0);
COUNT:
  DO_COUNT(A, B);
  GO_OFTEN_TO(AGAIN_IN_ZONE, AGAIN_IN_LIST);
BIT:
  DO_BIT(A, B);
  GO(0);
UNION:
  DO_UNION(A, B, C);
  GO(0);
WITHOUT:
  DO_WITHOUT(A, B, C);
  GO(0);
JUMP:
  GO(at->jump);
IF_EQUAL:
  DO_IF_EQUAL(A, B);
  JUMP_ON_TEST();
IF_LESS:
  DO_IF_LESS(A, B);
  JUMP_ON_TEST();
IF_EQUAL_K:
  DO_IF_EQUAL_K(A, at->k);
  JUMP_ON_TEST();
IF_LESS_K:
  DO_IF_LESS_K(A, at->k);
  JUMP_ON_TEST();
IF_HAS:
  DO_IF_HAS(A, B);
  JUMP_ON_TEST();
IF_HAS_K:
  DO_IF_HAS_K(A, at->k);
  JUMP_ON_TEST();
IF_AMONG_K:
  DO_IF_AMONG_K(A, at->k);
  JUMP_ON_TEST();
IF_IN:
  DO_IF_IN(A, B);
  JUMP_ON_TEST();
IF_ZONE_IS:
  DO_IF_ZONE_IS(A, at->k);
  JUMP_ON_TEST();
IF_IS:
  DO_IF_IS(A, at->k);
  JUMP_ON_TEST();
IF_IS_NOW:
  DO_IF_IS_NOW(A, at->k);
  JUMP_ON_TEST();
IF_ZERO:
  DO_IF_ZERO(A, at->k);
  JUMP_ON_TEST();
IF_NONE:
  DO_IF_NONE(A, at->k);
  JUMP_ON_TEST();
IF_LISTING:
  DO_IF_LISTING(A);
  JUMP_ON_TEST();
NEXT_IN_ZONE:
  DO_NEXT_IN_ZONE(A, B, at->k);
  GO_IF(!result);
NEXT_IN_LIST:
  DO_NEXT_IN_LIST(A, B, at->k);
  GO_IF(!result);
NEXT_IN_RANGE:
  DO_NEXT_IN_RANGE(A, B, C, at->k);
  GO_IF(!result);
AGAIN_IN_ZONE:
  DO_AGAIN_IN_ZONE(A, B, at->k);
  GO_IF(result);
AGAIN_IN_LIST:
  DO_AGAIN_IN_LIST(A, B, at->k);
  GO_IF(result);
AGAIN_IN_RANGE:
  DO_AGAIN_IN_RANGE(A, B, C, at->k);
  GO_IF(result);
EVENT:
  DO_EVENT(A, at->k);
  GO_OFTEN_TO(GET_ENTITY, IF_LESS_K);
EVENT_GET:
  DO_EVENT_GET(A, at->k, at->jump);
  GO_OFTEN_TO(IF_LESS, IF_LESS_K);
EVENT_CONST:
  DO_EVENT_CONST(A, at->k, at->jump);
  GO_OFTEN_TO(EVENT_GET, IF_HAS_K);
SET_EVENT:
  DO_SET_EVENT(B, at->k);
  GO(0);
GAME:
  DO_GAME(A, at->k);
  GO(0);
GAME_ENTITY:
  DO_GAME_ENTITY(A, at->k);
  GO(0);
GET:
  DO_GET(A, B, at->k);
  GO_OFTEN_TO(IF_LESS_K, GET);
GET_ENTITY:
  DO_GET_ENTITY(A, B, at->k);
  GO_OFTEN_TO(ZONE, SPEND);
GET_CONST:
  DO_GET_CONST(A, B, at->k);
  GO_OFTEN_TO(ADD, SUBTRACT);
GET_ELEMENT:
  DO_GET_ELEMENT(A, B, C, at->k);
  GO_OFTEN_TO(IF_EQUAL_K, MOVE);
GET_MODIFIED:
  DO_GET_MODIFIED(A, B, at->k);
  GO_OFTEN_TO(MULTIPLY, IF_EQUAL_K);
GET_ANY:
  DO_GET_ANY(A, B, C, at->d);
  GO(0);
ZONE:
  DO_ZONE(A, B, (at->d ? C : 0), at->k);
  GO_OFTEN_TO(LOAD, IF_EQUAL);
ZONE_COUNT:
  DO_ZONE_COUNT(A, B, (at->d ? C : 0), at->k);
  GO(0);
ZONE_FIRST:
  DO_ZONE_FIRST(A, B, (at->d ? C : 0), at->k);
  GO_OFTEN_TO(NEXT_IN_ZONE, IF_EQUAL_K);
ZONE_OF:
  DO_ZONE_OF(A, B);
  GO(0);
DEFINITION_OF:
  DO_DEFINITION_OF(A, B);
  GO(0);
MECHANIC:
  DO_MECHANIC(A, B, at->k);
  GO_OFTEN_TO(IF_EQUAL_K, MOVE);
NUMBER:
  DO_NUMBER(A, B);
  GO(0);
CLOCK:
  DO_CLOCK(A);
  GO(0);
PLAYERS:
  DO_PLAYERS(A);
  GO(0);
PLAYER:
  DO_PLAYER(A, B);
  GO_OFTEN_TO(ZONE, GET);
LIST_COUNT:
  DO_LIST_COUNT(A, B);
  GO(0);
LIST_AT:
  DO_LIST_AT(A, B, C);
  GO(0);
COUNT_EQUAL:
  DO_COUNT_EQUAL(A, B, C);
  GO(0);
DISTANCE:
  DO_DISTANCE(A, B, C);
  GO_OFTEN_TO(GET_CONST, IF_LESS);
INDEX:
  DO_INDEX(A, B, at->k, at->jump);
  GO(0);
RECALL:
  DO_RECALL(A, at->k);
  GO_IF(result);
KEEP:
  DO_KEEP(A, at->k, (uint32_t)at->jump);
  GO(0);
SPEND:
  DO_SPEND(at->k);
  GO_OFTEN_TO(GET, GET_ENTITY);
PRIMITIVE:
  DO_PRIMITIVE(A, B, C, registers[at->d], at->k);
  GO(0);
PUSH:
  DO_PUSH(A, B);
  GO(0);
SET:
  DO_SET(B, C, at->k, at->jump, at->d);
  GO_OFTEN_TO(END_RULE, LOAD);
SET_HEARD:
  DO_SET_HEARD(B, C, at->k, at->jump, at->d);
  GO(0);
EMIT:
  DO_EMIT(&B, at->k);
  GO(0);
ATTACH:
  DO_ATTACH(A, &B, at->k);
  GO(0);
TIMER:
  DO_TIMER(A, &B, at->k);
  GO(0);
SPATIAL:
  DO_SPATIAL(A, &B, at->k);
  GO(0);
CAN:
  DO_CAN(A, &B, at->k);
  GO(0);
OFFER:
  DO_OFFER(&B, at->c, at->k);
  GO_OFTEN_TO(AGAIN_IN_ZONE, AGAIN_IN_LIST);
ASK:
  DO_ASK(&B, at->k);
  GO(0);
PROBE:
  DO_PROBE(A, at->k);
  GO(0);
WAIT:
  if (ct_is_waiting(match)) {
    LEAVE();
    match->core.phase = CANTRIP_ASKING;
    match->core.paused_at = ADDRESS();
    match->core.paused_base = base;
    return RUN_STOPPED;
  }
  ENGINE_GIVES(A, ct_collect_picks(match));
  GO(0);

CALL:
  DO_SPEND(0);
  A = 0;
  FAIL_UNLESS(registers = open_frame(match, base + at->b, ADDRESS() + 1, base), STOP_SIGNALLED);
  base += at->b;
  at = pack->code.items + at->k;
  OFFER_TO_NATIVE();
  DISPATCH();
RETURN:
  result = A;
returned:
  POP_FRAME();
  registers[at[-1].a] = result;
  OFFER_TO_NATIVE();
  DISPATCH_OFTEN_TO(HALT, SETTLE);
PASS:
  if (!sweep || !ct_sweep_on(match, sweep, match->run.event_reads, false)) {
    return RUN_PASSED;
  }
next_move:
  ct_show_move(match, sweep);
  at = pack->code.items + address;
  DISPATCH();
END_RULE : {
  /* Where the caller would only go on to the same event's next listener, that takes over the frame. */
  Event *heard = ct_end_rule(match, registers[-1] >> 32 == CODE_IMMEDIATE);
  if (heard) {
    at = pack->code.items + FACT_OF(match, hook_entry, ct_enter_rule(match, heard, registers));
    OFFER_TO_NATIVE();
    DISPATCH();
  }
  memcpy(&match->core.context, registers - RULE_HEADER, sizeof(Context));
  POP_FRAME();
  OFFER_TO_NATIVE();
  DISPATCH_OFTEN_TO(SETTLE, HEAR_ATTEMPT);
}
ATTEMPT:
  DO_ATTEMPT(B, (&B)[1], registers, at->k);
  at += (result ? at->jump : 0) + 1;
  DISPATCH_OFTEN_TO(HEAR_ATTEMPT, END_ATTEMPT);
END_ATTEMPT : {
  DO_END_ATTEMPT(A, B, (&B)[1], registers, at->k, at->d);
  at++;
  goto RETURN;
}
HEAR_ATTEMPT : {
  if (!HAS_OPENED((&B)[1])) {
    GO(0);
  }
  const Event *attempt = ct_event(match, event = match->core.context.event);
  if (attempt->next < attempt->end) {
    goto call_listener;
  }
  for (uint32_t i = 0; attempt->end && i < at->c; i++) {
    registers[i] = attempt->fields[i];
  }
  GO_IF(attempt->canceller != NO_HOOK);
}
SETTLE:
  FAIL_UNLESS(!match->core.togethers, STOP_SETTLE_IN_BATCH);
  if (ct_find_waiting(match)) {
    event = match->core.context.mark;
    goto call_listener;
  }
  GO(0);
IMMEDIATE:
  A = event = ct_find_immediate(match, (uint32_t)A, (uint32_t)B);
  if (event < B) {
    goto call_listener;
  }
  POP_FRAME();
  DISPATCH();
HALT:
  if (!sweep || !ct_sweep_on(match, sweep, match->run.event_reads, true)) {
    return RUN_RETURNED;
  }
  base += 1 + CALL_HEADER;
  registers += 1 + CALL_HEADER;
  goto next_move;

signalled:
  resume = ADDRESS() + 1;
interrupted: /* The immediate rules run in a frame of their own, which returns to `resume`. */
  FAIL_UNLESS(!(match->run.signal & SIGNAL_STOP), STOP_SIGNALLED);
  match->run.signal = 0;
  FAIL_UNLESS(registers = open_frame(match, base + at->frame + CALL_HEADER, resume, base), STOP_SIGNALLED);
  base += at->frame + CALL_HEADER;
  registers[0] = match->run.immediate_start;
  registers[1] = match->areas[AREA_QUEUE].count;
  at = pack->code.items + CODE_IMMEDIATE;
  DISPATCH();

call_listener: /* The rule returns to this same instruction, which then looks for the next. */
  FAIL_UNLESS(registers = open_frame(match, base + at->frame + RULE_HEADER, ADDRESS(), base), STOP_SIGNALLED);
  base += at->frame + RULE_HEADER;
  memcpy(registers - RULE_HEADER, &match->core.context, sizeof(Context));
  ct_enter_event(match, event);
  at = pack->code.items + FACT_OF(match, hook_entry, ct_enter_rule(match, ct_event(match, event), registers));
  OFFER_TO_NATIVE();
  DISPATCH();

in_native: /* It takes the frame over, and may spill it to the same place again. */
  result = registers[-1];
  match->areas[AREA_STACK].count = base - CALL_HEADER;
  outcome = pack->native->entrances[ADDRESS()](match, registers);
  RETURN_TO_FRAME();
  registers[-1] = result;
  result = outcome.value;
  if (outcome.result == RUN_RETURNED) {
    goto returned;
  }
  if (outcome.result == RUN_PASSED) {
    goto END_RULE;
  }
  if (outcome.result == RUN_STOPPED || match->core.phase == CANTRIP_ASKING) {
    return RUN_STOPPED;
  }
  at = pack->code.items + match->core.paused_at;
  base = match->core.paused_base;
  RETURN_TO_FRAME();
  DISPATCH();
}

/* Puts a frame on the stack, above a caller that has one register, for the result. */
static inline uint32_t push_call(Match *match, uint32_t return_address, const Word *arguments, uint32_t count) {
  uint32_t caller = match->areas[AREA_STACK].count;
  Word *registers = open_frame(match, caller + 1 + CALL_HEADER, return_address, caller);
  for (uint32_t i = 0; registers && i < count; i++) {
    registers[i] = arguments[i];
  }
  return registers ? caller + 1 + CALL_HEADER : 0;
}

static inline void take_over(Match *match, RunResult result) {
  if (result == RUN_SPILLED && match->core.phase != CANTRIP_ASKING) {
    run(match, match->core.paused_at, match->core.paused_base, NULL);
  }
}

ALWAYS_INLINE void run_and_drain(Match *match, uint32_t entry, const Word *arguments, uint32_t count) {
  const cantrip_native *native = match->pack->native;
  if (native && (entry == CODE_DRAIN || native->entrances[entry])) {
    take_over(match, native->run(match, entry, arguments));
    return;
  }
  uint32_t base = push_call(match, CODE_DRAIN, arguments, count);
  if (base) {
    run(match, entry, base, NULL);
  }
}

NEVER_INLINE void drain_refills(Match *match) {
  while (ct_refill_queue(match)) {
    run_and_drain(match, CODE_DRAIN, NULL, 0);
  }
}

static inline void run_epilogue(Match *match) {
  if (UNLIKELY(FACT(match, has_epilogue))) {
    match->core.has_changed = true;
    drain_refills(match);
  }
}

void ct_run(Match *match, uint32_t entry, const Word *arguments, uint32_t count) {
  run_and_drain(match, entry, arguments, count);
  run_epilogue(match);
}

void ct_finish_run(Match *match, RunResult result) {
  take_over(match, result);
  run_epilogue(match);
}

void ct_resume(Match *match) {
  CT_ASSERT(match->core.phase == CANTRIP_ASKING);
  match->core.phase = CANTRIP_PLAYING;
  match->run.idle_undo = match->run.undo.count;
  if (match->run.status == CANTRIP_OK && ct_reserve_area(match, AREA_STACK, HEADROOM)) {
    run(match, match->core.paused_at, match->core.paused_base, NULL);
  }
  if (UNLIKELY(FACT(match, has_epilogue))) {
    drain_refills(match);
  }
}

bool ct_interpret(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result) {
  uint32_t caller = match->areas[AREA_STACK].count;
  uint32_t signal = 0;
  if (!ct_begin_call(match, &signal)) {
    return false;
  }
  uint32_t base = push_call(match, CODE_HALT, arguments, count);
  bool has_returned = base && run(match, entry, base, NULL) == RUN_RETURNED;
  ct_end_call(match, signal);
  match->areas[AREA_STACK].count = caller;
  *result = has_returned ? match->areas[AREA_STACK].items[caller] : 0;
  return has_returned;
}

bool ct_call(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result) {
  return (match->pack->native ? match->pack->native->call : ct_interpret)(match, entry, arguments, count, result);
}

void ct_sweep(Match *match, const Sweep *sweep) {
  Sweep own = *sweep;
  own.has_kept = 0;
  uint32_t caller = match->areas[AREA_STACK].count;
  uint32_t base = push_call(match, CODE_HALT, sweep->registers, REGISTER_SUBJECT);
  if (base) {
    match->run.event_reads = 0;
    ct_show_move(match, sweep);
    run(match, FACT_OF(match, hook_entry, sweep->hook), base, &own);
  }
  match->areas[AREA_STACK].count = caller;
}

/* Clears a frame up to where the header of the next begins. */
static bool clear_frame(Match *match, uint32_t address, Word *registers, const Word *end) {
  const Instruction *code = match->pack->code.items;
  uint32_t entry = address;
  while (entry > 0 && !code[entry - 1].is_last) {
    entry--;
  }
  Registers *live = ct_allocate(&match->allocator, ct_routine_size(code + entry) * sizeof *live);
  if (live) {
    ct_find_live_registers(code + entry, live);
    for (uint32_t i = 0; registers + i < end; i++) {
      registers[i] = i <= UINT8_MAX && ct_has_register(&live[address - entry], i) ? registers[i] : 0;
    }
  }
  ct_release(&match->allocator, live);
  return live != NULL;
}

/* Whether the routine is a rule, which has a context before its frame. */
static bool is_in_rule(const Instruction *at) {
  while (!at->is_last) {
    at++;
  }
  return at->op == OP_END_RULE;
}

uint32_t ct_header_size(const Match *match, uint32_t address) {
  return is_in_rule(match->pack->code.items + address) ? RULE_HEADER : CALL_HEADER;
}

bool ct_clear_dead_registers(Match *match) {
  Words *stack = &match->areas[AREA_STACK];
  Word *end = stack->items + stack->count;
  Word *registers = stack->items + match->core.paused_base;
  for (uint32_t address = match->core.paused_at; address != CODE_DRAIN;) {
    if (!clear_frame(match, address, registers, end)) {
      return false;
    }
    end = registers - ct_header_size(match, address);
    address = (uint32_t)(registers[-1] >> 32);
    registers -= (uint32_t)registers[-1];
  }
  memset(stack->items, 0, (size_t)(end - stack->items) * sizeof(Word));
  return true;
}
