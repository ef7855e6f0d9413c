/* Builds the dispatch index, by which an event finds its listeners without looking at any other rule.
 *
 * A hook that compares a field of the event with self is found through the entity that the event names. Any other
 * is found through a channel: a list, kept by each match, of the records that are in the hook's zones just now. There
 * is a channel for each constant that hooks compare a field with, and one for each topic's remaining hooks. Those of
 * them that are the game's always listen, so they are fixed, and need no channel.
 *
 * Moving an entity costs a step for each of its channels. So when one carrier has a crowd of hooks with constants,
 * they share a channel for each set of zones, and the index lists them under their constants. */
#include "check/checker.h"

enum { CROWD = 8, CROWD_WITH_SELF = 64 };

static uint32_t new_channel(Checker *checker) {
  checker->heap_size += CHANNEL_WORDS;
  return checker->heap_size - CHANNEL_WORDS;
}

static bool has_constant(const Hook *hook) {
  return hook->keys.slot >= 0 && !hook->keys.offset;
}

static KeyEntry *key_entry(Checker *checker, const Hook *hook) {
  uint32_t key = ct_key(hook->topic, (uint32_t)hook->keys.slot);
  KeyEntry *entry = ct_find_key(checker->pack, key, hook->keys.value);
  entry->key = key;
  entry->value = hook->keys.value;
  checker->pack->topics.items[hook->topic].key_slots |= (uint8_t)(1U << hook->keys.slot);
  return entry;
}

typedef VECTOR(Subscription) Crowds;
typedef VECTOR(Pair) Ranks;

static uint32_t crowd_channel(Checker *checker, Crowds *crowds, uint64_t zones) {
  for (uint32_t i = 0; i < crowds->count; i++) {
    if (crowds->items[i].zones == zones) {
      return crowds->items[i].channel;
    }
  }
  Subscription crowd = {.zones = zones, .channel = new_channel(checker)};
  (void)PUSH(checker->scratch, *crowds, crowd);
  return crowd.channel;
}

static uint8_t bit_of(int slot) {
  return slot < 0 ? 0 : (uint8_t)(1U << slot);
}

static void index_hook(Checker *checker, Hook *hook, Crowds *crowds) {
  Topic *topic = &checker->pack->topics.items[hook->topic];
  topic->is_heard = true;
  topic->has_immediate |= hook->stage == STAGE_IMMEDIATE;
  topic->tested_slots |= bit_of(hook->keys.slot) | (hook->is_crowded ? bit_of(hook->keys.self_slot) : 0);
  checker->pack->has_immediates |= hook->stage == STAGE_IMMEDIATE || hook->rule->ordering;
  if (hook->is_crowded) {
    KeyEntry *entry = key_entry(checker, hook);
    hook->channel = crowd_channel(checker, crowds, hook->zones);
    (void)PUSH(checker->keep, entry->crowded, hook);
  } else if (hook->keys.self_slot >= 0) {
    topic->self_slots |= bit_of(hook->keys.self_slot);
  } else if (hook->carrier->id == KIND_GAME && hook->keys.slot < 0 && hook->zones & 1) {
    hook->is_fixed = true;
    topic->fixed_count++;
  } else {
    uint32_t *channel = has_constant(hook) ? &key_entry(checker, hook)->channel : &topic->channel;
    hook->channel = *channel = *channel ? *channel : new_channel(checker);
  }
}

static void index_kind(Checker *checker, const Kind *kind) {
  uint32_t counts[2] = {0, 0};
  Crowds crowds = {0};
  EACH_OF(Hook *, hook, kind->hooks, checker) {
    counts[(*hook)->keys.self_slot >= 0] += (*hook)->carrier == kind && has_constant(*hook);
  }
  EACH_OF(Hook *, at, kind->hooks, checker) {
    Hook *hook = *at;
    if (hook->carrier == kind) {
      bool is_crowd = hook->keys.self_slot >= 0 ? counts[1] > CROWD_WITH_SELF : counts[0] > CROWD;
      hook->is_crowded = is_crowd && has_constant(hook) && !hook->is_disowned;
      index_hook(checker, hook, &crowds);
    }
  }
}

/* Returns false if the channel has been joined already. */
static bool join_crowd(Checker *checker, Crowds *joined, uint32_t channel) {
  for (uint32_t i = 0; i < joined->count; i++) {
    if (joined->items[i].channel == channel) {
      return false;
    }
  }
  return PUSH(checker->scratch, *joined, ((Subscription){.channel = channel}));
}

static bool is_on_self(const Hook *hook) {
  return !hook->channel && !hook->is_fixed;
}

static uint32_t self_bit(const Checker *checker, const Hook *hook) {
  return checker->pack->topics.items[hook->topic].self_bit;
}

/* A counting sort by the bits of the topics, which keeps the order of their ranks. */
static void group_self_hooks(Checker *checker, Kind *kind, const Ranks *ranks, uint32_t count) {
  uint32_t bits = (uint32_t)ct_highest_bit(kind->self_topics) + 1;
  uint32_t *starts = ct_arena_allocate(checker->keep, (bits + 2) * sizeof *starts);
  kind->self_hooks = ct_arena_allocate(checker->keep, count * sizeof(Hook *));
  kind->self_starts = starts;
  EACH_OF(Hook *, hook, kind->hooks, checker) {
    starts[is_on_self(*hook) ? self_bit(checker, *hook) + 2 : 0] += is_on_self(*hook);
  }
  for (uint32_t i = 1; i < bits + 2 && !ct_has_given_up(checker); i++) {
    starts[i] += starts[i - 1];
  }
  EACH_OF(Pair, rank, (*ranks), checker) {
    const Hook *hook = checker->pack->hooks.items[rank->value];
    if (is_on_self(hook)) {
      kind->self_hooks[starts[self_bit(checker, hook) + 1]++] = hook;
    }
  }
}

/* An entity joins its channels in the order that its rules run in, which often saves sorting them. */
static void subscribe(Checker *checker, Kind *kind, Ranks *ranks) {
  Crowds joined = {0};
  uint32_t self_hooks = 0;
  uint32_t most = 0;
  ranks->count = 0;
  kind->moves_plainly = kind->sort == SORT_DEFINITION && !kind->zones.count;
  EACH_OF(Hook *, hook, kind->hooks, checker) {
    kind->moves_plainly &= (*hook)->topic != EVENT_MOVED || is_on_self(*hook);
    most += (*hook)->channel != 0;
    (void)PUSH(checker->scratch, (*ranks), ((Pair){(*hook)->rank, (*hook)->id}));
  }
  kind->subscriptions.items = most ? ct_arena_allocate(checker->keep, most * sizeof(Subscription)) : NULL;
  kind->subscriptions.capacity = kind->subscriptions.items ? most : 0;
  ct_sort_pairs(ranks->items, ranks->count);
  EACH_OF(Pair, rank, (*ranks), checker) {
    const Hook *hook = checker->pack->hooks.items[rank->value];
    Topic *topic = &checker->pack->topics.items[hook->topic];
    if (hook->is_fixed) {
      checker->pack->fixed_hooks.items[topic->first_fixed + topic->fixed_count++] = hook;
    } else if (is_on_self(hook)) {
      kind->self_topics |= (uint64_t)1 << self_bit(checker, hook);
      self_hooks++;
    } else if (!hook->is_crowded || join_crowd(checker, &joined, hook->channel)) {
      Subscription subscription = {.zones = hook->zones, .channel = hook->channel, .hook = hook->id};
      kind->listening_zones |= hook->zones == EVERYWHERE ? 0 : hook->zones;
      (void)PUSH(checker->keep, kind->subscriptions, subscription);
    }
  }
  if (self_hooks) {
    group_self_hooks(checker, kind, ranks, self_hooks);
  }
}

/* The kinds below one are a run in the walk of the tree, so a zone holds every definition if it holds these two. */
static void study_zones(Checker *checker) {
  const Pack *pack = checker->pack;
  const Kind *first = NULL;
  const Kind *last = NULL;
  EACH_KIND(kind, checker) {
    first = (*kind)->sort == SORT_DEFINITION && (!first || (*kind)->order < first->order) ? *kind : first;
    last = (*kind)->sort == SORT_DEFINITION && (!last || (*kind)->order > last->order) ? *kind : last;
  }
  EACH_OF(ZoneDeclaration *, zone, checker->pack->zones, checker) {
    (*zone)->holds_any = first && ct_kind_is(first, (*zone)->holds) && ct_kind_is(last, (*zone)->holds);
    (*zone)->is_lasting = true;
    (*zone)->takes_plain_moves = !pack->since && !pack->looks_back && !pack->is_unoptimised &&
                                 pack->probing != PROBING_VALUES && !((*zone)->uncounted && (*zone)->sight.test);
  }
  EACH_KIND(kind, checker) {
    for (uint32_t i = 0; (*kind)->sort == SORT_DEFINITION && i < (*kind)->zones.count; i++) {
      (*kind)->zones.items[i]->is_lasting = false;
    }
  }
  EACH_OF(ZoneDeclaration *, zone, pack->kinds.items[KIND_GAME]->zones, checker) {
    (*zone)->is_games = true;
  }
  EACH_OF(ZoneDeclaration *, zone, pack->kinds.items[KIND_PLAYER]->zones, checker) {
    (*zone)->is_games = false;
  }
}

void ct_build_index(Checker *checker) {
  Pack *pack = checker->pack;
  uint32_t size = 4;
  uint32_t keyed = 0;
  EACH_OF(Hook *, hook, pack->hooks, checker) {
    keyed += has_constant(*hook);
  }
  while (size < keyed * 2) {
    size *= 2;
  }
  pack->keys = ct_arena_allocate(checker->keep, size * sizeof(KeyEntry));
  pack->key_mask = size - 1;
  checker->heap_size = 1 + pack->kinds.count * WORDS_OF(KindCounters);
  EACH_KIND(kind, checker) {
    index_kind(checker, *kind);
  }
  pack->hears_moves = pack->since || pack->looks_back || pack->topics.items[EVENT_MOVED].is_heard ||
                      pack->topics.items[pack->fields.items[FIELD_OWNER]->changed_topic].is_heard;
  study_zones(checker);
  Ranks ranks = {0};
  uint32_t self_topics = 0;
  EACH_OF(Topic, topic, pack->topics, checker) {
    topic->self_bit = topic->self_slots ? self_topics++ % 64 : 0;
    topic->first_fixed = pack->fixed_hooks.count;
    for (; topic->fixed_count; topic->fixed_count--) {
      (void)PUSH(checker->keep, pack->fixed_hooks, NULL);
    }
    topic->has_own_order = topic->event && topic->event->order != ORDER_AGE;
  }
  EACH_KIND(kind, checker) {
    if (ct_is_concrete(*kind)) {
      subscribe(checker, *kind, &ranks);
    }
  }
}
