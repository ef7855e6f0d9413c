/* A pack as numbers: a code for each value, a number for each action, and a place for each feature of an observation.
 *
 * An encoding is made once and never changes, so threads share it. All that it reads of a match comes from the seat's
 * list of moves, or through the glimpses of match/inspect.h. */
#ifndef CANTRIP_LEARN_ENCODING_H
#define CANTRIP_LEARN_ENCODING_H

#include "match/inspect.h"

enum { MAX_SHAPE = 1 << 22, MAX_BADGES = 2, MAX_FACES = 256, GLIMPSE_BATCH = 64 };

#define NO_NUMBER UINT32_MAX

/* The settings that decide the shapes. doc/learning.md describes them. */
typedef struct {
  int64_t numbers;
  int64_t product;
  int64_t rows;
  int64_t twins;
  int64_t merge;
} Caps;

/* A definition has a face for each combination of its badges and then, if it has any, one for when they are not known.
 * The game has one face, and a player one for each seat. Faces are numbered so that those of a kind lie together. */
typedef struct {
  uint32_t first;
  uint32_t count;
  uint32_t back;
  uint32_t offsets[MAX_BADGES];
  uint32_t strides[MAX_BADGES]; /* 0 where it has no badge. */
} Faces;

/* The codes of a type's values. For entities and definitions they are some faces, the backs, none and the rest. Any
 * type but an enum or bool ends with a code for all the values that have none of their own. */
typedef struct {
  Type type;
  uint32_t size;
  uint32_t first_face;
  uint32_t faces;
  uint32_t backs;
} Domain;

typedef VECTOR(const char *) Names;

typedef struct {
  Domain domain;
  uint32_t slot;  /* Among the move's arguments. */
  uint32_t start; /* Of its own actions, if it is picked by itself. */
} MoveArgument;

/* The actions for one action's moves, or for the answers of one type. The first pick takes `joined` arguments. */
typedef struct {
  uint32_t start;
  uint32_t joined;
  uint32_t count;
  MoveArgument arguments[MAX_ARGUMENTS];
  const Action *aimed; /* The action, if it takes a point. */
  uint32_t rows;       /* Where the actions for the grid's rows start, or NO_NUMBER if a point is one pick. */
  uint32_t points;     /* And those for its columns, or its points. */
} MoveForm;

typedef enum { AS_NUMBER, AS_POINT, AS_CODE, AS_SET, AS_LIST, AS_FLAG } FieldForm;

typedef struct {
  const Field *field;
  FieldForm form;
  uint32_t start;
  Domain domain;
  float scale; /* What a number is multiplied by, or 0 for its magnitude. */
  bool is_position;
} FieldFeatures;

typedef VECTOR(FieldFeatures) FieldsFeatures;

typedef struct {
  const Kind *kind;
  uint32_t start; /* How many there are. Their fields are added up. */
  FieldsFeatures fields;
} MechanicFeatures;

/* The state of an entity. */
typedef struct {
  FieldsFeatures fields;
  VECTOR(MechanicFeatures) mechanics; /* In the order of their ids. */
  uint32_t held;                      /* How much its zones show, or NO_NUMBER. */
} StateFeatures;

typedef struct {
  uint32_t faces;
  StateFeatures state;
} RowFeatures;

typedef struct {
  const ZoneDeclaration *zone;
  Domain domain;
  uint32_t start; /* Its size, and then how many it has with each code. */
  uint32_t top;   /* The code of its first item, or NO_NUMBER. */
  VECTOR(RowFeatures) rows;
} ZoneFeatures;

/* The game, or a player. */
typedef struct {
  StateFeatures state;
  VECTOR(ZoneFeatures) zones;
} HolderFeatures;

/* One of several values that have the same code. The codes of its zone follow the features below. */
enum { TWIN_EXISTS, TWIN_VALUE, TWIN_X, TWIN_Y, TWIN_ROW, TWIN_NAMED, TWIN_ZONE };
typedef struct {
  uint32_t start;
  StateFeatures state;
} TwinFeatures;

enum { CHOICE_LEAST, CHOICE_MOST, CHOICE_PICKS, CHOICE_FIGURE, CHOICE_FEATURES };

typedef struct {
  const Pack *pack;
  Arena arena;
  Caps caps;
  uint32_t players;
  int turned_seat; /* The one that sees the map half way round, or 0. */
  bool is_too_large;
  Buffer name;       /* These two are used only while it is made. This is the name that is being written. */
  Table field_names; /* In the space of the feature that their list of fields starts at. */

  Faces *faces;          /* By the id of a kind. */
  uint32_t *first_faces; /* By its order, and then the end. */
  Names face_names;
  Names back_names;
  uint32_t *zone_codes; /* Two for each zone: its code as the game's, and as the observer's. */
  Names zone_names;

  Names actions;
  MoveForm **forms; /* By the id of an action. */
  VECTOR(MoveForm) answers;
  MoveForm done;
  uint32_t first_answer;
  uint32_t first_twin; /* The action after the twins shows more of them. Those before them can be an earlier pick. */
  uint32_t wait;       /* Or NO_NUMBER. */
  const Field *active; /* The game's field that says whose turn it is, or NULL. */
  VECTOR(const Field *) references; /* The fields that can name an entity other than a player or the game. */

  Names features;
  HolderFeatures holders[MAX_PLAYERS + 1]; /* The game, the observer, and the seats after it. */
  uint32_t seat;                           /* Where each of these parts starts, or NO_NUMBER. */
  uint32_t winners;
  uint32_t clock;
  uint32_t asked;
  uint32_t choice;
  uint32_t subjects;
  uint32_t answered;
  uint32_t picked;
  uint32_t *prompts;   /* The feature of each message. */
  TwinFeatures *twins; /* The last that was picked, and then those on offer. */
  Domain any_entity;
  Domain any_zone;
} Encoding;

/* ---- codes.c ---- */

/* Returns CANTRIP_INVALID if a shape passes MAX_SHAPE. Free the arena whatever it returns. */
cantrip_status ct_make_encoding(Encoding *encoding, const Pack *pack, uint32_t players, Caps caps);

static inline bool ct_encoding_failed(const Encoding *encoding) {
  return encoding->arena.failed || encoding->is_too_large;
}

/* Text that lasts as long as the encoding. The second adds it to a list, and gives its number. */
const char *ct_keep_name(Encoding *encoding, const char *format, ...) PRINTF_LIKE(2);
uint32_t ct_add_name(Encoding *encoding, Names *names, const char *name);

/* The number that a hint has, 1 if it has none, or 0 if there is no such hint. */
Word ct_number_of_hint(const NamedValues *hints, const char *name);

/* Finds the fields that are part of the faces of a kind's definitions, and returns how many there are. */
uint32_t ct_find_badges(const Pack *pack, const Kind *kind, const Field **badges);
Domain ct_domain_of(const Encoding *encoding, Type type);
const char *ct_name_of_code(Encoding *encoding, const Domain *domain, uint32_t code);
const char *ct_name_of_seat(Encoding *encoding, uint32_t relative);
uint32_t ct_code_of(const Encoding *encoding, const Namer *namer, const Domain *domain, Word value);

/* How many seats after the observer's it is. */
static inline uint32_t ct_relative_seat(const Encoding *encoding, const Namer *namer, uint32_t seat) {
  return seat >= (uint32_t)namer->viewer ? seat - (uint32_t)namer->viewer
                                         : seat + encoding->players - (uint32_t)namer->viewer;
}

static inline const Word *ct_heap_of(const Match *match) {
  return (const Word *)ct_record_at(match, 0);
}

static inline uint32_t ct_code_of_face(const Domain *domain, uint32_t face) {
  return face - domain->first_face < domain->faces ? face - domain->first_face : domain->size - 1;
}

/* For anything but a player. A badge is seen by all and never modified, so it shows as it is stored. */
static inline uint32_t ct_code_of_glimpse(const Encoding *encoding, const Domain *domain, const Word *heap,
                                          Glimpse glimpse) {
  const Faces *faces = &encoding->faces[glimpse.kind];
  if (glimpse.showing != SHOWS_ALL) {
    return glimpse.showing == SHOWS_BACK ? domain->faces + faces->back
                                         : ct_code_of_face(domain, faces->first + faces->count - 1);
  }
  uint32_t face = faces->first;
  UNROLLED
  for (uint32_t i = 0; i < MAX_BADGES; i++) {
    face += faces->strides[i] * (uint32_t)heap[glimpse.entity + faces->offsets[i]];
  }
  return ct_code_of_face(domain, face);
}

/* ---- actions.c and features.c ---- */

void ct_number_actions(Encoding *encoding);
const MoveForm *ct_form_of_answers(const Encoding *encoding, Type type);
void ct_lay_out_features(Encoding *encoding);

/* ---- references.c: the entities that a seat's view names, besides listing them in their zones ---- */

typedef VECTOR(uint8_t) NamedEntities; /* A bit for each word of the heap, up to the last entity that is named. */

void ct_find_reference_fields(Encoding *encoding);

/* Works within a reading. Returns false when out of memory. */
bool ct_find_named(const Encoding *encoding, const Namer *namer, NamedEntities *named);

static inline bool ct_is_in_full_sight(const Namer *namer, uint32_t entity) {
  Glimpse glimpse = ct_glimpse(namer, entity);
  return glimpse.showing == SHOWS_ALL;
}

static inline bool ct_is_named(const NamedEntities *named, uint32_t entity) {
  return entity / 8 < named->count && named->items[entity / 8] >> entity % 8 & 1;
}

/* ---- decision.c: one move, picked by one action or by several ---- */

typedef struct {
  uint32_t action;
  uint32_t item; /* The index of a listed move or, once that is settled, of a point on its grid. */
} Alternative;

typedef struct {
  Type type;
  Word value;
  uint64_t key;  /* Equal for values that are offered as one. */
  bool is_named; /* By the view, or by an earlier argument of the move. */
} TwinValue;

typedef struct {
  int seat; /* 0 if there is nothing to decide. */
  bool may_wait;
  bool reveals;
  VECTOR(Alternative) alternatives;
  const MoveForm *form; /* NULL before the first action. */
  uint32_t stage;
  uint32_t picked[MAX_ARGUMENTS + 1];
  uint32_t picked_count;
  TwinValue picked_twin; /* Its type is TYPE_ERROR if there is none. */
  VECTOR(TwinValue) twins;
  NamedEntities named;
  Move move;
} Picking;

/* Lists the seat's moves, and offers the first actions. The seat is left as 0 if there is none. The match's list must
 * last until the move has been picked. */
cantrip_status ct_begin_picking(const Encoding *encoding, Picking *picking, Match *match, int seat);
bool ct_offers_action(const Encoding *encoding, const Picking *picking, int action);
void ct_write_mask(const Encoding *encoding, const Picking *picking, uint8_t *mask);

/* Takes an action that is on offer, other than waiting. If that settles the move, the seat becomes 0. */
cantrip_status ct_pick_action(const Encoding *encoding, Picking *picking, Match *match, uint32_t action);
void ct_free_picking(const Allocator *allocator, Picking *picking);

/* ---- observation.c ---- */

/* The picks so far are shown only if they are the seat's own. */
cantrip_status ct_write_observation(const Encoding *encoding, const Picking *picking, Match *match, int seat,
                                    float *features);

#endif
