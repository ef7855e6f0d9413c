/* Gives the page its tables and accounts: by a subscription to a live match, and in answer to the debugger's `view`. */
#include "pack/pack.h"
#include "web/web.h"

/* The page shows only the end of a long account, and a turn has time for no more of the events' text than this. */
enum { MOST_EVENT_BYTES = 2 << 20 };

static json_t *read_pack(const cantrip_pack *pack) {
  Buffer description = ct_new_buffer();
  ct_describe_pack(&description, pack, true);
  json_t *read = present_read_pack(ct_buffer_text(&description));
  ct_buffer_free(&description);
  return read;
}

/* Those who play by the same rules share one description, which has none of the host's secrets. */
static void *open_presenter(Rules *rules) {
  return present_new(ct_read_description(rules, present_read_pack), PRESENT_POINTED);
}

/* Takes the value over. */
static void write_member(Buffer *out, const char *key, json_t *value) {
  ct_json_key(out, key);
  ct_write_json(out, value, 0);
  json_decref(value);
}

/* A quotation mark in a string is escaped, so the mark that is searched for can only be the gap between two events. */
static json_t *tell(Presenter *presenter, const Buffer *events, int64_t clock) {
  const char *at = ct_buffer_text(events);
  if (events->count > MOST_EVENT_BYTES) {
    at = strstr(at + events->count - MOST_EVENT_BYTES, "},{\"seq\":");
    at = at ? at + strlen("},") : "";
  }
  json_t *text = json_sprintf("[%s]", at);
  json_t *list = json_loads(json_string_value(text), 0, NULL);
  EACH_ITEM(event, list) {
    present_hear(presenter, event, clock);
  }
  json_t *account = present_account(presenter, 0, SIZE_MAX, true);
  present_forget(presenter, present_count_events(presenter));
  json_decref(list);
  json_decref(text);
  return account;
}

/* The map never changes, so only the first table has it. A view of null is no object, so it does not load. */
static void write_table_and_account(void *presenter, const char *text, const Buffer *events, Buffer *out,
                                    Buffer *shown) {
  json_t *view = presenter ? json_loads(text, 0, NULL) : NULL;
  json_t *table = presenter && present_see(presenter, view) && shown ? present_table(presenter) : NULL;
  static const char *const servers_own[] = {"command",     "time_left", "can_undo", "can_back_out",
                                            "waiting_for", "connected", "paused"};
  for (size_t i = 0; i < COUNT_OF(servers_own); i++) {
    json_object_set(table, servers_own[i], json_object_get(view, servers_own[i]));
  }
  if (events && presenter) {
    json_object_del(table, "map");
    write_member(out, "account", tell(presenter, events, integer_at(view, "clock")));
  }
  if (shown) {
    ct_write_json(shown, table, 0);
  }
  json_decref(table);
}

static void close_presenter(void *presenter) {
  present_free(presenter);
}

void web_subscribe(Request *request) {
  static const Renderer renderer = {open_presenter, write_table_and_account, close_presenter, "table"};
  ct_subscribe_through(request, &renderer);
}

void web_json_table(Buffer *out, OpenJournal *journal, const cantrip_pack *pack, const char *answer) {
  json_t *parsed = json_loads(answer, 0, NULL);
  if (!journal->presenter) {
    json_t *description = read_pack(pack);
    journal->presenter = present_new(description, PRESENT_INSPECTED);
    json_decref(description);
  }
  bool has_view = journal->presenter && present_see(journal->presenter, json_incref(json_object_get(parsed, "view")));
  ct_json_open(out, NULL, '{');
  write_member(out, "table", has_view ? present_table(journal->presenter) : NULL);
  ct_write_char(out, '}');
  json_decref(parsed);
}
