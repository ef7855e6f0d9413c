/* Keeps the way back from a paused match to its last unpaused state, so that a search can replay what came since. */
#include "match/internal.h"

void ct_extend_trail(Match *match, const Move *move) {
  Trail *trail = &match->trail;
  bool is_first = match->run.saved_core.phase != CANTRIP_ASKING;
  if (is_first) {
    trail->moves.count = 0;
    trail->core = match->run.saved_core;
    trail->heap_size = match->run.fresh;
  }
  if (move && (is_first || trail->moves.count) && trail->moves.count < MAX_TRAIL_MOVES &&
      match->run.undo.count <= MAX_TRAIL_WRITES) {
    trail->moves.items[trail->moves.count++] = *move;
  } else {
    trail->moves.count = 0;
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
  for (uint32_t i = paused->run.undo.count; i > 0; i--) {
    ct_restore(copy, &paused->run.undo.items[i - 1]);
  }
  copy->core = paused->trail.core;
  copy->run.batch_indexed = 0;
  ct_invalidate_all(copy);
  for (Area area = 0; area < AREA_COUNT; area++) {
    copy->areas[area].count = 0;
  }
  copy->areas[AREA_HEAP].count = paused->trail.heap_size;
  copy->areas[AREA_LISTS].count = copy->core.kept_lists;
}
