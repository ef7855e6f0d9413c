/* What the two programs share: a check that names its line, and the pack that they play. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "declarations.h"

#define CHECK(condition) check((condition) != 0, #condition, __FILE__, __LINE__)
#define OK(call) CHECK((call) == CANTRIP_OK)

static inline void check(int holds, const char *text, const char *file, int line) {
  if (!holds) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, text);
    exit(1);
  }
}

static inline int is(const char *text, const char *expected) {
  return text && strcmp(text, expected) == 0;
}

static inline int has(const char *text, const char *part) {
  return text && strstr(text, part) != NULL;
}

/* Reads a file of this folder. The text lasts until the next call. */
static inline const char *read_file(const char *name) {
  static char text[1 << 16];
  char path[4096];
  snprintf(path, sizeof path, "%s/tests/released/0.1.0/%s", getenv("srcdir") ? getenv("srcdir") : ".", name);
  FILE *file = fopen(path, "rb");
  CHECK(file != NULL);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  CHECK(feof(file) && fclose(file) == 0);
  return text;
}

static inline cantrip_pack *load_embers(const char *mod, cantrip_allocator allocator, void *user) {
  const char *rules = read_file("packs/embers.rules");
  cantrip_pack *pack = cantrip_pack_new(allocator, user);
  OK(cantrip_pack_add(pack, "embers.rules", rules, strlen(rules)));
  OK(cantrip_pack_add(pack, "mod.rules", mod, strlen(mod)));
  OK(cantrip_pack_load(pack));
  return pack;
}
