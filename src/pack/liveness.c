/* Studies the bytecode of one routine, above all for the registers whose values it may still read. */
#include "pack/bytecode.h"

#define OPCODE_OPERANDS(name, facts, operands) operands,
static const char *const OPERANDS[] = {OPCODES(OPCODE_OPERANDS)};

const char *ct_operands_of(Opcode op) {
  return OPERANDS[op];
}

static void mark(Registers *set, uint32_t first, uint32_t count, bool is_live) {
  for (uint32_t at = first; at < first + count; at++) {
    set->bits[at / 64] = (set->bits[at / 64] & ~((uint64_t)1 << at % 64)) | (uint64_t)is_live << at % 64;
  }
}

static void mark_read(Registers *live, const Instruction *at, char operand) {
  switch (operand) {
  case 'a':
  case 'v':
    mark(live, at->a, operand == 'a' || at->k, true);
    break;
  case 'b':
  case 'r':
    mark(live, at->b, operand == 'r' ? at->c : 1, true);
    break;
  case 'c':
  case 'i':
    mark(live, at->c, operand == 'c' || at->d, true);
    break;
  case 'n':
    mark(live, at->b, at->jump > 0, true);
    mark(live, at->c, at->jump > 1, true);
    mark(live, at->d, at->jump > 2, true);
    break;
  case 'p':
    mark(live, 0, at->c, true);
    break;
  case 'x':
    mark(live, at->b, ATTEMPT_WORDS, true);
    break;
  default: /* It is written, or is no register. */
    break;
  }
}

Registers ct_registers_read(const Instruction *at) {
  Registers read = {0};
  for (const char *operand = OPERANDS[at->op]; *operand; operand++) {
    mark_read(&read, at, *operand);
  }
  return read;
}

static Registers live_before(const Instruction *at, const Registers *live) {
  Registers onward = at->is_last || ct_opcode_has(at->op, RETURNS) || at->op == OP_JUMP ? (Registers){0} : live[1];
  Registers away = ct_opcode_has(at->op, JUMPS | BRANCHES) ? live[1 + at->jump] : (Registers){0};
  for (const char *operand = OPERANDS[at->op]; *operand; operand++) {
    mark(ct_opcode_has(at->op, GIVES_AS_IT_JUMPS) ? &away : &onward, at->a, *operand == 'A', false);
    mark(&onward, at->b, *operand == 'X' ? ATTEMPT_WORDS : 0, false);
    mark(&away, at->b, *operand == 'X' ? ATTEMPT_WORDS : 0, false);
  }
  for (size_t i = 0; i < COUNT_OF(onward.bits); i++) {
    onward.bits[i] |= away.bits[i];
  }
  for (const char *operand = OPERANDS[at->op]; *operand; operand++) {
    mark_read(&onward, at, *operand);
  }
  return onward;
}

uint32_t ct_routine_size(const Instruction *first) {
  uint32_t size = 1;
  while (!first[size - 1].is_last) {
    size++;
  }
  return size;
}

bool ct_calls_out(const Instruction *first) {
  while (!first->is_last && !ct_opcode_has(first->op, CALLS_OUT)) {
    first++;
  }
  return !first->is_last;
}

void ct_find_live_registers(const Instruction *first, Registers *live) {
  uint32_t size = ct_routine_size(first);
  memset(live, 0, size * sizeof *live);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (uint32_t i = size; i-- > 0;) {
      Registers before = live_before(first + i, live + i);
      has_grown |= memcmp(&before, &live[i], sizeof before) != 0;
      live[i] = before;
    }
  }
}
