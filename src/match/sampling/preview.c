/* Gives a host a copy of a match that one viewer cannot tell from it, and that owes nothing to its secrets.
 *
 * It builds worlds until one has the viewer's very view. Whether one does depends on that view alone, so neither the
 * copy nor a refusal tells anything more. */
#include "match/sampling/world.h"

enum { TRIES_A_WORLD = 200, DEALS_A_WORLD = 3 };
enum { EXACT_ROUNDS = 2, MIN_ROUNDS = 6, MAX_ROUNDS = 200, MAX_PREVIEW_WORK = 100000 };

typedef struct {
  WorldPlan plan;
  Match *copy;
  Buffer view; /* The true one, and the keys of its moves. */
  Pairs moves;
} Preview;

/* An entity that a predicate hides has a handle too, and in a world that may be one of the known ones. */
static cantrip_status renew_hidden_handles(Match *match, int viewer) {
  Bookmark bookmark;
  uint32_t index = ct_viewer_index(viewer);
  ct_begin_reading(match, &bookmark);
  EACH_RECORD(record, match) {
    if (ct_kind_of(match, record)->sort == SORT_DEFINITION && ct_is_present(match, record) &&
        ct_entity(match, record)->seen >> index & 1 && ct_handles(match, record)[index] &&
        !ct_sees(match, viewer, record)) {
      ct_handles(match, record)[index] = ++match->core.latest_handles[index];
    }
  }
  return ct_end_reading(match, &bookmark);
}

static bool has_true_view(Preview *preview) {
  Builder *builder = &preview->plan.builder;
  const Buffer *view = &preview->copy->output;
  builder->work += builder->known->things.count;
  return ct_went_well(builder, ct_write_view(preview->copy, builder->known->viewer, &preview->copy->output)) &&
         view->count == preview->view.count && memcmp(view->items, preview->view.items, view->count) == 0;
}

/* A deal may undo what was mended, so the last try has the world as it is. */
static bool copy_world(Preview *preview) {
  Builder *builder = &preview->plan.builder;
  Match *copy = preview->copy;
  int viewer = builder->known->viewer;
  ct_order_moves(builder, &preview->moves);
  if (!ct_went_well(builder, renew_hidden_handles(builder->world, viewer)) ||
      !ct_had_memory(builder, ct_prepare_dealer(&builder->dealer, builder->world, viewer, NULL, 0))) {
    return false;
  }
  for (int deals = DEALS_A_WORLD; deals >= 0; deals--) {
    if (!ct_had_memory(builder, ct_copy_state(copy, builder->world) &&
                                    (!deals || ct_deal(&builder->dealer, copy, viewer, &builder->random)))) {
      return false;
    }
    ct_seed_generators(copy, ct_random(&builder->random));
    if (has_true_view(preview) && ct_went_well(builder, cantrip_match_check(copy))) {
      return true;
    }
  }
  return false;
}

/* Where the viewer knows how a pause came about, only a replay of that has the right cards in the paused rules. One
 * that misses a little will do once a few rounds have found no better. */
static bool is_worth_a_look(const WorldPlan *plan) {
  const Builder *builder = &plan->builder;
  return plan->grade && builder->is_faithful &&
         (!plan->story.is_whole || !builder->distance || plan->rounds > EXACT_ROUNDS);
}

static cantrip_status find_copy(Preview *preview) {
  WorldPlan *plan = &preview->plan;
  Builder *builder = &plan->builder;
  for (bool has_more = true; has_more && !builder->is_out_of_memory;) {
    has_more = ct_go_on_building(plan) || plan->rounds < MIN_ROUNDS ||
               (plan->rounds < MAX_ROUNDS && builder->work < MAX_PREVIEW_WORK);
    if (is_worth_a_look(plan) && copy_world(preview)) {
      return CANTRIP_OK;
    }
  }
  return builder->is_out_of_memory ? CANTRIP_NO_MEMORY : CANTRIP_REFUSED;
}

/* A view would put an end to the match's own list of moves. */
static cantrip_status read_true_view(Preview *preview, Match *match, int viewer) {
  Match *clone = cantrip_match_clone(match);
  cantrip_status status = clone ? ct_write_view(clone, viewer, &preview->view) : CANTRIP_NO_MEMORY;
  status = status ? status : ct_key_moves(clone, viewer, &preview->moves);
  if (status == CANTRIP_FAULT) {
    ct_fail(match, status, "%s", cantrip_match_message(clone));
  }
  cantrip_match_free(clone);
  return status;
}

static cantrip_status deal_afresh(Match *copy, Match *match, int viewer, uint64_t seed) {
  Preview *preview = ct_allocate(&match->allocator, sizeof *preview);
  if (!preview) {
    return CANTRIP_NO_MEMORY;
  }
  preview->copy = copy;
  ct_buffer_init(&preview->view, &match->allocator);
  cantrip_status status = read_true_view(preview, match, viewer);
  if (status == CANTRIP_OK) {
    bool has_memory = ct_begin_plan(&preview->plan, match, viewer, TRIES_A_WORLD, ct_mix(seed));
    status = has_memory ? find_copy(preview) : CANTRIP_NO_MEMORY;
  }
  ct_free_plan(&preview->plan, &match->allocator);
  ct_buffer_free(&preview->view);
  ct_release(&match->allocator, preview->moves.items);
  ct_release(&match->allocator, preview);
  return status;
}

cantrip_status cantrip_match_imagine(cantrip_match *match, int viewer, uint64_t seed, cantrip_match **copy) {
  if (!copy) {
    return CANTRIP_MISUSE;
  }
  *copy = NULL;
  cantrip_status status = ct_admit(match, viewer, false);
  if (status != CANTRIP_OK) {
    return status;
  }
  /* Only the luck is hidden from the host. */
  Match *made = viewer == CANTRIP_HOST ? cantrip_match_clone(match) : cantrip_match_new(match->pack);
  if (made && viewer == CANTRIP_HOST) {
    ct_seed_generators(made, ct_random(&seed));
  } else {
    status = made ? deal_afresh(made, match, viewer, seed) : CANTRIP_NO_MEMORY;
  }
  int count = 0;
  if (status == CANTRIP_OK && cantrip_match_list_moves(made, viewer, &count) != CANTRIP_NO_MEMORY) {
    *copy = made;
    return CANTRIP_OK;
  }
  cantrip_match_free(made);
  if (status == CANTRIP_REFUSED) {
    return ct_fail(match, status,
                   "found no way to fill in what is hidden that agrees with the view and %s; another seed may find one",
                   match->core.phase == CANTRIP_ASKING ? "with what led to the choice" : "the pack's invariants");
  }
  return status == CANTRIP_FAULT ? status : ct_fail(match, CANTRIP_NO_MEMORY, "out of memory");
}
