/* Exchanging and resampling what a seat cannot see. */
#include "match/internal.h"
#include "match/sampling/world.h"
#include "support.h"

#define HEARTS "examples/tricks/hearts.rules"
#define TANGLE "tests/unit/packs/tangle.rules"

static const char *const PACKS[] = {DUEL,
                                    INNOVATION,
                                    HEARTS,
                                    "examples/starter/*.rules",
                                    MEMORY,
                                    TANGLE,
                                    "examples/creatures/*.rules",
                                    "examples/deckbuilder/*.rules"};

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

static cantrip_match *sample_of(cantrip_match *match, int seat, uint64_t seed) {
  Sampler *sampler = ct_new_sampler(match, seat, 16, &seed);
  cantrip_match *sample = keep_match(cantrip_match_new(match->pack));
  ASSERT(sampler && ct_can_sample(sampler) && ct_sample(sampler, sample, &seed));
  ct_free_sampler(sampler);
  return sample;
}

static const char *pick_of(cantrip_match *match, int seat, uint64_t seed) {
  int index = -1;
  ASSERT_STATUS(cantrip_match_suggest(match, seat, "mcts:6", &seed, &index), CANTRIP_OK);
  return text_of("%s", cantrip_match_move_text(match, index));
}

static const char *preview_of(cantrip_match *match, int seat, uint64_t seed) {
  cantrip_match *copy = NULL;
  ASSERT_STATUS(cantrip_match_imagine(match, seat, seed, &copy), CANTRIP_OK);
  return state_of(keep_match(copy));
}

/* The samples must be the same to the last word, so that not even an age or an offset tells the twins apart. */
static cantrip_match *compare_twins(cantrip_match *match, cantrip_match *twin, int seat, uint64_t seed) {
  cantrip_match *samples[] = {sample_of(match, seat, seed), sample_of(twin, seat, seed)};
  ASSERT(cantrip_match_checksum(samples[0]) == cantrip_match_checksum(samples[1]));
  for (Area area = 0; area < AREA_COUNT; area++) {
    ASSERT(samples[0]->areas[area].count == samples[1]->areas[area].count);
  }
  ASSERT(memcmp(ct_heap(samples[0]), ct_heap(samples[1]), samples[0]->areas[AREA_HEAP].count * sizeof(Word)) == 0);
  ASSERT_SAME(pick_of(match, seat, seed), pick_of(twin, seat, seed));
  ASSERT_SAME(preview_of(match, seat, seed), preview_of(twin, seat, seed));
  return samples[0];
}

/* ---- Each kind of secret ---- */

#define HIDE(statements)                                                                                               \
  "action hide(agent: player from keeper(), n: int from 1..3) { if not game.is_hidden\n"                               \
  "do { " statements "; game.is_hidden = true } }\n"
#define AT_SET_UP(statements) "on setup { " statements "; game.is_hidden = true }\n"
#define SECRET(expression) "query secret(): int = " expression "\n"
#define ASK_AT_ONCE "game.answer = n; let _guess = ask players[1] \"Which?\" from 1..3"

/* The first player has a secret from 1 to 3, which is $N, or as a definition $T. */
static const struct {
  const char *rules;
  const char *option;
  const char *commands[2];
} SECRETS_KEPT[] = {
    {HIDE("create(token_for(n), agent.fist)") SECRET("first(keeper().fist).number"), NULL, {"p1 hide $N"}},
    {HIDE("agent.plan = n") SECRET("keeper().plan"), NULL, {"p1 hide $N"}},
    {HIDE("attach(agent, charm(n))") SECRET("keeper().charm.number"), NULL, {"p1 hide $N"}},
    {HIDE("agent.sort = token_for(n)") SECRET("keeper().sort.number"), NULL, {"p1 hide $N"}},
    {HIDE("agent.marked = game.row[n - 1]") SECRET("keeper().marked.number"), NULL, {"p1 hide $N"}},
    {HIDE("repeat n { create(one, agent.sleeve) }") SECRET("count(keeper().sleeve)"), NULL, {"p1 hide $N"}},
    {HIDE("create(token_for(n), agent.sleeve)") SECRET("first(keeper().sleeve).number"), NULL, {"p1 hide $N"}},
    {HIDE("create(one, agent.fist).mark = n") SECRET("first(keeper().fist).mark"), NULL, {"p1 hide $N"}},
    {HIDE("create(token_for(n), create(box, agent.shelf).inside)") SECRET("first(first(keeper().shelf).inside).number"),
     NULL,
     {"p1 hide $N"}},
    {HIDE("let _copy = copy(game.row[n - 1])") SECRET("first(every(token) where it.zone == none).number"),
     NULL,
     {"p1 hide $N"}},
    /* In the age of an entity that is in sight. */
    {HIDE("let made = [create(one, agent.fist), create(one, agent.fist), create(one, agent.fist)]\n"
          "move(made[n - 1], agent.fist, 0); move(first(agent.fist), game.row)")
         SECRET("first(1..3 where every(token)[2 + it].zone is row)"),
     NULL,
     {"p1 hide $N"}},
    {"option chosen: int = 1 from 1..3 seen by nobody\n" AT_SET_UP("game.answer = 0") SECRET("chosen"), "$N", {0}},
    {"option chosen: list of definition of token = [one] seen by nobody\n" AT_SET_UP("create(chosen, keeper().fist)")
         SECRET("first(keeper().fist).number"),
     "$T",
     {0}},
    /* In the seed, which is the secret. */
    {AT_SET_UP("create(token_for(random(1..3)), keeper().fist)") SECRET("first(keeper().fist).number"), NULL, {0}},
    /* The rest are paused. */
    {HIDE(ASK_AT_ONCE) SECRET("game.answer"), NULL, {"p1 hide $N"}},
    {AT_SET_UP("let n = ask keeper() \"Think.\" from 1..3; " ASK_AT_ONCE) SECRET("game.answer"),
     NULL,
     {"p1 answer $N"}},
    {"event told(n: int) from host\non told { let n = event.n; " ASK_AT_ONCE " }\n" SECRET("game.answer"),
     NULL,
     {"host told $N"}},
    {"action think(agent: player from keeper()) seen by all {\n"
     "do { let n = first(ask each _p in players \"Think.\" from 1..3); " ASK_AT_ONCE " } }\n" SECRET("game.answer"),
     NULL,
     {"p1 think", "p1 answer $N"}},
};

static const char *const GUESSING =
    "kind token { const number: int; field mark: int }\n"
    "token one { number 1 }\ntoken two { number 2 }\ntoken three { number 3 }\n"
    "kind holder { zone inside: token }\nholder box {}\n"
    "mechanic charm(number: int) on player {}\n"
    "extend game { field is_hidden: bool seen by all; field answer: int; zone row: token seen by all }\n"
    "extend player { zone fist: token seen by owner; zone sleeve: token uncounted; zone shelf: holder\n"
    "  field plan: int; field marked: token; field sort: definition of token }\n"
    "query keeper() = players[0]\n"
    "query token_for(n: int) = definitions(token)[n - 1]\n"
    "on prepare { create(definitions(token), game.row) }\n"
    "action guess(agent: player from players[1], n: int from 1..3) { if game.is_hidden\n"
    "  do finish(if n == secret() then agent else keeper()) }\n";

static const char *fill_in(const char *text, int secret) {
  static const char *const tokens[] = {"one", "two", "three"};
  return strstr(text, "$T")   ? tokens[secret - 1]
         : strstr(text, "$N") ? replace_first(text, "$N", text_of("%d", secret))
                              : text;
}

static cantrip_match *keep_secret(const cantrip_pack *pack, int way, int secret) {
  cantrip_match *match = new_match(pack, (uint64_t)secret, NULL);
  if (SECRETS_KEPT[way].option) {
    ASSERT_STATUS(cantrip_match_set_option(match, "chosen", fill_in(SECRETS_KEPT[way].option, secret)), CANTRIP_OK);
  }
  start(match);
  for (int i = 0; i < 2 && SECRETS_KEPT[way].commands[i]; i++) {
    PLAY(match, fill_in(SECRETS_KEPT[way].commands[i], secret));
  }
  if (way == LENGTH_OF(SECRETS_KEPT) - 1) {
    PLAY(match, "p2 answer 1");
  }
  return match;
}

START_TEST(a_sample_owes_nothing_to_the_secret_and_may_hold_any) {
  const cantrip_pack *pack = load_pack(NULL, text_of("%s%s", GUESSING, SECRETS_KEPT[_i].rules));
  cantrip_match *matches[] = {keep_secret(pack, _i, 1), keep_secret(pack, _i, 2), keep_secret(pack, _i, 3)};
  unsigned secrets = 0;
  ASSERT_SAME(view_of(matches[1], 2), view_of(matches[0], 2));
  ASSERT_SAME(view_of(matches[2], 2), view_of(matches[0], 2));
  for (uint64_t seed = 0; seed < 60; seed++) {
    int mark = mark_kept();
    cantrip_match *sample = compare_twins(matches[0], matches[1 + seed % 2], 2, seed);
    ASSERT_SAME(view_of(sample, 2), view_of(matches[0], 2));
    secrets |= 1U << strtol(value_of(sample, "secret()"), NULL, 10);
    release_since(mark);
  }
  ck_assert_uint_eq(secrets & 14, 14);
}
END_TEST

/* ---- The shipped packs ---- */

/* Makes a change that may not show, and keeps it if it does not. */
static cantrip_match *try_change(cantrip_match *match, int seat, uint64_t *dice) {
  cantrip_match *twin = keep_match(cantrip_match_clone(match));
  UnseenList list = {0};
  ASSERT(ct_list_unseen(twin, seat, &list));
  Unseen place = list.count ? list.items[roll(dice, list.count)] : (Unseen){0};
  uint32_t model = list.count ? list.items[roll(dice, list.count)].entity : 0;
  ct_release(&twin->allocator, list.items);
  if (model && ct_kind_is(ct_kind_of(twin, model), place.needs)) {
    ASSERT(ct_substitute(twin, place.entity, ct_kind_of(twin, model)));
  }
  return strcmp(view_of(twin, seat), view_of(match, seat)) == 0 ? twin : match;
}

/* Hidden cards change places, and one gives way to a new one, so that they differ even taken together. */
static cantrip_match *scrambled(cantrip_match *match, int seat, uint64_t *dice) {
  cantrip_match *twin = keep_match(cantrip_match_clone(match));
  for (int swaps = 0; swaps < 12; swaps++) {
    swap_any_unseen(twin, seat, dice);
  }
  twin->core.random++;
  return try_change(twin, seat, dice);
}

/* Each command is sent to a twin too. If the seat that is asked has heard and sees the same, they are compared. */
static bool compare_after(cantrip_match *match, cantrip_match *twin, int seat, const char *command, uint64_t seed) {
  cantrip_match *copy = keep_match(cantrip_match_clone(match));
  Log *logs[] = {listen_to(copy, seat, CANTRIP_TEXT), listen_to(twin, seat, CANTRIP_TEXT)};
  append_line(logs[0], "");
  append_line(logs[1], "");
  PLAY(copy, command);
  if (!ct_open_choice(copy, (uint32_t)seat) || cantrip_match_apply(twin, CANTRIP_HOST, command) != CANTRIP_OK ||
      strcmp(logs[0]->text, logs[1]->text) != 0 || strcmp(view_of(twin, seat), view_of(copy, seat)) != 0) {
    return false;
  }
  compare_twins(copy, twin, seat, seed);
  return true;
}

START_TEST(twins_that_a_seat_cannot_tell_apart_get_the_same_sample_and_pick) {
  uint64_t dice = 2;
  int compared = 0;
  int paused = 0;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 4, NULL));
  for (int step = 0; step < 100 && cantrip_match_phase(match) != CANTRIP_OVER; step++) {
    int mark = mark_kept();
    int index = pick_move(match, &dice);
    int seat = cantrip_match_move_seat(match, index);
    const char *command = text_of("%s", cantrip_match_move_text(match, index));
    if (cantrip_match_phase(match) != CANTRIP_ASKING) {
      cantrip_match *twin = scrambled(match, seat, &dice);
      if (step % 3 == 0 && strcmp(view_of(twin, seat), view_of(match, seat)) == 0) {
        compare_twins(match, twin, seat, dice);
        compared++;
      }
      paused += compare_after(match, twin, seat, command, dice);
    }
    PLAY(match, command);
    release_since(mark);
  }
  ck_assert_int_ge(compared, 5);
  ck_assert_int_ge(paused, _i == 1 ? 5 : 0);
}
END_TEST

START_TEST(a_sample_is_a_sound_match_with_the_seats_view) {
  uint64_t dice = 3;
  int steps = 0;
  int same = 0;
  cantrip_match *match = start(new_match(load_pack(PACKS[_i], NULL), 5, NULL));
  for (; steps < 100 && cantrip_match_phase(match) != CANTRIP_OVER; steps++) {
    int mark = mark_kept();
    int index = pick_move(match, &dice);
    int seat = cantrip_match_move_seat(match, index);
    const char *command = text_of("%s", cantrip_match_move_text(match, index));
    cantrip_match *sample = sample_of(match, seat, dice);
    ASSERT_STATUS(cantrip_match_check(sample), CANTRIP_OK);
    json_t *views[] = {parse_json(view_of(sample, seat)), parse_json(view_of(match, seat))};
    same += json_equal(json_object_get(views[0], "players"), json_object_get(views[1], "players")) &&
            json_equal(json_object_get(views[0], "game"), json_object_get(views[1], "game"));
    if (strcmp(PACKS[_i], HEARTS) == 0) {
      ASSERT_SAME(value_of(sample, "[count(every(card)), count(distinct(each c in every(card): c.order))]"), "[52,52]");
    }
    play_randomly(sample, dice, 20);
    PLAY(match, command);
    release_since(mark);
  }
  ck_assert_int_ge(same, steps);
}
END_TEST

/* ---- What a seat can work out ---- */

/* A card of age 9 is missing, and only the yellow pile can hide it. Ecology and Suburbia are both yellow. */
START_TEST(a_covered_card_is_any_of_its_colour) {
  cantrip_match *match = start_at(INNOVATION, "p2 { board[yellow] [masonry, ecology] }");
  int changed = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    cantrip_match *sample = sample_of(match, 1, seed);
    ASSERT_SAME(value_of(sample, "each c in drop(p2.board[yellow], 1): c.age == 9 and c.colour == yellow"), "[true]");
    changed += strstr(cards_in(sample, "p2.board[yellow]"), "suburbia") != NULL;
  }
  ASSERT(changed > 3 && changed < 17);
}
END_TEST

START_TEST(a_hidden_field_is_worked_out_if_the_view_depends_on_it) {
  const char *mod = "extend player { const mood: int; modifier moody { mood = if nerve > 0 then 1 else 0 } }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, "p1 { plan 4 }; p2 { plan 5; nerve 60 }"));
  ASSERT_SAME(value_of(sample_of(match, 1, 0), "p1.plan == 4 and p2.nerve in 1..59"), "true");
}
END_TEST

START_TEST(a_stored_field_is_worked_out_from_its_modified_value) {
  const char *mod = "mechanic strong on player { modifier boost { might += 4; might *= 3 } }\n"
                    "extend player { field might: int seen by all; with strong }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, "p2 { might 7 }"));
  ASSERT_SAME(value_of(sample_of(match, 1, 0), "p2.might == 33 and p2 has strong"), "true");
}
END_TEST

START_TEST(a_lost_mechanic_is_worked_out_from_a_modified_value) {
  const char *mod = "mechanic drowsy on player { modifier slow { pace = 0 } }\n"
                    "extend player { const pace: int = 2; with drowsy }\n"
                    "on on_scheme { detach(players[1], drowsy) }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, ""));
  PLAY(match, "p1 scheme");
  ASSERT_SAME(value_of(sample_of(match, 1, 0), "each p in players: p has drowsy"), "[true,false,true]");
}
END_TEST

START_TEST(a_choice_that_shows_faces_has_them_in_a_sample) {
  const char *mod = "action pry(agent: player from game.active) seen by all {\n"
                    "  do move(ask agent \"Which?\" reveals from agent.next_player.hand, agent.hand) }";
  const char *position = "p2 { hand [garnet, zircon, informer]; deck [pebble, garnet] }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, position));
  PLAY(match, "p1 pry");
  for (uint64_t seed = 0; seed < 40; seed++) {
    cantrip_match *sample = sample_of(match, 1, seed);
    ASSERT_SAME(value_of(sample, "all d in [garnet, zircon, informer]: d in p2.hand"), "true");
    ASSERT_SAME(moves_of(sample, 1), moves_of(match, 1));
  }
}
END_TEST

START_TEST(a_known_card_is_where_the_seat_knows_it_to_be) {
  const char *position =
      "p2 { hand [coin, spy { known_to [p1] }, coin]; deck [coin, lamp { known_to [p1] }, hook, gem] }";
  cantrip_match *match = start_at(MEMORY, position);
  int lamps_in_place[2] = {0, 0};
  for (uint64_t seed = 0; seed < 40; seed++) {
    cantrip_match *sample = sample_of(match, 1, seed);
    ASSERT_SAME(value_of(sample, "spy in p2.hand and count(every(spy) where it.owner == p2) == 1"), "true");
    ASSERT_SAME(view_of(sample, 1), view_of(match, 1));
    lamps_in_place[0] += strcmp(value_of(sample, "p2.deck[1] is lamp"), "true") == 0;
    lamps_in_place[1] += strcmp(value_of(sample_of(match, 3, seed), "p2.deck[1] is lamp"), "true") == 0;
  }
  ASSERT(lamps_in_place[0] == 40 && lamps_in_place[1] < 20);
}
END_TEST

/* The drum doubles what the pup has when it arrives. In a sample, what is attached next must come after both. */
START_TEST(a_sample_has_the_time_order_that_the_view_implies_and_no_other) {
  const char *mod = "action boost(agent: player from players) seen by all { do attach(first(agent.camp), grown(1)) }";
  const cantrip_pack *pack = load_pack(TANGLE, mod);
  const char *position = "p1 { camp [pup { with grown(3) { since 9 } }, drum { since 5 }] }\n"
                         "p2 { hand [grow { since 1 }, mask { since 20 }] }";
  cantrip_match *match = start(new_match(pack, 0, position));
  cantrip_match *twin = start(new_match(pack, 0, replace_first(replace_first(position, "1 }", "30 }"), "20", "2")));
  for (uint64_t seed = 0; seed < 20; seed++) {
    cantrip_match *sample = compare_twins(match, twin, 1, seed);
    ASSERT_SAME(value_of(sample, "first(p1.camp).power"), "7");
    PLAY(sample, "p1 boost");
    ASSERT_SAME(value_of(sample, "first(p1.camp).power"), "8");
  }
}
END_TEST

/* The seat takes the pup for a miner, as it does not see the veil. */
START_TEST(what_a_card_has_become_or_been_granted_works_in_a_sample) {
  const char *position = "p2 { camp [pup { with veiled(miner) }, tax { with taught(pup) }] }";
  cantrip_match *match = start_at(TANGLE, position);
  for (uint64_t seed = 0; seed < 20; seed++) {
    cantrip_match *sample = sample_of(match, 1, seed);
    PLAY(sample, "p1 end_turn");
    PLAY(sample, "p2 answer miner");
    /* The miner digs 2, of which the tax leaves 1, and the bounty that the tax was taught adds 1. */
    ASSERT_SAME(value_of(sample, "first(p2.camp) is miner and p2.gold == 2"), "true");
  }
}
END_TEST

/* The first question of an ordering is for a card, and the second, in the same words, for one of its rules. */
START_TEST(a_sample_is_at_the_same_question_of_an_ordering) {
  const char *mod = "card clerk { rule pay { trigger turn_started in camp; do owner.gold += 1 }\n"
                    "             rule fine { trigger turn_started in camp; do owner.gold = 0 } }";
  cantrip_match *match = start(new_match(load_pack(TANGLE, mod), 0, "p2 { camp [clerk, miner] }"));
  PLAY(match, "p1 end_turn");
  PLAY(match, "p2 answer clerk");
  for (int has_trail = 1; has_trail >= 0; has_trail--) {
    uint64_t seed = 0;
    match->trail.moves.count *= (uint32_t)has_trail;
    Sampler *sampler = ct_new_sampler(match, 2, 16, &seed);
    cantrip_match *sample = keep_match(cantrip_match_new(match->pack));
    /* Without the trail, no game from the set-up has a clerk, and so none comes to this question. */
    ASSERT(ct_can_sample(sampler) == has_trail);
    for (int i = 0; has_trail && i < 20; i++) {
      ASSERT(ct_sample(sampler, sample, &seed));
      ASSERT_SAME(moves_of(sample, 2), moves_of(match, 2));
    }
    ct_free_sampler(sampler);
  }
}
END_TEST

/* Whole games, in which the seat is also paused in orderings, and in rules that were put off. */
START_TEST(a_sample_has_the_seats_view_and_can_be_played_out) {
  uint64_t dice = 7;
  const cantrip_pack *pack = load_pack(_i ? TANGLE : MEMORY, NULL);
  for (uint64_t seed = 0; seed < 12; seed++) {
    cantrip_match *match = start(new_match(pack, seed, NULL));
    while (cantrip_match_phase(match) != CANTRIP_OVER) {
      int mark = mark_kept();
      int index = pick_move(match, &dice);
      int seat = cantrip_match_move_seat(match, index);
      const char *command = text_of("%s", cantrip_match_move_text(match, index));
      cantrip_match *sample = sample_of(match, seat, dice);
      ASSERT_SAME(view_of(sample, seat), view_of(match, seat));
      ASSERT(ct_heap_is_sound(sample) || cantrip_match_phase(sample) == CANTRIP_ASKING);
      play_randomly(sample, dice, 100);
      ASSERT(cantrip_match_phase(sample) == CANTRIP_OVER);
      PLAY(match, command);
      release_since(mark);
    }
  }
}
END_TEST

/* The first leaves at a turn, and the second while all are being asked. */
START_TEST(a_seat_that_has_left_has_left_in_a_sample) {
  cantrip_match *match = start_at(SECRETS, "");
  PLAY(match, _i ? "p1 vote" : "p1 scheme");
  PLAY(match, "p3 resign");
  cantrip_match *sample = sample_of(match, 1, 0);
  ASSERT(cantrip_match_resigned(sample, 3));
  ASSERT_SAME(view_of(sample, 1), view_of(match, 1));
}
END_TEST

/* No game from the set-up comes to the question, and a match that has lost its trail cannot be replayed. */
START_TEST(a_question_that_cannot_be_imagined_is_answered_at_random) {
  const char *mod = "action odd(agent: player from game.active) { if game.rumours == 1000\n"
                    "  do game.rumours = ask agent \"Which?\" from 1..3 }";
  cantrip_match *match = start(new_match(load_pack(SECRETS, mod), 0, "game { rumours 1000 }"));
  unsigned picks = 0;
  PLAY(match, "p1 odd");
  match->trail.moves.count = 0;
  for (uint64_t seed = 0; seed < 20; seed++) {
    picks |= 1U << (pick_of(match, 1, seed)[strlen("answer ")] - '0');
  }
  ck_assert_uint_eq(picks, 14);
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
  tcase_add_loop_test(tests, a_sample_owes_nothing_to_the_secret_and_may_hold_any, 0, LENGTH_OF(SECRETS_KEPT));
  tcase_add_loop_test(tests, twins_that_a_seat_cannot_tell_apart_get_the_same_sample_and_pick, 0, LENGTH_OF(PACKS));
  tcase_add_loop_test(tests, a_sample_is_a_sound_match_with_the_seats_view, 0, LENGTH_OF(PACKS));
  tcase_add_test(tests, a_covered_card_is_any_of_its_colour);
  tcase_add_test(tests, a_hidden_field_is_worked_out_if_the_view_depends_on_it);
  tcase_add_test(tests, a_stored_field_is_worked_out_from_its_modified_value);
  tcase_add_test(tests, a_lost_mechanic_is_worked_out_from_a_modified_value);
  tcase_add_test(tests, a_choice_that_shows_faces_has_them_in_a_sample);
  tcase_add_test(tests, a_sample_has_the_time_order_that_the_view_implies_and_no_other);
  tcase_add_test(tests, what_a_card_has_become_or_been_granted_works_in_a_sample);
  tcase_add_test(tests, a_sample_is_at_the_same_question_of_an_ordering);
  tcase_add_test(tests, a_known_card_is_where_the_seat_knows_it_to_be);
  tcase_add_loop_test(tests, a_sample_has_the_seats_view_and_can_be_played_out, 0, 2);
  tcase_add_loop_test(tests, a_seat_that_has_left_has_left_in_a_sample, 0, 2);
  tcase_add_test(tests, a_question_that_cannot_be_imagined_is_answered_at_random);
  tcase_add_test(tests, a_fault_in_an_answer_leaves_the_way_back_whole);
  tcase_add_loop_test(tests, a_swap_changes_the_match_and_not_the_view, 0, 2);
  tcase_add_test(tests, own_decks_stay_apart_and_a_common_deck_mixes);
  tcase_add_test(tests, a_place_keeps_its_references_and_a_card_its_rules);
}
