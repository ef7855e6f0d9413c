/* Checks what is known before a match starts: the pack's options, and what each kind starts with. */
#include "check/checker.h"

/* In a mechanic, a field can start as one of the parameters. */
static Word check_start(Checker *checker, const Kind *kind, Field *field, const Syntax *value) {
  for (uint32_t i = 0; value->kind == SYNTAX_NAME && !field->is_const && i < kind->parameters.count; i++) {
    const Field *parameter = kind->parameters.items[i];
    if (ct_same(parameter->name, value->name)) {
      if (!ct_type_fits(checker->pack, parameter->type, ct_type_as_read(field->type))) {
        const char *wanted = ct_type_name(checker, field->type);
        ct_error(checker->diagnostics, value->place, "expected %s, but this is %s", wanted,
                 ct_type_name(checker, parameter->type));
      }
      ct_use_at(checker, ct_lookup_member(checker->pack, kind, ct_span(value->name)), value->place);
      field->starts_as = parameter;
      return 0;
    }
  }
  return ct_check_constant(checker, value, field->type)->value;
}

static void check_field(Checker *checker, Kind *kind, Field *first, const Syntax *syntax) {
  const Kind *holder = kind->sort == SORT_MECHANIC ? kind->bearer : kind;
  if (first->on_back && !ct_type_has(first->type, CAN_BE_IN_EVENT)) {
    ct_error(checker->diagnostics, syntax->a->place, "a back shows numbers, flags and enums, not text or lists");
  }
  Word value = syntax->b ? check_start(checker, kind, first, syntax->b) : 0;
  ct_check_attributes(checker, syntax, first->is_const ? FLAG_ON_BACK : 0, &first->hints);
  ct_check_time_order(checker, first, syntax);
  /* A const is printed on the card, so whoever sees the card sees it. */
  bool is_printed = first->is_const && !ct_find_attribute(syntax, SYNTAX_SIGHT);
  first->sight = is_printed ? (Sight){.audience = SEEN_BY_ALL} : ct_check_sight(checker, syntax, holder, holder);
  if (kind->sort == SORT_MECHANIC && !ct_find_attribute(syntax, SYNTAX_SIGHT)) {
    first->sight.audience = SEEN_BY_ALL;
  }
  if (!syntax->b && ct_type_is(first->type, TYPE_ENUM) && !checker->pack->enums.items[first->type.id]->members.count) {
    ct_error(checker->diagnostics, syntax->a->place, "this enum has no member for the field to start as");
  }
  if (!syntax->b && ct_type_is(first->type, TYPE_FIELD)) {
    ct_error(checker->diagnostics, syntax->place, "'%s' needs a first value, since it cannot be none", syntax->name);
  }
  for (uint32_t i = 0; i == 0 || i < first->indexing.count; i++) {
    Field *field = kind->fields.items[first->index + i];
    field->sight = first->sight;
    field->hints = first->hints;
    field->starts_as = first->starts_as;
    kind->values[field->index] = value;
  }
}

static void check_zone(Checker *checker, const Kind *kind, ZoneDeclaration *first, const Syntax *syntax) {
  ct_check_attributes(checker, syntax, FLAG_UNCOUNTED | FLAG_REMEMBERED, &first->hints);
  first->sight = ct_check_sight(checker, syntax, kind, first->holds);
  checker->pack->has_zone_seen_if |= first->sight.audience == SEEN_IF;
  for (uint32_t i = 1; i < first->indexing.count; i++) {
    checker->pack->zones.items[first->id + i]->sight = first->sight;
    checker->pack->zones.items[first->id + i]->hints = first->hints;
  }
  if (syntax->flags & FLAG_REMEMBERED) {
    ct_remember_zone(checker, kind, first, syntax->place);
  }
}

static void sort_allowed(Checker *checker, Field *option, Place place) {
  uint32_t count = ct_list_count(option->allowed);
  Pair *sorted = ct_use_quota(checker, QUOTA_MEMBERS, count, place)
                     ? ct_arena_allocate(checker->keep, count * sizeof *sorted)
                     : NULL;
  for (uint32_t i = 0; sorted && i < count; i++) {
    sorted[i].key = ct_pool_items(checker->pack, option->allowed)[i];
  }
  option->allowed = sorted ? option->allowed : 0;
  option->sorted = sorted;
  ct_sort_pairs(sorted, ct_list_count(option->allowed));
}

static void check_option(Checker *checker, Kind *game, Field *field, const Syntax *syntax) {
  Word value = game->values[field->index] = ct_check_constant(checker, syntax->b, field->type)->value;
  ct_check_attributes(checker, syntax, 0, &field->hints);
  if (ct_find_attribute(syntax, SYNTAX_SIGHT)) {
    field->sight = ct_check_sight(checker, syntax, game, game);
  }
  field->has_range = ct_is_binary(syntax->c, "..") && field->type.base == TYPE_INT;
  if (field->has_range) {
    Word low = ct_check_constant(checker, syntax->c->a, INT_TYPE)->value;
    Word high = ct_check_constant(checker, syntax->c->b, INT_TYPE)->value;
    field->allowed = ct_add_to_pool(checker, ct_add_to_pool(checker, 0, low), high);
  } else if (syntax->c) {
    field->allowed = ct_check_constant(checker, syntax->c, ct_list_of(field->type))->value;
    sort_allowed(checker, field, syntax->c->place);
  }
  if (field->type.list && ct_list_count(value) > MAX_OPTION_ITEMS) {
    ct_error(checker->diagnostics, syntax->b->place, "an option has at most %d items", MAX_OPTION_ITEMS);
  }
  for (uint32_t i = 0; i < (field->type.list ? ct_list_count(value) : 1) && !checker->diagnostics->errors; i++) {
    if (!ct_option_allows(checker->pack, field, field->type.list ? ct_pool_items(checker->pack, value)[i] : value)) {
      ct_error(checker->diagnostics, syntax->b->place, "the option's default is not among its values");
    }
  }
}

static const Symbol *find_slot(Checker *checker, const Kind *kind, const Syntax *syntax, const char *what) {
  static const char *const words[] = {"rule", "field", "const", "zone", "with", "modifier"};
  ct_note_sought(checker, syntax->place, SOUGHT_SLOT, ct_type_of_kind(kind));
  const Symbol *symbol = ct_find_member(checker, kind, syntax);
  if (!symbol) {
    Suggestion suggestion = {.wanted = ct_span(syntax->name)};
    ct_suggest_member(checker->pack, kind, &suggestion);
    for (size_t i = 0; i < COUNT_OF(words) && !(syntax->a && syntax->a->kind == SYNTAX_NUMBER); i++) {
      ct_consider(&suggestion, words[i]);
    }
    ct_report_unknown_slot(checker, kind, syntax, what, &suggestion);
  } else if (ct_refuse_stream(checker, symbol, syntax->place)) {
    return NULL;
  } else {
    ct_link_name(checker, syntax->place, symbol->place);
  }
  return symbol;
}

static void check_value(Checker *checker, Kind *kind, const Syntax *syntax) {
  const Symbol *symbol = find_slot(checker, kind, syntax, "field");
  if (!symbol) {
    return;
  }
  const Field *field = symbol->kind == SYMBOL_FIELD ? symbol->target : NULL;
  if (!field || field->is_fixed || field->starts_as || field->id == FIELD_OWNER ||
      ct_is_set_by_engine(checker->pack, field)) {
    ct_error(checker->diagnostics, syntax->place, "'%s' cannot be given a value here%s", syntax->name,
             field ? "" : "; fill a zone in a rule, such as 'on setup'");
    return;
  }
  Word *values = kind->values + field->index;
  if (field->indexing.count) {
    if (field->type.base == TYPE_STORED_LIST) {
      ct_error(checker->diagnostics, syntax->place, "'%s' is a list for each index, so only rules can fill it",
               syntax->name);
      return;
    }
    Node *list = ct_check_constant(checker, syntax->a, ct_list_of(field->type));
    if (!ct_is_poison(list) &&
        (field->type.list || syntax->flags || ct_list_count(list->value) != field->indexing.count)) {
      ct_error(checker->diagnostics, syntax->a->place, "'%s' takes a list of %u values, one for each index",
               syntax->name, (unsigned)field->indexing.count);
    } else if (!ct_is_poison(list)) {
      memcpy(values, ct_pool_items(checker->pack, list->value), field->indexing.count * sizeof(Word));
    }
  } else if (syntax->flags & FLAG_ADDS) {
    Node *inherited = ct_open_stored(checker, ct_constant(checker, field->type, *values, syntax->place));
    Node *sum = ct_combine(checker, "+", inherited, syntax->a, syntax->place);
    *values = ct_require_constant(checker, ct_convert(checker, sum, field->type))->value;
  } else if (field->id == FIELD_TEXT && syntax->a->kind == SYNTAX_TEXT && syntax->a->a) {
    *values = ct_check_live_text(checker, kind, syntax->a)->value;
  } else if (field->id == FIELD_NAME) {
    *values = ct_check_title(checker, syntax->a);
  } else {
    *values = ct_check_constant(checker, syntax->a, field->type)->value;
  }
}

static void check_stacking(Checker *checker, Kind *kind, const Syntax *syntax) {
  static const char *const words[] = {"separate", "refresh", "sum", "strongest"};
  Stacking stacking = STACKS_SEPARATE;
  while (stacking + 1 < COUNT_OF(words) && !ct_same(words[stacking], syntax->name)) {
    stacking++;
  }
  kind->stacking = stacking;
  if (kind->sort != SORT_MECHANIC || !ct_same(words[stacking], syntax->name)) {
    ct_error(checker->diagnostics, syntax->place, "a mechanic stacks 'separate', 'refresh', 'sum' or 'strongest'");
  } else if (stacking == STACKS_STRONGEST &&
             !(kind->parameters.count && ct_type_fits(checker->pack, kind->parameters.items[0]->type, INT_TYPE))) {
    ct_error(checker->diagnostics, syntax->place, "strength is the first parameter, which must be an int");
  }
}

static void check_member(Checker *checker, Kind *kind, const Syntax *syntax) {
  const Symbol *symbol = ct_lookup(checker->pack, SPACE_MEMBERS + kind->id, ct_span(syntax->name));
  bool is_declared_here = symbol && ct_same_place(symbol->place, syntax->place);
  if (syntax->kind == SYNTAX_FIELD && is_declared_here) {
    check_field(checker, kind, symbol->target, syntax);
  } else if (syntax->kind == SYNTAX_ZONE && is_declared_here) {
    check_zone(checker, kind, symbol->target, syntax);
  } else if (syntax->kind == SYNTAX_OPTION && is_declared_here) {
    check_option(checker, kind, symbol->target, syntax);
  } else if (syntax->kind == SYNTAX_PARAMETER && is_declared_here) {
    ((Field *)symbol->target)->sight.audience = SEEN_BY_ALL;
  } else if (syntax->kind == SYNTAX_STACKS) {
    check_stacking(checker, kind, syntax);
  } else if (syntax->kind == SYNTAX_RULE && syntax->b && syntax->b->a && kind->remaining) {
    Field *remaining = kind->fields.items[kind->remaining->index];
    remaining->sight.audience = SEEN_BY_ALL;
    kind->values[remaining->index] = check_start(checker, kind, remaining, syntax->b->a);
  }
}

static void label_texts(Checker *checker, const Kind *kind, const Syntax *member) {
  checker->scope->label = ct_format(checker, "%s.%s", kind->name, member->name);
  checker->scope->messages = 0;
}

static void match_twins(const Checker *checker, Kind *form) {
  EACH_OF(Field *, original, form->model->fields, checker) {
    if ((*original)->twin) {
      Field *twin = form->fields.items[(*original)->twin->index];
      twin->sight = (*original)->sight;
      twin->hints = (*original)->hints;
      form->values[twin->index] = form->model->values[(*original)->index];
    }
  }
}

/* `hand remembered` is written as a value is, so it is an attribute only after the name of a zone. */
static bool is_remembering(const Checker *checker, const Kind *kind, const Syntax *member) {
  const Symbol *symbol =
      member->kind == SYNTAX_VALUE ? ct_lookup_member(checker->pack, kind, ct_span(member->name)) : NULL;
  return symbol && symbol->kind == SYMBOL_ZONE && !member->flags && member->a->kind == SYNTAX_NAME &&
         ct_same(member->a->name, "remembered");
}

/* A definition that names itself needs no such text, though the ids of its hints' texts count one. */
static void name_by_default(Checker *checker, Kind *kind) {
  label_texts(checker, kind, &(Syntax){.name = "name"});
  EACH_MEMBER(member, kind, checker) {
    if ((*member)->kind == SYNTAX_VALUE && !(*member)->flags && ct_same((*member)->name, "name")) {
      checker->scope->messages = 1;
      return;
    }
  }
  Syntax name = {.kind = SYNTAX_TEXT, .place = kind->place, .name = kind->name};
  kind->values[FIELD_NAME] = ct_check_text(checker, &name)->value;
}

static void check_kind(Checker *checker, Kind *kind) {
  const Syntax *declaration = checker->kind_infos.items[kind->id].declaration;
  const Kind *parent = kind->parent;
  kind->values = ct_arena_allocate(checker->keep, kind->fields.count * sizeof(Word));
  if (!kind->values) {
    return;
  }
  if (parent) {
    memcpy(kind->values, parent->values, parent->fields.count * sizeof(Word));
    INHERIT(kind->hints, parent->hints);
    kind->stacking = parent->stacking;
    kind->sight = parent->sight;
    kind->lends = parent->lends;
    kind->becomes = parent->becomes;
  }
  if (kind->model) {
    match_twins(checker, kind);
  }
  bool takes_name = parent && parent->sort == SORT_KIND && parent->values[FIELD_NAME];
  if (kind->sort == SORT_DEFINITION && !takes_name) {
    name_by_default(checker, kind);
  }
  ct_check_attributes(checker, declaration, 0, &kind->hints);
  if (kind->sort == SORT_MECHANIC && ct_find_attribute(declaration, SYNTAX_SIGHT)) {
    kind->sight = ct_check_sight(checker, declaration, kind->bearer, kind->bearer);
  }
  EACH_MEMBER(member, kind, checker) {
    label_texts(checker, kind, *member);
    check_member(checker, kind, *member);
  }
  EACH_MEMBER(member, kind, checker) {
    if (ct_is_lending(checker, kind, *member)) {
      ct_check_lending(checker, kind, *member);
    } else if (is_remembering(checker, kind, *member)) {
      Syntax attribute = {.kind = SYNTAX_HINTS, .flags = FLAG_REMEMBERED, .place = (*member)->place};
      ct_add_attributes(checker, find_slot(checker, kind, *member, "zone"), &attribute);
    } else if ((*member)->kind == SYNTAX_VALUE) {
      label_texts(checker, kind, *member);
      check_value(checker, kind, *member);
    } else if ((*member)->kind == SYNTAX_HINTS) {
      label_texts(checker, kind, *member);
      ct_add_attributes(checker, find_slot(checker, kind, *member, "field or zone"), *member);
    }
  }
}

void ct_check_values(Checker *checker) {
  ct_check_heading(checker);
  ct_check_each_kind(checker, COMPRESSED_VALUES, check_kind);
}
