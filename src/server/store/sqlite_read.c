/* Reads one match, or the results, from the SQLite store. */
#include <stdlib.h>

#include "base/random.h"
#include "server/store/sqlite.h"

/* The ?2 entries that end with the one numbered ?1. */
static const char READ_ENTRIES[] =
    "WITH RECURSIVE chain(number) AS (SELECT ?1 UNION ALL SELECT previous FROM entries JOIN chain USING (number)"
    " LIMIT ?2) SELECT seat, said, key, lines FROM chain JOIN entries USING (number) ORDER BY number";

KnownHead *ct_sqlite_known_head(Sqlite *self, const char *id) {
  return &self->heads[ct_mix(ct_hash_text(id, strlen(id))) % KNOWN_HEADS];
}

bool ct_sqlite_find_head(Sqlite *self, const char *id, Head *head) {
  const KnownHead *known = ct_sqlite_known_head(self, id);
  if (known->head.match && known->rollbacks == self->rollbacks && ct_same(known->id, id)) {
    *head = known->head;
    return true;
  }
  if (!ct_sql(self, "SELECT match, length, last FROM matches JOIN heads ON match = number WHERE id = ?", "t", id)) {
    return false;
  }
  *head = (Head){ct_sql_integer(self, 0), ct_sql_integer(self, 1), ct_sql_integer(self, 2)};
  return true;
}

StoreStatus ct_sqlite_find_key(Store *store, Change *change) {
  Sqlite *self = (Sqlite *)store;
  if (!ct_sql(self, "SELECT id, settings FROM matches WHERE key = ?", "t", change->key)) {
    return ct_sql_conclude(self, STORE_MISSING);
  }
  ct_sql_name(self, 0, change->id, sizeof change->id);
  free(change->settings);
  change->settings = ct_sql_text(self, 1);
  return ct_sql_conclude(self, STORE_REPEATED);
}

StoreStatus ct_sqlite_read(Store *store, const char *id, bool is_whole, Stored *stored) {
  Sqlite *self = (Sqlite *)store;
  Head head;
  if (!ct_sqlite_find_head(self, id, &head) ||
      !ct_sql(self, "SELECT rules, settings, tokens, number IN awake FROM matches WHERE number = ?", "i", head.match)) {
    return ct_sql_conclude(self, STORE_MISSING);
  }
  ct_sql_name(self, 0, stored->rules_hash, sizeof stored->rules_hash);
  stored->settings = ct_sql_text(self, 1);
  ct_sql_bytes(self, 2, &stored->tokens);
  stored->is_awake = ct_sql_integer(self, 3) != 0;
  stored->length = head.length;
  if (!is_whole && ct_sql(self, "SELECT length, image FROM snapshots WHERE match = ?", "i", head.match) &&
      ct_sql_integer(self, 0) <= head.length) {
    stored->skipped = ct_sql_integer(self, 0);
    ct_sql_bytes(self, 1, &stored->snapshot);
  }
  for (bool has_row = ct_sql(self, READ_ENTRIES, "ii", head.last, head.length - stored->skipped); has_row;
       has_row = ct_sql_next(self)) {
    Entry entry = {(int)ct_sql_integer(self, 0), ct_sql_optional_text(self, 1), ct_sql_optional_text(self, 2),
                   ct_sql_text(self, 3)};
    if (!ct_add_stored_entry(stored, entry)) {
      break;
    }
  }
  return ct_sql_conclude(self, STORE_OK);
}

StoreStatus ct_sqlite_read_results(Store *store, int64_t after, int most, Results *results) {
  static const char READ[] = "SELECT cursor, result FROM results WHERE cursor > ? ORDER BY cursor LIMIT ?";
  Sqlite *self = (Sqlite *)store;
  for (bool has_row = ct_sql(self, READ, "ii", after, (int64_t)most); has_row; has_row = ct_sql_next(self)) {
    APPEND(*results, ((Result){ct_sql_integer(self, 0), ct_sql_text(self, 1)}));
  }
  return ct_sql_conclude(self, STORE_OK);
}
