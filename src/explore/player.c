/* Plays one of the explorer's games. Each game has a style of its own, since games that all mix everything evenly all
 * look alike, and every style leans towards the moves that few games have made. */
#include "explore/referee.h"
#include "search/search.h"

/* Most games only look round their start, for 1, 2, 4 or 8 times the short length. Some are played out. */
enum { SHORT_GAME = 10, SHORT_SECONDS = 4, LONG_GAME = 1000, LONG_SECONDS = 600 };
enum { ODDS_OF_A_WHOLE_GAME = 3, ODDS_OF_A_LONG_SEQUEL = 32 };
/* Each stage of the clock is a feature, so that later games can start from it. */
enum { SECONDS_A_STAGE = 10 };
enum { MAX_RARITY = 16, EAGERNESS = 16, ODDS_OF_BLOCKED = 12, ODDS_OF_HOST = 12, GAMES_A_REPLAY = 32 };
enum { ODDS_OF_A_GAME_WITH_RESIGNING = 8, ODDS_OF_RESIGNING = 10, ODDS_OF_A_TIME_LIMIT = 4, LIKING_FOR_THE_PAIR = 64 };

typedef struct {
  Referee *referee;
  GameResult *outcome;
  uint64_t random;
  Start start;
  uint32_t finds;

  uint64_t taste; /* If not 0, it makes the game fond of some moves. */
  bool is_eager;
  bool tries_blocked_moves;
  bool plays_host;
  bool resigns;
  const char *policy;
  uint64_t patience; /* The ticks between its looks at the moves, on average. */
} Player;

static void pick_style(Player *player) {
  const Pack *pack = player->referee->explorer->pack;
  uint64_t *random = &player->random;
  player->taste = ct_one_in(random, 2) ? ct_random(random) : 0;
  player->is_eager = !ct_one_in(random, 3);
  player->tries_blocked_moves = ct_one_in(random, 2);
  player->plays_host = ct_one_in(random, 4);
  player->patience = (uint64_t)1 << ct_random_below(random, 7);
  if (pack->policies.count && ct_one_in(random, 4)) {
    player->policy = pack->policies.items[ct_random_below(random, pack->policies.count)].name;
  }
}

/* ---- Picking a move ---- */

/* Moves are alike if they do the same with the same definitions, or give the same answer to the same question. */
static uint64_t hash_move(const Match *match, const Move *move) {
  const Choice *choice = move->kind == MOVE_ACTION ? NULL : ct_open_choice(match, move->seat);
  uint64_t hash = ct_hash_next(move->kind, !choice          ? move->id
                                           : choice->prompt ? (uint64_t)ct_items_of(match, choice->prompt)[0]
                                                            : 0);
  for (uint32_t i = move->kind == MOVE_ACTION; i < ct_move_size(match, move); i++) {
    TypeBase base = ct_move_field(match, move, i).type.base;
    Word value = move->arguments[i];
    if (base == TYPE_ENTITY && value) {
      value = choice ? 0 : ct_record_at(match, value)->kind;
    }
    hash = ct_hash_next(hash, base == TYPE_ZONE || base == TYPE_POINT ? 0 : (uint64_t)value);
  }
  return hash;
}

/* The entity in a slot of an action, or 0. */
static uint32_t entity_in(const Match *match, const Move *move, uint32_t slot) {
  return move->kind == MOVE_ACTION && ct_pack_of(match)->actions.items[move->id]->entities >> slot & 1
             ? (uint32_t)move->arguments[slot]
             : 0;
}

static bool names_the_pair(const Player *player, const Move *move) {
  const Match *match = player->referee->match;
  for (uint32_t slot = 1; player->start.cards[0] && slot < MAX_ARGUMENTS; slot++) {
    uint32_t entity = entity_in(match, move, slot);
    if (entity &&
        (ct_kind_at(match, entity) == player->start.cards[0] || ct_kind_at(match, entity) == player->start.cards[1])) {
      return true;
    }
  }
  return false;
}

static uint64_t weigh(const Player *player, const Move *move) {
  const Explorer *explorer = player->referee->explorer;
  const Match *match = player->referee->match;
  uint64_t hash = hash_move(match, move);
  uint64_t rarity =
      (explorer->games + 1) / (explorer->coverage.games[ct_hashed_feature(&explorer->coverage, hash)] + 1);
  uint64_t weight = rarity < 1 ? 1 : rarity < MAX_RARITY ? rarity : MAX_RARITY;
  weight <<= player->taste ? 2 * (ct_mix(hash ^ player->taste) % 3) : 0;
  weight *= names_the_pair(player, move) ? LIKING_FOR_THE_PAIR : 1;
  return player->is_eager && !ct_is_pass(ct_pack_of(match), move) ? weight * EAGERNESS : weight;
}

static bool pick_listed(Player *player, bool is_blocked, Move *move) {
  const Referee *referee = player->referee;
  uint64_t total = 0;
  for (uint32_t i = 0; i < referee->moves.count; i++) {
    const Move *other = &referee->moves.items[i];
    uint64_t weight = (other->blocker != NO_HOOK) == is_blocked ? weigh(player, other) : 0;
    total += weight;
    if (weight && ct_random_below(&player->random, total) < weight) {
      *move = *other;
    }
  }
  return total > 0;
}

static cantrip_status aim(Player *player, Move *move) {
  bool is_aimed = false;
  return ct_aim_move(player->referee->match, move, &player->random, &is_aimed) == CANTRIP_NO_MEMORY ? CANTRIP_NO_MEMORY
                                                                                                    : CANTRIP_OK;
}

/* A policy is no part of the game, so one that faults just makes no move. */
static cantrip_status pick_by_policy(Player *player, Move *move, bool *is_picked) {
  Match *match = player->referee->match;
  int seat = 1 + (int)ct_random_below(&player->random, (uint32_t)cantrip_match_players(match));
  int index = -1;
  for (uint32_t i = 0; i < (uint32_t)cantrip_match_players(match) && index < 0; i++) {
    seat = seat % cantrip_match_players(match) + 1;
    if (cantrip_match_suggest(match, seat, player->policy, &player->random, &index) == CANTRIP_NO_MEMORY) {
      return CANTRIP_NO_MEMORY;
    }
  }
  *is_picked = index >= 0;
  *move = *is_picked ? ct_listed(match).items[index] : *move;
  return CANTRIP_OK;
}

static cantrip_status pick_move(Player *player, Move *move, bool *is_picked) {
  Referee *referee = player->referee;
  uint64_t *random = &player->random;
  bool is_timed = ct_pack_of(referee->match)->tick_rate && cantrip_match_phase(referee->match) == CANTRIP_PLAYING;
  cantrip_status status = CANTRIP_OK;
  if (player->policy && !ct_one_in(random, is_timed ? 256 : 8)) {
    status = is_timed && !ct_one_in(random, 4) ? status : pick_by_policy(player, move, is_picked);
    if (*is_picked || is_timed || status != CANTRIP_OK) {
      return status;
    }
  } else if (is_timed && !ct_one_in(random, player->patience + 1)) {
    return CANTRIP_OK;
  }
  status = ct_referee_list(referee);
  uint64_t odds = is_timed ? (uint64_t)ODDS_OF_BLOCKED * 16 / player->patience + 1 : ODDS_OF_BLOCKED;
  bool wants_blocked = player->tries_blocked_moves && ct_one_in(random, odds);
  *is_picked =
      status == CANTRIP_OK && ((wants_blocked && pick_listed(player, true, move)) || pick_listed(player, false, move));
  return status;
}

/* Any seat can resign, even while a rule is paused. */
static bool pick_resignation(Player *player, Move *move) {
  const Match *match = player->referee->match;
  uint64_t *random = &player->random;
  if (!player->resigns || !ct_one_in(random, ODDS_OF_RESIGNING + (uint64_t)ct_pack_of(match)->tick_rate * 5)) {
    return false;
  }
  *move = (Move){.kind = MOVE_RESIGN, .blocker = NO_HOOK};
  move->seat = 1 + (uint32_t)ct_random_below(random, (uint32_t)cantrip_match_players(match));
  move->id = ct_one_in(random, ODDS_OF_A_TIME_LIMIT) ? RESIGN_TIME_LIMIT : RESIGN_SEAT;
  return !cantrip_match_resigned(match, (int)move->seat);
}

/* Gives CANTRIP_END if there is nothing to do. */
static cantrip_status pick_command(Player *player, Move *move) {
  Referee *referee = player->referee;
  Match *match = referee->match;
  uint32_t tick_rate = ct_pack_of(match)->tick_rate;
  bool is_picked = false;
  if (pick_resignation(player, move)) {
    return CANTRIP_OK;
  }
  if (player->plays_host && ct_one_in(&player->random, tick_rate ? (uint64_t)tick_rate * 5 : ODDS_OF_HOST) &&
      ct_draw_host_event(referee->explorer, match, &player->random, move)) {
    return CANTRIP_OK;
  }
  cantrip_status status = pick_move(player, move, &is_picked);
  if (status != CANTRIP_OK || is_picked) {
    return status ? status : aim(player, move);
  }
  *move = (Move){.kind = MOVE_TICK, .arguments = {1}};
  return tick_rate || ct_draw_host_event(referee->explorer, match, &player->random, move) ? CANTRIP_OK : CANTRIP_END;
}

/* ---- Keeping what it finds ---- */

static bool keep_finding(const Player *player, Finding *finding) {
  const Referee *referee = player->referee;
  finding->games = 1;
  Sighting *sighting = &finding->sightings[0];
  sighting->length = referee->length;
  sighting->origin = player->start.origin;
  sighting->variation = player->start.variation;
  sighting->cards[0] = player->start.cards[0];
  sighting->cards[1] = player->start.cards[1];
  finding->needs_pairing = sighting->cards[0] != NULL;
  return ct_verdict_copy(&finding->verdict, &referee->verdict) && ct_script_copy(&sighting->script, &referee->script);
}

/* Rules and branches have the lowest numbers, and come before pairs and moves. Among equals, any may be kept. */
static bool keep_foothold(Player *player, uint32_t feature) {
  const Referee *referee = player->referee;
  const Coverage *coverage = &referee->explorer->coverage;
  bool is_rule = feature < ct_rule_feature(coverage, coverage->rules.count);
  uint64_t slot = ct_random_below(&player->random, ++player->finds);
  slot = player->finds <= MAX_FINDS_A_GAME ? player->finds - 1 : is_rule ? 0 : slot;
  if (slot >= MAX_FINDS_A_GAME) {
    return true;
  }
  Foothold *find = &player->outcome->finds[slot];
  find->match = find->match ? find->match : cantrip_match_new(referee->explorer->pack);
  find->feature = feature;
  return find->match && ct_copy_state(find->match, referee->passage.start);
}

static cantrip_status make_move(Player *player, const Move *move) {
  Referee *referee = player->referee;
  Tracks *tracks = &referee->tracks;
  uint64_t hash = ct_is_listable(move) ? hash_move(referee->match, move) : 0;
  for (uint32_t slot = 1; slot < MAX_ARGUMENTS && move->blocker == NO_HOOK; slot++) {
    if (entity_in(referee->match, move, slot)) {
      ct_tracks_note_home(tracks, referee->match, entity_in(referee->match, move, slot));
    }
  }
  cantrip_status status = ct_referee_play(referee, move);
  if (ct_is_listable(move) && move->blocker == NO_HOOK) {
    ct_tracks_note(tracks, ct_hashed_feature(tracks->coverage, hash));
  }
  Word stage = (Word)ct_pack_of(referee->match)->tick_rate * SECONDS_A_STAGE;
  if (stage && cantrip_match_clock(referee->match) % stage == 0) {
    ct_tracks_note(tracks, ct_hashed_feature(tracks->coverage, ct_mix(~(uint64_t)cantrip_match_clock(referee->match))));
  }
  if (status == CANTRIP_FAILED && ct_is_warning(referee->verdict.property)) {
    /* A game hands in one warning. Ties are common, so they give way. */
    Finding *warning = &player->outcome->warning;
    bool is_kept = !warning->games || referee->verdict.property == PROPERTY_ENDLESS_TURN;
    return !is_kept || keep_finding(player, warning) ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  }
  /* Play may be unable to reach the states of a paired game, so no other game starts from them. */
  bool is_new = tracks->novelty != NO_FEATURE && !tracks->is_paired &&
                cantrip_match_phase(referee->match) != CANTRIP_ASKING && referee->passage.has_start;
  return status == CANTRIP_OK && is_new && !keep_foothold(player, tracks->novelty) ? CANTRIP_NO_MEMORY : status;
}

static cantrip_status play(Player *player) {
  const Match *match = player->referee->match;
  bool is_long =
      ct_one_in(&player->random, player->start.is_from_the_beginning ? ODDS_OF_A_WHOLE_GAME : ODDS_OF_A_LONG_SEQUEL);
  uint64_t times = (uint64_t)1 << ct_random_below(&player->random, 4);
  uint64_t moves = is_long || ct_pack_of(match)->tick_rate ? LONG_GAME : SHORT_GAME * times;
  uint64_t ticks = ct_pack_of(match)->tick_rate * (is_long ? LONG_SECONDS : SHORT_SECONDS * times) + 1;
  cantrip_status status = CANTRIP_OK;
  /* Where a resignation only ends the match, no rule runs, and there is nothing to test. */
  player->resigns = ct_plain_resignation(match) == RESIGN_SEAT && !ct_is_skipped(player->referee->explorer, "resign") &&
                    ct_one_in(&player->random, ODDS_OF_A_GAME_WITH_RESIGNING);
  while (status == CANTRIP_OK && !ct_has_ended(match) && moves && ticks) {
    Move move;
    status = pick_command(player, &move);
    if (status == CANTRIP_OK) {
      ticks -= move.kind == MOVE_TICK && ct_pack_of(match)->tick_rate;
      moves -= !(move.kind == MOVE_TICK && ct_pack_of(match)->tick_rate);
      status = make_move(player, &move);
    }
  }
  return status;
}

cantrip_status ct_play_game(Referee *referee, uint32_t index, GameResult *outcome, Interruption interruption) {
  const Explorer *explorer = referee->explorer;
  uint64_t game = explorer->games + index;
  Player player = {.referee = referee, .outcome = outcome, .random = ct_hash_next(ct_mix(explorer->seed), game)};
  outcome->is_played = false;
  outcome->failure.games = outcome->warning.games = outcome->variation = 0;
  ct_buffer_cut(&outcome->rejection, 0);
  for (int i = 0; i < MAX_FINDS_A_GAME; i++) {
    outcome->finds[i].feature = NO_FEATURE;
  }
  referee->focus = NULL;
  referee->interruption = interruption;
  referee->random = ct_random(&player.random);
  pick_style(&player);
  cantrip_status status = ct_start_game(referee, game, &player.random, outcome, &player.start);
  outcome->is_paired = referee->tracks.is_paired = player.start.cards[0] != NULL;
  status = status ? status : play(&player);
  if (status == CANTRIP_OK && game % GAMES_A_REPLAY == 0 && !ct_is_interrupted(referee) &&
      !ct_is_skipped(explorer, ct_properties[PROPERTY_REPLAY].name)) {
    status = ct_check_replay(referee);
  }
  if (status == CANTRIP_NO_MEMORY || referee->tracks.failed ||
      (status == CANTRIP_FAILED && !keep_finding(&player, &outcome->failure))) {
    return CANTRIP_NO_MEMORY;
  }
  SWAP(Numbers, outcome->reached, referee->tracks.reached);
  SWAP(Numbers, outcome->news.homes, referee->tracks.homes);
  SWAP(RulePairs, outcome->news.met, referee->tracks.company.pairs);
  outcome->commands = referee->length;
  outcome->is_played = true;
  return CANTRIP_OK;
}
