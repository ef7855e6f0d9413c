/* Feeds files to a fuzz target, with no fuzzer. usage: feed TARGET FILE... */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

int main(int count, char **arguments) {
  REQUIRE(count > 2, "usage: feed TARGET FILE...");
  Target target = target_named(arguments[1]);
  for (int i = 2; i < count; i++) {
    fprintf(stderr, "%s\n", arguments[i]);
    Buffer text = read_file(arguments[i]);
    /* The copy has no byte to spare, so that a sanitizer catches a read past its end. */
    char *copy = ct_allocate(&text.allocator, text.count);
    target((Span){memcpy(copy, ct_buffer_text(&text), text.count), text.count});
    free(copy);
    ct_buffer_free(&text);
  }
  return EXIT_SUCCESS;
}
