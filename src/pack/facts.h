/* The facts about a pack that the runtime asks for most often. The VM looks each one up in the pack's tables. Native
 * code has them as constants, so the C compiler drops all that the pack does not need.
 *
 * They are also what its fingerprint covers, so whatever the writer of native code relies on must be among them.
 *
 *   X(type, name, how many there are, its value for `pack` and `id`) */
#ifndef CANTRIP_PACK_FACTS_H
#define CANTRIP_PACK_FACTS_H

#include "pack/pack.h"

enum { MAX_SIFTED_VETOES = 16 };

/* Whether the game's vetoes on the action can run as each of its moves is offered. */
static inline bool ct_is_sifted(const Pack *pack, const Action *action) {
  const Topic *vetoes = &pack->topics.items[action->veto_topic];
  return action->offer && !action->aim && vetoes->is_heard && !vetoes->key_slots && !vetoes->is_guarded &&
         vetoes->fixed_count <= MAX_SIFTED_VETOES && !pack->is_unoptimised && pack->probing != PROBING_VALUES;
}

#define FACTS_OF_PACK(X)                                                                                               \
  X(bool, has_guards, 1, pack->has_guards)                                                                             \
  X(bool, has_immediates, 1, pack->has_immediates)                                                                     \
  X(bool, has_later, 1, pack->has_later)                                                                               \
  X(bool, has_epilogue, 1, pack->has_epilogue)                                                                         \
  X(bool, has_stamps, 1, pack->since != NULL)                                                                          \
  X(bool, has_zone_seen_if, 1, pack->has_zone_seen_if)                                                                 \
  X(bool, lends, 1, pack->lent != NULL)                                                                                \
  X(bool, looks_back, 1, pack->looks_back)                                                                             \
  X(bool, finds_loops, 1, pack->finds_loops)                                                                           \
  X(bool, remembers, 1, pack->remembers)                                                                               \
  X(bool, hears_moves, 1, pack->hears_moves)                                                                           \
  X(bool, takes_short_cuts, 1, !pack->is_unoptimised && pack->probing != PROBING_VALUES)                               \
  X(uint64_t, reads, 1, pack->reads)                                                                                   \
  X(uint32_t, fixed_players, 1, pack->fewest_players == pack->most_players ? pack->most_players : 0)                   \
  X(uint32_t, most_players, 1, pack->most_players)                                                                     \
  X(Word, players, 1, pack->players)                                                                                   \
  X(uint32_t, owner, 1, pack->owner)                                                                                   \
  X(uint32_t, game, 1, pack->game)                                                                                     \
  X(uint32_t, first_player, 1, pack->first_player)                                                                     \
  X(uint32_t, player_size, 1, pack->kinds.items[KIND_PLAYER]->size)                                                    \
  X(uint32_t, move_count, 1, pack->moves.count)                                                                        \
  X(uint32_t, move_action, pack->moves.count, pack->moves.items[id]->id)                                               \
  X(uint32_t, move_offer, pack->moves.count, pack->moves.items[id]->offer->entry)

#define TOPIC_FACT(X, Type, name) X(Type, topic_##name, pack->topics.count, pack->topics.items[id].name)
#define FACTS_OF_TOPICS(X)                                                                                             \
  TOPIC_FACT(X, bool, is_heard)                                                                                        \
  TOPIC_FACT(X, bool, is_guarded)                                                                                      \
  TOPIC_FACT(X, bool, has_own_order)                                                                                   \
  TOPIC_FACT(X, bool, has_immediate)                                                                                   \
  TOPIC_FACT(X, uint8_t, self_slots)                                                                                   \
  TOPIC_FACT(X, uint8_t, key_slots)                                                                                    \
  TOPIC_FACT(X, uint8_t, tested_slots)                                                                                 \
  TOPIC_FACT(X, uint8_t, self_bit)                                                                                     \
  TOPIC_FACT(X, uint32_t, first_fixed)                                                                                 \
  TOPIC_FACT(X, uint32_t, fixed_count)                                                                                 \
  TOPIC_FACT(X, uint32_t, channel)                                                                                     \
  X(uint32_t, topic_event, pack->topics.count, pack->topics.items[id].event ? pack->topics.items[id].event->id : 0)

#define FACTS_OF_EVENTS(X)                                                                                             \
  X(uint32_t, event_topic, pack->events.count, pack->events.items[id]->topic)                                          \
  X(uint8_t, event_size, pack->events.count, (uint8_t)pack->events.items[id]->fields.count)                            \
  X(uint32_t, action_attempt, pack->actions.count, pack->actions.items[id]->attempt->id)                               \
  X(uint32_t, action_done, pack->actions.count, pack->actions.items[id]->done->id)                                     \
  X(uint32_t, action_attempt_topic, pack->actions.count, pack->actions.items[id]->attempt->topic)                      \
  X(uint32_t, action_done_topic, pack->actions.count, pack->actions.items[id]->done->topic)                            \
  X(uint32_t, action_cancelled, pack->actions.count, pack->actions.items[id]->cancelled->id)                           \
  X(uint32_t, action_veto_topic, pack->actions.count, pack->actions.items[id]->veto_topic)                             \
  X(bool, action_is_move, pack->actions.count, pack->actions.items[id]->offer != NULL)                                 \
  X(bool, action_is_sifted, pack->actions.count, ct_is_sifted(pack, pack->actions.items[id]))                          \
  X(uint32_t, action_aim, pack->actions.count, pack->actions.items[id]->aim)

#define FIELD_FACT(X, Type, name) X(Type, field_##name, pack->fields.count, pack->fields.items[id]->name)
#define FACTS_OF_FIELDS(X)                                                                                             \
  FIELD_FACT(X, uint32_t, offset)                                                                                      \
  FIELD_FACT(X, uint32_t, changed_topic)                                                                               \
  FIELD_FACT(X, uint32_t, modified_topic)                                                                              \
  FIELD_FACT(X, uint64_t, reads)                                                                                       \
  FIELD_FACT(X, bool, is_const)                                                                                        \
  FIELD_FACT(X, bool, is_lent)                                                                                         \
  FIELD_FACT(X, bool, is_modified)                                                                                     \
  FIELD_FACT(X, bool, has_rate)                                                                                        \
  X(bool, field_is_plain, pack->fields.count, ct_is_plain(pack->fields.items[id]))                                     \
  X(bool, field_is_entity, pack->fields.count, pack->fields.items[id]->type.base == TYPE_ENTITY)                       \
  X(bool, field_is_lasting, pack->fields.count, ct_is_lasting(pack->fields.items[id]->kind))

/* Only a definition is ever in a zone, so any other kind counts as moving plainly, which often makes that a constant.
 */
#define KIND_FACT(X, Type, name) X(Type, kind_##name, pack->kinds.count, pack->kinds.items[id]->name)
#define FACTS_OF_KINDS(X)                                                                                              \
  KIND_FACT(X, uint32_t, order)                                                                                        \
  KIND_FACT(X, uint32_t, size)                                                                                         \
  KIND_FACT(X, uint32_t, span)                                                                                         \
  KIND_FACT(X, uint64_t, self_topics)                                                                                  \
  KIND_FACT(X, uint64_t, part_kinds)                                                                                   \
  KIND_FACT(X, uint64_t, listening_zones)                                                                              \
  X(bool, kind_moves_plainly, pack->kinds.count,                                                                       \
    pack->kinds.items[id]->moves_plainly || pack->kinds.items[id]->sort != SORT_DEFINITION)

#define FACTS_OF_ZONES(X)                                                                                              \
  X(uint32_t, zone_holds, pack->zones.count, pack->zones.items[id]->holds->id)                                         \
  X(uint8_t, zone_audience, pack->zones.count, (uint8_t)pack->zones.items[id]->sight.audience)                         \
  X(bool, zone_is_lasting, pack->zones.count, pack->zones.items[id]->is_lasting)                                       \
  X(bool, zone_is_games, pack->zones.count, pack->zones.items[id]->is_games && pack->zones.items[id]->is_lasting)      \
  X(bool, zone_holds_any, pack->zones.count, pack->zones.items[id]->holds_any)                                         \
  X(bool, zone_takes_plain_moves, pack->zones.count, pack->zones.items[id]->takes_plain_moves)                         \
  X(bool, zone_is_for_team, pack->zones.count, pack->zones.items[id]->sight.is_for_team)

#define FACTS_OF_HOOKS(X)                                                                                              \
  X(uint32_t, hook_entry, pack->hooks.count, pack->hooks.items[id]->entry)                                             \
  X(uint32_t, hook_topic, pack->hooks.count, pack->hooks.items[id]->topic)                                             \
  X(uint8_t, hook_stage, pack->hooks.count, (uint8_t)pack->hooks.items[id]->stage)                                     \
  X(uint32_t, fixed_hook, pack->fixed_hooks.count, pack->fixed_hooks.items[id]->id)                                    \
  X(uint32_t, fixed_part, pack->fixed_hooks.count, pack->fixed_hooks.items[id]->part)                                  \
  X(uint32_t, fixed_rank, pack->fixed_hooks.count, pack->fixed_hooks.items[id]->rank)

#define FACTS(X)                                                                                                       \
  FACTS_OF_PACK(X)                                                                                                     \
  FACTS_OF_TOPICS(X) FACTS_OF_EVENTS(X) FACTS_OF_FIELDS(X) FACTS_OF_KINDS(X) FACTS_OF_ZONES(X) FACTS_OF_HOOKS(X)

#define FACT(match, name) FACT_OF(match, name, 0)

#ifdef CANTRIP_COMPILED
#define IS_COMPILED 1
#define UNROLLED_IF_COMPILED UNROLLED /* For a loop whose length is a fact. */
#define FACT_OF(match, name, id) ((void)(match), ct_constant_##name((uint32_t)(id)))
#define POOL(match) ((void)(match), ct_constant_pool)
#else
#define IS_COMPILED 0
#define UNROLLED_IF_COMPILED
#define FACT_OF(match, name, id) ct_fact_##name((match)->pack, (uint32_t)(id))
#define POOL(match) ((const Word *)(match)->pack->pool.items)
#endif

#define DEFINE_FACT(Type, name, count, value)                                                                          \
  static inline Type ct_fact_##name(const Pack *pack, uint32_t id) {                                                   \
    return value;                                                                                                      \
  }
FACTS(DEFINE_FACT)

/* Defines name(match, id, ...) as body(match, id, ...). Native code has a copy of it for each id that EACH gives as its
 * own, in which that id is a constant. The parameters and the arguments are those after the id, in brackets. */
#define WITHOUT_BRACKETS(...) __VA_ARGS__
#define RETURN_void
#define RETURN__Bool return
#define RETURN_bool return
#define RETURN_uint32_t return
#define RETURN_Word return
#define COPY_OF(id, Result, name, body, parameters, arguments)                                                         \
  Result name(Match *match, uint32_t any, WITHOUT_BRACKETS parameters) {                                               \
    RETURN_##Result body(match, id, WITHOUT_BRACKETS arguments);                                                       \
  }
#ifdef CANTRIP_COMPILED
#define OWN_COPY(id, Result, name, ...) static COPY_OF(id, Result, name##_##id, __VA_ARGS__)
#define NO_COPY(...)
#define OWN_ENTRY(id, name) name##_##id,
#define SHARED_ENTRY(id, name) name##_shared,
#define SPECIALISE(EACH, Result, name, body, parameters, arguments)                                                    \
  static COPY_OF(any, Result, name##_shared, body, parameters, arguments)                                              \
      EACH(OWN_COPY, NO_COPY, Result, name, body, parameters, arguments) static Result (*const name##_copies[])(       \
          Match *, uint32_t, WITHOUT_BRACKETS parameters) = {EACH(OWN_ENTRY, SHARED_ENTRY, name) NULL};                \
  ALWAYS_INLINE Result name(Match *match, uint32_t id, WITHOUT_BRACKETS parameters) {                                  \
    RETURN_##Result name##_copies[id](match, id, WITHOUT_BRACKETS arguments);                                          \
  }
#else
#define SPECIALISE(EACH, ...) COPY_OF(any, __VA_ARGS__)
#endif

#endif
