/* Lets the folders below read a match without seeing its members. */
#include "match/internal.h"

const Pack *ct_pack_of(const Match *match) {
  return match->pack;
}

const Setup *ct_setup_of(const Match *match) {
  return &match->setup;
}

const Failure *ct_failure_of(const Match *match) {
  return &match->failure;
}

Buffer *ct_output_of(Match *match) {
  return &match->output;
}

Buffer *ct_message_of(Match *match) {
  return &match->message;
}

Word ct_event_count(const Match *match) {
  return match->core.events;
}

uint32_t ct_winners(const Match *match) {
  return match->core.winners;
}

bool ct_is_out_of_memory(const Match *match) {
  return match->run.status == CANTRIP_NO_MEMORY || match->message.failed;
}

Tap *ct_owned_tap(const Match *match) {
  return match->owned_tap;
}

const Record *ct_record_at(const Match *match, Word offset) {
  return ct_record(match, offset);
}

const Word *ct_items_of(const Match *match, Word list) {
  return ct_items(match, list);
}

Word ct_base_of(const Match *match, uint32_t record, const Field *field) {
  return ct_base_value(match, record, field);
}

uint32_t ct_player_at(const Match *match, uint32_t seat) {
  return ct_player(match, seat);
}

uint32_t ct_number_made(const Match *match, uint32_t kind) {
  return ct_kind_counters(match, kind)->made;
}

uint64_t ct_generator_of(const Match *match) {
  return ct_hash_generators(match);
}

void ct_reseed(Match *match, uint64_t seed) {
  ct_seed_generators(match, seed);
}

size_t ct_words_held(const Match *match) {
  size_t words = (size_t)match->sets.entries.capacity + match->sets.index.capacity;
  for (Area area = 0; area < AREA_COUNT; area++) {
    words += match->areas[area].capacity;
  }
  return words;
}

uint32_t ct_next_record(const Match *match, uint32_t record) {
  do {
    record = record ? record + ct_kind_of(match, record)->size : match->pack->game;
  } while (record < match->areas[AREA_HEAP].count && !ct_record(match, record)->id);
  return record < match->areas[AREA_HEAP].count ? record : 0;
}

bool ct_exists(const Match *match, uint32_t record) {
  return ct_is_present(match, record);
}

Word ct_list_with(Match *match, Word list, Word item) {
  return ct_primitive_list_push(match, list, item, 0);
}

const Choice *ct_choice_at(const Match *match, uint32_t index) {
  return index < ct_choice_count(match) ? ct_choice(match, index) : NULL;
}

const Context *ct_context_of(const Match *match) {
  return &match->core.context;
}

int ct_nesting_of(const Match *match) {
  return match->run.nesting;
}

Word ct_cancellation_reason(const Match *match) {
  return match->run.reason;
}

uint32_t ct_open_batch(const Match *match) {
  return match->core.togethers ? match->core.batch_start + 1 : 0;
}

uint32_t ct_read_queue(const Match *match, uint32_t place, Queued *queued) {
  if (place >= match->areas[AREA_QUEUE].count) {
    return 0;
  }
  const Event *event = ct_event(match, place);
  const EventType *type = match->pack->events.items[event->type];
  bool is_attempt = type->action && type == type->action->attempt;
  *queued = (Queued){.number = event->number,
                     .type = type,
                     .fields = event->fields,
                     .waiting = event->end ? (const Pair *)(match->areas[AREA_LISTENERS].items + event->next) : NULL,
                     .waiting_count = (event->end - event->next) / WORDS_OF(Pair),
                     .is_in_batch = match->core.togethers && place >= match->core.batch_start && !is_attempt,
                     .is_imagined = is_attempt && event->topic != type->topic,
                     .is_cancelled = event->canceller != NO_HOOK};
  return place + event->size;
}

bool ct_read_put_off(const Match *match, uint32_t index, Queued *queued) {
  const Words *later = &match->areas[AREA_LATER];
  if (match->core.next_later + index >= later->count) {
    return false;
  }
  Word entry = later->items[match->core.next_later + index];
  ct_read_queue(match, (uint32_t)(entry >> 32), queued);
  queued->waiting = (const Pair *)(match->areas[AREA_LISTENERS].items + (uint32_t)entry);
  queued->waiting_count = 1;
  return true;
}

const Pair *ct_modifiers_of(Match *match, uint32_t record, const Field *field, uint32_t *count) {
  Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t start =
      field->is_modified ? ct_gather(match, field->modified_topic, &(Word){record}, false) : listeners->count;
  if (field->is_in_time_order) {
    ct_sort_in_time_order(match, start);
  }
  *count = (listeners->count - start) / WORDS_OF(Pair);
  listeners->count = start;
  return *count ? (const Pair *)(listeners->items + start) : NULL;
}

/* The event has been announced, and not yet queued. */
Match *ct_clone_midway(const Match *match, const EventType *type, const Word *fields) {
  Match *copy = cantrip_match_clone(match);
  uint32_t topic =
      type->id == EVENT_CHANGED ? match->pack->fields.items[fields[CHANGED_FIELD]]->changed_topic : type->topic;
  bool is_queued =
      !(type->action && type == type->action->attempt) && type->id != EVENT_ENDED && type->id != EVENT_ELAPSED;
  if (copy && is_queued && match->pack->topics.items[topic].is_heard) {
    Trial trial = ct_begin_trial(copy);
    ct_post(copy, topic, fields);
    trial.listeners = copy->areas[AREA_LISTENERS].count;
    ct_end_trial(copy, &trial);
  }
  if (!copy || ct_is_out_of_memory(copy)) {
    cantrip_match_free(copy);
    return NULL;
  }
  copy->is_midway = true;
  return copy;
}

bool ct_is_midway(const Match *match) {
  return match->is_midway;
}
