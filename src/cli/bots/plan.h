/* The flags that say which bots play a run of games, and when a game is given up. */
#ifndef CANTRIP_CLI_PLAN_H
#define CANTRIP_CLI_PLAN_H

#include "cli/cli.h"
#include "search/search.h"

#define FLAG_MAX_DECISIONS                                                                                             \
  { "max-decisions", "N", "stop a game after N decisions, and count it apart (default: 10000)" }
#define FLAG_MAX_TICKS                                                                                                 \
  { "max-ticks", "N", "stop a real-time game after N ticks, and count it apart (default: an hour's worth)" }

/* Reads those two and --bots, for a call whose settings have been read, and counts the seats. */
ExitStatus cli_read_plan(const Call *call, const char *default_bot, Plan *plan, int *players);

const char *cli_name_bot(const BotKind *bot);

#endif
