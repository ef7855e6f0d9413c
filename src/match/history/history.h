/* The states that a match can go back to, and what decides whether a seat may. doc/undo.md gives the rules. */
#ifndef CANTRIP_MATCH_HISTORY_HISTORY_H
#define CANTRIP_MATCH_HISTORY_HISTORY_H

#include "match/internal.h"

/* Whether a seat's command has told it anything, or has let another seat move in secret. An answer cannot be
 * tried if its move is older than the history. */
typedef enum { FAIRNESS_UNTRIED, FAIRNESS_FAIR, FAIRNESS_TELLS, FAIRNESS_OPENS_SECRET_MOVE, FAIRNESS_TOO_OLD } Fairness;

/* No rule runs at a pick, since the seat has more to pick or, after its last, others have. An idle fault is one that
 * did not halt the match. */
typedef enum { COMMAND_RUNS_RULES, COMMAND_PICK, COMMAND_LAST_PICK, COMMAND_IDLE_FAULT } CommandSort;

typedef struct {
  Match *before; /* A copy of the state. */
  Move move;
  size_t words;    /* Its size when it was made. */
  uint32_t sealed; /* A bit for each seat that has since seen something which was then taken back. */
  Fairness fairness;
  CommandSort sort;
  bool was_followed; /* A view gave its seat the steps, which show modified values in mid-command. */
} PastCommand;

struct History {
  Tap tap;
  VECTOR(PastCommand) commands; /* The oldest first. */
  Match *spare;                 /* Takes the state as a command begins. */
  uint32_t wanted;              /* By the host. */
  uint32_t needed;              /* By a replay. */
  uint32_t askers;              /* A bit for each seat that has asked to undo, or whether it may. */
  size_t words;
};

/* ---- history.c ---- */

/* Goes back by so many commands, and then makes the picks again, which were among them. It tells the taps and the
 * observers. Returns false, having changed nothing, when out of memory. */
bool ct_return_to(Match *match, uint32_t count, const Move *picks, uint32_t pick_count);

/* ---- fairness.c ---- */

/* Finds the fairness of a seat's move or answer, unless that is known. Returns false when out of memory. */
bool ct_try_fairness(History *history, uint32_t index);

/* ---- variants.c: states that a seat could not tell from the true one ---- */

enum { VARY_PILES = 1, VARY_GUARDED = 2, VARY_DETAILS = 4, VARY_ALL = 7 };

typedef struct {
  int seat;
  const Move *move;   /* A secret is often compared with what the seat has named. */
  const Match *asked; /* The state in which it made that move. */
  UnseenList places;  /* What may be replaced. */
  VECTOR(Pair) faces; /* Each definition's back, and its order above its id, sorted. */
  VECTOR(Pair) swaps; /* In the latest variant, each entity that was replaced, and the new one. */
  Words veiled;       /* The mechanics that a rule can attach, and that not everyone sees. */
  uint32_t count;     /* How many variants it takes to try each definition in each place, within limits. */
  uint32_t number;
  uint64_t random;
} Variants;

/* These two return false when out of memory. The first takes the true state, once the first four members are set. The
 * second changes a copy of that state, in which no rule is paused. */
bool ct_prepare_variants(Variants *variants, const Match *match);
bool ct_vary(Variants *variants, Match *copy, uint32_t number, unsigned sorts);
void ct_free_variants(Variants *variants, const Allocator *allocator);

#endif
