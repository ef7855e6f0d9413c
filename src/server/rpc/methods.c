/* The list of methods, and those that view, play, end and delete a match. doc/openrpc.json describes them all. */
#include "server/matches/matches.h"

/* One request holds its match for no longer than this many ticks take. */
enum { MOST_HOST_TICKS = 1000 };

/* The file is sent on one line, and without its outer braces, which the reply has. */
static void discover(Request *request) {
  const char *text = strchr((const char *)ct_server_files[0].text, '{') + 1;
  Buffer *out = ct_begin_result(request);
  while (*text) {
    text += strspn(text, " \r\n");
    size_t length = strcspn(text, "\r\n");
    ct_write_bytes(out, text, length);
    text += length;
  }
  ct_buffer_cut(out, out->count - 1);
  ct_reply(request);
}

static void view(Request *request) {
  if (ct_write_served_view(request->served, request->seat, ct_begin_result(request))) {
    if (ct_speaks_as_host(request)) {
      ct_write_connected(request->served, &request->reply);
    }
    ct_reply(request);
  } else if (request->served->turn.job.account.refusals) {
    ct_refuse_for(request, &ct_short_of_memory);
  } else {
    ct_refuse(request, ERROR_FAULT, "the rules fault in working out the view");
  }
}

/* ---- Commands ---- */

static void reply_with_outcome(Request *request, bool is_cancelled, const Buffer *blocker) {
  Buffer *out = ct_begin_result(request);
  ct_json_text(out, "outcome", is_cancelled ? "cancelled" : "ok");
  if (is_cancelled && blocker) {
    ct_write_char(out, ',');
    ct_write_bytes(out, blocker->items, blocker->count);
  }
  if (request->seat && request->wants_reply) {
    ct_write_view_member(request->served, request->seat, out);
  } else {
    ct_json_integer(out, "clock", cantrip_match_clock(request->served->game->match));
  }
  ct_reply(request);
}

/* A match that is held still takes a resignation, and the host's events other than ticks. */
static bool is_held_up(const Command *command) {
  Span rest = ct_span(command->text);
  Span word = ct_next_word(&rest);
  return command->seat ? !ct_span_is(word, "resign") : ct_span_is(word, "tick");
}

static void play(Request *request, Command command) {
  if (ct_why_held(request->served) && is_held_up(&command)) {
    ct_refuse(request, ERROR_REFUSED, "%s", ct_why_held(request->served));
    return;
  }
  Buffer message = ct_new_buffer();
  Buffer blocker = ct_new_buffer();
  command.message = &message;
  command.blocker = &blocker;
  command.is_asked = true;
  cantrip_status status = ct_play(request->served, &command);
  if (ct_was_applied(status)) {
    reply_with_outcome(request, status == CANTRIP_CANCELLED, &blocker);
  } else if (status == CANTRIP_NO_MEMORY) {
    ct_refuse_for(request, &ct_short_of_memory);
  } else if (status == CANTRIP_FAULT && command.seat) {
    ct_refuse(request, ERROR_FAULT, "the rules faulted, so the command was undone; the server's log says where");
  } else {
    ct_refuse(request, status == CANTRIP_FAULT ? ERROR_FAULT : ERROR_REFUSED, "%s", ct_buffer_text(&message));
  }
  ct_buffer_free(&blocker);
  ct_buffer_free(&message);
}

static void play_numbered(Request *request, Command command) {
  const Game *game = request->served->game;
  long long number = json_integer_value(ct_parameter(request, "command"));
  long long next = (long long)game->receipts[request->seat].count + 1;
  Receipt receipt = ct_find_receipt(game, request->seat, number, command.text);
  command.seat = request->seat;
  command.is_numbered = true;
  if (number == next) {
    play(request, command);
  } else if (receipt == RECEIPT_DIFFERENT) {
    ct_refuse(request, ERROR_CONFLICT, "command %lld was another move; this seat's next is %lld", number, next);
  } else if (receipt == RECEIPT_NONE) {
    ct_refuse(request, ERROR_CONFLICT, "this seat's next command is %lld, not %lld", next, number);
  } else {
    reply_with_outcome(request, receipt == RECEIPT_CANCELLED, NULL);
  }
}

static void act(Request *request) {
  const json_t *move = ct_parameter(request, "move");
  play_numbered(request,
                (Command){.text = json_string_value(json_is_object(move) ? json_object_get(move, "text") : move)});
}

static void resign(Request *request) {
  play(request, (Command){.seat = request->seat, .text = "resign"});
}

/* Answers a request of the host's whose key has been used, and returns whether it was one. */
static bool answer_repeat(Request *request, const char *key, const char *text) {
  Receipt receipt = key ? ct_find_host_receipt(request->served->game, key, text) : RECEIPT_NONE;
  if (receipt == RECEIPT_DIFFERENT) {
    ct_refuse(request, ERROR_CONFLICT, "another event has been sent with this key");
  } else if (receipt != RECEIPT_NONE) {
    reply_with_outcome(request, receipt == RECEIPT_CANCELLED, NULL);
  }
  return receipt != RECEIPT_NONE;
}

/* Its text is one that no move or event has. A result that has been given out stands, even for the host. */
static void undo(Request *request) {
  bool backs_out = json_is_true(ct_parameter(request, "back_out"));
  Command command = {.text = backs_out ? "(back out)" : "(undo)",
                     .undo = backs_out ? cantrip_match_back_out : cantrip_match_undo,
                     .key = ct_text_parameter(request, "key")};
  if (request->seat ? command.key || !ct_parameter(request, "command") : ct_parameter(request, "command") != NULL) {
    ct_refuse(request, ERROR_PARAMETERS, "a seat must give 'command', and the host may give 'key'");
  } else if (!request->served->game->allows_undo) {
    ct_refuse(request, ERROR_REFUSED, "this match was created without 'undo'");
  } else if (request->seat) {
    play_numbered(request, command);
  } else if (answer_repeat(request, command.key, command.text)) {
    return;
  } else if (ct_has_ended(request->served->game->match)) {
    ct_refuse(request, ERROR_REFUSED, "the match has ended");
  } else {
    play(request, command);
  }
}

static void send_event(Request *request) {
  const char *key = ct_text_parameter(request, "key");
  const char *text = ct_text_parameter(request, "event");
  Span rest = ct_span(text);
  bool is_tick = ct_span_is(ct_next_word(&rest), "tick");
  int64_t ticks = 0;
  if (answer_repeat(request, key, text)) {
    return;
  }
  if (is_tick && request->served->has_clock) {
    ct_refuse(request, ERROR_REFUSED, "this match ticks by the server's clock; create it with \"clock\": \"host\"");
  } else if (is_tick && ct_parse_integer(ct_next_word(&rest), &ticks) && ticks > MOST_HOST_TICKS) {
    ct_refuse(request, ERROR_REFUSED, "send at most %d ticks at a time", MOST_HOST_TICKS);
  } else {
    play(request, (Command){.text = text, .key = key});
  }
}

/* ---- The end of a match ---- */

static void delete_match(Request *request) {
  ct_record_ticks(request->served);
  ct_change(request->served)->deletes = true;
  ct_begin_result(request);
  ct_reply(request);
}

static void send_journal(Recovery *recovery) {
  Request *request = recovery->user;
  size_t weight = request->outgoing->connection->weight;
  if (recovery->problem.code) {
    ct_refuse_recovery(request, recovery);
  } else if (weight > (size_t)request->server->limits[LIMIT_QUEUE]) {
    ct_refuse_limit(request, LIMIT_QUEUE, "bytes waiting to be read");
  } else {
    Buffer *out = ct_begin_result(request);
    ct_json_key(out, "journal");
    ct_write_bytes(out, recovery->text.items, recovery->text.count);
    ct_reply(request);
  }
}

static void read_journal(Request *request, const Change *change) {
  ct_detach_request(request);
  ct_recover(request->server, ct_text_parameter(request, "match"),
             &(Recovery){
                 .wants_journal = true, .done = send_journal, .user = request, .asker = request->outgoing->connection});
}

static void journal(Request *request) {
  if (request->seat && !request->served->shares_journal) {
    ct_refuse(request, ERROR_FORBIDDEN,
              "a journal holds every secret of its match, so it is for the host, unless the match was created with "
              "'share_journal'");
  } else if (request->served->has_result || request->served->is_aside) {
    ct_when_stored(request, read_journal);
  } else {
    ct_refuse(request, ERROR_REFUSED, "a journal holds every secret of its match, so it is given once that is over");
  }
}

#define PACK                                                                                                           \
  { "pack", IS_SHORT_TEXT, true }
#define TOKEN(is_required)                                                                                             \
  { "token", IS_SHORT_TEXT, is_required }
#define KEY                                                                                                            \
  { "key", IS_SHORT_TEXT, false }

const Method ct_methods[] = {
    {"match.act", act, ON_MATCH | MAKES_MOVE, {TOKEN(true), {"command", IS_COUNT, true}, {"move", IS_MOVE, true}}},
    {"match.view", view, ON_MATCH | ONLY_READS | MORE_FOR_HOST, {TOKEN(false)}},
    {"match.create",
     ct_match_create,
     FOR_HOST | WITH_PACKS | ON_PACK,
     {PACK,
      {"players", IS_COUNT, false},
      {"seed", IS_SEED, false},
      {"options", IS_OBJECT, false},
      {"position", IS_TEXT, false},
      {"bots", IS_ARRAY, false},
      {"clock", IS_SHORT_TEXT, false},
      {"time_limit", IS_COUNT, false},
      {"share_journal", IS_BOOLEAN, false},
      {"undo", IS_BOOLEAN, false},
      {"wait", IS_BOOLEAN, false},
      {"presence", IS_BOOLEAN, false},
      {"pause", IS_BOOLEAN, false},
      KEY}},
    {"match.subscribe",
     ct_match_subscribe,
     ON_MATCH | ONLY_READS | TO_SUBSCRIBE,
     {TOKEN(false),
      {"after", IS_COUNT, false},
      {"events", IS_BOOLEAN, false},
      {"view", IS_BOOLEAN, false},
      {"changes", IS_BOOLEAN, false}}},
    {"match.unsubscribe", ct_match_unsubscribe, ON_MATCH | TO_SUBSCRIBE, {TOKEN(false)}},
    {"match.resign", resign, ON_MATCH, {TOKEN(true)}},
    {"match.undo",
     undo,
     ON_MATCH | FOR_HOST | MAKES_MOVE,
     {TOKEN(false), {"command", IS_COUNT, false}, {"back_out", IS_BOOLEAN, false}, KEY}},
    {"match.pause", ct_match_pause, ON_MATCH | FOR_HOST, {TOKEN(false), {"paused", IS_BOOLEAN, true}}},
    {"match.send", send_event, ON_MATCH | FOR_HOST, {{"event", IS_SHORT_TEXT, true}, KEY}},
    {"match.reissue", ct_match_reissue, ON_MATCH | FOR_HOST, {{"seat", IS_COUNT, true}}},
    {"match.describe", ct_match_describe, ON_MATCH | ONLY_READS | MORE_FOR_HOST, {TOKEN(false)}},
    {"match.journal", journal, ON_MATCH | FOR_HOST | EVEN_ASIDE, {TOKEN(false)}},
    {"match.delete", delete_match, ON_MATCH | FOR_HOST | EVEN_ASIDE, {{0}}},
    {"match.list",
     ct_match_list,
     FOR_HOST,
     {{"pack", IS_SHORT_TEXT, false},
      {"version", IS_SHORT_TEXT, false},
      {"state", IS_SHORT_TEXT, false},
      {"created_after", IS_COUNT, false},
      {"created_before", IS_COUNT, false},
      {"after", IS_SHORT_TEXT, false},
      {"limit", IS_COUNT, false}}},
    {"pack.list", ct_pack_list, WITH_PACKS, {{0}}},
    {"pack.describe", ct_pack_describe, MORE_FOR_HOST | WITH_PACKS | ON_PACK, {PACK}},
    {"pack.load", ct_pack_load, FOR_HOST | WITH_PACKS, {PACK, {"files", IS_ARRAY, true}}},
    {"pack.unload", ct_pack_unload, FOR_HOST | WITH_PACKS, {PACK}},
    {"results.read", ct_results_read, FOR_HOST, {{"after", IS_COUNT, false}, {"follow", IS_BOOLEAN, false}}},
    {"rpc.discover", discover, 0, {{0}}},
    {0},
};
