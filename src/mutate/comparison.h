/* Plays a game under the real rules and under a mutant, side by side, and says how the two matches differ. */
#ifndef CANTRIP_MUTATE_COMPARISON_H
#define CANTRIP_MUTATE_COMPARISON_H

#include "mutate/mutate.h"

/* A hidden difference is in fields and mechanics that no seat sees. A test of one is a last resort. */
typedef enum { DIFFERENCE_NONE, DIFFERENCE_HIDDEN, DIFFERENCE_VISIBLE } Difference;

typedef enum { FACT_WINNERS, FACT_FIELD, FACT_ZONE, FACT_MECHANIC, FACT_ENTITY, FACT_MOVE, FACT_EVENT } FactSort;

/* One thing that a line of a test could check. */
typedef struct {
  uint64_t digest; /* Of what it is about, and its value. It is the same under both packs. */
  FactSort sort;
  uint32_t subject;   /* A record, or a place in the list of moves or of events. */
  const char *member; /* The name of a field or a zone. */
  Difference weight;
} Fact;

typedef struct {
  const EventType *type;
  Word fields[MAX_ARGUMENTS];
  uint64_t digest;
} HeardEvent;

typedef struct {
  const Pack *pack;
  Match *match;
  Tap tap;
  VECTOR(HeardEvent) events; /* Of the last command. */
  VECTOR(Fact) facts;
  uint64_t sums[DIFFERENCE_VISIBLE + 1]; /* Of the facts' digests, by weight. */
  bool has_faulted;                      /* While the facts were being read. */
} Side;

enum { REAL, MUTATED };

typedef struct {
  Side sides[2];
  Difference found;  /* The greatest so far. */
  uint64_t found_at; /* After how many commands, where each tick is one. */
  uint64_t length;   /* How many have been played. */
  bool is_stuck;
  bool misses_nothing; /* Otherwise it takes the costly looks only now and then. */
  uint64_t work;       /* Of all its games, as ct_work_of counts it. */
  uint64_t most_work;
} Comparison;

/* ---- comparison.c ---- */

void ct_comparison_init(Comparison *comparison, const Pack *real, const Pack *mutated);
void ct_comparison_free(Comparison *comparison);

/* Forgets the game. */
void ct_restart_comparison(Comparison *comparison);

/* Plays the part of the script that it has not yet played, until it finds a difference as great as the wanted one. */
bool ct_compare_sides(Comparison *comparison, const Script *script, Difference wanted);

/* ---- facts.c ---- */

/* Is a side's tap on events. */
void ct_hear_event(void *side, Match *match, const EventType *type, const Word *fields);

/* Each takes in those before it. */
typedef enum { LOOK_AT_STATE, LOOK_AT_MOVES, LOOK_AT_MODIFIERS } Look;

void ct_gather_facts(Side *side, Look look);

/* ---- expectations.c ---- */

/* Writes a few lines of a test that hold on the real side and not on the other, with the separator between them. */
void ct_write_expectations(Buffer *out, Comparison *comparison, const char *separator);

#endif
