/* The verb replay: verifies a journal, and prints its commands and their events. */
#include "cli/trace.h"

typedef struct {
  cantrip_replay *replay;
  int viewer;
  bool wants_json;
  EventTrace trace;
  Buffer lines; /* A command's events as JSON, held back until its checksum is known to be right. */
} Reading;

static void hear_json(void *user, const cantrip_event *event) {
  ct_write_format(user, "%s\n", cantrip_event_text(event));
}

/* A journal's commands name hidden cards, so a seat is told only who sent one. Its events tell the rest. */
static void print_heading(const Reading *reading) {
  const char *command = cantrip_replay_command(reading->replay);
  if (reading->viewer == CANTRIP_HOST) {
    cli_print_command(command, cantrip_replay_outcome(reading->replay),
                      cantrip_match_message(cantrip_replay_match(reading->replay)));
  } else if (cli_trace_has_news(&reading->trace)) {
    Span rest = ct_span(command);
    Span sender = ct_next_word(&rest);
    cli_print_styled(stdout, STYLE_BOLD, "%.*s\n", (int)sender.length, sender.start);
  }
}

static void print_step(Reading *reading) {
  if (reading->wants_json) {
    fputs(ct_buffer_text(&reading->lines), stdout);
    ct_buffer_cut(&reading->lines, 0);
  } else {
    print_heading(reading);
    cli_trace_print(&reading->trace, stdout);
  }
}

static ExitStatus fail_on_seat(const Reading *reading) {
  return cli_fail(EXIT_USAGE, "this match has no seat %d", reading->viewer);
}

static ExitStatus read_commands(Reading *reading) {
  cantrip_match *match = cantrip_replay_match(reading->replay);
  cantrip_status status = reading->wants_json
                              ? cantrip_match_observe(match, reading->viewer, CANTRIP_JSON, hear_json, &reading->lines)
                              : cli_trace_begin(&reading->trace, match, reading->viewer);
  if (status != CANTRIP_OK) {
    return fail_on_seat(reading);
  }
  unsigned steps = 0;
  for (; (status = cantrip_replay_step(reading->replay)) == CANTRIP_OK; steps++) {
    if (reading->viewer > cantrip_match_players(match)) {
      return fail_on_seat(reading);
    }
    print_step(reading);
  }
  cli_print_lines(stderr, "", cantrip_replay_message(reading->replay));
  if (status != CANTRIP_END) {
    return EXIT_FAILED;
  }
  if (!reading->wants_json) {
    cli_print(stdout, "Verified the start and %u command%s. ", steps - 1, cli_plural(steps - 1));
    cli_print_result(match);
  }
  return EXIT_OK;
}

static ExitStatus read_journal(const Call *call, const Buffer *text, int viewer) {
  Reading reading = {.replay = cantrip_replay_new(cli_allocator, NULL),
                     .viewer = viewer,
                     .wants_json = cli_has(call, "json"),
                     .trace.text = cli_buffer(),
                     .lines = cli_buffer()};
  ExitStatus status = EXIT_OK;
  if (cantrip_replay_open(reading.replay, call->operand, text->items, text->count) == CANTRIP_OK) {
    status = read_commands(&reading);
  } else {
    /* A damaged journal is a replay that fails. Any other file is a wrong call. */
    cli_print_lines(stderr, "", cantrip_replay_message(reading.replay));
    status = text->items && strstr(text->items, "cantrip journal") ? EXIT_FAILED : EXIT_USAGE;
  }
  cantrip_replay_free(reading.replay);
  cli_trace_free(&reading.trace);
  ct_buffer_free(&reading.lines);
  return status;
}

static ExitStatus run_replay(const Call *call) {
  uint64_t viewer = CANTRIP_HOST;
  if (!cli_number(call, "seat", 1, INT16_MAX, &viewer)) {
    return EXIT_USAGE;
  }
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(call->operand, &text);
  if (status == EXIT_OK) {
    status = read_journal(call, &text, (int)viewer);
  }
  ct_buffer_free(&text);
  return status;
}

static const Flag flags[] = {
    {"seat", "N", "print only what seat N saw, under that seat's own event numbers"},
    {"json", NULL, "print one event a line: {seq, type, cause, rule, source, fields}"},
    {0},
};

const Verb cli_replay = {
    .name = "replay",
    .operand = "FILE",
    .summary = "verify a journal, and print its events as a tree of causes",
    .details = "Plays a journal again under the rules that it holds, and checks every command's checksum. Each event\n"
               "is printed under the one that caused it, with the rule that emitted it in brackets.\n",
    .flags = flags,
    .run = run_replay,
};
