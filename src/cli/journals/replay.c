/* The verb replay: verifies a journal, and prints its commands and their events. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/journals/filter.h"
#include "cli/trace.h"

typedef struct {
  cantrip_replay *replay;
  int viewer;
  bool wants_json;
  int64_t command;
  EventFilter filter;
  EventTrace trace;
  Buffer lines;      /* A command's events as JSON, held back until its checksum is known to be right. */
  const char *first; /* The type of the first event that the viewer hears in the command, if no other caused it. */
} Reading;

static void hear(void *user, const cantrip_event *event) {
  Reading *reading = user;
  if (!reading->first) {
    reading->first = cantrip_event_cause(event) || cantrip_event_rule(event) ? "" : cantrip_event_type(event);
  }
  if (!cli_filter_passes(&reading->filter, event) || !cli_is_within(reading->filter.commands, reading->command)) {
    return;
  }
  if (reading->wants_json) {
    ct_write_format(&reading->lines, "%s\n", cantrip_event_text(event));
  } else {
    cli_trace_hear(&reading->trace, event);
  }
}

/* A journal's commands name hidden cards, so a seat is told at most who sent one and its verb, and only if it knew.
 * Everyone sees ticks pass, who is being asked, who resigns, and an undo, but not how much that takes back. */
static void print_seat_heading(const Reading *reading, const char *command) {
  Span rest = ct_span(command);
  Span sender = ct_next_word(&rest);
  Span verb = ct_next_word(&rest);
  uint64_t seat = 0;
  verb.length = ct_span_is(sender, "undo") ? 0 : verb.length;
  bool is_move = ct_parse_seat(sender, &seat);
  char *heard_as = cli_format(is_move ? "on_%.*s_attempt" : "%.*s", (int)verb.length, verb.start);
  bool is_public = is_move ? ct_is_one_of(verb, "answer resign") : !verb.length || ct_span_is(verb, "tick");
  if (is_public || (int)seat == reading->viewer || ct_same(reading->first, heard_as)) {
    cli_print_styled(stdout, STYLE_BOLD, "%.*s%s%.*s", (int)sender.length, sender.start, verb.length ? " " : "",
                     (int)verb.length, verb.start);
  } else {
    cli_print_styled(stdout, STYLE_BOLD, "(unseen)");
  }
  cli_print(stdout, "\n");
  free(heard_as);
}

static void print_heading(const Reading *reading) {
  const char *command = cantrip_replay_command(reading->replay);
  bool has_news = cli_trace_has_news(&reading->trace);
  /* A command that faults has no events for a filter to pick, and is what the reader is most likely after. */
  bool is_fault = cantrip_replay_outcome(reading->replay) == CANTRIP_FAULT;
  if (reading->viewer != CANTRIP_HOST && has_news) {
    print_seat_heading(reading, command);
  } else if (reading->viewer == CANTRIP_HOST && (has_news || is_fault || !reading->filter.is_choosy) &&
             cli_is_within(reading->filter.commands, reading->command)) {
    cli_print_command(command, cantrip_replay_outcome(reading->replay),
                      cantrip_match_message(cantrip_replay_match(reading->replay)));
  }
}

static void print_command(Reading *reading) {
  if (reading->wants_json) {
    fputs(ct_buffer_text(&reading->lines), stdout);
    ct_buffer_cut(&reading->lines, 0);
    if (reading->viewer == CANTRIP_HOST && cantrip_replay_outcome(reading->replay) == CANTRIP_FAULT) {
      cli_print(stderr, "command %" PRId64 " faults:\n", reading->command);
      cli_print_lines(stderr, "  ", cantrip_match_message(cantrip_replay_match(reading->replay)));
    }
  } else {
    print_heading(reading);
    cli_trace_print(&reading->trace, stdout);
  }
  reading->first = NULL;
}

static ExitStatus fail_on_seat(const Reading *reading) {
  return cli_fail(EXIT_USAGE, "this match has no seat %d", reading->viewer);
}

static ExitStatus read_commands(Reading *reading) {
  cantrip_match *match = cantrip_replay_match(reading->replay);
  cantrip_status status =
      cantrip_match_observe(match, reading->viewer, reading->wants_json ? CANTRIP_JSON : CANTRIP_TEXT, hear, reading);
  if (status != CANTRIP_OK) {
    return fail_on_seat(reading);
  }
  reading->trace.match = match;
  reading->trace.counts_idle = !reading->filter.is_choosy;
  for (; (status = cantrip_replay_step(reading->replay)) == CANTRIP_OK; reading->command++) {
    if (reading->viewer > cantrip_match_players(match)) {
      return fail_on_seat(reading);
    }
    print_command(reading);
    cli_check_output();
  }
  cli_print_lines(stderr, "", cantrip_replay_message(reading->replay));
  if (status != CANTRIP_END) {
    return EXIT_FAILED;
  }
  uint64_t commands = (uint64_t)reading->command - 1;
  if (!reading->wants_json && reading->viewer == CANTRIP_HOST) {
    cli_print(stdout, "Verified the start and %" PRIu64 " command%s. ", commands, ct_plural(commands));
  }
  if (!reading->wants_json) {
    cli_print_result(match);
  }
  return EXIT_OK;
}

static ExitStatus read_journal(const Call *call, const Buffer *text, int viewer) {
  Reading reading = {.replay = cantrip_replay_new(cli_allocator, NULL),
                     .viewer = viewer,
                     .wants_json = cli_has(call, "json"),
                     .filter.name = cli_buffer(),
                     .trace = {.text = cli_buffer(), .tells_clock = true},
                     .lines = cli_buffer()};
  ExitStatus status = EXIT_OK;
  cantrip_replay_set_rules(reading.replay, call->rules);
  if (cantrip_replay_open(reading.replay, call->operand, text->items, text->count) == CANTRIP_OK) {
    status = cli_filter_begin(&reading.filter, call, cantrip_replay_match(reading.replay));
    status = status ? status : read_commands(&reading);
  } else {
    status = cli_fail_on_journal(text, cantrip_replay_message(reading.replay));
  }
  cantrip_replay_free(reading.replay);
  cli_filter_free(&reading.filter);
  cli_trace_free(&reading.trace);
  ct_buffer_free(&reading.lines);
  return status;
}

static ExitStatus run_replay(Call *call) {
  uint64_t viewer = CANTRIP_HOST;
  if (!cli_number(call, "seat", 1, INT16_MAX, &viewer)) {
    return EXIT_USAGE;
  }
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(call->operand, &text);
  status = status ? status : read_journal(call, &text, (int)viewer);
  ct_buffer_free(&text);
  return status;
}

static const Flag flags[] = {
    {"seat", "N", "print only what seat N saw, under that seat's own event numbers"},   FILTER_FLAGS, FLAG_RULES,
    {"json", NULL, "print one event a line: {seq, type, cause, rule, source, fields}"}, {0},
};

const Verb cli_replay = {
    .name = "replay",
    .operand = "FILE",
    .summary = "verify a journal, and print its events as a tree of causes",
    .details = "Plays a journal again under the rules that it holds, and checks every command's checksum. Each event\n"
               "is printed under the one that caused it, with the rule that emitted it in brackets. An event is\n"
               "printed if it passes every filter that is given.\n",
    .flags = flags,
    .run = run_replay,
};
