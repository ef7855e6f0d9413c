/* Takes notes for an editor: the type of each name, and what could stand at the cursor. */
#include "check/checker.h"

void ct_add_typed_name(Checker *checker, Place place, Type type) {
  if (place.source && type.base != TYPE_ERROR) {
    (void)PUSH_MOVING(checker->keep, checker->pack->notes->types, ((TypedName){place, type}));
  }
}

bool ct_seeks_within(const Checker *checker, const Syntax *syntax) {
  const EditorNotes *notes = checker->pack->notes;
  return notes && notes->sought.form == SOUGHT_UNKNOWN && notes->cursor.source &&
         notes->cursor.source == syntax->place.source && syntax->start <= notes->cursor.offset &&
         notes->cursor.offset < syntax->end;
}

static void note_scope(Checker *checker, EditorNotes *notes) {
  const Scope *scope = checker->scope;
  const EventType *event = scope->rule ? scope->rule->event : NULL;
  notes->self = scope->self;
  notes->mechanic = scope->mechanic;
  notes->is_pure = scope->pure != NULL;
  notes->names_entities = scope->names_entities;
  notes->has_event = event != NULL;
  notes->attempted = event && event->action && event == event->action->attempt ? event->action : NULL;
  for (const Local *local = scope->locals; local; local = local->outer) {
    (void)PUSH(checker->keep, notes->locals, ((NamedValue){ct_keep(checker, local->name), local->value->type, 0}));
  }
  for (uint32_t i = 0; event && i < event->fields.count; i++) {
    NamedValue field = {ct_keep(checker, event->fields.items[i].name), scope->event_types[i], 0};
    (void)PUSH(checker->keep, notes->event_fields, field);
  }
}

void ct_add_sought(Checker *checker, Place place, Sought sought) {
  EditorNotes *notes = checker->pack->notes;
  if (notes->sought.form == SOUGHT_UNKNOWN && place.source && ct_same_place(place, notes->cursor)) {
    notes->sought = sought;
    note_scope(checker, notes);
  }
}
