/* Reads files, remembers which it has read, and makes folders. */
#include <errno.h>
#include <uv.h>

#include "cli/cli.h"

enum { MAX_FILE_SIZE = 1 << 30, CHUNK_SIZE = 1 << 16 };

/* One thread reads a verb's inputs, before any other starts. */
static VECTOR(struct stat) inputs;

const char *cli_system_error(void) {
  return uv_strerror(uv_translate_sys_error(errno));
}

PathKind cli_path_kind(const char *path) {
  struct stat file;
  return stat(path, &file) != 0 ? PATH_MISSING : S_ISDIR(file.st_mode) ? PATH_FOLDER : PATH_FILE;
}

bool cli_is_same_file(const struct stat *a, const struct stat *b) {
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool cli_read_stream(FILE *stream, size_t most, Buffer *text) {
  char chunk[CHUNK_SIZE];
  while (text->count < most && !feof(stream) && !ferror(stream)) {
    ct_write_bytes(text, chunk,
                   fread(chunk, 1, most - text->count < CHUNK_SIZE ? most - text->count : CHUNK_SIZE, stream));
  }
  return !ferror(stream);
}

bool cli_read_start(const char *path, size_t most, Buffer *text) {
  FILE *file = fopen(path, "rb");
  if (!file) {
    return false;
  }
  bool is_read = cli_read_stream(file, most, text);
  fclose(file);
  return is_read;
}

bool cli_file_holds(const char *path, Span text) {
  Buffer held = cli_buffer();
  struct stat file;
  bool is_same = stat(path, &file) == 0 && (size_t)file.st_size == text.length &&
                 cli_read_start(path, text.length, &held) &&
                 ct_same_span((Span){ct_buffer_text(&held), held.count}, text);
  ct_buffer_free(&held);
  return is_same;
}

bool cli_was_read(const struct stat *file) {
  for (uint32_t i = 0; i < inputs.count; i++) {
    if (cli_is_same_file(&inputs.items[i], file)) {
      return true;
    }
  }
  return false;
}

void cli_forget_inputs(void) {
  inputs.count = 0;
}

ExitStatus cli_read_file(const char *path, Buffer *text) {
  struct stat file;
  if (stat(path, &file) != 0 || (file.st_size <= MAX_FILE_SIZE && !cli_read_start(path, MAX_FILE_SIZE + 1, text))) {
    return cli_fail(EXIT_USAGE, "cannot read '%s': %s", path, errno == EISDIR ? "it is a folder" : cli_system_error());
  }
  if (file.st_size > MAX_FILE_SIZE || text->count > MAX_FILE_SIZE) {
    return cli_fail(EXIT_USAGE, "cannot read '%s': a file can be at most 1 GiB", path);
  }
  if (RESERVE(&text->allocator, inputs, 1)) {
    inputs.items[inputs.count++] = file;
  }
  return EXIT_OK;
}

ExitStatus cli_make_folder(const char *path) {
  for (int length = 1; path[length - 1]; length++) {
    const char *part = path[length] == '/' || !path[length] ? cli_text("%.*s", length, path) : NULL;
    if (part && cli_path_kind(part) != PATH_FOLDER && mkdir(part, 0777) != 0) {
      return cli_fail(EXIT_USAGE, "cannot make the folder '%s': %s", path,
                      errno == EEXIST ? "a file is in the way" : cli_system_error());
    }
  }
  return EXIT_OK;
}
