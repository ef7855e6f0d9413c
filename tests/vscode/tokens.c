/* Prints the lexer's tokens for the text on standard input, a line each: the kind, the first byte, and the length. */
#include <stdio.h>

#include "syntax/syntax.h"

static const char *kind_of(Token token) {
  switch (token.kind) {
  case TOKEN_NAME:
    return ct_is_reserved(token.text) ? "reserved" : "name";
  case TOKEN_STRING:
    return "string";
  case TOKEN_NUMBER:
    return "number";
  case TOKEN_LABEL:
    return "label";
  case TOKEN_SYMBOL:
    return "symbol";
  default:
    return "error";
  }
}

int main(void) {
  static char text[1 << 22];
  Source source = {.text = text, .length = (uint32_t)fread(text, 1, sizeof text - 1, stdin)};
  Lexer lexer = {{&source, 0, 1}};
  for (Token token = ct_lex(&lexer); token.kind != TOKEN_END; token = ct_lex(&lexer)) {
    printf("%s %u %u\n", kind_of(token), (unsigned)token.place.offset, (unsigned)token.text.length);
  }
  return !feof(stdin);
}
