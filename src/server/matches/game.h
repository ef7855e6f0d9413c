/* A game is the part of a served match that its stored entries determine: the engine's match, each viewer's count of
 * events, and a receipt for each numbered command. Nothing here knows the loop, so any one thread may work on it. */
#ifndef CANTRIP_SERVER_GAME_H
#define CANTRIP_SERVER_GAME_H

#include <jansson.h>

#include "journal/journal.h"
#include "server/store/store.h"

/* Viewers are numbered here from the spectator, who is 0. */
enum { MAX_VIEWERS = MAX_PLAYERS + 1 };

/* How far back a match with `undo` can go. Stored matches need it, so it may only grow. */
enum { COMMANDS_KEPT_FOR_UNDO = 32 };

/* Gathers events as JSON, with commas between them. */
typedef struct {
  uint32_t viewers; /* A bit for each viewer whose events are wanted. */
  int64_t after;    /* Only events with numbers above `after`, and up to `until`, are wanted. */
  int64_t until;
  size_t most_bytes; /* A list that has passed this grows no more. */
  Buffer lists[MAX_VIEWERS];
} EventCapture;

typedef struct {
  Match *match;
  int players;
  Words *receipts; /* A seat has a word for each command. The host, at 0, has two for each event that had a key. */
  int64_t length;  /* In entries. */
  int64_t work;    /* The entries and ticks since the last snapshot, which a recovery would have to replay. */
  int64_t clock;   /* As of the last entry. */
  int64_t spent[MAX_VIEWERS]; /* Each seat's entries: faults too, but no first answer to another's. */
  int64_t last_actor;
  bool allows_undo;
  bool has_begun; /* It has MARK_BEGIN. */
  bool is_paused;
  EventCapture *capture;
} Game;

/* What the server does to a game, outside its rules. Each is stored as an entry that has no lines. */
typedef enum { MARK_HALT, MARK_BEGIN, MARK_PAUSE, MARK_RESUME, MARK_COUNT } Mark;

typedef enum { RECEIPT_NONE, RECEIPT_APPLIED, RECEIPT_CANCELLED, RECEIPT_DIFFERENT } Receipt;

/* ---- game.c ---- */

/* Starts a game from the settings of match.create, or returns NULL and writes why. Its first lines are yet to be taken.
 * With `has_heading` they are a whole journal. */
Game *ct_begin_game(const Pack *pack, const json_t *settings, bool has_heading, EventCapture *capture, Buffer *problem);
void ct_free_game(Game *game);

/* Sends the events of the commands to come to the capture, or with NULL only counts them. */
void ct_capture_events(Game *game, EventCapture *capture);
int64_t ct_events_heard(const Game *game, int viewer);

/* Whether the seat may undo, as bit 0, and back out, as bit 1. */
unsigned ct_undos_on_offer(const Game *game, int seat);

/* Frees the copies that undo keeps, if it is a match with undo, and says whether it is. */
bool ct_forget_undos(Game *game);

/* Whether there are commands or ticks that no entry has yet. */
bool ct_has_lines(const Game *game);

/* Makes an entry of those commands or ticks, and keeps its receipt if it has a seat or a key. */
Entry ct_take_entry(Game *game, int seat, const char *said, const char *key, cantrip_status outcome);

/* Marks a game whose commands and ticks are all in entries, and makes the entry. It counts against the seat, if any. */
Entry ct_mark_game(Game *game, Mark mark, int seat);

/* Applies stored entries. If one does not give the lines that it has, returns false and writes why. */
bool ct_replay_entries(Game *game, const Entry *entries, uint32_t count, Buffer *problem);

Receipt ct_find_receipt(const Game *game, int seat, int64_t number, const char *said);
Receipt ct_find_host_receipt(const Game *game, const char *key, const char *said);

/* ---- journal_text.c ---- */

/* Appends the entries' lines, as a journal has them. */
void ct_join_entries(Buffer *out, const Entry *entries, uint32_t count);

/* ---- snapshot.c ---- */

/* Writes an image of the game's memory, which only a like build of the engine can read. */
void ct_write_game_image(const Game *game, Buffer *out);

/* Puts a game that has just been started into the state of the image. If that fails, free the game. */
bool ct_read_game_image(Game *game, const Buffer *image);

#endif
