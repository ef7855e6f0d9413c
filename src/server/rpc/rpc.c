/* JSON-RPC 2.0: reads a message, takes each of its calls to its method, and writes the replies. */
#include "base/diagnostics.h"
#include "server/matches/matches.h"

/* What a request that has no reply yet counts for in its connection's queue. */
enum { REQUEST_WEIGHT = 512 };

/* A parsed value takes far more room than its text. A request has a few for nothing. */
enum { VALUE_WEIGHT = 128, FREE_VALUES = 32 };

const Problem ct_stopping = {ERROR_UNAVAILABLE, "the server is stopping", NULL, NULL};
const Problem ct_is_aside = {ERROR_SET_ASIDE, "the match has been set aside; the log says why", NULL, NULL};
const Problem ct_lease_lost = {ERROR_UNAVAILABLE, "the server has lost touch with its store; try again", NULL, NULL};

static int write_dump(const char *bytes, size_t size, void *out) {
  ct_write_bytes(out, bytes, size);
  return 0;
}

void ct_write_json(Buffer *out, const json_t *value, size_t flags) {
  uint32_t start = out->count;
  if (json_dump_callback(value, write_dump, out, flags | JSON_COMPACT | JSON_ENCODE_ANY) != 0) {
    ct_buffer_cut(out, start);
    ct_write(out, "null");
  }
}

Server *ct_server_of(const Request *request) {
  return request->server;
}

json_t *ct_parameter(const Request *request, const char *name) {
  return json_object_get(request->parameters, name);
}

const char *ct_text_parameter(const Request *request, const char *name) {
  return json_string_value(ct_parameter(request, name));
}

bool ct_is_abandoned(const Request *request) {
  return request->server->state != SERVER_RUNNING || request->outgoing->connection->is_closed;
}

/* ---- Replying ---- */

void ct_detach_request(Request *request) {
  if (request->served) {
    ct_release_served(request->served);
    request->served = NULL;
  }
}

void ct_weigh_reply(Request *request) {
  Connection *connection = request->outgoing->connection;
  connection->queued -= request->is_queued;
  request->is_queued = false;
  if (!request->wants_reply || connection->is_closed) {
    ct_buffer_free(&request->reply);
    request->opening = 0;
  }
  ct_weigh(request->outgoing, (int64_t)request->reply.count - request->weighed);
  request->weighed = request->reply.count;
}

void ct_deliver(Request *request, const Change *change) {
  ct_detach_request(request);
  ct_weigh_reply(request);
  ct_fill_outgoing(request->outgoing, request->index, &request->reply);
  json_decref(request->call);
  free(request);
}

Buffer *ct_begin_result(Request *request) {
  ct_buffer_cut(&request->reply, request->opening);
  ct_write(&request->reply, "\"result\":{");
  return &request->reply;
}

void ct_reply(Request *request) {
  ct_write(&request->reply, "}}");
  request->outgoing->result_bytes += request->reply.count;
  ct_when_stored(request, ct_deliver);
}

void ct_write_problem(Buffer *out, const Problem *problem) {
  ct_json_open(out, "error", '{');
  ct_json_integer(out, "code", problem->code);
  ct_json_printable(out, "message", problem->message);
  if (problem->key) {
    ct_json_open(out, "data", '{');
    ct_json_printable(out, problem->key, problem->value);
    ct_write_char(out, '}');
  }
  ct_write_char(out, '}');
}

/* A refusal waits for the disk as a result does, because it can reveal the state, such as whose turn it is. */
void ct_refuse_for(Request *request, const Problem *problem) {
  ct_buffer_cut(&request->reply, request->opening);
  ct_write_problem(&request->reply, problem);
  ct_write_char(&request->reply, '}');
  request->server->counters[COUNT_ERRORS] += !request->on_refusal;
  ct_when_stored(request, request->on_refusal ? request->on_refusal : ct_deliver);
}

static const char *title_of(ErrorCode code) {
  return code == ERROR_PARSE        ? "Parse error: "
         : code == ERROR_REQUEST    ? "Invalid Request: "
         : code == ERROR_METHOD     ? "Method not found: "
         : code == ERROR_PARAMETERS ? "Invalid params: "
                                    : "";
}

bool ct_refuse(Request *request, ErrorCode code, const char *format, ...) {
  Buffer message = ct_new_buffer();
  va_list arguments;
  va_start(arguments, format);
  ct_write(&message, title_of(code));
  ct_write_arguments(&message, format, arguments);
  va_end(arguments);
  ct_refuse_for(request, &(Problem){.code = code, .message = ct_buffer_text(&message)});
  ct_buffer_free(&message);
  return false;
}

bool ct_refuse_limit(Request *request, Limit limit, const char *what) {
  char message[200];
  snprintf(message, sizeof message, "the limit is %lld %s", (long long)request->server->limits[limit], what);
  request->server->counters[COUNT_REFUSALS]++;
  ct_refuse_for(request, &(Problem){ERROR_LIMIT, message, "limit", ct_limit_name(limit)});
  return false;
}

/* ---- Running a request ---- */

/* A batch's replies are sent as one message, so the limit is applied to them as they are written. */
bool ct_check_batch_size(Request *request) {
  if (!ct_may_hold(request->server, request->outgoing->result_bytes)) {
    ct_refuse_for(request, &ct_short_of_memory);
    return false;
  }
  return request->outgoing->result_bytes <= (size_t)request->server->limits[LIMIT_QUEUE] ||
         ct_refuse_limit(request, LIMIT_QUEUE, "bytes of replies to one batch");
}

void ct_resume_request(Request *request) {
  Server *server = request->server;
  const char *id = ct_text_parameter(request, "match");
  if (strlen(id) != NAME_DIGITS || strspn(id, "0123456789abcdef") != NAME_DIGITS) {
    ct_refuse(request, ERROR_NOT_FOUND, "there is no such match");
    return;
  }
  if (!ct_has_lease(server)) {
    ct_refuse_for(request, &ct_lease_lost);
    return;
  }
  ServedMatch *served = server->state == SERVER_RUNNING ? ct_open_served(server, id, true) : ct_find_served(server, id);
  if (!served) {
    ct_refuse_for(request, &ct_stopping);
  } else {
    ct_wait_for_turn(request, served);
  }
}

static bool find_method(Request *request, const char *name) {
  const Method *lists[] = {ct_methods, request->server->private_methods};
  for (size_t i = 0; i < COUNT_OF(lists); i++) {
    for (request->method = lists[i]; request->method && request->method->name; request->method++) {
      if (ct_same(request->method->name, name)) {
        return true;
      }
    }
  }
  /* The nearest name would be match.resign. */
  if (ct_is_one_of(ct_span(name), "match.resume match.unpause")) {
    return ct_refuse(request, ERROR_METHOD, "to resume a match, call match.pause with \"paused\": false");
  }
  Suggestion suggestion = {.wanted = ct_span(name)};
  for (const Method *method = ct_methods; method->name; method++) {
    ct_consider(&suggestion, method->name);
  }
  return ct_refuse_unknown(request, ERROR_METHOD, "method", &suggestion);
}

bool ct_refuse_unknown(Request *request, ErrorCode code, const char *what, const Suggestion *suggestion) {
  Buffer message = ct_new_buffer();
  Suggestion shown = *suggestion;
  shown.wanted.length = shown.wanted.length < 200 ? shown.wanted.length : 200;
  ct_write_unknown(&message, what, &shown);
  ct_refuse(request, code, "%s", message.items);
  ct_buffer_free(&message);
  return false;
}

static void run_method(Request *request) {
  unsigned flags = request->method->flags;
  if (flags & TO_SUBSCRIBE && !request->outgoing->connection->transport->can_notify) {
    ct_refuse(request, ERROR_REFUSED, "%s needs a WebSocket or standard input", request->method->name);
  } else if (flags & ON_MATCH) {
    ct_resume_request(request);
  } else if (flags & WITH_PACKS) {
    ct_run_with_packs(request);
  } else if (ct_check_batch_size(request)) {
    request->method->run(request);
  }
}

/* ---- Reading a message ---- */

/* A connection may save up one second's requests. */
static bool is_within_rate(Connection *connection) {
  int64_t rate = connection->server->limits[LIMIT_RATE];
  uint64_t now = uv_now(connection->server->loop);
  uint64_t passed = now - connection->allowed_at;
  connection->allowance += rate * (int64_t)(passed < 1000 ? passed : 1000);
  connection->allowance = connection->allowance < rate * 1000 ? connection->allowance : rate * 1000;
  connection->allowed_at = now;
  if (connection->allowance < 1000) {
    return connection->transport->is_trusted;
  }
  connection->allowance -= 1000;
  return true;
}

static Request *new_request(Outgoing *outgoing, uint32_t index, const json_t *id) {
  Request *request = ct_new(sizeof *request);
  *request =
      (Request){.server = outgoing->connection->server, .outgoing = outgoing, .index = index, .wants_reply = true};
  request->server->counters[COUNT_REQUESTS]++;
  request->reply = ct_new_message();
  ct_write(&request->reply, "{\"jsonrpc\":\"2.0\",\"id\":");
  ct_write_id(&request->reply, id);
  ct_write_char(&request->reply, ',');
  request->opening = request->reply.count;
  return request;
}

static const char *find_flaw(const json_t *call, bool has_valid_id) {
  const char *version = json_string_value(json_object_get(call, "jsonrpc"));
  const json_t *parameters = json_object_get(call, "params");
  return !json_is_object(call)                              ? "a request is an object"
         : !version || !ct_same(version, "2.0")             ? "'jsonrpc' must be \"2.0\""
         : !json_is_string(json_object_get(call, "method")) ? "'method' must be a string"
         : !has_valid_id                                    ? "'id' must be a string, a number or null"
         : parameters && !json_is_object(parameters) && !json_is_array(parameters) ? "'params' must be an object"
                                                                                   : NULL;
}

static void begin_call(Outgoing *outgoing, uint32_t index, json_t *call) {
  const json_t *id = json_object_get(call, "id");
  bool has_valid_id = !id || json_is_string(id) || json_is_number(id) || json_is_null(id);
  const char *flaw = find_flaw(call, has_valid_id);
  Request *request = new_request(outgoing, index, has_valid_id ? id : NULL);
  request->call = json_incref(call);
  request->parameters = json_object_get(call, "params");
  request->wants_reply = id || flaw;
  if (flaw) {
    ct_refuse(request, ERROR_REQUEST, "%s", flaw);
  } else if (!is_within_rate(outgoing->connection)) {
    ct_refuse_limit(request, LIMIT_RATE, "requests a second on one connection");
  } else if (request->server->state != SERVER_RUNNING) {
    ct_refuse_for(request, &ct_stopping);
  } else if (find_method(request, json_string_value(json_object_get(call, "method"))) && ct_check_parameters(request) &&
             ct_check_rights(request)) {
    run_method(request);
  }
}

/* It also counts the values, roughly. */
static bool nests_too_deeply(const char *text, size_t length, int64_t most, size_t *values) {
  int64_t depth = 0;
  bool is_in_string = false;
  for (size_t i = 0; i < length && depth <= most; i++) {
    if (text[i] == '"') {
      is_in_string = !is_in_string;
    } else if (is_in_string) {
      i += text[i] == '\\';
    } else {
      *values += text[i] == ',' || text[i] == '[' || text[i] == '{';
      depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    }
  }
  return depth > most;
}

static Request *new_refusal(Connection *connection) {
  return new_request(ct_reserve_outgoing(connection, 0, REQUEST_WEIGHT), 0, NULL);
}

static void begin_calls(Connection *connection, json_t *root, size_t length, size_t values) {
  size_t count = json_array_size(root);
  size_t free_values = (count + 1) * FREE_VALUES;
  length += values > free_values ? (values - free_values) * VALUE_WEIGHT : 0;
  if (!json_is_array(root)) {
    begin_call(ct_reserve_outgoing(connection, 0, length + REQUEST_WEIGHT), 0, root);
  } else if (count == 0) {
    ct_refuse(new_refusal(connection), ERROR_REQUEST, "a batch cannot be empty");
  } else if (count > (size_t)connection->server->limits[LIMIT_BATCH]) {
    ct_refuse_limit(new_refusal(connection), LIMIT_BATCH, "requests in a batch");
  } else {
    Outgoing *outgoing = ct_reserve_outgoing(connection, (uint32_t)count, length + count * REQUEST_WEIGHT);
    for (uint32_t i = 0; i < count; i++) {
      begin_call(outgoing, i, json_array_get(root, i));
    }
  }
}

void ct_receive(Connection *connection, const char *text, size_t length) {
  const int64_t *limits = connection->server->limits;
  if (length > (size_t)limits[LIMIT_MESSAGE]) {
    ct_refuse_limit(new_refusal(connection), LIMIT_MESSAGE, "bytes in a message");
    return;
  }
  size_t values = 0;
  if (nests_too_deeply(text, length, limits[LIMIT_NESTING], &values)) {
    ct_refuse_limit(new_refusal(connection), LIMIT_NESTING, "arrays and objects within one another");
    return;
  }
  if (!ct_may_hold(connection->server, values * VALUE_WEIGHT)) {
    ct_refuse_for(new_refusal(connection), &ct_short_of_memory);
    return;
  }
  json_error_t error;
  size_t mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
  json_t *root = json_loadb(text + mark, length - mark, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &error);
  if (root) {
    ct_settle_numbers(root, text);
    begin_calls(connection, root, length, values);
  } else {
    ct_refuse(new_refusal(connection), ERROR_PARSE, "%s, at byte %d", error.text, error.position);
  }
  json_decref(root);
  if (connection->weight > (size_t)limits[LIMIT_QUEUE] || !ct_may_hold(connection->server, connection->weight)) {
    ct_flush_soon(connection);
  }
}
