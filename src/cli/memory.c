/* The program's allocator, which ends it when memory runs out, and the text that is made with that. */
#include <stdlib.h>

#include "cli/cli.h"
#include "terminal/screen.h"

static void *insist(void *block) {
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
  return insist(realloc(block, size));
}

void *cli_allocate(size_t count, size_t size) {
  return insist(calloc(count ? count : 1, size));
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
