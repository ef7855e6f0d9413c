/* Finds how a JSON text differs from the last one, in the form that doc/protocol.md gives under "Changes". */
#ifndef CANTRIP_SERVER_CHANGES_H
#define CANTRIP_SERVER_CHANGES_H

#include "server/support.h"

/* The last of a series of texts. It shares nothing, so any one thread at a time may use it. */
typedef struct Baseline Baseline;

Baseline *ct_new_baseline(void);
void ct_free_baseline(Baseline *baseline);

/* Keeps a copy of the text, and writes the change from the last one. The text must be valid JSON, with no space between
 * its tokens and no key twice in an object. The time is linear in the two texts. */
void ct_advance_baseline(Baseline *baseline, Span text, Buffer *out);

/* Writes the change that turns any value into this one. */
void ct_write_replacement(Buffer *out, Span value);

#endif
