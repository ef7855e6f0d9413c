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
  return !arena->failed;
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
  return tracks->marks && tracks->fired_in && tracks->firings;
}

void ct_tracks_free(Tracks *tracks) {
  void *blocks[] = {tracks->marks, tracks->fired_in, tracks->firings, tracks->reached.items, tracks->fired.items};
  for (size_t i = 0; tracks->coverage && i < COUNT_OF(blocks); i++) {
    ct_release(&tracks->coverage->pack->arena.allocator, blocks[i]);
  }
}

void ct_tracks_begin_game(Tracks *tracks) {
  if (++tracks->game == 0) {
    memset(tracks->marks, 0, tracks->coverage->features * sizeof *tracks->marks);
    tracks->game = 1;
  }
  tracks->reached.count = 0;
  tracks->last_chain = tracks->probes = 0;
  tracks->failed = false;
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
  if (!coverage->games[feature] && feature < tracks->novelty) {
    tracks->novelty = feature;
  }
}

void ct_tracks_note_rule(Tracks *tracks, const Match *match, uint32_t probe, Word value) {
  const Coverage *coverage = tracks->coverage;
  uint32_t rule = coverage->rule_of_probe[probe];
  ct_tracks_note(tracks, ct_rule_feature(coverage, rule));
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
