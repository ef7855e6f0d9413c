/* Advice for a name that is not there, where a likelier cause than a misspelling can be found. */
#include "lang/checker.h"

/* Whether a line of the file declares the name, as "effect draw(" does. */
static bool declares(const EmbeddedFile *file, const char *name) {
  static const char *const words[] = {"kind",   "enum",   "mechanic", "event", "trigger",
                                      "action", "effect", "query",    "zone"};
  Span rest = {(const char *)file->text, file->length};
  bool follows_keyword = false;
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    if (follows_keyword && strcspn(word.start, "(: \n") == strlen(name) &&
        memcmp(word.start, name, strlen(name)) == 0) {
      return true;
    }
    follows_keyword = false;
    for (size_t i = 0; i < COUNT_OF(words) && word.start > (const char *)file->text + 3; i++) {
      follows_keyword |= ct_span_is(word, words[i]) && word.start[ct_same(words[i], "zone") ? -3 : -1] == '\n';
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

static const char *find_module(Checker *checker, const char *name) {
  const char *action =
      strncmp(name, "on_", 3) == 0 ? ct_format(checker, "%.*s", (int)strcspn(name + 3, "_"), name + 3) : name;
  for (const EmbeddedFile *file = ct_standard_files; file->name; file++) {
    if (!is_in_use(checker, file) && (declares(file, name) || declares(file, action))) {
      return ct_format(checker, "it is in a standard module: add 'use %.*s'", (int)strcspn(file->name + 4, "."),
                       file->name + 4);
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
  if (space == SPACE_CALLS && (ct_same(name, "len") || ct_same(name, "length") || ct_same(name, "size"))) {
    return "the size of a collection is count(...)";
  }
  if (space == SPACE_CALLS && ct_same(name, "return")) {
    return "to give a value, put a space after 'return'";
  }
  return find_module(checker, name);
}

void ct_report_unknown(Checker *checker, uint32_t space, Place place, const char *what, const Suggestion *suggestion) {
  const char *name = suggestion->wanted.start;
  const char *advice = find_advice(checker, space, name);
  if (advice) {
    ct_error(checker->diagnostics, place, "there is no %s '%s'; %s", what, name, advice);
  } else {
    ct_error_unknown(checker->diagnostics, place, what, suggestion);
  }
}
