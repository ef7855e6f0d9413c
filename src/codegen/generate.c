/* Turns the typed tree into register bytecode. Locals have the low registers, and temporaries are taken above
 * them like a stack. */
#include "codegen/codegen.h"
#include "codegen/select.h"

enum { MAX_CODE = 1 << 22 };

/* Jumps that wait for their target are chained through their `jump` members. This is the last one's address plus 1. */
typedef uint32_t Jumps;

typedef struct Loop Loop;
struct Loop {
  uint32_t start;
  Jumps exits;
  int togethers;
  Opcode again; /* The instruction that ends a pass. */
  Loop *outer;
};

typedef struct {
  uint32_t address;
  const Routine *routine;
} PendingCall;

/* Where `return` goes in an action, or in a call that has been inlined. */
typedef struct {
  Jumps jumps;
  uint32_t target;
  int togethers;
} Exit;

typedef struct {
  Pack *pack;
  Arena *scratch;
  const Routine *routine;
  bool fuses; /* The body is the optimiser's. */
  Place place;
  uint32_t top;
  uint32_t frame;
  Loop *loop;
  int togethers;
  Exit *exit;
  uint32_t spender; /* The address, plus 1, of an instruction that spends and is sure to lead here; or 0. */
  Jumps failures;
  uint32_t kept_values;
  VECTOR(PendingCall) calls;
  VECTOR(Place) places; /* Of the instructions that the pack has no place for yet. */
  Instruction spare;
} Generator;

static void generate(Generator *g, const Node *node, uint32_t target);
static void branch(Generator *g, const Node *node, bool when, Jumps *jumps);
static void generate_instruction(Generator *g, const Selection *selection, uint32_t target);

static Instruction *emit(Generator *g, Opcode op, uint32_t a, uint32_t b, uint32_t c, Word k) {
  Pack *pack = g->pack;
  Instruction instruction = {.op = (uint8_t)op, .a = (uint8_t)a, .b = (uint8_t)b, .c = (uint8_t)c, .k = (int32_t)k};
  if (op == OP_SPEND && g->spender && !pack->arena.failed) {
    pack->code.items[g->spender - 1].k++;
    return &g->spare;
  }
  /* A reading that meets a cycle starts again, so no step is spent ahead of one either. */
  if (ct_opcode_has(op, SPENDS | JUMPS | RETURNS | MAY_LEAVE | CALLS_OUT)) {
    g->spender = ct_opcode_has(op, SPENDS) ? pack->code.count + 1 : 0;
  }
  if (!PUSH_MOVING(&pack->arena, g->places, g->place) || !PUSH_MOVING(&pack->arena, pack->code, instruction)) {
    return &g->spare;
  }
  return &pack->code.items[pack->code.count - 1];
}

/* Probes take instructions and registers of their own, which must not stop a pack that loads without them. */
static uint32_t most_code(const Pack *pack) {
  return pack->probing ? 4 * MAX_CODE : MAX_CODE;
}

/* Named triggers that pass their arguments on can make a short pack very long. */
static bool is_full(const Generator *g) {
  return g->pack->code.count > most_code(g->pack) || g->pack->arena.failed;
}

/* Makes the last instruction one of the waiting jumps. */
static void wait_for_target(Generator *g, Instruction *instruction, Jumps *jumps) {
  instruction->jump = (int32_t)*jumps;
  *jumps = g->pack->code.count;
}

static void land_at(Generator *g, Jumps jumps, uint32_t target) {
  while (jumps && !g->pack->arena.failed) {
    Instruction *instruction = &g->pack->code.items[jumps - 1];
    Jumps earlier = (Jumps)instruction->jump;
    instruction->jump = (int32_t)target - (int32_t)jumps;
    jumps = earlier;
  }
}

static void land(Generator *g, Jumps jumps) {
  g->spender = jumps ? 0 : g->spender;
  land_at(g, jumps, g->pack->code.count);
}

static void jump(Generator *g, Jumps *jumps) {
  wait_for_target(g, emit(g, OP_JUMP, 0, 0, 0, 0), jumps);
}

static void jump_back(Generator *g, uint32_t target) {
  Jumps jumps = 0;
  jump(g, &jumps);
  land_at(g, jumps, target);
}

static uint32_t take_register(Generator *g) {
  g->frame = ++g->top > g->frame ? g->top : g->frame;
  return g->top - 1;
}

static void load(Generator *g, uint32_t target, Word value) {
  if (value >= INT32_MIN && value <= INT32_MAX) {
    emit(g, OP_LOAD, target, 0, 0, value);
  } else if (PUSH_MOVING(&g->pack->arena, g->pack->pool, value)) {
    emit(g, OP_LOAD_WIDE, target, 0, 0, g->pack->pool.count - 1);
  }
}

static void move(Generator *g, uint32_t target, uint32_t source) {
  if (target != source) {
    emit(g, OP_MOVE, target, source, 0, 0);
  }
}

static uint32_t in_new_register(Generator *g, const Node *node) {
  uint32_t target = take_register(g);
  generate(g, node, target);
  return target;
}

/* Returns a register that holds the value. It may be a local, so the caller must not write to it. */
static uint32_t operand(Generator *g, const Node *node) {
  return !node ? 0 : node->kind == NODE_LOCAL ? (uint32_t)node->value : in_new_register(g, node);
}

static void primitive(Generator *g, Builtin builtin, uint32_t target, uint32_t b, uint32_t c) {
  if (builtin == BUILTIN_list_push) {
    emit(g, OP_PUSH, target, c, 0, 0);
  } else {
    emit(g, OP_PRIMITIVE, target, b, c, builtin)->jump = b || c ? 2 : 0;
  }
}

static void statement(Generator *g, const Node *node) {
  uint32_t top = g->top;
  generate(g, node, take_register(g));
  g->top = top;
}

/* Generates all of a block but its last item, which it returns. */
static const Node *lead_up_to_last(Generator *g, const Node *block) {
  const Node *item = block->a;
  for (; item->next; item = item->next) {
    statement(g, item);
  }
  return item;
}

/* Tests the register for 0, which is also none and false, and jumps if the result is `when`. */
static void jump_on_zero(Generator *g, uint32_t value, bool when, Jumps *jumps) {
  Instruction *instruction = emit(g, OP_IF_EQUAL_K, value, 0, 0, 0);
  instruction->d = when;
  wait_for_target(g, instruction, jumps);
}

static void branch_on_test(Generator *g, const Node *node, const Selection *test, bool when, Jumps *jumps) {
  bool is_second_first = node->kind == NODE_LESS && node->flag;
  uint32_t b = is_second_first ? operand(g, test->operands[1]) : 0;
  uint32_t a = operand(g, test->operands[0]);
  b = is_second_first ? b : operand(g, test->operands[1]);
  g->place = test->blamed->place;
  Jumps onward = 0;
  if (test->allows_none) {
    jump_on_zero(g, b, true, when ? &onward : jumps);
  }
  Instruction *instruction = emit(g, test->op, a, b, 0, test->k);
  instruction->d = when != test->d;
  wait_for_target(g, instruction, jumps);
  land(g, onward);
}

/* Jumps if the node's value is `when`, and otherwise goes on. */
static void branch(Generator *g, const Node *node, bool when, Jumps *jumps) {
  Selection test;
  uint32_t top = g->top;
  if (is_full(g)) {
    return;
  }
  if (node->kind == NODE_NOT) {
    branch(g, node->a, !when, jumps);
  } else if (node->kind == NODE_AND || node->kind == NODE_OR) {
    Jumps decided = 0;
    bool deciding = node->kind == NODE_OR;
    branch(g, node->a, deciding, deciding == when ? jumps : &decided);
    branch(g, node->b, when, jumps);
    land(g, decided);
  } else if (ct_select(g->pack, node, g->fuses, &test) && ct_opcode_has(test.op, TESTS)) {
    branch_on_test(g, node, &test, when, jumps);
  } else if (node->kind == NODE_BLOCK && node->a) {
    branch(g, lead_up_to_last(g, node), when, jumps);
  } else if (node->kind == NODE_CONSTANT) {
    if ((node->value != 0) == when) {
      jump(g, jumps);
    }
  } else {
    jump_on_zero(g, operand(g, node), !when, jumps);
  }
  g->top = top;
}

static void generate_truth(Generator *g, const Node *node, uint32_t target) {
  Jumps fails = 0;
  load(g, target, false);
  branch(g, node, false, &fails);
  load(g, target, true);
  land(g, fails);
}

/* Starts a loop that puts each item of the source in the register. A `where` becomes a test inside it. With
 * `passes_none`, a zone that is none gives one pass, whose item is none. */
static void begin_loop(Generator *g, const Node *source, uint32_t item, bool passes_none, Loop *loop) {
  if (source->kind == NODE_WHERE) {
    Jumps skips = 0;
    begin_loop(g, source->a, (uint32_t)source->value, false, loop);
    branch(g, source->b, false, &skips);
    land_at(g, skips, loop->start);
    move(g, item, (uint32_t)source->value);
    return;
  }
  Opcode op = source->kind == NODE_RANGE ? OP_NEXT_IN_RANGE : source->type.list ? OP_NEXT_IN_LIST : OP_NEXT_IN_ZONE;
  uint32_t cursor = in_new_register(g, op == OP_NEXT_IN_RANGE ? source->a : source);
  uint32_t left = op == OP_NEXT_IN_RANGE ? in_new_register(g, source->b) : 0;
  Jumps no_zone = 0;
  g->place = source->place;
  if (op == OP_NEXT_IN_RANGE) {
    primitive(g, BUILTIN_range_size, left, cursor, left);
  } else if (source->kind == NODE_ZONE && !is_full(g)) {
    g->pack->code.items[g->pack->code.count - 1].op = OP_ZONE_FIRST;
  } else if (op == OP_NEXT_IN_ZONE) {
    if (passes_none) {
      load(g, item, 0);
    }
    jump_on_zero(g, cursor, true, &no_zone);
    emit(g, OP_ZONE_FIRST, cursor, cursor, 0, 0);
  }
  Opcode again = op == OP_NEXT_IN_RANGE  ? OP_AGAIN_IN_RANGE
                 : op == OP_NEXT_IN_LIST ? OP_AGAIN_IN_LIST
                                         : OP_AGAIN_IN_ZONE;
  *loop = (Loop){.start = g->pack->code.count, .togethers = g->togethers, .again = again, .outer = g->loop};
  wait_for_target(g, emit(g, op, item, cursor, left, 0), &loop->exits);
  land_at(g, no_zone, loop->start + passes_none);
}

/* A loop over items ends with a copy of its first instruction, which saves a jump on each pass. */
static void end_loop(Generator *g, const Loop *loop) {
  Instruction first = is_full(g) ? g->spare : g->pack->code.items[loop->start];
  if (loop->again != OP_JUMP && !is_full(g)) {
    Jumps again = 0;
    g->place = g->places.items[loop->start - g->pack->places.count];
    wait_for_target(g, emit(g, loop->again, first.a, first.b, first.c, first.k), &again);
    land_at(g, again, loop->start + 1);
  } else {
    jump_back(g, loop->start);
  }
  land(g, loop->exits);
}

static void add_to_list(Generator *g, uint32_t list, const Node *item) {
  uint32_t top = g->top;
  primitive(g, item->type.list ? BUILTIN_list_join : BUILTIN_list_push, list, list, operand(g, item));
  g->top = top;
}

static void generate_items(Generator *g, const Node *source, uint32_t target) {
  Loop loop;
  uint32_t item = source->kind == NODE_WHERE ? (uint32_t)source->value : take_register(g);
  load(g, target, 0);
  begin_loop(g, source, item, false, &loop);
  primitive(g, BUILTIN_list_push, target, target, item);
  end_loop(g, &loop);
}

/* The first value is taken as it is, so that 0 is the result only when there are no items. */
static void fold_extreme(Generator *g, const Node *node, uint32_t target, uint32_t started, const Loop *loop) {
  Jumps later = 0;
  uint32_t value = operand(g, node->b);
  jump_on_zero(g, started, false, &later);
  load(g, started, true);
  move(g, target, value);
  jump_back(g, loop->start);
  land(g, later);
  emit(g, node->fold == FOLD_MAX ? OP_MAX : OP_MIN, target, target, value, 0);
}

static void generate_fold(Generator *g, const Node *node, uint32_t target) {
  Loop loop;
  Fold fold = node->fold;
  uint32_t started = take_register(g);
  if (fold == FOLD_MAX || fold == FOLD_MIN) {
    load(g, started, false);
  }
  if (node->flag) {
    load(g, (uint32_t)node->value, 0); /* Or it would seem to be live from the start of the routine. */
  }
  load(g, target, fold == FOLD_ALL);
  begin_loop(g, node->a, (uint32_t)node->value, false, &loop);
  if (ct_is_quantifier(node)) {
    Jumps again = 0;
    branch(g, node->b, fold == FOLD_ALL, &again);
    land_at(g, again, loop.start);
    load(g, target, fold == FOLD_ANY);
    land(g, loop.exits);
    return;
  }
  if (fold == FOLD_SUM && g->fuses && node->b->kind == NODE_CONSTANT && node->b->value == 1) {
    emit(g, OP_COUNT, target, target, 0, 0);
  } else if (fold == FOLD_SUM) {
    emit(g, OP_ADD, target, target, operand(g, node->b), 0);
  } else if (fold == FOLD_MAX || fold == FOLD_MIN) {
    fold_extreme(g, node, target, started, &loop);
  } else {
    if (fold == FOLD_KEYED) {
      primitive(g, BUILTIN_list_push, target, target, (uint32_t)node->value);
    }
    add_to_list(g, target, node->b);
  }
  end_loop(g, &loop);
}

/* In a veto, a fold or a modified value that reads no local from outside may be the same for many moves. */
static void generate_shared(Generator *g, const Node *node, const Selection *reading, uint32_t target) {
  Jumps known = 0;
  uint32_t fields = 0;
  uint32_t number = g->kept_values;
  bool is_kept = g->fuses && g->routine->is_swept && number < MAX_KEPT_VALUES && ct_is_self_contained(node, &fields);
  if (is_kept) {
    g->kept_values++;
    wait_for_target(g, emit(g, OP_RECALL, target, 0, 0, number), &known);
  }
  if (reading) {
    generate_instruction(g, reading, target);
  } else {
    generate_fold(g, node, target);
  }
  if (is_kept) {
    emit(g, OP_KEEP, target, 0, 0, number)->jump = (int32_t)fields;
    land(g, known);
  }
}

static bool is_steady_in(const Node *loop, const Node *node) {
  return ct_node_has(node, IS_AT_HAND) && (node->kind != NODE_LOCAL || node->value != loop->value);
}

/* Whether the loop only moves each item of a list to one place. */
static bool moves_all(const Node *loop) {
  const Node *body = loop->b;
  return loop->a->type.list && loop->a->kind != NODE_WHERE && loop->a->kind != NODE_RANGE &&
         ct_is_builtin(body, BUILTIN_move) && body->a->kind == NODE_LOCAL && body->a->value == loop->value &&
         is_steady_in(loop, body->b) && is_steady_in(loop, body->c);
}

static void generate_loop(Generator *g, const Node *node) {
  Loop loop = {.start = g->pack->code.count, .togethers = g->togethers, .again = OP_JUMP, .outer = g->loop};
  if (node->kind == NODE_FOR && g->fuses && moves_all(node)) {
    Node rest = *node->b;
    rest.builtin = BUILTIN_move_unheard;
    rest.type = node->a->type;
    rest.place = node->a->place;
    rest.a = node->a;
    begin_loop(g, &rest, (uint32_t)node->value, false, &loop);
  } else if (node->kind == NODE_FOR) {
    begin_loop(g, node->a, (uint32_t)node->value, node->flag, &loop);
  } else {
    g->spender = 0;
    branch(g, node->a, false, &loop.exits);
    g->place = node->place;
    emit(g, OP_SPEND, 0, 0, 0, 0);
  }
  g->loop = &loop;
  statement(g, node->b);
  g->loop = loop.outer;
  end_loop(g, &loop);
}

static void leave_togethers(Generator *g, int depth) {
  for (int i = g->togethers; i > depth; i--) {
    primitive(g, BUILTIN_end_together, take_register(g), 0, 0);
  }
}

static void generate_exit(Generator *g, const Node *node) {
  Exit *exit = node->kind == NODE_RETURN ? g->exit : NULL;
  uint32_t value = exit ? exit->target : operand(g, node->a);
  if (exit && node->a) {
    generate(g, node->a, value);
  }
  leave_togethers(g, exit ? exit->togethers : node->kind == NODE_RETURN ? 0 : g->loop->togethers);
  if (node->kind == NODE_BREAK) {
    jump(g, &g->loop->exits);
  } else if (node->kind == NODE_CONTINUE) {
    jump_back(g, g->loop->start);
  } else if (exit) {
    jump(g, &exit->jumps);
  } else {
    emit(g, g->routine->kind == ROUTINE_RULE ? OP_END_RULE : OP_RETURN, value, 0, 0, node->a != NULL);
  }
}

static void generate_with_exit(Generator *g, const Node *body, uint32_t target) {
  Exit exit = {.target = target, .togethers = g->togethers};
  Exit *outer = g->exit;
  g->exit = &exit;
  statement(g, body);
  g->exit = outer;
  land(g, exit.jumps);
}

static void generate_if(Generator *g, const Node *node, uint32_t target) {
  Jumps otherwise = 0;
  Jumps end = 0;
  branch(g, node->a, false, &otherwise);
  generate(g, node->b, target);
  if (node->c) {
    jump(g, &end);
    land(g, otherwise);
    generate(g, node->c, target);
  }
  land(g, node->c ? end : otherwise);
}

/* None, zero and the empty list are the same word, so a zone that is none is its own count, end and list. */
static void generate_zone_reading(Generator *g, const Selection *reading, uint32_t target) {
  Jumps no_zone = 0;
  uint32_t value = in_new_register(g, reading->operands[0]);
  g->place = reading->blamed->place;
  jump_on_zero(g, value, true, &no_zone);
  emit(g, reading->op, value, value, 0, reading->k)->jump = reading->op == OP_PRIMITIVE;
  land(g, no_zone);
  move(g, target, value);
}

static void generate_instruction(Generator *g, const Selection *selection, uint32_t target) {
  uint32_t b = operand(g, selection->operands[0]);
  uint32_t c = operand(g, selection->operands[1]);
  uint32_t d = selection->operands[2] ? operand(g, selection->operands[2]) : selection->d;
  Word k = selection->k;
  g->place = selection->blamed->place;
  if (selection->op == OP_GET_ANY && !selection->operands[1]) {
    c = take_register(g);
    load(g, c, k);
    k = 0;
  }
  Instruction *instruction = emit(g, selection->op, target, b, c, k);
  instruction->d = (uint8_t)d;
  instruction->jump = selection->jump;
  for (int i = 0; selection->op == OP_PRIMITIVE && i < 3 && selection->operands[i]; i++) {
    instruction->jump = i + 1;
  }
}

/* The arguments go in consecutive registers. */
static void generate_call(Generator *g, const Node *node, const Selection *call, uint32_t target) {
  for (int i = 0; node->kind == NODE_CALL && i < CALL_HEADER; i++) {
    take_register(g);
  }
  uint32_t first = g->top;
  EACH_NODE(argument, node->a) {
    in_new_register(g, argument);
  }
  g->place = node->place;
  if (node->kind == NODE_CALL) {
    (void)PUSH_MOVING(g->scratch, g->calls, ((PendingCall){g->pack->code.count, node->routine}));
  }
  emit(g, call->op, target, first, g->top - first, call->k);
}

static void generate_selected(Generator *g, const Node *node, const Selection *selection, uint32_t target) {
  if (ct_opcode_has(selection->op, TESTS)) {
    g->place = selection->blamed->place;
    generate_truth(g, node, target);
  } else if (ct_node_has(node, HAS_ITEMS)) {
    generate_call(g, node, selection, target);
  } else if (selection->allows_none) {
    generate_zone_reading(g, selection, target);
  } else if (selection->op == OP_GET_MODIFIED) {
    generate_shared(g, node, selection, target);
  } else {
    generate_instruction(g, selection, target);
  }
}

/* These work out all their operands before they write their result, so it can go straight to a local. */
static bool writes_last(const Generator *g, const Node *node) {
  Selection selection;
  while (node->kind == NODE_BLOCK && node->a) {
    for (node = node->a; node->next;) {
      node = node->next;
    }
  }
  return ct_select(g->pack, node, g->fuses, &selection) ? !ct_opcode_has(selection.op, TESTS)
                                                        : ct_node_has(node, IS_AT_HAND);
}

static void generate_store(Generator *g, const Node *node, uint32_t target) {
  uint32_t value = writes_last(g, node->a) ? (uint32_t)node->value : target;
  generate(g, node->a, value);
  move(g, (uint32_t)node->value, value);
}

static void generate_together(Generator *g, const Node *node, uint32_t target) {
  primitive(g, BUILTIN_begin_together, target, 0, 0);
  g->togethers++;
  statement(g, node->a);
  leave_togethers(g, g->togethers - 1);
  g->togethers--;
}

static void generate_structure(Generator *g, const Node *node, uint32_t target) {
  switch (node->kind) {
  case NODE_CONSTANT:
  case NODE_GAME:
    load(g, target, node->kind == NODE_GAME ? g->pack->game : node->value);
    break;
  case NODE_LOCAL:
    move(g, target, (uint32_t)node->value);
    break;
  case NODE_AND:
  case NODE_OR:
  case NODE_NOT:
    generate_truth(g, node, target);
    break;
  case NODE_IF:
    generate_if(g, node, target);
    break;
  case NODE_LIST:
    load(g, target, 0);
    EACH_NODE(item, node->a) {
      add_to_list(g, target, item);
    }
    break;
  case NODE_RANGE:
  case NODE_WHERE:
    generate_items(g, node, target);
    break;
  case NODE_FOLD:
    generate_shared(g, node, NULL, target);
    break;
  case NODE_PROBE:
    generate(g, node->a, target);
    emit(g, OP_PROBE, target, 0, 0, node->value);
    break;
  case NODE_BLOCK:
    if (node->a) {
      generate(g, lead_up_to_last(g, node), target);
    }
    break;
  case NODE_INLINED:
    generate_with_exit(g, node->a, target);
    break;
  case NODE_STORE:
    generate_store(g, node, target);
    break;
  case NODE_FOR:
  case NODE_WHILE:
    generate_loop(g, node);
    break;
  case NODE_REQUIRE:
    if (!node->flag) {
      branch(g, node->a, false, &g->failures);
    }
    break;
  case NODE_TOGETHER:
    generate_together(g, node, target);
    break;
  case NODE_BREAK:
  case NODE_CONTINUE:
  case NODE_RETURN:
    generate_exit(g, node);
    break;
#define OPERATION_CASE(name, facts) case NODE_##name:
    OPERATIONS(OPERATION_CASE) /* Each of these is one instruction. */
    break;
  }
}

static void generate(Generator *g, const Node *node, uint32_t target) {
  Selection selection;
  uint32_t top = g->top;
  if (is_full(g)) {
    return;
  }
  g->place = node->place;
  if (!ct_node_has(node, IS_AT_HAND) && ct_select(g->pack, node, g->fuses, &selection)) {
    generate_selected(g, node, &selection, target);
  } else {
    generate_structure(g, node, target);
  }
  g->top = top;
}

/* The three stages: the vetoes, the attempt's other rules, and then the change with its event. */
static void generate_action(Generator *g, const Routine *routine, const Node *body) {
  Jumps cancelled = 0;
  uint32_t result = take_register(g);
  uint32_t context = g->top;
  uint32_t id = routine->action->id;
  uint32_t count = routine->action->attempt->fields.count;
  for (int i = 0; i < ATTEMPT_WORDS; i++) {
    take_register(g);
  }
  wait_for_target(g, emit(g, OP_ATTEMPT, 0, context, count, id), &cancelled);
  wait_for_target(g, emit(g, OP_HEAR_ATTEMPT, 0, context, count, id), &cancelled);
  generate_with_exit(g, body, result);
  g->place = routine->place;
  for (int is_done = 1; is_done >= 0; is_done--) {
    emit(g, OP_END_ATTEMPT, result, context, count, id)->d = (uint8_t)is_done;
    emit(g, OP_RETURN, result, 0, 0, true);
    land(g, is_done ? cancelled : 0);
  }
}

/* A jump to a jump goes straight on, and a jump to the end of a rule ends it. */
static void shorten_jumps(Instruction *at, const Instruction *end) {
  for (; at < end; at++) {
    if (!ct_opcode_has(at->op, JUMPS)) {
      continue;
    }
    const Instruction *target = at + 1 + at->jump;
    if (target->op == OP_JUMP) {
      at->jump += 1 + target->jump;
    } else if (at->op == OP_JUMP && ct_opcode_has(target->op, RETURNS)) {
      *at = *target;
    }
  }
}

static void generate_body(Generator *g, const Routine *routine, const Node *body, uint32_t locals) {
  g->routine = routine;
  g->fuses = body != routine->body;
  g->place = routine->place;
  g->frame = g->top = locals;
  g->failures = g->spender = g->kept_values = 0;
  if (routine->kind == ROUTINE_ACTION) {
    generate_action(g, routine, body);
    return;
  }
  if (routine->kind == ROUTINE_RULE && g->pack->finds_loops) {
    primitive(g, BUILTIN_watch_for_loop, take_register(g), 0, 0);
  }
  statement(g, body);
  land(g, g->failures);
  emit(g,
       routine->kind == ROUTINE_RULE        ? OP_END_RULE
       : routine->kind == ROUTINE_PURE_RULE ? OP_PASS
                                            : OP_RETURN,
       0, 0, 0, 0);
}

static void keep_places(Generator *g) {
  for (uint32_t i = 0; i < g->places.count; i++) {
    ct_add_code_place(&g->pack->places, &g->pack->arena, g->places.items[i]);
  }
  g->places.count = 0;
}

static bool generate_routine(void *user, Routine *routine, FastBody fast) {
  Generator *g = user;
  Pack *pack = g->pack;
  uint32_t calls = g->calls.count;
  routine->entry = pack->code.count;
  if (fast.body) {
    generate_body(g, routine, fast.body, fast.locals);
  }
  if (!fast.body || (g->frame > MAX_REGISTERS && !is_full(g))) {
    pack->code.count = routine->entry;
    g->places.count = 0;
    g->calls.count = calls;
    generate_body(g, routine, routine->body, routine->locals);
  }
  if (!is_full(g)) {
    shorten_jumps(pack->code.items + routine->entry, pack->code.items + pack->code.count);
  }
  if (pack->code.count > most_code(pack)) {
    ct_error(&pack->diagnostics, routine->place, "the pack passes %d instructions here", MAX_CODE);
  } else if (g->frame > (pack->probing ? UINT8_MAX : MAX_REGISTERS)) {
    ct_error(&pack->diagnostics, routine->place, TOO_MANY_REGISTERS, MAX_REGISTERS);
  }
  for (uint32_t i = routine->entry; i < pack->code.count; i++) {
    pack->code.items[i].frame = (uint8_t)g->frame;
    pack->code.items[i].is_last = i + 1 == pack->code.count;
  }
  keep_places(g);
  return !is_full(g);
}

void ct_generate(const Program *program) {
  Pack *pack = program->pack;
  Routine **routines = program->routines->items;
  Generator g = {.pack = pack, .scratch = program->scratch};
  if (pack->code.count == 0) {
    emit(&g, OP_HALT, 0, 0, 0, 0);
    emit(&g, OP_SETTLE, 0, 0, 0, 0)->frame = 1;
    emit(&g, OP_HALT, 0, 0, 0, 0);
    Instruction *last = emit(&g, OP_IMMEDIATE, 0, 1, 0, 0);
    last->frame = 2;
    last->is_last = true;
    keep_places(&g);
  }
  for (uint32_t i = 0; i < pack->hooks.count && !program->is_lone; i++) {
    const Hook *hook = pack->hooks.items[i];
    hook->routine->is_swept = hook->stage == STAGE_VETO && hook->rule->event->action->offer;
  }
  ct_optimise(program, generate_routine, &g);
  for (uint32_t i = 0; i < program->routines->count; i++) {
    routines[i]->body = NULL;
    routines[i]->compressed_body = NULL;
  }
  for (uint32_t i = 0; i < g.calls.count && !pack->arena.failed; i++) {
    pack->code.items[g.calls.items[i].address].k = (int32_t)g.calls.items[i].routine->entry;
  }
}
