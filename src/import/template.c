/* Fills in the placeholders of rule text, and does the arithmetic that they may hold. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "import/import.h"
#include "lang/lexer.h"

/* ---- Splitting ---- */

/* The length of a string or a comment that starts here, or else 1. */
static size_t piece_length(const char *text) {
  if (text[0] == '/' && text[1] == '/') {
    return strcspn(text, "\n");
  }
  size_t length = 1;
  while (*text == '"' && text[length] && text[length] != '"') {
    length += text[length] == '\\' && text[length + 1] ? 2 : 1;
  }
  return length + (*text == '"' && text[length]);
}

static int depth_change(char character) {
  return (strchr("([{", character) != NULL) - (strchr(")]}", character) != NULL);
}

static void add_part(Import *import, Texts *parts, Buffer *part) {
  while (part->count && part->items[part->count - 1] == ' ') {
    ct_buffer_cut(part, part->count - 1);
  }
  if (part->count) {
    (void)PUSH(&import->arena, *parts, ct_arena_text(&import->arena, part->items, part->count));
  }
  ct_buffer_cut(part, 0);
}

/* Comments are dropped, and each run of white space becomes one space. A line that ends with a comma goes on. */
Texts import_split(Import *import, const char *text, const char *separators) {
  Texts parts = {0};
  Buffer part = {.allocator = import->arena.allocator};
  int depth = 0;
  char last = '\0';
  for (; *text; text += piece_length(text)) {
    depth += depth_change(*text);
    if (depth == 0 && strchr(separators, *text) && !(*text == '\n' && last == ',')) {
      add_part(import, &parts, &part);
    } else if (isspace((unsigned char)*text)) {
      ct_write(&part, part.count && part.items[part.count - 1] != ' ' ? " " : "");
    } else if (text[0] != '/' || text[1] != '/') {
      ct_write_bytes(&part, text, piece_length(text));
      last = *text;
    }
  }
  add_part(import, &parts, &part);
  ct_buffer_free(&part);
  return parts;
}

/* ---- Arithmetic ---- */

typedef struct {
  Lexer lexer;
  Token token;
  int depth;
  bool failed;
} Sum;

enum { MAX_DEPTH = 50, MAX_VALUE = 2000000000 };

static const struct {
  const char *symbol;
  int precedence;
} OPERATORS[] = {{"or", 1}, {"and", 2}, {"==", 3}, {"!=", 3}, {"<", 3},
                 {">", 3},  {"+", 4},   {"-", 4},  {"*", 5},  {"/", 5}};

static bool accept(Sum *sum, const char *text) {
  bool is_there = ct_span_is(sum->token.text, text);
  sum->token = is_there ? ct_lex(&sum->lexer) : sum->token;
  return is_there;
}

/* number = digits [ "." digits ] [ "tiles" | "s" | "ms" ] */
static int64_t read_number(Sum *sum) {
  Span rest = sum->token.text;
  int64_t value = 0;
  int64_t divisor = 1;
  for (bool is_fraction = false; rest.length && strchr("0123456789.", *rest.start); rest.start++, rest.length--) {
    sum->failed |= value > MAX_VALUE || divisor > MAX_VALUE;
    if (*rest.start != '.' && !sum->failed) {
      value = value * 10 + (*rest.start - '0');
      divisor *= is_fraction ? 10 : 1;
    }
    is_fraction |= *rest.start == '.';
  }
  sum->token = ct_lex(&sum->lexer);
  if (ct_span_is(rest, "ms")) {
    return value / divisor / 50;
  }
  sum->failed |= rest.length && !ct_span_is(rest, "tiles") && !ct_span_is(rest, "s");
  return value * (ct_span_is(rest, "tiles") ? 1000 : ct_span_is(rest, "s") ? 20 : 1) / divisor;
}

static int64_t read_sum(Sum *sum, int least);

/* operand = number | "true" | "false" | "-" operand | "(" sum ")" */
static int64_t read_operand(Sum *sum) {
  if (sum->token.kind == TOKEN_NUMBER) {
    return read_number(sum);
  }
  if (accept(sum, "true")) {
    return 1;
  }
  if (accept(sum, "-")) {
    return -read_sum(sum, 6);
  }
  if (!accept(sum, "(")) {
    sum->failed |= !accept(sum, "false");
    return 0;
  }
  int64_t value = read_sum(sum, 1);
  sum->failed |= !accept(sum, ")");
  return value;
}

static int64_t operate(Sum *sum, char symbol, int64_t left, int64_t right) {
  sum->failed |= llabs(left) > MAX_VALUE || llabs(right) > MAX_VALUE || (symbol == '/' && right == 0);
  switch (sum->failed ? '\0' : symbol) {
  case 'o':
    return left || right;
  case 'a':
    return left && right;
  case '=':
    return left == right;
  case '!':
    return left != right;
  case '<':
    return left < right;
  case '>':
    return left > right;
  case '+':
    return left + right;
  case '-':
    return left - right;
  case '*':
    return left * right;
  case '/':
    return left / right;
  default:
    return 0;
  }
}

/* sum = operand { operator sum } */
static int64_t read_sum(Sum *sum, int least) {
  sum->failed |= ++sum->depth > MAX_DEPTH;
  int64_t value = sum->failed ? 0 : read_operand(sum);
  for (size_t i = 0; i < COUNT_OF(OPERATORS) && !sum->failed;) {
    if (OPERATORS[i].precedence >= least && accept(sum, OPERATORS[i].symbol)) {
      value = operate(sum, *OPERATORS[i].symbol, value, read_sum(sum, OPERATORS[i].precedence + 1));
      i = 0;
    } else {
      i++;
    }
  }
  sum->depth--;
  return value;
}

static bool evaluate(const char *text, int64_t *value) {
  Source source = {.name = "", .text = text, .length = (uint32_t)strlen(text)};
  Sum sum = {.lexer = {{&source, 0, 1}}};
  sum.token = ct_lex(&sum.lexer);
  *value = read_sum(&sum, 1);
  return !sum.failed && sum.token.kind == TOKEN_END;
}

bool import_is_true(const char *text) {
  const char *equals = text ? strstr(text, " == ") : NULL;
  int64_t value = 0;
  if (!text || evaluate(text, &value)) {
    return value != 0;
  }
  return equals && ct_span_is((Span){text, (size_t)(equals - text)}, equals + strlen(" == "));
}

/* ---- Placeholders ---- */

/* Takes the bracket at the front of the text, and gives what it holds. */
static const char *take_bracket(Import *import, const char **text) {
  const char *start = *text + 1;
  int depth = 0;
  do {
    depth += depth_change(*(*text)++);
  } while (**text && depth > 0);
  return ct_arena_text(&import->arena, start, (size_t)(*text - start) - (depth == 0));
}

static bool is_in_name(char character) {
  return isalnum((unsigned char)character) || character == '_';
}

/* placeholder = "$" name { "." name } [ "(" path ")" ] | "${" sum "}" */
static const char *take_placeholder(Import *import, Thing *thing, const char **text, Resolver resolve) {
  const char *start = ++*text;
  if (*start == '{') {
    int64_t value = 0;
    const char *sum = import_expand(import, thing, take_bracket(import, text), resolve);
    return sum && evaluate(sum, &value) ? import_format(import, "%" PRId64, value) : NULL;
  }
  while (is_in_name(**text) || (**text == '.' && is_in_name((*text)[1]))) {
    ++*text;
  }
  const char *name = ct_arena_text(&import->arena, start, (size_t)(*text - start));
  return resolve(import, thing, name, **text == '(' ? take_bracket(import, text) : NULL);
}

const char *import_expand(Import *import, Thing *thing, const char *text, Resolver resolve) {
  Buffer out = {.allocator = import->arena.allocator};
  const char *value = "";
  while (*text && value) {
    if (*text == '$') {
      value = take_placeholder(import, thing, &text, resolve);
      ct_write(&out, value ? value : "");
    } else {
      ct_write_char(&out, *text++);
    }
  }
  value = value ? ct_arena_text(&import->arena, ct_buffer_text(&out), out.count) : NULL;
  ct_buffer_free(&out);
  return value;
}
