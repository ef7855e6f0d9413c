/* Draws the table of any game, from the pack's description and one view of a match. */
#ifndef CANTRIP_TERMINAL_TABLE_H
#define CANTRIP_TERMINAL_TABLE_H

#include "terminal/scene.h"

/* Takes the JSON of cantrip_pack_describe and of cantrip_match_view. Returns false when out of memory. */
bool print_table(FILE *out, const char *description, const char *view);

/* The same for a scene. The viewer's own seat comes last, nearest to the prompt. */
void draw_table(Scene *scene);

/* Whether a live table leaves this zone to the keypad: it is the viewer's hand, and no choice is open. */
bool is_on_keypad(const Scene *scene, const json_t *holder, const char *name);

/* Lists the cards of one zone in full, under a heading. */
void draw_zone_in_full(Scene *scene, const json_t *zone, const char *name, const json_t *cards);

#endif
