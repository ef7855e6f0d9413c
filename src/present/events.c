/* Keeps the events that one viewer has heard, and finds their declarations, causes and outcomes. */
#include "present/presenter.h"

enum { MOST_TIMED_EVENTS = 2000 };

static const json_t *declaration_named(const Presenter *presenter, const char *type) {
  return json_object_get(json_object_get(pack_index(presenter, "events"), type), "declaration");
}

/* Whether an event of a real-time match is kept. */
static bool is_wanted(Presenter *presenter, const char *type, int64_t number, int64_t cause) {
  if (pack_index(presenter, "has news")) {
    const json_t *declaration = declaration_named(presenter, type);
    return hint_of(declaration, "news") || flag_at(declaration, "move") ||
           ct_is_one_of(ct_span(type), "resigned ended " CANTRIP_UNDO_EVENT);
  }
  presenter->last_tick = ct_same(type, "tick") ? number : presenter->last_tick;
  return !ct_same(type, "tick") && !ct_same(type, "elapsed") &&
         !(ct_same(type, "changed") && cause == presenter->last_tick);
}

/* A face tells a card's marks and shape, and a body's side. It costs a view, which is too dear for every event in real
 * time. */
static bool needs_faces(const Presenter *presenter) {
  return pack_index(presenter, "has marks") || (pack_index(presenter, "has shapes") && !tick_rate(presenter)) ||
         (pack_index(presenter, "map") && (pack_index(presenter, "has news") || !tick_rate(presenter)));
}

/* An event has only the ids of its cards, which may be out of sight by the time it is told. So it keeps their faces. */
static void keep_faces(const Presenter *presenter, json_t *event) {
  json_t *faces = json_object();
  EACH_MEMBER(name, value, fields_of(event)) {
    for (size_t i = 0; i == 0 || i < json_array_size(value); i++) {
      const char *id = json_string_value(json_is_array(value) ? json_array_get(value, i) : value);
      const json_t *place = json_object_get(presenter->places, id);
      json_object_set(faces, id,
                      json_object_get(place ? place : json_object_get(presenter->former_places, id), "card"));
    }
  }
  put_new(event, "faces", faces);
}

static void keep(Presenter *presenter, json_t *event, int64_t clock) {
  if (needs_faces(presenter)) {
    keep_faces(presenter, event);
  }
  put_new(event, "clock", tick_rate(presenter) ? json_integer(clock) : NULL);
  json_array_append_new(presenter->events, event ? event : json_null());
  if (tick_rate(presenter) && json_array_size(presenter->events) > MOST_TIMED_EVENTS) {
    json_array_remove(presenter->events, 0);
    presenter->forgotten++;
  }
}

void present_hear(Presenter *presenter, json_t *event, int64_t clock) {
  if (!tick_rate(presenter) ||
      is_wanted(presenter, text_at(event, "type"), integer_at(event, "seq"), integer_at(event, "cause"))) {
    keep(presenter, json_incref(event), clock);
  }
}

static void observe(void *user, const cantrip_event *event) {
  Presenter *presenter = user;
  const char *view = NULL;
  if (tick_rate(presenter) &&
      !is_wanted(presenter, cantrip_event_type(event), cantrip_event_number(event), cantrip_event_cause(event))) {
    return;
  }
  json_t *heard = json_loads(cantrip_event_text(event), 0, NULL);
  if (needs_faces(presenter) && cantrip_match_checksum(presenter->match) != presenter->seen_at) {
    presenter->seen_at = cantrip_match_checksum(presenter->match);
    bool has_view = cantrip_match_view(presenter->match, presenter->viewer, &view) == CANTRIP_OK;
    present_see(presenter, has_view ? json_loads(view, 0, NULL) : NULL);
  }
  keep(presenter, heard, cantrip_match_clock(presenter->match));
}

void present_listen(Presenter *presenter, cantrip_match *match, int viewer) {
  presenter->match = match;
  presenter->viewer = viewer;
  cantrip_match_observe(match, viewer, CANTRIP_JSON, observe, presenter);
}

size_t present_count_events(const Presenter *presenter) {
  return presenter ? presenter->forgotten + json_array_size(presenter->events) : 0;
}

const json_t *present_event(const Presenter *presenter, size_t index) {
  return json_array_get(presenter->events, index - presenter->forgotten);
}

void present_forget(Presenter *presenter, size_t first_news) {
  size_t count = present_count_events(presenter);
  size_t end = presenter->match ? presenter->rest : first_news;
  if (presenter->forgotten < end && end <= first_news) {
    json_t *kept = json_array();
    for (size_t i = end; i < count; i++) {
      json_array_append(kept, json_array_get(presenter->events, i - presenter->forgotten));
    }
    json_decref(presenter->events);
    presenter->events = kept;
    presenter->forgotten = end;
  }
  if (presenter->match && cantrip_match_phase(presenter->match) != CANTRIP_ASKING) {
    presenter->rest = count;
  }
}

bool is_type(const json_t *event, const char *type) {
  return ct_same(text_at(event, "type"), type);
}

bool is_caused_by(const json_t *event, const json_t *cause) {
  return cause && json_equal(json_object_get(event, "cause"), json_object_get(cause, "seq"));
}

const json_t *shape_of(const Presenter *presenter, const json_t *event) {
  const json_t *mechanic = kind_of(presenter, field_text(event, "mechanic"));
  bool is_lending = is_type(event, "attached") || is_type(event, "detached");
  return is_lending && json_object_get(mechanic, "becomes") ? mechanic : NULL;
}

/* A pack may have an event of its own that is called `resigned`. And a seat that gives up the whole match causes only
 * `ended`, so the view must say which seat that was. */
const char *resigner_of(const Presenter *presenter, const json_t *event) {
  const json_t *seats = json_object_get(presenter->view, "resigned");
  if (is_type(event, "resigned") && json_is_boolean(json_object_get(fields_of(event), "timed_out"))) {
    return field_text(event, "agent");
  }
  if (!is_type(event, "ended") || json_array_size(seats) != 1 ||
      !ct_is_one_of(ct_span(field_text(event, "reason")), "resignation time_limit")) {
    return NULL;
  }
  EACH_ITEM(earlier, presenter->events) {
    if (is_type(earlier, "resigned")) {
      return NULL;
    }
  }
  return text_at(player_in(presenter, json_integer_value(json_array_get(seats, 0))), "id");
}

bool is_other_command(const Presenter *presenter, const json_t *event) {
  return resigner_of(presenter, event) || is_type(event, CANTRIP_UNDO_EVENT);
}

bool is_marker(const json_t *event) {
  const char *first = json_string_value(json_object_iter_value(json_object_iter(fields_of(event))));
  return json_object_size(fields_of(event)) == 0 ||
         (json_object_size(fields_of(event)) == 1 && first && is_player_id(first));
}

/* The events are in the order of their numbers, but in real time there are gaps. */
const json_t *present_cause(const Presenter *presenter, const json_t *event) {
  json_int_t cause = integer_at(event, "cause");
  for (size_t low = 0, high = json_array_size(presenter->events); cause && low < high;) {
    size_t middle = low + (high - low) / 2;
    json_int_t number = integer_at(json_array_get(presenter->events, middle), "seq");
    if (number == cause) {
      return json_array_get(presenter->events, middle);
    }
    low = number < cause ? middle + 1 : low;
    high = number < cause ? high : middle;
  }
  return NULL;
}

bool has_cause_since(const Presenter *presenter, const json_t *event, size_t first) {
  return integer_at(event, "cause") >= integer_at(present_event(presenter, first), "seq");
}

const json_t *declaration_of(const Presenter *presenter, const json_t *event) {
  return declaration_named(presenter, text_at(event, "type"));
}

const char *saying_of(const Presenter *presenter, const json_t *event) {
  return json_string_value(hint_of(declaration_of(presenter, event), "says"));
}

bool is_untold(const json_t *declaration) {
  return hint_of(declaration, "hidden") || hint_of(declaration, "quiet");
}

const json_t *action_of(const Presenter *presenter, const json_t *event, const char *suffix) {
  const json_t *indexed = json_object_get(pack_index(presenter, "events"), text_at(event, "type"));
  const char *own = json_string_value(json_object_get(indexed, "suffix"));
  return own && ct_same(own, suffix) ? json_object_get(indexed, "declaration") : NULL;
}

const json_t *outcome_of(const Presenter *presenter, size_t index) {
  const json_t *attempt = present_event(presenter, index);
  const json_t *action = action_of(presenter, attempt, "_attempt");
  for (size_t i = index + 1; action && i < present_count_events(presenter); i++) {
    const json_t *later = present_event(presenter, i);
    if (integer_at(later, "clock") != integer_at(attempt, "clock")) {
      break;
    }
    if (is_caused_by(later, attempt) && declaration_of(presenter, later) == action &&
        !action_of(presenter, later, "_attempt")) {
      return action_of(presenter, later, "") ? later : NULL;
    }
  }
  return NULL;
}
