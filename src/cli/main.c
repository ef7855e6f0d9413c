/* The cantrip program: finds the verb, prints the help, and runs the one or the other. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"

static const Verb *const verbs[] = {
    &cli_new,      &cli_check,   &cli_fmt,     &cli_rules, &cli_strings, &cli_test,   &cli_play,
    &cli_simulate, &cli_balance, &cli_replay,  &cli_why,   &cli_debug,   &cli_impact, &cli_explore,
    &cli_mutate,   &cli_import,  &cli_compile, &cli_serve, &cli_backup,  &cli_lsp,
};

static void print_pack_help(FILE *stream) {
  cli_print(stream, "\nPACK is a folder of .rules files, one such file, or a shipped pack: %s.\n",
            cli_join_names(cli_list_shipped(NULL)));
}

static void print_help(FILE *stream) {
  cli_print(stream, "Cantrip checks, tests and plays card games that are written as tables of rules.\n\n"
                    "Usage: cantrip VERB OPERAND [FLAG...]\n\n");
  for (size_t i = 0; i < COUNT_OF(verbs); i++) {
    cli_print(stream, "  %-8s %-13s %s\n", verbs[i]->name, verbs[i]->operand, verbs[i]->summary);
  }
  print_pack_help(stream);
  cli_print(stream, "'cantrip VERB --help' lists a verb's flags, and 'cantrip --version' prints the version.\n\n"
                    "Exit status: 0 for success, 1 when the rules, a test or a replay fail, and 2 for a wrong call\n"
                    "or a file that cannot be read or written.\n");
}

static void print_verb_help(const Verb *verb) {
  cli_print(stdout, "Usage: cantrip %s%s%s [FLAG...]\n\n%s\n", verb->name, *verb->operand ? " " : "", verb->operand,
            verb->details ? verb->details : verb->summary);
  for (const Flag *flag = verb->flags; flag->name; flag++) {
    cli_print(stdout, "  %-20s %s\n", cli_text("--%s %s", flag->name, flag->value ? flag->value : ""), flag->help);
  }
  if (strstr(verb->operand, "PACK")) {
    print_pack_help(stdout);
  }
}

static const Verb *find_verb(const char *name) {
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (size_t i = 0; i < COUNT_OF(verbs); i++) {
    if (ct_same(verbs[i]->name, name)) {
      return verbs[i];
    }
    ct_consider(&suggestion, verbs[i]->name);
  }
  ct_consider(&suggestion, "--help");
  ct_consider(&suggestion, "--version");
  cli_fail_unknown("verb", &suggestion, "'cantrip --help' lists the verbs");
  return NULL;
}

static ExitStatus run_verb(const char *name, int count, char **words) {
  const Verb *verb = find_verb(name);
  if (!verb) {
    return EXIT_USAGE;
  }
  Call call;
  ExitStatus status = cli_parse(&call, verb, count, words);
  if (status == EXIT_OK && call.wants_help) {
    print_verb_help(verb);
  } else if (status == EXIT_OK) {
    status = cli_read_rules(&call);
    status = status ? status : verb->run(&call);
  }
  ct_buffer_free(&call.position);
  cantrip_pack_free(call.pack);
  cantrip_pack_free(call.rules);
  free(call.arguments);
  return status;
}

static ExitStatus run(int count, char **words) {
  if (count < 2) {
    print_help(stderr);
    return EXIT_USAGE;
  }
  if (ct_same(words[1], "--version")) {
    cli_print(stdout, "cantrip %s\n", cantrip_version());
    return EXIT_OK;
  }
  if (!ct_same(words[1], "--help") && !ct_same(words[1], "-h") && !ct_same(words[1], "help")) {
    return run_verb(words[1], count - 2, words + 2);
  }
  if (count > 2) {
    return run_verb(words[2], 1, (char *[]){"--help"});
  }
  print_help(stdout);
  return EXIT_OK;
}

/* Otherwise the next file to be opened would become the stream. It is opened the wrong way, so using it still fails. */
static void fill_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0) {
      open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

int main(int count, char **words) {
  fill_closed_streams();
  /* A closed pipe and a limit on the size of files are then errors like a full disk, and leave nothing half written. */
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  ExitStatus status = run(count, words);
  ct_arena_free(cli_arena());
  fflush(stdout);
  cli_check_output();
  return (int)status;
}
