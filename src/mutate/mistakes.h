/* What the files that think up mistakes share. */
#ifndef CANTRIP_MUTATE_MISTAKES_H
#define CANTRIP_MUTATE_MISTAKES_H

#include "mutate/mutate.h"

typedef struct {
  Syntax *syntax;
  bool is_in_play;
  Numbers users; /* Of a constant or a function: the declarations that name it, by their places in the list. */
} Declaration;

typedef VECTOR(Declaration) Declarations;

typedef struct {
  const Pack *probed;
  Arena *arena;
  const Pair *sorted; /* The order of each feature's place, and its number. */
  uint32_t count;
} Features;

/* A place in the walk over the rules. Each node gets its own copy, so what it sets holds only for its children. */
typedef struct {
  Mutation *mutation;
  const Features *features;
  const char *declaration;
  const char *rule;
  const Syntax *context; /* The largest node round it that is short enough to quote, or NULL. */
  Reach reach;
  bool is_printed; /* It is in a definition's value. */
} MistakeSite;

/* ---- mistakes.c ---- */

void ct_list_mutants(Mutation *mutation);

/* Adds the mutant that has other text in place of the node's. */
void ct_replace_node(const MistakeSite *site, const Syntax *node, const char *format, ...) PRINTF_LIKE(3);

/* The same for its name or its operator alone. */
void ct_rename_node(const MistakeSite *site, const Syntax *node, Span word);

static inline Span ct_text_of(const Syntax *node) {
  return (Span){node->place.source->text + node->start, node->end - node->start};
}

static inline bool ct_is_written_rule(const Syntax *node) {
  return node->kind == SYNTAX_RULE || node->kind == SYNTAX_ON || node->kind == SYNTAX_MODIFIER ||
         node->kind == SYNTAX_TIMER;
}

static inline bool ct_is_written_routine(const Syntax *node) {
  return ct_is_written_rule(node) || node->kind == SYNTAX_ACTION || node->kind == SYNTAX_EFFECT ||
         node->kind == SYNTAX_QUERY;
}

/* ---- wrong_names.c: the mistakes that need to know what a name means ---- */

void ct_add_wrong_names(const MistakeSite *site, const Syntax *node);

/* ---- reach.c ---- */

Features ct_sort_features(const Pack *probed, Arena *arena);
Reach ct_reach_of_declaration(const Features *features, const Declarations *declarations, uint32_t index);
Reach ct_reach_of_child(const Features *features, Reach reach, const Syntax *node, const Syntax *child);

/* The probes that report that a rule has fired, or that an action or a function has started. */
Numbers ct_entries_of(const Features *features, const Syntax *routine);

/* ---- in_play.c ---- */

/* Parses the pack's own files, and gives their declarations in order. */
Declarations ct_list_declarations(const Pack *pack, Arena *arena);

#endif
