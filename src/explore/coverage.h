/* What the games have reached. A feature is a probe, a rule id, or the hash of a pair of rules, a move or a time. */
#ifndef CANTRIP_EXPLORE_COVERAGE_H
#define CANTRIP_EXPLORE_COVERAGE_H

#include "explore/pairs/meetings.h"

#define NO_FEATURE UINT32_MAX

typedef VECTOR(uint32_t) Numbers;

enum { MAX_HOMES = 3 };

/* The zones, of the game's or a player's, in which a move has named a card or its rules have fired. */
typedef struct {
  uint32_t zones[MAX_HOMES];
  uint32_t count;
} Homes;

/* What a game is the first to show about pairs of cards and of rules. */
typedef struct {
  RulePairs met;
  Numbers homes; /* A definition and then a zone, and so on. */
} PairNews;

/* It changes only between rounds, so all the games of a round are steered alike, whichever thread plays them. */
typedef struct {
  const Pack *pack;
  VECTOR(const Hook *) rules; /* One hook for each rule id. */
  uint32_t *rule_of_hook;
  uint32_t *rule_of_probe;   /* For a mechanic's rule, the id that it has when attached. NO_FEATURE outside rules. */
  uint32_t *games;           /* For each feature, the number of games that reached it. */
  bool *is_reached_unpaired; /* For each feature, whether a game that started with no pair of cards has reached it. */
  bool *is_live; /* For each probe, whether play can come to it, and not just tests, invariants or variations. */
  uint32_t features;
  Meetings meetings;
  Homes *homes;  /* For each kind. */
  Numbers cards; /* The definitions that have some. There is room for all. */
} Coverage;

/* What one game has reached. */
typedef struct {
  const Coverage *coverage;
  uint32_t *marks; /* For each feature, the last game that reached it. */
  uint32_t game;
  Numbers reached;
  uint64_t probes;    /* How many reports it has had. */
  uint64_t *fired_in; /* For each rule, the last passage in which it fired. */
  uint32_t *firings;  /* And how often it fired in that. */
  uint64_t passage;
  Numbers fired; /* In this passage, in order. */
  uint64_t last_chain;
  Company company;
  Numbers homes;    /* As in the news. */
  uint32_t novelty; /* A feature of this passage that no earlier round reached. */
  bool is_rare;     /* It has a rule or a branch that few games reach. */
  bool is_paired;   /* The game started with two cards brought together. */
  bool failed;
} Tracks;

/* These two return false when out of memory. The pack has probes. Tracks must be freed either way. */
bool ct_coverage_init(Coverage *coverage, const Pack *pack, Arena *arena);
bool ct_tracks_init(Tracks *tracks, const Coverage *coverage);
void ct_tracks_free(Tracks *tracks);

void ct_tracks_begin_game(Tracks *tracks);
void ct_tracks_begin_passage(Tracks *tracks);

/* The slow parts of the two below: a feature that is new to this game, and a probe that says a rule has fired. */
void ct_tracks_note_first(Tracks *tracks, uint32_t feature);
void ct_tracks_note_rule(Tracks *tracks, const Match *match, uint32_t probe, Word value);

static inline void ct_tracks_note(Tracks *tracks, uint32_t feature) {
  if (UNLIKELY(tracks->marks[feature] != tracks->game)) {
    ct_tracks_note_first(tracks, feature);
  }
}

static inline void ct_tracks_note_probe(Tracks *tracks, const Match *match, uint32_t probe, Word value) {
  tracks->probes++;
  ct_tracks_note(tracks, probe);
  if (tracks->coverage->rule_of_probe[probe] != NO_FEATURE) {
    ct_tracks_note_rule(tracks, match, probe, value);
  }
}

/* Notes where an entity is, as a place in which its definition is used. */
void ct_tracks_note_home(Tracks *tracks, const Match *match, uint32_t entity);

/* Returns false when out of memory. */
bool ct_take_pair_news(Coverage *coverage, const PairNews *news);

/* Notes each pair of the rules that fired in the passage. */
void ct_tracks_end_passage(Tracks *tracks);

/* The id that a rule has where it is declared, as against on a card that carries it. NO_FEATURE if it has none. */
uint32_t ct_rule_as_written(const Coverage *coverage, const Rule *rule);

uint32_t ct_hashed_feature(const Coverage *coverage, uint64_t hash);

static inline uint32_t ct_rule_feature(const Coverage *coverage, uint32_t rule) {
  return coverage->pack->probes.count + rule;
}

static inline bool ct_has_just_fired(const Tracks *tracks, uint32_t hook) {
  return tracks->fired_in[tracks->coverage->rule_of_hook[hook]] == tracks->passage;
}

static inline uint32_t ct_firings_of(const Tracks *tracks, uint32_t rule) {
  return tracks->fired_in[rule] == tracks->passage ? tracks->firings[rule] : 0;
}

/* The arms of an `if`, and the body of a loop, in the pack's own files. */
static inline bool ct_is_branch(const Coverage *coverage, uint32_t index) {
  const Probe *probe = &coverage->pack->probes.items[index];
  return coverage->is_live[index] && ct_probe_has(probe, IS_BRANCH) && probe->place.source &&
         !probe->place.source->standard;
}

static inline bool ct_has_number(const Numbers *numbers, uint32_t number) {
  for (uint32_t i = 0; i < numbers->count; i++) {
    if (numbers->items[i] == number) {
      return true;
    }
  }
  return false;
}

static inline bool ct_add_number(const Allocator *allocator, Numbers *numbers, uint32_t number) {
  if (!RESERVE(allocator, *numbers, 1)) {
    return false;
  }
  numbers->items[numbers->count++] = number;
  return true;
}

#endif
