/* Makes an explorer from a match's settings, and runs it on the calling thread. */
#include "explore/explorer.h"
#include "compile/compile.h"

/* The explorer adds only the headings that the position lacks. An error in it is left for the first game to meet. */
static bool read_position(Explorer *explorer, const Match *settings) {
  Arena arena;
  Diagnostics diagnostics = {.arena = &arena};
  Source source = {.name = "position",
                   .text = ct_buffer_text(&ct_setup_of(settings)->position),
                   .length = ct_setup_of(settings)->position.count};
  ct_arena_init(&arena, &explorer->allocator);
  EACH_SYNTAX(setting, ct_arena_reserve(&arena) ? ct_parse_position((Place){&source, 0, 1}, false, &arena, &diagnostics)
                                                : NULL) {
    explorer->position_has_players |= ct_same(setting->name, "players");
    explorer->position_has_version |= ct_same(setting->name, "version");
    explorer->position_has_seed |= ct_same(setting->name, "seed");
  }
  bool is_read = !arena.failed;
  ct_arena_free(&arena);
  explorer->position_has_players |= !explorer->players;
  explorer->has_position = true;
  return is_read && ct_copy_text(&explorer->position, &ct_setup_of(settings)->position);
}

static bool read_settings(Explorer *explorer, const Match *settings) {
  const Setup *setup = ct_setup_of(settings);
  Namer namer = ct_namer((Match *)settings, &explorer->options, CANTRIP_HOST, CANTRIP_TEXT); /* It only reads. */
  explorer->seed = setup->seed;
  explorer->players = setup->has_players ? setup->players : 0;
  for (uint32_t i = 0; i < setup->options.count; i++) {
    const Field *option = ct_pack_of(settings)->fields.items[setup->options.items[i].key];
    ct_write_format(&explorer->options, "%s ", option->name);
    ct_write_value(&namer.writer, option->type, setup->options.items[i].value);
    ct_write(&explorer->options, "; ");
    explorer->options.failed |= !PUSH(&explorer->arena, explorer->fixed_options, option->id);
  }
  return !explorer->options.failed && (!setup->has_position || read_position(explorer, settings));
}

static bool prepare(Explorer *explorer) {
  if (ct_probed_copy(explorer->plain, PROBING_BRANCHES, &explorer->pack) != CANTRIP_OK) {
    return false;
  }
  uint32_t count = explorer->pack->variations.count;
  explorer->variations = ct_arena_allocate(&explorer->arena, (count + 1) * sizeof *explorer->variations);
  for (uint32_t i = 0; explorer->variations && i < count; i++) {
    ct_buffer_init(&explorer->variations[i].rejection, &explorer->allocator);
  }
  explorer->skips_event_invariant = ct_arena_allocate(&explorer->arena, explorer->pack->event_invariants.count + 1);
  return ct_coverage_init(&explorer->coverage, explorer->pack, &explorer->arena);
}

cantrip_explorer *cantrip_explorer_new(const cantrip_match *settings) {
  Explorer *explorer = settings && cantrip_match_phase(settings) == CANTRIP_NEW
                           ? ct_allocate(ct_allocator_of(settings), sizeof *explorer)
                           : NULL;
  if (!explorer) {
    return NULL;
  }
  explorer->plain = ct_pack_of(settings);
  explorer->allocator = *ct_allocator_of(settings);
  explorer->options.allocator = explorer->position.allocator = explorer->output.allocator = explorer->allocator;
  explorer->most_failures = MAX_FAILURES;
  ct_arena_init(&explorer->arena, &explorer->allocator);
  for (GameResult *outcome = explorer->round; outcome < explorer->round + ROUND_GAMES; outcome++) {
    ct_finding_init(&outcome->failure, &explorer->allocator);
    ct_finding_init(&outcome->warning, &explorer->allocator);
    ct_buffer_init(&outcome->rejection, &explorer->allocator);
  }
  if (!read_settings(explorer, settings) || !prepare(explorer)) {
    cantrip_explorer_free(explorer);
    return NULL;
  }
  return explorer;
}

void ct_game_result_free(Explorer *explorer, GameResult *outcome) {
  ct_finding_free(&outcome->failure);
  ct_finding_free(&outcome->warning);
  ct_buffer_free(&outcome->rejection);
  ct_release(&explorer->allocator, outcome->reached.items);
  ct_release(&explorer->allocator, outcome->news.met.items);
  ct_release(&explorer->allocator, outcome->news.homes.items);
  for (int i = 0; i < MAX_FINDS_A_GAME; i++) {
    cantrip_match_free(outcome->finds[i].match);
  }
}

void cantrip_explorer_free(cantrip_explorer *explorer) {
  if (!explorer) {
    return;
  }
  ct_referee_free(explorer->referee);
  for (int i = 0; i < ROUND_GAMES; i++) {
    ct_game_result_free(explorer, &explorer->round[i]);
  }
  for (uint32_t i = 0; i < explorer->findings.count; i++) {
    ct_finding_free(&explorer->findings.items[i]);
  }
  for (uint32_t i = 0; i < explorer->footholds.count; i++) {
    cantrip_match_free(explorer->footholds.items[i].match);
  }
  for (uint32_t i = 0; explorer->variations && i < explorer->pack->variations.count; i++) {
    ct_buffer_free(&explorer->variations[i].rejection);
  }
  cantrip_pack_free(explorer->pack);
  ct_arena_free(&explorer->arena);
  Allocator allocator = explorer->allocator;
  void *blocks[] = {explorer->coverage.meetings.met,
                    explorer->findings.items,
                    explorer->footholds.items,
                    explorer->options.items,
                    explorer->position.items,
                    explorer->output.items,
                    explorer};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    ct_release(&allocator, blocks[i]);
  }
}

static cantrip_status play_round(Explorer *explorer, uint32_t games) {
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < games && status == CANTRIP_OK; i++) {
    status = ct_play_game(explorer->referee, i, &explorer->round[i], (Interruption){0});
  }
  status = status ? status : ct_end_round(explorer);
  for (uint32_t i = 0; i < games; i++) {
    explorer->round[i].is_played = false;
  }
  return status;
}

cantrip_status cantrip_explorer_run(cantrip_explorer *explorer, int games) {
  if (!explorer || games < 0 || explorer->is_running) {
    return CANTRIP_MISUSE;
  }
  explorer->referee = explorer->referee ? explorer->referee : ct_referee_new(explorer);
  cantrip_status status = explorer->referee ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  explorer->is_running = true;
  for (; games > 0 && status == CANTRIP_OK && !ct_has_enough_failures(explorer); games -= ROUND_GAMES) {
    status = play_round(explorer, games < ROUND_GAMES ? (uint32_t)games : ROUND_GAMES);
  }
  for (uint32_t i = 0; i < explorer->findings.count && status == CANTRIP_OK; i++) {
    Finding *finding = &explorer->findings.items[i];
    status = finding->is_told ? status : ct_shrink(explorer->referee, finding, (Interruption){0});
  }
  explorer->is_running = false;
  return status == CANTRIP_OK && explorer->failures ? CANTRIP_FAILED : status;
}

const char *cantrip_explorer_report(cantrip_explorer *explorer, cantrip_format format) {
  if (!explorer) {
    return NULL;
  }
  ct_buffer_cut(&explorer->output, 0);
  (format == CANTRIP_JSON ? ct_write_report_json : ct_write_report)(&explorer->output, explorer);
  return ct_buffer_text(&explorer->output);
}

const char *cantrip_explorer_journal(const cantrip_explorer *explorer, int failure) {
  for (uint32_t i = 0; explorer && i < explorer->findings.count; i++) {
    const Finding *finding = &explorer->findings.items[i];
    if (ct_is_failure(finding) && failure-- == 0) {
      return finding->is_told ? ct_buffer_text(&finding->journal) : NULL;
    }
  }
  return NULL;
}
