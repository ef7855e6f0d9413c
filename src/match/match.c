/* A match's life: making, setting up, starting, cloning and freeing it. */
#include "match/internal.h"
#include "pack/bytecode.h"

const Context ct_no_context = {.event = NO_EVENT, .hook = NO_HOOK};

static Match *allocate_match(const Pack *pack) {
  Match *match = ct_allocate(&pack->arena.allocator, sizeof *match);
  if (match) {
    match->pack = pack;
    match->is_watched = pack->remembers;
    match->allocator = pack->arena.allocator;
    match->message.allocator = match->output.allocator = match->watching.text.allocator = match->allocator;
    match->setup.position.allocator = match->allocator;
  }
  return match;
}

cantrip_match *cantrip_match_new(const cantrip_pack *pack) {
  Match *match = pack && pack->state == PACK_LOADED ? allocate_match(pack) : NULL;
  if (match) {
    match->setup.players = pack->fewest_players;
    match->core.context = ct_no_context;
  }
  return match;
}

void cantrip_match_free(cantrip_match *match) {
  if (!match) {
    return;
  }
  Allocator allocator = match->allocator;
  if (match->owned_tap) {
    match->owned_tap->release(match->owned_tap->user);
  }
  ct_part_from_views(match);
  if (match->history) {
    ct_free_history(match);
  }
  for (Area area = 0; area < AREA_COUNT; area++) {
    ct_release(&allocator, match->areas[area].items);
    ct_release(&allocator, match->run.saved[area].items);
  }
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    ct_release(&allocator, match->watching.observers.items[i].known.items);
  }
  ct_free_sets(&allocator, &match->sets);
  ct_release(&allocator, match->test_values.items);
  ct_release(&allocator, match->trail.moves.items);
  ct_release(&allocator, match->run.batch_index.items);
  void *blocks[] = {match->run.undo.items,
                    match->cache.table,
                    match->cache.tick_listeners.items,
                    match->run.working.memo.items,
                    match->listing.moves.items,
                    match->watching.observers.items,
                    match->watching.log.items,
                    match->watching.text.items,
                    match->setup.options.items,
                    match->setup.position.items,
                    match->message.items,
                    match->output.items,
                    match};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    ct_release(&allocator, blocks[i]);
  }
}

static bool copy_sets(const Allocator *allocator, SetTable *to, const SetTable *from) {
  bool is_copied =
      ct_copy_words(allocator, &to->entries, &from->entries) && ct_copy_words(allocator, &to->index, &from->index);
  to->entries.count = is_copied ? to->entries.count : 0;
  to->index.count = is_copied ? to->index.count : 0;
  to->size = is_copied ? from->size : 0;
  to->kept = from->kept;
  return is_copied;
}

bool ct_copy_state(Match *to, const Match *from) {
  to->core = from->core;
  to->is_scratch = from->is_scratch;
  to->listing.legal = to->trail.moves.count = to->run.batch_indexed = 0;
  ct_invalidate_all(to);
  for (Area area = 0; area < AREA_COUNT; area++) {
    to->areas[area].count = 0;
    if (from->areas[area].count && !ct_copy_words(&to->allocator, &to->areas[area], &from->areas[area])) {
      return false;
    }
  }
  return !(to->sets.size | from->sets.size) || copy_sets(&to->allocator, &to->sets, &from->sets);
}

bool ct_copy_settings(Match *to, const Match *from) {
  Setup own = to->setup;
  to->setup = from->setup;
  to->setup.options = own.options;
  to->setup.position = own.position;
  to->setup.options.count = 0;
  ct_buffer_cut(&to->setup.position, 0);
  if (from->setup.position.count) {
    ct_write_bytes(&to->setup.position, from->setup.position.items, from->setup.position.count);
  }
  if (to->setup.position.failed || !RESERVE(&to->allocator, to->setup.options, from->setup.options.count)) {
    return false;
  }
  for (uint32_t i = 0; i < from->setup.options.count; i++) {
    to->setup.options.items[to->setup.options.count++] = from->setup.options.items[i];
  }
  return ct_copy_state(to, from);
}

cantrip_match *cantrip_match_clone(const cantrip_match *match) {
  Match *clone = match && match->core.phase != CANTRIP_NEW ? allocate_match(match->pack) : NULL;
  if (clone && !(ct_copy_state(clone, match) && (match->core.phase != CANTRIP_ASKING || ct_copy_trail(clone, match)))) {
    cantrip_match_free(clone);
    return NULL;
  }
  return clone;
}

cantrip_status ct_admit_setting(Match *match) {
  if (!match) {
    return CANTRIP_MISUSE;
  }
  ct_buffer_cut(&match->message, 0);
  return match->core.phase == CANTRIP_NEW ? CANTRIP_OK
                                          : ct_fail(match, CANTRIP_MISUSE, "the match has started already");
}

bool ct_allows_players(const Pack *pack, Word players, Buffer *problem) {
  if (players >= pack->fewest_players && players <= pack->most_players) {
    return true;
  }
  ct_write_format(problem, "this pack is for %u", (unsigned)pack->fewest_players);
  if (pack->most_players > pack->fewest_players) {
    ct_write_format(problem, " to %u", (unsigned)pack->most_players);
  }
  ct_write_format(problem, " player%s, not %lld", pack->most_players == 1 ? "" : "s", (long long)players);
  return false;
}

cantrip_status cantrip_match_set_players(cantrip_match *match, int players) {
  cantrip_status status = ct_admit_setting(match);
  if (status != CANTRIP_OK || !ct_allows_players(match->pack, players, &match->message)) {
    return status ? status : CANTRIP_INVALID;
  }
  match->setup.players = (uint32_t)players;
  match->setup.has_players = true;
  return CANTRIP_OK;
}

cantrip_status cantrip_match_set_seed(cantrip_match *match, uint64_t seed) {
  cantrip_status status = ct_admit_setting(match);
  if (status == CANTRIP_OK) {
    match->setup.seed = seed;
  }
  return status;
}

cantrip_status cantrip_match_set_position(cantrip_match *match, const char *text, size_t length) {
  cantrip_status status = text || !length ? ct_admit_setting(match) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK || length > MAX_SOURCE_SIZE) {
    return status ? status : ct_fail(match, CANTRIP_INVALID, "a position can be at most %d MiB", MAX_SOURCE_SIZE >> 20);
  }
  Buffer position;
  ct_buffer_init(&position, &match->allocator);
  ct_write_bytes(&position, text, length);
  if (position.failed) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  ct_buffer_cut(&position, (uint32_t)ct_normalise_text(position.items, position.items, length));
  ct_buffer_free(&match->setup.position);
  match->setup.position = position;
  match->setup.has_position = true;
  return CANTRIP_OK;
}

bool ct_lay_out_table(Match *match, uint32_t players) {
  const Pack *pack = match->pack;
  if (!ct_reserve_area(match, AREA_HEAP, pack->game + 1024)) {
    return false;
  }
  memset(ct_heap(match), 0, pack->game * sizeof(Word));
  match->areas[AREA_HEAP].count = pack->game;
  match->core.players = players;
  match->core.phase = CANTRIP_PLAYING;
  for (uint32_t seat = 0; seat <= players; seat++) {
    uint32_t offset = ct_new_record(match, pack->kinds.items[seat ? KIND_PLAYER : KIND_GAME], 0);
    if (!offset) {
      return false;
    }
    ct_entity(match, offset)->seen = (2U << players) - 1;
    ct_heap(match)[offset + pack->owner] = seat ? ct_record(match, offset)->id : 0;
    ct_subscribe(match, offset, false);
  }
  ct_seed_generators(match, match->setup.seed);
  for (uint32_t i = 0; i < match->setup.options.count; i++) {
    ct_heap(match)[pack->game + pack->fields.items[match->setup.options.items[i].key]->offset] =
        match->setup.options.items[i].value;
  }
  return true;
}

cantrip_status ct_start(Match *match, Place position, bool in_braces) {
  match->run.caller = CANTRIP_HOST;
  if (!ct_begin_command(match, NULL)) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  bool wants_setup = !position.source;
  if (position.source) {
    wants_setup = ct_load_position(match, position, in_braces);
  } else {
    ct_lay_out_table(match, match->setup.players);
  }
  if (match->run.status == CANTRIP_OK && match->core.phase == CANTRIP_PLAYING) {
    for (uint32_t seat = 0; wants_setup && seat <= match->core.players; seat++) {
      ct_announce_parts(match, seat ? ct_player(match, seat) : match->pack->game);
    }
    ct_emit(match, EVENT_PREPARE, &match->run.reason);
    if (wants_setup) {
      ct_emit(match, EVENT_SETUP, &match->run.reason);
    }
    ct_run(match, CODE_DRAIN, NULL, 0);
  }
  return ct_end_command(match, NULL);
}

cantrip_status cantrip_match_start(cantrip_match *match) {
  cantrip_status status = ct_admit_setting(match);
  if (status != CANTRIP_OK) {
    return status;
  }
  Source source = {
      .name = "position", .text = ct_buffer_text(&match->setup.position), .length = match->setup.position.count};
  return ct_start(match, (Place){match->setup.has_position ? &source : NULL, 0, 1}, false);
}

const char *cantrip_match_message(const cantrip_match *match) {
  const char *text = match ? ct_buffer_text(&match->message) : "there is no match";
  return text ? text : "out of memory";
}

cantrip_phase cantrip_match_phase(const cantrip_match *match) {
  return match ? match->core.phase : CANTRIP_NEW;
}

int cantrip_match_players(const cantrip_match *match) {
  return !match ? 0 : (int)(match->core.phase == CANTRIP_NEW ? match->setup.players : match->core.players);
}

int64_t cantrip_match_clock(const cantrip_match *match) {
  return match ? match->core.clock : 0;
}

int ct_active_seat(const Match *match) {
  const Kind *game = ct_kind_of(match, match->pack->game);
  for (uint32_t i = 0; i < game->fields.count; i++) {
    const Field *field = game->fields.items[i];
    if (ct_type_is(field->type, TYPE_ENTITY) && ct_same(field->name, "active")) {
      Word holder = ct_base_value(match, match->pack->game, field);
      return holder && ct_record(match, holder)->kind == KIND_PLAYER ? (int)ct_seat(match, holder) : 0;
    }
  }
  return 0;
}
