/* Carries messages over a WebSocket. */
#include "server/net/network.h"

enum { CLOSING_SECONDS = 10, PING_SECONDS = 30 };

/* A write need not wait for libwebsockets to call, as long as it holds nothing back from the last. That saves several
 * system calls for each message. */
static bool send_message(Connection *connection, char *text, size_t length) {
  return !length || ct_write_pieces(connection->user, text, length);
}

static void begin_closing(Socket *socket, int code, const char *reason) {
  if (!socket->close_code) {
    socket->close_code = code;
    socket->close_reason = reason;
    ct_detach_socket(socket);
    lws_callback_on_writable(socket->lws);
    lws_set_timeout(socket->lws, PENDING_TIMEOUT_USER_OK, CLOSING_SECONDS);
  }
}

void ct_finish_websocket(Socket *socket) {
  begin_closing(socket, LWS_CLOSE_STATUS_GOINGAWAY, "the server is stopping");
}

static void hang_up(Connection *connection) {
  Socket *socket = connection->user;
  begin_closing(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION,
                "the limit 'queue' or 'memory' is reached: this client reads too slowly");
  ct_buffer_free(&socket->in);
  ct_count_bytes(socket);
}

void ct_tend_websocket(Socket *socket) {
  int64_t most = socket->network->server->limits[LIMIT_SILENCE];
  int64_t between_pings = most / 2 < PING_SECONDS ? most / 2 : PING_SECONDS;
  /* libwebsockets 4.1 does not report a pong that is empty, so the ping has a byte. */
  unsigned char ping[HEADROOM + 1] = {0};
  if (socket->quiet_seconds > most) {
    begin_closing(socket, LWS_CLOSE_STATUS_POLICY_VIOLATION,
                  "the limit 'silence' is reached: this client answers no ping");
  } else if (socket->connection && socket->quiet_seconds % between_pings == 0 && !lws_partial_buffered(socket->lws) &&
             lws_write(socket->lws, ping + HEADROOM, 1, LWS_WRITE_PING) < 0) {
    ct_cut_socket(socket);
  }
}

/* On libuv, libwebsockets 4.1 drops a socket without the frame that says why, so that is written here. The client then
 * has time to close first, which makes sure that it has read all that came before. */
static int write_close(Socket *socket) {
  bool is_stopping = socket->close_code == LWS_CLOSE_STATUS_GOINGAWAY;
  const char *why = socket->close_reason;
  ct_buffer_free(&socket->in);
  if (!socket->has_said_why) {
    Buffer frame = ct_new_message();
    ct_write_format(&frame, "\x88%c%c%c%s", (int)strlen(why) + 2, socket->close_code >> 8, socket->close_code & 255,
                    why);
    int written =
        lws_write(socket->lws, (unsigned char *)frame.items + HEADROOM, frame.count - HEADROOM, LWS_WRITE_HTTP);
    ct_buffer_free(&frame);
    socket->has_said_why = true;
    if (written < 0) {
      return -1;
    }
  }
  if (lws_partial_buffered(socket->lws)) {
    lws_callback_on_writable(socket->lws);
  } else {
    shutdown(lws_get_socket_fd(socket->lws), SHUT_WR);
    lws_set_timeout(socket->lws, PENDING_TIMEOUT_USER_OK, is_stopping ? 1 : CLOSING_SECONDS);
  }
  return 0;
}

/* A message that is too long is refused as soon as that is known, and the rest of it is thrown away. */
static void take_fragment(Socket *socket, const char *bytes, size_t length) {
  size_t left = lws_remaining_packet_payload(socket->lws);
  size_t most = (size_t)socket->network->server->limits[LIMIT_MESSAGE];
  bool is_last = lws_is_final_fragment(socket->lws) && left == 0;
  if (socket->is_discarding) {
    socket->is_discarding = !is_last;
  } else if (left > most || socket->in.count + length + left > most) {
    ct_receive(socket->connection, "", most + 1);
    ct_buffer_free(&socket->in);
    socket->is_discarding = !is_last;
  } else if (is_last && socket->in.count == 0) {
    ct_receive(socket->connection, length ? bytes : "", length);
  } else {
    ct_write_bytes(&socket->in, bytes, length);
    if (is_last) {
      ct_receive(socket->connection, socket->in.items, socket->in.count);
      ct_buffer_free(&socket->in);
    }
  }
}

int ct_serve_websocket(Socket *socket, enum lws_callback_reasons reason, void *bytes, size_t length) {
  static const Transport transport = {
      .send = send_message, .hang_up = hang_up, .count_held = ct_bytes_in_transport, .can_notify = true};
  /* A client's ping shows only as the call that follows libwebsockets' pong. */
  if (reason == LWS_CALLBACK_RECEIVE || reason == LWS_CALLBACK_RECEIVE_PONG ||
      reason == LWS_CALLBACK_SERVER_WRITEABLE) {
    socket->quiet_seconds = 0;
  }
  if (reason == LWS_CALLBACK_ESTABLISHED && socket->network->vhost) {
    ct_detach_socket(socket);
    socket->connection = ct_connect(socket->network->server, &transport, socket);
  } else if (reason == LWS_CALLBACK_RECEIVE && socket->connection) {
    take_fragment(socket, bytes, length);
    ct_catch_up(socket->network->server);
  } else if (reason == LWS_CALLBACK_SERVER_WRITEABLE && socket->close_code) {
    return write_close(socket);
  } else if (reason == LWS_CALLBACK_SERVER_WRITEABLE && socket->connection) {
    ct_flush_soon(socket->connection);
  }
  return 0;
}
