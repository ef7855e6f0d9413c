/* Checks bot policies into rows, each a pure rule on the attempt of one move. */
#include "lang/checker.h"

static const Rule *check_row(Checker *checker, const Syntax *row) {
  const Symbol *symbol = ct_resolve(checker, SPACE_MOVES, row, "move");
  if (!symbol) {
    return NULL;
  }
  Syntax event = {.kind = SYNTAX_NAME, .place = row->place, .name = ((const Action *)symbol->target)->attempt->name};
  Syntax trigger = {.kind = SYNTAX_TRIGGER, .place = row->place, .a = &event, .next = row->a};
  return ct_check_listener(checker, &trigger, row->b, false);
}

void ct_check_policies(Checker *checker) {
  EACH_DECLARATION(syntax, checker) {
    if ((*syntax)->kind != SYNTAX_POLICY) {
      continue;
    }
    Policy policy = {.name = ct_keep(checker, (*syntax)->name)};
    for (const Syntax *row = (*syntax)->a; row && !ct_out_of_memory(checker); row = row->next) {
      const Rule *rule = check_row(checker, row);
      (void)PUSH(checker->keep, policy.rows, rule);
    }
    (void)PUSH(checker->keep, checker->pack->policies, policy);
  }
}
