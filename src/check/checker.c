/* The compiler's names and scopes: declaring, resolving and binding. */
#include "check/checker.h"

const char *ct_format(Checker *checker, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_buffer_cut(&checker->text, 0);
  ct_write_arguments(&checker->text, format, arguments);
  va_end(arguments);
  checker->scratch->failed |= checker->text.failed;
  return ct_arena_text(checker->trees, checker->text.items, checker->text.count);
}

const char *ct_keep(Checker *checker, const char *text) {
  return ct_arena_text(checker->keep, text, strlen(text));
}

const char *ct_type_name(Checker *checker, Type type) {
  ct_buffer_cut(&checker->text, 0);
  ct_write_type(&checker->text, checker->pack, type);
  checker->scratch->failed |= checker->text.failed;
  return ct_arena_text(checker->scratch, checker->text.items, checker->text.count);
}

/* Values of different types may share a name, so declare_names.c sorts out those clashes. */
void ct_enter_symbol(Checker *checker, uint32_t space, Symbol *symbol) {
  const char *name = symbol->name;
  Place place = symbol->place;
  Symbol *other = space >= SPACE_MEMBERS
                      ? ct_lookup_member(checker->pack, ct_kind(checker, space - SPACE_MEMBERS), ct_span(name))
                      : ct_lookup(checker->pack, space, ct_span(name));
  if (other && space != SPACE_VALUES) {
    if (other->place.source) {
      ct_error(checker->diagnostics, place, "'%s' is already declared, at %s:%u", name, other->place.source->name,
               (unsigned)other->place.line);
    } else {
      ct_error(checker->diagnostics, place, "'%s' is built in; choose another name", name);
    }
  } else {
    symbol->overload = other;
    ct_table_set(&checker->pack->symbols, checker->keep, space, symbol->name, symbol);
  }
  if (!other && space >= SPACE_MEMBERS) {
    symbol->value = space - SPACE_MEMBERS;
    symbol->overload = ct_lookup(checker->pack, SPACE_NAMESAKES, ct_span(name));
    ct_table_set(&checker->pack->symbols, checker->keep, SPACE_NAMESAKES, symbol->name, symbol);
  }
}

Symbol *ct_declare(Checker *checker, uint32_t space, SymbolKind kind, const char *name, Place place) {
  Symbol *symbol = ct_arena_node(checker->keep, sizeof *symbol);
  *symbol = (Symbol){.kind = kind, .name = ct_keep(checker, name), .place = place};
  ct_enter_symbol(checker, space, symbol);
  (void)PUSH_MOVING(checker->scratch, checker->symbols, symbol);
  return symbol;
}

Symbol *ct_use(Checker *checker, Symbol *symbol) {
  if (symbol && !checker->is_lone) {
    symbol->is_used = true;
  }
  return symbol;
}

/* Checking goes on, but what it finds from here on may be false. */
void ct_mute_errors(Checker *checker) {
  checker->unreported = (Diagnostics){.arena = checker->scratch, .errors = 1};
  checker->diagnostics = &checker->unreported;
}

Symbol *ct_resolve(Checker *checker, uint32_t space, const Syntax *name, const char *what) {
  ct_note_sought_symbol(checker, name->place, space, what);
  Symbol *symbol = ct_use_at(checker, ct_find(checker, space, name), name->place);
  if (!symbol && !ct_has_given_up(checker)) {
    Suggestion suggestion = {.wanted = ct_span(name->name)};
    ct_table_suggest(&checker->pack->symbols, space, &suggestion);
    if (space == SPACE_TYPES && ct_same(what, "type")) {
      ct_consider(&suggestion, "int");
      ct_consider(&suggestion, "bool");
      ct_consider(&suggestion, "text");
    }
    ct_report_unknown(checker, space, name->place, what, &suggestion);
  }
  return symbol;
}

static Kind *resolve_sort(Checker *checker, const Syntax *name, bool is_mechanic) {
  const char *what = is_mechanic ? "mechanic" : "kind";
  if (name->kind != SYNTAX_NAME && name->kind != SYNTAX_TYPE) {
    ct_error(checker->diagnostics, name->place, "expected the name of a %s%s", what,
             name->kind == SYNTAX_CALL ? ", without arguments" : "");
    return NULL;
  }
  const Symbol *type = ct_find(checker, SPACE_TYPES, name);
  if (!is_mechanic && !(type && type->type.base == TYPE_ENTITY)) {
    Symbol *definition = ct_lookup_value(checker->pack, ct_span(name->name), ct_type(TYPE_DEFINITION, KIND_ENTITY));
    if (definition && definition->target) {
      return ct_use_at(checker, definition, name->place)->target;
    }
  }
  Symbol *symbol = ct_resolve(checker, SPACE_TYPES, name, what);
  if (symbol && (symbol->kind != SYMBOL_KIND || (((Kind *)symbol->target)->sort == SORT_MECHANIC) != is_mechanic ||
                 ((Kind *)symbol->target)->model)) {
    ct_error(checker->diagnostics, name->place, "'%s' is not a %s", name->name, what);
    return NULL;
  }
  return symbol ? symbol->target : NULL;
}

Kind *ct_resolve_kind(Checker *checker, const Syntax *name) {
  return resolve_sort(checker, name, false);
}

Kind *ct_resolve_mechanic(Checker *checker, const Syntax *name) {
  return resolve_sort(checker, name, true);
}

/* After `with` and in `attach`, where the name may have arguments. */
Kind *ct_resolve_applied(Checker *checker, const Syntax *call) {
  Syntax name = *call;
  name.kind = call->kind == SYNTAX_CALL ? SYNTAX_NAME : call->kind;
  return ct_resolve_mechanic(checker, &name);
}

Type ct_type_of_kind(const Kind *kind) {
  return ct_type(kind->sort == SORT_MECHANIC ? TYPE_MECHANIC : TYPE_ENTITY, kind->id);
}

static bool allow_set(Checker *checker, Type type, Place place) {
  const Enum *enumeration = checker->pack->enums.items[type.id];
  if (enumeration->members.count > MAX_SET_MEMBERS) {
    ct_error(checker->diagnostics, place, "a set needs an enum of at most %d members, and '%s' has %u", MAX_SET_MEMBERS,
             enumeration->name, (unsigned)enumeration->members.count);
  }
  return enumeration->members.count <= MAX_SET_MEMBERS;
}

static Type resolve_compound(Checker *checker, const Syntax *syntax) {
  static const struct {
    const char *word;
    TypeBase base;
  } of_kinds[] = {{"definition", TYPE_DEFINITION}, {"zone", TYPE_ZONE}, {"field", TYPE_FIELD}};
  Type inner = ct_resolve_type(checker, syntax->a);
  if (inner.base == TYPE_ERROR) {
    return inner;
  }
  if (ct_same(syntax->name, "list") && !inner.list) {
    return ct_list_of(inner);
  }
  if (ct_same(syntax->name, "set") && ct_type_is(inner, TYPE_ENUM)) {
    return allow_set(checker, inner, syntax->place) ? ct_type(TYPE_SET, inner.id) : ANY_TYPE;
  }
  for (size_t i = 0; i < COUNT_OF(of_kinds); i++) {
    if (ct_same(syntax->name, of_kinds[i].word) && ct_type_is(inner, TYPE_ENTITY)) {
      return ct_type(of_kinds[i].base, inner.id);
    }
  }
  ct_error(checker->diagnostics, syntax->place,
           "there is no such type; write 'list of' a single value, 'set of' an enum, or 'definition of', 'zone of' or "
           "'field of' a kind");
  return ANY_TYPE;
}

Type ct_resolve_type(Checker *checker, const Syntax *syntax) {
  if (syntax->a) {
    return resolve_compound(checker, syntax);
  }
  TypeBase base = ct_base_named(syntax->name);
  if (base != TYPE_ERROR && !ct_find(checker, SPACE_TYPES, syntax)) {
    return ct_type(base, 0);
  }
  Symbol *definition = ct_lookup_value(checker->pack, ct_span(syntax->name), ct_type(TYPE_DEFINITION, KIND_ENTITY));
  if (definition && definition->target && !ct_find(checker, SPACE_TYPES, syntax)) {
    ct_link_name(checker, syntax->place, definition->place);
    return ct_type_of_kind(definition->target);
  }
  Symbol *symbol = ct_resolve(checker, SPACE_TYPES, syntax, "type");
  return symbol ? symbol->type : ANY_TYPE;
}

Routine *ct_new_routine(Checker *checker, RoutineKind kind, const char *name, Place place) {
  Routine *routine = ct_arena_node(checker->keep, sizeof *routine);
  *routine = (Routine){.name = name, .kind = kind, .place = place, .result = NO_TYPE};
  (void)PUSH_MOVING(checker->scratch, checker->routines, routine);
  return routine;
}

/* Returns the scope to go back to. */
Scope *ct_enter(Checker *checker, Scope *scope, Routine *routine, const char *pure) {
  Scope *outer = checker->scope;
  *scope = (Scope){.routine = routine, .pure = pure, .label = routine->name};
  checker->scope = scope;
  return outer;
}

Node *ct_new_slot(Checker *checker, Type type, Place place) {
  Scope *scope = checker->scope;
  Node *local = ct_local(checker, type, scope->slots++, place);
  if (scope->slots > scope->routine->locals) {
    scope->routine->locals = scope->slots;
  }
  return local;
}

Local *ct_bind(Checker *checker, const char *name, Node *value, Place place) {
  Local *local = ct_arena_node(checker->trees, sizeof *local);
  *local = (Local){.name = name, .place = place, .value = value, .outer = checker->scope->locals};
  checker->scope->locals = local;
  ct_note_type(checker, place, value->type);
  return local;
}

void ct_bind_parameters(Checker *checker, const NamedValues *parameters) {
  Place place = checker->scope->routine->place;
  for (uint32_t i = 0; i < parameters->count; i++) {
    const NamedValue *parameter = &parameters->items[i];
    ct_bind(checker, parameter->name, ct_new_slot(checker, parameter->type, place),
            ct_parameter_place(checker, parameter));
  }
}

/* Ends the locals that were bound since `outer`. */
void ct_leave_locals(Checker *checker, const Local *outer, uint32_t slots) {
  Scope *scope = checker->scope;
  for (; scope->locals && scope->locals != outer && !ct_has_given_up(checker); scope->locals = scope->locals->outer) {
    const Local *local = scope->locals;
    if (local->is_variable && !local->is_used && local->name[0] != '_' && !checker->diagnostics->errors) {
      ct_warning(checker->diagnostics, local->place, "'%s' is never used", local->name);
    }
  }
  scope->slots = slots;
}

bool ct_allow_effect(Checker *checker, Place place, const char *what) {
  if (checker->scope->pure) {
    ct_error(checker->diagnostics, place, "%s is an effect, and %s cannot have effects", what, checker->scope->pure);
  }
  return !checker->scope->pure;
}
