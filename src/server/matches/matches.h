/* The matches that are in memory: their rules, seats, clocks and subscribers, and their way to and from the store. */
#ifndef CANTRIP_SERVER_MATCHES_H
#define CANTRIP_SERVER_MATCHES_H

#include "server/rpc/rpc.h"

/* One match's change to the store, with the replies and notifications that wait for it. */
typedef struct {
  Change change;
  ServedMatch *served;
  DList requests;
  DList notifications;
  uint32_t asked; /* How many of its entries are commands that clients sent. */
} Write;

/* Makes whoever has kept the loop busy wait in proportion. Times are by the loop's clock. */
typedef struct {
  uint64_t ends_at; /* When the waiting that is owed will be over. */
  bool is_enforced;
} Throttle;

typedef struct {
  uint8_t token[DIGEST_SIZE]; /* Its digest. */
  char *bot;                  /* NULL for a client's seat. */
  uint64_t deadline;          /* By the loop's clock, or 0. */
  uint64_t run_began_at;      /* When it made the first of its moves in a row, or 0. */
  uint64_t started_for;       /* The revision, or in real time the tick, that its bot was last started for. */
  uint32_t faults;            /* The moves made for it that have faulted or been cancelled, in a row. */
  uint32_t overtaken;         /* How often in a row the match has changed while its bot thought. */
  Throttle throttle;          /* For its own requests. The spectators share that of seat 0. */
  bool is_thinking;
} Seat;

typedef enum { SERVED_LOADING, SERVED_LIVE, SERVED_ASIDE, SERVED_DELETING, SERVED_GONE } ServedState;

/* A match in memory. */
struct ServedMatch {
  DList node; /* Among all matches, from the one used longest ago. */
  DList bucket;
  DList dirty; /* Among those with a write to send. */
  Server *server;
  char id[NAME_DIGITS + 1];
  ServedState state;
  uint32_t users;
  Rules *rules;
  Game *game;
  char *pack_name;
  Seat *seats; /* From 1. */
  int players;
  int64_t epoch;
  int64_t length;    /* The entries in the store, once the writes that have been sent are done. */
  uint64_t revision; /* Changes with the game. No two matches share one. */
  Write *next;       /* Gathers changes while the store's thread is busy. */
  Write *in_flight;
  DList waiting; /* Requests that wait for it to load, or for a throttle. */
  DList watches;
  uv_timer_t timer;
  uint64_t used_at;
  uint64_t wakes_at;   /* While the timer is set. */
  Throttle throttle;   /* For the host's requests, the bots and the clock. It holds up the whole match. */
  uint64_t applied_at; /* When the last command was. */
  uint64_t time_limit;
  uint64_t origin; /* The loop's time when the match's clock read `origin_clock`, or 0 while that is stopped. */
  int64_t origin_clock;
  bool has_clock;
  bool shares_journal;
  bool is_awake;     /* It has a running clock, a bot to move or a time limit. */
  bool was_awake;    /* As the store has it. */
  bool is_held_back; /* It does nothing by itself until its write is done. */
  bool has_result;
};

/* A subscription to one viewer's side of a match. */
typedef struct {
  DList in_match;
  DList in_connection;
  Connection *connection;
  uint64_t serial; /* Within its connection. */
  int seat;
  bool wants_events;
  bool wants_view;
  uint64_t view_hash;
  const Renderer *renderer; /* NULL for an ordinary client. */
  void *renderer_state;
} Watch;

/* ---- rules.c ---- */

/* These return rules with one more user, or NULL. The second writes why. */
Rules *ct_find_rules(Server *server, const char *hash);
Rules *ct_compile_rules(Server *server, const char *text, Buffer *problem);
void ct_forget_unused_rules(Server *server);

/* The pack that the request's `pack` names. If there is none, the request has been refused. */
const Offer *ct_find_offer(Request *request);

/* ---- served.c and upkeep.c ---- */

ServedMatch *ct_new_served(Server *server, const char *id);

/* Finds the match in memory, or starts to load it. */
ServedMatch *ct_open_served(Server *server, const char *id);
ServedMatch *ct_find_served(Server *server, const char *id);

/* Takes over the rules and the game, and makes the match live. With no game, the match is set aside. */
void ct_fill_served(ServedMatch *served, Rules *rules, const json_t *settings, Game *game, int players);
void ct_release_served(ServedMatch *served);
void ct_touch_served(ServedMatch *served);
void ct_resume_waiting(ServedMatch *served);

/* Takes a match out of memory, and tells its watchers and the requests on its unsent write why. */
void ct_drop_served(ServedMatch *served, const Problem *problem);
void ct_drop_all_served(Server *server, const Problem *problem);

/* Evicts an idle match if that is needed to stay within the limit. Returns whether one more would fit. */
bool ct_make_room_for_match(Server *server);

/* Runs each second: evicts, renews the lease, and wakes the matches that nobody runs. */
void ct_run_upkeep(Server *server);

/* Whether no other server can have taken this one's matches. */
bool ct_has_lease(const Server *server);

/* ---- recovery.c ---- */

typedef struct Recovery Recovery;

/* Rebuilds a game from the store, off the loop. It either loads the match, or is a history: a client's request for the
 * journal, or for the events that it missed. */
struct Recovery {
  Job job;
  char id[NAME_DIGITS + 1];
  bool claims;
  bool wants_journal;    /* Replays nothing, and leaves the journal in `text`, as a JSON string. */
  EventCapture *capture; /* Gathers one viewer's events on the way. */
  int viewer;
  void (*done)(Recovery *recovery); /* May take the rules and the game. The rest is then freed. */
  void *user;
  Connection *asker; /* Who asked for the history. NULL when the match is being loaded. */

  Problem problem; /* Its code is 0 on success. */
  int64_t epoch;
  Stored stored;
  Rules *rules;
  json_t *settings;
  Game *game;

  bool is_running; /* It is a history, and has had its turn. */
  bool skips_snapshot;
  Buffer text;
};

/* Starts a recovery that is a copy of the plan. If a history is refused, `done` is called before this returns. */
void ct_recover(Server *server, const char *id, const Recovery *plan);

/* Refuses the histories that have yet to start: one connection's, or with NULL all. */
void ct_cancel_histories(Server *server, const Connection *asker);
void ct_refuse_recovery(Request *request, const Recovery *recovery);

/* ---- commit.c ---- */

/* The change that the match's next write will make. */
Change *ct_change(ServedMatch *served);

/* Adds the commands and ticks since the last entry to that change, with a snapshot if one is due. */
void ct_record_entry(ServedMatch *served, int seat, const char *said, const char *key, cantrip_status outcome);
void ct_record_ticks(ServedMatch *served);
void ct_record_tokens(ServedMatch *served);

/* Calls `then` once the present state of the request's match is on disk. It gets the change that stored it, whose
 * status is STORE_OK or STORE_REPEATED, or NULL if none was needed. If the write fails, the request is refused instead.
 */
void ct_when_stored(Request *request, void (*then)(Request *request, const Change *change));
void ct_notify_when_stored(ServedMatch *served, Outgoing *outgoing);

/* Whether the match should wait for the store before it does more by itself. */
bool ct_is_ahead(const ServedMatch *served);

void ct_commit(Server *server);
void ct_abandon_write(ServedMatch *served, const Problem *problem);

/* ---- play.c and watch.c ---- */

/* A command from a seat, or with 0 from the host. */
typedef struct {
  int seat;
  const char *text;
  const char *key;
  cantrip_status (*undo)(cantrip_match *match, int viewer); /* If set, the text only names this. */
  bool is_numbered;
  bool is_asked;   /* A client sent it. */
  bool is_forced;  /* The server makes it for the seat, with the host's rights. */
  Buffer *message; /* If not NULL, gets the engine's message. */
  Buffer *blocker; /* If not NULL, gets the JSON members that say what cancelled it. */
} Command;

/* Applies a command, records it, tells the watchers, schedules the match, and enforces the allowances. */
cantrip_status ct_play(ServedMatch *served, const Command *command);
void ct_play_ticks(ServedMatch *served, int ticks);

/* Records the result if the match is over, schedules it, and tells its watchers. */
void ct_after_command(ServedMatch *served);

/* Writes the members of the seat's view, or with 0 the spectator's. Returns false if the rules fault. */
bool ct_write_served_view(ServedMatch *served, int seat, Buffer *out);
void ct_write_view_member(ServedMatch *served, int seat, Buffer *out); /* The member `view`, null on a fault. */
const Buffer *ct_engine_view(ServedMatch *served, int seat);

/* Makes the server's capture gather the events that the match's watchers want. */
void ct_capture_for_watchers(ServedMatch *served);
void ct_tell_watchers(ServedMatch *served);

/* Ends one seat's subscriptions, and tells them once the match is on disk. With -1, ends all and tells them now. */
void ct_drop_watchers(ServedMatch *served, int seat, const Problem *problem);
void ct_end_watch(Watch *watch);

/* ---- allowance.c ---- */

/* Call this after each command, and on loading a match. It makes a seat resign if it has used up its share of the
 * journal, and halts a match whose journal is full. */
void ct_enforce_allowances(ServedMatch *served);

/* Makes a seat resign, by the host's form of the command. */
void ct_forfeit(ServedMatch *served, int seat, const char *command);

/* ---- clock.c and bots.c ---- */

/* Starts the bots that must move, and sets the timer for the next tick, time limit or end of a throttle. */
void ct_schedule(ServedMatch *served);

/* Call these before and after work on a match. They lend it the server's working memory, and charge the processor time
 * that it took to the throttle. */
uint64_t ct_begin_work(ServedMatch *served);
void ct_charge(ServedMatch *served, Throttle *throttle, uint64_t started_at);

/* Ends the throttles that are over by that time, and goes on with the requests that waited for them. */
void ct_end_throttles(ServedMatch *served, uint64_t now);

/* Starts the seat's bot on a move, unless it has been started for this state already. */
void ct_start_bot(ServedMatch *served, int seat);

/* Plays a bot's move or a default one, or resigns if such moves keep failing. */
void ct_play_for(ServedMatch *served, int seat, const char *text);
void ct_cancel_searches(Server *server);

#endif
