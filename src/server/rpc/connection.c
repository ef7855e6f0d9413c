/* A client's queue of outgoing messages, whatever carries them, and the connection from within the process. */
#include "server/matches/matches.h"

Connection *ct_connect(Server *server, const Transport *transport, void *user) {
  Connection *connection = ct_new(sizeof *connection);
  *connection = (Connection){.server = server, .transport = transport, .user = user};
  connection->allowance = server->limits[LIMIT_RATE] * 1000;
  connection->allowed_at = uv_now(server->loop);
  ct_dlist_append(&server->connections, &connection->node);
  return connection;
}

void ct_flush_soon(Connection *connection) {
  if (!connection->flushing.next) {
    ct_dlist_append(&connection->server->flushing, &connection->flushing);
    ct_work_soon(connection->server);
  }
}

static void free_outgoing(Outgoing *outgoing) {
  ct_dlist_remove(&outgoing->node);
  ct_weigh(outgoing, -(int64_t)outgoing->weight);
  free(outgoing->text.items);
  free(outgoing->parts);
  free(outgoing);
}

/* What has been written would wait behind any reply that has not. The first may be with the transport just now. */
static void discard_outbox(Connection *connection) {
  EACH_IN_DLIST(Outgoing, outgoing, node, &connection->outbox) {
    for (uint32_t i = 0; outgoing->missing && i < outgoing->size; i++) {
      ct_weigh(outgoing, -(int64_t)outgoing->parts[i].count);
      ct_buffer_free(&outgoing->parts[i]);
    }
    if (!outgoing->missing && &outgoing->node != connection->outbox.next) {
      free_outgoing(outgoing);
    }
  }
}

void ct_disconnect(Connection *connection) {
  connection->is_closed = true;
  discard_outbox(connection);
  ct_dlist_remove(&connection->following);
  EACH_IN_DLIST(Watch, watch, in_connection, &connection->watches) {
    ct_cut_watch(watch);
  }
  if (connection->histories) {
    ct_cancel_histories(connection->server, connection);
  }
  ct_flush_soon(connection);
}

/* ---- Outgoing messages ---- */

Buffer ct_new_message(void) {
  Buffer message = ct_new_buffer();
  (void)RESERVE(&ct_sure_allocator, message, 256);
  memset(message.items, ' ', HEADROOM);
  ct_buffer_cut(&message, HEADROOM);
  return message;
}

void ct_weigh(Outgoing *outgoing, int64_t more) {
  outgoing->weight += (size_t)more;
  outgoing->connection->weight += (size_t)more;
  ct_count_memory(more);
}

Outgoing *ct_reserve_outgoing(Connection *connection, uint32_t parts, size_t weight) {
  Outgoing *outgoing = ct_new(sizeof *outgoing);
  *outgoing =
      (Outgoing){.connection = connection, .size = parts, .missing = parts ? parts : 1, .text = ct_new_buffer()};
  outgoing->parts = parts ? ct_new(parts * sizeof(Buffer)) : NULL;
  outgoing->serial = ++connection->reserved;
  ct_dlist_append(&connection->outbox, &outgoing->node);
  ct_weigh(outgoing, (int64_t)weight);
  return outgoing;
}

static void join_parts(Outgoing *outgoing) {
  Buffer *out = &outgoing->text;
  *out = ct_new_message();
  for (uint32_t i = 0; i < outgoing->size; i++) {
    if (outgoing->parts[i].count) {
      ct_write_char(out, out->count == HEADROOM ? '[' : ',');
      ct_write_bytes(out, outgoing->parts[i].items + HEADROOM, outgoing->parts[i].count - HEADROOM);
    }
    free(outgoing->parts[i].items);
  }
  ct_write(out, out->count == HEADROOM ? "" : "]");
}

void ct_fill_outgoing(Outgoing *outgoing, uint32_t index, Buffer *message) {
  *(outgoing->parts ? &outgoing->parts[index] : &outgoing->text) = *message;
  *message = ct_new_buffer();
  if (--outgoing->missing == 0 && outgoing->parts) {
    join_parts(outgoing);
  }
  ct_flush_soon(outgoing->connection);
}

Buffer ct_open_notification(const char *method) {
  Buffer text = ct_new_message();
  ct_write(&text, "{\"jsonrpc\":\"2.0\",\"method\":\"");
  ct_write(&text, method);
  ct_write(&text, "\",\"params\":{");
  return text;
}

Outgoing *ct_reserve_notification(Connection *connection, Buffer *text, Outgoing *before) {
  Outgoing *outgoing = ct_reserve_outgoing(connection, 0, 0);
  if (before) {
    ct_dlist_append(&before->node, &outgoing->node);
  }
  outgoing->text = *text;
  ct_weigh(outgoing, text->count);
  *text = ct_new_buffer();
  return outgoing;
}

Outgoing *ct_begin_notification(Connection *connection, const char *method) {
  Buffer text = ct_open_notification(method);
  return ct_reserve_notification(connection, &text, NULL);
}

void ct_send_notification(Outgoing *outgoing, bool is_cancelled) {
  ct_write(&outgoing->text, "}}");
  if (is_cancelled || outgoing->connection->is_closed) {
    ct_buffer_free(&outgoing->text);
  }
  ct_weigh(outgoing, (int64_t)outgoing->text.count - (int64_t)outgoing->weight);
  outgoing->missing = 0;
  ct_flush_soon(outgoing->connection);
}

/* ---- Sending ---- */

static bool send_outgoing(Connection *connection, Outgoing *outgoing) {
  char nothing[1] = "";
  bool is_empty = outgoing->text.count <= HEADROOM;
  return connection->is_closed ||
         connection->transport->send(connection, is_empty ? nothing : outgoing->text.items + HEADROOM,
                                     is_empty ? 0 : outgoing->text.count - HEADROOM);
}

/* Returns the outgoing message that could not go, if there is one. */
static Outgoing *send_outbox(Connection *connection) {
  for (Outgoing *outgoing; (outgoing = ITEM_AT(ct_dlist_first(&connection->outbox), Outgoing, node));) {
    if (outgoing->missing || !send_outgoing(connection, outgoing)) {
      return outgoing;
    }
    free_outgoing(outgoing);
  }
  return NULL;
}

void ct_hang_up(Connection *connection) {
  connection->server->counters[COUNT_REFUSALS]++;
  connection->transport->hang_up(connection);
  if (!connection->is_closed) {
    ct_disconnect(connection);
  }
  send_outbox(connection);
}

static void flush_connection(Connection *connection) {
  Server *server = connection->server;
  Outgoing *first = send_outbox(connection);
  if (!first && connection->is_closed && !connection->is_reading_results) {
    ct_dlist_remove(&connection->node);
    ct_dlist_remove(&connection->flushing);
    json_decref(connection->hosted);
    free(connection);
  } else if (first && !connection->is_closed && connection->transport->hang_up &&
             connection->weight - first->weight > (size_t)server->limits[LIMIT_QUEUE]) {
    ct_server_log(server, "closing a connection that is more than %lld bytes behind",
                  (long long)server->limits[LIMIT_QUEUE]);
    ct_hang_up(connection);
  }
}

void ct_flush(Server *server) {
  /* A client in the process may answer each reply with a request, so those that are added now wait for the next turn.
   */
  DList due = {0};
  ct_dlist_move_all(&due, &server->flushing);
  POP_EACH(Connection, connection, flushing, &due) {
    flush_connection(connection);
  }
}

/* ---- The connection from within the process ---- */

/* A reply to what is sent from inside the listener waits for the next turn, or such a client could hold the loop. */
static bool hand_over(Connection *connection, char *text, size_t length) {
  if (connection->flushing.next) {
    return false;
  }
  if (length) {
    connection->receive(connection->user, text, length);
  }
  return true;
}

cantrip_client *cantrip_server_connect(cantrip_server *server, cantrip_listener receive, void *user) {
  static const Transport within = {.send = hand_over, .can_notify = true, .is_trusted = true};
  if (!server || !receive || server->state != SERVER_RUNNING) {
    return NULL;
  }
  Connection *connection = ct_connect(server, &within, user);
  connection->receive = receive;
  return connection;
}

void cantrip_client_send(cantrip_client *client, const char *text, size_t length) {
  if (client && text && !client->is_closed) {
    ct_receive(client, text, length);
  }
}

bool ct_is_client_behind(const cantrip_client *client) {
  return client->waits_for_pack || client->weight > (size_t)client->server->limits[LIMIT_QUEUE] / 2;
}

void cantrip_client_close(cantrip_client *client) {
  if (client) {
    ct_disconnect(client);
  }
}
