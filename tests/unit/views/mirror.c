/* A client that keeps its own table from the steps alone ends each command with what the JSON view has. */
#include <stdio.h>

#include "match/inspect.h"
#include "typed.h"

static const char *const PACKS[] = {DUEL,
                                    INNOVATION,
                                    TOWER,
                                    ARENA,
                                    "examples/tricks/*.rules",
                                    "examples/creatures/*.rules",
                                    "examples/deckbuilder/*.rules",
                                    "examples/starter/*.rules",
                                    BAZAAR,
                                    MARSH,
                                    MEMORY,
                                    MENAGERIE,
                                    SECRETS,
                                    SIEGE,
                                    WORDING};

/* Its table has, for each handle, the face as text and each zone as an array of handles. */
typedef struct {
  const cantrip_pack *pack;
  int viewer;
  cantrip_view *view;
  json_t *table;
  json_t *events; /* Those that an observer has heard, and the view has yet to give. */
} Client;

static json_t *dump(const cantrip_value *value) {
  Buffer text = {.allocator = ct_allocator(NULL, NULL)};
  ct_write_typed(&text, value, true);
  json_t *json = json_string(text.items);
  ct_buffer_free(&text);
  return json;
}

static const char *key_for(int64_t handle) {
  static char key[24];
  snprintf(key, sizeof key, "%d", (int)handle);
  return key;
}

/* Zones that the old face had keep what they hold. */
static json_t *copy_face(const cantrip_value *thing, const json_t *old) {
  json_t *face = json_pack("{s:s,s:i}", "/text", cantrip_value_text(thing), "/type", cantrip_value_type(thing));
  for (int i = 0; i < cantrip_value_count(thing); i++) {
    const cantrip_value *member = cantrip_value_at(thing, i);
    json_t *held = json_object_get(old, cantrip_value_key(member));
    json_object_set_new(face, cantrip_value_key(member),
                        cantrip_value_type(member) != CANTRIP_TYPE_ZONE ? dump(member)
                        : held                                          ? json_incref(held)
                                                                        : json_array());
  }
  return face;
}

static void copy_tree(json_t *table, const cantrip_value *thing) {
  json_t *face = copy_face(thing, NULL);
  ASSERT(!json_object_get(table, key_for(cantrip_value_integer(thing))));
  json_object_set_new(table, key_for(cantrip_value_integer(thing)), face);
  for (int i = 0; i < cantrip_value_count(thing); i++) {
    const cantrip_value *zone = cantrip_value_at(thing, i);
    for (int j = 0; cantrip_value_type(zone) == CANTRIP_TYPE_ZONE && j < cantrip_value_count(zone); j++) {
      json_array_append_new(json_object_get(face, cantrip_value_key(zone)),
                            json_integer(cantrip_value_integer(cantrip_value_at(zone, j))));
      copy_tree(table, cantrip_value_at(zone, j));
    }
  }
}

static json_t *copy_view(const cantrip_view *view) {
  json_t *table = json_object();
  copy_tree(table, cantrip_view_get(view, CANTRIP_ROOT));
  return table;
}

static json_t *zone_at(const Client *client, const cantrip_value *place) {
  return json_object_get(json_object_get(client->table, key_for(cantrip_value_integer(place))),
                         cantrip_value_text(place));
}

static void rename_everywhere(Client *client, int old, int handle) {
  const char *key = NULL;
  const char *name = NULL;
  json_t *face = json_incref(json_object_get(client->table, key_for(old)));
  json_t *zone = NULL;
  ASSERT(face && !json_object_get(client->table, key_for(handle)));
  json_object_del(client->table, key_for(old));
  json_object_set_new(client->table, key_for(handle), face);
  json_object_foreach(client->table, key, face) {
    json_object_foreach(face, name, zone) {
      for (size_t i = 0; i < json_array_size(zone); i++) {
        if (json_integer_value(json_array_get(zone, i)) == old) {
          json_array_set_new(zone, i, json_integer(handle));
        }
      }
    }
  }
}

static void move(const Client *client, const cantrip_value *step, int handle) {
  /* A zone is gone once its holder has been turned over. */
  json_t *from = member_called(step, "from") ? zone_at(client, member_called(step, "from")) : NULL;
  if (from) {
    ASSERT(json_integer_value(json_array_get(from, (size_t)integer_called(step, "from_index"))) == handle);
    json_array_remove(from, (size_t)integer_called(step, "from_index"));
  }
  if (member_called(step, "to")) {
    ASSERT(json_array_insert_new(zone_at(client, member_called(step, "to")), (size_t)integer_called(step, "index"),
                                 json_integer(handle)) == 0);
  }
}

static void take_step(void *user, const cantrip_value *step) {
  Client *client = user;
  int handle = (int)cantrip_value_integer(member_called(step, "handle"));
  json_t *face = json_object_get(client->table, key_for(handle));
  ASSERT(cantrip_value_name(step) == cantrip_pack_name(client->pack, cantrip_value_text(step)));
  for (int i = 0; i < cantrip_value_count(step); i++) {
    ASSERT(cantrip_pack_name(client->pack, cantrip_value_key(cantrip_value_at(step, i))));
  }
  switch ((cantrip_step)cantrip_value_integer(step)) {
  case CANTRIP_STEP_EVENT:
    ASSERT(json_array_size(client->events) > 0);
    assert_event_agrees(client->pack, step, json_array_get(client->events, 0));
    json_array_remove(client->events, 0);
    break;
  case CANTRIP_STEP_ADDED:
  case CANTRIP_STEP_TURNED:
    ASSERT(!face == (cantrip_value_integer(step) == CANTRIP_STEP_ADDED));
    face = copy_face(cantrip_view_get(client->view, handle), face);
    json_object_set_new(client->table, key_for(handle), face);
    break;
  case CANTRIP_STEP_REMOVED:
    ASSERT(json_object_del(client->table, key_for(handle)) == 0 && !cantrip_view_get(client->view, handle));
    break;
  case CANTRIP_STEP_RENAMED:
    rename_everywhere(client, integer_called(step, "old"), handle);
    break;
  case CANTRIP_STEP_CHANGED: {
    const char *field = cantrip_value_text(member_called(step, "field"));
    json_t *old = dump(member_called(step, "old"));
    ASSERT(json_equal(old, json_object_get(face, field)));
    json_object_set_new(face, field, dump(member_called(step, "new")));
    ASSERT(!json_equal(old, json_object_get(face, field)));
    json_decref(old);
    break;
  }
  case CANTRIP_STEP_RESET:
    json_decref(client->table);
    client->table = copy_view(client->view);
    break;
  case CANTRIP_STEP_MOVED:
  case CANTRIP_STEP_UNDONE:
  case CANTRIP_STEP_STALLED:
    break;
  }
  move(client, step, handle);
}

static void hear(void *client, const cantrip_event *event) {
  json_array_append_new(((Client *)client)->events, json_loads(cantrip_event_text(event), JSON_ALLOW_NUL, NULL));
}

/* Odd viewers poll, and even ones are called back. */
static void connect_client(Client *client, const cantrip_pack *pack, cantrip_match *match, int viewer) {
  *client = (Client){.pack = pack, .viewer = viewer, .events = json_array()};
  ASSERT_STATUS(cantrip_view_new(match, viewer, &client->view), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_follow(client->view, viewer % 2 ? NULL : take_step, client), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_observe(match, viewer, CANTRIP_JSON, hear, client), CANTRIP_OK);
  client->table = copy_view(client->view);
}

static void disconnect(Client *client) {
  cantrip_view_free(client->view);
  json_decref(client->table);
  json_decref(client->events);
}

static void catch_up(Client *client, cantrip_match *match) {
  const cantrip_value *step = NULL;
  const char *json = NULL;
  cantrip_status status = CANTRIP_OK;
  while ((status = cantrip_view_next(client->view, &step)) == CANTRIP_OK) {
    ASSERT(client->viewer % 2);
    take_step(client, step);
  }
  int mark = mark_kept();
  ASSERT(json_array_size(client->events) == 0);
  ASSERT(json_equal(client->table, keep_json(copy_view(client->view))));
  if (cantrip_match_phase(match) != CANTRIP_NEW && client->viewer <= cantrip_match_players(match)) {
    ASSERT_STATUS(status == CANTRIP_END ? CANTRIP_OK : status, cantrip_match_view(match, client->viewer, &json));
  }
  if (json) {
    assert_view_agrees(client->pack, client->view, parse_json(json));
  }
  release_since(mark);
}

/* The plain match has nobody watching, and must go the same way. */
static void play_a_game(const cantrip_pack *pack, uint64_t seed, int commands) {
  Client clients[3];
  cantrip_match *match = new_match(pack, seed, NULL);
  cantrip_match *plain = new_match(pack, seed, NULL);
  bool has_clock = ct_pack_of(match)->tick_rate;
  for (int i = 0; i < LENGTH_OF(clients); i++) {
    connect_client(&clients[i], pack, match, i - 1);
  }
  cantrip_status status = cantrip_match_start(match);
  ASSERT_STATUS(status, cantrip_match_start(plain));
  for (uint64_t dice = seed; commands-- > 0;) {
    int count = 0;
    cantrip_match_list_moves(match, CANTRIP_HOST, &count);
    cantrip_match_list_moves(plain, CANTRIP_HOST, &count);
    for (int i = 0; i < LENGTH_OF(clients); i++) {
      if (i == 2 || commands % 8 == i) {
        catch_up(&clients[i], match);
      }
    }
    int index = count ? (int)roll(&dice, (uint32_t)count) : 0;
    int ticks = has_clock && (!count || roll(&dice, 2)) ? 1 + (int)roll(&dice, 30) : 0;
    if (!count && (!ticks || cantrip_match_phase(match) != CANTRIP_PLAYING)) {
      break;
    }
    ASSERT_STATUS(ticks ? cantrip_match_advance(match, ticks) : cantrip_match_choose(match, index),
                  ticks ? cantrip_match_advance(plain, ticks) : cantrip_match_choose(plain, index));
    ASSERT(cantrip_match_checksum(match) == cantrip_match_checksum(plain));
  }
  for (int i = 0; i < LENGTH_OF(clients); i++) {
    catch_up(&clients[i], match);
    disconnect(&clients[i]);
  }
}

START_TEST(steps_mirror_a_game_of_each_pack) {
  cantrip_pack *pack = load_pack(PACKS[_i], NULL);
  play_a_game(pack, 1, strcmp(PACKS[_i], MARSH) == 0 ? 6 : pack->tick_rate ? 25 : 120);
}

START_TEST(steps_mirror_games_of_random_packs) {
  for (uint64_t seed = 1; seed <= 40; seed++) {
    int mark = mark_kept();
    play_a_game(load_pack(NULL, write_random_pack(seed, "")), seed, 25);
    release_since(mark);
  }
}

/* These reach the corners of the language. */
START_TEST(steps_mirror_each_scenario_test) {
  Files files = read_files("tests/packs/*/*.rules");
  int tested = 0;
  for (int file = 0; file < files.count; file++) {
    int folder = (int)(strrchr(files.items[file].name, '/') - files.items[file].name);
    if (file > 0 && strncmp(files.items[file].name, files.items[file - 1].name, (size_t)folder + 1) == 0) {
      continue;
    }
    int mark = mark_kept();
    cantrip_pack *pack = load_pack(text_of("%.*s/*.rules", folder, files.items[file].name), NULL);
    for (int i = 0; i < cantrip_pack_test_count(pack); i++, tested++) {
      Client client;
      cantrip_match *match = cantrip_match_new(pack);
      connect_client(&client, pack, match, 1);
      REQUIRE(cantrip_match_test(match, i) == CANTRIP_OK, "%s", cantrip_match_message(match));
      catch_up(&client, match);
      disconnect(&client);
      cantrip_match_free(match);
    }
    release_since(mark);
  }
  ASSERT(tested > 200);
}

void add_mirror_tests(TCase *tests) {
  tcase_add_loop_test(tests, steps_mirror_a_game_of_each_pack, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, steps_mirror_games_of_random_packs);
  tcase_add_test(tests, steps_mirror_each_scenario_test);
}
