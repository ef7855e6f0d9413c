/* Deletes the finished matches that are older than the setting "keep-finished", and has the store sweep up after any
 * deletion. A round starts each second. It is a chain of short jobs, so commits come between them. */
#include "server/matches/matches.h"

enum { BATCH_SIZE = 64 };

typedef struct {
  Job job;
  ListCursor cursor;
  Texts ids;
  bool has_more; /* There may be old matches past the cursor. */
} Round;

static void start_sweep(Round *round);

static void end_round(Round *round) {
  Server *server = round->job.server;
  bool has_failed = round->job.status == STORE_FAILED;
  if (has_failed && !server->cannot_expire) {
    ct_server_log(server, "old matches cannot be cleared away: %s", round->job.message);
  }
  server->cannot_expire = has_failed;
  server->is_expiring = false;
  ct_free_texts(&round->ids);
  free(round);
}

/* Ends the round unless it can go on. */
static bool may_go_on(Round *round) {
  bool may = round->job.status != STORE_FAILED && round->job.server->state == SERVER_RUNNING;
  if (!may) {
    end_round(round);
  }
  return may;
}

static void delete_batch(Job *job, Store *store) {
  Round *round = (Round *)job;
  job->status = round->ids.count ? store->delete_finished(store, &round->ids) : STORE_OK;
}

static void conclude_deletion(Job *job) {
  Round *round = (Round *)job;
  for (uint32_t i = 0; i < round->ids.count && job->status != STORE_FAILED; i++) {
    ct_server_log(job->server, "deleted match=%s: it is older than keep-finished", round->ids.items[i]);
  }
  ct_free_texts(&round->ids);
  if (may_go_on(round)) {
    start_sweep(round);
  }
}

static void find_batch(Job *job, Store *store) {
  Round *round = (Round *)job;
  job->status = store->list_finished(store, job->server->keeps_finished, &round->cursor, BATCH_SIZE, &round->ids);
}

/* A match that is in memory is in use, and is left for a later round. One that is asked for from now on is read after
 * the deletion, since the store does its jobs in order. */
static void choose_from_batch(Job *job) {
  Round *round = (Round *)job;
  uint32_t count = 0;
  round->has_more = round->ids.count == BATCH_SIZE;
  for (uint32_t i = 0; i < round->ids.count; i++) {
    if (ct_find_served(job->server, round->ids.items[i])) {
      free(round->ids.items[i]);
    } else {
      round->ids.items[count++] = round->ids.items[i];
    }
  }
  round->ids.count = count;
  if (may_go_on(round)) {
    ct_queue_store_job(job->server, job, delete_batch, conclude_deletion);
  }
}

static void sweep(Job *job, Store *store) {
  job->status = store->sweep ? store->sweep(store) : STORE_MISSING;
}

static void conclude_sweep(Job *job) {
  Round *round = (Round *)job;
  if (!may_go_on(round)) {
    return;
  }
  if (job->status == STORE_OK) {
    start_sweep(round);
  } else if (round->has_more) {
    ct_queue_store_job(job->server, job, find_batch, choose_from_batch);
  } else {
    end_round(round);
  }
}

static void start_sweep(Round *round) {
  ct_queue_store_job(round->job.server, &round->job, sweep, conclude_sweep);
}

void ct_expire_matches(Server *server) {
  if (server->state == SERVER_RUNNING && !server->is_expiring) {
    Round *round = ct_new(sizeof *round);
    *round = (Round){.job.server = server, .has_more = server->keeps_finished > 0};
    server->is_expiring = true;
    start_sweep(round);
  }
}
