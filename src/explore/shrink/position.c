/* The shrinker's pass over the starting position: it leaves out seats, zones, cards, mechanics and fields, level by
 * level. Whatever is left out is as the rules declare it. */
#include "explore/shrink/shrink.h"

enum { SEEDS_TRIED = 9, MAX_RUNS = 256, LINE_WIDTH = 96 };

typedef VECTOR(Syntax *) Parts;

typedef struct {
  Shrinker *shrinker;
  Arena arena;
  Syntax *settings;
  Parts parts; /* Those of one level that are still there. */
} Pruner;

static bool has_any(const Syntax *first) {
  while (first && first->flags & FLAG_DROPPED) {
    first = first->next;
  }
  return first != NULL;
}

static void write_part(Buffer *out, const Syntax *part);

static size_t line_length(const Buffer *out) {
  size_t length = 0;
  while (length < out->count && out->items[out->count - 1 - length] != '\n') {
    length++;
  }
  return length;
}

static void write_parts(Buffer *out, const Syntax *first, const char *open, const char *between, const char *close) {
  const char *separator = "";
  ct_write(out, open);
  for (const Syntax *part = first; part; part = part->next) {
    if (!(part->flags & FLAG_DROPPED)) {
      ct_write(out, separator);
      ct_write(out, !*separator || *separator == '\n' ? "" : line_length(out) > LINE_WIDTH - 24 ? "\n  " : " ");
      write_part(out, part);
      separator = between;
    }
  }
  ct_write(out, close);
}

static void write_part(Buffer *out, const Syntax *part) {
  if (part->kind == SYNTAX_LIST) {
    write_parts(out, part->a, "[", ",", "]");
  } else if (part->kind == SYNTAX_BLOCK) {
    write_parts(out, part->a, has_any(part->a) ? "{ " : "{", ";", has_any(part->a) ? " }" : "}");
  } else if (part->kind == SYNTAX_SETTING) {
    ct_write_format(out, "%s ", part->name);
    write_part(out, part->a);
  } else {
    ct_write(out, part->name);
    if (part->b) {
      write_parts(out, part->b, "(", ",", ")");
    }
    if (part->number != 1) {
      ct_write_format(out, " * %lld", (long long)part->number);
    }
    if (has_any(part->a)) {
      write_parts(out, part->a, " { ", ";", " }");
    }
  }
}

static bool try_tree(Pruner *pruner) {
  Shrinker *shrinker = pruner->shrinker;
  const Script *script = &shrinker->sighting->script;
  ct_buffer_cut(&shrinker->candidate.start, 0);
  write_parts(&shrinker->candidate.start, pruner->settings, "", "\n", "");
  ct_copy_text(&shrinker->candidate.commands, &script->commands);
  return ct_try_candidate(shrinker, ct_script_length(script));
}

/* Without its version, or the set-up that it asks for, a position would be one that nobody has vouched for. */
static void collect(Pruner *pruner, Syntax *first, int depth, int level) {
  EACH_SYNTAX(part, first) {
    if (part->flags & FLAG_DROPPED || (depth == 0 && ct_is_one_of(ct_span(part->name), "setup version"))) {
      continue;
    }
    if (depth == level) {
      (void)PUSH(&pruner->arena, pruner->parts, part);
    } else {
      collect(pruner, part->kind == SYNTAX_SETTING ? part->a->a : part->a, depth + 1, level);
    }
  }
}

static void mark(const Parts *parts, uint32_t first, uint32_t count, uint32_t flags) {
  for (uint32_t i = first; i < first + count; i++) {
    parts->items[i]->flags = flags;
  }
}

/* Each trial reads the whole position. So where hundreds of parts are needed, they are not tried one by one. */
static void prune_level(Pruner *pruner) {
  Parts *parts = &pruner->parts;
  for (uint32_t size = parts->count; size > 0; size /= 2) {
    if (parts->count / size > MAX_RUNS) {
      pruner->shrinker->is_coarse = true;
      return;
    }
    for (uint32_t first = 0; first < parts->count && !pruner->shrinker->is_stopped;) {
      uint32_t count = size < parts->count - first ? size : parts->count - first;
      mark(parts, first, count, FLAG_DROPPED);
      if (try_tree(pruner)) {
        parts->count -= count;
        memmove((void *)(parts->items + first), (void *)(parts->items + first + count),
                (parts->count - first) * sizeof(Syntax *));
      } else {
        mark(parts, first, count, 0);
        first += count;
      }
    }
  }
}

static void use_fewer_copies(Pruner *pruner, Syntax *item) {
  for (int64_t cut = item->kind == SYNTAX_ITEM ? item->number - 1 : 0; cut > 0 && !pruner->shrinker->is_stopped;) {
    item->number -= cut;
    if (!try_tree(pruner)) {
      item->number += cut;
      cut /= 2;
    }
    cut = cut < item->number ? cut : item->number - 1;
  }
}

static void use_small_seed(Pruner *pruner, Syntax *setting) {
  static const char *const seeds[SEEDS_TRIED] = {"1", "2", "3", "4", "5", "6", "7", "8", "9"};
  const char *seed = setting->a->name;
  for (int i = 0; i < SEEDS_TRIED && seed && strlen(seed) > 1; i++) {
    setting->a->name = seeds[i];
    if (try_tree(pruner)) {
      return;
    }
  }
  setting->a->name = seed;
}

static void prune(Pruner *pruner) {
  Shrinker *shrinker = pruner->shrinker;
  bool had_shrunk = shrinker->has_shrunk;
  try_tree(pruner); /* This only lays the text out. */
  shrinker->has_shrunk = had_shrunk;
  for (int level = 0; !shrinker->is_stopped && !pruner->arena.failed; level++) {
    pruner->parts.count = 0;
    collect(pruner, pruner->settings, 0, level);
    if (!pruner->parts.count) {
      return;
    }
    prune_level(pruner);
    for (uint32_t i = 0; i < pruner->parts.count; i++) {
      use_fewer_copies(pruner, pruner->parts.items[i]);
      if (level == 0 && ct_same(pruner->parts.items[i]->name, "seed")) {
        use_small_seed(pruner, pruner->parts.items[i]);
      }
    }
  }
}

void ct_shrink_position(Shrinker *shrinker) {
  const Buffer *start = &shrinker->sighting->script.start;
  Pruner pruner = {.shrinker = shrinker};
  Diagnostics diagnostics = {.arena = &pruner.arena};
  Source source = {.name = "position", .text = ct_buffer_text(start), .length = start->count};
  /* The host's own position is at fault as it stands, and a part of it would be at fault for other reasons. */
  if (shrinker->referee->explorer->has_position && !shrinker->sighting->length) {
    return;
  }
  shrinker->is_coarse = false;
  ct_arena_init(&pruner.arena, &shrinker->referee->allocator);
  if (ct_arena_reserve(&pruner.arena)) {
    pruner.settings = ct_parse_position((Place){&source, 0, 1}, false, &pruner.arena, &diagnostics);
  }
  if (!pruner.arena.failed && !diagnostics.errors) {
    prune(&pruner);
  }
  shrinker->failed |= pruner.arena.failed;
  ct_arena_free(&pruner.arena);
}
