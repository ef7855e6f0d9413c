/* Scripts, verdicts and findings, and how the explorer takes them in from a round of games. */
#include "explore/explorer.h"
#include "scenario/passage.h"

bool ct_copy_text(Buffer *to, const Buffer *from) {
  ct_buffer_cut(to, 0);
  ct_write_bytes(to, from->items, from->count);
  return !to->failed && !from->failed;
}

void ct_script_init(Script *script, const Allocator *allocator) {
  ct_buffer_init(&script->start, allocator);
  ct_buffer_init(&script->commands, allocator);
}

void ct_script_free(Script *script) {
  ct_buffer_free(&script->start);
  ct_buffer_free(&script->commands);
}

bool ct_script_copy(Script *to, const Script *from) {
  return ct_copy_text(&to->start, &from->start) && ct_copy_text(&to->commands, &from->commands);
}

uint64_t ct_ticks_in(const char *command) {
  Span rest = ct_span(command);
  uint64_t ticks = 0;
  if (!ct_span_is(ct_next_word(&rest), "host") || !ct_span_is(ct_next_word(&rest), "tick")) {
    return 0;
  }
  return ct_parse_unsigned(ct_next_word(&rest), &ticks) ? ticks : 1;
}

uint32_t ct_count_commands(const Script *script) {
  uint32_t count = 0;
  EACH_TEXT(command, &script->commands) {
    count++;
  }
  return count;
}

uint64_t ct_script_length(const Script *script) {
  uint64_t length = 0;
  EACH_TEXT(command, &script->commands) {
    uint64_t ticks = ct_ticks_in(command);
    length += ticks ? ticks : 1;
  }
  return length;
}

void ct_verdict_init(Verdict *verdict, const Allocator *allocator) {
  ct_buffer_init(&verdict->message, allocator);
  ct_buffer_init(&verdict->step, allocator);
}

void ct_verdict_free(Verdict *verdict) {
  ct_buffer_free(&verdict->message);
  ct_buffer_free(&verdict->step);
}

bool ct_verdict_copy(Verdict *to, const Verdict *from) {
  to->property = from->property;
  to->name = from->name;
  to->key = from->key;
  to->is_in_state = from->is_in_state;
  return ct_copy_text(&to->message, &from->message) && ct_copy_text(&to->step, &from->step);
}

void ct_finding_init(Finding *finding, const Allocator *allocator) {
  *finding = (Finding){0};
  ct_verdict_init(&finding->verdict, allocator);
  for (int i = 0; i < MAX_SIGHTINGS; i++) {
    ct_script_init(&finding->sightings[i].script, allocator);
  }
  ct_buffer_init(&finding->shown, allocator);
  ct_buffer_init(&finding->trace, allocator);
  ct_buffer_init(&finding->journal, allocator);
}

void ct_finding_free(Finding *finding) {
  ct_release(&finding->trace.allocator, finding->rules.items);
  ct_release(&finding->trace.allocator, finding->cancelled.items);
  ct_verdict_free(&finding->verdict);
  for (int i = 0; i < MAX_SIGHTINGS; i++) {
    ct_script_free(&finding->sightings[i].script);
  }
  ct_buffer_free(&finding->shown);
  ct_buffer_free(&finding->trace);
  ct_buffer_free(&finding->journal);
}

void ct_exchange_sightings(Sighting *a, Sighting *b) {
  Sighting held = *a;
  *a = *b;
  *b = held;
}

const Finding *ct_find_finding(const Explorer *explorer, uint64_t key) {
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    if (explorer->findings.items[i].verdict.key == key) {
      return &explorer->findings.items[i];
    }
  }
  return NULL;
}

/* There is room for the finding, which changes hands. */
static void take_finding(Explorer *explorer, Finding *finding, uint64_t game) {
  bool is_tie = finding->verdict.property == PROPERTY_TIE;
  const Finding *known = finding->games ? ct_find_finding(explorer, finding->verdict.key) : NULL;
  finding->sightings[0].game = game;
  if (known) {
    Finding *kept = &explorer->findings.items[known - explorer->findings.items];
    if (kept->games < MAX_SIGHTINGS) {
      ct_exchange_sightings(&kept->sightings[kept->games], &finding->sightings[0]);
    }
    kept->games++;
  } else if (finding->games && (is_tie ? explorer->findings.count - explorer->failures < MAX_TIES_KEPT
                                       : !ct_has_enough_failures(explorer))) {
    explorer->findings.items[explorer->findings.count++] = *finding;
    explorer->failures += !is_tie;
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
  Foothold old = *slot;
  *slot = *find;
  find->match = old.match;
}

static void take_variation(Explorer *explorer, Outcome *outcome) {
  VariationUse *use = &explorer->variations[outcome->variation - 1];
  use->tried++;
  use->valid += !outcome->rejection.count;
  if (outcome->rejection.count && !use->rejection.count) {
    Buffer empty = use->rejection;
    use->rejection = outcome->rejection;
    outcome->rejection = empty;
  }
}

cantrip_status ct_end_round(Explorer *explorer) {
  if (!RESERVE(&explorer->allocator, explorer->findings, (size_t)2 * ROUND_GAMES) ||
      !RESERVE(&explorer->allocator, explorer->footholds, (size_t)ROUND_GAMES * MAX_FINDS_A_GAME)) {
    return CANTRIP_NO_MEMORY;
  }
  for (Outcome *outcome = explorer->round; outcome < explorer->round + ROUND_GAMES; outcome++) {
    if (!outcome->is_played) {
      continue;
    }
    outcome->is_played = false;
    take_finding(explorer, &outcome->failure, explorer->games);
    take_finding(explorer, &outcome->tie, explorer->games);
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
