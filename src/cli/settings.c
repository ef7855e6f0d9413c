/* Reads the flags that say how matches are played: their settings and their bots. */
#include <stdlib.h>

#include "cli/cli.h"
#include "match/inspect.h"
#include "search/search.h"

static cantrip_status set_option(cantrip_match *match, const char *option) {
  size_t length = strcspn(option, "=");
  char *name = cli_format("%.*s", (int)length, option);
  cantrip_status status = cantrip_match_set_option(match, name, option + length + 1);
  free(name);
  return status;
}

static cantrip_status apply_settings(cantrip_match *match, const Call *call, uint64_t seed) {
  cantrip_status status = cantrip_match_set_seed(match, seed);
  if (status == CANTRIP_OK && call->players) {
    status = cantrip_match_set_players(match, (int)call->players);
  }
  for (uint32_t i = 0; status == CANTRIP_OK && i < call->options.count; i++) {
    status = set_option(match, call->options.items[i]);
  }
  if (status == CANTRIP_OK && cli_has(call, "position")) {
    status = cantrip_match_set_position(match, ct_buffer_text(&call->position), call->position.count);
  }
  return status;
}

/* A pack turns options down by `fail` in its set-up. They are to blame unless it says the same without them. */
static ExitStatus try_options(cantrip_match *match, const Call *call) {
  if (cantrip_match_start(match) != CANTRIP_FAULT || ct_failure_of(match)->fault_sort != FAULT_DECLARED) {
    return EXIT_OK;
  }
  cantrip_match *bare = cli_new_match(&(Call){.pack = call->pack, .players = call->players}, call->seed);
  bool fails_anyway =
      cantrip_match_start(bare) == CANTRIP_FAULT && ct_same(cantrip_match_message(bare), cantrip_match_message(match));
  cantrip_match_free(bare);
  return fails_anyway ? EXIT_OK
                      : cli_fail(EXIT_USAGE, "the pack turns down this --option: %.*s",
                                 (int)ct_failure_of(match)->own_words, cantrip_match_message(match));
}

ExitStatus cli_read_settings(Call *call) {
  call->options = cli_values(call, "option");
  const char *path = cli_value(call, "position");
  if (!cli_number(call, "seed", 0, UINT64_MAX, &call->seed) ||
      !cli_number(call, "players", 1, INT16_MAX, &call->players) ||
      (path && !call->position.count && cli_read_file(path, &call->position) != EXIT_OK)) {
    return EXIT_USAGE;
  }
  for (uint32_t i = 0; i < call->options.count; i++) {
    if (!strchr(call->options.items[i], '=')) {
      return cli_fail(EXIT_USAGE, "--option takes NAME=VALUE, not '%s'", call->options.items[i]);
    }
  }
  cantrip_match *match = cantrip_match_new(call->pack);
  ExitStatus status = EXIT_OK;
  if (apply_settings(match, call, call->seed) != CANTRIP_OK) {
    status = cli_fail(EXIT_USAGE, "%s", cantrip_match_message(match));
  } else if (cli_has(call, "option")) {
    status = try_options(match, call);
  }
  cantrip_match_free(match);
  return status;
}

cantrip_match *cli_new_match(const Call *call, uint64_t seed) {
  cantrip_match *match = cantrip_match_new(call->pack);
  apply_settings(match, call, seed);
  return match;
}

ExitStatus cli_start_match(const Call *call, cantrip_match *match) {
  if (cantrip_match_start(match) == CANTRIP_OK) {
    return EXIT_OK;
  }
  const char *path = cli_value(call, "position");
  if (path) {
    return cli_fail(EXIT_FAILED, "the match does not start from '%s':\n%s", path, cantrip_match_message(match));
  }
  return cli_fail(EXIT_FAILED, "the match does not start:\n%s", cantrip_match_message(match));
}

ExitStatus cli_try_position(const Call *call, cantrip_match *match) {
  return cantrip_match_start(match) == CANTRIP_INVALID ? cli_start_match(call, match) : EXIT_OK;
}

ExitStatus cli_fail_unknown_bot(const cantrip_pack *pack, const Suggestion *suggestion, const char *opening) {
  Buffer advice = cli_buffer();
  bool is_refused = ct_explain_refused_bot(&advice, pack, suggestion->wanted);
  for (uint32_t i = 0; !is_refused && ct_bot_kind_at(pack, i).name; i++) {
    ct_write_format(&advice, "%s%s", i ? ", " : opening, ct_bot_kind_at(pack, i).name);
  }
  ExitStatus status =
      is_refused ? cli_fail(EXIT_USAGE, "%s", advice.items) : cli_fail_unknown("bot", suggestion, advice.items);
  ct_buffer_free(&advice);
  return status;
}
