/* What the parts of the front end share. It is private to this folder. */
#ifndef CANTRIP_SYNTAX_PARSER_H
#define CANTRIP_SYNTAX_PARSER_H

#include "syntax/syntax.h"

enum { MAX_NESTING = 150 };

typedef enum { BRACES_NOT_COUNTED, BRACES_MATCH, BRACES_UNRELIABLE } Braces;

/* After an error the parser `is_unwinding`: it sees the end of the file at every turn, and so returns by itself to the
 * nearest loop over items that can pick up again. */
typedef struct {
  Lexer lexer;
  Token token;
  Place previous_end;
  Place error_place;
  Place declaration; /* The latest that starts at the left margin. It has no source outside a file of rules. */
  Braces braces;     /* Of that declaration. They are counted at its first error. */
  Arena *arena;
  Compressor *compressor; /* NULL unless definitions are compressed. */
  Diagnostics *diagnostics;
  int depth;
  int brackets; /* Inside ( ) and [ ], a line break ends nothing. */
  bool is_unwinding;
} Parser;

typedef struct {
  Syntax *first;
  Syntax *last;
} SyntaxList;

Syntax *ct_new_syntax(Arena *arena, SyntaxKind kind, Place place);
void ct_append(SyntaxList *list, Syntax *item);

void ct_parser_start(Parser *parser, Place place, Arena *arena, Diagnostics *diagnostics);
void ct_advance(Parser *parser);
Token ct_peek(const Parser *parser, int distance);

static inline bool ct_at(const Parser *parser, const char *text) {
  Span found = parser->token.text;
  return found.length && found.start[0] == text[0] && ct_span_is(found, text);
}

/* The word is no keyword where it is assigned, or is followed by a dot or at once by a bracket. */
bool ct_at_keyword(const Parser *parser, const char *word);
bool ct_accept(Parser *parser, const char *text);
void ct_expect(Parser *parser, const char *text);

/* Whether the current token can carry on what came before it, being on the same line or inside brackets. */
bool ct_continues(const Parser *parser);
bool ct_at_on_line(const Parser *parser, const char *text);
bool ct_accept_on_line(Parser *parser, const char *text);
bool ct_at_line_end(const Parser *parser);
bool ct_at_margin(Place place);

void ct_syntax_error(Parser *parser, Place place, const char *format, ...) PRINTF_LIKE(3);

/* Turns an item that was read whole, but is out of place, into an ERROR. */
void ct_mark_broken(Syntax *item);

/* Reports "expected WHAT, but found ...", and suggests one of the words, which end with NULL, if it is close. */
void ct_expected(Parser *parser, const char *what, const char *const *words);

/* Reports the current token as a habit from another language, if it looks like one. */
bool ct_report_habit(Parser *parser);

/* These skip the rest of what is broken, and give an ERROR. The first may leave that to an outer loop, and give the
 * item back. */
Syntax *ct_recover_item(Parser *parser, Place start, Syntax *item);
Syntax *ct_recover_declaration(Parser *parser);

/* Whether the word is one slip from a word that starts a declaration. */
bool ct_is_misspelt_declaration_word(Span word);
bool ct_is_member_word(Span word);

/* Counts a level of the tree, and returns false past the limit. The caller restores `depth`. */
bool ct_nest(Parser *parser);

/* Makes a node that is placed, and starts, at the current token. */
Syntax *ct_syntax(Parser *parser, SyntaxKind kind);

/* These end the node's text with the last token read, and return the node. The second also says where it starts. */
static inline Syntax *ct_finish(const Parser *parser, Syntax *node) {
  node->end = parser->previous_end.offset;
  return node;
}

static inline Syntax *ct_finish_from(const Parser *parser, uint32_t start, Syntax *node) {
  node->start = start;
  return ct_finish(parser, node);
}

const char *ct_token_text(Parser *parser);
/* The text from the place to the last token read. */
const char *ct_text_since(Parser *parser, Place start);
const char *ct_expect_name(Parser *parser, const char *what);

/* Reads a name into a new node of the kind, placed at the name. */
Syntax *ct_parse_named(Parser *parser, SyntaxKind kind, const char *what);
Syntax *ct_parse_heading(Parser *parser, SyntaxKind kind, const char *what); /* Likewise, after a keyword. */

/* "{" { item } "}", with items ended by a line break, ";" or ",". This and the next set the span of each item. */
Syntax *ct_parse_braces(Parser *parser, Syntax *(*parse_item)(Parser *));

/* [ item { "," item } [ "," ] ] close, once the opening bracket has been read. */
Syntax *ct_parse_commas(Parser *parser, const char *close, Syntax *(*parse_item)(Parser *));

/* Reads the rest of a definition with the function, and leaves as much of it compressed as it can. */
Syntax *ct_parse_compressing(Parser *parser, Syntax *definition, Syntax *(*parse_rest)(Parser *, Syntax *));

Syntax *ct_parse_label(Parser *parser);
Syntax *ct_parse_text(Parser *parser);
Syntax *ct_parse_expression(Parser *parser);
Syntax *ct_parse_quantity(Parser *parser);
Syntax *ct_parse_index(Parser *parser);
Syntax *ct_parse_collection(Parser *parser);
Syntax *ct_parse_call_or_name(Parser *parser, const char *what);
Syntax *ct_parse_type(Parser *parser);
Syntax *ct_parse_block(Parser *parser);
Syntax *ct_parse_effects(Parser *parser);
Syntax *ct_parse_let(Parser *parser);
Syntax *ct_parse_attributes(Parser *parser);
Syntax *ct_parse_clause(Parser *parser);
Syntax *ct_parse_listening(Parser *parser);
Syntax *ct_parse_member(Parser *parser);
Syntax *ct_parse_ordering(Parser *parser);
Syntax *ct_parse_removal(Parser *parser);
Syntax *ct_parse_migration(Parser *parser);
Syntax *ct_parse_terrain(Parser *parser);
Syntax *ct_parse_invariant(Parser *parser);
Syntax *ct_parse_test_name(Parser *parser);
Syntax *ct_parse_test(Parser *parser);
Syntax *ct_parse_shared_position(Parser *parser);
const char *ct_parse_word(Parser *parser, const char *what); /* As a position writes one, such as board[red]. */
Syntax *ct_parse_setting(Parser *parser);

#endif
