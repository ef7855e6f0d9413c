/* Checks what is reached with '.' and [ ]. */
#include "check/checker.h"

static Node *check_event_field(Checker *checker, const Syntax *syntax) {
  const Rule *rule = checker->scope->rule;
  ct_note_sought(checker, syntax->place, SOUGHT_EVENT_FIELD, ANY_TYPE);
  if (!rule || !rule->event) {
    if (rule && !checker->scope->is_modifier && !checker->diagnostics->errors) {
      return ct_reject(checker, syntax->a->place, "a trigger's arguments cannot read the event; test it with 'if'");
    }
    bool is_reported = rule && !checker->scope->is_modifier;
    return is_reported ? ct_poison(checker, syntax->place)
                       : ct_reject(checker, syntax->a->place, "there is an event only in a rule; pass what is needed");
  }
  Suggestion suggestion = {.wanted = ct_span(syntax->name)};
  const char *names = "";
  for (uint32_t i = 0; i < rule->event->fields.count; i++) {
    if (ct_same(rule->event->fields.items[i].name, syntax->name)) {
      ct_link_name(checker, syntax->place, ct_parameter_place(checker, &rule->event->fields.items[i]));
      return ct_event_field(checker, i, syntax->place);
    }
  }
  for (uint32_t i = 0; i < rule->event->fields.count; i++) {
    ct_consider(&suggestion, rule->event->fields.items[i].name);
    names = ct_format(checker, "%s%s%s", names, i ? ", " : "", rule->event->fields.items[i].name);
  }
  if (rule->event != checker->pack->events.items[rule->event->id] && ct_same(syntax->name, "pick")) {
    return ct_reject(checker, syntax->place, "to read the pick, give its type, as in: prefer answer(card)");
  }
  if (suggestion.best) {
    return ct_reject(checker, syntax->place, "the event %s has no field '%s'; did you mean '%s'?", rule->event->name,
                     syntax->name, suggestion.best);
  }
  return ct_reject(checker, syntax->place, "the event %s has no field '%s'; it has %s", rule->event->name, syntax->name,
                   *names ? names : "none");
}

/* What every entity, zone or mechanic has without declaring it. */
Node *ct_check_built_in_member(Checker *checker, Node *object, const Syntax *syntax) {
  const char *name = syntax->name;
  Type type = object->type;
  Symbol *mechanic = ct_find(checker, SPACE_TYPES, syntax);
  if (type.base == TYPE_ENTITY && mechanic && mechanic->type.base == TYPE_MECHANIC) {
    Node *id = ct_constant(checker, INT_TYPE, ct_use_at(checker, mechanic, syntax->place)->type.id, object->place);
    return ct_builtin(checker, BUILTIN_mechanic, mechanic->type, object, id, NULL);
  }
  if (type.base == TYPE_ENTITY && ct_same(name, "zone")) {
    return ct_operation(checker, NODE_ZONE_OF, ZONE_TYPE, object, NULL);
  }
  if (type.base == TYPE_ENTITY && ct_same(name, "definition")) {
    return ct_operation(checker, NODE_DEFINITION_OF, ct_type(TYPE_DEFINITION, type.id), object, NULL);
  }
  if (type.base == TYPE_POINT && (ct_same(name, "x") || ct_same(name, "y"))) {
    return ct_check_coordinate(checker, object, name[0] == 'x');
  }
  if (type.base == TYPE_MECHANIC && ct_same(name, "bearer")) {
    return ct_builtin(checker, BUILTIN_bearer, ct_type_of_kind(ct_kind(checker, type.id)->bearer), object, NULL, NULL);
  }
  return ct_read_builtin(checker, object, name);
}

static Node *reject_member(Checker *checker, Type type, const Kind *kind, const Syntax *syntax) {
  Suggestion suggestion = {.wanted = ct_span(syntax->name)};
  const char *owner = ct_type_name(checker, type);
  for (uint32_t i = 0; kind && i < checker->pack->kinds.count; i++) {
    const Kind *below = ct_kind(checker, i);
    if (ct_kind_is(below, kind) && ct_lookup(checker->pack, SPACE_MEMBERS + i, suggestion.wanted)) {
      return ct_reject(checker, syntax->place, "%s has no '%s', but %s has; write '(... as %s).%s'", owner,
                       syntax->name, below->name, below->name, syntax->name);
    }
  }
  if (kind && kind->sort == SORT_DEFINITION && type.base == TYPE_DEFINITION && checker->scope->names_entities) {
    return ct_reject(checker, syntax->place, "%s has no '%s'; for one of its entities, write %s#1", owner, syntax->name,
                     kind->name);
  }
  const char *module =
      type.base == TYPE_ENTITY && type.id == KIND_PLAYER ? ct_find_module(checker, syntax->name) : NULL;
  if (module) {
    return ct_reject(checker, syntax->place, "%s has no '%s'; %s", owner, syntax->name, module);
  }
  ct_suggest_member(checker->pack, kind, &suggestion);
  ct_table_suggest(&checker->pack->symbols, SPACE_CALLS, &suggestion);
  if (suggestion.best) {
    return ct_reject(checker, syntax->place, "%s has no '%s'; did you mean '%s'?%s", owner, syntax->name,
                     suggestion.best, suggestion.distance ? "" : " Letter case matters.");
  }
  if (kind && ct_type_is(type, TYPE_ENTITY)) {
    return ct_reject(checker, syntax->place, "%s has no '%s'; to declare it, write: extend %s { field %s: int }", owner,
                     syntax->name, kind->name, syntax->name);
  }
  return ct_reject(checker, syntax->place, "%s has no '%s'%s", owner, syntax->name,
                   ct_is_collection(type) ? "; for its size, write count(...)" : "");
}

/* colour.red, unless a local is called colour. */
static Node *check_enum_member(Checker *checker, const Syntax *syntax) {
  Symbol *type = ct_find(checker, SPACE_TYPES, syntax->a);
  if (!type || type->kind != SYMBOL_ENUM || ct_find_local(checker, syntax->a->name)) {
    return NULL;
  }
  ct_note_sought(checker, syntax->place, SOUGHT_CONSTANT, type->type);
  Symbol *member = ct_lookup_value(checker->pack, ct_span(syntax->name), type->type);
  return member && ct_use_at(checker, type, syntax->a->place) ? ct_read_symbol(checker, member, syntax->place) : NULL;
}

static Symbol *find_query(Checker *checker, const Syntax *name) {
  Symbol *function = ct_find(checker, SPACE_CALLS, name);
  return function && function->kind == SYMBOL_FUNCTION && ((Routine *)function->target)->is_pure ? function : NULL;
}

/* A standard member does not hide a query of the pack's about the same thing. */
static bool gives_way_to(const Checker *checker, const Symbol *member, const Symbol *query, Type type) {
  const NamedValues *parameters = &((const Routine *)query->target)->parameters;
  return ct_is_standard(member->place) && ct_is_own(query->place) && parameters->count == 1 &&
         ct_type_fits(checker->pack, type, parameters->items[0].type);
}

/* Nor does a standard query hide a mechanic. */
static bool names_mechanic(Checker *checker, const Syntax *name, Type type) {
  const Symbol *symbol = ct_find(checker, SPACE_TYPES, name);
  return ct_type_is(type, TYPE_ENTITY) && symbol && symbol->type.base == TYPE_MECHANIC;
}

Node *ct_check_member(Checker *checker, const Syntax *syntax, const Syntax **index) {
  if (syntax->a->kind == SYNTAX_NAME && ct_same(syntax->a->name, "event") && !ct_find_local(checker, "event")) {
    return check_event_field(checker, syntax);
  }
  Node *node = syntax->a->kind == SYNTAX_NAME ? check_enum_member(checker, syntax) : NULL;
  if (node) {
    return node;
  }
  Node *object = ct_check_as(checker, syntax->a, ANY_TYPE);
  Type type = object->type;
  if (ct_is_poison(object)) {
    return object;
  }
  ct_note_sought(checker, syntax->place, SOUGHT_MEMBER, type);
  const Kind *kind = ct_type_has(type, HAS_MEMBERS) ? ct_kind(checker, type.id) : NULL;
  Symbol *member = ct_find_member(checker, kind, syntax);
  Symbol *function = find_query(checker, syntax);
  if (member && !(function && ct_is_own(syntax->place) && gives_way_to(checker, member, function, type))) {
    return ct_read_slot(checker, object, member, syntax->place, index);
  }
  if (function && !(ct_is_standard(function->place) && names_mechanic(checker, syntax, type))) {
    Syntax call = {.kind = SYNTAX_CALL, .place = syntax->place, .name = syntax->name};
    return ct_call_function(checker, function, object, &call);
  }
  node = type.list ? NULL : ct_check_built_in_member(checker, object, syntax);
  return node ? node : reject_member(checker, type, kind, syntax);
}

Node *ct_check_index(Checker *checker, const Syntax *syntax) {
  const Syntax *index = syntax->b;
  Node *object = syntax->a->kind == SYNTAX_NAME     ? ct_check_name(checker, syntax->a, ANY_TYPE, &index)
                 : syntax->a->kind == SYNTAX_MEMBER ? ct_check_member(checker, syntax->a, &index)
                                                    : ct_check(checker, syntax->a, ANY_TYPE);
  Type type = object->type;
  Node *node = NULL;
  if (!index || ct_is_poison(object)) {
    return object;
  }
  if (ct_type_is(type, TYPE_ENTITY)) {
    node = ct_operation(checker, NODE_ANY_FIELD, INT_TYPE, object,
                        ct_check_as(checker, index, ct_type(TYPE_FIELD, type.id)));
  } else if (ct_is_collection(type)) {
    bool is_zone = ct_type_is(type, TYPE_ZONE);
    node = ct_builtin(checker, is_zone ? BUILTIN_zone_at : BUILTIN_list_at, ct_item_type(type),
                      is_zone ? object : ct_as_list(checker, object), ct_check_as(checker, index, INT_TYPE), NULL);
  } else {
    return ct_reject(checker, syntax->place, "%s has no items to index", ct_type_name(checker, type));
  }
  node->place = syntax->place;
  return node;
}
