/* A JSON writer. */
#include "base/json.h"

#include <string.h>

void ct_json_next(Buffer *out) {
  if (out->count && !strchr("[{:,", out->items[out->count - 1])) {
    ct_write_char(out, ',');
  }
}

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
    ct_write_bytes(out, "     ", growth(out->items[i]));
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

static void write_string(Buffer *out, const char *text) {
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
