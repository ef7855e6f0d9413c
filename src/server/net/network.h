/* What the listener, HTTP and WebSocket share. */
#ifndef CANTRIP_SERVER_NETWORK_H
#define CANTRIP_SERVER_NETWORK_H

#include <libwebsockets.h>

#include "server/rpc/rpc.h"

#define OUR_SUBPROTOCOL "cantrip"

/* In each turn of the loop, a WebSocket is read once, for at most READ_SIZE bytes. So none can crowd out the others. */
enum { READ_SIZE = 1024, PIECE_SIZE = 1 << 15, HEADERS_SIZE = 1 << 14, SUBPROTOCOL_SIZE = 61 };

struct Network {
  Server *server;
  struct lws_context *context;
  struct lws_vhost *vhost;
  struct lws_protocols protocols[2];
  char subprotocol[SUBPROTOCOL_SIZE];
  void *loops[1];
  uv_poll_t poll;
  uv_check_t check;
  int listener; /* -1 once it has closed. */
  DList sockets;
  int64_t count;
  size_t bytes; /* The sum of what its sockets have counted. */
};

typedef struct {
  DList node;
  Network *network;
  struct lws *lws;
  Connection *connection;
  Buffer in;
  size_t sent;    /* How much has been written of the message that is leaving. */
  size_t counted; /* What it adds to the network's bytes. */
  int64_t quiet_seconds;
  bool is_excess;     /* It came after the limit, and is kept only to be told so. */
  bool is_discarding; /* The message that is arriving is too long. */
  bool is_websocket;
  bool is_closed;
  int close_code; /* For a WebSocket that is being closed. */
  const char *close_reason;
  bool has_said_why;

  /* The HTTP exchange in progress. */
  uint64_t body_left;
  int completions;   /* How often libwebsockets has said that the body is complete. */
  bool has_had_turn; /* The loop has turned since the request came. */
  bool wants_no_body;
  bool is_waiting; /* Its request is complete. */
  bool is_last;
  char *origin; /* To be allowed in the response. */
  Buffer out;
} Socket;

/* These take libwebsockets' callbacks, and return what it expects. */
int ct_serve_http(Socket *socket, enum lws_callback_reasons reason, void *bytes, size_t length);
int ct_serve_websocket(Socket *socket, enum lws_callback_reasons reason, void *bytes, size_t length);

/* Starts to close a socket that has nothing more to be sent. */
void ct_finish_websocket(Socket *socket);

/* These run each second, once `quiet_seconds` has been counted. */
void ct_tend_http(Socket *socket);
void ct_tend_websocket(Socket *socket);

/* Closes a socket at once, from outside its callback. */
void ct_cut_socket(Socket *socket);
void ct_detach_socket(Socket *socket);

/* Writes some of a message that has HEADROOM before it, and spoils that part. Returns false if more is left; then call
 * it with the same message once the socket is writable. */
bool ct_write_pieces(Socket *socket, char *text, size_t length);

/* The most that a socket holds now, here and in libwebsockets. ct_count_bytes brings the network's sum up to date. */
size_t ct_bytes_in_transport(const Connection *connection);
void ct_count_bytes(Socket *socket);

/* Why the subprotocols that the request offers are not acceptable, or NULL if they are. */
const char *ct_choose_subprotocol(Socket *socket);

/* Why the request's Host and Origin are not acceptable, or NULL if they are. */
const char *ct_check_headers(Socket *socket);

#endif
