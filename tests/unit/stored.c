/* Stored lists and named streams are state like any other: copied, hidden, sampled and explained. */
#include "match/inspect.h"
#include "support.h"

static cantrip_match *sample_of(const cantrip_match *match, int seat, uint64_t random) {
  cantrip_match *sample = keep_match(cantrip_match_new(ct_pack_of(match)));
  Sampler *sampler = ct_new_sampler(match, seat, 16, &random);
  ASSERT(ct_can_sample(sampler) && ct_sample(sampler, sample, &random));
  ct_free_sampler(sampler);
  return sample;
}

START_TEST(clones_snapshots_positions_and_journals_hold_them) {
  cantrip_pack *pack =
      load_pack(STORED_LISTS, "stream luck\non turn_started { game.flags += random([true, false], luck) }");
  cantrip_match *match = start_recorded(new_match(pack, _i, NULL));
  for (uint64_t dice = 1; play_randomly(match, dice, 1); dice++) {
    int mark = mark_kept();
    ASSERT_SAME(state_of(keep_match(cantrip_match_clone(match))), state_of(match));
    ASSERT_SAME(state_of(copy_by_image(match)), state_of(match));
    if (cantrip_match_phase(match) == CANTRIP_PLAYING) {
      cantrip_match *loaded = start(new_match(pack, 1, position_of(match)));
      ASSERT_SAME(position_of(loaded), position_of(match));
      ASSERT(cantrip_match_checksum(loaded) == cantrip_match_checksum(match));
    }
    release_since(mark);
  }
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}

START_TEST(the_checksum_covers_order_and_streams) {
  ASSERT(cantrip_match_checksum(start_at(STREAMS, "game { rolls [1, 2] }")) !=
         cantrip_match_checksum(start_at(STREAMS, "game { rolls [2, 1] }")));
  ASSERT(cantrip_match_checksum(start_at(STREAMS, "game { loot 1 }")) !=
         cantrip_match_checksum(start_at(STREAMS, "game { loot 2 }")));
}

START_TEST(views_and_events_go_by_sight) {
  cantrip_match *match = new_match(load_pack(STORED_LISTS, NULL), 1,
                                   "game { active p1 }; p1 { hand [scout, wolf]; plan [wolf] }; p2 { hand [bear] }");
  Log *heard = listen_to(match, 1, CANTRIP_JSON);
  PLAY(start(match), "p1 play scout");
  ASSERT_HAS(heard->text, "\"old\":[],\"new\":[\"?\"]");
  ASSERT_HAS(view_of(match, 1), "\"marked\":[\"?\"]");
  ASSERT_HAS(view_of(match, 1), "\"plan\":[\"wolf@");
  ASSERT_HAS(view_of(match, 2), "\"marked\":[\"bear@");
  ASSERT_HAS(view_of(match, 1), "Next: [claw, roar].");
  ASSERT_LACKS(view_of(match, 2), "wolf");
  ASSERT_LACKS(view_of(match, 2), "plot");
  ASSERT_LACKS(view_of(start_at(STREAMS, "seed 1"), 1), "loot");
}

START_TEST(a_sample_has_the_lists_that_the_seat_sees) {
  cantrip_match *match = start_at(STORED_LISTS, "game { active p1; moods [[rest], []] }"
                                                "p1 { hand [wolf { sizes [5, 4] }]; marked [bear, wolf, snare] }"
                                                "p2 { hand [bear, snare, muse]; played [muse, muse] }");
  cantrip_match *sample = sample_of(match, 1, _i);
  ASSERT_SAME(value_of(sample, "game.moods"), "[[\"rest\"],[]]");
  ASSERT_SAME(value_of(sample, "p2.played"), "[\"muse\",\"muse\"]");
  ASSERT_SAME(value_of(sample, "(p1.hand[0] as beast).sizes"), "[5,4]");
  ASSERT_SAME(value_of(sample, "count(distinct(p1.marked)) == 3 and p1.marked[1] == p1.hand[0]"), "true");
  ASSERT_SAME(value_of(sample, "p1.marked[0] in p2.hand and p1.marked[2] in p2.hand"), "true");
}

START_TEST(samples_differ_in_their_streams_and_do_not_know_the_real_ones) {
  cantrip_match *match = start_at(STREAMS, "game { loot 1 }");
  ASSERT_SAME(position_of(sample_of(match, 1, 5)), position_of(sample_of(start_at(STREAMS, "game { loot 2 }"), 1, 5)));
  uint64_t random = 1;
  cantrip_match *sample = keep_match(cantrip_match_new(ct_pack_of(match)));
  Sampler *sampler = ct_new_sampler(match, 1, 1, &random);
  Log *seen = new_log();
  for (int i = 0; i < 40; i++) {
    ASSERT(ct_sample(sampler, sample, &random));
    char *line = text_of("%s", strstr(position_of(sample), "loot "));
    *strchr(line, '\n') = '\0';
    append_line(seen, line);
    ASSERT(count_of(seen->text, line) == 1);
  }
  ct_free_sampler(sampler);
}

START_TEST(a_list_keeps_its_wide_sets) {
  const char *more = "extend game { field past: list of set of tag }\n"
                     "on storm { past = take([event.kinds] + past, 2) }";
  cantrip_match *match = start(new_match(load_pack(WIDE_SETS, more), 1, "game { active p1; past [[bog, zinc]] }"));
  PLAY(match, "p1 end_turn");
  PLAY(match, "host storm [dune,zinc]");
  ASSERT_SAME(value_of(match, "game.past"), "[[\"dune\",\"zinc\"],[\"bog\",\"zinc\"]]");
}

START_TEST(a_long_match_does_not_keep_old_lists) {
  const char *more = "event note(n: int) from host\non note { rolls = take([event.n] + rolls, 3) }";
  cantrip_match *match = start(new_match(load_pack(STREAMS, more), 1, NULL));
  size_t held = 0;
  for (int i = 0; i <= 3000; i++) {
    PLAY(match, text_of("host note %d", i));
    held = i == 600 ? ct_words_held(match) : held;
  }
  ASSERT(ct_words_held(match) == held);
  ASSERT_SAME(value_of(match, "game.rolls"), "[3000,2999,2998]");
}

START_TEST(a_list_is_explained_and_described) {
  cantrip_pack *pack = load_pack(STORED_LISTS, NULL);
  cantrip_match *match = start_recorded(new_match(pack, 1, "game { active p1 }; p1 { hand [wolf] }"));
  PLAY(match, "p1 play wolf");
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(match));
  ask(debugger, "continue");
  ASSERT_HAS(ask(debugger, "account wolf#1.pattern"), "base [roar, claw], last changed by");
  ASSERT_HAS(cantrip_pack_describe(pack), "\"list of step\"");
  ASSERT_HAS(cantrip_pack_describe(pack), "[\"claw\",\"roar\",\"rest\"]");
}

void add_stored_tests(TCase *tests) {
  tcase_add_loop_test(tests, clones_snapshots_positions_and_journals_hold_them, 1, 5);
  tcase_add_test(tests, the_checksum_covers_order_and_streams);
  tcase_add_test(tests, views_and_events_go_by_sight);
  tcase_add_loop_test(tests, a_sample_has_the_lists_that_the_seat_sees, 1, 6);
  tcase_add_test(tests, samples_differ_in_their_streams_and_do_not_know_the_real_ones);
  tcase_add_test(tests, a_list_keeps_its_wide_sets);
  tcase_add_test(tests, a_long_match_does_not_keep_old_lists);
  tcase_add_test(tests, a_list_is_explained_and_described);
}
