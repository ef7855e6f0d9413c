/* What the writer and the reader of journals share. doc/journals.md defines the format. */
#ifndef CANTRIP_JOURNAL_JOURNAL_H
#define CANTRIP_JOURNAL_JOURNAL_H

#include "base/sha256.h"
#include "match/match.h"

/* A journal is in the first version that has all its lines: the second adds hashes, and the third findings. */
enum { FIRST_JOURNAL_VERSION = 1, HASHED_JOURNAL_VERSION = 2, JOURNAL_VERSION = 3, CHECKSUM_DIGITS = 16 };

/* What the explorer found wrong with a game. As it is read, each line of the texts is still behind its bar. */
typedef struct {
  Span property; /* Empty if there is no finding. */
  Word event;    /* The one that shows it best, or 0. */
  Span message;
  Span worlds[2]; /* For a leak, what the seat receives as things are, and with the cards swapped. */
} RecordedFinding;

/* Adds one to the end of a whole journal. */
void ct_record_finding(Buffer *journal, const RecordedFinding *finding);

/* What keeps a match's journal. It is one of the match's taps, and is freed with it. */
typedef struct {
  Tap tap;
  Buffer journal;
  Buffer command; /* The text of the latest command. */
  uint32_t unwritten_ticks;
  bool omits_heading; /* The journal has only the lines of commands, which may be taken out as they come. */
  bool hashes_rules;
} Recorder;

/* NULL unless the match keeps a journal. */
Recorder *ct_recorder_of(const Match *match);

/* Makes a match that has started keep a journal, which goes on from the text and then from some ticks more. Returns
 * false when out of memory, like the next. */
bool ct_resume_recording(Match *match, Span journal, uint32_t ticks);

/* A match whose start faults writes no line by itself, since it may be started again. */
bool ct_record_failed_start(Match *match);

/* Covers the command's words as well as the state's checksum, so that an edit shows even where it changes nothing. */
uint64_t ct_line_checksum(uint64_t state, Span command);

/* The part of a journal's heading that holds the pack's files, or their hashes. */
void ct_write_journal_rules(const Pack *pack, bool hashes_rules, Buffer *out);

/* snapshot.c, for a host that stores a match's lines itself. The first fills an empty buffer, as
 * cantrip_match_save_image would. The second puts that state over one that has started, and leaves its journal alone.
 */
void ct_write_snapshot(const Match *match, Buffer *out);
cantrip_status ct_read_snapshot(Match *match, Span bytes);

/* hashes.c. The rules may be NULL. The last function gives the file that a hash was probably meant for, or NULL. */
Sha256 ct_hash_source(const Source *source);
Table ct_index_sources(const Pack *rules, Arena *arena);
const Source *ct_find_by_hash(const Table *index, Span hash);
const Source *ct_find_namesake(const Table *index, const char *name);

/* The number of ticks in a run, or 0 for any other command. */
Word ct_count_ticks(Span command);

typedef struct {
  Span command;
  Word ticks;      /* 0 unless the command is a run of them. */
  uint32_t undone; /* 0 unless it is an undo, of so many inputs. */
  int undoer;
  cantrip_status outcome;
  uint64_t checksum;
} Line;

/* The text has no line break. */
bool ct_parse_line(Span text, Line *line);

/* Applies and verifies lines in a match that keeps a journal, and adds none to it. The outcome is that of the last. */
cantrip_status ct_replay_lines(Match *match, const char *lines, cantrip_status *outcome);

/* A place in a journal. An input is the start, one tick, or any other command. */
typedef struct {
  Place next; /* The line to read next. */
  Place line; /* The line last read. */
  Word inputs;
  Word commands;   /* Those that have begun. The start is one, and so is a run of ticks. */
  Word ticks_left; /* In the line last read. */
} Cursor;

/* Leads from the first input that an undo took back, straight to that undo. */
typedef struct {
  Word input;    /* The undo's own, counting only those that are played. */
  Word standing; /* How many inputs before it are neither undos nor taken back. */
  Place line;
  Word command;
  Word last_event;
} Shortcut;

struct cantrip_replay {
  Allocator allocator;
  Arena arena;
  Probing probing;                 /* For the pack, if set before the journal is opened. */
  const Pack *rules;               /* Where to look for files that the journal names by hash. */
  struct cantrip_replay *finished; /* One that is of no more use. It gives up its pack if the files are the same. */
  uint32_t hashed_files;
  uint32_t lacking_files; /* Those of them that were not found. */
  Source *source;
  Cursor opened;    /* Before the first input, like the next. */
  Match *unstarted; /* NULL until ct_rewind_replay is first called. */
  Cursor at;
  Line line;
  Pack *pack;
  Match *match;
  Buffer command;
  Buffer message;
  RecordedFinding finding; /* The last that has been read, and how many inputs came before it. */
  Word finding_inputs;
  VECTOR(Shortcut) shortcuts;
  bool takes_shortcuts;
  bool is_trusted; /* Its lines have been verified once already. */
  cantrip_status outcome;
  cantrip_status status; /* Once an input has failed, so does every later one. */
};
typedef struct cantrip_replay Replay;

/* Reads the next input, or returns CANTRIP_END. Then the second applies it to the replay's match, and verifies it. */
cantrip_status ct_read_input(Replay *replay);
cantrip_status ct_take_input(Replay *replay);

/* Applies the input that has been read to any match, and returns its outcome. */
cantrip_status ct_apply_input(const Replay *replay, Match *match);

/* Goes back, or on, to where the replay once was. The caller sees to the match. */
cantrip_status ct_set_cursor(Replay *replay, const Cursor *cursor);

/* ---- undo.c ---- */

/* Fills in the two members of a line that is an undo. */
void ct_parse_undo(Line *line);
void ct_write_undo(Buffer *out, uint32_t count, int viewer);

/* How many commands a match must keep in order to replay the lines from the offset on. */
uint32_t ct_history_needed(const Source *source, uint32_t offset);

/* Goes back to before the start. The first call must come before any input is taken. */
cantrip_status ct_rewind_replay(Replay *replay);

/* If the journal has an undo, this verifies it all, and goes back to before its start. From then on the replay passes
 * over whatever was taken back, and an undo is an input that changes nothing. Commands and events keep their numbers.
 */
cantrip_status ct_leave_out_undone(Replay *replay);

/* The one that leads to the next input, or NULL. */
const Shortcut *ct_shortcut_ahead(const Replay *replay);

#endif
