/* Deletes matches from the SQLite store. A match goes at once, and its entries are then swept away in pieces, so that a
 * long one neither holds up commits nor needs more room than the log has. */
#include <stdlib.h>

#include "server/store/sqlite.h"

enum { MOST_SWEPT = 2048 };

static void discard(Sqlite *self, int64_t last, int64_t length) {
  if (length > 0) {
    ct_sql(self, "REPLACE INTO discarded VALUES (?, ?)", "ii", last, length);
  }
}

void ct_sqlite_delete(Sqlite *self, const char *id, const Head *head) {
  char hash[DIGEST_DIGITS + 1] = "";
  if (ct_sql(self, "SELECT rules FROM matches WHERE number = ?", "i", head->match)) {
    ct_sql_name(self, 0, hash, sizeof hash);
  }
  ct_sql(self, "DELETE FROM awake WHERE match = ?", "i", head->match);
  ct_sql(self, "DELETE FROM snapshots WHERE match = ?", "i", head->match);
  ct_sql(self, "DELETE FROM heads WHERE match = ?", "i", head->match);
  ct_sql(self, "DELETE FROM summaries WHERE match = ?", "i", head->match);
  ct_sql(self, "DELETE FROM matches WHERE number = ?", "i", head->match);
  ct_sqlite_drop_unused_rules(self, hash);
  discard(self, head->last, head->length);
  *ct_sqlite_known_head(self, id) = (KnownHead){0};
}

/* ---- Finished matches ---- */

typedef struct {
  const Texts *ids;
  Texts deleted;
} Deletion;

static StoreStatus delete_finished(Sqlite *self, void *user) {
  Deletion *deletion = user;
  ct_free_texts(&deletion->deleted);
  for (uint32_t i = 0; i < deletion->ids->count; i++) {
    Head head;
    if (ct_sqlite_find_head(self, deletion->ids->items[i], &head) &&
        ct_sql(self, "SELECT 1 FROM summaries WHERE match = ? AND finished IS NOT NULL", "i", head.match)) {
      ct_sqlite_delete(self, deletion->ids->items[i], &head);
      APPEND(deletion->deleted, ct_duplicate(deletion->ids->items[i]));
    }
  }
  return STORE_OK;
}

StoreStatus ct_sqlite_delete_finished(Store *store, Texts *ids) {
  Deletion deletion = {.ids = ids};
  StoreStatus status = ct_sql_write((Sqlite *)store, delete_finished, &deletion);
  if (status != STORE_OK) {
    ct_free_texts(&deletion.deleted);
  }
  ct_free_texts(ids);
  *ids = deletion.deleted;
  return status;
}

/* ---- Sweeping ---- */

static bool find_discarded(Sqlite *self) {
  return ct_sql(self, "SELECT last, length FROM discarded", "");
}

/* A damaged chain ends at the entry that it lacks. */
static StoreStatus sweep(Sqlite *self, void *user) {
  int left = *(int *)user;
  while (left > 0 && find_discarded(self)) {
    int64_t last = ct_sql_integer(self, 0);
    int64_t length = ct_sql_integer(self, 1);
    ct_sql(self, "DELETE FROM discarded WHERE last = ?", "i", last);
    for (; length > 0 && left > 0; left--) {
      bool is_there = ct_sql(self, "SELECT previous FROM entries WHERE number = ?", "i", last);
      int64_t previous = is_there ? ct_sql_integer(self, 0) : 0;
      ct_sql(self, "DELETE FROM entries WHERE number = ?", "i", last);
      last = previous;
      length = is_there ? length - 1 : 0;
    }
    discard(self, last, length);
  }
  return find_discarded(self) ? STORE_OK : STORE_MISSING;
}

StoreStatus ct_sqlite_sweep(Store *store) {
  Sqlite *self = (Sqlite *)store;
  ct_sql_reserve_log(self);
  StoreStatus status = ct_sql_conclude(self, find_discarded(self) ? STORE_OK : STORE_MISSING);
  for (int most = MOST_SWEPT; status == STORE_OK; most /= 4) {
    StoreStatus swept = ct_sql_write(self, sweep, &most);
    if (swept != STORE_FAILED || most < 4 || !ct_sql_may_take_less(self)) {
      return swept;
    }
  }
  return status;
}
