/* The back end for native code, which takes the place of the VM in a generated file. The pack's routines follow it, as
 * C functions whose registers are local variables.
 *
 * To pause, each routine that is running spills its registers into a frame of the VM's, and returns. The VM later hands
 * those frames back one at a time, from the innermost. So either back end can go on with a paused match. */
#ifndef CANTRIP_RUNTIME_CODE_COMPILED_H
#define CANTRIP_RUNTIME_CODE_COMPILED_H

#include "runtime/code/instructions.h"
#include "runtime/code/sieve.h"

/* How many rules may run inside one another on the C stack. */
enum { MOST_NESTED_RULES = 16 };

/* The generated code defines these. */
static RunOutcome ct_enter_hook(Match *match, uint32_t hook, const Word *registers);
static Entrance *ct_entrance(uint32_t entry);

/* Makes room for some words before the frames that have been spilled. Returns NULL if there is none. */
static Word *ct_spill_words(Match *match, uint32_t count) {
  Words *stack = &match->areas[AREA_STACK];
  if (!ct_reserve_area(match, AREA_STACK, count + HEADROOM)) {
    return NULL;
  }
  Word *words = stack->items + match->run.spill.start;
  memmove(words + count, words, (stack->count - match->run.spill.start) * sizeof(Word));
  memset(words, 0, count * sizeof(Word));
  stack->count += count;
  match->core.paused_base += count;
  return words;
}

/* The frame that is spilled next is the innermost. */
static RunResult ct_begin_spill(Match *match) {
  match->run.spill = (Spill){.start = match->areas[AREA_STACK].count};
  match->core.paused_base = match->run.spill.start;
  return RUN_SPILLED;
}

/* Spills the registers of a routine that goes on at an address. */
NEVER_INLINE RunResult ct_spill_frame(Match *match, uint32_t address, const Word *registers, uint32_t count) {
  Spill *spill = &match->run.spill;
  if (spill->header) {
    match->areas[AREA_STACK].items[spill->start + spill->header - 1] = ct_frame_link(address, count + spill->header);
  } else {
    match->core.paused_at = address;
    match->core.paused_base -= count;
  }
  spill->header = CALL_HEADER;
  Word *words = ct_spill_words(match, CALL_HEADER + count);
  if (words) {
    memcpy(words + CALL_HEADER, registers, count * sizeof(Word));
  }
  return words ? RUN_SPILLED : RUN_STOPPED;
}

NEVER_INLINE RunResult ct_spill_context(Match *match, Context context) {
  Word *words = ct_spill_words(match, CONTEXT_WORDS);
  if (!words) {
    return RUN_STOPPED;
  }
  memcpy(words, &context, sizeof context);
  match->run.spill.header = RULE_HEADER;
  return RUN_SPILLED;
}

/* Runs the event's next listener, and those that follow it straight away. */
ALWAYS_INLINE RunResult ct_hear(Match *match, uint32_t offset, bool only_immediate) {
  Context outer = match->core.context;
  Word registers[RULE_REGISTERS];
  ct_enter_event(match, offset);
  for (Event *event = ct_event(match, offset); event; event = ct_end_rule(match, only_immediate)) {
    RunResult result = (RunResult)ct_enter_hook(match, ct_enter_rule(match, event, registers), registers).result;
    if (UNLIKELY(result >= RUN_STOPPED)) {
      return result == RUN_SPILLED ? ct_spill_context(match, outer) : result;
    }
  }
  match->core.context = outer;
  return RUN_RETURNED;
}

/* The same from within a rule. Past the limit, the VM takes over at the instruction that called this. */
ALWAYS_INLINE RunResult ct_hear_inside(Match *match, uint32_t offset, bool only_immediate) {
  if (UNLIKELY(match->run.nested_rules == MOST_NESTED_RULES)) {
    return ct_begin_spill(match);
  }
  match->run.nested_rules++;
  RunResult result = ct_hear(match, offset, only_immediate);
  match->run.nested_rules--;
  return result;
}

NEVER_INLINE RunResult ct_settle(Match *match) {
  RunResult result = RUN_RETURNED;
  while (result == RUN_RETURNED && ct_find_waiting(match)) {
    result = ct_hear_inside(match, match->core.context.mark, false);
  }
  return result;
}

NEVER_INLINE RunResult ct_hear_attempt(Match *match) {
  const Event *attempt = ct_event(match, match->core.context.event);
  return attempt->next < attempt->end ? ct_hear_inside(match, match->core.context.event, false) : RUN_RETURNED;
}

/* What CODE_IMMEDIATE does in the VM. */
NEVER_INLINE RunResult ct_run_immediates(Match *match) {
  uint32_t end = match->areas[AREA_QUEUE].count;
  uint32_t at = match->run.immediate_start;
  RunResult result = RUN_RETURNED;
  match->run.signal = 0;
  while (result == RUN_RETURNED && (at = ct_find_immediate(match, at, end)) < end) {
    result = ct_hear_inside(match, at, true);
  }
  return result == RUN_SPILLED ? ct_spill_frame(match, CODE_IMMEDIATE, (Word[]){at, end}, 2) : result;
}

NEVER_INLINE RunResult ct_drain(Match *match, RunResult result) {
  while (result == RUN_RETURNED && ct_find_waiting(match)) {
    result = ct_hear(match, match->core.context.mark, false);
  }
  return result == RUN_SPILLED ? ct_spill_frame(match, CODE_DRAIN, (Word[]){0}, 1) : result;
}

static RunResult ct_run_compiled(Match *match, uint32_t entry, const Word *arguments) {
  RunResult result = RUN_RETURNED;
  if (entry != CODE_DRAIN) {
    result = ct_entrance(entry)(match, arguments).result;
  } else if (UNLIKELY(match->run.signal)) {
    result = match->run.signal & SIGNAL_STOP ? RUN_STOPPED : ct_run_immediates(match);
  }
  return result == RUN_RETURNED && !match->areas[AREA_QUEUE].count ? result : ct_drain(match, result);
}

inline bool ct_call(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result) {
  uint32_t signal = 0;
  if (UNLIKELY(!ct_entrance(entry))) {
    return match->pack->interpret(match, entry, arguments, count, result);
  }
  if (!ct_begin_call(match, &signal)) {
    return false;
  }
  RunOutcome outcome = ct_entrance(entry)(match, arguments);
  ct_end_call(match, signal);
  *result = outcome.value;
  return outcome.result == RUN_RETURNED;
}

/* The address and the cause share one word, to keep each of the many ways here short. */
NEVER_INLINE RunOutcome ct_stop(Match *match, uint32_t stop, int32_t steps) {
  match->run.steps_left = steps;
  ct_stop_at(match, stop / STOP_COUNT, (Stop)(stop % STOP_COUNT));
  return (RunOutcome){0, RUN_STOPPED};
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.
/* A veto has the event's fields, a place to note those that it reads, and its sweep if any, as parameters. In a sieve
 * it has steps of its own, and gives up where it would fault or call the runtime. */
#define BEGIN_ROUTINE()                                                                                                \
  const Word *const fields = NULL;                                                                                     \
  uint32_t *const reads = NULL;                                                                                        \
  Sweep *const sweep = NULL;                                                                                           \
  const bool is_sifting = false;                                                                                       \
  BEGIN_BODY(false)
#define BEGIN_VETO() BEGIN_BODY(true)
#define BEGIN_BODY(is_veto)                                                                                            \
  enum { IS_VETO = is_veto };                                                                                          \
  Word *heap = ct_heap(match);                                                                                         \
  int32_t steps = IS_SIFTING ? STEPS_TO_SIFT : match->run.steps_left;                                                  \
  uint32_t kept = 0;                                                                                                   \
  uint32_t at = 0;                                                                                                     \
  Word result = 0;                                                                                                     \
  RunOutcome outcome = {0, RUN_RETURNED};                                                                              \
  bool is_interrupted = false

/* For an instruction after which immediate rules may have to run. */
#define INTERRUPTED(statement)                                                                                         \
  is_interrupted = true;                                                                                               \
  statement;                                                                                                           \
  is_interrupted = false;
#define END_ROUTINE()                                                                                                  \
  failed:                                                                                                              \
  return IS_SIFTING ? (RunOutcome){0, RUN_STOPPED} : ct_stop(match, at, steps)

/* In a routine that runs others, `at` is then where to go on. The registers are filled in after this. As in the VM, a
 * callee's frame starts within its caller's. */
#define BEGIN_SPILL(size)                                                                                              \
  unwound:                                                                                                             \
  if (outcome.result == RUN_STOPPED) {                                                                                 \
    return outcome;                                                                                                    \
  }                                                                                                                    \
  Word spilled[size + 1] = {0};                                                                                        \
  kept = kept ? kept - CALL_HEADER : size
#define END_SPILL()                                                                                                    \
  return (RunOutcome) {                                                                                                \
    0, ct_spill_frame(match, at, spilled, kept)                                                                        \
  }

#define NEVER_SPILLED()                                                                                                \
  unwound:                                                                                                             \
  return (RunOutcome) {                                                                                                \
    0, RUN_STOPPED                                                                                                     \
  }

#define IS_SIFTING (IS_VETO && is_sifting)
#define STEPS steps
#define FAIL_UNLESS(condition, cause)                                                                                  \
  if (UNLIKELY(!(condition))) {                                                                                        \
    at = at * STOP_COUNT + cause;                                                                                      \
    goto failed;                                                                                                       \
  }
#define OUTSIDE(statement)                                                                                             \
  if (IS_SIFTING) {                                                                                                    \
    goto failed;                                                                                                       \
  }                                                                                                                    \
  match->run.steps_left = steps;                                                                                       \
  statement;                                                                                                           \
  steps = match->run.steps_left;                                                                                       \
  heap = ct_heap(match)
#define ENGINE(call)                                                                                                   \
  OUTSIDE(call);                                                                                                       \
  if (UNLIKELY(match->run.signal)) {                                                                                   \
    FAIL_UNLESS(is_interrupted && !(match->run.signal & SIGNAL_STOP), STOP_SIGNALLED);                                 \
    RUN(outcome.result = ct_run_immediates(match), at + 1);                                                            \
  }
#define ENGINE_GIVES(a, call) ENGINE(a = (call))
#define STEADY(row) (row)
#define COPY(row) (row)
#define READ_EVENT(index) (IS_VETO ? (*reads |= 1U << index, fields[index]) : EVENT_FIELD(index))

/* Runs other rules. If they are spilled, this routine goes on at `resume`. */
#define RUN(statement, resume)                                                                                         \
  OUTSIDE(statement);                                                                                                  \
  if (UNLIKELY(outcome.result >= RUN_STOPPED)) {                                                                       \
    at = resume;                                                                                                       \
    goto unwound;                                                                                                      \
  }
#define LEAVE_WITH(value, how)                                                                                         \
  if (!IS_SIFTING) {                                                                                                   \
    match->run.steps_left = steps;                                                                                     \
  }                                                                                                                    \
  return (RunOutcome) {                                                                                                \
    value, how                                                                                                         \
  }

#define DO_CALL(a, call, base_of_callee)                                                                               \
  DO_SPEND(0);                                                                                                         \
  a = 0;                                                                                                               \
  kept = base_of_callee;                                                                                               \
  RUN(outcome = call, at + 1);                                                                                         \
  kept = 0;                                                                                                            \
  a = outcome.value
#define DO_RETURN(value) LEAVE_WITH(value, RUN_RETURNED)
#define DO_PASS() LEAVE_WITH(0, RUN_PASSED)
#define DO_END_RULE() LEAVE_WITH(0, RUN_PASSED)
#define DO_WAIT(a)                                                                                                     \
  if (ct_is_waiting(match)) {                                                                                          \
    match->core.phase = CANTRIP_ASKING;                                                                                \
    RUN(outcome.result = ct_begin_spill(match), at);                                                                   \
  }                                                                                                                    \
  ENGINE_GIVES(a, ct_collect_picks(match))
#define DO_SETTLE()                                                                                                    \
  FAIL_UNLESS(!match->core.togethers, STOP_SETTLE_IN_BATCH);                                                           \
  RUN(outcome.result = ct_settle(match), at)

/* It leaves in `result` whether the attempt is cancelled. */
#define DO_HEAR_ATTEMPT(rest_before, k, reload)                                                                        \
  result = false;                                                                                                      \
  if (FACT_OF(match, topic_is_heard, FACT_OF(match, action_attempt_topic, k)) && HAS_OPENED(rest_before)) {            \
    RUN(outcome.result = ct_hear_attempt(match), at);                                                                  \
    reload;                                                                                                            \
    result = ct_event(match, match->core.context.event)->canceller != NO_HOOK;                                         \
  }

/* A veto on one attempt, which has this many fields. The queue may move while it runs. */
#define VETO(call, size)                                                                                               \
  Word fields[MAX_ARGUMENTS];                                                                                          \
  uint32_t reads = 0;                                                                                                  \
  Sweep *const own = NULL;                                                                                             \
  const bool is_sifting = false;                                                                                       \
  memcpy(fields, &EVENT_FIELD(0), size * sizeof(Word));                                                                \
  return call

/* The same over many moves. Only other rules, if it may run any, need to find them in the queue. */
#define SWEEP(call, may_run_rules)                                                                                     \
  Sweep copy = {sweep->move, sweep->end, {0}, sweep->hook, sweep->varying, sweep->lists, 0, {0}};                      \
  Sweep *const own = &copy;                                                                                            \
  const bool is_sifting = false;                                                                                       \
  const Word arguments[] = {sweep->registers[REGISTER_SELF], sweep->registers[REGISTER_THIS], 0};                      \
  uint32_t reads = match->run.event_reads = 0;                                                                         \
  for (RunResult result = RUN_PASSED;;) {                                                                              \
    const Word *fields = own->move->arguments;                                                                         \
    if (may_run_rules) {                                                                                               \
      ct_show_move(match, own);                                                                                        \
    }                                                                                                                  \
    result = call.result;                                                                                              \
    if (result >= RUN_STOPPED ||                                                                                       \
        !ct_sweep_on(match, own, may_run_rules ? reads | match->run.event_reads : reads, result == RUN_RETURNED)) {    \
      break;                                                                                                           \
    }                                                                                                                  \
  }

#define DEFINE_LOOKUPS()                                                                                               \
  static inline RunOutcome ct_enter_hook(Match *match, uint32_t hook, const Word *registers) {                         \
    return hook_entrances[hook](match, registers);                                                                     \
  }                                                                                                                    \
  static inline Entrance *ct_entrance(uint32_t entry) {                                                                \
    return entrances[entry];                                                                                           \
  }                                                                                                                    \
  ALWAYS_INLINE void ct_sweep(Match *match, const Sweep *sweep) {                                                      \
    sweeps[sweep->hook](match, sweep);                                                                                 \
  }
#define NATIVE_MEMBERS(code_size) sizeof(Match), code_size, entrances, ct_run_compiled, ct_call, ct_offer_moves

#if !defined(NATIVE_EXPORT) && HAS_EXTENSIONS && !defined(_WIN32)
#define NATIVE_EXPORT __attribute__((visibility("default")))
#elif !defined(NATIVE_EXPORT)
#define NATIVE_EXPORT
#endif
// NOLINTEND(bugprone-macro-parentheses)

#endif
