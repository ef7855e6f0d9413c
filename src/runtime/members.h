/* The members of a match: its state, the command in progress, its list of moves and its observers. */
#ifndef CANTRIP_RUNTIME_MEMBERS_H
#define CANTRIP_RUNTIME_MEMBERS_H

#include "runtime/runtime.h"

/* Between commands, unless a rule is paused, only the heap and the options that are lists hold anything. */
typedef enum {
  AREA_HEAP,
  AREA_STACK,     /* The frames of running and paused rules. */
  AREA_QUEUE,     /* Events that something hears. They stay until it is drained, to name the chain behind a fault. */
  AREA_LISTENERS, /* A Pair for each: its place in the order, and its hook and record. */
  AREA_LISTS,     /* The items of lists, which never change once made. */
  AREA_CHOICES,
  AREA_BATCH,  /* The records that the current batch has changed, each with the place that it was in before. */
  AREA_DOOMED, /* The records to free once the queue is empty. */
  AREA_NOTES,  /* What entities were as they left their zones. */
  AREA_LATER,  /* The listeners that wait for an empty queue: each one's event, above its place among the listeners. */
  AREA_COUNT
} Area;

typedef struct {
  Word number;
  Word reason; /* These three say who cancelled an attempt, and why. */
  uint32_t canceller;
  uint32_t cancelling_record;
  uint32_t type;
  uint32_t topic;
  uint32_t parent; /* The event that caused it. */
  uint32_t hook;   /* The rule that emitted it. */
  uint32_t size;
  uint32_t settled; /* Once its listeners have run: how far on, in words, the next event that may be waiting is. */
  uint32_t next;    /* Its listeners that have yet to run lie from here to `end`, the immediate ones first. */
  uint32_t immediate_end;
  uint32_t end;
  uint32_t batch_end; /* Where the events of its batch end, or 0. */
  Word fields[];
} Event;

/* How things stood as the latest batch or move began, in a pack that looks back. */
typedef struct {
  Word events; /* INT64_MAX once it is over. */
  uint32_t ages;
  uint32_t notes;
} BatchStart;

typedef struct {
  uint64_t random;
  Word events;
  Word clock;
  Context context;
  uint32_t ages;
  uint32_t players;
  uint32_t kept_lists;   /* The options that are lists lie below this, and stay between commands. */
  uint32_t winners;      /* A bit for each seat. */
  uint32_t forced;       /* And for each whose latest pick since the last move was made for it. */
  uint32_t resigned;     /* And for each that has left. */
  cantrip_ending ending; /* Until the match is over, that of the latest resignation. */
  cantrip_phase phase;
  uint32_t togethers;
  uint32_t batch_start; /* The first event of the open `together`. */
  uint32_t paused_at;
  uint32_t paused_base;
  BatchStart batch;
  uint32_t unfilled_notes; /* Where they start. */
  uint32_t next_later;
  uint32_t has_changed;                     /* Since `idle` was last emitted. */
  uint32_t latest_handles[MAX_PLAYERS + 2]; /* By viewer. */
} Core;

/* The log is kept in half words, the size of most writes. Reading a whole word just after one would stall. */
typedef struct {
  uint32_t offset; /* In bytes. */
  uint32_t old;
} Undo;

/* The way back from a paused match to its last unpaused state. The undo log is kept for as long as there is one. */
typedef struct {
  VECTOR(Move) moves; /* The commands since then. None if there is no way back, as in the set-up. */
  Core core;
  uint32_t heap_size;
} Trail;

typedef struct {
  int viewer;
  cantrip_format format;
  cantrip_observer function;
  void *user;
  Word heard;
  Word heard_before; /* As it was when the command began, like the next. */
  uint32_t known_before;
  Word first;       /* The match's number for the event that `known` starts at. */
  Words known;      /* The viewer's number for each event in the chain, or for its nearest cause that it saw. */
  bool only_counts; /* It numbers the events that it hears, and is not given them. */
  bool saw_subject; /* Before it was moved or destroyed, and by this handle. */
  uint32_t handle_before;
} Observer;

/* Why a match keeps no modified values: a tap would notice, or the heap is being written directly. */
enum { UNCACHED_FOR_TAP = 1, UNCACHED_UNTIL_COMMAND = 2, UNCACHED_ALWAYS = 4 };

/* The modified values that have been read, and the last tick's listeners. They are no part of the state. See
 * modifiers/cache.h. */
typedef struct ValueTable ValueTable;
typedef struct {
  ValueTable *table;
  Reads changed; /* Since the table was last used. */
  uint32_t uncached;
  int deepest; /* The greatest nesting from which the current reading has run a line or a guard. */
  Words tick_listeners;
  bool knows_tick_listeners;
} ValueCache;

/* A modified value, or the vetoes on an attempt, being worked out. Each lives on the C stack and links to the one that
 * asked for it, so that a cycle can be noticed. */
typedef struct TimeOrder TimeOrder;
typedef struct Derivation {
  struct Derivation *outer;
  const Field *field;      /* NULL for vetoes. */
  uint32_t subject;        /* The field's record, or the attempt's place in the queue. */
  const Rule *line;        /* The line of a modifier that is running. */
  uint32_t source;         /* Whose line or veto that is. */
  bool is_testing_guard;   /* Whether that modifier is suppressed is being worked out. */
  bool is_trying;          /* Its lines are run only to see which goes next. */
  Word so_far;             /* In time order, the value before that modifier. */
  const TimeOrder *reader; /* If set, only what comes before this modifier counts. */
  bool is_repeat;          /* The same field, of any record, is being worked out further out. */
} Derivation;

/* How far the work reaches that was waiting when a rule started. loops.c has a watch for each. */
typedef enum { WITHIN_RULE, WITHIN_QUEUE, WITHIN_COMMAND, STRETCH_COUNT } Stretch;

typedef struct {
  uint64_t state; /* 0 until it has been worked out. */
  uint32_t hook;
  uint32_t event;
  uint32_t known_end; /* The events from `event` to here are part of that work. */
  uint32_t token;
  uint32_t interval; /* How many starts may pass before the watch moves on. 0 before the first. */
  uint32_t passed;
  uint32_t returns;
} LoopWatch;

typedef struct {
  LoopWatch watches[STRETCH_COUNT];
  uint64_t work;
  Word entity; /* Of the latest rule to start. */
  uint32_t starts;
  bool is_broken;
} Loops;

/* In what order a reading tests the guards of modifiers. */
typedef enum { GUARDS_AS_MET, GUARDS_IN_CYCLE, GUARDS_FROM_EARLIEST } GuardOrder;

/* Stands between a reading and the lines of its modifiers, to give an account of them. */
typedef struct LineWatcher LineWatcher;
struct LineWatcher {
  /* Returns whether the line applies. It runs the line, if at all, with ct_run_line_unwatched. */
  bool (*run)(LineWatcher *watcher, Derivation *derivation, uint32_t listener, Word *amount);
  bool (*counts)(LineWatcher *watcher, uint32_t mechanic); /* As a rival to be the strongest. */
};

/* The state of working out a modified value or a veto. */
typedef struct {
  Derivation *derivation;
  LineWatcher *watcher;
  const struct Guarding *guarding; /* The innermost `suppressed while` that is running. */
  VECTOR(Pair) memo; /* What the current reading has found: who is suppressed, and what fields were so far. */
  GuardOrder guards;
  bool breaks_cycles; /* No line of a modifier applies to what it reads itself. */
} Working;

/* The frames that native code is putting on the stack, from the innermost outwards. */
typedef struct {
  uint32_t start;
  uint32_t header; /* The words before the registers of the outermost so far, or 0 if there is none yet. */
} Spill;

enum { SIGNAL_STOP = 1, SIGNAL_IMMEDIATE = 2 };

/* The command, or the reading, in progress. */
typedef struct {
  uint32_t signal; /* What the VM must attend to before its next instruction. */
  cantrip_status status;
  int32_t steps_left;
  int nesting;
  Word last_event;           /* The highest number that the budget of events allows. */
  Word last_unwatched_event; /* The same, or 0 in a match that is watched. */
  VECTOR(Undo) undo;
  uint32_t undo_start;   /* What lies before this in the log belongs to the trail. */
  uint32_t fresh;        /* The size of the heap when the command began. */
  uint32_t event_reads;  /* A bit for each field of the attempt that the running veto has read. `can` sets all. */
  uint32_t nested_rules; /* On the C stack, in native code. */
  Spill spill;
  Working working;
  VECTOR(uint32_t) batch_index; /* A hash table of the first `batch_indexed` changes of a long batch. */
  uint32_t batch_indexed;
  uint32_t immediate_start;
  uint32_t subject;    /* The entity being moved or destroyed. */
  uint32_t chosen;     /* The record whose rule is being announced by `ordered`. */
  uint32_t tries;      /* While it is above 0, rules run only to see what they would do, and probes are silent. */
  uint32_t idle_undo;  /* The size of the undo log when `has_changed` was last brought up to date. */
  uint32_t batch_undo; /* With the heap's size, as the open batch began. They hold only while `is_in_batch`. */
  uint32_t batch_heap;
  Word stamps_loaded;
  int caller;
  RequiredOutcome required;
  bool is_vetted;  /* The move comes from a list of legal moves. */
  bool is_move;    /* The first event in the queue is a player's attempt. */
  bool is_quiet;   /* A fault is not to be reported. */
  bool is_located; /* The fault's message has its place. */
  bool is_loading; /* A position is being laid out, which nothing hears. */
  bool was_cancelled;
  bool is_in_batch;
  Word reason;     /* Of the cancellation being emitted. */
  Buffer *blocker; /* If set, gets what cancelled the move, from ct_write_blocker. */
  Core saved_core; /* With `saved` and the undo log, what a fault goes back to. */
  Words saved[AREA_COUNT];
  Loops loops;
} Execution;

/* How far native code has judged an action's moves as they were offered. See code/sieve.h. */
typedef enum { JUDGED_NONE, JUDGED_MOST, JUDGED_ALL } Judged;

/* The last list of moves. */
typedef struct {
  VECTOR(Move) moves;
  uint32_t legal; /* How many of them the caller may choose from: all, or none once they are out of date. */
  uint32_t offered_to;
  int viewer;
  Judged judged;
  uint32_t allowed; /* How many a sieve has made room for, with those that it has dropped. */
  bool sifts;
  bool keeps_blocked;
  bool has_faulty_move;
} MoveList;

/* The observers, and the events of the command that they have yet to be given. */
typedef struct {
  Tap tap;
  VECTOR(Observer) observers;
  cantrip_view *views; /* A list. */
  bool is_on;          /* There is an observer, or a view that follows the match. */
  VECTOR(cantrip_event) log;
  Buffer text;
  bool is_busy; /* The host is being called back, and may only read. */
} Watching;

struct cantrip_match {
  const Pack *pack;

  /* The state. `core` and the `areas` are plain words without pointers, so that a clone is a copy. */
  Core core;
  Words areas[AREA_COUNT];
  SetTable sets; /* Readings add to it, and faults take nothing back: nothing can tell which unused sets it has. */
  Trail trail;   /* Means nothing unless a rule is paused. */

  Execution run;
  ValueCache cache;
  Failure failure;
  MoveList listing;
  Watching watching;
  Setup setup;
  Words test_values; /* What a test's `let` lines have kept. A copy of the match has none. */
  Tap *taps;
  Tap *owned_tap;
  struct History *history; /* NULL unless it can be undone. A copy of the match has none. */
  Allocator allocator;
  Buffer message;
  Buffer output;
  bool is_watched;   /* Some tap takes events, or the pack remembers what they show. */
  bool is_reordered; /* Some tap orders listeners. */
  bool is_midway;    /* A copy made in the middle of a command, which is only for reading. */
  bool is_scratch;   /* It keeps neither its handles nor a way back. See ct_make_scratch. */
  bool is_rehearsal; /* A copy on which empty seats have their moves, and are not played for. */
};

#endif
