/* Bots: players that pick from one seat's moves, with a generator of their own. */
#ifndef CANTRIP_SEARCH_SEARCH_H
#define CANTRIP_SEARCH_SEARCH_H

#include "match/match.h"

typedef struct Bot Bot;

typedef struct {
  const char *name;
  int (*pick)(Bot *bot, const cantrip_match *match, int count); /* NULL for a policy, or a search. */
  uint32_t policy;                                              /* Its number in the pack, from 1. */
  uint32_t playouts;                                            /* The budget of a search. */
  bool tries_blocked_moves;
} BotKind;

struct Bot {
  const BotKind *kind;
  uint64_t random;
  bool has_tried; /* Its last pick was a blocked move. */
};

/* The pack's policies and then the built-in bots, counted from 0. Past the last, the name is NULL.
 *
 * `random` takes any legal move. `eager` takes an action hinted @pass only when nothing else is legal. `reckless` is
 * eager, but first tries one blocked move if it has any. `mcts` searches, and is left out for a real-time pack. */
BotKind ct_bot_kind_at(const cantrip_pack *pack, uint32_t index);

/* The first bot with the name that the suggestion wants. One that searches may have its budget after a colon. If there
 * is none, the result's name is NULL. */
BotKind ct_find_bot(const cantrip_pack *pack, Suggestion *suggestion);

/* Says why no bot was found, and returns true, unless the name is simply unknown. */
bool ct_explain_refused_bot(Buffer *out, const cantrip_pack *pack, Span wanted);

/* The first policy of a real-time pack, since a built-in bot never waits. Otherwise the fallback. */
const char *ct_default_bot(const cantrip_pack *pack, const char *fallback);

/* Bots that share a seed but not a seat draw different numbers, and none draws those of a match with that seed. */
Bot ct_new_bot(const BotKind *kind, uint64_t seed, int seat);

/* Lists the seat's moves and stores the index of the bot's pick, or -1 if it has no legal move or waits. The index is
 * one for cantrip_match_move_text and cantrip_match_choose. A bot that tries blocked moves may get CANTRIP_CANCELLED
 * from the second. */
cantrip_status ct_bot_pick(Bot *bot, cantrip_match *match, int seat, int *index);

/* The same, among the legal moves that the match has just listed for the seat. */
cantrip_status ct_bot_pick_listed(Bot *bot, cantrip_match *match, int seat, int *index);

static inline bool ct_is_pass(const Pack *pack, const Move *move) {
  return move->kind == MOVE_ACTION && ct_has_hint(&pack->actions.items[move->id]->hints, "pass");
}

static inline bool ct_is_listed_pass(const Match *match, int index) {
  return ct_is_pass(ct_pack_of(match), &ct_listed(match).items[index]);
}

/* ---- mcts.c: tree search, for any turn-based pack ---- */

enum { DEFAULT_PLAYOUTS = 200, MAX_PLAYOUTS = 1000000 };

/* Picks among the seat's moves, which the match has just listed, and gives the move its point if it takes one.
 * Returns -1 when out of memory. */
int ct_search_tree(Match *match, int seat, uint32_t playouts, uint64_t *random);

/* ---- playout.c: one match to its end, with a note of which cards turned up and who chose them ---- */

typedef enum {
  ENDING_FINISHED, /* The rules ended the match. */
  ENDING_CAPPED,
  ENDING_DEAD_END, /* No seat has a legal move, and no clock runs. */
  ENDING_FAULT,    /* Or a broken invariant. The match's message says which, as the host would be told. */
  ENDING_COUNT
} Ending;

typedef struct {
  BotKind bots[MAX_PLAYERS]; /* By seat, from the first. */
  uint64_t max_decisions;
  uint64_t max_ticks;
  bool checks_invariants;
  /* If not NULL, hears of each command once it has run. */
  void (*after_command)(void *user, cantrip_match *match, const char *command, cantrip_status outcome);
  /* If not NULL, stands in for ct_bot_pick. */
  cantrip_status (*pick)(void *user, Bot *bot, cantrip_match *match, int seat, int *index);
  void *user;
} Plan;

typedef struct {
  bool appeared;     /* A legal move named it, or it was created after the set-up. */
  bool was_offered;  /* A legal move named it. */
  uint32_t choosers; /* A bit for each seat. */
  uint64_t chosen;
  uint32_t made_in_setup;
} CardUse;

typedef struct {
  Ending ending;
  uint64_t decisions;
  uint64_t ticks;
  uint64_t checksum; /* Of the state that it ended in. */
  CardUse *cards;    /* The caller's: one for each of the pack's kinds, zeroed; or NULL. */
} Playout;

/* A bit for each of a move's arguments that is an entity, and for each that is a definition. */
typedef struct {
  uint32_t entities;
  uint32_t definitions;
} CardSlots;

CardSlots ct_card_slots_of(const Match *match, const Move *move);

/* The seed of a run's game, counted from 0. The first has the run's own, so any game can be played again alone. */
uint64_t ct_game_seed(uint64_t run_seed, uint64_t game);

/* Starts the match and plays it. The seed is for the bots. In a real-time pack each seat has one chance to move before
 * each tick. */
void ct_play_out(cantrip_match *match, const Plan *plan, uint64_t seed, Playout *playout);

/* Plays on a match that has started, from the seat's chance to move. The playout's counts go on from what they are. */
void ct_play_on(cantrip_match *match, const Plan *plan, uint64_t seed, int seat, Playout *playout);

#endif
