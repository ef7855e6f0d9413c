/* Puts one event into words: the pack's own, or else its name and its fields. */
#include "terminal/body.h"
#include "terminal/story.h"

static int count_cards(const json_t *event) {
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  json_object_foreach(fields_of(event), name, value) {
    count += json_is_string(value) && strchr(json_string_value(value), '@');
  }
  return count;
}

const json_t *declaration_of(const Scene *scene, const json_t *event) {
  const json_t *action = action_behind(scene, event);
  return action ? action : find_by_id(json_object_get(scene->pack, "events"), text_at(event, "type"));
}

const char *saying_of(const Scene *scene, const json_t *event) {
  return json_string_value(hint_of(declaration_of(scene, event), "says"));
}

bool is_untold(const json_t *declaration) {
  return hint_of(declaration, "hidden") || hint_of(declaration, "quiet");
}

/* Both sides may have the same cards, so one says whose it is, unless the event names that player. */
static void write_owner(Scene *scene, const json_t *event, const char *id) {
  const json_t *card = id ? scene_card(scene, id) : NULL;
  const json_t *owner = json_object_get(json_object_get(card, "fields"), "owner");
  bool is_needed = json_is_string(owner) && !is_body(scene, card);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(fields_of(event), name, value) {
    is_needed &= !json_equal(value, owner);
  }
  if (is_needed && json_array_size(json_object_get(scene->view, "players")) > 1) {
    page_format(&scene->page, "%s ", json_string_value(owner));
  }
}

/* A move's player goes in front, unless the text names them. */
static void write_said_event(Scene *scene, const json_t *event, const char *text) {
  const json_t *declaration = declaration_of(scene, event);
  const json_t *fields = json_object_get(declaration, "fields");
  const char *first = text_at(json_array_get(fields, 0), "id");
  json_t *placeholder = json_sprintf("{%s}", first);
  if (json_is_true(json_object_get(declaration, "move")) && placeholder &&
      !strstr(text, json_string_value(placeholder))) {
    page_format(&scene->page, "%s: ", field_text(event, first));
  }
  json_decref(placeholder);
  for (int index = 0; (index = write_up_to_field(scene, declaration, &text)) >= 0;) {
    const json_t *field = json_array_get(fields, (size_t)index);
    write_owner(scene, event, json_string_value(field_value(event, field)));
    write_value(scene, field_value(event, field), text_at(field, "type"));
  }
}

/* Writes an event as "p1: play Thrust". Its first field goes in front if that is a player. */
static void write_plain_event(Scene *scene, const json_t *event, const json_t *action) {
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

void write_event(Scene *scene, const json_t *event, const json_t *action) {
  const char *text = saying_of(scene, event);
  /* The text of an action tells that it happened. */
  if (text && !action_of(scene, event, "_cancelled")) {
    write_said_event(scene, event, text);
  } else {
    write_plain_event(scene, event, action);
  }
}
