/* Group commit. While the store's thread writes one batch, each match gathers its changes for the next, together with
 * the replies and notifications that must wait until those are on disk. */
#include "server/matches/matches.h"

typedef struct {
  Job job;
  VECTOR(Change *) changes;
  uint64_t nanoseconds;
} Batch;

uint32_t ct_count_unsent(const ServedMatch *served) {
  return served->next ? served->next->change.entries.count - served->next->asked : 0;
}

static void free_write(Write *write) {
  ct_free_entries(&write->change.entries);
  free(write->change.tokens.items);
  free(write->change.snapshot.items);
  free(write->change.result);
  free(write->change.key);
  free(write->change.settings);
  free(write);
}

static void replace_if_given(Buffer *old, Buffer *given) {
  if (given->count) {
    Buffer replaced = *old;
    *old = *given;
    *given = replaced;
  }
}

/* The later one never creates the match. */
static void join_writes(Write *write, Write *later) {
  Change *change = &write->change;
  for (uint32_t i = 0; i < later->change.entries.count; i++) {
    APPEND(change->entries, later->change.entries.items[i]);
  }
  later->change.entries.count = 0;
  write->asked += later->asked;
  change->snapshot_length = later->change.snapshot.count ? later->change.snapshot_length : change->snapshot_length;
  replace_if_given(&change->snapshot, &later->change.snapshot);
  replace_if_given(&change->tokens, &later->change.tokens);
  if (later->change.result) {
    change->result = later->change.result;
    later->change.result = NULL;
  }
  change->deletes = later->change.deletes;
  free_write(later);
}

void ct_accept_write(ServedMatch *served) {
  Write *write = served->turn.write;
  served->turn.write = NULL;
  if (!write) {
    return;
  }
  if (served->state == SERVED_GONE) {
    free_write(write);
    return;
  }
  if (served->next) {
    join_writes(served->next, write);
  } else {
    served->next = write;
    served->users++;
    write->change.epoch = served->epoch;
    write->change.length = served->length;
    ct_dlist_append(&served->server->dirty, &served->dirty);
  }
  Change *change = &served->next->change;
  change->is_awake = served->is_awake;
  served->state = change->deletes ? SERVED_DELETING : served->state;
  if (change->length == 0) {
    change->rules_hash = served->rules->hash;
    change->rules_text = served->rules->text;
    change->pack = served->pack_name;
    change->players = served->players;
  }
}

/* The write after which the store has the match as it is now, or NULL if it has already. */
static Write *last_write(const ServedMatch *served) {
  return served->next ? served->next : served->in_flight;
}

static void end_request(Request *request, const Change *change, const Problem *problem) {
  if (problem) {
    ct_detach_request(request);
    ct_refuse_for(request, problem);
  } else {
    request->then(request, change);
  }
}

static void end_notification(Outgoing *outgoing, const Problem *problem) {
  if (problem && outgoing->error_at) {
    ct_buffer_cut(&outgoing->text, outgoing->error_at);
    ct_write_problem(&outgoing->text, problem);
  }
  ct_send_notification(outgoing, problem && !outgoing->error_at);
}

void ct_answer_when_stored(ServedMatch *served, Request *request) {
  if (last_write(served) && !served->fate) {
    ct_dlist_append(&last_write(served)->requests, &request->node);
  } else {
    end_request(request, NULL, served->fate);
  }
}

void ct_notify_when_stored(ServedMatch *served, Outgoing *outgoing) {
  if (last_write(served) && !served->fate) {
    ct_dlist_append(&last_write(served)->notifications, &outgoing->held);
  } else {
    end_notification(outgoing, served->fate);
  }
}

/* Sends the replies and notifications that waited for a write, and frees it. With a problem, the requests are refused
 * and the notifications cancelled. */
static void end_write(Write *write, const Problem *problem) {
  POP_EACH(Request, request, node, &write->requests) {
    end_request(request, &write->change, problem);
  }
  POP_EACH(Outgoing, outgoing, held, &write->notifications) {
    end_notification(outgoing, problem);
  }
  ct_release_served(write->served);
  free_write(write);
}

void ct_abandon_write(ServedMatch *served, const Problem *problem) {
  Write *write = served->next;
  if (write) {
    served->next = NULL;
    ct_dlist_remove(&served->dirty);
    end_write(write, problem);
  }
}

/* ---- Batches ---- */

static void note_stored(ServedMatch *served, const Change *change) {
  static const Problem deleted = {ERROR_NOT_FOUND, "the match has been deleted", NULL, NULL};
  Server *server = served->server;
  if (change->length == 0) {
    server->counters[COUNT_CREATED]++;
    ct_server_log(server, "created match=%s pack=%s", served->id, served->pack_name);
  }
  if (change->result) {
    server->has_new_results = true;
    server->counters[COUNT_FINISHED]++;
    ct_server_log(server, "finished match=%s", served->id);
  }
  if (change->deletes) {
    ct_server_log(server, "deleted match=%s", served->id);
    ct_drop_served(served, &deleted);
  }
}

/* Unless the write surely succeeded, the match leaves memory, so that the next request reads it from the store. */
static void conclude_write(Write *write, const Problem *failure) {
  static const Problem taken = {ERROR_UNAVAILABLE, "another server has taken the match; try again", NULL, NULL};
  ServedMatch *served = write->served;
  StoreStatus status = write->change.status;
  served->in_flight = NULL;
  if (status == STORE_OK) {
    note_stored(served, &write->change);
    end_write(write, NULL);
    return;
  }
  const Problem *problem = status == STORE_FAILED ? failure : &taken;
  served->server->needs_waking |= served->was_awake || write->change.was_awake;
  ct_drop_served(served, problem);
  end_write(write, status == STORE_REPEATED ? NULL : problem);
}

static void write_batch(Job *job, Store *store) {
  Batch *batch = (Batch *)job;
  uint64_t started_at = uv_hrtime();
  store->commit(store, batch->changes.items, batch->changes.count);
  batch->nanoseconds = uv_hrtime() - started_at;
  for (uint32_t i = 0; i < batch->changes.count; i++) {
    job->status = batch->changes.items[i]->status == STORE_FAILED ? STORE_FAILED : job->status;
  }
}

/* A change that fails by its own fault says nothing against the store. */
static void note_health(Server *server, const Batch *batch) {
  bool is_failing = false;
  for (uint32_t i = 0; i < batch->changes.count; i++) {
    const Change *change = batch->changes.items[i];
    is_failing |= change->status == STORE_FAILED && !change->is_to_blame;
    if (change->status == STORE_FAILED && change->is_to_blame) {
      ct_server_log(server, "cannot store match=%s: %s", change->id, batch->job.message);
    }
  }
  if (is_failing && !server->is_failing) {
    ct_server_log(server, "the store cannot be written to: %s", batch->job.message);
  } else if (server->is_failing && !is_failing) {
    ct_server_log(server, "the store can be written to again");
  }
  server->is_failing = is_failing;
  server->failed_at = uv_now(server->loop);
}

static void conclude_batch(Job *job) {
  Server *server = job->server;
  Batch *batch = (Batch *)job;
  bool has_failed = job->status == STORE_FAILED;
  Buffer message = ct_new_buffer();
  if (has_failed) {
    ct_write_format(&message, "the store cannot be written to: %s; send the same request again later", job->message);
  }
  note_health(server, batch);
  server->counters[has_failed ? COUNT_STORE_FAILURES : COUNT_COMMITS]++;
  server->counters[COUNT_COMMIT_MICROSECONDS] += batch->nanoseconds / 1000;
  for (uint32_t i = 0; i < batch->changes.count; i++) {
    conclude_write(CONTAINER_OF(batch->changes.items[i], Write, change),
                   &(Problem){.code = ERROR_UNAVAILABLE, .message = message.items});
  }
  server->is_committing = false;
  ct_buffer_free(&message);
  free(batch->changes.items);
  free(batch);
}

void ct_commit(Server *server) {
  if (server->is_committing || !ct_dlist_first(&server->dirty)) {
    return;
  }
  Batch *batch = ct_new(sizeof *batch);
  POP_EACH(ServedMatch, served, dirty, &server->dirty) {
    Change *change = &served->next->change;
    served->in_flight = served->next;
    served->next = NULL;
    served->length += change->entries.count;
    change->was_awake = served->was_awake;
    served->was_awake = change->is_awake;
    if (served->is_lent ? served->turn.unsent > 0 : served->turn.is_held_back) {
      ct_wake_served(served);
    }
    APPEND(batch->changes, change);
  }
  server->is_committing = true;
  ct_queue_store_job(server, &batch->job, write_batch, conclude_batch);
}
