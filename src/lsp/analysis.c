/* Loads a pack from the editor's texts, and leads from its sources back to their files. */
#include "compile/compile.h"
#include "lsp/session.h"
#include "native/shipped.h"
#include "scenario/scenario.h"
#include "unicode/forms.h"

static Span text_of(const Session *session, const char *path, const LoadOptions *options, Buffer *buffer) {
  for (uint32_t i = 0; i < options->drafts.count; i++) {
    if (ct_same(options->drafts.items[i].path, path)) {
      return options->drafts.items[i].text;
    }
  }
  return lsp_read(session, path, buffer);
}

static void add_file(Analysis *analysis, const char *path, const char *name, Span text, bool is_standard) {
  Pack *pack = analysis->pack;
  ct_add_source(pack, name, text, is_standard);
  (void)PUSH(&pack->arena, analysis->paths, ct_arena_text(&pack->arena, path, strlen(path)));
}

/* A standard module is sound only as one, so it is loaded by a pack that does nothing but use it. */
static void add_files(Session *session, Analysis *analysis, const Layout *layout, const LoadOptions *options) {
  const EmbeddedFile *module = lsp_module_at(layout->root);
  Buffer buffer = lsp_buffer(session);
  for (uint32_t i = 0; i < layout->files.count; i++) {
    const char *path = layout->files.items[i];
    const char *name = ct_path_within(path, layout->root);
    name = module ? module->name : name ? name : !*layout->mod && strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    add_file(analysis, path, name, text_of(session, path, options, &buffer), module != NULL);
  }
  ct_buffer_free(&buffer);
  if (module) {
    const char *name = strchr(module->name, '/') + 1;
    add_file(analysis, "", "pack", ct_span(lsp_text(session, "use %.*s", (int)strcspn(name, "."), name)), false);
  }
}

Analysis *lsp_load(Session *session, const Layout *layout, const LoadOptions *options) {
  const Allocator *allocator = &session->host->allocator;
  Analysis *analysis = ct_allocate(allocator, sizeof *analysis);
  Pack *pack = analysis->pack = cantrip_pack_new(allocator->function, allocator->user);
  pack->keeps_links = options->keeps_links;
  pack->notes = options->keeps_links || options->has_cursor ? &analysis->notes : NULL;
  add_files(session, analysis, layout, options);
  if (options->has_cursor) {
    analysis->notes.cursor = (Place){lsp_source_at(analysis, options->drafts.items[0].path), options->cursor, 1};
  }
  if (cantrip_pack_load(pack) == CANTRIP_OK && !options->has_cursor) {
    ct_check_test_names(pack);
  }
  if (!options->has_cursor) {
    ct_report_name_forms(pack);
  }
  return analysis;
}

void lsp_free_analysis(Session *session, Analysis *analysis) {
  if (analysis) {
    cantrip_pack_free(analysis->pack);
    ct_release(&session->host->allocator, analysis);
  }
}

const Source *lsp_source_at(const Analysis *analysis, const char *path) {
  for (uint32_t i = 0; i < analysis->paths.count; i++) {
    if (ct_same(analysis->paths.items[i], path)) {
      return analysis->pack->sources.items[i];
    }
  }
  return NULL;
}

const char *lsp_path_of(Session *session, const Analysis *analysis, const Source *source) {
  if (source->order <= analysis->paths.count) {
    const char *path = analysis->paths.items[source->order - 1];
    return *path ? path : NULL;
  }
  const EmbeddedFile *module = lsp_module_at(lsp_text(session, "/%s", source->name));
  Buffer path = lsp_buffer(session);
  bool is_copied = session->host->copy_module(module, &path);
  const char *kept = lsp_keep(session, &path);
  return is_copied ? kept : NULL;
}

json_t *lsp_location(Session *session, const Analysis *analysis, Place place, uint32_t length) {
  const char *path = lsp_path_of(session, analysis, place.source);
  if (!path) {
    return NULL;
  }
  Locator locator = lsp_locator(session, path, place.source);
  return json_pack("{ss so}", "uri", lsp_uri_of(session, path), "range",
                   lsp_range(&locator, place.offset, place.offset + length));
}
