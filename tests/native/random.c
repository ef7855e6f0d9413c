/* Random packs play the same in native code, in the VM, and with none of the optimiser's or the runtime's short cuts.
 */
#include "compare.h"

#define OF_EVENT "let m = event.m; let n = event.n; "

/* Vetoes of every sort that a list of moves meets, ordered triggers, and a chain of rules that nest deeply. */
static const char MORE[] =
    "action poke(agent: player from [players[0]], m: unit from every(unit), n: int from 0..2) {\n"
    "  do { let v = 0; game.fuel = 4; $s; if n == 2 { emit dive(m, 12 + $i mod 9) } } }\n"
    "action rest(agent: player from [players[1]], n: int from 0..3) { do game.total += n }\n"
    "rule any_poke { trigger on_poke_attempt; " OF_EVENT "if $?$b and $b and $b; veto \"Any.\" }\n"
    "rule blind { trigger on_poke_attempt; let m = first(every(unit)); let n = total; if $?$b and $b; veto \"All.\" }\n"
    "rule frail { trigger on_poke_attempt; " OF_EVENT "if $?6 / ((n + $i) mod 9) == 1; veto \"Frail.\" }\n"
    "rule keyed { trigger on_rest_attempt; if event.n == 1 and total mod 2 == 0; veto \"Keyed.\" }\n"
    "rule seated { trigger on_poke_attempt; if event.agent == players[0] and total mod 7 == 3; veto \"Seated.\" }\n"
    "mechanic shy(k: int) on unit {\n"
    "  rule own { trigger on_poke_attempt; " OF_EVENT "if event.m == self and $?$b; veto \"Own.\" }\n"
    "  rule near { trigger on_go_attempt in camp; " OF_EVENT "if event.n == k and $?$b; veto \"Near.\" } }\n"
    "unit elf { with shy(1)\n"
    "  rule duck { trigger on_go_attempt; if event.m == self and hp mod 2 == 0; veto \"Duck.\" }\n"
    "  rule race { trigger bell; let m = self; let n = hp; do { let v = 0; if has_fuel() { $s } } } }\n"
    "on setup { for p in players { create(elf, p.camp) } }\n"
    "event bell(agent: player)\n"
    "order bell by event.agent\n"
    "event dive(m: unit, n: int)\n"
    "rule plunge { trigger dive; " OF_EVENT "do { let v = n\n"
    "  if n > 0 { emit dive(m, n - 1); settle } else { $s; if $b { emit bell(players[0]) } }; game.total += v } }\n";

/* Each move's veto keeps within the budget of steps, though together they may not. */
static const char COSTLY[] =
    "query toil(n: int): bool { repeat n { if count(1..50000 where it < 0) > 0 { return true } }; return false }\n"
    "rule costly { trigger on_rest_attempt; if total mod 4 == 1 and toil(event.n * (10 + total mod 16)); veto \"No.\" "
    "}\n";

static int setting(const char *name, int usual) {
  const char *value = getenv(name);
  return value ? (int)strtol(value, NULL, 10) : usual;
}

static Pack *load_random(int seed, bool is_unoptimised, Probing probing) {
  const char *more = text_of("%s%s", MORE, seed % 40 == 39 ? COSTLY : "");
  return load_rules(write_random_pack((uint64_t)seed, more), is_unoptimised, probing);
}

static Game game_of(int pack, int seed) {
  return (Game){text_of("random pack %d", pack), (uint64_t)seed, 16, .cuts_budgets = true, .is_copied = seed % 3 == 2};
}

START_TEST(a_random_pack_is_the_same_in_native_code) {
  Probing probing = _i % 4 == 3 ? PROBING_BRANCHES : PROBING_NONE;
  Pack *pack = compile(load_random(_i, false, probing));
  for (int seed = 0; seed < 6; seed++) {
    compare_game(pack, game_of(_i, seed));
  }
  /* A veto that is swept over many moves is tried less often, which probes can tell. */
  if (!probing) {
    compare_packs(pack, load_random(_i, true, probing), game_of(_i, 6));
  }
  ASSERT(tally.commands > 0);
}

void add_random_tests(TCase *tests) {
  int first = setting("FIRST_PACK", 0);
  tcase_add_loop_test(tests, a_random_pack_is_the_same_in_native_code, first, first + setting("RANDOM_PACKS", 4));
}

/* This needs no compiler, so it takes ten times as many packs. */
START_TEST(random_packs_are_the_same_without_short_cuts) {
  int first = setting("FIRST_PACK", 0);
  for (int seed = first; seed < first + 10 * setting("RANDOM_PACKS", 4); seed++) {
    int mark = mark_kept();
    compare_packs(load_random(seed, false, PROBING_NONE), load_random(seed, true, PROBING_NONE),
                  game_of(seed, seed / 3));
    release_since(mark);
  }
  ASSERT(tally.faults > 0 && tally.pauses > 0 && tally.blocked_moves > 0 && tally.faulty_lists > 0);
}

/* In this pack a reading meets a cycle, and starts again, just before a call that has been inlined. */
START_TEST(a_cycle_of_modifiers_costs_the_same_without_short_cuts) {
  enum { PACK = 1611 };
  compare_packs(load_random(PACK, false, PROBING_NONE), load_random(PACK, true, PROBING_NONE), game_of(PACK, PACK / 3));
  ASSERT(tally.commands > 0);
}

static const char *verdicts_at(const Pack *pack, int shared, int each) {
  Moves all;
  Match *match = start(new_match(pack, 0, text_of("game { shared %d; apiece %d }", shared, each)));
  ASSERT_STATUS(ct_list_all(match, CANTRIP_HOST, &all), CANTRIP_OK);
  ASSERT(all.count == 2);
  tally.faulty_lists += all.has_fault;
  return text_of("%d %d %d", (int)all.items[0].blocker, (int)all.items[1].blocker, all.has_fault);
}

START_TEST(a_spent_budget_is_still_one_after_another_moves_veto_has_faulted) {
  const char *rules = "action spin(agent: player from [players[0]]) { do { while true {} } }\n"
                      "action go(agent: player from [players[0]], n: int from 0..1) { do {} }\n"
                      "rule frail { trigger on_go_attempt; if 1 / event.n == 2; veto \"Frail.\" }\n";
  Match *match = start(new_match(load_rules(rules, false, PROBING_NONE), 0, NULL));
  ASSERT_STATUS(cantrip_match_apply(match, 1, "spin"), CANTRIP_FAULT);
  ASSERT(match->failure.fault_sort == FAULT_OVERRUN);
}

START_TEST(each_move_has_a_whole_budget_for_its_vetoes) {
  const char *rules = "extend game { field shared: int; field apiece: int }\n"
                      "query toil(n: int): bool { repeat n {}; return true }\n"
                      "action go(agent: player from [players[0]], n: int from 1..2) { do {} }\n"
                      "rule a { trigger on_go_attempt; if not toil(shared); veto \"A.\" }\n"
                      "rule free { trigger on_go_attempt; if shared < 0; veto \"Free.\" }\n"
                      "rule b { trigger on_go_attempt; if toil(apiece * event.n) and event.n == 2; veto \"B.\" }\n";
  const Pack *plain = load_rules(rules, true, PROBING_NONE);
  const Pack *fast = load_rules(rules, false, PROBING_NONE);
  const Pack *native = compile(load_rules(rules, false, PROBING_NONE));
  enum { NEAR = 8 };
  for (int i = 0; i < NEAR + 2; i++) {
    int shared = i < NEAR ? MAX_STEPS - i : 0;
    int each = i < NEAR ? 0 : MAX_STEPS / 5 * (i - NEAR + 2);
    const char *expected = verdicts_at(plain, shared, each);
    ASSERT_SAME(verdicts_at(fast, shared, each), expected);
    ASSERT_SAME(verdicts_at(native, shared, each), expected);
  }
  ASSERT(tally.faulty_lists > 3 && tally.faulty_lists < 3 * NEAR);
}

void add_random_short_cut_tests(TCase *tests) {
  tcase_add_test(tests, a_cycle_of_modifiers_costs_the_same_without_short_cuts);
  tcase_add_test(tests, a_spent_budget_is_still_one_after_another_moves_veto_has_faulted);
  tcase_add_test(tests, each_move_has_a_whole_budget_for_its_vetoes);
  tcase_add_test(tests, random_packs_are_the_same_without_short_cuts);
}
