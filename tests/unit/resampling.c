/* Exchanging and resampling what a seat cannot see. */
#include "engine/resample.h"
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

/* One of those that the entity can be swapped with, or 0. */
static uint32_t draw_partner(const Match *match, const UnseenList *list, const Unseen *one, uint64_t *dice) {
  uint32_t partner = 0;
  uint64_t found = 0;
  for (const Unseen *other = list->items; !one->is_guarded && other < list->items + list->count; other++) {
    if (!other->is_guarded && ct_kind_of(match, other->entity) != ct_kind_of(match, one->entity) &&
        ct_are_alike(match, one, other) && ct_random_below(dice, ++found) == 0) {
      partner = other->entity;
    }
  }
  return partner;
}

/* Exchanges two that are alike, unguarded and of different definitions. Returns false if there are no such two. */
static bool swap_any_unseen(Match *match, int seat, uint64_t *dice) {
  UnseenList list = {0};
  uint32_t partner = 0;
  ASSERT(ct_list_unseen(match, seat, &list));
  while (!partner && list.count) {
    Unseen *one = &list.items[ct_random_below(dice, list.count)];
    partner = draw_partner(match, &list, one, dice);
    if (partner) {
      ct_swap_unseen(match, seat, one->entity, partner);
    }
    *one = list.items[--list.count];
  }
  ct_release(&match->allocator, list.items);
  return partner != 0;
}

START_TEST(a_swap_changes_the_match_and_not_the_view) {
  uint64_t dice = 1;
  int swaps = 0;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 4, NULL));
  for (int step = 0; step < 150 && cantrip_match_phase(match) != CANTRIP_OVER; step++) {
    int mark = mark_kept();
    int seat = 1 + step % 2;
    cantrip_match *twin = keep_match(cantrip_match_clone(match));
    if (swap_any_unseen(twin, seat, &dice)) {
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

/* Stores whether a paused match was replayed. */
static cantrip_match *sample_of(cantrip_match *match, int seat, uint64_t seed, bool *is_replayed) {
  Sampler sampler;
  cantrip_match *sample = keep_match(cantrip_match_clone(match));
  ASSERT(ct_begin_sampling(&sampler, match, seat, &seed) && ct_sample(&sampler, sample, &seed));
  *is_replayed = sampler.found != NULL;
  ct_free_sampler(&sampler);
  return sample;
}

static cantrip_match *scrambled(cantrip_match *match, int seat, uint64_t *dice) {
  cantrip_match *twin = keep_match(cantrip_match_clone(match));
  for (int swaps = 0; swaps < 12; swaps++) {
    swap_any_unseen(twin, seat, dice);
  }
  twin->core.random++;
  return twin;
}

/* Returns whether the samples were replayed. */
static bool compare_twins(cantrip_match *match, cantrip_match *twin, int seat, uint64_t seed) {
  bool is_replayed = false;
  cantrip_match *sample = sample_of(match, seat, seed, &is_replayed);
  ASSERT(cantrip_match_checksum(match) != cantrip_match_checksum(twin));
  ASSERT(cantrip_match_checksum(sample) == cantrip_match_checksum(sample_of(twin, seat, seed, &is_replayed)));
  ASSERT_SAME(view_of(sample, seat), view_of(match, seat));
  ASSERT_STATUS(cantrip_match_check(sample), CANTRIP_OK);
  uint64_t seeds[2] = {seed, seed};
  int picks[2] = {0, 1};
  ASSERT_STATUS(cantrip_match_suggest(match, seat, "mcts:6", &seeds[0], &picks[0]), CANTRIP_OK);
  ASSERT_STATUS(cantrip_match_suggest(twin, seat, "mcts:6", &seeds[1], &picks[1]), CANTRIP_OK);
  ASSERT(picks[0] == picks[1]);
  return is_replayed;
}

/* Each command is sent to a twin too. If both pause and look the same to the seat that is asked, they are compared. */
START_TEST(twins_that_differ_in_hidden_cards_get_the_same_sample_and_pick) {
  uint64_t dice = 2;
  int replayed = 0;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 4, NULL));
  for (int step = 0; step < 120 && cantrip_match_phase(match) != CANTRIP_OVER; step++) {
    int mark = mark_kept();
    bool was_paused = cantrip_match_phase(match) == CANTRIP_ASKING;
    int index = pick_move(match, &dice);
    int seat = cantrip_match_move_seat(match, index);
    const char *command = text_of("%s", cantrip_match_move_text(match, index));
    cantrip_match *twins[] = {scrambled(match, 1, &dice), scrambled(match, 2, &dice)};
    if (!was_paused && step % 3 == 0) {
      compare_twins(match, twins[seat - 1], seat, dice);
    }
    PLAY(match, command);
    for (seat = 1; !was_paused && seat <= 2; seat++) {
      if (ct_open_choice(match, (uint32_t)seat) &&
          cantrip_match_apply(twins[seat - 1], CANTRIP_HOST, command) == CANTRIP_OK &&
          strcmp(view_of(twins[seat - 1], seat), view_of(match, seat)) == 0) {
        replayed += compare_twins(match, twins[seat - 1], seat, dice);
      }
    }
    release_since(mark);
  }
  ASSERT(replayed >= (_i ? 10 : 0));
}
END_TEST

/* Ecology and Suburbia are both yellow cards of age 9. */
START_TEST(a_covered_card_is_dealt_afresh_within_its_colour) {
  cantrip_match *match = start_at(INNOVATION, "p2 { board[yellow] [masonry, ecology] }");
  bool is_replayed = false;
  int changed = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    const char *pile = cards_in(sample_of(match, 1, seed, &is_replayed), "p2.board[yellow]");
    changed += strstr(pile, "suburbia") != NULL;
    ASSERT(strstr(pile, "suburbia") || strstr(pile, "ecology"));
  }
  ASSERT(changed > 3 && changed < 17);
}
END_TEST

/* The stock makes gems common cards, while the garnet and the zircon can only be p2's. */
START_TEST(a_sample_does_not_tell_a_common_card_from_an_owners_own) {
  const cantrip_pack *pack = load_pack(SECRETS, "kind gem : card {}\n gem opal {}\n gem ruby {}\n"
                                                "extend game { zone stock: gem }");
  const char *rest = "game { stock [ruby] }; p1 { deck [pebble] }; ages [opal, ruby, garnet, zircon, pebble]";
  cantrip_match *match = start(new_match(pack, 0, text_of("p2 { hand [opal]; deck [garnet, zircon] }; %s", rest)));
  cantrip_match *twin = start(new_match(pack, 0, text_of("p2 { hand [garnet]; deck [zircon, opal] }; %s", rest)));
  bool is_replayed = false;
  int gems = 0;
  ASSERT(are_alike(match, 1, "opal", "garnet") && !are_alike(match, 1, "ruby", "garnet"));
  for (uint64_t seed = 0; seed < 90; seed++) {
    cantrip_match *sample = sample_of(match, 1, seed, &is_replayed);
    ASSERT_SAME(position_of(sample), position_of(sample_of(twin, 1, seed, &is_replayed)));
    ASSERT_SAME(value_of(sample, "first(game.stock) is gem and p1.deck == [pebble]"), "true");
    gems += strcmp(value_of(sample, "first(p2.hand) is gem"), "true") == 0;
  }
  ASSERT(gems > 15 && gems < 45);
}
END_TEST

START_TEST(a_hidden_field_is_kept_only_if_the_view_depends_on_it) {
  const char *mod = "extend player { const mood: int; modifier moody { mood = if nerve > 0 then 1 else 0 } }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, "p1 { plan 4 }; p2 { plan 5; nerve 6 }"));
  bool is_replayed = false;
  ASSERT_SAME(value_of(sample_of(match, 1, 0, &is_replayed), "[p1.plan, p2.plan, p2.nerve]"), "[4,0,6]");
}
END_TEST

START_TEST(a_fault_in_an_answer_leaves_the_way_back_whole) {
  const char *mod = "action split(agent: player from game.active) { do repeat 3 {\n"
                    "  game.rumours += 1; game.rumours += 6 / (ask agent \"By?\" from 0..2) } }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, ""));
  const char *before = position_of(match);
  PLAY(match, "p1 split");
  PLAY(match, "p1 answer 2");
  ASSERT_APPLY(match, CANTRIP_HOST, "p1 answer 0", CANTRIP_FAULT);
  ASSERT_SAME(value_of(match, "game.rumours"), "5");
  PLAY(match, "p1 answer 1");
  cantrip_match *copy = keep_match(cantrip_match_clone(match));
  ct_rewind(copy, keep_match(cantrip_match_clone(match)));
  ASSERT_SAME(position_of(copy), before);
}
END_TEST

void add_resampling_tests(TCase *tests) {
  tcase_add_loop_test(tests, twins_that_differ_in_hidden_cards_get_the_same_sample_and_pick, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, a_covered_card_is_dealt_afresh_within_its_colour);
  tcase_add_test(tests, a_sample_does_not_tell_a_common_card_from_an_owners_own);
  tcase_add_test(tests, a_hidden_field_is_kept_only_if_the_view_depends_on_it);
  tcase_add_test(tests, a_fault_in_an_answer_leaves_the_way_back_whole);
  tcase_add_loop_test(tests, a_swap_changes_the_match_and_not_the_view, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, own_decks_stay_apart_and_a_common_deck_mixes);
  tcase_add_test(tests, a_place_keeps_its_references_and_a_card_its_rules);
}
