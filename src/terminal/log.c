/* Lists the events of an account as they are, each under its cause. */
#include <stdlib.h>

#include "terminal/account.h"

enum { MARGIN = 2, DEEPEST_INDENT = 12 };

static void write_log_fields(Page *page, const json_t *event) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(fields_of(event), name, value) {
    char *dumped = json_is_string(value) ? NULL : json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    page_format(page, " %s=", name);
    page_text(page, json_is_null(value) ? "none" : dumped ? dumped : json_string_value(value));
    free(dumped);
  }
}

void draw_log(Scene *scene, const Account *account, size_t first) {
  Page *page = &scene->page;
  for (size_t i = first > account->forgotten ? first : account->forgotten; i < account_length(account); i++) {
    const json_t *event = event_at(account, i);
    const char *reason = text_at(json_object_get(event, "reason"), "text");
    int depth = 0;
    for (const json_t *cause = cause_of(account, event); cause && depth < DEEPEST_INDENT; depth++) {
      cause = cause_of(account, cause);
    }
    page_indent(page, depth * MARGIN);
    page->hang += 2 * MARGIN;
    page_text(page, text_at(event, "type"));
    write_log_fields(page, event);
    if (*text_at(event, "rule")) {
      page_style(page, "dim");
      page_format(page, "  [%s%s%s]", text_at(event, "rule"), *reason ? ": " : "", reason);
      page_style(page, "plain");
    }
    page_end(page);
  }
}
