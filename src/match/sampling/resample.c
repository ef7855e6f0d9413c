/* Keeps a few worlds that agree with what a seat knows. A sample is one of them, with its hidden entities dealt again.
 */
#include "match/sampling/world.h"

enum { MAX_WORLDS = 64 };

/* A world, ready to be dealt from. */
typedef struct {
  Match *match;
  Dealer dealer;
} Stock;

struct Sampler {
  const Allocator *allocator;
  int seat;
  WorldPlan *plan; /* NULL once the worlds are built. */
  Grade grade;     /* Only the worlds of the best grade that is found are kept. */
  uint32_t count;
  uint64_t secrets; /* A digest of the first world's. */
  bool has_variety; /* Some other world's differ, or may. */
  Stock worlds[MAX_WORLDS];
};

/* The work for each sample that is wanted, in moves: a little, and more for a large table. */
enum {
  WORK_A_SAMPLE = 6,
  THINGS_A_MOVE = 8,
  WORDS_A_MOVE = 256,
  MIN_SAMPLES = 16,
  MAX_SAMPLES = 2000,
  MAX_FAILURES = 6
};

/* While all the worlds differ only by a deal, a few are enough. */
enum { MIN_ALIKE = 4, SAMPLES_AN_ALIKE = 100 };

static void drop_worlds(Sampler *sampler) {
  while (sampler->count) {
    Stock *world = &sampler->worlds[--sampler->count];
    ct_free_dealer(&world->dealer, &world->match->allocator);
    cantrip_match_free(world->match);
  }
}

static void drop_plan(Sampler *sampler) {
  if (sampler->plan) {
    ct_free_plan(sampler->plan, sampler->allocator);
    ct_release(sampler->allocator, sampler->plan);
    sampler->plan = NULL;
  }
}

static uint64_t hash_fields(const Match *match, uint32_t record) {
  const Kind *kind = ct_kind_of(match, record);
  uint64_t hash = ct_hash_next(kind->id, ct_record(match, record)->gone);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !field->is_lent && field->id != FIELD_OWNER && !ct_is_set_by_engine(match->pack, field)) {
      hash = ct_hash_next(hash, ct_hash_value(match, field->type, ct_stored_value(match, record, field)));
    }
  }
  return hash;
}

static uint64_t hash_entity(const Match *match, uint32_t entity, uint64_t place) {
  uint64_t hash = hash_fields(match, entity);
  EACH_MECHANIC(mechanic, match, entity) {
    hash = ct_hash_next(hash, hash_fields(match, mechanic));
  }
  return ct_hash_next(hash, place);
}

static uint64_t hash_in_place(const Match *match, uint32_t entity) {
  uint32_t zone = ct_entity(match, entity)->zone;
  uint64_t declaration = zone ? 1 + (uint64_t)ct_zone(match, zone)->declaration : 0;
  return hash_entity(match, entity, ct_hash_next(declaration, ct_owner(match, entity)));
}

/* Equal for worlds that differ only by a deal. */
static uint64_t hash_secrets(const Stock *world) {
  const Match *match = world->match;
  uint64_t hash = 0;
  EACH_RECORD(record, match) {
    hash +=
        ct_is_present(match, record) && ct_record(match, record)->bearer == record ? hash_in_place(match, record) : 0;
  }
  for (uint32_t i = 0; i < world->dealer.places.count; i++) {
    const Unseen *place = &world->dealer.places.items[i];
    hash += hash_entity(match, place->entity, place->pool) - hash_in_place(match, place->entity);
  }
  return hash;
}

/* The digest leaves out what a paused rule holds, and the order within an uncounted zone. */
static void note_variety(Sampler *sampler) {
  const Stock *world = &sampler->worlds[sampler->count - 1];
  uint64_t secrets = hash_secrets(world);
  sampler->secrets = sampler->count == 1 ? secrets : sampler->secrets;
  sampler->has_variety |= secrets != sampler->secrets || world->match->core.phase == CANTRIP_ASKING ||
                          sampler->plan->builder.mender.uncounted;
}

static void keep_world(Sampler *sampler, Grade grade) {
  Builder *builder = &sampler->plan->builder;
  if (grade > sampler->grade) {
    drop_worlds(sampler);
    sampler->grade = grade;
  }
  if (!grade || grade < sampler->grade || sampler->count == MAX_WORLDS) {
    return;
  }
  Match *match = cantrip_match_new(builder->world->pack);
  if (match) {
    sampler->worlds[sampler->count++] = (Stock){.match = match};
  }
  builder->work += ct_work_to_sample(builder->world);
  if (ct_had_memory(
          builder, match && ct_copy_state(match, builder->world) &&
                       ct_prepare_dealer(&sampler->worlds[sampler->count - 1].dealer, match, sampler->seat, NULL, 0)) &&
      !sampler->has_variety) {
    note_variety(sampler);
  }
}

/* The plan has as many tries at each world as there are samples wanted. */
static bool wants_another_round(const Sampler *sampler) {
  const WorldPlan *plan = sampler->plan;
  uint64_t budget = (uint64_t)plan->tries * (WORK_A_SAMPLE + plan->known.things.count / THINGS_A_MOVE);
  uint32_t enough = sampler->has_variety ? MAX_WORLDS : MIN_ALIKE + plan->tries / SAMPLES_AN_ALIKE;
  return plan->rounds < plan->tries && sampler->count < enough && sampler->count < MAX_WORLDS &&
         (plan->builder.work < budget || (!sampler->grade && plan->rounds < MAX_FAILURES));
}

Sampler *ct_begin_sampler(const Match *match, int seat, uint32_t samples, uint64_t *random) {
  Sampler *sampler = ct_allocate(&match->allocator, sizeof *sampler);
  if (!sampler) {
    return NULL;
  }
  sampler->allocator = ct_allocator_of(match);
  sampler->seat = seat;
  sampler->plan = ct_allocate(sampler->allocator, sizeof(WorldPlan));
  samples = samples < MIN_SAMPLES ? MIN_SAMPLES : samples < MAX_SAMPLES ? samples : MAX_SAMPLES;
  if (!sampler->plan || !ct_begin_plan(sampler->plan, match, seat, samples, ct_random(random))) {
    ct_free_sampler(sampler);
    return NULL;
  }
  return sampler;
}

cantrip_status ct_prepare_sampler(Sampler *sampler, uint64_t *work) {
  WorldPlan *plan = sampler->plan;
  uint64_t before = plan->builder.work;
  bool is_in_round = ct_go_on_building(plan);
  keep_world(sampler, plan->grade);
  *work += plan->builder.work > before ? plan->builder.work - before : 1;
  if (plan->builder.is_out_of_memory) {
    return CANTRIP_NO_MEMORY;
  }
  if (is_in_round || wants_another_round(sampler)) {
    return CANTRIP_OK;
  }
  drop_plan(sampler);
  return CANTRIP_END;
}

Sampler *ct_new_sampler(const Match *match, int seat, uint32_t samples, uint64_t *random) {
  Sampler *sampler = ct_begin_sampler(match, seat, samples, random);
  cantrip_status status = sampler ? CANTRIP_OK : CANTRIP_NO_MEMORY;
  for (uint64_t work = 0; status == CANTRIP_OK;) {
    status = ct_prepare_sampler(sampler, &work);
  }
  if (status != CANTRIP_END) {
    ct_free_sampler(sampler);
    return NULL;
  }
  return sampler;
}

void ct_free_sampler(Sampler *sampler) {
  if (sampler) {
    drop_plan(sampler);
    drop_worlds(sampler);
    ct_release(sampler->allocator, sampler);
  }
}

bool ct_can_sample(const Sampler *sampler) {
  return sampler->count > 0;
}

bool ct_sample(Sampler *sampler, Match *sample, uint64_t *random) {
  Stock *world = &sampler->worlds[ct_random_below(random, sampler->count)];
  if (!ct_copy_state(sample, world->match) || !ct_deal(&world->dealer, sample, sampler->seat, random)) {
    return false;
  }
  ct_seed_generators(sample, ct_random(random));
  return true;
}

uint32_t ct_work_to_sample(const Match *sample) {
  return 1 + sample->areas[AREA_HEAP].count / WORDS_A_MOVE;
}
