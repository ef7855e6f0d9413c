/* Puts a move into words, for the menu to show and for a player's words to be matched against. */
#include "terminal/wording.h"

#include <stdlib.h>

#include "terminal/card.h"
#include "terminal/cursor.h"
#include "terminal/menu.h"

enum { AS_SAID = 2 * WITH_MARKS }; /* The pack's own words stand round the argument. */

/* Whether the same move offers this argument from another zone. */
static bool has_other_place(const Scene *scene, const json_t *move, size_t index) {
  const json_t *place = place_of(scene, argument_of(move, index));
  const json_t *legal = moves_of(scene, "legal");
  const char *zone = text_at(place, "zone");
  for (size_t i = 0; i < json_array_size(legal); i++) {
    const json_t *other = place_of(scene, argument_of(json_array_get(legal, i), index));
    bool is_beside = ct_same(text_at(place, "holder"), text_at(other, "holder")) &&
                     (ct_same(zone, text_at(other, "zone")) || is_same_family(zone, text_at(other, "zone")));
    if (other && !is_beside && ct_same(text_at(json_array_get(legal, i), "action"), text_at(move, "action"))) {
      return true;
    }
  }
  return false;
}

/* A card's place goes without saying if the viewer holds it, and the same move offers nothing from elsewhere. */
static bool needs_place(const Scene *scene, const json_t *move, size_t index) {
  const char *holder = text_at(place_of(scene, argument_of(move, index)), "holder");
  return !is_player_id(holder) || strtol(holder + 1, NULL, 10) != json_integer_value(json_object_get(move, "seat")) ||
         has_other_place(scene, move, index);
}

static void write_place(Scene *scene, const json_t *place) {
  json_t *zone = json_sprintf("%s.%s", text_at(place, "holder"), text_at(place, "zone"));
  page_text(&scene->page, " in ");
  write_value(scene, zone, "");
  json_decref(zone);
}

static void write_argument(Scene *scene, const json_t *move, size_t index, const json_t *field, int parts) {
  const json_t *argument = argument_of(move, index);
  const json_t *place = place_of(scene, argument);
  const char *id = json_string_value(argument);
  if (is_aim(scene, move, index)) {
    page_text(&scene->page, "(x,y)");
  } else if (place && parts & WITH_MARKS) {
    write_marks(scene, json_object_get(place, "card"), false);
  } else if (id && !(parts & WITH_NAMES)) {
    page_format(&scene->page, "%.*s", (int)strcspn(id, parts & WITH_HANDLES ? "" : "@"), id);
  } else if (place && parts & WITH_DETAILS) {
    write_card_distinctly(scene, json_object_get(place, "card"));
    if (parts & AS_SAID ? has_other_place(scene, move, index) : needs_place(scene, move, index)) {
      write_place(scene, place);
    }
  } else if (place && id) {
    write_reference(scene, text_at(json_object_get(place, "card"), "definition"), "");
    page_text(&scene->page, parts & WITH_HANDLES ? id + strcspn(id, "@") : "");
  } else {
    if (field && !id && parts & WITH_DETAILS && !(parts & AS_SAID)) {
      page_words(&scene->page, text_at(field, "id"));
      page_text(&scene->page, " ");
    }
    write_value(scene, argument, !field && json_is_array(argument) ? "point" : text_at(field, "type"));
  }
}

/* The action's first field is the player, which is not among the move's arguments. Those that the text leaves out
 * follow it, since they tell one move from another. */
static void write_said_move(Scene *scene, const json_t *move, const char *text, int parts) {
  const json_t *action = action_of_move(scene, move);
  const json_t *fields = json_object_get(action, "fields");
  uint64_t named = 0;
  for (int field = 0; (field = write_up_to_field(scene, action, &text)) >= 0; named |= (uint64_t)1 << field) {
    if (field == 0) {
      page_format(&scene->page, "p%" JSON_INTEGER_FORMAT, json_integer_value(json_object_get(move, "seat")));
    } else {
      write_argument(scene, move, (size_t)field - 1, json_array_get(fields, (size_t)field), parts | AS_SAID);
    }
  }
  for (size_t field = 1; field < json_array_size(fields); field++) {
    if (!(named >> field & 1)) {
      page_text(&scene->page, " ");
      write_argument(scene, move, field - 1, json_array_get(fields, field), parts);
    }
  }
}

void write_move(Scene *scene, const json_t *move, int parts) {
  const json_t *action = action_of_move(scene, move);
  const char *said = json_string_value(hint_of(action, "says"));
  if (said && (parts & AS_SHOWN) == AS_SHOWN) {
    write_said_move(scene, move, said, parts);
    return;
  }
  bool is_answer = ct_same(text_at(move, "action"), "answer");
  /* A bare number would read as the number of a move. */
  bool has_verb = parts & WITH_VERB && !(is_answer && parts & WITH_DETAILS && !json_is_integer(argument_of(move, 0)));
  if (has_verb) {
    write_label(scene, parts & WITH_NAMES ? action : NULL, text_at(move, "action"));
  }
  if (is_answer && !argument_of(move, 0)) {
    page_text(&scene->page, has_verb ? " done" : "done");
  }
  for (size_t i = 0; parts != WITH_VERB && argument_of(move, i); i++) {
    if (is_aim(scene, move, i) && !(parts & WITH_DETAILS)) {
      continue;
    }
    page_text(&scene->page, i || has_verb ? " " : "");
    write_argument(scene, move, i, json_array_get(json_object_get(action, "fields"), i + 1), parts);
  }
}

void write_move_as_shown(Scene *scene, const json_t *move) {
  write_move(scene, move, AS_SHOWN);
}

void write_move_with_point(Scene *scene, const json_t *move, Spot point) {
  write_move(scene, move, WITH_VERB | WITH_NAMES);
  page_format(&scene->page, " (%.0f,%.0f)", point.x, point.y);
}

char *word_move(Scene *scene, const json_t *move, int parts) {
  write_move(scene, move, parts);
  return page_take_words(&scene->page);
}
