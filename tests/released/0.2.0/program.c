/* Calls each function that this release added. */
#include "../0.1.0/common.h"
#include "declarations.h"

static void migrate(cantrip_pack *pack) {
  cantrip_match *saved = cantrip_match_new(pack);
  cantrip_match *carried = cantrip_match_new(pack);
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  OK(cantrip_match_record(saved));
  OK(cantrip_match_start(saved));
  const char *journal = cantrip_match_journal(saved);
  OK(cantrip_replay_open(replay, "saved", journal, strlen(journal)));
  OK(cantrip_replay_migrate(replay, carried));
  OK(cantrip_match_start(carried));
  CHECK(cantrip_match_checksum(carried) == cantrip_match_checksum(saved));
  cantrip_replay_free(replay);
  cantrip_match_free(carried);
  cantrip_match_free(saved);
}

static void use_a_hashed_journal(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  cantrip_debugger *debugger = cantrip_debugger_new(NULL, NULL);
  OK(cantrip_match_record_hashed(match));
  OK(cantrip_match_start(match));
  const char *journal = cantrip_match_journal(match);
  OK(cantrip_replay_set_rules(replay, pack));
  OK(cantrip_replay_open(replay, "saved", journal, strlen(journal)));
  OK(cantrip_debugger_set_rules(debugger, pack));
  OK(cantrip_debugger_open(debugger, "saved", journal, strlen(journal)));
  cantrip_debugger_free(debugger);
  cantrip_replay_free(replay);
  cantrip_match_free(match);
}

static void take_back(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_keep_history(match, 10));
  OK(cantrip_match_start(match));
  uint64_t checksum = cantrip_match_checksum(match);
  OK(cantrip_match_apply(match, 1, "resign"));
  CHECK(!cantrip_match_can_undo(match, 1) && cantrip_match_can_back_out(match, CANTRIP_HOST));
  OK(cantrip_match_undo(match, CANTRIP_HOST));
  CHECK(cantrip_match_checksum(match) == checksum && cantrip_match_back_out(match, 1) == CANTRIP_REFUSED);
  cantrip_match_free(match);
}

int main(void) {
  cantrip_pack *pack = load_embers("", NULL, NULL);
  OK(cantrip_pack_use_native(pack, NULL));
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_set_players(match, 3));
  OK(cantrip_match_start(match));
  OK(cantrip_match_apply(match, 2, "resign"));
  CHECK(cantrip_match_resigned(match, 2) && !cantrip_match_resigned(match, 1));
  CHECK(cantrip_match_ending(match) == CANTRIP_NOT_ENDED);
  OK(cantrip_match_apply(match, CANTRIP_HOST, "p1 resign time_limit"));
  CHECK(cantrip_match_ending(match) == CANTRIP_BY_TIME_LIMIT && cantrip_match_won(match, 3));
  cantrip_match_free(match);
  migrate(pack);
  use_a_hashed_journal(pack);
  take_back(pack);
  cantrip_pack_free(pack);
  return 0;
}
