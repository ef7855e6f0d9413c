/* Opens a journal for the page, outlines it, and puts the page's questions to its debugger. This runs in the pool. */
#include "compile/compile.h"
#include "debug/debugger.h"
#include "web/web.h"

enum { MOST_MARKS = 400, MOST_REQUESTS = 8, LONGEST_REQUEST = 1000 };

/* Everyone with a link shares one debugger, so none may branch it or leave breakpoints in it. */
static const char READING_REQUESTS[] = "where goto step back view events why heard account print commands test";

OpenJournal *web_new_journal(cantrip_debugger *debugger) {
  char digits[DIGEST_DIGITS + 1];
  OpenJournal *journal = ct_new(sizeof *journal);
  ct_digest_text(debugger->original.text, debugger->original.length, digits);
  memcpy(journal->id, digits, NAME_DIGITS);
  journal->debugger = debugger;
  journal->outline = ct_new_buffer();
  ct_json_printable(&journal->outline, "name", debugger->original.name);
  ct_json_printable(&journal->outline, "note", cantrip_debugger_message(debugger));
  return journal;
}

void web_free_journal(OpenJournal *journal) {
  ct_dlist_remove(&journal->node);
  present_free(journal->presenter);
  cantrip_debugger_free(journal->debugger);
  ct_buffer_free(&journal->outline);
  free(journal);
}

static void refuse_task(JournalTask *task, const char *message) {
  task->is_refused = true;
  ct_buffer_cut(&task->result, 0);
  ct_write(&task->result, message);
}

void web_open(JournalTask *task) {
  cantrip_debugger *debugger = cantrip_debugger_new(ct_counted_allocator.function, NULL);
  const char *name = ct_text_parameter(task->request, "name");
  if (cantrip_debugger_open(debugger, name, ct_buffer_text(&task->text), task->text.count) == CANTRIP_OK) {
    task->journal = web_new_journal(debugger);
    ct_json_text(&task->result, "journal", task->journal->id);
  } else {
    refuse_task(task, cantrip_debugger_message(debugger));
    cantrip_debugger_free(debugger);
  }
}

/* ---- The outline ---- */

typedef struct {
  Watcher watcher;
  Buffer *out;
  Density density;
  Word events; /* Before the input. */
  int marks;
} Outliner;

static void outline_input(Watcher *watcher) {
  Outliner *outliner = (Outliner *)watcher;
  cantrip_status outcome = watcher->debugger->replay->outcome;
  web_add_density(&outliner->density, watcher->moment.input, ct_event_count(watcher->match) - outliner->events);
  outliner->events = ct_event_count(watcher->match);
  if (outcome != CANTRIP_OK && outliner->marks++ < MOST_MARKS) {
    ct_json_open(outliner->out, NULL, '{');
    ct_json_integer(outliner->out, "input", watcher->moment.input);
    ct_json_text(outliner->out, "outcome", cantrip_status_name(outcome));
    ct_write_char(outliner->out, '}');
  }
}

/* Probes keep the optimiser from saying which field a rule assigns, so the rules are read from a copy without them. */
static void write_outline(Buffer *out, Debugger *debugger) {
  const Checkpoint *end = &debugger->end;
  Outliner outliner = {{.debugger = debugger, .end = outline_input}, out, {.inputs = end->cursor.inputs}, 0, 0};
  Pack *plain = NULL;
  ct_json_integer(out, "inputs", end->cursor.inputs);
  ct_json_integer(out, "commands", end->cursor.commands);
  ct_json_integer(out, "events", ct_event_count(end->match));
  ct_json_integer(out, "clock", cantrip_match_clock(end->match));
  if (ct_has_finding(debugger)) {
    ct_json_finding(out, debugger);
  }
  ct_json_open(out, "marks", '[');
  ct_travel(&outliner.watcher, 0, INT64_MAX);
  ct_write_char(out, ']');
  web_json_density(out, &outliner.density);
  ct_probed_copy(ct_debugged_pack(debugger), PROBING_NONE, &plain);
  web_json_rules(out, plain ? plain : debugger->replay->pack);
  cantrip_pack_free(plain);
}

void web_outline(JournalTask *task) {
  OpenJournal *journal = task->journal;
  if (!journal->is_outlined) {
    write_outline(&journal->outline, journal->debugger);
    journal->is_outlined = true;
  }
  ct_write_bytes(&task->result, journal->outline.items, journal->outline.count);
}

/* ---- Questions ---- */

static void write_answer(Buffer *out, OpenJournal *journal, const json_t *request) {
  Debugger *debugger = journal->debugger;
  const char *answer = NULL;
  Span rest = ct_span(json_is_string(request) ? json_string_value(request) : "");
  Span name = ct_next_word(&rest);
  bool is_allowed = json_string_length(request) <= LONGEST_REQUEST && ct_is_one_of(name, READING_REQUESTS);
  if (is_allowed && cantrip_debugger_ask(debugger, json_string_value(request), CANTRIP_JSON, &answer) == CANTRIP_OK) {
    if (ct_span_is(name, "view")) {
      web_json_table(out, journal, ct_debugged_pack(debugger), answer);
    } else {
      ct_json_raw(out, NULL, answer);
    }
    return;
  }
  ct_json_open(out, NULL, '{');
  ct_json_printable(out, "error", is_allowed ? cantrip_debugger_message(debugger) : "the page cannot ask that");
  ct_write_char(out, '}');
}

/* An event that was undone shares its number with a later one, and so is reached only with its input. */
static bool go_to_moment(JournalTask *task) {
  Debugger *debugger = task->journal->debugger;
  const json_t *event = ct_parameter(task->request, "event");
  const json_t *input = ct_parameter(task->request, "input");
  Moment moment = {json_integer_value(input), event ? json_integer_value(event) : INPUT_END};
  const char *answer = NULL;
  char request[48];
  if (event && !input) {
    snprintf(request, sizeof request, "goto event %lld", (long long)moment.event);
    if (cantrip_debugger_ask(debugger, request, CANTRIP_JSON, &answer) != CANTRIP_OK) {
      refuse_task(task, cantrip_debugger_message(debugger));
    }
  } else if (moment.input >= debugger->end.cursor.inputs || ct_go_to(debugger, moment) != CANTRIP_OK) {
    refuse_task(task, "the journal has no such moment");
  }
  return !task->is_refused;
}

void web_ask(JournalTask *task) {
  Debugger *debugger = task->journal->debugger;
  const json_t *requests = ct_parameter(task->request, "requests");
  if (json_array_size(requests) > MOST_REQUESTS) {
    refuse_task(task, "there are too many requests");
  } else if (go_to_moment(task)) {
    ct_json_open(&task->result, "answers", '[');
    for (size_t i = 0; i < json_array_size(requests); i++) {
      write_answer(&task->result, task->journal, json_array_get(requests, i));
    }
    ct_write_char(&task->result, ']');
    ct_json_integer(&task->result, "input", debugger->stop.note.moment.input);
  }
}
