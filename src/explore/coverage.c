/* Turns the reports of a probed pack into features. */
#include "explore/coverage.h"
#include "pack/bytecode.h"

enum { HASHED_FEATURES = 1 << 16, MAX_PAIRED_RULES = 24, RARE_GAMES = 24 };

static void number_rules(Coverage *coverage, Arena *arena) {
  const Pack *pack = coverage->pack;
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    if (i == 0 || pack->hooks.items[i]->name != pack->hooks.items[i - 1]->name) {
      (void)PUSH(arena, coverage->rules, pack->hooks.items[i]);
    }
    coverage->rule_of_hook[i] = coverage->rules.count - 1;
  }
}

uint32_t ct_rule_as_written(const Coverage *coverage, const Rule *rule) {
  for (uint32_t i = 0; rule && i < rule->kind->hooks.count; i++) {
    const Hook *hook = rule->kind->hooks.items[i];
    if (hook->rule == rule && !hook->through) {
      return coverage->rule_of_hook[hook->id];
    }
  }
  return NO_FEATURE;
}

/* Calls are not recursive, and nest no deeper than the compiler did to check them. */
static void mark_live(Coverage *coverage, bool *is_walked, uint32_t entry) {
  for (uint32_t at = entry; !is_walked[at]; at++) {
    const Instruction *instruction = &coverage->pack->code.items[at];
    is_walked[at] = true;
    if (instruction->op == OP_PROBE) {
      coverage->is_live[instruction->k] = true;
    } else if (instruction->op == OP_CALL) {
      mark_live(coverage, is_walked, (uint32_t)instruction->k);
    }
    if (instruction->is_last) {
      return;
    }
  }
}

bool ct_coverage_init(Coverage *coverage, const Pack *pack, Arena *arena) {
  *coverage = (Coverage){.pack = pack,
                         .rule_of_hook = ct_arena_allocate(arena, (pack->hooks.count + 1) * sizeof(uint32_t)),
                         .rule_of_probe = ct_arena_allocate(arena, (pack->probes.count + 1) * sizeof(uint32_t)),
                         .is_live = ct_arena_allocate(arena, pack->probes.count + 1)};
  bool *is_walked = ct_arena_allocate(arena, pack->code.count);
  if (arena->failed) {
    return false;
  }
  number_rules(coverage, arena);
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    mark_live(coverage, is_walked, pack->hooks.items[i]->entry);
  }
  for (uint32_t i = 0; i < pack->moves.count; i++) {
    mark_live(coverage, is_walked, pack->moves.items[i]->body->entry);
    mark_live(coverage, is_walked, pack->moves.items[i]->offer->entry);
  }
  for (uint32_t i = 0; i < pack->probes.count; i++) {
    const Probe *probe = &pack->probes.items[i];
    coverage->rule_of_probe[i] = probe->sort == PROBE_FIRED ? ct_rule_as_written(coverage, probe->rule) : NO_FEATURE;
  }
  coverage->features = pack->probes.count + coverage->rules.count + HASHED_FEATURES;
  coverage->games = ct_arena_allocate(arena, coverage->features * sizeof(uint32_t));
  coverage->is_reached_unpaired = ct_arena_allocate(arena, coverage->features * sizeof(bool));
  coverage->homes = ct_arena_allocate(arena, pack->kinds.count * sizeof(Homes));
  coverage->cards.items = ct_arena_allocate(arena, pack->kinds.count * sizeof(uint32_t));
  return !arena->failed && ct_find_subjects(&coverage->meetings, pack, coverage->rule_of_hook, arena);
}

static bool has_room_for_home(const Homes *homes, uint32_t zone) {
  for (uint32_t i = 0; i < homes->count; i++) {
    if (homes->zones[i] == zone) {
      return false;
    }
  }
  return homes->count < MAX_HOMES;
}

bool ct_take_pair_news(Coverage *coverage, const PairNews *news) {
  for (uint32_t i = 0; i + 1 < news->homes.count; i += 2) {
    Homes *homes = &coverage->homes[news->homes.items[i]];
    if (!homes->count) {
      coverage->cards.items[coverage->cards.count++] = news->homes.items[i];
    }
    if (has_room_for_home(homes, news->homes.items[i + 1])) {
      homes->zones[homes->count++] = news->homes.items[i + 1];
    }
  }
  return ct_add_meetings(&coverage->meetings, &news->met, &coverage->pack->arena.allocator);
}

uint32_t ct_hashed_feature(const Coverage *coverage, uint64_t hash) {
  return coverage->features - 1 - (uint32_t)(hash % HASHED_FEATURES);
}

bool ct_tracks_init(Tracks *tracks, const Coverage *coverage) {
  const Pack *pack = coverage->pack;
  *tracks = (Tracks){.coverage = coverage,
                     .marks = ct_allocate(&pack->arena.allocator, coverage->features * sizeof(uint32_t)),
                     .fired_in = ct_allocate(&pack->arena.allocator, (coverage->rules.count + 1) * sizeof(uint64_t)),
                     .firings = ct_allocate(&pack->arena.allocator, (coverage->rules.count + 1) * sizeof(uint32_t))};
  tracks->company.fired_in = ct_allocate(&pack->arena.allocator, (coverage->rules.count + 1) * sizeof(uint64_t));
  tracks->company.window = pack->tick_rate > MEETING_PASSAGES ? pack->tick_rate : MEETING_PASSAGES;
  return tracks->marks && tracks->fired_in && tracks->firings && tracks->company.fired_in;
}

void ct_tracks_free(Tracks *tracks) {
  void *blocks[] = {tracks->marks,       tracks->fired_in,    tracks->firings,          tracks->reached.items,
                    tracks->fired.items, tracks->homes.items, tracks->company.fired_in, tracks->company.pairs.items};
  for (size_t i = 0; tracks->coverage && i < COUNT_OF(blocks); i++) {
    ct_release(&tracks->coverage->pack->arena.allocator, blocks[i]);
  }
}

void ct_tracks_begin_game(Tracks *tracks) {
  if (++tracks->game == 0) {
    memset(tracks->marks, 0, tracks->coverage->features * sizeof *tracks->marks);
    tracks->game = 1;
  }
  tracks->reached.count = tracks->homes.count = tracks->company.count = tracks->company.pairs.count = 0;
  tracks->passage += tracks->company.window;
  memset(tracks->company.remembered, 0, sizeof tracks->company.remembered);
  tracks->last_chain = tracks->probes = 0;
  tracks->failed = tracks->is_paired = false;
  ct_tracks_begin_passage(tracks);
}

void ct_tracks_begin_passage(Tracks *tracks) {
  tracks->passage++;
  tracks->fired.count = 0;
  tracks->novelty = NO_FEATURE;
  tracks->is_rare = false;
}

void ct_tracks_note_first(Tracks *tracks, uint32_t feature) {
  const Coverage *coverage = tracks->coverage;
  tracks->marks[feature] = tracks->game;
  tracks->failed |= !ct_add_number(&coverage->pack->arena.allocator, &tracks->reached, feature);
  tracks->is_rare |= feature < coverage->features - HASHED_FEATURES && coverage->games[feature] < RARE_GAMES;
  bool is_new = tracks->is_paired ? !coverage->games[feature] : !coverage->is_reached_unpaired[feature];
  if (is_new && feature < tracks->novelty) {
    tracks->novelty = feature;
  }
}

void ct_tracks_note_home(Tracks *tracks, const Match *match, uint32_t entity) {
  const Pack *pack = tracks->coverage->pack;
  uint32_t kind = ct_record_at(match, entity)->kind;
  uint32_t zone = ct_entity_at(match, entity)->zone;
  uint32_t home = zone ? ct_zone_at(match, zone)->declaration : 0;
  if (zone && pack->zones.items[home]->is_lasting && has_room_for_home(&tracks->coverage->homes[kind], home)) {
    tracks->failed |= !ct_add_number(&pack->arena.allocator, &tracks->homes, kind) ||
                      !ct_add_number(&pack->arena.allocator, &tracks->homes, home);
  }
}

/* Takes a rule as it is written, and the record that carries it. */
static void keep_company(Tracks *tracks, const Match *match, uint32_t rule, uint32_t record) {
  const Coverage *coverage = tracks->coverage;
  Company *company = &tracks->company;
  if (tracks->passage - company->fired_in[rule] > company->window) {
    if (coverage->rules.items[rule]->rule->kind->sort == SORT_DEFINITION) {
      ct_tracks_note_home(tracks, match, ct_record_at(match, record)->bearer);
    }
    tracks->failed |=
        coverage->meetings.bits[rule].any &&
        !ct_join_company(company, &coverage->meetings, rule, tracks->passage, &coverage->pack->arena.allocator);
  }
  company->fired_in[rule] = tracks->passage;
}

void ct_tracks_note_rule(Tracks *tracks, const Match *match, uint32_t probe, Word value) {
  const Coverage *coverage = tracks->coverage;
  uint32_t rule = coverage->rule_of_probe[probe];
  ct_tracks_note(tracks, ct_rule_feature(coverage, rule));
  keep_company(tracks, match, rule, (uint32_t)value);
  const Rule *written = coverage->pack->probes.items[probe].rule;
  const Hook *hook = written->kind->sort == SORT_MECHANIC ? ct_hook_of(match, written, (uint32_t)value) : NULL;
  if (hook) {
    rule = coverage->rule_of_hook[hook->id];
    ct_tracks_note(tracks, ct_rule_feature(coverage, rule));
  }
  if (tracks->fired_in[rule] != tracks->passage) {
    tracks->fired_in[rule] = tracks->passage;
    tracks->firings[rule] = 0;
    tracks->failed |= !ct_add_number(&coverage->pack->arena.allocator, &tracks->fired, rule);
  }
  tracks->firings[rule]++;
}

/* Most ticks fire the same rules as the one before. */
void ct_tracks_end_passage(Tracks *tracks) {
  const uint32_t *fired = tracks->fired.items;
  uint32_t count = tracks->fired.count < MAX_PAIRED_RULES ? tracks->fired.count : MAX_PAIRED_RULES;
  uint64_t chain = 1;
  for (uint32_t i = 0; i < count; i++) {
    chain = chain * 0x100000001B3U + fired[i];
  }
  for (uint32_t second = 1; chain != tracks->last_chain && second < count; second++) {
    for (uint32_t first = 0; first < second; first++) {
      ct_tracks_note(tracks, ct_hashed_feature(tracks->coverage, ct_mix((uint64_t)fired[first] << 32 | fired[second])));
    }
  }
  tracks->last_chain = chain;
}
