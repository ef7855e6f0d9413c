/* Turns the words of a match into typed values, as one viewer may know them. */
#include "match/views/value.h"

ValueBuilder ct_builder(Match *match, int viewer, Store *store, Buffer *scratch) {
  ct_buffer_cut(scratch, 0);
  return (ValueBuilder){.namer = ct_namer(match, scratch, viewer, CANTRIP_JSON), .store = store};
}

void ct_open_value(ValueBuilder *builder, Value *value, cantrip_type type, uint32_t room) {
  value->type = type;
  value->count = 0;
  value->items = room ? ct_store_bytes(builder->store, room * sizeof(Value)) : NULL;
}

void ct_set_written(ValueBuilder *builder, Value *value) {
  Buffer *written = builder->namer.writer.out;
  if (written->failed) {
    ct_fail_store(builder->store);
  }
  char *text = ct_store_bytes(builder->store, written->count + 1);
  value->type = CANTRIP_TYPE_STRING;
  value->text = text && written->count ? memcpy(text, written->items, written->count) : "";
  ct_buffer_cut(written, 0);
}

int ct_handle_of(const Match *match, int viewer, uint32_t entity) {
  const Record *record = ct_record(match, entity);
  if (ct_is_game_or_player(match, entity)) {
    return CANTRIP_GAME - (record->kind == KIND_GAME ? 0 : (int)record->number);
  }
  return viewer == CANTRIP_HOST ? (int)(record->id >> 32) : (int)ct_handles(match, entity)[ct_viewer_index(viewer)];
}

void ct_add_back_fields(ValueBuilder *builder, Value *value, const Kind *kind) {
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (field->on_back) {
      ct_set_value(builder, ct_add_labelled(builder, value, field->name, &field->label), field->type, kind->values[i]);
    }
  }
}

static void set_handle(ValueBuilder *builder, Value *value, uint32_t entity) {
  const Namer *namer = &builder->namer;
  Match *match = namer->match;
  Identity known = ct_identify(namer, entity);
  value->type = CANTRIP_TYPE_HANDLE;
  if (known.kind) {
    bool has_own_number = namer->viewer == CANTRIP_HOST || known.kind->sort != SORT_DEFINITION;
    value->text = known.kind->name;
    value->integer = has_own_number ? ct_handle_of(match, namer->viewer, entity) : (Word)known.number;
    if (!value->integer && ct_sees(match, namer->viewer, entity)) {
      value->room = entity;
      builder->has_loose_handle = true;
    }
    return;
  }
  ct_open_value(builder, value, CANTRIP_TYPE_HANDLE, ct_kind_of(match, entity)->fields.count + 1);
  ct_add_back_fields(builder, value, ct_kind_of(match, entity));
  if (namer->locates && ct_entity(match, entity)->zone) {
    ct_set_value(builder, ct_add_value(builder, value, "zone"), ct_type(TYPE_ZONE, KIND_ENTITY),
                 ct_entity(match, entity)->zone);
  }
}

static void set_place(const Namer *namer, Value *value, Word zone) {
  uint32_t holder = ct_zone(namer->match, zone)->holder;
  value->type = CANTRIP_TYPE_PLACE;
  if (ct_sees(namer->match, namer->viewer, holder) && ct_may_show(namer, holder, NULL)) {
    value->integer = ct_handle_of(namer->match, namer->viewer, holder);
    value->text = ct_declaration_of(namer->match, zone)->name;
  }
}

static void set_point(ValueBuilder *builder, Value *value, Point point) {
  ct_open_value(builder, value, CANTRIP_TYPE_RECORD, 2);
  ct_set_integer(ct_add_value(builder, value, "x"), point.x);
  ct_set_integer(ct_add_value(builder, value, "y"), point.y);
}

static void set_members(ValueBuilder *builder, Value *value, Type type, Word set) {
  const Match *match = builder->namer.match;
  Bits bits;
  uint32_t count = 0;
  ct_unpack_set(match->pack, &match->sets, type, set, &bits);
  EACH_IN_SET(member, &bits) {
    count++;
  }
  ct_open_value(builder, value, CANTRIP_TYPE_LIST, count);
  EACH_IN_SET(member, &bits) {
    ct_set_value(builder, ct_add_item(builder, value), ct_type(TYPE_ENUM, type.id), member);
  }
}

static void set_stored_list(ValueBuilder *builder, Value *value, Type type, Word list) {
  const Match *match = builder->namer.match;
  uint32_t count = 0;
  Word item = 0;
  for (uint32_t at = 0; ct_next_stored(match, type, list, &at, &item);) {
    count++;
  }
  ct_open_value(builder, value, CANTRIP_TYPE_LIST, count);
  for (uint32_t at = 0; ct_next_stored(match, type, list, &at, &item);) {
    ct_set_value(builder, ct_add_item(builder, value), ct_stored_item(type), item);
  }
}

/* Most text is a title, which is the pack's as it stands. */
static void set_text(ValueBuilder *builder, Value *value, Word text) {
  const Match *match = builder->namer.match;
  const char *plain = text ? match->pack->messages.items[ct_items(match, text)[0]].text : "";
  if (strpbrk(plain, "{}")) {
    ct_write_text(&builder->namer.writer, text);
    ct_set_written(builder, value);
  } else {
    value->type = CANTRIP_TYPE_STRING;
    value->text = plain;
  }
}

void ct_set_value(ValueBuilder *builder, Value *value, Type type, Word word) {
  Match *match = builder->namer.match;
  const Pack *pack = match->pack;
  if (type.list) {
    ct_open_value(builder, value, CANTRIP_TYPE_LIST, ct_list_count(word));
    for (uint32_t i = 0; i < ct_list_count(word); i++) {
      ct_set_value(builder, ct_add_item(builder, value), ct_item_of(type), ct_items(match, word)[i]);
    }
    return;
  }
  switch (!word && ct_can_be_none(type) ? TYPE_NONE : (TypeBase)type.base) {
  case TYPE_INT:
    ct_set_integer(value, word);
    break;
  case TYPE_BOOL:
    value->type = CANTRIP_TYPE_BOOLEAN;
    value->integer = word != 0;
    break;
  case TYPE_POINT:
    if (word != NO_POINT) {
      set_point(builder, value, ct_point(word));
    }
    break;
  case TYPE_TEXT:
    set_text(builder, value, word);
    break;
  case TYPE_ENUM:
    ct_set_name(value, pack->enums.items[type.id]->members.items[word]);
    value->integer = word;
    break;
  case TYPE_SET:
    set_members(builder, value, type, word);
    break;
  case TYPE_STORED_LIST:
    set_stored_list(builder, value, type, word);
    break;
  case TYPE_ENTITY:
    set_handle(builder, value, (uint32_t)word);
    break;
  case TYPE_ZONE:
    set_place(&builder->namer, value, word);
    break;
  case TYPE_MECHANIC:
    ct_set_name(value,
                ct_sees_rule(match, builder->namer.viewer, (uint32_t)word) ? ct_kind_of(match, word)->name : "?");
    break;
  case TYPE_DEFINITION:
    ct_set_name(value, pack->kinds.items[word]->name);
    break;
  case TYPE_FIELD:
    ct_set_name(value, pack->fields.items[word]->name);
    break;
  case TYPE_RULE:
    ct_set_name(value, pack->hooks.items[word]->name);
    break;
  case TYPE_ERROR:
  case TYPE_NOTHING:
  case TYPE_NONE:
    break;
  }
}

/* For a string that has been set. Returns the record of its arguments. */
static Value *open_message(ValueBuilder *builder, Value *value, const Message *message, uint32_t count) {
  ct_open_value(builder, value, CANTRIP_TYPE_STRING, 2);
  ct_write(builder->namer.writer.out, message->id ? message->id : "");
  ct_set_written(builder, ct_add_value(builder, value, "id"));
  Value *arguments = ct_add_value(builder, value, "arguments");
  ct_open_value(builder, arguments, CANTRIP_TYPE_RECORD, count);
  return arguments;
}

/* NULL if a placeholder with the name has come before. */
static Value *add_argument(ValueBuilder *builder, Value *arguments, const char *name) {
  return cantrip_value_member(arguments, ct_number_of_name(name)) ? NULL : ct_add_value(builder, arguments, name);
}

void ct_set_message(ValueBuilder *builder, Value *value, Word text) {
  const Match *match = builder->namer.match;
  if (!text) {
    return;
  }
  const Message *message = &match->pack->messages.items[ct_items(match, text)[0]];
  set_text(builder, value, text);
  Value *arguments = open_message(builder, value, message, message->arguments.count);
  for (uint32_t i = 0; i < message->arguments.count; i++) {
    Value *argument = add_argument(builder, arguments, message->arguments.items[i].name);
    if (argument) {
      ct_set_value(builder, argument, message->arguments.items[i].type, ct_items(match, text)[i + 1]);
    }
  }
}

void ct_set_live_text(ValueBuilder *builder, Value *value, const Message *message, const FigureValue *figures) {
  Writer *writer = &builder->namer.writer;
  writer->format = CANTRIP_TEXT;
  ct_fill_live_text(writer, message, figures);
  writer->format = CANTRIP_JSON;
  ct_set_written(builder, value);
  Value *arguments = open_message(builder, value, message, message->figure_count);
  for (uint32_t i = 0; i < message->figure_count; i++) {
    Value *argument = add_argument(builder, arguments, message->figures[i].name);
    if (argument && figures[i].is_shown) {
      ct_set_value(builder, argument, message->figures[i].type, figures[i].value);
    }
  }
}
