/* The ground that a pack's bodies stand on, scaled to rows and columns of characters. */
#ifndef CANTRIP_TERMINAL_MAP_H
#define CANTRIP_TERMINAL_MAP_H

#include "terminal/scene.h"

/* In the pack's units with y upwards, or in characters with y downwards. */
typedef struct {
  double x;
  double y;
} Spot;

/* The points that a move can take. */
typedef struct {
  Spot first;
  double step;
  int columns;
  int rows;
} Lattice;

typedef struct {
  const json_t *terrain;
  Spot corner;
  Spot size;
  Lattice tiles; /* The grid of the first move that has one, or else the middles of the terrain's cells. */
  int columns;
  int rows;
  bool is_turned; /* Half way round, for the seat at the top. */
  int blank;      /* The commonest member of the terrain. */
} Map;

Spot spot_of(const json_t *point);
Lattice lattice_of(const json_t *grid);
Spot lattice_point(const Lattice *lattice, int column, int row);

/* Whether the pack has a terrain, or a move that takes a point from a grid. */
bool has_map(const Scene *scene);
bool is_map_turned(const Scene *scene);

/* The map as the viewer sees it, in at most so many columns and rows. */
Map fit_map(const Scene *scene, int columns, int rows);

/* The row that has a point, or the nearest. */
int map_row(const Map *map, Spot point);

/* Where text of this width starts, if it is centred on the point and kept within the map. */
int map_column(const Map *map, Spot point, int width);

/* The point in the middle of a character. */
Spot map_point(const Map *map, int column, int row);

/* The terrain's character. Its commonest member is left blank, but for one mark in each tile that has room for it. */
char map_character(const Map *map, int column, int row);

#endif
