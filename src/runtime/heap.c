/* A match's memory: growing its areas, making and freeing records, and undoing writes. */
#include "runtime/zones.h"

static const char *const CONTENTS[AREA_COUNT] = {
    [AREA_HEAP] = "the match's entities",
    [AREA_STACK] = "the running rules",
    [AREA_QUEUE] = "the events in the queue",
    [AREA_LISTENERS] = "the listeners to the events in the queue",
    [AREA_LISTS] = "the lists that the running rules have made",
    [AREA_CHOICES] = "the open choices",
    [AREA_BATCH] = "the changes of one batch",
    [AREA_DOOMED] = "the destroyed entities",
    [AREA_NOTES] = "the notes of what entities were",
    [AREA_LATER] = "the rules that wait for later",
};

bool ct_grow_area(Match *match, Area area, size_t more) {
  Words *words = &match->areas[area];
  if (more > MAX_AREA_WORDS - words->count) {
    ct_fault(match, "%s take more than %d MiB", CONTENTS[area], (int)(MAX_AREA_WORDS * sizeof(Word) >> 20));
    return false;
  }
  if (words->count + more <= words->capacity) {
    return true;
  }
  /* Doubling stops at the limit, so that whether it is reached does not depend on how much room is left over. */
  uint32_t capacity = words->capacity < MAX_AREA_WORDS / 2 ? words->capacity : MAX_AREA_WORDS / 2;
  if (!ct_grow(&match->allocator, &words->items, &capacity, words->count + more, sizeof(Word))) {
    ct_run_out_of_memory(match);
    return false;
  }
  words->capacity = capacity;
  return true;
}

bool ct_grow_undo(Match *match, uint32_t more) {
  if (match->run.status == CANTRIP_NO_MEMORY || !RESERVE(&match->allocator, match->run.undo, more)) {
    ct_run_out_of_memory(match);
    return false;
  }
  return true;
}

void ct_restore(Match *match, const Undo *undo) {
  if (!(undo->offset & UNDO_MOVE)) {
    memcpy((char *)ct_heap(match) + undo->offset, &undo->old, sizeof undo->old);
    return;
  }
  uint32_t offset = undo->offset - UNDO_MOVE;
  uint32_t next = undo->old & UNDO_MOVE ? 0 : undo->old;
  uint32_t zone = next ? ct_entity(match, next)->zone : undo->old - UNDO_MOVE;
  Entity *entity = ct_entity(match, offset);
  ct_take_out(ct_heap(match), NULL, entity);
  if (zone) {
    ct_put_before(ct_heap(match), NULL, offset, zone, next);
  } else {
    entity->zone = entity->place = entity->previous = entity->next = 0;
  }
}

void ct_undo(Match *match) {
  ct_invalidate_all(match);
  while (match->run.undo.count > match->run.undo_start) {
    ct_restore(match, &match->run.undo.items[--match->run.undo.count]);
  }
}

bool ct_copy_words(const Allocator *allocator, Words *to, const Words *from) {
  to->count = 0;
  if (!RESERVE(allocator, *to, from->count)) {
    return false;
  }
  if (from->count) {
    memcpy(to->items, from->items, from->count * sizeof(Word));
  }
  to->count = from->count;
  return true;
}

/* A record is only ever reused for its own kind, so an old id always points at the start of a record. */
NEVER_INLINE uint32_t reuse_record(Match *match, const Kind *kind, uint32_t offset) {
  Record *record = ct_record(match, offset);
  ct_put(match, &ct_kind_counters(match, kind->id)->free, record->chain);
  /* A command that plays for empty seats may have freed this record itself, and undoing it needs all that was here. */
  for (uint32_t i = 1; UNLIKELY(match->core.resigned) && i < kind->size; i++) {
    ct_put_word(match, ct_heap(match) + offset + i, ct_heap(match)[offset + i]);
  }
  /* Otherwise these two are all that a free record holds. */
  ct_put_word(match, &record->id, 0);
  ct_put(match, &record->chain, 0);
  return match->run.status == CANTRIP_OK ? offset : 0;
}

NEVER_INLINE void claim_contents(const Match *match, const Kind *kind, uint32_t offset) {
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    ct_zone(match, offset + kind->zones.items[i]->offset)->holder = offset;
  }
  for (uint32_t i = 0; i < kind->parts.count; i++) {
    uint32_t part = offset + kind->parts.items[i]->offset;
    ct_record(match, part)->id = (Word)match->core.ages << 32 | part;
    ct_record(match, part)->bearer = offset;
  }
}

uint32_t ct_new_record(Match *match, const Kind *kind, uint32_t number) {
  KindCounters counters = *ct_kind_counters(match, kind->id);
  uint32_t offset = match->areas[AREA_HEAP].count;
  if (UNLIKELY(match->core.ages == INT32_MAX)) {
    ct_fault(match, "the match has made more than %d entities and mechanics", INT32_MAX);
  } else if (UNLIKELY(counters.made == UINT32_MAX) && !number) {
    ct_fault(match, "the numbers for %s have run out, at %u", kind->name, (unsigned)counters.made);
  }
  if (UNLIKELY(match->run.status != CANTRIP_OK) ||
      !(counters.free ? reuse_record(match, kind, counters.free) : ct_reserve_area(match, AREA_HEAP, kind->size))) {
    return 0;
  }
  if (counters.free) {
    offset = counters.free;
  } else {
    match->areas[AREA_HEAP].count += kind->size;
  }
  number = number ? number : counters.made + 1;
  ct_put(match, &ct_kind_counters(match, kind->id)->made, number > counters.made ? number : counters.made);
  Record *record = memcpy(ct_heap(match) + offset, kind->image, kind->size * sizeof(Word));
  record->id = (Word)++match->core.ages << 32 | offset;
  record->number = number;
  record->bearer = offset;
  ct_invalidate_all(match);
  if (kind->zones.count | kind->parts.count) {
    claim_contents(match, kind, offset);
  }
  return offset;
}

static void free_record(Match *match, uint32_t offset) {
  Record *record = ct_record(match, offset);
  KindCounters *counters = ct_kind_counters(match, record->kind);
  ct_put_word(match, &record->id, 0);
  ct_put(match, &record->chain, counters->free);
  ct_put(match, &counters->free, offset);
  ct_invalidate_all(match);
}

void ct_free_doomed(Match *match) {
  const Words *doomed = &match->areas[AREA_DOOMED];
  for (uint32_t i = 0; i < doomed->count; i++) {
    uint32_t offset = (uint32_t)doomed->items[i];
    /* An entity takes its mechanics with it. A detached mechanic has already left its bearer's chain. */
    uint32_t next = ct_record(match, offset)->bearer == offset ? ct_record(match, offset)->chain : 0;
    free_record(match, offset);
    while (next && match->run.status == CANTRIP_OK) {
      offset = next;
      next = ct_record(match, offset)->chain;
      free_record(match, offset);
    }
  }
}

bool ct_grow_moves(Match *match, uint32_t offered, uint32_t more) {
  if (offered + more > MAX_MOVES) {
    ct_fault(match, "more than %d moves are on offer", MAX_MOVES);
  } else if (!RESERVE(&match->allocator, match->listing.moves, more)) {
    ct_run_out_of_memory(match);
  } else {
    return true;
  }
  return false;
}
