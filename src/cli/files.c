/* Reads and writes whole files, and makes folders. */
#include <stdlib.h>
#include <sys/stat.h>
#include <uv.h>

#include "cli/cli.h"

enum { MAX_FILE_SIZE = 1 << 30, CHUNK_SIZE = 1 << 16 };

int cli_end_request(uv_fs_t *request, int result) {
  uv_fs_req_cleanup(request);
  return result;
}

static uint64_t mode_of(const char *path) {
  uv_fs_t request;
  uint64_t mode = uv_fs_stat(NULL, &request, path, NULL) == 0 ? request.statbuf.st_mode : 0;
  uv_fs_req_cleanup(&request);
  return mode;
}

PathKind cli_path_kind(const char *path) {
  uint64_t mode = mode_of(path);
  if (!mode) {
    return PATH_MISSING;
  }
  return S_ISDIR(mode) ? PATH_FOLDER : PATH_FILE;
}

static int read_all(uv_file file, Buffer *text) {
  char chunk[CHUNK_SIZE];
  uv_buf_t room = uv_buf_init(chunk, sizeof chunk);
  uv_fs_t request;
  bool is_too_large = uv_fs_fstat(NULL, &request, file, NULL) == 0 && request.statbuf.st_size > MAX_FILE_SIZE;
  uv_fs_req_cleanup(&request);
  while (!is_too_large && text->count <= MAX_FILE_SIZE) {
    int length = cli_end_request(&request, uv_fs_read(NULL, &request, file, &room, 1, -1, NULL));
    if (length <= 0) {
      return length;
    }
    ct_write_bytes(text, chunk, (size_t)length);
  }
  return UV_EFBIG;
}

ExitStatus cli_read_file(const char *path, Buffer *text) {
  uv_fs_t request;
  uv_file file = cli_end_request(&request, uv_fs_open(NULL, &request, path, UV_FS_O_RDONLY, 0, NULL));
  int error = file;
  if (file >= 0) {
    error = read_all(file, text);
    cli_end_request(&request, uv_fs_close(NULL, &request, file, NULL));
  }
  if (error < 0) {
    return cli_fail(EXIT_USAGE, "cannot read '%s': %s", path,
                    error == UV_EISDIR  ? "it is a folder"
                    : error == UV_EFBIG ? "a file can be at most 1 GiB"
                                        : uv_strerror(error));
  }
  return EXIT_OK;
}

/* Writes the text and closes the file. Returns the first error. */
static int write_all(uv_file file, Span text, bool is_durable) {
  uv_fs_t request;
  int result = 0;
  for (size_t done = 0; result >= 0 && done < text.length; done += (size_t)result) {
    uv_buf_t rest = uv_buf_init((char *)text.start + done, (unsigned)(text.length - done));
    result = cli_end_request(&request, uv_fs_write(NULL, &request, file, &rest, 1, -1, NULL));
  }
  if (result >= 0 && is_durable) {
    result = cli_end_request(&request, uv_fs_fsync(NULL, &request, file, NULL));
  }
  int closed = cli_end_request(&request, uv_fs_close(NULL, &request, file, NULL));
  return result < 0 ? result : closed;
}

static int replace_file(const char *path, Span text, uint64_t old_mode, bool is_durable) {
  uv_fs_t request;
  char *draft = cli_format("%s.%d.new", path, (int)uv_os_getpid());
  int flags = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL;
  int result = cli_end_request(
      &request, uv_fs_open(NULL, &request, draft, flags, old_mode ? (int)(old_mode & 0777) : 0666, NULL));
  if (result >= 0) {
    result = write_all(result, text, is_durable);
    result = result < 0 ? result : cli_end_request(&request, uv_fs_rename(NULL, &request, draft, path, NULL));
    if (result < 0) {
      cli_end_request(&request, uv_fs_unlink(NULL, &request, draft, NULL));
    }
  }
  free(draft);
  return result;
}

ExitStatus cli_write_file(const char *path, const char *text, size_t length, bool is_durable) {
  uv_fs_t request;
  uint64_t mode = mode_of(path);
  int result = 0;
  if (mode && !S_ISREG(mode)) {
    /* A device or a pipe is written to, never replaced. */
    result = cli_end_request(&request, uv_fs_open(NULL, &request, path, UV_FS_O_WRONLY, 0, NULL));
    result = result < 0 ? result : write_all(result, (Span){text, length}, false);
  } else {
    /* A link stays a link: the file that it leads to is replaced. */
    bool exists = uv_fs_realpath(NULL, &request, path, NULL) == 0;
    result = replace_file(exists ? request.ptr : path, (Span){text, length}, mode, is_durable);
    uv_fs_req_cleanup(&request);
  }
  if (result < 0) {
    return cli_fail(EXIT_USAGE, "cannot write '%s': %s", path,
                    result == UV_EISDIR ? "it is a folder" : uv_strerror(result));
  }
  return EXIT_OK;
}

ExitStatus cli_make_folder(const char *path) {
  uv_fs_t request;
  int result = 0;
  for (size_t length = 1; result == 0 && path[length - 1]; length++) {
    if (path[length] == '/' || !path[length]) {
      char *part = cli_format("%.*s", (int)length, path);
      result = cli_path_kind(part) == PATH_FOLDER
                   ? 0
                   : cli_end_request(&request, uv_fs_mkdir(NULL, &request, part, 0777, NULL));
      free(part);
    }
  }
  if (result < 0) {
    return cli_fail(EXIT_USAGE, "cannot make the folder '%s': %s", path,
                    result == UV_EEXIST ? "a file is in the way" : uv_strerror(result));
  }
  return EXIT_OK;
}
