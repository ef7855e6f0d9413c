/* Shows a human the news and the table, and obeys what they type. */
#include <math.h>
#include <stdlib.h>

#include "cli/play/play.h"

enum { MOST_NEWS = 40, LONGEST_WAIT = 86400, LONGEST_PROMPT = 64 };

static const char *const HELP[][2] = {
    {"3", "make the move with that number; when a number is asked for, give that number"},
    {"WORDS", "make a move as the list words it; a card's name is enough if only one move uses it"},
    {"look NAME", "show any card of the game, or all that you can see in a zone"},
    {"table", "draw the table and the moves again"},
    {"log", "list the events since your last move, with their rules; 'log all' starts from the beginning"},
    {"save [FILE]", "save now, and after every move from now on"},
    {"resign", "give the game up"},
    {"quit", "leave; you can resume later"},
};

static void draw_help(Game *game) {
  Page *page = &game->scene.page;
  page_say(page, "%s", text_at(game->scene.pack, "text"));
  for (size_t i = 0; i < COUNT_OF(HELP); i++) {
    page_format(page, "  %s", HELP[i][0]);
    page_indent(page, (int)strlen("  save [FILE]  "));
    page_say(page, "%s", HELP[i][1]);
  }
  if (has_map(&game->scene)) {
    page_say(page, "  3 (X,Y)      give a move its point; with none, you are shown where it can go");
  }
  if (is_real_time(game)) {
    page_say(page, "  wait [N]     let N seconds pass, or one; the clock runs at no other time");
  } else {
    page_say(page, "  undo         take back your last move or pick");
    page_say(page, "  back out     take back a move with all its picks");
  }
}

bool play_look_as(Game *game, int viewer) {
  const char *view = NULL;
  fflush(stdout);
  if (cantrip_match_view(game->match, viewer, &view) != CANTRIP_OK) {
    cli_fail(EXIT_FAILED, "the table cannot be drawn: %s", cantrip_match_message(game->match));
    return false;
  }
  if (!scene_show(&game->scene, game->seats[viewer > 0 ? viewer : 0].presenter, view)) {
    cli_fail(EXIT_FAILED, "the table cannot be drawn: out of memory");
    return false;
  }
  return true;
}

static bool has_news(const Game *game, int seat) {
  return game->seats[seat].since < play_count_events(game, seat);
}

void play_draw_news(Game *game, int seat) {
  page_end(&game->scene.page);
  if (has_news(game, seat)) {
    draw_account(&game->scene, game->seats[seat].presenter, game->seats[seat].since, MOST_NEWS);
    page_end(&game->scene.page);
  }
}

static void draw_position(Game *game) {
  draw_table(&game->scene);
  page_end(&game->scene.page);
  draw_menu(&game->scene);
  if (is_real_time(game)) {
    page_say(&game->scene.page, "The clock stands at %.2fs.",
             (double)cantrip_match_clock(game->match) / (double)scene_tick_rate(&game->scene));
  }
}

static bool is_no(const char *answer) {
  return answer && (*answer == 'n' || *answer == 'N');
}

static Flow quit(Game *game) {
  if (!play_is_saved(game) && is_no(input_read(&game->input, "Save the game first? [Y/n] "))) {
    return FLOW_DISCARDED;
  }
  return FLOW_LEFT;
}

/* The engine's own list of what is on offer is in its handles, so the menu's words stand in for it. */
static void refuse(Game *game, const char *command, const json_t *move) {
  Page *page = &game->scene.page;
  const char *message = cantrip_match_message(game->match);
  const char *list = strstr(message, "; on offer: ");
  page_text(page, command);
  char *words = page_take_words(page);
  if (grid_of(move)) {
    page_say(page, "Not a move: %s", message);
  } else if (asks_for_number(&game->scene)) {
    page_say(page, "'%s' is not one of the answers.", command);
    draw_numbers(&game->scene);
  } else if (!words || !draw_offers(&game->scene, words)) {
    page_say(page, "Not a move: %.*s", (int)(list ? (size_t)(list - message) : strlen(message)), message);
    page_say(page, "Type a number from the list, or 'help'.");
  }
  free(words);
}

static Flow send(Game *game, int seat, const char *command, const json_t *move) {
  Page *page = &game->scene.page;
  size_t heard = play_count_events(game, seat);
  size_t heard_by_all = play_count_events(game, 0);
  cantrip_status status = cantrip_match_apply(game->match, seat, command);
  if (!play_count_command(game, status)) {
    refuse(game, command, move);
    return FLOW_STAYS;
  }
  if (status == CANTRIP_FAULT) {
    page_say(page, "The move was undone: %s", cantrip_match_message(game->match));
  } else if (status == CANTRIP_CANCELLED && json_object_get(move, "rule")) {
    draw_blocked_move(&game->scene, move);
  } else if (status == CANTRIP_CANCELLED && grid_of(move)) {
    char *reason = play_word_cancellation(game, game->match);
    page_say(page, "Not there. %s", reason);
    free(reason);
  }
  game->seats[seat].since = heard;
  game->seats[0].since = heard_by_all;
  play_autosave(game);
  /* An attempt and its cancellation, with nothing between or after, leave the table as it was drawn. */
  bool is_idle = play_count_events(game, seat) == heard + 2 && (json_object_get(move, "rule") || grid_of(move));
  return status == CANTRIP_CANCELLED && is_idle ? FLOW_STAYS : FLOW_MOVED;
}

static Flow make_move(Game *game, int seat, const char *line, const char *words) {
  const json_t *move = NULL;
  char *aimed = NULL;
  Meaning meaning = play_find_aimed_move(game, words, &move, &aimed);
  if (meaning == MEANT_NOTHING && !words[strspn(words, "0123456789")] && !asks_for_number(&game->scene)) {
    json_t *numbered = list_numbered_moves(&game->scene);
    size_t count = json_array_size(numbered);
    json_decref(numbered);
    if (count) {
      page_say(&game->scene.page, "There is no move %s; the last is number %zu.", words, count);
    } else {
      page_say(&game->scene.page, "You have no move now; 'wait' lets time pass.");
    }
    return FLOW_STAYS;
  }
  if (meaning == MEANT_SEVERAL || !grid_of(move)) {
    return meaning == MEANT_SEVERAL ? FLOW_STAYS : send(game, seat, move ? text_at(move, "text") : line, move);
  }
  if (!aimed && !json_object_get(move, "area")) {
    draw_blocked_move(&game->scene, move);
    return FLOW_STAYS;
  }
  aimed = aimed ? aimed : play_ask_for_point(game, seat, move);
  Flow flow = aimed ? send(game, seat, aimed, move) : FLOW_STAYS;
  free(aimed);
  return flow;
}

static Flow take_back(Game *game, int seat, const char *words) {
  if (!play_undo(game, seat, words)) {
    return FLOW_STAYS;
  }
  if (!play_look_as(game, seat)) {
    return FLOW_STUCK;
  }
  page_end(&game->scene.page);
  draw_position(game);
  return FLOW_STAYS;
}

static void save(Game *game, const char *path) {
  if (play_save(game, *path ? path : NULL)) {
    page_say(&game->scene.page, "Saved to %s, which will follow every move.", game->save.path);
  } else {
    page_say(&game->scene.page, "The game goes on, but was not saved. Try 'save' with another file's name.");
  }
}

static Flow let_time_pass(Game *game, int seat, const char *amount) {
  char *end = NULL;
  double seconds = *amount ? strtod(amount, &end) : 1;
  if ((end && *end) || !(seconds > 0 && seconds <= LONGEST_WAIT)) {
    page_say(&game->scene.page, "'wait' takes a number of seconds, above 0 and at most %d.", LONGEST_WAIT);
    return FLOW_STAYS;
  }
  if (cantrip_match_phase(game->match) == CANTRIP_ASKING) {
    page_say(&game->scene.page, "The clock is stopped until you have chosen.");
    return FLOW_STAYS;
  }
  game->seats[seat].since = play_count_events(game, seat);
  Flow flow = play_ticks(game, (uint64_t)fmax(1, round(seconds * (double)scene_tick_rate(&game->scene))));
  play_autosave(game);
  return flow;
}

static bool starts_with_word(const char *words, const char *word) {
  return strcspn(words, " ") == strlen(word) && strncmp(words, word, strlen(word)) == 0;
}

static const char *after_first_word(const char *line) {
  line += strcspn(line, " \t");
  return line + strspn(line, " \t");
}

static Flow obey(Game *game, int seat, const char *line, const char *words) {
  if (ct_same(words, "help") || ct_same(words, "?")) {
    draw_help(game);
  } else if (ct_same(words, "table") || ct_same(words, "look")) {
    draw_position(game);
  } else if (starts_with_word(words, "look")) {
    look_at(&game->scene, after_first_word(words));
  } else if (ct_same(words, "log")) {
    draw_log(&game->scene, game->seats[seat].presenter, game->seats[seat].since);
  } else if (ct_same(words, "log all")) {
    play_draw_whole_log(game, seat);
  } else if (starts_with_word(words, "save")) {
    save(game, after_first_word(line));
  } else if (is_real_time(game) && starts_with_word(words, "wait")) {
    return let_time_pass(game, seat, after_first_word(words));
  } else if (play_means_undo(game, words)) {
    return take_back(game, seat, words);
  } else if (ct_same(words, "quit")) {
    return quit(game);
  } else if (ct_same(words, "resign")) {
    return send(game, seat, words, NULL);
  } else if (*words) {
    return make_move(game, seat, line, words);
  }
  return FLOW_STAYS;
}

/* The last player sees what came of their move, and can still take it back. Then the screen is wiped for the next.
 * Stores the seat that has the keyboard. */
static Flow hand_over(Game *game, int *seat) {
  if (game->seated) {
    play_draw_news(game, game->seated);
    const char *line = NULL;
    while ((line = input_read(&game->input, "Press Enter to hide your cards. ")) && play_means_undo(game, line)) {
      if (play_undo(game, game->seated, line)) {
        *seat = game->seated;
        game->seated = 0;
        return FLOW_STAYS;
      }
    }
    if (!line || ct_same(line, "quit")) {
      return line ? quit(game) : FLOW_LEFT;
    }
    input_clear_screen(&game->input);
  }
  char prompt[LONGEST_PROMPT];
  snprintf(prompt, sizeof prompt, "Pass the keyboard to p%d, and press Enter. ", *seat);
  const char *line = input_read(&game->input, prompt);
  return !line ? FLOW_LEFT : ct_same(line, "quit") ? quit(game) : FLOW_STAYS;
}

Flow play_ask_human(Game *game, int seat) {
  Flow flow = game->seated != seat && play_count_humans(game) > 1 ? hand_over(game, &seat) : FLOW_STAYS;
  if (flow != FLOW_STAYS || !play_look_as(game, seat)) {
    return flow != FLOW_STAYS ? flow : FLOW_STUCK;
  }
  char prompt[LONGEST_PROMPT];
  snprintf(prompt, sizeof prompt, "p%d> ", seat);
  play_draw_news(game, seat);
  /* One pick of several changes nothing on the table. */
  if (game->seated == seat && !has_news(game, seat) && cantrip_match_phase(game->match) == CANTRIP_ASKING) {
    draw_menu(&game->scene);
  } else {
    draw_position(game);
  }
  game->seated = seat;
  while (flow == FLOW_STAYS) {
    const char *line = input_read(&game->input, prompt);
    page_text(&game->scene.page, line);
    char *words = page_take_words(&game->scene.page);
    flow = line && words ? obey(game, seat, line, words) : FLOW_LEFT;
    free(words);
  }
  return flow;
}
