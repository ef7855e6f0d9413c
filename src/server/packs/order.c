/* Runs a connection's requests about packs in the order sent, each once its pack is in memory.
 *
 * So a request sees the pack that an earlier one loaded, and a connection has one compilation at a time. */
#include "server/rpc/rpc.h"

enum { REQUESTS_A_TURN = 8 };

typedef struct {
  RulesWaiter waiter;
  Request *request;
  int64_t fetched;    /* The revision of the offer whose rules it last waited for. */
  bool has_refreshed; /* Since then. */
} Wait;

static void run(Request *request) {
  if (ct_check_batch_size(request)) {
    request->method->run(request);
  }
}

static bool has_pack(const Request *request) {
  Offer *offer = ct_offer_named(request->server, ct_text_parameter(request, "pack"));
  return offer && ct_use_offer(request->server, offer);
}

/* Returns false if there is nothing more to wait for. The pack may change during a wait, and another server's change
 * can take the rules of the version before it out of the store. */
static bool wait_for_pack(Wait *wait) {
  Server *server = wait->request->server;
  const Offer *offer = ct_offer_named(server, ct_text_parameter(wait->request, "pack"));
  if (offer && wait->fetched != offer->stored.revision) {
    wait->fetched = offer->stored.revision;
    wait->has_refreshed = false;
    ct_fetch_rules(server, offer->stored.rules_hash, &wait->waiter);
  } else if (!wait->has_refreshed && ct_may_lack_offers(server)) {
    wait->has_refreshed = true;
    ct_refresh_offers(server, &wait->waiter);
  } else {
    if (offer) {
      ct_server_log(server, "withdrawn pack=%s: its rules are missing", offer->name);
      ct_forget_stored_offer(server, offer->name);
    }
    return false;
  }
  return true;
}

static void end_wait(RulesWaiter *waiter, Rules *rules, ErrorCode code, const char *problem) {
  Wait *wait = CONTAINER_OF(waiter, Wait, waiter);
  Request *request = wait->request;
  Connection *connection = request->outgoing->connection;
  ct_release_rules(rules);
  if (code == ERROR_UNAVAILABLE) {
    ct_refuse(request, code, "%s", problem);
  } else if (has_pack(request) || !wait_for_pack(wait)) {
    run(request);
  } else {
    return;
  }
  free(wait);
  ct_resume_pack_requests(connection);
}

static void run_with_pack(Request *request) {
  if (request->method->flags & ON_PACK && !has_pack(request)) {
    Wait *wait = ct_new(sizeof *wait);
    *wait = (Wait){.waiter = {.done = end_wait, .is_urgent = ct_is_operator(request)}, .request = request};
    if (wait_for_pack(wait)) {
      ct_hold_pack_requests(request->outgoing->connection);
      return;
    }
    free(wait);
  }
  run(request);
}

void ct_run_with_packs(Request *request) {
  Connection *connection = request->outgoing->connection;
  if (connection->waits_for_pack) {
    ct_dlist_append(&connection->pack_requests, &request->node);
  } else {
    run_with_pack(request);
  }
}

void ct_hold_pack_requests(Connection *connection) {
  connection->waits_for_pack = true;
}

typedef struct {
  Job job;
  Connection *connection; /* Its waiting requests keep it from being freed. */
} Pause;

static void pass_turn(Job *job, Store *store) {
}

static void end_pause(Job *job) {
  ct_resume_pack_requests(((Pause *)job)->connection);
  free(job);
}

/* The pause is a job, so that a server that is stopping waits for it. */
static void pause_for_a_turn(Connection *connection) {
  Pause *pause = ct_new(sizeof *pause);
  pause->connection = connection;
  ct_hold_pack_requests(connection);
  ct_queue_pool_job(connection->server, &pause->job, pass_turn, end_pause);
}

/* Many requests may have gathered. They run a few at a time, so that their replies can leave in between. */
void ct_resume_pack_requests(Connection *connection) {
  bool is_trusted = connection->transport->is_trusted;
  connection->waits_for_pack = false;
  for (int count = 0; !connection->waits_for_pack && ct_dlist_first(&connection->pack_requests); count++) {
    if (count == REQUESTS_A_TURN) {
      pause_for_a_turn(connection);
      return;
    }
    Request *request = CONTAINER_OF(ct_dlist_pop(&connection->pack_requests), Request, node);
    if (!is_trusted && connection->is_closed) {
      ct_refuse(request, ERROR_UNAVAILABLE, "the connection has closed");
    } else if (!is_trusted && connection->weight > (size_t)connection->server->limits[LIMIT_QUEUE]) {
      ct_refuse_limit(request, LIMIT_QUEUE, "bytes waiting to be read");
    } else {
      run_with_pack(request);
    }
  }
}
