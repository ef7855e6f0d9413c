/* Chooses the instruction that does a node: a plain one, or one that does a common shape of several nodes at once. */
#include "codegen/select.h"

/* The plain instruction for each operation. The table below does not compile if one is missing. */
enum {
  FOR_FIELD = OP_GET,
  FOR_ANY_FIELD = OP_GET_ANY,
  FOR_ZONE = OP_ZONE,
  FOR_INDEX = OP_INDEX,
  FOR_EVENT_FIELD = OP_EVENT,
  FOR_SET_EVENT_FIELD = OP_SET_EVENT,
  FOR_ADD = OP_ADD,
  FOR_SUBTRACT = OP_SUBTRACT,
  FOR_MULTIPLY = OP_MULTIPLY,
  FOR_DIVIDE = OP_DIVIDE,
  FOR_MODULO = OP_MODULO,
  FOR_MIN = OP_MIN,
  FOR_MAX = OP_MAX,
  FOR_SET_OF = OP_BIT,
  FOR_UNION = OP_UNION,
  FOR_WITHOUT = OP_WITHOUT,
  FOR_EQUAL = OP_IF_EQUAL,
  FOR_LESS = OP_IF_LESS,
  FOR_IN_SET = OP_IF_HAS,
  FOR_IN_ZONE = OP_IF_IN,
  FOR_IS_KIND = OP_IF_IS,
  FOR_IS_LISTING = OP_IF_LISTING,
  FOR_LIST_COUNT = OP_LIST_COUNT,
  FOR_ZONE_COUNT = OP_ZONE_COUNT,
  FOR_ZONE_FIRST = OP_ZONE_FIRST,
  FOR_ZONE_OF = OP_ZONE_OF,
  FOR_DEFINITION_OF = OP_DEFINITION_OF,
  FOR_BUILTIN = OP_PRIMITIVE,
  FOR_SPATIAL = OP_SPATIAL,
  FOR_CALL = OP_CALL,
  FOR_EMIT = OP_EMIT,
  FOR_ATTACH = OP_ATTACH,
  FOR_CAN = OP_CAN,
  FOR_OFFER = OP_OFFER,
  FOR_TIMER = OP_TIMER,
  FOR_ASK = OP_ASK,
  FOR_WAIT = OP_WAIT,
  FOR_SETTLE = OP_SETTLE,
  FOR_SPEND = OP_SPEND
};

#define PLAIN_OPCODE(name, facts) [NODE_##name] = FOR_##name,
static const uint8_t PLAIN_OPCODES[] = {OPERATIONS(PLAIN_OPCODE)};

/* Whether it is a constant that fits in an instruction, with room to add 1. */
static bool is_small(const Node *node) {
  return node->kind == NODE_CONSTANT && node->value > INT32_MIN && node->value < INT32_MAX;
}

static void choose(Selection *selection, Opcode op, const Node *first, const Node *second, Word k) {
  *selection = (Selection){.op = op, .k = k, .operands = {first, second}, .blamed = selection->blamed};
}

/* Unfused, GET_ANY has the field's id in k, which the generator loads. Its `jump` is for reads.c. */
static void select_field(const Pack *pack, const Node *node, bool fuses, Selection *selection) {
  const Field *field = node->field;
  bool is_entity = field->type.base == TYPE_ENTITY;
  if (field->is_lent) {
    choose(selection, OP_GET_ANY, node->a, NULL, field->id);
    selection->d = node->flag;
  } else if (field->is_modified && !node->flag) {
    choose(selection, fuses ? OP_GET_MODIFIED : OP_GET_ANY, node->a, NULL, field->id);
  } else if (fuses && node->a->kind == NODE_GAME && !field->is_const) {
    choose(selection, is_entity ? OP_GAME_ENTITY : OP_GAME, NULL, NULL, pack->game + field->offset);
  } else if (fuses && node->a->kind == NODE_EVENT_FIELD && !is_entity) {
    choose(selection, field->is_const ? OP_EVENT_CONST : OP_EVENT_GET, NULL, NULL, field->offset);
    selection->jump = (int32_t)node->a->value;
  } else {
    choose(selection,
           field->is_const ? OP_GET_CONST
           : is_entity     ? OP_GET_ENTITY
                           : OP_GET,
           node->a, NULL, field->offset);
  }
  selection->jump = selection->op == OP_GET_ANY ? (int32_t)field->id + 1 : selection->jump;
}

/* An element whose number is known only in play, of a field that nothing modifies. */
static void select_element(const Pack *pack, const Node *node, Selection *selection) {
  const Field *first = node->field;
  if (!first || first->is_const || first->is_lent || first->type.base == TYPE_ENTITY || node->b->kind != NODE_ADD) {
    return;
  }
  for (uint32_t i = 0; i < first->indexing.count && !node->flag; i++) {
    if (pack->fields.items[first->id + i]->is_modified) {
      return;
    }
  }
  choose(selection, OP_GET_ELEMENT, node->a, node->b->a, first->offset);
  selection->jump = (int32_t)first->indexing.count;
}

static void select_zone(Opcode op, const Node *zone, Selection *selection) {
  bool is_computed = zone->b && zone->b->kind != NODE_CONSTANT;
  Word offset = zone->zone->offset + (zone->b && !is_computed ? zone->b->value * WORDS_OF(Zone) : 0);
  choose(selection, op, zone->a, is_computed ? zone->b : NULL, offset);
  selection->d = is_computed;
}

static void select_arithmetic(const Node *node, bool fuses, Selection *selection) {
  NodeKind kind = node->kind;
  bool swaps = fuses && kind != NODE_SUBTRACT && kind != NODE_DIVIDE && is_small(node->a);
  const Node *left = swaps ? node->b : node->a;
  const Node *right = swaps ? node->a : node->b;
  if (!is_small(right)) {
    return;
  }
  Word k = right->value;
  if (kind == NODE_ADD || kind == NODE_SUBTRACT) {
    choose(selection, OP_ADD_K, left, NULL, kind == NODE_ADD ? k : -k);
  } else if (fuses && kind != NODE_DIVIDE) {
    choose(selection, kind == NODE_MULTIPLY ? OP_MULTIPLY_K : kind == NODE_MIN ? OP_MIN_K : OP_MAX_K, left, NULL, k);
  } else if (fuses && k > 0) {
    choose(selection, k == 100 ? OP_HUNDREDTHS : OP_DIVIDE_K, left, NULL, k);
  }
}

static void select_assignment(const Pack *pack, const Node *node, Selection *selection) {
  const Field *field = pack->fields.items[node->b->value];
  if (ct_is_plain(field)) {
    choose(selection, pack->topics.items[field->changed_topic].is_heard ? OP_SET_HEARD : OP_SET, node->a, node->c,
           field->offset);
    selection->d = field->type.base == TYPE_ENTITY;
    selection->jump = (int32_t)field->id;
  }
}

/* A zone that is named, such as p1.hand, is always there. One that is worked out may be none, which holds nothing. */
static bool may_be_none(const Node *zone) {
  return zone->kind != NODE_ZONE;
}

static void fuse_builtin(const Pack *pack, const Node *node, Selection *selection) {
  static const uint8_t twins[BUILTIN_COUNT] = {[BUILTIN_clock] = OP_CLOCK,
                                               [BUILTIN_players] = OP_PLAYERS,
                                               [BUILTIN_number] = OP_NUMBER,
                                               [BUILTIN_list_at] = OP_LIST_AT,
                                               [BUILTIN_distance] = OP_DISTANCE};
  Builtin builtin = node->builtin;
  if (builtin == BUILTIN_list_at && ct_is_builtin(node->a, BUILTIN_players)) {
    choose(selection, OP_PLAYER, node->b, NULL, 0);
  } else if (builtin == BUILTIN_list_take && ct_is_builtin(node->a, BUILTIN_list_of_zone) && !may_be_none(node->a->a) &&
             ct_node_has(node->b, IS_AT_HAND)) {
    choose(selection, OP_PRIMITIVE, node->a->a, node->b, BUILTIN_take_from_zone);
    selection->blamed = node->a;
  } else if (twins[builtin]) {
    choose(selection, twins[builtin], node->a, node->b, 0);
  } else if (builtin == BUILTIN_set && node->b->kind == NODE_CONSTANT) {
    select_assignment(pack, node, selection);
  } else if (builtin == BUILTIN_mechanic || builtin == BUILTIN_zone_is) {
    choose(selection, builtin == BUILTIN_mechanic ? OP_MECHANIC : OP_IF_ZONE_IS, node->a, NULL, node->b->value);
  }
}

static bool is_stored_field(const Node *node) {
  return node->kind == NODE_FIELD && !node->field->is_const && !node->field->is_lent &&
         (!node->field->is_modified || node->flag) && node->a->kind == NODE_LOCAL;
}

static void select_comparison(const Node *node, bool fuses, Selection *selection) {
  const Node *left = node->a;
  const Node *right = node->b;
  bool is_equal = node->kind == NODE_EQUAL;
  if (fuses && is_equal && is_stored_field(left) && right->kind == NODE_CONSTANT && right->value == 0) {
    choose(selection, left->field->type.base == TYPE_ENTITY ? OP_IF_NONE : OP_IF_ZERO, left->a, NULL,
           left->field->offset);
    selection->blamed = left;
  } else if (is_small(right)) {
    choose(selection, is_equal ? OP_IF_EQUAL_K : OP_IF_LESS_K, left, NULL, right->value);
  } else if (is_small(left)) {
    /* k < x is the opposite of x < k + 1. */
    choose(selection, is_equal ? OP_IF_EQUAL_K : OP_IF_LESS_K, right, NULL, left->value + !is_equal);
    selection->d = !is_equal;
  }
}

static void fuse_membership(const Node *node, Selection *selection) {
  if (node->a->kind == NODE_CONSTANT) {
    choose(selection, OP_IF_HAS_K, node->b, NULL, node->a->value & 63);
  } else if (is_small(node->b) && node->b->value >= 0) {
    choose(selection, OP_IF_AMONG_K, node->a, NULL, node->b->value);
  }
}

/* count(list where it == value), for a value that is at hand. */
static bool fuse_count(const Node *node, Selection *selection) {
  const Node *where = node->a;
  if (node->fold != FOLD_SUM || where->kind != NODE_WHERE || node->b->kind != NODE_CONSTANT || node->b->value != 1) {
    return false;
  }
  const Node *test = where->b;
  bool is_plain_list = where->a->type.list && where->a->kind != NODE_WHERE && where->a->kind != NODE_RANGE;
  *selection = (Selection){.op = OP_COUNT_EQUAL, .operands = {where->a, test->b}, .blamed = node};
  return is_plain_list && test->kind == NODE_EQUAL && test->a->kind == NODE_LOCAL && test->a->value == where->value &&
         (test->b->kind == NODE_CONSTANT || (test->b->kind == NODE_LOCAL && test->b->value != where->value));
}

/* Improves on the plain instruction, where the node has another. */
static void refine(const Pack *pack, const Node *node, bool fuses, Selection *selection) {
  switch (node->kind) {
  case NODE_FIELD:
    select_field(pack, node, fuses, selection);
    break;
  case NODE_ANY_FIELD:
    selection->d = node->flag;
    if (node->field) {
      selection->jump = (int32_t)node->field->id + 1;
      selection->k = node->field->indexing.count;
    }
    if (fuses) {
      select_element(pack, node, selection);
    }
    break;
  case NODE_INDEX:
    selection->jump = (int32_t)node->c->value;
    break;
  case NODE_ZONE:
    select_zone(OP_ZONE, node, selection);
    break;
  case NODE_ZONE_COUNT:
  case NODE_ZONE_FIRST:
    selection->allows_none = may_be_none(node->a);
    if (fuses && !selection->allows_none) {
      select_zone(selection->op, node->a, selection);
    }
    break;
  case NODE_IS_KIND:
    selection->op = pack->lent && pack->kinds.items[node->value]->sort == SORT_DEFINITION ? OP_IF_IS_NOW : OP_IF_IS;
    break;
  case NODE_DEFINITION_OF:
    if (pack->lent) {
      choose(selection, OP_PRIMITIVE, node->a, NULL, BUILTIN_definition);
    }
    break;
  case NODE_IN_ZONE:
    selection->allows_none = may_be_none(node->b);
    break;
  case NODE_ADD:
  case NODE_SUBTRACT:
  case NODE_MULTIPLY:
  case NODE_DIVIDE:
  case NODE_MIN:
  case NODE_MAX:
    select_arithmetic(node, fuses, selection);
    break;
  case NODE_EQUAL:
  case NODE_LESS:
    select_comparison(node, fuses, selection);
    break;
  case NODE_IN_SET:
    if (fuses) {
      fuse_membership(node, selection);
    }
    break;
  case NODE_BUILTIN:
  case NODE_SPATIAL:
    selection->k = node->builtin;
    selection->operands[2] = node->c;
    selection->allows_none =
        (node->builtin == BUILTIN_list_of_zone || node->builtin == BUILTIN_zone_last) && may_be_none(node->a);
    if (fuses) {
      fuse_builtin(pack, node, selection);
    }
    break;
  default: /* The plain instruction is the only one. */
    break;
  }
}

static bool reads_only(const Node *node, Registers *own, uint32_t *fields) {
  if (!node) {
    return true;
  }
  if (ct_node_has(node, NAMES_LOCAL) && node->value > UINT8_MAX) {
    return false;
  }
  if (node->kind == NODE_LOCAL) {
    return ct_has_register(own, (uint32_t)node->value);
  }
  EACH_IN_A(item, node) {
    if (!reads_only(item, own, fields)) {
      return false;
    }
  }
  if (ct_node_has(node, NAMES_LOCAL)) {
    own->bits[node->value / 64] |= (uint64_t)1 << node->value % 64;
  }
  *fields |= node->kind == NODE_EVENT_FIELD ? 1U << node->value : 0;
  return reads_only(node->b, own, fields) && reads_only(node->c, own, fields);
}

bool ct_is_self_contained(const Node *node, uint32_t *fields) {
  Registers own = {{1 << REGISTER_SELF | 1 << REGISTER_THIS}};
  bool can_be_kept = node->kind == NODE_FOLD ? node->fold != FOLD_EACH && node->fold != FOLD_KEYED && !node->flag
                                             : !node->type.list && node->type.base != TYPE_TEXT;
  return can_be_kept && reads_only(node, &own, fields);
}

bool ct_select(const Pack *pack, const Node *node, bool fuses, Selection *selection) {
  if (!ct_node_has(node, IS_OPERATION)) {
    return fuses && node->kind == NODE_FOLD && fuse_count(node, selection);
  }
  *selection =
      (Selection){.op = PLAIN_OPCODES[node->kind], .k = node->value, .operands = {node->a, node->b}, .blamed = node};
  refine(pack, node, fuses, selection);
  return true;
}
