/* Reads a JSON text from each line, and prints its change from the one before. tests/server/changes.py runs this. */
#include <stdio.h>
#include <stdlib.h>

#include "server/changes.h"

int main(void) {
  Baseline *baseline = ct_new_baseline();
  char *line = NULL;
  size_t capacity = 0;
  for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 1;) {
    Buffer change = ct_new_buffer();
    ct_advance_baseline(baseline, (Span){line, (size_t)length - 1}, &change);
    puts(ct_buffer_text(&change));
    ct_buffer_free(&change);
  }
  free(line);
  ct_free_baseline(baseline);
  return 0;
}
