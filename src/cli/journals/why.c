/* The verb why: explains one event of a journal, a rule that did not fire on it, or a value. */
#include "cli/journals/debug.h"

#include "debug/debugger.h"

ExitStatus cli_open_debugger(const Call *call, cantrip_debugger **debugger) {
  const char *path = call->operand;
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(path, &text);
  *debugger = status ? NULL : cantrip_debugger_new(cli_allocator, NULL);
  cantrip_debugger_set_rules(*debugger, call->rules);
  if (*debugger && cantrip_debugger_open(*debugger, path, text.items, text.count) != CANTRIP_OK) {
    status = cli_fail_on_journal(&text, cantrip_debugger_message(*debugger));
    cantrip_debugger_free(*debugger);
    *debugger = NULL;
  } else if (*debugger) {
    cli_print_lines(stderr, "", cantrip_debugger_message(*debugger));
  }
  ct_buffer_free(&text);
  return status;
}

void cli_print_answer(const char *answer, cantrip_format format) {
  if (format == CANTRIP_JSON) {
    puts(answer);
    return;
  }
  bool has_parts = strstr(answer, "\n ") != NULL;
  while (*answer) {
    TextStyle style = has_parts && *answer != ' ' ? STYLE_BOLD : STYLE_PLAIN;
    Span line = ct_next_line(&answer);
    cli_print_styled(stdout, style, "%.*s", (int)line.length, line.start);
    cli_print(stdout, "\n");
  }
}

/* At most one of the flags may be given. Returns its place among them, `count` if none is, and -1 if several are. */
static int pick_flag(const Call *call, const char *const *flags, int count) {
  int picked = count;
  for (int i = 0; i < count; i++) {
    if (cli_has(call, flags[i]) && picked < count) {
      cli_fail(EXIT_USAGE, "--%s and --%s cannot go together", flags[picked], flags[i]);
      return -1;
    }
    picked = cli_has(call, flags[i]) ? i : picked;
  }
  return picked;
}

static ExitStatus ask(cantrip_debugger *debugger, const char *request, cantrip_format format, const char **answer) {
  cantrip_status status = cantrip_debugger_ask(debugger, request, format, answer);
  return status ? cli_fail(EXIT_USAGE, "%s", cantrip_debugger_message(debugger)) : EXIT_OK;
}

static ExitStatus run_why(Call *call) {
  static const char *const places[] = {"event", "command", "tick"};
  static const char *const questions[] = {"not", "value", "heard"};
  static const char *const requests[] = {"why not", "account", "heard", "why"};
  int place = pick_flag(call, places, COUNT_OF(places));
  int question = pick_flag(call, questions, COUNT_OF(questions));
  bool has_place = place >= 0 && place < (int)COUNT_OF(places);
  uint64_t number = 0;
  if (place < 0 || question < 0 || (has_place && !cli_number(call, places[place], 0, INT64_MAX, &number))) {
    return EXIT_USAGE;
  }
  cantrip_format format = cli_has(call, "json") ? CANTRIP_JSON : CANTRIP_TEXT;
  const char *subject = question < (int)COUNT_OF(questions) ? cli_value(call, questions[question]) : "";
  const char *answer = NULL;
  cantrip_debugger *debugger = NULL;
  ExitStatus status = cli_open_debugger(call, &debugger);
  const char *seek = has_place ? cli_text("goto %s %s", places[place], cli_value(call, places[place]))
                     : debugger && ct_has_finding(debugger) && !cli_has(call, "not") ? "goto finding"
                                                                                     : "goto end";
  status = status ? status : ask(debugger, seek, format, &answer);
  status = status ? status : ask(debugger, cli_text("%s %s", requests[question], subject), format, &answer);
  if (status == EXIT_OK) {
    cli_print_answer(answer, format);
  }
  cantrip_debugger_free(debugger);
  return status;
}

static const Flag flags[] = {
    {"event", "N", "the event to explain, by its number in 'cantrip replay' (default: a finding, or the last)"},
    {"command", "N", "explain the last event of this command, or its fault"},
    {"tick", "N", "the same for a tick"},
    {"not", "RULE", "say whether this rule fired on the event, or in the command or tick, and if not, why not"},
    {"heard", NULL, "say of every rule with the event's trigger whether it fired, and if not, why not"},
    {"value", "FIELD", "account for a value at that point, such as p1.stamina: its base, modifiers and last change"},
    FLAG_RULES,
    {"json", NULL, "print the answer as one JSON object"},
    {0},
};

const Verb cli_why = {
    .name = "why",
    .operand = "FILE",
    .summary = "explain an event of a journal, or why a rule did not fire",
    .details = "Prints the chain of causes from an event back to its command. Each link has the rule, its place, and\n"
               "the values that made its predicate true.\n",
    .flags = flags,
    .run = run_why,
};
