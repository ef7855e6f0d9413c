/* Plays a journal under its own rules and under others, side by side. */
#ifndef CANTRIP_JOURNAL_IMPACT_H
#define CANTRIP_JOURNAL_IMPACT_H

#include "journal/journal.h"
#include "journal/quote.h"

/* An event, by its meaning. Only a close look puts it into words. */
typedef struct {
  uint64_t hash;
  const Hook *hook;
  bool is_cancellation;
  Phrase words;
} Mark;

/* A rule's turn. */
typedef struct {
  const Hook *hook;
  uint32_t marks; /* How many events of the step came before it. */
  bool has_fired;
} Try;

/* One of the two matches, and what it did in the last step. */
typedef struct {
  Match *match;
  Answer *answer;
  bool is_close; /* Keeps words and tries. */
  VECTOR(Mark) marks;
  VECTOR(Try) tries;
  cantrip_status outcome;
} Side;

/* The rule that is most likely to have made the sides differ at an event of the step, or NULL. */
const Hook *ct_blame(Answer *answer, const Side *was, const Side *now, uint32_t index);

/* Its text lasts as long as the answer's arena. */
typedef struct {
  const char *rule;    /* The id of the one responsible, or NULL. */
  const char *message; /* Says that the journal is damaged, or cut off. Otherwise empty. */
  bool is_legal;
  bool changes_winner;
} Impact;

/* As cantrip_pack_impact. The text is empty if the journal is damaged. */
cantrip_status ct_measure_impact(const Pack *pack, const char *name, Span journal, Answer *answer, Impact *impact);

#endif
