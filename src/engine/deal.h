/* Deals the entities that a seat cannot see afresh, over the places that they take up. */
#ifndef CANTRIP_ENGINE_DEAL_H
#define CANTRIP_ENGINE_DEAL_H

#include "engine/unseen.h"

typedef struct Spot Spot;

typedef struct {
  Match *base; /* The state to deal from. The dealer owns it. */
  int seat;
  UnseenList places;
  Spot *spots;   /* One for each place. */
  Pair *order;   /* The places, in the order that they are dealt to. */
  Pair *cards;   /* The places whose entities make up each pool, in an order that depends on their faces alone. */
  Pair *hand;    /* A copy of those, which a deal uses up. */
  Pair *changes; /* Each place's old entity and its new one. */
  Pair *groups;  /* The unguarded places, in runs that have one owner, one back and one need. */
  uint32_t grouped;
  VECTOR(bool) allows; /* For each guarded place, which cards of its pool it may take. */
} Dealer;

/* A dealer starts with its base, its seat, and the places that ct_list_unseen gives. Any that the seat is known to have
 * seen get ct_pin_place. ct_prepare_dealer then makes the base forget what is hidden, and returns false when out of
 * memory. */
void ct_pin_place(const Match *match, Unseen *place);
bool ct_prepare_dealer(Dealer *dealer);
void ct_free_dealer(Dealer *dealer);

/* Makes the sample a copy of the base, with a new deal and a new generator. Returns false when out of memory. */
bool ct_deal(Dealer *dealer, Match *sample, uint64_t *random);

/* ---- forget.c ---- */

/* Digests of what a change to hidden things must leave as it was. */
typedef struct {
  uint64_t invariants;
  uint64_t view;
} Evidence;

/* Each of these three sets the match's status to CANTRIP_NO_MEMORY when it is out of it. */
uint64_t ct_digest_view(Match *match, int seat);
Evidence ct_gather_evidence(Match *match, int seat);
bool ct_fits_evidence(Match *match, int seat, const Evidence *evidence);

/* Puts the fields that the seat cannot see, on the entities that it can, back to their starting values, and drops the
 * attached mechanics that it cannot see. Leaves any whose loss would show in its view, or to an invariant.
 * Returns false when out of memory. */
bool ct_forget_details(Match *match, int seat);

#endif
