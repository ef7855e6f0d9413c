/* Observers hear every change, in order, and cannot act from inside a command. */
#include "support.h"

/* What a client can know of a match: each zone's list of names, and each entity's fields. */
typedef struct {
  json_t *zones;
  json_t *fields;
} Table;

static void read_entity(Table *table, const json_t *entity) {
  const char *id = json_text_at(entity, "id");
  const char *name = NULL;
  json_t *zone = NULL;
  json_object_set(table->fields, id, json_object_get(entity, "fields"));
  json_object_foreach(json_object_get(entity, "zones"), name, zone) {
    json_t *names = json_array();
    json_object_set_new(table->zones, text_of("%s.%s", id, name), names);
    for (size_t i = 0; i < json_array_size(zone); i++) {
      json_array_append(names, json_object_get(json_array_get(zone, i), "id"));
      read_entity(table, json_array_get(zone, i));
    }
  }
}

static Table read_table(cantrip_match *match) {
  const json_t *view = parse_json(view_of(match, CANTRIP_HOST));
  Table table = {keep_json(json_object()), keep_json(json_object())};
  read_entity(&table, json_object_get(view, "game"));
  for (int seat = 0; seat < cantrip_match_players(match); seat++) {
    read_entity(&table, json_array_get(json_object_get(view, "players"), (size_t)seat));
  }
  return table;
}

static json_t *zone_at(const Table *table, const json_t *fields, const char *key) {
  return json_is_null(json_object_get(fields, key)) ? NULL : json_object_get(table->zones, json_text_at(fields, key));
}

static void take_out(json_t *zone, const json_t *entity) {
  for (size_t i = 0; i < json_array_size(zone); i++) {
    if (json_equal(json_array_get(zone, i), entity)) {
      json_array_remove(zone, i);
      return;
    }
  }
  REQUIRE(!zone, "%s leaves a zone that it is not in", json_string_value(entity));
}

static void put_in(json_t *zone, const json_t *fields) {
  ASSERT(!zone ||
         json_array_insert(zone, (size_t)json_number_at(fields, "place"), json_object_get(fields, "entity")) == 0);
}

static void change(json_t *stored, const json_t *fields) {
  const json_t *old = json_object_get(stored, json_text_at(fields, "field"));
  REQUIRE(!old || json_equal(old, json_object_get(fields, "old")), "%s.%s was changed without an event",
          json_text_at(fields, "entity"), json_text_at(fields, "field"));
  json_object_set(stored, json_text_at(fields, "field"), json_object_get(fields, "new"));
}

static void apply_event(Table *table, const json_t *event) {
  const char *type = json_text_at(event, "type");
  const json_t *fields = json_object_get(event, "fields");
  const json_t *entity = json_object_get(fields, "entity");
  if (strcmp(type, "created") == 0) {
    json_object_set_new(table->fields, json_string_value(entity), json_object());
    put_in(zone_at(table, fields, "zone"), fields);
  } else if (strcmp(type, "moved") == 0) {
    take_out(zone_at(table, fields, "from"), entity);
    put_in(zone_at(table, fields, "to"), fields);
  } else if (strcmp(type, "destroyed") == 0) {
    take_out(zone_at(table, fields, "zone"), entity);
    json_object_del(table->fields, json_string_value(entity));
  } else if (strcmp(type, "shuffled") == 0) {
    json_object_set(table->zones, json_text_at(fields, "zone"), json_object_get(fields, "order"));
  } else if (strcmp(type, "changed") == 0 && !json_object_get(fields, "mechanic")) {
    change(json_object_get(table->fields, json_string_value(entity)), fields);
  }
}

/* Derived values emit nothing. Of an entity made in play, the events give only the fields that have changed. */
static void assert_same_fields(const Table *rebuilt, const Table *actual) {
  const char *id = NULL;
  json_t *fields = NULL;
  ASSERT(json_object_size(rebuilt->fields) == json_object_size(actual->fields));
  json_object_foreach(rebuilt->fields, id, fields) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(fields, name, value) {
      bool is_derived = strcmp(name, "conditions") == 0 || strcmp(name, "luck") == 0;
      REQUIRE(is_derived || json_equal(value, json_object_get(json_object_get(actual->fields, id), name)),
              "the events give another value for %s.%s", id, name);
    }
  }
}

static const char *const PACKS[] = {DUEL, BAZAAR};

START_TEST(the_events_turn_the_first_state_into_the_last) {
  cantrip_pack *pack = load_pack(PACKS[_i], NULL);
  for (uint64_t seed = 0; seed < 20; seed++) {
    int mark = mark_kept();
    cantrip_match *match = start(new_match(pack, seed, NULL));
    Table table = read_table(match);
    Log *heard = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
    play_randomly(match, seed, 1000);
    const json_t *events = parse_log(heard);
    for (size_t i = 0; i < json_array_size(events); i++) {
      apply_event(&table, json_array_get(events, i));
    }
    Table last = read_table(match);
    REQUIRE(json_equal(table.zones, last.zones), "the zones differ with seed %d", (int)seed);
    assert_same_fields(&table, &last);
    release_since(mark);
  }
}

static void check_numbering(void *user, const cantrip_event *event) {
  int64_t *count = user;
  int mark = mark_kept();
  const json_t *json = parse_json(cantrip_event_text(event));
  ASSERT(cantrip_event_number(event) == ++*count);
  ASSERT(cantrip_event_cause(event) >= 0 && cantrip_event_cause(event) < *count);
  ASSERT(json_number_at(json, "seq") == *count);
  ASSERT(json_number_at(json, "cause") == cantrip_event_cause(event));
  ASSERT_SAME(json_text_at(json, "type"), cantrip_event_type(event));
  if (cantrip_event_rule(event)) {
    ASSERT_SAME(json_text_at(json, "rule"), cantrip_event_rule(event));
  } else {
    ASSERT(json_is_null(json_object_get(json, "rule")));
  }
  release_since(mark);
}

START_TEST(each_viewer_counts_events_without_gaps) {
  int64_t counts[4] = {0};
  cantrip_match *match = new_match(load_pack(PACKS[_i], NULL), 6, NULL);
  for (int i = 0; i < LENGTH_OF(counts); i++) {
    ASSERT_STATUS(cantrip_match_observe(match, i - 1, CANTRIP_JSON, check_numbering, &counts[i]), CANTRIP_OK);
  }
  play_randomly(start(match), 6, 1000);
  ASSERT(counts[0] > 0 && counts[0] <= counts[2] && counts[2] <= counts[1]);
}

START_TEST(an_event_names_its_cause_and_its_rule) {
  cantrip_match *match = new_match(load_pack(DUEL, NULL), 0, "");
  Log *heard = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  PLAY(start(match), "host give_condition p1 trembling never 0");
  const json_t *events = parse_log(heard);
  const json_t *arrival = json_array_get(events, json_array_size(events) - 1);
  const json_t *cause = json_array_get(events, (size_t)json_number_at(arrival, "cause") - 1);
  ASSERT_SAME(json_text_at(json_object_get(arrival, "fields"), "to"), "p1.hand");
  ASSERT_SAME(json_text_at(arrival, "rule"), "tremor.inject");
  ASSERT_SAME(json_text_at(cause, "type"), "condition_gained");
}

typedef struct {
  cantrip_match *match;
  cantrip_command *gift;
  int calls;
} Meddler;

static void meddle(void *user, const cantrip_event *event) {
  Meddler *meddler = user;
  cantrip_match *match = meddler->match;
  const char *text = text_of("%s", cantrip_event_text(event));
  meddler->calls++;
  ASSERT_HAS(moves_of(match, CANTRIP_HOST), "p1 ");
  ASSERT_STATUS(cantrip_match_choose(match, 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_apply(match, 1, "resign"), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_run(match, meddler->gift), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_observe(match, CANTRIP_HOST, CANTRIP_TEXT, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_SAME(value_of(match, "p1.coins"), "1");
  ASSERT_SAME(state_of(keep_match(cantrip_match_clone(match))), state_of(match));
  ASSERT_SAME(cantrip_event_text(event), text);
}

START_TEST(an_observer_reads_the_finished_state_and_cannot_act) {
  Meddler meddler = {.match = start_at(BAZAAR, "p1 { hand [penny, haggle]; with held(hoarse) }")};
  ASSERT_STATUS(cantrip_match_prepare(meddler.match, "host gift p1 1", &meddler.gift), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_observe(meddler.match, CANTRIP_HOST, CANTRIP_TEXT, meddle, &meddler), CANTRIP_OK);
  PLAY(meddler.match, "p1 play penny");
  ASSERT(meddler.calls > 1);
  ASSERT_APPLY(meddler.match, 1, "play haggle", CANTRIP_CANCELLED);
  ASSERT_HAS(cantrip_match_message(meddler.match), "No voice");
  cantrip_command_free(meddler.gift);
}

START_TEST(an_observer_can_be_replaced_and_removed) {
  cantrip_match *match = start_at(BAZAAR, "");
  Log *replaced = listen_to(match, 1, CANTRIP_TEXT);
  Log *removed = listen_to(match, 2, CANTRIP_TEXT);
  Log *current = listen_to(match, 1, CANTRIP_TEXT);
  ASSERT_STATUS(cantrip_match_observe(match, 2, CANTRIP_TEXT, NULL, NULL), CANTRIP_OK);
  PLAY(match, "host gift p1 2");
  ASSERT(replaced->length == 0 && removed->length == 0);
  ASSERT_HAS(current->text, "gift agent=p1 coins=2");
}

void add_event_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_events_turn_the_first_state_into_the_last, 0, LENGTH_OF(PACKS));
  tcase_add_loop_test(tests, each_viewer_counts_events_without_gaps, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, an_event_names_its_cause_and_its_rule);
  tcase_add_test(tests, an_observer_reads_the_finished_state_and_cannot_act);
  tcase_add_test(tests, an_observer_can_be_replaced_and_removed);
}
