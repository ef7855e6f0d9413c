/* Offers what can stand at the cursor: the names that the checker finds in scope there, and the keywords. */
#include <ctype.h>

#include "lsp/requests/names.h"

enum { MAX_OFFERS = 500 };

/* The protocol's numbers. */
typedef enum {
  ITEM_FUNCTION = 3,
  ITEM_FIELD = 5,
  ITEM_VARIABLE = 6,
  ITEM_CLASS = 7,
  ITEM_MODULE = 9,
  ITEM_ENUM = 13,
  ITEM_KEYWORD = 14,
  ITEM_ENUM_MEMBER = 20,
  ITEM_CONSTANT = 21,
  ITEM_EVENT = 23
} ItemKind;

/* What has the wanted type comes first, and then what is nearest in scope. */
typedef enum { RANK_LOCAL, RANK_MEMBER, RANK_PACK, RANK_BUILT_IN, RANK_COUNT } Rank;

typedef struct {
  const char *name;
  ItemKind kind;
  unsigned rank;
  Type type;
  const Symbol *symbol;
  const char *usage;
} Offer;

typedef struct {
  Session *session;
  const Pack *pack;
  const EditorNotes *notes;
  const Nest *nest;
  Span typed;
  Type wanted;
  VECTOR(Offer) offers;
} Completion;

/* ---- Gathering ---- */

/* Editors narrow the list as they see fit, so this takes any name that has the typed letters in their order. */
static bool matches(Span typed, const char *name) {
  size_t found = 0;
  for (; *name && found < typed.length; name++) {
    found += tolower((unsigned char)*name) == tolower((unsigned char)typed.start[found]);
  }
  return found == typed.length;
}

static bool is_wanted(const Completion *completion, Type type) {
  Type wanted = completion->wanted;
  return wanted.base != TYPE_ERROR && type.base != TYPE_ERROR && type.base != TYPE_NOTHING &&
         (ct_type_fits(completion->pack, type, wanted) || ct_type_fits(completion->pack, type, ct_item_type(wanted)));
}

static void offer(Completion *completion, Offer offer) {
  if (matches(completion->typed, offer.name) && !strstr(offer.name, MADE_UP_NAME)) {
    offer.rank += is_wanted(completion, offer.type) ? 0 : RANK_COUNT;
    (void)PUSH_MOVING(&completion->session->arena, completion->offers, offer);
  }
}

static void offer_typed(Completion *completion, const char *name, ItemKind kind, Rank rank, Type type) {
  offer(completion, (Offer){.name = name, .kind = kind, .rank = rank, .type = type});
}

static void offer_keywords(Completion *completion, const char *words) {
  Span rest = ct_span(words);
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    const char *name = ct_arena_text(&completion->session->arena, word.start, word.length);
    offer_typed(completion, name, ITEM_KEYWORD, RANK_BUILT_IN, ANY_TYPE);
  }
}

static void offer_symbol(Completion *completion, const Symbol *symbol, Rank rank) {
  static const ItemKind kinds[] = {
      [SYMBOL_KIND] = ITEM_CLASS,      [SYMBOL_ENUM] = ITEM_ENUM,    [SYMBOL_VALUE] = ITEM_CONSTANT,
      [SYMBOL_FIELD] = ITEM_FIELD,     [SYMBOL_ZONE] = ITEM_FIELD,   [SYMBOL_FUNCTION] = ITEM_FUNCTION,
      [SYMBOL_ACTION] = ITEM_FUNCTION, [SYMBOL_EVENT] = ITEM_EVENT,  [SYMBOL_TRIGGER] = ITEM_EVENT,
      [SYMBOL_SUFFIX] = ITEM_CONSTANT, [SYMBOL_RULE] = ITEM_CONSTANT};
  Type type = lsp_type_of(symbol);
  ItemKind kind = symbol->kind == SYMBOL_VALUE && ct_type_is(type, TYPE_ENUM) ? ITEM_ENUM_MEMBER : kinds[symbol->kind];
  /* A name that the compiler made up, such as a form's, cannot be written. */
  if (lsp_word_at((Place){&(Source){.text = symbol->name}, 0, 1}).length == strlen(symbol->name)) {
    offer(completion, (Offer){symbol->name, kind, rank, type, symbol, NULL});
  }
}

typedef bool SymbolTest(const Completion *completion, const Symbol *symbol);

static void offer_space(Completion *completion, uint32_t space, Rank rank, SymbolTest *test) {
  SymbolWalk walk = {.pack = completion->pack};
  for (const Symbol *symbol = NULL; (symbol = lsp_next_symbol(&walk)) != NULL;) {
    bool is_in_space = walk.space == space || (space == SPACE_NAMESAKES && walk.space >= SPACE_MEMBERS);
    if (is_in_space && (!test || test(completion, symbol))) {
      offer_symbol(completion, symbol, rank);
    }
  }
}

static void offer_members(Completion *completion, const Kind *kind, SymbolTest *test) {
  for (; kind; kind = kind->parent) {
    offer_space(completion, SPACE_MEMBERS + kind->id, RANK_MEMBER, test);
  }
}

static void offer_named(Completion *completion, const NamedValues *values, ItemKind kind) {
  for (uint32_t i = 0; i < values->count; i++) {
    offer_typed(completion, values->items[i].name, kind, RANK_LOCAL, values->items[i].type);
  }
}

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
         is_wanted(completion, symbol->type);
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
      offer(completion, (Offer){row->word, ITEM_FUNCTION, RANK_BUILT_IN, type, NULL, row->usage});
    }
  }
}

static void offer_values(Completion *completion) {
  const EditorNotes *notes = completion->notes;
  offer_named(completion, &notes->locals, ITEM_VARIABLE);
  offer_members(completion, notes->mechanic, is_readable);
  offer_members(completion, notes->self, is_readable);
  if (completion->wanted.base == TYPE_FIELD) {
    offer_members(completion, completion->pack->kinds.items[completion->wanted.id], can_change);
  }
  const Kind *holders[] = {notes->self, notes->mechanic};
  for (size_t i = 0; i < COUNT_OF(holders); i++) {
    if (holders[i]) {
      offer_typed(completion, i ? "this" : "self", ITEM_VARIABLE, RANK_MEMBER, ct_type_of_kind(holders[i]));
    }
  }
  offer_typed(completion, "game", ITEM_VARIABLE, RANK_PACK, ct_type(TYPE_ENTITY, KIND_GAME));
  offer_typed(completion, "players", ITEM_VARIABLE, RANK_PACK, ct_list_of(PLAYER_TYPE));
  for (uint32_t seat = 1; notes->names_entities && seat <= completion->pack->most_players; seat++) {
    offer_typed(completion, lsp_text(completion->session, "p%u", (unsigned)seat), ITEM_VARIABLE, RANK_MEMBER,
                PLAYER_TYPE);
  }
  offer_keywords(completion, notes->has_event ? "event" : "");
  offer_space(completion, SPACE_CALLS, RANK_PACK, can_be_called);
  offer_space(completion, SPACE_MOVES, RANK_PACK, can_be_called);
  offer_builtins(completion);
  if (is_statement(completion)) {
    offer_keywords(completion, "ask break continue emit for if let repeat return settle together while");
    offer_keywords(completion,
                   notes->attempted ? lsp_text(completion->session, "cancel_%s", notes->attempted->name) : "");
    return;
  }
  offer_space(completion, SPACE_VALUES, RANK_PACK, can_be_value);
  offer_space(completion, SPACE_TYPES, RANK_BUILT_IN,
              completion->nest->parent->kind == SYNTAX_CALL ? NULL : is_mechanic);
  offer_typed(completion, "true", ITEM_KEYWORD, RANK_BUILT_IN, BOOL_TYPE);
  offer_typed(completion, "false", ITEM_KEYWORD, RANK_BUILT_IN, BOOL_TYPE);
  offer_keywords(completion, "all any can each highest if lowest none not sorted sum");
  offer_keywords(completion, notes->is_pure ? "" : "ask");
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
      offer_typed(completion, members[i].name, ITEM_FIELD, RANK_BUILT_IN, members[i].type);
    }
  }
  for (const BuiltinRow *row = ct_builtins; row < ct_builtins + BUILTIN_COUNT; row++) {
    if (row->word && !row->usage && object.base != TYPE_NONE &&
        ct_type_fits(pack, object, ct_type_in_signature(row->parameters[0]))) {
      offer_typed(completion, row->word, ITEM_FIELD, RANK_BUILT_IN, ct_type_in_signature(row->result));
    }
  }
}

static void offer_after_dot(Completion *completion, Type object) {
  if (ct_type_has(object, HAS_MEMBERS)) {
    offer_members(completion, completion->pack->kinds.items[object.id],
                  object.base == TYPE_DEFINITION ? is_const : is_readable);
  }
  offer_space(completion, SPACE_CALLS, RANK_PACK, takes_object);
  offer_space(completion, SPACE_TYPES, RANK_PACK, can_be_borne);
  if (!object.list) {
    offer_built_in_members(completion, object);
  }
}

static void offer_sought_symbols(Completion *completion, Sought sought) {
  SyntaxKind parent = completion->nest->parent->kind;
  offer_space(completion, sought.space, RANK_PACK, is_sought_symbol);
  if (ct_same(sought.what, "action")) {
    offer_space(completion, SPACE_MOVES, RANK_PACK, NULL);
  }
  if (strstr(sought.what, "definition") ||
      (ct_same(sought.what, "kind") && (parent == SYNTAX_BINARY || parent == SYNTAX_CALL))) {
    offer_space(completion, SPACE_VALUES, RANK_BUILT_IN, is_definition);
  }
  offer_keywords(completion, ct_same(sought.what, "type")      ? "bool definition field int list point set text zone"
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
    offer_named(completion, &completion->notes->event_fields, ITEM_FIELD);
    break;
  case SOUGHT_SLOT:
    offer_members(completion, kind, can_be_given);
    offer_keywords(completion, kind ? "" : "game p1 p2 seed");
    break;
  case SOUGHT_CHANGED:
    kind ? offer_members(completion, kind, can_change)
         : offer_space(completion, SPACE_NAMESAKES, RANK_PACK, can_change);
    break;
  case SOUGHT_CONSTANT:
    sought.type.base == TYPE_MECHANIC ? offer_space(completion, SPACE_TYPES, RANK_PACK, is_mechanic)
                                      : offer_space(completion, SPACE_VALUES, RANK_PACK, is_wanted_constant);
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
    offer_typed(completion, name, ITEM_MODULE, RANK_PACK, ANY_TYPE);
  }
}

/* ---- The answer ---- */

static json_t *describe(const Completion *completion, const Offer *offer) {
  Session *session = completion->session;
  const NamedValues *parameters = offer->symbol ? lsp_parameters_of(session, offer->symbol) : NULL;
  const char *detail = offer->usage ? offer->usage
                       : parameters ? lsp_signature_of(session, completion->pack, offer->symbol, NULL)
                                    : lsp_type_name(session, completion->pack, offer->type);
  return json_pack("{ss si ss* ss}", "label", offer->name, "kind", offer->kind, "detail", *detail ? detail : NULL,
                   "sortText", lsp_text(session, "%u%s", offer->rank, offer->name));
}

/* Of two offers with one name, the better ranked stays. Names that start as typed are the last to be cut. */
static json_t *list_offers(const Completion *completion) {
  json_t *items = json_array();
  Table listed = {0};
  for (unsigned pass = 0; pass < 4 * RANK_COUNT; pass++) {
    for (uint32_t i = 0; i < completion->offers.count && listed.count < MAX_OFFERS; i++) {
      Offer *offer = &completion->offers.items[i];
      bool is_start = strncmp(offer->name, completion->typed.start, completion->typed.length) == 0;
      if (offer->rank + (is_start ? 0 : 2 * RANK_COUNT) == pass && !ct_table_get(&listed, 0, ct_span(offer->name))) {
        ct_table_set(&listed, &completion->session->arena, 0, offer->name, offer);
        json_array_append_new(items, describe(completion, offer));
      }
    }
  }
  return json_pack("{sb so}", "isIncomplete", listed.count == MAX_OFFERS, "items", items);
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
    return list_offers(&completion);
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
  offer_keywords(&completion, keywords_for(&repair.nest, start.offset));
  json_t *list = list_offers(&completion);
  lsp_free_analysis(session, analysis);
  return list;
}
