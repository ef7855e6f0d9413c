/* Lets many matches at rest share the memory that only a command or a listing needs. */
#include "match/internal.h"

/* The host, the spectator and each seat may have an observer. */
enum { POOL_UNDO, POOL_MOVES, POOL_LOG, POOL_TEXT, POOL_AREAS, POOL_OBSERVERS = POOL_AREAS + AREA_COUNT };
_Static_assert(POOL_OBSERVERS + MAX_PLAYERS + 2 <= sizeof(BufferPool) / sizeof(Spare), "each block has a place");

/* A larger block is freed, so that one heavy command does not leave its mark for good. */
enum { MOST_SPARE_BYTES = 1 << 15 };

/* These take the address of any VECTOR, or of a Buffer's items, which are laid out alike. */

static void lend(void *vector, Spare *spare) {
  Spare held;
  memcpy(&held, vector, sizeof held);
  if (!held.items) {
    memcpy(vector, spare, sizeof *spare);
    *spare = (Spare){0};
  }
}

static void take_back(const Match *match, void *vector, size_t item_size, Spare *spare) {
  Spare held;
  memcpy(&held, vector, sizeof held);
  memcpy(vector, &(Spare){0}, sizeof held);
  if (spare->items || held.capacity * item_size > MOST_SPARE_BYTES) {
    ct_release(&match->allocator, held.items);
  } else {
    *spare = (Spare){held.items, 0, held.capacity};
  }
}

/* Among thousands, a match has left the cache since its last turn. Views and checksums read all of it. */
static void fetch(const void *start, size_t size) {
  enum { LINE = 64, MOST = 1 << 16 };
  for (size_t at = 0; at < size && at < MOST; at += LINE) {
    PREFETCH((const char *)start + at);
  }
}

void ct_lend_buffers(Match *match, BufferPool *pool) {
  fetch(match, sizeof *match);
  fetch(ct_heap(match), match->areas[AREA_HEAP].count * sizeof(Word));
  lend(&match->watching.log, &pool->blocks[POOL_LOG]);
  lend(&match->watching.text.items, &pool->blocks[POOL_TEXT]);
  if (match->core.phase == CANTRIP_ASKING) {
    return;
  }
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    lend(&match->areas[area], &pool->blocks[POOL_AREAS + area]);
  }
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    lend(&match->watching.observers.items[i].known, &pool->blocks[POOL_OBSERVERS + i]);
  }
  lend(&match->run.undo, &pool->blocks[POOL_UNDO]);
  lend(&match->listing.moves, &pool->blocks[POOL_MOVES]);
}

void ct_return_buffers(Match *match, BufferPool *pool) {
  ct_buffer_free(&match->setup.position);
  ct_release(&match->allocator, match->cache.table);
  ct_release(&match->allocator, match->cache.tick_listeners.items);
  match->cache = (ValueCache){.uncached = match->cache.uncached};
  take_back(match, &match->watching.log, sizeof(cantrip_event), &pool->blocks[POOL_LOG]);
  take_back(match, &match->watching.text.items, 1, &pool->blocks[POOL_TEXT]);
  if (match->core.phase == CANTRIP_ASKING) {
    return;
  }
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    ct_release(&match->allocator, match->run.saved[area].items);
    match->run.saved[area] = (Words){0};
    if (match->areas[area].count == 0) {
      take_back(match, &match->areas[area], sizeof(Word), &pool->blocks[POOL_AREAS + area]);
    }
  }
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    take_back(match, &match->watching.observers.items[i].known, sizeof(Word), &pool->blocks[POOL_OBSERVERS + i]);
  }
  take_back(match, &match->run.undo, sizeof(Undo), &pool->blocks[POOL_UNDO]);
  take_back(match, &match->listing.moves, sizeof(Move), &pool->blocks[POOL_MOVES]);
  match->listing.legal = match->run.undo_start = 0;
}

void ct_free_pool(BufferPool *pool, const Allocator *allocator) {
  for (size_t i = 0; i < COUNT_OF(pool->blocks); i++) {
    ct_release(allocator, pool->blocks[i].items);
  }
}

static void prefetch_block(const void *block, size_t size) {
  enum { CACHE_LINE = 64, MOST_FETCHED = 16384 };
  for (size_t at = 0; at < size && at < MOST_FETCHED; at += CACHE_LINE) {
    PREFETCH((const char *)block + at);
  }
}

void ct_prefetch_match(const Match *match) {
  prefetch_block(match, sizeof *match);
}

void ct_prefetch_areas(const Match *match) {
  prefetch_block(match->listing.moves.items, match->listing.moves.count * sizeof(Move));
  prefetch_block(match->run.undo.items, match->run.undo.count * sizeof(Undo));
  prefetch_block(ct_heap(match), match->areas[AREA_HEAP].count * sizeof(Word));
}
