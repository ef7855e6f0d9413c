/* Keeps the text of the files that the editor has open. */
#include "lsp/session.h"

Document *lsp_find_document(const Session *session, const char *path) {
  for (uint32_t i = 0; i < session->documents.count; i++) {
    if (ct_same(session->documents.items[i]->path, path)) {
      return session->documents.items[i];
    }
  }
  return NULL;
}

Span lsp_read(const Session *session, const char *path, Buffer *buffer) {
  const Document *document = lsp_find_document(session, path);
  if (!document) {
    ct_buffer_cut(buffer, 0);
    session->host->read_file(path, buffer);
  }
  const Buffer *text = document ? &document->text : buffer;
  return (Span){ct_buffer_text(text), text->count};
}

const Source *lsp_source_of_document(Session *session, const Document *document) {
  return ct_source_new(&session->arena, document->path, ct_buffer_text(&document->text), document->text.count);
}

static char *copy_of(const Session *session, const char *text) {
  Buffer copy = lsp_buffer(session);
  ct_write(&copy, text);
  return copy.items;
}

static void note_edit(const Request *request, Document *document) {
  document->version =
      json_integer_value(json_object_get(json_object_get(request->parameters, "textDocument"), "version"));
  document->revision = ++request->session->revisions;
  document->is_reported = false;
  request->session->owes_diagnostics = true;
}

/* The text is a JSON string. */
static void replace(Buffer *buffer, uint32_t start, uint32_t end, const json_t *text) {
  uint32_t length = (uint32_t)json_string_length(text);
  uint32_t after = buffer->count - end;
  ct_write_bytes(buffer, json_string_value(text), length);
  if (buffer->items) {
    memmove(buffer->items + start + length, buffer->items + end, after);
    memcpy(buffer->items + start, json_string_value(text), length);
    ct_buffer_cut(buffer, start + length + after);
  }
}

json_t *lsp_open(Request *request) {
  Session *session = request->session;
  const json_t *item = json_object_get(request->parameters, "textDocument");
  const char *uri = lsp_text_at(item, "uri");
  const json_t *text = json_object_get(item, "text");
  if (!uri || !*uri || !json_is_string(text)) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "'textDocument' needs a 'uri' and a 'text'");
  }
  const char *path = lsp_path_in_uri(session, uri);
  Document *document = lsp_find_document(session, path);
  if (!document && RESERVE(&session->host->allocator, session->documents, 1)) {
    document = ct_allocate(&session->host->allocator, sizeof *document);
    *document = (Document){.uri = copy_of(session, uri), .path = copy_of(session, path), .text = lsp_buffer(session)};
    session->documents.items[session->documents.count++] = document;
  }
  if (document) {
    replace(&document->text, 0, document->text.count, text);
    note_edit(request, document);
  }
  lsp_find_projects(session);
  return NULL;
}

static bool are_changes(const json_t *changes) {
  bool are_sound = json_is_array(changes);
  for (size_t i = 0; i < json_array_size(changes); i++) {
    const json_t *range = json_object_get(json_array_get(changes, i), "range");
    are_sound &= json_is_string(json_object_get(json_array_get(changes, i), "text")) &&
                 (!range || json_is_null(range) || lsp_is_range(range));
  }
  return are_sound;
}

json_t *lsp_change(Request *request) {
  Buffer *buffer = &request->document->text;
  const json_t *changes = json_object_get(request->parameters, "contentChanges");
  if (!are_changes(changes)) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "each of 'contentChanges' needs a 'text', and may have a 'range'");
  }
  for (size_t i = 0; i < json_array_size(changes); i++) {
    const json_t *range = json_object_get(json_array_get(changes, i), "range");
    Span text = {ct_buffer_text(buffer), buffer->count};
    uint32_t start = json_is_object(range) ? lsp_offset_in(text, json_object_get(range, "start")) : 0;
    uint32_t end = json_is_object(range) ? lsp_offset_in(text, json_object_get(range, "end")) : buffer->count;
    replace(buffer, start < end ? start : end, start < end ? end : start,
            json_object_get(json_array_get(changes, i), "text"));
  }
  note_edit(request, request->document);
  return NULL;
}

void lsp_free_document(Session *session, Document *document) {
  for (uint32_t i = 0; i < session->documents.count; i++) {
    if (session->documents.items[i] == document) {
      session->documents.items[i] = session->documents.items[--session->documents.count];
    }
  }
  ct_buffer_free(&document->text);
  ct_release(&session->host->allocator, document->uri);
  ct_release(&session->host->allocator, document->path);
  ct_release(&session->host->allocator, document);
}

json_t *lsp_close(Request *request) {
  lsp_free_document(request->session, request->document);
  lsp_find_projects(request->session);
  return NULL;
}
