/* Changes all that is hidden from a seat, to see whether a command depends on it.
 *
 * A sample for a search should be likely. A variant need not be: between them the variants put each definition in each
 * hidden place, however rare it is. They are made from the rules and from what the seat sees, so they are the same
 * whatever is truly hidden. */
#include "match/history/history.h"
#include "match/sampling/world.h"

enum { FEWEST_VARIANTS = 12, MIXED_VARIANTS = 3, MOST_UNCOUNTED = 9 };

/* What a variant does with things whose very number is hidden. */
typedef enum { AMOUNT_SAME, AMOUNT_FEWER, AMOUNT_MORE, AMOUNT_COUNT } Amount;

static Amount amount_in(const Variants *variants) {
  return (Amount)(variants->number % AMOUNT_COUNT);
}

/* Stands for any back. */
#define ANY_BACK INT64_MIN

/* A run of the faces. */
typedef struct {
  const Pair *items;
  uint32_t count;
} Faces;

static const Pair *first_face_from(const Variants *variants, Word back, uint32_t order) {
  uint32_t low = 0;
  for (uint32_t high = variants->faces.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    const Pair *face = &variants->faces.items[middle];
    bool is_before = face->key < back || (face->key == back && face->value >> 32 < order);
    low = is_before ? middle + 1 : low;
    high = is_before ? high : middle;
  }
  return variants->faces.items + low;
}

static Faces find_faces(const Variants *variants, Word back, const Kind *kind) {
  const Pair *first = first_face_from(variants, back, kind->order);
  return (Faces){first, (uint32_t)(first_face_from(variants, back, kind->order + kind->span) - first)};
}

static Faces faces_for(const Variants *variants, const Match *match, const Unseen *place) {
  return find_faces(variants, (Word)ct_back_of_kind(ct_kind_of(match, place->entity)), place->needs);
}

/* It counts round. NULL if there are none. */
static const Kind *face_at(const Match *match, Faces faces, uint64_t index) {
  return faces.count ? match->pack->kinds.items[(uint32_t)faces.items[index % faces.count].value] : NULL;
}

static bool add_veiled(Variants *variants, const Match *match, const Kind *mechanic) {
  for (uint32_t i = 0; i < variants->veiled.count; i++) {
    if (variants->veiled.items[i] == mechanic->id) {
      return true;
    }
  }
  if (!RESERVE(&match->allocator, variants->veiled, 1)) {
    return false;
  }
  variants->veiled.items[variants->veiled.count++] = mechanic->id;
  return true;
}

bool ct_prepare_variants(Variants *variants, const Match *match) {
  const Pack *pack = match->pack;
  uint32_t most = FEWEST_VARIANTS;
  if (!RESERVE(&match->allocator, variants->faces, 2 * (size_t)pack->kinds.count) ||
      !RESERVE(&match->allocator, variants->swaps, variants->places.count)) {
    return false;
  }
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    if (kind->sort == SORT_DEFINITION) {
      variants->faces.items[variants->faces.count++] = (Pair){(Word)ct_back_of_kind(kind), (Word)kind->order << 32 | i};
      variants->faces.items[variants->faces.count++] = (Pair){ANY_BACK, (Word)kind->order << 32 | i};
    }
  }
  ct_sort_pairs(variants->faces.items, variants->faces.count);
  for (uint32_t i = 0; i < variants->places.count; i++) {
    const Unseen *place = &variants->places.items[i];
    uint32_t count = faces_for(variants, match, place).count + MIXED_VARIANTS;
    most = count > most && !ct_declaration_of(match, ct_entity(match, place->entity)->zone)->uncounted ? count : most;
  }
  for (const Instruction *at = pack->code.items; at < pack->code.items + pack->code.count; at++) {
    const Kind *mechanic = at->op == OP_ATTACH ? pack->kinds.items[at->k] : NULL;
    if (mechanic && mechanic->sight.audience != SEEN_BY_ALL && !add_veiled(variants, match, mechanic)) {
      return false;
    }
  }
  most = most > AMOUNT_COUNT * variants->veiled.count ? most : AMOUNT_COUNT * variants->veiled.count;
  variants->count = most < MOST_VARIANTS ? most : MOST_VARIANTS;
  return true;
}

void ct_free_variants(Variants *variants, const Allocator *allocator) {
  ct_release(allocator, variants->places.items);
  ct_release(allocator, variants->faces.items);
  ct_release(allocator, variants->swaps.items);
  ct_release(allocator, variants->veiled.items);
}

/* A zone goes by its place in the heap, and a field by the complement of its id. */
enum { OTHER_PARTS = 0 };

static bool may_vary(Variants *variants, Word part) {
  uint32_t bit = 0;
  while (bit < variants->part_count && variants->parts[bit] != part) {
    bit++;
  }
  if (bit == MOST_PARTS) {
    bit = (uint32_t)(ct_mix((uint64_t)part) % MOST_PARTS);
  } else if (bit == variants->part_count) {
    variants->parts[variants->part_count++] = part;
  }
  return !(variants->kept_parts >> bit & 1);
}

/* ---- Values ---- */

static uint32_t draw_below(Variants *variants, uint32_t bound) {
  return (uint32_t)ct_random_below(&variants->random, bound);
}

/* An entity may have been made on the way to the seat's answer, and then is not yet in the variant. */
static bool can_stand_for(const Variants *variants, const Match *match, Type type, Type given, Word value) {
  if (given.list || given.base != type.base || !value) {
    return false;
  }
  if (type.base == TYPE_ENTITY) {
    return value < match->areas[AREA_HEAP].count &&
           ct_record(match, value)->id == ct_record(variants->asked, value)->id &&
           ct_kind_is(ct_kind_of(match, value), match->pack->kinds.items[type.id]);
  }
  return type.base != TYPE_SET && given.id == type.id;
}

static Word guess_plain_value(Variants *variants, Match *match, Type type, Word otherwise) {
  static const Word numbers[] = {0, 1, 1000, 2, 3, 0, 5, 1, 10, 100, -1};
  const Pack *pack = match->pack;
  uint32_t members = ct_base_has(type, IS_OF_ENUM) ? pack->enums.items[type.id]->members.count : 0;
  if (type.base == TYPE_INT || type.base == TYPE_POINT) {
    return numbers[variants->number < 3 ? variants->number : draw_below(variants, COUNT_OF(numbers))];
  }
  if (type.base == TYPE_BOOL) {
    return variants->number < 2 ? variants->number : draw_below(variants, 2);
  }
  if (members) {
    return type.base == TYPE_ENUM ? draw_below(variants, members) : ct_draw_set(match, type, &variants->random);
  }
  if (type.base == TYPE_DEFINITION) {
    const Kind *face =
        face_at(match, find_faces(variants, ANY_BACK, pack->kinds.items[type.id]), draw_below(variants, INT32_MAX));
    return face ? face->id : 0;
  }
  if (type.base == TYPE_ENTITY) {
    uint32_t seat = draw_below(variants, match->core.players + 1);
    return seat && ct_kind_is(pack->kinds.items[KIND_PLAYER], pack->kinds.items[type.id]) ? ct_player(match, seat) : 0;
  }
  return otherwise;
}

/* In every fourth variant, it is what the seat has named, if that is of the type. */
static Word guess_value(Variants *variants, Match *match, Type type, Word otherwise) {
  const Move *move = variants->move;
  uint32_t size = variants->number % 4 == 3 ? ct_move_size(variants->asked, move) : 0;
  for (uint32_t i = 0; i < size; i++) {
    uint32_t slot = size - 1 - (i + variants->number / 4) % size;
    Word value = move->arguments[slot];
    Type given = ct_move_field(variants->asked, move, slot).type;
    if (can_stand_for(variants, match, type, given, value)) {
      return value;
    }
  }
  return guess_plain_value(variants, match, type, otherwise);
}

static void vary_field(Variants *variants, Match *match, uint32_t record, const Field *field) {
  Word value = 0;
  if (field->type.base != TYPE_STORED_LIST) {
    value = guess_value(variants, match, field->type, ct_stored_value(match, record, field));
  } else if (amount_in(variants) != AMOUNT_FEWER) {
    Word item = guess_value(variants, match, ct_stored_item(field->type), 0);
    value = item || !ct_can_be_none(ct_stored_item(field->type)) ? ct_primitive_list_push(match, 0, item, 0) : 0;
    value = ct_store_list(match, field->type, value);
  }
  ct_heap(match)[record + field->offset] = field->type.base == TYPE_ENTITY ? ct_heap(match)[value] : value;
}

/* Of a hidden entity, the fields that name others stay, since they often follow from where it lies. */
static void vary_fields(Variants *variants, Match *match, uint32_t record, bool is_in_sight) {
  const Kind *kind = ct_kind_of(match, record);
  for (uint32_t i = 0; i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (field->is_const || field->type.list || (field->is_fixed && kind->sort == SORT_MECHANIC) ||
        field->id == FIELD_OWNER || ct_is_set_by_engine(match->pack, field)) {
      continue;
    }
    if (is_in_sight ? !ct_sees_detail(match, variants->seat, ct_record(match, record)->bearer, field->sight) &&
                          may_vary(variants, ~(Word)field->id)
                    : field->type.base != TYPE_ENTITY) {
      vary_field(variants, match, record, field);
    }
  }
}

/* ---- Mechanics ---- */

static void attach_veiled(Variants *variants, Match *match, uint32_t entity) {
  uint32_t turn = variants->number / AMOUNT_COUNT % variants->veiled.count;
  const Kind *mechanic = match->pack->kinds.items[variants->veiled.items[turn]];
  Word arguments[MAX_ARGUMENTS] = {0};
  if (mechanic->lends || !ct_kind_is(ct_kind_of(match, entity), mechanic->bearer) ||
      ct_sees_detail(match, variants->seat, entity, mechanic->sight)) {
    return;
  }
  for (uint32_t i = 0; i < mechanic->parameters.count; i++) {
    Type type = mechanic->parameters.items[i]->type;
    arguments[i] = type.list ? 0 : guess_value(variants, match, type, 0);
  }
  ct_add_mechanic(match, entity, mechanic, &(Attachment){.arguments = arguments});
}

static void vary_details(Variants *variants, Match *match, uint32_t entity) {
  uint32_t unseen = 0;
  vary_fields(variants, match, entity, true);
  EACH_MECHANIC(mechanic, match, entity) {
    bool is_seen = ct_sees_rule(match, variants->seat, mechanic);
    vary_fields(variants, match, mechanic, is_seen);
    unseen = is_seen || !ct_is_attached(match, mechanic) || ct_is_lent(match, mechanic) ? unseen : mechanic;
  }
  if (!may_vary(variants, OTHER_PARTS)) {
    return;
  }
  if (unseen && amount_in(variants) == AMOUNT_FEWER && !ct_kind_of(match, unseen)->lends) {
    ct_erase(match, unseen);
  } else if (variants->veiled.count && amount_in(variants) == AMOUNT_MORE) {
    attach_veiled(variants, match, entity);
  }
}

/* ---- Entities ---- */

/* Which it is of the variants that put faces in a zone. */
typedef struct {
  uint32_t number;
  uint32_t count;
} FaceTurn;

/* In the first variants a zone's entities are all alike, for the rules that ask whether it holds none of something. In
 * the rest they are mixed. With more faces than variants, each variant has a share of them, and prefers those with
 * rules that work in the zone. */
static const Kind *pick_face(const Match *match, Faces faces, FaceTurn turn, uint32_t place, uint32_t index) {
  uint32_t share = (faces.count + turn.count - 1) / turn.count;
  uint64_t first = (uint64_t)turn.number * share;
  uint64_t mixed = ct_hash_next(ct_hash_next(turn.number, place), index);
  if (share <= 1) {
    return face_at(match, faces, turn.number < faces.count ? turn.number : mixed);
  }
  for (uint32_t i = 0; i < share; i++) {
    const Kind *face = face_at(match, faces, first + (index + i) % share);
    if (face->listening_zones >> place & 1) {
      return face;
    }
  }
  return face_at(match, faces, first + index % share);
}

static uint32_t make_hidden(Variants *variants, Match *match, const Kind *face) {
  uint32_t made = face ? ct_new_record(match, face, 0) : 0;
  if (made && variants->number / 2 % 2) {
    vary_fields(variants, match, made, false);
  }
  return made;
}

static void replace_hidden(Variants *variants, Match *match, const Unseen *place, uint32_t index) {
  FaceTurn turn = {variants->number, variants->count};
  uint32_t made = make_hidden(
      variants, match,
      pick_face(match, faces_for(variants, match, place), turn, ct_entity(match, place->entity)->place, index));
  if (made) {
    ct_take_place(match, made, place->entity);
    variants->swaps.items[variants->swaps.count++] = (Pair){place->entity, made};
  }
}

static void vary_places(Variants *variants, Match *match) {
  for (uint32_t i = 0, index = 0, last_zone = 0; i < variants->places.count && match->run.status == CANTRIP_OK; i++) {
    const Unseen *place = &variants->places.items[i];
    uint32_t zone = ct_entity(match, place->entity)->zone;
    index = zone == last_zone ? index + 1 : 0;
    last_zone = zone;
    if (!may_vary(variants, zone)) {
      continue;
    }
    if (ct_declaration_of(match, zone)->uncounted) {
      ct_erase(match, place->entity);
    } else {
      replace_hidden(variants, match, place, index);
    }
  }
  ct_redirect_references(match, CANTRIP_HOST, variants->swaps.items, variants->swaps.count);
  for (uint32_t i = 0; i < variants->swaps.count; i++) {
    ct_erase(match, (uint32_t)variants->swaps.items[i].key);
  }
}

/* The number and the backs of what is truly there are secrets too, so these are made without regard to it. */
static void fill_uncounted(Variants *variants, Match *match, uint32_t holder, const ZoneDeclaration *zone) {
  bool is_more = amount_in(variants) == AMOUNT_MORE;
  uint32_t round = variants->number / AMOUNT_COUNT;
  FaceTurn turn = {2 * round + is_more, variants->count / AMOUNT_COUNT * 2};
  Faces faces = find_faces(variants, ANY_BACK, zone->holds);
  for (uint32_t i = 0; i < (is_more ? 2 + round % (MOST_UNCOUNTED - 1) : 1); i++) {
    uint32_t made = make_hidden(variants, match, pick_face(match, faces, turn, zone->place, i));
    if (!made) {
      return;
    }
    if (ct_owner(match, holder)) {
      ct_heap(match)[made + match->pack->owner] = ct_heap(match)[holder + match->pack->owner];
    }
    ct_relocate(match, made, holder + zone->offset, false);
    if (ct_sees(match, variants->seat, made)) {
      ct_erase(match, made);
      return;
    }
  }
}

static void add_uncounted(Variants *variants, Match *match, uint32_t holder) {
  const Kind *kind = ct_kind_of(match, holder);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    if (kind->zones.items[i]->uncounted && may_vary(variants, holder + kind->zones.items[i]->offset)) {
      fill_uncounted(variants, match, holder, kind->zones.items[i]);
    }
  }
}

bool ct_vary(Variants *variants, Match *copy, uint32_t number, uint64_t kept_parts) {
  Bookmark bookmark;
  Core core = copy->core;
  uint32_t end = copy->areas[AREA_HEAP].count;
  variants->random = variants->number = number;
  variants->kept_parts = kept_parts;
  variants->swaps.count = copy->run.undo.count = 0;
  ct_begin_reading(copy, &bookmark);
  ct_begin_meddling(copy);
  ct_limit_events(copy, INT64_MAX);
  copy->run.is_loading = true;
  for (uint32_t record = copy->pack->game; record < end; record += ct_kind_of(copy, record)->size) {
    if (!ct_is_present(copy, record) || ct_record(copy, record)->bearer != record) {
      continue;
    }
    bool is_in_sight = ct_sees(copy, variants->seat, record);
    if (is_in_sight && amount_in(variants) != AMOUNT_FEWER) {
      add_uncounted(variants, copy, record);
    }
    if (is_in_sight) {
      vary_details(variants, copy, record);
    } else if (!ct_entity(copy, record)->zone && amount_in(variants) == AMOUNT_FEWER &&
               may_vary(variants, OTHER_PARTS)) {
      ct_erase(copy, record);
    }
  }
  variants->random = number;
  vary_places(variants, copy);
  copy->run.is_loading = false;
  copy->cache.uncached &= ~(uint32_t)UNCACHED_UNTIL_COMMAND;
  ct_invalidate_all(copy);
  memcpy(copy->core.latest_handles, core.latest_handles, sizeof core.latest_handles);
  return ct_end_reading(copy, &bookmark) != CANTRIP_NO_MEMORY;
}
