/* A connection to PostgreSQL that mends itself and never waits for long. It blocks, and belongs to one thread. */
#ifndef CANTRIP_SERVER_POSTGRES_LINK_H
#define CANTRIP_SERVER_POSTGRES_LINK_H

#include <libpq-fe.h>

#include "server/store/store.h"

typedef struct {
  char *url;
  uint64_t patience; /* The milliseconds that a statement may take. */
  Buffer *message;   /* Gets the cause of each failure. Once the link is open, that names no host, user or path. */
  PGconn *connection;
  PGresult *rows; /* Of the last statement. */
  uint64_t retries_at;
  bool is_unreplicated; /* The last statement committed, but stopped waiting for a synchronous standby. */
  bool is_read_only;    /* The last statement failed because the host takes no writes. */
} Link;

/* Connects for the first time, and makes or migrates the schema. */
bool ct_open_link(Link *link, const char *url, uint64_t patience, Buffer *message);
void ct_close_link(Link *link);

/* Runs one statement, and keeps its rows, whose values are in binary. One that writes must call a procedure of
 * postgres_routines.sql. In its text, %t stands for a string, %i for an int64_t and %b for a Span of bytes. Gives
 * STORE_MISSING if there are no rows. After STORE_FAILED, it may or may not have taken effect. */
StoreStatus ct_query(Link *link, const char *text, ...);

/* Passes on the status of the query just made, once no synchronous failover can take back what that saw, or else gives
 * STORE_FAILED. Whatever a client may learn from a query that wrote nothing must go through this. The rows are kept. */
StoreStatus ct_confirm(Link *link, StoreStatus status);

/* For %b, where NULL is to be the database's NULL. */
static inline Span ct_span_or_null(const char *text) {
  return (Span){text, text ? strlen(text) : 0};
}

/* These read the last query's rows. An integer has any width or is a boolean, is not negative, and is 0 for NULL. */
int ct_count_rows(const Link *link);
int64_t ct_cell_integer(const Link *link, int row, int column);
char *ct_cell_text(const Link *link, int row, int column); /* The caller frees it. NULL for NULL. */
void ct_cell_bytes(const Link *link, int row, int column, Buffer *out);
void ct_cell_name(const Link *link, int row, int column, char *text, size_t size);

/* Says why something has failed. Returns false. */
bool ct_fail_link(Link *link, const char *cause);

#endif
