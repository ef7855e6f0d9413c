/* The memory budget: a count of what clients and matches make the process hold. Any thread may call these.
 *
 * One holder may have a quarter of what is free. So the largest are refused first, and the small ones only when there
 * is no large one left. The quarter leaves room for the copies that are made on the way to a socket or the store. */
#ifndef CANTRIP_SERVER_BUDGET_H
#define CANTRIP_SERVER_BUDGET_H

#include "base/memory.h"

/* Less than this is never refused, to an allocation or to a holder. */
enum { SMALL_BYTES = 1 << 16 };

/* What one match, search or job holds. */
typedef struct {
  int64_t bytes;
  int64_t budget;
  uint32_t refusals;
} Account;

/* For the engine. It charges the thread's account, and refuses what that may not hold. With no account it only counts.
 */
extern const Allocator ct_counted_allocator;

/* Gives the thread an account, or with NULL none, and returns the one that it had. */
Account *ct_use_account(Account *account);

/* The bytes that a block of that allocator counts for. */
int64_t ct_counted_size(const void *block);

/* Counts memory that has come from elsewhere, or with a negative number stops counting it. */
void ct_count_memory(int64_t bytes);

/* The count is one for all the servers in the process. */
int64_t ct_memory_used(void);

/* The most that one holder may have now. */
int64_t ct_memory_share(int64_t budget);

/* Half of what the machine, its control group and the process's limits allow. */
int64_t ct_default_budget(void);

#endif
