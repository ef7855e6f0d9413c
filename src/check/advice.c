/* Advice for a name that is not there, where a likelier cause than a misspelling can be found. */
#include "check/checker.h"

/* Whether a line of the file declares the name, as "effect draw(" does, or an action that has it as an event. */
static bool declares(Checker *checker, const EmbeddedFile *file, const char *name) {
  for (const char *at = (const char *)file->text; *at;) {
    Span line = ct_next_line(&at);
    bool is_outermost = line.length && line.start[0] >= 'a' && line.start[0] <= 'z';
    bool is_declaration =
        is_outermost ? ct_is_one_of(ct_next_word(&line), "kind enum mechanic event trigger action effect query")
                     : strncmp(line.start, "  zone ", strlen("  zone ")) == 0 && ct_next_word(&line).length;
    Span word = is_declaration ? ct_next_word(&line) : (Span){0};
    if (word.length && ct_comes_from(name, ct_arena_text(checker->scratch, word.start, strcspn(word.start, "(: \n")))) {
      return true;
    }
  }
  return false;
}

static bool is_in_use(const Checker *checker, const EmbeddedFile *file) {
  for (uint32_t i = 0; i < checker->pack->sources.count; i++) {
    if (checker->pack->sources.items[i]->standard && ct_same(checker->pack->sources.items[i]->name, file->name)) {
      return true;
    }
  }
  return false;
}

const char *ct_find_module(Checker *checker, const char *name) {
  for (const EmbeddedFile *file = ct_standard_files; file->name; file++) {
    if (!is_in_use(checker, file) && declares(checker, file, name)) {
      return ct_format(checker, "it is in a standard module: add 'use %.*s'", (int)strcspn(file->name + 4, "."),
                       file->name + 4);
    }
  }
  return NULL;
}

/* Names that other languages have. */
static const struct {
  uint32_t space;
  const char *names;
  const char *advice;
} FOREIGN[] = {
    {SPACE_CALLS, "len length size", "the size of a collection is count(...)"},
    {SPACE_CALLS, "return", "to give a value, put a space after 'return'"},
    {SPACE_CALLS, "push add append insert", "move(entity, zone) puts one in a zone, and '+=' adds to a list or a set"},
    {SPACE_CALLS, "pop remove delete", "write move(entity, zone) or destroy(entity); '-=' takes from a list or a set"},
    {SPACE_CALLS, "contains includes", "write 'item in collection'"},
    {SPACE_CALLS, "range", "a range is written 0..2, with both ends in it"},
    {SPACE_CALLS, "sum any all", "it is a quantifier, as in: sum c in owner.hand: c.cost"},
    {SPACE_CALLS, "filter", "write 'owner.hand where it.cost > 1'"},
    {SPACE_CALLS, "print println printf log", "rules print nothing; 'cantrip test --trace' shows every change"},
    {SPACE_VALUES, "null nil NULL undefined nullptr", "write 'none'"},
    {SPACE_VALUES, "yes no", "in a rule, write 'true' or 'false'"},
    {SPACE_VALUES, "player me you", "a card's player is 'owner', and the one whose turn it is 'game.active'"},
    {SPACE_VALUES, "opponent enemy", "with 'use seats', write 'owner.foe' or 'owner.opponents'"},
    {SPACE_TYPES, "integer number long float double", "numbers are whole, and their type is 'int'"},
    {SPACE_TYPES, "string str String", "write 'text', which a const can hold but a field cannot"},
    {SPACE_TYPES, "boolean", "write 'bool'"},
    {SPACE_TYPES, "class struct type", "write 'kind' to declare a sort of entity, and 'card' to declare a card"},
    {SPACE_TYPES, "none", "write '== none' or '!= none'"},
};

static const char *find_foreign_name(uint32_t space, Span name) {
  for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
    if (FOREIGN[i].space == space && ct_is_one_of(name, FOREIGN[i].names)) {
      return FOREIGN[i].advice;
    }
  }
  return NULL;
}

/* "Extend player {" reads as a definition of the kind Extend. */
static const char *find_keyword(Checker *checker, Span name) {
  static const char *const words[] = {"pack",     "kind", "enum",      "extend",    "mechanic", "rule",
                                      "modifier", "on",   "invariant", "variation", "policy"};
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (ct_differs_in_case(name, ct_span(words[i]))) {
      return ct_format(checker, "did you mean '%s'? Letter case matters.", words[i]);
    }
  }
  return NULL;
}

static const char *find_advice(Checker *checker, uint32_t space, const char *name) {
  const Pack *pack = checker->pack;
  Span text = ct_span(name);
  if (space == SPACE_SUFFIXES) {
    return ct_same(name, "s") || ct_same(name, "ms") ? "to count time, put 'ticks 20' or so in the pack's heading"
                                                     : NULL;
  }
  if (space == SPACE_EVENTS && (ct_lookup(pack, SPACE_MOVES, text) ||
                                ct_lookup(pack, SPACE_EVENTS, ct_span(ct_format(checker, "on_%s", name))))) {
    return ct_format(checker, "that action's events are on_%s_attempt, on_%s and on_%s_cancelled", name, name, name);
  }
  const char *foreign = space == SPACE_TYPES ? find_keyword(checker, text) : NULL;
  foreign = foreign ? foreign : find_foreign_name(space, text);
  return foreign || space == SPACE_VALUES ? foreign : ct_find_module(checker, name);
}

static bool is_assigned(Place name) {
  Lexer lexer = {name};
  return name.source && ct_lex(&lexer).kind == TOKEN_NAME && ct_span_is(ct_lex(&lexer).text, "=");
}

void ct_report_unknown(Checker *checker, uint32_t space, Place place, const char *what, const Suggestion *suggestion) {
  const char *name = suggestion->wanted.start;
  const char *advice = find_advice(checker, space, name);
  if (!advice && !suggestion->best && space == SPACE_VALUES && is_assigned(place)) {
    advice = ct_format(checker, "to make a local, write: let %s = ...", name);
  }
  if (advice) {
    ct_error(checker->diagnostics, place, "there is no %s '%s'; %s", what, name, advice);
  } else {
    ct_error_unknown(checker->diagnostics, place, what, suggestion);
  }
}

void ct_report_unknown_slot(Checker *checker, const Kind *kind, const Syntax *syntax, const char *what,
                            const Suggestion *suggestion) {
  const char *name = syntax->name;
  const Kind *home = kind->sort == SORT_DEFINITION && kind->parent ? kind->parent : kind;
  if (syntax->a && ct_lookup(checker->pack, SPACE_CALLS, ct_span(name))) {
    ct_error(checker->diagnostics, syntax->place, "an effect goes in a rule, as in: on played { %s(...) }", name);
  } else if (syntax->a && syntax->a->kind == SYNTAX_NAME && (ct_same(name, "int") || ct_same(name, "bool"))) {
    ct_error(checker->diagnostics, syntax->place, "to declare a field, write: field %s: %s", syntax->a->name, name);
  } else if (syntax->a && syntax->a->kind == SYNTAX_NUMBER && !suggestion->best) {
    ct_error(checker->diagnostics, syntax->place,
             "there is no %s '%s'; to declare it, write: extend %s { const %s: int }", what, name, home->name, name);
  } else {
    ct_error_unknown(checker->diagnostics, syntax->place, what, suggestion);
  }
}
