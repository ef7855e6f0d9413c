/* Draws matches that a seat could be in.
 *
 * A paused rule may hold facts about hidden cards and secret answers. So a paused match is dealt afresh at its last
 * unpaused state, and played forward with the seat's own answers and random ones for the others. A replay counts if it
 * comes to the seat's view. Where none does, or there is no such state, the paused match is dealt as it stands. */
#include "engine/resample.h"

#include "engine/space.h"

enum { FIRST_REPLAYS = 300, LATER_REPLAYS = 8, MAX_REPLAYED_ANSWERS = 256, ALL_UNKNOWN = 1 };

/* ---- Dealing a match as it stands ---- */

/* The other seats' picks are secret until all have answered, so they are to make them again. */
static void take_back_picks(Match *match, int seat) {
  match->status = CANTRIP_OK;
  match->steps_left = MAX_STEPS;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    Choice *choice = ct_choice(match, i);
    if (choice->seat != (uint32_t)seat) {
      choice->options = ct_native_list_join(match, choice->options, choice->picks, 0);
      choice->picks = 0;
      choice->is_open = choice->options && choice->most > 0;
    }
  }
}

/* Where a pick has gone back among the options must not show which it was. */
static void sort_options(Match *match, int seat) {
  match->steps_left = MAX_STEPS;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    Choice *choice = ct_choice(match, i);
    Word keyed = 0;
    for (uint32_t at = 0; choice->seat != (uint32_t)seat && at < ct_list_count(choice->options); at++) {
      Word option = ct_items(match, choice->options)[at];
      bool is_entity = option && ct_option_type(choice).base == TYPE_ENTITY;
      Word key = is_entity ? (Word)ct_record(match, option)->kind << 32 | option : option;
      keyed = ct_native_list_push(match, ct_native_list_push(match, keyed, option, 0), key, 0);
    }
    if (keyed && match->status == CANTRIP_OK) {
      choice->options = ct_native_list_sorted(match, keyed, 0, 0);
    }
  }
}

static bool list_places(Dealer *dealer, Match *base, int seat) {
  *dealer = (Dealer){.base = base, .seat = seat};
  return base && ct_list_unseen(base, seat, &dealer->places);
}

static bool begin_in_place(Sampler *sampler, const Match *match, int seat) {
  Match *base = sampler->dealer.base = cantrip_match_clone(match);
  if (base) {
    take_back_picks(base, seat);
  }
  return base && base->status != CANTRIP_NO_MEMORY && list_places(&sampler->dealer, base, seat) &&
         ct_prepare_dealer(&sampler->dealer);
}

/* ---- What the seat knows of the commands since the last unpaused state ---- */

/* Whatever has come into its sight stays where it was, so that it comes into sight again. */
static bool note_what_shows(Dealer *dealer, Match *retraced) {
  Bookmark bookmark;
  ct_begin_reading(retraced, &bookmark);
  for (Unseen *place = dealer->places.items; place && place < dealer->places.items + dealer->places.count; place++) {
    if (ct_sees(retraced, dealer->seat, place->entity)) {
      ct_pin_place(dealer->base, place);
    } else if (place->needs && ct_is_shown_by_choice(retraced, dealer->seat, place->entity)) {
      uint32_t zone = ct_entity(dealer->base, place->entity)->zone;
      place->pool = ct_hash_next(place->pool, zone);
      place->home = ct_hash_next(place->home, zone);
    }
  }
  return ct_end_reading(retraced, &bookmark) == CANTRIP_OK;
}

/* An action's first argument is its player, who is always known, so that bit stands for the whole action. */
static uint32_t find_unknown_arguments(const Dealer *dealer, const Move *move) {
  uint32_t unknown = ct_hears_move(dealer->base, dealer->seat, move) ? 0 : ALL_UNKNOWN;
  for (uint32_t i = 1; i < ct_move_size(dealer->base, move); i++) {
    for (uint32_t at = 0; ct_move_field(dealer->base, move, i).type.base == TYPE_ENTITY && at < dealer->places.count;
         at++) {
      const Unseen *place = &dealer->places.items[at];
      unknown |= (uint32_t)(place->needs && place->entity == move->arguments[i]) << i;
    }
  }
  return unknown;
}

/* Plays the true commands again, from the dealer's base. */
static bool retrace(Sampler *sampler, const Trail *trail, Match *match) {
  Dealer *dealer = &sampler->dealer;
  Words *keys = &sampler->own_moves;
  if (!ct_copy_state(match, dealer->base) || !RESERVE(&match->allocator, *keys, trail->moves.count)) {
    return false;
  }
  for (const Move *move = trail->moves.items; move < trail->moves.items + trail->moves.count; move++) {
    if (move->kind <= MOVE_DONE && move->seat == (uint32_t)dealer->seat) {
      keys->items[keys->count++] = (Word)ct_move_key(match, dealer->seat, move);
    }
    if (match->status == CANTRIP_NO_MEMORY || ct_execute(match, move, false) == CANTRIP_NO_MEMORY ||
        !note_what_shows(dealer, match)) {
      return false;
    }
  }
  sampler->opening = trail->moves.items[0];
  sampler->unknown = sampler->opening.kind == MOVE_ACTION ? find_unknown_arguments(dealer, &sampler->opening) : 0;
  for (uint32_t seat = 1; seat <= match->core.players; seat++) {
    sampler->waiting |= (uint32_t)(ct_open_choice(match, seat) != NULL) << seat;
  }
  sampler->view = ct_digest_view(match, dealer->seat);
  return match->status != CANTRIP_NO_MEMORY;
}

/* ---- Replaying ---- */

static bool could_be_opening(const Sampler *sampler, Match *match, const Move *move) {
  if (sampler->unknown & ALL_UNKNOWN) {
    return !ct_hears_move(match, sampler->dealer.seat, move);
  }
  bool is_alike = move->id == sampler->opening.id;
  for (uint32_t i = 1; is_alike && i < ct_move_size(match, move); i++) {
    is_alike = sampler->unknown >> i & 1 || i == match->pack->actions.items[move->id]->aim ||
               move->arguments[i] == sampler->opening.arguments[i];
  }
  return is_alike;
}

/* Makes the seat's move that has the key or, without one, any that it could have made. */
static cantrip_status replay_move(Sampler *sampler, Match *match, uint32_t seat, const Word *key, uint64_t *random) {
  int count = 0;
  int picked = -1;
  uint64_t found = 0;
  cantrip_status status = cantrip_match_list_moves(match, (int)seat, &count);
  for (int i = 0; i < count && status == CANTRIP_OK; i++) {
    const Move *move = &match->moves.items[i];
    bool fits = key ? (Word)ct_move_key(match, (int)seat, move) == *key
                    : move->kind != MOVE_ACTION || could_be_opening(sampler, match, move);
    picked = fits && ct_random_below(random, ++found) == 0 ? i : picked;
    status = match->status;
  }
  if (status != CANTRIP_OK || picked < 0) {
    return status ? status : CANTRIP_FAILED;
  }
  const Action *aimed = ct_aimed_action(match, &match->moves.items[picked]);
  bool is_aimed = false;
  if (aimed && !(sampler->unknown & ALL_UNKNOWN)) {
    match->moves.items[picked].arguments[aimed->aim] = sampler->opening.arguments[aimed->aim];
  }
  status = ct_aim_listed(match, picked, random, &is_aimed);
  return status ? status : cantrip_match_choose(match, picked);
}

/* The next seat to answer, or 0 once the seat has given all its answers and waits for the same others as it does now.
 */
static uint32_t next_to_answer(const Sampler *sampler, const Match *match, bool has_answers) {
  uint32_t seat = (uint32_t)sampler->dealer.seat;
  bool is_asked = ct_open_choice(match, seat) != NULL;
  if (is_asked && has_answers) {
    return seat;
  }
  for (uint32_t other = 1; other <= match->core.players; other++) {
    if (ct_open_choice(match, other) && !(is_asked && sampler->waiting >> other & 1)) {
      return other;
    }
  }
  return 0;
}

/* Returns CANTRIP_OK if the replay comes to the seat's view. */
static cantrip_status replay(Sampler *sampler, Match *match, uint64_t *random) {
  uint32_t own = (uint32_t)sampler->dealer.seat;
  const Word *key = sampler->own_moves.items;
  const Word *end = key + sampler->own_moves.count;
  bool is_move = sampler->opening.kind == MOVE_ACTION;
  uint32_t seat = sampler->opening.seat;
  cantrip_status status = ct_deal(&sampler->dealer, match, random) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  if (status == CANTRIP_OK) {
    status = is_move ? replay_move(sampler, match, seat, seat == own ? key++ : NULL, random)
                     : ct_execute(match, &sampler->opening, false);
  }
  for (int answers = 0; status == CANTRIP_OK && match->core.phase == CANTRIP_ASKING && answers < MAX_REPLAYED_ANSWERS;
       answers++) {
    seat = next_to_answer(sampler, match, key < end);
    if (!seat) {
      bool is_same = ct_digest_view(match, (int)own) == sampler->view;
      return match->status == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY : is_same ? CANTRIP_OK : CANTRIP_FAILED;
    }
    status = replay_move(sampler, match, seat, seat == own ? key++ : NULL, random);
  }
  return status ? status : CANTRIP_FAILED;
}

static cantrip_status try_replays(Sampler *sampler, Match *match, int tries, uint64_t *random) {
  cantrip_status status = CANTRIP_FAILED;
  while (tries-- > 0 && status != CANTRIP_OK && status != CANTRIP_NO_MEMORY) {
    status = replay(sampler, match, random);
  }
  return status;
}

static cantrip_status begin_replaying(Sampler *sampler, const Match *match, int seat, uint64_t *random) {
  Match *base = cantrip_match_clone(match);
  if (base) {
    ct_rewind(base, match);
  }
  sampler->found = list_places(&sampler->dealer, base, seat) ? cantrip_match_clone(base) : NULL;
  if (!sampler->found || !retrace(sampler, &match->trail, sampler->found) || !ct_prepare_dealer(&sampler->dealer)) {
    return CANTRIP_NO_MEMORY;
  }
  return try_replays(sampler, sampler->found, FIRST_REPLAYS, random);
}

bool ct_begin_sampling(Sampler *sampler, const Match *match, int seat, uint64_t *random) {
  *sampler = (Sampler){0};
  if (match->core.phase == CANTRIP_ASKING && match->trail.moves.count && ct_open_choice(match, (uint32_t)seat)) {
    cantrip_status status = begin_replaying(sampler, match, seat, random);
    if (status == CANTRIP_OK || status == CANTRIP_NO_MEMORY) {
      return status == CANTRIP_OK;
    }
    ct_free_sampler(sampler);
  }
  return begin_in_place(sampler, match, seat);
}

void ct_free_sampler(Sampler *sampler) {
  if (sampler->found) {
    ct_release(&sampler->found->allocator, sampler->own_moves.items);
    cantrip_match_free(sampler->found);
  }
  ct_free_dealer(&sampler->dealer);
  *sampler = (Sampler){0};
}

bool ct_sample(Sampler *sampler, Match *sample, uint64_t *random) {
  if (!sampler->found) {
    if (!ct_deal(&sampler->dealer, sample, random)) {
      return false;
    }
    sort_options(sample, sampler->dealer.seat);
    return sample->status != CANTRIP_NO_MEMORY;
  }
  cantrip_status status = try_replays(sampler, sample, LATER_REPLAYS, random);
  if (status == CANTRIP_NO_MEMORY ||
      !(status == CANTRIP_OK ? ct_copy_state(sampler->found, sample) : ct_copy_state(sample, sampler->found))) {
    return false;
  }
  sample->core.random = ct_random(random);
  return true;
}
