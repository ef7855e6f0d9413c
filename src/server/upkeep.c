/* What is done each second: evicting idle matches, renewing the lease, and waking the matches that nobody runs. */
#include "server/server.h"

/* A finished match is seldom wanted again, so it leaves sooner than the idle limit says. */
enum { FINISHED_MILLISECONDS = 2000, MOST_EVICTION_TRIES = 256 };

static const Problem EVICTED = {ERROR_UNAVAILABLE, "the match has left memory", NULL, NULL};

static bool is_idle(const Session *session) {
  return session->users == 1 && !session->is_awake && !ct_ring_first(&session->watches) &&
         !ct_ring_first(&session->waiting);
}

bool ct_make_room_for_session(Server *server) {
  for (int tries = 0; server->session_count >= server->limits[LIMIT_MATCHES] && tries < MOST_EVICTION_TRIES; tries++) {
    Session *oldest = HOLDER_OF(ct_ring_first(&server->sessions), Session, place);
    if (is_idle(oldest)) {
      ct_drop_session(oldest, &EVICTED);
    } else {
      ct_touch_session(oldest);
    }
  }
  return server->session_count < server->limits[LIMIT_MATCHES];
}

static void evict(Server *server) {
  uint64_t now = uv_now(server->loop);
  uint64_t patience = (uint64_t)server->limits[LIMIT_IDLE] * 1000;
  EACH_IN_RING(at, &server->sessions) {
    Session *session = HOLDER_OF(at, Session, place);
    uint64_t age = now - session->used_at;
    if ((age >= patience || (session->has_result && age >= FINISHED_MILLISECONDS)) && is_idle(session)) {
      ct_drop_session(session, &EVICTED);
    }
  }
}

/* ---- Waking ---- */

typedef struct {
  Job job;
  Texts ids;
} Roll;

static void list_sleepers(Job *job, Store *store) {
  job->status = store->list_awake(store, &((Roll *)job)->ids);
}

static void wake_sleepers(Job *job) {
  Server *server = job->server;
  Roll *roll = (Roll *)job;
  int64_t room = ct_make_room_for_session(server) ? server->limits[LIMIT_MATCHES] - server->session_count : 0;
  for (uint32_t i = 0; i < roll->ids.count && server->state == SERVER_RUNNING; i++) {
    if (!ct_find_session(server, roll->ids.items[i]) && room-- > 0) {
      ct_open_session(server, roll->ids.items[i]);
    }
  }
  server->has_sleepers |= job->status != STORE_OK || room < 0;
  server->is_waking = false;
  ct_free_texts(&roll->ids);
  free(roll);
}

/* ---- The lease ---- */

typedef struct {
  Job job;
  uint64_t asked_at;
} Renewal;

/* The loop's own clock would not do: it stands still during a turn, however long the process is frozen in that. */
uint64_t ct_lease_clock(void) {
  return uv_hrtime() / 1000000;
}

bool ct_has_lease(const Server *server) {
  return !server->keeper->store->lease || ct_lease_clock() < server->lease_ends;
}

static void drop_all(Server *server) {
  static const Problem lapsed = {ERROR_UNAVAILABLE, "the server has lost touch with its store; try again", NULL, NULL};
  Ring sessions = {0};
  ct_ring_move_all(&sessions, &server->sessions);
  for (Ring *at = ct_ring_first(&sessions); at; at = ct_ring_first(&sessions)) {
    ct_drop_session(HOLDER_OF(at, Session, place), &lapsed);
  }
}

static void renew(Job *job, Store *store) {
  job->status = store->renew(store);
}

static void note_renewal(Job *job) {
  Server *server = job->server;
  bool has_failed = job->status == STORE_FAILED;
  if (has_failed && !server->cannot_renew) {
    ct_server_log(server, "the lease cannot be renewed: %s", job->message);
  } else if (server->cannot_renew && !has_failed) {
    ct_server_log(server, "the lease has been renewed");
  }
  server->cannot_renew = has_failed;
  if (job->status == STORE_ELSEWHERE) {
    ct_server_log(server, "the lease ran out, and other servers may have taken this one's matches");
    server->lease_ends = 0;
    drop_all(server);
  }
  if (!has_failed) {
    server->lease_ends = ((Renewal *)job)->asked_at + server->keeper->store->lease;
  }
  server->is_renewing = false;
  free(job);
}

void ct_keep_up(Server *server) {
  if (server->state != SERVER_RUNNING) {
    return;
  }
  bool is_shared = server->keeper->store->renew != NULL;
  if (!ct_has_lease(server)) {
    drop_all(server);
  }
  if (is_shared && !server->is_renewing) {
    Renewal *renewal = ct_new(sizeof *renewal);
    renewal->asked_at = ct_lease_clock();
    server->is_renewing = true;
    /* Behind the claims of a large takeover, it would come too late, and all that had been taken would be dropped. */
    ct_ask_keeper_first(server, &renewal->job, renew, note_renewal);
  }
  if ((is_shared || server->has_sleepers) && !server->is_waking) {
    server->is_waking = true;
    server->has_sleepers = false;
    ct_ask_keeper(server, ct_new(sizeof(Roll)), list_sleepers, wake_sleepers);
  }
  server->has_new_results = true;
  evict(server);
  ct_forget_unused_rules(server);
}
