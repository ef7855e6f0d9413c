/* Subscriptions: telling viewers what happens, and what they missed. */
#include "base/random.h"
#include "server/matches/matches.h"

/* ---- Ending ---- */

static void free_watch(Watch *watch) {
  if (watch->renderer) {
    watch->renderer->close(watch->renderer_state);
  }
  ct_release_last_sent(watch->last_sent);
  ct_dlist_remove(&watch->in_match);
  ct_dlist_remove(&watch->in_connection);
  free(watch);
}

void ct_cut_watch(Watch *watch) {
  if ((watch->served->shows_presence || watch->served->waits_for_seats) && watch->seat) {
    ct_wake_served(watch->served);
  }
  if (watch->served->is_lent) {
    ct_dlist_remove(&watch->in_connection);
    watch->is_cut = watch->served->has_cut_watches = true;
  } else {
    free_watch(watch);
  }
}

void ct_free_ended_watches(ServedMatch *served) {
  POP_EACH(Watch, watch, in_match, &served->ended_watches) {
    free_watch(watch);
  }
  if (served->has_cut_watches) {
    EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
      if (watch->is_cut) {
        free_watch(watch);
      }
    }
  }
  served->has_cut_watches = false;
}

static Buffer open_notice(const Watch *watch, const char *method) {
  Buffer text = ct_open_notification(method);
  ct_json_text(&text, "match", watch->served->id);
  ct_json_integer(&text, "viewer", watch->seat ? watch->seat : CANTRIP_SPECTATOR);
  return text;
}

static Notice *begin_notice(ServedMatch *served, Watch *watch, const char *method) {
  Notice *notice = ct_new(sizeof *notice);
  *notice = (Notice){.watch = watch, .text = open_notice(watch, method), .after = served->turn.begun};
  ct_dlist_append(&served->turn.notices, &notice->node);
  return notice;
}

static void drop_watch(ServedMatch *served, Watch *watch, const Problem *problem) {
  Notice *notice = begin_notice(served, watch, "match.dropped");
  notice->error_at = notice->text.count;
  ct_write_problem(&notice->text, problem);
  ct_dlist_append(&served->ended_watches, &watch->in_match);
}

void ct_drop_watchers(ServedMatch *served, int seat, const Problem *problem) {
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    if (watch->seat == seat) {
      drop_watch(served, watch, problem);
    }
  }
}

void ct_drop_all_watchers(ServedMatch *served, const Problem *problem) {
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    Buffer text = open_notice(watch, "match.dropped");
    ct_write_problem(&text, problem);
    ct_send_notification(ct_reserve_notification(watch->connection, &text, NULL), false);
    free_watch(watch);
  }
}

/* ---- Updates ---- */

void ct_capture_for_watchers(ServedMatch *served) {
  EventCapture *capture = &served->turn.job.desk->capture;
  capture->viewers = 0;
  capture->most_bytes = SMALL_BYTES + (size_t)ct_memory_share(served->turn.job.account.budget) / (served->players + 1);
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    capture->viewers |= (uint32_t)watch->wants_events << watch->seat;
    ct_buffer_cut(&capture->lists[watch->seat], 0);
  }
  ct_capture_events(served->game, capture);
}

/* Views are long, so this keeps four light hashes going at once, and mixes them well only at the end. */
static uint64_t hash_bytes(const char *bytes, size_t size) {
  enum { LANES = 4 };
  uint64_t lanes[LANES] = {1, 2, 3, 4};
  size_t at = 0;
  for (; at + sizeof lanes <= size; at += sizeof lanes) {
#pragma GCC unroll 4
    for (size_t i = 0; i < LANES; i++) {
      uint64_t word = 0;
      memcpy(&word, bytes + at + i * sizeof word, sizeof word);
      uint64_t product = (lanes[i] + word) * 0x9E3779B97F4A7C15U;
      lanes[i] = product ^ product >> 29;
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
  hash = ct_hash_next(hash, ct_attendance_of(served, seat));
  return view ? ct_hash_next(hash, hash_bytes(view->items, view->count)) : hash;
}

/* A viewer for whom nothing has changed gets no update. Otherwise it could count another seat's secret answers. */
void ct_tell_watchers(ServedMatch *served) {
  Draft *plain[MAX_VIEWERS] = {0};
  Draft *rendered[MAX_VIEWERS] = {0};
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    const Buffer *events = &served->turn.job.desk->capture.lists[watch->seat];
    uint64_t hash = watch->wants_view ? hash_view(served, watch->seat) : watch->view_hash;
    if (hash == watch->view_hash && !(watch->wants_events && events->count)) {
      continue;
    }
    watch->view_hash = hash;
    if ((watch->wants_events && events->count > served->turn.job.desk->capture.most_bytes) ||
        !ct_may_hold(served->server, served->turn.notice_bytes[watch->seat] * (size_t)(served->players + 1))) {
      drop_watch(served, watch, &ct_short_of_memory);
      continue;
    }
    Buffer *text = &begin_notice(served, watch, "match.update")->text;
    ct_write_update(watch, events, watch->renderer ? &rendered[watch->seat] : &plain[watch->seat], text);
    served->turn.notice_bytes[watch->seat] += text->count;
  }
  for (int seat = 0; seat <= served->players; seat++) {
    ct_free_draft(plain[seat]);
    ct_free_draft(rendered[seat]);
  }
}

/* ---- Methods ---- */

static void unsubscribe(const Request *request) {
  EACH_IN_DLIST(Watch, watch, in_match, &request->served->watches) {
    if (watch->connection == request->outgoing->connection && watch->seat == request->seat) {
      ct_dlist_append(&request->served->ended_watches, &watch->in_match);
    }
  }
}

void ct_match_unsubscribe(Request *request) {
  unsubscribe(request);
  ct_begin_result(request);
  ct_reply(request);
}

/* Ends the subscription that the request made, unless another has replaced it. This is on the loop. */
static void give_up_subscription(const Request *request) {
  EACH_IN_DLIST(Watch, watch, in_connection, &request->outgoing->connection->watches) {
    if (watch->served == request->served && watch->serial == request->watch_serial) {
      ct_cut_watch(watch);
    }
  }
}

typedef struct {
  Job job;
  Request *request;
  Game *game;
  Buffer events;
} Rendering;

/* The subscription may have ended by now, so this has a state of its own. */
static void render_missed_events(Job *job, Store *store) {
  Rendering *rendering = (Rendering *)job;
  Request *request = rendering->request;
  void *state = request->renderer->open(request->served->rules);
  const char *view = NULL;
  cantrip_status status =
      cantrip_match_view(rendering->game->match, request->seat ? request->seat : CANTRIP_SPECTATOR, &view);
  ct_json_open(&request->reply, "missed", '{');
  request->renderer->write(state, status == CANTRIP_OK ? view : "null", &rendering->events, &request->reply, NULL);
  ct_write_char(&request->reply, '}');
  request->renderer->close(state);
  ct_free_game(rendering->game);
  ct_buffer_free(&rendering->events);
}

static void send_rendering(Job *job) {
  ct_reply(((Rendering *)job)->request);
  free(job);
}

static void send_missed_events(Recovery *recovery) {
  Request *request = recovery->user;
  Buffer *events = &recovery->capture->lists[request->seat];
  bool is_too_long = request->outgoing->weight + events->count > recovery->capture->most_bytes;
  if (recovery->problem.code || is_too_long) {
    give_up_subscription(request);
  }
  if (recovery->problem.code) {
    ct_refuse_recovery(request, recovery);
  } else if (is_too_long) {
    ct_refuse_limit(request, LIMIT_QUEUE, "bytes of missed events; subscribe without 'after', and go by the view");
  } else if (request->renderer) {
    Rendering *rendering = ct_new(sizeof *rendering);
    *rendering = (Rendering){.request = request, .game = recovery->game, .events = *events};
    recovery->game = NULL;
    *events = ct_new_buffer();
    ct_queue_pool_job(request->server, &rendering->job, render_missed_events, send_rendering);
  } else {
    ct_write_events(&request->reply, events);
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
  Watch *watch = request->watch = ct_new(sizeof *watch);
  request->watch_serial = ++request->served->subscriptions;
  *watch = (Watch){.connection = connection,
                   .served = request->served,
                   .serial = request->watch_serial,
                   .seat = request->seat,
                   .wants_events = !json_is_false(ct_parameter(request, "events")),
                   .wants_view = !json_is_false(ct_parameter(request, "view")),
                   .view_hash = hash_view(request->served, request->seat)};
  if (watch->wants_view && json_is_true(ct_parameter(request, "changes"))) {
    watch->last_sent = ct_share_last_sent(request);
  }
  ct_dlist_append(&request->served->watches, &watch->in_match);
  return watch;
}

static void start_rendering(const Request *request, Watch *watch, Buffer *out) {
  ServedMatch *served = request->served;
  watch->renderer = request->renderer;
  watch->renderer_state = watch->renderer->open(served->rules);
  ct_json_text(out, "pack", served->pack_name);
  ct_json_bool(out, "share_journal", served->shares_journal);
  ct_write_first_rendering(watch, out);
}

void ct_match_subscribe(Request *request) {
  const json_t *after = ct_parameter(request, "after");
  int64_t heard = ct_events_heard(request->served->game, request->seat);
  if (json_integer_value(after) > heard) {
    ct_refuse(request, ERROR_PARAMETERS, "'after' is past this viewer's last event, which is %lld", (long long)heard);
    return;
  }
  if (!ct_engine_view(request->served, request->seat) && request->served->turn.job.account.refusals) {
    ct_refuse_for(request, &ct_short_of_memory);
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
    ct_write_events(out, &(Buffer){.items = ""});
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
