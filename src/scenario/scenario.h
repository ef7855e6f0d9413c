/* The checks that scenario tests make, for the tools that make them too. */
#ifndef CANTRIP_SCENARIO_SCENARIO_H
#define CANTRIP_SCENARIO_SCENARIO_H

#include "match/inspect.h"

/* ---- test_names.c: the positions, commands and rules that tests hold as text ---- */

/* Adds to a loaded pack's report. Loading leaves this out, so that a slip in a test keeps nobody from playing, nor a
 * journal that holds the test from opening. Returns CANTRIP_INVALID if there are errors. */
cantrip_status ct_check_test_names(Pack *pack);

/* Whether the pack has the rule that a line names after `by`. If not, writes the cause. */
bool ct_check_rule_id(const Pack *pack, const char *id, Buffer *problem);

/* ---- passage.c ---- */

/* A passage is play from one state with no paused rule to the next: a command, and the answers that follow it. A paused
 * rule holds facts that cannot be altered, so a check that asks "what if" alters the start and plays it again. */
typedef struct {
  const Match *live; /* The match that it follows. */
  Match *start;
  Buffer commands; /* As the host gives them, each terminated. */
  bool has_start;  /* A set-up that asks has none. */
} Passage;

/* Returns false when out of memory, like the next three. The passage must be freed either way. */
bool ct_passage_init(Passage *passage, const Pack *pack);

/* Starts a passage with no commands, unless a rule is paused. */
bool ct_passage_begin(Passage *passage, const Match *match);

/* Takes each command just before it is applied. A run of ticks comes one by one. */
bool ct_passage_add(Passage *passage, Match *match, const Move *move);

/* Applies terminated commands until one is neither ok nor cancelled, and then gives its outcome. If there is a
 * function, it is asked after each whether to go on. */
cantrip_status ct_play_commands(Match *match, const Buffer *commands, bool (*goes_on)(void *user, Match *match),
                                void *user);

void ct_passage_free(Passage *passage);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_TEXT(text, buffer)                                                                                        \
  for (const char *text = (buffer)->items; text && text < (buffer)->items + (buffer)->count; text += strlen(text) + 1)
// NOLINTEND(bugprone-macro-parentheses)

/* ---- peek.c: whether a policy picks otherwise in a match that its seat cannot tell from this one ---- */

/* Tries the policies, given by their places in the pack, always against the same few matches. On
 * CANTRIP_FAILED the culprit is one of them, and the problem has its two picks. */
cantrip_status ct_find_peek(const Match *match, int seat, const uint32_t *policies, uint32_t count, uint32_t *culprit,
                            Buffer *problem);

/* ---- secrecy.c: plays a passage twice, once with hidden entities swapped, and compares what a seat receives ---- */

/* What the seat receives in one world. For the start and then for each command, `text` has these, each terminated: the
 * public course, the events with a line each, the view, and the steps of a typed view as JSON. */
typedef struct {
  Match *match;
  Buffer text;
  Buffer events;
  cantrip_view *view; /* It follows the match from the first command on, unless views are skipped. */
  uint64_t course;
  int seat; /* Who is observing, if anyone. */
} World;

typedef struct {
  World real;
  World twin;
  const Passage *passage;
  int seat;
  bool skips_views;        /* That is far quicker, but then a failure is only a suspicion. */
  bool skips_steps;        /* So is this, which misses what only the steps of a view show. */
  UnseenList hidden;       /* Those that the seat could not see at any time in the passage. */
  VECTOR(uint32_t) places; /* By its offset, each one's place in that list. Other items are left over. */
  bool has_parted;         /* The twin has shown one of those. */
  bool may_show;           /* A swapped one is in a `seen if` zone, where the view may show a part of it on purpose. */
  bool is_in_view;         /* The leak is in the view, not in an event. */
  VECTOR(Pair) swapped;    /* Each entity, and the one that takes its place. */
  Buffer names;            /* Of the swapped entities, each terminated. */
  Buffer command;
  Buffer problem;
  uint64_t channel; /* Tells one leak from another: the event's type, or a hash of the key in the view. */
} Secrecy;

/* Returns false when out of memory. It must be freed either way. */
bool ct_secrecy_init(Secrecy *secrecy, const Pack *pack);
void ct_secrecy_free(Secrecy *secrecy);

/* Plays the passage as it was, and fills `hidden`. If that is left with fewer than two, there is nothing to compare. */
cantrip_status ct_secrecy_study(Secrecy *secrecy, const Passage *passage, int seat);

/* The entity's entry in `hidden`, or NULL. */
Unseen *ct_find_hidden(Secrecy *secrecy, Word entity);

/* Plays it with each pair swapped. They are places in `hidden`, of entities that are alike. On CANTRIP_FAILED the
 * problem says what gives the swap away. CANTRIP_END means that the swap breaks an invariant, so nothing was learnt. */
cantrip_status ct_secrecy_compare(Secrecy *secrecy, const Pair *pairs, uint32_t count);

/* Plays it twice, the second time with each of two entities named in place of the other. Nothing is swapped, and the
 * worlds' texts have no entry for the start. */
cantrip_status ct_secrecy_play_twins(Secrecy *secrecy, const Passage *passage, int seat, uint32_t a, uint32_t b);

/* These three are in twins.c. Twins have one definition and lie in one zone. On CANTRIP_FAILED the seat can tell which
 * of two was played, `names` has them, and the problem says how. The first takes any difference for that, and gives
 * CANTRIP_INVALID if the passage names neither. The second looks for twins of which the seat sees or knows only one,
 * and takes only a difference that the game cannot mean. */
cantrip_status ct_test_twins(Secrecy *secrecy, const Passage *passage, int seat, uint32_t a, uint32_t b);
cantrip_status ct_find_twin_leak(Secrecy *secrecy, const Passage *passage, int seat);
bool ct_are_twins(const Match *match, uint32_t a, uint32_t b);

/* Runs a test's `hidden` line, given its words. Any status but CANTRIP_OK and CANTRIP_NO_MEMORY has a problem. */
cantrip_status ct_secrecy_test(Secrecy *secrecy, const Passage *passage, const char *words);

/* Writes the first line of some events, indented, under a label. */
void ct_write_event_line(Buffer *out, const char *label, const char *line);

/* Takes two views that differ, and a label for the second. Returns a hash of the key at which they do. */
uint64_t ct_write_view_difference(Buffer *out, const char *real, const char *twin, const char *label);

static inline const char *ct_next_text(const char *text) {
  return text + strlen(text) + 1;
}

static inline size_t ct_common_length(const char *a, const char *b) {
  size_t length = 0;
  while (a[length] && a[length] == b[length]) {
    length++;
  }
  return length;
}

/* The `let` lines of a test so far. */
typedef struct {
  const TestLine *lines[MAX_TEST_LETS];
  int count;
} TestLets;

void ct_note_let(TestLets *lets, const TestLine *line); /* It passes over any other line. */
cantrip_status ct_run_let(Match *match, const TestLine *line);
bool ct_names_let(const TestLets *lets, const char *command);

/* Writes the command with values in place of the arguments that name a `let`. */
cantrip_status ct_fill_command(Match *match, const TestLets *lets, const char *command, Buffer *out);

#endif
