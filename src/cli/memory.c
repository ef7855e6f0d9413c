/* The program's allocator, which ends it when memory runs out, and the texts and lists that are made with it. */
#include <stdlib.h>

#include "cli/cli.h"
#include "terminal/screen.h"

static void *exit_if_null(void *block) {
  if (!block) {
    screen_restore();
    fputs("cantrip: out of memory\n", stderr);
    fflush(stdout);
    _Exit(EXIT_USAGE);
  }
  return block;
}

void *cli_allocator(void *user, void *block, size_t size) {
  if (size == 0) {
    free(block);
    return NULL;
  }
  return exit_if_null(realloc(block, size));
}

void *cli_allocate(size_t count, size_t size) {
  return exit_if_null(calloc(count ? count : 1, size));
}

Buffer cli_buffer(void) {
  return (Buffer){.allocator = ct_allocator(cli_allocator, NULL)};
}

char *cli_format_arguments(const char *format, va_list arguments) {
  Buffer text = cli_buffer();
  ct_write_arguments(&text, format, arguments);
  return text.items ? text.items : cli_allocate(1, 1);
}

char *cli_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = cli_format_arguments(format, arguments);
  va_end(arguments);
  return text;
}

Arena *cli_arena(void) {
  static _Thread_local Arena arena;
  if (!arena.allocator.function) {
    ct_arena_init(&arena, &(Allocator){cli_allocator, NULL});
  }
  return &arena;
}

char *cli_keep(Buffer *text) {
  char *kept = exit_if_null(ct_arena_allocate(cli_arena(), text->count + 1));
  memcpy(kept, text->count ? text->items : "", text->count);
  ct_buffer_free(text);
  return kept;
}

char *cli_text(const char *format, ...) {
  Buffer text = cli_buffer();
  va_list arguments;
  va_start(arguments, format);
  ct_write_arguments(&text, format, arguments);
  va_end(arguments);
  return cli_keep(&text);
}

void cli_add_name(Names *names, const char *name) {
  (void)PUSH(cli_arena(), *names, name);
}

bool cli_has_name(Names names, const char *name) {
  for (uint32_t i = 0; i < names.count; i++) {
    if (ct_same(names.items[i], name)) {
      return true;
    }
  }
  return false;
}

void cli_split(Names *names, const char *text, const char *separators) {
  for (size_t length = 0; text; text = text[length] ? text + length + 1 : NULL) {
    length = strcspn(text, separators);
    cli_add_name(names, ct_arena_text(cli_arena(), text, length));
  }
}

const char *cli_join_names(Names names) {
  Buffer text = cli_buffer();
  for (uint32_t i = 0; i < names.count; i++) {
    ct_write_format(&text, "%s%s", i ? ", " : "", names.items[i]);
  }
  return cli_keep(&text);
}
