/* What one seat knows of a match. It is all that a search is given, so nothing that the seat could not learn from its
 * views and its events may be added here: no offset, age or number of a record, and no count of what is hidden. */
#ifndef CANTRIP_MATCH_SAMPLING_KNOWLEDGE_H
#define CANTRIP_MATCH_SAMPLING_KNOWLEDGE_H

#include "match/internal.h"

/* An entity or a mechanic in the seat's view, or the back of a hidden entity. */
typedef struct {
  const Kind *kind;            /* NULL if it is hidden. */
  const Kind *face;            /* What a hidden one is known to be, or NULL. */
  const Kind *model;           /* Only for a mechanic that is guessed from what it has made its bearer become. */
  const ZoneDeclaration *zone; /* NULL for the game, a player or a mechanic. */
  uint32_t holder;             /* The thing that has the zone, or bears the mechanic. */
  uint32_t part;               /* The offset of a built-in mechanic in its bearer. */
  uint32_t handle;
  uint32_t first_fact;
  uint32_t fact_count;
  uint64_t back;
  bool is_lent;
} Thing;

typedef enum { KNOWN_PLAIN, KNOWN_THING, KNOWN_BACK, KNOWN_FACE, KNOWN_LIST } KnownSort;

/* A value as the seat has it. `word` is a plain value, the offset of a zone in the thing, the back of a hidden entity,
 * the kind of a hidden entity whose face is shown, or a stored list of entities as a stretch of `listed`. */
typedef struct {
  KnownSort sort;
  uint32_t thing;
  Word word;
} KnownValue;

static inline bool ct_is_in_sight(KnownValue value) {
  return value.sort == KNOWN_PLAIN || value.sort == KNOWN_THING;
}

/* A field as a view shows it, with its modifiers and without. A list is an option's, and lies in `list_items`. */
typedef struct {
  const Field *field;
  KnownValue value;
  KnownValue base;
} Fact;

enum { MOVE_TALLIES = 64 };

/* A digest of the seat's legal moves and of what it is asked, and who is being waited for. */
typedef struct {
  uint64_t moves;
  uint8_t tallies[MOVE_TALLIES]; /* The moves, counted by their keys' remainders, to tell how far off a list is. */
  uint64_t prompt;
  uint32_t waiting; /* A bit for each seat. */
} Prospect;

/* One state, as the seat's view has it. The game comes first among the things, and then the players. What a thing
 * holds and bears comes after it, all together and in order. */
typedef struct {
  int viewer; /* A seat, or the spectator. */
  uint32_t players;
  uint32_t resigned;
  cantrip_phase phase;
  uint32_t winners; /* These two only once the match has ended. */
  cantrip_ending ending;
  Word clock;
  VECTOR(Thing) things;
  VECTOR(Fact) facts;
  Words list_items;
  VECTOR(KnownValue) listed;
  SetTable sets; /* The wide ones among its values, and the stored lists that hold no entity. */
  Prospect prospect;
  bool is_asked;
  bool has_answered; /* The seat has made its picks, and waits for others to make theirs. */
  uint64_t question;
  uint32_t picks;
  VECTOR(KnownValue) answers; /* The picks so far, and then the options. */
} Knowledge;

/* Something that the seat heard: an entity that it saw arrive or was shown, or with no kind, an event of the pack's. */
typedef struct {
  uint32_t kind;
  uint32_t entity; /* Only when a sample is overheard. */
  uint64_t detail;
} SeenFace;

typedef struct {
  int viewer;
  bool is_out_of_memory;
  VECTOR(SeenFace) sightings;
  Tap tap;
} Hearing;

/* What the seat knows of how a paused match came from its last unpaused state. */
typedef struct {
  Knowledge before;
  bool is_heard; /* If so, the next four say what the command was. */
  MoveKind kind;
  uint32_t mover; /* 0 for the host. */
  uint32_t id;
  KnownValue arguments[MAX_ARGUMENTS];
  Words answers; /* The keys of the seat's own. */
  Hearing hearing;
  bool is_whole; /* It is not too long to be replayed. */
} Story;

/* These two take a zeroed result and a clone, which the second overwrites. They return false when out of memory. */
bool ct_learn(Knowledge *knowledge, Match *match, int viewer);
bool ct_learn_story(Story *story, const Match *paused, Match *clone, int viewer);
void ct_free_knowledge(Knowledge *knowledge, const Allocator *allocator);
void ct_free_story(Story *story, const Allocator *allocator);

/* Has the match add what the seat hears to the hearing, until the hearing's tap is removed. */
void ct_overhear(Match *match, Hearing *hearing);

/* These two are for use within a reading. A fault gives 0. */
Word ct_shown_value(Match *match, uint32_t record, const Field *field);
Prospect ct_find_prospect(Match *match, int viewer);

static inline Choice *ct_choice_put_to(const Match *match, int viewer) {
  return viewer > 0 ? ct_open_choice(match, (uint32_t)viewer) : NULL;
}

/* The one choice that the viewer has been given, if it has finished with it by its own picks. Otherwise NULL. */
Choice *ct_choice_made_by(const Match *match, int viewer);

/* A bit for each seat that has an open choice. */
uint32_t ct_seats_asked(const Match *match);

/* An `order` asks for an entity and then for a rule in the same words, so the type counts too. */
static inline uint64_t ct_question_of(const Match *match, const Choice *choice) {
  return ct_hash_next((uint64_t)(choice->prompt ? ct_items(match, choice->prompt)[0] : -1), (uint64_t)choice->type);
}

/* Equal for kinds whose backs look the same. */
uint64_t ct_back_of_kind(const Kind *kind);

#endif
