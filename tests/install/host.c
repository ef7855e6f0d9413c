/* A small host, built against the installed library. It plays the rules in its argument, a stone at a time. */
#include <cantrip.h>

#include <stdio.h>
#include <string.h>

static int play(cantrip_match *match) {
  int moves = 0;
  cantrip_status status = cantrip_match_start(match);
  while (status == CANTRIP_OK && cantrip_match_phase(match) == CANTRIP_PLAYING) {
    status = cantrip_match_apply(match, 1 + moves % 2, "take 1");
    moves++;
  }
  if (status != CANTRIP_OK) {
    fprintf(stderr, "%s: %s\n", cantrip_status_name(status), cantrip_match_message(match));
    return 1;
  }
  for (int seat = 1; seat <= cantrip_match_players(match); seat++) {
    if (cantrip_match_won(match, seat)) {
      printf("cantrip %s: p%d wins after %d moves\n", cantrip_version(), seat, moves);
    }
  }
  return 0;
}

int main(int count, char **arguments) {
  cantrip_pack *pack = count == 2 ? cantrip_pack_new(NULL, NULL) : NULL;
  if (!pack) {
    return 2;
  }
  if (cantrip_pack_add(pack, "game.rules", arguments[1], strlen(arguments[1])) != CANTRIP_OK ||
      cantrip_pack_load(pack) != CANTRIP_OK) {
    const char *report = cantrip_pack_report(pack, CANTRIP_TEXT);
    fputs(report ? report : "out of memory\n", stderr);
    cantrip_pack_free(pack);
    return 1;
  }
  cantrip_match *match = cantrip_match_new(pack);
  int result = match ? play(match) : 1;
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  return result;
}
