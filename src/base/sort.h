/* Sorting that needs no memory and gives the same order everywhere. */
#ifndef CANTRIP_BASE_SORT_H
#define CANTRIP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
  int64_t key;
  int64_t value;
} Pair;

/* Sorts by key and then by value. Pairs that are nearly in order take linear time. */
void ct_sort_pairs(Pair *pairs, size_t count);

#endif
