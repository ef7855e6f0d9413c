/* Clones and frees a match that is half way through a random game. Prints its CPU seconds. */
#include "harness.h"
#include "load.h"

int main(int count, char **arguments) {
  require(count >= 3, "usage: clone CLONES FILE...");
  long clones = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  cantrip_match *match = start_half_way(pack, false);

  double start = cpu_seconds();
  for (long i = 0; i < clones; i++) {
    cantrip_match *clone = cantrip_match_clone(match);
    require(clone, "out of memory");
    cantrip_match_free(clone);
  }
  double seconds = cpu_seconds() - start;

  cantrip_match *clone = cantrip_match_clone(match);
  require(clone, "out of memory");
  play_on(clone, MOST_DECISIONS);
  play_on(match, MOST_DECISIONS);
  require(cantrip_match_checksum(clone) == cantrip_match_checksum(match), "the clone went another way");
  printf("%f\n", seconds);
  cantrip_match_free(clone);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  return 0;
}
