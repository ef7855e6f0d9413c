/* A restored match goes on exactly as the one that was saved. */
#include <glob.h>

#include "journal/journal.h"
#include "saving.h"

/* Makes a random move or lets time pass, and says what came of it. Returns NULL if there is nothing to do. */
static const char *take_step(cantrip_match *match, uint64_t dice) {
  int count = 0;
  cantrip_match_list_moves(match, CANTRIP_HOST, &count);
  if (match->pack->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING && (!count || roll(&dice, 2))) {
    return cantrip_status_name(cantrip_match_advance(match, 15));
  }
  if (!count) {
    return NULL;
  }
  int index = (int)roll(&dice, (uint32_t)count);
  if (ct_aimed_action(match, ct_listed(match).items + index)) {
    cantrip_match_suggest(match, cantrip_match_move_seat(match, index), "random", &dice, &index);
  }
  return index < 0 ? "waits" : cantrip_status_name(cantrip_match_choose(match, index));
}

/* A log for each viewer, from the spectator on. */
enum { LOG_COUNT = MAX_PLAYERS + 2 };

static void observe_all(cantrip_match *match, Log **logs) {
  for (int viewer = CANTRIP_SPECTATOR; viewer <= cantrip_match_players(match); viewer++) {
    logs[1 + viewer] = logs[1 + viewer] ? logs[1 + viewer] : new_log();
    ASSERT_STATUS(cantrip_match_observe(match, viewer, CANTRIP_JSON, log_event, logs[1 + viewer]), CANTRIP_OK);
  }
}

static void assert_heard_alike(Log **actual, Log **expected) {
  for (int i = 0; i < LOG_COUNT && expected[i]; i++) {
    ASSERT_SAME(actual[i]->text, expected[i]->text);
    clear_log(actual[i]);
    clear_log(expected[i]);
  }
}

typedef struct {
  const char *files;
  int commands;
  int replays_every;
} Trip;

static const Trip TRIPS[] = {{DUEL, 60, 7},   {INNOVATION, 60, 13},  {ARENA, 30, 14},    {TOWER, 40, 7},
                             {BAZAAR, 60, 3}, {SECRETS, 30, 3},      {MEMORY, 30, 3},    {MEDLEY, 40, 3},
                             {FAULTS, 30, 3}, {STORED_LISTS, 30, 3}, {WIDE_SETS, 30, 3}, {STREAMS, 30, 3}};

/* One match is played straight through. The other is saved before each command, and goes on in what that restores. */
START_TEST(a_match_that_is_restored_at_every_command_plays_the_same) {
  const Trip *trip = &TRIPS[_i];
  cantrip_pack *pack = load_pack(trip->files, NULL);
  Log *expected[LOG_COUNT] = {0};
  Log *actual[LOG_COUNT] = {0};
  cantrip_match *straight = new_match(pack, 5, NULL);
  cantrip_match *hopping = new_match(pack, 5, NULL);
  observe_all(straight, expected);
  observe_all(hopping, actual);
  start_recorded(straight);
  start_recorded(hopping);
  int played = 0;
  for (const char *outcome = ""; outcome && played < trip->commands; played++) {
    Saved saved = save_by(cantrip_match_save, hopping);
    REQUIRE(are_same_bytes(saved, save_by(cantrip_match_save, straight)), "the bytes differ at command %d", played);
    ASSERT(ct_have_same_checksum(copy_by_image(hopping), straight));
    hopping = blank_match(pack);
    if (played % 2) {
      observe_all(hopping, actual);
    }
    restore_by(played % trip->replays_every ? cantrip_match_restore_trusted : cantrip_match_restore, hopping, saved);
    observe_all(hopping, actual);
    if (played % 5 == 0) {
      ASSERT_SAME(state_of(hopping), state_of(straight));
    }
    outcome = take_step(straight, (uint64_t)played);
    ASSERT(outcome == take_step(hopping, (uint64_t)played));
    assert_heard_alike(actual, expected);
  }
  ASSERT(played > 1);
  ASSERT_SAME(cantrip_match_journal(hopping), cantrip_match_journal(straight));
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(hopping))), CANTRIP_END);
}

static Saved image_of(const cantrip_match *match) {
  Buffer out = {.allocator = match->allocator};
  ct_write_snapshot(match, &out);
  Saved saved = copy_of(out.items, out.count);
  ct_buffer_free(&out);
  return saved;
}

static bool assert_image_restores(void *count, cantrip_match *match, const Move *move) {
  if (cantrip_match_phase(match) != CANTRIP_NEW && !(move && move->kind == MOVE_TICK && match->core.clock % 8)) {
    int mark = mark_kept();
    Saved saved = image_of(match);
    ASSERT(are_same_bytes(image_of(restore_by(cantrip_match_restore_trusted, blank_match(match->pack), saved)), saved));
    release_since(mark);
    ++*(int *)count;
  }
  return true;
}

/* The scenarios reach the corners of the engine, and the checks on an image must take none of them for damage. */
START_TEST(every_state_of_every_scenario_is_restored) {
  glob_t folders;
  int count = 0;
  ASSERT(glob("tests/packs/*", 0, NULL, &folders) == 0);
  for (size_t i = 0; i < folders.gl_pathc; i++) {
    int mark = mark_kept();
    cantrip_pack *pack = load_pack(text_of("%s/*.rules", folders.gl_pathv[i]), NULL);
    for (int test = 0; test < cantrip_pack_test_count(pack); test++) {
      cantrip_match *match = blank_match(pack);
      keep_tap(match, &(Tap){.before = assert_image_restores, .user = &count});
      ASSERT_STATUS(cantrip_match_test(match, test), CANTRIP_OK);
      for (uint64_t step = 0; step < 4 && match->areas[AREA_HEAP].count < 3000; step++) {
        if (step == 1 && test % 2) {
          cantrip_match_apply(match, 1, "resign");
        }
        take_step(match, step + (uint64_t)test);
      }
      assert_image_restores(&count, match, NULL);
    }
    release_since(mark);
  }
  globfree(&folders);
  ASSERT(count > 1000);
}

static bool cut_budget(void *user, cantrip_match *match, const Move *move) {
  match->run.steps_left = 5000;
  return true;
}

/* Being watched takes the engine off its short cuts, and views add to the table of sets. */
START_TEST(random_packs_give_the_same_bytes_whether_watched_or_restored) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    int mark = mark_kept();
    cantrip_pack *pack = load_pack(NULL, write_random_pack(seed, ""));
    cantrip_match *watched = start(new_match(pack, seed, NULL));
    cantrip_match *hopping = watched;
    listen_to(watched, CANTRIP_HOST, CANTRIP_TEXT);
    keep_tap(watched, &(Tap){.before = cut_budget});
    for (uint64_t i = 0; i < 15 && watched->areas[AREA_HEAP].count < 3000; i++) {
      hopping = copy_by_image(hopping);
      keep_tap(hopping, &(Tap){.before = cut_budget});
      ASSERT(take_step(hopping, seed + i) == take_step(watched, seed + i));
      cantrip_match_view(watched, 1, &(const char *){NULL});
      REQUIRE(are_same_bytes(image_of(hopping), image_of(watched)), "pack %d, command %d", (int)seed, (int)i);
    }
    release_since(mark);
  }
}

static cantrip_match *paused_bazaar(const cantrip_pack *pack, Log **heard) {
  cantrip_match *match = new_match(pack, 3, "p1 { hand [encore, haggle, penny]; deck [dice] }");
  *heard = listen_to(match, 2, CANTRIP_JSON);
  PLAY(start_recorded(match), "p1 play encore");
  ASSERT(cantrip_match_phase(match) == CANTRIP_ASKING);
  clear_log(*heard);
  return match;
}

START_TEST(a_release_that_compiles_otherwise_plays_the_commands_again) {
  Log *expected = NULL;
  cantrip_match *match = paused_bazaar(load_pack(BAZAAR, NULL), &expected);
  cantrip_pack *later = load_unoptimised(BAZAAR);
  ASSERT(later->identity.code != match->pack->identity.code);
  cantrip_match *restored =
      restore_by(cantrip_match_restore_trusted, blank_match(later), save_by(cantrip_match_save, match));
  Log *actual = listen_to(restored, 2, CANTRIP_JSON);
  ASSERT_SAME(state_of(restored), state_of(match));
  PLAY(match, "p1 answer yes");
  PLAY(restored, "p1 answer yes");
  ASSERT_SAME(value_of(restored, "[p1.coins, count(p1.hand), count(p1.discards)]"), "[3,0,3]");
  ASSERT_SAME(actual->text, expected->text);
  ASSERT_SAME(cantrip_match_journal(restored), cantrip_match_journal(match));
}

START_TEST(a_viewer_is_counted_for_until_it_is_observed_again) {
  Log *expected = NULL;
  cantrip_match *match = paused_bazaar(load_pack(BAZAAR, NULL), &expected);
  cantrip_match *restored = copy_by_image(match);
  PLAY(match, "p1 answer yes");
  PLAY(restored, "p1 answer yes");
  clear_log(expected);
  Log *actual = listen_to(restored, 2, CANTRIP_JSON);
  PLAY(match, "p1 resign");
  PLAY(restored, "p1 resign");
  ASSERT(expected->length > 0);
  ASSERT_SAME(actual->text, expected->text);
}

static cantrip_view *follow_seat(cantrip_match *match, int seat) {
  cantrip_view *view = NULL;
  ASSERT_STATUS(cantrip_view_new(match, seat, &view), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_follow(view, NULL, NULL), CANTRIP_OK);
  return view;
}

/* Takes the view's steps, and gives the number and the cause of each event. */
static const char *numbers_in(cantrip_view *view, const cantrip_pack *pack) {
  Log *numbers = new_log();
  for (const cantrip_value *step = NULL; cantrip_view_next(view, &step) == CANTRIP_OK;) {
    int64_t number = cantrip_value_integer(cantrip_value_member(step, cantrip_pack_name(pack, "seq")));
    int64_t cause = cantrip_value_integer(cantrip_value_member(step, cantrip_pack_name(pack, "cause")));
    if (cantrip_value_integer(step) == CANTRIP_STEP_EVENT) {
      append_line(numbers, text_of("%d from %d", (int)number, (int)cause));
    }
  }
  return numbers->text;
}

/* The view of the restored match is made before the restoring, or after. */
START_TEST(a_view_that_follows_keeps_its_numbering) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *match = new_match(pack, 3, "p1 { hand [encore, haggle, penny]; deck [dice] }");
  cantrip_view *original = follow_seat(match, 2);
  PLAY(start_recorded(match), "p1 play encore");
  ASSERT_HAS(numbers_in(original, pack), "1 from 0\n");
  cantrip_match *restored = blank_match(pack);
  cantrip_view *view = _i ? follow_seat(restored, 2) : NULL;
  restore_by(cantrip_match_restore_trusted, restored, save_by(cantrip_match_save, match));
  view = _i ? view : follow_seat(restored, 2);
  ASSERT_SAME(numbers_in(view, pack), "");
  ASSERT(cantrip_view_get(view, CANTRIP_GAME - 2) != NULL);
  PLAY(match, "p1 answer yes");
  PLAY(restored, "p1 answer yes");
  const char *expected = numbers_in(original, pack);
  ASSERT(*expected);
  ASSERT_SAME(numbers_in(view, pack), expected);
  cantrip_view_free(view);
  cantrip_view_free(original);
}

START_TEST(names_of_files_and_files_of_tests_do_not_count) {
  const char *rules = read_files(BAZAAR).items[0].text;
  cantrip_pack *other = keep_pack(cantrip_pack_new(NULL, NULL));
  const char *test = "test \"it starts\" { expect p1 != p2 }";
  ASSERT_STATUS(cantrip_pack_add(other, "elsewhere/game.rules", with_crlf(rules), strlen(with_crlf(rules))),
                CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_add(other, "tests.rules", test, strlen(test)), CANTRIP_OK);
  ASSERT_STATUS(cantrip_pack_load(other), CANTRIP_OK);
  cantrip_match *match = paused_bazaar(load_pack(BAZAAR, NULL), &(Log *){NULL});
  Saved saved = save_by(cantrip_match_save, match);
  ASSERT(cantrip_match_checksum(restore_by(cantrip_match_restore_trusted, blank_match(other), saved)) ==
         cantrip_match_checksum(match));
}

START_TEST(the_search_goes_back_along_the_same_trail) {
  cantrip_match *match = start(new_match(load_pack(INNOVATION, NULL), 2, NULL));
  int searches = 0;
  for (uint64_t dice = 1; searches < 4;) {
    if (cantrip_match_phase(match) == CANTRIP_ASKING && match->trail.moves.count) {
      cantrip_match *matches[] = {match, copy_by_image(match)};
      const char *results[2];
      for (int i = 0; i < 2; i++) {
        uint64_t random = 9;
        int index = 0;
        cantrip_match *earlier = keep_match(cantrip_match_clone(matches[i]));
        ct_rewind(earlier, matches[i]);
        ASSERT_STATUS(cantrip_match_suggest(matches[i], (int)ct_open_choice(match, 0)->seat, "mcts:6", &random, &index),
                      CANTRIP_OK);
        results[i] = text_of("%d %llx %s", index, (unsigned long long)random, state_of(earlier));
      }
      ASSERT_SAME(results[1], results[0]);
      searches++;
    }
    make_move(match, pick_move(match, &dice));
  }
}

START_TEST(a_match_that_has_halted_at_a_choice_is_restored) {
  cantrip_pack *pack =
      load_pack(FAULTS, "card trap { on played { game.score = 1 / (ask owner \"By?\" always from [0]) } }");
  cantrip_match *match = start_recorded(new_match(pack, 1, "p1 { hand [trap] }"));
  PLAY(match, "p1 play trap");
  ASSERT_APPLY(match, 1, "answer 0", CANTRIP_FAULT);
  ASSERT(cantrip_match_phase(match) == CANTRIP_HALTED);
  Saved saved = save_by(cantrip_match_save, match);
  ASSERT_SAME(view_of(copy_by_image(match), 1), view_of(match, 1));
  ASSERT_SAME(view_of(restore_by(cantrip_match_restore, blank_match(pack), saved), 1), view_of(match, 1));
}

START_TEST(saving_does_not_end_a_run_of_ticks) {
  cantrip_pack *pack = load_pack(TOWER, NULL);
  cantrip_match *match = start_recorded(new_match(pack, 1, NULL));
  ASSERT_STATUS(cantrip_match_advance(match, 7), CANTRIP_OK);
  Saved saved = save_by(cantrip_match_save, match);
  cantrip_match *matches[] = {match, restore_by(cantrip_match_restore, blank_match(pack), saved),
                              restore_by(cantrip_match_restore_trusted, blank_match(pack), saved)};
  for (int i = 0; i < LENGTH_OF(matches); i++) {
    ASSERT_STATUS(cantrip_match_advance(matches[i], 5), CANTRIP_OK);
    ASSERT_HAS(cantrip_match_journal(matches[i]), "\nhost tick 12 ; ok ");
  }
}

START_TEST(a_hashed_journal_stays_hashed_and_no_snapshot_holds_rules) {
  cantrip_pack *pack = load_pack(DUEL, NULL);
  cantrip_match *hashed = new_match(pack, 1, NULL);
  ASSERT_STATUS(cantrip_match_record_hashed(hashed), CANTRIP_OK);
  Saved saved = save_by(cantrip_match_save, start(hashed));
  ASSERT_SAME(cantrip_match_journal(restore_by(cantrip_match_restore, blank_match(pack), saved)),
              cantrip_match_journal(hashed));
  ASSERT(save_by(cantrip_match_save, start_recorded(new_match(pack, 1, NULL))).size == saved.size);
}

START_TEST(the_settings_are_those_that_were_saved) {
  cantrip_pack *pack = load_pack(INNOVATION, NULL);
  cantrip_match *match = new_match(pack, 1, NULL);
  ASSERT_STATUS(cantrip_match_set_players(match, 3), CANTRIP_OK);
  Saved saved = save_by(cantrip_match_save, start_recorded(match));
  ASSERT_SAME(state_of(restore_by(cantrip_match_restore, new_match(pack, 77, "p1 {}"), saved)), state_of(match));
  ASSERT_SAME(state_of(restore_by(cantrip_match_restore_trusted, new_match(pack, 77, NULL), saved)), state_of(match));
}

START_TEST(a_journal_with_an_undo_goes_on) {
  cantrip_pack *pack = load_pack(BAZAAR, NULL);
  cantrip_match *match = new_match(pack, 3, "p1 { hand [encore, haggle, penny]; deck [dice] }");
  cantrip_match *restored = blank_match(pack);
  listen_to(match, 2, CANTRIP_JSON);
  ASSERT_STATUS(cantrip_match_keep_history(match, 10), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_keep_history(restored, 10), CANTRIP_OK);
  PLAY(start_recorded(match), "p1 play encore");
  PLAY(match, "p1 answer yes");
  ASSERT_STATUS(cantrip_match_undo(match, CANTRIP_HOST), CANTRIP_OK);
  Saved saved = save_by(cantrip_match_save, match);
  restore_by(_i ? cantrip_match_restore_trusted : cantrip_match_restore, restored, saved);
  ASSERT(are_same_bytes(save_by(cantrip_match_save, restored), saved));
  ASSERT(cantrip_match_can_undo(restored, CANTRIP_HOST));
  cantrip_match *matches[] = {match, restored};
  for (int i = 0; i < LENGTH_OF(matches); i++) {
    PLAY(matches[i], "p1 answer no");
    ASSERT_STATUS(cantrip_match_undo(matches[i], CANTRIP_HOST), CANTRIP_OK);
    PLAY(matches[i], "p1 answer yes");
  }
  ASSERT(are_same_bytes(save_by(cantrip_match_save, restored), save_by(cantrip_match_save, match)));
  ASSERT_STATUS(finish_replay(open_replay(cantrip_match_journal(restored))), CANTRIP_END);
}

void add_saving_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_journal_with_an_undo_goes_on, 0, 2);
  tcase_add_loop_test(tests, a_match_that_is_restored_at_every_command_plays_the_same, 0, LENGTH_OF(TRIPS));
  tcase_add_test(tests, every_state_of_every_scenario_is_restored);
  tcase_add_test(tests, random_packs_give_the_same_bytes_whether_watched_or_restored);
  tcase_add_test(tests, a_release_that_compiles_otherwise_plays_the_commands_again);
  tcase_add_test(tests, a_viewer_is_counted_for_until_it_is_observed_again);
  tcase_add_loop_test(tests, a_view_that_follows_keeps_its_numbering, 0, 2);
  tcase_add_test(tests, names_of_files_and_files_of_tests_do_not_count);
  tcase_add_test(tests, the_search_goes_back_along_the_same_trail);
  tcase_add_test(tests, a_match_that_has_halted_at_a_choice_is_restored);
  tcase_add_test(tests, saving_does_not_end_a_run_of_ticks);
  tcase_add_test(tests, a_hashed_journal_stays_hashed_and_no_snapshot_holds_rules);
  tcase_add_test(tests, the_settings_are_those_that_were_saved);
}
