/* Lists a journal's commands, and the events of one of them as a tree of causes. */
#include "debug/debugger.h"

/* A longer chain of causes stops moving to the right, so that it stays on the screen. */
enum { MAX_INDENT = 16 };

typedef struct {
  Watcher watcher;
  Word first;
  Word last;
  Word events; /* Before the command. */
} Listing;

static void begin_command(Watcher *watcher) {
  const Replay *replay = watcher->debugger->replay;
  if (replay->at.ticks_left == replay->line.ticks) {
    ((Listing *)watcher)->events = ct_event_count(watcher->match);
  }
}

static void list_command(Watcher *watcher) {
  const Listing *listing = (Listing *)watcher;
  const Replay *replay = watcher->debugger->replay;
  Word events = replay->line.undone ? listing->events : ct_event_count(watcher->match);
  Word clock = cantrip_match_clock(watcher->match);
  Answer *answer = watcher->answer;
  Word command = replay->at.commands - 1;
  if ((replay->at.ticks_left && !ct_shortcut_ahead(replay)) || command < listing->first) {
    return;
  }
  watcher->is_done = command >= listing->last;
  ct_say(answer, "%c %5lld  %s%s%s", command == watcher->debugger->stop.note.command ? '>' : ' ', (long long)command,
         replay->command.items, replay->outcome ? "  -- " : "",
         replay->outcome ? cantrip_status_name(replay->outcome) : "");
  if (events > listing->events) {
    ct_say_tab(answer, ct_said_column(answer) < 48 ? 50 : ct_said_column(answer) + 2);
    ct_say(answer, events > listing->events + 1 ? "events %lld..%lld" : "event %lld", (long long)listing->events + 1,
           (long long)events);
  }
  ct_say(answer, replay->line.ticks ? ", to tick %lld\n" : "\n", (long long)clock);
  ct_json_open(&answer->json, NULL, '{');
  ct_json_command(&answer->json, &(Note){.command = command, .command_text = replay->command.items, .clock = clock});
  ct_json_text(&answer->json, "outcome", cantrip_status_name(replay->outcome));
  ct_json_integer(&answer->json, "first", listing->events + 1);
  ct_json_integer(&answer->json, "events", events - listing->events);
  ct_write_char(&answer->json, '}');
}

cantrip_status ct_request_commands(Debugger *debugger, const char *words) {
  Listing listing = {{.debugger = debugger, .begin = begin_command, .end = list_command}, 0, INT64_MAX, 0};
  Word last = debugger->end.cursor.commands - 1;
  if (*words && (!ct_parse_range(ct_span(words), &listing.first, &listing.last) || listing.first > last)) {
    return ct_decline(debugger, "expected a range within 0..%lld, such as 3..8, 3.. or ..8", (long long)last);
  }
  Word first = 0;
  for (uint32_t i = 0;
       i < debugger->checkpoints.count && debugger->checkpoints.items[i].cursor.commands <= listing.first; i++) {
    first = debugger->checkpoints.items[i].cursor.inputs;
  }
  ct_json_open(&debugger->answer.json, "commands", '[');
  cantrip_status status = ct_travel(&listing.watcher, first, INT64_MAX);
  ct_write_char(&debugger->answer.json, ']');
  return status;
}

typedef struct {
  Note note;
  uint32_t size; /* Of its subtree. */
  uint32_t depth;
  uint32_t free_row; /* Where its next child goes. */
} Branch;

typedef struct {
  Watcher watcher;
  VECTOR(Branch) events;
} Tree;

static void add_branch(Watcher *watcher, const EventType *type, const Word *fields) {
  Branch branch = {.note = ct_take_note(watcher, watcher->answer, type, fields), .size = 1};
  (void)PUSH(&watcher->answer->arena, ((Tree *)watcher)->events, branch);
}

/* An input's events are numbered in a row. The cause of one may lie in an earlier input. */
static Branch *parent_of(const Tree *tree, const Branch *branch) {
  Word index = branch->note.cause - tree->events.items[0].note.moment.event;
  return index >= 0 ? &tree->events.items[index] : NULL;
}

/* Gives each event the row that it has when the tree is walked from the top. */
static void arrange(const Tree *tree, const Branch **rows) {
  uint32_t free_row = 0;
  for (uint32_t i = tree->events.count; i-- > 0;) {
    Branch *parent = parent_of(tree, &tree->events.items[i]);
    if (parent) {
      parent->size += tree->events.items[i].size;
    }
  }
  for (uint32_t i = 0; i < tree->events.count; i++) {
    Branch *branch = &tree->events.items[i];
    Branch *parent = parent_of(tree, branch);
    uint32_t *row = parent ? &parent->free_row : &free_row;
    rows[*row] = branch;
    branch->depth = parent ? parent->depth + 1 : 0;
    branch->free_row = *row + 1;
    *row += branch->size;
  }
}

cantrip_status ct_request_events(Debugger *debugger, const char *words) {
  Answer *answer = &debugger->answer;
  const Note *here = &debugger->stop.note;
  Tree tree = {.watcher = {.debugger = debugger, .event = add_branch}};
  cantrip_status status = ct_travel(&tree.watcher, here->moment.input, here->moment.input);
  const Branch **rows = ct_arena_allocate(&answer->arena, (tree.events.count + 1) * sizeof(Branch *));
  if (status != CANTRIP_OK || !rows) {
    return status ? status : CANTRIP_NO_MEMORY;
  }
  arrange(&tree, rows);
  ct_say(answer, "%s%s\n", ct_name_command(answer, here),
         here->is_undone     ? "  -- fault"
         : tree.events.count ? ""
                             : ", which has no events");
  ct_json_command(&answer->json, here);
  ct_json_open(&answer->json, "events", '[');
  for (uint32_t i = 0; i < tree.events.count; i++) {
    const Note *note = &rows[i]->note;
    uint32_t depth = rows[i]->depth;
    ct_say(answer, "%c %5lld  %*s%s", note->moment.event == here->moment.event ? '>' : ' ',
           (long long)note->moment.event, 2 * (int)(depth < MAX_INDENT ? depth : MAX_INDENT), "", note->event.text);
    ct_say(answer, note->cause && (depth == 0 || depth > MAX_INDENT) ? "  (caused by %lld)\n" : "\n",
           (long long)note->cause);
    ct_json_raw(&answer->json, NULL, tree.events.items[i].note.event.json);
  }
  ct_write_char(&answer->json, ']');
  return CANTRIP_OK;
}
