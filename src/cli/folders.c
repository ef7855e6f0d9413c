/* Lists folders and what lies below them, and takes paths apart. */
#include <limits.h>
#include <stdlib.h>
#include <uv.h>

#include "cli/cli.h"
#include "native/shipped.h"

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

bool cli_starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

const char *cli_path_within(const char *path, const char *folder) {
  return ct_path_within(path, folder);
}

size_t cli_length_of_folder(const char *folder) {
  size_t length = strlen(folder);
  while (length > 0 && folder[length - 1] == '/') {
    length--;
  }
  return length;
}

char *cli_join_path(const char *folder, const char *name) {
  return cli_text("%.*s/%s", (int)cli_length_of_folder(folder), folder, name);
}

bool cli_has_suffix(const char *name, const char *suffix) {
  size_t length = strlen(name);
  return length > strlen(suffix) && ct_same(name + length - strlen(suffix), suffix);
}

const char *cli_base_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

char *cli_name_of_folder(const char *folder) {
  char real[PATH_MAX];
  return cli_text("%s", cli_base_name(realpath(folder, real) ? real : folder));
}

int cli_list_folder(const char *folder, Names *names) {
  uv_fs_t request;
  uv_dirent_t entry;
  int result = uv_fs_scandir(NULL, &request, folder, 0, NULL);
  while (result >= 0 && uv_fs_scandir_next(&request, &entry) == 0) {
    if (!strchr(".#~", entry.name[0]) && entry.name[strlen(entry.name) - 1] != '~') {
      cli_add_name(names, cli_text("%s", entry.name));
    }
  }
  uv_fs_req_cleanup(&request);
  return result < 0 ? result : 0;
}

/* A folder being searched, and those that it was reached through. */
typedef struct Visit {
  const struct Visit *parent;
  struct stat folder;
} Visit;

/* Returns false if a link has led back to a folder that is being searched. */
static bool begin_visit(Visit *visit, const char *folder) {
  const Visit *other = stat(folder, &visit->folder) == 0 ? visit->parent : NULL;
  while (other && !cli_is_same_file(&other->folder, &visit->folder)) {
    other = other->parent;
  }
  return !other;
}

static bool has_wrong_case(const char *path, const char *suffix) {
  const char *ending = strrchr(path, '.');
  return ending && ct_differs_in_case(ct_span(ending), ct_span(suffix));
}

/* A file that was meant to be read must not be passed over in silence. Some editors add ".txt" without showing it. */
static ExitStatus check_stray_file(const char *path, const char *suffix) {
  if (has_wrong_case(path, suffix)) {
    return cli_fail(EXIT_USAGE, "'%s' must end in '%s' to be read. Letter case matters.", path, suffix);
  }
  if (cli_has_suffix(path, cli_text("%s.txt", suffix))) {
    cli_fail(EXIT_OK, "'%s' is not read; if it should be, take '.txt' off its name", path);
  }
  return EXIT_OK;
}

/* A survey lists the folders and files that would fail a search, and goes on. */
static ExitStatus find_files(const char *folder, const char *suffix, const Visit *parent, bool is_survey,
                             Names *paths) {
  Visit visit = {.parent = parent};
  Names names = {0};
  int error = begin_visit(&visit, folder) ? cli_list_folder(folder, &names) : 0;
  if (error && is_survey) {
    cli_add_name(paths, folder);
    return EXIT_OK;
  }
  ExitStatus status = error ? cli_fail(EXIT_USAGE, "cannot read '%s': %s", folder, uv_strerror(error)) : EXIT_OK;
  for (uint32_t i = 0; status == EXIT_OK && i < names.count; i++) {
    char *path = cli_join_path(folder, names.items[i]);
    if (cli_path_kind(path) == PATH_FOLDER) {
      bool holds_mods = !parent && ct_same(suffix, RULES_SUFFIX) && ct_same(names.items[i], "mods");
      status = holds_mods ? EXIT_OK : find_files(path, suffix, &visit, is_survey, paths);
    } else if (cli_has_suffix(names.items[i], suffix) || (is_survey && has_wrong_case(path, suffix))) {
      cli_add_name(paths, path);
    } else if (!is_survey) {
      status = check_stray_file(path, suffix);
    }
  }
  return status;
}

static ExitStatus find_in_order(const char *folder, const char *suffix, const Visit *parent, Names *paths) {
  ExitStatus status = find_files(folder, suffix, parent, false, paths);
  if (status == EXIT_OK && paths->count == 0) {
    status = cli_fail(EXIT_USAGE, "the folder '%s' holds no %s files", folder, suffix);
  }
  if (paths->count) {
    qsort(paths->items, paths->count, sizeof *paths->items, compare_names);
  }
  return status;
}

/* Only a folder with no parent is taken for a pack, whose mods are left out. */
ExitStatus cli_find_all_rules(const char *folder, Names *paths) {
  return find_in_order(folder, RULES_SUFFIX, &(Visit){0}, paths);
}

Names cli_survey_pack(const char *folder) {
  Names paths = {0};
  find_files(folder, RULES_SUFFIX, NULL, true, &paths);
  return paths;
}

ExitStatus cli_each_file(const char *folder, const char *suffix, ExitStatus (*visit)(void *user, const char *path),
                         void *user) {
  Names paths = {0};
  ExitStatus status = find_in_order(folder, suffix, NULL, &paths);
  for (uint32_t i = 0; status == EXIT_OK && i < paths.count; i++) {
    status = visit(user, paths.items[i]);
  }
  return status;
}
