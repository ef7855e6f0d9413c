/* As little of a WebSocket client as loading a server on loopback takes. Whatever goes wrong ends the program. */
#ifndef CANTRIP_BENCH_WEBSOCKET_H
#define CANTRIP_BENCH_WEBSOCKET_H

#include <stdbool.h>
#include <uv.h>

#include "base/buffer.h"

enum { INPUT_SIZE = 1 << 15 };

typedef struct WebSocket WebSocket;

struct WebSocket {
  void (*opened)(WebSocket *socket);
  void (*receive)(WebSocket *socket, const char *text); /* The text is terminated. */
  void *user;

  uv_tcp_t stream;
  uv_connect_t connecting;
  const char *path;
  bool is_open;
  size_t count;
  char rest[INPUT_SIZE]; /* The start of a message. */
};

void open_websocket(WebSocket *socket, int port, const char *path);
void send_text(WebSocket *socket, const char *format, ...) PRINTF_LIKE(2);

#endif
