/* Keeps the pairs of rules that have met, and lists those that have not. */
#include "explore/pairs/meetings.h"

enum { FIRST_MEETINGS = 1024 };

/* Never 0, since the two differ. */
static uint64_t join_rules(uint32_t a, uint32_t b) {
  return a < b ? (uint64_t)a << 32 | b : (uint64_t)b << 32 | a;
}

/* The pair's slot, or the empty one where it would go. */
static uint64_t *find_meeting(const Meetings *meetings, uint64_t pair) {
  for (uint64_t at = ct_mix(pair);; at++) {
    uint64_t *slot = &meetings->met[at & (meetings->met_capacity - 1)];
    if (!*slot || *slot == pair) {
      return slot;
    }
  }
}

bool ct_have_met(const Meetings *meetings, uint32_t a, uint32_t b) {
  return meetings->met && *find_meeting(meetings, join_rules(a, b));
}

static bool grow_meetings(Meetings *meetings, const Allocator *allocator) {
  Meetings old = *meetings;
  uint32_t capacity = old.met_capacity ? old.met_capacity * 2 : FIRST_MEETINGS;
  uint64_t *met = old.met_capacity < UINT32_MAX / 32 ? ct_allocate(allocator, capacity * sizeof *met) : NULL;
  if (!met) {
    return false;
  }
  meetings->met = met;
  meetings->met_capacity = capacity;
  for (uint32_t i = 0; i < old.met_capacity; i++) {
    if (old.met[i]) {
      *find_meeting(meetings, old.met[i]) = old.met[i];
    }
  }
  ct_release(allocator, old.met);
  return true;
}

bool ct_add_meetings(Meetings *meetings, const RulePairs *pairs, const Allocator *allocator) {
  for (uint32_t i = 0; i < pairs->count; i++) {
    if (meetings->met_count >= meetings->met_capacity / 4 * 3 && !grow_meetings(meetings, allocator)) {
      return false;
    }
    uint64_t *slot = find_meeting(meetings, pairs->items[i]);
    meetings->met_count += !*slot;
    *slot = pairs->items[i];
  }
  return true;
}

static bool meet(Company *company, const Meetings *meetings, uint32_t a, uint32_t b, const Allocator *allocator) {
  uint64_t pair = join_rules(a, b);
  uint64_t *remembered = &company->remembered[(pair * 0x9E3779B97F4A7C15U >> 40) % MEETINGS_REMEMBERED];
  if (*remembered == pair || ct_have_met(meetings, a, b)) {
    return true;
  }
  if (!RESERVE(allocator, company->pairs, 1)) {
    return false;
  }
  company->pairs.items[company->pairs.count++] = *remembered = pair;
  return true;
}

/* In a crowd, the rule that joined first makes room. */
bool ct_join_company(Company *company, const Meetings *meetings, uint32_t rule, uint64_t passage,
                     const Allocator *allocator) {
  SubjectBits bits = meetings->bits[rule];
  uint32_t count = 0;
  bool has_memory = true;
  for (uint32_t i = company->count == MAX_COMPANY; i < company->count; i++) {
    uint32_t other = company->rules[i];
    if (passage - company->fired_in[other] <= company->window) {
      company->rules[count++] = other;
      bool is_related = (bits.general & meetings->bits[other].any) | (bits.any & meetings->bits[other].general);
      has_memory &= !is_related || meet(company, meetings, rule, other, allocator);
    }
  }
  company->rules[count] = rule;
  company->count = count + 1;
  return has_memory;
}

/* ---- Those that have not met ---- */

void ct_begin_missed_pairs(MissedPairs *list, const Meetings *meetings, uint32_t rules, const Allocator *allocator) {
  *list = (MissedPairs){.allocator = *allocator,
                        .met = ct_allocate(allocator, (2 * (size_t)meetings->met_count + 1) * sizeof(Pair)),
                        .places = ct_allocate(allocator, ((size_t)rules + 1) * sizeof(uint32_t))};
  list->failed = !list->met || !list->places;
  for (uint32_t i = 0; !list->failed && i < meetings->met_capacity; i++) {
    Pair pair = {(int64_t)(meetings->met[i] >> 32), (uint32_t)meetings->met[i]};
    if (meetings->met[i]) {
      list->met[list->met_count++] = pair;
      list->met[list->met_count++] = (Pair){pair.value, pair.key};
    }
  }
  ct_sort_pairs(list->met, list->met_count);
}

void ct_free_missed_pairs(MissedPairs *list) {
  void *blocks[] = {list->met, list->places, list->partners.items, list->runs.items};
  for (size_t i = 0; i < COUNT_OF(blocks); i++) {
    ct_release(&list->allocator, blocks[i]);
  }
}

static void add_partner(MissedPairs *list, uint32_t place) {
  list->failed |= !RESERVE(&list->allocator, list->partners, 1);
  if (!list->failed) {
    list->partners.items[list->partners.count++] = (Pair){place, 0};
  }
}

/* The runs are the gaps between the later rules that this one has met. */
static void list_runs(MissedPairs *list, const Subject *subject, uint32_t place) {
  const Pair *met = ct_find_pair(list->met, list->met_count, subject->rules[place]);
  list->partners.count = 0;
  for (; met && met < list->met + list->met_count && met->key == subject->rules[place]; met++) {
    if (list->places[met->value] > place + 1) {
      add_partner(list, list->places[met->value] - 1);
    }
  }
  add_partner(list, subject->count);
  ct_sort_pairs(list->partners.items, list->partners.count);
  list->failed |= !RESERVE(&list->allocator, list->runs, list->partners.count);
  for (uint32_t i = 0, first = place + 1; i < list->partners.count && !list->failed; i++) {
    uint32_t partner = (uint32_t)list->partners.items[i].key;
    if (partner > first) {
      list->runs.items[list->runs.count++] = (MissedRun){place, first, partner - 1};
      list->missed += partner - first;
    }
    first = partner + 1;
  }
  list->total += subject->count - 1 - place;
}

void ct_list_missed_pairs(MissedPairs *list, const Subject *subject) {
  list->runs.count = 0;
  list->total = list->missed = 0;
  if (list->failed) {
    return;
  }
  for (uint32_t i = 0; i < subject->count; i++) {
    list->places[subject->rules[i]] = i + 1;
  }
  for (uint32_t i = 0; i < subject->general; i++) {
    list_runs(list, subject, i);
  }
  for (uint32_t i = 0; i < subject->count; i++) {
    list->places[subject->rules[i]] = 0;
  }
}
