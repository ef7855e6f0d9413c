/* Checks that a passage's events, applied to the zones and fields that it starts with, give those that it ends with. */
#include "explore/referee.h"

/* The model is a match in which no rule ever runs. */
static void take_out(Match *model, uint32_t offset) {
  Entity *entity = ct_entity(model, offset);
  if (entity->zone) {
    Zone *zone = ct_zone(model, entity->zone);
    *(entity->previous ? &ct_entity(model, entity->previous)->next : &zone->first) = entity->next;
    *(entity->next ? &ct_entity(model, entity->next)->previous : &zone->last) = entity->previous;
    zone->count--;
  }
  entity->zone = 0;
}

static void put_in(Match *model, uint32_t offset, uint32_t zone_offset, Word place) {
  Entity *entity = ct_entity(model, offset);
  Zone *zone = ct_zone(model, zone_offset);
  entity->zone = zone_offset;
  bool is_last = place >= zone->count++;
  entity->previous = is_last ? zone->last : 0;
  for (entity->next = is_last ? 0 : zone->first; entity->next && place > 0; place--) {
    entity->previous = entity->next;
    entity->next = ct_entity(model, entity->next)->next;
  }
  *(entity->previous ? &ct_entity(model, entity->previous)->next : &zone->first) = offset;
  *(entity->next ? &ct_entity(model, entity->next)->previous : &zone->last) = offset;
}

/* A new entity is as its definition has it. An `attached` event carries the mechanic's arguments. */
static bool add_record(Match *model, const Match *match, uint32_t offset, bool is_entity) {
  const Kind *kind = ct_kind_of(match, offset);
  Words *heap = &model->areas[AREA_HEAP];
  if (offset >= heap->count) {
    if (!RESERVE(&model->allocator, *heap, offset + kind->size - heap->count)) {
      return false;
    }
    memset(heap->items + heap->count, 0, (offset - heap->count) * sizeof(Word));
    heap->count = offset + kind->size;
  }
  memcpy(heap->items + offset, is_entity ? kind->image : ct_heap(match) + offset, kind->size * sizeof(Word));
  ct_record(model, offset)->id = ct_record(match, offset)->id;
  return true;
}

static void reorder(Match *model, const Match *match, uint32_t zone) {
  EACH_IN_ZONE(entity, match, zone) {
    if (ct_entity(model, entity)->zone == zone) {
      take_out(model, entity);
      put_in(model, entity, zone, INT32_MAX);
    }
  }
}

static void apply(Match *match, const EventType *type, const Word *fields) {
  Match *model = match->taps.user;
  uint32_t entity = type->id < BUILT_IN_EVENTS && type->fields.count ? (uint32_t)fields[0] : 0;
  if ((type->id == EVENT_CREATED || type->id == EVENT_ATTACHED) &&
      !add_record(model, match, (uint32_t)fields[type->id == EVENT_ATTACHED], type->id == EVENT_CREATED)) {
    ct_run_out_of_memory(match);
  } else if (type->id == EVENT_CREATED && fields[1]) {
    put_in(model, entity, (uint32_t)fields[1], fields[2]);
    ct_heap(model)[entity + model->pack->owner] =
        ct_heap(model)[ct_zone(match, fields[1])->holder + model->pack->owner];
  } else if (type->id == EVENT_MOVED) {
    take_out(model, entity);
    put_in(model, entity, (uint32_t)fields[2], fields[3]);
  } else if (type->id == EVENT_DESTROYED) {
    take_out(model, entity);
    ct_record(model, entity)->gone = true;
  } else if (type->id == EVENT_DETACHED) {
    ct_record(model, fields[1])->gone = true;
  } else if (type->id == EVENT_SHUFFLED) {
    reorder(model, match, entity);
  } else if (type->id == EVENT_CHANGED) {
    const Field *field = model->pack->fields.items[fields[CHANGED_FIELD]];
    ct_heap(model)[(fields[CHANGED_MECHANIC] ? fields[CHANGED_MECHANIC] : entity) + field->offset] =
        field->type.base == TYPE_ENTITY ? ct_heap(match)[fields[CHANGED_NEW]] : fields[CHANGED_NEW];
  }
}

static cantrip_status blame(Referee *referee, uint32_t record, const char *member) {
  Buffer *out = ct_open_verdict(referee, PROPERTY_REBUILD, NULL, 0);
  ct_write(out, "the events do not account for ");
  ct_write_member(out, referee->match, record, member);
  return ct_pass_verdict(referee);
}

/* Timers count down without events. */
static cantrip_status compare_fields(Referee *referee, uint32_t record) {
  const Match *match = referee->match;
  const Match *model = referee->other;
  const Kind *kind = ct_kind_of(match, record);
  if (record >= model->areas[AREA_HEAP].count || ct_record(model, record)->gone != ct_record(match, record)->gone) {
    return blame(referee, record, "");
  }
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    bool is_silent = field->is_const || field->is_timer || (i > 0 && kind->fields.items[i - 1]->has_rate);
    Word value = is_silent ? 0 : ct_heap(model)[record + field->offset];
    if (!is_silent &&
        (field->type.base == TYPE_ENTITY ? ct_follow(match, value) : value) != ct_base_value(match, record, field)) {
      return blame(referee, record, field->name);
    }
  }
  return CANTRIP_OK;
}

static cantrip_status compare_entity(Referee *referee, uint32_t entity) {
  const Match *match = referee->match;
  const Match *model = referee->other;
  const Kind *kind = ct_kind_of(match, entity);
  cantrip_status status = compare_fields(referee, entity);
  EACH_MECHANIC(mechanic, match, entity) {
    status = status ? status : compare_fields(referee, mechanic);
  }
  for (uint32_t i = 0; i < kind->zones.count && status == CANTRIP_OK; i++) {
    uint32_t zone = entity + kind->zones.items[i]->offset;
    uint32_t modelled = ct_zone(model, zone)->first;
    uint32_t real = ct_zone(match, zone)->first;
    while (real && real == modelled) {
      real = ct_entity(match, real)->next;
      modelled = ct_entity(model, modelled)->next;
    }
    status = real == modelled ? CANTRIP_OK : blame(referee, entity, kind->zones.items[i]->name);
  }
  return status;
}

cantrip_status ct_check_rebuild(Referee *referee) {
  Match *copy = referee->copy;
  const Match *match = referee->match;
  if (!referee->passage.commands.count) {
    return CANTRIP_OK;
  }
  if (!ct_passage_rewind(&referee->passage, copy) || !ct_passage_rewind(&referee->passage, referee->other)) {
    return CANTRIP_NO_MEMORY;
  }
  copy->taps = (Taps){.event = apply, .user = referee->other};
  ct_update_watching(copy);
  cantrip_status status = ct_play_again(&referee->passage, copy);
  copy->taps = (Taps){0};
  ct_update_watching(copy);
  EACH_RECORD(record, match) {
    if (status == CANTRIP_OK && ct_is_present(match, record) && ct_record(match, record)->bearer == record) {
      status = compare_entity(referee, record);
    }
  }
  return status == CANTRIP_REFUSED ? CANTRIP_OK : status;
}
