/* The public interface to the debugger: opening a journal, and passing each request to the part that answers it. */
#include "debug/debugger.h"

typedef enum { TAKES_NOTHING, TAKES_MAYBE, TAKES_SOMETHING } Takes;

typedef struct {
  const char *name;
  cantrip_status (*answer)(Debugger *debugger, const char *words);
  Takes takes;
} Request;

static const Request REQUEST_TABLE[] = {
#define REQUEST_ENTRY(name, takes) {#name, ct_request_##name, TAKES_##takes},
    REQUESTS(REQUEST_ENTRY)
#undef REQUEST_ENTRY
};

cantrip_status ct_decline(Debugger *debugger, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  ct_buffer_cut(&debugger->message, 0);
  ct_write_arguments(&debugger->message, format, arguments);
  va_end(arguments);
  return CANTRIP_REFUSED;
}

cantrip_status ct_decline_unknown(Debugger *debugger, const char *what, const Suggestion *suggestion) {
  ct_buffer_cut(&debugger->message, 0);
  ct_write_unknown(&debugger->message, what, suggestion);
  return CANTRIP_REFUSED;
}

cantrip_status ct_read_count(Debugger *debugger, Span word, Word *number) {
  if (ct_parse_integer(word, number) && *number >= 0) {
    return CANTRIP_OK;
  }
  ct_decline(debugger, "expected a whole number from 0 up, but found '");
  ct_write_printable(&debugger->message, word.start, word.length);
  ct_write_char(&debugger->message, '\'');
  return CANTRIP_REFUSED;
}

/* A view is JSON in either format. */
cantrip_status ct_request_view(Debugger *debugger, const char *words) {
  Match *match = debugger->stop.match;
  const char *view = NULL;
  uint64_t seat = 0;
  bool is_seat = ct_parse_seat(ct_span(words), &seat) || ct_parse_unsigned(ct_span(words), &seat);
  if (*words && !ct_same(words, "spectator") &&
      !(is_seat && seat >= 1 && seat <= (uint32_t)cantrip_match_players(match))) {
    return ct_decline(debugger, "name a seat from p1 to p%u, or 'spectator'", (unsigned)cantrip_match_players(match));
  }
  cantrip_status status = cantrip_match_view(match,
                                             is_seat  ? (int)seat
                                             : *words ? CANTRIP_SPECTATOR
                                                      : CANTRIP_HOST,
                                             &view);
  if (status == CANTRIP_OK) {
    ct_say(&debugger->answer, "%s\n", view);
    ct_json_raw(&debugger->answer.json, "view", view);
  }
  return status == CANTRIP_FAULT ? ct_decline(debugger, "%s", cantrip_match_message(match)) : status;
}

cantrip_status ct_request_describe(Debugger *debugger, const char *words) {
  const char *description = cantrip_pack_describe(debugger->replay->pack);
  if (description) {
    ct_say(&debugger->answer, "%s\n", description);
    ct_json_raw(&debugger->answer.json, "description", description);
  }
  return description ? CANTRIP_OK : CANTRIP_NO_MEMORY;
}

/* If the start faults, there is no state after it, and no match to play on from. */
static bool lacks_state_for(const Debugger *debugger, Span request) {
  return cantrip_match_phase(debugger->end.match) == CANTRIP_NEW &&
         (ct_is_one_of(request, "moves play journal position test continue reverse") ||
          (!debugger->stop.note.type && ct_is_one_of(request, "view print account queue")));
}

static cantrip_status pass_on(Debugger *debugger, const char *text) {
  Span rest = ct_span(text);
  Suggestion suggestion = {.wanted = ct_next_word(&rest)};
  const char *start = ct_skip_space(rest.start);
  size_t length = strlen(start);
  while (length && strchr(" \t\r\n", start[length - 1])) {
    length--;
  }
  if (length > MAX_SOURCE_SIZE) {
    return ct_decline(debugger, "a request can be at most %d MiB", MAX_SOURCE_SIZE >> 20);
  }
  const char *words = ct_arena_text(&debugger->answer.arena, start, length);
  for (size_t i = 0; i < COUNT_OF(REQUEST_TABLE) && !debugger->answer.arena.failed; i++) {
    const Request *request = &REQUEST_TABLE[i];
    ct_consider(&suggestion, request->name);
    if (!ct_span_is(suggestion.wanted, request->name)) {
      continue;
    }
    if (request->takes == (length ? TAKES_NOTHING : TAKES_SOMETHING)) {
      return ct_decline(debugger, "'%s' %s after it", request->name, length ? "takes nothing" : "needs something");
    }
    if (lacks_state_for(debugger, suggestion.wanted)) {
      return ct_decline(debugger, "the start of this match faults, so there is no state for '%s' to go by",
                        request->name);
    }
    return request->answer(debugger, words);
  }
  return ct_decline_unknown(debugger, "request", &suggestion);
}

static cantrip_status conclude(Debugger *debugger, cantrip_status status) {
  if (status == CANTRIP_NO_MEMORY || ct_answer_failed(&debugger->answer) || debugger->message.failed) {
    debugger->message.failed = true;
    return CANTRIP_NO_MEMORY;
  }
  return status;
}

cantrip_status cantrip_debugger_ask(cantrip_debugger *debugger, const char *request, cantrip_format format,
                                    const char **answer) {
  if (!debugger || !debugger->is_open || !request || !answer) {
    return CANTRIP_MISUSE;
  }
  /* The request may be a part of the last answer. */
  Answer last = debugger->answer;
  ct_answer_init(&debugger->answer, &debugger->allocator);
  ct_buffer_cut(&debugger->message, 0);
  ct_write_char(&debugger->answer.json, '{');
  cantrip_status status = pass_on(debugger, request);
  ct_write_char(&debugger->answer.json, '}');
  ct_answer_free(&last);
  status = conclude(debugger, status);
  *answer = status ? NULL : ct_buffer_text(format == CANTRIP_JSON ? &debugger->answer.json : &debugger->answer.text);
  return status;
}

cantrip_status cantrip_debugger_set_rules(cantrip_debugger *debugger, const cantrip_pack *rules) {
  return debugger ? cantrip_replay_set_rules(debugger->replay, rules) : CANTRIP_MISUSE;
}

cantrip_status cantrip_debugger_open(cantrip_debugger *debugger, const char *name, const char *text, size_t length) {
  if (!debugger) {
    return CANTRIP_MISUSE;
  }
  cantrip_status status = cantrip_replay_open(debugger->replay, name, text, length);
  if (status == CANTRIP_MISUSE) {
    return status;
  }
  if (status == CANTRIP_OK) {
    debugger->original = *debugger->replay->source;
    status = ct_survey(debugger, 0);
    status = status ? status : ct_locate_finding(debugger);
  }
  ct_write(&debugger->message, cantrip_replay_message(debugger->replay));
  status = status ? status : ct_go_to(debugger, (Moment){0, INPUT_END});
  status = conclude(debugger, debugger->replay->message.failed ? CANTRIP_NO_MEMORY : status);
  debugger->is_open = status == CANTRIP_OK;
  return status;
}

cantrip_debugger *cantrip_debugger_new(cantrip_allocator function, void *user) {
  Allocator allocator = ct_allocator(function, user);
  Debugger *debugger = ct_allocate(&allocator, sizeof *debugger);
  Replay *replay = debugger ? cantrip_replay_new(function, user) : NULL;
  if (!replay) {
    ct_release(&allocator, debugger);
    return NULL;
  }
  replay->probing = PROBING_VALUES;
  debugger->allocator = debugger->message.allocator = debugger->branch.allocator = allocator;
  debugger->replay = replay;
  ct_answer_init(&debugger->answer, &allocator);
  ct_answer_init(&debugger->stop.words, &allocator);
  return debugger;
}

void cantrip_debugger_free(cantrip_debugger *debugger) {
  if (!debugger) {
    return;
  }
  Allocator allocator = debugger->allocator;
  for (uint32_t i = 0; i < debugger->breakpoints.count; i++) {
    ct_free_breakpoint(debugger, &debugger->breakpoints.items[i]);
  }
  ct_drop_checkpoints(debugger, 0);
  ct_free_stop(&debugger->stop);
  cantrip_match_free(debugger->end.match);
  cantrip_replay_free(debugger->replay);
  ct_answer_free(&debugger->answer);
  ct_buffer_free(&debugger->branch);
  ct_buffer_free(&debugger->message);
  ct_release(&allocator, debugger->breakpoints.items);
  ct_release(&allocator, debugger->checkpoints.items);
  ct_release(&allocator, debugger);
}

const char *cantrip_debugger_message(const cantrip_debugger *debugger) {
  const char *text = debugger ? ct_buffer_text(&debugger->message) : "there is no debugger";
  return text ? text : "out of memory";
}
