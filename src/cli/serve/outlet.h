/* Writes lines to standard output or error without holding up the loop, whether or not the descriptor blocks. */
#ifndef CANTRIP_CLI_SERVE_OUTLET_H
#define CANTRIP_CLI_SERVE_OUTLET_H

#include <uv.h>

#include "base/buffer.h"

typedef struct Outlet Outlet;

struct Outlet {
  int descriptor;
  uv_loop_t *loop;                /* NULL once it has been closed. */
  void (*progress)(Outlet *self); /* Called from the loop after bytes have left late, or failed to. May be NULL. */
  Buffer bytes;
  size_t written;    /* How many of the bytes have left. */
  int error;         /* After a failure, all is thrown away. */
  uint64_t moved_at; /* When bytes last left, or began to wait, by ct_milliseconds. */
  uv_poll_t poll;
  bool has_poll;
};

/* What cannot be written now is kept, and leaves when it can. */
void cli_write_line(Outlet *outlet, const char *text, size_t length);
size_t cli_count_unwritten(const Outlet *outlet);

/* Writes until all has left, or until the reader has taken nothing for that long. -1 is for ever. */
void cli_flush_outlet(Outlet *outlet, int milliseconds);

/* Writes until no more than `most` bytes are left. Returns false once the reader has taken nothing for that long, which
 * includes the time before this call. */
bool cli_wait_for_reader(Outlet *outlet, size_t most, int milliseconds);

/* Takes it off the loop. It can still be written to and flushed. */
void cli_close_outlet(Outlet *outlet);

#endif
