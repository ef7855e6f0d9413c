/* Connections, the requests that come over them, and the messages that go back. */
#ifndef CANTRIP_SERVER_RPC_H
#define CANTRIP_SERVER_RPC_H

#include "server/state.h"

/* An error that several clients may have to be told. */
typedef struct {
  ErrorCode code;
  const char *message;
  const char *key; /* The one member of its data, if it has any. */
  const char *value;
} Problem;

extern const Problem ct_stopping, ct_lease_lost, ct_is_aside, ct_short_of_memory;

/* A message to a client. It takes its place in the queue before its text is known, so messages keep their order. */
typedef struct {
  DList node;
  DList held; /* A notification's node in the list of the write that it waits for. */
  Connection *connection;
  uint64_t serial;             /* Replies are in the outbox in the order of these. */
  Buffer text;                 /* After HEADROOM bytes. */
  Buffer *parts;               /* The replies to a batch. */
  uint32_t size;               /* How many requests the batch has. */
  uint32_t missing;            /* The parts that are not written yet. It is sent once this is 0. */
  size_t weight;               /* The bytes that it counts for towards the limit 'queue'. */
  _Atomic size_t result_bytes; /* The size of its replies, including those that wait for the disk. */
  uint32_t error_at; /* If not 0, a failed write puts its error at this offset, and the notification still goes. */
  bool has_begun;    /* One of its requests has been in a turn. */
} Outgoing;

typedef struct Watch Watch;

/* Room for a transport to put a frame's header before a message. */
enum { HEADROOM = 32 };

typedef struct {
  /* Returns false if it cannot take a message now; it then calls ct_flush_soon once it can. It may have sent the
   * start and written over that, so it must be given the same message next. The text is empty for a message that gets
   * no reply. */
  bool (*send)(Connection *connection, char *text, size_t length);
  void (*hang_up)(Connection *connection); /* Drops a client that reads too slowly. May be NULL. */
  /* The most bytes that it holds now, of a message that has half arrived or half left. May be NULL. */
  size_t (*count_held)(const Connection *connection);
  bool can_notify;
  bool is_trusted;
} Transport;

/* Which results a reader may have, besides those of the matches that its connection has made. */
typedef struct {
  bool is_all;
  char match[NAME_DIGITS + 1];
} ResultScope;

struct cantrip_client {
  DList node;
  DList flushing;  /* Its node in the server's list of connections with something to send. */
  DList following; /* Its node in the server's list of followers. */
  Server *server;
  const Transport *transport;
  cantrip_listener receive;
  void *user;
  DList outbox;
  DList watches;
  size_t weight;     /* The sum of the weights in its outbox. */
  uint64_t reserved; /* How many messages it has ever had there. */
  uint32_t queued;   /* Its requests that wait for a turn, or are in one. */
  int64_t allowance; /* What the limit 'rate' still allows, in thousandths of a request. */
  uint64_t allowed_at;
  int64_t cursor;      /* How far it has read the results. */
  uint32_t generation; /* Goes up when the client sets the cursor, which makes a read under way stale. */
  uint32_t histories;  /* Its recoveries that wait or run. */
  json_t *hosted;      /* Its keys are the names of the matches and packs that it is the host of. May be NULL. */
  ResultScope scope;   /* Which results it is sent while it follows them. */
  DList pack_requests; /* Its requests about packs that wait for an earlier one. */
  bool waits_for_pack;
  bool is_reading_results;
  _Atomic bool is_closed;
};

/* Goes on with a request, on the loop. */
typedef void Sequel(Request *request, const Change *change);

struct Request {
  DList node; /* Among those that wait for a match, or for a write. */
  Server *server;
  Outgoing *outgoing;
  uint32_t index; /* In its batch. */
  json_t *call;
  json_t *parameters;
  const Method *method;
  void (*run)(Request *request); /* If set, what its turn calls in place of the method. */
  ServedMatch *served;           /* From its turn on, until it is detached. */
  int seat;                      /* 0 without a token. */
  Buffer reply;
  uint32_t weighed; /* How much of the reply counts already. */
  uint32_t opening; /* The length of what comes before the result or the error. */
  bool wants_reply;
  bool is_queued; /* It counts in its connection's `queued`. */
  bool is_in_turn;
  bool is_hosts;       /* See ct_speaks_as_host. */
  int64_t last_missed; /* The last event that a subscription is to fetch from the store. */
  Sequel *then;        /* See ct_when_stored. */
  Sequel *on_refusal;  /* If set, a refusal calls this instead of being sent. */
  Watch *watch;        /* The subscription that it made. That may be freed once the turn is over. */
  uint64_t watch_serial;
  const Renderer *renderer;   /* Of that subscription, or NULL. */
  char salt[NAME_DIGITS + 1]; /* For the tokens of a match that it creates. */
};

/* ---- connection.c ---- */

Connection *ct_connect(Server *server, const Transport *transport, void *user);

/* The connection is freed once its requests have ended. Its transport is not called again. */
void ct_disconnect(Connection *connection);

/* Closes a connection that holds too much, and frees at once what it can of that. */
void ct_hang_up(Connection *connection);
void ct_flush_soon(Connection *connection);
void ct_flush(Server *server);

Buffer ct_new_message(void);
Outgoing *ct_reserve_outgoing(Connection *connection, uint32_t parts, size_t weight);

/* Makes a message count for that many more bytes, towards the limits 'queue' and 'memory'. */
void ct_weigh(Outgoing *outgoing, int64_t more);

/* Takes over a buffer as one part of the message. An empty part is left out. */
void ct_fill_outgoing(Outgoing *outgoing, uint32_t index, Buffer *message);

/* Opens a notification, up to the first of its parameters. Any thread may call it. */
Buffer ct_open_notification(const char *method);

/* Takes over such a text, and gives it a place in the outbox: before another message, or with NULL at the end. */
Outgoing *ct_reserve_notification(Connection *connection, Buffer *text, Outgoing *before);
Outgoing *ct_begin_notification(Connection *connection, const char *method);
void ct_send_notification(Outgoing *outgoing, bool is_cancelled);

/* ---- rpc.c and parameters.c ---- */

/* Handles one message. If its length is over the limit, the text is not read, and so need not be all there. */
void ct_receive(Connection *connection, const char *text, size_t length);

/* Goes on with a request that has been waiting for its match. */
void ct_resume_request(Request *request);

/* Applies the limits 'queue' and 'memory' to the replies of a batch so far. Returns false if it has refused the
 * request. */
bool ct_check_batch_size(Request *request);

/* These end a request, as ct_refuse does. */
void ct_refuse_for(Request *request, const Problem *problem);
bool ct_refuse_unknown(Request *request, ErrorCode code, const char *what, const Suggestion *suggestion);
bool ct_refuse_limit(Request *request, Limit limit, const char *what);

/* Makes the reply count towards the limits as it is now, or discards it if nobody will read it. */
void ct_weigh_reply(Request *request);

/* Detaches the request from its match, so that its reply does not wait for the disk. */
void ct_detach_request(Request *request);

/* Puts the reply in the outbox, and frees the request. It ignores the change, which ct_when_stored gives. */
void ct_deliver(Request *request, const Change *change);

void ct_write_problem(Buffer *out, const Problem *problem);

/* Returns false if it has refused the request. */
bool ct_check_parameters(Request *request);

/* ---- numbers.c ---- */

/* Larger whole numbers lose their last digits in a double, and so in JavaScript. */
#define LARGEST_COUNT ((INT64_C(1) << 53) - 1)

/* Replaces each real number that is exactly whole with an integer. The text is what the root was parsed from. */
void ct_settle_numbers(json_t *root, const char *text);

/* Whether it is a real number too large to be sure of its last digits. */
bool ct_may_be_rounded(const json_t *value);
void ct_write_id(Buffer *out, const json_t *id);

/* ---- rights.c ---- */

enum { SHORTEST_HOST_KEY = 16 };

/* Returns false if it has refused the request. */
bool ct_check_rights(Request *request);

/* Whether the request comes from within the process, or has the server's host key. */
bool ct_is_operator(const Request *request);
bool ct_may_create(const Request *request);

/* Whether it is the host of its match, or for a method without one, whether it may create. Any thread may ask. */
bool ct_speaks_as_host(const Request *request);

bool ct_is_host_of(const Request *request, const char *name);
bool ct_has_made(const Connection *connection, const char *name);

/* Makes the connection the host of the match or pack with that name. If the name is the key's hash, the key is added
 * to the result. For the operator, this does nothing. */
void ct_make_host(Request *request, const char *name, const char *key);

/* ---- methods.c, and the files that have the methods ---- */

extern const Method ct_methods[];
extern const EmbeddedFile ct_server_files[];

void ct_pack_list(Request *request);
void ct_pack_describe(Request *request);
void ct_pack_load(Request *request);
void ct_pack_unload(Request *request);
void ct_match_create(Request *request);
void ct_match_pause(Request *request);
void ct_match_reissue(Request *request);
void ct_match_describe(Request *request);
void ct_match_subscribe(Request *request);
void ct_match_unsubscribe(Request *request);
void ct_match_list(Request *request);
void ct_results_read(Request *request);

/* Sends followers the results that they lack. */
void ct_feed_followers(Server *server);

#endif
