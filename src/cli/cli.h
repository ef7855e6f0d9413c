/* What the verbs of the cantrip program share: their arguments, packs, settings, files and output.
 *
 * A function here that can fail has printed why, on standard error, by the time that it returns. */
#ifndef CANTRIP_CLI_CLI_H
#define CANTRIP_CLI_CLI_H

#include <stdio.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/embedded.h"
#include "base/text.h"

typedef enum {
  EXIT_OK = 0,
  EXIT_FAILED = 1, /* The rules, a test or a replay failed. */
  EXIT_USAGE = 2   /* The call was wrong, or a file could not be read or written. */
} ExitStatus;

/* ---- arguments.c ---- */

typedef struct {
  const char *name;  /* Without its dashes. */
  const char *value; /* What the help calls its value, or NULL if it takes none. */
  const char *help;
} Flag;

/* The flags that several verbs take. cli_load_pack reads the first, and cli_read_settings the rest. */
#define FLAG_WITH                                                                                                      \
  { "with", "MOD", "lay a mod over the pack: a name in its mods/, or a path; may be repeated" }
#define FLAG_PLAYERS                                                                                                   \
  { "players", "P", "the number of seats (default: the fewest that the pack allows)" }
#define FLAG_OPTION                                                                                                    \
  { "option", "NAME=VALUE", "set one of the pack's options; may be repeated" }
#define FLAG_POSITION                                                                                                  \
  { "position", "FILE", "start from a position in place of the pack's set-up" }
#define FLAG_HASH_RULES                                                                                                \
  { "hash-rules", NULL, "have journals name the pack's files by hash, and not hold them; they then open with --rules" }
#define FLAG_RULES                                                                                                     \
  { "rules", "PACK", "a pack or a mod with the files that a journal names by hash; may be repeated" }
#define FLAG_SEED(help)                                                                                                \
  { "seed", "S", help }

typedef struct Call Call;
typedef VECTOR(const char *) Names;

typedef struct {
  const char *name;
  const char *operand; /* What the help calls it. One in brackets, such as "[PACK]", may be left out. */
  const char *summary;
  const char *details; /* Lines for the verb's own help, each ending in a line break. May be NULL. */
  const Flag *flags;   /* Ends with a NULL name. */
  ExitStatus (*run)(Call *call);
} Verb;

typedef struct {
  const Flag *flag;
  const char *value;
} Argument;

struct Call {
  const Verb *verb;
  const char *operand;
  const char *second_operand; /* For a verb whose operand is two words. */
  Argument *arguments;
  int count;
  bool wants_help;

  /* What the verb has had read for it, by cli_load_pack and cli_read_settings. */
  cantrip_pack *pack;
  cantrip_pack *rules; /* By cli_read_rules. NULL without --rules. */
  uint64_t seed;       /* 0 unless --seed was given. */
  uint64_t players;    /* 0 for the pack's default. */
  Names options;
  Buffer position;
};

/* Reads the words after the verb. The caller frees what the call holds, whatever the result. */
ExitStatus cli_parse(Call *call, const Verb *verb, int count, char **words);

/* A verb whose operand ends in "..." takes more after its first. They are the values of this flag. */
#define MORE_OPERANDS "..."

/* The flag's last value ("" for a flag that takes none), or NULL if it was not given. */
const char *cli_value(const Call *call, const char *name);
bool cli_has(const Call *call, const char *name);

/* Each value of a repeated flag, in the arena. */
Names cli_values(const Call *call, const char *name);

/* Leaves the number as it is if the flag was not given. Returns false if its value is not a number in the range. */
bool cli_number(const Call *call, const char *name, uint64_t least, uint64_t most, uint64_t *number);

/* ---- The verbs, each in the file of its name ---- */

extern const Verb cli_new;
extern const Verb cli_check;
extern const Verb cli_fmt;
extern const Verb cli_rules;
extern const Verb cli_strings;
extern const Verb cli_test;
extern const Verb cli_play;
extern const Verb cli_simulate;
extern const Verb cli_balance;
extern const Verb cli_replay;
extern const Verb cli_serve;
extern const Verb cli_backup;
extern const Verb cli_why;
extern const Verb cli_debug;
extern const Verb cli_impact;
extern const Verb cli_explore;
extern const Verb cli_mutate;
extern const Verb cli_import;
extern const Verb cli_compile;
extern const Verb cli_lsp;

/* The part of import that is in packs/sheet.c. */
ExitStatus cli_import_sheet(Call *call);

/* ---- load.c ---- */

extern const EmbeddedFile cli_shipped_files[];

/* Lists what lies directly in a built-in folder, or with NULL the shipped packs. */
Names cli_list_shipped(const char *folder);

/* Where a mod lies on disk, or NULL if it does not. */
const char *cli_path_of_mod(const char *pack, const char *mod);

/* Reads the call's pack and its mods, without compiling them. */
ExitStatus cli_read_pack(Call *call);

/* Reads and compiles them, and prints any errors and warnings. */
ExitStatus cli_load_pack(Call *call);
ExitStatus cli_report_load(const Call *call, bool is_loaded);

/* Reads the files that --rules gives, without compiling them. */
ExitStatus cli_read_rules(Call *call);

/* ---- without_tests.c ---- */

/* As cli_load_pack, but leaves out the files that hold only tests. */
ExitStatus cli_load_without_tests(Call *call);

/* ---- advice.c ---- */

/* After a load, says what the library cannot know: that a mod was given as a pack, or that a policy hides a bot. */
void cli_advise_on_pack(const Call *call, bool is_loaded);

/* After a journal has been refused with the message, names the flag that could help. */
void cli_advise_on_journal(const char *message);

/* ---- folders.c ---- */

#define RULES_SUFFIX ".rules"

/* Lists a folder in order, less its hidden files and editors' copies. Returns libuv's error, or 0. */
int cli_list_folder(const char *folder, Names *names);

/* Visits each file in the folder, or below it, that has the suffix, in the order of their paths. There must be one. */
ExitStatus cli_each_file(const char *folder, const char *suffix, ExitStatus (*visit)(void *user, const char *path),
                         void *user);

/* Lists the rule files in the folder or below it in the same way, but with those of its mods. */
ExitStatus cli_find_all_rules(const char *folder, Names *paths);

/* Lists the files that a load of the folder would read or fail on, and prints nothing. */
Names cli_survey_pack(const char *folder);

/* The rest of a path that lies in the folder, or NULL. */
const char *cli_path_within(const char *path, const char *folder);
const char *cli_base_name(const char *path);
size_t cli_length_of_folder(const char *folder); /* Without the slashes at its end. */
bool cli_has_suffix(const char *name, const char *suffix);
bool cli_starts_with(const char *text, const char *start);

/* What these return is in the arena. The second is the last part of the real path, so that "." has a name too. */
char *cli_join_path(const char *folder, const char *name);
char *cli_name_of_folder(const char *folder);

/* ---- settings.c ---- */

/* Reads --seed, --players, --option and --position, and tries them on the call's pack. */
ExitStatus cli_read_settings(Call *call);

/* Returns a match that has the call's settings and has not started. Any thread may call it. */
cantrip_match *cli_new_match(const Call *call, uint64_t seed);

/* Starts such a match, and prints why if it does not start. */
ExitStatus cli_start_match(const Call *call, cantrip_match *match);

/* The same, where only a position with an error is a failure. A set-up that faults is left to the games. */
ExitStatus cli_try_position(const Call *call, cantrip_match *match);

/* Says that there is no such bot, with the suggestion or else the pack's policies and the built-in bots. */
ExitStatus cli_fail_unknown_bot(const cantrip_pack *pack, const Suggestion *suggestion, const char *opening);

/* ---- files.c ---- */

typedef enum { PATH_MISSING, PATH_FILE, PATH_FOLDER } PathKind;

PathKind cli_path_kind(const char *path);

/* The cause of the system call that has just failed, in words. */
const char *cli_system_error(void);

/* Appends a file's bytes to the buffer. The file then counts as an input, which no report may replace. */
ExitStatus cli_read_file(const char *path, Buffer *text);
bool cli_was_read(const struct stat *file);
void cli_forget_inputs(void); /* For a verb that reads again and again, and writes no report. */
bool cli_is_same_file(const struct stat *a, const struct stat *b);

/* Looks into a file that is no input, for up to so many bytes. If it fails it prints nothing. */
bool cli_read_start(const char *path, size_t most, Buffer *text);
bool cli_read_stream(FILE *stream, size_t most, Buffer *text);

/* Whether the file holds just this text. */
bool cli_file_holds(const char *path, Span text);

/* Makes a folder and those above it, where they are missing. */
ExitStatus cli_make_folder(const char *path);

/* ---- write.c ---- */

/* The first three replace nothing but a copy of themselves. Those that hold a match are for their owner alone. */
typedef enum {
  FILE_SOURCE,    /* A part of a new pack. */
  FILE_RECORD,    /* A journal or a test that the same call would write again. */
  FILE_NEW_SAVE,  /* A journal, a position or a test of a person's own. */
  FILE_SAVE,      /* The journal of a game in play. The caller has made sure that the one it replaces is that game's. */
  FILE_SHEET,     /* Rules from a sheet. The caller has made sure that those it replaces have not been edited. */
  FILE_FORMATTED, /* Rules in a new layout. The caller has made sure that those it replaces mean the same. */
  FILE_NATIVE,    /* A pack as C. It replaces a file that has the same opening. */
  FILE_BALANCE_CSV, /* This and the next three replace an older report of their kind. */
  FILE_BALANCE_HTML,
  FILE_JUNIT,
  FILE_LCOV
} FileKind;

#define NATIVE_OPENING "/* Written by `cantrip compile`, which will replace it without asking. Do not edit it. */\n"
#define BALANCE_CSV_OPENING "variant,game,seed,ending"
#define BALANCE_HTML_MARK "<meta name=\"generator\" content=\"cantrip balance\">"

bool cli_is_named_as_rules(const char *path);

/* Writes beside the file and then renames, so that the path holds either the old text or all of the new. */
ExitStatus cli_write_file(const char *path, const char *text, size_t length, FileKind kind);

/* Fails as cli_write_file would if no file may be put at the path, so that a long job need not start. */
ExitStatus cli_check_file(const char *path, FileKind kind);

/* ---- memory.c ---- */

/* An allocator that ends the program with a message when memory runs out. So the others here never fail, and neither
 * does a pack, a match or a replay that was made with it. */
void *cli_allocator(void *user, void *block, size_t size);
void *cli_allocate(size_t count, size_t size); /* Zeroed. Release it with free. */
char *cli_format(const char *format, ...) PRINTF_LIKE(1);
char *cli_format_arguments(const char *format, va_list arguments);
Buffer cli_buffer(void);

/* This thread's arena, for the names and paths that a call needs a few of. Any thread but the main one must empty it.
 */
Arena *cli_arena(void);
char *cli_keep(Buffer *text); /* Moves the text there, and frees the buffer. */
char *cli_text(const char *format, ...) PRINTF_LIKE(1);
void cli_add_name(Names *names, const char *name);
bool cli_has_name(Names names, const char *name);
void cli_split(Names *names, const char *text, const char *separators);
const char *cli_join_names(Names names); /* With commas between them. */

/* ---- output.c ---- */

typedef enum { STYLE_PLAIN, STYLE_BOLD, STYLE_DIM, STYLE_RED, STYLE_GREEN, STYLE_YELLOW, STYLE_CYAN } TextStyle;

/* These write text, and print as fprintf does, with '?' for each control character other than a line break. */
void cli_write_printable_lines(Buffer *out, const char *text);
void cli_print(FILE *stream, const char *format, ...) PRINTF_LIKE(2);
void cli_print_styled(FILE *stream, TextStyle style, const char *format, ...) PRINTF_LIKE(3);

/* Ends the program with an error if a write to standard output has failed. The printing functions here call it, and so
 * must a loop that prints by other means. */
void cli_check_output(void);

/* Turns that off and on again, for a verb that has something to save first. It watches ferror(stdout) itself. */
void cli_defer_output_check(bool defers);

/* Prints each line of the text behind the margin, and ends the last. */
void cli_print_lines(FILE *stream, const char *margin, const char *text);

/* Prints "cantrip: " and the message as a line on standard error, and returns the status. */
ExitStatus cli_fail(ExitStatus status, const char *format, ...) PRINTF_LIKE(2);

/* Says that there is no such thing, with the suggestion if it found one and otherwise the advice. */
ExitStatus cli_fail_unknown(const char *what, const Suggestion *suggestion, const char *advice);

/* Says why a journal did not open. A damaged one is a replay that fails, and any other file is a wrong call. */
ExitStatus cli_fail_on_journal(const Buffer *text, const char *message);

/* The word in a form that a shell reads back as it is, in the arena. */
const char *cli_quote(const char *word);

#endif
