/* The verb balance: finds by experiment what cards are worth, and what a change does to a game. */
#include <inttypes.h>

#include "cli/balance/report.h"
#include "cli/bots/plan.h"
#include "cli/bots/series.h"

enum { MOST_DEFAULT_GAMES = 10000 };

static ExitStatus check_flags(const Call *call) {
  const char *csv = cli_value(call, "csv");
  const char *html = cli_value(call, "html");
  if (cli_has(call, "against") + cli_values(call, "sweep").count + cli_has(call, "versus") + cli_has(call, "decks") >
      1) {
    return cli_fail(EXIT_USAGE, "balance asks one question at a time: --against, one --sweep, --versus or --decks");
  }
  if (cli_has(call, "versus") && cli_has(call, "bots")) {
    return cli_fail(EXIT_USAGE, "--versus names the bots, so it does not go with --bots");
  }
  if (cli_has(call, "step") && !cli_has(call, "sweep")) {
    return cli_fail(EXIT_USAGE, "--step needs --sweep");
  }
  if (cli_has(call, "deck") && !cli_has(call, "decks")) {
    return cli_fail(EXIT_USAGE, "--deck needs --decks, with the options that set the seats' decks");
  }
  return csv && html && ct_same(csv, html) ? cli_fail(EXIT_USAGE, "--csv and --html name the same file") : EXIT_OK;
}

static ExitStatus read_games(Study *study) {
  uint64_t most = MAX_STUDY_GAMES / study->variants.count;
  study->scales_games = !cli_has(study->call, "games");
  study->games = most < MOST_DEFAULT_GAMES ? most : MOST_DEFAULT_GAMES;
  return cli_number(study->call, "games", 1, most, &study->games) && cli_read_jobs(study->call, &study->jobs)
             ? EXIT_OK
             : EXIT_USAGE;
}

static ExitStatus check_file(const Call *call, const char *flag, FileKind kind) {
  return cli_has(call, flag) ? cli_check_file(cli_value(call, flag), kind) : EXIT_OK;
}

/* Frees the text. */
static ExitStatus write_file(const char *path, Buffer *text, FileKind kind) {
  ExitStatus status = text->failed ? cli_fail(EXIT_USAGE, "cannot write '%s': it would be too large", path)
                                   : cli_write_file(path, text->items, text->count, kind);
  ct_buffer_free(text);
  return status;
}

/* One output that fails does not cost the others. */
static ExitStatus report_on(const Study *study) {
  const Call *call = study->call;
  StudyReport report = cli_report_on_study(study);
  bool is_written = true;
  if (cli_has(call, "csv")) {
    Buffer text = cli_buffer();
    cli_write_study_csv(&text, study);
    is_written &= write_file(cli_value(call, "csv"), &text, FILE_BALANCE_CSV) == EXIT_OK;
  }
  if (cli_has(call, "html")) {
    Buffer text = cli_buffer();
    cli_write_study_html(&text, &report);
    is_written &= write_file(cli_value(call, "html"), &text, FILE_BALANCE_HTML) == EXIT_OK;
  }
  if (cli_has(call, "json")) {
    Buffer text = cli_buffer();
    cli_write_study_json(&text, study);
    fputs(cli_keep(&text), stdout);
    for (uint32_t i = 0; i < report.warnings.count; i++) {
      cli_fail(EXIT_OK, "%s", report.warnings.items[i]);
    }
  } else {
    cli_print_study_report(&report);
  }
  ExitStatus status = cli_print_study_failures(study);
  return is_written ? status : EXIT_USAGE;
}

static ExitStatus run_balance(Call *call) {
  Study study = {.call = call};
  ExitStatus status = check_flags(call);
  status = status ? status : cli_load_without_tests(call);
  status = status ? status : cli_read_variants(&study);
  status = status ? status : read_games(&study);
  status = status ? status : check_file(call, "csv", FILE_BALANCE_CSV);
  status = status ? status : check_file(call, "html", FILE_BALANCE_HTML);
  status = status ? status : cli_play_study(&study);
  status = status ? status : report_on(&study);
  cli_free_variants(&study);
  return status;
}

static const Flag flags[] = {
    {"against", "MOD", "compare the pack with itself under a mod; may be repeated"},
    {"sweep", "NAME=A..B", "compare the values of an option, a constant, or a card's figure such as strike.cost"},
    {"step", "N", "the distance between a sweep's values (default: a tenth of the range, rounded up)"},
    {"versus", "A,B", "play these bots or policies against each other, with the seats swapped"},
    {"decks", "OPTIONS", "the same for decks; names the options that set the first seat's and the second's"},
    {"deck", "NAME=VALUE", "one of those decks; may be repeated (default: each member of the options' enum)"},
    {"games", "N", "how many games to play in each variant (default: a few seconds' worth, up to 10000)"},
    {"bots", "A,B", "the bots or policies by seat (default: the pack's first policy, or else random)"},
    FLAG_WITH,
    FLAG_SEED("what all the games' seeds derive from (default: 0)"),
    FLAG_PLAYERS,
    FLAG_OPTION,
    FLAG_POSITION,
    FLAG_JOBS,
    FLAG_ENGINE,
    FLAG_MAX_DECISIONS,
    FLAG_MAX_TICKS,
    {"csv", "FILE", "write a row for each game"},
    {"html", "FILE", "write the report as one web page, with plots"},
    {"json", NULL, "print the report as JSON"},
    {0},
};

const Verb cli_balance = {
    .name = "balance",
    .operand = "PACK",
    .summary = "find by experiment what cards are worth, and what a change does",
    .details = "Has bots play, and finds what each card is worth: how a seat's chance of winning moves if it takes\n"
               "the card, over leaving it, from the same state and with the same luck. With --against, --sweep,\n"
               "--versus or --decks, it compares variants of the game on the same seeds instead. Each figure has a\n"
               "95% confidence interval. The exit status is 1 if a game faults, or reaches a dead end.\n",
    .flags = flags,
    .run = run_balance,
};
