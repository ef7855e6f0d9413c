/* A match's turn, on a worker's thread: its requests, then its clock and time limits, and then its bots. */
#include "server/matches/matches.h"

/* A turn starts nothing more after this long, so that its replies leave and other matches get the thread. */
enum { TURN_MILLISECONDS = 5 };

/* The most requests that wait for one seat's throttle, or the spectators'. */
enum { MOST_HELD = 4096 };

void ct_log_in_turn(ServedMatch *served, const char *format, ...) {
  Buffer line = ct_new_buffer();
  va_list arguments;
  va_start(arguments, format);
  ct_write_arguments(&line, format, arguments);
  va_end(arguments);
  APPEND(served->turn.log, line.items);
}

bool ct_is_turn_over(const ServedMatch *served) {
  const Turn *turn = &served->turn;
  return (turn->write && turn->write->change.deletes) || ct_milliseconds() - turn->began_at >= TURN_MILLISECONDS;
}

static int find_seat(const ServedMatch *served, const Request *request) {
  const char *token = ct_text_parameter(request, "token");
  uint8_t digest[DIGEST_SIZE];
  int found = 0;
  if (token) {
    ct_digest(token, strlen(token), digest);
  }
  for (int seat = 1; seat <= served->players && token; seat++) {
    found = ct_same_digest(digest, served->seats[seat].token) ? seat : found;
  }
  return found;
}

/* A seat or a spectator pays for its own requests, so that it can hold up neither the other seats nor the clock. */
static Throttle *throttle_of(const Request *request, ServedMatch *served) {
  bool is_hosts = request->method->flags & FOR_HOST && !ct_parameter(request, "token");
  return is_hosts ? &served->throttle : &served->seats[request->seat].throttle;
}

/* A connection's requests on a match run in order, even if they are for different seats. */
static bool is_throttled(const Request *request, ServedMatch *served) {
  if (served->throttle.is_enforced || throttle_of(request, served)->is_enforced) {
    return true;
  }
  for (DList *at = served->held.previous; at && at != &served->held; at = at->previous) {
    if (CONTAINER_OF(at, Request, node)->outgoing->connection == request->outgoing->connection) {
      return true;
    }
  }
  return false;
}

static void begin_request(Request *request, ServedMatch *served) {
  request->served = served;
  request->is_in_turn = true;
  ct_dlist_append(&served->turn.answered, &request->node);
  served->turn.begun++;
}

static void run_request(Request *request, ServedMatch *served) {
  bool has_token = ct_parameter(request, "token") != NULL;
  Throttle *throttle = throttle_of(request, served);
  begin_request(request, served);
  if (has_token && !request->seat) {
    ct_refuse(request, ERROR_FORBIDDEN, "the token is not that of any seat in this match");
  } else if (served->is_aside && !(request->method->flags & EVEN_ASIDE && !has_token)) {
    ct_refuse_for(request, &ct_is_aside);
  } else if (ct_check_batch_size(request)) {
    Stopwatch started = ct_begin_work(served);
    ct_note_asked(served);
    if (request->seat && request->method->run != ct_match_describe) {
      ct_note_joined(served, request->seat);
    }
    (request->run ? request->run : request->method->run)(request);
    ct_charge(served, throttle, started);
  }
}

/* Clients in the process are answered however long a stop takes. */
static void run_or_hold(Request *request, ServedMatch *served) {
  const Connection *connection = request->outgoing->connection;
  const char *why = NULL;
  request->seat = find_seat(served, request);
  Throttle *throttle = throttle_of(request, served);
  bool waits = !served->turn.is_stopping && is_throttled(request, served);
  if (connection->is_closed && (waits || request->method->flags & ONLY_READS)) {
    why = "the connection has closed";
  } else if (served->turn.is_overdue && !connection->transport->is_trusted) {
    why = ct_stopping.message;
  } else if (waits && throttle != &served->throttle && !connection->transport->is_trusted &&
             throttle->held >= MOST_HELD) {
    why = "too many requests are waiting for this match; try again";
  }
  if (why) {
    begin_request(request, served);
    ct_refuse(request, ERROR_UNAVAILABLE, "%s", why);
  } else if (waits) {
    throttle->held++;
    ct_dlist_append(&served->held, &request->node);
  } else {
    run_request(request, served);
  }
}

bool ct_run_waiting_move(ServedMatch *served, int seat) {
  DList *lists[] = {&served->held, &served->turn.requests};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    EACH_IN_DLIST(Request, request, node, lists[i]) {
      if (request->method->flags & MAKES_MOVE && (request->seat = find_seat(served, request)) == seat) {
        run_request(request, served);
        return true;
      }
    }
  }
  return false;
}

static void run_requests(ServedMatch *served) {
  Turn *turn = &served->turn;
  if (ct_end_throttles(served, turn->is_stopping ? UINT64_MAX : turn->began_at)) {
    for (int seat = 0; seat <= served->players; seat++) {
      served->seats[seat].throttle.held = 0;
    }
    ct_dlist_move_all(&served->held, &turn->requests);
    ct_dlist_move_all(&turn->requests, &served->held);
  }
  POP_EACH(Request, request, node, &turn->requests) {
    run_or_hold(request, served);
    if (ct_dlist_first(&turn->requests) && ct_is_turn_over(served)) {
      break;
    }
  }
}

void ct_work_turn(Job *job, Store *store) {
  ServedMatch *served = CONTAINER_OF(job, ServedMatch, turn.job);
  Turn *turn = &served->turn;
  Desk *desk = job->desk;
  turn->began_at = ct_milliseconds();
  ct_open_account(served);
  for (int viewer = 0; viewer < MAX_VIEWERS; viewer++) {
    desk->views[viewer].revision = 0;
  }
  if (served->game && !served->origin) {
    ct_lend_buffers(served->game->match, &desk->buffers);
  }
  if (served->game && !served->is_scheduled) {
    Stopwatch started = ct_begin_work(served);
    ct_enforce_allowances(served);
    ct_schedule(served);
    ct_charge(served, &served->throttle, started);
  }
  ct_note_connections(served);
  run_requests(served);
  ct_note_connections(served);
  if (served->game) {
    ct_act_unasked(served);
  }
  if (served->game && (turn->cannot_go_on || turn->must_give_way || ct_has_outgrown(served))) {
    ct_set_aside(served);
  }
  if (served->is_outgrown && served->is_awake) {
    served->is_awake = false;
    ct_change(served);
  }
  if (served->game && job->account.refusals && !served->has_logged_refusal) {
    served->has_logged_refusal = true;
    ct_log_in_turn(served, "refused memory match=%s: " OUTGROWN ", which is now %lld bytes", served->id,
                   (long long)ct_memory_share(job->account.budget));
  }
  bool is_heard = turn->begun || ct_dlist_first(&turn->notices);
  if (served->game && (is_heard || turn->is_stopping)) {
    ct_record_ticks(served);
  }
  turn->wakes_at = ct_next_wake(served);
  if (served->game && (!served->origin || job->account.refusals)) {
    ct_return_buffers(served->game->match, &desk->buffers);
  }
  ct_close_account(served);
}
