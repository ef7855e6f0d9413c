/* Tests that a state which has been read hangs together: that each offset leads to the right sort of thing, that each
 * linked list ends, and that each field holds a value of its type.
 *
 * What paused rules hold has no types, so only its shape can be tested: their registers and lists, the fields of the
 * events in the queue, the notes, and the arguments of the trail's moves. */
#include "match/image/image.h"
#include "pack/bytecode.h"

/* What starts at a word of the heap. A link's role is ROLE_LINK plus its channel. A free record is *listed* once it
 * has been met in its kind's list. */
typedef enum { ROLE_NONE, ROLE_ENTITY, ROLE_PART, ROLE_ATTACHED, ROLE_ZONE, ROLE_FREE, ROLE_LISTED, ROLE_LINK } Role;

typedef struct {
  const Match *match;
  const Pack *pack;
  uint32_t *roles;
  uint32_t links; /* Those that are in a channel. */
} Survey;

static uint32_t role_at(const Survey *survey, Word offset) {
  return (uint64_t)offset < survey->match->areas[AREA_HEAP].count ? survey->roles[offset] : ROLE_NONE;
}

static bool is_record(const Survey *survey, Word offset) {
  return role_at(survey, offset) >= ROLE_ENTITY && role_at(survey, offset) <= ROLE_ATTACHED;
}

static bool is_list(const Survey *survey, Word list) {
  uint32_t size = (uint32_t)list & LIST_IN_POOL ? survey->pack->pool.count : survey->match->areas[AREA_LISTS].count;
  return !list || (ct_list_count(list) && (uint64_t)ct_list_start(list) + ct_list_count(list) <= size &&
                   !((uint32_t)list & LIST_HAS_ROOM && !ct_list_start(list)));
}

/* ---- The core ---- */

static bool check_core(Survey *survey) {
  const Match *match = survey->match;
  const Core *core = &match->core;
  if (core->players < survey->pack->fewest_players || core->players > survey->pack->most_players ||
      core->phase < CANTRIP_PLAYING || core->phase > CANTRIP_HALTED || (uint32_t)core->ending > CANTRIP_BY_HALT ||
      (core->winners | core->forced | core->resigned) & ~(ct_all_viewers(match) - 1) || core->ages > INT32_MAX ||
      (uint64_t)core->events > MAX_SAVED_COUNT || (uint64_t)core->clock > MAX_SAVED_COUNT ||
      core->kept_lists > match->areas[AREA_LISTS].count) {
    return false;
  }
  for (Area area = AREA_STACK; !ct_holds_paused_rule(match) && area < AREA_COUNT; area++) {
    if (match->areas[area].count != (area == AREA_LISTS ? core->kept_lists : 0)) {
      return false;
    }
  }
  return ct_holds_paused_rule(match) ||
         (core->context.event == NO_EVENT && core->context.hook == NO_HOOK && !core->context.record &&
          !core->context.mark && !core->context.lists && !core->next_later && !core->togethers);
}

/* ---- Records ---- */

/* An entity that has become another definition has that one's row, which follows its number. */
static bool has_sound_row(const Pack *pack, const Kind *kind, uint32_t row) {
  if (row == kind->row) {
    return true;
  }
  uint64_t id = pack->lent && row && row <= pack->pool.count ? (uint64_t)pack->pool.items[row - 1] : UINT64_MAX;
  const Kind *other = id < pack->kinds.count ? pack->kinds.items[id] : NULL;
  return other && other->row == row && other->form && ct_kind_may_be(kind, other);
}

static bool has_sound_header(const Survey *survey, uint32_t offset, const Kind *kind) {
  const Record *record = ct_record(survey->match, offset);
  return (uint32_t)record->id == offset && record->id >> 32 > 0 && record->id >> 32 <= survey->match->core.ages &&
         record->kind == kind->id && record->gone <= NEVER_BORNE && has_sound_row(survey->pack, kind, record->row);
}

static bool survey_entity(Survey *survey, uint32_t offset, const Kind *kind) {
  const Match *match = survey->match;
  const Entity *entity = ct_entity(match, offset);
  bool is_sound = entity->record.bearer == offset && entity->place <= MAX_ZONE_NAMES &&
                  !(entity->seen & ~ct_all_viewers(match)) && entity->note <= match->areas[AREA_NOTES].count &&
                  !(ct_is_lasting(kind) && (entity->zone || entity->record.gone));
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const ZoneDeclaration *declared = kind->zones.items[i];
    const Zone *zone = ct_zone(match, offset + declared->offset);
    is_sound &= zone->holder == offset && zone->declaration == declared->id && zone->place == declared->place;
    survey->roles[offset + declared->offset] = ROLE_ZONE;
  }
  for (uint32_t i = 0; i < kind->parts.count; i++) {
    uint32_t at = offset + kind->parts.items[i]->offset;
    const Record *part = ct_record(match, at);
    is_sound &= has_sound_header(survey, at, kind->parts.items[i]->mechanic) && part->bearer == offset &&
                !part->number && !part->chain;
    survey->roles[at] = ROLE_PART;
  }
  return is_sound;
}

static bool survey_record(Survey *survey, uint32_t offset, const Kind *kind) {
  const Record *record = ct_record(survey->match, offset);
  survey->roles[offset] = !record->id ? ROLE_FREE : kind->sort == SORT_MECHANIC ? ROLE_ATTACHED : ROLE_ENTITY;
  if (!record->id) {
    return !ct_is_lasting(kind);
  }
  bool is_sound = has_sound_header(survey, offset, kind) && record->number;
  for (uint32_t i = 0; i < kind->subscriptions.count; i++) {
    const Subscription *subscription = &kind->subscriptions.items[i];
    const Link *link = ct_link(survey->match, offset + subscription->link);
    is_sound &= link->hook == subscription->hook && link->distance == subscription->link;
    survey->roles[offset + subscription->link] = ROLE_LINK + subscription->channel;
    survey->links += link->previous != 0;
  }
  return is_sound && (kind->sort == SORT_MECHANIC || survey_entity(survey, offset, kind));
}

/* The game and the players come first. This gives out the roles, on which the later tests rely. */
static bool check_records(Survey *survey) {
  const Match *match = survey->match;
  uint32_t size = match->areas[AREA_HEAP].count;
  uint32_t seen = 0;
  for (uint32_t at = survey->pack->game; at < size; at += ct_kind_of(match, at)->size, seen++) {
    const Record *record = size - at >= WORDS_OF(Record) ? ct_record(match, at) : NULL;
    const Kind *kind = record && record->kind < survey->pack->kinds.count ? ct_kind_of(match, at) : NULL;
    if (!kind || !ct_is_concrete(kind) || kind->size > size - at || (kind->id == KIND_GAME) != (seen == 0) ||
        (kind->id == KIND_PLAYER) != (seen > 0 && seen <= match->core.players) ||
        (kind->id == KIND_PLAYER && record->number != seen) || !survey_record(survey, at, kind)) {
      return false;
    }
  }
  return seen > match->core.players && !ct_heap(match)[0];
}

static bool check_free_records(Survey *survey) {
  const Match *match = survey->match;
  for (uint32_t kind = 0; kind < survey->pack->kinds.count; kind++) {
    for (uint32_t at = ct_kind_counters(match, kind)->free; at; at = ct_record(match, at)->chain) {
      if (role_at(survey, at) != ROLE_FREE || ct_record(match, at)->kind != kind) {
        return false;
      }
      survey->roles[at] = ROLE_LISTED;
    }
  }
  return true;
}

/* A mechanic that has been detached, or was never borne, is in no chain. */
static bool check_mechanics(Survey *survey) {
  const Match *match = survey->match;
  uint32_t unchained = 0;
  EACH_RECORD(offset, match) {
    const Record *record = ct_record(match, offset);
    if (survey->roles[offset] == ROLE_ATTACHED) {
      unchained += !record->gone;
      if (role_at(survey, record->bearer) != ROLE_ENTITY) {
        return false;
      }
    }
    uint32_t count = 0;
    for (uint32_t at = survey->roles[offset] == ROLE_ENTITY ? record->chain : 0; at; at = ct_record(match, at)->chain) {
      if (role_at(survey, at) != ROLE_ATTACHED || ct_record(match, at)->bearer != offset || ++count > MAX_ATTACHED) {
        return false;
      }
      unchained -= !ct_record(match, at)->gone;
    }
  }
  return !unchained;
}

/* ---- Zones and channels. A list cannot loop, if each item names the one before it. ---- */

static bool is_zone_linked(const Survey *survey, uint32_t offset) {
  const Match *match = survey->match;
  const Zone *zone = ct_zone(match, offset);
  uint32_t previous = 0;
  uint32_t count = 0;
  EACH_IN_ZONE(at, match, offset) {
    if (role_at(survey, at) != ROLE_ENTITY || ct_entity(match, at)->previous != previous ||
        ct_entity(match, at)->zone != offset || ct_entity(match, at)->place != zone->place ||
        !ct_kind_may_be(ct_kind_of(match, at), ct_declaration_of(match, offset)->holds)) {
      return false;
    }
    previous = at;
    count++;
  }
  return count == zone->count && previous == zone->last;
}

/* This only has to find a cycle, so it leaves the exact limit on depth to the runtime. */
static bool has_outermost_holder(const Survey *survey, uint32_t entity) {
  for (uint32_t zone = 0, depth = 0; (zone = ct_entity(survey->match, entity)->zone) != 0; depth++) {
    if (role_at(survey, zone) != ROLE_ZONE || depth > 2 * MAX_ZONE_DEPTH) {
      return false;
    }
    entity = ct_zone(survey->match, zone)->holder;
  }
  return true;
}

static bool check_zones(Survey *survey) {
  const Match *match = survey->match;
  uint32_t unlisted = 0;
  EACH_RECORD(offset, match) {
    if (survey->roles[offset] != ROLE_ENTITY) {
      continue;
    }
    const Kind *kind = ct_kind_of(match, offset);
    unlisted += ct_entity(match, offset)->zone != 0;
    for (uint32_t i = 0; i < kind->zones.count; i++) {
      unlisted -= ct_zone(match, offset + kind->zones.items[i]->offset)->count;
      if (!is_zone_linked(survey, offset + kind->zones.items[i]->offset)) {
        return false;
      }
    }
    if (!has_outermost_holder(survey, offset)) {
      return false;
    }
  }
  return !unlisted;
}

static bool check_channels(Survey *survey) {
  const Match *match = survey->match;
  for (uint32_t channel = 1 + survey->pack->kinds.count; channel < survey->pack->game; channel += CHANNEL_WORDS) {
    uint32_t previous = channel;
    for (uint32_t at = ct_link(match, channel)->next; at; previous = at, at = ct_link(match, at)->next) {
      if (role_at(survey, at) != ROLE_LINK + channel || ct_link(match, at)->previous != previous) {
        return false;
      }
      survey->links--;
    }
    if (previous != (ct_link(match, channel)->previous ? ct_link(match, channel)->previous : channel)) {
      return false;
    }
  }
  return !survey->links;
}

/* ---- Values ---- */

static bool is_of_type(const Survey *survey, Type type, Word value, bool is_stored);

static bool are_of_type(const Survey *survey, Type type, const Word *values, uint32_t count, bool are_stored) {
  for (uint32_t i = 0; i < count; i++) {
    if (!is_of_type(survey, type, values[i], are_stored)) {
      return false;
    }
  }
  return true;
}

static bool is_set_of(const Survey *survey, Type type, Word set) {
  Bits bits;
  if (set && ct_is_wide(survey->pack, type)) {
    const SetEntry *entry = ct_look_for_set(survey->pack, &survey->match->sets, set);
    if (!entry || entry->count > COUNT_OF(bits.words)) {
      return false;
    }
  }
  ct_unpack_set(survey->pack, &survey->match->sets, type, set, &bits);
  return ct_next_member(&bits, (int)survey->pack->enums.items[type.id]->members.count) < 0;
}

static bool is_stored_list_of(const Survey *survey, Type item, Word list) {
  const SetEntry *entry = ct_look_for_set(survey->pack, &survey->match->sets, list);
  return !list || (entry && are_of_type(survey, item, (const Word *)entry->words, entry->count, true));
}

/* A field holds an id, which may be that of an entity that has been freed. */
static bool is_entity_of(const Survey *survey, const Kind *kind, Word value, bool is_stored) {
  Word offset = is_stored ? (uint32_t)value : value;
  uint32_t role = role_at(survey, offset);
  if (role != ROLE_ENTITY) {
    return !value || (is_stored && role == ROLE_LISTED);
  }
  return ct_kind_may_be(ct_kind_of(survey->match, offset), kind);
}

static bool is_of_type(const Survey *survey, Type type, Word value, bool is_stored) {
  const Pack *pack = survey->pack;
  if (type.list) {
    return is_list(survey, value) &&
           are_of_type(survey, ct_item_of(type), ct_items(survey->match, value), ct_list_count(value), false);
  }
  switch ((TypeBase)type.base) {
  case TYPE_BOOL:
    return value == 0 || value == 1;
  case TYPE_POINT:
    return value == NO_POINT || ct_point_fits(ct_point(value));
  case TYPE_TEXT:
    return is_list(survey, value) && (!value || (uint64_t)*ct_items(survey->match, value) < pack->messages.count);
  case TYPE_ENUM:
    return (uint64_t)value < pack->enums.items[type.id]->members.count;
  case TYPE_SET:
    return is_set_of(survey, type, value);
  case TYPE_ENTITY:
    return is_entity_of(survey, pack->kinds.items[type.id], value, is_stored);
  case TYPE_DEFINITION:
    return !value || ((uint64_t)value < pack->kinds.count && pack->kinds.items[value]->sort == SORT_DEFINITION &&
                      ct_kind_is(pack->kinds.items[value], pack->kinds.items[type.id]));
  case TYPE_MECHANIC:
    return !value || role_at(survey, value) == ROLE_PART || role_at(survey, value) == ROLE_ATTACHED;
  case TYPE_ZONE:
    return !value || role_at(survey, value) == ROLE_ZONE;
  case TYPE_FIELD:
    return (uint64_t)value < pack->fields.count;
  case TYPE_STORED_LIST:
    return is_stored_list_of(survey, ct_stored_item(type), value);
  case TYPE_RULE:
    return (uint64_t)value < pack->hooks.count;
  case TYPE_ERROR:
  case TYPE_NOTHING:
  case TYPE_NONE:
  case TYPE_INT:
    break;
  }
  return true;
}

static bool has_sound_fields(const Survey *survey, uint32_t record) {
  const Kind *kind = ct_kind_of(survey->match, record);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !is_of_type(survey, field->type, ct_heap(survey->match)[record + field->offset], true)) {
      return false;
    }
  }
  return true;
}

/* The engine reads an owner without looking whether it is still there, since a player always is. */
static bool check_fields(Survey *survey) {
  const Match *match = survey->match;
  EACH_RECORD(offset, match) {
    const Kind *kind = ct_kind_of(match, offset);
    bool is_sound = !is_record(survey, offset) || has_sound_fields(survey, offset);
    for (uint32_t i = 0; survey->roles[offset] == ROLE_ENTITY && i < kind->parts.count; i++) {
      is_sound &= has_sound_fields(survey, offset + kind->parts.items[i]->offset);
    }
    uint32_t owner = survey->roles[offset] == ROLE_ENTITY ? ct_owner(match, offset) : 0;
    if (!is_sound || (owner && role_at(survey, owner) != ROLE_ENTITY)) {
      return false;
    }
  }
  return true;
}

/* ---- What a paused rule holds ---- */

static bool is_sound_choice(const Survey *survey, const Choice *choice) {
  const unsigned char *flags = (const unsigned char *)choice + offsetof(Choice, is_open);
  if ((uint64_t)choice->type >> 40 || (choice->type & 0xFF) >= ROWS_IN(VALUE_TYPES) || (flags[0] | flags[1]) > 1) {
    return false;
  }
  Type type = ct_option_type(choice);
  uint32_t ids = ct_base_has(type, IS_OF_ENUM) ? survey->pack->enums.count : survey->pack->kinds.count;
  return ct_base_has(type, CAN_BE_PICKED) && type.id < ids && choice->seat &&
         choice->seat <= survey->match->core.players && !((uint32_t)choice->options & LIST_IN_POOL) &&
         is_of_type(survey, ct_type(TYPE_TEXT, 0), choice->prompt, false) &&
         is_of_type(survey, ct_list_of(type), choice->options, false) &&
         is_of_type(survey, ct_list_of(type), choice->picks, false);
}

static bool check_choices(Survey *survey) {
  const Match *match = survey->match;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    if (!is_sound_choice(survey, ct_choice(match, i))) {
      return false;
    }
  }
  return match->areas[AREA_CHOICES].count % WORDS_OF(Choice) == 0 &&
         ct_is_waiting(match) == ct_holds_paused_rule(match);
}

/* Each frame names where its caller goes on, and how far below it that one's frame lies. */
static bool check_frames(Survey *survey) {
  const Core *core = &survey->match->core;
  const Words *stack = &survey->match->areas[AREA_STACK];
  const Instruction *code = survey->pack->code.items;
  uint32_t address = core->paused_at;
  if (!ct_holds_paused_rule(survey->match)) {
    return true;
  }
  if (address >= survey->pack->code.count || code[address].op != OP_WAIT) {
    return false;
  }
  for (uint32_t base = core->paused_base; address != CODE_DRAIN;) {
    Word link = base && base <= stack->count ? stack->items[base - 1] : 0;
    address = (uint32_t)((uint64_t)link >> 32);
    if (!(uint32_t)link || (uint32_t)link > base || !address || address >= survey->pack->code.count) {
      return false;
    }
    base -= (uint32_t)link;
  }
  return true;
}

static bool check_queue(Survey *survey) {
  const Match *match = survey->match;
  const Pack *pack = survey->pack;
  uint32_t size = match->areas[AREA_QUEUE].count;
  uint32_t listeners = match->areas[AREA_LISTENERS].count;
  for (uint32_t at = 0; at < size; at += ct_event(match, at)->size) {
    const Event *event = size - at >= WORDS_OF(Event) ? ct_event(match, at) : NULL;
    if (!event || event->type >= pack->events.count || event->topic >= pack->topics.count ||
        event->size != WORDS_OF(Event) + pack->events.items[event->type]->fields.count || event->size > size - at ||
        (event->parent != NO_EVENT && event->parent >= at) ||
        (event->hook != NO_HOOK && event->hook >= pack->hooks.count) ||
        (event->next < event->end && event->end > listeners)) {
      return false;
    }
  }
  for (uint32_t at = 0; at + WORDS_OF(Pair) <= listeners; at += WORDS_OF(Pair)) {
    if (ct_listener_hook_id(match, at) >= pack->hooks.count || !is_record(survey, ct_listener_record(match, at))) {
      return false;
    }
  }
  for (uint32_t i = 0; i < match->areas[AREA_DOOMED].count; i++) {
    if (!is_record(survey, match->areas[AREA_DOOMED].items[i])) {
      return false;
    }
  }
  for (uint32_t i = 0; i < match->areas[AREA_BATCH].count; i++) {
    if (!is_record(survey, match->areas[AREA_BATCH].items[i] >> 32)) {
      return false;
    }
  }
  return true;
}

static bool check_listening(Survey *survey) {
  return survey->match->core.phase != CANTRIP_PLAYING || ct_heap_is_sound(survey->match);
}

cantrip_status ct_check_image(const Match *match, const char **part) {
  static const struct {
    bool (*holds)(Survey *survey);
    const char *part;
  } checks[] = {{check_core, "counts"},         {check_records, "records"}, {check_free_records, "free records"},
                {check_mechanics, "mechanics"}, {check_zones, "zones"},     {check_channels, "listeners"},
                {check_listening, "listeners"}, {check_fields, "fields"},   {check_choices, "choices"},
                {check_frames, "paused rules"}, {check_queue, "events"}};
  Survey survey = {match, match->pack, ct_allocate(&match->allocator, match->areas[AREA_HEAP].count * sizeof(uint32_t)),
                   0};
  cantrip_status status = survey.roles ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  for (size_t i = 0; i < COUNT_OF(checks) && status == CANTRIP_OK; i++) {
    status = checks[i].holds(&survey) ? CANTRIP_OK : CANTRIP_INVALID;
    *part = checks[i].part;
  }
  ct_release(&match->allocator, survey.roles);
  return status;
}
