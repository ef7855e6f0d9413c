/* Clones and frees a match that is half way through a random game. Prints its CPU seconds. */
#include "harness.h"
#include "load.h"

/* Returns how many decisions it made. */
static long play(cantrip_match *match, long most) {
  uint64_t random = 0;
  long decisions = 0;
  for (; decisions < most && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    play_at_random(match, &random);
  }
  return decisions;
}

int main(int count, char **arguments) {
  enum { MOST_DECISIONS = 5000 };
  require(count >= 3, "usage: clone CLONES FILE...");
  long clones = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  cantrip_match *whole = start_match(pack, 0);
  cantrip_match *match = start_match(pack, 0);
  play(match, play(whole, MOST_DECISIONS) / 2);

  double start = cpu_seconds();
  for (long i = 0; i < clones; i++) {
    cantrip_match *clone = cantrip_match_clone(match);
    require(clone, "out of memory");
    cantrip_match_free(clone);
  }
  double seconds = cpu_seconds() - start;

  cantrip_match *clone = cantrip_match_clone(match);
  require(clone, "out of memory");
  play(clone, MOST_DECISIONS);
  play(match, MOST_DECISIONS);
  require(cantrip_match_checksum(clone) == cantrip_match_checksum(match), "the clone went another way");
  printf("%f\n", seconds);
  cantrip_match_free(clone);
  cantrip_match_free(match);
  cantrip_match_free(whole);
  cantrip_pack_free(pack);
  return 0;
}
