/* What is done each second: evicting idle matches, renewing the lease, and waking the matches that nobody runs. */
#include "server/matches/matches.h"

/* A finished match is seldom wanted again, so it leaves sooner than the idle limit says. So does one that lacked
 * memory, since there may be enough by the next request. */
enum { FINISHED_MILLISECONDS = 2000, MOST_EVICTION_TRIES = 256 };

static const Problem EVICTED = {ERROR_UNAVAILABLE, "the match has left memory", NULL, NULL};

static bool is_idle(const ServedMatch *served) {
  return served->users == 1 && served->state == SERVED_LIVE && !served->is_awake && !ct_dlist_first(&served->watches) &&
         !ct_dlist_first(&served->waiting) && !ct_dlist_first(&served->held) && !served->ready.next;
}

bool ct_make_room_for_match(Server *server) {
  for (int tries = 0; server->match_count >= server->limits[LIMIT_MATCHES] && tries < MOST_EVICTION_TRIES; tries++) {
    ServedMatch *oldest = CONTAINER_OF(ct_dlist_first(&server->matches), ServedMatch, node);
    if (is_idle(oldest)) {
      ct_drop_served(oldest, &EVICTED);
    } else {
      ct_touch_served(oldest);
    }
  }
  return server->match_count < server->limits[LIMIT_MATCHES] && ct_relieve_memory(server);
}

void ct_refuse_for_room(Request *request) {
  if (ct_relieve_memory(request->server)) {
    ct_refuse_limit(request, LIMIT_MATCHES, "matches in use at once");
  } else {
    request->server->counters[COUNT_REFUSALS]++;
    ct_refuse_for(request, &(Problem){ERROR_LIMIT, "the server is short of memory", "limit", "memory"});
  }
}

int64_t ct_evict_idle(Server *server, int64_t bytes) {
  int64_t freed = 0;
  EACH_IN_DLIST(ServedMatch, served, node, &server->matches) {
    if (freed < bytes && is_idle(served)) {
      freed += served->bytes + SERVED_BYTES;
      ct_drop_served(served, &EVICTED);
    }
  }
  return freed;
}

static void evict(Server *server) {
  uint64_t now = uv_now(server->loop);
  uint64_t patience = (uint64_t)server->limits[LIMIT_IDLE] * 1000;
  EACH_IN_DLIST(ServedMatch, served, node, &server->matches) {
    uint64_t age = now - served->used_at;
    if (is_idle(served) &&
        (age >= patience || ((served->has_result || served->is_outgrown) && age >= FINISHED_MILLISECONDS))) {
      ct_drop_served(served, &EVICTED);
    }
  }
}

/* ---- Waking ---- */

typedef struct {
  Job job;
  Texts ids;
} AwakeList;

static void list_awake(Job *job, Store *store) {
  job->status = store->list_awake(store, &((AwakeList *)job)->ids);
}

static void load_awake(Job *job) {
  Server *server = job->server;
  AwakeList *awake = (AwakeList *)job;
  int64_t room = ct_make_room_for_match(server) ? server->limits[LIMIT_MATCHES] - server->match_count : 0;
  for (uint32_t i = 0; i < awake->ids.count && server->state == SERVER_RUNNING; i++) {
    if (!ct_find_served(server, awake->ids.items[i]) && room-- > 0) {
      ct_open_served(server, awake->ids.items[i], false);
    }
  }
  server->needs_waking |= job->status != STORE_OK || room < 0;
  server->is_waking = false;
  ct_free_texts(&awake->ids);
  free(awake);
}

/* ---- The lease ---- */

typedef struct {
  Job job;
  uint64_t asked_at;
} Renewal;

/* The loop's own clock would not do: it stands still during a turn, even if the process is frozen for long. */
bool ct_has_lease(const Server *server) {
  return !server->store->lease || ct_milliseconds() < server->lease_ends;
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
    ct_drop_all_served(server, &ct_lease_lost);
  }
  if (!has_failed) {
    server->lease_ends = ((Renewal *)job)->asked_at + server->store->lease;
  }
  server->is_renewing = false;
  free(job);
}

void ct_run_upkeep(Server *server) {
  if (server->state != SERVER_RUNNING) {
    return;
  }
  bool is_shared = server->store->renew != NULL;
  if (!ct_has_lease(server)) {
    ct_drop_all_served(server, &ct_lease_lost);
  }
  if (is_shared && !server->is_renewing) {
    Renewal *renewal = ct_new(sizeof *renewal);
    renewal->asked_at = ct_milliseconds();
    server->is_renewing = true;
    /* Queued behind the claims of a large takeover, the renewal would come too late, and the matches would be lost. */
    ct_queue_urgent_store_job(server, &renewal->job, renew, note_renewal);
  }
  if ((is_shared || server->needs_waking) && !server->is_waking) {
    server->is_waking = true;
    server->needs_waking = false;
    ct_queue_store_job(server, ct_new(sizeof(AwakeList)), list_awake, load_awake);
  }
  server->has_new_results = true;
  server->relieved_at = 0;
  evict(server);
  ct_tend_packs(server);
}
