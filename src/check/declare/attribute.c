/* Checks the attributes of declarations: their hints, and who sees them. */
#include "check/checker.h"

enum { MAX_HINTS = 100 };

/* The hints that the bots, the terminal and the page read. A test compares this list with the manual's tables. */
static const char *const KNOWN_HINTS[] = {
    "area",  "badge", "base",   "beneath", "cards",    "carry", "colour",     "corners", "cost",
    "depth", "glyph", "hand",   "health",  "hidden",   "icon",  "label",      "lane",    "length",
    "meter", "news",  "next",   "pass",    "position", "quiet", "radius",     "report",  "says",
    "scale", "score", "shield", "slot",    "stack",    "top",   "turn_based",
};

/* A host may read hints of its own, so only a name that is close to a known one is taken for a slip. */
static void warn_if_misspelt(Checker *checker, const Syntax *hint) {
  Suggestion suggestion = {.wanted = ct_span(hint->name)};
  for (size_t i = 0; i < COUNT_OF(KNOWN_HINTS); i++) {
    if (ct_same(KNOWN_HINTS[i], hint->name)) {
      return;
    }
  }
  for (size_t i = 0; i < COUNT_OF(KNOWN_HINTS); i++) {
    ct_consider(&suggestion, KNOWN_HINTS[i]);
  }
  if (suggestion.best && hint->name[0] != '_' && ct_is_own(hint->place)) {
    ct_warning(checker->diagnostics, hint->place,
               "there is no hint '@%s'; did you mean '@%s'? A hint of the pack's own can start with '_'", hint->name,
               suggestion.best);
  }
}

static bool has_room_for_hint(Checker *checker, const NamedValues *hints, Place place) {
  if (hints->count == MAX_HINTS) {
    ct_final_error(checker->diagnostics, place, "one thing has at most %d hints, with those that it inherits",
                   MAX_HINTS);
  }
  return hints->count < MAX_HINTS;
}

const Syntax *ct_find_attribute(const Syntax *syntax, SyntaxKind kind) {
  const Syntax *attribute = syntax->d;
  while (attribute && attribute->kind != kind) {
    attribute = attribute->next;
  }
  return attribute;
}

/* The text of an event's hint can name the event's fields. Its braces are kept, for the host to fill. */
static Node *check_hint_value(Checker *checker, const Syntax *value, const Syntax *event) {
  if (!event || value->kind != SYNTAX_TEXT) {
    return ct_check_constant(checker, value, ANY_TYPE);
  }
  EACH_SYNTAX(placeholder, value->a) {
    Suggestion suggestion = {.wanted = ct_span(placeholder->name)};
    const Syntax *field = event->a;
    for (; field && !ct_same(field->name, placeholder->name); field = field->next) {
      ct_consider(&suggestion, field->name);
    }
    if (placeholder->a->kind == SYNTAX_MEMBER) {
      ct_error(checker->diagnostics, placeholder->a->place, "in a hint, braces hold only the name of a field of '%s'",
               event->name);
    } else if (!field) {
      ct_error_unknown(checker->diagnostics, placeholder->a->place, "field", &suggestion);
    } else {
      ct_link_name(checker, placeholder->a->place, field->place);
    }
  }
  Syntax plain = *value;
  plain.a = NULL;
  return ct_check_constant(checker, &plain, ANY_TYPE);
}

/* Collects the hints, if there may be any, and rejects the attributes that mean nothing on this declaration. */
void ct_check_attributes(Checker *checker, const Syntax *syntax, uint32_t allowed_flags, NamedValues *hints) {
  bool is_event = syntax->kind == SYNTAX_EVENT || syntax->kind == SYNTAX_ACTION;
  bool has_sight = is_event || syntax->kind == SYNTAX_OPTION || syntax->kind == SYNTAX_FIELD ||
                   syntax->kind == SYNTAX_ZONE || syntax->kind == SYNTAX_MECHANIC || syntax->kind == SYNTAX_HINTS;
  bool has_order = is_event || syntax->kind == SYNTAX_FIELD || syntax->kind == SYNTAX_HINTS;
  if (syntax->flags & ~allowed_flags &
      (FLAG_ON_BACK | FLAG_UNCOUNTED | FLAG_FROM_HOST | FLAG_REVEALS | FLAG_REMEMBERED)) {
    ct_error(checker->diagnostics, syntax->place,
             "an attribute is out of place: 'on back' is for a const, 'uncounted' and 'remembered' for a zone, "
             "'from host' for an event, and 'reveals' for an event or an action");
  }
  EACH_SYNTAX(attribute, syntax->d) {
    if (attribute->kind == SYNTAX_HINT && hints && !(attribute->a && attribute->a->next)) {
      warn_if_misspelt(checker, attribute);
      Node *value = attribute->a ? check_hint_value(checker, attribute->a, is_event ? syntax : NULL)
                                 : ct_constant(checker, BOOL_TYPE, true, attribute->place);
      (void)(has_room_for_hint(checker, hints, attribute->place) &&
             PUSH(checker->keep, *hints, ((NamedValue){ct_keep(checker, attribute->name), value->type, value->value})));
    } else if (attribute->kind == SYNTAX_HINT || (attribute->kind == SYNTAX_ORDER ? !has_order : !has_sight) ||
               attribute != ct_find_attribute(syntax, attribute->kind)) {
      ct_error(checker->diagnostics, attribute->place,
               attribute->kind == SYNTAX_HINT && hints ? "a hint has at most one value"
                                                       : "this attribute is out of place here");
    }
  }
}

/* In `seen if`, self holds the zone or the field, `it` is the entity, and the viewer is none for a spectator. */
Sight ct_check_sight(Checker *checker, const Syntax *syntax, const Kind *holder, const Kind *entity) {
  static const char *const words[] = {[SEEN_BY_NOBODY] = "nobody", [SEEN_BY_OWNER] = "owner", [SEEN_BY_ALL] = "all"};
  const Syntax *sight = ct_find_attribute(syntax, SYNTAX_SIGHT);
  if (sight && sight->a) {
    Scope scope;
    Routine *test = ct_new_routine(checker, ROUTINE_FUNCTION, "sight", sight->place);
    Scope *outer = ct_enter(checker, &scope, test, "a predicate");
    scope.self = holder;
    ct_new_slot(checker, ct_type_of_kind(holder), sight->place);
    ct_bind(checker, "it", ct_new_slot(checker, ct_type_of_kind(entity), sight->place), sight->place);
    ct_bind(checker, "viewer", ct_new_slot(checker, PLAYER_TYPE, sight->place), sight->place);
    test->body = ct_return(checker, ct_check_as(checker, sight->a, BOOL_TYPE));
    checker->scope = outer;
    return (Sight){.audience = SEEN_IF, .test = test};
  }
  if (sight && ct_same(sight->name, "team")) {
    if (!checker->pack->has_teams) {
      ct_error(checker->diagnostics, sight->place,
               "the pack has no teams; put 'teams 2', for instance, in its heading");
    }
    return (Sight){.audience = SEEN_BY_OWNER, .is_for_team = true};
  }
  for (Audience audience = SEEN_BY_NOBODY; audience < COUNT_OF(words); audience++) {
    if (!sight || ct_same(sight->name, words[audience])) {
      return (Sight){.audience = audience};
    }
  }
  ct_error(checker->diagnostics, sight->place,
           "write 'seen by all', 'seen by owner', 'seen by team' or 'seen if' and a predicate");
  return (Sight){0};
}

/* A hint takes the place of one with its name, and `false` takes that away. */
static NamedValues with_hint(Checker *checker, NamedValues hints, NamedValue hint, Place place) {
  NamedValues result = {0};
  EACH_OF(NamedValue, old, hints, checker) {
    (void)(ct_same(old->name, hint.name) || PUSH(checker->keep, result, *old));
  }
  (void)((ct_type_is(hint.type, TYPE_BOOL) && !hint.value) ||
         (has_room_for_hint(checker, &result, place) && PUSH(checker->keep, result, hint)));
  return result;
}

void ct_check_time_order(Checker *checker, const Field *field, const Syntax *syntax) {
  const Syntax *order = ct_find_attribute(syntax, SYNTAX_ORDER);
  if (order && (!field || field->kind->sort == SORT_MECHANIC || !ct_same(order->name, "time") || order->a)) {
    ct_error(checker->diagnostics, order->place, "only 'in time order' can go here, and only on a field of an entity");
  }
  for (uint32_t i = 0; order && field && (i == 0 || i < field->indexing.count); i++) {
    checker->pack->fields.items[field->id + i]->is_in_time_order = true;
  }
}

static Sight check_new_sight(Checker *checker, const Symbol *symbol, const Syntax *syntax) {
  const Kind *kind = ct_kind(checker, (uint32_t)symbol->value);
  const Kind *holder = kind->sort == SORT_MECHANIC ? kind->bearer : kind;
  bool is_zone = symbol->kind == SYMBOL_ZONE;
  if (!symbol->place.source) {
    ct_error(checker->diagnostics, syntax->place, "'%s' is built in, and who sees it cannot be changed", symbol->name);
  }
  Sight sight = ct_check_sight(checker, syntax, holder, is_zone ? ((ZoneDeclaration *)symbol->target)->holds : holder);
  checker->pack->has_zone_seen_if |= is_zone && sight.audience == SEEN_IF;
  return sight;
}

void ct_remember_zone(Checker *checker, const Kind *holder, const ZoneDeclaration *zone, Place place) {
  if (holder->id != KIND_GAME && holder->id != KIND_PLAYER) {
    ct_error(checker->diagnostics, place, "only a zone of the game's or a player's can be remembered");
  } else if (zone->uncounted) {
    ct_error(checker->diagnostics, place,
             "an uncounted zone cannot be remembered, since nobody notices a card leave it");
  }
  for (uint32_t i = 0; i == 0 || i < zone->indexing.count; i++) {
    checker->pack->zones.items[zone->id + i]->is_remembered = checker->pack->remembers = true;
  }
}

/* The symbol is the field or the zone that the syntax names, or NULL if there is none. */
void ct_add_attributes(Checker *checker, const Symbol *symbol, const Syntax *syntax) {
  const Pack *pack = checker->pack;
  NamedValues added = {0};
  ct_check_attributes(checker, syntax, !symbol || symbol->kind == SYMBOL_ZONE ? FLAG_REMEMBERED : 0, &added);
  if (!symbol) {
    return;
  }
  bool is_field = symbol->kind == SYMBOL_FIELD;
  const Field *field = symbol->target;
  const ZoneDeclaration *zone = symbol->target;
  NamedValues hints = is_field ? field->hints : zone->hints;
  EACH_OF(NamedValue, hint, added, checker) {
    hints = with_hint(checker, hints, *hint, syntax->place);
  }
  Sight sight = is_field ? field->sight : zone->sight;
  sight = ct_find_attribute(syntax, SYNTAX_SIGHT) ? check_new_sight(checker, symbol, syntax) : sight;
  for (uint32_t i = 0; i == 0 || i < (is_field ? field->indexing : zone->indexing).count; i++) {
    *(is_field ? &pack->fields.items[field->id + i]->hints : &pack->zones.items[zone->id + i]->hints) = hints;
    *(is_field ? &pack->fields.items[field->id + i]->sight : &pack->zones.items[zone->id + i]->sight) = sight;
  }
  ct_check_time_order(checker, is_field ? field : NULL, syntax);
  if (!is_field && syntax->flags & FLAG_REMEMBERED) {
    ct_remember_zone(checker, ct_kind(checker, (uint32_t)symbol->value), zone, syntax->place);
  }
}
