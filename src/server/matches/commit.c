/* Group commit. While the store's thread writes one batch, each match gathers its changes for the next, together with
 * the replies and notifications that must wait until those are on disk. */
#include "server/matches/matches.h"

/* SNAPSHOT_WORK is the most entries and ticks that a recovery replays, or half of that with undo. MOST_UNSENT_ENTRIES
 * is how far a match may run ahead of the store by itself, and so the most that a failed commit takes back. */
enum { SNAPSHOT_WORK = 1000, MOST_UNSENT_ENTRIES = 64 };

typedef struct {
  Job job;
  VECTOR(Change *) changes;
  uint64_t nanoseconds;
} Batch;

Change *ct_change(ServedMatch *served) {
  if (!served->next) {
    Write *write = served->next = ct_new(sizeof *write);
    write->served = served;
    served->users++;
    write->change = (Change){.epoch = served->epoch, .length = served->length};
    write->change.tokens = write->change.snapshot = ct_new_buffer();
    memcpy(write->change.id, served->id, sizeof served->id);
    ct_dlist_append(&served->server->dirty, &served->dirty);
    ct_work_soon(served->server);
  }
  return &served->next->change;
}

/* A snapshot holds no history, so it waits for a moment at which no seat would miss that. */
static bool can_any_seat_undo(const Game *game) {
  for (int seat = 1; seat <= game->players; seat++) {
    if (ct_undos_on_offer(game, seat)) {
      return true;
    }
  }
  return false;
}

void ct_record_entry(ServedMatch *served, int seat, const char *said, const char *key, cantrip_status outcome) {
  Change *change = ct_change(served);
  Game *game = served->game;
  if (!change->entries.items) {
    /* Most changes have one entry, and a vector would start with room for many. */
    change->entries.items = ct_new(sizeof(Entry));
    change->entries.capacity = 1;
  }
  APPEND(change->entries, ct_take_entry(game, seat, said, key, outcome));
  if (game->work >= 2 * (int64_t)SNAPSHOT_WORK || (game->work >= SNAPSHOT_WORK && !can_any_seat_undo(game))) {
    ct_write_game_image(game, &change->snapshot);
    change->snapshot_length = game->length;
    game->work = 0;
  }
}

void ct_record_ticks(ServedMatch *served) {
  if (served->state == SERVED_LIVE && ct_has_lines(served->game)) {
    ct_record_entry(served, 0, NULL, NULL, CANTRIP_OK);
  }
}

void ct_record_tokens(ServedMatch *served) {
  Buffer *tokens = &ct_change(served)->tokens;
  ct_buffer_cut(tokens, 0);
  for (int seat = 1; seat <= served->players; seat++) {
    ct_write_bytes(tokens, (const char *)served->seats[seat].token, DIGEST_SIZE);
  }
}

/* What clients send does not count, or one of them could keep the clock, the time limits and the bots held back. */
bool ct_is_ahead(const ServedMatch *served) {
  return served->next && served->next->change.entries.count - served->next->asked >= MOST_UNSENT_ENTRIES;
}

/* The write after which the store has the match as it is now, or NULL if it has already. */
static Write *last_write(ServedMatch *served) {
  ct_record_ticks(served);
  return served->next ? served->next : served->in_flight;
}

void ct_when_stored(Request *request, void (*then)(Request *request, const Change *change)) {
  Write *write = request->served ? last_write(request->served) : NULL;
  if (write) {
    request->then = then;
    ct_dlist_append(&write->requests, &request->node);
  } else {
    then(request, NULL);
  }
}

void ct_notify_when_stored(ServedMatch *served, Outgoing *outgoing) {
  Write *write = last_write(served);
  if (write) {
    ct_dlist_append(&write->notifications, &outgoing->held);
  } else {
    ct_send_notification(outgoing, false);
  }
}

/* Sends the replies and notifications that waited for a write, and frees it. With a problem, the requests are refused
 * and the notifications cancelled. */
static void end_write(Write *write, const Problem *problem) {
  POP_EACH(Request, request, node, &write->requests) {
    if (problem) {
      ct_detach_request(request);
      ct_refuse_for(request, problem);
    } else {
      request->then(request, &write->change);
    }
  }
  POP_EACH(Outgoing, outgoing, held, &write->notifications) {
    if (problem && outgoing->error_at) {
      ct_buffer_cut(&outgoing->text, outgoing->error_at);
      ct_write_problem(&outgoing->text, problem);
    }
    ct_send_notification(outgoing, problem && !outgoing->error_at);
  }
  ct_free_entries(&write->change.entries);
  free(write->change.tokens.items);
  free(write->change.snapshot.items);
  free(write->change.result);
  free(write->change.key);
  free(write->change.settings);
  ct_release_served(write->served);
  free(write);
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
    served->rules->is_stored = true;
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
  } else if (served->is_held_back) {
    ct_schedule(served);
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

static void conclude_batch(Job *job) {
  Server *server = job->server;
  Batch *batch = (Batch *)job;
  bool has_failed = job->status == STORE_FAILED;
  Buffer message = ct_new_buffer();
  if (has_failed) {
    ct_write_format(&message, "the store cannot be written to: %s; send the same request again later", job->message);
  }
  if (has_failed && !server->is_failing) {
    ct_server_log(server, "the store cannot be written to: %s", job->message);
  } else if (server->is_failing && !has_failed) {
    ct_server_log(server, "the store can be written to again");
  }
  server->is_failing = has_failed;
  server->failed_at = uv_now(server->loop);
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
    change->is_awake = served->was_awake = served->is_awake;
    APPEND(batch->changes, change);
  }
  server->is_committing = true;
  ct_queue_store_job(server, &batch->job, write_batch, conclude_batch);
}
