/* Makes integers of a message's numbers that have no fraction, such as 1.0, which is all that some clients can send.
 *
 * A double cannot tell 1.0 from 1.00000000000000000001, so each real number is judged by its text. The parser keeps
 * an object's members in order, so the tree has its real numbers in the order of the text. */
#include "server/rpc/rpc.h"

static bool is_in(char letter, const char *letters) {
  return letter && strchr(letters, letter);
}

/* Takes the next number with a point or an exponent from valid JSON. */
static Span next_real(const char **rest) {
  for (const char *at = *rest;; at++) {
    if (*at == '"') {
      while (*++at != '"') {
        at += *at == '\\';
      }
    } else if (is_in(*at, "-0123456789")) {
      const char *start = at;
      bool is_real = false;
      for (; is_in(*at, "-+0123456789.eE"); at++) {
        is_real |= is_in(*at, ".eE");
      }
      if (is_real) {
        *rest = at;
        return (Span){start, (size_t)(at - start)};
      }
    }
  }
}

static bool has_fraction(Span number) {
  const char *point = NULL;
  const char *last = NULL; /* The last digit that is not 0. */
  const char *at = number.start;
  for (; is_in(*at, "-0123456789."); at++) {
    point = *at == '.' ? at : point;
    last = is_in(*at, "123456789") ? at : last;
  }
  point = point ? point : at;
  long exponent = is_in(*at, "eE") ? strtol(at + 1, NULL, 10) : 0;
  return last && exponent < last - point + (last < point);
}

bool ct_may_be_rounded(const json_t *value) {
  return json_real_value(value) > (double)LARGEST_COUNT || json_real_value(value) < -(double)LARGEST_COUNT;
}

/* An id goes back as it was written. Until then it is a string with a zero byte first, which no client can send. */
static json_t *keep_text(Span number) {
  char *text = ct_new(number.length + 1);
  memcpy(text + 1, number.start, number.length);
  json_t *kept = json_stringn_nocheck(text, number.length + 1);
  free(text);
  return kept;
}

void ct_write_id(Buffer *out, const json_t *id) {
  if (json_is_integer(id)) {
    ct_write_integer(out, json_integer_value(id));
  } else if (json_string_length(id) && !json_string_value(id)[0]) {
    ct_write(out, json_string_value(id) + 1);
  } else {
    ct_write_json(out, id ? id : json_null(), 0);
  }
}

/* Returns what should take the value's place, or NULL. */
static json_t *settle(json_t *value, const char **rest, bool is_call) {
  if (json_is_real(value)) {
    bool is_whole = !has_fraction(next_real(rest)) && !ct_may_be_rounded(value);
    return is_whole ? json_integer((json_int_t)json_real_value(value)) : NULL;
  }
  for (size_t i = 0; i < json_array_size(value); i++) {
    json_t *settled = settle(json_array_get(value, i), rest, is_call);
    if (settled) {
      json_array_set_new(value, i, settled);
    }
  }
  for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
    json_t *member = json_object_iter_value(at);
    bool is_id = is_call && json_is_real(member) && ct_same(json_object_iter_key(at), "id");
    json_t *settled = is_id ? keep_text(next_real(rest)) : settle(member, rest, false);
    if (settled) {
      json_object_iter_set_new(value, at, settled);
    }
  }
  return NULL;
}

void ct_settle_numbers(json_t *root, const char *text) {
  if (!json_is_real(root)) {
    settle(root, &text, true);
  }
}
