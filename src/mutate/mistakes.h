/* What the files that think up mistakes share. */
#ifndef CANTRIP_MUTATE_MISTAKES_H
#define CANTRIP_MUTATE_MISTAKES_H

#include "mutate/mutate.h"

typedef VECTOR(Syntax *) Declarations;

/* A place in the walk over the rules. Each node gets its own copy, so what it sets holds only for its children. */
typedef struct {
  Mutation *mutation;
  const Pair *features; /* The order of each one's place, and its number. They are sorted. */
  uint32_t feature_count;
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

/* ---- wrong_names.c: the mistakes that need to know what a name means ---- */

void ct_add_wrong_names(const MistakeSite *site, const Syntax *node);

/* ---- in_play.c ---- */

/* Parses the pack's own files, and gives the declarations that bear on play, in order. */
Declarations ct_list_declarations_in_play(const Pack *pack, Arena *arena);

#endif
