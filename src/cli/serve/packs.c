/* Reads the operator's packs, compiles those that are to be compiled, and hands them to the server. */
#include "cli/serve/packs.h"

#include <pthread.h>

#include "native/shipped.h"
#include "pack/pack.h"

Call cli_call_for_pack(const char *text, Span *name) {
  static const Flag with = FLAG_WITH;
  bool is_path = cli_path_kind(text) != PATH_MISSING;
  const char *equals = is_path ? NULL : strchr(text, '=');
  Names parts = {0};
  cli_split(&parts, equals ? equals + 1 : text, is_path ? "" : "+");
  Call call = {.operand = parts.items[0], .arguments = ct_arena_allocate(cli_arena(), parts.count * sizeof(Argument))};
  for (uint32_t i = 1; i < parts.count; i++) {
    call.arguments[call.count++] = (Argument){&with, parts.items[i]};
  }
  *name = equals ? (Span){text, (size_t)(equals - text)} : (Span){0};
  return call;
}

static ExitStatus load(const char *text, char **name, cantrip_pack **pack) {
  Span given;
  Call call = cli_call_for_pack(text, &given);
  ExitStatus status = cli_load_without_tests(&call);
  cli_forget_inputs();
  if (status != EXIT_OK) {
    cantrip_pack_free(call.pack);
    return status;
  }
  *name = given.start ? cli_format("%.*s", (int)given.length, given.start) : NULL;
  *pack = call.pack;
  return EXIT_OK;
}

static bool is_for_compiler(const PackSet *set) {
  return set->flag && ct_same(set->flag, "compile");
}

static ExitStatus compile(PackSet *set, Pack *pack) {
  Buffer problem = cli_buffer();
  ExitStatus status = EXIT_OK;
  if (!cli_insist_on_native(pack, &set->is_stopped, &problem) && !set->is_stopped) {
    cli_print_lines(stderr, "",
                    cli_text("cantrip: cannot compile the pack '%s': %s", pack->id, ct_buffer_text(&problem)));
    status = EXIT_USAGE;
  }
  ct_buffer_free(&problem);
  return status;
}

/* A pack that the C compiler fails on is still made ready, for the VM. */
static ExitStatus prepare(PackSet *set, const char *text, bool compiles, NamedRules *named) {
  /* Two sets can be under way, and the program keeps one list of the files that it has read. */
  static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;
  Pack *pack = NULL;
  pthread_mutex_lock(&reading);
  ExitStatus status = load(text, &named->name, &pack);
  pthread_mutex_unlock(&reading);
  if (status != EXIT_OK) {
    return status;
  }
  if (compiles) {
    status = compile(set, pack);
  } else {
    ct_use_shipped_native(pack);
  }
  Buffer problem = cli_buffer();
  named->rules = ct_copy_rules(pack, &problem);
  status = named->rules ? status : cli_fail(EXIT_USAGE, "%s", ct_buffer_text(&problem));
  ct_buffer_free(&problem);
  cantrip_pack_free(pack);
  return status;
}

/* A server that has failed to start reads the other packs only for their errors. */
static ExitStatus prepare_all(PackSet *set, bool is_starting) {
  Names texts = set->flag ? cli_values(set->call, set->flag) : cli_list_shipped(NULL);
  ExitStatus status = EXIT_OK;
  set->packs = cli_allocate(texts.count, sizeof *set->packs);
  set->count = texts.count;
  for (uint32_t i = 0; i < texts.count && !set->is_stopped; i++) {
    bool compiles = is_for_compiler(set) && !(is_starting && status);
    ExitStatus outcome = prepare(set, texts.items[i], compiles, &set->packs[i]);
    status = status ? status : outcome;
  }
  return status;
}

static ExitStatus offer_all(PackSet *set, Server *server) {
  ExitStatus status = EXIT_OK;
  for (NamedRules *named = set->packs; named < set->packs + set->count; named++) {
    if (set->is_stopped) {
      ct_free_rules(named->rules);
    } else if (named->rules && ct_offer_rules(server, named->name, named->rules) != CANTRIP_OK) {
      status = cli_fail(EXIT_USAGE, "%s", cantrip_server_message(server));
    }
    free(named->name);
  }
  free(set->packs);
  return status;
}

ExitStatus cli_offer_packs(PackSet *set, Server *server) {
  ExitStatus status = prepare_all(set, true);
  set->is_stopped = status != EXIT_OK;
  ExitStatus outcome = offer_all(set, server);
  return status ? status : outcome;
}

/* As at the start, the operator's packs count towards the memory budget, but it never refuses them. */
static void prepare_in_pool(Job *job, Store *store) {
  ct_use_account(NULL);
  prepare_all((PackSet *)job, false);
  ct_arena_free(cli_arena());
}

static void finish_preparing(Job *job) {
  PackSet *set = (PackSet *)job;
  offer_all(set, job->server);
  set->is_under_way = false;
  if (set->is_stale && !set->is_stopped) {
    cli_offer_packs_soon(set, job->server);
  }
}

void cli_offer_packs_soon(PackSet *set, Server *server) {
  set->is_stale = set->is_under_way;
  if (!set->is_under_way) {
    set->is_under_way = true;
    ct_queue_pool_job(server, &set->job, prepare_in_pool, finish_preparing);
  }
}
