/* Finds what each modified field can depend on, from the bytecode of its modifiers and of what they call. */
#include "codegen/codegen.h"
#include "pack/bytecode.h"

typedef struct {
  Reads reads;
  int round;
} Finding;

typedef struct {
  Pack *pack;
  Arena *scratch;
  Table routines; /* A Finding for each that has been read, with its entry as the space. */
  int round;
  Reads *topics;
  Reads in_time_order; /* All that the fields in time order read. */
} Scan;

static Reads reads_of_routine(Scan *scan, uint32_t entry);

static Reads reads_of_base(const Field *field) {
  return (field->is_const ? 0 : ct_reads_word(field->offset)) | (field->twin ? ct_reads_word(field->twin->offset) : 0);
}

/* The instruction names the `k` fields that it may read, from number `jump` - 1, unless that could be any. */
static Reads reads_of_any_field(const Pack *pack, const Instruction *at) {
  Reads reads = at->jump ? 0 : at->d ? ~(Reads)READS_CLOCK : READS_ANYTHING;
  for (int32_t i = 0; at->jump && (i == 0 || i < at->k); i++) {
    const Field *field = pack->fields.items[at->jump - 1 + i];
    reads |= reads_of_base(field) | (at->d ? 0 : field->reads);
  }
  return reads;
}

static Reads reads_of_builtin(const Scan *scan, Builtin builtin) {
  switch (builtin) {
  case BUILTIN_place:
  case BUILTIN_zone_last:
  case BUILTIN_zone_at:
  case BUILTIN_list_of_zone:
  case BUILTIN_take_from_zone:
    return READS_ZONES;
  case BUILTIN_clock:
    return READS_CLOCK;
  case BUILTIN_mechanic:
  case BUILTIN_mechanics:
    return scan->pack->has_guards ? READS_GUARDS : 0;
  case BUILTIN_so_far:
    return scan->in_time_order;
  case BUILTIN_was:
  case BUILTIN_known:
  case BUILTIN_over:
  case BUILTIN_winners:
  case BUILTIN_test_value:
  case BUILTIN_is_refreshed:
    return READS_ANYTHING;
  default: /* Any other that is pure reads at most READS_RECORDS. */
    return ct_builtins[builtin].effect == PURE || builtin == BUILTIN_fail ? 0 : READS_ANYTHING;
  }
}

static Reads reads_of_instruction(Scan *scan, const Instruction *at) {
  const Pack *pack = scan->pack;
  Reads reads = 0;
  switch ((Opcode)at->op) {
  case OP_GET:
  case OP_GET_ENTITY:
  case OP_IF_ZERO:
  case OP_IF_NONE:
    return ct_reads_word((uint32_t)at->k);
  case OP_GAME:
  case OP_GAME_ENTITY:
    return ct_reads_word((uint32_t)at->k - pack->game);
  case OP_GET_ELEMENT:
    for (int32_t i = 0; i < at->jump; i++) {
      reads |= ct_reads_word((uint32_t)(at->k + i));
    }
    return reads;
  case OP_GET_MODIFIED:
    return pack->fields.items[at->k]->reads;
  case OP_GET_ANY:
    return reads_of_any_field(pack, at);
  case OP_IF_IN:
  case OP_NEXT_IN_ZONE:
  case OP_AGAIN_IN_ZONE:
  case OP_ZONE_COUNT:
  case OP_ZONE_FIRST:
  case OP_ZONE_OF:
    return READS_ZONES;
  case OP_CLOCK:
    return READS_CLOCK;
  case OP_MECHANIC:
    return reads_of_builtin(scan, BUILTIN_mechanic);
  case OP_PRIMITIVE:
    return reads_of_builtin(scan, (Builtin)at->k);
  case OP_CALL:
    return reads_of_routine(scan, (uint32_t)at->k);
  case OP_PUSH:
  case OP_RETURN:
  case OP_PASS:
    return 0;
  default: /* The rest that only compute read at most READS_RECORDS, since a modifier has no event. */
    return ct_opcode_only_computes((Opcode)at->op) ? 0 : READS_ANYTHING;
  }
}

static Reads reads_of_routine(Scan *scan, uint32_t entry) {
  Finding *finding = ct_table_get(&scan->routines, entry, ct_span(""));
  if (!finding) {
    finding = ct_arena_allocate(scan->scratch, sizeof *finding);
    if (!finding) {
      return READS_ANYTHING;
    }
    ct_table_set(&scan->routines, scan->scratch, entry, "", finding);
  }
  if (finding->round != scan->round) {
    const Instruction *at = scan->pack->code.items + entry;
    *finding = (Finding){READS_RECORDS, scan->round};
    do {
      finding->reads |= reads_of_instruction(scan, at);
    } while (!at++->is_last);
  }
  return finding->reads;
}

/* Follows each modifier one reading deeper, and returns whether that found anything. */
static bool deepen(Scan *scan) {
  const Pack *pack = scan->pack;
  Reads guards = 0;
  Reads rivals = 0;
  bool has_grown = false;
  scan->round++;
  for (uint32_t i = 0; pack->has_guards && i < pack->kinds.count; i++) {
    const Kind *kind = pack->kinds.items[i];
    rivals |= kind->stacking == STACKS_STRONGEST ? READS_GUARDS : 0;
    for (uint32_t j = 0; j < kind->guards.count; j++) {
      guards |= reads_of_routine(scan, kind->guards.items[j]->entry);
    }
  }
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (ct_is_modifier(hook->stage)) {
      Reads reads = reads_of_routine(scan, hook->entry) | rivals | (hook->zones == EVERYWHERE ? 0 : READS_ZONES);
      scan->topics[hook->topic] |= reads | (hook->is_guarded || reads & READS_GUARDS ? guards : 0);
    }
  }
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    Field *field = pack->fields.items[i];
    Reads reads = READS_RECORDS | reads_of_base(field) | (field->is_modified ? scan->topics[field->modified_topic] : 0);
    /* A move can change an entity's owner. */
    reads |= reads & ct_reads_word(pack->owner) ? READS_ZONES : 0;
    has_grown |= reads != field->reads;
    field->reads = reads;
    scan->in_time_order |= field->is_in_time_order ? reads : 0;
  }
  return has_grown;
}

/* Probes must hear of every line that a reading runs. */
static bool keeps_any(const Pack *pack) {
  bool has_modifiers = false;
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    has_modifiers |= pack->fields.items[i]->is_modified;
  }
  return has_modifiers && pack->probing == PROBING_NONE && !pack->is_unoptimised;
}

void ct_find_reads(const Program *program) {
  Pack *pack = program->pack;
  if (!keeps_any(pack)) {
    return;
  }
  Scan scan = {.pack = pack, .scratch = program->scratch};
  scan.topics = ct_arena_allocate(scan.scratch, pack->topics.count * sizeof(Reads));
  if (!scan.topics) {
    return;
  }
  for (int depth = 0; depth <= KEPT_DEPTH && deepen(&scan); depth++) {
  }
  for (uint32_t i = 0; i < pack->fields.count; i++) {
    Field *field = pack->fields.items[i];
    /* The holder of a lent field depends on who reads it. */
    field->reads = field->is_modified && !field->is_lent && field->reads != READS_ANYTHING ? field->reads : 0;
    pack->reads |= field->reads;
  }
}
