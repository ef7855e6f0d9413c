/* Keeps the packs on offer in the SQLite store, and each version of their rules for as long as something uses it. */
#include <stdlib.h>

#include "server/store/sqlite.h"

void ct_sqlite_add_rules(Sqlite *self, const char *hash, const char *text) {
  if (!ct_sql(self, "SELECT 1 FROM rules WHERE hash = ?", "t", hash)) {
    ct_sql(self, "INSERT INTO rules VALUES (?, ?)", "tt", hash, text);
  }
}

void ct_sqlite_drop_unused_rules(Sqlite *self, const char *hash) {
  ct_sql(self,
         "DELETE FROM rules WHERE hash = ?1 AND NOT EXISTS (SELECT 1 FROM summaries WHERE rules = ?1)"
         " AND NOT EXISTS (SELECT 1 FROM offers WHERE rules = ?1)",
         "t", hash);
}

StoreStatus ct_sqlite_read_rules(Store *store, const char *hash, Buffer *text) {
  Sqlite *self = (Sqlite *)store;
  if (!ct_sql(self, "SELECT text FROM rules WHERE hash = ?", "t", hash)) {
    return ct_sql_conclude(self, STORE_MISSING);
  }
  ct_sql_bytes(self, 0, text);
  return ct_sql_conclude(self, STORE_OK);
}

/* ---- Offers. One that is removed keeps its row, so that readers learn of that. ---- */

typedef struct {
  const StoredOffer *offer;
  const char *rules_text;
  const char *expected_owner;
  StoredOffer stored; /* What the store has afterwards. */
} OfferWrite;

static void read_offer(Sqlite *self, StoredOffer *offer) {
  ct_sql_name(self, 0, offer->rules_hash, sizeof offer->rules_hash);
  ct_sql_name(self, 1, offer->owner, sizeof offer->owner);
  offer->revision = ct_sql_integer(self, 2);
}

static StoreStatus write_offer(Sqlite *self, void *user) {
  OfferWrite *write = user;
  StoredOffer old = {.name = write->offer->name};
  if (ct_sql(self, "SELECT rules, owner, revision FROM offers WHERE name = ?", "t", old.name)) {
    read_offer(self, &old);
  }
  write->stored = old;
  if (!old.rules_hash[0] && !write->rules_text) {
    return STORE_MISSING;
  }
  if (old.rules_hash[0] && write->expected_owner && !ct_same(old.owner, write->expected_owner)) {
    return STORE_ELSEWHERE;
  }
  StoredOffer *offer = &write->stored;
  *offer = write->rules_text ? *write->offer : (StoredOffer){.name = old.name};
  offer->revision = ct_sql_ask(self, "SELECT max(revision) FROM offers") + 1;
  if (write->rules_text) {
    ct_sqlite_add_rules(self, offer->rules_hash, write->rules_text);
  }
  ct_sql(self, "REPLACE INTO offers VALUES (?, ?, ?, ?, ?, ?, ?)", "tttiiii", offer->name, offer->rules_hash,
         offer->owner, offer->revision, offer->summary.fewest_players, offer->summary.most_players,
         offer->summary.tick_rate);
  ct_sqlite_drop_unused_rules(self, old.rules_hash);
  return STORE_OK;
}

StoreStatus ct_sqlite_write_offer(Store *store, StoredOffer *offer, const char *rules_text,
                                  const char *expected_owner) {
  OfferWrite write = {.offer = offer, .rules_text = rules_text, .expected_owner = expected_owner};
  StoreStatus status = ct_sql_write((Sqlite *)store, write_offer, &write);
  if (status != STORE_FAILED) {
    *offer = write.stored;
  }
  return status;
}

StoreStatus ct_sqlite_read_offers(Store *store, int64_t after, StoredOffers *offers) {
  static const char READ[] = "SELECT rules, owner, revision, name, fewest_players, most_players, tick_rate"
                             " FROM offers WHERE revision > ? ORDER BY revision";
  Sqlite *self = (Sqlite *)store;
  for (bool has_row = ct_sql(self, READ, "i", after); has_row; has_row = ct_sql_next(self)) {
    StoredOffer offer = {.name = ct_sql_text(self, 3)};
    read_offer(self, &offer);
    offer.summary = (PackSummary){ct_sql_integer(self, 4), ct_sql_integer(self, 5), ct_sql_integer(self, 6)};
    APPEND(*offers, offer);
  }
  return ct_sql_conclude(self, STORE_OK);
}
