/* Compiles a pack, and compares what it does under the two back ends. */
#ifndef CANTRIP_TESTS_NATIVE_COMPARE_H
#define CANTRIP_TESTS_NATIVE_COMPARE_H

#include "../unit/support.h"
#include "match/internal.h"

#define PAUSES "tests/native/pauses.rules"

void add_corner_tests(TCase *tests);
void add_file_tests(TCase *tests);
void add_game_tests(TCase *tests);
void add_language_tests(TCase *tests);
void add_random_short_cut_tests(TCase *tests);
void add_random_tests(TCase *tests);
void add_shipped_tests(TCase *tests);
void add_short_cut_tests(TCase *tests);

Pack *load_rules(const char *rules, bool is_unoptimised, Probing probing);
const char *c_of(const Pack *pack, const char *function);

/* These give the pack its native code, and return it. A warning fails the test. The first uses the build's compiler. */
Pack *compile(Pack *pack);
Pack *compile_with(Pack *pack, const char *compiler);
bool is_installed(const char *compiler);

/* For the many packs of the source tree. It prefers clang, which takes a third of gcc's time, unless the build has
 * sanitizers. */
Pack *compile_quickly(Pack *pack);

/* A match of random commands. Those with an odd seed have observers, which take the runtime off its fastest paths. */
typedef struct {
  const char *name; /* For the report of a failure. */
  uint64_t seed;
  int commands;
  const char *position;
  const char *first_command; /* Or NULL. */
  bool cuts_budgets;         /* Some commands have only a few steps or events to spend. */
  bool is_copied;            /* Now and then it goes on in a clone, or from a snapshot or a position. */
  bool searches;             /* The mcts bot says what it would answer. */
  bool is_roughly_placed;    /* Where a budget ran out does not count. The optimiser may move that. */
} Game;

/* What the games of this test have come to, so that it can check that they reached what it is about. */
typedef struct {
  int commands;
  int faults;
  int pauses;
  int blocked_moves;
  int faulty_lists;
  int probes;
} Reached;

extern Reached tally;

/* Plays in the VM, in native code, and changing between them at random. It also tries a scratch match. A game that a
 * journal can hold is replayed. */
void compare_game(Pack *pack, Game game);
void compare_games(Pack *pack, const char *name, int games, int commands);

/* The same for each scenario test, and for some random commands from where it ends. */
void compare_scenarios(Pack *pack, int commands);

/* Plays under each pack as it is, with or without native code. */
void compare_packs(Pack *pack, Pack *reference, Game game);

#endif
