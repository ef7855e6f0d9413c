/* Plays games at random through the public API. Prints its CPU seconds, its decisions, the first seat's wins and a
 * checksum. The time covers each game's set-up, and the listing of legal moves before every decision. */
#include "harness.h"
#include "load.h"

typedef struct {
  uint64_t random;
  long decisions;
  long wins;
  uint64_t checksum;
} Run;

static void play_game(Run *run, const cantrip_pack *pack, long game) {
  cantrip_match *match = start_match(pack, (uint64_t)game);
  int decisions = 0;
  for (; decisions < MOST_DECISIONS && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    play_at_random(match, &run->random);
  }
  run->decisions += decisions;
  run->wins += cantrip_match_won(match, 1);
  run->checksum = add_outcome(run->checksum, match, game);
  cantrip_match_free(match);
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: random_play GAMES FILE...");
  long games = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  Run run = {0};

  double start = cpu_seconds();
  for (long game = 0; game < games; game++) {
    play_game(&run, pack, game);
  }
  double seconds = cpu_seconds() - start;

  printf("%f %ld %ld %" PRIu64 "\n", seconds, run.decisions, run.wins, run.checksum);
  cantrip_pack_free(pack);
  return 0;
}
