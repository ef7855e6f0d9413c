/* Puts a lens on each test, and runs it. A failure stays as a diagnostic, at its line, until the pack changes. */
#include <stdlib.h>

#include "lsp/session.h"

/* With no name, it runs all the tests of the file. */
static json_t *command_for(const Request *request, const char *name) {
  return json_pack("{ss ss s[so*]}", "title", name ? "Run test" : "Run this file's tests", "command", LSP_RUN_TESTS,
                   "arguments", request->document->uri, name ? lsp_string(request->session, ct_span(name)) : NULL);
}

static json_t *lens(const Request *request, Locator *locator, const Syntax *test, const char *name) {
  return json_pack("{so so}", "range", lsp_range(locator, test->start, test->c->end), "command",
                   command_for(request, name));
}

void lsp_add_test_action(const Request *request, json_t *actions, const Pack *pack, Place line) {
  uint32_t end = lsp_line_end(line.source, line.offset);
  for (uint32_t i = 0; pack->state == PACK_LOADED && i < pack->tests.count; i++) {
    const Test *test = &pack->tests.items[i];
    if (test->place.source == line.source && test->place.offset >= line.offset && test->place.offset < end) {
      json_array_append_new(actions, command_for(request, test->name));
    }
  }
}

json_t *lsp_code_lenses(Request *request) {
  json_t *lenses = json_array();
  const Source *source = lsp_source_of_document(request->session, request->document);
  Locator locator = lsp_locator(request->session, request->document->path, source);
  const Syntax *first = NULL;
  /* Editors ask after every change, and a large file of cards need not be parsed for this. */
  bool may_have_tests =
      strstr(source->text, "test \"") || strstr(source->text, "test\"") || strstr(source->text, "test  ");
  EACH_SYNTAX(node, may_have_tests ? lsp_parse(&request->session->arena, source)->a : NULL) {
    if (node->kind == SYNTAX_TEST) {
      first = first ? first : node;
      json_array_append_new(lenses, lens(request, &locator, node, node->name));
    }
  }
  if (first && json_array_size(lenses) > 1) {
    json_array_insert_new(lenses, 1, lens(request, &locator, first, NULL));
  }
  return lenses;
}

/* Reads "file:line:column: " off the front of a failure's message, if that is in the test's own file. */
static Place take_place(const Test *test, const char **message) {
  const Source *source = test->place.source;
  size_t length = strlen(source->name);
  if (strncmp(*message, source->name, length) != 0 || (*message)[length] != ':') {
    return test->place;
  }
  char *end = NULL;
  unsigned long line = strtoul(*message + length + 1, &end, 10);
  unsigned long column = strtoul(end + (*end == ':'), &end, 10);
  Place place = test->place;
  for (place.offset = lsp_line_start(source, place.offset); place.line < line && place.offset < source->length;
       place.line++) {
    place.offset = lsp_line_end(source, place.offset) + 1;
  }
  for (; column > 1 && place.offset < source->length; column--) {
    size_t size = ct_decode_utf8(source->text + place.offset, source->length - place.offset, &(uint32_t){0});
    place.offset += size ? (uint32_t)size : 1;
  }
  *message = end + strspn(end, ": ");
  return place.offset < source->length ? place : test->place;
}

/* The editor shows the line itself, so its excerpt is left out. */
static json_t *describe_failure(Session *session, const Document *document, const Test *test, const char *message) {
  Place place = take_place(test, &message);
  Buffer excerpt = lsp_buffer(session);
  ct_write_excerpt(&excerpt, place);
  const char *shown = strstr(message, excerpt.items);
  message = shown ? lsp_text(session, "%.*s%s", (int)(shown - message), message, shown + excerpt.count) : message;
  ct_buffer_free(&excerpt);
  Locator locator = lsp_locator(session, document->path, place.source);
  json_t *range = lsp_range(&locator, place.offset, lsp_line_end(place.source, place.offset));
  return lsp_diagnostic(session, range, LSP_ERROR, lsp_text(session, "the test fails: %s", message));
}

static bool run_test(Session *session, const Document *document, const Pack *pack, uint32_t index) {
  const Test *test = &pack->tests.items[index];
  cantrip_match *match = cantrip_match_new(pack);
  bool passes = cantrip_match_test(match, (int)index) == CANTRIP_OK;
  if (!passes) {
    json_object_set_new(document->project->failures, test->name,
                        json_pack("{ss so}", "uri", document->uri, "diagnostic",
                                  describe_failure(session, document, test, cantrip_match_message(match))));
  }
  cantrip_match_free(match);
  return passes;
}

json_t *lsp_execute_command(Request *request) {
  Session *session = request->session;
  const char *command = lsp_text_at(request->parameters, "command");
  const json_t *arguments = json_object_get(request->parameters, "arguments");
  const char *uri = json_string_value(json_array_get(arguments, 0));
  const char *name = json_string_value(json_array_get(arguments, 1));
  const Document *document = uri ? lsp_find_document(session, lsp_path_in_uri(session, uri)) : NULL;
  if (!command || !ct_same(command, LSP_RUN_TESTS) || !document) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS,
                    "the one command is " LSP_RUN_TESTS
                    ", which takes the URI of an open file and perhaps a test's name");
  }
  const Analysis *analysis = lsp_checked(session, document->project);
  const Pack *pack = analysis->pack;
  if (pack->state != PACK_LOADED) {
    return lsp_fail(request, LSP_REQUEST_FAILED, "no test can run until the pack's errors are mended");
  }
  const Source *source = lsp_source_at(analysis, document->path);
  int passed = 0;
  int failed = 0;
  for (uint32_t i = 0; i < pack->tests.count; i++) {
    if (pack->tests.items[i].place.source == source && (!name || ct_same(pack->tests.items[i].name, name))) {
      ++*(run_test(session, document, pack, i) ? &passed : &failed);
    }
  }
  if (!passed && !failed) {
    return lsp_fail(request, LSP_REQUEST_FAILED, "this file has no such test, or it has been replaced or removed");
  }
  lsp_publish_diagnostics(session);
  lsp_show(session, failed ? LSP_WARNING : LSP_INFORMATION,
           name ? lsp_text(session, "%s: %s", failed ? "Failed" : "Passed", name)
                : lsp_text(session, "%d passed, %d failed", passed, failed));
  return json_pack("{si si}", "passed", passed, "failed", failed);
}
