/* Finds the rule to blame for a fault or a broken invariant, so that two bugs with one symptom are reported apart. */
#include "explore/referee.h"

/* A rule that fires this often in one passage is being driven by another. */
enum { MANY_FIRINGS = 100, EVENTS_SAMPLED = 32 };

/* A mechanic's rule is one cause, whichever card carries it. */
static void blame_rule(Referee *referee, const Hook *hook) {
  const Coverage *coverage = referee->tracks.coverage;
  uint32_t rule = ct_rule_as_written(coverage, hook->rule);
  referee->verdict.cause = rule == NO_FEATURE ? hook->name : coverage->rules.items[rule]->name;
  referee->verdict.key = ct_verdict_key(referee->verdict.cause, referee->verdict.family);
}

static void blame_event(Referee *referee, Culprit culprit) {
  referee->verdict.event = culprit.event;
  if (culprit.hook != NO_HOOK) {
    blame_rule(referee, referee->explorer->pack->hooks.items[culprit.hook]);
  }
}

/* ---- Faults ---- */

/* The rest of the message's line after the opening, or nothing. */
static Span text_after(const char *message, const char *opening) {
  const char *found = strstr(message, opening);
  return found ? (Span){found + strlen(opening), strcspn(found + strlen(opening), "\n")} : ct_span("");
}

static Span next_rule(Span *chain) {
  Span word = ct_next_word(chain);
  return ct_is_one_of(word, "-> ...") ? next_rule(chain) : word;
}

/* A cycle is the same wherever it is entered. Those that share the least of their rules are of one family. */
static void open_for_cycle(Referee *referee, Span cycle) {
  uint64_t least = UINT64_MAX;
  uint64_t sum = 0;
  next_rule(&cycle); /* It ends with this rule again. */
  for (Span name = next_rule(&cycle); name.length; name = next_rule(&cycle)) {
    uint64_t hash = ct_mix(ct_hash_text(name.start, name.length));
    least = hash < least ? hash : least;
    sum += hash;
  }
  ct_open_verdict(referee, PROPERTY_ENDLESS_CHAIN, NULL, least);
  referee->verdict.key = ct_hash_next(referee->verdict.family, sum);
}

/* Where a budget runs out is an accident. The cause is the last rule of the chain that no other has been driving or,
 * with no rule, the move. */
static void open_for_budget(Referee *referee, const char *message) {
  const Coverage *coverage = referee->tracks.coverage;
  Span chain = text_after(message, strstr(message, "; in the rule ") ? "; in the rule " : "the chain of rules: ");
  const Hook *driver = NULL;
  for (Span name = next_rule(&chain); name.length; name = next_rule(&chain)) {
    for (uint32_t rule = 0; rule < coverage->rules.count; rule++) {
      const Hook *hook = coverage->rules.items[rule];
      driver = ct_span_is(name, hook->name) && ct_firings_of(&referee->tracks, rule) < MANY_FIRINGS ? hook : driver;
    }
  }
  ct_open_verdict(referee, PROPERTY_ENDLESS_CHAIN, NULL, 0);
  if (driver) {
    blame_rule(referee, driver);
  } else if (referee->opening.kind == MOVE_ACTION && referee->is_in_command) {
    referee->verdict.key = ct_hash_next(referee->verdict.family, referee->opening.id);
  }
}

static bool is_in_standard_module(const Pack *pack, Span place) {
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (source->standard && ct_span_is((Span){place.start, strcspn(place.start, ":\n")}, source->name)) {
      return true;
    }
  }
  return false;
}

/* A fault goes by its place. One in a standard module, or in the engine, is the doing of the rule that called it. */
static void open_for_error(Referee *referee, const char *message, uint32_t hook) {
  const Pack *pack = referee->explorer->pack;
  Span place = text_after(message, "\n  at ");
  ct_open_verdict(referee, PROPERTY_FAULT, NULL, ct_hash_text(place.start, place.length));
  if (hook != NO_HOOK && (!place.length || is_in_standard_module(pack, place))) {
    blame_rule(referee, pack->hooks.items[hook]);
  }
}

cantrip_status ct_blame_fault(Referee *referee) {
  const Failure *failure = ct_failure_of(referee->match);
  const char *message = cantrip_match_message(referee->match);
  Span cycle = text_after(message, "the cycle of rules: ");
  if (failure->fault_sort != FAULT_OVERRUN) {
    open_for_error(referee, message, failure->hook);
  } else if (cycle.length) {
    open_for_cycle(referee, cycle);
  } else {
    open_for_budget(referee, message);
  }
  referee->verdict.event = referee->is_in_command ? failure->event : 0;
  ct_write(&referee->verdict.message, message);
  ct_write(&referee->verdict.last_line, referee->is_in_command ? "" : "playable");
  return ct_pass_verdict(referee);
}

/* ---- Invariants ---- */

cantrip_status ct_blame_event_invariant(Referee *referee) {
  const Monitor *monitor = &referee->monitor;
  uint64_t claim = monitor->claim ? monitor->claim->place.offset : 0;
  ct_write(ct_open_verdict(referee, PROPERTY_CUSTOM, monitor->broken->name, claim),
           cantrip_match_message(referee->match));
  blame_event(referee, monitor->culprit);
  return ct_pass_verdict(referee);
}

/* A search for the last event after which an invariant holds. Each time that it plays the passage, it tests some of
 * the events of a narrower stretch. */
typedef struct {
  const Routine *invariant;
  Word first; /* It holds after this event. */
  Word last;
  Word stride;
  Word sound;
  Culprit culprit; /* The event after the sound one. */
  bool failed;
} Narrowing;

static void test_at_event(void *user, Match *match, const EventType *type, const Word *fields) {
  Narrowing *narrowing = user;
  Word event = ct_event_count(match);
  if (event == narrowing->sound + 1) {
    narrowing->culprit = (Culprit){event, ct_context_of(match)->hook};
  }
  if (event > narrowing->first && event <= narrowing->last && (event - narrowing->first) % narrowing->stride == 0) {
    Match *midway = ct_clone_midway(match, type, fields);
    cantrip_status status = midway ? ct_check_invariant(midway, narrowing->invariant) : CANTRIP_NO_MEMORY;
    narrowing->failed |= status == CANTRIP_NO_MEMORY;
    narrowing->sound = status == CANTRIP_OK ? event : narrowing->sound;
    cantrip_match_free(midway);
  }
}

cantrip_status ct_blame_state_invariant(Referee *referee, const Routine *invariant) {
  const Passage *passage = &referee->passage;
  if (!passage->has_start || !passage->commands.count) {
    return ct_pass_verdict(referee);
  }
  Narrowing narrowing = {
      .invariant = invariant, .sound = ct_event_count(passage->start), .last = ct_event_count(referee->match)};
  Tap tap = {.event = test_at_event, .user = &narrowing};
  while (narrowing.stride != 1 && narrowing.sound < narrowing.last && !narrowing.failed) {
    narrowing.first = narrowing.sound;
    narrowing.stride = (narrowing.last - narrowing.first + EVENTS_SAMPLED - 1) / EVENTS_SAMPLED;
    if (!ct_copy_state(referee->copy, passage->start)) {
      return CANTRIP_NO_MEMORY;
    }
    ct_add_tap(referee->copy, &tap);
    narrowing.failed |= ct_play_commands(referee->copy, &passage->commands, NULL, NULL) == CANTRIP_NO_MEMORY;
    ct_remove_tap(referee->copy, &tap);
    Word unsound = narrowing.sound + narrowing.stride;
    narrowing.last = unsound < narrowing.last ? unsound : narrowing.last;
  }
  /* Otherwise it still held after the last event, and what broke it has none, such as the clock. */
  if (narrowing.sound < narrowing.last) {
    blame_event(referee, narrowing.culprit);
  }
  return narrowing.failed ? CANTRIP_NO_MEMORY : ct_pass_verdict(referee);
}
