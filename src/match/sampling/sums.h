/* A puzzle in numbers alone: give each item one of its options, so that what they add to some totals comes out right.
 */
#ifndef CANTRIP_MATCH_SAMPLING_SUMS_H
#define CANTRIP_MATCH_SAMPLING_SUMS_H

#include "base/memory.h"

/* No amount or starting error may be greater, so that no total can overflow. */
enum { MAX_SUM_AMOUNT = 1 << 12 };

typedef struct {
  uint32_t total;
  int32_t amount;
} SumTerm;

typedef struct {
  uint32_t label; /* Of a place to be in, which is not 0 if the option adds anything. */
  uint32_t first_term;
  uint32_t term_end;
} SumOption;

typedef struct {
  uint32_t label;
  uint32_t first_option; /* Which must add nothing. */
  uint32_t option_end;
  uint32_t chosen;
  uint32_t rests_until; /* It is left alone before this step, so that a change is not taken straight back. */
} SumItem;

/* The caller sets the first two. */
typedef struct {
  int32_t error;  /* How far it is above what is wanted, with the options that are chosen. */
  bool is_quota;  /* It counts items. */
  bool can_fall;  /* Some option lowers it. */
  bool is_shared; /* Options with different labels add to it. */
  uint32_t label;
  int32_t weight;
} SumTotal;

typedef struct {
  VECTOR(SumItem) items;
  VECTOR(SumOption) options;
  VECTOR(SumTerm) terms;
  VECTOR(SumTotal) totals;
  uint32_t steps;
} Sums;

/* Changes one item's option, where that does most good or least harm. Returns whether all the totals are now right. */
bool ct_improve_sums(Sums *sums, uint64_t *random);
void ct_free_sums(Sums *sums, const Allocator *allocator);

#endif
