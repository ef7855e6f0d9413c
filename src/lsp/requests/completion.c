/* Offers what can stand at the cursor: the names that the checker finds in scope there, and the keywords. */
#include <ctype.h>

#include "lsp/requests/offers.h"

/* ---- Which symbols fit ---- */

static const Field *field_of(const Symbol *symbol) {
  return symbol->kind == SYMBOL_FIELD ? symbol->target : NULL;
}

static bool is_readable(const Completion *completion, const Symbol *symbol) {
  return !field_of(symbol) || !field_of(symbol)->is_stream;
}

static bool is_const(const Completion *completion, const Symbol *symbol) {
  return field_of(symbol) && field_of(symbol)->is_const;
}

static bool can_change(const Completion *completion, const Symbol *symbol) {
  return field_of(symbol) && !field_of(symbol)->is_const && !field_of(symbol)->is_fixed && !field_of(symbol)->is_stream;
}

/* A definition gives values to consts and fields, and a position to fields and zones. */
static bool can_be_given(const Completion *completion, const Symbol *symbol) {
  const Field *field = field_of(symbol);
  return completion->nest->node->kind == SYNTAX_SETTING
             ? !field || can_change(completion, symbol)
             : field && !field->is_fixed && field->id != FIELD_OWNER && !ct_is_set_by_engine(completion->pack, field);
}

static bool is_query(const Symbol *symbol) {
  return symbol->kind == SYMBOL_FUNCTION && symbol->target && ((const Routine *)symbol->target)->is_pure;
}

static bool is_statement(const Completion *completion) {
  SyntaxKind parent = completion->nest->parent->kind;
  return completion->nest->node->kind != SYNTAX_MEMBER &&
         (parent == SYNTAX_BLOCK || parent == SYNTAX_DO || parent == SYNTAX_PAY);
}

static bool can_be_called(const Completion *completion, const Symbol *symbol) {
  return is_query(symbol) ? !is_statement(completion) : !completion->notes->is_pure;
}

static bool takes_object(const Completion *completion, const Symbol *symbol) {
  const NamedValues *parameters = lsp_parameters_of(completion->session, symbol);
  Type object = completion->notes->sought.type;
  Type first = parameters && parameters->count ? parameters->items[0].type : ANY_TYPE;
  object = first.list && ct_is_collection(object) ? ct_list_of(ct_item_type(object)) : object;
  return first.base != TYPE_ERROR && ct_type_fits(completion->pack, object, first) &&
         (is_query(symbol) || !completion->notes->is_pure);
}

static bool can_be_borne(const Completion *completion, const Symbol *symbol) {
  const Kind *mechanic = symbol->type.base == TYPE_MECHANIC ? symbol->target : NULL;
  return mechanic && mechanic->bearer &&
         ct_type_fits(completion->pack, completion->notes->sought.type, ct_type_of_kind(mechanic->bearer));
}

/* Where a member of one enum is wanted, those of the others are no use. */
static bool can_be_value(const Completion *completion, const Symbol *symbol) {
  return ct_item_type(completion->wanted).base != TYPE_ENUM || symbol->type.base != TYPE_ENUM ||
         lsp_is_wanted(completion, symbol->type);
}

static bool is_definition(const Completion *completion, const Symbol *symbol) {
  return symbol->kind == SYMBOL_VALUE && ct_type_is(symbol->type, TYPE_DEFINITION) && symbol->target;
}

static bool is_mechanic(const Completion *completion, const Symbol *symbol) {
  return symbol->type.base == TYPE_MECHANIC && symbol->place.source;
}

static bool is_wanted_constant(const Completion *completion, const Symbol *symbol) {
  Type wanted = completion->notes->sought.type;
  wanted.base = wanted.base == TYPE_ENTITY ? TYPE_DEFINITION : wanted.base;
  return symbol->kind == SYMBOL_VALUE && ct_type_fits(completion->pack, symbol->type, wanted);
}

static bool is_sought_symbol(const Completion *completion, const Symbol *symbol) {
  const char *what = completion->notes->sought.what;
  const EventType *event = symbol->kind == SYMBOL_EVENT ? symbol->target : NULL;
  if (completion->nest->parent->kind == SYNTAX_EMIT) {
    return event && !ct_is_built_in(event) && !event->action;
  }
  return ct_same(what, "kind")         ? symbol->type.base == TYPE_ENTITY
         : ct_same(what, "mechanic")   ? is_mechanic(completion, symbol)
         : ct_same(what, "enum")       ? symbol->kind == SYMBOL_ENUM
         : ct_same(what, "action")     ? symbol->kind == SYMBOL_ACTION
         : ct_same(what, "host event") ? event && event->from_host
                                       : symbol->kind != SYMBOL_ENUM || ct_same(what, "type");
}

/* ---- What each place takes ---- */

static void offer_builtins(Completion *completion) {
  for (const BuiltinRow *row = ct_builtins; row < ct_builtins + BUILTIN_COUNT; row++) {
    if (row->usage && (row->effect == PURE ? !is_statement(completion) : !completion->notes->is_pure)) {
      Type type =
          row->result == T_INT || row->result == T_BOOL || row->result == T_POINT ? ct_type(row->result, 0) : ANY_TYPE;
      lsp_offer(completion, (Offer){row->word, ITEM_FUNCTION, RANK_BUILT_IN, type, NULL, row->usage});
    }
  }
}

static void offer_values(Completion *completion) {
  const EditorNotes *notes = completion->notes;
  lsp_offer_named(completion, &notes->locals, ITEM_VARIABLE);
  lsp_offer_members(completion, notes->mechanic, is_readable);
  lsp_offer_members(completion, notes->self, is_readable);
  if (completion->wanted.base == TYPE_FIELD) {
    lsp_offer_members(completion, completion->pack->kinds.items[completion->wanted.id], can_change);
  }
  const Kind *holders[] = {notes->self, notes->mechanic};
  for (size_t i = 0; i < COUNT_OF(holders); i++) {
    if (holders[i]) {
      lsp_offer_typed(completion, i ? "this" : "self", ITEM_VARIABLE, RANK_MEMBER, ct_type_of_kind(holders[i]));
    }
  }
  lsp_offer_typed(completion, "game", ITEM_VARIABLE, RANK_PACK, ct_type(TYPE_ENTITY, KIND_GAME));
  lsp_offer_typed(completion, "players", ITEM_VARIABLE, RANK_PACK, ct_list_of(PLAYER_TYPE));
  for (uint32_t seat = 1; notes->names_entities && seat <= completion->pack->most_players; seat++) {
    lsp_offer_typed(completion, lsp_text(completion->session, "p%u", (unsigned)seat), ITEM_VARIABLE, RANK_MEMBER,
                    PLAYER_TYPE);
  }
  lsp_offer_keywords(completion, notes->has_event ? "event" : "");
  lsp_offer_space(completion, SPACE_CALLS, RANK_PACK, can_be_called);
  lsp_offer_space(completion, SPACE_MOVES, RANK_PACK, can_be_called);
  offer_builtins(completion);
  if (is_statement(completion)) {
    lsp_offer_keywords(completion, "ask break continue emit for if let repeat return settle together while");
    lsp_offer_keywords(completion,
                       notes->attempted ? lsp_text(completion->session, "cancel_%s", notes->attempted->name) : "");
    return;
  }
  lsp_offer_space(completion, SPACE_VALUES, RANK_PACK, can_be_value);
  lsp_offer_space(completion, SPACE_TYPES, RANK_BUILT_IN,
                  completion->nest->parent->kind == SYNTAX_CALL ? NULL : is_mechanic);
  lsp_offer_typed(completion, "true", ITEM_KEYWORD, RANK_BUILT_IN, BOOL_TYPE);
  lsp_offer_typed(completion, "false", ITEM_KEYWORD, RANK_BUILT_IN, BOOL_TYPE);
  lsp_offer_keywords(completion, "all any can each highest if lowest none not sorted sum");
  lsp_offer_keywords(completion, notes->is_pure ? "" : "ask");
}

static void offer_built_in_members(Completion *completion, Type object) {
  const Pack *pack = completion->pack;
  const struct {
    bool has_it;
    const char *name;
    Type type;
  } members[] = {
      {object.base == TYPE_ENTITY, "zone", ZONE_TYPE},
      {object.base == TYPE_ENTITY, "definition", ct_type(TYPE_DEFINITION, object.id)},
      {object.base == TYPE_POINT, "x", INT_TYPE},
      {object.base == TYPE_POINT, "y", INT_TYPE},
      {object.base == TYPE_MECHANIC, "bearer", ENTITY_TYPE},
  };
  for (size_t i = 0; i < COUNT_OF(members); i++) {
    if (members[i].has_it) {
      lsp_offer_typed(completion, members[i].name, ITEM_FIELD, RANK_BUILT_IN, members[i].type);
    }
  }
  for (const BuiltinRow *row = ct_builtins; row < ct_builtins + BUILTIN_COUNT; row++) {
    if (row->word && !row->usage && object.base != TYPE_NONE &&
        ct_type_fits(pack, object, ct_type_in_signature(row->parameters[0]))) {
      lsp_offer_typed(completion, row->word, ITEM_FIELD, RANK_BUILT_IN, ct_type_in_signature(row->result));
    }
  }
}

static void offer_after_dot(Completion *completion, Type object) {
  if (ct_type_has(object, HAS_MEMBERS)) {
    lsp_offer_members(completion, completion->pack->kinds.items[object.id],
                      object.base == TYPE_DEFINITION ? is_const : is_readable);
  }
  lsp_offer_space(completion, SPACE_CALLS, RANK_PACK, takes_object);
  lsp_offer_space(completion, SPACE_TYPES, RANK_PACK, can_be_borne);
  if (!object.list) {
    offer_built_in_members(completion, object);
  }
}

static void offer_sought_symbols(Completion *completion, Sought sought) {
  SyntaxKind parent = completion->nest->parent->kind;
  lsp_offer_space(completion, sought.space, RANK_PACK, is_sought_symbol);
  if (ct_same(sought.what, "action")) {
    lsp_offer_space(completion, SPACE_MOVES, RANK_PACK, NULL);
  }
  if (strstr(sought.what, "definition") ||
      (ct_same(sought.what, "kind") && (parent == SYNTAX_BINARY || parent == SYNTAX_CALL))) {
    lsp_offer_space(completion, SPACE_VALUES, RANK_BUILT_IN, is_definition);
  }
  lsp_offer_keywords(completion, ct_same(sought.what, "type") ? "bool definition field int list point set text zone"
                                 : ct_same(sought.what, "command") ? "answer resign"
                                                                   : "");
}

static void offer_sought(Completion *completion) {
  Sought sought = completion->notes->sought;
  const Kind *kind = ct_type_has(sought.type, HAS_MEMBERS) ? completion->pack->kinds.items[sought.type.id] : NULL;
  switch (sought.form) {
  case SOUGHT_UNKNOWN:
    break;
  case SOUGHT_VALUE:
    completion->wanted = sought.type;
    offer_values(completion);
    break;
  case SOUGHT_MEMBER:
    offer_after_dot(completion, sought.type);
    break;
  case SOUGHT_EVENT_FIELD:
    lsp_offer_named(completion, &completion->notes->event_fields, ITEM_FIELD);
    break;
  case SOUGHT_SLOT:
    lsp_offer_members(completion, kind, can_be_given);
    lsp_offer_keywords(completion, kind ? "" : "game p1 p2 seed");
    break;
  case SOUGHT_CHANGED:
    kind ? lsp_offer_members(completion, kind, can_change)
         : lsp_offer_space(completion, SPACE_NAMESAKES, RANK_PACK, can_change);
    break;
  case SOUGHT_CONSTANT:
    sought.type.base == TYPE_MECHANIC ? lsp_offer_space(completion, SPACE_TYPES, RANK_PACK, is_mechanic)
                                      : lsp_offer_space(completion, SPACE_VALUES, RANK_PACK, is_wanted_constant);
    break;
  case SOUGHT_SYMBOL:
    offer_sought_symbols(completion, sought);
    break;
  }
}

/* The keywords that can start the item, if the cursor is at the start of one. */
static const char *keywords_for(const Nest *nest, uint32_t offset) {
  if (nest->declaration->start == offset - nest->base) {
    return "action const effect enum event extend invariant kind mechanic migration modifier on option order pack "
           "policy "
           "position query remove replace rule stream suffix terrain test timer trigger use variation";
  }
  if (nest->node->start != offset - nest->base) {
    return nest->node->kind == SYNTAX_SIGHT ? "all nobody owner team" : "";
  }
  SyntaxKind parent = nest->parent->kind;
  if (nest->node->kind == SYNTAX_VALUE) {
    return parent == SYNTAX_PACK       ? "name players teams text ticks version"
           : parent == SYNTAX_MECHANIC ? "const field lasts modifier on rule stacks timer until"
                                       : "const field modifier on remove replace rule timer with zone";
  }
  return nest->node->kind != SYNTAX_ERROR ? ""
         : parent == SYNTAX_ACTION        ? "do if"
         : parent == SYNTAX_POLICY        ? "prefer"
         : parent == SYNTAX_NAMED_TRIGGER ? "if let trigger"
         : parent == SYNTAX_RULE
             ? "do if let pay trigger veto"
             : "blocked cancelled do emitted expect fault given hidden host legal let p1 p2 playable refused";
}

static void offer_modules(Completion *completion) {
  for (const EmbeddedFile *module = ct_standard_files; module->name; module++) {
    const char *name = strchr(module->name, '/') + 1;
    name = ct_arena_text(&completion->session->arena, name, strcspn(name, "."));
    lsp_offer_typed(completion, name, ITEM_MODULE, RANK_PACK, ANY_TYPE);
  }
}

json_t *lsp_complete(Request *request) {
  Session *session = request->session;
  const Source *source = lsp_source_of_document(session, request->document);
  Place cursor = lsp_cursor(request, source);
  Span word = lsp_word_at(cursor);
  Place start = {source, (uint32_t)(word.start - source->text), 1};
  Completion completion = {.session = session, .typed = {word.start, cursor.offset - start.offset}, .wanted = ANY_TYPE};
  Repair repair = lsp_repair(session, start, start.offset + (uint32_t)word.length);
  if (!repair.text.length || isdigit((unsigned char)*word.start)) {
    return lsp_list_offers(&completion);
  }
  Analysis *analysis = NULL;
  completion.nest = &repair.nest;
  if (repair.nest.parent->kind == SYNTAX_USE) {
    offer_modules(&completion);
  } else if (repair.nest.node->kind != SYNTAX_ERROR) {
    Draft draft = {request->document->path, repair.text};
    LoadOptions options = {.drafts = {&draft, 1, 1}, .has_cursor = true, .cursor = start.offset};
    analysis = lsp_load(session, &request->document->project->layout, &options);
    completion.pack = analysis->pack;
    completion.notes = &analysis->notes;
    offer_sought(&completion);
  }
  lsp_offer_keywords(&completion, keywords_for(&repair.nest, start.offset));
  json_t *list = lsp_list_offers(&completion);
  lsp_free_analysis(session, analysis);
  return list;
}
