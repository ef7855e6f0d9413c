/* Names entities, zones and mechanics for a viewer, and reads the host's names back.
 *
 *   p1, game         a player, the game        p1.hand          a zone
 *   thrust#2         an entity, to the host    thrust@7         the same, to a seat
 *   ?, ?age=3        a hidden entity           p2.hand?age=3    the same, where it can be picked */
#include "base/json.h"
#include "engine/space.h"

static void write_entity(Namer *namer, uint32_t entity);

static void write_zone(Namer *namer, uint32_t zone) {
  uint32_t holder = ct_zone(namer->match, zone)->holder;
  bool is_seen = ct_sees(namer->match, namer->viewer, holder);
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

static void write_entity(Namer *namer, uint32_t entity) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  const Kind *kind = ct_kind_of(match, entity);
  uint32_t number = ct_record(match, entity)->number;
  if (kind->sort != SORT_DEFINITION) {
    write_numbered(out, kind->id == KIND_GAME ? "game" : "p", "", kind->id == KIND_GAME ? 0 : number);
  } else if (namer->viewer == CANTRIP_HOST) {
    write_numbered(out, kind->name, "#", number);
  } else if (ct_sees(match, namer->viewer, entity)) {
    write_numbered(out, kind->name, "@", ct_handles(match, entity)[ct_viewer_index(namer->viewer)]);
  } else if (entity == match->subject && namer->observer && namer->observer->saw_subject) {
    write_numbered(out, kind->name, "@", namer->observer->handle_before);
  } else if (namer->reveals) {
    ct_write(out, kind->name);
  } else {
    write_back(namer, entity);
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
  const Match *match = namer->match;
  Buffer *out = namer->writer.out;
  const Kind *kind = ct_kind_of(match, entity);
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
  (type.base == TYPE_ENTITY ? write_entity
   : type.base == TYPE_ZONE ? write_zone
                            : write_mechanic)(namer, (uint32_t)value);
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
                            .write_live = write_live},
                 .match = match,
                 .viewer = viewer};
}

static bool read_named(const Match *match, Span word, Type type, Word *value) {
  const Symbol *symbol = ct_lookup_value(match->pack, word, type);
  *value = symbol ? symbol->value : 0;
  return symbol && symbol->kind == SYMBOL_VALUE;
}

static bool read_entity(const Match *match, Span word, Word *value) {
  const char *mark = memchr(word.start, '#', word.length);
  size_t stem = mark ? (size_t)(mark - word.start) : word.length;
  uint64_t number = 0;
  Word kind = 0;
  *value = 0;
  if (ct_span_is(word, "game")) {
    *value = match->pack->game;
  } else if (ct_parse_seat(word, &number)) {
    *value = number >= 1 && number <= match->core.players ? ct_player(match, (uint32_t)number) : 0;
  } else if (read_named(match, (Span){word.start, stem}, ct_type(TYPE_DEFINITION, KIND_ENTITY), &kind) &&
             (!mark ||
              (ct_parse_unsigned((Span){mark + 1, word.length - stem - 1}, &number) && number - 1 < UINT32_MAX))) {
    *value = ct_find_record(match, (uint32_t)kind, (uint32_t)number);
  }
  return *value != 0;
}

static bool read_zone(const Match *match, Span word, Type type, Word *value) {
  const char *dot = memchr(word.start, '.', word.length);
  size_t stem = dot ? (size_t)(dot - word.start) : 0;
  if (!dot || !read_entity(match, (Span){word.start, stem}, value)) {
    return false;
  }
  const Symbol *symbol =
      ct_lookup_member(match->pack, ct_kind_of(match, *value), (Span){dot + 1, word.length - stem - 1});
  const ZoneDeclaration *zone = symbol && symbol->kind == SYMBOL_ZONE ? symbol->target : NULL;
  *value += zone ? zone->offset : 0;
  return zone && ct_same(zone->name, symbol->name) && ct_kind_is(zone->holds, match->pack->kinds.items[type.id]);
}

static bool read_set(const Match *match, Span word, Type type, Word *value) {
  if (word.length < 2 || word.start[0] != '[' || word.start[word.length - 1] != ']') {
    return false;
  }
  for (size_t start = 1, end = 1; end < word.length && word.length > 2; end++) {
    Word member = 0;
    if (word.start[end] == ',' || end == word.length - 1) {
      if (!read_named(match, (Span){word.start + start, end - start}, ct_type(TYPE_ENUM, type.id), &member)) {
        return false;
      }
      *value |= (Word)((uint64_t)1 << member);
      start = end + 1;
    }
  }
  return true;
}

static bool read_word(const Match *match, Span word, Type type, Word *value) {
  const Pack *pack = match->pack;
  if (type.base >= TYPE_ENTITY && type.base <= TYPE_ZONE && ct_span_is(word, "none")) {
    return true;
  }
  switch (type.base) {
  case TYPE_INT:
    return ct_parse_integer(word, value);
  case TYPE_BOOL:
    *value = ct_span_is(word, "yes") || ct_span_is(word, "true");
    return *value || ct_span_is(word, "no") || ct_span_is(word, "false");
  case TYPE_POINT:
    return ct_parse_point(word, value);
  case TYPE_ENUM:
  case TYPE_DEFINITION:
    return read_named(match, word, type, value);
  case TYPE_SET:
    return read_set(match, word, type, value);
  case TYPE_ENTITY:
    return read_entity(match, word, value) && ct_kind_is(ct_kind_of(match, *value), pack->kinds.items[type.id]);
  case TYPE_ZONE:
    return read_zone(match, word, type, value);
  case TYPE_FIELD: {
    const Symbol *symbol = ct_lookup_member(pack, pack->kinds.items[type.id], word);
    const Field *field = symbol && symbol->kind == SYMBOL_FIELD ? symbol->target : NULL;
    *value = field ? field->id : 0;
    return field && ct_type_is(field->type, TYPE_INT);
  }
  default:
    return false;
  }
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
