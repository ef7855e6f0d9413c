/* The formatter refuses what it cannot do safely, and then leaves its output as it was. */
#include "format/pieces.h"
#include "formatting.h"

static const char *refusal_of(Span text) {
  Buffer out = new_buffer();
  Buffer errors = new_buffer();
  ct_write(&out, "earlier");
  ASSERT(format_rules("bad.rules", text, &out, &errors) == FORMAT_BAD_INPUT);
  ASSERT_SAME(keep_text(&out), "earlier");
  return keep_text(&errors);
}

START_TEST(a_syntax_error_is_reported_as_a_load_reports_it) {
  const char *text = "kind  a { cost = 1 }\nkind b {\n";
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  cantrip_pack_add(pack, "bad.rules", text, strlen(text));
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_INVALID);
  ASSERT_SAME(refusal_of(ct_span(text)), cantrip_pack_report(pack, CANTRIP_TEXT));
}

START_TEST(what_is_no_text_of_rules_is_refused) {
  ASSERT_HAS(refusal_of((Span){"\xFF\xFEu\0s\0", 6}), "UTF-16");
  ASSERT_HAS(refusal_of(ct_span("use a // caf\xE9")), "not UTF-8");
  ASSERT_HAS(refusal_of((Span){"use a\n\0use b", 12}), "bad.rules:2:1: error");
  ASSERT_HAS(refusal_of((Span){keep_memory(MAX_SOURCE_SIZE + 1), MAX_SOURCE_SIZE + 1}), "at most 64 MiB");
}

/* Each pair parses, and differs in one way that a fault in the layout could bring about. */
static const char *const CHANGES[][2] = {
    {"effect f { return (1) }", "effect f { return(1) }"},
    {"effect f { a\n(b) }", "effect f { a (b) }"},
    {"test \"t\" { p1 aim 1 -2 }", "test \"t\" { p1 aim 1-2 }"},
    {"position \"p\" { a[b] c; d e }", "position \"p\" { a [b]; c d; }"},
    {"const a = \"b c\"", "const a = \"b  c\""},
    {"use a // b c", "use a // b  c"},
    {"use a // b", "use a"},
};

START_TEST(the_last_check_tells_apart_files_that_differ) {
  Arena arena;
  Allocator allocator = ct_allocator(NULL, NULL);
  ct_arena_init(&arena, &allocator);
  ASSERT(ct_arena_reserve(&arena));
  Diagnostics diagnostics = {.arena = &arena};
  const Syntax *files[2];
  for (int i = 0; i < 2; i++) {
    const char *text = CHANGES[_i][i];
    files[i] = ct_parse_file(ct_source_new(&arena, "a.rules", text, strlen(text)), true, &arena, &diagnostics);
  }
  Place place;
  ASSERT(diagnostics.errors == 0);
  ASSERT(format_means_the_same(files[0], files[0], &place) && !format_means_the_same(files[0], files[1], &place));
  ct_arena_free(&arena);
}

typedef struct {
  int until_failure;
  int live;
} Heap;

static void *fail_once(void *user, void *block, size_t size) {
  Heap *heap = user;
  if (size == 0) {
    heap->live -= block != NULL;
    free(block);
    return NULL;
  }
  if (heap->until_failure-- == 0) {
    return NULL;
  }
  heap->live += block == NULL;
  return realloc(block, size);
}

START_TEST(any_allocation_may_fail) {
  Span text = ct_span(text_of(" %s", read_files(BAZAAR).items[0].text));
  const char *expected = formatted(BAZAAR, text);
  Heap heap = {-1, 0};
  for (int failure = 0; heap.until_failure < 0; failure++) {
    heap.until_failure = failure;
    Buffer out = {.allocator = {fail_once, &heap}};
    FormatStatus status = format_rules(BAZAAR, text, &out, NULL);
    ASSERT(status == (heap.until_failure < 0 ? FORMAT_NO_MEMORY : FORMAT_DONE));
    ASSERT_SAME(keep_text(&out), status == FORMAT_DONE ? expected : "");
    ASSERT(heap.live == 0);
  }
}

void add_refusal_tests(TCase *tests) {
  tcase_add_test(tests, a_syntax_error_is_reported_as_a_load_reports_it);
  tcase_add_test(tests, what_is_no_text_of_rules_is_refused);
  tcase_add_loop_test(tests, the_last_check_tells_apart_files_that_differ, 0, LENGTH_OF(CHANGES));
  tcase_add_test(tests, any_allocation_may_fail);
}
