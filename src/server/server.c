/* The server's life: starting, its turn of the loop, draining and closing. */
#include "server/matches/matches.h"

enum { UPKEEP_MILLISECONDS = 1000, DRAIN_MILLISECONDS = 5000, CLOSING_TURNS = 4, MESSAGES_A_TURN = 100 };

void ct_server_log(Server *server, const char *format, ...) {
  if (!server->log) {
    return;
  }
  Buffer raw = ct_new_buffer();
  Buffer line = ct_new_buffer();
  va_list arguments;
  va_start(arguments, format);
  ct_write_arguments(&raw, format, arguments);
  va_end(arguments);
  for (char *end = raw.items; (end = strchr(end, '\n')) != NULL;) {
    *end = ' ';
  }
  ct_write_printable(&line, raw.items, raw.count);
  server->log(server->log_user, line.items, line.count);
  ct_buffer_free(&raw);
  ct_buffer_free(&line);
}

cantrip_status ct_server_fail(Server *server, cantrip_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_buffer_cut(&server->message, 0);
  ct_write_arguments(&server->message, format, arguments);
  va_end(arguments);
  return status;
}

/* ---- Closing ---- */

static void free_server(uv_handle_t *handle) {
  Server *server = handle->data;
  void (*closed)(void *) = server->closed;
  void *user = server->closed_user;
  EACH_IN_DLIST(Connection, connection, node, &server->connections) {
    ct_disconnect(connection);
  }
  ct_flush(server);
  ct_free_packs(server);
  ct_buffer_free(&server->message);
  ct_free_settings(server);
  free(server);
  if (closed) {
    closed(user);
  }
}

static void count_closed(uv_handle_t *handle) {
  ((Server *)handle->data)->handles--;
}

void ct_close_handle(Server *server, void *handle) {
  uv_close(handle, count_closed);
}

/* Everything is on disk, and each reply has gone or has been given its time. */
static void close_parts(Server *server) {
  server->state = SERVER_CLOSING;
  ct_close_network(server);
  ct_stop_threads(server);
  ct_close_handle(server, &server->after_input);
  ct_close_handle(server, &server->upkeep_timer);
  ct_work_soon(server);
}

static void drain(Server *server) {
  if (uv_now(server->loop) >= server->drains_until) {
    ct_cancel_histories(server, NULL);
  }
  if (server->jobs || ct_dlist_first(&server->dirty) || ct_dlist_first(&server->ready)) {
    return;
  }
  ct_drop_all_served(server, &ct_stopping);
  ct_flush(server);
  if (!server->has_answered_all) {
    server->has_answered_all = true;
    server->drains_until = uv_now(server->loop) + DRAIN_MILLISECONDS;
  }
  if (ct_drain_network(server) || uv_now(server->loop) >= server->drains_until) {
    close_parts(server);
  }
}

/* libwebsockets closes its handles in stages, a turn of the loop apart, and does not say when it has done. */
static void go_on_closing(Server *server) {
  ct_flush(server);
  if (++server->turns > CLOSING_TURNS && server->handles == 0) {
    ct_free_network(server);
    ct_server_log(server, "stopped");
    uv_close((uv_handle_t *)&server->has_work, free_server);
  }
}

void cantrip_server_close(cantrip_server *server, void (*closed)(void *user), void *user) {
  if (!server || server->state == SERVER_DRAINING || server->state == SERVER_CLOSING) {
    return;
  }
  server->closed = closed;
  server->closed_user = user;
  if (server->state == SERVER_RUNNING) {
    ct_server_log(server, "draining");
    server->drains_until = uv_now(server->loop) + DRAIN_MILLISECONDS;
  } else {
    server->log = NULL;
  }
  server->state = SERVER_DRAINING;
  ct_stop_listening(server);
  EACH_IN_DLIST(ServedMatch, served, node, &server->matches) {
    if (served->is_lent || served->origin || ct_dlist_first(&served->held)) {
      ct_wake_served(served);
    }
  }
  ct_work_soon(server);
}

/* ---- Running ---- */

static void do_work(Server *server) {
  server->messages = 0;
  if (server->threads) {
    ct_commit(server);
    ct_feed_followers(server);
    ct_lend_matches(server);
    ct_hand_over_jobs(server);
  }
  ct_flush(server);
}

/* The loop reads from up to a thousand sockets in a row. If all else waited for that, the store would stand idle
 * meanwhile, and the replies would have left the processor's cache by the time that they were sent. */
void ct_catch_up(Server *server) {
  ct_relieve_memory(server);
  if (++server->messages >= MESSAGES_A_TURN && server->state == SERVER_RUNNING) {
    ct_collect_jobs(server);
    do_work(server);
  }
}

static void work_after_input(uv_check_t *check) {
  Server *server = check->data;
  server->heard_until = server->woke_at;
  ct_relieve_memory(server);
  if (uv_is_active((uv_handle_t *)&server->has_work)) {
    uv_idle_stop(&server->has_work);
    do_work(server);
    if (server->state == SERVER_DRAINING) {
      drain(server);
    }
  }
}

static void keep_awake(uv_idle_t *idle) {
  Server *server = idle->data;
  if (server->state == SERVER_CLOSING) {
    go_on_closing(server);
  }
}

void ct_work_soon(Server *server) {
  if (!uv_is_closing((uv_handle_t *)&server->has_work)) {
    uv_idle_start(&server->has_work, keep_awake);
  }
}

static void run_upkeep(uv_timer_t *timer) {
  Server *server = timer->data;
  ct_run_upkeep(server);
  ct_expire_matches(server);
  ct_tend_network(server);
  ct_work_soon(server);
}

cantrip_server *cantrip_server_new(struct uv_loop_s *loop) {
  if (!loop) {
    return NULL;
  }
  Server *server = ct_new(sizeof *server);
  server->loop = loop;
  server->message = ct_new_buffer();
  ct_set_defaults(server);
  uv_idle_init(loop, &server->has_work);
  uv_check_init(loop, &server->after_input);
  uv_check_start(&server->after_input, work_after_input);
  uv_unref((uv_handle_t *)&server->after_input);
  uv_timer_init(loop, &server->upkeep_timer);
  server->has_work.data = server->after_input.data = server->upkeep_timer.data = server;
  server->handles = 2;
  return server;
}

/* Works out where the servers that share the store should send this one's clients. */
static cantrip_status choose_address(Server *server) {
  if (server->advertised || !ct_is_shared_store(server->store_name)) {
    return CANTRIP_OK;
  }
  int length = server->listen ? (int)(strrchr(server->listen, ':') - server->listen) : 0;
  if (length && strspn(server->listen, "0.:[]") >= (size_t)length) {
    return ct_server_fail(server, CANTRIP_INVALID,
                          "a server that shares its store and listens on every address must be told which URL to "
                          "advertise, such as ws://10.0.0.1:%d/rpc",
                          server->port);
  }
  Buffer address = ct_new_buffer();
  if (length) {
    ct_write_format(&address, "ws://%.*s:%d/rpc", length, server->listen, server->port);
  }
  server->advertised = address.items;
  return CANTRIP_OK;
}

static cantrip_status open_store(Server *server) {
  uint64_t asked_at = ct_milliseconds();
  Store *store = ct_open_store(server->store_name, server->advertised ? server->advertised : "",
                               (uint64_t)server->limits[LIMIT_LEASE] * 1000, &server->message);
  if (store && !ct_read_first_offers(server, store)) {
    ct_server_fail(server, CANTRIP_FAILED, "cannot read the stored packs: %s", ct_buffer_text(&store->message));
    store->close(store);
    return CANTRIP_FAILED;
  }
  if (store && store->news && !ct_same(server->store_name, ":memory:")) {
    ct_server_log(server, "%s: %s", store->news, server->store_name);
  }
  if (store && !ct_start_threads(server, store)) {
    store->close(store);
    return ct_server_fail(server, CANTRIP_FAILED, "cannot start the server's threads");
  }
  server->lease_ends = store ? asked_at + store->lease : 0;
  return store ? CANTRIP_OK : CANTRIP_FAILED;
}

cantrip_status cantrip_server_start(cantrip_server *server) {
  if (!server) {
    return CANTRIP_MISUSE;
  }
  if (server->state != SERVER_NEW || server->network) {
    return ct_server_fail(server, CANTRIP_MISUSE, "a server can be started only once");
  }
  ct_buffer_cut(&server->message, 0);
  cantrip_status status = server->listen ? ct_open_network(server) : CANTRIP_OK;
  status = status ? status : choose_address(server);
  status = status ? status : open_store(server);
  if (status != CANTRIP_OK) {
    ct_stop_listening(server);
    return status;
  }
  server->state = SERVER_RUNNING;
  server->needs_waking = true;
  uv_timer_start(&server->upkeep_timer, run_upkeep, 0, UPKEEP_MILLISECONDS);
  return CANTRIP_OK;
}

const char *cantrip_server_message(const cantrip_server *server) {
  return server ? ct_buffer_text(&server->message) : "there is no server";
}

int cantrip_server_port(const cantrip_server *server) {
  return server && server->state == SERVER_RUNNING ? server->port : 0;
}
