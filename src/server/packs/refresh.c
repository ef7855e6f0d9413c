/* Keeps the table of offers up to date with the store, which other servers may change. */
#include "server/state.h"

typedef struct {
  Job job;
  DList waiters;
  int64_t after;
  StoredOffers offers;
} Refresh;

static void note_all(Server *server, const StoredOffers *offers) {
  for (uint32_t i = 0; i < offers->count; i++) {
    ct_note_stored_offer(server, &offers->items[i]);
    server->packs.revision = offers->items[i].revision;
  }
}

bool ct_read_first_offers(Server *server, Store *store) {
  StoredOffers offers = {0};
  bool is_read = store->read_offers(store, 0, &offers) == STORE_OK;
  if (is_read) {
    note_all(server, &offers);
  }
  ct_free_stored_offers(&offers);
  return is_read;
}

bool ct_may_lack_offers(const Server *server) {
  return server->packs.needs_reading || ct_is_shared_store(server->store_name);
}

static void read_offers(Job *job, Store *store) {
  Refresh *refresh = (Refresh *)job;
  job->status = store->read_offers(store, refresh->after, &refresh->offers);
}

static void start_reading(Server *server);

static void finish_reading(Job *job) {
  Server *server = job->server;
  Refresh *refresh = (Refresh *)job;
  Buffer problem = ct_new_buffer();
  if (job->status == STORE_OK) {
    note_all(server, &refresh->offers);
    server->packs.needs_reading = false;
  } else {
    ct_write_format(&problem, "the store cannot be read: %s", job->message);
  }
  POP_EACH(RulesWaiter, waiter, node, &refresh->waiters) {
    waiter->done(waiter, NULL, problem.count ? ERROR_UNAVAILABLE : 0, problem.items);
  }
  server->packs.is_reading = false;
  if (ct_dlist_first(&server->packs.readers)) {
    start_reading(server);
  }
  ct_buffer_free(&problem);
  ct_free_stored_offers(&refresh->offers);
  free(refresh);
}

/* A reading that is under way may be too early for a new waiter, so those wait for the next. */
static void start_reading(Server *server) {
  if (!server->packs.is_reading) {
    Refresh *refresh = ct_new(sizeof *refresh);
    refresh->after = server->packs.revision;
    ct_dlist_move_all(&refresh->waiters, &server->packs.readers);
    server->packs.is_reading = true;
    ct_queue_store_job(server, &refresh->job, read_offers, finish_reading);
  }
}

void ct_refresh_offers(Server *server, RulesWaiter *waiter) {
  ct_dlist_append(&server->packs.readers, &waiter->node);
  start_reading(server);
}

void ct_tend_packs(Server *server) {
  if (ct_may_lack_offers(server)) {
    start_reading(server);
  }
  ct_forget_idle_offers(server);
  ct_forget_unused_rules(server, false);
}
