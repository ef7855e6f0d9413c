/* Says which properties an explorer tests: names them, adds the host's, and leaves out those that are skipped. */
#include "explore/explorer.h"

#define PROPERTY_ROW(id, name, is_costly, claim) {name, is_costly, claim},
const PropertyRow ct_properties[] = {PROPERTIES(PROPERTY_ROW){0}};

bool ct_is_skipped(const Explorer *explorer, const char *name) {
  for (uint32_t i = 0; i < explorer->skipped.count; i++) {
    if (ct_same(explorer->skipped.items[i], name)) {
      return true;
    }
  }
  return false;
}

cantrip_status ct_check_unskipped(const Explorer *explorer, Match *match, const Routine **broken) {
  cantrip_status status = CANTRIP_OK;
  for (uint32_t i = 0; i < ct_pack_of(match)->invariants.count && status == CANTRIP_OK; i++) {
    *broken = ct_pack_of(match)->invariants.items[i];
    status = ct_is_skipped(explorer, (*broken)->name) ? CANTRIP_OK : ct_check_invariant(match, *broken);
  }
  return status;
}

/* A name goes into the names of files, and into tests. */
static bool is_name(const char *name) {
  size_t length = name ? strlen(name) : 0;
  return length > 0 && length <= 100 &&
         strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == length;
}

cantrip_status cantrip_explorer_add_property(cantrip_explorer *explorer, const char *name, cantrip_property holds,
                                             void *user) {
  Suggestion suggestion = {.wanted = ct_span(name ? name : "")};
  if (!explorer || !is_name(name) || !holds || ct_knows_name(explorer, &suggestion)) {
    return CANTRIP_MISUSE;
  }
  HostProperty property = {ct_arena_text(&explorer->arena, name, strlen(name)), holds, user};
  return !explorer->arena.failed && PUSH(&explorer->arena, explorer->properties, property) ? CANTRIP_OK
                                                                                           : CANTRIP_NO_MEMORY;
}

static bool is_wanted(Suggestion *suggestion, const char *name) {
  ct_consider(suggestion, name);
  return ct_span_is(suggestion->wanted, name);
}

bool ct_knows_name(const Explorer *explorer, Suggestion *suggestion) {
  const Pack *pack = explorer->pack;
  bool is_known = is_wanted(suggestion, "resign");
  is_known |= is_wanted(suggestion, CARD_PAIRS);
  for (uint32_t i = 0; ct_property_at(explorer, i); i++) {
    is_known |= is_wanted(suggestion, ct_property_at(explorer, i));
  }
  for (uint32_t i = 0; i < pack->events.count; i++) {
    bool is_open = i == EVENT_TICK ? !pack->tick_rate : pack->events.items[i]->from_host;
    is_known |= is_open && is_wanted(suggestion, pack->events.items[i]->name);
  }
  return is_known;
}

const char *ct_property_at(const Explorer *explorer, uint32_t index) {
  const Pack *pack = explorer->pack;
  if (index < BUILT_IN_PROPERTY_COUNT) {
    return ct_properties[index].name;
  }
  index -= BUILT_IN_PROPERTY_COUNT;
  for (uint32_t i = 0; i < pack->invariants.count; i++) {
    const char *name = pack->invariants.items[i]->name;
    if ((i == 0 || !ct_same(name, pack->invariants.items[i - 1]->name)) && index-- == 0) {
      return name;
    }
  }
  if (index < pack->event_invariants.count) {
    return pack->event_invariants.items[index].name;
  }
  index -= pack->event_invariants.count;
  return index < explorer->properties.count ? explorer->properties.items[index].name : NULL;
}

cantrip_status cantrip_explorer_skip(cantrip_explorer *explorer, const char *name) {
  if (!explorer || !name) {
    return CANTRIP_MISUSE;
  }
  if (!ct_knows_name(explorer, &(Suggestion){.wanted = ct_span(name)})) {
    return CANTRIP_INVALID;
  }
  const char *kept = ct_arena_text(&explorer->arena, name, strlen(name));
  if (explorer->arena.failed || !PUSH(&explorer->arena, explorer->skipped, kept)) {
    return CANTRIP_NO_MEMORY;
  }
  for (uint32_t i = 0; i < explorer->pack->event_invariants.count; i++) {
    explorer->skips_event_invariant[i] |= ct_same(explorer->pack->event_invariants.items[i].name, name);
  }
  return CANTRIP_OK;
}
