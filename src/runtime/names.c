/* Names entities, zones and mechanics for a viewer, and reads the host's names back.
 *
 *   p1, game         a player, the game        p1.hand          a zone
 *   thrust#2         an entity, to the host    thrust@7         the same, to a seat
 *   ?, ?age=3        a hidden entity           p2.hand?age=3    the same, where it can be picked */
#include "base/json.h"
#include "runtime/space/space.h"

static void write_entity(Namer *namer, uint32_t entity);

static void write_zone(Namer *namer, uint32_t zone) {
  uint32_t holder = ct_zone(namer->match, zone)->holder;
  bool is_seen = ct_sees(namer->match, namer->viewer, holder) && ct_may_show(namer, holder, NULL);
  if (is_seen) {
    write_entity(namer, holder);
    ct_write_char(namer->writer.out, '.');
  }
  ct_write(namer->writer.out, is_seen ? ct_declaration_of(namer->match, zone)->name : "?");
}

static void write_back(Namer *namer, uint32_t entity) {
  const Kind *kind = ct_kind_of(namer->match, entity);
  uint32_t zone = ct_entity(namer->match, entity)->zone;
  const char *separator = "";
  if (namer->locates && zone) {
    write_zone(namer, zone);
  }
  ct_write_char(namer->writer.out, '?');
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      ct_write_format(namer->writer.out, "%s%s=", separator, kind->fields.items[i]->name);
      ct_write_value(&namer->writer, kind->fields.items[i]->type, kind->values[i]);
      separator = ",";
    }
  }
}

static void write_numbered(Buffer *out, const char *name, const char *mark, uint32_t number) {
  ct_write(out, name);
  if (number) {
    ct_write(out, mark);
    ct_write_integer(out, number);
  }
}

Identity ct_identify(const Namer *namer, uint32_t entity) {
  Match *match = namer->match;
  const Kind *kind = ct_kind_seen(match, namer->viewer, entity);
  if (kind->sort != SORT_DEFINITION || namer->viewer == CANTRIP_HOST) {
    return (Identity){kind, kind->id == KIND_GAME ? 0 : ct_record(match, entity)->number};
  }
  if (ct_sees(match, namer->viewer, entity) && ct_may_show(namer, entity, NULL)) {
    return (Identity){kind, ct_handles(match, entity)[ct_viewer_index(namer->viewer)]};
  }
  if (entity == match->run.subject && namer->saw_subject) {
    return (Identity){kind, namer->subject_handle};
  }
  return (Identity){namer->reveals ? kind : NULL, 0};
}

static void write_entity(Namer *namer, uint32_t entity) {
  Identity known = ct_identify(namer, entity);
  if (!known.kind) {
    write_back(namer, entity);
  } else if (known.kind->sort != SORT_DEFINITION) {
    write_numbered(namer->writer.out, known.kind->id == KIND_GAME ? "game" : "p", "", known.number);
  } else {
    write_numbered(namer->writer.out, known.kind->name, namer->viewer == CANTRIP_HOST ? "#" : "@", known.number);
  }
}

/* A built-in mechanic has no number. If its entity has several of the kind, the host gets "/2" for the second. */
static void write_mechanic(Namer *namer, uint32_t mechanic) {
  Match *match = namer->match;
  const Record *record = ct_record(match, mechanic);
  const char *name = ct_kind_of(match, mechanic)->name;
  uint32_t ordinal = 1;
  if (namer->viewer != CANTRIP_HOST) {
    ct_write(namer->writer.out, ct_sees_rule(match, namer->viewer, mechanic) ? name : "?");
  } else if (record->number) {
    write_numbered(namer->writer.out, name, "#", record->number);
  } else {
    EACH_MECHANIC(other, match, record->bearer) {
      ordinal += other < mechanic && !ct_record(match, other)->number && ct_record(match, other)->kind == record->kind;
    }
    write_numbered(namer->writer.out, name, "/", ordinal > 1 ? ordinal : 0);
  }
}

void ct_quote_seen(Namer *namer, uint32_t entity) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  const Kind *kind =
      UNLIKELY(FACT(match, lends)) ? ct_kind_seen(match, namer->viewer, entity) : ct_kind_of(match, entity);
  uint32_t number = ct_record(match, entity)->number;
  if (kind->id == KIND_GAME) {
    ct_write_literal(out, "\"game");
    number = 0;
  } else if (kind->id == KIND_PLAYER) {
    ct_write_literal(out, "\"p");
  } else {
    number = namer->viewer == CANTRIP_HOST ? number : ct_handles(match, entity)[ct_viewer_index(namer->viewer)];
    ct_write_label(out, &kind->label, AS_OPEN_STRING);
    if (number) {
      ct_write_char(out, namer->viewer == CANTRIP_HOST ? '#' : '@');
    }
  }
  if (number) {
    ct_write_integer(out, number);
  }
  ct_write_char(out, '"');
}

static bool find_entity(const Match *match, Span word, Word *value) {
  const char *mark = memchr(word.start, '#', word.length);
  size_t stem = mark ? (size_t)(mark - word.start) : word.length;
  uint64_t number = 0;
  Word kind = 0;
  *value = 0;
  if (ct_span_is(word, "game")) {
    *value = FACT(match, game);
  } else if (ct_parse_seat(word, &number)) {
    *value = number >= 1 && number <= match->core.players ? ct_player(match, (uint32_t)number) : 0;
  } else if (ct_value_operations[TYPE_DEFINITION].read(match->pack, ct_type(TYPE_DEFINITION, KIND_ENTITY),
                                                       (Span){word.start, stem}, &kind) &&
             (!mark ||
              (ct_parse_unsigned((Span){mark + 1, word.length - stem - 1}, &number) && number - 1 < UINT32_MAX))) {
    *value = ct_find_record(match, (uint32_t)kind, (uint32_t)number);
  }
  return *value != 0;
}

static bool read_entity(const Match *match, Type type, Span word, Word *value) {
  return find_entity(match, word, value) &&
         ct_kind_may_be(ct_kind_of(match, *value), match->pack->kinds.items[type.id]);
}

static bool read_zone(const Match *match, Type type, Span word, Word *value) {
  const char *dot = memchr(word.start, '.', word.length);
  size_t stem = dot ? (size_t)(dot - word.start) : 0;
  if (!dot || !find_entity(match, (Span){word.start, stem}, value)) {
    return false;
  }
  const Symbol *symbol =
      ct_lookup_member(match->pack, ct_kind_of(match, *value), (Span){dot + 1, word.length - stem - 1});
  const ZoneDeclaration *zone = symbol && symbol->kind == SYMBOL_ZONE ? symbol->target : NULL;
  *value += zone ? zone->offset : 0;
  return zone && ct_same(zone->name, symbol->name) && ct_kind_is(zone->holds, match->pack->kinds.items[type.id]);
}

static uint64_t hash_zone(const Match *match, Word zone) {
  return ct_hash_next(ct_hash_name(match, ct_zone(match, zone)->holder), ct_declaration_of(match, zone)->label.hash);
}

/* The rest of the table in pack/values.c, for the types whose values live in a match. */
static const struct {
  uint64_t (*hash)(const Match *match, Word value);
  void (*show)(Namer *namer, uint32_t value);
  bool (*read)(const Match *match, Type type, Span word, Word *value);
} LIVE_OPERATIONS[] = {
    [TYPE_ENTITY] = {ct_hash_name, write_entity, read_entity},
    [TYPE_ZONE] = {hash_zone, write_zone, read_zone},
    [TYPE_MECHANIC] = {NULL, write_mechanic, NULL},
};

static uint64_t hash_stored_list(const Match *match, Type type, Word list) {
  uint64_t hash = 0;
  uint64_t count = 0;
  Word item = 0;
  for (uint32_t at = 0; ct_next_stored(match, type, list, &at, &item); count++) {
    hash = ct_hash_next(hash, ct_hash_value(match, ct_stored_item(type), item));
  }
  return ct_hash_next(hash, count);
}

uint64_t ct_hash_value(const Match *match, Type type, Word value) {
  if (type.list || (!value && ct_can_be_none(type))) {
    return 0;
  }
  if (ct_base_has(type, IS_LIVE)) {
    return LIVE_OPERATIONS[type.base].hash ? LIVE_OPERATIONS[type.base].hash(match, value) : 0;
  }
  if (type.base == TYPE_STORED_LIST) {
    return hash_stored_list(match, type, value);
  }
  if (type.base == TYPE_SET) {
    return ct_hash_set(match->pack, &match->sets, type, value);
  }
  return ct_value_operations[type.base].hash ? ct_value_operations[type.base].hash(match->pack, type, value) : 0;
}

static void write_live(Writer *writer, Type type, Word value) {
  Namer *namer = (Namer *)writer;
  if (writer->format == CANTRIP_JSON && type.base == TYPE_ENTITY &&
      ct_plainly_sees(namer->match, namer->viewer, ct_entity(namer->match, value))) {
    ct_quote_seen(namer, (uint32_t)value);
    return;
  }
  cantrip_format format = writer->format;
  uint32_t start = writer->out->count;
  writer->format = CANTRIP_TEXT;
  LIVE_OPERATIONS[type.base].show(namer, (uint32_t)value);
  writer->format = format;
  if (format == CANTRIP_JSON) {
    ct_json_quote_from(writer->out, start);
  }
}

Namer ct_namer(Match *match, Buffer *out, int viewer, cantrip_format format) {
  return (Namer){.writer = {.out = out,
                            .pack = match->pack,
                            .format = format,
                            .lists = &match->areas[AREA_LISTS].items,
                            .sets = &match->sets,
                            .heap = &match->areas[AREA_HEAP].items,
                            .write_live = write_live},
                 .match = match,
                 .viewer = viewer};
}

static bool read_set(Match *match, Type type, Span word, Word *value) {
  Bits bits;
  bool is_read = ct_read_set(match->pack, type, word, &bits);
  *value = is_read ? ct_make_set(match, type, &bits) : 0;
  return is_read;
}

static bool read_word(Match *match, Span word, Type type, Word *value) {
  if (type.base == TYPE_SET) {
    return read_set(match, type, word, value);
  }
  if (ct_can_be_none(type) && ct_span_is(word, "none")) {
    return true;
  }
  if (ct_base_has(type, IS_LIVE)) {
    return LIVE_OPERATIONS[type.base].read && LIVE_OPERATIONS[type.base].read(match, type, word, value);
  }
  return ct_value_operations[type.base].read && ct_value_operations[type.base].read(match->pack, type, word, value);
}

bool ct_read_value(Match *match, Span word, Type type, Word *value, Buffer *problem) {
  *value = 0;
  if (!type.list && read_word(match, word, type, value)) {
    return true;
  }
  Suggestion suggestion = {.wanted = word};
  if (type.base == TYPE_ENUM || type.base == TYPE_DEFINITION || type.base == TYPE_ENTITY) {
    ct_table_suggest(&match->pack->symbols, SPACE_VALUES, &suggestion);
  }
  ct_write(problem, "expected ");
  ct_write_type(problem, match->pack, type);
  ct_write(problem, type.base == TYPE_ENTITY  ? " that is in the match, but found '"
                    : type.base == TYPE_POINT ? ", such as (500,1500), but found '"
                                              : ", but found '");
  ct_write_printable(problem, word.start, word.length);
  ct_write_char(problem, '\'');
  if (suggestion.best && !ct_span_is(word, suggestion.best)) {
    ct_write_format(problem, "; did you mean '%s'?%s", suggestion.best,
                    suggestion.distance ? "" : " Letter case matters.");
  } else if (ct_has_capitals(word)) {
    ct_write(problem, ". Letter case matters.");
  }
  return false;
}

/* A mechanic that comes with a shape has rules with its own ids, where the real definition's have that definition's.
 * They would give a secret shape away. The form and then those mechanics follow their lender, in order. */
const char *ct_rule_id_for(Match *match, int viewer, const Hook *hook, uint32_t source) {
  uint32_t bearer = ct_record(match, source)->bearer;
  uint32_t lender = ct_is_lent(match, source) ? ct_lender_of(match, source) : 0;
  if (!lender || lender != ct_shape_of(match, bearer) || ct_sees_rule(match, viewer, lender)) {
    return hook->name;
  }
  const Kind *model = ct_definition_of(match, bearer);
  const Part *part = NULL;
  uint32_t lent = ct_record(match, lender)->chain;
  for (uint32_t i = 0; i < model->parts.count && lent && lent != source; i++) {
    part = model->parts.items[i];
    lent = part->is_printed ? ct_record(match, lent)->chain : lent;
  }
  for (uint32_t i = 0; i < model->hooks.count; i++) {
    if (model->hooks.items[i]->rule == hook->rule && model->hooks.items[i]->through == part) {
      return model->hooks.items[i]->name;
    }
  }
  return hook->name;
}

const char *ct_name_blocker(const Namer *namer, Veto veto) {
  bool is_seen = veto.hook != NO_HOOK && ct_sees_rule(namer->match, namer->viewer, veto.record);
  return is_seen ? ct_rule_id_for(namer->match, namer->viewer, namer->match->pack->hooks.items[veto.hook], veto.record)
                 : NULL;
}

void ct_write_veto(Namer *namer, Veto veto) {
  const char *rule = ct_name_blocker(namer, veto);
  ct_write(namer->writer.out, rule ? rule : "a hidden rule");
  if (rule && veto.reason) {
    ct_write(namer->writer.out, ": ");
    ct_write_text(&namer->writer, veto.reason);
  }
}

void ct_write_blocker(Namer *namer, Veto veto) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  const char *rule = ct_name_blocker(namer, veto);
  ct_json_text(out, "rule", rule);
  ct_json_key(out, "source");
  ct_write_value(&namer->writer, ct_type(TYPE_ENTITY, KIND_ENTITY), rule ? ct_record(match, veto.record)->bearer : 0);
  ct_json_key(out, "reason");
  ct_write_message(&namer->writer, rule ? veto.reason : 0);
}
