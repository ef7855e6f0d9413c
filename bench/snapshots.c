/* Saves and restores a match that is half way through a random game. Prints the sizes, and the microseconds that each
 * call takes. */
#include <string.h>

#include "harness.h"
#include "load.h"

typedef struct {
  cantrip_pack *pack;
  cantrip_match *match;
  const void *bytes;
  size_t size;
} Subject;

/* A round is a move by each seat that has one, and a tick if the pack has ticks. Returns how many it played. */
static long play(cantrip_match *match, long most) {
  uint64_t random = 0;
  long rounds = 0;
  for (; rounds < most && cantrip_match_phase(match) != CANTRIP_OVER; rounds++) {
    for (int seat = 1, index = -1; seat <= cantrip_match_players(match); seat++) {
      if (cantrip_match_suggest(match, seat, "random", &random, &index) == CANTRIP_OK && index >= 0) {
        require_sound(match, cantrip_match_choose(match, index));
      }
    }
    cantrip_match_advance(match, 1);
  }
  return rounds;
}

static void save(Subject *subject) {
  require_sound(subject->match, cantrip_match_save(subject->match, &subject->bytes, &subject->size));
}

static void save_image(Subject *subject) {
  require_sound(subject->match, cantrip_match_save_image(subject->match, &subject->bytes, &subject->size));
}

static void restore(Subject *subject) {
  cantrip_match *match = cantrip_match_new(subject->pack);
  require_sound(match, cantrip_match_restore(match, subject->bytes, subject->size));
  cantrip_match_free(match);
}

static void restore_trusted(Subject *subject) {
  cantrip_match *match = cantrip_match_new(subject->pack);
  require_sound(match, cantrip_match_restore_trusted(match, subject->bytes, subject->size));
  cantrip_match_free(match);
}

static void replay_journal(Subject *subject) {
  const char *journal = cantrip_match_journal(subject->match);
  cantrip_replay *replay = cantrip_replay_new(NULL, NULL);
  cantrip_status status = cantrip_replay_open(replay, "journal", journal, subject->size = strlen(journal));
  while (status == CANTRIP_OK) {
    status = cantrip_replay_step(replay);
  }
  require(status == CANTRIP_END, cantrip_replay_message(replay));
  cantrip_replay_free(replay);
}

static void measure(const char *name, void (*call)(Subject *subject), Subject *subject) {
  long calls = 0;
  double start = cpu_seconds();
  for (; cpu_seconds() - start < 0.3; calls += 10) {
    for (int i = 0; i < 10; i++) {
      call(subject);
    }
  }
  printf("%-20s %8zu bytes %9.1f us\n", name, subject->size, (cpu_seconds() - start) * 1e6 / (double)calls);
}

int main(int count, char **arguments) {
  enum { MOST_ROUNDS = 10000 };
  require(count >= 2, "usage: snapshots FILE...");
  Subject subject = {.pack = load_pack(arguments + 1)};
  cantrip_match *whole = start_match(subject.pack, 0);
  subject.match = cantrip_match_new(subject.pack);
  require_sound(subject.match, cantrip_match_record(subject.match));
  require_sound(subject.match, cantrip_match_start(subject.match));
  printf("after %ld rounds\n", play(subject.match, play(whole, MOST_ROUNDS) / 2));
  measure("save_image", save_image, &subject);
  measure("  restore_trusted", restore_trusted, &subject);
  measure("save", save, &subject);
  measure("  restore_trusted", restore_trusted, &subject);
  measure("  restore", restore, &subject);
  measure("a journal's replay", replay_journal, &subject);
  cantrip_match_free(subject.match);
  cantrip_match_free(whole);
  cantrip_pack_free(subject.pack);
  return 0;
}
