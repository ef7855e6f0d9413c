/* The list of moves on offer: making it for a viewer, and writing its moves as text. */
#include "match/internal.h"

static void offer_answers(Match *match, const Choice *choice) {
  uint32_t count = ct_list_count(choice->options);
  bool may_stop = ct_may_stop(choice);
  const Word *options = ct_items(match, choice->options);
  Move *move = ct_add_moves(match, count + may_stop);
  Move model;
  if (!move) {
    return;
  }
  ct_fill_in_move(&model, MOVE_ANSWER, choice->seat, 0, NO_HOOK);
  for (const Word *option = options; option < options + count; option++, move++) {
    memcpy(move, &model, offsetof(Move, arguments));
    move->arguments[0] = *option;
  }
  if (may_stop) {
    ct_fill_in_move(move, MOVE_DONE, choice->seat, 0, NO_HOOK);
  }
}

/* Each seat answers its first open choice. */
NEVER_INLINE void offer_all_answers(Match *match, uint32_t only_seat) {
  const Choice *first[MAX_PLAYERS + 1];
  uint32_t seats = 0;
  for (uint32_t i = ct_choice_count(match); i-- > 0;) {
    const Choice *choice = ct_choice(match, i);
    if (choice->is_open && choice->seat) {
      first[choice->seat] = choice;
      seats |= 1U << choice->seat;
    }
  }
  for (seats &= only_seat ? 1U << only_seat : UINT32_MAX; seats; seats &= seats - 1) {
    offer_answers(match, first[ct_lowest_bit(seats)]);
  }
}

bool ct_move_reveals(const Match *match, const Move *move) {
  return move->kind == MOVE_ANSWER && ct_open_choice(match, move->seat)->reveals;
}

uint32_t ct_move_size(const Match *match, const Move *move) {
  const Pack *pack = match->pack;
  if (move->kind == MOVE_ACTION || move->kind == MOVE_EVENT) {
    return (move->kind == MOVE_ACTION ? pack->actions.items[move->id]->attempt : pack->events.items[move->id])
        ->fields.count;
  }
  return move->kind == MOVE_ANSWER;
}

NamedValue ct_move_field(const Match *match, const Move *move, uint32_t index) {
  const Pack *pack = match->pack;
  if (move->kind == MOVE_ANSWER) {
    return (NamedValue){"pick", ct_option_type(ct_open_choice(match, move->seat)), 0};
  }
  return (move->kind == MOVE_ACTION ? pack->actions.items[move->id]->attempt : pack->events.items[move->id])
      ->fields.items[index];
}

/* Where a record lies in the heap depends on what has been hidden, but for those of the game and the players. */
static Word blind_value_of(Match *match, int viewer, Type type, Word value) {
  Word record = value && type.base == TYPE_ZONE ? ct_zone(match, value)->holder : value;
  bool is_placed = value && ct_base_has(type, IS_LIVE) && !type.list && !ct_is_game_or_player(match, record) &&
                   ct_sees(match, viewer, ct_record(match, record)->bearer);
  return is_placed ? (Word)ct_value_key(match, viewer, type, value, false) : value;
}

/* A bit for each of the move's arguments that is an entity, the agent apart. */
static inline uint32_t entity_slots(const Match *match, const Move *move) {
  return move->kind == MOVE_ACTION
             ? match->pack->actions.items[move->id]->entities
             : move->kind == MOVE_ANSWER && ct_option_type(ct_open_choice(match, move->seat)).base == TYPE_ENTITY;
}

static uint64_t blind_key_of(Match *match, int viewer, const Move *move) {
  uint32_t hidden = 0;
  for (uint32_t left = entity_slots(match, move); left; left &= left - 1) {
    Word entity = move->arguments[ct_lowest_bit(left)];
    hidden |= (uint32_t)(entity && !ct_sees(match, viewer, (uint32_t)entity)) << ct_lowest_bit(left);
  }
  if (!hidden) {
    return 0;
  }
  uint64_t hash = move->kind == MOVE_ACTION ? move->id : 0;
  for (uint32_t i = move->kind == MOVE_ACTION, size = ct_move_size(match, move); i < size; i++) {
    Word value = move->arguments[i];
    if (hidden >> i & 1) {
      Word zone = blind_value_of(match, viewer, ct_type(TYPE_ZONE, 0), ct_entity(match, value)->zone);
      value = ct_move_reveals(match, move)
                  ? ct_record(match, value)->kind
                  : (Word)((uint64_t)zone << 32 | (uint32_t)ct_back_of(match, (uint32_t)value));
    } else {
      value = blind_value_of(match, viewer, ct_move_field(match, move, i).type, value);
    }
    hash = hash * 0x100000001B3U + (uint64_t)value;
  }
  return hash * 2 + 1;
}

/* A quick test, which is false only if the viewer sees all that the moves name. */
static bool has_blind_move(const Match *match, int viewer) {
  const Move *end = match->listing.moves.items + match->listing.moves.count;
  for (const Move *run = match->listing.moves.items, *next = NULL; run < end; run = next) {
    next = ct_end_of_run(run, end);
    for (uint32_t left = entity_slots(match, run); left; left &= left - 1) {
      int slot = ct_lowest_bit(left);
      for (const Move *move = run; move < next; move++) {
        if (move->arguments[slot] && !ct_plainly_sees(match, viewer, ct_entity(match, move->arguments[slot]))) {
          return true;
        }
      }
    }
  }
  return false;
}

/* Takes the moves that name a hidden entity out of the list, and puts them after where it ended. Returns how many. */
static uint32_t set_blind_moves_aside(Match *match, int viewer) {
  uint32_t total = match->listing.moves.count;
  uint32_t blind = 0;
  for (uint32_t i = 0; i < total; i++) {
    Move *move = &match->listing.moves.items[i];
    move->blind_key = blind_key_of(match, viewer, move);
    if (!move->blind_key) {
      if (blind) {
        *(move - blind) = *move;
      }
      continue;
    }
    ct_find_blocker(match, move);
    if (!RESERVE(&match->allocator, match->listing.moves, blind + 1)) {
      ct_run_out_of_memory(match);
      break;
    }
    match->listing.moves.items[total + blind++] = match->listing.moves.items[i];
  }
  match->listing.moves.count -= blind;
  return blind;
}

/* Moves that differ only in hidden entities with the same backs become one, the first legal one. They go last, in an
 * order that depends only on what can be seen. */
static void merge_blind_moves(Match *match, int viewer) {
  uint32_t count = set_blind_moves_aside(match, viewer);
  Words *lists = &match->areas[AREA_LISTS];
  if (!count || !ct_reserve_area(match, AREA_LISTS, (size_t)count * WORDS_OF(Pair))) {
    return;
  }
  Move *moves = match->listing.moves.items;
  const Move *blind = moves + match->listing.moves.count + count;
  Pair *order = (Pair *)(lists->items + lists->count);
  for (uint32_t i = 0; i < count; i++) {
    order[i] = (Pair){(Word)(blind[i].blind_key ^ (uint64_t)1 << 63), i};
  }
  ct_sort_pairs(order, count);
  for (uint32_t i = 0; i < count; i++) {
    const Move *move = &blind[order[i].value];
    if (i == 0 || order[i].key != order[i - 1].key) {
      moves[match->listing.moves.count++] = *move;
    } else if (moves[match->listing.moves.count - 1].blocker != NO_HOOK && move->blocker == NO_HOOK) {
      moves[match->listing.moves.count - 1] = *move;
    }
  }
}

ALWAYS_INLINE void begin_list(Match *match, uint32_t seat) {
  match->listing.moves.count = match->listing.legal = 0;
  match->listing.offered_to = seat;
  if (match->core.phase == CANTRIP_ASKING) {
    offer_all_answers(match, seat);
  }
}

static void end_list(Match *match, int viewer) {
  if (viewer != CANTRIP_HOST && match->listing.moves.count && has_blind_move(match, viewer)) {
    merge_blind_moves(match, viewer);
  }
}

void ct_list_offers(Match *match, int viewer, uint32_t seat, const Action *action) {
  Word ignored = 0;
  begin_list(match, seat);
  for (uint32_t i = 0; match->core.phase == CANTRIP_PLAYING && i < (action ? 1 : match->pack->moves.count); i++) {
    ct_call(match, (action ? action : match->pack->moves.items[i])->offer->entry, NULL, 0, &ignored);
  }
  end_list(match, viewer);
}

static void drop_empty_seats(Match *match) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < match->listing.moves.count; i++) {
    if (!(match->core.resigned >> match->listing.moves.items[i].seat & 1)) {
      match->listing.moves.items[count++] = match->listing.moves.items[i];
    }
  }
  match->listing.moves.count = count;
}

void ct_list_moves(Match *match, int viewer, bool keep_blocked) {
  match->listing.moves.count = 0;
  match->listing.has_faulty_move = false;
  if (viewer != CANTRIP_SPECTATOR && !match->is_midway) {
    begin_list(match, (uint32_t)viewer);
    if (match->core.phase == CANTRIP_PLAYING) {
      (match->pack->native ? match->pack->native->offer_moves : ct_offer_moves)(match, keep_blocked);
    }
    end_list(match, viewer);
  }
  if (UNLIKELY(match->core.resigned) && !match->is_rehearsal) {
    drop_empty_seats(match);
  }
  match->listing.legal = keep_blocked || match->run.status != CANTRIP_OK ? 0 : match->listing.moves.count;
  match->listing.viewer = viewer;
}

static bool could_be_mistaken(const Pack *pack, Type a, Type b) {
  return a.base == b.base && (a.base != TYPE_ENTITY || ct_kind_is(pack->kinds.items[a.id], pack->kinds.items[b.id]) ||
                              ct_kind_is(pack->kinds.items[b.id], pack->kinds.items[a.id]));
}

bool ct_is_left_out(const Match *match, const Move *move, uint32_t index) {
  bool is_left_out = move->kind == MOVE_ACTION && !move->arguments[index] &&
                     match->pack->actions.items[move->id]->optional >> index & 1;
  for (uint32_t later = index + 1; is_left_out && later < ct_move_size(match, move); later++) {
    is_left_out = !move->arguments[later] || !could_be_mistaken(match->pack, ct_move_field(match, move, index).type,
                                                                ct_move_field(match, move, later).type);
  }
  return is_left_out;
}

void ct_write_move(Namer *namer, const Move *move, bool with_seat) {
  static const char *const words[] = {[MOVE_ANSWER] = "answer", [MOVE_DONE] = "answer done", [MOVE_RESIGN] = "resign"};
  const Match *match = namer->match;
  Buffer *out = namer->writer.out;
  if (move->kind == MOVE_EVENT) {
    ct_write(out, "host ");
  } else if (with_seat) {
    ct_write_char(out, 'p');
    ct_write_integer(out, move->seat);
    ct_write_char(out, ' ');
  }
  ct_write(out, move->kind == MOVE_ACTION  ? match->pack->actions.items[move->id]->name
                : move->kind == MOVE_EVENT ? match->pack->events.items[move->id]->name
                                           : words[move->kind]);
  if (move->kind == MOVE_RESIGN && move->id != ct_plain_resignation(match)) {
    ct_write_format(out, " %s", ct_resignation_word(move->id));
  }
  namer->locates = true;
  namer->reveals = ct_move_reveals(match, move);
  for (uint32_t i = move->kind == MOVE_ACTION; i < ct_move_size(match, move); i++) {
    if (!ct_is_left_out(match, move, i)) {
      ct_write_char(out, ' ');
      ct_write_value(&namer->writer, ct_move_field(match, move, i).type, move->arguments[i]);
    }
  }
}

cantrip_status ct_list_all(Match *match, int viewer, Moves *moves) {
  Bookmark bookmark;
  match->run.caller = viewer;
  ct_begin_reading(match, &bookmark);
  ct_list_moves(match, viewer, true);
  cantrip_status status = ct_end_reading(match, &bookmark);
  *moves = ct_listed(match);
  moves->count = status == CANTRIP_OK ? match->listing.moves.count : 0;
  return status;
}

cantrip_status ct_list_blocked(Match *match, int seat, int *count) {
  MoveList *listing = &match->listing;
  Moves all;
  cantrip_status status = ct_list_all(match, seat, &all);
  for (uint32_t i = 0; i < all.count; i++) {
    if (all.items[i].blocker != NO_HOOK) {
      listing->moves.items[listing->legal++] = all.items[i];
    }
  }
  listing->moves.count = listing->legal;
  listing->has_faulty_move = true; /* So a move that is chosen goes through its vetoes. */
  *count = (int)listing->legal;
  return status;
}

Moves ct_listed(const Match *match) {
  return (Moves){match->listing.moves.items, match->listing.legal, match->listing.has_faulty_move};
}

void ct_take_over_list(Match *match) {
  match->listing.viewer = CANTRIP_HOST;
}

int ct_narrow_list(Match *match, bool (*keeps)(const void *user, const Match *match, const Move *move),
                   const void *user) {
  MoveList *list = &match->listing;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < list->legal; i++) {
    if (keeps(user, match, &list->moves.items[i])) {
      list->moves.items[kept++] = list->moves.items[i];
    }
  }
  if (kept) {
    list->legal = list->moves.count = kept;
  }
  return (int)kept;
}

static bool is_listed(const Match *match, int index) {
  return match && index >= 0 && (uint32_t)index < match->listing.legal;
}

int cantrip_match_move_seat(const cantrip_match *match, int index) {
  return is_listed(match, index) ? (int)match->listing.moves.items[index].seat : 0;
}

const char *cantrip_match_move_text(cantrip_match *match, int index) {
  Bookmark bookmark;
  if (!is_listed(match, index)) {
    return NULL;
  }
  Namer namer = ct_namer(match, &match->output, match->listing.viewer, CANTRIP_TEXT);
  ct_buffer_cut(&match->output, 0);
  ct_begin_reading(match, &bookmark);
  ct_aim(match, &match->listing.moves.items[index], NULL);
  ct_write_move(&namer, &match->listing.moves.items[index], match->listing.viewer == CANTRIP_HOST);
  return ct_end_reading(match, &bookmark) == CANTRIP_OK ? ct_buffer_text(&match->output) : NULL;
}
