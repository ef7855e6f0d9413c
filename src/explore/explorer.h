/* The explorer: plays games in rounds, and keeps the first game that shows each failure.
 *
 * A game depends only on the seed, its own number and what the rounds before its own reached. So threads can share a
 * round out in any way, each with a referee, as long as one thread ends the round while the others wait. */
#ifndef CANTRIP_EXPLORE_EXPLORER_H
#define CANTRIP_EXPLORE_EXPLORER_H

#include "explore/coverage.h"
#include "scenario/scenario.h"

enum {
  ROUND_GAMES = 64,
  MAX_FAILURES = 10,
  MAX_WARNINGS_OF_A_SORT = 10,
  MAX_CAUSES = 5,
  MAX_SIGHTINGS = 6,
  MAX_FINDS_A_GAME = 2,
  MAX_FOOTHOLDS = 512
};

/* The built-in ones. Each has its name, whether it is among the costly checks, and what a test of it is called. */
#define PROPERTIES(X)                                                                                                  \
  X(FAULT, "fault", false, "no rule faults")                                                                           \
  X(ENDLESS_CHAIN, "endless_chain", false, "every chain of rules ends")                                                \
  X(DEAD_END, "dead_end", false, "some seat has a legal move")                                                         \
  X(LISTED_MOVE, "listed_move", true, "a listed move is not vetoed")                                                   \
  X(CLONE, "clone", true, "a clone plays as its original does")                                                        \
  X(REPLAY, "replay", true, "the journal replays")                                                                     \
  X(REBUILD, "rebuild", true, "the events rebuild the state")                                                          \
  X(MIRROR, "mirror", true, "the steps of a view lead to the next")                                                    \
  X(LEAK, "leak", true, "hidden cards stay hidden")                                                                    \
  X(PEEK, "peek", true, "a policy goes by what its seat sees")                                                         \
  X(TIE, "tie", true, "a tie in the order of rules does not matter")                                                   \
  X(UNDO, "undo", true, "an undo puts all back, and tells a seat nothing")                                             \
  X(ENDLESS_TURN, "endless_turn", true, "a loop of moves that can go on without end")

/* The last stands for any invariant, and any property of the host's. Its row is empty. */
#define PROPERTY_ENUMERATOR(id, name, is_costly, claim) PROPERTY_##id,
typedef enum { PROPERTIES(PROPERTY_ENUMERATOR) PROPERTY_CUSTOM } Property;
enum { BUILT_IN_PROPERTY_COUNT = PROPERTY_CUSTOM };

/* Such a finding is reported, but fails no run, and its game goes on. */
static inline bool ct_is_warning(Property property) {
  return property == PROPERTY_TIE || property == PROPERTY_ENDLESS_TURN;
}

typedef struct {
  const char *name;
  bool is_costly;
  const char *claim;
} PropertyRow;

/* A game as text, which is how it is kept, shrunk and reported. Even a start from the set-up is a position. */
typedef struct {
  Buffer start;
  Buffer commands; /* As the host gives them, each terminated. */
} Script;

typedef struct {
  Property property;
  const char *name;
  uint64_t key;      /* Equal for two failures that are taken to have one cause. */
  uint64_t family;   /* Equal for those that have one symptom, such as the same line of an invariant. */
  const char *cause; /* The id of the rule that is to blame, where that tells a family apart; or NULL. */
  Word event;        /* The one that did the harm, or was being heard at a fault; or 0. */
  bool is_in_state;  /* The state alone shows it, so its smallest game may have no commands. */
  Buffer message;
  Buffer last_line; /* Of a test that shows it, where the commands alone do not fail. */
  Buffer loop;      /* The commands of an endless turn, each terminated. */
} Verdict;

static inline bool ct_is_a_fault(const Verdict *verdict) {
  return verdict->property == PROPERTY_FAULT || verdict->property == PROPERTY_ENDLESS_CHAIN;
}

/* One game that shows a failure. */
typedef struct {
  Script script;
  uint64_t game;   /* From 0. */
  uint64_t length; /* As it was played. */
  const char *origin;
  const char *variation;
  const Kind *cards[2]; /* Those that were brought together in its start, or NULL. */
} Sighting;

/* Shrinking can stick at a game that is not the smallest, so several are shrunk, and the best becomes the first. */
typedef struct {
  Verdict verdict;
  uint64_t games;
  uint64_t other_games; /* Those whose failures are of its family, and found no room. */
  bool needs_pairing;   /* Each of the games started with two cards brought together. */
  Sighting sightings[MAX_SIGHTINGS];

  /* Shrinking fills these in. */
  bool is_told;
  bool is_minimal;
  Buffer shown;      /* The commands, without the numbers that they can do without. */
  Numbers cancelled; /* The places of those that rules cancel. */
  Buffer trace;
  Buffer journal;
  Numbers rules;
} Finding;

/* Play may be unable to reach a start with a pair of cards, so what only such games show is a warning too. */
static inline bool ct_is_failure(const Finding *finding) {
  return !ct_is_warning(finding->verdict.property) && !finding->needs_pairing;
}

/* A state from which a game went on to reach something new. */
typedef struct {
  Match *match;
  uint32_t feature;
} Foothold;

/* All that one game has to hand in. */
typedef struct {
  bool is_played;
  bool is_paired;
  uint64_t commands;
  Numbers reached;
  PairNews news;
  Foothold finds[MAX_FINDS_A_GAME];
  Finding failure; /* Neither of these counts unless its `games` is 1. */
  Finding warning;
  uint32_t variation; /* The one that it started with or failed to, plus 1. */
  Buffer rejection;   /* Why it failed to. */
} GameResult;

typedef struct {
  const char *name;
  cantrip_property holds;
  void *user;
} HostProperty;

typedef struct {
  uint64_t tried;
  uint64_t valid;
  Buffer rejection;
} VariationUse;

typedef struct cantrip_explorer Explorer;
typedef struct Referee Referee;

struct cantrip_explorer {
  const Pack *plain;
  Pack *pack; /* The same with probes. */
  Allocator allocator;
  Arena arena; /* For what lasts as long as the explorer, and grows only while it is set up. */
  uint64_t seed;
  uint32_t players;      /* 0 if they vary. */
  Numbers fixed_options; /* By their fields' ids. */
  Buffer options;        /* Their values, as a position has them. */
  Buffer position;
  bool has_position;
  bool position_has_players;
  bool position_has_seed;
  bool position_has_version;
  VECTOR(HostProperty) properties;
  VECTOR(const char *) skipped;
  bool *skips_event_invariant; /* For each of the pack's. */

  Coverage coverage;
  VECTOR(Foothold) footholds;
  VariationUse *variations;
  uint64_t games;
  uint64_t commands;
  GameResult round[ROUND_GAMES];
  VECTOR(Finding) findings; /* Failures and warnings, as they were found. */
  uint32_t failures;
  uint32_t most_failures;

  Referee *referee; /* For cantrip_explorer_run. */
  bool is_running;
  const char *folder; /* Where the program puts the findings' files, for the reports to name them. */
  bool is_interrupted;
  Buffer output;
};

void ct_game_result_free(Explorer *explorer, GameResult *outcome);

/* ---- properties.c ---- */

extern const PropertyRow ct_properties[ROWS_IN(PROPERTIES) + 1];

/* The name of each property: the built-in ones, the pack's invariants and the host's. NULL past the last. */
const char *ct_property_at(const Explorer *explorer, uint32_t index);

static inline bool ct_is_warning_at(uint32_t index) {
  return index < BUILT_IN_PROPERTY_COUNT && ct_is_warning((Property)index);
}

/* What to skip so that no start has two cards brought together. */
#define CARD_PAIRS "card_pairs"

/* Whether the wanted name is one that can be skipped. */
bool ct_knows_name(const Explorer *explorer, Suggestion *suggestion);
bool ct_is_skipped(const Explorer *explorer, const char *name);

/* Tests the invariants about the state that are not skipped. If one fails, it is stored, and the match says why. */
cantrip_status ct_check_unskipped(const Explorer *explorer, Match *match, const Routine **broken);

/* ---- script.c ---- */

void ct_script_free(Script *script);

/* These two return false when out of memory. */
bool ct_script_copy(Script *to, const Script *from);
bool ct_copy_text(Buffer *to, const Buffer *from);

/* Takes off the front of a text a name, a `#` with its number, or one other character. */
Span ct_next_token(Span *rest);

/* Writes a text with each name of a pair in place of the other. The names are each terminated. */
void ct_write_exchanged(Buffer *out, const char *text, const Buffer *names);

/* The number of ticks in a command, or 0. */
uint64_t ct_ticks_in(const char *command);

/* The first counts a run of ticks as one command, and the second each tick. */
uint32_t ct_count_commands(const Script *script);
uint64_t ct_script_length(const Script *script);

/* ---- finding.c ---- */

void ct_verdict_free(Verdict *verdict);
bool ct_verdict_copy(Verdict *to, const Verdict *from);
void ct_finding_init(Finding *finding, const Allocator *allocator);
void ct_finding_free(Finding *finding);

/* ---- rounds.c ---- */

const Finding *ct_find_finding(const Explorer *explorer, uint64_t key);

/* The finding that the referee's game need not show again, or NULL. One that needs pairing is news in other games. */
const Finding *ct_find_known(const Referee *referee, uint64_t key);

uint32_t ct_count_findings(const Explorer *explorer, Property property);

/* Those that need pairing have room of their own, so they crowd out no others. */
bool ct_has_room_for_warning(const Explorer *explorer, Property property, bool needs_pairing);

/* Takes in the games that have been played, in order. */
cantrip_status ct_end_round(Explorer *explorer);

static inline bool ct_has_enough_failures(const Explorer *explorer) {
  return explorer->failures >= explorer->most_failures;
}

/* ---- referee.c, player.c and shrink/. A referee serves one thread. ---- */

Referee *ct_referee_new(const Explorer *explorer);
void ct_referee_free(Referee *referee);

/* Asked before each command, and between the parts of a costly check. Once it says yes it must go on doing so. */
typedef struct {
  bool (*is_wanted)(void *user); /* May be NULL. */
  void *user;
} Interruption;

/* Plays the round's game with this index, into the outcome. One that is interrupted counts as far as it got. */
cantrip_status ct_play_game(Referee *referee, uint32_t index, GameResult *outcome, Interruption interruption);

/* Shrinks a finding, and fills in what its report needs. That last part is not interrupted. */
cantrip_status ct_shrink(Referee *referee, Finding *finding, Interruption interruption);

/* ---- reports/ ---- */

typedef struct {
  uint32_t rules;
  uint32_t fired;
  uint32_t branches;
  uint32_t taken;
} Totals;

Totals ct_count_coverage(const Coverage *coverage);

/* The path of one of a finding's files. */
void ct_write_path(Buffer *out, const Explorer *explorer, const Finding *finding, const char *ending);

void ct_write_test(Buffer *out, const Finding *finding, const char *margin);
void ct_write_finding(Buffer *out, const Explorer *explorer, const Finding *finding);
void ct_write_branch(Buffer *out, const Probe *probe);
void ct_write_pairs(Buffer *out, const Coverage *coverage);
void ct_write_pairs_json(Buffer *out, const Coverage *coverage);
void ct_write_report(Buffer *out, const Explorer *explorer);
void ct_write_report_json(Buffer *out, const Explorer *explorer);
void ct_write_junit(Buffer *out, const Explorer *explorer);
void ct_write_lcov(Buffer *out, const Explorer *explorer);

#endif
