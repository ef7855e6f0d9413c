/* Bots: players that pick from one seat's moves, with a generator of their own. */
#ifndef CANTRIP_SEARCH_BOT_H
#define CANTRIP_SEARCH_BOT_H

#include <stdbool.h>

#include "base/buffer.h"

typedef struct Bot Bot;

typedef struct {
  const char *name;
  int (*pick)(Bot *bot, const cantrip_match *match, int count);
  bool tries_blocked_moves;
} BotKind;

struct Bot {
  const BotKind *kind;
  uint64_t random;
  bool has_tried; /* Its last pick was a blocked move. */
};

/* `random` takes any legal move. `eager` takes an action hinted @pass only when nothing else is legal. `reckless` is
 * eager, but first tries one blocked move if it has any. The table ends with a NULL name. */
extern const BotKind ct_bot_kinds[];

/* Returns NULL if there is no such bot. */
const BotKind *ct_find_bot(const char *name);

/* Bots that share a seed but not a seat draw different numbers, and none draws those of a match with that seed. */
Bot ct_new_bot(const BotKind *kind, uint64_t seed, int seat);

/* Lists the seat's moves and stores the index of the bot's pick, or -1 if the seat has no legal move. The index is one
 * for cantrip_match_move_text and cantrip_match_choose. A bot that tries blocked moves may get CANTRIP_CANCELLED from
 * the second. */
cantrip_status ct_bot_pick(Bot *bot, cantrip_match *match, int seat, int *index);

#endif
