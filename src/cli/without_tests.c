/* Loads a pack for play, without the files that hold only tests. Native code fits one set of files, and this is the set
 * that journals and the server have too. */
#include "cli/cli.h"
#include "compile/compile.h"
#include "native/shipped.h"

ExitStatus cli_load_without_tests(Call *call) {
  if (cli_read_pack(call) != EXIT_OK) {
    return EXIT_USAGE;
  }
  Pack *whole = call->pack;
  /* A shipped pack's code is made without its folder of tests, which also has their helpers. */
  bool is_shipped = cli_has_name(cli_list_shipped(NULL), call->operand);
  Pack *copy = ct_copy_without_tests(whole, is_shipped ? cli_join_path(call->operand, "tests") : NULL);
  if (!copy || cantrip_pack_load(copy) != CANTRIP_OK) {
    cantrip_pack_free(copy);
    return cli_report_load(call, cantrip_pack_load(whole) == CANTRIP_OK);
  }
  /* What only a test uses is no cause for a warning. */
  bool is_whole_reported = copy->diagnostics.warnings && cantrip_pack_load(whole) == CANTRIP_OK;
  call->pack = is_whole_reported ? whole : copy;
  cli_report_load(call, true);
  call->pack = copy;
  cantrip_pack_free(whole);
  return EXIT_OK;
}
