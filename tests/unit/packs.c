/* In seeded random games of each pack, a match that is copied or rebuilt at any pause finishes as the original did. */
#include "support.h"

enum { GAMES = 100, MOST_DECISIONS = 3000 };

static const struct {
  const char *files;
  const char *mod;
  int fewest_players;
  int most_players;
} PACKS[] = {
    {DUEL, NULL, 2, 2},
    {DUEL, "rules/duel/mods/forced/forced.rules", 2, 2},
    {INNOVATION, NULL, 2, 4},
    {BAZAAR, NULL, 2, 4},
};

typedef struct {
  cantrip_match *match;
  int choices[MOST_DECISIONS];
  int length;
} Game;

static void play_game(Game *game, uint64_t dice) {
  while (game->length < MOST_DECISIONS && cantrip_match_phase(game->match) != CANTRIP_OVER) {
    int index = pick_move(game->match, &dice);
    make_move(game->match, index);
    game->choices[game->length++] = index;
    REQUIRE(cantrip_match_check(game->match) == CANTRIP_OK, "%s", cantrip_match_message(game->match));
  }
}

static void assert_same_finish(const Game *game, const cantrip_match *paused, int next) {
  int mark = mark_kept();
  cantrip_match *clone = keep_match(cantrip_match_clone(paused));
  for (int i = next; i < game->length; i++) {
    int count = 0;
    ASSERT_STATUS(cantrip_match_list_moves(clone, CANTRIP_HOST, &count), CANTRIP_OK);
    make_move(clone, game->choices[i]);
  }
  REQUIRE(cantrip_match_checksum(clone) == cantrip_match_checksum(game->match),
          "a clone made before decision %d finishes differently", next);
  release_since(mark);
}

/* Each step of the replay checks its match against the original's checksum at that point. */
static void check_every_pause(const Game *game) {
  cantrip_replay *replay = open_replay(cantrip_match_journal(game->match));
  for (int next = 0; next <= game->length; next++) {
    REQUIRE(cantrip_replay_step(replay) == CANTRIP_OK, "%s", cantrip_replay_message(replay));
    assert_same_finish(game, cantrip_replay_match(replay), next);
  }
  ASSERT_STATUS(cantrip_replay_step(replay), CANTRIP_END);
  ASSERT_SAME(state_of(cantrip_replay_match(replay)), state_of(game->match));
}

START_TEST(clones_and_replays_finish_as_the_original_does) {
  cantrip_pack *pack = load_pack(PACKS[_i].files, PACKS[_i].mod ? read_files(PACKS[_i].mod).items[0].text : NULL);
  int sizes = PACKS[_i].most_players - PACKS[_i].fewest_players + 1;
  for (int seed = 0; seed < GAMES; seed++) {
    int mark = mark_kept();
    Game game = {.match = new_match(pack, (uint64_t)seed, NULL)};
    ASSERT_STATUS(cantrip_match_set_players(game.match, PACKS[_i].fewest_players + seed % sizes), CANTRIP_OK);
    start_recorded(game.match);
    play_game(&game, (uint64_t)seed);
    ASSERT(game.length > 0);
    check_every_pause(&game);
    release_since(mark);
  }
}

void add_pack_tests(TCase *tests) {
  tcase_add_loop_test(tests, clones_and_replays_finish_as_the_original_does, 0, LENGTH_OF(PACKS));
}
