/* Makes a version of a pack ready to serve, on any thread, and keeps the server's list of those that are in memory. */
#include "compile/compile.h"
#include "server/state.h"

/* About how much larger JSON is as a tree than as text. */
enum { READING_FACTOR = 16 };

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

static Pack *load_files(const json_t *files, bool may_be_standard, Buffer *problem) {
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
    const char *report = cantrip_pack_report(pack, CANTRIP_TEXT);
    ct_write_format(problem, "the rules do not load:\n%s", report ? report : "out of memory");
    cantrip_pack_free(pack);
    return NULL;
  }
  return pack;
}

/* The pack counts itself towards the memory budget, and this counts the rest. */
static void count_bytes(Rules *rules, size_t bytes) {
  rules->counted += (int64_t)bytes;
  ct_count_memory((int64_t)bytes);
}

/* Takes over the text. */
static Rules *new_rules(char *text) {
  Rules *rules = ct_new(sizeof *rules);
  if (uv_mutex_init(&rules->mutex) != 0) {
    abort();
  }
  rules->text = text;
  rules->descriptions[0] = rules->descriptions[1] = ct_new_buffer();
  ct_digest_text(text, strlen(text), rules->hash);
  count_bytes(rules, strlen(text));
  return rules;
}

void ct_free_rules(Rules *rules) {
  if (rules) {
    cantrip_pack_free(rules->pack);
    ct_buffer_free(&rules->descriptions[0]);
    ct_buffer_free(&rules->descriptions[1]);
    json_decref(rules->reading);
    ct_count_memory(-rules->counted);
    uv_mutex_destroy(&rules->mutex);
    free(rules->problem);
    free(rules->text);
    free(rules);
  }
}

static void describe(Rules *rules) {
  ct_describe_pack(&rules->descriptions[0], rules->pack, false);
  ct_describe_pack(&rules->descriptions[1], rules->pack, true);
  if (ct_same(rules->descriptions[0].items, rules->descriptions[1].items)) {
    ct_buffer_free(&rules->descriptions[1]);
  }
  count_bytes(rules, (size_t)rules->descriptions[0].count + rules->descriptions[1].count);
}

static int64_t charged_bytes(void) {
  Account *account = ct_use_account(NULL);
  ct_use_account(account);
  return account ? account->bytes : 0;
}

static bool compile(Rules *rules, Buffer *problem) {
  int64_t before = charged_bytes();
  json_t *root = json_loads(rules->text, JSON_ALLOW_NUL, NULL);
  json_int_t language = json_integer_value(json_object_get(root, "language"));
  if (language >= 1 && language <= LANGUAGE_VERSION) {
    rules->pack = load_files(json_object_get(root, "files"), true, problem);
  } else {
    ct_write(problem, root ? "the rules need a newer version of Cantrip" : "the rules are not UTF-8 text");
  }
  json_decref(root);
  if (rules->pack) {
    describe(rules);
  }
  rules->weight = charged_bytes() - before + rules->counted;
  return rules->pack != NULL;
}

/* A pack is compiled again from the text to be stored, so that a match runs the same bytecode after a restart. */
static Rules *compile_again(Buffer text, Buffer *problem) {
  Rules *rules = new_rules(text.items);
  if (!compile(rules, problem)) {
    ct_free_rules(rules);
    return NULL;
  }
  return rules;
}

Rules *ct_copy_rules(const cantrip_pack *pack, Buffer *problem) {
  Buffer text = ct_new_buffer();
  write_rules(&text, pack);
  Rules *rules = compile_again(text, problem);
  if (rules && pack->native) {
    cantrip_pack_use_native(rules->pack, pack->native);
  }
  return rules;
}

Rules *ct_compile_files(const json_t *files, Buffer *problem) {
  Pack *pack = load_files(files, false, problem);
  if (!pack) {
    return NULL;
  }
  Buffer text = ct_new_buffer();
  write_rules(&text, pack);
  cantrip_pack_free(pack);
  return compile_again(text, problem);
}

Rules *ct_compile_stored(char *text, const char *hash) {
  Rules *rules = new_rules(text);
  Buffer problem = ct_new_buffer();
  if (compile(rules, &problem) && !ct_same(rules->hash, hash)) {
    ct_write(&problem, "the rules are not those that were stored");
    cantrip_pack_free(rules->pack);
    rules->pack = NULL;
  }
  rules->problem = problem.items;
  snprintf(rules->hash, sizeof rules->hash, "%s", hash);
  return rules;
}

const cantrip_pack *ct_pack_of_rules(const Rules *rules) {
  return rules->pack;
}

json_t *ct_read_description(Rules *rules, json_t *(*read)(const char *description)) {
  uv_mutex_lock(&rules->mutex);
  if (!rules->reading && (rules->reading = read(rules->descriptions[0].items))) {
    count_bytes(rules, (size_t)rules->descriptions[0].count * READING_FACTOR);
  }
  json_t *reading = rules->reading;
  uv_mutex_unlock(&rules->mutex);
  return reading;
}

/* ---- On the loop ---- */

/* Rules that compile come before their equals that do not, and those with native code before those without. */
static int rank(const Rules *rules) {
  return !rules->pack ? 0 : !rules->pack->native ? 1 : 2;
}

Rules *ct_find_rules(Server *server, const char *hash) {
  Rules *best = NULL;
  EACH_IN_DLIST(Rules, rules, node, &server->packs.rules) {
    if (ct_same(rules->hash, hash) && (!best || rank(rules) > rank(best))) {
      best = rules;
    }
  }
  if (best) {
    best->users++;
  }
  return best;
}

static void free_rules(void *rules) {
  ct_free_rules(rules);
}

/* Before the start there is no client to hold up, and the loop may never run. */
static void dispose(Server *server, Rules *rules, bool is_at_once) {
  ct_dlist_remove(&rules->node);
  server->packs.rules_count--;
  if (is_at_once || server->state != SERVER_RUNNING) {
    ct_free_rules(rules);
  } else {
    ct_free_in_pool(server, free_rules, rules);
  }
}

Rules *ct_publish_rules(Server *server, Rules *rules) {
  ct_dlist_append(&server->packs.rules, &rules->node);
  server->packs.rules_count++;
  server->counters[COUNT_COMPILATIONS]++;
  Rules *best = ct_find_rules(server, rules->hash);
  if (best != rules) {
    dispose(server, rules, false);
  }
  return best;
}

void ct_release_rules(Rules *rules) {
  if (rules) {
    rules->users--;
  }
}

int64_t ct_forget_unused_rules(Server *server, bool is_at_once) {
  int64_t weight = 0;
  EACH_IN_DLIST(Rules, rules, node, &server->packs.rules) {
    if (rules->users == 0) {
      weight += rules->weight;
      dispose(server, rules, is_at_once);
    }
  }
  return weight;
}

void ct_free_all_rules(Server *server) {
  POP_EACH(Rules, rules, node, &server->packs.rules) {
    ct_free_rules(rules);
  }
}
