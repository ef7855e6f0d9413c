/* Gathers the names that are offered for completion, ranks them, and writes the list. */
#include "lsp/requests/offers.h"

#include <ctype.h>

enum { MAX_OFFERS = 500 };

/* ---- Gathering ---- */

/* Editors narrow the list as they see fit, so this takes any name that has the typed letters in their order. */
static bool matches(Span typed, const char *name) {
  size_t found = 0;
  for (; *name && found < typed.length; name++) {
    found += tolower((unsigned char)*name) == tolower((unsigned char)typed.start[found]);
  }
  return found == typed.length;
}

bool lsp_is_wanted(const Completion *completion, Type type) {
  Type wanted = completion->wanted;
  return wanted.base != TYPE_ERROR && type.base != TYPE_ERROR && type.base != TYPE_NOTHING &&
         (ct_type_fits(completion->pack, type, wanted) || ct_type_fits(completion->pack, type, ct_item_type(wanted)));
}

void lsp_offer(Completion *completion, Offer offer) {
  if (matches(completion->typed, offer.name) && !strstr(offer.name, MADE_UP_NAME)) {
    offer.rank += lsp_is_wanted(completion, offer.type) ? 0 : RANK_COUNT;
    (void)PUSH_MOVING(&completion->session->arena, completion->offers, offer);
  }
}

void lsp_offer_typed(Completion *completion, const char *name, ItemKind kind, Rank rank, Type type) {
  lsp_offer(completion, (Offer){.name = name, .kind = kind, .rank = rank, .type = type});
}

void lsp_offer_keywords(Completion *completion, const char *words) {
  Span rest = ct_span(words);
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    const char *name = ct_arena_text(&completion->session->arena, word.start, word.length);
    lsp_offer_typed(completion, name, ITEM_KEYWORD, RANK_BUILT_IN, ANY_TYPE);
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
    lsp_offer(completion, (Offer){symbol->name, kind, rank, type, symbol, NULL});
  }
}

void lsp_offer_space(Completion *completion, uint32_t space, Rank rank, SymbolTest *test) {
  SymbolWalk walk = {.pack = completion->pack};
  for (const Symbol *symbol = NULL; (symbol = lsp_next_symbol(&walk)) != NULL;) {
    bool is_in_space = walk.space == space || (space == SPACE_NAMESAKES && walk.space >= SPACE_MEMBERS);
    if (is_in_space && (!test || test(completion, symbol))) {
      offer_symbol(completion, symbol, rank);
    }
  }
}

void lsp_offer_members(Completion *completion, const Kind *kind, SymbolTest *test) {
  for (; kind; kind = kind->parent) {
    lsp_offer_space(completion, SPACE_MEMBERS + kind->id, RANK_MEMBER, test);
  }
}

void lsp_offer_named(Completion *completion, const NamedValues *values, ItemKind kind) {
  for (uint32_t i = 0; i < values->count; i++) {
    lsp_offer_typed(completion, values->items[i].name, kind, RANK_LOCAL, values->items[i].type);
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
json_t *lsp_list_offers(const Completion *completion) {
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
