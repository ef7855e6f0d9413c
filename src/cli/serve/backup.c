/* The verb backup: copies a server's SQLite store, and gives the copy its name only once it is whole and on disk. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <unistd.h>

#include "cli/cli.h"
#include "server/server.h"

static const char *partial; /* The copy, while it is being written. */

static void give_up(int number) {
  unlink(partial);
  signal(number, SIG_DFL);
  raise(number);
}

static void handle_signals(void (*handler)(int)) {
  static const int SIGNALS[] = {SIGHUP, SIGINT, SIGTERM};
  for (size_t i = 0; i < COUNT_OF(SIGNALS); i++) {
    if (signal(SIGNALS[i], handler) == SIG_IGN) {
      signal(SIGNALS[i], SIG_IGN);
    }
  }
}

static bool is_taken(const char *path) {
  struct stat status;
  return lstat(path, &status) == 0;
}

/* A link fails if the name has been taken meanwhile, where a rename would not. But some file systems have no links. */
static bool give_name(const char *path) {
  if (link(partial, path) == 0) {
    return unlink(partial) == 0;
  }
  return errno != EEXIST && !is_taken(path) && rename(partial, path) == 0;
}

/* Some file systems cannot do this, and the copy is whole even so. */
static void sync_folder_of(const char *path) {
  int folder = open(dirname(cli_text("%s", path)), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
}

static ExitStatus write_copy(const char *store, const char *path) {
  char *name = cli_text("%s.partial-XXXXXX", path);
  int file = mkstemp(name);
  if (file < 0) {
    return cli_fail(EXIT_USAGE, "cannot write '%s': %s", path, cli_system_error());
  }
  close(file);
  partial = name;
  handle_signals(give_up);
  Buffer problem = cli_buffer();
  ExitStatus status = EXIT_OK;
  if (!ct_copy_sqlite(store, partial, &problem)) {
    status = cli_fail(EXIT_USAGE, "cannot copy '%s' to '%s': %s", store, path, ct_buffer_text(&problem));
  } else if (!give_name(path)) {
    status = cli_fail(EXIT_USAGE, "cannot write '%s': %s", path, cli_system_error());
  }
  unlink(partial);
  handle_signals(SIG_DFL);
  sync_folder_of(path);
  ct_buffer_free(&problem);
  return status;
}

static ExitStatus backup(Call *call) {
  /* SQLite would take files with these endings for the copy's own, and apply them to it. */
  static const char *const ENDINGS[] = {"-wal", "-journal"};
  const char *path = call->second_operand;
  if (ct_is_shared_store(call->operand)) {
    return cli_fail(EXIT_USAGE, "backup copies an SQLite file; for PostgreSQL, use 'pg_dump --schema=cantrip'");
  }
  if (!path || !*path) {
    return cli_fail(EXIT_USAGE, "backup needs a name for the copy, as in 'cantrip backup cantrip.db copy.db'");
  }
  if (is_taken(path)) {
    return cli_fail(EXIT_USAGE, "'%s' is there already, and backup replaces nothing; give the copy a new name", path);
  }
  for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
    if (is_taken(cli_text("%s%s", path, ENDINGS[i]))) {
      return cli_fail(EXIT_USAGE, "'%s%s' is left from another database, and would damage the copy; move it away", path,
                      ENDINGS[i]);
    }
  }
  if (cli_is_named_as_rules(path)) {
    return cli_fail(EXIT_USAGE, "a .rules file is for rules; give the copy another name, such as copy.db");
  }
  return write_copy(call->operand, path);
}

static const Flag flags[] = {{0}};

const Verb cli_backup = {
    .name = "backup",
    .operand = "STORE COPY",
    .summary = "copy a server's SQLite store, even while it serves",
    .details = "Copies the SQLite file STORE, as it is at one moment, to the new file COPY. A server may go on using\n"
               "STORE meanwhile. The copy holds every secret of every match, so only its owner can read it. To\n"
               "restore it, give it to 'cantrip serve --store'. For PostgreSQL, use pg_dump.\n",
    .flags = flags,
    .run = backup,
};
