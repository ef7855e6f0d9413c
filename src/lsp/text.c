/* Converts between the server's text and the protocol's: strings, URIs, and positions in UTF-16. */
#include <ctype.h>
#include <stdlib.h>

#include "lsp/session.h"

/* ---- Strings ---- */

Buffer lsp_buffer(const Session *session) {
  return (Buffer){.allocator = session->host->allocator};
}

const char *lsp_keep(Session *session, Buffer *text) {
  const char *kept = ct_arena_text(&session->arena, ct_buffer_text(text), text->count);
  ct_buffer_free(text);
  return kept;
}

static const char *format_text(Session *session, const char *format, va_list arguments) {
  Buffer text = lsp_buffer(session);
  ct_write_arguments(&text, format, arguments);
  return lsp_keep(session, &text);
}

const char *lsp_text(Session *session, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *text = format_text(session, format, arguments);
  va_end(arguments);
  return text;
}

json_t *lsp_fail(Request *request, LspError error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  request->error = error;
  request->message = format_text(request->session, format, arguments);
  va_end(arguments);
  return NULL;
}

json_t *lsp_string(Session *session, Span text) {
  json_t *string = json_stringn(text.start, text.length);
  if (string) {
    return string;
  }
  char *clean = ct_arena_allocate(&session->arena, text.length);
  memcpy(clean, text.start, text.length);
  for (size_t at = 0; at < text.length;) {
    size_t size = ct_decode_utf8(clean + at, text.length - at, &(uint32_t){0});
    if (!size) {
      clean[at] = '?';
    }
    at += size;
  }
  return json_stringn(clean, text.length);
}

const char *lsp_text_at(const json_t *object, const char *key) {
  const json_t *value = json_object_get(object, key);
  const char *text = json_string_value(value);
  return text && strlen(text) == json_string_length(value) ? text : NULL;
}

/* ---- URIs ---- */

const char *lsp_path_in_uri(Session *session, const char *uri) {
  static const char *const starts[] = {"file:///", "file://localhost/", "file:/"};
  const char *at = NULL;
  for (size_t i = 0; i < COUNT_OF(starts) && !at; i++) {
    at = strncmp(uri, starts[i], strlen(starts[i])) == 0 ? uri + strlen(starts[i]) - 1 : NULL;
  }
  if (!at || at[1] == '/' || strstr(at, "%00")) {
    return uri;
  }
  Buffer path = lsp_buffer(session);
  for (; *at; at++) {
    bool is_escape = *at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2]);
    ct_write_char(&path, (char)(is_escape ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at));
    at += is_escape ? 2 : 0;
  }
  return lsp_keep(session, &path);
}

/* Editors differ in what they escape, so an open file keeps the URI that it came with. */
const char *lsp_uri_of(Session *session, const char *path) {
  const Document *document = lsp_find_document(session, path);
  if (document) {
    return document->uri;
  }
  Buffer uri = lsp_buffer(session);
  ct_write(&uri, "file://");
  for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
    ct_write_format(&uri, (*at < 0x80 && isalnum(*at)) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
  }
  return lsp_keep(session, &uri);
}

/* ---- Positions ---- */

static json_int_t number_at(const json_t *object, const char *key) {
  const json_t *number = json_object_get(object, key);
  return json_is_integer(number) ? json_integer_value(number) : -1;
}

bool lsp_is_position(const json_t *position) {
  return number_at(position, "line") >= 0 && number_at(position, "character") >= 0;
}

bool lsp_is_range(const json_t *range) {
  return lsp_is_position(json_object_get(range, "start")) && lsp_is_position(json_object_get(range, "end"));
}

/* The first byte of a character counts for all of it: for two units of UTF-16 if it has four bytes, and else for one.
 */
static uint32_t units_of(char byte) {
  return ((unsigned char)byte & 0xC0) == 0x80 ? 0 : (unsigned char)byte >= 0xF0 ? 2 : 1;
}

static bool ends_line(char byte) {
  return byte == '\n' || byte == '\r';
}

static uint32_t offset_in(Span text, json_int_t line, json_int_t column) {
  size_t at = 0;
  for (; line > 0 && at < text.length; at++) {
    at += strcspn(text.start + at, "\r\n");
    line -= ends_line(text.start[at]);
    at += text.start[at] == '\r' && text.start[at + 1] == '\n';
  }
  for (; at < text.length && !ends_line(text.start[at]) && column >= units_of(text.start[at]); at++) {
    column -= units_of(text.start[at]);
  }
  return (uint32_t)(at < text.length ? at : text.length);
}

uint32_t lsp_offset_in(Span text, const json_t *position) {
  return offset_in(text, number_at(position, "line"), number_at(position, "character"));
}

static bool has_mark(const Document *document) {
  return document && strncmp(ct_buffer_text(&document->text), "\xEF\xBB\xBF", 3) == 0;
}

Place lsp_cursor(const Request *request, const Source *source) {
  json_int_t line = number_at(request->position, "line");
  json_int_t column = number_at(request->position, "character") - (line == 0 && has_mark(request->document));
  return (Place){source, offset_in((Span){source->text, source->length}, line, column), 1};
}

Locator lsp_locator(Session *session, const char *path, const Source *source) {
  return (Locator){.source = source, .indent = has_mark(lsp_find_document(session, path))};
}

static json_t *locate(Locator *locator, uint32_t offset) {
  const char *text = locator->source->text;
  while (locator->offset > offset && text[locator->offset - 1] != '\n') {
    locator->column -= units_of(text[--locator->offset]);
  }
  if (locator->offset > offset) {
    for (uint32_t start = lsp_line_start(locator->source, offset); locator->offset > start;) {
      locator->line -= text[--locator->offset] == '\n';
    }
  }
  for (const char *end = NULL; (end = memchr(text + locator->offset, '\n', offset - locator->offset));) {
    locator->offset = (uint32_t)(end - text) + 1;
    locator->line++;
    locator->column = 0;
  }
  while (locator->offset < offset) {
    locator->column += units_of(text[locator->offset++]);
  }
  return json_pack("{si si}", "line", (int)locator->line, "character",
                   (int)(locator->column + (locator->line ? 0 : locator->indent)));
}

json_t *lsp_range(Locator *locator, uint32_t start, uint32_t end) {
  uint32_t length = locator->source->length;
  json_t *first = locate(locator, start < length ? start : length);
  return json_pack("{so so}", "start", first, "end", locate(locator, end < length ? end : length));
}
