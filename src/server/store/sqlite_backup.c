/* Copies an SQLite store as of one moment, whether or not a server is writing to it. */
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "server/store/sqlite.h"

static bool open_original(Sqlite *original, const char *path) {
  struct stat status;
  if (stat(path, &status) != 0) {
    ct_write(&original->store.message, strerror(errno));
    return false;
  }
  int version = ct_sqlite_connect(original, path) ? ct_sqlite_version(original) : -1;
  if (version == 0) {
    ct_write(&original->store.message, "it is empty");
  }
  return version > 0;
}

/* A backup in several steps would start again after each commit. One step reads it all in one transaction, which holds
 * up no writer. The copy needs no journal, since it is thrown away if anything fails. */
static bool copy_pages(Sqlite *copy, const Sqlite *original) {
  if (!ct_sql_script(copy, "PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")) {
    return false;
  }
  sqlite3_backup *backup = sqlite3_backup_init(copy->database, "main", original->database, "main");
  int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy->database);
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE) {
    ct_write(&copy->store.message, sqlite3_errstr(status));
  }
  return status == SQLITE_DONE;
}

bool ct_copy_sqlite(const char *path, const char *empty_file, Buffer *problem) {
  Sqlite original = {.store.message = ct_new_buffer()};
  Sqlite copy = {.store.message = ct_new_buffer()};
  bool is_done = open_original(&original, path) && ct_sqlite_connect(&copy, empty_file) && copy_pages(&copy, &original);
  ct_write(problem, ct_buffer_text(&original.store.message));
  ct_write(problem, ct_buffer_text(&copy.store.message));
  ct_sql_close(&copy);
  ct_sql_close(&original);
  ct_buffer_free(&copy.store.message);
  ct_buffer_free(&original.store.message);
  return is_done;
}
