/* Runs pure code for a user that must know of every look at the match, such as one that answers for a seat.
 *
 * It does by itself only the instructions that work on registers and lists, or that tell which zone an entity is in, a
 * player's seat or the time. Any other goes to the user, so a new one shows nothing until that user allows it. */
#include "runtime/code/instructions.h"

/* One expression cannot call so deep, but modifiers that read one another could. */
enum { DEEPEST_STEPPED_CALL = 160 };

#define A registers[at->a]
#define B registers[at->b]
#define C registers[at->c]
#define STEPS match->run.steps_left

/* The filler has no place, so the fault is left without one. */
#define FAIL_UNLESS(condition, cause)                                                                                  \
  if (UNLIKELY(!(condition)))                                                                                          \
  return ct_stop_at(match, CODE_FILLER, cause), 0

#define ENGINE_GIVES(a, call)                                                                                          \
  result = (call);                                                                                                     \
  registers = match->areas[AREA_STACK].items + frame->base;                                                            \
  FAIL_UNLESS(match->run.status == CANTRIP_OK, STOP_SIGNALLED);                                                        \
  (a) = result

// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.
#define DOES(name, ...)                                                                                                \
  case OP_##name:                                                                                                      \
    DO_##name(__VA_ARGS__);                                                                                            \
    break
#define JUMPS_IF(condition, name, ...)                                                                                 \
  case OP_##name:                                                                                                      \
    DO_##name(__VA_ARGS__);                                                                                            \
    frame->at += (condition) ? at->jump : 0;                                                                           \
    break
#define TEST(name, ...) JUMPS_IF(result == at->d, name, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

/* The arguments may move with the stack. */
static Word call_pack(Stepper *stepper, Match *match, const Instruction *at, const Word *row) {
  Word arguments[MAX_ARGUMENTS] = {0};
  Word result = 0;
  CT_ASSERT(at->c <= MAX_ARGUMENTS);
  memcpy(arguments, row, at->c * sizeof(Word));
  StepCall call = {.code = match->pack->code.items, .entry = (uint32_t)at->k, .arguments = arguments, .count = at->c};
  if (stepper) {
    ct_step_through(stepper, match, &call, &result);
  } else {
    ct_call(match, call.entry, arguments, call.count, &result);
  }
  return result;
}

// NOLINTNEXTLINE(readability-function-size): a line for each instruction.
Word ct_look_as_host(Match *match, const StepFrame *frame) {
  const Instruction *at = frame->at;
  const Word *registers = match->areas[AREA_STACK].items + frame->base;
  const Word *heap = ct_heap(match);
  Word index = at->d ? C : 0;
  Word result = 0;
  switch (at->op) {
    DOES(GET, result, B, at->k);
    DOES(GET_ENTITY, result, B, at->k);
    DOES(GET_CONST, result, B, at->k);
    DOES(GET_ANY, result, B, C, at->d);
    DOES(ZONE, result, B, index, at->k);
    DOES(ZONE_COUNT, result, B, index, at->k);
    DOES(ZONE_FIRST, result, B, index, at->k);
    DOES(ZONE_OF, result, B);
    DOES(DEFINITION_OF, result, B);
    DOES(IF_IS, A, at->k);
    DOES(IF_IS_NOW, A, at->k);
    DOES(PRIMITIVE, result, B, C, registers[at->d], at->k);
    DOES(SPATIAL, result, &B, at->k);
    DOES(CAN, result, &B, at->k);
  default:
    ct_fault(match, "an expression cannot do this");
  }
  return result;
}

static void look(Stepper *stepper, Match *match, StepFrame *frame) {
  const Instruction *at = frame->at;
  Word result = stepper ? stepper->look(stepper, match, frame) : ct_look_as_host(match, frame);
  if (match->run.status == CANTRIP_OK && ct_opcode_has(at->op, TESTS)) {
    frame->at += (result != 0) == at->d ? at->jump : 0;
  } else if (match->run.status == CANTRIP_OK) {
    match->areas[AREA_STACK].items[frame->base + at->a] = result;
  }
}

NEVER_INLINE bool reads_inexact(StepFrame *frame) {
  const Instruction *at = frame->at;
  frame->reads_inexact = ct_registers_read(at).bits[0] & frame->inexact;
  if (at->a < WORD_BITS && ct_operands_of(at->op)[0] == 'A') {
    frame->inexact &= ~((uint64_t)1 << at->a);
  }
  return frame->reads_inexact;
}

/* Returns false if the routine passes or stops. */
// NOLINTNEXTLINE(readability-function-size): a line for each instruction.
static bool compute(Stepper *stepper, Match *match, StepFrame *frame, Word *value) {
  Word *registers = match->areas[AREA_STACK].items + frame->base;
  const Word *heap = ct_heap(match);
  Word result = 0;
  enum { FOR_THE_USER = -1 };
  for (;; frame->at++) {
    const Instruction *at = frame->at;
    int op = UNLIKELY(frame->inexact) && reads_inexact(frame) ? FOR_THE_USER : at->op;
    /* The user has started such a loop with a list. */
    if (stepper && (op == OP_NEXT_IN_ZONE || op == OP_AGAIN_IN_ZONE)) {
      op = op == OP_NEXT_IN_ZONE ? OP_NEXT_IN_LIST : OP_AGAIN_IN_LIST;
    }
    switch (op) {
      DOES(MOVE, A, B);
      DOES(LOAD, A, at->k);
      DOES(LOAD_WIDE, A, at->k);
      DOES(ADD, A, B, C);
      DOES(SUBTRACT, A, B, C);
      DOES(MULTIPLY, A, B, C);
      DOES(DIVIDE, A, B, C);
      DOES(MODULO, A, B, C);
      DOES(MIN, A, B, C);
      DOES(MAX, A, B, C);
      DOES(ADD_K, A, B, at->k);
      DOES(MULTIPLY_K, A, B, at->k);
      DOES(DIVIDE_K, A, B, at->k);
      DOES(HUNDREDTHS, A, B);
      DOES(MIN_K, A, B, at->k);
      DOES(MAX_K, A, B, at->k);
      DOES(COUNT, A, B);
      DOES(BIT, A, B);
      DOES(UNION, A, B, C);
      DOES(WITHOUT, A, B, C);
      DOES(NUMBER, A, B);
      DOES(CLOCK, A);
      DOES(PLAYERS, A);
      DOES(PLAYER, A, B);
      DOES(LIST_COUNT, A, B);
      DOES(LIST_AT, A, B, C);
      DOES(COUNT_EQUAL, A, B, C);
      DOES(DISTANCE, A, B, C);
      DOES(INDEX, A, B, at->k, at->jump);
      DOES(SPEND, at->k);
      DOES(PUSH, A, B);
      TEST(IF_EQUAL, A, B);
      TEST(IF_LESS, A, B);
      TEST(IF_EQUAL_K, A, at->k);
      TEST(IF_LESS_K, A, at->k);
      TEST(IF_HAS, A, B);
      TEST(IF_HAS_K, A, at->k);
      TEST(IF_AMONG_K, A, at->k);
      TEST(IF_IN, A, B);
      TEST(IF_ZONE_IS, A, at->k);
      JUMPS_IF(!result, NEXT_IN_ZONE, A, B, at->k);
      JUMPS_IF(!result, NEXT_IN_LIST, A, B, at->k);
      JUMPS_IF(!result, NEXT_IN_RANGE, A, B, C, at->k);
      JUMPS_IF(result, AGAIN_IN_ZONE, A, B, at->k);
      JUMPS_IF(result, AGAIN_IN_LIST, A, B, at->k);
      JUMPS_IF(result, AGAIN_IN_RANGE, A, B, C, at->k);
    case OP_JUMP:
      frame->at += at->jump;
      break;
    case OP_PROBE:
      break;
    case OP_CALL:
      ENGINE_GIVES(A, call_pack(stepper, match, at, &B));
      break;
    case OP_RETURN:
      *value = at->k ? A : 0;
      return true;
    case OP_PASS:
      return false;
    default:
      look(stepper, match, frame);
      frame->reads_inexact = false;
      registers = match->areas[AREA_STACK].items + frame->base;
      FAIL_UNLESS(match->run.status == CANTRIP_OK, STOP_SIGNALLED);
    }
  }
}

bool ct_step_through(Stepper *stepper, Match *match, const StepCall *call, Word *result) {
  Words *stack = &match->areas[AREA_STACK];
  StepFrame frame = {.at = call->code + call->entry, .base = stack->count, .inexact = call->inexact};
  *result = 0;
  if (stepper && stepper->depth == DEEPEST_STEPPED_CALL) {
    ct_overrun(match, "the rules call one another more than", DEEPEST_STEPPED_CALL, "deep");
  }
  if (match->run.status != CANTRIP_OK || !ct_spend(match, 1) || !ct_reserve_area(match, AREA_STACK, HEADROOM)) {
    return false;
  }
  for (uint32_t i = 0; i < call->count; i++) {
    stack->items[frame.base + i] = call->arguments[i];
  }
  stack->count += frame.at->frame;
  int unused = 0;
  int *depth = stepper ? &stepper->depth : &unused;
  ++*depth;
  bool has_returned = compute(stepper, match, &frame, result);
  --*depth;
  stack->count = frame.base;
  if (call->places) {
    ct_locate_fault(match, call->places, (uint32_t)(frame.at - call->code));
  }
  return has_returned;
}

/* The engine calls only the lines of modifiers and guards, which start with the entity and the record. */
static bool call_for_engine(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result) {
  Stepper *stepper = (Stepper *)match->pack;
  StepCall call = {.code = match->pack->code.items, .entry = entry, .arguments = arguments, .count = count};
  uint32_t signal = 0;
  *result = 0;
  CT_ASSERT(count > REGISTER_THIS);
  if (!stepper->may_run(stepper, (uint32_t)arguments[REGISTER_THIS]) || !ct_begin_call(match, &signal)) {
    return false;
  }
  bool has_returned = ct_step_through(stepper, match, &call, result);
  ct_end_call(match, signal);
  return has_returned;
}

void ct_init_stepper(Stepper *stepper, const Pack *pack) {
  static const cantrip_native back_end = {.call = call_for_engine};
  ct_copy_pack(&stepper->pack, pack);
  stepper->pack.native = &back_end;
}
