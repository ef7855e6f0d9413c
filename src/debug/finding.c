/* Finds the moment at which a journal's finding shows, and says what it is. */
#include "debug/debugger.h"

cantrip_status ct_locate_finding(Debugger *debugger) {
  const RecordedFinding *finding = &debugger->finding;
  debugger->finding = debugger->replay->finding;
  debugger->finding_at = (Moment){debugger->replay->finding_inputs - 1, INPUT_END};
  if (!finding->event) {
    return CANTRIP_OK;
  }
  /* No checksum covers the finding, so its event may be one that the journal lacks. Then its command stands for it. */
  StopPoint stop;
  cantrip_status status = ct_find_stop(debugger, UNIT_EVENT, finding->event, INPUT_END, &stop);
  debugger->finding_at = status == CANTRIP_OK ? stop.note.moment : debugger->finding_at;
  ct_free_stop(&stop);
  ct_buffer_cut(&debugger->message, 0);
  return status == CANTRIP_REFUSED ? CANTRIP_OK : status;
}

bool ct_has_finding(const Debugger *debugger) {
  return debugger->finding.property.length && !debugger->branch.count;
}

/* Takes the next line off a text that is behind bars, and gives it without its bar. */
static Span next_quoted_line(Span *rest) {
  const char *end = memchr(rest->start, '\n', rest->length);
  Span line = {rest->start + 1, (end ? (size_t)(end - rest->start) : rest->length) - 1};
  size_t taken = line.length + 1 + (end != NULL);
  *rest = (Span){rest->start + taken, rest->length - taken};
  return line;
}

static void write_json_line(Buffer *out, Span line) {
  uint32_t start = out->count;
  ct_write_printable(out, line.start, line.length);
  ct_json_quote_from(out, start);
}

/* A world's line is marked if the other has something else in its place. */
static void write_world_json(Buffer *out, Span lines, Span others) {
  ct_json_open(out, NULL, '[');
  while (lines.length) {
    Span line = next_quoted_line(&lines);
    ct_json_open(out, NULL, '{');
    ct_json_key(out, "text");
    write_json_line(out, line);
    ct_json_bool(out, "differs", !others.length || !ct_same_span(line, next_quoted_line(&others)));
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
}

void ct_json_finding(Buffer *out, const Debugger *debugger) {
  const RecordedFinding *finding = &debugger->finding;
  ct_json_open(out, "finding", '{');
  ct_json_key(out, "property");
  write_json_line(out, finding->property);
  ct_json_key(out, "message");
  uint32_t start = out->count;
  for (Span rest = finding->message; rest.length;) {
    Span line = next_quoted_line(&rest);
    ct_write_printable(out, line.start, line.length);
    ct_write(out, rest.length ? "\n" : "");
  }
  ct_json_quote_from(out, start);
  ct_json_open(out, "worlds", '[');
  for (int side = 0; side < 2 && finding->worlds[0].length; side++) {
    write_world_json(out, finding->worlds[side], finding->worlds[!side]);
  }
  ct_write(out, "]}");
}

static void say_quoted(Buffer *out, Span lines, Span others) {
  while (lines.length) {
    Span line = next_quoted_line(&lines);
    ct_write(out, others.length && ct_same_span(line, next_quoted_line(&others)) ? "  " : "* ");
    ct_write_printable(out, line.start, line.length);
    ct_write(out, lines.length ? "\n  " : "\n");
  }
}

void ct_tell_finding(Debugger *debugger) {
  static const char *const headings[] = {"the world as it is\n  ", "the world with the cards swapped\n  "};
  const RecordedFinding *finding = &debugger->finding;
  Buffer *out = &debugger->answer.text;
  Moment here = debugger->stop.note.moment;
  if (!ct_has_finding(debugger) || here.input != debugger->finding_at.input ||
      here.event != debugger->finding_at.event) {
    return;
  }
  ct_write(out, "the explorer found: ");
  ct_write_printable(out, finding->property.start, finding->property.length);
  /* The answer goes on to give a command's fault. */
  bool is_said_next = debugger->stop.outcome == CANTRIP_FAULT && !debugger->stop.note.type;
  for (Span rest = finding->message; rest.length && !is_said_next;) {
    Span line = next_quoted_line(&rest);
    ct_write(out, "\n  ");
    ct_write_printable(out, line.start, line.length);
  }
  ct_write_char(out, '\n');
  for (int side = 0; side < 2 && finding->worlds[side].length; side++) {
    ct_write(out, headings[side]);
    say_quoted(out, finding->worlds[side], finding->worlds[!side]);
  }
  ct_json_finding(&debugger->answer.json, debugger);
}
