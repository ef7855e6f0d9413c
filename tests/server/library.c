/* Tests the server as a host uses it. Each test ends by proving that the loop closes. */
#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/server.h"

static const char RULES[] = "pack spin { players 1; ticks 100 }\n"
                            "action wave(agent: player from players) { do finish(agent) }\n";
static const char CREATE[] =
    "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"match.create\",\"params\":{\"pack\":\"spin\"}}";
static const char LIST[] = "{\"jsonrpc\":\"2.0\",\"id\":2,\"method\":\"pack.list\"}";

static uv_loop_t loop;
static cantrip_server *server;
static cantrip_client *client;
static int closings;
static int replies;
static char last[1000];

static cantrip_server *new_server(void) {
  cantrip_server *made = cantrip_server_new(&loop);
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  cantrip_pack_add(pack, "spin.rules", RULES, strlen(RULES));
  ck_assert_int_eq(cantrip_server_add_pack(made, NULL, pack), CANTRIP_MISUSE);
  ck_assert_int_eq(cantrip_pack_load(pack), CANTRIP_OK);
  ck_assert_int_eq(cantrip_server_add_pack(made, NULL, pack), CANTRIP_OK);
  cantrip_pack_free(pack);
  ck_assert_int_eq(cantrip_server_set(made, "store", ":memory:"), CANTRIP_OK);
  ck_assert_int_eq(cantrip_server_set(made, "listen", "127.0.0.1:0"), CANTRIP_OK);
  return made;
}

static void set_up(void) {
  closings = replies = 0;
  ck_assert_int_eq(uv_loop_init(&loop), 0);
  server = new_server();
}

static void note_closed(void *user) {
  closings++;
}

/* The loop is run only until the server says that it has closed, and must be empty by then. */
static void tear_down(void) {
  cantrip_server_close(server, note_closed, NULL);
  while (closings == 0) {
    uv_run(&loop, UV_RUN_ONCE);
  }
  ck_assert_int_eq(closings, 1);
  ck_assert_int_eq(uv_loop_close(&loop), 0);
}

static void keep(void *user, const char *text, size_t length) {
  ck_assert_uint_eq(strlen(text), length);
  snprintf(last, sizeof last, "%s", text);
  replies++;
}

static void start(cantrip_listener listener) {
  ck_assert_msg(cantrip_server_start(server) == CANTRIP_OK, "%s", cantrip_server_message(server));
  client = cantrip_server_connect(server, listener, NULL);
}

static void await_replies(int count) {
  while (replies < count) {
    uv_run(&loop, UV_RUN_ONCE);
  }
}

START_TEST(a_server_that_never_started_closes) {
  ck_assert_ptr_null(cantrip_server_connect(server, keep, NULL));
  ck_assert_int_eq(cantrip_server_set(server, "queu", "1"), CANTRIP_INVALID);
  ck_assert_ptr_nonnull(strstr(cantrip_server_message(server), "did you mean 'queue'"));
  ck_assert_int_eq(cantrip_server_port(server), 0);
}

START_TEST(a_server_that_failed_to_start_closes) {
  cantrip_server_set(server, _i ? "store" : "listen", _i ? "no/such/folder/cantrip.db" : "nonsense");
  ck_assert_int_ne(cantrip_server_start(server), CANTRIP_OK);
  ck_assert_ptr_nonnull(strstr(cantrip_server_message(server), _i ? "no/such/folder" : "nonsense"));
}

START_TEST(a_running_server_takes_no_settings) {
  start(keep);
  ck_assert_int_gt(cantrip_server_port(server), 0);
  ck_assert_int_eq(cantrip_server_set(server, "rate", "1"), CANTRIP_MISUSE);
  ck_assert_int_eq(cantrip_server_start(server), CANTRIP_MISUSE);
}

START_TEST(an_added_pack_replaces_a_loaded_one_at_once) {
  static const char LOAD[] = "{\"jsonrpc\":\"2.0\",\"id\":3,\"method\":\"pack.load\",\"params\":{\"pack\":\"spin\","
                             "\"files\":[{\"name\":\"a\",\"text\":\"pack spin { players 1; ticks 7 }\"}]}}";
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  cantrip_pack_add(pack, "spin.rules", RULES, strlen(RULES));
  cantrip_pack_load(pack);
  start(keep);
  for (int round = 0; round < 2; round++) {
    cantrip_client_send(client, LOAD, strlen(LOAD));
    cantrip_client_send(client, LIST, strlen(LIST));
    await_replies(replies + 2);
    ck_assert_ptr_nonnull(strstr(last, "\"ticks\":7}"));
    ck_assert_int_eq(cantrip_server_add_pack(server, NULL, pack), CANTRIP_OK);
    cantrip_client_send(client, LIST, strlen(LIST));
    await_replies(replies + 1);
    ck_assert_ptr_nonnull(strstr(last, "\"ticks\":100}"));
  }
  cantrip_pack_free(pack);
}

START_TEST(closing_answers_what_was_sent_and_refuses_the_rest) {
  start(keep);
  cantrip_client_send(client, CREATE, strlen(CREATE));
  ck_assert_int_eq(replies, 0);
  cantrip_server_close(server, note_closed, NULL);
  cantrip_client_send(client, LIST, strlen(LIST));
  await_replies(2);
  ck_assert_ptr_nonnull(strstr(last, "-32007"));
}

START_TEST(a_client_may_send_until_the_server_has_closed) {
  start(keep);
  cantrip_server_close(server, note_closed, NULL);
  while (closings == 0) {
    cantrip_client_send(client, LIST, strlen(LIST));
    uv_run(&loop, UV_RUN_NOWAIT);
  }
  server = NULL;
  ck_assert_int_gt(replies, 2);
  ck_assert_ptr_nonnull(strstr(last, "-32007"));
}

START_TEST(a_client_that_has_closed_hears_nothing) {
  start(keep);
  cantrip_client_send(client, CREATE, strlen(CREATE));
  cantrip_client_close(client);
  client = cantrip_server_connect(server, keep, NULL);
  cantrip_client_send(client, CREATE, strlen(CREATE));
  await_replies(1);
  ck_assert_int_eq(replies, 1);
  ck_assert_ptr_nonnull(strstr(last, "\"tokens\""));
}

static void ask_again(void *user, const char *text, size_t length) {
  if (++replies < 50) {
    cantrip_client_send(client, LIST, strlen(LIST));
  } else {
    cantrip_client_close(client);
  }
}

START_TEST(a_listener_may_send_and_close_without_holding_the_loop) {
  start(ask_again);
  cantrip_client_send(client, LIST, strlen(LIST));
  uv_run(&loop, UV_RUN_NOWAIT);
  ck_assert_int_eq(replies, 1);
  await_replies(50);
}

START_TEST(one_server_closes_while_another_goes_on) {
  cantrip_server *other = new_server();
  ck_assert_int_eq(cantrip_server_start(other), CANTRIP_OK);
  start(keep);
  uv_run(&loop, UV_RUN_NOWAIT);
  cantrip_server_close(other, note_closed, NULL);
  while (closings == 0) {
    uv_run(&loop, UV_RUN_ONCE);
  }
  closings = 0;
  cantrip_client_send(client, CREATE, strlen(CREATE));
  await_replies(1);
  ck_assert_ptr_nonnull(strstr(last, "\"tokens\""));
}

static void greet(Request *request) {
  ct_json_text(ct_begin_result(request), "greeting", ct_server_extension(ct_server_of(request)));
  ct_reply(request);
}

START_TEST(the_program_can_add_methods_and_files) {
  static const Method methods[] = {{.name = "page.greet", .run = greet}, {0}};
  static const EmbeddedFile files[] = {{"index.html", (const unsigned char *)"<p>", 3}, {0}};
  static const char call[] = "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"page.greet\"}";
  static const char get[] = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
  ct_extend_server(server, methods, files, "hello");
  start(keep);
  cantrip_client_send(client, call, strlen(call));
  await_replies(1);
  ck_assert_str_eq(last, "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"greeting\":\"hello\"}}");

  char response[500] = "";
  struct sockaddr_in address;
  int wire = socket(AF_INET, SOCK_STREAM, 0);
  uv_ip4_addr("127.0.0.1", cantrip_server_port(server), &address);
  ck_assert_int_eq(connect(wire, (struct sockaddr *)&address, sizeof address), 0);
  ck_assert_int_gt(write(wire, get, strlen(get)), 0);
  while (recv(wire, response, sizeof response - 1, MSG_DONTWAIT) < 0) {
    uv_run(&loop, UV_RUN_NOWAIT);
  }
  ck_assert_ptr_nonnull(strstr(response, "text/html; charset=utf-8\r\nContent-Length: 3\r\n\r\n<p>"));
  close(wire);
}

int main(void) {
  Suite *suite = suite_create("server");
  TCase *tests = tcase_create("library");
  tcase_add_checked_fixture(tests, set_up, tear_down);
  tcase_set_timeout(tests, 30);
  tcase_add_test(tests, a_server_that_never_started_closes);
  tcase_add_loop_test(tests, a_server_that_failed_to_start_closes, 0, 2);
  tcase_add_test(tests, a_running_server_takes_no_settings);
  tcase_add_test(tests, an_added_pack_replaces_a_loaded_one_at_once);
  tcase_add_test(tests, closing_answers_what_was_sent_and_refuses_the_rest);
  tcase_add_test(tests, a_client_may_send_until_the_server_has_closed);
  tcase_add_test(tests, a_client_that_has_closed_hears_nothing);
  tcase_add_test(tests, a_listener_may_send_and_close_without_holding_the_loop);
  tcase_add_test(tests, one_server_closes_while_another_goes_on);
  tcase_add_test(tests, the_program_can_add_methods_and_files);
  suite_add_tcase(suite, tests);
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
