/* The random generator and the hash. Journals depend on both, so neither may change: see doc/journals.md. */
#ifndef CANTRIP_BASE_RANDOM_H
#define CANTRIP_BASE_RANDOM_H

#include <stddef.h>
#include <stdint.h>

/* The output function of SplitMix64. */
static inline uint64_t ct_mix(uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
  value = (value ^ value >> 27) * 0x94D049BB133111EBU;
  return value ^ value >> 31;
}

static inline uint64_t ct_random(uint64_t *state) {
  *state += 0x9E3779B97F4A7C15U;
  return ct_mix(*state);
}

/* A number from 0 to bound - 1. Draws from the last, partial run of `bound` numbers are rejected, to avoid bias. */
static inline uint64_t ct_random_below(uint64_t *state, uint64_t bound) {
  for (;;) {
    uint64_t draw = ct_random(state);
    uint64_t result = draw % bound;
    if (draw - result <= 0 - bound) {
      return result;
    }
  }
}

static inline uint64_t ct_hash_next(uint64_t hash, uint64_t value) {
  return ct_mix(hash * 0x9E3779B97F4A7C15U + value + 1);
}

/* FNV-1a. */
static inline uint64_t ct_hash_text(const char *text, size_t length) {
  uint64_t hash = 0xCBF29CE484222325U;
  for (size_t i = 0; i < length; i++) {
    hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3U;
  }
  return hash;
}

#endif
