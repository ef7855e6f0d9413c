/* What the parts of the language server share. It is private to this folder.
 *
 * The server keeps the text of each open file, and finds the pack that it belongs to. It loads that pack afresh after
 * each change, with those texts in place of the files on disk, and answers from what the checker found. */
#ifndef CANTRIP_LSP_SESSION_H
#define CANTRIP_LSP_SESSION_H

#include <jansson.h>

#include "check/check.h"
#include "lsp/lsp.h"

typedef enum {
  LSP_PARSE_ERROR = -32700,
  LSP_INVALID_REQUEST = -32600,
  LSP_UNKNOWN_METHOD = -32601,
  LSP_INVALID_PARAMETERS = -32602,
  LSP_NOT_INITIALIZED = -32002,
  LSP_REQUEST_FAILED = -32803
} LspError;

typedef enum { LSP_ERROR = 1, LSP_WARNING, LSP_INFORMATION } Severity;

typedef VECTOR(const char *) Paths;

/* A comment such as `// mod of: duel`, which tells the server what the command line tells `check`. */
typedef struct {
  const char *value; /* NULL if there is no such comment. */
  const char *path;
  int line; /* From 0. */
} Directive;

/* The files that are loaded together. */
typedef struct {
  const char *root; /* The pack's folder, or its one file. */
  const char *mod;  /* The mod that is laid over it, or "". */
  Paths files;
  Directive unmet; /* One that names what cannot be found. */
} Layout;

/* One load of a pack, which may have failed. */
typedef struct {
  Pack *pack;
  EditorNotes notes;
  Paths paths; /* Of its sources, by their order. */
} Analysis;

/* A pack that has an open file. Its analyses are made when they are first needed. */
typedef struct {
  Arena arena;
  Layout layout;
  uint64_t stamp; /* Changes when any of its files does. */
  bool is_large;
  Analysis *checked;
  Analysis *linked;
  json_t *failures; /* For each test that has failed since then, by its name: its diagnostic, and the URI for that. */
} Project;

typedef struct {
  char *uri;
  char *path; /* The URI again, if that names no file. */
  Buffer text;
  json_int_t version;
  uint64_t revision;
  bool is_reported;
  Project *project;
} Document;

typedef enum { SESSION_NEW, SESSION_RUNNING, SESSION_SHUT_DOWN } SessionState;

typedef struct {
  const LspHost *host;
  SessionState state;
  bool has_ended;
  Buffer input;
  uint32_t taken; /* Of the input. */
  Arena arena;    /* Emptied after each message. */
  VECTOR(Document *) documents;
  VECTOR(Project *) projects;
  uint64_t revisions;
  json_t *capabilities; /* The editor's. */
  json_t *published;    /* The diagnostics that it has, by URI. */
  bool owes_diagnostics;
} Session;

/* A request or a notification. The document and the position are set if its method has them. */
typedef struct {
  Session *session;
  json_t *parameters;
  Document *document;
  json_t *position;
  LspError error;
  const char *message;
} Request;

/* Gives the result, or NULL for none. */
typedef json_t *Handler(Request *request);

/* ---- transport.c ---- */

typedef enum { FRAME_READ, FRAME_MALFORMED, FRAME_END } FrameStatus;

/* Waits for the next message. Gives its body, or what is wrong with it, which lasts until the next call. */
FrameStatus lsp_read_frame(Session *session, Span *body);
bool lsp_has_input(Session *session, int milliseconds);

/* These take the references that they are given. */
void lsp_send(Session *session, json_t *message);
void lsp_notify(Session *session, const char *method, json_t *parameters);
void lsp_show(Session *session, Severity severity, const char *text);

/* For text that an editor may show in a notice, where VS Code makes a link or a command of `[words](target)`. */
json_t *lsp_notice(Session *session, const char *text);

/* ---- text.c: strings, URIs and positions ---- */

Buffer lsp_buffer(const Session *session);
const char *lsp_keep(Session *session, Buffer *text); /* Moves it to the session's arena, where the next one is too. */
const char *lsp_text(Session *session, const char *format, ...) PRINTF_LIKE(2);
json_t *lsp_string(Session *session, Span text);                /* With '?' for each byte that is not UTF-8. */
const char *lsp_text_at(const json_t *object, const char *key); /* NULL unless it is a string with no NUL in it. */
json_t *lsp_fail(Request *request, LspError error, const char *format, ...) PRINTF_LIKE(3); /* Gives NULL. */

const char *lsp_path_in_uri(Session *session, const char *uri); /* The URI itself, if it names no file. */
const char *lsp_uri_of(Session *session, const char *path);

bool lsp_is_position(const json_t *position);
bool lsp_is_range(const json_t *range);

/* A position past the end of its line, or of the text, means that end. */
uint32_t lsp_offset_in(Span text, const json_t *position);

/* Turns a source's offsets into positions. It takes time for the distance from one to the next. */
typedef struct {
  const Source *source;
  uint32_t indent; /* 1 if the editor counts a byte-order mark, which a source does not have. */
  uint32_t offset;
  uint32_t line;
  uint32_t column;
} Locator;

Locator lsp_locator(Session *session, const char *path, const Source *source);
json_t *lsp_range(Locator *locator, uint32_t start, uint32_t end);

/* Where the request points, in its document's source. */
Place lsp_cursor(const Request *request, const Source *source);

/* ---- documents.c ---- */

Handler lsp_open;
Handler lsp_change;
Handler lsp_close;
Document *lsp_find_document(const Session *session, const char *path);
void lsp_free_document(Session *session, Document *document);
const Source *lsp_source_of_document(Session *session, const Document *document); /* In the session's arena. */

/* The editor's text of a file, or else the disk's, which is read into the buffer. It is terminated. */
Span lsp_read(const Session *session, const char *path, Buffer *buffer);

/* ---- directives.c. What these give is in the session's arena. ---- */

typedef VECTOR(Directive) Directives;

/* Those with this key, such as "mod of", among the comments at the top of the files. */
Directives lsp_read_directives(Session *session, Paths files, const char *key);

/* The path that its value stands for, seen from its file, with no `.` or `..` left in it. */
const char *lsp_path_in_directive(Session *session, const Directive *directive);

/* ---- layout.c. What these give is in the session's arena. ---- */

Layout lsp_find_layout(Session *session, const char *path);
Layout lsp_layout_with(Session *session, const char *root, const char *mod);
Paths lsp_list_mods(Session *session, const char *root);
const EmbeddedFile *lsp_module_at(const char *path); /* The standard module that the file is a copy of, or NULL. */

/* ---- projects.c ---- */

/* Looks again for the pack of each open file. */
void lsp_find_projects(Session *session);

/* Drops what is known of each pack whose files have changed. */
void lsp_notice_changes(Session *session);

Analysis *lsp_checked(Session *session, Project *project);
Analysis *lsp_linked(Session *session, Project *project);

/* ---- analysis.c ---- */

typedef struct {
  const char *path;
  Span text;
} Draft;

typedef struct {
  VECTOR(Draft) drafts; /* Texts to load in place of the files'. */
  bool keeps_links;
  bool has_cursor; /* It is in the first draft. */
  uint32_t cursor;
} LoadOptions;

Analysis *lsp_load(Session *session, const Layout *layout, const LoadOptions *options);
void lsp_free_analysis(Session *session, Analysis *analysis);
const Source *lsp_source_at(const Analysis *analysis, const char *path);

/* A standard module's is that of its copy, or NULL if none can be made. */
const char *lsp_path_of(Session *session, const Analysis *analysis, const Source *source);
json_t *lsp_location(Session *session, const Analysis *analysis, Place place, uint32_t length); /* Likewise. */

/* ---- diagnostics.c ---- */

void lsp_publish_diagnostics(Session *session);
json_t *lsp_diagnostic(Session *session, json_t *range, Severity severity, const char *message);
Handler lsp_code_actions;

/* ---- reading.c: the text round a place, whether or not it is sound ---- */

bool lsp_is_name_byte(char byte);
uint32_t lsp_line_start(const Source *source, uint32_t offset);
uint32_t lsp_line_end(const Source *source, uint32_t offset);
Span lsp_word_at(Place place); /* The one that it is in, or at the end of. It may be empty. */

/* The declaration that the place is in, as far as the left margin shows. */
Span lsp_declaration_round(Place place);

/* The tree of a text, without its diagnostics. */
Syntax *lsp_parse(Arena *arena, const Source *source);

/* The innermost node that holds an offset, and those round it. */
typedef struct {
  const Syntax *node;
  const Syntax *parent;      /* NULL if the node is the file. */
  const Syntax *declaration; /* Likewise. */
  uint32_t base;             /* Where their own source starts in the whole one. */
} Nest;

Nest lsp_nest_in(const Syntax *file, uint32_t offset);
Nest lsp_nest_at(Session *session, Place place); /* It parses just one declaration. */
bool lsp_is_declared_at(const Nest *nest, Place place);

/* A bracket, a brace or a quote that is open. */
typedef struct {
  char closer;
  uint32_t offset;
  uint32_t commas;
} Opening;

typedef VECTOR(Opening) Openings;

/* Those of the place's declaration, the outermost first. A comment counts as one that a line break closes. */
Openings lsp_openings_at(Session *session, Place place);

/* ---- requests/ ---- */

#define LSP_RUN_TESTS "cantrip.runTests"

/* Adds an action that runs the test whose heading is on the line, for an editor that shows no lenses. */
void lsp_add_test_action(const Request *request, json_t *actions, const Pack *pack, Place line);

Handler lsp_code_lenses;
Handler lsp_complete;
Handler lsp_definition;
Handler lsp_execute_command;
Handler lsp_format;
Handler lsp_hover;
Handler lsp_outline;
Handler lsp_prepare_rename;
Handler lsp_references;
Handler lsp_rename;
Handler lsp_signature_help;

#endif
