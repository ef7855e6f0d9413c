/* Prints the events of each command as a tree of causes, with the rule behind each event. */
#ifndef CANTRIP_CLI_TRACE_H
#define CANTRIP_CLI_TRACE_H

#include "cli/cli.h"

/* Events refer to each other by their place in the list, plus one, so that 0 is none. */
typedef struct {
  int64_t number;
  int64_t cause;
  int64_t clock;
  const char *type; /* These two belong to the pack. */
  const char *rule;
  uint32_t text; /* An offset in the trace's text. */
  uint32_t parent;
  uint32_t first_child;
  uint32_t last_child;
  uint32_t next_sibling;
  bool is_mixed; /* It led to events of another rule. */
} TracedEvent;

typedef struct {
  const cantrip_match *match;
  VECTOR(TracedEvent) events;
  Buffer text;
  bool folds; /* Of a long run of like events from one rule, such as a deal, print the first and count the rest. */
  bool counts_idle; /* Print a line for each run of ticks that caused nothing. */
  bool tells_clock; /* Wherever it has moved, for a reader who is not shown the ticks. */
  int64_t clock;    /* Of the last event printed. */
} EventTrace;

/* Makes the trace hear what the host hears. Free it after the match's last command. */
void cli_trace_begin(EventTrace *trace, cantrip_match *match);

/* The observer that cli_trace_begin sets, for a caller that passes on only some events. */
void cli_trace_hear(void *trace, const cantrip_event *heard);
void cli_trace_free(EventTrace *trace);

/* Whether it has heard anything but ticks that caused nothing. Those are only ever counted. */
bool cli_trace_has_news(const EventTrace *trace);

/* Prints the events that it has heard, and forgets them. */
void cli_trace_print(EventTrace *trace, FILE *stream);

/* Prints the heading over a command's events. The message says why a command was not applied. */
void cli_print_command(const char *command, cantrip_status outcome, const char *message);

/* Prints how the match stands: who won, or that it is not over. */
void cli_print_result(const cantrip_match *match);

#endif
