/* Reads what a seat knows out of a match. This is the only part of the search that reads the real one. */
#include "match/sampling/knowledge.h"

/* A longer story could hardly be replayed to the same end. Both count only what the seat itself did or heard. */
enum { MAX_STORY_ANSWERS = 64, MAX_STORY_SIGHTINGS = 4096 };

typedef struct {
  Knowledge *knowledge;
  Match *match;
  int viewer;
  VECTOR(Pair) records; /* Each thing's record, or 0, and its number. Sorted once all the things are listed. */
} Reader;

// NOLINTBEGIN(bugprone-macro-parentheses): the vector is a member's name.
#define APPEND(match, vector, item)                                                                                    \
  (RESERVE(&(match)->allocator, vector, 1) ? (void)((vector).items[(vector).count++] = (item))                         \
                                           : ct_run_out_of_memory(match))
// NOLINTEND(bugprone-macro-parentheses)

uint64_t ct_back_of_kind(const Kind *kind) {
  uint64_t back = 0;
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      back = ct_hash_next(ct_hash_next(back, kind->fields.items[i]->label.hash), (uint64_t)kind->values[i]);
    }
  }
  return back;
}

Word ct_shown_value(Match *match, uint32_t record, const Field *field) {
  if (!field->is_modified || match->run.status != CANTRIP_OK || !ct_may_concern(match, field->modified_topic, record)) {
    return ct_base_value(match, record, field);
  }
  Trial trial = ct_begin_trial(match);
  Word value = ct_read(match, record, field);
  value = match->run.status == CANTRIP_OK ? value : 0;
  ct_end_trial(match, &trial);
  return value;
}

/* ---- Things ---- */

static void add_thing(Reader *reader, Thing thing, uint32_t record) {
  Match *match = reader->match;
  if (match->run.status == CANTRIP_OK) {
    Pair pair = {record, reader->knowledge->things.count};
    APPEND(match, reader->records, pair);
  }
  if (match->run.status == CANTRIP_OK) {
    APPEND(match, reader->knowledge->things, thing);
  }
}

static void add_entity(Reader *reader, uint32_t entity, uint32_t holder, const ZoneDeclaration *zone) {
  Thing thing = {.kind = ct_kind_seen(reader->match, reader->viewer, entity), .zone = zone, .holder = holder};
  thing.handle = ct_handles(reader->match, entity)[ct_viewer_index(reader->viewer)];
  add_thing(reader, thing, entity);
}

static Thing back_of(const Reader *reader, uint32_t entity, uint32_t holder) {
  const Match *match = reader->match;
  return (Thing){.face = ct_known_face(match, reader->viewer, entity),
                 .zone = ct_declaration_of(match, ct_entity(match, entity)->zone),
                 .holder = holder,
                 .back = ct_back_of_kind(ct_kind_of(match, entity))};
}

/* A view does not give the order of someone else's hand, not even by the backs. */
static void add_sorted_backs(Reader *reader, uint32_t zone, uint32_t holder) {
  Match *match = reader->match;
  Words *lists = &match->areas[AREA_LISTS];
  uint32_t start = lists->count;
  EACH_IN_ZONE(entity, match, zone) {
    if (!ct_sees(match, reader->viewer, entity)) {
      Thing back = back_of(reader, entity, holder);
      ct_push(match, AREA_LISTS, back.face ? INT64_MIN + back.face->id : (Word)back.back);
      ct_push(match, AREA_LISTS, entity);
    }
  }
  if (lists->count > start) {
    ct_sort_pairs((Pair *)(lists->items + start), (lists->count - start) / WORDS_OF(Pair));
  }
  for (uint32_t at = start; at + 1 < lists->count; at += WORDS_OF(Pair)) {
    add_thing(reader, back_of(reader, (uint32_t)lists->items[at + 1], holder), 0);
  }
  lists->count = start;
}

static void add_zone(Reader *reader, uint32_t zone, uint32_t holder) {
  Match *match = reader->match;
  const ZoneDeclaration *declaration = ct_declaration_of(match, zone);
  EACH_IN_ZONE(entity, match, zone) {
    if (ct_sees(match, reader->viewer, entity)) {
      add_entity(reader, entity, holder, declaration);
    } else if (!declaration->uncounted && !ct_is_hand(declaration)) {
      add_thing(reader, back_of(reader, entity, holder), 0);
    }
  }
  if (!declaration->uncounted && ct_is_hand(declaration)) {
    add_sorted_backs(reader, zone, holder);
  }
}

/* The seat sees what an entity has become, but maybe not why. This is the first mechanic that could be the cause. */
static const Kind *guess_lender(const Pack *pack, const Kind *bearer, const Kind *model) {
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    if (kind->becomes && kind->sight.audience != SEEN_BY_ALL && ct_kind_is(bearer, kind->bearer) &&
        ct_kind_is(model, pack->kinds.items[kind->lends->type.id])) {
      return kind;
    }
  }
  return NULL;
}

/* A view leaves out what is lent and holds no state. That follows from a lender in sight, or from the entity's being
 * other than the things so far would make it. */
static void add_mechanics(Reader *reader, uint32_t entity, uint32_t holder) {
  Match *match = reader->match;
  const Kind *shape = ct_kind_seen(match, reader->viewer, entity);
  const Kind *model = NULL; /* Of the latest lender, if it is a shape that is not among the things. */
  bool is_implied = false;
  EACH_MECHANIC(mechanic, match, entity) {
    const Record *record = ct_record(match, mechanic);
    Thing thing = {.kind = ct_kind_of(match, mechanic), .holder = holder, .is_lent = ct_is_lent(match, mechanic)};
    thing.part = record->number ? 0 : mechanic - entity;
    bool is_known =
        !record->gone && (record->number || ct_has_state(thing.kind)) && ct_sees_rule(match, reader->viewer, mechanic);
    if (!thing.is_lent) {
      model = thing.kind->becomes ? match->pack->kinds.items[ct_base_value(match, mechanic, thing.kind->lends)] : NULL;
      shape = model && is_known ? model : shape;
      is_implied = model && model != shape && mechanic == ct_shape_of(match, entity);
      model = is_known ? NULL : model;
    }
    if (!is_known || (model && !is_implied && !ct_has_state(thing.kind))) {
      continue;
    }
    const Kind *lender = model ? guess_lender(match->pack, ct_kind_of(match, entity), model) : NULL;
    if (lender) {
      add_thing(reader, (Thing){.kind = lender, .model = model, .holder = holder}, 0);
      shape = model;
    }
    model = NULL;
    add_thing(reader, thing, mechanic);
  }
}

static void add_belongings(Reader *reader, uint32_t entity, uint32_t holder) {
  const Kind *kind = ct_kind_of(reader->match, entity);
  add_mechanics(reader, entity, holder);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    add_zone(reader, entity + kind->zones.items[i]->offset, holder);
  }
}

static void add_things(Reader *reader) {
  Match *match = reader->match;
  for (uint32_t seat = 0; seat <= match->core.players; seat++) {
    add_entity(reader, seat ? ct_player(match, seat) : match->pack->game, 0, NULL);
  }
  for (uint32_t i = 0; i < reader->records.count && match->run.status == CANTRIP_OK; i++) {
    const Kind *kind = reader->knowledge->things.items[i].kind;
    if (kind && kind->sort != SORT_MECHANIC) {
      add_belongings(reader, (uint32_t)reader->records.items[i].key, i);
    }
  }
}

/* ---- Values ---- */

static KnownValue know_value(const Reader *reader, Type type, Word value, bool reveals) {
  Match *match = reader->match;
  if (type.base == TYPE_SET && !ct_copy_set(&match->allocator, &reader->knowledge->sets, &match->sets, value)) {
    ct_run_out_of_memory(match);
  }
  if (!value || type.list || (type.base != TYPE_ENTITY && type.base != TYPE_ZONE && type.base != TYPE_MECHANIC)) {
    return (KnownValue){.word = value};
  }
  Word record = type.base == TYPE_ZONE ? ct_zone(match, value)->holder : value;
  const Pair *found = ct_find_pair(reader->records.items, reader->records.count, record);
  if (found) {
    return (KnownValue){KNOWN_THING, (uint32_t)found->value, value - record};
  }
  if (type.base != TYPE_ENTITY) {
    return (KnownValue){.sort = KNOWN_BACK};
  }
  const Kind *kind = ct_kind_of(match, value);
  return reveals ? (KnownValue){KNOWN_FACE, 0, kind->id} : (KnownValue){KNOWN_BACK, 0, (Word)ct_back_of_kind(kind)};
}

/* The word for a list of entities depends on their offsets and ages, so the seat gets only its items. */
static KnownValue know_stored_list(const Reader *reader, Type type, Word list) {
  Match *match = reader->match;
  Knowledge *knowledge = reader->knowledge;
  uint32_t start = knowledge->listed.count;
  Word item = 0;
  for (uint32_t at = 0; ct_next_stored(match, type, list, &at, &item);) {
    KnownValue value = know_value(reader, ct_stored_item(type), item, false);
    if (ct_stores_entities(type)) {
      APPEND(match, knowledge->listed, value);
    }
  }
  if (ct_stores_entities(type)) {
    Word items = ct_list(start, knowledge->listed.count - start);
    return (KnownValue){.sort = items ? KNOWN_LIST : KNOWN_PLAIN, .word = items};
  }
  if (!ct_copy_set(&match->allocator, &knowledge->sets, &match->sets, list)) {
    ct_run_out_of_memory(match);
  }
  return (KnownValue){.word = list};
}

static KnownValue know_field(const Reader *reader, const Field *field, Word value) {
  return field->type.base == TYPE_STORED_LIST ? know_stored_list(reader, field->type, value)
                                              : know_value(reader, field->type, value, false);
}

static Word keep_list(Reader *reader, Word list) {
  Words *items = &reader->knowledge->list_items;
  uint32_t start = items->count;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    APPEND(reader->match, *items, ct_items(reader->match, list)[i]);
  }
  return ct_list(start, items->count - start);
}

/* A constant that nothing modifies is in the rules. A mechanic's list is one of the pool's. */
static void add_facts(Reader *reader, Thing *thing, uint32_t record) {
  Match *match = reader->match;
  Knowledge *knowledge = reader->knowledge;
  thing->first_fact = knowledge->facts.count;
  for (uint32_t i = 0; i < thing->kind->fields.count; i++) {
    const Field *field = thing->kind->fields.items[i];
    if (field->type.base == TYPE_TEXT || (field->is_const && (!field->is_modified || field->type.list)) ||
        (field->is_lent && ct_definition_of(match, record) != thing->kind) ||
        !ct_sees_detail(match, reader->viewer, ct_record(match, record)->bearer, field->sight)) {
      continue;
    }
    Word value = field->type.list ? ct_base_value(match, record, field) : ct_shown_value(match, record, field);
    if (field->type.list && thing->kind->id == KIND_GAME) {
      value = keep_list(reader, value);
    } else if (field->type.list && value && !((uint32_t)value & LIST_IN_POOL)) {
      continue;
    }
    Fact fact = {.field = field, .value = know_field(reader, field, value)};
    fact.base = field->is_modified && !field->type.list ? know_field(reader, field, ct_base_value(match, record, field))
                                                        : fact.value;
    APPEND(match, knowledge->facts, fact);
  }
  thing->fact_count = knowledge->facts.count - thing->first_fact;
}

static void add_answer(Reader *reader, const Choice *choice, Word answer) {
  KnownValue value = know_value(reader, ct_option_type(choice), answer, choice->reveals);
  APPEND(reader->match, reader->knowledge->answers, value);
}

/* As in a view, the options that the seat sees keep their order. The rest follow, sorted, and once for each look. */
static void add_choice(Reader *reader, const Choice *choice) {
  Match *match = reader->match;
  Knowledge *knowledge = reader->knowledge;
  uint32_t count = choice->is_open ? ct_list_count(choice->options) : 0;
  knowledge->is_asked = choice->is_open;
  knowledge->has_answered = !choice->is_open;
  knowledge->question = ct_question_of(match, choice);
  knowledge->picks = ct_list_count(choice->picks);
  for (uint32_t i = 0; i < knowledge->picks; i++) {
    add_answer(reader, choice, ct_items(match, choice->picks)[i]);
  }
  if (!count || !ct_reserve_area(match, AREA_LISTS, (size_t)count * WORDS_OF(Pair))) {
    return;
  }
  Pair *order = (Pair *)(match->areas[AREA_LISTS].items + match->areas[AREA_LISTS].count);
  uint32_t hidden = 0;
  for (uint32_t i = 0; i < count; i++) {
    KnownValue value = know_value(reader, ct_option_type(choice), ct_items(match, choice->options)[i], choice->reveals);
    if (ct_is_in_sight(value)) {
      APPEND(match, knowledge->answers, value);
    } else {
      order[hidden++] = (Pair){(Word)value.sort << 32 | value.thing, value.word};
    }
  }
  ct_sort_pairs(order, hidden);
  for (uint32_t i = 0; i < hidden; i++) {
    KnownValue value = {(KnownSort)(order[i].key >> 32), (uint32_t)order[i].key, order[i].value};
    if (!i || order[i].key != order[i - 1].key || order[i].value != order[i - 1].value) {
      APPEND(match, knowledge->answers, value);
    }
  }
}

Choice *ct_choice_made_by(const Match *match, int viewer) {
  Choice *made = NULL;
  uint32_t count = 0;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    if ((int)ct_choice(match, i)->seat == viewer) {
      made = ct_choice(match, i);
      count++;
    }
  }
  bool was_asked = count == 1 && !(match->core.forced >> made->seat & 1) && made->most > 0;
  return was_asked && !made->is_open && (made->picks || made->options) ? made : NULL;
}

uint32_t ct_seats_asked(const Match *match) {
  uint32_t seats = 0;
  for (uint32_t i = 0; i < ct_choice_count(match); i++) {
    seats |= (uint32_t)ct_choice(match, i)->is_open << ct_choice(match, i)->seat;
  }
  return seats;
}

Prospect ct_find_prospect(Match *match, int viewer) {
  Prospect prospect = {.waiting = ct_seats_asked(match)};
  const Choice *choice = ct_choice_put_to(match, viewer);
  if (match->run.status != CANTRIP_OK) {
    return prospect;
  }
  Trial trial = ct_begin_trial(match);
  ct_list_moves(match, viewer, false);
  for (uint32_t i = 0; i < match->listing.legal && match->run.status == CANTRIP_OK; i++) {
    uint64_t key = ct_move_key(match, viewer, &match->listing.moves.items[i]);
    prospect.moves += key;
    prospect.tallies[key % MOVE_TALLIES]++;
  }
  if (choice && choice->prompt) {
    const NamedValues *arguments = &match->pack->messages.items[ct_items(match, choice->prompt)[0]].arguments;
    for (uint32_t i = 0; i < arguments->count; i++) {
      Word value = ct_items(match, choice->prompt)[i + 1];
      Type type = arguments->items[i].type;
      bool is_hidden = value && ct_type_is(type, TYPE_ENTITY) && !ct_sees(match, viewer, (uint32_t)value);
      prospect.prompt = ct_hash_next(prospect.prompt, is_hidden ? 0 : ct_value_key(match, viewer, type, value, false));
    }
  }
  ct_end_trial(match, &trial);
  return prospect;
}

static bool read_state(Reader *reader) {
  Bookmark bookmark;
  Match *match = reader->match;
  Knowledge *knowledge = reader->knowledge;
  knowledge->viewer = reader->viewer;
  knowledge->phase = match->core.phase;
  knowledge->winners = ct_is_at_end(match) ? match->core.winners : 0;
  knowledge->ending = ct_is_at_end(match) ? cantrip_match_ending(match) : CANTRIP_NOT_ENDED;
  knowledge->players = match->core.players;
  knowledge->resigned = match->core.resigned;
  knowledge->clock = match->core.clock;
  ct_begin_reading(match, &bookmark);
  add_things(reader);
  uint32_t count = knowledge->things.count;
  /* The second half keeps the records in the order of the things. */
  if (match->run.status == CANTRIP_OK && RESERVE(&match->allocator, reader->records, count)) {
    const Pair *in_order = memcpy(reader->records.items + count, reader->records.items, count * sizeof(Pair));
    ct_sort_pairs(reader->records.items, count);
    for (uint32_t i = 0; i < count; i++) {
      if (in_order[i].key) {
        add_facts(reader, &knowledge->things.items[i], (uint32_t)in_order[i].key);
      }
    }
  } else {
    ct_run_out_of_memory(match);
  }
  const Choice *choice = ct_choice_put_to(match, reader->viewer);
  choice = choice ? choice : ct_choice_made_by(match, reader->viewer);
  if (match->run.status == CANTRIP_OK && choice) {
    add_choice(reader, choice);
  }
  knowledge->prospect = ct_find_prospect(match, reader->viewer);
  return ct_end_reading(match, &bookmark) == CANTRIP_OK;
}

bool ct_learn(Knowledge *knowledge, Match *match, int viewer) {
  Reader reader = {.knowledge = knowledge, .match = match, .viewer = viewer};
  bool is_read = read_state(&reader);
  ct_release(&match->allocator, reader.records.items);
  return is_read;
}

void ct_free_knowledge(Knowledge *knowledge, const Allocator *allocator) {
  ct_release(allocator, knowledge->things.items);
  ct_release(allocator, knowledge->facts.items);
  ct_release(allocator, knowledge->list_items.items);
  ct_release(allocator, knowledge->listed.items);
  ct_release(allocator, knowledge->answers.items);
  ct_free_sets(allocator, &knowledge->sets);
}

/* ---- What came since the last unpaused state ---- */

static void add_sighting(Match *match, Hearing *hearing, SeenFace sighting) {
  if (RESERVE(&match->allocator, hearing->sightings, 1)) {
    hearing->sightings.items[hearing->sightings.count++] = sighting;
  } else {
    hearing->is_out_of_memory = true;
  }
}

static void overhear(void *hearing, Match *match, const EventType *type, const Word *fields) {
  int viewer = ((const Hearing *)hearing)->viewer;
  if (type->id == EVENT_MOVED && ct_sees(match, viewer, (uint32_t)fields[0])) {
    add_sighting(match, hearing,
                 (SeenFace){ct_kind_seen(match, viewer, (uint32_t)fields[0])->id, (uint32_t)fields[0], 0});
  }
  if (ct_is_built_in(type) || !ct_hears_event(match, viewer, type, fields)) {
    return;
  }
  uint64_t digest = ct_mix(type->id);
  for (uint32_t i = 0; i < type->fields.count; i++) {
    TypeBase base = type->fields.items[i].type.base;
    uint32_t entity = base == TYPE_ENTITY ? (uint32_t)fields[i] : 0;
    if (entity && ct_is_game_or_player(match, entity)) {
      digest = ct_hash_next(digest, entity);
    } else if (entity && (type->reveals || ct_sees(match, viewer, entity))) {
      add_sighting(match, hearing, (SeenFace){ct_kind_seen(match, viewer, entity)->id, entity, 0});
    } else if (!ct_base_has(ct_type(base, 0), IS_OF_KIND) || base == TYPE_DEFINITION) {
      digest = ct_hash_next(digest, (uint64_t)fields[i]);
    }
  }
  add_sighting(match, hearing, (SeenFace){.detail = digest});
}

void ct_overhear(Match *match, Hearing *hearing) {
  hearing->tap = (Tap){.event = overhear, .user = hearing};
  ct_add_tap(match, &hearing->tap);
}

static void learn_opening(Story *story, const Reader *reader, const Move *move) {
  const Match *match = reader->match;
  const EventType *type = move->kind == MOVE_ACTION  ? match->pack->actions.items[move->id]->attempt
                          : move->kind == MOVE_EVENT ? match->pack->events.items[move->id]
                                                     : NULL;
  bool is_own = move->kind == MOVE_ACTION && move->seat == (uint32_t)reader->viewer;
  story->is_heard = type ? is_own || ct_hears_event(match, reader->viewer, type, move->arguments)
                         : move->kind == MOVE_RESIGN || move->kind == MOVE_TICK;
  if (story->is_heard) {
    story->kind = move->kind;
    story->mover = move->kind == MOVE_EVENT ? 0 : move->seat;
    story->id = move->id;
    for (uint32_t i = 0; type && i < type->fields.count; i++) {
      story->arguments[i] = know_value(reader, type->fields.items[i].type, move->arguments[i], type->reveals);
    }
  }
}

/* Plays the true commands again, and listens as the seat did. */
static bool retrace(Story *story, const Trail *trail, Match *match, int viewer) {
  bool has_memory = RESERVE(&match->allocator, story->answers, MAX_STORY_ANSWERS + 1);
  story->is_whole = true;
  story->hearing.viewer = viewer;
  ct_overhear(match, &story->hearing);
  for (uint32_t i = 0; has_memory && story->is_whole && i < trail->moves.count; i++) {
    const Move *move = &trail->moves.items[i];
    if ((move->kind == MOVE_ANSWER || move->kind == MOVE_DONE) && (int)move->seat == viewer) {
      story->answers.items[story->answers.count++] = (Word)ct_move_key(match, viewer, move);
    }
    has_memory = match->run.status != CANTRIP_NO_MEMORY && ct_execute(match, move, false) != CANTRIP_NO_MEMORY;
    story->is_whole =
        story->answers.count <= MAX_STORY_ANSWERS && story->hearing.sightings.count <= MAX_STORY_SIGHTINGS;
  }
  ct_remove_tap(match, &story->hearing.tap);
  for (uint32_t i = 0; i < story->hearing.sightings.count; i++) {
    story->hearing.sightings.items[i].entity = 0;
  }
  return has_memory && !story->hearing.is_out_of_memory;
}

bool ct_learn_story(Story *story, const Match *paused, Match *clone, int viewer) {
  Reader reader = {.knowledge = &story->before, .match = clone, .viewer = viewer};
  ct_rewind(clone, paused);
  bool is_read = read_state(&reader);
  if (is_read) {
    learn_opening(story, &reader, paused->trail.moves.items);
  }
  ct_release(&clone->allocator, reader.records.items);
  return is_read && clone->run.status != CANTRIP_NO_MEMORY && retrace(story, &paused->trail, clone, viewer);
}

void ct_free_story(Story *story, const Allocator *allocator) {
  ct_free_knowledge(&story->before, allocator);
  ct_release(allocator, story->answers.items);
  ct_release(allocator, story->hearing.sightings.items);
}
