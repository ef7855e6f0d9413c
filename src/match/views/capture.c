/* Makes a picture of all that one viewer may know of a match, and a record of an event that it hears. */
#include "match/views/shown.h"
#include "match/views/views.h"

static const Type ENTITY = {TYPE_ENTITY, false, KIND_ENTITY};

/* The zone that things are being put in. */
typedef struct {
  ValueBuilder *builder;
  Picture *picture;
  ViewThing *holder;
  Value *zone;
  const Kind *last_back;
  const Value *last_value;
} Filling;

static void add_to_zone(void *user, uint32_t entity, bool is_seen);

static Filling open_zone(const Filling *outer, ViewThing *holder, Value *zone, uint32_t room) {
  zone->type = CANTRIP_TYPE_ZONE;
  ct_reserve_zone(&outer->picture->store, zone, room);
  return (Filling){.builder = outer->builder, .picture = outer->picture, .holder = holder, .zone = zone};
}

static ViewThing *add_thing(const Filling *into, cantrip_type type, const Kind *kind, uint32_t room) {
  ViewThing *thing = ct_add_thing(into->picture, into->holder, into->zone);
  if (thing) {
    ct_open_value(into->builder, &thing->value, type, room);
    thing->value.text = kind ? kind->name : NULL;
  }
  return thing;
}

static void add_fields(ValueBuilder *builder, ViewThing *thing, uint32_t record, const Kind *kind) {
  Match *match = builder->namer.match;
  SightMemo memo = {0};
  thing->id = ct_record(match, record)->id;
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!ct_shows_field(&builder->namer, record, kind, field, &memo)) {
      continue;
    }
    Value *member = ct_add_labelled(builder, &thing->value, field->name, &field->label);
    Word value = ct_read_shown(match, record, field);
    Word base = field->is_modified ? ct_base_value(match, record, field) : value;
    if (ct_type_is(field->type, TYPE_INT)) {
      ct_set_integer(member, value);
    } else {
      ct_set_value(builder, member, field->type, value);
    }
    Value *own = base != value ? ct_store_bytes(builder->store, sizeof(Value)) : NULL;
    if (own) {
      *own = (Value){.key = member->key, .key_number = member->key_number};
      ct_set_value(builder, own, field->type, base);
      member->base = ct_are_same_values(own, member) ? NULL : own; /* Two hidden entities may look alike. */
    }
  }
}

static void add_texts(ValueBuilder *builder, ViewThing *thing, uint32_t entity, const Kind *kind) {
  if (kind->sort == SORT_DEFINITION) {
    const Field *name = kind->fields.items[FIELD_NAME];
    ct_set_value(builder, ct_add_labelled(builder, &thing->value, name->name, &name->label), name->type,
                 kind->values[FIELD_NAME]);
  }
  const Message *message = ct_live_text_of(builder->namer.match->pack, kind);
  if (message) {
    FigureValue figures[MAX_PLACEHOLDERS];
    ct_read_figures(&builder->namer, entity, message, figures);
    ct_set_live_text(builder, ct_add_value(builder, &thing->value, "text"), message, figures);
  }
}

/* They lie in a zone of their own, whose integer tells it from any that the pack has given the same name. */
static void add_mechanics(const Filling *outer, ViewThing *thing, uint32_t entity) {
  ValueBuilder *builder = outer->builder;
  Match *match = builder->namer.match;
  Filling into = open_zone(outer, thing, ct_add_value(builder, &thing->value, "mechanics"), 0);
  into.zone->integer = 1;
  EACH_MECHANIC(mechanic, match, entity) {
    const Kind *kind = ct_kind_of(match, mechanic);
    if (ct_shows_mechanic(&builder->namer, mechanic) &&
        ct_reserve_zone(builder->store, into.zone, into.zone->count + 1)) {
      ViewThing *borne = add_thing(&into, CANTRIP_TYPE_MECHANIC, kind, kind->fields.count);
      if (borne) {
        add_fields(builder, borne, mechanic, kind);
      }
    }
  }
}

static void add_entity(const Filling *into, uint32_t entity) {
  ValueBuilder *builder = into->builder;
  Match *match = builder->namer.match;
  const Kind *kind = ct_kind_of(match, entity);
  const Kind *definition = ct_definition_of(match, entity);
  ViewThing *thing = add_thing(into, CANTRIP_TYPE_ENTITY, definition, definition->fields.count + kind->zones.count + 1);
  if (!thing) {
    return;
  }
  thing->value.integer = ct_handle_of(match, builder->namer.viewer, entity);
  add_texts(builder, thing, entity, definition);
  add_fields(builder, thing, entity, definition);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const ZoneDeclaration *declaration = kind->zones.items[i];
    uint32_t zone = entity + declaration->offset;
    Filling inner =
        open_zone(into, thing, ct_add_labelled(builder, &thing->value, declaration->name, &declaration->label),
                  declaration->uncounted ? 0 : ct_zone(match, zone)->count);
    ct_visit_zone(&builder->namer, zone, add_to_zone, &inner);
  }
  add_mechanics(into, thing, entity);
}

/* Backs mostly lie in runs that are alike, and those share their fields. */
static void add_back(Filling *into, uint32_t entity) {
  const Namer *namer = &into->builder->namer;
  const Kind *kind = ct_kind_of(namer->match, entity);
  const Kind *last = into->last_back;
  bool is_like_last = last && last->fields.items == kind->fields.items && last->fields.count == kind->fields.count;
  uint32_t count = 0;
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      is_like_last = is_like_last && last->values[i] == kind->values[i];
      count++;
    }
  }
  ViewThing *back =
      add_thing(into, CANTRIP_TYPE_BACK, ct_known_face(namer->match, namer->viewer, entity), is_like_last ? 0 : count);
  if (back && is_like_last) {
    back->value.items = into->last_value->items;
    back->value.count = into->last_value->count;
  } else if (back) {
    ct_add_back_fields(into->builder, &back->value, kind);
    into->last_back = kind;
    into->last_value = &back->value;
  }
}

static void add_to_zone(void *user, uint32_t entity, bool is_seen) {
  Filling *into = user;
  if (!ct_reserve_zone(into->builder->store, into->zone, into->zone->count + 1)) {
    return;
  }
  if (is_seen) {
    add_entity(into, entity);
  } else {
    add_back(into, entity);
  }
}

/* ---- The root's fields ---- */

static void set_seats(ValueBuilder *builder, Value *value, uint32_t seats) {
  ct_open_value(builder, value, CANTRIP_TYPE_LIST, seats ? builder->namer.match->core.players : 0);
  for (; seats; seats &= seats - 1) {
    ct_set_integer(ct_add_item(builder, value), ct_lowest_bit(seats));
  }
}

/* Others learn only who is being waited for. */
static void set_choice(ValueBuilder *builder, Value *value, const Choice *choice) {
  Namer *namer = &builder->namer;
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, 5);
  ct_set_integer(ct_add_value(builder, value, "seat"), choice->seat);
  if (namer->viewer == CANTRIP_HOST || namer->viewer == (int)choice->seat) {
    ct_set_message(builder, ct_add_value(builder, value, "prompt"), choice->prompt);
    namer->reveals = choice->reveals;
    ct_set_value(builder, ct_add_value(builder, value, "picked"), ct_list_of(ct_option_type(choice)), choice->picks);
    namer->reveals = false;
    ct_set_integer(ct_add_value(builder, value, "min"), ct_pick_limit(choice, choice->least));
    ct_set_integer(ct_add_value(builder, value, "max"), ct_pick_limit(choice, choice->most));
  }
}

static void set_choices(ValueBuilder *builder, Value *value) {
  const Match *match = builder->namer.match;
  uint32_t seats = match->core.phase == CANTRIP_ASKING ? match->core.players : 0;
  ct_open_value(builder, value, CANTRIP_TYPE_LIST, seats);
  for (uint32_t seat = 1; seat <= seats; seat++) {
    if (ct_open_choice(match, seat)) {
      set_choice(builder, ct_add_item(builder, value), ct_open_choice(match, seat));
    }
  }
}

/* Which of its points are allowed takes long to work out, and is left to cantrip_match_aim. */
static void set_grid(ValueBuilder *builder, Value *value, const Grid *grid) {
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, 4);
  ct_set_value(builder, ct_add_value(builder, value, "first"), ct_type(TYPE_POINT, 0), ct_pack_point(grid->first));
  ct_set_integer(ct_add_value(builder, value, "step"), grid->spacing);
  ct_set_integer(ct_add_value(builder, value, "columns"), grid->columns);
  ct_set_integer(ct_add_value(builder, value, "rows"), grid->rows);
}

/* The members `rule`, `source` and `reason`, which are all none if there is no rule to show. */
static void add_blame(ValueBuilder *builder, Value *value, const char *rule, uint32_t record, Word reason) {
  ct_set_name(ct_add_value(builder, value, "rule"), rule);
  ct_set_value(builder, ct_add_value(builder, value, "source"), ENTITY,
               rule ? ct_record(builder->namer.match, record)->bearer : 0);
  ct_set_message(builder, ct_add_value(builder, value, "reason"), rule ? reason : 0);
}

static void set_move(ValueBuilder *builder, Value *value, Move *move) {
  Namer *namer = &builder->namer;
  Match *match = namer->match;
  const Action *action = move->kind == MOVE_ACTION ? match->pack->actions.items[move->id] : NULL;
  bool is_blocked = move->blocker != NO_HOOK;
  bool has_grid = !is_blocked && action && action->aim;
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, is_blocked ? 7 : 4 + has_grid);
  if (has_grid) {
    set_grid(builder, ct_add_value(builder, value, "grid"), &action->grid);
    ct_aim(match, move, NULL);
  }
  namer->writer.format = CANTRIP_TEXT;
  ct_write_move(namer, move, namer->viewer == CANTRIP_HOST);
  namer->writer.format = CANTRIP_JSON;
  ct_set_written(builder, ct_add_value(builder, value, "text"));
  ct_set_integer(ct_add_value(builder, value, "seat"), move->seat);
  ct_set_name(ct_add_value(builder, value, "action"), action ? action->name : "answer");
  Value *arguments = ct_add_value(builder, value, "arguments");
  ct_open_value(builder, arguments, CANTRIP_TYPE_RECORD, ct_move_size(match, move) - (action != NULL));
  for (uint32_t i = action != NULL; i < ct_move_size(match, move); i++) {
    NamedValue field = ct_move_field(match, move, i);
    ct_set_value(builder, ct_add_value(builder, arguments, field.name), field.type, move->arguments[i]);
  }
  namer->locates = namer->reveals = false;
  if (is_blocked) {
    match->run.steps_left = MAX_STEPS;
    Veto veto = ct_find_veto(match, action, move->arguments);
    add_blame(builder, value, ct_name_blocker(namer, veto), veto.record, veto.reason);
  }
}

static void add_moves(ValueBuilder *builder, Value *root) {
  Match *match = builder->namer.match;
  MoveList *listing = &match->listing;
  Value *lists[] = {ct_add_value(builder, root, "legal"), ct_add_value(builder, root, "blocked")};
  uint32_t counts[2] = {0};
  listing->moves.count = 0;
  if (match->core.phase != CANTRIP_NEW) {
    match->run.steps_left = MAX_STEPS;
    ct_list_moves(match, builder->namer.viewer, true);
  }
  for (uint32_t i = 0; i < listing->moves.count; i++) {
    counts[listing->moves.items[i].blocker != NO_HOOK]++;
  }
  ct_open_value(builder, lists[0], CANTRIP_TYPE_LIST, counts[0]);
  ct_open_value(builder, lists[1], CANTRIP_TYPE_LIST, counts[1]);
  for (uint32_t i = 0; i < listing->moves.count && match->run.status == CANTRIP_OK; i++) {
    Move *move = &listing->moves.items[i];
    set_move(builder, ct_add_item(builder, lists[move->blocker != NO_HOOK]), move);
  }
}

enum { STATUS_FIELDS = 8 };

static void add_status(ValueBuilder *builder, Value *root) {
  const Match *match = builder->namer.match;
  ct_set_integer(ct_add_value(builder, root, "viewer"), builder->namer.viewer);
  ct_set_name(ct_add_value(builder, root, "phase"), ct_phase_word(match->core.phase));
  set_seats(builder, ct_add_value(builder, root, "winners"), match->core.winners);
  set_seats(builder, ct_add_value(builder, root, "resigned"), match->core.resigned);
  ct_set_name(ct_add_value(builder, root, "reason"), ct_ending_word(cantrip_match_ending(match)));
  set_choices(builder, ct_add_value(builder, root, "choices"));
  add_moves(builder, root);
}

void ct_capture(ValueBuilder *builder, Picture *picture) {
  Match *match = builder->namer.match;
  const Picture *earlier = builder->emission ? builder->emission->settled : NULL;
  Filling top = {.builder = builder, .picture = picture};
  ViewThing *root = add_thing(&top, CANTRIP_TYPE_RECORD, NULL, STATUS_FIELDS + 3);
  if (!root) {
    return;
  }
  root->value.integer = CANTRIP_ROOT;
  for (uint32_t i = 0; earlier && i < STATUS_FIELDS; i++) {
    *ct_add_item(builder, &root->value) = earlier->root->value.items[i];
  }
  if (!earlier) {
    add_status(builder, &root->value);
  }
  ct_set_integer(ct_add_value(builder, &root->value, "clock"), match->core.clock);
  uint32_t count = match->core.phase == CANTRIP_NEW ? 0 : match->core.players + 1;
  Filling table = open_zone(&top, root, ct_add_value(builder, &root->value, "table"), count);
  for (uint32_t seat = 0; seat < count; seat++) {
    add_entity(&table, seat ? ct_player(match, seat) : match->pack->game);
  }
  Word loose = count && builder->namer.viewer == CANTRIP_HOST ? ct_list_nowhere(match) : 0;
  Filling nowhere = open_zone(&top, root, ct_add_value(builder, &root->value, "nowhere"), ct_list_count(loose));
  for (uint32_t i = 0; i < ct_list_count(loose); i++) {
    add_entity(&nowhere, (uint32_t)ct_items(match, loose)[i]);
  }
  picture->has_loose_handle = builder->has_loose_handle;
}

void ct_capture_event(ValueBuilder *builder, Value *value, cantrip_event *event, const EventType *type,
                      const Word *fields) {
  Match *match = builder->namer.match;
  NamedValue heard[MAX_HEARD_FIELDS];
  Word reason = ct_attribute_event(&builder->namer, event, type);
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, 7);
  ct_set_integer(ct_add_value(builder, value, "seq"), event->number);
  ct_set_name(ct_add_value(builder, value, "type"), event->type);
  ct_set_integer(ct_add_value(builder, value, "cause"), event->cause);
  add_blame(builder, value, event->rule, match->core.context.record, reason);
  builder->namer.reveals = type->reveals;
  uint32_t count = ct_list_heard_fields(&builder->namer, type, fields, heard);
  Value *record = ct_add_value(builder, value, "fields");
  ct_open_value(builder, record, CANTRIP_TYPE_RECORD, count + (type->id == EVENT_ENDED));
  for (uint32_t i = 0; i < count; i++) {
    ct_set_value(builder, ct_add_value(builder, record, heard[i].name), heard[i].type, heard[i].value);
  }
  if (type->id == EVENT_ENDED) {
    ct_set_name(ct_add_value(builder, record, "reason"), ct_ending_word(match->core.ending));
  }
}
