/* Puts one event into words: the pack's own, or else its name and its fields. */
#include "present/presenter.h"

static int count_cards(const json_t *event) {
  int count = 0;
  EACH_MEMBER(name, value, fields_of(event)) {
    count += json_is_string(value) && strchr(json_string_value(value), '@');
  }
  return count;
}

/* Both sides may have the same cards, so one says whose it is, unless the event names that player. */
static void write_owner(Presenter *presenter, const json_t *event, const char *id) {
  const json_t *card = id ? find_card(presenter, id) : NULL;
  const json_t *owner = json_object_get(fields_of(card), "owner");
  bool is_needed = json_is_string(owner) && !is_body(presenter, card);
  EACH_MEMBER(name, value, fields_of(event)) {
    is_needed &= !json_equal(value, owner);
  }
  if (is_needed && json_array_size(json_object_get(presenter->view, "players")) > 1) {
    write_value(presenter, owner, "");
    write_text(presenter, presenter->style == PRESENT_TYPED ? " " : "’s ");
  }
}

/* A move's player goes in front, unless the text names them. */
static void write_said_event(Presenter *presenter, const json_t *event, const char *text) {
  const json_t *declaration = declaration_of(presenter, event);
  const json_t *fields = json_object_get(declaration, "fields");
  const char *first = text_at(json_array_get(fields, 0), "id");
  json_t *placeholder = json_sprintf("{%s}", first);
  if (flag_at(declaration, "move") && placeholder && !strstr(text, json_string_value(placeholder))) {
    write_reference(presenter, field_text(event, first), "");
    write_text(presenter, ": ");
  }
  json_decref(placeholder);
  for (int index = 0; (index = write_up_to_field(presenter, declaration, &text)) >= 0;) {
    const json_t *field = json_array_get(fields, (size_t)index);
    write_owner(presenter, event, json_string_value(field_value(event, field)));
    write_value(presenter, field_value(event, field), text_at(field, "type"));
  }
}

static const char *type_of_field(const json_t *declaration, const char *name) {
  EACH_ITEM(field, json_object_get(declaration, "fields")) {
    if (ct_same(text_at(field, "id"), name)) {
      return text_at(field, "type");
    }
  }
  return "";
}

bool is_pick(const Presenter *presenter, const json_t *event) {
  return is_type(event, "ordered") && ct_same(type_of_field(declaration_of(presenter, event), "rule"), "a rule");
}

/* No rule emits the engine's `looped`, and it has no words from the pack. */
static bool is_loop(const Presenter *presenter, const json_t *event) {
  return is_type(event, "looped") && !*text_at(event, "rule") && !saying_of(presenter, event) &&
         ct_same(type_of_field(declaration_of(presenter, event), "entity"), "entity");
}

/* Writes an event as "p1: play Thrust". Its first field goes in front if that is a player. In a timeline, an event of
 * nobody's reads "died: Grunt". */
static void write_plain_event(Presenter *presenter, const json_t *event) {
  const json_t *declaration = declaration_of(presenter, event);
  const char *actor = json_string_value(json_object_iter_value(json_object_iter(fields_of(event))));
  bool has_actor = actor && is_player_id(actor);
  int count = has_actor ? -1 : 0;
  /* A timeline does not list results, so only the fields' names tell who did what to whom. */
  bool names_all = tick_rate(presenter) && count_cards(event) > 1;
  write_reference(presenter, has_actor ? actor : "", "");
  write_text(presenter, has_actor ? ": " : "");
  presenter->actor = has_actor ? actor : NULL;
  write_label(presenter, declaration, text_at(event, "type"));
  EACH_MEMBER(name, value, fields_of(event)) {
    const char *field_type = type_of_field(declaration, name);
    bool is_point = ct_same(field_type, "point");
    /* A live map shows where things happen, and has no room to say it. */
    bool is_idle =
        tick_rate(presenter) && (json_is_false(value) || json_is_null(value) || (is_point && presenter->omits_points));
    bool is_omitted = json_is_null(value) && json_object_get(declaration, "move");
    if (!is_idle && !is_omitted && count++ >= 0) {
      bool is_named = names_all || !(json_is_string(value) || is_point);
      bool has_colon = count == 1 && !has_actor && !json_object_get(declaration, "move") && tick_rate(presenter);
      write_text(presenter, has_colon ? ": " : count > 1 && !is_point ? ", " : " ");
      write_label(presenter, NULL, is_named ? name : "");
      write_text(presenter, is_named ? " " : "");
      write_value(presenter, value, field_type);
    }
  }
  presenter->actor = NULL;
}

static void write_change_of_shape(Presenter *presenter, const json_t *event, const json_t *mechanic) {
  write_name(presenter, field_text(event, "entity"));
  if (is_type(event, "attached")) {
    write_text(presenter, " becomes ");
    write_name(presenter, field_text(event, text_at(mechanic, "becomes")));
  } else {
    write_text(presenter, " is no longer ");
    write_label(presenter, mechanic, "");
  }
}

/* A rule that was given no name goes by its event, which would add nothing. */
static void write_pick(Presenter *presenter, const json_t *event) {
  const char *rule = field_text(event, "rule");
  const char *name = rule + strcspn(rule, ".") + (strchr(rule, '.') != NULL);
  write_reference(presenter, field_text(event, "agent"), "");
  write_text(presenter, " puts ");
  write_reference(presenter, field_text(event, "entity"), "");
  if (!json_object_get(pack_index(presenter, "events"), name)) {
    write_text(presenter, " (");
    write_label(presenter, NULL, name);
    write_text(presenter, ")");
  }
  write_text(presenter, " next");
}

void write_event(Presenter *presenter, const json_t *event) {
  const char *text = saying_of(presenter, event);
  if (resigner_of(presenter, event)) {
    bool is_late = flag_at(fields_of(event), "timed_out") || ct_same(field_text(event, "reason"), "time_limit");
    write_reference(presenter, resigner_of(presenter, event), "");
    write_text(presenter, is_late ? " runs out of time" : " resigns");
  } else if (is_type(event, CANTRIP_UNDO_EVENT)) {
    write_reference(presenter, field_text(event, "agent"), "");
    write_text(presenter, *field_text(event, "agent") ? " takes a move back" : "a move is taken back");
  } else if (shape_of(presenter, event)) {
    write_change_of_shape(presenter, event, shape_of(presenter, event));
  } else if (is_loop(presenter, event)) {
    write_text(presenter, "an endless loop is broken off");
  } else if (is_pick(presenter, event)) {
    write_pick(presenter, event);
  } else if (text && !action_of(presenter, event, "_cancelled")) {
    /* The text of an action tells that it happened. */
    write_said_event(presenter, event, text);
  } else {
    write_plain_event(presenter, event);
  }
}
