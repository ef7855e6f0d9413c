/* Loads a pack again and again. Prints its CPU seconds, and the most bytes that one load held at once. */
#include "harness.h"
#include "load.h"

typedef struct {
  size_t held;
  size_t most;
} Meter;

/* Each block is preceded by its size. */
typedef union {
  size_t size;
  max_align_t alignment;
} Header;

static void *allocate(void *user, void *block, size_t size) {
  Meter *meter = user;
  Header *header = block ? (Header *)block - 1 : NULL;
  meter->held += size - (header ? header->size : 0);
  meter->most = meter->held > meter->most ? meter->held : meter->most;
  if (size == 0) {
    free(header);
    return NULL;
  }
  header = realloc(header, sizeof *header + size);
  require(header, "out of memory");
  header->size = size;
  return header + 1;
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: compile LOADS FILE...");
  long loads = read_count(arguments[1]);
  Meter meter = {0};

  double start = cpu_seconds();
  for (long i = 0; i < loads; i++) {
    cantrip_pack_free(load_pack_with(arguments + 2, allocate, &meter));
  }
  double seconds = cpu_seconds() - start;

  require(meter.held == 0, "a load leaked");
  printf("%f %zu\n", seconds, meter.most);
  return 0;
}
