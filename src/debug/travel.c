/* Plays stretches of a journal again, from checkpoints that are thinned out as the journal proves longer. */
#include "debug/debugger.h"

/* When there are too many checkpoints, every second one goes. Spacing is in events and inputs together. */
enum { MAX_CHECKPOINTS = 512, MAX_CHECKPOINT_WORDS = 8 << 20, LEAST_SPACING = 256 };

static bool save(const Debugger *debugger, Checkpoint *checkpoint) {
  Match *match = checkpoint->match ? checkpoint->match : cantrip_match_new(ct_debugged_pack(debugger));
  if (!match || !ct_copy_state(match, debugger->replay->match)) {
    cantrip_match_free(match);
    checkpoint->match = NULL;
    return false;
  }
  *checkpoint = (Checkpoint){debugger->replay->at, debugger->undone, match};
  return true;
}

static cantrip_status restore(Debugger *debugger, const Checkpoint *checkpoint) {
  debugger->undone = checkpoint->undone;
  if (!ct_copy_state(debugger->replay->match, checkpoint->match)) {
    return CANTRIP_NO_MEMORY;
  }
  return ct_set_cursor(debugger->replay, &checkpoint->cursor);
}

static const Checkpoint *checkpoint_before(const Debugger *debugger, Word input) {
  uint32_t index = debugger->checkpoints.count - 1;
  while (debugger->checkpoints.items[index].cursor.inputs > input) {
    index--;
  }
  return &debugger->checkpoints.items[index];
}

static void hear_event(void *user, Match *match, const EventType *type, const Word *fields) {
  Watcher *watcher = user;
  watcher->moment.event = watcher->last_event = ct_event_count(match);
  if (watcher->event) {
    watcher->event(watcher, type, fields);
  }
}

static void hear_probe(void *user, Match *match, uint32_t probe, Word value) {
  Watcher *watcher = user;
  watcher->probe(watcher, &ct_pack_of(match)->probes.items[probe], value);
}

static void hear_decision(void *user, Match *match, const Decision *decision) {
  Watcher *watcher = user;
  watcher->decision(watcher, decision);
}

static cantrip_status take_input(Watcher *watcher) {
  Debugger *debugger = watcher->debugger;
  Replay *replay = debugger->replay;
  Match *match = watcher->match = replay->match;
  cantrip_status status = ct_read_input(replay);
  if (status != CANTRIP_OK) {
    return status;
  }
  watcher->answer = &debugger->answer;
  watcher->last_event = ct_event_count(match);
  watcher->moment = (Moment){replay->at.inputs, ct_event_count(match)};
  if (watcher->begin) {
    watcher->begin(watcher);
  }
  Tap tap = {.event = watcher->event || watcher->probe || replay->line.outcome == CANTRIP_FAULT ? hear_event : NULL,
             .probe = watcher->probe ? hear_probe : NULL,
             .decision = watcher->decision ? hear_decision : NULL,
             .user = watcher};
  ct_add_tap(match, &tap);
  status = ct_take_input(replay);
  ct_remove_tap(match, &tap);
  if (status == CANTRIP_OK) {
    bool has_gap = replay->outcome == CANTRIP_FAULT || replay->line.undone;
    debugger->undone += has_gap ? watcher->last_event - ct_event_count(match) : 0;
    watcher->moment.event = INPUT_END;
  }
  if (status == CANTRIP_OK && watcher->end) {
    watcher->end(watcher);
  }
  return ct_answer_failed(&debugger->answer) ? CANTRIP_NO_MEMORY : status;
}

/* Brings the replay to just before the input, from the nearest state that is known. */
static cantrip_status approach(Debugger *debugger, Word input) {
  const Cursor *at = &debugger->replay->at;
  const Checkpoint *from = checkpoint_before(debugger, input);
  const Checkpoint *near = &debugger->near;
  from = near->match && near->cursor.inputs <= input && near->cursor.inputs > from->cursor.inputs ? near : from;
  bool is_on_the_way = debugger->is_settled && at->inputs <= input && at->inputs >= from->cursor.inputs;
  debugger->is_settled = false;
  cantrip_status status = is_on_the_way ? CANTRIP_OK : restore(debugger, from);
  Watcher nobody = {.debugger = debugger};
  while (status == CANTRIP_OK && at->inputs < input) {
    status = take_input(&nobody);
  }
  bool is_new = status == CANTRIP_OK && from->cursor.inputs < input;
  return is_new && !save(debugger, &debugger->near) ? CANTRIP_NO_MEMORY : status;
}

cantrip_status ct_travel(Watcher *watcher, Word first, Word last) {
  Debugger *debugger = watcher->debugger;
  const Cursor *at = &debugger->replay->at;
  cantrip_status status = approach(debugger, first);
  while (status == CANTRIP_OK && !watcher->is_done && at->inputs <= last && at->inputs < debugger->end.cursor.inputs) {
    status = take_input(watcher);
  }
  debugger->is_settled = status == CANTRIP_OK;
  return status;
}

cantrip_status ct_travel_back(Watcher *watcher, Word last, bool (*has_found)(Watcher *watcher)) {
  for (;;) {
    Word first = checkpoint_before(watcher->debugger, last)->cursor.inputs;
    cantrip_status status = ct_travel(watcher, first, last);
    if (status != CANTRIP_OK || has_found(watcher) || first == 0) {
      return status;
    }
    last = first - 1;
  }
}

static Word work_before(const Cursor *cursor, const Match *match, Word undone) {
  return cursor->inputs + ct_event_count(match) + undone;
}

static bool has_too_many(const Debugger *debugger) {
  uint64_t words = 0;
  for (uint32_t i = 1; i < debugger->checkpoints.count; i++) {
    words += ct_words_held(debugger->checkpoints.items[i].match);
  }
  return debugger->checkpoints.count > MAX_CHECKPOINTS || words > MAX_CHECKPOINT_WORDS;
}

static void thin_out(Debugger *debugger) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < debugger->checkpoints.count; i++) {
    if (i % 2) {
      cantrip_match_free(debugger->checkpoints.items[i].match);
    } else {
      debugger->checkpoints.items[kept++] = debugger->checkpoints.items[i];
    }
  }
  debugger->checkpoints.count = kept;
  debugger->spacing += debugger->spacing < INT32_MAX ? debugger->spacing : 0;
}

static bool lay_checkpoint(Debugger *debugger) {
  Checkpoint checkpoint = {0};
  if (!RESERVE(&debugger->allocator, debugger->checkpoints, 1) || !save(debugger, &checkpoint)) {
    return false;
  }
  debugger->checkpoints.items[debugger->checkpoints.count++] = checkpoint;
  while (has_too_many(debugger)) {
    thin_out(debugger);
  }
  return true;
}

static bool is_checkpoint_due(const Debugger *debugger) {
  const Checkpoint *last = &debugger->checkpoints.items[debugger->checkpoints.count - 1];
  return work_before(&debugger->replay->at, debugger->replay->match, debugger->undone) >=
         work_before(&last->cursor, last->match, last->undone) + debugger->spacing;
}

void ct_drop_checkpoints(Debugger *debugger, Word first) {
  while (debugger->checkpoints.count &&
         debugger->checkpoints.items[debugger->checkpoints.count - 1].cursor.inputs >= first) {
    cantrip_match_free(debugger->checkpoints.items[--debugger->checkpoints.count].match);
  }
  cantrip_match_free(debugger->near.match);
  debugger->near.match = NULL;
  debugger->is_settled = false;
}

cantrip_status ct_survey(Debugger *debugger, Word first) {
  Watcher nobody = {.debugger = debugger};
  cantrip_status status = ct_leave_out_undone(debugger->replay);
  if (status != CANTRIP_OK) {
    return status;
  }
  if (debugger->checkpoints.count) {
    ct_drop_checkpoints(debugger, first + 1);
    status = restore(debugger, checkpoint_before(debugger, first));
  } else {
    debugger->spacing = LEAST_SPACING;
    status = lay_checkpoint(debugger) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  debugger->replay->is_trusted = false;
  while (status == CANTRIP_OK && (status = take_input(&nobody)) == CANTRIP_OK) {
    status = is_checkpoint_due(debugger) && !lay_checkpoint(debugger) ? CANTRIP_NO_MEMORY : CANTRIP_OK;
  }
  debugger->replay->is_trusted = true;
  return status != CANTRIP_END ? status : save(debugger, &debugger->end) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

typedef struct {
  Watcher watcher;
  Word rest;
} RestFinder;

static void note_rest(Watcher *watcher) {
  if (cantrip_match_phase(watcher->match) != CANTRIP_ASKING) {
    ((RestFinder *)watcher)->rest = watcher->moment.input;
  }
}

static bool has_rest(Watcher *watcher) {
  return ((RestFinder *)watcher)->rest >= 0;
}

cantrip_status ct_find_rest(Debugger *debugger, Word input, Word *rest) {
  RestFinder finder = {{.debugger = debugger, .begin = note_rest}, -1};
  cantrip_status status = ct_travel(&finder.watcher, input, input);
  if (status == CANTRIP_OK && finder.rest < 0) {
    status = ct_travel_back(&finder.watcher, input, has_rest);
  }
  *rest = finder.rest;
  return status;
}

/* Vetoes also run on attempts that are only imagined, for `can` and for the list of moves. */
bool ct_is_of_a_turn(const Match *match, const Probe *probe) {
  const Rule *rule = probe->rule;
  if (!rule || !rule->event) {
    return probe->routine->kind == ROUTINE_ACTION;
  }
  return rule->stage != STAGE_VETO || !ct_event_being_heard(match).is_imagined;
}

Note ct_take_note(const Watcher *watcher, Answer *words, const EventType *type, const Word *fields) {
  const Replay *replay = watcher->debugger->replay;
  Match *match = watcher->match;
  const Context *context = ct_context_of(match);
  bool is_tick = replay->line.ticks > 0;
  Note note = {.moment = watcher->moment,
               .command = replay->at.commands - 1,
               .clock = cantrip_match_clock(match) + (is_tick && !type && replay->outcome == CANTRIP_FAULT),
               .command_text = ct_arena_text(&words->arena, replay->command.items, replay->command.count),
               .is_tick = is_tick,
               .is_undone = replay->line.outcome == CANTRIP_FAULT,
               .type = type};
  if (type) {
    note.cause = context->cause;
    note.field = type->id == EVENT_CHANGED ? ct_pack_of(match)->fields.items[fields[CHANGED_FIELD]] : NULL;
    note.hook = context->hook == NO_HOOK ? NULL : ct_pack_of(match)->hooks.items[context->hook];
    note.name = ct_name_event(words, match, type, fields);
    note.event = ct_phrase_event(words, match, type, fields);
  }
  if (type && type->action && type == type->action->cancelled && ct_cancellation_reason(match)) {
    note.reason = ct_phrase_value(words, match, ct_type(TYPE_TEXT, 0), ct_cancellation_reason(match)).text;
  }
  return note;
}
