/* Lists the hand and the other moves in a steady order, one to a line. */
#include "terminal/keypad.h"

#include "terminal/body.h"
#include "terminal/card.h"
#include "terminal/cursor.h"
#include "terminal/menu.h"
#include "terminal/table.h"

enum { MARGIN = 2, COST_COLUMN = 18, TEXT_COLUMN = 26, SHORTEST_TEXT = 24, MOST_SLOTS = 99 };

static bool is_about(const json_t *move, const json_t *card) {
  return json_equal(json_array_get(json_object_get(move, "arguments"), 0), json_object_get(card, "id"));
}

static void add_entry(json_t *entries, const json_t *card, const json_t *move, bool is_legal) {
  json_array_append_new(entries, json_pack("{sO* sO* sb}", "card", card, "move", move, "is_legal", is_legal));
}

/* Moves the legal moves of an entity from `others` to the entries, which show them as those of `card`. */
static void take_moves(json_t *entries, const json_t *entity, const json_t *card, json_t *others) {
  for (size_t i = 0; i < json_array_size(others);) {
    if (is_about(json_array_get(others, i), entity)) {
      add_entry(entries, card, json_array_get(others, i), true);
      json_array_remove(others, i);
    } else {
      i++;
    }
  }
}

/* A card with no legal move gets one entry, with the first move that is blocked. */
static void add_card(const Scene *scene, json_t *entries, const json_t *card, json_t *others) {
  const json_t *blocked = json_object_get(scene->view, "blocked");
  size_t before = json_array_size(entries);
  take_moves(entries, card, card, others);
  size_t at = 0;
  while (at < json_array_size(blocked) && !is_about(json_array_get(blocked, at), card)) {
    at++;
  }
  if (json_array_size(entries) == before) {
    add_entry(entries, card, json_array_get(blocked, at), false);
  }
}

/* The hint @slot says how many places the hand has. Returns 0 without it. */
static json_int_t count_slots(const Scene *scene, const json_t *card) {
  json_int_t slots = json_integer_value(hint_of(scene_hinted_field(scene, card, "slot"), "slot"));
  return slots < MOST_SLOTS ? slots : MOST_SLOTS;
}

static void add_gaps(json_t *entries, json_int_t count) {
  for (json_int_t i = 0; i < count; i++) {
    add_entry(entries, NULL, NULL, false);
  }
}

/* An empty slot keeps its key, so that the cards after it keep theirs. */
static void add_hand(const Scene *scene, json_t *entries, const json_t *cards, json_t *others) {
  json_int_t slots = count_slots(scene, json_array_get(cards, 0));
  json_int_t next = 0;
  for (size_t i = 0; i < json_array_size(cards); i++, next++) {
    const json_t *card = json_array_get(cards, i);
    json_int_t slot = json_integer_value(field_value(card, scene_hinted_field(scene, card, "slot")));
    if (slot > next && slot < slots) {
      add_gaps(entries, slot - next);
      next = slot;
    }
    add_card(scene, entries, card, others);
  }
  add_gaps(entries, slots - next);
}

/* A body's move, such as an ability, stays in the list while it is blocked. */
static void add_bodies(const Scene *scene, json_t *entries, json_t *others) {
  const json_t *blocked = json_object_get(scene->view, "blocked");
  json_t *bodies = list_bodies(scene);
  for (size_t i = 0; i < json_array_size(bodies); i++) {
    take_moves(entries, json_array_get(bodies, i), NULL, others);
    for (size_t j = 0; j < json_array_size(blocked); j++) {
      if (is_about(json_array_get(blocked, j), json_array_get(bodies, i))) {
        add_entry(entries, NULL, json_array_get(blocked, j), false);
      }
    }
  }
  json_decref(bodies);
}

json_t *keypad_list(const Scene *scene) {
  size_t seat = (size_t)json_integer_value(json_object_get(scene->view, "viewer"));
  const json_t *player = json_array_get(json_object_get(scene->view, "players"), seat - 1);
  json_t *others = json_copy(json_object_get(scene->view, "legal"));
  json_t *entries = json_array();
  const char *name = NULL;
  json_t *cards = NULL;
  json_object_foreach(json_object_get(player, "zones"), name, cards) {
    if (is_on_keypad(scene, player, name)) {
      add_hand(scene, entries, cards, others);
    }
  }
  add_bodies(scene, entries, others);
  for (size_t i = 0; i < json_array_size(others); i++) {
    add_entry(entries, NULL, json_array_get(others, i), true);
  }
  json_decref(others);
  return entries;
}

static const json_t *answer_of(const json_t *entry) {
  return json_array_get(json_object_get(json_object_get(entry, "move"), "arguments"), 0);
}

/* When a number is asked for, a digit is the key of the answer that it looks like. Other answers get letters. */
static int key_of(const Scene *scene, const json_t *entries, size_t first, size_t index) {
  static const char letters[KEYPAD_SIZE + 1] = "abcdefghi";
  const json_t *answer = answer_of(json_array_get(entries, index));
  if (!asks_for_number(scene)) {
    return '1' + (int)(index - first);
  }
  bool is_digit = json_is_integer(answer) && json_integer_value(answer) >= 0 && json_integer_value(answer) <= 9;
  return is_digit ? '0' + (int)json_integer_value(answer) : letters[index - first];
}

const json_t *keypad_find(const Scene *scene, const json_t *entries, size_t first, int key) {
  for (size_t i = first; i < json_array_size(entries) && i < first + KEYPAD_SIZE; i++) {
    if (key_of(scene, entries, first, i) == key) {
      return json_object_get(json_array_get(entries, i), "move");
    }
  }
  return NULL;
}

/* A card's name is enough for its move, unless the move takes more than a point or the card has several. */
static bool needs_wording(const Scene *scene, const json_t *entries, size_t index) {
  const json_t *entry = json_array_get(entries, index);
  const json_t *card = json_object_get(entry, "card");
  bool is_legal = json_is_true(json_object_get(entry, "is_legal"));
  const json_t *move = json_object_get(entry, "move");
  return !card || (is_legal && json_array_size(json_object_get(move, "arguments")) > (grid_of(scene, move) ? 2 : 1)) ||
         card == json_object_get(json_array_get(entries, index - 1), "card") ||
         card == json_object_get(json_array_get(entries, index + 1), "card");
}

static void write_card(Scene *scene, const json_t *entry) {
  Page *page = &scene->page;
  const json_t *card = json_object_get(entry, "card");
  const char *reason = text_at(json_object_get(json_object_get(entry, "move"), "reason"), "text");
  page_pad(page, COST_COLUMN);
  write_card_cost(scene, card);
  if (page->width < TEXT_COLUMN + SHORTEST_TEXT && has_map(scene)) {
    return;
  }
  page_pad(page, TEXT_COLUMN);
  page_text(page, "  ");
  if (json_is_true(json_object_get(entry, "is_legal"))) {
    page_text(page, text_at(json_object_get(scene->kinds, text_at(card, "definition")), "text"));
  } else {
    write_prose(scene, *reason ? reason : "Not now.");
  }
}

static void draw_entry(Scene *scene, const json_t *entries, size_t index, int key, const json_t *chosen) {
  Page *page = &scene->page;
  const json_t *entry = json_array_get(entries, index);
  const json_t *card = json_object_get(entry, "card");
  bool is_legal = json_is_true(json_object_get(entry, "is_legal"));
  page_style(page, is_legal ? "bold" : "dim");
  bool is_chosen = chosen && chosen == json_object_get(entry, "move");
  page_format(page, "%s%s%c) ", is_legal || json_object_size(entry) == 1 ? " " : "x", is_chosen ? ">" : " ", key);
  if (needs_wording(scene, entries, index)) {
    write_move_as_shown(scene, json_object_get(entry, "move"));
  } else {
    write_reference(scene, text_at(card, *text_at(card, "id") ? "id" : "definition"), "");
  }
  page_style(page, is_legal ? "plain" : "dim");
  if (card) {
    write_card(scene, entry);
  }
  page_clip(page, page->width);
  page_end(page);
}

void draw_keypad(Scene *scene, const json_t *entries, size_t first, const json_t *chosen) {
  draw_open_choice(scene);
  for (size_t i = first; i < json_array_size(entries) && i < first + KEYPAD_SIZE; i++) {
    draw_entry(scene, entries, i, key_of(scene, entries, first, i), chosen);
  }
  if (json_array_size(entries) > KEYPAD_SIZE) {
    page_pad(&scene->page, MARGIN);
    page_say(&scene->page, "m) more, of %zu in all", json_array_size(entries));
  }
}
