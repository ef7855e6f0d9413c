/* Finds the files of a pack and its mods, on disk or built into the program, and loads them. */
#include <limits.h>
#include <unistd.h>

#include "cli/cli.h"
#include "native/shipped.h"
#include "pack/pack.h"
#include "unicode/forms.h"

/* ---- Built-in files ---- */

Names cli_list_shipped(const char *folder) {
  Names names = {0};
  for (const EmbeddedFile *file = cli_shipped_files; file->name; file++) {
    const char *rest = folder ? cli_path_within(file->name, folder) : file->name;
    const char *name = rest ? cli_text("%.*s", (int)strcspn(rest, "/"), rest) : NULL;
    if (name && !cli_has_name(names, name)) {
      cli_add_name(&names, name);
    }
  }
  return names;
}

static bool add_shipped(cantrip_pack *pack, const char *path) {
  return ct_add_embedded(pack, cli_shipped_files, path) != CANTRIP_END;
}

/* ---- Files on disk ---- */

/* The name in messages is as short as it can be while it still leads to the file. */
static const char *short_name(const char *path) {
  char here[PATH_MAX];
  const char *rest = getcwd(here, sizeof here) ? cli_path_within(path, here) : NULL;
  rest = rest ? rest : cli_path_within(path, ".");
  return rest && *rest != '/' ? rest : path;
}

/* A pack or a mod that is being read from disk. */
typedef struct {
  cantrip_pack *pack;
  uint32_t earlier;   /* How many files the pack had before. */
  size_t path_length; /* This much of each file's path gives way to the stem in its stored name. */
  const char *stem;
} Addition;

/* A file that the pack will not take is reported with the load's other errors. */
static ExitStatus add_file(void *user, const char *path) {
  const Addition *addition = user;
  cantrip_pack *pack = addition->pack;
  Buffer text = cli_buffer();
  ExitStatus status = cli_read_file(path, &text);
  if (status == EXIT_OK && cantrip_pack_add(pack, short_name(path), text.items, text.count) == CANTRIP_OK) {
    ct_store_as(pack, addition->earlier, cli_text("%s%s", addition->stem, path + addition->path_length));
  }
  ct_buffer_free(&text);
  return status;
}

/* Stored names start with the prefix, and then the name of the file or the folder itself. */
static ExitStatus add_path(cantrip_pack *pack, const char *path, const char *prefix) {
  bool is_folder = cli_path_kind(path) == PATH_FOLDER;
  const char *stem = cli_text("%s%s", prefix, is_folder ? cli_name_of_folder(path) : cli_base_name(path));
  Addition addition = {pack, pack->sources.count, cli_length_of_folder(path), stem};
  return is_folder ? cli_each_file(path, RULES_SUFFIX, add_file, &addition) : add_file(&addition, path);
}

/* ---- Packs and mods ---- */

/* Suggests one of the names, or else lists them all. */
static ExitStatus fail_unknown(const char *what, const char *wanted, const char *heading, Names names) {
  Suggestion suggestion = {.wanted = ct_span(wanted)};
  for (uint32_t i = 0; i < names.count; i++) {
    const char *name = names.items[i];
    names.items[i] =
        cli_has_suffix(name, RULES_SUFFIX) ? cli_text("%.*s", (int)(strrchr(name, '.') - name), name) : name;
    ct_consider(&suggestion, names.items[i]);
  }
  return cli_fail_unknown(what, &suggestion, cli_text("%s: %s", heading, names.count ? cli_join_names(names) : "none"));
}

static ExitStatus add_mod(cantrip_pack *pack, const char *pack_path, bool is_shipped, const char *mod) {
  char *mods = cli_join_path(pack_path, "mods");
  char *folder = cli_join_path(mods, mod);
  char *file = cli_text("%s" RULES_SUFFIX, folder);
  const char *on_disk = cli_path_kind(folder) != PATH_MISSING ? folder : file;
  bool is_name = !strchr(mod, '/') && mod[0] != '.';
  if (is_name && is_shipped && (add_shipped(pack, folder) || add_shipped(pack, file))) {
    return EXIT_OK;
  }
  if (is_name && !is_shipped && cli_path_kind(on_disk) != PATH_MISSING) {
    return add_path(pack, on_disk, cli_text("%s/mods/", cli_name_of_folder(pack_path)));
  }
  if (!is_name || cli_path_kind(mod) != PATH_MISSING) {
    return add_path(pack, mod, "");
  }
  Names names = is_shipped ? cli_list_shipped(mods) : (Names){0};
  if (!is_shipped) {
    cli_list_folder(mods, &names);
  }
  return fail_unknown("mod or file", mod, "the pack's mods", names);
}

const char *cli_path_of_mod(const char *pack, const char *mod) {
  char *folder = cli_join_path(cli_join_path(pack, "mods"), mod);
  const char *places[] = {folder, cli_text("%s" RULES_SUFFIX, folder), mod};
  bool is_name = !strchr(mod, '/') && mod[0] != '.';
  for (size_t i = is_name ? 0 : 2; i < COUNT_OF(places); i++) {
    if (cli_path_kind(places[i]) != PATH_MISSING) {
      return places[i];
    }
  }
  return NULL;
}

ExitStatus cli_read_pack(Call *call) {
  const char *name = call->operand;
  call->pack = cantrip_pack_new(cli_allocator, NULL);
  bool is_shipped = !strchr(name, '/') && add_shipped(call->pack, name);
  if (is_shipped && cli_path_kind(name) == PATH_FOLDER) {
    cli_fail(EXIT_OK, "using the shipped pack '%s'; for the folder of that name, write ./%s", name, name);
  }
  if (!is_shipped && !strchr(name, '/') && cli_path_kind(name) == PATH_MISSING) {
    return fail_unknown("pack, folder or file", name, "the shipped packs", cli_list_shipped(NULL));
  }
  ExitStatus status = is_shipped ? EXIT_OK : add_path(call->pack, name, "");
  Names mods = cli_values(call, "with");
  for (uint32_t i = 0; status == EXIT_OK && i < mods.count; i++) {
    status = add_mod(call->pack, name, is_shipped, mods.items[i]);
  }
  return status;
}

ExitStatus cli_report_load(const Call *call, bool is_loaded) {
  ct_report_name_forms(call->pack);
  cli_print_lines(stderr, "", cantrip_pack_report(call->pack, CANTRIP_TEXT));
  cli_advise_on_pack(call, is_loaded);
  return is_loaded ? EXIT_OK : EXIT_FAILED;
}

ExitStatus cli_load_pack(Call *call) {
  return cli_read_pack(call) == EXIT_OK ? cli_report_load(call, cantrip_pack_load(call->pack) == CANTRIP_OK)
                                        : EXIT_USAGE;
}

/* A shipped pack brings its mods, which have no path of their own. */
ExitStatus cli_read_rules(Call *call) {
  Names paths = cli_values(call, "rules");
  ExitStatus status = EXIT_OK;
  call->rules = paths.count ? cantrip_pack_new(cli_allocator, NULL) : NULL;
  for (uint32_t i = 0; status == EXIT_OK && i < paths.count; i++) {
    const char *path = paths.items[i];
    if (!strchr(path, '/') && add_shipped(call->rules, path)) {
      add_shipped(call->rules, cli_join_path(path, "mods"));
    } else {
      status = add_path(call->rules, path, "");
    }
  }
  return status;
}
