/* The packs on offer, and the versions of them that matches are played under. */
#include "compile/compile.h"
#include "server/matches/matches.h"

enum { LONGEST_PACK_NAME = 64 };

Rules *ct_find_rules(Server *server, const char *hash) {
  EACH_IN_DLIST(Rules, rules, node, &server->rules) {
    if (ct_same(rules->hash, hash)) {
      rules->users++;
      return rules;
    }
  }
  return NULL;
}

void ct_forget_unused_rules(Server *server) {
  EACH_IN_DLIST(Rules, rules, node, &server->rules) {
    if (rules->users == 0) {
      ct_dlist_remove(&rules->node);
      cantrip_pack_free(rules->pack);
      free(rules->text);
      free(rules);
    }
  }
}

/* Rules are stored as a journal has them: with the standard modules, and without files that hold only tests. */
static void write_rules(Buffer *out, const Pack *pack) {
  ct_write_char(out, '{');
  ct_json_integer(out, "language", LANGUAGE_VERSION);
  ct_json_open(out, "files", '[');
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    if (!source->only_tests) {
      ct_json_open(out, NULL, '{');
      ct_json_printable(out, "name", source->stored_name);
      ct_json_bool(out, "standard", source->standard);
      ct_json_key(out, "text");
      uint32_t start = out->count;
      ct_write_bytes(out, source->text, source->length);
      ct_json_quote_from(out, start);
      ct_write_char(out, '}');
    }
  }
  ct_write(out, "]}");
}

static Pack *compile_files(const json_t *files, bool may_be_standard, Buffer *problem) {
  Pack *pack = cantrip_pack_new(ct_counted_allocator.function, NULL);
  for (size_t i = 0; i < json_array_size(files); i++) {
    const json_t *file = json_array_get(files, i);
    const char *name = json_string_value(json_object_get(file, "name"));
    const json_t *text = json_object_get(file, "text");
    if (!name || !json_is_string(text)) {
      ct_write_format(problem, "file %zu must be an object with the strings 'name' and 'text'", i + 1);
      cantrip_pack_free(pack);
      return NULL;
    }
    ct_add_source(pack, name, (Span){json_string_value(text), json_string_length(text)},
                  may_be_standard && json_is_true(json_object_get(file, "standard")));
  }
  if (cantrip_pack_load(pack) != CANTRIP_OK) {
    ct_write_format(problem, "the rules do not load:\n%s", cantrip_pack_report(pack, CANTRIP_TEXT));
    cantrip_pack_free(pack);
    return NULL;
  }
  return pack;
}

Rules *ct_compile_rules(Server *server, const char *text, Buffer *problem) {
  char hash[DIGEST_DIGITS + 1];
  ct_digest_text(text, strlen(text), hash);
  Rules *rules = ct_find_rules(server, hash);
  if (rules) {
    return rules;
  }
  json_t *root = json_loads(text, JSON_ALLOW_NUL, NULL);
  json_int_t language = json_integer_value(json_object_get(root, "language"));
  bool is_known = language >= 1 && language <= LANGUAGE_VERSION;
  Pack *pack = is_known ? compile_files(json_object_get(root, "files"), true, problem) : NULL;
  if (!is_known) {
    ct_write(problem, root ? "the rules need a newer version of Cantrip" : "the rules are not UTF-8 text");
  }
  json_decref(root);
  if (pack) {
    rules = ct_new(sizeof *rules);
    *rules = (Rules){.pack = pack, .text = ct_duplicate(text), .users = 1};
    memcpy(rules->hash, hash, sizeof hash);
    ct_dlist_append(&server->rules, &rules->node);
  }
  return rules;
}

static Offer *offer_named(const Server *server, const char *name) {
  for (uint32_t i = 0; i < server->offers.count; i++) {
    if (ct_same(server->offers.items[i].name, name)) {
      return &server->offers.items[i];
    }
  }
  return NULL;
}

/* The pack is compiled again from the text to be stored, so that a match runs the same bytecode after a restart. */
static Rules *prepare_rules(Server *server, const char *name, const Pack *pack, Buffer *problem) {
  size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
  if (length == 0 || length > LONGEST_PACK_NAME || name[length]) {
    ct_write_format(problem, "a pack's name is 1 to %d letters, digits, '_', '-' and '.'", LONGEST_PACK_NAME);
    return NULL;
  }
  Buffer text = ct_new_buffer();
  write_rules(&text, pack);
  Rules *rules = ct_compile_rules(server, text.items, problem);
  ct_buffer_free(&text);
  return rules;
}

/* Takes over the rules. The owner is empty for the operator. */
static Offer *offer_rules(Server *server, const char *name, Rules *rules, const char *owner) {
  Offer *offer = offer_named(server, name);
  if (offer) {
    offer->rules->users--;
  } else {
    APPEND(server->offers, ((Offer){.name = ct_duplicate(name)}));
    offer = &server->offers.items[server->offers.count - 1];
  }
  offer->rules = rules;
  memmove(offer->owner, owner, strlen(owner) + 1);
  ct_server_log(server, "offering pack=%s version=%.12s engine=%s", name, rules->hash,
                rules->pack->native ? "native" : "vm");
  return offer;
}

cantrip_status cantrip_server_add_pack(cantrip_server *server, const char *name, const cantrip_pack *pack) {
  if (!server) {
    return CANTRIP_MISUSE;
  }
  if (!pack || pack->state != PACK_LOADED) {
    return ct_server_fail(server, CANTRIP_MISUSE, "the pack is not loaded");
  }
  ct_buffer_cut(&server->message, 0);
  name = name ? name : pack->id;
  Rules *rules = prepare_rules(server, name, pack, &server->message);
  /* Rules that have another user may be in use on another thread. */
  if (rules && pack->native && (rules->users == 1 || server->state == SERVER_NEW)) {
    cantrip_pack_use_native(rules->pack, pack->native);
  }
  return rules && offer_rules(server, name, rules, "") ? CANTRIP_OK : CANTRIP_INVALID;
}

/* ---- Methods ---- */

const Offer *ct_find_offer(Request *request) {
  Server *server = request->server;
  Suggestion suggestion = {.wanted = ct_span(ct_text_parameter(request, "pack"))};
  for (uint32_t i = 0; i < server->offers.count; i++) {
    if (ct_span_is(suggestion.wanted, server->offers.items[i].name)) {
      return &server->offers.items[i];
    }
    ct_consider(&suggestion, server->offers.items[i].name);
  }
  ct_refuse_unknown(request, ERROR_NOT_FOUND, "pack", &suggestion);
  return NULL;
}

cantrip_pack *ct_requested_pack(Request *request) {
  const Offer *offer = ct_find_offer(request);
  return offer ? offer->rules->pack : NULL;
}

static void write_offer(Buffer *out, const Offer *offer) {
  const Pack *pack = offer->rules->pack;
  ct_json_text(out, "pack", offer->name);
  ct_json_text(out, "version", offer->rules->hash);
  ct_json_open(out, "players", '{');
  ct_json_integer(out, "min", pack->fewest_players);
  ct_json_integer(out, "max", pack->most_players);
  ct_write_char(out, '}');
  ct_json_integer(out, "ticks", pack->tick_rate);
}

void ct_pack_list(Request *request) {
  Buffer *out = ct_begin_result(request);
  ct_json_open(out, "packs", '[');
  for (uint32_t i = 0; i < request->server->offers.count; i++) {
    ct_json_open(out, NULL, '{');
    write_offer(out, &request->server->offers.items[i]);
    ct_write_char(out, '}');
  }
  ct_write_char(out, ']');
  ct_reply(request);
}

static void describe(Request *request, const Offer *offer) {
  Buffer *out = ct_begin_result(request);
  write_offer(out, offer);
  if (request->served) {
    ct_json_bool(out, "share_journal", request->served->shares_journal);
    ct_json_bool(out, "undo", request->served->game->allows_undo);
  }
  ct_json_key(out, "description");
  ct_describe_pack(out, offer->rules->pack, ct_speaks_as_host(request));
  ct_reply(request);
}

void ct_pack_describe(Request *request) {
  const Offer *offer = ct_find_offer(request);
  if (offer) {
    describe(request, offer);
  }
}

void ct_match_describe(Request *request) {
  const ServedMatch *served = request->served;
  describe(request, &(Offer){.name = served->pack_name, .rules = served->rules});
}

/* The caller may choose the pack's key, so that a script need not keep one between its runs. */
static void load_new_pack(Request *request, const char *name, Rules *rules) {
  char drawn[NAME_DIGITS + 1];
  char owner[NAME_DIGITS + 1];
  const char *key = ct_text_parameter(request, "host_key");
  ct_draw_name(drawn);
  key = key && strlen(key) >= SHORTEST_HOST_KEY ? key : drawn;
  ct_name_for_key(key, owner);
  write_offer(ct_begin_result(request), offer_rules(request->server, name, rules, owner));
  ct_make_host(request, owner, key);
}

/* Takes over the rules. Anyone may load the version that is on offer already, since that changes nothing. */
static void load_rules(Request *request, const char *name, Rules *rules) {
  Offer *offer = offer_named(request->server, name);
  if (ct_is_operator(request)) {
    write_offer(ct_begin_result(request), offer_rules(request->server, name, rules, ""));
  } else if (!offer) {
    load_new_pack(request, name, rules);
  } else if (offer->rules == rules || ct_is_host_of(request, offer->owner)) {
    write_offer(ct_begin_result(request), offer_rules(request->server, name, rules, offer->owner));
  } else {
    rules->users--;
    ct_refuse(request, ERROR_FORBIDDEN,
              "the pack '%s' is another's; give its host key as 'host_key', or load yours under a new name", name);
    return;
  }
  ct_reply(request);
}

void ct_pack_load(Request *request) {
  const json_t *files = ct_parameter(request, "files");
  if (json_array_size(files) == 0) {
    ct_refuse(request, ERROR_PARAMETERS, "'files' is empty");
    return;
  }
  Buffer problem = ct_new_buffer();
  Pack *pack = compile_files(files, false, &problem);
  const char *name = ct_text_parameter(request, "pack");
  Rules *rules = pack ? prepare_rules(request->server, name, pack, &problem) : NULL;
  if (rules) {
    load_rules(request, name, rules);
  } else {
    ct_refuse(request, ERROR_PARAMETERS, "%s", problem.items);
  }
  cantrip_pack_free(pack);
  ct_buffer_free(&problem);
}
