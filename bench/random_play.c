/* Plays two-player games at random through the public API. Prints its CPU seconds, its decisions, and how many games
 * it cut short. The time covers each game's set-up, and the listing of legal moves before every decision. */
#include "harness.h"
#include "load.h"

enum { MOST_DECISIONS = 5000 };

typedef struct {
  uint64_t random;
  long decisions;
  long unfinished;
} Run;

static void play_game(Run *run, const cantrip_pack *pack, uint64_t seed) {
  cantrip_match *match = start_match(pack, seed);
  int decisions = 0;
  for (; decisions < MOST_DECISIONS && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    play_at_random(match, &run->random);
  }
  run->decisions += decisions;
  run->unfinished += cantrip_match_phase(match) != CANTRIP_OVER;
  cantrip_match_free(match);
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: random_play GAMES FILE...");
  long games = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  Run run = {0};

  double start = cpu_seconds();
  for (long game = 0; game < games; game++) {
    play_game(&run, pack, (uint64_t)game);
  }
  double seconds = cpu_seconds() - start;

  printf("%f %ld %ld\n", seconds, run.decisions, run.unfinished);
  cantrip_pack_free(pack);
  return 0;
}
