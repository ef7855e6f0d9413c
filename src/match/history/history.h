/* The states that a match can go back to, and what decides whether a seat may. doc/undo.md gives the rules. */
#ifndef CANTRIP_MATCH_HISTORY_HISTORY_H
#define CANTRIP_MATCH_HISTORY_HISTORY_H

#include "match/internal.h"

/* Whether a seat's command has told it anything, or has let another seat move in secret. An answer cannot be
 * tried if its move is older than the history, or has had too many answers. */
typedef enum {
  FAIRNESS_UNTRIED,
  FAIRNESS_FAIR,
  FAIRNESS_TELLS,
  FAIRNESS_OPENS_SECRET_MOVE,
  FAIRNESS_TOO_OLD,
  FAIRNESS_TOO_LONG
} Fairness;

enum { MAX_RETRIED_ANSWERS = 50 };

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
} PastCommand;

struct History {
  Tap tap;
  VECTOR(PastCommand) commands; /* The oldest first. */
  uint32_t forgotten;           /* Their block begins so many places before the first. */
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

/* ---- digest.c ---- */

/* Of the view's match as it is now, between commands. */
cantrip_status ct_sum_view(cantrip_view *view, uint64_t *sum);

/* Steps show some changes that no event tells of: in modified values, and in what a `seen if` or a lender lets the seat
 * see. The sum of those can be taken in mid-command. It is 0 after a fault, and adds its cost in steps to `work`. */
bool ct_can_change_unheard(const Pack *pack);
uint64_t ct_sum_unheard(Match *match, int seat, Buffer *scratch, uint64_t *work);

/* ---- variants.c: states that differ from the true one in all that is hidden from a seat ---- */

/* A part of what is hidden is one zone, one field on all that have it, or all mechanics and cards in no zone. Each has
 * a bit, and past the last bit they share. */
enum { MOST_VARIANTS = 64, MOST_PARTS = 64 };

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
  Word parts[MOST_PARTS];
  uint32_t part_count;
  uint64_t kept_parts; /* The variant leaves these as they truly are. */
  uint64_t random;
} Variants;

/* These two return false when out of memory. The first takes the true state, once the first four members are set. The
 * second changes a copy of that state, in which no rule is paused. */
bool ct_prepare_variants(Variants *variants, const Match *match);
bool ct_vary(Variants *variants, Match *copy, uint32_t number, uint64_t kept_parts);
void ct_free_variants(Variants *variants, const Allocator *allocator);

#endif
