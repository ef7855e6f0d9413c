/* What the tools that look inside a match need: the debugger, the scenario tests and the explorer. Records are read by
 * their offsets, as pack/record.h lays them out. */
#ifndef CANTRIP_MATCH_INSPECT_H
#define CANTRIP_MATCH_INSPECT_H

#include "match/match.h"

/* ---- The state ---- */

const Record *ct_record_at(const Match *match, Word offset);
const Word *ct_items_of(const Match *match, Word list);
Word ct_base_of(const Match *match, uint32_t record, const Field *field);
uint32_t ct_player_at(const Match *match, uint32_t seat);
uint32_t ct_number_made(const Match *match, uint32_t kind);
uint64_t ct_generator_of(const Match *match);
void ct_reseed(Match *match, uint64_t seed);
size_t ct_words_held(const Match *match);

/* Goes over the entities and attached mechanics, the gone ones included, from 0 and back to it. */
uint32_t ct_next_record(const Match *match, uint32_t record);
bool ct_exists(const Match *match, uint32_t record);

/* Makes a longer list, within a reading. */
Word ct_list_with(Match *match, Word list, Word item);

/* The choices of the pending `ask`, open or not. NULL past the last. */
const Choice *ct_choice_at(const Match *match, uint32_t index);

static inline const Kind *ct_kind_at(const Match *match, Word record) {
  return ct_pack_of(match)->kinds.items[ct_record_at(match, record)->kind];
}

static inline const Entity *ct_entity_at(const Match *match, Word offset) {
  return (const Entity *)ct_record_at(match, offset);
}

static inline const Zone *ct_zone_at(const Match *match, Word offset) {
  return (const Zone *)ct_record_at(match, offset);
}

static inline Word ct_word_at(const Match *match, Word offset) {
  return *(const Word *)ct_record_at(match, offset);
}

/* ---- The command in progress, for taps ---- */

/* An event in the queue. One that is in an open batch has no listeners yet. */
typedef struct {
  Word number;
  const EventType *type;
  const Word *fields;
  const Pair *waiting; /* The listeners that have yet to run. */
  uint32_t waiting_count;
  bool is_in_batch;
  bool is_imagined; /* An attempt that only `can`, or a list of moves, asks the vetoes about. */
  bool is_cancelled;
} Queued;

const Context *ct_context_of(const Match *match);
int ct_nesting_of(const Match *match);
Word ct_cancellation_reason(const Match *match);

/* A number for the open `together`, or 0. */
uint32_t ct_open_batch(const Match *match);

/* Describes the event at a place, such as the context's, and returns the next place. The first is 0. Past the last, it
 * returns 0. */
uint32_t ct_read_queue(const Match *match, uint32_t place, Queued *event);

/* The same for each `later` rule that is still waiting, from 0: its event, with that one listener. */
bool ct_read_put_off(const Match *match, uint32_t index, Queued *event);

static inline Queued ct_event_being_heard(const Match *match) {
  Queued event = {0};
  ct_read_queue(match, ct_context_of(match)->event, &event);
  return event;
}

static inline const Hook *ct_hook_in(const Match *match, Pair listener) {
  return ct_pack_of(match)->hooks.items[(uint64_t)listener.value >> 32];
}

/* The modifiers that may cover a field, by stage or in time order. They last until a rule next runs. */
const Pair *ct_modifiers_of(Match *match, uint32_t record, const Field *field, uint32_t *count);

/* A copy that is only for reading, with the event that is being emitted in its queue. NULL when out of memory. */
Match *ct_clone_midway(const Match *match, const EventType *type, const Word *fields);
bool ct_is_midway(const Match *match);

/* How many events of the command observers have heard so far. Of the last, it gives the rule that it shows, and sets
 * the namer to name things as it does. */
uint32_t ct_read_last_logged(Match *match, Namer *namer, const char **rule);

/* Refuses commands for as long as the host is being called back. */
void ct_lock_for_host(Match *match, bool is_locked);

/* Writes the event that is being emitted, given its number and its cause, and fills in its type and its rule. */
void ct_write_emitted(Namer *namer, cantrip_event *event, const EventType *type, const Word *fields);
void ct_write_event_fields(Namer *namer, const EventType *type, const Word *fields);

/* Writes an event's type and fields as text. */
void ct_write_event(Namer *namer, const EventType *type, const Word *fields);

/* ---- Running pure code ---- */

/* Brackets a reading of the state between commands. The second returns its status. */
typedef struct {
  uint32_t counts[4];
  Context context;
} Bookmark;

void ct_begin_reading(Match *match, Bookmark *bookmark);
cantrip_status ct_end_reading(Match *match, const Bookmark *bookmark);

/* The JSON members `legal` and `blocked` of a view, within a reading. */
void ct_write_moves(Namer *namer);

/* Works out a routine that ct_compile_lone has added to a pack, and passes the value on while its lists last. The first
 * is a reading. The second can run in the middle of a command, which does not notice; a listener is given the fields,
 * and CANTRIP_END means that it does not hold. */
typedef void (*ValueUser)(void *user, Match *match, Type type, Word value);
cantrip_status ct_evaluate(Match *match, const Pack *extended, const Routine *routine, ValueUser use, void *user);
cantrip_status ct_try_routine(Match *match, const Pack *extended, const Routine *routine, const Word *fields,
                              ValueUser use, void *user);

/* Whether a pure rule holds for a record and an event. It too goes unnoticed. */
bool ct_try_rule(Match *match, const Rule *rule, uint32_t record, const Word *fields);

/* Tests once more whether a record's rule, or with no hook the record, is suppressed. Only the given tap notices. */
bool ct_try_suppression(Match *match, const Hook *hook, uint32_t record, Tap *tap);

/* ---- Checks ---- */

/* Writes a typed value as JSON, for comparing. The handles that a view has given by itself can be left out. */
void ct_write_typed(Buffer *out, const cantrip_value *value, bool with_own_handles);

/* Takes a view's waiting steps, and writes them likewise, each with any face that it brings. The view may be NULL.
 * Returns false when out of memory. */
bool ct_write_steps(Buffer *out, cantrip_view *view);

cantrip_status ct_check_invariant(Match *match, const Routine *invariant);

/* These take what a failed expectation or invariant gave. Each line that the second writes comes after a line break. */
Place ct_place_of_counterexample(const Match *match, Word list);
void ct_write_counterexample(Match *match, Buffer *out, Word list);

/* An event that broke an invariant, and the rule that is to blame for it or NO_HOOK. */
typedef struct {
  Word event;
  uint32_t hook;
} Culprit;

/* Tests the invariants about events. A watch is what is kept of one event that set an invariant off, until the queue is
 * empty. */
typedef struct {
  Allocator allocator;
  const bool *is_skipped; /* For each of the pack's invariants about events, or NULL to test them all. */
  Words next_invariant; /* For each type of event its first invariant, then for each invariant the next; each plus 1. */
  Words watches;
  Words nearest; /* For each event since the queue was empty, the latest watch on it or on one of its causes, plus 1. */
  Word first;    /* The number of the first of those events. */
  uint32_t counted; /* How many times one of them has been set against a watch. */
  Buffer events;    /* The watched events in words. */
  Buffer problem;
  const EventInvariant *broken;
  const Claim *claim; /* Of the broken invariant, or NULL if it was the head that faulted. */
  Culprit culprit;
} Monitor;

void ct_monitor_init(Monitor *monitor, const Allocator *allocator);
void ct_monitor_free(Monitor *monitor);

/* Forgets everything, as after a fault or for another match. */
void ct_monitor_reset(Monitor *monitor);

/* Takes each event from the match's tap. */
void ct_monitor_hear(Monitor *monitor, Match *match, const EventType *type, const Word *fields);

/* Follows each command that was applied, and each single tick. On CANTRIP_FAILED the match's message says why. */
cantrip_status ct_monitor_check(Monitor *monitor, Match *match);

/* Whether the word could name a value of the type in some match. If not, writes the cause. The type TYPE_ERROR stands
 * for any, as in an answer. */
bool ct_check_spelling(Match *match, Span word, Type type, Buffer *problem);

/* Whether the host could give the command in some match with these seats. If not, the match's message has the cause,
 * and `word` is the part of the text that is at fault. */
bool ct_check_command(Match *match, const char *text, Span *word);

/* Adds the errors of a test's `given` to the report. It takes a new match, which is of no use afterwards. */
void ct_check_given(Match *match, Place given, Diagnostics *report);

/* A match with every seat and nothing else, for checking spelling. NULL when out of memory. */
Match *ct_new_bare_table(const Pack *pack);

/* Names a field or a zone of a record, or with "" the record. */
void ct_write_member(Buffer *out, Match *match, uint32_t record, const char *member);

/* A tap that applies a match's events to a model: a copy of its state, in which no rule runs. The second writes the
 * first thing in the match that the model does not agree with, and returns whether there is one. */
Tap ct_rebuilding_tap(Match *model);
bool ct_find_unexplained(Match *match, const Match *model, Buffer *out);

/* Whether two ways of playing on from one start differ in more than order and numbering. If so, it writes how. */
bool ct_results_differ(const Match *start, Match *first, Match *second, Buffer *out);

/* ---- What a view has, a piece at a time and with no view made. These work within a reading. ---- */

typedef enum { SHOWS_BACK, SHOWS_DEFINITION, SHOWS_ALL } Showing;

/* An entity as the viewer has it. Of the kind behind a back, only what is `on back` may be passed on. */
typedef struct {
  uint32_t entity;
  unsigned kind : 30;
  unsigned showing : 2; /* So it all fits in a register. */
} Glimpse;

/* An entity that a field, a choice or a move names. */
Glimpse ct_glimpse(const Namer *namer, uint32_t entity);

/* Gives up to `room` of a zone's items, from the entity `*next` on, which it moves on and leaves as 0 at the end. They
 * come in the zone's own order, so in a hand the places of backs must not be passed on. */
uint32_t ct_glimpse_zone(const Namer *namer, uint32_t *next, Glimpse *items, uint32_t room);

/* False if the record, which is in sight, has no such field or does not show it. */
bool ct_glimpse_field(const Namer *namer, uint32_t record, const Field *field, Word *value);

/* The next mechanic that an entity in sight shows, or 0. The cursor and the previous one start as 0. */
uint32_t ct_glimpse_mechanic(const Namer *namer, uint32_t entity, uint32_t *cursor, uint32_t previous);

/* The fewest and the most picks of a choice. */
Pair ct_glimpse_limits(const Choice *choice);
void ct_glimpse_set(const Match *match, Type type, Word set, Bits *bits);

/* ---- Exchanging hidden entities, in a clone. What stays is the place: the zone, the owner, and what refers to it ----
 */

typedef struct {
  uint32_t entity;
  bool is_guarded;    /* Its zone is `seen if`, so the pack may show a part of it. */
  bool is_referenced; /* A field or a choice refers to it. */
  uint64_t pool;      /* Equal for entities that have the same back and come from the same cards. */
  uint64_t home;      /* Equal for those that have the same back and the same owner. */
  const Kind *needs;  /* What the zone, and the references to this place, can hold. */
} Unseen;

typedef VECTOR(Unseen) UnseenList;

/* Lists the hidden entities in the zones of those that the seat sees, in the order of its view, without those that it
 * knows. The list's memory is from the match's allocator. Returns false when out of memory. */
bool ct_list_unseen(Match *match, int seat, UnseenList *list);

/* Whether the seat remembers the face of an entity, which it may also see. */
bool ct_remembers(const Match *match, int seat, uint32_t entity);

/* Whether each of two can take the other's place. */
bool ct_are_alike(const Match *match, const Unseen *a, const Unseen *b);

/* The two halves of an exchange. Each pair is a place's old entity and its new one. */
void ct_swap_places(Match *match, uint32_t a, uint32_t b);
void ct_redirect_references(Match *match, int seat, const Pair *pairs, uint32_t count);

#endif
