/* Finishes half-written code at the cursor in any way that parses, so that the checker can say what fits there. */
#include "lsp/requests/names.h"

/* Each try parses the declaration again. */
enum { MAX_CLOSED_IN_PLACE = 3, MAX_DECLARATION_SIZE = 1 << 16 };

/* What may still have to follow a name, or the brackets round it. */
static const char *const ENDINGS[] = {"", " 0", " {}", " = 0", ": 0", " then 0 else 0", " else 0", " \"\"", " x {}"};

typedef struct {
  Span before; /* These two are the declaration's text on each side of the word. */
  Span after;
  Openings openings;
} Site;

/* The closers of the openings from the one at `first` inwards. The ending goes before the first brace of a block. */
static void write_closers(Buffer *out, const Site *site, uint32_t first, const char *ending) {
  for (uint32_t i = site->openings.count; i > first; i--) {
    const Opening *opening = &site->openings.items[i - 1];
    bool is_placeholder = i > 1 && opening[-1].closer == '"';
    if (opening->closer == '}' && !is_placeholder) {
      ct_write(out, ending);
      ending = "";
    }
    ct_write_char(out, opening->closer);
  }
  ct_write(out, ending);
}

/* Each item in the braces of these starts with a keyword. */
static bool has_only_keywords(const Syntax *node) {
  return node->kind == SYNTAX_RULE || node->kind == SYNTAX_NAMED_TRIGGER || node->kind == SYNTAX_ACTION ||
         node->kind == SYNTAX_TEST || node->kind == SYNTAX_POLICY;
}

static Nest nest_in_text(Arena *arena, const Buffer *text, size_t offset) {
  return lsp_nest_in(lsp_parse(arena, ct_source_new(arena, "", text->items, text->count)), (uint32_t)offset);
}

static bool parses(const Site *site, const Buffer *text) {
  Arena arena;
  ct_arena_init(&arena, &text->allocator);
  Nest nest = nest_in_text(&arena, text, site->before.length);
  bool is_sound = nest.parent && (nest.node->kind != SYNTAX_ERROR ||
                                  (nest.node->start == site->before.length && has_only_keywords(nest.parent)));
  ct_arena_free(&arena);
  return is_sound;
}

/* Tries each ending inside the brackets and outside them, with the rest of the declaration cut by so many bytes. */
static bool try_endings(const Site *site, uint32_t first_closed, size_t cut, Buffer *text) {
  size_t outer_endings = first_closed < site->openings.count ? COUNT_OF(ENDINGS) : 1;
  for (size_t i = 0; i < COUNT_OF(ENDINGS) * outer_endings; i++) {
    ct_buffer_cut(text, 0);
    ct_write_bytes(text, site->before.start, site->before.length);
    ct_write_format(text, MADE_UP_NAME "%s", ENDINGS[i / outer_endings]);
    write_closers(text, site, first_closed, ENDINGS[i % outer_endings]);
    ct_write_bytes(text, site->after.start + cut, site->after.length - cut);
    if (parses(site, text)) {
      return true;
    }
  }
  return false;
}

/* It keeps as much as it can of what follows, since a kind's later fields are in scope too. */
static bool try_repairs(const Site *site, Place start, uint32_t end, Buffer *text) {
  uint32_t count = site->openings.count;
  uint32_t on_line = count;
  while (on_line > 0 && site->openings.items[on_line - 1].offset >= lsp_line_start(start.source, start.offset)) {
    on_line--;
  }
  for (uint32_t first = count + 1; first-- > on_line && count - first <= MAX_CLOSED_IN_PLACE;) {
    if (try_endings(site, first, 0, text)) {
      return true;
    }
  }
  return try_endings(site, on_line, lsp_line_end(start.source, end) - end, text) ||
         try_endings(site, 0, site->after.length, text);
}

Repair lsp_repair(Session *session, Place start, uint32_t end) {
  const Source *source = start.source;
  Span declaration = lsp_declaration_round(start);
  uint32_t first = (uint32_t)(declaration.start - source->text);
  uint32_t last = first + (uint32_t)declaration.length;
  Site site = {
      {declaration.start, start.offset - first}, {source->text + end, last - end}, lsp_openings_at(session, start)};
  bool is_prose = site.openings.count && strchr("\"\n", site.openings.items[site.openings.count - 1].closer);
  Repair repair = {0};
  Buffer text = lsp_buffer(session);
  if (!is_prose && declaration.length <= MAX_DECLARATION_SIZE && try_repairs(&site, start, end, &text)) {
    repair.text.length = source->length - declaration.length + text.count;
    char *whole = ct_arena_allocate(&session->arena, repair.text.length + 1);
    memcpy(whole, source->text, first);
    memcpy(whole + first, text.items, text.count);
    memcpy(whole + first + text.count, source->text + last, source->length - last);
    repair.text.start = whole;
    repair.nest = nest_in_text(&session->arena, &text, site.before.length);
    repair.nest.base = first;
  }
  ct_buffer_free(&text);
  return repair;
}
