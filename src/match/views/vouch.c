/* Keeps a picture from the middle of a command from showing what no event or view would.
 *
 * A `seen if` can hold for a moment, as when the top card of a pile is replaced. And a card that changes hands gets its
 * new owner only after its move has been told. What is in sight by either of those must have been shown already, or be
 * named by the event. Otherwise it waits for the end of the command. */
#include "match/views/picture.h"

static bool has_owner_pending(const Match *match, uint32_t entity) {
  for (uint32_t zone = 0; (zone = ct_entity(match, entity)->zone) != 0; entity = ct_zone(match, zone)->holder) {
    uint32_t owner = ct_owner(match, ct_zone(match, zone)->holder);
    if (owner && owner != ct_owner(match, entity)) {
      return true;
    }
  }
  return false;
}

static bool is_in_doubt(const Match *match, const Sight *sight, uint32_t entity) {
  return sight->test || (sight->audience == SEEN_BY_OWNER && has_owner_pending(match, entity));
}

static bool is_named(const Emission *emission, uint32_t record) {
  for (uint32_t i = 0; i < emission->type->fields.count; i++) {
    if (ct_type_has(emission->type->fields.items[i].type, IS_RECORD) && emission->fields[i] == record) {
      return true;
    }
  }
  return false;
}

/* A card that is being moved was shown by its old handle. */
static const ViewThing *find_shown(const Namer *namer, const Emission *emission, uint32_t entity) {
  Word id = ct_record(namer->match, entity)->id;
  int handle = entity == namer->match->run.subject && namer->saw_subject
                   ? (int)namer->subject_handle
                   : ct_handle_of(namer->match, namer->viewer, entity);
  const ViewThing *thing = handle ? ct_find_thing(emission->before, handle) : ct_find_loose(emission->before, id);
  return thing && thing->id == id ? thing : NULL;
}

/* The same for an entity or a mechanic. */
static const ViewThing *find_shown_record(const Namer *namer, const Emission *emission, uint32_t record) {
  uint32_t bearer = ct_record(namer->match, record)->bearer;
  const ViewThing *thing = find_shown(namer, emission, bearer);
  const Value *mechanics = thing && record != bearer ? &thing->value.items[thing->value.count - 1] : NULL;
  for (uint32_t i = 0; mechanics && i < mechanics->count; i++) {
    if (mechanics->things[i]->id == ct_record(namer->match, record)->id) {
      return mechanics->things[i];
    }
  }
  return record == bearer ? thing : NULL;
}

bool ct_vouch(const Namer *namer, uint32_t record, const Field *field) {
  const Emission *emission = ((const ValueBuilder *)namer)->emission;
  const Match *match = namer->match;
  uint32_t entity = ct_record(match, record)->bearer;
  if (field) {
    bool is_doubted = is_in_doubt(match, &field->sight, entity);
    const ViewThing *thing = is_doubted ? find_shown_record(namer, emission, record) : NULL;
    return !is_doubted || (thing && cantrip_value_member(&thing->value, ct_number_of_hash(field->label.hash)));
  }
  if (record != entity) {
    uint32_t lender = ct_is_lent(match, record) ? ct_lender_of(match, record) : 0;
    return !is_in_doubt(match, &ct_kind_of(match, lender ? lender : record)->sight, entity) ||
           is_named(emission, record) || find_shown_record(namer, emission, record);
  }
  for (uint32_t zone = 0; (zone = ct_entity(match, entity)->zone) != 0; entity = ct_zone(match, zone)->holder) {
    if (is_in_doubt(match, &ct_declaration_of(match, zone)->sight, entity) && !is_named(emission, entity) &&
        !find_shown(namer, emission, entity)) {
      return false;
    }
  }
  return true;
}
