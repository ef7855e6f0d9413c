/* Finds whether a seat's command has told it anything, by playing it again: as it was, and in variants of the state.
 *
 * It has if anything random or hidden comes out in one of them, or if the seat receives something else in one. So a
 * trap that did not spring counts like one that did, and the answer does not depend on which is true. A paused rule may
 * hold secrets in its locals, so an answer is played from the move that led to it. */
#include "match/history/history.h"

/* All the plays of one command share this many steps. A command that needs more is taken to have told something. */
enum { MAX_RETRIAL_STEPS = 4 * MAX_STEPS };

typedef struct {
  int seat;
  const PastCommand *first; /* The commands since no rule was paused. The last is the one on trial. */
  const PastCommand *last;
  Buffer texts; /* Of those that are played. Each ends in a zero. */
  Match *world;
  cantrip_view *view; /* It follows that, if one followed the command. */
  Buffer steps_text;
  Tap tap;
  Variants variants;
  VECTOR(Pair) secrets; /* Each entity that the seat did not know in the true state, and the viewers who do, sorted. */
  VECTOR(Pair) watched; /* The same in the world that is being played. */
  uint64_t receipt;     /* A digest of all that the seat has received there. */
  uint64_t steps;
  bool is_on_last;
  bool has_told;
  bool opens_secret_move;
  bool is_out_of_memory;
} Retrial;

static bool note_memory(Retrial *retrial, bool has_enough) {
  retrial->is_out_of_memory |= !has_enough;
  return !retrial->is_out_of_memory;
}

static bool is_own(const Retrial *retrial, const PastCommand *command) {
  return command->move.seat == (uint32_t)retrial->seat;
}

/* Returns false if one of them is a secret of another's, as any answer is. */
static bool write_commands(Retrial *retrial) {
  for (const PastCommand *command = retrial->first; command <= retrial->last; command++) {
    Match *before = command->before;
    const Move *move = &command->move;
    Namer namer = ct_namer(before, &retrial->texts, is_own(retrial, command) ? retrial->seat : 0, CANTRIP_TEXT);
    Bookmark bookmark;
    if (command->sort == COMMAND_IDLE_FAULT) {
      continue;
    }
    if (move->kind == MOVE_EVENT
            ? !ct_hears_event(before, retrial->seat, before->pack->events.items[move->id], move->arguments)
            : ct_is_listable(move) && !ct_hears_move(before, retrial->seat, move)) {
      return false;
    }
    ct_begin_reading(before, &bookmark);
    if (move->kind == MOVE_TICK) {
      ct_write(&retrial->texts, "host tick");
    } else {
      ct_write_move(&namer, move, !is_own(retrial, command));
    }
    ct_write_char(&retrial->texts, '\0');
    note_memory(retrial, ct_end_reading(before, &bookmark) != CANTRIP_NO_MEMORY && !retrial->texts.failed);
  }
  return true;
}

/* ---- What comes out ---- */

static uint32_t viewers_knowing(Match *match, uint32_t entity) {
  return ct_viewers_seeing(match, entity) | (match->pack->remembers ? ct_memory(match, entity)->known : 0);
}

static void note_viewers(Retrial *retrial, Word entity, uint32_t shown_to) {
  Pair *secret = (Pair *)ct_find_pair(retrial->watched.items, retrial->watched.count, entity);
  if (secret && !(secret->value >> retrial->seat & 1)) {
    Word viewers = secret->value | shown_to | viewers_knowing(retrial->world, (uint32_t)entity);
    retrial->has_told |= retrial->is_on_last && viewers != secret->value;
    secret->value = viewers;
  }
}

/* Whether another seat sees a field or a mechanic that this one does not. */
static bool is_for_another(const Retrial *retrial, uint32_t entity, Sight sight) {
  Match *world = retrial->world;
  if (ct_sees(world, retrial->seat, entity) && ct_sees_detail(world, retrial->seat, entity, sight)) {
    return false;
  }
  for (int other = 1; other <= (int)world->core.players; other++) {
    if (ct_sees(world, other, entity) && ct_sees_detail(world, other, entity, sight)) {
      return true;
    }
  }
  return false;
}

static void watch_for_secrets(void *user, Match *world, const EventType *type, const Word *fields) {
  Retrial *retrial = user;
  uint32_t hearer = type->sight.audience == SEEN_BY_FIELD ? ct_seat(world, fields[type->sight.slot]) : 0;
  uint32_t hearers = type->sight.audience == SEEN_BY_ALL ? ct_all_viewers(world) : 1U << hearer & ~1U;
  for (uint32_t i = 0; i < type->fields.count; i++) {
    if (ct_type_is(type->fields.items[i].type, TYPE_ENTITY)) {
      note_viewers(retrial, fields[i], type->reveals ? hearers : 0);
    }
  }
  if (!retrial->is_on_last) {
    return;
  }
  if (type->id == EVENT_CHANGED && fields[CHANGED_FIELD] != FIELD_OWNER) {
    retrial->has_told |=
        is_for_another(retrial, (uint32_t)fields[0], world->pack->fields.items[fields[CHANGED_FIELD]]->sight);
  } else if (type->id == EVENT_ATTACHED && ct_is_attached(world, (uint32_t)fields[1])) {
    retrial->has_told |= is_for_another(retrial, (uint32_t)fields[0], ct_kind_of(world, fields[1])->sight);
  }
  retrial->has_told |= hearer && hearer != (uint32_t)retrial->seat;
}

/* An entity can come into sight without an event, and a choice can show its face. */
static void look_for_secrets(Retrial *retrial) {
  Match *world = retrial->world;
  for (uint32_t i = 0; i < retrial->watched.count; i++) {
    const Pair *secret = &retrial->watched.items[i];
    if (ct_record(world, secret->key)->id && ct_entity(world, secret->key)->seen & ~secret->value) {
      note_viewers(retrial, secret->key, 0);
    }
  }
  for (uint32_t i = 0; i < ct_choice_count(world); i++) {
    const Choice *choice = ct_choice(world, i);
    for (uint32_t at = 0;
         choice->reveals && ct_option_type(choice).base == TYPE_ENTITY && at < ct_list_count(choice->options); at++) {
      note_viewers(retrial, ct_items(world, choice->options)[at], 1U << choice->seat);
    }
  }
}

static void look_for_secret_moves(Retrial *retrial) {
  Match *world = retrial->world;
  for (uint32_t i = 0; world->core.phase == CANTRIP_PLAYING && i < world->pack->moves.count; i++) {
    const Action *action = world->pack->moves.items[i];
    if (action->attempt->sight.audience != SEEN_BY_ALL) {
      ct_list_offers(world, CANTRIP_HOST, 0, action);
      for (uint32_t at = 0; at < world->listing.moves.count; at++) {
        const Move *move = &world->listing.moves.items[at];
        retrial->opens_secret_move |=
            !ct_hears_move(world, retrial->seat, move) && !(world->core.resigned >> move->seat & 1);
      }
    }
  }
}

/* ---- Playing a world ---- */

static void receive_text(Retrial *retrial, const char *text) {
  retrial->receipt = ct_hash_next(retrial->receipt, ct_hash_text(text, strlen(text)));
}

static void receive_event(void *retrial, const cantrip_event *event) {
  receive_text(retrial, event->text);
}

static uint64_t receive_view(Retrial *retrial) {
  const char *view = NULL;
  note_memory(retrial, cantrip_match_view(retrial->world, retrial->seat, &view) != CANTRIP_NO_MEMORY);
  receive_text(retrial, view ? view : "");
  return retrial->receipt;
}

/* With no sorts, it is the true state. */
static bool enter_world(Retrial *retrial, uint32_t number, unsigned sorts) {
  Match *world = retrial->world;
  const Variants *variants = &retrial->variants;
  uint32_t count = retrial->secrets.count;
  retrial->receipt = retrial->watched.count = 0;
  if (!note_memory(retrial, ct_copy_state(world, retrial->first->before) &&
                                RESERVE(&world->allocator, retrial->watched, count + 1) &&
                                (!sorts || ct_vary(&retrial->variants, world, number, sorts)))) {
    return false;
  }
  for (uint32_t i = 0; i < count; i++) {
    Pair secret = retrial->secrets.items[i];
    const Pair *swap = sorts ? ct_find_pair(variants->swaps.items, variants->swaps.count, secret.key) : NULL;
    retrial->watched.items[retrial->watched.count++] = (Pair){swap ? swap->value : secret.key, secret.value};
  }
  ct_sort_pairs(retrial->watched.items, count);
  return true;
}

static void play_again(Retrial *retrial, const PastCommand *command, const char *text) {
  Match *world = retrial->world;
  Bookmark bookmark;
  retrial->is_on_last = command == retrial->last;
  cantrip_status outcome = cantrip_match_apply(world, is_own(retrial, command) ? retrial->seat : CANTRIP_HOST, text);
  bool is_overrun = outcome == CANTRIP_FAULT && world->failure.fault_sort == FAULT_OVERRUN;
  retrial->steps += (uint64_t)(MAX_STEPS - (is_overrun ? 0 : world->run.steps_left));
  retrial->has_told |= !ct_was_applied(outcome) || retrial->steps > MAX_RETRIAL_STEPS;
  retrial->receipt = ct_hash_next(retrial->receipt, outcome);
  ct_begin_reading(world, &bookmark);
  look_for_secrets(retrial);
  if (retrial->is_on_last) {
    look_for_secret_moves(retrial);
  }
  note_memory(retrial, ct_end_reading(world, &bookmark) != CANTRIP_NO_MEMORY && outcome != CANTRIP_NO_MEMORY);
}

/* Returns a digest of the events. The receipt then covers the last view and the steps too. */
static uint64_t play_world(Retrial *retrial) {
  uint64_t generators = ct_hash_generators(retrial->world);
  const char *text = retrial->texts.items;
  if (retrial->last->was_followed) {
    cantrip_status status =
        retrial->view ? CANTRIP_OK : cantrip_view_new(retrial->world, retrial->seat, &retrial->view);
    status = status ? status : cantrip_view_follow(retrial->view, NULL, NULL);
    note_memory(retrial, status != CANTRIP_NO_MEMORY);
    retrial->has_told |= status != CANTRIP_OK;
  }
  for (const PastCommand *command = retrial->first; command <= retrial->last && !retrial->has_told; command++) {
    if (command->sort != COMMAND_IDLE_FAULT) {
      play_again(retrial, command, text);
      text += strlen(text) + 1;
    }
  }
  uint64_t events = retrial->receipt;
  retrial->has_told |= ct_hash_generators(retrial->world) != generators;
  if (!retrial->has_told) {
    receive_view(retrial);
  }
  ct_buffer_cut(&retrial->steps_text, 0);
  if (retrial->view && !retrial->has_told &&
      note_memory(retrial, ct_write_steps(&retrial->steps_text, retrial->view, false))) {
    receive_text(retrial, retrial->steps_text.items);
  }
  return events;
}

/* ---- Comparing worlds ---- */

typedef struct {
  uint64_t events;
  uint64_t all;
  uint64_t first_view; /* 0 until it is needed. */
} TrueReceipt;

static bool looks_the_same(Retrial *retrial, TrueReceipt *truth, uint32_t number, unsigned sorts) {
  if (!truth->first_view && enter_world(retrial, 0, 0)) {
    truth->first_view = receive_view(retrial);
  }
  return enter_world(retrial, number, sorts) && receive_view(retrial) == truth->first_view;
}

/* A pack may show something that follows from what it hides, and then the seat can tell the variant from the start. If
 * so, each sort of change is tried alone. What lies in a `seen if` zone is often shown in part, so such a variant
 * proves nothing. Of the others, the events still count. */
static void try_variant(Retrial *retrial, TrueReceipt *truth, uint32_t number, unsigned sorts) {
  if (retrial->has_told || !enter_world(retrial, number, sorts)) {
    return;
  }
  bool are_events_the_same = play_world(retrial) == truth->events && !retrial->has_told;
  if (are_events_the_same && retrial->receipt == truth->all) {
    return;
  }
  retrial->has_told = retrial->steps > MAX_RETRIAL_STEPS || looks_the_same(retrial, truth, number, sorts) ||
                      (!are_events_the_same && (sorts == VARY_PILES || sorts == VARY_DETAILS));
  for (unsigned sort = 1; sorts == VARY_ALL && sort < VARY_ALL; sort *= 2) {
    try_variant(retrial, truth, number, sort);
  }
}

static bool list_secrets(Retrial *retrial) {
  Match *match = retrial->first->before;
  UnseenList *places = &retrial->variants.places;
  Bookmark bookmark;
  if (!ct_list_unseen(match, retrial->seat, places) || !RESERVE(&match->allocator, retrial->secrets, places->count)) {
    return false;
  }
  ct_begin_reading(match, &bookmark);
  for (uint32_t i = 0; i < places->count; i++) {
    uint32_t entity = places->items[i].entity;
    retrial->secrets.items[retrial->secrets.count++] = (Pair){entity, viewers_knowing(match, entity)};
  }
  ct_sort_pairs(retrial->secrets.items, retrial->secrets.count);
  return ct_end_reading(match, &bookmark) != CANTRIP_NO_MEMORY;
}

/* What the seat was shown on the way to its answer is the same in every variant. */
static void keep_what_was_shown(Retrial *retrial) {
  UnseenList *places = &retrial->variants.places;
  uint32_t count = 0;
  for (uint32_t i = 0; i < places->count; i++) {
    const Pair *secret = ct_find_pair(retrial->watched.items, retrial->watched.count, places->items[i].entity);
    if (!(secret->value >> retrial->seat & 1)) {
      places->items[count++] = places->items[i];
    }
  }
  places->count = count;
}

static void hold_retrial(Retrial *retrial) {
  Match *world = retrial->world;
  retrial->tap = (Tap){.event = watch_for_secrets, .user = retrial};
  retrial->has_told = !write_commands(retrial);
  if (retrial->has_told || !note_memory(retrial, list_secrets(retrial)) || !enter_world(retrial, 0, 0) ||
      !note_memory(retrial, !cantrip_match_observe(world, retrial->seat, CANTRIP_TEXT, receive_event, retrial))) {
    return;
  }
  ct_add_tap(world, &retrial->tap);
  TrueReceipt truth = {.events = play_world(retrial)};
  truth.all = retrial->receipt;
  if (retrial->has_told || retrial->is_out_of_memory) {
    return;
  }
  keep_what_was_shown(retrial);
  note_memory(retrial, ct_prepare_variants(&retrial->variants, retrial->first->before));
  for (uint32_t number = 0; number < retrial->variants.count; number++) {
    try_variant(retrial, &truth, number, VARY_ALL);
  }
}

bool ct_try_fairness(History *history, uint32_t index) {
  PastCommand *last = &history->commands.items[index];
  const PastCommand *first = last;
  while (first > history->commands.items && first->before->core.phase == CANTRIP_ASKING) {
    first--;
  }
  if (last->fairness || first->before->core.phase == CANTRIP_ASKING) {
    last->fairness = last->fairness ? last->fairness : FAIRNESS_TOO_OLD;
    return true;
  }
  const Allocator *allocator = &last->before->allocator;
  int seat = (int)last->move.seat;
  Retrial retrial = {.seat = seat,
                     .first = first,
                     .last = last,
                     .texts = {.allocator = *allocator},
                     .steps_text = {.allocator = *allocator},
                     .world = cantrip_match_new(last->before->pack),
                     .variants = {.seat = seat, .move = &last->move, .asked = last->before}};
  if (note_memory(&retrial, retrial.world)) {
    hold_retrial(&retrial);
  }
  last->fairness = retrial.is_out_of_memory    ? FAIRNESS_UNTRIED
                   : retrial.has_told          ? FAIRNESS_TELLS
                   : retrial.opens_secret_move ? FAIRNESS_OPENS_SECRET_MOVE
                                               : FAIRNESS_FAIR;
  cantrip_view_free(retrial.view);
  ct_buffer_free(&retrial.steps_text);
  cantrip_match_free(retrial.world);
  ct_buffer_free(&retrial.texts);
  ct_free_variants(&retrial.variants, allocator);
  ct_release(allocator, retrial.secrets.items);
  ct_release(allocator, retrial.watched.items);
  return !retrial.is_out_of_memory;
}
