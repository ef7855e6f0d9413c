/* Decides what a viewer can see, and gives each viewer its own handles.
 *
 * A viewer gets a new handle each time that an entity comes into its sight, and at each shuffle. What is hidden has no
 * handle at all, so it cannot be followed. */
#include "runtime/zones.h"

/* Whether anyone is watching must not change a match. So the predicate has its own budget, and a fault means no. */
static bool passes(Match *match, const Routine *test, int viewer, uint32_t holder, uint32_t entity) {
  Word arguments[] = {holder, entity, viewer > 0 ? ct_player(match, (uint32_t)viewer) : 0};
  Word result = 0;
  if (match->run.status != CANTRIP_OK) {
    return false;
  }
  CT_ASSERT(ct_zone_is_sound(match, ct_entity(match, entity)->zone));
  Trial trial = ct_begin_trial(match);
  ct_call(match, test->entry, arguments, COUNT_OF(arguments), &result);
  ct_end_trial(match, &trial);
  return result != 0;
}

/* Where not even the number of hidden entities is known, one that arrives unseen must not use up a handle. If it comes
 * into sight later, it goes by its definition's name alone. */
static bool arrives_unseen(Match *match, uint32_t entity, uint32_t index) {
  uint32_t zone = ct_entity(match, entity)->zone;
  return !passes(match, ct_declaration_of(match, zone)->sight.test, (int)index, ct_zone(match, zone)->holder, entity);
}

static inline void give_handles(Match *match, uint32_t entity, uint32_t viewers, const ZoneDeclaration *declaration) {
  uint32_t secret = 0;
  UndoWriter writer;
  for (uint32_t index = 0; UNLIKELY(declaration->uncounted) && declaration->sight.test && viewers >> index; index++) {
    secret |= (uint32_t)(viewers >> index & 1 && arrives_unseen(match, entity, index)) << index;
  }
  if (ct_begin_writes(match, &writer, WRITES_FOR_HANDLES)) {
    ct_give_handles(match, &writer, ct_handles(match, entity), viewers & ~secret);
    for (; secret; secret &= secret - 1) {
      ct_put_by(&writer, ct_handles(match, entity) + ct_lowest_bit(secret), 0);
    }
    ct_end_writes(match, &writer);
  }
}

void ct_update_sight_for(Match *match, uint32_t offset, uint32_t owner, bool anew) {
  Entity *entity = ct_entity(match, offset);
  uint32_t seen = 0;
  if (entity->zone) {
    seen = ct_viewers_of(match, ct_zone(match, entity->zone), ct_zone(match, entity->zone)->declaration, owner);
  }
  uint32_t gained = anew ? seen : seen & ~entity->seen;
  if (gained) {
    give_handles(match, offset, gained, ct_declaration_of(match, entity->zone));
  }
  if (seen != entity->seen) {
    ct_put(match, &entity->seen, seen);
  }
  /* Or it could be recognised by what it holds. */
  const Kind *kind = anew ? ct_kind_of(match, offset) : NULL;
  for (uint32_t i = 0; kind && i < kind->zones.count && match->run.status == CANTRIP_OK; i++) {
    EACH_IN_ZONE(inner, match, offset + kind->zones.items[i]->offset) {
      ct_update_sight(match, inner, true);
    }
  }
}

bool ct_sees(Match *match, int viewer, uint32_t entity) {
  if (viewer == CANTRIP_HOST) {
    return true;
  }
  if (!(ct_entity(match, entity)->seen >> ct_viewer_index(viewer) & 1)) {
    return false;
  }
  for (uint32_t zone = 0; (zone = ct_entity(match, entity)->zone) != 0; entity = ct_zone(match, zone)->holder) {
    const Routine *test = ct_declaration_of(match, zone)->sight.test;
    if (test && !passes(match, test, viewer, ct_zone(match, zone)->holder, entity)) {
      return false;
    }
  }
  return true;
}

/* For a field or a mechanic of an entity that the viewer sees. */
bool ct_sees_detail(Match *match, int viewer, uint32_t entity, Sight sight) {
  if (viewer == CANTRIP_HOST || sight.audience == SEEN_BY_ALL) {
    return true;
  }
  if (sight.audience == SEEN_BY_OWNER) {
    return viewer > 0 && ct_seats_with_owner(match, &sight, ct_seat(match, ct_owner(match, entity))) >> viewer & 1;
  }
  return sight.test && passes(match, sight.test, viewer, entity, entity);
}

/* A built-in mechanic is part of what is printed on its entity, and so is what it has become. An attached one declares
 * who sees it, and what it grants. */
bool ct_sees_rule(Match *match, int viewer, uint32_t record) {
  uint32_t bearer = ct_record(match, record)->bearer;
  if (UNLIKELY(ct_record(match, record)->gone == NEVER_BORNE)) {
    return viewer == CANTRIP_HOST || ct_kind_of(match, record)->sight.audience == SEEN_BY_ALL;
  }
  if (UNLIKELY(FACT(match, lends)) && record != bearer && ct_is_printed(match, record) &&
      ct_kind_seen(match, viewer, bearer) != ct_kind_of(match, bearer)) {
    return false;
  }
  uint32_t lender = ct_is_lent(match, record) ? ct_lender_of(match, record) : 0;
  record = !lender ? record : ct_kind_of(match, lender)->becomes ? bearer : lender;
  return ct_sees(match, viewer, bearer) &&
         (!ct_is_attached(match, record) || ct_sees_detail(match, viewer, bearer, ct_kind_of(match, record)->sight));
}

uint64_t ct_back_of(const Match *match, uint32_t entity) {
  const Kind *kind = ct_kind_of(match, entity);
  uint64_t back = 0;
  for (uint32_t i = 0; kind->has_back && i < kind->fields.count; i++) {
    if (kind->fields.items[i]->on_back) {
      back = back * 0x100000001B3U + (uint64_t)kind->values[i] + 1;
    }
  }
  return back;
}
