/* Carries each viewer's numbering of events in a snapshot, and hands what has been read over to the host's match. */
#include "match/image/image.h"
#include "match/views/views.h"

/* What numbers the viewer's events: its observer, or else the oldest of its views that follow the match, or NULL. */
static const Observer *counter_of(const Match *match, int viewer) {
  const Observer *oldest = NULL;
  for (const View *view = match->watching.views; view; view = view->next) {
    oldest = view->stream.is_on && view->observer.viewer == viewer ? &view->observer : oldest;
  }
  return ct_observer_of(match, viewer) ? ct_observer_of(match, viewer) : oldest;
}

static int viewer_at(uint32_t index) {
  return index ? (int)index : CANTRIP_SPECTATOR;
}

/* numbering = a bit for each viewer, and for each of those: heard, first, count, known...
 * The causes that are known matter only while a rule is paused. */
void ct_write_numbering(const Match *match, Buffer *out) {
  uint32_t viewers = 0;
  for (uint32_t index = 0; index <= match->core.players; index++) {
    viewers |= (uint32_t)(counter_of(match, viewer_at(index)) != NULL) << index;
  }
  ct_write_number(out, viewers);
  for (; viewers; viewers &= viewers - 1) {
    const Observer *observer = counter_of(match, viewer_at((uint32_t)ct_lowest_bit(viewers)));
    uint32_t count = match->core.phase == CANTRIP_ASKING ? observer->known.count : 0;
    ct_write_number(out, observer->heard);
    ct_write_number(out, count ? observer->first : 0);
    ct_write_number(out, count);
    for (uint32_t i = 0; i < count; i++) {
      ct_write_number(out, observer->known.items[i]);
    }
  }
}

static void hear_nothing(void *user, const cantrip_event *event) {
}

/* It goes on counting until the host sets an observer of its own in its place. */
static Observer *add_muted_observer(Match *match, int viewer) {
  if (cantrip_match_observe(match, viewer, CANTRIP_TEXT, hear_nothing, NULL) != CANTRIP_OK) {
    return NULL;
  }
  Observer *observer = &match->watching.observers.items[match->watching.observers.count - 1];
  observer->only_counts = true;
  return observer;
}

bool ct_read_numbering(Match *match, ByteReader *in) {
  for (uint32_t viewers = (uint32_t)ct_read_number(in, 0, ct_all_viewers(match)); viewers; viewers &= viewers - 1) {
    Observer *observer = add_muted_observer(match, viewer_at((uint32_t)ct_lowest_bit(viewers)));
    if (!observer) {
      return false;
    }
    observer->heard = ct_read_number(in, 0, MAX_SAVED_COUNT);
    observer->first = ct_read_number(in, 0, MAX_SAVED_COUNT);
    uint32_t count = ct_read_length(in, UINT32_MAX);
    if (!RESERVE(&match->allocator, observer->known, count)) {
      return false;
    }
    while (observer->known.count < count) {
      observer->known.items[observer->known.count++] = ct_read_number(in, 0, observer->heard);
    }
  }
  return true;
}

static bool make_room_to_count(Match *match, Observer *observer, const Match *from) {
  const Observer *saved = ct_observer_of(from, observer->viewer);
  return !saved || RESERVE(&match->allocator, observer->known, saved->known.count);
}

bool ct_make_room_for_state(Match *match, const Match *from) {
  bool has_room = RESERVE(&match->allocator, match->watching.observers, from->watching.observers.count);
  for (uint32_t i = 0; has_room && i < match->watching.observers.count; i++) {
    has_room = make_room_to_count(match, &match->watching.observers.items[i], from);
  }
  for (View *view = match->watching.views; has_room && view; view = view->next) {
    has_room = make_room_to_count(match, &view->observer, from);
  }
  return has_room;
}

bool ct_count_as_observer(const Match *match, Observer *counter) {
  const Observer *observer = ct_observer_of(match, counter->viewer);
  if (observer) {
    counter->heard = observer->heard;
    counter->first = observer->first;
  }
  return !observer || ct_copy_words(&match->allocator, &counter->known, &observer->known);
}

static void take_numbering(Match *match, Match *from) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    ct_count_as_observer(from, &match->watching.observers.items[i]);
  }
  for (View *view = match->watching.views; view; view = view->next) {
    ct_count_as_observer(from, &view->observer);
    view->stream.is_behind = view->stream.is_on;
  }
  for (uint32_t i = 0; i < from->watching.observers.count; i++) {
    Observer *saved = &from->watching.observers.items[i];
    Observer *muted = ct_observer_of(match, saved->viewer) ? NULL : add_muted_observer(match, saved->viewer);
    if (muted) {
      *muted = *saved;
      saved->known = (Words){0};
    }
  }
}

static void swap_memory(void *first, void *second, size_t size) {
  for (unsigned char *a = first, *b = second; size > 0; size--, a++, b++) {
    unsigned char byte = *a;
    *a = *b;
    *b = byte;
  }
}

void ct_take_memory(Match *match, Match *from) {
  match->core = from->core;
  swap_memory(match->areas, from->areas, sizeof match->areas);
  swap_memory(&match->sets, &from->sets, sizeof match->sets);
  swap_memory(&match->trail, &from->trail, sizeof match->trail);
  swap_memory(&match->run.undo, &from->run.undo, sizeof match->run.undo);
  match->listing.legal = match->run.batch_indexed = 0;
  ct_invalidate_all(match);
}

void ct_take_state(Match *match, Match *from) {
  ct_take_memory(match, from);
  match->setup.options.count = 0;
  take_numbering(match, from);
}
