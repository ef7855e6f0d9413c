/* Picks the declarations that bear on play. Tests, invariants, variations and policies do not, nor does what only they
 * use, nor what a mod has replaced. */
#include "mutate/mistakes.h"

/* The helpers of tests lie among them, in a folder or a file called tests. The pack's own name does not count. */
static bool is_among_tests(const Source *source) {
  const char *inside = strchr(source->stored_name, '/');
  if (!inside) {
    return source->order > 1 && ct_same(source->stored_name, "tests.rules");
  }
  return strstr(inside, "/tests/") || strstr(inside, "/tests.rules");
}

static bool acts_by_itself(const Syntax *syntax) {
  switch (syntax->kind) {
  case SYNTAX_KIND:
  case SYNTAX_DEFINITION:
  case SYNTAX_MECHANIC:
  case SYNTAX_EXTEND:
  case SYNTAX_ACTION:
  case SYNTAX_OPTION:
  case SYNTAX_RULE:
  case SYNTAX_ON:
  case SYNTAX_MODIFIER:
  case SYNTAX_TIMER:
  case SYNTAX_ORDERING:
  case SYNTAX_EVENT:
    return true;
  default:
    return false;
  }
}

static bool acts_where_used(const Syntax *syntax) {
  return syntax->kind == SYNTAX_CONSTANT || ct_syntax_has(syntax, IS_FUNCTION);
}

/* The one that the place lies in, or NULL. */
static Declaration *find_declaration(const Declarations *declarations, Place place) {
  uint32_t low = 0;
  for (uint32_t high = declarations->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    const Syntax *syntax = declarations->items[middle].syntax;
    if (ct_order_of((Place){syntax->place.source, syntax->end, 0}) <= ct_order_of(place)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < declarations->count && declarations->items[low].syntax->place.source == place.source
             ? &declarations->items[low]
             : NULL;
}

/* A use that lies in no declaration is a standard module's. */
static void note_users(const Pack *pack, const Declarations *declarations, Arena *arena) {
  for (const NameLink *link = pack->links.items; link && link < pack->links.items + pack->links.count; link++) {
    const Declaration *user = find_declaration(declarations, link->use);
    Declaration *used = find_declaration(declarations, link->declaration);
    if (!used || !acts_where_used(used->syntax) || user == used) {
      continue;
    }
    used->is_in_play |= !user;
    uint32_t index = user ? (uint32_t)(user - declarations->items) : 0;
    if (user && (!used->users.count || used->users.items[used->users.count - 1] != index)) {
      (void)PUSH(arena, used->users, index);
    }
  }
}

static bool spread_play(const Declarations *declarations) {
  bool has_spread = false;
  for (uint32_t i = 0; i < declarations->count; i++) {
    Declaration *used = &declarations->items[i];
    for (uint32_t at = 0; at < used->users.count && !used->is_in_play; at++) {
      used->is_in_play = declarations->items[used->users.items[at]].is_in_play;
      has_spread |= used->is_in_play;
    }
  }
  return has_spread;
}

/* A function that a mod has dropped has no users, and such a rule has no probes, which the walk notices. */
static bool is_dropped(const Pack *pack, const Syntax *syntax) {
  if (syntax->kind != SYNTAX_KIND && syntax->kind != SYNTAX_DEFINITION && syntax->kind != SYNTAX_MECHANIC) {
    return false;
  }
  uint32_t space = syntax->kind == SYNTAX_DEFINITION ? SPACE_VALUES : SPACE_TYPES;
  for (const Symbol *symbol = ct_lookup(pack, space, ct_span(syntax->name)); symbol; symbol = symbol->overload) {
    if (ct_same_place(symbol->place, syntax->place)) {
      return false;
    }
  }
  return true;
}

Declarations ct_list_declarations(const Pack *pack, Arena *arena) {
  Diagnostics diagnostics = {.arena = arena};
  Declarations declarations = {0};
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    EACH_SYNTAX(syntax, source->standard ? NULL : ct_parse_file(source, false, arena, &diagnostics)->a) {
      bool is_in_play = acts_by_itself(syntax) && !is_among_tests(source) && !is_dropped(pack, syntax);
      (void)PUSH(arena, declarations, ((Declaration){syntax, is_in_play, {0}}));
    }
  }
  note_users(pack, &declarations, arena);
  while (spread_play(&declarations)) {
  }
  return declarations;
}
