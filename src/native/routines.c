/* Writes a pack's routines as C functions, with a macro of instructions.h or compiled.h for each instruction. They are
 * made from the bytecode, since a routine that pauses must leave a frame that the VM can go on with. */
#include "native/routines.h"

#include <inttypes.h>

#include "pack/facts.h"

#define OPCODE_NAME(name, facts, operands) #name,
static const char *const NAMES[] = {OPCODES(OPCODE_NAME)};

static void write_row(Buffer *out, uint32_t first, uint32_t count, uint32_t least) {
  ct_write_format(out, "((Word[%" PRIu32 "]){", count > least ? count : least);
  for (uint32_t i = 0; i < count; i++) {
    ct_write_format(out, "%sr%" PRIu32, i ? ", " : "", first + i);
  }
  ct_write(out, count ? "})" : "0})");
}

static void write_register(Buffer *out, uint32_t number, bool is_used) {
  ct_write_format(out, is_used ? "r%" PRIu32 : "0", number);
}

static void write_operand(Buffer *out, const Instruction *at, char operand) {
  switch (operand) {
  case 'A':
  case 'a':
  case 'v':
    write_register(out, at->a, operand != 'v' || at->k);
    break;
  case 'b':
    write_register(out, at->b, true);
    break;
  case 'c':
  case 'i':
    write_register(out, at->c, operand == 'c' || at->d);
    break;
  case 'n':
    for (int i = 0; i < 3; i++) {
      ct_write(out, i ? ", " : "");
      write_register(out, i == 0 ? at->b : i == 1 ? at->c : at->d, i < at->jump);
    }
    break;
  case 'x':
  case 'X':
    ct_write_format(out, "r%d, r%d", at->b, at->b + 1);
    break;
  case 'r':
  case 'p':
    write_row(out, operand == 'r' ? at->b : 0, at->c, at->op == OP_SPATIAL ? MAX_BUILTIN_PARAMETERS + 2 : 1);
    break;
  default:
    ct_write_format(out, "%" PRId64,
                    (int64_t)(operand == 'k'   ? at->k
                              : operand == 'j' ? at->jump
                              : operand == 'd' ? at->d
                                               : at->c));
  }
}

static void write_call(const Translator *t, uint32_t entry, const Instruction *call) {
  ct_write_format(t->out, "routine_%" PRIu32 "(match", entry);
  for (uint32_t i = 0; i < t->parameters[entry]; i++) {
    ct_write(t->out, ", ");
    if (call) {
      write_register(t->out, call->b + i, i < call->c);
    } else {
      ct_write_format(t->out, ct_has_register(&t->live[entry], i) ? "arguments[%" PRIu32 "]" : "0", i);
    }
  }
  ct_write(t->out, t->marks[entry] & IS_VETO     ? ", fields, &reads, own, is_sifting)"
                   : t->marks[entry] & MAY_PAUSE ? ", NULL, 0)"
                                                 : ")");
}

static void write_operands(const Translator *t, const Instruction *at) {
  Buffer *out = t->out;
  if (at->op == OP_CALL) {
    ct_write_format(out, "r%d, ", at->a);
    write_call(t, (uint32_t)at->k, at);
    ct_write_format(out, ", %d", at->b);
  } else if (at->op == OP_HEAR_ATTEMPT) {
    ct_write_format(out, "r%d, %" PRId32 ", ", at->b + 1, at->k);
    for (uint32_t i = 0; i < at->c; i++) {
      ct_write_format(out, "r%" PRIu32 " = EVENT_FIELD(%" PRIu32 "); ", i, i);
    }
  } else {
    for (const char *operand = ct_operands_of(at->op); *operand; operand++) {
      write_operand(out, at, *operand);
      ct_write(out, operand[1] ? ", " : "");
    }
  }
}

/* A pass that has counted its item goes back to the loop's first instruction, as one that has not does. The C compiler
 * can then count without a branch. */
static bool ends_count(const Translator *t, uint32_t address) {
  const Instruction *at = ct_code_at(t, address);
  return (at->op == OP_AGAIN_IN_ZONE || at->op == OP_AGAIN_IN_LIST) && at[-1].op == OP_COUNT &&
         t->marks[(int64_t)address + at->jump] & IS_TARGET;
}

static void write_instruction(const Translator *t, uint32_t address) {
  Buffer *out = t->out;
  const Instruction *at = ct_code_at(t, address);
  if (t->marks[address] & IS_TARGET) {
    ct_write_format(out, "%s_%" PRIu32 ":\n", t->peeled_end ? "first" : "at", address);
  }
  if (ends_count(t, address)) {
    ct_write_format(out, "  goto at_%" PRId64 ";\n", (int64_t)address + at->jump);
    return;
  }
  ct_write_format(out, "  at = %" PRIu32 "; ", address);
  if (t->sifted && at->op == OP_RETURN) {
    ct_write(out, "CLOSE_SIEVE(); ");
  }
  if (at->op != OP_JUMP) {
    ct_write_format(out, "%sDO_%s(", ct_is_interrupted(t->pack, at) ? "INTERRUPTED(" : "",
                    t->sifted && at->op == OP_OFFER ? "SIFTED_OFFER" : NAMES[at->op]);
    write_operands(t, at);
    ct_write(out, ct_is_interrupted(t->pack, at) ? ")) " : "); ");
  }
  if (ct_opcode_has(at->op, JUMPS | BRANCHES)) {
    bool when = ct_opcode_has(at->op, TESTS) ? at->d : ct_opcode_has(at->op, BRANCHES);
    ct_write(out, at->op == OP_JUMP ? "" : when ? "if (result) { " : "if (!result) { ");
    bool is_in_first = at->jump >= 0 && address + 1 + (uint32_t)at->jump < t->peeled_end;
    ct_write_format(out, "goto %s_%" PRId64 ";%s ", is_in_first ? "first" : "at", (int64_t)address + 1 + at->jump,
                    at->op == OP_JUMP ? "" : " }");
  }
  ct_write(out, "\n");
}

/* A jump back leaves this copy for the loop itself. */
static void write_first_pass(const Translator *t, uint32_t start) {
  Translator copy = *t;
  copy.peeled_end = ct_end_of_peeled_loop(t, start);
  for (uint32_t address = start; address < copy.peeled_end; address++) {
    write_instruction(&copy, address);
  }
  if (copy.peeled_end) {
    ct_write_format(t->out, "  goto at_%" PRIu32 ";\n", copy.peeled_end);
  }
}

/* Moves each register that is live at any place where the routine may go on. The format takes its number twice. */
static void write_kept(const Translator *t, uint32_t entry, const char *format) {
  const Instruction *first = ct_code_at(t, entry);
  Registers kept = {0};
  for (uint32_t address = entry; !ct_code_at(t, address)->is_last; address++) {
    for (size_t i = 0; i < COUNT_OF(kept.bits) && ct_may_spill(t, ct_code_at(t, address)); i++) {
      kept.bits[i] |= t->live[ct_resumption_of(t, address)].bits[i];
    }
  }
  for (uint32_t i = 0; i < first->frame; i++) {
    if (ct_has_register(&kept, i)) {
      ct_write_format(t->out, format, i, i);
    }
  }
}

static void write_resumptions(const Translator *t, uint32_t entry, uint32_t end) {
  ct_write(t->out, "  if (frame) {\n");
  write_kept(t, entry, "    r%" PRIu32 " = frame[%" PRIu32 "];\n");
  for (uint32_t address = entry; address < end; address++) {
    if (t->marks[address] & IS_RESUMED) {
      ct_write_format(t->out, "    if (resume == %" PRIu32 ") goto at_%" PRIu32 ";\n", address, address);
    }
  }
  ct_write(t->out, "  }\n");
}

static void write_heading(const Translator *t, uint32_t entry) {
  uint8_t marks = t->marks[entry];
  ct_write_format(t->out, "%s RunOutcome routine_%" PRIu32 "(Match *match",
                  marks & IS_VETO ? "ALWAYS_INLINE" : "static", entry);
  for (uint32_t i = 0; i < t->parameters[entry]; i++) {
    ct_write_format(t->out, ", Word r%" PRIu32, i);
  }
  ct_write(t->out, marks & IS_VETO     ? ", const Word *fields, uint32_t *reads, Sweep *sweep, bool is_sifting)"
                   : marks & MAY_PAUSE ? ", const Word *frame, uint32_t resume)"
                                       : ")");
}

static void write_routine(const Translator *t, uint32_t entry, uint32_t end) {
  Buffer *out = t->out;
  write_heading(t, entry);
  ct_write(out, t->marks[entry] & IS_VETO ? " {\n  BEGIN_VETO();\n" : " {\n  BEGIN_ROUTINE();\n");
  for (uint32_t i = t->parameters[entry]; i < ct_code_at(t, entry)->frame; i++) {
    ct_write_format(out, "  Word r%" PRIu32 " = 0;\n", i);
  }
  if (t->sifted) {
    ct_write_format(out, "  OPEN_SIEVE(%" PRIu32 ");\n", t->sifted->id);
  }
  if (t->marks[entry] & MAY_PAUSE) {
    write_resumptions(t, entry, end);
  }
  for (uint32_t address = entry; address < end; address++) {
    write_first_pass(t, address);
    write_instruction(t, address);
  }
  ct_write(out, "  END_ROUTINE();\n");
  if (t->marks[entry] & RUNS_RULES) {
    ct_write_format(out, "  BEGIN_SPILL(%d);\n", ct_code_at(t, entry)->frame);
    write_kept(t, entry, "  spilled[%" PRIu32 "] = r%" PRIu32 ";\n");
  }
  ct_write(out, t->marks[entry] & RUNS_RULES ? "  END_SPILL();\n}\n" : "  NEVER_SPILLED();\n}\n");
}

/* How many of the event's fields it needs. */
static int fields_read(const Instruction *at) {
  int count = 0;
  for (; !at->is_last; at++) {
    int slot = at->op == OP_EVENT ? at->k : at->op == OP_EVENT_GET || at->op == OP_EVENT_CONST ? at->jump : -1;
    count = slot < count ? count : slot + 1;
  }
  return count;
}

static void write_entrance(const Translator *t, uint32_t entry, uint32_t address) {
  ct_write_format(t->out, "static RunOutcome enter_%" PRIu32 "(Match *match, const Word *arguments) { ", address);
  if (address != entry) {
    ct_write_format(t->out, "return routine_%" PRIu32 "(match", entry);
    for (uint32_t i = 0; i < t->parameters[entry]; i++) {
      ct_write(t->out, ", 0");
    }
    ct_write_format(t->out, ", arguments, %" PRIu32 "); }\n", address);
    return;
  }
  ct_write(t->out, t->marks[entry] & IS_VETO ? "VETO(" : "return ");
  write_call(t, entry, NULL);
  ct_write_format(t->out, t->marks[entry] & IS_VETO ? ", %d); }\n" : "; }\n", fields_read(ct_code_at(t, entry)));
}

static const Action *sifted_by(const Pack *pack, uint32_t entry) {
  for (uint32_t i = 0; i < pack->moves.count; i++) {
    if (pack->moves.items[i]->offer->entry == entry && ct_is_sifted(pack, pack->moves.items[i])) {
      return pack->moves.items[i];
    }
  }
  return NULL;
}

static void write_sifter(const Translator *t, const Action *action) {
  const Topic *vetoes = &t->pack->topics.items[action->veto_topic];
  ct_write_format(t->out,
                  "ALWAYS_INLINE uint32_t sift_%" PRIu32
                  "(Match *match, Sieve *sieve, const Word *fields, uint32_t varying) {\n",
                  action->id);
  for (uint32_t i = 0; i < vetoes->fixed_count; i++) {
    const Hook *hook = t->pack->fixed_hooks.items[vetoes->first_fixed + i];
    ct_write_format(t->out, "  SIFT(%" PRIu32 ", %" PRIu32 ", %" PRIu32 ", ", i, hook->id, hook->part);
    write_call(t, hook->entry, NULL);
    ct_write(t->out, ")\n");
  }
  ct_write(t->out, "  return NO_HOOK;\n}\n");
}

static bool is_swept(const Hook *hook) {
  return hook->stage == STAGE_VETO && hook->rule->event->action->offer;
}

static void write_tables(const Translator *t) {
  Buffer *out = t->out;
  const Pack *pack = t->pack;
  ct_write_format(out, "static Entrance *const entrances[%" PRIu32 "] = {0,\n", pack->code.count);
  for (uint32_t entry = CODE_START; entry < pack->code.count; entry++) {
    if (t->marks[entry] & (IS_ENTERED | IS_RESUMED)) {
      ct_write_format(out, "[%" PRIu32 "] = enter_%" PRIu32 ",\n", entry, entry);
    }
  }
  ct_write(out, "};\nstatic Entrance *const hook_entrances[] = {\n");
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    ct_write_format(out, "enter_%" PRIu32 ",\n", pack->hooks.items[i]->entry);
  }
  ct_write(out, "0};\n");
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (is_swept(hook) && !(t->marks[hook->entry] & HAS_SWEEP)) {
      t->marks[hook->entry] |= HAS_SWEEP;
      ct_write_format(out, "static inline void sweep_%" PRIu32 "(Match *match, const Sweep *sweep) { SWEEP(",
                      hook->entry);
      write_call(t, hook->entry, NULL);
      ct_write_format(out, ", %d) }\n", ct_calls_out(ct_code_at(t, hook->entry)));
    }
  }
  ct_write_format(out, "static void (*const sweeps[%" PRIu32 "])(Match *, const Sweep *) = {\n", pack->hooks.count + 1);
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (is_swept(hook)) {
      ct_write_format(out, "[%" PRIu32 "] = sweep_%" PRIu32 ",\n", i, hook->entry);
    }
  }
  ct_write_format(out, "[%" PRIu32 "] = 0};\nDEFINE_LOOKUPS()\n", pack->hooks.count);
}

void ct_write_routines(Buffer *out, const Pack *pack) {
  uint32_t size = pack->code.count;
  Translator t = {.out = out, .pack = pack};
  if (!ct_study_routines(&t)) {
    out->failed = true;
    return;
  }
  for (uint32_t entry = CODE_START; entry < size; entry++) {
    if (t.marks[entry] & IS_REACHED) {
      write_heading(&t, entry);
      ct_write(out, ";\n");
    }
  }
  for (uint32_t entry = CODE_START; entry < size; entry++) {
    if (t.marks[entry] & IS_REACHED) {
      uint32_t end = entry + ct_routine_size(ct_code_at(&t, entry));
      t.sifted = sifted_by(pack, entry);
      if (t.sifted) {
        write_sifter(&t, t.sifted);
      }
      write_routine(&t, entry, end);
      for (uint32_t address = entry; address < end; address++) {
        if (t.marks[address] & (IS_ENTERED | IS_RESUMED)) {
          write_entrance(&t, entry, address);
        }
      }
    }
  }
  write_tables(&t);
  ct_release(&out->allocator, t.live);
}
