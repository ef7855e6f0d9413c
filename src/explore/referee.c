/* Runs a game's commands, tests the cheap properties after each, and picks the passages that get the costly ones. */
#include "explore/referee.h"

enum { ODDS_FOR_A_MOVE = 6, ODDS_FOR_A_TICK = 200, ODDS_OF_A_VIEW = 32 };

Referee *ct_referee_new(const Explorer *explorer) {
  const Allocator *allocator = &explorer->allocator;
  Referee *referee = ct_allocate(allocator, sizeof *referee);
  if (!referee) {
    return NULL;
  }
  Buffer empty = {.allocator = *allocator};
  *referee = (Referee){.explorer = explorer,
                       .allocator = *allocator,
                       .copy = cantrip_match_new(explorer->pack),
                       .other = cantrip_match_new(explorer->pack),
                       .text = empty,
                       .excerpt = {.text = empty},
                       .worlds = {empty, empty},
                       .script = {empty, empty},
                       .verdict = {.message = empty, .last_line = empty, .loop = empty}};
  ct_monitor_init(&referee->monitor, allocator);
  referee->monitor.is_skipped = explorer->skips_event_invariant;
  bool is_ready = ct_passage_init(&referee->passage, explorer->pack);
  is_ready &= ct_secrecy_init(&referee->secrecy, explorer->pack);
  is_ready &= ct_tracks_init(&referee->tracks, &explorer->coverage);
  if (!is_ready || !referee->copy || !referee->other) {
    ct_referee_free(referee);
    return NULL;
  }
  return referee;
}

void ct_referee_free(Referee *referee) {
  if (!referee) {
    return;
  }
  Allocator allocator = referee->allocator;
  cantrip_match_free(referee->match);
  cantrip_match_free(referee->copy);
  cantrip_match_free(referee->other);
  cantrip_replay_free(referee->replay);
  ct_monitor_free(&referee->monitor);
  ct_passage_free(&referee->passage);
  ct_secrecy_free(&referee->secrecy);
  ct_tracks_free(&referee->tracks);
  ct_buffer_free(&referee->text);
  ct_buffer_free(&referee->excerpt.text);
  ct_release(&allocator, referee->excerpt.lines.items);
  ct_buffer_free(&referee->worlds[0]);
  ct_buffer_free(&referee->worlds[1]);
  ct_script_free(&referee->script);
  ct_verdict_free(&referee->verdict);
  ct_release(&allocator, referee->turn.growth.items);
  ct_release(&allocator, referee->moves.items);
  ct_release(&allocator, referee->pairs.items);
  ct_release(&allocator, referee->unpaired.items);
  ct_release(&allocator, referee);
}

/* ---- Verdicts ---- */

uint64_t ct_verdict_key(const char *name, uint64_t detail) {
  return ct_hash_next(ct_hash_text(name, strlen(name)), detail);
}

Buffer *ct_open_verdict(Referee *referee, Property property, const char *name, uint64_t detail) {
  Verdict *verdict = &referee->verdict;
  verdict->property = property;
  verdict->is_in_state = property == PROPERTY_LEAK || property == PROPERTY_PEEK;
  verdict->name = name ? name : ct_properties[property].name;
  verdict->key = verdict->family = ct_verdict_key(verdict->name, detail);
  verdict->cause = NULL;
  verdict->event = 0;
  ct_buffer_cut(&verdict->message, 0);
  ct_buffer_cut(&verdict->last_line, 0);
  ct_buffer_cut(&verdict->loop, 0);
  return &verdict->message;
}

cantrip_status ct_pass_verdict(Referee *referee) {
  const Verdict *verdict = &referee->verdict;
  if (verdict->message.failed || verdict->last_line.failed || verdict->loop.failed ||
      ct_is_out_of_memory(referee->match)) {
    return CANTRIP_NO_MEMORY;
  }
  return ct_is_skipped(referee->explorer, verdict->name) ? CANTRIP_END : CANTRIP_FAILED;
}

/* ---- Taps ---- */

void ct_involve_fired(Referee *referee) {
  Numbers *rules = referee->telling ? &referee->telling->rules : NULL;
  for (uint32_t i = 0; rules && i < referee->tracks.fired.count; i++) {
    uint32_t rule = referee->tracks.fired.items[i];
    referee->tracks.failed |= !ct_has_number(rules, rule) && !ct_add_number(&referee->allocator, rules, rule);
  }
}

static void tap_probe(void *referee, Match *match, uint32_t probe, Word value) {
  ct_tracks_note_probe(&((Referee *)referee)->tracks, match, probe, value);
}

static void tap_event(void *user, Match *match, const EventType *type, const Word *fields) {
  Referee *referee = user;
  referee->tap.probe = NULL;
  ct_monitor_hear(&referee->monitor, match, type, fields);
  if (referee->telling && referee->length) {
    ct_add_event_to_excerpt(referee, type, fields);
  }
  referee->tap.probe = tap_probe;
}

/* ---- The cheap checks ---- */

static cantrip_status check_event_invariants(Referee *referee) {
  cantrip_status status = ct_monitor_check(&referee->monitor, referee->match);
  return status == CANTRIP_FAILED ? ct_blame_event_invariant(referee) : status;
}

/* A broken invariant is tested again under probes, since the modifiers that it reads are among the rules involved. */
static cantrip_status check_state_invariants(Referee *referee) {
  Match *match = referee->match;
  const Routine *invariant = NULL;
  cantrip_status status = ct_check_unskipped(referee->explorer, match, &invariant);
  if (status == CANTRIP_OK || status == CANTRIP_NO_MEMORY) {
    return status;
  }
  referee->tap.probe = tap_probe;
  ct_check_invariant(match, invariant);
  ct_involve_fired(referee);
  Buffer *out = ct_open_verdict(referee, PROPERTY_CUSTOM, invariant->name, invariant->place.offset);
  if (status == CANTRIP_FAULT) {
    ct_write_format(out, "the invariant '%s' faults: ", invariant->name);
  }
  ct_write(out, cantrip_match_message(match));
  return ct_blame_state_invariant(referee, invariant);
}

static cantrip_status check_host_properties(Referee *referee) {
  const Explorer *explorer = referee->explorer;
  for (uint32_t i = 0; i < explorer->properties.count; i++) {
    const HostProperty *property = &explorer->properties.items[i];
    ct_lock_for_host(referee->match, true);
    bool holds = ct_is_skipped(explorer, property->name) || property->holds(property->user, referee->match);
    ct_lock_for_host(referee->match, false);
    if (!holds) {
      ct_write_format(ct_open_verdict(referee, PROPERTY_CUSTOM, property->name, 0), "the property '%s' does not hold",
                      property->name);
      return ct_pass_verdict(referee);
    }
  }
  return CANTRIP_OK;
}

static cantrip_status check_state(Referee *referee) {
  referee->tap.probe = NULL;
  cantrip_status status = check_event_invariants(referee);
  if (cantrip_match_phase(referee->match) != CANTRIP_ASKING) {
    status = status ? status : check_state_invariants(referee);
    status = status ? status : check_host_properties(referee);
  }
  referee->tap.probe = tap_probe;
  return status;
}

cantrip_status ct_referee_list(Referee *referee) {
  Match *match = referee->match;
  if (referee->is_listed) {
    return CANTRIP_OK;
  }
  Moves moves;
  cantrip_status status = ct_list_all(match, CANTRIP_HOST, &moves);
  if (status == CANTRIP_FAULT) {
    return ct_blame_fault(referee);
  }
  referee->moves.count = 0;
  if (status != CANTRIP_OK || !RESERVE(&referee->allocator, referee->moves, moves.count)) {
    return CANTRIP_NO_MEMORY;
  }
  for (uint32_t i = 0; i < moves.count; i++) {
    referee->moves.items[referee->moves.count++] = moves.items[i];
  }
  referee->is_listed = true;
  referee->has_faulty_move = moves.has_fault;
  return CANTRIP_OK;
}

/* ---- The costly checks ---- */

/* The host's view reads every modifier, even those that no rule does. Its fault can be of either sort, and leaves the
 * game able to go on. */
static cantrip_status check_view(Referee *referee) {
  const char *view = NULL;
  const Verdict *focus = referee->focus;
  bool is_due = focus ? ct_is_a_fault(focus) && focus->last_line.count : ct_one_in(&referee->random, ODDS_OF_A_VIEW);
  if (!is_due) {
    return CANTRIP_OK;
  }
  cantrip_status status = cantrip_match_view(referee->match, CANTRIP_HOST, &view);
  if (status == CANTRIP_FAULT) {
    status = ct_blame_fault(referee);
    ct_involve_fired(referee);
  }
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

static cantrip_status check_passage(Referee *referee, uint64_t odds) {
  static const struct {
    Property property;
    cantrip_status (*check)(Referee *);
  } checks[] = {
      {PROPERTY_LISTED_MOVE, ct_check_listed_moves},
      {PROPERTY_REBUILD, ct_check_rebuild},
      {PROPERTY_CLONE, ct_check_clone},
      {PROPERTY_MIRROR, ct_check_mirror},
      {PROPERTY_LEAK, ct_check_leaks},
      {PROPERTY_UNDO, ct_check_undo},
      {PROPERTY_TIE, ct_check_ties},
  };
  const Verdict *focus = referee->focus;
  bool is_picked = focus || referee->tracks.is_rare || ct_one_in(&referee->random, odds);
  if (!is_picked || !referee->passage.has_start) {
    return CANTRIP_OK;
  }
  cantrip_status status = check_view(referee);
  for (size_t i = 0; i < COUNT_OF(checks) && status == CANTRIP_OK && !ct_is_interrupted(referee); i++) {
    if (focus ? focus->property == checks[i].property
              : !ct_is_skipped(referee->explorer, ct_properties[checks[i].property].name)) {
      status = checks[i].check(referee);
    }
  }
  return status;
}

/* While a clock runs there is no dead end, so the moves are listed only when they are wanted. */
static cantrip_status conclude(Referee *referee, cantrip_status outcome, uint64_t odds) {
  const Match *match = referee->match;
  referee->is_listed = false;
  if (referee->length) {
    ct_involve_fired(referee);
  }
  referee->is_in_command = !ct_was_applied(outcome);
  if (!ct_was_applied(outcome)) {
    return outcome == CANTRIP_NO_MEMORY ? outcome : ct_blame_fault(referee);
  }
  bool is_at_rest = cantrip_match_phase(match) != CANTRIP_ASKING;
  if (is_at_rest) {
    ct_tracks_end_passage(&referee->tracks);
  }
  cantrip_status status = check_state(referee);
  if (referee->telling && !referee->length) {
    ct_tracks_begin_passage(&referee->tracks); /* The rules that laid out a sound start are not involved. */
  }
  if (status == CANTRIP_OK && (!ct_pack_of(match)->tick_rate || referee->focus)) {
    status = ct_referee_list(referee);
    status = status ? status : ct_check_dead_end(referee);
  }
  if (status == CANTRIP_OK && referee->length >= referee->unchecked) {
    status = is_at_rest ? check_passage(referee, odds) : CANTRIP_OK;
    status = status ? status : ct_check_peeks(referee);
  }
  if (is_at_rest && (status == CANTRIP_OK || (status == CANTRIP_FAILED && ct_is_warning(referee->verdict.property)))) {
    cantrip_status endless = ct_check_endless_turn(referee);
    status = endless ? endless : status;
  }
  return referee->tracks.failed ? CANTRIP_NO_MEMORY : status;
}

cantrip_status ct_referee_start(Referee *referee, const Buffer *position) {
  cantrip_match_free(referee->match);
  Match *match = referee->match = cantrip_match_new(referee->explorer->pack);
  if (!match || position->failed || cantrip_match_set_position(match, position->items, position->count) != CANTRIP_OK ||
      (position != &referee->script.start && !ct_copy_text(&referee->script.start, position))) {
    return CANTRIP_NO_MEMORY;
  }
  ct_buffer_cut(&referee->script.commands, 0);
  ct_monitor_reset(&referee->monitor);
  ct_tracks_begin_game(&referee->tracks);
  referee->ticks = referee->length = 0;
  referee->passage.has_start = false;
  referee->opening = (Move){.kind = MOVE_ROUTINE};
  referee->turn.count = referee->turn.loops = 0;
  bool hears_events = ct_pack_of(match)->event_invariants.count || referee->telling;
  referee->tap = (Tap){.event = hears_events ? tap_event : NULL, .probe = tap_probe, .user = referee};
  ct_add_tap(match, &referee->tap);
  cantrip_status outcome = cantrip_match_start(match);
  if (outcome == CANTRIP_OK && !ct_passage_begin(&referee->passage, match)) {
    return CANTRIP_NO_MEMORY;
  }
  return conclude(referee, outcome, ODDS_FOR_A_MOVE);
}

/* Ticks in a row make one command of the script. */
static bool write_down(Referee *referee, const Move *move) {
  Buffer *commands = &referee->script.commands;
  const Buffer *passage = &referee->passage.commands;
  uint32_t start = cantrip_match_phase(referee->match) == CANTRIP_ASKING ? passage->count : 0;
  if (!ct_passage_add(&referee->passage, referee->match, move)) {
    return false;
  }
  referee->ticks = move->kind == MOVE_TICK ? referee->ticks + 1 : 0;
  if (referee->ticks > 1) {
    ct_buffer_cut(commands, referee->last_run);
  }
  referee->last_run = commands->count;
  ct_write(commands, passage->items + start);
  if (referee->ticks > 1) {
    ct_write_char(commands, ' ');
    ct_write_integer(commands, (int64_t)referee->ticks);
  }
  ct_write_char(commands, '\0');
  if (referee->telling) {
    ct_add_command_to_excerpt(referee, passage->items + start);
  }
  return !commands->failed;
}

cantrip_status ct_referee_play(Referee *referee, const Move *move) {
  Match *match = referee->match;
  if (ct_is_interrupted(referee)) {
    return CANTRIP_END;
  }
  if (cantrip_match_phase(match) != CANTRIP_ASKING) {
    ct_tracks_begin_passage(&referee->tracks);
    referee->opening = *move;
    referee->is_solo = true;
  }
  referee->is_solo &= ct_is_listable(move) && move->seat == referee->opening.seat;
  if (referee->telling && (cantrip_match_phase(match) != CANTRIP_ASKING || !referee->length)) {
    ct_begin_excerpt(referee);
  }
  if (!write_down(referee, move)) {
    return CANTRIP_NO_MEMORY;
  }
  referee->length++;
  ct_admit(match, CANTRIP_HOST, true);
  /* The listing has not run the vetoes that read a point, and one of those may fault. */
  bool is_vetted =
      referee->is_listed && move->blocker == NO_HOOK && !referee->has_faulty_move && !ct_aimed_action(match, move);
  cantrip_status outcome = ct_execute(match, move, is_vetted);
  if (outcome == CANTRIP_CANCELLED && referee->telling &&
      !ct_add_number(&referee->allocator, &referee->telling->cancelled, ct_count_commands(&referee->script) - 1)) {
    return CANTRIP_NO_MEMORY;
  }
  return conclude(referee, outcome, move->kind == MOVE_TICK ? ODDS_FOR_A_TICK : ODDS_FOR_A_MOVE);
}
