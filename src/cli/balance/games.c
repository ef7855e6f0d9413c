/* Plays a study's games, on several threads. Game N of every variant has the same seed. Games are added up in order, so
 * the threads make no difference. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/balance/study.h"
#include "cli/bots/series.h"

/* Without --games, the first few games show how many will fit into this much work. */
enum { PILOT_GAMES = 10 };
static const double DEFAULT_WORK = 1e8;

/* What has come of one seed. */
typedef struct {
  bool is_ready;
  double work;
  Trials *trials;
} Round;

/* The games of some variants in a row that share a pack. */
typedef struct {
  Study *study;
  Variant **variants;
  uint32_t count;
  Series series;

  /* Its lock guards what follows, the variants' failures, and the worths. */
  Arena *arena; /* The main thread's. */
  Round *rounds;
  uint64_t added;
  double work;
} Run;

/* ---- Measures ---- */

static void add_measure(Variant *variant, const char *name, bool is_share) {
  (void)PUSH(cli_arena(), variant->measures, ((Measure){name, is_share}));
}

static void add_figure(Variant *variant, Figure figure) {
  const char *name = cli_name_figure(&figure);
  if (cli_find_measure(variant, name) < 0) {
    add_measure(variant, name, false);
    (void)PUSH(cli_arena(), variant->figures, figure);
  }
}

static void list_measures(Variant *variant) {
  for (int seat = 1; seat <= variant->players; seat++) {
    add_measure(variant, cli_text("p%d wins", seat), true);
  }
  add_measure(variant, variant->players > 1 ? "draws" : "lost", true);
  add_measure(variant, "unfinished", true);
  add_measure(variant, "decisions", false);
  if (variant->call.pack->tick_rate) {
    add_measure(variant, "seconds", false);
  }
  Tally tally;
  cli_tally_init(&tally, variant->call.pack, variant->players);
  if (cli_has_own_length(&tally)) {
    add_figure(variant, (Figure){.field = tally.length_field});
  }
  for (uint32_t i = 0; i < tally.figures.count; i++) {
    add_figure(variant, tally.figures.items[i]);
  }
  ct_arena_free(&tally.arena);
}

/* In the order of list_measures. A game that faults has no values, and one that does not finish has only shares. */
static void take_measures(Variant *variant, uint64_t game, Match *match, const Playout *playout) {
  bool is_finished = playout->ending == ENDING_FINISHED;
  uint32_t winners = is_finished ? ct_winners(match) : 0;
  double *value = variant->values + game * variant->measures.count;
  variant->outcomes[game] = (Outcome){playout->ending, winners};
  for (uint32_t i = 0; i < variant->measures.count; i++) {
    value[i] = NAN;
  }
  if (playout->ending == ENDING_FAULT) {
    return;
  }
  for (int seat = 1; seat <= variant->players; seat++) {
    *value++ = winners >> seat & 1;
  }
  *value++ = is_finished && !winners;
  *value++ = !is_finished;
  if (!is_finished) {
    return;
  }
  *value++ = (double)playout->decisions;
  if (variant->call.pack->tick_rate) {
    *value++ = (double)playout->ticks / variant->call.pack->tick_rate;
  }
  for (uint32_t i = 0; i < variant->figures.count; i++) {
    *value++ = (double)cli_read_figure(match, &variant->figures.items[i]);
  }
}

/* ---- Playing ---- */

static void note_failure(Run *run, Variant *variant, uint64_t game, const Match *match, const Playout *playout) {
  uv_mutex_lock(&run->series.workers.lock);
  if (!variant->failure.message || game < variant->failure.game) {
    const char *message = playout->ending == ENDING_FAULT ? cantrip_match_message(match) : DEAD_END_MESSAGE;
    variant->failure = (Example){game, playout->decisions, ct_arena_text(run->arena, message, strlen(message))};
  }
  uv_mutex_unlock(&run->series.workers.lock);
}

static void play_game(Run *run, Variant *variant, uint64_t game, BufferPool *pool, Round *round) {
  uint64_t seed = ct_game_seed(variant->call.seed, game);
  Match *match = cli_new_match(&variant->call, seed);
  Playout playout = {0};
  ct_lend_buffers(match, pool);
  if (run->study->sort == STUDY_CARDS) {
    round->trials = cli_play_with_trials(&variant->call, &variant->plan, match, seed, &playout);
    round->work += cli_work_of_trials(round->trials);
  } else {
    ct_play_out(match, &variant->plan, seed, &playout);
  }
  round->work += cli_work_of_game(match, &variant->plan, &playout);
  if (playout.ending == ENDING_FAULT || playout.ending == ENDING_DEAD_END) {
    note_failure(run, variant, game, match, &playout);
  }
  take_measures(variant, game, match, &playout);
  ct_return_buffers(match, pool);
  cantrip_match_free(match);
}

/* The number is rounded down to two figures. */
static void scale_games(Run *run) {
  double share = DEFAULT_WORK * run->count / run->study->variants.count;
  double affordable = fmax(share / fmax(run->work / PILOT_GAMES, 1), PILOT_GAMES);
  uint64_t games = (uint64_t)fmin(affordable, (double)run->series.games);
  uint64_t unit = 1;
  while (games / unit >= 100) {
    unit *= 10;
  }
  run->series.games = games / unit * unit;
}

static void play_round(void *user, uint64_t game, BufferPool *pool) {
  Run *run = user;
  Round round = {.is_ready = true};
  for (uint32_t i = 0; i < run->count; i++) {
    play_game(run, run->variants[i], game, pool, &round);
  }
  uv_mutex_lock(&run->series.workers.lock);
  run->rounds[game] = round;
  while (run->added < run->series.games && run->rounds[run->added].is_ready) {
    Round *next = &run->rounds[run->added++];
    run->work += next->work;
    if (next->trials) {
      cli_add_trials(&run->study->worths, next->trials);
      cli_free_trials(next->trials);
    }
    if (run->added == PILOT_GAMES && run->study->scales_games) {
      scale_games(run);
    }
  }
  uv_mutex_unlock(&run->series.workers.lock);
}

/* A run that proves long lowers the study's games. What was played beyond their number is then ignored. */
static ExitStatus play_run(Run *run) {
  Study *study = run->study;
  Pack *pack = run->variants[0]->call.pack;
  ExitStatus status = cli_choose_engine(study->call, pack);
  if (status != EXIT_OK) {
    return status;
  }
  for (uint32_t i = 0; i < run->count; i++) {
    Variant *variant = run->variants[i];
    list_measures(variant);
    variant->outcomes = cli_allocate(study->games, sizeof(Outcome));
    variant->values = cli_allocate(study->games, variant->measures.count * sizeof(double));
  }
  run->rounds = cli_allocate(study->games, sizeof(Round));
  run->series = (Series){.pack = pack, .games = study->games, .play = play_round, .user = run};
  status = cli_play_series(&run->series, study->jobs);
  for (uint64_t game = run->added; game < run->series.started; game++) {
    cli_free_trials(run->rounds[game].trials);
  }
  free(run->rounds);
  study->games = run->series.games;
  return status;
}

ExitStatus cli_play_study(Study *study) {
  Workers total = {0};
  study->worths.arena = cli_arena();
  study->worths.cards = ct_arena_allocate(cli_arena(), study->call->pack->kinds.count * sizeof(Worth *));
  for (uint32_t first = 0; first < study->variants.count;) {
    Run run = {.study = study, .variants = study->variants.items + first, .arena = cli_arena()};
    while (first < study->variants.count && study->variants.items[first]->call.pack == run.variants[0]->call.pack) {
      first++;
      run.count++;
    }
    if (play_run(&run) != EXIT_OK) {
      return EXIT_USAGE;
    }
    total.seconds += run.series.workers.seconds;
    total.threads = run.series.workers.threads;
  }
  cli_print_pace(&total, study->games * study->variants.count + 2 * study->worths.trials);
  cli_print(stderr, "\n");
  return EXIT_OK;
}

/* ---- Failures ---- */

ExitStatus cli_print_study_failures(const Study *study) {
  ExitStatus status = EXIT_OK;
  for (uint32_t i = 0; i < study->variants.count; i++) {
    const Variant *variant = study->variants.items[i];
    const Example *failure = &variant->failure;
    if (failure->message && failure->game < study->games) {
      status = cli_fail(EXIT_FAILED, "game %" PRIu64 " (%s) failed after %" PRIu64 " decision%s:", failure->game + 1,
                        variant->name, failure->decisions, ct_plural(failure->decisions));
      cli_print_lines(stderr, "  ", failure->message);
      cli_print(stderr,
                "To watch it, run 'cantrip simulate' with the same rules and settings, and --bots %s --seed %" PRIu64
                " --trace\n",
                cli_name_bots(variant), ct_game_seed(variant->call.seed, failure->game));
    }
  }
  const TrialFailure *trial = &study->worths.failure;
  if (status == EXIT_OK && trial->worth) {
    status = cli_fail(EXIT_FAILED,
                      "a trial of %s (%s) failed, which began after %" PRIu64
                      " decision%s of the game with seed %" PRIu64 ":",
                      trial->worth->card->name, cli_name_sort(trial->worth->sort), trial->decisions,
                      ct_plural(trial->decisions), trial->seed);
    cli_print_lines(stderr, "  ", trial->message);
  }
  return status;
}
