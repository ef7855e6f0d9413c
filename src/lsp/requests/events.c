/* Lists who emits an event and who hears it, from the compiled pack. */
#include "lsp/requests/names.h"

enum { MAX_LISTED = 15 };

typedef struct {
  Session *session;
  const Analysis *analysis;
  Buffer items;
  uint32_t count;
  const char *latest;
} RuleList;

/* The hooks that one rule has on several topics come together, and share its name. */
static void add_item(RuleList *list, const char *name, const char *remark, Place place) {
  if (name == list->latest || ++list->count > MAX_LISTED) {
    list->latest = name;
    return;
  }
  const char *path = place.source ? lsp_path_of(list->session, list->analysis, place.source) : NULL;
  list->latest = name;
  if (path && *path == '/') {
    const char *uri = lsp_uri_of(list->session, path);
    ct_write_format(&list->items, "- [`%s`](<%s#L%u>)%s\n", name, uri, (unsigned)place.line, remark);
  } else {
    ct_write_format(&list->items, "- `%s`%s\n", name, remark);
  }
}

static void write_list(Buffer *out, RuleList *list, const EventType *event, const char *verb, const char *otherwise) {
  if (list->count) {
    ct_write_format(out, "\n`%s` is %s by:\n%s", event->name, verb, list->items.items);
  } else if (otherwise) {
    ct_write_format(out, "\n%s `%s`.\n", otherwise, event->name);
  }
  if (list->count > MAX_LISTED) {
    ct_write_format(out, "- and %u more\n", (unsigned)(list->count - MAX_LISTED));
  }
  ct_buffer_free(&list->items);
}

static bool emits(EventScan *scan, Buffer *names, uint32_t entry, const char *quoted) {
  ct_buffer_cut(names, 0);
  ct_write_emitted_by(scan, names, entry);
  return strstr(ct_buffer_text(names), quoted) != NULL;
}

/* A rule counts if it does so through the effects and actions that it calls. */
static void add_emitters(RuleList *list, const EventType *event) {
  const Pack *pack = list->analysis->pack;
  const Allocator *allocator = &list->session->host->allocator;
  const EventType *cause = event->action ? event->action->attempt : event;
  const char *quoted = lsp_text(list->session, "\"%s\"", cause->name);
  EventScan *scan = ct_new_event_scan(pack, false, allocator);
  Buffer names = lsp_buffer(list->session);
  for (uint32_t i = 0; i < pack->actions.count; i++) {
    const Action *action = pack->actions.items[i];
    bool is_own = action->attempt == cause;
    if (is_own ? action->offer != NULL : emits(scan, &names, action->body->entry, quoted)) {
      add_item(list, action->name, is_own ? ", as a player's move" : ", an action", action->attempt->place);
    }
  }
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (emits(scan, &names, hook->entry, quoted)) {
      add_item(list, hook->name, "", hook->rule->place);
    }
  }
  ct_buffer_free(&names);
  ct_release(allocator, scan);
}

void lsp_write_wiring(Session *session, Buffer *out, const Analysis *analysis, const EventType *event,
                      bool names_emitters) {
  const Pack *pack = analysis->pack;
  RuleList list = {session, analysis, lsp_buffer(session), 0, NULL};
  if (pack->state != PACK_LOADED) {
    ct_write(out, names_emitters ? "\nWho emits and hears it is shown once the pack has no errors.\n" : "");
    return;
  }
  if (names_emitters) {
    if (event->from_host) {
      ct_write(&list.items, "- the host\n");
      list.count++;
    }
    add_emitters(&list, event);
    write_list(out, &list, event, "emitted", ct_is_built_in(event) ? "The engine emits" : "No rule emits");
    list = (RuleList){session, analysis, lsp_buffer(session), 0, NULL};
  }
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (hook->rule->event == event) {
      add_item(&list, hook->name,
               hook->stage == STAGE_DO ? "" : lsp_text(session, " (%s)", ct_stages[hook->stage].word),
               hook->rule->place);
    }
  }
  write_list(out, &list, event, "heard", names_emitters ? "No rule hears" : NULL);
}
