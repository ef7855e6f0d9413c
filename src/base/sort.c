/* Sorting that needs no memory and gives the same order everywhere. */
#include "base/sort.h"

#include <stdbool.h>

static bool precedes(Pair a, Pair b) {
  return a.key != b.key ? a.key < b.key : a.value < b.value;
}

/* One pass of Shell's sort. Gives up, and returns false, after moving more than `limit` pairs. */
static bool insert_with_gap(Pair *pairs, size_t count, size_t gap, size_t limit) {
  size_t moved = 0;
  for (size_t i = gap; i < count && moved <= limit; i++) {
    Pair pair = pairs[i];
    size_t at = i;
    for (; at >= gap && precedes(pair, pairs[at - gap]); at -= gap) {
      pairs[at] = pairs[at - gap];
      moved++;
    }
    pairs[at] = pair;
  }
  return moved <= limit;
}

void ct_sort_pairs(Pair *pairs, size_t count) {
  if (insert_with_gap(pairs, count, 1, 64 + 2 * count)) {
    return;
  }
  for (size_t gap = count; gap > 1;) {
    gap = gap < 5 ? 1 : (gap * 5 - 1) / 11;
    insert_with_gap(pairs, count, gap, SIZE_MAX);
  }
}

const Pair *ct_find_pair(const Pair *sorted, size_t count, int64_t key) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if (sorted[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && sorted[low].key == key ? &sorted[low] : NULL;
}
