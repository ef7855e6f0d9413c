/* The statistics of many games. All are whole numbers, so the order in which games are added makes no difference. */
#ifndef CANTRIP_CLI_TALLY_H
#define CANTRIP_CLI_TALLY_H

#include "base/sort.h"
#include "cli/cli.h"
#include "search/search.h"

/* How many games had each length or value, from the least. */
typedef VECTOR(Pair) Histogram;

typedef struct {
  uint64_t appeared; /* In this many games. */
  bool was_offered;
  uint64_t chosen;
  uint64_t choosers; /* Seats that chose it at least once, over the finished games. */
  uint64_t winners;  /* Those of them that won. */
} CardTally;

/* What a field with the hint @report came to in the finished games. */
typedef struct {
  const Field *field;
  uint32_t seat; /* 0 for a field of the game. */
  Histogram values;
} Figure;

#define DEAD_END_MESSAGE "the match is not over, and no seat has a legal move"

/* The game with the lowest number among those that ended in some way. */
typedef struct {
  uint64_t game;
  uint64_t decisions;
  const char *message;
} Example;

typedef struct {
  const Pack *pack;
  Arena arena;
  const Field *length_field; /* The game's field that has the hint @length, or NULL. */
  uint64_t games;
  uint64_t endings[ENDING_COUNT];
  Example examples[ENDING_COUNT];
  uint64_t wins[MAX_PLAYERS]; /* By seat, from the first. */
  uint64_t draws;
  uint64_t decisions;
  uint64_t ticks;
  uint64_t checksum;
  Histogram decision_counts; /* These three are of the finished games. */
  Histogram tick_counts;
  Histogram lengths;
  VECTOR(Figure) figures;
  CardTally *cards; /* One for each of the pack's kinds. */
} Tally;

/* The pack must have been made with cli_allocator, so that nothing here can fail. Free the arena after. */
void cli_tally_init(Tally *tally, const Pack *pack, int players);
void cli_tally_add(Tally *tally, uint64_t game, cantrip_match *match, const Playout *playout);

int64_t cli_read_figure(cantrip_match *match, const Figure *figure);
const char *cli_name_figure(const Figure *figure); /* As an expression of the rule language, such as "p1.gold". */

/* Whether it has a field hinted @length that means something in its pack. */
bool cli_has_own_length(const Tally *tally);

/* Whether it is a definition of the kind `card`. */
bool cli_is_card(const Kind *kind);

/* The least length that at least this percentage of the games do not exceed. The histogram must not be empty. */
int64_t cli_percentile(const Histogram *histogram, unsigned percent);
double cli_mean(const Histogram *histogram);

/* 95% of a normal distribution lies within this many standard deviations of its mean. */
#define NORMAL_95 1.959964

typedef struct {
  double low;
  double high;
} Interval;

/* Wilson's 95% interval for a proportion. Unlike the normal one, it stays sound near 0, near 1 and with few trials. */
Interval cli_wilson_interval(uint64_t successes, uint64_t trials);

/* ---- report.c ---- */

typedef struct {
  const Tally *tally;
  const Plan *plan;
  uint64_t seed;
  int players;
} BalanceReport;

void cli_print_report(const BalanceReport *report);
void cli_print_report_json(const BalanceReport *report);

/* Describes the first fault and the first dead end on standard error. Returns EXIT_FAILED if there was either. */
ExitStatus cli_print_failures(const BalanceReport *report);

#endif
