/* Opens and closes the store that is one SQLite file, for one server. */
#include "server/store/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static const char SETTINGS[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                               "PRAGMA cache_size = -8192; PRAGMA temp_store = MEMORY; PRAGMA secure_delete = FAST;"
                               "PRAGMA journal_size_limit = 33554432";

static void close_store(Store *store) {
  Sqlite *self = (Sqlite *)store;
  ct_sql_close(self);
  if (self->lock >= 0) {
    close(self->lock);
  }
  ct_buffer_free(&store->message);
  free(self->heads);
  free(self);
}

static bool is_named_as_rules(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, ".rules") == 0;
}

/* The database holds every secret of every match, so it starts as its owner's alone, even if an empty file was there.
 * SQLite gives its side files the same permissions. A file with contents is not opened here, because closing it would
 * drop the locks that another server in this process has on it. */
static bool create_privately(Sqlite *self, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > 0)) {
    return true;
  }
  if (is_named_as_rules(path)) {
    ct_write(&self->store.message, "a .rules file is for rules; give the store another name, such as cantrip.db");
    return false;
  }
  int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0) {
    ct_write(&self->store.message, strerror(errno));
    return false;
  }
  fchmod(file, 0600);
  close(file);
  return true;
}

/* The lock and SQLite's log go by the file's name. Under a second name, the latest commits would be missing. */
static bool has_one_name(Sqlite *self, const char *path) {
  struct stat status;
  if (stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink > 1) {
    ct_write(&self->store.message, "it has a second name, a hard link, under which another server may be using it; "
                                   "keep only the name that it was last served under");
    return false;
  }
  return true;
}

bool ct_sqlite_connect(Sqlite *self, const char *path) {
  int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
  if (!has_one_name(self, path) || !ct_sql_check(self, sqlite3_open_v2(path, &self->database, flags, NULL))) {
    return false;
  }
  sqlite3_extended_result_codes(self->database, true);
  sqlite3_busy_timeout(self->database, 2000);
  return true;
}

/* The lock is a file of its own, so that other programs can still read the database and back it up. It goes by SQLite's
 * name for the database, in which symbolic links have been followed. */
static bool take_lock(Sqlite *self) {
  Buffer name = ct_new_buffer();
  ct_write_format(&name, "%s-lock", sqlite3_db_filename(self->database, "main"));
  self->lock = open(name.items, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  bool is_locked = self->lock >= 0 && flock(self->lock, LOCK_EX | LOCK_NB) == 0;
  if (!is_locked) {
    ct_write(&self->store.message, errno == EWOULDBLOCK ? "another server is using it" : strerror(errno));
  }
  ct_buffer_free(&name);
  return is_locked;
}

/* The file is checked before the lock is taken, so that a refusal leaves no lock file beside someone else's file. It is
 * checked again afterwards, since another server may have had it in between. */
static bool open_database(Sqlite *self, const char *path) {
  bool is_file = !ct_same(path, ":memory:");
  if ((is_file && !create_privately(self, path)) || !ct_sqlite_connect(self, path) || ct_sqlite_version(self) < 0 ||
      (is_file && !take_lock(self))) {
    return false;
  }
  int version = ct_sqlite_version(self);
  return version >= 0 && ct_sql_script(self, SETTINGS) && ct_sqlite_migrate(self, version);
}

Store *ct_open_sqlite(const char *path, Buffer *problem) {
  Sqlite *self = ct_new(sizeof *self);
  self->lock = -1;
  self->heads = ct_new(KNOWN_HEADS * sizeof *self->heads);
  self->store = (Store){.commit = ct_sqlite_commit,
                        .find_key = ct_sqlite_find_key,
                        .read = ct_sqlite_read,
                        .read_rules = ct_sqlite_read_rules,
                        .read_results = ct_sqlite_read_results,
                        .list_awake = ct_sqlite_list_awake,
                        .list_matches = ct_sqlite_list_matches,
                        .list_finished = ct_sqlite_list_finished,
                        .delete_finished = ct_sqlite_delete_finished,
                        .sweep = ct_sqlite_sweep,
                        .write_offer = ct_sqlite_write_offer,
                        .read_offers = ct_sqlite_read_offers,
                        .close = close_store,
                        .message = ct_new_buffer()};
  if (open_database(self, path)) {
    return &self->store;
  }
  ct_write_format(problem, "cannot open the store '%s': %s", path, ct_buffer_text(&self->store.message));
  close_store(&self->store);
  return NULL;
}
