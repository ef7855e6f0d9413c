/* Answers each look that pure code takes at the match from what a seat's view shows, or else refuses it.
 *
 * A hidden entity gets into a register only from a zone that shows its back, in the view's order. So which zone it is
 * in, and whether it is the same as another, are no secrets. No hidden zone or mechanic gets into one at all. */
#include "match/views/expression.h"

/* It gives 0. */
#define REFUSE(reader, ...) (note_refusal(reader), ct_fault((reader)->namer.match, __VA_ARGS__), 0)

static void note_refusal(SeatReader *reader) {
  reader->is_refused |= reader->namer.match->run.status == CANTRIP_OK;
}

static Word refuse_face(SeatReader *reader) {
  return REFUSE(reader, "this needs the face of an entity that the viewer cannot see");
}

static Word refuse_field(SeatReader *reader, const Field *field) {
  return REFUSE(reader, "the viewer cannot see the field '%s'", field->name);
}

static Word refuse_zone(SeatReader *reader, const char *name) {
  return REFUSE(reader, "the viewer cannot tell all that the zone '%s' holds", name);
}

static Word ask_host(SeatReader *reader, const StepFrame *frame) {
  Question question = ct_begin_question(reader);
  Word answer = ct_look_as_host(reader->namer.match, frame);
  ct_end_question(reader, &question);
  return answer;
}

/* ---- Fields ---- */

/* Every lent field counts as modified, whether or not any modifier names it. */
static bool has_modifiers(const SeatReader *reader, const Field *field) {
  return field->is_modified && reader->pack->topics.items[field->modified_topic].is_heard;
}

/* The form of a granted definition, if its own rule is reading one of its fields. The view shows those on the form. */
static uint32_t reading_form(const Match *match, uint32_t entity, const Field *field) {
  const Derivation *derivation = match->run.working.derivation;
  uint32_t source = derivation && field->is_lent ? derivation->source : 0;
  bool is_its_form =
      source && ct_kind_of(match, source) == field->kind->form && ct_record(match, source)->bearer == entity;
  return is_its_form && ct_lender_of(match, source) != ct_shape_of(match, entity) ? source : 0;
}

static bool require_field(SeatReader *reader, Word record, const Field *field, bool is_plain) {
  Match *match = reader->namer.match;
  if (!ct_require(match, record, "the entity whose field is read")) {
    return false;
  }
  if (!ct_reader_sees(reader, ct_record(match, record)->bearer)) {
    return REFUSE(reader, "this reads '%s' of an entity that the viewer cannot see", field->name);
  }
  const Kind *kind = ct_definition_of(match, record);
  uint32_t form = reading_form(match, (uint32_t)record, field);
  bool is_seen = false;
  if (form) {
    is_seen = is_plain && (field->is_const ? field->sight.audience == SEEN_BY_ALL
                                           : ct_reader_sees_field(reader, form, field->twin));
  } else if (field->index < kind->fields.count && kind->fields.items[field->index] == field) {
    is_seen = ct_reader_sees_field(reader, (uint32_t)record, field);
  }
  return is_seen || refuse_field(reader, field);
}

static Word require_referents(SeatReader *reader, const Field *field, Word value) {
  Match *match = reader->namer.match;
  bool are_seen = !ct_type_is(field->type, TYPE_ENTITY) || !value || ct_reader_sees(reader, (uint32_t)value);
  Word item = 0;
  for (uint32_t at = 0; ct_stores_entities(field->type) && ct_next_stored(match, field->type, value, &at, &item);) {
    are_seen &= !item || ct_reader_sees(reader, (uint32_t)item);
  }
  return are_seen ? value : REFUSE(reader, "the field '%s' holds an entity that the viewer cannot see", field->name);
}

static Word read_field(SeatReader *reader, Word record, const Field *field, bool is_base) {
  Match *match = reader->namer.match;
  bool is_plain = is_base || !has_modifiers(reader, field);
  if (record && field->on_back && is_plain && !ct_reader_sees(reader, ct_record(match, record)->bearer)) {
    return ct_kind_of(match, record)->values[field->index];
  }
  if (!require_field(reader, record, field, is_plain)) {
    return 0;
  }
  if (is_plain) {
    return require_referents(reader, field, ct_base_value(match, (uint32_t)record, field));
  }
  ShownValue *shown = ct_reader_value(reader, (uint32_t)record, field);
  Word value = shown ? require_referents(reader, field, shown->value) : 0;
  return reader->reread && match->run.status == CANTRIP_OK
             ? require_referents(reader, field, reader->reread(reader, shown))
             : value;
}

/* An instruction may give a field by where it lies. The record's type has that field, so it does not matter that a
 * hidden entity's kind is used to find it. */
static Word read_word(SeatReader *reader, Word record, Word offset, bool is_const) {
  Match *match = reader->namer.match;
  if (!ct_require(match, record, "the entity whose field is read")) {
    return 0;
  }
  const Kind *kind = ct_kind_of(match, record);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (field->offset == offset && field->is_const == is_const) {
      return read_field(reader, record, field, true);
    }
  }
  return refuse_face(reader);
}

static Word read_so_far(SeatReader *reader, const StepFrame *frame, Word record, const Field *field) {
  Match *match = reader->namer.match;
  Word value = require_field(reader, record, field, false) ? ct_look_as_host(match, frame) : 0;
  if (reader->unsure_fields >> field->id % WORD_BITS & 1) {
    return REFUSE(reader, "the viewer cannot tell what '%s' is so far", field->name);
  }
  return match->run.status == CANTRIP_OK ? require_referents(reader, field, value) : 0;
}

/* ---- Zones ---- */

static Word list_zone(SeatReader *reader, Word zone) {
  Match *match = reader->namer.match;
  if (!ct_require(match, zone, "the zone")) {
    return 0;
  }
  KnownContents contents = ct_known_contents(reader, zone);
  return contents.is_whole ? contents.list : refuse_zone(reader, ct_declaration_of(match, zone)->name);
}

static Word item_of_zone(SeatReader *reader, Word zone, Word index, bool may_be_none) {
  Match *match = reader->namer.match;
  if (!ct_require(match, zone, "the zone")) {
    return 0;
  }
  KnownContents contents = ct_known_contents(reader, zone);
  if (index >= ct_list_count(contents.list) && !contents.is_whole) {
    return refuse_zone(reader, ct_declaration_of(match, zone)->name);
  }
  return may_be_none && !contents.list ? 0 : ct_primitive_list_at(match, contents.list, index, 0);
}

/* The least that a size can be may still settle a comparison, as in count(pile) > 0. */
static Word count_zone(SeatReader *reader, StepFrame *frame, Word zone) {
  Match *match = reader->namer.match;
  const ZoneDeclaration *declaration = ct_declaration_of(match, zone);
  if (!declaration->uncounted) {
    return ct_zone(match, zone)->count;
  }
  KnownContents contents = ct_known_contents(reader, zone);
  if (!contents.is_whole && (!contents.list || frame->at->a >= WORD_BITS)) {
    return refuse_zone(reader, declaration->name);
  }
  if (!contents.is_whole) {
    frame->inexact |= (uint64_t)1 << frame->at->a;
    reader->inexact_zone = declaration->name;
  }
  return ct_list_count(contents.list);
}

static Word place_in_zone(SeatReader *reader, const StepFrame *frame, Word entity) {
  Match *match = reader->namer.match;
  uint32_t zone = entity ? ct_entity(match, entity)->zone : 0;
  if (!zone) {
    return ct_look_as_host(match, frame);
  }
  Word list = ct_known_contents(reader, zone).list;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    if (ct_items(match, list)[i] == entity) {
      return i;
    }
  }
  return refuse_zone(reader, ct_declaration_of(match, zone)->name);
}

/* With no offset, the instruction is given the zone itself, and not its holder. */
static Word look_at_zone(SeatReader *reader, StepFrame *frame, Word holder, Word index) {
  const Instruction *at = frame->at;
  if (!ct_require(reader->namer.match, holder, "the entity whose zone is read")) {
    return 0;
  }
  if (at->k && !ct_reader_sees(reader, (uint32_t)holder)) {
    return refuse_face(reader);
  }
  Word zone = holder + at->k + (at->d ? index : 0) * WORDS_OF(Zone);
  if (at->op != OP_ZONE_FIRST) {
    return at->op == OP_ZONE ? zone : count_zone(reader, frame, zone);
  }
  bool starts_loop = at[1].op == OP_NEXT_IN_ZONE && at[1].b == at->a;
  return starts_loop ? list_zone(reader, zone) : item_of_zone(reader, zone, 0, true);
}

/* ---- Faces and mechanics ---- */

static bool require_face(SeatReader *reader, Word record) {
  return !record || ct_reader_sees(reader, ct_record(reader->namer.match, record)->bearer) || refuse_face(reader);
}

static bool require_faces(SeatReader *reader, Word list) {
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    if (!require_face(reader, ct_items(reader->namer.match, list)[i])) {
      return false;
    }
  }
  return true;
}

/* Gives the list of them, or just the first. One that is in sight settles `has`, whatever others there may be. */
static Word find_mechanics(SeatReader *reader, Word entity, Word id, bool wants_all) {
  Match *match = reader->namer.match;
  const Kind *kind = reader->pack->kinds.items[id];
  Word borne = require_face(reader, entity) ? ct_primitive_mechanics(match, entity, id, true) : 0;
  Word found = 0;
  for (uint32_t i = 0; i < ct_list_count(borne) && match->run.status == CANTRIP_OK; i++) {
    uint32_t mechanic = (uint32_t)ct_items(match, borne)[i];
    if (ct_reader_sees_rule(reader, mechanic) &&
        !(reader->pack->has_guards && ct_is_mechanic_suppressed(match, mechanic))) {
      if (!wants_all) {
        return mechanic;
      }
      found = ct_primitive_list_push(match, found, mechanic, 0);
    }
  }
  return match->run.status == CANTRIP_OK && ct_could_hide_mechanic(reader, (uint32_t)entity, kind)
             ? REFUSE(reader, "the viewer cannot tell whether the entity has '%s'", kind->name)
             : found;
}

/* ---- Searches and moves ---- */

static Word search_bodies(SeatReader *reader, const StepFrame *frame, Word collection, Word plan_list) {
  Match *match = reader->namer.match;
  const BodyPlan *plan = (const BodyPlan *)ct_pool_items(reader->pack, plan_list);
  const ZoneDeclaration *zone = plan->is_zone && collection ? ct_declaration_of(match, collection) : NULL;
  if (zone && zone->uncounted && zone->sight.audience != SEEN_BY_ALL) {
    return refuse_zone(reader, zone->name);
  }
  Word bodies = plan->is_zone ? list_zone(reader, collection) : collection;
  Word fields[] = {plan->at, plan->radius, plan->sieve};
  for (uint32_t i = 0; i < ct_list_count(bodies) && match->run.status == CANTRIP_OK && ct_spend(match, 1); i++) {
    Word body = ct_items(match, bodies)[i];
    for (size_t j = 0; body && j < COUNT_OF(fields); j++) {
      if (fields[j] >= 0) {
        require_field(reader, body, reader->pack->fields.items[fields[j]], false);
      }
    }
  }
  return match->run.status == CANTRIP_OK ? ask_host(reader, frame) : 0;
}

/* It leaves the match's list of moves as it was. */
static bool judge_if_offered(Match *match, const Action *action, const Word *arguments, bool *is_legal) {
  MoveList before = match->listing;
  bool is_offered = false;
  Word ignored = 0;
  match->listing.offered_to = ct_seat(match, arguments[0]);
  ct_call(match, action->offer->entry, NULL, 0, &ignored);
  for (uint32_t i = before.moves.count; i < match->listing.moves.count && !is_offered; i++) {
    Move move = match->listing.moves.items[i];
    is_offered = memcmp(move.arguments, arguments, action->attempt->fields.count * sizeof(Word)) == 0;
    if (is_offered) {
      ct_find_blocker(match, &move);
      *is_legal = move.blocker == NO_HOOK;
    }
  }
  match->listing.moves.count = before.moves.count;
  before.moves = match->listing.moves;
  match->listing = before;
  return is_offered;
}

/* A hidden rule may veto anything, so the viewer knows only about the moves that its view lists. */
static Word can_attempt(SeatReader *reader, const Instruction *at, const Word *row) {
  Match *match = reader->namer.match;
  const Action *action = reader->pack->actions.items[at->k];
  int viewer = reader->namer.viewer;
  Word arguments[MAX_ARGUMENTS] = {0};
  memcpy(arguments, row, at->c * sizeof(Word));
  bool is_listed = action->offer && viewer > 0 && arguments[0] == ct_player_of_viewer(match, viewer) &&
                   match->core.phase == CANTRIP_PLAYING && !(match->core.resigned >> viewer & 1);
  bool is_legal = false;
  for (uint32_t i = 0; is_listed && i < at->c; i++) {
    is_listed = !ct_type_is(action->attempt->fields.items[i].type, TYPE_ENTITY) || require_face(reader, arguments[i]);
  }
  if (is_listed) {
    Question question = ct_begin_question(reader);
    is_listed = judge_if_offered(match, action, arguments, &is_legal);
    ct_end_question(reader, &question);
  }
  return is_listed ? is_legal
                   : REFUSE(reader, "the viewer can ask 'can %s' only of a move that its view lists", action->name);
}

/* ---- What may be done ---- */

/* These tell nothing that is not in their arguments, or in every view. */
static const bool IS_OPEN[BUILTIN_COUNT] = {
    [BUILTIN_distance] = true,       [BUILTIN_toward] = true,         [BUILTIN_resized] = true,
    [BUILTIN_turned] = true,         [BUILTIN_terrain] = true,        [BUILTIN_confined] = true,
    [BUILTIN_list_first] = true,     [BUILTIN_list_last] = true,      [BUILTIN_list_take] = true,
    [BUILTIN_list_drop] = true,      [BUILTIN_list_distinct] = true,  [BUILTIN_list_reversed] = true,
    [BUILTIN_list_same] = true,      [BUILTIN_exists] = true,         [BUILTIN_number] = true,
    [BUILTIN_team] = true,           [BUILTIN_resigned] = true,       [BUILTIN_winners] = true,
    [BUILTIN_clock] = true,          [BUILTIN_over] = true,           [BUILTIN_holder] = true,
    [BUILTIN_players] = true,        [BUILTIN_definition_is] = true,  [BUILTIN_bearer] = true,
    [BUILTIN_zone_is] = true,        [BUILTIN_range_size] = true,     [BUILTIN_list_push] = true,
    [BUILTIN_list_join] = true,      [BUILTIN_list_without] = true,   [BUILTIN_list_contains] = true,
    [BUILTIN_list_at] = true,        [BUILTIN_list_repeat] = true,    [BUILTIN_list_equal] = true,
    [BUILTIN_list_sorted] = true,    [BUILTIN_list_best] = true,      [BUILTIN_list_of_set] = true,
    [BUILTIN_set_of_list] = true,    [BUILTIN_list_of_wide] = true,   [BUILTIN_wide_of_list] = true,
    [BUILTIN_wide_of_member] = true, [BUILTIN_list_of_stored] = true, [BUILTIN_stored_of_list] = true,
    [BUILTIN_wide_union] = true,     [BUILTIN_wide_without] = true,   [BUILTIN_wide_contains] = true,
    [BUILTIN_point] = true,          [BUILTIN_point_x] = true,        [BUILTIN_point_y] = true,
    [BUILTIN_point_add] = true,      [BUILTIN_point_subtract] = true, [BUILTIN_point_multiply] = true,
    [BUILTIN_point_divide] = true};

static Word call_builtin(SeatReader *reader, const StepFrame *frame, Word a, Word b) {
  Match *match = reader->namer.match;
  Field *const *fields = reader->pack->fields.items;
  Builtin builtin = (Builtin)frame->at->k;
  switch (builtin) {
  case BUILTIN_list_of_zone:
    return list_zone(reader, a);
  case BUILTIN_take_from_zone:
    return ct_primitive_list_take(match, list_zone(reader, a), b, 0);
  case BUILTIN_zone_last:
    return ct_primitive_list_last(match, list_zone(reader, a), false, 0);
  case BUILTIN_zone_at:
    return item_of_zone(reader, a, b, false);
  case BUILTIN_place:
    return place_in_zone(reader, frame, a);
  case BUILTIN_mechanic:
  case BUILTIN_mechanics:
    return find_mechanics(reader, a, b, builtin == BUILTIN_mechanics);
  case BUILTIN_definition:
    return require_face(reader, a) ? ct_look_as_host(match, frame) : 0;
  case BUILTIN_list_definitions:
    return require_faces(reader, a) ? ct_look_as_host(match, frame) : 0;
  case BUILTIN_trait:
    return fields[b]->sight.audience == SEEN_BY_ALL || fields[b]->on_back ? ct_look_as_host(match, frame)
                                                                          : refuse_field(reader, fields[b]);
  case BUILTIN_so_far:
    return read_so_far(reader, frame, a, fields[b]);
  case BUILTIN_known:
    return b == ct_player_of_viewer(match, reader->namer.viewer) && !(a && ct_declaration_of(match, a)->uncounted)
               ? ask_host(reader, frame)
               : REFUSE(reader, "the viewer can ask only what is 'known' to itself, in a zone that is counted");
  case BUILTIN_named:
    if (a != KIND_PLAYER) {
      return REFUSE(reader, "only the host can name an entity by its number; pass it as the subject");
    }
    return b <= match->core.players ? ct_player_of_viewer(match, (int)b) : 0;
  case BUILTIN_every:
    return a == KIND_PLAYER ? ct_players(match)
                            : REFUSE(reader, "'every' could find what the viewer cannot see; name the zones instead");
  default:
    return IS_OPEN[builtin] ? ct_look_as_host(match, frame)
                            : REFUSE(reader, "only the host can use '%s'",
                                     ct_builtins[builtin].word ? ct_builtins[builtin].word : "this operation");
  }
}

/* Such a register holds the least that a size can be, or the place of the entity that a `seen if` is tried on. */
static Word use_inexact(SeatReader *reader, const Instruction *at, const Word *registers) {
  if (at->op == OP_PRIMITIVE && at->k == BUILTIN_place) {
    reader->has_used_place = true;
    return registers[at->b];
  }
  bool is_false =
      (at->op == OP_IF_LESS_K && registers[at->a] >= at->k) || (at->op == OP_IF_EQUAL_K && registers[at->a] > at->k);
  return is_false ? false : refuse_zone(reader, reader->inexact_zone);
}

static Word look_for_seat(Stepper *stepper, Match *match, StepFrame *frame) {
  SeatReader *reader = (SeatReader *)stepper;
  const Instruction *at = frame->at;
  const Word *registers = match->areas[AREA_STACK].items + frame->base;
  Word game = reader->pack->game;
  Word b = registers[at->b];
  if (frame->reads_inexact) {
    return use_inexact(reader, at, registers);
  }
  switch (at->op) {
  case OP_GET:
  case OP_GET_ENTITY:
  case OP_GET_CONST:
    return read_word(reader, b, at->k, at->op == OP_GET_CONST);
  case OP_GET_ELEMENT:
    return read_word(reader, b, at->k + registers[at->c], false);
  case OP_GAME:
  case OP_GAME_ENTITY:
    return read_word(reader, game, at->k - game, false);
  case OP_IF_ZERO:
  case OP_IF_NONE:
    return !read_word(reader, registers[at->a], at->k, false);
  case OP_GET_MODIFIED:
    return read_field(reader, b, reader->pack->fields.items[at->k], false);
  case OP_GET_ANY:
    return read_field(reader, b, reader->pack->fields.items[registers[at->c]], at->d);
  case OP_ZONE:
  case OP_ZONE_COUNT:
  case OP_ZONE_FIRST:
    return look_at_zone(reader, frame, b, registers[at->c]);
  case OP_ZONE_OF:
    return ct_look_as_host(match, frame);
  case OP_IF_IS:
  case OP_IF_IS_NOW:
  case OP_DEFINITION_OF:
    return require_face(reader, at->op == OP_DEFINITION_OF ? b : registers[at->a]) ? ct_look_as_host(match, frame) : 0;
  case OP_MECHANIC:
    return find_mechanics(reader, b, at->k, false);
  case OP_PRIMITIVE:
    return call_builtin(reader, frame, b, registers[at->c]);
  case OP_SPATIAL:
    return at->k == BUILTIN_ROUTE ? ct_look_as_host(match, frame)
                                  : search_bodies(reader, frame, b, registers[at->b + 1]);
  case OP_CAN:
    return can_attempt(reader, at, registers + at->b);
  default:
    return REFUSE(reader, "only the host can use this operation");
  }
}

static bool may_run_for_seat(Stepper *stepper, uint32_t record) {
  return ct_reader_sees_rule((SeatReader *)stepper, record);
}

void ct_begin_as_seat(SeatReader *reader, Match *match, int viewer, Store *store) {
  *reader = (SeatReader){.stepper = {.look = look_for_seat, .may_run = may_run_for_seat},
                         .namer = ct_namer(match, NULL, viewer, CANTRIP_TEXT),
                         .pack = match->pack,
                         .inexact_zone = "",
                         .store = store};
  ct_init_stepper(&reader->stepper, match->pack);
  match->pack = &reader->stepper.pack;
}

void ct_end_as_seat(SeatReader *reader) {
  reader->namer.match->pack = reader->pack;
}
