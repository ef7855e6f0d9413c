/* The store that is a PostgreSQL database, which any number of servers share. This opens it, reads matches and owns
 * them. */
#include <stdlib.h>

#include "server/store/postgres.h"

/* ---- Reading ---- */

/* Entries never change. So a second query for those up to the length just read is consistent, unless the match is
 * deleted. */
static StoreStatus read_entries(Link *link, const char *id, Stored *stored) {
  StoreStatus status = ct_query(link,
                                "SELECT seat, said, entries.key, lines FROM matches LEFT JOIN entries"
                                " ON match = matches.number AND entries.number BETWEEN %i AND %i"
                                " WHERE id = %t ORDER BY entries.number",
                                stored->skipped + 1, stored->length, id);
  for (int row = 0; status == STORE_OK && row < ct_count_rows(link) && !PQgetisnull(link->rows, row, 0); row++) {
    Entry entry = {(int)ct_cell_integer(link, row, 0), ct_cell_text(link, row, 1), ct_cell_text(link, row, 2),
                   ct_cell_text(link, row, 3)};
    if (!ct_add_stored_entry(stored, entry)) {
      break;
    }
  }
  return status == STORE_MISSING ? ct_confirm(link, status) : status;
}

static StoreStatus read_match(Store *store, const char *id, bool is_whole, Stored *stored) {
  Link *link = ct_link_of(store);
  StoreStatus status = ct_query(link,
                                "SELECT rules, settings, tokens, is_awake, matches.length, snapshots.length, image"
                                " FROM matches LEFT JOIN snapshots"
                                " ON match = number AND snapshots.length <= matches.length AND %i = 0 WHERE id = %t",
                                (int64_t)is_whole, id);
  status = ct_confirm(link, status);
  if (status != STORE_OK) {
    return status;
  }
  ct_cell_name(link, 0, 0, stored->rules_hash, sizeof stored->rules_hash);
  stored->settings = ct_cell_text(link, 0, 1);
  ct_cell_bytes(link, 0, 2, &stored->tokens);
  stored->is_awake = ct_cell_integer(link, 0, 3) != 0;
  stored->length = ct_cell_integer(link, 0, 4);
  stored->skipped = ct_cell_integer(link, 0, 5);
  ct_cell_bytes(link, 0, 6, &stored->snapshot);
  return read_entries(link, id, stored);
}

/* A feed is read often, and that it has nothing new tells nothing. */
static bool confirm_news(Link *link, StoreStatus status) {
  return (status == STORE_OK ? ct_confirm(link, status) : status) != STORE_FAILED;
}

static StoreStatus read_results(Store *store, int64_t after, int most, Results *results) {
  Link *link = ct_link_of(store);
  StoreStatus status =
      ct_query(link, "SELECT cursor, result FROM results WHERE cursor > %i ORDER BY 1 LIMIT %i", after, (int64_t)most);
  if (!confirm_news(link, status)) {
    return STORE_FAILED;
  }
  for (int row = 0; row < ct_count_rows(link); row++) {
    APPEND(*results, ((Result){ct_cell_integer(link, row, 0), ct_cell_text(link, row, 1)}));
  }
  return STORE_OK;
}

/* ---- Rules and offers ---- */

static StoreStatus read_rules(Store *store, const char *hash, Buffer *text) {
  Link *link = ct_link_of(store);
  StoreStatus status = ct_query(link, "SELECT text FROM rules WHERE hash = %t", hash);
  if (status == STORE_OK) {
    ct_cell_bytes(link, 0, 0, text);
  }
  return status;
}

static void read_offer(const Link *link, int row, StoredOffer *offer) {
  ct_cell_name(link, row, 0, offer->rules_hash, sizeof offer->rules_hash);
  ct_cell_name(link, row, 1, offer->owner, sizeof offer->owner);
  offer->revision = ct_cell_integer(link, row, 2);
}

static StoreStatus write_offer(Store *store, StoredOffer *offer, const char *rules_text, const char *expected_owner) {
  Link *link = ct_link_of(store);
  if (ct_query(link, "CALL write_offer(%b, %b, %t, %i, %i, %i, %t, %t)", ct_span(offer->name),
               ct_span_or_null(rules_text), expected_owner, offer->summary.fewest_players, offer->summary.most_players,
               offer->summary.tick_rate, offer->rules_hash, offer->owner) != STORE_OK) {
    return STORE_FAILED;
  }
  StoreStatus status = ct_status_for_verdict(*PQgetvalue(link->rows, 0, 3));
  status = status == STORE_OK ? status : ct_confirm(link, status);
  if (status == STORE_OK || status == STORE_ELSEWHERE) {
    read_offer(link, 0, offer);
  }
  return status;
}

static StoreStatus read_offers(Store *store, int64_t after, StoredOffers *offers) {
  Link *link = ct_link_of(store);
  StoreStatus status = ct_query(link,
                                "SELECT rules, owner, revision, name, fewest_players, most_players, tick_rate"
                                " FROM offers WHERE revision > %i ORDER BY 3",
                                after);
  if (!confirm_news(link, status)) {
    return STORE_FAILED;
  }
  for (int row = 0; row < ct_count_rows(link); row++) {
    StoredOffer offer = {.name = ct_cell_text(link, row, 3)};
    read_offer(link, row, &offer);
    offer.summary =
        (PackSummary){ct_cell_integer(link, row, 4), ct_cell_integer(link, row, 5), ct_cell_integer(link, row, 6)};
    APPEND(*offers, offer);
  }
  return STORE_OK;
}

/* ---- Owning ---- */

static StoreStatus claim(Store *store, const char *id, int64_t *epoch, Buffer *owner) {
  Link *link = ct_link_of(store);
  if (ct_query(link, "CALL claim(%t, %t, %i)", ((Postgres *)store)->name, id, (int64_t)store->lease / 20) != STORE_OK) {
    return STORE_FAILED;
  }
  if (!PQgetisnull(link->rows, 0, 1)) {
    ct_cell_bytes(link, 0, 1, owner);
    return STORE_ELSEWHERE;
  }
  if (PQgetisnull(link->rows, 0, 0)) {
    return ct_confirm(link, STORE_MISSING);
  }
  *epoch = ct_cell_integer(link, 0, 0);
  return STORE_OK;
}

static void release(Store *store, const char *id, int64_t epoch) {
  ct_query(ct_link_of(store), "CALL release(%t, %i)", id, epoch);
}

static bool enrol(Postgres *self) {
  char name[NAME_DIGITS + 1];
  ct_draw_name(name);
  bool is_done = ct_query(&self->link, "CALL enrol(%t, %b, %i)", name, ct_span(self->address),
                          (int64_t)self->store.lease) != STORE_FAILED;
  if (is_done) {
    memcpy(self->name, name, sizeof name);
  }
  return is_done;
}

/* A row that is still there, even an expired one, shows that no match has been taken. */
static StoreStatus renew(Store *store) {
  Postgres *self = (Postgres *)store;
  if (ct_query(&self->link, "CALL renew(%t, %i)", self->name, (int64_t)store->lease) != STORE_OK) {
    return STORE_FAILED;
  }
  return ct_cell_integer(&self->link, 0, 0) ? STORE_OK : enrol(self) ? STORE_ELSEWHERE : STORE_FAILED;
}

/* ---- Opening and closing ---- */

static void close_store(Store *store) {
  Postgres *self = (Postgres *)store;
  if (self->name[0]) {
    ct_query(&self->link, "CALL leave(%t)", self->name);
  }
  ct_close_link(&self->link);
  free(self->address);
  ct_buffer_free(&store->message);
  free(self);
}

Store *ct_open_postgres(const char *url, const char *address, uint64_t lease, Buffer *problem) {
  Postgres *self = ct_new(sizeof *self);
  self->store = (Store){.commit = ct_postgres_commit,
                        .find_key = ct_postgres_find_key,
                        .read = read_match,
                        .read_rules = read_rules,
                        .read_results = read_results,
                        .list_awake = ct_postgres_list_awake,
                        .list_matches = ct_postgres_list_matches,
                        .list_finished = ct_postgres_list_finished,
                        .delete_finished = ct_postgres_delete_finished,
                        .sweep = ct_postgres_sweep,
                        .write_offer = write_offer,
                        .read_offers = read_offers,
                        .close = close_store,
                        .claim = claim,
                        .release = release,
                        .renew = renew,
                        .lease = lease,
                        .message = ct_new_buffer()};
  self->address = ct_duplicate(address);
  if (ct_open_link(&self->link, url, lease, &self->store.message) && enrol(self)) {
    return &self->store;
  }
  ct_write_format(problem, "cannot open the PostgreSQL store: %s", ct_buffer_text(&self->store.message));
  close_store(&self->store);
  return NULL;
}
