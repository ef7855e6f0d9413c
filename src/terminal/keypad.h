/* The moves of a live game, each on a number key. */
#ifndef CANTRIP_TERMINAL_KEYPAD_H
#define CANTRIP_TERMINAL_KEYPAD_H

#include "terminal/scene.h"

enum { KEYPAD_SIZE = 9 };

/* Returns a new array of {card, move, is_legal}, in which the card, the move or both may be missing. The cards of the
 * hand come first and in order, blocked or not, so that a card keeps its key while it waits to be playable. */
json_t *keypad_list(const Scene *scene);

/* The move that is listed beside the key, or NULL. */
const json_t *keypad_find(const Scene *scene, const json_t *entries, size_t first, int key);

/* Draws the open choice, and as many entries from `first` on as there are keys. `chosen` may be NULL. */
void draw_keypad(Scene *scene, const json_t *entries, size_t first, const json_t *chosen);

#endif
