/* Plays two-player games at random through the public API. Prints its CPU seconds, its decisions, and how many games
 * it cut short. The time covers each game's set-up, and the listing of legal moves before every decision. */
#include "harness.h"
#include "load.h"

enum { PLAYERS = 2, MOST_DECISIONS = 5000 };

typedef struct {
  uint64_t random;
  long decisions;
  long unfinished;
} Run;

/* A linear congruential generator, whose high bits are good enough to pick a move. */
static int pick(Run *run, int moves) {
  run->random = run->random * 6364136223846793005U + 1442695040888963407U;
  return (int)((run->random >> 32) * (uint64_t)moves >> 32);
}

static void require_sound(const cantrip_match *match, cantrip_status status) {
  if (status != CANTRIP_OK && status != CANTRIP_CANCELLED) {
    require(false, cantrip_match_message(match));
  }
}

static void play_game(Run *run, const cantrip_pack *pack, uint64_t seed) {
  cantrip_match *match = cantrip_match_new(pack);
  require(match, "out of memory");
  require_sound(match, cantrip_match_set_players(match, PLAYERS));
  require_sound(match, cantrip_match_set_seed(match, seed));
  require_sound(match, cantrip_match_start(match));
  int decisions = 0;
  for (; decisions < MOST_DECISIONS && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    int moves = 0;
    require_sound(match, cantrip_match_list_moves(match, CANTRIP_HOST, &moves));
    require(moves > 0, "a game that is not over has no legal move");
    require_sound(match, cantrip_match_choose(match, pick(run, moves)));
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
