/* Gives each value a code and a name that depend only on what a seat sees of it. */
#include "learn/encoding.h"

/* ---- Names ---- */

static const char *keep_written_name(Encoding *encoding) {
  Buffer *text = &encoding->name;
  encoding->arena.failed |= text->failed;
  const char *name =
      ct_encoding_failed(encoding) ? "" : ct_arena_text(&encoding->arena, ct_buffer_text(text), text->count);
  ct_buffer_cut(text, 0);
  return name;
}

const char *ct_keep_name(Encoding *encoding, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_write_arguments(&encoding->name, format, arguments);
  va_end(arguments);
  return keep_written_name(encoding);
}

uint32_t ct_add_name(Encoding *encoding, Names *names, const char *name) {
  uint32_t number = names->count;
  encoding->is_too_large |= number == MAX_SHAPE;
  (void)(!ct_encoding_failed(encoding) && PUSH_MOVING(&encoding->arena, *names, name));
  return number;
}

const char *ct_name_of_seat(Encoding *encoding, uint32_t relative) {
  return relative ? ct_keep_name(encoding, "me+%u", (unsigned)relative) : "me";
}

Word ct_number_of_hint(const NamedValues *hints, const char *name) {
  for (uint32_t i = hints->count; i > 0; i--) {
    const NamedValue *hint = &hints->items[i - 1];
    if (ct_same(hint->name, name)) {
      return ct_type_is(hint->type, TYPE_INT) || ct_type_is(hint->type, TYPE_BOOL) ? hint->value : 1;
    }
  }
  return 0;
}

/* ---- Faces, backs and zones ---- */

static bool is_badge(const Field *field) {
  return ct_type_is(field->type, TYPE_ENUM) && !field->is_const && !field->is_modified && !field->is_lent &&
         field->sight.audience == SEEN_BY_ALL &&
         (ct_has_hint(&field->hints, "badge") || ct_has_hint(&field->hints, "colour"));
}

uint32_t ct_find_badges(const Pack *pack, const Kind *kind, const Field **badges) {
  uint32_t count = 0;
  uint64_t faces = 1;
  bool has_faces = kind->sort != SORT_MECHANIC && !ct_is_lasting(kind);
  for (uint32_t i = 0; has_faces && i < kind->fields.count && count < MAX_BADGES; i++) {
    const Field *field = kind->fields.items[i];
    uint32_t size = is_badge(field) ? pack->enums.items[field->type.id]->members.count : 0;
    if (size && faces * size <= MAX_FACES) {
      faces *= size;
      badges[count++] = field;
    }
  }
  return count;
}

static void name_faces(Encoding *encoding, const Kind *kind, Faces *faces) {
  const Field *badges[MAX_BADGES];
  uint32_t badge_count = ct_find_badges(encoding->pack, kind, badges);
  uint32_t count = 1;
  for (uint32_t i = badge_count; i > 0; i--) {
    faces->offsets[i - 1] = badges[i - 1]->offset;
    faces->strides[i - 1] = count;
    count *= encoding->pack->enums.items[badges[i - 1]->type.id]->members.count;
  }
  for (uint32_t face = 0; badge_count && face < count; face++) {
    const char *name = kind->name;
    for (uint32_t i = 0; i < badge_count; i++) {
      const Enum *badge = encoding->pack->enums.items[badges[i]->type.id];
      name =
          ct_keep_name(encoding, "%s/%s", name, badge->members.items[face / faces->strides[i] % badge->members.count]);
    }
    ct_add_name(encoding, &encoding->face_names, name);
  }
  ct_add_name(encoding, &encoding->face_names, kind->name);
}

/* Backs are alike if they are written alike. The table has the first faces with each. */
static void number_back(Encoding *encoding, Table *backs, const Kind *kind, Faces *faces) {
  Buffer *text = &encoding->name;
  Writer writer = {.out = text, .pack = encoding->pack, .format = CANTRIP_TEXT};
  ct_write_char(text, '?');
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      ct_write_format(text, "%s%s=", text->count > 1 ? "," : "", kind->fields.items[i]->name);
      ct_write_value(&writer, kind->fields.items[i]->type, kind->values[i]);
    }
  }
  const char *name = keep_written_name(encoding);
  const Faces *like = ct_table_get(backs, 0, ct_span(name));
  faces->back = like ? like->back : ct_add_name(encoding, &encoding->back_names, name);
  ct_table_set(backs, &encoding->arena, 0, name, faces);
}

static void number_faces(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  uint32_t count = pack->kinds.count;
  Table backs = {0};
  uint32_t *walk = ct_arena_allocate(&encoding->arena, count * sizeof *walk);
  encoding->faces = ct_arena_allocate(&encoding->arena, count * sizeof *encoding->faces);
  encoding->first_faces = ct_arena_allocate(&encoding->arena, ((size_t)count + 1) * sizeof *encoding->first_faces);
  for (uint32_t id = 0; id < count && !ct_encoding_failed(encoding); id++) {
    walk[pack->kinds.items[id]->order] = id;
  }
  for (uint32_t order = 0; order < count && !ct_encoding_failed(encoding); order++) {
    const Kind *kind = pack->kinds.items[walk[order]];
    Faces *faces = &encoding->faces[kind->id];
    faces->first = encoding->face_names.count;
    if (kind->sort == SORT_DEFINITION) {
      name_faces(encoding, kind, faces);
      number_back(encoding, &backs, kind, faces);
    } else if (kind->id == KIND_GAME) {
      ct_add_name(encoding, &encoding->face_names, "game");
    }
    for (uint32_t seat = 0; kind->id == KIND_PLAYER && seat < encoding->players; seat++) {
      ct_add_name(encoding, &encoding->face_names, ct_name_of_seat(encoding, seat));
    }
    faces->count = encoding->face_names.count - faces->first;
    encoding->first_faces[order + 1] = encoding->face_names.count;
  }
}

/* A player's zones are numbered for the observer, and then again for each seat after it. */
static void number_zones(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  encoding->zone_codes = ct_arena_allocate(&encoding->arena, 2 * ((size_t)pack->zones.count + 1) * sizeof(uint32_t));
  for (uint32_t holder = 0; holder <= encoding->players && !ct_encoding_failed(encoding); holder++) {
    const Kind *kind = pack->kinds.items[holder ? KIND_PLAYER : KIND_GAME];
    const char *name = holder ? ct_name_of_seat(encoding, holder - 1) : "game";
    for (uint32_t i = 0; i < kind->zones.count; i++) {
      const ZoneDeclaration *zone = kind->zones.items[i];
      uint32_t code = ct_add_name(encoding, &encoding->zone_names, ct_keep_name(encoding, "%s.%s", name, zone->name));
      if (holder <= 1) {
        encoding->zone_codes[2 * zone->id + holder] = code;
      }
    }
  }
}

/* ---- Domains ---- */

Domain ct_domain_of(const Encoding *encoding, Type type) {
  const Pack *pack = encoding->pack;
  Domain domain = {.type = type, .size = 1};
  if (ct_type_is(type, TYPE_ENTITY) || ct_type_is(type, TYPE_DEFINITION)) {
    const Kind *kind = pack->kinds.items[type.id];
    domain.first_face = encoding->first_faces[kind->order];
    domain.faces = encoding->first_faces[kind->order + kind->span] - domain.first_face;
    domain.backs = type.base == TYPE_ENTITY && !ct_is_lasting(kind) ? encoding->back_names.count : 0;
    domain.size = domain.faces + domain.backs + 2;
  } else if (ct_type_is(type, TYPE_ENUM)) {
    domain.size = pack->enums.items[type.id]->members.count;
  } else if (ct_type_is(type, TYPE_BOOL)) {
    domain.size = 2;
  } else if (ct_type_is(type, TYPE_INT)) {
    domain.size += (uint32_t)encoding->caps.numbers;
  } else if (ct_type_is(type, TYPE_ZONE)) {
    domain.size += encoding->zone_names.count;
  } else {
    domain.type = ct_type(TYPE_NOTHING, 0);
  }
  if (!domain.size) {
    domain = (Domain){.type = ct_type(TYPE_NOTHING, 0), .size = 1};
  }
  return domain;
}

const char *ct_name_of_code(Encoding *encoding, const Domain *domain, uint32_t code) {
  if (domain->type.base == TYPE_ENUM) {
    return encoding->pack->enums.items[domain->type.id]->members.items[code];
  }
  if (domain->type.base == TYPE_BOOL) {
    return code ? "yes" : "no";
  }
  if (code == domain->size - 1) {
    return "(other)";
  }
  if (domain->type.base == TYPE_INT) {
    return ct_keep_name(encoding, "%u", (unsigned)code);
  }
  if (domain->type.base == TYPE_ZONE) {
    return encoding->zone_names.items[code];
  }
  return code < domain->faces      ? encoding->face_names.items[domain->first_face + code]
         : code < domain->size - 2 ? encoding->back_names.items[code - domain->faces]
                                   : "none";
}

static uint32_t code_of_entity(const Encoding *encoding, const Namer *namer, const Domain *domain, uint32_t entity) {
  Glimpse glimpse = ct_glimpse(namer, entity);
  const Word *heap = ct_heap_of(namer->match);
  if (glimpse.kind == KIND_PLAYER) {
    uint32_t seat = ct_relative_seat(encoding, namer, ((const Record *)(heap + entity))->number);
    return ct_code_of_face(domain, encoding->faces[KIND_PLAYER].first + seat);
  }
  return ct_code_of_glimpse(encoding, domain, heap, glimpse);
}

static uint32_t code_of_zone(const Encoding *encoding, const Namer *namer, Word offset) {
  const Zone *zone = ct_zone_at(namer->match, offset);
  const Record *holder = ct_record_at(namer->match, zone->holder);
  if (holder->kind != KIND_PLAYER) {
    return holder->kind == KIND_GAME ? encoding->zone_codes[2 * (size_t)zone->declaration] : encoding->zone_names.count;
  }
  return encoding->zone_codes[2 * zone->declaration + 1] +
         ct_relative_seat(encoding, namer, holder->number) * encoding->pack->kinds.items[KIND_PLAYER]->zones.count;
}

uint32_t ct_code_of(const Encoding *encoding, const Namer *namer, const Domain *domain, Word value) {
  uint32_t other = domain->size - 1;
  switch (domain->type.base) {
  case TYPE_ENTITY:
    return value ? code_of_entity(encoding, namer, domain, (uint32_t)value) : other - 1;
  case TYPE_DEFINITION:
    return value ? ct_code_of_face(domain, encoding->faces[value].first + encoding->faces[value].count - 1) : other - 1;
  case TYPE_ZONE:
    return value ? code_of_zone(encoding, namer, value) : other;
  default:
    return (uint64_t)value < other ? (uint32_t)value : other;
  }
}

cantrip_status ct_make_encoding(Encoding *encoding, const Pack *pack, uint32_t players, Caps caps) {
  *encoding = (Encoding){.pack = pack, .caps = caps, .players = players};
  ct_arena_init(&encoding->arena, &pack->arena.allocator);
  ct_buffer_init(&encoding->name, &pack->arena.allocator);
  Word turned_seat = pack->terrain.cells ? ct_number_of_hint(&pack->hints, "top") : 0;
  encoding->turned_seat = (int)ct_clamp(turned_seat, 0, MAX_PLAYERS + 1);
  void (*const passes[])(Encoding *) = {number_faces, number_zones, ct_number_actions, ct_lay_out_features};
  for (size_t i = 0; i < COUNT_OF(passes) && !ct_encoding_failed(encoding); i++) {
    passes[i](encoding);
  }
  ct_buffer_free(&encoding->name);
  return encoding->arena.failed ? CANTRIP_NO_MEMORY : encoding->is_too_large ? CANTRIP_INVALID : CANTRIP_OK;
}
