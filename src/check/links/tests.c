/* Links the names in a test's position, commands and rule ids, which the checker leaves to be read when it runs. */
#include "check/checker.h"

static Span stem_of(Token word) {
  const char *number = memchr(word.text.start, '#', word.text.length);
  return (Span){word.text.start, number ? (size_t)(number - word.text.start) : word.text.length};
}

static const Symbol *link_to(Checker *checker, Token word, const Symbol *symbol) {
  if (symbol && word.kind == TOKEN_NAME) {
    ct_link_name(checker, word.place, symbol->place);
  }
  return symbol;
}

/* Links a word that stands for a value of the type, if that is known. Gives the kind that it names, if any. */
static const Kind *link_value(Checker *checker, Token word, Type type) {
  const Pack *pack = checker->pack;
  Span name = stem_of(word);
  Type item = ct_item_type(ct_type_as_read(type));
  ct_note_sought(checker, word.place, SOUGHT_CONSTANT, item);
  bool is_kind = item.base == TYPE_ENTITY || item.base == TYPE_MECHANIC || item.base == TYPE_ERROR;
  const Symbol *symbol = item.base == TYPE_FIELD ? ct_lookup_member(pack, ct_kind(checker, item.id), name)
                         : item.base == TYPE_MECHANIC
                             ? NULL
                             : ct_lookup_value(pack, name, is_kind ? ct_type(TYPE_DEFINITION, KIND_ENTITY) : item);
  symbol = symbol || !is_kind ? symbol : ct_lookup(pack, SPACE_TYPES, name);
  symbol = symbol ? symbol : ct_lookup(pack, SPACE_VALUES, name);
  symbol = link_to(checker, word, symbol ? symbol : ct_lookup(pack, SPACE_NAMESAKES, name));
  bool names_kind = symbol && (symbol->kind == SYMBOL_KIND || symbol->kind == SYMBOL_VALUE) && symbol->target;
  return names_kind ? symbol->target : NULL;
}

static void link_settings(Checker *checker, const Syntax *first, const Kind *kind);

static void link_item(Checker *checker, const Syntax *item, Type type) {
  if (item->kind == SYNTAX_LIST) {
    EACH_SYNTAX(inner, item->a) {
      link_item(checker, inner, type);
    }
  } else if (item->kind == SYNTAX_ITEM) {
    const Kind *kind = link_value(checker, ct_lex(&(Lexer){item->place}), type);
    const Syntax *argument = item->b;
    for (uint32_t i = 0; kind && argument && i < kind->parameters.count; i++, argument = argument->next) {
      link_item(checker, argument, kind->parameters.items[i]->type);
    }
    if (item->c) {
      link_value(checker, ct_lex(&(Lexer){item->c->place}), INT_TYPE);
    }
    link_settings(checker, item->a, kind);
  }
}

/* Links the field or the zone that a setting names, with its index, and gives the type of its value. */
static Type link_slot(Checker *checker, const Syntax *setting, const Kind *kind) {
  Lexer lexer = {setting->place};
  Token word = ct_lex(&lexer);
  ct_note_sought(checker, word.place, SOUGHT_SLOT, kind ? ct_type_of_kind(kind) : ANY_TYPE);
  const Symbol *slot = link_to(checker, word, ct_lookup_member(checker->pack, kind, word.text));
  if (!slot || !slot->target) {
    return ct_is_one_of(word.text, "with without own") ? ct_type(TYPE_MECHANIC, KIND_MECHANIC) : ANY_TYPE;
  }
  const Field *field = slot->kind == SYMBOL_FIELD ? slot->target : NULL;
  const ZoneDeclaration *zone = slot->target;
  if (strchr(setting->name, '[')) {
    ct_lex(&lexer);
    link_value(checker, ct_lex(&lexer), field ? field->indexing.type : zone->indexing.type);
  }
  return field ? field->type : ENTITY_TYPE;
}

/* At the top of a position there is no kind. */
static void link_settings(Checker *checker, const Syntax *first, const Kind *kind) {
  for (const Syntax *setting = first; setting; setting = setting->next) {
    if (setting->a->kind == SYNTAX_BLOCK) {
      link_settings(checker, setting->a->a, ct_kind(checker, ct_same(setting->name, "game") ? KIND_GAME : KIND_PLAYER));
    } else {
      link_item(checker, setting->a, link_slot(checker, setting, kind));
    }
  }
}

/* Among the named rules of a kind, those that it inherits, and those of the mechanics that it is declared with. */
static const Syntax *find_rule(Checker *checker, const Kind *kind, Span name) {
  for (; kind; kind = kind->parent) {
    EACH_OF(HookSource, entry, checker->kind_infos.items[kind->id].hook_sources, checker) {
      const Syntax *found = entry->part ? find_rule(checker, entry->part->mechanic, name) : NULL;
      if (found || (entry->rule && !entry->rule->is_unnamed && ct_span_is(name, entry->rule->name))) {
        return found ? found : entry->syntax;
      }
    }
  }
  return NULL;
}

/* The `let` lines of a test so far. */
typedef struct {
  const Syntax *lines[MAX_TEST_LETS];
  int count;
} LetLines;

static const Syntax *find_let_line(const LetLines *lets, Span name) {
  for (int i = lets ? lets->count : 0; i > 0; i--) {
    if (ct_span_is(name, lets->lines[i - 1]->name)) {
      return lets->lines[i - 1];
    }
  }
  return NULL;
}

/* An argument may be several tokens, but no space lies within it. */
static void link_arguments(Checker *checker, Lexer lexer, uint32_t end, const NamedValues *parameters, uint32_t next,
                           const LetLines *lets) {
  Type type = ANY_TYPE;
  int brackets = 0;
  const Kind *named = NULL;
  for (Token word = ct_lex(&lexer); word.place.offset < end; word = ct_lex(&lexer)) {
    if (!brackets && strchr(" \t", word.text.start[-1])) {
      type = parameters && next < parameters->count ? parameters->items[next++].type : ANY_TYPE;
    }
    brackets += ct_is_one_of(word.text, "( [") - ct_is_one_of(word.text, ") ]");
    const Syntax *declared = word.text.start[-1] == '.' ? find_rule(checker, named, word.text)
                                                        : find_let_line(brackets ? NULL : lets, word.text);
    if (declared) {
      ct_link_name(checker, word.place, declared->place);
    } else if (!ct_span_is(word.text, ".")) {
      named = link_value(checker, word, type);
    }
  }
}

static void link_command(Checker *checker, const Syntax *command, const LetLines *lets) {
  Lexer lexer = {command->place};
  if (command->a) {
    ct_lex(&lexer);
  }
  Token actor = ct_lex(&lexer);
  Token verb = ct_lex(&lexer);
  bool is_host = ct_span_is(actor.text, "host");
  ct_note_sought_symbol(checker, verb.place, is_host ? SPACE_EVENTS : SPACE_MOVES, is_host ? "host event" : "command");
  const Symbol *symbol =
      link_to(checker, verb, ct_lookup(checker->pack, is_host ? SPACE_EVENTS : SPACE_MOVES, verb.text));
  const NamedValues *parameters = !symbol || symbol->kind == SYMBOL_TRIGGER ? NULL
                                  : is_host ? &((const EventType *)symbol->target)->fields
                                            : &((const Action *)symbol->target)->body->parameters;
  link_arguments(checker, lexer, actor.place.offset + (uint32_t)strlen(command->name), parameters, !is_host, lets);
}

/* An id is the names of a kind, perhaps a mechanic, and a rule. An unnamed rule goes by its event. */
static void link_rule_id(Checker *checker, const Syntax *id) {
  Lexer lexer = {id->place};
  const Kind *owner = NULL;
  Token word = ct_lex(&lexer);
  for (; lexer.place.offset < id->end; ct_lex(&lexer), word = ct_lex(&lexer)) {
    owner = link_value(checker, word, owner ? ct_type(TYPE_MECHANIC, KIND_MECHANIC) : ANY_TYPE);
  }
  const Syntax *rule = find_rule(checker, owner, word.text);
  if (rule) {
    ct_link_name(checker, word.place, rule->place);
  } else {
    link_to(checker, word, ct_lookup(checker->pack, SPACE_EVENTS, word.text));
  }
}

void ct_link_test(Checker *checker, const Syntax *test) {
  LetLines lets = {0};
  EACH_SYNTAX(line, test->a) {
    if (line->kind == SYNTAX_GIVEN) {
      link_settings(checker, line->a, NULL);
    } else if (line->kind == SYNTAX_COMMAND) {
      link_command(checker, line, &lets);
    } else if (line->kind == SYNTAX_HIDDEN) {
      Lexer lexer = {line->place};
      ct_lex(&lexer);
      link_arguments(checker, lexer, line->end, NULL, 0, NULL);
    } else if (line->kind == SYNTAX_LET && lets.count < MAX_TEST_LETS) {
      lets.lines[lets.count++] = line;
    }
    if (line->b && line->kind != SYNTAX_LET) {
      link_rule_id(checker, line->b);
    }
  }
}
