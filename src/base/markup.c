/* Escapes text for XML and HTML. */
#include "base/markup.h"

void ct_write_markup_text(Buffer *out, const char *text, size_t length) {
  for (size_t at = 0; at < length;) {
    size_t plain = strcspn(text + at, "&<>\"\n");
    plain = plain < length - at ? plain : length - at;
    ct_write_printable(out, text + at, plain);
    at += plain;
    if (at < length) {
      char special = text[at++];
      ct_write(out, special == '&'   ? "&amp;"
                    : special == '<' ? "&lt;"
                    : special == '>' ? "&gt;"
                    : special == '"' ? "&quot;"
                                     : "\n");
    }
  }
}
