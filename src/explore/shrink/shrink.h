/* What the shrinker's passes share. Each proposes smaller games, and keeps those that fail in the same way. */
#ifndef CANTRIP_EXPLORE_SHRINK_H
#define CANTRIP_EXPLORE_SHRINK_H

#include "explore/referee.h"

typedef struct {
  Referee *referee;
  Finding *finding;
  Sighting *sighting; /* Its script is the smallest so far. */
  Script candidate;
  uint64_t work_left;
  bool has_shrunk;
  bool is_stopped;
  bool is_coarse; /* The latest pass over the position left some parts untried. */
  bool failed;    /* Out of memory. */
} Shrinker;

/* Plays the candidate, leaving out the commands that are no longer on offer and adding plain answers where some are
 * missing. Returns whether it fails as the finding does, in no more than `most` commands. The referee has the game. */
bool ct_fails_alike(Shrinker *shrinker, uint64_t most);

/* Does that, and makes the game the sighting's. */
bool ct_try_candidate(Shrinker *shrinker, uint64_t most);

void ct_shrink_commands(Shrinker *shrinker);
void ct_simplify_choices(Shrinker *shrinker);

/* Starts from a later state of the game. With `must_gain`, that state must not be the first. */
void ct_skip_ahead(Shrinker *shrinker, bool must_gain);
void ct_shrink_position(Shrinker *shrinker);

/* Puts the first mover in the first seat, after which the last seats can often go. */
void ct_rotate_seats(Shrinker *shrinker);

/* Fills in the finding's commands as they are shown. */
void ct_drop_numbers(Shrinker *shrinker);

#endif
