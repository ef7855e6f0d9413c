/* Cantrip: an event-bus rules engine for card games.
 *
 * A pack is compiled rule text. A match is one game played under a pack. A replay reads a journal back into a match.
 * All three are opaque, and every argument is an integer, a string or a pointer, so a plain FFI can drive the library.
 *
 * Text is UTF-8. A string that the library returns belongs to the object that it came from, and lasts until the next
 * call on that object. The library reads no file or clock, starts no thread, prints nothing and never exits.
 * A loaded pack may serve matches on many threads; a match is used by one thread at a time. */
#ifndef CANTRIP_H
#define CANTRIP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define CANTRIP_API __attribute__((visibility("default")))
#else
#define CANTRIP_API
#endif

#define CANTRIP_VERSION "0.1.0"

/* Every status, with its value and its name as cantrip_status_name gives it. */
#define CANTRIP_STATUSES(X)                                                                                            \
  X(CANTRIP_OK, 0, "ok")               /* Done. For a command: applied. */                                             \
  X(CANTRIP_CANCELLED, 1, "cancelled") /* A rule vetoed or cancelled the move. The command counts, and is recorded. */ \
  X(CANTRIP_FAULT, 2, "fault")         /* The rules went wrong. The command is undone, and is recorded. */             \
  X(CANTRIP_REFUSED, 3, "refused")     /* The command is not on offer. Nothing has changed. */                         \
  X(CANTRIP_INVALID, 4, "invalid")     /* Rules, a position, a journal or a setting has an error. */                   \
  X(CANTRIP_FAILED, 5, "failed")       /* A test, an invariant or a journal's checksum does not hold. */               \
  X(CANTRIP_END, 6, "end")             /* A replay has no more commands. */                                            \
  X(CANTRIP_MISUSE, 7, "misuse")       /* The call is not allowed now, or an argument is out of range. */              \
  X(CANTRIP_NO_MEMORY, 8, "no memory") /* The allocator refused. A match is as it was before the call. */

typedef enum cantrip_status {
#define CANTRIP_STATUS_ENUMERATOR(name, value, text) name = (value),
  CANTRIP_STATUSES(CANTRIP_STATUS_ENUMERATOR)
#undef CANTRIP_STATUS_ENUMERATOR
} cantrip_status;

typedef enum cantrip_format { CANTRIP_TEXT = 0, CANTRIP_JSON = 1 } cantrip_format;

typedef enum cantrip_phase {
  CANTRIP_NEW = 0,     /* Not started. */
  CANTRIP_PLAYING = 1, /* Waiting for a move. */
  CANTRIP_ASKING = 2,  /* A rule is paused on a choice. Only answers and resignation apply. */
  CANTRIP_OVER = 3,    /* Ended. cantrip_match_ending says why. */
  CANTRIP_HALTED = 4   /* A tick, or the only legal move, faulted. */
} cantrip_phase;

typedef enum cantrip_ending {
  CANTRIP_NOT_ENDED = 0,
  CANTRIP_BY_RULES = 1,
  CANTRIP_BY_RESIGNATION = 2,
  CANTRIP_BY_TIME_LIMIT = 3, /* The host resigned for a seat that had run out of time. */
  CANTRIP_BY_HALT = 4        /* The match has halted. */
} cantrip_ending;

/* A viewer is a seat, counted from 1, or one of these two. */
enum {
  CANTRIP_HOST = 0,      /* Sees everything, and may act for any seat. */
  CANTRIP_SPECTATOR = -1 /* Sees what is public. */
};

typedef struct cantrip_pack cantrip_pack;
typedef struct cantrip_match cantrip_match;
typedef struct cantrip_command cantrip_command;
typedef struct cantrip_event cantrip_event;
typedef struct cantrip_replay cantrip_replay;
typedef struct cantrip_debugger cantrip_debugger;
typedef struct cantrip_explorer cantrip_explorer;

/* Works as realloc does, and frees the block when size is 0. NULL in its place selects the C library's. */
typedef void *(*cantrip_allocator)(void *user, void *block, size_t size);

CANTRIP_API const char *cantrip_version(void);
CANTRIP_API const char *cantrip_status_name(cantrip_status status);

/* ---- Packs ---- */

/* Returns an empty pack, or NULL. The pack and all its matches take their memory from the allocator. */
CANTRIP_API cantrip_pack *cantrip_pack_new(cantrip_allocator allocator, void *user);

/* Frees a pack, after all its matches. Like every free function here, it accepts NULL. */
CANTRIP_API void cantrip_pack_free(cantrip_pack *pack);

/* Copies in one file of rules. The name appears in messages. Add the pack's own files first, and then each mod's. */
CANTRIP_API cantrip_status cantrip_pack_add(cantrip_pack *pack, const char *name, const char *text, size_t length);

/* Checks and compiles the files, once. CANTRIP_INVALID means that the report lists errors. */
CANTRIP_API cantrip_status cantrip_pack_load(cantrip_pack *pack);

/* The errors and warnings of the load. This and cantrip_pack_describe return NULL when out of memory. They share one
 * buffer, so only one thread at a time may call them; matches on other threads are not disturbed. */
CANTRIP_API const char *cantrip_pack_report(cantrip_pack *pack, cantrip_format format);

/* The loaded pack as JSON: its cards, kinds, events, actions, options, rules and layout hints. */
CANTRIP_API const char *cantrip_pack_describe(cantrip_pack *pack);

/* Runs the pack's matches on the code that `cantrip compile` wrote for it, or with NULL on the VM again. Results are
 * the same, and matches in progress change over at their next command. No other thread may be using the pack meanwhile.
 * CANTRIP_INVALID means that the code was made from other rules or by another release, and the report says which. */
typedef struct cantrip_native cantrip_native;
CANTRIP_API cantrip_status cantrip_pack_use_native(cantrip_pack *pack, const cantrip_native *native);

/* The pack's scenario tests, which cantrip_match_test runs. The name is NULL past the last. */
CANTRIP_API int cantrip_pack_test_count(const cantrip_pack *pack);
CANTRIP_API const char *cantrip_pack_test_name(const cantrip_pack *pack, int index);

/* ---- Starting a match ---- */

/* Returns a match that has not started, or NULL if memory is short or the pack is not loaded. */
CANTRIP_API cantrip_match *cantrip_match_new(const cantrip_pack *pack);
CANTRIP_API void cantrip_match_free(cantrip_match *match);

/* Settings, for a match that has not started. The defaults are the fewest players and seed 0. A position takes the
 * place of the pack's set-up, and whatever it states overrides the other settings. */
CANTRIP_API cantrip_status cantrip_match_set_players(cantrip_match *match, int players);
CANTRIP_API cantrip_status cantrip_match_set_seed(cantrip_match *match, uint64_t seed);
CANTRIP_API cantrip_status cantrip_match_set_option(cantrip_match *match, const char *name, const char *value);
CANTRIP_API cantrip_status cantrip_match_set_position(cantrip_match *match, const char *text, size_t length);

/* Makes a match that has not started keep a journal. */
CANTRIP_API cantrip_status cantrip_match_record(cantrip_match *match);

/* The same, but the journal names each of the pack's files by its hash, and opens only given those files. */
CANTRIP_API cantrip_status cantrip_match_record_hashed(cantrip_match *match);

/* Runs the set-up, or loads the position. On failure the match has still not started. */
CANTRIP_API cantrip_status cantrip_match_start(cantrip_match *match);

/* Returns an independent copy, even of a paused match, or NULL. The copy has no observers and keeps no journal. */
CANTRIP_API cantrip_match *cantrip_match_clone(const cantrip_match *match);

/* Says why the last call on this match did not return CANTRIP_OK: the reason for a cancelled move, the chain of rules
 * behind a fault, the place of an error. After a call made as a seat, it holds nothing that the seat may not see. */
CANTRIP_API const char *cantrip_match_message(const cantrip_match *match);

/* ---- Playing ---- */

/* Lists a seat's legal moves, or for the host those of all seats, and stores their number in count. The list lasts
 * until the next command or listing. A seat's view also has the blocked moves, each with its blocker. */
CANTRIP_API cantrip_status cantrip_match_list_moves(cantrip_match *match, int viewer, int *count);

/* The seat that a listed move belongs to (0 if there is no such move), and the move as text for cantrip_match_apply. */
CANTRIP_API int cantrip_match_move_seat(const cantrip_match *match, int index);
CANTRIP_API const char *cantrip_match_move_text(cantrip_match *match, int index);

/* Gives a listed move that takes a point the one on its grid that is nearest to this. After CANTRIP_REFUSED the move is
 * as it was, and the message says what forbids it there. So this also finds the ground that is allowed. */
CANTRIP_API cantrip_status cantrip_match_aim(cantrip_match *match, int index, int64_t x, int64_t y);

/* Applies a listed move. This is the fast way to play. */
CANTRIP_API cantrip_status cantrip_match_choose(cantrip_match *match, int index);

/* Applies a command, whole or not at all. A seat says "play thrust@4", "answer yes" or "resign". The host puts the
 * seat first, as in "p1 play thrust#2", or sends an event, as in "host give_condition p2 blinded turns 1". */
CANTRIP_API cantrip_status cantrip_match_apply(cantrip_match *match, int viewer, const char *text);

/* Applies ticks, each a command of its own. Stops early at a choice, a fault or the end; the clock tells how far. */
CANTRIP_API cantrip_status cantrip_match_advance(cantrip_match *match, int ticks);

/* Lists a seat's legal moves, and stores the index of the one that a bot picks, or -1 if there is none or it waits. The
 * bot is a policy of the pack, "random", "eager", or for a turn-based pack "mcts" or "mcts:PLAYOUTS". `random` is the
 * bot's own generator: start it at any number. A clone lists the same moves, and gives the same pick. */
CANTRIP_API cantrip_status cantrip_match_suggest(cantrip_match *match, int seat, const char *bot, uint64_t *random,
                                                 int *index);

/* Reads a host's command once, to be run many times on this match or its clones. The entities that it names must
 * exist now; whether it is on offer is decided each time that it runs. */
CANTRIP_API cantrip_status cantrip_match_prepare(cantrip_match *match, const char *text, cantrip_command **command);
CANTRIP_API cantrip_status cantrip_match_run(cantrip_match *match, const cantrip_command *command);
CANTRIP_API void cantrip_command_free(cantrip_command *command);

/* ---- Undo. doc/undo.md says what a seat may take back. ---- */

/* The type of the event that each observer hears after an undo. No pack can declare one of that name. */
#define CANTRIP_UNDO_EVENT "taken-back"

/* Has the match keep its latest commands from now on, at most 1,000, so that they can be taken back. Each costs a copy
 * of the state. 0 keeps none, which is how a match or a clone begins. It can be called at any time between commands. */
CANTRIP_API cantrip_status cantrip_match_keep_history(cantrip_match *match, int commands);

/* Takes back the last command: for a seat its own last move, answer or pick, and for the host anybody's. A seat gets
 * CANTRIP_REFUSED if something hidden or random has come out since, or another has moved, and the message says which.
 * The state and the handles are as they were. The journal gains a line, and the observers are told. */
CANTRIP_API cantrip_status cantrip_match_undo(cantrip_match *match, int viewer);

/* The same, but for the last move with all its answers. At a choice, this backs out of the move and returns its costs.
 */
CANTRIP_API cantrip_status cantrip_match_back_out(cantrip_match *match, int viewer);

/* Return 1 if those calls would succeed. Otherwise the message has the reason. */
CANTRIP_API int cantrip_match_can_undo(cantrip_match *match, int viewer);
CANTRIP_API int cantrip_match_can_back_out(cantrip_match *match, int viewer);

/* ---- Reading a match ---- */

CANTRIP_API cantrip_phase cantrip_match_phase(const cantrip_match *match);
CANTRIP_API int cantrip_match_players(const cantrip_match *match);

/* The number of ticks so far. */
CANTRIP_API int64_t cantrip_match_clock(const cantrip_match *match);

/* Returns 1 if the seat is among the winners. A match that is over with no winner is a draw. */
CANTRIP_API int cantrip_match_won(const cantrip_match *match, int seat);

/* Returns 1 if the seat has left. It has no more moves and cannot win, and the others may still be playing. */
CANTRIP_API int cantrip_match_resigned(const cantrip_match *match, int seat);
CANTRIP_API cantrip_ending cantrip_match_ending(const cantrip_match *match);

/* All that the viewer may see, as JSON: zones, fields, pending choices, legal moves and blocked moves. */
CANTRIP_API cantrip_status cantrip_match_view(cantrip_match *match, int viewer, const char **json);

/* Evaluates a pure expression of the rule language, such as "count(p1.hand)", as the host. The value is JSON. */
CANTRIP_API cantrip_status cantrip_match_evaluate(cantrip_match *match, const char *expression, const char **json);

/* The whole state as a position. Refused while a rule is paused. */
CANTRIP_API cantrip_status cantrip_match_position(cantrip_match *match, const char **text);

/* The journal so far, or NULL if the match keeps none or memory is short. It only ever grows at its end. A run of
 * ticks is one line, which this call ends. */
CANTRIP_API const char *cantrip_match_journal(cantrip_match *match);

/* A digest of the logical state. It reveals hidden facts to one who can guess them, so keep it from the seats. */
CANTRIP_API uint64_t cantrip_match_checksum(const cantrip_match *match);

/* Tests the pack's invariants. They need not hold, and are not tested, while a rule is paused. */
CANTRIP_API cantrip_status cantrip_match_check(cantrip_match *match);

/* Runs one of the pack's scenario tests on a match that has not started. */
CANTRIP_API cantrip_status cantrip_match_test(cantrip_match *match, int index);

/* ---- Snapshots. They hold every hidden fact, so keep them from the seats. doc/snapshots.md has more. ---- */

/* Saves a match that keeps a journal, at any moment, as bytes that every later release restores under the same rules.
 * The bytes are not text. They last until the next call on the match. */
CANTRIP_API cantrip_status cantrip_match_save(cantrip_match *match, const void **bytes, size_t *size);

/* Saves any match that has started, without its journal. Only cantrip_match_restore_trusted, in this very release, can
 * restore it. So it is for handing a match over, and not for keeping one. */
CANTRIP_API cantrip_status cantrip_match_save_image(cantrip_match *match, const void **bytes, size_t *size);

/* Makes a match that has not started the one that was saved, with its handles, its journal and each viewer's numbering
 * of events. Observers can be set before or after, and hear only what comes next. It plays the saved commands again, so
 * the bytes may come from anyone. CANTRIP_INVALID means that they are damaged or foreign, and nothing has changed. */
CANTRIP_API cantrip_status cantrip_match_restore(cantrip_match *match, const void *bytes, size_t size);

/* The same, but far quicker for a snapshot of this release, whose image of the match's memory it takes. It refuses any
 * accidental damage, but a forged image can crash the program. Use it on bytes that no stranger could have written. */
CANTRIP_API cantrip_status cantrip_match_restore_trusted(cantrip_match *match, const void *bytes, size_t size);

/* ---- Events ---- */

/* Hears each event of a command, in order, once the command has succeeded. It may read the match, but a command from
 * inside it gets CANTRIP_MISUSE, and it must not free the match. The event lasts until it returns. */
typedef void (*cantrip_observer)(void *user, const cantrip_event *event);

/* Sets the viewer's one observer, or with NULL removes it. To hear the set-up, call this before the start. */
CANTRIP_API cantrip_status cantrip_match_observe(cantrip_match *match, int viewer, cantrip_format format,
                                                 cantrip_observer observer, void *user);

/* The host hears the match's own event numbers. Other viewers count just the events that they hear, from 1. */
CANTRIP_API int64_t cantrip_event_number(const cantrip_event *event);

/* The number of the event that caused this one, or 0 if a command did. */
CANTRIP_API int64_t cantrip_event_cause(const cantrip_event *event);
CANTRIP_API const char *cantrip_event_type(const cantrip_event *event);

/* The id of the rule that emitted the event. NULL if none did, or if the viewer cannot see the rule's entity. */
CANTRIP_API const char *cantrip_event_rule(const cantrip_event *event);

/* The event in the observer's format: one line of text, or the JSON object {seq, type, cause, rule, source, fields}. */
CANTRIP_API const char *cantrip_event_text(const cantrip_event *event);

/* ---- Typed values. doc/views.md has their shapes. ---- */

typedef struct cantrip_value cantrip_value;

typedef enum cantrip_type {
  CANTRIP_TYPE_NONE = 0,
  CANTRIP_TYPE_INTEGER = 1,
  CANTRIP_TYPE_BOOLEAN = 2, /* Its integer is 0 or 1. */
  CANTRIP_TYPE_NAME = 3,    /* A definition, a rule or the like. A member of an enum has its ordinal as its integer. */
  CANTRIP_TYPE_STRING = 4,
  CANTRIP_TYPE_LIST = 5,     /* Or a set. */
  CANTRIP_TYPE_RECORD = 6,   /* Or a point, which has an x and a y. */
  CANTRIP_TYPE_ENTITY = 7,   /* Its integer is its handle, and its text its definition. It has fields and zones. */
  CANTRIP_TYPE_BACK = 8,     /* The same for a hidden entity, which has only the fields on its back. */
  CANTRIP_TYPE_MECHANIC = 9, /* The same for a mechanic. */
  CANTRIP_TYPE_ZONE = 10,    /* Its items are entities and backs, or mechanics. */
  CANTRIP_TYPE_HANDLE = 11,  /* Refers to an entity by its handle, which is 0 if that is hidden. */
  CANTRIP_TYPE_PLACE = 12    /* Refers to a zone, by its holder's handle and its name. */
} cantrip_type;

/* The number that stands for a name, such as a field's, a zone's, a card's or an event's. It is 0 if no value of the
 * pack can have that name. It fits in 53 bits, and is the same under every pack and release. */
CANTRIP_API int64_t cantrip_pack_name(const cantrip_pack *pack, const char *name);

/* These allocate nothing and run no rule. They take NULL as a value of type CANTRIP_TYPE_NONE, and give 0, "" or NULL
 * where the value has no such part, so calls can be nested. */
CANTRIP_API cantrip_type cantrip_value_type(const cantrip_value *value);
CANTRIP_API int64_t cantrip_value_integer(const cantrip_value *value);
CANTRIP_API const char *cantrip_value_text(const cantrip_value *value);

/* The number of its text, to compare with what cantrip_pack_name gave. It is -1 if there is no text. */
CANTRIP_API int64_t cantrip_value_name(const cantrip_value *value);

/* Its items or members, from 0; the member with a name; and the name that it has as a member. */
CANTRIP_API int cantrip_value_count(const cantrip_value *value);
CANTRIP_API const cantrip_value *cantrip_value_at(const cantrip_value *value, int index);
CANTRIP_API const cantrip_value *cantrip_value_member(const cantrip_value *value, int64_t name);
CANTRIP_API const char *cantrip_value_key(const cantrip_value *value);

/* A field without its modifiers. That is the same pointer if they make no difference. */
CANTRIP_API const cantrip_value *cantrip_value_base(const cantrip_value *value);

/* ---- Typed views ---- */

/* What one viewer sees of a match, as values. They last until the view is next updated or stepped. */
typedef struct cantrip_view cantrip_view;

/* Two handles never change. The root has the phase, the choices and the moves, and holds the game and the players. */
enum { CANTRIP_ROOT = -1, CANTRIP_GAME = -2 /* The player in seat N is CANTRIP_GAME - N. */ };

/* Makes a view of the match as it is now, which need not have started. It is used on the match's thread, and is freed
 * before the pack. Why a call on it failed is in the match's message. */
CANTRIP_API cantrip_status cantrip_view_new(cantrip_match *match, int viewer, cantrip_view **view);
CANTRIP_API void cantrip_view_free(cantrip_view *view);

/* Brings the view up to date at once, and drops any steps that are waiting. After a failure it is as it was. */
CANTRIP_API cantrip_status cantrip_view_update(cantrip_view *view);

/* The entity, back or mechanic with the handle, or NULL. */
CANTRIP_API const cantrip_value *cantrip_view_get(const cantrip_view *view, int handle);

/* The sorts of step, one of which is each step's integer. */
typedef enum cantrip_step {
  CANTRIP_STEP_EVENT = 1,   /* The viewer hears an event. The view now shows the table as it was at that moment. */
  CANTRIP_STEP_ADDED = 2,   /* Something has come into a zone from outside the view. */
  CANTRIP_STEP_REMOVED = 3, /* Something has left the view. */
  CANTRIP_STEP_MOVED = 4,   /* It has gone to another zone, or to another place in its zone. */
  CANTRIP_STEP_RENAMED = 5, /* It has a new handle. */
  CANTRIP_STEP_TURNED = 6,  /* It shows another face, or other fields. */
  CANTRIP_STEP_CHANGED = 7, /* One of its fields has another value or base. */
  CANTRIP_STEP_UNDONE = 8,  /* A command has been taken back. The steps that follow put the table back. */
  CANTRIP_STEP_RESET = 9,   /* Too much has moved to tell step by step. Draw the view afresh. */
  CANTRIP_STEP_STALLED = 10 /* Only for a follower: the view cannot go on for now. cantrip_view_next will say why. */
} cantrip_step;

/* Like an observer, it may read the match and the view, but not play on the match or free it. */
typedef void (*cantrip_follower)(void *user, const cantrip_value *step);

/* Updates the view, and from then on has each command leave the steps that take it to the next. With a follower, they
 * are taken and given to that as the command ends. With NULL, they wait for cantrip_view_next. */
CANTRIP_API cantrip_status cantrip_view_follow(cantrip_view *view, cantrip_follower follower, void *user);

/* Takes the view on by one step, and describes that. CANTRIP_END means that it has caught up with the match. */
CANTRIP_API cantrip_status cantrip_view_next(cantrip_view *view, const cantrip_value **step);

/* ---- Tooltips and prepared expressions. doc/tooltips.md has more. ----
 *
 * Both read the match as it is now, and tell the viewer only what its view does. An answer lasts until the view gives
 * the next. */

/* Accounts for a field of the entity or mechanic with the handle, as the record {base, modifiers, value, complete}.
 * Each modifier is {rule, source, mechanic, operation, known, amount, value}. The field is a number from
 * cantrip_pack_name. CANTRIP_REFUSED means that the viewer sees no such thing or field. */
CANTRIP_API cantrip_status cantrip_view_explain(cantrip_view *view, int handle, int64_t field,
                                                const cantrip_value **answer);

/* A pure expression of the rule language, for any match of one pack. Once it has compiled, threads can share it. */
typedef struct cantrip_expression cantrip_expression;

/* Returns NULL if the pack has not loaded, or when out of memory. It is freed before the pack. */
CANTRIP_API cantrip_expression *cantrip_expression_new(const cantrip_pack *pack);
CANTRIP_API void cantrip_expression_free(cantrip_expression *expression);

/* Compiles a text such as "count(viewer.hand)", in place of any earlier one. `viewer` is the viewer's own player, or
 * none. Given the name of a kind or a mechanic, such as "card", it also has a `subject` of that type. Otherwise pass
 * NULL or "". After CANTRIP_INVALID, the message has the errors. */
CANTRIP_API cantrip_status cantrip_expression_compile(cantrip_expression *expression, const char *text,
                                                      const char *subject);
CANTRIP_API const char *cantrip_expression_message(const cantrip_expression *expression);

/* Works it out, given the subject's handle, or 0 for none. CANTRIP_REFUSED means that it needs something that the
 * viewer cannot see, or that the subject does not fit. The match's message says which. */
CANTRIP_API cantrip_status cantrip_view_evaluate(cantrip_view *view, const cantrip_expression *expression, int subject,
                                                 const cantrip_value **answer);

/* ---- Previews and searches, from what one viewer knows. doc/bots.md says more. ---- */

/* Gives a copy in which all that the viewer cannot know is dealt afresh from the seed: hidden cards, fields, mechanics
 * and luck. The viewer has the same view of it, with the same handles, and its moves are listed already, in the same
 * order. The copy depends on nothing that is hidden, and like a clone has no observers or journal. The match and its
 * list of moves do not change. CANTRIP_REFUSED means that no such copy was found; another seed may find one. */
CANTRIP_API cantrip_status cantrip_match_imagine(cantrip_match *match, int viewer, uint64_t seed, cantrip_match **copy);

typedef struct cantrip_search cantrip_search;

/* Lists a seat's legal moves, and gives a search among them that has not yet run. It is that of the bot "mcts", for a
 * turn-based pack, with a budget of 1 to 1,000,000 playouts. It needs the pack, but no longer the match. */
CANTRIP_API cantrip_status cantrip_search_new(cantrip_match *match, int seat, int playouts, uint64_t seed,
                                              cantrip_search **search);
CANTRIP_API void cantrip_search_free(cantrip_search *search);

/* Runs one slice, which ends once it has done so much work. A unit is about one simple move, and the least is 1.
 * Returns CANTRIP_OK if there is more to do, and CANTRIP_END if not. The result does not depend on the slices. After
 * CANTRIP_NO_MEMORY the search cannot go on, but can still be read. */
CANTRIP_API cantrip_status cantrip_search_run(cantrip_search *search, int work);

/* The rest can be read at any time. These are the playouts that have ended, the number of moves, and the index of the
 * best so far, which is -1 only if there is no move. */
CANTRIP_API int cantrip_search_playouts(const cantrip_search *search);
CANTRIP_API int cantrip_search_move_count(const cantrip_search *search);
CANTRIP_API int cantrip_search_best(const cantrip_search *search);

/* A move's playouts, and their mean value for the seat: from 0 for a loss to 1 for a win, or -1 if it has had none. */
CANTRIP_API int cantrip_search_visits(const cantrip_search *search, int index);
CANTRIP_API double cantrip_search_value(const cantrip_search *search, int index);

/* The move as the seat gives it to cantrip_match_apply, or NULL if there is no such move. One that takes a point has
 * the best so far, and its visits and value are that point's. The text lasts as long as the search. */
CANTRIP_API const char *cantrip_search_move_text(const cantrip_search *search, int index);

/* ---- Journals ---- */

CANTRIP_API cantrip_replay *cantrip_replay_new(cantrip_allocator allocator, void *user);

/* Frees the replay, with its pack and its match. Free any clones of the match first. */
CANTRIP_API void cantrip_replay_free(cantrip_replay *replay);

/* Before opening a journal that names its rules by hash, gives the files to find them among. The pack need not have
 * been loaded, and must last until the journal is open. NULL gives none. A journal that holds its rules ignores them.
 */
CANTRIP_API cantrip_status cantrip_replay_set_rules(cantrip_replay *replay, const cantrip_pack *rules);

/* Reads a journal's heading and compiles the rules that it holds. The name appears in messages. */
CANTRIP_API cantrip_status cantrip_replay_open(cantrip_replay *replay, const char *name, const char *text,
                                               size_t length);

/* The pack and the match of an open replay. Until the first step the match has not started, so it can be observed
 * and recorded. After the last step, play on it to resume a saved game. */
CANTRIP_API cantrip_pack *cantrip_replay_pack(cantrip_replay *replay);
CANTRIP_API cantrip_match *cantrip_replay_match(cantrip_replay *replay);

/* Starts the match, or applies the next command. Returns CANTRIP_OK if the outcome and checksum are as recorded, even
 * where that was a fault; CANTRIP_FAILED if they are not; and CANTRIP_END when no command is left. A recorded fault
 * that no longer happens is passed over: it is undone as before, and the match's message says so. */
CANTRIP_API cantrip_status cantrip_replay_step(cantrip_replay *replay);

/* Carries a saved game to other rules. Reads a replay that has taken no step to its end, and gives its last position
 * to a match that has not started, which is then ready to start. A game that is paused goes back to just before the
 * command that paused it, and the replay's message says so. After CANTRIP_INVALID it lists what cannot be migrated. */
CANTRIP_API cantrip_status cantrip_replay_migrate(cantrip_replay *replay, cantrip_match *match);

/* After a step that returned CANTRIP_OK, its command ("start" for the first) and how that came out. */
CANTRIP_API const char *cantrip_replay_command(const cantrip_replay *replay);
CANTRIP_API cantrip_status cantrip_replay_outcome(const cantrip_replay *replay);

/* The line and the cause of a failure. After CANTRIP_END it is empty, unless the journal was cut off in mid-line. */
CANTRIP_API const char *cantrip_replay_message(const cantrip_replay *replay);

/* ---- Debugging. doc/debugging.md lists the requests and their answers. ---- */

CANTRIP_API cantrip_debugger *cantrip_debugger_new(cantrip_allocator allocator, void *user);
CANTRIP_API void cantrip_debugger_free(cantrip_debugger *debugger);

/* As cantrip_replay_set_rules. */
CANTRIP_API cantrip_status cantrip_debugger_set_rules(cantrip_debugger *debugger, const cantrip_pack *rules);

/* Verifies a whole journal, and stands at the end of its start. Fails as a replay does. */
CANTRIP_API cantrip_status cantrip_debugger_open(cantrip_debugger *debugger, const char *name, const char *text,
                                                 size_t length);

/* Answers a request, such as "goto event 31", "why", "why not tremor.block", "account p1.stamina" or "view p2".
 * CANTRIP_REFUSED means that it cannot be answered, and that nothing has changed. */
CANTRIP_API cantrip_status cantrip_debugger_ask(cantrip_debugger *debugger, const char *request, cantrip_format format,
                                                const char **answer);

/* Why the last call failed. After a journal has been opened it is empty, unless that was cut off in mid-line. */
CANTRIP_API const char *cantrip_debugger_message(const cantrip_debugger *debugger);

/* Plays a journal's commands under this pack, and reports on the first event that differs. Returns CANTRIP_OK if none
 * does, CANTRIP_FAILED if one does, and CANTRIP_INVALID, with the cause as text, if the journal is damaged. The report
 * shares the buffer of cantrip_pack_report. */
CANTRIP_API cantrip_status cantrip_pack_impact(cantrip_pack *pack, const char *name, const char *journal, size_t length,
                                               cantrip_format format, const char **report);

/* ---- Exploring ---- */

/* Returns an explorer of a match's pack, or NULL. The match must not have started, and can be freed at once. Its seed
 * is the run's. The players, options and position that it was given hold for every game, and the rest are varied. */
CANTRIP_API cantrip_explorer *cantrip_explorer_new(const cantrip_match *settings);
CANTRIP_API void cantrip_explorer_free(cantrip_explorer *explorer);

/* Returns 0 if the property does not hold. It is called whenever no rule is paused, and must give the same answer for
 * the same state. Like an observer it may read the match, but not play on it or keep it. */
typedef int (*cantrip_property)(void *user, cantrip_match *match);

CANTRIP_API cantrip_status cantrip_explorer_add_property(cantrip_explorer *explorer, const char *name,
                                                         cantrip_property holds, void *user);

/* Leaves out a property or an invariant, or an event that the host could send. CANTRIP_INVALID if there is no such. */
CANTRIP_API cantrip_status cantrip_explorer_skip(cantrip_explorer *explorer, const char *name);

/* Plays so many more games, and shrinks what they find. Returns CANTRIP_FAILED if any property has failed so far. */
CANTRIP_API cantrip_status cantrip_explorer_run(cantrip_explorer *explorer, int games);

/* The failures, each with its smallest game, the warnings and the coverage. NULL when out of memory. */
CANTRIP_API const char *cantrip_explorer_report(cantrip_explorer *explorer, cantrip_format format);

/* The journal of a failure's smallest game, counted from 0 as in the report. NULL past the last. */
CANTRIP_API const char *cantrip_explorer_journal(const cantrip_explorer *explorer, int failure);

/* ---- Learning. doc/learning.md describes the actions, the observations and the settings. ---- */

/* Many games under one pack, played by numbered actions. Calls that take a game, or a range of games, may run at once
 * on different threads if they share no game and the pack's allocator allows it. */
typedef struct cantrip_environment cantrip_environment;

/* How a game came out of a step. The first ending is a termination, and the others are truncations. */
typedef enum cantrip_outcome {
  CANTRIP_OUTCOME_GOES_ON = 0,
  CANTRIP_OUTCOME_FINISHED = 1,  /* The rules ended it. */
  CANTRIP_OUTCOME_CUT_SHORT = 2, /* It reached the limit of steps. */
  CANTRIP_OUTCOME_STUCK = 3,     /* No seat has a move. */
  CANTRIP_OUTCOME_BROKEN = 4     /* The rules faulted or halted, or memory ran out. */
} cantrip_outcome;

/* Every game gets the players, options and position of the match, which must not have started and can be freed at once.
 * Returns NULL if it has started, or memory is short. The environment is freed before the pack. */
CANTRIP_API cantrip_environment *cantrip_environment_new(const cantrip_match *settings);
CANTRIP_API void cantrip_environment_free(cantrip_environment *environment);

/* Before it is opened, these give a setting, and give a seat to a bot as cantrip_match_suggest names it. For NULL
 * the bot is "eager", or the first policy of a real-time pack. */
CANTRIP_API cantrip_status cantrip_environment_set(cantrip_environment *environment, const char *name, int64_t value);
CANTRIP_API cantrip_status cantrip_environment_set_bot(cantrip_environment *environment, int seat, const char *bot);

/* Fixes the shapes, and makes room for so many games. None is being played until it is reset. */
CANTRIP_API cantrip_status cantrip_environment_open(cantrip_environment *environment, int games);

/* Why the last call that began at this game did not return CANTRIP_OK. With -1, that of a call that takes no game. A
 * game or a range that does not exist gets CANTRIP_MISUSE and no message. */
CANTRIP_API const char *cantrip_environment_message(const cantrip_environment *environment, int game);

/* The shapes of an open environment. A name lasts as long as that does, and is NULL past the last. */
CANTRIP_API int cantrip_environment_players(const cantrip_environment *environment);
CANTRIP_API int cantrip_environment_action_count(const cantrip_environment *environment);
CANTRIP_API int cantrip_environment_feature_count(const cantrip_environment *environment);
CANTRIP_API const char *cantrip_environment_action_name(const cantrip_environment *environment, int action);
CANTRIP_API const char *cantrip_environment_feature_name(const cantrip_environment *environment, int feature);

/* The next three work on `count` games from `first`. Each array has a row for every game of the environment, and only
 * the range's rows are touched. A row has a float for each feature, a byte for each action, a reward for each player,
 * one action, one seat, or one cantrip_outcome. Any array but the actions may be NULL.
 *
 * This starts the games afresh. Their seeds, and those of the games that follow them, come from this one. */
CANTRIP_API cantrip_status cantrip_environment_reset(cantrip_environment *environment, int first, int count,
                                                     uint64_t seed, float *observations, uint8_t *masks,
                                                     int32_t *seats);

/* CANTRIP_REFUSED if the mask rules out some game's action. A game with no seat to act takes any number. */
CANTRIP_API cantrip_status cantrip_environment_check(cantrip_environment *environment, int first, int count,
                                                     const int32_t *actions);

/* Checks the actions, and if it refuses one changes nothing. Otherwise it takes each, and plays on to the next decision
 * of a seat that has no bot. A game that ends gives its rewards and outcome, with the observation, mask and seat of the
 * game that follows it. CANTRIP_FAULT and CANTRIP_NO_MEMORY mean that some game broke; all the rest were stepped.
 * The message then has each fault, as after a reset, and play can go on in every game that has a seat. */
CANTRIP_API cantrip_status cantrip_environment_step(cantrip_environment *environment, int first, int count,
                                                    const int32_t *actions, float *observations, uint8_t *masks,
                                                    float *rewards, int32_t *seats, uint8_t *outcomes);

/* Writes one observation and one mask, for any seat. The mask is empty unless that seat is to act. Either may be NULL.
 */
CANTRIP_API cantrip_status cantrip_environment_observe(cantrip_environment *environment, int game, int seat,
                                                       float *observation, uint8_t *mask);

/* The seed of a game's match; and a copy of that match for the caller to free, or NULL. */
CANTRIP_API uint64_t cantrip_environment_seed(const cantrip_environment *environment, int game);
CANTRIP_API cantrip_match *cantrip_environment_clone_match(const cantrip_environment *environment, int game);

/* These let what has been learnt play in any match of the pack. The first puts a copy of the match in a game's place,
 * with the seat to act, or gives CANTRIP_END if that has no move. The second takes an action there, and plays nothing.
 * It gives the move as text for cantrip_match_apply, or "" to wait, or NULL if the move needs another action. */
CANTRIP_API cantrip_status cantrip_environment_pose(cantrip_environment *environment, int game,
                                                    const cantrip_match *match, int seat);
CANTRIP_API cantrip_status cantrip_environment_translate(cantrip_environment *environment, int game, int action,
                                                         const char **move);

#ifdef __cplusplus
}
#endif

#endif
