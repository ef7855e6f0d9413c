/* Counts memory, and refuses it to whoever has too much. */
#include "server/budget.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <uv.h>

enum { SHARES = 4 };

typedef union {
  int64_t size;
  max_align_t alignment;
} Header;

static _Atomic int64_t used;
static _Thread_local Account *current;

Account *ct_use_account(Account *account) {
  Account *before = current;
  current = account;
  return before;
}

void ct_count_memory(int64_t bytes) {
  used += bytes;
}

int64_t ct_memory_used(void) {
  return used;
}

int64_t ct_memory_share(int64_t budget) {
  int64_t share = (budget - used) / SHARES;
  return share > SMALL_BYTES ? share : SMALL_BYTES;
}

int64_t ct_counted_size(const void *block) {
  return block ? ((const Header *)block)[-1].size : 0;
}

static void *resize(void *user, void *block, size_t size) {
  Header *header = block ? (Header *)block - 1 : NULL;
  int64_t whole = size ? (int64_t)(size + sizeof *header) : 0;
  int64_t more = whole - ct_counted_size(block);
  if (size == 0) {
    free(header);
    header = NULL;
  } else {
    bool is_allowed =
        !current || more <= 0 || size < SMALL_BYTES || current->bytes + more <= ct_memory_share(current->budget);
    header = is_allowed ? realloc(header, (size_t)whole) : NULL;
  }
  if (size && !header) {
    if (current) {
      current->refusals++;
    }
    return NULL;
  }
  used += more;
  if (current) {
    current->bytes += more;
  }
  if (header) {
    header->size = whole;
  }
  return header ? header + 1 : NULL;
}

const Allocator ct_counted_allocator = {resize, NULL};

static uint64_t within(uint64_t bytes, uint64_t most) {
  return most && most < bytes ? most : bytes;
}

int64_t ct_default_budget(void) {
  uint64_t bytes = within(within(SIZE_MAX / 2, uv_get_total_memory()), uv_get_constrained_memory());
  struct rlimit limit;
  bytes = getrlimit(RLIMIT_AS, &limit) == 0 ? within(bytes, limit.rlim_cur) : bytes;
  bytes = getrlimit(RLIMIT_DATA, &limit) == 0 ? within(bytes, limit.rlim_cur) : bytes;
  return (int64_t)(bytes / 2);
}
