/* What the program uses of the server, beyond cantrip-server.h: its limits, and a way to add methods and files.
 *
 * This is the folder's public header, and brings support.h and budget.h with it. state.h says how the server works
 * inside. */
#ifndef CANTRIP_SERVER_SERVER_H
#define CANTRIP_SERVER_SERVER_H

#include <jansson.h>
#include <stdlib.h>
#include <uv.h>

#include "base/embedded.h"
#include "base/json.h"
#include "cantrip-server.h"
#include "server/budget.h"
#include "server/store/store.h"

typedef struct cantrip_server Server;
typedef struct Request Request;
typedef struct Rules Rules; /* One version of a pack, ready to serve. */

/* ---- Settings ---- */

/* Each limit's name, default, least and most. The machine gives the default of `memory`.
 * doc/server.md says what they mean. */
#define LIMITS(X)                                                                                                      \
  X(LIMIT_MESSAGE, "message", 1 << 20, 256, 1 << 28)                                                                   \
  X(LIMIT_NESTING, "nesting", 32, 8, 1000)                                                                             \
  X(LIMIT_BATCH, "batch", 256, 1, 100000)                                                                              \
  X(LIMIT_RATE, "rate", 5000, 1, 1000000000)                                                                           \
  X(LIMIT_CONNECTIONS, "connections", 25000, 1, 10000000)                                                              \
  X(LIMIT_MATCHES, "matches", 20000, 1, 100000000)                                                                     \
  X(LIMIT_MEMORY, "memory", 0, 16 << 20, INT64_C(1) << 50)                                                             \
  X(LIMIT_JOURNAL, "journal", 1000000, 2, 10000000)                                                                    \
  X(LIMIT_QUEUE, "queue", 16 << 20, 1 << 14, 1 << 30)                                                                  \
  X(LIMIT_SILENCE, "silence", 300, 2, 86400)                                                                           \
  X(LIMIT_PLAYOUTS, "playouts", 2000, 1, 1000000)                                                                      \
  X(LIMIT_PACKS, "packs", 1000, 0, 10000)                                                                              \
  X(LIMIT_LOADS, "loads", 64, 1, 100000)                                                                               \
  X(LIMIT_LEASE, "lease", 10, 2, 3600)                                                                                 \
  X(LIMIT_IDLE, "idle", 300, 1, 100000000)

#define LIMIT_ENUMERATOR(constant, name, initial, least, most) constant,
typedef enum { LIMITS(LIMIT_ENUMERATOR) LIMIT_COUNT } Limit;

const char *ct_limit_name(Limit limit);
int64_t ct_server_limit(const Server *server, Limit limit);
bool ct_has_host_key(const Server *server);
const char *ct_listen_address(const Server *server); /* NULL if it is not to listen. */

/* Whether a client in the process should send no more for now: it waits for a pack, or for many replies. */
bool ct_is_client_behind(const cantrip_client *client);

/* Whether one holder may have so much memory now. Any thread may ask. */
bool ct_may_hold(const Server *server, size_t bytes);
void ct_server_log(Server *server, const char *format, ...) PRINTF_LIKE(2);

/* ---- Adding methods ---- */

typedef enum { IS_TEXT, IS_SHORT_TEXT, IS_COUNT, IS_BOOLEAN, IS_ARRAY, IS_OBJECT, IS_SEED, IS_MOVE } ParameterType;

typedef struct {
  const char *name;
  ParameterType type;
  bool is_required;
} Parameter;

enum {
  FOR_HOST = 1,       /* It takes `host_key`, and needs the host's rights unless it is given a `token`. */
  ON_MATCH = 2,       /* It takes `match`, and runs and ends in a turn of that. A `token` gives the request's seat. */
  EVEN_ASIDE = 4,     /* It works on a match that has been set aside, which has no game. */
  TO_SUBSCRIBE = 8,   /* The connection must be able to take notifications. */
  MORE_FOR_HOST = 16, /* Anyone may call it. It takes `host_key`, and tells the host more. */
  MAKES_MOVE = 32,    /* A time limit does not pass over it while it waits. */
  WITH_PACKS = 64,    /* It uses the packs on offer, so it waits for its connection's earlier `pack.load`. */
  ON_PACK = 128,      /* With that flag: it takes `pack`, which is compiled first. */
  ONLY_READS = 256,   /* It need not run once its client has gone. */
  MAX_PARAMETERS = 14
};

typedef struct {
  const char *name;
  void (*run)(Request *request); /* Ends the request, now or later, with ct_reply or one of the refusals. */
  unsigned flags;
  Parameter parameters[MAX_PARAMETERS];
} Method;

/* Before the start, adds methods and files to GET. Each list ends with a NULL name. */
void ct_extend_server(Server *server, const Method *methods, const EmbeddedFile *files, void *extension);
void *ct_server_extension(const Server *server);

/* ---- Answering a request: on the loop's thread, or in its match's turn ---- */

typedef enum {
  ERROR_PARSE = -32700,
  ERROR_REQUEST = -32600,
  ERROR_METHOD = -32601,
  ERROR_PARAMETERS = -32602,
  ERROR_FORBIDDEN = -32001,
  ERROR_NOT_FOUND = -32002,
  ERROR_REFUSED = -32003,
  ERROR_CONFLICT = -32004,
  ERROR_FAULT = -32005,
  ERROR_LIMIT = -32006,
  ERROR_UNAVAILABLE = -32007,
  ERROR_ELSEWHERE = -32008,
  ERROR_SET_ASIDE = -32009
} ErrorCode;

Server *ct_server_of(const Request *request);

/* These give NULL for a parameter that was left out. Any thread may call them. */
json_t *ct_parameter(const Request *request, const char *name);
const char *ct_text_parameter(const Request *request, const char *name);

/* Whether its client has gone, or the server is stopping. It must still be ended. */
bool ct_is_abandoned(const Request *request);

/* Opens the result, an object, and returns the buffer to write its members to. */
Buffer *ct_begin_result(Request *request);

/* These end a request. If it is on a match, the reply leaves once the match is on disk as it is now. A refusal returns
 * false, for a check to return. */
void ct_reply(Request *request);
bool ct_refuse(Request *request, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);

/* ---- Work on other threads ---- */

typedef struct Job Job;
typedef struct Desk Desk;

/* The first member of a struct that holds what the work needs. After the work, `finish` runs on the loop. */
struct Job {
  DList node; /* Its owner may use this while the job is not queued. */
  Server *server;
  void (*work)(Job *job, Store *store); /* The store is NULL on any thread but its own. */
  void (*finish)(Job *job);
  const void *group; /* Turns with the same group, if a few of them run long, take no more spare threads. */
  bool is_turned_away;
  Desk *desk;         /* That of the thread which does the work. */
  Account account;    /* For what `work` takes from ct_counted_allocator. It starts at 0. */
  StoreStatus status; /* Set by `work`. */
  char *message;      /* After STORE_FAILED, the store's reason. It lasts until `finish` returns. */
};

/* The server waits for its jobs before it closes. */
void ct_queue_pool_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *));

/* Has the pool free something that is too large to free on the loop. */
void ct_free_in_pool(Server *server, void (*free_item)(void *item), void *item);

/* ---- Packs ---- */

/* cantrip_server_add_pack in two steps. The first is slow, and any thread may call it; it returns NULL after writing
 * why. The second takes the rules over. Free those that are not offered. */
Rules *ct_copy_rules(const cantrip_pack *pack, Buffer *problem);
cantrip_status ct_offer_rules(Server *server, const char *name, Rules *rules);
void ct_free_rules(Rules *rules);

/* The rules that the parameter `pack` names, to be released on the loop. With NULL, the request has been refused. */
Rules *ct_requested_rules(Request *request);
void ct_release_rules(Rules *rules);

/* Any thread may call this. */
const cantrip_pack *ct_pack_of_rules(const Rules *rules);

/* What `read` makes of the description for everyone. It is made once, and lasts as long as the rules. This is slow the
 * first time, so it is not for the loop. */
json_t *ct_read_description(Rules *rules, json_t *(*read)(const char *description));

/* ---- Subscriptions that are sent something else than views and events ---- */

/* Its functions are called on any thread, but on one at a time for each state. */
typedef struct {
  /* Returns one viewer's state. */
  void *(*open)(Rules *rules);
  /* Adds members to `out`, and writes what stands for the view to `shown`, as compact JSON, unless that is NULL. The
   * view is "null" if the rules fault in it. The events have commas between them, and are NULL in the first call. */
  void (*write)(void *state, const char *view, const Buffer *events, Buffer *out, Buffer *shown);
  void (*close)(void *state);
  const char *key; /* For what is shown, when it is sent whole. */
} Renderer;

/* As match.subscribe, for a method with its flags, `token`, `after` and `changes`. Each message has `seq`, and the
 * renderer's members. The reply also has `pack`, `share_journal`, and what is rendered of the events since `after` in
 * `missed`. */
void ct_subscribe_through(Request *request, const Renderer *renderer);

/* Writes null if there is no value, or if jansson cannot write all of it. */
void ct_write_json(Buffer *out, const json_t *value, size_t flags);

#endif
