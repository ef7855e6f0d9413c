/* The SQLite store's tables, as the steps that lead from an empty file to the present version. */
#include <stdio.h>

#include "server/store/sqlite.h"

enum { APPLICATION_ID = 0x43747270, SCHEMA_VERSION = 2 };

/* An index of entries by match would cost each commit a page for every match in it. Instead each entry names the one
 * before, so that a commit writes only the end of `entries` and a few pages of the narrow `heads`. */
static void make_version_1(Sqlite *self) {
  ct_sql_script(self,
                "CREATE TABLE rules (hash TEXT PRIMARY KEY, text TEXT NOT NULL);"
                "CREATE TABLE matches (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT UNIQUE,"
                " rules TEXT NOT NULL, settings TEXT NOT NULL, tokens BLOB);"
                "CREATE TABLE heads (match INTEGER PRIMARY KEY, length INTEGER NOT NULL, last INTEGER NOT NULL);"
                "CREATE TABLE entries (number INTEGER PRIMARY KEY, previous INTEGER NOT NULL, seat INTEGER NOT NULL,"
                " said TEXT, key TEXT, lines TEXT NOT NULL);"
                "CREATE TABLE snapshots (match INTEGER PRIMARY KEY, length INTEGER NOT NULL, image BLOB NOT NULL);"
                "CREATE TABLE awake (match INTEGER PRIMARY KEY);"
                "CREATE TABLE results (cursor INTEGER PRIMARY KEY AUTOINCREMENT, result TEXT NOT NULL);");
}

/* A summary is written when its match is created and when it finishes, so its indexes cost the moves between nothing.
 * `discarded` has the chains of entries of deleted matches, until they have been swept away. */
static const char VERSION_2[] =
    "CREATE TABLE summaries (match INTEGER PRIMARY KEY, pack TEXT NOT NULL, rules TEXT NOT NULL,"
    " players INTEGER NOT NULL, created INTEGER NOT NULL, finished INTEGER, result INTEGER);"
    "CREATE INDEX summaries_by_age ON summaries (created);"
    "CREATE INDEX summaries_by_pack ON summaries (pack, created);"
    "CREATE INDEX summaries_by_rules ON summaries (rules, created);"
    "CREATE INDEX summaries_playing ON summaries (created) WHERE finished IS NULL;"
    "CREATE INDEX summaries_finished ON summaries (finished) WHERE finished IS NOT NULL;"
    "CREATE TABLE discarded (last INTEGER PRIMARY KEY, length INTEGER NOT NULL);"
    "CREATE TABLE offers (name TEXT PRIMARY KEY, rules TEXT NOT NULL, owner TEXT NOT NULL,"
    " revision INTEGER NOT NULL UNIQUE, fewest_players INTEGER NOT NULL, most_players INTEGER NOT NULL,"
    " tick_rate INTEGER NOT NULL);"
    "CREATE INDEX offers_by_rules ON offers (rules);";

/* The rows go in one by one, with the indexes in place, so that the memory needed does not grow with the store. A match
 * whose settings are damaged is listed under no pack, and does not keep the others from being migrated. */
static void make_version_2(Sqlite *self) {
  int64_t now = ct_sql_now();
  int64_t cursor = 0;
  ct_sql_script(self, VERSION_2);
  ct_sql(self,
         "INSERT INTO summaries SELECT number,"
         " coalesce(CASE WHEN json_valid(settings) THEN json_extract(settings, '$.pack') END, ''), rules,"
         " coalesce(length(tokens), 0) / ?, ?, NULL, NULL FROM matches",
         "ii", (int64_t)DIGEST_SIZE, now);
  while (ct_sql(self,
                "SELECT cursor, number FROM results CROSS JOIN matches"
                " ON id = CASE WHEN json_valid(result) THEN json_extract(result, '$.match') END"
                " WHERE cursor > ? ORDER BY cursor",
                "i", cursor)) {
    cursor = ct_sql_integer(self, 0);
    ct_sql(self, "UPDATE summaries SET finished = ?, result = ? WHERE match = ?", "iii", now, cursor,
           ct_sql_integer(self, 1));
  }
}

static void (*const STEPS[SCHEMA_VERSION])(Sqlite *self) = {make_version_1, make_version_2};

int ct_sqlite_version(Sqlite *self) {
  bool is_empty = ct_sql_ask(self, "SELECT count(*) FROM sqlite_master") == 0;
  int64_t application = ct_sql_ask(self, "PRAGMA application_id");
  int64_t version = ct_sql_ask(self, "PRAGMA user_version");
  if (ct_sql_conclude(self, STORE_OK) == STORE_FAILED) {
    return -1;
  }
  if (is_empty) {
    return 0;
  }
  if (application != APPLICATION_ID) {
    ct_write(&self->store.message, "it is some other program's database");
    return -1;
  }
  if (version < 1 || version > SCHEMA_VERSION) {
    ct_write_format(&self->store.message, "it has version %lld of the schema, and Cantrip %s knows %d; upgrade Cantrip",
                    (long long)version, CANTRIP_VERSION, SCHEMA_VERSION);
    return -1;
  }
  return (int)version;
}

static StoreStatus take_steps(Sqlite *self, void *user) {
  char marks[100];
  for (int version = *(int *)user; version < SCHEMA_VERSION; version++) {
    STEPS[version](self);
  }
  snprintf(marks, sizeof marks, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, SCHEMA_VERSION);
  ct_sql_script(self, marks);
  return STORE_OK;
}

/* An older server may have locked another name of the file, and would go on writing without the new tables. Whoever has
 * the database open keeps SQLite from locking it exclusively. SQLite can leave that mode again only if it has read the
 * database before entering it. */
static bool write_alone(Sqlite *self, int version) {
  ct_sql_script(self, "SELECT count(*) FROM sqlite_master; PRAGMA locking_mode = EXCLUSIVE");
  return ct_sql_write(self, take_steps, &version) == STORE_OK &&
         ct_sql_script(self, "PRAGMA locking_mode = NORMAL; SELECT count(*) FROM sqlite_master");
}

bool ct_sqlite_migrate(Sqlite *self, int version) {
  self->store.news = version == SCHEMA_VERSION ? NULL
                     : version                 ? "migrated the store of an older release"
                                               : "created a new store";
  if (version == SCHEMA_VERSION ||
      (version ? write_alone(self, version) : ct_sql_write(self, take_steps, &version) == STORE_OK)) {
    return true;
  }
  if ((self->last_failure & 0xff) == SQLITE_BUSY) {
    ct_buffer_cut(&self->store.message, 0);
    ct_write(&self->store.message, "another server is using it, or some other program has it open");
  }
  if (version) {
    ct_write_format(&self->store.message, ", so it could not be migrated from version %d of the schema", version);
  }
  return false;
}
