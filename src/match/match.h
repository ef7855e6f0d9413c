/* A match, as the folders below this one use it beyond cantrip.h. They never see its members. */
#ifndef CANTRIP_MATCH_MATCH_H
#define CANTRIP_MATCH_MATCH_H

#include "base/binary.h"
#include "runtime/runtime.h"

/* ---- What it is ---- */

const Pack *ct_pack_of(const Match *match);
const Setup *ct_setup_of(const Match *match);
const Failure *ct_failure_of(const Match *match);
Buffer *ct_message_of(Match *match);
Buffer *ct_output_of(Match *match); /* For what a public call returns. */
Word ct_event_count(const Match *match);
uint32_t ct_winners(const Match *match); /* A bit for each seat. */

/* The seat whose turn it is by the standard field `game.active`, or 0. */
int ct_active_seat(const Match *match);

static inline const Allocator *ct_allocator_of(const Match *match) {
  return &ct_pack_of(match)->arena.allocator;
}

/* Whether a rule that was run for a reading or a tap, or the message, has run out of memory. */
bool ct_is_out_of_memory(const Match *match);

/* The tap that is freed with the match, or NULL. */
Tap *ct_owned_tap(const Match *match);

/* The checksum that the match would have in another phase. */
uint64_t ct_checksum_in(const Match *match, cantrip_phase phase);

/* This is quick for two matches that are the same word for word. */
bool ct_have_same_checksum(const Match *a, const Match *b);

/* Makes one match's state that of another under the same pack. Returns false, leaving it unusable, if out of memory. */
bool ct_copy_state(Match *to, const Match *from);

/* Until ct_copy_state overwrites it, the match plays the same but faster, for it keeps no way back and gives out no
 * handles. So it must not be shown to a seat or given a tap, and a fault halts it in mid-command. This does nothing to
 * a match that is watched, or whose rules need the undo log. */
void ct_make_scratch(Match *match);

/* Makes a match like another that has not started, with its settings, and keeps its buffers. It fails as the last does.
 */
bool ct_copy_settings(Match *to, const Match *from);

/* ---- Commands ---- */

static inline bool ct_was_applied(cantrip_status outcome) {
  return outcome == CANTRIP_OK || outcome == CANTRIP_CANCELLED;
}

static inline bool ct_has_ended(const Match *match) {
  return cantrip_match_ending(match) != CANTRIP_NOT_ENDED;
}

/* Checks a public call's match and viewer, and clears the message. */
cantrip_status ct_admit(Match *match, int viewer, bool is_command);
cantrip_status ct_admit_setting(Match *match);

/* Sets each option that the old match was given, under other rules, to its value in a trial start under these. */
cantrip_status ct_keep_options(Match *match, Match *trial, const Match *old);

/* Starts the match, from the position at the place if it has a source. */
cantrip_status ct_start(Match *match, Place position, bool in_braces);

/* Finds the move that the text means. It may be blocked. */
cantrip_status ct_read_move(Match *match, int viewer, const char *text, Move *move);

/* A move that is vetted comes from a list of legal moves, and skips its vetoes. */
cantrip_status ct_execute(Match *match, const Move *move, bool is_vetted);

/* As cantrip_match_apply. If the move is cancelled, it writes the JSON members `rule`, `source` and `reason`. */
cantrip_status ct_apply_explained(Match *match, int viewer, const char *text, Buffer *blocker);

/* What the command or the listing that has just ended cost, in units of about one simple move. It is at least 1. */
uint32_t ct_work_of(const Match *match, cantrip_status status);

/* Holds until it is called again. */
void ct_require_outcome(Match *match, RequiredOutcome outcome);
void ct_halt(Match *match);

/* Whether the host is being called back, and so cannot give a command. */
bool ct_is_locked(const Match *match);

/* ---- Undo ---- */

enum { MAX_HISTORY = 1000 };

/* Has the match keep at least so many commands for a replay, whatever the host asks for. False when out of memory. */
bool ct_need_history(Match *match, uint32_t commands);
uint32_t ct_history_wanted(const Match *match);

/* For a match that has taken another's state. It does nothing unless both keep a history. */
void ct_take_history(Match *match, Match *from);

/* Must follow any change to the state that is no command. */
void ct_clear_history(Match *match);

/* Goes back by one or more commands, faults included, without asking whether the viewer may. */
cantrip_status ct_undo_commands(Match *match, int viewer, uint32_t count);

/* How many commands that takes to undo the seat's last, or its last whole move. 0 if the history has none. */
uint32_t ct_commands_since(const Match *match, int seat, bool is_whole);

/* Numbers the next event as if all up to this one had been emitted. */
void ct_skip_events(Match *match, Word last);

/* ---- Moves ---- */

/* A part of the match's own list, which lasts until the next command or listing. */
typedef struct {
  const Move *items;
  uint32_t count;
  bool has_fault; /* The vetoes of some move fault. */
} Moves;

/* The moves that cantrip_match_choose takes an index into. */
Moves ct_listed(const Match *match);

/* Lists the blocked moves too. The second lists those alone, as moves that can be chosen. */
cantrip_status ct_list_all(Match *match, int viewer, Moves *moves);
cantrip_status ct_list_blocked(Match *match, int seat, int *count);

/* Has the host name and make the moves of the list, though they were listed for a seat. */
void ct_take_over_list(Match *match);

/* Drops the listed moves that fail the test, and returns how many pass. If none does, the list stays as it is. */
int ct_narrow_list(Match *match, bool (*keeps)(const void *user, const Match *match, const Move *move),
                   const void *user);

/* The action of a move that takes a point from a grid, or NULL. */
const Action *ct_aimed_action(const Match *match, const Move *move);

/* Gives such a move a point that its vetoes allow, unless it has one: the first or, with a generator, any. If none is
 * allowed, it gets a vetoed one and its blocker. */
cantrip_status ct_aim_move(Match *match, Move *move, uint64_t *random, bool *is_aimed);
cantrip_status ct_aim_listed(Match *match, int index, uint64_t *random, bool *is_aimed);
void ct_set_listed_point(Match *match, int index, Word point);

/* These two work within a reading. The first is as ct_aim_move, and returns whether any point is allowed. The second
 * gives the move the nearest point on its grid, and says whether that is allowed. */
bool ct_aim(Match *match, Move *move, uint64_t *random);
bool ct_aim_at(Match *match, Move *move, Word point);
Word ct_grid_point(const Grid *grid, uint32_t index); /* They are numbered row by row. */

/* A move's arguments. An action's first is its player, which the text of a move leaves out. */
uint32_t ct_move_size(const Match *match, const Move *move);
NamedValue ct_move_field(const Match *match, const Move *move, uint32_t index);

/* Lists the seat's moves, and stores the index of the policy's pick, or -1 if it waits. With seat 0, it picks from the
 * list that the match has. */
cantrip_status ct_follow_policy(Match *match, int seat, const Policy *policy, uint64_t *random, int *index);

/* A digest of what the seat can tell of a move, apart from its point. It does not depend on handles, or on anything
 * hidden. 0 if the seat is not told of the move, or when out of memory, which ct_is_out_of_memory then says. */
uint64_t ct_move_key(Match *match, int seat, const Move *move);

/* ---- Writing ---- */

void ct_write_move(Namer *namer, const Move *move, bool with_seat);

/* As cantrip_match_view, into the caller's buffer. */
cantrip_status ct_write_view(Match *match, int viewer, Buffer *out);

/* The JSON members `winners`, `resigned` and `reason`. */
void ct_write_result(const Match *match, Buffer *out);

/* What follows "p1 won" to give the reason, with a space before it. It is empty for an end by the rules. */
const char *ct_ending_phrase(const Match *match);

/* A position for people to read under the same rules. It leaves out the fields of cards that are as they start. */
cantrip_status ct_brief_position(Match *match, const char **text);

/* The word that follows `resign`, or NULL past the last; and what `resign` means with none. */
const char *ct_resignation_word(Resignation resignation);
Resignation ct_plain_resignation(const Match *match);

/* ---- For a host with many matches ---- */

/* A muted observer numbers the events that it hears, and is not given them. Both need the viewer to have one. */
void ct_mute_observer(Match *match, int viewer, bool is_muted);
Word ct_events_heard_by(const Match *match, int viewer);

/* Between commands, these give a match the blocks that a command or a listing would allocate, and take them back. The
 * matches that share a pool have one allocator. */
typedef VECTOR(void) Spare;
typedef struct {
  Spare blocks[MAX_PLAYERS + 18];
} BufferPool;

/* Hints that the match will soon be played. The second reads what the first fetches, so it comes a little later. */
void ct_prefetch_match(const Match *match);
void ct_prefetch_areas(const Match *match);

void ct_lend_buffers(Match *match, BufferPool *pool);
void ct_return_buffers(Match *match, BufferPool *pool);
void ct_free_pool(BufferPool *pool, const Allocator *allocator);

/* ---- The parts of a snapshot, which src/journal puts together ---- */

/* An image is the match's memory. It is read from all the bytes that are left, into a new match, which is of no use
 * after a failure. With CANTRIP_INVALID comes the name of the part that is not sound. */
void ct_write_image(const Match *match, Buffer *out);
cantrip_status ct_read_image(Match *match, ByteReader *in, const char **part);

/* How far each viewer's events have been numbered, in a form that every later release reads. Reading gives a match that
 * has started, and has no observers, a muted one for each. It returns false when out of memory, like the next two. */
void ct_write_numbering(const Match *match, Buffer *out);
bool ct_read_numbering(Match *match, ByteReader *in);

void ct_write_words(Buffer *out, const Words *words);
bool ct_read_words(ByteReader *in, const Allocator *allocator, Words *words);

/* Moves the state and the numbering of a match that has been read into another, which keeps its observers and taps.
 * The second cannot fail once the first has made room. It leaves `from` fit only to be freed. */
bool ct_make_room_for_state(Match *match, const Match *from);
void ct_take_state(Match *match, Match *from);

/* ---- Samples: matches that a seat could be in, drawn from what it knows, the rules and a generator ---- */

typedef struct Sampler Sampler;

/* The work done is in proportion to how many samples are wanted. The match is not needed afterwards. NULL when out of
 * memory. */
Sampler *ct_new_sampler(const Match *match, int seat, uint32_t samples, uint64_t *random);
void ct_free_sampler(Sampler *sampler);

/* The same in steps, with the same result. The second takes one and adds its cost to the work, which is as ct_work_of
 * counts it. It returns CANTRIP_END once the sampler is ready. */
Sampler *ct_begin_sampler(const Match *match, int seat, uint32_t samples, uint64_t *random);
cantrip_status ct_prepare_sampler(Sampler *sampler, uint64_t *work);

/* False if no way was found to the question that the seat is being asked. */
bool ct_can_sample(const Sampler *sampler);

/* Overwrites the sample, which is any match under the same pack. Returns false when out of memory. */
bool ct_sample(Sampler *sampler, Match *sample, uint64_t *random);
uint32_t ct_work_to_sample(const Match *sample);

#endif
