/* Checks rules, and the mechanics that kinds are declared with. */
#include "check/checker.h"

enum { MAX_TRIGGER_DEPTH = 16, MAX_CHANGES = 1000 };

/* A rule being put together from its clauses, which named triggers add to. */
typedef struct {
  Rule *rule;
  Nodes body;
  bool has_trigger;
  bool has_effect;
  int depth;
} Builder;

static void add_clauses(Checker *checker, Builder *builder, const Syntax *clauses);

/* Each side of an `and` becomes a clause of its own, so that the dispatch index can take over some of them. */
void ct_add_clause(Checker *checker, Nodes *body, Node *condition) {
  if (condition->kind == NODE_AND && !ct_has_given_up(checker)) {
    ct_add_clause(checker, body, condition->a);
    ct_add_clause(checker, body, condition->b);
  } else {
    ct_add_node(body, ct_branch(checker, NODE_REQUIRE, NO_TYPE, condition, NULL));
  }
}

void ct_check_placing(Checker *checker, Rule *rule, const Syntax *trigger) {
  uint64_t zones = 0;
  EACH_SYNTAX(name, trigger->b) {
    const Symbol *zone = ct_resolve(checker, SPACE_ZONES, name, "zone");
    zones |= zone ? (uint64_t)1 << zone->value : EVERYWHERE;
  }
  rule->zones = trigger->b ? zones : rule->zones;
  if (trigger->c) {
    rule->priority = ct_check_constant(checker, trigger->c, INT_TYPE)->value;
    if (rule->priority > MAX_PRIORITY || rule->priority < -MAX_PRIORITY) {
      ct_error(checker->diagnostics, trigger->c->place, "a priority lies between %d and %d", -MAX_PRIORITY,
               MAX_PRIORITY);
    }
  }
  if (trigger->d) {
    ct_check_layer(checker, rule, trigger->d);
  }
  if (trigger->flags & FLAG_IMMEDIATE && trigger->flags & FLAG_LATER) {
    ct_error(checker->diagnostics, trigger->place, "a rule is 'immediate' or 'later', not both");
  }
  rule->stage = trigger->flags & FLAG_IMMEDIATE ? STAGE_IMMEDIATE
                : trigger->flags & FLAG_LATER   ? STAGE_LATER
                                                : rule->stage;
}

/* A member from the same side as the code, the pack's or the standard modules', comes before one from the other. */
static Symbol *find_on_any_kind(Checker *checker, const Syntax *name) {
  Symbol *latest = ct_lookup(checker->pack, SPACE_NAMESAKES, ct_span(name->name));
  Symbol *found = NULL;
  for (int is_other_side = 0; is_other_side < 2 && !found; is_other_side++) {
    for (Symbol *member = latest; member; member = member->overload) {
      if ((ct_is_standard(member->place) != ct_is_standard(name->place)) != is_other_side) {
        continue;
      }
      if (found) {
        ct_error(checker->diagnostics, name->place, "several kinds have '%s'; write changed(%s.%s), for instance",
                 name->name, ct_kind(checker, (uint32_t)found->value)->name, name->name);
        return NULL;
      }
      found = member;
    }
  }
  return found;
}

/* The field in changed(pain) or changed(player.pain). A bare name is looked for on the rule's own entity first. */
static const Field *find_changed_field(Checker *checker, const Syntax *name) {
  const Scope *scope = checker->scope;
  const Pack *pack = checker->pack;
  Span text = ct_span(name->name);
  const Symbol *type = name->a ? ct_find(checker, SPACE_TYPES, name->a) : NULL;
  const Kind *kind = !name->a                            ? scope->self
                     : type && type->kind == SYMBOL_KIND ? type->target
                                                         : ct_resolve_kind(checker, name->a);
  ct_note_sought(checker, name->place, SOUGHT_CHANGED, name->a && kind ? ct_type_of_kind(kind) : ANY_TYPE);
  Symbol *symbol = name->a ? NULL : ct_find_member(checker, scope->mechanic, name);
  symbol = symbol ? symbol : ct_find_member(checker, kind, name);
  symbol = symbol || name->a ? symbol : find_on_any_kind(checker, name);
  if (symbol && symbol->kind == SYMBOL_FIELD && !((Field *)symbol->target)->is_const) {
    return ct_refuse_stream(checker, symbol, name->place) ? NULL : ct_use_at(checker, symbol, name->place)->target;
  }
  Suggestion suggestion = {.wanted = text};
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    ct_consider(&suggestion, pack->fields.items[i]->name);
  }
  ct_error_unknown(checker->diagnostics, name->place, "changeable field", &suggestion);
  return NULL;
}

/* changed(giant.power) hears only about giants, though other kinds inherit that field too. Likewise for mechanics. */
static void narrow_to_field(Checker *checker, Builder *builder, const Syntax *call, const Field *field) {
  Type *types = checker->scope->event_types;
  bool of_mechanic = field->kind->sort == SORT_MECHANIC;
  const Kind *named = call->a->a ? (of_mechanic ? ct_resolve_mechanic : ct_resolve_kind)(checker, call->a->a) : NULL;
  const Kind *kind = named ? named : field->kind;
  types[CHANGED_ENTITY] = ct_type_of_kind(of_mechanic ? kind->bearer : kind);
  types[CHANGED_FIELD] = of_mechanic || field->type.base != TYPE_INT ? NO_TYPE : ct_type(TYPE_FIELD, field->kind->id);
  types[CHANGED_OLD] = types[CHANGED_NEW] = field->type;
  types[CHANGED_MECHANIC] = of_mechanic ? ct_type_of_kind(kind) : types[CHANGED_MECHANIC];
  if (kind != field->kind) {
    Node *subject = ct_event_field(checker, of_mechanic ? CHANGED_MECHANIC : CHANGED_ENTITY, call->place);
    ct_add_clause(checker, &builder->body, ct_test_kind(checker, subject, kind));
  }
  builder->rule->field = field;
  builder->rule->field_count = field->indexing.count ? field->indexing.count : 1;
}

static void check_changed(Checker *checker, Builder *builder, const Syntax *call) {
  Rule *rule = builder->rule;
  Type *types = checker->scope->event_types;
  const Syntax *name = call->a;
  if (!name || name->next ||
      (name->kind != SYNTAX_NAME && (name->kind != SYNTAX_MEMBER || name->a->kind != SYNTAX_NAME))) {
    ct_error(checker->diagnostics, call->place, "say which field, as in changed(pain) or changed(player.pain)");
    rule->event = NULL;
    return;
  }
  const Field *field = find_changed_field(checker, name);
  if (!field) {
    rule->event = NULL;
  } else if (field->is_fixed && ct_type_is(field->type, TYPE_FIELD)) {
    if (!checker->scope->mechanic || !ct_kind_is(checker->scope->mechanic, field->kind)) {
      ct_error(checker->diagnostics, name->place, "'%s' is a parameter of '%s', and only its rules can follow it",
               field->name, field->kind->name);
    }
    /* The field may be declared higher up, where other kinds have it too. */
    ct_add_clause(
        checker, &builder->body,
        ct_test_kind(checker, ct_event_field(checker, CHANGED_ENTITY, call->place), ct_kind(checker, field->type.id)));
    types[CHANGED_ENTITY] = ct_type(TYPE_ENTITY, field->type.id);
    types[CHANGED_FIELD] = field->type;
    rule->key_parameter = field;
    rule->keys.slot = CHANGED_FIELD;
  } else {
    narrow_to_field(checker, builder, call, field);
  }
}

/* As if it said: if event.entity == self and event.mechanic == this. The first of those is for the dispatch index. */
static void narrow_to_this(Checker *checker, Builder *builder, const Syntax *name) {
  Node *subjects[] = {ct_self(checker, name->place), ct_this(checker, name->place)};
  for (uint32_t slot = 0; slot < COUNT_OF(subjects); slot++) {
    checker->scope->event_types[slot] = subjects[slot]->type;
    Node *test = ct_test(checker, NODE_EQUAL, ct_event_field(checker, slot, name->place), subjects[slot]);
    test->syntax = name;
    ct_add_clause(checker, &builder->body, test);
  }
}

/* moved(card) hears only about cards, and attached(shield) only about shields. */
static void check_narrowing(Checker *checker, Builder *builder, const Syntax *call) {
  uint32_t id = builder->rule->event->id;
  bool about_mechanic = id == EVENT_ATTACHED || id == EVENT_DETACHED;
  if (call->a->next || !(about_mechanic || id == EVENT_CREATED || id == EVENT_DESTROYED || id == EVENT_MOVED)) {
    ct_error(checker->diagnostics, call->a->place, "'%s' takes no arguments here; test its fields with 'if'",
             call->name);
    return;
  }
  if (about_mechanic && call->a->kind == SYNTAX_NAME && ct_same(call->a->name, "this")) {
    narrow_to_this(checker, builder, call->a);
    return;
  }
  const Kind *kind = about_mechanic ? ct_resolve_mechanic(checker, call->a) : ct_resolve_kind(checker, call->a);
  if (kind) {
    checker->scope->event_types[about_mechanic] = ct_type_of_kind(kind);
    checker->scope->event_types[0] = ct_type_of_kind(about_mechanic ? kind->bearer : kind);
    ct_add_clause(checker, &builder->body,
                  ct_test_kind(checker, ct_event_field(checker, about_mechanic, call->place), kind));
  }
}

/* The trigger's clauses join the rule's. Its parameters stand for the arguments, and only its `let`s stay in reach.
 * It sees none of the locals around it, such as the parameters of a trigger that uses it. */
static void expand_trigger(Checker *checker, Builder *builder, const Symbol *symbol, const Syntax *call) {
  const NamedValues *parameters = &((const Routine *)symbol->target)->parameters;
  Node *argument = ct_check_arguments(checker, parameters, NULL, call);
  if (builder->depth == MAX_TRIGGER_DEPTH) {
    ct_error(checker->diagnostics, call->place,
             "'%s' is defined in terms of itself, or through more than %d named triggers", call->name,
             MAX_TRIGGER_DEPTH);
    return;
  }
  Local *bound[MAX_ARGUMENTS];
  Local *outer = checker->scope->locals;
  checker->scope->locals = NULL;
  for (uint32_t i = 0; i < parameters->count; i++) {
    Node *value = argument ? ct_copy(checker, argument) : ct_poison(checker, call->place);
    bound[i] = ct_bind(checker, parameters->items[i].name, value, ct_parameter_place(checker, &parameters->items[i]));
    argument = argument ? argument->next : NULL;
  }
  builder->depth++;
  builder->has_trigger = false;
  add_clauses(checker, builder, symbol->pending->b);
  if (!builder->has_trigger) {
    ct_error(checker->diagnostics, symbol->place, "a named trigger starts with a 'trigger' clause");
  }
  builder->depth--;
  for (uint32_t i = 0; i < parameters->count; i++) {
    bound[i]->name = "";
  }
  Local **end = &checker->scope->locals;
  while (*end && !ct_has_given_up(checker)) {
    end = &(*end)->outer;
  }
  *end = outer;
}

static void listen_to(Checker *checker, Builder *builder, EventType *event) {
  builder->rule->event = event;
  for (uint32_t i = 0; i < event->fields.count; i++) {
    checker->scope->event_types[i] = event->fields.items[i].type;
  }
}

/* It is attached(this), for a mechanic that is then announced even if it comes by `with`. */
static void check_arrival(Checker *checker, Builder *builder, const Syntax *name) {
  if (!checker->scope->mechanic || name->a) {
    ct_error(checker->diagnostics, name->place,
             "'arrived' takes no arguments, and is for a mechanic; an entity hears 'created' or 'moved'");
    return;
  }
  ct_kind(checker, checker->scope->mechanic->id)->announces = true;
  listen_to(checker, builder, checker->pack->events.items[EVENT_ATTACHED]);
  narrow_to_this(checker, builder, name);
}

static void check_trigger(Checker *checker, Builder *builder, const Syntax *trigger) {
  const Syntax *call = trigger->a;
  bool is_arrival = ct_same(call->name, "arrived") && !ct_find(checker, SPACE_EVENTS, call);
  const Symbol *symbol = is_arrival ? NULL : ct_resolve(checker, SPACE_EVENTS, call, "event");
  if (is_arrival) {
    check_arrival(checker, builder, call);
  } else if (symbol && symbol->kind == SYMBOL_TRIGGER) {
    expand_trigger(checker, builder, symbol, call);
  } else if (symbol) {
    EventType *event = symbol->target;
    listen_to(checker, builder, event);
    if (event->id == EVENT_ELAPSED) {
      checker->scope->event_types[1] = NO_TYPE; /* The timer may be any kind's, so nothing can be done with it. */
    }
    if (event->id == EVENT_CHANGED) {
      check_changed(checker, builder, call);
    } else if (call->a) {
      check_narrowing(checker, builder, call);
    }
  }
  builder->has_trigger = true;
  ct_check_placing(checker, builder->rule, trigger);
}

static void check_effect_clause(Checker *checker, Builder *builder, const Syntax *clause) {
  Rule *rule = builder->rule;
  const EventType *event = rule->event;
  bool is_attempt = event && event->action && event == event->action->attempt;
  if (event && clause->kind != SYNTAX_DO && !is_attempt) {
    ct_error(checker->diagnostics, clause->place,
             "'%s' needs an attempt, such as on_play_attempt; %s has happened already",
             clause->kind == SYNTAX_VETO ? "veto" : "pay", event->name);
  } else if (is_attempt && rule->stage != STAGE_DO) {
    ct_error(checker->diagnostics, rule->place, "an attempt is always heard at once, so leave out '%s'",
             ct_stages[rule->stage].word);
  }
  if (event && event->id == EVENT_ORDERED && rule->stage == STAGE_IMMEDIATE) {
    ct_error(checker->diagnostics, rule->place, "the rule that was picked runs at once, so leave out 'immediate'");
  }
  builder->has_effect = true;
  if (clause->kind == SYNTAX_VETO) {
    checker->scope->pure = "a veto";
    rule->stage = STAGE_VETO;
    rule->routine->kind = ROUTINE_PURE_RULE;
    ct_add_node(&builder->body, ct_return(checker, ct_check_as(checker, clause->a, TEXT_TYPE)));
  } else {
    checker->scope->pure = NULL;
    rule->stage = clause->kind == SYNTAX_PAY ? STAGE_PAY : rule->stage;
    ct_add_node(&builder->body, ct_check_effect(checker, clause->a));
  }
}

/* An `if` or a `let`. */
void ct_check_condition(Checker *checker, Nodes *body, const Syntax *clause) {
  if (clause->kind == SYNTAX_LET) {
    ct_add_node(body, ct_check_let(checker, clause, false));
  } else {
    ct_add_clause(checker, body, ct_check_as(checker, clause->a, BOOL_TYPE));
  }
}

static void add_clauses(Checker *checker, Builder *builder, const Syntax *clauses) {
  for (const Syntax *clause = clauses; clause && !ct_has_given_up(checker); clause = clause->next) {
    bool is_effect = ct_syntax_has(clause, IS_EFFECT_CLAUSE);
    if (builder->has_effect || builder->has_trigger == (clause->kind == SYNTAX_TRIGGER) ||
        (is_effect && builder->depth)) {
      ct_error(checker->diagnostics, clause->place, "%s",
               builder->depth
                   ? "a named trigger has one 'trigger', and then any 'if' and 'let' clauses"
                   : "a rule has one 'trigger', then any 'if' and 'let' clauses, then one 'veto', 'pay' or 'do'");
      builder->has_effect = builder->has_trigger = true;
      return;
    }
    if (clause->kind == SYNTAX_TRIGGER) {
      check_trigger(checker, builder, clause);
    } else if (is_effect) {
      check_effect_clause(checker, builder, clause);
    } else {
      ct_check_condition(checker, &builder->body, clause);
    }
  }
}

/* Starts a rule of the kind, and enters its scope. The caller restores the checker's. */
Rule *ct_begin_rule(Checker *checker, Scope *scope, const Kind *kind, const char *name, Place place) {
  Rule *rule = ct_arena_node(checker->keep, sizeof *rule);
  *rule = (Rule){.name = ct_keep(checker, name),
                 .place = place,
                 .kind = kind,
                 .stage = STAGE_DO,
                 .zones = EVERYWHERE,
                 .keys = {.self_slot = -1, .slot = -1}};
  rule->routine = ct_new_routine(checker, ROUTINE_RULE, rule->name, place);
  rule->routine->locals = RULE_REGISTERS;
  ct_enter(checker, scope, rule->routine, "a predicate");
  scope->label = ct_format(checker, "%s.%s", kind->name, name);
  scope->slots = RULE_REGISTERS;
  scope->rule = rule;
  scope->mechanic = kind->sort == SORT_MECHANIC ? kind : NULL;
  scope->self = scope->mechanic ? kind->bearer : kind;
  return rule;
}

static void add_source(Checker *checker, const Kind *kind, HookSource source) {
  (void)PUSH(checker->scratch, checker->kind_infos.items[kind->id].hook_sources, source);
}

/* Gives the rule its body, and adds it to its kind. */
void ct_finish_rule(Checker *checker, const Syntax *syntax, Rule *rule, Nodes body) {
  rule->routine->body = ct_block(checker, NO_TYPE, body, rule->place);
  add_source(checker, rule->kind, (HookSource){syntax, rule, NULL});
}

static void check_rule(Checker *checker, const Kind *kind, const Syntax *syntax) {
  Scope scope;
  Scope *outer = checker->scope;
  Builder builder = {.rule = ct_begin_rule(checker, &scope, kind, syntax->name, syntax->place)};
  builder.rule->is_unnamed = syntax->flags & FLAG_UNNAMED;
  add_clauses(checker, &builder, syntax->a);
  if (!builder.has_effect) {
    ct_error(checker->diagnostics, syntax->place, "this rule needs %sa 'veto', 'pay' or 'do' clause",
             builder.has_trigger ? "" : "a 'trigger' clause, and ");
  }
  ct_finish_rule(checker, syntax, builder.rule, builder.body);
  checker->scope = outer;
}

/* Starts a pure rule of the game's that is in no channel, and enters its scope. */
Rule *ct_begin_listener(Checker *checker, Scope *scope, const char *name, Place place) {
  Rule *rule = ct_begin_rule(checker, scope, ct_kind(checker, KIND_GAME), name, place);
  rule->routine->kind = ROUTINE_PURE_RULE;
  return rule;
}

/* Gives that rule its body, which ends by returning the result, and goes back to the outer scope. */
Rule *ct_end_listener(Checker *checker, Rule *rule, Nodes body, Node *result, Scope *outer) {
  ct_add_node(&body, ct_return(checker, result));
  rule->routine->body = ct_block(checker, NO_TYPE, body, rule->place);
  checker->scope = outer;
  return rule;
}

/* The start of that rule's body, from its trigger and its `if` and `let` clauses. */
Nodes ct_check_listening(Checker *checker, const Syntax *clauses) {
  Builder builder = {.rule = checker->scope->rule};
  add_clauses(checker, &builder, clauses);
  return builder.body;
}

/* A trigger and a predicate, with which a test counts events or a policy picks moves. If they hold, it returns the
 * score, or 0. */
Rule *ct_check_listener(Checker *checker, const Syntax *clauses, const Syntax *score, Type type, bool is_test) {
  Scope scope;
  Scope *outer = checker->scope;
  Rule *rule = ct_begin_listener(checker, &scope, is_test ? "emitted" : "prefer", clauses->place);
  scope.names_entities = is_test;
  scope.locals = is_test && outer ? outer->locals : NULL;
  Nodes body = ct_check_listening(checker, clauses);
  Node *result = score ? ct_check_as(checker, score, type) : ct_constant(checker, INT_TYPE, 0, clauses->place);
  return ct_end_listener(checker, rule, body, result, outer);
}

static void check_with(Checker *checker, const Kind *kind, const Syntax *syntax) {
  Kind *mechanic = ct_resolve_applied(checker, syntax->a);
  if (!mechanic) {
    return;
  }
  if (kind->sort == SORT_MECHANIC) {
    ct_error(checker->diagnostics, syntax->place, "a mechanic builds on another as its parent: mechanic %s : %s",
             kind->name, mechanic->name);
    return;
  }
  if (!ct_kind_is(kind, mechanic->bearer)) {
    ct_error(checker->diagnostics, syntax->place, "'%s' goes on %s, and '%s' is not one", mechanic->name,
             mechanic->bearer->name, kind->name);
  }
  if (mechanic->lends) {
    ct_error(checker->diagnostics, syntax->place, "'%s' lends a definition's rules, so it can only be attached in play",
             mechanic->name);
  }
  NamedValues parameters = ct_mechanic_parameters(checker, mechanic);
  Part *part = ct_arena_node(checker->keep, sizeof *part + parameters.count * sizeof(Word));
  uint32_t count = 0;
  part->mechanic = mechanic;
  part->place = syntax->place;
  part->is_printed = kind->sort == SORT_DEFINITION;
  checker->scope->label = ct_format(checker, "%s.%s", kind->name, mechanic->name);
  checker->scope->messages = 0;
  EACH_NODE(argument, ct_check_arguments(checker, &parameters, NULL, syntax->a)) {
    part->arguments[count++] = ct_require_constant(checker, argument)->value;
  }
  add_source(checker, kind, (HookSource){syntax, NULL, part});
}

static void check_guard(Checker *checker, Kind *kind, const Syntax *syntax) {
  Scope scope;
  Scope *outer = checker->scope;
  Routine *routine = ct_begin_rule(checker, &scope, kind, "suppressed", syntax->place)->routine;
  scope.rule = NULL;
  if (kind->id == KIND_GAME || kind->id == KIND_PLAYER) {
    ct_error(checker->diagnostics, syntax->place, "the %s's own rules cannot be suppressed; put them in a mechanic",
             kind->name);
  }
  routine->kind = ROUTINE_FUNCTION;
  routine->body = ct_return(checker, ct_check_as(checker, syntax->a, BOOL_TYPE));
  (void)PUSH(checker->keep, kind->guards, routine);
  checker->scope = outer;
}

/* A rule that a later member replaces or removes is not checked, since it may use names that went with it. The
 * member's number is set once it has found its target here, and so has none left to find among the hooks. */
static void drop_replaced(Checker *checker, const Kind *kind) {
  Syntax **first = checker->kind_infos.items[kind->id].members.items;
  int changes = 0;
  EACH_MEMBER(member, kind, checker) {
    if (ct_is_change(*member) && ++changes > MAX_CHANGES) {
      ct_final_error(checker->diagnostics, (*member)->place, "at most %d members of '%s' can be replaced or removed",
                     MAX_CHANGES, kind->name);
    }
    bool removes_rule = (*member)->kind == SYNTAX_REMOVE && !ct_same((*member)->a->name, "mechanic");
    for (Syntax **earlier = first; (removes_rule || (*member)->flags & FLAG_REPLACE) && earlier < member; earlier++) {
      if (((*earlier)->kind == SYNTAX_RULE || (*earlier)->kind == SYNTAX_MODIFIER) &&
          !((*earlier)->flags & (FLAG_DROPPED | FLAG_UNNAMED)) && ct_same((*earlier)->name, (*member)->name)) {
        Syntax *original = *earlier;
        ct_link_name(checker, (*member)->place, original->place);
        original->flags |= FLAG_DROPPED;
        (*member)->number = !(original->flags & FLAG_REPLACE) || original->number;
        original->number = 1;
        if (!removes_rule) {
          /* The replacement takes the original's place in the order. */
          *earlier = *member;
          *member = original;
          break;
        }
      }
    }
  }
}

static void check_rules_of(Checker *checker, Kind *kind) {
  drop_replaced(checker, kind);
  if (kind->parent) {
    INHERIT(kind->guards, kind->parent->guards);
  }
  EACH_MEMBER(at, kind, checker) {
    const Syntax *member = *at;
    if (member->kind == SYNTAX_REMOVE || (member->flags & FLAG_REPLACE && !member->number)) {
      add_source(checker, kind, (HookSource){member, NULL, NULL});
    }
    if (member->flags & FLAG_DROPPED) {
      continue;
    }
    if (member->kind == SYNTAX_RULE) {
      check_rule(checker, kind, member);
    } else if (member->kind == SYNTAX_MODIFIER) {
      ct_check_modifier(checker, kind, member);
    } else if (member->kind == SYNTAX_WITH) {
      check_with(checker, kind, member);
    } else if (member->kind == SYNTAX_GUARD) {
      check_guard(checker, kind, member);
    }
  }
}

void ct_check_rules(Checker *checker) {
  EACH_KIND(kind, checker) {
    EACH_MEMBER(at, *kind, checker) {
      checker->suppresses |= (*at)->kind == SYNTAX_GUARD;
    }
  }
  ct_check_each_kind(checker, COMPRESSED_RULES, check_rules_of);
}
