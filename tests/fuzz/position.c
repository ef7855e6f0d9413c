/* The input is a position, whose first line is a comment that names a pack. If it loads, a game is played from it. */
#include "fuzz.h"

static struct {
  const char *heading;
  const char *files;
  cantrip_pack *pack;
} packs[] = {
    {"// bazaar", "tests/unit/packs/bazaar.rules", NULL},
    {"// arena", "rules/arena/*.rules rules/arena/cards/*.rules", NULL},
    {"// declarations", "tests/packs/declarations/*.rules", NULL},
    {"// duel", "rules/duel/*.rules", NULL},
    {"// innovation", "rules/innovation/*.rules", NULL},
    {"// mechanics", "tests/packs/mechanics/*.rules", NULL},
    {"// space", "tests/packs/space/*.rules", NULL},
    {"// timers", "tests/packs/timers/*.rules", NULL},
    {"// tower", "rules/tower/*.rules", NULL},
};

/* Each is compiled once. The first serves for any other heading. */
static const cantrip_pack *pack_for(Span input) {
  Span heading = next_line(&input);
  size_t i = COUNT_OF(packs) - 1;
  while (i > 0 && !ct_span_is(heading, packs[i].heading)) {
    i--;
  }
  packs[i].pack = packs[i].pack ? packs[i].pack : load_pack(packs[i].files);
  return packs[i].pack;
}

void fuzz_position(Span input) {
  cantrip_match *match = cantrip_match_new(pack_for(input));
  cantrip_match_set_position(match, input.start, input.length);
  play_a_little(match, 3);
  cantrip_match_free(match);
}
