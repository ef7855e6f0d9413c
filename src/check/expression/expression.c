/* Checks expressions: the dispatch over their forms, and literals and choices. */
#include "base/integer.h"
#include "check/checker.h"

enum { MAX_CONSTANT_RANGE = 100000 };

static Node *check_number(Checker *checker, const Syntax *syntax) {
  Word divisor = 1;
  Word value = syntax->number;
  for (uint32_t i = 0; i < syntax->flags; i++) {
    divisor *= 10;
  }
  if (syntax->name) {
    Symbol *suffix = ct_resolve(checker, SPACE_SUFFIXES, syntax, "suffix");
    if (suffix) {
      ct_finish_symbol(checker, suffix, syntax->place);
    }
    if (!suffix || suffix->divisor <= 0) {
      return ct_poison(checker, syntax->place);
    }
    if (!ct_multiply(value, suffix->value, &value) || !ct_multiply(divisor, suffix->divisor, &divisor)) {
      return ct_reject(checker, syntax->place, "this overflows a 64-bit integer");
    }
  }
  if (value % divisor != 0) {
    return ct_reject(checker, syntax->place, "numbers are integers, and this does not come to a whole one");
  }
  return ct_constant(checker, INT_TYPE, value / divisor, syntax->place);
}

static Node *check_can(Checker *checker, const Syntax *call) {
  bool is_move = call->kind == SYNTAX_CALL && ct_find(checker, SPACE_MOVES, call);
  const Symbol *symbol =
      call->kind == SYNTAX_CALL ? ct_resolve(checker, is_move ? SPACE_MOVES : SPACE_CALLS, call, "action") : NULL;
  if (!symbol || symbol->kind != SYMBOL_ACTION) {
    return ct_reject(checker, call->place, "'can' takes an action with its arguments, as in: can play(agent, card)");
  }
  Action *action = symbol->target;
  if (!checker->is_lone) {
    action->is_asked = true;
  }
  Node *arguments = ct_check_attempt(checker, action, call);
  return ct_compose(checker, NODE_CAN, BOOL_TYPE, action->id, arguments, call->place);
}

static Node *check_unary(Checker *checker, const Syntax *syntax) {
  if (ct_same(syntax->name, "can")) {
    return check_can(checker, syntax->a);
  }
  if (ct_same(syntax->name, "-")) {
    Node *zero = ct_constant(checker, INT_TYPE, 0, syntax->place);
    return ct_arithmetic(checker, NODE_SUBTRACT, zero, ct_check_as(checker, syntax->a, INT_TYPE), syntax->place);
  }
  Node *node = ct_negate(checker, ct_check_as(checker, syntax->a, BOOL_TYPE));
  node->place = node->kind == NODE_CONSTANT ? syntax->place : node->place;
  return node;
}

/* One branch of a move's source, as a list like the other. There, none stands for [none]. */
static Node *as_offered(Checker *checker, Node *node, Type list) {
  if (node->kind == NODE_IF && ct_type_is(node->type, TYPE_ZONE)) {
    node->type = ct_list_of(ct_item_type(node->type));
    node->b = as_offered(checker, node->b, node->type);
    node->c = as_offered(checker, node->c, node->type);
    return node;
  }
  if (ct_type_is(node->type, TYPE_NONE) && ct_can_be_none(ct_item_of(list))) {
    return ct_finish_list(checker, node, list, node->place);
  }
  return ct_as_list(checker, node);
}

static Node *check_branch(Checker *checker, const Syntax *branch, Type hint, bool is_source) {
  checker->source = is_source ? branch : NULL;
  return ct_convert(checker, ct_check(checker, branch, hint), ANY_TYPE);
}

static Node *check_choice(Checker *checker, const Syntax *syntax, Type hint) {
  bool is_source = syntax == checker->source;
  Node *condition = ct_check_as(checker, syntax->a, BOOL_TYPE);
  Node *yes = check_branch(checker, syntax->b, hint, is_source);
  Node *no = check_branch(checker, syntax->c, hint.base == TYPE_ERROR ? yes->type : hint, is_source);
  if (yes->type.list != no->type.list) {
    Type list = yes->type.list ? yes->type : no->type;
    yes = is_source ? as_offered(checker, yes, list) : ct_as_list(checker, yes);
    no = is_source ? as_offered(checker, no, list) : ct_as_list(checker, no);
  }
  Type type = ANY_TYPE;
  if (!ct_unify(checker, yes->type, no->type, &type)) {
    return ct_convert(checker, no, yes->type);
  }
  Node *node = ct_branch(checker, NODE_IF, type, condition, yes);
  node->c = no;
  if (condition->kind == NODE_CONSTANT && (condition->value ? yes : no)->kind == NODE_CONSTANT) {
    return ct_constant(checker, type, (condition->value ? yes : no)->value, syntax->place);
  }
  return node;
}

static Node *check_form(Checker *checker, const Syntax *syntax, Type hint) {
  switch (syntax->kind) {
  case SYNTAX_NUMBER:
    return check_number(checker, syntax);
  case SYNTAX_TEXT:
    return ct_check_text(checker, syntax);
  case SYNTAX_NAME:
    return ct_check_name(checker, syntax, hint, NULL);
  case SYNTAX_LIST:
    return ct_check_list(checker, syntax, hint);
  case SYNTAX_POINT:
    return ct_check_point(checker, syntax);
  case SYNTAX_MEMBER:
    return ct_check_member(checker, syntax, NULL);
  case SYNTAX_INDEX:
    return ct_check_index(checker, syntax);
  case SYNTAX_CALL:
    return ct_check_call(checker, syntax, hint);
  case SYNTAX_UNARY:
    return check_unary(checker, syntax);
  case SYNTAX_BINARY:
    return ct_check_binary(checker, syntax, hint);
  case SYNTAX_WHERE:
    return ct_check_where(checker, syntax, hint);
  case SYNTAX_QUANTIFY:
    return ct_check_quantifier(checker, syntax);
  case SYNTAX_CHOICE:
    return check_choice(checker, syntax, hint);
  case SYNTAX_ASK:
    return ct_check_ask(checker, syntax, hint);
  case SYNTAX_PLACEHOLDER: /* These four are desugared, or checked with what holds them. */
  case SYNTAX_PARENTHESES:
  case SYNTAX_DOT_CALL:
  case SYNTAX_EACH_PLAYER:
  case SYNTAX_ERROR:
  case SYNTAX_KIND_COUNT:
    STATEMENT_KINDS(SYNTAX_CASE)
    OTHER_KINDS(SYNTAX_CASE)
    break;
  }
  return ct_check_statement(checker, syntax);
}

/* A call that is wrong as a whole leaves its arguments unchecked, but the cursor may be in one. */
static void take_notes(Checker *checker, const Syntax *syntax, const Node *node) {
  if (syntax->kind == SYNTAX_NAME || syntax->kind == SYNTAX_MEMBER) {
    ct_note_type(checker, syntax->place, node->type);
  }
  EACH_SYNTAX(argument, syntax->kind == SYNTAX_CALL ? syntax->a : NULL) {
    if (ct_seeks_within(checker, argument)) {
      ct_check(checker, argument, ANY_TYPE);
    }
  }
}

Node *ct_check(Checker *checker, const Syntax *syntax, Type hint) {
  if (ct_has_given_up(checker) || !ct_go_deeper(checker, 1, syntax->place) ||
      !ct_use_quota(checker, QUOTA_TERMS, 1, syntax->place)) {
    return ct_poison(checker, syntax->place);
  }
  checker->depth++;
  checker->latest = syntax->place;
  Node *node = check_form(checker, syntax, hint);
  if (checker->pack->notes) {
    take_notes(checker, syntax, node);
  }
  checker->depth--;
  node->syntax = syntax;
  return node;
}

Node *ct_check_as(Checker *checker, const Syntax *syntax, Type type) {
  return ct_convert(checker, ct_check(checker, syntax, ct_type_as_read(type)), type);
}

static Node *constant_range(Checker *checker, Node *range) {
  Word size = 0;
  if (!ct_subtract(range->b->value, range->a->value, &size) || size >= MAX_CONSTANT_RANGE) {
    return ct_reject(checker, range->place, "a constant range holds at most %d numbers", MAX_CONSTANT_RANGE);
  }
  Word list = 0;
  for (Word i = 0; i <= size && !ct_has_given_up(checker); i++) {
    list = ct_add_to_pool(checker, list, range->a->value + i);
  }
  return ct_constant(checker, range->type, list, range->place);
}

/* Finds a repeat of constants within a list. It would have been worked out, but for its size. */
static const Node *find_long_repeat(const Node *node) {
  bool is_builtin = node->kind == NODE_BUILTIN;
  if (ct_is_builtin(node, BUILTIN_list_repeat) && node->a->kind == NODE_CONSTANT && node->b->kind == NODE_CONSTANT) {
    return node;
  }
  const Node *found = NULL;
  if (is_builtin || node->kind == NODE_LIST) {
    EACH_IN_A(item, node) {
      found = found ? found : find_long_repeat(item);
    }
  }
  return found || !is_builtin || !node->b ? found : find_long_repeat(node->b);
}

Node *ct_require_constant(Checker *checker, Node *node) {
  if (ct_is_builtin(node, BUILTIN_stored_of_list)) {
    Word list = ct_require_constant(checker, node->a)->value;
    return ct_constant(checker, node->type, ct_store_constant(checker, list, node->place), node->place);
  }
  if (node->kind == NODE_RANGE && node->a->kind == NODE_CONSTANT && node->b->kind == NODE_CONSTANT) {
    return constant_range(checker, node);
  }
  const Node *repeat = find_long_repeat(node);
  if (repeat) {
    return ct_reject(checker, repeat->place, "a constant repeats a definition at most %d times", MAX_CONSTANT_COPIES);
  }
  if (node->kind == NODE_LIST && ct_type_is(node->type, TYPE_TEXT)) {
    return ct_reject_inserting(checker, node->place,
                               checker->pack->messages.items[node->a->value].arguments.items[0].name);
  }
  if (node->kind != NODE_CONSTANT) {
    return ct_reject(checker, node->place, "this must be a constant, known before any match starts");
  }
  return node;
}

Node *ct_check_constant(Checker *checker, const Syntax *syntax, Type type) {
  const char *pure = checker->scope->pure;
  checker->scope->pure = "a constant";
  Node *node = ct_check_as(checker, syntax, type);
  checker->scope->pure = pure;
  return ct_require_constant(checker, node);
}
