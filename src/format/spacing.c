/* Says which neighbours on a line have a space between them. */
#include "format/pieces.h"

/* `symbols` are single characters. */
static bool is_symbol(const Piece *piece, const char *symbols) {
  return piece->text.length == 1 && strchr(symbols, piece->text.start[0]);
}

/* The parser keeps some runs of tokens as text, to be read later as words: a test's command, a rule's id, or a word of
 * a position such as board[red]. A space there may change the meaning. */
static bool is_within_text(const Piece *left, const Piece *right) {
  if (left->owner != right->owner) {
    return false;
  }
  switch (left->owner->kind) {
  case SYNTAX_COMMAND:
  case SYNTAX_HIDDEN:
  case SYNTAX_NAME:
    return true;
  case SYNTAX_ITEM:
  case SYNTAX_SETTING:
    return is_symbol(left, "-/[") || is_symbol(right, "/[]");
  default:
    return false;
  }
}

static bool starts_its_owner(const Piece *piece) {
  return piece->text.start == piece->owner->place.source->text + piece->owner->start;
}

bool format_needs_space(const Piece *left, const Piece *right) {
  if (is_within_text(left, right)) {
    return left->text.start + left->text.length != right->text.start;
  }
  if (is_symbol(left, "([.@") || is_symbol(right, ")].,;%") || ct_span_is(left->text, "..") ||
      ct_span_is(right->text, "..")) {
    return false;
  }
  if (is_symbol(left, "-") && left->owner->kind == SYNTAX_UNARY) {
    return false;
  }
  if (is_symbol(right, ":")) {
    return ct_syntax_has(right->owner, HOLDS_MEMBERS); /* Before a parent, but not before a type. */
  }
  if (is_symbol(right, "([")) {
    return starts_its_owner(right); /* A group or a list does, but arguments and an index do not. */
  }
  return !(is_symbol(left, "{") && is_symbol(right, "}"));
}
