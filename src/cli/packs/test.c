/* The verb test: runs a pack's scenario tests. */
#include "base/json.h"
#include "cli/trace.h"
#include "cli/watch/watch.h"
#include "unicode/forms.h"

typedef struct {
  const Call *call;
  bool wants_json;
  Buffer failures; /* As the items of a JSON list. */
  NameForms forms;
  int passed;
  int failed;
} TestRun;

static void report_failure(TestRun *run, const char *name, const char *message) {
  const char *explanation = ct_explain_name_form(&run->forms, message);
  message = explanation ? cli_text("%s\n%s", message, explanation) : message;
  if (run->wants_json) {
    ct_json_open(&run->failures, NULL, '{');
    ct_json_text(&run->failures, "name", name);
    ct_json_text(&run->failures, "message", message);
    ct_write_char(&run->failures, '}');
    return;
  }
  cli_print_styled(stdout, STYLE_RED, "FAIL");
  cli_print(stdout, "  %s\n", name);
  cli_print_lines(stdout, "      ", message);
}

static void run_one(TestRun *run, int index) {
  const char *name = cantrip_pack_test_name(run->call->pack, index);
  cantrip_match *match = cantrip_match_new(run->call->pack);
  EventTrace trace = {.text = cli_buffer()};
  if (cli_has(run->call, "trace")) {
    cli_trace_begin(&trace, match);
  }
  bool passes = cantrip_match_test(match, index) == CANTRIP_OK;
  if (passes) {
    run->passed++;
    if (!run->wants_json) {
      cli_print_styled(stdout, STYLE_GREEN, "ok");
      cli_print(stdout, "    %s\n", name);
    }
  } else {
    run->failed++;
    report_failure(run, name, cantrip_match_message(match));
  }
  if (!passes || cli_has(run->call, "only")) {
    cli_trace_print(&trace, run->wants_json ? stderr : stdout);
  }
  cantrip_match_free(match);
  cli_trace_free(&trace);
}

static ExitStatus run_all(TestRun *run) {
  const char *only = cli_value(run->call, "only");
  int count = cantrip_pack_test_count(run->call->pack);
  ct_find_name_forms(&run->forms, run->call->pack);
  for (int i = 0; i < count; i++) {
    if (!only || strstr(cantrip_pack_test_name(run->call->pack, i), only)) {
      run_one(run, i);
    }
  }
  ct_free_name_forms(&run->forms);
  if (count == 0) {
    cli_fail(EXIT_OK, "%s has no tests", run->call->operand);
  } else if (run->passed + run->failed == 0) {
    return cli_fail(EXIT_USAGE, "no test of %s has '%s' in its name", run->call->operand, only);
  }
  if (run->wants_json) {
    printf("{\"passed\":%d,\"failed\":%d,\"failures\":[%s]}\n", run->passed, run->failed,
           ct_buffer_text(&run->failures));
  } else {
    cli_print(stdout, "%d passed, %d failed\n", run->passed, run->failed);
  }
  return run->failed ? EXIT_FAILED : EXIT_OK;
}

static ExitStatus run_test(Call *call) {
  if (cli_has(call, "watch")) {
    return cli_rerun_on_changes(call);
  }
  TestRun run = {.call = call, .wants_json = cli_has(call, "json"), .failures = cli_buffer()};
  ExitStatus status = cli_load_pack(call);
  status = status ? status : run_all(&run);
  ct_buffer_free(&run.failures);
  return status;
}

static const Flag flags[] = {
    FLAG_WITH,
    FLAG_WATCH,
    {"only", "TEXT", "run just the tests that have TEXT in their names"},
    {"trace", NULL, "print the events of each test that fails, and with --only of those that pass too"},
    {"json", NULL, "print {passed, failed, failures: [{name, message}]}"},
    {0},
};

const Verb cli_test = {
    .name = "test",
    .operand = "PACK",
    .summary = "run a pack's scenario tests",
    .details = "Runs the scenario tests of a pack and its mods, testing the invariants after every command.\n",
    .flags = flags,
    .run = run_test,
};
