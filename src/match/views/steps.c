/* Lists the steps that lead from one picture to the next. */
#include "match/views/picture.h"

/* To put a thing in a zone or take it out takes time in proportion to that zone. Past this much, a reset is quicker. */
enum { MOST_SHIFTING = 1 << 22 };

Step *ct_add_step(Steps *steps, cantrip_step sort, int handle) {
  Step *step = ct_store_bytes(&steps->store, sizeof *step);
  if (step) {
    step->sort = sort;
    step->handle = handle;
    *(steps->last ? &steps->last->next : &steps->first) = step;
    steps->last = step;
  }
  return step;
}

void ct_clear_steps(Steps *steps) {
  ct_clear_store(&steps->store);
  steps->first = steps->last = NULL;
}

static int handle_of(const ViewThing *thing) {
  return (int)thing->value.integer;
}

static Step *add_with_value(Steps *steps, cantrip_step sort, const ViewThing *thing, const Value *value) {
  Step *step = ct_add_step(steps, sort, handle_of(thing));
  if (step && (step->value = ct_store_bytes(&steps->store, sizeof(Value))) != NULL) {
    ct_copy_value(&steps->store, step->value, value);
  }
  return step;
}

static void set_destination(Step *step, const ViewThing *thing) {
  if (step) {
    step->holder = handle_of(thing->holder);
    step->member = (uint32_t)(thing->zone - thing->holder->value.items);
    step->follows = thing->place ? handle_of(thing->zone->things[thing->place - 1]) : 0;
  }
}

static void add_changes(Steps *steps, const ViewThing *thing) {
  for (uint32_t i = 0; i < thing->value.count; i++) {
    const Value *field = &thing->value.items[i];
    Step *step = ct_are_same_values(field, &thing->partner->value.items[i])
                     ? NULL
                     : add_with_value(steps, CANTRIP_STEP_CHANGED, thing, field);
    if (step) {
      step->member = i;
    }
  }
}

static void add_steps_for(Steps *steps, const ViewThing *thing) {
  if (!thing->partner) {
    set_destination(add_with_value(steps, CANTRIP_STEP_ADDED, thing, &thing->value), thing);
    return;
  }
  if (!thing->stays) {
    set_destination(ct_add_step(steps, CANTRIP_STEP_MOVED, handle_of(thing)), thing);
  }
  if (ct_have_same_face(thing, thing->partner)) {
    add_changes(steps, thing);
  } else {
    add_with_value(steps, CANTRIP_STEP_TURNED, thing, &thing->value);
  }
}

static bool needs_reset(const Picture *old, const Picture *next) {
  uint64_t shifting = 0;
  for (uint32_t i = 1; i < old->things.count; i++) {
    const ViewThing *thing = old->things.items[i];
    shifting += thing->partner && thing->partner->stays ? 0 : thing->zone->count;
  }
  for (uint32_t i = 1; i < next->things.count; i++) {
    const ViewThing *thing = next->things.items[i];
    const Value *old_zone = thing->stays ? NULL : ct_like_zone(thing->holder->partner, thing->zone);
    shifting += thing->stays ? 0 : thing->zone->count + (old_zone ? old_zone->count : 0);
  }
  return shifting > MOST_SHIFTING || !next->root->partner;
}

/* The copy lies in the steps' store, which is lent to a picture for that. */
static bool add_reset(Steps *steps, const Picture *next) {
  Step *step = ct_add_step(steps, CANTRIP_STEP_RESET, CANTRIP_ROOT);
  Picture copy = {.store = steps->store};
  bool is_copied = step && ct_copy_things(&copy, next->root);
  steps->store = copy.store;
  ct_release(&copy.store.arena.allocator, copy.things.items);
  if (is_copied) {
    step->root = copy.root;
  }
  return is_copied;
}

/* New handles come first, so that every other step goes by them. Removals come last, and from the inside out, so that
 * whatever stays in the view has left its holder by then. */
bool ct_find_steps(Steps *steps, const Picture *old, const Picture *next) {
  if (needs_reset(old, next)) {
    return add_reset(steps, next);
  }
  for (uint32_t i = 0; i < next->things.count; i++) {
    const ViewThing *thing = next->things.items[i];
    bool is_renamed = thing->partner && handle_of(thing->partner) != handle_of(thing);
    Step *step = is_renamed ? ct_add_step(steps, CANTRIP_STEP_RENAMED, handle_of(thing)) : NULL;
    if (step) {
      step->old_handle = handle_of(thing->partner);
    }
  }
  for (uint32_t i = 0; i < next->things.count; i++) {
    add_steps_for(steps, next->things.items[i]);
  }
  for (uint32_t i = old->things.count; i > 0; i--) {
    if (!old->things.items[i - 1]->partner) {
      ct_add_step(steps, CANTRIP_STEP_REMOVED, handle_of(old->things.items[i - 1]));
    }
  }
  return !steps->store.arena.failed;
}
