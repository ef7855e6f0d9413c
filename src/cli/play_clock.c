/* Moves a real-time game on: each bot has its chance to move, and then a tick passes. */
#include "cli/play.h"

static Step note_failure(Game *game, const char *what, int seat, Step step) {
  ct_buffer_cut(&game->notice, 0);
  ct_write_format(&game->notice, "p%d %s: %s", seat, what, cantrip_match_message(game->match));
  return step;
}

static Step offer_move(Game *game, int seat) {
  Bot bot = play_new_bot(game, seat);
  int index = -1;
  if (ct_bot_pick(&bot, game->match, seat, &index) != CANTRIP_OK) {
    return note_failure(game, "cannot move", seat, STEP_STUCK);
  }
  if (index < 0) {
    return STEP_STAYS;
  }
  cantrip_status status = cantrip_match_choose(game->match, index);
  game->commands += status <= CANTRIP_FAULT;
  if (status > CANTRIP_FAULT) {
    return note_failure(game, "cannot move", seat, STEP_STUCK);
  }
  return status == CANTRIP_FAULT ? note_failure(game, "made a move that was undone", seat, STEP_MOVED) : STEP_MOVED;
}

Step play_answer_choices(Game *game) {
  int players = cantrip_match_players(game->match);
  int answers = 0;
  for (int seat = 1; seat <= players && cantrip_match_phase(game->match) == CANTRIP_ASKING;) {
    Step step = is_bot(game, seat) ? offer_move(game, seat) : STEP_STAYS;
    if (step == STEP_MOVED && ++answers > MOST_BOT_MOVES) {
      ct_buffer_cut(&game->notice, 0);
      ct_write_format(&game->notice, "the bots have given %d answers without letting a tick pass", MOST_BOT_MOVES);
      return STEP_STUCK;
    }
    if (step == STEP_STUCK) {
      return step;
    }
    seat = step == STEP_MOVED ? 1 : seat + 1;
  }
  return STEP_MOVED;
}

Step play_tick(Game *game) {
  Step step = play_answer_choices(game);
  while (step != STEP_STUCK && cantrip_match_phase(game->match) == CANTRIP_PLAYING) {
    if (game->offered == cantrip_match_players(game->match)) {
      game->offered = 0;
      if (cantrip_match_advance(game->match, 1) != CANTRIP_OK) {
        ct_buffer_cut(&game->notice, 0);
        ct_write(&game->notice, cantrip_match_message(game->match));
        return STEP_STUCK;
      }
      return play_answer_choices(game);
    }
    int seat = ++game->offered;
    step = is_bot(game, seat) ? offer_move(game, seat) : STEP_STAYS;
    step = step == STEP_MOVED ? play_answer_choices(game) : step;
  }
  return step == STEP_STUCK ? step : STEP_MOVED;
}

Step play_ticks(Game *game, uint64_t count) {
  Step step = STEP_MOVED;
  for (; count && step == STEP_MOVED && !input_is_interrupted(); count--) {
    step = play_tick(game);
    if (cantrip_match_phase(game->match) != CANTRIP_PLAYING) {
      break;
    }
  }
  return step;
}
