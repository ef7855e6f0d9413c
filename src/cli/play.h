/* A game at the terminal, as the files of `cantrip play` share it. */
#ifndef CANTRIP_CLI_PLAY_H
#define CANTRIP_CLI_PLAY_H

#include "cli/cli.h"
#include "search/bot.h"
#include "terminal/account.h"
#include "terminal/input.h"

typedef struct {
  BotKind bot; /* Has no name for a human. */
  Account account;
} Seat;

typedef struct {
  char *path;    /* Where the game is kept, or NULL. */
  Buffer stored; /* What the file held when it was last read or written. */
  size_t length; /* How much of the journal is safe: in a file, or no more than the start of the game. */
  bool is_failing;
} Save;

typedef struct {
  const Call *call;
  const cantrip_pack *pack;
  cantrip_match *match;
  Scene scene;
  Input input;
  Save save;
  Seat *seats; /* By number. Seat 0 is the spectator, whose account closes a hot-seat game. */
  int seat_count;
  int seated; /* The human whose secrets are on the screen, or 0. */
} Game;

static inline bool is_bot(const Game *game, int seat) {
  return game->seats[seat].bot.name != NULL;
}

/* ---- play_loop.c ---- */

/* Plays a match that has started, until it is over or the players leave. */
ExitStatus play_run(Game *game);

/* ---- play_save.c ---- */

/* Brings the game's file up to date, if it has one. */
void play_autosave(Game *game);

/* Saves to the path, or with NULL to the game's file or a new one, and keeps the game there from now on. */
bool play_save(Game *game, const char *path);
bool play_is_saved(const Game *game);

/* Makes sure that an unfinished game is in some file, and says how to resume it. */
ExitStatus play_keep(Game *game);

#endif
