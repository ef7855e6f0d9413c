/* Calls each function that this release added. */
#include "../0.1.0/common.h"
#include "declarations.h"

static void migrate(cantrip_pack *pack) {
  cantrip_match *saved = cantrip_match_new(pack);
  cantrip_match *carried = cantrip_match_new(pack);
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  OK(cantrip_match_record(saved));
  OK(cantrip_match_start(saved));
  const char *journal = cantrip_match_journal(saved);
  OK(cantrip_replay_open(replay, "saved", journal, strlen(journal)));
  OK(cantrip_replay_migrate(replay, carried));
  OK(cantrip_match_start(carried));
  CHECK(cantrip_match_checksum(carried) == cantrip_match_checksum(saved));
  cantrip_replay_free(replay);
  cantrip_match_free(carried);
  cantrip_match_free(saved);
}

static void use_a_hashed_journal(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  cantrip_debugger *debugger = cantrip_debugger_new(NULL, NULL);
  OK(cantrip_match_record_hashed(match));
  OK(cantrip_match_start(match));
  const char *journal = cantrip_match_journal(match);
  OK(cantrip_replay_set_rules(replay, pack));
  OK(cantrip_replay_open(replay, "saved", journal, strlen(journal)));
  OK(cantrip_debugger_set_rules(debugger, pack));
  OK(cantrip_debugger_open(debugger, "saved", journal, strlen(journal)));
  cantrip_debugger_free(debugger);
  cantrip_replay_free(replay);
  cantrip_match_free(match);
}

static void note_first_event(void *numbers, const cantrip_event *event) {
  int64_t *first = numbers;
  if (!first[0]) {
    first[0] = cantrip_event_number(event);
    first[1] = cantrip_event_cause(event);
  }
}

/* Three play to 4. Seat 1 has a point from a taper, has heard 41 events, the last its playing of a wager, and is asked
 * for its stake. It holds spark@1. */
static void restore_a_snapshot(const cantrip_pack *pack,
                               cantrip_status (*restore)(cantrip_match *, const void *, size_t)) {
  char bytes[4096];
  snprintf(bytes, sizeof bytes, "%s/tests/released/0.2.0/embers.snapshot", getenv("srcdir") ? getenv("srcdir") : ".");
  FILE *file = fopen(bytes, "rb");
  CHECK(file != NULL);
  size_t size = fread(bytes, 1, sizeof bytes, file);
  CHECK(fclose(file) == 0);

  int64_t first[2] = {0};
  cantrip_match *match = cantrip_match_new(pack);
  OK(restore(match, bytes, size));
  CHECK(cantrip_match_phase(match) == CANTRIP_ASKING && cantrip_match_players(match) == 3);
  OK(cantrip_match_observe(match, 1, CANTRIP_TEXT, note_first_event, first));
  OK(cantrip_match_apply(match, 1, "answer 2"));
  CHECK(first[0] == 42 && first[1] == 41);
  OK(cantrip_match_apply(match, 1, "play spark@1"));
  CHECK(cantrip_match_won(match, 1) && has(cantrip_match_journal(match), "\nhost tick 12 ; ok "));

  const void *saved = NULL;
  cantrip_match *copy = cantrip_match_new(pack);
  OK(cantrip_match_save(match, &saved, &size));
  cantrip_match *second = cantrip_match_new(pack);
  OK(cantrip_match_restore(second, saved, size));
  cantrip_match_free(second);
  OK(cantrip_match_save_image(match, &saved, &size));
  OK(cantrip_match_restore_trusted(copy, saved, size));
  CHECK(cantrip_match_won(copy, 1));
  cantrip_match_free(copy);
  cantrip_match_free(match);
}

static void take_back(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_keep_history(match, 10));
  OK(cantrip_match_start(match));
  uint64_t checksum = cantrip_match_checksum(match);
  OK(cantrip_match_apply(match, 1, "resign"));
  CHECK(!cantrip_match_can_undo(match, 1) && cantrip_match_can_back_out(match, CANTRIP_HOST));
  OK(cantrip_match_undo(match, CANTRIP_HOST));
  CHECK(cantrip_match_checksum(match) == checksum && cantrip_match_back_out(match, 1) == CANTRIP_REFUSED);
  cantrip_match_free(match);
}

/* The name's number is the 64-bit FNV-1a hash of "hand", with its top 11 bits folded into the lowest, cut to 53 bits
 * and made odd. */
static void follow_a_match(const cantrip_pack *pack) {
  cantrip_match *match = cantrip_match_new(pack);
  cantrip_view *view = NULL;
  const cantrip_value *step = NULL;
  int64_t hand = cantrip_pack_name(pack, "hand");
  CHECK(hand == INT64_C(3541305561707153));
  OK(cantrip_view_new(match, 1, &view));
  OK(cantrip_view_follow(view, NULL, NULL));
  OK(cantrip_match_start(match));
  OK(cantrip_view_next(view, &step));
  CHECK(cantrip_value_integer(step) == CANTRIP_STEP_ADDED && has(cantrip_value_text(step), "added"));
  OK(cantrip_view_update(view));
  const cantrip_value *zone = cantrip_value_member(cantrip_view_get(view, CANTRIP_GAME - 1), hand);
  const cantrip_value *card = cantrip_value_at(zone, 0);
  CHECK(cantrip_value_count(zone) > 0 && has(cantrip_value_key(zone), "hand"));
  CHECK(cantrip_value_type(card) == CANTRIP_TYPE_ENTITY && cantrip_value_base(card) == card);
  CHECK(cantrip_value_name(card) == cantrip_pack_name(pack, cantrip_value_text(card)));
  CHECK(cantrip_match_aim(match, 0, 0, 0) == CANTRIP_MISUSE);
  int handle = (int)cantrip_value_integer(card);
  const cantrip_value *answer = NULL;
  cantrip_expression *expression = cantrip_expression_new(pack);
  OK(cantrip_expression_compile(expression, "subject in viewer.hand", "card"));
  OK(cantrip_view_evaluate(view, expression, handle, &answer));
  CHECK(cantrip_value_integer(answer) == 1 && !*cantrip_expression_message(expression));
  cantrip_expression_free(expression);
  OK(cantrip_view_explain(view, handle, cantrip_pack_name(pack, "owner"), &answer));
  CHECK(cantrip_value_integer(cantrip_value_member(answer, cantrip_pack_name(pack, "complete"))) == 1);
  cantrip_view_free(view);
  cantrip_match_free(match);
}

static void preview_and_search(void) {
  const char *rules = "action pick(agent: player from players[0], n: int from 0..1) { do finish(players[n]) }";
  cantrip_pack *pack = cantrip_pack_new(NULL, NULL);
  OK(cantrip_pack_add(pack, "pick.rules", rules, strlen(rules)));
  OK(cantrip_pack_load(pack));
  cantrip_match *match = cantrip_match_new(pack);
  cantrip_match *copy = NULL;
  cantrip_search *search = NULL;
  OK(cantrip_match_start(match));
  OK(cantrip_match_imagine(match, 1, 7, &copy));
  CHECK(is(cantrip_match_move_text(copy, 1), "pick 1"));
  OK(cantrip_search_new(match, 1, 20, 7, &search));
  CHECK(cantrip_search_run(search, 1000000) == CANTRIP_END);
  CHECK(cantrip_search_move_count(search) == 2 && cantrip_search_playouts(search) == 20);
  CHECK(cantrip_search_best(search) == 0 && is(cantrip_search_move_text(search, 0), "pick 0"));
  CHECK(cantrip_search_visits(search, 0) == 10 && cantrip_search_value(search, 0) > 0.9);
  cantrip_search_free(search);
  cantrip_match_free(copy);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
}

static void learn(const cantrip_pack *pack) {
  cantrip_match *settings = cantrip_match_new(pack);
  cantrip_environment *environment = cantrip_environment_new(settings);
  OK(cantrip_environment_set(environment, "steps", 1));
  OK(cantrip_environment_set_bot(environment, 2, "eager"));
  OK(cantrip_environment_open(environment, 1));
  int features = cantrip_environment_feature_count(environment);
  float *observation = calloc((size_t)features, sizeof *observation);
  uint8_t *mask = calloc((size_t)cantrip_environment_action_count(environment), 1);
  int32_t seat = 0;
  int32_t action = 0;
  uint8_t outcome = 0;
  const char *move = NULL;
  OK(cantrip_environment_reset(environment, 0, 1, 7, observation, mask, &seat));
  CHECK(seat == 1 && cantrip_environment_players(environment) == 2 && cantrip_environment_seed(environment, 0) == 7);
  CHECK(strcmp(cantrip_environment_feature_name(environment, 0), "seat:p1") == 0 && observation[0] == 1);
  while (!mask[action]) {
    action++;
  }
  cantrip_match *match = cantrip_environment_clone_match(environment, 0);
  OK(cantrip_environment_check(environment, 0, 1, &action));
  OK(cantrip_environment_step(environment, 0, 1, &action, NULL, NULL, NULL, NULL, &outcome));
  CHECK(outcome == CANTRIP_OUTCOME_CUT_SHORT && !*cantrip_environment_message(environment, 0));
  OK(cantrip_environment_pose(environment, 0, match, 1));
  OK(cantrip_environment_observe(environment, 0, 1, observation, mask));
  OK(cantrip_environment_translate(environment, 0, action, &move));
  CHECK(cantrip_environment_action_name(environment, action) && move);
  OK(cantrip_match_apply(match, 1, move));
  free(mask);
  free(observation);
  cantrip_match_free(match);
  cantrip_environment_free(environment);
  cantrip_match_free(settings);
}

int main(void) {
  cantrip_pack *pack = load_embers("", NULL, NULL);
  OK(cantrip_pack_use_native(pack, NULL));
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_set_players(match, 3));
  OK(cantrip_match_start(match));
  OK(cantrip_match_apply(match, 2, "resign"));
  CHECK(cantrip_match_resigned(match, 2) && !cantrip_match_resigned(match, 1));
  CHECK(cantrip_match_ending(match) == CANTRIP_NOT_ENDED);
  OK(cantrip_match_apply(match, CANTRIP_HOST, "p1 resign time_limit"));
  CHECK(cantrip_match_ending(match) == CANTRIP_BY_TIME_LIMIT && cantrip_match_won(match, 3));
  cantrip_match_free(match);
  migrate(pack);
  preview_and_search();
  use_a_hashed_journal(pack);
  restore_a_snapshot(pack, cantrip_match_restore);
  restore_a_snapshot(pack, cantrip_match_restore_trusted);
  take_back(pack);
  follow_a_match(pack);
  learn(pack);
  cantrip_pack_free(pack);
  return 0;
}
