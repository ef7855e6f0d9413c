/* A JSON writer. It places commas by looking at what the buffer ends with. */
#ifndef CANTRIP_BASE_JSON_H
#define CANTRIP_BASE_JSON_H

#include "base/buffer.h"

/* Writes the comma, if one is due, before a value that the caller writes. */
static inline void ct_json_next(Buffer *out) {
  char last = *(out->count ? &out->items[out->count - 1] : "[");
  if (last != '[' && last != '{' && last != ':' && last != ',') {
    ct_write_char(out, ',');
  }
}

/* Each of these writes a value, after its key unless the key is NULL. */
void ct_json_open(Buffer *out, const char *key, char bracket);
void ct_json_text(Buffer *out, const char *key, const char *text); /* NULL is written as null. */
void ct_json_integer(Buffer *out, const char *key, int64_t value);
void ct_json_bool(Buffer *out, const char *key, bool value);
void ct_json_key(Buffer *out, const char *key);

/* Turns all that was written since `start` into a JSON string, in place. */
void ct_json_quote_from(Buffer *out, uint32_t start);

enum { LABEL_BLOCK = 32 };

/* A name that has been prepared for writing often. */
typedef struct {
  const char *text; /* As a key, with its quotes and its colon, in at least LABEL_BLOCK bytes. */
  uint32_t length;
  uint64_t hash; /* Of the name as it is. */
} Label;

/* Writes a label, less some bytes at its end, and no comma. Copying a whole block is quicker than measuring it out. */
static inline void ct_write_label(Buffer *out, const Label *label, uint32_t less) {
  uint32_t length = label->length - less;
  if (UNLIKELY(length > LABEL_BLOCK || !ct_has_room(out, LABEL_BLOCK))) {
    ct_write_bytes(out, label->text, length);
    return;
  }
  char *end = out->items + out->count;
  out->count += length;
  memcpy(end, label->text, LABEL_BLOCK);
  end[length] = '\0';
}

/* What to leave off for a key, for a string, and for a string that is to go on. */
enum { AS_KEY, AS_STRING, AS_OPEN_STRING };

#endif
