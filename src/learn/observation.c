/* Writes what a seat sees of a match into an array of floats. */
#include "learn/encoding.h"

typedef struct {
  const Encoding *encoding;
  Namer namer;
  float *features;
} Observing;

/* Grows by a quarter each time that 1 + |value| doubles, and evenly in between. So 1 gives 0.25, and 15 gives 1. */
static float magnitude_of(Word value) {
  float size = 1.0F + (value < 0 ? -(float)value : (float)value);
  uint32_t bits = 0;
  memcpy(&bits, &size, sizeof bits);
  /* Read as an integer, a float is its exponent and then its fraction. This constant is the float 1. */
  float magnitude = (float)(bits - 0x3F800000U) / (float)(1 << 25);
  return value < 0 ? -magnitude : magnitude;
}

/* On a map, a point is a share of its width and height. */
static void observe_point(const Observing *observing, Word value, bool is_position, float *out) {
  const Terrain *terrain = &observing->encoding->pack->terrain;
  Point point = ct_point(value);
  if (!terrain->cells) {
    out[0] += magnitude_of(point.x);
    out[1] += magnitude_of(point.y);
    return;
  }
  Point corner = {(Word)terrain->columns * terrain->cell, (Word)terrain->rows * terrain->cell};
  point = is_position && observing->namer.viewer == observing->encoding->turned_seat ? ct_minus(corner, point) : point;
  out[0] += (float)point.x / (float)corner.x;
  out[1] += (float)point.y / (float)corner.y;
}

static uint32_t observed_code(const Observing *observing, const Domain *domain, Word value) {
  return ct_code_of(observing->encoding, &observing->namer, domain, value);
}

static void observe_set(const Observing *observing, Type type, Word set, float *out) {
  Bits bits;
  ct_glimpse_set(observing->namer.match, type, set, &bits);
  EACH_IN_SET(member, &bits) {
    out[member]++;
  }
}

static void observe_list(const Observing *observing, const FieldFeatures *features, Word list, float *out) {
  Word count = 0;
  Word item = 0;
  for (uint32_t at = 0; ct_next_stored(observing->namer.match, features->field->type, list, &at, &item); count++) {
    if (features->domain.type.base != TYPE_NOTHING) {
      out[1 + observed_code(observing, &features->domain, item)]++;
    }
  }
  *out += magnitude_of(count);
}

static void observe_fields(const Observing *observing, const FieldsFeatures *fields, uint32_t record) {
  for (uint32_t i = 0; i < fields->count; i++) {
    const FieldFeatures *features = &fields->items[i];
    float *out = observing->features + features->start;
    Word value = 0;
    if (!ct_glimpse_field(&observing->namer, record, features->field, &value)) {
      continue;
    }
    switch (features->form) {
    case AS_NUMBER:
      *out += features->scale > 0 ? (float)value * features->scale : magnitude_of(value);
      break;
    case AS_FLAG:
      *out += (float)(value != 0);
      break;
    case AS_POINT:
      observe_point(observing, value, features->is_position, out);
      break;
    case AS_CODE:
      out[observed_code(observing, &features->domain, value)]++;
      break;
    case AS_SET:
      observe_set(observing, features->field->type, value, out);
      break;
    case AS_LIST:
      observe_list(observing, features, value, out);
      break;
    }
  }
}

static const MechanicFeatures *features_of_mechanic(const StateFeatures *state, uint32_t kind) {
  uint32_t low = 0;
  for (uint32_t high = state->mechanics.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (state->mechanics.items[middle].kind->id < kind) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < state->mechanics.count && state->mechanics.items[low].kind->id == kind ? &state->mechanics.items[low]
                                                                                      : NULL;
}

static Word count_held(const Observing *observing, uint32_t entity) {
  const Kind *kind = ct_kind_at(observing->namer.match, entity);
  Glimpse items[GLIMPSE_BATCH];
  Word count = 0;
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    for (uint32_t next = ct_zone_at(observing->namer.match, entity + kind->zones.items[i]->offset)->first; next;) {
      count += ct_glimpse_zone(&observing->namer, &next, items, GLIMPSE_BATCH);
    }
  }
  return count;
}

static void observe_state(const Observing *observing, const StateFeatures *state, uint32_t entity) {
  observe_fields(observing, &state->fields, entity);
  uint32_t cursor = 0;
  uint32_t mechanic = 0;
  while (state->mechanics.count &&
         (mechanic = ct_glimpse_mechanic(&observing->namer, entity, &cursor, mechanic)) != 0) {
    const MechanicFeatures *features =
        features_of_mechanic(state, ct_record_at(observing->namer.match, mechanic)->kind);
    if (features) {
      observing->features[features->start]++;
      observe_fields(observing, &features->fields, mechanic);
    }
  }
  if (state->held != NO_NUMBER) {
    observing->features[state->held] = magnitude_of(count_held(observing, entity));
  }
}

/* The rows go to the entities that are in sight. Returns how many are now taken. */
static uint32_t observe_rows(const Observing *observing, const ZoneFeatures *zone, const Glimpse *items, uint32_t count,
                             uint32_t taken) {
  for (uint32_t i = 0; i < count && taken < zone->rows.count; i++) {
    if (items[i].showing == SHOWS_ALL) {
      const RowFeatures *row = &zone->rows.items[taken++];
      const Word *heap = ct_heap_of(observing->namer.match);
      observing->features[row->faces + ct_code_of_glimpse(observing->encoding, &zone->domain, heap, items[i])] = 1;
      observe_state(observing, &row->state, items[i].entity);
    }
  }
  return taken;
}

/* Like backs often come in a run, and adding to one float again and again is slow. */
static void count_codes(const Encoding *encoding, Domain domain, const Word *heap, const Glimpse *items, uint32_t count,
                        float *counts) {
  uint32_t last = 0;
  int run = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t code = ct_code_of_glimpse(encoding, &domain, heap, items[i]);
    if (code != last) {
      counts[last] += (float)run;
      last = code;
      run = 0;
    }
    run++;
  }
  counts[last] += (float)run;
}

/* Faces are counted plainly, since a zone has few of each. It may have many backs of one sort. */
static void observe_zone(const Observing *observing, const ZoneFeatures *zone, uint32_t first) {
  const Encoding *encoding = observing->encoding;
  const Domain domain = zone->domain;
  float *counts = observing->features + zone->start + 1;
  Glimpse items[GLIMPSE_BATCH];
  uint32_t total = 0;
  uint32_t rows = 0;
  for (uint32_t next = first; next;) {
    uint32_t count = ct_glimpse_zone(&observing->namer, &next, items, GLIMPSE_BATCH);
    const Word *heap = ct_heap_of(observing->namer.match);
    count_codes(encoding, domain, heap, items, count, counts);
    if (zone->top != NO_NUMBER && count && !total) {
      observing->features[zone->top + ct_code_of_glimpse(encoding, &domain, heap, items[0])] = 1;
    }
    rows = observe_rows(observing, zone, items, count, rows);
    total += count;
  }
  for (uint32_t code = domain.faces; code < domain.faces + domain.backs; code++) {
    counts[code] = magnitude_of((Word)counts[code]);
  }
  counts[-1] = magnitude_of(total);
}

static void observe_holder(const Observing *observing, const HolderFeatures *holder, uint32_t entity) {
  observe_state(observing, &holder->state, entity);
  for (uint32_t i = 0; i < holder->zones.count; i++) {
    const ZoneFeatures *zone = &holder->zones.items[i];
    uint32_t first = ct_zone_at(observing->namer.match, entity + zone->zone->offset)->first;
    if (first) {
      observe_zone(observing, zone, first);
    }
  }
}

/* ---- Choices and picks ---- */

/* The figure is the first int that the prompt has. */
static void observe_prompt(const Observing *observing, Word prompt) {
  const Encoding *encoding = observing->encoding;
  const Match *match = observing->namer.match;
  Word number = ct_items_of(match, prompt)[0];
  const NamedValues *arguments = &encoding->pack->messages.items[number].arguments;
  if (encoding->prompts[number] == NO_NUMBER) {
    return;
  }
  observing->features[encoding->prompts[number]] = 1;
  for (uint32_t i = arguments->count; i > 0; i--) {
    Type type = arguments->items[i - 1].type;
    Word value = ct_items_of(match, prompt)[i];
    if (ct_type_is(type, TYPE_INT)) {
      observing->features[encoding->choice + CHOICE_FIGURE] = magnitude_of(value);
    } else if (ct_type_is(type, TYPE_ENTITY) || ct_type_is(type, TYPE_DEFINITION)) {
      Domain domain = encoding->any_entity;
      domain.type.base = type.base;
      observing->features[encoding->subjects + observed_code(observing, &domain, value)] = 1;
    }
  }
}

static void observe_choice(Observing *observing, const Choice *choice) {
  const Encoding *encoding = observing->encoding;
  const MoveForm *form = ct_form_of_answers(encoding, ct_option_type(choice));
  float *out = observing->features + encoding->choice;
  Pair limits = ct_glimpse_limits(choice);
  out[CHOICE_LEAST] = magnitude_of(limits.key);
  out[CHOICE_MOST] = magnitude_of(limits.value);
  out[CHOICE_PICKS] = magnitude_of(ct_list_count(choice->picks));
  if (choice->prompt) {
    observe_prompt(observing, choice->prompt);
  }
  out = observing->features + encoding->answered + (form->start - encoding->first_answer);
  observing->namer.reveals = choice->reveals;
  for (uint32_t i = 0; i < ct_list_count(choice->picks); i++) {
    out[observed_code(observing, &form->arguments->domain, ct_items_of(observing->namer.match, choice->picks)[i])]++;
  }
  observing->namer.reveals = false;
}

/* Its place among the entities of its zone that are in sight, from 1. */
static Word row_in_zone(const Observing *observing, uint32_t entity, uint32_t zone) {
  Word row = 0;
  Glimpse item = {0};
  for (uint32_t next = ct_zone_at(observing->namer.match, zone)->first; next && item.entity != entity;) {
    row += ct_glimpse_zone(&observing->namer, &next, &item, 1) && item.showing == SHOWS_ALL;
  }
  return row;
}

/* A move says where a hidden entity is, unless it shows the face instead. */
static void observe_twin(const Observing *observing, const TwinFeatures *features, TwinValue twin, bool reveals) {
  float *out = observing->features + features->start;
  out[TWIN_EXISTS] = 1;
  out[TWIN_NAMED] = twin.is_named;
  if (ct_type_is(twin.type, TYPE_INT)) {
    out[TWIN_VALUE] = magnitude_of(twin.value);
  } else if (ct_type_is(twin.type, TYPE_POINT)) {
    observe_point(observing, twin.value, true, out + TWIN_X);
  } else if (ct_type_is(twin.type, TYPE_ENTITY) && twin.value) {
    uint32_t entity = (uint32_t)twin.value;
    uint32_t zone = ct_entity_at(observing->namer.match, entity)->zone;
    bool is_seen = ct_sees(observing->namer.match, observing->namer.viewer, entity);
    if (is_seen || !reveals) {
      out[TWIN_ZONE + observed_code(observing, &observing->encoding->any_zone, zone)] = 1;
    }
    if (is_seen && zone) {
      out[TWIN_ROW] = magnitude_of(row_in_zone(observing, entity, zone));
      observe_state(observing, &features->state, entity);
    }
  }
}

static void observe_picking(const Observing *observing, const Picking *picking) {
  const Encoding *encoding = observing->encoding;
  for (uint32_t i = 0; i < picking->picked_count; i++) {
    observing->features[encoding->picked + picking->picked[i]] = 1;
  }
  if (picking->picked_twin.type.base != TYPE_ERROR) {
    observe_twin(observing, encoding->twins, picking->picked_twin, picking->reveals);
  }
  for (uint32_t i = 0; i < picking->twins.count; i++) {
    observe_twin(observing, &encoding->twins[1 + i], picking->twins.items[i], picking->reveals);
  }
}

cantrip_status ct_write_observation(const Encoding *encoding, const Picking *picking, Match *match, int seat,
                                    float *features) {
  Bookmark bookmark;
  Observing observing = {encoding, {.match = match, .viewer = seat}, features};
  bool is_asking = cantrip_match_phase(match) == CANTRIP_ASKING;
  uint32_t winners = ct_winners(match);
  memset(features, 0, encoding->features.count * sizeof *features);
  ct_begin_reading(match, &bookmark);
  features[encoding->seat + (uint32_t)seat - 1] = 1;
  if (encoding->clock != NO_NUMBER) {
    features[encoding->clock] = magnitude_of(cantrip_match_clock(match) / encoding->pack->tick_rate);
  }
  observe_holder(&observing, encoding->holders, encoding->pack->game);
  for (uint32_t other = 1; other <= encoding->players; other++) {
    uint32_t relative = ct_relative_seat(encoding, &observing.namer, other);
    observe_holder(&observing, &encoding->holders[1 + relative], ct_player_at(match, other));
    features[encoding->winners + relative] = (float)(winners >> other & 1);
    const Choice *choice = is_asking ? ct_open_choice(match, other) : NULL;
    if (choice) {
      features[encoding->asked + relative] = 1;
    }
    if (choice && !relative) {
      observe_choice(&observing, choice);
    }
  }
  if (picking->seat == seat) {
    observe_picking(&observing, picking);
  }
  return ct_end_reading(match, &bookmark);
}
