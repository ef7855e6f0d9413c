/* Puts a study's results into words and tables. */
#include "cli/balance/report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* ---- Tables and cells ---- */

/* The headings have bars between them. The first is given apart, since it may be a name. */
static Section *add_section(StudyReport *report, const char *title, const char *first, const char *headings,
                            Plot plot) {
  Section *section = ct_arena_allocate(cli_arena(), sizeof *section);
  *section = (Section){.title = title, .plot = plot, .unit = ""};
  cli_add_name(&section->headings, first);
  cli_split(&section->headings, headings, "|");
  (void)PUSH(cli_arena(), report->sections, section);
  return section;
}

static TableRow *add_row(Section *section, const char *name) {
  (void)PUSH(cli_arena(), section->rows, (TableRow){.doubt = NAN});
  TableRow *row = &section->rows.items[section->rows.count - 1];
  cli_add_name(&row->cells, name);
  return row;
}

typedef enum { AS_NUMBER = 0, AS_PERCENT = 1, AS_CHANGE = 2 } Format;

static Format format_of(Measure measure) {
  return measure.is_share ? AS_PERCENT : AS_NUMBER;
}

static Estimate in_units(Estimate estimate, Format format) {
  double scale = format & AS_PERCENT ? 100 : 1;
  return (Estimate){estimate.count, scale * estimate.value, scale * estimate.low, scale * estimate.high};
}

/* A change of a percentage is in points, so it has no % after it. */
static const char *word_number(double value, Format format) {
  const char *sign = format & AS_CHANGE && value > 0 ? "+" : "";
  return cli_text("%s%.*f%s", sign, format & AS_PERCENT ? 1 : 2, value, format == AS_PERCENT ? "%" : "");
}

static void add_value(TableRow *row, Estimate estimate, Format format) {
  cli_add_name(&row->cells, estimate.count ? word_number(in_units(estimate, format).value, format) : "-");
}

static const char *word_interval(Estimate shown, Format format) {
  if (!shown.count || isnan(shown.low)) {
    return "-";
  }
  return shown.low < shown.high ? cli_text("%s to %s", word_number(shown.low, format), word_number(shown.high, format))
                                : "all alike";
}

/* Adds the value and its interval, and has them plotted. */
static void add_estimate(TableRow *row, Estimate estimate, Format format) {
  Estimate shown = in_units(estimate, format);
  add_value(row, estimate, format);
  cli_add_name(&row->cells, word_interval(shown, format));
  row->estimate = shown;
}

static Leaning leaning_of(Estimate estimate, double neutral) {
  if (estimate.count < ENOUGH_VALUES) {
    return LEANS_NOWHERE;
  }
  return estimate.low > neutral ? LEANS_ABOVE : estimate.high < neutral ? LEANS_BELOW : LEANS_NOWHERE;
}

static void add_verdict(TableRow *row, double neutral, const char *above, const char *below) {
  const char *words[] = {[LEANS_NOWHERE] = "", [LEANS_ABOVE] = above, [LEANS_BELOW] = below};
  row->leaning = leaning_of(row->estimate, neutral);
  row->doubt = row->estimate.count < ENOUGH_VALUES ? NAN : cli_doubt_of(row->estimate, neutral);
  cli_add_name(&row->cells, row->estimate.count < ENOUGH_VALUES ? "too little data" : words[row->leaning]);
}

/* Among many rows, some intervals miss the truth. This takes back the verdicts that do not stand out from those. */
static void screen_verdicts(StudyReport *report) {
  VECTOR(TableRow *) rows = {0};
  VECTOR(double) doubts = {0};
  for (uint32_t i = 0; i < report->sections.count; i++) {
    for (uint32_t j = 0; j < report->sections.items[i]->rows.count; j++) {
      TableRow *row = &report->sections.items[i]->rows.items[j];
      if (!isnan(row->doubt)) {
        (void)PUSH(cli_arena(), rows, row);
        (void)PUSH(cli_arena(), doubts, row->doubt);
      }
    }
  }
  double most = cli_most_doubt(doubts.items, doubts.count);
  for (uint32_t i = 0; i < rows.count; i++) {
    TableRow *row = rows.items[i];
    if (row->leaning && row->doubt > most) {
      row->leaning = LEANS_NOWHERE;
      row->cells.items[row->cells.count - 1] = "may be chance";
    }
  }
}

static void add_note(StudyReport *report, const char *note) {
  cli_add_name(&report->notes, note);
}

/* ---- Cards ---- */

enum { MOST_NAMED = 40 };

typedef VECTOR(const Worth *) WorthList;

/* Actions come before answers, and within a sort of move the best card comes first. */
static int compare_worths(const void *first, const void *second) {
  const Worth *a = *(const Worth *const *)first;
  const Worth *b = *(const Worth *const *)second;
  int order = cli_is_answer(a->sort) - cli_is_answer(b->sort);
  order = order ? order : strcmp(a->sort.action, b->sort.action);
  order = order ? order : strcmp(a->sort.detail, b->sort.detail);
  order = order ? order : (a->effect.count < ENOUGH_VALUES) - (b->effect.count < ENOUGH_VALUES);
  double lead = cli_estimate_effect(b).value - cli_estimate_effect(a).value;
  order = order ? order : (lead > 0) - (lead < 0);
  return order ? order : strcmp(a->card->name, b->card->name);
}

static void add_worth(Section *section, const Worth *worth) {
  TableRow *row = add_row(section, worth->card->name);
  cli_add_name(&row->cells, cli_text("%" PRIu64, worth->offered));
  add_value(row, (Estimate){.count = 1, .value = (double)worth->picked / (double)worth->offered}, AS_PERCENT);
  cli_add_name(&row->cells, cli_text("%" PRIu64, worth->effect.count));
  add_estimate(row, cli_estimate_effect(worth), AS_PERCENT | AS_CHANGE);
  if (worth->choices) {
    add_verdict(row, 0, "better picked", "better left");
  } else {
    cli_add_name(&row->cells, "never a choice");
  }
}

/* A pack with many questions has a row for each card in each, of which most say nothing. */
static bool is_worth_showing(const Worth *worth, const Worth *main) {
  return worth == main || worth->effect.count >= ENOUGH_VALUES || !cli_is_answer(worth->sort);
}

static WorthList list_worths(StudyReport *report, const Study *study) {
  const Pack *pack = study->call->pack;
  WorthList shown = {0};
  Names absent = {0};
  uint64_t hidden = 0;
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Worth *main = cli_main_worth(study->worths.cards[i]);
    if (!main && cli_is_card(pack->kinds.items[i])) {
      cli_add_name(&absent, pack->kinds.items[i]->name);
    }
    for (const Worth *worth = study->worths.cards[i]; worth; worth = worth->next) {
      hidden += !is_worth_showing(worth, main) || !PUSH(cli_arena(), shown, worth);
    }
  }
  if (absent.count) {
    const char *rest = absent.count > MOST_NAMED ? cli_text(" and %" PRIu32 " more", absent.count - MOST_NAMED) : "";
    absent.count = *rest ? MOST_NAMED : absent.count;
    add_note(report, cli_text("Never offered: %s%s.", cli_join_names(absent), rest));
  }
  if (hidden) {
    add_note(report, cli_text("Answers with too little data are left out: %" PRIu64 " row%s. --json has them.", hidden,
                              ct_plural(hidden)));
  }
  if (shown.count) {
    qsort(shown.items, shown.count, sizeof(const Worth *), compare_worths);
  }
  return shown;
}

static void warn_of_trials(StudyReport *report, const Worths *worths, WorthList list) {
  uint64_t thin = 0;
  for (uint32_t i = 0; i < list.count; i++) {
    thin += list.items[i]->choices && list.items[i]->effect.count < ENOUGH_VALUES;
  }
  Names *warnings = &report->warnings;
  if (worths->trials == 0) {
    cli_add_name(warnings, "No seat ever had the choice to take a card or leave it, so there was nothing to try.");
  } else if (worths->wins == 0) {
    cli_add_name(warnings, "No seat won in any trial, so the effects say nothing. Try other --bots, or a --position.");
  }
  if (thin) {
    cli_add_name(warnings, cli_text("Too little data in %" PRIu64 " of %" PRIu32
                                    " rows, which need %d trials each. Play more --games.",
                                    thin, list.count, ENOUGH_VALUES));
  }
  if (worths->unfinished) {
    cli_add_name(warnings,
                 cli_text("In %" PRIu64 " of %" PRIu64 " trials a game did not finish, which counts as no win.",
                          worths->unfinished, worths->trials));
  }
  if (worths->faults) {
    cli_add_name(warnings, cli_text("In %" PRIu64 " of %" PRIu64 " trials a game faulted. Those are left out.",
                                    worths->faults, worths->trials));
  }
}

static void add_cards(StudyReport *report, const Study *study) {
  WorthList list = list_worths(report, study);
  Section *section = NULL;
  for (uint32_t i = 0; i < list.count; i++) {
    if (!section || !cli_is_same_sort(list.items[i]->sort, list.items[i - 1]->sort)) {
      section = add_section(report, cli_text("Move: %s", cli_name_sort(list.items[i]->sort)), "Card",
                            "Offered|Picked|Trials|Effect|95% interval|", PLOT_ROWS);
    }
    add_worth(section, list.items[i]);
  }
  warn_of_trials(report, &study->worths, list);
  if (list.count) {
    add_note(report,
             "Effect: the points that a seat's chance of winning gains if it picks the card, over leaving it and "
             "making another of the bot's moves. Both are played on from one state, with the same luck. A harmless "
             "card is better left if it takes the place of a good move.");
  }
}

/* ---- Mods, sweeps and games for one ---- */

/* A share of what never happened is not worth a table, unless it is of wins. */
static bool is_worth_comparing(const Study *study, Measure measure) {
  bool matters = !measure.is_share || cli_has_suffix(measure.name, " wins");
  for (uint32_t i = 0; i < study->variants.count && !matters; i++) {
    matters = cli_estimate_measure(study, study->variants.items[i], measure).value > 0;
  }
  return matters;
}

static void add_change(TableRow *row, const Study *study, const Variant *variant, Measure measure) {
  add_estimate(row, cli_estimate_change(study, variant, measure), format_of(measure) | AS_CHANGE);
  add_verdict(row, 0, "up", "down");
}

static void add_mod(StudyReport *report, const Study *study, const Variant *variant, Measures measures) {
  Section *section = add_section(report, cli_text("The pack %s", variant->name), "Measure",
                                 "Without|With|Change|95% interval|", PLOT_OWN_ROWS);
  for (uint32_t i = 0; i < measures.count; i++) {
    Measure measure = measures.items[i];
    TableRow *row = add_row(section, measure.name);
    add_value(row, cli_estimate_measure(study, study->variants.items[0], measure), format_of(measure));
    add_value(row, cli_estimate_measure(study, variant, measure), format_of(measure));
    add_change(row, study, variant, measure);
  }
}

static void add_measure(StudyReport *report, const Study *study, Measure measure) {
  bool is_sweep = study->sort == STUDY_SWEEP;
  Section *section = add_section(report, measure.name, is_sweep ? study->swept : "Entrant",
                                 "Mean|95% interval|Change|95% interval|", is_sweep ? PLOT_CURVE : PLOT_ROWS);
  section->unit = is_sweep && measure.is_share ? "%" : "";
  for (uint32_t i = 0; i < study->variants.count; i++) {
    const Variant *variant = study->variants.items[i];
    const char *name = !is_sweep ? study->entrants.items[i] : i ? cli_text("%" PRId64, variant->value) : variant->name;
    TableRow *row = add_row(section, name);
    add_estimate(row, cli_estimate_measure(study, variant, measure), format_of(measure));
    Estimate mean = row->estimate;
    row->estimate = (Estimate){0};
    if (i) {
      add_change(row, study, variant, measure);
    }
    row->estimate = is_sweep ? mean : row->estimate;
    row->position = (double)variant->value;
  }
}

static void add_comparison(StudyReport *report, const Study *study) {
  Measures all = cli_list_measures(study);
  Measures measures = {0};
  for (uint32_t i = 0; i < all.count; i++) {
    if (is_worth_comparing(study, all.items[i])) {
      (void)PUSH(cli_arena(), measures, all.items[i]);
    }
  }
  for (uint32_t i = 1; study->sort == STUDY_MODS && i < study->variants.count; i++) {
    add_mod(report, study, study->variants.items[i], measures);
  }
  for (uint32_t i = 0; study->sort != STUDY_MODS && i < measures.count; i++) {
    add_measure(report, study, measures.items[i]);
  }
  add_note(report, cli_text("Change: from %s, seed by seed. That of a share is in points. Lengths and fields are means "
                            "at the end of the finished games.",
                            study->sort == STUDY_ENTRANTS ? study->entrants.items[0] : "the pack as it is"));
}

/* ---- Pairings ---- */

static void add_score(Section *section, const char *name, Estimate score) {
  TableRow *row = add_row(section, name);
  section->neutral = 50;
  section->unit = "%";
  add_estimate(row, score, AS_PERCENT);
  add_verdict(row, section->neutral, "stronger", "weaker");
}

static void add_pairings(StudyReport *report, const Study *study) {
  Names entrants = study->entrants;
  Section *grid = add_section(report, "Each row's score against each column", "", NULL, PLOT_GRID);
  Section *pairs = add_section(report, "Pair by pair", "Pair", "Score|95% interval|", PLOT_ROWS);
  Section *totals = entrants.count > 2
                        ? add_section(report, "Against all the others", "Entrant", "Score|95% interval|", PLOT_ROWS)
                        : NULL;
  for (uint32_t entrant = 0; entrant < entrants.count; entrant++) {
    TableRow *row = add_row(grid, entrants.items[entrant]);
    cli_add_name(&grid->headings, entrants.items[entrant]);
    for (uint32_t foe = 0; foe < entrants.count; foe++) {
      Estimate score = cli_estimate_score(study, entrant, foe);
      if (foe > entrant) {
        add_score(pairs, cli_text("%s against %s", entrants.items[entrant], entrants.items[foe]), score);
      } else if (foe == entrant && totals) {
        add_score(totals, entrants.items[entrant], score);
      }
      score.count = foe == entrant ? 0 : score.count;
      add_value(row, score, AS_PERCENT);
      (void)PUSH(cli_arena(), row->shades, leaning_of(score, 0.5) ? 2 * score.value - 1 : 0);
    }
  }
  add_note(report, "Score: the share of games won, where one that neither or both won counts a half. Each seed is "
                   "played twice, with the seats swapped.");
}

/* ---- The whole ---- */

static const char *summarise(const Study *study) {
  Buffer text = cli_buffer();
  ct_write_format(&text, "%" PRIu64 " game%s", study->games, ct_plural(study->games));
  if (study->sort == STUDY_CARDS) {
    ct_write_format(&text, " and %" PRIu64 " trial%s", study->worths.trials, ct_plural(study->worths.trials));
  } else {
    ct_write_format(&text, " in each of %" PRIu32 " variants,", study->variants.count);
  }
  ct_write_format(&text, " from seed %" PRIu64, study->call->seed);
  if (!cli_has(study->call, "versus")) {
    ct_write_format(&text, ", played by %s", cli_name_bots(study->variants.items[0]));
  }
  for (int i = 0; i < study->call->count; i++) {
    const Argument *argument = &study->call->arguments[i];
    if (ct_is_one_of(ct_span(argument->flag->name), "with option position")) {
      ct_write_format(&text, ", --%s %s", argument->flag->name, argument->value);
    }
  }
  return cli_keep(&text);
}

static void warn_of_games(StudyReport *report, const Study *study) {
  static const char *const fates[ENDING_COUNT] = {
      [ENDING_CAPPED] = "were stopped by --max-decisions or --max-ticks, and count as won by nobody",
      [ENDING_DEAD_END] = "came to a dead end, and count as won by nobody",
      [ENDING_FAULT] = "faulted, and are left out of wins and lengths"};
  for (Ending ending = ENDING_CAPPED; ending < ENDING_COUNT; ending++) {
    uint64_t count = cli_count_endings(study, ending);
    if (count) {
      cli_add_name(&report->warnings, cli_text("%" PRIu64 " of %" PRIu64 " games %s.", count,
                                               study->games * study->variants.count, fates[ending]));
    }
  }
  if (study->sort != STUDY_CARDS && study->games < ENOUGH_VALUES) {
    cli_add_name(&report->warnings, cli_text("Too little data: play at least %d --games.", ENOUGH_VALUES));
  }
}

StudyReport cli_report_on_study(const Study *study) {
  StudyReport report = {.title = study->call->pack->id, .summary = summarise(study)};
  warn_of_games(&report, study);
  if (study->sort == STUDY_CARDS) {
    add_cards(&report, study);
  } else if (study->sort == STUDY_PAIRINGS) {
    add_pairings(&report, study);
  } else {
    add_comparison(&report, study);
  }
  screen_verdicts(&report);
  if (report.sections.count) {
    add_note(&report, "A row with no verdict cannot be told from chance. One interval in 20 misses the truth, so the "
                      "more rows there are, the more a verdict needs. The figures hold only for these bots.");
  }
  return report;
}
