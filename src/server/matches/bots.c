/* Moves for bots. A quick one picks in its match's turn. A search runs in slices, taking turns with the other searches.
 */
#include "base/random.h"
#include "search/search.h"
#include "server/matches/matches.h"

enum { MOST_FAULTS = 20, MOST_OVERTAKINGS = 3, SLICE_MILLISECONDS = 2, WORK_BETWEEN_LOOKS = 64 };

struct BotSearch {
  Job job;
  DList node; /* Among a turn's new searches, or the picks that wait for one. */
  ServedMatch *served;
  int seat;
  uint64_t revision;
  cantrip_search *search;
  int64_t bytes; /* It has an account of its own. */
  cantrip_status status;
  _Atomic bool is_cancelled;
};

static bool may_wait(const Match *match) {
  return ct_pack_of(match)->tick_rate && cantrip_match_phase(match) == CANTRIP_PLAYING;
}

void ct_play_for(ServedMatch *served, int seat, const char *text) {
  uint32_t *faults = &served->seats[seat].faults;
  if (*faults >= MOST_FAULTS || !text) {
    ct_forfeit(served, seat, served->seats[seat].bot ? "resign" : "resign time_limit");
    return;
  }
  cantrip_status status = ct_play(served, &(Command){.seat = seat, .text = text, .is_numbered = true});
  bool is_stuck = status == CANTRIP_FAULT || (status == CANTRIP_CANCELLED && !may_wait(served->game->match));
  *faults = is_stuck ? *faults + 1 : 0;
}

/* ---- A search, between the turn that begins it and the one that plays its move ---- */

static void free_search(BotSearch *search) {
  Account *account = ct_use_account(NULL);
  cantrip_search_free(search->search);
  ct_use_account(account);
  free(search);
}

void ct_free_searches(DList *searches) {
  POP_EACH(BotSearch, search, node, searches) {
    free_search(search);
  }
}

void ct_cancel_search(Seat *place) {
  if (place->search) {
    place->search->is_cancelled = true;
    place->search = NULL;
  }
}

static void run_slice(Job *job, Store *store) {
  BotSearch *search = (BotSearch *)job;
  uint64_t ends_at = uv_hrtime() + (uint64_t)SLICE_MILLISECONDS * 1000000;
  job->account.bytes = search->bytes;
  while (search->status == CANTRIP_OK && !search->is_cancelled && uv_hrtime() < ends_at) {
    search->status = cantrip_search_run(search->search, WORK_BETWEEN_LOOKS);
  }
  search->bytes = job->account.bytes;
}

/* A search that is given up stays with its match all the same, since its seat may still point to it. */
static void end_slice(Job *job) {
  BotSearch *search = (BotSearch *)job;
  ServedMatch *served = search->served;
  bool is_wanted = served->state == SERVED_LIVE && job->server->state == SERVER_RUNNING;
  if (is_wanted && search->status == CANTRIP_OK && !search->is_cancelled) {
    ct_gather_job(job->server, CREW_SEARCHES, job, run_slice, end_slice);
    return;
  }
  job->server->searching--;
  ct_dlist_append(&served->picks, &search->node);
  if (is_wanted) {
    ct_wake_served(served);
  }
  ct_release_served(served);
}

void ct_start_searches(ServedMatch *served) {
  ct_dlist_move_all(&served->picks, &served->turn.picks);
  POP_EACH(BotSearch, search, node, &served->turn.searches) {
    served->users++;
    served->server->searching++;
    ct_gather_job(served->server, CREW_SEARCHES, &search->job, run_slice, end_slice);
  }
}

/* ---- In a turn ---- */

/* If the match has changed since the search began, its move is thrown away. That happens only a few times in a row, or
 * another seat could keep the bot from moving. */
static void play_pick(ServedMatch *served, const BotSearch *search) {
  Seat *place = &served->seats[search->seat];
  const char *text = cantrip_search_move_text(search->search, cantrip_search_best(search->search));
  bool holds = search->revision == served->revision || place->overtaken >= MOST_OVERTAKINGS;
  place->search = NULL;
  place->overtaken = holds ? 0 : place->overtaken + 1;
  if (holds && text) {
    ct_play_for(served, search->seat, text);
  }
}

static bool begin_search(ServedMatch *served, int seat, uint32_t playouts, uint64_t random) {
  cantrip_search *made = NULL;
  int count = 0;
  Account own = {.budget = served->turn.job.account.budget};
  cantrip_status status = cantrip_match_list_moves(served->game->match, seat, &count);
  Account *account = ct_use_account(&own);
  status = status ? status : cantrip_search_new(served->game->match, seat, (int)playouts, random, &made);
  ct_use_account(account);
  if (status != CANTRIP_OK) {
    return false;
  }
  BotSearch *search = served->seats[seat].search = ct_new(sizeof *search);
  *search =
      (BotSearch){.served = served, .seat = seat, .revision = served->revision, .search = made, .bytes = own.bytes};
  ct_dlist_append(&served->turn.searches, &search->node);
  return true;
}

/* In real time a bot has one chance at each tick. */
static uint64_t occasion_of(const ServedMatch *served) {
  const Match *match = served->game->match;
  return may_wait(match) ? ~(uint64_t)cantrip_match_clock(match) : served->revision;
}

bool ct_is_bot_due(const ServedMatch *served, int seat) {
  const Seat *place = &served->seats[seat];
  return place->bot && place->may_move && !place->search && place->started_for != occasion_of(served);
}

static void start_bot(ServedMatch *served, int seat) {
  Seat *place = &served->seats[seat];
  Match *match = served->game->match;
  const Pack *pack = ct_pack_of(match);
  const char *name = place->faults ? "random" : place->bot;
  uint64_t random = ct_hash_next(
      ct_hash_next(ct_new_bot(NULL, ct_setup_of(match)->seed, seat).random, (uint64_t)cantrip_match_clock(match)),
      (uint64_t)served->game->receipts[seat].count * MOST_FAULTS + place->faults);
  uint32_t playouts = ct_find_bot(pack, &(Suggestion){.wanted = ct_span(name)}).playouts;
  int index = -1;
  place->started_for = occasion_of(served);
  if (!playouts) {
    cantrip_match_suggest(match, seat, name, &random, &index);
  } else if (begin_search(served, seat, playouts, random)) {
    return;
  }
  if (index < 0 && !may_wait(match)) {
    BotKind kind = ct_bot_kind_at(pack, pack->policies.count);
    ct_bot_pick(&(Bot){.kind = &kind, .random = random}, match, seat, &index);
  }
  char *move = index >= 0 ? ct_duplicate(cantrip_match_move_text(match, index)) : NULL;
  if (move) {
    ct_play_for(served, seat, move);
  }
  free(move);
}

/* Each bot moves at most once in a turn, so that none keeps another seat from its chance. */
void ct_move_bots(ServedMatch *served) {
  EACH_IN_DLIST(BotSearch, search, node, &served->turn.picks) {
    if (!search->is_cancelled && !ct_may_act_unasked(served)) {
      continue;
    }
    if (!search->is_cancelled) {
      Stopwatch started = ct_begin_work(served);
      play_pick(served, search);
      ct_charge(served, &served->throttle, started);
    }
    ct_dlist_remove(&search->node);
    free_search(search);
  }
  for (int seat = 1; seat <= served->players; seat++) {
    if (ct_is_bot_due(served, seat) && ct_may_act_unasked(served)) {
      Stopwatch started = ct_begin_work(served);
      start_bot(served, seat);
      ct_charge(served, &served->throttle, started);
    }
  }
}
