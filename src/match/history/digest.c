/* Sums up what a seat sees, so that the difference of two sums says what has changed.
 *
 * Each value adds a term of its own, and a number's term is in proportion to it. So whatever stays as it is drops out
 * of the difference, even if it follows from a secret. */
#include "match/history/history.h"
#include "match/views/shown.h"
#include "match/views/views.h"

/* The constant keeps a zero from adding nothing. */
static inline uint64_t term(uint64_t path, uint64_t label, Word number) {
  return (ct_hash_next(path, label) | 1) * ((uint64_t)number + 0x9E3779B97F4A7C15U);
}

/* ---- The whole view ---- */

/* A thing takes its terms with it when it moves. */
static uint64_t sum_value(const Value *value, uint64_t path) {
  uint64_t label = value->type + (value->text ? ct_hash_text(value->text, strlen(value->text)) : 0);
  uint64_t sum = value->type == CANTRIP_TYPE_INTEGER ? term(path, label, value->integer)
                                                     : term(path, ct_hash_next(label, (uint64_t)value->integer), 0);
  for (uint32_t i = 0; i < value->count; i++) {
    const Value *item = cantrip_value_at(value, (int)i);
    uint64_t place = ct_hash_next(path, item->key ? (uint64_t)item->key_number : i);
    if (value->type == CANTRIP_TYPE_ZONE && item->integer) {
      sum += term(place, (uint64_t)item->integer, 0);
      place = ct_mix((uint64_t)item->integer);
    }
    sum += sum_value(item, place);
    sum += item->base ? sum_value(item->base, ~place) - sum_value(item, ~place) : 0;
  }
  return sum;
}

cantrip_status ct_sum_view(cantrip_view *view, uint64_t *sum) {
  Bookmark bookmark;
  ct_begin_reading(view->match, &bookmark);
  ct_capture_spare(view, NULL);
  cantrip_status status = ct_end_reading(view->match, &bookmark);
  *sum = status == CANTRIP_OK ? sum_value(&view->spare.root->value, 0) : 0;
  return status;
}

/* ---- What can change with no event ---- */

bool ct_can_change_unheard(const Pack *pack) {
  bool can = false;
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    can |= pack->fields.items[i]->is_modified || pack->fields.items[i]->sight.test;
  }
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    can |= kind->sight.test || kind->lends;
    for (uint32_t at = 0; at < kind->zones.count; at++) {
      can |= kind->zones.items[at]->sight.test != NULL;
    }
  }
  return can;
}

typedef struct {
  Namer namer;
  uint64_t sum;
  uint64_t work;
} UnheardSum;

static void add_derived_fields(UnheardSum *total, uint32_t record, const Kind *kind, uint64_t path) {
  Match *match = total->namer.match;
  SightMemo memo = {0};
  total->sum += term(path, kind->id, 0);
  total->work += 1 + kind->fields.count;
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!(field->is_modified || field->sight.test) || !ct_shows_field(&total->namer, record, kind, field, &memo)) {
      continue;
    }
    match->run.steps_left = MAX_STEPS;
    Word value = ct_read_shown(match, record, field);
    total->work += (uint64_t)(MAX_STEPS - match->run.steps_left);
    if (ct_type_is(field->type, TYPE_INT)) {
      total->sum += term(~path, field->id, value);
    } else if (match->run.status == CANTRIP_OK) {
      Buffer *text = total->namer.writer.out;
      ct_buffer_cut(text, 0);
      ct_write_value(&total->namer.writer, field->type, value);
      total->sum += term(ct_hash_next(~path, field->id), ct_hash_text(text->items, text->count), 0);
    }
  }
}

static void add_derived(UnheardSum *total, uint32_t entity, uint64_t place) {
  Match *match = total->namer.match;
  int seat = total->namer.viewer;
  int handle = ct_handle_of(match, seat, entity);
  uint64_t path = handle ? ct_mix((uint64_t)handle) : place;
  const Kind *kind = ct_kind_of(match, entity);
  uint32_t shown = 0;
  add_derived_fields(total, entity, ct_definition_of(match, entity), path);
  EACH_MECHANIC(mechanic, match, entity) {
    if (ct_shows_mechanic(&total->namer, mechanic)) {
      add_derived_fields(total, mechanic, ct_kind_of(match, mechanic), ct_hash_next(path, shown++));
    }
  }
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const ZoneDeclaration *zone = kind->zones.items[i];
    EACH_IN_ZONE(inner, match, entity + zone->offset) {
      total->work++;
      if (ct_plainly_sees(match, seat, ct_entity(match, inner)) || ct_sees(match, seat, inner)) {
        add_derived(total, inner, ct_hash_next(path, shown++));
      }
    }
  }
}

uint64_t ct_sum_unheard(Match *match, int seat, Buffer *scratch, uint64_t *work) {
  UnheardSum total = {.namer = ct_namer(match, scratch, seat, CANTRIP_JSON)};
  InnerReading reading;
  ct_begin_inner_reading(match, &reading);
  for (uint32_t holder = 0; holder <= match->core.players; holder++) {
    add_derived(&total, holder ? ct_player(match, holder) : match->pack->game, holder);
  }
  *work += total.work;
  return ct_end_inner_reading(match, &reading) ? total.sum : 0;
}
