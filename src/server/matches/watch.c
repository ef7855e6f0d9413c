/* Subscriptions: telling viewers what happens, and what they missed. */
#include "base/random.h"
#include "server/matches/matches.h"

void ct_end_watch(Watch *watch) {
  if (watch->renderer) {
    watch->renderer->close(watch->renderer_state);
  }
  ct_dlist_remove(&watch->in_match);
  ct_dlist_remove(&watch->in_connection);
  free(watch);
}

static Outgoing *begin_notice(const ServedMatch *served, const Watch *watch, const char *method) {
  Outgoing *outgoing = ct_begin_notification(watch->connection, method);
  ct_json_text(&outgoing->text, "match", served->id);
  ct_json_integer(&outgoing->text, "viewer", watch->seat ? watch->seat : CANTRIP_SPECTATOR);
  return outgoing;
}

void ct_drop_watchers(ServedMatch *served, int seat, const Problem *problem) {
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    if (seat < 0 || watch->seat == seat) {
      Outgoing *outgoing = begin_notice(served, watch, "match.dropped");
      outgoing->error_at = outgoing->text.count;
      ct_write_problem(&outgoing->text, problem);
      if (seat < 0) {
        ct_send_notification(outgoing, false);
      } else {
        ct_notify_when_stored(served, outgoing);
      }
      ct_end_watch(watch);
    }
  }
}

void ct_capture_for_watchers(ServedMatch *served) {
  EventCapture *capture = &served->server->capture;
  capture->viewers = 0;
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    capture->viewers |= (uint32_t)watch->wants_events << watch->seat;
    ct_buffer_cut(&capture->lists[watch->seat], 0);
  }
  ct_capture_events(served->game, capture);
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

static uint64_t hash_view(ServedMatch *served, int seat) {
  const Buffer *view = ct_engine_view(served, seat);
  uint64_t hash =
      ct_hash_next((uint64_t)ct_events_heard(served->game, seat), seat ? served->game->receipts[seat].count : 0);
  hash = ct_hash_next(hash, ct_undos_on_offer(served->game, seat));
  return view ? ct_hash_next(hash, hash_bytes(view->items, view->count)) : hash;
}

static void write_events(Buffer *out, const Buffer *events) {
  ct_json_open(out, "events", '[');
  ct_write_bytes(out, events->items, events->count);
  ct_write_char(out, ']');
}

static void render(ServedMatch *served, const Watch *watch, const Buffer *events, Buffer *out) {
  Buffer view = ct_new_buffer();
  ct_write_char(&view, '{');
  bool has_view = ct_write_served_view(served, watch->seat, &view);
  ct_write_char(&view, '}');
  ct_json_integer(out, "seq", ct_events_heard(served->game, watch->seat));
  watch->renderer->write(watch->renderer_state, has_view ? view.items : NULL, events, out);
  ct_buffer_free(&view);
}

/* All who watch from one seat get one rendering, so that a crowd of spectators costs little more than one. */
static void write_update(ServedMatch *served, const Watch *watch, const Buffer *events, Buffer *rendered, Buffer *out) {
  if (watch->renderer) {
    if (!rendered->items) {
      *rendered = ct_new_buffer();
      render(served, watch, events, rendered);
    }
    ct_json_next(out);
    ct_write_bytes(out, rendered->items, rendered->count);
    return;
  }
  if (watch->wants_events) {
    write_events(out, events);
  }
  if (watch->wants_view) {
    ct_write_view_member(served, watch->seat, out);
  }
}

/* A viewer for whom nothing has changed gets no update. Otherwise it could count another seat's secret answers. */
void ct_tell_watchers(ServedMatch *served) {
  Buffer rendered[MAX_VIEWERS] = {0};
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    const Buffer *events = &served->server->capture.lists[watch->seat];
    uint64_t hash = watch->wants_view ? hash_view(served, watch->seat) : watch->view_hash;
    if (hash == watch->view_hash && !(watch->wants_events && events->count)) {
      continue;
    }
    watch->view_hash = hash;
    Outgoing *outgoing = begin_notice(served, watch, "match.update");
    write_update(served, watch, events, &rendered[watch->seat], &outgoing->text);
    ct_notify_when_stored(served, outgoing);
  }
  for (int seat = 0; seat <= served->players; seat++) {
    free(rendered[seat].items);
  }
}

/* ---- Methods ---- */

/* A request that has subscribed can end only its own subscription, and not one that has replaced it. */
static void unsubscribe(const Request *request) {
  EACH_IN_DLIST(Watch, watch, in_match, &request->served->watches) {
    if (watch->connection == request->outgoing->connection && watch->seat == request->seat &&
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

/* The subscription may have ended by now, so this has a state of its own. */
static void render_missed_events(Request *request, const Recovery *recovery, const Buffer *events) {
  void *state = request->renderer->open(request->server, recovery->rules->pack, recovery->rules->hash);
  const char *view = NULL;
  cantrip_status status =
      cantrip_match_view(recovery->game->match, request->seat ? request->seat : CANTRIP_SPECTATOR, &view);
  ct_json_open(&request->reply, "missed", '{');
  request->renderer->write(state, status == CANTRIP_OK ? view : NULL, events, &request->reply);
  ct_write_char(&request->reply, '}');
  request->renderer->close(state);
}

static void send_missed_events(Recovery *recovery) {
  Request *request = recovery->user;
  Buffer *events = &recovery->capture->lists[request->seat];
  bool is_too_long = request->outgoing->weight + events->count > recovery->capture->most_bytes;
  if (recovery->problem.code || is_too_long) {
    unsubscribe(request);
  }
  ct_detach_request(request);
  if (recovery->problem.code) {
    ct_refuse_recovery(request, recovery);
  } else if (is_too_long) {
    ct_refuse_limit(request, LIMIT_QUEUE, "bytes of missed events; subscribe without 'after', and go by the view");
  } else if (request->renderer) {
    render_missed_events(request, recovery, events);
    ct_reply(request);
  } else {
    write_events(&request->reply, events);
    ct_reply(request);
  }
  ct_buffer_free(events);
  free(recovery->capture);
}

/* Events are not stored, since a replay gives them again. Those that come meanwhile queue up behind the reply. */
static void replay_missed_events(Request *request, const Change *change) {
  EventCapture *capture = ct_new(sizeof *capture);
  *capture = (EventCapture){.viewers = 1U << request->seat,
                            .after = json_integer_value(ct_parameter(request, "after")),
                            .until = request->last_missed,
                            .most_bytes = (size_t)request->server->limits[LIMIT_QUEUE]};
  capture->lists[request->seat] = ct_new_buffer();
  ct_recover(request->server, request->served->id,
             &(Recovery){.capture = capture,
                         .viewer = request->seat,
                         .done = send_missed_events,
                         .user = request,
                         .asker = request->outgoing->connection});
}

static Watch *subscribe(Request *request) {
  Connection *connection = request->outgoing->connection;
  Watch *watch = ct_new(sizeof *watch);
  request->watch_serial = ++connection->subscriptions;
  *watch = (Watch){.connection = connection,
                   .serial = request->watch_serial,
                   .seat = request->seat,
                   .wants_events = !json_is_false(ct_parameter(request, "events")),
                   .wants_view = !json_is_false(ct_parameter(request, "view")),
                   .view_hash = hash_view(request->served, request->seat)};
  ct_dlist_append(&request->served->watches, &watch->in_match);
  ct_dlist_append(&connection->watches, &watch->in_connection);
  return watch;
}

static void start_rendering(const Request *request, Watch *watch, Buffer *out) {
  ServedMatch *served = request->served;
  watch->renderer = request->renderer;
  watch->renderer_state = watch->renderer->open(request->server, served->rules->pack, served->rules->hash);
  ct_json_text(out, "pack", served->pack_name);
  ct_json_bool(out, "share_journal", served->shares_journal);
  render(served, watch, NULL, out);
}

void ct_match_subscribe(Request *request) {
  const json_t *after = ct_parameter(request, "after");
  int64_t heard = ct_events_heard(request->served->game, request->seat);
  if (json_integer_value(after) > heard) {
    ct_refuse(request, ERROR_PARAMETERS, "'after' is past this viewer's last event, which is %lld", (long long)heard);
    return;
  }
  unsubscribe(request);
  Watch *watch = request->outgoing->connection->is_closed ? NULL : subscribe(request);
  Buffer *out = ct_begin_result(request);
  if (watch && request->renderer) {
    start_rendering(request, watch, out);
  } else {
    ct_write_view_member(request->served, request->seat, out);
  }
  if (after && json_integer_value(after) < heard) {
    request->last_missed = heard;
    ct_when_stored(request, replay_missed_events);
  } else {
    write_events(out, &(Buffer){.items = ""});
    ct_reply(request);
  }
}

/* A real-time match has too long a history to fetch for one who has heard none of it. */
void ct_subscribe_through(Request *request, const Renderer *renderer) {
  if (request->served->rules->pack->tick_rate && !json_integer_value(ct_parameter(request, "after"))) {
    json_object_del(request->parameters, "after");
  }
  request->renderer = renderer;
  ct_match_subscribe(request);
}
