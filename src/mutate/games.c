/* Plays the tests and the explorer's games under the real rules, and keeps each as a script with what it reached. */
#include "explore/referee.h"
#include "mutate/trial.h"

enum { SEQUEL_MOVES = 12, SEQUEL_SECONDS = 8 };

/* A mutant that takes far more work than the real rules has run away. Even the least command counts as one unit. */
enum { WORK_FACTOR = 20, WORK_A_COMMAND = 3, SPARE_WORK = 10000 };

static void mark(PlayedGame *game, uint32_t feature) {
  game->reached[feature / 64] |= (uint64_t)1 << feature % 64;
}

bool ct_reaches(const PlayedGame *game, const Numbers *features) {
  for (uint32_t i = 0; i < features->count; i++) {
    if (game->reached[features->items[i] / 64] >> features->items[i] % 64 & 1) {
      return true;
    }
  }
  return false;
}

static void mark_kinds(PlayedGame *game, const Match *match) {
  const Pack *pack = ct_pack_of(match);
  for (uint32_t kind = 0; kind < pack->kinds.count && cantrip_match_phase(match) != CANTRIP_NEW; kind++) {
    if (ct_number_made(match, kind)) {
      mark(game, pack->probes.count + kind);
    }
  }
}

/* ---- Tests ---- */

/* A `do` line is no command, so a test's script starts after the last that has any commands after it. */
typedef struct {
  PlayedGame *game;
  Match *copy;
  Buffer command;
  bool is_following; /* The script leads to the match as it is. */
} TestRecorder;

static void start_script(TestRecorder *recorder, const Match *match) {
  Script *script = &recorder->game->script;
  const char *position = NULL;
  if (cantrip_match_phase(match) == CANTRIP_PLAYING && ct_copy_state(recorder->copy, match) &&
      ct_brief_position(recorder->copy, &position) == CANTRIP_OK) {
    ct_buffer_cut(&script->start, 0);
    ct_buffer_cut(&script->commands, 0);
    ct_write(&script->start, position);
    recorder->is_following = true;
  }
}

static bool note_command(void *user, Match *match, const Move *move) {
  TestRecorder *recorder = user;
  ct_buffer_cut(&recorder->command, 0);
  if (!move || move->kind == MOVE_ROUTINE) {
    recorder->is_following = false;
    return true;
  }
  if (!recorder->is_following) {
    start_script(recorder, match);
  }
  if (move->kind == MOVE_TICK) {
    ct_write(&recorder->command, "host tick");
  } else {
    Namer namer = ct_namer(match, &recorder->command, CANTRIP_HOST, CANTRIP_TEXT);
    ct_write_move(&namer, move, true);
  }
  return true;
}

static bool note_outcome(void *user, Match *match, const Move *move, cantrip_status outcome) {
  TestRecorder *recorder = user;
  recorder->game->allowance += WORK_FACTOR * (uint64_t)(ct_work_of(match, outcome) - 1) + WORK_A_COMMAND;
  if (recorder->is_following && ct_was_applied(outcome)) {
    ct_write_bytes(&recorder->game->script.commands, recorder->command.items, recorder->command.count + 1);
  }
  return true;
}

static void note_probe(void *user, Match *match, uint32_t probe, Word value) {
  mark(((TestRecorder *)user)->game, probe);
}

void ct_record_test(Mutation *mutation, uint32_t test) {
  const Pack *probed = mutation->explorer->pack;
  PlayedGame *game = &mutation->games[test];
  Match *match = cantrip_match_new(probed);
  TestRecorder recorder = {game, cantrip_match_new(probed), {.allocator = probed->arena.allocator}, false};
  Tap tap = {.before = note_command, .after = note_outcome, .probe = note_probe, .user = &recorder};
  game->allowance = SPARE_WORK;
  ct_add_tap(match, &tap);
  if (cantrip_match_test(match, (int)test) != CANTRIP_OK) {
    mutation->failed_tests[test] = probed->tests.items[test].name;
  }
  ct_remove_tap(match, &tap);
  if (!game->script.start.count) {
    start_script(&recorder, match);
  }
  mark_kinds(game, match);
  ct_buffer_free(&recorder.command);
  cantrip_match_free(recorder.copy);
  cantrip_match_free(match);
}

/* ---- The explorer's games ---- */

static void keep_game(PlayedGame *game, const Referee *referee, const GameResult *outcome) {
  ct_script_copy(&game->script, &referee->script);
  for (uint32_t i = 0; i < outcome->reached.count; i++) {
    if (outcome->reached.items[i] < referee->explorer->pack->probes.count) {
      mark(game, outcome->reached.items[i]);
    }
  }
  mark_kinds(game, referee->match);
}

void ct_record_explored(Mutation *mutation, uint32_t index_in_round) {
  Explorer *explorer = mutation->explorer;
  GameResult *outcome = &explorer->round[index_in_round];
  Referee *referee = ct_referee_new(explorer);
  if (ct_play_game(referee, index_in_round, outcome, (Interruption){0}) == CANTRIP_OK) {
    keep_game(&mutation->games[mutation->first_explored + explorer->games + index_in_round], referee, outcome);
  }
  ct_referee_free(referee);
}

static bool is_long_enough(void *user) {
  const Referee *referee = user;
  return referee->length >= SEQUEL_MOVES + (uint64_t)referee->explorer->pack->tick_rate * SEQUEL_SECONDS;
}

/* A test's position is the likeliest place to find its rule again, so the explorer plays on from there for a while. */
void ct_record_sequel(Mutation *mutation, uint32_t sequel) {
  const Buffer *start = &mutation->games[sequel / SEQUELS_A_TEST].script.start;
  Explorer explorer = *mutation->explorer;
  GameResult *outcome = &explorer.round[0];
  explorer.seed += sequel / SEQUELS_A_TEST + 1;
  explorer.position = *start;
  explorer.options.count = 0;
  explorer.has_position = explorer.position_has_players = true;
  explorer.position_has_seed = explorer.position_has_version = true;
  Referee *referee = ct_referee_new(&explorer);
  if (start->count &&
      ct_play_game(referee, sequel % SEQUELS_A_TEST, outcome, (Interruption){is_long_enough, referee}) == CANTRIP_OK) {
    keep_game(&mutation->games[mutation->pack->tests.count + sequel], referee, outcome);
  }
  ct_referee_free(referee);
  ct_game_result_free(&explorer, outcome);
}
