/* Plays the recorded games again under a mutant that the tests have missed. Where it plays differently, the explorer's
 * referee gets a chance to notice. */
#include "explore/referee.h"
#include "mutate/trial.h"

/* Work is counted and not timed, so the result is the same on every machine. */
enum { WORK_FOR_EACH_GAME = 100, FEWEST_GAMES = 6, WORK_OF_A_REFEREE = 20000, GAMES_REFEREED = 8 };
enum { MOVES_PAST_A_DIFFERENCE = 24, SECONDS_PAST_A_DIFFERENCE = 4, PROBES_A_UNIT_OF_WORK = 200 };

typedef struct {
  const Mutation *mutation;
  const Pack *mutated;
  Evidence *evidence;
  Comparison comparison;
  Explorer *explorer; /* Of the mutant, once one is needed. */
  Script script;
  uint32_t refereed;
  bool is_killed;
} Search;

void ct_cut_commands(Buffer *commands, uint64_t length) {
  EACH_TEXT(command, commands) {
    uint64_t size = ct_ticks_in(command) ? ct_ticks_in(command) : 1;
    if (size > length) {
      ct_buffer_cut(commands, (uint32_t)(command - commands->items));
      if (length) {
        ct_write_format(commands, "host tick %llu%c", (unsigned long long)length, '\0');
      }
      return;
    }
    length -= size;
  }
}

/* ---- The short exploration ---- */

static bool has_run_away(void *user) {
  const Referee *referee = user;
  return referee->tracks.probes / PROBES_A_UNIT_OF_WORK > WORK_OF_A_REFEREE;
}

static bool fails_under(Referee *referee, const Script *script) {
  referee->interruption = (Interruption){has_run_away, referee};
  return ct_play_script(referee, script) == CANTRIP_FAILED;
}

/* A failure that the real rules have too says nothing about the mutant. */
static bool is_noticed(Search *search, const Script *game) {
  const Explorer *real = search->mutation->explorer;
  if (!search->explorer) {
    Match *settings = cantrip_match_new(search->mutated);
    search->explorer = ct_new_short_explorer(settings);
    cantrip_match_free(settings);
  }
  if (!search->explorer) {
    return false;
  }
  ct_script_copy(&search->script, game);
  ct_cut_commands(&search->script.commands, search->comparison.found_at + MOVES_PAST_A_DIFFERENCE +
                                                (uint64_t)real->pack->tick_rate * SECONDS_PAST_A_DIFFERENCE);
  Referee *referee = ct_referee_new(search->explorer);
  referee->unchecked = search->comparison.found_at;
  bool is_failure = fails_under(referee, &search->script);
  if (is_failure) {
    Referee *control = ct_referee_new(search->mutation->control);
    control->focus = &referee->verdict;
    is_failure = !fails_under(control, &referee->script) && !ct_find_finding(real, referee->verdict.key);
    ct_referee_free(control);
  }
  ct_referee_free(referee);
  return is_failure;
}

/* ---- The search ---- */

static void keep_evidence(Search *search, const Script *game) {
  Evidence *evidence = search->evidence;
  if (search->comparison.found > evidence->difference) {
    evidence->difference = search->comparison.found;
    evidence->count = 0;
  }
  if (search->comparison.found == evidence->difference && evidence->count < GAMES_SHRUNK) {
    Script *script = &evidence->scripts[evidence->count++];
    ct_script_copy(script, game);
    ct_cut_commands(&script->commands, search->comparison.found_at);
  }
}

static bool has_enough_evidence(const Search *search) {
  return search->evidence->difference == DIFFERENCE_VISIBLE && search->evidence->count == GAMES_SHRUNK;
}

/* Only the explorer's own games can kill, since `cantrip explore` does not start from the tests. */
static void try_game(Search *search, uint32_t index) {
  const Script *game = &search->mutation->games[index].script;
  bool may_kill = index >= search->mutation->first_explored && search->refereed < GAMES_REFEREED;
  if (!game->start.count || (!may_kill && has_enough_evidence(search))) {
    return;
  }
  ct_restart_comparison(&search->comparison);
  ct_compare_sides(&search->comparison, game, DIFFERENCE_VISIBLE);
  if (search->comparison.found != DIFFERENCE_NONE) {
    keep_evidence(search, game);
    search->refereed += may_kill;
    search->is_killed = may_kill && is_noticed(search, game);
  }
}

enum { RANKS = 3 };

/* The lower, the likelier the game is to show the mistake. */
static int rank_of(const PlayedGame *game, const Reach *reach) {
  return ct_reaches(game, &reach->features) ? 0 : reach->is_exact ? RANKS : ct_reaches(game, &reach->kinds) ? 1 : 2;
}

bool ct_search_games(const Mutation *mutation, const Mutant *mutant, const Pack *mutated, Evidence *evidence) {
  Buffer empty = {.allocator = mutation->arena.allocator};
  Search search = {.mutation = mutation, .mutated = mutated, .evidence = evidence, .script = {empty, empty}};
  Comparison *comparison = &search.comparison;
  uint64_t work = (uint64_t)WORK_FOR_EACH_GAME * (mutation->game_count - mutation->first_explored + ROUND_GAMES);
  ct_comparison_init(comparison, mutation->pack, mutated);
  for (int rank = 0; rank < RANKS; rank++) {
    uint64_t most = mutant->reach.is_exact ? work : work / RANKS * (uint64_t)(rank + 1);
    for (uint32_t i = 0; i < mutation->game_count && comparison->work < most && !search.is_killed; i++) {
      if (rank_of(&mutation->games[mutation->search_order[i]], &mutant->reach) == rank) {
        comparison->most_work = comparison->work + work / FEWEST_GAMES;
        try_game(&search, mutation->search_order[i]);
      }
    }
  }
  ct_comparison_free(comparison);
  ct_script_free(&search.script);
  cantrip_explorer_free(search.explorer);
  return search.is_killed;
}
