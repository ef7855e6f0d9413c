/* Text in XML and HTML. */
#ifndef CANTRIP_BASE_MARKUP_H
#define CANTRIP_BASE_MARKUP_H

#include "base/buffer.h"

/* As ct_write_printable, for use within an element or double quotes. It keeps line breaks, and needs a text that is
 * terminated somewhere. */
void ct_write_markup_text(Buffer *out, const char *text, size_t length);

#endif
