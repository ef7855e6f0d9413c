/* Writes a study's results as JSON. */
#include <math.h>

#include "cli/balance/study.h"

static void write_number(Buffer *out, const char *key, double number) {
  if (isnan(number)) {
    ct_json_text(out, key, NULL);
    return;
  }
  if (key) {
    ct_json_key(out, key);
  }
  ct_json_next(out);
  ct_write_format(out, "%.15g", round(number * 1e6) / 1e6 + 0.0);
}

static void write_interval(Buffer *out, const char *key, Estimate estimate) {
  if (isnan(estimate.low)) {
    ct_json_text(out, key, NULL);
    return;
  }
  ct_json_open(out, key, '[');
  write_number(out, NULL, estimate.low);
  write_number(out, NULL, estimate.high);
  ct_write_char(out, ']');
}

static void write_estimate(Buffer *out, const char *key, const char *interval, Estimate estimate) {
  write_number(out, key, estimate.count ? estimate.value : NAN);
  write_interval(out, interval, estimate);
}

static void write_worth(Buffer *out, const Worth *worth) {
  Estimate effect = cli_estimate_effect(worth);
  ct_json_text(out, "move", worth->card ? cli_name_sort(worth->sort) : NULL);
  ct_json_integer(out, "offered", (int64_t)worth->offered);
  ct_json_integer(out, "picked", (int64_t)worth->picked);
  ct_json_integer(out, "trials", (int64_t)effect.count);
  write_number(out, "effect", effect.value);
  write_interval(out, "interval", effect);
}

static void write_card(Buffer *out, const Kind *card, const Worth *first) {
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "id", card->name);
  write_worth(out, first ? cli_main_worth(first) : &(Worth){0});
  ct_json_open(out, "moves", '[');
  for (const Worth *worth = first; worth; worth = worth->next) {
    ct_json_open(out, NULL, '{');
    write_worth(out, worth);
    ct_write_char(out, '}');
  }
  ct_write(out, "]}");
}

static void write_cards(Buffer *out, const Study *study) {
  const Pack *pack = study->call->pack;
  ct_json_open(out, "cards", '[');
  for (uint32_t i = 0; study->sort == STUDY_CARDS && i < pack->kinds.count; i++) {
    if (study->worths.cards[i] || cli_is_card(pack->kinds.items[i])) {
      write_card(out, pack->kinds.items[i], study->worths.cards[i]);
    }
  }
  ct_write_char(out, ']');
}

static void write_variant(Buffer *out, const Study *study, const Variant *variant) {
  bool is_compared = variant != study->variants.items[0] && study->sort != STUDY_PAIRINGS;
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "name", variant->name);
  if (is_compared && study->sort == STUDY_SWEEP) {
    ct_json_integer(out, "value", variant->value);
  }
  ct_json_open(out, "measures", '[');
  for (uint32_t i = 0; i < variant->measures.count; i++) {
    Measure measure = variant->measures.items[i];
    ct_json_open(out, NULL, '{');
    ct_json_text(out, "id", measure.name);
    write_estimate(out, "mean", "interval", cli_estimate_measure(study, variant, measure));
    if (is_compared) {
      write_estimate(out, "change", "change_interval", cli_estimate_change(study, variant, measure));
    }
    ct_write_char(out, '}');
  }
  ct_write(out, "]}");
}

static void write_entrant(Buffer *out, const Study *study, uint32_t entrant) {
  ct_json_open(out, NULL, '{');
  ct_json_text(out, "name", study->entrants.items[entrant]);
  write_estimate(out, "score", "interval", cli_estimate_score(study, entrant, entrant));
  ct_json_open(out, "against", '[');
  for (uint32_t foe = 0; foe < study->entrants.count; foe++) {
    if (foe != entrant) {
      ct_json_open(out, NULL, '{');
      ct_json_text(out, "name", study->entrants.items[foe]);
      write_estimate(out, "score", "interval", cli_estimate_score(study, entrant, foe));
      ct_write_char(out, '}');
    }
  }
  ct_write(out, "]}");
}

void cli_write_study_json(Buffer *out, const Study *study) {
  ct_json_open(out, NULL, '{');
  ct_json_integer(out, "games", (int64_t)study->games);
  ct_json_integer(out, "finished", (int64_t)cli_count_endings(study, ENDING_FINISHED));
  ct_json_integer(out, "faults", (int64_t)cli_count_endings(study, ENDING_FAULT));
  ct_json_integer(out, "dead_ends", (int64_t)cli_count_endings(study, ENDING_DEAD_END));
  ct_json_integer(out, "capped", (int64_t)cli_count_endings(study, ENDING_CAPPED));
  ct_json_integer(out, "trials", (int64_t)study->worths.trials);
  ct_json_integer(out, "unfinished_trials", (int64_t)study->worths.unfinished);
  ct_json_integer(out, "faulty_trials", (int64_t)study->worths.faults);
  write_cards(out, study);
  ct_json_open(out, "variants", '[');
  for (uint32_t i = 0; i < study->variants.count; i++) {
    write_variant(out, study, study->variants.items[i]);
  }
  ct_write_char(out, ']');
  ct_json_open(out, "table", '[');
  for (uint32_t i = 0; study->sort == STUDY_PAIRINGS && i < study->entrants.count; i++) {
    write_entrant(out, study, i);
  }
  ct_write(out, "]}\n");
}
