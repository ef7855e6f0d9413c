/* What other folders may ask of the compiler, beyond the public interface to packs. */
#ifndef CANTRIP_COMPILE_H
#define CANTRIP_COMPILE_H

#include "pack/pack.h"

/* Adds a file. Only a journal brings its own standard files. */
cantrip_status ct_add_source(Pack *pack, const char *name, Span text, bool is_standard);

void ct_sort_diagnostics(Pack *pack);

/* Compiles a loaded pack's sources again, with probes. The copy has the same ids and layout, and plays the same. */
cantrip_status ct_probed_copy(const Pack *pack, Probing probing, Pack **copy);

/* Compiles a pure expression into `extended`, a copy of the pack whose additions live in its own arena. The caller
 * frees that arena. Returns NULL on failure, with any errors in the copy's diagnostics. */
const Routine *ct_compile_lone(const Pack *pack, const Lone *lone, Pack *extended);

#endif
