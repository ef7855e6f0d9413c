/* Subscriptions: telling viewers what happens, and what they missed. */
#include "base/random.h"
#include "server/server.h"

void ct_end_watch(Watch *watch) {
  ct_ring_remove(&watch->in_session);
  ct_ring_remove(&watch->in_connection);
  free(watch);
}

static Parcel *begin_notice(const Session *session, const Watch *watch, const char *method) {
  Parcel *parcel = ct_begin_notification(watch->connection, method);
  ct_json_text(&parcel->text, "match", session->id);
  ct_json_integer(&parcel->text, "viewer", watch->seat ? watch->seat : CANTRIP_SPECTATOR);
  return parcel;
}

void ct_drop_watchers(Session *session, int seat, const Problem *problem) {
  EACH_IN_RING(at, &session->watches) {
    Watch *watch = HOLDER_OF(at, Watch, in_session);
    if (seat < 0 || watch->seat == seat) {
      Parcel *parcel = begin_notice(session, watch, "match.dropped");
      parcel->error_at = parcel->text.count;
      ct_write_problem(&parcel->text, problem);
      if (seat < 0) {
        ct_send_notification(parcel, false);
      } else {
        ct_notify_when_stored(session, parcel);
      }
      ct_end_watch(watch);
    }
  }
}

void ct_listen_for_watchers(Session *session) {
  Ears *ears = &session->server->ears;
  ears->viewers = 0;
  EACH_IN_RING(at, &session->watches) {
    const Watch *watch = HOLDER_OF(at, Watch, in_session);
    ears->viewers |= (uint32_t)watch->wants_events << watch->seat;
    ct_buffer_cut(&ears->lists[watch->seat], 0);
  }
  ct_listen(session->game, ears);
}

/* Views are long, so this keeps four hashes going at once. */
static uint64_t hash_bytes(const char *bytes, size_t size) {
  enum { LANES = 4 };
  uint64_t lanes[LANES] = {1, 2, 3, 4};
  size_t at = 0;
  for (; at + sizeof lanes <= size; at += sizeof lanes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES; i++) {
      uint64_t word = 0;
      memcpy(&word, bytes + at + i * sizeof word, sizeof word);
      lanes[i] = ct_mix(lanes[i] + word);
    }
  }
  uint64_t hash = ct_hash_next(size, ct_hash_text(bytes + at, size - at));
  for (size_t i = 0; i < LANES; i++) {
    hash = ct_hash_next(hash, lanes[i]);
  }
  return hash;
}

static uint64_t hash_view(Session *session, int seat) {
  const Buffer *view = ct_engine_view(session, seat);
  uint64_t hash =
      ct_hash_next((uint64_t)ct_events_heard(session->game, seat), seat ? session->game->receipts[seat].count : 0);
  return view ? ct_hash_next(hash, hash_bytes(view->items, view->count)) : hash;
}

/* A viewer for whom nothing has changed is told nothing, or it could count another seat's secret answers. */
void ct_tell_watchers(Session *session) {
  EACH_IN_RING(at, &session->watches) {
    Watch *watch = HOLDER_OF(at, Watch, in_session);
    const Buffer *events = &session->server->ears.lists[watch->seat];
    uint64_t hash = watch->wants_view ? hash_view(session, watch->seat) : watch->view_hash;
    if (hash == watch->view_hash && !(watch->wants_events && events->count)) {
      continue;
    }
    watch->view_hash = hash;
    Parcel *parcel = begin_notice(session, watch, "match.update");
    if (watch->wants_events) {
      ct_json_open(&parcel->text, "events", '[');
      ct_write_bytes(&parcel->text, events->items, events->count);
      ct_write_char(&parcel->text, ']');
    }
    if (watch->wants_view) {
      ct_write_view_member(session, watch->seat, &parcel->text);
    }
    ct_notify_when_stored(session, parcel);
  }
}

/* ---- Methods ---- */

/* A request that has subscribed can end only its own subscription, and not one that has replaced it. */
static void unsubscribe(const Request *request) {
  EACH_IN_RING(at, &request->session->watches) {
    Watch *watch = HOLDER_OF(at, Watch, in_session);
    if (watch->connection == request->parcel->connection && watch->seat == request->seat &&
        (!request->watch_serial || request->watch_serial == watch->serial)) {
      ct_end_watch(watch);
    }
  }
}

void ct_match_unsubscribe(Request *request) {
  unsubscribe(request);
  ct_begin_result(request);
  ct_reply(request);
}

static void send_missed_events(Recovery *recovery) {
  Request *request = recovery->user;
  Buffer *events = &recovery->ears->lists[request->seat];
  bool is_too_long = request->parcel->weight + events->count > recovery->ears->most_bytes;
  if (recovery->problem.code || is_too_long) {
    unsubscribe(request);
  }
  ct_leave_session(request);
  if (recovery->problem.code) {
    ct_refuse_recovery(request, recovery);
  } else if (is_too_long) {
    ct_refuse_limit(request, LIMIT_QUEUE, "bytes of missed events; subscribe without 'after', and go by the view");
  } else {
    ct_write_bytes(&request->reply, events->items, events->count);
    ct_write_char(&request->reply, ']');
    ct_reply(request);
  }
  ct_buffer_free(events);
  free(recovery->ears);
}

/* Events are not stored, since a replay gives them again. Those that come meanwhile queue up behind the reply. */
static void replay_missed_events(Request *request, const Change *change) {
  Ears *ears = ct_new(sizeof *ears);
  *ears = (Ears){.viewers = 1U << request->seat,
                 .after = json_integer_value(ct_parameter(request, "after")),
                 .until = request->number,
                 .most_bytes = (size_t)request->server->limits[LIMIT_QUEUE]};
  ears->lists[request->seat] = ct_new_buffer();
  ct_recover(request->server, request->session->id,
             &(Recovery){.ears = ears,
                         .viewer = request->seat,
                         .done = send_missed_events,
                         .user = request,
                         .asker = request->parcel->connection});
}

static void subscribe(Request *request) {
  Connection *connection = request->parcel->connection;
  Watch *watch = ct_new(sizeof *watch);
  request->watch_serial = ++connection->subscriptions;
  *watch = (Watch){.connection = connection,
                   .serial = request->watch_serial,
                   .seat = request->seat,
                   .wants_events = !json_is_false(ct_parameter(request, "events")),
                   .wants_view = !json_is_false(ct_parameter(request, "view")),
                   .view_hash = hash_view(request->session, request->seat)};
  ct_ring_append(&request->session->watches, &watch->in_session);
  ct_ring_append(&connection->watches, &watch->in_connection);
}

void ct_match_subscribe(Request *request) {
  const json_t *after = ct_parameter(request, "after");
  int64_t heard = ct_events_heard(request->session->game, request->seat);
  if (json_integer_value(after) > heard) {
    ct_refuse(request, ERROR_PARAMETERS, "'after' is past this viewer's last event, which is %lld", (long long)heard);
    return;
  }
  unsubscribe(request);
  if (!request->parcel->connection->is_closed) {
    subscribe(request);
  }
  Buffer *out = ct_begin_result(request);
  ct_write_view_member(request->session, request->seat, out);
  ct_json_open(out, "events", '[');
  if (after && json_integer_value(after) < heard) {
    request->number = heard;
    ct_when_stored(request, replay_missed_events);
  } else {
    ct_write_char(out, ']');
    ct_reply(request);
  }
}
