/* The packs that `cantrip serve` puts on offer. */
#ifndef CANTRIP_CLI_SERVE_PACKS_H
#define CANTRIP_CLI_SERVE_PACKS_H

#include "cli/engine/engine.h"
#include "server/server.h"

typedef struct {
  char *name;   /* NULL for the pack's id. */
  Rules *rules; /* NULL if it did not load. */
} NamedRules;

/* The packs that one flag names, on their way from their files to the server. */
typedef struct {
  Job job;
  const Call *call;
  const char *flag; /* "pack", "compile", or NULL for the shipped packs. */
  NamedRules *packs;
  uint32_t count;
  atomic_bool is_stopped; /* Set this when the server starts to close. */
  bool is_under_way;
  bool is_stale; /* They are to be read again once they have been offered. */
} PackSet;

/* The text is a pack as other verbs take it, and then any mods, each after a '+'. NAME= before it renames it. The call
 * is in the arena. */
Call cli_call_for_pack(const char *text, Span *name);

/* These read and offer the packs. The first is for the start: it waits, and offers none if any fails. The second works
 * off the loop. A pack that does not load then keeps its last version, and one that the C compiler fails on runs on the
 * VM. */
ExitStatus cli_offer_packs(PackSet *set, Server *server);
void cli_offer_packs_soon(PackSet *set, Server *server);

#endif
