/* Draws a zone that has the hint @lane: its entities along one line, and a list of them below. */
#ifndef CANTRIP_TERMINAL_LANE_H
#define CANTRIP_TERMINAL_LANE_H

#include "terminal/scene.h"

void draw_lane(Scene *scene, const json_t *zone, const char *name, const json_t *entities);

#endif
