/* Lists the hand and the other moves in a steady order, one to a line. */
#include "terminal/keypad.h"

#include "terminal/card.h"
#include "terminal/menu.h"
#include "terminal/table.h"

enum { MARGIN = 2, COST_COLUMN = 18, TEXT_COLUMN = 26 };

static bool is_about(const json_t *move, const json_t *card) {
  return json_equal(json_array_get(json_object_get(move, "arguments"), 0), json_object_get(card, "id"));
}

static void add_entry(json_t *entries, const json_t *card, const json_t *move, bool is_legal) {
  json_array_append_new(entries, json_pack("{sO* sO* sb}", "card", card, "move", move, "is_legal", is_legal));
}

/* Takes the card's moves out of `others`. A card with none gets one entry, with the first move that is blocked. */
static void add_card(const Scene *scene, json_t *entries, const json_t *card, json_t *others) {
  const json_t *blocked = json_object_get(scene->view, "blocked");
  size_t before = json_array_size(entries);
  for (size_t i = 0; i < json_array_size(others);) {
    if (is_about(json_array_get(others, i), card)) {
      add_entry(entries, card, json_array_get(others, i), true);
      json_array_remove(others, i);
    } else {
      i++;
    }
  }
  size_t at = 0;
  while (at < json_array_size(blocked) && !is_about(json_array_get(blocked, at), card)) {
    at++;
  }
  if (json_array_size(entries) == before) {
    add_entry(entries, card, json_array_get(blocked, at), false);
  }
}

json_t *keypad_list(const Scene *scene) {
  size_t seat = (size_t)json_integer_value(json_object_get(scene->view, "viewer"));
  const json_t *player = json_array_get(json_object_get(scene->view, "players"), seat - 1);
  json_t *others = json_copy(json_object_get(scene->view, "legal"));
  json_t *entries = json_array();
  const char *name = NULL;
  json_t *cards = NULL;
  json_object_foreach(json_object_get(player, "zones"), name, cards) {
    bool is_listed = is_on_keypad(scene, player, name);
    for (size_t i = 0; is_listed && i < json_array_size(cards); i++) {
      add_card(scene, entries, json_array_get(cards, i), others);
    }
  }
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

/* A card's name is enough for its move, unless the move takes more or the card has several. */
static bool needs_wording(const json_t *entries, size_t index) {
  const json_t *entry = json_array_get(entries, index);
  const json_t *card = json_object_get(entry, "card");
  bool is_legal = json_is_true(json_object_get(entry, "is_legal"));
  return !card || (is_legal && json_array_size(json_object_get(json_object_get(entry, "move"), "arguments")) > 1) ||
         card == json_object_get(json_array_get(entries, index - 1), "card") ||
         card == json_object_get(json_array_get(entries, index + 1), "card");
}

static void write_card(Scene *scene, const json_t *entry) {
  Page *page = &scene->page;
  const json_t *card = json_object_get(entry, "card");
  const char *reason = text_at(json_object_get(json_object_get(entry, "move"), "reason"), "text");
  page_pad(page, COST_COLUMN);
  write_card_cost(scene, card);
  page_pad(page, TEXT_COLUMN);
  page_text(page, "  ");
  if (json_is_true(json_object_get(entry, "is_legal"))) {
    page_text(page, text_at(json_object_get(scene->kinds, text_at(card, "definition")), "text"));
  } else {
    write_prose(scene, *reason ? reason : "Not now.");
  }
}

static void draw_entry(Scene *scene, const json_t *entries, size_t index, int key) {
  Page *page = &scene->page;
  const json_t *entry = json_array_get(entries, index);
  const json_t *card = json_object_get(entry, "card");
  bool is_legal = json_is_true(json_object_get(entry, "is_legal"));
  page_style(page, is_legal ? "bold" : "dim");
  page_format(page, "%s %c) ", is_legal ? " " : "x", key);
  if (needs_wording(entries, index)) {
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

void draw_keypad(Scene *scene, const json_t *entries, size_t first) {
  draw_open_choice(scene);
  for (size_t i = first; i < json_array_size(entries) && i < first + KEYPAD_SIZE; i++) {
    draw_entry(scene, entries, i, key_of(scene, entries, first, i));
  }
  if (json_array_size(entries) > KEYPAD_SIZE) {
    page_pad(&scene->page, MARGIN);
    page_say(&scene->page, "m) more, of %zu in all", json_array_size(entries));
  }
}
