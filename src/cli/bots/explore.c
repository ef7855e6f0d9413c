/* The verb explore: shares the explorer's rounds and its shrinking out among threads, and writes what it finds. */
#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli/bots/workers.h"
#include "explore/explorer.h"

enum { TURN_BASED_GAMES = 5000, REAL_TIME_GAMES = 2000, MAX_SECONDS = 10000000, PERCENT_FOR_GAMES = 70 };

static const char DEFAULT_FOLDER[] = "findings";

/* The first stops the games, and the second the shrinking. */
static atomic_int interrupts;

typedef struct {
  Explorer *explorer;
  uint64_t games;
  uint64_t seconds; /* 0 if there is no such bound. */
  uint64_t started; /* By uv_hrtime, before the pack was read. */
  uint64_t jobs;
  atomic_bool has_found;
  Workers workers;

  /* Their lock guards what follows it. A batch is the games of a round or, at the end, the findings to shrink. */
  uint32_t batch;
  uint32_t claimed;
  uint32_t done;
  bool is_shrinking;
  bool is_over;
  bool is_too_large; /* The allocator never fails, but a game can outgrow what the engine's arrays hold. */
} Exploration;

static void count_interrupt(int number) {
  interrupts++;
}

static bool has_used(const Exploration *run, uint64_t percent) {
  return run->seconds && uv_hrtime() - run->started >= run->seconds * (NANOSECONDS / 100) * percent;
}

/* Once there is something to shrink, the games leave time for that. */
static bool must_stop_playing(void *user) {
  const Exploration *run = user;
  return interrupts > 0 || has_used(run, run->has_found ? PERCENT_FOR_GAMES : 100);
}

static bool must_stop_shrinking(void *user) {
  return interrupts > 1 || has_used(user, 100);
}

/* ---- Threads ---- */

/* However late it is, the first game starts, so that a run never passes without testing anything. */
static cantrip_status do_task(Exploration *run, Referee *referee, uint32_t index, bool is_shrinking) {
  Explorer *explorer = run->explorer;
  if (is_shrinking) {
    return ct_shrink(referee, &explorer->findings.items[index], (Interruption){must_stop_shrinking, run});
  }
  if (explorer->games + index > 0 && must_stop_playing(run)) {
    return CANTRIP_OK;
  }
  GameResult *outcome = &explorer->round[index];
  cantrip_status status = ct_play_game(referee, index, outcome, (Interruption){must_stop_playing, run});
  if (outcome->failure.games || outcome->warning.games) {
    run->has_found = true;
  }
  return status;
}

/* Called before the threads start, and then with the lock held by the one that finishes a batch. */
static void start_next_batch(Exploration *run) {
  Explorer *explorer = run->explorer;
  if (!run->is_shrinking) {
    ct_end_round(explorer);
  }
  uint64_t left = run->games - explorer->games;
  run->is_over = run->is_shrinking || run->is_too_large;
  run->is_shrinking |= left == 0 || (explorer->games && must_stop_playing(run)) || ct_has_enough_failures(explorer);
  run->batch = run->is_shrinking ? explorer->findings.count : left < ROUND_GAMES ? (uint32_t)left : ROUND_GAMES;
  run->is_over |= run->batch == 0;
  run->claimed = run->done = 0;
  if (!run->is_over) {
    cli_change_engine();
  }
}

static void judge_pace(const Exploration *run) {
  uint64_t done = run->explorer->games + run->done;
  if (!run->is_shrinking) {
    cli_judge_pace(&run->workers, done, run->games - done, run->seconds ? (double)run->seconds : INFINITY);
  }
}

static void work(void *user) {
  Exploration *run = user;
  uv_mutex_lock(&run->workers.lock);
  Referee *referee = ct_referee_new(run->explorer);
  while (!run->is_over) {
    if (run->claimed == run->batch) {
      uv_cond_wait(&run->workers.changed, &run->workers.lock);
      continue;
    }
    uint32_t index = run->claimed++;
    bool is_shrinking = run->is_shrinking;
    uv_mutex_unlock(&run->workers.lock);
    cantrip_status status = do_task(run, referee, index, is_shrinking);
    uv_mutex_lock(&run->workers.lock);
    run->is_too_large |= status == CANTRIP_NO_MEMORY;
    if (++run->done == run->batch) {
      start_next_batch(run);
      uv_cond_broadcast(&run->workers.changed);
    }
    judge_pace(run);
  }
  uv_mutex_unlock(&run->workers.lock);
  ct_referee_free(referee);
}

static void draw_progress(void *user) {
  const Exploration *run = user;
  const Explorer *explorer = run->explorer;
  if (run->is_over) {
    return;
  }
  if (run->is_shrinking) {
    cli_draw_progress(&run->workers, run->done, run->batch, "findings shrunk");
    return;
  }
  Totals totals = ct_count_coverage(&explorer->coverage);
  bool is_timed = run->games == MAX_GAMES && run->seconds;
  uint64_t done = is_timed ? (uv_hrtime() - run->workers.started) / NANOSECONDS : explorer->games + run->done;
  char *unit = cli_format("%s, %u/%u rules, %u failed", is_timed ? "s" : "games", totals.fired, totals.rules,
                          explorer->failures);
  cli_draw_progress(&run->workers, done, is_timed ? run->seconds : run->games, unit);
  free(unit);
}

static ExitStatus explore(Exploration *run) {
  struct sigaction action = {.sa_handler = count_interrupt};
  struct sigaction usual;
  run->workers = (Workers){.work = work, .draw = draw_progress, .user = run};
  start_next_batch(run);
  sigaction(SIGINT, &action, &usual);
  ExitStatus status = cli_run_workers(&run->workers, run->jobs < ROUND_GAMES ? run->jobs : ROUND_GAMES);
  sigaction(SIGINT, &usual, NULL);
  cli_print_pace(&run->workers, run->explorer->games);
  cli_print(stderr, "\n");
  run->explorer->is_interrupted = interrupts > 0;
  return run->is_too_large ? cli_fail(EXIT_USAGE, "a game grew too large to explore") : status;
}

/* ---- Output ---- */

static ExitStatus write_finding(const Explorer *explorer, const Finding *finding) {
  Buffer path = cli_buffer();
  Buffer test = cli_buffer();
  ct_write_path(&path, explorer, finding, ".journal");
  ExitStatus status = cli_write_file(path.items, finding->journal.items, finding->journal.count, FILE_RECORD);
  ct_buffer_cut(&path, 0);
  ct_write_path(&path, explorer, finding, ".test");
  ct_write_test(&test, finding, "");
  status = status ? status : cli_write_file(path.items, test.items, test.count, FILE_RECORD);
  ct_buffer_free(&path);
  ct_buffer_free(&test);
  return status;
}

static const struct {
  const char *flag;
  FileKind kind;
  void (*write)(Buffer *out, const Explorer *explorer);
} formats[] = {{"lcov", FILE_LCOV, ct_write_lcov}, {"junit", FILE_JUNIT, ct_write_junit}};

static ExitStatus check_formats(const Call *call) {
  ExitStatus status = EXIT_OK;
  for (size_t i = 0; i < COUNT_OF(formats) && status == EXIT_OK; i++) {
    const char *path = cli_value(call, formats[i].flag);
    status = path ? cli_check_file(path, formats[i].kind) : EXIT_OK;
  }
  return status;
}

static ExitStatus write_formats(const Explorer *explorer, const Call *call) {
  ExitStatus status = EXIT_OK;
  for (size_t i = 0; i < COUNT_OF(formats); i++) {
    const char *path = cli_value(call, formats[i].flag);
    Buffer text = cli_buffer();
    if (path) {
      formats[i].write(&text, explorer);
      status = cli_write_file(path, ct_buffer_text(&text), text.count, formats[i].kind) ? EXIT_USAGE : status;
    }
    ct_buffer_free(&text);
  }
  return status;
}

/* A run that passes leaves nothing behind, unless it was given a folder. */
static ExitStatus write_files(Explorer *explorer, const Call *call) {
  ExitStatus status = EXIT_OK;
  explorer->folder = cli_has(call, "out") ? cli_value(call, "out") : explorer->failures ? DEFAULT_FOLDER : NULL;
  if (explorer->folder) {
    status = cli_make_folder(explorer->folder);
    for (uint32_t i = 0; i < explorer->findings.count && status == EXIT_OK; i++) {
      status = write_finding(explorer, &explorer->findings.items[i]);
    }
  }
  explorer->folder = status ? NULL : explorer->folder;
  return write_formats(explorer, call) ? EXIT_USAGE : status;
}

static void print_report(const char *text) {
  while (*text) {
    TextStyle style = cli_starts_with(text, "FAILED")    ? STYLE_RED
                      : cli_starts_with(text, "Warning") ? STYLE_YELLOW
                      : cli_starts_with(text, "Passed")  ? STYLE_GREEN
                      : !strchr(" \n", *text)            ? STYLE_BOLD
                                                         : STYLE_PLAIN;
    Span line = ct_next_line(&text);
    cli_print_styled(stdout, style, "%.*s", (int)line.length, line.start);
    cli_print(stdout, "\n");
  }
}

static ExitStatus report_on(Explorer *explorer, const Call *call) {
  ExitStatus status = write_files(explorer, call);
  if (cli_has(call, "json")) {
    printf("%s\n", cantrip_explorer_report(explorer, CANTRIP_JSON));
  } else {
    print_report(cantrip_explorer_report(explorer, CANTRIP_TEXT));
  }
  return status ? status : explorer->failures ? EXIT_FAILED : EXIT_OK;
}

/* ---- Reading the call ---- */

static ExitStatus read_skips(Explorer *explorer, const Call *call) {
  Names names = cli_values(call, "skip");
  for (uint32_t i = 0; i < names.count; i++) {
    Suggestion suggestion = {.wanted = ct_span(names.items[i])};
    if (!ct_knows_name(explorer, &suggestion)) {
      return cli_fail_unknown("property, invariant or host's event", &suggestion,
                              "'cantrip explore --help' lists the properties");
    }
    cantrip_explorer_skip(explorer, names.items[i]);
  }
  return EXIT_OK;
}

static ExitStatus make_explorer(Exploration *run, const Call *call) {
  cantrip_match *match = cli_new_match(call, call->seed);
  run->explorer = cantrip_explorer_new(match);
  ExitStatus status = cli_try_position(call, match);
  cantrip_match_free(match);
  return status || run->explorer ? status : cli_fail(EXIT_FAILED, "with probes, the pack has too many instructions");
}

static ExitStatus read_bounds(Exploration *run, const Call *call) {
  uint64_t failures = MAX_FAILURES;
  run->games = cli_has(call, "seconds")         ? MAX_GAMES
               : run->explorer->pack->tick_rate ? REAL_TIME_GAMES
                                                : TURN_BASED_GAMES;
  bool is_read = cli_number(call, "games", 1, MAX_GAMES, &run->games) &&
                 cli_number(call, "seconds", 1, MAX_SECONDS, &run->seconds) && cli_read_jobs(call, &run->jobs) &&
                 cli_number(call, "max-failures", 1, 1000, &failures);
  run->explorer->most_failures = (uint32_t)failures;
  return is_read ? EXIT_OK : EXIT_USAGE;
}

/* The games are played under the explorer's copy of the pack. A wait for the compiler does not use up --seconds. */
static ExitStatus choose_engine(Exploration *run, const Call *call) {
  uint64_t before = uv_hrtime();
  ExitStatus status = cli_choose_engine(call, run->explorer->pack);
  run->started += uv_hrtime() - before;
  return status;
}

static ExitStatus run_explore(Call *call) {
  Exploration run = {.started = uv_hrtime()};
  ExitStatus status = cli_load_without_tests(call);
  status = status ? status : cli_read_settings(call);
  status = status ? status : make_explorer(&run, call);
  status = status ? status : read_bounds(&run, call);
  status = status ? status : read_skips(run.explorer, call);
  status = status ? status : check_formats(call);
  status = status ? status : choose_engine(&run, call);
  status = status || !cli_has(call, "out") ? status : cli_make_folder(cli_value(call, "out"));
  status = status ? status : explore(&run);
  status = status ? status : report_on(run.explorer, call);
  cantrip_explorer_free(run.explorer);
  return status;
}

static const Flag flags[] = {
    FLAG_WITH,
    {"games", "N", "how many games to play (default: 5000, or 2000 in a real-time pack)"},
    {"seconds", "N", "end after N seconds, shrinking included; without --games, use them all"},
    FLAG_SEED("what all the games derive from (default: 0)"),
    {"players", "P", "the number of seats (default: it varies)"},
    {"option", "NAME=VALUE", "fix one of the pack's options, which otherwise vary; may be repeated"},
    FLAG_POSITION,
    {"skip", "NAME", "leave out a property, an invariant, an event of the host's or card_pairs; may be repeated"},
    {"max-failures", "N", "stop once N different failures are found (default: 10)"},
    {"jobs", "J", "the number of threads, which never changes the results (default: one a processor)"},
    FLAG_ENGINE,
    {"out", "DIR", "where to write each finding's journal and test (default: findings, if any fails)"},
    {"lcov", "FILE", "write the coverage as an lcov tracefile"},
    {"junit", "FILE", "write the results as JUnit XML"},
    {"json", NULL, "print the report as JSON"},
    {0},
};

const Verb cli_explore = {
    .name = "explore",
    .operand = "PACK",
    .summary = "search for games that break the rules, and shrink them",
    .details = "Plays games that seek out untried rules, and tests the pack's invariants and the properties below.\n"
               "Each failure is shrunk to the smallest game that shows it, and makes the exit status 1. Ctrl-C ends\n"
               "the games early, and a second Ctrl-C the shrinking.\n\n"
               "  fault          no rule overflows, reads through none or the like\n"
               "  endless_chain  no command runs out of its budget\n"
               "  dead_end       some seat has a legal move until the match is over\n"
               "  leak           no seat can tell apart cards that it does not see\n"
               "  peek           no policy's pick depends on what its seat cannot see\n"
               "  listed_move    no move that is listed as legal is vetoed\n"
               "  clone, replay  a clone and a journal play as the match did\n"
               "  rebuild        the events account for every change\n"
               "  mirror         a view's steps lead to the next view\n"
               "  tie            no result hangs on the order of rules of equal priority (only a warning)\n"
               "  endless_turn   no turn can go on without bound while something grows (only a warning)\n",
    .flags = flags,
    .run = run_explore,
};
