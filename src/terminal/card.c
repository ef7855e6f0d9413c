/* Sorts a card's fields by their hints, and writes them. */
#include "terminal/card.h"

#include <stdlib.h>

typedef enum { PART_NONE, PART_BADGE, PART_COST, PART_STATE, PART_FACT } Part;

typedef struct {
  Scene *scene;
  const json_t *card;
  const json_t *kind;
  const char *opening; /* Goes before the first field written. */
  int count;
} Face;

static Face face_of(Scene *scene, const json_t *card, const json_t *zone) {
  const char *kind = *text_at(card, "definition") ? text_at(card, "definition") : text_at(zone, "holds");
  return (Face){scene, card, json_object_get(scene->kinds, kind), "  ", 0};
}

static Part part_of(const json_t *field) {
  if (hint_of(field, "hidden") || hint_of(field, "slot") || ct_same(text_at(field, "id"), "owner")) {
    return PART_NONE;
  }
  if (hint_of(field, "badge") || hint_of(field, "colour")) {
    return PART_BADGE;
  }
  return hint_of(field, "cost") ? PART_COST : json_is_true(json_object_get(field, "const")) ? PART_FACT : PART_STATE;
}

/* A view has the values that modifiers can change, and leaves constant lists and text to the description. */
static const json_t *value_of(const Face *face, const json_t *field) {
  const char *name = text_at(field, "id");
  const json_t *value = json_object_get(json_object_get(face->card, "fields"), name);
  bool is_known = json_is_true(json_object_get(field, "const")) && ct_same(text_at(field, "seen"), "all");
  return value || !is_known ? value : json_object_get(json_object_get(face->kind, "values"), name);
}

static bool is_blank(const json_t *value, bool keeps_zero) {
  return !value || json_is_null(value) || json_is_false(value) || (json_is_array(value) && !json_array_size(value)) ||
         (json_is_string(value) && !json_string_length(value)) ||
         (json_is_integer(value) && !json_integer_value(value) && !keeps_zero);
}

static void write_field(Face *face, const json_t *field, const json_t *value) {
  Scene *scene = face->scene;
  Page *page = &scene->page;
  const char *name = text_at(field, "id");
  const char *unit = json_string_value(hint_of(field, "cost"));
  if (unit) {
    write_field_value(scene, field, value);
    page_format(page, " %s", unit);
  } else if (json_is_true(value)) {
    write_label(scene, field, name);
  } else if (json_is_array(value) && !ct_same(text_at(field, "type"), "point")) {
    for (size_t i = 0; i < json_array_size(value); i++) {
      page_text(page, i ? " " : "[");
      write_value(scene, json_array_get(value, i), text_at(field, "type"));
    }
    page_text(page, "]");
  } else {
    if (part_of(field) == PART_BADGE && json_is_integer(value) && is_in_family(name)) {
      write_index(scene, name);
      page_text(page, " ");
    } else if (part_of(field) != PART_BADGE || json_is_integer(value) || hint_of(field, "label")) {
      write_label(scene, field, name);
      page_text(page, " ");
    }
    write_field_value(scene, field, value);
  }
}

static void write_part(Face *face, const json_t *kind, Part part) {
  if (!kind) {
    return;
  }
  write_part(face, scene_parent(face->scene, kind), part);
  const json_t *fields = json_object_get(kind, "fields");
  for (size_t i = 0; i < json_array_size(fields); i++) {
    const json_t *field = json_array_get(fields, i);
    const json_t *value = value_of(face, field);
    /* State that is 0 and started so, such as damage, is as blank as a flag that is not set. */
    const json_t *start = json_object_get(json_object_get(face->kind, "values"), text_at(field, "id"));
    bool keeps_zero = (part == PART_BADGE || (part == PART_STATE && !json_equal(value, start))) &&
                      !is_in_family(text_at(field, "id")) && !json_is_true(json_object_get(field, "timer"));
    if (part_of(field) == part && !is_blank(value, keeps_zero)) {
      page_text(&face->scene->page, face->count++ ? ", " : face->opening);
      write_field(face, field, value);
    }
  }
}

static bool is_mark(const json_t *field) {
  return part_of(field) == PART_BADGE && !json_is_true(json_object_get(field, "const"));
}

bool has_marked_cards(const Scene *scene) {
  const char *id = NULL;
  json_t *kind = NULL;
  json_object_foreach(scene->kinds, id, kind) {
    const json_t *fields = json_object_get(kind, "fields");
    for (size_t i = 0; i < json_array_size(fields); i++) {
      if (is_mark(json_array_get(fields, i))) {
        return true;
      }
    }
  }
  return false;
}

static bool shares_marks(const Scene *scene, const json_t *card, const json_t *other) {
  const json_t *kind = json_object_get(scene->kinds, text_at(card, "definition"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(card, "fields"), name, value) {
    if (is_mark(scene_member(scene, kind, "fields", name)) &&
        !json_equal(value, json_object_get(json_object_get(other, "fields"), name))) {
      return false;
    }
  }
  return true;
}

bool have_same_marks(const Scene *scene, const json_t *one, const json_t *another) {
  return shares_marks(scene, one, another) && shares_marks(scene, another, one);
}

void write_marks(Scene *scene, const json_t *card, bool is_bracketed) {
  /* A mark may name another card, or this one. That card's own marks are left out. */
  if (scene->is_in_marks) {
    return;
  }
  Face face = face_of(scene, card, NULL);
  const char *name = NULL;
  json_t *value = NULL;
  scene->is_in_marks = true;
  json_object_foreach(json_object_get(card, "fields"), name, value) {
    const json_t *field = scene_member(scene, face.kind, "fields", name);
    if (is_mark(field) && !is_blank(value, !is_in_family(name))) {
      page_text(&scene->page, !is_bracketed ? " " : face.count++ ? ", " : " (");
      if (is_bracketed || json_is_true(value)) {
        write_field(&face, field, value);
      } else {
        write_field_value(scene, field, value);
      }
    }
  }
  scene->is_in_marks = false;
  page_text(&scene->page, face.count ? ")" : "");
}

static bool differ(const json_t *card, const json_t *other) {
  static const char *const parts[] = {"fields", "mechanics", "zones"};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    const json_t *part = json_object_get(card, parts[i]);
    if (part && !json_equal(part, json_object_get(other, parts[i]))) {
      return true;
    }
  }
  return false;
}

/* The card's name and marks as one text, which the caller frees. NULL when out of memory. */
static char *look_of(const Scene *scene, const json_t *card) {
  const json_t *kind = json_object_get(scene->kinds, text_at(card, "definition"));
  json_t *look = json_pack("{ss}", "", text_at(card, "name"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(card, "fields"), name, value) {
    if (is_mark(scene_member(scene, kind, "fields", name))) {
      json_object_set(look, name, value);
    }
  }
  char *text = json_dumps(look, JSON_SORT_KEYS);
  json_decref(look);
  return text;
}

/* For each look among a zone's cards: the first card that has it or, if those that have it differ, true. The zone's
 * first visible card keeps this in its place. */
static const json_t *looks_in(const Scene *scene, const json_t *place) {
  json_t *keeper = json_object_get(scene->places, text_at(place, "first"));
  const json_t *cards = json_object_get(keeper, "cards");
  if (!json_object_get(keeper, "looks") && json_object_set_new(keeper, "looks", json_object()) == 0) {
    json_t *looks = json_object_get(keeper, "looks");
    for (size_t i = 0; i < json_array_size(cards); i++) {
      json_t *card = json_array_get(cards, i);
      char *look = look_of(scene, card);
      const json_t *first = json_object_get(looks, look);
      if (!first || differ(card, first) || differ(first, card)) {
        json_object_set(looks, look, first ? json_true() : card);
      }
      free(look);
    }
  }
  return json_object_get(keeper, "looks");
}

static bool has_unlike_twin(const Scene *scene, const json_t *card) {
  char *look = look_of(scene, card);
  const json_t *twin = json_object_get(looks_in(scene, json_object_get(scene->places, text_at(card, "id"))), look);
  free(look);
  return twin && (json_is_true(twin) || differ(card, twin));
}

void write_card_name(Scene *scene, const json_t *card) {
  Face face = face_of(scene, card, NULL);
  const char *id = text_at(card, "id");
  page_style(&scene->page, "bold");
  for (const json_t *kind = face.kind; kind; kind = scene_parent(scene, kind)) {
    const json_t *fields = json_object_get(kind, "fields");
    for (size_t i = 0; i < json_array_size(fields); i++) {
      if (hint_of(json_array_get(fields, i), "colour")) {
        page_style(&scene->page, json_string_value(value_of(&face, json_array_get(fields, i))));
      }
    }
  }
  write_reference(scene, text_at(card, "definition"), "");
  page_style(&scene->page, "plain");
  page_text(&scene->page, has_unlike_twin(scene, card) ? id + strcspn(id, "@#") : "");
}

void write_card_distinctly(Scene *scene, const json_t *card) {
  if (has_unlike_twin(scene, card)) {
    write_card_briefly(scene, card, NULL);
  } else {
    write_card_name(scene, card);
    write_marks(scene, card, true);
  }
}

void write_card_cost(Scene *scene, const json_t *card) {
  Face face = face_of(scene, card, NULL);
  write_part(&face, face.kind, PART_COST);
}

void write_mechanics(Scene *scene, const json_t *entity, const char *separator, int *count) {
  const json_t *mechanics = json_object_get(entity, "mechanics");
  for (size_t i = 0; i < json_array_size(mechanics); i++) {
    const char *name = text_at(json_array_get(mechanics, i), "mechanic");
    Face face = {scene, json_array_get(mechanics, i), json_object_get(scene->kinds, name), " (", 0};
    if (!hint_of(face.kind, "hidden")) {
      page_item(&scene->page, separator, count);
      write_label(scene, face.kind, name);
      write_part(&face, face.kind, PART_STATE);
      page_text(&scene->page, face.count ? ")" : "");
    }
  }
}

void write_mechanic_names(Scene *scene, const json_t *entity) {
  const json_t *mechanics = json_object_get(entity, "mechanics");
  for (size_t i = 0; i < json_array_size(mechanics); i++) {
    const char *name = text_at(json_array_get(mechanics, i), "mechanic");
    if (!hint_of(json_object_get(scene->kinds, name), "hidden")) {
      page_text(&scene->page, " +");
      write_label(scene, json_object_get(scene->kinds, name), name);
    }
  }
}

bool card_has_state(const Scene *scene, const json_t *card) {
  const json_t *kind = json_object_get(scene->kinds, text_at(card, "definition"));
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(card, "fields"), name, value) {
    if (kind && part_of(scene_member(scene, kind, "fields", name)) == PART_STATE) {
      return true;
    }
  }
  return json_array_size(json_object_get(card, "mechanics")) || json_object_size(json_object_get(card, "zones"));
}

static void write_attachments(Scene *scene, const json_t *card) {
  const json_t *kind = json_object_get(scene->kinds, text_at(card, "definition"));
  const char *name = NULL;
  json_t *cards = NULL;
  int count = 1;
  write_mechanics(scene, card, " + ", &count);
  json_object_foreach(json_object_get(card, "zones"), name, cards) {
    const json_t *zone = scene_member(scene, kind, "zones", name);
    size_t size = hint_of(zone, "hidden") ? 0 : json_array_size(cards);
    for (size_t i = 0; i < size; i++) {
      page_item(&scene->page, i ? ", " : " [", &count);
      if (i == 0) {
        write_label(scene, zone, name);
        page_text(&scene->page, ": ");
      }
      write_card_briefly(scene, json_array_get(cards, i), zone);
    }
    page_text(&scene->page, size ? "]" : "");
  }
}

/* All that is on a back is shown, since it is all that tells hidden cards apart. */
static void write_back(Face *face) {
  const char *name = NULL;
  json_t *value = NULL;
  json_object_foreach(json_object_get(face->card, "fields"), name, value) {
    const json_t *field = scene_member(face->scene, face->kind, "fields", name);
    if (!hint_of(field, "hidden")) {
      page_text(&face->scene->page, face->count++ ? " " : "<");
      write_label(face->scene, field, name);
      page_text(&face->scene->page, " ");
      write_value(face->scene, value, text_at(field, "type"));
    }
  }
  page_text(&face->scene->page, face->count ? ">" : "<hidden>");
}

void write_card_briefly(Scene *scene, const json_t *card, const json_t *zone) {
  Face face = face_of(scene, card, zone);
  if (json_object_get(card, "hidden")) {
    write_back(&face);
    return;
  }
  face.opening = " (";
  write_card_name(scene, card);
  write_part(&face, face.kind, PART_BADGE);
  write_part(&face, face.kind, PART_STATE);
  page_text(&scene->page, face.count ? ")" : "");
  write_attachments(scene, card);
}

static bool takes_part(const json_t *moves, const char *id) {
  for (size_t i = 0; i < json_array_size(moves); i++) {
    const char *first = json_string_value(json_array_get(json_object_get(json_array_get(moves, i), "arguments"), 0));
    if (first && ct_same(first, id)) {
      return true;
    }
  }
  return false;
}

static bool is_blocked(const Scene *scene, const json_t *card) {
  return takes_part(json_object_get(scene->view, "blocked"), text_at(card, "id")) &&
         !takes_part(json_object_get(scene->view, "legal"), text_at(card, "id"));
}

void draw_card(Scene *scene, const json_t *card, int name_width) {
  static const Part parts[] = {PART_BADGE, PART_COST, PART_STATE, PART_FACT};
  Page *page = &scene->page;
  Face face = face_of(scene, card, NULL);
  int start = page_column(page);
  page_indent(page, start);
  write_card_name(scene, card);
  page_pad(page, start + name_width);
  page->hang += 2;
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    face.count = 0;
    write_part(&face, face.kind, parts[i]);
  }
  write_attachments(scene, card);
  if (is_blocked(scene, card)) {
    page->is_glued = false;
    page_text(page, "  ");
    page_style(page, "red");
    page_text(page, "[blocked]");
    page_style(page, "plain");
  }
  page_end(page);
  if (*text_at(face.kind, "text")) {
    page_indent(page, start + 2);
    page_text(page, text_at(face.kind, "text"));
    page_end(page);
  }
}
