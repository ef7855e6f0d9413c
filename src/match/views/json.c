/* Writes all that one viewer may know of a match, as JSON. */
#include "base/json.h"
#include "match/views/shown.h"

static void write_entity(Namer *namer, uint32_t entity);

static void write_entry(Namer *namer, const char *key, Type type, Word value) {
  ct_json_key(namer->writer.out, key);
  ct_write_value(&namer->writer, type, value);
}

static inline void write_field(Namer *namer, const Field *field, Word value) {
  Buffer *out = namer->writer.out;
  ct_json_next(out);
  ct_write_label(out, &field->label, AS_KEY);
  if (ct_type_is(field->type, TYPE_INT)) {
    ct_write_integer(out, value);
  } else {
    ct_write_value(&namer->writer, field->type, value);
  }
}

static void write_fields(Namer *namer, uint32_t record) {
  Match *match = namer->match;
  const Kind *kind = ct_definition_of(match, record);
  SightMemo memo = {0};
  ct_write_literal(namer->writer.out, ",\"fields\":{");
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (ct_shows_field(namer, record, kind, field, &memo)) {
      write_field(namer, field, ct_read_shown(match, record, field));
    }
  }
  ct_write_char(namer->writer.out, '}');
}

static void write_live_text(Namer *namer, uint32_t entity) {
  const Message *message = ct_live_text_of(namer->match->pack, ct_definition_of(namer->match, entity));
  if (!message) {
    return;
  }
  FigureValue values[MAX_PLACEHOLDERS];
  ct_read_figures(namer, entity, message, values);
  ct_json_key(namer->writer.out, "text");
  ct_write_live_text(&namer->writer, message, values);
}

static void write_back(Namer *namer, uint32_t entity) {
  const Kind *kind = ct_kind_of(namer->match, entity);
  ct_json_next(namer->writer.out);
  ct_write_literal(namer->writer.out, "{\"hidden\":true");
  if (ct_known_face(namer->match, namer->viewer, entity)) {
    ct_write_literal(namer->writer.out, ",\"known\":");
    ct_write_label(namer->writer.out, &kind->label, AS_STRING);
  }
  ct_write_literal(namer->writer.out, ",\"fields\":{");
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      write_field(namer, kind->fields.items[i], kind->values[i]);
    }
  }
  ct_write_literal(namer->writer.out, "}}");
}

static void write_item(void *namer, uint32_t entity, bool is_seen) {
  (is_seen ? write_entity : write_back)(namer, entity);
}

static void write_zone(Namer *namer, uint32_t zone) {
  ct_json_next(namer->writer.out);
  ct_write_label(namer->writer.out, &ct_declaration_of(namer->match, zone)->label, AS_KEY);
  ct_write_char(namer->writer.out, '[');
  ct_visit_zone(namer, zone, write_item, namer);
  ct_write_char(namer->writer.out, ']');
}

static void write_mechanics(Namer *namer, uint32_t entity) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  ct_write_literal(out, ",\"mechanics\":[");
  EACH_MECHANIC(mechanic, match, entity) {
    const Kind *kind = ct_kind_of(match, mechanic);
    if (ct_shows_mechanic(namer, mechanic)) {
      ct_json_open(out, NULL, '{');
      write_entry(namer, "id", ct_type(TYPE_MECHANIC, kind->id), mechanic);
      ct_json_text(out, "mechanic", kind->name);
      write_fields(namer, mechanic);
      ct_write_char(out, '}');
    }
  }
  ct_write_char(out, ']');
}

static void write_entity(Namer *namer, uint32_t entity) {
  const Kind *kind = ct_kind_of(namer->match, entity);
  Buffer *out = namer->writer.out;
  ct_json_next(out);
  ct_write_literal(out, "{\"id\":");
  ct_quote_seen(namer, entity);
  if (kind->sort == SORT_DEFINITION) {
    ct_write_literal(out, ",\"definition\":");
    ct_write_label(out, &ct_definition_of(namer->match, entity)->label, AS_STRING);
    ct_write_literal(out, ",\"name\":");
    ct_write_value(&namer->writer, ct_type(TYPE_TEXT, 0), ct_definition_of(namer->match, entity)->values[FIELD_NAME]);
  }
  if (UNLIKELY(namer->match->pack->has_live_text)) {
    write_live_text(namer, entity);
  }
  write_fields(namer, entity);
  write_mechanics(namer, entity);
  if (kind->zones.count || kind->sort != SORT_DEFINITION) {
    ct_write_literal(out, ",\"zones\":{");
    for (uint32_t i = 0; i < kind->zones.count; i++) {
      write_zone(namer, entity + kind->zones.items[i]->offset);
    }
    ct_write_char(out, '}');
  }
  ct_write_char(out, '}');
}

/* Others learn only who is being waited for. */
static void write_choices(Namer *namer) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  ct_json_open(out, "choices", '[');
  for (uint32_t seat = 1; match->core.phase == CANTRIP_ASKING && seat <= match->core.players; seat++) {
    const Choice *choice = ct_open_choice(match, seat);
    if (!choice) {
      continue;
    }
    ct_json_open(out, NULL, '{');
    ct_json_integer(out, "seat", seat);
    if (namer->viewer == CANTRIP_HOST || namer->viewer == (int)seat) {
      ct_json_key(out, "prompt");
      ct_write_message(&namer->writer, choice->prompt);
      namer->reveals = choice->reveals;
      write_entry(namer, "picked", ct_list_of(ct_option_type(choice)), choice->picks);
      namer->reveals = false;
      ct_json_integer(out, "min", ct_pick_limit(choice, choice->least));
      ct_json_integer(out, "max", ct_pick_limit(choice, choice->most));
    }
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
}

static void write_move(Namer *namer, Move *move) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  ct_json_open(out, NULL, '{');
  if (move->blocker == NO_HOOK && ct_aimed_action(match, move)) {
    ct_write_area(match, out, move);
    ct_aim(match, move, NULL);
  }
  ct_json_key(out, "text");
  uint32_t start = out->count;
  namer->writer.format = CANTRIP_TEXT;
  ct_write_move(namer, move, namer->viewer == CANTRIP_HOST);
  namer->writer.format = CANTRIP_JSON;
  ct_json_quote_from(out, start);
  ct_json_integer(out, "seat", move->seat);
  ct_json_text(out, "action", move->kind == MOVE_ACTION ? match->pack->actions.items[move->id]->name : "answer");
  ct_json_open(out, "arguments", '[');
  for (uint32_t i = move->kind == MOVE_ACTION; i < ct_move_size(match, move); i++) {
    write_entry(namer, NULL, ct_move_field(match, move, i).type, move->arguments[i]);
  }
  ct_write_char(out, ']');
  namer->locates = namer->reveals = false;
  if (move->blocker != NO_HOOK) {
    match->run.steps_left = MAX_STEPS;
    ct_write_blocker(namer, ct_find_veto(match, match->pack->actions.items[move->id], move->arguments));
  }
  ct_write_char(out, '}');
}

void ct_write_moves(Namer *namer) {
  Match *match = namer->match;
  MoveList hosts = match->listing;
  if (hosts.legal) {
    match->listing = (MoveList){0};
  }
  match->run.steps_left = MAX_STEPS;
  ct_list_moves(match, namer->viewer, true);
  for (int blocked = 0; blocked < 2; blocked++) {
    ct_json_open(namer->writer.out, blocked ? "blocked" : "legal", '[');
    for (uint32_t i = 0; i < match->listing.moves.count && match->run.status == CANTRIP_OK; i++) {
      if ((match->listing.moves.items[i].blocker != NO_HOOK) == blocked) {
        write_move(namer, &match->listing.moves.items[i]);
      }
    }
    ct_write_char(namer->writer.out, ']');
  }
  if (hosts.legal) {
    ct_release(&match->allocator, match->listing.moves.items);
    match->listing = hosts;
  }
}

static void write_seats(Buffer *out, const char *key, uint32_t seats) {
  ct_json_open(out, key, '[');
  for (; seats; seats &= seats - 1) {
    ct_json_integer(out, NULL, ct_lowest_bit(seats));
  }
  ct_write_char(out, ']');
}

void ct_write_result(const Match *match, Buffer *out) {
  write_seats(out, "winners", match->core.winners);
  write_seats(out, "resigned", match->core.resigned);
  ct_json_text(out, "reason", ct_ending_word(cantrip_match_ending(match)));
}

static void write_view(Namer *namer) {
  Match *match = namer->match;
  Buffer *out = namer->writer.out;
  ct_write_char(out, '{');
  ct_json_integer(out, "viewer", namer->viewer);
  ct_json_text(out, "phase", ct_phase_word(match->core.phase));
  ct_json_bool(out, "over", ct_is_at_end(match));
  ct_json_integer(out, "clock", match->core.clock);
  ct_write_result(match, out);
  ct_json_key(out, "game");
  write_entity(namer, match->pack->game);
  ct_json_open(out, "players", '[');
  for (uint32_t seat = 1; seat <= match->core.players; seat++) {
    write_entity(namer, ct_player(match, seat));
  }
  ct_write_char(out, ']');
  if (namer->viewer == CANTRIP_HOST) {
    Word loose = ct_list_nowhere(match);
    ct_json_open(out, "nowhere", '[');
    for (uint32_t i = 0; i < ct_list_count(loose); i++) {
      write_entity(namer, (uint32_t)ct_items(match, loose)[i]);
    }
    ct_write_char(out, ']');
  }
  write_choices(namer);
  ct_write_moves(namer);
  ct_write_char(out, '}');
}

cantrip_status ct_write_view(Match *match, int viewer, Buffer *out) {
  Bookmark bookmark;
  cantrip_status status = ct_admit(match, viewer, false);
  if (status != CANTRIP_OK) {
    return status;
  }
  Namer namer = ct_namer(match, out, viewer, CANTRIP_JSON);
  ct_buffer_cut(out, 0);
  ct_begin_reading(match, &bookmark);
  write_view(&namer);
  if (out->failed) {
    ct_run_out_of_memory(match);
  }
  return ct_end_reading(match, &bookmark);
}

cantrip_status cantrip_match_view(cantrip_match *match, int viewer, const char **json) {
  cantrip_status status = match && json ? ct_write_view(match, viewer, &match->output) : CANTRIP_MISUSE;
  if (json && status != CANTRIP_MISUSE) {
    *json = status == CANTRIP_OK ? ct_buffer_text(&match->output) : NULL;
  }
  return status;
}
