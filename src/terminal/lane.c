/* Places a zone's entities along a line by their @position, and lists them with their @health and mechanics. */
#include "terminal/lane.h"

#include "terminal/card.h"

enum { MARGIN = 2, LIST_WIDTH = 37, LIVE_ROWS = 3, SHORTEST_TRACK = 8 };

static json_int_t position_of(const Scene *scene, const json_t *entity) {
  return json_integer_value(field_value(entity, scene_hinted_field(scene, entity, "position")));
}

/* With no @glyph, the first letter of the id stands in. */
static void write_glyph(Scene *scene, const json_t *entity) {
  const char *glyph = scene_glyph(scene, entity);
  page_style(&scene->page, "bold");
  if (*glyph) {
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
  const json_t *health = scene_hinted_field(scene, entity, "health");
  write_glyph(scene, entity);
  page_text(&scene->page, " ");
  write_reference(scene, *text_at(entity, "definition") ? text_at(entity, "definition") : "?", "");
  if (health) {
    page_text(&scene->page, " ");
    write_field_value(scene, health, field_value(entity, health));
  }
  write_mechanic_names(scene, entity);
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
    if (scene_hinted_field(scene, json_array_get(sorted, i), "position")) {
      json_array_append(placed, json_array_get(sorted, i));
    }
  }
  draw_track(scene, zone, name, placed);
  draw_list(scene, sorted);
  json_decref(placed);
  json_decref(sorted);
}
