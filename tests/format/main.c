/* Runs the tests of the formatter. CK_RUN_CASE=style runs one topic. */
#include "formatting.h"

Buffer new_buffer(void) {
  return (Buffer){.allocator = ct_allocator(NULL, NULL)};
}

const char *keep_text(Buffer *text) {
  const char *kept = memcpy(keep_memory(text->count + 1), ct_buffer_text(text), text->count + 1);
  ct_buffer_free(text);
  return kept;
}

static const char *formatted_once(const char *name, Span text) {
  Buffer out = new_buffer();
  Buffer errors = new_buffer();
  FormatStatus status = format_rules(name, text, &out, &errors);
  const char *result = keep_text(&out);
  const char *reasons = keep_text(&errors);
  REQUIRE(status == (*reasons ? FORMAT_BAD_INPUT : FORMAT_DONE), "%s", reasons);
  return status == FORMAT_DONE ? result : NULL;
}

const char *formatted(const char *name, Span text) {
  const char *result = formatted_once(name, text);
  if (result) {
    ASSERT_SAME(formatted_once(name, ct_span(result)), result);
  }
  return result;
}

static const TestTopic TOPICS[] = {
    {"packs", add_formatted_pack_tests},
    {"refusals", add_refusal_tests},
    {"style", add_style_tests},
};

int main(void) {
  return run_topics(TOPICS, LENGTH_OF(TOPICS));
}
