/* The register bytecode: its instructions, and what the generator needs to know about each. */
#ifndef CANTRIP_PACK_BYTECODE_H
#define CANTRIP_PACK_BYTECODE_H

#include "pack/pack.h"

/* A call's frame starts above its caller's, after one word that holds the return address. A rule's frame also keeps
 * the context that it interrupted. An attempt keeps what it changes of that in two of its own registers. */
enum { CALL_HEADER = 1, CONTEXT_WORDS = 4, RULE_HEADER = CALL_HEADER + CONTEXT_WORDS, ATTEMPT_WORDS = 2 };

/* How many values a veto may work out just once for all the moves that it is asked about. */
enum { MAX_KEPT_VALUES = 4 };

/* a, b, c and d name registers. A jump is counted from the next instruction. `frame` is the number of registers that
 * the routine uses, which tells the engine where it may put a frame of its own. */
struct Instruction {
  uint8_t op;
  uint8_t a;
  uint8_t b;
  uint8_t c;
  uint8_t d;
  uint8_t frame;
  uint8_t is_last; /* Of its routine. */
  uint8_t unused;  /* Snapshots hash the code, so it has no padding. */
  int32_t k;
  int32_t jump;
};

enum {
  JUMPS = 1,              /* Forward, or to the start of a loop. */
  TESTS = 2,              /* It jumps if the result of its test is d. */
  SPENDS = 4,             /* 1 + k steps. */
  RETURNS = 8,            /* From the routine. */
  MAY_LEAVE = 16,         /* It may loop, run other code or have an effect, so no step may be spent ahead of it. */
  BRANCHES = 32,          /* It has a jump, which must go just where the generator put it. */
  GIVES_AS_IT_JUMPS = 64, /* It writes a only if it jumps. Any other writes it only if it does not. */
  CALLS_OUT = 128         /* It is allowed in pure code, and may run other routines. */
};

/* Each opcode has its facts, and a letter for each of its operands:
 *
 *   A      register a, which it writes             a b c  a register that it reads
 *   k j d  the number k, `jump` or d               #      the number c
 *   r      the row of c registers from b           p      the action's c parameters, from register 0
 *   n      as many of b, c and d as `jump` says    i      register c, if d
 *   X x    the two from b: written, or read        v      register a, if k */

/* These emit no event, and call no routine that could. */
#define COMPUTING_OPCODES(X)                                                                                           \
  X(MOVE, 0, "Ab")      /* a = b */                                                                                    \
  X(LOAD, 0, "Ak")      /* a = k */                                                                                    \
  X(LOAD_WIDE, 0, "Ak") /* a = pool[k] */                                                                              \
  X(ADD, 0, "Abc")      /* a = b + c, and likewise the next four */                                                    \
  X(SUBTRACT, 0, "Abc")                                                                                                \
  X(MULTIPLY, 0, "Abc")                                                                                                \
  X(DIVIDE, 0, "Abc")                                                                                                  \
  X(MODULO, 0, "Abc")                                                                                                  \
  X(MIN, 0, "Abc")   /* a = the lesser of b and c */                                                                   \
  X(MAX, 0, "Abc")   /* a = the greater */                                                                             \
  X(ADD_K, 0, "Abk") /* a = b + k, and likewise the next five */                                                       \
  X(MULTIPLY_K, 0, "Abk")                                                                                              \
  X(DIVIDE_K, 0, "Abk")  /* k is above 0. */                                                                           \
  X(HUNDREDTHS, 0, "Ab") /* k is 100. */                                                                               \
  X(MIN_K, 0, "Abk")                                                                                                   \
  X(MAX_K, 0, "Abk")                                                                                                   \
  X(COUNT, 0, "Ab")    /* a = b + 1, for a count, which the budget of steps keeps from overflowing */                  \
  X(BIT, 0, "Ab")      /* a = the set that holds just b */                                                             \
  X(UNION, 0, "Abc")   /* a = b | c */                                                                                 \
  X(WITHOUT, 0, "Abc") /* a = b & ~c */                                                                                \
  X(JUMP, JUMPS, "")                                                                                                   \
  X(IF_EQUAL, JUMPS | TESTS, "ab")         /* a == b */                                                                \
  X(IF_LESS, JUMPS | TESTS, "ab")          /* a < b */                                                                 \
  X(IF_EQUAL_K, JUMPS | TESTS, "ak")       /* a == k */                                                                \
  X(IF_LESS_K, JUMPS | TESTS, "ak")        /* a < k */                                                                 \
  X(IF_HAS, JUMPS | TESTS, "ab")           /* The set b holds a. */                                                    \
  X(IF_HAS_K, JUMPS | TESTS, "ak")         /* The set a holds k. */                                                    \
  X(IF_AMONG_K, JUMPS | TESTS, "ak")       /* The set k holds a. */                                                    \
  X(IF_IN, JUMPS | TESTS, "ab")            /* The zone b holds a. */                                                   \
  X(IF_ZONE_IS, JUMPS | TESTS, "ak")       /* The zone a has the name numbered k. */                                   \
  X(IF_IS, JUMPS | TESTS, "ak")            /* The entity a is of kind k. */                                            \
  X(IF_IS_NOW, JUMPS | TESTS, "ak")        /* Its definition is now k, which can be borrowed. */                       \
  X(IF_ZERO, JUMPS | TESTS, "ak")          /* Word k of the record a is 0. */                                          \
  X(IF_NONE, JUMPS | TESTS, "ak")          /* That word refers to no entity. */                                        \
  X(IF_LISTING, JUMPS | TESTS, "a")        /* Moves are being listed for the player a. */                              \
  X(NEXT_IN_ZONE, JUMPS | SPENDS, "Abk")   /* a = b, and b moves on; or jump if b is none. */                          \
  X(NEXT_IN_LIST, JUMPS | SPENDS, "Abk")   /* a = the first of b, which loses it; or jump */                           \
  X(NEXT_IN_RANGE, JUMPS | SPENDS, "Abck") /* a = b, and b moves on, while c counts down; or jump */                   \
  X(AGAIN_IN_ZONE, MAY_LEAVE | BRANCHES | GIVES_AS_IT_JUMPS, "Abk") /* The same three, at the end of a loop. */        \
  X(AGAIN_IN_LIST, MAY_LEAVE | BRANCHES | GIVES_AS_IT_JUMPS, "Abk")                                                    \
  X(AGAIN_IN_RANGE, MAY_LEAVE | BRANCHES | GIVES_AS_IT_JUMPS, "Abck")                                                  \
  X(EVENT, 0, "Ak")                 /* a = field k of the event being heard */                                         \
  X(EVENT_GET, 0, "Akj")            /* a = word k of the record in the event's field `jump` */                         \
  X(EVENT_CONST, 0, "Akj")          /* The same, for constant k of its kind. */                                        \
  X(SET_EVENT, 0, "bk")             /* Field k of the attempt being heard = b */                                       \
  X(GAME, 0, "Ak")                  /* a = word k of the heap, which is a field of the game */                         \
  X(GAME_ENTITY, 0, "Ak")           /* The same, for a field that refers to an entity. */                              \
  X(GET, 0, "Abk")                  /* a = word k of the record b */                                                   \
  X(GET_ENTITY, 0, "Abk")           /* The same, for a field that refers to an entity. */                              \
  X(GET_CONST, 0, "Abk")            /* a = constant k of the record b's kind */                                        \
  X(GET_ELEMENT, 0, "Abck")         /* a = word k + c of the record b, where c is below `jump` */                      \
  X(GET_MODIFIED, CALLS_OUT, "Abk") /* a = the field numbered k of b, with its modifiers */                            \
  X(GET_ANY, CALLS_OUT, "Abcd")     /* a = the field numbered c of b, with its modifiers unless d */                   \
  X(ZONE, 0, "Abik")                /* a = the zone at word k of b, moved on by c zones if d */                        \
  X(ZONE_COUNT, 0, "Abik")          /* a = the size of that zone */                                                    \
  X(ZONE_FIRST, 0, "Abik")          /* a = its first entity */                                                         \
  X(ZONE_OF, 0, "Ab")               /* a = the zone that b is in */                                                    \
  X(DEFINITION_OF, 0, "Ab")         /* a = the definition of b */                                                      \
  X(MECHANIC, CALLS_OUT, "Abk")     /* a = the first mechanic of kind k that b bears */                                \
  X(NUMBER, 0, "Ab")                /* a = the seat of b */                                                            \
  X(CLOCK, 0, "A")                  /* a = the number of ticks so far */                                               \
  X(PLAYERS, 0, "A")                /* a = the list of the players */                                                  \
  X(PLAYER, 0, "Ab")                /* a = item b of that list */                                                      \
  X(LIST_COUNT, 0, "Ab")            /* a = the size of the list b */                                                   \
  X(LIST_AT, 0, "Abc")              /* a = item c of the list b */                                                     \
  X(COUNT_EQUAL, 0, "Abc")          /* a = how many items of the list b equal c, at a step for each item */            \
  X(DISTANCE, 0, "Abc")             /* a = the distance between the points b and c */                                  \
  X(INDEX, 0, "Abkj")               /* a = b - k, which must be at least 0 and below `jump` */                         \
  X(RECALL, MAY_LEAVE | BRANCHES | GIVES_AS_IT_JUMPS, "Ak") /* If this veto has kept value k, a = it, and jump. */     \
  X(KEEP, 0, "akj") /* Keep a as that, unless the moves differ in the fields `jump`. */                                \
  X(SPEND, SPENDS, "k")

/* Each of these has a case in emitted.c, which says what it can emit. */
#define ACTING_OPCODES(X)                                                                                              \
  X(PRIMITIVE, MAY_LEAVE | CALLS_OUT, "Ank") /* a = the built-in k (b, c, d) */                                        \
  X(PUSH, MAY_LEAVE, "ab")                   /* The list a gains b. */                                                 \
  X(SET, MAY_LEAVE, "bckjd")                 /* Word k of b = c. It is field `jump`, and holds an entity if d. */      \
  X(SET_HEARD, MAY_LEAVE, "bckjd")           /* The same, where some rule listens for the change. */                   \
  X(EMIT, MAY_LEAVE, "rk")                   /* Emit event k, whose c fields start at b. */                            \
  X(ATTACH, MAY_LEAVE, "Ark")                /* a = mechanic k attached to b, with its arguments after b */            \
  X(TIMER, MAY_LEAVE, "Ark")                 /* a = whether timer k elapses. From b: record, period or 0, and rate. */ \
  X(SPATIAL, MAY_LEAVE | CALLS_OUT, "Ark")   /* a = the spatial built-in k, with arguments from b */                   \
  X(CAN, MAY_LEAVE | CALLS_OUT, "Ark")       /* a = whether action k, with arguments from b, would pass the vetoes */  \
  X(OFFER, MAY_LEAVE, "r#k")                 /* List action k, with arguments from b, as a move. */                    \
  X(ASK, MAY_LEAVE, "rk")               /* Post a choice with flags k: player, prompt, options, least, most, type. */  \
  X(WAIT, MAY_LEAVE, "A")               /* Pause until every choice is answered; then a = the picks. */                \
  X(PROBE, MAY_LEAVE | CALLS_OUT, "ak") /* Report a to the probe k. Only a probed pack has these. */                   \
  X(CALL, MAY_LEAVE | CALLS_OUT, "Ar")  /* a = the routine at k, whose frame starts at b */                            \
  X(RETURN, RETURNS, "v")               /* Return a, or without k nothing. */                                          \
  X(PASS, RETURNS, "")                  /* Return from a veto or a modifier that does not apply. */                    \
  X(END_RULE, RETURNS, "")              /* Return from a rule. */                                                      \
  X(ATTEMPT, MAY_LEAVE | BRANCHES, "Xpk")      /* Begin action k, or jump if it is vetoed. */                          \
  X(HEAR_ATTEMPT, MAY_LEAVE | BRANCHES, "xpk") /* Run its listeners, reload, and jump if it is cancelled. */           \
  X(END_ATTEMPT, MAY_LEAVE, "Axpkd")           /* a = d, the outcome, which it emits. */                               \
  X(SETTLE, MAY_LEAVE, "")                     /* Run the listeners of the events since this rule began. */            \
  X(IMMEDIATE, MAY_LEAVE, "ab") /* The same for the immediate listeners of events a up to b; then return. */           \
  X(HALT, MAY_LEAVE, "")

#define OPCODES(X) COMPUTING_OPCODES(X) ACTING_OPCODES(X)

typedef enum {
#define OPCODE_ENUMERATOR(name, facts, operands) OP_##name,
  OPCODES(OPCODE_ENUMERATOR)
#undef OPCODE_ENUMERATOR
} Opcode;

static inline bool ct_opcode_has(Opcode op, unsigned facts) {
#define OPCODE_FACTS(name, facts, operands) facts,
  static const uint8_t table[] = {OPCODES(OPCODE_FACTS)};
#undef OPCODE_FACTS
  return table[op] & facts;
}

static inline bool ct_opcode_only_computes(Opcode op) {
  return op < ROWS_IN(COMPUTING_OPCODES);
}

/* Every program starts with these. A command's first frame returns to CODE_DRAIN, and a pure routine to CODE_HALT.
 * A return looks at the instruction before its address, so the first is a filler. */
enum { CODE_FILLER, CODE_DRAIN, CODE_HALT, CODE_IMMEDIATE, CODE_START };

const char *ct_operands_of(Opcode op);

/* In instructions, from the first of a routine. */
uint32_t ct_routine_size(const Instruction *first);

/* Whether a pure routine may run others. */
bool ct_calls_out(const Instruction *first);

typedef struct {
  uint64_t bits[(UINT8_MAX + 1) / 64];
} Registers;

static inline bool ct_has_register(const Registers *set, uint32_t number) {
  return set->bits[number / 64] >> number % 64 & 1;
}

Registers ct_registers_read(const Instruction *at);

/* Gives, for each instruction of a routine, the registers whose values may be read from there on. */
void ct_find_live_registers(const Instruction *first, Registers *live);

#endif
