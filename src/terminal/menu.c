/* Puts moves into words. A player's words are matched against the same words that the menu shows. */
#include "terminal/menu.h"

#include <stdlib.h>

#include "terminal/card.h"
#include "terminal/cursor.h"

enum { MARGIN = 2, WIDEST_COLUMN = 37, MOST_OFFERS = 8 };

/* The parts of a move's wording, as bits. */
enum { WITH_VERB = 1, WITH_NAMES = 2, WITH_IDS = 4, WITH_HANDLES = 8, WITH_DETAILS = 16, WITH_MARKS = 32 };
enum { AS_SHOWN = WITH_VERB | WITH_NAMES | WITH_DETAILS };

static const json_t *moves_of(const Scene *scene, const char *list) {
  return json_object_get(scene->view, list);
}

static const json_t *action_of(const Scene *scene, const json_t *move) {
  return find_by_id(json_object_get(scene->pack, "actions"), text_at(move, "action"));
}

static const json_t *argument_of(const json_t *move, size_t index) {
  return json_array_get(json_object_get(move, "arguments"), index);
}

static const json_t *place_of(const Scene *scene, const json_t *argument) {
  return json_is_string(argument) ? json_object_get(scene->places, json_string_value(argument)) : NULL;
}

/* A card's place goes without saying if the viewer holds it, and the same move offers nothing from elsewhere. */
static bool needs_place(const Scene *scene, const json_t *move, size_t index) {
  const json_t *place = place_of(scene, argument_of(move, index));
  const json_t *legal = moves_of(scene, "legal");
  const char *holder = text_at(place, "holder");
  const char *zone = text_at(place, "zone");
  if (!is_player_id(holder) || strtol(holder + 1, NULL, 10) != json_integer_value(json_object_get(move, "seat"))) {
    return true;
  }
  for (size_t i = 0; i < json_array_size(legal); i++) {
    const json_t *other = place_of(scene, argument_of(json_array_get(legal, i), index));
    if (other && ct_same(text_at(json_array_get(legal, i), "action"), text_at(move, "action")) &&
        !ct_same(zone, text_at(other, "zone")) && !is_same_family(zone, text_at(other, "zone"))) {
      return true;
    }
  }
  return false;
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
    if (needs_place(scene, move, index)) {
      write_place(scene, place);
    }
  } else if (place) {
    write_reference(scene, text_at(json_object_get(place, "card"), "definition"), "");
    page_text(&scene->page, parts & WITH_HANDLES ? id + strcspn(id, "@") : "");
  } else {
    if (field && !id && parts & WITH_DETAILS) {
      page_words(&scene->page, text_at(field, "id"));
      page_text(&scene->page, " ");
    }
    write_value(scene, argument, !field && json_is_array(argument) ? "point" : text_at(field, "type"));
  }
}

static void write_move(Scene *scene, const json_t *move, int parts) {
  const json_t *action = action_of(scene, move);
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

static void draw_choice(Scene *scene, const json_t *choice) {
  Page *page = &scene->page;
  const json_t *picked = json_object_get(choice, "picked");
  const char *prompt = text_at(json_object_get(choice, "prompt"), "text");
  long long least = json_integer_value(json_object_get(choice, "least"));
  long long most = json_integer_value(json_object_get(choice, "most"));
  page_style(page, "bold");
  write_prose(scene, *prompt ? prompt : "Choose.");
  page_style(page, "plain");
  if (most > 1 && least == most) {
    page_format(page, " (pick %lld, one at a time)", most);
  } else if (most > 1) {
    page_format(page, " (pick %lld to %lld, one at a time)", least, most);
  }
  page_end(page);
  if (json_array_size(picked)) {
    page_indent(page, MARGIN);
    page_text(page, "Picked so far: ");
    write_value(scene, picked, "");
    page_end(page);
  }
}

bool asks_for_number(const Scene *scene) {
  const json_t *first = json_array_get(moves_of(scene, "legal"), 0);
  const json_t *last = json_array_get(moves_of(scene, "legal"), json_array_size(moves_of(scene, "legal")) - 1);
  return ct_same(text_at(first, "action"), "answer") &&
         (json_is_integer(argument_of(first, 0)) || json_is_integer(argument_of(last, 0)));
}

static bool is_successor(const json_t *move, const json_t *next) {
  json_int_t number = json_integer_value(argument_of(move, 0));
  json_int_t following = json_integer_value(argument_of(next, 0));
  return argument_of(move, 0) && argument_of(next, 0) && number < following && number + 1 == following;
}

void draw_numbers(Scene *scene) {
  Page *page = &scene->page;
  const json_t *legal = moves_of(scene, "legal");
  page_indent(page, MARGIN);
  page_text(page, "Type the answer itself: ");
  for (size_t i = 0, last = 0; i < json_array_size(legal); i = last + 1) {
    last = i;
    while (is_successor(json_array_get(legal, last), json_array_get(legal, last + 1))) {
      last++;
    }
    last = last - i > 2 ? last : i;
    page_text(page, i ? ", " : "");
    write_move(scene, json_array_get(legal, i), WITH_NAMES);
    if (last > i) {
      page_text(page, " to ");
      write_move(scene, json_array_get(legal, last), WITH_NAMES);
    }
  }
  page_end(page);
}

static void draw_legal_moves(Scene *scene) {
  Page *page = &scene->page;
  const json_t *legal = moves_of(scene, "legal");
  int digits = snprintf(NULL, 0, "%zu", json_array_size(legal));
  int widest = 0;
  int count = 0;
  for (size_t i = 0; i < json_array_size(legal); i++) {
    write_move(scene, json_array_get(legal, i), AS_SHOWN);
    int width = page_drop(page) + digits + 2;
    widest = width > widest ? width : widest;
  }
  int across = widest > WIDEST_COLUMN ? 1 : page->width / (widest + MARGIN);
  for (size_t i = 0; i < json_array_size(legal); i++) {
    page_indent(page, MARGIN + count * (widest + MARGIN));
    page_format(page, "%*zu) ", digits, i + 1);
    write_move(scene, json_array_get(legal, i), AS_SHOWN);
    if (++count >= across || i + 1 == json_array_size(legal)) {
      page_end(page);
      count = 0;
    }
  }
}

static void write_blocker(Scene *scene, const json_t *move, bool with_rule) {
  const char *source = text_at(move, "source");
  const char *rule = text_at(move, "rule");
  const char *reason = text_at(json_object_get(move, "reason"), "text");
  bool is_card = *text_at(scene_kind_of(scene, source), "name") != '\0';
  page_text(&scene->page, *rule ? " is blocked by " : " is blocked by something that you cannot see");
  write_reference(scene, is_card ? source : "", "");
  if (*rule && (with_rule || !is_card)) {
    page_format(&scene->page, "%srule %s", is_card ? ", " : "", rule);
  }
  page_text(&scene->page, *reason ? ": " : ".");
  write_prose(scene, reason);
}

void draw_blocked_move(Scene *scene, const json_t *move) {
  scene->page.hang = MARGIN;
  write_move(scene, move, AS_SHOWN);
  write_blocker(scene, move, true);
  page_end(&scene->page);
}

/* Every blocked card gets its line, but a run of other moves that one rule blocks gets one between them. */
static bool is_blocked_alike(const Scene *scene, const json_t *move, const json_t *other) {
  const char *card = text_at(json_object_get(place_of(scene, argument_of(move, 0)), "card"), "id");
  return other && ct_same(text_at(move, "action"), text_at(other, "action")) &&
         ct_same(text_at(move, "rule"), text_at(other, "rule")) &&
         (*card ? json_equal(argument_of(move, 0), argument_of(other, 0)) : !place_of(scene, argument_of(other, 0)));
}

static void draw_blocked_moves(Scene *scene) {
  const json_t *blocked = moves_of(scene, "blocked");
  for (size_t i = 0, run = 1; i < json_array_size(blocked); i += run) {
    run = 1;
    while (is_blocked_alike(scene, json_array_get(blocked, i), json_array_get(blocked, i + run))) {
      run++;
    }
    page_pad(&scene->page, MARGIN);
    page_text(&scene->page, "x");
    page_indent(&scene->page, MARGIN + 3);
    write_move(scene, json_array_get(blocked, i), AS_SHOWN);
    write_blocker(scene, json_array_get(blocked, i), false);
    if (run > 1) {
      page_format(&scene->page, " (%zu more like it)", run - 1);
    }
    page_end(&scene->page);
  }
}

void write_move_as_shown(Scene *scene, const json_t *move) {
  write_move(scene, move, AS_SHOWN);
}

void write_move_with_point(Scene *scene, const json_t *move, Spot point) {
  write_move(scene, move, WITH_VERB | WITH_NAMES);
  page_format(&scene->page, " (%.0f,%.0f)", point.x, point.y);
}

void draw_open_choice(Scene *scene) {
  const json_t *choices = json_object_get(scene->view, "choices");
  for (size_t i = 0; i < json_array_size(choices); i++) {
    if (json_object_get(json_array_get(choices, i), "picked")) {
      draw_choice(scene, json_array_get(choices, i));
    }
  }
}

void draw_menu(Scene *scene) {
  draw_open_choice(scene);
  (asks_for_number(scene) ? draw_numbers : draw_legal_moves)(scene);
  draw_blocked_moves(scene);
}

static bool reads_as(Scene *scene, const json_t *move, int parts, const char *words) {
  if (parts == WITH_VERB && ct_same(words, "pass") && hint_of(action_of(scene, move), "pass")) {
    return true;
  }
  write_move(scene, move, parts);
  char *wording = page_take_words(&scene->page);
  bool is_same = wording && ct_same(wording, words);
  free(wording);
  return is_same;
}

static void ask_which(Scene *scene, json_t *found) {
  const char *wording = NULL;
  json_t *move = NULL;
  int count = 0;
  json_object_foreach(found, wording, move) {
    page_text(&scene->page, count++ ? ", or " : "That could be ");
    write_move(scene, move, AS_SHOWN);
  }
  page_say(&scene->page, ". Say which.");
}

/* Moves that read the same, as two copies of a card do, count as one. */
static Meaning find_among(Scene *scene, const json_t *moves, const int *wordings, const char *words,
                          const json_t **move) {
  json_t *found = json_object();
  for (size_t i = 0; i < json_array_size(moves); i++) {
    json_t *candidate = json_array_get(moves, i);
    const int *parts = wordings;
    while (*parts && !reads_as(scene, candidate, *parts, words)) {
      parts++;
    }
    write_move(scene, candidate, AS_SHOWN);
    char *shown = page_take_words(&scene->page);
    if (*parts && shown && !json_object_get(found, shown)) {
      json_object_set(found, shown, candidate);
      *move = candidate;
    }
    free(shown);
  }
  size_t count = json_object_size(found);
  if (count > 1) {
    ask_which(scene, found);
  }
  json_decref(found);
  return count > 1 ? MEANT_SEVERAL : count ? MEANT_ONE : MEANT_NOTHING;
}

Meaning find_move(Scene *scene, const char *words, const json_t **move) {
  static const int whole[] = {AS_SHOWN,
                              WITH_VERB | WITH_NAMES,
                              WITH_VERB | WITH_IDS,
                              WITH_VERB | WITH_HANDLES,
                              WITH_VERB | WITH_NAMES | WITH_HANDLES,
                              WITH_VERB | WITH_MARKS,
                              0};
  static const int partial[] = {WITH_NAMES, WITH_IDS, WITH_HANDLES, WITH_NAMES | WITH_HANDLES, WITH_MARKS,
                                WITH_VERB,  0};
  uint64_t number = 0;
  if (!asks_for_number(scene) && ct_parse_unsigned(ct_span(words), &number)) {
    *move = number - 1 < SIZE_MAX ? json_array_get(moves_of(scene, "legal"), (size_t)number - 1) : NULL;
    return *move ? MEANT_ONE : MEANT_NOTHING;
  }
  Meaning meaning = find_among(scene, moves_of(scene, "legal"), whole, words, move);
  meaning = meaning ? meaning : find_among(scene, moves_of(scene, "blocked"), whole, words, move);
  meaning = meaning ? meaning : find_among(scene, moves_of(scene, "legal"), partial, words, move);
  return meaning ? meaning : find_among(scene, moves_of(scene, "blocked"), partial, words, move);
}

bool draw_offers(Scene *scene, const char *words) {
  const json_t *legal = moves_of(scene, "legal");
  json_t *offers = json_object();
  for (size_t i = 0; i < json_array_size(legal); i++) {
    json_t *move = json_array_get(legal, i);
    write_move(scene, move, WITH_VERB);
    char *verb = page_take_words(&scene->page);
    write_move(scene, move, AS_SHOWN);
    char *shown = page_take_words(&scene->page);
    if (verb && shown && argument_of(move, 0) && strncmp(words, verb, strlen(verb)) == 0 &&
        words[strlen(verb)] == ' ') {
      json_object_set(offers, shown, move);
    }
    free(shown);
    free(verb);
  }
  const char *wording = NULL;
  json_t *move = NULL;
  int count = 0;
  json_object_foreach(offers, wording, move) {
    if (count == 0) {
      page_format(&scene->page, "'%s' is not on offer. You can type: ", words);
    }
    if (count < MOST_OFFERS) {
      page_item(&scene->page, ", ", &count);
      write_move(scene, move, AS_SHOWN);
    }
  }
  if (count) {
    page_say(&scene->page, json_object_size(offers) > MOST_OFFERS ? ", ..." : ".");
  }
  json_decref(offers);
  return count > 0;
}
