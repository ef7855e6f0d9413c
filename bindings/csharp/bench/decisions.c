/* Plays the same games as Decisions.cs, through the C API of the same library. Prints its CPU seconds, its decisions,
 * and a sum of the first seat's wins and of all that it has read. */
#include <string.h>

#include "../../../bench/harness.h"
#include "../../../bench/load.h"
#include "../../library/bundle.h"

typedef struct {
  const cantrip_pack *pack;
  bool records;
  bool reads;
  int64_t table;
  uint64_t random;
  long decisions;
  int64_t sum;
} Run;

static int64_t read_value(const cantrip_value *value) {
  int64_t sum = cantrip_value_type(value) + cantrip_value_integer(value);
  for (int i = 0, count = cantrip_value_count(value); i < count; i++) {
    sum += read_value(cantrip_value_at(value, i));
  }
  return sum;
}

static void play_game(Run *run, long game) {
  cantrip_match *match = cantrip_match_new(run->pack);
  cantrip_view *view = NULL;
  require_sound(match, cantrip_match_set_seed(match, (uint64_t)game));
  require_sound(match, run->records ? cantrip_match_record(match) : CANTRIP_OK);
  require_sound(match, cantrip_match_start(match));
  require_sound(match, run->reads ? cantrip_view_new(match, 1, &view) : CANTRIP_OK);
  for (int i = 0; i < MOST_DECISIONS && cantrip_match_phase(match) != CANTRIP_OVER; i++, run->decisions++) {
    if (view) {
      require_sound(match, cantrip_view_update(view));
      run->sum += read_value(cantrip_value_member(cantrip_view_get(view, CANTRIP_ROOT), run->table));
    }
    play_at_random(match, &run->random);
  }
  run->sum += cantrip_match_won(match, 1);
  cantrip_view_free(view);
  cantrip_match_free(match);
}

int main(int count, char **arguments) {
  require(count == 4, "usage: decisions PACK choose|journal|view GAMES");
  cantrip_pack *whole = cantrip_pack_new(NULL, NULL);
  require(cantrip_bundle_add(whole, arguments[1]) == CANTRIP_OK, "there is no such shipped pack");
  cantrip_pack *pack = cantrip_bundle_for_play(whole, arguments[1]);
  require(cantrip_pack_load(pack) == CANTRIP_OK, "the pack does not load");
  cantrip_bundle_use_native(pack);
  Run run = {.pack = pack,
             .records = strcmp(arguments[2], "journal") == 0,
             .reads = strcmp(arguments[2], "view") == 0,
             .table = cantrip_pack_name(pack, "table")};

  double start = cpu_seconds();
  for (long game = 0, games = read_count(arguments[3]); game < games; game++) {
    play_game(&run, game);
  }
  printf("%f %ld %" PRId64 "\n", cpu_seconds() - start, run.decisions, run.sum);
  cantrip_pack_free(pack);
  cantrip_pack_free(whole);
  return 0;
}
