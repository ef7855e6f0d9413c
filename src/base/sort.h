/* Sorting that needs no memory and gives the same order everywhere. */
#ifndef CANTRIP_BASE_SORT_H
#define CANTRIP_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct Pair {
  int64_t key;
  int64_t value;
} Pair;

/* Sorts by key and then by value. Pairs that are nearly in order take linear time. */
void ct_sort_pairs(Pair *pairs, size_t count);

/* The first of the sorted pairs that has the key, or NULL. */
const Pair *ct_find_pair(const Pair *sorted, size_t count, int64_t key);

#endif
