/* Builds worlds: matches that a seat could be in, made from its knowledge and the rules alone.
 *
 * A world starts as a state from an imagined game (imagine.c), or from a replay of what led to a pause (reenact.c). It
 * is then rearranged to show what the seat sees (arrange.c), and what is hidden in it is changed until the derived
 * values, the legal moves and the invariants agree too, or the effort runs out (mend.c).
 *
 * All that is done in short steps, which build.c takes in order, so that a search can stop between any two. */
#ifndef CANTRIP_MATCH_SAMPLING_WORLD_H
#define CANTRIP_MATCH_SAMPLING_WORLD_H

#include "match/sampling/deal.h"
#include "match/sampling/knowledge.h"
#include "match/sampling/sums.h"

typedef VECTOR(uint32_t) Offsets;
typedef VECTOR(Pair) Pairs;

/* An entity of a world that is being rearranged, and where it was. */
typedef struct {
  uint32_t entity;
  uint32_t zone;
  uint32_t owner;
  bool was_seen;
  bool is_free; /* It may be put somewhere. */
  bool is_used;
} Piece;

/* How far a world is from the known state, if it cannot stand for that at all. */
#define NO_WORLD UINT32_MAX

/* An imagined game in progress. */
typedef struct {
  uint32_t starts; /* The tries at a set-up so far. */
  bool has_started;
  bool is_set_up;
  uint32_t moves;
  uint32_t last_move;
  uint32_t ties;
  uint64_t end; /* The work at which it is given up. */
} Imagining;

/* A run of replays in progress. */
typedef struct {
  const Story *story;
  Match *before;           /* A world for the start of the story, whose hidden entities are exchanged to suit. */
  const uint32_t *records; /* Those of the story's things. */
  uint32_t tries;
  uint64_t seed;
  uint64_t end;
} Reenactment;

typedef enum { MEND_PARTS, MEND_TIME_ORDER, MEND_SURPLUS, MEND_BY_WEIGHT, MEND_AT_RANDOM } MendingStage;

typedef struct Builder Builder;

typedef struct {
  Builder *builder;
  Match *world;
  MendingStage stage;
  uint32_t misfit;
  uint64_t broken;        /* A bit for each invariant that does not hold, by its number modulo 64. */
  uint64_t latest_broken; /* The same in the last state measured. */
  uint32_t suspect;       /* The invariant that an entity last broke by being in a zone. */
  uint32_t tries;         /* Those that are left. */
  uint32_t random_tries;  /* Those that the last stage starts with. */
  uint32_t steps;         /* Taken in this stage, or for this entity of the surplus. */
  uint32_t placed;        /* How much of the surplus has been dealt with. */
  uint32_t sources;       /* `builder->cursors` starts with this many records whose order in time matters. */
  uint32_t zones;         /* `builder->hidden` starts with this many uncounted zones that the seat cannot see all of. */
  uint32_t uncounted;     /* Then come the hidden entities, of which this many at the end lie in such zones. */
} Mender;

/* A weighing in progress. */
typedef struct {
  Sums sums;     /* An item's label is its entity's place in `builder->hidden`, and an option's is its zone. */
  uint32_t next; /* The place of the next entity to weigh. */
  Words without; /* The errors of the numbers in sight, while that entity is nowhere and while it is in a zone. */
  Words with;
} Scales;

struct Builder {
  const Knowledge *known; /* What the world in hand is to agree with. */
  Match *world;
  Match *spare;
  uint64_t random;
  uint64_t work; /* Done so far, in units of about one move. */
  bool is_out_of_memory;
  uint32_t set_up_ages;  /* The entities up to this age were made in the imagined game's set-up. */
  Words opening;         /* That game's heap once it was set up, or nothing. */
  bool *is_made_in_play; /* For each kind, whether any imagined game made one after its set-up. */
  Offsets records;       /* The record that stands for each known thing. */
  Offsets surplus;       /* Entities in no zone, which the view has no place for, each with the zone that it was in. */
  Offsets hidden;
  VECTOR(Piece) pieces;
  Pairs index;
  Offsets cursors;
  uint32_t bans[1024]; /* Digests of definitions in zones where they broke an invariant. */
  Hearing hearing;
  Dealer dealer;
  uint32_t distance; /* Of the world from the known state, before it was rearranged. */
  bool is_faithful;  /* Nothing that its paused rules hold is known to be wrong. */
  Imagining imagining;
  Reenactment reenactment;
  Mender mender;
  Scales scales;
};

/* Notes a want of memory, and returns whether the status is CANTRIP_OK. */
static inline bool ct_went_well(Builder *builder, cantrip_status status) {
  builder->is_out_of_memory |= status == CANTRIP_NO_MEMORY;
  return status == CANTRIP_OK && !builder->is_out_of_memory;
}

static inline bool ct_had_memory(Builder *builder, bool had_memory) {
  return ct_went_well(builder, had_memory ? CANTRIP_OK : CANTRIP_NO_MEMORY);
}

/* Must come before a match is given known values. */
static inline bool ct_give_sets(Builder *builder, Match *match, const Knowledge *known) {
  return ct_had_memory(builder, ct_merge_sets(&match->allocator, &match->sets, &known->sets));
}

static inline void ct_count_work(Builder *builder, const Match *match, cantrip_status status) {
  builder->work += ct_work_of(match, status);
}

static inline uint32_t ct_pick_below(Builder *builder, uint32_t bound) {
  return (uint32_t)ct_random_below(&builder->random, bound);
}

static inline bool ct_is_from_set_up(const Builder *builder, const Match *match, uint32_t record) {
  return ct_record(match, record)->id >> 32 <= builder->set_up_ages;
}

/* ---- imagine.c ---- */

/* Plays a game with a fresh seed, and makes the world its state that is most like the known one. The distance is
 * NO_WORLD if a rule is paused, and the game never came to such a pause. Like each function here that goes on with
 * something, the second takes one step, and returns whether there are more. */
void ct_begin_imagining(Builder *builder);
bool ct_go_on_imagining(Builder *builder);

/* How far the game's and the players' stored fields, the sizes of their zones, and who is asked are from the known. */
uint32_t ct_distance(const Match *match, const Knowledge *known);

/* Whether the viewer has the known question or, if it is not being asked, waits for the known seats. */
bool ct_is_at_known_pause(const Match *match, const Knowledge *known);

/* Any value of the type, or for a type that has no few values, the usual one or a small number. */
Word ct_guess_value(Builder *builder, Match *match, Type type, Word usual);

/* ---- arrange.c ---- */

/* Gives the world the known things, with their places and stored fields, and the seat its known choice. */
void ct_arrange(Builder *builder);

/* A definition with the back that the zone can hold, or NULL. */
const Kind *ct_guess_definition(Builder *builder, const Kind *holds, uint64_t back);

/* These change a world without an event. A zone of 0 is nowhere. */
void ct_relocate(Match *match, uint32_t entity, uint32_t zone, bool is_first);
void ct_erase(Match *match, uint32_t record);

/* The other, which must be in a zone, is left in none. */
void ct_take_place(Match *match, uint32_t entity, uint32_t other);

/* Puts a new entity for one that is in a zone, which is erased. Returns it, or 0. */
uint32_t ct_substitute(Match *match, uint32_t entity, const Kind *kind);

/* The world's value for a known one, or 0 if it is hidden. */
static inline Word ct_value_in_world(const Builder *builder, KnownValue value) {
  return value.sort == KNOWN_PLAIN   ? value.word
         : value.sort == KNOWN_THING ? builder->records.items[value.thing] + value.word
                                     : 0;
}

/* ---- mend.c ---- */

/* Follows ct_arrange, and tries at most so many changes. The mender's misfit ends as 0 if the world agrees with all
 * that is known. */
void ct_begin_mending(Builder *builder, uint32_t tries);
bool ct_go_on_mending(Builder *builder);

/* Puts the entity at an end of the zone where the seat does not see it, or else nowhere. */
bool ct_hide_in(Mender *mender, uint32_t entity, uint32_t zone);

/* Adds the invariants that do not hold now to the mender's broken ones. */
void ct_excuse_invariants(Mender *mender);

/* Whether the invariants that held still do, now that the entity is in the zone. */
bool ct_keeps_invariants(Mender *mender, uint32_t entity, uint32_t zone);

/* Keeps the change that has just been made if it does good, and otherwise goes back to the spare copy. */
bool ct_try_change(Mender *mender, bool is_changed, bool keeps_equal);

/* ---- weigh.c ---- */

/* A stage of mending, which needs the spare to be a copy of the world. The first returns false if it cannot help. */
bool ct_begin_weighing(Builder *builder);
bool ct_go_on_weighing(Builder *builder);

/* ---- reenact.c ---- */

/* Replays the story, and makes the world the replay that came nearest to the known state. */
void ct_begin_reenacting(Builder *builder, Reenactment reenactment);
bool ct_go_on_reenacting(Builder *builder);

/* Whether ct_arrange has just moved an entity that was in sight, and that a paused rule may name. */
bool ct_holds_displaced_piece(Builder *builder);

/* ---- ages.c ---- */

/* Lists the viewer's moves, and gives each one's key and its place in the list. The legal ones come first, and then the
 * blocked ones, as in a view. */
cantrip_status ct_key_moves(Match *match, int viewer, Pairs *keys);

/* Tries to have the world list its moves in the order of the keys. */
void ct_order_moves(Builder *builder, const Pairs *known);

/* ---- build.c ---- */

/* How well a world agrees with what is known. The best was played to that state, and not only rearranged. */
typedef enum { GRADE_NONE, GRADE_ROUGH, GRADE_MENDED, GRADE_REACHED } Grade;

typedef enum {
  PLAN_IDLE,     /* Between rounds. */
  PLAN_AT_START, /* It has a world for the start of the story, to replay from. */
  PLAN_LOST,     /* No replay has come to the pause. */
  PLAN_IMAGINING,
  PLAN_REENACTING,
  PLAN_ARRANGING,
  PLAN_MENDING
} PlanStage;

/* What the world in hand is: the start of the story, a replay of it, or a state of an imagined game. */
typedef enum { WORLD_BEFORE, WORLD_REPLAYED, WORLD_IMAGINED } WorldSort;

/* Builds one world after another for a viewer. It points into itself, and so cannot be moved. */
typedef struct {
  Builder builder;
  Knowledge known;
  Story story;
  Match *before; /* A world for the start of the story, and its records. */
  Offsets before_records;
  uint32_t tries; /* For mending each world. */
  PlanStage stage;
  WorldSort sort;
  uint32_t rounds;  /* Each starts from a fresh game. */
  uint32_t replays; /* In this round. */
  uint64_t round_start;
  uint64_t round_end;
  bool has_reached; /* Some replay has come to the known pause. */
  Grade grade;      /* Of the builder's world, if the last step finished one. */
} WorldPlan;

/* Takes a zeroed plan, which must be freed even if this returns false for want of memory. It is all that reads the
 * match. */
bool ct_begin_plan(WorldPlan *plan, const Match *match, int viewer, uint32_t tries, uint64_t seed);
void ct_free_plan(WorldPlan *plan, const Allocator *allocator);

/* Takes one step, and returns whether the round has more. The next step after that begins another. */
bool ct_go_on_building(WorldPlan *plan);

#endif
