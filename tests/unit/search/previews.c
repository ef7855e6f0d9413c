/* Copies of a match in which all that a viewer cannot know is dealt afresh. */
#include "../support.h"
#include "match/internal.h"

static const struct {
  const char *files;
  int commands;
  int apart; /* The commands between two states that are tried. */
} GAMES[] = {
    {DUEL, 60, 3},
    {INNOVATION, 70, 2},
    {TOWER, 60, 6},
    {ARENA, 60, 10},
    {"examples/tricks/hearts.rules", 70, 5},
    {"examples/starter/*.rules", 60, 2},
    {"examples/creatures/*.rules", 90, 6},
    {"examples/deckbuilder/*.rules", 60, 3},
    {"tests/unit/packs/tangle.rules", 20, 1},
    {MEMORY, 60, 2},
    {BAZAAR, 60, 2},
    {SECRETS, 20, 1},
};

static cantrip_match *imagine(cantrip_match *match, int viewer, uint64_t seed) {
  cantrip_match *copy = NULL;
  REQUIRE(cantrip_match_imagine(match, viewer, seed, &copy) == CANTRIP_OK, "viewer %d: %s", viewer,
          cantrip_match_message(match));
  return keep_match(copy);
}

static void assert_same_words(cantrip_match *a, cantrip_match *b) {
  ASSERT_SAME(view_of(a, CANTRIP_HOST), view_of(b, CANTRIP_HOST));
  ASSERT(cantrip_match_checksum(a) == cantrip_match_checksum(b));
  ASSERT(ct_are_same_words(&a->areas[AREA_HEAP], &b->areas[AREA_HEAP]));
}

/* In real time, a move is followed by a second of ticks. */
static void play_one(cantrip_match *match, uint64_t *dice) {
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
  if (count) {
    make_move(match, (int)roll(dice, (uint32_t)count));
  }
  if (match->pack->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING) {
    ASSERT_STATUS(cantrip_match_advance(match, (int)match->pack->tick_rate), CANTRIP_OK);
  }
}

/* Both get one command, which may be another seat's. If that pauses them, and the viewer has heard and sees the same,
 * they are twins again and are compared. Without its number, a card's name does for both. */
static bool compare_in_pause(cantrip_match *match, cantrip_match *twin, int viewer, uint64_t *dice) {
  cantrip_match *sides[] = {keep_match(cantrip_match_clone(match)), twin};
  const char *stories[2];
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
  char *command = text_of("%s", count ? cantrip_match_move_text(match, (int)roll(dice, (uint32_t)count)) : "");
  command[strcspn(command, "#")] = '\0';
  for (int i = 0; i < 2; i++) {
    Log *log = listen_to(sides[i], viewer, CANTRIP_TEXT);
    append_line(log, "");
    if (cantrip_match_apply(sides[i], CANTRIP_HOST, command) != CANTRIP_OK) {
      return false;
    }
    stories[i] = text_of("%s%s", log->text, view_of(sides[i], viewer));
  }
  bool are_twins = cantrip_match_phase(twin) == CANTRIP_ASKING && strcmp(stories[0], stories[1]) == 0;
  if (are_twins) {
    assert_same_words(imagine(sides[0], viewer, 9), imagine(sides[1], viewer, 9));
  }
  return are_twins;
}

/* A copy is itself a twin that differs in every secret, and in where its records lie. */
START_TEST(a_copy_has_the_viewers_view_and_owes_nothing_to_the_secrets) {
  uint64_t dice = 1;
  int paused = 0;
  cantrip_match *match = start(new_match(load_pack(GAMES[_i].files, NULL), 3, NULL));
  for (int step = 0; step < GAMES[_i].commands && !ct_has_ended(match); step++) {
    play_one(match, &dice);
    for (int viewer = CANTRIP_SPECTATOR; step % GAMES[_i].apart == 0 && viewer <= 2; viewer++) {
      if (viewer == CANTRIP_HOST || viewer > cantrip_match_players(match)) {
        continue;
      }
      int mark = mark_kept();
      cantrip_match *copy = imagine(match, viewer, dice);
      ASSERT_SAME(view_of(copy, viewer), view_of(match, viewer));
      ASSERT_SAME(moves_of(copy, viewer), moves_of(match, viewer));
      ASSERT_STATUS(cantrip_match_check(copy), CANTRIP_OK);
      if (cantrip_match_phase(match) != CANTRIP_ASKING) {
        assert_same_words(imagine(match, viewer, 7), imagine(copy, viewer, 7));
        paused += compare_in_pause(match, copy, viewer, &dice);
      }
      for (int more = 0; more < 5 && !ct_has_ended(copy); more++) {
        play_one(copy, &(uint64_t){dice + (uint64_t)more});
      }
      release_since(mark);
    }
  }
  ck_assert_int_ge(paused, strcmp(GAMES[_i].files, INNOVATION) == 0 ? 5 : 0);
}
END_TEST

#define PILES                                                                                                          \
  "kind token { const number: int }\n"                                                                                 \
  "token one { number 1 }\ntoken two { number 2 }\ntoken three { number 3 }\n"                                         \
  "extend game { zone stock: token; zone row: token seen by all; field total: int seen by all }\n"                     \
  "extend player { zone fist: token seen by owner }\n"                                                                 \
  "on setup { create(definitions(token), game.stock); shuffle(game.stock) }\n"                                         \
  "query keeper() = players[0]\n"

static cantrip_match *start_piles(const char *rules, uint64_t seed) {
  return start(new_match(load_pack(NULL, text_of(PILES "%s", rules)), seed, NULL));
}

static unsigned bit_for(cantrip_match *match, const char *expression) {
  return 1U << strtol(value_of(match, expression), NULL, 10);
}

START_TEST(the_next_card_and_the_next_roll_may_be_any) {
  cantrip_match *match = start_piles("stream weather\naction flip(agent: player from keeper()) { do {\n"
                                     "move(first(game.stock), game.row)\n"
                                     "game.total = 10 * random(1..3) + random(1..3, weather) } }",
                                     1);
  int viewer = _i - 1;
  unsigned seen[3] = {0};
  for (uint64_t seed = 0; seed < 40; seed++) {
    cantrip_match *copy = imagine(match, viewer, seed);
    PLAY(copy, "p1 flip");
    seen[0] |= bit_for(copy, "first(game.row).number");
    seen[1] |= bit_for(copy, "game.total / 10");
    seen[2] |= bit_for(copy, "game.total mod 10");
  }
  ck_assert_uint_eq(seen[0], viewer == CANTRIP_HOST ? bit_for(match, "first(game.stock).number") : 14);
  ASSERT(seen[1] == 14 && seen[2] == 14);
}
END_TEST

START_TEST(the_match_keeps_its_list_and_the_copy_has_its_own_ready) {
  cantrip_match *match = start_recorded(new_match(load_pack(DUEL, NULL), 1, NULL));
  const char *before = text_of("%s%s", state_of(match), cantrip_match_journal(match));
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, 1, &count), CANTRIP_OK);
  cantrip_match *copy = imagine(match, 1, 0);
  ASSERT(count > 1 && cantrip_match_journal(copy) == NULL);
  ASSERT_SAME(cantrip_match_move_text(copy, count - 1), cantrip_match_move_text(match, count - 1));
  make_move(copy, count - 1);
  ASSERT_SAME(text_of("%s%s", state_of(match), cantrip_match_journal(match)), before);
}
END_TEST

/* The seat is asked, or waits for the other, after a card has been drawn. With a shuffle, no stacked deck gives it. */
START_TEST(a_paused_rule_holds_the_card_that_the_seat_saw) {
  const char *rules = text_of("action peek(agent: player from keeper()) seen by all { do { %s\n"
                              "let drawn = first(game.stock); move(drawn, agent.fist)\n"
                              "game.total = (ask players[%d] \"Times?\" from 10..11) * drawn.number } }",
                              _i / 2 ? "shuffle(game.stock)" : "", _i % 2);
  cantrip_match *match = start_piles(rules, 5);
  unsigned guesses = 0;
  PLAY(match, "p1 peek");
  for (uint64_t seed = 0; seed < 30; seed++) {
    cantrip_match *copies[] = {imagine(match, 1, seed), imagine(match, 2, seed)};
    for (int i = 0; i < 2; i++) {
      PLAY(copies[i], text_of("p%d answer 10", 1 + _i % 2));
    }
    ASSERT_SAME(value_of(copies[0], "game.total"), value_of(match, "10 * first(p1.fist).number"));
    guesses |= bit_for(copies[1], "game.total / 10");
  }
  ck_assert_uint_eq(guesses, 14);
}
END_TEST

/* The set-up cannot be replayed, so an imagined game must have drawn the same card. */
START_TEST(a_paused_set_up_holds_the_card_that_the_seat_saw) {
  cantrip_match *match = start_piles("on setup { let drawn = first(game.stock); move(drawn, keeper().fist)\n"
                                     "game.total = (ask keeper() \"Times?\" from 10..11) * drawn.number }",
                                     5);
  for (uint64_t seed = 0; seed < 20; seed++) {
    cantrip_match *copy = imagine(match, 1, seed);
    PLAY(copy, "p1 answer 10");
    ASSERT_SAME(value_of(copy, "game.total"), value_of(match, "10 * first(p1.fist).number"));
  }
}
END_TEST

/* The view sorts the backs of the hand, and its cards come into sight in another order. */
START_TEST(a_hand_may_be_in_any_order) {
  const char *rules =
      "kind gem { const size: int on back }\ngem opal { size 1 }\ngem ruby { size 2 }\n"
      "extend player { zone purse: gem seen by owner @hand }\n"
      "on setup { create(if random(0..1) == 0 then [opal, ruby] else [ruby, opal], players[1].purse) }\n"
      "action rob(agent: player from keeper()) seen by all { do {\n"
      "  let loot = first(players[1].purse); move(loot, agent.purse)\n"
      "  game.total = (ask agent \"Times?\" from 10..11) * loot.size } }";
  for (uint64_t seed = 0; seed < 8; seed++) {
    cantrip_match *match = start_piles(rules, seed);
    PLAY(match, "p1 rob");
    cantrip_match *copy = imagine(match, 1, seed);
    PLAY(copy, "p1 answer 10");
    ASSERT_SAME(value_of(copy, "game.total"), value_of(match, "10 * first(p1.purse).size"));
  }
}
END_TEST

START_TEST(a_seat_that_waits_keeps_its_own_pick_and_no_others) {
  const char *vote = "let picks = ask each _p in players \"Which?\" from 1..3; game.total = 10 * picks[0] + picks[1]";
  cantrip_match *match = start_piles(
      text_of(_i ? "on setup { %s }" : "action vote(agent: player from keeper()) seen by all { do { %s } }", vote), 0);
  unsigned guesses = 0;
  if (!_i) {
    PLAY(match, "p1 vote");
  }
  PLAY(match, "p1 answer 2");
  for (uint64_t seed = 0; seed < 30; seed++) {
    cantrip_match *copies[] = {imagine(match, 1, seed), imagine(match, 2, seed)};
    PLAY(copies[0], "p2 answer 1");
    PLAY(copies[1], "p2 answer 1");
    ASSERT_SAME(value_of(copies[0], "game.total"), "21");
    guesses |= bit_for(copies[1], "game.total / 10");
  }
  ck_assert_uint_eq(guesses, 14);
}
END_TEST

START_TEST(a_pause_in_a_tick_is_replayed) {
  const char *rules = "pack timed { players 2; ticks 10 }\n"
                      "on tick if clock == 500 { game.total = ask keeper() \"Which?\" from 1..3 }";
  cantrip_match *match = start_piles(rules, 0);
  ASSERT_STATUS(cantrip_match_advance(match, 600), CANTRIP_OK);
  cantrip_match *copy = imagine(match, 1, 0);
  PLAY(copy, "p1 answer 3");
  ASSERT(cantrip_match_clock(copy) == 500);
  ASSERT_SAME(value_of(copy, "game.total"), "3");
}
END_TEST

/* The first seat does much or little in secret: so many writes, or so many answers. */
START_TEST(how_much_was_done_in_secret_does_not_show) {
  const char *rules = "extend game { field tally: int }\n"
                      "action toil(agent: player from keeper(), n: int from [1, 30000]) { do {\n"
                      "  repeat n { game.tally += 1 }\n"
                      "  for _pass in 1..200 { if not (ask agent \"Again?\") { break } }\n"
                      "  game.total = ask players[1] \"Which?\" from 1..3 } }";
  cantrip_match *matches[] = {start_piles(rules, 0), NULL};
  const char *before = position_of(matches[0]);
  matches[1] = keep_match(cantrip_match_clone(matches[0]));
  PLAY(matches[0], "p1 toil 1");
  PLAY(matches[1], _i ? "p1 toil 1" : "p1 toil 30000");
  for (int answers = 0; answers < (_i ? 150 : 1); answers++) {
    PLAY(matches[1], "p1 answer yes");
  }
  PLAY(matches[0], "p1 answer no");
  PLAY(matches[1], "p1 answer no");
  assert_same_words(imagine(matches[0], 2, 1), imagine(matches[1], 2, 1));
  ASSERT(matches[1]->run.undo.count < 1000);
  cantrip_match *rewound = keep_match(cantrip_match_clone(matches[1]));
  ct_rewind(rewound, matches[1]);
  ASSERT_SAME(position_of(rewound), before);
}
END_TEST

/* The row was made in a random order, and then shuffled. A field refers to one of its cards. */
START_TEST(moves_that_go_by_age_keep_their_order) {
  const char *rules = "extend game { field marked: token seen by all }\n"
                      "on setup { repeat 8 { create(random(definitions(token)), game.row) }\n"
                      "  shuffle(game.row); game.marked = first(game.row) }\n"
                      "action tap(agent: player from keeper(), a: token from every(token) where it.zone is row) { }\n"
                      "action swap(agent: player from keeper(), a: token from game.row, b: token from game.stock) { }";
  for (uint64_t seed = 0; seed < 10; seed++) {
    cantrip_match *match = start_piles(rules, seed);
    cantrip_match *copy = imagine(match, 1, seed);
    ASSERT_SAME(moves_of(copy, 1), moves_of(match, 1));
    ASSERT_SAME(value_of(copy, "game.marked == first(game.row)"), "true");
  }
}
END_TEST

/* By the cards' printed icons. The seat sees the top cards, and of the rest only how many of each icon show. */
START_TEST(covered_cards_show_the_icons_of_their_splays) {
  const char *position = "p2 { board[red] [coal, optics, engineering, road_building, archery, oars]; splay[red] up\n"
                         "  board[blue] [physics, alchemy, calendar, writing, tools]; splay[blue] right\n"
                         "  board[green] [banking, paper, currency, sailing]; splay[green] left\n"
                         "  board[yellow] [anatomy, medicine, masonry] }";
  cantrip_match *match = start_at(INNOVATION, position);
  const char *icons = "[p2.castles, p2.crowns, p2.leaves, p2.bulbs, p2.factories, count(p2.board[red])]";
  for (uint64_t seed = 0; seed < 8; seed++) {
    ASSERT_SAME(value_of(imagine(match, 1, seed), icons), value_of(match, icons));
  }
}
END_TEST

/* No game from the set-up has the mechanic. A typed view shows the base, so that must not make up the difference. */
START_TEST(a_hidden_mechanic_is_found_from_what_it_adds) {
  const char *rules = "extend player { field might: int seen by all }\n"
                      "mechanic blessed(by: int) on player { modifier boost { might += by } }";
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, "p2 { might 10; with blessed(3) }"));
  for (uint64_t seed = 0; seed < 10; seed++) {
    ASSERT_SAME(value_of(imagine(match, 1, seed), "[base(p2.might), p2.might]"), "[10,13]");
  }
}
END_TEST

START_TEST(a_card_that_is_uncovered_has_a_handle_of_its_own) {
  cantrip_match *match = start_at(INNOVATION, "p1 { hand [tools, writing] }; p2 { board[red] [coal, optics, oars] }");
  for (uint64_t seed = 0; seed < 10; seed++) {
    cantrip_match *copy = imagine(match, 1, seed);
    bool *is_taken = keep_memory(copy->core.latest_handles[1] + 1);
    memset(is_taken, 0, copy->core.latest_handles[1] + 1);
    EACH_RECORD(record, copy) {
      bool has_one = ct_kind_of(copy, record)->sort == SORT_DEFINITION && ct_entity(copy, record)->seen & 2;
      uint32_t handle = has_one ? ct_handles(copy, record)[1] : 0;
      ASSERT(!handle || (handle <= copy->core.latest_handles[1] && !is_taken[handle]));
      is_taken[handle] = true;
    }
  }
}
END_TEST

START_TEST(a_match_that_has_ended_has_ended_in_the_copy) {
  cantrip_match *match = start(new_match(load_pack(DUEL, NULL), 2, NULL));
  if (_i) {
    PLAY(match, "p1 resign");
  }
  play_randomly(match, 1, 10000);
  cantrip_match *copy = imagine(match, 2, 0);
  ASSERT(cantrip_match_ending(copy) == (_i ? CANTRIP_BY_RESIGNATION : CANTRIP_BY_RULES));
  ASSERT_SAME(view_of(copy, 2), view_of(match, 2));
}
END_TEST

/* Only one value of the hidden field gives what is shown, and it is far from any guess. */
START_TEST(where_no_world_is_found_there_is_no_copy) {
  const char *rules = "extend game { field key: int; const lock: int }\n"
                      "modifier scramble { game.lock = game.key * 7919 mod 1000003 }";
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, "game { key 123456 }"));
  cantrip_match *copy = match;
  ASSERT_STATUS(cantrip_match_imagine(match, 1, 0, &copy), CANTRIP_REFUSED);
  ASSERT(copy == NULL);
  ASSERT_HAS(cantrip_match_message(match), "found no way to fill in what is hidden");
}
END_TEST

START_TEST(a_preview_is_not_given_for_a_bad_call) {
  cantrip_match *match = new_match(load_pack(DUEL, NULL), 0, NULL);
  cantrip_match *copy = match;
  ASSERT_STATUS(cantrip_match_imagine(NULL, 1, 0, &copy), CANTRIP_MISUSE);
  ASSERT(copy == NULL);
  ASSERT_STATUS(cantrip_match_imagine(match, 1, 0, &copy), CANTRIP_MISUSE);
  ASSERT_HAS(cantrip_match_message(match), "has not started");
  ASSERT_STATUS(cantrip_match_imagine(start(match), 1, 0, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_imagine(match, -2, 0, &copy), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_imagine(match, 3, 0, &copy), CANTRIP_MISUSE);
  ASSERT_HAS(cantrip_match_message(match), "there is no seat 3");
}
END_TEST

void add_preview_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_copy_has_the_viewers_view_and_owes_nothing_to_the_secrets, 0, LENGTH_OF(GAMES));
  tcase_add_loop_test(tests, the_next_card_and_the_next_roll_may_be_any, 0, 3);
  tcase_add_test(tests, the_match_keeps_its_list_and_the_copy_has_its_own_ready);
  tcase_add_loop_test(tests, a_paused_rule_holds_the_card_that_the_seat_saw, 0, 4);
  tcase_add_loop_test(tests, a_seat_that_waits_keeps_its_own_pick_and_no_others, 0, 2);
  tcase_add_test(tests, a_hand_may_be_in_any_order);
  tcase_add_test(tests, a_hidden_mechanic_is_found_from_what_it_adds);
  tcase_add_test(tests, a_paused_set_up_holds_the_card_that_the_seat_saw);
  tcase_add_test(tests, a_pause_in_a_tick_is_replayed);
  tcase_add_loop_test(tests, how_much_was_done_in_secret_does_not_show, 0, 2);
  tcase_add_test(tests, moves_that_go_by_age_keep_their_order);
  tcase_add_test(tests, covered_cards_show_the_icons_of_their_splays);
  tcase_add_test(tests, a_card_that_is_uncovered_has_a_handle_of_its_own);
  tcase_add_loop_test(tests, a_match_that_has_ended_has_ended_in_the_copy, 0, 2);
  tcase_add_test(tests, where_no_world_is_found_there_is_no_copy);
  tcase_add_test(tests, a_preview_is_not_given_for_a_bad_call);
}
