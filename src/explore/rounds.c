/* Takes in a round of games: their findings, their footholds and what they reached. */
#include "explore/explorer.h"

const Finding *ct_find_finding(const Explorer *explorer, uint64_t key) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    if (explorer->findings.items[i].verdict.key == key) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

uint32_t ct_count_findings(const Explorer *explorer, Property property) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    count += explorer->findings.items[i].verdict.property == property;
  }
  return count;
}

/* One bug in a shared effect can have every card that calls it for a cause, so a family has room for only a few. */
static Finding *last_of_full_family(Explorer *explorer, const Verdict *verdict) {
  for (uint32_t i = 0, members = 0; i < explorer->findings.count; i++) {
    if (explorer->findings.items[i].verdict.family == verdict->family && ++members == MAX_CAUSES) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

/* There is room for the finding, which changes hands. */
static void take_finding(Explorer *explorer, Finding *finding, uint64_t game) {
  bool is_warning = ct_is_warning(finding->verdict.property);
  const Finding *known = finding->games ? ct_find_finding(explorer, finding->verdict.key) : NULL;
  Finding *relative = finding->games ? last_of_full_family(explorer, &finding->verdict) : NULL;
  finding->sightings[0].game = game;
  if (known) {
    Finding *kept = &explorer->findings.items[known - explorer->findings.items];
    if (kept->games < MAX_SIGHTINGS) {
      SWAP(Sighting, kept->sightings[kept->games], finding->sightings[0]);
    }
    kept->games++;
    kept->needs_pairing &= finding->needs_pairing;
  } else if (relative) {
    relative->other_games++;
  } else if (finding->games && (is_warning ? ct_has_room_for_warning(explorer, finding->verdict.property)
                                           : !ct_has_enough_failures(explorer))) {
    explorer->findings.items[explorer->findings.count++] = *finding;
    explorer->failures += !is_warning;
    ct_finding_init(finding, &explorer->allocator);
  }
}

/* When there are too many, a foothold takes the place of the one whose feature the most games have reached since. */
static void take_foothold(Explorer *explorer, Foothold *find) {
  const uint32_t *games = explorer->coverage.games;
  if (find->feature == NO_FEATURE || games[find->feature]) {
    return;
  }
  Foothold *slot = explorer->footholds.items;
  if (explorer->footholds.count < MAX_FOOTHOLDS) {
    slot += explorer->footholds.count++;
    slot->match = NULL;
  } else {
    for (Foothold *other = slot; other < explorer->footholds.items + MAX_FOOTHOLDS; other++) {
      slot = games[other->feature] > games[slot->feature] ? other : slot;
    }
  }
  slot->feature = find->feature;
  SWAP(Match *, slot->match, find->match);
}

static void take_variation(Explorer *explorer, GameResult *outcome) {
  VariationUse *use = &explorer->variations[outcome->variation - 1];
  use->tried++;
  use->valid += !outcome->rejection.count;
  if (outcome->rejection.count && !use->rejection.count) {
    SWAP(Buffer, use->rejection, outcome->rejection);
  }
}

cantrip_status ct_end_round(Explorer *explorer) {
  if (!RESERVE(&explorer->allocator, explorer->findings, (size_t)2 * ROUND_GAMES) ||
      !RESERVE(&explorer->allocator, explorer->footholds, (size_t)ROUND_GAMES * MAX_FINDS_A_GAME)) {
    return CANTRIP_NO_MEMORY;
  }
  for (GameResult *outcome = explorer->round; outcome < explorer->round + ROUND_GAMES; outcome++) {
    if (!outcome->is_played) {
      continue;
    }
    outcome->is_played = false;
    if (!ct_take_pair_news(&explorer->coverage, &outcome->news)) {
      return CANTRIP_NO_MEMORY;
    }
    take_finding(explorer, &outcome->failure, explorer->games);
    take_finding(explorer, &outcome->warning, explorer->games);
    for (int i = 0; i < MAX_FINDS_A_GAME; i++) {
      take_foothold(explorer, &outcome->finds[i]);
    }
    if (outcome->variation) {
      take_variation(explorer, outcome);
    }
    for (uint32_t i = 0; i < outcome->reached.count; i++) {
      uint32_t *games = &explorer->coverage.games[outcome->reached.items[i]];
      *games += *games < UINT32_MAX - 1;
    }
    explorer->games++;
    explorer->commands += outcome->commands;
  }
  return CANTRIP_OK;
}
