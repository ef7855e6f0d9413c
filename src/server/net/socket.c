/* What HTTP and WebSocket do alike with a socket: write in pieces, count the memory that it holds, and let it go. */
#include "server/net/network.h"

enum { PIECES_AT_ONCE = 8 };

static size_t bytes_in_socket(const Socket *socket) {
  return (socket->is_websocket ? READ_SIZE : HEADERS_SIZE) + socket->in.capacity + socket->out.capacity +
         (lws_partial_buffered(socket->lws) ? PIECE_SIZE : 0);
}

size_t ct_bytes_in_transport(const Connection *connection) {
  return bytes_in_socket(connection->user);
}

void ct_count_bytes(Socket *socket) {
  size_t bytes = bytes_in_socket(socket);
  socket->network->bytes += bytes - socket->counted;
  ct_count_memory((int64_t)bytes - (int64_t)socket->counted);
  socket->counted = bytes;
}

void ct_detach_socket(Socket *socket) {
  if (socket->connection) {
    ct_disconnect(socket->connection);
    socket->connection = NULL;
  }
}

void ct_cut_socket(Socket *socket) {
  ct_detach_socket(socket);
  socket->is_closed = true;
  shutdown(lws_get_socket_fd(socket->lws), SHUT_RDWR);
}

/* libwebsockets copies whatever the system does not take, so it is given one piece at a time. It puts a frame's header
 * before each piece, over bytes that have gone already. */
bool ct_write_pieces(Socket *socket, char *text, size_t length) {
  for (int i = 0; i < PIECES_AT_ONCE && socket->sent < length && !lws_partial_buffered(socket->lws); i++) {
    bool is_last = length - socket->sent <= PIECE_SIZE;
    size_t size = is_last ? length - socket->sent : PIECE_SIZE;
    int mode = socket->is_websocket ? lws_write_ws_flags(LWS_WRITE_TEXT, socket->sent == 0, is_last) : LWS_WRITE_HTTP;
    if (lws_write(socket->lws, (unsigned char *)text + socket->sent, size, (enum lws_write_protocol)mode) < 0) {
      ct_cut_socket(socket);
      size = length - socket->sent;
    }
    socket->sent += size;
    socket->quiet_seconds = 0;
  }
  ct_count_bytes(socket);
  if (socket->sent < length) {
    lws_callback_on_writable(socket->lws);
    return false;
  }
  socket->sent = 0;
  return true;
}
