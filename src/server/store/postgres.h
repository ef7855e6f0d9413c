/* What the files of the PostgreSQL store share. store.h says what each of its functions does. */
#ifndef CANTRIP_SERVER_POSTGRES_H
#define CANTRIP_SERVER_POSTGRES_H

#include "server/store/postgres_link.h"

typedef struct {
  Store store;
  Link link;
  char name[NAME_DIGITS + 1]; /* Its row in `servers`. It takes a new one whenever it has lost its lease. */
  char *address;
} Postgres;

static inline Link *ct_link_of(Store *store) {
  return &((Postgres *)store)->link;
}

/* ---- postgres_commit.c ---- */

void ct_postgres_commit(Store *store, Change **changes, uint32_t count);
StoreStatus ct_postgres_find_key(Store *store, Change *change);

/* What a letter from the procedure `append` or `write_offer` means. */
StoreStatus ct_status_for_verdict(char verdict);

/* ---- postgres_list.c ---- */

StoreStatus ct_postgres_list_awake(Store *store, Texts *ids);
StoreStatus ct_postgres_list_matches(Store *store, ListQuery *query, uint32_t most, MatchSummaries *matches);
StoreStatus ct_postgres_list_finished(Store *store, int64_t age, ListCursor *after, uint32_t most, Texts *ids);
StoreStatus ct_postgres_delete_finished(Store *store, Texts *ids);
StoreStatus ct_postgres_sweep(Store *store);

#endif
