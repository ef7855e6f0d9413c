/* Keeps the way back from a paused match to its last unpaused state, so that a search can replay what came since. */
#include "match/internal.h"

/* A trail has no limit, since whether it had passed one would tell a seat how much was done in secret. But its log is
 * cut down once it is this much longer than it need be. */
enum { SPARE_WRITES = 1 << 15, HALF_WORD = sizeof(uint32_t) };

static void undo_all(Match *match, const Match *paused) {
  for (uint32_t i = paused->run.undo.count; i > 0; i--) {
    ct_restore(match, &paused->run.undo.items[i - 1]);
  }
}

/* Leaves one entry for each half word that has changed. Without the memory, that waits for the next command. */
static void shorten_log(Match *match) {
  Words now = {0};
  if (ct_copy_words(&match->allocator, &now, &match->areas[AREA_HEAP])) {
    undo_all(match, match);
    match->run.undo.count = 0;
    for (uint32_t offset = 0; offset < match->trail.heap_size * sizeof(Word); offset += HALF_WORD) {
      Undo undo = {.offset = offset};
      memcpy(&undo.old, (const char *)ct_heap(match) + offset, HALF_WORD);
      if (memcmp(&undo.old, (const char *)now.items + offset, HALF_WORD) != 0) {
        match->run.undo.items[match->run.undo.count++] = undo;
      }
    }
    memcpy(ct_heap(match), now.items, now.count * sizeof(Word));
  }
  ct_release(&match->allocator, now.items);
}

void ct_extend_trail(Match *match, const Move *move) {
  Trail *trail = &match->trail;
  bool is_first = match->run.saved_core.phase != CANTRIP_ASKING;
  if (is_first) {
    trail->moves.count = 0;
    trail->core = match->run.saved_core;
    trail->heap_size = match->run.fresh;
  }
  if (move && (is_first || trail->moves.count)) {
    trail->moves.items[trail->moves.count++] = *move;
  }
  if (trail->moves.count && match->run.undo.count > SPARE_WRITES + 4 * match->areas[AREA_HEAP].count) {
    shorten_log(match);
  }
}

bool ct_copy_trail(Match *to, const Match *from) {
  uint32_t moves = from->trail.moves.count;
  uint32_t writes = moves ? from->run.undo.count : 0;
  if (!RESERVE(&to->allocator, to->trail.moves, moves) || !RESERVE(&to->allocator, to->run.undo, writes)) {
    return false;
  }
  if (moves) {
    memcpy(to->trail.moves.items, from->trail.moves.items, moves * sizeof(Move));
  }
  if (writes) {
    memcpy(to->run.undo.items, from->run.undo.items, writes * sizeof(Undo));
  }
  to->trail.moves.count = moves;
  to->run.undo.count = writes;
  to->trail.core = from->trail.core;
  to->trail.heap_size = from->trail.heap_size;
  return true;
}

void ct_rewind(Match *copy, const Match *paused) {
  undo_all(copy, paused);
  copy->core = paused->trail.core;
  copy->run.batch_indexed = 0;
  ct_invalidate_all(copy);
  for (Area area = 0; area < AREA_COUNT; area++) {
    copy->areas[area].count = 0;
  }
  copy->areas[AREA_HEAP].count = paused->trail.heap_size;
  copy->areas[AREA_LISTS].count = copy->core.kept_lists;
}
