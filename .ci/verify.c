/* Replays journals with the library alone, and has bots play under their rules. Every build must print the same. */
#include "cantrip.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { BOT_TURNS = 40 };

static char text[1 << 24];

/* Goes on in what a snapshot restores, and folds its bytes, which must be the same on every platform, into the hash. */
static cantrip_match *hand_over(const cantrip_pack *pack, cantrip_match *match, uint64_t *hash) {
  const void *bytes = NULL;
  size_t size = 0;
  cantrip_match *restored = cantrip_match_new(pack);
  if (cantrip_match_save(match, &bytes, &size) == CANTRIP_OK &&
      cantrip_match_restore_trusted(restored, bytes, size) != CANTRIP_OK) {
    fprintf(stderr, "%s\n", cantrip_match_message(restored));
    exit(EXIT_FAILURE);
  }
  for (size_t i = 0; i < size; i++) {
    *hash = *hash * 31 + ((const unsigned char *)bytes)[i];
  }
  cantrip_match_free(match);
  return restored;
}

/* Plays the opening of a new match. The tree search makes the first moves, if the pack is one that it can play. */
static uint64_t play_opening(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  if (!match) {
    return 0;
  }
  uint64_t random = 1;
  uint64_t snapshots = 0;
  cantrip_match_record(match);
  cantrip_match_start(match);
  for (int turn = 0; turn < BOT_TURNS; turn++) {
    int seat = 1 + turn % cantrip_match_players(match);
    int index = -1;
    if (turn > 1 || cantrip_match_suggest(match, seat, "mcts:8", &random, &index) != CANTRIP_OK) {
      cantrip_match_suggest(match, seat, "random", &random, &index);
    }
    if (index >= 0) {
      cantrip_match_choose(match, index);
    }
    cantrip_match_advance(match, 5);
    match = hand_over(pack, match, &snapshots);
  }
  uint64_t checksum = cantrip_match_checksum(match);
  cantrip_match_free(match);
  return checksum ^ random ^ snapshots;
}

/* Returns true if every step has its recorded checksum. */
static bool verify(const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    perror(path);
    return false;
  }
  size_t length = fread(text, 1, sizeof text, file);
  bool is_whole = feof(file);
  fclose(file);
  cantrip_replay *replay = is_whole ? cantrip_replay_new(NULL, NULL) : NULL;
  if (!replay) {
    fprintf(stderr, "%s: cannot be held in memory\n", path);
    return false;
  }
  long steps = 0;
  cantrip_status status = cantrip_replay_open(replay, path, text, length);
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
    steps += status == CANTRIP_OK;
  }
  bool is_verified = status == CANTRIP_END && !*cantrip_replay_message(replay);
  if (is_verified) {
    printf("%s %ld %016" PRIx64, path, steps, cantrip_match_checksum(cantrip_replay_match(replay)));
    printf(" %016" PRIx64 "\n", play_opening(cantrip_replay_pack(replay)));
  } else {
    fprintf(stderr, "%s\n", cantrip_replay_message(replay));
  }
  cantrip_replay_free(replay);
  return is_verified;
}

int main(int count, char **paths) {
  for (int i = 1; i < count; i++) {
    if (!verify(paths[i])) {
      return 1;
    }
  }
  return count < 2;
}
