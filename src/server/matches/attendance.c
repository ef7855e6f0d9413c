/* Holds a match until its seats have joined, or while it is paused, and tells the seats who is connected. */
#include "server/matches/matches.h"

/* A bit for each seat that a client plays. */
static uint32_t client_seats(const ServedMatch *served) {
  uint32_t seats = 0;
  for (int seat = 1; seat <= served->players; seat++) {
    seats |= (uint32_t)!served->seats[seat].bot << seat;
  }
  return seats;
}

static uint32_t awaited_seats(const ServedMatch *served) {
  bool waits = served->waits_for_seats && !served->game->has_begun && !served->has_result;
  return waits ? client_seats(served) & ~served->joined : 0;
}

static bool is_paused(const ServedMatch *served) {
  return served->game->is_paused && !served->has_result;
}

const char *ct_why_held(const ServedMatch *served) {
  return awaited_seats(served) ? "the match is waiting for its seats to join"
         : is_paused(served)   ? "the match is paused"
                               : NULL;
}

static uint32_t connected_seats(const ServedMatch *served) {
  return served->connected | (~client_seats(served) & ((2U << served->players) - 2));
}

/* A seat that asks is connected, even if that is over HTTP. */
static uint32_t connected_for(const ServedMatch *served, int seat) {
  return served->shows_presence && seat ? connected_seats(served) | 1U << seat : 0;
}

static void write_seats(Buffer *out, const char *key, uint32_t seats) {
  ct_json_open(out, key, '[');
  for (int seat = 1; seats >> seat; seat++) {
    if (seats >> seat & 1) {
      ct_json_integer(out, NULL, seat);
    }
  }
  ct_write_char(out, ']');
}

void ct_write_connected(const ServedMatch *served, Buffer *out) {
  if (served->shows_presence) {
    write_seats(out, "connected", connected_seats(served));
  }
}

void ct_write_attendance(const ServedMatch *served, int seat, Buffer *out) {
  if (served->waits_for_seats) {
    write_seats(out, "waiting_for", awaited_seats(served));
  }
  if (connected_for(served, seat)) {
    write_seats(out, "connected", connected_for(served, seat));
  }
  if (served->allows_pause) {
    ct_json_bool(out, "paused", is_paused(served));
  }
}

uint64_t ct_attendance_of(const ServedMatch *served, int seat) {
  _Static_assert(MAX_VIEWERS < 32, "each set of seats has half of the word");
  return (uint64_t)awaited_seats(served) << 32 | connected_for(served, seat) | is_paused(served);
}

static void tell_watchers(ServedMatch *served) {
  ct_capture_for_watchers(served);
  ct_tell_watchers(served);
}

void ct_note_joined(ServedMatch *served, int seat) {
  if (!(awaited_seats(served) >> seat & 1)) {
    return;
  }
  served->joined |= 1U << seat;
  if (awaited_seats(served)) {
    tell_watchers(served);
  } else {
    ct_record_mark(served, MARK_BEGIN, 0);
  }
}

/* A seat that leaves before play has begun must join again. */
void ct_note_connections(ServedMatch *served) {
  uint32_t connected = 0;
  if (!served->game || !(served->shows_presence || awaited_seats(served))) {
    return;
  }
  EACH_IN_DLIST(Watch, watch, in_match, &served->watches) {
    connected |= (1U << watch->seat) & ~1U;
  }
  if (connected != served->connected) {
    served->joined &= ~(served->connected & ~connected);
    served->connected = connected;
    tell_watchers(served);
  }
}

void ct_match_pause(Request *request) {
  ServedMatch *served = request->served;
  bool pauses = json_is_true(ct_parameter(request, "paused"));
  if (!served->allows_pause) {
    ct_refuse(request, ERROR_REFUSED, "this match was created without 'pause'");
  } else if (served->has_result) {
    ct_refuse(request, ERROR_REFUSED, "the match has ended");
  } else if (request->seat && cantrip_match_resigned(served->game->match, request->seat)) {
    ct_refuse(request, ERROR_REFUSED, "this seat has left the match");
  } else {
    if (pauses != served->game->is_paused) {
      ct_record_mark(served, pauses ? MARK_PAUSE : MARK_RESUME, request->seat);
      served->turn.write->asked++;
      ct_enforce_allowances(served);
    }
    ct_begin_result(request);
    ct_reply(request);
  }
}
