/* Reads, copies and compares typed values. */
#include "match/views/picture.h"

void ct_clear_store(Store *store) {
  Arena *arena = &store->arena;
  ct_arena_clear(arena);
  if (arena->failed || arena->left < store->used) {
    size_t size = arena->failed ? 0 : store->used + store->used / 2;
    ct_arena_free(arena);
    arena->chunk_size = size > arena->chunk_size ? size : arena->chunk_size;
  }
  store->used = store->left = 0;
}

void *ct_store_anew(Store *store, size_t size) {
  enum { SMALLEST_BLOCK = 512, LARGEST_BLOCK = 8192 };
  size_t room = size + (store->used < SMALLEST_BLOCK  ? SMALLEST_BLOCK
                        : store->used < LARGEST_BLOCK ? store->used
                                                      : LARGEST_BLOCK);
  char *block = ct_arena_allocate(&store->arena, room);
  if (block) {
    store->used += room;
    store->next = block + size;
    store->left = room - size;
  } else {
    ct_fail_store(store);
  }
  return block;
}

bool ct_copy_value(Store *store, Value *to, const Value *from) {
  *to = *from;
  to->items = NULL;
  to->count = to->room = 0;
  if (from->type == CANTRIP_TYPE_STRING) {
    size_t size = strlen(from->text) + 1;
    char *text = ct_store_bytes(store, size);
    to->text = text ? memcpy(text, from->text, size) : "";
  }
  if (from->base) {
    to->base = ct_store_bytes(store, sizeof(Value));
    if (!to->base || !ct_copy_value(store, to->base, from->base)) {
      return false;
    }
  }
  if (from->count && from->type != CANTRIP_TYPE_ZONE) {
    to->items = ct_store_bytes(store, from->count * sizeof(Value));
    while (to->items && to->count < from->count &&
           ct_copy_value(store, &to->items[to->count], &from->items[to->count])) {
      to->count++;
    }
  }
  return !store->arena.failed;
}

bool ct_are_same_values(const Value *a, const Value *b) {
  if (a->type != b->type || a->integer != b->integer || !ct_are_same_texts(a, b) ||
      (a->base != b->base && !(a->base && b->base && ct_are_same_values(a->base, b->base)))) {
    return false;
  }
  if (a->type == CANTRIP_TYPE_ZONE || a->count != b->count) {
    return a->type == CANTRIP_TYPE_ZONE;
  }
  for (uint32_t i = 0; i < a->count && a->items != b->items; i++) {
    if (a->items[i].key_number != b->items[i].key_number || !ct_are_same_values(&a->items[i], &b->items[i])) {
      return false;
    }
  }
  return true;
}

cantrip_type cantrip_value_type(const cantrip_value *value) {
  return value ? value->type : CANTRIP_TYPE_NONE;
}

int64_t cantrip_value_integer(const cantrip_value *value) {
  return value ? value->integer : 0;
}

const char *cantrip_value_text(const cantrip_value *value) {
  return value && value->text ? value->text : "";
}

int64_t cantrip_value_name(const cantrip_value *value) {
  return value && value->text ? ct_number_of_name(value->text) : -1;
}

int cantrip_value_count(const cantrip_value *value) {
  return value ? (int)value->count : 0;
}

const cantrip_value *cantrip_value_at(const cantrip_value *value, int index) {
  if (!value || (uint32_t)index >= value->count) {
    return NULL;
  }
  return value->type == CANTRIP_TYPE_ZONE ? &value->things[index]->value : &value->items[index];
}

const cantrip_value *cantrip_value_member(const cantrip_value *value, int64_t name) {
  for (uint32_t i = 0; value && name && value->type != CANTRIP_TYPE_ZONE && i < value->count; i++) {
    if (value->items[i].key_number == name) {
      return &value->items[i];
    }
  }
  return NULL;
}

const char *cantrip_value_key(const cantrip_value *value) {
  return value && value->key ? value->key : "";
}

const cantrip_value *cantrip_value_base(const cantrip_value *value) {
  return value && value->base ? value->base : value;
}
