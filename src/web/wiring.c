/* Writes what the page's view of the rules needs beyond a pack's description: the source, and what links to what. */
#include "pack/pack.h"
#include "web/web.h"

static void write_files(Buffer *out, const Pack *pack) {
  ct_json_open(out, "files", '[');
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    ct_json_open(out, NULL, '{');
    ct_json_text(out, "name", pack->sources.items[i]->name);
    ct_json_text(out, "text", pack->sources.items[i]->text);
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
}

/* The clauses that the dispatch index tests: that a field of the event is the rule's own entity, or a constant. */
static void write_keys(Buffer *out, const Pack *pack, const Hook *hook) {
  const EventType *event = hook->rule->event;
  const Keys *keys = &hook->keys;
  Writer writer = {.out = out, .pack = pack, .format = CANTRIP_JSON};
  ct_json_text(out, "self", event && keys->self_slot >= 0 ? event->fields.items[keys->self_slot].name : NULL);
  if (event && event->id != EVENT_CHANGED && keys->slot >= 0 && !keys->offset) {
    ct_json_open(out, "key", '{');
    ct_json_text(out, "field", event->fields.items[keys->slot].name);
    ct_json_key(out, "value");
    ct_write_value(&writer, event->fields.items[keys->slot].type, keys->value);
    ct_write_char(out, '}');
  }
}

static void write_emitted(Buffer *out, EventScan *scan, uint32_t entry) {
  ct_json_open(out, "emits", '[');
  ct_write_emitted_by(scan, out, entry);
  ct_write_char(out, ']');
}

/* They are in the order of the description's. */
static void write_rules(Buffer *out, const Pack *pack, EventScan *scan) {
  ct_json_open(out, "wires", '[');
  for (uint32_t i = 0; i < pack->hooks.count; i++) {
    const Hook *hook = pack->hooks.items[i];
    if (i == 0 || hook->name != pack->hooks.items[i - 1]->name) {
      ct_json_open(out, NULL, '{');
      write_keys(out, pack, hook);
      write_emitted(out, scan, hook->entry);
      ct_write_char(out, '}');
    }
  }
  ct_write_char(out, ']');
}

static void write_bodies(Buffer *out, const Pack *pack, EventScan *scan) {
  ct_json_open(out, "bodies", '[');
  for (uint32_t i = 0; i < pack->actions.count; i++) {
    const Action *action = pack->actions.items[i];
    if (action->body) {
      ct_json_open(out, NULL, '{');
      ct_json_text(out, "action", action->name);
      ct_json_text(out, "file", action->attempt->place.source->name);
      ct_json_integer(out, "line", action->attempt->place.line);
      write_emitted(out, scan, action->body->entry);
      ct_write_char(out, '}');
    }
  }
  ct_write_char(out, ']');
}

void web_json_rules(Buffer *out, const cantrip_pack *pack) {
  EventScan *scan = ct_new_event_scan(pack, true, &ct_sure_allocator);
  ct_json_open(out, "rules", '{');
  ct_json_key(out, "description");
  ct_describe_pack(out, pack, true);
  write_files(out, pack);
  write_rules(out, pack, scan);
  write_bodies(out, pack, scan);
  ct_write_char(out, '}');
  ct_release(&ct_sure_allocator, scan);
}
