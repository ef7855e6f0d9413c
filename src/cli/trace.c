/* Prints the events of each command as a tree of causes. */
#include "cli/trace.h"

#include <inttypes.h>
#include <stdlib.h>

/* A longer chain of causes stops moving to the right, so that it stays on the screen. */
enum { MAX_DEPTH = 16 };

static TracedEvent *event_at(const EventTrace *trace, uint32_t place) {
  return &trace->events.items[place - 1];
}

/* Events arrive in the order of their numbers. */
static uint32_t find_event(const EventTrace *trace, int64_t number) {
  uint32_t low = 0;
  uint32_t high = trace->events.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (trace->events.items[middle].number < number) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < trace->events.count && trace->events.items[low].number == number ? low + 1 : 0;
}

static uint32_t keep_text(EventTrace *trace, const char *text) {
  uint32_t offset = trace->text.count;
  ct_write_bytes(&trace->text, text, strlen(text) + 1);
  return offset;
}

static void hear(void *user, const cantrip_event *heard) {
  EventTrace *trace = user;
  const char *rule = cantrip_event_rule(heard);
  TracedEvent event = {.number = cantrip_event_number(heard), .cause = cantrip_event_cause(heard)};
  if (!RESERVE(&trace->text.allocator, trace->events, 1)) {
    return;
  }
  event.text = keep_text(trace, cantrip_event_text(heard));
  event.rule = keep_text(trace, rule ? rule : "");
  event.parent = find_event(trace, event.cause);
  trace->events.items[trace->events.count++] = event;
  if (event.parent) {
    TracedEvent *parent = event_at(trace, event.parent);
    *(parent->last_child ? &event_at(trace, parent->last_child)->next_sibling : &parent->first_child) =
        trace->events.count;
    parent->last_child = trace->events.count;
  }
}

cantrip_status cli_trace_begin(EventTrace *trace, cantrip_match *match, int viewer) {
  *trace = (EventTrace){.text = cli_buffer()};
  return cantrip_match_observe(match, viewer, CANTRIP_TEXT, hear, trace);
}

void cli_trace_free(EventTrace *trace) {
  free(trace->events.items);
  ct_buffer_free(&trace->text);
}

void cli_trace_forget(EventTrace *trace) {
  trace->events.count = 0;
  ct_buffer_cut(&trace->text, 0);
}

static void print_event(const EventTrace *trace, FILE *stream, const TracedEvent *event, int depth) {
  const char *text = trace->text.items + event->text;
  const char *rule = trace->text.items + event->rule;
  int margin = 2 * (depth < MAX_DEPTH ? depth : MAX_DEPTH);
  cli_print_styled(stream, STYLE_DIM, "%6" PRId64 "  ", event->number);
  cli_print(stream, "%*s%s", margin, "", text);
  if (event->cause && (!event->parent || depth > MAX_DEPTH)) {
    cli_print_styled(stream, STYLE_DIM, "  (from %" PRId64 ")", event->cause);
  }
  if (*rule) {
    cli_print_styled(stream, STYLE_CYAN, "  [%s]", rule);
  }
  cli_print(stream, "\n");
}

/* Walks without recursion, since a chain of causes can be as long as a command's budget. */
static void print_tree(const EventTrace *trace, FILE *stream, const TracedEvent *event) {
  for (int depth = 0;;) {
    print_event(trace, stream, event, depth);
    if (event->first_child) {
      event = event_at(trace, event->first_child);
      depth++;
      continue;
    }
    while (depth > 0 && !event->next_sibling) {
      event = event_at(trace, event->parent);
      depth--;
    }
    if (depth == 0) {
      return;
    }
    event = event_at(trace, event->next_sibling);
  }
}

void cli_trace_print(EventTrace *trace, FILE *stream) {
  for (uint32_t i = 0; i < trace->events.count; i++) {
    if (!trace->events.items[i].parent) {
      print_tree(trace, stream, &trace->events.items[i]);
    }
  }
  cli_trace_forget(trace);
}

void cli_print_command(const char *command, cantrip_status outcome, const char *message) {
  cli_print_styled(stdout, STYLE_BOLD, "%s", command);
  if (outcome != CANTRIP_OK) {
    cli_print_styled(stdout, outcome == CANTRIP_CANCELLED ? STYLE_YELLOW : STYLE_RED, "  -- %s%s%s",
                     cantrip_status_name(outcome), *message ? ": " : "", message);
  }
  cli_print(stdout, "\n");
}

void cli_print_result(const cantrip_match *match) {
  cantrip_phase phase = cantrip_match_phase(match);
  if (phase != CANTRIP_OVER) {
    cli_print(stdout, "The match %s.\n", phase == CANTRIP_HALTED ? "has halted on a fault" : "is not over");
    return;
  }
  int winners = 0;
  for (int seat = 1; seat <= cantrip_match_players(match); seat++) {
    if (cantrip_match_won(match, seat)) {
      cli_print(stdout, "%sp%d", winners++ ? " and " : "", seat);
    }
  }
  cli_print(stdout, "%s.\n", winners ? " won" : "The match is a draw");
}
