/* pack.load and pack.unload. They take turns: the pool compiles the files, the loop decides whether the caller may make
 * the change, and the store's thread makes it. Only then is it offered, and answered. */
#include "server/rpc/rpc.h"

typedef struct {
  Job job;
  DList node;
  RulesWaiter waiter;
  Request *request;
  Rules *rules; /* NULL for pack.unload. */
  Buffer problem;
  StoredOffer offer;
  bool is_operators;
  bool is_new; /* A stranger is claiming the name. */
  char drawn_key[NAME_DIGITS + 1];
} Load;

static void start_next_load(Server *server);

/* Call this just after ending the load's request. The connection's next load goes to the back of the queue. */
static void end_load(Load *load, Connection *connection) {
  Server *server = connection->server;
  ct_dlist_remove(&load->node);
  server->packs.load_count--;
  ct_release_rules(load->rules);
  ct_buffer_free(&load->problem);
  free(load->offer.name);
  free(load);
  start_next_load(server);
  ct_resume_pack_requests(connection);
}

/* Runs a step on the loop. It returns true if the load goes on, and false once it has ended the request. */
static void take_step(Load *load, bool (*step)(Load *load)) {
  Connection *connection = load->request->outgoing->connection;
  if (!step(load)) {
    end_load(load, connection);
  }
}

/* ---- Storing ---- */

/* The caller may choose the pack's key, so that it has the key even if the reply is lost. */
static const char *key_of(const Load *load) {
  const char *key = ct_text_parameter(load->request, "host_key");
  return key && strlen(key) >= SHORTEST_HOST_KEY ? key : load->drawn_key;
}

static bool reply(Load *load) {
  Request *request = load->request;
  Buffer *out = ct_begin_result(request);
  char named[NAME_DIGITS + 1];
  ct_name_for_key(key_of(load), named);
  if (load->rules) {
    ct_write_offer(out, load->offer.name, load->rules->hash, ct_summary_of(load->rules));
  }
  if (load->is_new) {
    ct_make_host(request, load->offer.owner, key_of(load));
  } else if (load->rules && ct_same(named, load->offer.owner)) {
    ct_json_text(out, "host_key", key_of(load));
  }
  ct_reply(request);
  return false;
}

static bool refuse_as_anothers(Load *load) {
  const Offer *offer = ct_offer_named(load->request->server, load->offer.name);
  if (offer && offer->own && load->rules) {
    return ct_refuse(load->request, ERROR_FORBIDDEN,
                     "the pack '%s' is another's: it is the server's own, so load yours under a new name",
                     load->offer.name);
  }
  return ct_refuse(
      load->request, ERROR_FORBIDDEN,
      "the pack '%s' is another's; give its host key as 'host_key'%s. If the key is lost, the operator can "
      "free the name by sending pack.unload to 'cantrip serve --stdio'",
      load->offer.name, load->rules ? ", or load yours under a new name" : "");
}

static bool refuse_as_missing(Load *load) {
  return ct_refuse(load->request, ERROR_NOT_FOUND, "there is no stored pack '%s'", load->offer.name);
}

static bool has_stored(const Offer *offer) {
  return offer && offer->stored.rules_hash[0];
}

static bool offer_and_reply(Load *load) {
  Server *server = load->job.server;
  if (load->job.status == STORE_FAILED) {
    server->packs.needs_reading = true;
    ct_server_log(server, "cannot store pack=%s: %s", load->offer.name, load->job.message);
    return ct_refuse(load->request, ERROR_UNAVAILABLE, "the store has failed: %s", load->job.message);
  }
  if (load->job.status == STORE_ELSEWHERE) {
    return refuse_as_anothers(load);
  }
  if (load->job.status == STORE_OK) {
    ct_note_stored_offer(server, &load->offer);
  } else if (has_stored(ct_offer_named(server, load->offer.name))) {
    ct_forget_stored_offer(server, load->offer.name);
  } else {
    return refuse_as_missing(load);
  }
  if (load->rules) {
    ct_use_offer(server, ct_offer_named(server, load->offer.name));
    ct_log_offer(server, load->offer.name, load->rules);
  } else {
    ct_server_log(server, "withdrawn pack=%s", load->offer.name);
  }
  return reply(load);
}

/* The store tests the owner again, since another server may have taken the name. */
static void write_offer(Job *job, Store *store) {
  Load *load = (Load *)job;
  char owner[NAME_DIGITS + 1];
  memcpy(owner, load->offer.owner, sizeof owner);
  job->status = store->write_offer(store, &load->offer, load->rules ? load->rules->text : NULL,
                                   load->is_operators ? NULL : owner);
}

static void finish_writing(Job *job) {
  take_step((Load *)job, offer_and_reply);
}

/* ---- Deciding ---- */

/* Anyone may load the version that is on offer already, since that changes nothing. */
static bool decide(Load *load) {
  Request *request = load->request;
  Server *server = request->server;
  const Offer *offer = ct_offer_named(server, load->offer.name);
  bool is_stored = has_stored(offer);
  if (load->problem.count) {
    return ct_refuse(request, ERROR_UNAVAILABLE, "%s", load->problem.items);
  }
  /* The store may still have an offer that was forgotten here because its rules are missing. */
  if (!load->rules && !is_stored && !load->is_operators) {
    return refuse_as_missing(load);
  }
  if (offer && !load->is_operators) {
    const char *version = ct_offers_stored(offer) ? offer->stored.rules_hash : offer->own->hash;
    if (!is_stored || !ct_is_host_of(request, offer->stored.owner) || (load->rules && offer->own)) {
      return load->rules && ct_same(load->rules->hash, version) ? reply(load) : refuse_as_anothers(load);
    }
    memcpy(load->offer.owner, offer->stored.owner, sizeof load->offer.owner);
  } else if (!load->is_operators) {
    load->is_new = true;
    ct_name_for_key(key_of(load), load->offer.owner);
  }
  if (load->rules && !is_stored && ct_count_stored_offers(server) >= server->limits[LIMIT_PACKS]) {
    return ct_refuse_limit(request, LIMIT_PACKS, "stored packs; withdraw one with pack.unload");
  }
  ct_queue_store_job(server, &load->job, write_offer, finish_writing);
  return true;
}

static void finish_refreshing(RulesWaiter *waiter, Rules *rules, ErrorCode code, const char *problem) {
  Load *load = CONTAINER_OF(waiter, Load, waiter);
  ct_write(&load->problem, code ? problem : "");
  take_step(load, decide);
}

/* ---- Compiling ---- */

static void compile_files(Job *job, Store *store) {
  Load *load = (Load *)job;
  const json_t *files = ct_parameter(load->request, "files");
  load->rules = files ? ct_compile_files(files, &load->problem) : NULL;
}

static bool publish(Load *load) {
  Server *server = load->job.server;
  if (load->problem.count && load->job.account.refusals) {
    server->counters[COUNT_REFUSALS]++;
    ct_refuse_for(load->request, &ct_short_of_memory);
    return false;
  }
  if (load->problem.count) {
    return ct_refuse(load->request, ERROR_PARAMETERS, "%s", load->problem.items);
  }
  if (load->rules) {
    load->rules = ct_publish_rules(server, load->rules);
    load->offer.summary = ct_summary_of(load->rules);
    memcpy(load->offer.rules_hash, load->rules->hash, sizeof load->offer.rules_hash);
  }
  if (!ct_may_lack_offers(server)) {
    return decide(load);
  }
  load->waiter.done = finish_refreshing;
  ct_refresh_offers(server, &load->waiter);
  return true;
}

static void finish_compiling(Job *job) {
  take_step((Load *)job, publish);
}

static void skip_compiling(Job *job, Store *store) {
}

static bool refuse_as_late(Load *load) {
  ct_refuse_for(load->request, &ct_stopping);
  return false;
}

static void finish_skipping(Job *job) {
  take_step((Load *)job, refuse_as_late);
}

/* A server that is stopping waits without limit only for the loads from within its process. */
static void start_next_load(Server *server) {
  Load *load = ITEM_AT(ct_dlist_first(&server->packs.loads), Load, node);
  if (load && server->state != SERVER_RUNNING && uv_now(server->loop) >= server->drains_until &&
      !load->request->outgoing->connection->transport->is_trusted) {
    ct_queue_pool_job(server, &load->job, skip_compiling, finish_skipping);
  } else if (load) {
    ct_queue_pool_job(server, &load->job, compile_files, finish_compiling);
  }
}

static void queue_load(Request *request) {
  Packs *packs = &request->server->packs;
  if (packs->load_count >= request->server->limits[LIMIT_LOADS]) {
    ct_refuse_limit(request, LIMIT_LOADS, "packs being loaded at once");
    return;
  }
  Load *load = ct_new(sizeof *load);
  *load = (Load){.request = request, .problem = ct_new_buffer(), .is_operators = ct_is_operator(request)};
  load->offer.name = ct_duplicate(ct_text_parameter(request, "pack"));
  ct_draw_name(load->drawn_key);
  ct_hold_pack_requests(request->outgoing->connection);
  ct_dlist_append(&packs->loads, &load->node);
  if (++packs->load_count == 1) {
    start_next_load(request->server);
  }
}

static bool check_name(Request *request) {
  Buffer problem = ct_new_buffer();
  bool is_valid = ct_check_pack_name(ct_text_parameter(request, "pack"), &problem) ||
                  ct_refuse(request, ERROR_PARAMETERS, "%s", problem.items);
  ct_buffer_free(&problem);
  return is_valid;
}

void ct_pack_load(Request *request) {
  if (json_array_size(ct_parameter(request, "files")) == 0) {
    ct_refuse(request, ERROR_PARAMETERS, "'files' is empty");
  } else if (check_name(request)) {
    queue_load(request);
  }
}

void ct_pack_unload(Request *request) {
  if (check_name(request)) {
    queue_load(request);
  }
}
