/* Makes a clone forget the fields and mechanics that a seat cannot see, as far as the seat could not tell. */
#include "engine/deal.h"

/* Each costs a view, so past this many the rest are forgotten untested. */
enum { MAX_DETAILS_TESTED = 200 };

static uint64_t digest_invariants(Match *match) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < match->pack->invariants.count; i++) {
    Bookmark bookmark;
    Word failure = 0;
    ct_begin_reading(match, &bookmark);
    Trial trial = ct_begin_trial(match);
    bool holds = ct_call(match, match->pack->invariants.items[i]->entry, NULL, 0, &failure) && !failure;
    ct_end_trial(match, &trial);
    if (ct_end_reading(match, &bookmark) != CANTRIP_OK) {
      break;
    }
    digest = ct_hash_next(digest, holds);
  }
  return digest;
}

uint64_t ct_digest_view(Match *match, int seat) {
  const char *view = NULL;
  return cantrip_match_view(match, seat, &view) == CANTRIP_OK ? ct_hash_text(view, match->output.count) : 0;
}

Evidence ct_gather_evidence(Match *match, int seat) {
  uint64_t invariants = digest_invariants(match);
  return (Evidence){invariants, match->status == CANTRIP_NO_MEMORY ? 0 : ct_digest_view(match, seat)};
}

bool ct_fits_evidence(Match *match, int seat, const Evidence *evidence) {
  return digest_invariants(match) == evidence->invariants && match->status != CANTRIP_NO_MEMORY &&
         ct_digest_view(match, seat) == evidence->view;
}

/* A field's word and the value that it does not hold just now, or with no word, a mechanic. */
typedef struct {
  uint32_t word;
  uint32_t mechanic;
  Word other;
} Detail;

typedef VECTOR(Detail) Details;

static void add_detail(Match *match, Details *details, Detail detail) {
  if (RESERVE(&match->allocator, *details, 1)) {
    details->items[details->count++] = detail;
  } else {
    ct_run_out_of_memory(match);
  }
}

/* A reference that nobody sees is how rules keep track of things, and they would fault on none in its place. */
static void find_fields(Match *match, int seat, uint32_t record, const Word *image, Details *details) {
  const Kind *kind = ct_kind_of(match, record);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    bool is_kept = field->is_const || field->is_fixed || field->id == FIELD_OWNER ||
                   (field->type.base >= TYPE_ENTITY && field->sight.audience == SEEN_BY_NOBODY);
    if (!is_kept && ct_heap(match)[record + field->offset] != image[field->offset] &&
        !ct_sees_detail(match, seat, ct_record(match, record)->bearer, field->sight)) {
      add_detail(match, details, (Detail){.word = record + field->offset, .other = image[field->offset]});
    }
  }
}

static void find_details(Match *match, int seat, uint32_t entity, Details *details) {
  const Kind *kind = ct_kind_of(match, entity);
  find_fields(match, seat, entity, kind->image, details);
  EACH_MECHANIC(mechanic, match, entity) {
    if (!ct_record(match, mechanic)->number) {
      find_fields(match, seat, mechanic, kind->image + (mechanic - entity), details);
    } else if (ct_sees_rule(match, seat, mechanic)) {
      find_fields(match, seat, mechanic, ct_kind_of(match, mechanic)->image, details);
    } else if (!ct_record(match, mechanic)->gone) {
      add_detail(match, details, (Detail){.mechanic = mechanic});
    }
  }
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    EACH_IN_ZONE(inner, match, entity + kind->zones.items[i]->offset) {
      if (ct_sees(match, seat, inner)) {
        find_details(match, seat, inner, details);
      }
    }
  }
}

/* Forgets them, or brings them back. A mechanic that is gone is passed over by every search for one. */
static void toggle(Match *match, Detail *details, uint32_t count) {
  for (Detail *detail = details; detail < details + count; detail++) {
    if (detail->word) {
      Word value = ct_heap(match)[detail->word];
      ct_heap(match)[detail->word] = detail->other;
      detail->other = value;
    } else {
      ct_record(match, detail->mechanic)->gone ^= 1;
    }
  }
}

static bool try_to_forget(Match *match, int seat, const Evidence *evidence, Detail *details, uint32_t count) {
  toggle(match, details, count);
  bool fits = ct_fits_evidence(match, seat, evidence);
  toggle(match, details, fits ? 0 : count);
  return fits;
}

static void forget(Match *match, int seat, const Details *details) {
  Evidence evidence = ct_gather_evidence(match, seat);
  if (match->status == CANTRIP_NO_MEMORY || try_to_forget(match, seat, &evidence, details->items, details->count)) {
    return;
  }
  uint32_t tested = 0;
  while (tested < details->count && tested < MAX_DETAILS_TESTED && match->status != CANTRIP_NO_MEMORY) {
    try_to_forget(match, seat, &evidence, &details->items[tested++], 1);
  }
  toggle(match, details->items + tested, details->count - tested);
}

bool ct_forget_details(Match *match, int seat) {
  Bookmark bookmark;
  Details details = {0};
  ct_begin_meddling(match);
  ct_begin_reading(match, &bookmark);
  for (uint32_t holder = 0; holder <= match->core.players; holder++) {
    find_details(match, seat, holder ? ct_player(match, holder) : match->pack->game, &details);
  }
  if (ct_end_reading(match, &bookmark) == CANTRIP_OK && details.count) {
    forget(match, seat, &details);
  }
  ct_release(&match->allocator, details.items);
  return match->status != CANTRIP_NO_MEMORY;
}
