/* Indexes a description and a view, and turns the engine's ids into names. */
#include "terminal/scene.h"

#include <math.h>

#include "terminal/body.h"
#include "terminal/card.h"

const char *text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

json_t *find_by_id(const json_t *list, const char *id) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (ct_same(text_at(json_array_get(list, i), "id"), id)) {
      return json_array_get(list, i);
    }
  }
  return NULL;
}

json_t *hint_of(const json_t *declaration, const char *name) {
  json_t *hint = json_object_get(json_object_get(declaration, "hints"), name);
  return json_is_false(hint) ? NULL : hint;
}

bool is_in_family(const char *name) {
  return strchr(name, '[') != NULL;
}

bool is_same_family(const char *name, const char *other) {
  return is_in_family(name) && strncmp(name, other, strcspn(name, "[") + 1) == 0;
}

bool is_player_id(const char *id) {
  return id[0] == 'p' && id[1] && strspn(id + 1, "0123456789") == strlen(id + 1);
}

bool scene_open(Scene *scene, FILE *out, const char *description) {
  static const char *const lists[] = {"mechanics", "kinds", "cards"};
  *scene = (Scene){.pack = json_loads(description, 0, NULL), .kinds = json_object(), .places = json_object()};
  page_open(&scene->page, out);
  bool is_whole = scene->pack && scene->kinds && scene->places;
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    json_t *list = json_object_get(scene->pack, lists[i]);
    for (size_t j = 0; is_whole && j < json_array_size(list); j++) {
      is_whole = json_object_set(scene->kinds, text_at(json_array_get(list, j), "id"), json_array_get(list, j)) == 0;
    }
  }
  return is_whole;
}

static bool index_zones(Scene *scene, json_t *holder) {
  const char *zone = NULL;
  json_t *cards = NULL;
  json_object_foreach(json_object_get(holder, "zones"), zone, cards) {
    for (size_t i = 0; i < json_array_size(cards); i++) {
      json_t *card = json_array_get(cards, i);
      if (!*text_at(card, "id")) {
        continue;
      }
      json_t *place =
          json_pack("{sO ss ss sO}", "card", card, "holder", text_at(holder, "id"), "zone", zone, "cards", cards);
      if (json_object_set_new(scene->places, text_at(card, "id"), place) != 0 || !index_zones(scene, card)) {
        return false;
      }
    }
  }
  return true;
}

bool scene_set_view(Scene *scene, const char *view) {
  json_object_clear(scene->places);
  json_decref(scene->view);
  scene->view = json_loads(view, 0, NULL);
  json_t *players = json_object_get(scene->view, "players");
  bool is_whole = scene->view && index_zones(scene, json_object_get(scene->view, "game"));
  for (size_t i = 0; is_whole && i < json_array_size(players); i++) {
    is_whole = index_zones(scene, json_array_get(players, i));
  }
  return is_whole;
}

void scene_close(Scene *scene) {
  json_decref(scene->traces);
  json_decref(scene->places);
  json_decref(scene->view);
  json_decref(scene->kinds);
  json_decref(scene->pack);
  page_close(&scene->page);
}

static json_t *kind_of(const Scene *scene, const char *id, size_t length) {
  json_t *stem = json_stringn(id, length);
  const char *name = stem ? json_string_value(stem) : "";
  json_t *kind = json_object_get(scene->kinds, is_player_id(name) ? "player" : name);
  json_decref(stem);
  return kind;
}

const json_t *scene_card(const Scene *scene, const char *id) {
  const json_t *face = json_object_get(scene->faces, id);
  return face ? face : json_object_get(json_object_get(scene->places, id), "card");
}

json_t *scene_kind_of(const Scene *scene, const char *id) {
  return kind_of(scene, id, strcspn(id, "@#."));
}

json_t *scene_parent(const Scene *scene, const json_t *kind) {
  return json_object_get(scene->kinds, text_at(kind, "parent"));
}

json_t *scene_member(const Scene *scene, const json_t *kind, const char *list, const char *name) {
  json_t *member = NULL;
  for (; kind && !member; kind = scene_parent(scene, kind)) {
    member = find_by_id(json_object_get(kind, list), name);
  }
  return member;
}

const json_t *field_value(const json_t *entity, const json_t *field) {
  return json_object_get(json_object_get(entity, "fields"), text_at(field, "id"));
}

const json_t *scene_hinted_field(const Scene *scene, const json_t *entity, const char *hint) {
  const json_t *kind = json_object_get(scene->kinds, text_at(entity, "definition"));
  for (; kind; kind = scene_parent(scene, kind)) {
    const json_t *fields = json_object_get(kind, "fields");
    for (size_t i = 0; i < json_array_size(fields); i++) {
      if (hint_of(json_array_get(fields, i), hint) && field_value(entity, json_array_get(fields, i))) {
        return json_array_get(fields, i);
      }
    }
  }
  return NULL;
}

const char *scene_glyph(const Scene *scene, const json_t *entity) {
  return text_at(json_object_get(json_object_get(scene->kinds, text_at(entity, "definition")), "hints"), "glyph");
}

json_t *scene_zone(const Scene *scene, const char *name) {
  const char *dot = strchr(name, '.');
  return dot ? scene_member(scene, scene_kind_of(scene, name), "zones", dot + 1) : NULL;
}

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

json_int_t scene_tick_rate(const Scene *scene) {
  return json_integer_value(json_object_get(scene->pack, "ticks"));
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
    const char *name = digits ? text_at(kind_of(scene, text, word), "name") : "";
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
