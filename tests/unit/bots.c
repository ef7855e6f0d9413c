/* The bots that the library offers: what the tree search knows, and how well it plays. */
#include "support.h"

static const char *pick_of(cantrip_match *match, int seat, const char *bot, uint64_t seed) {
  int index = -1;
  ASSERT_STATUS(cantrip_match_suggest(match, seat, bot, &seed, &index), CANTRIP_OK);
  return index < 0 ? "nothing" : text_of("%s", cantrip_match_move_text(match, index));
}

/* In a position or a command, $N is the secret, and $C the three cards with that one first. */
static const struct {
  const char *position;
  const char *commands[2];
  bool can_be_shown;
} SECRETS_KEPT[] = {
    {"game { stage 1 }; p1 { hand [$C] }", {0}, false},
    {"game { stage 1 }; p1 { pile [$C] }", {0}, true},
    {"game { stage 2 }; p1 { plan $N }", {0}, true},
    {"game { stage 2 }; p1 { with charm($N) }", {0}, true},
    {"game { stage 3 }", {0}, false},
    {"game { stage 4; stock [$C] }", {"p1 peek"}, true},
    {"game { stage 5 }", {"p1 roll"}, false},
    {"game { stage 6 }", {"p1 think", "p1 answer $N"}, true},
    {"game { stage 7 }", {"p1 whisper $N"}, false},
    {"game { stage 8 }", {"p1 show_hands", "p1 answer $N"}, false},
    {NULL, {"p1 answer $N"}, false},
};

static const char *fill_in(const char *text, int secret) {
  static const char *const cards[] = {"one, two, three", "two, three, one", "three, two, one"};
  if (text && strstr(text, "$C")) {
    return replace_first(text, "$C", cards[secret - 1]);
  }
  return text && strstr(text, "$N") ? replace_first(text, "$N", text_of("%d", secret)) : text;
}

/* The bot gets a clone, as it would on another thread. Each secret has a seed of its own. */
static int guess_of(const cantrip_pack *pack, int way, int secret, const char *shown, uint64_t seed) {
  cantrip_match *match = new_match(pack, 10 * seed + (uint64_t)secret, fill_in(SECRETS_KEPT[way].position, secret));
  ASSERT_STATUS(cantrip_match_set_option(match, "shown", shown), CANTRIP_OK);
  start(match);
  for (int i = 0; i < 2 && SECRETS_KEPT[way].commands[i]; i++) {
    PLAY(match, fill_in(SECRETS_KEPT[way].commands[i], secret));
  }
  const char *move = pick_of(keep_match(cantrip_match_clone(match)), 2, "mcts:30", seed);
  return move[strlen(move) - 1] - '0';
}

START_TEST(the_search_guesses_the_same_whatever_the_secret) {
  const cantrip_pack *pack = load_pack(GUESS, NULL);
  unsigned guesses = 0;
  for (uint64_t seed = 0; seed < 24; seed++) {
    int guess = guess_of(pack, _i, 1, "false", seed);
    ck_assert_int_eq(guess_of(pack, _i, 2, "false", seed), guess);
    ck_assert_int_eq(guess_of(pack, _i, 3, "false", seed), guess);
    ASSERT(guess >= 1 && guess <= 3);
    guesses |= 1U << guess;
  }
  ck_assert_uint_eq(guesses, 2 + 4 + 8);
  for (int secret = 1; secret <= 3 && SECRETS_KEPT[_i].can_be_shown; secret++) {
    ck_assert_int_eq(guess_of(pack, _i, secret, "true", 0), secret);
  }
}
END_TEST

/* Bold wins if the other seat misses a secret pick among five, and timid is a draw. A search that let the other seat
 * reply to the pick would expect to be caught. */
START_TEST(the_search_does_not_expect_a_secret_pick_to_be_answered) {
  const char *rules = "use turns\n"
                      "remove action end_turn\nremove rule pass_turn\n"
                      "action timid(agent: player from game.active) seen by all { do finish([]) }\n"
                      "action bold(agent: player from game.active) seen by all { do {\n"
                      "  let picks = ask each _p in [agent] + agent.next_player \"Where?\" from 1..5\n"
                      "  finish(if picks[0] == picks[1] then agent.next_player else agent)\n"
                      "} }";
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, NULL));
  for (uint64_t seed = 0; seed < 5; seed++) {
    ASSERT_SAME(pick_of(match, 1, "mcts:2000", seed), "bold");
  }
}
END_TEST

/* Whoever leaves a multiple of four wins, but only by playing well to the end. */
START_TEST(the_search_finds_the_winning_move_in_nim) {
  const char *rules =
      "use turns\n"
      "remove action end_turn\nremove rule pass_turn\n"
      "extend game { field heap: int seen by all }\n"
      "action grab(agent: player from game.active, stones: int from 1..min(3, game.heap)) seen by all {\n"
      "  do { game.heap -= stones; if game.heap == 0 { finish(agent) }; pass_turn() }\n"
      "}";
  const cantrip_pack *pack = load_pack(NULL, rules);
  for (int heap = 9; heap <= 11; heap++) {
    cantrip_match *match = start(new_match(pack, 0, text_of("game { heap %d }", heap)));
    ASSERT_SAME(pick_of(match, 1, "mcts:3000", 1), text_of("grab %d", heap % 4));
  }
}
END_TEST

START_TEST(the_search_chooses_a_point) {
  const char *rules =
      "action drop(agent: player from players[0], at: point from grid((0, 0), (2, 2), 1)) seen by all {\n"
      "  do finish(players[if at == (2, 1) and (ask agent \"Sure?\") then 0 else 1])\n"
      "}";
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, NULL));
  ASSERT_SAME(pick_of(match, 1, "mcts", 0), "drop (2,1)");
  PLAY(match, "p1 drop (2,1)");
  ASSERT_SAME(pick_of(match, 1, "mcts", 0), "answer yes");
}
END_TEST

/* Returns whether the seat wins with its bot, when the others have theirs. */
static bool wins(cantrip_match *match, int seat, const char *bot, const char *others, uint64_t random) {
  for (int mover = 1; cantrip_match_phase(match) != CANTRIP_OVER; mover = mover % cantrip_match_players(match) + 1) {
    int index = -1;
    ASSERT_STATUS(cantrip_match_suggest(match, mover, mover == seat ? bot : others, &random, &index), CANTRIP_OK);
    if (index >= 0) {
      make_move(match, index);
    }
  }
  return cantrip_match_won(match, seat);
}

/* A bot no better than its foe would win 16 of 20 about once in 170 tries. */
START_TEST(the_search_beats_the_eager_bot_at_the_duel) {
  const cantrip_pack *pack = load_pack(DUEL, NULL);
  int won = 0;
  for (int game = 0; game < 20; game++) {
    won += wins(start(new_match(pack, (uint64_t)game, NULL)), 1 + game % 2, "mcts:60", "eager", (uint64_t)game);
  }
  ck_assert_int_ge(won, 16);
}
END_TEST

/* Each player has five achievements and the points for a sixth, which wins. */
START_TEST(the_search_takes_a_win_at_innovation) {
  const char *position = "game { actions_left 1; achievements [oars] }\n"
                         "p1 { hand [sailing, tools]; score [banking]; board[red] [archery]\n"
                         "     achievements [calendar, optics, anatomy, coal, canning] }\n"
                         "p2 { score [physics]; board[yellow] [masonry]\n"
                         "     achievements [currency, paper, invention, chemistry, democracy] }";
  ASSERT_SAME(pick_of(start_at(INNOVATION, position), 1, "mcts:40", 0), "achieve 1");
}
END_TEST

START_TEST(a_search_changes_nothing_and_a_clone_gets_the_same_pick) {
  uint64_t dice = 5;
  cantrip_match *match = start_recorded(new_match(load_pack(BAZAAR, NULL), 2, NULL));
  for (int step = 0; step < 40 && cantrip_match_phase(match) != CANTRIP_OVER; step++) {
    int mark = mark_kept();
    int seat = cantrip_match_move_seat(match, pick_move(match, &dice));
    const char *before = text_of("%s%s", state_of(match), cantrip_match_journal(match));
    const char *pick = pick_of(keep_match(cantrip_match_clone(match)), seat, "mcts:8", dice);
    ASSERT_SAME(pick_of(match, seat, "mcts:8", dice), pick);
    ASSERT_SAME(text_of("%s%s", state_of(match), cantrip_match_journal(match)), before);
    make_move(match, pick_move(match, &dice));
    release_since(mark);
  }
}
END_TEST

static void assert_refused(cantrip_match *match, const char *bot, const char *reason) {
  uint64_t random = 0;
  int index = 0;
  ASSERT_STATUS(cantrip_match_suggest(match, 1, bot, &random, &index), CANTRIP_INVALID);
  ASSERT_HAS(cantrip_match_message(match), reason);
  ck_assert_int_eq(index, -1);
}

START_TEST(a_bot_that_cannot_play_is_refused_with_the_reason) {
  static const char *const budgets[] = {"mcts:", "mcts:0", "mcts:-1", "mcts:1000001", "mcts:1x", "mcts:1:1"};
  cantrip_match *match = start(new_match(load_pack(DUEL, NULL), 0, NULL));
  for (int i = 0; i < LENGTH_OF(budgets); i++) {
    assert_refused(match, budgets[i], "from 1 to 1000000 playouts");
  }
  assert_refused(match, "mtcs", "did you mean 'mcts'");
  assert_refused(match, "eager:5", "eager:5");
  assert_refused(match, "reckless", "blocked moves");
  assert_refused(start_at(SIEGE, ""), "mcts", "real time");
  ASSERT_SAME(pick_of(match, 2, "mcts", 0), "nothing");
  ASSERT_HAS(moves_of(match, 1), pick_of(match, 1, "mcts:1", 0));
  ASSERT_LACKS(pick_of(match, 1, "eager", 0), "end_turn");
}
END_TEST

void add_bot_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_search_guesses_the_same_whatever_the_secret, 0, LENGTH_OF(SECRETS_KEPT));
  tcase_add_test(tests, the_search_does_not_expect_a_secret_pick_to_be_answered);
  tcase_add_test(tests, the_search_finds_the_winning_move_in_nim);
  tcase_add_test(tests, the_search_chooses_a_point);
  tcase_add_test(tests, the_search_beats_the_eager_bot_at_the_duel);
  tcase_add_test(tests, the_search_takes_a_win_at_innovation);
  tcase_add_test(tests, a_search_changes_nothing_and_a_clone_gets_the_same_pick);
  tcase_add_test(tests, a_bot_that_cannot_play_is_refused_with_the_reason);
}
