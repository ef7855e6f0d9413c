/* The feed of results. It is always read from the store, so that it has one order for every server and every restart.
 */
#include "server/server.h"

enum { PAGE_SIZE = 500 };

typedef struct {
  Job job;
  Request *request; /* NULL for a follower's page. */
  Connection *connection;
  uint32_t generation;
  int64_t after;
  Results results;
} Page;

static void read_page(Job *job, Store *store) {
  Page *page = (Page *)job;
  job->status = store->read_results(store, page->after, PAGE_SIZE, &page->results);
}

/* Returns the cursor to go on from. */
static int64_t write_page(Buffer *out, const Page *page) {
  int64_t cursor = page->after;
  ct_json_open(out, "results", '[');
  for (uint32_t i = 0; i < page->results.count; i++) {
    const Result *result = &page->results.items[i];
    cursor = result->cursor;
    ct_json_open(out, NULL, '{');
    ct_json_integer(out, "cursor", cursor);
    ct_write(out, result->text[0] ? "," : "}");
    ct_write(out, result->text + (result->text[0] != '\0'));
  }
  ct_write_char(out, ']');
  ct_json_integer(out, "cursor", cursor);
  return cursor;
}

static void free_page(Page *page) {
  page->job.server->has_new_results |= page->results.count == PAGE_SIZE;
  for (uint32_t i = 0; i < page->results.count; i++) {
    free(page->results.items[i].text);
  }
  free(page->results.items);
  free(page);
}

static void answer(Job *job) {
  Page *page = (Page *)job;
  Request *request = page->request;
  Connection *connection = page->connection;
  const json_t *follow = ct_parameter(request, "follow");
  if (job->status != STORE_OK) {
    ct_refuse(request, ERROR_UNAVAILABLE, "the store cannot be read: %s", job->message);
    free_page(page);
    return;
  }
  int64_t cursor = write_page(ct_begin_result(request), page);
  if (follow) {
    connection->cursor = cursor;
    connection->generation++;
    ct_ring_remove(&connection->following);
  }
  if (json_is_true(follow) && !connection->is_closed) {
    ct_ring_append(&job->server->followers, &connection->following);
  }
  ct_reply(request);
  free_page(page);
}

void ct_results_read(Request *request) {
  Connection *connection = request->parcel->connection;
  if (json_is_true(ct_parameter(request, "follow")) && !connection->transport->can_notify) {
    ct_refuse(request, ERROR_REFUSED, "'follow' needs a WebSocket or standard input");
    return;
  }
  Page *page = ct_new(sizeof *page);
  *page = (Page){.request = request, .connection = connection};
  page->after = json_integer_value(ct_parameter(request, "after"));
  ct_ask_keeper(request->server, &page->job, read_page, answer);
}

static void notify(Job *job) {
  Page *page = (Page *)job;
  Connection *connection = page->connection;
  connection->is_reading_results = false;
  if (job->status == STORE_OK && page->results.count && page->generation == connection->generation) {
    Parcel *parcel = ct_begin_notification(connection, "results.update");
    connection->cursor = write_page(&parcel->text, page);
    ct_send_notification(parcel, false);
  }
  ct_flush_soon(connection);
  free_page(page);
}

/* A follower that is busy, or behind in its reading, is left until the next result or the next second. */
void ct_feed_followers(Server *server) {
  if (!server->has_new_results || server->state != SERVER_RUNNING) {
    return;
  }
  server->has_new_results = false;
  EACH_IN_RING(at, &server->followers) {
    Connection *connection = HOLDER_OF(at, Connection, following);
    if (!connection->is_reading_results && connection->weight < (size_t)server->limits[LIMIT_QUEUE] / 2) {
      Page *page = ct_new(sizeof *page);
      *page = (Page){.connection = connection, .generation = connection->generation, .after = connection->cursor};
      connection->is_reading_results = true;
      ct_ask_keeper(server, &page->job, read_page, notify);
    }
  }
}
