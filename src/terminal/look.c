/* Finds a card or a zone by its name. */
#include "terminal/look.h"

#include <stdlib.h>

#include "terminal/card.h"
#include "terminal/table.h"

/* Whether the page's line, which this drops, is the words. */
static bool reads_as(Scene *scene, const char *words) {
  char *line = page_take_words(&scene->page);
  bool is_same = line && ct_same(line, words);
  free(line);
  return is_same;
}

static bool is_called(Scene *scene, const char *name, const char *words) {
  page_text(&scene->page, name);
  return reads_as(scene, words);
}

static const json_t *find_definition(Scene *scene, const char *words, Suggestion *suggestion) {
  const json_t *cards = json_object_get(scene->pack, "cards");
  for (size_t i = 0; i < json_array_size(cards); i++) {
    const json_t *card = json_array_get(cards, i);
    if (is_called(scene, text_at(card, "id"), words) || is_called(scene, text_at(card, "name"), words)) {
      return card;
    }
    ct_consider(suggestion, text_at(card, "id"));
  }
  return NULL;
}

/* The viewer's own copy comes first, since modifiers may have changed it. */
static const json_t *find_copy(Scene *scene, const json_t *definition, const char *words) {
  json_int_t viewer = json_integer_value(json_object_get(scene->view, "viewer"));
  const char *own = text_at(json_array_get(json_object_get(scene->view, "players"), (size_t)viewer - 1), "id");
  const json_t *found = NULL;
  const char *id = NULL;
  json_t *place = NULL;
  json_object_foreach(scene->places, id, place) {
    bool is_meant = definition ? scene_kind_of(scene, id) == definition : is_called(scene, id, words);
    if (is_meant && (!found || ct_same(text_at(place, "holder"), own))) {
      found = json_object_get(place, "card");
    }
  }
  return found;
}

/* A zone answers to "discards", "p2 discards" and, in a family, "board", "board red" and "p2 board red". */
static bool is_zone_called(Scene *scene, const char *holder, const json_t *zone, const char *words) {
  bool is_meant = false;
  for (int form = 0; form < 4 && !is_meant; form++) {
    page_format(&scene->page, "%s ", form & 1 ? holder : "");
    (form & 2 ? write_family : write_label)(scene, zone, text_at(zone, "id"));
    is_meant = reads_as(scene, words);
  }
  return is_meant && !hint_of(zone, "hidden");
}

static bool look_at_zones(Scene *scene, const json_t *holder, const char *words) {
  const char *id = text_at(holder, "id");
  const char *name = NULL;
  json_t *cards = NULL;
  bool is_found = false;
  json_object_foreach(json_object_get(holder, "zones"), name, cards) {
    const json_t *zone = scene_member(scene, scene_kind_of(scene, id), "zones", name);
    if (is_zone_called(scene, id, zone, words)) {
      page_say(&scene->page, "%s", is_found ? "" : id);
      draw_zone_in_full(scene, zone, name, cards);
      is_found = true;
    }
  }
  return is_found;
}

void look_at(Scene *scene, const char *words) {
  Suggestion suggestion = {.wanted = ct_span(words)};
  const json_t *definition = find_definition(scene, words, &suggestion);
  const json_t *copy = find_copy(scene, definition, words);
  const json_t *players = json_object_get(scene->view, "players");
  if (copy || definition) {
    json_t *printed = json_pack("{ss}", "definition", text_at(definition, "id"));
    draw_card(scene, copy ? copy : printed, 0);
    json_decref(printed);
    return;
  }
  bool is_found = look_at_zones(scene, json_object_get(scene->view, "game"), words);
  for (size_t i = 0; i < json_array_size(players); i++) {
    is_found |= look_at_zones(scene, json_array_get(players, i), words);
  }
  if (!is_found && suggestion.best) {
    page_say(&scene->page, "No card or zone is called '%s'. Did you mean '%s'?", words, suggestion.best);
  } else if (!is_found) {
    page_say(&scene->page, "No card or zone is called '%s'.", words);
  }
}
