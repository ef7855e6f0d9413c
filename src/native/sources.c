/* Chooses and names a pack's files in one way, for the program and for the bindings, so that they share journals and
 * native code. */
#include "compile/compile.h"
#include "native/shipped.h"
#include "syntax/syntax.h"

const char *ct_path_within(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

cantrip_status ct_add_embedded(Pack *pack, const EmbeddedFile *files, const char *path) {
  const EmbeddedFile *last = NULL;
  for (;;) {
    const EmbeddedFile *next = NULL;
    for (const EmbeddedFile *file = files; file->name; file++) {
      const char *rest = ct_path_within(file->name, path);
      bool belongs = rest ? !ct_path_within(rest, "mods") : ct_same(file->name, path);
      if (belongs && (!last || strcmp(file->name, last->name) > 0) && (!next || strcmp(file->name, next->name) < 0)) {
        next = file;
      }
    }
    if (!next) {
      return last ? CANTRIP_OK : CANTRIP_END;
    }
    cantrip_status status = cantrip_pack_add(pack, next->name, (const char *)next->text, next->length);
    if (status != CANTRIP_OK) {
      return status;
    }
    last = next;
  }
}

/* ---- Names in journals ---- */

static bool is_taken(const Pack *pack, uint32_t earlier, const char *name) {
  for (uint32_t i = 0; i < earlier; i++) {
    if (ct_same(pack->sources.items[i]->stored_name, name)) {
      return true;
    }
  }
  return false;
}

cantrip_status ct_store_as(Pack *pack, uint32_t earlier, const char *wanted) {
  Buffer name;
  ct_buffer_init(&name, &pack->arena.allocator);
  ct_write_printable(&name, wanted, strlen(wanted));
  uint32_t length = name.count;
  for (int number = 2; !name.failed && is_taken(pack, earlier, ct_buffer_text(&name)); number++) {
    ct_buffer_cut(&name, length);
    ct_write_format(&name, " (%d)", number);
  }
  pack->sources.items[pack->sources.count - 1]->stored_name = ct_arena_text(&pack->arena, name.items, name.count);
  bool has_failed = name.failed || pack->arena.failed;
  ct_buffer_free(&name);
  return has_failed ? CANTRIP_NO_MEMORY : CANTRIP_OK;
}

/* ---- Leaving out the tests ---- */

/* This spares the other files from being parsed twice. */
static bool opens_like_tests(const char *text) {
  while (*text) {
    Span line = ct_next_line(&text);
    Span word = ct_next_word(&line);
    if (word.length && strncmp(word.start, "//", 2) != 0) {
      return ct_is_one_of((Span){word.start, strcspn(word.start, " \t\n\"")}, "test position remove replace");
    }
  }
  return false;
}

/* The checker finds the same, as `only_tests`, but too late. */
static bool holds_only_tests(const Source *source, const Allocator *allocator) {
  if (!opens_like_tests(source->text)) {
    return false;
  }
  Arena arena;
  Diagnostics diagnostics = {.arena = &arena};
  ct_arena_init(&arena, allocator);
  bool is_all_tests = ct_arena_reserve(&arena);
  EACH_SYNTAX(item, is_all_tests ? ct_parse_file(source, false, &arena, &diagnostics)->a : NULL) {
    is_all_tests &= item->kind == SYNTAX_TEST || item->kind == SYNTAX_POSITION ||
                    (item->kind == SYNTAX_REMOVE && ct_same(item->a->name, "test"));
  }
  is_all_tests &= !diagnostics.errors && !arena.failed;
  ct_arena_free(&arena);
  return is_all_tests;
}

Pack *ct_copy_without_tests(const Pack *whole, const char *folder) {
  const Allocator *allocator = &whole->arena.allocator;
  Pack *copy = whole->diagnostics.errors ? NULL : cantrip_pack_new(allocator->function, allocator->user);
  bool is_whole = copy != NULL;
  for (uint32_t i = 0; is_whole && i < whole->sources.count; i++) {
    const Source *source = whole->sources.items[i];
    if (!(folder && ct_path_within(source->name, folder)) && !holds_only_tests(source, allocator)) {
      is_whole = cantrip_pack_add(copy, source->name, source->text, source->length) == CANTRIP_OK &&
                 ct_store_as(copy, 0, source->stored_name) == CANTRIP_OK;
    }
  }
  if (is_whole && copy->sources.count && copy->sources.count < whole->sources.count) {
    return copy;
  }
  cantrip_pack_free(copy);
  return NULL;
}
