/* What bars a seat from an undo, and that the answer tells it nothing. */
#include <stdio.h>

#include "match/inspect.h"
#include "table.h"

#define HIDDEN "something hidden or random"

/* Each is played in two worlds that p1 cannot tell apart beforehand. With no reason, p1 may undo. */
static const struct {
  const char *command;
  const char *worlds[2];
  const char *reason;
} CASES[] = {
    {"play garnet", {"", "number 3"}, NULL},
    {"end_turn", {"traps [snare]", "traps [pebble]"}, NULL},
    {"rest", {"hand [spy]", "hand [pebble]"}, NULL},
    {"trade", {"", "with curse"}, NULL},
    {"march", {"", "sleeve [snare]"}, NULL},
    {"march", {"traps [snare]", "traps [pebble]"}, HIDDEN},
    {"pray", {"with curse", ""}, HIDDEN},
    {"guess 42", {"number 42", "number 7"}, HIDDEN},
    {"frisk", {"sleeve [pebble]", ""}, HIDDEN},
    {"weigh", {"", ""}, HIDDEN},
    {"dig", {"", ""}, HIDDEN},
    {"gift", {"", ""}, HIDDEN},
    {"roll", {"", ""}, HIDDEN},
    {"peek", {"", ""}, HIDDEN},
    {"browse", {"", ""}, HIDDEN},
    {"whisper", {"", ""}, HIDDEN},
};

START_TEST(the_answer_is_the_same_whatever_is_hidden) {
  const char *first_view = NULL;
  for (int world = 0; world < 2; world++) {
    cantrip_match *match = start_table(NULL, CASES[_i].worlds[world]);
    const char *before = state_of(match);
    first_view = first_view ? first_view : view_of(match, 1);
    ASSERT_SAME(view_of(match, 1), first_view);
    ASSERT(ct_was_applied(cantrip_match_apply(match, 1, CASES[_i].command)));
    if (CASES[_i].reason) {
      ASSERT_BARRED(match, 1, CASES[_i].reason);
    }
    UNDO(match, CASES[_i].reason ? CANTRIP_HOST : 1);
    ASSERT_SAME(state_of(match), before);
  }
}
END_TEST

#define LENS                                                                                                           \
  "extend game { field code: int; field mood: int; field open: bool seen by all\n"                                     \
  "  field display: int seen by all; field weather: int seen by all }\n"                                               \
  "modifier sky { game.weather += game.mood }\n on setup { game.code = 41 + secret; game.mood = 7 }\n"
#define VAULT                                                                                                          \
  "extend card { const worth: int }\n card low { worth 1 }\n card high { worth 9 }\n"                                  \
  "extend player { zone vault: card seen if viewer == self; field total: int seen by all\n"                            \
  "  modifier tally { self.total += sum c in self.vault: c.worth } }\n"                                                \
  "on setup { for i in 0..13 { create(if i == secret then high else low, players[1].vault) } }\n"

/* The constant `secret` is 0 in one world and 1 in the other. */
static const struct {
  const char *rules;
  const char *move;
  bool is_fair;
} SECRET_MOVES[] = {
    /* The view already shows something that follows from a secret. */
    {LENS "modifier lens { if game.open; game.display += game.code }", "game.open = true", false},
    {LENS "modifier lens { if game.open; game.weather += game.code }", "game.open = true", false},
    {LENS "modifier lens { if game.open; game.weather += 2 }", "game.open = true", true},
    {VAULT, "emit told(first(players[1].vault).worth)", false},
    {VAULT, "emit told(3)", true},
    /* With the shown secret changed as well, every variant gives 1. */
    {LENS "extend game { field flag: bool }\n on setup { game.flag = secret == 0 }",
     "emit told(if game.weather != 7 or game.flag then 1 else 0)", false},
    /* Only steps would show it. */
    {LENS "modifier lens { if game.open; game.display += game.code }", "game.open = true; game.open = false", false},
    {LENS "extend game { field lamp: int seen if not game.open or game.code == 41 or game.code == 1 }",
     "game.open = true; game.open = false", false},
    {LENS "modifier lens { if game.open; game.display += 2 }", "game.open = true; game.open = false", true},
    /* Only the event's source shows it. */
    {"extend game { field guilty: bool; zone room: card seen by all }\n extend card { field left: bool seen by all }\n"
     "event flinched() seen by all\n"
     "card suspect { rule flinch { trigger told; if self.left == game.guilty; do emit flinched() } }\n"
     "on setup { game.guilty = secret == 1; create(suspect, game.room).left = true; create(suspect, game.room) }",
     "emit told(0)", false},
    /* A size that an uncounted zone does not have in either world. */
    {"card a {}\n extend player { zone sleeve: card seen by owner uncounted }\n"
     "on setup { for i in 0..secret + 1 { create(a, players[1].sleeve) } }",
     "emit told(if count(players[1].sleeve) == 4 then 1 else 0)", false},
    /* Whether p2 knows its own deck is a secret too. */
    {"card a {}\n card b {}\n extend player { deck remembered }\n"
     "on setup { create([a, b], players[1].deck); if secret == 1 { reveal_to(players[1], players[1].deck) } }",
     "draw(players[1], 1)", false},
    {"card a {}\n extend game { field sly: bool }\n"
     "extend player { zone vault: card seen if viewer == self and game.sly }\n"
     "on setup { create(a, players[1].vault); game.sly = secret == 1 }",
     "emit told(0)", true},
};

START_TEST(no_secret_gets_out_by_a_side_door) {
  const char *first_view = NULL;
  for (int secret = 0; secret < 2; secret++) {
    const char *rules = text_of("use cards, piles, showing\n pack doors { players 2 }\n const secret = %d\n"
                                "event told(number: int) seen by all\n %s\n"
                                "action act(agent: player from players) seen by all { do { %s } }",
                                secret, SECRET_MOVES[_i].rules, SECRET_MOVES[_i].move);
    cantrip_match *match = start(with_history(new_match(load_pack(NULL, rules), 1, NULL), 5));
    first_view = first_view ? first_view : view_of(match, 1);
    ASSERT_SAME(view_of(match, 1), first_view);
    SAY(match, 1, "act");
    if (SECRET_MOVES[_i].is_fair) {
      UNDO(match, 1);
    } else {
      ASSERT_BARRED(match, 1, HIDDEN);
    }
  }
}
END_TEST

/* Only a pile of two or more can be splayed, and others do not see the size of one that is not. */
START_TEST(a_question_that_tells_the_size_of_a_pile_counts) {
  const char *position =
      text_of("game { active p2; turn 9; actions_left 2; supply[1] [pottery, tools] }\n"
              "p1 { board[red] [road_building%s]; board[blue] [writing, mathematics]; splay[blue] right\n"
              "  board[green] [metric_system]; board[yellow] [canning] }\n"
              "p2 { board[purple] [emancipation] }",
              _i ? ", oars" : "");
  cantrip_match *match = start(with_history(new_match(load_pack(INNOVATION, NULL), 1, position), 5));
  SAY(match, 2, "dogma emancipation");
  ASSERT(cantrip_match_phase(match) == (_i ? CANTRIP_ASKING : CANTRIP_PLAYING));
  ASSERT_BARRED(match, 2, HIDDEN);
}
END_TEST

START_TEST(a_move_of_very_many_answers_stands) {
  static const char rules[] = "pack quiz { players 1 }\n extend player { field score: int seen by all }\n"
                              "action go(agent: player from players) seen by all {\n"
                              "  do for i in 1..99 { if ask agent \"More?\" { agent.score += 1 } }\n}";
  cantrip_match *match = start(with_history(new_match(load_pack(NULL, rules), 1, NULL), 100));
  SAY(match, 1, "go");
  for (int i = 0; i < 50; i++) {
    SAY(match, 1, "answer yes");
  }
  ASSERT(cantrip_match_can_undo(match, 1));
  SAY(match, 1, "answer yes");
  ASSERT_BARRED(match, 1, "more than 50 answers");
  UNDO(match, CANTRIP_HOST);
}
END_TEST

START_TEST(one_trap_among_a_thousand_cards_counts) {
  Log *cards = new_log();
  for (int i = 0; i < 1000; i++) {
    append_line(cards, i == 777 ? "card pit { on on_rest in traps { game.active.points -= 1 } }"
                                : text_of("card filler%d {}", i));
  }
  cantrip_match *match = start_table(cards->text, "traps [pebble]");
  SAY(match, 1, "rest");
  ASSERT_BARRED(match, 1, HIDDEN);
  SAY(match, 1, "play garnet");
  UNDO(match, 1);
}
END_TEST

START_TEST(a_secret_in_a_paused_rule_bars_the_answer) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, _i ? "gamble" : "accuse");
  ASSERT(cantrip_match_can_undo(match, 1) == !_i);
  SAY(match, 1, "answer yes");
  ASSERT_BARRED(match, 1, HIDDEN);
  ASSERT(!cantrip_match_can_back_out(match, 1));
}
END_TEST

START_TEST(an_answer_after_a_draw_goes_back_as_far_as_the_draw) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "loot");
  SAY(match, 1, "answer garnet");
  ASSERT(!cantrip_match_can_back_out(match, 1));
  UNDO(match, 1);
  ASSERT_SAME(value_of(match, "count(p1.hand)"), "4");
  ASSERT_BARRED(match, 1, HIDDEN);
}
END_TEST

START_TEST(a_known_card_is_no_secret) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "peek");
  SAY(match, 1, "rest");
  UNDO(match, 1);
  ASSERT_BARRED(match, 1, HIDDEN);
}
END_TEST

START_TEST(the_commands_of_others_bar_a_seat) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "rest");
  PLAY(match, "host bless p2");
  ASSERT_BARRED(match, 1, "the host has acted");
  SAY(match, 1, "end_turn");
  SAY(match, 2, "play garnet");
  ASSERT_BARRED(match, 1, "another seat has moved");
  UNDO(match, 2);
  ASSERT_BARRED(match, 1, "seen since, and then taken back");
}
END_TEST

START_TEST(what_the_host_takes_back_has_still_been_seen) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "rest");
  SAY(match, 1, "dig");
  UNDO(match, CANTRIP_HOST);
  ASSERT_BARRED(match, 1, "seen since, and then taken back");
  SAY(match, 1, "rest");
  UNDO(match, 1);
  ASSERT_BARRED(match, 1, "seen since, and then taken back");
}
END_TEST

/* In the second world p2 does something that p1 cannot notice. */
START_TEST(what_another_does_unseen_makes_no_difference) {
  static const char secret[] = "action plot(agent: player from players) seen by agent { do agent.note += 1 }";
  static const struct {
    const char *mod, *own, *others, *reason;
  } cases[] = {{secret, "rest", "plot", "or could have in secret"},
               {secret, "dig", "plot", HIDDEN},
               {NULL, "tax", "answer garnet", NULL},
               {NULL, "end_turn", "crash", NULL}};
  cantrip_match *worlds[2];
  for (int world = 0; world < 2; world++) {
    worlds[world] = start_table(cases[_i].mod, "");
    SAY(worlds[world], 1, cases[_i].own);
    ASSERT(!world || cantrip_match_apply(worlds[world], 2, cases[_i].others) != CANTRIP_REFUSED);
    ASSERT_SAME(view_of(worlds[world], 1), view_of(worlds[0], 1));
  }
  for (int world = 0; world < 2; world++) {
    if (cases[_i].reason) {
      ASSERT_BARRED(worlds[world], 1, cases[_i].reason);
    } else {
      UNDO(worlds[world], 1);
    }
  }
  ASSERT_SAME(view_of(worlds[1], 1), view_of(worlds[0], 1));
}
END_TEST

START_TEST(a_seats_own_fault_bars_it) {
  cantrip_match *match = start_table(NULL, "");
  SAY(match, 1, "rest");
  ASSERT_APPLY(match, 1, "crash", CANTRIP_FAULT);
  ASSERT_BARRED(match, 1, HIDDEN);
}
END_TEST

/* By their rules, these moves show their player nothing new, but for a few cards' effects. */
static const struct {
  const char *pack;
  const char *action;
  int least_percent;
} ORDINARY[] = {{HEARTS, "play", 90},    {DUEL, "play", 60},        {INNOVATION, "meld", 90}, {TOWER, "play", 60},
                {CREATURES, "play", 60}, {DECKBUILDER, "play", 60}, {STARTER, "play", 60}};

/* Set CANTRIP_UNDO_SHARES to a number of commands to see the figures. */
START_TEST(ordinary_moves_can_be_taken_back) {
  const char *wanted = getenv("CANTRIP_UNDO_SHARES");
  cantrip_pack *pack = load_pack(ORDINARY[_i].pack, NULL);
  cantrip_match *match = NULL;
  uint64_t dice = 7;
  int made[2] = {0};
  int allowed[2] = {0};
  while (made[0] + made[1] < (wanted ? strtol(wanted, NULL, 10) : 60)) {
    match = match ? match : start_recorded(with_history(new_match(pack, dice, NULL), 30));
    int seat = move_as_seat(match, &dice, pack->tick_rate > 0);
    if (seat > 0) {
      const char *journal = cantrip_match_journal(match);
      const char *line = journal + strlen(journal) - 1;
      while (line[-1] != '\n') {
        line--;
      }
      bool is_ordinary = strncmp(line + strlen("p1 "), ORDINARY[_i].action, strlen(ORDINARY[_i].action)) == 0;
      made[is_ordinary]++;
      allowed[is_ordinary] += cantrip_match_can_undo(match, seat);
    }
    match = seat < 0 ? NULL : match;
  }
  if (wanted) {
    printf("%s: %s %d of %d, others %d of %d\n", ORDINARY[_i].pack, ORDINARY[_i].action, allowed[1], made[1],
           allowed[0], made[0]);
  }
  REQUIRE(made[1] > 0 && 100 * allowed[1] >= ORDINARY[_i].least_percent * made[1], "%s: %d of %d", ORDINARY[_i].pack,
          allowed[1], made[1]);
}
END_TEST

static const char *receive_move(cantrip_match *match, int seat, const char *text) {
  Log *log = listen_to(match, seat, CANTRIP_JSON);
  cantrip_status status = cantrip_match_apply(match, seat, text);
  return text_of("%d %s %s", status, log->text, view_of(match, seat));
}

static cantrip_match *shuffle_unseen(cantrip_match *match, int seat, uint64_t *dice) {
  cantrip_match *twin = keep_match(cantrip_match_clone(match));
  for (int swaps = 0; swaps < 12; swaps++) {
    UnseenList list = {0};
    ASSERT(ct_list_unseen(twin, seat, &list));
    const Unseen *a = list.count ? &list.items[roll(dice, list.count)] : NULL;
    const Unseen *b = list.count ? &list.items[roll(dice, list.count)] : NULL;
    if (a != b && ct_are_alike(twin, a, b)) {
      ct_swap_places(twin, a->entity, b->entity);
      ct_redirect_references(twin, seat, (Pair[]){{a->entity, b->entity}, {b->entity, a->entity}}, 2);
    }
    free(list.items);
  }
  ct_reseed(twin, *dice);
  return twin;
}

/* Where a seat may undo, it has received the same in both worlds. Either way it is told the same. */
START_TEST(real_games_answer_alike_in_like_worlds) {
  static const char *const packs[] = {DUEL, INNOVATION, HEARTS, CREATURES, STARTER, MEMORY};
  cantrip_match *match = start(new_match(load_pack(packs[_i], NULL), 2, NULL));
  uint64_t dice = 5;
  int compared = 0;
  for (int index = 0, moves = 0; moves < 40 && (index = pick_move(match, &dice)) >= 0; moves++) {
    int mark = mark_kept();
    int seat = cantrip_match_move_seat(match, index);
    int count = 0;
    cantrip_match *real = with_history(keep_match(cantrip_match_clone(match)), 1);
    cantrip_match *twin = with_history(shuffle_unseen(match, seat, &dice), 1);
    if (cantrip_match_phase(match) == CANTRIP_PLAYING && strcmp(view_of(real, seat), view_of(twin, seat)) == 0) {
      ASSERT_STATUS(cantrip_match_list_moves(real, seat, &count), CANTRIP_OK);
      const char *text = text_of("%s", cantrip_match_move_text(real, (int)roll(&dice, (uint32_t)count)));
      bool is_alike = strcmp(receive_move(real, seat, text), receive_move(twin, seat, text)) == 0;
      int may = cantrip_match_can_undo(real, seat);
      REQUIRE(may == cantrip_match_can_undo(twin, seat) && (is_alike || !may), "%s: %s", packs[_i], text);
      ASSERT(!is_alike || strcmp(cantrip_match_message(real), cantrip_match_message(twin)) == 0);
      compared++;
    }
    release_since(mark);
    make_move(match, index);
  }
  ASSERT(compared > 5);
}
END_TEST

/* No variant has the number that this pack's top card is tested for. */
START_TEST(the_explorer_finds_an_undo_that_tells) {
  static const char rules[] = "use piles\n pack lock { players 1 }\n card key {}\n extend card { field code: int }\n"
                              "extend player { field tries: int seen by all; field hits: int seen by all }\n"
                              "on setup { create(key, players[0].deck); create(key, players[0].deck).code = %d }\n"
                              "action try(agent: player from players) seen by all {\n"
                              "  do { agent.tries += 1; if first(agent.deck).code == 37 { agent.hits += 1 } }\n}";
  cantrip_explorer *explorer = cantrip_explorer_new(new_match(load_pack(NULL, text_of(rules, _i ? 37 : 36)), 1, NULL));
  ASSERT_STATUS(cantrip_explorer_skip(explorer, "leak"), CANTRIP_OK);
  cantrip_status status = cantrip_explorer_run(explorer, 3);
  const char *report = text_of("%s", cantrip_explorer_report(explorer, CANTRIP_TEXT));
  cantrip_explorer_free(explorer);
  ASSERT_STATUS(status, _i ? CANTRIP_FAILED : CANTRIP_OK);
  ASSERT_HAS(report, _i ? "could learn something hidden and still take its move back" : "");
}
END_TEST

void add_undo_fairness_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_answer_is_the_same_whatever_is_hidden, 0, LENGTH_OF(CASES));
  tcase_add_loop_test(tests, no_secret_gets_out_by_a_side_door, 0, LENGTH_OF(SECRET_MOVES));
  tcase_add_loop_test(tests, a_question_that_tells_the_size_of_a_pile_counts, 0, 2);
  tcase_add_test(tests, a_move_of_very_many_answers_stands);
  tcase_add_test(tests, one_trap_among_a_thousand_cards_counts);
  tcase_add_loop_test(tests, a_secret_in_a_paused_rule_bars_the_answer, 0, 2);
  tcase_add_test(tests, an_answer_after_a_draw_goes_back_as_far_as_the_draw);
  tcase_add_test(tests, a_known_card_is_no_secret);
  tcase_add_test(tests, the_commands_of_others_bar_a_seat);
  tcase_add_test(tests, what_the_host_takes_back_has_still_been_seen);
  tcase_add_loop_test(tests, what_another_does_unseen_makes_no_difference, 0, 4);
  tcase_add_test(tests, a_seats_own_fault_bars_it);
  tcase_add_loop_test(tests, ordinary_moves_can_be_taken_back, 0, LENGTH_OF(ORDINARY));
  tcase_add_loop_test(tests, real_games_answer_alike_in_like_worlds, 0, 6);
  tcase_add_loop_test(tests, the_explorer_finds_an_undo_that_tells, 0, 2);
}
