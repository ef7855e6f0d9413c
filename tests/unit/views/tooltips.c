/* A tooltip agrees with the rules and with the debugger, and tells a seat only what its view does. */
#include "seats.h"

/* "2, += 2 banner 4: 4": the base, each operation with its amount, its source and the value so far, and the value. A
 * last "..." says that the lines do not account for that. */
static const char *summary_of(const cantrip_value *tip) {
  const cantrip_value *lines = member_of(tip, "modifiers");
  const char *text = brief_text(member_of(tip, "base"));
  for (int i = 0; i < cantrip_value_count(lines); i++) {
    const cantrip_value *line = cantrip_value_at(lines, i);
    const cantrip_value *mechanic = member_of(line, "mechanic");
    text = text_of("%s, %s %s %s %s", text, brief_text(member_of(line, "operation")),
                   member_of(line, "known")->integer ? brief_text(member_of(line, "amount")) : "?",
                   brief_text(mechanic->type ? mechanic : member_of(line, "source")),
                   brief_text(member_of(line, "value")));
  }
  return text_of("%s: %s%s", text, brief_text(member_of(tip, "value")),
                 member_of(tip, "complete")->integer ? "" : "...");
}

static const char *tip_of(cantrip_match *match, int viewer, const char *name, const char *field) {
  cantrip_view *view = open_view(match, viewer);
  const cantrip_value *tip = NULL;
  cantrip_status status = cantrip_view_explain(view, handle_named(view, name), ct_number_of_name(field), &tip);
  const char *text =
      status ? text_of("%s: %s", cantrip_status_name(status), cantrip_match_message(match)) : summary_of(tip);
  cantrip_view_free(view);
  return text;
}

#define REFUSAL "refused: the viewer sees no such field there"

/* The last two are what the host is told, and seat 1 if that differs. */
static const struct {
  const char *position;
  const char *name;
  const char *field;
  const char *host;
  const char *seat;
} CASES[] = {
    {"p1 { table [pup] }", "pup", "power", "2: 2", NULL},
    {"p1 { table [pup] }", "pup", "rank", "1: 1", NULL},
    {"p1 { table [cap, lens, banner, pup { with grown(1) }] }", "pup", "power",
     "2, += 2 banner 4, += 1 grown 5, % 150 lens 7, at most 4 cap 4: 4", NULL},
    /* 1 * 1.5 * 1.5 is rounded once. */
    {"p1 { table [bird, lens, lens] }", "bird", "power", "1, % 150 lens 1, % 150 lens 2: 2", NULL},
    {"p1 { table [pup, dye] }", "pup", "marks", "[], += [red] dye [red]: [red]", NULL},
    {"p1 { table [pup, dye] }", "pup", "ward[blue]", "0, += 1 dye 1: 1", NULL},
    {"p1 { table [mint] }", "p1", "gold", "3, += 1 mint 4: 4", NULL},
    {"p1 { table [mint] }", "game", "tide", "1, *= 3 mint 3: 3", NULL},
    {"p1 { table [pup { with grown(4) }] }", "grown", "by", "4: 4", NULL},
    {"p1 { table [pup { with cursed(0); with grown(2) }] }", "pup", "speed", "1, *= 2 cursed 2, += 2 grown 4: 4", NULL},
    {"p1 { table [pup, banner, gag] }", "pup", "power", "2: 2", NULL},
    {"p1 { table [monk { with blessed(3) }] }", "monk", "power", "2, += 3 blessed 5: 5", NULL},
    {"p1 { table [yin, yang] }", "yin", "power", "1, += 2 yang 3: 3", NULL},
    {"p1 { table [pup { with taught(mould) }] }", "pup", "power", "2, = 5 taught 5: 5", NULL},
    {"p1 { table [pup { with veiled(miser) }]; stash 2 }", "miser", "power", "1, += 2 veiled 3: 3", NULL},

    /* Hidden sources. */
    {"p1 { table [pup] }; p2 { traps [banner, blight] }", "pup", "power", "2, += 2 banner 4, -= 2 blight 2: 2", "2: 2"},
    {"p1 { table [pup, lens] }; p2 { vault [banner] }", "pup", "power", "2, += 2 banner 4, % 150 lens 6: 6",
     "2, % 150 lens 3: 6..."},
    {"p2 { table [pup { with cursed(0); with grown(2) }] }", "pup", "speed", "1, *= 2 cursed 2, += 2 grown 4: 4",
     "1, += 2 grown 3: 4..."},
    {"p2 { table [monk { with blessed(3) }] }", "monk", "power", "2, += 3 blessed 5: 5", "2, += 1 blessed 3: 5..."},
    {"p1 { table [pup, banner] }; p2 { traps [gag] }", "pup", "power", "2: 2", NULL},
    {"p1 { table [bird] }; p2 { traps [lure] }", "bird", "aim", "none, = lure lure lure: lure", "none: ?..."},

    /* Visible sources that read what is hidden. */
    {"p2 { table [miser, lens]; stash 3 }", "miser", "power", "1, += 3 miser 4, % 150 lens 6: 6",
     "1, += ? miser none, % 150 lens none: 6..."},
    {"p2 { table [oracle] }", "oracle", "power", "1: 1", "1, += ? oracle none: 1..."},
    {"p2 { table [scholar]; hand [pup, monk] }", "scholar", "power", "0, += 3 scholar 3: 3", NULL},

    {"p2 { table [pup { secret 4 }] }", "pup", "secret", "4: 4", REFUSAL},
    {"p2 { table [pup] }", "pup", "code", "7: 7", REFUSAL},
    {"p2 { table [pup] }", "pup", "gold", REFUSAL, NULL},
    {"p2 { table [pup] }", "p2", "hand", REFUSAL, NULL},
};

START_TEST(a_tooltip_gives_the_lines_that_the_viewer_can_know) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  for (int i = 0; i < LENGTH_OF(CASES); i++) {
    cantrip_match *match = start(new_match(pack, 0, CASES[i].position));
    const char *name = CASES[i].name;
    ASSERT_SAME(tip_of(match, CANTRIP_HOST, name, CASES[i].field), CASES[i].host);
    ASSERT_SAME(tip_of(match, 1, name, CASES[i].field), CASES[i].seat ? CASES[i].seat : CASES[i].host);
  }
}
END_TEST

/* ---- Every field of a view ---- */

typedef void TipUser(void *user, cantrip_view *view, const ViewThing *thing, const cantrip_value *field,
                     const cantrip_value *tip);

static void explain_all(cantrip_view *view, TipUser *use, void *user) {
  for (uint32_t i = 0; i < view->shown.things.count; i++) {
    const ViewThing *thing = view->shown.things.items[i];
    const Kind *kind = thing->id ? ct_definition_of(view->match, (uint32_t)thing->id) : NULL;
    for (uint32_t j = 0; kind && j < kind->fields.count; j++) {
      const cantrip_value *field = cantrip_value_member(&thing->value, ct_number_of_name(kind->fields.items[j]->name));
      const cantrip_value *tip = NULL;
      if (field && kind->fields.items[j]->is_modified) {
        ASSERT_STATUS(cantrip_view_explain(view, (int)thing->value.integer, field->key_number, &tip), CANTRIP_OK);
        Value plain = *field;
        plain.base = NULL;
        ASSERT(ct_are_same_values(member_of(tip, "value"), &plain));
        ASSERT(!field->base || ct_are_same_values(member_of(tip, "base"), field->base));
        use(user, view, thing, field, tip);
      }
    }
  }
}

static void log_tip(void *log, cantrip_view *view, const ViewThing *thing, const cantrip_value *field,
                    const cantrip_value *tip) {
  const cantrip_value *lines = member_of(tip, "modifiers");
  if (lines->count || field->base || !member_of(tip, "complete")->integer) {
    append_line(log, text_of("%s.%s: %s", thing->value.text, field->key, summary_of(tip)));
    append_line(log, typed_text(lines));
  }
}

static const char *all_tips(cantrip_view *view, void *unused) {
  Log *log = new_log();
  explain_all(view, log_tip, log);
  return log->text;
}

START_TEST(matches_that_look_alike_have_the_same_tooltips) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  int pairs = 0;
  for (uint64_t shown = 0; shown < 40; shown++) {
    pairs += compare_look_alikes(pack, shown, all_tips, NULL);
  }
  ASSERT(pairs > 50);
}
END_TEST

static const char *tips_at(const cantrip_pack *pack, const char *position) {
  cantrip_view *view = open_view(start(new_match(pack, 0, position)), 1);
  const char *text = all_tips(view, NULL);
  cantrip_view_free(view);
  return text;
}

START_TEST(a_tooltip_does_not_tell_which_of_two_cards_is_older) {
  cantrip_pack *pack =
      load_pack(VEILED, "action lay(agent: player from players, c: card from agent.hand) { do move(c, agent.table) }");
  for (int i = 0; i < 2; i++) {
    const char *card = i ? "mould" : "banner";
    const char *position = text_of("game { active p2 }; p1 { table [pup] }; p2 { hand [%s, %s] }", card, card);
    const char *tips[2];
    for (int first = 1; first <= 2; first++) {
      cantrip_match *match = start(new_match(pack, 0, position));
      PLAY(match, text_of("p2 lay %s#%d", card, first));
      PLAY(match, text_of("p2 lay %s#%d", card, 3 - first));
      cantrip_view *view = open_view(match, 1);
      tips[first - 1] = all_tips(view, NULL);
      cantrip_view_free(view);
    }
    ASSERT_HAS(tips[0], card);
    ASSERT_SAME(tips[0], tips[1]);
  }
}
END_TEST

START_TEST(a_card_in_a_secret_shape_has_the_tooltips_of_that_shape) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  static const char *const cards[] = {"monk", "miser", "banner", "mould", "yin"};
  for (int i = 0; i < LENGTH_OF(cards); i++) {
    const char *real = tips_at(pack, text_of("p1 { table [pup, yang] }; p2 { table [%s] }", cards[i]));
    for (int j = 0; j < LENGTH_OF(cards); j++) {
      const char *other =
          text_of("p1 { table [pup, yang] }; p2 { table [%s { with veiled(%s) }] }", cards[j], cards[i]);
      ASSERT_SAME(tips_at(pack, other), real);
    }
  }
}
END_TEST

/* ---- Against the debugger ---- */

typedef struct {
  cantrip_debugger *debugger;
  int lines;
  int left; /* How many more accounts to ask for. */
} Comparison;

static const char *brief_json(const json_t *json) {
  const char *items = "";
  for (size_t i = 0; i < json_array_size(json); i++) {
    items = text_of("%s%s%s", items, i ? " " : "", brief_json(json_array_get(json, i)));
  }
  return json_is_array(json)     ? text_of("[%s]", items)
         : json_is_string(json)  ? text_of("%.*s", (int)strcspn(json_string_value(json), "#/"), json_string_value(json))
         : json_is_integer(json) ? text_of("%lld", (long long)json_integer_value(json))
         : json_is_boolean(json) ? (json_is_true(json) ? "true" : "false")
                                 : "none";
}

static const char *host_name(cantrip_view *view, int handle) {
  uint32_t record = (uint32_t)ct_find_thing(&view->shown, handle)->id;
  const Kind *kind = ct_kind_of(view->match, record);
  unsigned number = ct_record(view->match, record)->number;
  return kind->id == KIND_GAME     ? "game"
         : kind->id == KIND_PLAYER ? text_of("p%u", number)
                                   : text_of("%s#%u", kind->name, number);
}

/* The debugger names only a mechanic that was attached. */
static const char *mechanic_told(const Pack *pack, const json_t *told) {
  const char *name = brief_json(json_object_get(told, "mechanic"));
  for (uint32_t i = 0; i < pack->hooks.count && ct_same(name, "none"); i++) {
    const Hook *hook = pack->hooks.items[i];
    name = hook->through && ct_same(hook->name, json_text_at(told, "rule")) ? hook->through->mechanic->name : name;
  }
  return name;
}

static void compare_line(cantrip_view *view, const cantrip_value *line, const json_t *told) {
  const json_t *time = json_object_get(told, "time");
  ASSERT_SAME(cantrip_value_text(member_of(line, "rule")), json_text_at(told, "rule"));
  ASSERT_SAME(host_name(view, (int)member_of(line, "source")->integer), json_text_at(told, "source"));
  ASSERT_SAME(brief_text(member_of(line, "mechanic")), mechanic_told(view->match->pack, told));
  ASSERT_SAME(cantrip_value_text(member_of(line, "operation")), json_text_at(told, "operation"));
  ASSERT_SAME(brief_text(member_of(line, "amount")),
              brief_json(json_object_get(json_object_get(told, "amount"), "value")));
  if (json_is_object(time)) {
    ASSERT_SAME(brief_text(member_of(line, "value")), brief_json(json_object_get(time, "after")));
  }
}

static void compare_tip(void *user, cantrip_view *view, const ViewThing *thing, const cantrip_value *field,
                        const cantrip_value *tip) {
  Comparison *comparison = user;
  const cantrip_value *lines = member_of(tip, "modifiers");
  ASSERT(member_of(tip, "complete")->integer);
  if (!lines->count || comparison->left-- <= 0) {
    return;
  }
  const char *name = host_name(view, (int)thing->value.integer);
  if (ct_definition_of(view->match, (uint32_t)thing->id) != ct_kind_of(view->match, (uint32_t)thing->id)) {
    name = text_of("(%s as %s)", name, thing->value.text);
  }
  json_t *modifiers =
      json_object_get(ask_json(comparison->debugger, text_of("account %s.%s", name, field->key)), "modifiers");
  int count = 0;
  for (size_t i = 0; i < json_array_size(modifiers); i++) {
    if (json_is_true(json_object_get(json_array_get(modifiers, i), "applies"))) {
      compare_line(view, cantrip_value_at(lines, count++), json_array_get(modifiers, i));
    }
  }
  ASSERT(count == cantrip_value_count(lines));
  comparison->lines += count;
}

/* A seat that can see all the sources, and all that they read, is told what the host is. */
static void compare_seats_tip(void *user, cantrip_view *view, const ViewThing *thing, const cantrip_value *field,
                              const cantrip_value *tip) {
  cantrip_view *hosts = user;
  const cantrip_value *whole = NULL;
  int handle = ct_handle_of(view->match, CANTRIP_HOST, (uint32_t)thing->id);
  ASSERT_STATUS(cantrip_view_explain(hosts, handle, field->key_number, &whole), CANTRIP_OK);
  const cantrip_value *lines = member_of(tip, "modifiers");
  const cantrip_value *true_lines = member_of(whole, "modifiers");
  bool is_told_all = lines->count == true_lines->count;
  for (uint32_t i = 0; i < lines->count; i++) {
    is_told_all &= member_of(&lines->items[i], "known")->integer;
  }
  REQUIRE(!is_told_all || member_of(tip, "complete")->integer, "%s, but in truth %s", summary_of(tip),
          summary_of(whole));
}

/* Returns the number of lines that were compared. */
static int compare_with_debugger(cantrip_match *recorded) {
  Comparison comparison = {open_debugger(cantrip_match_journal(recorded)), 0, 12};
  cantrip_view *hosts = open_view(recorded, CANTRIP_HOST);
  cantrip_view *seats = open_view(recorded, 1);
  ask(comparison.debugger, "goto end");
  explain_all(hosts, compare_tip, &comparison);
  explain_all(seats, compare_seats_tip, hosts);
  cantrip_view_free(hosts);
  cantrip_view_free(seats);
  return comparison.lines;
}

static const char *const TESTED_PACKS[] = {"abilities", "cycles", "layers", "modifiers", "shapes", "wide_sets"};

START_TEST(tooltips_agree_with_the_debugger_where_scenarios_end) {
  cantrip_pack *pack = load_pack(text_of("tests/packs/%s/*.rules", TESTED_PACKS[_i]), NULL);
  int lines = 0;
  for (int test = 0; test < cantrip_pack_test_count(pack); test++) {
    int mark = mark_kept();
    cantrip_match *match = keep_match(cantrip_match_new(pack));
    cantrip_view *view = NULL;
    const char *position = NULL;
    ASSERT_STATUS(cantrip_match_test(match, test), CANTRIP_OK);
    /* Some end with a crowd that takes seconds to read, a value that faults, or a rule paused. */
    if (match->core.ages < 40 && cantrip_view_new(match, CANTRIP_HOST, &view) == CANTRIP_OK &&
        cantrip_match_position(match, &position) == CANTRIP_OK) {
      lines += compare_with_debugger(start_recorded(new_match(pack, 0, position)));
    }
    cantrip_view_free(view);
    release_since(mark);
  }
  ASSERT(lines > 0);
}
END_TEST

START_TEST(tooltips_agree_with_the_debugger_in_random_games_and_tell_no_secret) {
  cantrip_match *match = start_recorded(new_match(load_pack(PLAYED_PACKS[_i], NULL), 3, NULL));
  uint64_t dice = 3;
  for (int stage = 0; stage < 2; stage++) {
    play_some(match, &dice);
    compare_with_debugger(match);
    compare_with_samples(match, all_tips, NULL);
  }
}
END_TEST

START_TEST(tooltips_agree_with_the_debugger_in_random_positions) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  int lines = 0;
  for (uint64_t seed = 0; seed < 12; seed++) {
    lines += compare_with_debugger(start_recorded(new_match(pack, 0, veiled_position(seed, seed))));
  }
  ASSERT(lines > 100);
}
END_TEST

START_TEST(a_seat_can_follow_a_crowd_that_read_one_another) {
  cantrip_pack *pack = load_pack(
      VEILED, "card drum { modifier beat in table { for c: pup; c.power += count(laid_out() where it.speed > 1) } }\n"
              "card horn { modifier blow in table { for c: pup; c.speed += count(laid_out() where it.power > 1) } }\n"
              "query laid_out(): list of card = each c in players[0].table: c");
  cantrip_match *match = start(new_match(pack, 0, "p1 { table [pup * 12, drum, horn] }"));
  /* Without the drum all twelve have a power of 2, so the horn makes each of them fast. */
  ASSERT_SAME(tip_of(match, CANTRIP_HOST, "pup", "power"), "2, += 12 drum 14: 14");
  ASSERT_SAME(tip_of(match, 1, "pup", "power"), "2, += 12 drum 14: 14");
}
END_TEST

/* Each figure reads the last through a long chain of queries, which are too large to be inlined. */
START_TEST(a_seat_gets_no_lines_where_they_would_nest_too_deep) {
  const char *rules = "extend player { const f0: int = 1 }\n";
  const char *padding = "0";
  for (int i = 0; i < 45; i++) {
    padding = text_of("%s + n * n", padding);
  }
  for (int figure = 1; figure <= 12; figure++) {
    rules = text_of("%squery q%d_0(p: player, n: int): int = p.f%d + 1\n", rules, figure, figure - 1);
    for (int i = 1; i <= 20; i++) {
      rules = text_of("%squery q%d_%d(p: player, n: int): int = (%s) + q%d_%d(p, n)\n", rules, figure, i, padding,
                      figure, i - 1);
    }
    rules = text_of("%sextend player { const f%d: int; modifier m%d { f%d = q%d_20(self, 0) } }\n", rules, figure,
                    figure, figure, figure);
  }
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, NULL));
  ASSERT_SAME(tip_of(match, 1, "p1", "f3"), "0, = 4 p1 4: 4");
  ASSERT_SAME(tip_of(match, CANTRIP_HOST, "p1", "f12"), "0, = 13 p1 13: 13");
  ASSERT_SAME(tip_of(match, 1, "p1", "f12"), "0: 13...");
}
END_TEST

/* ---- The match, memory and misuse ---- */

START_TEST(a_tooltip_leaves_a_paused_match_and_its_moves_alone) {
  cantrip_pack *pack =
      load_pack(VEILED, "card sage { on played { owner.gold += ask owner \"How much?\" from [4, 5] } }");
  cantrip_match *match = start(new_match(pack, 0, "game { active p1 }; p1 { hand [sage]; table [yin, yang] }"));
  int count = 0;
  PLAY(match, "p1 play sage#1");
  ASSERT(cantrip_match_phase(match) == CANTRIP_ASKING);
  const char *before = state_of(match);
  ASSERT_SAME(tip_of(match, 1, "yin", "power"), "1, += 2 yang 3: 3");
  ASSERT_SAME(state_of(match), before);
  ASSERT_STATUS(cantrip_match_list_moves(match, 1, &count), CANTRIP_OK);
  ASSERT_SAME(tip_of(match, CANTRIP_HOST, "yin", "power"), "1, += 2 yang 3: 3");
  ASSERT_STATUS(cantrip_match_choose(match, 1), CANTRIP_OK);
  ASSERT_SAME(value_of(match, "p1.gold"), "8");
}
END_TEST

START_TEST(a_tooltip_survives_any_failed_allocation_and_soon_needs_none) {
  static Ration ration;
  cantrip_pack *pack = load_rationed(VEILED, &ration);
  const char *position = "p1 { table [yin, yang, banner, banner, banner, gag, lens, miser] }";
  int64_t power = cantrip_pack_name(pack, "power");
  int failures = 0;
  for (bool has_failed = true; has_failed; failures++) {
    int mark = mark_kept();
    cantrip_view *view = open_view(start(new_match(pack, 0, position)), _i);
    const cantrip_value *tip = NULL;
    int yin = handle_named(view, "yin");
    ration.failure = ration.calls + failures;
    cantrip_status status = cantrip_view_explain(view, yin, power, &tip);
    has_failed = ration.calls > ration.failure;
    ASSERT(status == CANTRIP_OK ? tip != NULL : status == CANTRIP_NO_MEMORY && has_failed && !tip);
    const char *first = tip ? summary_of(tip) : NULL;
    ration.failure = -1;
    for (int i = 0; i < 4; i++) {
      long calls = ration.calls;
      ASSERT_STATUS(cantrip_view_explain(view, yin, power, &tip), CANTRIP_OK);
      ASSERT(i < 3 || ration.calls == calls);
    }
    ASSERT_SAME(brief_text(member_of(tip, "value")), value_of(view->match, "yin#1.power"));
    ASSERT(member_of(tip, "complete")->integer && (!first || ct_same(first, summary_of(tip))));
    cantrip_view_free(view);
    release_since(mark);
  }
  ASSERT(failures > 1);
}
END_TEST

START_TEST(a_tooltip_refuses_what_it_cannot_explain) {
  cantrip_pack *pack = load_pack(VEILED, "action hide(agent: player from players, c: card from agent.table) {\n"
                                         "  do move(c, agent.traps) }");
  cantrip_match *match = cantrip_match_new(pack);
  int64_t power = cantrip_pack_name(pack, "power");
  const cantrip_value *tip = NULL;
  cantrip_view *view = open_view(match, 1);
  ASSERT_STATUS(cantrip_view_explain(view, CANTRIP_GAME, power, &tip), CANTRIP_MISUSE);
  const char *position = "p2 { table [pup]; hand [bird] }";
  ASSERT_STATUS(cantrip_match_set_position(match, position, strlen(position)), CANTRIP_OK);
  start(match);
  ASSERT_STATUS(cantrip_view_update(view), CANTRIP_OK);
  int pup = handle_named(view, "pup");
  int back = (int)cantrip_value_at(member_of(cantrip_view_get(view, CANTRIP_GAME - 2), "hand"), 0)->integer;
  ASSERT_STATUS(cantrip_view_explain(view, pup, power, &tip), CANTRIP_OK);
  for (int i = 0; i < cantrip_value_count(tip); i++) {
    ASSERT(cantrip_pack_name(pack, cantrip_value_key(cantrip_value_at(tip, i))));
  }
  ASSERT(cantrip_pack_name(pack, "at most") && cantrip_pack_name(pack, "operation"));
  ASSERT_STATUS(cantrip_view_explain(NULL, pup, power, &tip), CANTRIP_MISUSE);
  ASSERT(tip == NULL);
  ASSERT_STATUS(cantrip_view_explain(view, pup, power, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_explain(view, pup, 0, &tip), CANTRIP_REFUSED);
  PLAY(match, "p2 hide pup#1");
  const int handles[] = {pup, back, 0, CANTRIP_ROOT, CANTRIP_GAME - 3, INT32_MAX, INT32_MIN};
  for (int i = 0; i < LENGTH_OF(handles); i++) {
    ASSERT_STATUS(cantrip_view_explain(view, handles[i], power, &tip), CANTRIP_REFUSED);
    ASSERT_SAME(cantrip_match_message(match), "the viewer sees nothing with that handle");
  }
  cantrip_match_free(match);
  ASSERT_STATUS(cantrip_view_explain(view, CANTRIP_GAME, power, &tip), CANTRIP_MISUSE);
  cantrip_view_free(view);
}
END_TEST

void add_tooltip_tests(TCase *tests) {
  tcase_add_test(tests, a_tooltip_gives_the_lines_that_the_viewer_can_know);
  tcase_add_test(tests, matches_that_look_alike_have_the_same_tooltips);
  tcase_add_test(tests, a_tooltip_does_not_tell_which_of_two_cards_is_older);
  tcase_add_test(tests, a_card_in_a_secret_shape_has_the_tooltips_of_that_shape);
  tcase_add_loop_test(tests, tooltips_agree_with_the_debugger_where_scenarios_end, 0, LENGTH_OF(TESTED_PACKS));
  tcase_add_loop_test(tests, tooltips_agree_with_the_debugger_in_random_games_and_tell_no_secret, 0,
                      LENGTH_OF(PLAYED_PACKS));
  tcase_add_test(tests, tooltips_agree_with_the_debugger_in_random_positions);
  tcase_add_test(tests, a_seat_can_follow_a_crowd_that_read_one_another);
  tcase_add_test(tests, a_seat_gets_no_lines_where_they_would_nest_too_deep);
  tcase_add_test(tests, a_tooltip_leaves_a_paused_match_and_its_moves_alone);
  tcase_add_loop_test(tests, a_tooltip_survives_any_failed_allocation_and_soon_needs_none, 0, 2);
  tcase_add_test(tests, a_tooltip_refuses_what_it_cannot_explain);
}
