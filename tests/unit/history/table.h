/* What the tests of undo share. */
#ifndef CANTRIP_TESTS_HISTORY_TABLE_H
#define CANTRIP_TESTS_HISTORY_TABLE_H

#include "../support.h"

#define TABLE "tests/unit/history/table.rules"
#define HEARTS "examples/tricks/hearts.rules"
#define CREATURES "examples/creatures/*.rules"
#define DECKBUILDER "examples/deckbuilder/*.rules"
#define STARTER "examples/starter/*.rules"

#define SAY(match, seat, command) ASSERT_APPLY(match, seat, command, CANTRIP_OK)
#define UNDO(match, viewer) ASSERT_STATUS(cantrip_match_undo(match, viewer), CANTRIP_OK)
#define ASSERT_BARRED(match, viewer, reason) assert_barred(HERE, match, viewer, reason)

/* Each seat has a pebble, a garnet and a pebble in hand, and two pebbles in its deck. `more` adds to p2's part. The
 * match keeps a journal and a history. */
cantrip_match *start_table(const char *mod, const char *more);
cantrip_match *with_history(cantrip_match *match, int commands);
void assert_barred(const char *file, int line, cantrip_match *match, int viewer, const char *reason);

/* Makes a random move as its own seat, or now and then a tick. Returns the seat, 0 for a tick, or -1 at the end. */
int move_as_seat(cantrip_match *match, uint64_t *dice, bool has_clock);

#endif
