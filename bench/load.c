/* Loads packs from files, and starts and plays matches, for the benchmarks that drive the library. */
#include "load.h"

#include "harness.h"

/* builds.py defines NATIVE as the function of the native code that it links in. */
#ifdef NATIVE
const cantrip_native *NATIVE(void);
#endif

static void add_file(cantrip_pack *pack, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  long length = ftell(file);
  require(length >= 0 && fseek(file, 0, SEEK_SET) == 0, "cannot measure a file of rules");
  char *text = malloc((size_t)length + 1);
  require(text && fread(text, 1, (size_t)length, file) == (size_t)length, "cannot read a file of rules");
  require(cantrip_pack_add(pack, path, text, (size_t)length) == CANTRIP_OK, "cannot add a file of rules");
  free(text);
  fclose(file);
}

cantrip_pack *load_pack_with(char **paths, cantrip_allocator allocator, void *user) {
  cantrip_pack *pack = cantrip_pack_new(allocator, user);
  require(pack, "out of memory");
  for (; *paths; paths++) {
    add_file(pack, *paths);
  }
  if (cantrip_pack_load(pack) != CANTRIP_OK) {
    const char *report = cantrip_pack_report(pack, CANTRIP_TEXT);
    require(false, report ? report : "out of memory");
  }
#ifdef NATIVE
  require(cantrip_pack_use_native(pack, NATIVE()) == CANTRIP_OK, "the native code was refused");
#endif
  return pack;
}

cantrip_pack *load_pack(char **paths) {
  return load_pack_with(paths, NULL, NULL);
}

void require_sound(const cantrip_match *match, cantrip_status status) {
  if (status != CANTRIP_OK && status != CANTRIP_CANCELLED) {
    require(false, cantrip_match_message(match));
  }
}

cantrip_match *start_match(const cantrip_pack *pack, uint64_t seed) {
  cantrip_match *match = cantrip_match_new(pack);
  require(match, "out of memory");
  require_sound(match, cantrip_match_set_seed(match, seed));
  require_sound(match, cantrip_match_start(match));
  return match;
}

void play_at_random(cantrip_match *match, uint64_t *random) {
  int moves = 0;
  require_sound(match, cantrip_match_list_moves(match, CANTRIP_HOST, &moves));
  require(moves > 0, "a game that is not over has no legal move");
  require_sound(match, cantrip_match_choose(match, random_below(random, moves)));
}

long play_on(cantrip_match *match, long most) {
  uint64_t random = 0;
  long decisions = 0;
  for (; decisions < most && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    play_at_random(match, &random);
  }
  return decisions;
}

cantrip_match *start_half_way(const cantrip_pack *pack, bool keeps_journal) {
  cantrip_match *whole = start_match(pack, 0);
  cantrip_match *match = cantrip_match_new(pack);
  require_sound(match, keeps_journal ? cantrip_match_record(match) : CANTRIP_OK);
  require_sound(match, cantrip_match_start(match));
  play_on(match, play_on(whole, MOST_DECISIONS) / 2);
  cantrip_match_free(whole);
  return match;
}

uint64_t add_outcome(uint64_t checksum, const cantrip_match *match, long game) {
  return add_to_checksum(checksum, game % 64 ? (uint64_t)cantrip_match_won(match, 1) : cantrip_match_checksum(match));
}

/* Each block is preceded by its size. */
typedef union {
  size_t size;
  max_align_t alignment;
} Header;

void *allocate_metered(void *user, void *block, size_t size) {
  Meter *meter = user;
  Header *header = block ? (Header *)block - 1 : NULL;
  meter->held += size - (header ? header->size : 0);
  meter->most = meter->held > meter->most ? meter->held : meter->most;
  if (size == 0) {
    free(header);
    return NULL;
  }
  header = realloc(header, sizeof *header + size);
  require(header, "out of memory");
  header->size = size;
  return header + 1;
}
