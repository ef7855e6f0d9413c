/* Lays out the game and each player: meters, other fields, counted zones, and then the zones that show cards. */
#include "terminal/table.h"

#include "terminal/body.h"
#include "terminal/card.h"
#include "terminal/field.h"
#include "terminal/lane.h"

enum { MARGIN = 2, BAR_WIDTH = 8, NAMES_BESIDE_A_COUNT = 3, WIDEST_NAME = 24 };

typedef enum {
  SHOWN_NOT,
  SHOWN_COUNTED,
  SHOWN_AS_LANE,
  SHOWN_ON_MAP,
  SHOWN_BRIEFLY,
  SHOWN_STACKED,
  SHOWN_IN_FULL
} Showing;

/* The game or a player. */
typedef struct {
  Scene *scene;
  Page *page;
  const json_t *entity;
  const json_t *kind;
  json_t *fields;
  json_t *zones;
} Holder;

static int larger(int a, int b) {
  return a > b ? a : b;
}

static void end_list(Page *page, int count) {
  if (count) {
    page_end(page);
  }
  page_drop(page);
}

/* A field that a @stack names is drawn with its piles. */
static bool belongs_to_stack(const Holder *holder, const char *field) {
  const char *name = NULL;
  json_t *cards = NULL;
  json_object_foreach(holder->zones, name, cards) {
    const char *stem = json_string_value(hint_of(scene_member(holder->scene, holder->kind, "zones", name), "stack"));
    if (stem && strlen(stem) == strcspn(field, "[") && strncmp(stem, field, strlen(stem)) == 0) {
      return true;
    }
  }
  return false;
}

static const json_t *shown_field(const Holder *holder, const char *name) {
  const json_t *field = scene_member(holder->scene, holder->kind, "fields", name);
  /* A live screen has no room for the options, which never change. */
  bool is_option = holder->entity == json_object_get(holder->scene->view, "game") &&
                   find_by_id(json_object_get(holder->scene->pack, "options"), name);
  bool is_idle =
      (is_option && holder->scene->is_live) || (hint_of(field, "turn_based") && scene_tick_rate(holder->scene));
  return hint_of(field, "hidden") || is_idle || belongs_to_stack(holder, name) ? NULL : field;
}

static json_int_t meter_limit(const json_t *field) {
  json_int_t limit = json_integer_value(hint_of(field, "meter"));
  return ct_same(text_at(field, "type"), "int") && limit > 0 ? limit : 0;
}

/* The bar is empty only at zero and full only at the limit. */
static void write_bar(Scene *scene, const json_t *field, const json_t *amount) {
  Page *page = &scene->page;
  json_int_t value = json_integer_value(amount);
  json_int_t limit = meter_limit(field);
  json_int_t scale = json_integer_value(hint_of(field, "scale"));
  int filled = value <= 0 ? 0 : value >= limit ? BAR_WIDTH : 1 + (int)((double)value / (double)limit * (BAR_WIDTH - 1));
  for (int i = 0; i < BAR_WIDTH; i++) {
    page_text(page, i < filled ? "#" : ".");
  }
  if (scale > 0) {
    page_text(page, " ");
    write_field_value(scene, field, amount);
    page_format(page, "/%g", (double)limit / (double)scale);
  } else {
    page_format(page, " %3" JSON_INTEGER_FORMAT "/%-3" JSON_INTEGER_FORMAT, value, limit);
  }
}

static void draw_meters(const Holder *holder) {
  Page *page = holder->page;
  const char *name = NULL;
  json_t *value = NULL;
  int widest = 0;
  int count = 0;
  json_object_foreach(holder->fields, name, value) {
    if (meter_limit(shown_field(holder, name))) {
      write_label(holder->scene, shown_field(holder, name), name);
      widest = larger(widest, page_drop(page));
    }
  }
  page_indent(page, MARGIN);
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    if (meter_limit(field)) {
      page_item(page, "  ", &count);
      int start = page_column(page);
      write_label(holder->scene, field, name);
      page_pad(page, start + widest + 1);
      write_bar(holder->scene, field, value);
    }
  }
  end_list(page, count);
}

static void draw_plain_fields(const Holder *holder) {
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  page_indent(holder->page, MARGIN);
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    bool is_blank = json_is_null(value) || json_is_false(value) || (json_is_array(value) && !json_array_size(value));
    bool is_stopped = json_is_true(json_object_get(field, "timer")) && !json_integer_value(value);
    if (field && !meter_limit(field) && !is_in_family(name) && !is_blank && !is_stopped) {
      page_item(holder->page, "   ", &count);
      write_label(holder->scene, field, name);
      if (!json_is_true(value)) {
        page_text(holder->page, json_is_integer(value) ? " " : ": ");
        write_field_value(holder->scene, field, value);
      }
    }
  }
  write_mechanics(holder->scene, holder->entity, "   ", &count);
  end_list(holder->page, count);
}

/* Starts a family's line if `name` is its first member, and then the member's item. */
static void start_member(const Holder *holder, const json_t *declaration, const char *name, const char **previous,
                         int *count) {
  if (!is_same_family(name, *previous)) {
    end_list(holder->page, *count);
    *count = 0;
    page_pad(holder->page, MARGIN);
    write_family(holder->scene, declaration, name);
    page_text(holder->page, ":");
    page_indent(holder->page, page_column(holder->page) + 1);
  }
  *previous = name;
  page_item(holder->page, "  ", count);
  write_index(holder->scene, name);
  page_text(holder->page, strspn(strchr(name, '[') + 1, "-0123456789") ? ":" : " ");
}

static void draw_field_families(const Holder *holder) {
  const char *previous = "";
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    if (field && !meter_limit(field) && is_in_family(name)) {
      start_member(holder, field, name, &previous, &count);
      write_field_value(holder->scene, field, value);
    }
  }
  end_list(holder->page, count);
}

static bool is_hand(const json_t *zone) {
  return hint_of(zone, "hand") || ct_same(text_at(zone, "seen"), "owner");
}

bool is_on_keypad(const Scene *scene, const json_t *holder, const char *name) {
  size_t seat = (size_t)json_integer_value(json_object_get(scene->view, "viewer"));
  const json_t *zone = scene_member(scene, scene_kind_of(scene, text_at(holder, "id")), "zones", name);
  return holder == json_array_get(json_object_get(scene->view, "players"), seat - 1) && is_hand(zone) &&
         !hint_of(zone, "hidden") && !ct_same(text_at(scene->view, "phase"), "asking");
}

/* With no hint, a zone that is its owner's secret is taken for a hand, and cards with state for cards in play. */
static Showing showing_of(const Scene *scene, const json_t *zone, const json_t *cards) {
  bool has_face = false;
  bool has_back = false;
  bool has_state = false;
  for (size_t i = 0; i < json_array_size(cards); i++) {
    const json_t *card = json_array_get(cards, i);
    has_face |= !json_object_get(card, "hidden");
    has_back |= json_object_size(json_object_get(card, "fields")) > 0;
    has_state |= card_has_state(scene, card);
  }
  if (hint_of(zone, "hidden") || hint_of(zone, "stack")) {
    return hint_of(zone, "hidden") || !json_array_size(cards) ? SHOWN_NOT : SHOWN_STACKED;
  }
  if (hint_of(zone, "lane")) {
    return SHOWN_AS_LANE;
  }
  if (is_on_map(scene, zone, cards)) {
    return scene->is_live ? SHOWN_NOT : SHOWN_ON_MAP;
  }
  if (hint_of(zone, "next")) {
    return SHOWN_COUNTED;
  }
  if (hint_of(zone, "cards")) {
    return has_face || has_back ? SHOWN_BRIEFLY : SHOWN_COUNTED;
  }
  if (is_hand(zone)) {
    return has_face && !scene->is_live ? SHOWN_IN_FULL : has_face || has_back ? SHOWN_BRIEFLY : SHOWN_COUNTED;
  }
  return has_state || (has_face && is_in_family(text_at(zone, "id"))) ? SHOWN_BRIEFLY : SHOWN_COUNTED;
}

static void write_first_names(Scene *scene, const json_t *cards) {
  size_t count = 0;
  while (!scene->is_live && count < NAMES_BESIDE_A_COUNT && *text_at(json_array_get(cards, count), "id")) {
    page_text(&scene->page, count ? ", " : " (");
    write_reference(scene, text_at(json_array_get(cards, count++), "id"), "");
  }
  page_text(&scene->page, !count ? "" : count < json_array_size(cards) ? ", ...)" : ")");
}

/* An empty zone is left out, unless it is one of a family or a hint has asked for it. */
static void draw_counts(const Holder *holder, bool of_families) {
  const char *previous = "";
  const char *name = NULL;
  json_t *cards = NULL;
  int count = 0;
  page_indent(holder->page, MARGIN);
  json_object_foreach(holder->zones, name, cards) {
    const json_t *zone = scene_member(holder->scene, holder->kind, "zones", name);
    if (showing_of(holder->scene, zone, cards) != SHOWN_COUNTED || is_in_family(name) != of_families) {
      continue;
    }
    if (of_families) {
      start_member(holder, zone, name, &previous, &count);
      page_format(holder->page, "%zu", json_array_size(cards));
    } else if (hint_of(zone, "next") && *text_at(json_array_get(cards, 0), "id")) {
      page_item(holder->page, "   ", &count);
      page_text(holder->page, "next: ");
      write_reference(holder->scene, text_at(json_array_get(cards, 0), "id"), "");
      write_card_cost(holder->scene, json_array_get(cards, 0));
    } else if (json_array_size(cards) || hint_of(zone, "hand")) {
      page_item(holder->page, "   ", &count);
      write_label(holder->scene, zone, name);
      page_format(holder->page, " %zu", json_array_size(cards));
      write_first_names(holder->scene, cards);
    }
  }
  end_list(holder->page, count);
}

/* A run of like backs is written once, with its length. */
static void write_cards(Scene *scene, const json_t *zone, const json_t *cards, size_t first) {
  int count = 0;
  for (size_t i = first, run = 1; i < json_array_size(cards); i += run) {
    run = 1;
    while (json_equal(json_array_get(cards, i), json_array_get(cards, i + run))) {
      run++;
    }
    page_item(&scene->page, ", ", &count);
    write_card_briefly(scene, json_array_get(cards, i), zone);
    if (run > 1) {
      page_format(&scene->page, " x%zu", run);
    }
  }
}

static void draw_zone_briefly(Scene *scene, const json_t *zone, const char *name, const json_t *cards) {
  page_indent(&scene->page, MARGIN);
  scene->page.hang += MARGIN;
  write_label(scene, zone, name);
  page_format(&scene->page, " %zu: ", json_array_size(cards));
  write_cards(scene, zone, cards, 0);
  page_end(&scene->page);
}

static void draw_any_card(Scene *scene, const json_t *zone, const json_t *card, int name_width) {
  if (json_object_get(card, "hidden")) {
    write_card_briefly(scene, card, zone);
    page_end(&scene->page);
  } else {
    draw_card(scene, card, name_width);
  }
}

void draw_zone_in_full(Scene *scene, const json_t *zone, const char *name, const json_t *cards) {
  int widest = 0;
  for (size_t i = 0; i < json_array_size(cards); i++) {
    write_card_name(scene, json_array_get(cards, i));
    int width = page_drop(&scene->page);
    widest = width <= WIDEST_NAME ? larger(widest, width) : widest;
  }
  page_indent(&scene->page, MARGIN);
  write_label(scene, zone, name);
  page_format(&scene->page, " %zu:", json_array_size(cards));
  page_end(&scene->page);
  for (size_t i = 0; i < json_array_size(cards); i++) {
    page_indent(&scene->page, 2 * MARGIN);
    draw_any_card(scene, zone, json_array_get(cards, i), widest);
  }
}

/* The field that a @stack names. The first member of an enum is its resting value, and is left out. */
static void write_stack_field(const Holder *holder, const json_t *zone, const char *name, int *count) {
  Scene *scene = holder->scene;
  const char *stem = json_string_value(hint_of(zone, "stack"));
  json_t *key = stem ? json_sprintf("%s%s", stem, name + strcspn(name, "[")) : NULL;
  const json_t *field = key ? scene_member(scene, holder->kind, "fields", json_string_value(key)) : NULL;
  const json_t *value = json_object_get(holder->fields, text_at(field, "id"));
  const json_t *members = json_object_get(json_object_get(scene->pack, "enums"), text_at(field, "type"));
  if (value && !json_equal(value, json_array_get(members, 0))) {
    page_item(holder->page, "", count);
    page_style(holder->page, "bold");
    write_family(scene, field, stem);
    page_text(holder->page, " ");
    write_value(scene, value, text_at(field, "type"));
    page_style(holder->page, "plain");
  }
  json_decref(key);
}

static void draw_covered_cards(const Holder *holder, const json_t *zone, const char *name, int column) {
  const json_t *cards = json_object_get(holder->zones, name);
  int count = 0;
  page_indent(holder->page, column);
  write_stack_field(holder, zone, name, &count);
  for (size_t i = 1; i < json_array_size(cards); i++) {
    const char *id = text_at(json_array_get(cards, i), "id");
    page_item(holder->page, i == 1 ? "; " : ", ", &count);
    page_text(holder->page, i == 1 ? "covers " : "");
    write_reference(holder->scene, *id ? id : "?", "");
  }
  end_list(holder->page, count);
}

static void write_pile_name(Scene *scene, const json_t *zone, const char *name) {
  if (is_in_family(name)) {
    write_index(scene, name);
  } else {
    write_label(scene, zone, name);
  }
}

static int stack_column(const Holder *holder) {
  const char *name = NULL;
  json_t *cards = NULL;
  int widest = 0;
  json_object_foreach(holder->zones, name, cards) {
    const json_t *zone = scene_member(holder->scene, holder->kind, "zones", name);
    if (hint_of(zone, "stack")) {
      write_pile_name(holder->scene, zone, name);
      widest = larger(widest, page_drop(holder->page));
    }
  }
  return widest + 3 * MARGIN;
}

static void draw_stack(const Holder *holder, const json_t *zone, const char *name, const char *previous) {
  const json_t *cards = json_object_get(holder->zones, name);
  Page *page = holder->page;
  int column = stack_column(holder);
  if (is_in_family(name) && !is_same_family(name, previous)) {
    page_indent(page, MARGIN);
    write_family(holder->scene, zone, name);
    page_text(page, ":");
    page_end(page);
  }
  page_pad(page, is_in_family(name) ? 2 * MARGIN : MARGIN);
  write_pile_name(holder->scene, zone, name);
  page_pad(page, column);
  draw_any_card(holder->scene, zone, json_array_get(cards, 0), 0);
  draw_covered_cards(holder, zone, name, column + MARGIN);
}

static void draw_zones(const Holder *holder, Showing showing) {
  const char *previous = "";
  const char *name = NULL;
  json_t *cards = NULL;
  json_object_foreach(holder->zones, name, cards) {
    const json_t *zone = scene_member(holder->scene, holder->kind, "zones", name);
    if (showing_of(holder->scene, zone, cards) != showing ||
        (holder->scene->is_live && is_on_keypad(holder->scene, holder->entity, name))) {
      continue;
    }
    if (showing == SHOWN_AS_LANE) {
      draw_lane(holder->scene, zone, name, cards);
    } else if (showing == SHOWN_ON_MAP) {
      draw_bodies(holder->scene, zone, name, cards);
    } else if (showing == SHOWN_STACKED) {
      draw_stack(holder, zone, name, previous);
    } else {
      (showing == SHOWN_BRIEFLY ? draw_zone_briefly : draw_zone_in_full)(holder->scene, zone, name, cards);
    }
    previous = name;
  }
}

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
  draw_meters(&holder);
  draw_plain_fields(&holder);
  draw_field_families(&holder);
  draw_counts(&holder, true);
  draw_counts(&holder, false);
  for (Showing showing = SHOWN_AS_LANE; showing <= SHOWN_IN_FULL; showing++) {
    draw_zones(&holder, showing);
  }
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
