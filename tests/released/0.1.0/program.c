/* Calls every function of cantrip.h. The results follow from packs/embers.rules. */
#include "common.h"

static void *count_blocks(void *user, void *block, size_t size) {
  *(long *)user += (block == NULL) - (size == 0);
  if (size == 0) {
    free(block);
    return NULL;
  }
  return realloc(block, size);
}

static int evaluates(cantrip_match *match, const char *expression, const char *expected) {
  const char *json = NULL;
  return cantrip_match_evaluate(match, expression, &json) == CANTRIP_OK && is(json, expected);
}

static void use_names(void) {
  static const char *const names[] = {"ok",     "cancelled", "fault",  "refused",  "invalid",
                                      "failed", "end",       "misuse", "no memory"};
  CHECK(is(cantrip_version(), CANTRIP_VERSION));
  for (int status = CANTRIP_OK; status <= CANTRIP_NO_MEMORY; status++) {
    CHECK(is(cantrip_status_name((cantrip_status)status), names[status]));
  }
}

static void use_packs(cantrip_pack *pack) {
  cantrip_pack *broken = cantrip_pack_new(NULL, NULL);
  OK(cantrip_pack_add(broken, "a.rules", "\nuse nothing", 12));
  CHECK(cantrip_pack_load(broken) == CANTRIP_INVALID && cantrip_match_new(broken) == NULL);
  CHECK(has(cantrip_pack_report(broken, CANTRIP_TEXT), "a.rules:2:5"));
  CHECK(has(cantrip_pack_report(broken, CANTRIP_JSON), "\"line\":2"));
  cantrip_pack_free(broken);

  CHECK(has(cantrip_pack_describe(pack), "\"name\":\"Embers\""));
  CHECK(cantrip_pack_test_count(pack) == 1 && is(cantrip_pack_test_name(pack, 0), "a wager raises a spark"));
  CHECK(cantrip_pack_test_name(pack, 1) == NULL);
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_test(match, 0));
  cantrip_match_free(match);
}

typedef struct {
  int64_t play; /* The number of the last on_play. */
  int scores;
} Heard;

static void hear(void *user, const cantrip_event *event) {
  Heard *heard = user;
  if (is(cantrip_event_type(event), "on_play")) {
    heard->play = cantrip_event_number(event);
  } else if (is(cantrip_event_rule(event), "spark.played")) {
    CHECK(is(cantrip_event_type(event), "changed") && cantrip_event_cause(event) == heard->play);
    CHECK(cantrip_event_number(event) == heard->play + 1 && has(cantrip_event_text(event), "\"field\":\"score\""));
    heard->scores++;
  }
}

static void use_moves(cantrip_match *match) {
  int count = 0;
  int index = -1;
  uint64_t random = 1;
  const char *view = NULL;
  OK(cantrip_match_list_moves(match, 2, &count));
  CHECK(count == 0 && cantrip_match_move_seat(match, 0) == 0);
  OK(cantrip_match_list_moves(match, CANTRIP_HOST, &count));
  CHECK(count == 4 && cantrip_match_move_seat(match, 3) == 1);
  OK(cantrip_match_suggest(match, 1, "keen", &random, &index));
  CHECK(has(cantrip_match_move_text(match, index), "play spark@"));
  OK(cantrip_match_choose(match, index));
  CHECK(evaluates(match, "p1.score", "1"));

  CHECK(cantrip_match_apply(match, 1, "play damp") == CANTRIP_CANCELLED);
  CHECK(has(cantrip_match_message(match), "Damp will not light."));
  CHECK(cantrip_match_apply(match, 2, "end_turn") == CANTRIP_REFUSED);
  CHECK(cantrip_match_apply(match, CANTRIP_HOST, "host gift p1 0") == CANTRIP_FAULT);
  CHECK(cantrip_match_apply(match, 4, "end_turn") == CANTRIP_MISUSE);
  OK(cantrip_match_view(match, 1, &view));
  CHECK(has(view, "\"definition\":\"damp\""));
  OK(cantrip_match_view(match, CANTRIP_SPECTATOR, &view));
  CHECK(has(view, "\"hidden\":true") && !has(view, "\"definition\":\"damp\""));
}

static void use_clones(cantrip_match *match) {
  const char *position = NULL;
  cantrip_command *gift = NULL;
  OK(cantrip_match_prepare(match, "host gift p3 1", &gift));
  OK(cantrip_match_apply(match, CANTRIP_HOST, "p1 play wager#1"));
  CHECK(cantrip_match_phase(match) == CANTRIP_ASKING && cantrip_match_position(match, &position) == CANTRIP_REFUSED);
  cantrip_match *clone = cantrip_match_clone(match);
  CHECK(cantrip_match_checksum(clone) == cantrip_match_checksum(match));
  OK(cantrip_match_apply(clone, 1, "answer 2"));
  OK(cantrip_match_apply(match, 1, "answer 1"));
  OK(cantrip_match_run(clone, gift));
  CHECK(evaluates(clone, "[p1.bonus, p3.score]", "[2,2]") && evaluates(match, "[p1.bonus, p3.score]", "[1,0]"));
  cantrip_command_free(gift);
  cantrip_match_free(clone);
}

/* Returns the match, which p1 has won with a spark and a taper. */
static cantrip_match *use_matches(const cantrip_pack *pack) {
  Heard heard = {0};
  cantrip_match *match = cantrip_match_new(pack);
  CHECK(cantrip_match_phase(match) == CANTRIP_NEW && cantrip_match_set_players(match, 4) == CANTRIP_INVALID);
  OK(cantrip_match_set_players(match, 3));
  OK(cantrip_match_set_seed(match, UINT64_MAX));
  OK(cantrip_match_set_option(match, "goal", "2"));
  OK(cantrip_match_record(match));
  OK(cantrip_match_observe(match, 2, CANTRIP_JSON, hear, &heard));
  OK(cantrip_match_start(match));
  CHECK(cantrip_match_phase(match) == CANTRIP_PLAYING && cantrip_match_players(match) == 3);
  use_moves(match);
  use_clones(match);
  CHECK(heard.scores == 1);
  OK(cantrip_match_observe(match, 2, CANTRIP_JSON, NULL, NULL));
  OK(cantrip_match_apply(match, 1, "play taper"));
  OK(cantrip_match_check(match));
  OK(cantrip_match_advance(match, 9));
  CHECK(cantrip_match_clock(match) == 9 && !cantrip_match_won(match, 1));
  OK(cantrip_match_advance(match, 1));
  CHECK(cantrip_match_phase(match) == CANTRIP_OVER && cantrip_match_won(match, 1) && !cantrip_match_won(match, 2));
  return match;
}

static cantrip_match *start_from(const cantrip_pack *pack, const char *position) {
  cantrip_match *match = cantrip_match_new(pack);
  OK(cantrip_match_set_position(match, position, strlen(position)));
  OK(cantrip_match_start(match));
  return match;
}

/* In the stored position, p1 has wagered 2 and lit a taper, and 4 ticks have passed. */
static void use_positions(const cantrip_pack *pack) {
  const char *position = NULL;
  cantrip_match *match = start_from(pack, read_file("embers.position"));
  CHECK(evaluates(match, "[p1.bonus, p1.fuse, game.clock, count(p2.hand)]", "[2,6,4,4]"));
  OK(cantrip_match_position(match, &position));
  cantrip_match *again = start_from(pack, position);
  CHECK(cantrip_match_checksum(again) == cantrip_match_checksum(match));
  OK(cantrip_match_apply(again, 1, "play spark"));
  CHECK(cantrip_match_won(again, 1));
  cantrip_match_free(again);
  cantrip_match_free(match);
}

static void use_replays(const char *journal, uint64_t checksum) {
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  OK(cantrip_replay_open(replay, "a.journal", journal, strlen(journal)));
  CHECK(has(cantrip_pack_describe(cantrip_replay_pack(replay)), "\"id\":\"embers\""));
  static const struct {
    const char *command;
    cantrip_status outcome;
  } lines[] = {{"start", CANTRIP_OK},
               {"p1 play spark#1", CANTRIP_OK},
               {"p1 play damp#1", CANTRIP_CANCELLED},
               {"host gift p1 0", CANTRIP_FAULT},
               {"p1 play wager#1", CANTRIP_OK},
               {"p1 answer 1", CANTRIP_OK},
               {"p1 play taper#1", CANTRIP_OK},
               {"host tick 10", CANTRIP_OK}};
  for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
    OK(cantrip_replay_step(replay));
    CHECK(is(cantrip_replay_command(replay), lines[i].command) && cantrip_replay_outcome(replay) == lines[i].outcome);
  }
  CHECK(cantrip_replay_step(replay) == CANTRIP_END && is(cantrip_replay_message(replay), ""));
  CHECK(cantrip_match_checksum(cantrip_replay_match(replay)) == checksum);
  cantrip_replay_free(replay);
}

static void use_debuggers(const char *journal) {
  const char *answer = NULL;
  cantrip_debugger *debugger = cantrip_debugger_new(NULL, NULL);
  OK(cantrip_debugger_open(debugger, "a.journal", journal, strlen(journal)));
  OK(cantrip_debugger_ask(debugger, "goto command 2", CANTRIP_TEXT, &answer));
  OK(cantrip_debugger_ask(debugger, "why", CANTRIP_JSON, &answer));
  CHECK(has(answer, "\"rule\":\"damp.block\""));
  OK(cantrip_debugger_ask(debugger, "view p2", CANTRIP_JSON, &answer));
  CHECK(has(answer, "\"viewer\":2"));
  OK(cantrip_debugger_ask(debugger, "describe", CANTRIP_JSON, &answer));
  CHECK(has(answer, "\"description\":{"));
  CHECK(cantrip_debugger_ask(debugger, "print p1.luck", CANTRIP_JSON, &answer) == CANTRIP_REFUSED);
  CHECK(has(cantrip_debugger_message(debugger), "luck"));
  cantrip_debugger_free(debugger);
}

static void use_impact(cantrip_pack *pack, const char *journal) {
  const char *report = NULL;
  cantrip_pack *edited = load_embers("extend damp { remove rule block }", NULL, NULL);
  OK(cantrip_pack_impact(pack, "a.journal", journal, strlen(journal), CANTRIP_TEXT, &report));
  CHECK(cantrip_pack_impact(edited, "a.journal", journal, strlen(journal), CANTRIP_JSON, &report) == CANTRIP_FAILED);
  CHECK(has(report, "\"command\":2"));
  CHECK(cantrip_pack_impact(pack, "a.journal", "junk", 4, CANTRIP_JSON, &report) == CANTRIP_INVALID);
  cantrip_pack_free(edited);
}

static int nobody_wagers(void *user, cantrip_match *match) {
  ++*(int *)user;
  return evaluates(match, "any p in players: p has blazing", "false");
}

static void use_explorers(const cantrip_pack *pack) {
  int calls = 0;
  cantrip_match *settings = cantrip_match_new(pack);
  cantrip_explorer *explorer = cantrip_explorer_new(settings);
  cantrip_match_free(settings);
  OK(cantrip_explorer_skip(explorer, "gift"));
  CHECK(cantrip_explorer_skip(explorer, "no_such_thing") == CANTRIP_INVALID);
  OK(cantrip_explorer_add_property(explorer, "nobody_wagers", nobody_wagers, &calls));
  CHECK(cantrip_explorer_run(explorer, 30) == CANTRIP_FAILED && calls > 0);
  CHECK(has(cantrip_explorer_report(explorer, CANTRIP_JSON), "\"property\":\"nobody_wagers\""));
  CHECK(has(cantrip_explorer_journal(explorer, 0), " play wager#") && cantrip_explorer_journal(explorer, 1) == NULL);
  cantrip_explorer_free(explorer);
}

int main(void) {
  long blocks = 0;
  cantrip_pack *pack = load_embers("", count_blocks, &blocks);
  CHECK(blocks > 0);
  use_names();
  use_packs(pack);
  use_positions(pack);
  use_explorers(pack);
  cantrip_match *match = use_matches(pack);
  uint64_t checksum = cantrip_match_checksum(match);
  const char *journal = cantrip_match_journal(match);
  use_replays(journal, checksum);
  use_debuggers(journal);
  use_impact(pack, journal);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  CHECK(blocks == 0);
  return 0;
}
