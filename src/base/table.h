/* A hash table in an arena, from a name in a numbered space to a pointer. */
#ifndef CANTRIP_BASE_TABLE_H
#define CANTRIP_BASE_TABLE_H

#include "base/memory.h"
#include "base/text.h"

typedef struct {
  const char *name;
  void *value;
  uint32_t space;
  uint32_t hash;
} TableEntry;

typedef struct {
  TableEntry *entries;
  uint32_t count;
  uint32_t capacity;
} Table;

void *ct_table_get(const Table *table, uint32_t space, Span name);

/* Adds or overwrites. The name must last as long as the table. */
void ct_table_set(Table *table, Arena *arena, uint32_t space, const char *name, void *value);

/* Shows the suggestion every name in the space. */
void ct_table_suggest(const Table *table, uint32_t space, Suggestion *suggestion);

#endif
