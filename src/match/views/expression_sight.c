/* Finds out what a seat sees, and what it can be sure that it would see, while code is running for that seat. */
#include "match/views/expression.h"

Aside ct_set_reading_aside(Match *match) {
  Working *working = &match->run.working;
  Aside aside = {*working, 0, match->run.nesting};
  for (uint32_t i = 0; i < working->memo.count; i++) {
    aside.memo = ct_primitive_list_push(match, aside.memo, working->memo.items[i].key, 0);
    aside.memo = ct_primitive_list_push(match, aside.memo, working->memo.items[i].value, 0);
  }
  *working = (Working){0};
  working->memo = aside.working.memo;
  working->memo.count = 0;
  match->run.nesting = 0;
  return aside;
}

void ct_take_up_reading(Match *match, const Aside *aside) {
  Working working = aside->working;
  working.memo = match->run.working.memo;
  working.memo.count = match->run.status == CANTRIP_OK ? aside->working.memo.count : 0;
  if (working.memo.count) {
    memcpy(working.memo.items, ct_items(match, aside->memo), working.memo.count * sizeof(Pair));
  }
  match->run.working = working;
  match->run.nesting = aside->nesting;
}

Question ct_begin_question(SeatReader *reader) {
  Match *match = reader->namer.match;
  Question question = {ct_set_reading_aside(match), match->run.steps_left, match->run.is_quiet, false};
  question.had_stopped = match->run.status != CANTRIP_OK;
  match->pack = reader->pack;
  match->run.steps_left = MAX_STEPS;
  match->run.is_quiet = true;
  return question;
}

void ct_end_question(SeatReader *reader, const Question *question) {
  Match *match = reader->namer.match;
  ct_take_up_reading(match, &question->aside);
  match->pack = &reader->stepper.pack;
  match->run.steps_left = question->steps_left;
  match->run.is_quiet = question->was_quiet;
  if (!question->had_stopped && match->run.status == CANTRIP_FAULT) {
    match->run.status = CANTRIP_OK;
    ct_fault(match, "the rules faulted");
  }
}

static uint32_t *remembered(SeatReader *reader, uint32_t entity) {
  return &reader->seen[(entity * 0x9E3779B1U >> 16) % REMEMBERED_SIGHTS];
}

bool ct_reader_sees(SeatReader *reader, uint32_t entity) {
  Match *match = reader->namer.match;
  if (*remembered(reader, entity) == entity || ct_plainly_sees(match, reader->namer.viewer, ct_entity(match, entity))) {
    return true;
  }
  Question question = ct_begin_question(reader);
  bool is_seen = ct_sees(match, reader->namer.viewer, entity);
  ct_end_question(reader, &question);
  *remembered(reader, entity) = is_seen ? entity : 0;
  return is_seen;
}

bool ct_reader_sees_rule(SeatReader *reader, uint32_t record) {
  Match *match = reader->namer.match;
  if (ct_record(match, record)->bearer == record) {
    return ct_reader_sees(reader, record);
  }
  Question question = ct_begin_question(reader);
  bool is_seen = ct_sees_rule(match, reader->namer.viewer, record);
  ct_end_question(reader, &question);
  return is_seen;
}

bool ct_reader_sees_field(SeatReader *reader, uint32_t record, const Field *field) {
  Match *match = reader->namer.match;
  if (field->sight.audience == SEEN_BY_ALL) {
    return true;
  }
  Question question = ct_begin_question(reader);
  bool is_shown = ct_shows_field(&reader->namer, record, ct_definition_of(match, record), field, &(SightMemo){0});
  ct_end_question(reader, &question);
  return is_shown;
}

ShownValue *ct_reader_value(SeatReader *reader, uint32_t record, const Field *field) {
  Match *match = reader->namer.match;
  ShownValue **bucket = &reader->shown[((record + field->id) * 0x9E3779B1U >> 16) % SHOWN_VALUE_BUCKETS];
  for (ShownValue *shown = *bucket; shown; shown = shown->next) {
    if (shown->record == record && shown->field == field) {
      return shown;
    }
  }
  Question question = ct_begin_question(reader);
  Word value = ct_read_shown(match, record, field);
  ct_end_question(reader, &question);
  ShownValue *shown = ct_store_bytes(reader->store, sizeof *shown);
  if (!shown) {
    ct_run_out_of_memory(match);
  }
  if (!shown || match->run.status != CANTRIP_OK) {
    return NULL;
  }
  *shown = (ShownValue){.next = *bucket, .field = field, .record = record, .value = value};
  return *bucket = shown;
}

/* A view does not tell whether a `seen if` holds where there is nothing to see. So it runs on what the view does show.
 * With a place, it is a zone's, and `it` is whatever entity might lie there. */
static bool is_sure_to_see(SeatReader *reader, Sight sight, uint32_t holder, const Word *place) {
  enum { REGISTER_IT = 1 };
  Match *match = reader->namer.match;
  if (!sight.test || reader->is_supposing || match->run.status != CANTRIP_OK) {
    return !sight.test && ct_sees_detail(match, reader->namer.viewer, holder, sight);
  }
  Word arguments[] = {holder, place ? *place : holder, ct_player_of_viewer(match, reader->namer.viewer)};
  StepCall call = {.code = match->pack->code.items,
                   .entry = sight.test->entry,
                   .arguments = arguments,
                   .count = COUNT_OF(arguments),
                   .inexact = place ? 1 << REGISTER_IT : 0};
  Word holds = false;
  Trial trial = ct_begin_trial(match);
  reader->is_supposing = true;
  reader->has_used_place = false;
  ct_step_through(&reader->stepper, match, &call, &holds);
  reader->is_supposing = reader->is_refused = false;
  ct_end_trial(match, &trial);
  return holds;
}

bool ct_could_hide_mechanic(SeatReader *reader, uint32_t entity, const Kind *mechanic) {
  const Pack *pack = reader->pack;
  bool has_heirs = mechanic->span > 1;
  for (uint32_t id = has_heirs ? 0 : mechanic->id; id < (has_heirs ? pack->kinds.count : mechanic->id + 1); id++) {
    const Kind *kind = pack->kinds.items[id];
    if (kind->is_attached && ct_kind_is(kind, mechanic) && !is_sure_to_see(reader, kind->sight, entity, NULL)) {
      return true;
    }
  }
  return false;
}

typedef struct {
  SeatReader *reader;
  Word list;
} Gathered;

static void gather_entity(void *user, uint32_t entity, bool is_seen) {
  Gathered *gathered = user;
  *remembered(gathered->reader, entity) = is_seen ? entity : 0;
  gathered->list = ct_primitive_list_push(gathered->reader->namer.match, gathered->list, entity, 0);
}

/* Of an uncounted zone, the viewer knows only those first places at which it would see any entity. */
KnownContents ct_known_contents(SeatReader *reader, Word zone) {
  Match *match = reader->namer.match;
  const ZoneDeclaration *declaration = ct_declaration_of(match, zone);
  Gathered shown = {reader, 0};
  Question question = ct_begin_question(reader);
  ct_visit_zone(&reader->namer, (uint32_t)zone, gather_entity, &shown);
  ct_end_question(reader, &question);
  Word count = ct_list_count(shown.list);
  Word known = ct_spend(match, (uint64_t)count) && declaration->uncounted ? 0 : count + 1;
  while (known <= count && is_sure_to_see(reader, declaration->sight, ct_zone(match, zone)->holder, &known)) {
    known = declaration->sight.test && reader->has_used_place ? known + 1 : count + 1;
  }
  return (KnownContents){match->run.status == CANTRIP_OK ? ct_primitive_list_take(match, shown.list, known, 0) : 0,
                         known > count};
}
