/* The input is a file of rules. It has a syntax error, or is formatted, and formatting it again changes nothing. */
#include "format/format.h"
#include "fuzz.h"

void fuzz_format(Span input) {
  Buffer once = new_buffer();
  Buffer twice = new_buffer();
  Buffer errors = new_buffer();
  FormatStatus status = format_rules("fuzz.rules", input, &once, &errors);
  require_plain(ct_buffer_text(&errors));
  REQUIRE(status == (errors.count ? FORMAT_BAD_INPUT : FORMAT_DONE), "it refuses: %s", ct_buffer_text(&errors));
  REQUIRE(status == FORMAT_DONE || once.count == 0, "a refusal leaves a part of a result");
  status = format_rules("fuzz.rules", (Span){ct_buffer_text(&once), once.count}, &twice, NULL);
  REQUIRE(status == FORMAT_DONE && ct_same(ct_buffer_text(&once), ct_buffer_text(&twice)),
          "a second pass turns\n%s\ninto\n%s", ct_buffer_text(&once), ct_buffer_text(&twice));
  ct_buffer_free(&once);
  ct_buffer_free(&twice);
  ct_buffer_free(&errors);
}
