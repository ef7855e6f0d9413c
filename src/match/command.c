/* Runs a command whole or not at all, and brackets the readings between commands. */
#include "match/internal.h"
#include "pack/bytecode.h"

static const Context NO_CONTEXT = {.event = NO_EVENT, .hook = NO_HOOK};

NEVER_INLINE cantrip_status admit_with_care(Match *match, int viewer, bool is_command) {
  if (!match) {
    return CANTRIP_MISUSE;
  }
  if (UNLIKELY(match->message.count || match->message.failed)) {
    ct_buffer_cut(&match->message, 0);
  }
  if (UNLIKELY(match->core.phase == CANTRIP_NEW)) {
    return ct_fail(match, CANTRIP_MISUSE, "the match has not started");
  }
  if (UNLIKELY(viewer < CANTRIP_SPECTATOR || viewer > (int)match->core.players)) {
    return ct_fail(match, CANTRIP_MISUSE, "there is no seat %d", viewer);
  }
  if (UNLIKELY(is_command && match->watching.is_busy)) {
    return ct_fail(match, CANTRIP_MISUSE, "an observer cannot send a command; wait until the one in progress returns");
  }
  match->run.caller = viewer;
  return CANTRIP_OK;
}

cantrip_status ct_admit(Match *match, int viewer, bool is_command) {
  if (UNLIKELY(!match || match->message.count || match->message.failed || match->core.phase == CANTRIP_NEW ||
               (uint32_t)viewer > match->core.players || match->watching.is_busy)) {
    return admit_with_care(match, viewer, is_command);
  }
  match->run.caller = viewer;
  return CANTRIP_OK;
}

static void begin_work(Match *match) {
  match->run.status = CANTRIP_OK;
  match->run.signal = 0;
  match->run.steps_left = MAX_STEPS;
}

/* A fault's message can name hidden cards and their rules, so only the host gets it. */
static cantrip_status report(Match *match, cantrip_status status) {
  if (status == CANTRIP_NO_MEMORY) {
    return ct_fail(match, status, "out of memory");
  }
  if (status == CANTRIP_FAULT && match->run.caller != CANTRIP_HOST) {
    ct_fail(match, status, "the rules faulted; replaying the journal shows where");
  }
  return status;
}

/* All that pure code adds to. */
static const Area SCRATCH_AREAS[] = {AREA_STACK, AREA_QUEUE, AREA_LISTENERS, AREA_LISTS};

void ct_begin_reading(Match *match, Bookmark *bookmark) {
  begin_work(match);
  for (size_t i = 0; i < COUNT_OF(SCRATCH_AREAS); i++) {
    bookmark->counts[i] = match->areas[SCRATCH_AREAS[i]].count;
  }
  bookmark->context = match->core.context;
  match->core.context = NO_CONTEXT;
}

cantrip_status ct_end_reading(Match *match, const Bookmark *bookmark) {
  for (size_t i = 0; i < COUNT_OF(SCRATCH_AREAS); i++) {
    match->areas[SCRATCH_AREAS[i]].count = bookmark->counts[i];
  }
  match->core.context = bookmark->context;
  return report(match, match->run.status);
}

cantrip_status ct_end_output(Match *match, const Bookmark *bookmark, const char **text) {
  if (match->output.failed) {
    ct_run_out_of_memory(match);
  }
  cantrip_status status = ct_end_reading(match, bookmark);
  *text = status == CANTRIP_OK ? ct_buffer_text(&match->output) : NULL;
  return status;
}

void ct_renew_budgets(Match *match) {
  begin_work(match);
  ct_limit_events(match, match->core.events + MAX_EVENTS);
  match->run.is_in_batch = false;
  if (UNLIKELY(match->pack->finds_loops)) {
    match->run.loops = (Loops){.watches[WITHIN_RULE].token = (uint32_t)match->core.events << 18};
  }
}

bool ct_begin_command(Match *match, const Move *move) {
  CT_ASSERT(match->run.nesting == 0 && !match->run.working.derivation && !match->is_midway);
  ct_renew_budgets(match);
  if (UNLIKELY(match->sets.size) && move && match->core.phase == CANTRIP_PLAYING) {
    ct_drop_unused_sets(match, move->arguments, ct_move_size(match, move));
  }
  EACH_TAP(tap, match) {
    if (tap->before && !tap->before(tap->user, match, move)) {
      return false;
    }
  }
  /* The heap is logged word by word. A paused rule's frames and queue are small, and change all over. */
  for (Area area = AREA_STACK; match->core.phase == CANTRIP_ASKING && area < AREA_COUNT; area++) {
    if (!ct_copy_words(&match->allocator, &match->run.saved[area], &match->areas[area])) {
      return false;
    }
  }
  match->cache.uncached &= ~(uint32_t)UNCACHED_UNTIL_COMMAND;
  match->run.saved_core = match->core;
  match->run.fresh = match->areas[AREA_HEAP].count;
  match->run.undo_start = match->core.phase == CANTRIP_ASKING && match->trail.moves.count ? match->run.undo.count : 0;
  match->run.undo.count = match->run.undo_start;
  match->listing.legal = 0;
  match->run.is_move = move && move->kind == MOVE_ACTION;
  match->core.forced = match->core.phase == CANTRIP_ASKING ? match->core.forced : 0;
  match->run.was_cancelled = match->failure.was_passed_over = false;
  if (UNLIKELY(match->watching.is_on)) {
    ct_begin_log(match);
  }
  return true;
}

static void clear_areas(Match *match) {
  UNROLLED
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    match->areas[area].count = 0;
  }
  match->areas[AREA_LISTS].count = match->core.kept_lists;
  match->core.context = NO_CONTEXT;
  match->core.next_later = 0;
}

ALWAYS_INLINE void come_to_rest(Match *match) {
  if (UNLIKELY(match->areas[AREA_NOTES].count)) {
    ct_drop_notes(match);
  }
  if (match->areas[AREA_DOOMED].count) {
    ct_free_doomed(match);
  }
  CT_ASSERT(match->run.status != CANTRIP_OK || ct_is_at_end(match) || ct_heap_is_sound(match));
  clear_areas(match);
}

void ct_come_to_rest(Match *match) {
  come_to_rest(match);
}

static void roll_back(Match *match) {
  ct_undo(match);
  ct_drop_log(match);
  match->core = match->run.saved_core;
  match->areas[AREA_HEAP].count = match->run.fresh;
  match->run.subject = match->run.batch_indexed = 0;
  if (match->core.phase != CANTRIP_ASKING) {
    clear_areas(match);
    return;
  }
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    ct_copy_words(&match->allocator, &match->areas[area], &match->run.saved[area]);
  }
}

/* If the move that faulted was the only legal one, nobody could go on. */
static cantrip_status halt_if_stuck(Match *match, const Move *move) {
  Bookmark bookmark;
  Failure failure = match->failure; /* A veto may fault too, in another way. */
  ct_begin_reading(match, &bookmark);
  Trial trial = ct_begin_trial(match);
  ct_list_moves(match, CANTRIP_HOST, false);
  const Move *only = match->listing.legal == 1 ? match->listing.moves.items : NULL;
  bool is_stuck = only && only->kind == move->kind && only->seat == move->seat &&
                  (move->kind != MOVE_ACTION || only->id == move->id) &&
                  memcmp(only->arguments, move->arguments, ct_move_size(match, move) * sizeof(Word)) == 0;
  match->listing.legal = 0;
  match->failure = failure;
  ct_end_trial(match, &trial);
  if (ct_end_reading(match, &bookmark) != CANTRIP_OK) {
    return CANTRIP_NO_MEMORY;
  }
  match->core.phase = is_stuck ? CANTRIP_HALTED : match->core.phase;
  return CANTRIP_FAULT;
}

static bool tell_taps(Match *match, const Move *move, cantrip_status outcome) {
  EACH_TAP(tap, match) {
    if (tap->after && !tap->after(tap->user, match, move, outcome)) {
      return false;
    }
  }
  if (match->history && move) {
    ct_extend_history(match, move, outcome);
  }
  return true;
}

static cantrip_status end_in_failure(Match *match, const Move *move) {
  cantrip_status status = match->run.status;
  roll_back(match);
  begin_work(match);
  bool is_tick = move && move->kind == MOVE_TICK;
  if (status == CANTRIP_FAULT && (is_tick || match->run.required)) {
    match->core.phase = is_tick || match->run.required == MUST_HALT ? CANTRIP_HALTED : match->core.phase;
  } else if (status == CANTRIP_FAULT && move && ct_is_listable(move) &&
             (!match->pack->tick_rate || match->core.phase == CANTRIP_ASKING)) {
    status = halt_if_stuck(match, move);
  }
  if (status == CANTRIP_FAULT && move && !tell_taps(match, move, status)) {
    match->core.phase = match->run.saved_core.phase;
    status = CANTRIP_NO_MEMORY;
  }
  report(match, status);
  if (match->core.phase == CANTRIP_HALTED) {
    ct_write(&match->message, is_tick ? "\nThat was a tick, so the match has halted."
                                      : "\nThat was the only legal move, so the match has halted.");
    ct_deliver_log(match);
  }
  return status;
}

cantrip_status ct_end_command(Match *match, const Move *move) {
  if (UNLIKELY(match->core.resigned)) {
    ct_play_empty_seats(match);
  }
  if (UNLIKELY(match->pack->remembers) && match->run.status == CANTRIP_OK) {
    Bookmark bookmark;
    ct_begin_reading(match, &bookmark);
    ct_learn_from_sight(match);
    ct_end_reading(match, &bookmark);
  }
  if (UNLIKELY(match->run.required) && match->run.status == CANTRIP_OK) {
    match->core.context = NO_CONTEXT;
    match->failure.was_passed_over = true;
    ct_fault(match, "this was recorded as a fault. It no longer faults, and is passed over as recorded");
  }
  cantrip_status outcome = match->run.was_cancelled ? CANTRIP_CANCELLED : CANTRIP_OK;
  if (match->core.phase != CANTRIP_ASKING && match->run.status == CANTRIP_OK) {
    come_to_rest(match);
  } else if (match->run.status == CANTRIP_OK && !RESERVE(&match->allocator, match->trail.moves, 1)) {
    ct_run_out_of_memory(match);
  }
  if (UNLIKELY(match->taps) && match->run.status == CANTRIP_OK && !tell_taps(match, move, outcome)) {
    ct_run_out_of_memory(match);
  }
  if (UNLIKELY(match->run.status != CANTRIP_OK)) {
    return end_in_failure(match, move);
  }
  if (match->core.phase == CANTRIP_ASKING) {
    ct_extend_trail(match, move);
  }
  if (UNLIKELY(match->watching.is_on)) {
    ct_deliver_log(match);
  }
  return outcome;
}

ALWAYS_INLINE void perform(Match *match, const Move *move) {
  switch (move->kind) {
  case MOVE_ACTION: {
    const Action *action = match->pack->actions.items[move->id];
    ct_run(match, action->body->entry, move->arguments, action->attempt->fields.count);
    break;
  }
  case MOVE_ANSWER:
  case MOVE_DONE:
    ct_answer(match, move);
    ct_resume(match);
    break;
  case MOVE_RESIGN:
    ct_resign(match, move);
    break;
  case MOVE_TICK:
    match->core.clock++;
    ct_invalidate(match, READS_CLOCK);
    ct_emit(match, EVENT_TICK, move->arguments);
    ct_run(match, CODE_DRAIN, NULL, 0);
    break;
  case MOVE_EVENT:
    ct_emit(match, move->id, move->arguments);
    ct_run(match, CODE_DRAIN, NULL, 0);
    break;
  case MOVE_ROUTINE:
    ct_run(match, move->id, NULL, 0);
    break;
  }
}

void ct_perform(Match *match, const Move *move) {
  perform(match, move);
}

static cantrip_status execute(Match *match, const Move *move, bool is_vetted) {
  if (!ct_begin_command(match, move)) {
    return report(match, CANTRIP_NO_MEMORY);
  }
  match->run.is_vetted = is_vetted;
  perform(match, move);
  return ct_end_command(match, move);
}

cantrip_status ct_execute(Match *match, const Move *move, bool is_vetted) {
  if (move->kind != MOVE_TICK) {
    return execute(match, move, is_vetted);
  }
  cantrip_status status = CANTRIP_OK;
  for (Word left = move->arguments[0]; left > 0 && status == CANTRIP_OK && match->core.phase == CANTRIP_PLAYING;
       left--) {
    status = execute(match, move, false);
  }
  return status;
}

cantrip_status cantrip_match_advance(cantrip_match *match, int ticks) {
  Move move = {.kind = MOVE_TICK, .arguments = {ticks}};
  cantrip_status status = ct_admit(match, CANTRIP_HOST, true);
  if (status == CANTRIP_OK && ticks < 0) {
    return ct_fail(match, CANTRIP_MISUSE, "the clock cannot go back");
  }
  status = status ? status : ct_check_phase(match, &move);
  return status ? status : ct_execute(match, &move, false);
}

cantrip_status ct_apply_explained(Match *match, int viewer, const char *text, Buffer *blocker) {
  match->run.blocker = blocker;
  cantrip_status status = cantrip_match_apply(match, viewer, text);
  match->run.blocker = NULL;
  return status;
}

void ct_require_outcome(Match *match, RequiredOutcome outcome) {
  match->run.required = outcome;
}

void ct_halt(Match *match) {
  match->core.phase = CANTRIP_HALTED;
}
