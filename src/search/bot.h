/* Bots: players that pick from one seat's moves, with a generator of their own. */
#ifndef CANTRIP_SEARCH_BOT_H
#define CANTRIP_SEARCH_BOT_H

#include <stdbool.h>

#include "base/buffer.h"
#include "base/text.h"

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

#endif
