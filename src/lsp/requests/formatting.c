/* Lays out an open file as `cantrip fmt` does. */
#include "format/format.h"
#include "lsp/session.h"

/* The one edit replaces the whole text, with any byte-order mark. */
static json_t *replace_all(const Request *request, Span text) {
  const Source *source = lsp_source_of_document(request->session, request->document);
  Locator locator = lsp_locator(request->session, request->document->path, source);
  json_t *range = lsp_range(&locator, 0, source->length);
  json_object_set_new(json_object_get(range, "start"), "character", json_integer(0));
  return json_pack("[{so so}]", "range", range, "newText", lsp_string(request->session, text));
}

/* An editor may format at every save, so a syntax error, which is shown already, only leaves the file as it is. */
json_t *lsp_format(Request *request) {
  Span before = {ct_buffer_text(&request->document->text), request->document->text.count};
  Buffer text = lsp_buffer(request->session);
  Buffer errors = lsp_buffer(request->session);
  FormatStatus status = format_rules(request->document->path, before, &text, &errors);
  Span after = {ct_buffer_text(&text), text.count};
  json_t *edits = status == FORMAT_UNSAFE ? lsp_fail(request, LSP_REQUEST_FAILED, "%s", ct_buffer_text(&errors))
                  : status != FORMAT_DONE || ct_same_span(before, after) ? json_array()
                                                                         : replace_all(request, after);
  ct_buffer_free(&text);
  ct_buffer_free(&errors);
  return edits;
}
