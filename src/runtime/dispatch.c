/* Keeps records in their channels, and finds an event's listeners. src/check/tables/index.c describes the index. */
#include "runtime/machine.h"

typedef struct {
  Match *match;
  const Word *fields;
  bool around_batch;
  uint32_t start;   /* Of the listeners that it finds. */
  bool is_in_order; /* They are known to be. */
} Search;

enum { WRITES_TO_JOIN = 4, SHORT_BATCH = 32, FEW_LISTENERS = 12 };

/* The key of a link's listener. */
static inline Word key_of(const Match *match, uint32_t link) {
  const Record *record = ct_record(match, link - ct_link(match, link)->distance);
  return (Word)match->pack->hooks.items[ct_link(match, link)->hook]->rank << RANK_SHIFT |
         ct_record(match, record->bearer)->id >> 32;
}

/* A channel is kept in the order that its listeners run in, unless the latest to join would have to pass too many. */
static inline void join(const Match *match, UndoWriter *writer, uint32_t offset, uint32_t channel) {
  enum { MOST_PASSED = 64 };
  Word key = key_of(match, offset);
  Link *link = ct_link(match, offset);
  uint32_t previous = ct_link(match, channel)->previous ? ct_link(match, channel)->previous : channel;
  for (int i = 0; i < MOST_PASSED && previous != channel && key_of(match, previous) > key; i++) {
    previous = ct_link(match, previous)->previous;
  }
  uint32_t next = ct_link(match, previous)->next;
  ct_put_by(writer, &link->previous, previous);
  ct_put_by(writer, &link->next, next);
  ct_put_by(writer, &ct_link(match, previous)->next, offset);
  ct_put_by(writer, &ct_link(match, next ? next : channel)->previous, offset);
}

static inline void leave(const Match *match, UndoWriter *writer, Link *link, uint32_t channel) {
  ct_put_by(writer, &ct_link(match, link->previous)->next, link->next);
  ct_put_by(writer, &ct_link(match, link->next ? link->next : channel)->previous, link->previous);
  ct_put_by(writer, &link->previous, 0);
}

NEVER_INLINE void toggle(Match *match, uint32_t link, uint32_t channel) {
  UndoWriter writer;
  if (!ct_begin_writes(match, &writer, WRITES_TO_JOIN)) {
    return;
  }
  if (channel == FACT_OF(match, topic_channel, EVENT_TICK)) {
    match->cache.knows_tick_listeners = false;
  }
  if (ct_link(match, link)->previous) {
    leave(match, &writer, ct_link(match, link), channel);
  } else {
    join(match, &writer, link, channel);
  }
  ct_end_writes(match, &writer);
}

ALWAYS_INLINE void subscribe_one(Match *match, uint32_t record, uint64_t place_bit, bool may_leave) {
  const Kind *kind = ct_kind_of(match, record);
  const Subscription *subscription = kind->subscriptions.items;
  place_bit = ct_record(match, record)->gone ? 0 : place_bit;
  for (uint32_t count = kind->subscriptions.count; count > 0; count--, subscription++) {
    bool is_in = ct_link(match, record + subscription->link)->previous;
    if (subscription->zones & place_bit ? !is_in : is_in && may_leave) {
      toggle(match, record + subscription->link, subscription->channel);
    }
  }
}

void ct_subscribe(Match *match, uint32_t record, bool may_leave) {
  const Entity *bearer = ct_entity(match, ct_record(match, record)->bearer);
  uint64_t place_bit = bearer->record.gone ? 0 : (uint64_t)1 << bearer->place;
  subscribe_one(match, record, place_bit, may_leave);
  for (uint32_t at = bearer->record.bearer == record ? bearer->record.chain : 0; at; at = ct_record(match, at)->chain) {
    subscribe_one(match, at, place_bit, may_leave);
  }
}

void ct_note_change(Match *match, uint32_t record, uint32_t place) {
  ct_push(match, AREA_BATCH, (Word)record << 32 | place);
}

static void unchain(Match *match, uint32_t mechanic) {
  Record *before = ct_record(match, ct_record(match, mechanic)->bearer);
  while (before->chain && before->chain != mechanic) {
    before = ct_record(match, before->chain);
  }
  if (before->chain) {
    ct_put(match, &before->chain, ct_record(match, mechanic)->chain);
    ct_invalidate_all(match);
  }
}

/* Those who stopped listening in a batch stay in their channels until its events have found them. */
void ct_end_batch(Match *match) {
  Words *batch = &match->areas[AREA_BATCH];
  if (match->core.togethers) {
    return;
  }
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t offset = (uint32_t)(batch->items[i] >> 32);
    const Record *record = ct_record(match, offset);
    bool is_mechanic = record->bearer != offset;
    if (is_mechanic ? record->number : record->gone || record->chain || ct_kind_of(match, offset)->listening_zones) {
      ct_subscribe(match, offset, true);
    }
    if (is_mechanic && record->gone) {
      unchain(match, offset);
    }
  }
  batch->count = match->run.batch_indexed = 0;
  match->core.batch.events = INT64_MAX;
}

/* The index's entry for the record: 1 more than the number of its first change in the batch, or 0. */
static uint32_t *find_change(const Match *match, uint32_t record) {
  for (uint32_t at = (uint32_t)(record * 0x9E3779B97F4A7C15U >> 32);; at++) {
    uint32_t *entry = &match->run.batch_index.items[at & (match->run.batch_index.count - 1)];
    if (!*entry || match->areas[AREA_BATCH].items[*entry - 1] >> 32 == record) {
      return entry;
    }
  }
}

/* Brings the index up to date, which spares each listener a search through a long batch. */
static void index_batch(Match *match) {
  const Words *batch = &match->areas[AREA_BATCH];
  if (!match->run.batch_indexed || match->run.batch_index.count < 2 * batch->count) {
    uint32_t size = 4;
    while (size <= 2 * batch->count) {
      size *= 2;
    }
    match->run.batch_indexed = match->run.batch_index.count = 0;
    if (!RESERVE(&match->allocator, match->run.batch_index, size)) {
      ct_run_out_of_memory(match);
      return;
    }
    match->run.batch_index.count = size;
    memset(match->run.batch_index.items, 0, size * sizeof(uint32_t));
  }
  while (match->run.batch_indexed < batch->count) {
    uint32_t *entry = find_change(match, (uint32_t)(batch->items[match->run.batch_indexed++] >> 32));
    *entry = *entry ? *entry : match->run.batch_indexed;
  }
}

ALWAYS_INLINE uint32_t place_before_batch(const Match *match, uint32_t record, uint32_t unchanged) {
  const Words *batch = &match->areas[AREA_BATCH];
  uint32_t first = match->run.batch_indexed ? *find_change(match, record) : 0;
  for (uint32_t i = first ? first - 1 : match->run.batch_indexed; i < batch->count; i++) {
    if (batch->items[i] >> 32 == record) {
      return (uint32_t)batch->items[i];
    }
  }
  return ct_record(match, record)->gone ? WAS_NOT_THERE : unchanged;
}

static bool listened_before_batch(const Match *match, const Hook *hook, uint32_t record, uint32_t bearer) {
  uint32_t place = place_before_batch(match, bearer, ct_entity(match, bearer)->place);
  return place != WAS_NOT_THERE && hook->zones >> place & 1 &&
         (record == bearer || place_before_batch(match, record, 0) != WAS_NOT_THERE);
}

static inline bool listens(const Match *match, const Hook *hook, uint32_t offset, bool around_batch) {
  const Record *record = ct_record(match, offset);
  const Entity *bearer = ct_entity(match, record->bearer);
  return (hook->zones >> bearer->place & 1 && !record->gone && !bearer->record.gone) ||
         (around_batch && listened_before_batch(match, hook, offset, record->bearer));
}

bool ct_listens(const Match *match, const Hook *hook, uint32_t record, bool around_batch) {
  return listens(match, hook, record, around_batch);
}

static inline Pair listener(const Hook *hook, uint32_t record, Word bearer_id) {
  return (Pair){(Word)hook->rank << RANK_SHIFT | bearer_id >> 32, (Word)hook->id << 32 | record};
}

static inline bool has_key(const Search *search, const Hook *hook, uint32_t record) {
  const Keys *keys = &hook->keys;
  return keys->slot < 0 ||
         search->fields[keys->slot] == (keys->offset ? ct_heap(search->match)[record + keys->offset] : keys->value);
}

ALWAYS_INLINE void add_listener(Match *match, Pair pair) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  if (ct_reserve_area(match, AREA_LISTENERS, WORDS_OF(Pair))) {
    Word *end = listeners->items + listeners->count;
    listeners->count += WORDS_OF(Pair);
    end[0] = pair.key;
    end[1] = pair.value;
  }
}

ALWAYS_INLINE void consider(const Search *search, const Hook *hook, uint32_t holder) {
  Match *match = search->match;
  uint32_t offset = holder + hook->part;
  uint32_t bearer = ct_record(match, holder)->bearer;
  if ((hook->keys.self_slot < 0 || search->fields[hook->keys.self_slot] == bearer) && has_key(search, hook, offset) &&
      listens(match, hook, offset, search->around_batch)) {
    add_listener(match, listener(hook, offset, ct_record(match, bearer)->id));
  }
}

/* Whether a listener surely runs after the one whose two words these are. Two that share a hook are left to the sort.
 */
ALWAYS_INLINE bool follows(Pair pair, const Word *earlier) {
  return earlier[0] < pair.key || (earlier[0] == pair.key && (earlier[1] | UINT32_MAX) < pair.value);
}

/* Adds a listener at `end`, or in its place while there are few. Returns false if they may now be out of order. */
ALWAYS_INLINE bool insert_listener(const Word *first, Word *end, Pair pair) {
  Word *at = end;
  bool is_in_order = at == first || follows(pair, at - WORDS_OF(Pair));
  if (!is_in_order && (size_t)(end - first) <= (size_t)FEW_LISTENERS * WORDS_OF(Pair)) {
    for (; at > first && at[-2] > pair.key; at -= WORDS_OF(Pair)) {
      at[0] = at[-2];
      at[1] = at[-1];
    }
    is_in_order = at == first || follows(pair, at - WORDS_OF(Pair));
  }
  at[0] = pair.key;
  at[1] = pair.value;
  return is_in_order;
}

/* The game is the oldest entity, so all of this is known beforehand, but for which of its mechanics are detached. */
ALWAYS_INLINE void add_fixed(const Search *search, uint32_t topic) {
  Match *match = search->match;
  Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t first = FACT_OF(match, topic_first_fixed, topic);
  uint32_t count = FACT_OF(match, topic_fixed_count, topic);
  if (!count || !ct_reserve_area(match, AREA_LISTENERS, (size_t)count * WORDS_OF(Pair))) {
    return;
  }
  Word *next = listeners->items + listeners->count;
  UNROLLED_IF_COMPILED
  for (uint32_t i = first; i < first + count; i++) {
    uint32_t record = FACT(match, game) + FACT_OF(match, fixed_part, i);
    if (record == FACT(match, game) || !UNLIKELY(ct_record(match, record)->gone) ||
        (search->around_batch &&
         listened_before_batch(match, match->pack->fixed_hooks.items[i], record, FACT(match, game)))) {
      *next++ = (Word)FACT_OF(match, fixed_rank, i) << RANK_SHIFT | 1;
      *next++ = (Word)FACT_OF(match, fixed_hook, i) << 32 | record;
    }
  }
  listeners->count = (uint32_t)(next - listeners->items);
}

/* The hooks of an entity, and of what is attached to it, that compare the event's field in this slot with self. */
ALWAYS_INLINE void search_entity(Search *search, uint32_t topic, int slot) {
  Match *match = search->match;
  Words *listeners = &match->areas[AREA_LISTENERS];
  const Word *heap = ct_heap(match);
  uint32_t bit = FACT_OF(match, topic_self_bit, topic);
  bool is_only_slot = FACT_OF(match, topic_self_slots, topic) == 1U << slot;
  uint32_t entity = (uint32_t)search->fields[slot];
  const Entity *bearer = (const Entity *)(heap + entity);
  for (uint32_t at = bearer->record.bearer == entity ? entity : 0; at; at = ((const Record *)(heap + at))->chain) {
    uint32_t id = ((const Record *)(heap + at))->kind;
    if (!(FACT_OF(match, kind_self_topics, id) >> bit & 1)) {
      continue;
    }
    const Kind *kind = match->pack->kinds.items[id];
    const Hook **next = kind->self_hooks + kind->self_starts[bit];
    const Hook **last = kind->self_hooks + kind->self_starts[bit + 1];
    if (!ct_reserve_area(match, AREA_LISTENERS, (size_t)(last - next) * WORDS_OF(Pair))) {
      return;
    }
    Word *end = listeners->items + listeners->count;
    do {
      const Hook *hook = *next;
      uint32_t offset = at + hook->part;
      if (hook->topic == topic && (is_only_slot || hook->keys.self_slot == slot) &&
          (!FACT_OF(match, topic_tested_slots, topic) || has_key(search, hook, offset)) &&
          ((hook->zones >> bearer->place & 1 && !(bearer->record.gone | ((const Record *)(heap + offset))->gone)) ||
           (UNLIKELY(search->around_batch) && listened_before_batch(match, hook, offset, entity)))) {
        if (UNLIKELY(
                !insert_listener(listeners->items + search->start, end, listener(hook, offset, bearer->record.id)))) {
          search->is_in_order = false;
        }
        end += WORDS_OF(Pair);
      }
    } while (++next < last);
    listeners->count = (uint32_t)(end - listeners->items);
  }
}

/* Goes along a channel from a link. `hook` is NULL unless the channel is one that a crowd of hooks share. */
static void search_from(const Search *search, uint32_t first, const Hook *hook) {
  Match *match = search->match;
  for (uint32_t at = first; at; at = ct_link(match, at)->next) {
    const Link *link = ct_link(match, at);
    consider(search, hook ? hook : match->pack->hooks.items[link->hook], at - link->distance);
  }
}

/* The topic's own channel, in which no hook is keyed on self or on a constant. Returns whether it was in order. */
NEVER_INLINE bool search_own_channel(Match *match, const Word *fields, uint32_t at, bool around_batch) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  const Word *heap = ct_heap(match);
  Hook *const *hooks = match->pack->hooks.items;
  bool is_in_order = true;
  /* The usual listener needs no test, and there is room for it. */
  if (!match->areas[AREA_BATCH].count && listeners->capacity) {
    Word *next = listeners->items + listeners->count;
    const Word *end = listeners->items + listeners->capacity - 1;
    for (Pair last = {0}; at && next < end; next += WORDS_OF(Pair)) {
      const Link *link = (const Link *)(heap + at);
      const Hook *hook = hooks[link->hook];
      uint32_t offset = at - link->distance + hook->part;
      const Record *record = (const Record *)(heap + offset);
      if (UNLIKELY(record->gone | hook->keys.offset)) {
        break;
      }
      Pair pair = listener(hook, offset, heap[record->bearer]);
      if (pair.key <= last.key && (pair.key < last.key || pair.value <= (last.value | UINT32_MAX))) {
        is_in_order = false;
      }
      next[0] = pair.key;
      next[1] = pair.value;
      last = pair;
      at = link->next;
    }
    listeners->count = (uint32_t)(next - listeners->items);
  }
  if (at) {
    search_from(&(Search){.match = match, .fields = fields, .around_batch = around_batch}, at, NULL);
  }
  return is_in_order && !at;
}

/* Copies of one mechanic on one entity go by age, and not by address. */
static inline bool runs_before(const Match *match, Pair a, Pair b) {
  if (a.key != b.key) {
    return a.key < b.key;
  }
  return a.value >> 32 != b.value >> 32
             ? a.value < b.value
             : ct_record(match, (uint32_t)a.value)->id < ct_record(match, (uint32_t)b.value)->id;
}

/* Merges the fixed listeners, from `start` to `middle`, with those of a channel that follow them. */
NEVER_INLINE void merge_listeners(Match *match, uint32_t start, uint32_t middle) {
  if (!ct_reserve_area(match, AREA_LISTENERS, middle - start)) {
    return;
  }
  Word *items = match->areas[AREA_LISTENERS].items;
  Pair *to = (Pair *)(items + start);
  Pair *other = (Pair *)(items + middle);
  Pair *end = (Pair *)(items + match->areas[AREA_LISTENERS].count);
  for (const Pair *fixed = memcpy(end, to, (middle - start) * sizeof(Word)); to < other; to++) {
    *to = other < end && runs_before(match, *other, *fixed) ? *other++ : *fixed++;
  }
}

static void search_key(Search own, uint32_t topic, uint32_t slot) {
  const Search *search = &own;
  const KeyEntry *entry = ct_find_key(search->match->pack, ct_key(topic, slot), search->fields[slot]);
  if (entry->channel) {
    search_from(search, ct_link(search->match, entry->channel)->next, NULL);
  }
  for (uint32_t i = 0; i < entry->crowded.count; i++) {
    search_from(search, ct_link(search->match, entry->crowded.items[i]->channel)->next, entry->crowded.items[i]);
  }
}

/* Seats count round the table from the first, with what nobody owns before them. */
static uint32_t seat_rank(Match *match, const EventType *event, const Word *fields, uint32_t entity) {
  uint32_t seat = ct_seat(match, ct_owner(match, entity));
  uint32_t first = event->first_seat >= 0 && fields[event->first_seat] ? ct_seat(match, fields[event->first_seat]) : 1;
  return seat ? 1 + (seat + match->core.players - first) % match->core.players : 0;
}

static uint32_t zone_rank(Match *match, uint32_t entity) {
  Word place = ct_entity(match, entity)->zone && match->run.status == CANTRIP_OK
                   ? ct_primitive_place(match, entity, 0, 0) + 1
                   : 0;
  return place < UINT16_MAX ? (uint32_t)place : UINT16_MAX;
}

NEVER_INLINE void sort_listeners(const Match *match, Pair *pairs, uint32_t count) {
  bool is_nearly_sorted = count <= FEW_LISTENERS;
  for (uint32_t i = 1; i < count; i++) {
    if (!runs_before(match, pairs[i], pairs[i - 1])) {
      continue;
    }
    if (!is_nearly_sorted) {
      ct_sort_pairs(pairs, count);
      is_nearly_sorted = true;
      i = 1;
    }
    Pair pair = pairs[i];
    uint32_t at = i;
    for (; at > 0 && runs_before(match, pair, pairs[at - 1]); at--) {
      pairs[at] = pairs[at - 1];
    }
    pairs[at] = pair;
  }
}

/* For an event that has an order of its own, or a match whose taps may change it. */
static void put_in_order(Match *match, const EventType *event, const Word *fields, Pair *pairs, uint32_t count) {
  for (uint32_t i = 0; event && event->order != ORDER_AGE && i < count; i++) {
    uint32_t entity = ct_record(match, (uint32_t)pairs[i].value)->bearer;
    pairs[i].key |=
        (Word)(event->order == ORDER_SEAT ? seat_rank(match, event, fields, entity) : zone_rank(match, entity)) << 32;
  }
  sort_listeners(match, pairs, count);
  for (const Tap *tap = UNLIKELY(match->is_reordered) ? match->taps : NULL; tap; tap = tap->next) {
    if (tap->order) {
      tap->order(tap->user, match, event, pairs, count);
    }
  }
}

ALWAYS_INLINE uint32_t gather(Match *match, uint32_t topic, const Word *fields, bool around_batch) {
  const Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t channel = FACT_OF(match, topic_channel, topic);
  uint32_t start = listeners->count;
  Search search = {match, fields, around_batch && match->areas[AREA_BATCH].count, start, true};
  if (UNLIKELY(search.around_batch && match->areas[AREA_BATCH].count > SHORT_BATCH)) {
    index_batch(match);
  }
  add_fixed(&search, topic);
  uint32_t fixed_end = listeners->count;
  if (channel && ct_link(match, channel)->next) {
    search.is_in_order = search_own_channel(match, fields, ct_link(match, channel)->next, search.around_batch);
    if (search.is_in_order && fixed_end > start) {
      merge_listeners(match, start, fixed_end);
    }
  }
  UNROLLED_IF_COMPILED
  for (uint32_t slots = FACT_OF(match, topic_self_slots, topic); slots; slots &= slots - 1) {
    if (fields[ct_lowest_bit(slots)] && ct_may_hear_of_self(match, topic, fields[ct_lowest_bit(slots)])) {
      search_entity(&search, topic, ct_lowest_bit(slots));
    }
  }
  for (uint32_t slots = FACT_OF(match, topic_key_slots, topic); slots; slots &= slots - 1) {
    uint32_t before = listeners->count;
    search_key(search, topic, (uint32_t)ct_lowest_bit(slots));
    search.is_in_order &= listeners->count == before;
  }
  uint32_t count = (listeners->count - start) / WORDS_OF(Pair);
  if (count > 1 &&
      (UNLIKELY(match->is_reordered) || (FACT_OF(match, topic_has_own_order, topic) && listeners->count > fixed_end))) {
    put_in_order(match, match->pack->topics.items[topic].event, fields, (Pair *)(listeners->items + start), count);
  } else if (count > 1 && !search.is_in_order) {
    sort_listeners(match, (Pair *)(listeners->items + start), count);
  }
  if (UNLIKELY(FACT_OF(match, topic_is_guarded, topic))) {
    ct_drop_suppressed(match, match->pack->topics.items[topic].event, start);
  }
  return start;
}

SPECIALISE(EACH_HEARD_TOPIC, uint32_t, ct_gather, gather, (const Word *fields, bool around_batch),
           (fields, around_batch))

/* For an assert. It drops what it gathers. */
static inline bool are_same_afresh(Match *match, const Word *fields, const Words *kept) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t start = ct_gather(match, EVENT_TICK, fields, true);
  bool is_same = listeners->count - start == kept->count &&
                 memcmp(listeners->items + start, kept->items, kept->count * sizeof(Word)) == 0;
  listeners->count = start;
  return is_same || match->run.status != CANTRIP_OK;
}

/* Most ticks have the same listeners as the one before. */
uint32_t ct_gather_for_tick(Match *match, const Word *fields) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  Words *kept = &match->cache.tick_listeners;
  uint32_t start = listeners->count;
  if (FACT_OF(match, topic_has_own_order, EVENT_TICK) || FACT_OF(match, topic_is_guarded, EVENT_TICK) ||
      match->cache.uncached || match->areas[AREA_BATCH].count || !FACT(match, takes_short_cuts)) {
    return ct_gather(match, EVENT_TICK, fields, true);
  }
  if (!match->cache.knows_tick_listeners) {
    ct_gather(match, EVENT_TICK, fields, true);
    if (match->run.status == CANTRIP_OK && listeners->count > start) {
      Words found = {.items = listeners->items + start, .count = listeners->count - start};
      match->cache.knows_tick_listeners = ct_copy_words(&match->allocator, kept, &found);
      if (!match->cache.knows_tick_listeners) {
        ct_run_out_of_memory(match);
      }
    }
    return start;
  }
  CT_ASSERT(are_same_afresh(match, fields, kept));
  if (ct_reserve_area(match, AREA_LISTENERS, kept->count)) {
    memcpy(listeners->items + start, kept->items, kept->count * sizeof(Word));
    listeners->count += kept->count;
  }
  return start;
}

const Hook *ct_hook_of(const Match *match, const Rule *rule, uint32_t record) {
  uint32_t bearer = ct_record(match, record)->bearer;
  bool is_built_in = record != bearer && !ct_record(match, record)->number;
  const Kind *kind = ct_kind_of(match, is_built_in ? bearer : record);
  for (uint32_t i = 0; i < kind->hooks.count; i++) {
    if (kind->hooks.items[i]->rule == rule && kind->hooks.items[i]->part == (is_built_in ? record - bearer : 0)) {
      return kind->hooks.items[i];
    }
  }
  return NULL;
}
