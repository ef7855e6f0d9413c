/* What the tests of the formatter share. */
#ifndef CANTRIP_TESTS_FORMATTING_H
#define CANTRIP_TESTS_FORMATTING_H

#include "../unit/support.h"
#include "format/format.h"

void add_formatted_pack_tests(TCase *tests);
void add_refusal_tests(TCase *tests);
void add_style_tests(TCase *tests);

Buffer new_buffer(void);
const char *keep_text(Buffer *text); /* Frees the buffer. */

/* The formatted text, or NULL after a syntax error. Formatting it again must change nothing. */
const char *formatted(const char *name, Span text);

#endif
