/* Rebuilds a game from the store: the store's thread reads it, its rules are fetched, and the pool replays it. */
#include "server/matches/matches.h"

/* Anyone may ask for a history, which can be long. So those take turns, and leave the store's thread free to commit. */
enum { MOST_HISTORIES = 2 };

static void read_match(Job *job, Store *store);
static void find_rules(Job *job);

/* Sends the other histories for the same viewer to the back, so that one seat's cannot keep another from resuming. */
static void end_turn(Server *server, const Recovery *started) {
  DList same = {0};
  EACH_IN_DLIST(Recovery, waiting, job.node, &server->histories) {
    if (waiting->viewer == started->viewer && ct_same(waiting->id, started->id)) {
      ct_dlist_append(&same, &waiting->job.node);
    }
  }
  ct_dlist_move_all(&server->histories, &same);
}

static void start_histories(Server *server) {
  while (server->histories_running < MOST_HISTORIES && ct_dlist_first(&server->histories)) {
    Recovery *recovery = CONTAINER_OF(ct_dlist_pop(&server->histories), Recovery, job.node);
    recovery->is_running = true;
    server->histories_running++;
    end_turn(server, recovery);
    ct_queue_store_job(server, &recovery->job, read_match, find_rules);
  }
}

/* The owner may have no address. It may also be this server before a restart, whose lease has yet to run out. */
static bool leads_elsewhere(const Server *server, const Buffer *address) {
  return address->count && !(server->advertised && ct_same(server->advertised, address->items));
}

/* If the store has failed, that is the problem, whatever the code. */
static void conclude(Recovery *recovery, ErrorCode code) {
  if (recovery->job.message) {
    ct_buffer_cut(&recovery->text, 0);
    ct_write_format(&recovery->text, "the store cannot be read: %s", recovery->job.message);
    code = ERROR_UNAVAILABLE;
  }
  recovery->problem.code = code;
  if (code == ERROR_ELSEWHERE && !leads_elsewhere(recovery->job.server, &recovery->text)) {
    recovery->problem =
        (Problem){ERROR_UNAVAILABLE, "the match is with a server that is out of reach; try again", NULL, NULL};
  } else if (code == ERROR_ELSEWHERE) {
    recovery->problem = (Problem){code, "another server has the match", "address", ct_buffer_text(&recovery->text)};
  } else if (code) {
    recovery->problem.message = code == ERROR_NOT_FOUND ? "there is no such match" : ct_buffer_text(&recovery->text);
  }
  if (recovery->asker) {
    recovery->asker->histories--;
  }
  recovery->done(recovery);
  ct_free_game(recovery->game);
  ct_release_rules(recovery->rules);
  json_decref(recovery->settings);
  ct_free_stored(&recovery->stored);
  ct_buffer_free(&recovery->text);
  recovery->job.server->histories_running -= recovery->is_running;
  start_histories(recovery->job.server);
  free(recovery);
}

/* ---- In the pool ---- */

/* The heading and the start come from starting the match afresh, since the store has the rules only once. */
static void write_journal(Recovery *recovery) {
  const Entries *entries = &recovery->stored.entries;
  const char *start = cantrip_match_journal(recovery->game->match);
  size_t length = strlen(start) - 1;
  while (length > 0 && start[length - 1] != '\n') {
    length--;
  }
  ct_write_bytes(&recovery->text, start, length);
  ct_join_entries(&recovery->text, entries->items, entries->count);
  ct_json_quote_from(&recovery->text, 0);
}

static bool restore_snapshot(Recovery *recovery) {
  Game *game = recovery->game;
  if (!ct_read_game_image(game, &recovery->stored.snapshot) || game->length != recovery->stored.skipped) {
    return false;
  }
  return !recovery->capture || ct_events_heard(game, recovery->viewer) <= recovery->capture->after;
}

static bool replay(Recovery *recovery) {
  const Stored *stored = &recovery->stored;
  Game *game = recovery->game;
  if (stored->skipped && !restore_snapshot(recovery)) {
    return false;
  }
  if (!ct_replay_entries(game, stored->entries.items, stored->entries.count, &recovery->text)) {
    return false;
  }
  if (game->length != stored->length || !game->length || stored->tokens.count != (size_t)game->players * DIGEST_SIZE) {
    ct_write(&recovery->text, "some of its entries or tokens are missing");
    return false;
  }
  ct_capture_events(game, NULL);
  return true;
}

static void rebuild(Job *job, Store *store) {
  Recovery *recovery = (Recovery *)job;
  recovery->game = ct_begin_game(recovery->rules->pack, recovery->settings, recovery->wants_journal, recovery->capture,
                                 &recovery->text);
  if (recovery->game && recovery->wants_journal) {
    write_journal(recovery);
  } else if (recovery->game && !replay(recovery)) {
    ct_free_game(recovery->game);
    recovery->game = NULL;
  }
}

/* ---- On the loop ---- */

/* If the snapshot was of no use, this starts again from the first entry. It may be from another build, or later than
 * the events that are wanted. */
static void check_rebuilding(Job *job) {
  Recovery *recovery = (Recovery *)job;
  recovery->is_outgrown = !recovery->game && job->account.refusals;
  if (recovery->game || !recovery->stored.skipped || recovery->is_outgrown) {
    conclude(recovery, recovery->game ? 0 : ERROR_SET_ASIDE);
    return;
  }
  recovery->skips_snapshot = true;
  recovery->claims = false;
  ct_free_stored(&recovery->stored);
  ct_buffer_cut(&recovery->text, 0);
  if (recovery->capture) {
    ct_buffer_cut(&recovery->capture->lists[recovery->viewer], 0);
  }
  ct_queue_store_job(job->server, job, read_match, find_rules);
}

static void take_rules(RulesWaiter *waiter, Rules *rules, ErrorCode code, const char *problem) {
  Recovery *recovery = CONTAINER_OF(waiter, Recovery, waiter);
  recovery->rules = rules;
  if (rules) {
    ct_queue_pool_job(recovery->job.server, &recovery->job, rebuild, check_rebuilding);
  } else {
    ct_write(&recovery->text, problem);
    conclude(recovery, code);
  }
}

static void find_rules(Job *job) {
  Recovery *recovery = (Recovery *)job;
  if (job->status != STORE_OK) {
    conclude(recovery, job->status == STORE_MISSING ? ERROR_NOT_FOUND : ERROR_ELSEWHERE);
  } else if (recovery->stored.is_too_large || recovery->stored.snapshot.failed) {
    recovery->is_outgrown = true;
    conclude(recovery, ERROR_SET_ASIDE);
  } else if (recovery->rules) {
    ct_queue_pool_job(job->server, job, rebuild, check_rebuilding);
  } else {
    recovery->settings = json_loads(recovery->stored.settings, 0, NULL);
    recovery->waiter = (RulesWaiter){.done = take_rules, .is_urgent = true};
    ct_fetch_rules(job->server, recovery->stored.rules_hash, &recovery->waiter);
  }
}

static void read_match(Job *job, Store *store) {
  Recovery *recovery = (Recovery *)job;
  if (recovery->claims && store->claim) {
    job->status = store->claim(store, recovery->id, &recovery->epoch, &recovery->text);
  }
  if (job->status == STORE_OK) {
    job->status = store->read(store, recovery->id, recovery->skips_snapshot, &recovery->stored);
  }
}

static void cancel(Recovery *recovery) {
  ct_write(&recovery->text, ct_stopping.message);
  conclude(recovery, ERROR_UNAVAILABLE);
}

void ct_recover(Server *server, const char *id, const Recovery *plan) {
  Recovery *recovery = ct_new(sizeof *recovery);
  *recovery = *plan;
  snprintf(recovery->id, sizeof recovery->id, "%s", id);
  recovery->epoch = 1;
  recovery->skips_snapshot = plan->wants_journal || (plan->capture && plan->capture->after == 0);
  recovery->text = recovery->stored.tokens = ct_new_buffer();
  ct_buffer_init(&recovery->stored.snapshot, &ct_counted_allocator);
  recovery->stored.budget = server->limits[LIMIT_MEMORY];
  recovery->job.server = server;
  if (!recovery->asker) {
    ct_queue_store_job(server, &recovery->job, read_match, find_rules);
  } else if (++recovery->asker->histories > server->limits[LIMIT_BATCH]) {
    conclude(recovery, ERROR_LIMIT);
  } else if (recovery->asker->is_closed) {
    cancel(recovery);
  } else {
    ct_dlist_append(&server->histories, &recovery->job.node);
    start_histories(server);
  }
}

void ct_cancel_histories(Server *server, const Connection *asker) {
  DList waiting = {0};
  EACH_IN_DLIST(Recovery, recovery, job.node, &server->histories) {
    if (!asker || recovery->asker == asker) {
      ct_dlist_append(&waiting, &recovery->job.node);
    }
  }
  POP_EACH(Recovery, recovery, job.node, &waiting) {
    cancel(recovery);
  }
}

/* Why a match does not replay can name hidden cards, so that goes to the log alone. */
void ct_refuse_recovery(Request *request, const Recovery *recovery) {
  if (recovery->is_outgrown) {
    ct_refuse_for(request, &ct_short_of_memory);
  } else if (recovery->problem.code == ERROR_SET_ASIDE) {
    ct_server_log(request->server, "cannot replay match=%s: %s", recovery->id, recovery->problem.message);
    ct_refuse(request, ERROR_SET_ASIDE, "the match cannot be replayed; the log says why");
  } else if (recovery->problem.code == ERROR_LIMIT) {
    ct_refuse_limit(request, LIMIT_BATCH, "resumptions and journals under way on one connection");
  } else {
    ct_refuse_for(request, &recovery->problem);
  }
}
