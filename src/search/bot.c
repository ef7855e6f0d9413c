/* The built-in bots, and the way to a pack's own. Each built-in one goes by what its seat sees. */
#include "search/search.h"

static int pick_any(Bot *bot, const Match *match, int count) {
  return (int)ct_random_below(&bot->random, (uint64_t)count);
}

static int pick_eagerly(Bot *bot, const Match *match, int count) {
  const Pack *pack = ct_pack_of(match);
  const Move *moves = ct_listed(match).items;
  int others = 0;
  for (int i = 0; i < count; i++) {
    others += !ct_is_pass(pack, &moves[i]);
  }
  if (others == 0) {
    return pick_any(bot, match, count);
  }
  int index = -1;
  for (int left = pick_any(bot, match, others); left >= 0; left -= !ct_is_pass(pack, &moves[index])) {
    index++;
  }
  return index;
}

static const BotKind built_in_bots[] = {
    {.name = "random", .pick = pick_any},
    {.name = "eager", .pick = pick_eagerly},
    {.name = "reckless", .pick = pick_eagerly, .tries_blocked_moves = true},
    {.name = "mcts", .playouts = DEFAULT_PLAYOUTS},
};

BotKind ct_bot_kind_at(const cantrip_pack *pack, uint32_t index) {
  if (index < pack->policies.count) {
    return (BotKind){.name = pack->policies.items[index].name, .policy = index + 1};
  }
  index -= pack->policies.count;
  bool exists = index < COUNT_OF(built_in_bots) && !(pack->tick_rate && built_in_bots[index].playouts);
  return exists ? built_in_bots[index] : (BotKind){0};
}

/* Whether the text is the name, alone or before a colon. */
static bool starts_with_name(Span text, const char *name) {
  const char *colon = memchr(text.start, ':', text.length);
  return ct_span_is((Span){text.start, colon ? (size_t)(colon - text.start) : text.length}, name);
}

static bool read_playouts(Span text, BotKind *kind) {
  size_t stem = strlen(kind->name) + 1;
  uint64_t playouts = 0;
  if (!ct_parse_unsigned((Span){text.start + stem, text.length - stem}, &playouts) || playouts - 1 >= MAX_PLAYOUTS) {
    return false;
  }
  kind->playouts = (uint32_t)playouts;
  return true;
}

BotKind ct_find_bot(const cantrip_pack *pack, Suggestion *suggestion) {
  BotKind kind;
  uint32_t count = 0;
  while ((kind = ct_bot_kind_at(pack, count++)).name) {
    if (ct_span_is(suggestion->wanted, kind.name) ||
        (kind.playouts && starts_with_name(suggestion->wanted, kind.name) &&
         read_playouts(suggestion->wanted, &kind))) {
      return kind;
    }
  }
  for (uint32_t i = 0; i + 1 < count; i++) {
    ct_consider(suggestion, ct_bot_kind_at(pack, i).name);
  }
  return kind;
}

bool ct_explain_refused_bot(Buffer *out, const cantrip_pack *pack, Span wanted) {
  if (!starts_with_name(wanted, "mcts")) {
    return false;
  }
  if (pack->tick_rate) {
    ct_write_format(out, "mcts plays only turn-based packs, and '%s' runs in real time; use a policy", pack->id);
  } else {
    ct_write_format(out, "the budget of mcts is from 1 to %d playouts, as in mcts:%d, but found '", MAX_PLAYOUTS,
                    DEFAULT_PLAYOUTS);
    ct_write_printable(out, wanted.start, wanted.length);
    ct_write_char(out, '\'');
  }
  return true;
}

const char *ct_default_bot(const cantrip_pack *pack, const char *fallback) {
  return pack->tick_rate && pack->policies.count ? pack->policies.items[0].name : fallback;
}

Bot ct_new_bot(const BotKind *kind, uint64_t seed, int seat) {
  return (Bot){.kind = kind, .random = ct_hash_next(ct_mix(seed), (uint64_t)seat)};
}

static cantrip_status follow_policy(Bot *bot, Match *match, int seat, int *index) {
  return ct_follow_policy(match, seat, &ct_pack_of(match)->policies.items[bot->kind->policy - 1], &bot->random, index);
}

/* For a built-in bot. */
static cantrip_status pick_among(Bot *bot, Match *match, int seat, int count, int *index) {
  if (count > 0 && bot->kind->playouts) {
    *index = ct_search_tree(match, seat, bot->kind->playouts, &bot->random);
    return *index < 0 ? ct_fail(match, CANTRIP_NO_MEMORY, "out of memory") : CANTRIP_OK;
  }
  *index = count > 0 ? bot->kind->pick(bot, match, count) : -1;
  bool is_aimed = false;
  return *index < 0 ? CANTRIP_OK : ct_aim_listed(match, *index, &bot->random, &is_aimed);
}

cantrip_status ct_bot_pick(Bot *bot, cantrip_match *match, int seat, int *index) {
  if (bot->kind->policy) {
    return follow_policy(bot, match, seat, index);
  }
  int count = 0;
  cantrip_status status = cantrip_match_list_moves(match, seat, &count);
  if (count > 0 && bot->has_tried) {
    bot->has_tried = false;
  } else if (count > 0 && bot->kind->tries_blocked_moves) {
    status = ct_list_blocked(match, seat, &count);
    bot->has_tried = count > 0;
    if (status == CANTRIP_OK && count == 0) {
      status = cantrip_match_list_moves(match, seat, &count);
    }
  }
  *index = -1;
  return status ? status : pick_among(bot, match, seat, count, index);
}

cantrip_status ct_bot_pick_listed(Bot *bot, cantrip_match *match, int seat, int *index) {
  return bot->kind->policy ? follow_policy(bot, match, 0, index)
                           : pick_among(bot, match, seat, (int)ct_listed(match).count, index);
}

cantrip_status cantrip_match_suggest(cantrip_match *match, int seat, const char *bot, uint64_t *random, int *index) {
  cantrip_status status = bot && random && index ? ct_admit(match, seat, false) : CANTRIP_MISUSE;
  if (status != CANTRIP_OK || seat < 1) {
    return status ? status : ct_fail(match, CANTRIP_MISUSE, "a bot plays one seat");
  }
  *index = -1;
  Suggestion suggestion = {.wanted = ct_span(bot)};
  BotKind kind = ct_find_bot(ct_pack_of(match), &suggestion);
  if (!kind.name) {
    if (!ct_explain_refused_bot(ct_message_of(match), ct_pack_of(match), suggestion.wanted)) {
      ct_write_unknown(ct_message_of(match), "bot", &suggestion);
    }
    return CANTRIP_INVALID;
  }
  if (kind.tries_blocked_moves) {
    return ct_fail(match, CANTRIP_INVALID, "the bot '%s' tries blocked moves, and only legal ones are suggested", bot);
  }
  Bot player = {.kind = &kind, .random = *random};
  status = ct_bot_pick(&player, match, seat, index);
  *random = status == CANTRIP_OK ? player.random : *random;
  return status;
}
