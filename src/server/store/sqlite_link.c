/* Runs SQLite's statements and transactions, and keeps the room on disk that a deletion needs.
 *
 * A commit goes to the end of the log. The log can start again only once its pages have been copied to the database. If
 * the database had no room for them, nothing could ever be written again, not even a deletion. So the database's file
 * grows before the commit that needs it to, and the log takes its usual size in advance. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "server/store/sqlite.h"

enum { GROWTH_BYTES = 128 << 10, LOG_BYTES = 4 << 20 };

static bool fail(Sqlite *self, int status, const char *cause) {
  if (!self->failure) {
    ct_buffer_cut(&self->store.message, 0);
    ct_write(&self->store.message, cause);
    self->failure = status;
    if ((status & 0xff) == SQLITE_IOERR && sqlite3_system_errno(self->database)) {
      ct_write_format(&self->store.message, " (%s)", strerror(sqlite3_system_errno(self->database)));
    }
  }
  return false;
}

bool ct_sql_check(Sqlite *self, int status) {
  bool is_success = status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE;
  return is_success ? !self->failure : fail(self, status, sqlite3_errmsg(self->database));
}

/* ---- Statements ---- */

static sqlite3_stmt *prepare(Sqlite *self, const char *text) {
  for (uint32_t i = 0; i < self->prepared.count; i++) {
    if (self->prepared.items[i].text == text) {
      return self->prepared.items[i].statement;
    }
  }
  sqlite3_stmt *statement = NULL;
  if (ct_sql_check(self, sqlite3_prepare_v2(self->database, text, -1, &statement, NULL))) {
    APPEND(self->prepared, ((Prepared){text, statement}));
  }
  return statement;
}

bool ct_sql_next(Sqlite *self) {
  int status = self->failure ? SQLITE_DONE : sqlite3_step(self->current);
  return ct_sql_check(self, status) && status == SQLITE_ROW;
}

bool ct_sql(Sqlite *self, const char *text, const char *types, ...) {
  va_list arguments;
  va_start(arguments, types);
  sqlite3_reset(self->current);
  self->current = self->failure ? NULL : prepare(self, text);
  int count = sqlite3_bind_parameter_count(self->current);
  for (int i = 0; i < count && !self->failure; i++) {
    const Buffer *bytes = types[i] == 'b' ? va_arg(arguments, const Buffer *) : NULL;
    int status = bytes             ? sqlite3_bind_blob64(self->current, i + 1, bytes->items, bytes->count, NULL)
                 : types[i] == 'i' ? sqlite3_bind_int64(self->current, i + 1, va_arg(arguments, int64_t))
                                   : sqlite3_bind_text(self->current, i + 1, va_arg(arguments, const char *), -1, NULL);
    ct_sql_check(self, status);
  }
  va_end(arguments);
  return ct_sql_next(self);
}

int64_t ct_sql_ask(Sqlite *self, const char *text) {
  int64_t value = ct_sql(self, text, "") ? ct_sql_integer(self, 0) : 0;
  sqlite3_reset(self->current);
  return value;
}

bool ct_sql_script(Sqlite *self, const char *text) {
  sqlite3_reset(self->current);
  return !self->failure && ct_sql_check(self, sqlite3_exec(self->database, text, NULL, NULL, NULL));
}

StoreStatus ct_sql_conclude(Sqlite *self, StoreStatus status) {
  sqlite3_reset(self->current);
  self->last_failure = self->failure;
  self->failure = 0;
  return self->last_failure ? STORE_FAILED : status;
}

void ct_sql_close(Sqlite *self) {
  for (uint32_t i = 0; i < self->prepared.count; i++) {
    sqlite3_finalize(self->prepared.items[i].statement);
  }
  free(self->prepared.items);
  sqlite3_close(self->database);
}

/* ---- Values ---- */

int64_t ct_sql_integer(Sqlite *self, int column) {
  return sqlite3_column_int64(self->current, column);
}

char *ct_sql_optional_text(Sqlite *self, int column) {
  return ct_duplicate((const char *)sqlite3_column_text(self->current, column));
}

char *ct_sql_text(Sqlite *self, int column) {
  char *text = ct_sql_optional_text(self, column);
  return text ? text : ct_duplicate("");
}

void ct_sql_bytes(Sqlite *self, int column, Buffer *out) {
  const char *bytes = sqlite3_column_blob(self->current, column);
  ct_write_bytes(out, bytes, (size_t)sqlite3_column_bytes(self->current, column));
}

void ct_sql_name(Sqlite *self, int column, char *name, size_t size) {
  const char *text = (const char *)sqlite3_column_text(self->current, column);
  snprintf(name, size, "%s", text ? text : "");
}

int64_t ct_sql_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* ---- Transactions ---- */

/* Gives the database's file, or its log's, at least that size on disk. SQLite does so only for a file that grows in
 * chunks. A database in memory has neither file. */
static bool reserve(Sqlite *self, int which_file, sqlite3_int64 size) {
  sqlite3_file *file = NULL;
  int chunk = GROWTH_BYTES;
  sqlite3_file_control(self->database, "main", which_file, (void *)&file);
  return !file || !file->pMethods || file->pMethods->xFileControl(file, SQLITE_FCNTL_CHUNK_SIZE, &chunk) != SQLITE_OK ||
         file->pMethods->xFileControl(file, SQLITE_FCNTL_SIZE_HINT, &size) == SQLITE_OK;
}

void ct_sql_reserve_log(Sqlite *self) {
  self->has_log_room = self->has_log_room || reserve(self, SQLITE_FCNTL_JOURNAL_POINTER, LOG_BYTES);
}

static StoreStatus try_to_write(Sqlite *self, StoreStatus (*work)(Sqlite *self, void *user), void *user) {
  ct_sql(self, "BEGIN IMMEDIATE", "");
  StoreStatus status = work(self, user);
  int64_t size = ct_sql_ask(self, "PRAGMA page_count") * ct_sql_ask(self, "PRAGMA page_size");
  if (!self->failure && !reserve(self, SQLITE_FCNTL_FILE_POINTER, size)) {
    fail(self, SQLITE_FULL, sqlite3_errstr(SQLITE_FULL));
  }
  ct_sql(self, "COMMIT", "");
  status = ct_sql_conclude(self, status);
  if (status == STORE_FAILED) {
    sqlite3_exec(self->database, "ROLLBACK", NULL, NULL, NULL);
    self->rollbacks++;
  }
  return status;
}

/* A quota, or a limit on the size of a file, shows as a failed write. */
static bool is_out_of_room(const Sqlite *self) {
  return self->last_failure == SQLITE_FULL || self->last_failure == SQLITE_IOERR_WRITE;
}

bool ct_sql_blames_data(const Sqlite *self) {
  int kind = self->last_failure & 0xff;
  return kind == SQLITE_TOOBIG || kind == SQLITE_NOMEM || kind == SQLITE_CONSTRAINT || kind == SQLITE_CORRUPT;
}

bool ct_sql_may_take_less(const Sqlite *self) {
  return is_out_of_room(self) || ct_sql_blames_data(self);
}

/* Lets the log be written again from its start. Returns whether that has freed any of it. */
static bool empty_log(Sqlite *self) {
  int pages = 0;
  int copied = 0;
  return sqlite3_wal_checkpoint_v2(self->database, NULL, SQLITE_CHECKPOINT_PASSIVE, &pages, &copied) == SQLITE_OK &&
         pages > 0 && copied == pages;
}

StoreStatus ct_sql_write(Sqlite *self, StoreStatus (*work)(Sqlite *self, void *user), void *user) {
  StoreStatus status = try_to_write(self, work, user);
  return status == STORE_FAILED && is_out_of_room(self) && empty_log(self) ? try_to_write(self, work, user) : status;
}
