/* Finds matches in the SQLite store: those that are awake, those that a host asks for, and those that are old. */
#include "server/store/sqlite.h"

/* Commits wait while a list is read, so one call looks at no more matches than this. */
enum { MOST_LOOKS = 1000 };

/* Each row is a match that is looked at. It has its id only if it is wanted. The parameters are those of `look`. */
#define WANTED                                                                                                         \
  "(?1 IS NULL OR pack = ?1) AND (?2 IS NULL OR rules = ?2) AND (?3 IS NULL OR (finished IS NULL) = (?3 = 'playing'))"
#define LOOK(source)                                                                                                   \
  "SELECT created, match, CASE WHEN " WANTED " THEN (SELECT id FROM matches WHERE number = match) END, rules, pack,"   \
  " players, finished, CASE WHEN " WANTED " THEN (SELECT result FROM results WHERE cursor = summaries.result) END"     \
  " FROM summaries " source " AND created >= ?4 AND "

/* SQLite would seek to the cursor's time alone, and then pass over each match that has that time, as all migrated ones
 * do. So the matches at that time are read first, and then the earlier ones. */
#define LOOK_BACK(source)                                                                                              \
  LOOK(source)                                                                                                         \
  "created = ?5 AND match < ?6 ORDER BY match DESC", LOOK(source) "created < ?5 ORDER BY created DESC, match DESC"

static const char *const BY_AGE[] = {LOOK_BACK("INDEXED BY summaries_by_age WHERE 1")};
static const char *const BY_PACK[] = {LOOK_BACK("INDEXED BY summaries_by_pack WHERE pack = ?1")};
static const char *const BY_RULES[] = {LOOK_BACK("INDEXED BY summaries_by_rules WHERE rules = ?2")};
static const char *const PLAYING[] = {LOOK_BACK("INDEXED BY summaries_playing WHERE finished IS NULL")};
static const char BY_ID[] =
    LOOK("WHERE match = (SELECT number FROM matches WHERE id = ?7)") "(created, match) < (?5, ?6)";

static bool look(Sqlite *self, const char *text, const ListQuery *query, const char *id) {
  static const char *const STATES[] = {[LIST_ALL] = NULL, [LIST_PLAYING] = "playing", [LIST_FINISHED] = "finished"};
  return ct_sql(self, text, "tttiiit", query->pack, query->rules_hash, STATES[query->state], query->created_from,
                query->before.time, query->before.number, id);
}

/* Adds the row's match if it is wanted, and gives its place. */
static ListCursor take_row(Sqlite *self, MatchSummaries *matches) {
  MatchSummary match = {.created = {ct_sql_integer(self, 0), ct_sql_integer(self, 1)}};
  ct_sql_name(self, 2, match.id, sizeof match.id);
  if (match.id[0]) {
    ct_sql_name(self, 3, match.rules_hash, sizeof match.rules_hash);
    match.pack = ct_sql_text(self, 4);
    match.players = (int)ct_sql_integer(self, 5);
    match.finished = ct_sql_integer(self, 6);
    match.result = ct_sql_optional_text(self, 7);
    APPEND(*matches, match);
  }
  return match.created;
}

static void list_in_order(Sqlite *self, ListQuery *query, uint32_t most, MatchSummaries *matches) {
  const char *const *texts = query->state == LIST_PLAYING ? PLAYING
                             : query->rules_hash          ? BY_RULES
                             : query->pack                ? BY_PACK
                                                          : BY_AGE;
  uint32_t end = matches->count + most;
  int looks = 0;
  for (int i = 0; i < 2; i++) {
    for (bool has_row = look(self, texts[i], query, NULL); has_row; has_row = ct_sql_next(self)) {
      if (matches->count == end || looks++ == MOST_LOOKS) {
        return;
      }
      query->before = take_row(self, matches);
    }
  }
  query->is_done = true;
}

StoreStatus ct_sqlite_list_matches(Store *store, ListQuery *query, uint32_t most, MatchSummaries *matches) {
  Sqlite *self = (Sqlite *)store;
  query->is_done = query->id_count > 0;
  for (uint32_t i = 0; i < query->id_count; i++) {
    if (look(self, BY_ID, query, query->ids[i])) {
      take_row(self, matches);
    }
  }
  if (!query->is_done) {
    list_in_order(self, query, most, matches);
  }
  return ct_sql_conclude(self, STORE_OK);
}

StoreStatus ct_sqlite_list_finished(Store *store, int64_t age, ListCursor *after, uint32_t most, Texts *ids) {
#define FINISHED "SELECT finished, match, id FROM summaries CROSS JOIN matches ON number = match WHERE "
  static const char *const TEXTS[] = {FINISHED "finished = ?1 AND match > ?2 AND ?1 <= ?3 ORDER BY match",
                                      FINISHED "finished > ?1 AND finished <= ?3 ORDER BY finished, match"};
  Sqlite *self = (Sqlite *)store;
  int64_t latest = ct_sql_now() - age;
  for (int i = 0; i < 2; i++) {
    for (bool has_row = ct_sql(self, TEXTS[i], "iii", after->time, after->number, latest); has_row && ids->count < most;
         has_row = ct_sql_next(self)) {
      *after = (ListCursor){ct_sql_integer(self, 0), ct_sql_integer(self, 1)};
      APPEND(*ids, ct_sql_text(self, 2));
    }
  }
  return ct_sql_conclude(self, STORE_OK);
}

StoreStatus ct_sqlite_list_awake(Store *store, Texts *ids) {
  Sqlite *self = (Sqlite *)store;
  for (bool has_row = ct_sql(self, "SELECT id FROM awake CROSS JOIN matches ON match = number", ""); has_row;
       has_row = ct_sql_next(self)) {
    APPEND(*ids, ct_sql_text(self, 0));
  }
  return ct_sql_conclude(self, STORE_OK);
}
