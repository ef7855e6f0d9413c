/* The verb debug: a prompt, or a script, of requests to the debugger. */
#include "cli/journals/debug.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/diagnostics.h"
#include "base/json.h"
#include "debug/debugger.h"
#include "terminal/input.h"
#include "terminal/table.h"

typedef struct {
  cantrip_debugger *debugger;
  cantrip_format format;
  Input input;
  char *repeat; /* The last request, if it moved, which an empty line makes again. */
  char *saved;  /* The last branch that was saved whole, or NULL. */
  bool is_typed;
  bool was_warned; /* That the branch is not saved, in answer to the last request. */
  bool has_failed;
  bool is_over;
} Session;

/* Prints a line of JSON: the opening, which ends in a key, the text as a string, and the closing. */
static void print_json(const char *opening, const char *text, const char *closing) {
  Buffer quoted = cli_buffer();
  ct_json_text(&quoted, NULL, text);
  printf("%s%s%s\n", opening, quoted.items, closing);
  ct_buffer_free(&quoted);
}

/* In JSON every request gets one line, so a failure does too. */
static void fail(Session *session, const char *message) {
  Buffer clean = cli_buffer();
  cli_write_printable_lines(&clean, message);
  ct_buffer_cut(&clean, clean.count - cli_has_suffix(message, "\n"));
  session->has_failed = true;
  if (session->format == CANTRIP_JSON) {
    print_json("{\"error\":{\"message\":", ct_buffer_text(&clean), "}}");
  } else {
    cli_print_lines(stderr, "", ct_buffer_text(&clean));
  }
  ct_buffer_free(&clean);
}

static const char *ask(Session *session, const char *name, const char *words, cantrip_format format) {
  char *request = cli_format("%s %s", name, words);
  const char *answer = NULL;
  if (cantrip_debugger_ask(session->debugger, request, format, &answer) != CANTRIP_OK) {
    fail(session, cantrip_debugger_message(session->debugger));
  }
  free(request);
  return answer;
}

static void show_help(const Session *session) {
  Buffer help = cli_buffer();
  cli_write_requests(&help);
  if (session->format == CANTRIP_JSON) {
    print_json("{\"help\":", help.items, "}");
  } else {
    cli_print_answer(help.items, CANTRIP_TEXT);
  }
  ct_buffer_free(&help);
}

static void show_table(Session *session, const char *seat) {
  char *description = cli_format("%s", ask(session, "describe", "", CANTRIP_TEXT));
  const char *view = ask(session, "view", seat, CANTRIP_TEXT);
  if (view && !print_table(stdout, description, view)) {
    fail(session, "out of memory");
  }
  free(description);
}

/* save = "save" ( "journal" | "position" | "test" ) file [ expression ], where quotes may keep a file's spaces */
static void save(Session *session, const char *words) {
  Span rest = ct_span(words);
  Span what = ct_next_word(&rest);
  Span name = ct_next_word(&rest);
  const char *closing = name.length && strchr("'\"", *name.start) ? strchr(name.start + 1, *name.start) : NULL;
  if (closing) {
    name = (Span){name.start + 1, (size_t)(closing - name.start) - 1};
    rest = ct_span(closing + 1);
  }
  const char *request = cli_text("%.*s", (int)what.length, what.start);
  const char *path = cli_text("%.*s", (int)name.length, name.start);
  if (!ct_is_one_of(what, FILE_REQUESTS) || !name.length) {
    fail(session, "write 'save journal FILE', 'save position FILE' or 'save test FILE'");
    return;
  }
  if (cli_path_kind(path) != PATH_MISSING) {
    fail(session, cli_text("'%s' exists already, and was left alone", path));
    return;
  }
  if (ct_same(request, "journal") && cli_is_named_as_rules(path)) {
    fail(session, "only rules go in a " RULES_SUFFIX " file");
    return;
  }
  const char *text = ask(session, request, rest.start, CANTRIP_TEXT);
  if (!text) {
    return;
  }
  if (cli_write_file(path, text, strlen(text), FILE_NEW_SAVE) != EXIT_OK) {
    fail(session, cli_text("the %s was not saved", request));
    return;
  }
  if (session->format == CANTRIP_JSON) {
    print_json("{\"file\":", path, "}");
  } else {
    cli_print(stdout, "The %s is in %s\n", request, path);
  }
  if (ct_same(request, "journal") && ct_same(text, ct_buffer_text(&session->debugger->branch))) {
    free(session->saved);
    session->saved = cli_format("%s", text);
  }
}

static void pass_on(Session *session, const char *name, const char *words) {
  const char *answer = ask(session, name, words, session->format);
  if (answer && ct_is_one_of(ct_span(name), FILE_REQUESTS) && session->format == CANTRIP_TEXT) {
    cli_print_lines(stdout, "", answer);
  } else if (answer) {
    cli_print_answer(answer, session->format);
  }
}

static void fail_on_word(Session *session, const Suggestion *suggestion) {
  Buffer message = cli_buffer();
  ct_write_unknown(&message, "request", suggestion);
  ct_write(&message, suggestion->best ? "" : "; 'help' lists them");
  fail(session, message.items);
  ct_buffer_free(&message);
}

/* A person is given one chance to save a branch. A script still has its moves. */
static void leave(Session *session) {
  const Buffer *branch = &session->debugger->branch;
  bool is_at_risk = branch->count && !(session->saved && ct_same(session->saved, branch->items));
  session->is_over = !is_at_risk || !session->is_typed || session->was_warned;
  session->was_warned = true;
  if (!session->is_over) {
    cli_print(stderr, "The branch is not saved. Keep it with 'goto end' and 'save journal FILE', or quit again.\n");
  } else if (is_at_risk && !session->is_typed) {
    cli_print(stderr, "The branch was not saved.\n");
  }
}

static void obey(Session *session, const char *line) {
  Span rest = ct_span(line);
  Suggestion suggestion = {.wanted = ct_next_word(&rest)};
  const char *name = cli_find_request(&suggestion);
  const char *words = rest.start + strspn(rest.start, " \t");
  session->was_warned &= name && ct_same(name, "quit");
  if (!name) {
    fail_on_word(session, &suggestion);
  } else if (ct_same(name, "quit")) {
    leave(session);
  } else if (ct_same(name, "help")) {
    show_help(session);
  } else if (ct_same(name, "save")) {
    save(session, words);
  } else if (ct_same(name, "table") && session->format == CANTRIP_TEXT) {
    show_table(session, words);
  } else {
    pass_on(session, ct_same(name, "table") ? "view" : ct_same(name, "next") ? "step command" : name, words);
  }
  char *repeat = name && ct_is_one_of(ct_span(name), "step next back continue reverse") ? cli_format("%s", line) : NULL;
  free(session->repeat);
  session->repeat = repeat;
}

/* JSON has neither a prompt nor an echo. */
static const char *read_request(Session *session) {
  Input *input = &session->input;
  if (session->format == CANTRIP_TEXT) {
    return input_read(input, "(debug) ");
  }
  return getline(&input->line, &input->capacity, stdin) < 0 ? NULL : input->line + strspn(input->line, " \t\r\n");
}

/* Ctrl-C drops the line that is being typed, or stops the run that is under way. */
static void converse(Session *session) {
  while (!session->is_over) {
    fflush(stdout);
    cli_check_output();
    const char *line = read_request(session);
    if (!line && !input_take_interrupt()) {
      clearerr(stdin);
      leave(session);
    } else if (line) {
      line = !*line && session->is_typed && session->repeat ? session->repeat : line;
      if (*line && *line != '#') {
        obey(session, line);
      }
      input_take_interrupt();
    }
  }
}

static ExitStatus run_debug(Call *call) {
  Session session = {.format = cli_has(call, "json") ? CANTRIP_JSON : CANTRIP_TEXT, .is_typed = isatty(STDIN_FILENO)};
  if (cli_has(call, "web") ? cli_has(call, "json") : cli_has(call, "listen")) {
    return cli_fail(EXIT_USAGE, "%s", cli_has(call, "web") ? "give --json or --web, not both" : "--listen needs --web");
  }
  ExitStatus status = cli_open_debugger(call, &session.debugger);
  if (status != EXIT_OK) {
    return status;
  }
  if (cli_has(call, "web")) {
    return cli_run_server(call, session.debugger);
  }
  if (session.is_typed) {
    input_catch_interrupts();
    session.debugger->is_interrupted = input_is_interrupted;
  }
  bool has_finding = ct_has_finding(session.debugger);
  if (session.format == CANTRIP_TEXT) {
    input_open(&session.input);
    session.input.complete = cli_complete_request;
    session.input.user = session.debugger;
    cli_print(stdout, "%s", session.is_typed ? "Type 'help' for the requests. Tab completes a name.\n" : "");
    pass_on(&session, has_finding ? "goto finding" : "where", "");
  } else if (has_finding) {
    ask(&session, "goto", "finding", CANTRIP_JSON);
  }
  converse(&session);
  input_close(&session.input);
  free(session.repeat);
  free(session.saved);
  cantrip_debugger_free(session.debugger);
  return session.has_failed && !session.is_typed ? EXIT_USAGE : EXIT_OK;
}

static const Flag flags[] = {
    FLAG_RULES,
    {"json", NULL, "answer each request with one line of JSON, and print no prompt"},
    {"web", NULL, "show the journal in a browser, in place of the prompt"},
    {"listen", "HOST:PORT", "with --web, where on loopback to listen (default: any free port)"},
    {0},
};

const Verb cli_debug = {
    .name = "debug",
    .operand = "FILE",
    .summary = "step through a journal, forward and back",
    .details = "Opens a journal at a prompt, where 'help' lists the requests. Standard input may be a script of them;\n"
               "the exit status is then 2 if any was refused.\n",
    .flags = flags,
    .run = run_debug,
};
