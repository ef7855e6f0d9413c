/* The entities of a view that stand on the map. */
#ifndef CANTRIP_TERMINAL_BODY_H
#define CANTRIP_TERMINAL_BODY_H

#include "terminal/map.h"

enum { LONGEST_SIGN = 8 };

typedef struct {
  const json_t *entity;
  Spot at;
  double radius;
  const json_t *health_field; /* NULL if it shows no health. */
  json_int_t health;
  json_int_t full_health; /* 0 if unknown. */
  bool is_own;            /* The viewer's, or for a spectator the first seat's. */
  bool is_foreign;        /* Another seat's. */
  const char *colour;
} Body;

/* Whether the pack has a map, and the viewer sees a point of the entity's that is hinted @position. */
bool is_body(const Scene *scene, const json_t *entity);

/* Whether the map shows the zone: it has a body, and no hint lays it out in another way. */
bool is_on_map(const Scene *scene, const json_t *zone, const json_t *entities);

/* Returns a new array of the bodies in those zones. */
json_t *list_bodies(const Scene *scene);
Body body_of(const Scene *scene, const json_t *entity);

/* Its glyph, in a form that tells the viewer's bodies from those of other seats. */
void sign_body(Scene *scene, const Body *body, char sign[LONGEST_SIGN]);

/* Lists a zone that is on the map, with a line for each entity. */
void draw_bodies(Scene *scene, const json_t *zone, const char *name, const json_t *entities);

/* Whether it is wide enough for the map to show its health in full. */
bool is_large(const Map *map, const Body *body);

/* Lists the other bodies that have health in two columns, the viewer's on the left. It takes exactly so many rows. */
void draw_roster(Scene *scene, const Map *map, int rows);

/* Brings the scene's traces up to date with its view: by id, {entity, seen, loss, hurt}. The two times are ticks, and
 * a trace lasts a little longer than its body. */
void note_traces(Scene *scene);

#endif
