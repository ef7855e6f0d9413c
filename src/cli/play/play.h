/* A game at the terminal, as the files of `cantrip play` share it. */
#ifndef CANTRIP_CLI_PLAY_H
#define CANTRIP_CLI_PLAY_H

#include "cli/engine/engine.h"
#include "search/search.h"
#include "terminal/input.h"
#include "terminal/terminal.h"

/* Bots that have made this many moves with no human or tick among them are taken to be going round in circles. */
enum { MOST_BOT_MOVES = 20000 };

/* Where the game goes after a move, a key or a line. */
typedef enum {
  FLOW_STAYS, /* The same player is asked again. */
  FLOW_MOVED, /* The game goes on. */
  FLOW_LEFT,  /* The players have gone, and the game is to be kept. */
  FLOW_DISCARDED,
  FLOW_STUCK
} Flow;

typedef struct {
  BotKind bot;          /* Has no name for a human. */
  Presenter *presenter; /* NULL for a seat whose view is never shown. */
  size_t since;         /* The index of its first event that is still news. */
} Seat;

typedef struct {
  const char *path;    /* Where the game is kept, or NULL. */
  Buffer stored;       /* What the file held when it was last read or written. */
  size_t length;       /* How much of the journal is safe: in a file, or no more than the start of the game. */
  uint64_t checked_at; /* When a running clock last had it brought up to date, by uv_hrtime. */
  bool is_failing;
  bool hashes_rules;
} Save;

typedef struct {
  Call *call;
  const cantrip_pack *pack;
  Names names; /* Of those who sit in the first seats, from --bots. */
  cantrip_match *match;
  Scene scene;
  Cursor cursor;
  Input input;
  Save save;
  Seat *seats; /* By number. Seat 0 is the spectator, whose account closes a hot-seat game. */
  int seat_count;
  uint64_t commands; /* How many the seats have given. */
  double waited;     /* The seconds that bots and ticks have taken. */
  int seated;        /* The human whose secrets are on the screen, or 0. */

  /* The rest is for real time. */
  int offered;   /* How many seats have had their chance to move since the last tick. */
  Buffer notice; /* What went wrong, until it is shown. After FLOW_STUCK, the reason. */
} Game;

static inline bool is_bot(const Game *game, int seat) {
  return game->seats[seat].bot.name != NULL;
}

static inline bool is_real_time(const Game *game) {
  return scene_tick_rate(&game->scene) > 0;
}

/* ---- aim.c ---- */

/* These put into words the cursor's move and point; why it cannot be made there, or NULL if it can; and why the last
 * move on a match was cancelled. The caller frees the result. */
char *play_word_aim(Game *game);
char *play_word_veto(Game *game, int seat);
char *play_word_cancellation(Game *game, const cantrip_match *match);

/* Obeys a key that is meant for the cursor, and returns whether it was one. If the key picks an allowed point, this
 * closes the cursor and stores the move's text, which the caller frees. */
bool play_aim_by_key(Game *game, int key, char **command);

/* As find_move, for words that may also hold a point. It stores the text of a move that has been given its point.
 * A point for a move that takes none is answered, and counts as MEANT_SEVERAL. */
Meaning play_find_aimed_move(Game *game, const char *words, const json_t **move, char **command);

/* For a move that was typed with no point. On a terminal it has one picked with the cursor, and returns the move's
 * text, which the caller frees. Elsewhere it shows the allowed points. That, or giving up, returns NULL. */
char *play_ask_for_point(Game *game, int seat, const json_t *move);

/* ---- carry.c ---- */

/* Whether the match is over, and has fields hinted @carry. */
bool play_carries_over(const Game *game);

/* Gives a match that has not started the finished one's settings, and lists "OPTION=VALUE" for what is carried. */
ExitStatus play_carry_over(const Game *game, cantrip_match *next, Names *news);

/* ---- clock.c ---- */

/* Has the bots answer, until no choice is open but a human's. */
Flow play_answer_choices(Game *game);

/* These two stop short at a human's choice, and at the end. */
Flow play_tick(Game *game);
Flow play_ticks(Game *game, uint64_t count);

/* ---- history.c ---- */

/* How many events the seat has heard. */
size_t play_count_events(const Game *game, int seat);

/* Between commands, has each account drop the events that it has told. */
void play_forget_told(Game *game);

/* Lists all that the seat has heard since the start. */
void play_draw_whole_log(Game *game, int seat);

/* ---- live.c ---- */

/* Plays on the open screen, until the match is over or the player leaves. */
Flow play_live(Game *game);

/* ---- loop.c ---- */

int play_count_humans(const Game *game);
int play_first_human(const Game *game); /* 0 if there is none. */

/* A bot that is seeded afresh from the match's seed, its clock and its count of commands, so that a resumed game goes
 * on just as an unbroken one would. */
Bot play_new_bot(const Game *game, int seat);

/* Takes the outcome of a seat's command. Returns false if it was refused, and so is not in the journal. */
bool play_count_command(Game *game, cantrip_status outcome);

/* Between commands, adds the time since `start`, by uv_hrtime, to what has been waited. A game that has kept its
 * players waiting for long enough has its pack compiled. */
void play_count_wait(Game *game, uint64_t start);

/* Whether a human's only legal move is a pass that is made for them. */
bool play_passes_unasked(Game *game, int seat);

/* Counts all that has happened so far as told. */
void play_skip_news(Game *game);

/* Plays a match that has started, until it is over or the players leave. */
ExitStatus play_run(Game *game);

/* ---- prompt.c ---- */

/* Gives the scene the viewer's view of the match. */
bool play_look_as(Game *game, int viewer);
void play_draw_news(Game *game, int seat);

/* Asks until the seat has moved or the players have left. */
Flow play_ask_human(Game *game, int seat);

/* ---- save.c ---- */

/* Brings the game's file up to date, if it has one. */
void play_autosave(Game *game);

/* The same while a clock runs: at most once a second, and not after a failure. */
void play_autosave_if_due(Game *game);

/* Copies the game's file to a new name beside it, and says so. */
bool play_archive(const Game *game, const char *what);

/* Saves to the path, or with NULL to the game's file or a new one, and keeps the game there from now on. */
bool play_save(Game *game, const char *path);
bool play_is_saved(const Game *game);

/* Makes sure that an unfinished game is in some file, and says how to resume it. */
ExitStatus play_keep(Game *game);

/* ---- undo.c ---- */

/* Has a turn-based match keep what an undo needs. */
void play_keep_history(Game *game);

/* Whether the words ask for an undo. A move of the pack's that has that name comes first. */
bool play_means_undo(const Game *game, const char *words);

/* Obeys such words, and says what came of it. Returns whether the game has gone back. */
bool play_undo(Game *game, int seat, const char *words);

#endif
