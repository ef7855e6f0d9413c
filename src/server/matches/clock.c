/* What a match does by itself as time passes: its ticks and its time limits. All this is in a turn. */
#include "search/search.h"
#include "server/matches/matches.h"

/* A tick that is later than this counts as downtime: the match's clock does not catch up on what it missed. */
enum { MOST_CATCH_UP_MILLISECONDS = 250 };

/* A seat that keeps moving while nobody else does gets this many time limits for all those moves together. */
enum { LIMITS_TO_A_RUN = 50 };

/* A match is abandoned only once its time limits have made this many moves for each seat, with nobody asking. */
enum { TIMEOUTS_TO_SLEEP = 3 };

static uint64_t next_tick_at(const ServedMatch *served) {
  uint64_t ticks = (uint64_t)(cantrip_match_clock(served->game->match) - served->origin_clock) + 1;
  uint64_t rate = served->rules->pack->tick_rate;
  return served->origin + (ticks * 1000 + rate - 1) / rate;
}

static uint64_t sooner(uint64_t due, uint64_t other) {
  return other && other < due ? other : due;
}

uint64_t ct_next_wake(ServedMatch *served) {
  if (served->turn.is_stopping || !served->seats) {
    return UINT64_MAX;
  }
  if (served->throttle.is_enforced) {
    return served->throttle.ends_at;
  }
  served->turn.is_held_back = ct_is_ahead(served);
  bool goes_on = served->game && !served->turn.is_held_back;
  uint64_t due = goes_on && served->origin ? next_tick_at(served) : UINT64_MAX;
  for (int seat = 0; seat <= served->players; seat++) {
    const Seat *place = &served->seats[seat];
    due = sooner(due, goes_on ? place->deadline : 0);
    due = sooner(due, place->throttle.is_enforced ? place->throttle.ends_at : 0);
    served->turn.has_more |= goes_on && ct_is_bot_due(served, seat);
  }
  return due;
}

/* ---- Who is waited for ---- */

/* Whether the seat is being waited for. Nobody is while a real-time match runs. */
static bool must_decide(ServedMatch *served, int seat) {
  Match *match = served->game->match;
  int count = 0;
  if (ct_pack_of(match)->tick_rate && cantrip_match_phase(match) != CANTRIP_ASKING) {
    return false;
  }
  cantrip_status status = cantrip_match_list_moves(match, seat, &count);
  served->turn.cannot_go_on |= status == CANTRIP_NO_MEMORY;
  return status == CANTRIP_OK && count > 0;
}

static uint64_t next_deadline(const ServedMatch *served, int seat) {
  uint64_t deadline = ct_milliseconds() + served->time_limit;
  uint64_t run_began_at = served->seats[seat].run_began_at;
  uint64_t run_ends_at = run_began_at + served->time_limit * LIMITS_TO_A_RUN;
  return run_began_at && served->players > 1 && run_ends_at < deadline ? run_ends_at : deadline;
}

static void schedule_seat(ServedMatch *served, int seat, bool goes_on) {
  Seat *place = &served->seats[seat];
  const Match *match = served->game->match;
  bool decides = goes_on && (place->bot || served->time_limit) && must_decide(served, seat);
  bool runs = goes_on && ct_pack_of(match)->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING;
  served->is_awake |= decides;
  place->may_move = decides || runs;
  if (!decides || place->bot) {
    place->deadline = 0;
  } else if (!place->deadline) {
    place->deadline = next_deadline(served, seat);
  }
  if (!place->may_move) {
    ct_cancel_search(place);
  }
}

void ct_schedule(ServedMatch *served) {
  const Match *match = served->game->match;
  bool goes_on = !ct_has_ended(match) && !served->is_asleep && !ct_why_held(served);
  served->is_scheduled = true;
  served->is_awake = goes_on && served->has_clock && cantrip_match_phase(match) == CANTRIP_PLAYING;
  if (!served->is_awake) {
    served->origin = 0;
  } else if (!served->origin) {
    served->origin = ct_milliseconds();
    served->origin_clock = cantrip_match_clock(match);
  }
  for (int seat = 1; seat <= served->players; seat++) {
    schedule_seat(served, seat, goes_on);
  }
}

/* ---- Sleep ---- */

void ct_note_asked(ServedMatch *served) {
  served->asked_at = served->turn.began_at;
  served->timeouts = 0;
  if (served->is_asleep) {
    served->is_asleep = false;
    ct_schedule(served);
  }
}

static bool is_abandoned(const ServedMatch *served) {
  uint64_t patience = served->turn.is_crowded ? 0 : (uint64_t)served->server->limits[LIMIT_IDLE] * 1000;
  return served->timeouts >= (uint32_t)(TIMEOUTS_TO_SLEEP * served->players) && !ct_dlist_first(&served->watches) &&
         served->turn.began_at - served->asked_at >= patience && !served->has_result;
}

/* The store is told that it is not awake, so it leaves memory as any idle match does, and no start loads it. */
static void fall_asleep(ServedMatch *served) {
  ct_log_in_turn(served, "asleep match=%s: nobody is playing it", served->id);
  served->is_asleep = true;
  ct_change(served);
  ct_schedule(served);
}

/* ---- Time passing ---- */

static void tick(ServedMatch *served, uint64_t now) {
  int64_t clock = cantrip_match_clock(served->game->match);
  int64_t ticks =
      served->origin_clock + (int64_t)((now - served->origin) * served->rules->pack->tick_rate / 1000) - clock;
  if (now - next_tick_at(served) > MOST_CATCH_UP_MILLISECONDS) {
    ticks = 1;
    served->origin = now;
    served->origin_clock = clock + 1;
  }
  ct_play_ticks(served, (int)ticks);
}

/* The default move does as little as it can: it passes, or stops picking. Failing that it is the first. */
static void play_default_move(ServedMatch *served, int seat) {
  Match *match = served->game->match;
  int count = 0;
  int index = 0;
  served->seats[seat].deadline = 0;
  if (cantrip_match_list_moves(match, seat, &count) != CANTRIP_OK || count == 0) {
    ct_schedule(served);
    return;
  }
  while (index < count && !ct_is_listed_pass(match, index) && ct_listed(match).items[index].kind != MOVE_DONE) {
    index++;
  }
  char *text = ct_duplicate(cantrip_match_move_text(match, (index + (int)served->seats[seat].faults) % count));
  ct_play_for(served, seat, text);
  free(text);
  served->timeouts++;
  if (is_abandoned(served)) {
    fall_asleep(served);
  }
}

/* It goes by when the loop last read its sockets, so every move that came before the deadline is in this turn. */
static bool is_out_of_time(const ServedMatch *served, int seat) {
  return served->seats[seat].deadline && served->turn.heard_until >= served->seats[seat].deadline;
}

/* The seat's moves that are waiting for a throttle or for the next turn go first, for as long as they are light. */
static void enforce_time_limit(ServedMatch *served, int seat) {
  uint64_t deadline = served->seats[seat].deadline;
  Stopwatch started = ct_begin_work(served);
  while (served->seats[seat].deadline == deadline && ct_run_waiting_move(served, seat) &&
         ct_work_since(served, started) < (uint64_t)HEAVY_MILLISECONDS * 1000000) {
  }
  if (is_out_of_time(served, seat)) {
    started = ct_begin_work(served);
    play_default_move(served, seat);
    ct_charge(served, &served->throttle, started);
  }
}

bool ct_may_act_unasked(const ServedMatch *served) {
  const Turn *turn = &served->turn;
  return !turn->is_stopping && !turn->cannot_go_on && !served->throttle.is_enforced && !ct_is_ahead(served) &&
         !(turn->write && turn->write->change.deletes);
}

void ct_act_unasked(ServedMatch *served) {
  uint64_t now = ct_milliseconds();
  if (ct_may_act_unasked(served) && served->origin && now >= next_tick_at(served)) {
    Stopwatch started = ct_begin_work(served);
    tick(served, now);
    ct_charge(served, &served->throttle, started);
  }
  for (int seat = 1; seat <= served->players; seat++) {
    if (is_out_of_time(served, seat) && ct_may_act_unasked(served)) {
      enforce_time_limit(served, seat);
    }
  }
  ct_move_bots(served);
}
