/* Works out which hidden entities lie in the uncounted zones, from the numbers in sight that they add to.
 *
 * Changes at random seldom find the covered cards that give a pile's icons, since each change must be measured. So each
 * entity is weighed once in each zone, and the rest is a puzzle of sums. Its totals are the modified numbers in sight
 * and then, for each back, how many have it in such zones. If the weights do not in truth add up, the mender finds that
 * the answer does no good, and drops it. */
#include "base/integer.h"
#include "match/sampling/world.h"

enum { MAX_WEIGHED = 512, MAX_WEIGHED_ZONES = 64, MAX_SUM_STEPS = 6000, OPTIONS_A_MOVE = 128, NUMBERS_A_MOVE = 4 };

/* Stores how far each modified number is above the known one, and returns how many there are. */
static uint32_t read_errors(Builder *builder, Words *errors) {
  const Knowledge *known = builder->known;
  Bookmark bookmark;
  errors->count = 0;
  if (!ct_went_well(builder, builder->world->run.status) ||
      !ct_had_memory(builder, RESERVE(&builder->world->allocator, *errors, known->facts.count))) {
    return 0;
  }
  ct_begin_reading(builder->world, &bookmark);
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    for (uint32_t at = thing->first_fact; at < thing->first_fact + thing->fact_count; at++) {
      const Fact *fact = &known->facts.items[at];
      Word error = 0;
      if (fact->field->is_modified && ct_type_is(fact->field->type, TYPE_INT)) {
        Word value = ct_shown_value(builder->world, builder->records.items[i], fact->field);
        bool is_near =
            ct_subtract(value, fact->value.word, &error) && error > -MAX_SUM_AMOUNT / 2 && error < MAX_SUM_AMOUNT / 2;
        errors->items[errors->count++] = is_near ? error : MAX_SUM_AMOUNT / 2;
      }
    }
  }
  builder->work += 1 + errors->count / NUMBERS_A_MOVE;
  ct_went_well(builder, ct_end_reading(builder->world, &bookmark));
  return errors->count;
}

static uint64_t back_at(const Builder *builder, uint32_t at) {
  return ct_back_of_kind(ct_kind_of(builder->world, builder->hidden.items[at]));
}

static uint32_t first_uncounted(const Builder *builder) {
  return builder->hidden.count - builder->mender.uncounted;
}

/* The first among the uncounted entities that has this one's back, or their number if none has. */
static uint32_t find_back(const Builder *builder, uint32_t at) {
  uint64_t back = back_at(builder, at);
  uint32_t other = first_uncounted(builder);
  while (other < builder->hidden.count && back_at(builder, other) != back) {
    other++;
  }
  return other - first_uncounted(builder);
}

bool ct_begin_weighing(Builder *builder) {
  const Mender *mender = &builder->mender;
  Scales *scales = &builder->scales;
  Sums *sums = &scales->sums;
  if (!mender->uncounted || mender->zones > MAX_WEIGHED_ZONES || builder->hidden.count - mender->zones > MAX_WEIGHED) {
    return false;
  }
  uint32_t numbers = read_errors(builder, &scales->without);
  bool is_wrong = false;
  scales->next = mender->zones;
  sums->items.count = sums->options.count = sums->terms.count = sums->totals.count = sums->steps = 0;
  if (!ct_had_memory(builder, RESERVE(&builder->world->allocator, sums->totals, numbers + mender->uncounted))) {
    return false;
  }
  for (uint32_t i = 0; i < numbers + mender->uncounted; i++) {
    sums->totals.items[sums->totals.count++] =
        (SumTotal){.error = i < numbers ? (int32_t)scales->without.items[i] : 0, .is_quota = i >= numbers};
    is_wrong |= sums->totals.items[i].error != 0;
  }
  return is_wrong;
}

/* The entity has just been put in the zone. With a zone of 0, it is in some counted place and adds nothing. */
static void add_weighed_option(Builder *builder, uint32_t zone, uint32_t back) {
  Scales *scales = &builder->scales;
  Sums *sums = &scales->sums;
  uint32_t numbers = zone ? read_errors(builder, &scales->with) : 0;
  uint32_t first = sums->terms.count;
  if (!ct_had_memory(builder, RESERVE(&builder->world->allocator, sums->options, 1) &&
                                  RESERVE(&builder->world->allocator, sums->terms, numbers + 1))) {
    return;
  }
  for (uint32_t i = 0; i < numbers; i++) {
    Word amount = scales->with.items[i] - scales->without.items[i];
    if (amount) {
      sums->terms.items[sums->terms.count++] = (SumTerm){i, (int32_t)amount};
    }
  }
  if (zone) {
    sums->terms.items[sums->terms.count++] = (SumTerm){scales->without.count + back, 1};
  }
  sums->options.items[sums->options.count++] = (SumOption){zone, first, sums->terms.count};
}

static void weigh_entity(Builder *builder, uint32_t at, uint32_t back) {
  Mender *mender = &builder->mender;
  Sums *sums = &builder->scales.sums;
  uint32_t entity = builder->hidden.items[at];
  uint32_t home = at < first_uncounted(builder) ? 0 : ct_entity(builder->world, entity)->zone;
  SumItem item = {.label = at, .first_option = sums->options.count, .chosen = sums->options.count};
  uint64_t broken = mender->broken;
  ct_relocate(builder->world, entity, 0, false);
  if (home) {
    ct_excuse_invariants(mender); /* What breaks as it leaves one zone says nothing against another. */
  }
  read_errors(builder, &builder->scales.without);
  add_weighed_option(builder, 0, back);
  for (uint32_t i = 0; i < mender->zones && !builder->is_out_of_memory; i++) {
    uint32_t zone = builder->hidden.items[i];
    if (ct_hide_in(mender, entity, zone) && (zone == home || ct_keeps_invariants(mender, entity, zone))) {
      item.chosen = zone == home ? sums->options.count : item.chosen;
      add_weighed_option(builder, zone, back);
    }
  }
  mender->broken = broken;
  item.option_end = sums->options.count;
  if (ct_went_well(builder, builder->world->run.status) &&
      ct_had_memory(builder, ct_copy_state(builder->world, builder->spare) &&
                                 RESERVE(&builder->world->allocator, sums->items, 1)) &&
      (!home || item.chosen != item.first_option)) {
    sums->items.items[sums->items.count++] = item;
  }
}

static uint32_t zone_chosen(const Sums *sums, const SumItem *item) {
  return sums->options.items[item->chosen].label;
}

/* The item is to leave its counted place. Finds an uncounted one that is to have such a place, and can have this. */
static const SumItem *find_successor(const Builder *builder, const SumItem *item) {
  const Sums *sums = &builder->scales.sums;
  const Match *world = builder->world;
  const Kind *holds = ct_declaration_of(world, ct_entity(world, builder->hidden.items[item->label])->zone)->holds;
  for (const SumItem *other = sums->items.items; other < sums->items.items + sums->items.count; other++) {
    uint32_t entity = builder->hidden.items[other->label];
    if (other->label >= first_uncounted(builder) && !zone_chosen(sums, other) &&
        ct_declaration_of(world, ct_entity(world, entity)->zone)->uncounted &&
        back_at(builder, other->label) == back_at(builder, item->label) &&
        ct_kind_is(ct_kind_of(world, entity), holds)) {
      return other;
    }
  }
  return NULL;
}

/* Returns false if the answer cannot be laid out. The index gets the pairs that change places in the hidden list. */
static bool lay_out_answer(Builder *builder) {
  const Sums *sums = &builder->scales.sums;
  const uint32_t *hidden = builder->hidden.items;
  builder->index.count = 0;
  if (!ct_had_memory(builder, RESERVE(&builder->world->allocator, builder->index, sums->items.count))) {
    return false;
  }
  for (const SumItem *item = sums->items.items; item < sums->items.items + sums->items.count; item++) {
    uint32_t zone = zone_chosen(sums, item);
    if (zone && item->label < first_uncounted(builder)) {
      const SumItem *successor = find_successor(builder, item);
      if (!successor) {
        return false;
      }
      ct_take_place(builder->world, hidden[successor->label], hidden[item->label]);
      builder->index.items[builder->index.count++] = (Pair){item->label, successor->label};
    }
    if (zone && !ct_hide_in(&builder->mender, hidden[item->label], zone)) {
      return false;
    }
  }
  return true;
}

static void try_answer(Builder *builder) {
  uint32_t *hidden = builder->hidden.items;
  bool is_kept = ct_try_change(&builder->mender, lay_out_answer(builder), false);
  for (uint32_t i = 0; is_kept && i < builder->index.count; i++) {
    Pair places = builder->index.items[i];
    uint32_t held = hidden[places.key];
    hidden[places.key] = hidden[places.value];
    hidden[places.value] = held;
  }
}

bool ct_go_on_weighing(Builder *builder) {
  Scales *scales = &builder->scales;
  if (scales->next < builder->hidden.count) {
    uint32_t back = find_back(builder, scales->next);
    if (back < builder->mender.uncounted) {
      weigh_entity(builder, scales->next, back);
    }
    scales->next++;
    return true;
  }
  builder->work += 1 + scales->sums.options.count / OPTIONS_A_MOVE;
  if (ct_improve_sums(&scales->sums, &builder->random)) {
    try_answer(builder);
    return false;
  }
  return scales->sums.steps < MAX_SUM_STEPS;
}
