/* Joins a match's stored lines into a journal. A watched match stores each tick by itself, and in a journal those would
 * bury the moves, so a run of ticks becomes one line again. */
#include <stdio.h>

#include "base/random.h"
#include "journal/journal.h"
#include "server/matches/game.h"

static uint64_t unmix(uint64_t value) {
  value = (value ^ value >> 31 ^ value >> 62) * 0x319642B2D24D8EC3U;
  value = (value ^ value >> 27 ^ value >> 54) * 0x96DE1B173F119089U;
  return value ^ value >> 30 ^ value >> 60;
}

static uint64_t hash_count(Word ticks) {
  char digits[24];
  return ct_hash_text(digits, (size_t)snprintf(digits, sizeof digits, "%lld", (long long)ticks));
}

/* The last thing folded into a line's checksum is its count, and ct_mix can be undone. So the count can be changed
 * without a replay, and the checksum still vouches for the state that was recorded. */
static void write_run(Buffer *out, const Line *last, Word ticks) {
  if (ticks) {
    uint64_t checksum = ct_mix(unmix(last->checksum) - hash_count(last->ticks) + hash_count(ticks));
    ct_write_format(out, "host tick %lld ; ok %016llx\n", (long long)ticks, (unsigned long long)checksum);
  }
}

void ct_join_entries(Buffer *out, const Entry *entries, uint32_t count) {
  Line last = {0};
  Word ticks = 0;
  for (uint32_t i = 0; i < count; i++) {
    for (const char *at = entries[i].lines; *at;) {
      Span text = ct_next_line(&at);
      Line line = {0};
      bool is_run = ct_parse_line(text, &line) && line.ticks && line.outcome == CANTRIP_OK;
      if (!is_run || ticks + line.ticks > MAX_TICK_RUN) {
        write_run(out, &last, ticks);
        ticks = 0;
      }
      if (is_run) {
        last = line;
        ticks += line.ticks;
      } else {
        ct_write_bytes(out, text.start, (size_t)(at - text.start));
      }
    }
  }
  write_run(out, &last, ticks);
}
