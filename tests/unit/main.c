/* Runs the unit tests from the source tree that $srcdir names. CK_RUN_CASE=journals runs one topic. */
#include "support.h"

static const TestTopic TOPICS[] = {
    {"bots", add_bot_tests},
    {"clones", add_clone_tests},
    {"commands", add_command_tests},
    {"debugger", add_debugger_tests},
    {"determinism", add_determinism_tests},
    {"errors", add_error_tests},
    {"events", add_event_tests},
    {"explanations", add_explanation_tests},
    {"exploring", add_exploring_tests},
    {"faults", add_fault_tests},
    {"hashes", add_hash_tests},
    {"hiding", add_hiding_tests},
    {"journals", add_journal_tests},
    {"json", add_json_tests},
    {"large_packs", add_large_pack_tests},
    {"links", add_link_tests},
    {"memory", add_memory_tests},
    {"mirror", add_mirror_tests},
    {"misuse", add_misuse_tests},
    {"mutations", add_mutation_tests},
    {"optimiser", add_optimiser_tests},
    {"packs", add_pack_tests},
    {"positions", add_position_tests},
    {"probes", add_probe_tests},
    {"random_rules", add_random_rule_tests},
    {"real_time", add_real_time_tests},
    {"recovery", add_recovery_tests},
    {"resampling", add_resampling_tests},
    {"resigning", add_resigning_tests},
    {"saving", add_saving_tests},
    {"snapshot_refusals", add_snapshot_refusal_tests},
    {"sets", add_set_tests},
    {"space", add_space_tests},
    {"standard_c", add_standard_c_tests},
    {"steps", add_step_tests},
    {"stored", add_stored_tests},
    {"syntax_tree", add_syntax_tree_tests},
    {"ticks", add_tick_tests},
    {"value_cache", add_value_cache_tests},
    {"words", add_word_tests},
};

int main(void) {
  return run_topics(TOPICS, LENGTH_OF(TOPICS));
}
