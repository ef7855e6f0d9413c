/* Describes the two worlds of a leak, line for line: where the swapped cards lie, and what the seat then receives. */
#include "explore/referee.h"

static void write_places(Buffer *out, const Secrecy *secrecy, bool is_swapped) {
  Match *start = secrecy->passage->start;
  Namer namer = ct_namer(start, out, CANTRIP_HOST, CANTRIP_TEXT);
  for (uint32_t i = 0; i < secrecy->swapped.count; i++) {
    Pair pair = secrecy->swapped.items[i];
    uint32_t place = 0;
    for (uint32_t at = ct_zone_at(start, ct_entity_at(start, pair.key)->zone)->first; at != pair.key;
         at = ct_entity_at(start, at)->next) {
      place++;
    }
    ct_write_value(&namer.writer, ct_type(TYPE_ZONE, KIND_ENTITY), ct_entity_at(start, pair.key)->zone);
    ct_write_format(out, "[%u] is ", (unsigned)place);
    ct_write_member(out, start, (uint32_t)(is_swapped ? pair.value : pair.key), "");
    ct_write_char(out, '\n');
  }
}

/* A world's entry has the course, the events, the view and the steps. */
static const char *next_entry(const char *entry) {
  return ct_next_text(ct_next_text(ct_next_text(ct_next_text(entry))));
}

/* It stops where the second world did, at the command that gave the swap away. */
static void write_hearing(Buffer *out, const Secrecy *secrecy, bool is_swapped, bool has_start) {
  const Buffer *twin = &secrecy->twin.text;
  const char *entry = is_swapped ? twin->items : secrecy->real.text.items;
  const char *twin_entry = has_start ? next_entry(twin->items) : twin->items;
  entry = has_start ? next_entry(entry) : entry;
  EACH_TEXT(command, &secrecy->passage->commands) {
    if (twin_entry == twin->items + twin->count) {
      return;
    }
    ct_write_exchanged(out, command, is_swapped ? &secrecy->names : &(Buffer){0});
    ct_write_char(out, '\n');
    for (const char *events = ct_next_text(entry); *events;) {
      Span event = ct_next_line(&events);
      ct_write_format(out, "  p%d hears %.*s\n", secrecy->seat, (int)event.length, event.start);
    }
    entry = next_entry(entry);
    twin_entry = next_entry(twin_entry);
  }
}

/* The problem ends with a line that gives the path into the view, and a line for each world. */
static void write_sight(Buffer *out, const Secrecy *secrecy, bool is_swapped) {
  static const char opening[] = "its view differs at ";
  const char *rest = strstr(secrecy->problem.items, opening) + strlen(opening);
  Span path = ct_next_line(&rest);
  Span line = ct_next_line(&rest);
  const char *value = strchr(is_swapped ? rest : line.start, ':') + 1;
  value += strspn(value, " ");
  ct_write_format(out, "p%d's view has %.*s = %.*s\n", secrecy->seat, (int)path.length, path.start,
                  (int)strcspn(value, "\n"), value);
}

void ct_describe_worlds(Referee *referee) {
  const Secrecy *secrecy = &referee->secrecy;
  bool is_of_twins = !secrecy->hidden.count; /* Then nothing has moved, and only the commands differ. */
  for (int side = 0; side < 2; side++) {
    Buffer *out = &referee->worlds[side];
    ct_buffer_cut(out, 0);
    if (!is_of_twins) {
      write_places(out, secrecy, side);
    }
    write_hearing(out, secrecy, side, !is_of_twins);
    if (secrecy->is_in_view) {
      write_sight(out, secrecy, side);
    }
  }
}
