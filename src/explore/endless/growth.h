/* Follows the numbers of a match as a loop of moves goes round, to tell which of them grow without bound. */
#ifndef CANTRIP_EXPLORE_ENDLESS_GROWTH_H
#define CANTRIP_EXPLORE_ENDLESS_GROWTH_H

#include "match/inspect.h"

/* A number of a record's: a field or the length of the list in it, the size of a zone, or with neither how many
 * mechanics are attached. */
typedef struct {
  Word id;         /* Of the entity or the attached mechanic, to tell when that is gone. */
  uint32_t whole;  /* Where that is. */
  uint32_t record; /* The same, or a mechanic that is built into it. */
  const Field *field;
  const ZoneDeclaration *zone;
  Word first;
  Word latest;
  uint64_t step; /* How far it moved between the last two looks. */
} Quantity;

/* The quantities that have moved one way from each look to the next, and each time at least as far. The looks come at
 * doubling intervals, so one that is bounded, or that only wanders, drops out. */
typedef VECTOR(Quantity) Growth;

/* The first look. Returns false when out of memory. */
bool ct_begin_growth(Growth *growth, const Match *match);
void ct_look_at_growth(Growth *growth, const Match *match);

/* How many of them are the seat's or the game's, and are falling towards 0. The loop may stop when one gets there. */
uint32_t ct_count_dwindling(const Growth *growth, const Match *match, uint32_t seat);

void ct_write_quantity(Buffer *out, Match *match, const Quantity *quantity);

#endif
