/* Allocation: the host's allocator, arenas, and vectors that grow in either. */
#ifndef CANTRIP_BASE_MEMORY_H
#define CANTRIP_BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"
#include "cantrip.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct {
  cantrip_allocator function;
  void *user;
} Allocator;

Allocator ct_allocator(cantrip_allocator function, void *user);

/* Returns zeroed memory, or NULL. */
void *ct_allocate(const Allocator *allocator, size_t size);
void *ct_resize(const Allocator *allocator, void *block, size_t size);

static inline void ct_release(const Allocator *allocator, void *block) {
  if (block) {
    allocator->function(allocator->user, block, 0);
  }
}

typedef struct ArenaChunk ArenaChunk;

/* Memory that is freed all at once. After one failure, `failed` stays set and every later request fails. */
typedef struct {
  Allocator allocator;
  ArenaChunk *chunks;
  ArenaChunk *singles; /* Chunks that hold one large block each, which can be resized or given back. */
  char *next;
  size_t left;
  size_t chunk_size;
  char *reserve;
  size_t reserve_used;
  bool failed;
} Arena;

void ct_arena_init(Arena *arena, const Allocator *allocator);
void ct_arena_free(Arena *arena);

/* Ends every block, but keeps some memory for the next ones, and the reserve. */
void ct_arena_clear(Arena *arena);

/* As realloc, for a block that nothing points into. A large one leaves no old copy behind. It starts as NULL, or as any
 * block of any arena, of which `kept` bytes are wanted. The rest is not zeroed. A size of 0 gives the block back. */
void *ct_arena_resize(Arena *arena, void *block, size_t kept, size_t size);

/* Returns zeroed memory, or NULL. */
void *ct_arena_allocate(Arena *arena, size_t size);

/* Returns a terminated copy of the text, or "" on failure. */
const char *ct_arena_text(Arena *arena, const char *text, size_t length);

/* Sets memory aside for ct_arena_node. */
bool ct_arena_reserve(Arena *arena);
void ct_arena_drop_reserve(Arena *arena);

/* Returns one small zeroed node of a tree, and never NULL. When memory runs out the node comes from the reserve, which
 * is large enough for a recursive descent to notice `failed` and unwind. That spares each of its steps a check. */
void *ct_arena_node(Arena *arena, size_t size);

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): these take types, and vectors of pointers.
#define VECTOR(Item)                                                                                                   \
  struct {                                                                                                             \
    Item *items;                                                                                                       \
    uint32_t count;                                                                                                    \
    uint32_t capacity;                                                                                                 \
  }

/* Appends to a vector that lives in an arena. Yields false when out of memory. */
#define PUSH(arena, vector, item)                                                                                      \
  (((vector).count < (vector).capacity ||                                                                              \
    ct_arena_grow((arena), &(vector).items, (vector).count, &(vector).capacity, sizeof *(vector).items))               \
       ? ((vector).items[(vector).count] = (item), (vector).count++, true)                                             \
       : false)

/* As PUSH, for a vector that may grow large. No pointer to an item lasts past it, and no vector of the arena INHERITs.
 */
#define PUSH_MOVING(arena, vector, item)                                                                               \
  (((vector).count < (vector).capacity ||                                                                              \
    ct_arena_move((arena), &(vector).items, (vector).count, &(vector).capacity, sizeof *(vector).items))               \
       ? ((vector).items[(vector).count] = (item), (vector).count++, true)                                             \
       : false)

/* Makes an arena's vector start as another, whose items it shares until its first PUSH copies them. */
#define INHERIT(vector, other) ((vector).items = (other).items, (vector).capacity = (vector).count = (other).count)

/* Makes room for `more` items in a vector that the allocator owns. Yields false when out of memory. */
#define RESERVE(allocator, vector, more)                                                                               \
  ((size_t)(vector).count + (more) <= (vector).capacity ||                                                             \
   ct_grow((allocator), &(vector).items, &(vector).capacity, (size_t)(vector).count + (more), sizeof *(vector).items))
// NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression)

bool ct_arena_grow(Arena *arena, void *items_address, uint32_t count, uint32_t *capacity, size_t item_size);
bool ct_arena_move(Arena *arena, void *items_address, uint32_t count, uint32_t *capacity, size_t item_size);
bool ct_grow(const Allocator *allocator, void *items_address, uint32_t *capacity, size_t needed, size_t item_size);

/* Each place is evaluated twice. */
#define SWAP(Type, a, b)                                                                                               \
  do {                                                                                                                 \
    Type held = (a);                                                                                                   \
    (a) = (b);                                                                                                         \
    (b) = held;                                                                                                        \
  } while (0)

#endif
