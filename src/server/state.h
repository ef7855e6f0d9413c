/* The server's state, and its jobs for other threads. The state belongs to the loop's thread.
 *
 * net/ hands each message that arrives to a Connection. rpc/ makes a Request of each call in it, and reserves a place
 * for the reply in the connection's outbox. A request on a match waits at its ServedMatch, in matches/, until the loop
 * lends that to a worker for a Turn. The worker runs the requests, the clock and the bots, and touches nothing of the
 * server's but its limits and counters. It leaves what has changed in a Write, and the replies and notifications in the
 * turn. Back on the loop those wait in the write, until the store's thread has put it on disk through store/. */
#ifndef CANTRIP_SERVER_STATE_H
#define CANTRIP_SERVER_STATE_H

#include "server/matches/game.h"
#include "server/packs/packs.h"

typedef struct cantrip_client Connection;
typedef struct ServedMatch ServedMatch;
typedef struct Network Network;

/* What /metrics counts: each figure's name there, and its description. */
#define COUNTERS(X)                                                                                                    \
  X(COUNT_REQUESTS, "requests", "Requests received.")                                                                  \
  X(COUNT_ERRORS, "errors", "Requests that ended in an error.")                                                        \
  X(COUNT_REFUSALS, "limit_refusals", "Requests and connections that were refused for a limit.")                       \
  X(COUNT_CREATED, "matches_created", "Matches created.")                                                              \
  X(COUNT_FINISHED, "matches_finished", "Matches that ended or halted.")                                               \
  X(COUNT_COMMANDS, "commands", "Moves and host events that were applied or cancelled.")                               \
  X(COUNT_TICKS, "ticks", "Ticks applied.")                                                                            \
  X(COUNT_FAULTS, "faults", "Commands on which the rules faulted.")                                                    \
  X(COUNT_COMMITS, "commits", "Batches written to the store.")                                                         \
  X(COUNT_COMMIT_MICROSECONDS, "commit_seconds", "Time spent writing batches.")                                        \
  X(COUNT_STORE_FAILURES, "commit_failures", "Batches that the store did not take.")                                   \
  X(COUNT_COMPILATIONS, "compilations", "Versions of packs compiled.")                                                 \
  X(COUNT_LOADED, "matches_loaded", "Matches brought back from the store.")                                            \
  X(COUNT_REPLAYED, "entries_replayed", "Entries replayed to bring them back.")                                        \
  X(COUNT_SET_ASIDE, "matches_set_aside", "Matches that could not be replayed, or outgrew their share of memory.")

#define COUNTER_ENUMERATOR(constant, name, help) constant,
typedef enum { COUNTERS(COUNTER_ENUMERATOR) COUNTER_COUNT } Counter;

/* The threads come in crews, so that one sort of work never waits behind another. The last three yield to the rest. */
typedef enum {
  CREW_STORE, /* One thread, which does its jobs in order. */
  CREW_TURNS,
  CREW_HEAVY, /* The turns of matches that have been slow. */
  CREW_POOL,  /* The pool, for all other work: replays, compiling and the like. */
  CREW_SEARCHES,
  CREW_COUNT
} CrewName;

typedef struct Threads Threads;

typedef struct {
  Buffer text;
  uint64_t revision;
} View;

/* In nanoseconds: the time, and how much of it a thread has had a processor for. */
typedef struct {
  uint64_t real;
  uint64_t used;
} Stopwatch;

/* A thread's working memory, which it lends to the match that it works on, so that no match needs its own. */
struct Desk {
  EventCapture capture;
  View views[MAX_VIEWERS];
  BufferPool buffers;
  int64_t bytes;    /* Of the views and the buffers, between turns. */
  Stopwatch clocks; /* As they were last read. */
};

typedef enum { SERVER_NEW, SERVER_RUNNING, SERVER_DRAINING, SERVER_CLOSING } ServerState;

enum { BUCKET_COUNT = 1 << 14 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there is one, so its members go by topic.
struct cantrip_server {
  uv_loop_t *loop;
  ServerState state;
  Buffer message;
  cantrip_listener log;
  void *log_user;
  void (*closed)(void *user);
  void *closed_user;

  char *listen;
  char *store_name;
  char *advertised;
  Texts hosts;
  Texts origins;
  bool has_host_key;
  uint8_t host_key[DIGEST_SIZE];
  int64_t limits[LIMIT_COUNT];
  int64_t keeps_finished; /* In milliseconds, or 0 for ever. */

  /* What the program's own pages add, before the start: methods, which end with a NULL name, and files to GET. */
  const Method *private_methods;
  const EmbeddedFile *files;
  void *extension;

  uint32_t thread_count;
  Threads *threads;
  Store *store; /* Only the store's thread calls it. */
  Network *network;
  int port;
  uv_idle_t has_work; /* While it is active, the loop does not wait for sockets. */
  uv_check_t after_input;
  uint64_t woke_at;     /* When the timer of a match last went off. */
  uint64_t heard_until; /* What had come on any socket by this time has been read. */
  uv_timer_t upkeep_timer;
  uint32_t handles; /* libuv's handles that have yet to close. */
  uint32_t jobs;
  uint64_t drains_until;
  bool has_answered_all;
  int turns; /* Turns of the loop since the network was closed. */

  Packs packs;
  DList matches;
  DList buckets[BUCKET_COUNT];
  int64_t match_count; /* Not counting those that are loading. */
  DList connections;
  DList flushing;  /* Connections with something to send. */
  DList followers; /* Connections that follow the results. */
  DList dirty;     /* Matches with changes to commit. */
  DList ready;     /* Matches that wait for a turn. */
  uint32_t searching;
  uint32_t creating; /* The new matches that have yet to end their first turn. */
  DList roomless;    /* Creations that are to be refused after that. */
  DList wanted;      /* Matches that wait to be read from the store, for a request. */
  DList unloaded;    /* Those that wait because they are awake. */
  uint32_t loading;
  DList histories; /* Recoveries that wait for their turn. */
  uint32_t histories_running;
  uint32_t messages;   /* How many have been read since the last commit and flush. */
  int64_t relieved_at; /* The memory that was in use after the last attempt to free some. */
  bool has_relief;     /* That attempt freed enough. */
  bool is_committing;
  bool is_failing; /* The last commit failed, by the store's fault. */
  uint64_t failed_at;
  bool is_waking;
  bool needs_waking; /* The store may have matches that should be running. */
  bool is_renewing;
  bool cannot_renew;
  uint64_t lease_ends; /* By ct_milliseconds. */
  bool has_new_results;
  DList listings; /* The jobs of match.list that wait for their turn. */
  bool is_listing;
  bool is_expiring;
  bool cannot_expire;

  _Atomic uint64_t counters[COUNTER_COUNT];
};

/* ---- server.c and settings.c ---- */

/* Has the loop lend matches, commit, send and go on closing, once it has read what has come. */
void ct_work_soon(Server *server);

/* Does that work now if many messages have come in a row. A transport calls it after each, outside any request. */
void ct_catch_up(Server *server);

/* Closes a handle that has been counted in `handles`. Its data must be the server. */
void ct_close_handle(Server *server, void *handle);

cantrip_status ct_server_fail(Server *server, cantrip_status status, const char *format, ...) PRINTF_LIKE(3);
void ct_set_defaults(Server *server);
void ct_free_settings(Server *server);

/* ---- jobs.c ---- */

/* The store is closed with the threads, but not if they fail to start. To stop them, there must be no jobs left. */
bool ct_start_threads(Server *server, Store *store);
void ct_stop_threads(Server *server);

/* Jobs are gathered, and handed over together, so that threads are woken less often. */
void ct_gather_job(Server *server, CrewName crew, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *));
void ct_hand_over_jobs(Server *server);

/* Finishes the jobs that have been done, without waiting for the loop to say that there are some. */
void ct_collect_jobs(Server *server);

/* The store's thread does its jobs one at a time and in order, except that an urgent one goes to the front. */
void ct_queue_store_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *));
void ct_queue_urgent_store_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *));

/* ---- retention.c ---- */

/* Runs each second: deletes the finished matches that have been kept long enough. */
void ct_expire_matches(Server *server);

/* ---- net/listener.c and net/metrics.c ---- */

cantrip_status ct_open_network(Server *server);

void ct_stop_listening(Server *server);

/* Closes each socket that has nothing more to be sent. Returns whether none is left. */
bool ct_drain_network(Server *server);

/* Runs each second: accepts connections again after a failure, pings quiet sockets, and closes silent ones. */
void ct_tend_network(Server *server);

/* The loop must turn a few times between these two. */
void ct_close_network(Server *server);
void ct_free_network(Server *server);

int64_t ct_count_sockets(const Server *server);

/* The most bytes that all sockets hold now, apart from the outboxes. A Transport gives one connection's share. */
size_t ct_bytes_in_sockets(const Server *server);
void ct_write_metrics(const Server *server, Buffer *out);

#endif
