/* What the files that play games and try mutants share. */
#ifndef CANTRIP_MUTATE_TRIAL_H
#define CANTRIP_MUTATE_TRIAL_H

#include "mutate/comparison.h"

enum { SEQUELS_A_TEST = 6, GAMES_SHRUNK = 3 };

/* Games in which a mutant plays differently, each up to the point at which it does. */
typedef struct {
  Difference difference;
  Script scripts[GAMES_SHRUNK];
  uint32_t count;
} Evidence;

/* ---- games.c: the tasks that play under the real rules ---- */

void ct_record_test(Mutation *mutation, uint32_t test);
void ct_record_sequel(Mutation *mutation, uint32_t sequel);
void ct_record_explored(Mutation *mutation, uint32_t index_in_round);
bool ct_reaches(const PlayedGame *game, const Numbers *features);

/* ---- trial.c ---- */

void ct_try_mutant(const Mutation *mutation, Mutant *mutant);

/* The pack with the mistake if one is given, and with a test if one is. NULL if that does not compile. */
Pack *ct_compile_mutant(const Pack *real, const Mutant *mutant, const Buffer *test);

/* A test that takes more work than it is given fails. */
bool ct_passes_test(const Pack *pack, uint32_t test, uint64_t most_work);

/* An explorer that leaves out the engine's checks of itself, which no mistake in the rules can fail. */
Explorer *ct_new_short_explorer(const Match *settings);

/* ---- search.c ---- */

/* Looks for evidence among the games. Returns true as soon as one breaks a property that the explorer tests. */
bool ct_search_games(const Mutation *mutation, const Mutant *mutant, const Pack *mutated, Evidence *evidence);

/* Keeps so many of the commands, where each tick is one. */
void ct_cut_commands(Buffer *commands, uint64_t length);

/* ---- witness.c ---- */

/* Shrinks the evidence, and gives the mutant its test if that passes on the real rules and fails on these. */
void ct_write_witness(const Mutation *mutation, Mutant *mutant, const Pack *mutated, Evidence *evidence);

#endif
