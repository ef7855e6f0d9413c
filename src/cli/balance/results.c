/* Draws estimates from a study's games. All that is compared is compared seed by seed. */
#include <math.h>

#include "cli/balance/study.h"

/* A bit for each seat. The first entrant of a pairing has those of the odd ones that are in the contest. */
#define ODD_SEATS 0xAAAAAAAAU
#define FIRST_TWO_SEATS 0x6U

uint64_t cli_count_endings(const Study *study, Ending ending) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < study->variants.count; i++) {
    for (uint64_t game = 0; game < study->games; game++) {
      count += study->variants.items[i]->outcomes[game].ending == ending;
    }
  }
  return count;
}

/* ---- Measures ---- */

static int find_among(const Measures *measures, const char *name) {
  for (uint32_t i = 0; i < measures->count; i++) {
    if (ct_same(measures->items[i].name, name)) {
      return (int)i;
    }
  }
  return -1;
}

int cli_find_measure(const Variant *variant, const char *name) {
  return find_among(&variant->measures, name);
}

Measures cli_list_measures(const Study *study) {
  Measures all = {0};
  for (uint32_t i = 0; i < study->variants.count; i++) {
    const Measures *own = &study->variants.items[i]->measures;
    for (uint32_t j = 0; j < own->count; j++) {
      if (find_among(&all, own->items[j].name) < 0) {
        (void)PUSH(cli_arena(), all, own->items[j]);
      }
    }
  }
  return all;
}

double cli_value_in(const Variant *variant, uint64_t game, int measure) {
  return measure < 0 ? NAN : variant->values[game * variant->measures.count + (uint64_t)measure];
}

Estimate cli_estimate_measure(const Study *study, const Variant *variant, Measure measure) {
  int index = cli_find_measure(variant, measure.name);
  Sample sample = {0};
  for (uint64_t game = 0; game < study->games; game++) {
    cli_add_value(&sample, cli_value_in(variant, game, index));
  }
  return measure.is_share ? cli_estimate_share(sample) : cli_estimate_mean(sample);
}

Estimate cli_estimate_change(const Study *study, const Variant *variant, Measure measure) {
  const Variant *first = study->variants.items[0];
  int before = cli_find_measure(first, measure.name);
  int after = cli_find_measure(variant, measure.name);
  Sample sample = {0};
  for (uint64_t game = 0; game < study->games; game++) {
    cli_add_value(&sample, cli_value_in(variant, game, after) - cli_value_in(first, game, before));
  }
  return measure.is_share ? cli_estimate_between(sample, -1, 1) : cli_estimate_mean(sample);
}

/* ---- Pairings ---- */

/* 1 if only the first entrant's seats won, 0 if only the second's did, and otherwise a half. */
static double score_of_first(const Study *study, uint32_t first, uint32_t second, uint64_t game) {
  const Variant *variant = study->variants.items[first * (study->entrants.count - 1) + second - (second > first)];
  Outcome outcome = variant->outcomes[game];
  uint32_t winners = study->has_decks ? outcome.winners & FIRST_TWO_SEATS : outcome.winners;
  int lead = ((winners & ODD_SEATS) != 0) - ((winners & ~ODD_SEATS) != 0);
  return outcome.ending == ENDING_FAULT ? NAN : (1 + lead) / 2.0;
}

/* The games of one seed are not independent, so their mean is one value. */
Estimate cli_estimate_score(const Study *study, uint32_t entrant, uint32_t foe) {
  Sample sample = {0};
  for (uint64_t game = 0; game < study->games; game++) {
    double sum = 0;
    double count = 0;
    for (uint32_t other = 0; other < study->entrants.count; other++) {
      if (other != entrant && (other == foe || foe == entrant)) {
        sum += score_of_first(study, entrant, other, game) + 1 - score_of_first(study, other, entrant, game);
        count += 2;
      }
    }
    cli_add_value(&sample, sum / count);
  }
  return cli_estimate_between(sample, 0, 1);
}

/* ---- Cards ---- */

const char *cli_name_sort(MoveSort sort) {
  return *sort.detail ? cli_text("%s %s", sort.action, sort.detail) : sort.action;
}

Estimate cli_estimate_effect(const Worth *worth) {
  return cli_estimate_between(worth->effect, -1, 1);
}

/* To play a card says more of it than to discard it, or to aim at it. */
static int rank_of(const Worth *worth) {
  return 2 * (worth->effect.count > 0) + (!*worth->sort.detail && !cli_is_answer(worth->sort));
}

const Worth *cli_main_worth(const Worth *first) {
  const Worth *best = first;
  for (const Worth *worth = first; worth; worth = worth->next) {
    int lead = rank_of(worth) - rank_of(best);
    best = lead > 0 || (lead == 0 && worth->effect.count > best->effect.count) ? worth : best;
  }
  return best;
}
