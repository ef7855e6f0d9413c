/* Shows the parameters of the call that the cursor is in. It goes by the text, since the call is rarely finished. */
#include "lsp/requests/names.h"

static Span word_before(const Source *source, uint32_t offset) {
  while (offset > 0 && source->text[offset - 1] == ' ') {
    offset--;
  }
  Span word = lsp_word_at((Place){source, offset, 1});
  return (Span){word.start, (size_t)(source->text + offset - word.start)};
}

static const Symbol *find_callee(const Pack *pack, Span name, Span keyword) {
  static const uint32_t spaces[] = {SPACE_CALLS, SPACE_MOVES, SPACE_TYPES};
  if (ct_is_one_of(keyword, "emit emitted on trigger until when")) {
    const Symbol *event = ct_lookup(pack, SPACE_EVENTS, name);
    return event && (event->kind == SYMBOL_TRIGGER) != ct_span_is(keyword, "emit") ? event : NULL;
  }
  const Symbol *symbol = ct_is_one_of(keyword, "with can")
                             ? ct_lookup(pack, *keyword.start == 'w' ? SPACE_TYPES : SPACE_MOVES, name)
                             : NULL;
  for (size_t i = 0; i < COUNT_OF(spaces) && !symbol; i++) {
    symbol = ct_lookup(pack, spaces[i], name);
  }
  return symbol;
}

/* A parameter is given as its place in the label, counted in UTF-16. */
static json_t *signature(Session *session, const char *label, Paths parameters) {
  Source source = {.text = label, .length = (uint32_t)strlen(label)};
  Locator locator = {.source = &source};
  json_t *list = json_array();
  const char *at = strchr(label, '(');
  for (uint32_t i = 0; i < parameters.count; i++) {
    uint32_t start = (uint32_t)(strstr(at, parameters.items[i]) - label);
    at = label + start + strlen(parameters.items[i]);
    json_t *range = lsp_range(&locator, start, (uint32_t)(at - label));
    json_array_append_new(list,
                          json_pack("{s[OO]}", "label", json_object_get(json_object_get(range, "start"), "character"),
                                    json_object_get(json_object_get(range, "end"), "character")));
    json_decref(range);
  }
  return json_pack("{ss so}", "label", label, "parameters", list);
}

/* A built-in's usage has each of its forms, as in "move(entity, zone), or move(entity, zone, place)". */
static void add_forms(Session *session, json_t *signatures, const BuiltinRow *builtin) {
  const char *opening = lsp_text(session, "%s(", builtin->word);
  for (const char *form = strstr(builtin->usage, opening); form; form = strstr(form + 1, opening)) {
    Paths parameters = {0};
    const char *at = form + strlen(opening);
    for (int depth = 1, length = 0; depth && *at; at++, length++) {
      depth += (*at == '(') - (*at == ')');
      if (!depth || (depth == 1 && *at == ',')) {
        (void)PUSH(&session->arena, parameters, lsp_text(session, "%.*s", length, at - length));
        length = -2;
      }
    }
    json_array_append_new(signatures,
                          signature(session, lsp_text(session, "%.*s", (int)(at - form), form), parameters));
  }
}

static json_t *help_for(Request *request, const Source *source, const Opening *opening) {
  Session *session = request->session;
  Span name = word_before(source, opening->offset);
  uint32_t start = (uint32_t)(name.start - source->text);
  const Pack *pack = lsp_checked(session, request->document->project)->pack;
  const Symbol *symbol = find_callee(pack, name, word_before(source, start));
  const BuiltinRow *builtin = lsp_find_builtin(name);
  json_t *signatures = json_array();
  if (symbol && lsp_parameters_of(session, symbol)) {
    Paths parameters = {0};
    const char *label = lsp_signature_of(session, pack, symbol, &parameters);
    json_array_append_new(signatures, signature(session, label, parameters));
  } else if (builtin) {
    add_forms(session, signatures, builtin);
  } else {
    json_decref(signatures);
    return NULL;
  }
  size_t argument = opening->commas + (start > 0 && source->text[start - 1] == '.');
  size_t form = 0;
  while (form + 1 < json_array_size(signatures) &&
         json_array_size(json_object_get(json_array_get(signatures, form), "parameters")) <= argument) {
    form++;
  }
  return json_pack("{so si si}", "signatures", signatures, "activeSignature", (int)form, "activeParameter",
                   (int)argument);
}

json_t *lsp_signature_help(Request *request) {
  const Source *source = lsp_source_of_document(request->session, request->document);
  Openings openings = lsp_openings_at(request->session, lsp_cursor(request, source));
  json_t *help = NULL;
  for (uint32_t i = openings.count; !help && i > 0 && !strchr("}\n", openings.items[i - 1].closer); i--) {
    help = openings.items[i - 1].closer == ')' ? help_for(request, source, &openings.items[i - 1]) : NULL;
  }
  return help;
}
