/* Lets native code judge each move as it is offered, where the only vetoes are the game's own.
 *
 * Those vetoes are inlined in the loop that makes the offers, with no event in the queue. One that would fault, or that
 * needs the runtime, gives up, and vetoes.c then judges the moves that are in the list. */
#ifndef CANTRIP_RUNTIME_CODE_SIEVE_H
#define CANTRIP_RUNTIME_CODE_SIEVE_H

#include "runtime/code/code.h"

/* For one run of one veto. A move's own budget would last for all its vetoes, with all the values that they keep. */
enum { STEPS_TO_SIFT = MAX_STEPS / MAX_SIFTED_VETOES / (1 + MAX_KEPT_VALUES) - 1 };

typedef struct {
  Move *next;
  uint32_t room;              /* How many more offers can come before the list's size has to be looked at. */
  Word shared[MAX_ARGUMENTS]; /* All but the last argument of the latest move. What follows holds while they do. */
  uint32_t skipped;           /* A bit for each veto that has passed without reading the last. */
  Sweep vetoes[MAX_SIFTED_VETOES];
} Sieve;

ALWAYS_INLINE void ct_stop_sifting(Match *match, Sieve *sieve) {
  match->listing.judged = JUDGED_NONE;
  sieve->skipped = UINT32_MAX;
}

ALWAYS_INLINE void ct_open_sieve(Match *match, Sieve *sieve, uint32_t action) {
  uint32_t channel = FACT_OF(match, topic_channel, FACT_OF(match, action_veto_topic, action));
  match->listing.allowed = match->listing.moves.count;
  match->listing.judged = JUDGED_ALL;
  if (!match->listing.sifts || (channel && ct_link(match, channel)->next)) {
    ct_stop_sifting(match, sieve);
  }
}

ALWAYS_INLINE void ct_close_sieve(Match *match, const Sieve *sieve) {
  if (sieve->next) {
    match->listing.moves.count = (uint32_t)(sieve->next - match->listing.moves.items);
  }
}

/* Returns false if the list cannot grow. */
ALWAYS_INLINE bool ct_take_room(Match *match, Sieve *sieve) {
  MoveList *listing = &match->listing;
  if (UNLIKELY(!sieve->room)) {
    ct_close_sieve(match, sieve);
    if (UNLIKELY(listing->moves.count == listing->moves.capacity || listing->allowed == MAX_MOVES) &&
        !ct_grow_moves(match, listing->allowed, 1)) {
      return false;
    }
    uint32_t spare = listing->moves.capacity - listing->moves.count;
    sieve->next = listing->moves.items + listing->moves.count;
    sieve->room = spare < MAX_MOVES - listing->allowed ? spare : MAX_MOVES - listing->allowed;
    listing->allowed += sieve->room;
  }
  sieve->room--;
  return true;
}

/* Returns false for a move that has vetoes of its own. The agent's are about all its moves, and so are better swept. */
ALWAYS_INLINE bool ct_prepare_sieve(Match *match, Sieve *sieve, uint32_t action, const Word *arguments, uint32_t size) {
  uint32_t topic = FACT_OF(match, action_veto_topic, action);
  bool is_same = true;
  UNROLLED
  for (uint32_t i = 0; i < size - 1; i++) {
    is_same &= sieve->shared[i] == arguments[i];
  }
  if (UNLIKELY(!is_same)) {
    memcpy(sieve->shared, arguments, (size - 1) * sizeof(Word));
    sieve->skipped = sieve->skipped == UINT32_MAX ? UINT32_MAX : 0;
    UNROLLED
    for (uint32_t i = 0; i < FACT_OF(match, topic_fixed_count, topic); i++) {
      sieve->vetoes[i].has_kept = 0;
    }
  }
  if (UNLIKELY(ct_has_own_listeners(match, topic, 1, arguments))) {
    ct_stop_sifting(match, sieve);
  }
  if (UNLIKELY(ct_has_own_listeners(match, topic, ~1U, arguments)) && sieve->skipped != UINT32_MAX) {
    match->listing.judged = JUDGED_MOST;
    return false;
  }
  return true;
}

/* A value that a match can keep does not depend on the attempt. Returns false if it faults, or takes too many steps. */
NEVER_INLINE bool ct_read_in_sieve(Match *match, uint32_t field, uint32_t record, Word *value, int32_t *spent) {
  Trial trial = ct_begin_trial(match);
  *value = ct_read_modified(match, field, record);
  *spent = MAX_STEPS - match->run.steps_left;
  bool is_read = match->run.status == CANTRIP_OK;
  ct_end_trial(match, &trial);
  return is_read;
}

// NOLINTBEGIN(bugprone-macro-parentheses): these are statements.
/* A routine that offers a sifted action starts with the first, and has the last before it returns. */
#define OPEN_SIEVE(k)                                                                                                  \
  Sieve sieve = {0};                                                                                                   \
  ct_open_sieve(match, &sieve, k)
#define DO_SIFTED_OFFER(row, size, k)                                                                                  \
  FAIL_UNLESS(ct_take_room(match, &sieve), STOP_SIGNALLED);                                                            \
  result =                                                                                                             \
      ct_prepare_sieve(match, &sieve, k, row, size) ? sift_##k(match, &sieve, row, 1U << (size - 1)) : JUDGED_APART;   \
  if (result >= JUDGED_APART || UNLIKELY(match->listing.keeps_blocked)) {                                              \
    ct_fill_in_offer(match, sieve.next++, k, row, size, (uint32_t)result);                                             \
  }
#define READ_IN_SIEVE(a, b, k)                                                                                         \
  {                                                                                                                    \
    Word value = 0;                                                                                                    \
    int32_t spent = 0;                                                                                                 \
    FAIL_UNLESS(FACT_OF(match, field_reads, k) && ct_read_in_sieve(match, k, (uint32_t)b, &value, &spent),             \
                STOP_SIGNALLED);                                                                                       \
    DO_SPEND(spent - 1);                                                                                               \
    a = value;                                                                                                         \
  }
#define CLOSE_SIEVE() ct_close_sieve(match, &sieve)

/* Asks one veto about the move in `fields`. An action's sift function is a row of these, and gives the blocker. */
#define SIFT(index, hook, part, call)                                                                                  \
  if (!(sieve->skipped >> index & 1) && !(part && ct_record(match, FACT(match, game) + part)->gone)) {                 \
    const Word arguments[] = {FACT(match, game), FACT(match, game) + part, 0};                                         \
    const bool is_sifting = true;                                                                                      \
    uint32_t lists = match->areas[AREA_LISTS].count;                                                                   \
    uint32_t reads = 0;                                                                                                \
    Sweep *const own = &sieve->vetoes[index];                                                                          \
    own->varying = varying;                                                                                            \
    RunResult result = (RunResult)call.result;                                                                         \
    if (match->areas[AREA_LISTS].count != lists) {                                                                     \
      match->areas[AREA_LISTS].count = lists;                                                                          \
    }                                                                                                                  \
    if (UNLIKELY(result >= RUN_STOPPED)) {                                                                             \
      ct_stop_sifting(match, sieve);                                                                                   \
      return NO_HOOK;                                                                                                  \
    }                                                                                                                  \
    if (result == RUN_RETURNED) {                                                                                      \
      return hook;                                                                                                     \
    }                                                                                                                  \
    sieve->skipped |= reads & varying ? 0 : 1U << index;                                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

#endif
