/* Numbers a pack's actions: its moves, the answers to its choices, the rows of grids, twins, points, and waiting. */
#include "learn/encoding.h"
#include "pack/bytecode.h"

static uint32_t add_action(Encoding *encoding, const char *name) {
  return ct_add_name(encoding, &encoding->actions, name);
}

/* Adds an action for each combination of the codes of the arguments. The last varies fastest. */
static void add_combinations(Encoding *encoding, const char *stem, const MoveArgument *arguments,
                             const char *const *names, uint32_t count) {
  if (!count) {
    add_action(encoding, stem);
  }
  for (uint32_t code = 0; count && code < arguments->domain.size && !ct_encoding_failed(encoding); code++) {
    const char *value = ct_name_of_code(encoding, &arguments->domain, code);
    add_combinations(encoding, ct_keep_name(encoding, "%s %s=%s", stem, *names, value), arguments + 1, names + 1,
                     count - 1);
  }
}

static void number_move(Encoding *encoding, const Action *action, MoveForm *form) {
  const char *names[MAX_ARGUMENTS] = {0};
  uint64_t product = 1;
  for (uint32_t slot = 1; slot < action->attempt->fields.count; slot++) {
    const NamedValue *parameter = &action->attempt->fields.items[slot];
    if (slot != action->aim) {
      Domain domain = ct_domain_of(encoding, parameter->type);
      product = product > MAX_SHAPE ? product : product * domain.size;
      names[form->count] = parameter->name;
      form->arguments[form->count++] = (MoveArgument){.domain = domain, .slot = slot};
    }
  }
  form->aimed = action->aim ? action : NULL;
  form->joined = product <= (uint64_t)encoding->caps.product ? form->count : form->count > 0;
  form->start = encoding->actions.count;
  add_combinations(encoding, action->name, form->arguments, names, form->joined);
  for (uint32_t i = form->joined; i < form->count; i++) {
    form->arguments[i].start = encoding->actions.count;
    add_combinations(encoding, action->name, &form->arguments[i], &names[i], 1);
  }
}

/* ---- Answers ---- */

/* All entities are answered by one set of actions, and so are all definitions. So are all the types with no codes. */
static bool is_answered_alike(Type a, Type b) {
  return a.base == b.base && (a.base != TYPE_ENUM || a.id == b.id);
}

static void note_question(Encoding *encoding, Type type) {
  const Pack *pack = encoding->pack;
  MoveForm form = {.joined = 1, .count = 1, .arguments = {{.domain = ct_domain_of(encoding, type)}}};
  for (uint32_t i = 0; i < encoding->answers.count; i++) {
    Domain *domain = &encoding->answers.items[i].arguments->domain;
    if (is_answered_alike(domain->type, form.arguments->domain.type)) {
      while (domain->size > 1 && (type.base == TYPE_ENTITY || type.base == TYPE_DEFINITION) &&
             !ct_kind_is(pack->kinds.items[type.id], pack->kinds.items[domain->type.id])) {
        *domain = ct_domain_of(encoding, ct_type(type.base, pack->kinds.items[domain->type.id]->parent->id));
      }
      return;
    }
  }
  (void)PUSH(&encoding->arena, encoding->answers, form);
}

/* The type of a choice's options is the last operand of ASK, and is loaded just before it. */
static void find_questions(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  for (uint32_t i = 1; i < pack->code.count; i++) {
    const Instruction *load = &pack->code.items[i - 1];
    if (pack->code.items[i].op == OP_ASK) {
      CT_ASSERT((load->op == OP_LOAD || load->op == OP_LOAD_WIDE) && load->a == load[1].b + load[1].c - 1);
      Choice choice = {.type = load->op == OP_LOAD ? load->k : pack->pool.items[load->k]};
      note_question(encoding, ct_option_type(&choice));
    }
  }
  for (uint32_t i = 0; i < pack->events.count; i++) {
    if (pack->events.items[i]->is_ordered) {
      note_question(encoding, ct_type(TYPE_ENTITY, KIND_ENTITY));
      note_question(encoding, ct_type(TYPE_RULE, 0));
    }
  }
}

static const char *name_of_answer(const Pack *pack, Type type) {
  switch (type.base) {
  case TYPE_ENUM:
    return pack->enums.items[type.id]->name;
  case TYPE_ENTITY:
    return pack->kinds.items[type.id]->name;
  case TYPE_DEFINITION:
    return "definition";
  case TYPE_ZONE:
    return "zone";
  case TYPE_INT:
    return "int";
  case TYPE_BOOL:
    return "bool";
  default:
    return "value";
  }
}

static void number_answers(Encoding *encoding) {
  encoding->first_answer = encoding->actions.count;
  find_questions(encoding);
  for (uint32_t i = 0; i < encoding->answers.count; i++) {
    MoveForm *form = &encoding->answers.items[i];
    const char *name = name_of_answer(encoding->pack, form->arguments->domain.type);
    form->start = encoding->actions.count;
    add_combinations(encoding, "answer", form->arguments, &name, 1);
  }
  encoding->done.start = encoding->answers.count ? add_action(encoding, "answer done") : encoding->actions.count;
}

const MoveForm *ct_form_of_answers(const Encoding *encoding, Type type) {
  const MoveForm *form = encoding->answers.items;
  type = ct_domain_of(encoding, type).type;
  while (!is_answered_alike(form->arguments->domain.type, type)) {
    form++;
    CT_ASSERT(form < encoding->answers.items + encoding->answers.count);
  }
  return form;
}

/* ---- Points ---- */

static void number_rows(Encoding *encoding, MoveForm *form) {
  const Grid *grid = &form->aimed->grid;
  bool is_split = (int64_t)grid->rows * grid->columns > encoding->caps.product;
  form->rows = is_split ? encoding->actions.count : NO_NUMBER;
  for (uint32_t row = 0; is_split && row < grid->rows; row++) {
    add_action(encoding, ct_keep_name(encoding, "%s row=%u", form->aimed->name, (unsigned)row));
  }
}

static void number_points(Encoding *encoding, MoveForm *form) {
  const char *name = form->aimed->name;
  const Grid *grid = &form->aimed->grid;
  form->points = encoding->actions.count;
  for (unsigned row = 0; row < (form->rows == NO_NUMBER ? grid->rows : 1); row++) {
    for (unsigned column = 0; column < grid->columns; column++) {
      add_action(encoding, form->rows == NO_NUMBER ? ct_keep_name(encoding, "%s row=%u column=%u", name, row, column)
                                                   : ct_keep_name(encoding, "%s column=%u", name, column));
    }
  }
}

static void number_grids(Encoding *encoding, void (*number_grid)(Encoding *encoding, MoveForm *form)) {
  for (uint32_t i = 0; i < encoding->pack->moves.count && !ct_encoding_failed(encoding); i++) {
    MoveForm *form = encoding->forms[encoding->pack->moves.items[i]->id];
    if (form->aimed) {
      number_grid(encoding, form);
    }
  }
}

static void number_waiting(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  const Kind *game = pack->kinds.items[KIND_GAME];
  encoding->wait = pack->tick_rate || encoding->players > 1 ? add_action(encoding, "(wait)") : NO_NUMBER;
  for (uint32_t i = 0; i < game->fields.count && !pack->tick_rate; i++) {
    const Field *field = game->fields.items[i];
    encoding->active =
        ct_type_is(field->type, TYPE_ENTITY) && ct_same(field->name, "active") ? field : encoding->active;
  }
}

void ct_number_actions(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  MoveForm *forms = ct_arena_allocate(&encoding->arena, ((size_t)pack->moves.count + 1) * sizeof *forms);
  encoding->forms = ct_arena_allocate(&encoding->arena, ((size_t)pack->actions.count + 1) * sizeof(MoveForm *));
  for (uint32_t i = 0; i < pack->moves.count && !ct_encoding_failed(encoding); i++) {
    encoding->forms[pack->moves.items[i]->id] = &forms[i];
    number_move(encoding, pack->moves.items[i], &forms[i]);
  }
  number_answers(encoding);
  number_grids(encoding, number_rows);
  encoding->first_twin = encoding->actions.count;
  for (unsigned i = 1; i <= encoding->caps.twins; i++) {
    add_action(encoding, ct_keep_name(encoding, "(twin %u)", i));
  }
  add_action(encoding, "(more twins)");
  number_grids(encoding, number_points);
  number_waiting(encoding);
  ct_find_reference_fields(encoding);
}
