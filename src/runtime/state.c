/* Every change to entities, zones and fields. Each is logged for undoing, and each emits its event. */
#include "runtime/zones.h"

static void follow_holder(Match *match, uint32_t entity, int depth);

ALWAYS_INLINE void write_plain_field(Match *match, uint32_t record, uint32_t id, Word value) {
  const Word *word = ct_heap(match) + record + FACT_OF(match, field_offset, id);
  bool is_entity = FACT_OF(match, field_is_entity, id);
  Word old = is_entity ? ct_follow(match, *word) : *word;
  if (old == value) {
    return;
  }
  uint32_t bearer = ct_record(match, record)->bearer;
  ct_put_field(match, record, FACT_OF(match, field_offset, id), is_entity ? ct_heap(match)[value] : value);
  if (id == FIELD_OWNER) {
    ct_update_sight(match, record, false);
  }
  ct_emit_on(match, EVENT_CHANGED, FACT_OF(match, field_changed_topic, id),
             (Word[]){bearer, id, old, value, bearer == record ? 0 : record});
}

static void write_field(Match *match, uint32_t record, const Field *field, Word value) {
  CT_ASSERT(!field->is_const && ct_kind_is(ct_kind_of(match, record), field->kind));
  if (UNLIKELY(field->is_fixed)) {
    ct_invalidate_all(match);
  }
  if (!UNLIKELY(ct_stores_entities(field->type)) ||
      !ct_are_same_stored(match, field->type, ct_stored_value(match, record, field), value)) {
    write_plain_field(match, record, field->id, value);
  }
}

static int depth_of(const Match *match, uint32_t entity) {
  int depth = 0;
  for (; ct_entity(match, entity)->zone; entity = ct_zone(match, ct_entity(match, entity)->zone)->holder) {
    depth++;
  }
  return depth;
}

/* What an entity holds has the same owner, and is seen only by those who see the entity. */
static void update_contents(Match *match, uint32_t holder, int depth) {
  const Kind *kind = ct_kind_of(match, holder);
  if (depth > MAX_ZONE_DEPTH) {
    ct_fault(match, "entities lie inside one another more than %d deep", MAX_ZONE_DEPTH);
  }
  for (uint32_t i = 0; i < kind->zones.count && match->run.status == CANTRIP_OK; i++) {
    EACH_IN_ZONE(entity, match, holder + kind->zones.items[i]->offset) {
      ct_update_sight(match, entity, false);
      follow_holder(match, entity, depth + 1);
    }
  }
}

static void follow_holder(Match *match, uint32_t entity, int depth) {
  uint32_t owner = ct_owner(match, ct_zone(match, ct_entity(match, entity)->zone)->holder);
  if (owner && owner != ct_owner(match, entity)) {
    write_field(match, entity, match->pack->fields.items[FIELD_OWNER], owner);
  }
  if (ct_kind_of(match, entity)->zones.count) {
    update_contents(match, entity, depth ? depth : depth_of(match, entity));
  }
}

void ct_set_own_field(Match *match, uint32_t record, const Field *field, Word value) {
  if (!record || !ct_is_present(match, record)) {
    return;
  }
  if (field->id == FIELD_OWNER && ct_is_game_or_player(match, record)) {
    ct_fault(match, "the owner of a player or of the game cannot change");
    return;
  }
  write_field(match, record, field, value);
  if (field->has_rate && !match->run.is_loading && ct_heap(match)[record + field->offset + 1]) {
    ct_put_field(match, record, field->offset + 1, 0);
  }
  if (field->id == FIELD_OWNER) {
    update_contents(match, record, depth_of(match, record));
  }
}

NEVER_INLINE void set_with_care(Match *match, Word record, const Field *field, Word value) {
  if (UNLIKELY(record && ct_record(match, record)->gone == NEVER_BORNE)) {
    ct_alter_value(match, (uint32_t)record, field, value);
  } else if (field->is_const || field->is_fixed) {
    ct_fault(match, "'%s' cannot be assigned%s", field->name,
             field->kind->sort == SORT_MECHANIC
                 ? ", since a parameter is fixed once its mechanic is attached; copy it into a field"
                 : "");
  } else if (ct_require(match, record, "the entity whose field is assigned")) {
    ct_set_field(match, (uint32_t)record, field, value);
  }
}

PRIMITIVE(set, record, id, value) {
  if (FACT_OF(match, field_is_plain, id) && record && ct_is_present(match, (uint32_t)record)) {
    write_plain_field(match, (uint32_t)record, (uint32_t)id, value);
  } else {
    set_with_care(match, record, match->pack->fields.items[id], value);
  }
  return 0;
}

/* Takes the entity out of any zone that it is in. Returns its new place, which is the nearest to that asked for. */
ALWAYS_INLINE Word relink(Match *match, Word *heap, UndoWriter *writer, uint32_t offset, uint32_t zone_offset,
                          Word place) {
  const Zone *zone = (const Zone *)(heap + zone_offset);
  ct_invalidate(match, READS_ZONES);
  ct_take_out(heap, writer, (const Entity *)(heap + offset));
  if (place >= zone->count) {
    ct_put_before(heap, writer, offset, zone_offset, 0);
    return zone->count - 1;
  }
  uint32_t next = zone->first;
  for (Word left = place; left > 0; left--) {
    next = ((const Entity *)(heap + next))->next;
  }
  ct_put_before(heap, writer, offset, zone_offset, next);
  return place < 0 ? 0 : place;
}

/* For having walked to the place. */
static inline void pay_for_place(Match *match, uint32_t zone, Word place) {
  if (UNLIKELY(place >= ITEMS_SCANNED_A_STEP && place + 1 < ct_zone(match, zone)->count)) {
    ct_spend(match, ct_cost_to_scan((uint64_t)place));
  }
}

/* A pack that looks back plays the log both ways, and so needs an entry for each write. */
ALWAYS_INLINE Word put_in(Match *match, uint32_t offset, uint32_t zone, Word place) {
  UndoWriter writer;
  if (ct_begin_writes(match, &writer, WRITES_TO_TAKE_OUT + WRITES_TO_PUT_IN)) {
    if (!FACT(match, looks_back)) {
      ct_log_move(&writer, offset, ct_entity(match, offset));
    }
    place = relink(match, ct_heap(match), FACT(match, looks_back) ? &writer : NULL, offset, zone, place);
    ct_end_writes(match, &writer);
    pay_for_place(match, zone, place);
  }
  return place;
}

static inline bool accepts(Match *match, uint32_t zone, const Kind *kind) {
  const ZoneDeclaration *declaration = ct_declaration_of(match, zone);
  if (UNLIKELY(kind->sort != SORT_DEFINITION || !ct_kind_is(kind, declaration->holds))) {
    ct_fault(match, "the zone '%s' cannot hold %s", declaration->name, kind->name);
  } else if (UNLIKELY(ct_record(match, ct_zone(match, zone)->holder)->gone)) {
    ct_fault(match, "the zone '%s' has been destroyed with its holder", declaration->name);
  }
  return match->run.status == CANTRIP_OK;
}

static bool lies_within(const Match *match, uint32_t zone, uint32_t entity) {
  while (zone && ct_zone(match, zone)->holder != entity) {
    zone = ct_entity(match, ct_zone(match, zone)->holder)->zone;
  }
  return zone != 0;
}

ALWAYS_INLINE bool depends_on_predicate(const Match *match, uint32_t zone) {
  for (zone = FACT(match, has_zone_seen_if) ? zone : 0; zone;) {
    uint32_t declaration = ct_zone(match, zone)->declaration;
    if (FACT_OF(match, zone_audience, declaration) == SEEN_IF) {
      return true;
    }
    zone = FACT_OF(match, zone_is_lasting, declaration) ? 0 : ct_entity(match, ct_zone(match, zone)->holder)->zone;
  }
  return false;
}

/* Comes just before a move or a destruction. In a pack that remembers, it returns the viewers who see the entity. */
static uint32_t note_subject(Match *match, uint32_t entity) {
  ct_note_subject(match, entity);
  return FACT(match, remembers) ? ct_viewers_seeing(match, entity) : 0;
}

void ct_move(Match *match, uint32_t offset, uint32_t zone, Word place) {
  const Entity *entity = ct_entity(match, offset);
  const Kind *kind = ct_kind_of(match, offset);
  uint32_t from = entity->zone;
  if (entity->record.gone || !accepts(match, zone, kind)) {
    return;
  }
  if (kind->zones.count && lies_within(match, zone, offset)) {
    ct_fault(match, "%s cannot be moved inside itself", kind->name);
    return;
  }
  bool is_heard = FACT(match, hears_moves) || match->core.togethers;
  if (UNLIKELY(FACT(match, looks_back)) && from && from != zone) {
    ct_note_leaving(match, offset);
  }
  if (UNLIKELY(FACT(match, has_stamps)) && entity->place != (zone ? ct_zone(match, zone)->place : 0)) {
    ct_stamp(match, offset);
  }
  if (is_heard) {
    ct_note_change(match, offset, entity->place);
  }
  uint32_t saw = UNLIKELY(match->is_watched) ? note_subject(match, offset) : 0;
  Word fields[] = {offset, from, zone, put_in(match, offset, zone, place)};
  if (match->run.status != CANTRIP_OK) {
    return;
  }
  if (kind->listening_zones || entity->record.chain) {
    ct_subscribe(match, offset, !is_heard);
  }
  /* The new owner may see the entity in its new zone, so the move's event must already count on that. */
  uint32_t owner = ct_owner(match, ct_zone(match, zone)->holder);
  ct_update_sight_for(match, offset, owner ? owner : ct_owner(match, offset),
                      depends_on_predicate(match, from) || depends_on_predicate(match, zone));
  if (UNLIKELY(FACT(match, remembers))) {
    ct_follow_move(match, offset, from, saw);
  }
  ct_emit(match, EVENT_MOVED, fields);
  match->run.subject = 0;
  if (kind->zones.count || (owner && owner != ct_owner(match, offset))) {
    follow_holder(match, offset, 0);
  }
  if (is_heard) {
    ct_end_batch(match);
  }
}

enum { WRITES_TO_MOVE_PLAINLY = WRITES_FOR_HANDLES + 4 };

/* The usual move is one that is allowed, between zones, and that changes only them, the entity's handles and its
 * channels, and its owner if nothing hears that. These three test for it. */
ALWAYS_INLINE bool takes_plain_moves(const Match *match, uint32_t declaration, const Zone *zone) {
  return FACT_OF(match, zone_takes_plain_moves, declaration) && !match->core.togethers && ct_may_only_count(match) &&
         (FACT_OF(match, zone_is_lasting, declaration) || !ct_record(match, zone->holder)->gone);
}

ALWAYS_INLINE bool moves_plainly(const Match *match, uint32_t declaration, const Entity *entity) {
  uint32_t kind = entity->record.kind;
  return FACT_OF(match, kind_moves_plainly, kind) && entity->zone &&
         !(entity->record.chain && FACT_OF(match, topic_is_heard, EVENT_MOVED)) &&
         (FACT_OF(match, zone_holds_any, declaration) ||
          ct_id_is(match, kind, FACT_OF(match, zone_holds, declaration)));
}

ALWAYS_INLINE bool hands_over_plainly(const Match *match) {
  return !FACT_OF(match, topic_is_guarded, EVENT_MOVED) &&
         !FACT_OF(match, topic_is_heard, FACT_OF(match, field_changed_topic, FIELD_OWNER));
}

/* The id of the owner that the zone gives to what comes into it, or 0. */
ALWAYS_INLINE Word owner_in(const Match *match, uint32_t declaration, const Word *heap, uint32_t zone) {
  return FACT_OF(match, zone_is_games, declaration) ? 0
                                                    : heap[((const Zone *)(heap + zone))->holder + FACT(match, owner)];
}

ALWAYS_INLINE bool changes_owner(const Match *match, const Word *heap, uint32_t offset, Word owner) {
  return UNLIKELY((uint32_t)owner != (uint32_t)heap[offset + FACT(match, owner)]) && (uint32_t)owner;
}

ALWAYS_INLINE void write_owner(const Match *match, Word *heap, UndoWriter *writer, uint32_t offset, Word owner) {
  if (writer) {
    ct_log_word(writer, heap + offset + FACT(match, owner));
  }
  heap[offset + FACT(match, owner)] = owner;
}

/* The entity's own rules hear it if they listen where it was, or where it is. */
NEVER_INLINE void post_move(Match *match, uint32_t offset, uint32_t from, Word place) {
  ct_note_change(match, offset, ct_zone(match, from)->place);
  ct_post(match, EVENT_MOVED, (Word[]){offset, from, ct_entity(match, offset)->zone, place});
  match->areas[AREA_BATCH].count = 0;
}

ALWAYS_INLINE bool needs_following(const Match *match, const Word *heap, uint32_t offset) {
  const Record *record = (const Record *)(heap + offset);
  return FACT_OF(match, kind_listening_zones, record->kind) || record->chain ||
         (FACT(match, hears_moves) && ct_may_concern(match, EVENT_MOVED, offset));
}

NEVER_INLINE void follow_plain_move(Match *match, uint32_t offset, uint32_t from, Word place) {
  const Entity *entity = ct_entity(match, offset);
  uint64_t zones = FACT_OF(match, kind_listening_zones, entity->record.kind);
  pay_for_place(match, entity->zone, place);
  if ((zones >> entity->place | zones >> ct_zone(match, from)->place) & 1 || entity->record.chain) {
    ct_subscribe(match, offset, true);
  }
  if (ct_may_concern(match, EVENT_MOVED, offset)) {
    post_move(match, offset, from, place);
  }
}

/* No rule runs between the move and the change of owner, so that can be written first, and counted after. */
NEVER_INLINE void hand_over(Match *match, uint32_t offset, uint32_t zone, Word place) {
  Word *owners = ct_heap(match) + FACT(match, owner);
  ct_put_word(match, owners + offset, owners[ct_zone(match, zone)->holder]);
  if (match->run.status == CANTRIP_OK) {
    ct_move_to(match, ct_zone(match, zone)->declaration, offset, zone, place);
    match->core.events++;
  }
}

/* Comes just before the entity is relinked. Without a writer, it logs nothing and gives out no handles. */
ALWAYS_INLINE void begin_plain_move(Match *match, Word *heap, UndoWriter *writer, uint32_t declaration, uint32_t offset,
                                    uint32_t zone) {
  Entity *entity = (Entity *)(heap + offset);
  uint32_t *handles = (uint32_t *)(entity + 1);
  uint32_t seen =
      ct_viewers_of(match, (const Zone *)(heap + zone), declaration, (uint32_t)heap[offset + FACT(match, owner)]);
  bool anew =
      FACT(match, has_zone_seen_if) && (depends_on_predicate(match, zone) || depends_on_predicate(match, entity->zone));
  if (!writer) {
    entity->seen = seen;
    return;
  }
  ct_log_move(writer, offset, entity);
  if (seen != entity->seen || anew) {
    uint32_t gained = anew ? seen : seen & ~entity->seen;
    ct_put_by(writer, &entity->seen, seen);
    if (FACT_OF(match, zone_audience, declaration) != SEEN_BY_OWNER || FACT_OF(match, zone_is_for_team, declaration)) {
      ct_give_handles(match, writer, handles, gained);
    } else if (gained) {
      ct_give_handle(match, writer, handles, (uint32_t)ct_lowest_bit(gained));
    }
  }
}

ALWAYS_INLINE void move_plainly(Match *match, uint32_t declaration, uint32_t offset, uint32_t zone, Word place,
                                bool is_logged) {
  Word *heap = ct_heap(match);
  Entity *entity = (Entity *)(heap + offset);
  if (UNLIKELY(!moves_plainly(match, declaration, entity) ||
               !takes_plain_moves(match, declaration, (const Zone *)(heap + zone)) ||
               (is_logged && match->run.undo.count + WRITES_TO_MOVE_PLAINLY > match->run.undo.capacity))) {
    ct_move(match, offset, zone, place);
    return;
  }
  UndoWriter writer = ct_writer_of(match, heap);
  Word owner = owner_in(match, declaration, heap, zone);
  if (changes_owner(match, heap, offset, owner)) {
    if (!hands_over_plainly(match) || UNLIKELY(match->core.events + 1 >= match->run.last_event)) {
      ct_move(match, offset, zone, place);
      return;
    }
    if (FACT(match, hears_moves) && ct_may_concern(match, EVENT_MOVED, offset)) {
      hand_over(match, offset, zone, place);
      return;
    }
    write_owner(match, heap, is_logged ? &writer : NULL, offset, owner);
    match->core.events++;
  }
  match->core.events++;
  begin_plain_move(match, heap, is_logged ? &writer : NULL, declaration, offset, zone);
  if (is_logged) {
    ct_end_writes(match, &writer);
  }
  uint32_t from = entity->zone;
  place = relink(match, heap, NULL, offset, zone, place);
  if (UNLIKELY(needs_following(match, heap, offset) || (entity->next && place >= ITEMS_SCANNED_A_STEP))) {
    follow_plain_move(match, offset, from, place);
  }
}

ALWAYS_INLINE void move_to(Match *match, uint32_t declaration, uint32_t offset, uint32_t zone, Word place) {
  move_plainly(match, declaration, offset, zone, place, true);
}

ALWAYS_INLINE void move_in_scratch(Match *match, uint32_t declaration, uint32_t offset, uint32_t zone, Word place) {
  move_plainly(match, declaration, offset, zone, place, false);
}

SPECIALISE(EACH_ZONE, void, ct_move_to, move_to, (uint32_t entity, uint32_t zone, Word place), (entity, zone, place))
SPECIALISE(EACH_ZONE, void, ct_move_in_scratch, move_in_scratch, (uint32_t entity, uint32_t zone, Word place),
           (entity, zone, place))

PRIMITIVE(move, entity, zone, place) {
  if (ct_require(match, entity, "the entity to move") && ct_require(match, zone, "the zone to move to")) {
    ct_move_to(match, ct_zone(match, zone)->declaration, (uint32_t)entity, (uint32_t)zone, place);
  }
  return 0;
}

/* Moves the first of the items to one end of the zone, for as long as no rule hears that, and returns how many. */
ALWAYS_INLINE uint32_t move_run(Match *match, uint32_t declaration, UndoWriter *writer, const Word *items,
                                uint32_t count, uint32_t zone, Word place) {
  Word *heap = ct_heap(match);
  Word owner = owner_in(match, declaration, heap, zone);
  const Word *item = items;
  for (; item < items + count; item++) {
    uint32_t offset = (uint32_t)*item;
    if (UNLIKELY(!offset || !moves_plainly(match, declaration, (const Entity *)(heap + offset)) ||
                 needs_following(match, heap, offset) ||
                 (writer && writer->count + WRITES_TO_MOVE_PLAINLY > match->run.undo.capacity))) {
      break;
    }
    if (changes_owner(match, heap, offset, owner)) {
      if (!hands_over_plainly(match)) {
        break;
      }
      write_owner(match, heap, writer, offset, owner);
      match->core.events++;
    }
    begin_plain_move(match, heap, writer, declaration, offset, zone);
    ct_take_out(heap, NULL, (const Entity *)(heap + offset));
    ct_put_before(heap, NULL, offset, zone, place ? 0 : ((const Zone *)(heap + zone))->first);
  }
  return (uint32_t)(item - items);
}

/* Each item spends a step, as its pass of the loop would have, and emits at most two events. */
ALWAYS_INLINE Word move_unheard(Match *match, uint32_t declaration, Word list, uint32_t zone, Word place) {
  uint32_t count = ct_list_count(list);
  if (!takes_plain_moves(match, declaration, ct_zone(match, zone)) || (Word)count > match->run.steps_left ||
      match->core.events + 2 * (Word)count > match->run.last_event) {
    return list;
  }
  UndoWriter writer = ct_writer_of(match, ct_heap(match));
  const Word *items = ct_first_item(match, list);
  count = match->is_scratch ? move_run(match, declaration, NULL, items, count, zone, place)
                            : move_run(match, declaration, &writer, items, count, zone, place);
  ct_end_writes(match, &writer);
  ct_invalidate(match, READS_ZONES);
  match->core.events += count;
  match->run.steps_left -= (int32_t)count;
  return ct_primitive_list_drop(match, list, count, 0);
}

SPECIALISE(EACH_ZONE, Word, ct_move_unheard, move_unheard, (Word list, uint32_t zone, Word place), (list, zone, place))

/* Comes before a loop that moves each item of the list, and returns those that are left for it. */
PRIMITIVE(move_unheard, list, zone, place) {
  bool is_at_an_end = place == 0 || place >= INT32_MAX;
  return list && zone && is_at_an_end
             ? ct_move_unheard(match, ct_zone(match, zone)->declaration, list, (uint32_t)zone, place)
             : list;
}

uint32_t ct_create(Match *match, const Kind *kind, uint32_t number, uint32_t zone, Word place) {
  uint32_t offset = !zone || accepts(match, zone, kind) ? ct_new_record(match, kind, number) : 0;
  if (!offset) {
    return 0;
  }
  Word fields[] = {offset, zone, 0};
  if (zone) {
    fields[2] = put_in(match, offset, zone, place);
    ct_heap(match)[offset + FACT(match, owner)] = ct_heap(match)[ct_owner(match, ct_zone(match, zone)->holder)];
    if (FACT_OF(match, zone_audience, ct_zone(match, zone)->declaration) != SEEN_BY_NOBODY) {
      ct_update_sight(match, offset, false);
    }
  }
  if (kind->zones.count && match->run.status == CANTRIP_OK) {
    update_contents(match, offset, depth_of(match, offset));
  }
  if (match->core.togethers) {
    ct_note_change(match, offset, WAS_NOT_THERE);
  }
  if (kind->subscriptions.count) {
    ct_subscribe(match, offset, false);
  }
  ct_invalidate_all(match);
  if (UNLIKELY(FACT(match, has_stamps))) {
    ct_stamp(match, offset);
  }
  if (UNLIKELY(FACT(match, remembers))) {
    ct_follow_move(match, offset, 0, 0);
  }
  ct_emit(match, EVENT_CREATED, fields);
  if (UNLIKELY(kind->announces)) {
    ct_announce_parts(match, offset);
  }
  return offset;
}

PRIMITIVE(create, definition, zone, place) {
  if (!ct_require(match, definition, "the definition to create")) {
    return 0;
  }
  return ct_create(match, match->pack->kinds.items[definition], 0, (uint32_t)zone, place);
}

/* The copy has the same stored fields, and is in no zone. Its own zones are empty. */
static Word copy_entity(Match *match, Word original, bool with_mechanics) {
  if (!ct_require(match, original, "the entity to copy")) {
    return 0;
  }
  if (ct_kind_of(match, original)->sort == SORT_MECHANIC) {
    return ct_make_value(match, ct_kind_of(match, original), &(Attachment){.original = (uint32_t)original});
  }
  const Kind *kind = with_mechanics ? ct_kind_of(match, original) : ct_definition_of(match, original);
  if (kind->sort != SORT_DEFINITION) {
    ct_fault(match, "the %s cannot be copied", kind->name);
    return 0;
  }
  ct_begin_together(match);
  uint32_t copy = ct_create(match, kind, 0, 0, 0);
  for (uint32_t i = 0; copy && i < kind->fields.count; i++) {
    const Field *field = kind->fields.items[i];
    if (!field->is_const && !field->is_stamp) {
      write_field(match, copy, field,
                  (with_mechanics ? ct_stored_value : ct_base_value)(match, (uint32_t)original, field));
    }
  }
  if (copy && with_mechanics) {
    ct_copy_mechanics(match, copy, (uint32_t)original);
  }
  ct_end_together(match);
  return copy;
}

PRIMITIVE(copy, original, unused_b, unused_c) {
  return copy_entity(match, original, false);
}

PRIMITIVE(clone, original, unused_b, unused_c) {
  return copy_entity(match, original, true);
}

static void destroy(Match *match, uint32_t offset) {
  const Kind *kind = ct_kind_of(match, offset);
  for (uint32_t i = 0; i < kind->zones.count; i++) {
    const Zone *zone = ct_zone(match, offset + kind->zones.items[i]->offset);
    while (zone->first && match->run.status == CANTRIP_OK) {
      destroy(match, zone->first);
    }
  }
  Entity *entity = ct_entity(match, offset);
  Word fields[] = {offset, entity->zone};
  if (UNLIKELY(FACT(match, looks_back))) {
    ct_note_leaving(match, offset);
  }
  ct_note_change(match, offset, entity->place);
  uint32_t saw = match->is_watched ? note_subject(match, offset) : 0;
  if (depends_on_predicate(match, entity->zone)) {
    ct_put(match, &entity->seen, 0);
  }
  UndoWriter writer;
  if (ct_begin_writes(match, &writer, WRITES_TO_TAKE_OUT + 2)) {
    ct_take_out(ct_heap(match), &writer, entity);
    ct_put_by(&writer, &entity->zone, 0);
    ct_put_by(&writer, &entity->record.gone, true);
    ct_invalidate_all(match);
    ct_end_writes(match, &writer);
  }
  if (UNLIKELY(FACT(match, remembers)) && match->run.status == CANTRIP_OK) {
    ct_follow_move(match, offset, (uint32_t)fields[1], saw);
  }
  ct_push(match, AREA_DOOMED, offset);
  ct_emit(match, EVENT_DESTROYED, fields);
  match->run.subject = 0;
}

PRIMITIVE(destroy, entity, unused_b, unused_c) {
  if (!ct_require(match, entity, "the entity to destroy") || ct_record(match, entity)->gone) {
    return 0;
  }
  if (ct_kind_of(match, entity)->sort != SORT_DEFINITION) {
    ct_fault(match, "the %s cannot be destroyed", ct_kind_of(match, entity)->name);
    return 0;
  }
  ct_begin_together(match);
  destroy(match, (uint32_t)entity);
  ct_end_together(match);
  return 0;
}

/* Returns whether anybody sees any of the entities. */
static inline bool link_in_order(Match *match, Zone *zone, const Word *items, uint32_t count) {
  UndoWriter writer;
  Word *heap = ct_heap(match);
  uint32_t *link = &zone->first;
  uint32_t previous = 0;
  uint32_t seen = 0;
  if (!ct_begin_writes(match, &writer, 2 * count + 2)) {
    return false;
  }
  for (const Word *item = items; item < items + count; item++) {
    Entity *entity = (Entity *)(heap + *item);
    ct_put_by(&writer, link, (uint32_t)*item);
    ct_put_by(&writer, &entity->previous, previous);
    previous = (uint32_t)*item;
    link = &entity->next;
    seen |= entity->seen;
  }
  ct_put_by(&writer, link, 0);
  ct_put_by(&writer, &zone->last, previous);
  ct_invalidate(match, READS_ZONES);
  ct_end_writes(match, &writer);
  return seen != 0;
}

/* Fisher and Yates's shuffle, from the last place down. Everyone gets new handles, so that no card can be followed. */
PRIMITIVE(stream_shuffle, zone, stream, unused_c) {
  uint32_t mark = match->areas[AREA_LISTS].count;
  Word list = ct_primitive_list_of_zone(match, zone, 0, 0);
  uint32_t count = ct_list_count(list);
  Word *items = count ? match->areas[AREA_LISTS].items + mark : NULL;
  for (uint32_t i = count; i > 1; i--) {
    Word *other = items + ct_draw_below(match, stream, i);
    Word item = items[i - 1];
    items[i - 1] = *other;
    *other = item;
  }
  bool is_seen = count && link_in_order(match, ct_zone(match, zone), items, count);
  match->areas[AREA_LISTS].count = mark;
  if (match->run.status != CANTRIP_OK) {
    return 0;
  }
  /* Sight can run rules, so it waits until the zone is whole again. */
  for (uint32_t entity = is_seen ? ct_zone(match, zone)->first : 0; entity; entity = ct_entity(match, entity)->next) {
    if (ct_entity(match, entity)->seen) {
      ct_update_sight(match, entity, true);
    }
  }
  if (FACT(match, remembers) && !ct_is_hand(ct_declaration_of(match, zone))) {
    ct_primitive_forget(match, zone, 0, 0);
  }
  ct_emit(match, EVENT_SHUFFLED, &zone);
  return 0;
}

PRIMITIVE(shuffle, zone, unused_b, unused_c) {
  return ct_primitive_stream_shuffle(match, zone, 0, 0);
}
