/* Brings rules back from the store, one version at a time: the store's thread reads them, and the pool compiles them.
 */
#include "server/state.h"

typedef struct {
  Job job;
  DList node;
  DList waiters;
  bool is_urgent; /* One of its waiters is. */
  char hash[DIGEST_DIGITS + 1];
  Buffer text;
  Rules *rules;
} Fetch;

static const char SHORT_OF_MEMORY[] = "the server is short of memory; try again";

static void start_next_fetch(Server *server);

static void give_rules(RulesWaiter *waiter, Rules *rules) {
  rules->users += rules->pack != NULL;
  waiter->done(waiter, rules->pack ? rules : NULL, rules->pack ? 0 : ERROR_SET_ASIDE, rules->problem);
}

/* Without rules, the fetch's text says why. The fetch leaves the list first, since a waiter may ask for another. */
static void end_fetch(Fetch *fetch, Rules *rules, ErrorCode code) {
  ct_dlist_remove(&fetch->node);
  start_next_fetch(fetch->job.server);
  POP_EACH(RulesWaiter, waiter, node, &fetch->waiters) {
    if (rules) {
      give_rules(waiter, rules);
    } else {
      waiter->done(waiter, NULL, code, fetch->text.items);
    }
  }
  ct_buffer_free(&fetch->text);
  free(fetch);
}

/* Rules that were once accepted may take three times a holder's share of memory, or their matches could be shut out. */
static void compile_rules(Job *job, Store *store) {
  Fetch *fetch = (Fetch *)job;
  job->account.bytes = -2 * ct_memory_share(job->account.budget);
  fetch->rules = ct_compile_stored(fetch->text.items ? fetch->text.items : ct_duplicate(""), fetch->hash);
  fetch->text = ct_new_buffer();
}

static void finish_compiling(Job *job) {
  if (job->account.refusals) {
    ct_free_rules(((Fetch *)job)->rules);
    ct_write(&((Fetch *)job)->text, SHORT_OF_MEMORY);
    end_fetch((Fetch *)job, NULL, ERROR_UNAVAILABLE);
    return;
  }
  Rules *rules = ct_publish_rules(job->server, ((Fetch *)job)->rules);
  end_fetch((Fetch *)job, rules, 0);
  ct_release_rules(rules);
}

static void read_rules(Job *job, Store *store) {
  Fetch *fetch = (Fetch *)job;
  job->status = store->read_rules(store, fetch->hash, &fetch->text);
}

static void finish_reading(Job *job) {
  Fetch *fetch = (Fetch *)job;
  if (job->status == STORE_OK && ct_may_hold(job->server, fetch->text.count)) {
    ct_queue_pool_job(job->server, job, compile_rules, finish_compiling);
    return;
  }
  ct_buffer_cut(&fetch->text, 0);
  if (job->message) {
    ct_write_format(&fetch->text, "the store cannot be read: %s", job->message);
  } else {
    ct_write(&fetch->text, job->status == STORE_OK ? SHORT_OF_MEMORY : "its rules are missing");
  }
  end_fetch(fetch, NULL, job->status == STORE_MISSING ? ERROR_SET_ASIDE : ERROR_UNAVAILABLE);
}

static Fetch *choose_fetch(Server *server) {
  EACH_IN_DLIST(Fetch, fetch, node, &server->packs.fetches) {
    if (fetch->is_urgent) {
      return fetch;
    }
  }
  return ITEM_AT(ct_dlist_first(&server->packs.fetches), Fetch, node);
}

static void start_next_fetch(Server *server) {
  Fetch *fetch = choose_fetch(server);
  if (fetch) {
    ct_dlist_remove(&fetch->node);
    DList *first = ct_dlist_first(&server->packs.fetches);
    ct_dlist_append(first ? first : &server->packs.fetches, &fetch->node);
    ct_queue_store_job(server, &fetch->job, read_rules, finish_reading);
  }
}

static Fetch *fetch_of(Server *server, const char *hash) {
  EACH_IN_DLIST(Fetch, fetch, node, &server->packs.fetches) {
    if (ct_same(fetch->hash, hash)) {
      return fetch;
    }
  }
  Fetch *fetch = ct_new(sizeof *fetch);
  snprintf(fetch->hash, sizeof fetch->hash, "%s", hash);
  fetch->text = ct_new_buffer();
  ct_dlist_append(&server->packs.fetches, &fetch->node);
  if (ct_dlist_first(&server->packs.fetches) == &fetch->node) {
    start_next_fetch(server);
  }
  return fetch;
}

void ct_fetch_rules(Server *server, const char *hash, RulesWaiter *waiter) {
  Rules *rules = ct_find_rules(server, hash);
  if (rules) {
    give_rules(waiter, rules);
    ct_release_rules(rules);
  } else {
    Fetch *fetch = fetch_of(server, hash);
    fetch->is_urgent |= waiter->is_urgent;
    ct_dlist_append(&fetch->waiters, &waiter->node);
  }
}
