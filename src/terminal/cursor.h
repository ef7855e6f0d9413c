/* Picks the point of a move that takes one from a grid. */
#ifndef CANTRIP_TERMINAL_CURSOR_H
#define CANTRIP_TERMINAL_CURSOR_H

#include "terminal/map.h"

typedef struct {
  json_t *move; /* As the latest view lists it, legal or blocked. NULL while no point is being picked. */
  Lattice grid;
  int column;
  int row;
  bool is_shown; /* If not, only the move's area is. */
} Cursor;

/* The grid of the move's action, or NULL if it takes no point from one. */
const json_t *grid_of(const Scene *scene, const json_t *move);

/* Whether the argument with this index is that point. */
bool is_aim(const Scene *scene, const json_t *move, size_t index);

/* The move's text with another point, as a new string. */
json_t *aim_move(const Scene *scene, const json_t *move, Spot point);

/* It starts at the allowed point that is nearest to where it last was, or at first to the viewer's half of the map. */
void cursor_open(Cursor *cursor, const Scene *scene, const json_t *move);
void cursor_close(Cursor *cursor);

/* Finds the move again in a new view, and closes the cursor if it is no longer there. */
void cursor_follow(Cursor *cursor, const Scene *scene);

/* Returns false for a key that is not a direction. */
bool cursor_steer(Cursor *cursor, const Scene *scene, int key);

Spot cursor_point(const Cursor *cursor);
bool is_allowed(const Cursor *cursor, int column, int row);

#endif
