/* Picks the hidden entities to swap in the search for leaks: many pairs at once, until a leak is pinned on few. */
#include "explore/referee.h"

/* A draw depends only on its number, so that the shrinker, which tries them all, finds a leak again. */
enum { DRAWS = 8, FULL_DRAWS = 6, GUARDED_DRAWS = 2, PARTNERS_TRIED = 16 };
enum { ODDS_OF_A_VIEW = 12, ODDS_OF_A_RARE_VIEW = 2, ODDS_OF_STEPS = 16 };

/* Takes out of the waiting places one of the last few that can be swapped with this one. Gives the place itself if none
 * can. Those that wait are mostly copies of one card, so there is no use in looking further. */
static uint32_t take_partner(const Referee *referee, uint32_t place, Pair *waiting, uint32_t *count) {
  const Unseen *hidden = referee->secrecy.hidden.items;
  const Match *match = referee->passage.start;
  for (uint32_t back = 1; back <= *count && back <= PARTNERS_TRIED; back++) {
    uint32_t other = (uint32_t)waiting[*count - back].value;
    if (ct_kind_at(match, hidden[place].entity) != ct_kind_at(match, hidden[other].entity) &&
        ct_are_alike(match, &hidden[place], &hidden[other])) {
      waiting[*count - back] = waiting[*count - 1];
      --*count;
      return other;
    }
  }
  return place;
}

/* Sorts the places by their keys, and shuffles those that have the same. */
static void shuffle_in_groups(Pair *places, uint32_t count, uint64_t *random) {
  ct_sort_pairs(places, count);
  for (uint32_t i = 1, first = 0; i < count; i++) {
    first = places[i].key == places[first].key ? first : i;
    uint64_t other = first + ct_random_below(random, i - first + 1);
    SWAP(Pair, places[i], places[other]);
  }
}

/* Pairs off the places of each pool, or of each home. Those that are left over stay in the list. */
static void pair_off(Referee *referee, bool is_by_pool, uint64_t *random) {
  Pair *places = referee->unpaired.items;
  uint32_t count = referee->unpaired.count;
  for (uint32_t i = 0; i < count; i++) {
    const Unseen *unseen = &referee->secrecy.hidden.items[places[i].value];
    places[i].key = (Word)(is_by_pool ? unseen->pool : unseen->home);
  }
  shuffle_in_groups(places, count, random);
  referee->unpaired.count = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t place = (uint32_t)places[i].value;
    uint32_t partner = take_partner(referee, place, places, &referee->unpaired.count);
    if (partner == place) {
      places[referee->unpaired.count++] = places[i];
    } else {
      referee->pairs.items[referee->pairs.count++] =
          (Pair){place < partner ? place : partner, place < partner ? partner : place};
    }
  }
}

/* Some draws take one pair only, in case an invariant forbids most swaps. Few take from `seen if` zones, since the view
 * then proves nothing. */
static bool draw_pairs(Referee *referee, uint64_t draw) {
  const UnseenList *hidden = &referee->secrecy.hidden;
  uint64_t random = draw;
  referee->pairs.count = referee->unpaired.count = 0;
  if (!RESERVE(&referee->allocator, referee->pairs, hidden->count) ||
      !RESERVE(&referee->allocator, referee->unpaired, hidden->count)) {
    return false;
  }
  for (uint32_t place = 0; place < hidden->count; place++) {
    if (draw < GUARDED_DRAWS || !hidden->items[place].is_guarded) {
      referee->unpaired.items[referee->unpaired.count++] = (Pair){0, place};
    }
  }
  pair_off(referee, draw % 2 == 0, &random);
  pair_off(referee, draw % 2 != 0, &random);
  if (draw >= FULL_DRAWS && referee->pairs.count) {
    referee->pairs.items[0] = referee->pairs.items[ct_random_below(&random, referee->pairs.count)];
    referee->pairs.count = 1;
  }
  return true;
}

static cantrip_status compare(Referee *referee, const Pair *pairs, uint32_t count) {
  cantrip_status status = ct_secrecy_compare(&referee->secrecy, pairs, count);
  return status == CANTRIP_END ? CANTRIP_OK : status;
}

static void reverse(Pair *pairs, uint32_t count) {
  for (uint32_t i = 0; i < count / 2; i++) {
    SWAP(Pair, pairs[i], pairs[count - 1 - i]);
  }
}

/* Drops the pairs that the leak can do without, in runs that halve, and leaves the comparison of the rest in place. A
 * run that is needed goes to the front, which brings the next one to the end. */
static cantrip_status pin_down(Referee *referee) {
  Pair *pairs = referee->pairs.items;
  uint32_t count = referee->pairs.count;
  uint64_t channel = referee->secrecy.channel;
  for (uint32_t size = count; size > 1;) {
    size = (size + 1) / 2;
    for (uint32_t untried = count, run = 0; untried > 0 && !ct_is_interrupted(referee); untried -= run) {
      run = size < untried ? size : untried;
      cantrip_status status = run < count ? compare(referee, pairs, count - run) : CANTRIP_OK;
      if (status == CANTRIP_NO_MEMORY) {
        return status;
      }
      if (status == CANTRIP_FAILED && referee->secrecy.channel == channel) {
        count -= run;
      } else {
        reverse(pairs, count - run);
        reverse(pairs, count);
      }
    }
  }
  return compare(referee, pairs, count);
}

static cantrip_status blame(Referee *referee, int seat) {
  const Secrecy *secrecy = &referee->secrecy;
  const char *view = NULL;
  Buffer *line = &referee->verdict.last_line;
  ct_write(ct_open_verdict(referee, PROPERTY_LEAK, NULL, secrecy->channel), secrecy->problem.items);
  ct_write(line, "hidden");
  EACH_TEXT(name, &secrecy->names) {
    ct_write_format(line, " %s", name);
  }
  ct_write_format(line, " from p%d", seat);
  if (referee->telling) {
    ct_describe_worlds(referee);
  }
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
  for (uint64_t draw = first; draw < end && status == CANTRIP_OK && !ct_is_interrupted(referee); draw++) {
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

static cantrip_status check_twins(Referee *referee, int seat) {
  cantrip_status status = ct_find_twin_leak(&referee->secrecy, &referee->passage, seat);
  status = status == CANTRIP_FAILED ? blame(referee, seat) : status;
  return status == CANTRIP_FAILED && referee->focus && referee->verdict.key != referee->focus->key ? CANTRIP_OK
                                                                                                   : status;
}

/* A seat that was asked something has the most in its views. */
static int pick_seat(Referee *referee) {
  uint64_t seat = 1 + ct_random_below(&referee->random, (uint32_t)cantrip_match_players(referee->match));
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

/* Views cost many times what events do, so they are compared less often, and their steps less often still. */
cantrip_status ct_check_leaks(Referee *referee) {
  int players = cantrip_match_players(referee->match);
  bool is_rare = referee->tracks.is_rare;
  bool has_answers = referee->passage.commands.count > strlen(ct_buffer_text(&referee->passage.commands)) + 1;
  bool takes_views = ct_one_in(&referee->random, is_rare && has_answers ? ODDS_OF_A_RARE_VIEW : ODDS_OF_A_VIEW);
  int picked = pick_seat(referee);
  referee->secrecy.skips_steps = !referee->focus && ct_hash_next(referee->random, referee->length) % ODDS_OF_STEPS != 0;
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
    if (status == CANTRIP_OK && (referee->focus || seat == picked || is_rare)) {
      status = check_twins(referee, seat);
    }
  }
  return status;
}
