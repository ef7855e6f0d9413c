/* Picks the kind of store, and frees what stores return. */
#include "server/store/store.h"

#include <stdlib.h>

#include "server/budget.h"

bool ct_is_shared_store(const char *name) {
  return strncmp(name, "postgresql:", strlen("postgresql:")) == 0 ||
         strncmp(name, "postgres:", strlen("postgres:")) == 0;
}

Store *ct_open_store(const char *name, const char *address, uint64_t lease, Buffer *problem) {
  if (ct_is_shared_store(name)) {
#ifdef HAVE_LIBPQ
    return ct_open_postgres(name, address, lease, problem);
#else
    ct_write(problem, "this build has no PostgreSQL store; install libpq (libpq-dev), and configure and make again");
    return NULL;
#endif
  }
  const char *scheme_end = strstr(name, "://");
  if (!scheme_end) {
    return ct_open_sqlite(name, problem);
  }
  ct_write_format(problem, "there is no store for '%.*s://'; give an SQLite file's path, or a postgresql:// URL",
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
  ct_buffer_free(&stored->snapshot);
  ct_count_memory(-stored->bytes);
  ct_free_entries(&stored->entries);
  *stored = (Stored){.tokens = ct_new_buffer(), .snapshot = stored->snapshot, .budget = stored->budget};
}

bool ct_add_stored_entry(Stored *stored, Entry entry) {
  enum { OVERHEAD = 96 };
  size_t bytes =
      OVERHEAD + strlen(entry.lines) + (entry.said ? strlen(entry.said) : 0) + (entry.key ? strlen(entry.key) : 0);
  APPEND(stored->entries, entry);
  stored->bytes += (int64_t)bytes;
  ct_count_memory((int64_t)bytes);
  stored->is_too_large = stored->budget && stored->bytes > ct_memory_share(stored->budget);
  return !stored->is_too_large;
}

void ct_free_texts(Texts *texts) {
  for (uint32_t i = 0; i < texts->count; i++) {
    free(texts->items[i]);
  }
  free(texts->items);
  *texts = (Texts){0};
}

void ct_free_summaries(MatchSummaries *matches) {
  for (uint32_t i = 0; i < matches->count; i++) {
    free(matches->items[i].pack);
    free(matches->items[i].result);
  }
  free(matches->items);
  *matches = (MatchSummaries){0};
}

void ct_free_stored_offers(StoredOffers *offers) {
  for (uint32_t i = 0; i < offers->count; i++) {
    free(offers->items[i].name);
  }
  free(offers->items);
  *offers = (StoredOffers){0};
}
