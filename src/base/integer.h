/* Arithmetic on 64-bit integers that reports overflow, shared by the compiler's folding and the VM. */
#ifndef CANTRIP_BASE_INTEGER_H
#define CANTRIP_BASE_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/compiler.h"

/* Each of these returns false if there is no result. */
static inline bool ct_add(int64_t a, int64_t b, int64_t *result) {
#if HAS_EXTENSIONS
  return !__builtin_add_overflow(a, b, result);
#else
  *result = (int64_t)((uint64_t)a + (uint64_t)b);
  return (*result < a) == (b < 0);
#endif
}

static inline bool ct_subtract(int64_t a, int64_t b, int64_t *result) {
#if HAS_EXTENSIONS
  return !__builtin_sub_overflow(a, b, result);
#else
  *result = (int64_t)((uint64_t)a - (uint64_t)b);
  return (*result > a) == (b < 0);
#endif
}

static inline bool ct_multiply(int64_t a, int64_t b, int64_t *result) {
#if HAS_EXTENSIONS
  return !__builtin_mul_overflow(a, b, result);
#else
  *result = (int64_t)((uint64_t)a * (uint64_t)b);
  return a == -1 ? b != INT64_MIN : a == 0 || *result / a == b;
#endif
}

/* Rounds down, also below zero. */
static inline bool ct_divide(int64_t a, int64_t b, int64_t *result) {
  if (b == 0 || (a == INT64_MIN && b == -1)) {
    return false;
  }
  *result = a / b - (a % b != 0 && (a < 0) != (b < 0));
  return true;
}

/* The result has the sign of b. */
static inline bool ct_modulo(int64_t a, int64_t b, int64_t *result) {
  if (b == 0) {
    return false;
  }
  int64_t rest = b == -1 ? 0 : a % b;
  *result = rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
  return true;
}

#endif
