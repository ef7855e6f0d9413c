/* Recognises a move from one sample of a match to the next, by what a seat can tell of it. */
#include "engine/space.h"

bool ct_hears_move(const Match *match, int seat, const Move *move) {
  if (move->seat == (uint32_t)seat || move->kind != MOVE_ACTION) {
    return move->seat == (uint32_t)seat;
  }
  Sight sight = match->pack->actions.items[move->id]->attempt->sight;
  return sight.audience == SEEN_BY_ALL ||
         (sight.audience == SEEN_BY_FIELD && move->arguments[sight.slot] == ct_player(match, (uint32_t)seat));
}

static uint64_t entity_key(Match *match, int seat, uint32_t entity, bool reveals);

static uint64_t zone_key(Match *match, int seat, uint32_t zone) {
  if (!zone || !ct_sees(match, seat, ct_zone(match, zone)->holder)) {
    return 0;
  }
  return ct_hash_next(entity_key(match, seat, ct_zone(match, zone)->holder, false), ct_zone(match, zone)->declaration);
}

/* One in sight is the Nth of its definition in its zone. */
static uint64_t entity_key(Match *match, int seat, uint32_t entity, bool reveals) {
  const Record *record = ct_record(match, entity);
  if (record->kind <= KIND_PLAYER) {
    return ct_hash_next(record->kind, record->number);
  }
  uint32_t zone = ct_entity(match, entity)->zone;
  if (!ct_sees(match, seat, entity)) {
    return reveals ? ct_mix(record->kind) : ct_hash_next(zone_key(match, seat, zone), ~ct_back_of(match, entity));
  }
  uint64_t earlier = 0;
  for (uint32_t at = zone ? ct_entity(match, entity)->previous : 0; at; at = ct_entity(match, at)->previous) {
    earlier += ct_record(match, at)->kind == record->kind && ct_sees(match, seat, at);
  }
  return ct_hash_next(zone_key(match, seat, zone), earlier << 32 | record->kind);
}

static uint64_t value_key(Match *match, int seat, Type type, Word value, bool reveals) {
  switch (value ? type.base : TYPE_NONE) {
  case TYPE_ENTITY:
    return entity_key(match, seat, (uint32_t)value, reveals);
  case TYPE_ZONE:
    return zone_key(match, seat, (uint32_t)value);
  case TYPE_MECHANIC:
    return ct_hash_next(entity_key(match, seat, ct_record(match, value)->bearer, false),
                        (uint64_t)ct_record(match, value)->number << 32 | ct_record(match, value)->kind);
  default:
    return (uint64_t)value;
  }
}

uint64_t ct_move_key(Match *match, int seat, const Move *move) {
  if (!ct_hears_move(match, seat, move)) {
    return 0;
  }
  Bookmark bookmark;
  const Action *aimed = ct_aimed_action(match, move);
  bool reveals = move->seat == (uint32_t)seat ? ct_move_reveals(match, move)
                                              : match->pack->actions.items[move->id]->attempt->reveals;
  uint64_t key = ct_hash_next(move->kind, move->kind == MOVE_ACTION ? move->id : 0);
  ct_begin_reading(match, &bookmark);
  for (uint32_t i = 0; i < ct_move_size(match, move); i++) {
    Word value = aimed && i == aimed->aim ? 0 : move->arguments[i];
    key = ct_hash_next(key, value_key(match, seat, ct_move_field(match, move, i).type, value, reveals));
  }
  return ct_end_reading(match, &bookmark) == CANTRIP_OK ? key : 0;
}
