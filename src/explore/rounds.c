/* Takes in a round of games: their findings, their footholds and what they reached. */
#include "explore/referee.h"

const Finding *ct_find_finding(const Explorer *explorer, uint64_t key) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    if (explorer->findings.items[i].verdict.key == key) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

const Finding *ct_find_known(const Referee *referee, uint64_t key) {
  const Finding *known = ct_find_finding(referee->explorer, key);
  return known && known->needs_pairing && !referee->tracks.is_paired ? NULL : known;
}

uint32_t ct_count_findings(const Explorer *explorer, Property property) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    count += explorer->findings.items[i].verdict.property == property;
  }
  return count;
}

bool ct_has_room_for_warning(const Explorer *explorer, Property property, bool needs_pairing) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    const Finding *other = &explorer->findings.items[i];
    count += other->verdict.property == property && other->needs_pairing == needs_pairing;
  }
  return count < MAX_WARNINGS_OF_A_SORT;
}

/* One bug in a shared effect can have every card that calls it for a cause, so a family has room for only a few. */
static Finding *last_of_full_family(Explorer *explorer, const Finding *finding) {
  for (uint32_t i = 0, members = 0; i < explorer->findings.count; i++) {
    Finding *other = &explorer->findings.items[i];
    if (other->verdict.family == finding->verdict.family && (finding->needs_pairing || !other->needs_pairing) &&
        ++members == MAX_CAUSES) {
      return other;
    }
  }
  return NULL;
}

static void drop_finding(Explorer *explorer, Finding *finding) {
  const Finding *last = &explorer->findings.items[--explorer->findings.count];
  ct_finding_free(finding);
  memmove(finding, finding + 1, (size_t)(last - finding) * sizeof *finding);
}

/* There is room for the finding, which changes hands. It takes the place of one that only pairs had shown. */
static void take_finding(Explorer *explorer, Finding *finding, uint64_t game) {
  if (!finding->games) {
    return;
  }
  const Finding *known = ct_find_finding(explorer, finding->verdict.key);
  Finding *kept = known ? &explorer->findings.items[known - explorer->findings.items] : NULL;
  if (kept && kept->needs_pairing && !finding->needs_pairing) {
    drop_finding(explorer, kept);
    kept = NULL;
  }
  Finding *relative = last_of_full_family(explorer, finding);
  finding->sightings[0].game = game;
  if (kept) {
    if (kept->games < MAX_SIGHTINGS) {
      SWAP(Sighting, kept->sightings[kept->games], finding->sightings[0]);
    }
    kept->games++;
  } else if (relative) {
    relative->other_games++;
  } else if (ct_is_failure(finding)
                 ? !ct_has_enough_failures(explorer)
                 : ct_has_room_for_warning(explorer, finding->verdict.property, finding->needs_pairing)) {
    explorer->findings.items[explorer->findings.count++] = *finding;
    explorer->failures += ct_is_failure(finding);
    ct_finding_init(finding, &explorer->allocator);
  }
}

/* When there are too many, a foothold takes the place of the one whose feature the most games have reached since. */
static void take_foothold(Explorer *explorer, Foothold *find) {
  const uint32_t *games = explorer->coverage.games;
  if (find->feature == NO_FEATURE || explorer->coverage.is_reached_unpaired[find->feature]) {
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
      explorer->coverage.is_reached_unpaired[outcome->reached.items[i]] |= !outcome->is_paired;
    }
    explorer->games++;
    explorer->commands += outcome->commands;
  }
  return CANTRIP_OK;
}
