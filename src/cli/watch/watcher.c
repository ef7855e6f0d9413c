/* Notices that a pack's files have changed, by looking at them several times a second.
 *
 * The system's notifications would miss a shared or a network folder, and need a watch on every subfolder and on the
 * target of every link. A look at the paths sees what a load would see, however an editor saves. */
#include "base/random.h"
#include "cli/watch/watch.h"

enum {
  INTERVAL = 100,    /* Milliseconds between looks. A change counts once two looks agree. */
  SAVING_TIME = 600, /* A file that has gone, or been emptied, has this long to come back. */
  IDLE_FACTOR = 20   /* Looks at a large folder are spread out, so that they take about a twentieth of a core. */
};

static Names paths_of(const Call *pack) {
  Names paths = {0};
  Names mods = cli_values(pack, "with");
  if (!cli_has_name(cli_list_shipped(NULL), pack->operand)) {
    cli_add_name(&paths, pack->operand);
  }
  for (uint32_t i = 0; i < mods.count; i++) {
    const char *path = cli_path_of_mod(pack->operand, mods.items[i]);
    if (path) {
      cli_add_name(&paths, path);
    }
  }
  return paths;
}

bool cli_can_watch(const Call *pack) {
  return paths_of(pack).count > 0;
}

static void stamp_file(Stamp *stamp, const char *path) {
  uv_fs_t request;
  stamp->hash = ct_hash_next(stamp->hash, ct_hash_text(path, strlen(path)));
  if (uv_fs_stat(NULL, &request, path, NULL) == 0) {
    const uv_stat_t *file = &request.statbuf;
    const uint64_t facts[] = {file->st_ino,
                              file->st_size,
                              (uint64_t)file->st_mtim.tv_sec,
                              (uint64_t)file->st_mtim.tv_nsec,
                              (uint64_t)file->st_ctim.tv_sec,
                              (uint64_t)file->st_ctim.tv_nsec};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
      stamp->hash = ct_hash_next(stamp->hash, facts[i]);
    }
    stamp->filled += file->st_size > 0;
  }
  uv_fs_req_cleanup(&request);
}

static Stamp take_stamp(const Watcher *watcher) {
  Stamp stamp = {0};
  for (uint32_t i = 0; i < watcher->count; i++) {
    Names paths = paths_of(&watcher->packs[i]);
    for (uint32_t j = 0; j < paths.count; j++) {
      const char **path = &paths.items[j];
      Names files = cli_path_kind(*path) == PATH_FOLDER ? cli_survey_pack(*path) : (Names){path, 1, 1};
      for (uint32_t k = 0; k < files.count; k++) {
        stamp_file(&stamp, files.items[k]);
      }
    }
  }
  return stamp;
}

/* This is off the loop, since a slow disk must not hold up a server's matches. */
static void scan_in_pool(uv_work_t *scan) {
  Watcher *watcher = scan->data;
  uint64_t start = uv_hrtime();
  watcher->latest = take_stamp(watcher);
  watcher->scan_time = (uv_hrtime() - start) / 1000000;
  ct_arena_free(cli_arena());
}

static void begin_scan(uv_timer_t *timer);

static void finish_scan(uv_work_t *scan, int status) {
  Watcher *watcher = scan->data;
  if (watcher->is_closed) {
    return;
  }
  Stamp latest = watcher->latest;
  uint64_t now = uv_now(scan->loop);
  bool is_steady = latest.hash == watcher->previous.hash;
  bool is_news = latest.hash != watcher->reported.hash;
  watcher->previous = latest;
  watcher->changed_at = is_steady ? watcher->changed_at : now;
  uv_timer_start(&watcher->timer, begin_scan, INTERVAL + (is_news ? 0 : IDLE_FACTOR * watcher->scan_time), 0);
  if (is_news && is_steady && (latest.filled >= watcher->reported.filled || now - watcher->changed_at >= SAVING_TIME)) {
    watcher->reported = latest;
    watcher->on_change(watcher->user);
  }
}

static void begin_scan(uv_timer_t *timer) {
  Watcher *watcher = timer->data;
  uv_queue_work(timer->loop, &watcher->scan, scan_in_pool, finish_scan);
}

void cli_start_watcher(Watcher *watcher, uv_loop_t *loop) {
  watcher->reported = watcher->previous = take_stamp(watcher);
  uv_timer_init(loop, &watcher->timer);
  watcher->timer.data = watcher->scan.data = watcher;
  uv_timer_start(&watcher->timer, begin_scan, INTERVAL, 0);
}

void cli_close_watcher(Watcher *watcher) {
  if (watcher->timer.loop && !watcher->is_closed) {
    watcher->is_closed = true;
    uv_close((uv_handle_t *)&watcher->timer, NULL);
  }
}
