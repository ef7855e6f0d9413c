/* Lays out the table: the game, the map, and each player under a heading. */
#include "terminal/table.h"

#include "terminal/field.h"
#include "terminal/holder.h"

static void draw_holder(Scene *scene, const json_t *entity, const char *title, const char *note, const char *rule) {
  Page *page = &scene->page;
  Holder holder = {scene,
                   page,
                   entity,
                   scene_kind_of(scene, text_at(entity, "id")),
                   json_object_get(entity, "fields"),
                   json_object_get(entity, "zones")};
  page_style(page, "bold");
  page_format(page, "%s%s %s%s ", rule, rule, title, note);
  page_clip(page, page->width);
  for (int column = page_column(page); column < page->width - 1; column++) {
    page_text(page, rule);
  }
  page_end(page);
  draw_holder_fields(&holder);
  draw_holder_zones(&holder);
}

void draw_table(Scene *scene) {
  const json_t *players = json_object_get(scene->view, "players");
  json_int_t viewer = json_integer_value(json_object_get(scene->view, "viewer"));
  size_t own = viewer > 0 ? (size_t)viewer : 0;
  draw_holder(scene, json_object_get(scene->view, "game"), text_at(scene->pack, "name"), "", "=");
  if (has_map(scene) && !scene->is_live) {
    draw_ruled_field(scene, NULL);
  }
  for (size_t i = 0; i < json_array_size(players); i++) {
    size_t index = (own + i) % json_array_size(players);
    const json_t *player = json_array_get(players, index);
    draw_holder(scene, player, text_at(player, "id"), index + 1 == own && !scene->is_watched ? " (you)" : "", "-");
  }
}

bool print_table(FILE *out, const char *description, const char *view) {
  Scene scene;
  bool is_ready = scene_open(&scene, out, description) && scene_set_view(&scene, view);
  if (is_ready) {
    draw_table(&scene);
  }
  scene_close(&scene);
  return is_ready;
}
