/* Declares the pack's types and values, and arranges its kinds in a tree. */
#include "check/checker.h"

enum { MAX_INHERITANCE = 32, MAX_NAMESAKES = 1000 };

/* Members of different enums, and one other value, may share a name: the type that is wanted picks among them. */
static Symbol *declare_value(Checker *checker, SymbolKind kind, const Syntax *syntax, Type type) {
  Symbol *symbol = ct_declare(checker, SPACE_VALUES, kind, syntax->name, syntax->place);
  uint64_t seat = 0;
  Span name = ct_span(syntax->name);
  if (ct_parse_seat(name, &seat) ||
      ct_is_one_of(name, type.base == TYPE_ENUM ? "done" : "self this game players event it done")) {
    ct_error(checker->diagnostics, syntax->place, "'%s' is built in; choose another name", syntax->name);
  }
  symbol->type = type;
  int enums = 1;
  for (const Symbol *other = symbol->overload; other && type.base == TYPE_ENUM; other = other->overload) {
    if (other->type.base == TYPE_ENUM && other->type.id == type.id) {
      ct_error(checker->diagnostics, syntax->place, "this enum already has a member '%s'", syntax->name);
    } else if (other->type.base == TYPE_ENUM && ++enums > MAX_NAMESAKES) {
      ct_final_error(checker->diagnostics, syntax->place, "at most %d enums can have a member '%s'", MAX_NAMESAKES,
                     syntax->name);
    }
  }
  return symbol;
}

static Symbol *declare_type(Checker *checker, SymbolKind kind, const Syntax *syntax) {
  const char *name = syntax->name;
  if (ct_same(name, "int") || ct_same(name, "bool") || ct_same(name, "text") ||
      (syntax->kind == SYNTAX_MECHANIC && ct_same(name, "this"))) {
    ct_error(checker->diagnostics, syntax->place, "'%s' is built in; choose another name", name);
  }
  return ct_declare(checker, SPACE_TYPES, kind, name, syntax->place);
}

static void add_enum_members(Checker *checker, const Symbol *symbol, const Syntax *syntax) {
  Enum *enumeration = symbol->target;
  for (const Syntax *name = syntax->a; name && !ct_has_given_up(checker); name = name->next) {
    const Symbol *other = ct_lookup_value(checker->pack, ct_span(name->name), symbol->type);
    if (other && ct_is_standard(other->place) && ct_is_own(name->place)) {
      continue; /* A later release may add the same member to a standard enum. */
    }
    Symbol *member = declare_value(checker, SYMBOL_VALUE, name, symbol->type);
    member->value = enumeration->members.count;
    member->is_used = true;
    (void)PUSH(checker->keep, enumeration->members, member->name);
  }
}

static void declare_enum(Checker *checker, const Syntax *syntax) {
  Symbol *symbol = declare_type(checker, SYMBOL_ENUM, syntax);
  Enum *enumeration = ct_arena_node(checker->keep, sizeof *enumeration);
  enumeration->name = symbol->name;
  symbol->target = enumeration;
  symbol->is_used = true;
  symbol->type = ct_type(TYPE_ENUM, checker->pack->enums.count);
  if (PUSH(checker->keep, checker->pack->enums, enumeration)) {
    add_enum_members(checker, symbol, syntax);
  }
}

static void add_members(Checker *checker, const Kind *kind, Syntax *members) {
  EACH_SYNTAX(member, members) {
    (void)PUSH(checker->scratch, checker->kind_infos.items[kind->id].members, member);
  }
}

Kind *ct_declare_kind(Checker *checker, Sort sort, Syntax *syntax) {
  Kind *kind = ct_arena_node(checker->keep, sizeof *kind);
  *kind = (Kind){.id = checker->pack->kinds.count, .sort = sort, .place = syntax->place};
  Symbol *symbol = sort == SORT_DEFINITION
                       ? declare_value(checker, SYMBOL_VALUE, syntax, ct_type(TYPE_DEFINITION, kind->id))
                       : declare_type(checker, SYMBOL_KIND, syntax);
  symbol->type = sort == SORT_DEFINITION ? symbol->type : ct_type_of_kind(kind);
  symbol->value = kind->id;
  symbol->target = kind;
  symbol->is_used = sort == SORT_DEFINITION;
  kind->name = symbol->name;
  if (PUSH(checker->keep, checker->pack->kinds, kind) &&
      PUSH_MOVING(checker->scratch, checker->kind_infos, ((KindInfo){.declaration = syntax}))) {
    add_members(checker, kind, syntax->a);
  }
  return kind;
}

/* A real-time pack gets the suffixes s and ms. */
static void declare_time_suffixes(Checker *checker, const Syntax *pack) {
  EACH_SYNTAX(member, pack->a) {
    for (int is_ms = 0; is_ms < 2 && member->kind == SYNTAX_VALUE && ct_same(member->name, "ticks"); is_ms++) {
      Symbol *symbol =
          ct_use(checker, ct_declare(checker, SPACE_SUFFIXES, SYMBOL_SUFFIX, is_ms ? "ms" : "s", member->place));
      Syntax *divisor = ct_arena_node(checker->scratch, sizeof *divisor);
      symbol->pending = ct_arena_node(checker->scratch, sizeof *symbol->pending);
      *divisor = (Syntax){.kind = SYNTAX_NUMBER, .place = member->place, .number = is_ms ? 1000 : 1};
      *symbol->pending = (Syntax){.kind = SYNTAX_SUFFIX, .place = member->place, .a = member->a, .b = divisor};
    }
  }
}

static void declare_name(Checker *checker, Syntax *syntax) {
  switch (syntax->kind) {
  case SYNTAX_PACK:
    declare_time_suffixes(checker, syntax);
    break;
  case SYNTAX_ENUM:
  case SYNTAX_TERRAIN:
    declare_enum(checker, syntax);
    break;
  case SYNTAX_KIND:
    ct_declare_kind(checker, SORT_KIND, syntax);
    break;
  case SYNTAX_DEFINITION:
    ct_declare_kind(checker, SORT_DEFINITION, syntax);
    break;
  case SYNTAX_MECHANIC:
    ct_declare_kind(checker, SORT_MECHANIC, syntax);
    break;
  case SYNTAX_CONSTANT:
    declare_value(checker, SYMBOL_VALUE, syntax, ANY_TYPE)->pending = syntax;
    break;
  case SYNTAX_OPTION:
    declare_value(checker, SYMBOL_FIELD, syntax, ANY_TYPE);
    (void)PUSH(checker->scratch, checker->kind_infos.items[KIND_GAME].members, syntax);
    break;
  case SYNTAX_SUFFIX:
    ct_declare(checker, SPACE_SUFFIXES, SYMBOL_SUFFIX, syntax->name, syntax->place)->pending = syntax;
    break;
  default: /* The rest name no type or value, and later passes declare them. */
    break;
  }
}

/* What `extend` or `remove rule` names. A definition may share its name with a kind; a word before it says which. */
static Kind *find_owner(Checker *checker, const Syntax *name, const Syntax *word) {
  Span text = ct_span(name->name);
  const Symbol *type = ct_find(checker, SPACE_TYPES, name);
  const Symbol *value = ct_lookup_value(checker->pack, text, ct_type(TYPE_DEFINITION, KIND_ENTITY));
  bool wants_type = !word || ct_same(word->name, "kind") || ct_same(word->name, "mechanic");
  if (type && type->kind == SYMBOL_KIND && (wants_type || !value)) {
    ct_link_name(checker, name->place, type->place);
    return type->target;
  }
  if (value) {
    ct_link_name(checker, name->place, value->place);
    return value->target;
  }
  Suggestion suggestion = {.wanted = text};
  ct_note_sought_symbol(checker, name->place, SPACE_TYPES, "kind, definition or mechanic");
  ct_table_suggest(&checker->pack->symbols, SPACE_TYPES, &suggestion);
  ct_table_suggest(&checker->pack->symbols, SPACE_VALUES, &suggestion);
  ct_report_unknown(checker, SPACE_TYPES, name->place, "kind, definition or mechanic", &suggestion);
  return NULL;
}

static void note_parent_of_player(Checker *checker, const Kind *owner, Syntax *parent) {
  Syntax *declaration = checker->kind_infos.items[KIND_PLAYER].declaration;
  if (owner->id != KIND_PLAYER) {
    ct_error(checker->diagnostics, parent->place, "only 'player' gets its parent from 'extend'");
  } else if (declaration->b) {
    ct_error(checker->diagnostics, parent->place, "'player' has its parent already, at %s:%u",
             declaration->b->place.source->name, (unsigned)declaration->b->place.line);
  } else {
    declaration->b = parent;
  }
}

/* Hands members to their kinds. Those at the top of a file belong to the game. */
static void distribute(Checker *checker, Syntax *syntax) {
  const Kind *owner = ct_kind(checker, KIND_GAME);
  if (syntax->kind == SYNTAX_EXTEND_ENUM) {
    const Symbol *symbol = ct_resolve(checker, SPACE_TYPES, syntax, "enum");
    if (symbol && symbol->kind == SYMBOL_ENUM) {
      add_enum_members(checker, symbol, syntax);
    } else {
      ct_error(checker->diagnostics, syntax->place, "'%s' is not an enum", syntax->name);
    }
  } else if (syntax->kind == SYNTAX_EXTEND) {
    const Symbol *word = syntax->c ? ct_lookup(checker->pack, SPACE_TYPES, ct_span(syntax->c->name)) : NULL;
    if (word) {
      ct_link_name(checker, syntax->c->place, word->place);
    }
    owner = find_owner(checker, syntax, syntax->c);
    if (owner) {
      add_members(checker, owner, syntax->a);
    }
    if (syntax->b && owner) {
      note_parent_of_player(checker, owner, syntax->b);
    }
    if (syntax->d || syntax->flags) {
      ct_error(checker->diagnostics, syntax->place, "attributes go on the declaration, not on 'extend'");
    }
  } else if (syntax->kind == SYNTAX_RULE || syntax->kind == SYNTAX_MODIFIER || syntax->kind == SYNTAX_FIELD ||
             syntax->kind == SYNTAX_REMOVE) {
    owner = syntax->kind == SYNTAX_REMOVE && syntax->b ? find_owner(checker, syntax->b, NULL) : owner;
    if (owner) {
      (void)PUSH(checker->scratch, checker->kind_infos.items[owner->id].members, syntax);
    }
  }
}

static Kind *find_parent(Checker *checker, const Kind *kind, const Syntax *syntax) {
  const Syntax *name = syntax->b;
  Kind *root = ct_kind(checker, kind->sort == SORT_MECHANIC ? KIND_MECHANIC : KIND_ENTITY);
  Kind *parent = !name                         ? root
                 : kind->sort == SORT_MECHANIC ? ct_resolve_mechanic(checker, name)
                                               : ct_resolve_kind(checker, name);
  if (name && parent && (parent->sort == SORT_DEFINITION || parent->id == KIND_GAME || parent->id == KIND_PLAYER)) {
    ct_error(checker->diagnostics, name->place, "nothing can be derived from '%s'; %s", parent->name,
             parent->sort == SORT_DEFINITION ? "put what they share in a kind or a mechanic" : "use 'extend'");
    return root;
  }
  return parent ? parent : root;
}

static void walk(Checker *checker, Kind *kind) {
  kind->order = checker->walk.count;
  (void)PUSH(checker->scratch, checker->walk, kind);
  for (uint32_t i = 0; i < checker->kind_infos.items[kind->id].children.count; i++) {
    walk(checker, checker->kind_infos.items[kind->id].children.items[i]);
  }
  kind->span = checker->walk.count - kind->order;
}

void ct_walk_kinds(Checker *checker) {
  checker->walk.count = 0;
  walk(checker, ct_kind(checker, KIND_ENTITY));
  walk(checker, ct_kind(checker, KIND_MECHANIC));
}

static void build_tree(Checker *checker) {
  uint32_t count = checker->pack->kinds.count;
  ct_kind(checker, KIND_GAME)->parent = ct_kind(checker, KIND_ENTITY);
  ct_kind(checker, KIND_PLAYER)->parent =
      find_parent(checker, ct_kind(checker, KIND_PLAYER), checker->kind_infos.items[KIND_PLAYER].declaration);
  for (uint32_t i = KIND_MECHANIC + 1; i < count; i++) {
    ct_kind(checker, i)->parent = find_parent(checker, ct_kind(checker, i), checker->kind_infos.items[i].declaration);
  }
  for (uint32_t i = 0; i < count; i++) {
    Kind *kind = ct_kind(checker, i);
    int depth = 1;
    for (const Kind *above = kind->parent; above && depth <= MAX_INHERITANCE; above = above->parent) {
      depth++;
    }
    if (depth > MAX_INHERITANCE) {
      ct_error(checker->diagnostics, kind->place, "the parents of '%s' go round in a circle, or more than %d deep",
               kind->name, MAX_INHERITANCE);
      kind->parent = ct_kind(checker, kind->sort == SORT_MECHANIC ? KIND_MECHANIC : KIND_ENTITY);
    }
    if (kind->parent) {
      (void)PUSH(checker->scratch, checker->kind_infos.items[kind->parent->id].children, kind);
    }
  }
  ct_walk_kinds(checker);
}

/* In `card tremor : dud`, a dud must be a card. A mechanic's bearer must be one that its parent accepts. */
static void check_lineage(Checker *checker, Kind *kind) {
  const Syntax *syntax = checker->kind_infos.items[kind->id].declaration;
  const Kind *named = syntax->c ? ct_resolve_kind(checker, syntax->c) : NULL;
  if (kind->sort == SORT_DEFINITION && named && syntax->b != syntax->c && !ct_kind_is(kind, named)) {
    ct_error(checker->diagnostics, syntax->b->place, "'%s' is not a kind of %s", syntax->b->name, named->name);
  }
  if (kind->sort == SORT_MECHANIC) {
    kind->bearer = kind->parent ? kind->parent->bearer : ct_kind(checker, KIND_ENTITY);
    if (named && !ct_kind_is(named, kind->bearer)) {
      ct_error(checker->diagnostics, syntax->c->place, "its parent goes on %s, and '%s' is not one", kind->bearer->name,
               named->name);
    }
    kind->bearer = named ? named : kind->bearer;
  }
}

void ct_declare_names(Checker *checker) {
  static const char *const built_in[] = {"entity", "game", "player", "mechanic"};
  for (uint32_t i = 0; i < COUNT_OF(built_in) && !ct_has_given_up(checker); i++) {
    Syntax *syntax = ct_arena_node(checker->scratch, sizeof *syntax);
    syntax->name = built_in[i];
    ct_declare_kind(checker, i == KIND_MECHANIC ? SORT_MECHANIC : SORT_KIND, syntax);
  }
  EACH_DECLARATION(syntax, checker) {
    declare_name(checker, *syntax);
  }
  EACH_DECLARATION(syntax, checker) {
    distribute(checker, *syntax);
  }
  if (!ct_has_given_up(checker)) {
    build_tree(checker);
  }
  EACH_KIND(kind, checker) {
    check_lineage(checker, *kind);
  }
  ct_hide_members(checker);
}
