/* Finds which routines native code needs, where it can be entered, and where a routine may have to be spilled. */
#include "native/routines.h"

static bool has_immediate(const Pack *pack, uint32_t topic) {
  return pack->topics.items[topic].has_immediate;
}

bool ct_is_interrupted(const Pack *pack, const Instruction *at) {
  if (at->op == OP_ATTEMPT || at->op == OP_END_ATTEMPT) {
    const Action *action = pack->actions.items[at->k];
    const EventType *outcome = at->d ? action->done : action->cancelled;
    return has_immediate(pack, (at->op == OP_ATTEMPT ? action->attempt : outcome)->topic);
  }
  if (at->op == OP_PRIMITIVE && at->k == BUILTIN_move) {
    return has_immediate(pack, EVENT_MOVED) || has_immediate(pack, pack->fields.items[FIELD_OWNER]->changed_topic);
  }
  if (at->op == OP_PRIMITIVE || at->op == OP_SPATIAL) {
    return pack->has_immediates && ct_builtins[at->k].effect != PURE && at->k != BUILTIN_move_unheard;
  }
  return at->op == OP_EMIT        ? has_immediate(pack, pack->events.items[at->k]->topic)
         : at->op == OP_SET_HEARD ? has_immediate(pack, pack->fields.items[at->jump]->changed_topic)
                                  : at->op == OP_ATTACH && pack->has_immediates;
}

bool ct_may_spill(const Translator *t, const Instruction *at) {
  if (at->op == OP_HEAR_ATTEMPT) {
    return t->pack->topics.items[t->pack->actions.items[at->k]->attempt->topic].is_heard;
  }
  return at->op == OP_CALL ? t->marks[at->k] & RUNS_RULES
                           : at->op == OP_WAIT || at->op == OP_SETTLE || ct_is_interrupted(t->pack, at);
}

uint32_t ct_resumption_of(const Translator *t, uint32_t address) {
  Opcode op = ct_code_at(t, address)->op;
  return address + (op != OP_WAIT && op != OP_SETTLE && op != OP_HEAR_ATTEMPT);
}

static bool is_pass(const Instruction *at) {
  return at->op == OP_NEXT_IN_ZONE || at->op == OP_NEXT_IN_LIST || at->op == OP_AGAIN_IN_ZONE ||
         at->op == OP_AGAIN_IN_LIST;
}

static bool writes_register(const Instruction *at, uint32_t number) {
  return (ct_operands_of(at->op)[0] == 'A' && at->a == number) || (is_pass(at) && at->b == number);
}

/* Whether it reads the heap through a register that the loop leaves alone. */
static bool is_steady_reading(const Instruction *at, const Instruction *start, const Instruction *end) {
  if (at->op != OP_GET && at->op != OP_GET_CONST && at->op != OP_GET_ENTITY && at->op != OP_ZONE_COUNT &&
      at->op != OP_ZONE_FIRST) {
    return at->op == OP_EVENT_GET || at->op == OP_EVENT_CONST;
  }
  while (start < end && !writes_register(start, at->b)) {
    start++;
  }
  return start == end || (at[-1].op == OP_LOAD && at[-1].a == at->b);
}

uint32_t ct_end_of_peeled_loop(const Translator *t, uint32_t start) {
  enum { LONGEST = 24 };
  const Instruction *first = ct_code_at(t, start);
  if (!is_pass(first) || !ct_opcode_has(first->op, SPENDS) || first->jump < 0 || first->jump > LONGEST) {
    return 0;
  }
  const Instruction *end = first + 1 + first->jump;
  bool gains = false;
  for (const Instruction *at = first + 1; at < end; at++) {
    if (!ct_opcode_only_computes(at->op) || ct_opcode_has(at->op, CALLS_OUT) ||
        (is_pass(at) && ct_opcode_has(at->op, SPENDS))) {
      return 0;
    }
    gains |= is_steady_reading(at, first, end);
  }
  return gains ? start + 1 + (uint32_t)first->jump : 0;
}

/* The VM finishes a routine that has paused anywhere else, which is rare. */
static bool often_pauses(const Translator *t, const Instruction *at) {
  return at->op == OP_CALL ? t->marks[at->k] & MAY_PAUSE
                           : t->asks && ct_may_spill(t, at) && !ct_is_interrupted(t->pack, at);
}

/* Studies a routine, after those that it calls. Calls never go round in a circle. */
static void reach(Translator *t, uint32_t entry) {
  if (t->marks[entry] & IS_REACHED) {
    return;
  }
  t->marks[entry] |= IS_REACHED;
  ct_find_live_registers(ct_code_at(t, entry), t->live + entry);
  for (uint32_t i = 0; i < ct_code_at(t, entry)->frame; i++) {
    t->parameters[entry] = ct_has_register(&t->live[entry], i) ? (uint8_t)(i + 1) : t->parameters[entry];
  }
  for (uint32_t address = entry, end = entry + ct_routine_size(ct_code_at(t, entry)); address < end; address++) {
    const Instruction *at = ct_code_at(t, address);
    if (at->op == OP_CALL) {
      reach(t, (uint32_t)at->k);
    }
    if (ct_opcode_has(at->op, JUMPS | BRANCHES)) {
      t->marks[(int64_t)address + 1 + at->jump] |= IS_TARGET;
    }
    t->marks[entry] |= ct_may_spill(t, at) ? RUNS_RULES : 0;
    if (often_pauses(t, at)) {
      t->marks[entry] |= MAY_PAUSE;
      t->marks[ct_resumption_of(t, address)] |=
          ct_resumption_of(t, address) == entry ? IS_ENTERED : IS_RESUMED | IS_TARGET;
    }
  }
}

static void enter(Translator *t, const Routine *routine) {
  if (routine && routine->entry >= CODE_START) {
    t->marks[routine->entry] |= IS_ENTERED;
  }
}

static void enter_rule(Translator *t, const Rule *rule) {
  enter(t, rule ? rule->routine : NULL);
}

/* The routines of bots and of properties. */
static void find_tools(Translator *t) {
  const Pack *pack = t->pack;
  for (uint32_t i = 0; i < pack->invariants.count; i++) {
    enter(t, pack->invariants.items[i]);
  }
  for (uint32_t i = 0; i < pack->event_invariants.count; i++) {
    const EventInvariant *invariant = &pack->event_invariants.items[i];
    enter_rule(t, invariant->head);
    for (uint32_t j = 0; j < invariant->claims.count; j++) {
      enter_rule(t, invariant->claims.items[j].rule);
    }
  }
  for (uint32_t i = 0; i < pack->policies.count; i++) {
    for (uint32_t j = 0; j < pack->policies.items[i].rows.count; j++) {
      enter_rule(t, pack->policies.items[i].rows.items[j].test);
      enter_rule(t, pack->policies.items[i].rows.items[j].aim);
    }
  }
}

/* Every hook must be among them. Any other routine that is left out only runs more slowly, in the VM. */
static void find_entrances(Translator *t) {
  const Pack *pack = t->pack;
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    t->marks[hook->entry] |= IS_ENTERED | (hook->stage == STAGE_VETO ? IS_VETO : 0);
    enter(t, hook->rule->test);
    enter(t, hook->rule->key);
  }
  for (uint32_t i = 0; i < pack->actions.count; i++) {
    enter(t, pack->actions.items[i]->offer);
    enter(t, pack->actions.items[i]->body);
  }
  for (uint32_t i = 0; i < pack->kinds.count; i++) {
    for (uint32_t j = 0; j < pack->kinds.items[i]->guards.count; j++) {
      enter(t, pack->kinds.items[i]->guards.items[j]);
    }
  }
  for (uint32_t i = 0; i < pack->zones.count; i++) {
    enter(t, pack->zones.items[i]->sight.test);
  }
  for (uint32_t i = 0; i < pack->recalled.count; i++) {
    enter(t, pack->recalled.items[i].query);
  }
  find_tools(t);
}

bool ct_study_routines(Translator *t) {
  uint32_t size = t->pack->code.count;
  t->live = ct_allocate(&t->out->allocator, size * (sizeof(Registers) + 2));
  if (!t->live) {
    return false;
  }
  t->marks = (uint8_t *)(t->live + size);
  t->parameters = t->marks + size;
  for (uint32_t address = 0; address < size; address++) {
    t->asks |= ct_code_at(t, address)->op == OP_WAIT;
  }
  find_entrances(t);
  for (uint32_t entry = CODE_START; entry < size; entry++) {
    if (t->marks[entry] & IS_ENTERED) {
      reach(t, entry);
    }
  }
  return true;
}
