/* Writes a batch of changes to the PostgreSQL store, as JSON for the procedure `append`. */
#include <stdlib.h>

#include "base/json.h"
#include "server/store/postgres.h"

/* A statement takes changes until it has BATCH_BYTES, so that one too large for the database fails by itself. A
 * snapshot beyond LARGEST_SNAPSHOT would hold up the other matches for too long, and is passed over. */
enum { BATCH_BYTES = 4 << 20, LARGEST_SNAPSHOT = 32 << 20 };

typedef VECTOR(Change *) Changes;

/* Writes a member that the database reads as a bytea. One that is left out is NULL. */
static void write_bytes(Buffer *out, const char *key, const char *bytes, size_t size) {
  if (bytes) {
    ct_json_key(out, key);
    ct_write(out, "\"\\\\x");
    (void)RESERVE(&ct_sure_allocator, *out, 2 * size + 1);
    ct_write_hexadecimal(bytes, size, out->items + out->count);
    out->count += (uint32_t)(2 * size);
    ct_write_char(out, '"');
  }
}

static void write_text(Buffer *out, const char *key, const char *text) {
  write_bytes(out, key, text, text ? strlen(text) : 0);
}

static void write_change(Buffer *out, const Change *change, uint32_t place) {
  ct_json_open(out, NULL, '{');
  ct_json_integer(out, "place", place);
  ct_json_text(out, "id", change->id);
  ct_json_integer(out, "epoch", change->epoch);
  ct_json_integer(out, "length", change->length);
  ct_json_bool(out, "is_awake", change->is_awake);
  if (change->result || change->deletes) {
    ct_json_bool(out, "ends", true);
    ct_json_bool(out, "deletes", change->deletes);
    write_text(out, "result", change->result);
  }
  write_bytes(out, "tokens", change->tokens.count ? change->tokens.items : NULL, change->tokens.count);
  if (change->length == 0) {
    ct_json_text(out, "key", change->key);
    ct_json_text(out, "rules", change->rules_hash);
    write_text(out, "settings", change->settings);
    write_text(out, "pack", change->pack);
    ct_json_integer(out, "players", change->players);
  }
  ct_json_open(out, "entries", '[');
  for (uint32_t i = 0; i < change->entries.count; i++) {
    const Entry *entry = &change->entries.items[i];
    ct_json_open(out, NULL, '{');
    ct_json_integer(out, "number", change->length + i + 1);
    ct_json_integer(out, "seat", entry->seat);
    write_text(out, "said", entry->said);
    write_text(out, "key", entry->key);
    write_text(out, "lines", entry->lines);
    ct_write_char(out, '}');
  }
  ct_write(out, "]}");
}

/* Writes as many of the changes as make one batch, and at least one. Returns how many. */
static uint32_t write_batch(Buffer *out, Change **changes, uint32_t count) {
  uint32_t taken = 0;
  ct_write_char(out, '[');
  for (; taken < count; taken++) {
    uint32_t start = out->count;
    write_change(out, changes[taken], taken + 1);
    if (taken > 0 && out->count > BATCH_BYTES) {
      ct_buffer_cut(out, start);
      break;
    }
  }
  ct_write_char(out, ']');
  return taken;
}

StoreStatus ct_status_for_verdict(char verdict) {
  return verdict == 'o' ? STORE_OK : verdict == 'e' ? STORE_ELSEWHERE : verdict == 'm' ? STORE_MISSING : STORE_FAILED;
}

/* Sets each change's status, which is STORE_MISSING for a new match whose rules are not stored. */
static void append(Postgres *self, Change **changes, uint32_t count) {
  Link *link = &self->link;
  for (uint32_t taken = 0; count > 0; changes += taken, count -= taken) {
    Buffer batch = ct_new_buffer();
    taken = write_batch(&batch, changes, count);
    bool is_done = ct_query(link, "CALL append(%t, %t)", self->name, batch.items) == STORE_OK &&
                   PQgetlength(link->rows, 0, 0) == (int)taken;
    for (uint32_t i = 0; i < taken; i++) {
      changes[i]->status = is_done ? ct_status_for_verdict(PQgetvalue(link->rows, 0, 0)[i]) : STORE_FAILED;
      changes[i]->is_to_blame = is_done && PQgetvalue(link->rows, 0, 0)[i] == 'b';
    }
    if (is_done && !PQgetisnull(link->rows, 0, 1)) {
      ct_fail_link(link, PQgetvalue(link->rows, 0, 1));
    }
    ct_buffer_free(&batch);
  }
}

/* Rules are sent whenever the database lacks them, since a failover can lose those that it had. This stores the rules
 * of the first change, and tries again each change that lacked them. */
static void append_with_rules(Postgres *self, Change **changes, uint32_t count) {
  Changes lacking = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (changes[i]->status == STORE_MISSING && ct_same(changes[i]->rules_hash, changes[0]->rules_hash)) {
      changes[i]->status = STORE_FAILED;
      APPEND(lacking, changes[i]);
    }
  }
  if (ct_query(&self->link, "CALL add_rules(%t, %b)", changes[0]->rules_hash, ct_span(changes[0]->rules_text)) !=
      STORE_FAILED) {
    append(self, lacking.items, lacking.count);
  }
  for (uint32_t i = 0; i < lacking.count; i++) {
    if (lacking.items[i]->status == STORE_MISSING) {
      lacking.items[i]->status = STORE_FAILED;
      ct_fail_link(&self->link, "the database has lost the rules");
    }
  }
  free(lacking.items);
}

/* Those that would keep the replies waiting for over a tenth of a lease are passed over. */
static void keep_snapshots(Postgres *self, Change **changes, uint32_t count) {
  uint64_t deadline = ct_milliseconds() + self->store.lease / 10;
  for (uint32_t i = 0; i < count; i++) {
    const Change *change = changes[i];
    const Buffer *image = &change->snapshot;
    if (change->status == STORE_OK && image->count && image->count <= LARGEST_SNAPSHOT &&
        ct_milliseconds() < deadline) {
      ct_query(&self->link, "CALL keep_snapshot(%t, %i, %i, %b)", change->id, change->epoch, change->snapshot_length,
               (Span){image->items, image->count});
    }
  }
}

StoreStatus ct_postgres_find_key(Store *store, Change *change) {
  Link *link = ct_link_of(store);
  StoreStatus status = ct_confirm(link, ct_query(link, "SELECT id, settings FROM matches WHERE key = %t", change->key));
  if (status != STORE_OK) {
    return status == STORE_MISSING ? STORE_ELSEWHERE : status;
  }
  ct_cell_name(link, 0, 0, change->id, sizeof change->id);
  free(change->settings);
  change->settings = ct_cell_text(link, 0, 1);
  return STORE_REPEATED;
}

void ct_postgres_commit(Store *store, Change **changes, uint32_t count) {
  Postgres *self = (Postgres *)store;
  append(self, changes, count);
  for (uint32_t i = 0; i < count; i++) {
    if (changes[i]->status == STORE_MISSING) {
      append_with_rules(self, changes + i, count - i);
    }
    if (changes[i]->status == STORE_ELSEWHERE && changes[i]->key) {
      changes[i]->status = ct_postgres_find_key(store, changes[i]);
    }
  }
  keep_snapshots(self, changes, count);
}
