/* The sieve, moves of whole lists, a tick's kept listeners and scratch matches change nothing. */
#include "compare.h"

#define SHORT_CUTS "tests/native/short_cuts.rules"

START_TEST(a_pack_that_takes_every_short_cut_is_the_same_without_them) {
  const char *rules = read_files(SHORT_CUTS).items[0].text;
  Pack *pack = compile(load_rules(rules, false, PROBING_NONE));
  Pack *plain = load_rules(rules, true, PROBING_NONE);
  ASSERT(ct_is_sifted(pack, pack->moves.items[0]));
  compare_games(pack, SHORT_CUTS, 5, 60);
  for (int seed = 0; seed < 16; seed += 2) {
    compare_packs(pack, plain, (Game){SHORT_CUTS, (uint64_t)seed, 120, .is_copied = seed % 4});
  }
  ASSERT(tally.blocked_moves > 0 && tally.faulty_lists > 0 && tally.faults > 0);
}

START_TEST(moves_that_are_sifted_out_count_towards_the_limit) {
  Pack *pack =
      compile(load_pack(NULL, "extend game { field most: int }\n"
                              "action go(agent: player from [players[0]], n: int from 1..game.most) { do {} }\n"
                              "rule few { trigger on_go_attempt; if event.n > 3; veto \"Few.\" }\n"));
  int count = 0;
  Match *match = start(new_match(pack, 0, text_of("game { most %d }", MAX_MOVES)));
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
  ASSERT(count == 3);
  match = start(new_match(pack, 0, text_of("game { most %d }", MAX_MOVES + 1)));
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "more than 100000 moves are on offer");
}

/* The loop takes all but a few of the command's steps, and then each of the ten pieces costs two: to list and to move.
 */
START_TEST(a_list_that_is_moved_at_once_spends_the_same_steps) {
  const char *rules = "kind piece {}\npiece pawn {}\nextend game { zone here: piece; zone there: piece }\n"
                      "event go(n: int) from host\n"
                      "on setup { create(pawn * 10, here) }\n"
                      "on go { repeat event.n {}; move(here, there) }\n";
  const Pack *packs[] = {load_rules(rules, true, PROBING_NONE), load_rules(rules, false, PROBING_NONE)};
  for (int i = 0; i < 2 * LENGTH_OF(packs); i++) {
    Match *match = start(new_match(packs[i / 2], 0, NULL));
    ASSERT_APPLY(match, CANTRIP_HOST, text_of("host go %d", MAX_STEPS - 20 + i % 2),
                 i % 2 ? CANTRIP_FAULT : CANTRIP_OK);
    ASSERT_SAME(value_of(match, "count(game.there)"), i % 2 ? "0" : "10");
  }
}

START_TEST(a_fault_halts_a_scratch_match_until_it_is_overwritten) {
  Match *original = start(new_match(load_pack(FAULTS, NULL), 0, "game { score 5 }\np1 { hand [divide] }"));
  Match *match = keep_match(cantrip_match_clone(original));
  ct_make_scratch(match);
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 play divide", CANTRIP_FAULT);
  ASSERT(cantrip_match_phase(match) == CANTRIP_HALTED && ct_winners(match) == 0);
  ASSERT(ct_copy_state(match, original));
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 play divide", CANTRIP_FAULT);
  ASSERT_APPLY(original, CANTRIP_HOST, "p1 play divide", CANTRIP_FAULT);
  ASSERT_SAME(state_of(match), state_of(original));
}

void add_short_cut_tests(TCase *tests) {
  tcase_add_test(tests, a_pack_that_takes_every_short_cut_is_the_same_without_them);
  tcase_add_test(tests, moves_that_are_sifted_out_count_towards_the_limit);
  tcase_add_test(tests, a_list_that_is_moved_at_once_spends_the_same_steps);
  tcase_add_test(tests, a_fault_halts_a_scratch_match_until_it_is_overwritten);
  add_random_short_cut_tests(tests);
}
