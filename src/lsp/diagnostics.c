/* Sends the editor each pack's errors and warnings, and turns their advice into quick fixes. */
#include "lsp/session.h"

static const char SUGGESTION[] = "did you mean '";
static const char MODULE[] = "add 'use ";

/* The text that a diagnostic is about: a name that it quotes, if that stands at its place, or else the token there. */
static Span subject_of(const Diagnostic *diagnostic) {
  Place place = diagnostic->place;
  const char *here = place.source->text + place.offset;
  Token token = ct_lex(&(Lexer){place});
  Span subject = {here, token.place.offset == place.offset ? token.text.length : 0};
  const char *end = strstr(diagnostic->message, SUGGESTION);
  const char *start = here + (token.kind == TOKEN_NUMBER ? strspn(here, "0123456789.") : 0);
  for (const char *quote = strchr(diagnostic->message, '\''); end && quote && quote < end;
       quote = strchr(quote + 1, '\'')) {
    size_t length = strcspn(quote + 1, "'");
    if (length && strncmp(start, quote + 1, length) == 0 && !lsp_is_name_byte(start[length])) {
      subject = (Span){start, length};
    }
  }
  return subject;
}

static json_t *range_of(Locator *locator, const Diagnostic *diagnostic) {
  Span subject = subject_of(diagnostic);
  uint32_t start = (uint32_t)(subject.start - locator->source->text);
  return lsp_range(locator, start, start + (uint32_t)subject.length);
}

json_t *lsp_diagnostic(Session *session, json_t *range, Severity severity, const char *message) {
  return json_pack("{so si ss so}", "range", range, "severity", severity, "source", "cantrip", "message",
                   lsp_string(session, ct_span(message)));
}

static json_t *describe(Session *session, Locator *locator, const Diagnostic *diagnostic) {
  return lsp_diagnostic(session, range_of(locator, diagnostic), diagnostic->is_error ? LSP_ERROR : LSP_WARNING,
                        diagnostic->message);
}

/* ---- Publishing ---- */

static json_t *list_for(json_t *lists, const char *uri) {
  if (!json_object_get(lists, uri)) {
    json_object_set_new(lists, uri, json_array());
  }
  return json_object_get(lists, uri);
}

/* A pack that is loaded both with a mod and without it has most of its diagnostics twice. */
static void add_once(json_t *list, json_t *diagnostic) {
  for (size_t i = 0; i < json_array_size(list); i++) {
    if (json_equal(json_array_get(list, i), diagnostic)) {
      json_decref(diagnostic);
      return;
    }
  }
  json_array_append_new(list, diagnostic);
}

static void add_unmet(Session *session, const Directive *unmet, json_t *lists) {
  json_t *range = json_pack("{s{si si} s{si si}}", "start", "line", unmet->line, "character", 0, "end", "line",
                            unmet->line + 1, "character", 0);
  add_once(
      list_for(lists, lsp_uri_of(session, unmet->path)),
      lsp_diagnostic(session, range, LSP_ERROR,
                     lsp_text(session, "'%s' cannot be found, so the names that this mod takes from it show as errors",
                              unmet->value)));
}

/* What has no place in a file that can be opened goes at the top of the pack's first. */
static void add_project(Session *session, Project *project, json_t *lists) {
  const Analysis *analysis = lsp_checked(session, project);
  const Diagnostics *report = &analysis->pack->diagnostics;
  Locator locator = {0};
  if (project->layout.unmet.value) {
    add_unmet(session, &project->layout.unmet, lists);
  }
  for (uint32_t i = 0; i < report->list.count; i++) {
    Diagnostic diagnostic = report->list.items[i];
    const char *path = diagnostic.place.source ? lsp_path_of(session, analysis, diagnostic.place.source) : NULL;
    if (!path) {
      path = analysis->paths.items[0];
      diagnostic.place = (Place){analysis->pack->sources.items[0], 0, 1};
    }
    if (i == 0 || locator.source != diagnostic.place.source) {
      locator = lsp_locator(session, path, diagnostic.place.source);
    }
    add_once(list_for(lists, lsp_uri_of(session, path)), describe(session, &locator, &diagnostic));
  }
  const char *name = NULL;
  json_t *failure = NULL;
  json_object_foreach(project->failures, name, failure) {
    add_once(list_for(lists, lsp_text_at(failure, "uri")), json_incref(json_object_get(failure, "diagnostic")));
  }
}

static void publish(Session *session, const char *uri, json_t *list) {
  Document *document = lsp_find_document(session, lsp_path_in_uri(session, uri));
  const json_t *before = json_object_get(session->published, uri);
  bool is_same = before ? json_equal(before, list) : !json_array_size(list);
  if (!is_same || (document && !document->is_reported)) {
    lsp_notify(session, "textDocument/publishDiagnostics",
               json_pack("{ss so* sO}", "uri", uri, "version", document ? json_integer(document->version) : NULL,
                         "diagnostics", list));
  }
}

void lsp_publish_diagnostics(Session *session) {
  json_t *lists = json_object();
  const char *uri = NULL;
  json_t *list = NULL;
  lsp_notice_changes(session);
  for (uint32_t i = 0; i < session->projects.count; i++) {
    add_project(session, session->projects.items[i], lists);
  }
  for (uint32_t i = 0; i < session->documents.count; i++) {
    list_for(lists, session->documents.items[i]->uri);
  }
  /* An editor may have two URIs for one file, and then the old one must be cleared first. */
  json_object_foreach(session->published, uri, list) {
    if (!json_object_get(lists, uri)) {
      json_t *none = json_array();
      publish(session, uri, none);
      json_decref(none);
    }
  }
  json_object_foreach(lists, uri, list) {
    publish(session, uri, list);
  }
  for (uint32_t i = 0; i < session->documents.count; i++) {
    session->documents.items[i]->is_reported = true;
  }
  json_decref(session->published);
  session->published = lists;
  session->owes_diagnostics = false;
}

/* ---- Quick fixes ---- */

static json_t *quick_fix(const Request *request, json_t *diagnostic, const char *title, json_t *range, Span text) {
  Session *session = request->session;
  return json_pack("{so ss sb s[o] s{s{s[{so so}]}}}", "title", lsp_string(session, ct_span(title)), "kind", "quickfix",
                   "isPreferred", true, "diagnostics", diagnostic, "edit", "changes", request->document->uri, "range",
                   range, "newText", lsp_string(session, text));
}

static Span quoted_after(const char *message, const char *words) {
  const char *found = strstr(message, words);
  const char *start = found ? found + strlen(words) : "";
  return (Span){start, strcspn(start, "'")};
}

static json_t *fix_for(const Request *request, Locator *locator, const Diagnostic *diagnostic) {
  Session *session = request->session;
  Span name = quoted_after(diagnostic->message, SUGGESTION);
  Span module = quoted_after(diagnostic->message, MODULE);
  if (name.length) {
    const char *title = lsp_text(session, "Change to '%.*s'", (int)name.length, name.start);
    size_t mark = *name.start == '@' && *subject_of(diagnostic).start != '@';
    return quick_fix(request, describe(session, locator, diagnostic), title, range_of(locator, diagnostic),
                     (Span){name.start + mark, name.length - mark});
  }
  if (module.length) {
    const char *line = lsp_text(session, "use %.*s", (int)module.length, module.start);
    const char *ending = strstr(ct_buffer_text(&request->document->text), "\r\n") ? "\r\n" : "\n";
    uint32_t first = lsp_line_start(locator->source, ct_lex(&(Lexer){{locator->source, 0, 1}}).place.offset);
    const char *text = locator->source->text;
    while (first > 1 && text[first - 2] != '\n') { /* A comment stays with what it is about. */
      first = lsp_line_start(locator->source, first - 1);
    }
    return quick_fix(request, describe(session, locator, diagnostic), lsp_text(session, "Add '%s'", line),
                     lsp_range(locator, first, first), ct_span(lsp_text(session, "%s%s", line, ending)));
  }
  return NULL;
}

json_t *lsp_code_actions(Request *request) {
  const json_t *range = json_object_get(request->parameters, "range");
  if (!lsp_is_range(range)) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "this needs a 'range'");
  }
  const Analysis *analysis = lsp_checked(request->session, request->document->project);
  const Source *source = lsp_source_at(analysis, request->document->path);
  Span text = {source->text, source->length};
  uint32_t start = lsp_line_start(source, lsp_offset_in(text, json_object_get(range, "start")));
  uint32_t end = lsp_line_end(source, lsp_offset_in(text, json_object_get(range, "end")));
  Locator locator = lsp_locator(request->session, request->document->path, source);
  const json_t *only = json_object_get(json_object_get(request->parameters, "context"), "only");
  json_t *actions = json_array();
  for (uint32_t i = 0; i < analysis->pack->diagnostics.list.count; i++) {
    const Diagnostic *diagnostic = &analysis->pack->diagnostics.list.items[i];
    if (diagnostic->place.source == source && diagnostic->place.offset >= start && diagnostic->place.offset <= end) {
      json_array_append_new(actions, fix_for(request, &locator, diagnostic));
    }
  }
  if (!only) {
    lsp_add_test_action(request, actions, analysis->pack, (Place){source, start, 1});
  }
  return actions;
}
