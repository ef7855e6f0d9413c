/* Replays journals with the library alone, so that a build without the program can be checked too. */
#include "cantrip.h"

#include <stdbool.h>
#include <stdio.h>

static char text[1 << 24];

/* Returns the number of steps, all with their recorded checksums, or 0 on any failure. */
static long verify(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    return 0;
  }
  size_t length = fread(text, 1, sizeof text, file);
  bool is_whole = feof(file);
  fclose(file);
  cantrip_replay *replay = is_whole ? cantrip_replay_new(NULL, NULL) : NULL;
  if (!replay) {
    fprintf(stderr, "%s: cannot be held in memory\n", path);
    return 0;
  }
  long steps = 0;
  cantrip_status status = cantrip_replay_open(replay, path, text, length);
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
    steps += status == CANTRIP_OK;
  }
  if (status != CANTRIP_END || *cantrip_replay_message(replay)) {
    fprintf(stderr, "%s\n", cantrip_replay_message(replay));
    steps = 0;
  }
  cantrip_replay_free(replay);
  return steps;
}

int main(int count, char **paths) {
  long total = 0;
  for (int i = 1; i < count; i++) {
    long steps = verify(paths[i]);
    if (steps == 0) {
      return 1;
    }
    total += steps;
  }
  printf("%d journals, %ld checksums, all as recorded\n", count - 1, total);
  return total == 0;
}
