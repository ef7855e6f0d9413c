/* Finds the events that a routine can emit, from its bytecode and that of what it calls. */
#include "pack/emitted.h"

#include "pack/bytecode.h"

#define NO_FINDING UINT32_MAX

/* A finding is an event's id; after all those, a field that is assigned; and then the entry of a routine that is
 * called. */
struct EventScan {
  const Pack *pack;
  uint32_t *marks; /* For each finding, equal to `mark` once it has been met. */
  uint32_t *next;  /* For each instruction, the first from there on with a finding that is new to its routine, or 0. */
  uint32_t *stack; /* Where to go on in each of the routines being read. */
  uint32_t mark;
  uint32_t first_call;
  uint32_t words[]; /* Room for the three arrays. */
};

static uint32_t event_of(Builtin builtin) {
  return ct_builtins[builtin].effect < 0 ? NO_FINDING : (uint32_t)ct_builtins[builtin].effect;
}

static uint32_t finding_at(const EventScan *scan, const Instruction *at) {
  const Pack *pack = scan->pack;
  switch ((Opcode)at->op) {
  case OP_CALL:
    return scan->first_call + (uint32_t)at->k;
  case OP_PRIMITIVE:
  case OP_SPATIAL:
    return event_of((Builtin)at->k);
  case OP_SET:
  case OP_SET_HEARD:
    return scan->first_call > pack->events.count ? pack->events.count + (uint32_t)at->jump : EVENT_CHANGED;
  case OP_EMIT:
    return (uint32_t)at->k;
  case OP_ATTACH:
    return event_of(BUILTIN_attach);
  case OP_ATTEMPT:
    return pack->actions.items[at->k]->attempt->id;
  case OP_HEAR_ATTEMPT:
    return pack->actions.items[at->k]->done->id;
  case OP_PUSH:
  case OP_TIMER:
  case OP_CAN:
  case OP_OFFER:
  case OP_ASK:
  case OP_WAIT:
  case OP_PROBE:
  case OP_RETURN:
  case OP_PASS:
  case OP_END_RULE:
  case OP_END_ATTEMPT:
  case OP_SETTLE:
  case OP_IMMEDIATE:
  case OP_HALT:
#define OPCODE_CASE(name, facts, operands) case OP_##name:
    COMPUTING_OPCODES(OPCODE_CASE)
    break;
  }
  return NO_FINDING;
}

static bool is_new(EventScan *scan, uint32_t finding) {
  if (finding == NO_FINDING || scan->marks[finding] == scan->mark) {
    return false;
  }
  scan->marks[finding] = scan->mark;
  return true;
}

EventScan *ct_new_event_scan(const Pack *pack, bool names_fields, const Allocator *allocator) {
  const Instruction *code = pack->code.items;
  size_t count = pack->code.count;
  uint32_t first_call = pack->events.count + (names_fields ? pack->fields.count : 0);
  EventScan *scan = ct_allocate(allocator, sizeof *scan + (first_call + 3 * count) * sizeof(uint32_t));
  if (!scan) {
    return NULL;
  }
  *scan = (EventScan){.pack = pack, .next = scan->words, .mark = 1, .first_call = first_call};
  scan->stack = scan->words + count;
  scan->marks = scan->words + 2 * count;
  for (uint32_t i = 0; i < count; i++) {
    scan->next[i] = is_new(scan, finding_at(scan, &code[i])) ? i : 0;
    scan->mark += code[i].is_last;
  }
  for (size_t i = count - 1; i > 0; i--) {
    scan->next[i - 1] = scan->next[i - 1] || code[i - 1].is_last ? scan->next[i - 1] : scan->next[i];
  }
  return scan;
}

void ct_visit_emitted_by(EventScan *scan, uint32_t entry, void (*visit)(void *user, const EventType *, const Field *),
                         void *user) {
  const Pack *pack = scan->pack;
  uint32_t depth = 0;
  scan->mark++;
  scan->stack[depth++] = entry;
  while (depth) {
    uint32_t address = scan->next[scan->stack[--depth]];
    if (!address) {
      continue;
    }
    if (!pack->code.items[address].is_last) {
      scan->stack[depth++] = address + 1;
    }
    uint32_t finding = finding_at(scan, &pack->code.items[address]);
    if (!is_new(scan, finding)) {
      continue;
    }
    if (finding < pack->events.count) {
      visit(user, pack->events.items[finding], NULL);
    } else if (finding < scan->first_call) {
      visit(user, pack->events.items[EVENT_CHANGED], pack->fields.items[finding - pack->events.count]);
    } else {
      scan->stack[depth++] = finding - scan->first_call;
    }
  }
}

static void write_emitted_name(void *user, const EventType *event, const Field *field) {
  Buffer *out = user;
  ct_json_next(out);
  uint32_t start = out->count;
  ct_write_format(out, "%s%s%s", event->name, field ? ":" : "", field ? field->name : "");
  ct_json_quote_from(out, start);
}

void ct_write_emitted_by(EventScan *scan, Buffer *out, uint32_t entry) {
  ct_visit_emitted_by(scan, entry, write_emitted_name, out);
}
