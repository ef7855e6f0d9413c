/* Splits a parsed file into pieces, and notes the part that each plays in the tree. */
#include "format/pieces.h"

typedef struct {
  Arena *arena;
  Lexer lexer;
  Token token;           /* The next to be taken, */
  const Syntax *comment; /* and likewise. */
  uint32_t line;         /* Of the last piece. */
  Pieces pieces;
} Splitter;

uint32_t format_width(const Piece *piece) {
  uint32_t width = 0;
  for (size_t i = 0; i < piece->text.length; i++) {
    width += (piece->text.start[i] & 0xC0) != 0x80;
  }
  return width;
}

Span format_comment_text(const Syntax *comment) {
  Span text = {comment->place.source->text + comment->start, comment->end - comment->start};
  while (text.start[text.length - 1] == ' ' || text.start[text.length - 1] == '\t') {
    text.length--;
  }
  return text;
}

static void add_piece(Splitter *splitter, Piece piece, uint32_t line) {
  piece.breaks = (uint8_t)(line - splitter->line < 2 ? line - splitter->line : 2);
  splitter->line = line;
  (void)PUSH_MOVING(splitter->arena, splitter->pieces, piece);
}

/* Moves to the next token, and takes the comments before it. */
static void advance(Splitter *splitter) {
  splitter->token = ct_lex(&splitter->lexer);
  for (; splitter->comment && splitter->comment->start < splitter->token.place.offset;
       splitter->comment = splitter->comment->next) {
    const Syntax *comment = splitter->comment;
    add_piece(splitter, (Piece){.text = format_comment_text(comment), .owner = comment, .is_comment = true},
              comment->place.line);
  }
}

/* Gives the node the tokens before the offset. Returns how many more brackets they open than they close. */
static int take_tokens(Splitter *splitter, const Syntax *node, uint32_t first, uint32_t end) {
  int opened = 0;
  while (splitter->token.kind != TOKEN_END && splitter->token.place.offset < end) {
    Piece piece = {.text = splitter->token.text, .owner = node, .first = first};
    opened += format_opens(&piece) - format_closes(&piece);
    add_piece(splitter, piece, splitter->token.place.line);
    advance(splitter);
  }
  return opened;
}

/* Whether the item is a word and a value, in a block whose values are set in a column. */
static bool is_aligned(const Syntax *block, const Syntax *item) {
  switch (block->kind) {
  case SYNTAX_RULE:
  case SYNTAX_NAMED_TRIGGER:
    return item->kind != SYNTAX_PARAMETER;
  case SYNTAX_INVARIANT:
    return block->b != NULL;
  case SYNTAX_MODIFIER:
    return item->kind == SYNTAX_PARAMETER || item->kind == SYNTAX_REQUIRE || item->kind == SYNTAX_LET;
  case SYNTAX_PACK:
    return item->kind == SYNTAX_VALUE;
  default:
    return false;
  }
}

/* Effects that take several lines are indented as a block, and so stay out of the column. */
static bool joins_column(const Splitter *splitter, const Syntax *item, uint32_t first) {
  bool has_effects = item->kind == SYNTAX_DO || item->kind == SYNTAX_PAY;
  const char *text = item->place.source->text;
  return splitter->pieces.items[first].breaks &&
         !(has_effects && memchr(text + item->start, '\n', item->end - item->start));
}

static void take_node(Splitter *splitter, const Syntax *node) {
  VECTOR(uint32_t) words = {0};
  uint32_t widest = 0;
  uint32_t first = splitter->pieces.count;
  int open = node->kind == SYNTAX_FILE;
  Syntax rest = *node;
  rest.b = node->kind == SYNTAX_FILE ? NULL : rest.b; /* Comments are taken as the tokens pass them. */
  for (const Syntax *child = NULL; (child = ct_take_child(&rest)) != NULL;) {
    open += take_tokens(splitter, node, first, child->start);
    uint32_t start = splitter->pieces.count;
    take_node(splitter, child);
    if (!open || start == splitter->pieces.count) {
      continue;
    }
    splitter->pieces.items[start].starts_item = true;
    if (is_aligned(node, child) && joins_column(splitter, child, start) && PUSH(splitter->arena, words, start)) {
      uint32_t width = format_width(&splitter->pieces.items[start]);
      widest = width > widest ? width : widest;
    }
  }
  take_tokens(splitter, node, first, node->end);
  for (uint32_t i = 0; i < words.count; i++) {
    splitter->pieces.items[words.items[i]].padded = (uint8_t)widest;
  }
}

Pieces format_split(const Syntax *file, Arena *arena) {
  Splitter splitter = {.arena = arena, .lexer = {file->place}, .comment = file->b};
  advance(&splitter);
  take_node(&splitter, file);
  return splitter.pieces;
}
