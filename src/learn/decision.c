/* Narrows a seat's legal moves down to one, an action at a time.
 *
 * For a move with N arguments besides its point, the stages are: the code of each argument, from 0 to N - 1; which of
 * the values with that code it is, from N to 2N - 1; and the point, or its row and then its column. After the first
 * action, a stage with only one answer is passed over. */
#include "learn/encoding.h"

typedef struct {
  const Encoding *encoding;
  Picking *picking;
  Namer namer;
  const Move *moves;
  bool is_out_of_memory;
} Picker;

static Picker new_picker(const Encoding *encoding, Picking *picking, Match *match, int seat) {
  return (Picker){.encoding = encoding,
                  .picking = picking,
                  .namer = {.match = match, .viewer = seat, .reveals = picking->reveals},
                  .moves = ct_listed(match).items};
}

static const MoveForm *form_of_move(const Picker *picker, const Move *move) {
  const Encoding *encoding = picker->encoding;
  if (move->kind == MOVE_ANSWER) {
    return ct_form_of_answers(encoding, ct_move_field(picker->namer.match, move, 0).type);
  }
  return move->kind == MOVE_ACTION ? encoding->forms[move->id] : &encoding->done;
}

static uint32_t code_of_argument(const Picker *picker, const MoveArgument *argument, const Move *move) {
  return ct_code_of(picker->encoding, &picker->namer, &argument->domain, move->arguments[argument->slot]);
}

/* A move is listed even if no point is allowed. Trying at random is the quickest way to find one. */
static bool has_allowed_point(Match *match, Move move) {
  uint64_t random = 0;
  return ct_aim(match, &move, &random);
}

static void offer_first_actions(Picker *picker, uint32_t count) {
  Picking *picking = picker->picking;
  const MoveForm *form = NULL;
  for (uint32_t i = 0; i < count; i++) {
    const Move *move = &picker->moves[i];
    form = i && move->kind == MOVE_ANSWER && move[-1].kind == MOVE_ANSWER ? form : form_of_move(picker, move);
    if (form->aimed && !has_allowed_point(picker->namer.match, *move)) {
      continue;
    }
    uint32_t code = 0;
    for (uint32_t at = 0; at < form->joined; at++) {
      code = code * form->arguments[at].domain.size + code_of_argument(picker, &form->arguments[at], move);
    }
    picking->alternatives.items[picking->alternatives.count++] = (Alternative){form->start + code, i};
  }
}

static bool is_on_turn(const Picker *picker) {
  const Encoding *encoding = picker->encoding;
  Word active = 0;
  return encoding->active && ct_glimpse_field(&picker->namer, encoding->pack->game, encoding->active, &active) &&
         (uint32_t)active == ct_player_at(picker->namer.match, (uint32_t)picker->namer.viewer);
}

/* Whether another seat has a move may be a secret, so the offer to wait does not depend on it. */
cantrip_status ct_begin_picking(const Encoding *encoding, Picking *picking, Match *match, int seat) {
  int count = 0;
  cantrip_phase phase = cantrip_match_phase(match);
  cantrip_status status = cantrip_match_list_moves(match, seat, &count);
  picking->seat = 0;
  picking->form = NULL;
  picking->alternatives.count = picking->twins.count = picking->picked_count = 0;
  picking->picked_twin.type = ct_type(TYPE_ERROR, 0);
  picking->may_wait = encoding->wait != NO_NUMBER && phase == CANTRIP_PLAYING;
  if (status == CANTRIP_OK && !RESERVE(&encoding->arena.allocator, picking->alternatives, (uint32_t)count)) {
    return ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
  }
  if (count) {
    Bookmark bookmark;
    picking->reveals = phase == CANTRIP_ASKING && ct_open_choice(match, (uint32_t)seat)->reveals;
    Picker picker = new_picker(encoding, picking, match, seat);
    ct_begin_reading(match, &bookmark);
    offer_first_actions(&picker, (uint32_t)count);
    picking->may_wait = picking->may_wait && !is_on_turn(&picker);
    status = ct_end_reading(match, &bookmark);
  }
  picking->may_wait = picking->may_wait && (picking->alternatives.count || encoding->pack->tick_rate);
  picking->seat = status == CANTRIP_OK && (picking->alternatives.count || picking->may_wait) ? seat : 0;
  return status;
}

bool ct_offers_action(const Encoding *encoding, const Picking *picking, int action) {
  for (uint32_t i = 0; i < picking->alternatives.count; i++) {
    if (picking->alternatives.items[i].action == (uint32_t)action) {
      return true;
    }
  }
  return picking->may_wait && (uint32_t)action == encoding->wait;
}

void ct_write_mask(const Encoding *encoding, const Picking *picking, uint8_t *mask) {
  for (uint32_t i = 0; i < picking->alternatives.count; i++) {
    mask[picking->alternatives.items[i].action] = 1;
  }
  if (picking->may_wait) {
    mask[encoding->wait] = 1;
  }
}

/* ---- Twins ---- */

/* Whether two words for it could differ where the viewer sees no difference. */
static bool may_hide_difference(const Match *match, Type type, Word value) {
  uint32_t at = 0;
  if (ct_stores_entities(type)) {
    return ct_next_stored(match, type, value, &at, &value);
  }
  return ct_type_is(type, TYPE_ENTITY) && value && !ct_is_lasting(ct_kind_at(match, value));
}

/* Cards in one hand are alike if they show the same fields, hold, bear and refer to nothing, and are not named. */
static uint64_t key_of_seen(const Picker *picker, Glimpse glimpse) {
  const Pack *pack = picker->encoding->pack;
  const Match *match = picker->namer.match;
  const Kind *kind = pack->kinds.items[glimpse.kind];
  uint32_t zone = ct_entity_at(match, glimpse.entity)->zone;
  uint32_t cursor = 0;
  if (!picker->encoding->caps.merge || !zone || !ct_is_hand(pack->zones.items[ct_zone_at(match, zone)->declaration]) ||
      kind->zones.count || ct_is_named(&picker->picking->named, glimpse.entity) ||
      ct_glimpse_mechanic(&picker->namer, glimpse.entity, &cursor, 0)) {
    return glimpse.entity;
  }
  uint64_t key = ct_hash_next(zone, glimpse.kind);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    Word value = 0;
    if ((field->is_const && !field->is_modified) || !ct_glimpse_field(&picker->namer, glimpse.entity, field, &value)) {
      continue;
    }
    if (may_hide_difference(match, field->type, value)) {
      return glimpse.entity;
    }
    key = ct_hash_next(ct_hash_next(key, i), ct_stores_entities(field->type) ? 0 : (uint64_t)value);
  }
  return key;
}

/* The codes are the same already, so backs go by their zones. Where a view may not say whether two values are one, each
 * move is offered alone. */
static uint64_t key_of_twin(const Picker *picker, Type type, Word value, uint32_t move) {
  const Match *match = picker->namer.match;
  if (!value || !ct_base_has(type, IS_LIVE)) {
    return (uint64_t)value;
  }
  Word zone = ct_type_is(type, TYPE_ZONE) ? value : 0;
  if (ct_type_is(type, TYPE_ENTITY)) {
    Glimpse glimpse = ct_glimpse(&picker->namer, (uint32_t)value);
    if (glimpse.showing != SHOWS_BACK) {
      return glimpse.showing == SHOWS_ALL ? key_of_seen(picker, glimpse) : ct_mix(glimpse.kind);
    }
    zone = ct_entity_at(match, value)->zone;
  }
  bool is_named = zone && ct_sees(picker->namer.match, picker->namer.viewer, ct_zone_at(match, zone)->holder);
  return is_named ? (uint64_t)zone : ~(uint64_t)move;
}

/* The first slot before this one that has the same entity, or 0. */
static uint32_t earlier_slot_of(const Picker *picker, const Move *move, uint32_t slot) {
  for (uint32_t earlier = 1; earlier < slot; earlier++) {
    if (move->arguments[earlier] == move->arguments[slot] &&
        ct_type_is(ct_move_field(picker->namer.match, move, earlier).type, TYPE_ENTITY)) {
      return earlier;
    }
  }
  return 0;
}

static TwinValue twin_of(const Picker *picker, uint32_t index, uint32_t slot) {
  const Move *move = &picker->moves[index];
  TwinValue twin = {.type = ct_move_field(picker->namer.match, move, slot).type, .value = move->arguments[slot]};
  twin.key = key_of_twin(picker, twin.type, twin.value, index);
  if (ct_type_is(twin.type, TYPE_ENTITY) && twin.value && ct_is_in_full_sight(&picker->namer, (uint32_t)twin.value)) {
    uint32_t earlier = earlier_slot_of(picker, move, slot);
    twin.key = earlier ? ct_hash_next(twin.key, earlier) : twin.key;
    twin.is_named = earlier || ct_is_named(&picker->picking->named, (uint32_t)twin.value);
  }
  return twin;
}

static void offer_twins(Picker *picker, const MoveArgument *argument) {
  const Encoding *encoding = picker->encoding;
  Picking *picking = picker->picking;
  uint32_t most = (uint32_t)encoding->caps.twins;
  bool may_differ = picking->alternatives.count > 1 && ct_type_is(argument->domain.type, TYPE_ENTITY);
  picking->named.count = 0;
  picker->is_out_of_memory = !RESERVE(&encoding->arena.allocator, picking->twins, most) ||
                             (may_differ && !ct_find_named(encoding, &picker->namer, &picking->named));
  for (uint32_t i = 0; i < picking->alternatives.count && !picker->is_out_of_memory; i++) {
    Alternative *alternative = &picking->alternatives.items[i];
    TwinValue twin = twin_of(picker, alternative->item, argument->slot);
    uint32_t at = 0;
    while (at < picking->twins.count && picking->twins.items[at].key != twin.key) {
      at++;
    }
    if (at == picking->twins.count && at < most) {
      picking->twins.items[picking->twins.count++] = twin;
    }
    alternative->action = encoding->first_twin + at;
  }
}

/* ---- Points, which are numbered as the seat sees the map ---- */

static Word point_on_grid(const Picker *picker, uint32_t index) {
  const Grid *grid = &picker->picking->form->aimed->grid;
  bool is_turned = picker->namer.viewer == picker->encoding->turned_seat;
  return ct_grid_point(grid, is_turned ? grid->rows * grid->columns - 1 - index : index);
}

static void offer_points(Picker *picker) {
  Picking *picking = picker->picking;
  const MoveForm *form = picking->form;
  uint32_t columns = form->aimed->grid.columns;
  uint32_t count = columns * form->aimed->grid.rows;
  picking->alternatives.count = 0;
  picker->is_out_of_memory = !RESERVE(&picker->encoding->arena.allocator, picking->alternatives, count);
  for (uint32_t i = 0; i < count && !picker->is_out_of_memory; i++) {
    if (ct_aim_at(picker->namer.match, &picking->move, point_on_grid(picker, i))) {
      uint32_t action = form->rows == NO_NUMBER ? form->points + i : form->rows + i / columns;
      picking->alternatives.items[picking->alternatives.count++] = (Alternative){action, i};
    }
  }
}

/* ---- Stages ---- */

/* Gives each alternative its action at this stage. Returns false, with the move complete, after the last. */
static bool offer_stage(Picker *picker) {
  Picking *picking = picker->picking;
  const MoveForm *form = picking->form;
  Alternative *alternatives = picking->alternatives.items;
  uint32_t stage = picking->stage;
  if (stage == 2 * form->count) {
    picking->move = picker->moves[alternatives->item];
  }
  if (stage < form->count) {
    const MoveArgument *argument = &form->arguments[stage];
    for (uint32_t i = 0; i < picking->alternatives.count; i++) {
      alternatives[i].action =
          argument->start + code_of_argument(picker, argument, &picker->moves[alternatives[i].item]);
    }
  } else if (stage < 2 * form->count) {
    offer_twins(picker, &form->arguments[stage - form->count]);
  } else if (!form->aimed) {
    return false;
  } else if (stage == 2 * form->count) {
    offer_points(picker);
  } else if (stage == 2 * form->count + 1 && form->rows != NO_NUMBER) {
    for (uint32_t i = 0; i < picking->alternatives.count; i++) {
      alternatives[i].action = form->points + alternatives[i].item % form->aimed->grid.columns;
    }
  } else {
    picking->move.arguments[form->aimed->aim] = point_on_grid(picker, alternatives->item);
    return false;
  }
  return true;
}

/* Keeps the alternatives that have the action, and moves on to the next stage. */
static void narrow(Picker *picker, uint32_t action) {
  const Encoding *encoding = picker->encoding;
  Picking *picking = picker->picking;
  uint32_t count = 0;
  for (uint32_t i = 0; i < picking->alternatives.count; i++) {
    if (picking->alternatives.items[i].action == action) {
      picking->alternatives.items[count++] = picking->alternatives.items[i];
    }
  }
  picking->alternatives.count = count;
  if (action < encoding->first_twin) {
    picking->picked[picking->picked_count++] = action;
  } else if (picking->twins.count > 1 && action - encoding->first_twin < picking->twins.count) {
    picking->picked_twin = picking->twins.items[action - encoding->first_twin];
  }
  picking->twins.count = 0;
  if (!picking->form) {
    picking->form = form_of_move(picker, &picker->moves[picking->alternatives.items->item]);
    picking->stage = picking->form->joined;
  } else if (action != encoding->first_twin + encoding->caps.twins) {
    picking->stage++;
  }
  if (count == 1 && !picking->form->aimed) {
    picking->stage = 2 * picking->form->count;
  }
}

static bool has_one_action(const Picking *picking) {
  for (uint32_t i = 1; i < picking->alternatives.count; i++) {
    if (picking->alternatives.items[i].action != picking->alternatives.items->action) {
      return false;
    }
  }
  return picking->alternatives.count > 0;
}

cantrip_status ct_pick_action(const Encoding *encoding, Picking *picking, Match *match, uint32_t action) {
  Bookmark bookmark;
  Picker picker = new_picker(encoding, picking, match, picking->seat);
  bool needs_more = false;
  picking->may_wait = false;
  ct_begin_reading(match, &bookmark);
  narrow(&picker, action);
  while ((needs_more = offer_stage(&picker)) && !picker.is_out_of_memory && has_one_action(picking)) {
    narrow(&picker, picking->alternatives.items->action);
  }
  cantrip_status status = ct_end_reading(match, &bookmark);
  status = picker.is_out_of_memory ? ct_fail(match, CANTRIP_NO_MEMORY, "out of memory") : status;
  picking->seat = needs_more && status == CANTRIP_OK ? picking->seat : 0;
  return status;
}

void ct_free_picking(const Allocator *allocator, Picking *picking) {
  ct_release(allocator, picking->alternatives.items);
  ct_release(allocator, picking->twins.items);
  ct_release(allocator, picking->named.items);
}
