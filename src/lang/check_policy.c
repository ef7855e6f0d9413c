/* Checks bot policies into rows, each a pure rule on the attempt of one move. */
#include "lang/checker.h"

static Preference check_row(Checker *checker, const Syntax *row) {
  const Symbol *symbol = ct_resolve(checker, SPACE_MOVES, row, "move");
  if (!symbol) {
    return (Preference){0};
  }
  const Action *action = symbol->target;
  Syntax event = {.kind = SYNTAX_NAME, .place = row->place, .name = action->attempt->name};
  Syntax trigger = {.kind = SYNTAX_TRIGGER, .place = row->place, .a = &event, .next = row->a};
  Preference preference = {.test = ct_check_listener(checker, &trigger, row->b, INT_TYPE, false)};
  trigger.next = NULL;
  preference.aim = row->c ? ct_check_listener(checker, &trigger, row->c, POINT_TYPE, false) : NULL;
  if (row->c && !action->aim) {
    ct_error(checker->diagnostics, row->c->place, "'%s' takes no point from a grid", action->name);
  } else if (action->aim && (preference.test->reads | (row->c ? preference.aim->reads : 0)) >> action->aim & 1) {
    ct_error(checker->diagnostics, row->place, "a row cannot read the move's point; it gives one with 'at'");
  }
  return preference;
}

void ct_check_policies(Checker *checker) {
  EACH_DECLARATION(syntax, checker) {
    if ((*syntax)->kind != SYNTAX_POLICY) {
      continue;
    }
    Policy policy = {.name = ct_keep(checker, (*syntax)->name)};
    for (const Syntax *row = (*syntax)->a; row && !ct_out_of_memory(checker); row = row->next) {
      Preference preference = check_row(checker, row);
      (void)PUSH(checker->keep, policy.rows, preference);
    }
    (void)PUSH(checker->keep, checker->pack->policies, policy);
  }
}
