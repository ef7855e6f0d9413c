/* Draws the map, with all that is on it. */
#ifndef CANTRIP_TERMINAL_FIELD_H
#define CANTRIP_TERMINAL_FIELD_H

#include "terminal/cursor.h"

/* Draws the map's rows between two borders. The cursor may be NULL. */
void draw_field(Scene *scene, const Map *map, const Cursor *cursor);

/* The same for the prompt, where a player types points: it fits the page, and has their coordinates along its edges. */
void draw_ruled_field(Scene *scene, const Cursor *cursor);

#endif
