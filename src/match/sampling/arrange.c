/* Rearranges a world so that it shows what a seat sees. Its own entities are used before any is made, so a deck that
 * the rules fix stays whole: what the seat does not see of it is what lies hidden. */
#include "match/sampling/world.h"

enum { MAX_COMPARED = 128 };

/* ---- Changes without events ---- */

static void unlink_entity(Match *match, uint32_t offset) {
  Entity *entity = ct_entity(match, offset);
  if (entity->zone) {
    Zone *zone = ct_zone(match, entity->zone);
    *(entity->previous ? &ct_entity(match, entity->previous)->next : &zone->first) = entity->next;
    *(entity->next ? &ct_entity(match, entity->next)->previous : &zone->last) = entity->previous;
    zone->count--;
  }
  entity->zone = entity->place = entity->previous = entity->next = 0;
  if (match->pack->remembers) {
    *ct_memory(match, offset) = (Recollection){0};
  }
}

static void link_entity(Match *match, uint32_t offset, uint32_t zone_offset, bool is_first) {
  Entity *entity = ct_entity(match, offset);
  Zone *zone = ct_zone(match, zone_offset);
  entity->zone = zone_offset;
  entity->place = zone->place;
  entity->previous = is_first ? 0 : zone->last;
  entity->next = is_first ? zone->first : 0;
  *(entity->previous ? &ct_entity(match, entity->previous)->next : &zone->first) = offset;
  *(entity->next ? &ct_entity(match, entity->next)->previous : &zone->last) = offset;
  zone->count++;
}

/* Brings its owner, who sees it and what it hears into line with its place, and so for all that it holds. */
static void settle(Match *match, uint32_t entity, bool takes_owner) {
  const Kind *kind = ct_kind_of(match, entity);
  uint32_t zone = ct_entity(match, entity)->zone;
  if (takes_owner && zone && ct_owner(match, ct_zone(match, zone)->holder)) {
    ct_heap(match)[entity + match->pack->owner] = ct_heap(match)[ct_zone(match, zone)->holder + match->pack->owner];
  }
  match->run.undo.count = 0;
  ct_update_sight(match, entity, false);
  ct_subscribe(match, entity, true);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    EACH_IN_ZONE(inner, match, entity + kind->zones.items[i]->offset) {
      settle(match, inner, true);
    }
  }
}

void ct_relocate(Match *match, uint32_t entity, uint32_t zone, bool is_first) {
  unlink_entity(match, entity);
  if (zone) {
    link_entity(match, entity, zone, is_first);
  }
  settle(match, entity, true);
}

/* The record is never used again, since a paused rule may still name it. */
void ct_erase(Match *match, uint32_t offset) {
  Record *record = ct_record(match, offset);
  const Kind *kind = ct_kind_of(match, offset);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const Zone *zone = ct_zone(match, offset + kind->zones.items[i]->offset);
    while (zone->first) {
      ct_erase(match, zone->first);
    }
  }
  while (record->bearer == offset && record->chain) {
    ct_erase(match, record->chain);
  }
  record->gone = true;
  record->id = 0;
  ct_subscribe(match, offset, true);
  if (record->bearer == offset) {
    unlink_entity(match, offset);
    ct_entity(match, offset)->seen = 0;
    return;
  }
  Record *before = ct_record(match, record->bearer);
  while (before->chain && before->chain != offset) {
    before = ct_record(match, before->chain);
  }
  before->chain = before->chain ? record->chain : 0;
}

/* Has an entity name the seat wherever the model names its own owner. The owner is changed last. */
static void hand_over(Match *world, uint32_t entity, uint32_t model, uint32_t seat) {
  const Kind *kind = ct_kind_of(world, entity);
  for (uint32_t i = kind->fields.count; seat && model && i > 0; i--) {
    const Field *field = kind->fields.items[i - 1];
    if (ct_kind_is(ct_kind_of(world, model), field->kind) && ct_mirrors_owner(world, model, field)) {
      ct_heap(world)[entity + field->offset] = ct_heap(world)[ct_player(world, seat)];
    }
  }
}

void ct_take_place(Match *match, uint32_t entity, uint32_t other) {
  hand_over(match, entity, other, ct_seat(match, ct_owner(match, other)));
  ct_relocate(match, entity, ct_entity(match, other)->zone, false);
  ct_swap_places(match, entity, other);
  ct_relocate(match, other, 0, false);
}

uint32_t ct_substitute(Match *match, uint32_t entity, const Kind *kind) {
  uint32_t made = ct_new_record(match, kind, 0);
  if (made) {
    ct_take_place(match, made, entity);
    ct_redirect_references(match, CANTRIP_HOST, &(Pair){entity, made}, 1);
    ct_erase(match, entity);
  }
  return match->run.status == CANTRIP_OK ? made : 0;
}

/* ---- Pieces ---- */

static bool is_well(Builder *builder) {
  return ct_went_well(builder, builder->world->run.status);
}

static void add_piece(Builder *builder, uint32_t entity) {
  Match *world = builder->world;
  if (ct_had_memory(builder, RESERVE(&world->allocator, builder->pieces, 1))) {
    builder->pieces.items[builder->pieces.count++] =
        (Piece){.entity = entity,
                .zone = ct_entity(world, entity)->zone,
                .owner = ct_owner(world, entity),
                .was_seen = ct_sees(world, builder->known->viewer, entity)};
  }
}

/* What one zone holds stays together and in order. */
static void list_pieces(Builder *builder) {
  Match *world = builder->world;
  builder->pieces.count = 0;
  EACH_RECORD(holder, world) {
    const Kind *kind = ct_kind_of(world, holder);
    if (!ct_is_present(world, holder)) {
      continue;
    }
    if (kind->sort == SORT_DEFINITION && !ct_entity(world, holder)->zone) {
      add_piece(builder, holder);
    }
    for (uint32_t i = 0; i < kind->zones.count; i++) {
      EACH_IN_ZONE(entity, world, holder + kind->zones.items[i]->offset) {
        add_piece(builder, entity);
      }
    }
  }
}

static void index_piece(Builder *builder, uint64_t key, uint32_t piece, bool comes_last) {
  builder->cursors.items[builder->index.count] = builder->index.count;
  builder->index.items[builder->index.count++] = (Pair){(Word)key, (Word)comes_last << 32 | piece};
}

static Piece *piece_at(const Builder *builder, uint32_t at, uint64_t key) {
  bool is_there = at < builder->index.count && builder->index.items[at].key == (Word)key;
  return is_there ? &builder->pieces.items[(uint32_t)builder->index.items[at].value] : NULL;
}

/* Where in the index the pieces with the key start, past those that are used. */
static uint32_t find_pieces(Builder *builder, uint64_t key) {
  const Pair *first = ct_find_pair(builder->index.items, builder->index.count, (Word)key);
  if (!first) {
    return builder->index.count;
  }
  uint32_t *cursor = &builder->cursors.items[first - builder->index.items];
  while (piece_at(builder, *cursor, key) && piece_at(builder, *cursor, key)->is_used) {
    ++*cursor;
  }
  return *cursor;
}

static uint32_t zone_of(const Builder *builder, const Thing *thing) {
  return builder->records.items[thing->holder] + thing->zone->offset;
}

/* The seat of the one who owns the thing or, if it is hidden, its zone. */
static uint32_t owner_of(const Builder *builder, const Thing *thing) {
  const Knowledge *known = builder->known;
  thing = thing->kind ? thing : &known->things.items[thing->holder];
  const Fact *fact = thing->fact_count ? &known->facts.items[thing->first_fact] : NULL;
  return fact && fact->field->id == FIELD_OWNER ? fact->value.thing : 0;
}

/* What befell a card in the open, in the imagined game, must not follow it to a hidden place. So it goes back to how
 * the set-up left it, or else to how it was made. */
static void renew_piece(Builder *builder, Piece *piece) {
  Match *world = builder->world;
  const Kind *kind = ct_kind_of(world, piece->entity);
  const Words *opening = &builder->opening;
  bool was_dealt =
      piece->entity < opening->count && opening->items[piece->entity] == ct_record(world, piece->entity)->id;
  const Word *start = was_dealt ? opening->items + piece->entity : kind->image;
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !field->is_stamp && (field->id != FIELD_OWNER || start[field->offset] || !was_dealt)) {
      ct_heap(world)[piece->entity + field->offset] = start[field->offset];
    }
  }
  for (uint32_t at = ct_record(world, piece->entity)->chain, after = 0; at; at = after) {
    after = ct_record(world, at)->chain;
    if (!ct_is_from_set_up(builder, world, at)) {
      ct_erase(world, at);
    }
  }
  if (world->pack->lent) {
    ct_take_shape(world, piece->entity);
  }
  piece->owner = was_dealt ? ct_owner(world, piece->entity) : piece->owner;
}

static bool lay_in_the_open(const Match *world, const Piece *piece) {
  return piece->zone && ct_declaration_of(world, piece->zone)->sight.audience == SEEN_BY_ALL;
}

/* ---- What is in sight ---- */

/* Its fields count for most, since they may be all that tells one card from another. */
static uint32_t likeness(const Builder *builder, const Thing *thing, const Piece *piece) {
  uint32_t score = 1 + (piece->zone == zone_of(builder, thing)) + 2 * (piece->zone != 0);
  score += 4 * (ct_seat(builder->world, piece->owner) == owner_of(builder, thing));
  for (uint32_t i = 0; i < thing->fact_count; i++) {
    const Fact *fact = &builder->known->facts.items[thing->first_fact + i];
    bool is_player = fact->base.sort == KNOWN_THING && fact->base.thing <= builder->known->players;
    bool is_plain =
        (fact->base.sort == KNOWN_PLAIN || is_player) && !fact->field->is_const && fact->field->id != FIELD_OWNER;
    score += 8 * (is_plain &&
                  ct_base_value(builder->world, piece->entity, fact->field) == ct_value_in_world(builder, fact->base));
  }
  return score;
}

static uint32_t cast_entity(Builder *builder, const Thing *thing) {
  Piece *best = NULL;
  Piece *piece = NULL;
  uint32_t best_score = 0;
  const Kind *kind = thing->kind ? thing->kind : thing->face;
  uint32_t first = find_pieces(builder, kind->id);
  for (uint32_t at = first; at < first + MAX_COMPARED && (piece = piece_at(builder, at, kind->id)); at++) {
    uint32_t score = piece->is_used ? 0 : likeness(builder, thing, piece);
    best = score > best_score ? piece : best;
    best_score = score > best_score ? score : best_score;
  }
  if (!best) {
    return ct_new_record(builder->world, kind, 0);
  }
  if (!thing->kind && lay_in_the_open(builder->world, best)) {
    renew_piece(builder, best);
  }
  best->is_used = true;
  return best->entity;
}

static bool is_borne(const Knowledge *known, uint32_t index, uint32_t bearer) {
  return index > known->players && index < known->things.count && known->things.items[index].holder == bearer &&
         !known->things.items[index].zone;
}

/* Whether one of the known mechanics before this one, on the same bearer, has the record. */
static bool is_cast(const Builder *builder, uint32_t end, uint32_t bearer, uint32_t mechanic) {
  for (; is_borne(builder->known, end - 1, bearer); end--) {
    if (builder->records.items[end - 1] == mechanic) {
      return true;
    }
  }
  return false;
}

/* An attached one goes last on its bearer, so that they end up in the known order. */
static uint32_t cast_mechanic(Builder *builder, uint32_t index) {
  Match *world = builder->world;
  const Thing *thing = &builder->known->things.items[index];
  uint32_t bearer = builder->records.items[thing->holder];
  uint32_t found = thing->part ? bearer + thing->part : 0;
  uint32_t last = bearer;
  uint32_t first_cast = 0;
  for (uint32_t at = index; is_borne(builder->known, at - 1, thing->holder); at--) {
    first_cast = builder->known->things.items[at - 1].part ? first_cast : builder->records.items[at - 1];
  }
  for (bool is_past = false; !thing->part && ct_record(world, last)->chain;) {
    uint32_t next = ct_record(world, last)->chain;
    is_past |= next == first_cast;
    if (!found && !is_past && ct_kind_of(world, next) == thing->kind && ct_is_present(world, next) &&
        ct_is_lent(world, next) == thing->is_lent) {
      found = next;
      ct_record(world, last)->chain = ct_record(world, next)->chain;
    } else {
      last = next;
    }
  }
  found = found ? found : ct_new_record(world, thing->kind, 0);
  if (found && !thing->part) {
    ct_record(world, found)->bearer = bearer;
    ct_record(world, found)->chain = 0;
    ct_record(world, last)->chain = found;
  }
  if (found && thing->is_lent) {
    ct_heap(world)[found + world->pack->lent->offset] = true;
  }
  if (found && thing->kind && thing->model) {
    ct_heap(world)[found + thing->kind->lends->offset] = thing->model->id;
  }
  return found;
}

static void cast_things(Builder *builder) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  builder->index.count = 0;
  for (uint32_t i = 0; i < builder->pieces.count; i++) {
    index_piece(builder, ct_record(world, builder->pieces.items[i].entity)->kind, i, false);
  }
  ct_sort_pairs(builder->index.items, builder->index.count);
  for (uint32_t i = 0; i < known->things.count && is_well(builder); i++) {
    const Thing *thing = &known->things.items[i];
    builder->records.items[i] = i <= known->players            ? (i ? ct_player(world, i) : world->pack->game)
                                : !thing->kind && !thing->face ? 0
                                : thing->zone                  ? cast_entity(builder, thing)
                                                               : cast_mechanic(builder, i);
  }
}

/* Takes off the mechanics that the seat would see, and does not. Returns the thing after the entity's belongings. */
static uint32_t strip(Builder *builder, uint32_t index, uint32_t next) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  uint32_t entity = builder->records.items[index];
  const Kind *kind = ct_kind_of(world, entity);
  while (is_borne(known, next, index)) {
    next++;
  }
  for (uint32_t i = 0; i < kind->parts.count; i++) {
    uint32_t part = entity + kind->parts.items[i]->offset;
    ct_record(world, part)->gone = ct_has_state(ct_kind_of(world, part)) && !is_cast(builder, next, index, part);
  }
  bool keeps_lent = false;
  for (uint32_t at = ct_record(world, entity)->chain, after = 0; at; at = after) {
    const Kind *mechanic = ct_kind_of(world, at);
    bool is_known = is_cast(builder, next, index, at);
    bool is_lent = ct_is_lent(world, at);
    bool is_secret =
        !is_known && (is_lent ? keeps_lent : !mechanic->becomes && !ct_sees_rule(world, known->viewer, at));
    keeps_lent = is_secret && (is_lent || mechanic->lends);
    after = ct_record(world, at)->chain;
    if (!is_known && !is_secret) {
      ct_erase(world, at);
    }
  }
  if (world->pack->lent) {
    ct_take_shape(world, entity);
  }
  while (next < known->things.count && known->things.items[next].holder == index) {
    next++;
  }
  return next;
}

/* ---- What is hidden ---- */

/* What lay in no zone, or inside something that was hidden and stays so, is left alone. */
static void free_pieces(Builder *builder) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  builder->index.count = 0;
  for (uint32_t i = 0; i < known->things.count; i++) {
    index_piece(builder, builder->records.items[i], 0, false);
  }
  ct_sort_pairs(builder->index.items, builder->index.count);
  for (uint32_t i = 0; i < builder->pieces.count; i++) {
    Piece *piece = &builder->pieces.items[i];
    uint32_t holder = piece->zone ? ct_zone(world, piece->zone)->holder : 0;
    piece->is_free = holder && (ct_find_pair(builder->index.items, builder->index.count, holder) ||
                                ct_sees(world, known->viewer, holder));
    if (piece->is_free && !piece->is_used && lay_in_the_open(world, piece)) {
      renew_piece(builder, piece);
    }
  }
}

typedef enum { FROM_ZONE, FROM_OWNER, FROM_ANYWHERE } Reach;

static uint64_t key_within(Reach reach, uint64_t back, uint32_t zone, uint32_t owner) {
  return ct_hash_next(back, reach == FROM_ZONE ? zone : reach == FROM_OWNER ? owner : 0);
}

/* Fills the hidden places that are still empty from the pieces within reach that the set-up made, or did not. */
static void fill_places(Builder *builder, Reach reach, bool wants_set_up) {
  Match *world = builder->world;
  builder->index.count = 0;
  for (uint32_t i = 0; i < builder->pieces.count; i++) {
    const Piece *piece = &builder->pieces.items[i];
    if (piece->is_free && !piece->is_used && ct_is_from_set_up(builder, world, piece->entity) == wants_set_up) {
      uint64_t back = ct_back_of_kind(ct_kind_of(world, piece->entity));
      index_piece(builder, key_within(reach, back, piece->zone, ct_seat(world, piece->owner)), i,
                  ct_declaration_of(world, piece->zone)->uncounted);
    }
  }
  ct_sort_pairs(builder->index.items, builder->index.count);
  for (uint32_t i = 0; builder->index.count && i < builder->known->things.count; i++) {
    const Thing *thing = &builder->known->things.items[i];
    if (builder->records.items[i]) {
      continue;
    }
    uint64_t key = key_within(reach, thing->back, zone_of(builder, thing), owner_of(builder, thing));
    uint32_t first = find_pieces(builder, key);
    Piece *piece = NULL;
    for (uint32_t at = first; at < first + MAX_COMPARED && (piece = piece_at(builder, at, key)); at++) {
      if (!piece->is_used && ct_kind_is(ct_kind_of(world, piece->entity), thing->zone->holds)) {
        piece->is_used = true;
        builder->records.items[i] = piece->entity;
        break;
      }
    }
  }
}

const Kind *ct_guess_definition(Builder *builder, const Kind *holds, uint64_t back) {
  const Pack *pack = builder->world->pack;
  const Kind *guesses[2] = {NULL, NULL};
  uint32_t found[2] = {0, 0};
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    bool is_made = builder->is_made_in_play[i];
    if (kind->sort == SORT_DEFINITION && ct_kind_is(kind, holds) && ct_back_of_kind(kind) == back &&
        ct_pick_below(builder, ++found[is_made]) == 0) {
      guesses[is_made] = kind;
    }
  }
  return guesses[guesses[1] != NULL];
}

/* What the set-up made is likelier to be there than what play made. Whatever is left over is not there at all. */
static void cast_hidden(Builder *builder) {
  free_pieces(builder);
  fill_places(builder, FROM_ZONE, true);
  fill_places(builder, FROM_OWNER, true);
  fill_places(builder, FROM_ZONE, false);
  fill_places(builder, FROM_ANYWHERE, true);
  fill_places(builder, FROM_OWNER, false);
  for (uint32_t i = 0; i < builder->known->things.count && is_well(builder); i++) {
    const Thing *thing = &builder->known->things.items[i];
    if (!builder->records.items[i]) {
      const Kind *kind = ct_guess_definition(builder, thing->zone->holds, thing->back);
      builder->records.items[i] = ct_new_record(builder->world, kind, 0);
    }
  }
}

/* ---- Laying out ---- */

/* A reference to something hidden keeps its own target if that looks right, and otherwise takes any that does. */
static uint32_t find_hidden(Builder *builder, Type type, uint64_t back, uint32_t target) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  if (target && ct_back_of_kind(ct_kind_of(world, target)) == back && !ct_sees(world, known->viewer, target)) {
    return target;
  }
  const Kind *needs = world->pack->kinds.items[type.id];
  uint32_t start = ct_pick_below(builder, known->things.count);
  for (uint32_t i = 0; i < known->things.count; i++) {
    uint32_t at = (start + i) % known->things.count;
    if (!known->things.items[at].kind && known->things.items[at].back == back &&
        ct_kind_is(ct_kind_of(world, builder->records.items[at]), needs)) {
      return builder->records.items[at];
    }
  }
  const Kind *kind = ct_guess_definition(builder, needs, back);
  uint32_t made = kind ? ct_new_record(world, kind, 0) : 0;
  if (made) {
    ct_subscribe(world, made, false);
  }
  return made;
}

static bool is_listed(const Match *world, Word list, Word entity) {
  uint32_t at = 0;
  while (at < ct_list_count(list) && ct_items(world, list)[at] != entity) {
    at++;
  }
  return at < ct_list_count(list);
}

/* The hidden items of a list are most likely different entities. */
static Word find_hidden_item(Builder *builder, Type type, uint64_t back, Word target, Word list) {
  enum { TRIES = 16, MOST_COMPARED = 64 };
  Word latest = ct_primitive_list_drop(builder->world, list, (Word)ct_list_count(list) - MOST_COMPARED, 0);
  Word entity = find_hidden(builder, type, back, (uint32_t)target);
  for (int tries = 0; tries < TRIES && is_listed(builder->world, latest, entity); tries++) {
    entity = find_hidden(builder, type, back, 0);
  }
  return entity;
}

/* Until hidden things have their places, a hidden item stays as the world has it. */
static void write_list(Builder *builder, const Fact *fact, uint32_t record, bool of_hidden) {
  Match *world = builder->world;
  Type type = fact->field->type;
  const KnownValue *items = builder->known->listed.items + ct_list_start(fact->base.word);
  uint32_t top = world->areas[AREA_LISTS].count;
  Word old = ct_load_list(world, type, ct_stored_value(world, record, fact->field));
  Word list = 0;
  for (uint32_t i = 0; i < ct_list_count(fact->base.word) && is_well(builder); i++) {
    Word item = i < ct_list_count(old) ? ct_items(world, old)[i] : 0;
    if (items[i].sort != KNOWN_BACK) {
      item = ct_value_in_world(builder, items[i]);
    } else if (of_hidden) {
      item = find_hidden_item(builder, ct_stored_item(type), (uint64_t)items[i].word, item, list);
    }
    list = ct_primitive_list_push(world, list, item, 0);
  }
  ct_heap(world)[record + fact->field->offset] = ct_store_list(world, type, list);
  world->areas[AREA_LISTS].count = top;
}

static void write_facts(Builder *builder, uint32_t index, bool of_hidden) {
  Match *world = builder->world;
  const Thing *thing = &builder->known->things.items[index];
  uint32_t record = builder->records.items[index];
  for (uint32_t i = 0; i < thing->fact_count; i++) {
    const Fact *fact = &builder->known->facts.items[thing->first_fact + i];
    const Field *field = fact->field;
    bool is_option = field->is_fixed && index == 0;
    if (fact->base.sort == KNOWN_LIST) {
      write_list(builder, fact, record, of_hidden);
      continue;
    }
    if (field->is_const || is_option || (fact->base.sort == KNOWN_BACK) != of_hidden) {
      continue;
    }
    Word value = ct_value_in_world(builder, fact->base);
    if (of_hidden && field->type.base == TYPE_ENTITY) {
      value =
          find_hidden(builder, field->type, (uint64_t)fact->base.word, (uint32_t)ct_base_value(world, record, field));
    }
    ct_heap(world)[record + field->offset] = field->type.base == TYPE_ENTITY ? ct_heap(world)[value] : value;
  }
}

/* A hidden entity that some player owns, or 0. */
static uint32_t find_owned(const Builder *builder) {
  for (uint32_t i = 0; i < builder->known->things.count; i++) {
    if (!builder->known->things.items[i].kind && ct_owner(builder->world, builder->records.items[i])) {
      return builder->records.items[i];
    }
  }
  return 0;
}

static void link_things(Builder *builder) {
  Match *world = builder->world;
  uint32_t owned = find_owned(builder);
  const Knowledge *known = builder->known;
  uint32_t seat = ct_viewer_index(known->viewer);
  for (const Piece *piece = builder->pieces.items; piece < builder->pieces.items + builder->pieces.count; piece++) {
    if (piece->is_used || piece->is_free) {
      unlink_entity(world, piece->entity);
    }
  }
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    uint32_t record = builder->records.items[i];
    write_facts(builder, i, false);
    if (!thing->zone) {
      continue;
    }
    if (!thing->kind) {
      hand_over(world, record, ct_owner(world, record) ? record : owned,
                thing->holder <= known->players ? thing->holder : owner_of(builder, thing));
    }
    link_entity(world, record, zone_of(builder, thing), false);
    if (thing->zone->is_remembered && (thing->kind || thing->face)) {
      ct_memory(world, record)->known = 1U << seat;
    }
    uint32_t own = seat ? ct_seats_with_owner(world, &thing->zone->sight, seat) : 0;
    if (!thing->kind && thing->zone->sight.audience == SEEN_BY_OWNER &&
        own >> ct_seat(world, ct_owner(world, record)) & 1) {
      uint32_t other = seat % known->players + 1;
      while (other != seat && own >> other & 1) {
        other = other % known->players + 1;
      }
      ct_heap(world)[record + world->pack->owner] = ct_heap(world)[ct_player(world, other)];
    }
  }
}

/* What lay unseen in an uncounted zone stays there, unless a predicate may have a say. */
static void leave_surplus(Builder *builder, const Piece *piece) {
  Match *world = builder->world;
  const ZoneDeclaration *zone = ct_declaration_of(world, piece->zone);
  bool was_uncounted = zone->uncounted && !piece->was_seen;
  bool is_lasting = ct_is_game_or_player(world, ct_zone(world, piece->zone)->holder);
  if (was_uncounted && is_lasting && zone->sight.audience != SEEN_IF) {
    ct_relocate(world, piece->entity, piece->zone, false);
  } else if (!was_uncounted && !ct_is_from_set_up(builder, world, piece->entity)) {
    ct_erase(world, piece->entity);
  } else if (ct_had_memory(builder, RESERVE(&world->allocator, builder->surplus, 2))) {
    ct_relocate(world, piece->entity, 0, false);
    builder->surplus.items[builder->surplus.count++] = piece->entity;
    builder->surplus.items[builder->surplus.count++] = piece->zone;
  }
}

static void settle_things(Builder *builder) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    if (thing->zone && thing->holder <= known->players) {
      settle(world, builder->records.items[i], true);
    } else if (i <= known->players) {
      ct_subscribe(world, builder->records.items[i], true);
    }
  }
  for (const Piece *piece = builder->pieces.items; piece < builder->pieces.items + builder->pieces.count; piece++) {
    if (piece->is_free && !piece->is_used) {
      leave_surplus(builder, piece);
    }
  }
  uint32_t *counter = &world->core.latest_handles[ct_viewer_index(known->viewer)];
  for (uint32_t i = 0; i < known->things.count; i++) {
    const Thing *thing = &known->things.items[i];
    if (thing->kind && thing->zone) {
      write_facts(builder, i, false);
      ct_update_sight(world, builder->records.items[i], false);
      ct_handles(world, builder->records.items[i])[ct_viewer_index(known->viewer)] = thing->handle;
      *counter = thing->handle > *counter ? thing->handle : *counter;
    }
  }
  for (uint32_t i = 0, next = known->players + 1; i < known->things.count && is_well(builder); i++) {
    const Kind *kind = known->things.items[i].kind;
    write_facts(builder, i, true);
    next = kind && kind->sort != SORT_MECHANIC ? strip(builder, i, next) : next;
    /* The order of the things is the likeliest order in time. */
    if (world->pack->since && i > known->players && !known->things.items[i].part) {
      ct_stamp(world, builder->records.items[i]);
    }
  }
}

/* ---- Choices ---- */

/* What the choices offer are places, so each option becomes the entity that now lies where it did. */
static void redirect_choices(Builder *builder) {
  Match *world = builder->world;
  uint32_t successor = 0;
  builder->index.count = 0;
  for (uint32_t i = 0; i < builder->pieces.count; i++) {
    const Piece *piece = &builder->pieces.items[i];
    bool is_first = i == 0 || piece[-1].zone != piece->zone;
    successor = !piece->zone ? 0
                : is_first   ? ct_zone(world, piece->zone)->first
                : successor  ? ct_entity(world, successor)->next
                             : 0;
    if (successor) {
      builder->index.items[builder->index.count++] = (Pair){piece->entity, successor};
    }
  }
  ct_sort_pairs(builder->index.items, builder->index.count);
  for (uint32_t i = 0; i < 2 * ct_choice_count(world); i++) {
    const Choice *choice = ct_choice(world, i / 2);
    Word list = i % 2 ? choice->picks : choice->options;
    for (uint32_t at = 0; ct_option_type(choice).base == TYPE_ENTITY && at < ct_list_count(list); at++) {
      const Pair *found = ct_find_pair(builder->index.items, builder->index.count, ct_items(world, list)[at]);
      if (found && ct_kind_is(ct_kind_of(world, found->value), world->pack->kinds.items[ct_option_type(choice).id])) {
        world->areas[AREA_LISTS].items[ct_list_start(list) + at] = found->value;
      }
    }
  }
}

static bool is_among(const Match *match, uint32_t start, Word value) {
  const Words *lists = &match->areas[AREA_LISTS];
  while (start < lists->count && lists->items[start] != value) {
    start++;
  }
  return start < lists->count;
}

/* Whether the answer is the first in its list to have a face that the known choice shows. */
static bool is_needed(const Builder *builder, const Word *first, const Word *answer) {
  const Knowledge *known = builder->known;
  const Kind *kind = ct_kind_of(builder->world, *answer);
  for (; first < answer; first++) {
    if (*first && ct_kind_of(builder->world, *first) == kind) {
      return false;
    }
  }
  for (uint32_t i = 0; i < known->answers.count; i++) {
    if (known->answers.items[i].sort == KNOWN_FACE && known->answers.items[i].word == kind->id) {
      return true;
    }
  }
  return false;
}

/* Brings a hidden entity of the kind to another's place, if there is one, and returns it. */
static uint32_t fetch_face(Builder *builder, const Kind *kind, uint32_t place, uint32_t taken) {
  Match *world = builder->world;
  for (uint32_t i = 0; i < builder->known->things.count; i++) {
    const Thing *thing = &builder->known->things.items[i];
    uint32_t entity = builder->records.items[i];
    if (thing->kind || (place && thing->face) || ct_kind_of(world, entity) != kind || !ct_entity(world, entity)->zone ||
        is_among(world, taken, entity)) {
      continue;
    }
    if (place &&
        ct_kind_is(ct_kind_of(world, place), ct_declaration_of(world, ct_entity(world, entity)->zone)->holds)) {
      ct_swap_places(world, place, entity);
    }
    return entity;
  }
  uint32_t made = place ? ct_substitute(world, place, kind) : ct_new_record(world, kind, 0);
  if (made) {
    ct_subscribe(world, made, false);
  }
  return made;
}

/* What a choice shows in a remembered zone is known, and so lies in its place already. Returns 0 if there is none. */
static uint32_t find_known(const Builder *builder, const Kind *kind, uint32_t zone, uint32_t taken) {
  for (uint32_t i = 0; i < builder->known->things.count; i++) {
    const Thing *thing = &builder->known->things.items[i];
    if (thing->face == kind && (!zone || zone_of(builder, thing) == zone) &&
        !is_among(builder->world, taken, builder->records.items[i])) {
      return builder->records.items[i];
    }
  }
  return 0;
}

/* The entity for a face that a choice shows: one of the world's own answers, or one that takes the place of an answer
 * that is wrong. Those answers are in the lists from `start`, and those already given from `taken`. */
static uint32_t show_face(Builder *builder, const Kind *kind, uint32_t start, uint32_t taken) {
  Match *world = builder->world;
  Word *place = NULL;
  uint32_t known = 0;
  for (Word *at = world->areas[AREA_LISTS].items + start; at < world->areas[AREA_LISTS].items + taken; at++) {
    uint32_t entity = (uint32_t)*at;
    uint32_t zone = entity ? ct_entity(world, entity)->zone : 0;
    if (zone && ct_declaration_of(world, zone)->is_remembered) {
      known = known ? known : find_known(builder, kind, zone, taken);
      continue;
    }
    if (entity && ct_kind_of(world, entity) == kind && !is_among(world, taken, entity)) {
      return entity;
    }
    if (!place && zone && ct_kind_is(kind, ct_declaration_of(world, zone)->holds) &&
        ct_back_of_kind(kind) == ct_back_of_kind(ct_kind_of(world, entity)) && !is_among(world, taken, entity) &&
        !is_needed(builder, world->areas[AREA_LISTS].items + start, at)) {
      place = at;
    }
  }
  known = known || place ? known : find_known(builder, kind, 0, taken);
  if (known) {
    return known;
  }
  uint32_t wrong = place ? (uint32_t)*place : 0;
  if (place) {
    *place = 0;
  }
  return fetch_face(builder, kind, wrong, taken);
}

static void push_hidden(Builder *builder, Word list) {
  Match *world = builder->world;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    Word entity = ct_items(world, list)[i];
    if (entity && !ct_sees(world, builder->known->viewer, (uint32_t)entity)) {
      ct_push(world, AREA_LISTS, entity);
    }
  }
}

/* The seat does not know how many hidden options there are, so a choice that has any keeps the world's. */
static void write_choice(Builder *builder, Choice *choice) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  uint32_t start = world->areas[AREA_LISTS].count;
  for (uint32_t i = 0; i < known->answers.count; i++) {
    if (known->answers.items[i].sort == KNOWN_BACK) {
      return;
    }
  }
  if (choice->reveals && ct_option_type(choice).base == TYPE_ENTITY) {
    push_hidden(builder, choice->picks);
    push_hidden(builder, choice->options);
  }
  uint32_t taken = world->areas[AREA_LISTS].count;
  for (uint32_t i = 0; i < known->answers.count && is_well(builder); i++) {
    KnownValue value = known->answers.items[i];
    ct_push(world, AREA_LISTS,
            value.sort == KNOWN_FACE ? show_face(builder, world->pack->kinds.items[value.word], start, taken)
                                     : ct_value_in_world(builder, value));
  }
  if (is_well(builder)) {
    choice->picks = ct_list(taken, known->picks);
    choice->options = ct_list(taken + known->picks, known->answers.count - known->picks);
  }
}

static bool make_room(Builder *builder) {
  const Allocator *allocator = &builder->world->allocator;
  size_t room = (size_t)builder->pieces.count + builder->known->things.count;
  builder->records.count = builder->surplus.count = builder->index.count = 0;
  return ct_had_memory(builder, RESERVE(allocator, builder->records, room) &&
                                    RESERVE(allocator, builder->index, room) &&
                                    RESERVE(allocator, builder->cursors, room) &&
                                    RESERVE(allocator, builder->pieces, 1) /* So that the list is not NULL. */);
}

void ct_arrange(Builder *builder) {
  Match *world = builder->world;
  const Knowledge *known = builder->known;
  world->run.status = CANTRIP_OK;
  world->run.steps_left = MAX_STEPS;
  world->run.signal = 0;
  world->core.resigned = known->resigned;
  world->core.clock = known->clock;
  world->core.phase = known->phase;
  world->core.winners = known->winners;
  world->core.ending = known->ending ? known->ending : world->core.ending;
  ct_begin_meddling(world);
  list_pieces(builder);
  builder->work += builder->pieces.count;
  if (ct_give_sets(builder, world, known) && make_room(builder)) {
    cast_things(builder);
  }
  if (is_well(builder)) {
    cast_hidden(builder);
  }
  if (is_well(builder)) {
    link_things(builder);
    settle_things(builder);
  }
  if (is_well(builder) && known->phase == CANTRIP_ASKING) {
    redirect_choices(builder);
  }
  if (is_well(builder) && (known->is_asked || known->has_answered)) {
    write_choice(builder, (known->is_asked ? ct_choice_put_to : ct_choice_made_by)(world, known->viewer));
  }
  is_well(builder);
}
