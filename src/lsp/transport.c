/* Reads and writes messages, each of which is a header that gives its length and then that much JSON. */
#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "lsp/session.h"

enum { CHUNK_SIZE = 1 << 16, MAX_HEADER_SIZE = 1 << 12, MAX_MESSAGE_SIZE = 1 << 28 };

static const char LENGTH_FIELD[] = "Content-Length:";

static Span unread(const Session *session) {
  return (Span){ct_buffer_text(&session->input) + session->taken, session->input.count - session->taken};
}

/* Returns false at the end of the input. */
static bool read_more(Session *session) {
  if (session->taken) {
    Span rest = unread(session);
    memmove(session->input.items, rest.start, rest.length);
    ct_buffer_cut(&session->input, (uint32_t)rest.length);
    session->taken = 0;
  }
  char chunk[CHUNK_SIZE];
  ssize_t count = -1;
  do {
    poll(&(struct pollfd){.fd = session->host->input, .events = POLLIN}, 1, -1);
    count = read(session->host->input, chunk, sizeof chunk);
  } while (count < 0 && (errno == EINTR || errno == EAGAIN));
  ct_write_bytes(&session->input, chunk, count > 0 ? (size_t)count : 0);
  return count > 0;
}

bool lsp_has_input(Session *session, int milliseconds) {
  return unread(session).length ||
         poll(&(struct pollfd){.fd = session->host->input, .events = POLLIN}, 1, milliseconds) > 0;
}

/* Gives just the end of a line that is too long for a header. */
static bool read_line(Session *session, Span *line) {
  const char *end = NULL;
  while (!(end = memchr(unread(session).start, '\n', unread(session).length))) {
    session->taken = unread(session).length > MAX_HEADER_SIZE ? session->input.count - MAX_HEADER_SIZE : session->taken;
    if (!read_more(session)) {
      return false;
    }
  }
  *line = (Span){unread(session).start, (size_t)(end - unread(session).start)};
  session->taken += (uint32_t)line->length + 1;
  return true;
}

/* The field is looked for all along the line, so that the server finds its feet after a message of the wrong length. */
static bool read_length(Span line, uint64_t *length) {
  size_t size = strlen(LENGTH_FIELD);
  for (size_t i = 0; i + size <= line.length; i++) {
    if (strncasecmp(line.start + i, LENGTH_FIELD, size) == 0) {
      Span rest = {line.start + i + size, line.length - i - size};
      return ct_parse_unsigned(ct_next_word(&rest), length);
    }
  }
  return false;
}

static bool skip(Session *session, uint64_t length) {
  while (unread(session).length < length) {
    length -= unread(session).length;
    session->taken = session->input.count;
    if (!read_more(session)) {
      return false;
    }
  }
  session->taken += (uint32_t)length;
  return true;
}

/* Whether this is the escape of half a surrogate pair, whose second digit is among those given. */
static bool is_half(const char *at, const char *end, const char *digits) {
  return end - at >= 6 && strncmp(at, "\\u", 2) == 0 && (at[2] == 'd' || at[2] == 'D') && at[3] &&
         strchr(digits, at[3]);
}

/* A buffer can hold a stray byte or half a pair, which JSON cannot. To refuse that change would leave the server with
 * another text than the editor's. So each becomes a control character, which takes one column and is an error in rules.
 */
static void replace_broken_characters(char *at, const char *end) {
  static const char high[] = "89abAB";
  static const char low[] = "cdefCDEF";
  while (at < end) {
    size_t size = *at == '\\'                 ? 2
                  : (unsigned char)*at < 0x80 ? 1
                                              : ct_decode_utf8(at, (size_t)(end - at), &(uint32_t){0});
    if (!size) {
      *at = '\x7F';
    } else if (size == 2 && is_half(at, end, high) && is_half(at + 6, end, low)) {
      size = 12;
    } else if (size == 2 && (is_half(at, end, high) || is_half(at, end, low))) {
      memcpy(at + 2, (char[]){'0', '0', '7', 'f'}, 4);
    }
    at += size;
  }
}

FrameStatus lsp_read_frame(Session *session, Span *body) {
  uint64_t length = 0;
  bool has_length = false;
  bool has_header = false;
  for (bool is_blank = false; !is_blank || !has_header; has_header |= !is_blank) {
    Span line;
    if (!read_line(session, &line)) {
      return FRAME_END;
    }
    is_blank = !line.length || ct_span_is(line, "\r");
    has_length |= read_length(line, &length);
  }
  if (!has_length || length > MAX_MESSAGE_SIZE) {
    *body = ct_span(has_length ? "a message has at most 256 MiB" : "a message starts with 'Content-Length: N'");
    return !has_length || skip(session, length) ? FRAME_MALFORMED : FRAME_END;
  }
  while (unread(session).length < length) {
    if (!read_more(session)) {
      return FRAME_END;
    }
  }
  *body = (Span){unread(session).start, length};
  replace_broken_characters(session->input.items + session->taken, body->start + length);
  session->taken += (uint32_t)length;
  return FRAME_READ;
}

void lsp_send(Session *session, json_t *message) {
  json_object_set_new(message, "jsonrpc", json_string("2.0"));
  char *text = json_dumps(message, JSON_COMPACT);
  FILE *output = session->host->output;
  session->has_ended |=
      !text || fprintf(output, "%s %zu\r\n\r\n%s", LENGTH_FIELD, strlen(text), text) < 0 || fflush(output) != 0;
  free(text);
  json_decref(message);
}

void lsp_notify(Session *session, const char *method, json_t *parameters) {
  lsp_send(session, json_pack("{ss so}", "method", method, "params", parameters));
}

json_t *lsp_notice(Session *session, const char *text) {
  Buffer plain = lsp_buffer(session);
  for (; *text; text++) {
    ct_write_char(&plain, *text);
    ct_write(&plain, text[0] == ']' && text[1] == '(' ? " " : "");
  }
  return lsp_string(session, ct_span(lsp_keep(session, &plain)));
}

void lsp_show(Session *session, Severity severity, const char *text) {
  lsp_notify(session, "window/showMessage",
             json_pack("{si so}", "type", severity, "message", lsp_notice(session, text)));
}
