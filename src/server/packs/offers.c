/* The table of packs on offer, and which is offered when the server's own pack and a stored one have the same name. */
#include "base/diagnostics.h"
#include "server/rpc/rpc.h"

/* So many stored packs stay compiled for their next use, in at most one of so many parts of the memory budget. The last
 * used stays whatever its size, and so do those that have matches in memory. */
enum { LONGEST_PACK_NAME = 64, MOST_KEPT = 16, BUDGET_PARTS = 8 };

bool ct_check_pack_name(const char *name, Buffer *problem) {
  size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
  if (length == 0 || length > LONGEST_PACK_NAME || name[length]) {
    ct_write_format(problem, "a pack's name is 1 to %d letters, digits, '_', '-' and '.'", LONGEST_PACK_NAME);
    return false;
  }
  return true;
}

Offer *ct_offer_named(const Server *server, const char *name) {
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    if (ct_same(server->packs.offers.items[i].name, name)) {
      return &server->packs.offers.items[i];
    }
  }
  return NULL;
}

static Offer *find_or_add_offer(Server *server, const char *name) {
  Offer *offer = ct_offer_named(server, name);
  if (!offer) {
    APPEND(server->packs.offers, ((Offer){.name = ct_duplicate(name)}));
    offer = &server->packs.offers.items[server->packs.offers.count - 1];
  }
  return offer;
}

static void drop_rules(Offer *offer) {
  ct_release_rules(offer->rules);
  offer->rules = NULL;
}

void ct_free_packs(Server *server) {
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    free(server->packs.offers.items[i].name);
  }
  free(server->packs.offers.items);
  ct_free_all_rules(server);
}

/* ---- Changes ---- */

/* What the operator has loaded comes before the server's own pack, and what anyone else has loaded comes after it. */
bool ct_offers_stored(const Offer *offer) {
  const StoredOffer *stored = &offer->stored;
  return stored->rules_hash[0] && (!offer->own || (!stored->owner[0] && stored->revision != offer->replaced_revision));
}

int64_t ct_count_stored_offers(const Server *server) {
  int64_t count = 0;
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    count += server->packs.offers.items[i].stored.rules_hash[0] != '\0';
  }
  return count;
}

/* Call this after either of the offer's packs has changed. */
static void choose_rules(Server *server, Offer *offer) {
  bool do_differ = offer->own && offer->stored.rules_hash[0] && !ct_same(offer->own->hash, offer->stored.rules_hash);
  drop_rules(offer);
  if (offer->own && !ct_offers_stored(offer)) {
    offer->rules = offer->own;
    offer->rules->users++;
  }
  if (do_differ && offer->rules) {
    ct_server_log(server, "the server's own pack hides the stored pack=%s version=%.12s", offer->name,
                  offer->stored.rules_hash);
  } else if (do_differ) {
    ct_server_log(server, "the stored pack=%s hides the server's own version=%.12s, until pack.unload withdraws it",
                  offer->name, offer->own->hash);
  }
}

void ct_note_stored_offer(Server *server, const StoredOffer *stored) {
  Packs *packs = &server->packs;
  Offer *offer = find_or_add_offer(server, stored->name);
  if (offer->stored.revision == stored->revision && ct_same(offer->stored.rules_hash, stored->rules_hash)) {
    return;
  }
  offer->stored = *stored;
  offer->stored.name = NULL;
  choose_rules(server, offer);
  if (!offer->own && !stored->rules_hash[0]) {
    free(offer->name);
    packs->offers.count--;
    memmove(offer, offer + 1, (size_t)(packs->offers.items + packs->offers.count - offer) * sizeof *offer);
  }
}

void ct_forget_stored_offer(Server *server, const char *name) {
  const Offer *offer = ct_offer_named(server, name);
  if (offer) {
    ct_note_stored_offer(server, &(StoredOffer){.name = offer->name});
  }
}

void ct_log_offer(Server *server, const char *name, const Rules *rules) {
  ct_server_log(server, "offering pack=%s version=%.12s engine=%s", name, rules->hash,
                rules->pack->native ? "native" : "vm");
}

static cantrip_status offer_own(Server *server, const char *name, Rules *rules, bool replaces_stored) {
  ct_buffer_cut(&server->message, 0);
  if (!ct_check_pack_name(name ? name : rules->pack->id, &server->message)) {
    ct_free_rules(rules);
    return CANTRIP_INVALID;
  }
  Offer *offer = find_or_add_offer(server, name ? name : rules->pack->id);
  ct_release_rules(offer->own);
  offer->own = ct_publish_rules(server, rules);
  offer->replaced_revision = replaces_stored ? offer->stored.revision : 0;
  choose_rules(server, offer);
  if (offer->rules) {
    ct_log_offer(server, offer->name, offer->rules);
  }
  return CANTRIP_OK;
}

cantrip_status ct_offer_rules(Server *server, const char *name, Rules *rules) {
  return offer_own(server, name, rules, false);
}

cantrip_status cantrip_server_add_pack(cantrip_server *server, const char *name, const cantrip_pack *pack) {
  if (!server) {
    return CANTRIP_MISUSE;
  }
  if (!pack || pack->state != PACK_LOADED) {
    return ct_server_fail(server, CANTRIP_MISUSE, "the pack is not loaded");
  }
  ct_buffer_cut(&server->message, 0);
  Rules *rules = ct_copy_rules(pack, &server->message);
  return rules ? offer_own(server, name ? name : pack->id, rules, true) : CANTRIP_INVALID;
}

/* ---- Use ---- */

static bool is_kept(const Offer *offer) {
  return offer->rules && ct_offers_stored(offer);
}

typedef struct {
  Offer *oldest; /* NULL if there are none. */
  int count;
  int64_t weight;
} KeptOffers;

static KeptOffers find_kept(Server *server) {
  KeptOffers kept = {0};
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    Offer *offer = &server->packs.offers.items[i];
    if (is_kept(offer)) {
      kept.count++;
      kept.weight += offer->rules->weight;
      kept.oldest = kept.oldest && kept.oldest->used_at <= offer->used_at ? kept.oldest : offer;
    }
  }
  return kept;
}

static void make_room_to_keep(Server *server, const Rules *rules) {
  int64_t room = server->limits[LIMIT_MEMORY] / BUDGET_PARTS - rules->weight;
  for (KeptOffers kept; (kept = find_kept(server)).oldest && (kept.count >= MOST_KEPT || kept.weight > room);) {
    drop_rules(kept.oldest);
  }
  ct_forget_unused_rules(server, false);
}

int64_t ct_evict_rules(Server *server, int64_t bytes) {
  int64_t freed = ct_forget_unused_rules(server, true);
  for (Offer *oldest; freed < bytes && (oldest = find_kept(server).oldest);) {
    drop_rules(oldest);
    freed += ct_forget_unused_rules(server, true);
  }
  return freed;
}

bool ct_use_offer(Server *server, Offer *offer) {
  Rules *found = offer->rules ? NULL : ct_find_rules(server, offer->stored.rules_hash);
  if (found) {
    make_room_to_keep(server, found);
    offer->rules = found;
  }
  if (found && !found->pack) {
    ct_server_log(server, "cannot compile pack=%s: %s", offer->name, found->problem);
  }
  offer->used_at = uv_hrtime();
  return offer->rules != NULL;
}

void ct_forget_idle_offers(Server *server) {
  uint64_t now = uv_hrtime();
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    Offer *offer = &server->packs.offers.items[i];
    if (is_kept(offer) && (now - offer->used_at) / 1000000000 >= (uint64_t)server->limits[LIMIT_IDLE]) {
      drop_rules(offer);
    }
  }
}

/* Why rules do not compile can quote their source, so that goes to the log alone. */
const Offer *ct_find_offer(Request *request) {
  const Server *server = request->server;
  const char *name = ct_text_parameter(request, "pack");
  const Offer *offer = ct_offer_named(server, name);
  if (offer && offer->rules && offer->rules->pack) {
    return offer;
  }
  if (offer) {
    ct_refuse(request, ERROR_REFUSED, "the stored pack '%s' cannot be compiled, so load it again; the log says why",
              name);
    return NULL;
  }
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (uint32_t i = 0; i < server->packs.offers.count; i++) {
    ct_consider(&suggestion, server->packs.offers.items[i].name);
  }
  ct_refuse_unknown(request, ERROR_NOT_FOUND, "pack", &suggestion);
  return NULL;
}

Rules *ct_requested_rules(Request *request) {
  const Offer *offer = ct_find_offer(request);
  if (!offer) {
    return NULL;
  }
  offer->rules->users++;
  return offer->rules;
}
