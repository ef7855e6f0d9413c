/* Says who may act as a host.
 *
 * The operator is the host of everything. On a server with no host key, anyone else may make matches and packs, and is
 * the host of only those. Each gets a key of its own, and goes by a name that is the hash of that key: for a match, its
 * id. So the store holds nothing for this, and nobody can work back from an id to a key. */
#include "server/rpc/rpc.h"

bool ct_is_operator(const Request *request) {
  const char *key = ct_text_parameter(request, "host_key");
  uint8_t digest[DIGEST_SIZE];
  if (request->outgoing->connection->transport->is_trusted) {
    return true;
  }
  if (!key || !request->server->has_host_key) {
    return false;
  }
  ct_digest(key, strlen(key), digest);
  return ct_same_digest(digest, request->server->host_key);
}

bool ct_may_create(const Request *request) {
  return !request->server->has_host_key || ct_is_operator(request);
}

bool ct_has_made(const Connection *connection, const char *name) {
  return json_object_get(connection->hosted, name) != NULL;
}

bool ct_is_host_of(const Request *request, const char *name) {
  const char *key = ct_text_parameter(request, "host_key");
  char named[NAME_DIGITS + 1];
  if (ct_is_operator(request) || ct_has_made(request->outgoing->connection, name)) {
    return true;
  }
  if (!key || request->server->has_host_key) {
    return false;
  }
  ct_name_for_key(key, named);
  return ct_same(named, name);
}

/* An HTTP connection may be pooled among callers, so it is never remembered. */
void ct_make_host(Request *request, const char *name, const char *key) {
  Connection *connection = request->outgoing->connection;
  char named[NAME_DIGITS + 1];
  if (ct_is_operator(request)) {
    return;
  }
  if (connection->transport->can_notify) {
    connection->hosted = connection->hosted ? connection->hosted : json_object();
    json_object_set_new(connection->hosted, name, json_true());
  }
  ct_name_for_key(key, named);
  if (ct_same(named, name)) {
    ct_json_text(&request->reply, "host_key", key);
  }
}

/* A request with a token speaks for that seat, even on the host's connection, which may be relaying it. */
static bool is_hosts(const Request *request) {
  return !(request->method->flags & ON_MATCH)
             ? ct_may_create(request)
             : !ct_parameter(request, "token") && ct_is_host_of(request, ct_text_parameter(request, "match"));
}

bool ct_speaks_as_host(const Request *request) {
  return request->is_hosts;
}

bool ct_check_rights(Request *request) {
  const Method *method = request->method;
  request->is_hosts = method->flags & (FOR_HOST | MORE_FOR_HOST) && is_hosts(request);
  bool claims = method->flags & FOR_HOST || (method->flags & MORE_FOR_HOST && ct_parameter(request, "host_key"));
  if (!claims || ct_parameter(request, "token") || ct_speaks_as_host(request)) {
    return true;
  }
  return ct_refuse(request, ERROR_FORBIDDEN, "%s needs the %s, as 'host_key'", method->name,
                   request->server->has_host_key ? "server's host key" : "match's host key, which match.create gave");
}
