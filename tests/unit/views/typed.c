/* Compares typed values with the JSON that doc/api.md defines. */
#include "typed.h"

const cantrip_value *member_called(const cantrip_value *value, const char *key) {
  for (int i = 0; i < cantrip_value_count(value); i++) {
    if (strcmp(cantrip_value_key(cantrip_value_at(value, i)), key) == 0) {
      return cantrip_value_at(value, i);
    }
  }
  return NULL;
}

int integer_called(const cantrip_value *value, const char *key) {
  REQUIRE(member_called(value, key), "there is no '%s'", key);
  return (int)cantrip_value_integer(member_called(value, key));
}

static void assert_agrees(const cantrip_pack *pack, const cantrip_value *value, const json_t *json);

/* As JSON names it. The host's numbers are not its handles, so they are not compared. */
static const char *skip_name(const char *name, int64_t handle, const char *definition) {
  char *end = NULL;
  handle = handle <= -100 ? 0 : handle;
  if (handle < 0) {
    REQUIRE(handle == CANTRIP_GAME ? strncmp(name, "game", 4) == 0
                                   : CANTRIP_GAME - strtol(name + 1, NULL, 10) == handle,
            "%s has the handle %d", name, (int)handle);
    return name + strcspn(name, ".");
  }
  size_t stem = strcspn(name, "@#.");
  REQUIRE(!definition || (strlen(definition) == stem && strncmp(name, definition, stem) == 0), "%s is no %s", name,
          definition);
  long number = name[stem] == '@' || name[stem] == '#' ? strtol(name + stem + 1, &end, 10) : 0;
  REQUIRE(name[stem] == '#' ? handle > 0 : number == handle, "%s has the handle %d", name, (int)handle);
  return end ? end : name + stem;
}

static void assert_place_agrees(const cantrip_value *place, const char *name) {
  const char *zone = cantrip_value_integer(place) || *cantrip_value_text(place)
                         ? skip_name(name, cantrip_value_integer(place), NULL) + 1
                         : name;
  ASSERT(strncmp(zone, cantrip_value_text(place), strcspn(zone, "?")) == 0);
}

static void assert_handle_agrees(const cantrip_value *value, const char *name) {
  const char *mark = strchr(name, '?');
  if (!mark) {
    ASSERT_SAME(skip_name(name, cantrip_value_integer(value), cantrip_value_text(value)), "");
    return;
  }
  ASSERT(cantrip_value_integer(value) == 0 && !*cantrip_value_text(value));
  ASSERT(cantrip_value_count(value) == count_of(mark, "=") + (mark > name));
  if (mark > name) {
    assert_place_agrees(member_called(value, "zone"), name);
  }
}

static void assert_members_agree(const cantrip_pack *pack, const cantrip_value *value, const json_t *json) {
  const char *key = NULL;
  json_t *member = NULL;
  json_object_foreach((json_t *)json, key, member) {
    if (strcmp(key, "area") == 0 && member_called(value, "grid")) {
      const json_t *rows = json_object_get(member, "rows");
      assert_agrees(pack, member_called(value, "grid"),
                    keep_json(json_pack("{s:O,s:O,s:i,s:i}", "first", json_object_get(member, "first"), "step",
                                        json_object_get(member, "step"), "rows", (int)json_array_size(rows), "columns",
                                        (int)json_string_length(json_array_get(rows, 0)))));
      continue;
    }
    const cantrip_value *typed = cantrip_value_member(value, cantrip_pack_name(pack, key));
    REQUIRE(typed && strcmp(cantrip_value_key(typed), key) == 0, "there is no '%s'", key);
    assert_agrees(pack, typed, member);
  }
}

static void assert_items_agree(const cantrip_pack *pack, const cantrip_value *value, const json_t *json) {
  ASSERT(json_is_array(json) && (int)json_array_size(json) == cantrip_value_count(value));
  for (int i = 0; i < cantrip_value_count(value); i++) {
    assert_agrees(pack, cantrip_value_at(value, i), json_array_get(json, (size_t)i));
  }
}

static void assert_thing_agrees(const cantrip_pack *pack, const cantrip_value *value, const json_t *json) {
  cantrip_type type = cantrip_value_type(value);
  const char *key = type == CANTRIP_TYPE_BACK ? "known" : type == CANTRIP_TYPE_MECHANIC ? "mechanic" : "definition";
  size_t count = json_object_size(json_object_get(json, "fields")) + json_object_size(json_object_get(json, "zones"));
  ASSERT((type == CANTRIP_TYPE_BACK) == json_is_true(json_object_get(json, "hidden")));
  if (json_object_get(json, key) || type != CANTRIP_TYPE_ENTITY) {
    ASSERT_SAME(cantrip_value_text(value), json_object_get(json, key) ? json_text_at(json, key) : "");
  }
  assert_members_agree(pack, value, json_object_get(json, "fields"));
  assert_members_agree(pack, value, json_object_get(json, "zones"));
  const char *others[] = {"name", "text", "mechanics"};
  for (int i = 0; i < LENGTH_OF(others); i++) {
    if (json_object_get(json, others[i])) {
      assert_agrees(pack, member_called(value, others[i]), json_object_get(json, others[i]));
      count++;
    }
  }
  ASSERT((int)count == cantrip_value_count(value));
  if (type == CANTRIP_TYPE_ENTITY) {
    skip_name(json_text_at(json, "id"), cantrip_value_integer(value), NULL);
  }
}

static void assert_agrees(const cantrip_pack *pack, const cantrip_value *value, const json_t *json) {
  const char *text = cantrip_value_text(value);
  switch (cantrip_value_type(value)) {
  case CANTRIP_TYPE_NONE:
    ASSERT(value && json_is_null(json));
    break;
  case CANTRIP_TYPE_INTEGER:
    ASSERT(json_is_integer(json) && json_integer_value(json) == cantrip_value_integer(value));
    break;
  case CANTRIP_TYPE_BOOLEAN:
    ASSERT(json_is_boolean(json) && json_is_true(json) == cantrip_value_integer(value));
    break;
  case CANTRIP_TYPE_NAME:
    ASSERT(json_is_string(json) && strncmp(json_string_value(json), text, strlen(text)) == 0 &&
           strchr("#/", json_string_value(json)[strlen(text)]));
    REQUIRE(cantrip_value_name(value) == cantrip_pack_name(pack, text), "'%s' has no number", text);
    break;
  case CANTRIP_TYPE_STRING:
    ASSERT_SAME(text, json_is_object(json) ? json_text_at(json, "text") : json_string_value(json));
    if (json_is_object(json)) {
      assert_agrees(pack, member_called(value, "id"), json_object_get(json, "id"));
      assert_agrees(pack, member_called(value, "arguments"), json_object_get(json, "arguments"));
    }
    break;
  case CANTRIP_TYPE_RECORD:
    if (json_is_object(json)) {
      ASSERT((int)json_object_size(json) == cantrip_value_count(value));
      assert_members_agree(pack, value, json);
      break;
    }
    assert_items_agree(pack, value, json);
    break;
  case CANTRIP_TYPE_LIST:
  case CANTRIP_TYPE_ZONE:
    assert_items_agree(pack, value, json);
    break;
  case CANTRIP_TYPE_ENTITY:
  case CANTRIP_TYPE_BACK:
  case CANTRIP_TYPE_MECHANIC:
    assert_thing_agrees(pack, value, json);
    break;
  case CANTRIP_TYPE_HANDLE:
    assert_handle_agrees(value, json_string_value(json));
    break;
  case CANTRIP_TYPE_PLACE:
    assert_place_agrees(value, json_string_value(json));
    break;
  }
}

void assert_view_agrees(const cantrip_pack *pack, const cantrip_view *view, const json_t *json) {
  const cantrip_value *root = cantrip_view_get(view, CANTRIP_ROOT);
  const char *keys[] = {"viewer", "phase",   "clock", "winners", "resigned",
                        "reason", "choices", "legal", "blocked", "nowhere"};
  for (int i = 0; i < LENGTH_OF(keys); i++) {
    const json_t *member = json_object_get(json, keys[i]);
    assert_agrees(pack, cantrip_value_member(root, cantrip_pack_name(pack, keys[i])),
                  member ? member : keep_json(json_array()));
  }
  const json_t *players = json_object_get(json, "players");
  ASSERT(cantrip_value_count(member_called(root, "table")) == 1 + (int)json_array_size(players));
  for (int seat = 0; seat <= (int)json_array_size(players); seat++) {
    ASSERT(cantrip_view_get(view, CANTRIP_GAME - seat) == cantrip_value_at(member_called(root, "table"), seat));
    assert_agrees(pack, cantrip_view_get(view, CANTRIP_GAME - seat),
                  seat ? json_array_get(players, (size_t)seat - 1) : json_object_get(json, "game"));
  }
}

void assert_event_agrees(const cantrip_pack *pack, const cantrip_value *step, const json_t *json) {
  assert_members_agree(pack, step, json);
  ASSERT(json_object_get(json, "reason") || cantrip_value_type(member_called(step, "reason")) == CANTRIP_TYPE_NONE);
}
