/* Writes every file that the verbs make: whole or not at all, never over one of another kind, and in private if it can
 * hold a match's secrets. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>
#include <uv.h>

#include "cli/cli.h"
#include "format/format.h"
#include "import/sheet.h"

enum { OPENING_SIZE = 512 };

static bool is_junit(const char *opening) {
  const char *root = cli_starts_with(opening, "<?xml") ? strchr(opening + 1, '<') : opening;
  return root && cli_starts_with(root, "<testsuite");
}

static bool is_lcov(const char *opening) {
  return cli_starts_with(opening, "TN:") || cli_starts_with(opening, "SF:");
}

static bool is_journal(const char *opening) {
  return strstr(opening, "cantrip journal") != NULL;
}

static bool is_native(const char *opening) {
  return strncmp(opening, NATIVE_OPENING, strlen(NATIVE_OPENING) - 1) == 0; /* The line's end may have been changed. */
}

static bool is_balance_csv(const char *opening) {
  return cli_starts_with(opening, BALANCE_CSV_OPENING);
}

static bool is_balance_html(const char *opening) {
  return strstr(opening, BALANCE_HTML_MARK) != NULL;
}

static const struct {
  const char *name;
  bool (*is_older_one)(const char *opening); /* NULL if a file of the kind replaces none. */
  bool is_secret;
  bool is_durable;  /* It waits for the disk, so that a power cut cannot lose it. */
  bool may_be_test; /* If so it is formatted, as it will join a pack's own files. */
} kinds[] = {
    [FILE_SOURCE] = {0},
    [FILE_RECORD] = {.is_secret = true, .may_be_test = true},
    [FILE_NEW_SAVE] = {.is_secret = true, .is_durable = true, .may_be_test = true},
    [FILE_SAVE] = {"a journal", is_journal, .is_secret = true, .is_durable = true},
    [FILE_SHEET] = {.name = "from a sheet", .is_older_one = import_is_from_sheet},
    [FILE_FORMATTED] = {.is_durable = true},
    [FILE_NATIVE] = {.name = "from 'cantrip compile'", .is_older_one = is_native},
    [FILE_BALANCE_CSV] = {.name = "from 'cantrip balance --csv'", .is_older_one = is_balance_csv},
    [FILE_BALANCE_HTML] = {.name = "from 'cantrip balance --html'", .is_older_one = is_balance_html},
    [FILE_JUNIT] = {.name = "a JUnit report", .is_older_one = is_junit},
    [FILE_LCOV] = {.name = "an lcov tracefile", .is_older_one = is_lcov},
};

/* What a path leads to. */
typedef struct {
  char path[PATH_MAX]; /* With its links followed, so that a link stays a link. */
  struct stat stat;    /* Its mode is 0 if there is nothing there. */
  FILE *stream;        /* If it is the program's standard output or error. */
} Target;

static bool is_open_as(const struct stat *file, FILE *stream) {
  struct stat other;
  return fstat(fileno(stream), &other) == 0 && cli_is_same_file(file, &other);
}

static Target find_target(const char *path) {
  Target target = {0};
  if (stat(path, &target.stat) == 0) {
    target.stream = is_open_as(&target.stat, stdout) ? stdout : is_open_as(&target.stat, stderr) ? stderr : NULL;
  }
  if (!realpath(path, target.path)) {
    snprintf(target.path, sizeof target.path, "%s", path);
  }
  return target;
}

/* ---- What may be replaced ---- */

static bool is_older_one(const Target *target, FileKind kind) {
  Buffer opening = cli_buffer();
  bool is_older = target->stat.st_size == 0 || (cli_read_start(target->path, OPENING_SIZE, &opening) &&
                                                kinds[kind].is_older_one(ct_buffer_text(&opening)));
  ct_buffer_free(&opening);
  return is_older;
}

bool cli_is_named_as_rules(const char *path) {
  const char *ending = strrchr(path, '.');
  return ending && strcasecmp(ending, RULES_SUFFIX) == 0;
}

static ExitStatus refuse(const char *path, const char *reason) {
  return cli_fail(EXIT_USAGE, "cannot write '%s': %s", path, reason);
}

static ExitStatus check_target(const char *path, const Target *target, FileKind kind, Span text) {
  mode_t mode = target->stat.st_mode;
  if (strlen(path) >= sizeof target->path) {
    return refuse(path, "name too long");
  }
  if (kinds[kind].is_older_one && kind != FILE_SHEET &&
      (cli_is_named_as_rules(path) || cli_is_named_as_rules(target->path))) {
    return refuse(path, "only rules go in a " RULES_SUFFIX " file");
  }
  if (!mode) {
    return lstat(path, &(struct stat){0}) == 0 ? refuse(path, "it is a link that leads nowhere") : EXIT_OK;
  }
  if (!S_ISREG(mode)) {
    return S_ISCHR(mode) || S_ISFIFO(mode) || target->stream
               ? EXIT_OK
               : refuse(path, S_ISDIR(mode) ? "it is a folder" : "it is not an ordinary file");
  }
  if (!kinds[kind].is_older_one) {
    return (kind == FILE_FORMATTED && !target->stream) || cli_file_holds(target->path, text)
               ? EXIT_OK
               : refuse(path, "it holds something else, and was left alone; move it first");
  }
  if (kind != FILE_SAVE && kind != FILE_SHEET && cli_was_read(&target->stat)) {
    return refuse(path, "it is one of this call's inputs, and was left alone");
  }
  if (!target->stream && !is_older_one(target, kind)) {
    return cli_fail(EXIT_USAGE, "cannot write '%s': it is not %s, and was left alone", path, kinds[kind].name);
  }
  return EXIT_OK;
}

/* A file is drafted in its folder, unless it is a device, a pipe or one of the program's streams. */
static bool can_draft(const Target *target) {
  if (target->stream || (target->stat.st_mode && !S_ISREG(target->stat.st_mode))) {
    return true;
  }
  const char *slash = strrchr(target->path, '/');
  return access(slash ? cli_text("%.*s", (int)(slash + 1 - target->path), target->path) : ".", W_OK | X_OK) == 0;
}

ExitStatus cli_check_file(const char *path, FileKind kind) {
  Target target = find_target(path);
  ExitStatus status = check_target(path, &target, kind, ct_span(""));
  return status || can_draft(&target) ? status : refuse(path, cli_system_error());
}

/* ---- Writing. If these fail, errno says why. ---- */

static bool write_all(int file, Span text) {
  for (size_t done = 0; done < text.length;) {
    ssize_t written = write(file, text.start + done, text.length - done);
    if (written < 0 && errno != EINTR) {
      return false;
    }
    done += written > 0 ? (size_t)written : 0;
  }
  return true;
}

static bool write_and_close(int file, Span text, bool is_durable) {
  bool is_written = write_all(file, text) && (!is_durable || fsync(file) == 0);
  return close(file) == 0 && is_written;
}

/* A link, unlike a rename, spares a file that has appeared since the check. Some file systems have no links. */
static bool put_in_place(const char *draft, const Target *target, FileKind kind) {
  if (target->stat.st_mode || (kinds[kind].is_older_one && kind != FILE_SHEET)) {
    return rename(draft, target->path) == 0;
  }
  return link(draft, target->path) == 0 || (errno != EEXIST && rename(draft, target->path) == 0);
}

/* Gives a draft the mode of the file that it replaces, whatever the umask, and its owner and group as far as this user
 * may. The group's rights do not pass to another group. */
static void copy_rights(int draft, const struct stat *old) {
  bool keeps_group = fchown(draft, old->st_uid, old->st_gid) == 0 || fchown(draft, (uid_t)-1, old->st_gid) == 0;
  fchmod(draft, old->st_mode & (keeps_group ? 0777 : 0707 | (old->st_mode & 07) << 3));
}

/* The draft is hidden, so no pack reads it. Its name is short, so that it fits wherever the file's does. */
static ExitStatus write_by_draft(const char *path, const Target *target, Span text, FileKind kind) {
  char *draft = cli_format("%.*s.cantrip-%d-%llx", (int)(cli_base_name(target->path) - target->path), target->path,
                           (int)getpid(), (unsigned long long)uv_hrtime());
  mode_t mode = (target->stat.st_mode ? target->stat.st_mode : 0666) & (kinds[kind].is_secret ? 0600 : 0777);
  int file = open(draft, O_WRONLY | O_CREAT | O_EXCL, mode);
  if (file >= 0 && kind == FILE_FORMATTED && target->stat.st_mode) {
    copy_rights(file, &target->stat);
  }
  bool is_written =
      file >= 0 && write_and_close(file, text, kinds[kind].is_durable) && put_in_place(draft, target, kind);
  ExitStatus status = is_written ? EXIT_OK : refuse(path, cli_system_error());
  if (file >= 0) {
    unlink(draft);
  }
  free(draft);
  return status;
}

/* A standard stream, a device or a pipe is written to, never replaced. */
static bool write_through(const char *path, const Target *target, Span text) {
  if (target->stream) {
    fflush(target->stream);
    return write_all(fileno(target->stream), text);
  }
  int file = open(path, O_WRONLY);
  return file >= 0 && write_and_close(file, text, false);
}

static ExitStatus write_text(const char *path, Span text, FileKind kind) {
  Target target = find_target(path);
  if (check_target(path, &target, kind, text) != EXIT_OK) {
    return EXIT_USAGE;
  }
  if (!target.stream && (!target.stat.st_mode || S_ISREG(target.stat.st_mode))) {
    return write_by_draft(path, &target, text, kind);
  }
  return write_through(path, &target, text) ? EXIT_OK : refuse(path, cli_system_error());
}

ExitStatus cli_write_file(const char *path, const char *text, size_t length, FileKind kind) {
  Buffer test = cli_buffer();
  bool is_test = kinds[kind].may_be_test && cli_is_named_as_rules(path) &&
                 format_rules(path, (Span){text, length}, &test, NULL) == FORMAT_DONE;
  ExitStatus status = write_text(path, is_test ? (Span){test.items, test.count} : (Span){text, length}, kind);
  ct_buffer_free(&test);
  return status;
}
