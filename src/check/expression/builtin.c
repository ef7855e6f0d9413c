/* Checks calls of the built-in queries and effects: by the signatures in their rows, or where a signature
 * cannot say enough, by a function here. */
#include "check/checker.h"

typedef struct {
  Builtin builtin;
  const Syntax *syntax;
  const Syntax *arguments[MAX_BUILTIN_PARAMETERS];
  Place place;
  Type hint;
} Call;

/* BUILTIN_COUNT if there is none. */
static Builtin find_builtin(const char *word, bool is_called) {
  Builtin builtin = 0;
  for (; builtin < BUILTIN_COUNT; builtin++) {
    const BuiltinRow *row = &ct_builtins[builtin];
    if (row->word && row->word[0] == word[0] && (row->usage != NULL) == is_called && ct_same(row->word, word)) {
      break;
    }
  }
  return builtin;
}

static Node *number(Checker *checker, Word value, const Call *call) {
  return ct_constant(checker, INT_TYPE, value, call->place);
}

static Node *collection(Checker *checker, const Call *call) {
  return ct_check_collection(checker, call->arguments[0], ct_item_type(call->hint));
}

static Node *check_count(Checker *checker, const Call *call) {
  Node *source = ct_check_collection(checker, call->arguments[0], ANY_TYPE);
  if (source->kind != NODE_WHERE) {
    return ct_operation(checker, source->type.list ? NODE_LIST_COUNT : NODE_ZONE_COUNT, INT_TYPE, source, NULL);
  }
  Node *sum =
      ct_loop(checker, NODE_FOLD, INT_TYPE, source->value, source, ct_constant(checker, INT_TYPE, 1, source->place));
  sum->fold = FOLD_SUM;
  return sum;
}

/* `any` stops at the first item that the `where` lets through, and leaves it in its local. */
static Node *first_that_holds(Checker *checker, Node *where, const Call *call) {
  Type item = ct_item_type(where->type);
  Node *any =
      ct_loop(checker, NODE_FOLD, BOOL_TYPE, where->value, where, ct_constant(checker, BOOL_TYPE, true, call->place));
  any->fold = FOLD_ANY;
  any->flag = true;
  Node *node = ct_branch(checker, NODE_IF, item, any, ct_local(checker, item, where->value, call->place));
  node->c = ct_can_be_none(item) ? ct_constant(checker, item, 0, call->place)
                                 : ct_builtin(checker, BUILTIN_list_first, item, number(checker, 0, call),
                                              number(checker, true, call), NULL);
  return node;
}

static Node *check_end(Checker *checker, const Call *call) {
  Node *source = collection(checker, call);
  Type item = ct_item_type(source->type);
  if (source->kind == NODE_WHERE && call->builtin == BUILTIN_list_first) {
    return first_that_holds(checker, source, call);
  }
  if (ct_type_is(source->type, TYPE_ZONE)) {
    return call->builtin == BUILTIN_list_first ? ct_operation(checker, NODE_ZONE_FIRST, item, source, NULL)
                                               : ct_builtin(checker, BUILTIN_zone_last, item, source, NULL, NULL);
  }
  return ct_builtin(checker, call->builtin, item, source, number(checker, !ct_can_be_none(item), call), NULL);
}

static Node *check_same(Checker *checker, const Call *call) {
  Node *left = ct_check_collection(checker, call->arguments[0], ANY_TYPE);
  Type item = ct_item_type(left->type);
  Node *right = call->arguments[1]->kind == SYNTAX_LIST
                    ? ct_check_compared(checker, call->arguments[1], ct_list_of(item))
                    : ct_check_collection(checker, call->arguments[1], item);
  ct_note_sides(checker, call->syntax, left, right);
  return ct_compare_lists(checker, BUILTIN_list_same, left, right, call->place);
}

static Node *check_extreme(Checker *checker, const Call *call) {
  Node *left = ct_check_as(checker, call->arguments[0], INT_TYPE);
  Node *right = ct_check_as(checker, call->arguments[1], INT_TYPE);
  return ct_arithmetic(checker, call->builtin == BUILTIN_min ? NODE_MIN : NODE_MAX, left, right, call->place);
}

static Node *check_abs(Checker *checker, const Call *call) {
  Nodes nodes = {0};
  Node *value = ct_pin(checker, &nodes, ct_check_as(checker, call->arguments[0], INT_TYPE));
  Node *negative =
      ct_arithmetic(checker, NODE_SUBTRACT, number(checker, 0, call), ct_copy(checker, value), call->place);
  ct_add_node(&nodes, ct_arithmetic(checker, NODE_MAX, ct_copy(checker, value), negative, call->place));
  return nodes.first == nodes.last ? nodes.first : ct_block(checker, INT_TYPE, nodes, call->place);
}

static Node *check_base(Checker *checker, const Call *call) {
  Node *field = ct_as_field(checker, ct_check(checker, call->arguments[0], ANY_TYPE));
  if (field->kind != NODE_FIELD && field->kind != NODE_ANY_FIELD && !ct_is_poison(field)) {
    return ct_reject(checker, field->place, "'base' takes an entity's field, as in base(card.cost)");
  }
  field->flag = true;
  return ct_open_stored(checker, field);
}

/* A lone expression cannot add to what the pack notes. */
static Node *recall(Checker *checker, Node *value, Recalled wanted) {
  Pack *pack = checker->pack;
  uint32_t index = 0;
  while (index < pack->recalled.count &&
         (pack->recalled.items[index].field != wanted.field || pack->recalled.items[index].query != wanted.query)) {
    index++;
  }
  if (index == pack->recalled.count && (checker->is_lone || !PUSH(checker->keep, pack->recalled, wanted))) {
    return value;
  }
  return ct_builtin(checker, BUILTIN_was, value->type, value->a, ct_constant(checker, INT_TYPE, index, value->place),
                    NULL);
}

static Node *check_was(Checker *checker, const Call *call) {
  Node *value = ct_as_field(checker, ct_check(checker, call->arguments[0], call->hint));
  bool is_about_entity = value->a && !value->a->next && ct_type_is(value->a->type, TYPE_ENTITY);
  if (is_about_entity && value->kind == NODE_FIELD && ct_can_be_stored(value->type)) {
    return ct_open_stored(checker, recall(checker, value, (Recalled){value->field->kind, value->field, NULL}));
  }
  if (is_about_entity && value->kind == NODE_CALL && value->routine->is_pure && ct_can_be_stored(value->type)) {
    return recall(checker, value,
                  (Recalled){ct_kind(checker, value->routine->parameters.items[0].type.id), NULL, value->routine});
  }
  return ct_is_poison(value) ? value
                             : ct_reject(checker, value->place,
                                         "'was' takes one entity's field, or a query about just that entity, whose "
                                         "value a field could store");
}

static Node *check_ordinal(Checker *checker, const Call *call) {
  Node *value = ct_check_as(checker, call->arguments[0], ANY_TYPE);
  if (!ct_is_poison(value) && !ct_type_is(value->type, TYPE_ENUM)) {
    return ct_reject(checker, value->place, "'ordinal' takes a member of an enum");
  }
  return ct_retype(checker, value, INT_TYPE);
}

static Node *check_exists(Checker *checker, const Call *call) {
  Node *value = ct_check_as(checker, call->arguments[0], ANY_TYPE);
  value = ct_type_has(value->type, IS_RECORD) ? value : ct_convert(checker, value, ENTITY_TYPE);
  return ct_builtin(checker, BUILTIN_exists, BOOL_TYPE, value, NULL, NULL);
}

static Node *check_copy(Checker *checker, const Call *call) {
  Node *value = ct_check_as(checker, call->arguments[0], ANY_TYPE);
  value = ct_type_has(value->type, IS_RECORD) ? value : ct_convert(checker, value, ENTITY_TYPE);
  return ct_builtin(checker, BUILTIN_copy, value->type, value, NULL, NULL);
}

static Node *check_every(Checker *checker, const Call *call) {
  const Syntax *name = call->arguments[0];
  Symbol *symbol = name->kind == SYNTAX_NAME ? ct_find(checker, SPACE_TYPES, name) : NULL;
  if (symbol && symbol->kind == SYMBOL_ENUM) {
    const Enum *enumeration = ct_use_at(checker, symbol, name->place)->target;
    Word list = 0;
    for (uint32_t i = 0; i < enumeration->members.count; i++) {
      list = ct_add_to_pool(checker, list, i);
    }
    return ct_constant(checker, ct_list_of(symbol->type), list, call->place);
  }
  const Kind *kind = ct_resolve_kind(checker, name);
  return kind ? ct_builtin(checker, BUILTIN_every, ct_list_of(ct_type_of_kind(kind)), number(checker, kind->id, call),
                           NULL, NULL)
              : ct_poison(checker, call->place);
}

static Node *check_definitions(Checker *checker, const Call *call) {
  const Kind *kind = ct_resolve_kind(checker, call->arguments[0]);
  Word list = 0;
  for (uint32_t i = 0; kind && i < checker->pack->kinds.count; i++) {
    if (ct_kind(checker, i)->sort == SORT_DEFINITION && ct_kind_is(ct_kind(checker, i), kind)) {
      list = ct_add_to_pool(checker, list, i);
    }
  }
  return kind ? ct_constant(checker, ct_list_of(ct_type(TYPE_DEFINITION, kind->id)), list, call->place)
              : ct_poison(checker, call->place);
}

static Node *check_mechanics(Checker *checker, const Call *call) {
  Node *entity = ct_check_as(checker, call->arguments[0], ENTITY_TYPE);
  const Kind *mechanic = ct_resolve_mechanic(checker, call->arguments[1]);
  if (!mechanic) {
    return ct_poison(checker, call->place);
  }
  return ct_builtin(checker, BUILTIN_mechanics, ct_list_of(ct_type_of_kind(mechanic)), entity,
                    number(checker, mechanic->id, call), number(checker, call->builtin == BUILTIN_detach, call));
}

static Node *check_known(Checker *checker, const Call *call) {
  Node *zone = ct_check_as(checker, call->arguments[0], ZONE_TYPE);
  Type face = ct_type(TYPE_DEFINITION, zone->type.base == TYPE_ZONE ? zone->type.id : KIND_ENTITY);
  return ct_builtin(checker, BUILTIN_known, ct_list_of(face), zone,
                    ct_check_as(checker, call->arguments[1], PLAYER_TYPE), NULL);
}

/* Applies a built-in to one entity, or in turn to each of a collection. The other arguments are worked out first. */
static Node *for_each_target(Checker *checker, Builtin builtin, Node *target, Node *second, Node *third) {
  if (!ct_is_collection(target->type)) {
    return ct_builtin(checker, builtin, NO_TYPE, target, second, third);
  }
  Nodes nodes = {0};
  Node *list = ct_pin(checker, &nodes, ct_as_list(checker, target));
  second = second ? ct_pin(checker, &nodes, second) : NULL;
  third = third ? ct_pin(checker, &nodes, third) : NULL;
  Node *item = ct_new_slot(checker, ct_item_type(target->type), target->place);
  Node *call = ct_builtin(checker, builtin, NO_TYPE, item, second, third);
  ct_add_node(&nodes, ct_loop(checker, NODE_FOR, NO_TYPE, item->value, list, call));
  return ct_block(checker, NO_TYPE, nodes, target->place);
}

static Node *check_targets(Checker *checker, const Syntax *syntax, Type item) {
  Node *node = ct_check(checker, syntax, item);
  return ct_convert(checker, node, ct_is_collection(node->type) ? ct_list_of(item) : item);
}

/* The zone may be typed more loosely than it was declared, so the engine checks again. */
static Node *check_destination(Checker *checker, const Syntax *syntax, Type item) {
  Node *zone = ct_check_as(checker, syntax, ZONE_TYPE);
  if (ct_base_has(item, IS_OF_KIND) && zone->type.base == TYPE_ZONE) {
    const Kind *kind = ct_kind(checker, item.id);
    const Kind *holds = ct_kind(checker, zone->type.id);
    if (!ct_kind_is(kind, holds) && !ct_kind_is(holds, kind)) {
      return ct_reject(checker, zone->place, "this zone holds %s, not %s", holds->name, kind->name);
    }
  }
  return zone;
}

static Node *check_position(Checker *checker, const Call *call) {
  return call->arguments[2] ? ct_check_as(checker, call->arguments[2], INT_TYPE) : number(checker, INT32_MAX, call);
}

static Node *check_move(Checker *checker, const Call *call) {
  Node *target = check_targets(checker, call->arguments[0], ENTITY_TYPE);
  Node *zone = check_destination(checker, call->arguments[1], ct_item_type(target->type));
  return for_each_target(checker, BUILTIN_move, target, zone, check_position(checker, call));
}

static Node *check_create(Checker *checker, const Call *call) {
  Node *definition = check_targets(checker, call->arguments[0], ct_type(TYPE_DEFINITION, KIND_ENTITY));
  Node *zone = call->arguments[1] ? check_destination(checker, call->arguments[1], ct_item_type(definition->type))
                                  : number(checker, 0, call);
  Node *node = for_each_target(checker, BUILTIN_create, definition, zone, check_position(checker, call));
  if (!ct_is_collection(definition->type)) {
    node->type = ct_is_poison(definition) ? ANY_TYPE : ct_type(TYPE_ENTITY, definition->type.id);
  }
  return node;
}

/* The id of the stream's field, or 0 for the main generator. */
static Node *check_stream(Checker *checker, const Call *call, const Syntax *name) {
  const Pack *pack = checker->pack;
  if (!name) {
    return number(checker, 0, call);
  }
  if (name->kind != SYNTAX_NAME) {
    return ct_reject(checker, name->place, "expected the name of a stream; write %s", ct_builtins[call->builtin].usage);
  }
  Symbol *symbol = ct_find_member(checker, ct_kind(checker, KIND_GAME), name);
  const Field *field = symbol && symbol->kind == SYMBOL_FIELD ? symbol->target : NULL;
  if (field && field->is_stream) {
    ct_use_at(checker, symbol, name->place);
    return number(checker, field->id, call);
  }
  Suggestion suggestion = {.wanted = ct_span(name->name)};
  for (uint32_t i = 0; i < pack->streams.count; i++) {
    ct_consider(&suggestion, pack->streams.items[i]->name);
  }
  return suggestion.best ? ct_reject(checker, name->place, "there is no stream '%s'; did you mean '%s'?", name->name,
                                     suggestion.best)
                         : ct_reject(checker, name->place, "there is no stream '%s'; to declare it, write: stream %s",
                                     name->name, name->name);
}

/* Takes the item out of a list of one or none. */
static Node *drawn_item(Checker *checker, const Call *call, Node *drawn) {
  Type item = ct_item_type(drawn->type);
  drawn->place = call->place;
  return ct_builtin(checker, BUILTIN_list_first, item, drawn, number(checker, !ct_can_be_none(item), call), NULL);
}

static Node *check_weighted(Checker *checker, const Call *call) {
  Node *items = ct_as_list(checker, collection(checker, call));
  Node *weights = ct_check_as(checker, call->arguments[1], ct_list_of(INT_TYPE));
  Node *stream = check_stream(checker, call, call->arguments[2]);
  return drawn_item(checker, call, ct_builtin(checker, BUILTIN_weighted, items->type, items, weights, stream));
}

static Node *check_shuffle(Checker *checker, const Call *call) {
  Node *zone = ct_check_as(checker, call->arguments[0], ZONE_TYPE);
  Node *stream = call->arguments[1] ? check_stream(checker, call, call->arguments[1]) : NULL;
  return ct_builtin(checker, stream ? BUILTIN_stream_shuffle : BUILTIN_shuffle, NO_TYPE, zone, stream, NULL);
}

static Node *draw_from_stream(Checker *checker, const Call *call, Node *source) {
  Node *stream = check_stream(checker, call, call->arguments[1]);
  if (source->kind == NODE_RANGE) {
    return ct_builtin(checker, BUILTIN_stream_random, INT_TYPE, source->a, source->b, stream);
  }
  Node *items = ct_as_list(checker, source);
  return drawn_item(checker, call, ct_builtin(checker, BUILTIN_stream_item, items->type, items, stream, NULL));
}

static Node *check_random(Checker *checker, const Call *call) {
  Node *source = collection(checker, call);
  if (call->arguments[1]) {
    return draw_from_stream(checker, call, source);
  }
  if (source->kind == NODE_RANGE) {
    return ct_builtin(checker, BUILTIN_random, INT_TYPE, source->a, source->b, NULL);
  }
  Type item = ct_item_type(source->type);
  return ct_builtin(checker, BUILTIN_list_random, item, ct_as_list(checker, source),
                    number(checker, !ct_can_be_none(item), call), NULL);
}

Node *ct_check_new_mechanic(Checker *checker, Node *bearer, const Syntax *call) {
  const Kind *mechanic = ct_resolve_applied(checker, call);
  if (!mechanic || mechanic->id == KIND_MECHANIC) {
    return ct_reject(checker, call->place, "name the mechanic to attach");
  }
  NamedValues parameters = ct_mechanic_parameters(checker, mechanic);
  if (!checker->is_lone) {
    ct_kind(checker, mechanic->id)->is_attached = true;
  }
  bearer = bearer ? ct_convert(checker, bearer, ct_type_of_kind(mechanic->bearer))
                  : ct_constant(checker, INT_TYPE, NO_BEARER, call->place);
  bearer->next = ct_check_arguments(checker, &parameters, NULL, call);
  for (uint32_t i = 0; i < parameters.count; i++) {
    if (!ct_can_be_stored(parameters.items[i].type)) {
      return ct_reject(checker, call->place,
                       "'%s' cannot be attached in play, because its parameter '%s' is %s, which a match cannot store",
                       mechanic->name, parameters.items[i].name, ct_type_name(checker, parameters.items[i].type));
    }
  }
  return ct_compose(checker, NODE_ATTACH, ct_type_of_kind(mechanic), mechanic->id, bearer, call->place);
}

/* What is not the name of a mechanic is a value, of which the entity gets a copy. */
static Node *check_attach(Checker *checker, const Call *call) {
  const Syntax *what = call->arguments[1];
  bool is_named = what->kind == SYNTAX_NAME || what->kind == SYNTAX_CALL;
  const Symbol *type = is_named ? ct_find(checker, SPACE_TYPES, what) : NULL;
  bool is_value = !is_named || ct_same(what->name, "this") || ct_find_local(checker, what->name) ||
                  ct_find(checker, SPACE_CALLS, what) || find_builtin(what->name, true) != BUILTIN_COUNT;
  Node *bearer = ct_check(checker, call->arguments[0], ENTITY_TYPE);
  if (!is_value || (type && type->type.base == TYPE_MECHANIC)) {
    Node *node = ct_check_new_mechanic(checker, bearer, what);
    node->place = call->place;
    return node;
  }
  Node *original = ct_check_as(checker, what, ct_type(TYPE_MECHANIC, KIND_MECHANIC));
  return ct_builtin(checker, BUILTIN_attach_copy, original->type, ct_convert(checker, bearer, ENTITY_TYPE), original,
                    NULL);
}

static Node *check_detach(Checker *checker, const Call *call) {
  Node *target = call->arguments[1] ? check_mechanics(checker, call)
                                    : check_targets(checker, call->arguments[0], ct_type(TYPE_MECHANIC, KIND_MECHANIC));
  return for_each_target(checker, BUILTIN_detach, target, NULL, NULL);
}

static Node *check_spatial(Checker *checker, const Call *call) {
  return ct_check_spatial(checker, call->builtin, call->syntax);
}

#define SPATIAL_CHECK(id, row) [BUILTIN_##id] = check_spatial,
static Node *(*const CUSTOM_CHECKS[BUILTIN_COUNT])(Checker *checker,
                                                   const Call *call) = {[BUILTIN_count] = check_count,
                                                                        [BUILTIN_list_first] = check_end,
                                                                        [BUILTIN_list_last] = check_end,
                                                                        [BUILTIN_list_same] = check_same,
                                                                        [BUILTIN_min] = check_extreme,
                                                                        [BUILTIN_max] = check_extreme,
                                                                        [BUILTIN_abs] = check_abs,
                                                                        [BUILTIN_base] = check_base,
                                                                        [BUILTIN_was] = check_was,
                                                                        [BUILTIN_copy] = check_copy,
                                                                        [BUILTIN_ordinal] = check_ordinal,
                                                                        [BUILTIN_exists] = check_exists,
                                                                        [BUILTIN_every] = check_every,
                                                                        [BUILTIN_definitions] = check_definitions,
                                                                        [BUILTIN_mechanics] = check_mechanics,
                                                                        [BUILTIN_known] = check_known,
                                                                        [BUILTIN_move] = check_move,
                                                                        [BUILTIN_create] = check_create,
                                                                        [BUILTIN_list_random] = check_random,
                                                                        [BUILTIN_weighted] = check_weighted,
                                                                        [BUILTIN_shuffle] = check_shuffle,
                                                                        [BUILTIN_attach] = check_attach,
                                                                        [BUILTIN_detach] = check_detach,
                                                                        SPATIALS(SPATIAL_CHECK)};

Type ct_type_in_signature(SignatureType type) {
  if (type == T_PLAYER || type == T_PLAYERS) {
    return type == T_PLAYER ? PLAYER_TYPE : ct_list_of(PLAYER_TYPE);
  }
  return type == T_GAME ? ct_type(TYPE_ENTITY, KIND_GAME) : ct_type((TypeBase)type, KIND_ENTITY);
}

/* A seat that has left cannot win, so it has no place in a ranking that picks the winners. */
static void rank_seats_in_play(Checker *checker, Node *players) {
  if (ct_is_builtin(players, BUILTIN_list_best) && players->type.base == TYPE_ENTITY &&
      players->type.id == KIND_PLAYER) {
    players->c = ct_constant(checker, BOOL_TYPE, true, players->place);
    rank_seats_in_play(checker, players->a->a);
  } else if (players->kind == NODE_IF) {
    rank_seats_in_play(checker, players->b);
    rank_seats_in_play(checker, players->c);
  } else if (players->kind == NODE_WHERE || ct_is_builtin(players, BUILTIN_list_first) ||
             ct_is_builtin(players, BUILTIN_list_last) || ct_is_builtin(players, BUILTIN_list_random) ||
             ct_is_builtin(players, BUILTIN_stream_item)) {
    rank_seats_in_play(checker, players->a);
  }
}

/* An optional argument that is left out is passed as 0. */
Node *ct_check_argument(Checker *checker, SignatureType type, const Syntax *argument, Type hint, Place call) {
  type &= ~T_OPTIONAL;
  if (!argument || type == T_BLOCKED) {
    return ct_constant(checker, INT_TYPE, argument ? ct_check_blocked(checker, argument) : 0, call);
  }
  if (type == T_LIST) {
    return ct_as_list(checker, ct_check_collection(checker, argument, ct_item_type(hint)));
  }
  if (type == T_PLAYERS) {
    Node *players = check_targets(checker, argument, PLAYER_TYPE);
    if (!ct_has_given_up(checker)) {
      rank_seats_in_play(checker, players);
    }
    return players->type.list ? players : ct_finish_list(checker, players, ct_list_of(PLAYER_TYPE), call);
  }
  return type == T_TARGETS ? check_targets(checker, argument, ENTITY_TYPE)
                           : ct_check_as(checker, argument, ct_type_in_signature(type));
}

static Node *check_by_signature(Checker *checker, const Call *call) {
  const BuiltinRow *row = &ct_builtins[call->builtin];
  Node *values[MAX_BUILTIN_PARAMETERS] = {NULL};
  for (int i = 0; row->parameters[i]; i++) {
    values[i] = ct_check_argument(checker, row->parameters[i], call->arguments[i], call->hint, call->place);
  }
  if (!values[0]) {
    return ct_bare_builtin(checker, call->builtin, ct_type_in_signature(row->result), call->place);
  }
  if (row->parameters[0] == T_TARGETS) {
    return for_each_target(checker, call->builtin, values[0], values[1], values[2]);
  }
  if (row->result == T_TERRAIN && !ct_require_terrain(checker, values[0]->place)) {
    return ct_poison(checker, call->place);
  }
  Type type = row->result == T_AS_FIRST  ? values[0]->type
              : row->result == T_TERRAIN ? ct_type(TYPE_ENUM, checker->pack->terrain.enumeration)
                                         : ct_type_in_signature(row->result);
  return ct_builtin(checker, call->builtin, type, values[0], values[1], values[2]);
}

bool ct_is_builtin_effect(const char *name) {
  Builtin builtin = find_builtin(name, true);
  return builtin != BUILTIN_COUNT && ct_builtins[builtin].effect != PURE;
}

Node *ct_check_builtin(Checker *checker, const Syntax *syntax, Type hint) {
  Call call = {.builtin = find_builtin(syntax->name, true), .syntax = syntax, .place = syntax->place, .hint = hint};
  if (call.builtin == BUILTIN_COUNT) {
    return NULL;
  }
  const BuiltinRow *row = &ct_builtins[call.builtin];
  const Syntax *argument = syntax->a;
  int count = 0;
  for (; argument && row->parameters[count]; argument = argument->next) {
    call.arguments[count++] = argument;
  }
  if (argument || (row->parameters[count] && !(row->parameters[count] & T_OPTIONAL))) {
    return ct_reject(checker, syntax->place, "wrong number of arguments; write %s", row->usage);
  }
  if (row->effect != PURE) {
    ct_allow_effect(checker, syntax->place, ct_format(checker, "'%s'", row->word));
  }
  Node *node = (CUSTOM_CHECKS[call.builtin] ? CUSTOM_CHECKS[call.builtin] : check_by_signature)(checker, &call);
  node->place = syntax->place;
  return node;
}

Node *ct_read_builtin(Checker *checker, Node *owner, const char *word) {
  Builtin builtin = find_builtin(word, false);
  const BuiltinRow *row = &ct_builtins[builtin];
  if (builtin == BUILTIN_COUNT || owner->type.base == TYPE_NONE ||
      !ct_type_fits(checker->pack, owner->type, ct_type_in_signature(row->parameters[0]))) {
    return NULL;
  }
  Type type = ct_type_in_signature(row->result);
  return row->parameters[0] == T_GAME ? ct_bare_builtin(checker, builtin, type, owner->place)
                                      : ct_builtin(checker, builtin, type, owner, NULL, NULL);
}

void ct_suggest_builtin(Suggestion *suggestion) {
  for (Builtin builtin = 0; builtin < BUILTIN_COUNT; builtin++) {
    if (ct_builtins[builtin].usage) {
      ct_consider(suggestion, ct_builtins[builtin].word);
    }
  }
}
