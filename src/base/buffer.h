/* Growing text. A failed allocation is remembered, so a writer checks once, at its end. */
#ifndef CANTRIP_BASE_BUFFER_H
#define CANTRIP_BASE_BUFFER_H

#include <stdarg.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
  Allocator allocator;
  char *items;
  uint32_t count;
  uint32_t capacity;
  bool failed;
} Buffer;

void ct_buffer_init(Buffer *buffer, const Allocator *allocator);
void ct_buffer_free(Buffer *buffer);

/* Keeps the first `length` bytes, and forgets any failure. */
void ct_buffer_cut(Buffer *buffer, uint32_t length);

/* The terminated text, or NULL if a write failed. */
const char *ct_buffer_text(const Buffer *buffer);

void ct_write_bytes(Buffer *buffer, const char *bytes, size_t length);
void ct_write(Buffer *buffer, const char *text);
void ct_write_integer(Buffer *buffer, int64_t value);
void ct_write_format(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void ct_write_arguments(Buffer *buffer, const char *format, va_list arguments);

/* Whether that many more bytes can be put at the end as it is, and terminated. */
static inline bool ct_has_room(const Buffer *buffer, size_t length) {
  return buffer->capacity - buffer->count > length && !buffer->failed;
}

static inline void ct_write_char(Buffer *buffer, char character) {
  if (!ct_has_room(buffer, 1)) {
    ct_write_bytes(buffer, (const char[]){character}, 1);
    return;
  }
  char *end = buffer->items + buffer->count++;
  end[0] = character; // NOLINT(clang-analyzer-core.NullDereference): a buffer with room has items.
  end[1] = '\0';
}

/* As ct_write, for where speed matters: the compiler turns a literal into a few stores. */
static inline void ct_write_literal(Buffer *buffer, const char *text) {
  size_t length = strlen(text);
  if (UNLIKELY(!ct_has_room(buffer, length))) {
    ct_write_bytes(buffer, text, length);
    return;
  }
  char *end = buffer->items + buffer->count;
  buffer->count += (uint32_t)length;
  memcpy(end, text, length + 1);
}

/* Writes text from outside, with '?' for each control character or broken sequence, so that it stays plain text. */
void ct_write_printable(Buffer *buffer, const char *text, size_t length);

#endif
