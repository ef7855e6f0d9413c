/* The matches that are in memory: finding, loading and dropping them. */
#include "base/random.h"
#include "server/matches/matches.h"

static DList *bucket_of(Server *server, const char *id) {
  return &server->buckets[ct_mix(ct_hash_text(id, strlen(id))) % BUCKET_COUNT];
}

ServedMatch *ct_find_served(Server *server, const char *id) {
  DList *list = bucket_of(server, id);
  EACH_IN_DLIST(ServedMatch, served, bucket, list) {
    if (ct_same(served->id, id)) {
      return served;
    }
  }
  return NULL;
}

void ct_touch_served(ServedMatch *served) {
  served->used_at = uv_now(served->server->loop);
  ct_dlist_append(&served->server->matches, &served->node);
}

ServedMatch *ct_new_served(Server *server, const char *id) {
  ServedMatch *served = ct_new(sizeof *served);
  *served = (ServedMatch){.server = server, .state = SERVED_LOADING, .users = 1, .epoch = 1, .revision = 1};
  snprintf(served->id, sizeof served->id, "%s", id);
  uv_timer_init(server->loop, &served->timer);
  server->handles++;
  ct_count_memory(SERVED_BYTES);
  ct_dlist_append(bucket_of(server, id), &served->bucket);
  ct_touch_served(served);
  return served;
}

static void free_served(uv_handle_t *timer) {
  ServedMatch *served = CONTAINER_OF(timer, ServedMatch, timer);
  served->server->handles--;
  ct_count_memory(-SERVED_BYTES);
  ct_free_searches(&served->picks);
  ct_free_game(served->game);
  ct_release_rules(served->rules);
  for (int seat = 1; seat <= served->players; seat++) {
    free(served->seats[seat].bot);
  }
  free(served->seats);
  free(served->pack_name);
  free(served);
}

void ct_release_served(ServedMatch *served) {
  if (--served->users == 0) {
    uv_close((uv_handle_t *)&served->timer, free_served);
  }
}

void ct_make_live(ServedMatch *served, Rules *rules) {
  served->state = SERVED_LIVE;
  served->rules = rules;
  served->server->match_count++;
}

void ct_fill_served(ServedMatch *served, const json_t *settings, Game *game, int players) {
  const char *clock = json_string_value(json_object_get(settings, "clock"));
  const char *pack_name = json_string_value(json_object_get(settings, "pack"));
  served->is_aside = !game;
  served->game = game;
  served->pack_name = ct_duplicate(pack_name ? pack_name : "");
  served->players = players;
  served->seats = ct_new((size_t)(served->players + 1) * sizeof(Seat));
  for (int seat = 1; seat <= served->players; seat++) {
    served->seats[seat].bot =
        ct_duplicate(json_string_value(json_array_get(json_object_get(settings, "bots"), (size_t)seat - 1)));
  }
  served->time_limit = (uint64_t)json_integer_value(json_object_get(settings, "time_limit"));
  served->shares_journal = json_is_true(json_object_get(settings, "share_journal"));
  served->waits_for_seats = json_is_true(json_object_get(settings, "wait"));
  served->allows_pause = json_is_true(json_object_get(settings, "pause"));
  const json_t *presence = json_object_get(settings, "presence");
  served->shows_presence = presence ? json_is_true(presence) : served->waits_for_seats;
  served->has_clock = game && served->rules->pack->tick_rate && !(clock && ct_same(clock, "host"));
  served->asked_at = ct_milliseconds();
}

/* ---- Dropping ---- */

typedef struct {
  Job job;
  char id[NAME_DIGITS + 1];
  int64_t epoch;
} ReleaseJob;

static void give_up_match(Job *job, Store *store) {
  store->release(store, ((ReleaseJob *)job)->id, ((ReleaseJob *)job)->epoch);
}

static void free_job(Job *job) {
  free(job);
}

/* The requests that were waiting start again, and load the match afresh. */
static void send_away(ServedMatch *served, const Problem *problem) {
  DList waiting = {0};
  ct_end_creating(served);
  ct_drop_all_watchers(served, problem);
  ct_dlist_move_all(&waiting, &served->held);
  ct_dlist_move_all(&waiting, &served->waiting);
  POP_EACH(Request, request, node, &waiting) {
    if (served->fate || request->run) {
      ct_refuse_for(request, problem);
    } else {
      ct_resume_request(request);
    }
  }
}

/* Later requests may have reached a new copy of the match by now, so those that are left here are refused. */
void ct_finish_dropping(ServedMatch *served) {
  send_away(served, served->fate);
  free(served->fate);
  served->fate = NULL;
}

static Problem *copy_problem(const Problem *problem) {
  size_t size = strlen(problem->message) + 1;
  Problem *copy = ct_new(sizeof *copy + size);
  *copy = (Problem){.code = problem->code, .message = memcpy(copy + 1, problem->message, size)};
  return copy;
}

void ct_drop_served(ServedMatch *served, const Problem *problem) {
  Server *server = served->server;
  if (served->state == SERVED_GONE) {
    return;
  }
  server->match_count -= served->state != SERVED_LOADING;
  served->state = SERVED_GONE;
  ct_dlist_remove(&served->node);
  ct_dlist_remove(&served->bucket);
  ct_dlist_remove(&served->ready);
  uv_timer_stop(&served->timer);
  ct_abandon_write(served, problem);
  if (server->store->release && server->state == SERVER_RUNNING && served->length) {
    ReleaseJob *release = ct_new(sizeof *release);
    memcpy(release->id, served->id, sizeof release->id);
    release->epoch = served->epoch;
    ct_queue_store_job(server, &release->job, give_up_match, free_job);
  }
  if (served->is_lent) {
    served->fate = copy_problem(problem);
  } else {
    send_away(served, problem);
  }
  ct_release_served(served);
}

void ct_drop_all_served(Server *server, const Problem *problem) {
  DList matches = {0};
  ct_dlist_move_all(&matches, &server->matches);
  POP_EACH(ServedMatch, served, node, &matches) {
    ct_drop_served(served, problem);
  }
}

/* ---- Loading ---- */

static void fail_to_load(ServedMatch *served, const Problem *problem) {
  POP_EACH(Request, request, node, &served->waiting) {
    if (problem->code == ERROR_LIMIT) {
      ct_refuse_for_room(request);
    } else {
      ct_refuse_for(request, problem);
    }
  }
  served->server->needs_waking |= problem->code == ERROR_LIMIT || problem->code == ERROR_UNAVAILABLE;
  ct_drop_served(served, problem);
}

static void take_over(ServedMatch *served, Recovery *recovery) {
  Server *server = served->server;
  const Buffer *tokens = &recovery->stored.tokens;
  ct_make_live(served, recovery->rules);
  ct_fill_served(served, recovery->settings, recovery->game, (int)(tokens->count / DIGEST_SIZE));
  for (int seat = 1; seat <= served->players; seat++) {
    memcpy(served->seats[seat].token, tokens->items + (size_t)(seat - 1) * DIGEST_SIZE, DIGEST_SIZE);
  }
  recovery->rules = NULL;
  recovery->game = NULL;
  served->is_awake = served->was_awake = recovery->stored.is_awake;
  if (served->game) {
    served->weight = served->bytes = recovery->job.account.bytes;
    server->counters[COUNT_LOADED]++;
    server->counters[COUNT_REPLAYED] += recovery->stored.entries.count;
    served->has_result = ct_has_ended(served->game->match);
  } else {
    served->is_outgrown = served->was_outgrown = recovery->is_outgrown;
    server->counters[COUNT_SET_ASIDE]++;
    ct_server_log(server, "set aside match=%s: %s", served->id,
                  recovery->is_outgrown ? OUTGROWN : recovery->problem.message);
  }
  ct_wake_served(served);
}

static void finish_loading(Recovery *recovery);

/* What has been read and not yet replayed is in nobody's account, so there is never much of it. */
static void start_loading(Server *server) {
  enum { MOST_LOADING = 32 };
  while (server->loading < MOST_LOADING) {
    DList *next = ct_dlist_pop(&server->wanted);
    next = next || server->state != SERVER_RUNNING ? next : ct_dlist_pop(&server->unloaded);
    if (!next) {
      return;
    }
    ServedMatch *served = CONTAINER_OF(next, ServedMatch, ready);
    served->users++;
    server->loading++;
    ct_recover(server, served->id, &(Recovery){.claims = true, .done = finish_loading, .user = served});
  }
}

static void finish_loading(Recovery *recovery) {
  ServedMatch *served = recovery->user;
  Server *server = served->server;
  ErrorCode code = recovery->problem.code;
  if (served->state == SERVED_LOADING) {
    served->epoch = recovery->epoch;
    served->length = recovery->stored.length;
    if (code && code != ERROR_SET_ASIDE) {
      fail_to_load(served, &recovery->problem);
    } else if (!ct_make_room_for_match(server)) {
      fail_to_load(served, &(Problem){.code = ERROR_LIMIT, .message = "there is no room for the match"});
    } else {
      take_over(served, recovery);
    }
  }
  ct_release_served(served);
  server->loading--;
  start_loading(server);
}

ServedMatch *ct_open_served(Server *server, const char *id, bool is_asked) {
  ServedMatch *served = ct_find_served(server, id);
  if (!served) {
    served = ct_new_served(server, id);
    ct_dlist_append(is_asked ? &server->wanted : &server->unloaded, &served->ready);
  } else if (is_asked && served->state == SERVED_LOADING && served->ready.next && !ct_dlist_first(&served->waiting)) {
    ct_dlist_append(&server->wanted, &served->ready);
  }
  start_loading(server);
  return served;
}
