/* Writes a move and its clauses, joining those that go together. */
#include "terminal/story.h"

enum { MARGIN = 2, MOST_NAMED = 6 };

static void write_change(Scene *scene, const json_t *event) {
  const json_t *field = changed_field(scene, event);
  const json_t *before = json_object_get(fields_of(event), "old");
  const json_t *after = json_object_get(fields_of(event), "new");
  page_text(&scene->page, json_is_false(after) ? "no longer " : json_is_null(after) ? "no " : "");
  write_label(scene, field, field_text(event, "field"));
  if (json_is_boolean(after) || json_is_null(after)) {
    return;
  }
  page_text(&scene->page, " ");
  if (json_is_integer(before) && !ct_same(field_text(event, "entity"), "game")) {
    write_value(scene, before, "");
    page_text(&scene->page, " -> ");
  }
  write_value(scene, after, text_at(field, "type"));
}

void write_route(Story *story, const json_t *event) {
  Scene *scene = story->scene;
  const char *from = field_text(event, "from");
  const char *to = field_text(event, is_type(event, "moved") ? "to" : "zone");
  bool has_origin = *from && !is_hidden_zone(scene, event, "from") && !is_subject(story, field_text(event, "entity"));
  bool is_put_away = is_hidden_zone(scene, event, "to");
  if (has_origin) {
    page_text(&scene->page, is_put_away ? " out of " : " from ");
    write_reference(scene, from, "");
  }
  if (is_put_away) {
    page_text(&scene->page, has_origin ? "" : " put away");
    return;
  }
  if (is_type(event, "destroyed") || !*to) {
    page_text(&scene->page, " gone");
    return;
  }
  page_text(&scene->page, is_type(event, "created") ? " added to " : " to ");
  if (has_origin && strchr(to, '.') && strncmp(from, to, strcspn(to, ".") + 1) == 0) {
    write_label(scene, scene_zone(scene, to), strchr(to, '.') + 1);
  } else {
    write_reference(scene, to, "");
  }
}

static bool go_together(const json_t *event, const json_t *other) {
  if (is_type(event, "changed")) {
    return is_type(other, "changed") && ct_same(field_text(event, "entity"), field_text(other, "entity"));
  }
  return is_type(other, text_at(event, "type")) && ct_same(field_text(event, "from"), field_text(other, "from")) &&
         ct_same(field_text(event, "to"), field_text(other, "to")) &&
         ct_same(field_text(event, "zone"), field_text(other, "zone"));
}

/* Writes the cards of the clauses from `first` to before `end`. A crowd, or a run of like backs, is counted. */
static void write_travellers(Story *story, size_t first, size_t end) {
  if (end - first > MOST_NAMED) {
    write_backs(story->scene, "?", end - first);
    return;
  }
  for (size_t i = first, run = 1; i < end; i += run) {
    const char *id = field_text(json_array_get(story->clauses, i), "entity");
    run = 1;
    while (i + run < end && *id == '?' && ct_same(id, field_text(json_array_get(story->clauses, i + run), "entity"))) {
      run++;
    }
    page_text(&story->scene->page, i > first ? ", " : "");
    if (run > 1) {
      write_backs(story->scene, id, run);
    } else {
      write_reference(story->scene, id, "");
    }
  }
}

void write_refusal(Story *story, const json_t *event, const json_t *action) {
  const char *reason = text_at(json_object_get(event, "reason"), "text");
  if (!is_caused_by(event, story->attempt)) {
    write_event(story->scene, event, action);
    page_text(&story->scene->page, " ");
  }
  page_text(&story->scene->page, *reason ? "stopped: " : "stopped");
  write_prose(story->scene, reason);
}

static const json_t *last_field(const json_t *event) {
  const char *name = NULL;
  json_t *value = NULL;
  const json_t *last = NULL;
  json_object_foreach(fields_of(event), name, value) {
    last = value;
  }
  return last;
}

/* Whether the second event repeats the first for another card, or whatever else its last field names. */
static bool is_repeat(const json_t *event, const json_t *other) {
  const char *name = NULL;
  json_t *value = NULL;
  bool is_same = is_type(other, text_at(event, "type")) && json_object_size(fields_of(event)) > 1 &&
                 json_is_string(last_field(event));
  json_object_foreach(fields_of(event), name, value) {
    is_same &= value == last_field(event) || json_equal(value, json_object_get(fields_of(other), name));
  }
  return is_same;
}

static size_t write_repeated_event(Story *story, size_t first) {
  const json_t *event = json_array_get(story->clauses, first);
  size_t end = first + 1;
  write_event(story->scene, event, action_of(story->scene, event, ""));
  for (; !saying_of(story->scene, event) && is_repeat(event, json_array_get(story->clauses, end)); end++) {
    page_text(&story->scene->page, ", ");
    write_value(story->scene, last_field(json_array_get(story->clauses, end)), "");
  }
  return end;
}

/* Writes one clause with those that go with it, and returns the index of the next. */
static size_t write_clause(Story *story, size_t first) {
  Scene *scene = story->scene;
  const json_t *event = json_array_get(story->clauses, first);
  size_t end = first + 1;
  while (go_together(event, json_array_get(story->clauses, end))) {
    end++;
  }
  if (is_type(event, "changed")) {
    if (!ct_same(field_text(event, "entity"), "game")) {
      write_reference(scene, field_text(event, "entity"), "");
      page_text(&scene->page, " ");
    }
    for (size_t i = first; i < end; i++) {
      page_text(&scene->page, i > first ? ", " : "");
      write_change(scene, json_array_get(story->clauses, i));
    }
    return end;
  }
  if (is_type(event, "moved") || is_type(event, "created") || is_type(event, "destroyed")) {
    write_travellers(story, first, end);
    write_route(story, event);
    return end;
  }
  if (!action_of(scene, event, "_cancelled")) {
    return write_repeated_event(story, first);
  }
  write_refusal(story, event, action_of(scene, event, "_cancelled"));
  return first + 1;
}

void tell_story(Story *story) {
  Page *page = &story->scene->page;
  int count = 0;
  bool was_said = false;
  if (story->attempt && !is_untold(declaration_of(story->scene, story->attempt))) {
    page->hang = MARGIN;
    page_style(page, "bold");
    write_event(story->scene, story->attempt, action_of(story->scene, story->attempt, "_attempt"));
    page_style(page, "plain");
    page_end(page);
  }
  for (size_t i = 0; i < json_array_size(story->clauses);) {
    /* The pack's own sentences have lines of their own. */
    const json_t *clause = json_array_get(story->clauses, i);
    bool is_said = saying_of(story->scene, clause) && !action_of(story->scene, clause, "_cancelled");
    if (count && (is_said || was_said)) {
      page_end(page);
      count = 0;
    }
    was_said = is_said;
    page_indent(page, 2 * MARGIN);
    page_item(page, "; ", &count);
    i = write_clause(story, i);
  }
  if (count) {
    page_end(page);
  }
  story->attempt = NULL;
  json_array_clear(story->clauses);
}
