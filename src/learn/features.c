/* Lays out an observation: gives each feature its place and its name, which is "PART" or "PART:VALUE". */
#include "learn/encoding.h"

/* There are many rows, so a field in one that has more codes than this only says whether it is set. */
enum { MAX_CODES_IN_ROW = 24 };

static uint32_t add_feature(Encoding *encoding, const char *part, const char *value) {
  return ct_add_name(encoding, &encoding->features, value ? ct_keep_name(encoding, "%s:%s", part, value) : part);
}

static uint32_t add_codes(Encoding *encoding, const char *part, const Domain *domain) {
  uint32_t start = encoding->features.count;
  for (uint32_t code = 0; code < domain->size && !ct_encoding_failed(encoding); code++) {
    add_feature(encoding, part, ct_name_of_code(encoding, domain, code));
  }
  return start;
}

static uint32_t add_seats(Encoding *encoding, const char *part) {
  uint32_t start = encoding->features.count;
  for (uint32_t seat = 0; seat < encoding->players; seat++) {
    add_feature(encoding, part, ct_name_of_seat(encoding, seat));
  }
  return start;
}

static uint32_t add_actions(Encoding *encoding, const char *part, uint32_t first, uint32_t end) {
  uint32_t start = encoding->features.count;
  for (uint32_t action = first; action < end; action++) {
    add_feature(encoding, part, encoding->actions.items[action]);
  }
  return start;
}

/* ---- Fields and mechanics ---- */

static bool is_part_of_face(const Encoding *encoding, const Field *field) {
  const Field *badges[MAX_BADGES];
  uint32_t count = ct_type_is(field->type, TYPE_ENUM) ? ct_find_badges(encoding->pack, field->kind, badges) : 0;
  while (count && badges[count - 1] != field) {
    count--;
  }
  return count > 0;
}

/* Whether a view can have it, and it can differ between two entities with one face. An option is the same in all games.
 */
static bool varies_in_view(const Encoding *encoding, const Field *field) {
  bool is_constant = field->is_const || (field->is_fixed && field->kind->id == KIND_GAME);
  return (!is_constant || field->is_modified) && field->sight.audience != SEEN_BY_NOBODY && !field->type.list &&
         !ct_is_set_by_engine(encoding->pack, field) && !is_part_of_face(encoding, field);
}

static float scale_of_field(const Field *field) {
  Word full = ct_number_of_hint(&field->hints, "meter");
  full = full > 1 ? full : ct_number_of_hint(&field->hints, "health");
  return full > 1 ? 1.0F / (float)full : 0.0F;
}

static bool choose_form(const Encoding *encoding, FieldFeatures *features, bool is_in_row) {
  Type type = features->field->type;
  if (type.base == TYPE_INT || type.base == TYPE_BOOL || type.base == TYPE_POINT) {
    features->form = type.base == TYPE_INT ? AS_NUMBER : type.base == TYPE_BOOL ? AS_FLAG : AS_POINT;
    features->scale = scale_of_field(features->field);
    features->is_position = ct_has_hint(&features->field->hints, "position");
    return true;
  }
  features->form = type.base == TYPE_SET ? AS_SET : type.base == TYPE_STORED_LIST ? AS_LIST : AS_CODE;
  Type item = features->form == AS_LIST ? ct_stored_item(type) : ct_item_type(type);
  features->domain = ct_domain_of(encoding, item);
  if (is_in_row && features->domain.size > MAX_CODES_IN_ROW && type.base != TYPE_ENUM) {
    features->domain = ct_domain_of(encoding, ct_type(TYPE_NOTHING, 0));
    features->form = features->form == AS_LIST ? AS_LIST : AS_FLAG;
    return true;
  }
  return features->form == AS_LIST || features->domain.type.base != TYPE_NOTHING;
}

static void add_field(Encoding *encoding, FieldsFeatures *fields, const char *stem, const Field *field,
                      bool is_in_row) {
  FieldFeatures features = {.field = field, .start = encoding->features.count};
  if (!varies_in_view(encoding, field) || !choose_form(encoding, &features, is_in_row)) {
    return;
  }
  /* In a row, kinds that have nothing to do with each other may each have a field with this name. */
  uint32_t space = fields->count ? fields->items->start : features.start;
  bool is_shared = ct_table_get(&encoding->field_names, space, ct_span(field->name)) != NULL;
  ct_table_set(&encoding->field_names, &encoding->arena, space, field->name, encoding);
  const char *part = is_shared ? ct_keep_name(encoding, "%s.%s(%s)", stem, field->name, field->kind->name)
                               : ct_keep_name(encoding, "%s.%s", stem, field->name);
  if (features.form == AS_POINT) {
    add_feature(encoding, part, "x");
    add_feature(encoding, part, "y");
  } else if (features.form != AS_CODE && features.form != AS_SET) {
    add_feature(encoding, part, features.form == AS_LIST ? "(count)" : NULL);
  }
  if (features.domain.size && features.domain.type.base != TYPE_NOTHING) {
    add_codes(encoding, part, &features.domain);
  }
  (void)PUSH(&encoding->arena, *fields, features);
}

static bool are_related(const Kind *a, const Kind *b) {
  return ct_kind_is(a, b) || ct_kind_is(b, a);
}

/* Whether what is declared for the first kind can be on an entity of the second. No row holds the game or a player. */
static bool may_be_on(const Kind *declared, const Kind *kind) {
  return declared->sort != SORT_MECHANIC && are_related(declared, kind) &&
         (ct_is_lasting(kind) || !ct_is_lasting(declared));
}

/* In a row, a mechanic is only counted. */
static void add_mechanics(Encoding *encoding, StateFeatures *state, const char *stem, const Kind *kind) {
  const Pack *pack = encoding->pack;
  for (uint32_t id = KIND_MECHANIC + 1; id < pack->kinds.count && !ct_encoding_failed(encoding); id++) {
    const Kind *mechanic = pack->kinds.items[id];
    if (mechanic->sort != SORT_MECHANIC || mechanic->model ||
        (mechanic->bearer && !may_be_on(mechanic->bearer, kind))) {
      continue;
    }
    const char *part = ct_keep_name(encoding, "%s.(%s)", stem, mechanic->name);
    MechanicFeatures features = {.kind = mechanic, .start = add_feature(encoding, part, NULL)};
    for (uint32_t i = 0; ct_is_lasting(kind) && i < mechanic->fields.count; i++) {
      if (mechanic->fields.items[i]->kind->id != KIND_MECHANIC) {
        add_field(encoding, &features.fields, part, mechanic->fields.items[i], true);
      }
    }
    (void)PUSH(&encoding->arena, state->mechanics, features);
  }
}

/* Whether an entity of the kind can show a field that rules assign, besides its owner and its badges. */
static bool has_fields_in_play(const Encoding *encoding, const Kind *kind) {
  for (uint32_t i = 0; i < encoding->pack->fields.count; i++) {
    const Field *field = encoding->pack->fields.items[i];
    if (i != FIELD_OWNER && !field->is_const && may_be_on(field->kind, kind) && varies_in_view(encoding, field)) {
      return true;
    }
  }
  return false;
}

static bool may_hold(const Pack *pack, const Kind *kind) {
  for (uint32_t id = 0; !ct_is_lasting(kind) && id < pack->kinds.count; id++) {
    if (pack->kinds.items[id]->zones.count && may_be_on(pack->kinds.items[id], kind)) {
      return true;
    }
  }
  return false;
}

static StateFeatures add_state(Encoding *encoding, const char *stem, const Kind *kind) {
  const Pack *pack = encoding->pack;
  StateFeatures state = {0};
  for (uint32_t i = 0; i < pack->fields.count && !ct_encoding_failed(encoding); i++) {
    const Field *field = pack->fields.items[i];
    if (may_be_on(field->kind, kind) && (i != FIELD_OWNER || !ct_is_lasting(kind))) {
      add_field(encoding, &state.fields, stem, field, !ct_is_lasting(kind));
    }
  }
  add_mechanics(encoding, &state, stem, kind);
  state.held = may_hold(pack, kind) ? add_feature(encoding, stem, "(held)") : NO_NUMBER;
  return state;
}

/* ---- Zones ---- */

/* The holder is 0 for the game, and 1 for the observer. A face that shows even so has the code for the rest. */
static bool shows_faces(const Encoding *encoding, const ZoneDeclaration *zone, uint32_t holder) {
  const Sight *sight = &zone->sight;
  return sight->audience != SEEN_BY_NOBODY && (sight->audience != SEEN_BY_OWNER || sight->is_for_team || holder <= 1);
}

static void add_zone(Encoding *encoding, const char *stem, const ZoneDeclaration *zone, uint32_t holder) {
  const char *part = ct_keep_name(encoding, "%s.%s", stem, zone->name);
  Domain domain = ct_domain_of(encoding, ct_type(TYPE_ENTITY, zone->holds->id));
  bool is_open = shows_faces(encoding, zone, holder);
  if (!is_open && !encoding->pack->remembers) {
    domain.size -= domain.faces;
    domain.faces = 0;
  }
  ZoneFeatures features = {.zone = zone, .domain = domain, .top = NO_NUMBER};
  features.start = add_feature(encoding, part, "(count)");
  add_codes(encoding, part, &domain);
  bool is_laid_out = is_open && !ct_has_hint(&zone->hints, "hidden");
  bool has_rows = is_laid_out && encoding->caps.rows &&
                  (has_fields_in_play(encoding, zone->holds) || may_hold(encoding->pack, zone->holds));
  if (is_laid_out && !has_rows && !ct_is_hand(zone)) {
    features.top = add_codes(encoding, ct_keep_name(encoding, "%s.(top)", part), &domain);
  }
  for (unsigned i = 1; has_rows && i <= encoding->caps.rows && !ct_encoding_failed(encoding); i++) {
    const char *row_part = ct_keep_name(encoding, "%s.%u", part, i);
    RowFeatures row = {.faces = add_codes(encoding, row_part, &domain)};
    row.state = add_state(encoding, row_part, zone->holds);
    (void)PUSH(&encoding->arena, features.rows, row);
  }
  (void)PUSH(&encoding->arena, encoding->holders[holder].zones, features);
}

static void add_holder(Encoding *encoding, uint32_t holder) {
  const Kind *kind = encoding->pack->kinds.items[holder ? KIND_PLAYER : KIND_GAME];
  const char *stem = holder ? ct_name_of_seat(encoding, holder - 1) : "game";
  encoding->holders[holder].state = add_state(encoding, stem, kind);
  for (uint32_t i = 0; i < kind->zones.count && !ct_encoding_failed(encoding); i++) {
    add_zone(encoding, stem, kind->zones.items[i], holder);
  }
}

/* ---- Choices and picks ---- */

static void rule_out_prompt(Encoding *encoding, Word text) {
  if (text) {
    encoding->prompts[ct_pool_items(encoding->pack, text)[0]] = NO_NUMBER;
  }
}

/* Any text but a definition's name or its own text may be a prompt. A view tells prompts apart by their ids. Returns
 * whether one can name an entity or a definition. */
static bool add_prompts(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  Table ids = {0};
  bool has_subjects = false;
  encoding->prompts = ct_arena_allocate(&encoding->arena, ((size_t)pack->messages.count + 1) * sizeof(uint32_t));
  if (!encoding->prompts) {
    return false;
  }
  for (uint32_t id = 0; id < pack->kinds.count; id++) {
    if (pack->kinds.items[id]->sort == SORT_DEFINITION) {
      rule_out_prompt(encoding, pack->kinds.items[id]->values[FIELD_NAME]);
      rule_out_prompt(encoding, pack->kinds.items[id]->values[FIELD_TEXT]);
    }
  }
  for (uint32_t i = 0; i < pack->messages.count && !ct_encoding_failed(encoding); i++) {
    const Message *message = &pack->messages.items[i];
    if (encoding->prompts[i] == NO_NUMBER) {
      continue;
    }
    const uint32_t *like = ct_table_get(&ids, 0, ct_span(message->id));
    encoding->prompts[i] = like ? *like : add_feature(encoding, "choice.prompt", message->id);
    ct_table_set(&ids, &encoding->arena, 0, message->id, &encoding->prompts[i]);
    for (uint32_t at = 0; at < message->arguments.count; at++) {
      Type type = message->arguments.items[at].type;
      has_subjects |= ct_type_is(type, TYPE_ENTITY) || ct_type_is(type, TYPE_DEFINITION);
    }
  }
  return has_subjects;
}

static void add_choice(Encoding *encoding) {
  static const char *const names[CHOICE_FEATURES] = {"least", "most", "picks", "figure"};
  encoding->asked = add_seats(encoding, "asked");
  encoding->choice = encoding->features.count;
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    add_feature(encoding, "choice", names[i]);
  }
  if (add_prompts(encoding)) {
    encoding->subjects = add_codes(encoding, "choice.subject", &encoding->any_entity);
  }
  encoding->answered = add_actions(encoding, "choice.picked", encoding->first_answer, encoding->done.start);
}

static void add_twins(Encoding *encoding) {
  static const char *const names[TWIN_ZONE] = {"(exists)", "(value)", "(x)", "(y)", "(row)", "(named)"};
  encoding->twins = ct_arena_allocate(&encoding->arena, ((size_t)encoding->caps.twins + 1) * sizeof(TwinFeatures));
  for (unsigned i = 0; i <= encoding->caps.twins && !ct_encoding_failed(encoding); i++) {
    const char *part = i ? ct_keep_name(encoding, "twin.%u", i) : "twin.picked";
    encoding->twins[i].start = encoding->features.count;
    for (size_t at = 0; at < COUNT_OF(names); at++) {
      add_feature(encoding, part, names[at]);
    }
    add_codes(encoding, ct_keep_name(encoding, "%s.(zone)", part), &encoding->any_zone);
    encoding->twins[i].state = add_state(encoding, part, encoding->pack->kinds.items[KIND_ENTITY]);
  }
}

void ct_lay_out_features(Encoding *encoding) {
  encoding->any_entity = ct_domain_of(encoding, ct_type(TYPE_ENTITY, KIND_ENTITY));
  encoding->any_zone = ct_domain_of(encoding, ct_type(TYPE_ZONE, KIND_ENTITY));
  encoding->choice = encoding->subjects = NO_NUMBER;
  encoding->seat = encoding->features.count;
  for (unsigned seat = 1; seat <= encoding->players; seat++) {
    add_feature(encoding, "seat", ct_keep_name(encoding, "p%u", seat));
  }
  encoding->winners = add_seats(encoding, "winners");
  encoding->clock = encoding->pack->tick_rate ? add_feature(encoding, "clock", NULL) : NO_NUMBER;
  for (uint32_t holder = 0; holder <= encoding->players; holder++) {
    add_holder(encoding, holder);
  }
  if (encoding->answers.count) {
    add_choice(encoding);
  }
  encoding->picked = add_actions(encoding, "picked", 0, encoding->first_twin);
  add_twins(encoding);
}
