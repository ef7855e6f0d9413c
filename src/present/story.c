/* Boils the events of each move down to clauses: where cards went, and how fields changed. */
#include "present/presenter.h"

const json_t *changed_field(const Presenter *presenter, const json_t *event) {
  const char *holder = field_text(event, json_object_get(fields_of(event), "mechanic") ? "mechanic" : "entity");
  return field_of(kind_of(presenter, holder), field_text(event, "field"));
}

bool has_zone_hint(const Presenter *presenter, const json_t *event, const char *key, const char *hint) {
  return hint_of(zone_named(presenter, field_text(event, key)), hint) != NULL;
}

static bool have_same_marks(Presenter *presenter, const char *id, const char *other_id) {
  uint32_t start = presenter->text.count;
  write_marks(presenter, find_card(presenter, id), true);
  json_t *marks = take_text(presenter, start);
  write_marks(presenter, find_card(presenter, other_id), true);
  json_t *other = take_text(presenter, start);
  bool are_same = json_equal(marks, other);
  json_decref(other);
  json_decref(marks);
  return are_same;
}

bool is_subject(const Story *story, const char *id) {
  EACH_MEMBER(name, value, fields_of(story->attempt)) {
    const char *named = json_string_value(value);
    size_t length = named ? strcspn(named, "@") : 0;
    /* Handles are left out: a card may gain one, or change it, as it leaves the hand. */
    if (named && *id != '?' && strncmp(named, id, length) == 0 && (!id[length] || id[length] == '@') &&
        have_same_marks(story->presenter, named, id)) {
      return true;
    }
  }
  return false;
}

/* An action within a move is told by its results, so its own events matter only if the viewer heard no others. */
static bool had_results(const json_t *done) {
  return integer_at(done, "seq") > integer_at(done, "cause") + 1;
}

/* A move goes without saying that its card leaves the place that it was in, but not where the card goes next. */
static bool is_implied(const Story *story, const json_t *event) {
  json_t *implied = story->implied;
  const char *entity = field_text(event, "entity");
  return is_caused_by(event, story->attempt) && !json_is_string(json_object_get(event, "rule")) &&
         is_subject(story, entity) && !json_object_get(implied, entity) &&
         json_object_set(implied, entity, json_true()) == 0;
}

static bool is_noise(const Story *story, const json_t *event) {
  const Presenter *presenter = story->presenter;
  if (is_type(event, "changed")) {
    bool is_card_cleared =
        strchr(field_text(event, "entity"), '@') && json_is_null(json_object_get(fields_of(event), "new"));
    const char *mechanic = field_text(event, "mechanic");
    return is_card_cleared || (*mechanic && !json_object_get(kind_of(presenter, mechanic), "form")) ||
           ct_same(field_text(event, "field"), "owner") || is_untold(changed_field(presenter, event));
  }
  if (is_type(event, "moved")) {
    return is_implied(story, event) || has_zone_hint(presenter, event, "to", "quiet") ||
           ct_same(field_text(event, "from"), field_text(event, "to")) ||
           (has_zone_hint(presenter, event, "from", "hidden") && has_zone_hint(presenter, event, "to", "hidden"));
  }
  if (is_type(event, "created") || is_type(event, "destroyed") || is_type(event, "shuffled")) {
    return !*field_text(event, "zone") || is_untold(zone_named(presenter, field_text(event, "zone")));
  }
  if (action_of(presenter, event, "_cancelled")) {
    return false;
  }
  if (shape_of(presenter, event)) {
    return is_untold(shape_of(presenter, event));
  }
  if (is_untold(declaration_of(presenter, event))) {
    return true;
  }
  if (action_of(presenter, event, "")) {
    return is_caused_by(event, story->attempt) || saying_of(presenter, event) || had_results(event);
  }
  return is_type(event, "attached") || is_type(event, "detached") || is_type(event, "ended") ||
         action_of(presenter, event, "_attempt") || (is_marker(event) && !saying_of(presenter, event));
}

/* A card that moves twice, or a field that changes twice, is told once: from its first state to its last. */
static void gather(Story *story, const json_t *event) {
  json_t *clause = json_deep_copy(event);
  const char *entity = field_text(event, "entity");
  const char *origin = is_type(event, "moved") ? "from" : is_type(event, "changed") ? "old" : NULL;
  json_t *key = origin && *entity != '?' ? json_sprintf("%s %s", entity, field_text(event, "field"))
                                         : json_sprintf("%" JSON_INTEGER_FORMAT, integer_at(event, "seq"));
  const json_t *earlier = json_object_get(story->gathered, json_string_value(key));
  if (earlier) {
    json_object_set(fields_of(clause), origin, json_object_get(fields_of(earlier), origin));
    json_object_del(story->gathered, json_string_value(key));
  }
  const char *end = is_type(event, "moved") ? "to" : "new";
  if (!origin || !json_equal(json_object_get(fields_of(clause), origin), json_object_get(fields_of(clause), end))) {
    json_object_set(story->gathered, json_string_value(key), clause);
  }
  json_decref(key);
  json_decref(clause);
}

/* A move names a card from a hidden hand by its definition alone. It is taken for the first card that the move itself
 * moves. If that card was out of sight again by the end, its face stays unknown. */
static void learn_faces(const Story *story, const json_t *event, json_t *faces) {
  json_t *face = json_object_get(json_object_get(event, "faces"), field_text(event, "entity"));
  json_object_update(faces, json_object_get(event, "faces"));
  if (!is_type(event, "moved") || !is_caused_by(event, story->attempt) || *text_at(event, "rule")) {
    return;
  }
  EACH_MEMBER(name, value, fields_of(story->attempt)) {
    const char *named = json_string_value(value);
    if (named && json_object_get(pack_index(story->presenter, "kinds"), named) && !json_object_get(faces, named)) {
      json_object_set(faces, named, ct_same(named, text_at(face, "definition")) ? face : json_null());
    }
  }
}

/* Copies a move's attempt. A card that was hidden then is named if the move brought it into sight. */
static json_t *copy_attempt(const Story *story, size_t index, json_t *faces) {
  json_t *attempt = json_deep_copy(present_event(story->presenter, index));
  const json_t *outcome = outcome_of(story->presenter, index);
  EACH_MEMBER(name, value, fields_of(outcome)) {
    if (strchr(field_text(attempt, name), '?') && strchr(field_text(outcome, name), '@')) {
      json_object_set(fields_of(attempt), name, value);
    }
  }
  json_object_update(faces, json_object_get(outcome, "faces"));
  return attempt;
}

/* An action that has words of its own is told in the place of its attempt, so that it comes before its results. If a
 * choice has put that attempt in an earlier account, it is told where it ends. */
static void hear_event(Story *story, size_t index, size_t first) {
  const Presenter *presenter = story->presenter;
  const json_t *event = present_event(presenter, index);
  bool is_said = saying_of(presenter, event) && !is_untold(declaration_of(presenter, event));
  const json_t *outcome = is_said ? outcome_of(presenter, index) : NULL;
  bool is_late = is_said && action_of(presenter, event, "") && !flag_at(declaration_of(presenter, event), "move") &&
                 !has_cause_since(presenter, event, first);
  if (outcome || is_late || !is_noise(story, event)) {
    gather(story, outcome ? outcome : event);
  }
}

static bool is_heading(const Presenter *presenter, const json_t *event) {
  return is_other_command(presenter, event) ||
         (!integer_at(event, "cause") && flag_at(action_of(presenter, event, "_attempt"), "move"));
}

/* Tells the move at the index, or else the events up to the next move. Moves the index on past what it has told. */
static json_t *tell_story(Presenter *presenter, size_t *index, size_t first) {
  const json_t *event = present_event(presenter, *index);
  json_int_t seq = integer_at(event, "seq");
  json_t *faces = json_object();
  Story story = {presenter, NULL, json_array(), json_object(), json_object()};
  bool has_heading = is_heading(presenter, event);
  json_t *attempt = has_heading ? copy_attempt(&story, *index, faces) : NULL;
  json_object_update_missing(faces, json_object_get(event, "faces"));
  presenter->faces = faces;
  story.attempt = attempt;
  for (*index += has_heading; (event = present_event(presenter, *index)) != NULL; ++*index) {
    if (is_heading(presenter, event) || (has_heading && !integer_at(event, "cause"))) {
      break;
    }
    learn_faces(&story, event, faces);
    hear_event(&story, *index, first);
  }
  EACH_MEMBER(key, clause, story.gathered) {
    json_array_append(story.clauses, clause);
  }
  json_t *entry = make_entry(&story, seq);
  presenter->faces = NULL;
  json_decref(story.implied);
  json_decref(story.gathered);
  json_decref(story.clauses);
  json_decref(attempt);
  json_decref(faces);
  return entry;
}

json_t *present_account(Presenter *presenter, size_t first, size_t most, bool has_map) {
  first = first > presenter->forgotten ? first : presenter->forgotten;
  ct_buffer_cut(&presenter->text, 0);
  presenter->omits_points = has_map;
  if (tick_rate(presenter)) {
    return make_timeline(presenter, first, most);
  }
  json_t *entries = json_array();
  for (size_t index = first; index < present_count_events(presenter);) {
    json_array_append_new(entries, tell_story(presenter, &index, first));
  }
  return entries;
}
