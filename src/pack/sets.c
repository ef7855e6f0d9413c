/* The bits of sets, and the tables that hold those of wide ones. */
#include "pack/pack.h"

enum { FIRST_INDEX_SIZE = 16, MAX_TABLE_WORDS = 1 << 25 };

/* ---- Bits ---- */

static void widen(Bits *bits, uint32_t count) {
  while (bits->count < count) {
    bits->words[bits->count++] = 0;
  }
}

void ct_add_member(Bits *bits, Word member) {
  CT_ASSERT(member >= 0 && member < MAX_SET_MEMBERS);
  widen(bits, (uint32_t)(member / WORD_BITS) + 1);
  bits->words[member / WORD_BITS] |= (uint64_t)1 << member % WORD_BITS;
}

void ct_combine_bits(Bits *bits, const Bits *other, bool adds) {
  widen(bits, other->count);
  for (uint32_t i = 0; i < other->count; i++) {
    bits->words[i] = adds ? bits->words[i] | other->words[i] : bits->words[i] & ~other->words[i];
  }
}

int ct_next_member(const Bits *bits, int from) {
  for (; from < (int)bits->count * WORD_BITS; from += WORD_BITS - from % WORD_BITS) {
    uint64_t rest = bits->words[from / WORD_BITS] >> from % WORD_BITS;
    if (rest) {
      return from + ct_lowest_bit(rest);
    }
  }
  return -1;
}

void ct_draw_bits(Bits *bits, uint32_t members, uint64_t *random) {
  for (bits->count = 0; bits->count * WORD_BITS < members; bits->count++) {
    uint32_t left = members - bits->count * WORD_BITS;
    bits->words[bits->count] = ct_random(random) >> (left < WORD_BITS ? WORD_BITS - left : 0);
  }
}

/* ---- Tables ---- */

static SetEntry *entry_at(const SetTable *table, Word offset) {
  return (SetEntry *)(table->entries.items + offset);
}

static uint32_t size_of(const SetEntry *entry) {
  return WORDS_OF(SetEntry) + entry->count;
}

/* The set's place in the index, or the empty one where it would go. */
static inline Word *slot_of(const SetTable *table, Word set) {
  for (uint32_t at = (uint32_t)((uint64_t)set >> 32);; at++) {
    Word *slot = &table->index.items[at & (table->index.count - 1)];
    if (!*slot || entry_at(table, *slot - 1)->set == set) {
      return slot;
    }
  }
}

static inline SetEntry *find(const SetTable *table, Word set) {
  Word found = set && table && table->size ? *slot_of(table, set) : 0;
  return found ? entry_at(table, found - 1) : NULL;
}

static uint32_t index_size_for(uint32_t entries) {
  uint32_t size = FIRST_INDEX_SIZE;
  while (size < 2 * entries) {
    size *= 2;
  }
  return size;
}

/* There must be room for an index of this size. */
static void rebuild_index(SetTable *table, uint32_t size) {
  table->index.count = size;
  memset(table->index.items, 0, size * sizeof(Word));
  for (uint32_t at = 0; at < table->entries.count; at += size_of(entry_at(table, at))) {
    *slot_of(table, entry_at(table, at)->set) = at + 1;
  }
}

static bool add(const Allocator *allocator, SetTable *table, Word set, const uint64_t *words, uint32_t count) {
  uint32_t offset = table->entries.count;
  if (offset > MAX_TABLE_WORDS || !RESERVE(allocator, table->entries, WORDS_OF(SetEntry) + count)) {
    return false;
  }
  if (2 * table->size >= table->index.count) {
    uint32_t size = index_size_for(table->size + 1);
    if (!RESERVE(allocator, table->index, size - table->index.count)) {
      return false;
    }
    rebuild_index(table, size);
  }
  *entry_at(table, offset) = (SetEntry){.set = set, .count = count};
  memcpy(entry_at(table, offset)->words, words, count * sizeof *words);
  *slot_of(table, set) = offset + 1;
  table->entries.count += WORDS_OF(SetEntry) + count;
  table->size++;
  return true;
}

static bool copy(const Allocator *allocator, SetTable *to, const SetEntry *entry) {
  return !entry || find(to, entry->set) || add(allocator, to, entry->set, entry->words, entry->count);
}

bool ct_copy_set(const Allocator *allocator, SetTable *to, const SetTable *from, Word set) {
  return copy(allocator, to, find(from, set));
}

/* A snapshot's table has no index. */
bool ct_merge_sets(const Allocator *allocator, SetTable *to, const SetTable *from) {
  for (uint32_t at = 0; at < from->entries.count; at += size_of(entry_at(from, at))) {
    if (!copy(allocator, to, entry_at(from, at))) {
      return false;
    }
  }
  return true;
}

/* A stored list may hold wide sets, which hold nothing in turn. */
typedef enum { MARKED = 1, MARKED_WITH_ITEMS } Mark;

static void mark_words(SetTable *table, const Word *words, uint32_t count, Mark mark) {
  for (uint32_t i = 0; i < count; i++) {
    SetEntry *entry = words[i] < 0 ? find(table, words[i]) : NULL;
    if (entry && entry->mark < mark) {
      entry->mark = mark;
      mark_words(table, (const Word *)entry->words, mark == MARKED_WITH_ITEMS ? entry->count : 0, MARKED);
    }
  }
}

void ct_mark_sets(SetTable *table, const Word *words, uint32_t count) {
  mark_words(table, words, count, MARKED_WITH_ITEMS);
}

void ct_sweep_sets(SetTable *table) {
  table->size = table->kept = 0;
  for (uint32_t at = 0, size = 0; at < table->entries.count; at += size) {
    SetEntry *entry = entry_at(table, at);
    size = size_of(entry);
    if (entry->mark) {
      entry->mark = 0;
      memmove(entry_at(table, table->kept), entry, size * sizeof(Word));
      table->kept += size;
      table->size++;
    }
  }
  table->entries.count = table->kept;
  if (table->index.count) {
    rebuild_index(table, index_size_for(table->size));
  }
}

void ct_free_sets(const Allocator *allocator, SetTable *table) {
  ct_release(allocator, table->entries.items);
  ct_release(allocator, table->index.items);
}

/* ---- Between bits and words ---- */

bool ct_is_wide(const Pack *pack, Type set) {
  return pack->enums.items[set.id]->members.count > WORD_BITS;
}

const SetEntry *ct_look_for_set(const Pack *pack, const SetTable *table, Word set) {
  const SetEntry *entry = find(&pack->sets, set);
  return entry ? entry : find(table, set);
}

const SetEntry *ct_find_set(const Pack *pack, const SetTable *table, Word set) {
  const SetEntry *entry = ct_look_for_set(pack, table, set);
  CT_ASSERT(entry || !set);
  return entry;
}

void ct_unpack_wide_set(const Pack *pack, const SetTable *table, Word set, Bits *bits) {
  const SetEntry *entry = ct_find_set(pack, table, set);
  for (bits->count = 0; entry && bits->count < entry->count; bits->count++) {
    bits->words[bits->count] = entry->words[bits->count];
  }
}

void ct_unpack_set(const Pack *pack, const SetTable *table, Type type, Word set, Bits *bits) {
  if (ct_is_wide(pack, type)) {
    ct_unpack_wide_set(pack, table, set, bits);
  } else {
    bits->count = 1;
    bits->words[0] = (uint64_t)set;
  }
}

/* It is below 0, as few other words of a heap are. */
static Word word_for(const Bits *bits) {
  uint64_t hash = 0;
  for (uint32_t i = 0; i < bits->count; i++) {
    hash = bits->words[i] ? ct_hash_next(ct_hash_next(hash, i), bits->words[i]) : hash;
  }
  return bits->count ? (Word)(hash | (uint64_t)1 << 63) : 0;
}

static cantrip_status intern(const Pack *pack, SetTable *table, Word word, const uint64_t *words, uint32_t count,
                             Word *result) {
  const SetEntry *entry = ct_look_for_set(pack, table, word);
  *result = 0;
  if (entry && (entry->count != count || memcmp(entry->words, words, count * sizeof(Word)) != 0)) {
    return CANTRIP_FAULT;
  }
  if (word && !entry && !add(&pack->arena.allocator, table, word, words, count)) {
    return CANTRIP_NO_MEMORY;
  }
  *result = word;
  return CANTRIP_OK;
}

cantrip_status ct_pack_wide_set(const Pack *pack, SetTable *table, Bits *bits, Word *set) {
  while (bits->count && !bits->words[bits->count - 1]) {
    bits->count--;
  }
  return intern(pack, table, word_for(bits), bits->words, bits->count, set);
}

/* ---- Stored lists ---- */

/* The hash starts far from a set's, whose first steps would otherwise be those of a list of small numbers. */
cantrip_status ct_pack_stored_list(const Pack *pack, SetTable *table, const Word *items, uint32_t count, Word *list) {
  uint64_t hash = ct_mix(~(uint64_t)count);
  for (uint32_t i = 0; i < count; i++) {
    hash = ct_hash_next(hash, (uint64_t)items[i]);
  }
  return intern(pack, table, (Word)(hash | (uint64_t)1 << 63), (const uint64_t *)items, count, list);
}

bool ct_next_in_entry(const SetEntry *entry, const Word *heap, uint32_t *at, Word *item) {
  while (entry && *at < entry->count) {
    Word word = (Word)entry->words[(*at)++];
    if (!heap || heap[(uint32_t)word] == word) {
      *item = heap ? (uint32_t)word : word;
      return true;
    }
  }
  return false;
}
