/* The verb check: loads a pack and reports its errors and warnings. */
#include "cli/watch/watch.h"
#include "scenario/scenario.h"
#include "unicode/forms.h"

static ExitStatus run_check(Call *call) {
  if (cli_has(call, "watch")) {
    return cli_rerun_on_changes(call);
  }
  if (cli_read_pack(call) != EXIT_OK) {
    return EXIT_USAGE;
  }
  cantrip_pack *pack = call->pack;
  bool is_loaded = cantrip_pack_load(pack) == CANTRIP_OK;
  ExitStatus status = is_loaded && ct_check_test_names(pack) == CANTRIP_OK ? EXIT_OK : EXIT_FAILED;
  ct_report_name_forms(pack);
  if (cli_has(call, "json")) {
    puts(cantrip_pack_report(pack, CANTRIP_JSON));
  } else {
    unsigned errors = pack->diagnostics.errors;
    unsigned warnings = pack->diagnostics.warnings;
    cli_print_lines(stderr, "", cantrip_pack_report(pack, CANTRIP_TEXT));
    cli_advise_on_pack(call, is_loaded);
    cli_print(stdout, "%s: %u error%s, %u warning%s\n", call->operand, errors, ct_plural(errors), warnings,
              ct_plural(warnings));
  }
  return status;
}

static const Flag flags[] = {
    FLAG_WITH,
    FLAG_WATCH,
    {"json", NULL, "print {errors, warnings}, each a list of {file, line, column, message}"},
    {0},
};

const Verb cli_check = {
    .name = "check",
    .operand = "PACK",
    .summary = "load a pack, and report its errors and warnings",
    .details = "Loads and type-checks a pack, and checks the names in its tests.\n"
               "The exit status is 1 if it has errors; warnings leave it at 0.\n",
    .flags = flags,
    .run = run_check,
};
