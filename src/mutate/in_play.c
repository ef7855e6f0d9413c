/* Picks the declarations that bear on play. Tests, invariants, variations and policies do not, nor does what only they
 * use, nor what a mod has replaced. */
#include "mutate/mistakes.h"

typedef struct {
  Syntax *syntax;
  bool is_in_play;
} Candidate;

typedef VECTOR(Candidate) Candidates;

/* The helpers of tests lie among them, in a folder or a file called tests. The pack's own name does not count. */
static bool is_among_tests(const Source *source) {
  const char *inside = strchr(source->stored_name, '/');
  return inside && (strstr(inside, "/tests/") || strstr(inside, "/tests.rules"));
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
static Candidate *find_candidate(const Candidates *candidates, Place place) {
  uint32_t low = 0;
  for (uint32_t high = candidates->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    const Syntax *syntax = candidates->items[middle].syntax;
    if (ct_order_of((Place){syntax->place.source, syntax->end, 0}) <= ct_order_of(place)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < candidates->count && candidates->items[low].syntax->place.source == place.source
             ? &candidates->items[low]
             : NULL;
}

static bool follow_links(const Pack *pack, const Candidates *candidates) {
  bool has_grown = false;
  for (const NameLink *link = pack->links.items; link && link < pack->links.items + pack->links.count; link++) {
    const Candidate *user = find_candidate(candidates, link->use);
    Candidate *used = find_candidate(candidates, link->declaration);
    if (used && !used->is_in_play && acts_where_used(used->syntax) && (!user || user->is_in_play)) {
      has_grown = used->is_in_play = true;
    }
  }
  return has_grown;
}

/* The checker leaves no link in what it has dropped. A rule that is dropped has no probes, which the walk notices. */
static bool is_dropped(const Pack *pack, const Syntax *syntax) {
  if (syntax->kind != SYNTAX_KIND && syntax->kind != SYNTAX_DEFINITION && syntax->kind != SYNTAX_MECHANIC) {
    return false;
  }
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    if (ct_same_place(pack->kinds.items[i]->place, syntax->place)) {
      return false;
    }
  }
  return true;
}

Declarations ct_list_declarations_in_play(const Pack *pack, Arena *arena) {
  Diagnostics diagnostics = {.arena = arena};
  Candidates candidates = {0};
  Declarations declarations = {0};
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    EACH_SYNTAX(syntax, source->standard ? NULL : ct_parse_file(source, false, arena, &diagnostics)->a) {
      bool is_in_play = acts_by_itself(syntax) && !is_among_tests(source) && !is_dropped(pack, syntax);
      (void)PUSH(arena, candidates, ((Candidate){syntax, is_in_play}));
    }
  }
  while (follow_links(pack, &candidates)) {
  }
  for (uint32_t i = 0; i < candidates.count; i++) {
    if (candidates.items[i].is_in_play) {
      (void)PUSH(arena, declarations, candidates.items[i].syntax);
    }
  }
  return declarations;
}
