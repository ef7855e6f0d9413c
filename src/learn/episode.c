/* Plays one of an environment's games from each decision of a learner to the next, and works out the rewards. */
#include "learn/environment.h"

/* ---- Rewards ---- */

/* A reward would give away a field that its seat cannot see, so such a field waits until it shows, or until the end. */
static cantrip_status pay_scores(const Environment *environment, Episode *game, bool shows_all, float *rewards) {
  Bookmark bookmark;
  Word *paid = game->scores;
  ct_begin_reading(game->match, &bookmark);
  for (uint32_t seat = 1; seat <= environment->encoding.players; seat++) {
    Namer namer = {.match = game->match, .viewer = shows_all ? CANTRIP_HOST : (int)seat};
    for (uint32_t i = 0; i < environment->scores.count; i++, paid++) {
      const ScoreField *score = &environment->scores.items[i];
      uint32_t holder = score->field->kind->id == KIND_GAME ? environment->pack->game : ct_player_at(game->match, seat);
      Word value = *paid;
      ct_glimpse_field(&namer, holder, score->field, &value);
      rewards[seat - 1] += (float)(score->weight * ((double)value - (double)*paid));
      *paid = value;
    }
  }
  return ct_end_reading(game->match, &bookmark);
}

/* With no winner it is a draw, unless there is nobody to draw with. So it is if rivals all win. */
static void pay_result(const Environment *environment, const Match *match, float *rewards) {
  uint32_t players = environment->encoding.players;
  uint32_t everyone = (2U << players) - 2;
  uint32_t winners = ct_winners(match);
  bool has_rivals = (everyone & ~environment->pack->teammates[1]) != 0;
  for (uint32_t seat = 1; seat <= players && !(has_rivals && (!winners || winners == everyone)); seat++) {
    rewards[seat - 1] += winners >> seat & 1 ? 1.0F : -1.0F;
  }
}

/* ---- Play ---- */

/* The host makes each move, since a seat is not told why one faults. A cancelled move has been made. */
static cantrip_status make_picked_move(Episode *game) {
  Match *match = game->match;
  game->lull = (Lull){0};
  cantrip_status status = ct_admit(match, CANTRIP_HOST, true);
  status = status ? status : ct_execute(match, &game->picking.move, !ct_listed(match).has_fault);
  return ct_was_applied(status) ? CANTRIP_OK : status;
}

/* A learner that has something to decide is left as the picking's seat. */
static cantrip_status give_chance(const Environment *environment, Episode *game, int seat, bool *has_moved) {
  if (!environment->bots[seat - 1].name) {
    return ct_begin_picking(&environment->encoding, &game->picking, game->match, seat);
  }
  int index = -1;
  cantrip_status status = ct_bot_pick(&game->bots[seat - 1], game->match, seat, &index);
  if (status == CANTRIP_OK && index >= 0) {
    *has_moved = true;
    game->lull = (Lull){0};
    ct_take_over_list(game->match);
    status = cantrip_match_choose(game->match, index);
  }
  return ct_was_applied(status) ? CANTRIP_OK : status;
}

/* Seats that can move at the same time take turns. Answers go round apart, so that they cost no seat its move. */
static cantrip_status go_round(const Environment *environment, Episode *game, int *last, bool *has_moved) {
  int players = (int)environment->encoding.players;
  cantrip_status status = CANTRIP_OK;
  while (game->lull.chances++ < players) {
    *last = *last < players ? *last + 1 : 1;
    status = give_chance(environment, game, *last, has_moved);
    if (status != CANTRIP_OK || *has_moved || game->picking.seat) {
      return status;
    }
  }
  if (game->lull.waiter) {
    *last = game->lull.waiter;
    status = give_chance(environment, game, *last, has_moved);
    game->picking.may_wait = false;
  }
  return status;
}

/* If no seat moves, one that waited has to. That should not be one that can only interrupt, or give up. */
static void take_wait(const Environment *environment, Episode *game) {
  if (!environment->pack->tick_rate && game->picking.alternatives.count > game->lull.waiter_moves) {
    game->lull.waiter = game->picking.seat;
    game->lull.waiter_moves = game->picking.alternatives.count;
  }
  game->picking.seat = 0;
}

/* A bot has a chance before each tick, and a learner once in so many. */
static cantrip_status pass_time(const Environment *environment, Episode *game, bool *has_moved) {
  if (game->offered == (int)environment->encoding.players) {
    game->offered = 0;
    game->ticks = (game->ticks + 1) % environment->settings.ticks;
    return cantrip_match_advance(game->match, 1);
  }
  int seat = ++game->offered;
  return environment->bots[seat - 1].name || !game->ticks ? give_chance(environment, game, seat, has_moved)
                                                          : CANTRIP_OK;
}

static cantrip_status play_to_decision(const Environment *environment, Episode *game, cantrip_outcome *outcome) {
  cantrip_status status = CANTRIP_OK;
  for (int moves = 0; status == CANTRIP_OK && !game->picking.seat && *outcome == CANTRIP_OUTCOME_GOES_ON;) {
    cantrip_phase phase = cantrip_match_phase(game->match);
    bool has_moved = false;
    if (phase == CANTRIP_OVER || moves == MAX_BOT_MOVES) {
      *outcome = phase == CANTRIP_OVER ? CANTRIP_OUTCOME_FINISHED : CANTRIP_OUTCOME_CUT_SHORT;
    } else if (environment->pack->tick_rate && phase == CANTRIP_PLAYING) {
      status = pass_time(environment, game, &has_moved);
    } else {
      status = go_round(environment, game, phase == CANTRIP_ASKING ? &game->last_asked : &game->last_seat, &has_moved);
      moves += has_moved;
      *outcome = has_moved || game->picking.seat ? CANTRIP_OUTCOME_GOES_ON : CANTRIP_OUTCOME_STUCK;
    }
  }
  return status;
}

cantrip_status ct_step_episode(const Environment *environment, Episode *game, uint32_t action, float *rewards,
                               cantrip_outcome *outcome) {
  cantrip_status status = CANTRIP_OK;
  *outcome = CANTRIP_OUTCOME_GOES_ON;
  if (action == environment->encoding.wait) {
    take_wait(environment, game);
  } else {
    status = ct_pick_action(&environment->encoding, &game->picking, game->match, action);
    status = status || game->picking.seat ? status : make_picked_move(game);
  }
  status = status ? status : play_to_decision(environment, game, outcome);
  if (++game->steps == environment->settings.steps && *outcome == CANTRIP_OUTCOME_GOES_ON) {
    *outcome = CANTRIP_OUTCOME_CUT_SHORT;
  }
  if (status == CANTRIP_OK && environment->settings.score) {
    status = pay_scores(environment, game, *outcome == CANTRIP_OUTCOME_FINISHED, rewards);
  } else if (status == CANTRIP_OK && *outcome == CANTRIP_OUTCOME_FINISHED) {
    pay_result(environment, game->match, rewards);
  }
  *outcome = status == CANTRIP_OK ? *outcome : CANTRIP_OUTCOME_BROKEN;
  game->picking.seat = *outcome == CANTRIP_OUTCOME_GOES_ON ? game->picking.seat : 0;
  return status;
}

static cantrip_status start_next_match(const Environment *environment, Episode *game) {
  uint64_t index = (uint64_t)(game - environment->games);
  game->seed = ct_game_seed(game->run_seed, game->started++ * (uint64_t)environment->count + index);
  game->last_seat = game->last_asked = game->offered = 0;
  game->lull = (Lull){0};
  game->steps = game->ticks = 0;
  game->has_match = false;
  memset(game->scores, 0, ct_size_of_scores(environment));
  for (uint32_t i = 0; i < environment->encoding.players; i++) {
    game->bots[i] = ct_new_bot(&environment->bots[i], game->seed, (int)i + 1);
  }
  if (!ct_copy_settings(game->match, environment->settings_match)) {
    return ct_fail(game->match, CANTRIP_NO_MEMORY, "out of memory");
  }
  cantrip_match_set_seed(game->match, game->seed);
  cantrip_status status = cantrip_match_start(game->match);
  game->has_match = status == CANTRIP_OK;
  float unpaid[MAX_PLAYERS] = {0};
  return status || !environment->settings.score ? status : pay_scores(environment, game, false, unpaid);
}

cantrip_status ct_start_episode(const Environment *environment, Episode *game, bool *is_hopeless) {
  game->picking.seat = 0;
  for (int i = 0; i < MAX_EMPTY_GAMES; i++) {
    cantrip_outcome outcome = CANTRIP_OUTCOME_GOES_ON;
    cantrip_status status = start_next_match(environment, game);
    status = status ? status : play_to_decision(environment, game, &outcome);
    *is_hopeless = status == CANTRIP_OK && outcome != CANTRIP_OUTCOME_GOES_ON;
    if (status != CANTRIP_OK || outcome == CANTRIP_OUTCOME_GOES_ON) {
      return status;
    }
    if (outcome == CANTRIP_OUTCOME_CUT_SHORT) {
      return ct_fail(game->match, CANTRIP_FAULT, "the bots made %d moves, and no other seat had one", MAX_BOT_MOVES);
    }
  }
  return ct_fail(game->match, CANTRIP_FAULT, "%d matches in a row ended before a seat with no bot had a move",
                 MAX_EMPTY_GAMES);
}
