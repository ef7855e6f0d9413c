/* Mutation testing: makes small mistakes in a pack's rules, one at a time, and finds those that nothing notices.
 *
 * The work comes in batches of tasks. A task depends only on the batches before its own, so threads can share a batch
 * out in any way. The pack's allocator must never fail. */
#ifndef CANTRIP_MUTATE_MUTATE_H
#define CANTRIP_MUTATE_MUTATE_H

#include "explore/explorer.h"

typedef enum {
  FATE_NO_MUTANT, /* It does not compile. */
  FATE_KILLED_BY_TEST,
  FATE_KILLED_BY_EXPLORER,
  FATE_SURVIVED,
  FATE_UNSHOWN,   /* It survived, and no game was found in which it makes a difference. */
  FATE_UNREACHED, /* The same, because no test or game ran the code that it lies in. */
  FATE_COUNT
} Fate;

/* Where play must go for a mistake to matter, as features: the probes, and after them the kinds that were made. */
typedef struct {
  Numbers features;
  bool is_exact; /* A game that has none of those cannot show it. Otherwise they are only the likeliest places. */
  Numbers kinds; /* The next likeliest. */
} Reach;

typedef struct {
  Place place;
  uint32_t end; /* The text from the place to here gives way to the replacement. */
  const char *replacement;
  const char *change;      /* In words, on one line. */
  const char *declaration; /* The name of the one that it lies in, or "game". */
  const char *rule;        /* The name of the rule, modifier or timer there, or NULL. */
  Reach reach;

  /* Its trial fills these in. */
  Fate fate;
  uint32_t tests_run;
  Buffer test;           /* A survivor's: one that passes on the real rules, and fails on these. It may be empty. */
  const char *test_path; /* For the reports, once the program has written that. */
} Mutant;

/* A game under the real rules. */
typedef struct {
  Script script;
  uint64_t *reached;  /* A bit for each feature. */
  uint64_t allowance; /* The work that a test may take under a mutant, as ct_work_of counts it. */
} PlayedGame;

typedef enum { STAGE_TESTS, STAGE_SEQUELS, STAGE_GAMES, STAGE_MUTANTS } MutationStage;

typedef struct {
  const Pack *pack;
  Explorer *explorer; /* Of the real rules. It only records games, and so does not look for leaks. */
  Explorer *control;  /* One that does, for a failure that a mutant shows. */
  Arena arena;
  VECTOR(Mutant) mutants; /* In the order of the text. The caller may take some out before the first batch. */
  MutationStage stage;
  uint32_t batches;

  /* One for each test, then some that start as each test does, and last the explorer's own. */
  PlayedGame *games;
  uint32_t game_count;
  uint32_t first_explored;
  uint32_t *search_order;
  const char **failed_tests; /* For each test, its name if it fails under the real rules. */
} Mutation;

/* Lists the mutants. The pack of the settings keeps its links. Returns false if it cannot be probed. It must be freed
 * either way. */
bool ct_mutation_init(Mutation *mutation, const Match *settings, uint32_t games);
void ct_mutation_free(Mutation *mutation);

/* The first test that fails under the real rules, or NULL. The first batch finds that out, and is then the last. */
const char *ct_failed_test(const Mutation *mutation);

/* Takes in the last batch, and gives the number of tasks in the next. 0 at the end. */
uint32_t ct_next_mutation_batch(Mutation *mutation);
void ct_do_mutation_task(Mutation *mutation, uint32_t task);

/* ---- report.c ---- */

typedef struct {
  uint32_t of_fate[FATE_COUNT];
  uint32_t mutants;
  uint32_t killed;
  uint32_t changing; /* Those known to change play: the killed and the survivors. With none there is no score. */
  uint32_t permille; /* The killed among those, rounded down. */
} MutationScore;

MutationScore ct_score_mutation(const Mutation *mutation);
void ct_write_mutation(Buffer *out, const Mutation *mutation);
void ct_write_mutation_json(Buffer *out, const Mutation *mutation);

/* Such as cards-12-9f3a1c. The same mistake and test always get the same one. */
void ct_write_test_stem(Buffer *out, const Mutant *mutant);

#endif
