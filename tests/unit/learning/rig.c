/* Opens environments for the tests of learning, and plays them by names. */
#include "rig.h"

#include <stdio.h>

static void give_settings(cantrip_environment *environment, const char *words) {
  char name[32];
  char value[32];
  for (int used = 0; sscanf(words, " %31[^=]=%31s%n", name, value, &used) == 2; words += used) {
    bool is_seat = name[0] == 'p' && !name[2];
    cantrip_status status = is_seat ? cantrip_environment_set_bot(environment, name[1] - '0', value)
                                    : cantrip_environment_set(environment, name, strtoll(value, NULL, 10));
    REQUIRE(status == CANTRIP_OK, "%s", cantrip_environment_message(environment, -1));
  }
}

Rig open_rig(const cantrip_match *settings, const char *words, int games) {
  Rig rig = {.environment = cantrip_environment_new(settings), .games = games};
  give_settings(rig.environment, words);
  REQUIRE(cantrip_environment_open(rig.environment, games) == CANTRIP_OK, "%s",
          cantrip_environment_message(rig.environment, -1));
  rig.players = cantrip_environment_players(rig.environment);
  rig.action_count = cantrip_environment_action_count(rig.environment);
  rig.feature_count = cantrip_environment_feature_count(rig.environment);
  size_t rows = (size_t)games;
  rig.observations = keep_memory(rows * (size_t)rig.feature_count * sizeof(float));
  rig.masks = keep_memory(rows * (size_t)rig.action_count);
  rig.rewards = keep_memory(rows * (size_t)rig.players * sizeof(float));
  rig.seats = keep_memory(rows * sizeof(int32_t));
  rig.actions = keep_memory(rows * sizeof(int32_t));
  rig.outcomes = keep_memory(rows);
  return rig;
}

Rig rig_for(const char *rules, const char *words, int games) {
  Rig rig = open_rig(new_match(load_pack(NULL, rules), 0, NULL), words, games);
  reset_rig(&rig, 1);
  return rig;
}

void free_rig(const Rig *rig) {
  cantrip_environment_free(rig->environment);
}

void reset_rig(const Rig *rig, uint64_t seed) {
  REQUIRE(cantrip_environment_reset(rig->environment, 0, rig->games, seed, rig->observations, rig->masks, rig->seats) ==
              CANTRIP_OK,
          "%s", cantrip_environment_message(rig->environment, 0));
}

cantrip_status step_range(const Rig *rig, int first, int count) {
  return cantrip_environment_step(rig->environment, first, count, rig->actions, rig->observations, rig->masks,
                                  rig->rewards, rig->seats, rig->outcomes);
}

void choose_at_random(const Rig *rig, uint64_t *dice) {
  for (int game = 0; game < rig->games; game++) {
    const uint8_t *mask = rig->masks + (size_t)game * (size_t)rig->action_count;
    uint32_t count = 0;
    for (int action = 0; action < rig->action_count; action++) {
      if (mask[action] && roll(dice, ++count) == 0) {
        rig->actions[game] = action;
      }
    }
    ASSERT(count > 0 || !rig->seats[game]);
  }
}

int action_named(const Rig *rig, const char *name) {
  for (int i = 0; i < rig->action_count; i++) {
    if (strcmp(cantrip_environment_action_name(rig->environment, i), name) == 0) {
      return i;
    }
  }
  fail_at(HERE, "there is no action '%s'", name);
}

float feature_named(const Rig *rig, const char *name) {
  for (int i = 0; i < rig->feature_count; i++) {
    if (strcmp(cantrip_environment_feature_name(rig->environment, i), name) == 0) {
      return rig->observations[i];
    }
  }
  fail_at(HERE, "there is no feature '%s'", name);
}

const char *offered(const Rig *rig) {
  const char *names = "";
  for (int i = 0; i < rig->action_count; i++) {
    if (rig->masks[i]) {
      names = text_of("%s%s%s", names, *names ? ", " : "", cantrip_environment_action_name(rig->environment, i));
    }
  }
  return names;
}

cantrip_status take(const Rig *rig, const char *name) {
  rig->actions[0] = action_named(rig, name);
  return step_range(rig, 0, 1);
}

void add_learning_tests(TCase *tests) {
  add_learning_action_tests(tests);
  add_learning_episode_tests(tests);
  add_learning_failure_tests(tests);
}
