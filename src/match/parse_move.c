/* Reads commands from text. A move is found by comparing its words with the moves on offer, as the viewer would see
 * them, so a wrong guess at a hidden card tells a seat nothing. */
#include "match/internal.h"

enum { MOVES_SHOWN = 8 };

typedef struct {
  Span text;
  Span verb;
  Span words[MAX_ARGUMENTS + 1];
  uint32_t count;
  bool is_from_host;
  bool is_event;
  const Action *action;
  Word point; /* If the action takes one from its grid. */
} Reading;

static cantrip_status refuse_word(Match *match, const char *before, Span word, const char *after) {
  ct_fail(match, CANTRIP_REFUSED, "%s'", before);
  ct_write_printable(&match->message, word.start, word.length < 200 ? word.length : 200);
  ct_write_format(&match->message, "'%s", after);
  return CANTRIP_REFUSED;
}

/* A point may have spaces inside its parentheses. */
static Span next_argument(Span *rest) {
  Span word = ct_next_word(rest);
  const char *end = word.length && word.start[0] == '(' ? memchr(word.start, ')', word.length + rest->length) : NULL;
  if (end && end >= rest->start) {
    *rest = (Span){end + 1, rest->length - (size_t)(end + 1 - rest->start)};
    word.length = (size_t)(end + 1 - word.start);
  }
  return word;
}

static cantrip_status split(Match *match, int viewer, const char *text, Reading *reading, Move *move) {
  Span rest = ct_span(text);
  uint64_t seat = (uint64_t)viewer;
  *reading = (Reading){.text = rest, .is_from_host = viewer == CANTRIP_HOST};
  *move = (Move){.blocker = NO_HOOK};
  if (viewer == CANTRIP_SPECTATOR) {
    return ct_fail(match, CANTRIP_REFUSED, "a spectator cannot move");
  }
  if (viewer == CANTRIP_HOST) {
    Span actor = ct_next_word(&rest);
    reading->is_event = ct_span_is(actor, "host");
    if (!reading->is_event && (!ct_parse_seat(actor, &seat) || seat - 1 >= match->core.players)) {
      return refuse_word(match, "a command starts with one of the seats, such as p1, or with 'host', and not with ",
                         actor, ct_has_capitals(actor) ? ". Letter case matters." : "");
    }
  }
  move->seat = (uint32_t)seat;
  reading->verb = ct_next_word(&rest);
  for (Span word = next_argument(&rest); word.length && reading->count <= MAX_ARGUMENTS; word = next_argument(&rest)) {
    reading->words[reading->count++] = word;
  }
  return CANTRIP_OK;
}

static cantrip_status refuse_verb(Match *match, const Reading *reading) {
  const Pack *pack = match->pack;
  Suggestion suggestion = {.wanted = reading->verb};
  for (uint32_t i = 0; reading->is_event && i < pack->events.count; i++) {
    ct_consider(&suggestion, pack->events.items[i]->from_host ? pack->events.items[i]->name : "");
  }
  for (uint32_t i = 0; !reading->is_event && i < pack->moves.count + 2; i++) {
    ct_consider(&suggestion, i == 0 ? "answer" : i == 1 ? "resign" : pack->moves.items[i - 2]->name);
  }
  suggestion.best = suggestion.best && *suggestion.best ? suggestion.best : NULL;
  ct_write_unknown(&match->message, reading->is_event ? "event open to the host called" : "move called", &suggestion);
  if (!reading->is_from_host && !suggestion.best && ct_parse_seat(reading->verb, &(uint64_t){0})) {
    ct_write(&match->message, "; a seat leaves out its own name");
  }
  return CANTRIP_REFUSED;
}

static cantrip_status read_ticks(Match *match, Reading *reading, Move *move) {
  Word *ticks = &move->arguments[0];
  move->kind = MOVE_TICK;
  *ticks = 1;
  if (reading->count > 1 ||
      (reading->count && (!ct_parse_integer(reading->words[0], ticks) || *ticks < 1 || *ticks > MAX_TICK_RUN))) {
    return ct_fail(match, CANTRIP_REFUSED, "'tick' takes nothing after it, or a number from 1 to %d", MAX_TICK_RUN);
  }
  reading->count = 0;
  return CANTRIP_OK;
}

static cantrip_status read_resignation(Match *match, Reading *reading, Move *move) {
  while (ct_resignation_word(move->id) && !ct_span_is(reading->words[0], ct_resignation_word(move->id))) {
    move->id++;
  }
  return --reading->count || !ct_resignation_word(move->id)
             ? ct_fail(match, CANTRIP_REFUSED,
                       "'resign' takes nothing after it, or one of 'seat', 'time_limit' and 'match'")
             : CANTRIP_OK;
}

static cantrip_status check_count(Match *match, Reading *reading, const Move *move) {
  uint32_t first = move->kind == MOVE_ACTION;
  uint32_t wanted = ct_move_size(match, move) - first;
  uint32_t optional = reading->action ? reading->action->optional : 0;
  if (reading->count == wanted || (reading->count < wanted && optional >> (first + reading->count) & 1)) {
    uint32_t aim = reading->action ? reading->action->aim : 0;
    return aim ? ct_read_aim(match, reading->action, reading->words[aim - 1], &reading->point) : CANTRIP_OK;
  }
  refuse_word(match, "", reading->verb, wanted ? " takes" : " takes nothing after it");
  for (uint32_t i = 0; i < wanted; i++) {
    ct_write_format(&match->message, optional >> (first + i) & 1 ? " [<%s>]" : " <%s>",
                    move->kind == MOVE_ANSWER ? "one pick" : ct_move_field(match, move, first + i).name);
  }
  return CANTRIP_REFUSED;
}

static cantrip_status read_verb(Match *match, Reading *reading, Move *move) {
  if (reading->is_event && ct_span_is(reading->verb, "tick")) {
    return read_ticks(match, reading, move);
  }
  const Symbol *symbol = ct_lookup(match->pack, reading->is_event ? SPACE_EVENTS : SPACE_MOVES, reading->verb);
  if (reading->is_event && symbol && symbol->kind == SYMBOL_EVENT && ((const EventType *)symbol->target)->from_host) {
    move->kind = MOVE_EVENT;
    move->id = ((const EventType *)symbol->target)->id;
  } else if (!reading->is_event && symbol) {
    reading->action = symbol->target;
    move->kind = MOVE_ACTION;
    move->id = reading->action->id;
  } else if (!reading->is_event && ct_span_is(reading->verb, "answer")) {
    bool is_done = reading->count == 1 && ct_span_is(reading->words[0], "done");
    move->kind = is_done ? MOVE_DONE : MOVE_ANSWER;
    reading->count -= is_done;
  } else if (!reading->is_event && ct_span_is(reading->verb, "resign")) {
    move->kind = MOVE_RESIGN;
    if (reading->count && reading->is_from_host) {
      return read_resignation(match, reading, move);
    }
    move->id = ct_plain_resignation(match);
  } else {
    return refuse_verb(match, reading);
  }
  return check_count(match, reading, move);
}

cantrip_status ct_check_phase(Match *match, const Move *move) {
  cantrip_phase phase = match->core.phase;
  bool is_answer = move->kind == MOVE_ANSWER || move->kind == MOVE_DONE;
  if (ct_is_at_end(match)) {
    return ct_fail(match, CANTRIP_REFUSED, phase == CANTRIP_OVER ? "the match is over" : "the match has halted");
  }
  if (match->core.resigned >> move->seat & 1) {
    return ct_fail(match, CANTRIP_REFUSED, "p%u has resigned", (unsigned)move->seat);
  }
  if (phase == CANTRIP_ASKING && move->kind != MOVE_RESIGN && !(is_answer && ct_open_choice(match, move->seat))) {
    return ct_fail(match, CANTRIP_REFUSED, "the match is waiting for an answer from p%u",
                   (unsigned)ct_open_choice(match, 0)->seat);
  }
  return is_answer && phase != CANTRIP_ASKING ? ct_fail(match, CANTRIP_REFUSED, "nobody is being asked anything")
                                              : CANTRIP_OK;
}

static cantrip_status read_arguments(Match *match, const Reading *reading, Move *move) {
  uint32_t first = move->kind == MOVE_ACTION;
  match->run.status = CANTRIP_OK;
  move->arguments[0] = first ? ct_player(match, move->seat) : move->arguments[0];
  for (uint32_t i = 0, slot = first; i < reading->count; slot++) {
    Word *value = &move->arguments[slot];
    bool is_read =
        ct_read_value(match, reading->words[i], ct_move_field(match, move, slot).type, value, &match->message);
    bool has_slots_to_spare = reading->count - i < ct_move_size(match, move) - slot;
    if (!is_read && !(has_slots_to_spare && reading->action->optional >> slot & 1)) {
      return CANTRIP_REFUSED;
    }
    *value = is_read ? *value : 0;
    ct_buffer_cut(&match->message, 0);
    i += is_read;
  }
  return match->run.status == CANTRIP_FAULT ? CANTRIP_REFUSED : match->run.status;
}

/* A definition's name will do for any of its entities that the viewer can see. */
static bool is_word_for(Match *match, int viewer, Span word, const Move *offer, uint32_t index) {
  Type type = ct_move_field(match, offer, index).type;
  Word value = offer->arguments[index];
  Namer namer = ct_namer(match, &match->output, viewer, CANTRIP_TEXT);
  namer.locates = true;
  namer.reveals = ct_move_reveals(match, offer);
  if (type.base == TYPE_POINT) {
    Word point = 0;
    return value == NO_POINT ||
           (ct_value_operations[TYPE_POINT].read(match->pack, type, word, &point) && point == value);
  }
  if ((type.base == TYPE_ENTITY && value && ct_span_is(word, ct_kind_seen(match, viewer, (uint32_t)value)->name) &&
       ct_sees(match, viewer, (uint32_t)value)) ||
      (type.base == TYPE_BOOL && ct_span_is(word, value ? "true" : "false"))) {
    return true;
  }
  ct_buffer_cut(&match->output, 0);
  ct_write_value(&namer.writer, type, value);
  if (match->output.failed) {
    ct_run_out_of_memory(match);
  }
  return !match->output.failed && ct_span_is(word, ct_buffer_text(&match->output));
}

/* Sets the words against the offer's arguments below `end`. One that does not apply is left out, or written as none. */
static bool is_meant(Match *match, int viewer, const Reading *reading, const Move *offer, uint32_t end) {
  uint32_t next = 0;
  for (uint32_t slot = offer->kind == MOVE_ACTION; slot < end; slot++) {
    if (next < reading->count && is_word_for(match, viewer, reading->words[next], offer, slot)) {
      next++;
    } else if (!ct_is_left_out(match, offer, slot)) {
      return false;
    }
  }
  return next == reading->count || end < ct_move_size(match, offer);
}

/* The usual cause of a seat's having no such move is that it is another's turn. Only the host may be told. */
static void name_other_seat(Match *match, const Action *action) {
  ct_list_offers(match, CANTRIP_HOST, 0, action);
  if (match->listing.moves.count) {
    ct_write_format(&match->message, "; '%s' is offered to p%u", action->name,
                    (unsigned)match->listing.moves.items[0].seat);
  }
}

/* The audit's moves have only the arguments of the clauses that they have passed, and that number as their id. */
static uint32_t count_clauses_passed(Match *match, const Reading *reading, uint32_t seat) {
  uint32_t passed = 0;
  Word ignored = 0;
  match->listing.moves.count = 0;
  match->listing.offered_to = seat;
  ct_call(match, reading->action->audit->entry, NULL, 0, &ignored);
  for (uint32_t i = 0; i < match->listing.moves.count; i++) {
    Move offer = match->listing.moves.items[i];
    uint32_t clause = offer.id;
    uint32_t size = reading->action->attempt->fields.count;
    offer.id = reading->action->id;
    bool fits = clause >= passed && is_meant(match, CANTRIP_HOST, reading, &offer, clause < size ? clause + 1 : size);
    passed = fits ? clause + 1 : passed;
  }
  match->listing.moves.count = 0;
  return passed;
}

/* Names the `from` or the `if` that stops the move. Only the host may be told. */
static void name_failed_clause(Match *match, const Reading *reading, uint32_t seat) {
  const Action *action = reading->action;
  Trial trial = ct_begin_trial(match);
  uint32_t passed = count_clauses_passed(match, reading, seat);
  bool is_known = match->run.status == CANTRIP_OK && passed < action->clauses.count;
  ct_end_trial(match, &trial);
  if (!is_known) {
    return;
  }
  Buffer *out = &match->message;
  OfferClause clause = action->clauses.items[passed];
  if (passed == 0) {
    ct_write_format(out, "; p%u does not come from '", (unsigned)seat);
  } else if (passed > reading->count && passed < action->attempt->fields.count) {
    ct_write_format(out, "; it needs a %s from '", action->attempt->fields.items[passed].name);
  } else if (passed <= reading->count) {
    ct_write_format(out, "; that %s does not come from '", action->attempt->fields.items[passed].name);
  } else {
    ct_write(out, "; it needs '");
  }
  Span rest = {clause.place.source->text + clause.place.offset, clause.end - clause.place.offset};
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    ct_write_printable(out, word.start, word.length);
    ct_write(out, rest.length ? " " : "' (");
  }
  ct_write_place(out, clause.place);
  ct_write_char(out, ')');
}

static void list_alternatives(Match *match, int viewer) {
  Namer namer = ct_namer(match, &match->message, viewer, CANTRIP_TEXT);
  ct_write(&match->message, match->listing.moves.count ? "; on offer: " : " now");
  for (uint32_t i = 0; i < match->listing.moves.count && i < MOVES_SHOWN; i++) {
    ct_write(&match->message, i ? ", " : "");
    ct_write_move(&namer, &match->listing.moves.items[i], false);
  }
  ct_write(&match->message, match->listing.moves.count > MOVES_SHOWN ? ", ..." : "");
}

/* Of the offers that fit the words, takes the first that is legal, or else the first. */
static cantrip_status find_offer(Match *match, int viewer, const Reading *reading, Move *move) {
  Bookmark bookmark;
  bool is_found = false;
  MoveKind kind = move->kind;
  ct_begin_reading(match, &bookmark);
  ct_list_offers(match, viewer, move->seat, reading->action);
  for (uint32_t i = 0; i < match->listing.moves.count && !(is_found && move->blocker == NO_HOOK); i++) {
    Move *offer = &match->listing.moves.items[i];
    if (offer->kind == kind && is_meant(match, viewer, reading, offer, ct_move_size(match, offer))) {
      if (reading->action && reading->action->aim) {
        offer->arguments[reading->action->aim] = reading->point;
      }
      ct_find_blocker(match, offer);
      *move = !is_found || offer->blocker == NO_HOOK ? *offer : *move;
      is_found = true;
    }
  }
  if (!is_found && match->run.status == CANTRIP_OK) {
    refuse_word(match, "", reading->text, " is not on offer");
    ct_write(&match->message, ct_has_capitals(reading->text) ? " (letter case matters)" : "");
    list_alternatives(match, viewer);
    if (!match->listing.moves.count && viewer == CANTRIP_HOST && reading->action) {
      name_other_seat(match, reading->action);
    }
    if (viewer == CANTRIP_HOST && reading->action) {
      name_failed_clause(match, reading, move->seat);
    }
  }
  cantrip_status status = ct_end_reading(match, &bookmark);
  return status == CANTRIP_OK && !is_found ? CANTRIP_REFUSED : status;
}

/* A seat is not told of a forced pick, since it may never have learnt of the question. */
static cantrip_status check_turn(Match *match, int viewer, const Move *move) {
  cantrip_status status = ct_check_phase(match, move);
  bool is_answer = move->kind == MOVE_ANSWER || move->kind == MOVE_DONE;
  if (status != CANTRIP_OK && is_answer && viewer == CANTRIP_HOST && match->core.forced >> move->seat & 1) {
    ct_write_format(&match->message, "; p%u's last pick had one option, so it was made without asking",
                    (unsigned)move->seat);
  }
  return status;
}

cantrip_status ct_read_move(Match *match, int viewer, const char *text, Move *move) {
  Reading reading;
  cantrip_status status = split(match, viewer, text, &reading, move);
  status = status ? status : read_verb(match, &reading, move);
  status = status ? status : check_turn(match, viewer, move);
  if (status != CANTRIP_OK || move->kind == MOVE_RESIGN || move->kind == MOVE_TICK) {
    return status;
  }
  return move->kind == MOVE_EVENT ? read_arguments(match, &reading, move) : find_offer(match, viewer, &reading, move);
}

cantrip_status ct_read_lasting_move(Match *match, const char *text, Move *move) {
  Reading reading;
  cantrip_status status = split(match, CANTRIP_HOST, text, &reading, move);
  status = status ? status : read_verb(match, &reading, move);
  if (status == CANTRIP_OK && (move->kind == MOVE_ANSWER || move->kind == MOVE_DONE)) {
    return ct_fail(match, CANTRIP_MISUSE, "an answer belongs to one choice, so it cannot be prepared");
  }
  return status ? status : read_arguments(match, &reading, move);
}

bool ct_check_command(Match *match, const char *text, Span *word) {
  Reading reading;
  Move move;
  *word = ct_span(text);
  if (split(match, CANTRIP_HOST, text, &reading, &move) != CANTRIP_OK) {
    return false;
  }
  *word = reading.verb;
  bool is_sound = read_verb(match, &reading, &move) == CANTRIP_OK;
  for (uint32_t i = 0; is_sound && i < reading.count; i++) {
    Type type = move.kind == MOVE_ANSWER ? ct_type(TYPE_ERROR, 0)
                                         : ct_move_field(match, &move, i + (move.kind == MOVE_ACTION)).type;
    *word = reading.words[i];
    is_sound = ct_check_spelling(match, *word, type, &match->message);
  }
  return is_sound;
}

cantrip_status cantrip_match_apply(cantrip_match *match, int viewer, const char *text) {
  Move move;
  cantrip_status status = ct_admit(match, viewer, true);
  if (status != CANTRIP_OK || !text) {
    return status ? status : ct_fail(match, CANTRIP_MISUSE, "the command is NULL");
  }
  status = ct_read_move(match, viewer, text, &move);
  return status ? status : ct_execute(match, &move, false);
}
