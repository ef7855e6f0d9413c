/* What each instruction does, for the VM and for native code alike. bytecode.h gives the operands, in this order.
 * Those that call, pause or return are left to each back end.
 *
 * A back end has the variables `match`, `heap`, `sweep` and `result`, in which a test leaves its answer. It defines:
 *
 *   FAIL_UNLESS(condition, cause)   Stop at this instruction.
 *   IS_SIFTING                      Whether it is a veto that runs in a sieve, and so uses READ_IN_SIEVE.
 *   STEPS                           The steps that are left.
 *   ENGINE(call)                    Call the runtime, which may run pure rules, and may move the stack and the heap.
 *   ENGINE_GIVES(a, call)           The same, for a result.
 *   STEADY(row), COPY(row)          A row of registers that stays put: while the match is watched, or in any case.
 *   READ_EVENT(index)               A field of the event, noting for a veto that it has been read. */
#ifndef CANTRIP_RUNTIME_CODE_INSTRUCTIONS_H
#define CANTRIP_RUNTIME_CODE_INSTRUCTIONS_H

#include "base/integer.h"
#include "runtime/code/code.h"
#include "runtime/space/space.h"

static Word (*const PRIMITIVE_TABLE[])(Match *, Word, Word, Word) = {
#define PRIMITIVE_ENTRY(name, row) ct_primitive_##name,
    PRIMITIVES(PRIMITIVE_ENTRY)
#undef PRIMITIVE_ENTRY
};

/* Assigns a field whose change no rule hears. Returns false if that takes more than logging and counting it. */
ALWAYS_INLINE bool ct_set_unheard(Match *match, Word *heap, Word record, int32_t offset, uint32_t field, Word value,
                                  bool is_entity) {
  const Record *header = (const Record *)(heap + record);
  Word *word = heap + record + offset;
  if (UNLIKELY(!record)) {
    return false;
  }
  if ((is_entity ? ct_follow(match, *word) : *word) == value) {
    return true;
  }
  if (UNLIKELY(!ct_may_only_count(match) || match->run.undo.capacity - match->run.undo.count < 2 ||
               (!(IS_COMPILED && FACT_OF(match, field_is_lasting, field)) &&
                (header->gone || ((const Record *)(heap + header->bearer))->gone)))) {
    return false;
  }
  UndoWriter writer = ct_writer_of(match, heap);
  match->core.events++;
  ct_put_word_by(&writer, word, is_entity ? heap[value] : value);
  ct_end_writes(match, &writer);
  ct_invalidate(match, ct_reads_word((uint32_t)offset));
  return true;
}

ALWAYS_INLINE Word ct_move_by_rule(Match *match, uint32_t declaration, uint32_t entity, uint32_t zone, Word place) {
  if (match->is_scratch) {
    ct_move_in_scratch(match, declaration, entity, zone, place);
  } else {
    ct_move_to(match, declaration, entity, zone, place);
  }
  return 0;
}

/* Whether all that an event on the topic needs is a number. */
ALWAYS_INLINE bool ct_is_only_counted(const Match *match, uint32_t topic, const Word *fields) {
  return !(FACT_OF(match, topic_is_heard, topic) && (match->core.togethers || ct_may_be_heard(match, topic, fields))) &&
         !UNLIKELY(!ct_may_only_count(match));
}

static inline Word ct_count_equal(const Match *match, Word list, Word value) {
  const Word *items = ct_items(match, list);
  Word count = 0;
  for (uint32_t i = 0; i < ct_list_count(list); i++) {
    count += items[i] == value;
  }
  return count;
}

/* Returns false unless the list ends where the area does, and the area has room. */
ALWAYS_INLINE bool ct_push_in_place(Match *match, Word list, Word item, Word *longer) {
  Words *lists = &match->areas[AREA_LISTS];
  list = list ? list : lists->count;
  if (UNLIKELY((uint32_t)list + ct_list_count(list) != lists->count || lists->count == lists->capacity)) {
    return false;
  }
  lists->items[lists->count++] = item;
  *longer = list + ((Word)1 << 32);
  return true;
}

/* Whether the field has to be worked out, and is not simply what is stored. */
ALWAYS_INLINE bool ct_needs_reading(const Match *match, uint32_t record, uint32_t field) {
  return FACT_OF(match, field_is_modified, field) &&
         ct_may_concern(match, FACT_OF(match, field_modified_topic, field), record);
}

// NOLINTBEGIN(bugprone-macro-parentheses): each operand is a register or a number.
#define RECORD(offset) ((const Record *)(heap + (offset)))
#define ENTITY(offset) ((const Entity *)(heap + (offset)))
#define ZONE(b, i, k) ((const Zone *)(heap + b + k) + (i))
#define EVENT_FIELD(index) ct_event(match, match->core.context.event)->fields[index]
#define FOLLOW(id) (result = id, heap[(uint32_t)result] == result ? (uint32_t)result : 0)
#define THROUGH(record, statement)                                                                                     \
  FAIL_UNLESS(record, STOP_THROUGH_NONE);                                                                              \
  statement
#define CHECKED(operation, a, b, c)                                                                                    \
  FAIL_UNLESS(operation(b, c, &result), STOP_OVERFLOW);                                                                \
  a = result
#define DIVIDING(operation, a, b, c)                                                                                   \
  FAIL_UNLESS(c, STOP_DIVISION_BY_ZERO);                                                                               \
  CHECKED(operation, a, b, c)
#define PASS_OF_LOOP(has_next, take_next, k)                                                                           \
  result = (has_next) != 0;                                                                                            \
  if (result) {                                                                                                        \
    take_next;                                                                                                         \
    DO_SPEND(k);                                                                                                       \
  }
#define UNLESS(is_plain, a, value, call)                                                                               \
  if (UNLIKELY(!(is_plain))) {                                                                                         \
    ENGINE_GIVES(a, call);                                                                                             \
  } else                                                                                                               \
    a = value

#define DO_MOVE(a, b) a = b
#define DO_LOAD(a, k) a = k
#define DO_LOAD_WIDE(a, k) a = POOL(match)[k]
#define DO_ADD(a, b, c) CHECKED(ct_add, a, b, c)
#define DO_SUBTRACT(a, b, c) CHECKED(ct_subtract, a, b, c)
#define DO_MULTIPLY(a, b, c) CHECKED(ct_multiply, a, b, c)
#define DO_DIVIDE(a, b, c) DIVIDING(ct_divide, a, b, c)
#define DO_MODULO(a, b, c) DIVIDING(ct_modulo, a, b, c)
#define DO_MIN(a, b, c) a = b < c ? b : c
#define DO_MAX(a, b, c) a = b > c ? b : c
#define DO_ADD_K DO_ADD
#define DO_MULTIPLY_K DO_MULTIPLY
#define DO_DIVIDE_K(a, b, k) a = b / k - (b % k < 0)
#define DO_HUNDREDTHS(a, b) DO_DIVIDE_K(a, b, 100)
#define DO_MIN_K DO_MIN
#define DO_MAX_K DO_MAX
#define DO_COUNT(a, b) a = b + 1
#define DO_BIT(a, b) a = (Word)((uint64_t)1 << (b & 63))
#define DO_UNION(a, b, c) a = b | c
#define DO_WITHOUT(a, b, c) a = b & ~c

#define DO_IF_EQUAL(a, b) result = a == b
#define DO_IF_LESS(a, b) result = a < b
#define DO_IF_EQUAL_K DO_IF_EQUAL
#define DO_IF_LESS_K DO_IF_LESS
#define DO_IF_HAS(a, b) result = (uint64_t)b >> (a & 63) & 1
#define DO_IF_HAS_K(a, k) result = (uint64_t)a >> k & 1
#define DO_IF_AMONG_K DO_IF_HAS
#define DO_IF_IN(a, b) THROUGH(b, result = a && ENTITY(a)->zone == b)
#define DO_IF_ZONE_IS(a, k) result = a && ZONE(a, 0, 0)->place == (uint32_t)k
#define DO_IF_IS(a, k) result = a && ct_id_is(match, RECORD(a)->kind, (uint32_t)k)
#define DO_IF_IS_NOW(a, k) result = a && ct_definition_of(match, a)->id == (uint32_t)k
#define DO_IF_ZERO(a, k) THROUGH(a, result = heap[a + k] == 0)
#define DO_IF_NONE(a, k) THROUGH(a, result = !heap[a + k] || heap[(uint32_t)heap[a + k]] != heap[a + k])
#define DO_IF_LISTING(a) result = a && (!match->listing.offered_to || match->listing.offered_to == RECORD(a)->number)
#define DO_NEXT_IN_ZONE(a, b, k) PASS_OF_LOOP(b, (a = b, b = ENTITY(b)->next), k)
#define DO_NEXT_IN_LIST(a, b, k) PASS_OF_LOOP(b >> 32, (a = *ct_first_item(match, b), b += 1 - ((Word)1 << 32)), k)
#define DO_NEXT_IN_RANGE(a, b, c, k) PASS_OF_LOOP(c, (a = b, b += --c != 0), k)
#define DO_AGAIN_IN_ZONE DO_NEXT_IN_ZONE
#define DO_AGAIN_IN_LIST DO_NEXT_IN_LIST
#define DO_AGAIN_IN_RANGE DO_NEXT_IN_RANGE

#define DO_EVENT(a, k) a = READ_EVENT(k)
#define DO_EVENT_GET(a, k, j) THROUGH((result = READ_EVENT(j)), a = heap[result + k])
#define DO_EVENT_CONST(a, k, j) THROUGH((result = READ_EVENT(j)), a = (POOL(match) + k)[RECORD(result)->row])
#define DO_SET_EVENT(b, k) EVENT_FIELD(k) = b
#define DO_GAME(a, k) a = heap[k]
#define DO_GAME_ENTITY(a, k) a = FOLLOW(heap[k])
#define DO_GET(a, b, k) THROUGH(b, a = heap[b + k])
#define DO_GET_ENTITY(a, b, k) THROUGH(b, a = FOLLOW(heap[b + k]))
#define DO_GET_CONST(a, b, k) THROUGH(b, a = (POOL(match) + k)[RECORD(b)->row])
#define DO_GET_ELEMENT(a, b, c, k) THROUGH(b, a = heap[b + k + c])
#define DO_GET_MODIFIED(a, b, k)                                                                                       \
  FAIL_UNLESS(b, STOP_THROUGH_NONE);                                                                                   \
  if (!UNLIKELY(ct_needs_reading(match, (uint32_t)b, (uint32_t)k))) {                                                  \
    a = ct_own_value(match, b, (uint32_t)k);                                                                           \
  } else if (IS_SIFTING) {                                                                                             \
    READ_IN_SIEVE(a, b, k)                                                                                             \
  } else {                                                                                                             \
    ENGINE_GIVES(a, ct_read_modified(match, (uint32_t)k, (uint32_t)b));                                                \
  }
#define DO_GET_ANY(a, b, c, d)                                                                                         \
  THROUGH(b, UNLESS(!FACT_OF(match, field_is_lent, c) && (d || !FACT_OF(match, field_is_modified, c)), a,              \
                    ct_own_value(match, b, (uint32_t)c),                                                               \
                    d ? ct_base_value(match, (uint32_t)b, match->pack->fields.items[c])                                \
                      : ct_read(match, (uint32_t)b, match->pack->fields.items[c])))
#define DO_ZONE(a, b, i, k) THROUGH(b, a = b + k + (i) * (Word)WORDS_OF(Zone))
#define DO_ZONE_COUNT(a, b, i, k) THROUGH(b, a = ZONE(b, i, k)->count)
#define DO_ZONE_FIRST(a, b, i, k) THROUGH(b, a = ZONE(b, i, k)->first)
#define DO_ZONE_OF(a, b) THROUGH(b, a = ENTITY(b)->zone)
#define DO_DEFINITION_OF(a, b) a = b && !ct_is_game_or_player(match, b) ? RECORD(b)->kind : 0
#define DO_MECHANIC(a, b, k)                                                                                           \
  UNLESS(b && !RECORD(b)->chain && !(FACT_OF(match, kind_part_kinds, RECORD(b)->kind) >> (k & 63) & 1), a, 0,          \
         ct_primitive_mechanic(match, b, k, 0))
#define DO_NUMBER(a, b) THROUGH(b, a = RECORD(b)->number)
#define DO_CLOCK(a) a = match->core.clock
#define DO_PLAYERS(a) a = ct_players(match)
#define DO_PLAYER(a, b)                                                                                                \
  UNLESS((uint64_t)b < ct_player_count(match), a, ct_player(match, (uint32_t)b + 1),                                   \
         ct_primitive_list_at(match, ct_players(match), b, 0))
#define DO_LIST_COUNT(a, b) a = ct_list_count(b)
#define DO_LIST_AT(a, b, c)                                                                                            \
  UNLESS((uint64_t)c < ct_list_count(b), a, ct_first_item(match, b)[c], ct_primitive_list_at(match, b, c, 0))
#define DO_COUNT_EQUAL(a, b, c)                                                                                        \
  DO_SPEND((int32_t)ct_list_count(b) - 1);                                                                             \
  a = ct_count_equal(match, b, c)
#define DO_DISTANCE(a, b, c) a = ct_length(ct_minus(ct_point(b), ct_point(c)))
#define DO_INDEX(a, b, k, j) UNLESS(b >= k && b - k < j, a, b - k, ct_fault_in_index(match, b, k, j))
#define DO_RECALL(a, k)                                                                                                \
  result = sweep && sweep->has_kept >> k & 1;                                                                          \
  if (result)                                                                                                          \
  a = sweep->kept[k]
#define DO_KEEP(a, k, j)                                                                                               \
  if (sweep && !(sweep->varying & j) && (IS_SIFTING || match->run.event_reads != UINT32_MAX)) {                        \
    sweep->kept[k] = a;                                                                                                \
    sweep->has_kept |= 1U << k;                                                                                        \
  }
#define DO_SPEND(k) FAIL_UNLESS((STEPS -= 1 + k) >= 0, STOP_OUT_OF_STEPS)

#define DO_PRIMITIVE(a, b, c, d, k)                                                                                    \
  ENGINE_GIVES(a, k == BUILTIN_move && b && c                                                                          \
                      ? ct_move_by_rule(match, ZONE(c, 0, 0)->declaration, (uint32_t)b, (uint32_t)c, d)                \
                      : PRIMITIVE_TABLE[k](match, b, c, d))
#define DO_PUSH(a, b) UNLESS(ct_push_in_place(match, a, b, &result), a, result, ct_primitive_list_push(match, a, b, 0))
#define DO_SET(b, c, k, j, d)                                                                                          \
  if (UNLIKELY(!ct_set_unheard(match, heap, b, k, (uint32_t)j, c, d))) {                                               \
    ENGINE(ct_primitive_set(match, b, j, c));                                                                          \
  }
#define DO_SET_HEARD(b, c, k, j, d)                                                                                    \
  if ((!b || d || heap[b + k] != c) &&                                                                                 \
      (!b || match->core.togethers ||                                                                                  \
       ct_may_concern(match, FACT_OF(match, field_changed_topic, j), RECORD(b)->bearer) ||                             \
       !ct_set_unheard(match, heap, b, k, (uint32_t)j, c, d))) {                                                       \
    ENGINE(ct_primitive_set(match, b, j, c));                                                                          \
  }
#define DO_EMIT(row, k)                                                                                                \
  if (ct_is_only_counted(match, FACT_OF(match, event_topic, k), row)) {                                                \
    match->core.events++;                                                                                              \
  } else {                                                                                                             \
    ENGINE(ct_emit(match, (uint32_t)k, STEADY(row)));                                                                  \
  }
#define DO_ATTACH(a, row, k)                                                                                           \
  ENGINE_GIVES(a, ct_attach(match, (uint32_t)(row)[0], match->pack->kinds.items[k], COPY((row) + 1)))
#define DO_TIMER(a, row, k) ENGINE_GIVES(a, ct_count_down(match, (uint32_t)(row)[0], (uint32_t)k, (row)[1], (row)[2]))
#define DO_SPATIAL(a, row, k) ENGINE_GIVES(a, ct_run_spatial(match, (Spatial)k, row))
#define DO_CAN(a, row, k)                                                                                              \
  match->run.event_reads = UINT32_MAX;                                                                                 \
  UNLESS(!ct_may_be_heard(match, FACT_OF(match, action_veto_topic, k), row), a, true,                                  \
         ct_find_veto(match, match->pack->actions.items[k], row).hook == NO_HOOK)
#define DO_OFFER(row, count, k) FAIL_UNLESS(ct_offer(match, (uint32_t)k, row, count), STOP_SIGNALLED)
#define DO_ASK(row, k) ENGINE(ct_ask(match, COPY(row), k))
#define DO_PROBE(a, k)                                                                                                 \
  if (match->taps) {                                                                                                   \
    ENGINE(ct_report_probe(match, (uint32_t)k, a));                                                                    \
  }

/* An attempt keeps the context complemented, so that the search does not take those numbers for entities. It leaves in
 * `result` whether it is vetoed, and becomes the current event only if some rule may need that. */
#define HAS_OPENED(x) (match->core.context.event != ~(uint32_t)x)
#define DO_ATTEMPT(cause_before, rest_before, row, k)                                                                  \
  cause_before = ~match->core.context.cause;                                                                           \
  rest_before = ~((Word)match->core.context.mark << 32 | match->core.context.event);                                   \
  result = false;                                                                                                      \
  if (ct_is_only_counted(match, FACT_OF(match, action_attempt_topic, k), row) &&                                       \
      !ct_needs_opening(match, (uint32_t)k, row)) {                                                                    \
    match->core.events++;                                                                                              \
    ct_pass_over_attempt(match, (uint32_t)k);                                                                          \
  } else {                                                                                                             \
    ENGINE_GIVES(result, !ct_begin_attempt(match, (uint32_t)k, STEADY(row)));                                          \
  }
#define RESTORE_CONTEXT(cause_before, rest_before)                                                                     \
  match->core.context.cause = ~cause_before;                                                                           \
  match->core.context.event = ~(uint32_t)rest_before;                                                                  \
  match->core.context.mark = (uint32_t)(~rest_before >> 32)
#define DO_END_ATTEMPT(a, cause_before, rest_before, row, k, d)                                                        \
  a = d;                                                                                                               \
  if (d && ct_is_only_counted(match, FACT_OF(match, action_done_topic, k), row)) {                                     \
    match->core.events++;                                                                                              \
    RESTORE_CONTEXT(cause_before, rest_before);                                                                        \
  } else {                                                                                                             \
    const Word cause_ = cause_before;                                                                                  \
    const Word rest_ = rest_before;                                                                                    \
    ENGINE(ct_end_attempt(match, (uint32_t)k, d ? STEADY(row) : COPY(row), d); RESTORE_CONTEXT(cause_, rest_));        \
  }
// NOLINTEND(bugprone-macro-parentheses)

#endif
