/* Decides which thing in one picture is which in the next. A handle settles it. Without one it goes by looks, so of two
 * backs that are alike, it may be either that is said to have moved. */
#include "match/views/picture.h"

static void pair(ViewThing *old, ViewThing *next) {
  if (old && next && !old->partner && !next->partner) {
    old->partner = next;
    next->partner = old;
  }
}

bool ct_have_same_face(const ViewThing *a, const ViewThing *b) {
  if (a->value.type != b->value.type || a->value.count != b->value.count || !ct_are_same_texts(&a->value, &b->value)) {
    return false;
  }
  for (uint32_t i = 0; i < a->value.count; i++) {
    const Value *ours = &a->value.items[i];
    const Value *theirs = &b->value.items[i];
    if (ours->key_number != theirs->key_number ||
        (ours->type == CANTRIP_TYPE_ZONE) != (theirs->type == CANTRIP_TYPE_ZONE)) {
      return false;
    }
  }
  return true;
}

static bool look_alike(const ViewThing *a, const ViewThing *b) {
  Value same_handle = b->value;
  same_handle.integer = a->value.integer;
  return ct_are_same_values(&a->value, &same_handle);
}

/* ---- Within a zone ---- */

/* The things of one zone that are still without partners, as the values of pairs. */
typedef struct {
  const Value *zone;
  Pair *items;
  uint32_t count;
} Singles;

static ViewThing *single_at(const Singles *singles, uint32_t index) {
  return singles->zone->things[singles->items[index].value];
}

static Singles find_singles(const Value *zone, Pair *room, bool with_handles) {
  Singles singles = {zone, room, 0};
  for (uint32_t i = 0; i < zone->count; i++) {
    int64_t handle = zone->things[i]->value.integer;
    if (!zone->things[i]->partner && (with_handles || !handle || ct_is_own_handle(handle))) {
      singles.items[singles.count++] = (Pair){0, i};
    }
  }
  return singles;
}

/* Backs are told apart by their fields even so. */
static void sort_by_looks(Singles *singles, bool by_fields) {
  for (uint32_t i = 0; i < singles->count; i++) {
    const Value *value = &single_at(singles, i)->value;
    uint64_t hash = ct_hash_next(value->type, (uint64_t)cantrip_value_name(value));
    for (uint32_t j = 0; (by_fields || value->type == CANTRIP_TYPE_BACK) && j < value->count; j++) {
      const Value *field = &value->items[j];
      hash = ct_hash_next(ct_hash_next(hash, (uint64_t)field->integer), (uint64_t)cantrip_value_name(field));
    }
    singles->items[i].key = (int64_t)hash;
  }
  ct_sort_pairs(singles->items, singles->count);
}

static void pair_sorted(Singles *old, Singles *next, bool by_fields) {
  sort_by_looks(old, by_fields);
  sort_by_looks(next, by_fields);
  for (uint32_t i = 0, j = 0; i < old->count && j < next->count;) {
    int64_t ours = old->items[i].key;
    int64_t theirs = next->items[j].key;
    if (single_at(old, i)->partner || single_at(next, j)->partner) {
      i += single_at(old, i)->partner != NULL;
      j += single_at(next, j)->partner != NULL;
    } else if (ours == theirs) {
      pair(single_at(old, i++), single_at(next, j++));
    } else {
      i += ours < theirs;
      j += ours > theirs;
    }
  }
}

/* The ends come first, and the bottom before the top, so that a draw takes the top one of many like backs. */
static void pair_by_looks(const Value *old_zone, const Value *new_zone, bool with_handles, Pair *room) {
  Singles old = find_singles(old_zone, room, with_handles);
  Singles next = find_singles(new_zone, room + old.count, with_handles);
  while (old.count && next.count && look_alike(single_at(&old, old.count - 1), single_at(&next, next.count - 1))) {
    pair(single_at(&old, --old.count), single_at(&next, --next.count));
  }
  for (; old.count && next.count && look_alike(single_at(&old, 0), single_at(&next, 0)); old.count--, next.count--) {
    pair(single_at(&old, 0), single_at(&next, 0));
    old.items++;
    next.items++;
  }
  if (old.count && next.count) {
    pair_sorted(&old, &next, true);
    pair_sorted(&old, &next, false);
  }
}

/* What is left over on both sides has been turned over, if one side of it is a back. */
static void pair_turned(const Value *old_zone, const Value *new_zone, Pair *room) {
  Singles old = find_singles(old_zone, room, true);
  Singles next = find_singles(new_zone, room + old.count, true);
  for (uint32_t i = 0; i < old.count && i < next.count; i++) {
    if (single_at(&old, i)->value.type == CANTRIP_TYPE_BACK || single_at(&next, i)->value.type == CANTRIP_TYPE_BACK) {
      pair(single_at(&old, i), single_at(&next, i));
    }
  }
}

/* As many stay as can: the longest run whose old places rise. For each length, `ends` has the least old place that such
 * a run ends at, and its thing; and each thing's `links` is the one before it in its run. */
static void mark_those_that_stay(const Value *old_zone, const Value *zone, const ViewThing *moved, Pair *ends) {
  Pair *links = ends + zone->count;
  uint32_t longest = 0;
  for (uint32_t i = 0; i < zone->count; i++) {
    const ViewThing *partner = zone->things[i]->partner;
    if (!partner || partner->zone != old_zone || zone->things[i] == moved) {
      continue;
    }
    uint32_t low = longest && ends[longest - 1].key < partner->place ? longest : 0;
    for (uint32_t high = longest; low < high;) {
      uint32_t middle = (low + high) / 2;
      low = ends[middle].key < partner->place ? middle + 1 : low;
      high = ends[middle].key < partner->place ? high : middle;
    }
    links[i].value = low ? ends[low - 1].value : -1;
    ends[low] = (Pair){partner->place, i};
    longest += low == longest;
  }
  for (int64_t i = longest ? ends[longest - 1].value : -1; i >= 0; i = links[i].value) {
    zone->things[i]->stays = true;
  }
}

/* ---- The whole picture ---- */

static ViewThing *single_back(const Value *zone) {
  for (uint32_t i = 0; zone && i < zone->count; i++) {
    if (!zone->things[i]->partner && zone->things[i]->value.type == CANTRIP_TYPE_BACK) {
      return zone->things[i];
    }
  }
  return NULL;
}

/* A card that is hidden at one end of its move is the back that the zone there has gained or lost. */
static void pair_hidden_move(const Clue *clue) {
  const Value *from = clue->from ? ct_like_zone(clue->from_holder->partner, clue->from) : NULL;
  pair(clue->before ? clue->before : single_back(from), clue->after ? clue->after : single_back(clue->to));
}

static void pair_in_zones(const Picture *next, const Clue *clue, bool is_last_pass, Pair *room) {
  for (uint32_t i = 0; i < next->things.count; i++) {
    const ViewThing *thing = next->things.items[i];
    bool is_renamed =
        thing->partner && thing->value.integer > 0 && thing->partner->value.integer != thing->value.integer;
    for (uint32_t j = thing->value.count; j > 0 && thing->value.items[j - 1].type == CANTRIP_TYPE_ZONE; j--) {
      const Value *zone = &thing->value.items[j - 1];
      const Value *old_zone = zone->count ? ct_like_zone(thing->partner, zone) : NULL;
      if (old_zone && is_last_pass) {
        pair_turned(old_zone, zone, room);
        mark_those_that_stay(old_zone, zone, clue->after, room);
      } else if (old_zone) {
        pair_by_looks(old_zone, zone, is_renamed || zone == clue->shuffled, room);
      }
    }
  }
}

bool ct_pair_things(Picture *old, Picture *next, const Clue *clue, PairList *scratch) {
  if (!RESERVE(&next->store.arena.allocator, *scratch, (size_t)old->things.count + 2 * (size_t)next->things.count)) {
    return false;
  }
  for (uint32_t i = 0; i < old->things.count; i++) {
    old->things.items[i]->partner = NULL;
  }
  /* Before the view's own handles run out, it starts them afresh. With no partners, that is a reset. */
  if (old->next_handle < INT32_MIN / 2) {
    return true;
  }
  next->next_handle = old->next_handle;
  for (uint32_t i = 0; i < next->things.count; i++) {
    ViewThing *thing = next->things.items[i];
    pair(thing->value.integer ? ct_find_thing(old, thing->value.integer) : NULL, thing);
  }
  next->root->stays = true;
  pair(clue->before, clue->after);
  pair_in_zones(next, clue, false, scratch->items);
  if (clue->is_move) {
    pair_hidden_move(clue);
  }
  pair_in_zones(next, clue, true, scratch->items);
  return true;
}
