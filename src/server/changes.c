/* Finds how a JSON text differs from the last one, without building a tree of either. Each text is scanned once, for
 * where its objects and lists end. Only those that differ are then split into their items. */
#include "server/changes.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/random.h"

/* A value that is no longer than SHORT_VALUE is sent whole. So is one that lies deeper than MOST_DEPTH, which bounds
 * both the stack and how often a byte is compared. */
enum { SHORT_VALUE = 16, MOST_DEPTH = 32 };

#define NONE UINT32_MAX

/* An object or a list. They are numbered in the order in which they open. */
typedef struct {
  uint32_t length;
  uint32_t commas;
  uint32_t next; /* The first that opens after this one has closed. */
} Container;

typedef VECTOR(Container) Containers;

struct Baseline {
  Buffer text;
  Containers containers;
};

/* A member of an object, or an item of a list. */
typedef struct Item {
  Span name; /* What it is recognised by in the other text. For a member, that is its quoted key. */
  Span value;
  const Container *container; /* NULL for any other value. */
  struct Item *partner;       /* The same item in the other text, if there is one. */
  struct Item *next_in_bucket;
} Item;

typedef struct {
  Item *items;
  uint32_t count;
} Items;

/* ---- Reading ---- */

static bool opens_container(char character) {
  return character == '{' || character == '[';
}

/* A quotation mark is escaped if an odd number of backslashes come before it. */
static inline const char *closing_quote(const char *at) {
  for (;;) {
    at = strchr(at + 1, '"');
    ptrdiff_t backslashes = 0;
    while (at[-1 - backslashes] == '\\') {
      backslashes++;
    }
    if (backslashes % 2 == 0) {
      return at;
    }
  }
}

/* While a container is open, its `length` holds where it starts, and its `next` the one that it is in. */
static Containers find_containers(const char *text, uint32_t expected) {
  static const bool MATTERS[256] = {['"'] = 1, [','] = 1, ['['] = 1, [']'] = 1, ['{'] = 1, ['}'] = 1};
  Containers found = {0};
  if (!opens_container(*text)) {
    return found;
  }
  (void)RESERVE(&ct_sure_allocator, found, expected);
  APPEND(found, (Container){.next = NONE});
  const char *at = text;
  for (uint32_t open = 0; open != NONE;) {
    do {
      at++;
    } while (!MATTERS[(uint8_t)*at]);
    if (*at == '"') {
      at = closing_quote(at);
    } else if (*at == ',') {
      found.items[open].commas++;
    } else if (opens_container(*at)) {
      APPEND(found, ((Container){.length = (uint32_t)(at - text), .next = open}));
      open = found.count - 1;
    } else {
      Container *closed = &found.items[open];
      open = closed->next;
      closed->length = (uint32_t)(at + 1 - text) - closed->length;
      closed->next = found.count;
    }
  }
  return found;
}

/* A place among the items of a container. */
typedef struct {
  const Container *all;
  const Container *next;
  const char *at; /* At the bracket or the comma before the next item. */
  bool has_keys;
} Reader;

static Reader begin_reading(const Container *all, const Item *parent) {
  return (Reader){all, parent->container + 1, parent->value.start, *parent->value.start == '{'};
}

static uint32_t count_items(const Item *parent) {
  return parent->value.length > 2 ? parent->container->commas + 1 : 0;
}

static Item read_item(Reader *reader) {
  Item item = {0};
  const char *start = reader->at + 1;
  if (reader->has_keys) {
    item.name = (Span){start, (size_t)(closing_quote(start) + 1 - start)};
    start += item.name.length + 1;
  }
  const char *end = start;
  if (opens_container(*start)) {
    item.container = reader->next;
    reader->next = reader->all + item.container->next;
    end += item.container->length;
  } else if (*start == '"') {
    end = closing_quote(start) + 1;
  } else {
    while (*end != ',' && *end != '}' && *end != ']') {
      end++;
    }
  }
  item.value = (Span){start, (size_t)(end - start)};
  reader->at = end;
  return item;
}

/* An object in a list goes by its first string, which for an entity is its id and for a move its text. */
static Span name_in_list(const Container *all, const Item *item) {
  if (item->container && *item->value.start == '{') {
    Reader reader = begin_reading(all, item);
    for (uint32_t left = count_items(item); left; left--) {
      Span value = read_item(&reader).value;
      if (*value.start == '"') {
        return value;
      }
    }
  }
  return item->value;
}

static Items split(const Container *all, const Item *parent) {
  Reader reader = begin_reading(all, parent);
  Items parts = {.count = count_items(parent)};
  parts.items = ct_resize(&ct_sure_allocator, NULL, ((size_t)parts.count + 1) * sizeof(Item));
  for (Item *item = parts.items; item < parts.items + parts.count; item++) {
    *item = read_item(&reader);
    item->name = reader.has_keys ? item->name : name_in_list(all, item);
  }
  return parts;
}

/* ---- Pairing ---- */

static bool pair_if_alike(Item *old, Item *new) {
  if (old->partner || new->partner || !ct_same_span(old->name, new->name)) {
    return false;
  }
  old->partner = new;
  new->partner = old;
  return true;
}

/* Pairs those that have kept their distance from one end, and returns how many. As a rule that is all of them. */
static uint32_t pair_in_place(Items old, Items new) {
  uint32_t most = old.count < new.count ? old.count : new.count;
  uint32_t paired = 0;
  for (uint32_t i = 0; i < most && (paired == i || old.count == new.count); i++) {
    paired += pair_if_alike(&old.items[i], &new.items[i]);
  }
  for (uint32_t i = 1; i <= most && pair_if_alike(&old.items[old.count - i], &new.items[new.count - i]); i++) {
    paired++;
  }
  return paired;
}

static size_t bucket_of(const Item *item, uint32_t buckets) {
  return (size_t)(ct_mix(ct_hash_text(item->name.start, item->name.length)) % buckets);
}

/* Those that share a name are paired in their order. */
static void pair_by_name(Items old, Items new) {
  Item **buckets = ct_new(old.count * sizeof(Item *));
  for (Item *item = old.items + old.count; item > old.items;) {
    if (!(--item)->partner) {
      Item **first = &buckets[bucket_of(item, old.count)];
      item->next_in_bucket = *first;
      *first = item;
    }
  }
  for (Item *item = new.items; item < new.items + new.count; item++) {
    Item **link = item->partner ? NULL : &buckets[bucket_of(item, old.count)];
    while (link && *link && !pair_if_alike(*link, item)) {
      link = &(*link)->next_in_bucket;
    }
    if (link && *link) {
      *link = (*link)->next_in_bucket;
    }
  }
  free(buckets);
}

/* A new item of a list that stands where an old one has gone may well be like it. */
static void pair_by_neighbour(Items old, Items new) {
  Item *next = old.items;
  for (Item *item = new.items; item < new.items + new.count; item++) {
    if (!item->partner && next < old.items + old.count && !next->partner) {
      item->partner = next;
      next->partner = item;
    }
    next = item->partner ? item->partner + 1 : next;
  }
}

/* ---- Writing ---- */

typedef struct {
  const Container *old;
  const Container *new;
  Buffer *out;
  int depth;
} Comparison;

static void write_change(Comparison *comparison, const Item *old, const Item *new);

static void write_wrapped(Buffer *out, Span value) {
  ct_json_open(out, NULL, '[');
  ct_write_bytes(out, value.start, value.length);
  ct_write_char(out, ']');
}

void ct_write_replacement(Buffer *out, Span value) {
  if (opens_container(*value.start)) {
    write_wrapped(out, value);
  } else {
    ct_write_bytes(out, value.start, value.length);
  }
}

static void write_key(Buffer *out, const Item *member) {
  ct_json_next(out);
  ct_write_bytes(out, member->name.start, member->name.length + 1);
}

static void write_object_changes(Comparison *comparison, Items old, Items new) {
  for (const Item *member = new.items; member < new.items + new.count; member++) {
    if (!member->partner || !ct_same_span(member->partner->value, member->value)) {
      write_key(comparison->out, member);
      write_change(comparison, member->partner, member);
    }
  }
  for (const Item *member = old.items; member < old.items + old.count; member++) {
    if (!member->partner) {
      write_key(comparison->out, member);
      ct_write(comparison->out, "[]");
    }
  }
}

/* How many items from this one on have stayed together. */
static uint32_t run_length(Items new, uint32_t first) {
  const Item *start = new.items[first].partner;
  uint32_t length = 0;
  while (start && first + length < new.count &&new.items[first + length].partner == start + length) {
    length++;
  }
  return length;
}

static void write_pieces(Buffer *out, Items old, Items new) {
  ct_json_open(out, "items", '[');
  for (uint32_t i = 0; i < new.count;) {
    uint32_t length = run_length(new, i);
    if (length) {
      ct_json_open(out, NULL, '[');
      ct_json_integer(out, NULL, new.items[i].partner - old.items);
      ct_json_integer(out, NULL, length);
      ct_write_char(out, ']');
      i += length;
    } else {
      write_wrapped(out, new.items[i++].value);
    }
  }
  ct_write_char(out, ']');
}

static void write_list_changes(Comparison *comparison, Items old, Items new) {
  Buffer *out = comparison->out;
  pair_by_neighbour(old, new);
  if (old.count != new.count || (new.count &&run_length(new, 0) < new.count)) {
    write_pieces(out, old, new);
  }
  for (uint32_t i = 0; i < new.count; i++) {
    const Item *item = &new.items[i];
    if (item->partner && !ct_same_span(item->partner->value, item->value)) {
      ct_json_next(out);
      ct_write_char(out, '"');
      ct_write_integer(out, i);
      ct_write(out, "\":");
      write_change(comparison, item->partner, item);
    }
  }
}

static void write_changes_within(Comparison *comparison, const Item *old_parent, const Item *new_parent) {
  Items old = split(comparison->old, old_parent);
  Items new = split(comparison->new, new_parent);
  uint32_t paired = pair_in_place(old, new);
  if (paired < old.count && paired < new.count) {
    pair_by_name(old, new);
  }
  comparison->depth++;
  ct_write_char(comparison->out, '{');
  (*new_parent->value.start == '{' ? write_object_changes : write_list_changes)(comparison, old, new);
  ct_write_char(comparison->out, '}');
  comparison->depth--;
  free(old.items);
  free(new.items);
}

/* A change is never longer than the new value in its brackets. */
static void write_change(Comparison *comparison, const Item *old, const Item *new) {
  Buffer *out = comparison->out;
  uint32_t start = out->count;
  if (old && old->container &&
      new->container && * old->value.start == *new->value.start &&new->value.length > SHORT_VALUE &&
      comparison->depth < MOST_DEPTH) {
    write_changes_within(comparison, old, new);
    if (out->count - start < new->value.length + 2) {
      return;
    }
    ct_buffer_cut(out, start);
  }
  ct_write_replacement(out, new->value);
}

/* ---- The baseline ---- */

Baseline *ct_new_baseline(void) {
  Baseline *baseline = ct_new(sizeof *baseline);
  baseline->text = ct_new_buffer();
  return baseline;
}

void ct_free_baseline(Baseline *baseline) {
  ct_buffer_free(&baseline->text);
  free(baseline->containers.items);
  free(baseline);
}

void ct_advance_baseline(Baseline *baseline, Span text, Buffer *out) {
  Containers containers = find_containers(text.start, baseline->containers.count);
  Item old = {.value = {baseline->text.items, baseline->text.count}, .container = baseline->containers.items};
  Item new = {.value = text, .container = containers.items};
  write_change(&(Comparison){old.container, new.container, out, 0}, &old, &new);
  free(baseline->containers.items);
  baseline->containers = containers;
  ct_buffer_cut(&baseline->text, 0);
  ct_write_bytes(&baseline->text, text.start, text.length);
}
