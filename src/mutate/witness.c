/* Writes the test for a survivor. That the mutant plays as the real rules do is made a property, so that the explorer's
 * shrinker can find the smallest game that breaks it. */
#include "explore/referee.h"
#include "mutate/trial.h"

enum { WORK_TO_SHRINK = 300000 };

static const char PROPERTY_NAME[] = "the mutant";

typedef struct {
  Comparison comparison;
  Difference wanted;
  const Referee *referee;
  uint32_t game; /* The referee's number for the one that is being compared. */
} Witness;

static int plays_alike(void *user, Match *match) {
  Witness *witness = user;
  if (witness->game != witness->referee->tracks.game) {
    witness->game = witness->referee->tracks.game;
    ct_restart_comparison(&witness->comparison);
  }
  return !ct_compare_sides(&witness->comparison, &witness->referee->script, witness->wanted);
}

static bool is_spent(void *user) {
  return ((const Witness *)user)->comparison.work > WORK_TO_SHRINK;
}

/* A property is tested only when no rule is paused, and the shrinker takes no game that is longer than the last. */
static void close_questions(Referee *referee, Sighting *sighting) {
  if (ct_play_script(referee, &sighting->script) == CANTRIP_FAILED && ct_same(referee->verdict.name, PROPERTY_NAME)) {
    ct_script_copy(&sighting->script, &referee->script);
  }
  sighting->length = ct_script_length(&sighting->script);
}

static void shrink(const Mutation *mutation, Witness *witness, Finding *finding) {
  HostProperty property = {PROPERTY_NAME, plays_alike, witness};
  Explorer explorer = *mutation->explorer;
  explorer.properties.items = &property;
  explorer.properties.count = 1;
  finding->verdict.property = PROPERTY_CUSTOM;
  finding->verdict.name = PROPERTY_NAME;
  finding->verdict.key = ct_verdict_key(PROPERTY_NAME, 0);
  finding->verdict.is_in_state = true;
  Referee *referee = ct_referee_new(&explorer);
  witness->referee = referee;
  for (uint32_t i = 0; i < finding->games; i++) {
    close_questions(referee, &finding->sightings[i]);
  }
  ct_shrink(referee, finding, (Interruption){is_spent, witness});
  ct_referee_free(referee);
}

static bool has_test(const Pack *pack, const char *name) {
  for (uint32_t i = 0; i < pack->tests.count; i++) {
    if (ct_same(pack->tests.items[i].name, name)) {
      return true;
    }
  }
  return false;
}

/* The author may have kept an earlier test of this mistake under its name, and changed it since. */
static void write_heading(Buffer *out, const Pack *real, const Mutant *mutant) {
  const char *file = mutant->place.source->stored_name;
  uint64_t hash = ct_hash_next(ct_hash_text(file, strlen(file)), mutant->place.offset);
  hash = ct_hash_next(hash, ct_hash_text(mutant->change, strlen(mutant->change)));
  ct_write(out, "// Catches this mistake at ");
  ct_write_printable(out, file, strlen(file));
  ct_write_format(out, ":%u: %s\ntest \"", (unsigned)mutant->place.line, mutant->change);
  uint32_t name = out->count;
  do {
    ct_buffer_cut(out, name);
    ct_write_format(out, "%s%s%s (%06x)", mutant->declaration, mutant->rule ? "." : "",
                    mutant->rule ? mutant->rule : "", (unsigned)(hash++ & 0xFFFFFF));
  } while (has_test(real, out->items + name));
  ct_write(out, "\" {");
}

/* The shrinker answers any question that is left open, but the difference may show before that. */
static void write_test(Buffer *out, const Mutant *mutant, Witness *witness, Finding *finding) {
  Comparison *comparison = &witness->comparison;
  Buffer plain = {.allocator = out->allocator};
  ct_restart_comparison(comparison);
  if (ct_compare_sides(comparison, &(Script){finding->sightings[0].script.start, finding->shown}, witness->wanted)) {
    ct_cut_commands(&finding->shown, comparison->found_at);
    ct_buffer_cut(&finding->verdict.last_line, 0);
    ct_write_expectations(&finding->verdict.last_line, comparison, "\n  ");
    ct_write_test(&plain, finding, "");
    write_heading(out, comparison->sides[REAL].pack, mutant);
    ct_write(out, strchr(plain.items, '\n'));
  }
  ct_buffer_free(&plain);
}

/* With no mutant, under the real rules. */
static bool has_outcome(const Pack *real, const Mutant *mutant, const Buffer *test, bool must_pass) {
  Pack *pack = ct_compile_mutant(real, mutant, test);
  bool is_as_wanted = pack && ct_passes_test(pack, pack->tests.count - 1, UINT64_MAX) == must_pass;
  cantrip_pack_free(pack);
  return is_as_wanted;
}

static bool try_evidence(const Mutation *mutation, Mutant *mutant, Witness *witness, const Script *scripts,
                         uint32_t count) {
  Finding finding;
  ct_finding_init(&finding, &mutation->arena.allocator);
  for (; finding.games < count; finding.games++) {
    ct_script_copy(&finding.sightings[finding.games].script, &scripts[finding.games]);
  }
  witness->comparison.work = witness->game = 0;
  shrink(mutation, witness, &finding);
  write_test(&mutant->test, mutant, witness, &finding);
  ct_finding_free(&finding);
  bool is_sound = mutant->test.count && has_outcome(mutation->pack, NULL, &mutant->test, true) &&
                  has_outcome(mutation->pack, mutant, &mutant->test, false);
  ct_buffer_cut(&mutant->test, is_sound ? mutant->test.count : 0);
  return is_sound;
}

void ct_write_witness(const Mutation *mutation, Mutant *mutant, const Pack *mutated, Evidence *evidence) {
  Witness witness = {.wanted = evidence->difference};
  ct_comparison_init(&witness.comparison, mutation->pack, mutated);
  witness.comparison.misses_nothing = true;
  bool is_written = try_evidence(mutation, mutant, &witness, evidence->scripts, evidence->count);
  for (uint32_t i = 0; !is_written && evidence->count > 1 && i < evidence->count; i++) {
    is_written = try_evidence(mutation, mutant, &witness, &evidence->scripts[i], 1);
  }
  ct_comparison_free(&witness.comparison);
}
