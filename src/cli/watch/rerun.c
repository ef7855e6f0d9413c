/* Runs a verb again after each change to its pack. Each run is a process, so it leaves nothing behind and can be
 * stopped at any point. */
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cli/watch/watch.h"

static const int STOPPING_SIGNALS[] = {SIGINT, SIGTERM};

typedef struct {
  uv_loop_t loop;
  uv_signal_t signals[COUNT_OF(STOPPING_SIGNALS)];
  uv_process_t process;
  Watcher watcher;
  const Call *call;
  Names words; /* The program and its arguments, and then NULL. */
  bool is_running;
  bool is_stale; /* A file has changed since this run began. */
  ExitStatus status;
} Rerun;

static void stop(Rerun *rerun, ExitStatus status) {
  if (rerun->watcher.is_closed) {
    return;
  }
  rerun->status = status;
  cli_close_watcher(&rerun->watcher);
  for (size_t i = 0; i < COUNT_OF(rerun->signals); i++) {
    uv_close((uv_handle_t *)&rerun->signals[i], NULL);
  }
  if (uv_is_active((uv_handle_t *)&rerun->process)) {
    uv_process_kill(&rerun->process, SIGKILL);
  }
}

static void take_signal(uv_signal_t *handle, int number) {
  stop(handle->data, EXIT_OK);
}

static bool has_reader(void) {
  struct pollfd output = {.fd = STDOUT_FILENO};
  return poll(&output, 1, 0) <= 0 || !(output.revents & (POLLERR | POLLHUP));
}

static void begin_run(Rerun *rerun);

static void take_change(void *user) {
  Rerun *rerun = user;
  rerun->is_stale = rerun->is_running;
  if (!rerun->is_running) {
    cli_print(stderr, "\n");
    begin_run(rerun);
  }
}

static void finish_run(uv_handle_t *process) {
  Rerun *rerun = process->data;
  rerun->is_running = false;
  if (rerun->watcher.is_closed) {
    return;
  }
  if (!has_reader()) {
    stop(rerun, EXIT_USAGE);
  } else if (rerun->is_stale) {
    take_change(rerun);
  } else {
    cli_print_styled(stderr, STYLE_DIM, "Watching %s for changes. Ctrl-C stops.", rerun->call->operand);
    cli_print(stderr, "\n");
  }
}

/* A terminal sends Ctrl-C to both processes, and the run may be the first to hear it. */
static void take_exit(uv_process_t *process, int64_t status, int signal_number) {
  Rerun *rerun = process->data;
  uv_close((uv_handle_t *)process, finish_run);
  if (signal_number && signal_number != SIGINT && !rerun->watcher.is_closed) {
    cli_fail(EXIT_FAILED, "this run was ended by a signal: %s", strsignal(signal_number));
  }
}

static void begin_run(Rerun *rerun) {
  uv_stdio_container_t streams[] = {{.flags = UV_IGNORE},
                                    {.flags = UV_INHERIT_FD, .data.fd = STDOUT_FILENO},
                                    {.flags = UV_INHERIT_FD, .data.fd = STDERR_FILENO}};
  uv_process_options_t options = {.exit_cb = take_exit,
                                  .file = rerun->words.items[0],
                                  .args = (char **)rerun->words.items,
                                  .stdio_count = COUNT_OF(streams),
                                  .stdio = streams};
  int error = uv_spawn(&rerun->loop, &rerun->process, &options);
  rerun->process.data = rerun;
  rerun->is_running = true;
  if (error) {
    uv_close((uv_handle_t *)&rerun->process, finish_run);
    stop(rerun, cli_fail(EXIT_USAGE, "cannot run '%s': %s", options.file, uv_strerror(error)));
  }
}

static Names words_without_watch(const char *program, const Call *call) {
  Names words = {0};
  cli_add_name(&words, program);
  cli_add_name(&words, call->verb->name);
  for (const Argument *each = call->arguments; each < call->arguments + call->count; each++) {
    if (!ct_same(each->flag->name, "watch")) {
      cli_add_name(&words, cli_text("--%s%s%s", each->flag->name, each->flag->value ? "=" : "", each->value));
    }
  }
  cli_add_name(&words, "--");
  cli_add_name(&words, call->operand);
  cli_add_name(&words, NULL);
  return words;
}

/* A pack or a mod that is not there at the start is a wrong call. One that goes later may come back. */
static ExitStatus check_call(Call *call) {
  ExitStatus status = cli_read_pack(call);
  cantrip_pack_free(call->pack);
  call->pack = NULL;
  if (status == EXIT_OK && !cli_can_watch(call)) {
    return cli_fail(EXIT_USAGE, "'%s' is built into the program, so --watch has no file to watch", call->operand);
  }
  return status;
}

ExitStatus cli_rerun_on_changes(Call *call) {
  char program[PATH_MAX];
  size_t length = sizeof program;
  Rerun rerun = {.call = call, .watcher = {.packs = call, .count = 1, .on_change = take_change, .user = &rerun}};
  if (check_call(call) != EXIT_OK) {
    return EXIT_USAGE;
  }
  int error = uv_exepath(program, &length);
  error = error ? error : uv_loop_init(&rerun.loop);
  if (error) {
    return cli_fail(EXIT_USAGE, "cannot watch: %s", uv_strerror(error));
  }
  rerun.words = words_without_watch(program, call);
  for (size_t i = 0; i < COUNT_OF(rerun.signals); i++) {
    uv_signal_init(&rerun.loop, &rerun.signals[i]);
    rerun.signals[i].data = &rerun;
    uv_signal_start(&rerun.signals[i], take_signal, STOPPING_SIGNALS[i]);
  }
  cli_start_watcher(&rerun.watcher, &rerun.loop);
  begin_run(&rerun);
  uv_run(&rerun.loop, UV_RUN_DEFAULT);
  uv_loop_close(&rerun.loop);
  return rerun.status;
}
