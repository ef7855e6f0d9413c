/* Every pack in the source tree, and random ones, play as they did once they have been respaced and formatted. */
#include "formatting.h"
#include "syntax/syntax.h"

static const char *const GAMES[] = {
    DUEL " rules/duel/tests/*.rules",
    DUEL " rules/duel/mods/forced/*.rules",
    INNOVATION " rules/innovation/tests/*.rules",
    TOWER " rules/tower/tests/*.rules",
    ARENA " rules/arena/tests/*.rules",
    "examples/creatures/*.rules examples/creatures/tests/*.rules",
    "examples/deckbuilder/*.rules examples/deckbuilder/tests/*.rules",
    "examples/starter/*.rules",
    "examples/tricks/*.rules",
    "tests/released/0.1.0/packs/sparks/*.rules",
};

static void write_gap(Buffer *out, uint64_t *dice, uint32_t least) {
  for (uint32_t count = least + roll(dice, 3); count > 0; count--) {
    ct_write_char(out, roll(dice, 4) ? ' ' : '\t');
  }
}

/* Copies what lies between two lines' tokens, with other indents and endings, and more blank lines where one is. */
static void write_breaks(Buffer *out, Span gap, uint64_t *dice) {
  for (size_t i = 0; i < gap.length; i++) {
    if (gap.start[i] == '/') {
      size_t length = strcspn(gap.start + i, "\n");
      write_gap(out, dice, 1);
      ct_write_bytes(out, gap.start + i, length);
      i += length - 1;
    } else if (gap.start[i] == '\n') {
      write_gap(out, dice, 0);
      ct_write(out, i && gap.start[i - 1] == '\n' && roll(dice, 2) ? "\n\n" : "\n");
      write_gap(out, dice, 0);
    }
  }
}

/* The same file as someone else might type it. What follows a seat may be a command, in which gaps count. */
static const char *respaced(const char *text, uint64_t dice) {
  Buffer out = new_buffer();
  Lexer lexer = {{&(Source){.text = text, .length = (uint32_t)strlen(text)}, 0, 1}};
  Token previous = {.kind = TOKEN_SYMBOL, .text = {text, 0}};
  for (bool may_be_command = false; previous.kind != TOKEN_END;) {
    Token token = ct_lex(&lexer);
    const char *end = previous.text.start + previous.text.length;
    Span gap = {end, (size_t)(token.text.start - end)};
    bool is_free = ct_is_one_of(previous.text, "{ } ( , ; : = == += < > + * .. @") ||
                   ct_is_one_of(token.text, "{ } ) , ; : = == += < > + * .. @");
    if (token.starts_line || token.kind == TOKEN_END) {
      write_breaks(&out, gap, &dice);
      may_be_command = false;
    } else if (gap.length || (is_free && !may_be_command)) {
      write_gap(&out, &dice, is_free && !may_be_command ? 0 : 1);
    }
    ct_write_bytes(&out, token.text.start, token.text.length);
    may_be_command |= ct_span_is(token.text, "host") || ct_parse_seat(token.text, &(uint64_t){0});
    previous = token;
  }
  return keep_text(&out);
}

/* Gives NULL after a syntax error. */
static const char *formatted_from_any_spacing(File file) {
  const char *result = formatted(file.name, (Span){file.text, file.length});
  if (result && !strchr(file.text, '\r') && file.text[0] != '\xEF') {
    const char *other = formatted(file.name, ct_span(respaced(file.text, file.length)));
    ASSERT_SAME(other ? other : file.name, result);
  }
  return result;
}

/* The checksum after each test, and after each command of a random game. */
static const char *checksums_of(Files files) {
  Log *log = new_log();
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  add_files(pack, files);
  REQUIRE(cantrip_pack_load(pack) == CANTRIP_OK, "%s", cantrip_pack_report(pack, CANTRIP_TEXT));
  for (int i = 0; i < cantrip_pack_test_count(pack); i++) {
    int mark = mark_kept();
    cantrip_match *match = keep_match(cantrip_match_new(pack));
    cantrip_status status = cantrip_match_test(match, i);
    append_line(log, text_of("test %d: %d %llx", i, status, (unsigned long long)cantrip_match_checksum(match)));
    release_since(mark);
  }
  uint64_t dice = 1;
  cantrip_match *match = new_match(pack, 1, NULL);
  cantrip_status status = cantrip_match_start(match);
  for (int i = 0, count = 1; i < 40 && count > 0; i++) {
    append_line(log, text_of("%d %llx", status, (unsigned long long)cantrip_match_checksum(match)));
    count = 0;
    cantrip_match_list_moves(match, CANTRIP_HOST, &count);
    status = count > 0 ? cantrip_match_choose(match, (int)roll(&dice, (uint32_t)count)) : status;
  }
  return log->text;
}

static void compare_play(Files files) {
  int mark = mark_kept();
  Files results = {keep_memory((size_t)files.count * sizeof(File)), files.count};
  for (int i = 0; i < files.count; i++) {
    const char *result = formatted_from_any_spacing(files.items[i]);
    REQUIRE(result, "%s has a syntax error", files.items[i].name);
    results.items[i] = (File){files.items[i].name, result, strlen(result)};
  }
  ASSERT_SAME(checksums_of(results), checksums_of(files));
  release_since(mark);
}

START_TEST(the_games_play_the_same) {
  compare_play(read_files(GAMES[_i]));
}

START_TEST(the_packs_of_the_tests_play_the_same) {
  Files folders = read_files("tests/packs/*/*.rules");
  for (int i = 0; i < folders.count; i++) {
    const char *name = folders.items[i].name;
    compare_play(read_files(text_of("%.*s/*.rules", (int)(strrchr(name, '/') - name), name)));
  }
  Files files = read_files("tests/corners/*.rules tests/unit/packs/*.rules tests/released/0.1.0/packs/*.rules");
  for (int i = 0; i < files.count; i++) {
    compare_play((Files){&files.items[i], 1});
  }
}

START_TEST(random_packs_play_the_same) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    const char *text = write_random_pack(seed, "");
    compare_play((Files){&(File){"random.rules", text, strlen(text)}, 1});
  }
}

START_TEST(files_that_are_no_whole_pack_come_out_alike_from_any_spacing) {
  Files files = read_files("rules/std/*.rules bench/*.rules src/import/overlay/*.rules tests/errors/*.rules "
                           "tests/planted/*/*.rules tests/cli/*.rules tests/native/*.rules");
  int count = 0;
  for (int i = 0; i < files.count; i++) {
    count += formatted_from_any_spacing(files.items[i]) != NULL;
  }
  ASSERT(count > 100 && count < files.count);
}

void add_formatted_pack_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_games_play_the_same, 0, LENGTH_OF(GAMES));
  tcase_add_test(tests, the_packs_of_the_tests_play_the_same);
  tcase_add_test(tests, random_packs_play_the_same);
  tcase_add_test(tests, files_that_are_no_whole_pack_come_out_alike_from_any_spacing);
}
