/* Keeps records in their channels, and finds an event's listeners. src/lang/index.c describes the index. */
#include "engine/match.h"

typedef struct {
  Match *match;
  const Word *fields;
  bool around_step;
} Search;

static void join(Match *match, uint32_t offset, uint32_t channel) {
  Link *link = ct_link(match, offset);
  uint32_t next = ct_link(match, channel)->next;
  if (ct_log(match, link)) {
    link->previous = channel;
    link->next = next;
  }
  ct_put(match, &ct_link(match, channel)->next, offset);
  if (next) {
    ct_put(match, &ct_link(match, next)->previous, offset);
  }
}

static void leave(Match *match, Link *link) {
  ct_put(match, &ct_link(match, link->previous)->next, link->next);
  if (link->next) {
    ct_put(match, &ct_link(match, link->next)->previous, link->previous);
  }
  ct_put(match, &link->previous, 0);
}

static void subscribe_one(Match *match, uint32_t record, uint64_t place_bit, bool may_leave) {
  const Kind *kind = ct_kind_of(match, record);
  place_bit = ct_record(match, record)->gone ? 0 : place_bit;
  for (uint32_t i = 0; i < kind->subscriptions.count; i++) {
    const Subscription *subscription = &kind->subscriptions.items[i];
    Link *link = ct_link(match, record + subscription->link);
    bool belongs = subscription->zones & place_bit;
    if (belongs && !link->previous) {
      join(match, record + subscription->link, subscription->channel);
    } else if (!belongs && link->previous && may_leave) {
      leave(match, link);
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
  ct_push(match, AREA_STEP, (Word)record << 32 | place);
}

static void unchain(Match *match, uint32_t mechanic) {
  Record *before = ct_record(match, ct_record(match, mechanic)->bearer);
  while (before->chain && before->chain != mechanic) {
    before = ct_record(match, before->chain);
  }
  if (before->chain) {
    ct_put(match, &before->chain, ct_record(match, mechanic)->chain);
  }
}

/* Those who stopped listening in a step stay in their channels until its events have found them. */
void ct_end_step(Match *match) {
  Words *step = &match->areas[AREA_STEP];
  if (match->core.togethers) {
    return;
  }
  for (uint32_t i = 0; i < step->count; i++) {
    uint32_t offset = (uint32_t)(step->items[i] >> 32);
    const Record *record = ct_record(match, offset);
    bool is_mechanic = record->bearer != offset;
    if (!is_mechanic || record->number) {
      ct_subscribe(match, offset, true);
    }
    if (is_mechanic && record->gone) {
      unchain(match, offset);
    }
  }
  step->count = 0;
}

static uint32_t place_before_step(const Match *match, uint32_t record, uint32_t unchanged) {
  const Words *step = &match->areas[AREA_STEP];
  for (uint32_t i = 0; i < step->count; i++) {
    if (step->items[i] >> 32 == record) {
      return (uint32_t)step->items[i];
    }
  }
  return ct_record(match, record)->gone ? WAS_NOT_THERE : unchanged;
}

static bool listened_before_step(const Match *match, const Hook *hook, uint32_t record, uint32_t bearer) {
  uint32_t place = place_before_step(match, bearer, ct_entity(match, bearer)->place);
  return place != WAS_NOT_THERE && hook->zones >> place & 1 &&
         (record == bearer || place_before_step(match, record, 0) != WAS_NOT_THERE);
}

static inline void consider(const Search *search, const Hook *hook, uint32_t holder) {
  Match *match = search->match;
  uint32_t offset = holder + hook->part;
  const Record *record = ct_record(match, offset);
  const Entity *bearer = ct_entity(match, record->bearer);
  const Keys *keys = &hook->keys;
  if (keys->self_slot >= 0 && search->fields[keys->self_slot] != record->bearer) {
    return;
  }
  if (keys->slot >= 0 &&
      search->fields[keys->slot] != (keys->offset ? ct_heap(match)[offset + keys->offset] : keys->value)) {
    return;
  }
  bool listens = hook->zones >> bearer->place & 1 && !record->gone && !bearer->record.gone;
  if (!listens && !(search->around_step && listened_before_step(match, hook, offset, record->bearer))) {
    return;
  }
  Words *listeners = &match->areas[AREA_LISTENERS];
  if (ct_make_room(match, AREA_LISTENERS, WORDS_OF(Pair))) {
    listeners->items[listeners->count++] = (Word)hook->rank << 48 | bearer->record.id >> 32;
    listeners->items[listeners->count++] = (Word)hook->id << 32 | offset;
  }
}

static void search_entity(const Search *search, uint32_t topic, int slot) {
  const Match *match = search->match;
  for (uint32_t at = (uint32_t)search->fields[slot]; at; at = ct_record(match, at)->chain) {
    const Kind *kind = ct_kind_of(match, at);
    for (uint32_t i = 0;
         kind->self_topics >> match->pack->topics.items[topic].self_bit & 1 && i < kind->self_hooks.count; i++) {
      const Hook *hook = kind->self_hooks.items[i];
      if (hook->topic == topic && hook->keys.self_slot == slot) {
        consider(search, hook, at);
      }
    }
  }
}

/* `hook` is NULL unless the channel is one that a crowd of hooks share. */
static void search_channel(const Search *search, uint32_t channel, const Hook *hook) {
  Match *match = search->match;
  uint32_t start = match->areas[AREA_LISTENERS].count;
  for (uint32_t at = ct_link(match, channel)->next; at; at = ct_link(match, at)->next) {
    const Link *link = ct_link(match, at);
    consider(search, hook ? hook : match->pack->hooks.items[link->hook], at - link->distance);
  }
  /* The latest to join comes first in a channel, and the reverse of that is nearly the order wanted. */
  for (uint32_t end = match->areas[AREA_LISTENERS].count; start + WORDS_OF(Pair) < end; start += WORDS_OF(Pair)) {
    end -= WORDS_OF(Pair);
    Pair *first = (Pair *)(match->areas[AREA_LISTENERS].items + start);
    Pair *last = (Pair *)(match->areas[AREA_LISTENERS].items + end);
    Pair pair = *first;
    *first = *last;
    *last = pair;
  }
}

static void search_key(const Search *search, uint32_t topic, uint32_t slot) {
  const KeyEntry *entry = ct_find_key(search->match->pack, ct_key(topic, slot), search->fields[slot]);
  if (entry->channel) {
    search_channel(search, entry->channel, NULL);
  }
  for (uint32_t i = 0; i < entry->crowded.count; i++) {
    search_channel(search, entry->crowded.items[i]->channel, entry->crowded.items[i]);
  }
}

/* Seats count round the table from the first, with what nobody owns before them. */
static uint32_t seat_rank(Match *match, const EventType *event, const Word *fields, uint32_t entity) {
  uint32_t seat = ct_seat(match, ct_owner(match, entity));
  uint32_t first = event->first_seat >= 0 && fields[event->first_seat] ? ct_seat(match, fields[event->first_seat]) : 1;
  return seat ? 1 + (seat + match->core.players - first) % match->core.players : 0;
}

static uint32_t zone_rank(Match *match, uint32_t entity) {
  Word place = ct_entity(match, entity)->zone ? ct_native_place(match, entity, 0, 0) + 1 : 0;
  return place < UINT16_MAX ? (uint32_t)place : UINT16_MAX;
}

static void put_in_order(Match *match, const EventType *event, const Word *fields, Pair *pairs, uint32_t count) {
  for (uint32_t i = 0; event && event->order != ORDER_AGE && i < count; i++) {
    uint32_t entity = ct_record(match, (uint32_t)pairs[i].value)->bearer;
    pairs[i].key |=
        (Word)(event->order == ORDER_SEAT ? seat_rank(match, event, fields, entity) : zone_rank(match, entity)) << 32;
  }
  ct_sort_pairs(pairs, count);
  /* Copies of one mechanic on one entity have been sorted by address, and must go by age. */
  for (uint32_t i = 1; i < count; i++) {
    Pair pair = pairs[i];
    uint32_t at = i;
    for (; at > 0 && pairs[at - 1].key == pair.key && pairs[at - 1].value >> 32 == pair.value >> 32 &&
           ct_record(match, (uint32_t)pairs[at - 1].value)->id > ct_record(match, (uint32_t)pair.value)->id;
         at--) {
      pairs[at] = pairs[at - 1];
    }
    pairs[at] = pair;
  }
}

uint32_t ct_gather(Match *match, uint32_t topic, const Word *fields, bool around_step) {
  const Topic *entry = &match->pack->topics.items[topic];
  const Words *listeners = &match->areas[AREA_LISTENERS];
  Search search = {match, fields, around_step && match->areas[AREA_STEP].count};
  uint32_t start = listeners->count;
  for (uint32_t slot = 0; (entry->self_slots | entry->key_slots) >> slot; slot++) {
    if (entry->self_slots >> slot & 1) {
      search_entity(&search, topic, (int)slot);
    }
    if (entry->key_slots >> slot & 1) {
      search_key(&search, topic, slot);
    }
  }
  if (entry->channel && ct_link(match, entry->channel)->next) {
    search_channel(&search, entry->channel, NULL);
  }
  if (listeners->count - start > WORDS_OF(Pair)) {
    put_in_order(match, entry->event, fields, (Pair *)(listeners->items + start),
                 (listeners->count - start) / WORDS_OF(Pair));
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
