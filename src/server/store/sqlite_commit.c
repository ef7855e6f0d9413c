/* Writes a batch of changes to the SQLite store. */
#include "server/store/sqlite.h"

typedef struct {
  Change **changes;
  uint32_t count;
  bool has_snapshots;
} Part;

static void add_match(Sqlite *self, const Change *change, Head *head) {
  ct_sqlite_add_rules(self, change->rules_hash, change->rules_text);
  ct_sql(self, "INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?)", "ttttb", change->id, change->key, change->rules_hash,
         change->settings, &change->tokens);
  head->match = sqlite3_last_insert_rowid(self->database);
  ct_sql(self, "INSERT INTO summaries VALUES (?, ?, ?, ?, ?, NULL, NULL)", "ittii", head->match, change->pack,
         change->rules_hash, (int64_t)change->players, ct_sql_now());
}

static void add_result(Sqlite *self, const Change *change, const Head *head) {
  ct_sql(self, "INSERT INTO results VALUES (NULL, ?)", "t", change->result);
  ct_sql(self, "UPDATE summaries SET finished = ?, result = ? WHERE match = ?", "iii", ct_sql_now(),
         (int64_t)sqlite3_last_insert_rowid(self->database), head->match);
}

static void update_match(Sqlite *self, const Change *change, Head *head) {
  for (uint32_t i = 0; i < change->entries.count; i++, head->length++) {
    const Entry *entry = &change->entries.items[i];
    ct_sql(self, "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?)", "iittt", head->last, (int64_t)entry->seat,
           entry->said, entry->key, entry->lines);
    head->last = sqlite3_last_insert_rowid(self->database);
  }
  ct_sql(self,
         change->length ? "UPDATE heads SET length = ?2, last = ?3 WHERE match = ?1"
                        : "INSERT INTO heads VALUES (?, ?, ?)",
         "iii", head->match, head->length, head->last);
  KnownHead *known = ct_sqlite_known_head(self, change->id);
  *known = (KnownHead){.rollbacks = self->rollbacks, .head = *head};
  memcpy(known->id, change->id, sizeof known->id);
  if (change->tokens.count && change->length > 0) {
    ct_sql(self, "UPDATE matches SET tokens = ? WHERE number = ?", "bi", &change->tokens, head->match);
  }
  if (change->is_awake != change->was_awake) {
    ct_sql(self, change->is_awake ? "REPLACE INTO awake VALUES (?)" : "DELETE FROM awake WHERE match = ?", "i",
           head->match);
  }
}

static StoreStatus write_change(Sqlite *self, const Change *change, bool has_snapshot) {
  Head head = {0};
  if (change->length > 0) {
    if (!ct_sqlite_find_head(self, change->id, &head) || head.length != change->length) {
      return STORE_ELSEWHERE;
    }
  } else if (change->key && ct_sql(self, "SELECT 1 FROM matches WHERE key = ?", "t", change->key)) {
    return STORE_REPEATED;
  } else {
    add_match(self, change, &head);
  }
  if (change->result) {
    add_result(self, change, &head);
  }
  if (change->deletes) {
    ct_sqlite_delete(self, change->id, &head);
    return STORE_OK;
  }
  update_match(self, change, &head);
  if (has_snapshot && change->snapshot.count) {
    ct_sql(self, "REPLACE INTO snapshots VALUES (?, ?, ?)", "iib", head.match, change->snapshot_length,
           &change->snapshot);
  }
  return STORE_OK;
}

static StoreStatus write_part(Sqlite *self, void *user) {
  const Part *part = user;
  for (uint32_t i = 0; i < part->count; i++) {
    part->changes[i]->status = write_change(self, part->changes[i], part->has_snapshots);
  }
  return STORE_OK;
}

/* A part that fails is tried again in halves, until the changes that are to blame stand alone. */
static void commit_part(Sqlite *self, Part part) {
  if (ct_sql_write(self, write_part, &part) == STORE_OK) {
    return;
  }
  uint32_t half = part.count / 2;
  if (ct_sql_may_take_less(self) && half) {
    commit_part(self, (Part){part.changes, half, true});
    commit_part(self, (Part){part.changes + half, part.count - half, true});
  } else if (ct_sql_may_take_less(self) && part.count && part.has_snapshots && part.changes[0]->snapshot.count) {
    commit_part(self, (Part){part.changes, 1, false});
  } else {
    for (uint32_t i = 0; i < part.count; i++) {
      part.changes[i]->status = STORE_FAILED;
      part.changes[i]->is_to_blame = ct_sql_blames_data(self);
    }
  }
}

void ct_sqlite_commit(Store *store, Change **changes, uint32_t count) {
  Sqlite *self = (Sqlite *)store;
  bool has_deleted = false;
  commit_part(self, (Part){changes, count, true});
  for (uint32_t i = 0; i < count; i++) {
    Change *change = changes[i];
    has_deleted |= change->deletes && change->status == STORE_OK;
    /* This overwrites the change, so it waits until that cannot be tried again. */
    if (change->status == STORE_REPEATED) {
      StoreStatus status = ct_sqlite_find_key(store, change);
      change->status = status == STORE_MISSING ? STORE_ELSEWHERE : status;
    }
  }
  /* The room of all but a long match is then free for the next commit. */
  if (has_deleted) {
    ct_sqlite_sweep(store);
  }
}
