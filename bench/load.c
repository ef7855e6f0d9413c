/* Loads a pack from files, for the benchmarks that drive the library. */
#include "load.h"

#include "harness.h"

static void add_file(cantrip_pack *pack, const char *path) {
  FILE *file = fopen(path, "rb");
  if (!file || fseek(file, 0, SEEK_END) != 0) {
    perror(path);
    exit(EXIT_FAILURE);
  }
  long length = ftell(file);
  require(length >= 0 && fseek(file, 0, SEEK_SET) == 0, "cannot measure a file of rules");
  char *text = malloc((size_t)length + 1);
  require(text && fread(text, 1, (size_t)length, file) == (size_t)length, "cannot read a file of rules");
  require(cantrip_pack_add(pack, path, text, (size_t)length) == CANTRIP_OK, "cannot add a file of rules");
  free(text);
  fclose(file);
}

cantrip_pack *load_pack(char **paths) {
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  require(pack, "out of memory");
  for (; *paths; paths++) {
    add_file(pack, *paths);
  }
  if (cantrip_pack_load(pack) != CANTRIP_OK) {
    const char *report = cantrip_pack_report(pack, CANTRIP_TEXT);
    require(false, report ? report : "out of memory");
  }
  return pack;
}
