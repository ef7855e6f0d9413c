/* Lists what is true of a match, in terms that mean the same under the real rules and under a mutant. What the rules
 * only print, such as a card's cost, is left out: a mistake in that has to show in play. */
#include "mutate/comparison.h"

static const Type ANY_ENTITY = {TYPE_ENTITY, false, KIND_ENTITY};

static void add_fact(Side *side, Fact fact) {
  fact.digest = ct_mix(fact.digest + fact.sort);
  side->sums[fact.weight] += fact.digest;
  if (RESERVE(&side->pack->arena.allocator, side->facts, 1)) {
    side->facts.items[side->facts.count++] = fact;
  }
}

static Difference weight_of(const Sight *sight) {
  return sight->audience == SEEN_BY_NOBODY ? DIFFERENCE_HIDDEN : DIFFERENCE_VISIBLE;
}

/* The parameters of a mechanic that comes by `with` are printed too. */
static void add_fields(Side *side, uint32_t record, uint64_t name, Difference most, Look look) {
  const Kind *kind = ct_kind_at(side->match, record);
  bool is_built_in = kind->sort == SORT_MECHANIC && !ct_record_at(side->match, record)->number;
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (field->is_modified && look >= LOOK_AT_MODIFIERS) {
      Word value = ct_read(side->match, record, field);
      if (value != ct_base_of(side->match, record, field)) {
        uint64_t digest = ct_hash_next(name - field->label.hash, ct_hash_value(side->match, field->type, value));
        Difference weight = field->is_const ? most : weight_of(&field->sight);
        add_fact(side, (Fact){digest, FACT_FIELD, record, field->name, weight});
      }
    }
    if (!field->is_const && !(field->is_fixed && is_built_in) && !ct_is_set_by_engine(side->pack, field)) {
      uint64_t value = ct_hash_value(side->match, field->type, ct_base_of(side->match, record, field));
      Difference weight = weight_of(&field->sight) < most ? weight_of(&field->sight) : most;
      add_fact(side, (Fact){ct_hash_next(name + field->label.hash, value), FACT_FIELD, record, field->name, weight});
    }
  }
}

static void add_mechanics(Side *side, uint32_t entity, uint64_t name, Look look) {
  Namer host = ct_namer(side->match, NULL, CANTRIP_HOST, CANTRIP_TEXT);
  uint32_t cursor = 0;
  for (uint32_t at = ct_glimpse_mechanic(&host, entity, &cursor, 0); at;
       at = ct_glimpse_mechanic(&host, entity, &cursor, at)) {
    const Kind *kind = ct_kind_at(side->match, at);
    uint64_t own_name = ct_hash_next(name, kind->label.hash);
    if (ct_record_at(side->match, at)->number) {
      add_fact(side, (Fact){own_name, FACT_MECHANIC, at, NULL, weight_of(&kind->sight)});
    }
    add_fields(side, at, own_name, weight_of(&kind->sight), look);
  }
}

static void add_entity(Side *side, uint32_t entity, Look look) {
  const Match *match = side->match;
  const Kind *kind = ct_kind_at(match, entity);
  uint64_t name = ct_hash_value(match, ANY_ENTITY, entity);
  add_fields(side, entity, name, DIFFERENCE_VISIBLE, look);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const ZoneDeclaration *zone = kind->zones.items[i];
    uint64_t digest = name + zone->label.hash;
    for (uint32_t at = ct_zone_at(match, entity + zone->offset)->first; at; at = ct_entity_at(match, at)->next) {
      digest = ct_hash_next(digest, ct_hash_value(match, ANY_ENTITY, at));
    }
    add_fact(side, (Fact){digest, FACT_ZONE, entity, zone->name, DIFFERENCE_VISIBLE});
  }
  add_mechanics(side, entity, name, look);
  if (!ct_entity_at(match, entity)->zone && kind->sort == SORT_DEFINITION) {
    add_fact(side, (Fact){kind->label.hash, FACT_ENTITY, entity, NULL, DIFFERENCE_HIDDEN});
  }
}

static void add_moves(Side *side) {
  int count = 0;
  side->has_faulted |= cantrip_match_list_moves(side->match, CANTRIP_HOST, &count) != CANTRIP_OK;
  for (int i = 0; i < count && !side->has_faulted; i++) {
    const Move *move = &ct_listed(side->match).items[i];
    uint64_t digest = ct_hash_next(ct_hash_next(move->kind, move->seat), move->kind == MOVE_ACTION ? move->id : 0);
    for (uint32_t at = 0; at < ct_move_size(side->match, move); at++) {
      Type type = ct_move_field(side->match, move, at).type;
      digest = ct_hash_next(digest, ct_hash_value(side->match, type, move->arguments[at]));
    }
    add_fact(side, (Fact){digest, FACT_MOVE, (uint32_t)i, NULL, DIFFERENCE_VISIBLE});
  }
}

/* The engine's other events are told by the state, and an attempt by what comes of it. */
void ct_hear_event(void *user, Match *match, const EventType *type, const Word *fields) {
  Side *side = user;
  bool is_told = ct_is_built_in(type)
                     ? type->id == EVENT_SHUFFLED
                     : type->sight.audience != SEEN_BY_NOBODY && !(type->action && type->action->attempt == type);
  if (!is_told || !RESERVE(&side->pack->arena.allocator, side->events, 1)) {
    return;
  }
  HeardEvent *event = &side->events.items[side->events.count++];
  *event = (HeardEvent){.type = type, .digest = type->id};
  for (uint32_t i = 0; i < type->fields.count; i++) {
    event->fields[i] = fields[i];
    event->digest = ct_hash_next(event->digest, ct_hash_value(match, type->fields.items[i].type, fields[i]));
  }
}

void ct_gather_facts(Side *side, Look look) {
  Match *match = side->match;
  Bookmark bookmark;
  side->facts.count = 0;
  memset(side->sums, 0, sizeof side->sums);
  add_fact(side,
           (Fact){ct_hash_next(ct_has_ended(match), ct_winners(match)), FACT_WINNERS, 0, NULL, DIFFERENCE_VISIBLE});
  ct_admit(match, CANTRIP_HOST, false);
  ct_begin_reading(match, &bookmark);
  for (uint32_t record = ct_next_record(match, 0); record; record = ct_next_record(match, record)) {
    if (ct_record_at(match, record)->bearer == record && ct_exists(match, record)) {
      add_entity(side, record, look);
    }
  }
  side->has_faulted = ct_end_reading(match, &bookmark) != CANTRIP_OK;
  if (look >= LOOK_AT_MOVES) {
    add_moves(side);
  }
  for (uint32_t i = 0; i < side->events.count; i++) {
    add_fact(side, (Fact){side->events.items[i].digest, FACT_EVENT, i, NULL, DIFFERENCE_VISIBLE});
  }
}
