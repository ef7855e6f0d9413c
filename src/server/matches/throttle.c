/* Makes whoever keeps a worker busy wait in proportion. */
#include <time.h>

#include "server/matches/matches.h"

/* Each whole millisecond of work adds THROTTLE_FACTOR milliseconds to a debt of waiting. The wait is enforced once
 * HEAVY_MILLISECONDS of work are unpaid. So a match can have only a fifth of a core. The same goes for each of its
 * seats, and for its spectators together. If the work came in long pieces, its turns then go to the crew for heavy
 * work, for REMEMBERED_MILLISECONDS. */
enum { THROTTLE_FACTOR = 4, MOST_CHARGED_MILLISECONDS = 500, REMEMBERED_MILLISECONDS = 60000, MILLION = 1000000 };

/* This is processor time, so that a match is not charged while the system runs something else. It takes a system call,
 * so it is read at most once a millisecond. */
static Stopwatch read_clocks(Desk *desk) {
  uint64_t now = uv_hrtime();
  if (now - desk->clocks.real >= MILLION) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    desk->clocks = (Stopwatch){now, (uint64_t)used.tv_sec * 1000 * MILLION + (uint64_t)used.tv_nsec};
  }
  return (Stopwatch){now, desk->clocks.used + now - desk->clocks.real};
}

Stopwatch ct_begin_work(ServedMatch *served) {
  return read_clocks(served->turn.job.desk);
}

uint64_t ct_work_since(ServedMatch *served, Stopwatch started) {
  Stopwatch now = read_clocks(served->turn.job.desk);
  return now.used > started.used ? now.used - started.used : 0;
}

/* Anybody can be a spectator, so those pay for their light requests too. */
void ct_charge(ServedMatch *served, Throttle *throttle, Stopwatch started) {
  uint64_t work = ct_work_since(served, started) + throttle->unpaid;
  uint64_t milliseconds = work / MILLION;
  throttle->unpaid = served->seats && throttle == &served->seats[0].throttle ? (uint32_t)(work % MILLION) : 0;
  if (!milliseconds || served->turn.is_stopping) {
    return;
  }
  uint64_t now = ct_milliseconds();
  uint64_t earned =
      (milliseconds < MOST_CHARGED_MILLISECONDS ? milliseconds : MOST_CHARGED_MILLISECONDS) * THROTTLE_FACTOR;
  throttle->ends_at = (throttle->ends_at > now ? throttle->ends_at : now) + earned;
  if (throttle->ends_at - now >= (uint64_t)HEAVY_MILLISECONDS * THROTTLE_FACTOR) {
    throttle->is_enforced = true;
  }
  if (throttle->is_enforced && work >= MILLION * (uint64_t)HEAVY_MILLISECONDS / THROTTLE_FACTOR) {
    served->heavy_until = now + REMEMBERED_MILLISECONDS;
  }
}

static bool end_throttle(Throttle *throttle, uint64_t now) {
  bool ends = throttle->is_enforced && throttle->ends_at <= now;
  throttle->is_enforced &= !ends;
  return ends;
}

bool ct_end_throttles(ServedMatch *served, uint64_t now) {
  bool has_ended = end_throttle(&served->throttle, now);
  for (int seat = 0; served->seats && seat <= served->players; seat++) {
    has_ended |= end_throttle(&served->seats[seat].throttle, now);
  }
  return has_ended;
}
