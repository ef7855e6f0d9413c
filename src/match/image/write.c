/* Writes a match's image. It first clears, in a copy, all that no rule can read, since that differs with the back end
 * and with what has been viewed or has faulted. */
#include "match/image/image.h"
#include "pack/bytecode.h"

static void write_word(Buffer *out, Word word) {
  ct_write_number(out, (int32_t)word);
  ct_write_number(out, word >> 32);
}

static void write_run(Buffer *out, const Word *words, uint32_t count) {
  ct_write_number(out, count);
  for (uint32_t i = 0; i < count; i++) {
    write_word(out, words[i]);
  }
}

void ct_write_words(Buffer *out, const Words *words) {
  write_run(out, words->items, words->count);
}

/* NULL stands for zeros. */
static void write_against(Buffer *out, const void *memory, const void *other, size_t size) {
  size_t written_end = 0;
  for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
    uint32_t difference = ct_half_word_at(memory, at) - (other ? ct_half_word_at(other, at) : 0);
    if (difference) {
      ct_write_number(out, (int64_t)((at - written_end) / sizeof(uint32_t) + 1));
      ct_write_number(out, (int32_t)difference);
      written_end = at + sizeof(uint32_t);
    }
  }
  ct_write_number(out, 0);
}

/* ---- Clearing ---- */

static void clear_free_records(Match *copy) {
  EACH_RECORD(offset, copy) {
    Record *record = ct_record(copy, offset);
    if (!record->id) {
      const Kind *kind = ct_kind_of(copy, offset);
      uint32_t chain = record->chain;
      memcpy(record, kind->image, kind->size * sizeof(Word));
      record->chain = chain;
    }
  }
}

static void clear_padding(Choice *choice) {
  size_t end = offsetof(Choice, reveals) + sizeof choice->reveals;
  memset((char *)choice + end, 0, sizeof *choice - end);
}

/* The back ends leave different room below the outermost frame, which drains the queue. */
static void lower_frames(Match *copy) {
  Words *stack = &copy->areas[AREA_STACK];
  uint32_t base = copy->core.paused_base;
  for (Word address = copy->core.paused_at; address != CODE_DRAIN; base -= (uint32_t)stack->items[base - 1]) {
    address = stack->items[base - 1] >> 32;
  }
  stack->count -= base;
  copy->core.paused_base -= base;
  memmove(stack->items, stack->items + base, stack->count * sizeof(Word));
}

static bool clear_unread(Match *copy) {
  clear_free_records(copy);
  for (uint32_t i = 0; i < ct_choice_count(copy); i++) {
    clear_padding(ct_choice(copy, i));
  }
  copy->core.batch_start = copy->core.togethers ? copy->core.batch_start : 0;
  if (!copy->core.togethers || !copy->pack->looks_back) {
    copy->core.batch = (BatchStart){.events = INT64_MAX};
  }
  if (!ct_holds_paused_rule(copy)) {
    copy->core.paused_at = copy->core.paused_base = 0;
    return true;
  }
  lower_frames(copy);
  return ct_clear_dead_registers(copy);
}

/* ---- The parts ---- */

static void write_heap(Buffer *out, const Match *copy) {
  ct_write_number(out, copy->areas[AREA_HEAP].count);
  write_against(out, ct_heap(copy), NULL, copy->pack->game * sizeof(Word));
  EACH_RECORD(record, copy) {
    const Kind *kind = ct_kind_of(copy, record);
    ct_write_number(out, kind->id);
    write_against(out, ct_record(copy, record), kind->image, kind->size * sizeof(Word));
  }
}

static void mark_sets_in(SetTable *sets, const Match *state) {
  for (Area area = 0; area < AREA_COUNT; area++) {
    ct_mark_sets(sets, state->areas[area].items, state->areas[area].count);
  }
}

/* Writes those that are marked as a table of them would lie, in the order of their words. */
static void write_sets(Buffer *out, Match *copy) {
  SetTable *sets = &copy->sets;
  ct_sweep_sets(sets);
  Pair *order = sets->size ? ct_allocate(&copy->allocator, sets->size * sizeof *order) : NULL;
  out->failed |= sets->size && !order;
  for (uint32_t i = 0, at = 0; order && i < sets->size; i++) {
    const SetEntry *entry = (const SetEntry *)(sets->entries.items + at);
    order[i] = (Pair){entry->set, at};
    at += WORDS_OF(SetEntry) + entry->count;
  }
  ct_sort_pairs(order, order ? sets->size : 0);
  ct_write_number(out, sets->entries.count);
  for (uint32_t i = 0; order && i < sets->size; i++) {
    const Word *entry = sets->entries.items + order[i].value;
    for (uint32_t at = 0; at < WORDS_OF(SetEntry) + ((const SetEntry *)entry)->count; at++) {
      write_word(out, entry[at]);
    }
  }
  ct_release(&copy->allocator, order);
}

/* The undo log itself differs with the back end, so this gives the state that it leads back to. */
static void write_trail(Buffer *out, const Trail *trail, const Match *copy, const Match *earlier) {
  ct_write_number(out, earlier ? trail->moves.count : 0);
  if (!earlier) {
    return;
  }
  for (const Move *move = trail->moves.items; move < trail->moves.items + trail->moves.count; move++) {
    ct_write_number(out, move->kind);
    ct_write_number(out, move->seat);
    ct_write_number(out, move->id);
    write_run(out, move->arguments, ct_move_size(copy, move));
  }
  write_against(out, &earlier->core, NULL, CORE_SIZE);
  ct_write_number(out, trail->heap_size);
  write_against(out, ct_heap(earlier), ct_heap(copy), trail->heap_size * sizeof(Word));
}

static void write_state(Buffer *out, const Trail *trail, Match *copy, const Match *earlier) {
  write_against(out, &copy->core, NULL, CORE_SIZE);
  write_heap(out, copy);
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    ct_write_words(out, &copy->areas[area]);
  }
  if (copy->sets.size) {
    mark_sets_in(&copy->sets, copy);
  }
  if (copy->sets.size && earlier) {
    mark_sets_in(&copy->sets, earlier);
    for (const Move *move = trail->moves.items; move < trail->moves.items + trail->moves.count; move++) {
      ct_mark_sets(&copy->sets, move->arguments, ct_move_size(copy, move));
    }
  }
  write_sets(out, copy);
  write_trail(out, trail, copy, earlier);
}

void ct_write_image(const Match *match, Buffer *out) {
  bool has_trail = match->core.phase == CANTRIP_ASKING && match->trail.moves.count;
  Match *copy = cantrip_match_clone(match);
  Match *earlier = has_trail ? cantrip_match_clone(match) : NULL;
  if (earlier) {
    ct_rewind(earlier, match);
  }
  if (copy && clear_unread(copy) && (!has_trail || (earlier && clear_unread(earlier)))) {
    write_state(out, &match->trail, copy, earlier);
  } else {
    out->failed = true;
  }
  cantrip_match_free(earlier);
  cantrip_match_free(copy);
}
