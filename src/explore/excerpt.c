/* Writes down the last passage of a finding's game, and keeps of it the events that led to the failure. */
#include "explore/referee.h"

/* Of a longer excerpt, only the two ends are shown. */
enum { OPENING_LINES = 8, ENDING_LINES = 16, SPARE_LINES = 6, MOVED_FROM = 1, MOVED_TO = 2 };

void ct_begin_excerpt(Referee *referee) {
  referee->excerpt.lines.count = 0;
  ct_buffer_cut(&referee->excerpt.text, 0);
}

static void add_line(Referee *referee, ExcerptLine line) {
  Excerpt *excerpt = &referee->excerpt;
  line.text = excerpt->text.count;
  if (RESERVE(&referee->allocator, excerpt->lines, 1)) {
    excerpt->lines.items[excerpt->lines.count++] = line;
  } else {
    excerpt->text.failed = true;
  }
}

void ct_add_command_to_excerpt(Referee *referee, const char *command) {
  add_line(referee, (ExcerptLine){.is_kept = true});
  ct_write_format(&referee->excerpt.text, "%s\n", command);
}

static const char *name_zone(const Match *match, Word zone) {
  return zone ? ct_pack_of(match)->zones.items[ct_zone_at(match, zone)->declaration]->name : NULL;
}

void ct_add_event_to_excerpt(Referee *referee, const EventType *type, const Word *fields) {
  Match *match = referee->match;
  const Pack *pack = ct_pack_of(match);
  const Context *context = ct_context_of(match);
  ExcerptLine line = {.event = ct_event_count(match), .cause = context->cause, .hook = context->hook};
  if (type->id == EVENT_CHANGED) {
    line.names[0] = pack->fields.items[fields[CHANGED_FIELD]]->name;
    line.subject = ct_hash_next((uint64_t)fields[CHANGED_ENTITY], (uint64_t)fields[CHANGED_FIELD]);
  } else if (type->id == EVENT_MOVED) {
    line.names[0] = name_zone(match, fields[MOVED_FROM]);
    line.names[1] = name_zone(match, fields[MOVED_TO]);
  } else {
    line.names[0] = type->name;
  }
  if (type->id == EVENT_CREATED || type->id == EVENT_MOVED || type->id == EVENT_DESTROYED) {
    line.subject = (uint64_t)fields[0];
  }
  add_line(referee, line);
  Buffer *out = &referee->excerpt.text;
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  ct_write(out, "  ");
  ct_write_event(&namer, type, fields);
  if (context->hook != NO_HOOK) {
    ct_write_format(out, "  [%s]", pack->hooks.items[context->hook]->name);
  }
  ct_write_char(out, '\n');
}

/* ---- Choosing the events ---- */

static bool mentions(const char *message, const char *name) {
  size_t length = name ? strcspn(name, "[") : 0;
  for (Span rest = ct_span(message); length && rest.length;) {
    if (ct_same_span(ct_next_token(&rest), (Span){name, length})) {
      return true;
    }
  }
  return false;
}

/* The message of these quotes the rule's text, or the difference that was found, so it names what matters. */
static bool names_what_matters(Property property) {
  return property == PROPERTY_CUSTOM || property == PROPERTY_FAULT || property == PROPERTY_LEAK ||
         property == PROPERTY_TIE;
}

static const ExcerptLine *find_event(const Excerpt *excerpt, Word event) {
  for (uint32_t i = 0; event && i < excerpt->lines.count; i++) {
    if (excerpt->lines.items[i].event == event) {
      return &excerpt->lines.items[i];
    }
  }
  return NULL;
}

/* Keeps the verdict's own event, earlier changes to the same thing, those that the message names, and what a rule did
 * before it faulted. Returns the last of them, or 0. */
static Word keep_evidence(Referee *referee, const Verdict *verdict) {
  Excerpt *excerpt = &referee->excerpt;
  const ExcerptLine *anchor = find_event(excerpt, verdict->event);
  bool is_final = anchor && verdict->property == PROPERTY_CUSTOM && verdict->cause;
  uint32_t faulting = anchor && ct_is_a_fault(verdict) ? ct_failure_of(referee->match)->hook : NO_HOOK;
  const char *message = ct_buffer_text(&verdict->message);
  Word last = 0;
  for (ExcerptLine *line = excerpt->lines.items; line < excerpt->lines.items + excerpt->lines.count; line++) {
    if (!line->event || (is_final && line > anchor)) {
      continue;
    }
    line->is_kept = line == anchor ||
                    (anchor && anchor->subject && line < anchor && line->subject == anchor->subject) ||
                    (faulting != NO_HOOK && line->hook == faulting && line->cause == anchor->event) ||
                    (names_what_matters(verdict->property) &&
                     (mentions(message, line->names[0]) || mentions(message, line->names[1])));
    last = line->is_kept ? line->event : last;
  }
  return last;
}

/* The events are numbered in a row, with the commands' lines among them. */
static void keep_causes(Excerpt *excerpt) {
  for (uint32_t i = excerpt->lines.count; i-- > 0;) {
    const ExcerptLine *line = &excerpt->lines.items[i];
    for (Word at = (Word)i - (line->event - line->cause); line->is_kept && line->cause && at >= 0; at--) {
      if (excerpt->lines.items[at].event == line->cause) {
        excerpt->lines.items[at].is_kept = true;
        break;
      }
    }
  }
}

Word ct_write_excerpt_of(Referee *referee, const Verdict *verdict, Buffer *out) {
  Excerpt *excerpt = &referee->excerpt;
  if (excerpt->text.failed || !excerpt->lines.count) {
    out->failed |= excerpt->text.failed;
    return 0;
  }
  Word last = keep_evidence(referee, verdict);
  uint32_t kept = 0;
  keep_causes(excerpt);
  for (uint32_t i = 0; i < excerpt->lines.count; i++) {
    excerpt->lines.items[i].is_kept |= !last;
    kept += excerpt->lines.items[i].is_kept;
  }
  bool is_long = kept > OPENING_LINES + ENDING_LINES + SPARE_LINES;
  for (uint32_t i = 0, place = 0; i < excerpt->lines.count; i++) {
    const char *text = excerpt->text.items + excerpt->lines.items[i].text;
    if (!excerpt->lines.items[i].is_kept) {
      continue;
    }
    if (!is_long || place < OPENING_LINES || place >= kept - ENDING_LINES) {
      ct_write_bytes(out, text, strcspn(text, "\n") + 1);
    }
    ct_write(out, is_long && place == OPENING_LINES ? "  ...\n" : "");
    place++;
  }
  uint32_t dropped = excerpt->lines.count - kept;
  if (dropped) {
    ct_write_format(out, "(%u other event%s left out)\n", (unsigned)dropped, ct_plural(dropped));
  }
  return last;
}
