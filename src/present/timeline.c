/* Picks the events of a real-time game that are worth a line, and gives each with its time. */
#include "present/presenter.h"

/* Whether the action names nothing but what its move does, as when a played card is discarded. */
static bool is_tidying(const Presenter *presenter, const json_t *event) {
  const json_t *root = event;
  while (present_cause(presenter, root)) {
    root = present_cause(presenter, root);
  }
  /* Where the cause is a tick, the account has not kept it. */
  bool is_within = integer_at(root, "cause") == 0 && json_object_size(fields_of(event)) == 1;
  EACH_MEMBER(name, value, fields_of(root)) {
    if (is_within && json_is_string(value) && !is_player_id(json_string_value(value)) &&
        json_equal(value, json_object_iter_value(json_object_iter(fields_of(event))))) {
      return true;
    }
  }
  return false;
}

/* A timeline has the moves, the other actions, and the pack's own events. The table shows the rest as it happens. */
static bool is_headline(const Presenter *presenter, const json_t *event) {
  const json_t *attempted = action_of(presenter, event, "_attempt");
  const json_t *done = action_of(presenter, event, "");
  if (ct_is_one_of(ct_span(text_at(event, "type")),
                   "changed moved destroyed shuffled attached detached ended prepare setup " CANTRIP_UNDO_EVENT)) {
    return is_other_command(presenter, event);
  }
  if (is_type(event, "created")) {
    return has_zone_hint(presenter, event, "zone", "lane");
  }
  if (attempted || done) {
    bool is_move = flag_at(attempted ? attempted : done, "move");
    return is_move == (attempted != NULL) && !is_untold(attempted ? attempted : done) &&
           (is_move || saying_of(presenter, event) || !is_tidying(presenter, event));
  }
  return action_of(presenter, event, "_cancelled")
             ? !present_cause(presenter, present_cause(presenter, event))
             : !is_untold(declaration_of(presenter, event)) &&
                   (pack_index(presenter, "has news") || saying_of(presenter, event) || !is_marker(event));
}

static json_t *make_headline(Presenter *presenter, const json_t *event) {
  Story story = {.presenter = presenter, .attempt = present_cause(presenter, event)};
  uint32_t start = presenter->text.count;
  json_t *entry =
      json_pack("{sI sI s[]}", "seq", integer_at(event, "seq"), "clock", integer_at(event, "clock"), "clauses");
  presenter->faces = json_object_get(event, "faces");
  if (is_type(event, "created")) {
    write_reference(presenter, field_text(event, "entity"), "");
    write_route(&story, event);
  } else if (action_of(presenter, event, "_cancelled")) {
    story.attempt = is_headline(presenter, story.attempt) ? story.attempt : NULL;
    write_refusal(&story, event);
  } else {
    write_event(presenter, event);
  }
  presenter->faces = NULL;
  if (action_of(presenter, event, "_attempt") || is_other_command(presenter, event)) {
    put_new(entry, "heading", take_text(presenter, start));
  } else {
    add_clause(presenter, entry, event, take_text(presenter, start));
  }
  return entry;
}

/* An action is told in the place of its attempt, so that it comes before its results, unless a choice has put that
 * attempt in an earlier account. Returns NULL for no line. */
static const json_t *headline_at(const Presenter *presenter, size_t index, size_t first) {
  const json_t *event = present_event(presenter, index);
  const json_t *told =
      action_of(presenter, event, "_attempt") && !is_headline(presenter, event) ? outcome_of(presenter, index) : event;
  bool is_told_already = action_of(presenter, event, "") && has_cause_since(presenter, event, first);
  return told && !is_told_already && is_headline(presenter, told) ? told : NULL;
}

json_t *make_timeline(Presenter *presenter, size_t first, size_t most) {
  json_t *entries = json_array();
  for (size_t at = present_count_events(presenter); at > first && json_array_size(entries) < most;) {
    const json_t *headline = headline_at(presenter, --at, first);
    json_array_insert_new(entries, 0, headline ? make_headline(presenter, headline) : NULL);
  }
  return entries;
}
