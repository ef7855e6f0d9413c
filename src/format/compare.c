/* Makes sure that a formatted file says what the original did. It relies on nothing that the other passes decide. */
#include "format/pieces.h"

static bool have_same_tokens(const Syntax *before, const Syntax *after, Place *place) {
  Lexer lexers[] = {{before->place}, {after->place}};
  for (bool is_first = true;; is_first = false) {
    Token a = ct_lex(&lexers[0]);
    Token b = ct_lex(&lexers[1]);
    *place = a.place;
    if (a.kind != b.kind || !ct_same_span(a.text, b.text)) {
      return false;
    }
    if (a.kind == TOKEN_END) {
      return true;
    }
    if (!is_first && a.starts_line != b.starts_line) {
      return false;
    }
  }
}

/* The length of the spaces and comments that the text starts with. */
static size_t gap_at(const char *text) {
  size_t length = strspn(text, " \t\n");
  while (text[length] == '/' && text[length + 1] == '/') {
    length += strcspn(text + length, "\n");
    length += strspn(text + length, " \t\n");
  }
  return length;
}

/* Whether two runs of tokens differ only in how wide their gaps are or, if `may_touch`, in having gaps at all. */
static bool have_same_words(const char *a, const char *b, bool may_touch) {
  for (;; a++, b++) {
    size_t gaps[] = {gap_at(a), gap_at(b)};
    a += gaps[0];
    b += gaps[1];
    if (*a != *b || (!may_touch && !gaps[0] != !gaps[1])) {
      return false;
    }
    if (!*a) {
      return true;
    }
  }
}

/* Text in quotes is known to be the same, as a token. Other names may be runs of tokens, with their gaps. */
static bool have_same_name(const Syntax *a, const Syntax *b) {
  if (!a->name || !b->name) {
    return a->name == b->name;
  }
  return have_same_words(a->name, b->name, a->kind == SYNTAX_ITEM && a->name[0] == '(');
}

static bool have_same_nodes(const Syntax *a, const Syntax *b, Place *place) {
  for (; a && b; a = a->next, b = b->next) {
    *place = a->place;
    if (a->kind != b->kind || a->flags != b->flags || a->number != b->number || !have_same_name(a, b) ||
        (a->kind == SYNTAX_COMMENT && !ct_same_span(format_comment_text(a), format_comment_text(b))) ||
        !have_same_nodes(a->a, b->a, place) || !have_same_nodes(a->b, b->b, place) ||
        !have_same_nodes(a->c, b->c, place) || !have_same_nodes(a->d, b->d, place)) {
      return false;
    }
  }
  return a == b;
}

bool format_means_the_same(const Syntax *before, const Syntax *after, Place *place) {
  return have_same_tokens(before, after, place) && have_same_nodes(before, after, place);
}
