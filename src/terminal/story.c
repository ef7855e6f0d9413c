/* Boils the events of each move down to clauses: where cards went, and how fields changed. */
#include "terminal/story.h"

#include "terminal/card.h"

const json_t *changed_field(const Scene *scene, const json_t *event) {
  return scene_member(scene, scene_kind_of(scene, field_text(event, "entity")), "fields", field_text(event, "field"));
}

bool is_hidden_zone(const Scene *scene, const json_t *event, const char *key) {
  return hint_of(scene_zone(scene, field_text(event, key)), "hidden") != NULL;
}

bool is_subject(const Story *story, const char *id) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(fields_of(story->attempt), name, value) {
    const char *named = json_string_value(value);
    size_t length = named ? strcspn(named, "@") : 0;
    /* Handles are left out: a card may gain one, or change it, as it leaves the hand. */
    if (named && *id != '?' && strncmp(named, id, length) == 0 && (!id[length] || id[length] == '@') &&
        have_same_marks(story->scene, scene_card(story->scene, named), scene_card(story->scene, id))) {
      return true;
    }
  }
  return false;
}

/* An event that names at most a player, such as the start of a turn, says nothing that the table does not. */
bool is_marker(const json_t *event) {
  const char *first = json_string_value(json_object_iter_value(json_object_iter(fields_of(event))));
  return json_object_size(fields_of(event)) == 0 ||
         (json_object_size(fields_of(event)) == 1 && first && is_player_id(first));
}

/* An action within a move is told by its results, so its own events matter only if the viewer heard no others. */
static bool had_results(const json_t *done) {
  return json_integer_value(json_object_get(done, "seq")) > json_integer_value(json_object_get(done, "cause")) + 1;
}

static bool is_quiet_zone(const Scene *scene, const json_t *event, const char *key) {
  return hint_of(scene_zone(scene, field_text(event, key)), "quiet") != NULL;
}

/* A move goes without saying that its card leaves the place that it was in, but not where the card goes next. */
static bool is_implied(const Story *story, const json_t *event, json_t *implied) {
  const char *entity = field_text(event, "entity");
  return is_caused_by(event, story->attempt) && !json_is_string(json_object_get(event, "rule")) &&
         is_subject(story, entity) && !json_object_get(implied, entity) &&
         json_object_set(implied, entity, json_true()) == 0;
}

static bool is_noise(const Story *story, const json_t *event, json_t *implied) {
  const Scene *scene = story->scene;
  if (is_type(event, "changed")) {
    bool is_card_cleared =
        strchr(field_text(event, "entity"), '@') && json_is_null(json_object_get(fields_of(event), "new"));
    return is_card_cleared || json_object_get(fields_of(event), "mechanic") ||
           ct_same(field_text(event, "field"), "owner") || is_untold(changed_field(scene, event));
  }
  if (is_type(event, "moved")) {
    return is_implied(story, event, implied) || is_quiet_zone(scene, event, "to") ||
           ct_same(field_text(event, "from"), field_text(event, "to")) ||
           (is_hidden_zone(scene, event, "from") && is_hidden_zone(scene, event, "to"));
  }
  if (is_type(event, "created") || is_type(event, "destroyed") || is_type(event, "shuffled")) {
    return !*field_text(event, "zone") || is_untold(scene_zone(scene, field_text(event, "zone")));
  }
  if (action_of(scene, event, "_cancelled")) {
    return false;
  }
  if (is_untold(declaration_of(scene, event))) {
    return true;
  }
  if (action_of(scene, event, "")) {
    return is_caused_by(event, story->attempt) || saying_of(scene, event) || had_results(event);
  }
  return is_type(event, "attached") || is_type(event, "detached") || is_type(event, "ended") ||
         action_of(scene, event, "_attempt") || (is_marker(event) && !saying_of(scene, event));
}

/* A card that moves twice, or a field that changes twice, is told once: from its first state to its last. */
static void add_clause(Story *story, const json_t *event) {
  json_t *clause = json_deep_copy(event);
  const char *entity = field_text(event, "entity");
  const char *origin = is_type(event, "moved") ? "from" : is_type(event, "changed") ? "old" : NULL;
  for (size_t i = 0; origin && *entity != '?' && i < json_array_size(story->clauses); i++) {
    const json_t *earlier = json_array_get(story->clauses, i);
    if (is_type(earlier, text_at(event, "type")) && ct_same(field_text(earlier, "entity"), entity) &&
        ct_same(field_text(earlier, "field"), field_text(event, "field"))) {
      json_object_set(fields_of(clause), origin, json_object_get(fields_of(earlier), origin));
      json_array_remove(story->clauses, i);
      break;
    }
  }
  const char *end = is_type(event, "moved") ? "to" : "new";
  if (!origin || !json_equal(json_object_get(fields_of(clause), origin), json_object_get(fields_of(clause), end))) {
    json_array_append(story->clauses, clause);
  }
  json_decref(clause);
}

/* A move names a card from a hidden hand by its definition alone. It is taken for the first card that the move itself
 * moves. If that card was out of sight again by the end, its face stays unknown. */
static void learn_faces(const Story *story, const json_t *event, json_t *faces) {
  json_t *face = json_object_get(json_object_get(event, "faces"), field_text(event, "entity"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_update(faces, json_object_get(event, "faces"));
  if (!is_type(event, "moved") || !is_caused_by(event, story->attempt) || *text_at(event, "rule")) {
    return;
  }
  json_object_foreach(fields_of(story->attempt), name, value) {
    const char *named = json_string_value(value);
    if (named && json_object_get(story->scene->kinds, named) && !json_object_get(faces, named)) {
      json_object_set(faces, named, ct_same(named, text_at(face, "definition")) ? face : json_null());
    }
  }
}

/* Copies a move's attempt. A card that was hidden then is named if the move brought it into sight. */
static json_t *copy_attempt(const Story *story, size_t index, json_t *faces) {
  json_t *attempt = json_deep_copy(event_at(story->account, index));
  const json_t *outcome = outcome_of(story->scene, story->account, index);
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(fields_of(outcome), name, value) {
    if (strchr(field_text(attempt, name), '?') && strchr(field_text(outcome, name), '@')) {
      json_object_set(fields_of(attempt), name, value);
    }
  }
  json_object_update(faces, json_object_get(outcome, "faces"));
  return attempt;
}

/* An action that has words of its own is told in the place of its attempt, so that it comes before its results. */
static void hear_event(Story *story, size_t index, json_t *implied) {
  const json_t *event = event_at(story->account, index);
  const json_t *outcome = saying_of(story->scene, event) ? outcome_of(story->scene, story->account, index) : NULL;
  if (outcome && !is_untold(declaration_of(story->scene, event))) {
    add_clause(story, outcome);
  } else if (!is_noise(story, event, implied)) {
    add_clause(story, event);
  }
}

void draw_account(Scene *scene, const Account *account) {
  Story story = {scene, account, NULL, json_array()};
  json_t *faces = json_object();
  json_t *implied = json_object();
  json_t *attempt = NULL;
  scene->faces = faces;
  for (size_t i = account->since; i < account_length(account); i++) {
    const json_t *event = event_at(account, i);
    bool is_root = !cause_of(account, event);
    bool is_move = is_root && json_is_true(json_object_get(action_of(scene, event, "_attempt"), "move"));
    if (is_move || (is_root && story.attempt)) {
      tell_story(&story);
      json_object_clear(faces);
      json_object_clear(implied);
    }
    learn_faces(&story, event, faces);
    if (is_move) {
      json_decref(attempt);
      story.attempt = attempt = copy_attempt(&story, i, faces);
    } else {
      hear_event(&story, i, implied);
    }
  }
  tell_story(&story);
  scene->faces = NULL;
  json_decref(attempt);
  json_decref(implied);
  json_decref(faces);
  json_decref(story.clauses);
}
