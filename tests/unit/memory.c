/* Fails each allocation in turn. Every test runs twice: failing that one alone, and failing all from there on. */
#include "match/inspect.h"
#include "runtime/modifiers/cache.h"
#include "support.h"

typedef struct {
  long calls;
  long live;
  long first_failure; /* Negative for none. */
  long refusals;
  long spared; /* Those of them that may have been for the cache of modified values, which a match can do without. */
  bool stays_short;
} Heap;

static Heap heap;

static void *allocate(void *user, void *block, size_t size) {
  ASSERT(user == &heap);
  if (size == 0) {
    heap.live -= block != NULL;
    free(block);
    return NULL;
  }
  long call = heap.calls++;
  if (heap.first_failure >= 0 && (heap.stays_short ? call >= heap.first_failure : call == heap.first_failure)) {
    heap.refusals++;
    heap.spared += (size - sizeof(ValueTable)) % (FIRST_TABLE_SIZE * sizeof(CachedValue)) == 0;
    return NULL;
  }
  heap.live += block == NULL;
  return realloc(block, size);
}

static void recover(void) {
  heap.first_failure = -1;
}

/* Runs the job with each allocation failing, until a run gets through with none refused. Returns how many failed. */
static long fail_each(void (*job)(void *), void *subject, bool stays_short) {
  for (long failure = 0;; failure++) {
    int mark = mark_kept();
    long live = heap.live;
    heap = (Heap){.live = live, .first_failure = failure, .stays_short = stays_short};
    job(subject);
    release_since(mark);
    recover();
    REQUIRE(heap.live == live, "%ld blocks leak when allocation %ld fails", heap.live - live, failure);
    if (heap.refusals == 0) {
      return failure;
    }
  }
}

/* A call must own up to a refusal, and must not claim one that did not happen. */
static bool ran_short(cantrip_status status, cantrip_status usual) {
  REQUIRE(status == CANTRIP_NO_MEMORY ? heap.refusals > 0 : status == usual && heap.refusals == heap.spared,
          "'%s' after %ld refusals, from allocation %ld", cantrip_status_name(status), heap.refusals,
          heap.first_failure);
  return status == CANTRIP_NO_MEMORY;
}

static cantrip_status status_of(const void *result) {
  return result ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

static cantrip_pack *load_on_heap(const char *pattern) {
  recover();
  cantrip_pack *pack = keep_pack(cantrip_pack_new(allocate, &heap));
  ASSERT_STATUS(add_files(pack, read_files(pattern)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(pack), CANTRIP_OK);
  return pack;
}

/* ---- Loading ---- */

typedef struct {
  Files files;
  cantrip_status outcome;
  const char *text; /* The description of a pack that loads, or else its report. */
  bool is_large;
} Load;

static void load_job(void *subject) {
  Load *load = subject;
  cantrip_pack *pack = cantrip_pack_new(allocate, &heap);
  if (ran_short(status_of(pack), CANTRIP_OK)) {
    return;
  }
  keep_pack(pack)->is_large = load->is_large;
  if (ran_short(add_files(pack, load->files), CANTRIP_OK) || ran_short(cantrip_pack_load(pack), load->outcome)) {
    recover();
    ASSERT(cantrip_match_new(pack) == NULL);
    parse_json(cantrip_pack_report(pack, CANTRIP_JSON));
    return;
  }
  const char *text = load->outcome ? cantrip_pack_report(pack, CANTRIP_TEXT) : cantrip_pack_describe(pack);
  if (ran_short(status_of(text), CANTRIP_OK)) {
    recover();
    text = load->outcome ? cantrip_pack_report(pack, CANTRIP_TEXT) : cantrip_pack_describe(pack);
  }
  load->text = load->text ? load->text : text_of("%s", text);
  ASSERT_SAME(text, load->text);
}

static void fail_load(Files files, cantrip_status outcome, bool stays_short) {
  Load load = {files, outcome, NULL, false};
  heap = (Heap){.first_failure = -1};
  load_job(&load);
  ASSERT(fail_each(load_job, &load, stays_short) > 3);
  load.is_large = true;
  ASSERT(fail_each(load_job, &load, stays_short) > 3);
}

START_TEST(loading_and_describing_a_pack) {
  fail_load(read_files(DUEL), CANTRIP_OK, _i);
  fail_load(read_files(BAZAAR), CANTRIP_OK, _i);
  fail_load(read_files(MARSH), CANTRIP_OK, _i);
  fail_load(read_files(MEDLEY), CANTRIP_OK, _i);
  fail_load(read_files(WIDE_SETS), CANTRIP_OK, _i);
  fail_load(read_files(STORED_LISTS), CANTRIP_OK, _i);
  fail_load(read_files(STREAMS), CANTRIP_OK, _i);
  fail_load(read_files(WORDING), CANTRIP_OK, _i);
  fail_load(read_files(MIGRATIONS), CANTRIP_OK, _i);
}

START_TEST(loading_rules_that_have_errors) {
  fail_load(read_files("tests/errors/many_errors.rules"), CANTRIP_INVALID, _i);
  fail_load(read_files("tests/errors/many_syntax_errors.rules"), CANTRIP_INVALID, _i);
}

/* ---- A short match, call by call ---- */

typedef enum { OPTION, POSITION, RECORD, OBSERVE, START, APPLY, CHOOSE, PREPARED, VIEW, EVALUATE, EXPORT, CLONE } Verb;

typedef struct {
  Verb verb;
  int viewer;
  const char *text;
  cantrip_status outcome;
} Call;

static const Call SCRIPT[] = {
    {OPTION, 0, "3", CANTRIP_OK},
    {POSITION, 0,
     "p1 { hand [haggle, mint, sift, charm, auction, penny]; deck [dice * 3]; with lucky(2) }\n"
     "p2 { hand [haggle]; with held(hoarse) }",
     CANTRIP_OK},
    {RECORD, 0, NULL, CANTRIP_OK},
    {OBSERVE, CANTRIP_HOST, NULL, CANTRIP_OK},
    {OBSERVE, 2, NULL, CANTRIP_OK},
    {START, 0, NULL, CANTRIP_OK},
    {APPLY, 1, "play haggle", CANTRIP_OK},
    {VIEW, 1, NULL, CANTRIP_OK},
    {CLONE, 0, NULL, CANTRIP_OK},
    {CHOOSE, 1, NULL, CANTRIP_OK},
    {PREPARED, 0, "p1 play mint#1", CANTRIP_OK},
    {APPLY, 1, "play voucher", CANTRIP_OK},
    {APPLY, 1, "play charm", CANTRIP_OK},
    {EVALUATE, 0, "sorted card in p1.hand: -place(card)", CANTRIP_OK},
    {APPLY, 1, "play sift", CANTRIP_OK},
    {APPLY, 1, "answer penny", CANTRIP_OK},
    {APPLY, 1, "answer done", CANTRIP_OK},
    {APPLY, 1, "play auction", CANTRIP_OK},
    {APPLY, 2, "answer 2", CANTRIP_OK},
    {APPLY, 1, "answer 0", CANTRIP_OK},
    {APPLY, 0, "host gift p1 9223372036854775807", CANTRIP_FAULT},
    {APPLY, 1, "end_turn", CANTRIP_OK},
    {VIEW, CANTRIP_HOST, NULL, CANTRIP_OK},
    {APPLY, 2, "play haggle", CANTRIP_CANCELLED},
    {EXPORT, 0, NULL, CANTRIP_OK},
    {APPLY, 2, "resign", CANTRIP_OK},
};

static cantrip_status choose_first(cantrip_match *match, int viewer) {
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(match, viewer, &count);
  status = status ? status : status_of(cantrip_match_move_text(match, 0));
  return status ? status : cantrip_match_choose(match, 0);
}

static cantrip_status run_prepared(cantrip_match *match, const char *text) {
  cantrip_command *command = NULL;
  cantrip_status status = cantrip_match_prepare(match, text, &command);
  status = status ? status : cantrip_match_run(match, command);
  cantrip_command_free(command);
  return status;
}

static cantrip_status copy_and_free(const cantrip_match *match) {
  cantrip_match *clone = cantrip_match_clone(match);
  cantrip_status status = status_of(clone);
  ASSERT(!clone || cantrip_match_checksum(clone) == cantrip_match_checksum(match));
  cantrip_match_free(clone);
  return status;
}

static cantrip_status make_call(cantrip_match *match, const Call *call, Log *heard, const char **output) {
  switch (call->verb) {
  case OPTION:
    return cantrip_match_set_option(match, "purse", call->text);
  case POSITION:
    return cantrip_match_set_position(match, call->text, strlen(call->text));
  case RECORD:
    return cantrip_match_record(match);
  case OBSERVE:
    return cantrip_match_observe(match, call->viewer, call->viewer ? CANTRIP_TEXT : CANTRIP_JSON, log_event, heard);
  case START:
    return cantrip_match_start(match);
  case APPLY:
    return cantrip_match_apply(match, call->viewer, call->text);
  case CHOOSE:
    return choose_first(match, call->viewer);
  case PREPARED:
    return run_prepared(match, call->text);
  case VIEW:
    return cantrip_match_view(match, call->viewer, output);
  case EVALUATE:
    return cantrip_match_evaluate(match, call->text, output);
  case EXPORT:
    return cantrip_match_position(match, output);
  default:
    return copy_and_free(match);
  }
}

/* What a run with plenty of memory saw. */
typedef struct {
  const cantrip_pack *pack;
  const char *before[LENGTH_OF(SCRIPT) + 1];
  bool is_known;
} Script;

static void compare_with_script(Script *script, int index, cantrip_match *match, const Log *heard) {
  const char *journal = cantrip_match_journal(match);
  const char *all = text_of("%s%s%s", state_of(match), journal ? journal : "", heard->text);
  script->before[index] = script->is_known ? script->before[index] : all;
  ASSERT_SAME(all, script->before[index]);
}

static void script_job(void *subject) {
  Script *script = subject;
  Log *heard = new_log();
  cantrip_match *match = cantrip_match_new(script->pack);
  if (ran_short(status_of(match), CANTRIP_OK)) {
    return;
  }
  keep_match(match);
  for (int i = 0; i < LENGTH_OF(SCRIPT); i++) {
    const char *output = NULL;
    if (!script->is_known) {
      compare_with_script(script, i, match, heard);
    }
    cantrip_status status = make_call(match, &SCRIPT[i], heard, &output);
    if (status == CANTRIP_NO_MEMORY) {
      ASSERT(heap.refusals > 0);
      ASSERT(cantrip_match_message(match) != NULL);
      recover();
      compare_with_script(script, i, match, heard);
      status = make_call(match, &SCRIPT[i], heard, &output);
    }
    REQUIRE(status == SCRIPT[i].outcome, "call %d is '%s' when allocation %ld fails: %s", i,
            cantrip_status_name(status), heap.first_failure, cantrip_match_message(match));
    append_line(heard, output ? output : "");
  }
  recover();
  compare_with_script(script, LENGTH_OF(SCRIPT), match, heard);
}

START_TEST(a_failed_call_changes_nothing_and_can_be_made_again) {
  Script script = {.pack = load_on_heap(BAZAAR)};
  script_job(&script);
  script.is_known = true;
  ASSERT(fail_each(script_job, &script, _i) > LENGTH_OF(SCRIPT));
}

/* ---- Every command of a game. A fresh clone has no room to spare, so it must allocate in mid-command. ---- */

typedef struct {
  cantrip_match *before;
  const char *command;
  cantrip_status outcome;
  uint64_t after;
  const char *events;
} Turn;

static void turn_job(void *subject) {
  Turn *turn = subject;
  Heap plan = heap;
  recover();
  cantrip_match *match = keep_match(cantrip_match_clone(turn->before));
  Log *heard = listen_to(match, 1, CANTRIP_JSON);
  heap.calls = 0;
  heap.first_failure = plan.first_failure;
  cantrip_status status = cantrip_match_apply(match, CANTRIP_HOST, turn->command);
  recover();
  if (status == CANTRIP_NO_MEMORY) {
    ASSERT(heap.refusals > 0 && heard->length == 0);
    ASSERT(cantrip_match_checksum(match) == cantrip_match_checksum(turn->before));
    status = cantrip_match_apply(match, CANTRIP_HOST, turn->command);
  }
  if (!turn->events) {
    *turn = (Turn){turn->before, turn->command, status, cantrip_match_checksum(match), heard->text};
  }
  ASSERT_STATUS(status, turn->outcome);
  ASSERT(cantrip_match_checksum(match) == turn->after);
  ASSERT_SAME(heard->text, turn->events);
}

static void fail_every_turn(const char *pattern, uint64_t dice, bool stays_short) {
  cantrip_match *match = start(new_match(load_on_heap(pattern), dice, NULL));
  for (int index = pick_move(match, &dice); index >= 0; index = pick_move(match, &dice)) {
    int mark = mark_kept();
    Turn turn = {.before = match, .command = text_of("%s", cantrip_match_move_text(match, index))};
    turn_job(&turn);
    ASSERT(fail_each(turn_job, &turn, stays_short) > 0);
    make_move(match, index);
    ASSERT(cantrip_match_checksum(match) == turn.after);
    release_since(mark);
  }
}

START_TEST(any_command_of_a_game_can_fail_and_be_sent_again) {
  fail_every_turn(DUEL, 1, _i);
  fail_every_turn(WIDE_SETS, 1, _i);
  fail_every_turn(STORED_LISTS, 1, _i);
  fail_every_turn(MEDLEY, 1, _i);
  for (uint64_t seed = 1; seed <= 3; seed++) {
    fail_every_turn(BAZAAR, seed, _i);
  }
}

/* ---- Ticks, which a journal counts up and writes later ---- */

static void ticks_job(void *subject) {
  const char *position = "p1 { camp [catapult] }\np2 { divisor 0; camp [catapult { reload 8 }] }";
  Heap plan = heap;
  recover();
  cantrip_match *match = start_recorded(new_match(subject, 0, position));
  listen_to(match, CANTRIP_HOST, CANTRIP_JSON);
  heap.calls = 0;
  heap.first_failure = plan.first_failure;
  cantrip_status status = cantrip_match_advance(match, 10);
  recover();
  if (status == CANTRIP_NO_MEMORY) {
    ASSERT(cantrip_match_phase(match) == CANTRIP_PLAYING);
    status = cantrip_match_advance(match, 10);
  }
  ASSERT_STATUS(status, CANTRIP_FAULT);
  ASSERT(cantrip_match_clock(match) == 7);
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(match))), CANTRIP_END);
}

START_TEST(a_run_of_ticks_can_fail_and_go_on) {
  ASSERT(fail_each(ticks_job, load_on_heap(SIEGE), _i) > 0);
}

/* ---- Space, and an option that is a list ---- */

static void space_job(void *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  const char *view = NULL;
  if (ran_short(status_of(match), CANTRIP_OK) ||
      ran_short(cantrip_match_set_option(keep_match(match), "stock", "ox,rat,ox"), CANTRIP_OK) ||
      ran_short(cantrip_match_record(match), CANTRIP_OK) || ran_short(cantrip_match_start(match), CANTRIP_OK) ||
      ran_short(cantrip_match_view(match, 1, &view), CANTRIP_OK) || ran_short(choose_first(match, 1), CANTRIP_OK) ||
      ran_short(cantrip_match_apply(match, 2, "settle_at (50,50)"), CANTRIP_OK) ||
      ran_short(cantrip_match_advance(match, 3), CANTRIP_OK) ||
      ran_short(cantrip_match_evaluate(match, "confined((50, 220), [water])", &view), CANTRIP_OK)) {
    return;
  }
  ASSERT_SAME(view, "[50,200]");
}

START_TEST(playing_in_space) {
  ASSERT(fail_each(space_job, load_on_heap(MARSH), _i) > 10);
}

/* ---- Scenario tests and replays ---- */

static void scenario_job(void *pack) {
  static const cantrip_status outcomes[] = {CANTRIP_OK, CANTRIP_FAILED};
  for (int i = 0; i < LENGTH_OF(outcomes); i++) {
    cantrip_match *match = cantrip_match_new(pack);
    cantrip_status status = match ? cantrip_match_test(keep_match(match), i) : CANTRIP_NO_MEMORY;
    /* If memory ran out only for the words of a failure, the failure stands. */
    bool has_failed_rightly = status == CANTRIP_FAILED && outcomes[i] == CANTRIP_FAILED;
    if (!has_failed_rightly && ran_short(status, outcomes[i])) {
      return;
    }
  }
}

START_TEST(running_scenario_tests) {
  ASSERT(fail_each(scenario_job, load_on_heap(BAZAAR), _i) > 10);
  ASSERT(fail_each(scenario_job, load_on_heap(WORDING), _i) > 10);
}

typedef struct {
  const cantrip_pack *pack;
  const char *journal;
} Patch;

static void migration_job(void *subject) {
  const Patch *patch = subject;
  cantrip_replay *replay = cantrip_replay_new(allocate, &heap);
  if (ran_short(status_of(replay), CANTRIP_OK) ||
      ran_short(cantrip_replay_open(keep_replay(replay), "saved", patch->journal, strlen(patch->journal)),
                CANTRIP_OK)) {
    return;
  }
  cantrip_match *match = cantrip_match_new(patch->pack);
  if (ran_short(status_of(match), CANTRIP_OK) ||
      ran_short(cantrip_replay_migrate(replay, keep_match(match)), CANTRIP_OK) ||
      ran_short(cantrip_match_start(match), CANTRIP_OK)) {
    return;
  }
  recover();
  ASSERT_HAS(cantrip_replay_message(replay), "just before 'p1 shop'");
  ASSERT_SAME(value_of(match, "[p1.life, p1.gold, depth, count(every(strike))]"), "[9,25,7,502]");
}

START_TEST(carrying_a_paused_game_to_new_rules) {
  const char *rules =
      "use piles\noption floors: int = 3\nextend player { field hp: int }\ncard jab {}\ncard satchel {}\n"
      "action shop(agent: player from players) { do { agent.hp = 1; if ask agent \"Buy?\" {} } }";
  cantrip_match *old = new_match(load_pack(NULL, rules), 0, "p1 { hp 9; hand [jab * 500, satchel] }");
  ASSERT_STATUS(cantrip_match_set_option(old, "floors", "7"), CANTRIP_OK);
  PLAY(start_recorded(old), "p1 shop");
  Patch patch = {load_on_heap(MIGRATIONS), cantrip_match_journal(old)};
  ASSERT(fail_each(migration_job, &patch, _i) > 10);
}

static void replay_job(void *original) {
  const char *journal = cantrip_match_journal(original);
  cantrip_replay *replay = cantrip_replay_new(allocate, &heap);
  if (ran_short(status_of(replay), CANTRIP_OK)) {
    return;
  }
  cantrip_status status = cantrip_replay_open(keep_replay(replay), "saved", journal, strlen(journal));
  status = status ? status : finish_replay(replay);
  if (status == CANTRIP_END) {
    ASSERT(cantrip_match_checksum(cantrip_replay_match(replay)) == cantrip_match_checksum(original));
  } else {
    ASSERT(ran_short(status, CANTRIP_END));
    ASSERT_HAS(cantrip_replay_message(replay), "memory");
  }
}

START_TEST(replaying_a_journal) {
  cantrip_match *match = new_match(load_pack(BAZAAR, NULL), 5, "setup yes");
  ASSERT_STATUS(cantrip_match_set_option(match, "purse", "1"), CANTRIP_OK);
  play_randomly(start_recorded(match), 5, 20);
  ASSERT(fail_each(replay_job, match, _i) > 10);
}

/* ---- The debugger ---- */

typedef struct {
  const char *journal;
  cantrip_pack *edited;
  const char *answers[32];
} Sitting;

/* A request that runs short must say so. Otherwise its answer must be the usual one. */
static void debug_job(void *subject) {
  static const char *const requests[] = {"goto 12",
                                         "why",
                                         "heard",
                                         "why not sieve.sift",
                                         "events",
                                         "account p1.pace",
                                         "break on changed(dust) if event.new > 1",
                                         "watch p1.bench",
                                         "break game.echo",
                                         "continue",
                                         "reverse",
                                         "goto command 4",
                                         "queue",
                                         "view p1",
                                         "commands",
                                         "test",
                                         "source game.jam",
                                         "moves",
                                         "play p2 answer no",
                                         "position",
                                         "journal",
                                         "original",
                                         "describe"};
  Sitting *sitting = subject;
  cantrip_debugger *debugger = cantrip_debugger_new(allocate, &heap);
  if (ran_short(status_of(debugger), CANTRIP_OK) ||
      ran_short(cantrip_debugger_open(keep_debugger(debugger), "saved", sitting->journal, strlen(sitting->journal)),
                CANTRIP_OK)) {
    return;
  }
  for (int i = 0; i < LENGTH_OF(requests); i++) {
    const char *answer = NULL;
    if (ran_short(cantrip_debugger_ask(debugger, requests[i], CANTRIP_JSON, &answer), CANTRIP_OK)) {
      ASSERT_HAS(cantrip_debugger_message(debugger), "memory");
      return;
    }
    sitting->answers[i] = sitting->answers[i] ? sitting->answers[i] : text_of("%s", answer);
    ASSERT_SAME(answer, sitting->answers[i]);
  }
}

static void impact_job(void *subject) {
  Sitting *sitting = subject;
  const char *report = NULL;
  cantrip_status status =
      cantrip_pack_impact(sitting->edited, "saved", sitting->journal, strlen(sitting->journal), CANTRIP_TEXT, &report);
  if (!ran_short(status, CANTRIP_FAILED)) {
    ASSERT_HAS(report, "now changed entity=p1 field=dust old=0 new=200");
  }
  ct_buffer_free(&sitting->edited->output);
}

START_TEST(debugging_a_journal_and_replaying_it_under_other_rules) {
  static const char *const commands[] = {"host tidy",     "host tire p1 50", "host delivered p1 rye",
                                         "host shout p2", "p2 answer yes",   "host tick 5"};
  Files files = read_files("tests/unit/packs/mill.rules");
  cantrip_match *match =
      start_recorded(new_match(load_pack(files.items[0].name, NULL), 0, "p1 { shed [sieve] }; p2 { shed [broom] }"));
  for (int i = 0; i < LENGTH_OF(commands); i++) {
    PLAY(match, commands[i]);
  }
  heap = (Heap){.first_failure = -1};
  Sitting sitting = {.journal = cantrip_match_journal(match), .edited = keep_pack(cantrip_pack_new(allocate, &heap))};
  files.items[0].text = replace_first(files.items[0].text, "+= 100", "+= 200");
  ASSERT_STATUS(add_files(sitting.edited, files), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(sitting.edited), CANTRIP_OK);
  debug_job(&sitting);
  ASSERT(fail_each(debug_job, &sitting, _i) > 100);
  ASSERT(fail_each(impact_job, &sitting, _i) > 10);
}

/* ---- A search, which makes matches of its own ---- */

static cantrip_match *clone_without_failing(const cantrip_match *original) {
  long first_failure = heap.first_failure;
  recover();
  cantrip_match *match = keep_match(cantrip_match_clone(original));
  heap.calls = 0;
  heap.first_failure = first_failure;
  return match;
}

static void search_job(void *original) {
  uint64_t random = 3;
  int index = 0;
  cantrip_match *match = clone_without_failing(original);
  if (ran_short(cantrip_match_suggest(match, 2, "mcts:6", &random, &index), CANTRIP_OK)) {
    ASSERT(index == -1 && random == 3);
  }
  ASSERT(cantrip_match_checksum(match) == cantrip_match_checksum(original));
}

static void slices_job(void *original) {
  cantrip_match *match = clone_without_failing(original);
  cantrip_search *search = NULL;
  cantrip_status status = cantrip_search_new(match, 2, 6, 3, &search);
  while (status == CANTRIP_OK) {
    status = cantrip_search_run(search, 20);
  }
  if (ran_short(status, CANTRIP_END) && search) {
    ASSERT(cantrip_search_run(search, 20) == CANTRIP_NO_MEMORY && cantrip_search_best(search) >= 0);
  }
  cantrip_search_free(search);
}

static void preview_job(void *original) {
  cantrip_match *match = clone_without_failing(original);
  cantrip_match *copy = NULL;
  ASSERT(ran_short(cantrip_match_imagine(match, 2, 3, &copy), CANTRIP_OK) == (copy == NULL));
  cantrip_match_free(copy);
}

START_TEST(searching_from_a_turn_a_pause_and_the_set_up) {
  const char *position = "game { stage 8 }; p1 { plan 2; with charm(1); pile [one, two]; hand [three] }";
  const cantrip_pack *pack = load_on_heap(GUESS);
  cantrip_match *paused = start(new_match(pack, 0, position));
  PLAY(paused, "p1 show_hands");
  PLAY(paused, "p1 answer 2");
  cantrip_match *matches[] = {start(new_match(pack, 0, replace_first(position, "8", "1"))), paused,
                              start(new_match(pack, 0, NULL))};
  for (int i = 0; i < LENGTH_OF(matches); i++) {
    ASSERT(fail_each(search_job, matches[i], _i) > 10);
    ASSERT(fail_each(slices_job, matches[i], _i) > 10);
    ASSERT(fail_each(preview_job, matches[i], _i) > 10);
  }
  cantrip_match *opening = start(new_match(load_on_heap(INNOVATION), 0, NULL));
  ASSERT(fail_each(search_job, opening, _i) > 10);
  cantrip_match *splayed = start(new_match(opening->pack, 0, "p1 { board[red] [coal, optics, oars]; splay[red] up }"));
  ASSERT(fail_each(preview_job, splayed, _i) > 10);
}

/* ---- Warmth ---- */

START_TEST(play_allocates_nothing_once_warm) {
  const char *round[] = {"p1 play haggle", "p1 answer yes", "p1 play mint", "p1 play voucher", "p1 play charm",
                         "p1 end_turn",    "p2 play dice",  "p2 end_turn",  "p1 end_turn",     "p2 end_turn"};
  const char *position = "game { turn -100000 }\np1 { hand [haggle, mint, charm]; coins -100000 }\n"
                         "p2 { hand [dice]; coins -100000 }";
  cantrip_match *match = start(new_match(load_on_heap(BAZAAR), 0, position));
  Log *heard = listen_to(match, 1, CANTRIP_JSON);
  long warm = 0;
  for (int pass = 0; pass < 500; pass++) {
    warm = pass <= 50 ? heap.calls : warm;
    for (int i = 0; i < LENGTH_OF(round); i++) {
      int count = 0;
      ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
      PLAY(match, round[i]);
    }
    clear_log(heard);
  }
  ASSERT(warm > 0);
  ck_assert_int_eq(heap.calls, warm);
}

/* ---- Exploring ---- */

static const char *usual_report;
static int games_to_explore;

/* Some messages are never read, so a refusal may go unnoticed. Then the report must be the usual one. */
static void explore_job(void *pack) {
  cantrip_match *settings = cantrip_match_new(pack);
  cantrip_explorer *explorer = cantrip_explorer_new(settings);
  cantrip_status status = explorer ? cantrip_explorer_skip(explorer, "clone") : CANTRIP_NO_MEMORY;
  status = status ? status : cantrip_explorer_run(explorer, games_to_explore);
  const char *report = status == CANTRIP_FAILED ? cantrip_explorer_report(explorer, CANTRIP_TEXT) : NULL;
  if (report) {
    usual_report = usual_report ? usual_report : text_of("%s", report);
    REQUIRE(strcmp(report, usual_report) == 0, "from allocation %ld:\n%s", heap.first_failure, report);
  }
  ASSERT(report || (heap.refusals && (status == CANTRIP_NO_MEMORY || status == CANTRIP_FAILED)));
  recover();
  ASSERT(!explorer || cantrip_explorer_report(explorer, CANTRIP_JSON));
  cantrip_explorer_free(explorer);
  cantrip_match_free(settings);
}

/* A run makes too many allocations to fail each, so this takes them at a stride, unless EVERY_ALLOCATION is set. */
START_TEST(exploring_a_pack) {
  bool is_looping = _i >= 2;
  long runs = is_looping ? 60 : 150;
  cantrip_pack *pack = load_on_heap(is_looping ? "tests/unit/packs/looping.rules" : FLAWED);
  games_to_explore = is_looping ? 80 : 8; /* Cards are brought together from the second round on. */
  heap.calls = 0;
  usual_report = NULL;
  explore_job(pack);
  long total = heap.calls;
  long stride = getenv("EVERY_ALLOCATION") ? 1 : total / runs + 1;
  for (long failure = _i; failure < total; failure += stride) {
    int mark = mark_kept();
    long live = heap.live;
    heap = (Heap){.live = live, .first_failure = failure, .stays_short = _i % 2};
    explore_job(pack);
    release_since(mark);
    REQUIRE(heap.live == live, "%ld blocks leak when allocation %ld fails", heap.live - live, failure);
  }
}

/* ---- A view that follows a match ---- */

#define RETRY(call)                                                                                                    \
  if ((call) == CANTRIP_NO_MEMORY) {                                                                                   \
    ASSERT(heap.refusals > 0);                                                                                         \
    recover();                                                                                                         \
    ASSERT((call) != CANTRIP_NO_MEMORY);                                                                               \
  }

typedef struct {
  const cantrip_pack *pack;
  const char *steps; /* As they are when nothing fails. */
} Following;

static void follow_job(void *subject) {
  Following *following = subject;
  cantrip_match *match = cantrip_match_new(following->pack);
  cantrip_view *view = NULL;
  Buffer steps = {.allocator = ct_allocator(NULL, NULL)};
  if (ran_short(status_of(match), CANTRIP_OK)) {
    return;
  }
  keep_match(match);
  RETRY(cantrip_view_new(match, 1, &view))
  RETRY(cantrip_view_follow(view, NULL, NULL))
  for (int i = 0; i < LENGTH_OF(SCRIPT); i++) {
    const Call *call = &SCRIPT[i];
    const cantrip_value *step = NULL;
    RETRY(call->verb == POSITION ? cantrip_match_set_position(match, call->text, strlen(call->text))
          : call->verb == START  ? cantrip_match_start(match)
          : call->verb == CHOOSE ? choose_first(match, call->viewer)
          : call->verb == APPLY  ? cantrip_match_apply(match, call->viewer, call->text)
                                 : CANTRIP_OK)
    do {
      RETRY(cantrip_view_next(view, &step))
      ct_write_typed(&steps, step ? step : cantrip_view_get(view, CANTRIP_ROOT), true);
    } while (step);
  }
  RETRY(cantrip_view_update(view))
  ct_write_typed(&steps, cantrip_view_get(view, CANTRIP_ROOT), true);
  following->steps = following->steps ? following->steps : text_of("%s", steps.items);
  ASSERT_SAME(steps.items, following->steps);
  ct_buffer_free(&steps);
  cantrip_view_free(view);
}

START_TEST(a_view_loses_no_step) {
  Following following = {load_on_heap(BAZAAR), NULL};
  follow_job(&following);
  ASSERT(fail_each(follow_job, &following, _i) > 30);
}

static void view_job(void *match) {
  cantrip_view *view = NULL;
  RETRY(cantrip_view_new(match, 1, &view))
  ASSERT(cantrip_value_count(cantrip_view_get(view, 2000)) > 0);
  cantrip_view_free(view);
}

START_TEST(a_view_of_a_large_zone_and_many_moves) {
  cantrip_match *match = start(new_match(load_on_heap(BAZAAR), 0, "p1 { hand [penny * 2000] }"));
  view_job(match);
  ASSERT_APPLY(match, 1, "so that the match has room for a message", CANTRIP_REFUSED);
  ASSERT(fail_each(view_job, match, _i) > 20);
}

START_TEST(a_view_allocates_nothing_once_warm) {
  cantrip_match *match = start(new_match(load_on_heap(INNOVATION), 1, NULL));
  cantrip_view *view = NULL;
  play_randomly(match, 1, 60);
  ASSERT_STATUS(cantrip_view_new(match, 1, &view), CANTRIP_OK);
  long calls = 0;
  for (int i = 0; i < 6; i++) {
    calls = heap.calls;
    ASSERT_STATUS(cantrip_view_update(view), CANTRIP_OK);
  }
  ASSERT(heap.calls == calls);
  cantrip_view_free(view);
}

void add_memory_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_view_loses_no_step, 0, 2);
  tcase_add_loop_test(tests, a_view_of_a_large_zone_and_many_moves, 0, 2);
  tcase_add_test(tests, a_view_allocates_nothing_once_warm);
  tcase_add_loop_test(tests, exploring_a_pack, 0, 4);
  tcase_add_loop_test(tests, loading_and_describing_a_pack, 0, 2);
  tcase_add_loop_test(tests, loading_rules_that_have_errors, 0, 2);
  tcase_add_loop_test(tests, a_failed_call_changes_nothing_and_can_be_made_again, 0, 2);
  tcase_add_loop_test(tests, any_command_of_a_game_can_fail_and_be_sent_again, 0, 2);
  tcase_add_loop_test(tests, a_run_of_ticks_can_fail_and_go_on, 0, 2);
  tcase_add_loop_test(tests, playing_in_space, 0, 2);
  tcase_add_loop_test(tests, running_scenario_tests, 0, 2);
  tcase_add_loop_test(tests, carrying_a_paused_game_to_new_rules, 0, 2);
  tcase_add_loop_test(tests, replaying_a_journal, 0, 2);
  tcase_add_loop_test(tests, searching_from_a_turn_a_pause_and_the_set_up, 0, 2);
  tcase_add_loop_test(tests, debugging_a_journal_and_replaying_it_under_other_rules, 0, 2);
  tcase_add_test(tests, play_allocates_nothing_once_warm);
}
