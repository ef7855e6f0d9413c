/* Picks the hidden entities to swap in the search for leaks: many pairs at once, until a leak is pinned on few. */
#include "explore/referee.h"

/* A draw depends only on its number, so that the shrinker, which tries them all, finds a leak again. */
enum { DRAWS = 8, FULL_DRAWS = 6, GUARDED_DRAWS = 2 };
enum { ODDS_OF_A_VIEW = 12, ODDS_OF_A_RARE_VIEW = 2 };

static bool is_paired(const Referee *referee, uint32_t place) {
  for (uint32_t i = 0; i < referee->pairs.count; i++) {
    if (referee->pairs.items[i].key == place || referee->pairs.items[i].value == place) {
      return true;
    }
  }
  return false;
}

/* Gives the place itself if it has none. */
static uint32_t find_partner(const Referee *referee, uint32_t place, bool takes_guarded, uint64_t *random) {
  const UnseenList *hidden = &referee->secrecy.hidden;
  const Match *match = referee->passage.start;
  const Unseen *one = &hidden->items[place];
  uint32_t found = place;
  for (uint32_t at = 0, seen = 0; at < hidden->count && (takes_guarded || !one->is_guarded); at++) {
    const Unseen *other = &hidden->items[at];
    if (ct_are_alike(match, one, other) && (takes_guarded || !other->is_guarded) &&
        ct_kind_of(match, one->entity) != ct_kind_of(match, other->entity) && !is_paired(referee, at) &&
        ct_one_in(random, ++seen)) {
      found = at;
    }
  }
  return found;
}

/* Some draws take one pair only, in case an invariant forbids most swaps. Few take from `seen if` zones, since the view
 * then proves nothing. */
static bool draw_pairs(Referee *referee, uint64_t draw) {
  uint32_t count = referee->secrecy.hidden.count;
  uint64_t random = draw;
  uint32_t first = (uint32_t)ct_random_below(&random, count);
  referee->pairs.count = 0;
  for (uint32_t i = 0; i < count && (draw < FULL_DRAWS || !referee->pairs.count); i++) {
    uint32_t place = (first + i) % count;
    uint32_t partner = is_paired(referee, place) ? place : find_partner(referee, place, draw < GUARDED_DRAWS, &random);
    if (partner != place) {
      if (!RESERVE(&referee->allocator, referee->pairs, 1)) {
        return false;
      }
      referee->pairs.items[referee->pairs.count++] = (Pair){place, partner};
    }
  }
  return true;
}

static cantrip_status compare(Referee *referee, const Pair *pairs, uint32_t count) {
  cantrip_status status = ct_secrecy_compare(&referee->secrecy, pairs, count);
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

/* Drops each pair that the leak can do without, and leaves the comparison of the rest in place. */
static cantrip_status pin_down(Referee *referee) {
  Pair *pairs = referee->pairs.items;
  uint32_t count = referee->pairs.count;
  uint64_t channel = referee->secrecy.channel;
  for (uint32_t i = count; i > 0 && count > 1; i--) {
    Pair dropped = pairs[i - 1];
    pairs[i - 1] = pairs[count - 1];
    pairs[count - 1] = dropped;
    cantrip_status status = compare(referee, pairs, count - 1);
    if (status == CANTRIP_NO_MEMORY) {
      return status;
    }
    count -= status == CANTRIP_FAILED && referee->secrecy.channel == channel;
  }
  return compare(referee, pairs, count);
}

static cantrip_status blame(Referee *referee, int seat) {
  const Secrecy *secrecy = &referee->secrecy;
  const char *view = NULL;
  Buffer *step = &referee->verdict.step;
  ct_write(ct_open_verdict(referee, PROPERTY_LEAK, NULL, secrecy->channel), secrecy->problem.items);
  ct_write(step, "hidden");
  EACH_TEXT(name, &secrecy->names) {
    ct_write_format(step, " %s", name);
  }
  ct_write_format(step, " from p%d", seat);
  if (referee->telling && secrecy->is_in_view && cantrip_match_view(referee->match, seat, &view) == CANTRIP_OK) {
    ct_involve_fired(referee);
  }
  return ct_pass_verdict(referee);
}

static cantrip_status try_draw(Referee *referee, uint64_t draw) {
  if (referee->secrecy.hidden.count < 2) {
    return CANTRIP_OK;
  }
  if (!draw_pairs(referee, draw)) {
    return CANTRIP_NO_MEMORY;
  }
  return referee->pairs.count ? compare(referee, referee->pairs.items, referee->pairs.count) : CANTRIP_OK;
}

static cantrip_status check_in_full(Referee *referee, int seat, uint64_t first, uint64_t end) {
  referee->secrecy.skips_views = false;
  cantrip_status status = ct_secrecy_study(&referee->secrecy, &referee->passage, seat);
  for (uint64_t draw = first; draw < end && status == CANTRIP_OK; draw++) {
    status = try_draw(referee, draw);
    status = status == CANTRIP_FAILED ? pin_down(referee) : status;
    status = status == CANTRIP_FAILED ? blame(referee, seat) : status;
    if (status == CANTRIP_FAILED && referee->focus && referee->verdict.key != referee->focus->key) {
      status = CANTRIP_OK;
    }
  }
  return status;
}

static cantrip_status check_events(Referee *referee, int seat, uint64_t draw) {
  referee->secrecy.skips_views = true;
  cantrip_status status = ct_secrecy_study(&referee->secrecy, &referee->passage, seat);
  status = status ? status : try_draw(referee, draw);
  return status == CANTRIP_FAILED ? check_in_full(referee, seat, draw, draw + 1) : status;
}

/* A seat that was asked something has the most in its views. */
static int pick_seat(Referee *referee) {
  uint64_t seat = 1 + ct_random_below(&referee->random, referee->match->core.players);
  uint64_t candidates = 1;
  EACH_TEXT(command, &referee->passage.commands) {
    Span rest = ct_span(command);
    Span actor = ct_next_word(&rest);
    if (ct_span_is(ct_next_word(&rest), "answer") && ct_one_in(&referee->random, ++candidates)) {
      ct_parse_seat(actor, &seat);
    }
  }
  return (int)seat;
}

/* Views cost many times what events do, so they are compared less often. */
cantrip_status ct_check_leaks(Referee *referee) {
  int players = (int)referee->match->core.players;
  bool is_rare = referee->tracks.is_rare;
  bool has_answers = referee->passage.commands.count > strlen(ct_buffer_text(&referee->passage.commands)) + 1;
  bool takes_views = ct_one_in(&referee->random, is_rare && has_answers ? ODDS_OF_A_RARE_VIEW : ODDS_OF_A_VIEW);
  int picked = pick_seat(referee);
  cantrip_status status = CANTRIP_OK;
  for (int seat = 1; seat <= players && status == CANTRIP_OK; seat++) {
    uint64_t draw = ct_random_below(&referee->random, DRAWS);
    if (referee->focus) {
      status = check_in_full(referee, seat, 0, DRAWS);
    } else if (seat == picked && takes_views) {
      status = check_in_full(referee, seat, draw, draw + 1);
    } else if (seat == picked || is_rare) {
      status = check_events(referee, seat, draw);
    }
  }
  return status;
}
