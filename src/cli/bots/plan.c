/* Reads which bots play a run of games, and when a game is given up. */
#include "cli/bots/plan.h"

#include <inttypes.h>

enum { DEFAULT_MAX_DECISIONS = 10000, DEFAULT_MAX_SECONDS = 3600 };

static ExitStatus find_bot(const Pack *pack, const char *name, BotKind *bot) {
  Suggestion suggestion = {.wanted = ct_span(name)};
  *bot = ct_find_bot(pack, &suggestion);
  return bot->name ? EXIT_OK : cli_fail_unknown_bot(pack, &suggestion, "the bots are ");
}

const char *cli_name_bot(const BotKind *bot) {
  return bot->playouts ? cli_text("%s:%" PRIu32, bot->name, bot->playouts) : bot->name;
}

static ExitStatus read_caps(const Call *call, Plan *plan) {
  if (!call->pack->tick_rate && cli_has(call, "max-ticks")) {
    return cli_fail(EXIT_USAGE, "--max-ticks is for a real-time pack, and '%s' declares no ticks", call->pack->id);
  }
  plan->max_decisions = DEFAULT_MAX_DECISIONS;
  plan->max_ticks = (uint64_t)call->pack->tick_rate * DEFAULT_MAX_SECONDS;
  return cli_number(call, "max-decisions", 0, INT32_MAX, &plan->max_decisions) &&
                 cli_number(call, "max-ticks", 0, INT32_MAX, &plan->max_ticks)
             ? EXIT_OK
             : EXIT_USAGE;
}

/* A position can set the number of seats, so it takes a start to learn it. */
static ExitStatus count_seats(const Call *call, int *players) {
  cantrip_match *match = cli_new_match(call, call->seed);
  ExitStatus status = cli_try_position(call, match);
  *players = cantrip_match_players(match);
  cantrip_match_free(match);
  return status;
}

/* A list that is shorter than the table goes round again. */
static ExitStatus read_bots(const Call *call, const char *list, Plan *plan, uint32_t seats) {
  Names names = {0};
  cli_split(&names, list, ",");
  for (uint32_t seat = 0; seat < seats; seat++) {
    if (find_bot(call->pack, names.items[seat % names.count], &plan->bots[seat]) != EXIT_OK) {
      return EXIT_USAGE;
    }
  }
  return names.count > seats
             ? cli_fail(EXIT_USAGE, "--bots names more bots than the %" PRIu32 " seat%s", seats, ct_plural(seats))
             : EXIT_OK;
}

ExitStatus cli_read_plan(const Call *call, const char *default_bot, Plan *plan, int *players) {
  const char *bots = cli_has(call, "bots") ? cli_value(call, "bots") : default_bot;
  ExitStatus status = read_caps(call, plan);
  status = status ? status : count_seats(call, players);
  return status ? status : read_bots(call, bots, plan, (uint32_t)*players);
}
