/* A file as a row of pieces, which are its tokens and comments, and the passes over them. It is private to this folder.
 */
#ifndef CANTRIP_FORMAT_PIECES_H
#define CANTRIP_FORMAT_PIECES_H

#include "syntax/syntax.h"

typedef struct {
  Span text;           /* A comment's is without the spaces at its end. */
  const Syntax *owner; /* The innermost node that it lies in. */
  uint32_t first;      /* The index of the owner's first piece. */
  uint32_t column;     /* Where format_lay_out puts it, from 0. */
  uint8_t breaks;      /* The line breaks before it: 2 for any number of blank lines. */
  uint8_t padded;      /* The width that it is padded to, as the word of an aligned clause; or 0. */
  bool is_comment;
  bool starts_item; /* A declaration, or one of the things that a pair of brackets or braces holds. */
} Piece;

typedef VECTOR(Piece) Pieces;

/* In characters. */
uint32_t format_width(const Piece *piece);

/* A test's command is any run of tokens, so its brackets need not match, and count as none. */
static inline bool format_opens(const Piece *piece) {
  return strchr("([{", piece->text.start[0]) && piece->owner->kind != SYNTAX_COMMAND;
}

static inline bool format_closes(const Piece *piece) {
  return strchr(")]}", piece->text.start[0]) && piece->owner->kind != SYNTAX_COMMAND;
}

/* The file was parsed with its comments, and has no error. The pieces are unfit for use once the arena has failed. */
Pieces format_split(const Syntax *file, Arena *arena);

/* Whether a space goes between two tokens on one line. */
bool format_needs_space(const Piece *left, const Piece *right);

/* Gives each piece its column, and takes out the blank lines that part nothing. */
void format_lay_out(Pieces pieces, Arena *arena);

/* Whether two parsed files have the same tokens, comments and tree. If not, the place is where the first differs. */
bool format_means_the_same(const Syntax *before, const Syntax *after, Place *place);

/* Without the spaces at its end. */
Span format_comment_text(const Syntax *comment);

#endif
