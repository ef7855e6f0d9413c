/* The server's standard streams: requests on input and replies on output, for --stdio, and the log on error. */
#include "cli/serve/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <time.h>
#include <unistd.h>

enum {
  INPUT_WAIT_MILLISECONDS = 50,
  SERVER_WAIT_MILLISECONDS = 5,
  LAST_WAIT_MILLISECONDS = 5000,
  STOPPED_READER_MILLISECONDS = 3000,
  INPUT_A_TURN = 1024,
  MOST_UNREAD_LOG = 4 << 20
};

/* ---- The log ---- */

static void write_stamped(Streams *streams, const char *text) {
  char stamp[32] = "";
  struct tm parts;
  time_t now = time(NULL);
  strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ ", gmtime_r(&now, &parts));
  ct_write(&streams->log.bytes, stamp);
  streams->log.error = 0; /* A full disk may have room again. */
  cli_write_line(&streams->log, text, strlen(text));
}

static void report_lost_lines(Outlet *log) {
  Streams *streams = CONTAINER_OF(log, Streams, log);
  if (streams->lost_lines && cli_count_unwritten(log) <= MOST_UNREAD_LOG) {
    char text[100];
    snprintf(text, sizeof text, "%llu lines are missing here, because the log was not being read",
             (unsigned long long)streams->lost_lines);
    streams->lost_lines = 0;
    write_stamped(streams, text);
  }
}

void cli_write_log(void *user, const char *text, size_t length) {
  Streams *streams = user;
  if (cli_count_unwritten(&streams->log) > MOST_UNREAD_LOG) {
    streams->lost_lines++;
  } else {
    write_stamped(streams, text);
  }
}

/* ---- Input ---- */

/* The pool reads, since the input may be a file or a terminal as well as a pipe. It gives up now and then, so that the
 * program can end. */
static void read_input(uv_work_t *work) {
  Streams *streams = CONTAINER_OF(work, Streams, reading);
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  streams->input_size = -1;
  if (poll(&input, 1, INPUT_WAIT_MILLISECONDS) > 0) {
    ssize_t size = read(STDIN_FILENO, streams->input, sizeof streams->input);
    streams->input_size = size >= 0 || errno == EINTR || errno == EAGAIN ? size : 0;
  }
}

static void send_line(Streams *streams) {
  Span rest = {ct_buffer_text(&streams->line), streams->line.count};
  if (ct_next_word(&rest).length || streams->line.count > ct_server_limit(streams->server, LIMIT_MESSAGE)) {
    cantrip_client_send(streams->client, streams->line.items, streams->line.count);
  }
  ct_buffer_cut(&streams->line, 0);
}

static void begin_taking(uv_work_t *work, int status);

static void take_input(uv_idle_t *idle);

static void wait_for_server(uv_work_t *work) {
  poll(NULL, 0, SERVER_WAIT_MILLISECONDS);
}

static void go_on_taking(uv_work_t *work, int status) {
  Streams *streams = CONTAINER_OF(work, Streams, reading);
  if (streams->server) {
    uv_idle_start(&streams->taking, take_input);
  }
}

/* Input is taken as a socket's is, a little in each turn of the loop. It waits while replies are not being read, or
 * many have yet to be written, or a pack is being compiled for it. */
static void take_input(uv_idle_t *idle) {
  Streams *streams = CONTAINER_OF(idle, Streams, taking);
  streams->is_paused = streams->client && cli_count_unwritten(&streams->output) > streams->queue / 16;
  if (!streams->server || streams->is_paused) {
    uv_idle_stop(idle);
    return;
  }
  if (streams->client && ct_is_client_behind(streams->client)) {
    uv_idle_stop(idle);
    uv_queue_work(streams->loop, &streams->reading, wait_for_server, go_on_taking);
    return;
  }
  for (int i = 0; i < INPUT_A_TURN && streams->taken < streams->input_size; i++) {
    char letter = streams->input[streams->taken++];
    if (letter == '\n') {
      send_line(streams);
    } else if (streams->line.count <= ct_server_limit(streams->server, LIMIT_MESSAGE)) {
      ct_write_char(&streams->line, letter);
    }
  }
  if (streams->input_size == 0) {
    send_line(streams);
    streams->stop(streams->user);
  } else if (streams->taken >= streams->input_size) {
    uv_idle_stop(idle);
    uv_queue_work(streams->loop, &streams->reading, read_input, begin_taking);
  }
}

static void begin_taking(uv_work_t *work, int status) {
  CONTAINER_OF(work, Streams, reading)->taken = 0;
  go_on_taking(work, status);
}

/* ---- Output ---- */

/* A client that has been dropped learns it from the end of the output, which comes after whole lines. */
static void follow_output(Outlet *output) {
  Streams *streams = CONTAINER_OF(output, Streams, output);
  if (output->error) {
    streams->stop(streams->user);
  } else if (streams->server && streams->is_paused) {
    uv_idle_start(&streams->taking, take_input);
  }
  if (!streams->client && !cli_count_unwritten(output) && output->loop) {
    cli_close_outlet(output);
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nothing, STDOUT_FILENO);
    close(nothing);
  }
}

/* Past the limit 'queue', the loop waits for the reader, so that memory stays bounded. Where that holds up other
 * clients, it gives up on a reader that has stopped. */
static void write_message(void *user, const char *text, size_t length) {
  Streams *streams = user;
  bool is_behind = cli_count_unwritten(&streams->output) > streams->queue;
  if (streams->has_sockets && !cli_wait_for_reader(&streams->output, streams->queue, STOPPED_READER_MILLISECONDS)) {
    static const char WHY[] =
        "closing standard output, whose reader has stopped, and is behind by more than the limit 'queue'";
    cli_write_log(streams, WHY, strlen(WHY));
    cantrip_client_close(streams->client);
    streams->client = NULL;
    streams->has_dropped = true;
  } else {
    cli_flush_outlet(&streams->output, is_behind && !streams->has_sockets ? -1 : 0);
    cli_write_line(&streams->output, text, length);
  }
  follow_output(&streams->output);
}

/* ---- Starting and ending ---- */

void cli_open_streams(Streams *streams, uv_loop_t *loop) {
  streams->loop = loop;
  streams->line = cli_buffer();
  streams->output =
      (Outlet){.descriptor = STDOUT_FILENO, .loop = loop, .progress = follow_output, .bytes = cli_buffer()};
  streams->log =
      (Outlet){.descriptor = STDERR_FILENO, .loop = loop, .progress = report_lost_lines, .bytes = cli_buffer()};
  uv_idle_init(loop, &streams->taking);
}

void cli_serve_streams(Streams *streams, cantrip_server *server, void (*stop)(void *user), void *user) {
  streams->server = server;
  streams->stop = stop;
  streams->user = user;
  streams->queue = (size_t)ct_server_limit(server, LIMIT_QUEUE);
  streams->has_sockets = ct_listen_address(server) != NULL;
  streams->client = cantrip_server_connect(server, write_message, streams);
  uv_queue_work(streams->loop, &streams->reading, read_input, begin_taking);
}

void cli_close_streams(Streams *streams) {
  uv_close((uv_handle_t *)&streams->taking, NULL);
  if (streams->output.loop) {
    cli_close_outlet(&streams->output);
  }
  cli_close_outlet(&streams->log);
}

ExitStatus cli_finish_streams(Streams *streams) {
  cli_flush_outlet(&streams->output, streams->is_hurried ? LAST_WAIT_MILLISECONDS : -1);
  cli_flush_outlet(&streams->log, LAST_WAIT_MILLISECONDS);
  bool has_dropped = streams->has_dropped || cli_count_unwritten(&streams->output);
  ct_buffer_free(&streams->line);
  ct_buffer_free(&streams->output.bytes);
  ct_buffer_free(&streams->log.bytes);
  int error = streams->output.error;
  const char *cause = error ? strerror(error) : has_dropped ? "its reader stopped, so replies were dropped" : NULL;
  return cause ? cli_fail(EXIT_USAGE, "cannot write to standard output: %s", cause) : EXIT_OK;
}
