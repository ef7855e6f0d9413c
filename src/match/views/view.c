/* A typed view's life: making, updating, reading and freeing it. */
#include "match/views/views.h"

static cantrip_status check_viewer(Match *match, int viewer) {
  if (match->core.phase != CANTRIP_NEW) {
    return ct_admit(match, viewer, false);
  }
  ct_buffer_cut(&match->message, 0);
  return viewer < CANTRIP_SPECTATOR || viewer > (int)match->pack->most_players
             ? ct_fail(match, CANTRIP_MISUSE, "there is no seat %d", viewer)
             : CANTRIP_OK;
}

cantrip_status ct_admit_view(View *view) {
  return view && view->match ? ct_admit(view->match, view->observer.viewer, false) : CANTRIP_MISUSE;
}

cantrip_status cantrip_view_new(cantrip_match *match, int viewer, cantrip_view **made) {
  if (made) {
    *made = NULL;
  }
  cantrip_status status = match && made ? check_viewer(match, viewer) : CANTRIP_MISUSE;
  View *view = status ? NULL : ct_allocate(&match->allocator, sizeof *view);
  if (!view) {
    return status ? status : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  view->match = match;
  view->next = match->watching.views;
  match->watching.views = view;
  view->allocator = match->allocator;
  view->observer.viewer = viewer;
  Picture *pictures[] = {&view->shown, &view->spare, &view->stream.settled, &view->stream.ahead};
  for (size_t i = 0; i < COUNT_OF(pictures); i++) {
    ct_init_picture(pictures[i], &view->allocator);
  }
  ct_buffer_init(&view->scratch, &view->allocator);
  ct_arena_init(&view->answer.arena, &view->allocator);
  status = cantrip_view_update(view);
  if (status == CANTRIP_OK) {
    *made = view;
  } else {
    cantrip_view_free(view);
  }
  return status;
}

void cantrip_view_free(cantrip_view *view) {
  if (!view) {
    return;
  }
  if (view->stream.is_calling) {
    view->stream.is_doomed = true;
    return;
  }
  if (view->match) {
    View **link = &view->match->watching.views;
    while (*link != view) {
      link = &(*link)->next;
    }
    *link = view->next;
    ct_note_watchers(view->match);
  }
  Allocator allocator = view->allocator;
  ct_free_stream(view);
  ct_free_picture(&view->shown);
  ct_free_picture(&view->spare);
  ct_buffer_free(&view->scratch);
  ct_arena_free(&view->answer.arena);
  ct_release(&allocator, view->listing.moves.items);
  ct_release(&allocator, view->observer.known.items);
  ct_release(&allocator, view);
}

void ct_part_from_views(Match *match) {
  for (View *view = match->watching.views; view; view = view->next) {
    view->match = NULL;
  }
}

void ct_capture_spare(View *view, const Emission *emission) {
  Match *match = view->match;
  MoveList hosts = match->listing;
  ct_clear_picture(&view->spare);
  ValueBuilder builder = ct_builder(match, view->observer.viewer, &view->spare.store, &view->scratch);
  if (emission) {
    builder.emission = emission;
    builder.namer = ct_observers_namer(match, &view->observer, &view->scratch, CANTRIP_JSON);
    builder.namer.vouches = view->observer.viewer == CANTRIP_HOST ? NULL : ct_vouch;
  }
  match->listing = view->listing;
  ct_capture(&builder, &view->spare);
  view->listing = match->listing;
  match->listing = hosts;
  if (view->spare.store.arena.failed) {
    ct_run_out_of_memory(match);
  }
}

bool ct_finish_spare(View *view) {
  bool is_indexed = ct_index_picture(&view->spare);
  if (is_indexed && view->spare.has_loose_handle) {
    ct_number_loose_handles(&view->spare, view->match, &view->spare.root->value);
  }
  return is_indexed;
}

cantrip_status cantrip_view_update(cantrip_view *view) {
  Bookmark bookmark;
  Match *match = view ? view->match : NULL;
  cantrip_status status = match ? check_viewer(match, view->observer.viewer) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK || view->stream.is_calling) {
    return status ? status : ct_fail(match, CANTRIP_MISUSE, "a follower cannot update its view");
  }
  ct_begin_reading(match, &bookmark);
  ct_capture_spare(view, NULL);
  status = ct_end_reading(match, &bookmark);
  if (status != CANTRIP_OK || !(view->stream.is_on ? ct_skip_steps(view) : ct_finish_spare(view))) {
    return status ? status : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  if (!view->stream.is_on) {
    ct_swap_pictures(&view->shown, &view->spare);
  }
  return CANTRIP_OK;
}

const cantrip_value *cantrip_view_get(const cantrip_view *view, int handle) {
  const ViewThing *thing = view ? ct_find_thing(&view->shown, handle) : NULL;
  return thing ? &thing->value : NULL;
}

ValueBuilder ct_begin_answer(View *view) {
  ct_clear_store(&view->answer);
  return ct_builder(view->match, view->observer.viewer, &view->answer, &view->scratch);
}

/* The view may be of a state that has since been undone, with a larger heap. */
static uint32_t record_of(const Match *match, const ViewThing *thing) {
  return thing->id && (uint32_t)thing->id < match->areas[AREA_HEAP].count ? ct_follow(match, thing->id) : 0;
}

uint32_t ct_record_of_handle(const View *view, int handle) {
  Match *match = view->match;
  int viewer = view->observer.viewer;
  const ViewThing *thing = ct_find_thing(ct_current_picture(view), handle);
  const ViewThing *entity = thing && thing->value.type == CANTRIP_TYPE_MECHANIC ? thing->holder : thing;
  uint32_t bearer = entity ? record_of(match, entity) : 0;
  uint32_t record = bearer ? record_of(match, thing) : 0;
  if (!record || !ct_is_present(match, record) || !ct_sees_rule(match, viewer, record)) {
    return 0;
  }
  return ct_handle_of(match, viewer, bearer) == (ct_is_own_handle(entity->value.integer) ? 0 : entity->value.integer)
             ? record
             : 0;
}
