/* Gives a world's entities such ages that its moves are listed in a known order, as those from `every` go by age. */
#include "match/sampling/world.h"

enum { MAX_ORDERING_WORK = 1 << 18 };

cantrip_status ct_key_moves(Match *match, int viewer, Pairs *keys) {
  Moves moves;
  cantrip_status status = ct_list_all(match, viewer, &moves);
  keys->count = 0;
  if (!RESERVE(&match->allocator, *keys, moves.count)) {
    return CANTRIP_NO_MEMORY;
  }
  for (int blocked = 0; blocked < 2; blocked++) {
    for (uint32_t i = 0; i < moves.count && status == CANTRIP_OK; i++) {
      if ((moves.items[i].blocker != NO_HOOK) == blocked) {
        keys->items[keys->count++] = (Pair){(Word)ct_move_key(match, viewer, &moves.items[i]), i};
        status = match->run.status;
      }
    }
  }
  return status;
}

/* A field holds an entity's age, so it refers to a stand-in while that changes. */
static void set_age(Match *world, uint32_t entity, Word age) {
  const Kind *kind = ct_kind_of(world, entity);
  uint32_t stand_in = ct_new_record(world, kind, 0);
  if (stand_in) {
    ct_redirect_references(world, CANTRIP_HOST, &(Pair){entity, stand_in}, 1);
    for (uint32_t i = 0; i <= kind->parts.count; i++) {
      uint32_t record = entity + (i ? kind->parts.items[i - 1]->offset : 0);
      ct_record(world, record)->id = age << 32 | record;
    }
    ct_redirect_references(world, CANTRIP_HOST, &(Pair){stand_in, entity}, 1);
    ct_erase(world, stand_in);
  }
}

/* Exchanges the ages of the first entities in which two moves differ. Returns false if there are none such. */
static bool exchange_ages(Match *world, const Move *a, const Move *b) {
  uint32_t slot = 0;
  if (a->kind != MOVE_ACTION || a->id != b->id) {
    return false;
  }
  while (slot + 1 < ct_move_size(world, a) && a->arguments[slot] == b->arguments[slot]) {
    slot++;
  }
  Word first = a->arguments[slot];
  Word second = b->arguments[slot];
  if (!ct_type_is(ct_move_field(world, a, slot).type, TYPE_ENTITY) || !first || !second ||
      ct_is_game_or_player(world, first) || ct_is_game_or_player(world, second)) {
    return false;
  }
  Word age = ct_record(world, first)->id >> 32;
  ct_begin_meddling(world);
  set_age(world, (uint32_t)first, ct_record(world, second)->id >> 32);
  set_age(world, (uint32_t)second, age);
  return true;
}

/* A selection sort, which gives up once its exchanges fall behind in bringing moves to their places. */
void ct_order_moves(Builder *builder, const Pairs *known) {
  Match *world = builder->world;
  Pairs *keys = &builder->index;
  uint64_t end = builder->work + MAX_ORDERING_WORK;
  for (uint32_t sorted = 0; builder->work < end;) {
    if (!ct_went_well(builder, ct_key_moves(world, builder->known->viewer, keys)) || keys->count != known->count) {
      return;
    }
    builder->work += keys->count + ct_work_to_sample(world);
    uint32_t wrong = 0;
    while (wrong < keys->count && keys->items[wrong].key == known->items[wrong].key) {
      wrong++;
    }
    uint32_t right = wrong;
    while (right < keys->count && keys->items[right].key != known->items[wrong].key) {
      right++;
    }
    const Move *moves = world->listing.moves.items;
    if (right == keys->count || wrong + MAX_ARGUMENTS < sorted ||
        !exchange_ages(world, &moves[keys->items[wrong].value], &moves[keys->items[right].value]) ||
        !ct_went_well(builder, world->run.status)) {
      return;
    }
    sorted = (wrong > sorted ? wrong : sorted) + 1;
  }
}
