/* Writes what became of the mutants, as text and as JSON. */
#include "mutate/mutate.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_MUTANT(mutant, mutation)                                                                                  \
  for (const Mutant *mutant = (mutation)->mutants.items;                                                               \
       mutant && mutant < (mutation)->mutants.items + (mutation)->mutants.count; mutant++)
// NOLINTEND(bugprone-macro-parentheses)

MutationScore ct_score_mutation(const Mutation *mutation) {
  MutationScore score = {0};
  EACH_MUTANT(mutant, mutation) {
    score.of_fate[mutant->fate]++;
  }
  score.mutants = mutation->mutants.count - score.of_fate[FATE_NO_MUTANT];
  score.killed = score.of_fate[FATE_KILLED_BY_TEST] + score.of_fate[FATE_KILLED_BY_EXPLORER];
  score.changing = score.killed + score.of_fate[FATE_SURVIVED];
  score.permille = score.changing ? (uint32_t)((uint64_t)score.killed * 1000 / score.changing) : 0;
  return score;
}

void ct_write_test_stem(Buffer *out, const Mutant *mutant) {
  enum { LONGEST_NAME = 40 };
  const char *name = mutant->place.source->stored_name;
  name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
  size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  ct_write_format(out, "%.*s%s-%u-%06x", (int)(length < LONGEST_NAME ? length : LONGEST_NAME), name,
                  length ? "" : "rules", (unsigned)mutant->place.line,
                  (unsigned)(ct_mix(ct_hash_text(mutant->test.items, mutant->test.count)) & 0xFFFFFF));
}

/* ---- Text ---- */

static void write_list(Buffer *out, const Mutation *mutation, Fate fate, const char *heading) {
  EACH_MUTANT(mutant, mutation) {
    if (mutant->fate != fate) {
      continue;
    }
    ct_write_format(out, "%s  ", heading);
    ct_write_place(out, mutant->place);
    ct_write_format(out, ": %s\n", mutant->change);
    if (fate == FATE_SURVIVED) {
      ct_write_format(out, "    %s%s\n", mutant->test_path ? "test: " : "no test was written",
                      mutant->test_path ? mutant->test_path : "");
    }
    heading = "";
  }
  ct_write(out, *heading ? "" : "\n");
}

void ct_write_mutation(Buffer *out, const Mutation *mutation) {
  MutationScore score = ct_score_mutation(mutation);
  uint32_t unreached = score.of_fate[FATE_UNREACHED];
  write_list(out, mutation, FATE_UNSHOWN, "No game was found in which these make a difference:\n");
  write_list(out, mutation, FATE_UNREACHED, "No test or game ran the code that these lie in:\n");
  write_list(out, mutation, FATE_SURVIVED, "Survivors, which change play and which nothing noticed:\n");
  ct_write_format(out, "%u mutant%s: %u killed by tests, %u by the explorer, %u survived, and %u showed in no game.\n",
                  (unsigned)score.mutants, ct_plural(score.mutants), (unsigned)score.of_fate[FATE_KILLED_BY_TEST],
                  (unsigned)score.of_fate[FATE_KILLED_BY_EXPLORER], (unsigned)score.of_fate[FATE_SURVIVED],
                  (unsigned)(score.of_fate[FATE_UNSHOWN] + unreached));
  if (score.changing) {
    ct_write_format(out, "Score: %u.%u%% of the %u that change play.\n", (unsigned)score.permille / 10,
                    (unsigned)score.permille % 10, (unsigned)score.changing);
  } else {
    ct_write(out, "There is no score, since no mutant was seen to change play.\n");
  }
  if (score.changing && unreached) {
    ct_write_format(out, "That leaves out %u mutant%s in code that is untested, and that no game reached.\n",
                    (unsigned)unreached, ct_plural(unreached));
  }
}

/* ---- JSON ---- */

static void write_json_mutant(Buffer *out, const Mutant *mutant) {
  ct_json_open(out, NULL, '{');
  ct_json_place(out, mutant->place);
  ct_json_integer(out, "column", ct_column_of(mutant->place));
  ct_json_text(out, "change", mutant->change);
  ct_json_key(out, "old");
  uint32_t start = out->count;
  ct_write_bytes(out, mutant->place.source->text + mutant->place.offset, mutant->end - mutant->place.offset);
  ct_json_quote_from(out, start);
  ct_json_text(out, "new", mutant->replacement);
  ct_json_integer(out, "tests_run", mutant->tests_run);
  if (mutant->fate == FATE_SURVIVED) {
    ct_json_text(out, "test", mutant->test_path);
  }
  ct_write_char(out, '}');
}

static void write_json_list(Buffer *out, const Mutation *mutation, Fate fate, const char *key) {
  ct_json_open(out, key, '[');
  EACH_MUTANT(mutant, mutation) {
    if (mutant->fate == fate) {
      write_json_mutant(out, mutant);
    }
  }
  ct_write_char(out, ']');
}

void ct_write_mutation_json(Buffer *out, const Mutation *mutation) {
  MutationScore score = ct_score_mutation(mutation);
  ct_json_open(out, NULL, '{');
  ct_json_integer(out, "mutants", score.mutants);
  ct_json_integer(out, "killed", score.killed);
  ct_json_integer(out, "killed_by_explorer", score.of_fate[FATE_KILLED_BY_EXPLORER]);
  ct_json_key(out, "score");
  if (score.changing) {
    ct_write_format(out, "%u.%u", (unsigned)score.permille / 10, (unsigned)score.permille % 10);
  } else {
    ct_write(out, "null");
  }
  write_json_list(out, mutation, FATE_SURVIVED, "survivors");
  write_json_list(out, mutation, FATE_UNSHOWN, "unshown");
  write_json_list(out, mutation, FATE_UNREACHED, "unreached");
  ct_write(out, "}\n");
}
