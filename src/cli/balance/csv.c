/* Writes a row of CSV for each of a study's games.
 *
 * A spreadsheet takes a cell for a formula, a number or a date by how it starts, whatever its quotes. So no name stands
 * alone: a change comes after "with", a deck or a bot after its seat, and a seed, whose last figures would be rounded
 * away, after "seed". */
#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/balance/study.h"

static const char *const endings[ENDING_COUNT] = {[ENDING_FINISHED] = "finished",
                                                  [ENDING_CAPPED] = "capped",
                                                  [ENDING_DEAD_END] = "dead_end",
                                                  [ENDING_FAULT] = "fault"};

static const char *quote(const char *text) {
  Buffer plain = cli_buffer();
  ct_write_printable(&plain, text, strlen(text));
  size_t size = csv_write(NULL, 0, plain.items, plain.count);
  char *quoted = ct_arena_allocate(cli_arena(), size + 1);
  csv_write(quoted, size, plain.items, plain.count);
  ct_buffer_free(&plain);
  return quoted;
}

static void write_games(Buffer *out, const Study *study, const Variant *variant, Measures measures) {
  const char *name = quote(variant->name);
  int *indexes = cli_allocate(measures.count, sizeof *indexes);
  for (uint32_t i = 0; i < measures.count; i++) {
    indexes[i] = cli_find_measure(variant, measures.items[i].name);
  }
  for (uint64_t game = 0; game < study->games; game++) {
    ct_write_format(out, "%s,%" PRIu64 ",seed %" PRIu64 ",%s", name, game + 1, ct_game_seed(variant->call.seed, game),
                    endings[variant->outcomes[game].ending]);
    for (uint32_t i = 0; i < measures.count; i++) {
      double value = cli_value_in(variant, game, indexes[i]);
      ct_write_char(out, ',');
      if (!isnan(value)) {
        ct_write_format(out, "%.16g", value);
      }
    }
    ct_write(out, "\r\n");
  }
  free(indexes);
}

void cli_write_study_csv(Buffer *out, const Study *study) {
  Measures measures = cli_list_measures(study);
  ct_write(out, BALANCE_CSV_OPENING);
  for (uint32_t i = 0; i < measures.count; i++) {
    ct_write_format(out, ",%s", quote(measures.items[i].name));
  }
  ct_write(out, "\r\n");
  for (uint32_t i = 0; i < study->variants.count; i++) {
    write_games(out, study, study->variants.items[i], measures);
  }
}
