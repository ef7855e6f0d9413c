/* Joins a target to libFuzzer. Nearly every input is text, and few changes to bytes get past a parser, so most of the
 * mutations here change a whole word, number, line or bracketed part. */
#include <ctype.h>

#include "base/random.h"
#include "fuzz.h"

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const char *data, size_t size);
size_t LLVMFuzzerMutate(char *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const char *data, size_t size, const char *other, size_t other_size, char *out,
                                 size_t most, unsigned seed);

typedef enum { WORD, NUMBER, LINE, BRACKETS, GRAIN_COUNT } Grain;

static Target target;

/* libFuzzer leaves alone a flag that starts with two dashes. */
int LLVMFuzzerInitialize(int *count, char ***arguments) {
  const char *flag = *count > 1 ? (*arguments)[1] : "";
  REQUIRE(strncmp(flag, "--target=", strlen("--target=")) == 0, "the first argument must be --target=NAME");
  target = target_named(flag + strlen("--target="));
  return 0;
}

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  target((Span){data, size});
  return 0;
}

static bool is_within(char byte, Grain grain) {
  return grain == LINE     ? byte != '\n'
         : grain == NUMBER ? isdigit((uint8_t)byte)
                           : isalnum((uint8_t)byte) || byte == '_';
}

static Span run_around(Span text, size_t at, Grain grain) {
  size_t end = at;
  while (at > 0 && is_within(text.start[at - 1], grain)) {
    at--;
  }
  while (end < text.length && is_within(text.start[end], grain)) {
    end++;
  }
  return (Span){text.start + at, end - at + (grain == LINE && end < text.length)};
}

static bool opens(char byte) {
  return byte == '(' || byte == '[' || byte == '{';
}

static Span brackets_from(Span text, size_t at) {
  size_t end = at;
  for (int depth = 0; end < text.length && (end == at || depth > 0); end++) {
    depth += opens(text.start[end]) - (text.start[end] == ')' || text.start[end] == ']' || text.start[end] == '}');
  }
  return (Span){text.start + at, end - at};
}

/* A random part of the text. Comments are mostly passed over, and so are the rules that a journal quotes. */
static Span pick(Span text, Grain grain, uint64_t *dice) {
  size_t at = 0;
  for (int tries = 0; tries < 4 && text.length; tries++) {
    at = ct_random_below(dice, text.length);
    while (at + 1 < text.length && !(grain == BRACKETS ? opens(text.start[at]) : is_within(text.start[at], grain))) {
      at++;
    }
    char first = *run_around(text, at, LINE).start;
    if (first != '|' && first != '/') {
      break;
    }
  }
  return grain == BRACKETS ? brackets_from(text, at) : run_around(text, at, grain);
}

/* Writes the text, with something else in place of a part of it, and returns the size. */
static size_t splice(Span text, Span part, Span insert, char *out, size_t most) {
  Buffer joined = new_buffer();
  size_t before = (size_t)(part.start - text.start);
  ct_write_bytes(&joined, text.start, before);
  ct_write_bytes(&joined, insert.start, insert.length);
  ct_write_bytes(&joined, part.start + part.length, text.length - before - part.length);
  size_t size = joined.count < most ? joined.count : most;
  memcpy(out, ct_buffer_text(&joined), size);
  ct_buffer_free(&joined);
  return size;
}

size_t LLVMFuzzerCustomCrossOver(const char *data, size_t size, const char *other, size_t other_size, char *out,
                                 size_t most, unsigned seed) {
  uint64_t dice = seed;
  Grain grain = (Grain)ct_random_below(&dice, GRAIN_COUNT);
  Span text = {data, size};
  Span part = pick(text, grain, &dice);
  part.length = grain == LINE && ct_random_below(&dice, 2) ? 0 : part.length;
  return splice(text, part, pick((Span){other, other_size}, grain, &dice), out, most);
}

size_t LLVMFuzzerCustomMutator(char *data, size_t size, size_t most, unsigned seed) {
  static const char edges[] = "0 1 2 3 -1 17 63 64 65 255 256 1000 1001 32768 65536 1000000 2147483647 2147483648 "
                              "-2147483648 4294967295 4294967296 4611686018427387904 9223372036854775807 "
                              "-9223372036854775807 18446744073709551615";
  uint64_t dice = ~(uint64_t)seed;
  Span text = {data, size};
  switch (ct_random_below(&dice, 8)) {
  case 0:
    return splice(text, pick(text, (Grain)ct_random_below(&dice, GRAIN_COUNT), &dice), ct_span(""), data, most);
  case 1:
  case 2: {
    Span rest = ct_span(edges);
    Span edge = ct_next_word(&rest);
    while (rest.length && ct_random_below(&dice, 16)) {
      edge = ct_next_word(&rest);
    }
    return splice(text, pick(text, NUMBER, &dice), edge, data, most);
  }
  case 3:
  case 4: {
    char bytes[400];
    Span line = pick(text, LINE, &dice);
    line.length = line.length < sizeof bytes ? line.length : sizeof bytes;
    memcpy(bytes, line.start, line.length);
    return splice(text, line, (Span){bytes, LLVMFuzzerMutate(bytes, line.length, sizeof bytes)}, data, most);
  }
  default:
    return LLVMFuzzerCustomCrossOver(data, size, data, size, data, most, seed);
  }
}
