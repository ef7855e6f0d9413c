/* Tells whether a typed value can have a name, as its key or as its text. */
#include "match/views/value.h"

/* The keys and the names that the engine gives. */
static const char OWN_NAMES[] =
    "phase clock winners resigned reason choices legal blocked table nowhere mechanics name text id arguments zone x y "
    "seat prompt picked min max pick action answer grid first step columns rows viewer rule source seq type cause "
    "fields order handle "
    "old new from to from_index index field playing asking over halted ? "
    "event added removed moved renamed turned changed undone reset stalled "
    "base modifiers mechanic operation known amount value complete";

static bool is_among(const NamedValues *values, const char *name) {
  for (uint32_t i = 0; i < values->count; i++) {
    if (ct_same(values->items[i].name, name)) {
      return true;
    }
  }
  return false;
}

static bool is_in_text(const Message *message, const char *name) {
  bool is_found = is_among(&message->arguments, name);
  for (uint32_t i = 0; i < message->figure_count; i++) {
    is_found |= ct_same(message->figures[i].name, name);
  }
  return is_found;
}

#define FIND(vector, test)                                                                                             \
  for (uint32_t i = 0; i < (vector).count; i++) {                                                                      \
    if (test) {                                                                                                        \
      return true;                                                                                                     \
    }                                                                                                                  \
  }

static bool is_name(const Pack *pack, const char *name) {
  const Symbol *symbol = ct_lookup(pack, SPACE_VALUES, ct_span(name));
  if ((symbol && symbol->kind == SYMBOL_VALUE) || ct_is_one_of(ct_span(name), OWN_NAMES)) {
    return true;
  }
  for (cantrip_ending ending = CANTRIP_BY_RULES; ending <= CANTRIP_BY_HALT; ending++) {
    if (ct_same(ct_ending_word(ending), name)) {
      return true;
    }
  }
  for (size_t stage = 0; stage < COUNT_OF(ct_stages); stage++) {
    if (ct_is_modifier((Stage)stage) && ct_same(ct_operation_of((Stage)stage), name)) {
      return true;
    }
  }
  FIND(pack->fields, ct_same(pack->fields.items[i]->name, name))
  FIND(pack->zones, ct_same(pack->zones.items[i]->name, name))
  FIND(pack->events, ct_same(pack->events.items[i]->name, name) || is_among(&pack->events.items[i]->fields, name))
  FIND(pack->actions, ct_same(pack->actions.items[i]->name, name))
  FIND(pack->kinds, ct_same(pack->kinds.items[i]->name, name))
  FIND(pack->hooks, ct_same(pack->hooks.items[i]->name, name))
  FIND(pack->messages, is_in_text(&pack->messages.items[i], name))
  return false;
}

int64_t cantrip_pack_name(const cantrip_pack *pack, const char *name) {
  return pack && pack->state == PACK_LOADED && name && is_name(pack, name) ? ct_number_of_name(name) : 0;
}
