/* Writes each event as each observer may see it at that moment, and delivers them once the command has succeeded. */
#include <stdio.h>

#include "base/json.h"
#include "match/views/views.h"

void ct_observe_leaving(Match *match, Observer *observer, uint32_t entity) {
  observer->saw_subject = observer->viewer != CANTRIP_HOST && ct_sees(match, observer->viewer, entity);
  observer->handle_before = observer->saw_subject ? ct_handles(match, entity)[ct_viewer_index(observer->viewer)] : 0;
}

static void note_leaving(void *user, Match *match, uint32_t entity) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    ct_observe_leaving(match, &match->watching.observers.items[i], entity);
  }
  ct_note_leaving_for_steps(match, entity);
}

/* Everyone notices an entity come or go, face down or not, unless the zone is uncounted. */
static bool notices(Match *match, int viewer, Word zone) {
  return zone && !ct_declaration_of(match, zone)->uncounted && ct_sees(match, viewer, ct_zone(match, zone)->holder);
}

static bool hears(Match *match, const Observer *observer, const EventType *type, const Word *fields) {
  int viewer = observer->viewer;
  if (viewer == CANTRIP_HOST) {
    return true;
  }
  switch ((BuiltInEvent)type->id) {
  case EVENT_CREATED:
  case EVENT_DESTROYED:
  case EVENT_MOVED:
    return (match->run.subject == fields[0] && observer->saw_subject) || ct_sees(match, viewer, (uint32_t)fields[0]) ||
           notices(match, viewer, fields[1]) || (type->id == EVENT_MOVED && notices(match, viewer, fields[2]));
  case EVENT_CHANGED:
    return ct_sees_rule(match, viewer,
                        (uint32_t)fields[fields[CHANGED_MECHANIC] ? CHANGED_MECHANIC : CHANGED_ENTITY]) &&
           ct_sees_detail(match, viewer, (uint32_t)fields[0], match->pack->fields.items[fields[CHANGED_FIELD]]->sight);
  case EVENT_ELAPSED:
    return ct_sees_rule(match, viewer, match->core.context.record) &&
           ct_sees_detail(match, viewer, (uint32_t)fields[0], match->pack->fields.items[fields[1]]->sight);
  case EVENT_SHUFFLED:
    return ct_sees(match, viewer, ct_zone(match, fields[0])->holder);
  case EVENT_ATTACHED:
  case EVENT_DETACHED:
    return ct_sees_rule(match, viewer, (uint32_t)fields[1]);
  case EVENT_IDLE:
    return false;
  case EVENT_ORDERED:
    return ct_sees_rule(match, viewer, match->run.chosen);
  case EVENT_PREPARE:
  case EVENT_SETUP:
  case EVENT_LOOPED:
  case EVENT_ENDED:
  case EVENT_TICK:
  case EVENT_RESIGNED:
  case BUILT_IN_EVENTS:
    break;
  }
  return ct_hears_event(match, viewer, type, fields);
}

static void write_key(Namer *namer, const char *key) {
  if (namer->writer.format == CANTRIP_JSON) {
    ct_json_key(namer->writer.out, key);
  } else {
    ct_write_char(namer->writer.out, ' ');
    ct_write(namer->writer.out, key);
    ct_write_char(namer->writer.out, '=');
  }
}

static void write_entry(Namer *namer, const char *key, Type type, Word value) {
  write_key(namer, key);
  ct_write_value(&namer->writer, type, value);
}

/* With these, the events alone are enough to rebuild the state. */
static uint32_t list_extras(const Namer *namer, const EventType *type, const Word *fields, NamedValue *extras) {
  Match *match = namer->match;
  uint32_t count = 0;
  if (type->id == EVENT_SHUFFLED && namer->viewer == CANTRIP_HOST) {
    extras[count++] = (NamedValue){"order", ct_list_of(ct_type(TYPE_ENTITY, KIND_ENTITY)),
                                   ct_primitive_list_of_zone(match, fields[0], 0, 0)};
  }
  const Kind *mechanic = type->id == EVENT_ATTACHED ? ct_kind_of(match, fields[1]) : NULL;
  for (uint32_t i = 0; mechanic && i < mechanic->parameters.count; i++) {
    const Field *parameter = mechanic->parameters.items[i];
    if (!ct_same(parameter->name, "entity") && !ct_same(parameter->name, "mechanic")) {
      extras[count++] =
          (NamedValue){parameter->name, parameter->type, ct_base_value(match, (uint32_t)fields[1], parameter)};
    }
  }
  return count;
}

uint32_t ct_list_heard_fields(const Namer *namer, const EventType *type, const Word *fields, NamedValue *heard) {
  Match *match = namer->match;
  bool has_place = type->id == EVENT_CREATED || type->id == EVENT_MOVED;
  uint32_t count = 0;
  for (uint32_t i = 0; i < type->fields.count; i++) {
    bool is_last = i + 1 == type->fields.count;
    Type field_type = type->fields.items[i].type;
    if (type->id == EVENT_CHANGED && (i == CHANGED_OLD || i == CHANGED_NEW)) {
      field_type = match->pack->fields.items[fields[CHANGED_FIELD]]->type;
    }
    /* A place in a zone would tell hidden entities apart, or give away how many there are. In text it is clutter. */
    if (is_last && has_place &&
        (namer->writer.format == CANTRIP_TEXT || !ct_sees(match, namer->viewer, (uint32_t)fields[0]) ||
         (namer->viewer != CANTRIP_HOST && !notices(match, namer->viewer, fields[i - 1])))) {
      continue;
    }
    if (!(is_last && type->id == EVENT_CHANGED && !fields[i])) {
      heard[count++] = (NamedValue){type->fields.items[i].name, field_type, fields[i]};
    }
  }
  return count + list_extras(namer, type, fields, heard + count);
}

void ct_write_event_fields(Namer *namer, const EventType *type, const Word *fields) {
  Match *match = namer->match;
  NamedValue heard[MAX_HEARD_FIELDS];
  Trial trial = ct_begin_trial(match);
  uint32_t count = ct_list_heard_fields(namer, type, fields, heard);
  for (uint32_t i = 0; i < count; i++) {
    write_entry(namer, heard[i].name, heard[i].type, heard[i].value);
  }
  ct_end_trial(match, &trial);
  if (type->id == EVENT_ENDED && (namer->writer.format == CANTRIP_JSON || match->core.ending != CANTRIP_BY_RULES)) {
    write_key(namer, "reason");
    ct_write_format(namer->writer.out, namer->writer.format == CANTRIP_JSON ? "\"%s\"" : "%s",
                    ct_ending_word(match->core.ending));
  }
}

static void write_json(Namer *namer, const cantrip_event *event, const EventType *type, const Word *fields,
                       Word reason) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  ct_write_char(out, '{');
  ct_json_integer(out, "seq", event->number);
  ct_json_text(out, "type", event->type);
  ct_json_integer(out, "cause", event->cause);
  ct_json_text(out, "rule", event->rule);
  write_entry(namer, "source", ct_type(TYPE_ENTITY, KIND_ENTITY),
              event->rule ? ct_record(match, match->core.context.record)->bearer : 0);
  if (reason) {
    ct_json_key(out, "reason");
    ct_write_message(&namer->writer, reason);
  }
  ct_json_open(out, "fields", '{');
  namer->reveals = type->reveals;
  ct_write_event_fields(namer, type, fields);
  ct_write(out, "}}");
}

void ct_write_event(Namer *namer, const EventType *type, const Word *fields) {
  ct_write(namer->writer.out, type->name);
  namer->reveals = type->reveals;
  ct_write_event_fields(namer, type, fields);
  namer->reveals = false;
}

static void write_line(Namer *namer, const cantrip_event *event, const EventType *type, const Word *fields,
                       Word reason) {
  Buffer *out = namer->writer.out;
  ct_write_event(namer, type, fields);
  if (event->rule) {
    ct_write_format(out, "  [%s", event->rule);
    ct_write(out, reason ? ": " : "");
    ct_write_text(&namer->writer, reason);
    ct_write_char(out, ']');
  }
}

Word ct_attribute_event(const Namer *namer, cantrip_event *event, const EventType *type) {
  Match *match = namer->match;
  const Context *context = &match->core.context;
  if (context->hook != NO_HOOK && ct_sees_rule(match, namer->viewer, context->record)) {
    event->rule = ct_rule_id_for(match, namer->viewer, match->pack->hooks.items[context->hook], context->record);
  }
  event->type = type->name;
  return event->rule && type->action && type == type->action->cancelled ? match->run.reason : 0;
}

void ct_write_emitted(Namer *namer, cantrip_event *event, const EventType *type, const Word *fields) {
  Word reason = ct_attribute_event(namer, event, type);
  (namer->writer.format == CANTRIP_JSON ? write_json : write_line)(namer, event, type, fields, reason);
}

Namer ct_observers_namer(Match *match, const Observer *observer, Buffer *out, cantrip_format format) {
  Namer namer = ct_namer(match, out, observer->viewer, format);
  namer.saw_subject = observer->saw_subject;
  namer.subject_handle = observer->handle_before;
  return namer;
}

static void log_event(Match *match, uint32_t index, cantrip_event event, const EventType *type, const Word *fields) {
  const Observer *observer = &match->watching.observers.items[index];
  Namer namer = ct_observers_namer(match, observer, &match->watching.text, observer->format);
  event.observer = index;
  event.text_offset = match->watching.text.count;
  ct_write_emitted(&namer, &event, type, fields);
  ct_write_char(&match->watching.text, '\0');
  if (match->watching.text.failed || !RESERVE(&match->allocator, match->watching.log, 1)) {
    ct_run_out_of_memory(match);
    return;
  }
  match->watching.log.items[match->watching.log.count++] = event;
}

bool ct_observe_event(Match *match, Observer *observer, const EventType *type, const Word *fields,
                      cantrip_event *event) {
  if (observer->viewer > (int)match->core.players) {
    return false;
  }
  *event = (cantrip_event){.number = match->core.events, .cause = match->core.context.cause};
  bool is_heard = hears(match, observer, type, fields);
  if (observer->viewer != CANTRIP_HOST) {
    Word known = event->cause - observer->first;
    event->cause = known >= 0 && known < observer->known.count ? observer->known.items[known] : 0;
    event->number = observer->heard += is_heard;
    if (!RESERVE(&match->allocator, observer->known, 1)) {
      ct_run_out_of_memory(match);
      return false;
    }
    observer->known.items[observer->known.count++] = is_heard ? event->number : event->cause;
  }
  return is_heard;
}

static void show_to_all(void *user, Match *match, const EventType *type, const Word *fields) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    Observer *observer = &match->watching.observers.items[i];
    cantrip_event event;
    if (ct_observe_event(match, observer, type, fields, &event) && !observer->only_counts) {
      log_event(match, i, event, type, fields);
    }
  }
  ct_add_event_steps(match, type, fields);
}

/* A fault changes nothing, unless it halts the match. */
static bool show_end(void *user, Match *match, const Move *move, cantrip_status outcome) {
  return (outcome == CANTRIP_FAULT && match->core.phase != CANTRIP_HALTED) || ct_add_last_steps(match);
}

void ct_begin_observing(const Match *match, Observer *observer) {
  if (match->core.phase != CANTRIP_ASKING || observer->known.count == 0) {
    observer->known.count = 0;
    observer->first = match->core.events + 1;
  }
  observer->heard_before = observer->heard;
  observer->known_before = observer->known.count;
}

void ct_drop_observed(Observer *observer) {
  observer->heard = observer->heard_before;
  observer->known.count = observer->known_before;
}

void ct_begin_log(Match *match) {
  match->watching.log.count = 0;
  ct_buffer_cut(&match->watching.text, 0);
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    ct_begin_observing(match, &match->watching.observers.items[i]);
  }
  ct_begin_steps(match);
}

void ct_drop_log(Match *match) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    ct_drop_observed(&match->watching.observers.items[i]);
  }
  match->watching.log.count = 0;
  ct_drop_steps(match);
}

void ct_deliver_log(Match *match) {
  /* An observer may read the match, which would clear the command's message. */
  Buffer message = match->message;
  int caller = match->run.caller;
  ct_buffer_init(&match->message, &match->allocator);
  ct_keep_steps(match);
  match->watching.is_busy = true;
  for (uint32_t i = 0; i < match->watching.log.count; i++) {
    cantrip_event *event = &match->watching.log.items[i];
    const Observer *observer = &match->watching.observers.items[event->observer];
    event->text = match->watching.text.items + event->text_offset;
    observer->function(observer->user, event);
  }
  ct_call_followers(match);
  match->watching.is_busy = false;
  ct_buffer_free(&match->message);
  match->message = message;
  match->run.caller = caller;
}

void ct_note_watchers(Match *match) {
  match->watching.is_on = match->watching.observers.count || ct_is_followed(match);
  ct_remove_tap(match, &match->watching.tap);
  if (match->watching.is_on) {
    match->watching.tap = (Tap){.event = show_to_all, .leaving = note_leaving, .after = show_end, .next = match->taps};
    match->taps = &match->watching.tap;
    match->is_watched = true;
  }
}

Observer *ct_observer_of(const Match *match, int viewer) {
  for (uint32_t i = 0; i < match->watching.observers.count; i++) {
    if (match->watching.observers.items[i].viewer == viewer) {
      return &match->watching.observers.items[i];
    }
  }
  return NULL;
}

void ct_mute_observer(Match *match, int viewer, bool is_muted) {
  ct_observer_of(match, viewer)->only_counts = is_muted;
}

Word ct_events_heard_by(const Match *match, int viewer) {
  return ct_observer_of(match, viewer)->heard;
}

uint32_t ct_read_last_logged(Match *match, Namer *namer, const char **rule) {
  const Watching *watching = &match->watching;
  if (watching->log.count) {
    const cantrip_event *event = &watching->log.items[watching->log.count - 1];
    *namer = ct_observers_namer(match, &watching->observers.items[event->observer], namer->writer.out, CANTRIP_TEXT);
    *rule = event->rule;
  }
  return watching->log.count;
}

bool ct_is_locked(const Match *match) {
  return match->watching.is_busy;
}

void ct_lock_for_host(Match *match, bool is_locked) {
  match->watching.is_busy = is_locked;
}

cantrip_status cantrip_match_observe(cantrip_match *match, int viewer, cantrip_format format, cantrip_observer function,
                                     void *user) {
  if (!match) {
    return CANTRIP_MISUSE;
  }
  uint32_t seats = match->core.phase == CANTRIP_NEW || !function ? match->pack->most_players : match->core.players;
  if (match->watching.is_busy || viewer < CANTRIP_SPECTATOR || viewer > (int)seats) {
    return ct_fail(match, CANTRIP_MISUSE,
                   match->watching.is_busy ? "an observer cannot change the observers" : "there is no such seat");
  }
  Observer *observer = ct_observer_of(match, viewer);
  if (!observer) {
    if (!RESERVE(&match->allocator, match->watching.observers, 1)) {
      return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
    }
    observer = &match->watching.observers.items[match->watching.observers.count++];
    *observer = (Observer){.viewer = viewer};
  }
  observer->format = format;
  observer->function = function;
  observer->user = user;
  observer->only_counts = false;
  if (!function) {
    ct_release(&match->allocator, observer->known.items);
    *observer = match->watching.observers.items[--match->watching.observers.count];
  }
  ct_note_watchers(match);
  return CANTRIP_OK;
}

int64_t cantrip_event_number(const cantrip_event *event) {
  return event->number;
}

int64_t cantrip_event_cause(const cantrip_event *event) {
  return event->cause;
}

const char *cantrip_event_type(const cantrip_event *event) {
  return event->type;
}

const char *cantrip_event_rule(const cantrip_event *event) {
  return event->rule;
}

const char *cantrip_event_text(const cantrip_event *event) {
  return event->text;
}

static void write_undo(char *text, size_t size, cantrip_format format, Word number, int seat) {
  char name[16];
  snprintf(name, sizeof name, format == CANTRIP_JSON ? "\"p%d\"" : "p%d", seat);
  const char *agent = seat ? name : format == CANTRIP_JSON ? "null" : "none";
  if (format == CANTRIP_JSON) {
    snprintf(text, size,
             "{\"seq\":%lld,\"type\":\"" CANTRIP_UNDO_EVENT
             "\",\"cause\":0,\"rule\":null,\"source\":null,\"fields\":{\"agent\":%s}}",
             (long long)number, agent);
  } else {
    snprintf(text, size, CANTRIP_UNDO_EVENT " agent=%s", agent);
  }
}

void ct_observe_undo(Match *match, Observer *observer) {
  observer->heard++;
  bool is_kept = observer->known.count && RESERVE(&match->allocator, observer->known, 1);
  if (is_kept) {
    observer->known.items[observer->known.count] = 0;
  }
  observer->known.count = is_kept ? observer->known.count + 1 : 0;
}

void ct_show_undo(Match *match) {
  Watching *watching = &match->watching;
  int seat = match->run.caller;
  ct_begin_log(match);
  ct_add_undo_steps(match);
  for (uint32_t i = 0; i < watching->observers.count; i++) {
    ct_observe_undo(match, &watching->observers.items[i]);
  }
  ct_deliver_log(match);
  watching->is_busy = true;
  for (uint32_t i = 0; i < watching->observers.count; i++) {
    const Observer *observer = &watching->observers.items[i];
    char text[160];
    cantrip_event event = {.number = observer->viewer == CANTRIP_HOST ? match->core.events : observer->heard,
                           .type = CANTRIP_UNDO_EVENT,
                           .text = text,
                           .observer = i};
    if (!observer->only_counts && observer->viewer <= (int)match->core.players) {
      write_undo(text, sizeof text, observer->format, event.number, seat);
      observer->function(observer->user, &event);
    }
  }
  watching->is_busy = false;
  ct_buffer_cut(&match->message, 0);
}
