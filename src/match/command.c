/* Runs a command whole or not at all, and brackets the readings between commands. */
#include "match/internal.h"
#include "pack/bytecode.h"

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

ALWAYS_INLINE cantrip_status admit(Match *match, int viewer, bool is_command) {
  if (UNLIKELY(!match || match->message.count || match->message.failed || match->core.phase == CANTRIP_NEW ||
               (uint32_t)viewer > match->core.players || match->watching.is_busy)) {
    return admit_with_care(match, viewer, is_command);
  }
  match->run.caller = viewer;
  return CANTRIP_OK;
}

cantrip_status ct_admit(Match *match, int viewer, bool is_command) {
  return admit(match, viewer, is_command);
}

static inline void begin_work(Match *match) {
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

ALWAYS_INLINE void begin_reading(Match *match, Bookmark *bookmark) {
  begin_work(match);
  UNROLLED
  for (size_t i = 0; i < COUNT_OF(SCRATCH_AREAS); i++) {
    bookmark->counts[i] = match->areas[SCRATCH_AREAS[i]].count;
  }
  bookmark->context = match->core.context;
  match->core.context = ct_no_context;
}

ALWAYS_INLINE cantrip_status end_reading(Match *match, const Bookmark *bookmark) {
  UNROLLED
  for (size_t i = 0; i < COUNT_OF(SCRATCH_AREAS); i++) {
    match->areas[SCRATCH_AREAS[i]].count = bookmark->counts[i];
  }
  match->core.context = bookmark->context;
  return UNLIKELY(match->run.status) ? report(match, match->run.status) : CANTRIP_OK;
}

void ct_begin_reading(Match *match, Bookmark *bookmark) {
  begin_reading(match, bookmark);
}

cantrip_status ct_end_reading(Match *match, const Bookmark *bookmark) {
  return end_reading(match, bookmark);
}

cantrip_status cantrip_match_list_moves(cantrip_match *match, int viewer, int *count) {
  Bookmark bookmark;
  if (UNLIKELY(!count)) {
    return CANTRIP_MISUSE;
  }
  cantrip_status status = admit(match, viewer, false);
  if (status == CANTRIP_OK) {
    begin_reading(match, &bookmark);
    ct_list_moves(match, viewer, false);
    status = end_reading(match, &bookmark);
  }
  *count = status == CANTRIP_OK ? (int)match->listing.legal : 0;
  return status;
}

cantrip_status ct_end_output(Match *match, const Bookmark *bookmark, const char **text) {
  if (match->output.failed) {
    ct_run_out_of_memory(match);
  }
  cantrip_status status = ct_end_reading(match, bookmark);
  *text = status == CANTRIP_OK ? ct_buffer_text(&match->output) : NULL;
  return status;
}

ALWAYS_INLINE void renew_budgets(Match *match) {
  begin_work(match);
  ct_limit_events(match, match->core.events + MAX_EVENTS);
  match->run.is_in_batch = false;
  if (UNLIKELY(match->pack->finds_loops)) {
    match->run.loops = (Loops){.watches[WITHIN_RULE].token = (uint32_t)match->core.events << 18};
  }
}

void ct_renew_budgets(Match *match) {
  renew_budgets(match);
}

NEVER_INLINE bool ask_taps(Match *match, const Move *move) {
  EACH_TAP(tap, match) {
    if (tap->before && !tap->before(tap->user, match, move)) {
      return false;
    }
  }
  return true;
}

/* The heap is logged word by word. A paused rule's frames and queue are small, and change all over. */
NEVER_INLINE bool save_paused_rules(Match *match) {
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    match->run.saved[area].count = 0;
    if (match->areas[area].count && !ct_copy_words(&match->allocator, &match->run.saved[area], &match->areas[area])) {
      return false;
    }
  }
  return true;
}

/* These take `is_scratch` as a constant, where it is known. Such a match has no taps or observers, and no epilogue. */
ALWAYS_INLINE bool begin_command(Match *match, const Move *move, bool is_scratch) {
  CT_ASSERT(match->run.nesting == 0 && !match->run.working.derivation && !match->is_midway);
  renew_budgets(match);
  if (UNLIKELY(match->sets.size) && move && match->core.phase == CANTRIP_PLAYING) {
    ct_drop_unused_sets(match, move->arguments, ct_move_size(match, move));
  }
  if (!is_scratch && UNLIKELY(match->taps) && !ask_taps(match, move)) {
    return false;
  }
  bool is_paused = match->core.phase == CANTRIP_ASKING;
  if (!is_scratch) {
    if (is_paused && !save_paused_rules(match)) {
      return false;
    }
    match->run.saved_core = match->core;
  }
  match->cache.uncached &= ~(uint32_t)UNCACHED_UNTIL_COMMAND;
  match->run.fresh = match->areas[AREA_HEAP].count;
  if (is_paused) {
    match->run.undo_start = match->run.undo.count = match->trail.moves.count ? match->run.undo.count : 0;
  } else {
    match->run.undo_start = match->run.undo.count = match->core.forced = 0;
  }
  match->listing.legal = 0;
  match->run.is_move = move && move->kind == MOVE_ACTION;
  match->run.was_cancelled = match->failure.was_passed_over = false;
  if (!is_scratch && UNLIKELY(match->watching.is_on)) {
    ct_begin_log(match);
  }
  return true;
}

bool ct_begin_command(Match *match, const Move *move) {
  return begin_command(match, move, match->is_scratch);
}

static void clear_areas(Match *match) {
  UNROLLED
  for (Area area = AREA_STACK; area < AREA_COUNT; area++) {
    match->areas[area].count = 0;
  }
  match->areas[AREA_LISTS].count = match->core.kept_lists;
  match->core.context = ct_no_context;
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

/* There is no way back, so a scratch match halts where it is. */
static cantrip_status abandon(Match *match) {
  match->core.phase = CANTRIP_HALTED;
  match->core.winners = match->run.subject = match->run.batch_indexed = 0;
  clear_areas(match);
  return report(match, match->run.status);
}

NEVER_INLINE cantrip_status end_in_failure(Match *match, const Move *move) {
  cantrip_status status = match->run.status;
  if (match->is_scratch) {
    return abandon(match);
  }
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

ALWAYS_INLINE cantrip_status end_command(Match *match, const Move *move, bool is_scratch) {
  if (UNLIKELY(match->core.resigned)) {
    ct_play_empty_seats(match);
  }
  if (!is_scratch && UNLIKELY(match->pack->remembers) && match->run.status == CANTRIP_OK) {
    Bookmark bookmark;
    ct_begin_reading(match, &bookmark);
    ct_learn_from_sight(match);
    ct_end_reading(match, &bookmark);
  }
  if (UNLIKELY(match->run.required) && match->run.status == CANTRIP_OK) {
    match->core.context = ct_no_context;
    match->failure.was_passed_over = true;
    ct_fault(match, "this was recorded as a fault. It no longer faults, and is passed over as recorded");
  }
  cantrip_status outcome = match->run.was_cancelled ? CANTRIP_CANCELLED : CANTRIP_OK;
  if (match->core.phase != CANTRIP_ASKING && match->run.status == CANTRIP_OK) {
    come_to_rest(match);
  } else if (!is_scratch && match->run.status == CANTRIP_OK && !RESERVE(&match->allocator, match->trail.moves, 1)) {
    ct_run_out_of_memory(match);
  }
  if (!is_scratch && UNLIKELY(match->taps) && match->run.status == CANTRIP_OK && !tell_taps(match, move, outcome)) {
    ct_run_out_of_memory(match);
  }
  if (UNLIKELY(match->run.status != CANTRIP_OK)) {
    return end_in_failure(match, move);
  }
  if (!is_scratch && match->core.phase == CANTRIP_ASKING) {
    ct_extend_trail(match, move);
  }
  if (!is_scratch && UNLIKELY(match->watching.is_on)) {
    ct_deliver_log(match);
  }
  return outcome;
}

cantrip_status ct_end_command(Match *match, const Move *move) {
  return end_command(match, move, match->is_scratch);
}

/* This is ct_run, by the shortest way to native code, which has every action. */
ALWAYS_INLINE void run_action(Match *match, const Move *move) {
  const Pack *pack = match->pack;
  const Action *action = pack->actions.items[move->id];
  if (!pack->native) {
    ct_run(match, action->body->entry, move->arguments, action->attempt->fields.count);
    return;
  }
  RunResult result = pack->native->run(match, action->body->entry, move->arguments);
  if (UNLIKELY(result == RUN_SPILLED || pack->has_epilogue)) {
    ct_finish_run(match, result);
  }
}

void ct_perform(Match *match, const Move *move) {
  switch (move->kind) {
  case MOVE_ACTION:
    run_action(match, move);
    break;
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

ALWAYS_INLINE cantrip_status execute(Match *match, const Move *move, bool is_vetted, bool is_scratch) {
  if (!begin_command(match, move, is_scratch)) {
    return report(match, CANTRIP_NO_MEMORY);
  }
  match->run.is_vetted = is_vetted;
  if (move->kind == MOVE_ACTION) {
    run_action(match, move);
  } else {
    ct_perform(match, move);
  }
  return end_command(match, move, is_scratch);
}

cantrip_status ct_execute(Match *match, const Move *move, bool is_vetted) {
  Word left = move->kind == MOVE_TICK ? move->arguments[0] : 1;
  cantrip_status status = CANTRIP_OK;
  for (; left > 0 && status == CANTRIP_OK && (move->kind != MOVE_TICK || match->core.phase == CANTRIP_PLAYING);
       left--) {
    status = execute(match, move, is_vetted && move->kind != MOVE_TICK, match->is_scratch);
  }
  return status;
}

NEVER_INLINE cantrip_status choose_aimed(Match *match, int index) {
  bool is_aimed = false;
  cantrip_status status = ct_aim_listed(match, index, NULL, &is_aimed);
  Move move = match->listing.moves.items[index];
  return status ? status : ct_execute(match, &move, false);
}

cantrip_status cantrip_match_choose(cantrip_match *match, int index) {
  cantrip_status status = admit(match, match ? match->listing.viewer : CANTRIP_HOST, true);
  if (UNLIKELY(status != CANTRIP_OK || (uint32_t)index >= match->listing.legal)) {
    return status ? status
                  : ct_fail(match, CANTRIP_MISUSE,
                            "there is no move %d in the current list, which each command or tick ends", index);
  }
  const Move *listed = &match->listing.moves.items[index];
  if (listed->kind == MOVE_ACTION && UNLIKELY(match->pack->actions.items[listed->id]->aim)) {
    return choose_aimed(match, index);
  }
  /* A command may list moves again, but a scratch match has done with this one by then. */
  if (match->is_scratch) {
    return execute(match, listed, !match->listing.has_faulty_move, true);
  }
  Move move = *listed;
  return execute(match, &move, !match->listing.has_faulty_move, false);
}

void ct_make_scratch(Match *match) {
  if (!match->taps && !match->watching.is_on && !match->history && !match->is_watched && !match->pack->has_epilogue) {
    match->is_scratch = true;
    match->trail.moves.count = 0;
  }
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
