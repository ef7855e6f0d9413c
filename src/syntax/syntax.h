/* Tokens, the syntax tree, and the passes that make it: all that other folders may use of this one. */
#ifndef CANTRIP_SYNTAX_SYNTAX_H
#define CANTRIP_SYNTAX_SYNTAX_H

#include "base/diagnostics.h"

enum { MAX_PRIORITY = 1000 };

/* ---- Tokens. The lexer knows no keywords: a word is special only where the grammar looks for it. ---- */

typedef enum {
  TOKEN_END,
  TOKEN_NAME,   /* tremor, or with a number, tremor#2 */
  TOKEN_NUMBER, /* 30, 1.5s */
  TOKEN_STRING, /* With its quotes. */
  TOKEN_LABEL,  /* #too_tired */
  TOKEN_SYMBOL,
  TOKEN_ERROR
} TokenKind;

typedef struct {
  TokenKind kind;
  bool starts_line;
  Span text;
  Place place;
  const char *problem; /* What is wrong with a TOKEN_ERROR. */
} Token;

/* A position in a source. It is plain data, so looking ahead is lexing from a copy. */
typedef struct {
  Place place;
} Lexer;

Token ct_lex(Lexer *lexer);

/* Whether the word can never be a name. */
bool ct_is_reserved(Span word);

/* Whether a line that starts with it at the top of a file is always a declaration of that sort. */
bool ct_is_declaration_word(Span word);

/* ---- The tree ---- */

/* One node type serves every construct, and the comment on each kind says what its members hold as it is written.
 * A row gives the kind's name and its SyntaxProperty bits. "a..." is a list. What follows "=>" is what ct_desugar makes
 * of it. */
// clang-format off
#define EXPRESSION_KINDS(X)                                                                                            \
  X(NUMBER, IS_BARE_VALUE) /* number / 10^flags, times the suffix `name` if there is one */                            \
  X(TEXT, IS_BARE_VALUE) /* name: its strings, joined; a...: its placeholders; b: its label (NAME) */                  \
  X(PLACEHOLDER, 0) /* {a} within a string, where name is all that the braces hold */                                  \
  X(NAME, IS_BARE_VALUE) /* name */                                                                                    \
  X(PARENTHESES, 0) /* (a) => a */                                                                                     \
  X(LIST, IS_BARE_VALUE) /* [a...] */                                                                                  \
  X(POINT, IS_BARE_VALUE) /* (a, b) */                                                                                 \
  X(MEMBER, IS_BARE_VALUE) /* a.name */                                                                                \
  X(INDEX, IS_BARE_VALUE) /* a[b] */                                                                                   \
  X(CALL, 0) /* name(a...) */                                                                                          \
  X(DOT_CALL, 0) /* a.name(b...) => CALL */                                                                            \
  X(UNARY, IS_BARE_VALUE) /* name a, where name is "-", "not" or "can" */                                              \
  X(BINARY, IS_BARE_VALUE) /* a name b; with FLAG_NEGATED, `not in` or `is not` => UNARY */                            \
  X(WHERE, IS_BARE_VALUE) /* a where b => c, if set, is the node that gives `it` a second name */                      \
  X(QUANTIFY, IS_BARE_VALUE) /* name a in b: c */                                                                      \
  X(CHOICE, IS_BARE_VALUE) /* if a then b else c */                                                                    \
  X(ASK, 0) /* ask a b pick c from d */                                                                                \
  X(EACH_PLAYER, DECLARES_NAME) /* each name in a, as the players of an ASK */

/* A call or an ask is a statement too. */
#define STATEMENT_KINDS(X)                                                                                             \
  X(BLOCK, 0) /* { a... } */                                                                                           \
  X(LET, DECLARES_NAME) /* let name: b = a */                                                                          \
  X(ASSIGN, 0) /* a name b, where name is "=", "+=", "-=" or "*=", or in a modifier "most" or "least" */               \
  X(IF, 0) /* if a b else c */                                                                                         \
  X(FOR, DECLARES_NAME) /* for name in a b */                                                                          \
  X(REPEAT, 0) /* repeat a b => FOR with no name */                                                                    \
  X(WHILE, 0) /* while a b */                                                                                          \
  X(BREAK, 0) /* break */                                                                                              \
  X(CONTINUE, 0) /* continue */                                                                                        \
  X(RETURN, 0) /* return a */                                                                                          \
  X(EMIT, 0) /* emit a */                                                                                              \
  X(SETTLE, 0) /* settle */                                                                                            \
  X(TOGETHER, 0) /* together a */                                                                                      \
  X(CANCEL, 0) /* name a, where name is cancel_ACTION */                                                               \
  /* ---- Statements that only ct_desugar makes. ---- */                                                               \
  X(COUNTDOWN, 0) /* Count the timer called name down, every a and at the rate b, and then do c. */                    \
  X(ASK_ORDER, 0) /* Have a order the rules that apply, asking with the text b. FLAG_OWNERS and FLAG_KEYED vary it. */ \
  X(EXPIRY, 0) /* End the mechanic or, if it lasts a, count down to that. */

/* What is not code by itself. */
#define OTHER_KINDS(X)                                                                                                 \
  X(FILE, HOLDS_MEMBERS) /* declarations a..., and all of its comments b... */                                         \
  X(COMMENT, 0) /* From its slashes to the end of its line. */                                                         \
  /* ---- Parts of declarations. ---- */                                                                               \
  X(TYPE, 0) /* name of a */                                                                                           \
  X(PARAMETER, DECLARES_NAME | IS_SLOT) /* name: a from b if c */                                                      \
  X(PHRASE, 0) /* name a..., such as `priority 3`, `in hand or deck` or `uncounted` => its owner's members */          \
  X(SIGHT, 0) /* seen by name, or seen if a */                                                                         \
  X(HINT, 0) /* @name(a) */                                                                                            \
  X(ORDER, 0) /* in name order from a */                                                                               \
  X(TRIGGER, 0) /* trigger a, with phrases b... => trigger a in b... priority c layer d */                             \
  X(REQUIRE, 0) /* if a */                                                                                             \
  X(VETO, IS_EFFECT_CLAUSE) /* veto a */                                                                               \
  X(PAY, IS_EFFECT_CLAUSE) /* pay a */                                                                                 \
  X(DO, IS_EFFECT_CLAUSE) /* do a */                                                                                   \
  X(CLAIM, 0) /* name a, or: causes b..c a, where a... are a rule's clauses */                                         \
  X(PREFERENCE, 0) /* prefer name d if a by b at c */                                                                  \
  X(ANSWER, 0) /* answer(a) #b, or with the name "done" */                                                             \
  /* ---- Members of a kind. ---- */                                                                                   \
  X(FIELD, DECLARES_NAME | IS_SLOT) /* field name[c]: a = b, with attributes d...; or stream name */                                   \
  X(ZONE, DECLARES_NAME | IS_SLOT) /* zone name[c]: a, with attributes d... */                                         \
  X(VALUE, 0) /* name a */                                                                                             \
  X(HINTS, 0) /* name d..., which adds attributes */                                                                   \
  X(WITH, 0) /* with a... => one for each mechanic, with its name */                                                   \
  X(RULE, DECLARES_NAME) /* rule name { clauses a... } */                                                              \
  X(ON, 0) /* on a... b, where a... are clauses => RULE */                                                             \
  /* modifier name b... { a...: for (PARAMETER), clauses and changes } => b is a TRIGGER */                            \
  X(MODIFIER, DECLARES_NAME)                                                                                           \
  X(LIFETIME, 0) /* lasts a b..., or until b..., where b... are clauses => RULE, whose effect and b are an EXPIRY */   \
  /* timer name a... if b, attributes d..., c => a FIELD, and a RULE whose effect is a COUNTDOWN */                    \
  X(TIMER, DECLARES_NAME)                                                                                              \
  X(GUARD, 0) /* suppressed while a */                                                                                 \
  X(STACKS, 0) /* stacks name */                                                                                       \
  X(REMOVE, 0) /* remove a b.name, where a is the word for what goes; c is the TEXT that names a test */               \
  /* ---- Declarations. ---- */                                                                                        \
  X(USE, 0) /* use a... */                                                                                             \
  X(PACK, DECLARES_NAME | HOLDS_MEMBERS) /* pack name { values a... }, with hints d... */                              \
  X(CONSTANT, DECLARES_NAME) /* const name: a = b */                                                                   \
  X(SUFFIX, DECLARES_NAME) /* suffix name = a => suffix name = a / b */                                                \
  X(OPTION, DECLARES_NAME | IS_SLOT) /* option name: a = b from c, with attributes d... */                             \
  X(ENUM, DECLARES_NAME) /* enum name { a... } */                                                                      \
  /* terrain name cell b { a... } => members a..., each with its character as a; rows c... */                          \
  X(TERRAIN, DECLARES_NAME)                                                                                            \
  X(KIND, DECLARES_NAME | HOLDS_MEMBERS) /* kind name : b { members a... }, with hints d... */                         \
  X(DEFINITION, DECLARES_NAME | HOLDS_MEMBERS) /* c name : b { members a... } => b is c if no parent is written */     \
  /* mechanic name(parameters) : b on c { members }; a... holds parameters, then members */                            \
  X(MECHANIC, DECLARES_NAME | HOLDS_MEMBERS)                                                                           \
  X(EXTEND, HOLDS_MEMBERS) /* extend c name : b { members a... } */                                                    \
  X(EXTEND_ENUM, 0) /* extend enum name { a... } */                                                                    \
  X(EVENT, DECLARES_NAME) /* event name(a...), with attributes d... */                                                 \
  X(ACTION, DECLARES_NAME) /* action name(a...) d... { clauses b... } => { if b... do c } */                           \
  X(EFFECT, DECLARES_NAME | IS_FUNCTION) /* effect name(a...): b c */                                                  \
  X(QUERY, DECLARES_NAME | IS_FUNCTION) /* query name(a...): b c */                                                    \
  X(NAMED_TRIGGER, DECLARES_NAME | IS_FUNCTION) /* trigger name(a...) { clauses b... } */                              \
  /* invariant name { a... }, or { clauses and claims b... } => clauses b..., claims c... */                           \
  X(INVARIANT, DECLARES_NAME)                                                                                          \
  X(ORDERING, 0) /* order a... by b c, where a... are clauses => RULE, whose effect is an ASK_ORDER */                 \
  X(VARIATION, DECLARES_NAME) /* variation name a */                                                                   \
  X(POLICY, DECLARES_NAME) /* policy name { preferences a... } */                                                      \
  X(MIGRATION, 0) /* migration to number { steps a... } */                                                             \
  /* name a b to c, or: add a b * number to c, or: add a b.c, where c is a SETTING. The rest are WORDs. */             \
  X(MIGRATION_STEP, 0)                                                                                                 \
  X(WORD, 0) /* name, or a.name: one that may since have changed */                                                    \
  X(TEST, 0) /* test c { lines a... }, where c is a TEXT that holds the name */                                        \
  X(POSITION, 0) /* position c b, where c is a TEXT that holds the name, and b is a GIVEN without one */               \
  /* ---- Lines of a test. `do` and `let` are too. ---- */                                                             \
  X(GIVEN, 0) /* given c { settings a... }, placed after its word; c is the TEXT that names a POSITION */              \
  X(COMMAND, 0) /* a name by b, where a is the word for the outcome and name is the command */                         \
  X(PLAYABLE, 0) /* playable */                                                                                        \
  X(HIDDEN, 0) /* hidden name, where name is all its words */                                                          \
  X(EXPECT, 0) /* expect a */                                                                                          \
  X(EMITTED, 0) /* emitted number a by b, where a... are a rule's clauses */                                           \
  /* ---- Positions. ---- */                                                                                           \
  X(ITEM, 0) /* name(b...) * number { settings a... }: a word, and what it holds. c: a NAME for the number */          \
  X(SETTING, 0) /* name a, where a is an item or a list of them */
// clang-format on

#define SYNTAX_KINDS(X) EXPRESSION_KINDS(X) STATEMENT_KINDS(X) OTHER_KINDS(X)
#define SYNTAX_ENUMERATOR(name, properties) SYNTAX_##name,
#define SYNTAX_CASE(name, properties) case SYNTAX_##name:

typedef enum {
  SYNTAX_ERROR, /* Text that could not be parsed. number and name: the kind and the name that it set out to have */
  SYNTAX_KINDS(SYNTAX_ENUMERATOR) SYNTAX_KIND_COUNT
} SyntaxKind;

typedef enum {
  IS_BARE_VALUE = 1 << 0,    /* It gives a value and can have no effect, so it is no statement. */
  IS_EFFECT_CLAUSE = 1 << 1, /* It ends a rule. */
  IS_FUNCTION = 1 << 2,      /* It is called, or expanded, with arguments. */
  IS_SLOT = 1 << 3,          /* It takes a place in a record. */
  HOLDS_MEMBERS = 1 << 4,    /* Its a... are members or declarations. */
  DECLARES_NAME = 1 << 5     /* Its place is that of a name which it declares. */
} SyntaxProperty;

enum {
  FLAG_REPLACE = 1 << 0,
  FLAG_DROPPED = 1 << 1, /* Replaced or removed by a later declaration. */
  FLAG_CONST = 1 << 2,
  FLAG_ON_BACK = 1 << 3,
  FLAG_UNCOUNTED = 1 << 4,
  FLAG_FROM_HOST = 1 << 5,
  FLAG_REVEALS = 1 << 6,
  FLAG_IMMEDIATE = 1 << 7,
  FLAG_ADDS = 1 << 8,
  FLAG_PERCENT = 1 << 9,
  FLAG_NEGATED = 1 << 10,
  FLAG_ALWAYS = 1 << 11,
  FLAG_MAYBE = 1 << 12,
  FLAG_UNNAMED = 1 << 13,
  FLAG_TIMER = 1 << 14,
  FLAG_STREAM = 1 << 30,
  FLAG_HAS_RATE = 1 << 15,
  FLAG_LATER = 1 << 16,
  FLAG_OWNERS = 1 << 17,
  FLAG_KEYED = 1 << 18,
  FLAG_REMEMBERED = 1 << 18
};

typedef struct Syntax Syntax;
struct Syntax { /* compress.c must know of each member. */
  SyntaxKind kind;
  uint32_t flags;
  Place place;    /* Where an error points: at its name or its operator, if it has one. */
  uint32_t start; /* The offsets of all its text. Both are 0 in a node that ct_desugar made up. */
  uint32_t end;
  const char *name;
  union {
    int64_t number;
    const uint8_t *compressed; /* Of a definition: the members that are not among a..., or NULL. */
  };
  Syntax *a;
  Syntax *b;
  Syntax *c;
  Syntax *d;
  Syntax *next;
};

// NOLINTNEXTLINE(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_SYNTAX(item, first) for (Syntax *item = (first); item; item = item->next)

bool ct_syntax_has(const Syntax *node, SyntaxProperty property);
Place ct_start_of(const Syntax *node);

/* Takes the next child, in the order of the text, off a copy of its parent. Returns NULL after the last. */
Syntax *ct_take_child(Syntax *copy);

/* ---- The passes. Each needs an arena with a reserve, and its result is unfit for use once the arena has failed. ----
 */

/* Gives the FILE as it is written. Each item with a syntax error becomes an ERROR. */
Syntax *ct_parse_file(const Source *source, bool keeps_comments, Arena *arena, Diagnostics *diagnostics);

/* Most of a large pack is its definitions' values and rules. Their trees take ten times the room of their text, and the
 * checker needs each just once, so until then they can be kept as bytes. */
typedef struct {
  Arena *store;     /* Keeps the bytes. */
  Arena *temporary; /* Has a reserve, and is cleared after each definition. */
  Buffer *bytes;
} Compressor;

typedef enum { COMPRESSED_VALUES, COMPRESSED_RULES } CompressedPart;

/* As ct_parse_file without comments. The compressor may be NULL. */
Syntax *ct_parse_compressed(const Source *source, Compressor *compressor, Arena *arena, Diagnostics *diagnostics);

/* Gives those members of a compressed definition, as they were written. Their names lie in the compressor's store. */
Syntax *ct_expand_members(const Syntax *definition, CompressedPart part, Arena *arena);

/* Gives every definition in a list of files its members back. */
void ct_expand_files(Syntax *files, Arena *arena);

/* Takes what is broken, and what depends on that, out of a list of a pack's files. An ERROR is left only in place of an
 * expression or a statement. Returns false if it cannot tell what was lost, so that later errors may be false. */
bool ct_prune(Syntax *files, Arena *arena);

/* Rewrites a list of nodes, sound or pruned, into the fewer forms that the checker knows. */
void ct_desugar(Syntax *first, Arena *arena);

/* These stop at the first error, and the tree is then unfit for use. The first desugars what it reads. The last
 * reads settings from the place up to the end of the source or, if `in_braces`, a block of them. */
Syntax *ct_parse_lone(const Source *source, bool is_listener, Arena *arena, Diagnostics *diagnostics);
Syntax *ct_parse_given(Place start, Arena *arena, Diagnostics *diagnostics); /* A GIVEN, from its place. */
Syntax *ct_parse_position(Place start, bool in_braces, Arena *arena, Diagnostics *diagnostics);

#endif
