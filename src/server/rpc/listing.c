/* match.list. A page is read from the store in short steps. All listings take turns at those, one at a time, so that a
 * commit never waits for more than one step. */
#include <stdio.h>

#include "server/rpc/rpc.h"

enum { USUAL_PAGE_SIZE = 100, LARGEST_PAGE_SIZE = 500, IDS_A_STEP = 200 };

typedef struct {
  Job job;
  Request *request;
  ListQuery query;
  uint32_t size;
  MatchSummaries matches; /* One more than the page's size shows that there is a next page. */

  /* For a client that sees only its own matches. */
  bool is_limited;
  char keyed[NAME_DIGITS + 1]; /* The match whose key it gave, until that has been looked for. */
  char next[NAME_DIGITS + 1];  /* The first of its connection's matches that has yet to be looked for. */
  Texts ids;
} Listing;

/* ---- The reply ---- */

static void write_outcome(Buffer *out, const char *text) {
  static const char *const REPEATED[] = {"match", "pack", "version", "players"};
  json_t *result = text ? json_loads(text, 0, NULL) : NULL;
  for (size_t i = 0; i < COUNT_OF(REPEATED); i++) {
    json_object_del(result, REPEATED[i]);
  }
  if (json_is_object(result)) {
    ct_json_key(out, "result");
    ct_write_json(out, result, 0);
  }
  json_decref(result);
}

static void write_match(Buffer *out, const MatchSummary *match) {
  ct_json_open(out, NULL, '{');
  ct_json_printable(out, "match", match->id);
  ct_json_printable(out, "pack", match->pack);
  ct_json_printable(out, "version", match->rules_hash);
  ct_json_integer(out, "players", match->players);
  ct_json_text(out, "state", match->finished ? "finished" : "playing");
  ct_json_integer(out, "created", match->created.time);
  if (match->finished) {
    ct_json_integer(out, "finished", match->finished);
    write_outcome(out, match->result);
  }
  ct_write_char(out, '}');
}

static void answer(const Listing *listing) {
  Buffer *out = ct_begin_result(listing->request);
  ct_json_open(out, "matches", '[');
  for (uint32_t i = 0; i < listing->matches.count && i < listing->size; i++) {
    write_match(out, &listing->matches.items[i]);
  }
  ct_write_char(out, ']');
  if (listing->matches.count > listing->size) {
    char text[50];
    ListCursor last = listing->matches.items[listing->size - 1].created;
    snprintf(text, sizeof text, "%lld-%lld", (long long)last.time, (long long)last.number);
    ct_json_text(out, "cursor", text);
  }
  ct_reply(listing->request);
}

/* ---- A client's own matches ---- */

static void note_next(Listing *listing, void *at) {
  snprintf(listing->next, sizeof listing->next, "%s", at ? json_object_iter_key(at) : "");
}

/* Returns false if none is left. */
static bool take_own_ids(Listing *listing) {
  json_t *hosted = listing->request->outgoing->connection->hosted;
  void *at = json_object_iter_at(hosted, listing->next);
  ct_free_texts(&listing->ids);
  if (listing->keyed[0]) {
    APPEND(listing->ids, ct_duplicate(listing->keyed));
    listing->keyed[0] = '\0';
  }
  for (; at && listing->ids.count < IDS_A_STEP; at = json_object_iter_next(hosted, at)) {
    APPEND(listing->ids, ct_duplicate(json_object_iter_key(at)));
  }
  note_next(listing, at);
  listing->query.ids = listing->ids.items;
  listing->query.id_count = listing->ids.count;
  return listing->ids.count > 0;
}

static int compare_newest_first(const void *first, const void *second) {
  ListCursor a = ((const MatchSummary *)first)->created;
  ListCursor b = ((const MatchSummary *)second)->created;
  return a.time != b.time ? (a.time < b.time) - (a.time > b.time) : (a.number < b.number) - (a.number > b.number);
}

static void keep_newest(MatchSummaries *matches, uint32_t most) {
  if (matches->count > 1) {
    qsort(matches->items, matches->count, sizeof *matches->items, compare_newest_first);
  }
  for (; matches->count > most; matches->count--) {
    free(matches->items[matches->count - 1].pack);
    free(matches->items[matches->count - 1].result);
  }
}

/* ---- Steps ---- */

static void read_step(Job *job, Store *store) {
  Listing *listing = (Listing *)job;
  ListQuery query = listing->query;
  uint32_t most = listing->is_limited ? query.id_count : listing->size + 1 - listing->matches.count;
  job->status = store->list_matches(store, &query, most, &listing->matches);
  if (listing->is_limited) {
    keep_newest(&listing->matches, listing->size + 1);
  } else {
    listing->query = query;
  }
}

static void free_listing(Listing *listing) {
  ct_free_summaries(&listing->matches);
  ct_free_texts(&listing->ids);
  free(listing);
}

/* Has the listing wait for its next step, or answers it if it needs no more. A server that is stopping goes on only
 * for a client within its process, since the end of standard input stops it. */
static void go_on(Listing *listing) {
  Request *request = listing->request;
  bool needs_more =
      listing->is_limited ? take_own_ids(listing) : !listing->query.is_done && listing->matches.count <= listing->size;
  const Connection *connection = request->outgoing->connection;
  if (!needs_more || connection->is_closed) {
    answer(listing);
  } else if (request->server->state != SERVER_RUNNING && !connection->transport->is_trusted) {
    ct_refuse_for(request, &ct_stopping);
  } else {
    ct_dlist_append(&request->server->listings, &listing->job.node);
    return;
  }
  free_listing(listing);
}

static void conclude_step(Job *job);

static void start_step(Server *server) {
  if (!server->is_listing && ct_dlist_first(&server->listings)) {
    server->is_listing = true;
    ct_queue_store_job(server, CONTAINER_OF(ct_dlist_pop(&server->listings), Job, node), read_step, conclude_step);
  }
}

static void conclude_step(Job *job) {
  Server *server = job->server;
  Listing *listing = (Listing *)job;
  if (job->status == STORE_FAILED) {
    ct_refuse(listing->request, ERROR_UNAVAILABLE, "the store cannot be read: %s", job->message);
    free_listing(listing);
  } else {
    go_on(listing);
  }
  server->is_listing = false;
  start_step(server);
}

/* ---- The request ---- */

static int64_t count_or(const Request *request, const char *name, int64_t otherwise) {
  return ct_parameter(request, name) ? json_integer_value(ct_parameter(request, name)) : otherwise;
}

static bool parse_cursor(const char *text, ListCursor *cursor) {
  const char *dash = strchr(text, '-');
  return dash && ct_parse_integer((Span){text, (size_t)(dash - text)}, &cursor->time) &&
         ct_parse_integer(ct_span(dash + 1), &cursor->number);
}

/* Returns false if it has refused the request. */
static bool read_query(Request *request, ListQuery *query) {
  const char *state = ct_text_parameter(request, "state");
  const char *after = ct_text_parameter(request, "after");
  ListCursor cursor = {INT64_MAX, 0};
  int64_t created_before = count_or(request, "created_before", INT64_MAX);
  if (state && !ct_same(state, "playing") && !ct_same(state, "finished")) {
    return ct_refuse(request, ERROR_PARAMETERS, "'state' must be \"playing\" or \"finished\"");
  }
  if (after && !parse_cursor(after, &cursor)) {
    return ct_refuse(request, ERROR_PARAMETERS, "'after' must be a cursor that match.list gave");
  }
  *query = (ListQuery){.pack = ct_text_parameter(request, "pack"),
                       .rules_hash = ct_text_parameter(request, "version"),
                       .created_from = count_or(request, "created_after", -1) + 1,
                       .before = cursor.time < created_before ? cursor : (ListCursor){created_before, 0}};
  if (state) {
    query->state = ct_same(state, "playing") ? LIST_PLAYING : LIST_FINISHED;
  }
  return true;
}

void ct_match_list(Request *request) {
  Server *server = request->server;
  Connection *connection = request->outgoing->connection;
  const char *key = ct_text_parameter(request, "host_key");
  int64_t size = count_or(request, "limit", USUAL_PAGE_SIZE);
  ListQuery query = {0};
  if (size < 1 || size > LARGEST_PAGE_SIZE) {
    ct_refuse(request, ERROR_PARAMETERS, "'limit' must be from 1 to %d", LARGEST_PAGE_SIZE);
    return;
  }
  if (!read_query(request, &query)) {
    return;
  }
  Listing *listing = ct_new(sizeof *listing);
  *listing = (Listing){.request = request, .query = query, .size = (uint32_t)size};
  listing->is_limited = !ct_is_operator(request);
  if (key) {
    ct_name_for_key(key, listing->keyed);
  }
  if (ct_has_made(connection, listing->keyed)) {
    listing->keyed[0] = '\0';
  }
  note_next(listing, json_object_iter(connection->hosted));
  go_on(listing);
  start_step(server);
}
