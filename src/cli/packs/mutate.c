/* The verb mutate: picks the mutants, shares their trials out among threads, and writes the survivors' tests. */
#include "mutate/mutate.h"
#include "cli/bots/workers.h"

enum { TURN_BASED_GAMES = 2000, REAL_TIME_GAMES = 500, MOST_GAMES = 100000 };

static const char DEFAULT_FOLDER[] = "survivors";

typedef struct {
  Mutation mutation;
  uint64_t jobs;
  uint64_t required;
  Workers workers;

  /* Their lock guards what follows it. */
  uint32_t batch;
  uint32_t claimed;
  uint32_t done;
} MutationRun;

/* ---- Threads ---- */

static void work(void *user) {
  MutationRun *run = user;
  uv_mutex_lock(&run->workers.lock);
  while (run->batch) {
    if (run->claimed == run->batch) {
      uv_cond_wait(&run->workers.changed, &run->workers.lock);
      continue;
    }
    uint32_t task = run->claimed++;
    uv_mutex_unlock(&run->workers.lock);
    ct_do_mutation_task(&run->mutation, task);
    uv_mutex_lock(&run->workers.lock);
    if (++run->done == run->batch) {
      run->batch = ct_next_mutation_batch(&run->mutation);
      run->claimed = run->done = 0;
      uv_cond_broadcast(&run->workers.changed);
    }
  }
  uv_mutex_unlock(&run->workers.lock);
}

static void draw_progress(void *user) {
  const MutationRun *run = user;
  const Mutation *mutation = &run->mutation;
  uint64_t earlier = mutation->stage == STAGE_GAMES     ? mutation->first_explored + mutation->explorer->games
                     : mutation->stage == STAGE_SEQUELS ? mutation->pack->tests.count
                                                        : 0;
  if (run->batch && mutation->stage == STAGE_MUTANTS) {
    cli_draw_progress(&run->workers, run->done, run->batch, "mutants");
  } else if (run->batch) {
    cli_draw_progress(&run->workers, earlier + run->done, mutation->game_count, "games under the real rules");
  }
}

static ExitStatus try_mutants(MutationRun *run, const Call *call) {
  Mutation *mutation = &run->mutation;
  run->workers = (Workers){.work = work, .draw = draw_progress, .user = run};
  run->batch = ct_next_mutation_batch(mutation);
  ExitStatus status = cli_run_workers(&run->workers, run->jobs);
  if (status == EXIT_OK && ct_failed_test(mutation)) {
    return cli_fail(EXIT_FAILED, "the test \"%s\" fails as the rules are; mend that first, with 'cantrip test'",
                    ct_failed_test(mutation));
  }
  if (mutation->explorer->failures) {
    cli_fail(
        EXIT_OK,
        "the explorer finds a failure in the rules as they are, which kills no mutant; 'cantrip explore' shows it");
  }
  return status;
}

/* ---- Choosing mutants ---- */

static bool is_in_file(const Mutant *mutant, const char *text) {
  return strstr(mutant->place.source->name, text) != NULL;
}

static bool is_in_rule(const Mutant *mutant, const char *name) {
  size_t length = strlen(mutant->declaration);
  bool has_carrier = strncmp(name, mutant->declaration, length) == 0 && name[length] == '.';
  return ct_same(name, mutant->declaration) ||
         (mutant->rule && ct_same(has_carrier ? name + length + 1 : name, mutant->rule));
}

/* Keeps the mutants that match any value of the flag. A value that matches none is a slip. */
static ExitStatus narrow(Mutation *mutation, const Call *call, const char *flag,
                         bool (*matches)(const Mutant *, const char *)) {
  Names values = cli_values(call, flag);
  bool *is_used = ct_arena_allocate(cli_arena(), values.count + 1);
  uint32_t kept = 0;
  for (uint32_t i = 0; i < mutation->mutants.count; i++) {
    bool is_wanted = !values.count;
    for (uint32_t at = 0; at < values.count; at++) {
      if (matches(&mutation->mutants.items[i], values.items[at])) {
        is_wanted = is_used[at] = true;
      }
    }
    mutation->mutants.items[kept] = mutation->mutants.items[i];
    kept += is_wanted;
  }
  mutation->mutants.count = kept;
  for (uint32_t at = 0; at < values.count; at++) {
    if (!is_used[at]) {
      return cli_fail(EXIT_USAGE, "--%s %s matches nothing that can be mutated", flag, cli_quote(values.items[at]));
    }
  }
  return EXIT_OK;
}

static ExitStatus prepare(MutationRun *run, const Call *call) {
  uint64_t games = call->pack->tick_rate ? REAL_TIME_GAMES : TURN_BASED_GAMES;
  if (!cli_number(call, "games", 1, MOST_GAMES, &games) || !cli_number(call, "require", 0, 100, &run->required) ||
      !cli_read_jobs(call, &run->jobs)) {
    return EXIT_USAGE;
  }
  cantrip_match *settings = cli_new_match(call, call->seed);
  bool is_ready = ct_mutation_init(&run->mutation, settings, (uint32_t)games);
  cantrip_match_free(settings);
  ExitStatus status = is_ready ? EXIT_OK : cli_fail(EXIT_FAILED, "with probes, the pack has too many instructions");
  status = status ? status : narrow(&run->mutation, call, "file", is_in_file);
  return status ? status : narrow(&run->mutation, call, "rule", is_in_rule);
}

/* ---- Output ---- */

/* A file of the same name is this test from an earlier run. If the author has edited it since, the new one gets a
 * number. */
static const char *name_test(const char *folder, const Mutant *mutant) {
  Buffer text = cli_buffer();
  ct_write_test_stem(&text, mutant);
  const char *stem = cli_join_path(folder, cli_keep(&text));
  const char *path = cli_text("%s.test", stem);
  for (int number = 2;
       cli_path_kind(path) != PATH_MISSING && !cli_file_holds(path, (Span){mutant->test.items, mutant->test.count});
       number++) {
    path = cli_text("%s-%d.test", stem, number);
  }
  return path;
}

static ExitStatus write_tests(Mutation *mutation, const char *folder) {
  ExitStatus status = EXIT_OK;
  for (uint32_t i = 0; i < mutation->mutants.count && status == EXIT_OK; i++) {
    Mutant *mutant = &mutation->mutants.items[i];
    if (mutant->test.count) {
      const char *path = name_test(folder, mutant);
      status = cli_make_folder(folder);
      status = status ? status : cli_write_file(path, mutant->test.items, mutant->test.count, FILE_RECORD);
      mutant->test_path = status ? NULL : path;
    }
  }
  return status;
}

static ExitStatus report_on(MutationRun *run, const Call *call) {
  ExitStatus status = write_tests(&run->mutation, cli_has(call, "out") ? cli_value(call, "out") : DEFAULT_FOLDER);
  Buffer text = cli_buffer();
  if (cli_has(call, "json")) {
    ct_write_mutation_json(&text, &run->mutation);
    fputs(text.items, stdout);
  } else {
    ct_write_mutation(&text, &run->mutation);
    cli_print_lines(stdout, "", text.items);
  }
  ct_buffer_free(&text);
  MutationScore score = ct_score_mutation(&run->mutation);
  if (status == EXIT_OK && score.permille < run->required * 10) {
    return cli_fail(EXIT_FAILED, "%s the %u%% that --require asks for",
                    score.changing ? "the score is below" : "there is no score to meet", (unsigned)run->required);
  }
  return status;
}

static ExitStatus run_mutate(Call *call) {
  MutationRun run = {0};
  if (cli_read_pack(call) != EXIT_OK) {
    return EXIT_USAGE;
  }
  call->pack->keeps_links = true;
  ExitStatus status = cli_report_load(call, cantrip_pack_load(call->pack) == CANTRIP_OK);
  status = status ? status : cli_read_settings(call);
  status = status ? status : prepare(&run, call);
  status = status || !cli_has(call, "out") ? status : cli_make_folder(cli_value(call, "out"));
  status = status ? status : try_mutants(&run, call);
  status = status ? status : report_on(&run, call);
  ct_mutation_free(&run.mutation);
  return status;
}

static const Flag flags[] = {
    FLAG_WITH,
    {"file", "TEXT", "mutate just the files that have TEXT in their paths; may be repeated"},
    {"rule", "NAME", "mutate just that rule, card, effect or other declaration; may be repeated"},
    {"games", "N", "how many games to explore and search (default: 2000, or 500 in a real-time pack)"},
    FLAG_SEED("what all the games derive from (default: 0)"),
    {"players", "P", "the number of seats in those games (default: it varies)"},
    {"option", "NAME=VALUE", "fix one of the pack's options in them; may be repeated"},
    {"jobs", "J", "the number of threads, which never changes the results (default: one a processor)"},
    {"out", "DIR", "where to write each survivor's test (default: survivors)"},
    {"require", "PERCENT", "make the exit status 1 if the score is lower"},
    {"json", NULL, "print {mutants, killed, score, survivors: [{file, line, change, test}], ...}"},
    {0},
};

const Verb cli_mutate = {
    .name = "mutate",
    .operand = "PACK",
    .summary = "find the mistakes that a pack's tests would miss, and write tests for them",
    .details = "Makes small mistakes in the rules, one at a time, and runs the tests and a short exploration on each.\n"
               "For each that nothing notices, it writes the smallest game that shows it as a test. Read that against\n"
               "your game's rules before you keep it. The pack's own files are never changed.\n",
    .flags = flags,
    .run = run_mutate,
};
