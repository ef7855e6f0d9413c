/* The primitives for lists. A list never changes, so one that ends where the area does can be extended in place. */
#include "base/integer.h"
#include "runtime/machine.h"

/* Up to this length, copying a list each time that it grows costs less than keeping room for it. */
enum { SHORT_LIST = 64 };

static uint32_t top(const Match *match) {
  return match->areas[AREA_LISTS].count;
}

static Word since(const Match *match, uint32_t start) {
  return ct_list(start, top(match) - start);
}

/* Many lists have one item, which is not worth a call. */
static inline void copy_items(Word *to, const Word *from, uint32_t count) {
  if (count == 1) {
    *to = *from;
  } else {
    memcpy(to, from, count * sizeof(Word));
  }
}

/* A list that had to be copied to grow is likely to grow again, so a long one gets room to spare. */
static Word copy_to_top(Match *match, Word list, uint32_t size) {
  uint32_t count = ct_list_count(list);
  bool has_room = count > SHORT_LIST;
  uint32_t room = has_room ? size + size / 2 : size;
  uint32_t start = top(match) + has_room;
  if (!ct_reserve_area(match, AREA_LISTS, (size_t)has_room + room)) {
    return 0;
  }
  Word *items = match->areas[AREA_LISTS].items + start;
  match->areas[AREA_LISTS].count = start + room;
  if (count) {
    copy_items(items, ct_first_item(match, list), count);
  }
  if (has_room) {
    items[-1] = ct_list(room, size);
    memset(items + size, 0, (room - size) * sizeof(Word));
  }
  return ct_list(has_room ? start | LIST_HAS_ROOM : start, size);
}

/* Returns the list with more items, which have yet to be written, or 0. */
static inline Word lengthen(Match *match, Word list, uint32_t more) {
  uint32_t size = ct_list_count(list) + more;
  uint32_t start = list ? (uint32_t)list : top(match);
  if (start + ct_list_count(list) == top(match)) {
    bool fits = ct_reserve_area(match, AREA_LISTS, more);
    match->areas[AREA_LISTS].count += fits ? more : 0;
    return fits ? ct_list(start, size) : 0;
  }
  if (start & LIST_HAS_ROOM) {
    Word *block = match->areas[AREA_LISTS].items + ct_list_start(list) - 1;
    if (ct_list_count(*block) == ct_list_count(list) && size <= (uint32_t)*block) {
      *block = ct_list((uint32_t)*block, size);
      return ct_list(start, size);
    }
  }
  return copy_to_top(match, list, size);
}

PRIMITIVE(list_push, list, item, unused_c) {
  Word longer = lengthen(match, list, 1);
  if (longer) {
    match->areas[AREA_LISTS].items[ct_list_start(longer) + ct_list_count(list)] = item;
  }
  return longer;
}

PRIMITIVE(list_join, list, more, unused_c) {
  if (!list || !more || !ct_spend(match, ct_list_count(more))) {
    return list ? list : more;
  }
  Word longer = lengthen(match, list, ct_list_count(more));
  if (longer) {
    copy_items(match->areas[AREA_LISTS].items + ct_list_start(longer) + ct_list_count(list), ct_first_item(match, more),
               ct_list_count(more));
  }
  return longer;
}

/* Sorts the list's items at the top of the area, as pairs of a key and the item's index. */
static uint32_t sort_at_top(Match *match, Word list, uint32_t stride) {
  uint32_t start = top(match);
  uint32_t count = ct_list_count(list) / stride;
  if (count && ct_spend(match, count) && ct_reserve_area(match, AREA_LISTS, (size_t)count * WORDS_OF(Pair))) {
    Pair *pairs = (Pair *)(match->areas[AREA_LISTS].items + start);
    for (uint32_t i = 0; i < count; i++) {
      pairs[i] = (Pair){ct_items(match, list)[i * stride + stride - 1], i};
    }
    ct_sort_pairs(pairs, count);
    match->areas[AREA_LISTS].count += count * WORDS_OF(Pair);
  }
  return start;
}

/* The count, if it is not there. */
static inline uint32_t place_in(const Word *items, uint32_t count, Word item) {
  uint32_t at = 0;
  while (at < count && items[at] != item) {
    at++;
  }
  return at;
}

static inline bool contains(Match *match, Word list, Word item) {
  uint32_t at = place_in(ct_items(match, list), ct_list_count(list), item);
  return ct_spend(match, ct_cost_to_scan(at)) && at < ct_list_count(list);
}

PRIMITIVE(list_contains, item, list, unused_c) {
  return contains(match, list, item);
}

static Word without_many(Match *match, Word list, Word unwanted) {
  uint32_t sorted = sort_at_top(match, unwanted, 1);
  uint32_t start = top(match);
  ct_spend(match, ct_list_count(list));
  for (uint32_t i = 0; i < ct_list_count(list) && match->run.status == CANTRIP_OK; i++) {
    Word item = ct_items(match, list)[i];
    if (!ct_find_pair((const Pair *)(match->areas[AREA_LISTS].items + sorted), ct_list_count(unwanted), item)) {
      ct_push(match, AREA_LISTS, item);
    }
  }
  return since(match, start);
}

PRIMITIVE(list_without, list, unwanted, unused_c) {
  if (ct_list_count(list) > LONGEST_UNSORTED_LIST && ct_list_count(unwanted) > LONGEST_UNSORTED_LIST) {
    return without_many(match, list, unwanted);
  }
  uint32_t start = top(match);
  ct_spend(match, ct_list_count(list));
  for (uint32_t i = 0; i < ct_list_count(list) && match->run.status == CANTRIP_OK; i++) {
    if (!contains(match, unwanted, ct_items(match, list)[i])) {
      ct_push(match, AREA_LISTS, ct_items(match, list)[i]);
    }
  }
  return since(match, start);
}

/* Sorts the items, keeps the first of each run, and sorts those back into their order. */
static Word distinct_of_many(Match *match, Word list) {
  uint32_t start = sort_at_top(match, list, 1);
  uint32_t count = 0;
  if (top(match) == start) {
    return 0;
  }
  Word *words = match->areas[AREA_LISTS].items + start;
  Pair *pairs = (Pair *)words;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    if (count == 0 || pairs[i].key != pairs[count - 1].value) {
      pairs[count++] = (Pair){pairs[i].value, pairs[i].key};
    }
  }
  ct_sort_pairs(pairs, count);
  for (uint32_t i = 0; i < count; i++) {
    words[i] = words[i * WORDS_OF(Pair) + 1];
  }
  match->areas[AREA_LISTS].count = start + count;
  return since(match, start);
}

PRIMITIVE(list_distinct, list, unused_b, unused_c) {
  if (ct_list_count(list) > LONGEST_UNSORTED_LIST) {
    return distinct_of_many(match, list);
  }
  uint32_t start = top(match);
  if (!list || !ct_spend(match, ct_list_count(list)) || !ct_reserve_area(match, AREA_LISTS, ct_list_count(list))) {
    return 0;
  }
  const Word *items = ct_items(match, list);
  Word *kept = match->areas[AREA_LISTS].items + start;
  uint32_t count = 0;
  uint64_t met = 0; /* A bit by the hash of each, which spares most of the searches. */
  uint64_t steps = 0;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    uint64_t bit = (uint64_t)1 << ((uint64_t)items[i] * 0x9E3779B97F4A7C15U >> 58);
    uint32_t at = met & bit ? place_in(kept, count, items[i]) : count;
    steps += ct_cost_to_scan(at);
    met |= bit;
    kept[count] = items[i];
    count += at == count;
  }
  match->areas[AREA_LISTS].count += count;
  ct_spend(match, steps);
  return since(match, start);
}

PRIMITIVE(list_at, list, index, unused_c) {
  if (index < 0 || index >= ct_list_count(list)) {
    ct_fault(match, "there is no item %lld in a list of %u", (long long)index, (unsigned)ct_list_count(list));
    return 0;
  }
  return ct_items(match, list)[index];
}

/* An empty list gives none, unless its type has no such value, and an item is `needed`. */
static Word item_or_none(Match *match, Word list, Word index, bool needed) {
  if (!list && needed) {
    ct_fault(match, "an item is needed, and the list is empty");
  }
  return list ? ct_items(match, list)[index] : 0;
}

PRIMITIVE(list_first, list, needed, unused_c) {
  return item_or_none(match, list, 0, needed);
}

PRIMITIVE(list_last, list, needed, unused_c) {
  return item_or_none(match, list, (Word)ct_list_count(list) - 1, needed);
}

PRIMITIVE(list_random, list, needed, unused_c) {
  return item_or_none(match, list, list ? (Word)ct_random_below(&match->core.random, ct_list_count(list)) : 0, needed);
}

static uint32_t at_most(Word wanted, Word list) {
  return wanted < 0 ? 0 : wanted < ct_list_count(list) ? (uint32_t)wanted : ct_list_count(list);
}

PRIMITIVE(list_take, list, count, unused_c) {
  return ct_list((uint32_t)list, at_most(count, list));
}

PRIMITIVE(list_drop, list, count, unused_c) {
  return ct_list(((uint32_t)list & ~LIST_HAS_ROOM) + at_most(count, list), ct_list_count(list) - at_most(count, list));
}

PRIMITIVE(list_reversed, list, unused_b, unused_c) {
  uint32_t start = top(match);
  for (uint32_t i = ct_spend(match, ct_list_count(list)) ? ct_list_count(list) : 0; i > 0; i--) {
    ct_push(match, AREA_LISTS, ct_items(match, list)[i - 1]);
  }
  return since(match, start);
}

PRIMITIVE(list_repeat, item, count, unused_c) {
  uint32_t start = top(match);
  for (Word i = count > 0 && ct_spend(match, (uint64_t)count) ? count : 0; i > 0; i--) {
    ct_push(match, AREA_LISTS, item);
  }
  return since(match, start);
}

PRIMITIVE(list_equal, a, b, unused_c) {
  uint32_t count = ct_list_count(a);
  return count == ct_list_count(b) && ct_spend(match, ct_cost_to_scan(count)) &&
         (!count || memcmp(ct_items(match, a), ct_items(match, b), count * sizeof(Word)) == 0);
}

PRIMITIVE(list_same, a, b, unused_c) {
  uint32_t first = sort_at_top(match, a, 1);
  uint32_t second = sort_at_top(match, b, 1);
  bool is_same = ct_list_count(a) == ct_list_count(b) && match->run.status == CANTRIP_OK;
  for (uint32_t i = 0; is_same && first + i < second; i += WORDS_OF(Pair)) {
    is_same = match->areas[AREA_LISTS].items[first + i] == match->areas[AREA_LISTS].items[second + i];
  }
  match->areas[AREA_LISTS].count = first;
  return is_same;
}

/* These two take a list in which each item is followed by its key. */
PRIMITIVE(list_sorted, keyed, unused_b, unused_c) {
  uint32_t start = sort_at_top(match, keyed, 2);
  uint32_t count = (top(match) - start) / WORDS_OF(Pair);
  Word *words = match->areas[AREA_LISTS].items;
  for (uint32_t i = 0; i < count; i++) {
    words[start + i] = ct_items(match, keyed)[words[start + i * WORDS_OF(Pair) + 1] * 2];
  }
  match->areas[AREA_LISTS].count = start + count;
  return since(match, start);
}

PRIMITIVE(list_best, keyed, highest, of_seats_in_play) {
  uint32_t start = top(match);
  Word best = 0;
  for (uint32_t i = 0; i + 1 < ct_list_count(keyed); i += 2) {
    Word key = ct_items(match, keyed)[i + 1];
    Word item = ct_items(match, keyed)[i];
    if (of_seats_in_play && item && match->core.resigned >> ct_seat(match, item) & 1) {
      continue;
    }
    if (top(match) == start || (highest ? key > best : key < best)) {
      best = key;
      match->areas[AREA_LISTS].count = start;
    }
    if (key == best) {
      ct_push(match, AREA_LISTS, item);
    }
  }
  return since(match, start);
}

PRIMITIVE(list_definitions, list, unused_b, unused_c) {
  uint32_t start = top(match);
  for (uint32_t i = 0; i < ct_list_count(list) && ct_spend(match, 1); i++) {
    Word entity = ct_items(match, list)[i];
    ct_push(match, AREA_LISTS,
            entity && ct_kind_of(match, entity)->sort == SORT_DEFINITION ? ct_definition_of(match, entity)->id : 0);
  }
  return since(match, start);
}

/* It costs as much as listing the whole zone. */
PRIMITIVE(take_from_zone, zone, wanted, unused_c) {
  if (!ct_require(match, zone, "the zone") || !ct_spend(match, ct_zone(match, zone)->count)) {
    return 0;
  }
  Words *lists = &match->areas[AREA_LISTS];
  uint32_t start = top(match);
  uint32_t count = (uint32_t)ct_clamp(wanted, 0, ct_zone(match, zone)->count);
  if (!count || !ct_reserve_area(match, AREA_LISTS, count)) {
    return 0;
  }
  uint32_t entity = ct_zone(match, zone)->first;
  lists->count += count;
  for (Word *next = lists->items + start, *end = next + count; next < end; entity = ct_entity(match, entity)->next) {
    *next++ = entity;
  }
  return ct_list(start, count);
}

PRIMITIVE(list_of_zone, zone, unused_b, unused_c) {
  return ct_primitive_take_from_zone(match, zone, INT64_MAX, 0);
}

PRIMITIVE(list_of_set, set, unused_b, unused_c) {
  uint32_t start = top(match);
  for (uint32_t i = 0; i < WORD_BITS && (uint64_t)set >> i; i++) {
    if ((uint64_t)set >> i & 1) {
      ct_push(match, AREA_LISTS, i);
    }
  }
  return since(match, start);
}

PRIMITIVE(set_of_list, list, unused_b, unused_c) {
  uint64_t set = 0;
  for (uint32_t i = ct_spend(match, ct_list_count(list)) ? ct_list_count(list) : 0; i > 0; i--) {
    set |= (uint64_t)1 << (ct_items(match, list)[i - 1] & 63);
  }
  return (Word)set;
}

/* The oldest first, which is the order of the heap until a record is used again. */
PRIMITIVE(every, kind, unused_b, unused_c) {
  uint32_t start = top(match);
  const Word *heap = ct_heap(match);
  const Word *end = heap + match->areas[AREA_HEAP].count;
  uint32_t present = 0;
  Word latest = 0;
  bool is_in_order = true;
  Words found = match->areas[AREA_LISTS];
  for (const Word *at = heap + FACT(match, game); at < end;
       at += FACT_OF(match, kind_size, ((const Record *)at)->kind)) {
    const Record *record = (const Record *)at;
    uint32_t offset = (uint32_t)record->id;
    if (offset && !(record->gone | ((const Record *)(heap + record->bearer))->gone)) {
      present++;
      if (ct_id_is(match, FACT(match, lends) ? ct_definition_of(match, offset)->id : record->kind, (uint32_t)kind)) {
        is_in_order = UNLIKELY(record->id < latest) ? false : is_in_order;
        latest = record->id;
        if (UNLIKELY(found.count == found.capacity)) {
          match->areas[AREA_LISTS].count = found.count;
          if (!ct_grow_area(match, AREA_LISTS, 1)) {
            return 0;
          }
          found = match->areas[AREA_LISTS];
        }
        found.items[found.count++] = offset;
      }
    }
  }
  match->areas[AREA_LISTS].count = found.count;
  Word list = since(match, start);
  if (match->run.status != CANTRIP_OK || !ct_spend(match, ct_cost_to_scan(present) + ct_list_count(list))) {
    return 0;
  }
  if (!is_in_order && ct_reserve_area(match, AREA_LISTS, (size_t)ct_list_count(list) * WORDS_OF(Pair))) {
    Word *items = match->areas[AREA_LISTS].items + start;
    Pair *pairs = (Pair *)(items + ct_list_count(list));
    for (uint32_t i = 0; i < ct_list_count(list); i++) {
      pairs[i] = (Pair){ct_record(match, items[i])->id, items[i]};
    }
    ct_sort_pairs(pairs, ct_list_count(list));
    for (uint32_t i = 0; i < ct_list_count(list); i++) {
      items[i] = pairs[i].value;
    }
  }
  return list;
}

Word ct_list_seats(Match *match, uint32_t seats) {
  uint32_t start = top(match);
  for (uint32_t seat = 1; seat <= match->core.players; seat++) {
    if (seats >> seat & 1) {
      ct_push(match, AREA_LISTS, ct_player(match, seat));
    }
  }
  return since(match, start);
}

PRIMITIVE(players, unused_a, unused_b, unused_c) {
  return ct_players(match);
}

PRIMITIVE(winners, unused_a, unused_b, unused_c) {
  return ct_list_seats(match, match->core.winners);
}
