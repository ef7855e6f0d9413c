/* The explorer's public functions, which run it on one thread. */
#include "explore/explorer.h"

const char *ct_property_name(Property property) {
#define PROPERTY_NAME(id, name, claim) name,
  static const char *const names[] = {PROPERTIES(PROPERTY_NAME)};
#undef PROPERTY_NAME
  return names[property];
}

bool ct_is_skipped(const Explorer *explorer, const char *name) {
  for (uint32_t i = 0; i < explorer->skipped.count; i++) {
    if (ct_same(explorer->skipped.items[i], name)) {
      return true;
    }
  }
  return false;
}

cantrip_status ct_check_unskipped(const Explorer *explorer, Match *match, const Routine **broken) {
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < match->pack->invariants.count && status == CANTRIP_OK; i++) {
    *broken = match->pack->invariants.items[i];
    status = ct_is_skipped(explorer, (*broken)->name) ? CANTRIP_OK : ct_check_invariant(match, *broken);
  }
  return status;
}

/* The explorer adds only the headings that the position lacks. An error in it is left for the first game to meet. */
static bool read_position(Explorer *explorer, const Match *settings) {
  Arena arena;
  Diagnostics diagnostics = {.arena = &arena};
  Source source = {.name = "position", .text = ct_buffer_text(&settings->position), .length = settings->position.count};
  ct_arena_init(&arena, &explorer->allocator);
  EACH_SYNTAX(setting, ct_arena_reserve(&arena) ? ct_parse_position((Place){&source, 0, 1}, false, &arena, &diagnostics)
                                                : NULL) {
    explorer->position_has_players |= ct_same(setting->name, "players");
    explorer->position_has_seed |= ct_same(setting->name, "seed");
  }
  bool is_read = !arena.failed;
  ct_arena_free(&arena);
  explorer->position_has_players |= !explorer->players;
  explorer->has_position = true;
  return is_read && ct_copy_text(&explorer->position, &settings->position);
}

static bool read_settings(Explorer *explorer, const Match *settings) {
  Writer writer = {.out = &explorer->options, .pack = settings->pack, .lists = &settings->areas[AREA_LISTS].items};
  explorer->seed = settings->seed;
  explorer->players = settings->has_players ? settings->players : 0;
  for (uint32_t i = 0; i < settings->options.count; i++) {
    const Field *option = settings->pack->fields.items[settings->options.items[i].key];
    ct_write_format(&explorer->options, "%s ", option->name);
    ct_write_value(&writer, option->type, settings->options.items[i].value);
    ct_write(&explorer->options, "; ");
    explorer->options.failed |= !ct_add_number(&explorer->allocator, &explorer->fixed_options, option->id);
  }
  return !explorer->options.failed && (!settings->has_position || read_position(explorer, settings));
}

static bool prepare(Explorer *explorer) {
  if (ct_probed_copy(explorer->plain, PROBING_BRANCHES, &explorer->pack) != CANTRIP_OK) {
    return false;
  }
  uint32_t count = explorer->pack->variations.count;
  explorer->variations = ct_allocate(&explorer->allocator, (count + 1) * sizeof *explorer->variations);
  for (uint32_t i = 0; explorer->variations && i < count; i++) {
    ct_buffer_init(&explorer->variations[i].rejection, &explorer->allocator);
  }
  explorer->skips_event_invariant = ct_arena_allocate(&explorer->names, explorer->pack->event_invariants.count + 1);
  return explorer->variations && explorer->skips_event_invariant &&
         ct_coverage_init(&explorer->coverage, explorer->pack);
}

cantrip_explorer *cantrip_explorer_new(const cantrip_match *settings) {
  Explorer *explorer =
      settings && settings->core.phase == CANTRIP_NEW ? ct_allocate(&settings->allocator, sizeof *explorer) : NULL;
  if (!explorer) {
    return NULL;
  }
  explorer->plain = settings->pack;
  explorer->allocator = settings->allocator;
  explorer->options.allocator = explorer->position.allocator = explorer->output.allocator = explorer->allocator;
  explorer->most_failures = MAX_FAILURES;
  ct_arena_init(&explorer->names, &explorer->allocator);
  for (Outcome *outcome = explorer->round; outcome < explorer->round + ROUND_GAMES; outcome++) {
    ct_finding_init(&outcome->failure, &explorer->allocator);
    ct_finding_init(&outcome->tie, &explorer->allocator);
    ct_buffer_init(&outcome->rejection, &explorer->allocator);
  }
  if (!read_settings(explorer, settings) || !prepare(explorer)) {
    cantrip_explorer_free(explorer);
    return NULL;
  }
  return explorer;
}

static void free_outcome(Explorer *explorer, Outcome *outcome) {
  ct_finding_free(&outcome->failure);
  ct_finding_free(&outcome->tie);
  ct_buffer_free(&outcome->rejection);
  ct_release(&explorer->allocator, outcome->reached.items);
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
    free_outcome(explorer, &explorer->round[i]);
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
  ct_coverage_free(&explorer->coverage);
  cantrip_pack_free(explorer->pack);
  ct_arena_free(&explorer->names);
  Allocator allocator = explorer->allocator;
  void *blocks[] = {
      explorer->findings.items, explorer->footholds.items, explorer->variations,   explorer->fixed_options.items,
      explorer->options.items,  explorer->position.items,  explorer->output.items, explorer};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    ct_release(&allocator, blocks[i]);
  }
}

/* A name goes into the names of files, and into tests. */
static bool is_name(const char *name) {
  size_t length = name ? strlen(name) : 0;
  return length > 0 && length <= 100 &&
         strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == length;
}

cantrip_status cantrip_explorer_add_property(cantrip_explorer *explorer, const char *name, cantrip_property holds,
                                             void *user) {
  Suggestion suggestion = {.wanted = ct_span(name ? name : "")};
  if (!explorer || !is_name(name) || !holds || ct_knows_name(explorer, &suggestion)) {
    return CANTRIP_MISUSE;
  }
  HostProperty property = {ct_arena_text(&explorer->names, name, strlen(name)), holds, user};
  return !explorer->names.failed && PUSH(&explorer->names, explorer->properties, property) ? CANTRIP_OK
                                                                                           : CANTRIP_NO_MEMORY;
}

static bool is_wanted(Suggestion *suggestion, const char *name) {
  ct_consider(suggestion, name);
  return ct_span_is(suggestion->wanted, name);
}

bool ct_knows_name(const Explorer *explorer, Suggestion *suggestion) {
  const Pack *pack = explorer->pack;
  bool is_known = false;
  for (uint32_t i = 0; ct_property_at(explorer, i); i++) {
    is_known |= is_wanted(suggestion, ct_property_at(explorer, i));
  }
  for (uint32_t i = 0; i < pack->events.count; i++) {
    bool is_open = i == EVENT_TICK ? !pack->tick_rate : pack->events.items[i]->from_host;
    is_known |= is_open && is_wanted(suggestion, pack->events.items[i]->name);
  }
  return is_known;
}

const char *ct_property_at(const Explorer *explorer, uint32_t index) {
  const Pack *pack = explorer->pack;
  if (index < PROPERTY_INVARIANT) {
    return ct_property_name((Property)index);
  }
  index -= PROPERTY_INVARIANT;
  for (uint32_t i = 0; i < pack->invariants.count; i++) {
    const char *name = pack->invariants.items[i]->name;
    if ((i == 0 || !ct_same(name, pack->invariants.items[i - 1]->name)) && index-- == 0) {
      return name;
    }
  }
  if (index < pack->event_invariants.count) {
    return pack->event_invariants.items[index].name;
  }
  index -= pack->event_invariants.count;
  return index < explorer->properties.count ? explorer->properties.items[index].name : NULL;
}

cantrip_status cantrip_explorer_skip(cantrip_explorer *explorer, const char *name) {
  if (!explorer || !name) {
    return CANTRIP_MISUSE;
  }
  if (!ct_knows_name(explorer, &(Suggestion){.wanted = ct_span(name)})) {
    return CANTRIP_INVALID;
  }
  const char *kept = ct_arena_text(&explorer->names, name, strlen(name));
  if (explorer->names.failed || !PUSH(&explorer->names, explorer->skipped, kept)) {
    return CANTRIP_NO_MEMORY;
  }
  for (uint32_t i = 0; i < explorer->pack->event_invariants.count; i++) {
    explorer->skips_event_invariant[i] |= ct_same(explorer->pack->event_invariants.items[i].name, name);
  }
  return CANTRIP_OK;
}

static cantrip_status play_round(Explorer *explorer, uint32_t games) {
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < games && status == CANTRIP_OK; i++) {
    status = ct_play_game(explorer->referee, i, &explorer->round[i]);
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
    if (finding->verdict.property != PROPERTY_TIE && failure-- == 0) {
      return finding->is_told ? ct_buffer_text(&finding->journal) : NULL;
    }
  }
  return NULL;
}
