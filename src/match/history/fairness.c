/* Finds whether a seat's command has told it anything, by playing it again: as it was, and in variants of the state.
 *
 * It has if anything random or hidden comes out in one of them, or if the seat receives something else in one. So a
 * trap that did not spring counts like one that did, and the answer does not depend on which is true. A pack may show
 * something that follows from a secret, and then a variant looks different from the start. It counts all the same, so
 * what is compared is how the view changes. Such a variant may also reach the true result by another road, so it is
 * played a second time with only those of its changes that do not show.
 *
 * A paused rule may hold secrets in its locals, so an answer is played from the move that led to it. */
#include "match/history/history.h"

/* All the plays of one command share this many steps. A command that needs more is taken to have told something. */
enum { MAX_RETRIAL_STEPS = 4 * MAX_STEPS };

typedef struct {
  int seat;
  const PastCommand *first; /* The commands since no rule was paused. The last is the one on trial. */
  const PastCommand *last;
  Buffer texts; /* Of those that are played. Each ends in a zero. */
  Match *world;
  cantrip_view *view; /* Of that. */
  Buffer scratch;
  Tap tap;
  Variants variants;
  VECTOR(Pair) watched;   /* Each entity there that the seat does not see, and the viewers who see it, sorted. */
  uint64_t receipt;       /* A digest of all that the seat has received there. */
  uint64_t first_unheard; /* What ct_sum_unheard gave at the start, if that is needed. */
  uint64_t first_view;    /* And ct_sum_view. */
  Word heard;             /* The seat's number for its latest event. */
  uint64_t steps;
  bool can_change_unheard;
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

/* What others remember is left out, since the seat may not know of it. */
static uint32_t viewers_knowing(const Retrial *retrial, uint32_t entity) {
  Match *world = retrial->world;
  return ct_viewers_seeing(world, entity) |
         (world->pack->remembers ? ct_memory(world, entity)->known & 1U << retrial->seat : 0);
}

static void note_viewers(Retrial *retrial, Word entity, uint32_t shown_to) {
  Pair *secret = (Pair *)ct_find_pair(retrial->watched.items, retrial->watched.count, entity);
  if (secret && !(secret->value >> retrial->seat & 1)) {
    Word viewers = secret->value | shown_to | viewers_knowing(retrial, (uint32_t)entity);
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

static void watch_for_secrets(Retrial *retrial, Match *world, const EventType *type, const Word *fields) {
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

static void receive(Retrial *retrial, uint64_t digest) {
  retrial->receipt = ct_hash_next(retrial->receipt, digest);
}

static void receive_event(void *retrial, const cantrip_event *event) {
  receive(retrial, ct_hash_text(event->text, strlen(event->text)));
}

static uint64_t sum_unheard(Retrial *retrial) {
  uint64_t sum = ct_sum_unheard(retrial->world, retrial->seat, &retrial->scratch, &retrial->steps);
  note_memory(retrial, !retrial->scratch.failed && retrial->world->run.status != CANTRIP_NO_MEMORY);
  return sum;
}

/* A view that follows the seat shows the table at each event that it hears. The observer has just had this one. */
static void watch_event(void *user, Match *world, const EventType *type, const Word *fields) {
  Retrial *retrial = user;
  Word heard = ct_events_heard_by(world, retrial->seat);
  watch_for_secrets(retrial, world, type, fields);
  retrial->has_told |= retrial->steps > MAX_RETRIAL_STEPS;
  if (heard != retrial->heard && retrial->is_on_last && retrial->can_change_unheard && !retrial->has_told &&
      world->run.status == CANTRIP_OK) {
    receive(retrial, sum_unheard(retrial) - retrial->first_unheard);
  }
  retrial->heard = heard;
}

static uint64_t sum_view(Retrial *retrial) {
  uint64_t sum = 0;
  note_memory(retrial, ct_sum_view(retrial->view, &sum) != CANTRIP_NO_MEMORY);
  return sum;
}

/* With all parts kept, it is the true state. */
static bool enter_world(Retrial *retrial, uint32_t number, uint64_t kept_parts) {
  if (note_memory(retrial,
                  ct_copy_state(retrial->world, retrial->first->before) &&
                      (kept_parts == UINT64_MAX || ct_vary(&retrial->variants, retrial->world, number, kept_parts)))) {
    retrial->first_view = sum_view(retrial);
  }
  return !retrial->is_out_of_memory;
}

static bool begin_watching(Retrial *retrial) {
  Match *world = retrial->world;
  Bookmark bookmark;
  retrial->receipt = retrial->watched.count = 0;
  retrial->heard = ct_observer_of(world, retrial->seat)->heard = 0;
  ct_begin_reading(world, &bookmark);
  EACH_RECORD(record, world) {
    if (ct_is_present(world, record) && ct_record(world, record)->bearer == record && ct_entity(world, record)->zone &&
        !ct_sees(world, retrial->seat, record) &&
        note_memory(retrial, RESERVE(&world->allocator, retrial->watched, 1))) {
      retrial->watched.items[retrial->watched.count++] = (Pair){record, viewers_knowing(retrial, record)};
    }
  }
  return note_memory(retrial, ct_end_reading(world, &bookmark) != CANTRIP_NO_MEMORY);
}

static void play_again(Retrial *retrial, const PastCommand *command, const char *text) {
  Match *world = retrial->world;
  Bookmark bookmark;
  retrial->is_on_last = command == retrial->last;
  cantrip_status outcome = cantrip_match_apply(world, is_own(retrial, command) ? retrial->seat : CANTRIP_HOST, text);
  bool is_overrun = outcome == CANTRIP_FAULT && world->failure.fault_sort == FAULT_OVERRUN;
  retrial->steps += (uint64_t)(MAX_STEPS - (is_overrun ? 0 : world->run.steps_left));
  retrial->has_told |= !ct_was_applied(outcome) || retrial->steps > MAX_RETRIAL_STEPS;
  receive(retrial, outcome);
  ct_begin_reading(world, &bookmark);
  look_for_secrets(retrial);
  if (retrial->is_on_last) {
    look_for_secret_moves(retrial);
  }
  note_memory(retrial, ct_end_reading(world, &bookmark) != CANTRIP_NO_MEMORY && outcome != CANTRIP_NO_MEMORY);
}

/* Returns the receipt, which means nothing once something has been told. */
static uint64_t play_world(Retrial *retrial) {
  if (!begin_watching(retrial)) {
    return 0;
  }
  uint64_t generators = ct_hash_generators(retrial->world);
  const char *text = retrial->texts.items;
  retrial->first_unheard = retrial->can_change_unheard ? sum_unheard(retrial) : 0;
  for (const PastCommand *command = retrial->first; command <= retrial->last && !retrial->has_told; command++) {
    if (command->sort != COMMAND_IDLE_FAULT) {
      play_again(retrial, command, text);
      text += strlen(text) + 1;
    }
  }
  retrial->has_told |= ct_hash_generators(retrial->world) != generators;
  return retrial->has_told ? 0 : ct_hash_next(retrial->receipt, sum_view(retrial) - retrial->first_view);
}

/* ---- Comparing worlds ---- */

/* What the seat was shown on the way to its answer is the same in every variant. */
static void keep_what_was_shown(Retrial *retrial) {
  UnseenList *places = &retrial->variants.places;
  uint32_t count = 0;
  for (uint32_t i = 0; i < places->count; i++) {
    const Pair *secret = ct_find_pair(retrial->watched.items, retrial->watched.count, places->items[i].entity);
    if (!secret || !(secret->value >> retrial->seat & 1)) {
      places->items[count++] = places->items[i];
    }
  }
  places->count = count;
}

static bool prepare_world(Retrial *retrial) {
  Match *world = retrial->world;
  Match *before = retrial->first->before;
  retrial->tap = (Tap){.event = watch_event, .user = retrial};
  retrial->can_change_unheard = ct_can_change_unheard(world->pack);
  ct_add_tap(world, &retrial->tap);
  if (!note_memory(retrial, ct_list_unseen(before, retrial->seat, &retrial->variants.places) &&
                                ct_copy_state(world, before) &&
                                !cantrip_match_observe(world, retrial->seat, CANTRIP_JSON, receive_event, retrial))) {
    return false;
  }
  cantrip_status status = cantrip_view_new(world, retrial->seat, &retrial->view);
  retrial->has_told |= status != CANTRIP_OK;
  return note_memory(retrial, status != CANTRIP_NO_MEMORY) && !retrial->has_told;
}

/* Enters the variant with as many more parts kept as it takes to give the true view. Each is found by halving. */
static bool enter_look_alike(Retrial *retrial, uint32_t number, uint64_t true_view, uint64_t *kept_parts) {
  while (enter_world(retrial, number, *kept_parts) && retrial->first_view != true_view && *kept_parts != UINT64_MAX) {
    uint32_t alike = 0; /* How many of the first parts can vary without showing, and how many cannot. */
    for (uint32_t unlike = retrial->variants.part_count; alike + 1 < unlike;) {
      uint32_t middle = (alike + unlike) / 2;
      bool is_alike =
          enter_world(retrial, number, *kept_parts | UINT64_MAX << middle) && retrial->first_view == true_view;
      *(is_alike ? &alike : &unlike) = middle;
    }
    uint64_t rest = ~*kept_parts & UINT64_MAX << alike;
    *kept_parts = rest ? *kept_parts | 1ULL << ct_lowest_bit(rest) : UINT64_MAX;
  }
  return !retrial->is_out_of_memory;
}

static void compare_world(Retrial *retrial, uint64_t truth) {
  bool is_the_same = play_world(retrial) == truth;
  retrial->has_told |= !is_the_same;
}

static void hold_retrial(Retrial *retrial) {
  retrial->has_told = !write_commands(retrial);
  if (retrial->has_told || !prepare_world(retrial) || !enter_world(retrial, 0, UINT64_MAX)) {
    return;
  }
  uint64_t true_view = retrial->first_view;
  uint64_t truth = play_world(retrial);
  uint64_t unlike = 0;
  uint64_t kept_parts = 0;
  if (retrial->has_told || retrial->is_out_of_memory) {
    return;
  }
  keep_what_was_shown(retrial);
  note_memory(retrial, ct_prepare_variants(&retrial->variants, retrial->first->before));
  for (uint32_t i = 0; i < retrial->variants.count && !retrial->has_told && enter_world(retrial, i, 0); i++) {
    unlike |= (uint64_t)(retrial->first_view != true_view) << i;
    compare_world(retrial, truth);
  }
  for (; unlike && !retrial->has_told; unlike &= unlike - 1) {
    if (enter_look_alike(retrial, (uint32_t)ct_lowest_bit(unlike), true_view, &kept_parts)) {
      compare_world(retrial, truth);
    }
  }
}

bool ct_try_fairness(History *history, uint32_t index) {
  PastCommand *last = &history->commands.items[index];
  const PastCommand *first = last;
  uint32_t answers = 0;
  if (last->fairness) {
    return true;
  }
  for (; first > history->commands.items && first->before->core.phase == CANTRIP_ASKING; first--) {
    answers += first->sort == COMMAND_RUNS_RULES && first->move.seat == last->move.seat;
  }
  if (answers > MAX_RETRIED_ANSWERS || first->before->core.phase == CANTRIP_ASKING) {
    last->fairness = answers > MAX_RETRIED_ANSWERS ? FAIRNESS_TOO_LONG : FAIRNESS_TOO_OLD;
    return true;
  }
  const Allocator *allocator = &last->before->allocator;
  int seat = (int)last->move.seat;
  Retrial retrial = {.seat = seat,
                     .first = first,
                     .last = last,
                     .texts = {.allocator = *allocator},
                     .scratch = {.allocator = *allocator},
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
  ct_buffer_free(&retrial.scratch);
  cantrip_match_free(retrial.world);
  ct_buffer_free(&retrial.texts);
  ct_free_variants(&retrial.variants, allocator);
  ct_release(allocator, retrial.watched.items);
  return !retrial.is_out_of_memory;
}
