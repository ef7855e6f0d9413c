/* Chooses the instruction that does a node of the typed tree. */
#ifndef CANTRIP_CODEGEN_SELECT_H
#define CANTRIP_CODEGEN_SELECT_H

#include "check/check.h"
#include "pack/bytecode.h"

/* An instruction, with the nodes whose values go in its registers: b, c and d, or a and b if it is a test. */
typedef struct {
  Opcode op;
  bool d;           /* For a test, whether its result is the opposite of the node's. */
  bool allows_none; /* It reads a zone that may be none, which the instruction would fault on. */
  int32_t jump;
  Word k;
  const Node *operands[3];
  const Node *blamed; /* The node whose place a fault names. */
} Selection;

/* False if the node takes more than one instruction. With `fuses`, one may do the work of the nodes below it too. */
bool ct_select(const Pack *pack, const Node *node, bool fuses, Selection *selection);

/* Whether a fold or a field gives one word that stands by itself, and reads no local but its own, self and this. It
 * also gives a bit for each of the event's fields that it reads. */
bool ct_is_self_contained(const Node *node, uint32_t *fields);

#endif
