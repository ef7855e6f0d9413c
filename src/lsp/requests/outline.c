/* Lists a file's declarations, each with its members. */
#include "lsp/session.h"

/* The protocol's numbers. */
enum {
  ENTRY_PACKAGE = 4,
  ENTRY_CLASS = 5,
  ENTRY_METHOD = 6,
  ENTRY_PROPERTY = 7,
  ENTRY_FIELD = 8,
  ENTRY_ENUM = 10,
  ENTRY_INTERFACE = 11,
  ENTRY_FUNCTION = 12,
  ENTRY_CONSTANT = 14,
  ENTRY_BOOLEAN = 17,
  ENTRY_ARRAY = 18,
  ENTRY_OBJECT = 19,
  ENTRY_ENUM_MEMBER = 22,
  ENTRY_EVENT = 24
};

static const uint8_t ENTRIES[SYNTAX_KIND_COUNT] = {
    [SYNTAX_PACK] = ENTRY_PACKAGE,      [SYNTAX_KIND] = ENTRY_CLASS,          [SYNTAX_EXTEND] = ENTRY_CLASS,
    [SYNTAX_DEFINITION] = ENTRY_OBJECT, [SYNTAX_MECHANIC] = ENTRY_INTERFACE,  [SYNTAX_ENUM] = ENTRY_ENUM,
    [SYNTAX_EXTEND_ENUM] = ENTRY_ENUM,  [SYNTAX_TERRAIN] = ENTRY_ENUM,        [SYNTAX_NAME] = ENTRY_ENUM_MEMBER,
    [SYNTAX_CONSTANT] = ENTRY_CONSTANT, [SYNTAX_SUFFIX] = ENTRY_CONSTANT,     [SYNTAX_OPTION] = ENTRY_PROPERTY,
    [SYNTAX_FIELD] = ENTRY_FIELD,       [SYNTAX_TIMER] = ENTRY_FIELD,         [SYNTAX_ZONE] = ENTRY_ARRAY,
    [SYNTAX_EVENT] = ENTRY_EVENT,       [SYNTAX_NAMED_TRIGGER] = ENTRY_EVENT, [SYNTAX_ACTION] = ENTRY_FUNCTION,
    [SYNTAX_EFFECT] = ENTRY_FUNCTION,   [SYNTAX_QUERY] = ENTRY_FUNCTION,      [SYNTAX_VARIATION] = ENTRY_FUNCTION,
    [SYNTAX_POLICY] = ENTRY_FUNCTION,   [SYNTAX_RULE] = ENTRY_METHOD,         [SYNTAX_ON] = ENTRY_METHOD,
    [SYNTAX_MODIFIER] = ENTRY_METHOD,   [SYNTAX_INVARIANT] = ENTRY_BOOLEAN,   [SYNTAX_TEST] = ENTRY_BOOLEAN,
    [SYNTAX_POSITION] = ENTRY_OBJECT,
};

static json_t *list_entries(Session *session, Locator *locator, const Syntax *first);

/* Its detail is the word that it starts with. */
static json_t *entry_for(Session *session, Locator *locator, const Syntax *node) {
  const char *name = node->kind == SYNTAX_ON ? lsp_text(session, "on %s", node->a->a->name) : node->name;
  Token word = ct_lex(&(Lexer){ct_start_of(node)});
  uint32_t start = node->place.offset;
  json_t *selection = lsp_range(locator, start, start + (uint32_t)ct_lex(&(Lexer){node->place}).text.length);
  bool has_members = ct_syntax_has(node, HOLDS_MEMBERS) || ENTRIES[node->kind] == ENTRY_ENUM;
  json_t *children = has_members ? list_entries(session, locator, node->a) : NULL;
  return json_pack(
      "{so so* si so so so*}", "name", lsp_string(session, ct_span(name[strspn(name, " ")] ? name : "\"\"")), "detail",
      word.place.offset == start ? NULL : lsp_string(session, word.text), "kind", ENTRIES[node->kind], "selectionRange",
      selection, "range", lsp_range(locator, node->start, node->end), "children", children);
}

static json_t *list_entries(Session *session, Locator *locator, const Syntax *first) {
  json_t *entries = json_array();
  for (const Syntax *node = first; node; node = node->next) {
    if (ENTRIES[node->kind]) {
      json_array_append_new(entries, entry_for(session, locator, node));
    }
  }
  return entries;
}

json_t *lsp_outline(Request *request) {
  Session *session = request->session;
  const Source *source = lsp_source_of_document(session, request->document);
  Locator locator = lsp_locator(session, request->document->path, source);
  return list_entries(session, &locator, lsp_parse(&session->arena, source)->a);
}
