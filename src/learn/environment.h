/* An environment, and the games in it. Once it is open, only its games change. */
#ifndef CANTRIP_LEARN_ENVIRONMENT_H
#define CANTRIP_LEARN_ENVIRONMENT_H

#include "learn/encoding.h"
#include "search/search.h"

/* How many moves bots may make in a row, and how many matches in a row may end, or break, before a learner has a
 * decision. */
enum { MAX_BOT_MOVES = 100000, MAX_EMPTY_GAMES = 1000, MAX_BROKEN_STARTS = 32, MAX_GAMES = 1000000 };

typedef struct {
  Caps caps;
  int64_t ticks;
  int64_t steps;
  int64_t score;
  int64_t restart;
} LearningSettings;

typedef struct {
  const Field *field;
  double weight;
} ScoreField;

/* The chances that seats have had since the last move, while no clock runs. */
typedef struct {
  int chances;
  int waiter; /* Of the seats that waited, the first with the most moves. Or 0. */
  uint32_t waiter_moves;
} Lull;

typedef struct {
  Match *match;
  Picking picking;
  bool has_match; /* It has started, and can be read. */
  bool is_reset;  /* It has a run of seeds, and has not been posed a decision since. */
  int last_seat;  /* The last to have a chance to move. */
  int last_asked; /* The last to have a chance to answer. */
  Lull lull;
  int offered; /* How many seats have had their chance since the last tick. */
  int64_t steps;
  int64_t ticks;
  uint64_t run_seed;
  uint64_t started; /* How many matches it has had. */
  uint64_t seed;
  Buffer message;
  Bot bots[MAX_PLAYERS];
  Word *scores; /* Each seat's score fields, as they were last paid. */
} Episode;

struct cantrip_environment {
  const Pack *pack;
  Match *settings_match;
  LearningSettings settings;
  BotKind bots[MAX_PLAYERS]; /* A learner's seat has one with no name. */
  Encoding encoding;
  VECTOR(ScoreField) scores;
  Episode *games; /* NULL until it is open. */
  int count;
  Buffer message;
};

typedef cantrip_environment Environment;

static inline size_t ct_size_of_scores(const Environment *environment) {
  return sizeof(Word) * environment->encoding.players * environment->scores.count;
}

/* These leave the cause of a failure in the message of the game's match. */

/* Starts the game's next match that has a decision for a learner. A failure is hopeless if it is not one match's. */
cantrip_status ct_start_episode(const Environment *environment, Episode *game, bool *is_hopeless);

/* Takes an action that is on offer, and plays on. The rewards, one for each seat, are added to. */
cantrip_status ct_step_episode(const Environment *environment, Episode *game, uint32_t action, float *rewards,
                               cantrip_outcome *outcome);

#endif
