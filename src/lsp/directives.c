/* Reads the comments in which a mod names its pack and the mods that it needs. */
#include "lsp/session.h"

static const char *after_spaces(const char *at) {
  return at + strspn(at, " \t");
}

/* Gives NULL unless the comment, which starts after its slashes, is `key: value`. */
static const char *value_in(Session *session, const char *comment, const char *key) {
  const char *start = after_spaces(comment);
  if (strncmp(start, key, strlen(key)) != 0 || start[strlen(key)] != ':') {
    return NULL;
  }
  start = after_spaces(start + strlen(key) + 1);
  size_t length = strcspn(start, "\r\n");
  while (length && strchr(" \t", start[length - 1])) {
    length--;
  }
  return length ? ct_arena_text(&session->arena, start, length) : NULL;
}

Directives lsp_read_directives(Session *session, Paths files, const char *key) {
  Directives directives = {0};
  Buffer buffer = lsp_buffer(session);
  for (uint32_t i = 0; i < files.count; i++) {
    const char *at = lsp_read(session, files.items[i], &buffer).start;
    at += strncmp(at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    for (int line = 0; *at == '\r' || *at == '\n' || strncmp(at, "//", 2) == 0; line++) {
      const char *value = *at == '/' ? value_in(session, at + 2, key) : NULL;
      (void)(value && PUSH(&session->arena, directives, ((Directive){value, files.items[i], line})));
      at += strcspn(at, "\r\n");
      at += *at == '\r';
      at += *at == '\n';
    }
  }
  ct_buffer_free(&buffer);
  return directives;
}

static void drop_last_part(Buffer *path) {
  const char *slash = strrchr(ct_buffer_text(path), '/');
  ct_buffer_cut(path, slash ? (uint32_t)(slash - path->items) : 0);
}

/* Links are not followed, so that the path is the one that the editor has for the same file. */
const char *lsp_path_in_directive(Session *session, const Directive *directive) {
  Buffer path = lsp_buffer(session);
  ct_write(&path, *directive->value == '/' ? "/" : directive->path);
  drop_last_part(&path);
  for (const char *at = directive->value; *at; at += *at == '/') {
    Span part = {at, strcspn(at, "/")};
    if (ct_span_is(part, "..")) {
      drop_last_part(&path);
    } else if (part.length && !ct_span_is(part, ".")) {
      ct_write_format(&path, "/%.*s", (int)part.length, part.start);
    }
    at += part.length;
  }
  return lsp_keep(session, &path);
}
