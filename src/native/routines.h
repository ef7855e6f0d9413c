/* What the files that write native code share. */
#ifndef CANTRIP_NATIVE_ROUTINES_H
#define CANTRIP_NATIVE_ROUTINES_H

#include "native/native.h"
#include "pack/bytecode.h"

/* What is known of each address. All but IS_TARGET and IS_RESUMED are about the routine that starts there. */
enum {
  IS_ENTERED = 1, /* The runtime calls it. */
  IS_REACHED = 2,
  IS_TARGET = 4,
  IS_VETO = 8,
  RUNS_RULES = 16,
  MAY_PAUSE = 32,
  IS_RESUMED = 64, /* The VM hands a paused routine back here. */
  HAS_SWEEP = 128
};

typedef struct {
  Buffer *out;
  const Pack *pack;
  uint8_t *marks;
  uint8_t *parameters;  /* How many each routine has, by its entry. */
  const Action *sifted; /* That which the routine being written offers, if it is sifted. */
  uint32_t peeled_end;  /* Of the loop whose first pass is being written, or 0. */
  bool asks;            /* Some routine can pause. */
  Registers *live;      /* By address. It is the one block that holds all three arrays. */
} Translator;

static inline const Instruction *ct_code_at(const Translator *t, uint32_t address) {
  return t->pack->code.items + address;
}

/* Fills in the arrays. Returns false when out of memory. */
bool ct_study_routines(Translator *t);

/* Whether immediate rules may have to run after the instruction. */
bool ct_is_interrupted(const Pack *pack, const Instruction *at);

/* Whether the routine may be spilled at it, and if so where it then goes on. */
bool ct_may_spill(const Translator *t, const Instruction *at);
uint32_t ct_resumption_of(const Translator *t, uint32_t address);

/* The address after a loop that starts here, if its first pass is worth writing out by itself; or else 0. The C
 * compiler then finds that the later passes need not work out again what does not change. */
uint32_t ct_end_of_peeled_loop(const Translator *t, uint32_t start);

/* Writes a function for each routine that play can reach, and the tables through which the runtime finds them. */
void ct_write_routines(Buffer *out, const Pack *pack);

#endif
