/* Adds games to the statistics, and reads percentiles and intervals off them. */
#include "cli/bots/tally.h"

#include <math.h>

#include "match/inspect.h"
#include "search/search.h"

static void add_figures(Tally *tally, uint32_t seat) {
  const Kind *kind = tally->pack->kinds.items[seat ? KIND_PLAYER : KIND_GAME];
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (ct_type_is(field->type, TYPE_INT) && ct_has_hint(&field->hints, "report")) {
      (void)PUSH(&tally->arena, tally->figures, ((Figure){.field = field, .seat = seat}));
    }
  }
}

void cli_tally_init(Tally *tally, const Pack *pack, int players) {
  const Kind *game = pack->kinds.items[KIND_GAME];
  *tally = (Tally){.pack = pack};
  ct_arena_init(&tally->arena, &pack->arena.allocator);
  for (uint32_t i = 0; i < game->fields.count; i++) {
    const Field *field = game->fields.items[i];
    if (ct_type_is(field->type, TYPE_INT) && ct_has_hint(&field->hints, "length")) {
      tally->length_field = field;
    }
  }
  tally->cards = ct_arena_allocate(&tally->arena, pack->kinds.count * sizeof(CardTally));
  for (int seat = 0; seat <= players; seat++) {
    add_figures(tally, (uint32_t)seat);
  }
}

static void count_in(Tally *tally, Histogram *histogram, int64_t key) {
  uint32_t at = 0;
  while (at < histogram->count && histogram->items[at].key < key) {
    at++;
  }
  if (at == histogram->count || histogram->items[at].key != key) {
    if (!PUSH(&tally->arena, *histogram, (Pair){0})) {
      return;
    }
    memmove(histogram->items + at + 1, histogram->items + at, (histogram->count - 1 - at) * sizeof(Pair));
    histogram->items[at] = (Pair){key, 0};
  }
  histogram->items[at].value++;
}

static uint64_t count_bits(uint32_t bits) {
  uint64_t count = 0;
  for (; bits; bits &= bits - 1) {
    count++;
  }
  return count;
}

/* A field counts with its modifiers, as the table shows it. If one of them faults, the stored value stands in. */
int64_t cli_read_figure(Match *match, const Figure *figure) {
  uint32_t holder = figure->seat ? ct_player_at(match, figure->seat) : ct_pack_of(match)->game;
  Bookmark bookmark;
  ct_begin_reading(match, &bookmark);
  Word value = ct_read(match, holder, figure->field);
  return ct_end_reading(match, &bookmark) == CANTRIP_OK ? value : ct_base_of(match, holder, figure->field);
}

const char *cli_name_figure(const Figure *figure) {
  return figure->seat ? cli_text("p%u.%s", (unsigned)figure->seat, figure->field->name)
                      : cli_text("game.%s", figure->field->name);
}

bool cli_has_own_length(const Tally *tally) {
  return tally->length_field && !(tally->pack->tick_rate && ct_has_hint(&tally->length_field->hints, "turn_based"));
}

bool cli_is_card(const Kind *kind) {
  const Kind *ancestor = kind;
  while (ancestor && !ct_same(ancestor->name, "card")) {
    ancestor = ancestor->parent;
  }
  return ancestor && kind->sort == SORT_DEFINITION;
}

static void add_result(Tally *tally, Match *match, const Playout *playout) {
  tally->draws += ct_winners(match) == 0;
  for (int seat = 1; seat <= cantrip_match_players(match); seat++) {
    tally->wins[seat - 1] += (uint64_t)cantrip_match_won(match, seat);
  }
  for (uint32_t kind = 0; kind < tally->pack->kinds.count; kind++) {
    tally->cards[kind].choosers += count_bits(playout->cards[kind].choosers);
    tally->cards[kind].winners += count_bits(playout->cards[kind].choosers & ct_winners(match));
  }
  for (uint32_t i = 0; i < tally->figures.count; i++) {
    count_in(tally, &tally->figures.items[i].values, cli_read_figure(match, &tally->figures.items[i]));
  }
  count_in(tally, &tally->decision_counts, (int64_t)playout->decisions);
  if (tally->pack->tick_rate) {
    count_in(tally, &tally->tick_counts, (int64_t)playout->ticks);
  }
  if (tally->length_field) {
    count_in(tally, &tally->lengths, ct_base_of(match, tally->pack->game, tally->length_field));
  }
}

void cli_tally_add(Tally *tally, uint64_t game, cantrip_match *match, const Playout *playout) {
  Example *example = &tally->examples[playout->ending];
  tally->games++;
  tally->endings[playout->ending]++;
  tally->decisions += playout->decisions;
  tally->ticks += playout->ticks;
  tally->checksum += ct_hash_next(ct_hash_next(playout->checksum, playout->decisions), game);
  for (uint32_t kind = 0; kind < tally->pack->kinds.count; kind++) {
    tally->cards[kind].appeared += playout->cards[kind].appeared;
    tally->cards[kind].was_offered |= playout->cards[kind].was_offered;
    tally->cards[kind].chosen += playout->cards[kind].chosen;
  }
  if (!example->message || game < example->game) {
    const char *message = playout->ending == ENDING_FAULT ? cantrip_match_message(match) : "";
    *example = (Example){game, playout->decisions, ct_arena_text(&tally->arena, message, strlen(message))};
  }
  if (playout->ending == ENDING_FINISHED) {
    add_result(tally, match, playout);
  }
}

int64_t cli_percentile(const Histogram *histogram, unsigned percent) {
  int64_t total = 0;
  for (uint32_t i = 0; i < histogram->count; i++) {
    total += histogram->items[i].value;
  }
  uint32_t at = 0;
  for (int64_t reached = histogram->items[0].value; reached * 100 < total * percent;) {
    reached += histogram->items[++at].value;
  }
  return histogram->items[at].key;
}

double cli_mean(const Histogram *histogram) {
  double sum = 0;
  double count = 0;
  for (uint32_t i = 0; i < histogram->count; i++) {
    sum += (double)histogram->items[i].key * (double)histogram->items[i].value;
    count += (double)histogram->items[i].value;
  }
  return sum / count;
}

Interval cli_wilson_interval(uint64_t successes, uint64_t trials) {
  if (trials == 0) {
    return (Interval){0, 1};
  }
  const double z = NORMAL_95;
  double wins = (double)successes;
  double count = (double)trials;
  double centre = (wins + z * z / 2) / (count + z * z);
  double reach = z * sqrt(wins * (count - wins) / count + z * z / 4) / (count + z * z);
  return (Interval){successes ? centre - reach : 0, successes < trials ? centre + reach : 1};
}
