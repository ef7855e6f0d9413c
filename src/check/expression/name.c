/* Checks bare names, and reads the fields and zones that names stand for. */
#include "check/checker.h"

Node *ct_self(Checker *checker, Place place) {
  const Kind *self = checker->scope->self;
  if (!self) {
    return ct_reject(checker, place, "'self' means something only in a rule; pass the entity as an argument");
  }
  return ct_local(checker, ct_type_of_kind(self), REGISTER_SELF, place);
}

Node *ct_this(Checker *checker, Place place) {
  const Kind *mechanic = checker->scope->mechanic;
  if (!mechanic) {
    return ct_reject(checker, place, "'this' means something only in a mechanic's rule; a rule's entity is 'self'");
  }
  return ct_local(checker, ct_type_of_kind(mechanic), REGISTER_THIS, place);
}

static Node *game(Checker *checker, Place place) {
  return ct_node(checker, NODE_GAME, ct_type(TYPE_ENTITY, KIND_GAME), place);
}

Node *ct_bare_builtin(Checker *checker, Builtin builtin, Type type, Place place) {
  Node *node = ct_node(checker, NODE_BUILTIN, type, place);
  node->builtin = builtin;
  return node;
}

Node *ct_event_field(Checker *checker, uint32_t slot, Place place) {
  checker->scope->rule->reads |= 1U << slot;
  return ct_open_stored(checker,
                        ct_compose(checker, NODE_EVENT_FIELD, checker->scope->event_types[slot], slot, NULL, place));
}

/* Inside a modifier, the fields that it changes read as their base, or it would depend on itself. */
static bool reads_base(const Checker *checker, const Field *field) {
  const Scope *scope = checker->scope;
  for (uint32_t i = 0; i < scope->changed.count; i++) {
    /* The fields that one index stands for count as one, and they share their place. */
    if (ct_same_place(scope->changed.items[i]->place, field->place)) {
      return true;
    }
  }
  return false;
}

/* But in time order they read as they stand when the modifier's turn comes. */
static Node *read_so_far(Checker *checker, Node *field) {
  if (!field->flag || !field->field->is_in_time_order) {
    return field;
  }
  Node *id = field->b ? field->b : ct_constant(checker, INT_TYPE, field->field->id, field->place);
  Node *node = ct_builtin(checker, BUILTIN_so_far, field->type, field->a, id, NULL);
  node->place = field->place;
  (void)PUSH(checker->scratch, checker->scope->tested, field->field);
  return node;
}

Node *ct_as_field(Checker *checker, Node *node) {
  if (!ct_is_builtin(node, BUILTIN_so_far)) {
    return ct_is_builtin(node, BUILTIN_list_of_stored) ? node->a : node;
  }
  bool is_known = node->b->kind == NODE_CONSTANT;
  Node *field =
      ct_branch(checker, is_known ? NODE_FIELD : NODE_ANY_FIELD, node->type, node->a, is_known ? NULL : node->b);
  field->field = is_known ? checker->pack->fields.items[node->b->value] : NULL;
  field->place = node->place;
  return field;
}

Node *ct_read_field(Checker *checker, Node *object, const Field *field, Place place) {
  Node *node = NULL;
  if (object->type.base == TYPE_DEFINITION) {
    node =
        ct_builtin(checker, BUILTIN_trait, field->type, object, ct_constant(checker, INT_TYPE, field->id, place), NULL);
  } else {
    node = ct_branch(checker, NODE_FIELD, field->type, object, NULL);
    node->field = field;
    node->flag = reads_base(checker, field);
  }
  node->place = place;
  return read_so_far(checker, node);
}

/* The position of an index among the fields or zones that one declaration stands for. */
static Node *check_ordinal(Checker *checker, const Indexing *indexing, const Syntax *syntax) {
  Node *index = ct_check_as(checker, syntax, indexing->type);
  if (index->kind == NODE_CONSTANT && !ct_is_poison(index)) {
    if (index->value < indexing->low || index->value >= indexing->low + indexing->count) {
      return ct_reject(checker, index->place, "this index is outside %lld..%lld", (long long)indexing->low,
                       (long long)(indexing->low + indexing->count - 1));
    }
    return ct_constant(checker, INT_TYPE, index->value - indexing->low, index->place);
  }
  if (indexing->type.base == TYPE_ENUM || ct_is_poison(index)) {
    return index;
  }
  Node *node = ct_compose(checker, NODE_INDEX, INT_TYPE, indexing->low, index, index->place);
  node->c = ct_constant(checker, INT_TYPE, indexing->count, index->place);
  return node;
}

static Node *read_indexed_field(Checker *checker, Node *object, const Field *field, Node *ordinal, Place place) {
  if (ordinal->kind == NODE_CONSTANT) {
    return ct_read_field(checker, object, checker->pack->fields.items[field->id + ordinal->value], place);
  }
  Node *id = ct_operation(checker, NODE_ADD, INT_TYPE, ordinal, ct_constant(checker, INT_TYPE, field->id, place));
  if (object->type.base == TYPE_DEFINITION) {
    return ct_builtin(checker, BUILTIN_trait, field->type, object, id, NULL);
  }
  Node *node = ct_operation(checker, NODE_ANY_FIELD, field->type, object, id);
  node->field = field;
  node->flag = reads_base(checker, field);
  node->place = place;
  return read_so_far(checker, node);
}

bool ct_refuse_stream(Checker *checker, const Symbol *member, Place place) {
  bool is_stream = member->kind == SYMBOL_FIELD && ((const Field *)member->target)->is_stream;
  if (is_stream) {
    ct_error(checker->diagnostics, place, "'%s' is a stream, which can only be drawn from, as in random(1..6, %s)",
             member->name, member->name);
  }
  return is_stream;
}

/* Reads a field or a zone. `index` is NULL unless one follows; it is cleared if this takes it. */
Node *ct_read_slot(Checker *checker, Node *object, Symbol *symbol, Place place, const Syntax **index) {
  bool is_field = symbol->kind == SYMBOL_FIELD;
  const Field *field = symbol->target;
  const ZoneDeclaration *zone = symbol->target;
  const Indexing *indexing = is_field ? &field->indexing : &zone->indexing;
  Node *ordinal = NULL;
  ct_link_name(checker, place, symbol->place);
  ct_use(checker, is_field ? symbol : ct_lookup(checker->pack, SPACE_ZONES, ct_span(symbol->name)));
  if (ct_refuse_stream(checker, symbol, place)) {
    return ct_poison(checker, place);
  }
  if (object->type.base == TYPE_DEFINITION && !(is_field && field->is_const)) {
    return ct_reject(checker, place, "'%s' is not a const, so it belongs to each entity and not to a definition",
                     symbol->name);
  }
  if (indexing->count) {
    if (!index || !*index) {
      return ct_reject(checker, place, "'%s' needs an index in brackets, of type %s", symbol->name,
                       ct_type_name(checker, indexing->type));
    }
    ordinal = check_ordinal(checker, indexing, *index);
    *index = NULL;
  }
  if (is_field) {
    return ct_open_stored(checker, ordinal ? read_indexed_field(checker, object, field, ordinal, place)
                                           : ct_read_field(checker, object, field, place));
  }
  Node *node = ct_branch(checker, NODE_ZONE, ct_type(TYPE_ZONE, zone->holds->id), object, ordinal);
  node->zone = zone;
  node->place = place;
  return node;
}

/* p1 and thrust#2, which tests and lone expressions may use. */
static Node *check_entity_name(Checker *checker, const Syntax *syntax) {
  Span name = ct_span(syntax->name);
  size_t stem = strcspn(name.start, "#");
  uint64_t number = 0;
  uint32_t kind = KIND_PLAYER;
  if (stem < name.length) {
    Syntax definition = {.kind = SYNTAX_NAME, .place = syntax->place};
    definition.name = ct_arena_text(checker->scratch, name.start, stem);
    Node *value = ct_check_constant(checker, &definition, ct_type(TYPE_DEFINITION, KIND_ENTITY));
    if (ct_is_poison(value)) {
      return value;
    }
    kind = (uint32_t)value->value;
  } else {
    stem = 0;
  }
  if ((stem == 0 && name.start[0] != 'p') ||
      !ct_parse_unsigned((Span){name.start + stem + 1, name.length - stem - 1}, &number) || number > UINT32_MAX) {
    return NULL;
  }
  if (!checker->scope->names_entities) {
    return ct_reject(checker, syntax->place, "only a test can name one entity, as '%s' does%s", syntax->name,
                     stem ? "" : "; the first player is players[0]");
  }
  return ct_builtin(checker, BUILTIN_named, ct_type(TYPE_ENTITY, kind),
                    ct_constant(checker, INT_TYPE, kind, syntax->place),
                    ct_constant(checker, INT_TYPE, (Word)number, syntax->place), NULL);
}

/* An enum may have a member called `game`, which comes first where one of its members is wanted. */
static Node *check_fixed_word(Checker *checker, const Syntax *syntax, Type hint) {
  const char *name = syntax->name;
  Place place = syntax->place;
  if (ct_item_type(hint).base == TYPE_ENUM && ct_lookup_value(checker->pack, ct_span(name), ct_item_type(hint))) {
    return NULL;
  }
  if (ct_same(name, "true") || ct_same(name, "false")) {
    return ct_constant(checker, BOOL_TYPE, ct_same(name, "true"), place);
  }
  if (ct_same(name, "none")) {
    return ct_constant(checker, ct_type(TYPE_NONE, 0), 0, place);
  }
  if (ct_same(name, "self") || ct_same(name, "this")) {
    return ct_same(name, "self") ? ct_self(checker, place) : ct_this(checker, place);
  }
  if (ct_same(name, "players")) {
    return ct_bare_builtin(checker, BUILTIN_players, ct_list_of(PLAYER_TYPE), place);
  }
  return ct_same(name, "game") ? game(checker, place) : NULL;
}

Node *ct_read_symbol(Checker *checker, Symbol *symbol, Place place) {
  ct_finish_symbol(checker, ct_use_at(checker, symbol, place), place);
  if (symbol->kind == SYMBOL_FIELD) {
    return symbol->target ? ct_read_field(checker, game(checker, place), symbol->target, place)
                          : ct_reject(checker, place, "an option is not a constant");
  }
  ct_note_texts(checker, symbol->type, symbol->value);
  return ct_constant(checker, symbol->type, symbol->value, place);
}

/* Where a field or a member of one enum is wanted, that meaning of a name comes before those of the entity. */
static Node *check_hinted(Checker *checker, const Syntax *syntax, Type hint) {
  Span name = ct_span(syntax->name);
  Type wanted = ct_item_type(hint);
  if (wanted.base == TYPE_FIELD) {
    Symbol *member = ct_find_member(checker, ct_kind(checker, wanted.id), syntax);
    const Field *field = member && member->kind == SYMBOL_FIELD ? member->target : NULL;
    if (field && field->type.base != TYPE_FIELD) {
      if (!ct_type_is(field->type, TYPE_INT) || field->indexing.count || field->is_stream) {
        return ct_reject(checker, syntax->place, "only a plain int field can be passed by name");
      }
      ct_use_at(checker, member, syntax->place);
      return ct_constant(checker, ct_type(TYPE_FIELD, field->kind->id), field->id, syntax->place);
    }
  }
  Symbol *value = ct_lookup_value(checker->pack, name, wanted);
  bool is_member = wanted.base == TYPE_ENUM || wanted.base == TYPE_DEFINITION;
  return value && is_member ? ct_read_symbol(checker, value, syntax->place) : NULL;
}

static Node *reject_name(Checker *checker, const Syntax *syntax, Type hint) {
  static const char *const fixed[] = {"self", "game", "players", "event", "true", "false", "none"};
  const Scope *scope = checker->scope;
  Suggestion suggestion = {.wanted = ct_span(syntax->name)};
  const EventType *event = scope->rule ? scope->rule->event : NULL;
  for (uint32_t i = 0; event && i < event->fields.count; i++) {
    if (ct_same(event->fields.items[i].name, syntax->name)) {
      return ct_reject(checker, syntax->place, "there is no '%s' here; did you mean 'event.%s'?", syntax->name,
                       syntax->name);
    }
  }
  if (ct_lookup(checker->pack, SPACE_CALLS, suggestion.wanted)) {
    return ct_reject(checker, syntax->place, "to call '%s', put its arguments in parentheses after it", syntax->name);
  }
  const Symbol *mechanic = ct_lookup(checker->pack, SPACE_TYPES, suggestion.wanted);
  if (mechanic && mechanic->type.base == TYPE_MECHANIC && hint.base == TYPE_MECHANIC) {
    return ct_reject(checker, syntax->place,
                     "for a new '%s', put its arguments in parentheses after it, even if it has none", syntax->name);
  }
  if (ct_same(syntax->name, "event")) {
    return ct_reject(checker, syntax->place, "'event' is only for reading a field in a rule, as in event.card");
  }
  for (uint32_t kind = KIND_GAME; kind <= KIND_PLAYER && hint.base != TYPE_FIELD; kind++) {
    const Symbol *member = ct_lookup(checker->pack, SPACE_MEMBERS + kind, suggestion.wanted);
    if (member && ct_refuse_stream(checker, member, syntax->place)) {
      return ct_poison(checker, syntax->place);
    }
    if (member) {
      return ct_reject(checker, syntax->place, "say whose %s this is, as in '%s.%s'",
                       member->kind == SYMBOL_ZONE ? "zone" : "field",
                       kind == KIND_GAME       ? "game"
                       : scope->names_entities ? "p1"
                                               : "owner",
                       syntax->name);
    }
  }
  for (const Local *local = scope->locals; local; local = local->outer) {
    ct_consider(&suggestion, local->name);
  }
  for (size_t i = 0; i < COUNT_OF(fixed); i++) {
    ct_consider(&suggestion, fixed[i]);
  }
  ct_suggest_member(checker->pack, hint.base == TYPE_FIELD ? ct_kind(checker, hint.id) : NULL, &suggestion);
  ct_suggest_member(checker->pack, scope->mechanic, &suggestion);
  ct_suggest_member(checker->pack, scope->self, &suggestion);
  ct_table_suggest(&checker->pack->symbols, SPACE_VALUES, &suggestion);
  Node *braced = ct_reject_braced(checker, syntax, &suggestion);
  if (braced) {
    return braced;
  }
  Type wanted = ct_item_type(hint);
  if (wanted.base == TYPE_ENUM && !suggestion.best) {
    const char *type = ct_type_name(checker, wanted);
    return ct_reject(checker, syntax->place, "there is no %s '%s'; to add it, write: extend enum %s { %s }", type,
                     syntax->name, type, syntax->name);
  }
  if (ct_type_is(hint, TYPE_TEXT)) {
    return ct_reject(checker, syntax->place, "there is no name '%s'; text goes in quotes: \"%s\"", syntax->name,
                     syntax->name);
  }
  ct_report_unknown(checker, SPACE_VALUES, syntax->place,
                    wanted.base == TYPE_ENUM ? ct_type_name(checker, wanted) : "name", &suggestion);
  return ct_poison(checker, syntax->place);
}

/* What is built in comes last, so that adding to it changes the meaning of no name. */
static Node *check_undeclared(Checker *checker, const Syntax *syntax, Type hint) {
  Node *node = check_entity_name(checker, syntax);
  if (!node && checker->scope->self) {
    node = ct_check_built_in_member(checker, ct_self(checker, syntax->place), syntax);
  }
  return node ? node : reject_name(checker, syntax, hint);
}

/* Of the values that share a name, those from the same side as the code: the pack's, or the standard modules'. */
static Symbol *next_kindred(Symbol *value, const Syntax *name) {
  while (value && ct_is_standard(value->place) != ct_is_standard(name->place)) {
    value = value->overload;
  }
  return value;
}

static Node *check_global(Checker *checker, const Syntax *syntax, Type hint) {
  Symbol *symbol = ct_find(checker, SPACE_VALUES, syntax);
  if (!symbol) {
    return check_undeclared(checker, syntax, hint);
  }
  Symbol *kindred = next_kindred(symbol, syntax);
  if (!symbol->overload || (kindred && !next_kindred(kindred->overload, syntax))) {
    return ct_read_symbol(checker, kindred ? kindred : symbol, syntax->place);
  }
  Symbol *plain = symbol;
  while (plain && plain->type.base == TYPE_ENUM) {
    plain = plain->overload;
  }
  if (plain) {
    return ct_read_symbol(checker, plain, syntax->place);
  }
  return ct_reject(checker, syntax->place, "several enums have a member '%s'; write '%s.%s', for instance",
                   syntax->name, ct_type_name(checker, symbol->type), syntax->name);
}

/* A standard member does not hide a value of the pack's. */
static Symbol *find_bare_member(Checker *checker, const Kind *kind, const Syntax *name) {
  Symbol *member = ct_find_member(checker, kind, name);
  bool gives_way = member && ct_is_standard(member->place) && ct_is_own(name->place) &&
                   next_kindred(ct_find(checker, SPACE_VALUES, name), name);
  return gives_way ? NULL : member;
}

Local *ct_find_local(const Checker *checker, const char *name) {
  Local *local = checker->scope->locals;
  while (local && !ct_same(local->name, name)) {
    local = local->outer;
  }
  return local;
}

Node *ct_check_name(Checker *checker, const Syntax *syntax, Type hint, const Syntax **index) {
  const Scope *scope = checker->scope;
  ct_note_sought(checker, syntax->place, SOUGHT_VALUE, hint);
  Local *local = ct_find_local(checker, syntax->name);
  if (local) {
    Node *value = ct_copy(checker, local->value);
    if (!ct_node_has(value, IS_AT_HAND)) {
      ct_count_again(checker, value, syntax->place);
    }
    ct_link_name(checker, syntax->place, local->place);
    local->is_used = true;
    value->place = syntax->place;
    value->flag = value->kind == NODE_LOCAL ? local->is_variable : value->flag;
    return value;
  }
  Node *node = check_fixed_word(checker, syntax, hint);
  Symbol *member = find_bare_member(checker, scope->mechanic, syntax);
  if (!node && member) {
    node = ct_read_slot(checker, ct_this(checker, syntax->place), member, syntax->place, index);
  }
  node = node ? node : check_hinted(checker, syntax, hint);
  if (!node && scope->self && scope->self->id == KIND_GAME && ct_same(syntax->name, "owner")) {
    return ct_reject(checker, syntax->place,
                     "this rule is the game's, which has no owner; name a player, as in players[0] or event.agent");
  }
  member = find_bare_member(checker, scope->self, syntax);
  if (!node && member) {
    node = ct_read_slot(checker, ct_self(checker, syntax->place), member, syntax->place, index);
  }
  return node ? node : check_global(checker, syntax, hint);
}
