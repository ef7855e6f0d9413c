/* Finds the bodies of a view, and lists them, each with its sign. */
#include "terminal/body.h"

#include "terminal/card.h"

/* A large body is a tenth as wide as the map. */
enum { LARGE_SHARE = 10, SIDES = 2, MARGIN = 2 };

bool is_body(const Scene *scene, const json_t *entity) {
  return ct_same(text_at(scene_hinted_field(scene, entity, "position"), "type"), "point") && has_map(scene);
}

bool is_on_map(const Scene *scene, const json_t *zone, const json_t *entities) {
  static const char *const layouts[] = {"hidden", "hand", "cards", "stack", "lane", "next"};
  for (size_t i = 0; i < COUNT_OF(layouts); i++) {
    if (hint_of(zone, layouts[i])) {
      return false;
    }
  }
  for (size_t i = 0; i < json_array_size(entities); i++) {
    if (is_body(scene, json_array_get(entities, i))) {
      return true;
    }
  }
  return false;
}

static void add_bodies(const Scene *scene, const json_t *holder, json_t *bodies) {
  const json_t *kind = scene_kind_of(scene, text_at(holder, "id"));
  const char *name = NULL;
  json_t *entities = NULL;
  json_object_foreach(json_object_get(holder, "zones"), name, entities) {
    bool is_shown = is_on_map(scene, scene_member(scene, kind, "zones", name), entities);
    for (size_t i = 0; is_shown && i < json_array_size(entities); i++) {
      if (is_body(scene, json_array_get(entities, i))) {
        json_array_append(bodies, json_array_get(entities, i));
      }
    }
  }
}

json_t *list_bodies(const Scene *scene) {
  const json_t *players = json_object_get(scene->view, "players");
  json_t *bodies = json_array();
  add_bodies(scene, json_object_get(scene->view, "game"), bodies);
  for (size_t i = 0; i < json_array_size(players); i++) {
    add_bodies(scene, json_array_get(players, i), bodies);
  }
  return bodies;
}

Body body_of(const Scene *scene, const json_t *entity) {
  const json_t *fields = json_object_get(entity, "fields");
  const json_t *health = scene_hinted_field(scene, entity, "health");
  const json_t *full = hint_of(health, "health");
  json_int_t viewer = json_integer_value(json_object_get(scene->view, "viewer"));
  const json_t *player = json_array_get(json_object_get(scene->view, "players"), viewer > 0 ? (size_t)viewer - 1 : 0);
  Body body = {
      .entity = entity,
      .at = spot_of(field_value(entity, scene_hinted_field(scene, entity, "position"))),
      .radius = json_number_value(json_object_get(fields, "radius")),
      .health_field = json_is_integer(field_value(entity, health)) ? health : NULL,
      .health = json_integer_value(field_value(entity, health)),
      .full_health = json_integer_value(json_is_string(full) ? json_object_get(fields, json_string_value(full)) : full),
      .is_own = ct_same(text_at(fields, "owner"), text_at(player, "id")),
  };
  body.is_foreign = !body.is_own && is_player_id(text_at(fields, "owner"));
  body.colour = body.is_own ? "cyan" : body.is_foreign ? "red" : "yellow";
  return body;
}

/* The first character of the glyph, unless it is not one column wide. */
static size_t copy_glyph(Scene *scene, const Body *body, char sign[LONGEST_SIGN]) {
  const char *glyph = scene_glyph(scene, body->entity);
  uint32_t code = 0;
  size_t length = *glyph ? ct_decode_utf8(glyph, strlen(glyph), &code) : 0;
  snprintf(sign, LONGEST_SIGN, "%.*s", (int)length, glyph);
  if (code <= ' ' || page_width_of(&scene->page, sign) != 1) {
    snprintf(sign, LONGEST_SIGN, "%.1s", text_at(body->entity, "definition"));
  }
  return strlen(sign);
}

/* A shot, which is a body with no health in real time, would be harder to follow with a mark behind it. */
void sign_body(Scene *scene, const Body *body, char sign[LONGEST_SIGN]) {
  size_t length = copy_glyph(scene, body, sign);
  if (*sign >= 'a' && *sign <= 'z') {
    *sign = (char)(*sign - (body->is_own ? 'a' - 'A' : 0));
  } else if (*sign >= 'A' && *sign <= 'Z') {
    *sign = (char)(*sign + (body->is_own ? 0 : 'a' - 'A'));
  } else if (body->is_foreign && (body->health_field || !scene_tick_rate(scene))) {
    snprintf(sign + length, LONGEST_SIGN - length, "'");
  }
}

static void write_sign(Scene *scene, const Body *body) {
  char sign[LONGEST_SIGN];
  sign_body(scene, body, sign);
  page_style(&scene->page, body->colour);
  page_format(&scene->page, "%s ", sign);
  page_style(&scene->page, "plain");
}

void draw_bodies(Scene *scene, const json_t *zone, const char *name, const json_t *entities) {
  Page *page = &scene->page;
  page_pad(page, MARGIN);
  write_label(scene, zone, name);
  page_say(page, " %zu:", json_array_size(entities));
  for (size_t i = 0; i < json_array_size(entities); i++) {
    const json_t *entity = json_array_get(entities, i);
    Body body = body_of(scene, entity);
    page_pad(page, 2 * MARGIN);
    if (is_body(scene, entity)) {
      write_sign(scene, &body);
    }
    page_indent(page, 3 * MARGIN);
    write_card_briefly(scene, entity, zone);
    page_end(page);
  }
}

bool is_large(const Map *map, const Body *body) {
  return 2 * body->radius * LARGE_SHARE >= map->size.x;
}

/* The health comes before the name, so that it is never what gets cut off. Mechanics are whole or left out. */
static void write_entry(Scene *scene, const json_t *entity, int end) {
  Body body = body_of(scene, entity);
  int start = page_column(&scene->page);
  write_sign(scene, &body);
  write_field_value(scene, body.health_field, field_value(entity, body.health_field));
  page_pad(&scene->page, start + (int)strlen("K 1000"));
  page_text(&scene->page, " ");
  write_reference(scene, text_at(entity, "definition"), "");
  int plain_end = page_column(&scene->page);
  write_mechanic_names(scene, entity);
  page_clip(&scene->page, page_column(&scene->page) > end ? plain_end : end);
}

void draw_roster(Scene *scene, const Map *map, int rows) {
  Page *page = &scene->page;
  json_t *bodies = list_bodies(scene);
  json_t *sides[SIDES] = {json_array(), json_array()};
  for (size_t i = 0; i < json_array_size(bodies); i++) {
    Body body = body_of(scene, json_array_get(bodies, i));
    if (body.health > 0 && !is_large(map, &body)) {
      json_array_append(sides[!body.is_own], json_array_get(bodies, i));
    }
  }
  for (int i = 0; i < rows * SIDES; i++) {
    size_t row = (size_t)(i / SIDES);
    size_t count = json_array_size(sides[i % SIDES]);
    int end = (i % SIDES + 1) * page->width / SIDES;
    page_pad(page, MARGIN + i % SIDES * (page->width / SIDES - 1));
    if (row + 1 == (size_t)rows && row + 1 < count) {
      page_format(page, "and %zu more", count - row);
    } else if (row < count) {
      write_entry(scene, json_array_get(sides[i % SIDES], row), end);
    }
    page_clip(page, end);
    if (i % SIDES) {
      page_end(page);
    }
  }
  json_decref(sides[0]);
  json_decref(sides[1]);
  json_decref(bodies);
}
