/* The built-in bots, and the way to a pack's own. Each looks only at the list of moves that its seat is given. */
#include "search/bot.h"

#include "engine/space.h"
#include "search/hint.h"

static int pick_any(Bot *bot, const Match *match, int count) {
  return (int)ct_random_below(&bot->random, (uint64_t)count);
}

static bool is_pass(const Match *match, int index) {
  const Move *move = &match->moves.items[index];
  return move->kind == MOVE_ACTION && ct_has_hint(&match->pack->actions.items[move->id]->hints, "pass");
}

static int pick_eagerly(Bot *bot, const Match *match, int count) {
  int others = 0;
  for (int i = 0; i < count; i++) {
    others += !is_pass(match, i);
  }
  if (others == 0) {
    return pick_any(bot, match, count);
  }
  int index = -1;
  for (int left = pick_any(bot, match, others); left >= 0; left -= !is_pass(match, index)) {
    index++;
  }
  return index;
}

static const BotKind built_in_bots[] = {
    {"random", pick_any, false},
    {"eager", pick_eagerly, false},
    {"reckless", pick_eagerly, true},
};

BotKind ct_bot_kind_at(const cantrip_pack *pack, uint32_t index) {
  if (index < pack->policies.count) {
    return (BotKind){.name = pack->policies.items[index].name};
  }
  index -= pack->policies.count;
  return index < COUNT_OF(built_in_bots) ? built_in_bots[index] : (BotKind){0};
}

BotKind ct_find_bot(const cantrip_pack *pack, Suggestion *suggestion) {
  for (uint32_t i = 0;; i++) {
    BotKind kind = ct_bot_kind_at(pack, i);
    if (!kind.name || ct_span_is(suggestion->wanted, kind.name)) {
      return kind;
    }
    ct_consider(suggestion, kind.name);
  }
}

const char *ct_default_bot(const cantrip_pack *pack, const char *fallback) {
  return pack->tick_rate && pack->policies.count ? pack->policies.items[0].name : fallback;
}

Bot ct_new_bot(const BotKind *kind, uint64_t seed, int seat) {
  return (Bot){.kind = kind, .random = ct_hash_next(ct_mix(seed), (uint64_t)seat)};
}

/* Lists the blocked moves that the seat's view would show, as moves that can be chosen. */
static cantrip_status list_blocked_moves(Match *match, int seat, int *count) {
  Bookmark bookmark;
  uint32_t blocked = 0;
  ct_begin_reading(match, &bookmark);
  ct_list_moves(match, seat, true);
  cantrip_status status = ct_end_reading(match, &bookmark);
  for (uint32_t i = 0; status == CANTRIP_OK && i < match->moves.count; i++) {
    if (match->moves.items[i].blocker != NO_HOOK) {
      match->moves.items[blocked++] = match->moves.items[i];
    }
  }
  match->moves.count = match->legal = blocked;
  /* A chosen move skips its vetoes unless the list is marked as one that they have not cleared. */
  match->has_faulty_move = true;
  *count = (int)blocked;
  return status;
}

cantrip_status ct_bot_pick(Bot *bot, cantrip_match *match, int seat, int *index) {
  if (!bot->kind->pick) {
    return cantrip_match_suggest(match, seat, bot->kind->name, &bot->random, index);
  }
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(match, seat, &count);
  if (count > 0 && bot->has_tried) {
    bot->has_tried = false;
  } else if (count > 0 && bot->kind->tries_blocked_moves) {
    status = list_blocked_moves(match, seat, &count);
    bot->has_tried = count > 0;
    if (status == CANTRIP_OK && count == 0) {
      status = cantrip_match_list_moves(match, seat, &count);
    }
  }
  *index = count > 0 ? bot->kind->pick(bot, match, count) : -1;
  bool is_aimed = false;
  return *index < 0 ? status : ct_aim_listed(match, *index, &bot->random, &is_aimed);
}
