/* Finds the entities that a seat's view names in a field or in its question, which tells them from their twins. */
#include "learn/encoding.h"

/* Texts can hold texts, and the same one many times over. */
enum { MAX_TEXTS_SEARCHED = 256 };

typedef struct {
  const Encoding *encoding;
  const Namer *namer;
  NamedEntities *named;
  int texts;
  bool is_out_of_memory;
} NameSearch;

void ct_find_reference_fields(Encoding *encoding) {
  const Pack *pack = encoding->pack;
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    const Field *field = pack->fields.items[i];
    Type type = ct_type_as_read(field->type);
    if (type.base == TYPE_ENTITY && !ct_is_lasting(pack->kinds.items[type.id])) {
      (void)PUSH(&encoding->arena, encoding->references, field);
    }
  }
}

static void mark_named(NameSearch *search, uint32_t entity) {
  NamedEntities *named = search->named;
  if (named->count <= entity / 8 &&
      !RESERVE(&search->encoding->arena.allocator, *named, entity / 8 + 1 - named->count)) {
    search->is_out_of_memory = true;
    return;
  }
  while (named->count <= entity / 8) {
    named->items[named->count++] = 0;
  }
  named->items[entity / 8] |= (uint8_t)(1U << entity % 8);
}

static void mark_named_by_value(NameSearch *search, Type type, Word value) {
  const Match *match = search->namer->match;
  Word item = 0;
  if (!value) {
    return;
  }
  if (type.list) {
    type.list = false;
    for (uint32_t i = 0; i < ct_list_count(value); i++) {
      mark_named_by_value(search, type, ct_items_of(match, value)[i]);
    }
  } else if (ct_stores_entities(type)) {
    for (uint32_t at = 0; ct_next_stored(match, type, value, &at, &item);) {
      mark_named(search, (uint32_t)item);
    }
  } else if (type.base == TYPE_ENTITY) {
    mark_named(search, (uint32_t)value);
  } else if (type.base == TYPE_TEXT && search->texts++ < MAX_TEXTS_SEARCHED) {
    const Word *items = ct_items_of(match, value);
    const NamedValues *arguments = &search->encoding->pack->messages.items[items[0]].arguments;
    for (uint32_t i = 0; i < arguments->count; i++) {
      mark_named_by_value(search, arguments->items[i].type, items[1 + i]);
    }
  }
}

static void mark_named_by_fields(NameSearch *search, uint32_t record) {
  for (uint32_t i = 0; i < search->encoding->references.count; i++) {
    const Field *field = search->encoding->references.items[i];
    Word value = 0;
    if (ct_glimpse_field(search->namer, record, field, &value)) {
      mark_named_by_value(search, field->type, value);
    }
  }
}

static bool is_entity_in_view(const Namer *namer, uint32_t record) {
  const Match *match = namer->match;
  return ct_is_lasting(ct_kind_at(match, record)) || (ct_record_at(match, record)->bearer == record &&
                                                      ct_exists(match, record) && ct_is_in_full_sight(namer, record));
}

bool ct_find_named(const Encoding *encoding, const Namer *namer, NamedEntities *named) {
  NameSearch search = {encoding, namer, named, 0, false};
  const Match *match = namer->match;
  named->count = 0;
  for (uint32_t record = 0; encoding->references.count && (record = ct_next_record(match, record)) != 0;) {
    if (is_entity_in_view(namer, record)) {
      mark_named_by_fields(&search, record);
      for (uint32_t cursor = 0, mechanic = 0;
           (mechanic = ct_glimpse_mechanic(namer, record, &cursor, mechanic)) != 0;) {
        mark_named_by_fields(&search, mechanic);
      }
    }
  }
  if (cantrip_match_phase(match) == CANTRIP_ASKING) {
    mark_named_by_value(&search, ct_type(TYPE_TEXT, 0), ct_open_choice(match, (uint32_t)namer->viewer)->prompt);
  }
  return !search.is_out_of_memory;
}
