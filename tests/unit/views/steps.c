/* The steps that particular commands leave, and the calls that take them. */
#include "match/inspect.h"
#include "typed.h"

static const char TABLE[] = "use turns, play\n"
                            "extend card { field power: int = 3 seen by all; const era: int = 1 on back }\n"
                            "extend player {\n"
                            "  zone stack: card seen if place(it) == 0\n"
                            "  zone sleeve: card seen by owner uncounted\n"
                            "}\n"
                            "mechanic poison { field doses: int = 1 seen by all }\n"
                            "card knight { on played { power += 1; power += 1 } }\n"
                            "card squire { era 2 }\n"
                            "card scroll { on played { draw(owner, 1) } }\n"
                            "card banner { modifier rally in stack { for c: card; if c is knight; c.power += 10 } }\n"
                            "action pile(agent: player from game.active, card: card from agent.hand) seen by all {\n"
                            "  do move(card, agent.stack, 0)\n"
                            "}\n"
                            "action palm(agent: player from game.active, card: card from agent.hand) seen by agent {\n"
                            "  do move(card, agent.sleeve)\n"
                            "}\n"
                            "event mix() from host\n"
                            "event spoil() from host\n"
                            "event flood(size: int) from host\n"
                            "on mix { shuffle(players[0].discards) }\n"
                            "on spoil { draw(players[0], 1); game.turn = 1 / (game.turn - game.turn) }\n"
                            "on flood { repeat event.size { create(squire, players[0].discards, 0) } }\n";

static cantrip_match *match;
static cantrip_view *view;

static void follow(const char *mod, const char *position, int viewer) {
  match = start(new_match(load_pack(NULL, text_of("%s%s", TABLE, mod)), 0, position));
  ASSERT_STATUS(cantrip_view_new(match, viewer, &view), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_follow(view, NULL, NULL), CANTRIP_OK);
}

static const char *name_of(const cantrip_value *value) {
  int handle = (int)cantrip_value_integer(value);
  return handle > 0                   ? text_of("%s@%d", cantrip_value_text(value), handle)
         : *cantrip_value_text(value) ? cantrip_value_text(value)
                                      : "back";
}

static const char *place_in(const cantrip_value *step, const char *zone, const char *index) {
  const cantrip_value *place = member_called(step, zone);
  return place ? text_of(" %s %s[%d]", zone, cantrip_value_text(place), integer_called(step, index)) : "";
}

/* Those that are waiting, a line each, but for changes to the root. */
static const char *take_steps(void) {
  Log *log = new_log();
  const cantrip_value *step = NULL;
  while (cantrip_view_next(view, &step) == CANTRIP_OK) {
    const cantrip_value *thing = member_called(step, "handle");
    const cantrip_value *old = member_called(step, "old");
    cantrip_step sort = (cantrip_step)cantrip_value_integer(step);
    if (sort == CANTRIP_STEP_EVENT) {
      append_line(log, text_of("(%s)", cantrip_value_text(member_called(step, "type"))));
    } else if (!thing) {
      append_line(log, cantrip_value_text(step));
    } else if (cantrip_value_integer(thing) != CANTRIP_ROOT) {
      const char *more = sort == CANTRIP_STEP_CHANGED
                             ? text_of(" %s %d to %d", cantrip_value_text(member_called(step, "field")),
                                       integer_called(step, "old"), integer_called(step, "new"))
                         : sort == CANTRIP_STEP_RENAMED ? text_of(" was %s", name_of(old))
                                                        : "";
      append_line(log, text_of("%s %s%s%s%s", cantrip_value_text(step), name_of(thing), more,
                               place_in(step, "from", "from_index"), place_in(step, "to", "index")));
    }
  }
  return log->text ? log->text : "";
}

static void tear_down(void) {
  cantrip_view_free(view);
  view = NULL;
}

START_TEST(a_modified_value_changes_with_each_write) {
  follow("", "p1 { hand [knight]; stack [banner] }", 1);
  PLAY(match, "p1 play knight");
  ASSERT_HAS(take_steps(), "changed knight@1 power 13 to 14\n(changed)\nchanged knight@1 power 14 to 15\n(changed)\n");
  const cantrip_value *power = member_called(cantrip_view_get(view, 1), "power");
  ASSERT(cantrip_value_integer(power) == 15 && cantrip_value_integer(cantrip_value_base(power)) == 5);
}

START_TEST(a_modifier_that_starts_to_apply_is_a_step) {
  follow("", "p1 { hand [knight, banner] }", 1);
  PLAY(match, "p1 pile banner");
  ASSERT_HAS(take_steps(), "changed knight@1 power 3 to 13\n");
}

START_TEST(a_new_handle_is_linked_to_the_old_and_a_covered_card_turns_over) {
  follow("", "p1 { hand [knight]; stack [squire] }", 1);
  PLAY(match, "p1 pile knight");
  ASSERT_HAS(take_steps(), "renamed knight@3 was knight@1\n"
                           "renamed squire was squire@2\n"
                           "moved knight@3 from hand[0] to stack[0]\n"
                           "turned back\n"
                           "(moved)\n");
}

START_TEST(a_drawn_card_is_the_top_back_of_the_deck) {
  follow("", "p1 { hand [scroll]; deck [knight, knight, knight] }", 1);
  PLAY(match, "p1 play scroll");
  ASSERT_HAS(take_steps(), "renamed @2 was back\nmoved @2 from deck[0] to hand[0]\nturned knight@2\n(moved)\n");
}

START_TEST(another_seat_sees_only_a_back_move) {
  follow("", "p1 { hand [scroll]; deck [knight, knight] }", 2);
  PLAY(match, "p1 play scroll");
  const char *steps = take_steps();
  ASSERT_HAS(steps, "moved back from deck[0] to hand[0]\n(moved)\n");
  ASSERT_LACKS(steps, "knight");
}

START_TEST(a_card_that_is_in_sight_for_a_moment_comes_with_its_fields) {
  follow("rule bury { trigger on_play; do move(event.card, event.agent.deck) }", "p1 { hand [squire] }", 2);
  PLAY(match, "p1 play squire");
  const cantrip_value *step = NULL;
  int power = 0;
  while (cantrip_view_next(view, &step) == CANTRIP_OK) {
    power +=
        cantrip_value_integer(step) == CANTRIP_STEP_TURNED
            ? (int)cantrip_value_integer(member_called(cantrip_view_get(view, integer_called(step, "handle")), "power"))
            : 0;
  }
  ASSERT(power == 3 && !cantrip_view_get(view, 1));
}

START_TEST(a_card_that_goes_where_it_is_not_counted_is_removed) {
  follow("", "p1 { hand [knight] }", 2);
  PLAY(match, "p1 palm knight");
  ASSERT_SAME(take_steps(), "removed back from hand[0]\n(moved)\n");
}

/* All that the waiting steps bring, faces included. */
static const char *dump_steps(void) {
  Buffer text = {.allocator = ct_allocator(NULL, NULL)};
  const cantrip_value *step = NULL;
  while (cantrip_view_next(view, &step) == CANTRIP_OK) {
    ct_write_typed(&text, step, true);
    ct_write_typed(&text, cantrip_view_get(view, CANTRIP_ROOT), true);
  }
  const char *copy = text_of("%s", ct_buffer_text(&text));
  ct_buffer_free(&text);
  return copy;
}

START_TEST(a_card_that_changes_hands_shows_its_secrets_to_the_new_owner_alone) {
  follow("card chest { field code: int = 4711 seen by owner; zone under: card seen by owner }\n"
         "mechanic trap on card seen by owner {}\n"
         "event fill() from host\n"
         "event steal() from host\n"
         "on fill { for c in every(chest) { attach(c, trap); create(scroll, c.under) } }\n"
         "on steal { move(players[0].deck[0], players[1].discards); move(players[0].deck[0], players[1].stack) }\n",
         "p1 { deck [chest, chest] }", 1 + _i);
  PLAY(match, "host fill");
  PLAY(match, "host steal");
  const char *steps = dump_steps();
  const char *secrets[] = {"4711", "trap", "scroll"};
  ASSERT_HAS(steps, "chest");
  for (int i = 0; i < LENGTH_OF(secrets); i++) {
    assert_has(HERE, steps, secrets[i], _i == 1);
  }
}

START_TEST(what_a_predicate_shows_only_in_passing_stays_hidden) {
  follow("extend game { field open: bool }\n"
         "extend player { field code: int = 4711 seen if game.open; field next: card seen by all }\n"
         "event swap() from host\n"
         "on swap {\n"
         "  let p = players[0]\n"
         "  p.next = p.stack[1]; game.open = true\n"
         "  move(p.stack[0], p.discards)\n"
         "  game.open = false; move(p.hand[0], p.stack, 0)\n"
         "}\n",
         "p1 { stack [knight, scroll]; hand [squire] }", 2);
  PLAY(match, "host swap");
  const char *steps = dump_steps();
  ASSERT_HAS(steps, "squire");
  ASSERT_LACKS(steps, "scroll");
  ASSERT_LACKS(steps, "4711");
}

START_TEST(a_move_names_a_card_that_has_no_handle_in_the_match_by_the_views) {
  follow("extend player { zone tucked: card seen if place(it) == 0 uncounted }\n"
         "action grab(agent: player from game.active, card: card from [agent.next_player.tucked[0]]) seen by all {\n"
         "  do move(card, agent.hand)\n"
         "}\n",
         "p2 { tucked [knight, squire] }", 1);
  PLAY(match, "p1 grab knight");
  take_steps();
  const cantrip_value *legal = member_called(cantrip_view_get(view, CANTRIP_ROOT), "legal");
  int handle =
      integer_called(member_called(cantrip_value_at(legal, cantrip_value_count(legal) - 1), "arguments"), "card");
  ASSERT(handle <= -100);
  ASSERT_SAME(cantrip_value_text(cantrip_view_get(view, handle)), "squire");
}

static void note_sort(void *sort, const cantrip_value *step) {
  *(int64_t *)sort = cantrip_value_integer(step);
}

static void leave(void *calls, const cantrip_value *step) {
  ++*(int *)calls;
  cantrip_view_free(view);
  view = NULL;
}

START_TEST(a_follower_is_told_of_a_stall_and_can_free_its_view) {
  int64_t sort = 0;
  int calls = 0;
  follow("card curse { modifier rot in stack { for c: card; c.power += 1 / (game.turn - 1) } }", "p1 { hand [curse] }",
         1);
  ASSERT_STATUS(cantrip_view_follow(view, note_sort, &sort), CANTRIP_OK);
  PLAY(match, "p1 pile curse");
  ASSERT(sort == CANTRIP_STEP_STALLED);
  PLAY(match, "p1 end_turn");
  ASSERT_STATUS(cantrip_view_follow(view, leave, &calls), CANTRIP_OK);
  PLAY(match, "p2 end_turn");
  PLAY(match, "p1 end_turn");
  ASSERT(calls == 1);
}

START_TEST(a_base_does_not_tell_two_hidden_cards_apart) {
  follow("extend player { field marked: card seen by all }\n"
         "modifier topmost { for p: player; p.marked = first(p.deck) }\n",
         "p1 { deck [knight, scroll]; marked scroll }", 2);
  const cantrip_value *marked = member_called(cantrip_view_get(view, CANTRIP_GAME - 1), "marked");
  ASSERT(cantrip_value_type(marked) == CANTRIP_TYPE_HANDLE && cantrip_value_base(marked) == marked);
}

/* Its rules go by the ids that the real card's have, in an event, a blocked move and a cancelled move's message. */
START_TEST(a_secret_shape_does_not_show_in_a_rules_id) {
  follow("mechanic wary on card {\n"
         "  rule halt { trigger on_play_attempt in discards; veto \"Halt!\" }\n"
         "  rule stir { trigger turn_started in discards; do power += 1 }\n"
         "}\n"
         "card guard { with wary }\n"
         "mechanic masked(model: definition of card) on card { becomes model }\n",
         "p1 { hand [scroll] }; p2 { discards [knight { with masked(guard) }] }", 1);
  ASSERT_APPLY(match, 1, "play scroll", CANTRIP_CANCELLED);
  ASSERT_HAS(cantrip_match_message(match), "guard.halt");
  PLAY(match, "p1 end_turn");
  const char *steps = dump_steps();
  ASSERT_HAS(steps, "guard.stir");
  ASSERT_HAS(steps, "guard.halt");
  ASSERT_LACKS(steps, "wary.stir");
}

START_TEST(an_undo_puts_the_table_back) {
  follow("", "p1 { hand [knight, scroll] }", 1);
  ASSERT_STATUS(cantrip_match_keep_history(match, 5), CANTRIP_OK);
  ASSERT_APPLY(match, 1, "play knight", CANTRIP_OK);
  take_steps();
  ASSERT_STATUS(cantrip_match_undo(match, 1), CANTRIP_OK);
  ASSERT_SAME(take_steps(), "undone\nmoved knight@1 from discards[0] to hand[0]\nchanged knight@1 power 5 to 3\n");
}

/* Only the steps show whether the deck has a spy. */
START_TEST(what_a_seat_learns_from_steps_bars_its_undo) {
  follow(
      "extend game { field glowing: bool seen by all }\n"
      "action blink(agent: player from game.active) seen by all { do { game.glowing = true; game.glowing = false } }\n"
      "card spy { modifier glow in deck { for c: card; if game.glowing; c.power += 1 } }\n",
      _i ? "p1 { hand [knight]; deck [spy] }" : "p1 { hand [knight]; deck [scroll] }", 1);
  ASSERT_STATUS(cantrip_match_keep_history(match, 5), CANTRIP_OK);
  ASSERT_APPLY(match, 1, "blink", CANTRIP_OK);
  ASSERT(count_of(take_steps(), "power") == 2 * _i);
  ASSERT_STATUS(cantrip_match_undo(match, 1), CANTRIP_REFUSED);
}

START_TEST(a_secret_shape_is_not_remembered_as_what_it_is) {
  follow("mechanic masked(model: definition of card) on card seen by owner { becomes model }\n"
         "extend player { hand remembered }\n"
         "event recall() from host\n"
         "on recall { move(players[1].discards, players[1].hand) }\n",
         "p2 { discards [banner { with masked(knight) }, scroll] }", 1);
  PLAY(match, "host recall");
  ASSERT_LACKS(dump_steps(), "banner");
  ASSERT_LACKS(view_of(match, 1), "banner");
  ASSERT_HAS(view_of(match, 1), "\"known\":\"scroll\"");
}

START_TEST(a_shuffle_keeps_each_face) {
  follow("", "p1 { discards [knight, squire, scroll, banner] }", 2);
  PLAY(match, "host mix");
  const char *steps = take_steps();
  ASSERT(count_of(steps, "renamed") == 4 && count_of(steps, "moved") <= 3);
  ASSERT(count_of(steps, "added") + count_of(steps, "removed") + count_of(steps, "turned") == 0);
}

START_TEST(a_fault_leaves_no_step) {
  follow("", "p1 { hand [scroll]; deck [knight] }", 1);
  ASSERT_APPLY(match, CANTRIP_HOST, "host spoil", CANTRIP_FAULT);
  ASSERT_SAME(take_steps(), "");
  PLAY(match, "p1 play scroll");
  ASSERT_HAS(take_steps(), "turned knight@2\n");
}

START_TEST(a_view_that_faults_does_not_stop_the_match) {
  const cantrip_value *step = NULL;
  follow("card curse { modifier rot in stack { for c: card; c.power += 1 / (game.turn - 1) } }", "p1 { hand [curse] }",
         1);
  PLAY(match, "p1 pile curse");
  ASSERT_HAS(take_steps(), "(moved)\n");
  ASSERT_STATUS(cantrip_view_next(view, &step), CANTRIP_FAULT);
  PLAY(match, "p1 end_turn");
  ASSERT_HAS(take_steps(), "turned curse@2\n");
  ASSERT(integer_called(cantrip_view_get(view, 2), "power") == 4);
  ASSERT_STATUS(cantrip_view_next(view, &step), CANTRIP_END);
}

START_TEST(a_flood_comes_in_groups_and_then_as_resets) {
  const cantrip_value *step = NULL;
  int counts[CANTRIP_STEP_RESET + 1] = {0};
  follow("", "p1 { hand [scroll] }", 2);
  PLAY(match, "host flood 20000");
  while (cantrip_view_next(view, &step) == CANTRIP_OK) {
    counts[cantrip_value_integer(step)]++;
  }
  ASSERT(counts[CANTRIP_STEP_EVENT] >= 20000 && counts[CANTRIP_STEP_ADDED] > 300 && counts[CANTRIP_STEP_RESET] > 0);
  ASSERT(cantrip_value_count(member_called(cantrip_view_get(view, CANTRIP_GAME - 1), "discards")) == 20000);
}

START_TEST(an_update_skips_the_waiting_steps) {
  follow("", "p1 { hand [scroll]; deck [knight] }", 1);
  PLAY(match, "p1 play scroll");
  ASSERT(!cantrip_view_get(view, 2));
  ASSERT_STATUS(cantrip_view_update(view), CANTRIP_OK);
  ASSERT_SAME(cantrip_value_text(cantrip_view_get(view, 2)), "knight");
  ASSERT_SAME(take_steps(), "");
}

START_TEST(views_keep_the_list_of_moves_and_share_its_order) {
  int count = 0;
  follow("", "p1 { hand [scroll, knight] }", 1);
  ASSERT_STATUS(cantrip_match_list_moves(match, 1, &count), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_update(view), CANTRIP_OK);
  view_of(match, 2);
  const cantrip_value *legal = member_called(cantrip_view_get(view, CANTRIP_ROOT), "legal");
  ASSERT(count == 7 && cantrip_value_count(legal) == count);
  for (int i = 0; i < count; i++) {
    ASSERT_SAME(cantrip_match_move_text(match, i),
                cantrip_value_text(member_called(cantrip_value_at(legal, i), "text")));
  }
  ASSERT_STATUS(cantrip_match_choose(match, count - 1), CANTRIP_OK);
}

START_TEST(a_listed_move_is_aimed_at_the_nearest_point) {
  int count = 0;
  match = start(new_match(load_pack(ARENA, NULL), 1, NULL));
  ASSERT_STATUS(cantrip_match_advance(match, 200), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_list_moves(match, 1, &count), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_aim(match, 0, 3400, 9700), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_aim(match, 0, 3400, 25000), CANTRIP_REFUSED);
  ASSERT_HAS(cantrip_match_message(match), ": An enemy tower guards that ground.");
  ASSERT_HAS(cantrip_match_move_text(match, 0), "(3500,9500)");
  ASSERT_STATUS(cantrip_match_aim(match, 0, INT64_MAX, 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_aim(match, count, 0, 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_aim(match, -1, 0, 0), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_match_choose(match, 0), CANTRIP_OK);
}

START_TEST(a_view_outlives_its_match) {
  cantrip_pack *pack = load_pack(NULL, TABLE);
  match = cantrip_match_clone(start(new_match(pack, 0, "p1 { hand [scroll]; deck [knight] }")));
  ASSERT_STATUS(cantrip_view_new(match, 1, &view), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_follow(view, NULL, NULL), CANTRIP_OK);
  PLAY(match, "p1 play scroll");
  cantrip_match_free(match);
  ASSERT_HAS(take_steps(), "turned knight@2\n");
  ASSERT_STATUS(cantrip_view_update(view), CANTRIP_MISUSE);
}

static void meddle(void *calls, const cantrip_value *step) {
  ++*(int *)calls;
  ASSERT_STATUS(cantrip_match_apply(match, 1, "end_turn"), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_update(view), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_follow(view, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_next(view, &step), CANTRIP_MISUSE);
}

START_TEST(wrong_calls_get_a_status) {
  const cantrip_value *step = NULL;
  cantrip_view *other = NULL;
  int calls = 0;
  follow("", "p1 { hand [scroll] }", 1);
  ASSERT_STATUS(cantrip_view_follow(view, meddle, &calls), CANTRIP_OK);
  PLAY(match, "p1 play scroll");
  ASSERT(calls > 0);
  ASSERT_STATUS(cantrip_view_new(match, 3, &other), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_new(NULL, 1, &other), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_new(match, 1, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_update(NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_follow(NULL, NULL, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_next(NULL, &step), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_next(view, NULL), CANTRIP_MISUSE);
  ASSERT_STATUS(cantrip_view_new(match, 2, &other), CANTRIP_OK);
  ASSERT_STATUS(cantrip_view_next(other, &step), CANTRIP_MISUSE);
  ASSERT_HAS(cantrip_match_message(match), "cantrip_view_follow");
  cantrip_view_free(other);
  ASSERT(!cantrip_view_get(NULL, 1) && !cantrip_view_get(view, 0) && !cantrip_view_get(view, 99));
  ASSERT(!cantrip_value_at(NULL, 0) && !cantrip_value_member(NULL, 1) && !cantrip_value_base(NULL));
  ASSERT(!cantrip_value_at(cantrip_view_get(view, 1), -1) && !cantrip_value_member(cantrip_view_get(view, 1), 0));
  ASSERT(!cantrip_value_type(NULL) && !cantrip_value_integer(NULL) && !cantrip_value_count(NULL));
  ASSERT(!*cantrip_value_text(NULL) && !*cantrip_value_key(NULL) && cantrip_value_name(NULL) == -1);
}

START_TEST(a_name_has_one_number_in_every_pack) {
  cantrip_pack *pack = load_pack(NULL, TABLE);
  int64_t hand = cantrip_pack_name(pack, "hand");
  ASSERT(hand > 0 && hand < INT64_C(1) << 53 && hand == cantrip_pack_name(load_pack(DUEL, NULL), "hand"));
  ASSERT(hand != cantrip_pack_name(pack, "deck"));
  ASSERT(!cantrip_pack_name(pack, "Hand") && !cantrip_pack_name(pack, "") && !cantrip_pack_name(pack, "from to"));
  ASSERT(!cantrip_pack_name(pack, NULL) && !cantrip_pack_name(NULL, "hand"));
}

/* The power is back as it was by the end of the command, so only the steps show it. */
START_TEST(a_leak_in_the_steps_alone_is_found) {
  const char *flicker = "extend game { field glowing: bool }\n"
                        "event blink() from host seen by all\n"
                        "event glowed() seen by all\n"
                        "on blink { game.glowing = true; emit glowed(); game.glowing = false }\n"
                        "card spy { modifier glow in deck { for c: card; if game.glowing; c.power += 1 } }\n"
                        "test \"hidden\" {\n"
                        "  given { p1 { deck [spy]; hand [scroll] }; p2 { discards [knight] } }\n"
                        "  host blink\n"
                        "  hidden spy scroll from p2\n"
                        "}\n";
  match = new_match(load_pack(NULL, text_of("%s%s", TABLE, flicker)), 0, NULL);
  ASSERT_STATUS(cantrip_match_test(match, 0), CANTRIP_FAILED);
  ASSERT_HAS(cantrip_match_message(match), "its view differs at steps[");
}

void add_step_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, NULL, tear_down);
  tcase_add_test(tests, a_modified_value_changes_with_each_write);
  tcase_add_test(tests, a_modifier_that_starts_to_apply_is_a_step);
  tcase_add_test(tests, a_new_handle_is_linked_to_the_old_and_a_covered_card_turns_over);
  tcase_add_test(tests, a_drawn_card_is_the_top_back_of_the_deck);
  tcase_add_test(tests, another_seat_sees_only_a_back_move);
  tcase_add_test(tests, a_card_that_is_in_sight_for_a_moment_comes_with_its_fields);
  tcase_add_test(tests, a_card_that_goes_where_it_is_not_counted_is_removed);
  tcase_add_loop_test(tests, a_card_that_changes_hands_shows_its_secrets_to_the_new_owner_alone, 0, 2);
  tcase_add_test(tests, what_a_predicate_shows_only_in_passing_stays_hidden);
  tcase_add_test(tests, a_move_names_a_card_that_has_no_handle_in_the_match_by_the_views);
  tcase_add_test(tests, a_follower_is_told_of_a_stall_and_can_free_its_view);
  tcase_add_test(tests, a_base_does_not_tell_two_hidden_cards_apart);
  tcase_add_test(tests, a_secret_shape_does_not_show_in_a_rules_id);
  tcase_add_test(tests, an_undo_puts_the_table_back);
  tcase_add_loop_test(tests, what_a_seat_learns_from_steps_bars_its_undo, 0, 2);
  tcase_add_test(tests, a_secret_shape_is_not_remembered_as_what_it_is);
  tcase_add_test(tests, a_shuffle_keeps_each_face);
  tcase_add_test(tests, a_fault_leaves_no_step);
  tcase_add_test(tests, a_view_that_faults_does_not_stop_the_match);
  tcase_add_test(tests, a_flood_comes_in_groups_and_then_as_resets);
  tcase_add_test(tests, an_update_skips_the_waiting_steps);
  tcase_add_test(tests, views_keep_the_list_of_moves_and_share_its_order);
  tcase_add_test(tests, a_listed_move_is_aimed_at_the_nearest_point);
  tcase_add_test(tests, a_view_outlives_its_match);
  tcase_add_test(tests, wrong_calls_get_a_status);
  tcase_add_test(tests, a_name_has_one_number_in_every_pack);
  tcase_add_test(tests, a_leak_in_the_steps_alone_is_found);
}
