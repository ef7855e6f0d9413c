/* Finds a turn that can go on without bound. When a seat makes a move for the second time in a turn, the moves since
 * the first time may be a loop. So they are made again and again in a copy, to see whether they last while some number
 * grows. */
#include "explore/referee.h"
#include "search/search.h"

/* Growth is looked at after 2, 4, 8 rounds and so on. A short trial picks out the loop, and a long one confirms it. */
enum { FIRST_LOOK = 2, FEWEST_ROUNDS = 8, SHORT_TRIAL = 16, SHRINKING_TRIAL = 128, LONG_TRIAL = 1024 };
enum { ODDS_OF_A_TRIAL = 4, MOST_EVENTS = 1000000, MOST_NEW_WORDS = 1 << 20, QUANTITIES_SHOWN = 4 };

typedef struct {
  Referee *referee;
  uint32_t moves; /* A bit for each of the turn's moves that is in the loop. */
  uint32_t rounds;
  uint32_t measured;  /* The rounds at the last look. */
  uint32_t dwindling; /* As ct_count_dwindling gave then. */
  const char *ending; /* What cut the trial short, though the loop had not run dry. */
} LoopTrial;

/* ---- Telling turns apart ---- */

/* It changes when the turn does, as far as the standard fields and hints say. */
static uint64_t hash_turn(const Match *match) {
  const Pack *pack = ct_pack_of(match);
  const Kind *game = pack->kinds.items[KIND_GAME];
  uint64_t hash = (uint64_t)ct_active_seat(match);
  for (uint32_t i = 0; i < game->fields.count; i++) {
    const Field *field = game->fields.items[i];
    if (ct_has_hint(&field->hints, "turn_based") || ct_has_hint(&field->hints, "length")) {
      hash = ct_hash_next(hash, (uint64_t)ct_base_of(match, pack->game, field));
    }
  }
  return hash;
}

/* Where nothing marks turns, it is a seat's turn only if others are kept waiting. */
static bool is_in_turn(const Referee *referee) {
  const Match *match = referee->match;
  bool keeps_others_waiting = cantrip_match_players(match) > 1;
  bool can_pass = false;
  for (const Move *move = referee->moves.items; move < referee->moves.items + referee->moves.count; move++) {
    keeps_others_waiting &= move->seat == referee->turn.seat || move->blocker != NO_HOOK;
    can_pass |= ct_is_pass(ct_pack_of(match), move);
  }
  return keeps_others_waiting || can_pass || ct_active_seat(match);
}

/* ---- Going round a loop ---- */

static void write_without_numbers(Buffer *out, const char *command) {
  for (Span rest = ct_span(command); rest.length;) {
    Span token = ct_next_token(&rest);
    ct_write_bytes(out, token.start, *token.start == '#' ? 0 : token.length);
  }
}

/* A command means the same entities or, failing that, any of their definitions. Gives CANTRIP_REFUSED if it is not
 * legal. */
static cantrip_status send_again(Referee *referee, const char *command) {
  Match *copy = referee->copy;
  Move move;
  ct_admit(copy, CANTRIP_HOST, true);
  cantrip_status status = ct_read_move(copy, CANTRIP_HOST, command, &move);
  if ((status == CANTRIP_REFUSED || (status == CANTRIP_OK && move.blocker != NO_HOOK)) && strchr(command, '#')) {
    ct_buffer_cut(&referee->text, 0);
    write_without_numbers(&referee->text, command);
    ct_admit(copy, CANTRIP_HOST, true);
    status = referee->text.failed ? CANTRIP_NO_MEMORY : ct_read_move(copy, CANTRIP_HOST, referee->text.items, &move);
  }
  return status ? status : move.blocker != NO_HOOK ? CANTRIP_REFUSED : ct_execute(copy, &move, false);
}

/* Where an answer no longer fits, as when a random card is to be discarded, the first option serves. */
static cantrip_status make_again(Referee *referee, const TurnMove *move) {
  enum { MOST_ANSWERS = 64 };
  Match *copy = referee->copy;
  const char *command = referee->script.commands.items + move->start;
  const char *end = referee->script.commands.items + move->end;
  cantrip_status status = send_again(referee, command);
  for (int i = 0; ct_was_applied(status) && cantrip_match_phase(copy) == CANTRIP_ASKING; i++) {
    int count = 0;
    if (i == MOST_ANSWERS || !ct_open_choice(copy, referee->turn.seat)) {
      return CANTRIP_END;
    }
    command = command < end ? ct_next_text(command) : end;
    status = command < end ? send_again(referee, command) : CANTRIP_REFUSED;
    if (status == CANTRIP_REFUSED) {
      status = cantrip_match_list_moves(copy, (int)referee->turn.seat, &count);
      status = status ? status : count ? cantrip_match_choose(copy, 0) : CANTRIP_END;
    }
  }
  return ct_was_applied(status) ? CANTRIP_OK : status;
}

/* Moves that are not legal are passed over. Gives CANTRIP_END if none is, or the turn or the match ends. */
static cantrip_status go_round(LoopTrial *trial, uint64_t turn) {
  Referee *referee = trial->referee;
  bool has_moved = false;
  for (uint32_t i = 0; i < referee->turn.count; i++) {
    cantrip_status status = trial->moves >> i & 1 ? make_again(referee, &referee->turn.moves[i]) : CANTRIP_REFUSED;
    if (status == CANTRIP_REFUSED) {
      continue;
    }
    trial->ending = status == CANTRIP_FAULT                               ? "a rule faulted"
                    : ct_winners(referee->copy) >> referee->turn.seat & 1 ? "it won the match"
                                                                          : NULL;
    if (status != CANTRIP_OK || ct_has_ended(referee->copy) || hash_turn(referee->copy) != turn) {
      return status == CANTRIP_NO_MEMORY ? status : CANTRIP_END;
    }
    has_moved = true;
  }
  return has_moved ? CANTRIP_OK : CANTRIP_END;
}

static cantrip_status take_stock(LoopTrial *trial) {
  Referee *referee = trial->referee;
  Growth *growth = &referee->turn.growth;
  trial->measured = trial->rounds;
  if (trial->rounds == FIRST_LOOK) {
    return ct_begin_growth(growth, referee->copy) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  ct_look_at_growth(growth, referee->copy);
  trial->dwindling = ct_count_dwindling(growth, referee->copy, referee->turn.seat);
  return growth->count ? CANTRIP_OK : CANTRIP_END;
}

/* Gives CANTRIP_OK if the loop lasts while something grows, and else CANTRIP_END. */
static cantrip_status try_loop(LoopTrial *trial, uint32_t rounds) {
  Referee *referee = trial->referee;
  Match *copy = referee->copy;
  uint64_t turn = hash_turn(referee->match);
  cantrip_status status = ct_copy_state(copy, referee->match) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  size_t words = ct_words_held(copy);
  *trial = (LoopTrial){.referee = referee, .moves = trial->moves};
  while (status == CANTRIP_OK && trial->rounds < rounds && !trial->ending) {
    status = ct_is_interrupted(referee) ? CANTRIP_END : go_round(trial, turn);
    trial->rounds += status == CANTRIP_OK;
    if (status == CANTRIP_OK && trial->rounds >= FIRST_LOOK && (trial->rounds & (trial->rounds - 1)) == 0) {
      status = take_stock(trial);
    }
    if (status == CANTRIP_OK && (ct_words_held(copy) > words + MOST_NEW_WORDS ||
                                 ct_event_count(copy) > ct_event_count(referee->match) + MOST_EVENTS)) {
      trial->ending = "the match grew too large to follow";
    }
  }
  if (trial->ending && status != CANTRIP_NO_MEMORY) {
    return trial->rounds >= FEWEST_ROUNDS ? CANTRIP_OK : CANTRIP_END;
  }
  return status;
}

/* Leaves out each move that the loop can do without. */
static cantrip_status tighten(LoopTrial *trial) {
  for (uint32_t bit = 1; bit <= trial->moves; bit <<= 1) {
    LoopTrial smaller = {.referee = trial->referee, .moves = trial->moves & ~bit};
    cantrip_status status = smaller.moves && trial->moves & bit ? try_loop(&smaller, SHORT_TRIAL) : CANTRIP_END;
    if (status == CANTRIP_NO_MEMORY) {
      return status;
    }
    *trial = status == CANTRIP_OK && smaller.dwindling <= trial->dwindling ? smaller : *trial;
  }
  return CANTRIP_OK;
}

/* ---- The verdict ---- */

/* A loop goes by its actions and the definitions that they name first, in any order and however often. */
static uint64_t hash_loop(const LoopTrial *trial) {
  const TurnSoFar *turn = &trial->referee->turn;
  uint64_t sum = 0;
  for (uint32_t i = 0; i < turn->count; i++) {
    bool is_new = trial->moves >> i & 1;
    for (uint32_t earlier = 0; earlier < i; earlier++) {
      is_new &= !(trial->moves >> earlier & 1) || turn->moves[earlier].hash != turn->moves[i].hash;
    }
    sum += is_new ? turn->moves[i].hash : 0;
  }
  return sum;
}

static cantrip_status warn_of_loop(const LoopTrial *trial) {
  Referee *referee = trial->referee;
  const TurnSoFar *turn = &referee->turn;
  const Buffer *commands = &referee->script.commands;
  Buffer *out = ct_open_verdict(referee, PROPERTY_ENDLESS_TURN, NULL, hash_loop(trial));
  ct_write_format(out, "p%u can go on without ending its turn, by repeating:", (unsigned)turn->seat);
  for (uint32_t i = 0; i < turn->count; i++) {
    const char *end = commands->items + turn->moves[i].end;
    for (const char *at = commands->items + turn->moves[i].start; trial->moves >> i & 1 && at < end;
         at = ct_next_text(at)) {
      ct_write(out, "\n    ");
      write_without_numbers(out, at);
      write_without_numbers(&referee->verdict.loop, at);
      ct_write_char(&referee->verdict.loop, '\0');
    }
  }
  ct_write_format(out, "\nthat was repeated %u times%s%s. From round %d to round %u:", (unsigned)trial->rounds,
                  trial->ending ? ", until " : "", trial->ending ? trial->ending : "", FIRST_LOOK,
                  (unsigned)trial->measured);
  for (uint32_t i = 0; i < turn->growth.count && i < QUANTITIES_SHOWN; i++) {
    ct_write(out, "\n    ");
    ct_write_quantity(out, referee->copy, &turn->growth.items[i]);
  }
  ct_write(out, turn->growth.count > QUANTITIES_SHOWN ? "\n    ..." : "");
  return ct_pass_verdict(referee);
}

static bool is_worth_confirming(const Referee *referee, uint64_t key) {
  if (referee->focus) {
    return key == referee->focus->key;
  }
  const Finding *known = ct_find_known(referee, key);
  return known ? known->games < MAX_SIGHTINGS
               : ct_has_room_for_warning(referee->explorer, PROPERTY_ENDLESS_TURN, referee->tracks.is_paired);
}

/* Tries the turn's last so many moves. */
static cantrip_status check_last_moves(Referee *referee, uint32_t count) {
  TurnSoFar *turn = &referee->turn;
  LoopTrial trial = {.referee = referee, .moves = ((1U << count) - 1) << (turn->count - count)};
  cantrip_status status = try_loop(&trial, SHORT_TRIAL);
  status = status ? status : tighten(&trial);
  if (status == CANTRIP_OK) {
    uint64_t key = ct_verdict_key(ct_properties[PROPERTY_ENDLESS_TURN].name, hash_loop(&trial));
    turn->loops++;
    status = !is_worth_confirming(referee, key)
                 ? CANTRIP_END
                 : try_loop(&trial, referee->focus && !referee->telling ? SHRINKING_TRIAL : LONG_TRIAL);
  }
  return status == CANTRIP_NO_MEMORY ? status : status || trial.dwindling ? CANTRIP_OK : warn_of_loop(&trial);
}

/* ---- Following a turn ---- */

static uint64_t hash_opening(const Referee *referee) {
  const Move *move = &referee->opening;
  const Match *start = referee->passage.start;
  bool names_entity = ct_move_size(start, move) > 1 && ct_type_is(ct_move_field(start, move, 1).type, TYPE_ENTITY);
  return ct_hash_next(move->id, names_entity && move->arguments[1] ? ct_record_at(start, move->arguments[1])->kind : 0);
}

/* Returns false if the passage that has just ended can be no part of a loop. */
static bool extend_turn(Referee *referee) {
  TurnSoFar *turn = &referee->turn;
  const Move *move = &referee->opening;
  if (move->kind != MOVE_ACTION || move->blocker != NO_HOOK || !referee->is_solo ||
      cantrip_match_phase(referee->match) != CANTRIP_PLAYING || ct_is_pass(ct_pack_of(referee->match), move)) {
    turn->count = 0;
    return false;
  }
  turn->count = move->seat == turn->seat ? turn->count : 0;
  turn->seat = move->seat;
  if (turn->count == MAX_LOOP_MOVES) {
    memmove(turn->moves, turn->moves + 1, --turn->count * sizeof *turn->moves);
  }
  uint32_t end = referee->script.commands.count;
  turn->moves[turn->count++] = (TurnMove){end - referee->passage.commands.count, end, hash_opening(referee)};
  return true;
}

/* How many moves there have been since the last one was made before, or 0. */
static uint32_t moves_since_same(const TurnSoFar *turn) {
  for (uint32_t back = 1; back < turn->count; back++) {
    if (turn->moves[turn->count - 1 - back].hash == turn->moves[turn->count - 1].hash) {
      return back;
    }
  }
  return 0;
}

/* The shrinker's game need go round only once. */
cantrip_status ct_check_endless_turn(Referee *referee) {
  enum { LOOPS_A_GAME = 2 };
  const TurnSoFar *turn = &referee->turn;
  const Verdict *focus = referee->focus;
  if (ct_pack_of(referee->match)->tick_rate || (focus && focus->property != PROPERTY_ENDLESS_TURN) ||
      !extend_turn(referee) || referee->length < referee->unchecked) {
    return CANTRIP_OK;
  }
  uint32_t most = focus ? turn->count : moves_since_same(turn);
  bool is_due = focus || (most && turn->loops < LOOPS_A_GAME &&
                          (referee->tracks.is_rare || referee->tracks.novelty != NO_FEATURE ||
                           ct_hash_next(referee->random, referee->length) % ODDS_OF_A_TRIAL == 0));
  if (!is_due || ct_is_skipped(referee->explorer, ct_properties[PROPERTY_ENDLESS_TURN].name) || !is_in_turn(referee)) {
    return CANTRIP_OK;
  }
  cantrip_status status = CANTRIP_OK;
  for (uint32_t count = focus ? 1 : most; count <= most && status == CANTRIP_OK; count++) {
    status = check_last_moves(referee, count);
  }
  return status;
}
