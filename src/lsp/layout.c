/* Finds the pack that a file belongs to, and the mod if it is in one.
 *
 * A pack's folder is the nearest one, from the file's own upwards, in which a file has the pack's heading. A mod that
 * lies elsewhere names its pack in a comment. */
#include <stdlib.h>
#include <sys/stat.h>

#include "lsp/session.h"
#include "native/shipped.h"

enum { MAX_FOLDERS_UP = 8 };

typedef struct {
  Session *session;
  Paths paths;
} Listing;

static const char *base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

/* That of "/a" is "". */
static const char *folder_of(Session *session, const char *path) {
  return ct_arena_text(&session->arena, path, (size_t)(strrchr(path, '/') - path));
}

static bool is_folder(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool is_rules(const char *path) {
  const char *ending = strrchr(base_name(path), '.');
  return ending && ct_same(ending, ".rules") && !strchr(".#~", *base_name(path));
}

static void add_path(void *user, const char *path) {
  Listing *listing = user;
  (void)PUSH(&listing->session->arena, listing->paths, lsp_text(listing->session, "%s", path));
}

static void add_rules(void *user, const char *path) {
  if (is_rules(path) && !is_folder(path)) {
    add_path(user, path);
  }
}

static int compare_paths(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Adds the files of rules in a folder, and perhaps below it, with those that are open but have never been saved. */
static void list_rules(Listing *listing, const char *folder, bool looks_below) {
  Session *session = listing->session;
  uint32_t first = listing->paths.count;
  if (is_folder(folder)) {
    (looks_below ? session->host->list_pack : session->host->list_folder)(folder, add_rules, listing);
  }
  for (uint32_t i = 0; i < session->documents.count; i++) {
    const char *path = session->documents.items[i]->path;
    const char *rest = ct_path_within(path, folder);
    if (rest && stat(path, &(struct stat){0}) != 0 &&
        (looks_below ? !ct_path_within(rest, "mods") : !strchr(rest, '/'))) {
      add_rules(listing, path);
    }
  }
  if (listing->paths.count > first) {
    qsort(listing->paths.items + first, listing->paths.count - first, sizeof(char *), compare_paths);
  }
}

/* Whether the word `pack` here starts a heading. The text may be broken, and too large to parse for this alone. */
static bool is_heading(const Source *source, uint32_t offset) {
  uint32_t start = offset;
  while (start && (source->text[start - 1] == ' ' || source->text[start - 1] == '\t')) {
    start--;
  }
  if (start && !strchr("\n\r;\xBF", source->text[start - 1])) {
    return false;
  }
  Lexer lexer = {{source, offset, 1}};
  bool has_word = ct_span_is(ct_lex(&lexer).text, "pack");
  return has_word && ct_lex(&lexer).kind == TOKEN_NAME && ct_is_one_of(ct_lex(&lexer).text, "{ @");
}

static bool has_heading(Session *session, const char *path) {
  Buffer buffer = lsp_buffer(session);
  Span text = lsp_read(session, path, &buffer);
  Source source = {.text = text.start, .length = (uint32_t)text.length};
  const char *at = strstr(text.start, "pack");
  while (at && !is_heading(&source, (uint32_t)(at - text.start))) {
    at = strstr(at + 1, "pack");
  }
  ct_buffer_free(&buffer);
  return at != NULL;
}

static uint32_t count_headings(Session *session, Paths paths) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < paths.count; i++) {
    count += has_heading(session, paths.items[i]);
  }
  return count;
}

static uint32_t count_headings_in(Session *session, const char *folder) {
  Listing listing = {.session = session};
  list_rules(&listing, folder, false);
  return count_headings(session, listing.paths);
}

static bool holds(Paths paths, const char *path) {
  for (uint32_t i = 0; i < paths.count; i++) {
    if (ct_same(paths.items[i], path)) {
      return true;
    }
  }
  return false;
}

/* A mod that another needs is in the pack's `mods`, or beside that other. */
static const char *find_needed_mod(Session *session, const Layout *layout, const char *name) {
  const char *folders[] = {lsp_text(session, "%s/mods", layout->root), folder_of(session, layout->mod)};
  for (size_t i = 0; i < COUNT_OF(folders) && *name != '.' && !strchr(name, '/'); i++) {
    const char *folder = lsp_text(session, "%s/%s", folders[i], name);
    const char *file = is_rules(folder) ? folder : lsp_text(session, "%s.rules", folder);
    if (is_folder(folder) || stat(file, &(struct stat){0}) == 0) {
      return is_folder(folder) ? folder : file;
    }
  }
  return NULL;
}

/* Adds a mod's files after those of the mods that it needs. Each mod comes once. */
static void lay_mod(Session *session, Layout *layout, Paths *laid, const char *mod) {
  if (holds(*laid, mod)) {
    return;
  }
  (void)PUSH(&session->arena, *laid, mod);
  Listing own = {.session = session};
  if (is_rules(mod)) {
    add_path(&own, mod);
  } else {
    list_rules(&own, mod, true);
  }
  Directives needs = lsp_read_directives(session, own.paths, "needs mod");
  for (uint32_t i = 0; i < needs.count; i++) {
    const char *needed = find_needed_mod(session, layout, needs.items[i].value);
    if (needed) {
      lay_mod(session, layout, laid, needed);
    } else {
      layout->unmet = needs.items[i];
    }
  }
  for (uint32_t i = 0; i < own.paths.count; i++) {
    (void)PUSH(&session->arena, layout->files, own.paths.items[i]);
  }
}

Layout lsp_layout_with(Session *session, const char *root, const char *mod) {
  Listing listing = {.session = session};
  if (is_rules(root) || !is_folder(root)) {
    add_path(&listing, root);
  } else if (count_headings_in(session, root)) {
    list_rules(&listing, root, true);
  } else {
    list_rules(&listing, root, false);
    list_rules(&listing, lsp_text(session, "%s/tests", root), true);
  }
  Layout layout = {root, mod, listing.paths, {0}};
  if (*mod) {
    lay_mod(session, &layout, &(Paths){0}, mod);
  }
  return layout;
}

static void add_mod(void *user, const char *path) {
  if (is_rules(path) || is_folder(path)) {
    add_path(user, path);
  }
}

Paths lsp_list_mods(Session *session, const char *root) {
  Listing listing = {.session = session};
  const char *folder = lsp_text(session, "%s/mods", root);
  session->host->list_folder(folder, add_mod, &listing);
  for (uint32_t i = 0; i < session->documents.count; i++) {
    const Layout *open = &session->documents.items[i]->project->layout;
    if (*open->mod && ct_same(open->root, root) && !holds(listing.paths, open->mod)) {
      add_path(&listing, open->mod);
    }
  }
  return listing.paths;
}

const EmbeddedFile *lsp_module_at(const char *path) {
  for (const EmbeddedFile *module = ct_standard_files; module->name; module++) {
    size_t length = strlen(module->name);
    const char *end = path + strlen(path);
    if (strlen(path) > length && ct_same(end - length, module->name) && end[-(ptrdiff_t)length - 1] == '/') {
      return module;
    }
  }
  return NULL;
}

static Layout layout_in(Session *session, const char *root, const char *path) {
  const char *mods = lsp_text(session, "%s/mods", root);
  const char *rest = ct_path_within(path, mods);
  return lsp_layout_with(session, root, rest ? lsp_text(session, "%s/%.*s", mods, (int)strcspn(rest, "/"), rest) : "");
}

/* With no heading, a pack is the files of one folder and of its `tests`. */
static Layout layout_without_heading(Session *session, const char *path) {
  const char *folder = folder_of(session, path);
  for (const char *part = folder; *part; part = folder_of(session, part)) {
    Listing above = {.session = session};
    if (ct_is_one_of(ct_span(base_name(part)), "tests mods")) {
      list_rules(&above, folder_of(session, part), false);
    }
    if (above.paths.count && !count_headings(session, above.paths)) {
      return layout_in(session, folder_of(session, part), path);
    }
  }
  return lsp_layout_with(session, count_headings_in(session, folder) ? path : folder, "");
}

/* As on the command line, a shipped name comes first. */
static const char *find_named_pack(Session *session, const Directive *directive) {
  Buffer copy = lsp_buffer(session);
  bool is_shipped = !strchr(directive->value, '/') && session->host->copy_shipped(directive->value, &copy);
  const char *root = lsp_keep(session, &copy);
  root = is_shipped ? root : lsp_path_in_directive(session, directive);
  return (is_folder(root) ? count_headings_in(session, root) == 1 : is_rules(root) && has_heading(session, root))
             ? root
             : NULL;
}

/* The mod is the folder in which one file names the pack. If other mods or packs are there too, it is that file. */
static Layout layout_of_outside_mod(Session *session, const char *folder, const char *path) {
  Listing beside = {.session = session};
  list_rules(&beside, folder, false);
  Directives packs = lsp_read_directives(session, beside.paths, "mod of");
  if (!packs.count) {
    return (Layout){0};
  }
  Listing below = {.session = session};
  list_rules(&below, folder, true);
  const char *mod = folder;
  if (ct_same(base_name(folder), "mods") || count_headings(session, below.paths) ||
      lsp_read_directives(session, below.paths, "mod of").count > 1) {
    mod = path;
    packs = lsp_read_directives(session, (Paths){&mod, 1, 1}, "mod of");
  }
  if (!packs.count) {
    return (Layout){0};
  }
  const char *root = find_named_pack(session, &packs.items[0]);
  Layout layout = lsp_layout_with(session, root ? root : mod, root ? mod : "");
  layout.unmet = root ? layout.unmet : packs.items[0];
  return layout;
}

static Layout layout_named_round(Session *session, const char *path) {
  Layout layout = {0};
  const char *folder = folder_of(session, path);
  for (int i = 0; *folder && i < MAX_FOLDERS_UP && !layout.root; i++, folder = folder_of(session, folder)) {
    layout = layout_of_outside_mod(session, folder, path);
  }
  return layout;
}

static Layout layout_round(Session *session, const char *path) {
  const char *folder = folder_of(session, path);
  for (int i = 0; *folder && i < MAX_FOLDERS_UP; i++, folder = folder_of(session, folder)) {
    uint32_t headings = count_headings_in(session, folder);
    Layout layout = headings == 1 ? layout_in(session, folder, path) : (Layout){0};
    /* A folder with several packs in it, or below it, is no pack. */
    if (headings == 1 && count_headings(session, layout.files) == 1) {
      return layout;
    }
    if (headings) {
      break;
    }
  }
  Layout named = layout_named_round(session, path);
  return named.root ? named : layout_without_heading(session, path);
}

Layout lsp_find_layout(Session *session, const char *path) {
  Layout layout = *path == '/' && is_rules(path) ? layout_round(session, path) : (Layout){0};
  bool is_module = lsp_module_at(path) && !count_headings(session, layout.files);
  if (holds(layout.files, path) && !is_module) {
    return layout;
  }
  Listing alone = {.session = session};
  add_path(&alone, path);
  return (Layout){alone.paths.items[0], "", alone.paths, {0}};
}
