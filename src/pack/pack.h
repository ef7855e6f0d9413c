/* A compiled pack: the tables and the bytecode that all its matches share and none changes. */
#ifndef CANTRIP_PACK_H
#define CANTRIP_PACK_H

#include "base/embedded.h"
#include "base/json.h"
#include "base/random.h"
#include "base/table.h"
#include "pack/builtins.h"
#include "pack/places.h"
#include "pack/probe.h"
#include "pack/reads.h"
#include "pack/record.h"
#include "pack/sets.h"
#include "pack/space.h"
#include "pack/types.h"
#include "pack/write.h"
#include "syntax/syntax.h"

enum { LANGUAGE_VERSION = 1, MAX_PLAYERS = 16, MAX_ZONE_NAMES = 63, MAX_TICK_RATE = 1000 };
enum { MAX_OPTION_ITEMS = 10000, MAX_REGISTERS = 240, MAX_ARGUMENTS = 8 };

/* In a rule, the first registers hold the entity, the mechanic if any, and the entity that a modifier is asked about.
 */
enum { REGISTER_SELF, REGISTER_THIS, REGISTER_SUBJECT, RULE_REGISTERS };

/* Ask even if there is only one answer, and show the chooser the faces of hidden options. */
enum { ASK_ALWAYS = 1, ASK_REVEALS = 2 };

#define NO_HOOK UINT32_MAX
#define NO_BEARER UINT32_MAX
#define EVERYWHERE UINT64_MAX

typedef struct Kind Kind;
typedef struct Routine Routine;
typedef struct Migrations Migrations;
typedef struct Node Node;
typedef struct EditorNotes EditorNotes;
typedef struct Action Action;
typedef struct Instruction Instruction;

typedef struct {
  const char *name;
  VECTOR(const char *) members;
  VECTOR(Label) labels;
} Enum;

/* A hint with its value; or a parameter, an event's field or the like, whose value comes later. */
typedef struct {
  const char *name;
  Type type;
  Word value;
} NamedValue;

typedef VECTOR(NamedValue) NamedValues;

/* A step from an entity towards a figure: to one of its fields or, if there is none, to its mechanic of the kind. */
typedef struct {
  const struct Field *field;
  const Kind *mechanic;
} FigureStep;

/* What a pair of braces in an entity's own text stands for. With no steps, it is the constant `value`. */
typedef struct {
  const char *name;
  Type type;
  Word value;
  bool starts_at_game;
  uint32_t step_count;
  const FigureStep *steps;
} TextFigure;

enum { MAX_PLACEHOLDERS = 100 };

/* Who may find a text in the description, besides those who may see a value that holds it. */
typedef enum { LISTED_AS_VALUE, LISTED_FOR_HOST, LISTED_FOR_ALL } TextListing;

typedef struct {
  const char *id;
  const char *text;
  Place place;
  TextListing listing;
  uint32_t figure_count; /* Live text has figures in place of arguments. */
  const TextFigure *figures;
  NamedValues arguments;
  Label label; /* Only if it is a definition's name, and has no arguments. */
} Message;

typedef enum { SEEN_BY_NOBODY, SEEN_BY_OWNER, SEEN_BY_ALL, SEEN_IF, SEEN_BY_FIELD } Audience;

typedef struct {
  Audience audience;
  uint32_t slot;    /* Of the event's field that holds the one player who sees it. */
  Routine *test;    /* Takes the holder, the entity and the viewer. */
  bool is_for_team; /* The owner's whole team sees it. */
} Sight;

/* A field or a zone declared with an index stands for `count` of them, numbered in a row. */
typedef struct {
  Type type;
  Word low;
  uint32_t count; /* 0 if there is no index. */
} Indexing;

typedef struct Field Field;
struct Field {
  const char *name;
  Label label;
  Place place;
  Type type;
  const Kind *kind;
  uint32_t id;
  uint32_t index;  /* In the fields of its kind, and of every kind below that. */
  uint32_t offset; /* In the record or, for a constant, in the row. */
  uint32_t changed_topic;
  uint32_t modified_topic;
  Reads reads; /* What its modified value can depend on, or 0 if a match does not keep that. */
  bool is_const;
  bool is_fixed; /* A parameter or an option, which rules cannot assign. */
  bool is_modified;
  bool on_back;
  bool is_timer;  /* Ticks count it down without an event. */
  bool is_stamp;  /* A `since`, which the engine sets without an event. */
  bool is_stream; /* The state of a named generator, which is the game's and which rules cannot read. */
  bool is_in_time_order;
  bool is_lent;      /* It is a definition's own, so an entity that has borrowed that definition has it in its form. */
  const Field *twin; /* The form's field that stands for it. */
  bool has_rate;     /* The next field keeps the hundredths of a tick that are left over. */
  Indexing indexing;
  Sight sight;
  NamedValues hints;
  const Field *starts_as;    /* The parameter whose value it starts with. */
  Word allowed;              /* The values that an option may take, if it lists them, or the two ends of its range. */
  const struct Pair *sorted; /* The values that it lists, as keys in rising order. */
  bool has_range;
};

typedef struct {
  const char *name;
  Label label;
  const Kind *holds;
  uint32_t id;
  uint32_t offset;
  uint32_t place;
  bool uncounted;
  bool is_lasting; /* It is the game's or a player's. */
  bool is_games;
  bool takes_plain_moves;
  bool holds_any; /* Of the pack's definitions. */
  bool is_remembered;
  Indexing indexing;
  Sight sight;
  NamedValues hints;
} ZoneDeclaration;

/* Whoever sees into a zone could reorder it, so others cannot follow a place in it. Any other zone is a pile. */
static inline bool ct_is_hand(const ZoneDeclaration *zone) {
  return zone->sight.audience == SEEN_BY_OWNER || (zone->is_remembered && zone->sight.audience == SEEN_IF);
}

/* A mechanic that a kind is declared `with`. It lies inside the entity's record. */
typedef struct {
  Kind *mechanic;
  Place place;
  uint32_t offset;
  bool is_repeated;
  bool is_printed; /* A definition is declared with it, and not a kind. */
  Word arguments[];
} Part;

/* Rules hear a topic in this order. A modifier's stage is its operation. */
#define STAGES(X)                                                                                                      \
  X(IMMEDIATE, "immediate", NULL, 0)                                                                                   \
  X(VETO, "veto", NULL, 0)                                                                                             \
  X(PAY, "pay", NULL, 0)                                                                                               \
  X(DO, "do", NULL, 0)                                                                                                 \
  X(LATER, "later", NULL, 0)                                                                                           \
  X(SET, "=", "=", CHANGES_INTS | CHANGES_SETS | CHANGES_ANYTHING)                                                     \
  X(ADD, "+=", "+=", CHANGES_INTS | CHANGES_SETS)                                                                      \
  X(SUBTRACT, "-=", "-=", CHANGES_INTS | CHANGES_SETS)                                                                 \
  X(TIMES, "*=", "*=", CHANGES_INTS)                                                                                   \
  X(PERCENT, "%", "*=", CHANGES_INTS)                                                                                  \
  X(AT_LEAST, "least", "at least", CHANGES_INTS)                                                                       \
  X(AT_MOST, "most", "at most", CHANGES_INTS)

#define STAGE_ENUMERATOR(name, word, operation, changes) STAGE_##name,
typedef enum { STAGES(STAGE_ENUMERATOR) } Stage;

enum { CHANGES_INTS = 1, CHANGES_SETS = 2, CHANGES_ANYTHING = 4 };

typedef struct {
  const char *word;      /* In the syntax tree, and in the pack's description. */
  const char *operation; /* How a modifier's is shown. */
  uint8_t changes;
} StageRow;

extern const StageRow ct_stages[ROWS_IN(STAGES)];

/* The name that tools and tooltips have for a modifier's stage. */
static inline const char *ct_operation_of(Stage stage) {
  return stage == STAGE_PERCENT ? ct_stages[stage].word : ct_stages[stage].operation;
}

static inline bool ct_is_modifier(Stage stage) {
  return ct_stages[stage].changes != 0;
}

typedef enum { ORDER_AGE, ORDER_SEAT, ORDER_ZONE } Order;

typedef enum {
  EVENT_PREPARE,
  EVENT_SETUP,
  EVENT_CREATED,
  EVENT_DESTROYED,
  EVENT_MOVED,
  EVENT_CHANGED,
  EVENT_SHUFFLED,
  EVENT_ATTACHED,
  EVENT_DETACHED,
  EVENT_ENDED,
  EVENT_TICK,
  EVENT_ELAPSED,
  EVENT_RESIGNED,
  EVENT_IDLE,
  EVENT_LOOPED,
  EVENT_ORDERED,
  BUILT_IN_EVENTS
} BuiltInEvent;

/* The fields of `changed`. Every built-in event about an entity has it first. */
enum { CHANGED_ENTITY, CHANGED_FIELD, CHANGED_OLD, CHANGED_NEW, CHANGED_MECHANIC };

enum { RESIGNED_AGENT, RESIGNED_TIMED_OUT };

/* The topic of a built-in event has the event's number. */
typedef struct {
  const char *name;
  Place place;
  uint32_t id;
  uint32_t topic;
  NamedValues fields;
  Sight sight;
  Order order;
  int first_seat; /* The slot of the field that seat order starts from, or -1. */
  bool from_host;
  bool reveals;
  bool is_emitted;
  bool is_ordered;   /* Some `order` is about it. */
  uint32_t assigned; /* A bit for each field that some rule changes. */
  Action *action;
  NamedValues hints;
} EventType;

/* The text of a move's `from`, or of one side of an `and` in its `if`. */
typedef struct {
  Place place;
  uint32_t end;
} OfferClause;

struct Action {
  const char *name;
  uint32_t id;
  uint32_t veto_topic;
  EventType *attempt;
  EventType *done;
  EventType *cancelled;
  Routine *body;
  Routine *offer; /* NULL unless players take it as a move. */
  Routine *audit; /* Offers the arguments so far, under the number of each clause that they pass. */
  VECTOR(OfferClause) clauses;
  uint32_t aim;      /* The slot of the point that the move takes from its grid, or 0. */
  uint32_t optional; /* A bit for each parameter that applies to only some moves. They come last. */
  uint32_t entities; /* And for each that is an entity, the agent apart, or a definition. */
  uint32_t definitions;
  bool is_asked; /* By `can`, which runs its vetoes. */
  Grid grid;
  NamedValues hints;
};

typedef enum { ROUTINE_FUNCTION, ROUTINE_RULE, ROUTINE_PURE_RULE, ROUTINE_ACTION } RoutineKind;

struct Routine {
  const char *name;
  Place place;
  NamedValues parameters;
  Type result;
  RoutineKind kind;
  bool is_pure;
  bool is_swept; /* It is a veto on a move. */
  int height;    /* How deep its body is nested, with the bodies that it calls. */
  uint32_t locals;
  uint32_t entry;
  uint32_t size; /* In nodes, once the optimiser has counted them. */
  Action *action;
  const struct Rule *listener; /* The rule of a lone listener. */
  Routine *keyed; /* Of a rule whose values are probed: just the clauses that the dispatch index tests, if any. */
  Node *body;     /* Only while compiling, like the next. */
  uint8_t *compressed_body; /* In a large pack, a definition's rule has this in place of a body. See ct_body_of. */
};

/* The clauses of a predicate that the dispatch index tests, so that the bytecode need not. */
typedef struct {
  int8_t self_slot; /* event.SLOT == self, or -1. */
  int8_t slot;      /* event.SLOT == value, or -1. */
  uint32_t offset;  /* If not 0, the value is at this word of the mechanic. */
  Word value;
} Keys;

/* What decides, for the rule that an `order` declaration stands for. */
typedef enum { NOT_ORDERING, ORDERED_BY_ONE, ORDERED_BY_OWNERS, ORDERED_BY_KEY } Ordering;

/* A rule, or one line of a modifier, as written. */
typedef struct Rule {
  const char *name;
  Place place;
  const Kind *kind;
  Routine *routine;
  EventType *event;   /* NULL for a modifier. */
  const Field *field; /* What it modifies or, if it is known, what `changed` must be about. */
  uint32_t field_count;
  Stage stage;
  Word priority;
  uint64_t zones;
  Keys keys;
  const Field *key_parameter;
  uint32_t reads; /* A bit for each of the event's fields that it reads. */
  bool is_unnamed;
  bool is_expiry; /* From `lasts` or `until`, and so never suppressed. */
  Ordering ordering;
  Routine *test; /* Its clauses alone, if a player may order it. */
  Routine *key;  /* For an order by key. It takes the entity as its subject, and the lowest goes first. */

  /* For a line of a modifier. */
  Word layer;
  Word first_layer;  /* That of the modifier's heading, or INT64_MAX if it gives none. */
  uint32_t modifier; /* The same for all its lines, and rising in order of declaration. */
  bool has_layer;
  bool tests_own_field; /* A condition of this line, or of an earlier one, reads the field that it changes. */
} Rule;

enum { PRIORITY_BITS = 11 };

/* A rule on one kind, listening to one topic. Hooks are numbered in order of declaration. */
typedef struct {
  uint32_t id;
  uint32_t topic;
  uint32_t entry;
  uint32_t part; /* The offset of its mechanic in the record, or 0. */
  uint32_t rank; /* Its stage and priority, as one number of 15 bits that sorts the first to run first. */
  Stage stage;
  uint64_t zones;
  Keys keys;
  uint32_t channel; /* 0 if it is found through the entity that the event names. */
  bool is_fixed;    /* It is the game's, and listens all through the match. */
  bool is_crowded;  /* It shares a channel with its siblings, and the key index names it. */
  bool is_guarded;  /* It may be suppressed. */
  bool is_disowned; /* Some kind below its carrier removes it. */
  const char *name;
  const Rule *rule;
  const Kind *carrier;
  const Part *through;
  Routine *routine; /* Only while compiling: the rule's, or a copy made for the mechanic's arguments. */
} Hook;

typedef struct {
  uint64_t zones;
  uint32_t channel;
  uint32_t link; /* Its offset in the record. */
  uint32_t hook;
} Subscription;

typedef enum { SORT_KIND, SORT_DEFINITION, SORT_MECHANIC } Sort;
typedef enum { STACKS_SEPARATE, STACKS_REFRESH, STACKS_SUM, STACKS_STRONGEST } Stacking;
enum { KIND_ENTITY, KIND_GAME, KIND_PLAYER, KIND_MECHANIC };
enum { FIELD_OWNER, FIELD_NAME, FIELD_TEXT };

/* A kind, a definition or a mechanic. Its lists start with what it inherits. */
struct Kind {
  uint32_t id;
  uint32_t order; /* In a walk of the tree of kinds, where it and those below it take `span` places. */
  uint32_t span;
  uint32_t size;
  uint64_t self_topics; /* The self_bit of the topic of each of self_hooks. */
  uint64_t part_kinds;  /* The lineage of each of its parts. */
  const Hook **self_hooks;
  const uint32_t *self_starts; /* For each such bit, where its hooks start among those; and then where they end. */
  VECTOR(Subscription) subscriptions;
  uint64_t listening_zones; /* Those where it has a subscription that it has not everywhere. */
  bool moves_plainly;       /* It is a definition that holds nothing, and that hears no move but its own. */
  bool has_back;            /* Whether some field shows while it is hidden. */
  bool becomes;
  bool is_lendable; /* Some mechanic could lend it, or the definitions below it. */
  bool is_attached; /* It is a mechanic that some rule attaches, or makes as a value. */
  bool announces;   /* It has a rule on `arrived`, or has a part that does. */
  VECTOR(ZoneDeclaration *) zones;
  VECTOR(Part *) parts;
  VECTOR(Field *) fields;
  VECTOR(Hook *) hooks;
  VECTOR(Field *) parameters;
  Word *values; /* What each field starts as. */
  Word *image;  /* A new record. */
  uint32_t data_size;
  uint32_t row;
  uint32_t row_size;
  const char *name;
  Label label;
  Place place;
  Sort sort;
  Stacking stacking;
  Kind *parent;
  uint64_t lineage; /* A bit, by the id modulo 64, for it and for each kind above it. */
  const Kind *bearer;
  VECTOR(Routine *) guards; /* Its `suppressed while` lines, which take self and this. */
  const Field *lends;       /* The parameter after `becomes` or `grants`. */
  const Kind *form;  /* The mechanic that then carries its own rules and fields. NULL if it has what cannot be lent. */
  const Kind *model; /* The definition that it is the form of. */
  const Field *remaining; /* The count that `lasts` keeps. The next word is the last event before a refresh. */
  Sight sight;
  NamedValues hints;
};

/* What rules can listen to: a type of event, the vetoes on an action, or the changes or the value of one field. */
typedef struct {
  bool is_heard;
  bool has_immediate;
  bool is_guarded;    /* It is an event's, and some hook may be suppressed. */
  bool has_own_order; /* Its listeners do not simply go by age. */
  uint8_t self_slots; /* A bit for each field that some hook compares with self, and below, with a constant. */
  uint8_t key_slots;
  uint8_t tested_slots; /* And for each that can rule out a hook once that has been found. */
  uint8_t self_bit;     /* Its bit in the self_topics of kinds. Only past 64 such topics do some share one. */
  uint32_t channel;     /* The hooks that have neither key. */
  uint32_t first_fixed; /* Those of them that are the game's are in the pack's `fixed_hooks` instead. */
  uint32_t fixed_count;
  const EventType *event;
} Topic;

/* The hooks that compare one field of a topic's events with one value. */
typedef struct {
  Word value;
  uint32_t key; /* ct_key(topic, slot), or 0 for an empty entry. */
  uint32_t channel;
  VECTOR(const Hook *) crowded;
} KeyEntry;

/* Something that `was` reads of the entities of a kind: a field, or a query that takes just the entity. */
typedef struct {
  const Kind *kind;
  const Field *field;
  const Routine *query;
} Recalled;

/* One way in which an expectation or an invariant can fail. Its code then gives a list: this one's number, and the
 * values. The witnesses, which are the items that each `all` has come to, come first, and then a comparison's sides. */
typedef struct {
  Place place;
  NamedValues values;
  uint32_t witnesses;
} Counterexample;

/* Pure rules on a move's attempt, or on an answer. The first returns how much it likes the move, and the second, if
 * any, its point. */
typedef struct {
  const Rule *test;
  const Rule *aim;
  const char *prompt; /* For an answer: the id that the question must have, or NULL. */
  bool is_done;
} Preference;

typedef struct {
  const char *name;
  VECTOR(Preference) rows;
} Policy;

typedef enum { CLAIM_EXPECT, CLAIM_WHEN, CLAIM_CAUSES, CLAIM_AFTERWARDS } ClaimKind;

typedef struct {
  ClaimKind kind;
  Place place;
  bool is_exact;    /* It gives one number of events, not a range. */
  const Rule *rule; /* Has the kept values in its first registers. NULL for `expect`, which the head works out. */
} Claim;

enum { MAX_KEPT = 16, MAX_TEST_LETS = 100 };

/* An invariant with a trigger. Its head returns a list: the kept values, and then two numbers for each claim, which are
 * the range of a count, or start with the truth of an `expect`. */
typedef struct {
  const char *name;
  const Rule *head;
  NamedValues kept;
  VECTOR(Claim) claims;
} EventInvariant;

typedef enum {
  TEST_COMMAND,
  TEST_LISTED,
  TEST_DO,
  TEST_EXPECT,
  TEST_EMITTED,
  TEST_PLAYABLE,
  TEST_HIDDEN,
  TEST_LET
} TestLineKind;

typedef struct {
  TestLineKind kind;
  Place place;
  const char *command;
  cantrip_status outcome;
  const char *by;
  const char *name; /* Of a `let`. */
  Routine *routine;
  const Rule *rule;
  Word count; /* -1 for at least one. */
} TestLine;

typedef struct {
  const char *name;
  Place place;
  Place given; /* Has no source if the test starts from the set-up. */
  VECTOR(TestLine) lines;
} Test;

enum {
  SPACE_TYPES,
  SPACE_VALUES,
  SPACE_CALLS,
  SPACE_MOVES, /* Actions that are offered to players. One may share its name with an effect. */
  SPACE_EVENTS,
  SPACE_SUFFIXES,
  SPACE_ZONES,
  SPACE_RULES,
  SPACE_POSITIONS, /* Those that tests share. The place is that of the brace. */
  SPACE_NAMESAKES, /* The latest member of any kind with the name. Its value is the kind's id. */
  SPACE_MEMBERS    /* Plus a kind's id. */
};

typedef enum {
  SYMBOL_KIND,
  SYMBOL_ENUM,
  SYMBOL_VALUE,
  SYMBOL_FIELD,
  SYMBOL_ZONE,
  SYMBOL_FUNCTION,
  SYMBOL_ACTION,
  SYMBOL_EVENT,
  SYMBOL_TRIGGER,
  SYMBOL_SUFFIX,
  SYMBOL_RULE
} SymbolKind;

typedef struct Symbol Symbol;
struct Symbol {
  const char *name;
  Place place;
  void *target;
  Type type;
  Word value;
  Word divisor;     /* Of a suffix. */
  Symbol *overload; /* Another value with this name and a different type, or a member of another kind. */
  Syntax *pending;  /* The declaration, until it has been checked. */
  SymbolKind kind;
  bool in_progress;
  bool is_used;
};

/* A use of a name, and the same name where it is declared. Within on_play_attempt or 3tenths, it covers the declared
 * part alone. A module is declared at the start of its file. */
typedef struct {
  Place use;
  Place declaration;
  uint32_t length;
} NameLink;

/* The rules are the files that decide play, in order and without their names. Standard modules and files of tests alone
 * do not count. Snapshots store `rules` and `files`, so how those are worked out may not change. */
typedef struct {
  uint64_t rules;
  uint64_t code; /* Of all the files, and of what they were compiled to. */
  uint32_t files;
} PackIdentity;

typedef enum { PACK_OPEN, PACK_LOADED, PACK_BROKEN } PackState;

struct cantrip_pack {
  Buffer output;
  Arena arena;
  PackState state;
  Diagnostics diagnostics;
  VECTOR(Source *) sources;
  uint32_t source_bytes[2]; /* These two are of what was added: the pack's own, and the standard files of a journal. */
  uint32_t source_files[2];
  PackIdentity identity;
  Table symbols;
  const char *id;
  Word name;
  Word text;
  NamedValues hints;
  uint32_t version;             /* 0 if it states none. */
  const Migrations *migrations; /* NULL if it has none. */
  uint32_t fewest_players;
  uint32_t most_players;
  uint8_t teams[MAX_PLAYERS + 1];      /* By seat. Without teams, each seat is its own. */
  uint32_t teammates[MAX_PLAYERS + 1]; /* By seat, a bit for each seat of its team. */
  bool has_teams;
  uint32_t tick_rate; /* Ticks a second, or 0 if the pack is turn-based. */
  Terrain terrain;
  VECTOR(Enum *) enums;
  VECTOR(Kind *) kinds;
  VECTOR(Field *) fields;
  VECTOR(Field *) options;
  VECTOR(Field *) streams;
  VECTOR(ZoneDeclaration *) zones;
  VECTOR(const char *) zone_names;
  VECTOR(EventType *) events;
  VECTOR(Action *) actions;
  VECTOR(Action *) moves;
  VECTOR(Hook *) hooks;
  VECTOR(Topic) topics;
  VECTOR(const Hook *) fixed_hooks; /* By topic, and then in the order in which they run. */
  VECTOR(Message) messages;
  VECTOR(Routine *) invariants;
  VECTOR(EventInvariant) event_invariants;
  VECTOR(Routine *) variations;
  VECTOR(Counterexample) counterexamples;
  VECTOR(Policy) policies;
  VECTOR(Test) tests;
  VECTOR(Word) pool;
  SetTable sets; /* It is not in the arena. */
  VECTOR(Instruction) code;
  const cantrip_native
      *native; /* NULL while the VM runs it all. Native code calls the next for a routine that it lacks. */
  bool (*interpret)(cantrip_match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result);
  const char *refusal; /* Why the native code that was last offered does not fit, or NULL. */
  CodePlaces places;
  Probing probing;
  VECTOR(Recalled) recalled;
  Reads reads;        /* Those of all its fields. */
  const Field *since; /* These three are NULL unless some field is in time order, or some mechanic lends. */
  const Field *mechanic_since;
  const Field *lent;
  bool has_guards;
  bool has_immediates;
  bool has_live_text;
  bool looks_back;   /* Entities are noted as they leave a zone. */
  bool has_later;    /* Some rule is put off until the queue is empty. */
  bool finds_loops;  /* Some rule hears `looped`. */
  bool has_epilogue; /* The engine has something to do once a command's rules have stopped. */
  bool has_zone_seen_if;
  bool remembers;         /* Some zone is `remembered`. */
  bool hears_moves;       /* Something must know of each move: a rule, a stamp or a note. */
  bool is_unoptimised;    /* For the test that the optimiser changes nothing. */
  bool is_large;          /* For the test that loading it as a large pack changes nothing. */
  bool keeps_links;       /* A tool sets it before loading. */
  VECTOR(NameLink) links; /* In the order of their uses. A use in a named trigger may have several. */
  EditorNotes *notes;     /* An editor sets it before loading. See check.h. */
  VECTOR(Probe) probes;
  KeyEntry *keys;
  uint32_t key_mask;
  uint32_t memory; /* The offset of an entity's Recollection, if the pack remembers. */
  uint32_t owner;  /* Offsets: of an entity's owner, and of these two in the heap. */
  uint32_t game;
  uint32_t first_player;
  Word players; /* The list of the most players that a match can have. */
};

/* A copy that shares all the tables. Another thread may be writing to the output buffer, which comes first so that it
 * can be left out. */
static inline void ct_copy_pack(Pack *copy, const Pack *pack) {
  memset(copy, 0, offsetof(Pack, arena));
  memcpy(&copy->arena, &pack->arena, sizeof(Pack) - offsetof(Pack, arena));
}

/* The files of rules/std. */
extern const EmbeddedFile ct_standard_files[];

static inline bool ct_kind_is(const Kind *kind, const Kind *ancestor) {
  return kind->order - ancestor->order < ancestor->span;
}

/* Whether an entity of the kind is of the other, or could have become it. */
static inline bool ct_kind_may_be(const Kind *kind, const Kind *other) {
  return ct_kind_is(kind, other) || (other->form && kind->sort == SORT_DEFINITION && kind->parent == other->parent);
}

/* Of two hints with one name, the later holds. */
static inline bool ct_has_hint(const NamedValues *hints, const char *name) {
  for (uint32_t i = hints->count; i > 0; i--) {
    if (ct_same(hints->items[i - 1].name, name)) {
      return hints->items[i - 1].value != 0;
    }
  }
  return false;
}

static inline bool ct_is_set_by_engine(const Pack *pack, const Field *field) {
  return field->is_stamp || field->is_stream || field == pack->lent;
}

/* Whether rules can assign it, and that does no more than store a word and emit `changed`. */
static inline bool ct_is_plain(const Field *field) {
  return !field->is_const && !field->is_fixed && !field->has_rate && !field->is_lent && field->id != FIELD_OWNER &&
         !ct_stores_entities(field->type);
}

static inline bool ct_merges_copies(const Kind *mechanic) {
  return mechanic->stacking == STACKS_REFRESH || mechanic->stacking == STACKS_SUM;
}

/* Whether its records are the game's or a player's, which are there for the whole match. */
static inline bool ct_is_lasting(const Kind *kind) {
  return kind->id == KIND_GAME || kind->id == KIND_PLAYER;
}

/* Whether a match can hold records of exactly this kind. */
static inline bool ct_is_concrete(const Kind *kind) {
  return kind->sort != SORT_KIND || ct_is_lasting(kind);
}

static inline bool ct_is_built_in(const EventType *type) {
  return type->id < BUILT_IN_EVENTS;
}

/* Whether an event is of the type, and about the field, that the rule's trigger names. */
static inline bool ct_rule_hears(const Rule *rule, const EventType *type, const Word *fields) {
  const Field *field = rule->field;
  return rule->event == type &&
         (!field || (uint64_t)(fields[CHANGED_FIELD] - field->id) < rule->field_count ||
          (field->twin && (uint64_t)(fields[CHANGED_FIELD] - field->twin->id) < rule->field_count));
}

static inline uint32_t ct_key(uint32_t topic, uint32_t slot) {
  return (topic * MAX_ARGUMENTS + slot) + 1;
}

/* The entry for the key and value, or the empty one where it would go. */
static inline KeyEntry *ct_find_key(const Pack *pack, uint32_t key, Word value) {
  for (uint32_t at = (uint32_t)((((uint64_t)key << 32) + (uint64_t)value) * 0x9E3779B97F4A7C15U >> 40);; at++) {
    KeyEntry *entry = &pack->keys[at & pack->key_mask];
    if (!entry->key || (entry->key == key && entry->value == value)) {
      return entry;
    }
  }
}

static inline const Word *ct_pool_items(const Pack *pack, Word list) {
  return pack->pool.items + ct_list_start(list);
}

static inline Symbol *ct_lookup(const Pack *pack, uint32_t space, Span name) {
  return ct_table_get(&pack->symbols, space, name);
}

void ct_identify_pack(Pack *pack);

Symbol *ct_lookup_member(const Pack *pack, const Kind *kind, Span name);
void ct_suggest_member(const Pack *pack, const Kind *kind, Suggestion *suggestion);

/* The value with this name that has exactly the base of the type and fits it, or NULL. */
Symbol *ct_lookup_value(const Pack *pack, Span name, Type type);

/* Whether a value of the first type can be used, unchanged, where the second is wanted. */
bool ct_type_fits(const Pack *pack, Type from, Type to);
bool ct_option_allows(const Pack *pack, const Field *option, Word value);
void ct_write_type(Buffer *out, const Pack *pack, Type type);

/* Unless it is for the host, it leaves out the starting values that a viewer might not see, and places in the source.
 */
void ct_describe_pack(Buffer *out, const Pack *pack, bool is_for_host);

/* The settings of a test's `given`, laid over those of the position that it names. They are unfit after an error. */
Syntax *ct_read_given(const Pack *pack, Place given, Arena *arena, Diagnostics *diagnostics);

/* Works out each number of copies that is given by a constant, which only a test's position may do. */
void ct_expand_copies(const Pack *pack, Syntax *settings, bool is_test, Diagnostics *diagnostics);

/* The item as a position would spell it out, if it names a constant of the type, or a list for a list. Or else the item
 * itself. */
const Syntax *ct_expand_constant(const Pack *pack, const Syntax *item, Type type, Arena *arena);

/* Adds the description's `strings`. */
void ct_describe_strings(Buffer *out, const Pack *pack, bool is_for_host);

typedef struct {
  Word value;
  bool is_shown;
} FigureValue;

/* The kind's `text` if that has figures, or else NULL. */
const Message *ct_live_text_of(const Pack *pack, const Kind *kind);

/* Given a value for each figure, these write the text, and the JSON object {id, text, arguments}. */
void ct_fill_live_text(Writer *writer, const Message *message, const FigureValue *values);
void ct_write_live_text(Writer *writer, const Message *message, const FigureValue *values);

/* The same with the figures that are printed on the definition. */
void ct_write_printed_text(Writer *writer, const Kind *definition, bool is_for_host);

/* The field whose changes a hook hears, or that it modifies. One that takes all of an indexed field names no index. */
Span ct_field_of_hook(const Pack *pack, const Hook *hook);

/* The first link whose use holds the place, or NULL. The pack need not have loaded. */
const NameLink *ct_find_link(const Pack *pack, Place place);

/* Finds the events that routines can emit. One that names fields finds "changed:FIELD" in place of "changed", where the
 * bytecode says which field. It is one block, for the caller to release, or NULL when out of memory. */
typedef struct EventScan EventScan;
EventScan *ct_new_event_scan(const Pack *pack, bool names_fields, const Allocator *allocator);

/* Writes each event's name once, as the items of a JSON array. */
void ct_write_emitted_by(EventScan *scan, Buffer *out, uint32_t entry);

/* What a lone expression is, which is one that is compiled against a loaded pack. */
typedef enum {
  LONE_VALUE,
  LONE_CONDITION,
  LONE_FIELD,   /* Such as p1.life. It gives the list of the record and the field's id. */
  LONE_LISTENER /* A trigger and an `if`, as after `on`. */
} LoneForm;

typedef struct {
  const char *text;
  LoneForm form;
  bool is_apart;       /* Its code and places are not added to the pack's, but stand alone in their stead. */
  bool has_viewer;     /* It takes a player, `viewer`. */
  const char *subject; /* If set, it next takes a `subject`, of the kind or the mechanic with this name. */
} Lone;

#endif
