/* Goes over what a routine can emit, for a tool that wants more than the names. */
#ifndef CANTRIP_PACK_EMITTED_H
#define CANTRIP_PACK_EMITTED_H

#include "pack/pack.h"

/* Calls the function once for each event. With a field, the event is `changed`. */
void ct_visit_emitted_by(EventScan *scan, uint32_t entry, void (*visit)(void *user, const EventType *, const Field *),
                         void *user);

#endif
