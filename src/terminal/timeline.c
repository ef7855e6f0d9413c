/* Picks the events of a real-time game that are worth a line, and writes each with its time. */
#include "terminal/timeline.h"

#include <limits.h>

#include "terminal/story.h"

/* Whether the action names nothing but what its move does, as when a played card is discarded. */
static bool is_tidying(const Account *account, const json_t *event) {
  const json_t *root = event;
  const char *name = NULL;
  json_t *value = NULL;
  while (cause_of(account, root)) {
    root = cause_of(account, root);
  }
  /* Where the cause is a tick, the account has not kept it. */
  bool is_within = json_integer_value(json_object_get(root, "cause")) == 0 && json_object_size(fields_of(event)) == 1;
  json_object_foreach(fields_of(root), name, value) {
    if (is_within && json_is_string(value) && !is_player_id(json_string_value(value)) &&
        json_equal(value, json_object_iter_value(json_object_iter(fields_of(event))))) {
      return true;
    }
  }
  return false;
}

/* A timeline has the moves, the other actions, and the pack's own events. The table shows the rest as it happens. */
static bool is_headline(const Scene *scene, const Account *account, const json_t *event) {
  static const char *const shown[] = {"changed",  "moved", "destroyed", "shuffled", "attached",
                                      "detached", "ended", "prepare",   "setup"};
  const json_t *attempted = action_of(scene, event, "_attempt");
  const json_t *done = action_of(scene, event, "");
  for (size_t i = 0; i < COUNT_OF(shown); i++) {
    if (is_type(event, shown[i])) {
      return false;
    }
  }
  if (is_type(event, "created")) {
    return hint_of(scene_zone(scene, field_text(event, "zone")), "lane") != NULL;
  }
  if (attempted || done) {
    bool is_move = json_is_true(json_object_get(attempted ? attempted : done, "move"));
    return is_move == (attempted != NULL) && !is_untold(attempted ? attempted : done) &&
           (is_move || saying_of(scene, event) || !is_tidying(account, event));
  }
  return action_of(scene, event, "_cancelled") ? !cause_of(account, cause_of(account, event))
                                               : !is_untold(declaration_of(scene, event)) &&
                                                     (account->wanted || saying_of(scene, event) || !is_marker(event));
}

static void draw_headline(Scene *scene, const Account *account, const json_t *event) {
  Page *page = &scene->page;
  const json_t *attempted = action_of(scene, event, "_attempt");
  Story story = {scene, account, cause_of(account, event), NULL};
  scene->faces = json_object_get(event, "faces");
  page_style(page, "dim");
  page_format(page, "%6.1fs  ",
              (double)json_integer_value(json_object_get(event, "clock")) / (double)scene_tick_rate(scene));
  page_style(page, "plain");
  page->hang = page_column(page);
  if (is_type(event, "created")) {
    write_reference(scene, field_text(event, "entity"), "");
    write_route(&story, event);
  } else if (action_of(scene, event, "_cancelled")) {
    story.attempt = is_headline(scene, account, story.attempt) ? story.attempt : NULL;
    write_refusal(&story, event, action_of(scene, event, "_cancelled"));
  } else {
    page_style(page, attempted ? "bold" : "plain");
    write_event(scene, event, attempted ? attempted : action_of(scene, event, ""));
  }
  scene->faces = NULL;
  page_clip(page, scene->is_live ? page->width : INT_MAX);
  page_end(page);
}

/* An action is told in the place of its attempt, so that it comes before its results. Returns NULL for no line. */
static const json_t *headline_at(const Scene *scene, const Account *account, size_t index) {
  const json_t *event = event_at(account, index);
  const json_t *action = action_of(scene, event, "_attempt");
  if (!action || is_headline(scene, account, event)) {
    return !action_of(scene, event, "") && is_headline(scene, account, event) ? event : NULL;
  }
  const json_t *outcome = outcome_of(scene, account, index);
  return outcome && is_headline(scene, account, outcome) ? outcome : NULL;
}

void draw_timeline(Scene *scene, const Account *account, size_t first, size_t most) {
  size_t at = account_length(account);
  for (size_t found = 0; at > first && at > account->forgotten && found < most;) {
    found += headline_at(scene, account, --at) != NULL;
  }
  for (; at < account_length(account); at++) {
    const json_t *headline = headline_at(scene, account, at);
    if (headline) {
      draw_headline(scene, account, headline);
    }
  }
}
