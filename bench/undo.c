/* Makes moves as their seats, half way through a random game with a journal, and takes each back. Prints the CPU
 * seconds of the undos, and then those of the moves, which include deciding whether they can be taken back. */
#include "harness.h"
#include "load.h"

/* Reading the CPU clock can take as long as an undo, so many matches make their undos between two readings. */
int main(int count, char **arguments) {
  enum { MATCHES = 20 };
  require(count >= 3, "usage: undo UNDOS FILE...");
  long undos = read_count(arguments[1]);
  cantrip_pack *pack = load_pack(arguments + 2);
  cantrip_match *matches[MATCHES];
  for (int i = 0; i < MATCHES; i++) {
    matches[i] = start_half_way(pack, true);
    require_sound(matches[i], cantrip_match_keep_history(matches[i], 100));
  }

  int moves = 0;
  int index = 0;
  require(!cantrip_match_list_moves(matches[0], CANTRIP_HOST, &moves), "the moves cannot be listed");
  int seat = cantrip_match_move_seat(matches[0], 0);
  uint64_t checksum = cantrip_match_checksum(matches[0]);
  for (bool is_allowed = false; !is_allowed; index += !is_allowed) {
    require(!cantrip_match_list_moves(matches[0], seat, &moves) && index < moves, "no move can be taken back");
    cantrip_match_choose(matches[0], index);
    is_allowed = cantrip_match_can_undo(matches[0], seat);
    require(!cantrip_match_undo(matches[0], CANTRIP_HOST), "the host cannot undo");
  }

  /* A client asks before it offers an undo. From then on, whether it is allowed is worked out with each command. */
  for (int i = 0; i < MATCHES; i++) {
    require(!cantrip_match_can_undo(matches[i], seat), "there is something to take back already");
  }

  double seconds[2] = {0, 0};
  for (long done = 0; done < undos; done += MATCHES) {
    double start = cpu_seconds();
    for (int i = 0; i < MATCHES; i++) {
      require(!cantrip_match_list_moves(matches[i], seat, &moves) && !cantrip_match_choose(matches[i], index),
              "the move fails");
    }
    double middle = cpu_seconds();
    for (int i = 0; i < MATCHES; i++) {
      require(!cantrip_match_undo(matches[i], seat), "the undo fails");
    }
    seconds[0] += cpu_seconds() - middle;
    seconds[1] += middle - start;
  }
  printf("%f %f\n", seconds[0], seconds[1]);
  for (int i = 0; i < MATCHES; i++) {
    require(cantrip_match_checksum(matches[i]) == checksum, "the match is not as it was");
    cantrip_match_free(matches[i]);
  }
  cantrip_pack_free(pack);
  return 0;
}
