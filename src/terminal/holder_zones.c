/* Draws the zones of the game or a player: those that are counted, and then those that show cards. */
#include "terminal/body.h"
#include "terminal/card.h"
#include "terminal/field.h"
#include "terminal/holder.h"
#include "terminal/lane.h"
#include "terminal/table.h"

enum { NAMES_BESIDE_A_COUNT = 3, WIDEST_NAME = 24 };

typedef enum {
  SHOWN_NOT,
  SHOWN_COUNTED,
  SHOWN_AS_LANE,
  SHOWN_ON_MAP,
  SHOWN_BRIEFLY,
  SHOWN_STACKED,
  SHOWN_IN_FULL
} Showing;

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

/* In a zone that the players share and a hint lays out, such as a trick or a stack, a card says whose it is. */
static void write_owner(Scene *scene, const json_t *zone, const json_t *card) {
  const char *owner = text_at(json_object_get(card, "fields"), "owner");
  const char *holder = text_at(json_object_get(scene->places, text_at(card, "id")), "holder");
  if (ct_same(holder, "game") && is_player_id(owner) && (hint_of(zone, "cards") || hint_of(zone, "hand"))) {
    page_format(&scene->page, "%s ", owner);
  }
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
    write_owner(scene, zone, json_array_get(cards, i));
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
    write_owner(scene, zone, json_array_get(cards, i));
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

void draw_holder_zones(const Holder *holder) {
  draw_counts(holder, true);
  draw_counts(holder, false);
  for (Showing showing = SHOWN_AS_LANE; showing <= SHOWN_IN_FULL; showing++) {
    draw_zones(holder, showing);
  }
}
