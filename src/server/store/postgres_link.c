/* Connects to PostgreSQL, sets up the session and the schema, and runs statements against a deadline. */
#include "server/store/postgres_link.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "cantrip.h"

#define SCHEMA_VERSION "2"

/* GRACE_MILLISECONDS gives the database time to report a time-out itself. After a failure to connect, statements fail
 * at once for RETRY_MILLISECONDS, so that a queue of them does not wait for a dead host one by one. */
enum { GRACE_MILLISECONDS = 1000, RETRY_MILLISECONDS = 250 };

/* A migration may have to go through every match. */
enum { MIGRATION_MILLISECONDS = 600000 };

enum { MOST_VALUES = 9, LONGEST_INTEGER = 20, AS_BINARY = 1 };

/* Values are bound and never put in the text, since the database logs the text of a statement that fails. */
typedef struct {
  Buffer text;
  int count;
  const char *values[MOST_VALUES];
  int lengths[MOST_VALUES];
  int formats[MOST_VALUES];
  char digits[MOST_VALUES][LONGEST_INTEGER + 1];
} Statement;

extern const EmbeddedFile ct_postgres_schema[];

/* Nothing that the store relies on is left to the database's defaults. Plans are kept, so one that is made while a
 * table is small must still use its index. The keep-alives end the back end of a server that has been cut off. */
static const char SETTINGS[] =
    "SELECT set_config(name, value, false) FROM (VALUES"
    " ('search_path', 'cantrip'), ('default_transaction_isolation', 'read committed'), ('enable_seqscan', 'off'),"
    " ('jit', 'off'), ('client_min_messages', 'warning'), ('log_parameter_max_length_on_error', '0'),"
    " ('tcp_keepalives_idle', '60'), ('tcp_keepalives_interval', '10'),"
    " ('statement_timeout', %i), ('lock_timeout', %i),"
    " ('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'))"
    ") AS wanted (name, value) WHERE current_setting(name, true) IS NOT NULL";

bool ct_fail_link(Link *link, const char *cause) {
  ct_buffer_cut(link->message, 0);
  ct_write_printable(link->message, cause, strcspn(cause, "\n"));
  return false;
}

static void hang_up(Link *link) {
  PQfinish(link->connection);
  link->connection = NULL;
}

/* ---- Statements ---- */

static void bind_values(Statement *statement, const char *text, va_list arguments) {
  *statement = (Statement){.text = ct_new_buffer()};
  for (const char *mark = strchr(text, '%'); mark; text = mark + 2, mark = strchr(text, '%')) {
    int place = statement->count++;
    CT_ASSERT(place < MOST_VALUES);
    ct_write_bytes(&statement->text, text, (size_t)(mark - text));
    ct_write_format(&statement->text, "$%d", place + 1);
    if (mark[1] == 'i') {
      snprintf(statement->digits[place], sizeof statement->digits[place], "%lld",
               (long long)va_arg(arguments, int64_t));
      statement->values[place] = statement->digits[place];
    } else if (mark[1] == 'b') {
      Span bytes = va_arg(arguments, Span);
      statement->values[place] = bytes.start;
      statement->lengths[place] = (int)bytes.length;
      statement->formats[place] = AS_BINARY;
    } else {
      statement->values[place] = va_arg(arguments, const char *);
    }
  }
  ct_write(&statement->text, text);
}

static bool wait_for_result(PGconn *connection, uint64_t deadline) {
  for (int unsent = PQflush(connection); unsent || PQisBusy(connection); unsent = PQflush(connection)) {
    uint64_t time = ct_milliseconds();
    struct pollfd socket = {.fd = PQsocket(connection), .events = unsent ? POLLIN | POLLOUT : POLLIN};
    int ready = unsent < 0 ? 0 : poll(&socket, 1, deadline > time ? (int)(deadline - time) : 0);
    if (ready == 0 || (ready < 0 && errno != EINTR) || !PQconsumeInput(connection)) {
      return false;
    }
  }
  return true;
}

/* The database only warns of a wait that was cut short. The warning has no code of its own, and its words are in the
 * database's language, so it is known by where it comes from. */
static void note_warning(void *user, const PGresult *notice) {
  const char *source = PQresultErrorField(notice, PG_DIAG_SOURCE_FUNCTION);
  ((Link *)user)->is_unreplicated |= source && ct_same(source, "SyncRepWaitForLSN");
}

static bool check_result(Link *link, const PGresult *result) {
  if (PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK) {
    return true;
  }
  const char *cause = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
  const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
  link->is_read_only = code && ct_same(code, "25006");
  return ct_fail_link(link, cause ? cause : "the connection to the database broke");
}

static bool exchange(Link *link, const Statement *statement) {
  uint64_t deadline = ct_milliseconds() + link->patience + GRACE_MILLISECONDS;
  link->is_unreplicated = link->is_read_only = false;
  bool is_sent = PQsendQueryParams(link->connection, statement->text.items, statement->count, NULL, statement->values,
                                   statement->lengths, statement->formats, AS_BINARY);
  bool is_good = true;
  while (is_sent && wait_for_result(link->connection, deadline)) {
    PGresult *result = PQgetResult(link->connection);
    if (!result) {
      /* Such a host may have been replaced, and connecting again finds out. */
      if (link->is_unreplicated || link->is_read_only) {
        hang_up(link);
      }
      return link->is_unreplicated ? ct_fail_link(link, "the database's synchronous standby has not answered")
                                   : is_good;
    }
    PQclear(link->rows);
    link->rows = result;
    is_good = is_good && check_result(link, result);
  }
  ct_fail_link(link, ct_milliseconds() >= deadline ? "the database did not answer in time"
                                                   : "the connection to the database broke");
  hang_up(link);
  return false;
}

static bool run(Link *link, const char *text, ...) {
  Statement statement;
  va_list arguments;
  va_start(arguments, text);
  bind_values(&statement, text, arguments);
  va_end(arguments);
  bool is_done = exchange(link, &statement);
  ct_buffer_free(&statement.text);
  return is_done;
}

/* ---- Rows ---- */

int ct_count_rows(const Link *link) {
  return PQntuples(link->rows);
}

int64_t ct_cell_integer(const Link *link, int row, int column) {
  const unsigned char *bytes = (const unsigned char *)PQgetvalue(link->rows, row, column);
  uint64_t value = 0;
  for (int i = 0; i < PQgetlength(link->rows, row, column); i++) {
    value = value << 8 | bytes[i];
  }
  return (int64_t)value;
}

void ct_cell_bytes(const Link *link, int row, int column, Buffer *out) {
  ct_write_bytes(out, PQgetvalue(link->rows, row, column), (size_t)PQgetlength(link->rows, row, column));
}

/* libpq puts a terminator after every value. */
char *ct_cell_text(const Link *link, int row, int column) {
  return PQgetisnull(link->rows, row, column) ? NULL : ct_duplicate(PQgetvalue(link->rows, row, column));
}

void ct_cell_name(const Link *link, int row, int column, char *text, size_t size) {
  snprintf(text, size, "%s", PQgetvalue(link->rows, row, column));
}

/* ---- Connecting ---- */

static bool set_up_session(Link *link, uint64_t statement_milliseconds) {
  return run(link, SETTINGS, (int64_t)statement_milliseconds, (int64_t)link->patience / 2);
}

static bool set_up_schema(Link *link) {
  if (!set_up_session(link, MIGRATION_MILLISECONDS)) {
    return false;
  }
  Statement statement = {.text = ct_new_buffer()};
  ct_write_format(&statement.text, "DO $schema$ BEGIN\n%s%sCOMMIT; END $schema$", ct_postgres_schema[0].text,
                  ct_postgres_schema[1].text);
  uint64_t patience = link->patience;
  link->patience = MIGRATION_MILLISECONDS;
  bool is_done = exchange(link, &statement);
  link->patience = patience;
  ct_buffer_free(&statement.text);
  return is_done;
}

static bool check_version(Link *link) {
  if (!run(link, "SELECT max(version)::text FROM version")) {
    return false;
  }
  const char *version = PQgetvalue(link->rows, 0, 0);
  if (!ct_same(version, SCHEMA_VERSION)) {
    ct_fail_link(link, "");
    ct_write_format(link->message, "it has version %.20s of the schema, and Cantrip %s knows %s; upgrade Cantrip",
                    version, CANTRIP_VERSION, SCHEMA_VERSION);
  }
  return ct_same(version, SCHEMA_VERSION);
}

/* The URL overrides what comes before it. A standby is passed over, so it may name several hosts. */
static bool dial(Link *link, bool is_first) {
  const char *keys[] = {"connect_timeout", "target_session_attrs", "fallback_application_name", "dbname", NULL};
  const char *values[] = {"3", "read-write", "cantrip", link->url, NULL};
  link->connection = PQconnectdbParams(keys, values, true);
  PQsetNoticeReceiver(link->connection, note_warning, link);
  bool is_ready = PQstatus(link->connection) == CONNECTION_OK && PQsetnonblocking(link->connection, true) == 0;
  if (!is_ready) {
    ct_fail_link(link,
                 is_first ? PQerrorMessage(link->connection) : "the database cannot be reached, or takes no writes");
  }
  is_ready =
      is_ready && (!is_first || set_up_schema(link)) && set_up_session(link, link->patience) && check_version(link);
  if (!is_ready) {
    hang_up(link);
    link->retries_at = ct_milliseconds() + RETRY_MILLISECONDS;
  }
  return is_ready;
}

/* A database that has closed an idle connection has left a last message in it, and then its end. */
static bool is_connected(Link *link) {
  for (int reads = 0; reads < 2 && link->connection; reads++) {
    if (!PQconsumeInput(link->connection)) {
      hang_up(link);
    }
  }
  return link->connection != NULL;
}

static bool has_connection(Link *link) {
  return is_connected(link) || (ct_milliseconds() >= link->retries_at && dial(link, false));
}

StoreStatus ct_query(Link *link, const char *text, ...) {
  if (!has_connection(link)) {
    return STORE_FAILED;
  }
  Statement statement;
  va_list arguments;
  va_start(arguments, text);
  bind_values(&statement, text, arguments);
  va_end(arguments);
  /* A host that takes no writes has done nothing, so the statement can go to the one that does. */
  bool is_done =
      exchange(link, &statement) || (link->is_read_only && has_connection(link) && exchange(link, &statement));
  ct_buffer_free(&statement.text);
  return !is_done ? STORE_FAILED : PQntuples(link->rows) ? STORE_OK : STORE_MISSING;
}

/* This must not connect again, since another host would vouch for nothing that this one has shown. */
StoreStatus ct_confirm(Link *link, StoreStatus status) {
  if (status == STORE_FAILED) {
    return status;
  }
  PGresult *rows = link->rows;
  link->rows = NULL;
  bool is_done = run(link, "CALL confirm()");
  PQclear(link->rows);
  link->rows = rows;
  return is_done ? status : STORE_FAILED;
}

/* libpq's complaints quote the URL, or the part of a password that it has taken for a host, a port or a database. So
 * it is given only a URL in which the password's place is beyond doubt. */
static bool is_sound(const char *url) {
  const char *rest = strchr(url, ':') + 1;
  if (strncmp(rest, "//", 2) != 0) {
    return false;
  }
  const char *sign = rest + 2 + strcspn(rest + 2, "@/");
  PQconninfoOption *options = *sign && strchr(sign + 1, '@') ? NULL : PQconninfoParse(url, NULL);
  bool has_sound_port = options != NULL;
  for (const PQconninfoOption *option = options; option && option->keyword; option++) {
    if (option->val && ct_same(option->keyword, "port")) {
      has_sound_port = option->val[strspn(option->val, "0123456789,")] == '\0';
    }
  }
  PQconninfoFree(options);
  return has_sound_port;
}

bool ct_open_link(Link *link, const char *url, uint64_t patience, Buffer *message) {
  *link = (Link){.url = ct_duplicate(url), .patience = patience, .message = message};
  if (!is_sound(url)) {
    return ct_fail_link(
        link, "its URL is not like postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, with %40 for '@', "
              "%2F for '/' and %25 for '%' within a part");
  }
  return dial(link, true);
}

void ct_close_link(Link *link) {
  hang_up(link);
  PQclear(link->rows);
  free(link->url);
}
