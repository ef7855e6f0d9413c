/* Changes what is hidden in a world, until what follows from it is as the seat sees it. */
#include "base/integer.h"
#include "match/sampling/world.h"

/* What each disagreement costs. A wrong number costs its error, up to that of a wrong value. */
enum { WRONG_VALUE = 8, WRONG_MOVES = 8, WRONG_SIGHT = 1000, BROKEN_INVARIANT = 100 };
enum { MAX_SURPLUS_TRIES = 1000, MAX_PARTNERS_SEEN = 256, DRAWS_A_TRY = 4, DRAWS_FOR_INVARIANTS = 400 };
enum { MAX_REORDERINGS = 200 };
enum { MAX_EXCHANGES = 40, MAX_ZONES_TRIED = 24, MAX_DRAWS = 32, THINGS_A_MOVE = 8 };

/* ---- Measuring ---- */

static bool agrees(const Builder *builder, KnownValue known, Word value) {
  return known.sort == KNOWN_BACK ? value != 0 : value == ct_value_in_world(builder, known);
}

static uint32_t misfit_of_facts(Builder *builder, const Thing *thing, uint32_t record) {
  uint32_t misfit = 0;
  for (uint32_t i = 0; i < thing->fact_count; i++) {
    const Fact *fact = &builder->known->facts.items[thing->first_fact + i];
    Word error = WRONG_VALUE;
    if (!fact->field->is_modified) {
      continue;
    }
    Word value = ct_shown_value(builder->world, record, fact->field);
    if (!agrees(builder, fact->value, value)) {
      bool is_near = fact->field->type.base == TYPE_INT && ct_subtract(value, fact->value.word, &error) &&
                     error > -WRONG_VALUE && error < WRONG_VALUE;
      misfit += is_near ? (uint32_t)(error < 0 ? -error : error) : WRONG_VALUE;
    }
  }
  return misfit;
}

/* Only a predicate can show too much or too little. */
static uint32_t misfit_of_sight(Builder *builder) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  uint32_t misfit = 0;
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    uint32_t record = builder->records.items[i];
    if (thing->kind && thing->zone && thing->zone->sight.test) {
      misfit += !ct_sees(world, known->viewer, record);
    }
  }
  return WRONG_SIGHT * misfit;
}

static uint32_t misfit_of_moves(Builder *builder) {
  const Prospect *known = &builder->known->prospect;
  Prospect found = ct_find_prospect(builder->world, builder->known->viewer);
  uint32_t misfit = WRONG_MOVES * (found.moves != known->moves);
  for (uint32_t i = 0; misfit && i < MOVE_TALLIES; i++) {
    int difference = found.tallies[i] - known->tallies[i];
    misfit += (uint32_t)(difference < 0 ? -difference : difference);
  }
  return misfit;
}

static bool is_invariant_broken(Match *world, uint32_t index) {
  Word failure = 0;
  Trial trial = ct_begin_trial(world);
  bool is_broken = !ct_call(world, world->pack->invariants.items[index]->entry, NULL, 0, &failure) || failure;
  ct_end_trial(world, &trial);
  return is_broken;
}

/* Nothing makes up for breaking one that held. */
static uint32_t misfit_of_invariants(Mender *mender) {
  Match *world = mender->world;
  uint32_t misfit = 0;
  mender->latest_broken = 0;
  for (uint32_t i = 0; i < world->pack->invariants.count && world->run.status == CANTRIP_OK; i++) {
    bool is_broken = is_invariant_broken(world, i);
    misfit += is_broken * BROKEN_INVARIANT;
    mender->latest_broken |= (uint64_t)is_broken << i % 64;
  }
  return mender->latest_broken & ~mender->broken ? UINT32_MAX : misfit;
}

/* It stops counting once it is past the bound. */
static uint32_t measure(Mender *mender, uint32_t bound) {
  Builder *builder = mender->builder;
  const Knowledge *known = builder->known;
  Match *world = mender->world;
  Bookmark bookmark;
  if (!ct_went_well(builder, world->run.status)) {
    return UINT32_MAX;
  }
  mender->tries -= mender->tries > 0;
  builder->work += 1 + known->things.count / THINGS_A_MOVE;
  ct_begin_reading(world, &bookmark);
  uint32_t misfit = misfit_of_invariants(mender);
  for (uint32_t i = 0; i < known->things.count && misfit <= bound; i++) {
    misfit += misfit_of_facts(builder, &known->things.items[i], builder->records.items[i]);
  }
  misfit += misfit <= bound ? misfit_of_sight(builder) : 0;
  misfit += misfit <= bound ? misfit_of_moves(builder) : 0;
  return ct_went_well(builder, ct_end_reading(world, &bookmark)) ? misfit : UINT32_MAX;
}

static void take_stock(Mender *mender) {
  mender->broken = UINT64_MAX;
  mender->misfit = measure(mender, UINT32_MAX);
  mender->broken = mender->latest_broken;
}

/* An invariant that a definition broke in a zone once, as by its colour, it would most likely break again. */
static uint32_t *find_ban(const Mender *mender, uint32_t entity, uint32_t zone, uint32_t *key) {
  uint64_t hash = ct_hash_next(ct_record(mender->world, entity)->kind, ct_zone(mender->world, zone)->declaration);
  *key = (uint32_t)(hash >> 32) | 1;
  return &mender->builder->bans[hash % COUNT_OF(mender->builder->bans)];
}

static bool is_banned(const Mender *mender, uint32_t entity, uint32_t zone) {
  uint32_t key = 0;
  return *find_ban(mender, entity, zone, &key) == key;
}

static void ban_if_it_broke(const Mender *mender, uint32_t entity, uint32_t zone) {
  uint32_t key = 0;
  uint32_t *ban = find_ban(mender, entity, zone, &key);
  *ban = mender->latest_broken & ~mender->broken && ct_declaration_of(mender->world, zone)->sight.test ? key : *ban;
}

void ct_excuse_invariants(Mender *mender) {
  Bookmark bookmark;
  if (ct_went_well(mender->builder, mender->world->run.status)) {
    mender->builder->work += mender->world->pack->invariants.count;
    ct_begin_reading(mender->world, &bookmark);
    misfit_of_invariants(mender);
    mender->broken |= mender->latest_broken;
    ct_went_well(mender->builder, ct_end_reading(mender->world, &bookmark));
  }
}

bool ct_keeps_invariants(Mender *mender, uint32_t entity, uint32_t zone) {
  Match *world = mender->world;
  uint32_t count = world->pack->invariants.count;
  Bookmark bookmark;
  if (!ct_went_well(mender->builder, world->run.status)) {
    return false;
  }
  mender->latest_broken = 0;
  ct_begin_reading(world, &bookmark);
  for (uint32_t i = 0; i < count && !mender->latest_broken && world->run.status == CANTRIP_OK; i++) {
    uint32_t index = (mender->suspect + i) % count;
    mender->builder->work++;
    if (!(mender->broken >> index % 64 & 1) && is_invariant_broken(world, index)) {
      mender->latest_broken = (uint64_t)1 << index % 64;
      mender->suspect = index;
    }
  }
  ban_if_it_broke(mender, entity, zone);
  return ct_went_well(mender->builder, ct_end_reading(world, &bookmark)) && !mender->latest_broken;
}

static bool is_seen(const Mender *mender, uint32_t entity) {
  return ct_sees(mender->world, mender->builder->known->viewer, entity);
}

/* ---- Built-in mechanics ---- */

/* A view does not say that a built-in mechanic with no state has been detached, but the entity's values may. */
static void correct_parts(Builder *builder, const Thing *thing, uint32_t entity) {
  uint32_t misfit = thing->kind->parts.count ? misfit_of_facts(builder, thing, entity) : 0;
  for (uint32_t i = 0; i < thing->kind->parts.count && misfit; i++) {
    const Part *part = thing->kind->parts.items[i];
    Record *record = ct_record(builder->world, entity + part->offset);
    if (!ct_has_state(part->mechanic)) {
      record->gone = true;
      uint32_t without = misfit_of_facts(builder, thing, entity);
      record->gone = without < misfit;
      misfit = without < misfit ? without : misfit;
    }
  }
}

static void correct_all_parts(Builder *builder) {
  const Knowledge *known = builder->known;
  for (uint32_t i = 0; i < known->things.count; i++) {
    if (known->things.items[i].kind) {
      correct_parts(builder, &known->things.items[i], builder->records.items[i]);
    }
  }
}

/* ---- Time order ---- */

static bool modifies_in_time_order(const Kind *kind) {
  for (uint32_t i = 0; i < kind->hooks.count; i++) {
    const Rule *rule = kind->hooks.items[i]->rule;
    if (!rule->event && rule->field->is_in_time_order) {
      return true;
    }
  }
  return false;
}

static uint32_t misfit_of_values(Builder *builder) {
  const Knowledge *known = builder->known;
  uint32_t misfit = 0;
  builder->work += 1 + known->things.count / THINGS_A_MOVE;
  for (uint32_t i = 0; i < known->things.count; i++) {
    misfit += misfit_of_facts(builder, &known->things.items[i], builder->records.items[i]);
  }
  return misfit;
}

/* Moves one of the records to another place among them, and stamps them all in that order. */
static void reorder(Match *world, const Offsets *records, uint32_t from, uint32_t to) {
  uint32_t *items = records->items;
  uint32_t moved = items[from];
  memmove(items + from, items + from + 1, (records->count - from - 1) * sizeof *items);
  memmove(items + to + 1, items + to, (records->count - to - 1) * sizeof *items);
  items[to] = moved;
  for (uint32_t i = 0; i < records->count; i++) {
    world->run.undo.count = 0;
    ct_stamp(world, items[i]);
  }
}

static void list_sources(Mender *mender) {
  Builder *builder = mender->builder;
  const Knowledge *known = builder->known;
  for (uint32_t i = known->players + 1; mender->world->pack->since && i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    if (thing->kind && !thing->part && modifies_in_time_order(thing->kind)) {
      builder->cursors.items[mender->sources++] = builder->records.items[i];
    }
  }
  mender->misfit = mender->sources > 1 ? misfit_of_values(builder) : 0;
}

/* A view does not say when a modifier began, but the values that it gives may. */
static void correct_time_order(Mender *mender) {
  Builder *builder = mender->builder;
  Offsets sources = {.items = builder->cursors.items, .count = mender->sources};
  uint32_t from = ct_pick_below(builder, sources.count);
  uint32_t to = (from + 1 + ct_pick_below(builder, sources.count - 1)) % sources.count;
  reorder(builder->world, &sources, from, to);
  uint32_t after = misfit_of_values(builder);
  if (after > mender->misfit) {
    reorder(builder->world, &sources, to, from);
  }
  mender->misfit = after < mender->misfit ? after : mender->misfit;
}

/* ---- What can be changed ---- */

static void add_hidden(Builder *builder, uint32_t offset) {
  if (ct_had_memory(builder, RESERVE(&builder->world->allocator, builder->hidden, 1))) {
    builder->hidden.items[builder->hidden.count++] = offset;
  }
}

static void list_hidden(Mender *mender) {
  Builder *builder = mender->builder;
  const Knowledge *known = builder->known;
  builder->hidden.count = 0;
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Kind *kind = known->things.items[i].kind;
    for (uint32_t at = 0; kind && at < kind->zones.count; at++) {
      if (kind->zones.items[at]->uncounted && kind->zones.items[at]->sight.audience != SEEN_BY_ALL) {
        add_hidden(builder, builder->records.items[i] + kind->zones.items[at]->offset);
      }
    }
  }
  mender->zones = builder->hidden.count;
  for (uint32_t i = 0; i < known->things.count; i++) {
    uint32_t entity = builder->records.items[i];
    if (!known->things.items[i].kind && !known->things.items[i].face && ct_entity(mender->world, entity)->zone &&
        !(known->is_asked && ct_is_shown_by_choice(mender->world, known->viewer, entity))) {
      add_hidden(builder, entity);
    }
  }
}

static bool can_hold(const Mender *mender, uint32_t zone, uint32_t entity) {
  const Match *world = mender->world;
  return !zone || (ct_kind_is(ct_kind_of(world, entity), ct_declaration_of(world, zone)->holds) &&
                   !is_banned(mender, entity, zone));
}

/* Where in the list a hidden entity is that can change places with this one, unnoticed, or 0. */
static uint32_t draw_partner(const Mender *mender, uint32_t entity) {
  Builder *builder = mender->builder;
  const Match *world = mender->world;
  uint32_t count = builder->hidden.count - mender->zones - (ct_entity(world, entity)->zone ? 0 : mender->uncounted);
  uint32_t start = count ? ct_pick_below(builder, count) : 0;
  uint32_t found = 0;
  uint32_t picked = 0;
  uint64_t back = ct_back_of_kind(ct_kind_of(world, entity));
  for (uint32_t i = 0; i < count && i < MAX_PARTNERS_SEEN; i++) {
    uint32_t at = mender->zones + (start + i) % count;
    uint32_t other = builder->hidden.items[at];
    if (ct_kind_of(world, other) != ct_kind_of(world, entity) && ct_back_of_kind(ct_kind_of(world, other)) == back &&
        can_hold(mender, ct_entity(world, other)->zone, entity) &&
        can_hold(mender, ct_entity(world, entity)->zone, other) && ct_pick_below(builder, ++found) == 0) {
      picked = 1 + at;
    }
  }
  return picked;
}

bool ct_hide_in(Mender *mender, uint32_t entity, uint32_t zone) {
  for (int is_first = 0; is_first < 2 && can_hold(mender, zone, entity); is_first++) {
    ct_relocate(mender->world, entity, zone, is_first);
    if (!is_seen(mender, entity)) {
      return true;
    }
  }
  ct_relocate(mender->world, entity, 0, false);
  return false;
}

/* ---- The surplus ---- */

/* Takes the zone in which the entity does most good, or with none that does any harm, the first that does none. The
 * first to be tried is the one that it came from. */
static bool find_room(Mender *mender, uint32_t entity, uint32_t home) {
  const uint32_t *zones = mender->builder->hidden.items;
  uint32_t start = ct_pick_below(mender->builder, mender->zones);
  uint32_t best = 0;
  uint64_t broken = mender->broken;
  for (uint32_t i = 0; i < mender->zones; i++) {
    start = zones[i] == home ? i : start;
  }
  uint32_t bound = mender->misfit + BROKEN_INVARIANT / 2;
  for (uint32_t i = 0, tried = 0; i < mender->zones && tried < MAX_ZONES_TRIED && bound >= mender->misfit; i++) {
    uint32_t zone = zones[(start + i) % mender->zones];
    if (ct_hide_in(mender, entity, zone)) {
      uint32_t misfit = mender->tries ? measure(mender, bound - 1) : 0;
      tried++;
      ban_if_it_broke(mender, entity, zone);
      broken = misfit < bound ? mender->latest_broken : broken;
      best = misfit < bound ? zone : best;
      bound = misfit < bound ? misfit : bound;
      if (!bound) {
        break;
      }
    }
  }
  if (!best) {
    ct_relocate(mender->world, entity, 0, false);
    return false;
  }
  mender->misfit = bound;
  mender->broken = mender->latest_broken = broken;
  return ct_hide_in(mender, entity, best);
}

/* One that has no room may be the wrong one to be left over, so it changes places with others until one has. Returns
 * whether it is done with. */
static bool place_surplus(Mender *mender, uint32_t *entity, uint32_t home) {
  Builder *builder = mender->builder;
  if (mender->zones && find_room(mender, *entity, home)) {
    add_hidden(builder, *entity);
    mender->uncounted++;
    return true;
  }
  uint32_t at = mender->zones && mender->steps++ < MAX_EXCHANGES ? draw_partner(mender, *entity) : 0;
  if (!at) {
    ct_erase(mender->world, *entity);
    return true;
  }
  uint32_t other = builder->hidden.items[at - 1];
  ct_take_place(mender->world, *entity, other);
  builder->hidden.items[at - 1] = *entity;
  *entity = other;
  return false;
}

/* ---- Changes at random ---- */

static uint32_t draw_hidden(Mender *mender) {
  const Offsets *hidden = &mender->builder->hidden;
  uint32_t among = hidden->count - mender->zones;
  among = mender->uncounted && ct_pick_below(mender->builder, 4) ? mender->uncounted : among;
  return among ? hidden->count - ct_pick_below(mender->builder, among) : 0;
}

bool ct_try_change(Mender *mender, bool is_changed, bool keeps_equal) {
  mender->latest_broken = mender->broken;
  uint32_t misfit = is_changed ? measure(mender, mender->misfit - !keeps_equal) : UINT32_MAX;
  bool is_better = misfit < mender->misfit + keeps_equal;
  Match *spare = mender->builder->spare;
  mender->misfit = is_better ? misfit : mender->misfit;
  mender->broken = is_better ? mender->latest_broken : mender->broken;
  if (ct_went_well(mender->builder, mender->world->run.status)) {
    ct_had_memory(mender->builder,
                  is_better ? ct_copy_state(spare, mender->world) : ct_copy_state(mender->world, spare));
  }
  return is_better;
}

static void exchange_two(Mender *mender) {
  uint32_t *hidden = mender->builder->hidden.items;
  uint32_t first = draw_hidden(mender);
  uint32_t second = first ? draw_partner(mender, hidden[first - 1]) : 0;
  if (second) {
    uint32_t a = hidden[first - 1];
    uint32_t b = hidden[second - 1];
    ct_swap_places(mender->world, a, b);
    if (ct_try_change(mender, !is_seen(mender, a) && !is_seen(mender, b), true)) {
      hidden[first - 1] = b;
      hidden[second - 1] = a;
    } else if (!ct_declaration_of(mender->world, ct_entity(mender->world, b)->zone)->sight.test) {
      ban_if_it_broke(mender, b, ct_entity(mender->world, a)->zone);
    }
  }
}

/* Tries a few uncounted zones, from one picked at random. */
static bool hide_anywhere(Mender *mender, uint32_t entity) {
  uint32_t start = ct_pick_below(mender->builder, mender->zones);
  for (uint32_t i = 0; i < mender->zones && i < MAX_ZONES_TRIED; i++) {
    uint32_t zone = mender->builder->hidden.items[(start + i) % mender->zones];
    if (ct_hide_in(mender, entity, zone)) {
      return true;
    }
  }
  return false;
}

/* One entity leaves an uncounted zone, and it or one whose place it takes goes to any. */
static void move_one(Mender *mender) {
  Builder *builder = mender->builder;
  uint32_t *hidden = builder->hidden.items;
  if (!mender->uncounted) {
    return;
  }
  uint32_t first = builder->hidden.count - ct_pick_below(builder, mender->uncounted);
  uint32_t a = hidden[first - 1];
  ct_relocate(mender->world, a, 0, false);
  uint32_t second = ct_pick_below(builder, 4) ? draw_partner(mender, a) : 0;
  uint32_t b = second ? hidden[second - 1] : a;
  if (second) {
    ct_take_place(mender->world, a, b);
  }
  if (ct_try_change(mender, hide_anywhere(mender, b) && !is_seen(mender, a), true) && second) {
    hidden[first - 1] = b;
    hidden[second - 1] = a;
  }
}

/* Only what play makes is replaced or added, since a deck from the set-up may be fixed. */
static void replace_one(Mender *mender) {
  Builder *builder = mender->builder;
  Match *world = mender->world;
  uint32_t at = draw_hidden(mender);
  uint32_t old = at ? builder->hidden.items[at - 1] : 0;
  if (!old || (ct_is_from_set_up(builder, world, old) && mender->uncounted)) {
    return;
  }
  const Kind *holds = ct_declaration_of(world, ct_entity(world, old)->zone)->holds;
  uint32_t made =
      ct_substitute(world, old, ct_guess_definition(builder, holds, ct_back_of_kind(ct_kind_of(world, old))));
  if (ct_try_change(mender, made && !is_seen(mender, made), false)) {
    builder->hidden.items[at - 1] = made;
  }
}

/* Changes a hidden field of something in sight. A draw of its owner stands for a mechanic that the view leaves out. */
static void change_detail(Mender *mender) {
  Builder *builder = mender->builder;
  const Knowledge *known = builder->known;
  Match *world = mender->world;
  for (int draws = 0; draws < MAX_DRAWS; draws++) {
    uint32_t index = ct_pick_below(builder, draws % 2 ? known->things.count : known->players + 1);
    const Kind *kind = known->things.items[index].kind;
    uint32_t record = builder->records.items[index];
    if (!kind || !kind->fields.count) {
      continue;
    }
    const Field *field = kind->fields.items[ct_pick_below(builder, kind->fields.count)];
    uint32_t mechanic = kind->sort == SORT_MECHANIC || field->id != FIELD_OWNER ? 0 : ct_record(world, record)->chain;
    const Part *part = field->id == FIELD_OWNER && kind->parts.count
                           ? kind->parts.items[ct_pick_below(builder, kind->parts.count)]
                           : NULL;
    if (mechanic && !ct_kind_of(world, mechanic)->lends && !ct_sees_rule(world, known->viewer, mechanic)) {
      ct_erase(world, mechanic);
    } else if (part && !ct_has_state(part->mechanic)) {
      ct_record(world, record + part->offset)->gone ^= 1;
    } else if (!field->is_const && !field->is_fixed && !ct_is_set_by_engine(world->pack, field) &&
               field->type.base != TYPE_ENTITY &&
               !ct_sees_detail(world, known->viewer, ct_record(world, record)->bearer, field->sight)) {
      Word guess = ct_guess_value(builder, world, field->type, kind->image[field->offset]);
      if (guess == ct_heap(world)[record + field->offset]) {
        continue;
      }
      ct_heap(world)[record + field->offset] = guess;
    } else {
      continue;
    }
    ct_try_change(mender, true, false);
    return;
  }
}

/* Whether it is a mechanic that could change a value unseen, and whose parameters can all be guessed. */
static bool may_modify_unseen(const Kind *kind, const Kind *bearer) {
  bool modifies = false;
  if (kind->sort != SORT_MECHANIC || kind->sight.audience == SEEN_BY_ALL || kind->lends || kind->model ||
      !ct_kind_is(bearer, kind->bearer)) {
    return false;
  }
  for (uint32_t i = 0; i < kind->parameters.count; i++) {
    Type type = kind->parameters.items[i]->type;
    if (type.list || (type.base != TYPE_INT && type.base != TYPE_BOOL && type.base != TYPE_ENUM)) {
      return false;
    }
  }
  for (uint32_t i = 0; i < kind->hooks.count; i++) {
    modifies |= !kind->hooks.items[i]->rule->event;
  }
  return modifies;
}

/* Mostly something in sight whose values are wrong, since a mechanic most often modifies its own bearer. */
static uint32_t draw_bearer(Builder *builder) {
  const Knowledge *known = builder->known;
  uint32_t start = ct_pick_below(builder, known->things.count);
  uint32_t count = ct_pick_below(builder, 4) ? known->things.count : 0;
  builder->work += count / THINGS_A_MOVE;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t at = (start + i) % count;
    if (misfit_of_facts(builder, &known->things.items[at], builder->records.items[at])) {
      return at;
    }
  }
  return start;
}

static void add_hidden_mechanic(Mender *mender) {
  Builder *builder = mender->builder;
  Match *world = mender->world;
  uint32_t at = draw_bearer(builder);
  const Kind *bearer = builder->known->things.items[at].kind;
  const Kind *kind = NULL;
  for (uint32_t i = 0, found = 0; bearer && bearer->sort != SORT_MECHANIC && i < world->pack->kinds.count; i++) {
    const Kind *other = world->pack->kinds.items[i];
    kind = may_modify_unseen(other, bearer) && ct_pick_below(builder, ++found) == 0 ? other : kind;
  }
  uint32_t made = kind ? ct_new_record(world, kind, 0) : 0;
  if (!made) {
    return;
  }
  uint32_t last = ct_record(world, made)->bearer = builder->records.items[at];
  while (ct_record(world, last)->chain) {
    last = ct_record(world, last)->chain;
  }
  ct_record(world, last)->chain = made;
  for (uint32_t i = 0; i < kind->parameters.count; i++) {
    const Field *parameter = kind->parameters.items[i];
    ct_heap(world)[made + parameter->offset] = ct_guess_value(builder, world, parameter->type, 1);
  }
  if (kind->remaining && ct_heap(world)[made + kind->remaining->offset] < 1) {
    ct_heap(world)[made + kind->remaining->offset] = 1;
  }
  if (world->pack->since) {
    ct_stamp(world, made);
  }
  ct_subscribe(world, made, false);
  ct_try_change(mender, !ct_sees_rule(world, builder->known->viewer, made), false);
}

/* Returns false once the world agrees, or the tries are spent. */
static bool change_at_random(Mender *mender) {
  enum { CHANGES_IN_SIGHT = 3 }; /* These come first, and need no hidden entity. */
  static void (*const changes[])(Mender *) = {change_detail, change_detail, add_hidden_mechanic,
                                              exchange_two,  exchange_two,  move_one,
                                              move_one,      move_one,      replace_one};
  Builder *builder = mender->builder;
  bool is_unsound = mender->broken && builder->known->phase != CANTRIP_ASKING && mender->steps < DRAWS_FOR_INVARIANTS;
  if (!mender->misfit || (!is_unsound && (mender->steps >= DRAWS_A_TRY * mender->random_tries || !mender->tries))) {
    return false;
  }
  mender->steps++;
  bool hides_entities = builder->hidden.count > mender->zones;
  changes[ct_pick_below(builder, hides_entities ? COUNT_OF(changes) : CHANGES_IN_SIGHT)](mender);
  return true;
}

/* ---- The stages ---- */

void ct_begin_mending(Builder *builder, uint32_t tries) {
  builder->mender =
      (Mender){.builder = builder, .world = builder->world, .tries = MAX_SURPLUS_TRIES, .random_tries = tries};
}

static void begin_stage(Mender *mender, MendingStage stage) {
  mender->stage = stage;
  mender->steps = 0;
}

/* The stages that are left try changes, and go back to the spare copy after one that fails. */
static void end_surplus(Mender *mender) {
  Builder *builder = mender->builder;
  take_stock(mender);
  mender->tries = mender->random_tries;
  bool can_weigh = mender->misfit && ct_had_memory(builder, ct_copy_state(builder->spare, mender->world)) &&
                   ct_begin_weighing(builder);
  begin_stage(mender, can_weigh ? MEND_BY_WEIGHT : MEND_AT_RANDOM);
}

bool ct_go_on_mending(Builder *builder) {
  Mender *mender = &builder->mender;
  const Offsets *surplus = &builder->surplus;
  switch (mender->stage) {
  case MEND_PARTS:
    list_hidden(mender);
    correct_all_parts(builder);
    list_sources(mender);
    begin_stage(mender, MEND_TIME_ORDER);
    break;
  case MEND_TIME_ORDER:
    if (mender->misfit && mender->steps++ < MAX_REORDERINGS) {
      correct_time_order(mender);
      break;
    }
    if (mender->zones && surplus->count) {
      take_stock(mender);
    }
    begin_stage(mender, MEND_SURPLUS);
    break;
  case MEND_SURPLUS:
    if (mender->placed == surplus->count) {
      end_surplus(mender);
    } else if (place_surplus(mender, &surplus->items[mender->placed], surplus->items[mender->placed + 1])) {
      mender->placed += 2;
      mender->steps = 0;
    }
    break;
  case MEND_BY_WEIGHT:
    mender->stage = ct_go_on_weighing(builder) ? MEND_BY_WEIGHT : MEND_AT_RANDOM;
    break;
  case MEND_AT_RANDOM:
    return change_at_random(mender);
  }
  return true;
}
