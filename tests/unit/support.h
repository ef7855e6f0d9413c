/* What the unit tests share. Whatever these functions return is freed when the test ends, and they fail the test
 * themselves if something that should work does not. Paths are relative to the top of the source tree. */
#ifndef CANTRIP_TESTS_SUPPORT_H
#define CANTRIP_TESTS_SUPPORT_H

#include <check.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "cantrip.h"

#define DUEL "rules/duel/*.rules"
#define INNOVATION "rules/innovation/*.rules"
#define TOWER "rules/tower/*.rules"
#define ARENA "rules/arena/*.rules rules/arena/cards/*.rules"
#define BAZAAR "tests/unit/packs/bazaar.rules"
#define FAULTS "tests/unit/packs/faults.rules"
#define FLAWED "tests/unit/packs/flawed.rules"
#define GUESS "tests/unit/packs/guess.rules"
#define MARSH "tests/unit/packs/marsh.rules"
#define MEDLEY "tests/packs/medley/*.rules"
#define MEMORY "tests/unit/packs/memory.rules"
#define MENAGERIE "tests/unit/packs/menagerie.rules"
#define MIGRATIONS "tests/packs/migrations/*.rules"
#define SECRETS "tests/unit/packs/secrets.rules"
#define SIEGE "tests/unit/packs/siege.rules"
#define WORDING "tests/unit/packs/wording.rules"
#define STORED_LISTS "tests/packs/stored_lists/*.rules"
#define STREAMS "tests/packs/streams/*.rules"
#define WIDE_SETS "tests/packs/wide_sets/*.rules"

#define LENGTH_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

typedef struct {
  const char *name;
  void (*add)(TCase *tests);
} TestTopic;

/* Runs them in the source tree that $srcdir names, and returns the program's status. */
int run_topics(const TestTopic *topics, int count);

/* Each file of tests has one of these. */
void add_bot_tests(TCase *tests);
void add_clone_tests(TCase *tests);
void add_command_tests(TCase *tests);
void add_debugger_tests(TCase *tests);
void add_determinism_tests(TCase *tests);
void add_error_tests(TCase *tests);
void add_event_tests(TCase *tests);
void add_explanation_tests(TCase *tests);
void add_exploring_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_hash_tests(TCase *tests);
void add_hiding_tests(TCase *tests);
void add_journal_tests(TCase *tests);
void add_json_tests(TCase *tests);
void add_large_pack_tests(TCase *tests);
void add_learning_tests(TCase *tests);
void add_link_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_mirror_tests(TCase *tests);
void add_misuse_tests(TCase *tests);
void add_mutation_tests(TCase *tests);
void add_optimiser_tests(TCase *tests);
void add_pack_tests(TCase *tests);
void add_position_tests(TCase *tests);
void add_preview_tests(TCase *tests);
void add_slice_tests(TCase *tests);
void add_probe_tests(TCase *tests);
void add_random_rule_tests(TCase *tests);
void add_real_time_tests(TCase *tests);
void add_recovery_tests(TCase *tests);
void add_resampling_tests(TCase *tests);
void add_resigning_tests(TCase *tests);
void add_saving_tests(TCase *tests);
void add_snapshot_refusal_tests(TCase *tests);
void add_set_tests(TCase *tests);
void add_space_tests(TCase *tests);
void add_standard_c_tests(TCase *tests);
void add_step_tests(TCase *tests);
void add_stored_tests(TCase *tests);
void add_syntax_tree_tests(TCase *tests);
void add_tick_tests(TCase *tests);
void add_undo_fairness_tests(TCase *tests);
void add_undo_journal_tests(TCase *tests);
void add_undo_tests(TCase *tests);
void add_expression_tests(TCase *tests);
void add_tooltip_tests(TCase *tests);
void add_value_cache_tests(TCase *tests);
void add_word_tests(TCase *tests);

/* ---- Assertions. Check's own write to a file each time that they pass, which is too slow for inner loops. ---- */

#define HERE __FILE__, __LINE__
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_at(HERE, __VA_ARGS__))
#define ASSERT(condition) REQUIRE(condition, "%s does not hold", #condition)
#define ASSERT_STATUS(actual, expected) assert_status(HERE, actual, expected)
#define ASSERT_SAME(actual, expected) assert_same(HERE, actual, expected)
#define ASSERT_HAS(text, part) assert_has(HERE, text, part, true)
#define ASSERT_LACKS(text, part) assert_has(HERE, text, part, false)
#define ASSERT_APPLY(match, viewer, command, expected) assert_apply(HERE, match, viewer, command, expected)
#define PLAY(match, command) ASSERT_APPLY(match, CANTRIP_HOST, command, CANTRIP_OK)

_Noreturn void fail_at(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void assert_status(const char *file, int line, cantrip_status actual, cantrip_status expected);
void assert_same(const char *file, int line, const char *actual, const char *expected);
void assert_has(const char *file, int line, const char *text, const char *part, bool is_wanted);
void assert_apply(const char *file, int line, cantrip_match *match, int viewer, const char *command,
                  cantrip_status expected);

/* ---- Lifetimes. A long loop frees what each pass made, by going back to a mark. ---- */

void *keep_memory(size_t size);
cantrip_pack *keep_pack(cantrip_pack *pack);
cantrip_match *keep_match(cantrip_match *match);
cantrip_replay *keep_replay(cantrip_replay *replay);
cantrip_debugger *keep_debugger(cantrip_debugger *debugger);
json_t *keep_json(json_t *json);
int mark_kept(void);
void release_since(int mark);

/* ---- Text and files ---- */

typedef struct {
  const char *name;
  const char *text;
  size_t length;
} File;

typedef struct {
  File *items;
  int count;
} Files;

char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));
char *replace_first(const char *text, const char *old, const char *replacement);
char *with_crlf(const char *text);
int count_of(const char *text, const char *part);

/* The files that match a shell pattern, or several with spaces between them, in order of name. Only the second allows
 * that there are none. */
Files read_files(const char *pattern);
Files read_any_files(const char *pattern);

/* Refuses duplicate keys, and text that is not UTF-8. */
json_t *parse_json(const char *text);
const char *json_text_at(const json_t *object, const char *key);
int json_number_at(const json_t *object, const char *key);

/* ---- Packs and matches ---- */

cantrip_status add_files(cantrip_pack *pack, Files files);

/* The pack in the files that match a pattern, with more rules laid over it. Either may be NULL. */
cantrip_pack *load_pack(const char *pattern, const char *mod);

/* The text of a random pack. `more` is further lines of rules, which may use the grammar in random_packs.c. */
const char *write_random_pack(uint64_t seed, const char *more);

/* A match that has not started. The position may be NULL. */
cantrip_match *new_match(const cantrip_pack *pack, uint64_t seed, const char *position);
cantrip_match *start(cantrip_match *match);
cantrip_match *start_recorded(cantrip_match *match);
cantrip_match *start_at(const char *pattern, const char *position);

/* What an image of the match restores. */
cantrip_match *copy_by_image(cantrip_match *match);

const char *value_of(cantrip_match *match, const char *expression);
const char *cards_in(cantrip_match *match, const char *zone);
const char *view_of(cantrip_match *match, int viewer);
const char *position_of(cantrip_match *match);

/* The legal moves, one a line. */
const char *moves_of(cantrip_match *match, int viewer);

/* The checksum, every viewer's view and, unless a rule is paused, the position. */
const char *state_of(cantrip_match *match);

/* A number below the bound. The tests have a generator of their own. */
uint32_t roll(uint64_t *dice, uint32_t bound);

/* Lists the host's moves and returns the index of one, or -1 if the match has ended. */
int pick_move(cantrip_match *match, uint64_t *dice);

/* Makes a listed move, which a rule may cancel but which must not fault. */
void make_move(cantrip_match *match, int index);

/* Makes random moves until the match ends or the limit is reached, and returns their number. */
int play_randomly(cantrip_match *match, uint64_t dice, int limit);

/* An open replay, under the name "saved". */
cantrip_replay *open_replay(const char *journal);

/* Steps until a step does not return CANTRIP_OK, and returns that status. */
cantrip_status finish_replay(cantrip_replay *replay);

/* An open debugger, and its answer to a request that it must not refuse. */
cantrip_debugger *open_debugger(const char *journal);
const char *ask(cantrip_debugger *debugger, const char *request);
json_t *ask_json(cantrip_debugger *debugger, const char *request);

/* Adds a copy of a tap, which lasts as long as the test. */
struct Tap;
void keep_tap(cantrip_match *match, const struct Tap *tap);

/* The events that an observer has heard, one a line. */
typedef struct {
  char *text;
  size_t length;
  size_t capacity;
} Log;

Log *new_log(void);
void append_line(Log *log, const char *line);
void clear_log(Log *log);
void log_event(void *log, const cantrip_event *event);
Log *listen_to(cantrip_match *match, int viewer, cantrip_format format);

/* The events of a log in JSON, as an array. */
json_t *parse_log(const Log *log);

#endif
