/* The ways into a pack's native code. */
#ifndef CANTRIP_RUNTIME_CODE_BACK_END_H
#define CANTRIP_RUNTIME_CODE_BACK_END_H

#include "runtime/runtime.h"

/* RUN_SPILLED means that native code has put its frames on the VM's stack, to pause or to spare the C stack. */
typedef enum { RUN_RETURNED, RUN_PASSED, RUN_STOPPED, RUN_SPILLED } RunResult;

typedef struct {
  Word value;
  Word result; /* A RunResult, in a word so that both travel in registers. */
} RunOutcome;

typedef RunOutcome Entrance(Match *match, const Word *arguments);

/* A pack as native code. The first two members are the same in every release. */
struct cantrip_native {
  const char *release;
  const char *fingerprint;
  size_t match_size;
  uint32_t code_size;
  Entrance *const *entrances; /* By the address at which a routine starts or goes on. The VM does the rest. */
  RunResult (*run)(Match *match, uint32_t entry, const Word *arguments);
  bool (*call)(Match *match, uint32_t entry, const Word *arguments, uint32_t count, Word *result);
  void (*offer_moves)(Match *match, bool keep_blocked);
};

#endif
