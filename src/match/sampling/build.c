/* Takes the steps of building a world in their order, for one world after another. */
#include "match/sampling/world.h"

enum { FIRST_REPLAYS = 40, LATER_REPLAYS = 16, WORLDS_A_START = 16, ROUNDS_OF_REPLAYS_ALONE = 3 };

/* A fault leaves no record of its steps, so one over a limit is taken to have spent them all. */
uint32_t ct_work_of(const Match *match, cantrip_status status) {
  enum { STEPS_A_MOVE = 2000 };
  int32_t left = status != CANTRIP_FAULT                      ? match->run.steps_left
                 : match->failure.fault_sort == FAULT_OVERRUN ? 0
                                                              : MAX_STEPS;
  return 1 + (uint32_t)(MAX_STEPS - (left < 0 ? 0 : left)) / STEPS_A_MOVE;
}

/* The clone is gone before any world is built. */
static bool learn_from_clone(WorldPlan *plan, const Match *match, int viewer) {
  Match *clone = cantrip_match_clone(match);
  bool has_trail = match->core.phase == CANTRIP_ASKING && match->trail.moves.count;
  bool is_learnt = clone && ct_learn(&plan->known, clone, viewer) &&
                   (!has_trail || ct_learn_story(&plan->story, match, clone, viewer));
  cantrip_match_free(clone);
  return is_learnt;
}

bool ct_begin_plan(WorldPlan *plan, const Match *match, int viewer, uint32_t tries, uint64_t seed) {
  const Pack *pack = match->pack;
  Builder *builder = &plan->builder;
  plan->tries = tries;
  plan->before = cantrip_match_new(pack);
  builder->world = cantrip_match_new(pack);
  builder->spare = cantrip_match_new(pack);
  builder->random = seed;
  builder->is_made_in_play = ct_allocate(&match->allocator, pack->kinds.count * sizeof(bool));
  if (!plan->before || !builder->world || !builder->spare || !builder->is_made_in_play) {
    return false;
  }
  builder->world->cache.uncached = builder->spare->cache.uncached = UNCACHED_ALWAYS;
  return learn_from_clone(plan, match, viewer);
}

void ct_free_plan(WorldPlan *plan, const Allocator *allocator) {
  Builder *builder = &plan->builder;
  void *blocks[] = {
      builder->is_made_in_play,   builder->records.items, builder->surplus.items,     builder->hidden.items,
      builder->pieces.items,      builder->index.items,   builder->cursors.items,     builder->hearing.sightings.items,
      plan->before_records.items, builder->opening.items, builder->scales.with.items, builder->scales.without.items};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    ct_release(allocator, blocks[i]);
  }
  ct_free_sums(&builder->scales.sums, allocator);
  ct_free_dealer(&builder->dealer, allocator);
  cantrip_match_free(builder->world);
  cantrip_match_free(builder->spare);
  cantrip_match_free(plan->before);
  ct_free_knowledge(&plan->known, allocator);
  ct_free_story(&plan->story, allocator);
}

static void begin_game(WorldPlan *plan, WorldSort sort) {
  plan->stage = PLAN_IMAGINING;
  plan->sort = sort;
  plan->builder.is_faithful = !plan->story.is_whole;
  plan->builder.known = sort == WORLD_BEFORE ? &plan->story.before : &plan->known;
  ct_begin_imagining(&plan->builder);
}

static void begin_replays(WorldPlan *plan) {
  plan->stage = PLAN_REENACTING;
  plan->sort = WORLD_REPLAYED;
  plan->builder.known = &plan->known;
  ct_begin_reenacting(&plan->builder, (Reenactment){.story = &plan->story,
                                                    .before = plan->before,
                                                    .records = plan->before_records.items,
                                                    .tries = plan->replays++ ? LATER_REPLAYS : FIRST_REPLAYS});
}

/* A start that took much work to build is used for several replays. */
static bool keep_start(WorldPlan *plan) {
  Builder *builder = &plan->builder;
  uint32_t count = plan->story.before.things.count;
  if (!ct_had_memory(builder, ct_copy_state(plan->before, builder->world) &&
                                  RESERVE(&plan->before->allocator, plan->before_records, count))) {
    return false;
  }
  memcpy(plan->before_records.items, builder->records.items, count * sizeof(uint32_t));
  plan->replays = 0;
  plan->round_end = builder->work + (builder->work - plan->round_start) / 2;
  return true;
}

/* Whatever follows a world in its round. If replays keep missing the pause, an imagined game may come to it. */
static PlanStage stage_after_world(const WorldPlan *plan) {
  if (plan->sort == WORLD_REPLAYED && plan->replays < WORLDS_A_START && plan->builder.work < plan->round_end) {
    return PLAN_AT_START;
  }
  bool is_lost = plan->sort != WORLD_IMAGINED && !plan->has_reached && plan->rounds > ROUNDS_OF_REPLAYS_ALONE;
  return is_lost ? PLAN_LOST : PLAN_IDLE;
}

static void end_world(WorldPlan *plan, Grade grade) {
  plan->grade = plan->sort == WORLD_BEFORE ? GRADE_NONE : grade;
  plan->has_reached |= plan->sort == WORLD_REPLAYED && grade;
  plan->stage = plan->sort == WORLD_BEFORE && grade && keep_start(plan) ? PLAN_AT_START : stage_after_world(plan);
}

static void arrange_world(WorldPlan *plan) {
  Builder *builder = &plan->builder;
  if (builder->distance != NO_WORLD) {
    ct_arrange(builder);
  }
  if (builder->distance == NO_WORLD || !ct_went_well(builder, builder->world->run.status)) {
    end_world(plan, GRADE_NONE);
    return;
  }
  builder->is_faithful = builder->is_faithful && !ct_holds_displaced_piece(builder);
  plan->stage = PLAN_MENDING;
  ct_begin_mending(builder, plan->sort != WORLD_REPLAYED ? plan->tries : builder->distance ? plan->tries / 4 : 0);
}

static Grade grade_world(WorldPlan *plan) {
  Builder *builder = &plan->builder;
  if (!ct_went_well(builder, builder->world->run.status)) {
    return GRADE_NONE;
  }
  bool agrees = builder->mender.misfit == 0;
  return !builder->distance && (agrees || plan->sort == WORLD_REPLAYED) ? GRADE_REACHED
         : agrees                                                       ? GRADE_MENDED
                                                                        : GRADE_ROUGH;
}

bool ct_go_on_building(WorldPlan *plan) {
  Builder *builder = &plan->builder;
  plan->grade = GRADE_NONE;
  switch (plan->stage) {
  case PLAN_IDLE:
    plan->rounds++;
    plan->round_start = builder->work;
    begin_game(plan, plan->story.is_whole ? WORLD_BEFORE : WORLD_IMAGINED);
    break;
  case PLAN_AT_START:
    begin_replays(plan);
    break;
  case PLAN_LOST:
    begin_game(plan, WORLD_IMAGINED);
    break;
  case PLAN_IMAGINING:
    plan->stage = ct_go_on_imagining(builder) ? plan->stage : PLAN_ARRANGING;
    break;
  case PLAN_REENACTING:
    plan->stage = ct_go_on_reenacting(builder) ? plan->stage : PLAN_ARRANGING;
    break;
  case PLAN_ARRANGING:
    arrange_world(plan);
    break;
  case PLAN_MENDING:
    if (!ct_go_on_mending(builder)) {
      end_world(plan, grade_world(plan));
    }
    break;
  }
  return plan->stage != PLAN_IDLE && !builder->is_out_of_memory;
}
