/* Deals hidden entities afresh. The places go in the order of the seat's view and the cards in the order of their
 * faces, so the deal does not depend on which card really lay where. */
#include "engine/deal.h"

/* Each probe costs the invariants and a view. A guarded place that is left without any keeps its own card. */
enum { MAX_PROBES = 2000, MAX_DEALS = 8 };

/* A card is known by the number of the place that it has in the base. */
struct Spot {
  uint32_t first; /* The place's pool, among the cards. */
  uint32_t size;
  uint32_t allows; /* Where a guarded place's flags start. */
  uint32_t rank;   /* Of the card, in its pool. */
  uint32_t dealt;  /* How many of the pool have gone, in the spot whose number is the pool's `first`. */
  uint32_t wanted; /* The card that the place is to get, and the one that it has. */
  uint32_t held;
  uint32_t place; /* Where the card is. */
};

/* Stored references are left out, since they say which record and not what it is. */
static uint64_t face_of(const Match *match, uint32_t entity) {
  const Kind *kind = ct_kind_of(match, entity);
  uint64_t face = ct_mix(kind->id);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && field->type.base != TYPE_ENTITY) {
      face = ct_hash_next(face, (uint64_t)ct_heap(match)[entity + field->offset]);
    }
  }
  EACH_MECHANIC(mechanic, match, entity) {
    face = ct_hash_next(face, ct_record(match, mechanic)->kind);
  }
  return face;
}

void ct_pin_place(const Match *match, Unseen *place) {
  place->pool = face_of(match, place->entity);
  place->needs = NULL;
}

/* A view does not give the order of someone else's hand, not even by the backs. */
static void sort_hands(Dealer *dealer) {
  Match *base = dealer->base;
  Unseen *places = dealer->places.items;
  for (uint32_t i = 1; i < dealer->places.count; i++) {
    uint32_t zone = ct_entity(base, places[i].entity)->zone;
    for (uint32_t at = i; at > 0 && ct_declaration_of(base, zone)->sight.audience == SEEN_BY_OWNER &&
                          ct_entity(base, places[at - 1].entity)->zone == zone && places[at - 1].pool > places[at].pool;
         at--) {
      Unseen place = places[at];
      ct_swap_places(base, place.entity, places[at - 1].entity);
      places[at] = places[at - 1];
      places[at - 1] = place;
    }
  }
}

static void drop_pinned(UnseenList *places) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < places->count; i++) {
    if (places->items[i].needs) {
      places->items[count++] = places->items[i];
    }
  }
  places->count = count;
}

static void gather_pools(Dealer *dealer) {
  const Unseen *places = dealer->places.items;
  uint32_t count = dealer->places.count;
  Pair *by_face = dealer->hand;
  for (uint32_t i = 0; i < count; i++) {
    by_face[i] = (Pair){(Word)face_of(dealer->base, places[i].entity), (Word)places[i].entity << 32 | i};
  }
  ct_sort_pairs(by_face, count);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t card = (uint32_t)by_face[i].value;
    dealer->cards[i] = (Pair){(Word)places[card].pool, (Word)i << 32 | card};
  }
  ct_sort_pairs(dealer->cards, count);
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    while (end < count && dealer->cards[end].key == dealer->cards[first].key) {
      end++;
    }
    for (uint32_t i = first; i < end; i++) {
      dealer->spots[(uint32_t)dealer->cards[i].value] = (Spot){.first = first, .size = end - first, .rank = i - first};
    }
  }
}

static void gather_groups(Dealer *dealer) {
  for (uint32_t i = 0; i < dealer->places.count; i++) {
    const Unseen *place = &dealer->places.items[i];
    if (!place->is_guarded) {
      dealer->groups[dealer->grouped++] = (Pair){(Word)ct_hash_next(place->home, place->needs->id), i};
    }
  }
  ct_sort_pairs(dealer->groups, dealer->grouped);
}

/* The rules may tie what lies in a guarded place to what can be seen, as a pile's colour or a count of its icons. So
 * each card is tried there. Returns how many it allows. */
static uint32_t probe(Dealer *dealer, uint32_t place, const Evidence *evidence) {
  Match *base = dealer->base;
  Spot *spot = &dealer->spots[place];
  const Unseen *here = &dealer->places.items[place];
  uint32_t allowed = 0;
  spot->allows = dealer->allows.count;
  for (uint32_t i = 0; i < spot->size && base->status != CANTRIP_NO_MEMORY; i++) {
    const Unseen *other = &dealer->places.items[(uint32_t)dealer->cards[spot->first + i].value];
    bool fits = other == here;
    if (!fits && ct_are_alike(base, here, other)) {
      ct_swap_unseen(base, dealer->seat, here->entity, other->entity);
      fits = base->status != CANTRIP_NO_MEMORY && ct_fits_evidence(base, dealer->seat, evidence);
      ct_swap_unseen(base, dealer->seat, here->entity, other->entity);
    }
    dealer->allows.items[dealer->allows.count++] = fits;
    allowed += fits;
  }
  return allowed;
}

/* The places that can take the fewest cards are dealt to first. Kinds nest, so the unguarded ones never run short. */
static bool order_places(Dealer *dealer) {
  Evidence evidence = {0};
  for (uint32_t i = 0; i < dealer->places.count; i++) {
    const Unseen *place = &dealer->places.items[i];
    Word breadth = place->is_guarded ? 0 : MAX_PROBES + (Word)place->needs->span;
    dealer->spots[i].allows = UINT32_MAX;
    if (place->is_guarded && dealer->allows.count + dealer->spots[i].size <= MAX_PROBES) {
      evidence = dealer->allows.count ? evidence : ct_gather_evidence(dealer->base, dealer->seat);
      if (!RESERVE(&dealer->base->allocator, dealer->allows, dealer->spots[i].size)) {
        return false;
      }
      breadth = probe(dealer, i, &evidence);
    }
    if (dealer->base->status == CANTRIP_NO_MEMORY) {
      return false;
    }
    dealer->order[i] = (Pair){breadth, i};
  }
  ct_sort_pairs(dealer->order, dealer->places.count);
  return true;
}

bool ct_prepare_dealer(Dealer *dealer) {
  const Allocator *allocator = &dealer->base->allocator;
  sort_hands(dealer);
  drop_pinned(&dealer->places);
  size_t room = (size_t)dealer->places.count + 1;
  dealer->spots = ct_allocate(allocator, room * sizeof(Spot));
  dealer->order = dealer->spots ? ct_allocate(allocator, 5 * room * sizeof(Pair)) : NULL;
  if (!dealer->order || dealer->base->status == CANTRIP_NO_MEMORY || !ct_forget_details(dealer->base, dealer->seat)) {
    return false;
  }
  dealer->cards = dealer->order + room;
  dealer->hand = dealer->cards + room;
  dealer->changes = dealer->hand + room;
  dealer->groups = dealer->changes + room;
  gather_pools(dealer);
  gather_groups(dealer);
  return order_places(dealer);
}

void ct_free_dealer(Dealer *dealer) {
  if (dealer->base) {
    void *blocks[] = {dealer->places.items, dealer->spots, dealer->order, dealer->allows.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
      ct_release(&dealer->base->allocator, blocks[i]);
    }
    cantrip_match_free(dealer->base);
  }
  *dealer = (Dealer){0};
}

static bool takes(const Dealer *dealer, uint32_t place, Pair entry, bool keeps_guarded) {
  uint32_t card = (uint32_t)entry.value;
  const Unseen *here = &dealer->places.items[place];
  uint32_t allows = dealer->spots[place].allows;
  if (!here->is_guarded) {
    return ct_kind_is(ct_kind_of(dealer->base, dealer->places.items[card].entity), here->needs);
  }
  return keeps_guarded || allows == UINT32_MAX ? card == place
                                               : dealer->allows.items[allows + dealer->spots[card].rank];
}

/* Any of the cards that the place takes, each as likely as the next, or NULL. */
static Pair *draw_card(const Dealer *dealer, uint32_t place, bool keeps_guarded, uint64_t *random) {
  const Spot *spot = &dealer->spots[place];
  uint32_t dealt = dealer->spots[spot->first].dealt;
  Pair *left = dealer->hand + spot->first + dealt;
  Pair *drawn = left + ct_random_below(random, spot->size - dealt);
  if (takes(dealer, place, *drawn, keeps_guarded)) {
    return drawn;
  }
  drawn = NULL;
  for (uint32_t i = 0, found = 0; i < spot->size - dealt; i++) {
    if (takes(dealer, place, left[i], keeps_guarded) && ct_random_below(random, ++found) == 0) {
      drawn = &left[i];
    }
  }
  return drawn;
}

/* Returns false if guarded places have taken the only cards that another place could. */
static bool choose_cards(Dealer *dealer, bool keeps_guarded, uint64_t *random) {
  memcpy(dealer->hand, dealer->cards, dealer->places.count * sizeof(Pair));
  for (uint32_t i = 0; i < dealer->places.count; i++) {
    dealer->spots[i].dealt = 0;
    dealer->spots[i].held = dealer->spots[i].place = i;
  }
  for (uint32_t i = 0; i < dealer->places.count; i++) {
    Spot *spot = &dealer->spots[dealer->order[i].value];
    Pair *drawn = draw_card(dealer, (uint32_t)dealer->order[i].value, keeps_guarded, random);
    if (!drawn) {
      return false;
    }
    spot->wanted = (uint32_t)drawn->value;
    *drawn = dealer->hand[spot->first + dealer->spots[spot->first].dealt++];
  }
  return true;
}

/* A player may hold its own cards and common ones together. Which of the group's places take which is drawn afresh. */
static void mix_group(Spot *spots, const Pair *group, uint32_t count, uint64_t *random) {
  Spot low = spots[group->value];
  Spot high = low;
  uint32_t lows = 0;
  for (uint32_t i = 0; i < count; i++) {
    const Spot *spot = &spots[group[i].value];
    low = spot->first < low.first ? *spot : low;
    high = spot->first > high.first ? *spot : high;
  }
  for (uint32_t i = 0; i < count; i++) {
    lows += spots[group[i].value].first == low.first;
  }
  for (uint32_t i = 0; low.first != high.first && i < count; i++) {
    bool is_low = ct_random_below(random, count - i) < lows;
    spots[group[i].value].first = is_low ? low.first : high.first;
    spots[group[i].value].size = is_low ? low.size : high.size;
    lows -= is_low;
  }
}

static void mix_groups(Dealer *dealer, uint64_t *random) {
  for (uint32_t first = 0, end = 0; first < dealer->grouped; first = end) {
    while (end < dealer->grouped && dealer->groups[end].key == dealer->groups[first].key) {
      end++;
    }
    mix_group(dealer->spots, dealer->groups + first, end - first, random);
  }
}

bool ct_deal(Dealer *dealer, Match *sample, uint64_t *random) {
  const Unseen *places = dealer->places.items;
  Spot *spots = dealer->spots;
  if (!ct_copy_state(sample, dealer->base)) {
    return false;
  }
  mix_groups(dealer, random);
  for (int deals = 1; !choose_cards(dealer, deals >= MAX_DEALS, random);) {
    deals++;
  }
  sample->status = CANTRIP_OK;
  for (uint32_t i = 0; i < dealer->places.count; i++) {
    uint32_t wanted = spots[i].wanted;
    uint32_t held = spots[i].held;
    if (wanted != held) {
      ct_swap_places(sample, places[held].entity, places[wanted].entity);
      spots[held].place = spots[wanted].place;
      spots[spots[held].place].held = held;
    }
    dealer->changes[i] = (Pair){places[i].entity, places[wanted].entity};
  }
  ct_redirect_references(sample, dealer->seat, dealer->changes, dealer->places.count);
  sample->core.random = ct_random(random);
  return sample->status != CANTRIP_NO_MEMORY;
}
