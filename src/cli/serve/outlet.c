/* Writes lines to standard output or error without holding up the loop.
 *
 * Other processes may share the descriptor, so it is not made non-blocking. Instead each write follows a poll, and is
 * no longer than what a pipe then has room for. */
#include "cli/serve/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "server/server.h"

size_t cli_count_unwritten(const Outlet *outlet) {
  return outlet->bytes.count - outlet->written;
}

void cli_flush_outlet(Outlet *outlet, int milliseconds) {
  while (cli_count_unwritten(outlet) && !outlet->error) {
    int ready = poll(&(struct pollfd){.fd = outlet->descriptor, .events = POLLOUT}, 1, milliseconds);
    if (ready == 0) {
      break;
    }
    size_t size = cli_count_unwritten(outlet) < PIPE_BUF ? cli_count_unwritten(outlet) : PIPE_BUF;
    ssize_t written = ready < 0 ? -1 : write(outlet->descriptor, outlet->bytes.items + outlet->written, size);
    if (written >= 0) {
      outlet->written += (size_t)written;
      outlet->moved_at = ct_milliseconds();
    } else if (errno == EAGAIN && milliseconds == 0) {
      break;
    } else if (errno != EINTR && errno != EAGAIN) {
      outlet->error = errno;
    }
  }
  size_t left = outlet->error ? 0 : cli_count_unwritten(outlet);
  if (outlet->bytes.count > 2 * left) {
    memmove(outlet->bytes.items, outlet->bytes.items + outlet->written, left);
    ct_buffer_cut(&outlet->bytes, (uint32_t)left);
    outlet->written = 0;
  }
}

bool cli_wait_for_reader(Outlet *outlet, size_t most, int milliseconds) {
  while (cli_count_unwritten(outlet) > most) {
    int64_t left = (int64_t)outlet->moved_at + milliseconds - (int64_t)ct_milliseconds();
    if (poll(&(struct pollfd){.fd = outlet->descriptor, .events = POLLOUT}, 1, left > 0 ? (int)left : 0) == 0) {
      return false;
    }
    cli_flush_outlet(outlet, 0);
  }
  return true;
}

static void write_more(uv_poll_t *poll, int status, int events) {
  Outlet *outlet = poll->data;
  cli_flush_outlet(outlet, 0);
  if (!cli_count_unwritten(outlet)) {
    uv_poll_stop(poll);
  }
  if (outlet->progress) {
    outlet->progress(outlet);
  }
}

/* libuv makes the descriptor non-blocking, which is undone. */
static bool watch(Outlet *outlet) {
  if (!outlet->has_poll) {
    int flags = fcntl(outlet->descriptor, F_GETFL);
    outlet->has_poll = uv_poll_init(outlet->loop, &outlet->poll, outlet->descriptor) == 0;
    outlet->poll.data = outlet;
    fcntl(outlet->descriptor, F_SETFL, flags);
  }
  return outlet->has_poll && uv_poll_start(&outlet->poll, UV_WRITABLE, write_more) == 0;
}

void cli_write_line(Outlet *outlet, const char *text, size_t length) {
  if (!cli_count_unwritten(outlet)) {
    outlet->moved_at = ct_milliseconds();
  }
  ct_write_bytes(&outlet->bytes, text, length);
  ct_write_char(&outlet->bytes, '\n');
  cli_flush_outlet(outlet, 0);
  if (cli_count_unwritten(outlet) && outlet->loop && !watch(outlet)) {
    cli_flush_outlet(outlet, -1);
  }
}

void cli_close_outlet(Outlet *outlet) {
  if (outlet->has_poll) {
    uv_close((uv_handle_t *)&outlet->poll, NULL);
  }
  outlet->loop = NULL;
}
