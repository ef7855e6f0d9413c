/* Exchanging and resampling what a seat cannot see. */
#include "engine/unseen.h"
#include "support.h"

static const char *const PACKS[] = {DUEL, INNOVATION};

static uint32_t entity_named(cantrip_match *match, const char *name) {
  Word entity = 0;
  ASSERT(ct_read_value(match, ct_span(name), ct_type(TYPE_ENTITY, KIND_ENTITY), &entity, &match->message));
  return (uint32_t)entity;
}

static bool are_alike(cantrip_match *match, int seat, const char *a, const char *b) {
  UnseenList list = {0};
  const Unseen *found[2] = {NULL, NULL};
  ASSERT(ct_list_unseen(match, seat, &list));
  for (uint32_t i = 0; i < list.count; i++) {
    found[0] = list.items[i].entity == entity_named(match, a) ? &list.items[i] : found[0];
    found[1] = list.items[i].entity == entity_named(match, b) ? &list.items[i] : found[1];
  }
  bool result = found[0] && found[1] && ct_are_alike(match, found[0], found[1]);
  ct_release(&match->allocator, list.items);
  return result;
}

START_TEST(a_swap_changes_the_match_and_not_the_view) {
  uint64_t dice = 1;
  int swaps = 0;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 4, NULL));
  for (int step = 0; step < 150 && cantrip_match_phase(match) != CANTRIP_OVER; step++) {
    int mark = mark_kept();
    int seat = 1 + step % 2;
    uint32_t pair[2];
    cantrip_match *twin = keep_match(cantrip_match_clone(match));
    if (ct_swap_any_unseen(twin, seat, &dice, pair) == CANTRIP_OK) {
      swaps++;
      ASSERT(cantrip_match_checksum(twin) != cantrip_match_checksum(match));
      ASSERT_SAME(view_of(twin, seat), view_of(match, seat));
      ASSERT_STATUS(cantrip_match_check(twin), CANTRIP_OK);
      play_randomly(twin, dice, 10);
    }
    make_move(match, pick_move(match, &dice));
    release_since(mark);
  }
  ASSERT(swaps > 20);
}
END_TEST

START_TEST(own_decks_stay_apart_and_a_common_deck_mixes) {
  const char *position = "p1 { hand [ambush]; deck [pebble] }; p2 { hand [garnet, relic]; deck [zircon] }";
  cantrip_match *match = start_at(SECRETS, position);
  ASSERT(are_alike(match, 1, "garnet", "zircon"));
  ASSERT(!are_alike(match, 1, "garnet", "pebble"));
  ASSERT(!are_alike(match, 1, "relic", "zircon"));
  ASSERT(!are_alike(match, 2, "garnet", "zircon"));
  match = start(new_match(load_pack(SECRETS, "extend game { zone stock: card }"), 0, position));
  ASSERT(are_alike(match, 1, "garnet", "pebble"));
  ASSERT(!are_alike(match, 1, "ambush", "pebble"));
}
END_TEST

START_TEST(a_place_keeps_its_references_and_a_card_its_rules) {
  const char *mod = "kind gem : card {}\n gem opal {}\n gem ruby {}\n"
                    "extend game { field marked: card; field prize: gem; zone stock: card }";
  const char *position = "game { marked garnet; prize opal; stock [informer, ruby] }\n"
                         "p1 { hand [pebble] }; p2 { hand [garnet, opal] }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, position));
  ASSERT(are_alike(match, 1, "opal", "ruby"));
  ASSERT(!are_alike(match, 1, "opal", "informer"));
  ct_swap_unseen(match, 1, entity_named(match, "garnet"), entity_named(match, "informer"));
  ASSERT_SAME(value_of(match, "game.marked == informer and game.marked.owner == p2"), "true");
  ASSERT_SAME(value_of(match, "p2.hand == [informer, opal] and game.stock == [garnet, ruby]"), "true");
  ASSERT_HAS(view_of(match, 2), "informer@1");
  PLAY(match, "p1 play pebble");
  ASSERT_SAME(value_of(match, "game.rumours"), "1");
}
END_TEST

void add_resampling_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_swap_changes_the_match_and_not_the_view, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, own_decks_stay_apart_and_a_common_deck_mixes);
  tcase_add_test(tests, a_place_keeps_its_references_and_a_card_its_rules);
}
