/* Renames a name in a pack and its mods. The renamed rules are loaded first, to make sure that they mean the same. */
#include "lsp/requests/names.h"
#include "pack/bytecode.h"

typedef struct {
  Request *request;
  Name name;
  const char *old_name;
  const char *new_name;
  Occurrences occurrences;
  LoadOptions renamed;
} Renaming;

/* Returns false, with the request failed, unless the name is the author's. */
static bool can_rename(Request *request, const Name *name) {
  int length = (int)name->text.length;
  if (!name->declaration.source) {
    lsp_fail(request, LSP_REQUEST_FAILED, "only a name that the pack declares can be renamed");
  } else if (name->declaration.source->standard) {
    lsp_fail(request, LSP_REQUEST_FAILED, "'%.*s' belongs to the standard module %s, and cannot be renamed", length,
             name->text.start, name->declaration.source->name);
  }
  return !request->message;
}

json_t *lsp_prepare_rename(Request *request) {
  Name name = lsp_name_at(request);
  Locator locator = lsp_locator(request->session, request->document->path, name.use.source);
  return can_rename(request, &name)
             ? json_pack("{so so}", "range",
                         lsp_range(&locator, name.use.offset, name.use.offset + (uint32_t)name.text.length),
                         "placeholder", lsp_string(request->session, name.text))
             : NULL;
}

static bool is_name(const char *text) {
  Source source = {.text = text, .length = (uint32_t)strlen(text)};
  Token token = ct_lex(&(Lexer){{&source, 0, 1}});
  return token.kind == TOKEN_NAME && token.text.length == source.length && !strchr(text, '#') &&
         !ct_is_reserved(token.text);
}

static const Diagnostic *first_error(const Pack *pack) {
  for (uint32_t i = 0; i < pack->diagnostics.list.count; i++) {
    if (pack->diagnostics.list.items[i].is_error) {
      return &pack->diagnostics.list.items[i];
    }
  }
  return NULL;
}

static const char *place_in_words(Session *session, Place place) {
  Buffer text = lsp_buffer(session);
  ct_write_place(&text, place);
  return lsp_keep(session, &text);
}

/* ---- Finding what to change ---- */

static bool is_among_marked(const Renaming *renaming, Place place) {
  return place.source && renaming->occurrences.variants.items[0].marks[place.source->order][place.offset];
}

/* Some hints name a field, a parameter or an option in quotes, which the checker does not read. */
static void mark_hints(Renaming *renaming, const MarkedFile *file, bool has_namesake) {
  static const char *const hints[] = {"area", "carry", "health", "stack"};
  Session *session = renaming->request->session;
  for (size_t i = 0; i < COUNT_OF(hints) && !file->source->standard; i++) {
    const char *hint = lsp_text(session, "@%s(\"%s\")", hints[i], renaming->old_name);
    for (const char *at = strstr(file->source->text, hint); at; at = strstr(at + 1, hint)) {
      Place place = {file->source, (uint32_t)(strchr(at, '"') + 1 - file->source->text), 1};
      file->marks[place.offset] = MARKS_USE;
      if (has_namesake) {
        lsp_fail(renaming->request, LSP_REQUEST_FAILED, "%s in %s may mean this '%s' or another", hint,
                 file->source->name, renaming->old_name);
      }
    }
  }
}

static void find_hints(Renaming *renaming) {
  bool is_field = false;
  bool has_namesake = false;
  for (const Symbol *member = ct_lookup(renaming->name.analysis->pack, SPACE_NAMESAKES, renaming->name.text); member;
       member = member->overload) {
    is_field |= member->kind == SYMBOL_FIELD && is_among_marked(renaming, member->place);
    has_namesake |= member->kind == SYMBOL_FIELD && !is_among_marked(renaming, member->place);
  }
  for (uint32_t i = 0; is_field && i < renaming->occurrences.files.count; i++) {
    mark_hints(renaming, &renaming->occurrences.files.items[i], has_namesake);
  }
}

/* Drafts the file's new text, and adds its edits. */
static void rewrite(Renaming *renaming, const MarkedFile *file, json_t *changes) {
  Session *session = renaming->request->session;
  const Source *source = file->source;
  uint32_t at = lsp_next_mark(file, 0);
  if (at == source->length) {
    return;
  }
  if (source->standard) {
    lsp_fail(renaming->request, LSP_REQUEST_FAILED, "the standard module %s needs '%s' to keep its name", source->name,
             renaming->old_name);
    return;
  }
  const char *path = lsp_path_of(session, file->analysis, source);
  if (session->host->is_copy(path)) {
    lsp_fail(renaming->request, LSP_REQUEST_FAILED, "a shipped pack needs '%s' to keep its name", renaming->old_name);
    return;
  }
  Locator locator = lsp_locator(session, path, source);
  Buffer text = lsp_buffer(session);
  json_t *edits = json_array();
  uint32_t done = 0;
  for (; at < source->length; at = lsp_next_mark(file, done)) {
    ct_write_bytes(&text, source->text + done, at - done);
    ct_write(&text, renaming->new_name);
    done = at + (uint32_t)renaming->name.text.length;
    json_array_append_new(edits,
                          json_pack("{so ss}", "range", lsp_range(&locator, at, done), "newText", renaming->new_name));
  }
  ct_write_bytes(&text, source->text + done, source->length - done);
  size_t length = text.count;
  (void)PUSH(&session->arena, renaming->renamed.drafts, ((Draft){path, {lsp_keep(session, &text), length}}));
  json_object_set_new(changes, lsp_uri_of(session, path), edits);
}

/* ---- Making sure ---- */

typedef VECTOR(int64_t) Orders;

static Orders list_marks(Session *session, const Variant *variant) {
  Orders marks = {0};
  for (uint32_t i = 0; i < variant->analysis->pack->sources.count; i++) {
    const Source *source = variant->analysis->pack->sources.items[i];
    MarkedFile file = {.source = source, .marks = variant->marks[source->order]};
    for (uint32_t at = lsp_next_mark(&file, 0); at < source->length; at = lsp_next_mark(&file, at + 1)) {
      (void)PUSH(&session->arena, marks, ct_order_of((Place){source, at, 1}));
    }
  }
  return marks;
}

static uint32_t count_before(Orders marks, int64_t order) {
  uint32_t low = 0;
  for (uint32_t high = marks.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (marks.items[middle] < order) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/* Whether the second place is where the renaming moves the first to. */
static bool moves_to(const Renaming *renaming, Orders marks, Place before, Place after) {
  int64_t growth = (int64_t)strlen(renaming->new_name) - (int64_t)renaming->name.text.length;
  int64_t order = ct_order_of(before);
  return order + growth * (count_before(marks, order) - count_before(marks, order - before.offset)) ==
         ct_order_of(after);
}

/* The first use that no longer leads to the same declaration, or NULL. */
static const NameLink *find_changed_link(const Renaming *renaming, const Variant *variant, const Pack *after) {
  const Pack *before = variant->analysis->pack;
  Orders marks = list_marks(renaming->request->session, variant);
  for (uint32_t i = 0; i < before->links.count || i < after->links.count; i++) {
    const NameLink *old = i < before->links.count ? &before->links.items[i] : NULL;
    const NameLink *new = i < after->links.count ? &after->links.items[i] : NULL;
    if (!old || !new || !moves_to(renaming, marks, old->use, new->use) ||
        !moves_to(renaming, marks, old->declaration, new->declaration)) {
      return !old || after->links.count > before->links.count ? new : old;
    }
  }
  return NULL;
}

static bool has_same_bytes(const void *a, const void *b, size_t size) {
  return !size || memcmp(a, b, size) == 0;
}

/* Some names count without a link: a rule's `in` means every zone of that name, the built-ins for space look for a
 * field called `radius`, and a declaration can hide a standard one. */
static bool compiles_alike(const Pack *before, const Pack *after) {
  return before->zone_names.count == after->zone_names.count && before->hooks.count == after->hooks.count &&
         before->diagnostics.warnings >= after->diagnostics.warnings && before->code.count == after->code.count &&
         before->pool.count == after->pool.count &&
         has_same_bytes(before->code.items, after->code.items, before->code.count * sizeof(Instruction)) &&
         has_same_bytes(before->pool.items, after->pool.items, before->pool.count * sizeof(Word));
}

static void verify(Renaming *renaming, const Variant *variant) {
  Request *request = renaming->request;
  Session *session = request->session;
  Analysis *after = lsp_load(session, &variant->layout, &renaming->renamed);
  const Diagnostic *error = first_error(after->pack);
  const NameLink *link = error ? NULL : find_changed_link(renaming, variant, after->pack);
  if (error) {
    lsp_fail(request, LSP_REQUEST_FAILED, "'%s' would cause an error at %s: %s", renaming->new_name,
             place_in_words(session, error->place), error->message);
  } else if (link) {
    lsp_fail(request, LSP_REQUEST_FAILED, "'%s' would change what the name at %s means", renaming->new_name,
             place_in_words(session, link->use));
  } else if (!compiles_alike(variant->analysis->pack, after->pack)) {
    lsp_fail(request, LSP_REQUEST_FAILED, "this would change the game, since '%s' or '%s' also means something else",
             renaming->old_name, renaming->new_name);
  }
  lsp_free_analysis(session, after);
}

/* Code with an error has no links, so a use in it would be missed. */
static void require_sound(Renaming *renaming, const Variant *variant) {
  const Diagnostic *error = first_error(variant->analysis->pack);
  if (error) {
    lsp_fail(renaming->request, LSP_REQUEST_FAILED, "mend the error at %s first, so that no use of '%s' is missed",
             place_in_words(renaming->request->session, error->place), renaming->old_name);
  }
}

static void each_variant(Renaming *renaming, void (*visit)(Renaming *, const Variant *)) {
  for (uint32_t i = 0; i < renaming->occurrences.variants.count && !renaming->request->message; i++) {
    visit(renaming, &renaming->occurrences.variants.items[i]);
  }
}

json_t *lsp_rename(Request *request) {
  Renaming renaming = {request, .new_name = lsp_text_at(request->parameters, "newName"), .renamed.keeps_links = true};
  if (!renaming.new_name) {
    return lsp_fail(request, LSP_INVALID_PARAMETERS, "this needs a 'newName'");
  }
  if (!is_name(renaming.new_name)) {
    return lsp_fail(request, LSP_REQUEST_FAILED, "'%s' cannot be a name", renaming.new_name);
  }
  renaming.name = lsp_name_at(request);
  if (!can_rename(request, &renaming.name)) {
    return NULL;
  }
  renaming.old_name = ct_arena_text(&request->session->arena, renaming.name.text.start, renaming.name.text.length);
  renaming.occurrences = lsp_find_occurrences(request, &renaming.name);
  json_t *changes = json_object();
  each_variant(&renaming, require_sound);
  find_hints(&renaming);
  for (uint32_t i = 0; i < renaming.occurrences.files.count && !request->message; i++) {
    rewrite(&renaming, &renaming.occurrences.files.items[i], changes);
  }
  each_variant(&renaming, verify);
  lsp_free_occurrences(request->session, &renaming.occurrences);
  return json_pack("{so}", "changes", changes);
}
