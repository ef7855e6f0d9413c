/* The moves of a view, and the ways to put one into words. */
#ifndef CANTRIP_TERMINAL_WORDING_H
#define CANTRIP_TERMINAL_WORDING_H

#include "terminal/scene.h"

/* The parts of a move's wording, as bits. */
enum { WITH_VERB = 1, WITH_NAMES = 2, WITH_IDS = 4, WITH_HANDLES = 8, WITH_DETAILS = 16, WITH_MARKS = 32 };
enum { AS_SHOWN = WITH_VERB | WITH_NAMES | WITH_DETAILS };

static inline const json_t *moves_of(const Scene *scene, const char *list) {
  return json_object_get(scene->view, list);
}

static inline const json_t *action_of_move(const Scene *scene, const json_t *move) {
  return find_by_id(json_object_get(scene->pack, "actions"), text_at(move, "action"));
}

static inline const json_t *argument_of(const json_t *move, size_t index) {
  return json_array_get(json_object_get(move, "arguments"), index);
}

static inline const json_t *place_of(const Scene *scene, const json_t *argument) {
  return json_is_string(argument) ? json_object_get(scene->places, json_string_value(argument)) : NULL;
}

void write_move(Scene *scene, const json_t *move, int parts);

/* The same as page_take_words gives it. The caller frees the result. */
char *word_move(Scene *scene, const json_t *move, int parts);

#endif
