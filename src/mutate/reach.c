/* Works out where play must go for a mistake to matter, from the places of the probes and the kinds in the text. */
#include "mutate/mistakes.h"

/* Sets of sorts of probe, with a bit past them all for a kind. */
#define ENTRIES (1U << PROBE_FIRED | 1U << PROBE_ENTERED)
#define KINDS (1U << 31)

Features ct_sort_features(const Pack *probed, Arena *arena) {
  uint32_t count = probed->probes.count + probed->kinds.count;
  Pair *sorted = ct_arena_allocate(arena, count * sizeof *sorted);
  for (uint32_t i = 0; i < count; i++) {
    bool is_probe = i < probed->probes.count;
    Place place = is_probe ? probed->probes.items[i].place : probed->kinds.items[i - probed->probes.count]->place;
    sorted[i] = (Pair){ct_order_of(place), i};
  }
  ct_sort_pairs(sorted, count);
  return (Features){probed, arena, sorted, count};
}

/* Adds the features of those sorts that start in the node or, with `is_at_start`, where it does. */
static void add_features(const Features *features, Numbers *found, const Syntax *node, uint32_t sorts,
                         bool is_at_start) {
  const Pack *probed = features->probed;
  int64_t start = ct_order_of(ct_start_of(node));
  int64_t end = start + (is_at_start ? 1 : node->end - node->start);
  uint32_t low = 0;
  for (uint32_t high = features->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (features->sorted[middle].key < start) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  for (; low < features->count && features->sorted[low].key < end; low++) {
    uint32_t feature = (uint32_t)features->sorted[low].value;
    if (sorts & (feature < probed->probes.count ? 1U << probed->probes.items[feature].sort : KINDS)) {
      (void)PUSH(features->arena, *found, feature);
    }
  }
}

Numbers ct_entries_of(const Features *features, const Syntax *routine) {
  Numbers entries = {0};
  add_features(features, &entries, routine, ENTRIES, false);
  return entries;
}

/* A constant has no probes, and is likeliest to matter where it is used. */
Reach ct_reach_of_declaration(const Features *features, const Declarations *declarations, uint32_t index) {
  const Declaration *declaration = &declarations->items[index];
  Reach reach = {0};
  for (uint32_t i = 0; i <= declaration->users.count; i++) {
    const Syntax *node = declarations->items[i ? declaration->users.items[i - 1] : index].syntax;
    add_features(features, &reach.features, node, ENTRIES, false);
    add_features(features, &reach.kinds, node, KINDS, false);
  }
  return reach;
}

/* A change to a rule's body matters only where it fires, but one to its conditions can make it fire anywhere. */
Reach ct_reach_of_child(const Features *features, Reach reach, const Syntax *node, const Syntax *child) {
  bool is_choice = node->kind == SYNTAX_IF || node->kind == SYNTAX_CHOICE;
  bool is_loop = node->kind == SYNTAX_FOR || node->kind == SYNTAX_WHILE || node->kind == SYNTAX_REPEAT;
  if (reach.is_exact && (is_choice || is_loop) && child != node->a) {
    ProbeSort sort = is_loop ? PROBE_LOOP : child == node->b ? PROBE_THEN : PROBE_ELSE;
    Numbers arm = {0};
    add_features(features, &arm, node->a, 1U << sort, true);
    reach.features = arm.count ? arm : reach.features;
  }
  reach.is_exact |=
      ct_is_written_routine(node) && (child->kind == SYNTAX_BLOCK || ct_syntax_has(child, IS_EFFECT_CLAUSE) ||
                                      (ct_syntax_has(node, IS_FUNCTION) && child == node->c));
  return reach;
}
