/* Records a real-time pack until the journal has so many events. Prints the CPU seconds of a whole replay, the mean
 * and the most for a step back by one event, and the debugger's peak bytes beyond the journal's own. */
#include <stdint.h>
#include <string.h>

#include "harness.h"
#include "load.h"

enum { TICKS_BETWEEN_MOVES = 20, SAMPLES = 200, REPEATS = 2 };

static void count_event(void *user, const cantrip_event *event) {
  *(int64_t *)user = cantrip_event_number(event);
}

static cantrip_match *record(const cantrip_pack *pack, int64_t wanted, int64_t *events) {
  cantrip_match *match = cantrip_match_new(pack);
  require(match && !cantrip_match_observe(match, CANTRIP_HOST, CANTRIP_TEXT, count_event, events) &&
              !cantrip_match_record(match) && !cantrip_match_start(match),
          "the match does not start");
  for (int round = 0; *events < wanted; round++) {
    int moves = 0;
    require(!cantrip_match_advance(match, TICKS_BETWEEN_MOVES) &&
                !cantrip_match_list_moves(match, CANTRIP_HOST, &moves) &&
                (!moves || !cantrip_match_choose(match, round % moves)),
            "the match stopped early");
  }
  return match;
}

static double time_replay(const char *journal) {
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  require(replay && !cantrip_replay_open(replay, "bench", journal, strlen(journal)), "the journal does not open");
  double start = cpu_seconds();
  cantrip_status status = CANTRIP_OK;
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
  }
  double seconds = cpu_seconds() - start;
  require(status == CANTRIP_END, cantrip_replay_message(replay));
  cantrip_replay_free(replay);
  return seconds;
}

static const char *ask(cantrip_debugger *debugger, const char *request) {
  const char *answer = NULL;
  require(!cantrip_debugger_ask(debugger, request, CANTRIP_TEXT, &answer), request);
  return answer;
}

/* The least of a few tries, so that the most over all events is not the machine's noise. */
static double time_step_back(cantrip_debugger *debugger, int64_t event) {
  char request[40];
  char expected[40];
  double least = 0;
  snprintf(request, sizeof request, "goto event %lld", (long long)event);
  snprintf(expected, sizeof expected, "event %lld:", (long long)event - 1);
  for (int i = 0; i < REPEATS; i++) {
    ask(debugger, request);
    double start = cpu_seconds();
    const char *answer = ask(debugger, "back");
    double seconds = cpu_seconds() - start;
    require(strncmp(answer, expected, strlen(expected)) == 0, answer);
    least = i == 0 || seconds < least ? seconds : least;
  }
  return least;
}

int main(int count, char **arguments) {
  require(count >= 3, "usage: step_back EVENTS FILE...");
  cantrip_pack *pack = load_pack(arguments + 2);
  int64_t events = 0;
  cantrip_match *match = record(pack, read_count(arguments[1]), &events);
  const char *journal = cantrip_match_journal(match);
  require(journal && events > 2, "nothing was recorded");
  double whole = time_replay(journal);

  Meter meter = {0};
  cantrip_debugger *debugger = cantrip_debugger_new(allocate_metered, &meter);
  require(debugger && !cantrip_debugger_open(debugger, "bench", journal, strlen(journal)),
          "the debugger does not open");
  double total = 0;
  double most = 0;
  for (int64_t i = 1; i <= SAMPLES; i++) {
    double seconds = time_step_back(debugger, 2 + i * 2654435761 % (events - 1));
    total += seconds;
    most = seconds > most ? seconds : most;
  }
  printf("%f %f %f %zu\n", whole, total / SAMPLES, most, meter.most - strlen(journal));
  cantrip_debugger_free(debugger);
  cantrip_match_free(match);
  cantrip_pack_free(pack);
  return 0;
}
