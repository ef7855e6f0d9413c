/* Calls every function of cantrip-server.h, and gives each setting. */
#include <uv.h>

#include "common.h"
#include "server_declarations.h"

static const char REQUEST[] =
    "{\"jsonrpc\": \"2.0\", \"id\": 7, \"method\": \"match.create\", \"params\": {\"pack\": \"embers\"}}";

typedef struct {
  cantrip_server *server;
  cantrip_client *client;
  int lines;
  int replies;
  int closings;
} Host;

static void log_line(void *user, const char *text, size_t length) {
  CHECK(strlen(text) == length && !has(text, "\n"));
  ((Host *)user)->lines++;
}

static void closed(void *user) {
  ((Host *)user)->closings++;
}

static void receive(void *user, const char *text, size_t length) {
  Host *host = user;
  CHECK(strlen(text) == length && has(text, "\"id\":7") && has(text, "\"tokens\":[\""));
  host->replies++;
  cantrip_client_close(host->client);
  cantrip_server_close(host->server, closed, host);
}

static void set_up(cantrip_server *server) {
  static const char *const settings[][2] = {{"listen", "127.0.0.1:0"},
                                            {"store", ":memory:"},
                                            {"host-key", "sixteen letters or more"},
                                            {"host", "localhost"},
                                            {"origin", "http://localhost"},
                                            {"advertise", "ws://localhost/rpc"},
                                            {"message", "100000"},
                                            {"nesting", "16"},
                                            {"batch", "10"},
                                            {"rate", "100"},
                                            {"connections", "10"},
                                            {"matches", "10"},
                                            {"journal", "1000"},
                                            {"queue", "1000000"},
                                            {"playouts", "100"},
                                            {"lease", "5"},
                                            {"idle", "60"}};
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    OK(cantrip_server_set(server, settings[i][0], settings[i][1]));
  }
  CHECK(cantrip_server_set(server, "rate", "brisk") == CANTRIP_INVALID && has(cantrip_server_message(server), "brisk"));
  cantrip_pack *pack = load_embers("", NULL, NULL);
  OK(cantrip_server_add_pack(server, NULL, pack));
  cantrip_pack_free(pack);
}

int main(void) {
  uv_loop_t loop;
  CHECK(uv_loop_init(&loop) == 0);
  Host host = {.server = cantrip_server_new(&loop)};
  cantrip_server_set_log(host.server, log_line, &host);
  set_up(host.server);
  CHECK(cantrip_server_port(host.server) == 0 && cantrip_server_connect(host.server, receive, &host) == NULL);
  OK(cantrip_server_start(host.server));
  CHECK(cantrip_server_port(host.server) > 0);
  host.client = cantrip_server_connect(host.server, receive, &host);
  cantrip_client_send(host.client, REQUEST, strlen(REQUEST));
  CHECK(host.replies == 0);
  uv_run(&loop, UV_RUN_DEFAULT);
  CHECK(host.replies == 1 && host.closings == 1 && host.lines > 0 && uv_loop_close(&loop) == 0);
  return 0;
}
