/* Gives each piece its column: indents the lines, pads aligned clauses, and lines up the comments that end lines. */
#include "format/pieces.h"

/* Nothing is lined up beyond FARTHEST, so that one long line cannot make all those after it long too. */
enum { STEP = 2, FARTHEST = 100 };

/* The file, or a pair of brackets or braces that is open. */
typedef struct {
  uint32_t inside;    /* The indent of a line that starts an item, */
  uint32_t outside;   /* and of one that starts with the closing bracket. */
  uint32_t item_line; /* The indent of the line on which the latest item started. */
  uint32_t margin;    /* What the rest of that item is indented from. */
} Level;

typedef struct {
  Pieces pieces;
  VECTOR(Level) outer;
  Level level;
  uint32_t indent; /* Of the current line. */
} Layout;

static uint32_t end_of(const Piece *piece) {
  return piece->column + format_width(piece);
}

static bool is_operator(const Piece *piece) {
  return piece->owner->kind == SYNTAX_BINARY || piece->owner->kind == SYNTAX_WHERE;
}

static bool is_attribute(const Piece *piece) {
  SyntaxKind kind = piece->owner->kind;
  return kind == SYNTAX_SIGHT || kind == SYNTAX_HINT || kind == SYNTAX_ORDER || kind == SYNTAX_PHRASE;
}

/* The piece that a line which carries on an expression starts under, or NULL. */
static const Piece *anchor_of(const Layout *layout, const Piece *previous, const Piece *piece) {
  const Piece *start = &layout->pieces.items[piece->first];
  if (start != piece && (is_operator(piece) || piece->owner->kind == SYNTAX_CHOICE)) {
    return start;
  }
  if (previous->owner == piece->owner && previous->text.start[0] == '"' && piece->text.start[0] == '"') {
    return start;
  }
  return is_operator(previous) ? &layout->pieces.items[previous->first] : NULL;
}

/* For a token that starts a line. */
static uint32_t indent_of(Layout *layout, const Piece *previous, const Piece *piece) {
  Level *level = &layout->level;
  if (format_closes(piece)) {
    return level->outside;
  }
  if (!previous || piece->starts_item || piece->owner->kind == SYNTAX_FILE) {
    return level->inside;
  }
  if (ct_span_is(piece->text, "{") || (ct_span_is(piece->text, "else") && piece->owner->kind == SYNTAX_IF)) {
    return level->item_line;
  }
  const Piece *anchor = anchor_of(layout, previous, piece);
  if (anchor && anchor->column <= FARTHEST) {
    return anchor->column;
  }
  if (ct_is_one_of(previous->text, "= :") && level->margin <= FARTHEST) {
    return level->margin += STEP;
  }
  return level->margin + (is_attribute(piece) ? 2 * STEP : STEP); /* Twice, to stand apart from the body below. */
}

/* For a token that follows another on its line. */
static uint32_t column_after(const Piece *previous, const Piece *piece) {
  uint32_t end = end_of(previous);
  return previous->padded ? previous->column + previous->padded + 1 : end + format_needs_space(previous, piece);
}

/* What follows a bracket on its line sets the column of the items below. Otherwise they are indented by a step. */
static Level level_within(const Layout *layout, const Piece *bracket) {
  const Piece *next = bracket + 1;
  uint32_t outside = ct_span_is(bracket->text, "{") ? layout->level.item_line : layout->indent;
  uint32_t column = next->breaks || next->is_comment ? UINT32_MAX : column_after(bracket, next);
  uint32_t inside = column <= FARTHEST ? column : outside + STEP;
  return (Level){.inside = inside, .outside = outside, .item_line = inside, .margin = inside};
}

static void place_token(Layout *layout, const Piece *previous, Piece *piece) {
  if (piece->breaks || !previous) {
    piece->column = layout->indent = indent_of(layout, previous, piece);
  } else {
    piece->column = column_after(previous, piece);
    layout->level.margin = previous->padded ? piece->column : layout->level.margin;
  }
  if (piece->starts_item) {
    layout->level.item_line = layout->indent;
    layout->level.margin = layout->level.inside;
  }
}

/* A comment on a line of its own is indented as the next line of code, but stays inside a block that ends there. */
static void place_comments(Piece *first, const Piece *end, uint32_t indent) {
  for (Piece *comment = first; comment < end; comment++) {
    comment->column = comment->breaks ? indent : end_of(comment - 1) + 1;
  }
}

/* Comments that end neighbouring lines of one indent start in one column. */
static void align_comments(Pieces pieces) {
  uint32_t run = 0; /* The first piece of those lines. */
  uint32_t column = 0;
  for (uint32_t start = 0, end = 0; run < pieces.count; start = end) {
    for (end = start + 1; end < pieces.count && !pieces.items[end].breaks;) {
      end++;
    }
    const Piece *last = end - start > 1 ? &pieces.items[end - 1] : NULL;
    bool has_comment = last && last->is_comment && last->column <= FARTHEST;
    if (!has_comment || pieces.items[start].breaks > 1 || pieces.items[start].column != pieces.items[run].column) {
      for (; run < start; run++) {
        pieces.items[run].column = pieces.items[run].is_comment ? column : pieces.items[run].column;
      }
      run = has_comment ? start : end;
      column = 0;
    }
    column = has_comment && last->column > column ? last->column : column;
  }
}

void format_lay_out(Pieces pieces, Arena *arena) {
  Layout layout = {.pieces = pieces};
  const Piece *previous = NULL; /* The last token. */
  uint32_t placed = 0;
  for (uint32_t i = 0; i < pieces.count && !arena->failed; i++) {
    Piece *piece = &pieces.items[i];
    if (i == 0 || (piece->breaks && (format_closes(piece) || format_opens(piece - 1)))) {
      piece->breaks = 1;
    }
    if (piece->is_comment) {
      continue;
    }
    place_token(&layout, previous, piece);
    place_comments(&pieces.items[placed], piece, format_closes(piece) ? layout.level.inside : piece->column);
    if (format_opens(piece) && i + 1 < pieces.count && PUSH(arena, layout.outer, layout.level)) {
      layout.level = level_within(&layout, piece);
    } else if (format_closes(piece) && layout.outer.count) {
      layout.level = layout.outer.items[--layout.outer.count];
    }
    previous = piece;
    placed = i + 1;
  }
  if (pieces.count) {
    place_comments(&pieces.items[placed], &pieces.items[pieces.count], 0);
    align_comments(pieces);
  }
}
