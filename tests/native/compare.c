/* Each run of a match writes an account of all that can be told of it, and the accounts must be the same. */
#include "compare.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "native/native.h"
#include "pack/bytecode.h"

Reached tally;

Pack *load_rules(const char *rules, bool is_unoptimised, Probing probing) {
  Pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
  pack->is_unoptimised = is_unoptimised;
  pack->probing = probing;
  ASSERT_STATUS(cantrip_pack_add(pack, "random.rules", rules, strlen(rules)), CANTRIP_OK);
  REQUIRE(cantrip_pack_load(pack) == CANTRIP_OK, "%s", cantrip_pack_report(pack, CANTRIP_TEXT));
  return pack;
}

const char *c_of(const Pack *pack, const char *function) {
  Allocator allocator = ct_allocator(NULL, NULL);
  Buffer out;
  ct_buffer_init(&out, &allocator);
  ct_write_native(&out, pack, function);
  ASSERT(!out.failed);
  const char *text = text_of("%s", out.items);
  ct_buffer_free(&out);
  return text;
}

/* Native code fetches each register that is live at a routine's start from the arguments, so it must be among them. */
static void assert_reads_at_most(const Pack *pack, uint32_t entry, uint32_t arguments) {
  Registers *live = keep_memory(ct_routine_size(pack->code.items + entry) * sizeof *live);
  ct_find_live_registers(pack->code.items + entry, live);
  for (uint32_t i = arguments; i <= UINT8_MAX; i++) {
    REQUIRE(!ct_has_register(live, i), "the routine at %d reads register %d before it has a value", (int)entry, (int)i);
  }
}

Pack *compile_with(Pack *pack, const char *compiler) {
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    assert_reads_at_most(pack, pack->hooks.items[i]->entry, RULE_REGISTERS);
  }
  for (uint32_t i = 0; i < pack->invariants.count; i++) {
    assert_reads_at_most(pack, pack->invariants.items[i]->entry, 0);
  }
  for (uint32_t i = 0; i < pack->moves.count; i++) {
    assert_reads_at_most(pack, pack->moves.items[i]->offer->entry, 0);
  }
  char *path = text_of("%s/cantrip-native-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
  ASSERT(close(mkstemp(path)) == 0);
  const char *command =
      text_of("%s -std=c11 -Wall -Wextra -pedantic -Werror -fPIC -shared -o '%s' -x c -", compiler, path);
  FILE *input = popen(command, "w"); // NOLINT(cert-env33-c): a compiler and its flags are words for the shell.
  ASSERT(input != NULL);
  fputs(c_of(pack, "code"), input);
  void *library = pclose(input) == 0 ? dlopen(path, RTLD_NOW) : NULL;
  unlink(path);
  REQUIRE(library, "no library came of %s", command);
  const cantrip_native *(*code)(void) = NULL;
  *(void **)&code = dlsym(library, "code");
  ASSERT(code != NULL);
  ASSERT_STATUS(cantrip_pack_use_native(pack, code()), CANTRIP_OK);
  return pack;
}

#ifndef BUILD_COMPILER
#define BUILD_COMPILER "cc"
#endif

#ifdef CANTRIP_ASSERTS
#define ASSERTS " -DCANTRIP_ASSERTS"
#else
#define ASSERTS ""
#endif

/* Most of a small pack's file is runtime that it never uses, and dropping that is quicker than compiling it. */
Pack *compile(Pack *pack) {
  const char *flags = getenv("NATIVE_CFLAGS");
  return compile_with(pack, text_of("%s -g0 %s %s", BUILD_COMPILER ASSERTS, pack->code.count < 3000 ? "-Og" : "-O0",
                                    flags ? flags : ""));
}

bool is_installed(const char *compiler) {
  return system(text_of("%s --version >/dev/null 2>&1", compiler)) == 0; // NOLINT(cert-env33-c): as for popen.
}

Pack *compile_quickly(Pack *pack) {
  bool needs_own = strstr(BUILD_COMPILER, "-fsanitize") || getenv("NATIVE_CFLAGS") || !is_installed("clang");
  return needs_own ? compile(pack) : compile_with(pack, "clang" ASSERTS);
}

typedef enum { IN_VM, IN_NATIVE_CODE, IN_EITHER } BackEnd;

typedef struct {
  Game game;
  Pack *pack;
  const cantrip_native *code;
  BackEnd back_end;
  Match *match;
  Log *account;
  uint64_t dice;
  uint64_t back_end_dice;
  uint64_t probes;
} Run;

static PRINTF_LIKE(2) void note(Run *run, const char *format, ...) {
  char line[2000];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  append_line(run->account, line);
}

static void pick_back_end(Run *run) {
  bool is_native = run->back_end == IN_EITHER ? roll(&run->back_end_dice, 2) : run->back_end == IN_NATIVE_CODE;
  run->pack->native = is_native ? run->code : NULL;
}

static bool begin_command(void *user, Match *match, const Move *move) {
  Run *run = user;
  pick_back_end(run);
  if (run->game.cuts_budgets && move) {
    uint32_t cut = roll(&run->dice, 8);
    match->run.steps_left = cut ? 20000 : (int32_t)roll(&run->dice, 100);
    match->run.last_event = match->core.events + (cut == 1 ? roll(&run->dice, 20) : 5000);
  }
  return true;
}

/* The heap has what no checksum does, such as each viewer's handles. */
static bool end_command(void *user, Match *match, const Move *move, cantrip_status outcome) {
  Run *run = user;
  uint64_t heap = 0;
  for (uint32_t i = 0; i < match->areas[AREA_HEAP].count; i++) {
    heap = heap * 31 + (uint64_t)ct_heap(match)[i];
  }
  note(run, "%s, %d steps left, %" PRId64 " events, heap %" PRIx64 ", probes %" PRIx64 ", checksum %" PRIx64,
       cantrip_status_name(outcome), (int)match->run.steps_left, match->core.events, heap, run->probes,
       move && move->kind == MOVE_TICK ? 0 : cantrip_match_checksum(match));
  tally.commands++;
  tally.faults += outcome == CANTRIP_FAULT;
  tally.pauses += match->core.phase == CANTRIP_ASKING;
  return true;
}

static void note_probe(void *user, Match *match, uint32_t probe, Word value) {
  Run *run = user;
  run->probes = ct_hash_next(ct_hash_next(run->probes, probe), (uint64_t)value);
  tally.probes++;
}

static void note_status(Run *run, const char *call, cantrip_status status) {
  const char *message = cantrip_match_message(run->match);
  bool is_cut = run->game.is_roughly_placed && run->match->failure.fault_sort == FAULT_OVERRUN;
  note(run, "%s: %s: %.*s", call, cantrip_status_name(status), (int)strcspn(message, is_cut ? "\n" : ""), message);
}

/* Makes it the match that the run goes on with. */
static void adopt(Run *run, Match *match) {
  run->match = match;
  keep_tap(match, &(Tap){.before = begin_command, .after = end_command, .probe = note_probe, .user = run});
  if (run->game.seed % 2) {
    ASSERT_STATUS(cantrip_match_observe(match, CANTRIP_HOST, CANTRIP_TEXT, log_event, run->account), CANTRIP_OK);
  }
  if (run->game.seed % 4 == 3) {
    ASSERT_STATUS(cantrip_match_observe(match, 1, CANTRIP_JSON, log_event, run->account), CANTRIP_OK);
  }
}

static void go_on_in_copy(Run *run) {
  uint32_t way = roll(&run->dice, 12);
  if (way == 0) {
    adopt(run, keep_match(cantrip_match_clone(run->match)));
  } else if (way == 1) {
    adopt(run, copy_by_image(run->match));
  } else if (way == 2 && cantrip_match_phase(run->match) == CANTRIP_PLAYING) {
    adopt(run, new_match(run->pack, run->game.seed, position_of(run->match)));
    start(run->match);
  }
}

static void note_views(Run *run) {
  for (int viewer = CANTRIP_SPECTATOR; viewer <= cantrip_match_players(run->match); viewer++) {
    const char *view = "";
    note_status(run, "view", cantrip_match_view(run->match, viewer, &view));
    append_line(run->account, view ? view : "");
  }
  note_status(run, "invariants", cantrip_match_check(run->match));
}

static void note_image(Run *run) {
  const void *bytes = NULL;
  size_t size = 0;
  ASSERT_STATUS(cantrip_match_save_image(run->match, &bytes, &size), CANTRIP_OK);
  note(run, "an image of %zu bytes, %" PRIx64, size, ct_hash_text(bytes, size));
}

static void note_moves(Run *run) {
  Moves all;
  note_status(run, "all moves", ct_list_all(run->match, CANTRIP_HOST, &all));
  for (const Move *move = all.items; move != all.items + all.count; move++) {
    uint64_t arguments = ct_hash_text((const char *)move->arguments, ct_move_size(run->match, move) * sizeof(Word));
    note(run, "move %d.%d of p%d with %" PRIx64 ", blocker %d", (int)move->kind, (int)move->id, (int)move->seat,
         arguments, (int)move->blocker);
    tally.blocked_moves += move->blocker != NO_HOOK;
  }
  note(run, "%s faults", all.has_fault ? "some veto" : "no veto");
  tally.faulty_lists += all.has_fault;
}

/* Returns whether there was a move to make, or time to pass. */
static bool give_command(Run *run) {
  Match *match = run->match;
  int count = 0;
  note_status(run, "legal moves", cantrip_match_list_moves(match, CANTRIP_HOST, &count));
  if (run->pack->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING && (!count || roll(&run->dice, 2))) {
    note_status(run, "ticks", cantrip_match_advance(match, 20));
    return true;
  }
  if (!count) {
    return false;
  }
  int index = (int)roll(&run->dice, (uint32_t)count);
  int seat = cantrip_match_move_seat(match, index);
  bool is_searched = run->game.searches && cantrip_match_phase(match) == CANTRIP_ASKING;
  if (is_searched || ct_aimed_action(match, ct_listed(match).items + index)) {
    note_status(run, "bot", cantrip_match_suggest(match, seat, is_searched ? "mcts:8" : "random", &run->dice, &index));
  }
  if (index >= 0) {
    note(run, "%d of %d: %s", index, count, cantrip_match_move_text(match, index));
    note_status(run, "command", cantrip_match_choose(match, index));
  }
  return true;
}

static void play(Run *run) {
  bool goes_on = cantrip_match_phase(run->match) != CANTRIP_NEW;
  for (int i = 0; goes_on; i++) {
    pick_back_end(run);
    note(run, "after %d commands: checksum %" PRIx64, i, cantrip_match_checksum(run->match));
    note_views(run);
    if (!run->game.is_roughly_placed) {
      note_image(run);
    }
    note_moves(run);
    goes_on = i < run->game.commands && !ct_has_ended(run->match) && give_command(run);
    if (goes_on && run->game.is_copied) {
      go_on_in_copy(run);
    }
  }
}

enum { NO_TEST = -1 };

static Run *run_match(Pack *pack, BackEnd back_end, Game game, int test) {
  Run *run = keep_memory(sizeof *run);
  *run = (Run){game, pack, pack->native, back_end, .account = new_log(), .dice = game.seed, .back_end_dice = game.seed};
  pick_back_end(run);
  adopt(run, new_match(pack, test == NO_TEST ? game.seed : 0, game.position));
  if (test == NO_TEST) {
    ASSERT_STATUS(cantrip_match_record(run->match), CANTRIP_OK);
    note_status(run, "start", cantrip_match_start(run->match));
    if (game.first_command) {
      note_status(run, game.first_command, cantrip_match_apply(run->match, CANTRIP_HOST, game.first_command));
    }
  } else {
    REQUIRE(cantrip_match_test(run->match, test) == CANTRIP_OK, "%s", cantrip_match_message(run->match));
  }
  play(run);
  pack->native = run->code;
  return run;
}

static void assert_same_account(const Run *run, const Run *reference) {
  static const char *const places[] = {"in the VM", "in native code", "as it changes back end"};
  const char *actual = run->account->text;
  const char *expected = reference->account->text;
  if (strcmp(actual, expected) != 0) {
    fprintf(stderr, "%s, with seed %d, differs %s\n", run->game.name, (int)run->game.seed,
            places[run->code ? run->back_end : IN_VM]);
    ASSERT_SAME(actual, expected);
  }
}

static cantrip_status make_random_move(Match *match, uint64_t dice) {
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(match, CANTRIP_HOST, &count);
  if (match->pack->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING && (!count || roll(&dice, 2))) {
    return cantrip_match_advance(match, 5);
  }
  return count ? cantrip_match_choose(match, (int)roll(&dice, (uint32_t)count)) : status;
}

/* A scratch match can have no tap, so it plays beside an ordinary one, up to the first fault. */
static void compare_scratch(Pack *pack, Game game) {
  const cantrip_native *code = pack->native;
  Match *match = new_match(pack, game.seed, game.position);
  Match *scratch = new_match(pack, game.seed, game.position);
  uint64_t dice = game.seed;
  ct_make_scratch(scratch);
  cantrip_status status = cantrip_match_start(match);
  ASSERT_STATUS(cantrip_match_start(scratch), status);
  for (int i = 0; i < game.commands && ct_was_applied(status) && !ct_has_ended(match); i++) {
    REQUIRE(cantrip_match_checksum(scratch) == cantrip_match_checksum(match) &&
                scratch->core.events == match->core.events && scratch->run.steps_left == match->run.steps_left,
            "%s, with seed %d, differs in a scratch match after %d commands", game.name, (int)game.seed, i);
    pack->native = roll(&dice, 4) ? code : NULL;
    status = make_random_move(match, dice);
    ASSERT_STATUS(make_random_move(scratch, dice), status);
  }
  pack->native = code;
}

void compare_game(Pack *pack, Game game) {
  int mark = mark_kept();
  ASSERT(pack->native != NULL);
  Run *reference = run_match(pack, IN_VM, game, NO_TEST);
  assert_same_account(run_match(pack, IN_NATIVE_CODE, game, NO_TEST), reference);
  assert_same_account(run_match(pack, IN_EITHER, game, NO_TEST), reference);
  compare_scratch(pack, game);
  if (!game.cuts_budgets && !game.is_copied && !pack->probing && cantrip_match_phase(reference->match) != CANTRIP_NEW) {
    const char *journal = cantrip_match_journal(reference->match);
    cantrip_replay *replay = keep_replay(cantrip_replay_new(NULL, NULL));
    ASSERT_STATUS(cantrip_replay_set_rules(replay, pack), CANTRIP_OK);
    ASSERT_STATUS(cantrip_replay_open(replay, "saved", journal, strlen(journal)), CANTRIP_OK);
    REQUIRE(finish_replay(replay) == CANTRIP_END, "%s: %s", game.name, cantrip_replay_message(replay));
    ASSERT(ct_have_same_checksum(cantrip_replay_match(replay), reference->match));
  }
  release_since(mark);
}

/* Seeds 0 and 1 are replayed, and the rest have cut budgets or go on in copies. */
void compare_games(Pack *pack, const char *name, int games, int commands) {
  for (int seed = 0; seed < games; seed++) {
    compare_game(pack, (Game){name, (uint64_t)seed, commands, .cuts_budgets = seed >= 3, .is_copied = seed >= 2});
  }
}

void compare_scenarios(Pack *pack, int commands) {
  ASSERT(pack->native != NULL && cantrip_pack_test_count(pack) > 0);
  for (int test = 0; test < cantrip_pack_test_count(pack); test++) {
    int mark = mark_kept();
    Game game = {cantrip_pack_test_name(pack, test), .seed = 1, .commands = commands};
    assert_same_account(run_match(pack, IN_NATIVE_CODE, game, test), run_match(pack, IN_VM, game, test));
    game.seed = 2 * (uint64_t)test;
    BackEnd back_end = test % 2 ? IN_EITHER : IN_NATIVE_CODE;
    assert_same_account(run_match(pack, back_end, game, test), run_match(pack, IN_VM, game, test));
    release_since(mark);
  }
}

void compare_packs(Pack *pack, Pack *reference, Game game) {
  int mark = mark_kept();
  game.is_roughly_placed = true;
  assert_same_account(run_match(pack, IN_NATIVE_CODE, game, NO_TEST), run_match(reference, IN_VM, game, NO_TEST));
  release_since(mark);
}
