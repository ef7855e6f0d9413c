/* Reads a pack's symbols, whether or not it has loaded: their types, their signatures and their comments. */
#include "lsp/requests/names.h"

/* A value may share its name with others. Elsewhere `overload` leads to the members of other kinds. */
const Symbol *lsp_next_symbol(SymbolWalk *walk) {
  const Table *table = &walk->pack->symbols;
  walk->symbol = walk->symbol && walk->space == SPACE_VALUES ? walk->symbol->overload : NULL;
  while (!walk->symbol && walk->next < table->capacity) {
    const TableEntry *entry = &table->entries[walk->next++];
    walk->space = entry->space;
    walk->symbol = entry->space == SPACE_RULES || entry->space == SPACE_NAMESAKES ? NULL : entry->value;
  }
  return walk->symbol;
}

/* An action is placed where its events are, and a zone where its name is, and these come first. */
const Symbol *lsp_symbol_declared_at(const Pack *pack, Place place) {
  const Symbol *found = NULL;
  SymbolWalk walk = {.pack = pack};
  for (const Symbol *symbol = NULL; (symbol = lsp_next_symbol(&walk)) != NULL;) {
    if (ct_same_place(symbol->place, place) && walk.space != SPACE_ZONES &&
        (!found || found->kind == SYMBOL_EVENT || strlen(symbol->name) < strlen(found->name))) {
      found = symbol;
    }
  }
  return found;
}

const NamedValues *lsp_parameters_of(Session *session, const Symbol *symbol) {
  if (!symbol->target) {
    return NULL;
  }
  if (symbol->kind == SYMBOL_KIND && symbol->type.base == TYPE_MECHANIC) {
    const Kind *mechanic = symbol->target;
    NamedValues *parameters = ct_arena_allocate(&session->arena, sizeof *parameters);
    for (uint32_t i = 0; i < mechanic->parameters.count; i++) {
      const Field *field = mechanic->parameters.items[i];
      (void)PUSH(&session->arena, *parameters, ((NamedValue){field->name, ct_type_as_read(field->type), 0}));
    }
    return parameters;
  }
  return symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_TRIGGER
             ? &((const Routine *)symbol->target)->parameters
         : symbol->kind == SYMBOL_ACTION ? &((const Action *)symbol->target)->attempt->fields
         : symbol->kind == SYMBOL_EVENT  ? &((const EventType *)symbol->target)->fields
                                         : NULL;
}

Type lsp_type_of(const Symbol *symbol) {
  if (symbol->kind == SYMBOL_VALUE || symbol->kind == SYMBOL_KIND || symbol->kind == SYMBOL_ENUM) {
    return symbol->type;
  }
  return !symbol->target                   ? ANY_TYPE
         : symbol->kind == SYMBOL_FIELD    ? ct_type_as_read(((const Field *)symbol->target)->type)
         : symbol->kind == SYMBOL_ZONE     ? ct_type(TYPE_ZONE, ((const ZoneDeclaration *)symbol->target)->holds->id)
         : symbol->kind == SYMBOL_FUNCTION ? ((const Routine *)symbol->target)->result
                                           : NO_TYPE;
}

const char *lsp_type_name(Session *session, const Pack *pack, Type type) {
  Buffer text = lsp_buffer(session);
  if (type.base != TYPE_ERROR && type.base != TYPE_NOTHING) {
    ct_write_type(&text, pack, type);
  }
  return lsp_keep(session, &text);
}

const char *lsp_signature_of(Session *session, const Pack *pack, const Symbol *symbol, Paths *parameters) {
  const NamedValues *declared = lsp_parameters_of(session, symbol);
  const char *result = symbol->kind == SYMBOL_FUNCTION ? lsp_type_name(session, pack, lsp_type_of(symbol)) : "";
  Buffer text = lsp_buffer(session);
  ct_write_format(&text, "%s(", symbol->name);
  for (uint32_t i = 0; declared && i < declared->count; i++) {
    const char *parameter =
        lsp_text(session, "%s: %s", declared->items[i].name, lsp_type_name(session, pack, declared->items[i].type));
    ct_write_format(&text, "%s%s", i ? ", " : "", parameter);
    (void)(parameters && PUSH(&session->arena, *parameters, parameter));
  }
  ct_write_format(&text, ")%s%s", *result ? ": " : "", result);
  return lsp_keep(session, &text);
}

static const char *after_indentation(const Source *source, uint32_t line) {
  return source->text + line + strspn(source->text + line, " \t");
}

static Span comment_after(Place start) {
  const Source *source = start.source;
  uint32_t end = lsp_line_end(source, start.offset);
  Lexer lexer = {start};
  uint32_t last = start.offset;
  while (ct_lex(&lexer).place.offset < end) {
    last = lexer.place.offset;
  }
  const char *comment = after_indentation(source, last);
  return (Span){comment, *comment == '/' ? (size_t)(source->text + end - comment) : 0};
}

Span lsp_comment_at(Place start) {
  const Source *source = start.source;
  uint32_t line = lsp_line_start(source, start.offset);
  uint32_t first = line;
  if (after_indentation(source, line) != source->text + start.offset) {
    return (Span){"", 0};
  }
  while (first > 0 && strncmp(after_indentation(source, lsp_line_start(source, first - 1)), "//", 2) == 0) {
    first = lsp_line_start(source, first - 1);
  }
  return first < line ? (Span){source->text + first, line - 1 - first} : comment_after(start);
}

const BuiltinRow *lsp_find_builtin(Span word) {
  for (size_t i = 0; i < BUILTIN_COUNT; i++) {
    if (ct_builtins[i].usage && ct_span_is(word, ct_builtins[i].word)) {
      return &ct_builtins[i];
    }
  }
  return NULL;
}
