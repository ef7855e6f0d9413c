/* What the tests of snapshots share. */
#ifndef CANTRIP_TESTS_SAVING_H
#define CANTRIP_TESTS_SAVING_H

#include "../support.h"
#include "match/internal.h"

typedef cantrip_status Saver(cantrip_match *match, const void **bytes, size_t *size);
typedef cantrip_status Restorer(cantrip_match *match, const void *bytes, size_t size);

typedef struct {
  char *bytes;
  size_t size;
} Saved;

/* The block is no larger than the bytes, so that a sanitizer notices a read past them. */
static inline Saved copy_of(const void *bytes, size_t size) {
  return (Saved){memcpy(keep_memory(size + !size), bytes, size), size};
}

static inline Saved save_by(Saver *save, cantrip_match *match) {
  const void *bytes = NULL;
  size_t size = 0;
  REQUIRE(save(match, &bytes, &size) == CANTRIP_OK, "%s", cantrip_match_message(match));
  return copy_of(bytes, size);
}

static inline cantrip_match *restore_by(Restorer *restore, cantrip_match *match, Saved saved) {
  REQUIRE(restore(match, saved.bytes, saved.size) == CANTRIP_OK, "%s", cantrip_match_message(match));
  return match;
}

static inline bool are_same_bytes(Saved a, Saved b) {
  return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}

static inline cantrip_match *blank_match(const cantrip_pack *pack) {
  return keep_match(cantrip_match_new(pack));
}

/* The same rules as a later release might compile them: to other code, so that no image of the first pack fits. */
static inline cantrip_pack *load_unoptimised(const char *pattern) {
  cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  pack->is_unoptimised = true;
  ASSERT_STATUS(add_files(pack, read_files(pattern)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  return pack;
}

#endif
