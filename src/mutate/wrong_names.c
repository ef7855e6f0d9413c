/* Thinks up the mistakes of naming the wrong zone, the wrong player or the wrong member of an enum. The pack's links
 * say what each name means. */
#include "mutate/mistakes.h"

static bool means(const Pack *pack, const Syntax *node, const Symbol *symbol) {
  const NameLink *link = symbol ? ct_find_link(pack, node->place) : NULL;
  return link && ct_same_place(link->declaration, symbol->place);
}

/* ---- Zones and enums ---- */

static Span stem_of(const ZoneDeclaration *zone) {
  return (Span){zone->name, strcspn(zone->name, "[")};
}

/* The next of the kind's zones that holds the same, and has an index if this one has. */
static const ZoneDeclaration *find_neighbour(const Kind *kind, const ZoneDeclaration *zone) {
  uint32_t at = 0;
  while (at < kind->zones.count && kind->zones.items[at] != zone) {
    at++;
  }
  for (uint32_t i = 1; i < kind->zones.count; i++) {
    const ZoneDeclaration *other = kind->zones.items[(at + i) % kind->zones.count];
    if (other->holds == zone->holds && other->indexing.count == zone->indexing.count &&
        !ct_same_span(stem_of(other), stem_of(zone))) {
      return other;
    }
  }
  return NULL;
}

/* A trigger names a zone whoever holds it, so the first kind that has one of the name will do. */
static void add_wrong_zone(const MistakeSite *site, const Syntax *node) {
  const Pack *pack = site->mutation->pack;
  for (uint32_t i = 0; i < pack->kinds.count && ct_lookup(pack, SPACE_ZONES, ct_span(node->name)); i++) {
    const Symbol *symbol = ct_lookup(pack, SPACE_MEMBERS + i, ct_span(node->name));
    if (means(pack, node, symbol) && symbol->kind == SYMBOL_ZONE) {
      const ZoneDeclaration *other = find_neighbour(pack->kinds.items[i], symbol->target);
      if (other) {
        ct_rename_node(site, node, stem_of(other));
      }
      return;
    }
  }
}

static void add_wrong_member(const MistakeSite *site, const Syntax *node) {
  const Pack *pack = site->mutation->pack;
  for (const Symbol *symbol = ct_lookup(pack, SPACE_VALUES, ct_span(node->name)); symbol; symbol = symbol->overload) {
    if (symbol->kind == SYMBOL_VALUE && ct_type_is(symbol->type, TYPE_ENUM) && means(pack, node, symbol)) {
      const Enum *type = pack->enums.items[symbol->type.id];
      if (type->members.count > 1 && ct_same(type->members.items[symbol->value], node->name)) {
        ct_rename_node(site, node, ct_span(type->members.items[(symbol->value + 1) % type->members.count]));
      }
    }
  }
}

/* ---- Players ---- */

static bool is_player(Type type) {
  return ct_type_is(type, TYPE_ENTITY) && type.id == KIND_PLAYER;
}

static void add_wrong_player(const MistakeSite *site, const Syntax *player) {
  const Pack *pack = site->mutation->pack;
  Span text = ct_text_of(player);
  if (pack->most_players == 1 ||
      (player->kind != SYNTAX_NAME && player->kind != SYNTAX_MEMBER && player->kind != SYNTAX_INDEX)) {
    return;
  }
  if (player->kind == SYNTAX_MEMBER && ct_is_one_of(ct_span(player->name), "foe next_player")) {
    ct_replace_node(site, player, "%.*s", (int)(player->a->end - player->start), text.start);
  } else if (ct_lookup(pack, SPACE_CALLS, ct_span("next_player"))) {
    ct_replace_node(site, player, "%.*s.%s", (int)text.length, text.start,
                    pack->most_players == 2 ? "foe" : "next_player");
  } else {
    ct_replace_node(site, player, "players[%.*s.seat mod count(players)]", (int)text.length, text.start);
  }
}

/* Those of the effect, query, action or event that the node calls, or NULL. */
static const NamedValues *parameters_of(const Pack *pack, const Syntax *call) {
  static const uint32_t spaces[] = {SPACE_CALLS, SPACE_MOVES, SPACE_EVENTS};
  for (size_t i = 0; i < COUNT_OF(spaces); i++) {
    const Symbol *symbol = ct_lookup(pack, spaces[i], ct_span(call->name));
    if (means(pack, call, symbol)) {
      return symbol->kind == SYMBOL_FUNCTION ? &((const Routine *)symbol->target)->parameters
             : symbol->kind == SYMBOL_ACTION ? &((const Action *)symbol->target)->attempt->fields
             : symbol->kind == SYMBOL_EVENT  ? &((const EventType *)symbol->target)->fields
                                             : NULL;
    }
  }
  return NULL;
}

/* What stands before a dot is the first argument. */
static void add_wrong_arguments(const MistakeSite *site, const Syntax *call) {
  const NamedValues *parameters = parameters_of(site->mutation->pack, call);
  Syntax copy = *call;
  const Syntax *argument = ct_take_child(&copy);
  for (uint32_t i = 0; parameters && argument && i < parameters->count; i++, argument = ct_take_child(&copy)) {
    if (is_player(parameters->items[i].type)) {
      add_wrong_player(site, argument);
    }
  }
}

static bool is_players_member(const Pack *pack, const Syntax *node) {
  Span name = ct_span(node->name);
  return means(pack, node, ct_lookup_member(pack, pack->kinds.items[KIND_PLAYER], name)) &&
         !ct_lookup_member(pack, pack->kinds.items[KIND_ENTITY], name);
}

void ct_add_wrong_names(const MistakeSite *site, const Syntax *node) {
  bool is_member = node->kind == SYNTAX_MEMBER;
  if (node->kind == SYNTAX_NAME || is_member) {
    add_wrong_zone(site, node);
    add_wrong_member(site, node);
  }
  if (node->kind == SYNTAX_ASK || (is_member && is_players_member(site->mutation->pack, node))) {
    add_wrong_player(site, node->a);
  } else if (node->kind == SYNTAX_CALL || node->kind == SYNTAX_DOT_CALL ||
             (is_member && !ct_is_one_of(ct_span(node->name), "foe next_player"))) {
    add_wrong_arguments(site, node);
  }
}
