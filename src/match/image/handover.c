/* Carries each viewer's numbering of events in a snapshot, and hands what has been read over to the host's match. */
#include "match/image/image.h"

/* The viewer's observer that calls the host back, or else any of its others, or NULL. */
static const Observer *observer_of(const Match *match, int viewer) {
  const Observer *found = NULL;
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    const Observer *observer = &match->watching.observers.items[i];
    found = observer->viewer == viewer && (!found || observer->function) ? observer : found;
  }
  return found;
}

static int viewer_at(uint32_t index) {
  return index ? (int)index : CANTRIP_SPECTATOR;
}

/* numbering = a bit for each viewer, and for each of those: heard, first, count, known...
 * The causes that are known matter only while a rule is paused. */
void ct_write_numbering(const Match *match, Buffer *out) {
  uint32_t viewers = 0;
  for (uint32_t index = 0; index <= match->core.players; index++) {
    viewers |= (uint32_t)(observer_of(match, viewer_at(index)) != NULL) << index;
  }
  ct_write_number(out, viewers);
  for (; viewers; viewers &= viewers - 1) {
    const Observer *observer = observer_of(match, viewer_at((uint32_t)ct_lowest_bit(viewers)));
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

bool ct_make_room_for_state(Match *match, const Match *from) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    Observer *observer = &match->watching.observers.items[i];
    const Observer *saved = observer_of(from, observer->viewer);
    if (saved && !RESERVE(&match->allocator, observer->known, saved->known.count)) {
      return false;
    }
  }
  return RESERVE(&match->allocator, match->watching.observers, from->watching.observers.count);
}

static void take_numbering(Match *match, Observer *saved) {
  bool is_observed = false;
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    Observer *observer = &match->watching.observers.items[i];
    if (observer->viewer == saved->viewer) {
      is_observed |= observer->function != NULL;
      observer->heard = saved->heard;
      observer->first = saved->first;
      ct_copy_words(&match->allocator, &observer->known, &saved->known);
    }
  }
  Observer *muted = is_observed ? NULL : add_muted_observer(match, saved->viewer);
  if (muted) {
    *muted = *saved;
    saved->known = (Words){0};
  }
}

static void swap_memory(void *first, void *second, size_t size) {
  for (unsigned char *a = first, *b = second; size > 0; size--, a++, b++) {
    unsigned char byte = *a;
    *a = *b;
    *b = byte;
  }
}

void ct_take_state(Match *match, Match *from) {
  match->core = from->core;
  swap_memory(match->areas, from->areas, sizeof match->areas);
  swap_memory(&match->sets, &from->sets, sizeof match->sets);
  swap_memory(&match->trail, &from->trail, sizeof match->trail);
  swap_memory(&match->run.undo, &from->run.undo, sizeof match->run.undo);
  match->listing.legal = match->run.batch_indexed = match->setup.options.count = 0;
  ct_invalidate_all(match);
  for (uint32_t i = 0; i < from->watching.observers.count; i++) {
    take_numbering(match, &from->watching.observers.items[i]);
  }
}
