/* What the benchmarks that drive the library share. Each of these gives up on any error. */
#ifndef CANTRIP_BENCH_LOAD_H
#define CANTRIP_BENCH_LOAD_H

#include <cantrip.h>
#include <stdbool.h>

typedef struct {
  size_t held;
  size_t most;
} Meter;

/* An allocator whose user is a meter. */
void *allocate_metered(void *user, void *block, size_t size);

/* The paths end with NULL. */
cantrip_pack *load_pack(char **paths);
cantrip_pack *load_pack_with(char **paths, cantrip_allocator allocator, void *user);

/* With the fewest players. */
cantrip_match *start_match(const cantrip_pack *pack, uint64_t seed);

/* Accepts a move that was applied or cancelled. */
void require_sound(const cantrip_match *match, cantrip_status status);

/* Lists the legal moves, and makes one of them. */
void play_at_random(cantrip_match *match, uint64_t *random);

/* Plays at random, always from the same seed, and returns how many decisions it made. */
enum { MOST_DECISIONS = 5000 };
long play_on(cantrip_match *match, long most);

/* A match that is half way through such a game. */
cantrip_match *start_half_way(const cantrip_pack *pack, bool keeps_journal);

/* Adds whether the first seat won or, for one game in 64, the whole state, which is too slow to hash every time. */
uint64_t add_outcome(uint64_t checksum, const cantrip_match *match, long game);

#endif
