/* Runs the checker's passes, over a pack or over a lone expression. */
#include "check/checker.h"

static bool begin(Checker *checker, Pack *pack, Arena *scratch) {
  ct_arena_init(scratch, &pack->arena.allocator);
  *checker = (Checker){.pack = pack, .keep = &pack->arena, .scratch = scratch, .diagnostics = &pack->diagnostics};
  checker->trees = scratch;
  ct_arena_init(&checker->temporary, &pack->arena.allocator);
  ct_arena_init(&checker->short_lived, &pack->arena.allocator);
  ct_buffer_init(&checker->text, &pack->arena.allocator);
  return ct_arena_reserve(scratch) && ct_arena_reserve(&pack->arena);
}

static void end(Checker *checker) {
  checker->keep->failed |= checker->scratch->failed || checker->temporary.failed;
  ct_arena_free(&checker->temporary);
  ct_arena_free(&checker->short_lived);
  ct_buffer_free(&checker->text);
  ct_arena_free(checker->scratch);
  ct_arena_drop_reserve(checker->keep);
}

static void hand_over(Checker *checker, Routines *routines, BackEnd *back_end) {
  if (!checker->pack->diagnostics.errors && !ct_has_given_up(checker)) {
    back_end(&(Program){checker, checker->pack, checker->scratch, routines, &checker->symbols, &checker->temporary,
                        checker->is_lone});
  }
}

static void drop_compressed(Checker *checker) {
  checker->scope->label = ct_format(checker, "%s", checker->scope->label);
  ct_arena_free(&checker->short_lived);
}

void ct_check_pack(Pack *pack, BackEnd *back_end) {
  /* The checks carry on past errors, to report many in one run. A pass that builds tables needs a sound pack. */
  static const struct {
    void (*run)(Checker *);
    bool needs_no_errors;
  } passes[] = {
      {ct_collect_declarations, true},  {ct_declare_names, false},      {ct_declare_forms, false},
      {ct_declare_members, false},      {ct_declare_signatures, false}, {ct_check_values, false},
      {ct_check_functions, false},      {ct_check_rules, false},        {drop_compressed, false},
      {ct_check_invariants, false},     {ct_check_policies, false},     {ct_check_tests, false},
      {ct_check_migrations, true},      {ct_lay_out_fields, true},      {ct_build_hooks, true},
      {ct_build_abilities, true},       {ct_build_order_tests, true},   {ct_build_index, true},
      {ct_lay_out_records, true},       {ct_make_labels, true},         {ct_warn, true},
      {ct_unlist_uncalled_texts, true},
  };
  Checker checker;
  Arena scratch;
  Scope scope;
  Routine outside = {.name = "pack"};
  begin(&checker, pack, &scratch);
  ct_arena_reserve(&checker.temporary);
  ct_enter(&checker, &scope, &outside, "a constant");
  for (size_t i = 0; i < COUNT_OF(passes) && !ct_has_given_up(&checker); i++) {
    if (passes[i].needs_no_errors && pack->diagnostics.errors) {
      break;
    }
    passes[i].run(&checker);
  }
  hand_over(&checker, &checker.routines, back_end);
  if (pack->diagnostics.errors) {
    ct_blame_changes(&checker);
  }
  if (pack->keeps_links || ct_has_cursor(&checker)) {
    ct_finish_links(&checker);
  }
  end(&checker);
}

/* The list of a field's record and its id. */
static Node *locate_field(Checker *checker, Node *value, Place place) {
  bool is_computed = value->kind == NODE_ANY_FIELD;
  if (value->kind != NODE_FIELD && !is_computed) {
    return ct_is_poison(value) ? value : ct_reject(checker, place, "name a field of an entity, such as p1.life");
  }
  Node *record = ct_copy(checker, value->a);
  record->next = is_computed ? value->b : ct_constant(checker, INT_TYPE, value->field->id, place);
  return ct_branch(checker, NODE_LIST, ct_list_of(INT_TYPE), record, NULL);
}

static Type resolve_subject(Checker *checker, const char *name) {
  const Source *source = ct_source_new(checker->keep, "subject", name, strlen(name));
  Syntax syntax = {.kind = SYNTAX_NAME, .name = name, .place = {source, 0, 1}};
  Type type = source ? ct_resolve_type(checker, &syntax) : ANY_TYPE;
  if (type.base != TYPE_ERROR && !ct_type_has(type, IS_RECORD)) {
    ct_error(checker->diagnostics, syntax.place, "a subject is of a kind or a mechanic, and '%s' is neither", name);
  }
  return type;
}

static void add_lone_parameter(Checker *checker, Routine *routine, const char *name, Type type) {
  (void)PUSH(checker->keep, routine->parameters, ((NamedValue){name, type, 0}));
  ct_bind(checker, name, ct_new_slot(checker, type, routine->place), routine->place);
}

static Routine *check_lone_expression(Checker *checker, const Syntax *syntax, const Lone *lone) {
  Scope scope;
  LoneForm form = lone->form;
  Routine *routine = ct_new_routine(checker, ROUTINE_FUNCTION, "expression", syntax->place);
  ct_enter(checker, &scope, routine, "an expression");
  scope.names_entities = true;
  if (lone->has_viewer) {
    add_lone_parameter(checker, routine, "viewer", PLAYER_TYPE);
  }
  if (lone->subject) {
    add_lone_parameter(checker, routine, "subject", resolve_subject(checker, lone->subject));
  }
  Node *value = ct_check_as(checker, syntax, form == LONE_CONDITION ? BOOL_TYPE : ANY_TYPE);
  value = form == LONE_FIELD ? locate_field(checker, ct_as_field(checker, value), ct_start_of(syntax)) : value;
  value = value->kind == NODE_ZONE ? ct_as_list(checker, value) : value;
  routine->result = value->type;
  routine->body = ct_return(checker, value);
  checker->scope = NULL;
  return routine;
}

/* A loaded pack no longer has the clauses of its named triggers. */
static Routine *check_lone_listener(Checker *checker, const Syntax *clauses) {
  const Symbol *symbol = ct_lookup(checker->pack, SPACE_EVENTS, ct_span(clauses->a->name));
  if (symbol && symbol->kind == SYMBOL_TRIGGER) {
    ct_error(checker->diagnostics, clauses->place, "'%s' is a named trigger; name the event itself here", symbol->name);
    return NULL;
  }
  Rule *rule = ct_check_listener(checker, clauses, NULL, INT_TYPE, true);
  rule->routine->listener = rule;
  return rule->routine;
}

static Routine *check_lone(Checker *checker, const Lone *lone) {
  bool is_listener = lone->form == LONE_LISTENER;
  const Source *source = ct_source_new(checker->keep, "expression", lone->text, strlen(lone->text));
  const Syntax *syntax = source ? ct_parse_lone(source, is_listener, checker->scratch, checker->diagnostics) : NULL;
  if (!syntax || checker->diagnostics->errors || ct_has_given_up(checker)) {
    return NULL;
  }
  return is_listener ? check_lone_listener(checker, syntax) : check_lone_expression(checker, syntax, lone);
}

const Routine *ct_check_lone(const Pack *pack, const Lone *lone, Pack *extended, BackEnd *back_end) {
  Checker checker;
  Arena scratch;
  ct_copy_pack(extended, pack);
  ct_arena_init(&extended->arena, &pack->arena.allocator);
  extended->diagnostics = (Diagnostics){.arena = &extended->arena};
  extended->keeps_links = false;
  extended->notes = NULL;
  extended->native = NULL;
  INHERIT(extended->pool, pack->pool);
  INHERIT(extended->code, pack->code);
  INHERIT(extended->places.bytes, pack->places.bytes);
  INHERIT(extended->places.groups, pack->places.groups);
  INHERIT(extended->messages, pack->messages);
  if (lone->is_apart) {
    memset(&extended->code, 0, sizeof extended->code);
    extended->places = (CodePlaces){0};
  }
  bool is_ready = begin(&checker, extended, &scratch);
  checker.is_lone = true;
  Routine *routine = is_ready ? check_lone(&checker, lone) : NULL;
  if (routine) {
    hand_over(&checker, &(Routines){.items = &routine, .count = 1}, back_end);
  }
  end(&checker);
  return extended->arena.failed || extended->diagnostics.errors ? NULL : routine;
}
