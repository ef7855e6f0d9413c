/* What the files of the SQLite store share. */
#ifndef CANTRIP_SERVER_SQLITE_H
#define CANTRIP_SERVER_SQLITE_H

#include <sqlite3.h>

#include "server/store/store.h"

typedef struct {
  const char *text;
  sqlite3_stmt *statement;
} Prepared;

/* The end of a match's chain of entries. */
typedef struct {
  int64_t match;
  int64_t length;
  int64_t last;
} Head;

/* A head as it was last written. That spares the match's next commit a search by id. */
typedef struct {
  char id[NAME_DIGITS + 1];
  uint32_t rollbacks; /* It is good until the next. */
  Head head;
} KnownHead;

enum { KNOWN_HEADS = 1 << 14 };

/* After a failure, statements do nothing until `ct_sql_conclude` has reported it. */
typedef struct {
  Store store;
  sqlite3 *database;
  VECTOR(Prepared) prepared;
  sqlite3_stmt *current;
  int failure;      /* SQLite's extended code for the first failure, or 0. */
  int last_failure; /* The one that was last reported. */
  uint32_t rollbacks;
  KnownHead *heads; /* By a hash of the id. A match may push another out. */
  int lock;
  bool has_log_room;
} Sqlite;

/* ---- sqlite.c ---- */

/* Opens a file that is there, and neither reads nor locks it. */
bool ct_sqlite_connect(Sqlite *self, const char *path);

/* ---- sqlite_link.c ---- */

/* Notes a failure unless SQLite's status is a success. Returns whether all is well. */
bool ct_sql_check(Sqlite *self, int status);

/* Runs a statement up to its first row, and returns whether it has one. The text must be a constant, since the
 * statement is kept by its address. Each of the types is an i for int64_t, t for text or b for Buffer.
 * Arguments past the statement's last parameter are ignored. */
bool ct_sql(Sqlite *self, const char *text, const char *types, ...);
bool ct_sql_next(Sqlite *self);
int64_t ct_sql_ask(Sqlite *self, const char *text); /* The number that a statement gives, or 0. */
bool ct_sql_script(Sqlite *self, const char *text); /* Runs several statements, and keeps none. */

/* The columns of the present row. Texts are the caller's to free. */
int64_t ct_sql_integer(Sqlite *self, int column);
char *ct_sql_text(Sqlite *self, int column);
char *ct_sql_optional_text(Sqlite *self, int column);
void ct_sql_bytes(Sqlite *self, int column, Buffer *out);
void ct_sql_name(Sqlite *self, int column, char *name, size_t size);

/* Ends a reading. It gives STORE_FAILED if any part of that has failed, and otherwise the status. */
StoreStatus ct_sql_conclude(Sqlite *self, StoreStatus status);

/* Does the work in a transaction, and concludes. The work may be done twice, if the first try is rolled back. */
StoreStatus ct_sql_write(Sqlite *self, StoreStatus (*work)(Sqlite *self, void *user), void *user);

/* Whether the last failure was one that a smaller write might not meet. */
bool ct_sql_may_take_less(const Sqlite *self);

/* Whether the last failure came from the rows that were read or written, and not from the store as a whole. */
bool ct_sql_blames_data(const Sqlite *self);

/* Sets room aside for the log, if the disk has it. */
void ct_sql_reserve_log(Sqlite *self);

int64_t ct_sql_now(void);
void ct_sql_close(Sqlite *self);

/* ---- sqlite_schema.c ---- */

/* The version of the schema, with 0 for an empty file. It is -1, with a message, if this release cannot use the file.
 * This writes nothing. */
int ct_sqlite_version(Sqlite *self);
bool ct_sqlite_migrate(Sqlite *self, int version);

/* ---- The members of Store, and what they share ---- */

/* sqlite_commit.c */
void ct_sqlite_commit(Store *store, Change **changes, uint32_t count);

/* sqlite_read.c */
bool ct_sqlite_find_head(Sqlite *self, const char *id, Head *head);
KnownHead *ct_sqlite_known_head(Sqlite *self, const char *id); /* Its place, which may hold another's. */
StoreStatus ct_sqlite_find_key(Store *store, Change *change);
StoreStatus ct_sqlite_read(Store *store, const char *id, bool is_whole, Stored *stored);
StoreStatus ct_sqlite_read_results(Store *store, int64_t after, int most, Results *results);

/* sqlite_list.c */
StoreStatus ct_sqlite_list_awake(Store *store, Texts *ids);
StoreStatus ct_sqlite_list_matches(Store *store, ListQuery *query, uint32_t most, MatchSummaries *matches);
StoreStatus ct_sqlite_list_finished(Store *store, int64_t age, ListCursor *after, uint32_t most, Texts *ids);

/* sqlite_delete.c */
void ct_sqlite_delete(Sqlite *self, const char *id, const Head *head);
StoreStatus ct_sqlite_delete_finished(Store *store, Texts *ids);
StoreStatus ct_sqlite_sweep(Store *store);

/* sqlite_rules.c */
void ct_sqlite_add_rules(Sqlite *self, const char *hash, const char *text);
void ct_sqlite_drop_unused_rules(Sqlite *self, const char *hash);
StoreStatus ct_sqlite_read_rules(Store *store, const char *hash, Buffer *text);
StoreStatus ct_sqlite_write_offer(Store *store, StoredOffer *offer, const char *rules_text, const char *expected_owner);
StoreStatus ct_sqlite_read_offers(Store *store, int64_t after, StoredOffers *offers);

#endif
