/* The server's standard streams: requests on input and replies on output, for --stdio, and the log on error. */
#ifndef CANTRIP_CLI_SERVE_STREAMS_H
#define CANTRIP_CLI_SERVE_STREAMS_H

#include "cli/cli.h"
#include "cli/serve/outlet.h"
#include "server/server.h"

typedef struct {
  uv_loop_t *loop;
  cantrip_server *server; /* The owner sets it to NULL once the server is closing. */
  cantrip_client *client; /* NULL once it has been dropped. */
  void (*stop)(void *user);
  void *user;
  bool is_hurried; /* A signal has come, so a reader that has stopped is not waited for long. */

  uv_work_t reading;
  uv_idle_t taking;
  char input[1 << 16];
  ssize_t input_size; /* 0 at the end, and -1 if nothing has come. */
  ssize_t taken;
  bool is_paused; /* Input waits for the output to be read. */
  Buffer line;

  Outlet output;
  size_t queue; /* The limit of that name. */
  bool has_sockets;
  bool has_dropped; /* The reader had stopped, and the output was closed. */
  Outlet log;
  uint64_t lost_lines;
} Streams;

void cli_open_streams(Streams *streams, uv_loop_t *loop);

/* A listener for the server's log, whose user is the streams. */
void cli_write_log(void *user, const char *text, size_t length);

/* Takes requests from standard input. Calls `stop` at its end, or if standard output fails. */
void cli_serve_streams(Streams *streams, cantrip_server *server, void (*stop)(void *user), void *user);

/* Call the first once the server has closed, and the second once the loop has ended. It writes all that is left. */
void cli_close_streams(Streams *streams);
ExitStatus cli_finish_streams(Streams *streams);

#endif
