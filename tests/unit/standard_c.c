/* The stand-ins for the compiler's extensions give what the extensions give, at every edge. */
#define CANTRIP_STANDARD_C
#include "base/integer.h"
#include "support.h"

/* 3037000499 is the last number whose square fits. */
static const int64_t EDGES[] = {0,
                                1,
                                2,
                                3,
                                INT32_MAX,
                                (int64_t)1 << 31,
                                3037000499,
                                3037000500,
                                4294967296,
                                INT64_MAX / 2,
                                INT64_MAX / 2 + 1,
                                INT64_MAX - 1,
                                INT64_MAX};

static int64_t edge(int index) {
  int64_t size = EDGES[index / 3];
  return index % 3 == 0 ? size : -size - (index % 3 == 2);
}

#define ASSERT_AGREE(ours, builtin, a, b)                                                                              \
  do {                                                                                                                 \
    int64_t result = 0;                                                                                                \
    int64_t expected = 0;                                                                                              \
    bool fits = !builtin(a, b, &expected);                                                                             \
    ck_assert_msg(ours(a, b, &result) == fits && (!fits || result == expected), #ours " of %lld and %lld",             \
                  (long long)(a), (long long)(b));                                                                     \
  } while (0)

START_TEST(overflow_is_found_without_builtins) {
  for (int i = 0; i < 3 * LENGTH_OF(EDGES); i++) {
    for (int j = 0; j < 3 * LENGTH_OF(EDGES); j++) {
      ASSERT_AGREE(ct_add, __builtin_add_overflow, edge(i), edge(j));
      ASSERT_AGREE(ct_subtract, __builtin_sub_overflow, edge(i), edge(j));
      ASSERT_AGREE(ct_multiply, __builtin_mul_overflow, edge(i), edge(j));
    }
  }
}

START_TEST(bits_are_found_without_builtins) {
  for (int place = 0; place < 64; place++) {
    ck_assert_int_eq(ct_highest_bit((uint64_t)1 << place), place);
    ck_assert_int_eq(ct_highest_bit(UINT64_MAX >> place), 63 - place);
  }
  for (int place = 0; place < 32; place++) {
    ck_assert_int_eq(ct_lowest_bit((uint32_t)1 << place), place);
    ck_assert_int_eq(ct_lowest_bit(UINT32_MAX << place), place);
  }
}

void add_standard_c_tests(TCase *tests) {
  tcase_add_test(tests, overflow_is_found_without_builtins);
  tcase_add_test(tests, bits_are_found_without_builtins);
}
