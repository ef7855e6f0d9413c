/* Reads an image into a new match. Each function that returns a truth value gives false only when out of memory. */
#include "match/image/image.h"

static Word read_word(ByteReader *in) {
  uint32_t low = (uint32_t)ct_read_number(in, INT32_MIN, INT32_MAX);
  return (Word)((uint64_t)ct_read_number(in, INT32_MIN, INT32_MAX) << 32 | low);
}

bool ct_read_words(ByteReader *in, const Allocator *allocator, Words *words) {
  uint32_t count = ct_read_length(in, UINT32_MAX);
  words->count = 0;
  if (!RESERVE(allocator, *words, count)) {
    return false;
  }
  while (words->count < count) {
    words->items[words->count++] = read_word(in);
  }
  return true;
}

/* The memory starts as what it was written against. */
static void read_against(ByteReader *in, void *memory, size_t size) {
  size_t end = 0;
  for (int64_t distance = 0; (distance = ct_read_number(in, 0, (int64_t)((size - end) / sizeof(uint32_t)))) != 0;) {
    end += (size_t)distance * sizeof(uint32_t);
    uint32_t half = ct_half_word_at(memory, end - sizeof half) + (uint32_t)ct_read_number(in, INT32_MIN, INT32_MAX);
    memcpy((char *)memory + end - sizeof half, &half, sizeof half);
  }
}

static void read_core(ByteReader *in, Core *core) {
  memset(core, 0, sizeof *core);
  read_against(in, core, CORE_SIZE);
}

/* Memory is taken as the records come, and not on the word of the size. */
static bool read_heap(ByteReader *in, Match *match) {
  const Pack *pack = match->pack;
  Words *heap = &match->areas[AREA_HEAP];
  uint32_t size = (uint32_t)ct_read_number(in, pack->game, MAX_AREA_WORDS);
  if (!ct_reserve_area(match, AREA_HEAP, size < pack->game + in->rest.length ? size : pack->game + in->rest.length)) {
    return false;
  }
  heap->count = pack->game;
  read_against(in, memset(heap->items, 0, pack->game * sizeof(Word)), pack->game * sizeof(Word));
  while (heap->count < size && !in->failed) {
    const Kind *kind = pack->kinds.items[ct_read_number(in, 0, pack->kinds.count - 1)];
    if (!ct_is_concrete(kind) || kind->size > size - heap->count) {
      in->failed = true;
    } else if (ct_reserve_area(match, AREA_HEAP, kind->size)) {
      read_against(in, memcpy(heap->items + heap->count, kind->image, kind->size * sizeof(Word)),
                   kind->size * sizeof(Word));
      heap->count += kind->size;
    } else {
      return false;
    }
  }
  return true;
}

static bool read_areas(ByteReader *in, Match *match) {
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    if (!ct_read_words(in, &match->allocator, &match->areas[area])) {
      return false;
    }
    in->failed |= match->areas[area].count > MAX_AREA_WORDS;
  }
  return true;
}

static bool read_sets(ByteReader *in, Match *match) {
  SetTable saved = {0};
  bool is_read = ct_read_words(in, &match->allocator, &saved.entries);
  for (uint32_t at = 0; at < saved.entries.count && !in->failed;) {
    const SetEntry *entry = (const SetEntry *)(saved.entries.items + at);
    uint32_t left = saved.entries.count - at;
    in->failed = left < WORDS_OF(SetEntry) || entry->set >= 0 || entry->count > MAX_STORED_ITEMS ||
                 entry->count > left - WORDS_OF(SetEntry);
    at += in->failed ? 0 : WORDS_OF(SetEntry) + entry->count;
  }
  is_read = is_read && (in->failed || ct_merge_sets(&match->allocator, &match->sets, &saved));
  ct_free_sets(&match->allocator, &saved);
  return is_read;
}

static Move read_move(ByteReader *in, const Match *match) {
  Move move = {.kind = (MoveKind)ct_read_number(in, 0, MOVE_ROUTINE), .blocker = NO_HOOK};
  move.seat = (uint32_t)ct_read_number(in, 0, match->core.players);
  move.id = (uint32_t)ct_read_number(in, 0,
                                     move.kind == MOVE_ACTION  ? (int64_t)match->pack->actions.count - 1
                                     : move.kind == MOVE_EVENT ? match->pack->events.count - 1
                                                               : UINT32_MAX);
  for (uint32_t i = 0, count = ct_read_length(in, MAX_ARGUMENTS); i < count; i++) {
    move.arguments[i] = read_word(in);
  }
  return move;
}

/* Makes the undo log that leads from the match's heap to the earlier one. */
static bool log_differences(Match *match, const Match *earlier) {
  for (uint32_t at = 0; at < match->trail.heap_size * sizeof(Word); at += sizeof(uint32_t)) {
    uint32_t old = ct_half_word_at(ct_heap(earlier), at);
    if (old != ct_half_word_at(ct_heap(match), at)) {
      if (!RESERVE(&match->allocator, match->run.undo, 1)) {
        return false;
      }
      match->run.undo.items[match->run.undo.count++] = (Undo){at, old};
    }
  }
  return true;
}

static bool read_trail(ByteReader *in, Match *match, Match **earlier) {
  Trail *trail = &match->trail;
  uint32_t moves = ct_read_length(in, match->core.phase == CANTRIP_ASKING ? UINT32_MAX : 0);
  if (!moves) {
    return true;
  }
  *earlier = cantrip_match_clone(match);
  if (!*earlier || !RESERVE(&match->allocator, trail->moves, moves)) {
    return false;
  }
  while (trail->moves.count < moves) {
    trail->moves.items[trail->moves.count++] = read_move(in, match);
  }
  read_core(in, &trail->core);
  trail->heap_size = (uint32_t)ct_read_number(in, match->pack->game, match->areas[AREA_HEAP].count);
  in->failed |= trail->core.phase != CANTRIP_PLAYING || trail->core.players != match->core.players ||
                trail->core.kept_lists != match->core.kept_lists;
  ct_rewind(*earlier, match);
  read_against(in, ct_heap(*earlier), trail->heap_size * sizeof(Word));
  return log_differences(match, *earlier);
}

cantrip_status ct_read_image(Match *match, ByteReader *in, const char **part) {
  Match *earlier = NULL;
  read_core(in, &match->core);
  bool is_read =
      read_heap(in, match) && read_areas(in, match) && read_sets(in, match) && read_trail(in, match, &earlier);
  *part = "parts";
  cantrip_status status = !is_read                        ? CANTRIP_NO_MEMORY
                          : in->failed || in->rest.length ? CANTRIP_INVALID
                                                          : ct_check_image(match, part);
  status = status || !earlier ? status : ct_check_image(earlier, part);
  cantrip_match_free(earlier);
  return status;
}
