/* Reads the server's settings and limits. */
#include <unistd.h>

#include "base/diagnostics.h"
#include "server/rpc/rpc.h"

enum { MOST_THREADS = 1024 };

#define LIMIT_ROW(constant, name, initial, least, most) {name, initial, least, most},
static const struct {
  const char *name;
  int64_t initial;
  int64_t least;
  int64_t most;
} limits[] = {LIMITS(LIMIT_ROW)};

const char *ct_limit_name(Limit limit) {
  return limits[limit].name;
}

int64_t ct_server_limit(const Server *server, Limit limit) {
  return server->limits[limit];
}

bool ct_has_host_key(const Server *server) {
  return server->has_host_key;
}

const char *ct_listen_address(const Server *server) {
  return server->listen;
}

void ct_extend_server(Server *server, const Method *methods, const EmbeddedFile *files, void *extension) {
  server->private_methods = methods;
  server->files = files;
  server->extension = extension;
}

void *ct_server_extension(const Server *server) {
  return server->extension;
}

static long count_cores(void) {
#if UV_VERSION_HEX >= 0x012C00
  return uv_available_parallelism();
#else
  return sysconf(_SC_NPROCESSORS_ONLN);
#endif
}

void ct_set_defaults(Server *server) {
  long cores = count_cores();
  server->thread_count = cores < 1 ? 1 : cores < MOST_THREADS ? (uint32_t)cores : MOST_THREADS;
  server->store_name = ct_duplicate("cantrip.db");
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    server->limits[limit] = limits[limit].initial;
  }
  server->limits[LIMIT_MEMORY] = ct_default_budget();
}

void ct_free_settings(Server *server) {
  free(server->listen);
  free(server->store_name);
  free(server->advertised);
  ct_free_texts(&server->hosts);
  ct_free_texts(&server->origins);
}

static cantrip_status set_limit(Server *server, const char *name, const char *value) {
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    int64_t number = 0;
    ct_consider(&suggestion, limits[limit].name);
    if (!ct_same(limits[limit].name, name)) {
      continue;
    }
    if (!ct_parse_integer(ct_span(value), &number) || number < limits[limit].least || number > limits[limit].most) {
      return ct_server_fail(server, CANTRIP_INVALID, "the limit '%s' is a whole number%s from %lld to %lld, not '%s'",
                            name, limit == LIMIT_MEMORY ? " of bytes" : "", (long long)limits[limit].least,
                            (long long)limits[limit].most, value);
    }
    server->limits[limit] = number;
    return CANTRIP_OK;
  }
  ct_write_unknown(&server->message, "setting or limit", &suggestion);
  return CANTRIP_INVALID;
}

static cantrip_status set_threads(Server *server, const char *value) {
  int64_t number = 0;
  if (!ct_parse_integer(ct_span(value), &number) || number < 1 || number > MOST_THREADS) {
    return ct_server_fail(server, CANTRIP_INVALID, "'threads' is a whole number from 1 to %d, not '%s'", MOST_THREADS,
                          value);
  }
  server->thread_count = (uint32_t)number;
  return CANTRIP_OK;
}

static cantrip_status set_keep_finished(Server *server, const char *value) {
  static const char UNITS[] = "smhd";
  static const int64_t SECONDS[] = {1, 60, 3600, 86400};
  size_t digits = strlen(value) - 1;
  const char *unit = strchr(UNITS, value[digits]);
  int64_t number = 0;
  if (ct_same(value, "forever")) {
    server->keeps_finished = 0;
  } else if (unit && ct_parse_integer((Span){value, digits}, &number) && number >= 1 && number <= INT32_MAX) {
    server->keeps_finished = number * SECONDS[unit - UNITS] * 1000;
  } else {
    return ct_server_fail(
        server, CANTRIP_INVALID,
        "'keep-finished' is a time of 1s or more, such as 90s, 30m, 12h or 7d, or forever, and not '%s'", value);
  }
  return CANTRIP_OK;
}

static cantrip_status set_host_key(Server *server, const char *key) {
  if (strlen(key) < SHORTEST_HOST_KEY) {
    return ct_server_fail(server, CANTRIP_INVALID, "a host key has at least %d characters", SHORTEST_HOST_KEY);
  }
  ct_digest(key, strlen(key), server->host_key);
  server->has_host_key = true;
  return CANTRIP_OK;
}

static cantrip_status add_origin(Server *server, const char *origin) {
  const char *scheme_end = strstr(origin, "://");
  if (!scheme_end || !scheme_end[3] || strpbrk(scheme_end + 3, "/* \r\n")) {
    return ct_server_fail(server, CANTRIP_INVALID, "an origin is like https://example.com, with no path, and not '%s'",
                          origin);
  }
  APPEND(server->origins, ct_duplicate(origin));
  return CANTRIP_OK;
}

static cantrip_status add_host(Server *server, const char *name) {
  if (strpbrk(name, ":/* ")) {
    return ct_server_fail(server, CANTRIP_INVALID, "a host is a name like example.com, with no port, and not '%s'",
                          name);
  }
  APPEND(server->hosts, ct_duplicate(name));
  return CANTRIP_OK;
}

cantrip_status cantrip_server_set(cantrip_server *server, const char *name, const char *value) {
  if (!server || !name || !value) {
    return CANTRIP_MISUSE;
  }
  if (server->state != SERVER_NEW) {
    return ct_server_fail(server, CANTRIP_MISUSE, "the server has started already");
  }
  if (!*value) {
    return ct_server_fail(server, CANTRIP_INVALID, "the setting '%s' cannot be empty", name);
  }
  ct_buffer_cut(&server->message, 0);
  char **text = ct_same(name, "listen")      ? &server->listen
                : ct_same(name, "store")     ? &server->store_name
                : ct_same(name, "advertise") ? &server->advertised
                                             : NULL;
  if (text) {
    free(*text);
    *text = ct_duplicate(value);
    return CANTRIP_OK;
  }
  if (ct_same(name, "keep-finished")) {
    return set_keep_finished(server, value);
  }
  return ct_same(name, "host-key")  ? set_host_key(server, value)
         : ct_same(name, "threads") ? set_threads(server, value)
         : ct_same(name, "origin")  ? add_origin(server, value)
         : ct_same(name, "host")    ? add_host(server, value)
                                    : set_limit(server, name, value);
}

void cantrip_server_set_log(cantrip_server *server, cantrip_listener log, void *user) {
  if (server) {
    server->log = log;
    server->log_user = user;
  }
}
