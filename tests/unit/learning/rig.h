/* An environment with its arrays, for the tests of learning. */
#ifndef CANTRIP_TESTS_LEARNING_RIG_H
#define CANTRIP_TESTS_LEARNING_RIG_H

#include "../support.h"

#define HEARTS "examples/tricks/hearts.rules"
#define ODDMENTS "tests/unit/packs/oddments.rules"

typedef struct {
  cantrip_environment *environment;
  int games;
  int players;
  int action_count;
  int feature_count;
  float *observations;
  uint8_t *masks;
  float *rewards;
  int32_t *seats;
  int32_t *actions;
  uint8_t *outcomes;
} Rig;

/* The settings are words such as "rows=2 p2=eager". The arrays last as long as the test, and the rest until it is
 * freed. */
Rig open_rig(const cantrip_match *settings, const char *words, int games);
Rig rig_for(const char *rules, const char *words, int games);
void free_rig(const Rig *rig);
void reset_rig(const Rig *rig, uint64_t seed);
cantrip_status step_range(const Rig *rig, int first, int count);
void choose_at_random(const Rig *rig, uint64_t *dice);

/* These are about the first game. */
int action_named(const Rig *rig, const char *name);
float feature_named(const Rig *rig, const char *name);
const char *offered(const Rig *rig); /* The names, with ", " between them. */
cantrip_status take(const Rig *rig, const char *name);

void add_learning_action_tests(TCase *tests);
void add_learning_episode_tests(TCase *tests);
void add_learning_failure_tests(TCase *tests);

#endif
