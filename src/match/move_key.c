/* Recognises a move from one sample of a match to the next, by what a seat can tell of it. */
#include "match/internal.h"

bool ct_hears_event(const Match *match, int seat, const EventType *type, const Word *fields) {
  return type->sight.audience == SEEN_BY_ALL ||
         (type->sight.audience == SEEN_BY_FIELD && (int)ct_seat(match, fields[type->sight.slot]) == seat);
}

bool ct_hears_move(const Match *match, int seat, const Move *move) {
  if (move->seat == (uint32_t)seat || move->kind != MOVE_ACTION) {
    return move->seat == (uint32_t)seat;
  }
  return ct_hears_event(match, seat, match->pack->actions.items[move->id]->attempt, move->arguments);
}

static uint64_t entity_key(Match *match, int seat, uint32_t entity, bool reveals);

static uint64_t zone_key(Match *match, int seat, uint32_t zone) {
  if (!zone || !ct_sees(match, seat, ct_zone(match, zone)->holder)) {
    return 0;
  }
  return ct_hash_next(entity_key(match, seat, ct_zone(match, zone)->holder, false), ct_zone(match, zone)->declaration);
}

static uint32_t kind_seen(Match *match, int seat, uint32_t entity) {
  return match->pack->lent ? ct_kind_seen(match, seat, entity)->id : ct_record(match, entity)->kind;
}

/* One in sight is the Nth in its zone of what the seat takes it for. */
static uint64_t entity_key(Match *match, int seat, uint32_t entity, bool reveals) {
  const Record *record = ct_record(match, entity);
  if (ct_is_game_or_player(match, entity)) {
    return ct_hash_next(record->kind, record->number);
  }
  uint32_t zone = ct_entity(match, entity)->zone;
  if (!ct_sees(match, seat, entity)) {
    return reveals ? ct_mix(record->kind) : ct_hash_next(zone_key(match, seat, zone), ~ct_back_of(match, entity));
  }
  uint32_t kind = kind_seen(match, seat, entity);
  uint64_t earlier = 0;
  for (uint32_t at = zone ? ct_entity(match, entity)->previous : 0; at; at = ct_entity(match, at)->previous) {
    earlier += kind_seen(match, seat, at) == kind && ct_sees(match, seat, at);
  }
  return ct_hash_next(zone_key(match, seat, zone), earlier << 32 | kind);
}

/* And so is a mechanic in sight, on its bearer. */
static uint64_t mechanic_key(Match *match, int seat, uint32_t mechanic) {
  const Record *record = ct_record(match, mechanic);
  uint64_t earlier = 0;
  if (!ct_sees_rule(match, seat, mechanic)) {
    return 1;
  }
  EACH_MECHANIC(other, match, record->bearer) {
    if (other == mechanic) {
      break;
    }
    earlier += ct_record(match, other)->kind == record->kind && !ct_record(match, other)->gone &&
               ct_sees_rule(match, seat, other);
  }
  return ct_hash_next(entity_key(match, seat, record->bearer, false), earlier << 32 | record->kind);
}

uint64_t ct_value_key(Match *match, int seat, Type type, Word value, bool reveals) {
  if (!value || type.list || type.base == TYPE_TEXT) {
    return 0;
  }
  if (!ct_base_has(type, IS_LIVE)) {
    return (uint64_t)value;
  }
  CT_ASSERT(type.base == TYPE_ENTITY || type.base == TYPE_ZONE || type.base == TYPE_MECHANIC);
  return type.base == TYPE_ENTITY ? entity_key(match, seat, (uint32_t)value, reveals)
         : type.base == TYPE_ZONE ? zone_key(match, seat, (uint32_t)value)
                                  : mechanic_key(match, seat, (uint32_t)value);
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
    key = ct_hash_next(key, ct_value_key(match, seat, ct_move_field(match, move, i).type, value, reveals));
  }
  return ct_end_reading(match, &bookmark) == CANTRIP_OK ? key : 0;
}
