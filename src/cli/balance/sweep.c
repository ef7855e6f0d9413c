/* Makes a variant for each value of --sweep. An option is set, and a constant or a card's figure is changed by a mod of
 * one line. */
#include <inttypes.h>

#include "cli/balance/study.h"
#include "compile/compile.h"
#include "match/inspect.h"

enum { DEFAULT_STEPS = 10 };

typedef struct {
  const char *name;
  const char *opening; /* What comes before and after the value in the mod. NULL for an option. */
  const char *closing;
} Target;

/* ---- What is swept ---- */

static ExitStatus require_number(const char *name, Type type) {
  return ct_type_is(type, TYPE_INT) ? EXIT_OK : cli_fail(EXIT_USAGE, "--sweep needs an int, and '%s' is not one", name);
}

static ExitStatus find_figure(const Pack *pack, Target *target, const char *dot) {
  Suggestion card = {.wanted = {target->name, (size_t)(dot - target->name)}};
  Suggestion figure = {.wanted = ct_span(dot + 1)};
  const Kind *kind = NULL;
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    if (pack->kinds.items[i]->sort == SORT_DEFINITION) {
      kind = ct_span_is(card.wanted, pack->kinds.items[i]->name) ? pack->kinds.items[i] : kind;
      ct_consider(&card, pack->kinds.items[i]->name);
    }
  }
  if (!kind) {
    return cli_fail_unknown("definition", &card, "--sweep takes a card's figure as CARD.FIELD");
  }
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (ct_span_is(figure.wanted, field->name)) {
      target->opening = cli_text("extend %s %s { %s ", kind->parent->name, kind->name, field->name);
      target->closing = " }";
      return require_number(target->name, field->type);
    }
    ct_consider(&figure, field->name);
  }
  return cli_fail_unknown("field", &figure,
                          "a number in a card's rules must be made a field or a constant to be swept");
}

static ExitStatus find_target(const Pack *pack, Target *target) {
  const char *dot = strchr(target->name, '.');
  if (dot) {
    return find_figure(pack, target, dot);
  }
  Suggestion suggestion = {.wanted = ct_span(target->name)};
  const Field *option = cli_find_option(pack, &suggestion);
  if (option) {
    return require_number(target->name, option->type);
  }
  const Symbol *symbol = ct_lookup_value(pack, suggestion.wanted, ct_type(TYPE_INT, 0));
  symbol = symbol ? symbol : ct_lookup(pack, SPACE_VALUES, suggestion.wanted);
  if (!symbol) {
    ct_table_suggest(&pack->symbols, SPACE_VALUES, &suggestion);
    return cli_fail_unknown("option or constant", &suggestion, "--sweep takes one of those, or CARD.FIELD");
  }
  target->opening = cli_text("replace const %s = ", target->name);
  target->closing = "";
  return require_number(target->name, symbol->type);
}

/* ---- Its values ---- */

static void keep_number(void *user, Match *match, Type type, Word value) {
  *(int64_t *)user = value;
}

/* It is an expression of the pack's, so that it may have a suffix, as 3s has. */
static bool read_number(const Pack *pack, const char *text, int64_t *number) {
  Pack extended;
  Match *table = ct_new_bare_table(pack);
  const Routine *routine = ct_compile_lone(pack, &(Lone){.text = text, .form = LONE_VALUE}, &extended);
  bool is_read = routine && ct_type_is(routine->result, TYPE_INT) &&
                 ct_evaluate(table, &extended, routine, keep_number, number) == CANTRIP_OK;
  cantrip_match_free(table);
  ct_arena_free(&extended.arena);
  if (!is_read) {
    cli_fail(EXIT_USAGE, "a sweep takes whole numbers, or ones with a suffix of the pack's, not '%s'", text);
  }
  return is_read;
}

/* The pack with one more file. Its warnings have been given already. */
static Pack *load_changed(const Pack *pack, const char *change) {
  Pack *changed = cantrip_pack_new(cli_allocator, NULL);
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (!source->standard) {
      cantrip_pack_add(changed, source->name, source->text, source->length);
    }
  }
  cantrip_pack_add(changed, "--sweep", change, strlen(change));
  if (cantrip_pack_load(changed) == CANTRIP_OK) {
    return changed;
  }
  cli_print_lines(stderr, "", cantrip_pack_report(changed, CANTRIP_TEXT));
  cantrip_pack_free(changed);
  return NULL;
}

static ExitStatus add_value(Study *study, const Target *target, int64_t value) {
  const char *name = cli_text("%s=%" PRId64, target->name, value);
  Pack *pack = NULL;
  if (target->opening) {
    pack = load_changed(study->call->pack, cli_text("%s%" PRId64 "%s\n", target->opening, value, target->closing));
    if (!pack) {
      return cli_fail(EXIT_FAILED, "the pack does not load with %s", name);
    }
  }
  ExitStatus status =
      cli_add_variant(study, cli_text("with %s", name), pack, pack ? NULL : (const char *[]){"option", name, NULL});
  study->variants.items[study->variants.count - 1]->value = value;
  return status;
}

static ExitStatus add_values(Study *study, const Target *target, int64_t first, int64_t last) {
  uint64_t span = (uint64_t)last - (uint64_t)first;
  int64_t step = (int64_t)(span / DEFAULT_STEPS + (span % DEFAULT_STEPS || !span));
  if (cli_has(study->call, "step") && !read_number(study->call->pack, cli_value(study->call, "step"), &step)) {
    return EXIT_USAGE;
  }
  if (step < 1) {
    return cli_fail(EXIT_USAGE, "--step must be at least 1");
  }
  uint64_t steps = span / (uint64_t)step + (span % (uint64_t)step != 0);
  if (steps >= MAX_SWEEP_VALUES) {
    return cli_fail(EXIT_USAGE, "a sweep has at most %d values; give a larger --step", MAX_SWEEP_VALUES);
  }
  ExitStatus status = EXIT_OK;
  for (uint64_t i = 0; status == EXIT_OK && i <= steps; i++) {
    status = add_value(study, target, i == steps ? last : (int64_t)((uint64_t)first + i * (uint64_t)step));
  }
  return status;
}

ExitStatus cli_add_sweep(Study *study) {
  const Pack *pack = study->call->pack;
  const char *text = cli_value(study->call, "sweep");
  const char *sign = strchr(text, '=');
  const char *dots = sign ? strstr(sign, "..") : NULL;
  if (!dots) {
    return cli_fail(EXIT_USAGE, "--sweep takes NAME=A..B, not '%s'", text);
  }
  Target target = {.name = cli_text("%.*s", (int)(sign - text), text)};
  int64_t first = 0;
  int64_t last = 0;
  if (find_target(pack, &target) != EXIT_OK ||
      !read_number(pack, cli_text("%.*s", (int)(dots - sign - 1), sign + 1), &first) ||
      !read_number(pack, dots + 2, &last)) {
    return EXIT_USAGE;
  }
  study->sort = STUDY_SWEEP;
  study->swept = target.name;
  return first <= last ? add_values(study, &target, first, last)
                       : cli_fail(EXIT_USAGE, "--sweep takes the lower end first, but was given '%s'", text);
}
