/* Works out the hashes by which a snapshot knows its pack. */
#include "base/binary.h"
#include "pack/bytecode.h"

/* A journal gives every file a last line break, so that does not count. */
static uint64_t hash_of_file(const Source *source) {
  bool is_ended = source->length && source->text[source->length - 1] == '\n';
  return ct_hash_bytes(0, (Span){source->text, source->length - is_ended});
}

void ct_identify_pack(Pack *pack) {
  PackIdentity *identity = &pack->identity;
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    uint64_t hash = hash_of_file(source);
    identity->code = ct_hash_next(identity->code, hash);
    if (!source->standard && !source->only_tests && source->length) {
      identity->rules = ct_hash_next(identity->rules, hash);
      identity->files++;
    }
  }
  /* Hashed as they lie in memory, these also tell machines apart that order their bytes differently. */
  Span code = {(const char *)pack->code.items, pack->code.count * sizeof(Instruction)};
  Span pool = {(const char *)pack->pool.items, pack->pool.count * sizeof(Word)};
  identity->code = ct_hash_bytes(ct_hash_bytes(identity->code, code), pool);
}
