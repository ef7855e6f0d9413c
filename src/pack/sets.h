/* Sets of an enum's members.
 *
 * A set of a small enum is a word of bits. One of a larger enum is *wide*: its word is a hash of its bits, which lie in
 * a table. So equal sets have equal words in every match, and 0 is the empty set. The pack's table has the constants,
 * and a match's has the rest.
 *
 * The same tables hold the lists that fields store. Such a list's word is a hash of its items, and 0 is the empty one.
 */
#ifndef CANTRIP_PACK_SETS_H
#define CANTRIP_PACK_SETS_H

#include "base/memory.h"
#include "base/text.h"
#include "pack/record.h"
#include "pack/types.h"

enum { WORD_BITS = 64, MAX_SET_MEMBERS = 4096, MAX_STORED_ITEMS = 10000 };

#define SETS_COLLIDE "two different sets have the same hash; reorder the members of their enum"
#define LISTS_COLLIDE "two different lists have the same hash"

typedef struct cantrip_pack Pack;
typedef VECTOR(Word) Words;

/* The members of a set that is being worked on. The words from `count` on stand for 0, and hold anything. */
typedef struct {
  uint32_t count;
  uint64_t words[MAX_SET_MEMBERS / WORD_BITS];
} Bits;

typedef struct {
  Word set;
  uint32_t count;
  uint32_t mark;
  uint64_t words[];
} SetEntry;

typedef struct {
  Words entries;
  Words index;   /* A hash table of each entry's offset, plus 1. */
  uint32_t size; /* How many entries there are. */
  uint32_t kept; /* How many words they took after the last sweep. */
} SetTable;

/* ---- Bits ---- */

void ct_add_member(Bits *bits, Word member);
void ct_combine_bits(Bits *bits, const Bits *other, bool adds);

/* The first member from this one on, or -1. */
int ct_next_member(const Bits *bits, int from);

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name.
#define EACH_IN_SET(member, bits)                                                                                      \
  for (int member = ct_next_member(bits, 0); member >= 0; member = ct_next_member(bits, member + 1))
// NOLINTEND(bugprone-macro-parentheses)

/* Gives each member an even chance. */
void ct_draw_bits(Bits *bits, uint32_t members, uint64_t *random);

/* ---- Between bits and words. A match's table may be NULL, for a constant. ---- */

bool ct_is_wide(const Pack *pack, Type set);

/* NULL for the empty set. The second also takes a word that may be no set at all. */
const SetEntry *ct_find_set(const Pack *pack, const SetTable *table, Word set);
const SetEntry *ct_look_for_set(const Pack *pack, const SetTable *table, Word set);
void ct_unpack_wide_set(const Pack *pack, const SetTable *table, Word set, Bits *bits);
void ct_unpack_set(const Pack *pack, const SetTable *table, Type type, Word set, Bits *bits);

/* Adds the set to the table, which may be the pack's, unless one of the two has it. Gives CANTRIP_FAULT if another set
 * has its word. */
cantrip_status ct_pack_wide_set(const Pack *pack, SetTable *table, Bits *bits, Word *set);

/* The same for a stored list, which is not empty. */
cantrip_status ct_pack_stored_list(const Pack *pack, SetTable *table, const Word *items, uint32_t count, Word *list);

/* Gives a stored list's next item, or false after the last. With the heap the items are entities, and it passes over
 * those that have been freed. The entry may be NULL. */
bool ct_next_in_entry(const SetEntry *entry, const Word *heap, uint32_t *at, Word *item);

/* These two are in values.c. */
uint64_t ct_hash_set(const Pack *pack, const SetTable *table, Type type, Word set);
bool ct_read_set(const Pack *pack, Type type, Span word, Bits *bits);

/* ---- Tables. Those that allocate return false when out of memory. ---- */

/* Adds one set of another table's, and ignores a word that is none of them; or adds all. */
bool ct_copy_set(const Allocator *allocator, SetTable *to, const SetTable *from, Word set);
bool ct_merge_sets(const Allocator *allocator, SetTable *to, const SetTable *from);

/* A sweep drops each set that has not been among some marked words since the last one. */
void ct_mark_sets(SetTable *table, const Word *words, uint32_t count);
void ct_sweep_sets(SetTable *table);
void ct_free_sets(const Allocator *allocator, SetTable *table);

#endif
