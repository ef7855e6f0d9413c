/* What the writer and the reader of images share. An image is a match's memory, which only the same release can read.
 *
 *   image:  core | heap | each other area | sets | trail
 *   heap:   its size | its start, against zeros | for each record, its kind and then itself, against a new one
 *   trail:  the number of moves and, if there are any: the moves | core | size | the earlier heap, against the heap
 *
 * Memory is written *against* other memory as the half words that differ: for each, how far on it is from the last and
 * by how much it differs. A 0 ends them. */
#ifndef CANTRIP_MATCH_IMAGE_H
#define CANTRIP_MATCH_IMAGE_H

#include "match/internal.h"

/* The core is written as it lies, without the padding that some platforms put at its end. */
enum { CORE_SIZE = offsetof(Core, latest_handles) + (MAX_PLAYERS + 2) * sizeof(uint32_t) };

_Static_assert(CORE_SIZE == 204 && sizeof(Core) - CORE_SIZE < sizeof(Word),
               "if Core has changed, see that it has no padding inside and ends with the handles, and give its size");

/* No count of events or ticks reaches this, and counting on from it cannot overflow. */
#define MAX_SAVED_COUNT (INT64_C(1) << 62)

/* A match that halts at a choice keeps its paused rule. */
static inline bool ct_holds_paused_rule(const Match *match) {
  return match->core.phase == CANTRIP_ASKING || (match->core.phase == CANTRIP_HALTED && ct_choice_count(match));
}

static inline uint32_t ct_half_word_at(const void *memory, size_t offset) {
  uint32_t half = 0;
  memcpy(&half, (const char *)memory + offset, sizeof half);
  return half;
}

/* Tests a state that has been read. CANTRIP_INVALID means that it is not sound, and the second argument then names the
 * part. */
cantrip_status ct_check_image(const Match *match, const char **part);

#endif
