/* Runs jobs off the loop, in crews of threads. Each crew has one queue, and a number of jobs that it runs at a time.
 *
 * A job that has run for long stops counting towards that number, and a spare thread takes its place. The system then
 * shares the cores among them, so the jobs behind it wait no longer than that. So that one slow pack cannot take every
 * spare, its further turns go to the crew for heavy work. */
#include <signal.h>
#include <sys/resource.h>

#include "server/state.h"

enum {
  LONG_MILLISECONDS = 10,
  WATCH_MILLISECONDS = 5,
  SPARE_THREADS = 16,
  SPARES_A_GROUP = 3,
  HEAVY_NICENESS = 5,
  STACK_BYTES = 1 << 20
};

typedef struct Crew Crew;

typedef struct {
  Crew *crew;
  uv_thread_t id;
  uint64_t busy_since; /* 0 while it has no job that counts. */
  const void *group;   /* Of its job. */
  Desk desk;
} Worker;

struct Crew {
  Threads *threads;
  Store *store;
  uint32_t size;
  uint32_t most_workers;
  DList gathered; /* Jobs that the loop has yet to hand over. */

  uv_cond_t has_work;       /* The mutex guards the rest. */
  VECTOR(Worker *) workers; /* Only the loop changes it. */
  DList waiting;
  uint32_t waiting_count;
  uint32_t counted; /* The running jobs that count towards the size. */
  uint32_t running;
};

struct Threads {
  Crew crews[CREW_COUNT];
  uv_async_t done;
  uv_timer_t watch;
  int handles;
  uv_mutex_t mutex;
  DList finished;
  bool is_stopping;
};

/* ---- On a worker's thread ---- */

static uint32_t count_long_jobs(const Crew *crew, const void *group, uint64_t now) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < crew->workers.count && crew->running > SPARES_A_GROUP; i++) {
    const Worker *worker = crew->workers.items[i];
    count += worker->group == group && now - worker->busy_since >= LONG_MILLISECONDS;
  }
  return count;
}

/* Call it with the mutex held. NULL once the thread is to stop. */
static Job *wait_for_job(Worker *worker) {
  Crew *crew = worker->crew;
  while (!(crew->waiting_count && crew->counted < crew->size)) {
    if (crew->threads->is_stopping) {
      return NULL;
    }
    uv_cond_wait(&crew->has_work, &crew->threads->mutex);
  }
  crew->waiting_count--;
  crew->counted++;
  crew->running++;
  Job *job = CONTAINER_OF(ct_dlist_pop(&crew->waiting), Job, node);
  uint64_t now = ct_milliseconds();
  job->is_turned_away = job->group && count_long_jobs(crew, job->group, now) >= SPARES_A_GROUP;
  worker->busy_since = now;
  worker->group = job->group;
  return job;
}

static void free_desk(Desk *desk) {
  for (int viewer = 0; viewer < MAX_VIEWERS; viewer++) {
    ct_buffer_free(&desk->capture.lists[viewer]);
    ct_buffer_free(&desk->views[viewer].text);
  }
  ct_free_pool(&desk->buffers, &ct_counted_allocator);
}

static void run_worker(void *user) {
  Worker *worker = user;
  Crew *crew = worker->crew;
  Threads *threads = crew->threads;
#ifdef __linux__
  /* Only Linux gives each thread a priority of its own. */
  if (crew >= &threads->crews[CREW_HEAVY]) {
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + HEAVY_NICENESS);
  }
#endif
  uv_mutex_lock(&threads->mutex);
  for (Job *job = wait_for_job(worker); job; job = wait_for_job(worker)) {
    uv_mutex_unlock(&threads->mutex);
    job->desk = &worker->desk;
    ct_use_account(&job->account);
    if (!job->is_turned_away) {
      job->work(job, crew->store);
    }
    ct_use_account(NULL);
    if (crew->store && job->status == STORE_FAILED) {
      job->message = ct_duplicate(ct_buffer_text(&crew->store->message));
    }
    uv_mutex_lock(&threads->mutex);
    crew->counted -= worker->busy_since != 0;
    crew->running--;
    worker->busy_since = 0;
    worker->group = NULL;
    bool is_first = !ct_dlist_first(&threads->finished);
    ct_dlist_append(&threads->finished, &job->node);
    if (is_first) {
      uv_mutex_unlock(&threads->mutex);
      uv_async_send(&threads->done);
      uv_mutex_lock(&threads->mutex);
    }
  }
  uv_mutex_unlock(&threads->mutex);
  free_desk(&worker->desk);
  if (crew->store) {
    crew->store->close(crew->store);
  }
}

/* ---- On the loop ---- */

/* The thread blocks signals. A file that may grow no more is then an error like any other, and the host's signals go to
 * the host's threads. */
static bool add_worker(Crew *crew) {
  Worker *worker = ct_new(sizeof *worker);
  worker->crew = crew;
  worker->desk.capture = (EventCapture){.until = INT64_MAX, .most_bytes = SIZE_MAX};
  for (int viewer = 0; viewer < MAX_VIEWERS; viewer++) {
    worker->desk.capture.lists[viewer] = ct_new_buffer();
    ct_buffer_init(&worker->desk.views[viewer].text, &ct_counted_allocator);
  }
  sigset_t blocked;
  sigset_t before;
  sigfillset(&blocked);
  sigdelset(&blocked, SIGSEGV);
  pthread_sigmask(SIG_BLOCK, &blocked, &before);
  uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = STACK_BYTES};
  bool has_started = uv_thread_create_ex(&worker->id, &options, run_worker, worker) == 0;
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (has_started) {
    uv_mutex_lock(&crew->threads->mutex);
    APPEND(crew->workers, worker);
    uv_mutex_unlock(&crew->threads->mutex);
  } else {
    free(worker);
  }
  return has_started;
}

static void watch_crews(uv_timer_t *timer);

/* Hands over the gathered jobs, and wakes or starts a thread for each that may run now. */
static void tend(Crew *crew, DList *before) {
  Threads *threads = crew->threads;
  uv_mutex_lock(&threads->mutex);
  POP_EACH(Job, job, node, &crew->gathered) {
    ct_dlist_append(before && ct_dlist_first(before) ? before->next : &crew->waiting, &job->node);
    crew->waiting_count++;
  }
  uint32_t room = crew->size - crew->counted;
  uint32_t starting = crew->waiting_count < room ? crew->waiting_count : room;
  uint32_t needed = crew->running + starting;
  bool is_behind = crew->waiting_count > starting;
  uv_mutex_unlock(&threads->mutex);
  while (crew->workers.count < needed && crew->workers.count < crew->most_workers && add_worker(crew)) {
  }
  while (starting--) {
    uv_cond_signal(&crew->has_work);
  }
  if (is_behind && !crew->store && !uv_is_active((uv_handle_t *)&threads->watch)) {
    uv_timer_start(&threads->watch, watch_crews, WATCH_MILLISECONDS, 0);
  }
}

static void watch_crews(uv_timer_t *timer) {
  Threads *threads = CONTAINER_OF(timer, Threads, watch);
  for (Crew *crew = &threads->crews[CREW_STORE + 1]; crew < threads->crews + CREW_COUNT; crew++) {
    uv_mutex_lock(&threads->mutex);
    uint64_t now = ct_milliseconds();
    for (uint32_t i = 0; i < crew->workers.count; i++) {
      Worker *worker = crew->workers.items[i];
      if (worker->busy_since && now - worker->busy_since >= LONG_MILLISECONDS) {
        worker->busy_since = 0;
        crew->counted--;
      }
    }
    uv_mutex_unlock(&threads->mutex);
    tend(crew, NULL);
  }
}

void ct_gather_job(Server *server, CrewName crew, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  *job = (Job){.server = server,
               .work = work,
               .finish = finish,
               .account.budget = server->limits[LIMIT_MEMORY],
               .status = STORE_OK};
  server->jobs++;
  ct_dlist_append(&server->threads->crews[crew].gathered, &job->node);
  ct_work_soon(server);
}

void ct_hand_over_jobs(Server *server) {
  for (Crew *crew = server->threads->crews; crew < server->threads->crews + CREW_COUNT; crew++) {
    if (ct_dlist_first(&crew->gathered)) {
      tend(crew, NULL);
    }
  }
}

void ct_queue_pool_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  ct_gather_job(server, CREW_POOL, job, work, finish);
}

typedef struct {
  Job job;
  void (*free_item)(void *item);
  void *item;
} Disposal;

static void dispose(Job *job, Store *store) {
  ((Disposal *)job)->free_item(((Disposal *)job)->item);
}

static void end_disposal(Job *job) {
  free(job);
}

void ct_free_in_pool(Server *server, void (*free_item)(void *item), void *item) {
  Disposal *disposal = ct_new(sizeof *disposal);
  *disposal = (Disposal){.free_item = free_item, .item = item};
  ct_queue_pool_job(server, &disposal->job, dispose, end_disposal);
}

void ct_queue_store_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  ct_gather_job(server, CREW_STORE, job, work, finish);
  tend(&server->threads->crews[CREW_STORE], NULL);
}

void ct_queue_urgent_store_job(Server *server, Job *job, void (*work)(Job *, Store *), void (*finish)(Job *)) {
  Crew *crew = &server->threads->crews[CREW_STORE];
  ct_gather_job(server, CREW_STORE, job, work, finish);
  tend(crew, &crew->waiting);
}

void ct_collect_jobs(Server *server) {
  DList finished = {0};
  uv_mutex_lock(&server->threads->mutex);
  ct_dlist_move_all(&finished, &server->threads->finished);
  uv_mutex_unlock(&server->threads->mutex);
  POP_EACH(Job, job, node, &finished) {
    char *message = job->message;
    server->jobs--;
    if (job->is_turned_away) {
      ct_gather_job(server, CREW_HEAVY, job, job->work, job->finish);
    } else {
      job->finish(job);
    }
    free(message);
    ct_work_soon(server);
  }
}

static void collect_jobs(uv_async_t *async) {
  ct_collect_jobs(async->data);
}

/* ---- Starting and stopping ---- */

static void free_threads(uv_handle_t *handle) {
  Threads *threads =
      handle->type == UV_ASYNC ? CONTAINER_OF(handle, Threads, done) : CONTAINER_OF(handle, Threads, watch);
  if (--threads->handles == 0) {
    ((Server *)handle->data)->handles--;
    free(threads);
  }
}

void ct_stop_threads(Server *server) {
  Threads *threads = server->threads;
  if (!threads) {
    return;
  }
  uv_mutex_lock(&threads->mutex);
  threads->is_stopping = true;
  uv_mutex_unlock(&threads->mutex);
  for (Crew *crew = threads->crews; crew < threads->crews + CREW_COUNT; crew++) {
    uv_cond_broadcast(&crew->has_work);
    for (uint32_t i = 0; i < crew->workers.count; i++) {
      uv_thread_join(&crew->workers.items[i]->id);
      free(crew->workers.items[i]);
    }
    free(crew->workers.items);
    uv_cond_destroy(&crew->has_work);
  }
  uv_mutex_destroy(&threads->mutex);
  uv_close((uv_handle_t *)&threads->done, free_threads);
  uv_close((uv_handle_t *)&threads->watch, free_threads);
  server->threads = NULL;
  server->store = NULL;
}

/* Each crew has one thread from the start, so that its jobs get done even if no more can be had. */
bool ct_start_threads(Server *server, Store *store) {
  Threads *threads = ct_new(sizeof *threads);
  bool is_ready = uv_mutex_init(&threads->mutex) == 0;
  for (CrewName name = 0; name < CREW_COUNT; name++) {
    Crew *crew = &threads->crews[name];
    crew->threads = threads;
    crew->store = name == CREW_STORE ? store : NULL;
    crew->size = name == CREW_STORE ? 1 : server->thread_count;
    crew->most_workers = name == CREW_STORE ? 1 : crew->size + SPARE_THREADS;
    is_ready = is_ready && uv_cond_init(&crew->has_work) == 0;
  }
  if (!is_ready || uv_async_init(server->loop, &threads->done, collect_jobs)) {
    free(threads);
    return false;
  }
  uv_timer_init(server->loop, &threads->watch);
  threads->done.data = threads->watch.data = server;
  threads->handles = 2;
  server->handles++;
  server->threads = threads;
  for (int name = CREW_COUNT - 1; name >= CREW_STORE; name--) {
    if (!add_worker(&threads->crews[name])) {
      ct_stop_threads(server);
      return false;
    }
  }
  server->store = store;
  return true;
}
