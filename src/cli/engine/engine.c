/* Obeys --engine. Under "auto" a run starts on the VM, and has its pack compiled on another thread if it proves long.
 */
#include <uv.h>

#include "cli/engine/engine.h"
#include "native/shipped.h"
#include "pack/pack.h"

/* A run's pace is not judged before it has lasted this long. */
static const double SECONDS_OF_TRIAL = 0.25;

/* How long gcc takes, roughly. It shares the processors with the run, so the run must have twice that left. */
static const double SECONDS_FOR_ANY_PACK = 1;
static const double SECONDS_AN_INSTRUCTION = 0.001;
static const double MARGIN = 2;

static struct {
  Pack *pack;
  bool may_compile;
  bool has_thread;
  uv_thread_t thread;
  atomic_bool must_end;
  _Atomic(const cantrip_native *) code; /* From the thread, until the pack takes it. */
} engine;

static ExitStatus wait_for_native(Pack *pack) {
  Buffer problem = cli_buffer();
  ExitStatus status = cli_insist_on_native(pack, NULL, &problem)
                          ? EXIT_OK
                          : cli_fail(EXIT_USAGE, "--engine native needs a working C compiler, as cc or in $CC, but %s",
                                     ct_buffer_text(&problem));
  ct_buffer_free(&problem);
  return status;
}

ExitStatus cli_choose_engine(const Call *call, cantrip_pack *pack) {
  const char *name = cli_has(call, "engine") ? cli_value(call, "engine") : "auto";
  if (ct_same(name, "native")) {
    return wait_for_native(pack);
  }
  if (!ct_same(name, "auto")) {
    return ct_same(name, "vm") ? EXIT_OK : cli_fail(EXIT_USAGE, "--engine takes auto, vm or native, not '%s'", name);
  }
  engine.pack = pack;
  engine.must_end = false;
  engine.code = ct_use_shipped_native(pack) ? NULL : cli_find_cached_code(pack);
  cli_change_engine();
  engine.may_compile = !pack->native;
  return EXIT_OK;
}

static void compile(void *user) {
  Buffer ignored = cli_buffer();
  engine.code = cli_compile_code(
      &(Compilation){.pack = engine.pack, .needs_cache = true, .must_end = &engine.must_end, .problem = &ignored});
  ct_buffer_free(&ignored);
}

void cli_consider_compiling(double seconds_spent, double seconds_left) {
  if (engine.may_compile && seconds_spent >= SECONDS_OF_TRIAL &&
      seconds_left >= MARGIN * (SECONDS_FOR_ANY_PACK + SECONDS_AN_INSTRUCTION * engine.pack->code.count)) {
    engine.may_compile = false;
    engine.has_thread = uv_thread_create(&engine.thread, compile, NULL) == 0;
  }
}

bool cli_can_change_engine(void) {
  return engine.code != NULL;
}

void cli_change_engine(void) {
  if (engine.code) {
    cantrip_pack_use_native(engine.pack, engine.code);
    engine.code = NULL;
  }
}

void cli_stop_compiler(void) {
  engine.may_compile = false;
  if (engine.has_thread) {
    engine.must_end = true;
    uv_thread_join(&engine.thread);
    engine.has_thread = false;
  }
}
