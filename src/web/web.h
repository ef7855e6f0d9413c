/* The server's side of the browser page: its files, and the methods that are private to it.
 *
 * One subscribes to a match as a seat or a spectator could. The others read packs and journals. Their work is
 * done in the thread pool, one task at a time, so it holds up neither the loop nor more than one of the bots' threads.
 */
#ifndef CANTRIP_WEB_WEB_H
#define CANTRIP_WEB_WEB_H

#include "present/present.h"
#include "server/server.h"

/* A journal that the page has open. Its id comes from its text, so a link still works once it is opened again. */
typedef struct {
  DList node; /* On the shelf, from the one used longest ago. */
  char id[NAME_DIGITS + 1];
  cantrip_debugger *debugger;
  Presenter *presenter; /* NULL until a table is asked for. */
  Buffer outline;       /* What page.journal answers, as the members of an object. */
  bool is_outlined;
  bool is_pinned; /* It was named on the command line, and never makes room for another. */
} OpenJournal;

typedef struct JournalTask JournalTask;
struct JournalTask {
  Job job;
  DList node;
  Request *request;
  void (*work)(JournalTask *task); /* In the pool. */
  OpenJournal *journal;
  Rules *rules;  /* Those that the task is about, if it is not about a journal. */
  Buffer text;   /* Of a journal to be opened. */
  Buffer result; /* The members of the result, or with `is_refused` the message. */
  bool is_refused;
};

typedef struct {
  DList node;
  char id[NAME_DIGITS + 1];
  Buffer text;
} Upload;

typedef struct {
  DList journals;
  DList uploads;
  DList tasks; /* The first is under way. */
} Shelf;

extern const EmbeddedFile web_files[];

/* ---- shelf.c ---- */

/* Adds the page to a server that has not started. Free the shelf once the server has closed. */
void web_mount(Server *server, Shelf *shelf);
void web_free_shelf(Shelf *shelf);

/* Takes over an open debugger for good, and returns its journal's id. */
const char *web_pin_journal(Shelf *shelf, cantrip_debugger *debugger);

/* ---- inquire.c ---- */

OpenJournal *web_new_journal(cantrip_debugger *debugger);
void web_free_journal(OpenJournal *journal);

void web_open(JournalTask *task);
void web_outline(JournalTask *task);
void web_ask(JournalTask *task);

/* ---- find.c ---- */

void web_find(JournalTask *task);

/* The timeline is drawn in columns, each for an equal share of the journal's inputs. */
enum { MOST_COLUMNS = 240 };

typedef struct {
  int64_t inputs;
  int64_t counts[MOST_COLUMNS];
} Density;

void web_add_density(Density *density, int64_t input, int64_t count);
void web_json_density(Buffer *out, const Density *density);

/* ---- tables.c ---- */

/* As match.subscribe, but with a `table` and an `account` in place of the view and the events. */
void web_subscribe(Request *request);

/* Writes {table} for the debugger's answer to `view`. */
void web_json_table(Buffer *out, OpenJournal *journal, const cantrip_pack *pack, const char *answer);

/* ---- wiring.c ---- */

/* Adds the key `rules`: the description, the files, and what each rule and action hears and emits. */
void web_json_rules(Buffer *out, const cantrip_pack *pack);

#endif
