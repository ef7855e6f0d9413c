/* Reading text: UTF-8, numbers, and the nearest name to a misspelt one. */
#ifndef CANTRIP_BASE_TEXT_H
#define CANTRIP_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A piece of a longer text. It is not terminated. */
typedef struct {
  const char *start;
  size_t length;
} Span;

static inline Span ct_span(const char *text) {
  return (Span){text, strlen(text)};
}

static inline bool ct_span_is(Span span, const char *text) {
  return (!span.length || *span.start == *text) && strlen(text) == span.length &&
         memcmp(span.start, text, span.length) == 0;
}

static inline bool ct_same_span(Span a, Span b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool ct_same(const char *a, const char *b) {
  return strcmp(a, b) == 0;
}

/* Takes the next run of characters other than white space off the front of `rest`. It is empty at the end. */
Span ct_next_word(Span *rest);

/* Whether the word is among those of a list that has spaces between them. */
bool ct_is_one_of(Span word, const char *words);

/* Takes the next line off the front of a terminated text, and gives it without its line break. */
static inline Span ct_next_line(const char **rest) {
  Span line = {*rest, strcspn(*rest, "\n")};
  *rest += line.length + (line.start[line.length] == '\n');
  return line;
}

/* The ending of a regular noun that follows the number. */
static inline const char *ct_plural(uint64_t count) {
  return count == 1 ? "" : "s";
}

/* Returns the size of the first character, or 0 if the text does not start with a valid one. */
size_t ct_decode_utf8(const char *text, size_t length, uint32_t *code);

/* Whether a name can start with it: '_', or any character but the digits and the blocks of spaces and punctuation. */
bool ct_is_letter(uint32_t code);

/* Whether a terminal might obey the character, or reorder the text around it. */
bool ct_is_control(uint32_t code);

/* Whether the bytes look like UTF-16, with a byte-order mark or without. */
bool ct_is_utf16(const char *text, size_t length);

/* Copies text without its byte-order mark, turning CRLF and CR into LF. Returns the new length. */
size_t ct_normalise_text(char *to, const char *from, size_t length);

bool ct_parse_unsigned(Span word, uint64_t *value);
bool ct_parse_integer(Span word, int64_t *value);

/* Reads N, or A..B with either end left out, where the numbers are 0 or more. A missing end stays as it is. */
bool ct_parse_range(Span word, int64_t *first, int64_t *last);

/* Reads the name of a seat, such as p2. */
bool ct_parse_seat(Span word, uint64_t *seat);

/* Whether the two differ, but only in the case of ASCII letters. */
bool ct_differs_in_case(Span a, Span b);
bool ct_has_capitals(Span text); /* Of ASCII. */

/* Finds the closest of the names that it is shown. `best` stays NULL if none is close. */
typedef struct {
  Span wanted;
  const char *best;
  size_t distance;
} Suggestion;

void ct_consider(Suggestion *suggestion, const char *candidate);

#endif
