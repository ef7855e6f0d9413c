/* What --watch needs: word of changes to a pack's files, and a verb that is run again after each. */
#ifndef CANTRIP_CLI_WATCH_WATCH_H
#define CANTRIP_CLI_WATCH_WATCH_H

#include <uv.h>

#include "cli/cli.h"

/* ---- watcher.c ---- */

/* A summary of the files, at one moment. */
typedef struct {
  uint64_t hash;   /* Of their paths, sizes, times and identities. */
  uint32_t filled; /* How many are not empty. */
} Stamp;

typedef struct {
  uv_timer_t timer;
  uv_work_t scan;
  const Call *packs; /* Each has a pack as its operand, and its mods as --with. */
  uint32_t count;
  void (*on_change)(void *user);
  void *user;

  Stamp reported; /* As on_change last heard of them. */
  Stamp previous;
  Stamp latest;
  uint64_t scan_time;  /* In milliseconds. */
  uint64_t changed_at; /* By the loop's clock. */
  bool is_closed;
} Watcher;

/* Whether the pack or one of its mods lies on disk. */
bool cli_can_watch(const Call *pack);

/* Call this before the packs are first read, so that no change is missed. The caller has filled in `packs`, `count`,
 * `on_change` and `user`. They and the watcher must last until the loop has ended. */
void cli_start_watcher(Watcher *watcher, uv_loop_t *loop);

/* Does nothing to one that has not been started. */
void cli_close_watcher(Watcher *watcher);

/* ---- rerun.c ---- */

#define FLAG_WATCH                                                                                                     \
  { "watch", NULL, "run again whenever a file of the pack or its mods changes, until Ctrl-C" }

/* Makes the same call without --watch, now and after each change, until a signal ends it. */
ExitStatus cli_rerun_on_changes(Call *call);

#endif
