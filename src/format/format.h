/* Lays out a file of rules in the one style: all that other folders may use of this one. */
#ifndef CANTRIP_FORMAT_FORMAT_H
#define CANTRIP_FORMAT_FORMAT_H

#include "base/buffer.h"
#include "base/text.h"

typedef enum {
  FORMAT_DONE,
  FORMAT_BAD_INPUT, /* It has a syntax error, or is too large. */
  FORMAT_UNSAFE,    /* The result would not have meant the same. */
  FORMAT_NO_MEMORY
} FormatStatus;

/* Appends the formatted text to `out`, whose allocator it works with. The text is a whole file as it was saved, and the
 * result keeps its byte-order mark and its kind of line end.
 *
 * If it refuses, `out` is as it was, and `errors` gets the reasons as `cantrip check` prints them, under the name.
 * `errors` may be NULL. */
FormatStatus format_rules(const char *name, Span text, Buffer *out, Buffer *errors);

#endif
