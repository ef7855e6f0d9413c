/* The verb lsp: runs the language server, and reads the disk for it. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/engine/engine.h"
#include "lsp/lsp.h"
#include "pack/pack.h"

typedef struct {
  PathVisitor *visit;
  void *user;
} Visitor;

/* A file that is too large is read only far enough for the pack to refuse it. A pipe would never end. */
static bool read_file(const char *path, Buffer *text) {
  struct stat file;
  return stat(path, &file) == 0 && S_ISREG(file.st_mode) && cli_read_start(path, MAX_SOURCE_SIZE + 1, text);
}

static void list_folder(const char *folder, PathVisitor *visit, void *user) {
  Names names = {0};
  cli_list_folder(folder, &names);
  for (uint32_t i = 0; i < names.count; i++) {
    visit(user, cli_join_path(folder, names.items[i]));
  }
  ct_arena_clear(cli_arena());
}

static ExitStatus visit_file(void *user, const char *path) {
  const Visitor *visitor = user;
  visitor->visit(visitor->user, path);
  return EXIT_OK;
}

static void list_pack(const char *folder, PathVisitor *visit, void *user) {
  cli_each_file(folder, RULES_SUFFIX, visit_file, &(Visitor){visit, user});
  ct_arena_clear(cli_arena());
}

/* The copy is read-only, since a change to it would change nothing. One that differs all the same is written again. */
static bool copy_module(const EmbeddedFile *module, Buffer *path) {
  char *cache = cli_find_cache(true);
  if (!cache) {
    return false;
  }
  Span text = {(const char *)module->text, module->length};
  ct_write_format(path, "%s/%s/%s", cache, cantrip_version(), module->name);
  free(cache);
  bool is_there = cli_file_holds(path->items, text);
  if (!is_there &&
      cli_make_folder(cli_text("%.*s", (int)(strrchr(path->items, '/') - path->items), path->items)) == EXIT_OK) {
    unlink(path->items);
    is_there =
        cli_write_file(path->items, text.start, text.length, FILE_SOURCE) == EXIT_OK && chmod(path->items, 0444) == 0;
  }
  ct_arena_clear(cli_arena());
  return is_there;
}

static bool copy_shipped(const char *pack, Buffer *folder) {
  bool is_copied = false;
  for (const EmbeddedFile *file = cli_shipped_files; file->name; file++) {
    const char *rest = cli_path_within(file->name, pack);
    if (rest) {
      ct_buffer_cut(folder, 0);
      if (!copy_module(file, folder)) {
        return false;
      }
      ct_buffer_cut(folder, folder->count - (uint32_t)strlen(rest) - 1);
      is_copied = true;
    }
  }
  return is_copied;
}

static bool is_copy(const char *path) {
  char *cache = cli_find_cache(false);
  bool is_within = cache && cli_path_within(path, cache);
  free(cache);
  return is_within;
}

static ExitStatus run_lsp(Call *call) {
  if (call->operand) {
    return cli_fail(EXIT_USAGE, "lsp takes no operand; it finds the pack of each file that the editor opens");
  }
  if (isatty(STDIN_FILENO)) {
    cli_fail(EXIT_OK, "waiting for an editor on standard input; 'cantrip lsp --help' says more");
  }
  LspHost host = {cli_buffer().allocator, STDIN_FILENO, stdout, read_file, list_folder, list_pack, copy_module,
                  copy_shipped,           is_copy};
  return lsp_serve(&host) ? EXIT_OK : EXIT_FAILED;
}

static const Flag flags[] = {
    {"stdio", NULL, "change nothing; some editors pass it"},
    {0},
};

const Verb cli_lsp = {
    .name = "lsp",
    .operand = "",
    .summary = "serve an editor with errors, completion and more, as you type",
    .details =
        "Speaks the Language Server Protocol on standard input and output. An editor starts it for .rules files,\n"
        "as editors.md in the manual shows. The exit status is 1 if the editor leaves without shutting it down.\n",
    .flags = flags,
    .run = run_lsp,
};
