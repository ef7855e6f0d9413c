/* Writes what an explorer has found as JUnit XML, with a test case for each property. */
#include "base/markup.h"
#include "explore/explorer.h"

/* The index is that of ct_property_at. An invariant may have the name of a built-in property. */
static bool is_of_property(const Explorer *explorer, const Finding *finding, uint32_t index) {
  const Verdict *verdict = &finding->verdict;
  const char *name = ct_property_at(explorer, index);
  bool is_built_in = index < BUILT_IN_PROPERTY_COUNT;
  return is_built_in == (verdict->property != PROPERTY_CUSTOM) && ct_same(verdict->name, name);
}

static const Finding *first_finding(const Explorer *explorer, uint32_t index, bool is_failure) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    if (is_of_property(explorer, &explorer->findings.items[i], index) &&
        ct_is_failure(&explorer->findings.items[i]) == is_failure) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

static void write_case_body(Buffer *out, const Explorer *explorer, uint32_t index, bool is_failure) {
  const Finding *first = first_finding(explorer, index, is_failure);
  if (!first) {
    return;
  }
  Buffer text = {.allocator = out->allocator};
  for (const Finding *finding = first; finding < explorer->findings.items + explorer->findings.count; finding++) {
    if (is_of_property(explorer, finding, index) && ct_is_failure(finding) == is_failure) {
      ct_write(&text, text.count ? "\n" : "");
      ct_write_finding(&text, explorer, finding);
    }
  }
  ct_write(out, is_failure ? "<failure message=\"" : "<system-out>");
  if (is_failure) {
    ct_write_markup_text(out, first->verdict.message.items, strcspn(first->verdict.message.items, "\n"));
    ct_write(out, "\">");
  }
  ct_write_markup_text(out, text.items, text.count);
  ct_write(out, is_failure ? "</failure>" : "</system-out>");
  out->failed |= text.failed;
  ct_buffer_free(&text);
}

void ct_write_junit(Buffer *out, const Explorer *explorer) {
  unsigned tests = 0;
  unsigned failures = 0;
  unsigned skipped = 0;
  for (const char *name = NULL; (name = ct_property_at(explorer, tests)) != NULL; tests++) {
    failures += first_finding(explorer, tests, true) != NULL;
    skipped += ct_is_skipped(explorer, name);
  }
  ct_write_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "<testsuite name=\"%s\" tests=\"%u\" failures=\"%u\" errors=\"0\" skipped=\"%u\">\n",
                  explorer->pack->id, tests, failures, skipped);
  for (uint32_t i = 0; i < tests; i++) {
    const char *name = ct_property_at(explorer, i);
    ct_write_format(out, "<testcase classname=\"%s\" name=\"%s\">%s", explorer->pack->id, name,
                    ct_is_skipped(explorer, name) ? "<skipped/>" : "");
    write_case_body(out, explorer, i, true);
    write_case_body(out, explorer, i, false);
    ct_write(out, "</testcase>\n");
  }
  ct_write(out, "</testsuite>\n</testsuites>\n");
}
