/* Finds the files of a pack and its mods, on disk or built into the program, and loads them. */
#include <stdlib.h>
#include <uv.h>

#include "cli/cli.h"
#include "lang/pack.h"
#include "search/bot.h"

#define SUFFIX ".rules"

static void add_name(Names *names, char *name) {
  Allocator allocator = ct_allocator(cli_allocator, NULL);
  if (RESERVE(&allocator, *names, 1)) {
    names->items[names->count++] = name;
  } else {
    free(name);
  }
}

void cli_free_names(Names *names) {
  for (uint32_t i = 0; i < names->count; i++) {
    free(names->items[i]);
  }
  free(names->items);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_names(Names *names) {
  if (names->count) {
    qsort(names->items, names->count, sizeof(char *), compare_names);
  }
}

/* The rest of a path that lies in the folder, or NULL. */
static const char *path_within(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

static char *join(const char *folder, const char *name) {
  size_t length = strlen(folder);
  while (length > 0 && folder[length - 1] == '/') {
    length--;
  }
  return cli_format("%.*s/%s", (int)length, folder, name);
}

static bool has_suffix(const char *name, const char *suffix) {
  size_t length = strlen(name);
  return length > strlen(suffix) && ct_same(name + length - strlen(suffix), suffix);
}

/* ---- Built-in files ---- */

/* Lists what lies directly in a built-in folder, or with NULL the packs. */
static Names list_shipped(const char *folder) {
  Names names = {0};
  for (const EmbeddedFile *file = cli_shipped_files; file->name; file++) {
    const char *rest = folder ? path_within(file->name, folder) : file->name;
    Span name = {rest, rest ? strcspn(rest, "/") : 0};
    bool is_new = rest != NULL;
    for (uint32_t i = 0; is_new && i < names.count; i++) {
      is_new = !ct_span_is(name, names.items[i]);
    }
    if (is_new) {
      add_name(&names, cli_format("%.*s", (int)name.length, name.start));
    }
  }
  return names;
}

/* Adds the built-in file, or the folder's files in the order that they would have on disk. Returns whether any was. */
static bool add_shipped(cantrip_pack *pack, const char *path) {
  const EmbeddedFile *last = NULL;
  for (;;) {
    const EmbeddedFile *next = NULL;
    for (const EmbeddedFile *file = cli_shipped_files; file->name; file++) {
      const char *rest = path_within(file->name, path);
      bool belongs = rest ? !path_within(rest, "mods") : ct_same(file->name, path);
      if (belongs && (!last || strcmp(file->name, last->name) > 0) && (!next || strcmp(file->name, next->name) < 0)) {
        next = file;
      }
    }
    if (!next) {
      return last != NULL;
    }
    cantrip_pack_add(pack, next->name, (const char *)next->text, next->length);
    last = next;
  }
}

/* ---- Files on disk ---- */

int cli_list_folder(const char *folder, Names *names) {
  uv_fs_t request;
  uv_dirent_t entry;
  int result = uv_fs_scandir(NULL, &request, folder, 0, NULL);
  while (result >= 0 && uv_fs_scandir_next(&request, &entry) == 0) {
    if (!strchr(".#~", entry.name[0]) && entry.name[strlen(entry.name) - 1] != '~') {
      add_name(names, cli_format("%s", entry.name));
    }
  }
  uv_fs_req_cleanup(&request);
  return result < 0 ? result : 0;
}

/* A folder being searched, and those that it was reached through. */
typedef struct Visit {
  const struct Visit *parent;
  uint64_t device;
  uint64_t inode;
} Visit;

/* Returns false if a link has led back to a folder that is being searched. */
static bool begin_visit(Visit *visit, const char *folder) {
  uv_fs_t request;
  if (uv_fs_stat(NULL, &request, folder, NULL) == 0) {
    visit->device = request.statbuf.st_dev;
    visit->inode = request.statbuf.st_ino;
  }
  uv_fs_req_cleanup(&request);
  const Visit *other = visit->parent;
  while (other && (other->device != visit->device || other->inode != visit->inode)) {
    other = other->parent;
  }
  return !other;
}

/* A file that was meant to be read must not be passed over in silence. Some editors add ".txt" without showing it. */
static ExitStatus check_stray_file(const char *path, const char *suffix) {
  const char *ending = strrchr(path, '.');
  if (ending && ct_differs_in_case(ct_span(ending), ct_span(suffix))) {
    return cli_fail(EXIT_USAGE, "'%s' must end in '%s' to be read. Letter case matters.", path, suffix);
  }
  char *as_text = cli_format("%s.txt", suffix);
  if (has_suffix(path, as_text)) {
    cli_fail(EXIT_OK, "'%s' is not read; if it should be, take '.txt' off its name", path);
  }
  free(as_text);
  return EXIT_OK;
}

static ExitStatus find_files(const char *folder, const char *suffix, const Visit *parent, Names *paths) {
  Visit visit = {.parent = parent};
  Names names = {0};
  int error = begin_visit(&visit, folder) ? cli_list_folder(folder, &names) : 0;
  ExitStatus status = error ? cli_fail(EXIT_USAGE, "cannot read '%s': %s", folder, uv_strerror(error)) : EXIT_OK;
  for (uint32_t i = 0; status == EXIT_OK && i < names.count; i++) {
    char *path = join(folder, names.items[i]);
    if (cli_path_kind(path) == PATH_FOLDER) {
      bool holds_mods = !parent && ct_same(suffix, SUFFIX) && ct_same(names.items[i], "mods");
      status = holds_mods ? EXIT_OK : find_files(path, suffix, &visit, paths);
    } else if (has_suffix(names.items[i], suffix)) {
      add_name(paths, cli_format("%s", path));
    } else {
      status = check_stray_file(path, suffix);
    }
    free(path);
  }
  cli_free_names(&names);
  return status;
}

/* Journals keep a file's name, so it is made as short as it can be while it still leads to the file. */
static const char *short_name(const char *path) {
  char here[4096];
  size_t size = sizeof here;
  const char *rest = uv_cwd(here, &size) == 0 ? path_within(path, here) : NULL;
  rest = rest ? rest : path_within(path, ".");
  return rest && *rest != '/' ? rest : path;
}

static ExitStatus add_file(void *pack, const char *path) {
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(path, &text);
  if (status == EXIT_OK) {
    /* A file that the pack will not take is reported with the load's other errors. */
    cantrip_pack_add(pack, short_name(path), text.items, text.count);
  }
  ct_buffer_free(&text);
  return status;
}

ExitStatus cli_each_file(const char *folder, const char *suffix, ExitStatus (*visit)(void *user, const char *path),
                         void *user) {
  Names paths = {0};
  ExitStatus status = find_files(folder, suffix, NULL, &paths);
  if (status == EXIT_OK && paths.count == 0) {
    status = cli_fail(EXIT_USAGE, "the folder '%s' holds no %s files", folder, suffix);
  }
  sort_names(&paths);
  for (uint32_t i = 0; status == EXIT_OK && i < paths.count; i++) {
    status = visit(user, paths.items[i]);
  }
  cli_free_names(&paths);
  return status;
}

static ExitStatus add_path(cantrip_pack *pack, const char *path) {
  return cli_path_kind(path) == PATH_FOLDER ? cli_each_file(path, SUFFIX, add_file, pack) : add_file(pack, path);
}

/* ---- Packs and mods ---- */

static void write_names(Buffer *out, const Names *names) {
  for (uint32_t i = 0; i < names->count; i++) {
    ct_write_format(out, "%s%s", i ? ", " : "", names->items[i]);
  }
}

void cli_write_shipped_packs(Buffer *out) {
  Names packs = list_shipped(NULL);
  write_names(out, &packs);
  cli_free_names(&packs);
}

bool cli_is_shipped_pack(const char *name) {
  for (const EmbeddedFile *file = cli_shipped_files; file->name; file++) {
    if (!strchr(name, '/') && path_within(file->name, name)) {
      return true;
    }
  }
  return false;
}

/* Suggests one of the names, or else lists them all. Frees them. */
static ExitStatus fail_unknown(const char *what, const char *wanted, const char *heading, Names *names) {
  Suggestion suggestion = {.wanted = ct_span(wanted)};
  Buffer advice = cli_buffer();
  for (uint32_t i = 0; i < names->count; i++) {
    if (has_suffix(names->items[i], SUFFIX)) {
      *strrchr(names->items[i], '.') = '\0';
    }
    ct_consider(&suggestion, names->items[i]);
  }
  ct_write_format(&advice, "%s: %s", heading, names->count ? "" : "none");
  write_names(&advice, names);
  cli_fail_unknown(what, &suggestion, advice.items);
  ct_buffer_free(&advice);
  cli_free_names(names);
  return EXIT_USAGE;
}

static ExitStatus add_mod(cantrip_pack *pack, const char *mods, bool is_shipped, const char *mod) {
  char *folder = join(mods, mod);
  char *file = cli_format("%s" SUFFIX, folder);
  const char *on_disk = cli_path_kind(folder) != PATH_MISSING ? folder : file;
  bool is_name = !strchr(mod, '/') && mod[0] != '.';
  ExitStatus status = EXIT_OK;
  if (is_name && is_shipped && (add_shipped(pack, folder) || add_shipped(pack, file))) {
    status = EXIT_OK;
  } else if (is_name && !is_shipped && cli_path_kind(on_disk) != PATH_MISSING) {
    status = add_path(pack, on_disk);
  } else if (!is_name || cli_path_kind(mod) != PATH_MISSING) {
    status = add_path(pack, mod);
  } else {
    Names names = is_shipped ? list_shipped(mods) : (Names){0};
    if (!is_shipped) {
      cli_list_folder(mods, &names);
    }
    status = fail_unknown("mod or file", mod, "the pack's mods", &names);
  }
  free(file);
  free(folder);
  return status;
}

static ExitStatus add_pack(cantrip_pack *pack, const char *name, bool *is_shipped) {
  *is_shipped = !strchr(name, '/') && add_shipped(pack, name);
  if (*is_shipped && cli_path_kind(name) == PATH_FOLDER) {
    return cli_fail(EXIT_OK, "using the shipped pack '%s'; for the folder of that name, write ./%s", name, name);
  }
  if (*is_shipped) {
    return EXIT_OK;
  }
  if (strchr(name, '/') || cli_path_kind(name) != PATH_MISSING) {
    return add_path(pack, name);
  }
  Names packs = list_shipped(NULL);
  return fail_unknown("pack, folder or file", name, "the shipped packs", &packs);
}

ExitStatus cli_read_pack(const Call *call, cantrip_pack **pack) {
  bool is_shipped = false;
  *pack = cantrip_pack_new(cli_allocator, NULL);
  ExitStatus status = add_pack(*pack, call->operand, &is_shipped);
  char *mods = join(call->operand, "mods");
  int cursor = 0;
  for (const char *mod = NULL; status == EXIT_OK && (mod = cli_next_value(call, "with", &cursor)) != NULL;) {
    status = add_mod(*pack, mods, is_shipped, mod);
  }
  free(mods);
  if (status != EXIT_OK) {
    cantrip_pack_free(*pack);
    *pack = NULL;
  }
  return status;
}

/* A mod that is loaded by itself fails to find what it extends, replaces or removes. */
static bool changes_what_is_missing(const cantrip_pack *pack) {
  for (uint32_t i = 0; i < pack->diagnostics.list.count; i++) {
    const Diagnostic *error = &pack->diagnostics.list.items[i];
    if (!error->is_error || !error->place.source ||
        strncmp(error->message, "there is no", strlen("there is no")) != 0) {
      continue;
    }
    const char *place = error->place.source->text + error->place.offset;
    const char *line = place;
    while (line > error->place.source->text && line[-1] != '\n') {
      line--;
    }
    Span before = {line, (size_t)(place - line)};
    bool is_heading = !memchr(line, '{', before.length);
    Span word = ct_next_word(&before);
    if (is_heading && (ct_span_is(word, "extend") || ct_span_is(word, "replace") || ct_span_is(word, "remove"))) {
      return true;
    }
  }
  return false;
}

static void advise_on_mod(const Call *call, const cantrip_pack *pack) {
  const char *path = call->operand;
  const char *mods = strstr(path, "/mods/");
  if (pack->id && !ct_same(pack->id, "pack")) {
    return;
  }
  if (mods) {
    cli_fail(EXIT_OK, "'%s' looks like a mod, which is loaded after its pack: give '%.*s --with %s'", path,
             (int)(mods - path), path, path);
  } else if (changes_what_is_missing(pack) || path_within(path, "mods")) {
    cli_fail(EXIT_OK, "if '%s' is a mod, name its pack first: give 'PACK --with %s'", path, path);
  }
}

static void warn_of_hidden_bots(const cantrip_pack *pack) {
  for (uint32_t i = 0; i < pack->policies.count; i++) {
    const char *name = pack->policies.items[i].name;
    for (uint32_t j = pack->policies.count; ct_bot_kind_at(pack, j).name; j++) {
      if (ct_same(ct_bot_kind_at(pack, j).name, name)) {
        cli_fail(EXIT_OK, "the pack's policy '%s' hides the built-in bot of that name; rename it to have both", name);
      }
    }
    if (ct_same(name, "human")) {
      cli_fail(EXIT_OK, "'play' cannot seat the pack's policy 'human', since that name means a person");
    }
  }
}

void cli_advise_on_pack(const Call *call, const cantrip_pack *pack, bool is_loaded) {
  if (is_loaded) {
    warn_of_hidden_bots(pack);
  } else {
    advise_on_mod(call, pack);
  }
}

ExitStatus cli_load_pack(const Call *call, cantrip_pack **pack) {
  ExitStatus status = cli_read_pack(call, pack);
  if (status != EXIT_OK) {
    return status;
  }
  bool is_loaded = cantrip_pack_load(*pack) == CANTRIP_OK;
  cli_print_lines(stderr, "", cantrip_pack_report(*pack, CANTRIP_TEXT));
  cli_advise_on_pack(call, *pack, is_loaded);
  if (!is_loaded) {
    cantrip_pack_free(*pack);
    *pack = NULL;
  }
  return is_loaded ? EXIT_OK : EXIT_FAILED;
}
