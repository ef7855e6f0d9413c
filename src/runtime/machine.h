/* What works on the inside of a match. Besides the runtime, only src/match may include this. */
#ifndef CANTRIP_RUNTIME_MACHINE_H
#define CANTRIP_RUNTIME_MACHINE_H

#include "pack/bytecode.h"
#include "pack/facts.h"
#include "runtime/code/back_end.h"
#include "runtime/members.h"

/* ---- The heap ---- */

static inline Word *ct_heap(const Match *match) {
  return match->areas[AREA_HEAP].items;
}

static inline Record *ct_record(const Match *match, Word offset) {
  CT_ASSERT(offset >= 0 && offset < match->areas[AREA_HEAP].count);
  return (Record *)(ct_heap(match) + offset);
}

static inline Entity *ct_entity(const Match *match, Word offset) {
  return (Entity *)(ct_heap(match) + offset);
}

static inline Zone *ct_zone(const Match *match, Word offset) {
  return (Zone *)(ct_heap(match) + offset);
}

static inline Link *ct_link(const Match *match, uint32_t offset) {
  return (Link *)(ct_heap(match) + offset);
}

static inline KindCounters *ct_kind_counters(const Match *match, uint32_t kind) {
  return (KindCounters *)(ct_heap(match) + 1 + kind);
}

static inline uint32_t *ct_handles(const Match *match, Word entity) {
  return (uint32_t *)(ct_heap(match) + entity + WORDS_OF(Entity));
}

static inline const Kind *ct_kind_of(const Match *match, Word record) {
  return match->pack->kinds.items[ct_record(match, record)->kind];
}

/* Whether the record is a mechanic that came in play, and not by `with`. */
static inline bool ct_is_attached(const Match *match, uint32_t record) {
  return ct_record(match, record)->bearer != record && ct_record(match, record)->number;
}

/* What an entity is now, which is its kind unless it has become another. A lendable definition's number comes just
 * before its row. */
static inline const Kind *ct_definition_of(const Match *match, Word entity) {
  const Kind *kind = ct_kind_of(match, entity);
  uint32_t row = ct_record(match, entity)->row;
  return FACT(match, lends) && UNLIKELY(row != kind->row) ? match->pack->kinds.items[match->pack->pool.items[row - 1]]
                                                          : kind;
}

/* ct_kind_is, by ids. */
static inline bool ct_id_is(const Match *match, uint32_t kind, uint32_t ancestor) {
  return FACT_OF(match, kind_order, kind) - FACT_OF(match, kind_order, ancestor) < FACT_OF(match, kind_span, ancestor);
}

static inline const ZoneDeclaration *ct_declaration_of(const Match *match, Word zone) {
  return match->pack->zones.items[ct_zone(match, zone)->declaration];
}

/* The entity with the id, or 0 if it has been freed. */
static inline uint32_t ct_follow(const Match *match, Word id) {
  return ct_heap(match)[(uint32_t)id] == id ? (uint32_t)id : 0;
}

static inline uint32_t ct_owner(const Match *match, Word entity) {
  return (uint32_t)ct_heap(match)[entity + FACT(match, owner)];
}

static inline uint32_t ct_player(const Match *match, uint32_t seat) {
  return FACT(match, first_player) + (seat - 1) * FACT(match, player_size);
}

static inline uint32_t ct_player_count(const Match *match) {
  return IS_COMPILED && FACT(match, fixed_players) ? FACT(match, fixed_players) : match->core.players;
}

static inline Word ct_players(const Match *match) {
  return ct_list((uint32_t)FACT(match, players), ct_player_count(match));
}

static inline bool ct_is_game_or_player(const Match *match, Word record) {
  return ct_record(match, record)->kind == KIND_GAME || ct_record(match, record)->kind == KIND_PLAYER;
}

static inline bool ct_is_at_end(const Match *match) {
  return match->core.phase == CANTRIP_OVER || match->core.phase == CANTRIP_HALTED;
}

static inline uint32_t ct_seat(const Match *match, Word player) {
  return player ? ct_record(match, player)->number : 0;
}

static inline Event *ct_event(const Match *match, uint32_t offset) {
  CT_ASSERT(offset <= match->areas[AREA_QUEUE].count);
  return (Event *)(match->areas[AREA_QUEUE].items + offset);
}

/* For a list that is not empty. */
static inline const Word *ct_first_item(const Match *match, Word list) {
  CT_ASSERT((uint32_t)list & LIST_IN_POOL ||
            ct_list_start(list) + ct_list_count(list) <= match->areas[AREA_LISTS].count);
  return ((uint32_t)list & LIST_IN_POOL ? POOL(match) : match->areas[AREA_LISTS].items) + ct_list_start(list);
}

static inline const Word *ct_items(const Match *match, Word list) {
  return list ? ct_first_item(match, list) : POOL(match);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declared names.
#define EACH_IN_ZONE(entity, match, zone)                                                                              \
  for (uint32_t entity = ct_zone(match, zone)->first; entity; entity = ct_entity(match, entity)->next)

#define EACH_TAP(tap, match) for (Tap *tap = (match)->taps; tap; tap = tap->next)

/* Goes over every record but built-in mechanics, freed ones included, in no meaningful order. */
#define EACH_RECORD(record, match)                                                                                     \
  for (uint32_t record = (match)->pack->game; record < (match)->areas[AREA_HEAP].count;                                \
       record += FACT_OF(match, kind_size, ct_record(match, record)->kind))
// NOLINTEND(bugprone-macro-parentheses)

static inline bool ct_is_present(const Match *match, uint32_t record) {
  return ct_record(match, record)->id && !ct_record(match, record)->gone &&
         !ct_record(match, ct_record(match, record)->bearer)->gone;
}

/* ---- fault.c: stopping a command ---- */

/* Stops the command, as ct_fault does. */
void ct_run_out_of_memory(Match *match);

/* A fault for passing a limit, which the message names between its two parts. */
void ct_overrun(Match *match, const char *before, int limit, const char *after);
void ct_spend_all_steps(Match *match);

/* Work that grows with a list or a zone spends steps, as the same loop would if it were written in a rule. */
static inline bool ct_spend(Match *match, uint64_t steps) {
  if (UNLIKELY(match->run.steps_left < 0 || steps > (uint64_t)match->run.steps_left)) {
    ct_spend_all_steps(match);
    return false;
  }
  match->run.steps_left -= (int32_t)steps;
  return true;
}

/* Brackets pure code whose faults and steps do not count, and which leaves no trace. */
typedef struct {
  int32_t steps_left;
  uint32_t signal;
  uint32_t lists;
  uint32_t listeners;
  bool was_quiet;
} Trial;

static inline Trial ct_begin_trial(Match *match) {
  Trial trial = {match->run.steps_left, match->run.signal, match->areas[AREA_LISTS].count,
                 match->areas[AREA_LISTENERS].count, match->run.is_quiet};
  match->run.steps_left = MAX_STEPS;
  match->run.is_quiet = true;
  return trial;
}

static inline void ct_end_trial(Match *match, const Trial *trial) {
  if (match->run.status == CANTRIP_FAULT) {
    match->run.status = CANTRIP_OK;
    match->run.signal = trial->signal;
  }
  match->run.steps_left = trial->steps_left;
  match->run.is_quiet = trial->was_quiet;
  match->areas[AREA_LISTS].count = trial->lists;
  match->areas[AREA_LISTENERS].count = trial->listeners;
}

/* ---- heap.c: memory that can be undone ---- */

bool ct_grow_area(Match *match, Area area, size_t more);
bool ct_grow_undo(Match *match, uint32_t more);

static inline bool ct_reserve_area(Match *match, Area area, size_t more) {
  return match->areas[area].count + more <= match->areas[area].capacity || ct_grow_area(match, area, more);
}

static inline void ct_push(Match *match, Area area, Word word) {
  if (ct_reserve_area(match, area, 1)) {
    match->areas[area].items[match->areas[area].count++] = word;
  }
}

/* Makes several logged writes for one test of the log's size. Nothing else may write to the heap until it is put down.
 */
typedef struct {
  const char *heap;
  Undo *log;
  size_t count;
} UndoWriter;

/* For when the log is known to have room. */
ALWAYS_INLINE UndoWriter ct_writer_of(const Match *match, const Word *heap) {
  return (UndoWriter){(const char *)heap, match->run.undo.items, match->run.undo.count};
}

/* If this returns false, nothing may be written. */
ALWAYS_INLINE bool ct_begin_writes(Match *match, UndoWriter *writer, uint32_t half_words) {
  if (UNLIKELY(match->run.undo.capacity - match->run.undo.count < half_words) && !ct_grow_undo(match, half_words)) {
    return false;
  }
  *writer = ct_writer_of(match, ct_heap(match));
  return true;
}

ALWAYS_INLINE void ct_end_writes(Match *match, const UndoWriter *writer) {
  CT_ASSERT(writer->heap == (const char *)ct_heap(match));
  CT_ASSERT(writer->count <= match->run.undo.capacity);
  CT_ASSERT(match->run.nesting == 0 || writer->count == match->run.undo.count);
  match->run.undo.count = (uint32_t)writer->count;
}

ALWAYS_INLINE void ct_log_write(UndoWriter *writer, const void *address) {
  uint32_t old = 0;
  memcpy(&old, address, sizeof old);
  writer->log[writer->count++] = (Undo){(uint32_t)((uintptr_t)address - (uintptr_t)writer->heap), old};
}

static inline void ct_put_by(UndoWriter *writer, uint32_t *address, uint32_t value) {
  ct_log_write(writer, address);
  *address = value;
}

static inline void ct_log_word(UndoWriter *writer, const Word *address) {
  ct_log_write(writer, address);
  ct_log_write(writer, (const char *)address + sizeof(uint32_t));
}

static inline void ct_put_word_by(UndoWriter *writer, Word *address, Word value) {
  ct_log_word(writer, address);
  *address = value;
}

static inline void ct_put(Match *match, uint32_t *address, uint32_t value) {
  UndoWriter writer;
  if (ct_begin_writes(match, &writer, 1)) {
    ct_put_by(&writer, address, value);
    ct_end_writes(match, &writer);
  }
}

static inline void ct_put_word(Match *match, Word *address, Word value) {
  UndoWriter writer;
  if (ct_begin_writes(match, &writer, 2)) {
    ct_put_word_by(&writer, address, value);
    ct_end_writes(match, &writer);
  }
}

/* Drops the modified values that can read any of this. It goes with every write that a rule could notice. */
static inline void ct_invalidate(Match *match, Reads changed) {
  if (!IS_COMPILED || FACT(match, reads) & changed) {
    match->cache.changed |= changed;
  }
}

static inline void ct_invalidate_all(Match *match) {
  ct_invalidate(match, READS_RECORDS);
  match->cache.knows_tick_listeners = false;
}

static inline void ct_put_field(Match *match, Word record, uint32_t offset, Word value) {
  ct_put_word(match, ct_heap(match) + record + offset, value);
  ct_invalidate(match, ct_reads_word(offset));
}

void ct_restore(Match *match, const Undo *undo);

/* Returns a record in no zone and no channel, or 0. It may move the heap. */
uint32_t ct_new_record(Match *match, const Kind *kind, uint32_t number);
void ct_free_doomed(Match *match);
void ct_undo(Match *match);
bool ct_copy_words(const Allocator *allocator, Words *to, const Words *from);

/* For asserts, in soundness.c. The first holds whenever rules can run, and the second between commands. */
bool ct_zone_is_sound(const Match *match, uint32_t zone);
bool ct_heap_is_sound(const Match *match);

/* ---- abilities.c: rules that are suppressed or borrowed ---- */

/* For an entity, this is about the rules that its definition declares. Both run rules. */
bool ct_is_suppressed(Match *match, uint32_t record);

/* The same, for `has`. Within the entity's own guards, its mechanics count as they are borne. */
bool ct_is_mechanic_suppressed(Match *match, uint32_t mechanic);

/* A viewer who does not see why an entity has become something knows it only as that. */
const Kind *ct_kind_seen(Match *match, int viewer, uint32_t entity);

/* Whether it is an entity, or a mechanic that the entity's own definition is declared with. */
bool ct_is_printed(const Match *match, uint32_t record);

bool ct_is_hook_suppressed(Match *match, const Hook *hook, uint32_t record);

/* Takes those that are suppressed out of the listeners from `start` on. */
void ct_drop_suppressed(Match *match, const EventType *type, uint32_t start);

void ct_lend(Match *match, uint32_t lender, bool brings_rules);
void ct_take_back(Match *match, uint32_t lender);

/* Gives an entity the row of what its mechanics make it, with which all its consts change. */
void ct_take_shape(Match *match, uint32_t entity);

/* The value of a lent field, which with no holder is as it starts. */
Word ct_borrowed_value(const Match *match, uint32_t entity, const Field *field);

/* ---- last_known.c, layers.c, idle.c and loops.c: all only for packs that ask for them ---- */

void ct_begin_noted_batch(Match *match);
void ct_note_leaving(Match *match, uint32_t entity);
void ct_fill_in_notes(Match *match);
void ct_note_all_before_pause(Match *match);
void ct_drop_notes(Match *match);

/* Whether the record's entity has left a zone since the event numbered `start`, and if so how it first was. */
bool ct_recall_rule(Match *match, uint32_t record, Word start, uint32_t *place, bool *was_suppressed);

/* Makes an entity or an attached mechanic the latest in time order. */
void ct_stamp(Match *match, uint32_t record);
void ct_end_loading_stamps(Match *match);

/* Sorts the listeners from `start` on, which are lines of modifiers. */
void ct_sort_in_time_order(Match *match, uint32_t start);

void ct_put_off_listeners(Match *match, uint32_t offset);

/* Follows each run of the VM. Returns whether there is more in the queue. */
bool ct_refill_queue(Match *match);

/* For what has been written since the undo log had that size, if it is no reason for another `idle`. */
static inline void ct_count_as_unchanged(Match *match, uint32_t writes) {
  match->run.idle_undo = match->run.idle_undo == writes ? match->run.undo.count : match->run.idle_undo;
}

void ct_watch_for_idle_loop(Match *match);

/* If the VM has stopped at a proven loop, this drops what was running or waiting, and emits `looped`. */
bool ct_break_loop(Match *match);

/* ---- state.c and mechanics.c: every change ---- */

static inline Word ct_stored_value(const Match *match, uint32_t record, const Field *field) {
  Word value = ct_heap(match)[record + field->offset];
  return field->type.base == TYPE_ENTITY ? ct_follow(match, value) : value;
}

/* The base value of a field that is not lent, by its id. */
ALWAYS_INLINE Word ct_own_value(const Match *match, Word record, uint32_t field) {
  uint32_t offset = FACT_OF(match, field_offset, field);
  if (FACT_OF(match, field_is_const, field)) {
    return POOL(match)[ct_record(match, record)->row + offset];
  }
  Word value = ct_heap(match)[record + offset];
  return FACT_OF(match, field_is_entity, field) ? ct_follow(match, value) : value;
}

static inline Word ct_base_value(const Match *match, uint32_t record, const Field *field) {
  if (FACT(match, lends) && UNLIKELY(field->is_lent)) {
    return ct_borrowed_value(match, record, field);
  }
  return field->is_const ? POOL(match)[ct_record(match, record)->row + field->offset]
                         : ct_stored_value(match, record, field);
}

void ct_set_own_field(Match *match, uint32_t record, const Field *field, Word value);

/* As a rule assigns it, which for a lent field may be in a form. */
static inline void ct_set_field(Match *match, uint32_t record, const Field *field, Word value) {
  record = UNLIKELY(field->is_lent) ? ct_holder_of(match, record, &field) : record;
  ct_set_own_field(match, record, field, value);
}

uint32_t ct_create(Match *match, const Kind *kind, uint32_t number, uint32_t zone, Word place);
void ct_move(Match *match, uint32_t entity, uint32_t zone, Word place);

/* The same, given the zone's declaration, by a short path where it can. */
void ct_move_to(Match *match, uint32_t declaration, uint32_t entity, uint32_t zone, Word place);
void ct_move_in_scratch(Match *match, uint32_t declaration, uint32_t entity, uint32_t zone, Word place);
Word ct_move_unheard(Match *match, uint32_t declaration, Word list, uint32_t zone, Word place);
bool ct_stacks_with(const Match *match, uint32_t other, const Kind *mechanic, const Word *arguments);

/* With NO_BEARER for the entity, it makes a mechanic that is only a value. */
uint32_t ct_attach(Match *match, uint32_t entity, const Kind *mechanic, const Word *arguments);

/* How a new mechanic starts. All but `arguments` or `original` can be left out. */
typedef struct {
  const Word *arguments;
  uint32_t original; /* It takes all its fields from this one. */
  uint32_t number;
  bool is_lent;
  bool is_bare; /* A lender brings nothing, as a position goes on to list what it has lent. */
} Attachment;

uint32_t ct_add_mechanic(Match *match, uint32_t entity, const Kind *mechanic, const Attachment *attachment);

/* What `gone` holds in a mechanic that is only a value. Like a detached one, it can be read until the queue is empty.
 */
enum { NEVER_BORNE = 2 };

uint32_t ct_make_value(Match *match, const Kind *mechanic, const Attachment *attachment);
void ct_alter_value(Match *match, uint32_t mechanic, const Field *field, Word value);

/* Gives a new entity's mechanics the state of another's. */
void ct_copy_mechanics(Match *match, uint32_t copy, uint32_t original);

/* Emits `attached` for those of a new entity's built-in mechanics that have a rule on `arrived`. */
void ct_announce_parts(Match *match, uint32_t entity);

/* Goes over an entity's mechanics, built-in and then attached, detached ones included. Returns 0 after the last. */
static inline uint32_t ct_next_mechanic(const Match *match, uint32_t entity, uint32_t *cursor, uint32_t previous) {
  const Kind *kind = ct_kind_of(match, entity);
  uint32_t index = (*cursor)++;
  if (index < kind->parts.count) {
    return entity + kind->parts.items[index]->offset;
  }
  return ct_record(match, index == kind->parts.count ? entity : previous)->chain;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_MECHANIC(mechanic, match, entity)                                                                         \
  for (uint32_t cursor_ = 0, mechanic = 0; (mechanic = ct_next_mechanic(match, entity, &cursor_, mechanic)) != 0;)
// NOLINTEND(bugprone-macro-parentheses)

/* ---- dispatch.c: who listens ---- */

#define WAS_NOT_THERE 64U

/* Notes that the record changes in this batch, and where its bearer was before. */
void ct_note_change(Match *match, uint32_t record, uint32_t place);

/* Joins the channels that the record now belongs in and, if `may_leave`, leaves the others. */
void ct_subscribe(Match *match, uint32_t record, bool may_leave);
void ct_end_batch(Match *match);

/* Appends the topic's listeners, in order, and returns where they start. With `around_batch`, those who listened
 * just before the current batch count too. On a guarded topic it runs rules, which can move the stack and the queue. */
uint32_t ct_gather(Match *match, uint32_t topic, const Word *fields, bool around_batch);
uint32_t ct_gather_for_tick(Match *match, const Word *fields);

static inline uint32_t ct_listener_hook_id(const Match *match, uint32_t at) {
  CT_ASSERT(at + WORDS_OF(Pair) <= match->areas[AREA_LISTENERS].count);
  return (uint32_t)((uint64_t)match->areas[AREA_LISTENERS].items[at + 1] >> 32);
}

static inline const Hook *ct_listener_hook(const Match *match, uint32_t at) {
  return match->pack->hooks.items[ct_listener_hook_id(match, at)];
}

/* A listener's key starts with its hook's rank. This is for those of an event. */
enum { RANK_SHIFT = 48 };

static inline Stage ct_listener_stage(const Match *match, uint32_t at) {
  return (Stage)(match->areas[AREA_LISTENERS].items[at] >> (RANK_SHIFT + PRIORITY_BITS));
}

static inline uint32_t ct_listener_record(const Match *match, uint32_t at) {
  return (uint32_t)match->areas[AREA_LISTENERS].items[at + 1];
}

/* Moves a listener to an earlier place. */
static inline void ct_move_listener(Match *match, uint32_t from, uint32_t to) {
  Word *items = match->areas[AREA_LISTENERS].items;
  Pair listener = {items[from], items[from + 1]};
  memmove(items + to + WORDS_OF(Pair), items + to, (from - to) * sizeof(Word));
  memcpy(items + to, &listener, sizeof listener);
}

/* Whether an entity, or a mechanic attached to it, may have a hook on the topic that compares a field with self. */
ALWAYS_INLINE bool ct_may_hear_of_self(const Match *match, uint32_t topic, Word entity) {
  const Record *record = ct_record(match, entity);
  return record->chain || FACT_OF(match, kind_self_topics, record->kind) >> FACT_OF(match, topic_self_bit, topic) & 1;
}

/* The same for the entities in some of an event's fields. */
ALWAYS_INLINE bool ct_has_own_listeners(const Match *match, uint32_t topic, uint32_t slots, const Word *fields) {
  UNROLLED_IF_COMPILED
  for (uint32_t left = FACT_OF(match, topic_self_slots, topic); left; left &= left - 1) {
    Word entity = slots >> ct_lowest_bit(left) & 1 ? fields[ct_lowest_bit(left)] : 0;
    if (entity && ct_may_hear_of_self(match, topic, entity)) {
      return true;
    }
  }
  return false;
}

ALWAYS_INLINE bool ct_has_other_listeners(const Match *match, uint32_t topic) {
  uint32_t channel = FACT_OF(match, topic_channel, topic);
  return FACT_OF(match, topic_fixed_count, topic) || FACT_OF(match, topic_key_slots, topic) ||
         (channel && ct_link(match, channel)->next);
}

/* A quick test, which is false only if nothing listens. */
ALWAYS_INLINE bool ct_may_be_heard(const Match *match, uint32_t topic, const Word *fields) {
  return ct_has_other_listeners(match, topic) || ct_has_own_listeners(match, topic, UINT32_MAX, fields);
}

/* The same, knowing only the first field, which is not none: the subject of a modifier or of a change. */
ALWAYS_INLINE bool ct_may_concern(const Match *match, uint32_t topic, uint32_t subject) {
  uint32_t slots = FACT_OF(match, topic_self_slots, topic);
  return slots >> 1 || ct_has_other_listeners(match, topic) || (slots && ct_may_hear_of_self(match, topic, subject));
}

/* ---- bus.c: events and attempts ---- */

bool ct_post(Match *match, uint32_t topic, const Word *fields);

/* Appends an event that has no listeners yet. */
ALWAYS_INLINE Event *ct_append_sized_event(Match *match, uint32_t topic, const Word *fields, uint32_t count) {
  const Context *context = &match->core.context;
  uint32_t type = FACT_OF(match, topic_event, topic);
  if (!ct_reserve_area(match, AREA_QUEUE, WORDS_OF(Event) + MAX_ARGUMENTS)) {
    return NULL;
  }
  Event *event = ct_event(match, match->areas[AREA_QUEUE].count);
  match->areas[AREA_QUEUE].count += WORDS_OF(Event) + count;
  *event = (Event){.number = match->core.events,
                   .canceller = NO_HOOK,
                   .type = type,
                   .topic = topic,
                   .parent = context->event,
                   .hook = context->hook,
                   .size = WORDS_OF(Event) + count,
                   .settled = WORDS_OF(Event) + count};
  for (uint32_t i = 0; i < count; i++) {
    event->fields[i] = fields[i];
  }
  return event;
}

ALWAYS_INLINE Event *ct_append_event(Match *match, uint32_t topic, const Word *fields) {
  return ct_append_sized_event(match, topic, fields, FACT_OF(match, event_size, FACT_OF(match, topic_event, topic)));
}

/* Guards may move the stack, where an event's fields often are. */
ALWAYS_INLINE const Word *ct_steady(const Match *match, uint32_t topic, const Word *fields, Word *copy) {
  return !IS_COMPILED && UNLIKELY(FACT_OF(match, topic_is_guarded, topic))
             ? memcpy(copy, fields, FACT_OF(match, event_size, FACT_OF(match, topic_event, topic)) * sizeof(Word))
             : fields;
}

/* These four are in taps.c. The last returns its value. */
void ct_watch(Match *match, const EventType *type, const Word *fields);
void ct_note_subject(Match *match, uint32_t entity);
void ct_report_decision(Match *match, Decision decision);
Word ct_report_probe(Match *match, uint32_t probe, Word value);

/* Whether all that an event that no rule hears needs is a number. */
static inline bool ct_may_only_count(const Match *match) {
  return match->core.events < match->run.last_unwatched_event;
}

/* For when the budget of events, or whether the match is watched, has changed. */
static inline void ct_limit_events(Match *match, Word last_event) {
  match->run.last_event = last_event;
  match->run.last_unwatched_event = match->is_watched ? 0 : last_event;
}

void ct_announce_fully(Match *match, uint32_t type, const Word *fields);

ALWAYS_INLINE void ct_announce(Match *match, uint32_t type, const Word *fields) {
  if (UNLIKELY(!ct_may_only_count(match))) {
    ct_announce_fully(match, type, fields);
  } else {
    match->core.events++;
  }
}

/* Within a batch, the listeners are found only as it ends. */
ALWAYS_INLINE void ct_emit_on(Match *match, uint32_t type, uint32_t topic, const Word *fields) {
  ct_announce(match, type, fields);
  if (FACT_OF(match, topic_is_heard, topic) && (match->core.togethers || ct_may_be_heard(match, topic, fields))) {
    ct_post(match, topic, fields);
  }
}

ALWAYS_INLINE void ct_emit(Match *match, uint32_t type, const Word *fields) {
  ct_emit_on(match, type, FACT_OF(match, event_topic, type), fields);
}

void ct_begin_together(Match *match);
void ct_end_together(Match *match);

void ct_cancel_attempt(Match *match, uint32_t action, const Word *arguments);

ALWAYS_INLINE bool ct_is_players_attempt(const Match *match, uint32_t action) {
  return FACT_OF(match, action_is_move, action) && !match->areas[AREA_QUEUE].count && match->run.is_move;
}

/* Whether the attempt has to be an event in the queue, even if no rule but a veto listens. Each does in a pack whose
 * loops, `was` or suppression go by the current event. So does a player's, but for a listed one in a scratch match. */
ALWAYS_INLINE bool ct_needs_opening(const Match *match, uint32_t action, const Word *arguments) {
  uint32_t vetoes = FACT_OF(match, action_veto_topic, action);
  if (!FACT(match, takes_short_cuts) || FACT(match, finds_loops) || FACT(match, looks_back) ||
      FACT(match, has_guards)) {
    return true;
  }
  return ct_is_players_attempt(match, action)
             ? !(match->is_scratch && match->run.is_vetted)
             : FACT_OF(match, topic_is_heard, vetoes) && ct_may_be_heard(match, vetoes, arguments);
}

/* For an attempt that is not opened. If it is the player's, the first event in the queue will be some other. */
ALWAYS_INLINE void ct_pass_over_attempt(Match *match, uint32_t action) {
  match->core.context.cause = match->core.events;
  match->core.context.mark = match->areas[AREA_QUEUE].count;
  if (ct_is_players_attempt(match, action)) {
    match->run.is_move = false;
  }
}

/* Returns false if the attempt is vetoed. It reads the arguments before any veto runs. */
bool ct_begin_attempt(Match *match, uint32_t action, const Word *arguments);

ALWAYS_INLINE void ct_end_attempt(Match *match, uint32_t action, const Word *arguments, bool is_done) {
  if (is_done) {
    ct_emit(match, FACT_OF(match, action_done, action), arguments);
  } else {
    ct_cancel_attempt(match, action, arguments);
  }
}

bool ct_test_event_with(Match *match, const Rule *rule, const Word *fields, const Word *registers, uint32_t count,
                        Word *result);

/* ---- vetoes.c ---- */

/* Who vetoes an attempt. The hook is NO_HOOK if nobody does. */
typedef struct {
  uint32_t hook;
  uint32_t record;
  Word reason;
} Veto;

/* Runs the listeners from `start` on, as vetoes on the current event. The one that applies keeps its lists, which may
 * hold its reason. */
Veto ct_run_vetoes(Match *match, uint32_t start);

/* It has done with the arguments before any veto runs. Asked by those same vetoes, it finds none. */
Veto ct_find_veto(Match *match, const Action *action, const Word *arguments);

/* Notes what blocks a move. One whose vetoes fault counts as legal: making it gives the fault, where it can be seen and
 * replayed. */
void ct_find_blocker(Match *match, Move *move);

/* Adds every action's moves to the list, with what blocks each, or without those that are blocked. */
void ct_offer_moves(Match *match, bool keep_blocked);
void ct_judge_offers(Match *match, uint32_t action, uint32_t first, bool keep_blocked);

/* ---- vm.c ---- */

/* Runs a routine and then drains the queue. CODE_DRAIN as the entry only drains it. */
void ct_run(Match *match, uint32_t entry, const Word *arguments, uint32_t count);
void ct_resume(Match *match);

/* The rest of ct_run, once native code has stopped. */
void ct_finish_run(Match *match, RunResult result);

/* Clears all in a paused match's stack that its rules will not read, which is where the back ends differ. Returns false
 * when out of memory. */
bool ct_clear_dead_registers(Match *match);

/* ---- stepper.c: a third back end, for pure code, which can leave all looking at the match to its user ---- */

typedef struct {
  const Instruction *at;
  uint32_t base;
  uint64_t inexact; /* A bit for each register that only stands in for a value that is not known. */
  bool reads_inexact;
} StepFrame;

typedef struct Stepper Stepper;
struct Stepper {
  Pack pack; /* The match's, but with the stepper as its back end. */

  /* Gives the result of an instruction that does more than compute, or that reads an inexact register. For the start of
   * a loop over a zone, that is a list. */
  Word (*look)(Stepper *stepper, Match *match, StepFrame *frame);

  /* Whether the engine may run a modifier or a guard of the record's. If not, it passes. */
  bool (*may_run)(Stepper *stepper, uint32_t record);

  int depth; /* Of the routines that it is running, each of which has a frame on the C stack. */
};

/* While the match has the stepper's pack, the stepper runs all that the engine calls. */
void ct_init_stepper(Stepper *stepper, const Pack *pack);

/* A routine, which need not lie in the pack's code. Those that it calls do. */
typedef struct {
  const Instruction *code;
  uint32_t entry;
  const CodePlaces *places; /* If set, a fault's message gets its place in this routine. */
  const Word *arguments;
  uint32_t count;
  uint64_t inexact;
} StepCall;

/* As ct_call. With no stepper, it looks as the VM does, and leaves calls to the pack's own back end. */
bool ct_step_through(Stepper *stepper, Match *match, const StepCall *call, Word *result);
Word ct_look_as_host(Match *match, const StepFrame *frame);

/* The words before the registers in the frame of the routine that has the address. */
uint32_t ct_header_size(const Match *match, uint32_t address);

/* ---- timers.c, modifiers.c, lists.c, sets.c, primitives.c and choices.c ---- */

bool ct_count_down_fully(Match *match, uint32_t record, const Field *timer, Word period, Word rate);

/* Most timers are stopped, or only lose a tick. */
ALWAYS_INLINE bool ct_count_down(Match *match, uint32_t record, uint32_t timer, Word period, Word rate) {
  const Word *left = ct_heap(match) + record + FACT_OF(match, field_offset, timer);
  if (FACT_OF(match, field_is_lent, timer) || FACT_OF(match, field_has_rate, timer) ||
      (*left <= 1 && (*left == 1 || period > 0))) {
    return ct_count_down_fully(match, record, match->pack->fields.items[timer], period, rate);
  }
  if (*left > 1 && ct_is_present(match, record)) {
    ct_put_field(match, record, FACT_OF(match, field_offset, timer), *left - 1);
  }
  return false;
}

Word ct_read_modified(Match *match, uint32_t field, uint32_t record);

/* The value is value * times / parts, which is rounded down once, before any limit applies. */
typedef struct {
  Word value;
  Word times;
  Word parts;
} Tally;

/* These three are for a LineWatcher. The first neither uses nor keeps a cached value. The last applies one line, and
 * gives the value that the field would have if no other followed, unless that overflows. */
Word ct_read_afresh(Match *match, uint32_t record, const Field *field);
bool ct_run_line_unwatched(Match *match, Derivation *derivation, uint32_t listener, Word *amount);
bool ct_tally_line(Match *match, const Field *field, Tally *tally, Stage stage, Word amount, Word *so_far);

static inline void ct_note_depth(Match *match, int nesting) {
  match->cache.deepest = nesting > match->cache.deepest ? nesting : match->cache.deepest;
}

Word ct_list_seats(Match *match, uint32_t seats);
Word ct_combine_wide_sets(Match *match, Word left, Word right, bool adds);

/* For use as a command begins, with its arguments, if no rule is paused. */
void ct_drop_unused_sets(Match *match, const Word *arguments, uint32_t count);

/* ---- stored_lists.c: each takes the type of the field. None spends steps. ---- */

Word ct_store_list(Match *match, Type type, Word list);
Word ct_load_list(Match *match, Type type, Word stored);

/* Two words can stand for one list, if an entity has dropped out. */
bool ct_are_same_stored(const Match *match, Type type, Word a, Word b);

/* ---- streams.c: a stream is given by the id of its field, and the main generator by 0 ---- */

/* The heap is written without being logged. */
void ct_seed_generators(Match *match, uint64_t seed);
uint64_t ct_hash_generators(const Match *match);
uint64_t ct_draw_from_stream(Match *match, Word stream, uint64_t bound);

static inline uint64_t ct_draw_below(Match *match, Word stream, uint64_t bound) {
  return UNLIKELY(stream) ? ct_draw_from_stream(match, stream, bound) : ct_random_below(&match->core.random, bound);
}

uint32_t ct_find_record(const Match *match, uint32_t kind, uint32_t number);

#define PRIMITIVE_PROTOTYPE(name, row) Word ct_primitive_##name(Match *match, Word a, Word b, Word c);
PRIMITIVES(PRIMITIVE_PROTOTYPE)
#undef PRIMITIVE_PROTOTYPE

/* Opens the definition of a primitive, whose three operands get the given names. */
#define PRIMITIVE(name, a, b, c) Word ct_primitive_##name(Match *match, Word a, Word b, Word c)

/* Returns false, after a fault, if the value is none. */
static inline bool ct_require(Match *match, Word value, const char *what) {
  if (UNLIKELY(!value)) {
    ct_fault(match, "%s is none", what);
  }
  return value != 0;
}

void ct_ask(Match *match, const Word *arguments, int flags);
bool ct_is_waiting(const Match *match);
Word ct_collect_picks(Match *match);
void ct_answer(Match *match, const Move *move);

static inline bool ct_may_stop(const Choice *choice) {
  return ct_list_count(choice->picks) >= choice->least || !choice->options;
}

static inline uint32_t ct_choice_count(const Match *match) {
  return match->areas[AREA_CHOICES].count / WORDS_OF(Choice);
}

static inline Choice *ct_choice(const Match *match, uint32_t index) {
  return (Choice *)match->areas[AREA_CHOICES].items + index;
}

/* ---- sight.c: what a viewer sees ---- */

/* Hands out handles for an entity that has arrived somewhere. With `anew`, even to those who had one. */
void ct_update_sight_for(Match *match, uint32_t entity, uint32_t owner, bool anew);

static inline void ct_update_sight(Match *match, uint32_t entity, bool anew) {
  ct_update_sight_for(match, entity, ct_owner(match, entity), anew);
}

/* True only if the viewer sees the entity with no predicate to pass. */
static inline bool ct_plainly_sees(const Match *match, int viewer, const Entity *entity) {
  return viewer > 0 && entity->seen >> viewer & 1 &&
         (!FACT(match, has_zone_seen_if) || !entity->zone ||
          (!ct_declaration_of(match, entity->zone)->sight.test &&
           !ct_entity(match, ct_zone(match, entity->zone)->holder)->zone));
}

bool ct_sees_detail(Match *match, int viewer, uint32_t entity, Sight sight);
bool ct_sees_rule(Match *match, int viewer, uint32_t record);

/* Equal for entities whose backs are alike. */
uint64_t ct_back_of(const Match *match, uint32_t entity);

static inline uint32_t ct_viewer_index(int viewer) {
  return viewer == CANTRIP_SPECTATOR ? 0 : (uint32_t)viewer;
}

/* ---- known.c: only for a pack that remembers. A set of viewers has a bit for each, as in an entity's `seen`. ---- */

static inline Recollection *ct_memory(const Match *match, uint32_t entity) {
  return (Recollection *)(ct_heap(match) + entity + match->pack->memory);
}

/* The definition that the viewer knows a hidden entity to have, or NULL. Any pack may ask. */
static inline const Kind *ct_known_face(const Match *match, int viewer, uint32_t entity) {
  bool is_known = FACT(match, remembers) && ct_memory(match, entity)->known >> ct_viewer_index(viewer) & 1;
  return is_known ? ct_kind_of(match, entity) : NULL;
}

static inline uint32_t ct_all_viewers(const Match *match) {
  return (2U << ct_player_count(match)) - 1;
}

uint32_t ct_viewers_seeing(Match *match, uint32_t entity);

/* For an entity that has just been made, moved or destroyed, given the viewers who saw it before. */
void ct_follow_move(Match *match, uint32_t entity, uint32_t from, uint32_t saw);
void ct_learn_from_event(Match *match, const EventType *type, const Word *fields);
void ct_learn_from_choice(Match *match, const Choice *choice);
void ct_stop_showing_batch(Match *match);

/* A card can come into sight without moving, so this follows each command. */
void ct_learn_from_sight(Match *match);

/* ---- names.c ---- */

/* The quick way to write, as JSON, an entity that the viewer is known to see. */
void ct_quote_seen(Namer *namer, uint32_t entity);

static inline uint64_t ct_hash_name(const Match *match, Word record) {
  return ct_hash_next(ct_kind_of(match, record)->label.hash, ct_record(match, record)->number);
}

/* The id of a rule that the viewer sees. */
const char *ct_rule_id_for(Match *match, int viewer, const Hook *hook, uint32_t source);

/* For what stops a move: the rule's id, or NULL if it is hidden; that and its reason, as text; and the JSON members
 * `rule`, `source` and `reason`. */
const char *ct_name_blocker(const Namer *namer, Veto veto);
void ct_write_veto(Namer *namer, Veto veto);
void ct_write_blocker(Namer *namer, Veto veto);

/* ---- ending.c, and the list that the VM offers moves to ---- */

static inline uint32_t ct_seats_in_play(const Match *match) {
  return ((2U << match->core.players) - 2) & ~match->core.resigned;
}

static inline bool ct_has_rivals(const Match *match) {
  uint32_t seats = ct_seats_in_play(match);
  return seats && (seats & ~match->pack->teammates[ct_lowest_bit(seats)]) != 0;
}

/* A bit for each seat that sees what is seen by this seat as its owner. */
static inline uint32_t ct_seats_with_owner(const Match *match, const Sight *sight, uint32_t seat) {
  return UNLIKELY(sight->is_for_team) ? match->pack->teammates[seat] : 1U << seat;
}

/* Ends the match in favour of the seats that have not resigned. */
void ct_finish_by_default(Match *match, uint32_t losers);

/* Makes room for more moves, after those that have been offered so far. It fails with a fault, or for want of memory.
 */
bool ct_grow_moves(Match *match, uint32_t offered, uint32_t more);

/* Lengthens the list, and gives the first of the moves that have to be filled in, or NULL. */
static inline Move *ct_add_moves(Match *match, uint32_t more) {
  uint32_t count = match->listing.moves.count;
  if (UNLIKELY(count + more > match->listing.moves.capacity || count + more > MAX_MOVES) &&
      !ct_grow_moves(match, count, more)) {
    return NULL;
  }
  match->listing.moves.count += more;
  return match->listing.moves.items + count;
}

ALWAYS_INLINE void ct_fill_in_move(Move *move, MoveKind kind, uint32_t seat, uint32_t id, uint32_t blocker) {
  move->kind = kind;
  move->seat = seat;
  move->id = id;
  move->blocker = blocker;
  move->blind_key = 0;
}

ALWAYS_INLINE void ct_fill_in_offer(const Match *match, Move *move, uint32_t action, const Word *arguments,
                                    uint32_t count, uint32_t blocker) {
  ct_fill_in_move(move, MOVE_ACTION, ct_seat(match, arguments[0]), action, blocker);
  UNROLLED_IF_COMPILED
  for (uint32_t i = 0; i < count; i++) {
    move->arguments[i] = arguments[i];
  }
}

ALWAYS_INLINE bool ct_offer(Match *match, uint32_t action, const Word *arguments, uint32_t count) {
  Move *move = ct_add_moves(match, 1);
  if (move) {
    ct_fill_in_offer(match, move, action, arguments, count, NO_HOOK);
  }
  return move != NULL;
}

#endif
