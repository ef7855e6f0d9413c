/* What the files of this folder share. */
#ifndef CANTRIP_MATCH_INTERNAL_H
#define CANTRIP_MATCH_INTERNAL_H

#include "match/inspect.h"
#include "runtime/machine.h"

enum { MAX_POSITION_ENTITIES = 100000, MAX_POSITION_SETTINGS = 5000000 };

static inline bool ct_are_same_words(const Words *a, const Words *b) {
  return a->count == b->count && (!a->count || memcmp(a->items, b->items, a->count * sizeof(Word)) == 0);
}

/* ---- command.c ---- */

/* Ends a reading whose result is the text in the output buffer. */
cantrip_status ct_end_output(Match *match, const Bookmark *bookmark, const char **text);

bool ct_begin_command(Match *match, const Move *move);
cantrip_status ct_end_command(Match *match, const Move *move);

/* The parts of a command: its budgets, running its move, and clearing up once no rule is running or paused. */
void ct_renew_budgets(Match *match);
void ct_perform(Match *match, const Move *move);
void ct_come_to_rest(Match *match);

/* ---- resign.c and empty_seats.c ---- */

/* NULL past the last. */
const char *ct_ending_word(cantrip_ending ending);

void ct_resign(Match *match, const Move *move);

/* Whether the move does as little as it can: it passes, stops picking or says no. */
bool ct_is_passive(const Match *match, const Move *move);

/* Goes on with a command for as long as the match waits for a seat that has resigned. */
void ct_play_empty_seats(Match *match);

/* ---- moves.c ---- */

/* Fills the list with what is on offer to the viewer, vetoed or not: one action's moves, or with NULL all moves. */
void ct_list_offers(Match *match, int viewer, uint32_t seat, const Action *action);

/* Whether the argument does not apply to this move, and no later one could be taken for it. */
bool ct_is_left_out(const Match *match, const Move *move, uint32_t index);

void ct_list_moves(Match *match, int viewer, bool keep_blocked);

/* Whether the move answers a choice that shows faces. */
bool ct_move_reveals(const Match *match, const Move *move);

/* ---- parse_move.c ---- */

/* Reads a host's command by its names alone, whether or not it is on offer now. */
cantrip_status ct_read_lasting_move(Match *match, const char *text, Move *move);
cantrip_status ct_check_phase(Match *match, const Move *move);

/* This one is in prepared.c. It is about an action's move, which may be blocked. */
cantrip_status ct_is_on_offer(Match *match, const Move *move);

/* ---- match.c and options.c ---- */

extern const Context ct_no_context;

bool ct_allows_players(const Pack *pack, Word players, Buffer *problem);

/* Adds an item to the list that an option is being given. */
Word ct_keep_in_list(Match *match, Word list, Word item);
bool ct_allows_option(Match *match, const Field *option, Word value, Buffer *problem);
bool ct_lay_out_table(Match *match, uint32_t players);

/* ---- policy.c, trail.c and move_key.c: what bots need ---- */

/* Adds a command that has ended at a choice, for which there must be room. The move is NULL for the start. */
void ct_extend_trail(Match *match, const Move *move);
bool ct_copy_trail(Match *to, const Match *from);

/* Takes a copy of a paused match's state back to where that match's trail starts. */
void ct_rewind(Match *copy, const Match *paused);

/* Whether the seat is told of an event of the pack's own, or of a move. Nobody else is told of an answer. */
bool ct_hears_event(const Match *match, int seat, const EventType *type, const Word *fields);
bool ct_hears_move(const Match *match, int seat, const Move *move);

/* The same for one value, within a reading. A list or a text gives 0. */
uint64_t ct_value_key(Match *match, int seat, Type type, Word value, bool reveals);

/* ---- observe.c, position_read.c, position_write.c and views/ ---- */

void ct_begin_log(Match *match);
void ct_drop_log(Match *match);
void ct_deliver_log(Match *match);

/* The viewer's observer, or NULL. */
Observer *ct_observer_of(const Match *match, int viewer);

/* Whether some view follows the match. */
bool ct_is_followed(const Match *match);

/* The match gets the other's state by an exchange of memory, so nothing can fail. This one is in image/handover.c. */
void ct_take_memory(Match *match, Match *from);

/* The match is being freed. Its views go on showing what they do. */
void ct_part_from_views(Match *match);

/* Tells those who are watching that the state has gone back. */
void ct_show_undo(Match *match);

/* A view shows a built-in mechanic only if this holds. */
bool ct_has_state(const Kind *mechanic);

/* Lays out the table as the position has it. Returns whether it asks for the pack's set-up to run on top of it. */
bool ct_load_position(Match *match, Place start, bool in_braces);

/* Whether the field is part of the state, and not fixed by the rules. */
bool ct_position_holds(const Match *match, uint32_t record, const Field *field);

/* ---- history/ ---- */

typedef struct History History;

/* Both need the match to have a history. The first follows a command that every tap has taken. */
void ct_extend_history(Match *match, const Move *move, cantrip_status outcome);
void ct_free_history(Match *match);

/* ---- migration/ ---- */

typedef struct {
  Syntax *settings;
  uint32_t version;
  uint32_t players;
  bool runs_setup;
} OldPosition;

/* One that states no version is the oldest, unless it is a test's. It is an error to be newer than the pack. */
uint32_t ct_position_version(const Pack *pack, const Syntax *settings, bool is_given, Diagnostics *diagnostics);

/* Rewrites the tree for the pack's version, and gives its first setting. What it refuses is left out. */
Syntax *ct_migrate_position(const Pack *pack, const OldPosition *old, Arena *arena, Diagnostics *refusals);

/* ---- aim.c ---- */

/* This works inside a reading. */
void ct_write_area(Match *match, Buffer *out, const Move *move);

/* Reads a command's point, which must be on the action's grid. */
cantrip_status ct_read_aim(Match *match, const Action *action, Span word, Word *point);

#endif
