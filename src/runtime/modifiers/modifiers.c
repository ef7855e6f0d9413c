/* Works out a derived value: its base, then what sets it, what adds, what scales, and what limits it. */
#include "runtime/modifiers/modifiers.h"

#include "base/integer.h"
#include "runtime/modifiers/cache.h"

static Word common_factor(Word a, Word b) {
  while (a != 0) {
    Word rest = a == -1 ? 0 : b % a;
    b = a;
    a = rest;
  }
  return b < 0 ? -b : b;
}

static bool round_down(Tally *tally) {
  bool fits = (tally->times == 1 && tally->parts == 1) || (ct_multiply(tally->value, tally->times, &tally->value) &&
                                                           ct_divide(tally->value, tally->parts, &tally->value));
  tally->times = tally->parts = 1;
  return fits;
}

/* Where the exact fraction would outgrow 64 bits, what has gathered so far is rounded first. */
static bool scale(Tally *tally, Word times, Word parts) {
  Word product = 0;
  bool is_exact = ct_multiply(tally->times, times, &product) && ct_multiply(product, tally->value, &product) &&
                  ct_multiply(tally->parts, parts, &product);
  if ((!is_exact && !round_down(tally)) || !ct_multiply(tally->times, times, &tally->times) ||
      !ct_multiply(tally->parts, parts, &tally->parts)) {
    return false;
  }
  Word factor = common_factor(tally->times, tally->parts);
  tally->times /= factor;
  tally->parts /= factor;
  return true;
}

static Word change_set(Match *match, Type type, Word set, Word amount, bool adds) {
  if (ct_is_wide(match->pack, type)) {
    return ct_combine_wide_sets(match, set, amount, adds);
  }
  return adds ? set | amount : set & ~amount;
}

static bool apply(Match *match, const Field *field, Tally *tally, Stage stage, Word amount) {
  switch (stage) {
  case STAGE_SET:
    tally->value = amount;
    return true;
  case STAGE_ADD:
  case STAGE_SUBTRACT:
    if (field->type.base == TYPE_SET) {
      tally->value = change_set(match, field->type, tally->value, amount, stage == STAGE_ADD);
      return true;
    }
    return (stage == STAGE_ADD ? ct_add : ct_subtract)(tally->value, amount, &tally->value);
  case STAGE_TIMES:
  case STAGE_PERCENT:
    return scale(tally, amount, stage == STAGE_PERCENT ? 100 : 1);
  case STAGE_AT_LEAST:
  case STAGE_AT_MOST:
    if (!round_down(tally)) {
      return false;
    }
    tally->value = (tally->value < amount) == (stage == STAGE_AT_LEAST) ? amount : tally->value;
    return true;
  case STAGE_IMMEDIATE:
  case STAGE_VETO:
  case STAGE_PAY:
  case STAGE_DO:
  case STAGE_LATER:
    break;
  }
  return false;
}

/* Only the library starts a reading that is watched, so native code need not look. */
ALWAYS_INLINE LineWatcher *watcher_of(const Match *match) {
  return IS_COMPILED ? NULL : match->run.working.watcher;
}

/* Of the copies of a mechanic that stacks `strongest`, only the first with the greatest first parameter counts. */
static bool is_outdone(Match *match, uint32_t record) {
  const Kind *kind = ct_kind_of(match, record);
  LineWatcher *watcher = watcher_of(match);
  Word arguments[MAX_ARGUMENTS] = {0};
  for (uint32_t i = 0; i < kind->parameters.count; i++) {
    arguments[i] = ct_base_value(match, record, kind->parameters.items[i]);
  }
  Word strength = arguments[0];
  bool is_earlier = true;
  EACH_MECHANIC(other, match, ct_record(match, record)->bearer) {
    is_earlier &= other != record;
    if (ct_stacks_with(match, other, kind, arguments) && (!watcher || watcher->counts(watcher, other))) {
      Word rival = ct_base_value(match, other, kind->parameters.items[0]);
      if ((rival > strength || (rival == strength && is_earlier)) &&
          !(FACT(match, has_guards) && ct_is_mechanic_suppressed(match, other))) {
        return true;
      }
    }
  }
  return false;
}

bool ct_recall(const Match *match, Pair *entry) {
  const Pair *found = ct_find_pair(match->run.working.memo.items, match->run.working.memo.count, entry->key);
  entry->value = found ? found->value : entry->value;
  return found != NULL;
}

void ct_memorise(Match *match, Pair entry) {
  if (!RESERVE(&match->allocator, match->run.working.memo, 1)) {
    ct_run_out_of_memory(match);
    return;
  }
  uint32_t at = match->run.working.memo.count++;
  for (; at > 0 && match->run.working.memo.items[at - 1].key > entry.key; at--) {
    match->run.working.memo.items[at] = match->run.working.memo.items[at - 1];
  }
  match->run.working.memo.items[at] = entry;
  ct_spend(match, ct_cost_to_scan(match->run.working.memo.count - at));
}

static bool is_running(const Derivation *derivation, const Rule *line) {
  while (derivation && !derivation->is_testing_guard && derivation->line != line) {
    derivation = derivation->outer;
  }
  return derivation && !derivation->is_testing_guard;
}

ALWAYS_INLINE bool run_line(Match *match, Derivation *derivation, uint32_t listener, Word *amount) {
  const Hook *hook = ct_listener_hook(match, listener);
  uint32_t source = derivation->source = ct_listener_record(match, listener);
  Word registers[] = {ct_record(match, source)->bearer, source, derivation->subject};
  derivation->line = hook->rule;
  ct_note_depth(match, match->run.nesting);
  return !(ct_kind_of(match, source)->stacking == STACKS_STRONGEST && is_outdone(match, source)) &&
         !(match->run.working.breaks_cycles && is_running(derivation->outer, hook->rule)) &&
         (UNLIKELY(FACT(match, has_guards)) ? ct_run_guarded_line(match, derivation, hook, registers, amount)
                                            : ct_call(match, hook->entry, registers, RULE_REGISTERS, amount));
}

ALWAYS_INLINE bool run_watched_line(Match *match, Derivation *derivation, uint32_t listener, Word *amount) {
  LineWatcher *watcher = watcher_of(match);
  return UNLIKELY(watcher) ? watcher->run(watcher, derivation, listener, amount)
                           : run_line(match, derivation, listener, amount);
}

bool ct_run_line(Match *match, Derivation *derivation, uint32_t listener, Word *amount) {
  return run_watched_line(match, derivation, listener, amount);
}

bool ct_run_line_unwatched(Match *match, Derivation *derivation, uint32_t listener, Word *amount) {
  return run_line(match, derivation, listener, amount);
}

bool ct_tally_line(Match *match, const Field *field, Tally *tally, Stage stage, Word amount, Word *so_far) {
  bool fits = apply(match, field, tally, stage, amount) && (!field->is_in_time_order || round_down(tally));
  Tally rounded = *tally;
  fits = fits && round_down(&rounded);
  *so_far = rounded.value;
  return fits;
}

static void check_fit(Match *match, const Field *field, Tally *tally, bool fits) {
  if (!fits || !round_down(tally)) {
    ct_fault(match, "the modifiers of '%s' overflowed", field->name);
  }
}

void ct_change_value(Match *match, const Field *field, Stage stage, Word amount, Word *value) {
  Tally tally = {*value, 1, 1};
  check_fit(match, field, &tally, apply(match, field, &tally, stage, amount));
  *value = tally.value;
}

ALWAYS_INLINE Word apply_modifiers(Match *match, Derivation *derivation) {
  const Field *field = derivation->field;
  if (UNLIKELY(field->is_in_time_order)) {
    return ct_apply_in_time_order(match, derivation, false);
  }
  Tally tally = {ct_base_value(match, derivation->subject, field), 1, 1};
  Word subject = derivation->subject;
  Words *listeners = &match->areas[AREA_LISTENERS];
  uint32_t lists = match->areas[AREA_LISTS].count;
  uint32_t start = ct_gather(match, field->modified_topic, &subject, false);
  bool fits = true;
  for (uint32_t at = start; at < listeners->count && fits && match->run.status == CANTRIP_OK; at += WORDS_OF(Pair)) {
    Word amount = 0;
    if (run_watched_line(match, derivation, at, &amount)) {
      fits = apply(match, field, &tally, ct_listener_hook(match, at)->stage, amount);
    }
  }
  listeners->count = start;
  match->areas[AREA_LISTS].count = lists;
  check_fit(match, field, &tally, fits);
  return tally.value;
}

/* Each try after the first is made in a way that cannot meet the same sort of cycle. */
NEVER_INLINE Word try_again(Match *match, Derivation *derivation) {
  Execution *run = &match->run;
  Word value = 0;
  while (run->status == IN_CYCLE) {
    run->status = CANTRIP_OK;
    run->signal &= ~(uint32_t)SIGNAL_STOP;
    run->working.breaks_cycles |= run->working.guards != GUARDS_IN_CYCLE;
    run->working.memo.count = 0;
    if (run->working.guards != GUARDS_AS_MET) {
      ct_test_all_guards(match, derivation);
    }
    value = apply_modifiers(match, derivation);
  }
  run->working.breaks_cycles = false;
  run->working.guards = GUARDS_AS_MET;
  return value;
}

/* Returns whether it met a cycle. A guard is tested as if it were a reading of its own. */
static bool work_out(Match *match, uint32_t record, const Field *field, Word *value) {
  Derivation derivation = {.outer = match->run.working.derivation, .field = field, .subject = record};
  bool is_outermost = true;
  bool is_past_a_repeat = false;
  for (const Derivation *outer = derivation.outer; outer; outer = outer->outer) {
    is_outermost &= !outer->field;
    if (outer->is_testing_guard) {
      break;
    }
    is_past_a_repeat |= outer->is_repeat;
    derivation.is_repeat |= outer->field == field;
    if (outer->field == field && outer->subject == record && !match->run.working.breaks_cycles) {
      ct_stop_for_cycle(match);
    }
  }
  /* Or the work would grow with the factorial of the number of lines on the cycle. */
  if (match->run.working.breaks_cycles && is_past_a_repeat && derivation.is_repeat) {
    *value = ct_base_value(match, record, field);
    return false;
  }
  match->run.working.derivation = &derivation;
  *value = apply_modifiers(match, &derivation);
  bool tries_again = UNLIKELY(match->run.status == IN_CYCLE) && is_outermost;
  *value = tries_again ? try_again(match, &derivation) : *value;
  match->run.working.memo.count = is_outermost ? 0 : match->run.working.memo.count;
  match->run.working.derivation = derivation.outer;
  return tries_again;
}

/* Whether the value is the same, for the same steps, as wherever else this holds. Guards and time order share what they
 * find with the rest of the outermost reading, so with those a reading within another is not. */
ALWAYS_INLINE bool stands_alone(const Match *match, Reads reads) {
  const Working *working = &match->run.working;
  if (FACT(match, has_guards) || FACT(match, has_stamps)) {
    for (const Derivation *outer = working->derivation; outer; outer = outer->outer) {
      if (outer->field) {
        return false;
      }
    }
    return !(working->guarding && reads & READS_GUARDS);
  }
  return !working->breaks_cycles;
}

/* Near a limit, a value is worked out again, to meet that limit just where it would have. */
ALWAYS_INLINE bool is_within_limits(const Match *match, int32_t steps, int depth) {
  return steps <= match->run.steps_left && match->run.nesting + depth < KEPT_DEPTH;
}

NEVER_INLINE Word work_out_and_keep(Match *match, uint32_t record, const Field *field) {
  int32_t steps = match->run.steps_left;
  int deepest = match->cache.deepest;
  Word value = 0;
  match->cache.deepest = match->run.nesting;
  if (!work_out(match, record, field, &value) && match->run.status == CANTRIP_OK && match->cache.deepest < KEPT_DEPTH) {
    ct_cache_value(match, ct_cache_key(field->id, record), value, steps - match->run.steps_left,
                   match->cache.deepest - match->run.nesting);
  }
  ct_note_depth(match, deepest);
  return value;
}

/* For an assert. It takes the steps back. */
static inline bool is_same_afresh(Match *match, uint32_t record, const Field *field, CachedValue cached) {
  int32_t steps = match->run.steps_left;
  Word value = 0;
  bool is_same = field->is_modified && !work_out(match, record, field, &value) && match->run.status == CANTRIP_OK &&
                 value == cached.value && steps - match->run.steps_left == cached.steps;
  match->run.steps_left = steps;
  return is_same || match->run.status == CANTRIP_NO_MEMORY;
}

NEVER_INLINE Word work_out_only(Match *match, uint32_t record, const Field *field) {
  Word value = 0;
  work_out(match, record, field, &value);
  return value;
}

/* A value that has been kept costs the same steps again. */
ALWAYS_INLINE Word read_modified(Match *match, uint32_t field, uint32_t record) {
  Field *const *fields = match->pack->fields.items;
  Reads reads = FACT_OF(match, field_reads, field);
  if (!reads || match->cache.uncached || match->run.status != CANTRIP_OK || !stands_alone(match, reads)) {
    return work_out_only(match, record, fields[field]);
  }
  const CachedValue *found = ct_cached_value(match, ct_cache_key(field, record), reads);
  if (!found || !is_within_limits(match, found->steps, found->depth)) {
    return work_out_and_keep(match, record, fields[field]);
  }
  CachedValue cached = *found;
  CT_ASSERT(is_same_afresh(match, record, fields[field], cached));
  match->run.steps_left -= cached.steps;
  ct_note_depth(match, match->run.nesting + cached.depth);
  return cached.value;
}

SPECIALISE(EACH_KEPT_FIELD, Word, ct_read_modified, read_modified, (uint32_t record), (record))

Word ct_read_afresh(Match *match, uint32_t record, const Field *field) {
  return field->is_modified ? work_out_only(match, record, field) : ct_base_value(match, record, field);
}

Word ct_read(Match *match, uint32_t record, const Field *field) {
  return field->is_modified ? ct_read_modified(match, field->id, record) : ct_base_value(match, record, field);
}
