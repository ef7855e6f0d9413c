/* The server's life: it takes each message to its handler, and reports diagnostics whenever the editor falls silent. */
#include "lsp/session.h"

/* While a large pack is being checked nothing else is answered, so that waits for a pause in the typing. */
enum { PAUSE_MILLISECONDS = 50 };

static json_t *initialize(Request *request) {
  request->session->state = SESSION_RUNNING;
  request->session->capabilities = json_incref(json_object_get(request->parameters, "capabilities"));
  json_t *capabilities = json_loads(
      "{\"positionEncoding\": \"utf-16\", \"textDocumentSync\": {\"openClose\": true, \"change\": 2, \"save\": true},"
      "\"completionProvider\": {\"triggerCharacters\": [\".\"]}, \"hoverProvider\": true,"
      "\"signatureHelpProvider\": {\"triggerCharacters\": [\"(\", \",\"]}, \"definitionProvider\": true,"
      "\"referencesProvider\": true, \"renameProvider\": {\"prepareProvider\": true}, \"documentSymbolProvider\": true,"
      "\"codeActionProvider\": {\"codeActionKinds\": [\"quickfix\"]}, \"codeLensProvider\": {},"
      "\"documentFormattingProvider\": true,"
      "\"executeCommandProvider\": {\"commands\": [\"" LSP_RUN_TESTS "\"]}}",
      0, NULL);
  return json_pack("{so s{ss ss}}", "capabilities", capabilities, "serverInfo", "name", "cantrip", "version",
                   cantrip_version());
}

/* Asks to hear of files that change on disk, if the editor can say. */
static json_t *watch_files(Request *request) {
  const json_t *workspace = json_object_get(request->session->capabilities, "workspace");
  if (json_is_true(json_object_get(json_object_get(workspace, "didChangeWatchedFiles"), "dynamicRegistration"))) {
    lsp_send(request->session,
             json_pack("{ss ss s{s[{ss ss s{s[{ss}]}}]}}", "id", "watch", "method", "client/registerCapability",
                       "params", "registrations", "id", "rules", "method", "workspace/didChangeWatchedFiles",
                       "registerOptions", "watchers", "globPattern", "**/*.rules"));
  }
  return NULL;
}

static json_t *shut_down(Request *request) {
  request->session->state = SESSION_SHUT_DOWN;
  return NULL;
}

static json_t *do_nothing(Request *request) {
  return NULL;
}

enum {
  IS_NOTIFICATION = 1 << 0,
  HAS_DOCUMENT = 1 << 1,
  HAS_POSITION = 1 << 2 | HAS_DOCUMENT,
  FINDS_PACKS = 1 << 3 /* Files may have come or gone. Looking for them would slow down what comes with each key. */
};

typedef struct {
  const char *name;
  Handler *handle;
  unsigned properties;
} Method;

static const Method METHODS[] = {
    {"initialize", initialize, 0},
    {"initialized", watch_files, IS_NOTIFICATION},
    {"shutdown", shut_down, 0},
    {"textDocument/didOpen", lsp_open, IS_NOTIFICATION},
    {"textDocument/didChange", lsp_change, IS_NOTIFICATION | HAS_DOCUMENT},
    {"textDocument/didClose", lsp_close, IS_NOTIFICATION | HAS_DOCUMENT},
    {"textDocument/didSave", do_nothing, IS_NOTIFICATION | FINDS_PACKS},
    {"workspace/didChangeWatchedFiles", do_nothing, IS_NOTIFICATION | FINDS_PACKS},
    {"textDocument/codeAction", lsp_code_actions, HAS_DOCUMENT},
    {"textDocument/codeLens", lsp_code_lenses, HAS_DOCUMENT},
    {"textDocument/completion", lsp_complete, HAS_POSITION},
    {"textDocument/definition", lsp_definition, HAS_POSITION},
    {"textDocument/documentSymbol", lsp_outline, HAS_DOCUMENT},
    {"textDocument/formatting", lsp_format, HAS_DOCUMENT},
    {"textDocument/hover", lsp_hover, HAS_POSITION},
    {"textDocument/prepareRename", lsp_prepare_rename, HAS_POSITION},
    {"textDocument/references", lsp_references, HAS_POSITION | FINDS_PACKS},
    {"textDocument/rename", lsp_rename, HAS_POSITION | FINDS_PACKS},
    {"textDocument/signatureHelp", lsp_signature_help, HAS_POSITION},
    {"workspace/executeCommand", lsp_execute_command, FINDS_PACKS},
};

static const Method *find_method(const char *name, bool is_notification) {
  for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
    if (ct_same(METHODS[i].name, name) && ((METHODS[i].properties & IS_NOTIFICATION) != 0) == is_notification) {
      return &METHODS[i];
    }
  }
  return NULL;
}

static json_t *call(Request *request, const Method *method) {
  Session *session = request->session;
  const char *uri = lsp_text_at(json_object_get(request->parameters, "textDocument"), "uri");
  request->document = uri ? lsp_find_document(session, lsp_path_in_uri(session, uri)) : NULL;
  request->position = json_object_get(request->parameters, "position");
  if (method->properties & HAS_DOCUMENT && !request->document) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "%s needs the 'uri' of a 'textDocument' that is open",
                    method->name);
  }
  if ((method->properties & HAS_POSITION) == HAS_POSITION && !lsp_is_position(request->position)) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "%s needs a 'position', with a 'line' and a 'character'",
                    method->name);
  }
  if (method->properties & FINDS_PACKS) {
    lsp_find_projects(session);
  }
  lsp_notice_changes(session);
  return method->handle(request);
}

/* A notification that is unknown, or comes at the wrong time, is passed over as the protocol says. */
static json_t *dispatch(Request *request, const char *name, bool is_notification) {
  SessionState state = request->session->state;
  const Method *method = find_method(name, is_notification);
  bool is_first = method && method->handle == initialize;
  request->session->has_ended |= ct_same(name, "exit");
  if (method && state == (is_first ? SESSION_NEW : SESSION_RUNNING)) {
    return call(request, method);
  }
  if (is_notification) {
    return NULL;
  }
  if (state == SESSION_NEW) {
    return lsp_fail(request, LSP_NOT_INITIALIZED, "'initialize' comes first");
  }
  if (state == SESSION_SHUT_DOWN || is_first) {
    return lsp_fail(request, LSP_INVALID_REQUEST, "the server has %s", is_first ? "been initialized" : "shut down");
  }
  return lsp_fail(request, LSP_UNKNOWN_METHOD, "there is no method '%s'", name);
}

static void send_error(Session *session, json_t *id, LspError code, const char *message) {
  lsp_send(session,
           json_pack("{sO? s{si so}}", "id", id, "error", "code", code, "message", lsp_notice(session, message)));
}

static void handle(Session *session, json_t *message) {
  json_t *id = json_object_get(message, "id");
  const char *name = lsp_text_at(message, "method");
  bool has_id = json_is_integer(id) || json_is_string(id);
  if (!json_object_get(message, "method") &&
      (json_object_get(message, "result") || json_object_get(message, "error"))) {
    return;
  }
  if (!name || (id && !has_id)) {
    send_error(session, has_id ? id : NULL, LSP_INVALID_REQUEST,
               "a message is an object with a 'method', and any 'id' is a whole number or a string");
    return;
  }
  Request request = {.session = session, .parameters = json_object_get(message, "params")};
  json_t *result = dispatch(&request, name, !id);
  if (request.message && id) {
    send_error(session, id, request.error, request.message);
  } else if (request.message) {
    lsp_notify(session, "window/logMessage",
               json_pack("{si so}", "type", LSP_ERROR, "message", lsp_string(session, ct_span(request.message))));
  } else if (id) {
    lsp_send(session, json_pack("{sO sO?}", "id", id, "result", result));
  }
  json_decref(result);
}

static void take_message(Session *session) {
  Span body;
  json_error_t error;
  FrameStatus status = lsp_read_frame(session, &body);
  json_t *message =
      status == FRAME_READ ? json_loadb(body.start, body.length, JSON_ALLOW_NUL | JSON_DECODE_ANY, &error) : NULL;
  if (message) {
    handle(session, message);
  } else if (status != FRAME_END) {
    send_error(session, NULL, LSP_PARSE_ERROR,
               status == FRAME_READ ? lsp_text(session, "this is not JSON: %s", error.text) : body.start);
  }
  session->has_ended |= status == FRAME_END;
  json_decref(message);
}

static bool is_time_to_report(Session *session) {
  int pause = 0;
  for (uint32_t i = 0; i < session->projects.count; i++) {
    pause = session->projects.items[i]->is_large ? PAUSE_MILLISECONDS : pause;
  }
  return session->state == SESSION_RUNNING && session->owes_diagnostics && !lsp_has_input(session, pause);
}

bool lsp_serve(const LspHost *host) {
  Session session = {.host = host, .input = {.allocator = host->allocator}, .published = json_object()};
  while (!session.has_ended) {
    ct_arena_init(&session.arena, &host->allocator);
    (is_time_to_report(&session) ? lsp_publish_diagnostics : take_message)(&session);
    ct_arena_free(&session.arena);
  }
  while (session.documents.count) {
    lsp_free_document(&session, session.documents.items[0]);
  }
  lsp_find_projects(&session);
  ct_release(&host->allocator, session.documents.items);
  ct_release(&host->allocator, session.projects.items);
  ct_buffer_free(&session.input);
  json_decref(session.capabilities);
  json_decref(session.published);
  return session.state == SESSION_SHUT_DOWN;
}
