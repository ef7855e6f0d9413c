/* Tries one mutant: compiles it, runs the tests that reach it, and hands it to the search if they all pass. */
#include "mutate/trial.h"
#include "compile/compile.h"

Pack *ct_compile_mutant(const Pack *real, const Mutant *mutant, const Buffer *test) {
  Pack *pack = cantrip_pack_new(real->arena.allocator.function, real->arena.allocator.user);
  Buffer edited = {.allocator = real->arena.allocator};
  for (uint32_t i = 0; i < real->sources.count; i++) {
    const Source *source = real->sources.items[i];
    Span text = {source->text, source->length};
    if (mutant && source == mutant->place.source) {
      ct_write_bytes(&edited, text.start, mutant->place.offset);
      ct_write(&edited, mutant->replacement);
      ct_write_bytes(&edited, text.start + mutant->end, text.length - mutant->end);
      text = (Span){edited.items, edited.count};
    }
    if (!source->standard) {
      ct_add_source(pack, source->name, text, false);
    }
  }
  if (test) {
    ct_add_source(pack, "test", (Span){test->items, test->count}, false);
  }
  ct_buffer_free(&edited);
  if (cantrip_pack_load(pack) != CANTRIP_OK) {
    cantrip_pack_free(pack);
    return NULL;
  }
  return pack;
}

/* A budget bounds each command, but a test can have millions of ticks. */
static bool spend_work(void *user, Match *match, const Move *move, cantrip_status outcome) {
  uint64_t *left = user;
  uint64_t work = ct_work_of(match, outcome);
  *left -= work < *left ? work : *left;
  return *left > 0;
}

bool ct_passes_test(const Pack *pack, uint32_t test, uint64_t most_work) {
  Match *match = cantrip_match_new(pack);
  Tap tap = {.after = spend_work, .user = &most_work};
  ct_add_tap(match, &tap);
  bool passes = cantrip_match_test(match, (int)test) == CANTRIP_OK;
  cantrip_match_free(match);
  return passes;
}

Explorer *ct_new_short_explorer(const Match *settings) {
  Explorer *explorer = cantrip_explorer_new(settings);
  for (uint32_t i = 0; explorer && i < BUILT_IN_PROPERTY_COUNT; i++) {
    if (ct_properties[i].is_costly && i != PROPERTY_LEAK) {
      cantrip_explorer_skip(explorer, ct_properties[i].name);
    }
  }
  return explorer;
}

/* A `hidden` line plays in other matches, which report to no tap. */
static bool could_notice(const Mutation *mutation, uint32_t test, const Reach *reach) {
  const Test *lines = &mutation->pack->tests.items[test];
  for (uint32_t i = 0; i < lines->lines.count; i++) {
    if (lines->lines.items[i].kind == TEST_HIDDEN) {
      return true;
    }
  }
  return !reach->is_exact || ct_reaches(&mutation->games[test], &reach->features);
}

/* Those that are known to reach it go first. */
static bool fails_a_test(const Mutation *mutation, Mutant *mutant, const Pack *mutated) {
  for (int pass = 0; pass < 2; pass++) {
    for (uint32_t i = 0; i < mutated->tests.count; i++) {
      const PlayedGame *game = &mutation->games[i];
      if (ct_reaches(game, &mutant->reach.features) == !pass && could_notice(mutation, i, &mutant->reach)) {
        mutant->tests_run++;
        if (!ct_passes_test(mutated, i, game->allowance)) {
          return true;
        }
      }
    }
  }
  return false;
}

static bool is_unreached(const Mutation *mutation, const Reach *reach) {
  for (uint32_t i = 0; i < mutation->game_count; i++) {
    if (ct_reaches(&mutation->games[i], &reach->features)) {
      return false;
    }
  }
  return reach->is_exact;
}

static Fate try_survivor(const Mutation *mutation, Mutant *mutant, const Pack *mutated) {
  if (is_unreached(mutation, &mutant->reach)) {
    return FATE_UNREACHED;
  }
  Evidence evidence = {0};
  for (int i = 0; i < GAMES_SHRUNK; i++) {
    evidence.scripts[i].start.allocator = evidence.scripts[i].commands.allocator = mutation->arena.allocator;
  }
  Fate fate = ct_search_games(mutation, mutant, mutated, &evidence) ? FATE_KILLED_BY_EXPLORER
              : evidence.count                                      ? FATE_SURVIVED
                                                                    : FATE_UNSHOWN;
  if (fate == FATE_SURVIVED) {
    ct_write_witness(mutation, mutant, mutated, &evidence);
  }
  for (int i = 0; i < GAMES_SHRUNK; i++) {
    ct_script_free(&evidence.scripts[i]);
  }
  return fate;
}

void ct_try_mutant(const Mutation *mutation, Mutant *mutant) {
  Pack *mutated = ct_compile_mutant(mutation->pack, mutant, NULL);
  mutant->fate = !mutated                                  ? FATE_NO_MUTANT
                 : fails_a_test(mutation, mutant, mutated) ? FATE_KILLED_BY_TEST
                                                           : try_survivor(mutation, mutant, mutated);
  cantrip_pack_free(mutated);
}
