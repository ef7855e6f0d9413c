/* What the fuzz targets share. A target takes any bytes, and aborts if the product breaks a promise over them. Paths
 * are relative to the top of the source tree, which must be the working folder. */
#ifndef CANTRIP_TESTS_FUZZ_H
#define CANTRIP_TESTS_FUZZ_H

#include <jansson.h>

#include "base/buffer.h"
#include "base/text.h"
#include "cantrip.h"

/* The input is not terminated. */
typedef void (*Target)(Span input);

void fuzz_format(Span input);
void fuzz_import(Span input);
void fuzz_journal(Span input);
void fuzz_position(Span input);
void fuzz_rules(Span input);
void fuzz_server(Span input);
void fuzz_snapshot(Span input);

/* ---- support.c ---- */

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))
_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);

Target target_named(const char *name);

Buffer new_buffer(void);
Buffer read_file(const char *path);

/* Takes the next line off the front of `rest`, and returns it without its line break. */
Span next_line(Span *rest);

/* Calls the function for each file that matches a shell pattern, in order of name. There must be some. */
void for_each_file(const char *pattern, void (*visit)(void *user, const char *path, Span text), void *user);

/* Loads the files that match a pattern, or several with spaces between them. */
cantrip_pack *load_pack(const char *patterns);

/* Whatever the input held, what the product writes must be strict JSON, or UTF-8 that a terminal will not obey. */
json_t *parse_json(const char *text);
void require_json(const char *text);
void require_plain(const char *text);

/* ---- play.c ---- */

/* Rules may rightly take long, so a target stops once they have spent this many steps and events. */
enum { MOST_EFFORT = 20000 };

/* What the match's last command spent. */
int64_t effort_of(const cantrip_match *match);

/* Starts the match, and plays a short random game, in which each command must do the same to a clone. The last position
 * must load back. Returns the journal, or NULL if the match did not start or the game was costly. */
const char *play_a_little(cantrip_match *match, int commands);

void require_replay(Span journal);

#endif
