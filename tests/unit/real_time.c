/* Properties of whole real-time matches: the tower, timed modifiers and policies. */
#include "support.h"

#define FADING "tests/unit/packs/fading.rules"
#define TIMERS "tests/packs/timers/timers.rules"
#define TOWER "rules/tower/*.rules"

/* Lets the policy play, with one chance before each tick. */
static void watch(cantrip_match *match, uint64_t *random, int ticks) {
  for (int i = 0; i < ticks && cantrip_match_phase(match) == CANTRIP_PLAYING; i++) {
    int index = -1;
    ASSERT_STATUS(cantrip_match_suggest(match, 1, "adept", random, &index), CANTRIP_OK);
    if (index >= 0) {
      make_move(match, index);
    }
    if (cantrip_match_phase(match) == CANTRIP_PLAYING) {
      ASSERT_STATUS(cantrip_match_advance(match, 1), CANTRIP_OK);
    }
  }
}

static cantrip_match *tower_in_play(const cantrip_pack *pack, uint64_t seed) {
  cantrip_match *match = start_recorded(new_match(pack, seed, NULL));
  watch(match, &seed, 400 + 37 * (int)seed);
  ASSERT(cantrip_match_phase(match) == CANTRIP_PLAYING);
  return match;
}

START_TEST(many_ticks_at_once_equal_one_by_one) {
  const cantrip_pack *pack = load_pack(TOWER, NULL);
  cantrip_match *at_once = tower_in_play(pack, (uint64_t)_i);
  cantrip_match *singly = tower_in_play(pack, (uint64_t)_i);
  Log *logs[] = {listen_to(at_once, CANTRIP_HOST, CANTRIP_JSON), listen_to(singly, CANTRIP_HOST, CANTRIP_JSON)};
  ASSERT_STATUS(cantrip_match_advance(at_once, 1000), CANTRIP_OK);
  for (int i = 0; i < 1000 && cantrip_match_phase(singly) == CANTRIP_PLAYING; i++) {
    PLAY(singly, "host tick");
  }
  ASSERT_HAS(logs[0]->text, "\"elapsed\"");
  ASSERT_SAME(logs[0]->text, logs[1]->text);
  ASSERT_SAME(state_of(at_once), state_of(singly));
  ASSERT_SAME(cantrip_match_journal(at_once), cantrip_match_journal(singly));
}
END_TEST

START_TEST(a_match_saved_with_timers_running_resumes_identically) {
  const cantrip_pack *pack = load_pack(TOWER, NULL);
  cantrip_match *original = tower_in_play(pack, (uint64_t)_i);
  cantrip_replay *replay = open_replay(cantrip_match_journal(original));
  ASSERT_STATUS(finish_replay(replay), CANTRIP_END);
  cantrip_match *copies[] = {cantrip_replay_match(replay), keep_match(cantrip_match_clone(original)),
                             start(new_match(pack, 0, position_of(original))), original};
  for (int i = 0; i < LENGTH_OF(copies); i++) {
    uint64_t random = 5;
    watch(copies[i], &random, 1500);
    ASSERT(cantrip_match_checksum(copies[i]) == cantrip_match_checksum(copies[0]));
    ASSERT_SAME(position_of(copies[i]), position_of(copies[0]));
  }
}
END_TEST

START_TEST(a_run_of_ticks_is_one_line_of_the_journal) {
  cantrip_match *match = start_recorded(new_match(load_pack(TIMERS, NULL), 0, "game { shelf [pendulum] }"));
  ASSERT_STATUS(cantrip_match_advance(match, 300), CANTRIP_OK);
  PLAY(match, "host tick 40");
  PLAY(match, "host tick");
  PLAY(match, "p1 resign");
  const char *journal = cantrip_match_journal(match);
  ASSERT(count_of(journal, "\nhost tick") == 1);
  ASSERT_HAS(journal, "\nhost tick 341 ; ok ");
  ASSERT_STATUS(finish_replay(open_replay(journal)), CANTRIP_END);
  ASSERT_STATUS(finish_replay(open_replay(replace_first(journal, "\nhost tick 341", "\nhost tick 340"))),
                CANTRIP_FAILED);
}
END_TEST

START_TEST(every_value_is_back_at_its_base_once_its_modifiers_end) {
  static const char *const charms[] = {"plus", "times", "limit", "moody", "marked", "aura"};
  const cantrip_pack *pack = load_pack(FADING, NULL);
  for (uint64_t seed = 0; seed < 60; seed++) {
    int mark = mark_kept();
    uint64_t dice = seed;
    cantrip_match *match = start(new_match(pack, 0, NULL));
    for (uint32_t left = 1 + roll(&dice, 20); left > 0; left--) {
      PLAY(match, text_of("host tick %u", 1 + roll(&dice, 2)));
      uint32_t target = roll(&dice, 3);
      const char *charm = charms[roll(&dice, LENGTH_OF(charms))];
      uint32_t amount = 20 + roll(&dice, 50);
      PLAY(match, text_of("host cast %u %s %u %u", target, charm, amount, 1 + roll(&dice, 30)));
    }
    ASSERT_SAME(value_of(match, "_at_base()"), "false");
    while (strcmp(value_of(match, "_live()"), "0") != 0) {
      uint32_t target = roll(&dice, 4);
      PLAY(match, target == 3 ? "host tick 2" : text_of("host dispel %u %u", target, roll(&dice, 1000)));
    }
    ASSERT_SAME(value_of(match, "_at_base()"), "true");
    release_since(mark);
  }
}
END_TEST

static const char *const CHOOSER =
    "use turns\n"
    "action bid(agent: player from game.active, sum: int from 1..6)\n"
    "rule no_five { trigger on_bid_attempt; if event.sum == 5; veto \"No.\" }\n"
    "policy odd { prefer bid if event.sum > 9; prefer bid if event.sum mod 2 == 1 by event.sum }\n"
    "policy even { prefer bid if event.sum mod 2 == 0 }\n"
    "policy idle {}\n";

/* The different moves that a policy suggests in many tries, in the order of the list. */
static const char *suggestions(cantrip_match *match, const char *policy) {
  bool is_suggested[8] = {false};
  const char *found = "";
  uint64_t random = 1;
  for (int i = 0; i < 200; i++) {
    int index = -1;
    ASSERT_STATUS(cantrip_match_suggest(match, 1, policy, &random, &index), CANTRIP_OK);
    is_suggested[index + 1] = true;
  }
  for (int i = 0; i < LENGTH_OF(is_suggested); i++) {
    found = is_suggested[i] ? text_of("%s%s;", found, i ? cantrip_match_move_text(match, i - 1) : "wait") : found;
  }
  return found;
}

START_TEST(a_policy_takes_the_best_legal_move_of_its_first_row_that_applies) {
  cantrip_match *match = start(new_match(load_pack(NULL, CHOOSER), 0, NULL));
  uint64_t checksum = cantrip_match_checksum(match);
  uint64_t random = 0;
  int index = 0;
  ASSERT_SAME(suggestions(match, "odd"), "bid 3;");
  ASSERT_SAME(suggestions(match, "even"), "bid 2;bid 4;bid 6;");
  ASSERT_SAME(suggestions(match, "idle"), "end_turn;bid 1;bid 2;bid 3;bid 4;bid 6;");
  ASSERT(cantrip_match_checksum(match) == checksum);
  ASSERT_STATUS(cantrip_match_suggest(match, 1, "evn", &random, &index), CANTRIP_INVALID);
  ASSERT_HAS(cantrip_match_message(match), "did you mean 'even'");
}
END_TEST

static const char *const ASKER =
    "kind pet { const size: int }\nkind dog : pet {}\ndog pug { size 1 }\ndog hound { size 3 }\npet cat { size 5 }\n"
    "enum colour { red, green }\nenum shape { round, square }\n"
    "extend player { zone pets: pet seen by all }\n"
    "action quiz(agent: player from players) { do {\n"
    "  ask agent #keep \"Keep?\" maybe from agent.pets\n"
    "  ask agent #sell \"Sell?\" maybe from agent.pets\n"
    "  ask agent \"Shape?\" from every(shape)\n"
    "  ask agent \"Number?\" from 1..3\n"
    "  ask agent \"Pattern?\" from [cat, pug]\n"
    "  ask agent \"Sure?\"\n"
    "} }\n"
    "policy typed {\n"
    "  prefer answer(colour) if event.pick == green\n"
    "  prefer answer done #sell if count(event.agent.pets) < 4\n"
    "  prefer answer(dog) by event.pick.size\n"
    "  prefer answer(int) by -event.pick\n"
    "  prefer answer(definition of dog)\n"
    "  prefer answer(bool) if not event.pick\n"
    "}\n"
    "policy willing { prefer answer }\n";

START_TEST(a_row_for_answers_covers_only_picks_of_its_type_and_its_question) {
  static const char *const steps[][2] = {
      {"answer hound@2;", "p1 answer cat"},
      {"answer done;", "p1 answer done"},
      {"answer round;answer square;", "p1 answer round"},
      {"answer 1;", "p1 answer 3"},
      {"answer pug;", "p1 answer cat"},
      {"answer no;", "p1 answer yes"},
  };
  cantrip_match *match = start(new_match(load_pack(NULL, ASKER), 0, "p1 { pets [pug, hound, cat] }"));
  PLAY(match, "p1 quiz");
  ASSERT_SAME(suggestions(match, "willing"), "answer pug@1;answer hound@2;answer cat@3;");
  for (int i = 0; i < LENGTH_OF(steps); i++) {
    ASSERT_SAME(suggestions(match, "typed"), steps[i][0]);
    PLAY(match, steps[i][1]);
  }
}
END_TEST

START_TEST(a_policy_waits_while_a_clock_runs_and_a_mod_can_replace_it) {
  const char *rules = text_of("%spack p { ticks 10 }\nreplace policy odd { prefer bid by -event.sum }", CHOOSER);
  cantrip_match *match = start(new_match(load_pack(NULL, rules), 0, NULL));
  ASSERT_SAME(suggestions(match, "idle"), "wait;");
  ASSERT_SAME(suggestions(match, "odd"), "bid 1;");
}
END_TEST

static void *count_bytes(void *total, void *block, size_t size) {
  if (size == 0) {
    free(block);
    return NULL;
  }
  *(size_t *)total += size;
  return realloc(block, size);
}

/* The tower is kept whole, so that it lasts. A record lost in each wave would multiply the memory many times over,
 * while a more crowded lane than any before adds a little. */
START_TEST(memory_stays_flat_over_a_million_ticks) {
  static size_t requested;
  uint64_t random = 1;
  cantrip_pack *pack = keep_pack(cantrip_pack_new(count_bytes, &requested));
  const char *mod = "on tick { players[0].hp = 100 }";
  ASSERT_STATUS(add_files(pack, read_files(TOWER)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_add(pack, "sturdy.rules", mod, strlen(mod)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  cantrip_match *match = new_match(pack, 1, NULL);
  ASSERT_STATUS(cantrip_match_set_option(match, "endless", "yes"), CANTRIP_OK);
  requested = 0;
  watch(start(match), &random, 50000);
  size_t warm = requested;
  requested = 0;
  watch(match, &random, 950000);
  ASSERT(cantrip_match_clock(match) == 1000000);
  REQUIRE(requested < warm, "the first 50,000 ticks asked for %zu bytes, and the rest for %zu", warm, requested);
}
END_TEST

void add_real_time_tests(TCase *tests) {
  tcase_add_loop_test(tests, many_ticks_at_once_equal_one_by_one, 0, 3);
  tcase_add_loop_test(tests, a_match_saved_with_timers_running_resumes_identically, 0, 8);
  tcase_add_test(tests, a_run_of_ticks_is_one_line_of_the_journal);
  tcase_add_test(tests, every_value_is_back_at_its_base_once_its_modifiers_end);
  tcase_add_test(tests, a_policy_takes_the_best_legal_move_of_its_first_row_that_applies);
  tcase_add_test(tests, a_row_for_answers_covers_only_picks_of_its_type_and_its_question);
  tcase_add_test(tests, a_policy_waits_while_a_clock_runs_and_a_mod_can_replace_it);
  tcase_add_test(tests, memory_stays_flat_over_a_million_ticks);
}
