/* What this release added to cantrip.h. A header that disagrees with any of it does not compile beside it. */
#include <cantrip.h>

_Static_assert(CANTRIP_NOT_ENDED == 0 && CANTRIP_BY_RULES == 1 && CANTRIP_BY_RESIGNATION == 2 &&
                   CANTRIP_BY_TIME_LIMIT == 3 && CANTRIP_BY_HALT == 4,
               "the values of cantrip_ending");

int cantrip_match_resigned(const cantrip_match *match, int seat);
cantrip_ending cantrip_match_ending(const cantrip_match *match);
cantrip_status cantrip_replay_migrate(cantrip_replay *replay, cantrip_match *match);
cantrip_status cantrip_match_record_hashed(cantrip_match *match);
cantrip_status cantrip_replay_set_rules(cantrip_replay *replay, const cantrip_pack *rules);
cantrip_status cantrip_debugger_set_rules(cantrip_debugger *debugger, const cantrip_pack *rules);
cantrip_status cantrip_pack_use_native(cantrip_pack *pack, const cantrip_native *native);
cantrip_status cantrip_match_keep_history(cantrip_match *match, int commands);
cantrip_status cantrip_match_undo(cantrip_match *match, int viewer);
cantrip_status cantrip_match_back_out(cantrip_match *match, int viewer);
int cantrip_match_can_undo(cantrip_match *match, int viewer);
int cantrip_match_can_back_out(cantrip_match *match, int viewer);
