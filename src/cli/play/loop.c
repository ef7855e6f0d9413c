/* Passes the game from seat to seat, until it is over or the players leave. */
#include <uv.h>

#include "base/random.h"
#include "cli/play/play.h"
#include "match/inspect.h"
#include "terminal/screen.h"

int play_count_humans(const Game *game) {
  int count = 0;
  for (int seat = 1; seat <= cantrip_match_players(game->match); seat++) {
    count += !is_bot(game, seat);
  }
  return count;
}

int play_first_human(const Game *game) {
  for (int seat = 1; seat <= cantrip_match_players(game->match); seat++) {
    if (!is_bot(game, seat)) {
      return seat;
    }
  }
  return 0;
}

/* Whether any human is still in the match. Once the last has resigned, the bots finish it. */
static bool is_human_playing(const Game *game) {
  for (int seat = 1; seat <= cantrip_match_players(game->match); seat++) {
    if (!is_bot(game, seat) && !cantrip_match_resigned(game->match, seat)) {
      return true;
    }
  }
  return false;
}

Bot play_new_bot(const Game *game, int seat) {
  uint64_t seed = ct_hash_next(ct_setup_of(game->match)->seed, (uint64_t)cantrip_match_clock(game->match));
  return ct_new_bot(&game->seats[seat].bot, ct_hash_next(seed, game->commands), seat);
}

bool play_count_command(Game *game, cantrip_status outcome) {
  bool is_recorded = ct_was_applied(outcome) || outcome == CANTRIP_FAULT;
  game->commands += is_recorded;
  return is_recorded;
}

/* Nothing says how long a game will last, so it is taken to be half over. */
void play_count_wait(Game *game, uint64_t start) {
  game->waited += (double)(uv_hrtime() - start) / 1e9;
  cli_consider_compiling(game->waited, game->waited);
  cli_change_engine();
}

bool play_passes_unasked(Game *game, int seat) {
  int count = 0;
  if (cantrip_match_list_moves(game->match, seat, &count) != CANTRIP_OK || count != 1 || !play_look_as(game, seat)) {
    return false;
  }
  return flag_at(json_array_get(table_part(&game->scene, "legal"), 0), "is_automatic");
}

/* Moves for a bot, or for a human who can only pass. */
static Flow move_unasked(Game *game, int seat) {
  uint64_t start = uv_hrtime();
  Bot bot = play_new_bot(game, seat);
  int index = 0;
  int count = 0;
  cantrip_status status = is_bot(game, seat) ? ct_bot_pick(&bot, game->match, seat, &index)
                                             : cantrip_match_list_moves(game->match, seat, &count);
  status = status == CANTRIP_OK ? cantrip_match_choose(game->match, index) : CANTRIP_MISUSE;
  play_count_wait(game, start);
  if (!play_count_command(game, status)) {
    cli_fail(EXIT_FAILED, "p%d cannot move: %s", seat, cantrip_match_message(game->match));
    return FLOW_STUCK;
  }
  if (status == CANTRIP_FAULT) {
    page_say(&game->scene.page, "A move of p%d was undone: %s", seat, cantrip_match_message(game->match));
  }
  if (!game->save.is_failing) {
    play_autosave(game);
  }
  return FLOW_MOVED;
}

/* Where several seats may move they take turns, except that a seat finishes its choice first. Returns 0 for none. */
static int next_seat(Game *game, int last) {
  int players = cantrip_match_players(game->match);
  int first = last && cantrip_match_phase(game->match) == CANTRIP_ASKING ? last - 1 : last;
  for (int i = 0; i < players; i++) {
    int seat = (first + i) % players + 1;
    int count = 0;
    if (cantrip_match_list_moves(game->match, seat, &count) != CANTRIP_OK) {
      cli_fail(EXIT_FAILED, "the moves of p%d cannot be listed: %s", seat, cantrip_match_message(game->match));
      return 0;
    }
    if (count) {
      return seat;
    }
  }
  cli_fail(EXIT_FAILED, "the game is not over, but nobody has a legal move");
  return 0;
}

static void draw_ending(Game *game) {
  Page *page = &game->scene.page;
  int seat = play_count_humans(game) == 1 ? play_first_human(game) : 0;
  if (!play_look_as(game, seat ? seat : CANTRIP_SPECTATOR)) {
    return;
  }
  play_draw_news(game, seat);
  draw_table(&game->scene);
  page_end(page);
  page_styled(page, "bold", "Game over: %s.", text_at(game->scene.table, "result"));
  page_end(page);
}

static bool goes_on(const Game *game, Flow flow) {
  return flow == FLOW_MOVED && !ct_has_ended(game->match) && !input_is_interrupted();
}

static Flow ask_human(Game *game, int seat) {
  Flow flow = play_ask_human(game, seat);
  if (goes_on(game, flow) && !is_human_playing(game)) {
    play_draw_news(game, seat);
    page_say(&game->scene.page, "The bots play the game out.");
    play_skip_news(game);
  }
  return flow;
}

static Flow take_turns(Game *game) {
  Flow flow = FLOW_MOVED;
  int seat = 0;
  int bot_moves = 0;
  while (goes_on(game, flow)) {
    if (!is_human_playing(game)) {
      play_skip_news(game);
    }
    play_forget_told(game);
    seat = next_seat(game, seat);
    bool is_unasked = seat && (is_bot(game, seat) || play_passes_unasked(game, seat));
    bot_moves = is_unasked ? bot_moves + 1 : 0;
    if (bot_moves > MOST_BOT_MOVES) {
      cli_fail(EXIT_FAILED, "the bots have made %d moves without giving a human one", MOST_BOT_MOVES);
      seat = 0;
    }
    flow = !seat ? FLOW_STUCK : is_unasked ? move_unasked(game, seat) : ask_human(game, seat);
  }
  return flow;
}

/* Real time with no screen: the clock runs when the human says 'wait', or with no human as fast as it can. */
static Flow take_time(Game *game) {
  int human = play_first_human(game);
  Flow flow = FLOW_MOVED;
  while (goes_on(game, flow)) {
    page_say(&game->scene.page, "%s", game->notice.count ? game->notice.items : "");
    ct_buffer_cut(&game->notice, 0);
    flow = is_human_playing(game) ? ask_human(game, human) : play_tick(game);
    flow = flow == FLOW_MOVED ? play_answer_choices(game) : flow;
    play_autosave_if_due(game);
  }
  return flow;
}

static Flow play_by_lines(Game *game) {
  page_say(&game->scene.page, "%s", play_count_humans(game) ? "Type 'help' for the commands." : "");
  input_open(&game->input);
  Flow flow = is_real_time(game) ? take_time(game) : take_turns(game);
  input_close(&game->input);
  return flow;
}

static Flow play_somehow(Game *game) {
  Flow flow = is_real_time(game) ? play_answer_choices(game) : FLOW_MOVED;
  if (flow != FLOW_MOVED) {
    return flow;
  }
  if (!is_real_time(game) || !is_terminal(stdin) || !is_terminal(stdout) || !screen_open()) {
    return play_by_lines(game);
  }
  flow = play_live(game);
  screen_close();
  /* The screen has told the news already. */
  play_skip_news(game);
  return flow;
}

void play_skip_news(Game *game) {
  for (int seat = 0; seat < game->seat_count; seat++) {
    game->seats[seat].since = play_count_events(game, seat);
  }
}

ExitStatus play_run(Game *game) {
  input_catch_signals();
  Flow flow = play_somehow(game);
  if (flow == FLOW_STUCK && game->notice.count) {
    cli_fail(EXIT_FAILED, "%s", game->notice.items);
  }
  cantrip_phase phase = cantrip_match_phase(game->match);
  if (ct_has_ended(game->match)) {
    draw_ending(game);
  }
  /* What a person has earned for the next run is worth a file, even if they asked for none. */
  bool has_earnings = play_carries_over(game) && play_count_humans(game);
  if (flow == FLOW_DISCARDED || (phase == CANTRIP_OVER && !game->save.path && !has_earnings)) {
    return EXIT_OK;
  }
  ExitStatus status = play_keep(game);
  return status == EXIT_OK && (flow == FLOW_STUCK || phase == CANTRIP_HALTED) ? EXIT_FAILED : status;
}
