/* Lists the numbers of a match, and keeps those that move steadily. */
#include "explore/endless/growth.h"

static Word measure(const Match *match, const Quantity *quantity) {
  const Field *field = quantity->field;
  Word count = 0;
  if (quantity->zone) {
    return ct_zone_at(match, quantity->record + quantity->zone->offset)->count;
  }
  if (!field) {
    for (uint32_t at = ct_record_at(match, quantity->record)->chain; at; at = ct_record_at(match, at)->chain) {
      count += !ct_record_at(match, at)->gone;
    }
    return count;
  }
  Word value = ct_word_at(match, quantity->record + field->offset);
  Word item = 0;
  for (uint32_t at = 0;
       field->type.base == TYPE_STORED_LIST && ct_next_stored(match, field->type, value, &at, &item);) {
    count++;
  }
  return field->type.base == TYPE_STORED_LIST ? count : value;
}

static bool add_quantity(Growth *growth, const Match *match, Quantity quantity) {
  if (!RESERVE(ct_allocator_of(match), *growth, 1)) {
    return false;
  }
  quantity.id = ct_record_at(match, quantity.whole)->id;
  quantity.first = quantity.latest = measure(match, &quantity);
  growth->items[growth->count++] = quantity;
  return true;
}

static bool add_fields(Growth *growth, const Match *match, uint32_t whole, uint32_t record) {
  const Kind *kind = ct_kind_at(match, record);
  bool has_memory = true;
  for (uint32_t i = 0; i < kind->fields.count && has_memory; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !field->is_fixed && !ct_is_set_by_engine(ct_pack_of(match), field) &&
        (ct_type_is(field->type, TYPE_INT) || field->type.base == TYPE_STORED_LIST)) {
      has_memory = add_quantity(growth, match, (Quantity){.whole = whole, .record = record, .field = field});
    }
  }
  return has_memory;
}

static bool add_record(Growth *growth, const Match *match, uint32_t record) {
  const Kind *kind = ct_kind_at(match, record);
  bool has_memory = add_fields(growth, match, record, record);
  for (uint32_t i = 0; i < kind->parts.count; i++) {
    has_memory = has_memory && add_fields(growth, match, record, record + kind->parts.items[i]->offset);
  }
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    has_memory =
        has_memory &&
        add_quantity(growth, match, (Quantity){.whole = record, .record = record, .zone = kind->zones.items[i]});
  }
  return has_memory &&
         (kind->sort == SORT_MECHANIC || add_quantity(growth, match, (Quantity){.whole = record, .record = record}));
}

bool ct_begin_growth(Growth *growth, const Match *match) {
  bool has_memory = true;
  growth->count = 0;
  for (uint32_t record = ct_next_record(match, 0); record && has_memory; record = ct_next_record(match, record)) {
    has_memory = !ct_exists(match, record) || add_record(growth, match, record);
  }
  return has_memory;
}

void ct_look_at_growth(Growth *growth, const Match *match) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < growth->count; i++) {
    Quantity quantity = growth->items[i];
    if (ct_record_at(match, quantity.whole)->id != quantity.id || !ct_exists(match, quantity.whole)) {
      continue;
    }
    Word value = measure(match, &quantity);
    bool rises = value > quantity.latest;
    uint64_t step = rises ? (uint64_t)value - (uint64_t)quantity.latest : (uint64_t)quantity.latest - (uint64_t)value;
    if (step && step >= quantity.step && (!quantity.step || rises == (quantity.latest > quantity.first))) {
      quantity.latest = value;
      quantity.step = step;
      growth->items[count++] = quantity;
    }
  }
  growth->count = count;
}

uint32_t ct_count_dwindling(const Growth *growth, const Match *match, uint32_t seat) {
  const Pack *pack = ct_pack_of(match);
  uint32_t player = ct_player_at(match, seat);
  uint32_t count = 0;
  for (uint32_t i = 0; i < growth->count; i++) {
    const Quantity *quantity = &growth->items[i];
    uint32_t entity = ct_record_at(match, quantity->record)->bearer;
    bool is_own = entity == pack->game || entity == player ||
                  ct_base_of(match, entity, pack->fields.items[FIELD_OWNER]) == player;
    count += is_own && quantity->latest < quantity->first && quantity->latest >= 0;
  }
  return count;
}

void ct_write_quantity(Buffer *out, Match *match, const Quantity *quantity) {
  const Field *field = quantity->field;
  ct_write(out, field && field->type.base == TYPE_INT ? ""
                : field || quantity->zone             ? "the size of "
                                                      : "the count of mechanics on ");
  ct_write_member(out, match, quantity->record, field ? field->name : quantity->zone ? quantity->zone->name : "");
  ct_write_format(out, " %s from %lld to %lld", quantity->latest > quantity->first ? "grew" : "fell",
                  (long long)quantity->first, (long long)quantity->latest);
}
