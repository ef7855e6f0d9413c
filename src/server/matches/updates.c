/* Writes what a subscriber is sent: events, and the view or a rendering of it, whole or as changes. */
#include "server/changes.h"
#include "server/matches/matches.h"

/* Parsed, a text takes up to this many times its size: as a renderer's tree, and as a baseline. */
enum { TREE_FACTOR = 16, BASELINE_FACTOR = 4 };

/* What was last sent as changes to those who watch from one seat through one renderer, or through none. */
struct LastSent {
  Baseline *baseline;
  uint64_t number; /* Goes up with each update, from 1. */
  int64_t bytes;   /* What it counts for in the budget. */
  uint32_t users;
};

LastSent *ct_share_last_sent(const Request *request) {
  EACH_IN_DLIST(Watch, other, in_match, &request->served->watches) {
    if (other->last_sent && other->seat == request->seat && other->renderer == request->renderer) {
      other->last_sent->users++;
      return other->last_sent;
    }
  }
  LastSent *last = ct_new(sizeof *last);
  *last = (LastSent){.baseline = ct_new_baseline(), .users = 1};
  return last;
}

void ct_release_last_sent(LastSent *last) {
  if (last && --last->users == 0) {
    ct_count_memory(-last->bytes);
    ct_free_baseline(last->baseline);
    free(last);
  }
}

void ct_write_events(Buffer *out, const Buffer *events) {
  ct_json_open(out, "events", '[');
  ct_write_bytes(out, events->items, events->count);
  ct_write_char(out, ']');
}

/* The parts of an update that are written once for all who watch from one seat in one way, so that a crowd of
 * spectators costs little more than one. */
struct Draft {
  Buffer members; /* A renderer's. */
  Buffer shown;   /* The view, or what a renderer shows in its place. */
  Buffer change;  /* Empty until it is needed. */
};

static Draft *new_draft(const Watch *watch, const Buffer *events) {
  ServedMatch *served = watch->served;
  Draft *draft = ct_new(sizeof *draft);
  draft->members = draft->shown = draft->change = ct_new_buffer();
  Buffer view = ct_new_buffer();
  ct_write_view_value(served, watch->seat, &view);
  if (watch->renderer) {
    ct_json_integer(&draft->members, "seq", ct_events_heard(served->game, watch->seat));
    const char *text = ct_may_hold(served->server, (size_t)view.count * TREE_FACTOR) ? view.items : "null";
    watch->renderer->write(watch->renderer_state, text, events, &draft->members, &draft->shown);
    ct_buffer_free(&view);
  } else {
    draft->shown = view;
  }
  return draft;
}

void ct_free_draft(Draft *draft) {
  if (draft) {
    ct_buffer_free(&draft->members);
    ct_buffer_free(&draft->shown);
    ct_buffer_free(&draft->change);
    free(draft);
  }
}

static void write_members(Buffer *out, const Draft *draft) {
  if (draft->members.count) {
    ct_json_next(out);
    ct_write_bytes(out, draft->members.items, draft->members.count);
  }
}

static void write_rendering(Buffer *out, const Renderer *renderer, const Draft *draft) {
  write_members(out, draft);
  ct_json_key(out, renderer->key);
  ct_write_bytes(out, draft->shown.items, draft->shown.count);
}

/* A subscription's first update is whole. So its updates make sense wherever a batch puts the reply among them. */
static void write_changes(Buffer *out, Watch *watch, Draft *draft) {
  LastSent *last = watch->last_sent;
  Span shown = {draft->shown.items, draft->shown.count};
  if (!draft->change.count) {
    ct_advance_baseline(last->baseline, shown, &draft->change);
    last->number++;
    ct_count_memory((int64_t)shown.length * BASELINE_FACTOR - last->bytes);
    last->bytes = (int64_t)shown.length * BASELINE_FACTOR;
  }
  write_members(out, draft);
  ct_json_key(out, "changes");
  if (watch->last_number && watch->last_number + 1 == last->number) {
    ct_write_bytes(out, draft->change.items, draft->change.count);
  } else {
    ct_write_replacement(out, shown);
  }
  watch->last_number = last->number;
}

void ct_write_update(Watch *watch, const Buffer *events, Draft **draft, Buffer *out) {
  if (!*draft && (watch->renderer || watch->last_sent)) {
    *draft = new_draft(watch, events);
  }
  if (watch->wants_events && !watch->renderer) {
    ct_write_events(out, events);
  }
  if (watch->last_sent) {
    write_changes(out, watch, *draft);
  } else if (watch->renderer) {
    write_rendering(out, watch->renderer, *draft);
  } else if (watch->wants_view) {
    ct_write_view_member(watch->served, watch->seat, out);
  }
}

void ct_write_first_rendering(const Watch *watch, Buffer *out) {
  Draft *draft = new_draft(watch, NULL);
  write_rendering(out, watch->renderer, draft);
  ct_free_draft(draft);
}
