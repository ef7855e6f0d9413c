/* Brings a world to a pause, by playing again what led to the real one. The paused rule's locals then hold the world's
 * secrets, and not the real ones. */
#include "match/internal.h"
#include "match/sampling/world.h"

enum { MAX_REPLAYED_ANSWERS = 256, MISSED_ANSWER = 4, STOPS_IN = 4, REPLAY_WORK = 8, MAX_WORK = 4000 };

typedef struct {
  Builder *builder;
  const Story *story;
  const uint32_t *records;
  Match *match;
  uint64_t random;
  uint32_t misses;         /* The known moves that were not on offer. */
  uint32_t lasting_misses; /* Those before the picks of the present choice, which can still be set right. */
} Replay;

static bool is_as_known(const Replay *replay, KnownValue known, Type type, Word value) {
  if (ct_is_in_sight(known)) {
    return value == known.word + (known.sort == KNOWN_THING ? replay->records[known.thing] : 0);
  }
  if (!value || type.base != TYPE_ENTITY) {
    return value != 0;
  }
  const Kind *kind = ct_kind_of(replay->match, value);
  return (known.sort == KNOWN_FACE ? kind->id : ct_back_of_kind(kind)) == (uint64_t)known.word;
}

/* 0 if the move cannot be the one, 1 if it is of the right action, and 2 if it has the right arguments too. */
static int fit_of_opening(const Replay *replay, const Move *move) {
  const Story *story = replay->story;
  if (!story->is_heard) {
    return ct_hears_move(replay->match, story->before.viewer, move) ? 0 : 2;
  }
  bool is_same = move->id == story->id;
  for (uint32_t i = 1; is_same && i < ct_move_size(replay->match, move); i++) {
    is_same = i == replay->match->pack->actions.items[move->id]->aim ||
              is_as_known(replay, story->arguments[i], ct_move_field(replay->match, move, i).type, move->arguments[i]);
  }
  return (move->id == story->id) + is_same;
}

/* Makes one of the viewer's moves that fit best: the opening, the answer with the key, or with neither any answer. */
static bool make_move(Replay *replay, uint32_t viewer, bool is_opening, const Word *key) {
  Match *match = replay->match;
  int count = 0;
  int picked = -1;
  int best = 1;
  uint64_t found = 0;
  ct_went_well(replay->builder, cantrip_match_list_moves(match, (int)viewer, &count));
  for (int i = 0; i < count && ct_went_well(replay->builder, match->run.status); i++) {
    const Move *move = &match->listing.moves.items[i];
    int fit =
        is_opening ? fit_of_opening(replay, move) : 1 + (!key || (Word)ct_move_key(match, (int)viewer, move) == *key);
    found = fit > best ? 0 : found;
    best = fit > best ? fit : best;
    picked = fit == best && ct_random_below(&replay->random, ++found) == 0 ? i : picked;
  }
  if (picked < 0 || !ct_went_well(replay->builder, match->run.status)) {
    return false;
  }
  const Action *aimed = ct_aimed_action(match, &match->listing.moves.items[picked]);
  bool is_aimed = false;
  replay->misses += best == 1;
  if (aimed && replay->story->is_heard) {
    match->listing.moves.items[picked].arguments[aimed->aim] = replay->story->arguments[aimed->aim].word;
  }
  cantrip_status status = ct_aim_listed(match, picked, &replay->random, &is_aimed);
  status = status ? status : cantrip_match_choose(match, picked);
  ct_count_work(replay->builder, match, status);
  return ct_went_well(replay->builder, status) || status == CANTRIP_CANCELLED;
}

static Word guess_field(Replay *replay, Type type) {
  Match *match = replay->match;
  uint32_t found = 0;
  Word guess = ct_guess_value(replay->builder, match, type, 0);
  for (uint32_t i = 0; type.base == TYPE_ENTITY && i < replay->story->before.things.count; i++) {
    if (ct_is_present(match, replay->records[i]) &&
        ct_kind_is(ct_kind_of(match, replay->records[i]), match->pack->kinds.items[type.id]) &&
        ct_pick_below(replay->builder, ++found) == 0) {
      guess = replay->records[i];
    }
  }
  return guess;
}

/* An event that the seat did not hear may have been any that the host can send and keep from it. */
static bool send_event(Replay *replay) {
  const Story *story = replay->story;
  const Pack *pack = replay->match->pack;
  Move move = {.kind = MOVE_EVENT, .id = story->id, .blocker = NO_HOOK};
  uint32_t found = story->is_heard;
  for (uint32_t i = 0; !story->is_heard && i < pack->events.count; i++) {
    const EventType *type = pack->events.items[i];
    if (type->from_host && type->sight.audience != SEEN_BY_ALL && ct_pick_below(replay->builder, ++found) == 0) {
      move.id = i;
    }
  }
  for (uint32_t i = 0; found && i < ct_move_size(replay->match, &move); i++) {
    KnownValue value = story->arguments[i];
    move.arguments[i] = !story->is_heard || !ct_is_in_sight(value)
                            ? guess_field(replay, ct_move_field(replay->match, &move, i).type)
                            : value.word + (value.sort == KNOWN_THING ? replay->records[value.thing] : 0);
  }
  return found && ct_give_sets(replay->builder, replay->match, &story->before) &&
         ct_went_well(replay->builder, ct_execute(replay->match, &move, false));
}

/* A command that the seat did not hear may have come from a player or from the host. */
static bool open_story(Replay *replay) {
  const Story *story = replay->story;
  if (story->is_heard && story->kind == MOVE_RESIGN) {
    Move move = {.kind = MOVE_RESIGN, .seat = story->mover, .id = story->id, .blocker = NO_HOOK};
    return ct_went_well(replay->builder, ct_execute(replay->match, &move, false));
  }
  if (story->is_heard && story->kind == MOVE_TICK) {
    return ct_went_well(replay->builder, cantrip_match_advance(replay->match, 1));
  }
  if (story->is_heard) {
    return story->mover ? make_move(replay, story->mover, true, NULL) : send_event(replay);
  }
  bool is_from_host = ct_random_below(&replay->random, 2) && send_event(replay);
  return is_from_host || make_move(replay, CANTRIP_HOST, true, NULL);
}

/* A viewer who only waits cannot tell how many answers the others have given. So once it has heard all that it did, a
 * replay may stop wherever the same seats are asked. It goes on only if that is not yet the known state, or by chance.
 */
static bool stops_waiting(Replay *replay) {
  const Builder *builder = replay->builder;
  return ct_is_at_known_pause(replay->match, builder->known) &&
         builder->hearing.sightings.count >= replay->story->hearing.sightings.count &&
         (ct_random_below(&replay->random, STOPS_IN) != 0) == (ct_distance(replay->match, builder->known) == 0);
}

/* The next seat to answer, or 0 once the seat has given all its answers and waits for the known others. */
static uint32_t next_to_answer(Replay *replay, bool has_answers) {
  const Knowledge *known = replay->builder->known;
  uint32_t asked = ct_seats_asked(replay->match);
  uint32_t own = asked & 1U << ct_viewer_index(known->viewer);
  if (own && has_answers) {
    return (uint32_t)known->viewer;
  }
  if (!known->is_asked && !has_answers && (own || stops_waiting(replay))) {
    return 0;
  }
  uint32_t unexpected = asked & ~known->prospect.waiting;
  uint32_t next = own || unexpected ? unexpected : asked;
  return next ? (uint32_t)ct_lowest_bit(next) : 0;
}

/* Returns whether it came to the known pause. */
static bool play(Replay *replay) {
  const Knowledge *known = replay->builder->known;
  const Words *keys = &replay->story->answers;
  Match *match = replay->match;
  uint32_t given = 0;
  bool is_going = open_story(replay);
  for (int answers = 0; is_going && match->core.phase == CANTRIP_ASKING && answers < MAX_REPLAYED_ANSWERS; answers++) {
    replay->lasting_misses = !given || given + known->picks <= keys->count ? replay->misses : replay->lasting_misses;
    uint32_t seat = next_to_answer(replay, given < keys->count);
    if (!seat) {
      return ct_is_at_known_pause(match, known);
    }
    is_going = make_move(replay, seat, false, (int)seat == known->viewer ? &keys->items[given++] : NULL);
  }
  return false;
}

/* How many sightings the replay and the story have in common before they part. */
static uint32_t count_agreed(const Hearing *heard, const Hearing *told) {
  uint32_t count = 0;
  while (count < heard->sightings.count && count < told->sightings.count &&
         heard->sightings.items[count].kind == told->sightings.items[count].kind &&
         heard->sightings.items[count].detail == told->sightings.items[count].detail) {
    count++;
  }
  return count;
}

static bool was_sighted(const Hearing *heard, uint32_t count, uint32_t entity) {
  while (count > 0 && heard->sightings.items[count - 1].entity != entity) {
    count--;
  }
  return count > 0;
}

/* An entity from the set-up may be one of a fixed deck, unless those in sight can be others in disguise. */
static bool can_become(const Builder *builder, const Match *match, const Unseen *place, const Kind *kind) {
  return (match->pack->lent || !ct_is_from_set_up(builder, match, place->entity)) && ct_kind_is(kind, place->needs) &&
         ct_back_of_kind(kind) == ct_back_of_kind(ct_kind_of(match, place->entity));
}

/* A view does not give the order of someone else's hand. So if the wrong entity has the wrong back too, this finds one
 * there with the right back, or 0. */
static uint32_t find_in_hand(const Builder *builder, Match *before, uint32_t wrong, const Kind *kind, uint32_t agreed) {
  uint32_t zone = ct_entity(before, wrong)->zone;
  uint64_t back = ct_back_of_kind(kind);
  if (!ct_is_hand(ct_declaration_of(before, zone)) || ct_back_of_kind(ct_kind_of(before, wrong)) == back) {
    return 0;
  }
  EACH_IN_ZONE(other, before, zone) {
    if (ct_back_of_kind(ct_kind_of(before, other)) == back && !was_sighted(&builder->hearing, agreed, other) &&
        !ct_sees(before, builder->hearing.viewer, other)) {
      return other;
    }
  }
  return 0;
}

/* Where the replay showed the wrong entity, a hidden one of the right kind takes its place at the start. */
static bool stack_deck(Builder *builder, const Story *story, Match *before, uint32_t agreed) {
  const Hearing *heard = &builder->hearing;
  if (agreed == heard->sightings.count || agreed == story->hearing.sightings.count) {
    return false;
  }
  uint32_t wrong = heard->sightings.items[agreed].entity;
  uint32_t kind = story->hearing.sightings.items[agreed].kind;
  UnseenList unseen = {0};
  before->run.status = CANTRIP_OK;
  const Unseen *place = NULL;
  const Unseen *right = NULL;
  if (wrong && kind && !was_sighted(heard, agreed, wrong)) {
    ct_had_memory(builder, ct_list_unseen(before, story->before.viewer, &unseen));
  }
  for (uint32_t i = 0; i < unseen.count; i++) {
    place = unseen.items[i].entity == wrong ? &unseen.items[i] : place;
  }
  for (uint32_t i = 0, found = 0; place && i < unseen.count; i++) {
    const Unseen *other = &unseen.items[i];
    if (ct_record(before, other->entity)->kind == kind && ct_are_alike(before, place, other) &&
        !was_sighted(heard, agreed, other->entity) && ct_pick_below(builder, ++found) == 0) {
      right = other;
    }
  }
  uint32_t neighbour = place ? find_in_hand(builder, before, wrong, before->pack->kinds.items[kind], agreed) : 0;
  bool is_stacked = !builder->is_out_of_memory && place &&
                    (neighbour || right || can_become(builder, before, place, before->pack->kinds.items[kind]));
  if (is_stacked && neighbour) {
    ct_swap_places(before, wrong, neighbour);
  } else if (is_stacked && right) {
    ct_swap_unseen(before, story->before.viewer, wrong, right->entity);
  } else if (is_stacked) {
    ct_substitute(before, wrong, before->pack->kinds.items[kind]);
  }
  ct_release(&before->allocator, unseen.items);
  return ct_went_well(builder, before->run.status) && is_stacked;
}

/* What has been sighted rightly stays where it is. */
static void deal_again(Builder *builder, Match *before, uint32_t agreed) {
  int viewer = builder->hearing.viewer;
  Pairs *kept = &builder->index;
  kept->count = 0;
  if (!ct_had_memory(builder, RESERVE(&before->allocator, *kept, agreed))) {
    return;
  }
  for (uint32_t i = 0; i < agreed; i++) {
    kept->items[i] = (Pair){builder->hearing.sightings.items[i].entity, 0};
  }
  ct_sort_pairs(kept->items, agreed);
  ct_had_memory(builder, ct_prepare_dealer(&builder->dealer, before, viewer, kept->items, agreed) &&
                             ct_deal(&builder->dealer, before, viewer, &builder->random));
}

static uint32_t distance_of(const Replay *replay, uint32_t agreed) {
  Builder *builder = replay->builder;
  const Knowledge *known = builder->known;
  Bookmark bookmark;
  ct_begin_reading(replay->match, &bookmark);
  Prospect prospect = ct_find_prospect(replay->match, known->viewer);
  ct_went_well(builder, ct_end_reading(replay->match, &bookmark));
  uint32_t missed = replay->story->hearing.sightings.count - agreed + (builder->hearing.sightings.count > agreed);
  return ct_distance(replay->match, known) + missed + MISSED_ANSWER * replay->misses +
         (prospect.moves != known->prospect.moves) + (prospect.prompt != known->prospect.prompt);
}

/* Words have no types, so a stretch of the lists that has nothing but records is taken for a list of them. */
static bool may_list(const Match *match, Word word, uint32_t entity) {
  const Words *lists = &match->areas[AREA_LISTS];
  uint64_t end = (uint64_t)ct_list_start(word) + ct_list_count(word);
  bool is_listed = false;
  for (uint32_t at = ct_list_start(word); at < end; at++) {
    Word item = end <= lists->count ? lists->items[at] : -1;
    if (item < 0 || item >= match->areas[AREA_HEAP].count || (uint32_t)ct_heap(match)[item] != item) {
      return false;
    }
    is_listed |= item == entity;
  }
  return is_listed;
}

/* Whether a register of a paused rule may name the entity. */
static bool may_be_held(const Match *match, uint32_t entity) {
  const Word *stack = match->areas[AREA_STACK].items;
  uint32_t end = match->areas[AREA_STACK].count;
  uint32_t base = match->core.paused_base;
  bool is_held = false;
  for (uint32_t address = match->core.paused_at; address != CODE_DRAIN; base -= (uint32_t)stack[base - 1]) {
    for (uint32_t i = base; i < end; i++) {
      is_held |= stack[i] == entity || may_list(match, stack[i], entity);
    }
    end = base - ct_header_size(match, address);
    address = (uint32_t)(stack[base - 1] >> 32);
  }
  return is_held;
}

static bool may_be_queued(const Match *match, uint32_t entity) {
  const Words *queue = &match->areas[AREA_QUEUE];
  bool is_queued = false;
  for (uint32_t i = 0; i < queue->count; i++) {
    is_queued |= queue->items[i] == entity;
  }
  return is_queued;
}

/* No stacked deck can give the cards that came after a shuffle. But a replay that went as the story did, but for some
 * faces, is set right by rearranging it, unless a paused rule or a waiting event holds one of the wrong cards. */
static bool is_faithful(const Replay *replay, uint32_t agreed) {
  const Hearing *heard = &replay->builder->hearing;
  const Hearing *told = &replay->story->hearing;
  bool is_alike = !replay->lasting_misses && heard->sightings.count == told->sightings.count &&
                  ct_had_memory(replay->builder, ct_clear_dead_registers(replay->match));
  for (uint32_t i = agreed; is_alike && i < heard->sightings.count; i++) {
    SeenFace face = heard->sightings.items[i];
    is_alike = face.detail == told->sightings.items[i].detail &&
               (face.kind == told->sightings.items[i].kind || was_sighted(heard, agreed, face.entity) ||
                !(may_be_held(replay->match, face.entity) || may_be_queued(replay->match, face.entity)));
  }
  return is_alike;
}

void ct_begin_reenacting(Builder *builder, Reenactment reenactment) {
  reenactment.seed = ct_random(&builder->random);
  reenactment.end = builder->work + MAX_WORK;
  builder->reenactment = reenactment;
  builder->distance = NO_WORLD;
  builder->hearing.viewer = reenactment.story->before.viewer;
}

/* A replay whose deck has just been stacked is run again with the same luck, so that it gets further. */
bool ct_go_on_reenacting(Builder *builder) {
  Reenactment *run = &builder->reenactment;
  Replay replay = {
      .builder = builder, .story = run->story, .records = run->records, .match = builder->spare, .random = run->seed};
  if (!ct_had_memory(builder, ct_copy_state(replay.match, run->before))) {
    return false;
  }
  ct_seed_generators(replay.match, ct_random(&replay.random));
  builder->hearing.sightings.count = 0;
  builder->work += REPLAY_WORK;
  ct_overhear(replay.match, &builder->hearing);
  bool is_there = play(&replay);
  ct_remove_tap(replay.match, &builder->hearing.tap);
  uint32_t agreed = count_agreed(&builder->hearing, &run->story->hearing);
  is_there &= ct_had_memory(builder, !builder->hearing.is_out_of_memory);
  uint32_t distance = is_there ? distance_of(&replay, agreed) : NO_WORLD;
  if (distance < builder->distance && ct_had_memory(builder, ct_copy_state(builder->world, replay.match))) {
    builder->distance = distance;
    builder->is_faithful = is_faithful(&replay, agreed);
  }
  if (!builder->is_out_of_memory && (!builder->distance || !stack_deck(builder, run->story, run->before, agreed))) {
    run->seed = ct_random(&builder->random);
    deal_again(builder, run->before, agreed);
  }
  return --run->tries > 0 && builder->distance > 0 && builder->work < run->end;
}

/* Sightings go by definitions, so one may have been of a card that differs from the true one in its fields. */
bool ct_holds_displaced_piece(Builder *builder) {
  Match *world = builder->world;
  if (world->core.phase != CANTRIP_ASKING || !ct_had_memory(builder, ct_clear_dead_registers(world))) {
    return false;
  }
  for (const Piece *piece = builder->pieces.items; piece < builder->pieces.items + builder->pieces.count; piece++) {
    if (piece->was_seen && ct_entity(world, piece->entity)->zone != piece->zone && may_be_held(world, piece->entity)) {
      return true;
    }
  }
  return false;
}
