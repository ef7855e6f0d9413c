/* The table of targets, their files, and the checks on text that they all make. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

void fail_at(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: FAILED: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  abort();
}

Target target_named(const char *name) {
  static const struct {
    const char *name;
    Target run;
  } targets[] = {{"format", fuzz_format},     {"import", fuzz_import}, {"journal", fuzz_journal},
                 {"position", fuzz_position}, {"rules", fuzz_rules},   {"server", fuzz_server},
                 {"snapshot", fuzz_snapshot}};
  for (size_t i = 0; i < COUNT_OF(targets); i++) {
    if (ct_same(targets[i].name, name)) {
      return targets[i].run;
    }
  }
  fail_at(__FILE__, __LINE__, "there is no target '%s'", name);
}

Buffer new_buffer(void) {
  return (Buffer){.allocator = ct_allocator(NULL, NULL)};
}

Buffer read_file(const char *path) {
  Buffer text = new_buffer();
  char block[4096];
  FILE *file = fopen(path, "rb");
  REQUIRE(file, "cannot read %s", path);
  for (size_t size = 0; (size = fread(block, 1, sizeof block, file)) > 0;) {
    ct_write_bytes(&text, block, size);
  }
  fclose(file);
  return text;
}

Span next_line(Span *rest) {
  const char *end = memchr(rest->start, '\n', rest->length);
  Span line = {rest->start, end ? (size_t)(end - rest->start) : rest->length};
  rest->start += line.length + (end != NULL);
  rest->length -= line.length + (end != NULL);
  return line;
}

void for_each_file(const char *pattern, void (*visit)(void *user, const char *path, Span text), void *user) {
  glob_t found;
  REQUIRE(glob(pattern, 0, NULL, &found) == 0, "no file matches %s", pattern);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    Buffer text = read_file(found.gl_pathv[i]);
    visit(user, found.gl_pathv[i], (Span){text.items, text.count});
    ct_buffer_free(&text);
  }
  globfree(&found);
}

static void add_rules(void *pack, const char *path, Span text) {
  cantrip_pack_add(pack, path, text.start, text.length);
}

cantrip_pack *load_pack(const char *patterns) {
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  Span rest = ct_span(patterns);
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    char pattern[100];
    snprintf(pattern, sizeof pattern, "%.*s", (int)word.length, word.start);
    for_each_file(pattern, add_rules, pack);
  }
  REQUIRE(cantrip_pack_load(pack) == CANTRIP_OK, "%s", cantrip_pack_report(pack, CANTRIP_TEXT));
  return pack;
}

json_t *parse_json(const char *text) {
  json_error_t error;
  json_t *json = json_loads(text, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
  REQUIRE(json, "%s, at byte %d of %s", error.text, error.position, text);
  return json;
}

void require_json(const char *text) {
  json_decref(parse_json(text));
}

void require_plain(const char *text) {
  size_t length = strlen(text);
  for (size_t at = 0; at < length;) {
    uint32_t code = (uint8_t)text[at];
    size_t size = code < 0x80 ? 1 : ct_decode_utf8(text + at, length - at, &code);
    REQUIRE(size && (code == '\n' || code == '\t' || !ct_is_control(code)), "byte %zu is not plain in %s", at, text);
    at += size;
  }
}
