/* Creates a match, and gives out its tokens. */
#include "search/search.h"
#include "server/matches/matches.h"

enum { SHORTEST_TIME_LIMIT = 10 };

/* A token is a hash of a random salt and the key. A match with a key keeps the salt, and only the key's hash, so a
 * retry gets the same tokens and the store alone does not give them. Without a key the salt is forgotten. The match's
 * host key is the token of seat 0. */
static void make_token(const char *salt, const char *key, int seat, char token[NAME_DIGITS + 1]) {
  Buffer text = ct_new_buffer();
  ct_write_format(&text, "%s %d %s", salt, seat, key ? key : "");
  ct_name_for_key(text.items, token);
  ct_buffer_free(&text);
}

static const char *bot_at(const json_t *settings, int seat) {
  return json_string_value(json_array_get(json_object_get(settings, "bots"), (size_t)seat - 1));
}

/* Writes the result, and gives the seats, if there are any, the digests of their tokens. A bot's seat has no token. */
static void write_result(Request *request, const char *id, const json_t *settings, const char *salt, Seat *seats) {
  Buffer *out = ct_begin_result(request);
  ct_json_text(out, "match", id);
  ct_json_open(out, "tokens", '[');
  for (int seat = 1; seat <= json_integer_value(json_object_get(settings, "seats")); seat++) {
    char token[NAME_DIGITS + 1];
    make_token(salt, ct_text_parameter(request, "key"), seat, token);
    ct_json_text(out, NULL, bot_at(settings, seat) ? NULL : token);
    if (seats && !bot_at(settings, seat)) {
      ct_digest(token, NAME_DIGITS, seats[seat].token);
    }
  }
  ct_write_char(out, ']');
}

static void reply_to_host(Request *request, const char *id, const char *salt) {
  char host_key[NAME_DIGITS + 1];
  make_token(salt, ct_text_parameter(request, "key"), 0, host_key);
  ct_make_host(request, id, host_key);
  ct_reply(request);
}

/* A digest of the parameters, which tells a retry from a different request with the same key. */
static void digest_request(const Request *request, char digits[DIGEST_DIGITS + 1]) {
  json_t *parameters = json_copy(request->parameters);
  json_object_del(parameters, "host_key");
  Buffer text = ct_new_buffer();
  ct_write_json(&text, parameters, JSON_SORT_KEYS);
  ct_digest_text(text.items, text.count, digits);
  ct_buffer_free(&text);
  json_decref(parameters);
}

static void answer_retry(Request *request, const Change *earlier) {
  char digits[DIGEST_DIGITS + 1];
  json_t *settings = json_loads(earlier->settings, 0, NULL);
  const char *asked = json_string_value(json_object_get(settings, "request"));
  const char *salt = json_string_value(json_object_get(settings, "salt"));
  digest_request(request, digits);
  if (asked && salt && ct_same(asked, digits)) {
    write_result(request, earlier->id, settings, salt, NULL);
    reply_to_host(request, earlier->id, salt);
  } else {
    ct_refuse(request, ERROR_CONFLICT, "a match has been created with this key and other parameters");
  }
  json_decref(settings);
}

static void answer(Request *request, const Change *change) {
  ct_detach_request(request);
  if (change->status == STORE_REPEATED) {
    answer_retry(request, change);
  } else {
    reply_to_host(request, change->id, request->salt);
  }
}

/* ---- A retry is answered even if the match could not be created now ---- */

typedef struct {
  Job job;
  Request *request;
  Change change;
  char key[DIGEST_DIGITS + 1];
  bool is_last;
} Lookup;

static void find_key(Job *job, Store *store) {
  job->status = store->find_key(store, &((Lookup *)job)->change);
}

/* The first create may have been waiting for a commit, so the key is looked for once more, behind that. */
static void conclude_lookup(Job *job) {
  Lookup *lookup = (Lookup *)job;
  if (job->status == STORE_REPEATED) {
    answer_retry(lookup->request, &lookup->change);
  } else if (job->status == STORE_FAILED) {
    ct_refuse(lookup->request, ERROR_UNAVAILABLE, "the store cannot be read: %s", job->message);
  } else if (lookup->is_last) {
    job->server->counters[COUNT_ERRORS]++;
    ct_deliver(lookup->request, NULL);
  } else {
    lookup->is_last = true;
    ct_commit(job->server);
    ct_queue_store_job(job->server, job, find_key, conclude_lookup);
    return;
  }
  free(lookup->change.settings);
  free(lookup);
}

static void look_for_earlier_match(Request *request, const Change *change) {
  const char *key = ct_text_parameter(request, "key");
  Lookup *lookup = ct_new(sizeof *lookup);
  *lookup = (Lookup){.request = request, .change.key = lookup->key};
  ct_digest_text(key, strlen(key), lookup->key);
  request->on_refusal = NULL;
  ct_detach_request(request);
  ct_queue_store_job(request->server, &lookup->job, find_key, conclude_lookup);
}

/* ---- Checking ---- */

static bool check_bot(Request *request, const Pack *pack, const json_t *name) {
  if (!json_is_string(name)) {
    return ct_refuse(request, ERROR_PARAMETERS, "'bots' has a name for each bot's seat, and null for each other");
  }
  Suggestion suggestion = {.wanted = ct_span(json_string_value(name))};
  BotKind kind = ct_find_bot(pack, &suggestion);
  Buffer problem = ct_new_buffer();
  bool is_usable = false;
  if (!kind.name && ct_explain_refused_bot(&problem, pack, suggestion.wanted)) {
    ct_refuse(request, ERROR_PARAMETERS, "%s", problem.items);
  } else if (!kind.name) {
    ct_refuse_unknown(request, ERROR_PARAMETERS, "bot", &suggestion);
  } else if (kind.tries_blocked_moves) {
    ct_refuse(request, ERROR_PARAMETERS, "the bot '%s' tries blocked moves, so it cannot take a seat", kind.name);
  } else if (kind.playouts > request->server->limits[LIMIT_PLAYOUTS]) {
    ct_refuse_limit(request, LIMIT_PLAYOUTS, "playouts for each move of a bot");
  } else {
    is_usable = true;
  }
  ct_buffer_free(&problem);
  return is_usable;
}

static bool check_settings(Request *request, const Pack *pack) {
  const char *clock = ct_text_parameter(request, "clock");
  const json_t *time_limit = ct_parameter(request, "time_limit");
  const json_t *bots = ct_parameter(request, "bots");
  if (clock && !ct_same(clock, "server") && !ct_same(clock, "host")) {
    return ct_refuse(request, ERROR_PARAMETERS, "'clock' must be \"server\" or \"host\"");
  }
  if (time_limit && json_integer_value(time_limit) < SHORTEST_TIME_LIMIT) {
    return ct_refuse(request, ERROR_PARAMETERS, "'time_limit' is in milliseconds, and at least %d",
                     SHORTEST_TIME_LIMIT);
  }
  if (json_integer_value(ct_parameter(request, "players")) > INT32_MAX) {
    return ct_refuse(request, ERROR_PARAMETERS, "no pack is for more than %d players", MAX_PLAYERS);
  }
  for (size_t i = 0; i < json_array_size(bots); i++) {
    if (!json_is_null(json_array_get(bots, i)) && !check_bot(request, pack, json_array_get(bots, i))) {
      return false;
    }
  }
  return true;
}

/* ---- Creating ---- */

/* The parameters as they are stored: without the secrets, and with the seed as digits. */
static json_t *make_settings(const Request *request, const Pack *pack) {
  json_t *settings = json_copy(request->parameters);
  const json_t *seed = ct_parameter(request, "seed");
  size_t bots = json_array_size(ct_parameter(request, "bots"));
  json_object_del(settings, "host_key");
  json_object_del(settings, "key");
  if (!json_is_string(seed)) {
    uint64_t number = seed ? (uint64_t)json_integer_value(seed) : ct_draw_number();
    json_object_set_new(settings, "seed", json_sprintf("%llu", (unsigned long long)number));
  }
  if (!ct_parameter(request, "players") && bots > pack->fewest_players && bots <= pack->most_players) {
    json_object_set_new(settings, "players", json_integer((json_int_t)bots));
  }
  return settings;
}

static void record_creation(ServedMatch *served, const Request *request, json_t *settings, const char *salt) {
  Change *change = ct_change(served);
  const char *key = ct_text_parameter(request, "key");
  if (key) {
    char digits[DIGEST_DIGITS + 1];
    ct_digest_text(key, strlen(key), digits);
    change->key = ct_duplicate(digits);
    digest_request(request, digits);
    json_object_set_new(settings, "request", json_string(digits));
    json_object_set_new(settings, "salt", json_string(salt));
  }
  Buffer text = ct_new_buffer();
  ct_write_json(&text, settings, 0);
  change->settings = text.items;
  ct_record_tokens(served);
  ct_record_entry(served, 0, NULL, NULL, CANTRIP_OK);
}

static void open_match(Request *request, json_t *settings, Game *game) {
  ServedMatch *served = request->served;
  request->on_refusal = NULL;
  json_object_set_new(settings, "seats", json_integer(game->players));
  ct_fill_served(served, settings, game, game->players);
  write_result(request, served->id, settings, request->salt, served->seats);
  record_creation(served, request, settings, request->salt);
  ct_after_command(served);
  ct_when_stored(request, answer);
}

/* This is the match's first turn. If it leaves no game, the match is dropped. */
static void begin_game(Request *request) {
  const Pack *pack = request->served->rules->pack;
  Buffer problem = ct_new_buffer();
  json_t *settings = make_settings(request, pack);
  size_t bots = json_array_size(ct_parameter(request, "bots"));
  Game *game = ct_begin_game(pack, settings, false, NULL, &problem);
  if (!game && request->served->turn.job.account.refusals) {
    ct_refuse_for(request, &ct_short_of_memory);
  } else if (!game) {
    ct_refuse(request, ERROR_PARAMETERS, "%s", ct_buffer_text(&problem));
  } else if (bots > (size_t)game->players) {
    ct_refuse(request, ERROR_PARAMETERS, "'bots' has %zu seats, and the match has %d", bots, game->players);
    ct_free_game(game);
  } else {
    open_match(request, settings, game);
  }
  json_decref(settings);
  ct_buffer_free(&problem);
}

/* One with a key may be a retry of a match that is being set up, so it waits for those. */
static void refuse_or_wait(Request *request) {
  if (request->on_refusal && request->server->creating) {
    ct_dlist_append(&request->server->roomless, &request->node);
  } else {
    ct_refuse_for_room(request);
  }
}

void ct_end_creating(ServedMatch *served) {
  Server *server = served->server;
  DList roomless = {0};
  server->creating -= served->is_new;
  served->is_new = false;
  if (!server->creating) {
    ct_dlist_move_all(&roomless, &server->roomless);
  }
  POP_EACH(Request, request, node, &roomless) {
    ct_refuse_for_room(request);
  }
}

void ct_match_create(Request *request) {
  request->on_refusal = ct_text_parameter(request, "key") ? look_for_earlier_match : NULL;
  Rules *rules = ct_requested_rules(request); /* Making room frees the rules that nobody holds. */
  if (!rules || !check_settings(request, rules->pack)) {
    ct_release_rules(rules);
    return;
  }
  if (!ct_make_room_for_match(request->server)) {
    ct_release_rules(rules);
    refuse_or_wait(request);
    return;
  }
  char id[NAME_DIGITS + 1];
  char host_key[NAME_DIGITS + 1];
  ct_draw_name(request->salt);
  make_token(request->salt, ct_text_parameter(request, "key"), 0, host_key);
  ct_name_for_key(host_key, id);
  ServedMatch *served = ct_new_served(request->server, id);
  ct_make_live(served, rules);
  served->is_new = true;
  request->server->creating++;
  request->run = begin_game;
  ct_wait_for_turn(request, served);
}

void ct_match_reissue(Request *request) {
  static const Problem replaced = {ERROR_FORBIDDEN, "the seat has been given a new token", NULL, NULL};
  ServedMatch *served = request->served;
  json_int_t seat = json_integer_value(ct_parameter(request, "seat"));
  if (seat < 1 || seat > served->players || served->seats[seat].bot) {
    ct_refuse(request, ERROR_PARAMETERS, "'seat' must be from 1 to %d, and not a bot's", served->players);
    return;
  }
  char token[NAME_DIGITS + 1];
  ct_draw_name(token);
  ct_digest(token, NAME_DIGITS, served->seats[seat].token);
  ct_record_tokens(served);
  ct_drop_watchers(served, (int)seat, &replaced);
  ct_json_text(ct_begin_result(request), "token", token);
  ct_reply(request);
}
