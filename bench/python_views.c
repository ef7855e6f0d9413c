/* Plays as random_play does, but before each decision the mover reads the cards in its hand from its view. Prints its
 * CPU seconds, its decisions and the length of all the names read. python_binding.py does the same from Python. */
#include <string.h>

#include "harness.h"
#include "load.h"

enum { SEATS = 2 };

static size_t read_hand(cantrip_view *view, int seat, int64_t name) {
  require(cantrip_view_update(view) == CANTRIP_OK, "the view cannot be updated");
  const cantrip_value *hand = cantrip_value_member(cantrip_view_get(view, CANTRIP_GAME - seat), name);
  size_t length = 0;
  for (int i = 0, count = cantrip_value_count(hand); i < count; i++) {
    length += strlen(cantrip_value_text(cantrip_value_at(hand, i)));
  }
  return length;
}

static long play_game(const cantrip_pack *pack, long game, uint64_t *random, size_t *length) {
  cantrip_match *match = start_match(pack, (uint64_t)game);
  int64_t hand = cantrip_pack_name(pack, "hand");
  cantrip_view *views[SEATS];
  for (int i = 0; i < SEATS; i++) {
    require_sound(match, cantrip_view_new(match, i + 1, &views[i]));
  }
  long decisions = 0;
  for (int moves = 0; decisions < MOST_DECISIONS && cantrip_match_phase(match) != CANTRIP_OVER; decisions++) {
    require_sound(match, cantrip_match_list_moves(match, CANTRIP_HOST, &moves));
    int index = random_below(random, moves);
    int seat = cantrip_match_move_seat(match, index);
    require(seat >= 1 && seat <= SEATS, "a game that is not over has no legal move");
    *length += read_hand(views[seat - 1], seat, hand);
    require_sound(match, cantrip_match_choose(match, index));
  }
  for (int i = 0; i < SEATS; i++) {
    cantrip_view_free(views[i]);
  }
  cantrip_match_free(match);
  return decisions;
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: python_views GAMES FILE...");
  long games = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  uint64_t random = 0;
  size_t length = 0;
  long decisions = 0;

  double start = cpu_seconds();
  for (long game = 0; game < games; game++) {
    decisions += play_game(pack, game, &random, &length);
  }
  printf("%f %ld %zu\n", cpu_seconds() - start, decisions, length);
  cantrip_pack_free(pack);
  return 0;
}
