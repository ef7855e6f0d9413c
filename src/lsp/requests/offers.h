/* A list of completions in the making. */
#ifndef CANTRIP_LSP_OFFERS_H
#define CANTRIP_LSP_OFFERS_H

#include "lsp/requests/names.h"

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

typedef bool SymbolTest(const Completion *completion, const Symbol *symbol);

bool lsp_is_wanted(const Completion *completion, Type type);

/* Each of these passes over what does not match the typed letters. A test may be NULL. */
void lsp_offer(Completion *completion, Offer offer);
void lsp_offer_typed(Completion *completion, const char *name, ItemKind kind, Rank rank, Type type);
void lsp_offer_keywords(Completion *completion, const char *words);
void lsp_offer_named(Completion *completion, const NamedValues *values, ItemKind kind);
void lsp_offer_members(Completion *completion, const Kind *kind, SymbolTest *test);

/* SPACE_NAMESAKES stands for the members of every kind. */
void lsp_offer_space(Completion *completion, uint32_t space, Rank rank, SymbolTest *test);

json_t *lsp_list_offers(const Completion *completion);

#endif
