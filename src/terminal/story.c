/* Boils the events of each move down to clauses: where cards went, and how fields changed. */
#include "terminal/story.h"

#include "terminal/card.h"

enum { MARGIN = 2, MOST_NAMED = 6 };

static const json_t *changed_field(const Scene *scene, const json_t *event) {
  return scene_member(scene, scene_kind_of(scene, field_text(event, "entity")), "fields", field_text(event, "field"));
}

static bool is_hidden_zone(const Scene *scene, const json_t *event, const char *key) {
  return hint_of(scene_zone(scene, field_text(event, key)), "hidden") != NULL;
}

bool is_subject(const Story *story, const char *id) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(fields_of(story->attempt), name, value) {
    const char *named = json_string_value(value);
    size_t length = named ? strcspn(named, "@") : 0;
    /* Handles are left out: a card may gain one, or change it, as it leaves the hand. */
    if (named && *id != '?' && strncmp(named, id, length) == 0 && (!id[length] || id[length] == '@') &&
        have_same_marks(story->scene, scene_card(story->scene, named), scene_card(story->scene, id))) {
      return true;
    }
  }
  return false;
}

/* An event that names at most a player, such as the start of a turn, says nothing that the table does not. */
bool is_marker(const json_t *event) {
  const char *first = json_string_value(json_object_iter_value(json_object_iter(fields_of(event))));
  return json_object_size(fields_of(event)) == 0 ||
         (json_object_size(fields_of(event)) == 1 && first && is_player_id(first));
}

/* An action within a move is told by its results, so its own events matter only if the viewer heard no others. */
static bool had_results(const json_t *done) {
  return json_integer_value(json_object_get(done, "seq")) > json_integer_value(json_object_get(done, "cause")) + 1;
}

static bool is_noise(const Story *story, const json_t *event) {
  const Scene *scene = story->scene;
  bool is_direct = story->attempt && cause_of(story->account, event) == story->attempt;
  if (is_type(event, "changed")) {
    return json_object_get(fields_of(event), "mechanic") || ct_same(field_text(event, "field"), "owner") ||
           hint_of(changed_field(scene, event), "hidden");
  }
  if (is_type(event, "moved")) {
    return (is_hidden_zone(scene, event, "from") && is_hidden_zone(scene, event, "to")) ||
           (is_direct && !json_is_string(json_object_get(event, "rule")) &&
            is_subject(story, field_text(event, "entity")));
  }
  if (is_type(event, "created") || is_type(event, "destroyed")) {
    return !*field_text(event, "zone") || is_hidden_zone(scene, event, "zone");
  }
  if (action_of(scene, event, "")) {
    return is_direct || had_results(event);
  }
  return is_type(event, "attached") || is_type(event, "detached") || is_type(event, "ended") ||
         action_of(scene, event, "_attempt") || (is_marker(event) && !action_of(scene, event, "_cancelled"));
}

/* A card that moves twice, or a field that changes twice, is told once: from its first state to its last. */
static void add_clause(Story *story, const json_t *event) {
  json_t *clause = json_deep_copy(event);
  const char *entity = field_text(event, "entity");
  const char *origin = is_type(event, "moved") ? "from" : is_type(event, "changed") ? "old" : NULL;
  for (size_t i = 0; origin && *entity != '?' && i < json_array_size(story->clauses); i++) {
    const json_t *earlier = json_array_get(story->clauses, i);
    if (is_type(earlier, text_at(event, "type")) && ct_same(field_text(earlier, "entity"), entity) &&
        ct_same(field_text(earlier, "field"), field_text(event, "field"))) {
      json_object_set(fields_of(clause), origin, json_object_get(fields_of(earlier), origin));
      json_array_remove(story->clauses, i);
      break;
    }
  }
  if (!is_type(clause, "changed") ||
      !json_equal(json_object_get(fields_of(clause), "old"), json_object_get(fields_of(clause), "new"))) {
    json_array_append(story->clauses, clause);
  }
  json_decref(clause);
}

static int count_cards(const json_t *event) {
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  json_object_foreach(fields_of(event), name, value) {
    count += json_is_string(value) && strchr(json_string_value(value), '@');
  }
  return count;
}

/* Writes an event as "p1: play Thrust". Its first field goes in front if that is a player. */
void write_event(Scene *scene, const json_t *event, const json_t *action) {
  const json_t *type = find_by_id(json_object_get(scene->pack, "events"), text_at(event, "type"));
  const char *actor = json_string_value(json_object_iter_value(json_object_iter(fields_of(event))));
  bool has_actor = actor && is_player_id(actor);
  const char *name = NULL;
  json_t *value = NULL;
  int count = has_actor ? -1 : 0;
  /* A timeline does not list results, so only the fields' names tell who did what to whom. */
  bool names_all = scene_tick_rate(scene) && count_cards(event) > 1;
  page_format(&scene->page, "%s%s", has_actor ? actor : "", has_actor ? ": " : "");
  scene->actor = has_actor ? actor : NULL;
  write_label(scene, action, action ? text_at(action, "id") : text_at(event, "type"));
  json_object_foreach(fields_of(event), name, value) {
    const char *field_type = text_at(find_by_id(json_object_get(type, "fields"), name), "type");
    bool is_point = ct_same(field_type, "point");
    /* A live screen shows where things happen, and has no room to say it. */
    bool is_blank =
        scene_tick_rate(scene) && (json_is_false(value) || json_is_null(value) || (is_point && scene->is_live));
    if (!is_blank && count++ >= 0) {
      bool is_named = names_all || !(json_is_string(value) || is_point);
      page_text(&scene->page, count > 1 && !is_point ? ", " : " ");
      page_words(&scene->page, is_named ? name : "");
      page_text(&scene->page, is_named ? " " : "");
      write_value(scene, value, field_type);
    }
  }
  scene->actor = NULL;
}

static void write_change(Scene *scene, const json_t *event) {
  const json_t *field = changed_field(scene, event);
  const json_t *before = json_object_get(fields_of(event), "old");
  const json_t *after = json_object_get(fields_of(event), "new");
  write_label(scene, field, field_text(event, "field"));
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
  bool has_origin = *from && !is_subject(story, field_text(event, "entity"));
  if (has_origin) {
    page_text(&scene->page, " from ");
    write_reference(scene, from, "");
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
  if (cause_of(story->account, event) != story->attempt) {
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
  for (; is_repeat(event, json_array_get(story->clauses, end)); end++) {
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

static void tell(Story *story) {
  Page *page = &story->scene->page;
  int count = 0;
  if (story->attempt) {
    page->hang = MARGIN;
    page_style(page, "bold");
    write_event(story->scene, story->attempt, action_of(story->scene, story->attempt, "_attempt"));
    page_style(page, "plain");
    page_end(page);
  }
  for (size_t i = 0; i < json_array_size(story->clauses);) {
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

/* A move names a card from a hidden hand by its definition alone. It is taken for the first card that the move itself
 * moves. If that card was out of sight again by the end, its face stays unknown. */
static void learn_faces(const Story *story, const json_t *event, json_t *faces) {
  json_t *face = json_object_get(json_object_get(event, "faces"), field_text(event, "entity"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_update(faces, json_object_get(event, "faces"));
  if (!is_type(event, "moved") || cause_of(story->account, event) != story->attempt || *text_at(event, "rule")) {
    return;
  }
  json_object_foreach(fields_of(story->attempt), name, value) {
    const char *named = json_string_value(value);
    if (named && json_object_get(story->scene->kinds, named) && !json_object_get(faces, named)) {
      json_object_set(faces, named, ct_same(named, text_at(face, "definition")) ? face : json_null());
    }
  }
}

void draw_account(Scene *scene, const Account *account) {
  Story story = {scene, account, NULL, json_array()};
  json_t *faces = json_object();
  scene->faces = faces;
  for (size_t i = account->since; i < account_length(account); i++) {
    const json_t *event = event_at(account, i);
    bool is_root = !cause_of(account, event);
    bool is_move = is_root && json_is_true(json_object_get(action_of(scene, event, "_attempt"), "move"));
    if (is_move || (is_root && story.attempt)) {
      tell(&story);
      json_object_clear(faces);
    }
    learn_faces(&story, event, faces);
    if (is_move) {
      story.attempt = event;
    } else if (!is_noise(&story, event)) {
      add_clause(&story, event);
    }
  }
  tell(&story);
  scene->faces = NULL;
  json_decref(faces);
  json_decref(story.clauses);
}
