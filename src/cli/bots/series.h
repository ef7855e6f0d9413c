/* A series of numbered games under one pack, shared out among threads. */
#ifndef CANTRIP_CLI_SERIES_H
#define CANTRIP_CLI_SERIES_H

#include "cli/bots/workers.h"
#include "match/match.h"

#define FLAG_JOBS                                                                                                      \
  { "jobs", "J", "the number of threads, which never changes the results (default: one a processor)" }

typedef struct {
  const Pack *pack;
  void (*play)(void *user, uint64_t game, BufferPool *pool); /* Called without the lock. The pool is the thread's. */
  void *user;
  Workers workers;

  /* Their lock guards what follows. `play` may change the first two. */
  uint64_t games;
  bool is_stopped;
  uint64_t started;
  uint64_t ended;
} Series;

/* Plays the games, which start in order, and changes over to native code between them. With no jobs they are played on
 * this thread. */
ExitStatus cli_play_series(Series *series, uint64_t jobs);

#endif
