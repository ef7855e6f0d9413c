/* A game as text, which is how the explorer keeps, shrinks and reports it. */
#ifndef CANTRIP_EXPLORE_SCRIPT_H
#define CANTRIP_EXPLORE_SCRIPT_H

#include "scenario/passage.h"

/* Even a start from the set-up is a position, which says `setup yes`. */
typedef struct {
  Buffer start;
  Buffer commands; /* As the host gives them, each terminated. */
} Script;

void ct_script_init(Script *script, const Allocator *allocator);
void ct_script_free(Script *script);

/* These two return false when out of memory. */
bool ct_script_copy(Script *to, const Script *from);
bool ct_copy_text(Buffer *to, const Buffer *from);

/* The number of ticks in a command, or 0. */
uint64_t ct_ticks_in(const char *command);

/* The first counts a run of ticks as one command, and the second each tick. */
uint32_t ct_count_commands(const Script *script);
uint64_t ct_script_length(const Script *script);

#endif
