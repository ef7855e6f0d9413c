/* Finds matches in the PostgreSQL store: those that are awake, those that a host asks for, and those that are old,
 * which it also deletes. */
#include <stdlib.h>

#include "base/json.h"
#include "server/store/postgres.h"

/* Commits wait while a list is read, so one call looks at no more matches than this. */
enum { MOST_LOOKS = 2000 };

static Buffer write_ids(char *const *ids, uint32_t count) {
  Buffer out = ct_new_buffer();
  ct_write_char(&out, '[');
  for (uint32_t i = 0; i < count; i++) {
    ct_json_text(&out, NULL, ids[i]);
  }
  ct_write_char(&out, ']');
  return out;
}

/* The order is random, so that the servers that share out a dead one's matches seldom claim the same one. */
StoreStatus ct_postgres_list_awake(Store *store, Texts *ids) {
  Link *link = ct_link_of(store);
  if (ct_query(link,
               "SELECT id FROM matches WHERE is_awake AND NOT EXISTS"
               " (SELECT FROM servers WHERE name = owner AND name <> %t AND expires >= now()) ORDER BY random()",
               ((Postgres *)store)->name) == STORE_FAILED) {
    return STORE_FAILED;
  }
  for (int row = 0; row < ct_count_rows(link); row++) {
    APPEND(*ids, ct_duplicate(PQgetvalue(link->rows, row, 0)));
  }
  return STORE_OK;
}

/* Gives a row for each match that is wanted, and for the last that may be looked at, whose `look` is MOST_LOOKS. Each
 * statement is planned with its values, so the conditions that do not apply fall away, and an index serves the rest. */
static StoreStatus look(Link *link, const ListQuery *query, uint32_t most) {
  static const char *const IS_FINISHED[] = {[LIST_ALL] = NULL, [LIST_PLAYING] = "false", [LIST_FINISHED] = "true"};
  Buffer ids = write_ids(query->ids, query->id_count);
  StoreStatus status =
      ct_query(link,
               "SELECT created, match, look, is_wanted, id, rules, pack, players, finished, result FROM"
               " (SELECT *, row_number() OVER (ORDER BY created DESC, match DESC) AS look,"
               "  coalesce(rules = %t, true) AND coalesce((finished IS NOT NULL) = %t, true)"
               "  AND coalesce(pack = %b, true) AS is_wanted FROM summaries"
               "  WHERE CASE WHEN $1 IS NOT NULL AND $2 IS NOT FALSE THEN rules = $1 ELSE $3 IS NULL OR pack = $3 END"
               "  AND ($2 IS NOT FALSE OR finished IS NULL)"
               "  AND created >= %i AND (created, match) < (%i, %i)"
               "  AND (%t::jsonb IS NULL OR match = ANY (ARRAY"
               "   (SELECT number FROM matches WHERE id = ANY (ARRAY (SELECT jsonb_array_elements_text($7))))))"
               "  ORDER BY created DESC, match DESC LIMIT %i) AS looks"
               " WHERE is_wanted OR look = $8 ORDER BY created DESC, match DESC LIMIT %i",
               query->rules_hash, IS_FINISHED[query->state], ct_span_or_null(query->pack), query->created_from,
               query->before.time, query->before.number, query->id_count ? ids.items : NULL, (int64_t)MOST_LOOKS,
               (int64_t)most + 1);
  ct_buffer_free(&ids);
  return ct_confirm(link, status);
}

static MatchSummary summary_at(const Link *link, int row, ListCursor place) {
  MatchSummary match = {.created = place,
                        .pack = ct_cell_text(link, row, 6),
                        .players = (int)ct_cell_integer(link, row, 7),
                        .finished = ct_cell_integer(link, row, 8),
                        .result = ct_cell_text(link, row, 9)};
  ct_cell_name(link, row, 4, match.id, sizeof match.id);
  ct_cell_name(link, row, 5, match.rules_hash, sizeof match.rules_hash);
  return match;
}

StoreStatus ct_postgres_list_matches(Store *store, ListQuery *query, uint32_t most, MatchSummaries *matches) {
  Link *link = ct_link_of(store);
  most = query->id_count ? query->id_count : most;
  if (look(link, query, most) == STORE_FAILED) {
    return STORE_FAILED;
  }
  query->is_done = (uint32_t)ct_count_rows(link) <= most;
  for (int row = 0; row < ct_count_rows(link) && (uint32_t)row < most; row++) {
    ListCursor place = {ct_cell_integer(link, row, 0), ct_cell_integer(link, row, 1)};
    query->before = query->id_count ? query->before : place;
    query->is_done &= ct_cell_integer(link, row, 2) < MOST_LOOKS;
    if (ct_cell_integer(link, row, 3)) {
      APPEND(*matches, summary_at(link, row, place));
    }
  }
  return STORE_OK;
}

StoreStatus ct_postgres_list_finished(Store *store, int64_t age, ListCursor *after, uint32_t most, Texts *ids) {
  Link *link = ct_link_of(store);
  if (ct_query(link,
               "SELECT finished, match, id FROM summaries WHERE (finished, match) > (%i, %i)"
               " AND finished <= milliseconds() - %i ORDER BY 1, 2 LIMIT %i",
               after->time, after->number, age, (int64_t)most) == STORE_FAILED) {
    return STORE_FAILED;
  }
  for (int row = 0; row < ct_count_rows(link); row++) {
    *after = (ListCursor){ct_cell_integer(link, row, 0), ct_cell_integer(link, row, 1)};
    APPEND(*ids, ct_cell_text(link, row, 2));
  }
  return STORE_OK;
}

StoreStatus ct_postgres_delete_finished(Store *store, Texts *ids) {
  Link *link = ct_link_of(store);
  Buffer wanted = write_ids(ids->items, ids->count);
  StoreStatus status = ct_query(link, "CALL delete_finished(%t, %t)", ((Postgres *)store)->name, wanted.items);
  ct_buffer_free(&wanted);
  ct_free_texts(ids);
  for (int at = 0; status == STORE_OK && at + NAME_DIGITS <= PQgetlength(link->rows, 0, 0); at += NAME_DIGITS) {
    char *id = ct_new(NAME_DIGITS + 1);
    memcpy(id, PQgetvalue(link->rows, 0, 0) + at, NAME_DIGITS);
    APPEND(*ids, id);
  }
  return status;
}

StoreStatus ct_postgres_sweep(Store *store) {
  Link *link = ct_link_of(store);
  if (ct_query(link, "CALL sweep()") != STORE_OK) {
    return STORE_FAILED;
  }
  return ct_cell_integer(link, 0, 0) ? STORE_OK : STORE_MISSING;
}
