/* What the parts of the debugger share. It learns everything by playing stretches of a journal again, under probes. */
#ifndef CANTRIP_DEBUG_DEBUGGER_H
#define CANTRIP_DEBUG_DEBUGGER_H

#include "debug/answer.h"
#include "journal/journal.h"

/* The state before an input. */
typedef struct {
  Cursor cursor;
  Word undone; /* How many events have been lost to faults, less the numbers that undos have passed over. */
  Match *match;
} Checkpoint;

/* Where the debugger stands. */
typedef struct {
  Answer words;
  Note note;
  Cursor cursor;    /* As it is during the input, or after it. */
  Word ordinal;     /* Of the event, or of the last one, among all that were emitted, undone or not. */
  Word first_input; /* Its own, unless it was reached as the end of a command that is a run of ticks. */
  cantrip_status outcome;
  const char *message; /* At the end of an input that was cancelled or faulted. */
  Match *match;
} StopPoint;

/* Compiled text, with the pack that it extends. */
typedef struct {
  Pack pack;
  const Routine *routine;
} Expression;

typedef enum { BREAK_ON, BREAK_RULE, BREAK_IF, BREAK_WATCH } BreakKind;

typedef struct {
  int number;
  BreakKind kind;
  Buffer text;
  const EventType *type;
  const Hook *hook;
  Expression *expression;
} Breakpoint;

struct cantrip_debugger {
  Allocator allocator;
  Replay *replay;
  Word undone;     /* As in a checkpoint, for the replay as it stands. */
  bool is_settled; /* The replay's match and its cursor agree. */
  VECTOR(Checkpoint) checkpoints;
  Word spacing;
  Checkpoint near; /* Where the last journey began, since the next one often does too. */
  Checkpoint end;  /* Its match is the last state. */
  StopPoint stop;
  Source original;  /* The journal as it was opened. */
  Buffer branch;    /* The journal as it has been played on, or empty. */
  Word branched_at; /* The first input that is not the original's, and the first of the line before that. */
  Word same_until;
  RecordedFinding finding; /* The original's. */
  Moment finding_at;
  VECTOR(Breakpoint) breakpoints;
  int breakpoints_made;
  bool (*is_interrupted)(void); /* May be NULL. Stops a run to a breakpoint where it has got to. */
  Answer answer;
  Buffer message;
  bool is_open;
};
typedef struct cantrip_debugger Debugger;

static inline const Pack *ct_debugged_pack(const Debugger *debugger) {
  return debugger->replay->pack;
}

static inline bool ct_is_attempt(const EventType *type) {
  return type->action && type == type->action->attempt;
}

/* Sets the message, and returns CANTRIP_REFUSED. */
cantrip_status ct_decline(Debugger *debugger, const char *format, ...) PRINTF_LIKE(2);
cantrip_status ct_decline_unknown(Debugger *debugger, const char *what, const Suggestion *suggestion);

/* ---- travel.c: playing a stretch again ---- */

/* Hears a journey. It is the first member of whatever gathers the facts. Any of its functions may be NULL. */
typedef struct Watcher Watcher;
struct Watcher {
  Debugger *debugger;
  void (*begin)(Watcher *watcher); /* Of an input. */
  void (*event)(Watcher *watcher, const EventType *type, const Word *fields);
  void (*probe)(Watcher *watcher, const Probe *probe, Word value);
  void (*decision)(Watcher *watcher, const Decision *decision);
  void (*end)(Watcher *watcher);
  bool is_done; /* Ends the journey after this input. */

  /* The journey keeps these. */
  Match *match;
  Answer *answer;
  Moment moment;
  Word last_event;
};

/* Plays the inputs from the first to the last, or to the end of the journal. */
cantrip_status ct_travel(Watcher *watcher, Word first, Word last);

/* Plays the stretch that holds the last input, then the one before, and so on until `has_found` says so. */
cantrip_status ct_travel_back(Watcher *watcher, Word last, bool (*has_found)(Watcher *watcher));

/* Verifies the journal from the input on, and lays checkpoints along it. */
cantrip_status ct_survey(Debugger *debugger, Word first);
void ct_drop_checkpoints(Debugger *debugger, Word first);

/* The last input, up to this one, before which no rule was paused. */
cantrip_status ct_find_rest(Debugger *debugger, Word input, Word *rest);

/* Whether the probe is in a rule that is hearing an event, or in the body of an action. */
bool ct_is_of_a_turn(const Match *match, const Probe *probe);

/* Notes the watcher's moment: the event that it is hearing or, if the type is NULL, the end of its input. */
Note ct_take_note(const Watcher *watcher, Answer *words, const EventType *type, const Word *fields);

/* ---- seek.c: moving ---- */

/* An event goes by its number, and an ordinal also counts those that were undone. The rest are reached at their end. */
typedef enum { UNIT_EVENT, UNIT_ORDINAL, UNIT_COMMAND, UNIT_TICK, UNIT_INPUT } Unit;

/* Finds a stop, which the caller frees whatever the result. With UNIT_INPUT, `event` picks a moment in the input. */
cantrip_status ct_find_stop(Debugger *debugger, Unit unit, Word number, Word event, StopPoint *stop);
void ct_free_stop(StopPoint *stop);
cantrip_status ct_go_to(Debugger *debugger, Moment moment);

/* ---- finding.c: what the explorer has put in the journal ---- */

/* Follows the first survey. */
cantrip_status ct_locate_finding(Debugger *debugger);

/* A branch has none. */
bool ct_has_finding(const Debugger *debugger);

/* The first adds the key `finding`. The second adds that to the answer, with its text, if the debugger stands there. */
void ct_json_finding(Buffer *out, const Debugger *debugger);
void ct_tell_finding(Debugger *debugger);

/* ---- breaks.c ---- */

void ct_free_breakpoint(Debugger *debugger, Breakpoint *breakpoint);

/* The word that goes before its text, with a space, or "". */
const char *ct_opening_of(const Breakpoint *breakpoint);

/* ---- expression.c ---- */

/* On failure the expression is NULL, and the debugger's message says why. */
cantrip_status ct_compile_expression(Debugger *debugger, const char *text, LoneForm form, Expression **expression);
void ct_free_expression(Debugger *debugger, Expression *expression);

/* Works out a value at a stop, and passes it on while its lists last. A fault is declined. */
cantrip_status ct_read_at(Debugger *debugger, const StopPoint *stop, const char *text, LoneForm form, ValueUser use,
                          void *user);

/* ---- source.c ---- */

/* A probe's text on one line, without comments. A block in it is left out. */
const char *ct_quote_probe(Answer *answer, const Probe *probe);

/* Adds the keys `file` and `line`, and `column` and `length` in characters. */
void ct_json_probe(Buffer *out, const Probe *probe);

/* Adds the key `statement`, with the probe's text and place, or null. */
void ct_json_statement(Answer *answer, const Probe *probe);

/* A hook with the id, or NULL after declining with a suggestion. */
const Hook *ct_find_rule(Debugger *debugger, const char *id);

/* Whether the hook has the named one's id or, if that is a mechanic's rule, is that rule built into some entity. */
bool ct_is_named_by(const Hook *hook, const Hook *named);

/* ---- The requests. Each takes the words after its name, and writes the debugger's answer. ---- */

/* clang-format off */
#define REQUESTS(X) \
  X(where, NOTHING) X(step, MAYBE) X(back, MAYBE) X(goto, MAYBE) X(continue, NOTHING) X(reverse, NOTHING) \
  X(break, MAYBE) X(watch, SOMETHING) X(delete, MAYBE) X(print, SOMETHING) X(why, MAYBE) X(heard, NOTHING) \
  X(account, SOMETHING) X(source, MAYBE) X(queue, NOTHING) X(events, NOTHING) X(commands, MAYBE) X(view, MAYBE) \
  X(describe, NOTHING) X(moves, NOTHING) X(play, SOMETHING) X(original, NOTHING) X(journal, NOTHING) \
  X(position, NOTHING) X(test, MAYBE)
/* clang-format on */

#define REQUEST_PROTOTYPE(name, takes) cantrip_status ct_request_##name(Debugger *debugger, const char *words);
REQUESTS(REQUEST_PROTOTYPE)
#undef REQUEST_PROTOTYPE

/* Writes the keys that say where the debugger stands, and the same as text. */
void ct_tell_where(Debugger *debugger);

/* Reads a whole number from 0 up, or declines. */
cantrip_status ct_read_count(Debugger *debugger, Span word, Word *number);

static inline const char *ct_skip_space(const char *text) {
  return text + strspn(text, " \t\r\n");
}

#endif
