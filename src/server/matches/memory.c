/* What is done when memory is short: a match that has outgrown its share is set aside in its turn, and the loop frees
 * idle packs and matches, closes the connections that hold the most, and at last has the largest matches set aside. */
#include "server/matches/matches.h"

/* In eighths of the budget. Above SHORT the loop frees what is idle, and connections, down to EASED. Above DIRE it
 * sets large matches aside, down to SHORT. */
enum { EASED = 5, SHORT = 6, DIRE = 7, LOOKS_A_BUDGET = 64, KEPT_DESK_BYTES = 1 << 20, LARGE_MATCH_BYTES = 1 << 18 };

const Problem ct_short_of_memory = {ERROR_LIMIT, "this needs more than its share of the server's memory", "limit",
                                    "memory"};

bool ct_may_hold(const Server *server, size_t bytes) {
  return bytes <= SMALL_BYTES || (int64_t)bytes <= ct_memory_share(server->limits[LIMIT_MEMORY]);
}

/* ---- In a turn ---- */

static int64_t weigh_desk(const Desk *desk) {
  int64_t bytes = 0;
  for (size_t i = 0; i < COUNT_OF(desk->buffers.blocks); i++) {
    bytes += ct_counted_size(desk->buffers.blocks[i].items);
  }
  for (int viewer = 0; viewer < MAX_VIEWERS; viewer++) {
    bytes += ct_counted_size(desk->views[viewer].text.items);
  }
  return bytes;
}

/* For the turn, the match pays for the desk as well. That way a block can pass from one to the other. */
void ct_open_account(ServedMatch *served) {
  Job *job = &served->turn.job;
  job->account.bytes = served->bytes + job->desk->bytes;
}

static void trim(Buffer *buffer) {
  if (buffer->capacity > KEPT_DESK_BYTES) {
    ct_buffer_free(buffer);
  }
}

void ct_close_account(ServedMatch *served) {
  Job *job = &served->turn.job;
  for (int viewer = 0; viewer <= served->players; viewer++) {
    trim(&job->desk->views[viewer].text);
    trim(&job->desk->capture.lists[viewer]);
  }
  job->desk->bytes = weigh_desk(job->desk);
  served->bytes = job->account.bytes - job->desk->bytes;
}

/* Small blocks are never refused, so a match that grows by those is caught only once the budget is spent. */
bool ct_has_outgrown(const ServedMatch *served) {
  const Job *job = &served->turn.job;
  int64_t bytes = job->account.bytes - job->desk->bytes;
  return ct_memory_used() > job->account.budget && bytes > LARGE_MATCH_BYTES && bytes > served->bytes + SMALL_BYTES;
}

/* The store is told that it is not awake, so that no start loads it. Nothing of it is lost. */
void ct_set_aside(ServedMatch *served) {
  ct_log_in_turn(served, "set aside match=%s: " OUTGROWN, served->id);
  served->server->counters[COUNT_SET_ASIDE]++;
  ct_record_ticks(served);
  ct_change(served);
  for (int seat = 0; seat <= served->players; seat++) {
    ct_drop_watchers(served, seat, &ct_is_aside);
    ct_cancel_search(&served->seats[seat]);
  }
  ct_free_game(served->game);
  served->game = NULL;
  served->origin = 0;
  served->is_awake = false;
  served->is_aside = served->is_outgrown = true;
}

/* ---- On the loop ---- */

static int64_t eighths(const Server *server, int count) {
  return server->limits[LIMIT_MEMORY] / 8 * count;
}

/* It is 0 for one that cannot be closed. */
static size_t bytes_to_gain(const Connection *connection) {
  const Transport *transport = connection->transport;
  return connection->is_closed || !transport->hang_up ? 0 : connection->weight + transport->count_held(connection);
}

static size_t most_to_gain(const Server *server) {
  size_t most = 0;
  EACH_IN_DLIST(Connection, connection, node, &server->connections) {
    most = bytes_to_gain(connection) > most ? bytes_to_gain(connection) : most;
  }
  return most;
}

/* Each pass closes those that hold over half as much as the heaviest, so there are few passes. */
static int64_t close_heaviest(Server *server, int64_t wanted) {
  int64_t freed = 0;
  for (size_t most = 0; freed < wanted && (most = most_to_gain(server)) > 2 * (size_t)SMALL_BYTES;) {
    EACH_IN_DLIST(Connection, connection, node, &server->connections) {
      size_t bytes = bytes_to_gain(connection);
      if (freed < wanted && bytes > most / 2) {
        freed += (int64_t)bytes;
        ct_server_log(server, "closing a connection that holds %zu bytes: memory is short", bytes);
        ct_hang_up(connection);
      }
    }
  }
  return freed;
}

/* It counts those that have been told to give way already. */
static int64_t set_aside_largest(Server *server, int64_t wanted) {
  int64_t freed = 0;
  int64_t most = 0;
  EACH_IN_DLIST(ServedMatch, served, node, &server->matches) {
    freed += served->must_give_way ? served->weight : 0;
    most = served->weight > most ? served->weight : most;
  }
  for (; freed < wanted && most > LARGE_MATCH_BYTES; most /= 2) {
    EACH_IN_DLIST(ServedMatch, served, node, &server->matches) {
      if (freed < wanted && !served->must_give_way && served->weight > most / 2 && served->weight > LARGE_MATCH_BYTES) {
        freed += served->weight;
        served->must_give_way = true;
        ct_wake_served(served);
      }
    }
  }
  return freed;
}

bool ct_relieve_memory(Server *server) {
  int64_t used = ct_memory_used();
  if (used <= eighths(server, SHORT)) {
    server->relieved_at = 0;
    return true;
  }
  /* Looking takes a while, and would find nothing new. */
  if (used < server->relieved_at + server->limits[LIMIT_MEMORY] / LOOKS_A_BUDGET) {
    return server->has_relief;
  }
  int64_t wanted = used - eighths(server, EASED);
  int64_t freed = ct_evict_rules(server, wanted);
  freed += ct_evict_idle(server, wanted - freed);
  freed += ct_evict_rules(server, wanted - freed); /* Those that the idle matches used. */
  freed += close_heaviest(server, wanted - freed);
  if (used - freed > eighths(server, DIRE)) {
    freed += set_aside_largest(server, used - freed - eighths(server, SHORT));
  }
  server->relieved_at = ct_memory_used();
  server->has_relief = used - freed <= eighths(server, DIRE);
  return server->has_relief;
}
