/* Assertions, lifetimes, and short ways to load a pack and read a match. */
#include "support.h"

#include "match/match.h"

#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

void fail_at(const char *file, int line, const char *format, ...) {
  char message[3000];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  ck_abort_msg("%s:%d: %s", file, line, message);
  abort();
}

void assert_status(const char *file, int line, cantrip_status actual, cantrip_status expected) {
  if (actual != expected) {
    fail_at(file, line, "the status is '%s', not '%s'", cantrip_status_name(actual), cantrip_status_name(expected));
  }
}

void assert_same(const char *file, int line, const char *actual, const char *expected) {
  if (!actual || !expected) {
    fail_at(file, line, "a text is NULL");
  }
  if (strcmp(actual, expected) == 0) {
    return;
  }
  size_t same = 0;
  while (actual[same] == expected[same]) {
    same++;
  }
  size_t from = same > 150 ? same - 150 : 0;
  fail_at(file, line, "the texts differ at byte %zu\nactual:   %.400s\nexpected: %.400s", same, actual + from,
          expected + from);
}

void assert_has(const char *file, int line, const char *text, const char *part, bool is_wanted) {
  if (!text || (strstr(text, part) != NULL) != is_wanted) {
    fail_at(file, line, "expected %s'%s' in: %s", is_wanted ? "" : "no ", part, text ? text : "NULL");
  }
}

void assert_apply(const char *file, int line, cantrip_match *match, int viewer, const char *command,
                  cantrip_status expected) {
  cantrip_status actual = cantrip_match_apply(match, viewer, command);
  if (actual != expected) {
    fail_at(file, line, "'%s' is '%s', not '%s': %s", command, cantrip_status_name(actual),
            cantrip_status_name(expected), cantrip_match_message(match));
  }
}

typedef enum { KEPT_MEMORY, KEPT_LOG, KEPT_PACK, KEPT_MATCH, KEPT_REPLAY, KEPT_DEBUGGER, KEPT_JSON } KeptSort;

static struct {
  KeptSort sort;
  void *thing;
} kept[1 << 16];
static int kept_count;

static void *keep(KeptSort sort, void *thing) {
  ASSERT(thing != NULL);
  ASSERT(kept_count < LENGTH_OF(kept));
  kept[kept_count].sort = sort;
  kept[kept_count++].thing = thing;
  return thing;
}

void *keep_memory(size_t size) {
  return keep(KEPT_MEMORY, calloc(size ? size : 1, 1));
}

cantrip_pack *keep_pack(cantrip_pack *pack) {
  return keep(KEPT_PACK, pack);
}

cantrip_match *keep_match(cantrip_match *match) {
  return keep(KEPT_MATCH, match);
}

cantrip_replay *keep_replay(cantrip_replay *replay) {
  return keep(KEPT_REPLAY, replay);
}

cantrip_debugger *keep_debugger(cantrip_debugger *debugger) {
  return keep(KEPT_DEBUGGER, debugger);
}

json_t *keep_json(json_t *json) {
  return keep(KEPT_JSON, json);
}

int mark_kept(void) {
  return kept_count;
}

void release_since(int mark) {
  while (kept_count > mark) {
    void *thing = kept[--kept_count].thing;
    kept[kept_count].thing = NULL;
    switch (kept[kept_count].sort) {
    case KEPT_MEMORY:
      free(thing);
      break;
    case KEPT_LOG:
      free(((Log *)thing)->text);
      free(thing);
      break;
    case KEPT_PACK:
      cantrip_pack_free(thing);
      break;
    case KEPT_DEBUGGER:
      cantrip_debugger_free(thing);
      break;
    case KEPT_MATCH:
      cantrip_match_free(thing);
      break;
    case KEPT_REPLAY:
      cantrip_replay_free(thing);
      break;
    case KEPT_JSON:
      json_decref(thing);
      break;
    }
  }
}

char *text_of(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *text = keep_memory(size);
  va_start(arguments, format);
  vsnprintf(text, size, format, arguments);
  va_end(arguments);
  return text;
}

char *replace_first(const char *text, const char *old, const char *replacement) {
  const char *found = strstr(text, old);
  REQUIRE(found, "there is no '%s' to replace", old);
  return text_of("%.*s%s%s", (int)(found - text), text, replacement, found + strlen(old));
}

char *with_crlf(const char *text) {
  char *result = keep_memory(2 * strlen(text) + 1);
  for (char *end = result; *text; text++) {
    if (*text == '\n') {
      *end++ = '\r';
    }
    *end++ = *text;
  }
  return result;
}

int count_of(const char *text, const char *part) {
  int count = 0;
  size_t length = strlen(part);
  for (; *text; text++) {
    count += *text == *part && strncmp(text, part, length) == 0;
  }
  return count;
}

static File read_file(const char *path) {
  FILE *stream = fopen(path, "rb");
  REQUIRE(stream && fseek(stream, 0, SEEK_END) == 0, "cannot read %s", path);
  size_t length = (size_t)ftell(stream);
  char *text = keep_memory(length + 1);
  REQUIRE(fseek(stream, 0, SEEK_SET) == 0 && fread(text, 1, length, stream) == length, "cannot read %s", path);
  fclose(stream);
  return (File){text_of("%s", path), text, length};
}

Files read_files(const char *pattern) {
  Files files = read_any_files(pattern);
  REQUIRE(files.count, "no file matches %s", pattern);
  return files;
}

Files read_any_files(const char *pattern) {
  glob_t found = {0};
  for (size_t length = 0; *pattern; pattern += length + (pattern[length] == ' ')) {
    length = strcspn(pattern, " ");
    glob(text_of("%.*s", (int)length, pattern), found.gl_pathc ? GLOB_APPEND : 0, NULL, &found);
  }
  Files files = {keep_memory(found.gl_pathc * sizeof(File)), (int)found.gl_pathc};
  for (int i = 0; i < files.count; i++) {
    files.items[i] = read_file(found.gl_pathv[i]);
  }
  globfree(&found);
  return files;
}

static json_t *parse_bytes(const char *text, size_t length) {
  json_error_t error;
  json_t *json = json_loadb(text, length, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
  REQUIRE(json, "%s, in: %.300s", error.text, text + (error.position > 150 ? error.position - 150 : 0));
  return json;
}

json_t *parse_json(const char *text) {
  ASSERT(text != NULL);
  return keep_json(parse_bytes(text, strlen(text)));
}

const char *json_text_at(const json_t *object, const char *key) {
  const char *text = json_string_value(json_object_get(object, key));
  REQUIRE(text, "there is no text under '%s'", key);
  return text;
}

int json_number_at(const json_t *object, const char *key) {
  REQUIRE(json_is_integer(json_object_get(object, key)), "there is no number under '%s'", key);
  return (int)json_integer_value(json_object_get(object, key));
}

cantrip_status add_files(cantrip_pack *pack, Files files) {
  cantrip_status status = CANTRIP_OK;
  for (int i = 0; i < files.count && status == CANTRIP_OK; i++) {
    status = cantrip_pack_add(pack, files.items[i].name, files.items[i].text, files.items[i].length);
  }
  return status;
}

cantrip_pack *load_pack(const char *pattern, const char *mod) {
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  if (pattern) {
    ASSERT_STATUS(add_files(pack, read_files(pattern)), CANTRIP_OK);
  }
  if (mod) {
    ASSERT_STATUS(cantrip_pack_add(pack, "mod.rules", mod, strlen(mod)), CANTRIP_OK);
  }
  REQUIRE(cantrip_pack_load(pack) == CANTRIP_OK, "%s", cantrip_pack_report(pack, CANTRIP_TEXT));
  return pack;
}

cantrip_match *new_match(const cantrip_pack *pack, uint64_t seed, const char *position) {
  cantrip_match *match = keep_match(cantrip_match_new(pack));
  ASSERT_STATUS(cantrip_match_set_seed(match, seed), CANTRIP_OK);
  if (position) {
    ASSERT_STATUS(cantrip_match_set_position(match, position, strlen(position)), CANTRIP_OK);
  }
  return match;
}

static void require_ok(const cantrip_match *match, cantrip_status status) {
  REQUIRE(status == CANTRIP_OK, "%s: %s", cantrip_status_name(status), cantrip_match_message(match));
}

cantrip_match *start(cantrip_match *match) {
  require_ok(match, cantrip_match_start(match));
  return match;
}

cantrip_match *start_recorded(cantrip_match *match) {
  require_ok(match, cantrip_match_record(match));
  return start(match);
}

cantrip_match *start_at(const char *pattern, const char *position) {
  return start_recorded(new_match(load_pack(pattern, NULL), 0, position));
}

cantrip_match *copy_by_image(cantrip_match *match) {
  const void *bytes = NULL;
  size_t size = 0;
  cantrip_match *copy = keep_match(cantrip_match_new(ct_pack_of(match)));
  ASSERT_STATUS(cantrip_match_save_image(match, &bytes, &size), CANTRIP_OK);
  REQUIRE(cantrip_match_restore_trusted(copy, bytes, size) == CANTRIP_OK, "%s", cantrip_match_message(copy));
  return copy;
}

const char *value_of(cantrip_match *match, const char *expression) {
  const char *json = NULL;
  require_ok(match, cantrip_match_evaluate(match, expression, &json));
  return text_of("%s", json);
}

const char *cards_in(cantrip_match *match, const char *zone) {
  return value_of(match, text_of("each item in %s", zone));
}

const char *view_of(cantrip_match *match, int viewer) {
  const char *json = NULL;
  require_ok(match, cantrip_match_view(match, viewer, &json));
  return text_of("%s", json);
}

const char *position_of(cantrip_match *match) {
  const char *text = NULL;
  require_ok(match, cantrip_match_position(match, &text));
  return text_of("%s", text);
}

const char *moves_of(cantrip_match *match, int viewer) {
  int count = 0;
  Log *moves = new_log();
  require_ok(match, cantrip_match_list_moves(match, viewer, &count));
  for (int i = 0; i < count; i++) {
    append_line(moves, cantrip_match_move_text(match, i));
  }
  return moves->text;
}

const char *state_of(cantrip_match *match) {
  Log *state = new_log();
  append_line(state, text_of("%016llx", (unsigned long long)cantrip_match_checksum(match)));
  if (cantrip_match_phase(match) == CANTRIP_NEW) {
    return state->text;
  }
  for (int viewer = CANTRIP_SPECTATOR; viewer <= cantrip_match_players(match); viewer++) {
    append_line(state, view_of(match, viewer));
  }
  append_line(state, cantrip_match_phase(match) == CANTRIP_ASKING ? "" : position_of(match));
  return state->text;
}

/* A linear congruential generator, with Knuth's constants. */
uint32_t roll(uint64_t *dice, uint32_t bound) {
  *dice = *dice * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*dice >> 33) % bound;
}

int pick_move(cantrip_match *match, uint64_t *dice) {
  int count = 0;
  if (cantrip_match_phase(match) == CANTRIP_OVER) {
    return -1;
  }
  require_ok(match, cantrip_match_list_moves(match, CANTRIP_HOST, &count));
  REQUIRE(count > 0, "the match is not over, but nobody can move");
  return (int)roll(dice, (uint32_t)count);
}

void make_move(cantrip_match *match, int index) {
  cantrip_status status = cantrip_match_choose(match, index);
  require_ok(match, status == CANTRIP_CANCELLED ? CANTRIP_OK : status);
}

int play_randomly(cantrip_match *match, uint64_t dice, int limit) {
  int count = 0;
  for (; count < limit && cantrip_match_phase(match) != CANTRIP_OVER; count++) {
    make_move(match, pick_move(match, &dice));
  }
  return count;
}

cantrip_replay *open_replay(const char *journal) {
  cantrip_replay *replay = keep_replay(cantrip_replay_new(NULL, NULL));
  ASSERT(journal != NULL);
  REQUIRE(cantrip_replay_open(replay, "saved", journal, strlen(journal)) == CANTRIP_OK, "%s",
          cantrip_replay_message(replay));
  return replay;
}

cantrip_status finish_replay(cantrip_replay *replay) {
  cantrip_status status = CANTRIP_OK;
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
  }
  return status;
}

cantrip_debugger *open_debugger(const char *journal) {
  cantrip_debugger *debugger = keep_debugger(cantrip_debugger_new(NULL, NULL));
  REQUIRE(cantrip_debugger_open(debugger, "saved", journal, strlen(journal)) == CANTRIP_OK, "%s",
          cantrip_debugger_message(debugger));
  return debugger;
}

static const char *ask_in(cantrip_debugger *debugger, const char *request, cantrip_format format) {
  const char *answer = NULL;
  REQUIRE(cantrip_debugger_ask(debugger, request, format, &answer) == CANTRIP_OK, "%s: %s", request,
          cantrip_debugger_message(debugger));
  return answer;
}

const char *ask(cantrip_debugger *debugger, const char *request) {
  return text_of("%s", ask_in(debugger, request, CANTRIP_TEXT));
}

json_t *ask_json(cantrip_debugger *debugger, const char *request) {
  return parse_json(ask_in(debugger, request, CANTRIP_JSON));
}

Log *new_log(void) {
  Log *log = keep(KEPT_LOG, calloc(1, sizeof *log));
  append_line(log, "");
  clear_log(log);
  return log;
}

void append_line(Log *log, const char *line) {
  ASSERT(line != NULL);
  size_t length = strlen(line);
  if (log->length + length + 2 > log->capacity) {
    log->capacity = 2 * (log->length + length + 2);
    char *grown = realloc(log->text, log->capacity);
    ASSERT(grown != NULL);
    log->text = grown;
  }
  memcpy(log->text + log->length, line, length);
  log->length += length;
  log->text[log->length++] = '\n';
  log->text[log->length] = '\0';
}

void clear_log(Log *log) {
  log->length = 0;
  log->text[0] = '\0';
}

void log_event(void *log, const cantrip_event *event) {
  append_line(log, cantrip_event_text(event));
}

Log *listen_to(cantrip_match *match, int viewer, cantrip_format format) {
  Log *log = new_log();
  require_ok(match, cantrip_match_observe(match, viewer, format, log_event, log));
  return log;
}

json_t *parse_log(const Log *log) {
  json_t *events = keep_json(json_array());
  for (const char *line = log->text; *line;) {
    const char *end = strchr(line, '\n');
    json_array_append_new(events, parse_bytes(line, (size_t)(end - line)));
    line = end + 1;
  }
  return events;
}

void keep_tap(cantrip_match *match, const Tap *tap) {
  ct_add_tap(match, memcpy(keep_memory(sizeof *tap), tap, sizeof *tap));
}

static void release_all(void) {
  release_since(0);
}

int run_topics(const TestTopic *topics, int count) {
  const char *sources = getenv("srcdir");
  if ((sources && chdir(sources) != 0) || access(BAZAAR, R_OK) != 0) {
    fputs("Run this at the top of the source tree, or set srcdir to that folder.\n", stderr);
    return EXIT_FAILURE;
  }
  Suite *suite = suite_create("cantrip");
  for (int i = 0; i < count; i++) {
    TCase *tests = tcase_create(topics[i].name);
    /* A slow machine is no reason to fail. */
    tcase_set_timeout(tests, 0);
    tcase_add_checked_fixture(tests, NULL, release_all);
    topics[i].add(tests);
    suite_add_tcase(suite, tests);
  }
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  bool has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
  srunner_free(runner);
  return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
