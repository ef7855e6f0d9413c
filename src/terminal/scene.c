/* Indexes a description and a view, and looks things up in them. */
#include "terminal/scene.h"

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

/* Adds a key to the kind, under which the items of one of its lists can be found by id. */
static bool index_members(json_t *kind, const char *list, const char *key) {
  const json_t *members = json_object_get(kind, list);
  bool is_whole = !json_array_size(members) || json_object_set_new(kind, key, json_object()) == 0;
  for (size_t i = 0; is_whole && i < json_array_size(members); i++) {
    json_t *member = json_array_get(members, i);
    is_whole = json_object_set(json_object_get(kind, key), text_at(member, "id"), member) == 0;
  }
  return is_whole;
}

bool scene_open(Scene *scene, FILE *out, const char *description) {
  static const char *const lists[] = {"mechanics", "kinds", "cards"};
  *scene = (Scene){.pack = json_loads(description, 0, NULL), .kinds = json_object(), .places = json_object()};
  page_open(&scene->page, out);
  bool is_whole = scene->pack && scene->kinds && scene->places;
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    json_t *list = json_object_get(scene->pack, lists[i]);
    for (size_t j = 0; is_whole && j < json_array_size(list); j++) {
      json_t *kind = json_array_get(list, j);
      is_whole = json_object_set(scene->kinds, text_at(kind, "id"), kind) == 0 &&
                 index_members(kind, "fields", "fields by id") && index_members(kind, "zones", "zones by id");
    }
  }
  return is_whole;
}

static bool index_zones(Scene *scene, json_t *holder) {
  const char *zone = NULL;
  json_t *cards = NULL;
  json_object_foreach(json_object_get(holder, "zones"), zone, cards) {
    const char *first = NULL;
    for (size_t i = 0; i < json_array_size(cards); i++) {
      json_t *card = json_array_get(cards, i);
      if (!*text_at(card, "id")) {
        continue;
      }
      first = first ? first : text_at(card, "id");
      json_t *place = json_pack("{sO ss ss sO ss}", "card", card, "holder", text_at(holder, "id"), "zone", zone,
                                "cards", cards, "first", first);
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

json_t *scene_kind_named(const Scene *scene, Span word) {
  json_t *stem = json_stringn(word.start, word.length);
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
  return scene_kind_named(scene, (Span){id, strcspn(id, "@#.")});
}

json_t *scene_parent(const Scene *scene, const json_t *kind) {
  return json_object_get(scene->kinds, text_at(kind, "parent"));
}

json_t *scene_member(const Scene *scene, const json_t *kind, const char *list, const char *name) {
  json_t *member = NULL;
  for (; kind && !member; kind = scene_parent(scene, kind)) {
    member = json_object_get(json_object_get(kind, ct_same(list, "zones") ? "zones by id" : "fields by id"), name);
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

json_int_t scene_tick_rate(const Scene *scene) {
  return json_integer_value(json_object_get(scene->pack, "ticks"));
}
