/* What the parts of the checker share. */
#ifndef CANTRIP_CHECK_CHECKER_H
#define CANTRIP_CHECK_CHECKER_H

#include "base/sort.h"
#include "check/check.h"

enum { MAX_CONSTANT_COPIES = 10000 };

typedef struct Local Local;
struct Local {
  const char *name;
  Place place;
  Node *value; /* A LOCAL or, for the argument of a named trigger, whatever it was given. */
  bool is_variable;
  bool is_used;
  Local *outer;
};

typedef VECTOR(const Field *) Fields;

/* What is in reach of the code being checked. */
typedef struct {
  Routine *routine;
  Local *locals;
  uint32_t slots;
  const Kind *self;
  const Kind *mechanic;
  Rule *rule;
  Type event_types[MAX_ARGUMENTS];
  const char *pure; /* Says what may have no effects here, such as "a predicate". NULL where effects are allowed. */
  const char *label;
  bool is_modifier;
  Fields changed; /* By any line of the modifier. */
  Fields tested;  /* Those of them that it has read as they stand so far. */
  uint32_t messages;
  int loops;
  int togethers;
  bool names_entities; /* p1 and thrust#2 mean something, as they do in a test. */
} Scope;

/* A member that bears on a kind's hooks: a rule, a mechanic, or the removal of one of those. */
typedef struct {
  const Syntax *syntax;
  Rule *rule;
  Part *part;
} HookSource;

/* What the compiler keeps about a kind until it has been laid out. */
typedef struct {
  Syntax *declaration;
  VECTOR(Syntax *) members;
  VECTOR(Kind *) children;
  VECTOR(HookSource) hook_sources;
  uint32_t parts;       /* How many mechanics it is declared with, inherited or not. */
  uint32_t part_fields; /* And how many fields those have. */
  uint64_t places;      /* A bit for the name of each zone that can hold one of its entities. */
} KindInfo;

/* Declarations that replace one another are those with the same name in the same group. */
typedef enum {
  GROUP_NONE,
  GROUP_TYPE,
  GROUP_VALUE,
  GROUP_CALL,
  GROUP_ACTION,
  GROUP_EVENT,
  GROUP_SUFFIX,
  GROUP_INVARIANT,
  GROUP_VARIATION,
  GROUP_POLICY,
  GROUP_TEST,
  GROUP_POSITION,
  GROUP_TERRAIN,
  GROUP_PACK
} Group;

/* A standard declaration that has given up its name to one of the pack's own. */
typedef struct {
  const char *name;
  const Syntax *own;
  const Syntax *standard;
  bool is_felt; /* The standard modules use it, or it acts by itself. */
} HiddenName;

typedef enum { QUOTA_TERMS, QUOTA_SLOTS, QUOTA_RULES, QUOTA_MEMBERS, QUOTA_COUNT } Quota;

struct Checker {
  Pack *pack;
  Arena *keep;
  Arena *scratch;
  Arena *trees; /* For nodes, locals and formatted texts: the scratch arena, or for a while the temporary one. */
  Arena temporary;
  Arena short_lived; /* Compressed definitions until their rules are checked, and then rules' symbols until hooks are
                        built. */
  Diagnostics *diagnostics;
  Diagnostics unreported; /* Takes the errors that a syntax error may have caused. */
  Buffer text;
  Scope *scope;
  int depth;
  int deepest;  /* The greatest depth so far, in the effect or query being checked. */
  Place latest; /* What is being worked on, for an error that has no place of its own. */
  uint32_t used[QUOTA_COUNT];
  bool is_lone; /* Checking a lone expression, which must not change what it shares with the pack. */
  VECTOR(Syntax *) declarations;
  VECTOR(Syntax *) changes; /* Where the pack removes or replaces a standard declaration. */
  VECTOR(HiddenName *) hidden_names;
  Table standard; /* The names of the standard modules' calls and members. */
  VECTOR(NameLink) links;
  Table places; /* Of parameters and labels, for links. */
  VECTOR(KindInfo) kind_infos;
  VECTOR(Kind *) walk; /* Every kind, each before those below it. */
  Routines routines;
  Symbols symbols;
  VECTOR(Pair) ways;       /* Each set of blocked terrain so far, and the Ways round it. */
  bool lends;              /* Some mechanic `becomes` or `grants` a definition. */
  bool suppresses;         /* Something has a `suppressed while` line. */
  uint32_t modifiers;      /* How many have been checked. */
  uint32_t heap_size;      /* Of the part before the game's record, so far. */
  const Syntax *explained; /* The comparison whose two sides are wanted. */
  Node *sides[2];
  const Syntax *braced;   /* The latest placeholder. */
  const Syntax *compared; /* The right side of the latest comparison with entities. */
  const Syntax *source;   /* The latest `from` of a move, or the branch of it that is being checked. */
};

/* Memory has run out, or no more errors are wanted. The tables may then be unfit for what remains to be done. */
static inline bool ct_has_given_up(const Checker *checker) {
  return checker->keep->failed || checker->scratch->failed || checker->temporary.failed ||
         checker->diagnostics->is_closed;
}

/* These give the address of each item, and stop early when the checker has given up. */
// NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are types and declared names.
#define EACH_OF(Item, item, vector, checker)                                                                           \
  for (Item *item = (vector).items; item && item < (vector).items + (vector).count && !ct_has_given_up(checker); item++)
#define EACH_DECLARATION(item, checker) EACH_OF(Syntax *, item, (checker)->declarations, checker)
#define EACH_KIND(item, checker) EACH_OF(Kind *, item, (checker)->walk, checker)
#define EACH_MEMBER(item, kind, checker)                                                                               \
  EACH_OF(Syntax *, item, (checker)->kind_infos.items[(kind)->id].members, checker)
// NOLINTEND(bugprone-macro-parentheses)

static inline Kind *ct_kind(const Checker *checker, uint32_t id) {
  return checker->pack->kinds.items[id];
}

static inline bool ct_is_standard(Place place) {
  return place.source && place.source->standard;
}

/* Neither standard nor built in. */
static inline bool ct_is_own(Place place) {
  return place.source && !place.source->standard;
}

static inline bool ct_is_change(const Syntax *syntax) {
  return syntax->kind == SYNTAX_REMOVE || syntax->flags & FLAG_REPLACE;
}

static inline bool ct_is_binary(const Syntax *syntax, const char *op) {
  return syntax && syntax->kind == SYNTAX_BINARY && ct_same(syntax->name, op);
}

/* An action that players are offered. */
static inline bool ct_declares_move(const Syntax *syntax) {
  return syntax->kind == SYNTAX_ACTION && syntax->a && syntax->a->b;
}

/* collect.c. The word is the one that `remove` takes, or NULL. */
Group ct_group_of(const Syntax *syntax);
const char *ct_word_for(const Syntax *declaration);

/* standard.c and needs.c. The first two look a name up as the file that it stands in sees it. */
Symbol *ct_find(Checker *checker, uint32_t space, const Syntax *name);
Symbol *ct_find_member(Checker *checker, const Kind *kind, const Syntax *name);
bool ct_comes_from(const char *name, const char *declared); /* It is that name, or an event of that action. */
void ct_hide_declarations(Checker *checker);
void ct_hide_members(Checker *checker);
void ct_unlist_uncalled_texts(Checker *checker);
void ct_warn_of_hiding(Checker *checker);
void ct_blame_changes(Checker *checker);

/* checker.c: names, scopes and types. */
const char *ct_format(Checker *checker, const char *format, ...) PRINTF_LIKE(2);
const char *ct_keep(Checker *checker, const char *text);
const char *ct_type_name(Checker *checker, Type type);
Symbol *ct_declare(Checker *checker, uint32_t space, SymbolKind kind, const char *name, Place place);
void ct_enter_symbol(Checker *checker, uint32_t space, Symbol *symbol); /* As ct_declare, in the caller's memory. */
Symbol *ct_use(Checker *checker, Symbol *symbol);
void ct_mute_errors(Checker *checker);
Symbol *ct_resolve(Checker *checker, uint32_t space, const Syntax *name, const char *what);
Kind *ct_resolve_kind(Checker *checker, const Syntax *name);
Kind *ct_resolve_mechanic(Checker *checker, const Syntax *name);
Kind *ct_resolve_applied(Checker *checker, const Syntax *call);
Type ct_resolve_type(Checker *checker, const Syntax *syntax);
Scope *ct_enter(Checker *checker, Scope *scope, Routine *routine, const char *pure);
Node *ct_new_slot(Checker *checker, Type type, Place place);
Local *ct_bind(Checker *checker, const char *name, Node *value, Place place);
void ct_bind_parameters(Checker *checker, const NamedValues *parameters);
void ct_leave_locals(Checker *checker, const Local *outer, uint32_t slots);
bool ct_allow_effect(Checker *checker, Place place, const char *what);

/* links/. None of it does anything unless the pack keeps links. */
void ct_add_link(Checker *checker, Place use, Place declaration);
void ct_link_module(Checker *checker, const Syntax *name, const Source *module);
void ct_link_test(Checker *checker, const Syntax *test);
void ct_place_parameter(Checker *checker, const NamedValue *parameter, Place place);
Place ct_parameter_place(const Checker *checker, const NamedValue *parameter);
void ct_place_label(Checker *checker, Syntax *label);
void ct_link_label(Checker *checker, const Syntax *label);
void ct_finish_links(Checker *checker);

static inline void ct_link_name(Checker *checker, Place use, Place declaration) {
  if (checker->pack->keeps_links) {
    ct_add_link(checker, use, declaration);
  }
}

/* links/notes.c, for a pack that has EditorNotes. */
void ct_add_typed_name(Checker *checker, Place place, Type type);
void ct_add_sought(Checker *checker, Place place, Sought sought);
bool ct_seeks_within(const Checker *checker, const Syntax *syntax); /* It holds the cursor, which is yet to be met. */

static inline bool ct_has_cursor(const Checker *checker) {
  return checker->pack->notes && checker->pack->notes->cursor.source;
}

static inline void ct_note_type(Checker *checker, Place place, Type type) {
  if (checker->pack->keeps_links && checker->pack->notes) {
    ct_add_typed_name(checker, place, type);
  }
}

static inline void ct_note_sought(Checker *checker, Place place, SoughtForm form, Type type) {
  if (checker->pack->notes) {
    ct_add_sought(checker, place, (Sought){.form = form, .type = type});
  }
}

static inline void ct_note_sought_symbol(Checker *checker, Place place, uint32_t space, const char *what) {
  if (checker->pack->notes) {
    ct_add_sought(checker, place, (Sought){.form = SOUGHT_SYMBOL, .space = space, .what = what});
  }
}

/* For a symbol that the rules name at the place. */
static inline Symbol *ct_use_at(Checker *checker, Symbol *symbol, Place place) {
  if (checker->pack->keeps_links && symbol) {
    ct_add_link(checker, place, symbol->place);
  }
  return ct_use(checker, symbol);
}

/* large/. In a large pack, EACH_MEMBER leaves out a definition's values and rules, except within ct_check_each_kind.
 * There they are temporary, like the nodes that are made: only the bodies of new routines last. */
void ct_check_each_kind(Checker *checker, CompressedPart part, void (*check)(Checker *, Kind *));
void ct_compress_body(Checker *checker, Routine *routine, const Node *body); /* Again, only flags may have changed. */
void ct_expand_body(Checker *checker, Routine *routine);

/* quota.c. Past a limit, each of these reports it and gives up. */
bool ct_use_quota(Checker *checker, Quota quota, uint32_t amount, Place place);
bool ct_go_deeper(Checker *checker, int levels, Place place);
void ct_count_again(Checker *checker, const Node *node, Place place); /* Code that will be generated here too. */

/* advice.c. The wanted name must be terminated. */
const char *ct_find_module(Checker *checker, const char *name); /* The `use` that would declare it, or NULL. */
void ct_report_unknown(Checker *checker, uint32_t space, Place place, const char *what, const Suggestion *suggestion);
void ct_report_unknown_slot(Checker *checker, const Kind *kind, const Syntax *syntax, const char *what,
                            const Suggestion *suggestion);

/* nodes.c: building the typed tree. */
Node *ct_reject(Checker *checker, Place place, const char *format, ...) PRINTF_LIKE(3);
Node *ct_loop(Checker *checker, NodeKind kind, Type type, Word slot, Node *source, Node *body);
Node *ct_operation(Checker *checker, NodeKind kind, Type type, Node *a, Node *b);
Node *ct_builtin(Checker *checker, Builtin builtin, Type type, Node *a, Node *b, Node *c);
Node *ct_test(Checker *checker, NodeKind kind, Node *a, Node *b);
Node *ct_test_kind(Checker *checker, Node *entity, const Kind *kind);
Node *ct_negate(Checker *checker, Node *node);
Node *ct_unless(Checker *checker, Node *condition, Node *statement);
Node *ct_arithmetic(Checker *checker, NodeKind kind, Node *a, Node *b, Place place);
Node *ct_pin(Checker *checker, Nodes *before, Node *value);
Word ct_add_to_pool(Checker *checker, Word list, Word item);

/* convert.c: between types. */
bool ct_is_poison(const Node *node);
Node *ct_as_list(Checker *checker, Node *collection);
Node *ct_convert(Checker *checker, Node *node, Type type);
Node *ct_retype(Checker *checker, Node *node, Type type);
Node *ct_as_ordered(Checker *checker, Node *node);
bool ct_unify(Checker *checker, Type a, Type b, Type *common);

/* set.c: sets, small and wide. */
Node *ct_set_of_list(Checker *checker, Node *list, Type type);
Node *ct_list_of_set(Checker *checker, Node *set);
Node *ct_as_set(Checker *checker, Node *node, Type type);
Node *ct_combine_sets(Checker *checker, bool adds, Node *left, Node *right);
Node *ct_test_member(Checker *checker, Node *member, Node *set);

/* stored.c: the lists that fields hold. The first leaves a value of any other type as it is. */
Node *ct_open_stored(Checker *checker, Node *node);
Node *ct_as_stored(Checker *checker, Node *node, Type type);
Word ct_store_constant(Checker *checker, Word list, Place place);

/* expression/ and body/. The hint is the type that is wanted, if any. It only helps to pick among names; it is not
 * enforced. */
Node *ct_check(Checker *checker, const Syntax *syntax, Type hint);
Node *ct_check_as(Checker *checker, const Syntax *syntax, Type type);
Node *ct_check_constant(Checker *checker, const Syntax *syntax, Type type);
Node *ct_require_constant(Checker *checker, Node *node);
Node *ct_check_collection(Checker *checker, const Syntax *syntax, Type item_hint);
Node *ct_check_name(Checker *checker, const Syntax *syntax, Type hint, const Syntax **index);
Local *ct_find_local(const Checker *checker, const char *name);
Node *ct_read_symbol(Checker *checker, Symbol *symbol, Place place);
Node *ct_read_slot(Checker *checker, Node *object, Symbol *symbol, Place place, const Syntax **index);
Node *ct_bare_builtin(Checker *checker, Builtin builtin, Type type, Place place);
Node *ct_check_built_in_member(Checker *checker, Node *object, const Syntax *syntax); /* NULL if there is none. */
Node *ct_check_member(Checker *checker, const Syntax *syntax, const Syntax **index);
Node *ct_check_index(Checker *checker, const Syntax *syntax);
Node *ct_check_text(Checker *checker, const Syntax *syntax);
Node *ct_check_live_text(Checker *checker, const Kind *kind, const Syntax *syntax);
Node *ct_reject_inserting(Checker *checker, Place place, const char *name);
Node *ct_reject_braced(Checker *checker, const Syntax *name,
                       const Suggestion *suggestion);        /* Or NULL, for no advice. */
Word ct_check_title(Checker *checker, const Syntax *syntax); /* The text after `name`. */
void ct_note_texts(Checker *checker, Type type, Word value); /* The code here uses a constant. */
Node *ct_check_binary(Checker *checker, const Syntax *syntax, Type hint);
void ct_note_sides(Checker *checker, const Syntax *syntax, const Node *left, const Node *right);
Node *ct_combine(Checker *checker, const char *op, Node *left, const Syntax *right, Place place);
Node *ct_check_list(Checker *checker, const Syntax *syntax, Type hint);
Node *ct_check_compared(Checker *checker, const Syntax *syntax,
                        Type other); /* A list may mix entities and definitions. */
Node *ct_finish_list(Checker *checker, Node *items, Type type, Place place);
Node *ct_compare_lists(Checker *checker, Builtin builtin, Node *left, Node *right, Place place);
Node *ct_check_where(Checker *checker, const Syntax *syntax, Type hint);
Node *ct_check_quantifier(Checker *checker, const Syntax *syntax);
Node *ct_check_ask(Checker *checker, const Syntax *syntax, Type hint);
Node *ct_check_call(Checker *checker, const Syntax *syntax, Type hint);
Node *ct_call_function(Checker *checker, Symbol *symbol, Node *first, const Syntax *call);
Node *ct_check_arguments(Checker *checker, const NamedValues *parameters, Node *first, const Syntax *call);
Node *ct_check_attempt(Checker *checker, const Action *action, const Syntax *call);
Node *ct_check_builtin(Checker *checker, const Syntax *call, Type hint); /* NULL if the name is not a built-in's. */
Node *ct_read_builtin(Checker *checker, Node *owner, const char *word);  /* Likewise, for a member. */
Node *ct_check_argument(Checker *checker, SignatureType type, const Syntax *argument, Type hint, Place call);
bool ct_is_builtin_effect(const char *name);
void ct_suggest_builtin(Suggestion *suggestion);
Node *ct_read_field(Checker *checker, Node *object, const Field *field, Place place);
Node *ct_as_field(Checker *checker, Node *node); /* Of what is read so far, or as a list, the field itself. */
bool ct_refuse_stream(Checker *checker, const Symbol *member, Place place); /* An error, if the member is one. */
Node *ct_self(Checker *checker, Place place);
Node *ct_this(Checker *checker, Place place);
Node *ct_event_field(Checker *checker, uint32_t slot, Place place);
Node *ct_check_claim(Checker *checker, const Syntax *syntax, Place place); /* Gives 0, or a Counterexample's list. */
void ct_check_offer(Checker *checker, Action *action, const Syntax *syntax);
Node *ct_check_statement(Checker *checker, const Syntax *syntax);
Node *ct_check_effect(Checker *checker, const Syntax *syntax);
Node *ct_check_timer(Checker *checker, const Syntax *syntax);
Node *ct_check_expiry(Checker *checker, const Syntax *syntax);
Node *ct_check_ordering(Checker *checker, const Syntax *syntax);
Node *ct_check_new_mechanic(Checker *checker, Node *bearer, const Syntax *call); /* With no bearer, it is a value. */
Node *ct_check_let(Checker *checker, const Syntax *syntax, bool is_variable);
NamedValues ct_mechanic_parameters(Checker *checker, const Kind *mechanic);

/* attribute.c. */
void ct_check_attributes(Checker *checker, const Syntax *syntax, uint32_t allowed_flags, NamedValues *hints);
const Syntax *ct_find_attribute(const Syntax *syntax, SyntaxKind kind);
Sight ct_check_sight(Checker *checker, const Syntax *syntax, const Kind *holder, const Kind *entity);
void ct_check_time_order(Checker *checker, const Field *field, const Syntax *syntax);
void ct_add_attributes(Checker *checker, const Symbol *symbol, const Syntax *syntax);

/* rule.c and modifier.c. */
Rule *ct_begin_rule(Checker *checker, Scope *scope, const Kind *kind, const char *name, Place place);
void ct_check_placing(Checker *checker, Rule *rule, const Syntax *trigger);
void ct_check_condition(Checker *checker, Nodes *body, const Syntax *clause);
void ct_add_clause(Checker *checker, Nodes *body, Node *condition);
void ct_finish_rule(Checker *checker, const Syntax *syntax, Rule *rule, Nodes body);
Rule *ct_begin_listener(Checker *checker, Scope *scope, const char *name, Place place);
Rule *ct_end_listener(Checker *checker, Rule *rule, Nodes body, Node *result, Scope *outer);
Nodes ct_check_listening(Checker *checker, const Syntax *clauses);
Rule *ct_check_listener(Checker *checker, const Syntax *clauses, const Syntax *score, Type type, bool is_test);
void ct_check_layer(Checker *checker, Rule *rule, const Syntax *layer);
void ct_check_modifier(Checker *checker, const Kind *kind, const Syntax *syntax);

/* terrain.c, ways.c, point.c and space.c. */
void ct_check_terrain(Checker *checker, const Syntax *syntax);
Word ct_find_ways(Checker *checker, Word blocked, Place place); /* A list in the pool, or 0 after an error. */
Node *ct_check_point(Checker *checker, const Syntax *syntax);
Node *ct_check_coordinate(Checker *checker, Node *point, bool is_x);
Node *ct_combine_point(Checker *checker, NodeKind kind, Node *left, const Syntax *right, Place place);
bool ct_check_grid(Checker *checker, Action *action, const Syntax *source, uint32_t slot); /* False if it is none. */
Node *ct_check_spatial(Checker *checker, Builtin builtin, const Syntax *call);
bool ct_require_terrain(Checker *checker, Place place);
Word ct_check_blocked(Checker *checker, const Syntax *syntax); /* Gives the ways round them, as ct_find_ways does. */

/* The passes, in order, and what they offer each other. */
void ct_collect_declarations(Checker *checker);
void ct_declare_names(Checker *checker);
void ct_declare_forms(Checker *checker);
void ct_declare_members(Checker *checker);
void ct_declare_signatures(Checker *checker);
void ct_check_values(Checker *checker);
void ct_check_functions(Checker *checker);
void ct_check_rules(Checker *checker);
void ct_check_invariants(Checker *checker);
void ct_check_policies(Checker *checker);
void ct_check_tests(Checker *checker);
void ct_lay_out_fields(Checker *checker);
void ct_build_hooks(Checker *checker);
void ct_build_abilities(Checker *checker);
void ct_build_order_tests(Checker *checker);
void ct_build_index(Checker *checker);
void ct_lay_out_records(Checker *checker);
void ct_make_labels(Checker *checker);
void ct_check_migrations(Checker *checker);
void ct_warn(Checker *checker);

void ct_declare_built_in_events(Checker *checker);
Kind *ct_declare_kind(Checker *checker, Sort sort, Syntax *syntax);
void ct_remember_zone(Checker *checker, const Kind *holder, const ZoneDeclaration *zone, Place place);
void ct_check_heading(Checker *checker);
void ct_check_version(Checker *checker, const Syntax *syntax);
void ct_walk_kinds(Checker *checker);
bool ct_is_lending(const Checker *checker, const Kind *kind, const Syntax *member);
void ct_check_lending(Checker *checker, Kind *kind, const Syntax *member);
void ct_finish_symbol(Checker *checker, Symbol *symbol, Place use);
void ct_visit_kinds(Checker *checker, void (*visit)(Checker *, Kind *));
uint32_t ct_new_topic(Checker *checker, const EventType *event);

#endif
