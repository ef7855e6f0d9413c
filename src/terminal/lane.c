/* Places a zone's entities along a line by their @position, and lists them with their @health and mechanics. */
#include "terminal/lane.h"

enum { MARGIN = 2, LIST_WIDTH = 37, LIVE_ROWS = 3, SHORTEST_TRACK = 8 };

static const json_t *definition_of(const Scene *scene, const json_t *entity) {
  return json_object_get(scene->kinds, text_at(entity, "definition"));
}

/* The declaration of the entity's visible field that has the hint, or NULL. */
static const json_t *hinted_field(const Scene *scene, const json_t *entity, const char *hint) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(entity, "fields"), name, value) {
    const json_t *field = scene_member(scene, definition_of(scene, entity), "fields", name);
    if (hint_of(field, hint)) {
      return field;
    }
  }
  return NULL;
}

static const json_t *value_of(const json_t *entity, const json_t *field) {
  return json_object_get(json_object_get(entity, "fields"), text_at(field, "id"));
}

static json_int_t position_of(const Scene *scene, const json_t *entity) {
  return json_integer_value(value_of(entity, hinted_field(scene, entity, "position")));
}

/* With no @glyph, the first letter of the id stands in. */
static void write_glyph(Scene *scene, const json_t *entity) {
  const char *glyph = NULL;
  for (const json_t *kind = definition_of(scene, entity); kind && !glyph; kind = scene_parent(scene, kind)) {
    glyph = json_string_value(hint_of(kind, "glyph"));
  }
  page_style(&scene->page, "bold");
  if (glyph && *glyph) {
    page_text(&scene->page, glyph);
  } else {
    page_format(&scene->page, "%.1s", *text_at(entity, "definition") ? text_at(entity, "definition") : "?");
  }
  page_style(&scene->page, "plain");
}

/* The nearest to the start comes first. Of two in one place, the earlier in the zone does. */
static json_t *sort_by_position(const Scene *scene, const json_t *entities) {
  json_t *sorted = json_array();
  for (size_t i = 0; i < json_array_size(entities); i++) {
    json_t *entity = json_array_get(entities, i);
    json_int_t position = position_of(scene, entity);
    size_t at = json_array_size(sorted);
    while (at > 0 && position_of(scene, json_array_get(sorted, at - 1)) > position) {
      at--;
    }
    json_array_insert(sorted, at, entity);
  }
  return sorted;
}

static void write_track(Page *page, int end) {
  page_style(page, "dim");
  for (int column = page_column(page); column < end; column++) {
    page_text(page, ".");
  }
  page_style(page, "plain");
}

/* Entities that share a column stand side by side, so that a crowd looks like one. */
static void draw_track(Scene *scene, const json_t *zone, const char *name, const json_t *entities) {
  Page *page = &scene->page;
  double length = (double)json_integer_value(hint_of(zone, "lane"));
  page_pad(page, MARGIN);
  write_label(scene, zone, name);
  page_clip(page, page->width - SHORTEST_TRACK);
  page_text(page, " |");
  int start = page_column(page);
  int end = page->width - MARGIN;
  for (size_t i = 0, count = json_array_size(entities); i < count; i++) {
    double share = length > 0 ? (double)position_of(scene, json_array_get(entities, i)) / length : 0;
    int column = start + (int)((share < 0 ? 0 : share > 1 ? 1 : share) * (end - start - 1) + 0.5);
    int last = end - (int)(count - i);
    write_track(page, column < last ? column : last);
    write_glyph(scene, json_array_get(entities, i));
  }
  write_track(page, end);
  page_clip(page, end);
  page_text(page, "|");
  page_end(page);
}

static void write_entry(Scene *scene, const json_t *entity) {
  const json_t *health = hinted_field(scene, entity, "health");
  const json_t *mechanics = json_object_get(entity, "mechanics");
  write_glyph(scene, entity);
  page_text(&scene->page, " ");
  write_reference(scene, *text_at(entity, "definition") ? text_at(entity, "definition") : "?", "");
  if (health) {
    page_text(&scene->page, " ");
    write_field_value(scene, health, value_of(entity, health));
  }
  for (size_t i = 0; i < json_array_size(mechanics); i++) {
    const char *name = text_at(json_array_get(mechanics, i), "mechanic");
    if (!hint_of(json_object_get(scene->kinds, name), "hidden")) {
      page_text(&scene->page, " +");
      write_label(scene, json_object_get(scene->kinds, name), name);
    }
  }
}

/* A live list keeps its height, so that what is below it stays still. */
static void draw_list(Scene *scene, const json_t *entities) {
  Page *page = &scene->page;
  size_t count = json_array_size(entities);
  size_t across = page->width > 2 * MARGIN + LIST_WIDTH ? (size_t)(page->width - 2 * MARGIN) / LIST_WIDTH : 1;
  size_t rows = scene->is_live ? LIVE_ROWS : (count + across - 1) / across;
  for (size_t i = 0; i < rows * across; i++) {
    int column = 2 * MARGIN + (int)(i % across) * LIST_WIDTH;
    bool ends_row = i % across == across - 1;
    page_pad(page, column);
    if (i + 1 == rows * across && i + 1 < count) {
      page_format(page, "and %zu more", count - i);
    } else if (i < count) {
      write_entry(scene, json_array_get(entities, i));
    }
    page_clip(page, ends_row ? page->width : column + LIST_WIDTH - 1);
    if (ends_row) {
      page_end(page);
    }
  }
}

void draw_lane(Scene *scene, const json_t *zone, const char *name, const json_t *entities) {
  json_t *sorted = sort_by_position(scene, entities);
  json_t *placed = json_array();
  for (size_t i = 0; i < json_array_size(sorted); i++) {
    if (hinted_field(scene, json_array_get(sorted, i), "position")) {
      json_array_append(placed, json_array_get(sorted, i));
    }
  }
  draw_track(scene, zone, name, placed);
  draw_list(scene, sorted);
  json_decref(placed);
  json_decref(sorted);
}
