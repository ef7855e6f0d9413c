/* The actions reach just the legal moves, and neither they nor the observations depend on what a seat cannot see. */
#include "match/match.h"
#include "rig.h"

typedef struct {
  const char *files;
  const char *settings;
  int steps;
  int stride; /* One position in so many is searched through. */
} Subject;

static const Subject SUBJECTS[] = {
    {DUEL, "", 150, 3},
    {INNOVATION, "", 400, 4},
    {TOWER, "", 100, 3},
    {ARENA, "ticks=60", 12, 0},
    {HEARTS, "", 80, 4},
    {"examples/creatures/*.rules", "", 300, 5},
    {"examples/deckbuilder/*.rules", "", 200, 3},
    {"examples/starter/game.rules examples/starter/cards.rules", "", 60, 3},
    {ODDMENTS, "", 200, 6},
    {ODDMENTS, "product=1 twins=2 numbers=0 rows=1", 150, 6},
    {BAZAAR, "", 150, 3},
    {SECRETS, "", 100, 3},
    {MEMORY, "", 100, 3},
    {MARSH, "", 6, 1},
    {MARSH, "product=10", 12, 1},
};

/* ---- Reach ---- */

static const char *follow(const Rig *rig, const cantrip_match *match, int seat, const int *path, int length) {
  const char *move = NULL;
  ASSERT_STATUS(cantrip_environment_pose(rig->environment, 0, match, seat), CANTRIP_OK);
  for (int i = 0; i < length; i++) {
    ASSERT_STATUS(cantrip_environment_translate(rig->environment, 0, path[i], &move), CANTRIP_OK);
  }
  return move;
}

static void collect_moves(const Rig *rig, const cantrip_match *match, int seat, int *path, int length, json_t *moves) {
  const char *move = follow(rig, match, seat, path, length);
  if (move) {
    json_object_set_new(moves, move, json_true());
    return;
  }
  uint8_t *mask = keep_memory((size_t)rig->action_count);
  ASSERT_STATUS(cantrip_environment_observe(rig->environment, 0, seat, NULL, mask), CANTRIP_OK);
  ASSERT(memchr(mask, 1, (size_t)rig->action_count) != NULL);
  for (path[length] = 0; path[length] < rig->action_count; path[length]++) {
    if (mask[path[length]]) {
      collect_moves(rig, match, seat, path, length + 1, moves);
    }
  }
}

static void add_area(json_t *moves, const char *text, const json_t *area) {
  const json_t *first = json_object_get(area, "first");
  const json_t *rows = json_object_get(area, "rows");
  int step = json_number_at(area, "step");
  for (int y = 0; y < (int)json_array_size(rows); y++) {
    const char *row = json_string_value(json_array_get(rows, (size_t)y));
    for (int x = 0; row[x]; x++) {
      if (row[x] == '1') {
        json_object_set_new(moves,
                            text_of("%.*s(%d,%d)", (int)(strrchr(text, '(') - text), text,
                                    (int)json_integer_value(json_array_get(first, 0)) + x * step,
                                    (int)json_integer_value(json_array_get(first, 1)) + y * step),
                            json_true());
      }
    }
  }
}

static json_t *legal_moves(cantrip_match *match, int seat) {
  json_t *moves = keep_json(json_object());
  const json_t *legal = json_object_get(parse_json(view_of(match, seat)), "legal");
  for (size_t i = 0; i < json_array_size(legal); i++) {
    const json_t *move = json_array_get(legal, i);
    if (json_object_get(move, "area")) {
      add_area(moves, json_text_at(move, "text"), json_object_get(move, "area"));
    } else {
      json_object_set_new(moves, json_text_at(move, "text"), json_true());
    }
  }
  bool may_wait = ct_pack_of(match)->tick_rate != 0;
  for (int other = 1, count = 0; other <= cantrip_match_players(match) && ct_active_seat(match) != seat; other++) {
    ASSERT_STATUS(cantrip_match_list_moves(match, other, &count), CANTRIP_OK);
    may_wait = may_wait || (other != seat && count > 0);
  }
  if (may_wait && cantrip_match_phase(match) == CANTRIP_PLAYING) {
    json_object_set_new(moves, "", json_true());
  }
  return moves;
}

static void check_reach(const Rig *rig, cantrip_match *match, int seat) {
  int path[64];
  json_t *reached = keep_json(json_object());
  json_t *legal = legal_moves(match, seat);
  collect_moves(rig, match, seat, path, 0, reached);
  REQUIRE(json_equal(reached, legal), "reached %s\nlegal %s", json_dumps(reached, JSON_SORT_KEYS),
          json_dumps(legal, JSON_SORT_KEYS));
}

/* ---- Secrecy ---- */

/* Poses both matches, and takes the same actions in them until the move is settled. */
static void check_alike(const Rig *rig, cantrip_match *const *matches, int seat, uint64_t *dice) {
  const char *moves[2] = {NULL, NULL};
  size_t features = (size_t)rig->feature_count;
  for (int i = 0; i < 2; i++) {
    ASSERT_STATUS(cantrip_environment_pose(rig->environment, i, matches[i], seat), CANTRIP_OK);
  }
  while (!moves[0]) {
    for (size_t i = 0; i < 2; i++) {
      ASSERT_STATUS(cantrip_environment_observe(rig->environment, (int)i, seat, rig->observations + i * features,
                                                rig->masks + i * (size_t)rig->action_count),
                    CANTRIP_OK);
    }
    for (size_t i = 0; i < features; i++) {
      REQUIRE(rig->observations[i] == rig->observations[features + i], "%s differs",
              cantrip_environment_feature_name(rig->environment, (int)i));
    }
    ASSERT(memcmp(rig->masks, rig->masks + rig->action_count, (size_t)rig->action_count) == 0);
    choose_at_random(rig, dice);
    for (int i = 0; i < 2; i++) {
      ASSERT_STATUS(cantrip_environment_translate(rig->environment, i, rig->actions[0], &moves[i]), CANTRIP_OK);
    }
  }
  ASSERT_SAME(moves[1], moves[0]);
}

/* Deals all that is hidden afresh. Returns whether that gave another match with the same view. */
static bool check_secrecy(const Rig *rig, cantrip_match *match, int seat, uint64_t *dice) {
  cantrip_match *matches[] = {match, keep_match(cantrip_match_clone(match))};
  Sampler *sampler = ct_new_sampler(match, seat, 1, dice);
  bool is_sampled = ct_can_sample(sampler) && ct_sample(sampler, matches[1], dice);
  ct_free_sampler(sampler);
  if (!is_sampled || strcmp(view_of(match, seat), view_of(matches[1], seat)) != 0) {
    return false;
  }
  check_alike(rig, matches, seat, dice);
  return cantrip_match_checksum(match) != cantrip_match_checksum(matches[1]);
}

START_TEST(actions_reach_the_legal_moves_and_keep_secrets) {
  const Subject *subject = &SUBJECTS[_i];
  cantrip_match *settings = new_match(load_pack(subject->files, NULL), 0, NULL);
  Rig playing = open_rig(settings, subject->settings, 1);
  Rig unmerged = open_rig(settings, text_of("%s merge=0", subject->settings), 1);
  Rig pair = open_rig(settings, subject->settings, 2);
  uint64_t dice = 7;
  int swapped = 0;
  reset_rig(&playing, 3);
  for (int step = 0; step < subject->steps; step++) {
    int mark = mark_kept();
    cantrip_match *match = keep_match(cantrip_environment_clone_match(playing.environment, 0));
    if (subject->stride && step % subject->stride == 0) {
      check_reach(&unmerged, match, playing.seats[0]);
    }
    swapped += step % 3 == 0 && check_secrecy(&pair, match, playing.seats[0], &dice);
    choose_at_random(&playing, &dice);
    REQUIRE(step_range(&playing, 0, 1) == CANTRIP_OK, "%s", cantrip_environment_message(playing.environment, 0));
    release_since(mark);
  }
  REQUIRE(swapped * 10 >= subject->steps, "only %d samples of %s had the same view", swapped, subject->files);
  free_rig(&playing);
  free_rig(&unmerged);
  free_rig(&pair);
}

START_TEST(names_are_all_different) {
  Rig rig = open_rig(new_match(load_pack(SUBJECTS[_i].files, NULL), 0, NULL), SUBJECTS[_i].settings, 1);
  json_t *names = keep_json(json_object());
  for (int i = 0; i < rig.action_count + rig.feature_count; i++) {
    const char *name = i < rig.action_count ? cantrip_environment_action_name(rig.environment, i)
                                            : cantrip_environment_feature_name(rig.environment, i - rig.action_count);
    REQUIRE(!json_object_get(names, name), "'%s' is used twice", name);
    json_object_set_new(names, name, json_true());
  }
  free_rig(&rig);
}

/* The language's own test packs have every sort of question, field and mechanic. A game may break, but not the library.
 */
START_TEST(the_test_packs_can_be_played) {
  Files files = read_files("tests/packs/*/*.rules");
  const char *last = "";
  int played = 0;
  for (int i = 0; i < files.count; i++) {
    const char *name = files.items[i].name;
    const char *pattern = text_of("%.*s/*.rules", (int)(strrchr(name, '/') - name), name);
    int mark = mark_kept();
    cantrip_pack *pack = keep_pack(cantrip_pack_new(NULL, NULL));
    if (strcmp(pattern, last) != 0 && !add_files(pack, read_files(pattern)) && !cantrip_pack_load(pack)) {
      Rig rig = open_rig(new_match(pack, 0, NULL), "", 1);
      uint64_t dice = 1;
      played += !cantrip_environment_reset(rig.environment, 0, 1, 1, rig.observations, rig.masks, rig.seats);
      for (int step = 0; step < 30 && rig.seats[0]; step++) {
        choose_at_random(&rig, &dice);
        cantrip_status status = step_range(&rig, 0, 1);
        ASSERT(status == CANTRIP_OK || status == CANTRIP_FAULT);
      }
      free_rig(&rig);
    }
    release_since(mark);
    last = pattern;
  }
  REQUIRE(played >= 10, "only %d packs have a move", played);
}

/* ---- Cases ---- */

static Rig rig_at(const char *files, const char *position, const char *words) {
  Rig rig = open_rig(new_match(load_pack(files, NULL), 0, position), words, 1);
  reset_rig(&rig, 1);
  return rig;
}

static const char *rig_value(const Rig *rig, const char *expression) {
  return value_of(keep_match(cantrip_environment_clone_match(rig->environment, 0)), expression);
}

START_TEST(cards_go_by_their_faces_and_seats_from_the_observer) {
  Rig rig = rig_at(HEARTS,
                   "game { active p3; trick [club { rank nine; owner p2 }] }\n"
                   "p1 { score 15; hand [spade * 3]; tricks [diamond { rank ace }] }\n"
                   "p3 { hand [club { rank four }, club { rank king }, heart] }\np4 { hand [club] }",
                   "");
  ASSERT(rig.seats[0] == 3 && feature_named(&rig, "seat:p3") == 1 && feature_named(&rig, "game.active:me") == 1);
  ASSERT_SAME(offered(&rig), "play card=club/four, play card=club/king");
  ASSERT(feature_named(&rig, "me.hand:heart/two") == 1 && feature_named(&rig, "me.hand:heart/three") == 0);
  ASSERT(feature_named(&rig, "game.trick.(top):club/nine") == 1);
  ASSERT(feature_named(&rig, "me+2.score") == 1 && feature_named(&rig, "me+2.hand:?") == 0.5F);
  ASSERT(feature_named(&rig, "me+2.tricks:diamond/ace") == 1);
  ASSERT_STATUS(take(&rig, "play card=club/king"), CANTRIP_OK);
  ASSERT(rig.seats[0] == 4 && feature_named(&rig, "me+1.score") == 1);
  ASSERT(feature_named(&rig, "game.trick:club/king") == 1);
  free_rig(&rig);
}

START_TEST(twins_are_told_apart_unless_they_are_alike_in_a_hand) {
  Rig rig = rig_at(ODDMENTS,
                   "game { active p1 }\n"
                   "p1 { hand [coin { mark 1 }, coin { mark 2 }, ring, ring { notch 1 }]\n"
                   "     pen [mule, mule { wounds 1 }, mule { wounds 3 }] }",
                   "twins=2");
  ASSERT_STATUS(take(&rig, "burden card=coin beast=mule metal=tin"), CANTRIP_OK);
  ASSERT_SAME(offered(&rig), "(twin 1), (twin 2), (more twins)");
  ASSERT(feature_named(&rig, "picked:burden card=coin beast=mule metal=tin") == 1);
  ASSERT(feature_named(&rig, "twin.1.wounds") == 0 && feature_named(&rig, "twin.2.wounds") == 0.25F);
  ASSERT(feature_named(&rig, "twin.2.(zone):me.pen") == 1);
  ASSERT_STATUS(take(&rig, "(more twins)"), CANTRIP_OK);
  ASSERT_SAME(rig_value(&rig, "each beast in p1.pen: count(beast.load)"), "[0,0,1]");

  ASSERT_STATUS(take(&rig, "burden card=ring beast=mule metal=iron"), CANTRIP_OK);
  ASSERT_SAME(offered(&rig), "(twin 1), (twin 2)");
  ASSERT_STATUS(take(&rig, "(twin 2)"), CANTRIP_OK);
  ASSERT(feature_named(&rig, "twin.picked.notch") == 0.25F);
  ASSERT_STATUS(take(&rig, "(twin 1)"), CANTRIP_OK);
  ASSERT_SAME(rig_value(&rig, "first(first(p1.pen).load).notch"), "1");
  free_rig(&rig);
}

#define PURSE                                                                                                          \
  "use piles\npack purse { players 1 }\ncard coin {}\ncard idol { field aim: card seen by all }\n"                     \
  "mechanic hex on player seen by all { field victim: card }\n"                                                        \
  "extend player {\n  field cursed: card seen by all\n  field blessed: list of card seen by all\n"                     \
  "  field secret: card\n  field spent: card\n  zone shelf: card seen by all\n  zone vault: card\n}\n"                 \
  "on setup { let me = players[0]; create([coin, coin, coin], me.hand); let it_ = me.hand[1]; %s }\n"                  \
  "action spend(agent: player from players, card: card from agent.hand) { do agent.spent = card }\n"                   \
  "action pair(agent: player from players, a: card from agent.hand, b: card from agent.hand) { do finish(if a == b "   \
  "then [agent] else []) }\n"

START_TEST(a_card_that_the_view_names_is_not_merged) {
  static const struct {
    const char *setup;
    bool is_named;
  } cases[] = {
      {"me.cursed = it_", true},
      {"me.blessed = [it_]", true},
      {"create(idol, me.shelf).aim = it_", true},
      {"attach(me, hex).victim = it_", true},
      {"me.spent = ask me \"Not {it_}?\" from me.hand", true},
      {"me.secret = it_", false},
      {"create(idol, me.vault).aim = it_", false},
  };
  for (int i = 0; i < LENGTH_OF(cases); i++) {
    Rig rig = rig_for(replace_first(PURSE, "%s", cases[i].setup), "", 1);
    ASSERT_STATUS(take(&rig, strstr(cases[i].setup, "ask") ? "answer card=coin" : "spend card=coin"), CANTRIP_OK);
    if (cases[i].is_named) {
      REQUIRE(!strcmp(offered(&rig), "(twin 1), (twin 2)"), "the coins are one choice after %s", cases[i].setup);
      ASSERT(feature_named(&rig, "twin.1:(named)") == 0 && feature_named(&rig, "twin.2:(named)") == 1);
      ASSERT_STATUS(take(&rig, "(twin 2)"), CANTRIP_OK);
    }
    ASSERT_SAME(rig_value(&rig, text_of("p1.spent == p1.hand[%d]", cases[i].is_named)), "true");
    free_rig(&rig);
  }
}

START_TEST(one_card_twice_is_not_merged_with_two_like_cards) {
  Rig rig = rig_for(replace_first(PURSE, "%s", "me.secret = it_"), "", 1);
  for (int twin = 1; twin <= 2; twin++) {
    ASSERT_STATUS(take(&rig, "pair a=coin b=coin"), CANTRIP_OK);
    ASSERT_SAME(offered(&rig), "(twin 1), (twin 2)");
    ASSERT(feature_named(&rig, "twin.1:(named)") == 1 && feature_named(&rig, "twin.2:(named)") == 0);
    ASSERT(take(&rig, text_of("(twin %d)", twin)) == CANTRIP_OK && rig.rewards[0] == (twin == 1 ? 1 : -1));
  }
  free_rig(&rig);
}

START_TEST(a_large_product_is_picked_an_argument_at_a_time) {
  Rig rig = rig_at(ODDMENTS, "game { active p1 }\np2 { hand [coin, ring, crown]; deck [crown] }", "product=10");
  ASSERT_STATUS(take(&rig, "steal victim=me+1"), CANTRIP_OK);
  ASSERT_SAME(offered(&rig), "steal card=?era=1, steal card=?era=2");
  ASSERT_STATUS(take(&rig, "steal card=?era=2"), CANTRIP_OK);
  ASSERT_STATUS(take(&rig, feature_named(&rig, "twin.1.(zone):me+1.deck") == 1 ? "(twin 1)" : "(twin 2)"), CANTRIP_OK);
  ASSERT_SAME(rig_value(&rig, "[count(p1.hand), count(p2.hand), count(p2.deck)]"), "[1,3,0]");
  free_rig(&rig);
}

START_TEST(a_choice_shows_its_prompt_and_its_picks) {
  Rig rig = rig_for("use cards\npack p { players 2 }\ncard coin {}\ncard ring {}\ncard gem {}\n"
                    "extend player { zone hand: card seen by owner }\n"
                    "on setup {\n  for p in players { create([coin, ring, gem], p.hand) }\n"
                    "  let n = 7\n  destroy(ask each p in players #give \"Give {n}.\" pick 1..3 from p.hand)\n}\n",
                    "", 1);
  ASSERT_SAME(offered(&rig), "answer card=coin, answer card=ring, answer card=gem");
  ASSERT(feature_named(&rig, "choice.prompt:give") == 1 && feature_named(&rig, "choice:figure") == 0.75F);
  ASSERT(feature_named(&rig, "choice:least") == 0.25F && feature_named(&rig, "choice:most") == 0.5F);
  ASSERT_STATUS(take(&rig, "answer card=ring"), CANTRIP_OK);
  ASSERT(rig.seats[0] == 2 && feature_named(&rig, "choice.picked:answer card=ring") == 0);
  ASSERT_STATUS(take(&rig, "answer card=gem"), CANTRIP_OK);
  ASSERT(rig.seats[0] == 1 && feature_named(&rig, "choice.picked:answer card=ring") == 1);
  ASSERT_SAME(offered(&rig), "answer card=coin, answer card=gem, answer done");
  ASSERT_STATUS(take(&rig, "answer done"), CANTRIP_OK);
  ASSERT(feature_named(&rig, "asked:me") == 1 && feature_named(&rig, "asked:me+1") == 0);
  free_rig(&rig);
}

START_TEST(the_seat_at_the_top_sees_the_map_turned) {
  Rig rig = rig_for("pack p @top(2) { players 2; ticks 4 }\n"
                    "terrain ground cell 100 {\n  grass \".\"\n  \"....\"\n  \"....\"\n}\n"
                    "extend player { field at: point seen by all @position }\n"
                    "action go(agent: player from players, to: point from grid((50, 50), (350, 150), 100)) {\n"
                    "  do agent.at = to\n}\n"
                    "action fly(agent: player from players, to: point from grid((50, 50), (350, 150), 100))\n"
                    "rule grounded { trigger on_fly_attempt; if event.to.x > 0; veto \"No.\" }\n",
                    "", 1);
  for (int seat = 1; seat <= 2; seat++) {
    ASSERT_SAME(offered(&rig), "go, (wait)");
    ASSERT_STATUS(take(&rig, "go"), CANTRIP_OK);
    ASSERT_STATUS(take(&rig, "go row=0 column=1"), CANTRIP_OK);
    ASSERT(feature_named(&rig, "me+1.at:x") == 0.625F && feature_named(&rig, "me+1.at:y") == 0.75F);
  }
  ASSERT_SAME(rig_value(&rig, "[p1.at, p2.at]"), "[[150,50],[250,150]]");
  free_rig(&rig);
}

void add_learning_action_tests(TCase *tests) {
  tcase_add_loop_test(tests, actions_reach_the_legal_moves_and_keep_secrets, 0, LENGTH_OF(SUBJECTS));
  tcase_add_loop_test(tests, names_are_all_different, 0, LENGTH_OF(SUBJECTS));
  tcase_add_test(tests, the_test_packs_can_be_played);
  tcase_add_test(tests, cards_go_by_their_faces_and_seats_from_the_observer);
  tcase_add_test(tests, twins_are_told_apart_unless_they_are_alike_in_a_hand);
  tcase_add_test(tests, a_card_that_the_view_names_is_not_merged);
  tcase_add_test(tests, one_card_twice_is_not_merged_with_two_like_cards);
  tcase_add_test(tests, a_large_product_is_picked_an_argument_at_a_time);
  tcase_add_test(tests, a_choice_shows_its_prompt_and_its_picks);
  tcase_add_test(tests, the_seat_at_the_top_sees_the_map_turned);
}
