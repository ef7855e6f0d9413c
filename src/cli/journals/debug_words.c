/* The words of the debugger's prompt: the help, the short forms and completion. */
#include "cli/journals/debug.h"

#include <stdlib.h>

#include "debug/debugger.h"

enum { MOST_LISTED = 60, LIST_WIDTH = 78 };

typedef struct {
  const char *name;
  const char *short_form;
  const char *usage;
  const char *help; /* NULL leaves it out of the help. */
} RequestHelp;

/* One with no name is a heading. */
static const RequestHelp REQUEST_HELP[] = {
    {NULL, NULL, "Moving", NULL},
    {"step", "s", "[N] [UNIT]", "go on by events, commands or ticks (default: 1 event)"},
    {"next", "n", "[N]", "go on by commands"},
    {"back", "b", "[N] [UNIT]", "go back likewise"},
    {"goto", "g", "[UNIT] N | start | end", "go to an event, or to the end of a command or a tick"},
    {"goto", NULL, "finding", "go to what the explorer found"},
    {"continue", "c", "", "run on to a breakpoint"},
    {"reverse", "r", "", "run back to a breakpoint"},
    {"where", NULL, "", "say where this is"},
    {NULL, NULL, "Breakpoints", NULL},
    {"break", NULL, "on TRIGGER [if ...]", "stop at an event, as in: break on moved if event.to is hand"},
    {"break", NULL, "RULE", "stop once a rule has fired"},
    {"break", NULL, "if EXPRESSION", "stop where it turns true"},
    {"watch", NULL, "EXPRESSION", "stop where its value changes"},
    {"break", NULL, "", "list the breakpoints"},
    {"delete", NULL, "[N]", "remove one, or all"},
    {NULL, NULL, "Explaining", NULL},
    {"why", NULL, "", "the causes of this event, or of this fault"},
    {"why", NULL, "not RULE", "why the rule did not fire on it"},
    {"heard", NULL, "", "what became of every rule with its trigger"},
    {"account", NULL, "ENTITY.FIELD", "a value's base, modifiers and last change"},
    {NULL, NULL, "Looking", NULL},
    {"print", "p", "EXPRESSION", "any pure expression of the rule language"},
    {"table", "t", "[p1 | spectator]", "the table, as one seat sees it or with nothing hidden"},
    {"events", "e", "", "the events of this command or tick, as a tree"},
    {"commands", NULL, "[A..B]", "the journal's commands"},
    {"queue", NULL, "", "the rules that are running or paused, and the events that wait"},
    {"source", NULL, "[RULE]", "the text of a rule (default: the one that emitted this event)"},
    {NULL, NULL, "Branching", NULL},
    {"moves", NULL, "", "the legal moves, and what blocks the others"},
    {"play", NULL, "COMMAND", "branch from here, as in: play p2 end_turn"},
    {"original", NULL, "", "drop the branch, and go back to where it left the journal"},
    {"journal", NULL, "", "the journal up to here"},
    {"position", NULL, "", "the position here"},
    {"test", NULL, "[EXPRESSION]", "the position as a scenario test, which expects the expression"},
    {"save", NULL, "WHAT FILE", "write one of those three to a new file"},
    {"quit", "q", "", "leave"},
    {"help", "?", "", NULL},
    {"view", NULL, "", NULL},
    {"describe", NULL, "", NULL},
};

void cli_write_requests(Buffer *out) {
  for (size_t i = 0; i < COUNT_OF(REQUEST_HELP); i++) {
    const RequestHelp *request = &REQUEST_HELP[i];
    if (!request->name) {
      ct_write_format(out, "%s\n", request->usage);
    } else if (request->help) {
      ct_write_format(out, "  %-2s %s %-*s %s\n", request->short_form ? request->short_form : "", request->name,
                      27 - (int)strlen(request->name), request->usage, request->help);
    }
  }
  ct_write(out, "\n  The letters are short forms. An empty line repeats the last move.\n");
}

const char *cli_find_request(Suggestion *word) {
  for (size_t i = 0; i < COUNT_OF(REQUEST_HELP); i++) {
    const RequestHelp *request = &REQUEST_HELP[i];
    if (request->name && (ct_span_is(word->wanted, request->name) ||
                          (request->short_form && ct_span_is(word->wanted, request->short_form)))) {
      return request->name;
    }
    if (request->name) {
      ct_consider(word, request->name);
    }
  }
  return NULL;
}

typedef struct {
  const char *stem;
  VECTOR(Span) words;
} Candidates;

static void offer(Candidates *candidates, Span word) {
  size_t length = strlen(candidates->stem);
  if (word.length >= length && strncmp(word.start, candidates->stem, length) == 0) {
    (void)PUSH(cli_arena(), candidates->words, word);
  }
}

static void offer_words(Candidates *candidates, const char *words) {
  Span rest = ct_span(words);
  for (Span word = ct_next_word(&rest); word.length; word = ct_next_word(&rest)) {
    offer(candidates, word);
  }
}

/* Each kind's members have a space of their own, numbered from SPACE_MEMBERS, which here stands for them all. */
static void offer_symbols(Candidates *candidates, const Pack *pack, uint32_t space) {
  for (uint32_t i = 0; i < pack->symbols.capacity; i++) {
    const TableEntry *entry = &pack->symbols.entries[i];
    const Symbol *symbol = entry->value;
    bool is_in_space = space == SPACE_MEMBERS ? entry->space >= SPACE_MEMBERS : entry->space == space;
    if (symbol && is_in_space && symbol->kind != SYMBOL_TRIGGER) {
      offer(candidates, (Span){entry->name, strcspn(entry->name, "[")});
    }
  }
}

/* In an expression, the stem is what follows the last dot or operator. */
static void offer_names(Candidates *candidates, const Pack *pack, const char *line) {
  const char *stem = line + strlen(line);
  while (!strchr(" .,([<>=+-*/:", stem[-1])) {
    stem--;
  }
  candidates->stem = stem;
  if (stem[-1] == '.') {
    offer_symbols(candidates, pack, SPACE_MEMBERS);
  } else {
    offer_symbols(candidates, pack, SPACE_VALUES);
    offer_symbols(candidates, pack, SPACE_CALLS);
    offer_words(candidates, "game players");
  }
}

static void offer_arguments(Candidates *candidates, const Pack *pack, const char *line) {
  Span rest = {line, (size_t)(candidates->stem - line)};
  Suggestion first = {.wanted = ct_next_word(&rest)};
  Span second = ct_next_word(&rest);
  bool is_third = second.length && !ct_next_word(&rest).length;
  const char *name = cli_find_request(&first);
  name = name ? name : "";
  if (ct_same(name, "step") || ct_same(name, "back") || ct_same(name, "goto")) {
    offer_words(candidates, ct_same(name, "goto") ? "event command tick start end finding" : "event command tick");
  } else if (!second.length && (ct_same(name, "why") || ct_same(name, "save"))) {
    offer_words(candidates, ct_same(name, "why") ? "not" : FILE_REQUESTS);
  } else if (ct_same(name, "why") || ct_same(name, "source") || (ct_same(name, "break") && !second.length)) {
    offer_words(candidates, ct_same(name, "break") ? "on if" : "");
    offer_symbols(candidates, pack, SPACE_RULES);
  } else if (ct_same(name, "break") && ct_span_is(second, "on") && is_third) {
    offer_symbols(candidates, pack, SPACE_EVENTS);
  } else if (ct_same(name, "play") && is_third) {
    offer_words(candidates, "answer resign");
    offer_symbols(candidates, pack, SPACE_MOVES);
  } else {
    offer_names(candidates, pack, line);
  }
}

static int compare_words(const void *a, const void *b) {
  const Span *first = a;
  const Span *second = b;
  int order = strncmp(first->start, second->start, first->length < second->length ? first->length : second->length);
  return order ? order : (int)first->length - (int)second->length;
}

static void list_candidates(const Candidates *candidates) {
  size_t column = LIST_WIDTH;
  int listed = 0;
  for (uint32_t i = 0; i < candidates->words.count && listed <= MOST_LISTED; i++) {
    Span word = listed == MOST_LISTED ? ct_span("...") : candidates->words.items[i];
    if (i == 0 || compare_words(&word, &candidates->words.items[i - 1]) != 0) {
      bool fits = column + word.length + 2 <= LIST_WIDTH;
      cli_print(stdout, "%s  %.*s", fits ? "" : "\n", (int)word.length, word.start);
      column = (fits ? column : 0) + word.length + 2;
      listed++;
    }
  }
  cli_print(stdout, "\n");
  fflush(stdout);
}

const char *cli_complete_request(void *debugger, const char *line) {
  line += strspn(line, " ");
  const char *space = strrchr(line, ' ');
  Candidates candidates = {.stem = space ? space + 1 : line};
  for (size_t i = 0; !space && i < COUNT_OF(REQUEST_HELP); i++) {
    offer_words(&candidates, REQUEST_HELP[i].name ? REQUEST_HELP[i].name : "");
  }
  if (space) {
    offer_arguments(&candidates, ct_debugged_pack(debugger), line);
  }
  if (!candidates.words.count) {
    return NULL;
  }
  qsort(candidates.words.items, candidates.words.count, sizeof(Span), compare_words);
  Span first = candidates.words.items[0];
  Span last = candidates.words.items[candidates.words.count - 1];
  size_t typed = strlen(candidates.stem);
  size_t agreed = typed;
  while (agreed < first.length && first.start[agreed] == last.start[agreed]) {
    agreed++;
  }
  while (agreed > typed && ((unsigned char)last.start[agreed] & 0xC0) == 0x80) {
    agreed--;
  }
  if (agreed == typed && agreed < last.length) {
    list_candidates(&candidates);
  }
  return cli_text("%.*s%s", (int)(agreed - typed), first.start + typed, agreed == last.length && !space ? " " : "");
}
