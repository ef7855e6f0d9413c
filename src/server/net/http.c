/* Answers HTTP/1.1: POST /rpc, /healthz, /metrics, the program's files, and the request to open a WebSocket. */
#include <strings.h>

#include "server/matches/matches.h"
#include "server/net/network.h"

/* Closing a socket with bytes unread can lose the response, so a body that will be refused is first read, up to this.
 */
enum { MOST_DISCARDED = 64 << 20, SENDING_SECONDS = 60, MOST_COMPLETIONS = 64 };

enum { UNHEALTHY_MILLISECONDS = 10000 };

/* The page runs only its own scripts, cannot turn text into markup, and follows a match to another server. */
#define PAGE_POLICY                                                                                                    \
  "Content-Security-Policy: default-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; "    \
  "frame-ancestors 'none'; require-trusted-types-for 'script'\r\nReferrer-Policy: no-referrer"

static const char PLAIN[] = "text/plain; charset=utf-8";

static void respond(Socket *socket, const char *status, const char *type, Span body) {
  Buffer *out = &socket->out;
  ct_buffer_free(out);
  *out = ct_new_message();
  ct_write_format(out, "HTTP/1.1 %s\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n", status);
  if (type) {
    ct_write_format(out, "Content-Type: %s\r\nContent-Length: %zu\r\n", type, body.length);
  }
  if (socket->origin) {
    ct_write_format(out,
                    "Access-Control-Allow-Origin: %s\r\nAccess-Control-Allow-Headers: Content-Type\r\n"
                    "Access-Control-Max-Age: 600\r\n",
                    socket->origin);
  }
  ct_write(out, socket->is_last ? "Connection: close\r\n\r\n" : "\r\n");
  ct_write_bytes(out, body.start, socket->wants_no_body ? 0 : body.length);
}

static void say(Socket *socket, const char *status, const char *text) {
  Buffer line = ct_new_buffer();
  ct_write_format(&line, "%s\n", text);
  respond(socket, status, PLAIN, (Span){line.items, line.count});
  ct_buffer_free(&line);
}

/* Returns whether all of it has been written. */
static bool write_response(Socket *socket) {
  bool is_written = ct_write_pieces(socket, socket->out.items + HEADROOM, socket->out.count - HEADROOM);
  if (is_written) {
    ct_buffer_free(&socket->out);
  }
  return is_written;
}

static bool send_reply(Connection *connection, char *text, size_t length) {
  Socket *socket = connection->user;
  const char *status = socket->is_discarding ? "413 Content Too Large" : length ? "200 OK" : "204 No Content";
  respond(socket, status, length ? "application/json" : NULL, (Span){text, length});
  ct_count_bytes(socket);
  lws_callback_on_writable(socket->lws);
  return true;
}

static void hang_up(Connection *connection) {
  ct_cut_socket(connection->user);
}

/* libwebsockets has no time-out for a response, once the request has had a body. */
void ct_tend_http(Socket *socket) {
  if (!(socket->is_waiting && socket->out.count) && !lws_partial_buffered(socket->lws)) {
    socket->quiet_seconds = 0;
  } else if (socket->quiet_seconds > SENDING_SECONDS) {
    ct_cut_socket(socket);
  }
}

/* ---- GET ---- */

static const char *type_of(const char *name) {
  static const char *const types[][2] = {{".html", "text/html; charset=utf-8"},
                                         {".js", "text/javascript; charset=utf-8"},
                                         {".css", "text/css; charset=utf-8"},
                                         {".svg", "image/svg+xml"},
                                         {".json", "application/json"}};
  const char *suffix = strrchr(name, '.');
  for (size_t i = 0; suffix && i < COUNT_OF(types); i++) {
    if (ct_same(suffix, types[i][0])) {
      return types[i][1];
    }
  }
  return PLAIN;
}

static void get_file(Socket *socket, const char *path) {
  const char *wanted = path[0] && path[1] ? path + 1 : "index.html";
  for (const EmbeddedFile *file = socket->network->server->files; file && file->name; file++) {
    if (ct_same(file->name, wanted)) {
      respond(socket, "200 OK\r\n" PAGE_POLICY, type_of(wanted), (Span){(const char *)file->text, file->length});
      return;
    }
  }
  say(socket, "404 Not Found", "this is a Cantrip server; it has POST /rpc, a WebSocket there, /healthz and /metrics");
}

/* A failure expires by itself. A load balancer sends an unhealthy server nothing, so no commit would come to clear it.
 */
static bool has_just_failed(const Server *server) {
  return server->is_failing && uv_now(server->loop) - server->failed_at < UNHEALTHY_MILLISECONDS;
}

static void get(Socket *socket, const char *path) {
  const Server *server = socket->network->server;
  if (ct_same(path, "/healthz")) {
    const char *trouble = server->state != SERVER_RUNNING                    ? "the server is stopping"
                          : has_just_failed(server) || !ct_has_lease(server) ? "the store cannot be written to"
                                                                             : NULL;
    say(socket, trouble ? "503 Service Unavailable" : "200 OK", trouble ? trouble : "ok");
  } else if (ct_same(path, "/metrics")) {
    Buffer text = ct_new_buffer();
    ct_write_metrics(server, &text);
    respond(socket, "200 OK", "text/plain; version=0.0.4", (Span){text.items, text.count});
    ct_buffer_free(&text);
  } else {
    get_file(socket, path);
  }
}

/* ---- A request ---- */

static bool has_header(const Socket *socket, enum lws_token_indexes header) {
  return lws_hdr_total_length(socket->lws, header) > 0;
}

static bool is_turned_away(Socket *socket) {
  Server *server = socket->network->server;
  const char *objection = ct_check_headers(socket);
  if (socket->is_excess) {
    server->counters[COUNT_REFUSALS]++;
    socket->is_last = true;
    say(socket, "503 Service Unavailable", "the limit 'connections' has been reached");
  } else if (objection) {
    say(socket, "403 Forbidden", objection);
  }
  return socket->is_excess || objection;
}

/* Prepares the response, unless the request is one for the protocol. */
static void route(Socket *socket, const char *path) {
  bool is_protocol = ct_same(path, "/rpc");
  if (is_turned_away(socket)) {
    return;
  }
  if (is_protocol && has_header(socket, WSI_TOKEN_OPTIONS_URI)) {
    respond(socket, "204 No Content\r\nAccess-Control-Allow-Methods: POST", NULL, ct_span(""));
  } else if (is_protocol && !has_header(socket, WSI_TOKEN_POST_URI)) {
    say(socket, "405 Method Not Allowed\r\nAllow: POST, OPTIONS", "POST a JSON-RPC request here, or open a WebSocket");
  } else if (!is_protocol && (has_header(socket, WSI_TOKEN_GET_URI) || socket->wants_no_body)) {
    get(socket, path);
  } else if (!is_protocol) {
    say(socket, "404 Not Found", "requests are posted to /rpc");
  }
}

static void complete_request(Socket *socket) {
  socket->is_waiting = true;
  lws_set_timeout(socket->lws, PENDING_TIMEOUT_HTTP_CONTENT, SENDING_SECONDS);
  if (socket->out.count) {
    lws_callback_on_writable(socket->lws);
    return;
  }
  ct_receive(socket->connection, ct_buffer_text(&socket->in), socket->is_discarding ? SIZE_MAX : socket->in.count);
  ct_buffer_free(&socket->in);
}

static int begin_request(Socket *socket, const char *path) {
  static const Transport transport = {.send = send_reply, .hang_up = hang_up, .count_held = ct_bytes_in_transport};
  char digits[24] = "";
  uint64_t length = 0;
  bool has_length = lws_hdr_copy(socket->lws, digits, sizeof digits, WSI_TOKEN_HTTP_CONTENT_LENGTH) > 0 &&
                    ct_parse_unsigned(ct_span(digits), &length);
  bool takes_body = has_header(socket, WSI_TOKEN_POST_URI) || has_header(socket, WSI_TOKEN_PUT_URI) ||
                    has_header(socket, WSI_TOKEN_PATCH_URI) || has_header(socket, WSI_TOKEN_HTTP_CONTENT_LENGTH);
  socket->wants_no_body = has_header(socket, WSI_TOKEN_HEAD_URI);
  socket->is_discarding = length > (uint64_t)socket->network->server->limits[LIMIT_MESSAGE];
  if (has_header(socket, WSI_TOKEN_HTTP_TRANSFER_ENCODING) || (takes_body && !has_length)) {
    socket->is_last = true;
    say(socket, "411 Length Required", "a request needs a Content-Length, and cannot be chunked");
    write_response(socket);
    return -1;
  }
  if (socket->is_discarding && (length > MOST_DISCARDED || has_header(socket, WSI_TOKEN_HTTP_EXPECT))) {
    socket->is_last = true;
    say(socket, "413 Content Too Large", "the limit 'message' has been passed");
    write_response(socket);
    return -1;
  }
  route(socket, path);
  if (!socket->out.count && !socket->connection) {
    socket->connection = ct_connect(socket->network->server, &transport, socket);
  }
  socket->body_left = length;
  socket->completions = 0;
  socket->has_had_turn = false;
  if (length == 0) {
    complete_request(socket);
  } else if (has_header(socket, WSI_TOKEN_HTTP_EXPECT)) {
    unsigned char go_on[HEADROOM + 32] = {0};
    int size = snprintf((char *)go_on + HEADROOM, 32, "HTTP/1.1 100 Continue\r\n\r\n");
    return lws_write(socket->lws, go_on + HEADROOM, (size_t)size, LWS_WRITE_HTTP) < 0 ? -1 : 0;
  }
  return 0;
}

static void take_body(Socket *socket, const char *bytes, size_t length) {
  /* From 4.3 on, libwebsockets passes on what follows the body too, and then cannot find the next request. */
  if (length > socket->body_left) {
    length = (size_t)socket->body_left;
    socket->is_last = true;
  }
  if (length == 0) {
    return;
  }
  ct_write_bytes(&socket->in, bytes, socket->is_discarding || socket->out.count ? 0 : length);
  socket->body_left -= length;
  if (socket->body_left == 0) {
    complete_request(socket);
  }
}

/* Throws away some of what has come after the request. Returns false if the client has gone. */
static bool discard_input(Socket *socket) {
  char bytes[PIECE_SIZE];
  return recv(lws_get_socket_fd(socket->lws), bytes, sizeof bytes, 0) != 0;
}

/* If bytes follow the body, libwebsockets 4.1 reads no more, and says again whenever it wakes that the body is
 * complete. If the request was itself pipelined, it says so for ever, without a turn of the loop. */
static int complete_body(Socket *socket) {
  if (!socket->is_waiting || ++socket->completions < 2) {
    return 0;
  }
  if (!socket->has_had_turn) {
    lws_callback_on_writable(socket->lws);
  }
  socket->is_last = true;
  socket->completions = socket->has_had_turn ? 1 : socket->completions;
  return socket->completions < MOST_COMPLETIONS && discard_input(socket) ? 0 : -1;
}

static int end_request(Socket *socket) {
  if (!write_response(socket)) {
    return 0;
  }
  if (socket->is_last) {
    discard_input(socket);
  }
  socket->is_waiting = socket->is_discarding = false;
  ct_work_soon(socket->network->server);
  return socket->is_last || socket->is_closed || lws_http_transaction_completed(socket->lws) ? -1 : 0;
}

static int consider_upgrade(Socket *socket, char *protocol) {
  char path[8] = "";
  if (strcasecmp(protocol, "websocket") != 0) {
    /* Some clients offer HTTP/2 with every request. libwebsockets goes on in HTTP/1.1 if it does not know the name. */
    protocol[0] = '-';
    return 0;
  }
  socket->is_last = true;
  lws_hdr_copy(socket->lws, path, sizeof path, WSI_TOKEN_GET_URI);
  if (!is_turned_away(socket) && !ct_same(path, "/rpc") && !ct_same(path, "/")) {
    say(socket, "404 Not Found", "the WebSocket is at /rpc");
  }
  const char *objection = socket->out.count ? NULL : ct_choose_subprotocol(socket);
  if (objection) {
    say(socket, "400 Bad Request", objection);
  }
  socket->is_websocket = !socket->out.count;
  return socket->is_websocket ? 0 : (write_response(socket), -1);
}

int ct_serve_http(Socket *socket, enum lws_callback_reasons reason, void *bytes, size_t length) {
  if (!socket->network->vhost) {
    return 0;
  }
  if (socket->is_closed) {
    return -1;
  }
  switch (reason) {
  case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
    return socket->is_waiting ? -1 : consider_upgrade(socket, bytes);
  case LWS_CALLBACK_HTTP:
    return socket->is_waiting ? -1 : begin_request(socket, bytes);
  case LWS_CALLBACK_HTTP_BODY:
    take_body(socket, bytes, length);
    return 0;
  case LWS_CALLBACK_HTTP_BODY_COMPLETION:
    return complete_body(socket);
  case LWS_CALLBACK_HTTP_WRITEABLE:
    socket->has_had_turn = true;
    return socket->is_waiting && socket->out.count ? end_request(socket) : 0;
  default:
    return 0;
  }
}
