/* A wide set behaves as a small one does, and a match keeps just those that it needs. */
#include "match/inspect.h"
#include "support.h"

static const char *const MORE = "pack wide { players 2..3 }\n"
                                "event spoil(kinds: set of tag) from host\n"
                                "on spoil { weather += event.kinds; fail(\"It is spoilt: {weather}\") }\n";

/* With so many others between each two pairs of the members that the pack names. */
static cantrip_pack *pack_with(int gap) {
  static const char *const named[] = {"ash", "bog, cave", "dune, elm", "fen, gale", "zinc"};
  Log *rules = new_log();
  char *text = text_of("%s", read_files(WIDE_SETS).items[0].text);
  *strstr(text, "// ---- The members") = '\0';
  append_line(rules, text);
  append_line(rules, MORE);
  append_line(rules, "extend enum condition { dazed, soaked }\nextend enum tag {");
  for (int i = 0; i < LENGTH_OF(named); i++) {
    for (int other = 0; i > 0 && other < gap; other++) {
      append_line(rules, text_of("t%d_%d", i, other));
    }
    append_line(rules, named[i]);
  }
  append_line(rules, "}");
  return load_pack(NULL, rules->text);
}

static cantrip_match *match_of(const cantrip_pack *pack, uint64_t seed, Log **heard) {
  cantrip_match *match = new_match(pack, seed, NULL);
  ASSERT_STATUS(cantrip_match_set_players(match, 3), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_set_option(match, "omen", "[elm,fen]"), CANTRIP_OK);
  if (heard) {
    *heard = listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  }
  return match;
}

/* A seat resigns early in every other game, so that moves are made for it. */
static const char *next_command(cantrip_match *match, uint64_t *dice, bool resigns) {
  static const char *const sent[] = {"host storm [bog,cave]", "host storm [ash,gale]", "host storm [bog,fen,zinc]",
                                     "host spoil [dune,zinc]"};
  if (resigns) {
    return "p2 resign";
  }
  if (cantrip_match_phase(match) == CANTRIP_PLAYING && roll(dice, 6) == 0) {
    return sent[roll(dice, LENGTH_OF(sent))];
  }
  return text_of("%s", cantrip_match_move_text(match, pick_move(match, dice)));
}

START_TEST(padding_an_enum_changes_nothing) {
  cantrip_pack *packs[] = {pack_with(0), pack_with(_i ? 1022 : 62)};
  for (uint64_t seed = 1; seed <= 6; seed++) {
    int mark = mark_kept();
    uint64_t dice = seed;
    Log *heard[2];
    cantrip_match *small = start(match_of(packs[0], seed, &heard[0]));
    cantrip_match *wide = start_recorded(match_of(packs[1], seed, &heard[1]));
    for (int i = 0; i < 120 && cantrip_match_phase(small) != CANTRIP_OVER; i++) {
      const char *command = next_command(small, &dice, seed % 2 && i == 10);
      ASSERT_APPLY(wide, CANTRIP_HOST, command, cantrip_match_apply(small, CANTRIP_HOST, command));
      ASSERT_SAME(state_of(wide), state_of(small));
    }
    ASSERT_HAS(heard[0]->text, "marked");
    ASSERT_SAME(heard[1]->text, heard[0]->text);
    ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(wide))), CANTRIP_END);
    release_since(mark);
  }
}

START_TEST(clones_snapshots_and_positions_hold_their_sets) {
  cantrip_pack *pack = pack_with(62);
  cantrip_match *match = start(match_of(pack, 1, NULL));
  for (uint64_t dice = 1; play_randomly(match, dice, 1); dice++) {
    int mark = mark_kept();
    ASSERT_SAME(state_of(keep_match(cantrip_match_clone(match))), state_of(match));
    ASSERT_SAME(state_of(copy_by_image(match)), state_of(match));
    if (cantrip_match_phase(match) == CANTRIP_PLAYING) {
      ASSERT_SAME(position_of(start(new_match(pack, 1, position_of(match)))), position_of(match));
    }
    release_since(mark);
  }
}

START_TEST(samples_hold_the_sets_that_a_seat_sees) {
  static const char *const commands[] = {"host storm [dune,zinc]", "host storm [cave,gale]", "p1 answer yes"};
  cantrip_pack *pack = pack_with(62);
  cantrip_match *match = start(new_match(pack, 1, "game { active p1; climate [bog,elm] }; p1 { marks [cave,fen] }"));
  for (uint64_t i = 0, random = 1; i < LENGTH_OF(commands); i++) {
    PLAY(match, commands[i]);
    cantrip_match *sample = keep_match(cantrip_match_new(pack));
    Sampler *sampler = ct_new_sampler(match, 1, 16, &random);
    ASSERT(ct_can_sample(sampler) && ct_sample(sampler, sample, &random));
    ct_free_sampler(sampler);
    ASSERT_SAME(value_of(sample, "[climate, game.weather, p1.marks]"),
                value_of(match, "[climate, game.weather, p1.marks]"));
    ASSERT(cantrip_match_phase(sample) == cantrip_match_phase(match));
  }
}

START_TEST(explanations_name_the_members) {
  const char *position = "game { active p1 }; p1 { table [meadow, mire]; hand [bell] }";
  cantrip_match *match = start_recorded(new_match(pack_with(62), 1, position));
  PLAY(match, "p1 play bell");
  PLAY(match, "host storm [dune,zinc]");
  cantrip_debugger *debugger = open_debugger(cantrip_match_journal(match));
  ask(debugger, "continue");
  ASSERT_HAS(ask(debugger, "account meadow#1.tags"), "[ash,bog,zinc]");
  ASSERT_HAS(ask(debugger, "why not game.storm"), "[dune,zinc]");
  ASSERT_HAS(cantrip_pack_describe(pack_with(62)), "[\"ash\",\"bog\",\"cave\"]");
}

START_TEST(a_fault_puts_a_set_back) {
  cantrip_match *match = start(match_of(pack_with(62), 1, NULL));
  PLAY(match, "host storm [bog,elm]");
  ASSERT_APPLY(match, CANTRIP_HOST, "host spoil [zinc]", CANTRIP_FAULT);
  ASSERT_HAS(cantrip_match_message(match), "It is spoilt: [bog, elm, zinc]");
  ASSERT_SAME(value_of(match, "game.weather"), "[\"bog\",\"elm\"]");
  ASSERT_SAME(value_of(match, "wet + dune - [bog]"), "[\"dune\",\"fen\"]");
}

START_TEST(a_prepared_command_brings_its_set) {
  cantrip_pack *pack = pack_with(62);
  cantrip_match *other = start(match_of(pack, 1, NULL));
  cantrip_command *command = NULL;
  ASSERT_STATUS(cantrip_match_prepare(start(match_of(pack, 1, NULL)), "host storm [dune,zinc]", &command), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_run(other, command), CANTRIP_OK);
  cantrip_command_free(command);
  ASSERT_SAME(value_of(other, "game.weather"), "[\"dune\",\"zinc\"]");
}

START_TEST(a_long_match_does_not_keep_old_sets) {
  cantrip_match *match = start(match_of(pack_with(62), 1, NULL));
  size_t held = 0;
  for (int i = 0; i < 60 * 60; i++) {
    PLAY(match, text_of("host storm [t3_%d,t4_%d]", i / 60, i % 60));
    held = i == 600 ? ct_words_held(match) : held;
  }
  ASSERT(ct_words_held(match) == held);
  ASSERT_SAME(value_of(match, "omen"), "[\"elm\",\"fen\"]");
}

/* A set's word is a chain of ct_hash_next over each word of bits and its place, so the last can cancel out the first.
 */
START_TEST(two_sets_with_one_hash_are_never_taken_for_equal) {
  cantrip_match *match = start(match_of(pack_with(62), 1, NULL));
  uint64_t before[2];
  for (uint64_t i = 0; i < 2; i++) {
    before[i] = ct_hash_next(ct_hash_next(ct_hash_next(0, 0), i + 1), 1) * 0x9E3779B97F4A7C15U;
  }
  Bits first = {2, {1, 1}};
  Bits second = {2, {2, 1 + before[0] - before[1]}};
  SetTable table = {0};
  Word set = 0;
  ASSERT_STATUS(ct_pack_wide_set(ct_pack_of(match), &table, &first, &set), CANTRIP_OK);
  ASSERT_STATUS(ct_pack_wide_set(ct_pack_of(match), &table, &second, &set), CANTRIP_FAULT);
  ct_free_sets(ct_allocator_of(match), &table);
}

void add_set_tests(TCase *tests) {
  tcase_add_loop_test(tests, padding_an_enum_changes_nothing, 0, 2);
  tcase_add_test(tests, clones_snapshots_and_positions_hold_their_sets);
  tcase_add_test(tests, samples_hold_the_sets_that_a_seat_sees);
  tcase_add_test(tests, explanations_name_the_members);
  tcase_add_test(tests, a_fault_puts_a_set_back);
  tcase_add_test(tests, a_prepared_command_brings_its_set);
  tcase_add_test(tests, a_long_match_does_not_keep_old_sets);
  tcase_add_test(tests, two_sets_with_one_hash_are_never_taken_for_equal);
}
