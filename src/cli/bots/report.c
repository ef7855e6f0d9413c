/* Prints the statistics of a run of games, as tables or as JSON. */
#include <inttypes.h>

#include "base/json.h"
#include "cli/bots/plan.h"
#include "cli/bots/tally.h"
#include "search/search.h"

static const struct {
  const char *name;
  unsigned percent;
} percentiles[] = {{"min", 0}, {"p10", 10}, {"p25", 25}, {"median", 50}, {"p75", 75}, {"p90", 90}, {"max", 100}};

static double ratio(uint64_t part, uint64_t whole) {
  return whole ? (double)part / (double)whole : 0;
}

static bool is_definition(const Tally *tally, uint32_t kind) {
  return tally->pack->kinds.items[kind]->sort == SORT_DEFINITION;
}

/* A card that no move named is worth its row of zeros. A shot or a tower is not. */
static bool has_row(const Tally *tally, uint32_t kind) {
  return cli_is_card(tally->pack->kinds.items[kind]) || (is_definition(tally, kind) && tally->cards[kind].was_offered);
}

/* With a rate, the length is in ticks, and is given in seconds to so many places. */
static const char *word_length(const Histogram *histogram, unsigned percent, uint32_t rate, int places) {
  int64_t length = cli_percentile(histogram, percent);
  return rate ? cli_text("%.*f", places, (double)length / rate) : cli_text("%" PRId64, length);
}

/* ---- Tables ---- */

static void print_rate(uint64_t successes, uint64_t trials) {
  Interval interval = cli_wilson_interval(successes, trials);
  cli_print(stdout, "%6.1f%%  %5.1f to %5.1f%%\n", 100 * ratio(successes, trials), 100 * interval.low,
            100 * interval.high);
}

static void print_endings(const BalanceReport *report) {
  const Tally *tally = report->tally;
  const uint64_t *endings = tally->endings;
  cli_print(stdout, "%s: %" PRIu64 " game%s from seed %" PRIu64 ", checksum %016" PRIx64 "\n", tally->pack->id,
            tally->games, ct_plural(tally->games), report->seed, tally->checksum);
  cli_print(stdout, "%" PRIu64 " finished, %" PRIu64 " fault%s, %" PRIu64 " dead end%s", endings[ENDING_FINISHED],
            endings[ENDING_FAULT], ct_plural(endings[ENDING_FAULT]), endings[ENDING_DEAD_END],
            ct_plural(endings[ENDING_DEAD_END]));
  if (endings[ENDING_CAPPED] && tally->pack->tick_rate) {
    cli_print(stdout, ", %" PRIu64 " stopped by --max-ticks %" PRIu64 " or --max-decisions %" PRIu64,
              endings[ENDING_CAPPED], report->plan->max_ticks, report->plan->max_decisions);
  } else if (endings[ENDING_CAPPED]) {
    cli_print(stdout, ", %" PRIu64 " stopped at %" PRIu64 " decision%s (--max-decisions)", endings[ENDING_CAPPED],
              report->plan->max_decisions, ct_plural(report->plan->max_decisions));
  }
  cli_print(stdout, "\n");
}

static void print_wins(const BalanceReport *report) {
  const Tally *tally = report->tally;
  cli_print_styled(stdout, STYLE_BOLD, "\n%-14s %9s %7s  %15s\n", "Finished games", "Wins", "Rate", "95% interval");
  uint64_t outcomes = tally->draws;
  for (int i = 0; i < report->players; i++) {
    cli_print(stdout, "p%-3d%-10s %9" PRIu64 " ", i + 1, cli_name_bot(&report->plan->bots[i]), tally->wins[i]);
    outcomes += tally->wins[i];
    print_rate(tally->wins[i], tally->endings[ENDING_FINISHED]);
  }
  cli_print(stdout, "%-14s %9" PRIu64 " ", report->players > 1 ? "draws" : "lost", tally->draws);
  print_rate(tally->draws, tally->endings[ENDING_FINISHED]);
  if (outcomes > tally->endings[ENDING_FINISHED]) {
    cli_print(stdout, "A shared win counts for each winner, so the wins add up to %" PRIu64 ".\n", outcomes);
  }
}

static void print_length(const char *name, const Histogram *histogram, uint32_t rate) {
  cli_print(stdout, "%-14s", name);
  for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
    cli_print(stdout, " %7s", word_length(histogram, percentiles[i].percent, rate, 1));
  }
  cli_print(stdout, "\n");
}

static void print_lengths(const Tally *tally) {
  cli_print_styled(stdout, STYLE_BOLD, "\n%-14s", "Length");
  for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
    cli_print_styled(stdout, STYLE_BOLD, " %7s", percentiles[i].name);
  }
  cli_print(stdout, "\n");
  print_length("decisions", &tally->decision_counts, 0);
  if (tally->tick_counts.count) {
    print_length("ticks", &tally->tick_counts, 0);
    print_length("seconds", &tally->tick_counts, tally->pack->tick_rate);
  }
  if (cli_has_own_length(tally)) {
    print_length(tally->length_field->name, &tally->lengths, 0);
  }
}

static void print_figures(const Tally *tally) {
  if (tally->figures.count) {
    cli_print_styled(stdout, STYLE_BOLD, "\n%-30s %11s %11s\n", "At the end", "mean", "median");
  }
  for (uint32_t i = 0; i < tally->figures.count; i++) {
    const Figure *figure = &tally->figures.items[i];
    cli_print(stdout, "%-30s %11.2f %11" PRId64 "\n", cli_name_figure(figure), cli_mean(&figure->values),
              cli_percentile(&figure->values, 50));
  }
}

static void print_cards(const Tally *tally) {
  int width = 0;
  for (uint32_t kind = 0; kind < tally->pack->kinds.count; kind++) {
    int length = has_row(tally, kind) ? (int)strlen(tally->pack->kinds.items[kind]->name) : 0;
    width = length > width ? length : width;
  }
  if (width == 0) {
    return;
  }
  width = width < 14 ? 14 : width;
  cli_print_styled(stdout, STYLE_BOLD, "\n%-*s %9s %7s\n", width, "Card", "Appeared", "Chosen");
  for (uint32_t kind = 0; kind < tally->pack->kinds.count; kind++) {
    const CardTally *card = &tally->cards[kind];
    if (!has_row(tally, kind)) {
      continue;
    }
    cli_print(stdout, "%-*s %8.1f%% %7.2f\n", width, tally->pack->kinds.items[kind]->name,
              100 * ratio(card->appeared, tally->games), ratio(card->chosen, tally->games));
  }
  cli_print(stdout, "\nAppeared: games in which a legal move named the card, or one was created after the set-up.\n"
                    "Chosen: times a game. For what a card is worth, run 'cantrip balance'.\n");
}

void cli_print_report(const BalanceReport *report) {
  print_endings(report);
  if (report->tally->endings[ENDING_FINISHED]) {
    print_wins(report);
    print_lengths(report->tally);
    print_figures(report->tally);
  }
  print_cards(report->tally);
}

/* ---- JSON ---- */

static void write_count(Buffer *out, const char *key, uint64_t count) {
  ct_json_integer(out, key, (int64_t)count);
}

static void write_wins(Buffer *out, const BalanceReport *report) {
  const Tally *tally = report->tally;
  ct_json_open(out, "wins", '[');
  for (int i = 0; i < report->players; i++) {
    write_count(out, NULL, tally->wins[i]);
  }
  ct_write_char(out, ']');
  ct_json_open(out, "intervals", '[');
  for (int i = 0; i < report->players; i++) {
    Interval interval = cli_wilson_interval(tally->wins[i], tally->endings[ENDING_FINISHED]);
    ct_json_next(out);
    ct_write_format(out, "[%.4f,%.4f]", interval.low, interval.high);
  }
  ct_write_char(out, ']');
  write_count(out, "draws", tally->draws);
}

static void write_length(Buffer *out, const char *unit, const Histogram *histogram, uint32_t rate) {
  if (histogram->count == 0) {
    return;
  }
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "unit", unit);
  for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
    ct_json_key(out, percentiles[i].name);
    ct_write(out, word_length(histogram, percentiles[i].percent, rate, 3));
  }
  ct_write_char(out, '}');
}

static void write_lengths(Buffer *out, const Tally *tally) {
  ct_json_open(out, "lengths", '[');
  write_length(out, "decisions", &tally->decision_counts, 0);
  write_length(out, "ticks", &tally->tick_counts, 0);
  write_length(out, "seconds", &tally->tick_counts, tally->pack->tick_rate);
  write_length(out, tally->length_field ? tally->length_field->name : "", &tally->lengths, 0);
  ct_write_char(out, ']');
}

static void write_figures(Buffer *out, const Tally *tally) {
  ct_json_open(out, "fields", '[');
  for (uint32_t i = 0; tally->endings[ENDING_FINISHED] && i < tally->figures.count; i++) {
    const Figure *figure = &tally->figures.items[i];
    ct_json_open(out, NULL, '{');
    ct_json_text(out, "id", cli_name_figure(figure));
    ct_json_key(out, "mean");
    ct_write_format(out, "%.4f", cli_mean(&figure->values));
    ct_json_integer(out, "median", cli_percentile(&figure->values, 50));
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
}

static void write_cards(Buffer *out, const Tally *tally) {
  ct_json_open(out, "cards", '[');
  for (uint32_t kind = 0; kind < tally->pack->kinds.count; kind++) {
    if (is_definition(tally, kind)) {
      ct_json_open(out, NULL, '{');
      ct_json_text(out, "id", tally->pack->kinds.items[kind]->name);
      write_count(out, "appeared", tally->cards[kind].appeared);
      write_count(out, "chosen", tally->cards[kind].chosen);
      write_count(out, "choosers", tally->cards[kind].choosers);
      write_count(out, "winners", tally->cards[kind].winners);
      ct_write_char(out, '}');
    }
  }
  ct_write_char(out, ']');
}

void cli_print_report_json(const BalanceReport *report) {
  const Tally *tally = report->tally;
  Buffer out = cli_buffer();
  ct_json_open(&out, NULL, '{');
  write_count(&out, "games", tally->games);
  write_count(&out, "finished", tally->endings[ENDING_FINISHED]);
  write_count(&out, "faults", tally->endings[ENDING_FAULT]);
  write_count(&out, "dead_ends", tally->endings[ENDING_DEAD_END]);
  write_count(&out, "capped", tally->endings[ENDING_CAPPED]);
  write_wins(&out, report);
  write_count(&out, "decisions", tally->decisions);
  write_count(&out, "ticks", tally->ticks);
  ct_json_key(&out, "checksum");
  ct_write_format(&out, "\"%016" PRIx64 "\"", tally->checksum);
  ct_json_text(&out, "engine", tally->pack->native ? "native" : "vm");
  write_lengths(&out, tally);
  write_figures(&out, tally);
  write_cards(&out, tally);
  printf("%s}\n", out.items);
  ct_buffer_free(&out);
}

/* ---- Failures ---- */

static bool print_example(const BalanceReport *report, Ending ending, const char *what, const char *message) {
  const Example *example = &report->tally->examples[ending];
  uint64_t count = report->tally->endings[ending];
  if (count == 0) {
    return false;
  }
  cli_fail(EXIT_FAILED,
           "%" PRIu64 " game%s ended in %s. The first was game %" PRIu64 ", after %" PRIu64 " decision%s:", count,
           ct_plural(count), what, example->game + 1, example->decisions, ct_plural(example->decisions));
  cli_print_lines(stderr, "  ", message ? message : example->message);
  cli_print(stderr, "To watch it, run this again with --games 1 --seed %" PRIu64 " --trace\n",
            ct_game_seed(report->seed, example->game));
  return true;
}

ExitStatus cli_print_failures(const BalanceReport *report) {
  bool has_fault = print_example(report, ENDING_FAULT, "a fault", NULL);
  bool has_dead_end = print_example(report, ENDING_DEAD_END, "a dead end", DEAD_END_MESSAGE);
  return has_fault || has_dead_end ? EXIT_FAILED : EXIT_OK;
}
