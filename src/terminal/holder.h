/* The game or a player, as the parts of the table draw it. */
#ifndef CANTRIP_TERMINAL_HOLDER_H
#define CANTRIP_TERMINAL_HOLDER_H

#include "terminal/scene.h"

enum { MARGIN = 2 };

typedef struct {
  Scene *scene;
  Page *page;
  const json_t *entity;
  const json_t *kind;
  json_t *fields;
  json_t *zones;
} Holder;

static inline int larger(int a, int b) {
  return a > b ? a : b;
}

static inline void end_list(Page *page, int count) {
  if (count) {
    page_end(page);
  }
  page_drop(page);
}

/* Starts a family's line if `name` is its first member, and then the member's item. */
void start_member(const Holder *holder, const json_t *declaration, const char *name, const char **previous, int *count);

void draw_holder_fields(const Holder *holder);
void draw_holder_zones(const Holder *holder);

#endif
