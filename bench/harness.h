/* What every benchmark program needs: a way to give up, its numeric arguments, and the CPU clock. */
#ifndef CANTRIP_BENCH_HARNESS_H
#define CANTRIP_BENCH_HARNESS_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static inline void require(bool holds, const char *complaint) {
  if (!holds) {
    fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
  }
}

static inline long read_count(const char *text) {
  char *end = NULL;
  long count = strtol(text, &end, 10);
  require(end != text && *end == '\0' && count >= 0, "expected a count");
  return count;
}

static inline double cpu_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

#endif
