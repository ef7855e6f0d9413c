/* A study of a pack's balance: the variants of it that are played from the same seeds, and what came of them. */
#ifndef CANTRIP_CLI_STUDY_H
#define CANTRIP_CLI_STUDY_H

#include "cli/balance/trials.h"
#include "cli/bots/tally.h"

enum { MAX_STUDY_GAMES = 10000000, MAX_SWEEP_VALUES = 101, MAX_ENTRANTS = 16 };

/* Something that each game comes to. */
typedef struct {
  const char *name;
  bool is_share; /* It is 0 or 1 in each game. */
} Measure;

typedef VECTOR(Measure) Measures;

typedef struct {
  Ending ending;
  uint32_t winners; /* A bit for each seat. */
} Outcome;

/* One way to play: a pack, its settings and its bots. */
typedef struct {
  const char *name;
  int64_t value; /* In a sweep. */
  Call call;
  bool owns_pack;
  Plan plan;
  int players;

  /* These are made by cli_play_study. */
  Measures measures;
  VECTOR(Figure) figures; /* The last of the measures. */
  Outcome *outcomes;
  double *values; /* For each game, one for each measure. NAN where the game has none. */
  Example failure;
} Variant;

typedef enum {
  STUDY_CARDS,    /* One variant, whose games have trials. */
  STUDY_MODS,     /* The pack as it is, and then with each mod. */
  STUDY_SWEEP,    /* The pack as it is, and then with each value. */
  STUDY_ENTRANTS, /* Each deck or bot of a game for one. */
  STUDY_PAIRINGS  /* Each deck or bot in the first seat, against each of the others in turn. */
} StudySort;

typedef struct {
  Call *call;
  StudySort sort;
  VECTOR(Variant *) variants;
  const char *swept;
  Names entrants;
  bool has_decks;    /* The entrants are decks, which only the first two seats are known to have. */
  uint64_t games;    /* Of each variant. */
  bool scales_games; /* Their number is to be lowered if they prove long. */
  uint64_t jobs;
  Worths worths;
} Study;

/* ---- variants.c ---- */

/* Reads the flags that say what to compare. The call's pack has been loaded. */
ExitStatus cli_read_variants(Study *study);
void cli_free_variants(Study *study);

/* Adds a variant that is the study's call with more flags, which are a name and a value each, up to a NULL. If there is
 * a pack, it takes the place of the call's, and is the variant's to free. */
ExitStatus cli_add_variant(Study *study, const char *name, Pack *pack, const char *const *flags);

const char *cli_name_bots(const Variant *variant); /* As --bots takes them. */
const Field *cli_find_option(const Pack *pack, Suggestion *suggestion);

/* ---- sweep.c ---- */

ExitStatus cli_add_sweep(Study *study);

/* ---- games.c ---- */

ExitStatus cli_play_study(Study *study);

/* Describes each variant's first fault or dead end on standard error. Returns EXIT_FAILED if there was one. */
ExitStatus cli_print_study_failures(const Study *study);

/* ---- results.c ---- */

/* The index of the variant's measure with this name, or -1. */
int cli_find_measure(const Variant *variant, const char *name);
double cli_value_in(const Variant *variant, uint64_t game, int measure); /* NAN for -1. */

/* A measure under one variant, and how far that is from the same under the first. One that is lacking has no values. */
Estimate cli_estimate_measure(const Study *study, const Variant *variant, Measure measure);
Estimate cli_estimate_change(const Study *study, const Variant *variant, Measure measure);

/* The measures of all the variants, each once. */
Measures cli_list_measures(const Study *study);

/* An entrant's mean score against a foe, or with itself as the foe against all the others. */
Estimate cli_estimate_score(const Study *study, uint32_t entrant, uint32_t foe);

/* Over all the variants. */
uint64_t cli_count_endings(const Study *study, Ending ending);

/* ---- json.c and csv.c ---- */

void cli_write_study_json(Buffer *out, const Study *study);
void cli_write_study_csv(Buffer *out, const Study *study);

#endif
