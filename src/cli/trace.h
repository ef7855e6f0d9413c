/* Prints the events of each command as a tree of causes, with the rule behind each event. */
#ifndef CANTRIP_CLI_TRACE_H
#define CANTRIP_CLI_TRACE_H

#include "cli/cli.h"

/* Events refer to each other by their place in the list, plus one, so that 0 is none. */
typedef struct {
  int64_t number;
  uint32_t text; /* These two are offsets in the trace's text. */
  uint32_t rule;
  uint32_t parent;
  uint32_t first_child;
  uint32_t last_child;
  uint32_t next_sibling;
  int64_t cause;
} TracedEvent;

typedef struct {
  VECTOR(TracedEvent) events;
  Buffer text;
} EventTrace;

/* Makes the trace hear what the viewer hears. Free it after the match's last command. */
cantrip_status cli_trace_begin(EventTrace *trace, cantrip_match *match, int viewer);
void cli_trace_free(EventTrace *trace);

/* Prints the events that it has heard, and forgets them. */
void cli_trace_print(EventTrace *trace, FILE *stream);
void cli_trace_forget(EventTrace *trace);

/* Prints the heading over a command's events. The message says why a command was not applied. */
void cli_print_command(const char *command, cantrip_status outcome, const char *message);

/* Prints how the match stands: who won, or that it is not over. */
void cli_print_result(const cantrip_match *match);

#endif
