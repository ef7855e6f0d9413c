/* Stops a command that has gone wrong, and says where, and through which rules. */
#include "runtime/code/code.h"

enum { CHAIN_KEPT = 96, CHAIN_SHOWN = 12 };

cantrip_status ct_fail(Match *match, cantrip_status status, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_buffer_cut(&match->message, 0);
  ct_write_arguments(&match->message, format, arguments);
  va_end(arguments);
  return status;
}

/* The rules that led here, the latest first. */
static uint32_t trace_chain(const Match *match, uint32_t *chain) {
  uint32_t count = 0;
  uint32_t hook = match->core.context.hook;
  for (uint32_t at = match->core.context.event; count < CHAIN_KEPT; at = ct_event(match, at)->parent) {
    const Event *event = at == NO_EVENT ? NULL : ct_event(match, at);
    const EventType *type = event ? match->pack->events.items[event->type] : NULL;
    /* An action's own changes count as those of the rule that attempted it, which is next in the chain. */
    bool is_repeat = type && type->action && type == type->action->attempt && event->hook == hook;
    if (hook != NO_HOOK && !is_repeat) {
      chain[count++] = hook;
    }
    if (!event) {
      break;
    }
    hook = event->hook;
  }
  return count;
}

/* The length of the cycle that a long chain has been going round, or 0. A cycle that branches spends a budget while
 * its chain is still short, so there the latest four rounds are enough. */
static uint32_t cycle_length(const uint32_t *chain, uint32_t count, bool is_overrun) {
  enum { ROUNDS = 4, FEWEST_LINKS = 8 };
  for (uint32_t period = 1; period <= count / 3; period++) {
    uint32_t rounds = period * ROUNDS > FEWEST_LINKS ? period * ROUNDS : FEWEST_LINKS;
    uint32_t links = is_overrun && count < CHAIN_KEPT ? rounds : CHAIN_KEPT;
    if (links <= count && memcmp(chain, chain + period, (links - period) * sizeof *chain) == 0) {
      return period;
    }
  }
  return 0;
}

static void write_chain(Match *match) {
  uint32_t chain[CHAIN_KEPT];
  uint32_t count = trace_chain(match, chain);
  uint32_t cycle = cycle_length(chain, count, match->failure.fault_sort == FAULT_OVERRUN);
  uint32_t shown = cycle ? cycle + 1 : count < CHAIN_SHOWN ? count : CHAIN_SHOWN;
  if (count) {
    /* A pack's own message is often a whole sentence. */
    bool is_sentence = match->message.count && match->message.items[match->message.count - 1] == '.';
    ct_write(&match->message, is_sentence ? " -- " : "; ");
    ct_write(&match->message, cycle ? "the cycle of rules: " : count == 1 ? "in the rule " : "the chain of rules: ");
    ct_write(&match->message, !cycle && shown < count ? "... -> " : "");
  }
  while (shown--) {
    ct_write_format(&match->message, "%s%s", match->pack->hooks.items[chain[shown]]->name, shown ? " -> " : "");
  }
}

static void fault(Match *match, const char *format, va_list arguments) {
  match->run.status = CANTRIP_FAULT;
  match->run.signal |= SIGNAL_STOP;
  match->run.is_located = match->run.is_quiet;
  if (!match->run.is_quiet) {
    ct_buffer_cut(&match->message, 0);
    ct_write_arguments(&match->message, format, arguments);
    match->failure.hook = match->core.context.hook;
    match->failure.event = match->core.context.cause;
    write_chain(match);
  }
}

void ct_fault(Match *match, const char *format, ...) {
  if (match->run.status == CANTRIP_OK) {
    va_list arguments;
    va_start(arguments, format);
    match->failure.fault_sort = FAULT_ERROR;
    fault(match, format, arguments);
    va_end(arguments);
  }
}

static PRINTF_LIKE(2) void overrun(Match *match, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  match->failure.fault_sort = FAULT_OVERRUN;
  fault(match, format, arguments);
  va_end(arguments);
}

void ct_overrun(Match *match, const char *before, int limit, const char *after) {
  if (match->run.status == CANTRIP_OK) {
    overrun(match, "%s %d %s", before, limit, after);
  }
}

void ct_run_out_of_memory(Match *match) {
  match->run.status = CANTRIP_NO_MEMORY;
  match->run.signal |= SIGNAL_STOP;
}

Word ct_fault_in_index(Match *match, Word index, int32_t low, int32_t count) {
  ct_fault(match, "the index %lld is outside %d..%d", (long long)index, (int)low, (int)(low + count - 1));
  return 0;
}

void ct_stop_at(Match *match, uint32_t address, Stop cause) {
  static const char *const messages[STOP_COUNT] = {[STOP_THROUGH_NONE] = "a rule read through none",
                                                   [STOP_OVERFLOW] = "a number overflowed",
                                                   [STOP_DIVISION_BY_ZERO] = "division by zero",
                                                   [STOP_SETTLE_IN_BATCH] = "'settle' ran inside 'together'"};
  if (cause == STOP_OUT_OF_STEPS) {
    ct_spend_all_steps(match);
  } else if (messages[cause]) {
    ct_fault(match, "%s", messages[cause]);
  }
  ct_locate_fault(match, &match->pack->places, address);
}

void ct_locate_fault(Match *match, const CodePlaces *places, uint32_t address) {
  bool is_wanted = match->run.status == CANTRIP_FAULT && !match->run.is_located;
  Place place = is_wanted ? ct_code_place(places, address) : (Place){0};
  if (place.source) {
    ct_write(&match->message, "\n  at ");
    ct_write_place(&match->message, place);
    ct_write_excerpt(&match->message, place);
    match->run.is_located = true;
  }
}

void ct_spend_all_steps(Match *match) {
  ct_overrun(match, "the command made more than", MAX_STEPS, "calls and loop passes");
}
