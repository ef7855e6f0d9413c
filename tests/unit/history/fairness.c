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
  Log *log = listen_to(match, seat, CANTRIP_TEXT);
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
