/* The built-in queries and effects. Each has one row here, and its meaning in the runtime.
 *
 *   CALL(word, usage, effect, result, parameters...)   Rules call it as word(...).
 *   MEMBER(word, result, owner)                        Rules read it as owner.word.
 *   IMPLIED(effect)                                    It has no word: an operator or a statement stands for it. */
#ifndef CANTRIP_PACK_BUILTINS_H
#define CANTRIP_PACK_BUILTINS_H

#include "pack/types.h"

/* An effect is one of these, or the built-in event that it can emit. */
enum { PURE = -2, EMITS_NOTHING = -1 };

/* What a signature is made of: T_INT and the like for each type, which is of any kind if it has one, and the rest. */
#define TYPE_IN_SIGNATURE(name, word, facts) T_##name,
typedef enum {
  VALUE_TYPES(TYPE_IN_SIGNATURE) T_PLAYER,
  T_PLAYERS,
  T_GAME,     /* The owner of a member. It is not passed. */
  T_LIST,     /* Any collection, passed as a list. */
  T_TARGETS,  /* An entity, or a collection of them, for each of which the built-in is called in turn. */
  T_BODIES,   /* Entities with a position, passed as three values: the collection, its BodyPlan and its sieve's set. */
  T_BLOCKED,  /* A constant set of the terrain's members, passed as the Ways round them. */
  T_TERRAIN,  /* A result that is one such member. */
  T_AS_FIRST, /* A result of the same type as the first argument. */
  T_CUSTOM,   /* Left to a function of the checker's. */
  T_OPTIONAL = 0x80 /* Added to a parameter. */
} SignatureType;

/* The runtime defines each of these primitives as PRIMITIVE(id, a, b, c), so they take at most three values. */
#define PRIMITIVES(X)                                                                                                  \
  X(distance, CALL("distance", "distance(point, point)", PURE, T_INT, T_POINT, T_POINT))                               \
  X(toward, CALL("toward", "toward(from, to, length)", PURE, T_POINT, T_POINT, T_POINT, T_INT))                        \
  X(resized, CALL("resized", "resized(vector, length)", PURE, T_POINT, T_POINT, T_INT))                                \
  X(turned, CALL("turned", "turned(vector, degrees)", PURE, T_POINT, T_POINT, T_INT))                                  \
  X(terrain, CALL("terrain", "terrain(point)", PURE, T_TERRAIN, T_POINT))                                              \
  X(confined, CALL("confined", "confined(point, [blocked])", PURE, T_POINT, T_POINT, T_BLOCKED))                       \
  X(list_first, CALL("first", "first(collection)", PURE, T_CUSTOM, T_LIST))                                            \
  X(list_last, CALL("last", "last(collection)", PURE, T_CUSTOM, T_LIST))                                               \
  X(list_take, CALL("take", "take(collection, n)", PURE, T_AS_FIRST, T_LIST, T_INT))                                   \
  X(list_drop, CALL("drop", "drop(collection, n)", PURE, T_AS_FIRST, T_LIST, T_INT))                                   \
  X(list_distinct, CALL("distinct", "distinct(collection)", PURE, T_AS_FIRST, T_LIST))                                 \
  X(list_reversed, CALL("reversed", "reversed(collection)", PURE, T_AS_FIRST, T_LIST))                                 \
  X(list_same, CALL("same", "same(collection, collection)", PURE, T_BOOL, T_LIST, T_LIST))                             \
  X(exists, CALL("exists", "exists(entity)", PURE, T_BOOL, T_CUSTOM))                                                  \
  X(place, CALL("place", "place(entity)", PURE, T_INT, T_ENTITY))                                                      \
  X(every, CALL("every", "every(kind), or every(enum)", PURE, T_CUSTOM, T_CUSTOM))                                     \
  X(mechanics, CALL("mechanics", "mechanics(entity, mechanic)", PURE, T_CUSTOM, T_ENTITY, T_CUSTOM))                   \
  X(move, CALL("move", "move(entity, zone), or move(entity, zone, place)", EVENT_MOVED, T_NOTHING, T_TARGETS, T_ZONE,  \
               T_INT | T_OPTIONAL))                                                                                    \
  X(create, CALL("create", "create(definition, zone), or create(definition, zone, place)", EVENT_CREATED, T_CUSTOM,    \
                 T_CUSTOM, T_ZONE | T_OPTIONAL, T_INT | T_OPTIONAL))                                                   \
  X(copy, CALL("copy", "copy(entity)", EVENT_CREATED, T_AS_FIRST, T_ENTITY))                                           \
  X(clone, CALL("clone", "clone(entity)", EVENT_CREATED, T_AS_FIRST, T_ENTITY))                                        \
  X(was, CALL("was", "was(entity.field), or was(entity.query)", PURE, T_CUSTOM, T_CUSTOM))                             \
  X(destroy, CALL("destroy", "destroy(entity)", EVENT_DESTROYED, T_NOTHING, T_TARGETS))                                \
  X(shuffle, CALL("shuffle", "shuffle(zone), or shuffle(zone, stream)", EVENT_SHUFFLED, T_NOTHING, T_ZONE,             \
                  T_CUSTOM | T_OPTIONAL))                                                                              \
  X(forget, CALL("forget", "forget(zone)", EMITS_NOTHING, T_NOTHING, T_ZONE))                                          \
  X(known, CALL("known", "known(zone, viewer)", PURE, T_CUSTOM, T_ZONE, T_PLAYER))                                     \
  X(list_random, CALL("random", "random(collection), as in random(1..6), or random(collection, stream)",               \
                      EMITS_NOTHING, T_CUSTOM, T_LIST, T_CUSTOM | T_OPTIONAL))                                         \
  X(weighted, CALL("weighted", "weighted(collection, weights), or weighted(collection, weights, stream)",              \
                   EMITS_NOTHING, T_CUSTOM, T_LIST, T_LIST, T_CUSTOM | T_OPTIONAL))                                    \
  X(detach, CALL("detach", "detach(entity, mechanic), or detach(this)", EVENT_DETACHED, T_NOTHING, T_CUSTOM,           \
                 T_CUSTOM | T_OPTIONAL))                                                                               \
  X(finish, CALL("finish", "finish(winner), or finish([]) for a draw", EVENT_ENDED, T_NOTHING, T_PLAYERS))             \
  X(fail, CALL("fail", "fail(text)", EMITS_NOTHING, T_NOTHING, T_TEXT))                                                \
  X(number, MEMBER("seat", T_INT, T_PLAYER))                                                                           \
  X(team, MEMBER("team", T_INT, T_PLAYER))                                                                             \
  X(resigned, MEMBER("resigned", T_BOOL, T_PLAYER))                                                                    \
  X(winners, MEMBER("winners", T_PLAYERS, T_GAME))                                                                     \
  X(clock, MEMBER("clock", T_INT, T_GAME))                                                                             \
  X(over, MEMBER("over", T_BOOL, T_GAME))                                                                              \
  X(holder, MEMBER("holder", T_ENTITY, T_ZONE))                                                                        \
  X(set, IMPLIED(EVENT_CHANGED))                                                                                       \
  X(move_unheard, IMPLIED(EVENT_MOVED))                                                                                \
  X(random, IMPLIED(EMITS_NOTHING))                                                                                    \
  X(stream_random, IMPLIED(EMITS_NOTHING))                                                                             \
  X(stream_item, IMPLIED(EMITS_NOTHING))                                                                               \
  X(stream_shuffle, IMPLIED(EVENT_SHUFFLED))                                                                           \
  X(cancel, IMPLIED(EMITS_NOTHING))                                                                                    \
  X(begin_together, IMPLIED(EMITS_NOTHING))                                                                            \
  X(end_together, IMPLIED(EMITS_NOTHING))                                                                              \
  X(attach_copy, IMPLIED(EVENT_ATTACHED))                                                                              \
  X(ask_source, IMPLIED(EMITS_NOTHING))                                                                                \
  X(ask_rule, IMPLIED(EMITS_NOTHING))                                                                                  \
  X(run_chosen, IMPLIED(EVENT_ORDERED))                                                                                \
  X(watch_for_loop, IMPLIED(EMITS_NOTHING))                                                                            \
  X(so_far, IMPLIED(PURE))                                                                                             \
  X(definition, IMPLIED(PURE))                                                                                         \
  X(players, IMPLIED(PURE))                                                                                            \
  X(named, IMPLIED(PURE))                                                                                              \
  X(test_value, IMPLIED(PURE))                                                                                         \
  X(trait, IMPLIED(PURE))                                                                                              \
  X(definition_is, IMPLIED(PURE))                                                                                      \
  X(mechanic, IMPLIED(PURE))                                                                                           \
  X(bearer, IMPLIED(PURE))                                                                                             \
  X(is_refreshed, IMPLIED(PURE))                                                                                       \
  X(zone_last, IMPLIED(PURE))                                                                                          \
  X(zone_at, IMPLIED(PURE))                                                                                            \
  X(zone_is, IMPLIED(PURE))                                                                                            \
  X(range_size, IMPLIED(PURE))                                                                                         \
  X(list_push, IMPLIED(PURE))                                                                                          \
  X(list_join, IMPLIED(PURE))                                                                                          \
  X(list_without, IMPLIED(PURE))                                                                                       \
  X(list_contains, IMPLIED(PURE))                                                                                      \
  X(list_at, IMPLIED(PURE))                                                                                            \
  X(list_repeat, IMPLIED(PURE))                                                                                        \
  X(list_equal, IMPLIED(PURE))                                                                                         \
  X(list_sorted, IMPLIED(PURE))                                                                                        \
  X(list_best, IMPLIED(PURE))                                                                                          \
  X(list_definitions, IMPLIED(PURE))                                                                                   \
  X(list_of_zone, IMPLIED(PURE))                                                                                       \
  X(take_from_zone, IMPLIED(PURE))                                                                                     \
  X(list_of_set, IMPLIED(PURE))                                                                                        \
  X(set_of_list, IMPLIED(PURE))                                                                                        \
  X(list_of_wide, IMPLIED(PURE))                                                                                       \
  X(wide_of_list, IMPLIED(PURE))                                                                                       \
  X(wide_of_member, IMPLIED(PURE))                                                                                     \
  X(list_of_stored, IMPLIED(PURE))                                                                                     \
  X(stored_of_list, IMPLIED(PURE))                                                                                     \
  X(wide_union, IMPLIED(PURE))                                                                                         \
  X(wide_without, IMPLIED(PURE))                                                                                       \
  X(wide_contains, IMPLIED(PURE))                                                                                      \
  X(point, IMPLIED(PURE))                                                                                              \
  X(point_x, IMPLIED(PURE))                                                                                            \
  X(point_y, IMPLIED(PURE))                                                                                            \
  X(point_add, IMPLIED(PURE))                                                                                          \
  X(point_subtract, IMPLIED(PURE))                                                                                     \
  X(point_multiply, IMPLIED(PURE))                                                                                     \
  X(point_divide, IMPLIED(PURE))

/* The runtime's ct_run_spatial does each of these, on any number of values. */
#define SPATIALS(X)                                                                                                    \
  X(ROUTE, CALL("route", "route(from, to, length, [blocked])", PURE, T_POINT, T_POINT, T_POINT, T_INT, T_BLOCKED))     \
  X(WITHIN, CALL("within", "within(bodies, centre, radius)", PURE, T_BODIES, T_BODIES, T_POINT, T_INT))                \
  X(WITHIN_BOX, CALL("within_box", "within_box(bodies, corner, corner)", PURE, T_BODIES, T_BODIES, T_POINT, T_POINT))  \
  X(WITHIN_SWEEP,                                                                                                      \
    CALL("within_sweep", "within_sweep(bodies, from, to, radius)", PURE, T_BODIES, T_BODIES, T_POINT, T_POINT, T_INT)) \
  /* It is also passed the last body that it found, or none. */                                                        \
  X(NEAREST, CALL("nearest", "nearest(bodies, point, reach)", PURE, T_ENTITY, T_BODIES, T_POINT, T_INT))               \
  X(SIDESTEP,                                                                                                          \
    CALL("sidestep", "sidestep(bodies, from, to, radius)", PURE, T_POINT, T_BODIES, T_POINT, T_POINT, T_INT))          \
  X(SEPARATE, CALL("separate", "separate(bodies), or separate(bodies, [blocked])", EVENT_CHANGED, T_NOTHING, T_BODIES, \
                   T_BLOCKED | T_OPTIONAL))

/* The checker turns each of these into other nodes, so the runtime has no function for them. */
#define EXPANSIONS(X)                                                                                                  \
  X(count, CALL("count", "count(collection)", PURE, T_INT, T_LIST))                                                    \
  X(min, CALL("min", "min(a, b), or min x in collection: value", PURE, T_INT, T_INT, T_INT))                           \
  X(max, CALL("max", "max(a, b), or max x in collection: value", PURE, T_INT, T_INT, T_INT))                           \
  X(abs, CALL("abs", "abs(n)", PURE, T_INT, T_INT))                                                                    \
  X(base, CALL("base", "base(entity.field)", PURE, T_AS_FIRST, T_CUSTOM))                                              \
  X(ordinal, CALL("ordinal", "ordinal(member)", PURE, T_INT, T_CUSTOM))                                                \
  X(definitions, CALL("definitions", "definitions(kind)", PURE, T_CUSTOM, T_CUSTOM))                                   \
  X(attach, CALL("attach", "attach(entity, mechanic(...))", EVENT_ATTACHED, T_CUSTOM, T_ENTITY, T_CUSTOM))

/* The primitives come first, so that the number of one is its place in PRIMITIVES. */
#define BUILTINS(X) PRIMITIVES(X) SPATIALS(X) EXPANSIONS(X)

#define BUILTIN_ENUMERATOR(id, row) BUILTIN_##id,
typedef enum { BUILTINS(BUILTIN_ENUMERATOR) BUILTIN_COUNT } Builtin;

#define SPATIAL_ENUMERATOR(id, row) SPATIAL_##id = BUILTIN_##id,
typedef enum { SPATIALS(SPATIAL_ENUMERATOR) } Spatial;

enum { MAX_BUILTIN_PARAMETERS = 4 };

typedef struct {
  const char *word;
  const char *usage; /* NULL unless it is called. */
  int8_t effect;
  uint8_t result;
  uint8_t parameters[MAX_BUILTIN_PARAMETERS + 1]; /* They end with 0. */
} BuiltinRow;

extern const BuiltinRow ct_builtins[BUILTIN_COUNT];

#endif
