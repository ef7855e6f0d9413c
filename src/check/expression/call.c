/* Checks calls of the pack's own effects, queries and actions. */
#include "check/checker.h"

static const char *signature(Checker *checker, const char *name, const NamedValues *parameters) {
  const char *text = "";
  for (uint32_t i = 0; i < parameters->count; i++) {
    const char *type = ct_type_name(checker, parameters->items[i].type);
    text = ct_format(checker, "%s%s%s: %s", text, i ? ", " : "", parameters->items[i].name, type);
  }
  return ct_format(checker, "%s(%s)", name, text);
}

/* `first`, if there is one, has been checked already and comes before the call's own arguments. */
static Node *check_given(Checker *checker, const NamedValues *parameters, uint32_t optional, Node *first,
                         const Syntax *call) {
  Nodes arguments = {0};
  uint32_t count = first != NULL;
  EACH_SYNTAX(argument, call->a) {
    count++;
  }
  bool is_half_written = count < parameters->count && ct_has_cursor(checker);
  if (count > parameters->count || (!is_half_written && count < parameters->count && !(optional >> count & 1))) {
    const char *hidden = ct_format(checker, "std_%s", call->name);
    bool is_hiding = ct_lookup(checker->pack, SPACE_CALLS, ct_span(hidden));
    ct_error(checker->diagnostics, call->place, "%s takes %u argument%s, but has %u here%s%s",
             signature(checker, call->name, parameters), (unsigned)parameters->count, ct_plural(parameters->count),
             (unsigned)count, is_hiding ? "; the standard one is " : "", is_hiding ? hidden : "");
    return NULL;
  }
  count = 0;
  if (first) {
    ct_add_node(&arguments, ct_convert(checker, first, parameters->items[count++].type));
  }
  EACH_SYNTAX(argument, call->a) {
    ct_add_node(&arguments, ct_check_as(checker, argument, parameters->items[count++].type));
  }
  for (; count < parameters->count; count++) {
    ct_add_node(&arguments, ct_constant(checker, parameters->items[count].type, 0, call->place));
  }
  return arguments.first;
}

Node *ct_check_arguments(Checker *checker, const NamedValues *parameters, Node *first, const Syntax *call) {
  return check_given(checker, parameters, 0, first, call);
}

Node *ct_check_attempt(Checker *checker, const Action *action, const Syntax *call) {
  return check_given(checker, &action->attempt->fields, action->optional, NULL, call);
}

Node *ct_call_function(Checker *checker, Symbol *symbol, Node *first, const Syntax *call) {
  ct_use_at(checker, symbol, call->place);
  const Routine *routine = symbol->target;
  if (symbol->kind == SYMBOL_ACTION) {
    const Action *action = symbol->target;
    routine = action->body;
    if (!checker->is_lone) {
      action->attempt->is_emitted = action->done->is_emitted = action->cancelled->is_emitted = true;
    }
  } else {
    ct_finish_symbol(checker, symbol, call->place);
    ct_go_deeper(checker, routine->height, call->place);
  }
  if (!routine->is_pure) {
    ct_allow_effect(checker, call->place, ct_format(checker, "'%s'", call->name));
  }
  Node *node = ct_node(checker, NODE_CALL, symbol->in_progress ? ANY_TYPE : routine->result, call->place);
  node->routine = routine;
  node->a = check_given(checker, &routine->parameters, routine->action ? routine->action->optional : 0, first, call);
  EACH_NODE(argument, routine->is_pure ? NULL : node->a) {
    if (ct_is_builtin(argument, BUILTIN_mechanic) && argument->syntax && argument->syntax->kind == SYNTAX_NAME) {
      const char *name = argument->syntax->name;
      ct_warning(checker->diagnostics, argument->syntax->place,
                 "this is the '%s' that self bears, or none; write 'self.%s' for that, or '%s(...)' for a new one",
                 name, name, name);
    }
  }
  return node;
}

/* Declared names hide the built-in ones, so that adding a built-in breaks no pack, and no journal's rules/std. */
Node *ct_check_call(Checker *checker, const Syntax *syntax, Type hint) {
  Span name = ct_span(syntax->name);
  ct_note_sought(checker, syntax->place, SOUGHT_VALUE, hint);
  Symbol *symbol = ct_find(checker, SPACE_CALLS, syntax);
  symbol = symbol ? symbol : ct_find(checker, SPACE_MOVES, syntax);
  Node *node = symbol ? ct_call_function(checker, symbol, NULL, syntax) : ct_check_builtin(checker, syntax, hint);
  if (node) {
    return node;
  }
  const Symbol *other = ct_lookup(checker->pack, SPACE_EVENTS, name);
  if (other && other->kind == SYMBOL_EVENT) {
    return ct_reject(checker, syntax->place, "'%s' is an event; write 'emit %s(...)'", syntax->name, syntax->name);
  }
  other = ct_lookup(checker->pack, SPACE_TYPES, name);
  if (other && other->type.base == TYPE_MECHANIC) {
    ct_allow_effect(checker, syntax->place, "making a mechanic");
    return ct_check_new_mechanic(checker, NULL, syntax);
  }
  Suggestion suggestion = {.wanted = name};
  ct_table_suggest(&checker->pack->symbols, SPACE_CALLS, &suggestion);
  ct_table_suggest(&checker->pack->symbols, SPACE_MOVES, &suggestion);
  ct_suggest_builtin(&suggestion);
  ct_report_unknown(checker, SPACE_CALLS, syntax->place, "effect, query or action", &suggestion);
  return ct_poison(checker, syntax->place);
}

NamedValues ct_mechanic_parameters(Checker *checker, const Kind *mechanic) {
  NamedValues parameters = {0};
  for (uint32_t i = 0; i < mechanic->parameters.count; i++) {
    const Field *field = mechanic->parameters.items[i];
    (void)PUSH(checker->trees, parameters, ((NamedValue){field->name, field->type, 0}));
  }
  return parameters;
}
