/* Reads what a study is to compare: mods, decks or bots. Each variant is the study's own call with a few more flags. */
#include <stdlib.h>

#include "cli/balance/study.h"
#include "cli/bots/plan.h"

static Call extend_call(const Call *call, const char *const *flags) {
  Call extended = *call;
  int more = 0;
  for (const char *const *flag = flags; flag && *flag; flag += 2) {
    more++;
  }
  extended.arguments = ct_arena_allocate(cli_arena(), (size_t)(call->count + more + 1) * sizeof(Argument));
  memcpy(extended.arguments, call->arguments, (size_t)call->count * sizeof(Argument));
  for (; flags && *flags; flags += 2) {
    const Flag *flag = call->verb->flags;
    while (!ct_same(flag->name, flags[0])) {
      flag++;
    }
    extended.arguments[extended.count++] = (Argument){flag, flags[1]};
  }
  return extended;
}

/* It is that of the pack as it is, so that a mod with a policy of its own does not change the players too. */
static const char *default_bot(const Study *study) {
  const Pack *pack = study->call->pack;
  return pack->policies.count ? pack->policies.items[0].name : "random";
}

ExitStatus cli_add_variant(Study *study, const char *name, Pack *pack, const char *const *flags) {
  Variant *variant = ct_arena_allocate(cli_arena(), sizeof *variant);
  *variant = (Variant){.name = name, .call = extend_call(study->call, flags), .owns_pack = pack != NULL};
  variant->call.pack = pack ? pack : study->call->pack;
  (void)PUSH(cli_arena(), study->variants, variant);
  ExitStatus status = cli_read_settings(&variant->call);
  return status ? status : cli_read_plan(&variant->call, default_bot(study), &variant->plan, &variant->players);
}

void cli_free_variants(Study *study) {
  for (uint32_t i = 0; i < study->variants.count; i++) {
    Variant *variant = study->variants.items[i];
    cantrip_pack_free(variant->owns_pack ? variant->call.pack : NULL);
    free(variant->outcomes);
    free(variant->values);
  }
}

const char *cli_name_bots(const Variant *variant) {
  Buffer names = cli_buffer();
  for (int seat = 0; seat < variant->players; seat++) {
    ct_write_format(&names, "%s%s", seat ? "," : "", cli_name_bot(&variant->plan.bots[seat]));
  }
  return cli_keep(&names);
}

/* ---- Mods ---- */

static ExitStatus add_mods(Study *study) {
  Names mods = cli_values(study->call, "against");
  ExitStatus status = EXIT_OK;
  study->sort = STUDY_MODS;
  for (uint32_t i = 0; status == EXIT_OK && i < mods.count; i++) {
    Call call = extend_call(study->call, (const char *[]){"with", mods.items[i], NULL});
    status = cli_load_without_tests(&call);
    if (status == EXIT_OK) {
      status = cli_add_variant(study, cli_text("with %s", mods.items[i]), call.pack, NULL);
    } else {
      cantrip_pack_free(call.pack);
    }
  }
  return status;
}

/* ---- Decks and bots ---- */

typedef struct {
  Names options; /* That set the decks of the first seat and the second. None if the entrants are bots. */
  Names values;  /* For each entrant. */
} Contest;

const Field *cli_find_option(const Pack *pack, Suggestion *suggestion) {
  for (uint32_t i = 0; i < pack->options.count; i++) {
    if (ct_span_is(suggestion->wanted, pack->options.items[i]->name)) {
      return pack->options.items[i];
    }
    ct_consider(suggestion, pack->options.items[i]->name);
  }
  return NULL;
}

static ExitStatus read_decks(Study *study, Contest *contest, uint32_t sides) {
  const Pack *pack = study->call->pack;
  const Field *option = NULL;
  cli_split(&contest->options, cli_value(study->call, "decks"), ",");
  if (contest->options.count != sides ||
      (sides == 2 && ct_same(contest->options.items[0], contest->options.items[1]))) {
    return cli_fail(EXIT_USAGE, "--decks takes %s",
                    sides == 1
                        ? "the one option that sets the deck, in a game for one"
                        : "two options: the one that sets the first seat's deck, a comma, and the second seat's");
  }
  for (uint32_t i = 0; i < sides; i++) {
    Suggestion suggestion = {.wanted = ct_span(contest->options.items[i])};
    option = cli_find_option(pack, &suggestion);
    if (!option) {
      return cli_fail_unknown("option", &suggestion, "--decks takes the options that set the seats' decks");
    }
  }
  Names decks = cli_values(study->call, "deck");
  const Enum *members =
      decks.count == 0 && option && ct_type_is(option->type, TYPE_ENUM) ? pack->enums.items[option->type.id] : NULL;
  for (uint32_t i = 0; members && i < members->members.count; i++) {
    if (ct_option_allows(pack, option, i)) {
      cli_add_name(&decks, members->members.items[i]);
    }
  }
  for (uint32_t i = 0; i < decks.count; i++) {
    const char *deck = decks.items[i];
    const char *sign = strrchr(deck, '=');
    cli_add_name(&study->entrants, sign && sign > deck ? cli_text("%.*s", (int)(sign - deck), deck) : deck);
    cli_add_name(&contest->values, sign ? sign + 1 : deck);
  }
  return EXIT_OK;
}

static ExitStatus check_entrants(Names entrants, bool are_decks) {
  if (entrants.count < 2 || entrants.count > MAX_ENTRANTS) {
    return cli_fail(EXIT_USAGE,
                    are_decks ? "--decks compares from 2 to %d decks; give each with --deck"
                              : "--versus compares from 2 to %d bots",
                    MAX_ENTRANTS);
  }
  for (uint32_t i = 1; i < entrants.count; i++) {
    if (cli_has_name((Names){.items = entrants.items, .count = i}, entrants.items[i])) {
      return cli_fail(EXIT_USAGE, "the %s '%s' is given twice", are_decks ? "deck" : "bot", entrants.items[i]);
    }
  }
  return EXIT_OK;
}

/* In a game for one, the two entrants are the same. */
static ExitStatus add_pairing(Study *study, const Contest *contest, uint32_t first, uint32_t second) {
  const char *const *names = study->entrants.items;
  const char *const *values = contest->values.items;
  const char *name =
      first == second ? cli_text("p1 %s", names[first]) : cli_text("p1 %s, p2 %s", names[first], names[second]);
  const char *flags[5] = {"bots", first == second ? values[first] : cli_text("%s,%s", values[first], values[second])};
  for (size_t i = 0; i < contest->options.count; i++) {
    flags[2 * i] = "option";
    flags[2 * i + 1] = cli_text("%s=%s", contest->options.items[i], values[i ? second : first]);
  }
  return cli_add_variant(study, name, NULL, flags);
}

/* The pack as it is has shown how many seats there are, and is not played. */
static ExitStatus add_entrants(Study *study) {
  bool is_solo = study->variants.items[--study->variants.count]->players == 1;
  Contest contest = {0};
  ExitStatus status = EXIT_OK;
  study->sort = is_solo ? STUDY_ENTRANTS : STUDY_PAIRINGS;
  study->has_decks = cli_has(study->call, "decks");
  if (study->has_decks) {
    status = read_decks(study, &contest, is_solo ? 1 : 2);
  } else {
    cli_split(&study->entrants, cli_value(study->call, "versus"), ",");
    contest.values = study->entrants;
  }
  status = status ? status : check_entrants(study->entrants, study->has_decks);
  for (uint32_t first = 0; first < study->entrants.count; first++) {
    for (uint32_t second = 0; status == EXIT_OK && second < study->entrants.count; second++) {
      status = is_solo == (first == second) ? add_pairing(study, &contest, first, second) : EXIT_OK;
    }
  }
  return status;
}

ExitStatus cli_read_variants(Study *study) {
  const Call *call = study->call;
  ExitStatus status = cli_read_settings(study->call);
  status = status ? status : cli_add_variant(study, "as it is", NULL, NULL);
  if (status == EXIT_OK && cli_has(call, "against")) {
    return add_mods(study);
  }
  if (status == EXIT_OK && cli_has(call, "sweep")) {
    return cli_add_sweep(study);
  }
  return status == EXIT_OK && (cli_has(call, "versus") || cli_has(call, "decks")) ? add_entrants(study) : status;
}
