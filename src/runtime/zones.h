/* The writes that make up a move: to the links of the zones, and to the viewers' handles. */
#ifndef CANTRIP_RUNTIME_ZONES_H
#define CANTRIP_RUNTIME_ZONES_H

#include "runtime/machine.h"

enum { WRITES_TO_TAKE_OUT = 3, WRITES_TO_PUT_IN = 7, WRITES_FOR_HANDLES = MAX_PLAYERS + 1 };

/* Without a writer, nothing is logged. */
ALWAYS_INLINE void ct_put_link(UndoWriter *writer, uint32_t *address, uint32_t value) {
  if (writer) {
    ct_log_write(writer, address);
  }
  *address = value;
}

ALWAYS_INLINE void ct_take_out(Word *heap, UndoWriter *writer, const Entity *entity) {
  if (entity->zone) {
    Zone *zone = (Zone *)(heap + entity->zone);
    uint32_t previous = entity->previous;
    uint32_t next = entity->next;
    ct_put_link(writer, previous ? &((Entity *)(heap + previous))->next : &zone->first, next);
    ct_put_link(writer, next ? &((Entity *)(heap + next))->previous : &zone->last, previous);
    ct_put_link(writer, &zone->count, zone->count - 1);
  }
}

/* Puts an entity that is in no zone before another, or with 0 last. */
ALWAYS_INLINE void ct_put_before(Word *heap, UndoWriter *writer, uint32_t offset, uint32_t zone_offset, uint32_t next) {
  Entity *entity = (Entity *)(heap + offset);
  Zone *zone = (Zone *)(heap + zone_offset);
  uint32_t *before_next = next ? &((Entity *)(heap + next))->previous : &zone->last;
  uint32_t previous = *before_next;
  ct_put_link(writer, &zone->count, zone->count + 1);
  ct_put_link(writer, &entity->zone, zone_offset);
  ct_put_link(writer, before_next, offset);
  ct_put_link(writer, &entity->place, zone->place);
  ct_put_link(writer, &entity->next, next);
  ct_put_link(writer, previous ? &((Entity *)(heap + previous))->next : &zone->first, offset);
  ct_put_link(writer, &entity->previous, previous);
}

/* One entry of the log can stand for all the writes of a move between zones. Its offset is the entity's, with this
 * flag. Its old value is the entity that came next or, with the flag, the zone in which it was last, which is 0 if it
 * was in none. */
#define UNDO_MOVE 0x80000000U

ALWAYS_INLINE void ct_log_move(UndoWriter *writer, uint32_t offset, const Entity *entity) {
  writer->log[writer->count++] =
      (Undo){offset | UNDO_MOVE, entity->zone && entity->next ? entity->next : entity->zone | UNDO_MOVE};
}

/* A bit for each viewer who has a handle for what lies in the zone, given its owner. */
ALWAYS_INLINE uint32_t ct_viewers_of(const Match *match, const Zone *zone, uint32_t declaration, uint32_t owner) {
  Audience audience = (Audience)FACT_OF(match, zone_audience, declaration);
  Sight sight = {.is_for_team = FACT_OF(match, zone_is_for_team, declaration)};
  uint32_t viewers = audience == SEEN_BY_OWNER ? (owner ? ct_seats_with_owner(match, &sight, ct_seat(match, owner)) : 0)
                     : audience == SEEN_BY_NOBODY ? 0
                                                  : UINT32_MAX;
  return viewers &
         (FACT_OF(match, zone_is_lasting, declaration) ? ct_all_viewers(match) : ct_entity(match, zone->holder)->seen);
}

ALWAYS_INLINE void ct_give_handle(Match *match, UndoWriter *writer, uint32_t *handles, uint32_t viewer) {
  uint32_t handle = match->core.latest_handles[viewer] + 1;
  handle = UNLIKELY(handle > INT32_MAX) ? 1 : handle;
  match->core.latest_handles[viewer] = handle;
  ct_put_by(writer, &handles[viewer], handle);
}

ALWAYS_INLINE void ct_give_handles(Match *match, UndoWriter *writer, uint32_t *handles, uint32_t viewers) {
  UNROLLED_IF_COMPILED
  for (uint32_t i = 0; IS_COMPILED ? i <= FACT(match, most_players) : viewers >> i != 0; i++) {
    if (viewers >> i & 1) {
      ct_give_handle(match, writer, handles, i);
    }
  }
}

#endif
