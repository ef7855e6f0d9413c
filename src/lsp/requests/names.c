/* Finds the name at the cursor, its declaration, and everywhere that it occurs. */
#include "lsp/requests/names.h"

static bool is_linked_to(const Pack *pack, Place place) {
  for (uint32_t i = 0; i < pack->links.count; i++) {
    if (ct_same_place(pack->links.items[i].declaration, place)) {
      return true;
    }
  }
  return false;
}

Name lsp_name_at(Request *request) {
  Analysis *analysis = lsp_linked(request->session, request->document->project);
  const Source *source = lsp_source_at(analysis, request->document->path);
  Span word = lsp_word_at(lsp_cursor(request, source));
  Name name = {analysis, {source, (uint32_t)(word.start - source->text), 1}, word, {0}};
  const NameLink *link = NULL;
  for (Place at = name.use; !link && at.offset < name.use.offset + word.length; at.offset++) {
    link = ct_find_link(analysis->pack, at);
  }
  if (link) {
    return (Name){analysis, link->use, {source->text + link->use.offset, link->length}, link->declaration};
  }
  Nest nest = lsp_nest_at(request->session, name.use);
  if (word.length && (lsp_is_declared_at(&nest, name.use) || is_linked_to(analysis->pack, name.use))) {
    name.declaration = name.use;
  }
  return name;
}

json_t *lsp_definition(Request *request) {
  Name name = lsp_name_at(request);
  Place place = name.declaration;
  if (!place.source) {
    return NULL;
  }
  bool is_module = strncmp(place.source->text + place.offset, name.text.start, name.text.length) != 0;
  json_t *location = lsp_location(request->session, name.analysis, place, is_module ? 0 : (uint32_t)name.text.length);
  return location ? location
                  : lsp_fail(request, LSP_REQUEST_FAILED,
                             "this is declared at %s:%u, and there is no cache folder to put a copy of that file in",
                             place.source->name, (unsigned)place.line);
}

/* ---- Occurrences ---- */

/* A source's name is its path within the pack, so the same file has the same name under every mod. */
static void add_variant(Session *session, Occurrences *occurrences, Table *marks, Layout layout, Analysis *analysis) {
  Arena *arena = &session->arena;
  const Pack *pack = analysis->pack;
  Variant variant = {layout, analysis, ct_arena_allocate(arena, (pack->sources.count + 1) * sizeof(char *))};
  for (uint32_t i = 0; i < pack->sources.count; i++) {
    const Source *source = pack->sources.items[i];
    const char *key = lsp_text(session, "%d %u %s", source->standard, (unsigned)source->length, source->name);
    if (!ct_table_get(marks, 0, ct_span(key))) {
      MarkedFile file = {analysis, source, ct_arena_allocate(arena, source->length + 1)};
      ct_table_set(marks, arena, 0, key, file.marks);
      (void)PUSH(arena, occurrences->files, file);
    }
    variant.marks[source->order] = ct_table_get(marks, 0, ct_span(key));
  }
  (void)PUSH(arena, occurrences->variants, variant);
}

/* Marks both ends of each link that has one end marked. Returns whether any mark is new. */
static bool spread_marks(const Variant *variant) {
  const Pack *pack = variant->analysis->pack;
  bool has_spread = false;
  for (uint32_t i = 0; i < pack->links.count; i++) {
    const NameLink *link = &pack->links.items[i];
    char *use = &variant->marks[link->use.source->order][link->use.offset];
    char *declaration = &variant->marks[link->declaration.source->order][link->declaration.offset];
    if (*use || *declaration) {
      has_spread |= !*use || !*declaration;
      *use |= MARKS_USE;
      *declaration |= MARKS_DECLARATION;
    }
  }
  return has_spread;
}

Occurrences lsp_find_occurrences(Request *request, const Name *name) {
  Session *session = request->session;
  const Layout *own = &request->document->project->layout;
  Occurrences occurrences = {0};
  Table marks = {0};
  add_variant(session, &occurrences, &marks, *own, name->analysis);
  Paths mods = lsp_list_mods(session, own->root);
  (void)PUSH(&session->arena, mods, "");
  for (uint32_t i = 0; i < mods.count; i++) {
    if (!ct_same(mods.items[i], own->mod)) {
      Layout layout = lsp_layout_with(session, own->root, mods.items[i]);
      add_variant(session, &occurrences, &marks, layout,
                  lsp_load(session, &layout, &(LoadOptions){.keeps_links = true}));
    }
  }
  occurrences.variants.items[0].marks[name->declaration.source->order][name->declaration.offset] = MARKS_DECLARATION;
  for (bool has_spread = true; has_spread;) {
    has_spread = false;
    for (uint32_t i = 0; i < occurrences.variants.count; i++) {
      has_spread |= spread_marks(&occurrences.variants.items[i]);
    }
  }
  return occurrences;
}

void lsp_free_occurrences(Session *session, Occurrences *occurrences) {
  for (uint32_t i = 1; i < occurrences->variants.count; i++) {
    lsp_free_analysis(session, occurrences->variants.items[i].analysis);
  }
}

uint32_t lsp_next_mark(const MarkedFile *file, uint32_t offset) {
  while (offset < file->source->length && !file->marks[offset]) {
    offset++;
  }
  return offset;
}

static void add_references(Session *session, json_t *list, const MarkedFile *file, Span name, bool wants_declaration) {
  uint32_t at = lsp_next_mark(file, 0);
  const char *path = at < file->source->length ? lsp_path_of(session, file->analysis, file->source) : NULL;
  if (!path) {
    return;
  }
  const char *uri = lsp_uri_of(session, path);
  Locator locator = lsp_locator(session, path, file->source);
  for (; at < file->source->length; at = lsp_next_mark(file, at + 1)) {
    if ((wants_declaration || file->marks[at] & MARKS_USE) &&
        strncmp(file->source->text + at, name.start, name.length) == 0) {
      json_array_append_new(
          list, json_pack("{ss so}", "uri", uri, "range", lsp_range(&locator, at, at + (uint32_t)name.length)));
    }
  }
}

json_t *lsp_references(Request *request) {
  Name name = lsp_name_at(request);
  json_t *list = json_array();
  if (!name.declaration.source) {
    return list;
  }
  const json_t *context = json_object_get(request->parameters, "context");
  Occurrences occurrences = lsp_find_occurrences(request, &name);
  for (uint32_t i = 0; i < occurrences.files.count; i++) {
    add_references(request->session, list, &occurrences.files.items[i], name.text,
                   json_is_true(json_object_get(context, "includeDeclaration")));
  }
  lsp_free_occurrences(request->session, &occurrences);
  return list;
}
