/* In seeded random games of each pack, a match that is copied or rebuilt at any pause finishes as the original did. */
#include "support.h"

enum { GAMES = 100, MOST_DECISIONS = 3000, WAIT = -1, TICKS_A_WAIT = 20 };

typedef struct {
  const char *files;
  const char *mod;
  int fewest_players;
  int most_players;
  int most_decisions;
  bool is_real_time;
} Entry;

/* The work grows with the square of a game's length, and a decision to wait is many commands. */
static const Entry PACKS[] = {
    {DUEL, NULL, 2, 2, MOST_DECISIONS, false},
    {DUEL, "rules/duel/mods/forced/forced.rules", 2, 2, MOST_DECISIONS, false},
    {INNOVATION, NULL, 2, 4, MOST_DECISIONS, false},
    {TOWER, NULL, 1, 1, 40, true},
    {BAZAAR, NULL, 2, 4, MOST_DECISIONS, false},
};

typedef struct {
  cantrip_match *match;
  int choices[MOST_DECISIONS]; /* Each is an index into the host's list of moves, or WAIT. */
  int length;
} Game;

static int count_moves(cantrip_match *match) {
  int count = 0;
  ASSERT_STATUS(cantrip_match_list_moves(match, CANTRIP_HOST, &count), CANTRIP_OK);
  return count;
}

static void decide(cantrip_match *match, int choice) {
  if (choice == WAIT) {
    REQUIRE(cantrip_match_advance(match, TICKS_A_WAIT) == CANTRIP_OK, "%s", cantrip_match_message(match));
  } else {
    ASSERT(choice < count_moves(match));
    make_move(match, choice);
  }
}

static void play_game(Game *game, const Entry *entry, uint64_t dice) {
  cantrip_match *match = game->match;
  while (game->length < entry->most_decisions && cantrip_match_phase(match) != CANTRIP_OVER) {
    bool is_clock_running = entry->is_real_time && cantrip_match_phase(match) == CANTRIP_PLAYING;
    int choice = is_clock_running && (roll(&dice, 2) || !count_moves(match)) ? WAIT : pick_move(match, &dice);
    decide(match, choice);
    game->choices[game->length++] = choice;
    REQUIRE(cantrip_match_check(match) == CANTRIP_OK, "%s", cantrip_match_message(match));
    /* Reading the journal ends a run of ticks, so that each decision has one line. */
    ASSERT(cantrip_match_journal(match) != NULL);
  }
}

static void assert_same_finish(const Game *game, const cantrip_match *paused, int next) {
  int mark = mark_kept();
  cantrip_match *clone = keep_match(cantrip_match_clone(paused));
  for (int i = next; i < game->length; i++) {
    decide(clone, game->choices[i]);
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
  const Entry *entry = &PACKS[_i];
  cantrip_pack *pack = load_pack(entry->files, entry->mod ? read_files(entry->mod).items[0].text : NULL);
  int sizes = entry->most_players - entry->fewest_players + 1;
  for (int seed = 0; seed < GAMES; seed++) {
    int mark = mark_kept();
    Game game = {.match = new_match(pack, (uint64_t)seed, NULL)};
    ASSERT_STATUS(cantrip_match_set_players(game.match, entry->fewest_players + seed % sizes), CANTRIP_OK);
    start_recorded(game.match);
    play_game(&game, entry, (uint64_t)seed);
    ASSERT(game.length > 0);
    check_every_pause(&game);
    release_since(mark);
  }
}

void add_pack_tests(TCase *tests) {
  tcase_add_loop_test(tests, clones_and_replays_finish_as_the_original_does, 0, LENGTH_OF(PACKS));
}
