/* Reads the text round a place, which may be half written: its word, its declaration, its nodes and its brackets. */
#include "lsp/session.h"

enum { MAX_OPENINGS = 200 }; /* The parser takes no more. */

/* ---- Words and lines ---- */

bool lsp_is_name_byte(char byte) {
  return (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || (byte >= '0' && byte <= '9') || byte == '_' ||
         (unsigned char)byte >= 0x80;
}

uint32_t lsp_line_start(const Source *source, uint32_t offset) {
  while (offset > 0 && source->text[offset - 1] != '\n') {
    offset--;
  }
  return offset;
}

uint32_t lsp_line_end(const Source *source, uint32_t offset) {
  const char *end = memchr(source->text + offset, '\n', source->length - offset);
  return end ? (uint32_t)(end - source->text) : source->length;
}

Span lsp_word_at(Place place) {
  const char *start = place.source->text + place.offset;
  const char *end = start;
  while (start > place.source->text && lsp_is_name_byte(start[-1])) {
    start--;
  }
  while (lsp_is_name_byte(*end)) {
    end++;
  }
  return (Span){start, (size_t)(end - start)};
}

/* ---- Declarations and their nodes ---- */

/* Not every line at the margin does, since a body need not be indented. What could also be a member counts only after
 * a gap or a comment. */
static bool starts_declaration(const Source *source, uint32_t line) {
  if (!lsp_is_name_byte(source->text[line])) {
    return false;
  }
  Lexer lexer = {{source, line, 1}};
  Token first = ct_lex(&lexer);
  Token second = ct_lex(&lexer);
  if (second.starts_line || (second.kind != TOKEN_NAME && second.kind != TOKEN_STRING)) {
    return false;
  }
  if (ct_is_one_of(first.text, "const modifier on remove replace rule timer trigger")) {
    return line < 2 || source->text[line - 2] == '\n' || source->text[lsp_line_start(source, line - 1)] == '/';
  }
  return ct_is_declaration_word(first.text) || ct_is_one_of(first.text, "migration order position stream") ||
         (!ct_is_one_of(first.text, "do else for given if let repeat while") &&
          ct_is_one_of(ct_lex(&lexer).text, "{ : @"));
}

Span lsp_declaration_round(Place place) {
  const Source *source = place.source;
  uint32_t start = lsp_line_start(source, place.offset);
  uint32_t end = lsp_line_end(source, place.offset);
  while (start > 0 && !starts_declaration(source, start)) {
    start = lsp_line_start(source, start - 1);
  }
  while (end < source->length && !starts_declaration(source, end + 1)) {
    end = lsp_line_end(source, end + 1);
  }
  return (Span){source->text + start, end - start};
}

Syntax *lsp_parse(Arena *arena, const Source *source) {
  return ct_parse_file(source, false, arena, &(Diagnostics){.arena = arena});
}

Nest lsp_nest_in(const Syntax *file, uint32_t offset) {
  Nest nest = {.node = file};
  Syntax rest = *file;
  for (const Syntax *child = NULL; (child = ct_take_child(&rest)) != NULL;) {
    if (child->start <= offset && offset < child->end) {
      nest = (Nest){child, nest.node, nest.declaration ? nest.declaration : child, 0};
      rest = *child;
    }
  }
  return nest;
}

Nest lsp_nest_at(Session *session, Place place) {
  Span text = lsp_declaration_round(place);
  Source *part = ct_arena_allocate(&session->arena, sizeof *part);
  *part = (Source){.name = "", .text = ct_arena_text(&session->arena, text.start, text.length)};
  part->length = (uint32_t)text.length;
  uint32_t base = (uint32_t)(text.start - place.source->text);
  Nest nest = lsp_nest_in(lsp_parse(&session->arena, part), place.offset - base);
  nest.base = base;
  return nest;
}

bool lsp_is_declared_at(const Nest *nest, Place place) {
  const Syntax *node = nest->node;
  const Syntax *parent = nest->parent;
  if (!parent || nest->base + node->place.offset != place.offset) {
    return false;
  }
  bool lists_names = parent->kind == SYNTAX_ENUM || parent->kind == SYNTAX_EXTEND_ENUM ||
                     (parent->kind == SYNTAX_TERRAIN && node != parent->b) ||
                     (parent->kind == SYNTAX_QUANTIFY && node == parent->a);
  return ct_syntax_has(node, DECLARES_NAME) || (node->kind == SYNTAX_NAME && lists_names);
}

/* ---- Brackets ---- */

/* Closes the innermost opening with that closer, and all that were left open within it. */
static void close_to(Openings *openings, char closer) {
  for (uint32_t i = openings->count; i > 0; i--) {
    if (openings->items[i - 1].closer == closer) {
      openings->count = i - 1;
      return;
    }
  }
}

static char closer_of(const char *at, bool is_in_text) {
  static const char pairs[] = "()[]{}\"\"";
  const char *pair = *at ? strchr(pairs, *at) : NULL;
  if (is_in_text) {
    return *at == '{' ? '}' : '\0';
  }
  return (char)(at[0] == '/' && at[1] == '/' ? '\n' : pair && (pair - pairs) % 2 == 0 ? pair[1] : '\0');
}

Openings lsp_openings_at(Session *session, Place place) {
  const char *text = place.source->text;
  Openings openings = {0};
  bool is_in_text = false;
  for (uint32_t at = (uint32_t)(lsp_declaration_round(place).start - text); at < place.offset; at++) {
    Opening *innermost = openings.count ? &openings.items[openings.count - 1] : &(Opening){0};
    char closer = closer_of(text + at, is_in_text);
    if (text[at] == innermost->closer && openings.count) {
      is_in_text &= text[at] != '"';
      openings.count--;
    } else if (is_in_text && (text[at] == '\n' || text[at] == '"')) {
      is_in_text = false;
      close_to(&openings, '"');
    } else if (is_in_text && text[at + 1] != '\n' && (text[at] == '\\' || (text[at] == '{' && text[at + 1] == '{'))) {
      at++;
    } else if (closer && innermost->closer != '\n' && openings.count < MAX_OPENINGS) {
      is_in_text |= closer == '"';
      (void)PUSH(&session->arena, openings, ((Opening){closer, at, 0}));
    } else if (text[at] == '}' && !is_in_text && innermost->closer != '\n') {
      close_to(&openings, '}');
    } else {
      innermost->commas += text[at] == ',';
    }
  }
  return openings;
}
