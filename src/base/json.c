/* A JSON writer. */
#include "base/json.h"

#include <string.h>

/* The number of bytes that a byte gains when it is escaped. */
static uint32_t growth(char byte) {
  if (byte == '"' || byte == '\\' || byte == '\n') {
    return 1;
  }
  return (unsigned char)byte < 0x20 ? 5 : 0;
}

void ct_json_quote_from(Buffer *out, uint32_t start) {
  uint32_t end = out->count;
  for (uint32_t i = start; i < end; i++) {
    if (growth(out->items[i])) {
      ct_write_bytes(out, "     ", growth(out->items[i]));
    }
  }
  ct_write(out, "\"\"");
  if (out->failed) {
    return;
  }
  char *to = out->items + out->count - 1;
  while (end > start) {
    char byte = out->items[--end];
    to -= growth(byte) + 1;
    if (growth(byte) == 5) {
      char escape[] = {'\\', 'u', '0', '0', (char)('0' + (byte >> 4)), "0123456789abcdef"[byte & 15]};
      memcpy(to, escape, sizeof escape);
    } else {
      to[0] = '\\';
      to[growth(byte)] = (char)(byte == '\n' ? 'n' : byte);
    }
  }
  out->items[start] = '"';
}

/* Most strings are short and need no escape. One of those is written in a single pass, and any other not at all. */
static bool write_plain_string(Buffer *out, const char *text) {
  enum { LONGEST = 64 };
  if (!ct_has_room(out, LONGEST + 2)) {
    return false;
  }
  char *to = out->items + out->count;
  uint32_t length = 0;
  for (char byte = *text; length < LONGEST && !growth(byte); byte = text[length]) {
    to[++length] = byte;
  }
  if (text[length]) {
    return false;
  }
  to[0] = to[length + 1] = '"';
  to[length + 2] = '\0';
  out->count += length + 2;
  return true;
}

static void write_string(Buffer *out, const char *text) {
  if (write_plain_string(out, text)) {
    return;
  }
  uint32_t start = out->count;
  ct_write(out, text);
  ct_json_quote_from(out, start);
}

void ct_json_key(Buffer *out, const char *key) {
  ct_json_next(out);
  if (key) {
    write_string(out, key);
    ct_write_char(out, ':');
  }
}

void ct_json_open(Buffer *out, const char *key, char bracket) {
  ct_json_key(out, key);
  ct_write_char(out, bracket);
}

void ct_json_text(Buffer *out, const char *key, const char *text) {
  ct_json_key(out, key);
  if (text) {
    write_string(out, text);
  } else {
    ct_write(out, "null");
  }
}

void ct_json_integer(Buffer *out, const char *key, int64_t value) {
  ct_json_key(out, key);
  ct_write_integer(out, value);
}

void ct_json_bool(Buffer *out, const char *key, bool value) {
  ct_json_key(out, key);
  ct_write(out, value ? "true" : "false");
}
