/* A prepared expression gives what the rules say. For a seat it gives that or a refusal, by what the view shows. */
#include "compile/compile.h"
#include "seats.h"

static const char *answer_of(cantrip_view *view, const cantrip_expression *expression, int subject) {
  const cantrip_value *answer = NULL;
  cantrip_status status = cantrip_view_evaluate(view, expression, subject, &answer);
  ASSERT((status == CANTRIP_OK) == (answer != NULL));
  return status ? text_of("%s: %s", cantrip_status_name(status), cantrip_match_message(view->match))
                : brief_text(answer);
}

static const char *evaluate_as(cantrip_match *match, int viewer, const char *text, const char *subject) {
  cantrip_view *view = open_view(match, viewer);
  cantrip_expression *expression = prepare(match->pack, text, subject ? "card" : NULL);
  const char *answer = answer_of(view, expression, subject ? handle_named(view, subject) : 0);
  cantrip_expression_free(expression);
  cantrip_view_free(view);
  return answer;
}

#define TABLE                                                                                                          \
  "game { active p1; omen 2 }\n"                                                                                       \
  "p1 { hand [bird, cap]; table [pup { secret 4; aim monk#1 }]; stash 2; pile [dye, gag]; vault [yin] }\n"             \
  "p2 { hand [monk, miser]; table [echo { secret 5; at (9, 0); with cursed(1) }]; traps [banner]; stash 6\n"           \
  "  pile [mint, lure] }"

/* The last two are what the host is told, and part of seat 1's refusal if there is one. */
static const struct {
  const char *text;
  const char *subject;
  const char *host;
  const char *refusal;
} CASES[] = {
    {"count(p2.hand)", NULL, "2", NULL},
    {"sum c in p2.hand: c.rank", NULL, "3", NULL},
    {"p1.hand", NULL, "[bird cap]", NULL},
    {"p1.strength", NULL, "4", NULL},
    {"subject.power * 10 + base(subject.power)", "pup", "42", NULL},
    {"subject.secret + subject.code + p1.stash", "pup", "13", NULL},
    {"\"{subject.rank} of {p2.gold}\"", "pup", "1 of 3", NULL},
    {"subject.name", "pup", "pup", NULL},
    {"[4000000000000, count(every(mark))]", NULL, "[4000000000000 3]", NULL},
    {"subject has flying and not first(p2.table) has flying", "bird", "true", NULL},
    {"subject has cursed", "pup", "false", NULL},
    {"[count(p1.pile), count(p1.vault), place(subject)]", "gag", "[2 1 1]", NULL},
    {"p2.top", NULL, "mint", NULL},
    {"p2.has_pile", NULL, "true", NULL},
    {"[can play(p1, subject), can play(p1, last(p1.hand))]", "bird", "[false true]", NULL},
    {"within(p2.table, (8, 0), 1)", NULL, "[echo]", NULL},
    {"count(every(player))", NULL, "2", NULL},

    {"p2.stash", NULL, "6", "the viewer cannot see the field 'stash'"},
    {"richest()", NULL, "6", "the viewer cannot see the field 'stash'"},
    {"game.omen == 0", NULL, "false", "the viewer cannot see the field 'omen'"},
    {"subject.secret", "echo", "5", "the viewer cannot see the field 'secret'"},
    {"bird.code", NULL, "8", "the viewer cannot see the field 'code'"},
    {"first(p2.hand).power", NULL, "3", "this reads 'power' of an entity that the viewer cannot see"},
    {"any c in p2.hand: c is monk", NULL, "true", "the face of an entity"},
    {"p2.hand == [monk, miser]", NULL, "true", "the face of an entity"},
    {"first(p2.traps).definition", NULL, "banner", "the face of an entity"},
    {"subject.aim == first(p2.hand)", "pup", "true", "the field 'aim' holds an entity that the viewer cannot see"},
    {"count(p2.vault)", NULL, "0", "all that the zone 'vault' holds"},
    {"count(p2.pile)", NULL, "2", "all that the zone 'pile' holds"},
    {"count(p2.pile) > 1", NULL, "true", "all that the zone 'pile' holds"},
    {"last(p2.pile)", NULL, "lure", "all that the zone 'pile' holds"},
    {"subject has cursed", "echo", "true", "cannot tell whether the entity has 'cursed'"},
    {"subject has blessed", "echo", "false", "cannot tell whether the entity has 'blessed'"},
    {"count(every(banner))", NULL, "1", "'every' could find"},
    {"exists(monk#1)", NULL, "true", "only the host can name an entity"},
    {"count(within(p2.hand, (0, 0), 1))", NULL, "2", "this reads 'at' of an entity"},
    {"can play(p2, first(p2.hand))", NULL, "true", "only of a move that its view lists"},
    {"can play(p1, first(p2.hand))", NULL, "true", "the face of an entity"},
};

START_TEST(a_seat_gets_the_true_value_or_a_refusal) {
  cantrip_match *match = start_at(VEILED, TABLE);
  for (int i = 0; i < LENGTH_OF(CASES); i++) {
    const char *seats = evaluate_as(match, 1, CASES[i].text, CASES[i].subject);
    const char *hosts = evaluate_as(match, CANTRIP_HOST, CASES[i].text, CASES[i].subject);
    REQUIRE(ct_same(hosts, CASES[i].host), "%s gives %s", CASES[i].text, hosts);
    REQUIRE(CASES[i].refusal ? strstr(seats, "refused: ") == seats && strstr(seats, CASES[i].refusal) &&
                                   strstr(seats, "\n  at expression:1:")
                             : ct_same(seats, hosts),
            "%s gives %s", CASES[i].text, seats);
  }
}
END_TEST

START_TEST(one_expression_serves_every_viewer_and_match) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  cantrip_expression *expression = prepare(pack, "if viewer == none then -1 else viewer.stash", "");
  static const char *const expected[] = {"-1", "-1", "2", "6"};
  for (int viewer = CANTRIP_SPECTATOR; viewer <= 2; viewer++) {
    cantrip_view *view = open_view(start(new_match(pack, 0, TABLE)), viewer);
    ASSERT_SAME(answer_of(view, expression, 0), expected[viewer - CANTRIP_SPECTATOR]);
    cantrip_view_free(view);
  }
  cantrip_expression_free(expression);
}
END_TEST

START_TEST(a_card_that_arrived_unseen_has_the_handle_that_the_view_gave_it) {
  cantrip_pack *pack = load_pack(VEILED, "action lift(agent: player from players) { do move(agent.top, agent.hand) }");
  cantrip_match *match = start(new_match(pack, 0, "p2 { pile [pup, monk] }"));
  PLAY(match, "p2 lift");
  cantrip_view *view = open_view(match, 1);
  cantrip_expression *expression = prepare(pack, "p2.top", NULL);
  const cantrip_value *answer = NULL;
  int monk = handle_named(view, "monk");
  ASSERT(ct_is_own_handle(monk));
  ASSERT_STATUS(cantrip_view_evaluate(view, expression, 0, &answer), CANTRIP_OK);
  ASSERT(cantrip_value_integer(answer) == monk);
  ASSERT_STATUS(cantrip_view_explain(view, monk, cantrip_pack_name(pack, "power"), &answer), CANTRIP_OK);
  ASSERT(member_of(cantrip_value_at(member_of(answer, "modifiers"), 0), "source")->integer == monk);
  cantrip_expression_free(expression);
  cantrip_view_free(view);
}
END_TEST

START_TEST(the_hosts_own_evaluate_leaves_the_name_viewer_to_the_pack) {
  ASSERT_SAME(value_of(start(new_match(load_pack(VEILED, "const viewer = 4"), 0, NULL)), "viewer + 1"), "5");
}
END_TEST

START_TEST(a_seat_can_use_the_queries_of_innovation) {
  cantrip_match *match = start(new_match(load_pack(INNOVATION, NULL), 5, NULL));
  static const char *const texts[] = {
      "count(p2.tops)",     "p1.shows(castle)",      "highest_age(p2.hand)",    "p2.castles",
      "p2.has_colour(red)", "count(p1.whole_board)", "sum c in p2.score: c.age"};
  play_randomly(match, 5, 80);
  for (int i = 0; i < LENGTH_OF(texts); i++) {
    ASSERT_SAME(evaluate_as(match, 1, texts[i], NULL), value_of(match, texts[i]));
  }
  ASSERT_HAS(evaluate_as(match, 1, "count(p2.whole_board)", NULL), "refused");
}
END_TEST

/* ---- Random expressions ---- */

/* `$` and a letter stand for a number, a bool, a card, some cards, a player or a zone. The first few of each end. */
static const struct {
  char sort;
  uint32_t leaves;
  const char *productions;
} GRAMMAR[] = {
    {'i', 3,
     "1|2|game.tide|game.omen|$p.gold|$p.stash|$p.strength|$c.rank|$c.rank|$c.power|base($c.power)|$c.speed|$c.secret|"
     "$c.code|$c.ward[blue]|$c.at.x|place($c)|count($z)|count($l)|count($l)|($i + $i)|(6 / $i)|min($i, $i)|"
     "(if $b then $i else $i)|(sum x in $l: x.rank)|(max x in $l: x.power)|count(mechanics($c, blessed))|"
     "$c.grown.by|count($c.marks)|$c.definition.power|count(known($z, $p))|$c.owner.seat"},
    {'b', 1,
     "true|($i < $i)|($i == $i)|(count($z) > 0)|(count($z) == 1)|($b and $b)|(not $b)|($c == $c)|($c in $z)|"
     "($c in $l)|($c is pup)|($c has flying)|($c has cursed)|($c has grown)|($c.zone is hand)|$c.muted|exists($c)|"
     "$p.has_pile|same($l, $l)|($l == $l)|($l == [pup])|(can play($p, $c))|(red in $c.marks)"},
    {'c', 3,
     "first(p1.table)|last(p2.table)|first(p1.hand)|first($z)|last($z)|first($l)|last($l)|$z[1]|$c.aim|$p.top|"
     "nearest($l, (3, 0), 9)"},
    {'l', 2,
     "(p1.table + [])|(p2.table + [])|($z + [])|($z + [])|($l + $l)|($l - $l)|distinct($l)|reversed($l)|take($l, $i)|"
     "($z where it.rank == $i)|($l where it.power > $i)|(sorted x in $l: x.rank)|(highest x in $l: x.speed)|"
     "within($z, (0, 0), 4)|every(card)|[$c]"},
    {'p', 2, "p1|p2|$c.owner"},
    {'z', 6, "p1.table|p2.table|p2.hand|p2.pile|p1.pile|p2.traps|$p.hand|$p.vault|$p.pile|$p.deck|$c.zone"},
};

static const char *random_phrase(uint64_t *dice, char sort, int depth) {
  int row = 0;
  while (GRAMMAR[row].sort != sort) {
    row++;
  }
  const char *at = GRAMMAR[row].productions;
  for (uint32_t skipped = roll(dice, depth ? (uint32_t)count_of(at, "|") + 1 : GRAMMAR[row].leaves); skipped;
       skipped--) {
    at = strchr(at, '|') + 1;
  }
  const char *text = "";
  for (; *at && *at != '|'; at++) {
    text = *at == '$' ? text_of("%s%s", text, random_phrase(dice, *++at, depth - 1)) : text_of("%s%c", text, *at);
  }
  return text;
}

enum { RANDOM_EXPRESSIONS = 150 };

typedef struct {
  const char *texts[RANDOM_EXPRESSIONS];
  cantrip_expression *expressions[RANDOM_EXPRESSIONS];
} Batch;

static void fill_batch(Batch *batch, const cantrip_pack *pack, uint64_t dice, const char *sorts) {
  for (int i = 0; i < RANDOM_EXPRESSIONS; i++) {
    batch->expressions[i] = cantrip_expression_new(pack);
    do {
      char sort = sorts[roll(&dice, (uint32_t)strlen(sorts))];
      batch->texts[i] = random_phrase(&dice, sort, 1 + (int)roll(&dice, 3));
    } while (cantrip_expression_compile(batch->expressions[i], batch->texts[i], NULL) != CANTRIP_OK);
  }
}

static void free_batch(Batch *batch) {
  for (int i = 0; i < RANDOM_EXPRESSIONS; i++) {
    cantrip_expression_free(batch->expressions[i]);
  }
}

/* With the steps that each took, since a seat could find those out by using up the rest. */
static const char *all_answers(cantrip_view *view, void *user) {
  const Batch *batch = user;
  Log *log = new_log();
  for (int i = 0; i < RANDOM_EXPRESSIONS; i++) {
    const cantrip_value *answer = NULL;
    cantrip_status status = cantrip_view_evaluate(view, batch->expressions[i], 0, &answer);
    append_line(log, text_of("%s: %d, %d steps, %s", batch->texts[i], status, MAX_STEPS - view->match->run.steps_left,
                             status ? cantrip_match_message(view->match) : typed_text(answer)));
  }
  return log->text;
}

START_TEST(matches_that_look_alike_give_the_same_answers) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  int pairs = 0;
  for (uint64_t shown = 0; shown < 16; shown++) {
    Batch batch;
    int mark = mark_kept();
    fill_batch(&batch, pack, shown, "iibbcl");
    pairs += compare_look_alikes(pack, shown, all_answers, &batch);
    free_batch(&batch);
    release_since(mark);
  }
  ASSERT(pairs > 20);
}
END_TEST

static void keep_word(void *word, Match *match, Type type, Word value) {
  *(Word *)word = value;
}

/* The debugger's expressions run in the VM. */
static cantrip_status evaluate_in_vm(cantrip_match *match, const char *text, Word *value) {
  Pack extended;
  const Routine *routine = ct_compile_lone(match->pack, &(Lone){.text = text}, &extended);
  cantrip_status status = ct_evaluate(match, &extended, routine, keep_word, value);
  ct_arena_free(&extended.arena);
  return status;
}

/* The other's hand is laid out as a seat sees it, from the lowest rank. */
START_TEST(any_answer_is_the_one_that_the_vm_gives) {
  cantrip_pack *pack = load_pack(VEILED, NULL);
  int answers = 0;
  for (uint64_t seed = 0; seed < 10; seed++) {
    Batch batch;
    int mark = mark_kept();
    const char *position = veiled_position(seed, seed);
    const char *hand = strstr(strstr(position, "p2 {"), "hand [");
    position = text_of("%.*shand [pup, gag, cap%s", (int)(hand - position), position, strchr(hand, ']'));
    cantrip_match *match = start(new_match(pack, 0, position));
    fill_batch(&batch, pack, seed + 100, "ib");
    for (int viewer = CANTRIP_HOST; viewer <= 1; viewer++) {
      cantrip_view *view = open_view(match, viewer);
      for (int i = 0; i < RANDOM_EXPRESSIONS; i++) {
        const cantrip_value *answer = NULL;
        Word value = 0;
        cantrip_status truth = evaluate_in_vm(match, batch.texts[i], &value);
        cantrip_status status = cantrip_view_evaluate(view, batch.expressions[i], 0, &answer);
        REQUIRE((viewer && status == CANTRIP_REFUSED) || (status == truth && cantrip_value_integer(answer) == value),
                "%s is %s to %d at %s", batch.texts[i], brief_text(answer), viewer, position);
        answers += viewer && status == CANTRIP_OK;
      }
      cantrip_view_free(view);
    }
    free_batch(&batch);
    release_since(mark);
  }
  ASSERT(answers > 500);
}
END_TEST

/* ---- Whole packs ---- */

static const char *argument_for(const cantrip_view *view, Type type, uint64_t *dice, int *subject) {
  const Pack *pack = view->match->pack;
  if (ct_type_is(type, TYPE_INT) || ct_type_is(type, TYPE_ENUM)) {
    return type.base == TYPE_INT ? text_of("%u", roll(dice, 3))
                                 : text_of("first(every(%s))", pack->enums.items[type.id]->name);
  }
  if (!ct_type_is(type, TYPE_ENTITY) || type.id == KIND_PLAYER) {
    return ct_type_is(type, TYPE_ENTITY) ? text_of("p%u", 1 + roll(dice, view->match->core.players)) : NULL;
  }
  for (uint32_t i = 0, found = 0; i < view->shown.things.count; i++) {
    const ViewThing *thing = view->shown.things.items[i];
    if (thing->id && ct_id_is(view->match, ct_record(view->match, (uint32_t)thing->id)->kind, type.id) &&
        !roll(dice, ++found)) {
      *subject = (int)thing->value.integer;
    }
  }
  return text_of("(subject as %s)", pack->kinds.items[type.id]->name);
}

/* Calls each of the pack's queries. A number or a flag that seat 1 gets must be the host's too. */
static const char *all_queries(cantrip_view *view, void *answers) {
  const Pack *pack = view->match->pack;
  cantrip_view *hosts = open_view(view->match, CANTRIP_HOST);
  Log *log = new_log();
  uint64_t dice = 1;
  for (uint32_t i = 0; i < pack->symbols.capacity; i++) {
    const Symbol *symbol = pack->symbols.entries[i].space == SPACE_CALLS ? pack->symbols.entries[i].value : NULL;
    const Routine *query = symbol && symbol->kind == SYMBOL_FUNCTION ? symbol->target : NULL;
    const char *text = query && query->is_pure ? "" : NULL;
    int subject = 0;
    for (uint32_t j = 0; text && j < query->parameters.count; j++) {
      const char *argument = argument_for(view, query->parameters.items[j].type, &dice, &subject);
      text = argument ? text_of("%s%s%s", text, j ? ", " : "", argument) : NULL;
    }
    cantrip_expression *expression = text ? cantrip_expression_new(pack) : NULL;
    text = text ? text_of("%s(%s)", symbol->name, text) : NULL;
    if (text && cantrip_expression_compile(expression, text, "entity") == CANTRIP_OK) {
      const char *answer = answer_of(view, expression, subject);
      append_line(log, text_of("%s: %s", text, answer));
      if (!strchr(answer, ':') && (ct_type_is(query->result, TYPE_INT) || ct_type_is(query->result, TYPE_BOOL))) {
        subject = subject ? ct_handle_of(view->match, CANTRIP_HOST, ct_record_of_handle(view, subject)) : 0;
        const char *truth = answer_of(hosts, expression, subject);
        REQUIRE(ct_same(answer, truth), "%s is %s, and not %s", text, truth, answer);
        ++*(int *)answers;
      }
    }
    cantrip_expression_free(expression);
  }
  cantrip_view_free(hosts);
  return log->text;
}

START_TEST(the_queries_of_every_pack_tell_the_truth_and_no_secret) {
  int answers = 0;
  int pairs = 0;
  for (int i = 0; i < LENGTH_OF(PLAYED_PACKS); i++) {
    cantrip_match *match = start(new_match(load_pack(PLAYED_PACKS[i], NULL), 4, NULL));
    uint64_t dice = 4;
    play_some(match, &dice);
    pairs += compare_with_samples(match, all_queries, &answers);
  }
  ASSERT(answers > 100 && pairs > 10);
}
END_TEST

START_TEST(so_do_those_of_random_packs) {
  int answers = 0;
  int pairs = 0;
  for (uint64_t seed = 0; seed < 30; seed++) {
    int mark = mark_kept();
    cantrip_match *match = new_match(load_pack(NULL, write_random_pack(seed, "")), seed, NULL);
    cantrip_view *view = NULL;
    if (cantrip_match_start(match) == CANTRIP_OK && cantrip_view_new(match, CANTRIP_HOST, &view) == CANTRIP_OK) {
      pairs += compare_with_samples(match, all_queries, &answers);
    }
    cantrip_view_free(view);
    release_since(mark);
  }
  ASSERT(answers > 200 && pairs > 10);
}
END_TEST

/* ---- The match, memory and misuse ---- */

START_TEST(an_expression_leaves_the_list_of_moves_alone) {
  cantrip_match *match = start_at(VEILED, TABLE);
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, 1, &count), CANTRIP_OK);
  const char *last = text_of("%s", cantrip_match_move_text(match, count - 1));
  ASSERT_SAME(evaluate_as(match, 1, "can play(viewer, subject)", "cap"), "true");
  ASSERT_SAME(cantrip_match_move_text(match, count - 1), last);
  ASSERT(cantrip_match_move_seat(match, count) == 0);
  ASSERT_STATUS(cantrip_match_choose(match, count - 1), CANTRIP_OK);
}
END_TEST

START_TEST(a_fault_names_its_place_and_no_secret) {
  cantrip_pack *pack =
      load_pack(VEILED, "query share(n: int): int = 6 / n\n"
                        "extend player { const luck: int; modifier fate { luck = [1, 2, 3][stash mod 4] } }\n"
                        "action save(agent: player from players) { do agent.stash += 1 }");
  cantrip_match *match = start(new_match(pack, 0, TABLE));
  ASSERT_HAS(evaluate_as(match, CANTRIP_HOST, "1 + share(game.tide - 1)", NULL),
             "fault: division by zero\n  at mod.rules:1:");
  ASSERT_HAS(evaluate_as(match, 1, "1 + share(game.tide - 1)", NULL), "fault: division by zero\n  at expression:1:");
  ASSERT_HAS(evaluate_as(match, 1, "sum n in 1..9000000: 0", NULL), "more than 5000000");
  cantrip_view *view = open_view(match, 1);
  cantrip_expression *expression = prepare(pack, "p2.luck", NULL);
  const cantrip_value *tip = NULL;
  ASSERT_SAME(answer_of(view, expression, 0), "3");
  PLAY(match, "p2 save");
  ASSERT_HAS(answer_of(view, expression, 0), "fault: the rules faulted\n  at expression:1:");
  ASSERT_STATUS(cantrip_view_explain(view, CANTRIP_GAME - 2, cantrip_pack_name(pack, "luck"), &tip), CANTRIP_FAULT);
  ASSERT_LACKS(cantrip_match_message(match), "item 3");
  cantrip_expression_free(expression);
  cantrip_view_free(view);
}
END_TEST

START_TEST(an_expression_survives_any_failed_allocation_and_soon_needs_none) {
  static Ration ration;
  cantrip_pack *pack = load_rationed(VEILED, &ration);
  const char *text =
      "if can play(p1, last(p1.hand)) and count(p2.hand + p1.pile) == 4 then \"{p1.strength}!\" else \"No\"";
  int failures = 0;
  for (bool has_failed = true; has_failed; failures++) {
    int mark = mark_kept();
    long live = ration.live;
    cantrip_view *view = open_view(start(new_match(pack, 0, TABLE)), _i);
    const cantrip_value *answer = NULL;
    ration.failure = ration.calls + failures;
    cantrip_expression *expression = cantrip_expression_new(pack);
    cantrip_status status = expression ? cantrip_expression_compile(expression, text, "card") : CANTRIP_NO_MEMORY;
    status = status ? status : cantrip_view_evaluate(view, expression, 0, &answer);
    has_failed = ration.calls > ration.failure;
    ASSERT(status == CANTRIP_OK ? ct_same(brief_text(answer), "4!") : status == CANTRIP_NO_MEMORY && has_failed);
    ration.failure = -1;
    expression = expression ? expression : cantrip_expression_new(pack);
    ASSERT_STATUS(cantrip_expression_compile(expression, text, "card"), CANTRIP_OK);
    for (int i = 0; i < 4; i++) {
      long calls = ration.calls;
      ASSERT_SAME(answer_of(view, expression, 0), "4!");
      ASSERT(i < 3 || ration.calls == calls);
    }
    cantrip_expression_free(expression);
    cantrip_view_free(view);
    release_since(mark);
    ASSERT(ration.live == live);
  }
  ASSERT(failures > 5);
}
END_TEST

START_TEST(an_answer_outlasts_its_expression) {
  cantrip_view *view = open_view(start_at(VEILED, TABLE), 1);
  cantrip_expression *expression = prepare(view->match->pack, "[\"one\", \"two\"]", NULL);
  const cantrip_value *answer = NULL;
  ASSERT_STATUS(cantrip_view_evaluate(view, expression, 0, &answer), CANTRIP_OK);
  ASSERT_STATUS(cantrip_expression_compile(expression, "[\"six\", \"ten\"]", NULL), CANTRIP_OK);
  cantrip_expression_free(expression);
  ASSERT_SAME(brief_text(answer), "[one two]");
  cantrip_view_free(view);
}
END_TEST

START_TEST(an_expression_refuses_bad_input) {
  static const char *const errors[][3] = {{"p1.golf", NULL, "did you mean 'gold'?"},
                                          {"subject.rank", NULL, "'subject'"},
                                          {"subject.rank", "cart", "did you mean 'card'?"},
                                          {"subject", "mark", "'mark' is neither"},
                                          {"subject", "1 + \n\xff", "subject:1:"},
                                          {"shuffle(p1.hand)", NULL, "cannot have effects"},
                                          {"", NULL, "expression:1:"}};
  cantrip_match *match = start_at(VEILED, TABLE);
  cantrip_view *view = open_view(match, 1);
  cantrip_expression *expression = cantrip_expression_new(match->pack);
  const cantrip_value *answer = NULL;
  ASSERT_HAS(answer_of(view, expression, 0), "misuse: the expression has not been compiled");
  for (int i = 0; i < LENGTH_OF(errors); i++) {
    ASSERT_STATUS(cantrip_expression_compile(expression, "1", NULL), CANTRIP_OK);
    ASSERT_SAME(cantrip_expression_message(expression), "");
    ASSERT_STATUS(cantrip_expression_compile(expression, errors[i][0], errors[i][1]), CANTRIP_INVALID);
    ASSERT_HAS(cantrip_expression_message(expression), errors[i][2]);
    ASSERT_HAS(answer_of(view, expression, 0), "misuse");
  }
  ASSERT_STATUS(cantrip_expression_compile(expression, "subject == none", "pup"), CANTRIP_OK);
  ASSERT_SAME(answer_of(view, expression, 0), "true");
  ASSERT_SAME(answer_of(view, expression, handle_named(view, "pup")), "false");
  ASSERT_HAS(answer_of(view, expression, handle_named(view, "bird")), "refused: the subject is not of");
  ASSERT_HAS(answer_of(view, expression, CANTRIP_GAME), "refused: the subject is not of");
  ASSERT_HAS(answer_of(view, expression, 999), "refused: the viewer sees nothing");
  ASSERT_STATUS(cantrip_view_evaluate(NULL, expression, 0, &answer), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_evaluate(view, NULL, 0, &answer), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_evaluate(view, expression, 0, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_expression_compile(NULL, "1", NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_expression_compile(expression, NULL, NULL), CANTRIP_MISUSE);
  ASSERT(!cantrip_expression_new(NULL) && !cantrip_expression_new(keep_pack(cantrip_pack_new(NULL, NULL))));
  ASSERT_SAME(cantrip_expression_message(NULL), "");
  cantrip_expression_free(NULL);
  cantrip_view_free(view);
  view = open_view(start_at(VEILED, TABLE), 1);
  ASSERT_HAS(answer_of(view, expression, 0), "misuse: the expression has not been compiled for this match's pack");
  cantrip_view_free(view);
  cantrip_expression_free(expression);
}
END_TEST

void add_expression_tests(TCase *tests) {
  tcase_add_test(tests, a_seat_gets_the_true_value_or_a_refusal);
  tcase_add_test(tests, one_expression_serves_every_viewer_and_match);
  tcase_add_test(tests, a_card_that_arrived_unseen_has_the_handle_that_the_view_gave_it);
  tcase_add_test(tests, the_hosts_own_evaluate_leaves_the_name_viewer_to_the_pack);
  tcase_add_test(tests, a_seat_can_use_the_queries_of_innovation);
  tcase_add_test(tests, matches_that_look_alike_give_the_same_answers);
  tcase_add_test(tests, any_answer_is_the_one_that_the_vm_gives);
  tcase_add_test(tests, the_queries_of_every_pack_tell_the_truth_and_no_secret);
  tcase_add_test(tests, so_do_those_of_random_packs);
  tcase_add_test(tests, an_expression_leaves_the_list_of_moves_alone);
  tcase_add_test(tests, a_fault_names_its_place_and_no_secret);
  tcase_add_loop_test(tests, an_expression_survives_any_failed_allocation_and_soon_needs_none, 0, 2);
  tcase_add_test(tests, an_answer_outlasts_its_expression);
  tcase_add_test(tests, an_expression_refuses_bad_input);
}
