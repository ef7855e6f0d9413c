/* Makes the steps of a view that follows its match. At each event that the viewer hears, and at the end of the command,
 * it takes a new picture and compares that with the last. */
#include "match/views/views.h"

/* Pictures are paid for in things. Once a command has spent its credit, the events between its pictures double each
 * time, so it takes a bounded number. All that counts is what the viewer sees and hears, or the spacing would tell. */
enum { CREDIT_FOR_A_COMMAND = 1 << 16, CREDIT_FOR_A_TICK = 1 << 12, LEAST_COST = 128 };

/* Steps leave what they replace in the shown picture's store, until that has doubled and grown by this much. */
enum { MOST_UNTIDY_BYTES = 1 << 16 };

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_FOLLOWER(view, match)                                                                                     \
  for (View *view = (match)->watching.views; view; view = view->next)                                                  \
    if (view->stream.is_on && (view->observer.viewer <= (int)(match)->core.players || !(match)->core.players))
// NOLINTEND(bugprone-macro-parentheses)

bool ct_is_followed(const Match *match) {
  EACH_FOLLOWER(view, match) {
    return true;
  }
  return false;
}

/* ---- The steps of the command in progress ---- */

static void free_steps(View *view, Steps *steps) {
  if (steps) {
    ct_arena_free(&steps->store.arena);
    ct_release(&view->allocator, steps);
  }
}

/* NULL when out of memory. */
static Steps *open_steps(View *view) {
  Stream *stream = &view->stream;
  if (!stream->steps) {
    stream->steps = stream->emptied;
    stream->emptied = NULL;
  }
  if (!stream->steps && (stream->steps = ct_allocate(&view->allocator, sizeof(Steps))) != NULL) {
    ct_arena_init(&stream->steps->store.arena, &view->allocator);
  }
  return stream->steps;
}

static void drop_steps(View *view) {
  if (view->stream.steps) {
    ct_clear_steps(view->stream.steps);
  }
  view->stream.is_ahead = view->stream.is_complete = false;
}

static Picture *latest_picture(View *view) {
  return view->stream.is_ahead ? &view->stream.ahead : &view->stream.settled;
}

void ct_begin_inner_reading(Match *match, InnerReading *reading) {
  reading->failure = match->failure;
  reading->trial = ct_begin_trial(match);
  ct_begin_reading(match, &reading->bookmark);
  match->run.signal = reading->trial.signal;
}

bool ct_end_inner_reading(Match *match, const InnerReading *reading) {
  bool is_done = match->run.status == CANTRIP_OK;
  ct_end_trial(match, &reading->trial);
  ct_end_reading(match, &reading->bookmark);
  match->failure = reading->failure;
  return is_done;
}

static bool capture_aside(View *view, const Emission *emission) {
  InnerReading reading;
  ct_begin_inner_reading(view->match, &reading);
  ct_capture_spare(view, emission);
  return ct_end_inner_reading(view->match, &reading);
}

/* Adds the steps to the spare picture, which then becomes the latest. */
static bool add_steps(View *view, const Clue *clue) {
  Stream *stream = &view->stream;
  if (!open_steps(view) || !ct_pair_things(latest_picture(view), &view->spare, clue, &stream->scratch) ||
      !ct_finish_spare(view) || !ct_find_steps(stream->steps, latest_picture(view), &view->spare)) {
    return false;
  }
  ct_swap_pictures(&stream->ahead, &view->spare);
  stream->is_ahead = true;
  return true;
}

static ViewThing *find_record(const Picture *picture, const Match *match, Word record) {
  for (uint32_t i = 0; i < picture->things.count; i++) {
    const ViewThing *thing = picture->things.items[i];
    if (thing->value.type == CANTRIP_TYPE_ENTITY && thing->id == ct_record(match, record)->id) {
      return picture->things.items[i];
    }
  }
  return NULL;
}

static Value *find_zone(const View *view, Word zone, ViewThing **holder) {
  const Match *match = view->match;
  *holder = zone ? find_record(&view->spare, match, ct_zone(match, zone)->holder) : NULL;
  return *holder
             ? ct_like_zone(*holder, &(Value){.key_number = ct_number_of_name(ct_declaration_of(match, zone)->name)})
             : NULL;
}

static Clue find_clue(View *view, const EventType *type, const Word *fields) {
  Clue clue = {.is_move = type->id == EVENT_MOVED};
  ViewThing *holder = NULL;
  if (clue.is_move) {
    int handle = view->observer.viewer == CANTRIP_HOST ? ct_handle_of(view->match, CANTRIP_HOST, (uint32_t)fields[0])
                                                       : (int)view->observer.handle_before;
    clue.before = ct_find_thing(latest_picture(view), handle);
    clue.after = find_record(&view->spare, view->match, fields[0]);
    clue.from = find_zone(view, fields[1], &clue.from_holder);
    clue.to = find_zone(view, fields[2], &holder);
  } else if (type->id == EVENT_SHUFFLED) {
    clue.shuffled = find_zone(view, fields[0], &holder);
  }
  return clue;
}

static bool add_table_steps(View *view, const EventType *type, const Word *fields) {
  Match *match = view->match;
  Stream *stream = &view->stream;
  if (!stream->is_ahead && match->core.clock != match->run.saved_core.clock) {
    stream->credit = CREDIT_FOR_A_TICK;
  }
  if (stream->wait) {
    stream->wait--;
    return true;
  }
  uint32_t things = latest_picture(view)->things.count;
  stream->credit -= things > LEAST_COST ? things : LEAST_COST;
  stream->wait = stream->spacing = stream->credit < 0 ? 2 * stream->spacing + 1 : 0;
  if (!capture_aside(view, &(Emission){type, fields, latest_picture(view), &stream->settled})) {
    return match->run.status == CANTRIP_OK;
  }
  Clue clue = find_clue(view, type, fields);
  return add_steps(view, &clue);
}

static bool add_event(View *view, cantrip_event *event, const EventType *type, const Word *fields) {
  Match *match = view->match;
  Steps *steps = open_steps(view);
  Step *step = steps ? ct_add_step(steps, CANTRIP_STEP_EVENT, 0) : NULL;
  if (!step || !(step->value = ct_store_bytes(&steps->store, sizeof(Value)))) {
    return false;
  }
  ValueBuilder builder = ct_builder(match, view->observer.viewer, &steps->store, &view->scratch);
  builder.namer = ct_observers_namer(match, &view->observer, &view->scratch, CANTRIP_JSON);
  Trial trial = ct_begin_trial(match);
  ct_capture_event(&builder, step->value, event, type, fields);
  ct_end_trial(match, &trial);
  if (builder.has_loose_handle && !steps->store.arena.failed) {
    ct_number_loose_handles(latest_picture(view), match, step->value);
  }
  return !steps->store.arena.failed;
}

void ct_begin_steps(Match *match) {
  EACH_FOLLOWER(view, match) {
    ct_begin_observing(match, &view->observer);
    drop_steps(view);
    view->stream.credit = CREDIT_FOR_A_COMMAND;
    view->stream.wait = view->stream.spacing = 0;
  }
}

void ct_note_leaving_for_steps(Match *match, uint32_t entity) {
  EACH_FOLLOWER(view, match) {
    ct_observe_leaving(match, &view->observer, entity);
  }
}

void ct_add_event_steps(Match *match, const EventType *type, const Word *fields) {
  EACH_FOLLOWER(view, match) {
    cantrip_event event;
    if (match->run.status == CANTRIP_OK && ct_observe_event(match, &view->observer, type, fields, &event) &&
        (match->run.status != CANTRIP_OK || !add_table_steps(view, type, fields) ||
         !add_event(view, &event, type, fields))) {
      ct_run_out_of_memory(match);
    }
  }
}

static bool add_last_steps(View *view) {
  view->stream.is_complete = capture_aside(view, NULL);
  return view->stream.is_complete ? add_steps(view, &(Clue){0}) : view->match->run.status == CANTRIP_OK;
}

bool ct_add_last_steps(Match *match) {
  EACH_FOLLOWER(view, match) {
    if (!add_last_steps(view)) {
      return false;
    }
  }
  return true;
}

/* The undo has happened, so a want of memory can only leave the view behind. */
void ct_add_undo_steps(Match *match) {
  EACH_FOLLOWER(view, match) {
    if (!open_steps(view) || !ct_add_step(view->stream.steps, CANTRIP_STEP_UNDONE, 0) || !add_last_steps(view)) {
      drop_steps(view);
      match->run.status = CANTRIP_OK;
    }
    ct_observe_undo(match, &view->observer);
  }
}

void ct_drop_steps(Match *match) {
  EACH_FOLLOWER(view, match) {
    ct_drop_observed(&view->observer);
    drop_steps(view);
  }
}

/* A picture from the middle of a command leans on the settled one, so a command whose last picture could not be made
 * leaves only its events. */
static void keep_events_alone(Steps *steps) {
  Step **link = &steps->first;
  for (Step *step = steps->first; step; step = step->next) {
    *link = step;
    link = step->sort == CANTRIP_STEP_EVENT || step->sort == CANTRIP_STEP_UNDONE ? &step->next : link;
  }
  *link = NULL;
}

static void keep_steps(View *view) {
  Stream *stream = &view->stream;
  stream->is_behind = !stream->is_complete;
  if (stream->is_complete) {
    ct_swap_pictures(&stream->settled, &stream->ahead);
  } else if (stream->steps) {
    keep_events_alone(stream->steps);
  }
  if (stream->steps && stream->steps->first) {
    stream->steps->next = NULL;
    *(stream->waiting ? &stream->latest->next : &stream->waiting) = stream->steps;
    stream->next = stream->waiting == stream->steps ? stream->steps->first : stream->next;
    stream->latest = stream->steps;
    stream->steps = NULL;
  }
  drop_steps(view);
}

void ct_keep_steps(Match *match) {
  EACH_FOLLOWER(view, match) {
    keep_steps(view);
  }
}

/* ---- Taking steps ---- */

static void drop_oldest(View *view) {
  Stream *stream = &view->stream;
  Steps *steps = stream->waiting;
  stream->waiting = steps->next;
  stream->next = stream->waiting ? stream->waiting->first : NULL;
  free_steps(view, stream->emptied);
  ct_clear_steps(steps);
  stream->emptied = steps;
}

bool ct_skip_steps(View *view) {
  Stream *stream = &view->stream;
  if (!ct_pair_things(&stream->settled, &view->spare, &(Clue){0}, &stream->scratch) || !ct_finish_spare(view) ||
      !ct_redraw(&view->shown, &stream->ahead, view->spare.root)) {
    return false;
  }
  ct_swap_pictures(&stream->settled, &view->spare);
  while (stream->waiting) {
    drop_oldest(view);
  }
  stream->is_behind = false;
  stream->tidy_size = view->shown.store.used;
  return true;
}

/* Tries again for the picture that the latest command could not make, and this time reports why it cannot. */
static cantrip_status catch_up(View *view) {
  Bookmark bookmark;
  cantrip_status status = ct_admit_view(view);
  if (status != CANTRIP_OK) {
    return status;
  }
  ct_begin_reading(view->match, &bookmark);
  ct_capture_spare(view, NULL);
  if (view->match->run.status == CANTRIP_OK && !add_steps(view, &(Clue){0})) {
    ct_run_out_of_memory(view->match);
    drop_steps(view);
  }
  status = ct_end_reading(view->match, &bookmark);
  view->stream.is_complete = status == CANTRIP_OK;
  keep_steps(view);
  return status;
}

static cantrip_status take_step(View *view) {
  Stream *stream = &view->stream;
  if (stream->waiting && !stream->next) {
    drop_oldest(view);
  }
  bool is_seated =
      view->match && (!view->match->core.players || view->observer.viewer <= (int)view->match->core.players);
  cantrip_status status =
      !stream->waiting && view->match && (stream->is_behind || !is_seated) ? catch_up(view) : CANTRIP_OK;
  if (!stream->waiting) {
    return status ? status : CANTRIP_END;
  }
  if (stream->next == stream->waiting->first && view->shown.store.used > 2 * stream->tidy_size + MOST_UNTIDY_BYTES &&
      ct_redraw(&view->shown, &view->spare, view->shown.root)) {
    stream->tidy_size = view->shown.store.used;
  }
  if (!ct_apply_step(&view->shown, &view->spare, stream->next, &stream->report)) {
    return view->match ? ct_fail(view->match, CANTRIP_NO_MEMORY, "out of memory") : CANTRIP_NO_MEMORY;
  }
  stream->next = stream->next->next;
  return CANTRIP_OK;
}

cantrip_status cantrip_view_next(cantrip_view *view, const cantrip_value **step) {
  if (step) {
    *step = NULL;
  }
  if (!view || !step || !view->stream.is_on || view->stream.is_calling) {
    return !view || !view->match
               ? CANTRIP_MISUSE
               : ct_fail(view->match, CANTRIP_MISUSE, "%s",
                         !step                ? "there is nowhere to put the step"
                         : view->stream.is_on ? "a follower is given each step, and cannot take one"
                                              : "the view has no steps; call cantrip_view_follow first");
  }
  cantrip_status status = take_step(view);
  *step = status == CANTRIP_OK ? &view->stream.report.record : NULL;
  return status;
}

/* Steps that cannot be taken now wait for the next command's. */
static void call_follower(View *view) {
  Stream *stream = &view->stream;
  cantrip_status status = CANTRIP_OK;
  while (status == CANTRIP_OK && !stream->is_doomed && (status = take_step(view)) != CANTRIP_END) {
    if (status != CANTRIP_OK) {
      ct_apply_step(&view->shown, &view->spare, &(Step){.sort = CANTRIP_STEP_STALLED}, &stream->report);
    }
    stream->follower(stream->user, &stream->report.record);
  }
}

void ct_call_followers(Match *match) {
  for (View *view = match->watching.views, *next = NULL; view; view = next) {
    if (view->stream.follower) {
      view->stream.is_calling = true;
      call_follower(view);
      view->stream.is_calling = false;
    }
    next = view->next;
    if (view->stream.is_doomed) {
      cantrip_view_free(view);
    }
  }
}

cantrip_status cantrip_view_follow(cantrip_view *view, cantrip_follower follower, void *user) {
  if (!view || !view->match) {
    return CANTRIP_MISUSE;
  }
  if (view->match->watching.is_busy) {
    return ct_fail(view->match, CANTRIP_MISUSE, "an observer cannot change the observers");
  }
  bool was_on = view->stream.is_on;
  if (!was_on && !ct_count_as_observer(view->match, &view->observer)) {
    return ct_fail(view->match, CANTRIP_NO_MEMORY, "out of memory");
  }
  view->stream.is_on = true;
  cantrip_status status = cantrip_view_update(view);
  view->stream.is_on = was_on || status == CANTRIP_OK;
  if (status == CANTRIP_OK) {
    view->stream.follower = follower;
    view->stream.user = user;
    ct_note_watchers(view->match);
  }
  return status;
}

void ct_free_stream(View *view) {
  Stream *stream = &view->stream;
  while (stream->waiting) {
    drop_oldest(view);
  }
  free_steps(view, stream->emptied);
  free_steps(view, stream->steps);
  ct_free_picture(&stream->settled);
  ct_free_picture(&stream->ahead);
  ct_release(&view->allocator, stream->scratch.items);
}
