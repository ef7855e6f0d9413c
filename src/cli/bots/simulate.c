/* The verb simulate: has bots play many games, on several threads, and reports on them. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/bots/plan.h"
#include "cli/bots/series.h"
#include "cli/bots/tally.h"
#include "cli/trace.h"
#include "terminal/table.h"

enum { DEFAULT_GAMES = 1000 };

typedef struct {
  const Call *call;
  Plan plan;
  int players;
  uint64_t games;
  uint64_t jobs;
  const char *record;
  bool traces;
  bool shows;
  bool is_watched; /* Either of those. Games that print as they go are played in order, on one thread. */
  EventTrace trace;
  Series series;

  /* Its lock guards what follows. */
  Tally tally;
  ExitStatus status;
} Simulation;

/* ---- Reading the call ---- */

static ExitStatus read_flags(Simulation *simulation, const Call *call) {
  simulation->traces = cli_has(call, "trace");
  simulation->shows = cli_has(call, "show");
  simulation->record = cli_value(call, "record");
  simulation->is_watched = simulation->traces || simulation->shows;
  simulation->games = simulation->is_watched ? 1 : DEFAULT_GAMES;
  simulation->plan.checks_invariants = cli_has(call, "check");
  if (!cli_number(call, "games", 1, MAX_GAMES, &simulation->games) || !cli_read_jobs(call, &simulation->jobs)) {
    return EXIT_USAGE;
  }
  if (simulation->is_watched && cli_has(call, "json")) {
    return cli_fail(EXIT_USAGE, "--json does not go with --trace or --show; for events as JSON, --record the games "
                                "and run 'cantrip replay --json'");
  }
  return EXIT_OK;
}

/* ---- One game ---- */

static void trace_command(void *user, cantrip_match *match, const char *command, cantrip_status outcome) {
  if (outcome != CANTRIP_OK || !ct_same(command, "host tick") || cli_trace_has_news(user)) {
    cli_print_command(command, outcome, cantrip_match_message(match));
  }
  cli_trace_print(user, stdout);
  cli_check_output();
}

static void show_ending(Simulation *simulation, cantrip_match *match, const Playout *playout) {
  const char *view = NULL;
  if (simulation->shows && cantrip_match_view(match, CANTRIP_HOST, &view) == CANTRIP_OK) {
    print_table(stdout, cantrip_pack_describe(simulation->call->pack), view);
  }
  if (playout->ending == ENDING_CAPPED && playout->decisions < simulation->plan.max_decisions) {
    cli_print(stdout, "Stopped after %" PRIu64 " tick%s.\n", playout->ticks, ct_plural(playout->ticks));
  } else if (playout->ending == ENDING_CAPPED) {
    cli_print(stdout, "Stopped after %" PRIu64 " decision%s.\n", playout->decisions, ct_plural(playout->decisions));
  } else if (playout->ending == ENDING_FINISHED) {
    cli_print_result(match);
  }
  cli_print(stdout, "%s", simulation->games > 1 ? "\n" : "");
}

static ExitStatus write_journal(const Simulation *simulation, uint64_t game, const char *journal) {
  char *path =
      cli_format("%s/seed%" PRIu64 "-game%06" PRIu64 ".journal", simulation->record, simulation->call->seed, game + 1);
  ExitStatus status = cli_write_file(path, journal, strlen(journal), FILE_RECORD);
  free(path);
  return status;
}

static void keep_game(Simulation *simulation, uint64_t game, cantrip_match *match, const Playout *playout) {
  const char *journal = cantrip_match_journal(match);
  uv_mutex_lock(&simulation->series.workers.lock);
  cli_tally_add(&simulation->tally, game, match, playout);
  if (journal && *journal && simulation->status == EXIT_OK) {
    simulation->status = write_journal(simulation, game, journal);
    simulation->series.is_stopped = simulation->status != EXIT_OK;
  }
  uv_mutex_unlock(&simulation->series.workers.lock);
}

static void play_game(void *user, uint64_t game, BufferPool *pool) {
  Simulation *simulation = user;
  Playout playout = {.cards = cli_allocate(simulation->call->pack->kinds.count, sizeof(CardUse))};
  uint64_t seed = ct_game_seed(simulation->call->seed, game);
  cantrip_match *match = cli_new_match(simulation->call, seed);
  if (simulation->record && cli_has(simulation->call, "hash-rules")) {
    cantrip_match_record_hashed(match);
  } else if (simulation->record) {
    cantrip_match_record(match);
  }
  if (simulation->is_watched) {
    cli_print_styled(stdout, STYLE_BOLD, "Game %" PRIu64 ", seed %" PRIu64 "\n", game + 1, seed);
  }
  if (simulation->traces) {
    cli_trace_begin(&simulation->trace, match);
    simulation->trace.folds = true;
  }
  ct_lend_buffers(match, pool);
  ct_play_out(match, &simulation->plan, seed, &playout);
  keep_game(simulation, game, match, &playout);
  if (simulation->is_watched) {
    show_ending(simulation, match, &playout);
  }
  if (simulation->traces) {
    cli_trace_free(&simulation->trace);
  }
  ct_return_buffers(match, pool);
  cantrip_match_free(match);
  free(playout.cards);
}

/* ---- Many games ---- */

static ExitStatus play_games(Simulation *simulation) {
  Series *series = &simulation->series;
  *series = (Series){.pack = simulation->call->pack, .games = simulation->games, .play = play_game, .user = simulation};
  if (cli_play_series(series, simulation->is_watched ? 0 : simulation->jobs) != EXIT_OK) {
    return EXIT_USAGE;
  }
  if (!simulation->is_watched && simulation->status == EXIT_OK) {
    cli_print_pace(&series->workers, simulation->games);
    cli_print(stderr, ": %.0f games and %.0f decisions a second\n", (double)simulation->games / series->workers.seconds,
              (double)simulation->tally.decisions / series->workers.seconds);
  }
  return simulation->status;
}

static ExitStatus report_on(const Simulation *simulation, const Call *call) {
  BalanceReport report = {&simulation->tally, &simulation->plan, simulation->call->seed, simulation->players};
  if (cli_has(call, "json")) {
    cli_print_report_json(&report);
  } else if (simulation->games > 1 || !simulation->is_watched) {
    cli_print_report(&report);
  }
  return cli_print_failures(&report);
}

static ExitStatus simulate(Simulation *simulation, const Call *call) {
  if (simulation->traces) {
    simulation->plan.after_command = trace_command;
    simulation->plan.user = &simulation->trace;
  }
  cli_tally_init(&simulation->tally, simulation->call->pack, simulation->players);
  ExitStatus status = play_games(simulation);
  status = status ? status : report_on(simulation, call);
  ct_arena_free(&simulation->tally.arena);
  return status;
}

static ExitStatus run_simulate(Call *call) {
  if (cli_has(call, "hash-rules") && !cli_has(call, "record")) {
    return cli_fail(EXIT_USAGE, "--hash-rules needs --record");
  }
  Simulation simulation = {.call = call};
  ExitStatus status = read_flags(&simulation, call);
  status = status ? status : cli_load_without_tests(call);
  status = status ? status : cli_read_settings(call);
  status = status ? status
                  : cli_read_plan(call, ct_default_bot(call->pack, "random"), &simulation.plan, &simulation.players);
  status = status ? status : cli_choose_engine(call, call->pack);
  status = status || !simulation.record ? status : cli_make_folder(simulation.record);
  return status ? status : simulate(&simulation, call);
}

static const Flag flags[] = {
    FLAG_WITH,
    {"games", "N", "how many games to play (default: 1000, or 1 with --trace or --show)"},
    FLAG_SEED("what all the games' seeds derive from (default: 0)"),
    FLAG_PLAYERS,
    FLAG_OPTION,
    FLAG_POSITION,
    {"bots", "A,B", "the bots or policies by seat; a short list goes round again (default: see above)"},
    FLAG_JOBS,
    FLAG_ENGINE,
    FLAG_MAX_DECISIONS,
    FLAG_MAX_TICKS,
    {"check", NULL, "test the invariants after each command; one that fails counts as a fault"},
    {"record", "DIR", "write each game's journal into DIR"},
    FLAG_HASH_RULES,
    {"trace", NULL, "print each command and the tree of its events, with long runs of like events folded"},
    {"show", NULL, "draw the table at the end of each game"},
    {"json", NULL, "print the report as JSON"},
    {0},
};

const Verb cli_simulate = {
    .name = "simulate",
    .operand = "PACK",
    .summary = "have bots play many games, and report wins and lengths",
    .details = "Has bots play, and reports win rates, game lengths and how often each card is chosen. The exit\n"
               "status is 1 if a game faults, or reaches a dead end where no seat has a legal move.\n\n"
               "A bot is one of the pack's policies, or one of these. The default is random, or in a real-time\n"
               "pack its first policy.\n"
               "  random     takes any legal move, each as likely as the next\n"
               "  eager      does the same, but takes an action hinted @pass only when nothing else is legal\n"
               "  reckless   plays as eager does, but first tries one blocked move if it has any\n"
               "  mcts       looks ahead, with 200 playouts a move, or with N as mcts:N; for turn-based packs\n",
    .flags = flags,
    .run = run_simulate,
};
