/* Draws matches that a seat could be in, for all that its view tells it. doc/bots.md says what is drawn afresh. */
#ifndef CANTRIP_ENGINE_RESAMPLE_H
#define CANTRIP_ENGINE_RESAMPLE_H

#include "engine/deal.h"

typedef struct {
  Dealer dealer;
  Match *found; /* If a paused match is being replayed, the last replay that came to the seat's view. */
  uint64_t view;
  uint32_t waiting; /* A bit for each seat that has a choice open. */
  Move opening;     /* The command that led to the pause. */
  uint32_t unknown; /* A bit for each of its arguments that the seat cannot know. */
  Words own_moves;  /* The keys of the seat's own moves since the last unpaused state. */
} Sampler;

/* The match is only read, and is not needed afterwards. Free the sampler even if this fails for want of memory. */
bool ct_begin_sampling(Sampler *sampler, const Match *match, int seat, uint64_t *random);
void ct_free_sampler(Sampler *sampler);

/* Overwrites the sample, which is any clone under the same pack. Returns false when out of memory. */
bool ct_sample(Sampler *sampler, Match *sample, uint64_t *random);

#endif
