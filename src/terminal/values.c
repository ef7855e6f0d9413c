/* Writes the names and values of a scene as a player reads them. */
#include <math.h>

#include "terminal/body.h"
#include "terminal/card.h"

void write_family(Scene *scene, const json_t *declaration, const char *name) {
  const char *label = json_string_value(hint_of(declaration, "label"));
  if (label) {
    page_text(&scene->page, label);
  }
  for (const char *at = name; !label && *at && *at != '['; at++) {
    page_format(&scene->page, "%c", *at == '_' ? ' ' : *at);
  }
}

void write_index(Scene *scene, const char *name) {
  page_words(&scene->page, is_in_family(name) ? strchr(name, '[') + 1 : "");
}

void write_label(Scene *scene, const json_t *declaration, const char *name) {
  write_family(scene, declaration, name);
  page_text(&scene->page, is_in_family(name) ? " " : "");
  write_index(scene, name);
}

void write_backs(Scene *scene, const char *id, size_t count) {
  const char *mark = strchr(id, '?');
  if (count == 1) {
    page_text(&scene->page, "a card");
  } else {
    page_format(&scene->page, "%zu cards", count);
  }
  page_text(&scene->page, mark[1] ? " (" : "");
  for (const char *at = mark + 1; *at; at++) {
    page_format(&scene->page, "%c%s", *at == '=' || *at == '_' ? ' ' : *at, *at == ',' ? " " : "");
  }
  page_text(&scene->page, mark[1] ? ")" : "");
  json_t *zone = mark > id ? json_stringn(id, (size_t)(mark - id)) : NULL;
  if (zone) {
    page_text(&scene->page, " in ");
    write_reference(scene, json_string_value(zone), "");
  }
  json_decref(zone);
}

static bool is_enum_type(const Scene *scene, const char *type) {
  const char *space = strrchr(type, ' ');
  return json_object_get(json_object_get(scene->pack, "enums"), space ? space + 1 : type) != NULL;
}

static void write_holder(Scene *scene, const char *id) {
  const char *name = text_at(scene_kind_of(scene, id), "name");
  if (*name) {
    page_text(&scene->page, name);
  } else {
    page_format(&scene->page, "%.*s", (int)strcspn(id, "@#."), id);
  }
}

/* An account says whose a body is, since both sides may have the same ones. */
static void write_side(Scene *scene, const char *id) {
  const json_t *entity = scene->faces ? scene_card(scene, id) : NULL;
  const char *owner = text_at(json_object_get(entity, "fields"), "owner");
  if (is_body(scene, entity) && is_player_id(owner) && !(scene->actor && ct_same(scene->actor, owner))) {
    page_format(&scene->page, "%s ", owner);
  }
}

void write_reference(Scene *scene, const char *id, const char *type) {
  const char *dot = strchr(id, '.');
  if (ct_same(type, "text") || ct_same(type, "list of text")) {
    write_prose(scene, id);
  } else if (strchr(id, '?')) {
    write_backs(scene, id, 1);
  } else if (dot) {
    if (strncmp(id, "game.", strlen("game.")) != 0) {
      write_holder(scene, id);
      page_text(&scene->page, " ");
    }
    write_label(scene, scene_zone(scene, id), dot + 1);
  } else if (*text_at(scene_kind_of(scene, id), "name") && !is_enum_type(scene, type)) {
    write_side(scene, id);
    write_holder(scene, id);
    write_marks(scene, scene_card(scene, id), true);
  } else {
    page_words(&scene->page, id);
  }
}

void write_value(Scene *scene, const json_t *value, const char *type) {
  if (ct_same(type, "point") && json_is_array(value)) {
    page_format(&scene->page, "(%.0f,%.0f)", spot_of(value).x, spot_of(value).y);
    return;
  }
  if (json_is_string(value)) {
    write_reference(scene, json_string_value(value), type);
  } else if (json_is_integer(value)) {
    page_format(&scene->page, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
  } else if (json_is_boolean(value)) {
    page_text(&scene->page, json_is_true(value) ? "yes" : "no");
  } else if (json_array_size(value) == 0) {
    page_text(&scene->page, "none");
  }
  for (size_t i = 0; i < json_array_size(value); i++) {
    page_text(&scene->page, i ? ", " : "");
    write_value(scene, json_array_get(value, i), json_is_array(json_array_get(value, i)) ? "point" : type);
  }
}

/* An amount is rounded down, so that 2.96 never looks like enough for a cost of 3. A timer that runs is never 0. */
void write_field_value(Scene *scene, const json_t *field, const json_t *value) {
  json_int_t rate = json_is_true(json_object_get(field, "timer")) ? scene_tick_rate(scene) : 0;
  json_int_t scale = hint_of(field, "scale") ? json_integer_value(hint_of(field, "scale")) : rate;
  if (!json_is_integer(value) || scale <= 0) {
    write_value(scene, value, text_at(field, "type"));
    return;
  }
  double tenths = (double)json_integer_value(value) * 10 / (double)scale;
  page_format(&scene->page, "%.1f%s", (rate ? ceil(tenths) : floor(tenths)) / 10, scale == rate ? "s" : "");
}

int write_up_to_field(Scene *scene, const json_t *declaration, const char **text) {
  const json_t *fields = json_object_get(declaration, "fields");
  while (**text) {
    const char *at = *text;
    Span name = {at + 1, strcspn(at + 1, "}")};
    for (size_t i = 0; *at == '{' && name.start[name.length] && i < json_array_size(fields); i++) {
      if (ct_span_is(name, text_at(json_array_get(fields, i), "id"))) {
        *text = name.start + name.length + 1;
        return (int)i;
      }
    }
    *text += 1 + strcspn(at + 1, "{");
    page_format(&scene->page, "%.*s", (int)(*text - at), at);
  }
  return -1;
}

/* The length of the run of characters at the start that can be in a name, or of those that cannot. */
static size_t run_length(const char *text, bool is_name) {
  size_t length = 0;
  for (size_t size = 0; text[length]; length += size ? size : 1) {
    uint32_t code = 0;
    size = ct_decode_utf8(text + length, strnlen(text + length, 4), &code);
    if ((ct_is_letter(code) || (code >= '0' && code <= '9')) != is_name) {
      break;
    }
  }
  return length;
}

void write_prose(Scene *scene, const char *text) {
  while (*text) {
    size_t word = run_length(text, true);
    size_t digits = text[word] == '@' ? strspn(text + word + 1, "0123456789") : 0;
    const char *name = digits ? text_at(scene_kind_named(scene, (Span){text, word}), "name") : "";
    size_t length = *name ? word + 1 + digits : word + run_length(text + word, false);
    page_format(&scene->page, "%.*s", (int)(*name ? strlen(name) : length), *name ? name : text);
    json_t *id = *name ? json_stringn(text, length) : NULL;
    if (id) {
      write_marks(scene, scene_card(scene, json_string_value(id)), true);
    }
    json_decref(id);
    text += length;
  }
}
