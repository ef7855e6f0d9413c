/* Picks the kind of store, and frees what stores return. */
#include "server/store.h"

#include <stdlib.h>

Store *ct_open_store(const char *name, const char *address, Buffer *problem) {
  const char *scheme_end = strstr(name, "://");
  if (!scheme_end) {
    return ct_open_sqlite(name, problem);
  }
  ct_write_format(problem, "this build has no store for '%.*s://'; give the path of an SQLite file",
                  (int)(scheme_end - name), name);
  return NULL;
}

void ct_free_entries(Entries *entries) {
  for (uint32_t i = 0; i < entries->count; i++) {
    free(entries->items[i].said);
    free(entries->items[i].key);
    free(entries->items[i].lines);
  }
  free(entries->items);
  *entries = (Entries){0};
}

void ct_free_stored(Stored *stored) {
  free(stored->settings);
  free(stored->tokens.items);
  free(stored->snapshot.items);
  ct_free_entries(&stored->entries);
  *stored = (Stored){.tokens = ct_new_buffer(), .snapshot = ct_new_buffer()};
}

void ct_free_texts(Texts *texts) {
  for (uint32_t i = 0; i < texts->count; i++) {
    free(texts->items[i]);
  }
  free(texts->items);
  *texts = (Texts){0};
}
