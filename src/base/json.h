/* A JSON writer. It places commas by looking at what the buffer ends with. */
#ifndef CANTRIP_BASE_JSON_H
#define CANTRIP_BASE_JSON_H

#include "base/buffer.h"

/* Writes the comma, if one is due, before a value that the caller writes. */
void ct_json_next(Buffer *out);

/* Each of these writes a value, after its key unless the key is NULL. */
void ct_json_open(Buffer *out, const char *key, char bracket);
void ct_json_text(Buffer *out, const char *key, const char *text); /* NULL is written as null. */
void ct_json_integer(Buffer *out, const char *key, int64_t value);
void ct_json_bool(Buffer *out, const char *key, bool value);
void ct_json_key(Buffer *out, const char *key);

/* Turns all that was written since `start` into a JSON string, in place. */
void ct_json_quote_from(Buffer *out, uint32_t start);

#endif
