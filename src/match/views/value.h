/* Typed values: trees that hold what one viewer may know, and the making of them. */
#ifndef CANTRIP_MATCH_VIEWS_VALUE_H
#define CANTRIP_MATCH_VIEWS_VALUE_H

#include "match/internal.h"

typedef struct cantrip_value Value;
typedef struct ViewThing ViewThing;

struct cantrip_value {
  const char *key; /* With the number of that name, if it is a member. */
  int64_t key_number;
  const char *text; /* A name is the pack's, and a string lies in the value's store. NULL stands for "". */
  int64_t integer;
  union {
    Value *items;
    ViewThing **things; /* Of a zone. */
  };
  Value *base; /* NULL unless it differs. */
  uint32_t count;
  uint32_t room; /* For things in a zone. In a handle that the view has yet to number, the entity. */
  cantrip_type type;
};

static inline int64_t ct_number_of_hash(uint64_t hash) {
  return (int64_t)((hash ^ hash >> 53) & ((UINT64_C(1) << 53) - 1)) | 1;
}

static inline int64_t ct_number_of_name(const char *name) {
  return ct_number_of_hash(ct_hash_text(name, strlen(name)));
}

static inline void ct_set_key(Value *member, const char *key) {
  member->key = key;
  member->key_number = ct_number_of_name(key);
}

/* ---- value.c ---- */

/* An arena that is filled again and again, and soon stops allocating. Its user checks `arena.failed`. */
typedef struct {
  Arena arena;
  size_t used;
  char *next; /* Small blocks are cut from one that the arena has cleared at a stroke. */
  size_t left;
} Store;

void ct_clear_store(Store *store);

/* From here on it gives nothing, so that nothing is built in a block that is not there. */
static inline void ct_fail_store(Store *store) {
  store->arena.failed = true;
  store->left = 0;
}

void *ct_store_anew(Store *store, size_t size);

/* Returns zeroed memory, or NULL. */
static inline void *ct_store_bytes(Store *store, size_t size) {
  size = (size + 7) & ~(size_t)7;
  if (UNLIKELY(size > store->left)) {
    return ct_store_anew(store, size);
  }
  store->left -= size;
  store->next += size;
  return store->next - size;
}

/* Copies all but what zones hold. Returns false when out of memory. */
bool ct_copy_value(Store *store, Value *to, const Value *from);

/* Keys do not count, and nor does what zones hold. */
bool ct_are_same_values(const Value *a, const Value *b);

/* ---- builder.c: for use within a reading. Once the store has failed, what is built is lost, and no more. ---- */

typedef struct {
  Namer namer; /* It writes strings into a scratch buffer. */
  Store *store;
  Value lost;                      /* What is built where there is no room. */
  const struct Emission *emission; /* If a command is under way. */
  bool has_loose_handle;           /* Some handle is of a card that has none in the match. */
} ValueBuilder;

ValueBuilder ct_builder(Match *match, int viewer, Store *store, Buffer *scratch);

/* Gives a value its type, and room for so many items or members. */
void ct_open_value(ValueBuilder *builder, Value *value, cantrip_type type, uint32_t room);

/* Each returns a new value of type CANTRIP_TYPE_NONE. A key that is not the pack's must be listed in names.c. */
static inline Value *ct_add_item(ValueBuilder *builder, Value *list) {
  return list->items ? &list->items[list->count++] : &builder->lost;
}

static inline Value *ct_add_value(ValueBuilder *builder, Value *record, const char *key) {
  Value *member = ct_add_item(builder, record);
  ct_set_key(member, key);
  return member;
}

static inline Value *ct_add_labelled(ValueBuilder *builder, Value *record, const char *name, const Label *label) {
  Value *member = ct_add_item(builder, record);
  member->key = name;
  member->key_number = ct_number_of_hash(label->hash);
  return member;
}

static inline void ct_set_integer(Value *value, Word integer) {
  value->type = CANTRIP_TYPE_INTEGER;
  value->integer = integer;
}

/* NULL leaves it as none. The name must last as long as the pack. */
static inline void ct_set_name(Value *value, const char *name) {
  value->type = name ? CANTRIP_TYPE_NAME : CANTRIP_TYPE_NONE;
  value->text = name;
}

/* Takes what has been written into the namer's buffer, and empties that. */
void ct_set_written(ValueBuilder *builder, Value *value);

/* These pass through the viewer's filter. A message is a string with the members `id` and `arguments`. */
void ct_set_value(ValueBuilder *builder, Value *value, Type type, Word word);
void ct_set_message(ValueBuilder *builder, Value *value, Word text);
void ct_set_live_text(ValueBuilder *builder, Value *value, const Message *message, const FigureValue *figures);

/* Adds the constants on an entity's back. */
void ct_add_back_fields(ValueBuilder *builder, Value *value, const Kind *kind);

/* The handle of an entity that the viewer sees, which is 0 if it came into sight without one. */
int ct_handle_of(const Match *match, int viewer, uint32_t entity);

#endif
