/* What cards are worth. A trial plays one state on twice, with the same luck: a seat takes a card, or leaves it. */
#ifndef CANTRIP_CLI_TRIALS_H
#define CANTRIP_CLI_TRIALS_H

#include "cli/balance/estimate.h"
#include "cli/cli.h"
#include "search/search.h"

/* A way in which moves name cards. */
typedef struct {
  const char *action; /* Or "answer". */
  const char *detail; /* The id of the question, or a parameter after the first that takes a card. Otherwise "". */
} MoveSort;

/* One card in one sort of move. */
typedef struct Worth {
  struct Worth *next; /* Of the same card. */
  const Kind *card;
  MoveSort sort;
  uint64_t offered; /* In this many decisions. */
  uint64_t picked;
  uint64_t choices; /* Those in which the seat could have left it. */
  Sample effect;    /* For each trial, whether the seat won by taking it, less whether it won by leaving it. */
} Worth;

typedef struct {
  const Worth *worth; /* NULL if there was none. */
  uint64_t seed;
  uint64_t decisions; /* Before the trial. */
  const char *message;
} TrialFailure;

typedef struct {
  Arena *arena;
  Worth **cards;       /* For each of the pack's kinds. */
  uint64_t trials;     /* With those that faulted, which have no effect. */
  uint64_t unfinished; /* Trials in which either game was stopped, or came to a dead end. */
  uint64_t faults;
  uint64_t wins;        /* By the seat on trial, in either game. */
  TrialFailure failure; /* The first fault or dead end. */
} Worths;

/* ---- trials.c ---- */

typedef struct Trials Trials;

/* As ct_play_out, and notes what is offered in the game. Then it runs a trial of each card in each sort of move. */
Trials *cli_play_with_trials(const Call *call, const Plan *plan, Match *match, uint64_t seed, Playout *playout);

/* A measure of how long a game took to play, which is the same on any machine; and the same for its trials. */
double cli_work_of_game(const Match *match, const Plan *plan, const Playout *playout);
double cli_work_of_trials(const Trials *trials);

void cli_add_trials(Worths *worths, const Trials *trials);
void cli_free_trials(Trials *trials);

bool cli_is_same_sort(MoveSort a, MoveSort b);

static inline bool cli_is_answer(MoveSort sort) {
  return ct_same(sort.action, "answer");
}

/* ---- results.c ---- */

const char *cli_name_sort(MoveSort sort);
Estimate cli_estimate_effect(const Worth *worth);

/* The sort of move that speaks for a card, of the list of them, or NULL if that is empty. */
const Worth *cli_main_worth(const Worth *first);

#endif
