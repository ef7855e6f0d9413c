/* Runs jobs off the loop: the store's on a thread of their own, so that no bot can hold up a commit, and the rest in
 * libuv's pool. */
#include <signal.h>

#include "server/server.h"

static void finish_job(Job *job) {
  Server *server = job->server;
  char *message = job->message;
  server->jobs--;
  job->finish(job);
  free(message);
  ct_work_soon(server);
}

static void begin_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  *job = (Job){.server = server, .work = work, .finish = finish, .status = STORE_OK};
  server->jobs++;
}

static void work_in_pool(uv_work_t *pooled) {
  Job *job = HOLDER_OF(pooled, Job, pooled);
  job->work(job, NULL);
}

static void return_from_pool(uv_work_t *pooled, int status) {
  finish_job(HOLDER_OF(pooled, Job, pooled));
}

void ct_ask_pool(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  begin_job(server, job, work, finish);
  uv_queue_work(server->loop, &job->pooled, work_in_pool, return_from_pool);
}

static void hand_over(Keeper *keeper, Job *job, bool goes_first) {
  uv_mutex_lock(&keeper->mutex);
  Ring *first = goes_first ? ct_ring_first(&keeper->waiting) : NULL;
  ct_ring_append(first ? first : &keeper->waiting, &job->place);
  uv_mutex_unlock(&keeper->mutex);
  uv_cond_signal(&keeper->has_work);
}

void ct_ask_keeper(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  begin_job(server, job, work, finish);
  hand_over(server->keeper, job, false);
}

void ct_ask_keeper_first(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  begin_job(server, job, work, finish);
  hand_over(server->keeper, job, true);
}

/* NULL once the keeper is to stop. */
static Job *wait_for_job(Keeper *keeper) {
  uv_mutex_lock(&keeper->mutex);
  while (!ct_ring_first(&keeper->waiting) && !keeper->is_stopping) {
    uv_cond_wait(&keeper->has_work, &keeper->mutex);
  }
  Ring *first = ct_ring_take(&keeper->waiting);
  uv_mutex_unlock(&keeper->mutex);
  return first ? HOLDER_OF(first, Job, place) : NULL;
}

static void keep(void *user) {
  Keeper *keeper = user;
  /* A file that may grow no more is then an error like any other, and the host's signals go to the host's threads. */
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  for (Job *job = wait_for_job(keeper); job; job = wait_for_job(keeper)) {
    job->work(job, keeper->store);
    job->message = job->status == STORE_FAILED ? ct_duplicate(ct_buffer_text(&keeper->store->message)) : NULL;
    uv_mutex_lock(&keeper->mutex);
    ct_ring_append(&keeper->finished, &job->place);
    uv_mutex_unlock(&keeper->mutex);
    uv_async_send(&keeper->done);
  }
  keeper->store->close(keeper->store);
}

void ct_collect_jobs(Keeper *keeper) {
  for (;;) {
    uv_mutex_lock(&keeper->mutex);
    Ring *first = ct_ring_take(&keeper->finished);
    uv_mutex_unlock(&keeper->mutex);
    if (!first) {
      return;
    }
    finish_job(HOLDER_OF(first, Job, place));
  }
}

static void collect_jobs(uv_async_t *async) {
  ct_collect_jobs(HOLDER_OF(async, Keeper, done));
}

static void free_keeper(uv_handle_t *handle) {
  Keeper *keeper = HOLDER_OF(handle, Keeper, done);
  ((Server *)handle->data)->handles--;
  uv_cond_destroy(&keeper->has_work);
  uv_mutex_destroy(&keeper->mutex);
  free(keeper);
}

bool ct_start_keeper(Server *server, Store *store) {
  Keeper *keeper = ct_new(sizeof *keeper);
  keeper->store = store;
  if (uv_mutex_init(&keeper->mutex) || uv_cond_init(&keeper->has_work) ||
      uv_async_init(server->loop, &keeper->done, collect_jobs)) {
    free(keeper);
    return false;
  }
  keeper->done.data = server;
  server->handles++;
  if (uv_thread_create(&keeper->thread, keep, keeper)) {
    uv_close((uv_handle_t *)&keeper->done, free_keeper);
    return false;
  }
  server->keeper = keeper;
  return true;
}

void ct_stop_keeper(Server *server) {
  Keeper *keeper = server->keeper;
  if (keeper) {
    uv_mutex_lock(&keeper->mutex);
    keeper->is_stopping = true;
    uv_mutex_unlock(&keeper->mutex);
    uv_cond_signal(&keeper->has_work);
    uv_thread_join(&keeper->thread);
    uv_close((uv_handle_t *)&keeper->done, free_keeper);
    server->keeper = NULL;
  }
}
