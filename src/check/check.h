/* The checker, and the typed tree that it makes, in which every name is resolved and every conversion is explicit. */
#ifndef CANTRIP_CHECK_H
#define CANTRIP_CHECK_H

#include "pack/pack.h"

#define TOO_MANY_REGISTERS "this holds more than %d values at once; split it into smaller parts"

enum {
  IS_AT_HAND = 1,  /* Reading it costs nothing and has no effect, so it may be read many times. */
  HAS_ITEMS = 2,   /* `a` is the first of several, which are linked by `next`. */
  NAMES_LOCAL = 4, /* `value` is the number of a local. */
  IS_LOOP = 8,
  IS_OPERATION = 16 /* All of OPERATIONS have it. */
};

/* These work out their operands in order, and then do one thing. */
#define OPERATIONS(X)                                                                                                  \
  X(FIELD, 0)           /* a.field, with its modifiers unless `flag` */                                                \
  X(ANY_FIELD, 0)       /* The same for the field whose id is b. If an index chose it, `field` is the first. */        \
  X(ZONE, 0)            /* a.zone, moved on by b zones if there is a b */                                              \
  X(INDEX, 0)           /* a - value, which must be at least 0 and below the constant c */                             \
  X(EVENT_FIELD, 0)     /* The field numbered value of the event being heard. */                                       \
  X(SET_EVENT_FIELD, 0) /* That field = a */                                                                           \
  X(ADD, 0)             /* a + b, and likewise the next six */                                                         \
  X(SUBTRACT, 0)                                                                                                       \
  X(MULTIPLY, 0)                                                                                                       \
  X(DIVIDE, 0)                                                                                                         \
  X(MODULO, 0)                                                                                                         \
  X(MIN, 0)                                                                                                            \
  X(MAX, 0)                                                                                                            \
  X(SET_OF, 0)  /* The set that holds just a. */                                                                       \
  X(UNION, 0)   /* Of the sets a and b. */                                                                             \
  X(WITHOUT, 0) /* The set a, less the set b. */                                                                       \
  X(EQUAL, 0)   /* a == b */                                                                                           \
  X(LESS, 0)    /* a < b. With `flag`, b is worked out first. */                                                       \
  X(IN_SET, 0)  /* a in b, like the next */                                                                            \
  X(IN_ZONE, 0)                                                                                                        \
  X(IS_KIND, 0)    /* Whether a is of the kind numbered value. */                                                      \
  X(IS_LISTING, 0) /* Whether moves are being listed for the player a. */                                              \
  X(LIST_COUNT, 0) /* count(a), like the next */                                                                       \
  X(ZONE_COUNT, 0)                                                                                                     \
  X(ZONE_FIRST, 0)      /* first(a) */                                                                                 \
  X(ZONE_OF, 0)         /* a.zone */                                                                                   \
  X(DEFINITION_OF, 0)   /* a.definition */                                                                             \
  X(BUILTIN, 0)         /* builtin(a, b, c) */                                                                         \
  X(SPATIAL, HAS_ITEMS) /* builtin(a...) */                                                                            \
  X(CALL, HAS_ITEMS)    /* routine(a...) */                                                                            \
  X(EMIT, HAS_ITEMS)    /* Emits the event numbered value, with the fields a... */                                     \
  X(ATTACH, HAS_ITEMS)  /* Attaches the mechanic numbered value to a, with the arguments after it. */                  \
  X(CAN, HAS_ITEMS)     /* Whether the action numbered value, on a..., would pass the vetoes. */                       \
  X(OFFER, HAS_ITEMS)   /* Lists that action as a move. */                                                             \
  X(TIMER, HAS_ITEMS)   /* Whether the timer numbered value elapses. a...: its record, period or 0, and rate. */       \
  X(ASK, HAS_ITEMS)     /* Posts a choice with the flags value. a...: player, prompt, options, least, most, type. */   \
  X(WAIT, 0)            /* Pauses until every choice is answered, and gives the picks. */                              \
  X(SETTLE, 0)          /* settle */                                                                                   \
  X(SPEND, 0)           /* Spends the step of a call that has been inlined. */

/* These hold a value, or decide which of their parts are worked out, and how often. */
#define STRUCTURES(X)                                                                                                  \
  X(CONSTANT, IS_AT_HAND)            /* value */                                                                       \
  X(LOCAL, IS_AT_HAND | NAMES_LOCAL) /* With `flag`, it can be assigned. */                                            \
  X(GAME, IS_AT_HAND)                /* The game entity, whose offset is not known until the layout is. */             \
  X(AND, 0)                                                                                                            \
  X(OR, 0)                                                                                                             \
  X(NOT, 0)                                                                                                            \
  X(IF, 0)                        /* if a then b else c, as a statement or a value */                                  \
  X(INLINED, 0)                   /* a, the body of a call, in which `return` gives this node its value */             \
  X(LIST, HAS_ITEMS)              /* [a...], where an item that is a list is spliced in */                             \
  X(RANGE, 0)                     /* a..b */                                                                           \
  X(WHERE, IS_LOOP | NAMES_LOCAL) /* The items of a for which b holds, each put in the local. */                       \
  X(FOLD, IS_LOOP | NAMES_LOCAL)  /* The `fold` of b over them. With `flag`, the local is read after it. */            \
  X(FOR, IS_LOOP | NAMES_LOCAL)   /* b for each item of a, likewise. With `flag`, once for none. */                    \
  X(WHILE, IS_LOOP)               /* while a b */                                                                      \
  X(BLOCK, HAS_ITEMS)             /* a..., with the value of the last */                                               \
  X(STORE, NAMES_LOCAL)           /* The local = a. With `flag`, nothing changes it, or reads it after its block. */   \
  X(BREAK, 0)                                                                                                          \
  X(CONTINUE, 0)                                                                                                       \
  X(RETURN, 0)   /* return a */                                                                                        \
  X(REQUIRE, 0)  /* Leaves the rule unless a. With `flag`, the dispatch index has tested it. */                        \
  X(TOGETHER, 0) /* together a */                                                                                      \
  X(PROBE, 0)    /* a, which is also reported to the probe numbered value */

#define NODE_ENUMERATOR(name, facts) NODE_##name,
typedef enum { OPERATIONS(NODE_ENUMERATOR) STRUCTURES(NODE_ENUMERATOR) } NodeKind;

/* FOLD_KEYED gives each item followed by its key, for a built-in to rank. */
typedef enum { FOLD_ALL, FOLD_ANY, FOLD_SUM, FOLD_MAX, FOLD_MIN, FOLD_EACH, FOLD_KEYED } Fold;

struct Node { /* large/bodies.c must know of each member. */
  NodeKind kind;
  bool flag;
  Type type;
  Place place;
  const Syntax *syntax; /* What it was written as, or NULL if the compiler made it up. */
  Word value;
  union {
    const Field *field;
    const ZoneDeclaration *zone;
    const Routine *routine;
    Builtin builtin;
    Fold fold;
  };
  Node *a;
  Node *b;
  Node *c;
  Node *next;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_NODE(item, first) for (Node *item = (first); item; item = item->next)

static inline bool ct_node_has(const Node *node, unsigned facts) {
#define OPERATION_FACTS(name, facts) IS_OPERATION | (facts),
#define STRUCTURE_FACTS(name, facts) facts,
  static const uint8_t table[] = {OPERATIONS(OPERATION_FACTS) STRUCTURES(STRUCTURE_FACTS)};
  return table[node->kind] & facts;
}

static inline bool ct_is_builtin(const Node *node, Builtin builtin) {
  return node->kind == NODE_BUILTIN && node->builtin == builtin;
}

/* `all` or `any`, which stop at the first item that decides them. */
static inline bool ct_is_quantifier(const Node *node) {
  return node->kind == NODE_FOLD && (node->fold == FOLD_ALL || node->fold == FOLD_ANY);
}

/* Goes through `a`, and the rest of those that it is the first of. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_IN_A(item, node)                                                                                          \
  for (Node *item = (node)->a; item; item = ct_node_has(node, HAS_ITEMS) ? item->next : NULL)
// NOLINTEND(bugprone-macro-parentheses)

/* Builds a list of nodes. */
typedef struct {
  Node *first;
  Node *last;
} Nodes;

#define INT_TYPE ct_type(TYPE_INT, 0)
#define BOOL_TYPE ct_type(TYPE_BOOL, 0)
#define POINT_TYPE ct_type(TYPE_POINT, 0)
#define TEXT_TYPE ct_type(TYPE_TEXT, 0)
#define NO_TYPE ct_type(TYPE_NOTHING, 0)
#define ANY_TYPE ct_type(TYPE_ERROR, 0)
#define ENTITY_TYPE ct_type(TYPE_ENTITY, KIND_ENTITY)
#define PLAYER_TYPE ct_type(TYPE_ENTITY, KIND_PLAYER)
#define ZONE_TYPE ct_type(TYPE_ZONE, KIND_ENTITY)

/* What a name at some place could be. */
typedef enum {
  SOUGHT_UNKNOWN,
  SOUGHT_VALUE,       /* Anything in scope. `type` is wanted, unless it is ANY_TYPE. */
  SOUGHT_MEMBER,      /* What follows a dot, after a value of the type. */
  SOUGHT_EVENT_FIELD, /* What follows `event.` */
  SOUGHT_SLOT,        /* A field or a zone that a definition or a position gives a value to. `type` is its entity's. */
  SOUGHT_CHANGED,     /* A field that can change. `type` is its entity's, or ANY_TYPE. */
  SOUGHT_CONSTANT,    /* A named value of the type, as after an enum's name, in a position or in a command. */
  SOUGHT_SYMBOL       /* A symbol of the space. `what` is the word for it, such as "kind" or "mechanic". */
} SoughtForm;

typedef struct {
  SoughtForm form;
  Type type;
  uint32_t space;
  const char *what;
} Sought;

typedef struct {
  Place place;
  Type type;
} TypedName;

/* What the checker notes for an editor, in the pack's arena, whether the pack loads or not. */
struct EditorNotes {
  VECTOR(TypedName)
  types; /* Only if the pack keeps links: of each name in code, and of each local where it is bound. */

  /* If the editor sets the cursor, at the start of a name, the checker fills in the rest. It then passes over the other
   * definitions of a large pack, so the pack is fit for nothing else. */
  Place cursor;
  Sought sought;
  NamedValues locals; /* The innermost first. */
  NamedValues event_fields;
  const Kind *self;
  const Kind *mechanic;
  const Action *attempted;
  bool has_event;
  bool is_pure;
  bool names_entities;
};

typedef struct Checker Checker;
typedef VECTOR(Routine *) Routines;
typedef VECTOR(Symbol *) Symbols;

/* A pack without errors, with its tables filled in and a typed tree for each routine. */
typedef struct {
  Checker *checker; /* For making nodes. */
  Pack *pack;
  Arena *scratch; /* Holds the trees, until the back end returns. */
  Routines *routines;
  const Symbols *symbols;
  Arena *temporary; /* See ct_begin_temporary. */
  bool is_lone;
} Program;

typedef void BackEnd(const Program *program);

/* These check every source of a pack, or a lone expression as ct_compile_lone says, and then run the back end if there
 * were no errors. */
void ct_check_pack(Pack *pack, BackEnd *back_end);
const Routine *ct_check_lone(const Pack *pack, const Lone *lone, Pack *extended, BackEnd *back_end);

/* Memory has run out, and new nodes are then unfit for use. */
static inline bool ct_has_failed(const Program *program) {
  return program->pack->arena.failed || program->scratch->failed || program->temporary->failed;
}

/* Between these two, new nodes, locals and formatted texts last only until the second. */
void ct_begin_temporary(Checker *checker);
void ct_end_temporary(Checker *checker);

/* A rule's body. If it was compressed, it is made of new nodes, so call this between those two. */
Node *ct_body_of(Checker *checker, const Routine *routine);

Node *ct_compose(Checker *checker, NodeKind kind, Type type, Word value, Node *a, Place place);
Node *ct_node(Checker *checker, NodeKind kind, Type type, Place place);
Node *ct_copy(Checker *checker, const Node *node);
Node *ct_poison(Checker *checker, Place place);
Node *ct_constant(Checker *checker, Type type, Word value, Place place);
Node *ct_local(Checker *checker, Type type, Word slot, Place place);
Node *ct_branch(Checker *checker, NodeKind kind, Type type, Node *a, Node *b);
Node *ct_return(Checker *checker, Node *value);
Node *ct_store(Checker *checker, const Node *local, Node *value);
Node *ct_block(Checker *checker, Type type, Nodes nodes, Place place);
void ct_add_node(Nodes *nodes, Node *node);
Routine *ct_new_routine(Checker *checker, RoutineKind kind, const char *name, Place place);
Type ct_type_of_kind(const Kind *kind);
Type ct_type_in_signature(SignatureType type);
bool ct_fold(NodeKind kind, Word a, Word b, Word *result); /* False if it would fault, or needs a match. */

#endif
