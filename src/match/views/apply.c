/* Takes a picture on by one step, and describes the step for the host. */
#include "match/views/picture.h"

static Value *add_member(StepReport *report, const char *key, Value value) {
  Value *member = &report->members[report->record.count++];
  *member = value;
  ct_set_key(member, key);
  return member;
}

static void add_integer(StepReport *report, const char *key, int64_t integer) {
  add_member(report, key, (Value){.type = CANTRIP_TYPE_INTEGER, .integer = integer});
}

static void add_handle(StepReport *report, const char *key, const ViewThing *thing) {
  add_member(report, key,
             (Value){.type = CANTRIP_TYPE_HANDLE, .integer = thing->value.integer, .text = thing->value.text});
}

static void add_place(StepReport *report, const char *key, const ViewThing *thing) {
  add_member(report, key,
             (Value){.type = CANTRIP_TYPE_PLACE, .integer = thing->holder->value.integer, .text = thing->zone->key});
}

static uint32_t place_of(const ViewThing *thing) {
  uint32_t place = thing->zone->count - 1;
  while (thing->zone->things[place] != thing) {
    place--;
  }
  return place;
}

static void take_out(const ViewThing *thing, StepReport *report) {
  Value *zone = thing->zone;
  uint32_t place = place_of(thing);
  memmove(zone->things + place, zone->things + place + 1, (--zone->count - place) * sizeof(ViewThing *));
  add_place(report, "from", thing);
  add_integer(report, "from_index", place);
}

static bool make_room(Picture *picture, const Step *step) {
  Value *zone = &ct_find_thing(picture, step->holder)->value.items[step->member];
  return ct_reserve_zone(&picture->store, zone, zone->count + 1);
}

static void put_in(const Picture *picture, ViewThing *thing, const Step *step, StepReport *report) {
  thing->holder = ct_find_thing(picture, step->holder);
  Value *zone = thing->zone = &thing->holder->value.items[step->member];
  uint32_t place = step->follows ? place_of(ct_find_thing(picture, step->follows)) + 1 : 0;
  memmove(zone->things + place + 1, zone->things + place, (zone->count++ - place) * sizeof(ViewThing *));
  zone->things[place] = thing;
  add_place(report, "to", thing);
  add_integer(report, "index", place);
}

static bool add(Picture *picture, const Step *step, StepReport *report) {
  ViewThing *thing = ct_store_bytes(&picture->store, sizeof *thing);
  if (!thing || !ct_copy_value(&picture->store, &thing->value, step->value) || !ct_reserve_index(picture, 1) ||
      !make_room(picture, step)) {
    return false;
  }
  ct_index_thing(picture, thing);
  add_handle(report, "handle", thing);
  put_in(picture, thing, step, report);
  return true;
}

/* What lies in a zone that the new face lacks stays in the old one, until a later step moves or removes it. */
static bool turn(Picture *picture, ViewThing *thing, const Step *step, StepReport *report) {
  Value face;
  if (!ct_copy_value(&picture->store, &face, step->value)) {
    return false;
  }
  for (uint32_t i = 0; i < face.count; i++) {
    Value *zone = &face.items[i];
    const Value *old = zone->type == CANTRIP_TYPE_ZONE ? ct_like_zone(thing, zone) : NULL;
    *zone = old ? *old : *zone;
    for (uint32_t j = 0; old && j < old->count; j++) {
      old->things[j]->zone = zone;
    }
  }
  Value old = thing->value;
  thing->value = face;
  add_handle(report, "handle", thing);
  add_member(report, "old", old);
  return true;
}

static bool change(Picture *picture, const ViewThing *thing, const Step *step, StepReport *report) {
  Value value;
  Value *field = &thing->value.items[step->member];
  if (!ct_copy_value(&picture->store, &value, step->value)) {
    return false;
  }
  add_handle(report, "handle", thing);
  add_member(report, "field", (Value){.type = CANTRIP_TYPE_NAME, .text = field->key});
  add_member(report, "old", *field);
  add_member(report, "new", *field = value);
  return true;
}

static void rename_thing(Picture *picture, const Step *step, StepReport *report) {
  ViewThing *thing = ct_find_thing(picture, step->old_handle);
  ViewThing old = *thing;
  ct_unindex_thing(picture, thing);
  thing->value.integer = step->handle;
  ct_index_thing(picture, thing);
  add_handle(report, "handle", thing);
  add_handle(report, "old", &old);
}

bool ct_redraw(Picture *picture, Picture *spare, const ViewThing *root) {
  ct_clear_picture(spare);
  if (!ct_copy_things(spare, root) || !ct_index_picture(spare)) {
    return false;
  }
  ct_swap_pictures(picture, spare);
  return true;
}

bool ct_apply_step(Picture *picture, Picture *spare, const Step *step, StepReport *report) {
  static const char *const sorts[] = {NULL,     "event",   "added",  "removed", "moved",  "renamed",
                                      "turned", "changed", "undone", "reset",   "stalled"};
  ViewThing *thing = ct_find_thing(picture, step->handle);
  picture->store.arena.failed = false;
  report->record =
      (Value){.type = CANTRIP_TYPE_RECORD, .integer = step->sort, .text = sorts[step->sort], .items = report->members};
  switch (step->sort) {
  case CANTRIP_STEP_EVENT:
    report->record.items = step->value->items;
    report->record.count = step->value->count;
    break;
  case CANTRIP_STEP_ADDED:
    return add(picture, step, report);
  case CANTRIP_STEP_REMOVED:
    ct_unindex_thing(picture, thing);
    add_handle(report, "handle", thing);
    take_out(thing, report);
    add_member(report, "old", thing->value);
    break;
  case CANTRIP_STEP_MOVED:
    if (!make_room(picture, step)) {
      return false;
    }
    add_handle(report, "handle", thing);
    take_out(thing, report);
    put_in(picture, thing, step, report);
    break;
  case CANTRIP_STEP_RENAMED:
    rename_thing(picture, step, report);
    break;
  case CANTRIP_STEP_TURNED:
    return turn(picture, thing, step, report);
  case CANTRIP_STEP_CHANGED:
    return change(picture, thing, step, report);
  case CANTRIP_STEP_UNDONE:
  case CANTRIP_STEP_STALLED:
    break;
  case CANTRIP_STEP_RESET:
    return ct_redraw(picture, spare, step->root);
  }
  return true;
}
