/* Draws the fields of the game or a player: meters, plain fields with the mechanics, and families. */
#include "terminal/card.h"
#include "terminal/holder.h"

enum { BAR_WIDTH = 8 };

/* A field that a @stack names is drawn with its piles. */
static bool belongs_to_stack(const Holder *holder, const char *field) {
  const char *name = NULL;
  json_t *cards = NULL;
  json_object_foreach(holder->zones, name, cards) {
    const char *stem = json_string_value(hint_of(scene_member(holder->scene, holder->kind, "zones", name), "stack"));
    if (stem && strlen(stem) == strcspn(field, "[") && strncmp(stem, field, strlen(stem)) == 0) {
      return true;
    }
  }
  return false;
}

static const json_t *shown_field(const Holder *holder, const char *name) {
  const json_t *field = scene_member(holder->scene, holder->kind, "fields", name);
  /* A live screen has no room for the options, which never change. */
  bool is_live_option = holder->scene->is_live && holder->entity == json_object_get(holder->scene->view, "game") &&
                        find_by_id(json_object_get(holder->scene->pack, "options"), name);
  bool is_idle = is_live_option || (hint_of(field, "turn_based") && scene_tick_rate(holder->scene));
  return hint_of(field, "hidden") || is_idle || belongs_to_stack(holder, name) ? NULL : field;
}

static json_int_t meter_limit(const json_t *field) {
  json_int_t limit = json_integer_value(hint_of(field, "meter"));
  return ct_same(text_at(field, "type"), "int") && limit > 0 ? limit : 0;
}

/* The bar is empty only at zero and full only at the limit. */
static void write_bar(Scene *scene, const json_t *field, const json_t *amount) {
  Page *page = &scene->page;
  json_int_t value = json_integer_value(amount);
  json_int_t limit = meter_limit(field);
  json_int_t scale = json_integer_value(hint_of(field, "scale"));
  int filled = value <= 0 ? 0 : value >= limit ? BAR_WIDTH : 1 + (int)((double)value / (double)limit * (BAR_WIDTH - 1));
  for (int i = 0; i < BAR_WIDTH; i++) {
    page_text(page, i < filled ? "#" : ".");
  }
  if (scale > 0) {
    page_text(page, " ");
    write_field_value(scene, field, amount);
    page_format(page, "/%g", (double)limit / (double)scale);
  } else {
    page_format(page, " %3" JSON_INTEGER_FORMAT "/%-3" JSON_INTEGER_FORMAT, value, limit);
  }
}

static void draw_meters(const Holder *holder) {
  Page *page = holder->page;
  const char *name = NULL;
  json_t *value = NULL;
  int widest = 0;
  int count = 0;
  json_object_foreach(holder->fields, name, value) {
    if (meter_limit(shown_field(holder, name))) {
      write_label(holder->scene, shown_field(holder, name), name);
      widest = larger(widest, page_drop(page));
    }
  }
  page_indent(page, MARGIN);
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    if (meter_limit(field)) {
      page_item(page, "  ", &count);
      int start = page_column(page);
      write_label(holder->scene, field, name);
      page_pad(page, start + widest + 1);
      write_bar(holder->scene, field, value);
    }
  }
  end_list(page, count);
}

static void draw_plain_fields(const Holder *holder) {
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  page_indent(holder->page, MARGIN);
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    bool is_blank = json_is_null(value) || json_is_false(value) || (json_is_array(value) && !json_array_size(value));
    bool is_stopped = json_is_true(json_object_get(field, "timer")) && !json_integer_value(value);
    if (field && !meter_limit(field) && !is_in_family(name) && !is_blank && !is_stopped) {
      page_item(holder->page, "   ", &count);
      write_label(holder->scene, field, name);
      if (!json_is_true(value)) {
        page_text(holder->page, json_is_integer(value) ? " " : ": ");
        write_field_value(holder->scene, field, value);
      }
    }
  }
  write_mechanics(holder->scene, holder->entity, "   ", &count);
  end_list(holder->page, count);
}

void start_member(const Holder *holder, const json_t *declaration, const char *name, const char **previous,
                  int *count) {
  if (!is_same_family(name, *previous)) {
    end_list(holder->page, *count);
    *count = 0;
    page_pad(holder->page, MARGIN);
    write_family(holder->scene, declaration, name);
    page_text(holder->page, ":");
    page_indent(holder->page, page_column(holder->page) + 1);
  }
  *previous = name;
  page_item(holder->page, "  ", count);
  write_index(holder->scene, name);
  page_text(holder->page, strspn(strchr(name, '[') + 1, "-0123456789") ? ":" : " ");
}

static void draw_field_families(const Holder *holder) {
  const char *previous = "";
  const char *name = NULL;
  json_t *value = NULL;
  int count = 0;
  json_object_foreach(holder->fields, name, value) {
    const json_t *field = shown_field(holder, name);
    if (field && !meter_limit(field) && is_in_family(name)) {
      start_member(holder, field, name, &previous, &count);
      write_field_value(holder->scene, field, value);
    }
  }
  end_list(holder->page, count);
}

void draw_holder_fields(const Holder *holder) {
  draw_meters(holder);
  draw_plain_fields(holder);
  draw_field_families(holder);
}
