/* Hands the games of a series out to threads, and changes the engine while none is in a game. */
#include "cli/bots/series.h"

#include <math.h>

static uint64_t count_games_left(const Series *series) {
  return series->is_stopped || series->started > series->games ? 0 : series->games - series->started;
}

/* Once native code is ready no game starts, until the last thread to finish its own has changed over. */
static bool wait_for_game(Series *series) {
  Workers *workers = &series->workers;
  cli_judge_pace(workers, series->ended, count_games_left(series), INFINITY);
  while (count_games_left(series) && cli_can_change_engine()) {
    if (series->started > series->ended) {
      uv_cond_wait(&workers->changed, &workers->lock);
    } else {
      cli_change_engine();
      uv_cond_broadcast(&workers->changed);
    }
  }
  return count_games_left(series) > 0;
}

static void work(void *user) {
  Series *series = user;
  BufferPool pool = {0};
  uv_mutex_lock(&series->workers.lock);
  while (wait_for_game(series)) {
    uint64_t game = series->started++;
    uv_mutex_unlock(&series->workers.lock);
    series->play(series->user, game, &pool);
    uv_mutex_lock(&series->workers.lock);
    series->ended++;
  }
  uv_mutex_unlock(&series->workers.lock);
  ct_free_pool(&pool, &series->pack->arena.allocator);
}

static void draw_progress(void *user) {
  const Series *series = user;
  cli_draw_progress(&series->workers, series->ended, series->games, "games");
}

ExitStatus cli_play_series(Series *series, uint64_t jobs) {
  series->workers = (Workers){.work = work, .draw = draw_progress, .user = series};
  return cli_run_workers(&series->workers, jobs < series->games ? jobs : series->games);
}
