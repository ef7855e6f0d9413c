/* The methods that list and describe packs. They copy what was written when the rules were compiled. */
#include "server/matches/matches.h"

PackSummary ct_summary_of(const Rules *rules) {
  return (PackSummary){rules->pack->fewest_players, rules->pack->most_players, rules->pack->tick_rate};
}

void ct_write_offer(Buffer *out, const char *name, const char *hash, PackSummary summary) {
  ct_json_printable(out, "pack", name);
  ct_json_printable(out, "version", hash);
  ct_json_open(out, "players", '{');
  ct_json_integer(out, "min", summary.fewest_players);
  ct_json_integer(out, "max", summary.most_players);
  ct_write_char(out, '}');
  ct_json_integer(out, "ticks", summary.tick_rate);
}

void ct_pack_list(Request *request) {
  const Packs *packs = &request->server->packs;
  Buffer *out = ct_begin_result(request);
  ct_json_open(out, "packs", '[');
  for (uint32_t i = 0; i < packs->offers.count; i++) {
    const Offer *offer = &packs->offers.items[i];
    ct_json_open(out, NULL, '{');
    if (ct_offers_stored(offer)) {
      ct_write_offer(out, offer->name, offer->stored.rules_hash, offer->stored.summary);
    } else {
      ct_write_offer(out, offer->name, offer->own->hash, ct_summary_of(offer->own));
    }
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
  ct_reply(request);
}

static void describe(Request *request, const char *name, const Rules *rules) {
  const Buffer *description = &rules->descriptions[ct_speaks_as_host(request) && rules->descriptions[1].count];
  Buffer *out = ct_begin_result(request);
  ct_write_offer(out, name, rules->hash, ct_summary_of(rules));
  if (request->served) {
    ct_json_bool(out, "share_journal", request->served->shares_journal);
    ct_json_bool(out, "undo", request->served->game->allows_undo);
  }
  ct_json_key(out, "description");
  ct_write_bytes(out, description->items, description->count);
  ct_reply(request);
}

void ct_pack_describe(Request *request) {
  const Offer *offer = ct_find_offer(request);
  if (offer) {
    describe(request, offer->name, offer->rules);
  }
}

void ct_match_describe(Request *request) {
  describe(request, request->served->pack_name, request->served->rules);
}
