/* Writes the server's figures in Prometheus's text format. */
#include "server/state.h"

#define COUNTER_ROW(constant, name, help) {name, help},
static const struct {
  const char *name;
  const char *help;
} counters[] = {COUNTERS(COUNTER_ROW)};

static void write_gauge(Buffer *out, const char *name, const char *help, int64_t value) {
  ct_write_format(out, "# HELP cantrip_%s %s\n# TYPE cantrip_%s gauge\ncantrip_%s %lld\n", name, help, name, name,
                  (long long)value);
}

void ct_write_metrics(const Server *server, Buffer *out) {
  write_gauge(out, "matches", "Matches in memory.", server->match_count);
  write_gauge(out, "memory_bytes", "What counts towards the limit 'memory'.", ct_memory_used());
  write_gauge(out, "memory_limit_bytes", "That limit.", server->limits[LIMIT_MEMORY]);
  write_gauge(out, "searches", "Bots that are searching for a move.", server->searching);
  write_gauge(out, "versions", "Versions of packs in memory.", server->packs.rules_count);
  write_gauge(out, "connections", "Open sockets.", ct_count_sockets(server));
  write_gauge(out, "socket_bytes", "Memory for messages that have half arrived or half left.",
              (int64_t)ct_bytes_in_sockets(server));
  for (Counter counter = 0; counter < COUNTER_COUNT; counter++) {
    const char *name = counters[counter].name;
    unsigned long long value = server->counters[counter];
    ct_write_format(out, "# HELP cantrip_%s_total %s\n# TYPE cantrip_%s_total counter\ncantrip_%s_total ", name,
                    counters[counter].help, name, name);
    if (counter == COUNT_COMMIT_MICROSECONDS) {
      ct_write_format(out, "%llu.%06llu\n", value / 1000000, value % 1000000);
    } else {
      ct_write_format(out, "%llu\n", value);
    }
  }
}
