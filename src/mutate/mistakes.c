/* Walks the rules as they are written, and lists the mistakes that could be made in them. Each is an edit to the text.
 * Whether it compiles is found out later. */
#include "mutate/mistakes.h"

#include <stdlib.h>

enum { LONGEST_QUOTATION = 64, LONGEST_CONTEXT = 44 };

/* ---- Edits ---- */

/* On one line, and cut short at the end of a character. */
static void quote(Buffer *out, Span text) {
  uint32_t start = out->count;
  for (Span word = ct_next_word(&text); word.length; word = ct_next_word(&text)) {
    ct_write(out, out->count == start ? "`" : " ");
    ct_write_printable(out, word.start, word.length);
  }
  if (out->count - start > LONGEST_QUOTATION) {
    uint32_t end = start + LONGEST_QUOTATION - 3;
    while (((unsigned char)out->items[end] & 0xC0) == 0x80) {
      end--;
    }
    ct_buffer_cut(out, end);
    ct_write(out, "...");
  }
  ct_write_char(out, '`');
}

/* A lone figure or name says little, so it is told with the words round it. */
static void write_replacement(Buffer *out, const Syntax *context, const Syntax *edited, const char *replacement) {
  const char *text = edited->place.source->text;
  const Syntax *whole = context && context->start <= edited->start && edited->end <= context->end ? context : edited;
  Buffer after = {.allocator = out->allocator};
  ct_write_format(&after, "%.*s%s%.*s", (int)(edited->start - whole->start), text + whole->start, replacement,
                  (int)(whole->end - edited->end), text + edited->end);
  quote(out, ct_text_of(whole));
  ct_write(out, " becomes ");
  quote(out, ct_span(ct_buffer_text(&after)));
  ct_buffer_free(&after);
}

/* The change is told as the dropping of a node if one is given. */
static void add_edit(const MistakeSite *site, const Syntax *edited, const char *replacement, const Syntax *dropped) {
  Arena *arena = &site->mutation->arena;
  Buffer change = {.allocator = arena->allocator};
  if (dropped) {
    ct_write(&change, "drop ");
    quote(&change, ct_text_of(dropped));
  } else {
    write_replacement(&change, site->context, edited, replacement);
  }
  Mutant mutant = {.place = ct_start_of(edited),
                   .end = edited->end,
                   .replacement = ct_arena_text(arena, replacement, strlen(replacement)),
                   .change = ct_arena_text(arena, change.items, change.count),
                   .declaration = site->declaration,
                   .rule = site->rule,
                   .reach = site->reach,
                   .test.allocator = arena->allocator};
  (void)PUSH(arena, site->mutation->mutants, mutant);
  ct_buffer_free(&change);
}

void ct_replace_node(const MistakeSite *site, const Syntax *node, const char *format, ...) {
  Buffer text = {.allocator = site->mutation->arena.allocator};
  va_list arguments;
  va_start(arguments, format);
  ct_write_arguments(&text, format, arguments);
  va_end(arguments);
  add_edit(site, node, ct_buffer_text(&text), NULL);
  ct_buffer_free(&text);
}

/* A node for some of the text, from its first word on. The given node lies at or after that word. */
static Syntax stretch(const Syntax *later, uint32_t start, uint32_t end) {
  while (start < end && strchr(" \t\n", later->place.source->text[start])) {
    start++;
  }
  return (Syntax){.place = later->place, .start = start, .end = end};
}

/* An item goes with the `;` or `,` that follows it. */
static void drop(const MistakeSite *site, const Syntax *node) {
  const char *rest = node->place.source->text + node->end;
  size_t spaces = strspn(rest, " \t");
  Syntax edited = *node;
  edited.end += rest[spaces] == ';' || rest[spaces] == ',' ? (uint32_t)spaces + 1 : 0;
  add_edit(site, &edited, "", node);
}

void ct_rename_node(const MistakeSite *site, const Syntax *node, Span word) {
  Syntax own = stretch(node, node->place.offset, node->place.offset + (uint32_t)strlen(node->name));
  ct_replace_node(site, &own, "%.*s", (int)word.length, word.start);
}

/* ---- The kinds of mistake ---- */

static const struct {
  SyntaxKind kind;
  const char *right;
  const char *wrong;
} SWAPS[] = {
    {SYNTAX_BINARY, "<", "<="},
    {SYNTAX_BINARY, "<=", "<"},
    {SYNTAX_BINARY, ">", ">="},
    {SYNTAX_BINARY, ">=", ">"},
    {SYNTAX_BINARY, "==", "!="},
    {SYNTAX_BINARY, "!=", "=="},
    {SYNTAX_BINARY, "+", "-"},
    {SYNTAX_BINARY, "-", "+"},
    {SYNTAX_ASSIGN, "+=", "-="},
    {SYNTAX_ASSIGN, "+=", "="},
    {SYNTAX_ASSIGN, "-=", "+="},
    {SYNTAX_NAME, "true", "false"},
    {SYNTAX_NAME, "false", "true"},
    {SYNTAX_CALL, "min", "max"},
    {SYNTAX_CALL, "max", "min"},
    {SYNTAX_CALL, "first", "last"},
    {SYNTAX_CALL, "last", "first"},
    {SYNTAX_QUANTIFY, "any", "all"},
    {SYNTAX_QUANTIFY, "all", "any"},
    {SYNTAX_QUANTIFY, "min", "max"},
    {SYNTAX_QUANTIFY, "max", "min"},
    {SYNTAX_QUANTIFY, "highest", "lowest"},
    {SYNTAX_QUANTIFY, "lowest", "highest"},
};

static void add_swaps(const MistakeSite *site, const Syntax *node) {
  for (size_t i = 0; i < COUNT_OF(SWAPS); i++) {
    if (SWAPS[i].kind == node->kind && ct_same(SWAPS[i].right, node->name)) {
      ct_rename_node(site, node, ct_span(SWAPS[i].wrong));
    }
  }
}

/* The least change in the last digit after which the number, with its suffix, is still whole. */
static int64_t least_step(const Pack *pack, const Syntax *number, int64_t scale) {
  const Symbol *suffix = number->name ? ct_lookup(pack, SPACE_SUFFIXES, ct_span(number->name)) : NULL;
  int64_t divisor = scale * (suffix ? suffix->divisor : 1); /* The checker has worked out the same. */
  int64_t common = divisor;
  for (int64_t rest = suffix ? suffix->value % divisor : 1; rest;) {
    common %= rest;
    SWAP(int64_t, common, rest);
  }
  return divisor / llabs(common);
}

/* One test tells a printed figure from both of its neighbours, so only one is tried. */
static void add_wrong_figures(const MistakeSite *site, const Syntax *number) {
  int64_t scale = 1;
  for (uint32_t i = 0; i < number->flags; i++) {
    scale *= 10;
  }
  int64_t step = least_step(site->mutation->pack, number, scale);
  for (int sign = 1; sign >= (site->is_printed ? 1 : -1); sign -= 2) {
    if (sign > 0 ? number->number <= INT64_MAX - step : number->number >= step) {
      long long wrong = number->number + sign * step;
      ct_replace_node(site, number, "%lld%s%.*lld%s", wrong / scale, number->flags ? "." : "", (int)number->flags,
                      wrong % scale, number->name ? number->name : "");
    }
  }
}

static bool is_connective(const Syntax *node) {
  return node->kind == SYNTAX_BINARY && ct_is_one_of(ct_span(node->name), "and or");
}

static void drop_between(const MistakeSite *site, const Syntax *node, uint32_t start, uint32_t end) {
  Syntax part = stretch(node, start, end);
  add_edit(site, &part, "", &part);
}

/* In a chain, the left side drops its own clauses. */
static void add_dropped_sides(const MistakeSite *site, const Syntax *node) {
  if (node->kind != SYNTAX_WHERE && !(is_connective(node->a) && ct_same(node->a->name, node->name))) {
    drop_between(site, node, node->start, node->b->start);
  }
  drop_between(site, node, node->place.offset, node->end);
}

static void add_dropped_items(const MistakeSite *site, const Syntax *node) {
  const Syntax *previous = NULL;
  EACH_SYNTAX(item, node->a) {
    if (item->next || (!previous && node->kind != SYNTAX_WITH)) {
      drop(site, item);
    } else if (previous) {
      Syntax edited = stretch(item, previous->end, item->end);
      add_edit(site, &edited, "", item);
    } else {
      drop(site, node);
    }
    previous = item;
  }
}

/* A `let` cannot go without its uses, and what has a block of its own loses its statements one by one. */
static bool is_simple_statement(const Syntax *node) {
  return node->kind != SYNTAX_LET && node->kind != SYNTAX_IF && node->kind != SYNTAX_FOR &&
         node->kind != SYNTAX_REPEAT && node->kind != SYNTAX_WHILE && node->kind != SYNTAX_TOGETHER &&
         node->kind != SYNTAX_BLOCK;
}

static void add_dropped_members(const MistakeSite *site, const Syntax *node) {
  EACH_SYNTAX(item, node->a) {
    if (node->kind == SYNTAX_BLOCK ? is_simple_statement(item) : item->kind == SYNTAX_ASSIGN) {
      drop(site, item);
    }
    if (item->kind == SYNTAX_VETO) {
      add_edit(site, item, "do {}", item);
    }
  }
}

/* The field of a `lasts` stays, since tests and positions name it. */
static void add_endless_count(const MistakeSite *site, const Syntax *lasts) {
  Buffer field = {.allocator = site->mutation->arena.allocator};
  ct_write_format(&field, "field remaining: int = %.*s", (int)ct_text_of(lasts->a).length, ct_text_of(lasts->a).start);
  add_edit(site, lasts, field.items, lasts);
  ct_buffer_free(&field);
}

static void add_mistakes(const MistakeSite *site, const Syntax *node) {
  add_swaps(site, node);
  ct_add_wrong_names(site, node);
  if (node->kind == SYNTAX_NUMBER) {
    add_wrong_figures(site, node);
  } else if (node->kind == SYNTAX_WHERE || is_connective(node)) {
    add_dropped_sides(site, node);
  } else if (node->kind == SYNTAX_UNARY && !ct_same(node->name, "can")) {
    ct_replace_node(site, node, "%.*s", (int)ct_text_of(node->a).length, ct_text_of(node->a).start);
  } else if (node->kind == SYNTAX_LIST || node->kind == SYNTAX_WITH) {
    add_dropped_items(site, node);
  } else if (node->kind == SYNTAX_BLOCK || node->kind == SYNTAX_MODIFIER || node->kind == SYNTAX_RULE) {
    add_dropped_members(site, node);
  } else if ((node->kind == SYNTAX_DO || node->kind == SYNTAX_PAY) && is_simple_statement(node->a)) {
    add_edit(site, node->a, "{}", node->a);
  } else if (node->kind == SYNTAX_IF || node->kind == SYNTAX_CHOICE) {
    ct_replace_node(site, node->a, "true");
  } else if (node->kind == SYNTAX_TOGETHER) {
    add_edit(site, &(Syntax){.place = node->place, .start = node->start, .end = node->a->start}, "if true ", node);
  } else if (node->kind == SYNTAX_LIFETIME && node->a) {
    add_endless_count(site, node);
  } else if ((node->kind == SYNTAX_REQUIRE && !is_connective(node->a)) || node->kind == SYNTAX_LIFETIME ||
             node->kind == SYNTAX_GUARD || node->kind == SYNTAX_STACKS ||
             (node->kind == SYNTAX_PHRASE && ct_is_one_of(ct_span(node->name), "in priority immediate later rate"))) {
    drop(site, node);
  }
}

/* ---- The walk ---- */

/* What only tells people or the checker something. A priority that is off by one hardly ever changes an order. */
static bool is_left_alone(const Syntax *node, const Syntax *child) {
  bool is_slot = ct_syntax_has(node, IS_SLOT) && node->kind != SYNTAX_PARAMETER;
  return child->kind == SYNTAX_TEXT || child->kind == SYNTAX_HINT || child->kind == SYNTAX_SIGHT ||
         child->kind == SYNTAX_TYPE || child->kind == SYNTAX_REMOVE || (is_slot && child == node->c) ||
         (node->kind == SYNTAX_PHRASE && ct_is_one_of(ct_span(node->name), "priority layer"));
}

static bool is_worth_quoting(const Syntax *node) {
  return node->kind != SYNTAX_BLOCK && !ct_is_written_routine(node) &&
         !ct_syntax_has(node, HOLDS_MEMBERS | IS_EFFECT_CLAUSE);
}

static void walk(MistakeSite site, const Syntax *node) {
  if (ct_is_written_routine(node)) {
    site.reach.features = ct_entries_of(site.features, node);
    if (!site.reach.features.count) {
      return; /* A mod has replaced or removed it. */
    }
  }
  site.rule = !ct_is_written_rule(node) ? site.rule : node->kind == SYNTAX_ON ? node->a->a->name : node->name;
  site.is_printed |= node->kind == SYNTAX_VALUE || node->kind == SYNTAX_WITH;
  if (!site.context && node->end - node->start <= LONGEST_CONTEXT && is_worth_quoting(node)) {
    site.context = node;
  }
  add_mistakes(&site, node);
  Syntax copy = *node;
  for (const Syntax *child = ct_take_child(&copy); child; child = ct_take_child(&copy)) {
    if (!is_left_alone(node, child)) {
      MistakeSite inner = site;
      inner.reach = ct_reach_of_child(site.features, site.reach, node, child);
      walk(inner, child);
    }
  }
}

static int compare_mutants(const void *first, const void *second) {
  const Mutant *a = first;
  const Mutant *b = second;
  if (!ct_same_place(a->place, b->place)) {
    return ct_order_of(a->place) < ct_order_of(b->place) ? -1 : 1;
  }
  return a->end != b->end ? (a->end < b->end ? 1 : -1) : strcmp(a->replacement, b->replacement);
}

void ct_list_mutants(Mutation *mutation) {
  Features features = ct_sort_features(mutation->explorer->pack, &mutation->arena);
  Declarations declarations = ct_list_declarations(mutation->pack, &mutation->arena);
  for (uint32_t i = 0; i < declarations.count; i++) {
    const Syntax *node = declarations.items[i].syntax;
    if (declarations.items[i].is_in_play) {
      walk((MistakeSite){.mutation = mutation,
                         .features = &features,
                         .declaration = ct_is_written_rule(node) || !node->name ? "game" : node->name,
                         .reach = ct_reach_of_declaration(&features, &declarations, i)},
           node);
    }
  }
  if (mutation->mutants.count) {
    qsort(mutation->mutants.items, mutation->mutants.count, sizeof(Mutant), compare_mutants);
  }
}
