/* Plays single hands of examples/tricks as the search plays once it has left its trees: in one match that is
 * overwritten each time, from the host's list of moves. Prints its CPU seconds, its decisions and a checksum. The time
 * covers making the cards, the deal, the pass to the left and the scoring. */
#include "harness.h"
#include "load.h"

enum { DECISIONS_A_HAND = 12 + 52 };

/* Declared here because this program is also linked with other releases, whose private headers differ. */
bool ct_copy_state(cantrip_match *to, const cantrip_match *from);
void ct_make_scratch(cantrip_match *match) __attribute__((weak)); /* 0.1.0 has none. */

static void play_hand(cantrip_match *match, uint64_t seed, uint64_t *random) {
  if (ct_make_scratch) {
    ct_make_scratch(match);
  }
  require_sound(match, cantrip_match_set_seed(match, seed));
  require_sound(match, cantrip_match_start(match));
  for (int i = 0; i < DECISIONS_A_HAND; i++) {
    play_at_random(match, random);
  }
  require(cantrip_match_phase(match) == CANTRIP_OVER, "a hand is not over");
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: hearts_playouts HANDS FILE...");
  long hands = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  cantrip_match *blank = cantrip_match_new(pack);
  cantrip_match *match = cantrip_match_new(pack);
  require(blank && match, "out of memory");
  require_sound(match, cantrip_match_set_option(match, "target", "1"));
  uint64_t random = 0;
  uint64_t checksum = 0;

  double start = cpu_seconds();
  for (long hand = 0; hand < hands; hand++) {
    require(ct_copy_state(match, blank), "out of memory");
    play_hand(match, (uint64_t)hand, &random);
    checksum = add_outcome(checksum, match, hand);
  }
  double seconds = cpu_seconds() - start;

  printf("%f %ld %" PRIu64 "\n", seconds, hands * DECISIONS_A_HAND, checksum);
  cantrip_match_free(match);
  cantrip_match_free(blank);
  cantrip_pack_free(pack);
  return 0;
}
