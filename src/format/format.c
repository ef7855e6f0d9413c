/* Formats one text: parses it, lays it out, writes it, and reads the result back to check it. */
#include "format/format.h"

#include "format/pieces.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A file keeps the line end of its first line, so that a checkout on Windows counts as formatted. */
static const char *line_end_of(Span text) {
  const char *end = text.length ? memchr(text.start, '\n', text.length) : NULL;
  return end && end > text.start && end[-1] == '\r' ? "\r\n" : "\n";
}

/* It stops once the result is too large to be a file of rules. */
static void write_pieces(Buffer *out, Pieces pieces, Span original) {
  const char *line_end = line_end_of(original);
  uint32_t start = out->count;
  uint32_t column = 0;
  ct_write(out, original.length >= 3 && memcmp(original.start, BYTE_ORDER_MARK, 3) == 0 ? BYTE_ORDER_MARK : "");
  for (uint32_t i = 0; i < pieces.count && out->count - start <= MAX_SOURCE_SIZE; i++) {
    const Piece *piece = &pieces.items[i];
    for (int breaks = i ? piece->breaks : 0; breaks > 0; breaks--) {
      ct_write(out, line_end);
      column = 0;
    }
    for (; column < piece->column; column++) {
      ct_write_char(out, ' ');
    }
    ct_write_bytes(out, piece->text.start, piece->text.length);
    column += format_width(piece);
  }
  ct_write(out, pieces.count ? line_end : "");
}

/* Returns NULL if the text has an error, or memory runs out. */
static const Syntax *parse(const char *name, Span text, Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  const Source *source = ct_source_new(arena, name, text.start, text.length);
  const Syntax *file = source ? ct_parse_file(source, true, arena, diagnostics) : NULL;
  return arena->failed || diagnostics->errors ? NULL : file;
}

static FormatStatus refuse_size(const char *name, const char *when, Diagnostics *diagnostics) {
  const Source *source = ct_source_new(diagnostics->arena, name, "", 0);
  ct_error(diagnostics, (Place){source, 0, 1}, "a file of rules can be at most 64 MiB%s; split it", when);
  return FORMAT_BAD_INPUT;
}

/* The status means nothing once the arena has failed. */
static FormatStatus format_and_check(const char *name, Span text, Buffer *out, Diagnostics *diagnostics) {
  Arena *arena = diagnostics->arena;
  if (text.length > MAX_SOURCE_SIZE) {
    return refuse_size(name, "", diagnostics);
  }
  const Syntax *before = parse(name, text, diagnostics);
  if (!before) {
    return FORMAT_BAD_INPUT;
  }
  Pieces pieces = format_split(before, arena);
  format_lay_out(pieces, arena);
  uint32_t start = out->count;
  write_pieces(out, pieces, text);
  ct_arena_resize(arena, pieces.items, 0, 0);
  arena->failed |= out->failed;
  if (arena->failed) {
    return FORMAT_NO_MEMORY;
  }
  Span result = {ct_buffer_text(out) + start, out->count - start};
  if (result.length > MAX_SOURCE_SIZE) {
    return refuse_size(name, ", and formatting would make this one larger", diagnostics);
  }
  if (ct_same_span(result, text)) {
    return FORMAT_DONE;
  }
  Place place = before->place;
  const Syntax *after = parse(name, result, &(Diagnostics){.arena = arena});
  if (after && format_means_the_same(before, after, &place)) {
    return FORMAT_DONE;
  }
  ct_error(diagnostics, place, "formatting would change what this means, so the file was left alone");
  return FORMAT_UNSAFE;
}

FormatStatus format_rules(const char *name, Span text, Buffer *out, Buffer *errors) {
  if (out->failed) {
    return FORMAT_NO_MEMORY;
  }
  Arena arena;
  ct_arena_init(&arena, &out->allocator);
  Diagnostics diagnostics = {.arena = &arena};
  uint32_t start = out->count;
  FormatStatus status = ct_arena_reserve(&arena) ? format_and_check(name, text, out, &diagnostics) : FORMAT_NO_MEMORY;
  status = arena.failed ? FORMAT_NO_MEMORY : status;
  if (status != FORMAT_DONE) {
    ct_buffer_cut(out, start);
  }
  if (errors && status != FORMAT_NO_MEMORY) {
    ct_write_diagnostics(errors, &diagnostics, CANTRIP_TEXT);
  }
  ct_arena_free(&arena);
  return status;
}
