/* Compiles the expressions of the debugger's user, and works them out where it stands. */
#include "compile/compile.h"
#include "debug/debugger.h"

void ct_free_expression(Debugger *debugger, Expression *expression) {
  if (expression) {
    ct_arena_free(&expression->pack.arena);
    ct_release(&debugger->allocator, expression);
  }
}

cantrip_status ct_compile_expression(Debugger *debugger, const char *text, LoneForm form, Expression **expression) {
  Expression *made = ct_allocate(&debugger->allocator, sizeof *made);
  *expression = NULL;
  if (!made) {
    return CANTRIP_NO_MEMORY;
  }
  made->routine = ct_compile_lone(ct_debugged_pack(debugger), &(Lone){.text = text, .form = form}, &made->pack);
  if (made->routine) {
    *expression = made;
    return CANTRIP_OK;
  }
  cantrip_status status = made->pack.arena.failed ? CANTRIP_NO_MEMORY : CANTRIP_REFUSED;
  if (status == CANTRIP_REFUSED) {
    ct_write_diagnostics(&debugger->message, &made->pack.diagnostics, CANTRIP_TEXT);
  }
  ct_free_expression(debugger, made);
  return status;
}

cantrip_status ct_read_at(Debugger *debugger, const StopPoint *stop, const char *text, LoneForm form, ValueUser use,
                          void *user) {
  Expression *expression = NULL;
  cantrip_status status = ct_compile_expression(debugger, text, form, &expression);
  if (!expression) {
    return status;
  }
  status = ct_evaluate(stop->match, &expression->pack, expression->routine, use, user);
  ct_free_expression(debugger, expression);
  return status == CANTRIP_FAULT ? ct_decline(debugger, "%s", cantrip_match_message(stop->match)) : status;
}

static void print_value(void *user, Match *match, Type type, Word value) {
  Debugger *debugger = user;
  Phrase phrase = ct_phrase_value(&debugger->answer, match, type, value);
  ct_say(&debugger->answer, "%s\n", phrase.text);
  ct_json_raw(&debugger->answer.json, "value", phrase.json);
}

cantrip_status ct_request_print(Debugger *debugger, const char *words) {
  return ct_read_at(debugger, &debugger->stop, words, LONE_VALUE, print_value, debugger);
}
