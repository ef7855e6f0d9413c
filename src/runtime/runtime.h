/* What the runtime shares with all the folders below it: moves, choices, taps and names. A match is opaque here. */
#ifndef CANTRIP_RUNTIME_RUNTIME_H
#define CANTRIP_RUNTIME_RUNTIME_H

#include "base/sort.h"
#include "pack/pack.h"
#include "runtime/costs.h"

/* The most ticks in one command's text, and so in one line of a journal. */
enum { MAX_TICK_RUN = 1000000 };

#define NO_EVENT UINT32_MAX

typedef struct cantrip_match Match;

/* Who is acting, and in answer to what. */
typedef struct {
  Word cause;
  uint32_t event;
  uint32_t hook;
  uint32_t record;
  uint32_t mark;  /* Where `settle` goes on from in the queue. */
  uint32_t lists; /* The size to cut the lists back to when the rule ends. */
  uint32_t watch; /* The token of the loop watch that began in this rule, or in one that it runs within. */
} Context;

typedef struct {
  Word prompt;
  Word options; /* Those not yet picked. */
  Word picks;
  Word least;
  Word most;
  Word type; /* Of an option: its id above its base. */
  uint32_t seat;
  bool is_open;
  bool reveals;
} Choice;

static inline Type ct_option_type(const Choice *choice) {
  return ct_type((TypeBase)(choice->type & 0xFF), (uint32_t)(choice->type >> 8));
}

/* Keeps the value of a test's next `let`. The built-in test_value gives it back. */
void ct_keep_test_value(Match *match, Type type, Word value);
Word ct_test_value(Match *match, uint32_t number);

typedef enum { MOVE_ACTION, MOVE_ANSWER, MOVE_DONE, MOVE_RESIGN, MOVE_EVENT, MOVE_TICK, MOVE_ROUTINE } MoveKind;

/* What a resignation gives up: the seat, by choice or for want of time; or the match, which all the others then win. */
typedef enum { RESIGN_SEAT, RESIGN_TIME_LIMIT, RESIGN_MATCH } Resignation;

typedef struct {
  MoveKind kind;
  uint32_t seat;
  uint32_t id; /* Of the action or the event; the entry of the routine; or the Resignation. */
  uint32_t blocker;
  uint64_t blind_key;            /* Equal for moves that the viewer cannot tell apart, or 0. */
  Word arguments[MAX_ARGUMENTS]; /* For ticks, the first is how many. */
} Move;

/* Whether a list of moves could hold it. */
static inline bool ct_is_listable(const Move *move) {
  return move->kind == MOVE_ACTION || move->kind == MOVE_ANSWER || move->kind == MOVE_DONE;
}

/* The end of the moves, from the first on, that differ from it only in their arguments. */
static inline const Move *ct_end_of_run(const Move *first, const Move *end) {
  const Move *move = first + 1;
  while (move < end && memcmp(move, first, offsetof(Move, blocker)) == 0) {
    move++;
  }
  return move;
}

/* An error in the rules, a spent budget, or a call of `fail`. */
typedef enum { FAULT_ERROR, FAULT_OVERRUN, FAULT_DECLARED } FaultSort;

/* What stopped the last command that was cancelled or faulted. */
typedef struct {
  Word event;    /* The number of the event that was being heard at the fault. */
  uint32_t hook; /* The hook that cancelled the move, or was running at the fault; or NO_HOOK. */
  FaultSort fault_sort;
  uint32_t own_words;   /* How much of a fault's message the pack gave to `fail`. */
  bool was_passed_over; /* The command was made to fault, and would not have. */
} Failure;

/* How a command that is being replayed must end. */
typedef enum { MAY_SUCCEED, MUST_FAULT, MUST_HALT } RequiredOutcome;

/* What the host has asked for before the start. */
typedef struct {
  uint64_t seed;
  VECTOR(Pair) options;
  Buffer position;
  uint32_t players;
  bool has_position;
  bool has_players;
} Setup;

struct cantrip_event {
  Word number;
  Word cause;
  const char *type;
  const char *rule;
  const char *text;
  uint32_t text_offset;
  uint32_t observer; /* Its place among the observers, which is the order in which they were set. */
};

/* What the engine has settled by itself, where no event or probe shows it. */
typedef enum {
  DECISION_SUPPRESSED,
  DECISION_NOTED_SUPPRESSED,      /* Of a record that is leaving, with no hook, and with the state as it was before. */
  DECISION_SUPPRESSED_AS_IT_LEFT, /* The value is the place that its entity left. */
  DECISION_LINE_PASSED,           /* A modifier's line has had its turn in time order, and left the value. */
  DECISION_RUNS_NEXT,             /* Under an `order`. The value is the seat that picks, or 0. */
  DECISION_STANDS_IN,             /* The engine is about to move for the seat in the value, which has resigned. */
} DecisionSort;

typedef struct {
  DecisionSort sort;
  const Hook *hook;
  uint32_t record;
  Word value;
} Decision;

/* An undo that is about to be made. It goes back to the first state, and each later one follows from a pick that
 * another seat keeps. */
typedef struct {
  int viewer;
  uint32_t commands;
  uint32_t pick_count;
  const Move *picks;
  Match *const *states;
} Undoing;

/* Lets a folder below take part in a match's commands. Its owner keeps it alive while it is in a match's list, and may
 * leave any function NULL. Taps are called in the order in which they were added, after the observers. */
typedef struct Tap {
  /* The move is NULL for the start. Both return false when out of memory. */
  bool (*before)(void *user, Match *match, const Move *move);
  bool (*after)(void *user, Match *match, const Move *move, cantrip_status outcome);
  bool (*undo)(void *user, Match *match, const Undoing *undoing); /* And so does this. */
  void (*event)(void *user, Match *match, const EventType *type, const Word *fields);
  void (*probe)(void *user, Match *match, uint32_t probe, Word value);
  void (*decision)(void *user, Match *match, const Decision *decision);
  void (*order)(void *user, Match *match, const EventType *type, Pair *listeners,
                uint32_t count);                              /* It may change it. */
  void (*leaving)(void *user, Match *match, uint32_t entity); /* The entity is about to be moved or destroyed. */
  void (*release)(void *user); /* One tap may have this, and is then freed with its match. */
  void *user;
  struct Tap *next;
} Tap;

void ct_add_tap(Match *match, Tap *tap);
void ct_remove_tap(Match *match, Tap *tap);

/* The version and a sum of the sources, which the build writes. */
extern const char *const ct_release_name;

/* 64 digits that cover this release and all that native code takes from the pack. */
void ct_write_fingerprint(Buffer *out, const Pack *pack);

/* As cantrip_pack_use_native, but it only gives the cause of a refusal. */
cantrip_status ct_try_native(Pack *pack, const cantrip_native *native, const char **cause);

/* Sets the message, and returns the status. */
cantrip_status ct_fail(Match *match, cantrip_status status, const char *format, ...) PRINTF_LIKE(3);

/* Stops the command or the reading. Nothing more is written to the state until it has been undone. */
void ct_fault(Match *match, const char *format, ...) PRINTF_LIKE(2);

/* The one filter that all output passes through. */
typedef struct Namer {
  Writer writer;
  Match *match;
  int viewer;
  bool reveals;     /* Show the faces of hidden entities. */
  bool locates;     /* Say which zone a hidden entity is in. */
  bool saw_subject; /* The viewer saw the entity that is being moved or destroyed, by this handle. */
  uint32_t subject_handle;
  bool (*vouches)(const struct Namer *namer, uint32_t record, const Field *field); /* If set, it can hide more. */
} Namer;

/* For a record that the viewer sees, or a field of it that it does. */
static inline bool ct_may_show(const Namer *namer, uint32_t record, const Field *field) {
  return !namer->vouches || namer->vouches(namer, record, field);
}

Namer ct_namer(Match *match, Buffer *out, int viewer, cantrip_format format);

/* What the viewer knows an entity as. With no kind it knows only the back, and with no number it cannot follow it. */
typedef struct {
  const Kind *kind;
  uint32_t number; /* The handle; or the entity's own number, for the host and for a player. */
} Identity;

Identity ct_identify(const Namer *namer, uint32_t entity);

/* Reads one word as the host. On failure, writes the cause. */
bool ct_read_value(Match *match, Span word, Type type, Word *value, Buffer *problem);

/* The word for a set, or for a random one. A wide set lasts until the next command that finds no rule paused, and for
 * as long as a field holds it. Another match can only compare the word, unless it is given the set too. */
Word ct_make_set(Match *match, Type type, Bits *bits);
Word ct_draw_set(Match *match, Type type, uint64_t *random);

/* Gives the next item of a list that a field of the type holds, or false after the last. `at` starts as 0. */
bool ct_next_stored(const Match *match, Type type, Word stored, uint32_t *at, Word *item);

/* Depends on names alone, so it is the same under any pack that has them. Text and lists give 0, but for stored ones.
 */
uint64_t ct_hash_value(const Match *match, Type type, Word value);

/* The seat's open choice, or with 0 the first of anybody's. NULL if there is none. */
Choice *ct_open_choice(const Match *match, uint32_t seat);

/* The hook through which a record carries a rule, or NULL. */
const Hook *ct_hook_of(const Match *match, const Rule *rule, uint32_t record);

/* Whether the record is in the hook's zones, whatever its keys say. */
bool ct_listens(const Match *match, const Hook *hook, uint32_t record, bool around_batch);

/* The mechanic that brought a lent one, and the one that makes an entity what it has become. Each may be 0. */
bool ct_is_lent(const Match *match, uint32_t record);
uint32_t ct_lender_of(const Match *match, uint32_t record);
uint32_t ct_shape_of(const Match *match, uint32_t entity);

/* The record that has a lent field, or 0. If that is a form, the field is changed to its twin. */
uint32_t ct_holder_of(const Match *match, uint32_t entity, const Field **field);

/* When the record's modifiers began, in a pack that has a field in time order. */
Word ct_stamp_of(const Match *match, uint32_t source);

/* ---- These run rules, so they are for use within a reading or a tap. ---- */

bool ct_sees(Match *match, int viewer, uint32_t entity);
Word ct_read(Match *match, uint32_t record, const Field *field);

/* Runs a pure routine. Returns false if it passes or faults. */
bool ct_call(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result);

/* Runs a pure rule of the game's on an event that is not in the queue. Returns false if it does not apply. */
bool ct_test_event(Match *match, const Rule *rule, const Word *fields, Word *result);

#endif
