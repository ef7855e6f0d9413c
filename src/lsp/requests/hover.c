/* Says what the name at the cursor is: its declaration and comment, its type, and who can see it. */
#include "lsp/requests/names.h"

enum { MAX_LINES = 20, MAX_LINE_SIZE = 200 };

/* Writes lines of rules, less as much of their indentation as the first has. */
static void write_lines(Buffer *out, Span text, uint32_t indentation) {
  const char *end = text.start + text.length;
  for (int count = 0; text.start < end && count <= MAX_LINES; count++) {
    const char *stop = memchr(text.start, '\n', (size_t)(end - text.start));
    size_t length = (size_t)((stop ? stop : end) - text.start);
    size_t margin = strspn(text.start, " \t");
    margin = margin < indentation ? margin : indentation;
    size_t shown = count == MAX_LINES ? 0 : length - margin < MAX_LINE_SIZE ? length - margin : MAX_LINE_SIZE;
    ct_write_printable(out, text.start + margin, shown);
    ct_write(out, shown < length - margin ? "...\n" : "\n");
    text.start += length + (stop != NULL);
  }
}

/* The fence is longer than any run of backticks within it, so the text stays text. */
static void write_fenced(Buffer *out, const char *code) {
  size_t longest = 2;
  for (const char *at = strchr(code, '`'); at; at = strchr(at + strspn(at, "`"), '`')) {
    longest = strspn(at, "`") > longest ? strspn(at, "`") : longest;
  }
  for (int side = 0; side < 2; side++) {
    for (size_t i = 0; i <= longest; i++) {
      ct_write_char(out, '`');
    }
    ct_write_format(out, "%s\n%s", side ? "" : "cantrip", side ? "" : code);
  }
}

/* Of a function or an action, the heading is enough. */
static uint32_t end_of_summary(const Syntax *node) {
  const Syntax *body = node->kind == SYNTAX_ACTION ? node->b : node->kind == SYNTAX_FOR ? node->b : node->c;
  bool has_body = body && (node->kind == SYNTAX_ACTION || body->kind == SYNTAX_BLOCK);
  uint32_t end = has_body ? body->start : node->end;
  const char *text = node->place.source->text;
  while (has_body && end > node->start && text[end] != '{') {
    end--;
  }
  while (end > node->start && strchr(" \t\n", text[end - 1])) {
    end--;
  }
  return end;
}

static void write_declaration(Buffer *code, const Nest *nest, Place declaration) {
  const Syntax *node = nest->node;
  Place start = {declaration.source, nest->base + node->start, 1};
  uint32_t indentation = start.offset - lsp_line_start(start.source, start.offset);
  write_lines(code, lsp_comment_at(start), UINT32_MAX);
  write_lines(code, (Span){start.source->text + start.offset, end_of_summary(node) - node->start}, indentation);
}

static Type noted_type(const Analysis *analysis, Place place) {
  for (uint32_t i = 0; place.source && i < analysis->notes.types.count; i++) {
    if (ct_same_place(analysis->notes.types.items[i].place, place)) {
      return analysis->notes.types.items[i].type;
    }
  }
  return ANY_TYPE;
}

static const char *audience_of(Session *session, Sight sight, const EventType *event) {
  switch (sight.audience) {
  case SEEN_BY_NOBODY:
    return "nobody but the host";
  case SEEN_BY_OWNER:
    return sight.is_for_team ? "its owner's team" : "its owner";
  case SEEN_BY_ALL:
    return "all";
  case SEEN_IF:
    return "those who pass its `seen if`";
  case SEEN_BY_FIELD:
    break;
  }
  return event && sight.slot < event->fields.count ? lsp_text(session, "its `%s`", event->fields.items[sight.slot].name)
                                                   : "a player that it names";
}

static const EventType *event_of(const Symbol *symbol) {
  return !symbol || !symbol->target      ? NULL
         : symbol->kind == SYMBOL_EVENT  ? symbol->target
         : symbol->kind == SYMBOL_ACTION ? ((const Action *)symbol->target)->done
                                         : NULL;
}

/* This is the sight as the pack has it in the end, which an `extend` may have changed. */
static void write_sight(Session *session, Buffer *out, const Symbol *symbol) {
  const EventType *event = event_of(symbol);
  const Field *field = symbol->kind == SYMBOL_FIELD ? symbol->target : NULL;
  const ZoneDeclaration *zone = symbol->kind == SYMBOL_ZONE ? symbol->target : NULL;
  const Kind *mechanic = symbol->kind == SYMBOL_KIND && symbol->type.base == TYPE_MECHANIC ? symbol->target : NULL;
  const Sight *sight = event      ? &event->sight
                       : field    ? &field->sight
                       : zone     ? &zone->sight
                       : mechanic ? &mechanic->sight
                                  : NULL;
  if (sight) {
    bool is_carried = field && sight->audience == SEEN_BY_ALL && !ct_is_lasting(field->kind) && !field->on_back;
    ct_write_format(out, "\nSeen by %s%s%s%s.\n", audience_of(session, *sight, event),
                    is_carried ? lsp_text(session, " who see the `%s`", field->kind->name) : "",
                    zone && zone->uncounted ? ", and uncounted" : "",
                    zone && zone->is_remembered ? ", and remembered" : "");
  }
}

/* The whole word names an event where it is a trigger's, as on_play_attempt or `moved` does. */
static const Symbol *find_event(const Name *name, const Nest *use) {
  const Symbol *event = ct_lookup(name->analysis->pack, SPACE_EVENTS, lsp_word_at(name->use));
  bool is_trigger = use->parent && use->parent->kind == SYNTAX_TRIGGER && use->node == use->parent->a;
  return event && event->kind == SYMBOL_EVENT && is_trigger ? event : NULL;
}

static void write_code(Session *session, Buffer *code, const Name *name, const Nest *use, const Symbol *symbol,
                       Type type) {
  const Pack *pack = name->analysis->pack;
  Nest nest = name->declaration.source ? lsp_nest_at(session, name->declaration) : (Nest){0};
  bool is_call = use->node->kind == SYNTAX_CALL || use->node->kind == SYNTAX_DOT_CALL;
  const BuiltinRow *builtin = is_call && !name->declaration.source ? lsp_find_builtin(name->text) : NULL;
  if (use->parent && use->parent->kind == SYNTAX_USE && name->declaration.source) {
    const char *text = name->declaration.source->text;
    const char *gap = strstr(text, "\n\n");
    write_lines(code, (Span){text, gap && *text == '/' ? (size_t)(gap - text) : 0}, 0);
  } else if (lsp_is_declared_at(&nest, name->declaration) && nest.node->kind != SYNTAX_NAME) {
    write_declaration(code, &nest, name->declaration);
  } else if (builtin) {
    ct_write_format(code, "%s\n", builtin->usage);
  } else if (event_of(symbol)) {
    ct_write_format(code, "event %s\n", lsp_signature_of(session, pack, symbol, NULL));
  } else if (*lsp_type_name(session, pack, type)) {
    write_lines(code, name->declaration.source ? lsp_comment_at(name->declaration) : (Span){"", 0}, UINT32_MAX);
    ct_write_format(code, "%.*s: %s\n", (int)name->text.length, name->text.start, lsp_type_name(session, pack, type));
  }
}

static void write_facts(Session *session, Buffer *out, const Name *name, const Symbol *symbol, const char *type) {
  if (*type) {
    ct_write_format(out, "\nType: `%s`\n", type);
  }
  if (symbol) {
    write_sight(session, out, symbol);
  }
  const EventType *event = event_of(symbol);
  if (event && symbol->kind == SYMBOL_ACTION) {
    lsp_write_wiring(session, out, name->analysis, event->action->attempt, true);
    lsp_write_wiring(session, out, name->analysis, event, false);
    lsp_write_wiring(session, out, name->analysis, event->action->cancelled, false);
  } else if (event) {
    lsp_write_wiring(session, out, name->analysis, event, true);
  }
}

json_t *lsp_hover(Request *request) {
  Session *session = request->session;
  Name name = lsp_name_at(request);
  if (!name.text.length) {
    return NULL;
  }
  const Pack *pack = name.analysis->pack;
  Nest use = lsp_nest_at(session, name.use);
  const Symbol *symbol = find_event(&name, &use);
  symbol = symbol || !name.declaration.source ? symbol : lsp_symbol_declared_at(pack, name.declaration);
  Type type = noted_type(name.analysis, name.use);
  type = type.base != TYPE_ERROR ? type : symbol ? lsp_type_of(symbol) : noted_type(name.analysis, name.declaration);
  Buffer text = lsp_buffer(session);
  write_code(session, &text, &name, &use, symbol, type);
  const char *code = lsp_keep(session, &text);
  if (!*code) {
    return NULL;
  }
  const char *type_name = lsp_type_name(session, pack, type);
  bool shows_type = strstr(code, lsp_text(session, "%.*s: %s", (int)name.text.length, name.text.start, type_name)) ||
                    strstr(code, lsp_text(session, "): %s", type_name)) ||
                    (symbol && (symbol->kind == SYMBOL_KIND || symbol->kind == SYMBOL_ENUM ||
                                (symbol->kind == SYMBOL_VALUE && symbol->target)));
  text = lsp_buffer(session);
  write_fenced(&text, code);
  write_facts(session, &text, &name, symbol, shows_type ? "" : type_name);
  Locator locator = lsp_locator(session, request->document->path, name.use.source);
  return json_pack("{s{ss so} so}", "contents", "kind", "markdown", "value",
                   lsp_string(session, ct_span(lsp_keep(session, &text))), "range",
                   lsp_range(&locator, name.use.offset, name.use.offset + (uint32_t)name.text.length));
}
