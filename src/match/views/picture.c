/* Keeps a picture's things, and finds them by their handles. */
#include "match/views/picture.h"

void ct_init_picture(Picture *picture, const Allocator *allocator) {
  *picture = (Picture){.next_handle = FIRST_OWN_HANDLE};
  ct_arena_init(&picture->store.arena, allocator);
}

void ct_free_picture(Picture *picture) {
  ct_release(&picture->store.arena.allocator, picture->things.items);
  ct_release(&picture->store.arena.allocator, picture->index.items);
  ct_release(&picture->store.arena.allocator, picture->loose.items);
  ct_arena_free(&picture->store.arena);
}

void ct_clear_picture(Picture *picture) {
  ct_clear_store(&picture->store);
  picture->root = NULL;
  picture->has_loose_handle = false;
  picture->things.count = picture->loose.count = picture->index.count = picture->indexed = 0;
  picture->next_handle = FIRST_OWN_HANDLE;
}

void ct_swap_pictures(Picture *a, Picture *b) {
  Picture held = *a;
  *a = *b;
  *b = held;
}

ViewThing *ct_add_thing(Picture *picture, ViewThing *holder, Value *zone) {
  ViewThing *thing = ct_store_bytes(&picture->store, sizeof *thing);
  if (!thing || !RESERVE(&picture->store.arena.allocator, picture->things, 1)) {
    ct_fail_store(&picture->store);
    return NULL;
  }
  picture->things.items[picture->things.count++] = thing;
  if (!zone) {
    return picture->root = thing;
  }
  CT_ASSERT(zone->count < zone->room);
  thing->holder = holder;
  thing->zone = zone;
  thing->place = zone->count;
  return zone->things[zone->count++] = thing;
}

bool ct_reserve_zone(Store *store, Value *zone, uint32_t room) {
  if (room <= zone->room) {
    return true;
  }
  room = room < 2 * zone->room ? 2 * zone->room : room;
  ViewThing **things = ct_store_bytes(store, room * sizeof(ViewThing *));
  if (things) {
    zone->things = zone->count ? memcpy(things, zone->things, zone->count * sizeof(ViewThing *)) : things;
    zone->room = room;
  }
  return things != NULL;
}

static bool copy_tree(Picture *to, const ViewThing *from, ViewThing *holder, Value *zone) {
  ViewThing *copy = ct_add_thing(to, holder, zone);
  if (!copy || !ct_copy_value(&to->store, &copy->value, &from->value)) {
    return false;
  }
  copy->id = from->id;
  for (uint32_t i = 0; i < from->value.count; i++) {
    const Value *member = &from->value.items[i];
    for (uint32_t j = 0; member->type == CANTRIP_TYPE_ZONE && j < member->count; j++) {
      if (!ct_reserve_zone(&to->store, &copy->value.items[i], member->count) ||
          !copy_tree(to, member->things[j], copy, &copy->value.items[i])) {
        return false;
      }
    }
  }
  return true;
}

bool ct_copy_things(Picture *to, const ViewThing *root) {
  return copy_tree(to, root, NULL, NULL);
}

Value *ct_like_zone(const ViewThing *holder, const Value *zone) {
  for (uint32_t i = holder ? holder->value.count : 0; i > 0; i--) {
    Value *member = &holder->value.items[i - 1];
    if (member->key_number == zone->key_number && member->type == CANTRIP_TYPE_ZONE &&
        member->integer == zone->integer) {
      return member;
    }
  }
  return NULL;
}

/* ---- The index, which is never more than half full ---- */

static uint32_t home_of(const Picture *picture, int64_t handle) {
  return (uint32_t)((uint64_t)handle * 0x9E3779B97F4A7C15U >> 36) & (picture->index.count - 1);
}

/* That of the thing with the handle, or the free one where it would go. */
static uint32_t find_slot(const Picture *picture, int64_t handle) {
  uint32_t at = home_of(picture, handle);
  while (picture->index.items[at] && picture->index.items[at]->value.integer != handle) {
    at = (at + 1) & (picture->index.count - 1);
  }
  return at;
}

ViewThing *ct_find_thing(const Picture *picture, int64_t handle) {
  return picture->index.count ? picture->index.items[find_slot(picture, handle)] : NULL;
}

void ct_index_thing(Picture *picture, ViewThing *thing) {
  picture->index.items[find_slot(picture, thing->value.integer)] = thing;
  picture->indexed++;
}

/* Those that follow it in a run of full slots may have been pushed past it, so they are put in again. */
void ct_unindex_thing(Picture *picture, const ViewThing *thing) {
  ViewThing **slots = picture->index.items;
  uint32_t at = find_slot(picture, thing->value.integer);
  slots[at] = NULL;
  picture->indexed--;
  while (slots[at = (at + 1) & (picture->index.count - 1)]) {
    ViewThing *next = slots[at];
    slots[at] = NULL;
    slots[find_slot(picture, next->value.integer)] = next;
  }
}

/* The old table is moved to the end of the block, and read back from there. */
bool ct_reserve_index(Picture *picture, uint32_t more) {
  uint32_t old = picture->index.count;
  uint32_t size = old ? old : 16;
  while (size / 2 < picture->indexed + more) {
    size *= 2;
  }
  if (size == old || !RESERVE(&picture->store.arena.allocator, picture->index, size)) {
    return size == old;
  }
  ViewThing **slots = picture->index.items;
  memcpy(slots + size, slots, old * sizeof(ViewThing *));
  memset(slots, 0, size * sizeof(ViewThing *));
  picture->index.count = size;
  for (uint32_t i = size; i < size + old; i++) {
    if (slots[i]) {
      slots[find_slot(picture, slots[i]->value.integer)] = slots[i];
    }
  }
  return true;
}

bool ct_index_picture(Picture *picture) {
  if (picture->store.arena.failed || !ct_reserve_index(picture, picture->things.count)) {
    return false;
  }
  for (uint32_t i = 0; i < picture->things.count; i++) {
    ViewThing *thing = picture->things.items[i];
    if (!thing->value.integer) {
      bool inherits = thing->partner && ct_is_own_handle(thing->partner->value.integer);
      thing->value.integer = inherits ? thing->partner->value.integer : picture->next_handle--;
    }
    ct_index_thing(picture, thing);
    if (thing->value.type == CANTRIP_TYPE_ENTITY && ct_is_own_handle(thing->value.integer)) {
      if (!RESERVE(&picture->store.arena.allocator, picture->loose, 1)) {
        return false;
      }
      picture->loose.items[picture->loose.count++] = (Pair){thing->id, thing->value.integer};
    }
  }
  ct_sort_pairs(picture->loose.items, picture->loose.count);
  return true;
}

ViewThing *ct_find_loose(const Picture *picture, Word id) {
  const Pair *found = ct_find_pair(picture->loose.items, picture->loose.count, id);
  return found ? ct_find_thing(picture, found->value) : NULL;
}

void ct_number_loose_handles(const Picture *picture, const Match *match, Value *value) {
  if (value->type == CANTRIP_TYPE_HANDLE && value->room) {
    const ViewThing *thing = ct_find_loose(picture, ct_record(match, value->room)->id);
    value->integer = thing ? thing->value.integer : 0;
    value->room = 0;
  }
  if (value->base) {
    ct_number_loose_handles(picture, match, value->base);
  }
  for (uint32_t i = 0; i < value->count; i++) {
    ct_number_loose_handles(picture, match,
                            value->type == CANTRIP_TYPE_ZONE ? &value->things[i]->value : &value->items[i]);
  }
}
