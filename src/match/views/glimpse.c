/* Gives what a view would have a piece at a time, to a caller that writes it down in a form of its own. */
#include "match/views/shown.h"

Glimpse ct_glimpse(const Namer *namer, uint32_t entity) {
  if (ct_shows_face(namer, entity)) {
    return (Glimpse){entity, ct_definition_of(namer->match, entity)->id, SHOWS_ALL};
  }
  const Kind *revealed = ct_identify(namer, entity).kind;
  return revealed ? (Glimpse){entity, revealed->id, SHOWS_DEFINITION}
                  : (Glimpse){entity, ct_record(namer->match, entity)->kind, SHOWS_BACK};
}

uint32_t ct_glimpse_zone(const Namer *namer, uint32_t *next, Glimpse *items, uint32_t room) {
  Match *match = namer->match;
  uint32_t entity = *next;
  uint32_t count = 0;
  bool shows_backs = entity && ct_shows_backs(ct_declaration_of(match, ct_entity(match, entity)->zone));
  for (; entity && count < room; entity = ct_entity(match, entity)->next) {
    uint32_t kind = ct_record(match, entity)->kind;
    if (ct_shows_face(namer, entity)) {
      items[count++] = (Glimpse){entity, FACT(match, lends) ? ct_definition_of(match, entity)->id : kind, SHOWS_ALL};
    } else if (shows_backs) {
      items[count++] =
          (Glimpse){entity, kind, ct_known_face(match, namer->viewer, entity) ? SHOWS_DEFINITION : SHOWS_BACK};
    }
  }
  *next = entity;
  return count;
}

bool ct_glimpse_field(const Namer *namer, uint32_t record, const Field *field, Word *value) {
  const Kind *kind = ct_definition_of(namer->match, record);
  SightMemo memo = {0};
  if (!ct_kind_is(kind, field->kind) || !ct_shows_field(namer, record, kind, field, &memo)) {
    return false;
  }
  *value = ct_read_shown(namer->match, record, field);
  return true;
}

uint32_t ct_glimpse_mechanic(const Namer *namer, uint32_t entity, uint32_t *cursor, uint32_t previous) {
  uint32_t mechanic = previous;
  do {
    mechanic = ct_next_mechanic(namer->match, entity, cursor, mechanic);
  } while (mechanic && !ct_shows_mechanic(namer, mechanic));
  return mechanic;
}

Pair ct_glimpse_limits(const Choice *choice) {
  return (Pair){ct_pick_limit(choice, choice->least), ct_pick_limit(choice, choice->most)};
}

void ct_glimpse_set(const Match *match, Type type, Word set, Bits *bits) {
  ct_unpack_set(match->pack, &match->sets, type, set, bits);
}
