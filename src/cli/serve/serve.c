/* cantrip serve: runs the rules server and its page, on a socket or on standard input. */
#include <signal.h>
#include <sys/resource.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "cli/journals/debug.h"
#include "cli/serve/packs.h"
#include "cli/serve/streams.h"
#include "cli/watch/watch.h"
#include "terminal/page.h"
#include "web/web.h"

#define DEFAULT_ADDRESS "127.0.0.1:8737"
#define KEY_VARIABLE "CANTRIP_HOST_KEY"

enum { SPARE_DESCRIPTORS = 256, SIGNAL_COUNT = 3 };

typedef struct {
  const Call *call;
  uv_loop_t loop;
  cantrip_server *server; /* NULL once it is closing. */
  uv_signal_t signals[SIGNAL_COUNT];
  Streams streams;
  Shelf shelf;
  PackSet packs;
  PackSet compiled;
  Watcher watcher;
  const char *journal; /* The id of the one that 'debug --web' is for, or NULL. */
} Service;

static void close_handles(void *user) {
  Service *service = user;
  cli_close_streams(&service->streams);
  for (size_t i = 0; i < SIGNAL_COUNT; i++) {
    uv_close((uv_handle_t *)&service->signals[i], NULL);
  }
}

static void stop(void *user) {
  Service *service = user;
  cantrip_server_close(service->server, close_handles, service);
  service->server = service->streams.server = NULL;
  cli_close_watcher(&service->watcher);
  service->packs.is_stopped = true;
  service->compiled.is_stopped = true;
}

static void reload(void *user) {
  Service *service = user;
  cli_offer_packs_soon(&service->packs, service->server);
  cli_offer_packs_soon(&service->compiled, service->server);
}

static void take_signal(uv_signal_t *handle, int number) {
  Service *service = handle->data;
  if (service->server && number == SIGHUP) {
    reload(service);
  } else if (number != SIGHUP) {
    service->streams.is_hurried = true;
    stop(service);
  }
}

/* ---- Starting ---- */

static ExitStatus set(cantrip_server *server, const char *name, const char *value) {
  return cantrip_server_set(server, name, value) ? cli_fail(EXIT_USAGE, "%s", cantrip_server_message(server)) : EXIT_OK;
}

static ExitStatus set_limit(cantrip_server *server, const char *text) {
  const char *equals = strchr(text, '=');
  Suggestion suggestion = {.wanted = {text, strcspn(text, "=")}};
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    if (ct_span_is(suggestion.wanted, ct_limit_name(limit))) {
      return equals ? set(server, ct_limit_name(limit), equals + 1)
                    : cli_fail(EXIT_USAGE, "--limit takes NAME=NUMBER, as in --limit %s=%lld", text,
                               (long long)ct_server_limit(server, limit));
    }
    ct_consider(&suggestion, ct_limit_name(limit));
  }
  return cli_fail_unknown("limit", &suggestion, "'cantrip serve --help' lists them");
}

static ExitStatus read_key_file(cantrip_server *server, const char *path) {
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(path, &text);
  ct_buffer_cut(&text, (uint32_t)strcspn(ct_buffer_text(&text), "\r\n"));
  status = status ? status : set(server, "host-key", ct_buffer_text(&text));
  ct_buffer_free(&text);
  return status;
}

static ExitStatus configure_for_journal(cantrip_server *server, const Call *call) {
  ExitStatus status = set(server, "store", ":memory:");
  return status ? status : set(server, "listen", cli_has(call, "listen") ? cli_value(call, "listen") : "127.0.0.1:0");
}

static ExitStatus configure(cantrip_server *server, const Call *call) {
  const char *key = getenv(KEY_VARIABLE);
  ExitStatus status = key && *key ? set(server, "host-key", key) : EXIT_OK;
  if (!status && !cli_has(call, "stdio")) {
    status = set(server, "listen", DEFAULT_ADDRESS);
  }
  for (int i = 0; i < call->count && !status; i++) {
    const char *name = call->arguments[i].flag->name;
    const char *value = call->arguments[i].value;
    if (ct_same(name, "limit")) {
      status = set_limit(server, value);
    } else if (ct_same(name, "host-key-file")) {
      status = read_key_file(server, value);
    } else if (!ct_is_one_of(ct_span(name), "pack compile stdio watch")) {
      status = set(server, name, value);
    }
  }
  return status;
}

/* libwebsockets makes tables as long as this limit, so it is lowered as well as raised. */
static void fit_descriptors(cantrip_server *server) {
  struct rlimit limit;
  rlim_t wanted = (rlim_t)ct_server_limit(server, LIMIT_CONNECTIONS) + SPARE_DESCRIPTORS;
  if (ct_listen_address(server) && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    limit.rlim_cur = wanted < limit.rlim_max ? wanted : limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
    if (limit.rlim_cur < wanted && limit.rlim_cur > SPARE_DESCRIPTORS) {
      char *most = cli_text("%lld", (long long)limit.rlim_cur - SPARE_DESCRIPTORS);
      set(server, ct_limit_name(LIMIT_CONNECTIONS), most);
      ct_server_log(server, "the system allows only %s connections", most);
    }
  }
}

/* glibc sets 64 MiB of addresses aside for each thread that allocates, which a limit on addresses cannot afford. */
static void fit_addresses(void) {
#ifdef M_ARENA_MAX
  struct rlimit limit;
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    mallopt(M_ARENA_MAX, (int)(limit.rlim_cur >> 30 < 64 ? limit.rlim_cur >> 30 : 64) + 1);
  }
#endif
}

static void announce(const Service *service) {
  const char *listen = ct_listen_address(service->server);
  char *address =
      cli_text("http://%.*s:%d%s%s", (int)(strrchr(listen, ':') - listen), listen, cantrip_server_port(service->server),
               service->journal ? "/#/debug/" : "", service->journal ? service->journal : "");
  FILE *stream = cli_has(service->call, "stdio") ? stderr : stdout;
  cli_print(stream, "%s %s\n", service->journal ? "debugging at" : "listening on", address);
  fflush(stream);
  cli_check_output();
  if (service->journal && is_terminal(stdout)) {
    cli_print(stderr, "Ctrl-C stops it.\n");
    cli_open_browser(address);
  }
}

static ExitStatus watch_packs(Service *service) {
  const Call *call = service->call;
  Call *packs = ct_arena_allocate(cli_arena(), (size_t)call->count * sizeof *packs);
  uint32_t count = 0;
  for (const Argument *each = call->arguments; each < call->arguments + call->count; each++) {
    if (ct_is_one_of(ct_span(each->flag->name), "pack compile")) {
      packs[count] = cli_call_for_pack(each->value, &(Span){0});
      count += cli_can_watch(&packs[count]);
    }
  }
  if (count == 0) {
    return cli_fail(EXIT_USAGE, "--watch has no file to watch; give a pack of your own with --pack");
  }
  service->watcher = (Watcher){.packs = packs, .count = count, .on_change = reload, .user = service};
  cli_start_watcher(&service->watcher, &service->loop);
  return EXIT_OK;
}

static ExitStatus start(Service *service) {
  cantrip_server *server = service->server;
  ExitStatus status = (service->journal ? configure_for_journal : configure)(server, service->call);
  status = status || !cli_has(service->call, "watch") ? status : watch_packs(service);
  status = status ? status : cli_offer_packs(&(PackSet){0}, server);
  cantrip_server_set_log(server, service->journal ? NULL : cli_write_log, &service->streams);
  status = status ? status : cli_offer_packs(&service->packs, server);
  status = status ? status : cli_offer_packs(&service->compiled, server);
  if (status != EXIT_OK) {
    return status;
  }
  /* The loop would not hear these while it waits for the compiler, so until now they end the program at once. */
  uv_signal_start(&service->signals[0], take_signal, SIGTERM);
  uv_signal_start(&service->signals[1], take_signal, SIGINT);
  fit_descriptors(server);
  fit_addresses();
  web_mount(server, &service->shelf);
  if (cantrip_server_start(server) != CANTRIP_OK) {
    const char *message = cantrip_server_message(server);
    const char *advice = service->journal ? "; 'debug' listens only on loopback, so forward its port"
                                          : "; set " KEY_VARIABLE ", or give --host-key-file";
    return cli_fail(EXIT_USAGE, "%s%s", message, strstr(message, "host key") ? advice : "");
  }
  if (ct_listen_address(server)) {
    announce(service);
  }
  if (cli_has(service->call, "stdio")) {
    cli_serve_streams(&service->streams, server, stop, service);
  }
  return EXIT_OK;
}

ExitStatus cli_run_server(const Call *call, cantrip_debugger *debugger) {
  Service *service = cli_allocate(1, sizeof *service);
  service->journal = debugger ? web_pin_journal(&service->shelf, debugger) : NULL;
  if (uv_loop_init(&service->loop) != 0) {
    web_free_shelf(&service->shelf);
    free(service);
    return cli_fail(EXIT_USAGE, "cannot make an event loop");
  }
  service->call = call;
  cli_open_streams(&service->streams, &service->loop);
  service->server = cantrip_server_new(&service->loop);
  service->packs = (PackSet){.call = call, .flag = "pack"};
  service->compiled = (PackSet){.call = call, .flag = "compile"};
  for (size_t i = 0; i < SIGNAL_COUNT; i++) {
    uv_signal_init(&service->loop, &service->signals[i]);
    service->signals[i].data = service;
  }
  uv_signal_start(&service->signals[2], take_signal, SIGHUP);
  ExitStatus status = start(service);
  if (status != EXIT_OK) {
    stop(service);
  }
  uv_run(&service->loop, UV_RUN_DEFAULT);
  if (uv_loop_close(&service->loop) != 0) {
    status = cli_fail(EXIT_FAILED, "the event loop did not close");
  }
  web_free_shelf(&service->shelf);
  ExitStatus written = cli_finish_streams(&service->streams);
  free(service);
  return status ? status : written;
}

static ExitStatus serve(Call *call) {
  if (call->operand) {
    return cli_fail(EXIT_USAGE, "serve takes only flags; to serve a pack of your own, give --pack %s", call->operand);
  }
  return cli_run_server(call, NULL);
}

static const Flag flags[] = {
    {"listen", "HOST:PORT", "where to listen; port 0 takes a free one (default: " DEFAULT_ADDRESS ")"},
    {"stdio", NULL, "take requests as lines on standard input, and listen only if --listen is given"},
    {"store", "PATH", "an SQLite file, a postgresql:// URL, or :memory: to keep nothing (default: cantrip.db)"},
    {"keep-finished", "TIME", "delete matches this long after they end, such as 12h or 30d (default: forever)"},
    {"advertise", "URL", "where servers that share the store send this one's clients (default: where it listens)"},
    {"pack", "PACK", "also serve a pack, as [NAME=]PATH[+MOD...]; SIGHUP reads it again; may be repeated"},
    {"compile", "PACK", "as --pack, but first compile it with the system's C compiler; may be repeated"},
    {"watch", NULL, "read those packs again whenever one of their files changes, as SIGHUP does"},
    {"host-key-file", "FILE", "read the host key from its first line, in place of $" KEY_VARIABLE},
    {"host", "NAME", "answer to this name as well as to addresses and localhost; may be repeated"},
    {"origin", "URL", "let pages from this origin connect; may be repeated"},
    {"threads", "N", "how many threads run matches (default: one for each core)"},
    {"limit", "NAME=N", "set a limit; may be repeated"},
    {0},
};

const Verb cli_serve = {
    .name = "serve",
    .operand = "",
    .summary = "host matches for clients, over WebSocket, HTTP or standard input",
    .details =
        "Hosts matches of the shipped packs, and of your own, in JSON-RPC 2.0 at /rpc. Each command is on disk\n"
        "before anyone hears of it. Open its address in a browser to play, and to debug journals. SIGTERM or Ctrl-C\n"
        "answers what has been asked, and stops.\n\n"
        "The limits are message, nesting, batch, rate, connections, matches, memory, journal, queue, silence,\n"
        "playouts, packs, loads, idle and lease.\n",
    .flags = flags,
    .run = serve,
};
