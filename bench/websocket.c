/* The load client's WebSocket: the handshake, pings, and text frames of up to 32 KiB. */
#include "websocket.h"

#include <string.h>

#include "harness.h"

enum { WHOLE_TEXT = 0x81, PING = 0x89, PONG = 0x8A, MASKED = 0x80, TWO_BYTE_LENGTH = 126, LONGEST_HEADER = 8 };

/* A client has few messages on their way, so the system always has room for one more. */
static void write_all(WebSocket *socket, char *bytes, size_t size) {
  uv_buf_t buffer = uv_buf_init(bytes, (unsigned)size);
  require(uv_try_write((uv_stream_t *)&socket->stream, &buffer, 1) == (int)size, "the server does not read");
}

/* The mask is zero, which leaves the text as it is. */
void send_text(WebSocket *socket, const char *format, ...) {
  uint8_t frame[1024] = {0};
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf((char *)frame + LONGEST_HEADER, sizeof frame - LONGEST_HEADER, format, arguments);
  va_end(arguments);
  require(length < sizeof frame - LONGEST_HEADER, "a request is too long");
  size_t start = length < TWO_BYTE_LENGTH ? 2 : 0;
  frame[2] = (uint8_t)(length >> 8);
  frame[3] = (uint8_t)length;
  frame[start] = WHOLE_TEXT;
  frame[start + 1] = MASKED | (uint8_t)(start ? length : TWO_BYTE_LENGTH);
  write_all(socket, (char *)frame + start, LONGEST_HEADER - start + length);
}

/* These return the bytes that they have used, or 0 if they need more. */

static size_t take_handshake(WebSocket *socket, char *bytes, size_t size) {
  bytes[size] = '\0';
  const char *end = strstr(bytes, "\r\n\r\n");
  if (!end) {
    return 0;
  }
  require(strstr(bytes, "HTTP/1.1 101") == bytes, bytes);
  socket->is_open = true;
  socket->opened(socket);
  return (size_t)(end - bytes) + 4;
}

static size_t take_frame(WebSocket *socket, char *bytes, size_t size) {
  const uint8_t *header = (const uint8_t *)bytes;
  size_t start = size >= 2 && header[1] < TWO_BYTE_LENGTH ? 2 : 4;
  if (size < start) {
    return 0;
  }
  require((header[0] == WHOLE_TEXT || header[0] == PING) && header[1] <= TWO_BYTE_LENGTH,
          "a frame is not a short and whole text");
  size_t end = start + (start == 2 ? header[1] : (size_t)header[2] << 8 | header[3]);
  if (size < end) {
    return 0;
  }
  if (header[0] == PING) {
    uint8_t pong[LONGEST_HEADER + TWO_BYTE_LENGTH] = {PONG, MASKED | header[1]};
    require(start == 2, "a ping is too long");
    memcpy(pong + 6, bytes + start, header[1]);
    write_all(socket, (char *)pong, 6 + (size_t)header[1]);
    return end;
  }
  char next = bytes[end];
  bytes[end] = '\0';
  socket->receive(socket, bytes + start);
  bytes[end] = next;
  return end;
}

/* Nearly every read ends with a whole message, so the sockets share one buffer, which stays in the cache. */
static char input[INPUT_SIZE];

static void lend_input(uv_handle_t *handle, size_t wanted, uv_buf_t *buffer) {
  WebSocket *socket = handle->data;
  memcpy(input, socket->rest, socket->count);
  *buffer = uv_buf_init(input + socket->count, (unsigned)(sizeof input - socket->count - 1));
}

static void take_input(uv_stream_t *stream, ssize_t size, const uv_buf_t *buffer) {
  WebSocket *socket = stream->data;
  require(size >= 0, "the server has hung up, or has sent too long a message");
  socket->count += (size_t)size;
  size_t at = 0;
  for (size_t used = 1; used; at += used) {
    used = (socket->is_open ? take_frame : take_handshake)(socket, input + at, socket->count - at);
  }
  socket->count -= at;
  memcpy(socket->rest, input + at, socket->count);
}

static void shake_hands(uv_connect_t *connecting, int status) {
  WebSocket *socket = connecting->handle->data;
  require(status == 0, "cannot connect");
  char request[300];
  int length = snprintf(request, sizeof request,
                        "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\nSec-WebSocket-Version: 13\r\n\r\n",
                        socket->path);
  write_all(socket, request, (size_t)length);
  uv_read_start(connecting->handle, lend_input, take_input);
}

void open_websocket(WebSocket *socket, int port, const char *path) {
  struct sockaddr_in address;
  socket->path = path;
  socket->stream.data = socket;
  require(uv_ip4_addr("127.0.0.1", port, &address) == 0 && uv_tcp_init(uv_default_loop(), &socket->stream) == 0 &&
              uv_tcp_nodelay(&socket->stream, 1) == 0 &&
              uv_tcp_connect(&socket->connecting, &socket->stream, (struct sockaddr *)&address, shake_hands) == 0,
          "cannot open a socket");
}
