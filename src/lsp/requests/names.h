/* What the requests share about names: the one at the cursor, where it occurs, and how its declaration reads. */
#ifndef CANTRIP_LSP_NAMES_H
#define CANTRIP_LSP_NAMES_H

#include "lsp/session.h"

/* ---- names.c ---- */

typedef struct {
  Analysis *analysis; /* The project's, with links. */
  Place use;
  Span text;         /* Of on_play_attempt, just `play`. It is empty if the cursor is at no name. */
  Place declaration; /* It has no source if the name is built in or unknown. */
} Name;

Name lsp_name_at(Request *request);

/* A file of a pack or of one of its mods, with a mark at each offset where the name starts. */
typedef struct {
  const Analysis *analysis;
  const Source *source;
  char *marks;
} MarkedFile;

enum { MARKS_USE = 1, MARKS_DECLARATION = 2 };

/* A pack by itself, or with one mod. */
typedef struct {
  Layout layout;
  Analysis *analysis;
  char **marks; /* By the order of its sources. */
} Variant;

typedef struct {
  VECTOR(Variant) variants; /* The first is the project's own. */
  VECTOR(MarkedFile) files;
} Occurrences;

/* Finds a declared name in the pack and all of its mods, with whatever replaces its declaration. */
Occurrences lsp_find_occurrences(Request *request, const Name *name);
void lsp_free_occurrences(Session *session, Occurrences *occurrences);

/* The first marked offset from this one on, or the length of the file. */
uint32_t lsp_next_mark(const MarkedFile *file, uint32_t offset);

/* ---- symbols.c ---- */

/* Gives each symbol of the pack in turn, apart from its rules. Start with a walk that has only its pack set. */
typedef struct {
  const Pack *pack;
  uint32_t next;
  uint32_t space;
  const Symbol *symbol;
} SymbolWalk;

const Symbol *lsp_next_symbol(SymbolWalk *walk);
const Symbol *lsp_symbol_declared_at(const Pack *pack, Place place);

const NamedValues *lsp_parameters_of(Session *session, const Symbol *symbol); /* NULL if it can take none. */
Type lsp_type_of(const Symbol *symbol);                                       /* Of its value, or its result. */
const char *lsp_type_name(Session *session, const Pack *pack, Type type);

/* Such as "draw(agent: player, count: int)". Adds each parameter's text to the list, if there is one. */
const char *lsp_signature_of(Session *session, const Pack *pack, const Symbol *symbol, Paths *parameters);

/* The comment on the lines just above a declaration, or else at the end of its line. It may be empty. */
Span lsp_comment_at(Place start);

const BuiltinRow *lsp_find_builtin(Span word);

/* ---- events.c ---- */

/* Adds Markdown that says who hears an event and, if asked, who emits it. The pack must have loaded for that. */
void lsp_write_wiring(Session *session, Buffer *out, const Analysis *analysis, const EventType *event,
                      bool names_emitters);

/* ---- repair.c ---- */

#define MADE_UP_NAME "_at_the_cursor"

/* A file in which a made-up name stands in place of the word at the cursor, and which parses there. */
typedef struct {
  Span text; /* Empty if no such file was found. */
  Nest nest; /* Of that name. Its node is an ERROR where only a keyword can stand. */
} Repair;

Repair lsp_repair(Session *session, Place start, uint32_t end);

#endif
