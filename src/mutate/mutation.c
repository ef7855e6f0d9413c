/* Sets a run up, and parts its work into batches: the tests, the games that follow from them, the explorer's rounds,
 * and then the mutants. */
#include "mutate/mistakes.h"
#include "mutate/trial.h"

/* The tests come first, as they make the best examples. The rest are mixed, so that a search that stops early has tried
 * some of every sort. */
static void order_games(Mutation *mutation) {
  uint32_t tests = mutation->pack->tests.count;
  uint64_t random = 0;
  for (uint32_t i = 0; i < mutation->game_count; i++) {
    uint32_t other = i < tests ? i : tests + (uint32_t)ct_random_below(&random, i - tests + 1);
    mutation->search_order[i] = mutation->search_order[other];
    mutation->search_order[other] = i;
  }
}

bool ct_mutation_init(Mutation *mutation, const Match *settings, uint32_t games) {
  const Pack *pack = ct_pack_of(settings);
  Arena *arena = &mutation->arena;
  *mutation =
      (Mutation){.pack = pack, .explorer = ct_new_short_explorer(settings), .control = ct_new_short_explorer(settings)};
  ct_arena_init(arena, &pack->arena.allocator);
  if (!mutation->explorer || !mutation->control || !ct_arena_reserve(arena)) {
    return false;
  }
  cantrip_explorer_skip(mutation->explorer, ct_properties[PROPERTY_LEAK].name);
  size_t words = (mutation->explorer->pack->probes.count + pack->kinds.count) / 64 + 1;
  Buffer empty = {.allocator = arena->allocator};
  mutation->first_explored = pack->tests.count * (1 + SEQUELS_A_TEST);
  mutation->game_count = mutation->first_explored + games;
  mutation->games = ct_arena_allocate(arena, mutation->game_count * sizeof *mutation->games);
  mutation->search_order = ct_arena_allocate(arena, mutation->game_count * sizeof *mutation->search_order);
  mutation->failed_tests = (const char **)ct_arena_allocate(arena, (pack->tests.count + 1) * sizeof(const char *));
  for (uint32_t i = 0; i < mutation->game_count; i++) {
    mutation->games[i] = (PlayedGame){{empty, empty}, ct_arena_allocate(arena, words * sizeof(uint64_t)), 0};
  }
  order_games(mutation);
  ct_list_mutants(mutation);
  return true;
}

void ct_mutation_free(Mutation *mutation) {
  for (uint32_t i = 0; i < mutation->game_count; i++) {
    ct_script_free(&mutation->games[i].script);
  }
  for (uint32_t i = 0; i < mutation->mutants.count; i++) {
    ct_buffer_free(&mutation->mutants.items[i].test);
  }
  cantrip_explorer_free(mutation->explorer);
  cantrip_explorer_free(mutation->control);
  ct_arena_free(&mutation->arena);
}

const char *ct_failed_test(const Mutation *mutation) {
  for (uint32_t i = 0; i < mutation->pack->tests.count; i++) {
    if (mutation->failed_tests[i]) {
      return mutation->failed_tests[i];
    }
  }
  return NULL;
}

uint32_t ct_next_mutation_batch(Mutation *mutation) {
  uint32_t tests = mutation->pack->tests.count;
  if (mutation->stage == STAGE_MUTANTS || ct_failed_test(mutation)) {
    return 0;
  }
  if (tests && mutation->batches < 2) {
    mutation->stage = mutation->batches++ ? STAGE_SEQUELS : STAGE_TESTS;
    return mutation->stage == STAGE_TESTS ? tests : tests * SEQUELS_A_TEST;
  }
  /* A game that grew too large is not counted, and would be played again for ever. */
  uint64_t before = mutation->explorer->games;
  ct_end_round(mutation->explorer);
  bool is_stuck = mutation->stage == STAGE_GAMES && mutation->explorer->games == before;
  uint32_t left = mutation->game_count - mutation->first_explored - (uint32_t)mutation->explorer->games;
  mutation->stage = left && !is_stuck ? STAGE_GAMES : STAGE_MUTANTS;
  return mutation->stage == STAGE_MUTANTS ? mutation->mutants.count : left < ROUND_GAMES ? left : ROUND_GAMES;
}

void ct_do_mutation_task(Mutation *mutation, uint32_t task) {
  static void (*const record[])(Mutation *, uint32_t) = {
      [STAGE_TESTS] = ct_record_test, [STAGE_SEQUELS] = ct_record_sequel, [STAGE_GAMES] = ct_record_explored};
  if (mutation->stage == STAGE_MUTANTS) {
    ct_try_mutant(mutation, &mutation->mutants.items[task]);
  } else {
    record[mutation->stage](mutation, task);
  }
}
