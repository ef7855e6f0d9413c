/* Lends a match to a worker for a turn, and on its return passes on what the turn wrote, answered and announced. All
 * this is on the loop. work.c has the turn itself. */
#include "server/matches/matches.h"

void ct_wake_served(ServedMatch *served) {
  if (served->is_lent) {
    served->is_wanted = true;
  } else if (!served->ready.next && served->state == SERVED_LIVE) {
    ct_dlist_append(&served->server->ready, &served->ready);
    ct_work_soon(served->server);
  }
}

void ct_wait_for_turn(Request *request, ServedMatch *served) {
  request->outgoing->connection->queued += !request->is_queued;
  request->is_queued = true;
  ct_dlist_append(&served->waiting, &request->node);
  if (!served->was_outgrown) {
    ct_touch_served(served);
  }
  ct_wake_served(served);
}

static void wake(uv_timer_t *timer) {
  ServedMatch *served = CONTAINER_OF(timer, ServedMatch, timer);
  served->server->woke_at = uv_now(served->server->loop);
  ct_wake_served(served);
}

static void set_timer(ServedMatch *served, uint64_t due) {
  uint64_t now = uv_now(served->server->loop);
  if (due == UINT64_MAX) {
    uv_timer_stop(&served->timer);
  } else if (due != served->wakes_at || !uv_is_active((uv_handle_t *)&served->timer)) {
    uv_timer_start(&served->timer, wake, due > now ? due - now : 0, 0);
  }
  served->wakes_at = due;
}

/* ---- What comes back ---- */

/* The place of the connection's first request on the match that had not begun when the notification was written. */
static Outgoing *find_later_reply(ServedMatch *served, const Connection *connection) {
  DList *lists[] = {&served->turn.answered, &served->held, &served->waiting};
  Outgoing *first = NULL;
  for (size_t i = 0; i < COUNT_OF(lists) && connection->queued; i++) {
    EACH_IN_DLIST(Request, request, node, lists[i]) {
      if (request->outgoing->connection == connection && !request->outgoing->has_begun) {
        first = first && first->serial < request->outgoing->serial ? first : request->outgoing;
        break;
      }
    }
  }
  return first;
}

/* Passes on the notifications that were written before more than so many requests had begun. */
static void pass_on_notices(ServedMatch *served, uint32_t begun) {
  for (Notice *notice;
       (notice = ITEM_AT(ct_dlist_first(&served->turn.notices), Notice, node)) && notice->after <= begun;) {
    ct_dlist_remove(&notice->node);
    if (notice->watch->in_connection.next) {
      Connection *connection = notice->watch->connection;
      Outgoing *outgoing = ct_reserve_notification(connection, &notice->text, find_later_reply(served, connection));
      outgoing->error_at = notice->error_at;
      ct_notify_when_stored(served, outgoing);
    }
    ct_buffer_free(&notice->text);
    free(notice);
  }
}

static void pass_on_answers(ServedMatch *served) {
  uint32_t begun = 0;
  pass_on_notices(served, begun);
  POP_EACH(Request, request, node, &served->turn.answered) {
    Connection *connection = request->outgoing->connection;
    request->is_in_turn = false;
    served->users++;
    request->outgoing->has_begun = true;
    ct_weigh_reply(request);
    if (request->watch && connection->is_closed) {
      ct_cut_watch(request->watch);
    } else if (request->watch) {
      ct_dlist_append(&connection->watches, &request->watch->in_connection);
    }
    ct_answer_when_stored(served, request);
    pass_on_notices(served, ++begun);
  }
}

static void return_from_turn(Job *job) {
  static const Problem unmade = {ERROR_NOT_FOUND, "there is no such match", NULL, NULL};
  ServedMatch *served = CONTAINER_OF(job, ServedMatch, turn.job);
  Turn *turn = &served->turn;
  for (uint32_t i = 0; i < turn->log.count; i++) {
    ct_server_log(served->server, "%s", turn->log.items[i]);
  }
  ct_free_texts(&turn->log);
  ct_dlist_move_all(&turn->requests, &served->waiting);
  ct_dlist_move_all(&served->waiting, &turn->requests);
  ct_accept_write(served);
  pass_on_answers(served);
  ct_start_searches(served);
  ct_end_creating(served);
  served->is_lent = false;
  served->weight = served->bytes;
  served->was_outgrown = served->is_outgrown;
  ct_free_ended_watches(served);
  if (served->state == SERVED_GONE) {
    ct_finish_dropping(served);
  } else if (!served->game && !served->is_aside) {
    ct_drop_served(served, &unmade);
  } else {
    set_timer(served, turn->wakes_at);
    if (served->is_wanted || turn->has_more || ct_dlist_first(&served->waiting)) {
      ct_wake_served(served);
    }
  }
  ct_release_served(served);
  ct_relieve_memory(job->server);
}

/* ---- Lending ---- */

static void lend(ServedMatch *served) {
  Server *server = served->server;
  Turn *turn = &served->turn;
  *turn = (Turn){.heard_until = server->heard_until,
                 .unsent = ct_count_unsent(served),
                 .is_stopping = server->state != SERVER_RUNNING,
                 .is_overdue = server->state != SERVER_RUNNING && uv_now(server->loop) >= server->drains_until,
                 .must_give_way = served->must_give_way,
                 .is_crowded = server->match_count >= server->limits[LIMIT_MATCHES] / 10 * 9};
  ct_dlist_move_all(&turn->requests, &served->waiting);
  ct_dlist_move_all(&turn->picks, &served->picks);
  served->is_lent = true;
  served->is_wanted = false;
  served->users++;
  bool is_heavy = served->heavy_until > uv_now(server->loop);
  ct_gather_job(server, is_heavy ? CREW_HEAVY : CREW_TURNS, &turn->job, ct_work_turn, return_from_turn);
  turn->job.group = is_heavy ? NULL : served->rules;
}

void ct_lend_matches(Server *server) {
  POP_EACH(ServedMatch, served, ready, &server->ready) {
    if (!ct_has_lease(server)) {
      ct_drop_served(served, &ct_lease_lost);
    } else {
      lend(served);
    }
  }
}
