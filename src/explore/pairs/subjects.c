/* Finds the fields and events that each of a pack's own rules touches, from its trigger and its bytecode. */
#include "explore/pairs/meetings.h"
#include "pack/emitted.h"

/* A subject's number is an event's id or, after all those, a field's. A touch is a pair of that and a rule, which has
 * this added if it hears only of its own entity. */
#define ONLY_OWN (INT64_C(1) << 32)

typedef struct {
  const Pack *pack;
  VECTOR(Pair) touches;
  bool *is_heard; /* For each event. */
  uint32_t rule;
  bool failed;
} TouchScan;

static void add_touch(TouchScan *scan, const EventType *event, const Field *field, bool is_only_own) {
  if (!RESERVE(&scan->pack->arena.allocator, scan->touches, 1)) {
    scan->failed = true;
    return;
  }
  scan->touches.items[scan->touches.count++] =
      (Pair){field ? scan->pack->events.count + field->id : event->id, scan->rule + (is_only_own ? ONLY_OWN : 0)};
}

static void add_emitted(void *scan, const EventType *event, const Field *field) {
  add_touch(scan, event, field, false);
}

static void scan_hooks(TouchScan *scan, const uint32_t *rule_of_hook) {
  const Pack *pack = scan->pack;
  EventScan *events = ct_new_event_scan(pack, true, &pack->arena.allocator);
  scan->failed |= !events;
  for (uint32_t i = 0; i < pack->hooks.count && !scan->failed; i++) {
    const Hook *hook = pack->hooks.items[i];
    const Rule *rule = hook->rule;
    if (hook->through || !rule->place.source || rule->place.source->standard || !(rule->event || rule->field)) {
      continue;
    }
    scan->rule = rule_of_hook[i];
    if (!rule->field) {
      scan->is_heard[rule->event->id] = true;
    }
    add_touch(scan, rule->event, rule->field, hook->keys.self_slot >= 0);
    ct_visit_emitted_by(events, hook->entry, add_emitted, scan);
  }
  ct_release(&pack->arena.allocator, events);
}

/* Takes the sorted touches of one subject. */
static void add_subject(Meetings *meetings, const Pack *pack, const Pair *touches, uint32_t count, Arena *arena) {
  uint32_t *rules = ct_arena_allocate(arena, count * sizeof *rules);
  uint32_t id = (uint32_t)touches->key;
  Subject subject = {.field = id < pack->events.count ? NULL : pack->fields.items[id - pack->events.count],
                     .event = id < pack->events.count ? pack->events.items[id] : NULL,
                     .rules = rules};
  for (uint32_t i = 0, general = 0; rules && i < count; i++) {
    uint32_t rule = (uint32_t)touches[i].value;
    bool is_only_own = touches[i].value >= ONLY_OWN;
    while (is_only_own && general < subject.general && rules[general] < rule) {
      general++;
    }
    bool is_listed = (i && touches[i].value == touches[i - 1].value) ||
                     (is_only_own && general < subject.general && rules[general] == rule);
    rules[subject.count] = rule;
    subject.count += !is_listed;
    subject.general += !is_listed && !is_only_own;
  }
  if (subject.general == 0 || subject.count < 2) {
    return;
  }
  uint64_t bit = UINT64_C(1) << meetings->subjects.count % 64;
  for (uint32_t i = 0; i < subject.count; i++) {
    meetings->bits[rules[i]].any |= bit;
    meetings->bits[rules[i]].general |= i < subject.general ? bit : 0;
  }
  (void)PUSH(arena, meetings->subjects, subject);
}

/* An event that no rule hears brings none together. */
bool ct_find_subjects(Meetings *meetings, const Pack *pack, const uint32_t *rule_of_hook, Arena *arena) {
  TouchScan scan = {.pack = pack, .is_heard = ct_arena_allocate(arena, pack->events.count)};
  meetings->bits = ct_arena_allocate(arena, (pack->hooks.count + 1) * sizeof *meetings->bits);
  if (arena->failed) {
    return false;
  }
  scan_hooks(&scan, rule_of_hook);
  Pair *touches = scan.touches.items;
  ct_sort_pairs(touches, scan.touches.count);
  for (uint32_t first = 0, end = 0; first < scan.touches.count; first = end) {
    while (end < scan.touches.count && touches[end].key == touches[first].key) {
      end++;
    }
    if (touches[first].key >= pack->events.count || scan.is_heard[touches[first].key]) {
      add_subject(meetings, pack, touches + first, end - first, arena);
    }
  }
  ct_release(&pack->arena.allocator, touches);
  return !scan.failed && !arena->failed;
}

void ct_write_subject(Buffer *out, const Subject *subject) {
  if (subject->field) {
    ct_write_format(out, "%s.%s", subject->field->kind->name, subject->field->name);
  } else {
    ct_write(out, subject->event->name);
  }
}
