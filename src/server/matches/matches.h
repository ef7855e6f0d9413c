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

/* Makes whoever has kept a worker busy wait in proportion. All times here are by ct_milliseconds. */
typedef struct {
  uint64_t ends_at; /* When the waiting that is owed will be over. */
  uint32_t held;    /* The requests that wait for it. */
  uint32_t unpaid;  /* Nanoseconds of work, short of a millisecond. */
  bool is_enforced;
} Throttle;

typedef struct BotSearch BotSearch;

typedef struct {
  uint8_t token[DIGEST_SIZE]; /* Its digest. */
  char *bot;                  /* NULL for a client's seat. */
  BotSearch *search;          /* Its bot's, while that thinks. */
  uint64_t deadline;          /* Or 0. */
  uint64_t run_began_at;      /* When it made the first of its moves in a row, or 0. */
  uint64_t started_for;       /* The revision, or in real time the tick, that its bot was last started for. */
  uint32_t faults;            /* The moves made for it that have faulted or been cancelled, in a row. */
  uint32_t overtaken;         /* How often in a row the match has changed while its bot thought. */
  Throttle throttle;          /* For its own requests. The spectators share that of seat 0. */
  bool may_move;              /* Known only for a bot's seat, or under a time limit. */
} Seat;

/* A notification that has been written in a turn. */
typedef struct {
  DList node;
  Watch *watch;
  Buffer text;
  uint32_t error_at; /* As an Outgoing's. */
  uint32_t after;    /* How many of the turn's requests had begun. */
} Notice;

/* A spell of work on one match, which the worker has to itself. */
typedef struct {
  Job job;

  /* What the loop gives. It takes back the requests and picks that are left. */
  DList requests;
  DList picks;
  uint64_t heard_until; /* Every request that came before this is here. */
  uint32_t unsent;      /* See ct_count_unsent. */
  bool is_stopping;
  bool is_overdue; /* The server has been stopping for too long. */
  bool must_give_way;
  bool is_crowded; /* The limit 'matches' is near. */

  /* What the worker leaves. */
  uint64_t began_at;
  Write *write;
  DList answered;
  uint32_t begun; /* How many those are. */
  DList notices;
  size_t notice_bytes[MAX_VIEWERS];
  DList searches;
  Texts log;
  bool cannot_go_on; /* A tick, or a move that the server makes, was refused memory. */
  uint64_t wakes_at; /* Or UINT64_MAX. */
  bool has_more;     /* It wants another turn at once. */
  bool is_held_back; /* It does nothing by itself until its write is done. */
} Turn;

typedef enum { SERVED_LOADING, SERVED_LIVE, SERVED_DELETING, SERVED_GONE } ServedState;

/* A match in memory. */
struct ServedMatch {
  /* These do not change once it is live. */
  Server *server;
  char id[NAME_DIGITS + 1];
  Rules *rules;

  /* These are the loop's. */
  DList node; /* Among all matches, from the one used longest ago. */
  DList bucket;
  DList ready; /* Among those that wait for a turn, or to be read. */
  DList dirty; /* Among those with a write to send. */
  ServedState state;
  uint32_t users;
  int64_t epoch;
  int64_t length; /* The entries in the store, once the writes that have been sent are done. */
  Write *next;    /* Gathers changes while the store's thread is busy. */
  Write *in_flight;
  DList waiting; /* Requests that wait for it to load, or for its next turn. */
  DList picks;   /* Searches that have ended. */
  uv_timer_t timer;
  uint64_t used_at;
  uint64_t wakes_at;  /* While the timer is set. */
  Problem *fate;      /* Why it was dropped, if that was during a turn. */
  bool is_new;        /* It has yet to end its first turn. */
  int64_t weight;     /* Its `bytes`, as of the last turn that has ended. */
  bool was_outgrown;  /* Likewise. */
  bool must_give_way; /* It is to be set aside, since memory is short. */
  bool is_lent;
  bool has_cut_watches;
  bool is_wanted; /* It gets another turn after this one. */
  bool was_awake; /* As the store has it. */

  /* The rest is the worker's while the match is lent, and otherwise the loop's. */
  Turn turn;
  Game *game;
  char *pack_name;
  Seat *seats; /* From 1. */
  int players;
  uint64_t revision; /* Goes up as the game changes, from 1. */
  DList held;        /* Requests that wait for a throttle. */
  DList watches;
  DList ended_watches; /* Notices may still point to them. */
  Throttle throttle;   /* For the host's requests, the bots and the clock. It holds up the whole match. */
  int64_t bytes;       /* Of the engine's, as of its last turn. */
  uint64_t heavy_until;
  uint64_t applied_at; /* When the last command was. */
  uint64_t asked_at;   /* When the last request was. */
  uint32_t timeouts;   /* The moves that time limits have made since. */
  uint64_t time_limit;
  uint64_t origin; /* When the match's clock read `origin_clock`, or 0 while that is stopped. */
  int64_t origin_clock;
  uint64_t subscriptions; /* How many it has ever had. */
  uint32_t joined;        /* A bit for each seat that has made a request, while the match waits. */
  uint32_t connected;     /* A bit for each that has a subscription. */
  bool waits_for_seats;   /* These two never change, so the loop may read them. */
  bool shows_presence;
  bool allows_pause;
  bool has_clock;
  bool shares_journal;
  bool is_aside;    /* It has been set aside, and has no game. */
  bool is_outgrown; /* That is for want of memory, so it soon leaves, to be tried again. */
  bool has_logged_refusal;
  bool is_scheduled;
  bool is_awake;  /* It has a running clock, a bot to move or a time limit. */
  bool is_asleep; /* It would be awake, but has been abandoned. */
  bool has_result;
};

typedef struct LastSent LastSent;

/* A subscription to one viewer's side of a match. */
struct Watch {
  DList in_match;
  DList in_connection; /* The loop's. While this is in no list, the connection may have been freed. */
  Connection *connection;
  ServedMatch *served;
  uint64_t serial; /* Within its match. */
  int seat;
  bool wants_events;
  bool wants_view;
  bool is_cut; /* The loop's. It has ended during a turn. */
  uint64_t view_hash;
  const Renderer *renderer; /* NULL for an ordinary client. */
  void *renderer_state;
  LastSent *last_sent;  /* NULL unless it wants changes. */
  uint64_t last_number; /* That of the last update that it had from there, or 0. */
};

/* ---- create.c, served.c and upkeep.c ---- */

/* Call it when a match ends a turn, or is dropped. */
void ct_end_creating(ServedMatch *served);

ServedMatch *ct_new_served(Server *server, const char *id);

/* Finds the match in memory, or starts to load it. Those that a client has asked for go first. */
ServedMatch *ct_open_served(Server *server, const char *id, bool is_asked);
ServedMatch *ct_find_served(Server *server, const char *id);

/* Takes over the rules, and counts the match as one that is in memory. */
void ct_make_live(ServedMatch *served, Rules *rules);

/* Takes over the game. With none, the match is set aside. */
void ct_fill_served(ServedMatch *served, const json_t *settings, Game *game, int players);
void ct_release_served(ServedMatch *served);
void ct_touch_served(ServedMatch *served);

/* Takes a match out of memory, and tells its watchers and the requests on its unsent write why. */
void ct_drop_served(ServedMatch *served, const Problem *problem);
void ct_drop_all_served(Server *server, const Problem *problem);

/* Does the rest of that, for a match that was dropped during the turn that it is back from. */
void ct_finish_dropping(ServedMatch *served);

/* Evicts idle matches if that is needed to stay within the limits. Returns whether one more would fit. If not, the
 * second refuses a request by the limit that it is. */
bool ct_make_room_for_match(Server *server);
void ct_refuse_for_room(Request *request);

/* Evicts idle matches, from the one used longest ago, until so many bytes will be freed. Returns how many will. */
int64_t ct_evict_idle(Server *server, int64_t bytes);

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

  bool is_running;  /* It is a history, and has had its turn. */
  bool is_outgrown; /* The problem is a lack of memory. */
  bool skips_snapshot;
  RulesWaiter waiter;
  Buffer text;
};

/* Starts a recovery that is a copy of the plan. If a history is refused, `done` is called before this returns. */
void ct_recover(Server *server, const char *id, const Recovery *plan);

/* Refuses the histories that have yet to start: one connection's, or with NULL all. */
void ct_cancel_histories(Server *server, const Connection *asker);
void ct_refuse_recovery(Request *request, const Recovery *recovery);

/* ---- turn.c and commit.c, on the loop ---- */

/* Asks for a turn, or for another after the present one. */
void ct_wake_served(ServedMatch *served);
void ct_wait_for_turn(Request *request, ServedMatch *served);
void ct_lend_matches(Server *server);

/* How many entries that the match has made by itself wait for a commit. */
uint32_t ct_count_unsent(const ServedMatch *served);

/* Adds a turn's write to the match's next. */
void ct_accept_write(ServedMatch *served);

/* These make a request that has had its turn, or a notification, wait until the match is on disk as it is now. */
void ct_answer_when_stored(ServedMatch *served, Request *request);
void ct_notify_when_stored(ServedMatch *served, Outgoing *outgoing);

void ct_commit(Server *server);
void ct_abandon_write(ServedMatch *served, const Problem *problem);

/* ---- work.c, record.c and throttle.c. From here on, all is in a turn unless it says otherwise. ---- */

/* Work that takes this long is heavy. */
enum { HEAVY_MILLISECONDS = 20 };

void ct_work_turn(Job *job, Store *store);
bool ct_is_turn_over(const ServedMatch *served);
void ct_log_in_turn(ServedMatch *served, const char *format, ...) PRINTF_LIKE(2);

/* Runs the seat's first move among the requests that wait, and returns whether there was one. */
bool ct_run_waiting_move(ServedMatch *served, int seat);

/* The change that the turn will make to the store. */
Change *ct_change(ServedMatch *served);

/* Adds the commands and ticks since the last entry to that change, with a snapshot if one is due. */
void ct_record_entry(ServedMatch *served, int seat, const char *said, const char *key, cantrip_status outcome);
void ct_record_ticks(ServedMatch *served);
void ct_record_snapshot_if_due(ServedMatch *served);
void ct_record_tokens(ServedMatch *served);

/* Has the loop call `then` once the present state of the request's match is on disk. It gets the change that stored it,
 * whose status is STORE_OK or STORE_REPEATED, or NULL if none was needed. If the write fails, the request is refused
 * instead. Outside a turn, `then` is called at once. */
void ct_when_stored(Request *request, Sequel *then);

/* Whether the match should wait for the store before it does more by itself. */
bool ct_is_ahead(const ServedMatch *served);

/* Call the first before work on a match. The second gives the nanoseconds of processor time since, and the third
 * charges those to a throttle. */
Stopwatch ct_begin_work(ServedMatch *served);
uint64_t ct_work_since(ServedMatch *served, Stopwatch started);
void ct_charge(ServedMatch *served, Throttle *throttle, Stopwatch started);

/* Ends the throttles that are over by that time, and returns whether there were any. */
bool ct_end_throttles(ServedMatch *served, uint64_t now);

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
void ct_record_mark(ServedMatch *served, Mark mark, int seat);

/* Records the result if the match is over, schedules it, and tells its watchers. */
void ct_after_command(ServedMatch *served);

/* Writes the members of the seat's view, or with 0 the spectator's. Returns false if the rules fault. */
bool ct_write_served_view(ServedMatch *served, int seat, Buffer *out);
void ct_write_view_value(ServedMatch *served, int seat, Buffer *out);  /* The object, or null on a fault. */
void ct_write_view_member(ServedMatch *served, int seat, Buffer *out); /* That, as the member `view`. */
const Buffer *ct_engine_view(ServedMatch *served, int seat);

/* Makes the desk's capture gather the events that the match's watchers want. */
void ct_capture_for_watchers(ServedMatch *served);
void ct_tell_watchers(ServedMatch *served);

/* Ends one seat's subscriptions, and tells them once the match is on disk. */
void ct_drop_watchers(ServedMatch *served, int seat, const Problem *problem);

/* These are for the loop. The first ends all subscriptions of a match that is not lent, and tells them now. The second
 * ends one at any time. The third frees those that ended during a turn. */
void ct_drop_all_watchers(ServedMatch *served, const Problem *problem);
void ct_cut_watch(Watch *watch);
void ct_free_ended_watches(ServedMatch *served);

/* ---- updates.c ---- */

typedef struct Draft Draft;

/* Writes an update's members. Watches of one seat and one renderer pass the same draft, which starts as NULL. */
void ct_write_update(Watch *watch, const Buffer *events, Draft **draft, Buffer *out);
void ct_free_draft(Draft *draft);

/* These write members of the reply to a subscription. */
void ct_write_events(Buffer *out, const Buffer *events);
void ct_write_first_rendering(const Watch *watch, Buffer *out);

/* For a subscription that asks for changes. The second is for the loop, and accepts NULL. */
LastSent *ct_share_last_sent(const Request *request);
void ct_release_last_sent(LastSent *last);

/* ---- memory.c ---- */

/* What the server's own record of a match counts for. */
enum { SERVED_BYTES = 4096 };

#define OUTGROWN "it needs more than its share of the limit 'memory'"

/* These begin and end a turn. */
void ct_open_account(ServedMatch *served);
void ct_close_account(ServedMatch *served);

bool ct_has_outgrown(const ServedMatch *served);
void ct_set_aside(ServedMatch *served);

/* On the loop, frees memory if it is short. Returns whether there is enough for more matches. */
bool ct_relieve_memory(Server *server);

/* ---- attendance.c ---- */

/* Why no move or tick is taken just now, or NULL. */
const char *ct_why_held(const ServedMatch *served);

void ct_write_connected(const ServedMatch *served, Buffer *out); /* For the host. */

/* Writes the members of a view that tell of all this. The second gives a number that changes when they do. */
void ct_write_attendance(const ServedMatch *served, int seat, Buffer *out);
uint64_t ct_attendance_of(const ServedMatch *served, int seat);

/* Call the first before each request, and the second once subscriptions may have changed. */
void ct_note_joined(ServedMatch *served, int seat);
void ct_note_connections(ServedMatch *served);

/* ---- allowance.c ---- */

/* Call this after each command, and on loading a match. It makes a seat resign if it has used up its share of the
 * journal, and halts a match whose journal is full. */
void ct_enforce_allowances(ServedMatch *served);

/* Makes a seat resign, by the host's form of the command. */
void ct_forfeit(ServedMatch *served, int seat, const char *command);

/* ---- clock.c and bots.c ---- */

/* Works out who is waited for, and starts or stops the clock and the time limits. */
void ct_schedule(ServedMatch *served);

/* Call it for each request. It wakes a match that sleeps. */
void ct_note_asked(ServedMatch *served);

/* Plays the ticks, default moves and bots' moves that are due. */
void ct_act_unasked(ServedMatch *served);
bool ct_may_act_unasked(const ServedMatch *served);

/* When the next tick, time limit or end of a throttle is due. It also sets the turn's last two members. */
uint64_t ct_next_wake(ServedMatch *served);

bool ct_is_bot_due(const ServedMatch *served, int seat);
void ct_move_bots(ServedMatch *served);
void ct_cancel_search(Seat *place);

/* Plays a bot's move or a default one, or resigns if such moves keep failing. */
void ct_play_for(ServedMatch *served, int seat, const char *text);

/* These are for the loop. The first starts the searches that a turn has begun. */
void ct_start_searches(ServedMatch *served);
void ct_free_searches(DList *searches);

#endif
