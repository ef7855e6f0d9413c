/* Picks where a game starts: at the set-up with varied seats and options, at a state that an earlier game reached, or
 * at either of those after one of the pack's variations or with two cards brought together. */
#include "explore/referee.h"

enum { MAX_ANSWERS = 1000, FOOTHOLDS_COMPARED = 3, LATE_ONES_COMPARED = 16, NEAR_DEFAULT = 3, ITEM_TRIES = 8 };
enum { ODDS_OF_A_PAIR = 6 };

/* ---- The set-up ---- */

static Word draw_from_range(const Word *ends, Word usual, uint64_t *random) {
  uint64_t size = (uint64_t)ends[1] - (uint64_t)ends[0] + 1;
  uint64_t way = ct_random_below(random, 4);
  uint64_t offset =
      way == 2 ? (uint64_t)usual - (uint64_t)ends[0] + ct_random_below(random, 2 * NEAR_DEFAULT + 1) - NEAR_DEFAULT
               : ct_random(random);
  return way < 2 ? ends[way] : (Word)((uint64_t)ends[0] + (size ? offset % size : offset));
}

/* A number that the pack sets no bounds to is left alone. */
static bool draw_item(Match *match, const Field *option, Word usual, uint64_t *random, Word *value) {
  const Word *allowed = option->allowed ? ct_pool_items(ct_pack_of(match), option->allowed) : NULL;
  if (allowed) {
    *value = option->has_range ? draw_from_range(allowed, usual, random)
                               : allowed[ct_random_below(random, ct_list_count(option->allowed))];
    return true;
  }
  if (ct_type_is(option->type, TYPE_BOOL)) {
    *value = !usual;
    return true;
  }
  return option->type.base != TYPE_INT && option->type.base != TYPE_POINT &&
         ct_draw_value(match, ct_item_of(option->type), random, value);
}

static bool holds(const Match *match, Word list, Word item) {
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    if (ct_items_of(match, list)[i] == item) {
      return true;
    }
  }
  return false;
}

/* A list keeps its length, and gets different items where there are enough. */
static bool draw_option(Match *match, const Field *option, uint64_t *random, Word *value) {
  Word usual = ct_pack_of(match)->kinds.items[KIND_GAME]->values[option->index];
  if (!option->type.list) {
    return draw_item(match, option, usual, random, value);
  }
  for (uint32_t i = 0; i < ct_list_count(usual); i++) {
    Word item = 0;
    for (int tries = 0; tries == 0 || (tries < ITEM_TRIES && holds(match, *value, item)); tries++) {
      if (!draw_item(match, option, ct_items_of(match, usual)[i], random, &item)) {
        return false;
      }
    }
    *value = ct_list_with(match, *value, item);
  }
  return true;
}

/* What is added to the host's position goes on its first line, so that an error in it has the right line. */
static bool write_setup(Referee *referee, uint64_t *random, bool varies) {
  const Explorer *explorer = referee->explorer;
  const Pack *pack = explorer->pack;
  Buffer *out = &referee->text;
  Match *match = referee->other;
  Namer namer = ct_namer(match, out, CANTRIP_HOST, CANTRIP_TEXT);
  uint64_t more = varies ? ct_random_below(random, pack->most_players - pack->fewest_players + 1) : 0;
  Bookmark bookmark;
  ct_buffer_cut(out, 0);
  if (pack->version && !explorer->position_has_version) {
    ct_write_format(out, "version %u; ", (unsigned)(explorer->has_position ? 1 : pack->version));
  }
  if (!explorer->position_has_players) {
    ct_write_format(out, "players %u; ",
                    (unsigned)(explorer->players ? explorer->players : pack->fewest_players + more));
  }
  if (!explorer->position_has_seed) {
    ct_write_format(out, "seed %u; ", (unsigned)(ct_random(random) >> 32));
  }
  ct_write(out, "game { ");
  ct_write_bytes(out, explorer->options.items, explorer->options.count);
  ct_begin_reading(match, &bookmark);
  for (uint32_t i = 0; varies && i < pack->options.count; i++) {
    const Field *option = pack->options.items[i];
    Word value = 0;
    if (!ct_has_number(&explorer->fixed_options, option->id) && ct_one_in(random, 2) &&
        draw_option(match, option, random, &value)) {
      ct_write_format(out, "%s ", option->name);
      ct_write_value(&namer.writer, option->type, value);
      ct_write(out, "; ");
    }
  }
  ct_write(out, "}; ");
  ct_write(out, explorer->has_position ? ct_buffer_text(&explorer->position) : "setup yes");
  return ct_end_reading(match, &bookmark) == CANTRIP_OK && !out->failed;
}

/* A set-up that calls `fail` is turning its options down. */
static cantrip_status start_at_the_beginning(Referee *referee, uint64_t *random, bool varies) {
  cantrip_status status =
      write_setup(referee, random, varies) ? ct_referee_start(referee, &referee->text) : CANTRIP_NO_MEMORY;
  bool is_turned_down = varies && status != CANTRIP_NO_MEMORY && cantrip_match_phase(referee->match) == CANTRIP_NEW &&
                        ct_failure_of(referee->match)->fault_sort == FAULT_DECLARED;
  return is_turned_down ? start_at_the_beginning(referee, random, false) : status;
}

/* ---- Positions. These work in the referee's copy, and give CANTRIP_INVALID for a state not fit to start from. ---- */

static cantrip_status answer_all(const Referee *referee, Match *match, cantrip_status status, uint64_t *random) {
  for (int i = 0; i < MAX_ANSWERS && ct_was_applied(status) && cantrip_match_phase(match) == CANTRIP_ASKING; i++) {
    int count = 0;
    if (ct_is_interrupted(referee)) {
      return ct_fail(match, CANTRIP_INVALID, "the run was stopped");
    }
    status = cantrip_match_list_moves(match, CANTRIP_HOST, &count);
    status = status || !count ? status : cantrip_match_choose(match, (int)ct_random_below(random, (uint64_t)count));
  }
  if (ct_was_applied(status)) {
    const Routine *broken = NULL;
    status = cantrip_match_phase(match) == CANTRIP_PLAYING
                 ? ct_check_unskipped(referee->explorer, match, &broken)
                 : ct_fail(match, CANTRIP_INVALID, "it ends the match, or goes on asking");
  }
  return status == CANTRIP_OK || status == CANTRIP_NO_MEMORY ? status : CANTRIP_INVALID;
}

static void note_change(void *has_changed, Match *match, const EventType *type, const Word *fields) {
  *(bool *)has_changed |= type->id >= EVENT_CREATED && type->id <= EVENT_DETACHED;
}

/* Takes the position in the referee's text. One that is meant to be whole is unfit if the rules on `prepare` mend it.
 * After a failure the copy is as it was. */
static cantrip_status lay_out(Referee *referee, uint64_t *random, bool is_whole) {
  Match *match = cantrip_match_new(referee->explorer->pack);
  bool has_changed = false;
  Tap tap = {.event = note_change, .user = &has_changed};
  if (match && is_whole) {
    ct_add_tap(match, &tap);
  }
  cantrip_status status =
      match ? cantrip_match_set_position(match, referee->text.items, referee->text.count) : CANTRIP_NO_MEMORY;
  status = status ? status : answer_all(referee, match, cantrip_match_start(match), random);
  status = status == CANTRIP_OK && has_changed ? CANTRIP_INVALID : status;
  status = status || ct_copy_state(referee->copy, match) ? status : CANTRIP_NO_MEMORY;
  cantrip_match_free(match);
  return status;
}

static cantrip_status set_up(Referee *referee, uint64_t *random) {
  return write_setup(referee, random, !referee->explorer->has_position) ? lay_out(referee, random, false)
                                                                        : CANTRIP_NO_MEMORY;
}

/* If the pair does not fit, or breaks an invariant, the game starts without it. */
static cantrip_status bring_together(Referee *referee, uint64_t *random, const Kind **cards) {
  cantrip_status status = ct_pair_cards(referee, random, cards);
  status = status ? status : lay_out(referee, random, true);
  if (status == CANTRIP_INVALID) {
    cards[0] = cards[1] = NULL;
  }
  return status == CANTRIP_INVALID ? CANTRIP_OK : status;
}

/* Of a few, takes the one whose feature the fewest games have reached or, now and then, the latest by the clock. */
static cantrip_status take_foothold(Referee *referee, uint64_t *random) {
  const Explorer *explorer = referee->explorer;
  const Foothold *best = &explorer->footholds.items[ct_random_below(random, explorer->footholds.count)];
  bool wants_late = explorer->pack->tick_rate && ct_one_in(random, 4);
  for (int i = 1; i < (wants_late ? LATE_ONES_COMPARED : FOOTHOLDS_COMPARED); i++) {
    const Foothold *other = &explorer->footholds.items[ct_random_below(random, explorer->footholds.count)];
    bool is_better = wants_late ? cantrip_match_clock(other->match) > cantrip_match_clock(best->match)
                                : explorer->coverage.games[other->feature] < explorer->coverage.games[best->feature];
    best = is_better ? other : best;
  }
  if (!ct_copy_state(referee->copy, best->match)) {
    return CANTRIP_NO_MEMORY;
  }
  ct_reseed(referee->copy, ct_random(random) >> 32);
  return CANTRIP_OK;
}

static cantrip_status reject(GameResult *outcome, cantrip_status status, const char *reason) {
  if (status == CANTRIP_INVALID && outcome->variation) {
    ct_write(&outcome->rejection, reason);
  }
  return outcome->rejection.failed ? CANTRIP_NO_MEMORY : status;
}

static cantrip_status vary(Referee *referee, uint64_t *random, GameResult *outcome) {
  const Pack *pack = referee->explorer->pack;
  outcome->variation = 1 + (uint32_t)ct_random_below(random, pack->variations.count);
  Move move = {.kind = MOVE_ROUTINE, .id = pack->variations.items[outcome->variation - 1]->entry};
  ct_admit(referee->copy, CANTRIP_HOST, true);
  cantrip_status status = answer_all(referee, referee->copy, ct_execute(referee->copy, &move, false), random);
  return reject(outcome, status, cantrip_match_message(referee->copy));
}

/* A pack whose `prepare` changes a whole position would start from a state that play never reaches. */
static cantrip_status start_from_copy(Referee *referee, GameResult *outcome) {
  const char *position = NULL;
  cantrip_status status = ct_brief_position(referee->copy, &position);
  if (status != CANTRIP_OK) {
    return status == CANTRIP_NO_MEMORY ? status
                                       : reject(outcome, CANTRIP_INVALID, cantrip_match_message(referee->copy));
  }
  uint64_t checksum = cantrip_match_checksum(referee->copy);
  ct_buffer_cut(&referee->text, 0);
  ct_write(&referee->text, position);
  status = ct_referee_start(referee, &referee->text);
  if (status == CANTRIP_NO_MEMORY) {
    return status;
  }
  if (status != CANTRIP_OK && !ct_properties[referee->verdict.property].is_costly) {
    return reject(outcome, CANTRIP_INVALID, ct_buffer_text(&referee->verdict.message));
  }
  return cantrip_match_checksum(referee->match) == checksum
             ? status
             : reject(outcome, CANTRIP_INVALID, "the rules on 'prepare' change the position that it makes");
}

cantrip_status ct_start_game(Referee *referee, uint64_t game, uint64_t *random, GameResult *outcome, Start *start) {
  const Explorer *explorer = referee->explorer;
  const Pack *pack = explorer->pack;
  bool takes_foothold = explorer->footholds.count && ct_random_below(random, 5) < 2;
  bool is_varied = game > 0 && pack->variations.count && ct_one_in(random, 2);
  /* One game in six has a pair, whether or not half of them have a variation. */
  bool is_paired = !is_varied && explorer->coverage.cards.count > 1 && !ct_is_skipped(explorer, CARD_PAIRS) &&
                   ct_hash_next(*random, game) % (pack->variations.count ? ODDS_OF_A_PAIR / 2 : ODDS_OF_A_PAIR) == 0;
  const Kind *cards[2] = {0};
  cantrip_status status = CANTRIP_INVALID;
  if (takes_foothold || is_varied || is_paired) {
    status = takes_foothold ? take_foothold(referee, random) : set_up(referee, random);
    status = status || !is_varied ? status : vary(referee, random, outcome);
    status = status || !is_paired ? status : bring_together(referee, random, cards);
    status = status ? status : start_from_copy(referee, outcome);
  }
  if (status != CANTRIP_INVALID) {
    *start = (Start){.is_from_the_beginning = !takes_foothold && !is_varied,
                     .origin = takes_foothold ? "a state from an earlier game" : "the start",
                     .variation = outcome->variation ? pack->variations.items[outcome->variation - 1]->name : NULL,
                     .cards = {cards[0], cards[1]}};
    return status;
  }
  *start = (Start){.is_from_the_beginning = true, .origin = "the start"};
  return start_at_the_beginning(referee, random, game > 0 && !explorer->has_position);
}
