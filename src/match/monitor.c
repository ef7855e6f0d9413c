/* Tests invariants about events. It reads the match as each event is emitted, and leaves no trace in it. */
#include "match/internal.h"

/* Each event counts towards every watch on its causes, so the work grows with the square of a chain's length. */
enum { MAX_COUNTED = 2000000 };

/* A watch is this, a Count for each claim, and then the kept values: each as its size and its items. */
typedef struct {
  Word invariant;
  Word outer; /* The next watch up the chain of causes, plus 1. */
  Word event;
  Word text;
  Word size;
} Watch;

typedef struct {
  Word least;
  Word most;
  Word seen;
  Word latest; /* The last event that was seen, and its rule. */
  Word hook;
} Count;

/* What running pure code in the middle of a command must put back. */
typedef struct {
  Trial trial;
  Buffer message;
  uint32_t blamed;
} Aside;

void ct_monitor_init(Monitor *monitor, const Allocator *allocator) {
  *monitor = (Monitor){.allocator = *allocator};
  ct_buffer_init(&monitor->events, allocator);
  ct_buffer_init(&monitor->problem, allocator);
}

void ct_monitor_free(Monitor *monitor) {
  ct_release(&monitor->allocator, monitor->next_invariant.items);
  ct_release(&monitor->allocator, monitor->watches.items);
  ct_release(&monitor->allocator, monitor->nearest.items);
  ct_buffer_free(&monitor->events);
  ct_buffer_free(&monitor->problem);
}

void ct_monitor_reset(Monitor *monitor) {
  monitor->watches.count = monitor->nearest.count = monitor->counted = 0;
  monitor->broken = NULL;
  ct_buffer_cut(&monitor->events, 0);
  ct_buffer_cut(&monitor->problem, 0);
}

static Watch *watch_at(const Monitor *monitor, Word offset) {
  return (Watch *)(monitor->watches.items + offset);
}

static Count *counts_of(Watch *watch) {
  return (Count *)(watch + 1);
}

static const EventInvariant *invariant_of(const Match *match, const Watch *watch) {
  return &match->pack->event_invariants.items[watch->invariant];
}

/* ---- Running an invariant's code ---- */

static Aside step_aside(Match *match) {
  Aside aside = {ct_begin_trial(match), match->message, match->failure.hook};
  ct_buffer_init(&match->message, &match->allocator);
  match->run.is_quiet = false;
  return aside;
}

/* Returns the buffer in which to say more, or NULL if another invariant has failed already. */
static Buffer *blame(Monitor *monitor, const EventInvariant *invariant, const Claim *claim, const char *verb) {
  if (monitor->broken) {
    return NULL;
  }
  monitor->broken = invariant;
  monitor->claim = claim;
  monitor->culprit = (Culprit){0, NO_HOOK};
  ct_write_format(&monitor->problem, "the invariant '%s' %s", invariant->name, verb);
  return &monitor->problem;
}

static void step_back(Monitor *monitor, Match *match, const Aside *aside, const EventInvariant *invariant) {
  Buffer *out = match->run.status == CANTRIP_FAULT ? blame(monitor, invariant, NULL, "faults: ") : NULL;
  if (out) {
    ct_write(out, cantrip_match_message(match));
    out->failed |= match->message.failed;
  }
  ct_buffer_free(&match->message);
  match->message = aside->message;
  match->failure.hook = aside->blamed;
  ct_end_trial(match, &aside->trial);
}

static bool refers_to_record(Type type) {
  return type.base == TYPE_ENTITY || type.base == TYPE_MECHANIC || type.base == TYPE_ZONE;
}

static inline void push(Monitor *monitor, Match *match, Words *words, Word word) {
  if (RESERVE(&monitor->allocator, *words, 1)) {
    words->items[words->count++] = word;
  } else {
    ct_run_out_of_memory(match);
  }
}

/* Each item goes with the id of the entity or mechanic that it depends on, so that it is none once that is freed. */
static void keep(Monitor *monitor, Match *match, Type type, Word value) {
  uint32_t count = type.list ? ct_list_count(value) : 1;
  push(monitor, match, &monitor->watches, count);
  for (uint32_t i = 0; i < count; i++) {
    Word item = type.list ? ct_items(match, value)[i] : value;
    Word record = !refers_to_record(type) || !item ? 0 : type.base == TYPE_ZONE ? ct_zone(match, item)->holder : item;
    bool is_built_in = record && type.base == TYPE_MECHANIC && !ct_record(match, record)->number;
    push(monitor, match, &monitor->watches, item);
    push(monitor, match, &monitor->watches, ct_heap(match)[is_built_in ? ct_record(match, record)->bearer : record]);
  }
}

/* Fills a rule's first registers, and returns how many there are. */
static uint32_t recall(Match *match, Watch *watch, Word *registers) {
  const EventInvariant *invariant = invariant_of(match, watch);
  const Word *at = (const Word *)(counts_of(watch) + invariant->claims.count);
  registers[REGISTER_SELF] = match->pack->game;
  registers[REGISTER_THIS] = registers[REGISTER_SUBJECT] = 0;
  for (uint32_t i = 0; i < invariant->kept.count; i++) {
    Word value = 0;
    for (Word left = *at++; left > 0; left--, at += 2) {
      Word item = !at[1] || ct_follow(match, at[1]) ? at[0] : 0;
      value = invariant->kept.items[i].type.list ? ct_primitive_list_push(match, value, item, 0) : item;
    }
    registers[RULE_REGISTERS + i] = value;
  }
  return RULE_REGISTERS + invariant->kept.count;
}

static void end_blame(Match *match, Buffer *out, const EventInvariant *invariant, const Word *kept, Place place,
                      Word failure) {
  place = failure ? ct_place_of_counterexample(match, failure) : place;
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  for (uint32_t i = 0; i < invariant->kept.count; i++) {
    ct_write_format(out, "%s%s = ", i ? ", " : "\n  with ", invariant->kept.items[i].name);
    ct_write_value(&namer.writer, invariant->kept.items[i].type, kept[i]);
  }
  ct_write(out, "\n  at ");
  ct_write_place(out, place);
  ct_write_excerpt(out, place);
  if (failure) {
    ct_write_counterexample(match, out, failure);
  }
}

/* ---- At each event ---- */

static void count_event(Monitor *monitor, Match *match, Watch *watch, const EventType *type, const Word *fields) {
  const EventInvariant *invariant = invariant_of(match, watch);
  for (uint32_t i = 0; i < invariant->claims.count; i++) {
    const Rule *rule = invariant->claims.items[i].rule;
    if (rule && ct_rule_hears(rule, type, fields)) {
      Word registers[RULE_REGISTERS + MAX_KEPT];
      Word ignored = 0;
      Aside aside = step_aside(match);
      uint32_t count = recall(match, watch, registers);
      if (ct_test_event_with(match, rule, fields, registers, count, &ignored)) {
        counts_of(watch)[i].seen++;
        counts_of(watch)[i].latest = match->core.events;
        counts_of(watch)[i].hook = match->core.context.hook;
      }
      step_back(monitor, match, &aside, invariant);
    }
  }
}

/* Judges the claims that are about this moment. Returns whether there are others. */
static bool judge_now(Monitor *monitor, Match *match, const EventInvariant *invariant, Word values,
                      const Word *fields) {
  Word kept[MAX_KEPT] = {0};
  bool has_more = false;
  for (uint32_t i = 0; i < invariant->claims.count; i++) {
    const Claim *claim = &invariant->claims.items[i];
    Word failure = claim->kind == CLAIM_EXPECT ? ct_items(match, values)[invariant->kept.count + 2 * i] : 0;
    Buffer *out = failure ? blame(monitor, invariant, claim, "does not hold\n  for ") : NULL;
    has_more |= claim->kind != CLAIM_EXPECT;
    if (out) {
      Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
      monitor->culprit = (Culprit){match->core.events, match->core.context.hook};
      memcpy(kept, ct_items(match, values), invariant->kept.count * sizeof *kept);
      ct_write_event(&namer, invariant->head->event, fields);
      end_blame(match, out, invariant, kept, claim->place, failure);
    }
  }
  return has_more;
}

/* Returns the new watch, plus 1. */
static Word open_watch(Monitor *monitor, Match *match, Watch watch, Word values, const Word *fields) {
  const EventInvariant *invariant = invariant_of(match, &watch);
  Namer namer = ct_namer(match, &monitor->events, CANTRIP_HOST, CANTRIP_TEXT);
  uint32_t offset = monitor->watches.count;
  watch.event = match->core.events;
  watch.text = monitor->events.count;
  ct_write_event(&namer, invariant->head->event, fields);
  ct_write_char(&monitor->events, '\0');
  if (monitor->events.failed ||
      !RESERVE(&monitor->allocator, monitor->watches, WORDS_OF(Watch) + invariant->claims.count * WORDS_OF(Count))) {
    ct_run_out_of_memory(match);
    return 0;
  }
  monitor->watches.count += WORDS_OF(Watch) + invariant->claims.count * WORDS_OF(Count);
  for (uint32_t i = 0; i < invariant->claims.count; i++) {
    const Word *figures = ct_items(match, values) + invariant->kept.count + (size_t)2 * i;
    counts_of(watch_at(monitor, offset))[i] =
        (Count){.least = figures[0], .most = figures[!invariant->claims.items[i].is_exact]};
  }
  for (uint32_t i = 0; i < invariant->kept.count; i++) {
    keep(monitor, match, invariant->kept.items[i].type, ct_items(match, values)[i]);
  }
  watch.size = monitor->watches.count - offset;
  *watch_at(monitor, offset) = watch;
  return offset + 1;
}

static bool index_invariants(Monitor *monitor, const Pack *pack) {
  uint32_t count = pack->events.count + pack->event_invariants.count;
  if (!RESERVE(&monitor->allocator, monitor->next_invariant, count)) {
    return false;
  }
  Word *next = memset(monitor->next_invariant.items, 0, count * sizeof(Word));
  monitor->next_invariant.count = count;
  for (uint32_t i = pack->event_invariants.count; i > 0; i--) {
    Word *first = &next[pack->event_invariants.items[i - 1].head->event->id];
    next[pack->events.count + i - 1] = *first;
    *first = i;
  }
  return true;
}

static void judge_all(Monitor *monitor, Match *match);

void ct_monitor_hear(Monitor *monitor, Match *match, const EventType *type, const Word *fields) {
  const Pack *pack = match->pack;
  if (!pack->event_invariants.count || monitor->broken) {
    return;
  }
  if (!monitor->next_invariant.count && !index_invariants(monitor, pack)) {
    ct_run_out_of_memory(match);
    return;
  }
  /* A move for an empty seat comes within the command, but after the queue has been empty. */
  if (match->run.is_move && !match->areas[AREA_QUEUE].count) {
    judge_all(monitor, match);
  }
  monitor->first = monitor->nearest.count ? monitor->first : match->core.events;
  Word cause = match->core.context.cause - monitor->first;
  Word nearest = cause >= 0 && cause < monitor->nearest.count ? monitor->nearest.items[cause] : 0;
  for (Word at = nearest; at && match->run.status == CANTRIP_OK; at = watch_at(monitor, at - 1)->outer) {
    count_event(monitor, match, watch_at(monitor, at - 1), type, fields);
    Buffer *out = ++monitor->counted > MAX_COUNTED
                      ? blame(monitor, invariant_of(match, watch_at(monitor, at - 1)), NULL, "cannot be tested: ")
                      : NULL;
    if (out) {
      ct_write_format(out, "one chain of events set its claims against more than %d events", MAX_COUNTED);
    }
  }
  const Word *next = monitor->next_invariant.items;
  for (Word i = next[type->id] - 1; i >= 0 && match->run.status == CANTRIP_OK; i = next[pack->events.count + i] - 1) {
    const EventInvariant *invariant = &pack->event_invariants.items[i];
    if ((monitor->is_skipped && monitor->is_skipped[i]) || !ct_rule_hears(invariant->head, type, fields)) {
      continue;
    }
    Word values = 0;
    Aside aside = step_aside(match);
    if (ct_test_event(match, invariant->head, fields, &values) &&
        judge_now(monitor, match, invariant, values, fields)) {
      nearest = open_watch(monitor, match, (Watch){.invariant = i, .outer = nearest}, values, fields);
    }
    step_back(monitor, match, &aside, invariant);
  }
  push(monitor, match, &monitor->nearest, nearest);
}

/* ---- Once the queue is empty ---- */

static void write_count(Buffer *out, const Count *count) {
  ct_write_format(out, "\n  which caused %lld such event%s, not ", (long long)count->seen, count->seen == 1 ? "" : "s");
  ct_write_integer(out, count->least);
  if (count->most == INT64_MAX) {
    ct_write(out, " or more");
  } else if (count->most != count->least) {
    ct_write_format(out, " to %lld", (long long)count->most);
  }
}

/* Ending the match drops the queue, so then only too many events can be held against the rules. */
static void judge_later(Monitor *monitor, Match *match, Watch *watch) {
  const EventInvariant *invariant = invariant_of(match, watch);
  bool is_cut_short = match->core.phase == CANTRIP_OVER;
  Word registers[RULE_REGISTERS + MAX_KEPT] = {0};
  uint32_t size = recall(match, watch, registers);
  for (uint32_t i = 0; i < invariant->claims.count && match->run.status == CANTRIP_OK; i++) {
    const Claim *claim = &invariant->claims.items[i];
    const Count *count = &counts_of(watch)[i];
    bool holds = true;
    Word failure = 0;
    if (claim->kind == CLAIM_WHEN && !count->seen) {
      return;
    }
    if (claim->kind == CLAIM_CAUSES) {
      holds = count->seen <= count->most && (count->seen >= count->least || is_cut_short);
    } else if (claim->kind == CLAIM_AFTERWARDS && !is_cut_short &&
               !ct_call(match, claim->rule->routine->entry, registers, size, &failure)) {
      return;
    }
    Buffer *out = holds && !failure ? NULL : blame(monitor, invariant, claim, "does not hold\n  for ");
    if (out) {
      bool has_too_many = claim->kind == CLAIM_CAUSES && count->seen > count->most && count->seen;
      monitor->culprit =
          has_too_many ? (Culprit){count->latest, (uint32_t)count->hook} : (Culprit){watch->event, NO_HOOK};
      ct_write(out, monitor->events.items + watch->text);
      if (claim->kind == CLAIM_CAUSES) {
        write_count(out, count);
      }
      end_blame(match, out, invariant, registers + RULE_REGISTERS, claim->place, failure);
    }
  }
}

static void judge_all(Monitor *monitor, Match *match) {
  for (Word at = 0; at < monitor->watches.count && !monitor->broken && match->run.status == CANTRIP_OK;
       at += watch_at(monitor, at)->size) {
    Aside aside = step_aside(match);
    judge_later(monitor, match, watch_at(monitor, at));
    step_back(monitor, match, &aside, invariant_of(match, watch_at(monitor, at)));
  }
  if (!monitor->broken && monitor->nearest.count) {
    ct_monitor_reset(monitor);
  }
}

cantrip_status ct_monitor_check(Monitor *monitor, Match *match) {
  cantrip_status status = CANTRIP_OK;
  if (match->core.phase != CANTRIP_ASKING && monitor->nearest.count) {
    Bookmark bookmark;
    ct_begin_reading(match, &bookmark);
    judge_all(monitor, match);
    status = ct_end_reading(match, &bookmark);
  }
  if (status != CANTRIP_OK || monitor->problem.failed) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  return monitor->broken ? ct_fail(match, CANTRIP_FAILED, "%s", monitor->problem.items) : CANTRIP_OK;
}
