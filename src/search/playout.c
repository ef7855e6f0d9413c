/* Has bots play one match to its end. */
#include "search/search.h"

#include "match/inspect.h"

typedef struct {
  Match *match;
  const Pack *pack;
  const Plan *plan;
  Playout *playout;
  Bot bots[MAX_PLAYERS];
  int seat;    /* The last to move. */
  int offered; /* How many seats have had their chance to move since the last tick. */
  Buffer command;
} Game;

uint64_t ct_game_seed(uint64_t run_seed, uint64_t game) {
  return game ? ct_hash_next(ct_mix(~run_seed), game) : run_seed;
}

CardSlots ct_card_slots_of(const Match *match, const Move *move) {
  if (move->kind == MOVE_ACTION) {
    const Action *action = ct_pack_of(match)->actions.items[move->id];
    return (CardSlots){action->entities, action->definitions};
  }
  Type type = move->kind == MOVE_ANSWER ? ct_move_field(match, move, 0).type : ct_type(TYPE_NOTHING, 0);
  return (CardSlots){ct_type_is(type, TYPE_ENTITY), ct_type_is(type, TYPE_DEFINITION)};
}

static inline CardUse *use_of(const Game *game, const Word *heap, Word value, bool is_entity) {
  return &game->playout->cards[value && is_entity ? ((const Record *)(heap + value))->kind : value];
}

/* The moves are one seat's, and either all legal or all blocked. */
static void note_moves(Game *game, Moves moves, const Move *chosen) {
  const Word *heap = (const Word *)ct_record_at(game->match, 0);
  const Move *end = moves.items + moves.count;
  for (const Move *run = moves.items, *next = NULL; run < end; run = next) {
    CardSlots slots = ct_card_slots_of(game->match, run);
    next = ct_end_of_run(run, end);
    for (uint32_t rest = slots.entities | slots.definitions; rest; rest &= rest - 1) {
      int slot = ct_lowest_bit(rest);
      bool is_entity = slots.entities >> slot & 1;
      for (const Move *move = run; move < next; move++) {
        use_of(game, heap, move->arguments[slot], is_entity)->was_offered = true;
      }
      if (chosen >= run && chosen < next) {
        CardUse *use = use_of(game, heap, chosen->arguments[slot], is_entity);
        use->chosen++;
        use->choosers |= 1U << chosen->seat;
      }
    }
  }
}

/* Returns false if the command faulted or broke an invariant. */
static bool conclude(Game *game, const char *command, cantrip_status outcome) {
  const Plan *plan = game->plan;
  if (plan->after_command) {
    plan->after_command(plan->user, game->match, command ? command : "", outcome);
  }
  return ct_was_applied(outcome) && (!plan->checks_invariants || cantrip_match_check(game->match) == CANTRIP_OK);
}

static bool make_move(Game *game, int index) {
  Match *match = game->match;
  Moves moves = ct_listed(match);
  if (game->playout->cards && moves.items[index].blocker == NO_HOOK) {
    note_moves(game, moves, &moves.items[index]);
  }
  /* The bot has picked from what its seat sees. The host makes the move, since a seat is not told why one faults. */
  ct_take_over_list(match);
  if (game->plan->after_command) {
    const char *text = cantrip_match_move_text(match, index);
    ct_buffer_cut(&game->command, 0);
    ct_write(&game->command, text ? text : "");
  }
  game->playout->decisions++;
  cantrip_status outcome = cantrip_match_choose(match, index);
  return conclude(game, game->command.items, outcome);
}

static cantrip_status ask_bot(Game *game, int seat, int *index) {
  const Plan *plan = game->plan;
  Bot *bot = &game->bots[seat - 1];
  return plan->pick ? plan->pick(plan->user, bot, game->match, seat, index)
                    : ct_bot_pick(bot, game->match, seat, index);
}

static cantrip_status ask_seat(Game *game, int seat, int *index) {
  cantrip_status status = ask_bot(game, seat, index);
  int count = 0;
  /* A seat is not told why its listing faults, so the host lists again for the message. */
  if (status == CANTRIP_FAULT && cantrip_match_list_moves(game->match, seat, &count) == CANTRIP_FAULT) {
    cantrip_match_list_moves(game->match, CANTRIP_HOST, &count);
  } else if (status == CANTRIP_FAULT) {
    /* The fault is in the policy, whose message that listing has just replaced. */
    ask_bot(game, seat, index);
  }
  return status;
}

/* The search starts after the last seat to move, so that seats that can move at the same time take turns. */
static cantrip_status pick_move(Game *game, int *index) {
  int players = cantrip_match_players(game->match);
  cantrip_status status = CANTRIP_OK;
  *index = -1;
  for (int asked = 0; asked < players && *index < 0 && status == CANTRIP_OK; asked++) {
    game->seat = game->seat < players ? game->seat + 1 : 1;
    status = ask_seat(game, game->seat, index);
  }
  return status;
}

/* Offers the seats that have not had their chance since the last tick a move. The index is -1 if all let it go. */
static cantrip_status pick_timed_move(Game *game, int *index) {
  cantrip_status status = CANTRIP_OK;
  *index = -1;
  while (game->offered < cantrip_match_players(game->match) && *index < 0 && status == CANTRIP_OK) {
    status = ask_seat(game, ++game->offered, index);
  }
  return status;
}

static bool tick(Game *game) {
  game->offered = 0;
  game->playout->ticks++;
  return conclude(game, "host tick", cantrip_match_advance(game->match, 1));
}

static Ending play(Game *game) {
  for (cantrip_phase phase; (phase = cantrip_match_phase(game->match)) != CANTRIP_OVER;) {
    int index = 0;
    bool is_timed = game->pack->tick_rate && phase == CANTRIP_PLAYING;
    if (game->playout->decisions == game->plan->max_decisions ||
        (is_timed && game->playout->ticks == game->plan->max_ticks)) {
      return ENDING_CAPPED;
    }
    if ((is_timed ? pick_timed_move(game, &index) : pick_move(game, &index)) != CANTRIP_OK) {
      return ENDING_FAULT;
    }
    if (index < 0 && !is_timed) {
      return ENDING_DEAD_END;
    }
    if (!(index < 0 ? tick(game) : make_move(game, index))) {
      return ENDING_FAULT;
    }
  }
  return ENDING_FINISHED;
}

void ct_play_on(cantrip_match *match, const Plan *plan, uint64_t seed, int seat, Playout *playout) {
  Game game = {.match = match, .pack = ct_pack_of(match), .plan = plan, .playout = playout, .seat = seat - 1};
  game.offered = cantrip_match_phase(match) == CANTRIP_PLAYING ? seat - 1 : 0;
  for (int each = 1; each <= cantrip_match_players(match); each++) {
    game.bots[each - 1] = ct_new_bot(&plan->bots[each - 1], seed, each);
  }
  ct_buffer_init(&game.command, ct_allocator_of(match));
  playout->ending = play(&game);
  ct_buffer_free(&game.command);
}

void ct_play_out(cantrip_match *match, const Plan *plan, uint64_t seed, Playout *playout) {
  CardUse *cards = playout->cards;
  uint32_t kinds = cards ? ct_pack_of(match)->kinds.count : 0;
  *playout = (Playout){.ending = ENDING_FAULT, .cards = cards};
  if (!conclude(&(Game){.match = match, .plan = plan}, "start", cantrip_match_start(match))) {
    return;
  }
  for (uint32_t kind = 0; kind < kinds; kind++) {
    cards[kind].made_in_setup = ct_number_made(match, kind);
  }
  ct_play_on(match, plan, seed, 1, playout);
  playout->checksum = cantrip_match_checksum(match);
  for (uint32_t kind = 0; kind < kinds; kind++) {
    cards[kind].appeared = cards[kind].was_offered || ct_number_made(match, kind) > cards[kind].made_in_setup;
  }
}
